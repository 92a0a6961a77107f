"""Terms and claims as they would stand on a blackboard, in Unicode or in LaTeX."""

from __future__ import annotations

from .claim import Claim
from .evidence import Shown
from .notation import LATEX, UNICODE
from .printer import Binding, Printer
from .terms import Term, subterms


def text(value: Term | Claim) -> str:
    return _whole(Printer(UNICODE), value)


def latex(value: Term | Claim) -> str:
    return _whole(Printer(LATEX), value)


def shown(value: Term | Claim) -> Shown:
    return Shown(text(value), latex(value))


def definitions(*terms: Term) -> tuple[Shown, ...]:
    """What each abbreviation in the terms stands for."""
    pairs = zip(_definitions(Printer(UNICODE), *terms), _definitions(Printer(LATEX), *terms), strict=True)
    return tuple(dict.fromkeys(Shown(*pair) for pair in pairs))


def _whole(out: Printer, value: Term | Claim) -> str:
    if isinstance(value, Term):
        return out.at(value)
    written, between = out.at(value.goal), ";" + out.form("space")
    if value.given:
        written += out.form.words(", given ") + between.join(map(out.at, value.given))
    if meanings := list(dict.fromkeys(_definitions(out, value.goal, *value.given))):
        written += out.form.words(", where ") + between.join(meanings)
    return written


def _definitions(out: Printer, *terms: Term) -> list[str]:
    found = []
    for term in subterms(*terms):
        if term.op == "named":
            value, parameters = term.args[0], []
            while value.op == "lambda":
                parameters.append(value.args[0])
                value = value.args[1]
            found.append(f"{out.call(term, parameters).written} = {out.at(value, Binding.MAP)}")
    return found
