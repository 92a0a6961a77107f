"""Proposes values for the free letters of a fact, so that it speaks of the parts of a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from ..kernel.formal.binders import substituted
from ..kernel.formal.forms import Atom, Form, NoForm, dot, symbol, transpose
from ..kernel.formal.relations import Relation

Values = dict[Atom, Form]
MOST_VALUES = 6


def _of_atoms(pattern: Atom, target: Atom, free: frozenset[Atom], values: Values) -> Iterator[Values]:
    if pattern in free:
        yield from _of_forms(pattern.form, target.form, free, values)
    elif pattern.inner.isdisjoint(free):
        yield from [values] * (pattern is target)
    elif _head(pattern) == _head(target):
        yield from _of_all(pattern.forms, target.forms, free, values)
        if pattern.op is dot:
            yield from _of_all(pattern.forms, [transpose(f) for f in reversed(target.forms)], free, values)


def _head(part: Atom) -> tuple[object, ...]:
    return part.op, *(None if isinstance(arg, Form) else arg for arg in part.args)


def _of_all(
    patterns: Sequence[Form], targets: Sequence[Form], free: frozenset[Atom], values: Values
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for found in _of_forms(patterns[0], targets[0], free, values):
        yield from _of_all(patterns[1:], targets[1:], free, found)


def _of_forms(pattern: Form, target: Form, free: frozenset[Atom], values: Values) -> Iterator[Values]:
    unknown = [part for part in pattern.atoms & free if part not in values]
    if not unknown:
        yield from [values] * (substituted(pattern, values) == target)
        return
    for term in pattern.summands() if len(unknown) == 1 else ():
        lone = term.scaled(1 / term.lead).lone
        if lone is unknown[0] and lone not in (rest := pattern - term).atoms:
            value = (target - substituted(rest, values)).scaled(1 / term.lead)
            if not any(part.op is symbol and part.args[0][0] == "#" for part in value.atoms):
                yield {**values, lone: value}
            return
    if len(pattern.terms) == len(target.terms) == 1:
        ((powers, word), size), ((others, other), other_size) = *pattern.terms.items(), *target.terms.items()
        if size == other_size and (len(powers), len(word)) == (len(others), len(other)) and len(powers) < 4:
            for order in permutations(others):
                if all(a[1] == b[1] for a, b in zip(powers, order, strict=True)):
                    pairs = [
                        *zip((a for a, _ in powers), (b for b, _ in order), strict=True),
                        *zip(word, other, strict=True),
                    ]
                    yield from _of_pairs(pairs, free, values)
    elif len(pattern.terms) == len(target.terms) < 4:
        for terms in permutations(target.summands()):
            yield from _of_all([*pattern.summands()], terms, free, values)


def _of_pairs(pairs: Sequence[tuple[Atom, Atom]], free: frozenset[Atom], values: Values) -> Iterator[Values]:
    if not pairs:
        yield values
        return
    for found in _of_atoms(*pairs[0], free, values):
        yield from _of_pairs(pairs[1:], free, found)


def offsets(values: Values) -> tuple[int, ...]:
    """What tells xₜ₊₁ from xₜ, whatever the index is called."""
    return tuple(int(value.terms.get(((), ()), 0)) for _, value in sorted(values.items()))


class Matcher:
    """Matches the pivot with the parts of a form, and then the rest of the fact with the parts of the whole goal."""

    def __init__(self, fact: Relation, pivot: Form) -> None:
        self.free = fact.variables & fact.form.atoms
        self.anchors = sorted(
            (part for part in pivot.factors if not part.inner.isdisjoint(self.free)), key=lambda part: -len(part.inner)
        )
        loose = self.free - pivot.atoms
        self.others = sorted(part for part in fact.form.atoms if part.op is symbol and not part.inner.isdisjoint(loose))

    def proposals(self, form: Form) -> list[Values]:
        if not self.anchors:
            return [{}]
        found: list[Values] = [{}]
        pool = [*form.factors, *(part for each in form.factors if each.op is dot for part in each.inner)]
        try:
            for number, anchor in enumerate(self.anchors[:3]):
                more = [new for old in found for part in pool for new in self._matches(anchor, part, old)]
                found = more if more or not number else found
            for other in self.others[:4]:
                open_ = [old for old in found if not other.inner & self.free <= old.keys()]
                more = [new for old in open_ for part in sorted(form.atoms) for new in self._matches(other, part, old)]
                found = [old for old in found if old not in open_] + more if more else found
        except NoForm:
            return []
        return [values for number, values in enumerate(found) if values not in found[:number]][:MOST_VALUES]

    def _matches(self, pattern: Atom, part: Atom, values: Values) -> Iterator[Values]:
        return islice(_of_atoms(pattern, part, self.free, values), 2)
