"""The steps of a document, each with all that the referee is told about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..language.location import Span
from ..notes.assertion import Notes
from ..notes.discourse.nodes import Spoken
from ..notes.discourse.number_systems import in_others
from ..notes.formulas.hints import initial
from .case import Case, Written, stem
from .entries import Entry, entries
from .scope import AHEAD, NEAR, Scope
from .words import Words


@dataclass(frozen=True, eq=False)
class Step:
    entry: Entry
    facts: tuple[Entry, ...]
    said: tuple[tuple[str, str], ...]
    properties: tuple[tuple[str, Written], ...]
    accusers: tuple[int, ...]

    @property
    def span(self) -> Span:
        return self.entry.spans[0]

    @property
    def is_statement(self) -> bool:
        return self.entry.is_statement

    def case(self, may_be_accused: bool) -> Case:
        entry, maths, (link,) = self.entry, self.entry.occurrence.maths, self.entry.links
        case = Case(
            replace(entry.written, variables=()),
            tuple(fact.written for fact in self.facts),
            self.said,
            self.properties,
            tuple(n for n, fact in enumerate(self.facts) if 0 < entry.position - fact.position <= NEAR),
            tuple(n for n, fact in enumerate(self.facts) if fact.links and fact.occurrence is entry.occurrence),
            not self.is_statement,
        )
        if not may_be_accused:
            return case
        following = (other for other in maths.formula.links if other.left is link.right and other.relation == "=")
        return replace(
            case,
            source=maths.text.string,
            relation=link.sign,
            next_side=next((other.right for other in following), None),
            accusers=self.accusers,
        )


class Steps:
    def __init__(self, notes: Notes) -> None:
        foreign = in_others(node for node in notes.nodes if isinstance(node, Spoken))
        occurrences = [each for each in notes.occurrences if each.spoken not in foreign]
        self.entries = entries(occurrences)
        self._scope, self._words = Scope(occurrences, self.entries), Words(occurrences)

    def links(self) -> Iterator[Entry]:
        return (entry for entry in self.entries if len(entry.links) == 1)

    def beside(self, link: Entry) -> list[Entry]:
        """The links before and after it in its chain."""
        near = self.entries[max(0, link.position - 1) : link.position + 2]
        return [e for e in near if e is not link and e.occurrence is link.occurrence and len(e.links) == 1]

    def may_be_claimed(self, link: Entry) -> bool:
        """Whether a relation that its sentence does not assert could still be a step: work, or a second formula."""
        left, right = link.written.sides
        if not link.is_first or not link.written.letters:
            return link.written.sign == "=" or link.occurrence.maths.run.display
        if link.is_value or link.written.sign != "=" or link.occurrence.use in ("assumed", "declared"):
            return False
        if link.occurrence.spoken.is_formal and link.occurrence.use == "defined" and not link.may_be_asserted:
            return False  # Each statement may define its letters afresh.
        if link.defines is None:
            return bool(set(left.letters) & set(right.letters)) or link.occurrence.maths.run.display
        earlier = self.entries[max(0, link.position - AHEAD) : link.position]
        spellings = {link.defines, initial(link.defines)}  # An equation in θ is solved by θ̂.
        return any(spellings & set(map(stem, entry.written.letters)) for entry in earlier)

    def step(self, goal: Entry) -> Step:
        facts = self._scope.facts(goal)
        keys = {key for entry in (goal, *facts) for key in entry.written.letters}
        said = self._words.about(keys, goal.occurrence)
        properties = self._words.properties(goal.written, goal.occurrence, {f.defines for f in facts if f.is_formula})
        accusers = tuple(n for n, fact in enumerate(facts) if self._scope.may_accuse(fact, goal))
        return Step(goal, facts, said, properties, accusers)
