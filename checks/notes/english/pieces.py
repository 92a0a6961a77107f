"""A function that words define case by case."""

from __future__ import annotations

from dataclasses import replace

from ..formulas.syntax import NOTHING, Node, chain
from .lexicon import Part
from .tokens import END, Token


def with_pieces(tokens: list[Token]) -> list[Token]:
    """ "Let h(r) = a if A, and h(r) = b otherwise", as one formula."""
    for place, token in enumerate(tokens[1:], 1):
        maths = token.maths
        if maths and maths.defines_a_function and _introduces(tokens[place - 1]):
            parts, length = _pieces([*tokens[place:], *[END] * 5], maths.left)
            if len(parts) > 2:
                right = Node("cases", "", parts)
                link = replace(maths.formula.links[0], right=right)
                whole = replace(maths, formula=replace(maths.formula, sides=(maths.left, right), links=(link,)))
                return [*tokens[:place], replace(token, maths=whole), *tokens[place + length :]]
    return tokens


def _introduces(token: Token) -> bool:
    return token.means(Part.OPENER, "let", "define", "where") or token.means(Part.LINK, "given by")


def _pieces(tokens: list[Token], left: Node) -> tuple[tuple[Node, ...], int]:
    """Values and conditions in turn, and how many tokens they take."""
    parts: tuple[Node, ...] = ()
    start = length = 0
    while (value := tokens[start].maths) and value.formula.sides[:-1] in ((), (left,)):
        word, condition = tokens[start + 1], tokens[start + 2].maths
        if word.means(Part.TURN, "otherwise"):
            return (*parts, value.formula.sides[-1], NOTHING), start + 2
        if not (word.means(Part.OPENER, "if", "for") and condition and condition.relations):
            break
        parts, length = (*parts, value.formula.sides[-1], chain(condition.formula)), start + 3
        start = length + (tokens[length].text == ",")
        start += tokens[start].text == "and"
    return parts, length
