"""Words that list the values of a random variable with their probabilities."""

from __future__ import annotations

from dataclasses import replace

from ..formulas.relations import has_both_signs
from ..formulas.syntax import NOTHING, Formula, Link, Node, bare, is_letter, items
from .lexicon import Part
from .maths import Maths
from .tokens import END, Token

_HALF = Node("fraction", "", (Node("number", "1"), Node("number", "2")))
_BEFORE_A_VALUE = {"take", "taking", "the", "value", "equal", "equal to", "be", "is", "and", "or"}


def with_laws(tokens: list[Token]) -> list[Token]:
    """ "X is a with probability p and b otherwise", or "Pr(J = j) = p_j", as one formula that draws the letter."""
    for place, token in enumerate(tokens):
        if token.maths and (stated := _point_mass(token.maths.formula)):
            return [*tokens[:place], _draw(token.maths, *stated), *tokens[place + 1 :]]
        if token.means(Part.HEDGE, "probability") and (found := _listed_law(tokens, place)):
            return found
    return tokens


def _point_mass(formula: Formula) -> tuple[Node, tuple[Node, ...]] | None:
    left = formula.sides[0]
    is_chance = left.kind == "expect" and left.text == "Pr" or left.kind == "call" and left.parts[0].text in ("P", "𝐏")
    if not is_chance or [link.relation for link in formula.links] != ["="]:
        return None
    match bare(left.parts[1]):
        case Node("chain", _, (letter, Node("relation", "="), value)) if _is_any_index(letter, value, formula.sides[1]):
            return letter, (value, formula.sides[1])
    return None


def _is_any_index(letter: Node, value: Node, chance: Node) -> bool:
    is_used = any(value in node.indices for node in chance.walk() if node.kind == "name")
    return is_letter(letter) and is_letter(value) and value.text in "ijk" and is_used


def _listed_law(tokens: list[Token], place: int) -> list[Token] | None:
    subject = _subject(tokens, place)
    if subject is None:
        return None
    start, maths, values = subject
    after = [*tokens[place + 1 :], *[END] * 6]
    if "equal" in tokens[place].text:
        chance, end = _HALF, 0
    elif after[0].maths and not after[0].maths.relations:
        chance, end = after[0].maths.formula.sides[0], 1 + (after[1].text == "each")
    else:
        return None
    letter, joint = maths.formula.sides[0], end + (after[end].text == ",")
    joint += after[joint].text == "and"
    other, rest = after[joint].maths, after[joint + 1 :]
    atoms: tuple[Node, ...]
    if len(values) == 2 and chance.kind in ("fraction", "slash") and chance.parts == _HALF.parts:
        atoms = (values[0], chance, values[1], chance)
    elif len(values) != 1 or not end:
        return None
    elif _is_any_index(letter, values[0], chance):
        atoms = (values[0], chance)
    elif other and (not other.relations or other.formula.sides[0] == letter) and rest[0].means(Part.TURN, "otherwise"):
        atoms, end = (values[0], chance, other.formula.sides[-1], NOTHING), joint + 2
    elif (
        other and (not other.relations or other.formula.sides[0] == letter) and rest[0].means(Part.HEDGE, "probability")
    ):
        if not rest[1].maths or rest[1].maths.relations or (rest[2].text in ("and", ",") and rest[4].means(Part.HEDGE)):
            return None
        atoms, end = (values[0], chance, other.formula.sides[-1], rest[1].maths.formula.sides[0]), joint + 3
    else:
        return None
    return [*tokens[:start], _draw(maths, letter, atoms), *tokens[place + 1 + end :]]


def _subject(tokens: list[Token], place: int) -> tuple[int, Maths, list[Node]] | None:
    """Where "X equals a" or "X = ±1" starts before a probability, with its letter and its values."""
    values: list[Node] = []
    for start in range(place - 1, -1, -1):
        token, maths = tokens[start], tokens[start].maths
        if maths is None:
            if token.text not in _BEFORE_A_VALUE:
                return None
            continue
        is_value = not maths.relations and (start == place - 1 or tokens[start + 1].text in ("and", "or"))
        if is_value or maths.relations == ["="]:
            values[:0] = (value for item in items(maths.formula.sides[-1]) for value in _both_signs(item))
        if not is_value:
            is_named = is_letter(maths.formula.sides[0]) and maths.relations in ([], ["="])
            return (start, maths, values) if is_named and values else None
    return None


def _both_signs(value: Node) -> list[Node]:
    if not has_both_signs(value):
        return [value]
    return [replace(value, parts=(replace(value.parts[0], text=sign),)) for sign in "+-"]


def _draw(maths: Maths, letter: Node, atoms: tuple[Node, ...]) -> Token:
    start, end, law = maths.formula.start, maths.formula.end, Node("atoms", "", atoms)
    formula = Formula((letter, law), (Link(letter, Node("relation", "∼"), law, start, end),), start, end)
    return Token("$", maths=replace(maths, formula=formula))
