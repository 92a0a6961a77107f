"""Where the body of an integral ends, and which differentials are its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from . import symbols
from .tokens import NESTING_LIMIT, Token

_Run = list[Token]


class Integrand(NamedTuple):
    body: _Run
    variables: list[_Run]
    """Innermost first."""
    length: int
    """How many tokens the body and the differentials take."""


def integrand(ahead: Sequence[Token], signs: int) -> Integrand | None:
    """What follows an integral sign that stands for so many. None if no differential is left for it."""
    body: _Run = []
    variables: list[_Run] = []
    position = inner = 0
    while position < len(ahead) and inner < NESTING_LIMIT:
        token = ahead[position]
        found = _differential(ahead, position)
        if variables and not inner and (not found or found[0]) and not _goes_on(ahead, position, body, variables):
            break
        if found and not inner:
            body += found[0]
            variables.append(found[1])
            position = found[2]
            continue
        inner += symbols.INTEGRALS.index(token.text) + 1 if token.means(*symbols.INTEGRALS) else -bool(found)
        end = found[2] if found else position + 1
        body += ahead[position:end]
        position = end
        # An inner integral may have several differentials.
        while found and not inner and _is_followed_by_more(ahead, position, signs):
            more = _differential(ahead, position)
            assert more
            body += ahead[position : more[2]]
            position = more[2]
    return Integrand(body, variables, position) if variables else None


def _is_followed_by_more(ahead: Sequence[Token], position: int, signs: int) -> bool:
    """Whether more differentials stand side by side here than the outer integral needs."""
    for _ in range(signs + 1):
        found = _differential(ahead, position)
        if not found or found[0]:
            return False
        position = found[2]
    return True


def _goes_on(ahead: Sequence[Token], position: int, body: _Run, variables: list[_Run]) -> bool:
    """Whether the rest of the term is under the integral, as in `∫ dx f(x)`."""
    letters = {token.text for variable in variables for token in variable[:1]}
    for token in ahead[position:]:
        if token.means("+", "-", "±", "/", "at") or (token.means(*symbols.INTEGRALS) and body):
            return False
        if _mentions(token, letters):
            return True
    return False


def _mentions(token: Token, letters: set[str]) -> bool:
    return token.text in letters or any(_mentions(inner, letters) for inner in token.inside)


def _differential(tokens: Sequence[Token], position: int) -> tuple[_Run, _Run, int] | None:
    """The differential that starts here: what it leaves in the body, its variable, and where it ends."""
    here = list(tokens[position : position + 3])
    if len(here) < 2 or (position and tokens[position - 1].means("^", "_")):
        return None
    if here[0].means("⁄") and len(here) == 3:
        above = [token for token in here[1].inside if token.kind != "space"]
        for start in range(len(above)):
            found = _differential(above, start) if above[start].text == "d" else None
            if found and found[2] == len(above) and not any(t.means("+", "-", *symbols.INTEGRALS) for t in above):
                is_derivative = any(token.text == "d" for token in here[2].inside[:1])
                rest = tuple(above[:start]) or (here[1]._replace(kind="number", text="1", inside=()),)
                fraction = [here[0], here[1]._replace(inside=rest), here[2]]
                return None if is_derivative else (fraction, found[1], position + 3)
    if here[0].kind == "letter" and here[0].text != "d" and here[1].text == "()" and len(here[1].inside) > 1:
        d, variable, *condition = here[1].inside
        if d.text == "d" and variable.kind == "letter":  # μ(dx) is dμ(x).
            return [], [here[0], here[1]._replace(inside=(variable, *condition))], position + 2
    if here[0][:2] != ("letter", "d"):
        return None
    start = end = position + (3 if here[1].means("^") else 1)
    if (
        start >= len(tokens)
        or not (tokens[start].kind == "letter" or tokens[start].means("Pr"))
        or tokens[start].text == "d"
    ):
        return None
    end += 1
    while end < len(tokens) and tokens[end].means("_", "^", "′"):
        end += 1 if tokens[end].means("′") else 2
    is_measure = end < len(tokens) and tokens[end].text == "()" and tokens[start].text not in "rstuvwxyzθτ"
    end = min(end + is_measure, len(tokens))
    return [], list(tokens[start:end]), end
