"""Looks for a few moves that make a goal evident. Only the kernel makes the moves."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ..kernel.formal import relations
from ..kernel.formal.forms import Atom, Form, NoForm, content, identity, symbol, unit
from ..kernel.formal.functions import unordered
from ..kernel.formal.relations import Relation, Rewriting
from .case import stem
from .matching import Matcher, Values, offsets

MOST_MOVES = 6
MOST_PIVOTS = 6
LARGEST_FORM = 150


@dataclass(frozen=True)
class Fact:
    relation: Relation
    source: int | str
    """Its position among the facts of the case, or the name of a standard result."""
    first: Form | None = None
    """Its left side, which is what it most likely serves to replace."""

    def may_accuse(self, accusers: Sequence[int]) -> bool:
        """A standard result may, unless it takes something for granted."""
        return "given that" not in self.source if isinstance(self.source, str) else self.source in accusers


def names(form: Form) -> frozenset[str]:
    """Of the letters and unknown functions in it."""
    return _texts(form.atoms)


def _texts(atoms: frozenset[Atom]) -> frozenset[str]:
    found = {part.args[0] for part in atoms if part.op in (symbol, unordered)}
    return frozenset(text for text in found if text[0] not in "#§")


def stems(form: Form) -> frozenset[str]:
    """The letters in it, as the notes would know them."""
    return frozenset(stem(text.rpartition("│")[2].rstrip("(")) for text in names(form))


@dataclass(eq=False)
class Move:
    fact: Fact
    pivot: Form
    rank: float
    matcher: Matcher = field(init=False)

    def __post_init__(self) -> None:
        relation = self.fact.relation
        free = {part.args[0] for part in relation.variables}
        self.matcher = Matcher(relation, self.pivot)
        self.needs, self.brings = _texts(relations.essential(self.pivot)) - free, names(relation.form) - free


@dataclass(frozen=True, eq=False)
class State:
    goal: Relation
    steps: tuple[Rewriting | None, ...] = ()
    """None for a move that uses no fact."""
    facts: tuple[Fact, ...] = ()
    cost: float = 0

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(fact.source for fact in self.facts if isinstance(fact.source, int)))

    @property
    def laws(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(fact.source for fact in self.facts if isinstance(fact.source, str)))


def size(form: Form) -> float:
    return len(form.terms) + len(form.atoms) / 2


class Search:
    def __init__(self, facts: Sequence[Fact]) -> None:
        signs = [fact.relation.form for fact in facts if fact.relation.sign != "=" and fact.relation.form]
        self.known = frozenset(
            content(form)[1] if len(form.terms) > 1 else form.scaled(1 / abs(form.lead)) for form in signs
        )
        self.facts = facts
        self.moves: list[Move] = []
        for number, fact in enumerate(facts):
            self._add(fact, number / 20)
            with suppress(NoForm):
                for other in relations.consequences(fact.relation, self.known):
                    self._add(Fact(other, fact.source), number / 20 + 0.5)
        self.visited: list[State] = []

    def _add(self, fact: Fact, rank: float) -> None:
        terms = [term for term in fact.relation.form.summands() if set(term.factors) - fact.relation.variables]
        terms = [term for term in terms if any(part.op not in (identity, unit) for part in term.factors)]
        own = fact.first.terms if fact.first else {}
        terms.sort(key=lambda term: (next(iter(term.terms)) not in own, -len(term.atoms), term.key))
        for term in terms[:MOST_PIVOTS]:
            self.moves.append(Move(fact, term, rank + (0 if next(iter(term.terms)) in own else 0.7)))

    def proof(self, goal: Relation, budget: int) -> State | None:
        """`budget` counts the moves tried. The states that were met stay in `visited`."""
        start = State(goal)
        self.visited = [start]
        if goal.is_evident(frozenset()):
            return start
        wanted = names(goal.form)
        queue, seen = [(0.0, 0, start)], {goal}
        while queue and budget > 0:
            _, _, state = heapq.heappop(queue)
            for new in self._successors(state, wanted):
                budget -= 1
                if new and new.goal not in seen and len(new.goal.form.terms) < LARGEST_FORM:
                    seen.add(new.goal)
                    self.visited.append(new)
                    with suppress(NoForm):
                        if new.goal.is_evident(frozenset()):
                            return new
                    if len(new.steps) < MOST_MOVES:
                        strange = len(names(new.goal.form) - wanted)
                        heapq.heappush(queue, (size(new.goal.form) / 2 + strange + new.cost, len(seen), new))
                if budget < 0:
                    break
        return None

    def _successors(self, state: State, wanted: frozenset[str]) -> Iterator[State | None]:
        goal = state.goal
        present = names(goal.form)
        with suppress(NoForm):
            for simpler in relations.sufficient(goal, self.known):
                yield State(simpler, (*state.steps, None), state.facts, state.cost + 0.3)
        usable = [
            move
            for move in self.moves
            if move.needs <= present
            and (goal.sign != "=" or move.fact.relation.sign == "=")
            and state.facts.count(move.fact) < 2
        ]
        for move in sorted(usable, key=lambda move: move.rank + len(move.brings - present - wanted)):
            for offset in self._offsets(move, goal):
                step = Rewriting(move.fact.relation, move.pivot, partial(_proposals, move, offset), self.known)
                try:
                    new = step.of(goal)
                except NoForm:
                    yield None
                    continue
                cost = state.cost + 1 + move.rank
                yield State(new, (*state.steps, step), (*state.facts, move.fact), cost) if new != goal else None

    @staticmethod
    def _offsets(move: Move, goal: Relation) -> list[tuple[int, ...] | None]:
        """A recurrence is used on one entry at a time, and any other fact on all that it fits."""
        anchors = move.matcher.anchors
        if not anchors:
            is_present = all(
                p in goal.form.atoms or p.op is not symbol or p.args[1].is_positive for p in move.pivot.factors
            )
            return [None] if is_present else []
        pool = sorted(part for part in goal.form.atoms if part.op is anchors[0].op)
        if not pool:
            return []
        rest = move.fact.relation.form - move.pivot
        if anchors[0].op is symbol and anchors[0].args[0] in names(rest) and len(move.matcher.free) == 1:
            alike = (part for part in pool if part.args[0] == anchors[0].args[0])
            shifts = {_shift(part) - _shift(anchors[0]) for part in alike}
            return [(shift,) for shift in sorted(shifts, key=abs)[:3]]
        return [None]


def _shift(part: Atom) -> int:
    return sum(int(form.terms.get(((), ()), 0)) for form in part.forms)


def _proposals(move: Move, offset: tuple[int, ...] | None, form: Form) -> list[Values]:
    return [values for values in move.matcher.proposals(form) if offset in (None, offsets(values))]
