"""An order of premises in which each finds its letters ready."""

from __future__ import annotations

from functools import lru_cache

from ..discourse.nodes import Premise
from ..english.logic import Said, core
from ..formulas.samples import is_tuple
from . import chance
from .bindings import CHANGES
from .relevance import IMPLIED, stem
from .subjects import OPTIMA
from .word_rules import ATTRIBUTES

_SHAPE, _CHANCE, _MEANING, _POINT, _CONDITION = range(5)
_DEEPEST_DEPENDENCY = 40


@lru_cache(maxsize=1 << 10)
def _rank(premise: Premise) -> int:
    inside = core(premise.logic)
    if premise.kind == "declare":
        is_tied = premise.maths is not None and any(
            node.kind in ("partial", "big") for node in premise.maths.formula.sides[-1].walk()
        )
        return _POINT if is_tied else _SHAPE
    if premise.kind == "define":
        value = premise.maths.formula.sides[1] if premise.maths else None
        return _SHAPE if value is not None and is_tuple(value) and len(value.letters) < 4 else _MEANING
    if not isinstance(inside, Said) or not inside.subject.keys:
        return _CONDITION
    names = {word.name for word in inside.beside} | {inside.word.name}
    if names & {*CHANGES} or inside.word.name in ("differ", "neighbouring"):
        return _MEANING
    if inside.word.name in chance.CHANCE_WORDS or (inside.word.name == "example" and "from" in inside.word.slots):
        return _CHANCE
    if inside.word.name in (*OPTIMA, "solves"):
        return _POINT
    is_attribute = inside.word.name == "sum" or (inside.word.name in ATTRIBUTES and inside.word.name != "norm")
    return _MEANING if is_attribute else _CONDITION


@lru_cache(maxsize=1 << 10)
def provided_letters(premise: Premise) -> tuple[str, ...]:
    inside = core(premise.logic)
    keys = inside.subject.keys if isinstance(inside, Said) else premise.keys
    return keys if _rank(premise) < _CONDITION else ()


def in_order(premises: list[Premise]) -> list[Premise]:
    """Each after those that give its letters their meaning, and otherwise as written."""
    ranks = {premise: _rank(premise) for premise in premises}
    formulas_ = {
        p.keys for p in premises if p.kind == "define" and p.maths and p.maths.arguments and not p.maths.is_update
    }
    # A first entry is an exception to the formula for the others, so it comes after.
    ranks |= {
        p: _POINT for p in premises if p.kind == "define" and p.keys in formulas_ and p.maths and not p.maths.arguments
    }
    # A first entry of 0 has no shape of its own, and takes that of the update rule.
    rules = {p.keys for p in premises if p.kind == "define" and p.maths and p.maths.is_update}
    zeros = [p for p in premises if p.kind == "define" and p.maths and p.maths.formula.sides[-1].text == "0"]
    ranks |= {p: _POINT for p in zeros if p.keys in rules}
    places = {premise: place for place, premise in enumerate(premises)}
    providers: dict[str, list[Premise]] = {}
    for premise in sorted(premises, key=ranks.__getitem__):
        for key in provided_letters(premise):
            providers.setdefault(stem(key), []).append(premise)
    ordered: list[Premise] = []
    started: set[Premise] = set()

    def visit(premise: Premise, depth: int) -> None:
        if premise in started:
            return
        started.add(premise)
        own = set(provided_letters(premise))
        letters = [key for key in premise.logic.letters if key not in premise.indices]
        letters += [
            other
            for key in letters
            if key == "L_" and not (key in own and premise.kind == "define")
            for other in IMPLIED["L"]
        ]
        for key in letters if depth < _DEEPEST_DEPENDENCY else ():
            for other in providers.get(stem(key), []):
                is_exact = key in provided_letters(other) or not any(
                    key in provided_letters(p) for p in providers[stem(key)]
                )
                is_earlier = (ranks[other], places[other]) < (ranks[premise], places[premise])
                is_rule = other.maths is not None and other.maths.is_update and providers[stem(key)][0] is not other
                if (is_earlier and ranks[other] == _SHAPE) or (
                    is_exact and not is_rule and (is_earlier or key not in own)
                ):
                    visit(other, depth + 1)
        ordered.append(premise)

    for premise in sorted(premises, key=lambda p: (ranks[p] > _SHAPE) + (ranks[p] == _CONDITION)):
        visit(premise, 0)
    return ordered
