"""Which words in a formula are quantities, as in `\\text{total cost} = 2x + \\text{small terms}`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import symbols
from .tokens import Token

_JOINING = ("+", "-", "·", "×", "/", "±")


def with_phrases_named(tokens: Sequence[Token]) -> list[Token]:
    """Words become a name where only an operand can stand. The others belong to the sentence."""
    result = list(tokens)
    solid = [position for position, token in enumerate(tokens) if token.kind not in ("space", "cell")]
    edge = Token("row", "", 0, 0)
    around = [edge, *(tokens[position] for position in solid), edge]
    has_units = False
    for position, before, token, after in zip(solid, around, around[1:], around[2:], strict=False):
        if token.kind != "text":
            continue
        is_apart = any(each.kind == "cell" for each in tokens[max(position - 1, 0) : position])
        if _is_operand(before, token, after, is_apart, has_units):
            result[position] = token._replace(kind="letter", text=" ".join(token.text.split()))
            has_units |= before.kind == "number"
    return result


def _is_operand(before: Token, words: Token, after: Token, is_apart: bool, has_units: bool) -> bool:
    ends = after.kind in ("row", "mark", "gap", "text")
    goes_on = after.kind == "relation" or after.means(*_JOINING, "^", "_")
    if before.means(*_JOINING):
        return (ends or goes_on) and not (is_apart and words.text.lstrip().startswith("("))
    if is_connective(words) or not re.fullmatch(r"[\w\s\\#$'-]+", words.text):
        return False
    if before.kind == "relation":
        return ends or goes_on
    if before.kind == "number":
        return not is_apart and len(words.text.split()) == 1 and (goes_on and not after.means("-") or has_units)
    return before.kind in ("row", "mark", "gap") and goes_on and not after.means("-", "_")


def is_connective(words: Token) -> bool:
    """Whether they open as a clause does, or end as if something must follow."""
    found = re.findall(r"[a-z]+", words.text.lower().replace(".", ""))
    return not found or not symbols.CLAUSE_WORDS.isdisjoint((found[0], found[-1]))
