"""Why a step fails: the small edit that would make it follow, or a point where its sides differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..kernel.formal.binders import aggregate, telescoped
from ..kernel.formal.forms import Form, NoForm, vanishes
from ..kernel.formal.relations import Relation, Rewriting
from ..kernel.formal.signs import is_positive
from ..notes.formulas.slips import Rewrite
from ..notes.formulas.syntax import Node
from ..notes.formulas.variants import changed
from . import numbers
from .case import Case, Change, Mismatch, NearMiss, Written
from .edits import RELATION, edits
from .search import Search, State, names, size
from .translation import Translator

MOST_STATES = 3
LARGEST_GAP = 16
"""In terms. One edit seldom changes more."""
MOST_STRAY_NAMES = 2
BUDGET = 25


@dataclass(frozen=True)
class Close:
    """A state of the search in which the two sides have come to speak of the same things."""

    state: State
    steps: tuple[Rewriting, ...]
    """Its moves, as if each fact were an equation."""
    left: Form
    right: Form


def replayed(steps: Sequence[Rewriting], form: Form) -> Form:
    for step in steps:
        form = step.of(Relation(form, "=")).form
    return form


def close_states(visited: list[State], left: Form, right: Form) -> list[Close]:
    plain = (state for state in visited if None not in state.steps and len(state.goal.form.terms) <= LARGEST_GAP)
    found = []
    for state in sorted(plain, key=lambda state: size(state.goal.form) / 2 + state.cost)[: 3 * MOST_STATES]:
        steps = tuple(Rewriting(replace(s.fact, sign="="), s.pivot, s.propose, s.known) for s in state.steps if s)
        with suppress(NoForm):
            close = Close(state, steps, replayed(steps, left), replayed(steps, right))
            ones, others = names(close.left), names(close.right)
            if len(ones ^ others) <= (MOST_STRAY_NAMES if ones & others else 0):
                found.append((len(ones ^ others), close))
    return [close for _, close in sorted(found, key=lambda pair: pair[0])[:MOST_STATES]]


def mismatch(states: list[Close], search: Search) -> Mismatch | None:
    """None if some fact ties the unknowns together, since the point might break it."""
    for close in states:
        unknowns = numbers.unknowns(close.left)
        if unknowns != numbers.unknowns(close.right) or not close.left or not close.right:
            continue
        spoken = names(close.left)
        unused = (move for move in search.moves if move.fact.source not in [fact.source for fact in close.state.facts])
        if any(move.fact.relation.sign == "=" and move.brings and move.brings <= spoken for move in unused):
            continue
        with suppress(NoForm):
            if found := numbers.differing(close.left, close.right):
                return Mismatch(close.state.sources, *found)
    return None


def near_miss(case: Case, translator: Translator, search: Search, states: list[Close]) -> NearMiss | None:
    goal = search.visited[0].goal
    for place, rewrite in edits(case, translator.letters):
        written = _mended(case, place, rewrite)
        if written is None or (_leaves(written.left) == _leaves(written.right) and not _has_law(search)):
            continue
        with suppress(NoForm):
            mended = translator.relation(written)
            gap = mended.form - goal.form
            if (
                not gap
                or (goal.sign != "=" and not mended.form)
                or not all(translator.form(side) or side.kind == "number" for side in written.sides)
            ):
                continue
            for close in states:
                if _closes(close, gap) and (proof := Search(close.state.facts).proof(mended, BUDGET)):
                    return NearMiss(
                        rewrite.description,
                        tuple(Change(node, tuple(map(_piece, parts))) for node, parts in rewrite.changes),
                        rewrite.cost,
                        place == 0,
                        proof.sources,
                        proof.laws,
                        any(_leaves(*written.sides) == _leaves(*fact.sides) for fact in case.facts),
                        is_positive(gap, search.known),
                        place == 1 and _mends_next(case, written.right, translator, search),
                    )
    return None


def _has_law(search: Search) -> bool:
    """Only a standard inequality, such as the triangle's, has the same letters on both sides."""
    return search.visited[0].goal.sign != "=" and any(isinstance(move.fact.source, str) for move in search.moves)


def _mended(case: Case, place: int, rewrite: Rewrite) -> Written | None:
    left, right = case.goal.sides
    if place == RELATION:
        return replace(case.goal, left=right, right=left)
    new = changed(case.source, case.goal.sides[place], rewrite)
    return replace(case.goal, left=left if place else new, right=new if place else right) if new else None


def _piece(part: str | Node) -> Node:
    return Node("tex", part) if isinstance(part, str) else part


def _closes(close: Close, gap: Form) -> bool:
    rest = close.state.goal.form + replayed(close.steps, gap)
    return vanishes(rest) or (sum(part.op is aggregate for part in rest.factors) > 1 and vanishes(telescoped(rest)))


def _leaves(*sides: Node) -> Counter[str]:
    return Counter(node.text for side in sides for node in side.walk() if node.kind in ("name", "number"))


def _mends_next(case: Case, mended: Node, translator: Translator, search: Search) -> bool:
    if case.next_side is None:
        return False
    try:
        old, new = (translator.relation(Written(side, "=", case.next_side)) for side in (case.goal.right, mended))
        return bool(search.proof(new, BUDGET)) and not search.proof(old, BUDGET)
    except NoForm:
        return False
