"""Asks the referee about the steps of a document, and puts its rulings among the verdicts on claims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..language.location import Span
from ..notes.assertion import Assertion, Notes
from ..notes.formulas.obstacles import has_differentials
from ..notes.formulas.slips import Rewrite
from ..notes.formulas.variants import described, edits_of
from ..referee.case import NearMiss, Ruling
from ..referee.entries import Entry
from ..referee.steps import Step, Steps
from ..result import VERIFIED, Repair, Result
from ..runtime.runner import Failed, Plan, ask
from . import tasks
from .conclusions import with_remarks
from .evidence import may_be_accused, rule_broken

UNSURE = "it may be a definition, and does not follow from the formulas above"


class Hearing:
    """The rulings on one document."""

    def __init__(self, notes: Notes, is_asked: Callable[[Span], bool], shows_repairs: bool) -> None:
        self.notes, self.shows_repairs = notes, shows_repairs
        self.steps = Steps(notes)
        self.assertions = {assertion.span: assertion for assertion in notes.assertions}
        # Text that is used twice has one place and two meanings.
        uses = Counter(assertion.span for assertion in notes.assertions)
        self.entries = {entry.spans[0]: entry for entry in self.steps.links() if uses[entry.spans[0]] < 2}
        self.rulings: dict[Span, tuple[Step, Ruling]] = {}
        self.heard: set[Span] = set()
        self._asked = {span for span in self.entries if is_asked(span)}
        self._waiting: set[Span] = set()
        """Statements wait for their verdicts as claims, since most then need no ruling."""

    def plans(self) -> list[Plan[None]]:
        """For the steps that are asked about, and then for those that they rest on. Call it until it gives none."""
        wanted = set(self._asked)
        for step, ruling in self.rulings.values():
            wanted.update(_rests_on(step, ruling))
            if ruling.near_miss or ruling.mismatch:
                wanted.update(entry.spans[0] for entry in self.steps.beside(step.entry))
        new = {span for span in wanted - self.heard if self._is_step(span)}
        self.heard |= wanted
        self._waiting.update(span for span in new if span in self.assertions and self.entries[span].is_statement)
        return [self._hear(self.entries[span]) for span in sorted(new - self._waiting)]

    def statement_plans(self, results: Iterable[Result]) -> list[Plan[None]]:
        """For the statements that these results leave open."""
        decided = {result.span for result in results if result.verdict in VERIFIED or result.level == "error"}
        due, self._waiting = self._waiting - decided, set()
        return [self._hear(self.entries[span]) for span in sorted(due)]

    def _is_step(self, span: Span) -> bool:
        entry = self.entries.get(span)
        if entry is None or span in self.assertions:
            return entry is not None and _is_open(self.assertions[span])
        is_readable = not has_differentials(entry.occurrence.maths.formula.sides)
        return is_readable and not self.notes.is_silent(span) and self.steps.may_be_claimed(entry)

    def _hear(self, entry: Entry) -> Plan[None]:
        step = self.steps.step(entry)
        is_open = may_be_accused(entry) and not self.notes.is_disowned(step.span)
        with suppress(Failed):  # The line keeps the verdict that it has.
            ruling = yield from ask(tasks.referee, step.case(is_open))
            self.rulings[step.span] = step, ruling

    def settled(self) -> set[Span]:
        """The steps that follow, and so need no long search for a proof."""
        return {span for span, (step, ruling) in self.rulings.items() if ruling.follows and not step.is_statement}

    def merged(self, results: Sequence[Result]) -> list[Result]:
        merger = _Merger(self, results)
        # A statement is judged after its proof.
        for step, ruling in sorted(self.rulings.values(), key=lambda p: (p[0].is_statement, p[0].entry.position)):
            merger.add(step, ruling)
        known = {result.span for result in results}
        kept = [merger.found[result.span] if result.span in self.rulings else result for result in results]
        added = [result for span, result in merger.found.items() if span not in known]
        return with_remarks(_in_order(kept, added), self.steps.entries)


class _Merger:
    """The verdict on each line so far."""

    def __init__(self, hearing: Hearing, results: Sequence[Result]) -> None:
        self.hearing = hearing
        self.found = {result.span: result for result in results}
        self.causes = {result.span: result.caused_by or result.span for result in results if result.is_finding}
        """For each line that has a finding or rests on one, the first wrong line."""

    def add(self, step: Step, ruling: Ruling) -> None:
        old = self.found.get(step.span)
        statement = old.statement if old else step.entry.occurrence.spoken.statement
        blank = Result(step.span, old.kind if old else "step", "undecided", "", old.label if old else None, statement)
        new = self._followed(step, ruling, old, blank) if ruling.follows else self._failed(step, ruling, old, blank)
        if new:
            self.found[step.span] = new
            self.causes.pop(step.span, None)
            if new.is_finding:
                self.causes[step.span] = new.caused_by or step.span
            elif new.origin in self.causes:
                self.causes[step.span] = self.causes[new.origin]

    def _is_verified(self, span: Span) -> bool:
        return span in self.found and self.found[span].verdict in VERIFIED

    def _followed(self, step: Step, ruling: Ruling, old: Result | None, blank: Result) -> Result | None:
        rests_on = _rests_on(step, ruling)
        if old and (old.verdict in VERIFIED or old.level == "error" or (old.is_finding and not rests_on)):
            return None
        if old is None and step.entry.is_first and step.entry.defines and not (rests_on or ruling.laws):
            return None
        if step.is_statement and not (old and not old.is_finding and self._is_reached(step, ruling)):
            return None
        for span in (span for span in rests_on if span in self.causes):
            message = f"it rests on line {self.causes[span].line}, which has a finding"
            return replace(blank, message=message, origin=span) if old and not old.is_finding else None
        reasons = [*([_lines(rests_on, step.span)] if rests_on else []), *ruling.laws]
        return replace(
            blank,
            rule="follows",
            message=f"it follows from {'; '.join(reasons)}" if reasons else "it holds wherever its sides are defined",
            rests_on=rests_on,
            notes=tuple(f"it takes for granted that {guess}" for guess in ruling.guesses),
            instances=old.instances if old else 0,
        )

    def _is_reached(self, statement: Step, ruling: Ruling) -> bool:
        """Whether it follows from verified lines of its own proof, and its formula is all that it claims."""
        used = (statement.facts[n] for n in ruling.facts)
        lines = [span for fact in used if fact.is_in_proof_of(statement.entry) for span in fact.spans]
        assertion = self.hearing.assertions[statement.span]
        return bool(lines) and all(map(self._is_verified, lines)) and (bool(assertion.claim) or not assertion.doubts)

    def _failed(self, step: Step, ruling: Ruling, old: Result | None, blank: Result) -> Result | None:
        rule = None if self.hearing.notes.is_disowned(step.span) else rule_broken(step.entry, ruling)
        if rule is None:
            is_open = old is None and step.entry.may_be_asserted
            return replace(blank, message=UNSURE) if is_open else None
        found = replace(blank, rule=rule)
        if old and (old.level in ("pass", "error") or (old.is_finding and found.level != "error")):
            return None
        if ruling.values:
            message = "the left side is {}, and the right side is {}".format(*ruling.values)
            return replace(found, message=message, repair=self._corrected(step, ruling.values[0]))
        uses, miss, mismatch = _rests_on(step, ruling), ruling.near_miss, ruling.mismatch
        before = (e.spans[0] for e in self.hearing.steps.beside(step.entry) if e.position < step.entry.position)
        cause = next((self.causes[span] for span in (*before, *uses) if span in self.causes), None)
        message = f"this does not follow from {_lines(uses, step.span)}" if uses else "this does not follow"
        found = replace(found, message=message, caused_by=cause, origin=uses[-1] if uses else None)
        if mismatch:
            place = f"at {', '.join(mismatch.point)}, " if mismatch.point else ""
            found = replace(
                found, notes=(place + "the left side is {} and the right side is {}".format(*mismatch.values),)
            )
        if miss and not cause:
            found = replace(
                found, message=f"{message}, and one small edit would make it", repair=self._repair(step, miss)
            )
        return found

    def _corrected(self, step: Step, value: str) -> Repair | None:
        """The whole number that a last side should be."""
        result, maths = step.entry.written.right, step.entry.occurrence.maths
        if not (
            self.hearing.shows_repairs
            and value.isdigit()
            and result.kind == "number"
            and result is maths.formula.sides[-1]
        ):
            return None
        rewrite = Rewrite(0, f"write {value} for {result.text}", ((result, (value,)),))
        return (
            Repair(rewrite.description, edits_of(maths.text, rewrite), "follows")
            if step.entry.written.sign == "="
            else None
        )

    def _repair(self, step: Step, miss: NearMiss) -> Repair | None:
        """Without edits if they would change a side that a sound link shares."""
        hearing, text = self.hearing, step.entry.occurrence.maths.text
        beside = hearing.steps.beside(step.entry) if miss.kind != "direction" else ()
        sharing = (e.spans[0] for e in beside if (e.position < step.entry.position) == miss.is_on_left)
        is_shared = any(
            self._is_verified(s) or (s in hearing.rulings and hearing.rulings[s][1].follows) for s in sharing
        )
        edits = () if is_shared else edits_of(text, miss.rewrite)
        return Repair(described(text, miss.rewrite), edits, "follows") if hearing.shows_repairs else None


def _is_open(assertion: Assertion) -> bool:
    return not assertion.malformed and not (assertion.unread and assertion.unread.is_final)


def _rests_on(step: Step, ruling: Ruling) -> tuple[Span, ...]:
    evidence = ruling.near_miss or ruling.mismatch or ruling
    return tuple(sorted({span for n in evidence.facts for span in step.facts[n].spans}))


def _lines(spans: Iterable[Span], own: Span) -> str:
    places = list(dict.fromkeys(f"{span.file}:" * (span.file != own.file) + str(span.line) for span in sorted(spans)))
    return f"line{'s' * (len(places) > 1)} {', '.join(places)}"


def _in_order(results: list[Result], added: list[Result]) -> list[Result]:
    """Each added result goes before the first of its file that starts later."""
    waiting: dict[str, list[Result]] = {}
    for result in sorted(added, key=lambda result: result.span, reverse=True):
        waiting.setdefault(result.span.file, []).append(result)
    merged = []
    for result in results:
        own = waiting.get(result.span.file, [])
        while own and own[-1].span < result.span:
            merged.append(own.pop())
        merged.append(result)
    return merged + [result for own in waiting.values() for result in reversed(own)]
