"""What is left between the two sides of a step that fails, once they have come to speak of the same things."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..kernel.formal.binders import aggregate, telescoped
from ..kernel.formal.forms import Form, NoForm, base, content, vanishes
from ..kernel.formal.integrals import from_zero, integrated
from ..kernel.formal.relations import Relation, Rewriting
from . import numbers
from .case import Mismatch
from .search import Search, State, names, size, stems

MOST_GAPS = 3
LARGEST_GAP = 16
"""In terms. One edit seldom changes more."""
MOST_STRAY_NAMES = 2


def replayed(steps: Sequence[Rewriting], form: Form) -> Form:
    for step in steps:
        form = step.of(Relation(form, "=")).form
    return integrated(form) if steps else form


@dataclass(frozen=True)
class Gap:
    state: State
    steps: tuple[Rewriting, ...]
    """The state's moves, as if each fact were an equation."""
    left: Form
    right: Form

    @cached_property
    def strays(self) -> frozenset[str]:
        """The letters that only one side has."""
        return (stems(self.left) ^ stems(self.right)) & stems(self.state.goal.form)

    @cached_property
    def rest(self) -> Form:
        return self._aligned(integrated(self.state.goal.form))

    @cached_property
    def telling(self) -> frozenset[str]:
        """The letters that tell its terms apart. An edit of any other cannot close it."""
        return stems(content(self.rest)[1]) if len(self.rest.terms) > 1 else frozenset()

    @cached_property
    def _aligned(self) -> Callable[[Form], Form]:
        """The way of writing sums alike that leaves least."""
        form = self.state.goal.form
        if sum(part.op is aggregate for part in form.factors) < 2:
            return lambda form: form
        return min(telescoped, from_zero, key=lambda aligned: len(aligned(form).terms))

    def moved(self, form: Form) -> Form:
        """What a part of the goal comes to."""
        return self._aligned(replayed(self.steps, form))

    def may_lie_in(self, term: Form) -> bool:
        """Whether a small change to a term could close it. Fractions do not show which of their parts cancel."""
        if any(part.op is base for part in self.rest.factors):
            return True
        shared = len(self.rest.terms.keys() & term.terms.keys())
        return shared > 0 and len(self.rest.terms) - shared <= len(term.terms) + 2

    def multiple_of(self, change: Form) -> Any:
        """How many times a change must be made to close it, or 0."""
        step = self.moved(change)
        if vanishes(self.rest + step):
            return 1
        is_parallel = step and self.rest.terms.keys() == step.terms.keys()
        times = -self.rest.lead / step.lead if is_parallel else 0
        return times if times and not self.rest + step.scaled(times) else 0


def gaps(visited: list[State], accusers: Sequence[int], left: Form, right: Form) -> list[Gap]:
    """The smallest. Facts that make a side vanish, as Ax = b does to ‖Ax − b‖, are of another case."""
    plain = (s for s in visited if None not in s.steps and len(s.goal.form.terms) <= LARGEST_GAP)
    sure = [state for state in plain if all(fact.may_accuse(accusers) for fact in state.facts) and state.goal.form]
    found = []
    for state in sorted(sure, key=lambda state: size(state.goal.form) / 2 + state.cost)[: 3 * MOST_GAPS]:
        steps = tuple(Rewriting(replace(s.fact, sign="="), s.pivot, s.propose, s.known) for s in state.steps if s)
        with suppress(NoForm):
            gap = Gap(state, steps, replayed(steps, left), replayed(steps, right))
            is_alive = bool(gap.left or not left) and bool(gap.right or not right)
            is_related = bool(names(gap.left) & names(gap.right)) or not gap.strays or not (left and right)
            if is_alive and is_related and len(gap.strays) <= MOST_STRAY_NAMES:
                found.append(gap)
    return sorted(found, key=lambda gap: len(gap.strays))[:MOST_GAPS]


def mismatch(found: list[Gap], search: Search) -> Mismatch | None:
    """None if some fact ties the unknowns together, since the point might break it."""
    for gap in found:
        if numbers.unknowns(gap.left) != numbers.unknowns(gap.right) or not gap.left or not gap.right:
            continue
        spoken, used = names(gap.left), [fact.source for fact in gap.state.facts]
        unused = (move for move in search.moves if move.fact.source not in used)
        if any(move.fact.relation.sign == "=" and move.brings and move.brings <= spoken for move in unused):
            continue
        with suppress(NoForm):
            if point := numbers.differing(gap.left, gap.right):
                return Mismatch(gap.state.sources, *point)
    return None
