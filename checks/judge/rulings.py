"""Asks the referee about the steps of a document, and puts its rulings among the verdicts on claims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..language.location import Span
from ..notes.assertion import Assertion, Notes
from ..notes.formulas.variants import described, edits_of
from ..referee.case import Ruling
from ..referee.entries import Entry
from ..referee.steps import Step, Steps
from ..result import VERIFIED, Repair, Result
from ..runtime.runner import Failed, Plan, ask
from . import tasks
from .evidence import rule_broken


class Hearing:
    """The rulings on one document."""

    def __init__(self, notes: Notes, shows_repairs: bool) -> None:
        self.notes, self.shows_repairs = notes, shows_repairs
        self.steps = Steps(notes.occurrences)
        self.assertions = {assertion.span: assertion for assertion in notes.assertions}
        # Text that is used twice has one place and two meanings.
        uses = Counter(assertion.span for assertion in notes.assertions)
        self.entries = {entry.spans[0]: entry for entry in self.steps.links() if uses[entry.spans[0]] < 2}
        self.rulings: dict[Span, tuple[Step, Ruling]] = {}
        self.heard: set[Span] = set()

    def plans(self, is_asked: Callable[[Span], bool]) -> list[Plan[None]]:
        """For the steps that are asked about, and then for those that they rest on. Call it until it gives none."""
        wanted = {span for span in self.entries if is_asked(span)} if not self.heard else set()
        for step, ruling in self.rulings.values():
            wanted.update(
                _rests_on(step, ruling), *(e.spans for e in self.steps.beside(step.entry) if _is_against(ruling))
            )
        new = sorted(wanted - self.heard)
        self.heard.update(new)
        return [self._hear(self.entries[span]) for span in new if self._is_step(span)]

    def _is_step(self, span: Span) -> bool:
        entry = self.entries.get(span)
        if entry is None or span in self.assertions:
            return entry is not None and not self.assertions[span].malformed
        return not self.notes.is_silent(span) and self.steps.may_be_claimed(entry)

    def _hear(self, entry: Entry) -> Plan[None]:
        step = self.steps.step(entry)
        with suppress(Failed):  # The line keeps the verdict that it has.
            ruling = yield from ask(tasks.referee, step.case(not self.notes.is_disowned(step.span)))
            self.rulings[step.span] = step, ruling

    def settled(self) -> set[Span]:
        """The steps that follow, and so need no long search for a proof."""
        return {span for span, (step, ruling) in self.rulings.items() if ruling.follows and not step.is_statement}

    def merged(self, results: Sequence[Result]) -> list[Result]:
        found = {result.span: result for result in results if result.span in self.rulings}
        flagged = {result.span: result.caused_by or result.span for result in results if result.is_finding}
        verified = {result.span for result in results if result.verdict in VERIFIED}
        added = []
        # A statement is judged after its proof.
        for step, ruling in sorted(
            self.rulings.values(), key=lambda pair: (pair[0].is_statement, pair[0].entry.position)
        ):
            old = found.get(step.span)
            new = (
                self._follows(step, ruling, old, flagged, verified)
                if ruling.follows
                else self._fails(step, ruling, old, flagged, verified)
            )
            if new is not None:
                found[step.span] = new
                added += [new] * (old is None)
                flagged.pop(step.span, None)
                verified.discard(step.span)
                if new.is_finding or new.origin in flagged:
                    flagged[step.span] = new.caused_by or new.origin in flagged and flagged[new.origin] or step.span
                verified |= {step.span} if new.verdict in VERIFIED else set()
        return _in_order(
            [found.get(result.span, result) if result.span in self.rulings else result for result in results], added
        )

    def _blank(self, step: Step, old: Result | None) -> Result:
        spoken = step.entry.occurrence.spoken
        kind, label = (old.kind, old.label) if old else ("step", None)
        return Result(step.span, kind, "undecided", label=label, statement=old.statement if old else spoken.statement)

    def _follows(
        self, step: Step, ruling: Ruling, old: Result | None, flagged: dict[Span, Span], verified: set[Span]
    ) -> Result | None:
        rests_on = _rests_on(step, ruling)
        if old and (old.verdict in VERIFIED or old.level == "error" or (old.is_finding and not rests_on)):
            return None
        if old is None and step.entry.is_first and step.entry.defines and not rests_on:
            return None
        if step.is_statement:
            lines = [
                span for n in ruling.facts if step.facts[n].is_in_proof_of(step.entry) for span in step.facts[n].spans
            ]
            if not (old and lines and verified.issuperset(lines) and not old.is_finding and self._is_plain(step)):
                return None
        for span in (span for span in rests_on if span in flagged):
            cause = flagged[span]
            message = f"it rests on line {cause.line}, which has a finding"
            return replace(self._blank(step, old), message=message, origin=span) if old and not old.is_finding else None
        reasons = [*([_lines(rests_on, step.span)] if rests_on else []), *ruling.laws]
        return replace(
            self._blank(step, old),
            rule="follows",
            message=f"it follows from {' and '.join(reasons)}"
            if reasons
            else "it holds wherever its sides are defined",
            rests_on=rests_on,
            notes=tuple(f"it takes for granted that {guess}" for guess in ruling.guesses),
            instances=old.instances if old else 0,
        )

    def _is_plain(self, step: Step) -> bool:
        """Whether the formula is all that the statement claims."""
        assertion: Assertion = self.assertions[step.span]
        return assertion.claim is not None or not assertion.doubts

    def _fails(
        self, step: Step, ruling: Ruling, old: Result | None, flagged: dict[Span, Span], verified: set[Span]
    ) -> Result | None:
        rule = None if self.notes.is_disowned(step.span) else rule_broken(step.entry, ruling)
        if rule is None or (old and (old.verdict in (*VERIFIED, "tested") or old.level == "error")):
            return None
        found = replace(self._blank(step, old), rule=rule)
        if old and old.is_finding and found.level != "error":
            return None
        if ruling.values:
            return replace(found, message="the left side is {}, and the right side is {}".format(*ruling.values))
        miss, mismatch = ruling.near_miss, ruling.mismatch
        evidence = miss or mismatch or ruling
        uses = tuple(span for n in evidence.facts for span in step.facts[n].spans)
        before = [
            span
            for entry in self.steps.beside(step.entry)
            if entry.position < step.entry.position
            for span in entry.spans
        ]
        cause = next((flagged[span] for span in (*before, *uses) if span in flagged), None)
        against = f" from {_lines(uses, step.span)}" if uses else ""
        found = replace(
            found, message=f"this does not follow{against}", caused_by=cause, origin=uses[0] if uses else None
        )
        if mismatch:
            place = f"at {', '.join(mismatch.point)}, " if mismatch.point else ""
            found = replace(
                found,
                notes=(f"{place}the left side is {mismatch.values[0]} and the right side is {mismatch.values[1]}",),
            )
        if miss and not cause:
            found = replace(
                found,
                message=f"{found.message}, and one small edit would make it",
                repair=self._repair(step, ruling, verified),
            )
        return found

    def _repair(self, step: Step, ruling: Ruling, verified: set[Span]) -> Repair | None:
        """Without edits if they would change a side that a sound link shares."""
        miss, text = ruling.near_miss, step.entry.occurrence.maths.text
        assert miss is not None
        sharing = [e for e in self.steps.beside(step.entry) if (e.position < step.entry.position) == miss.is_on_left]
        is_shared = any(
            e.spans[0] in verified or self.rulings.get(e.spans[0], (e, Ruling()))[1].follows for e in sharing
        )
        edits = () if is_shared and not miss.description.startswith("reverse") else edits_of(text, miss.rewrite)
        return Repair(described(text, miss.rewrite), edits, "follows") if self.shows_repairs else None


def _is_against(ruling: Ruling) -> bool:
    return bool(ruling.near_miss or ruling.mismatch or ruling.is_out_of_line)


def _rests_on(step: Step, ruling: Ruling) -> tuple[Span, ...]:
    evidence = ruling.near_miss or ruling.mismatch or ruling
    return tuple(dict.fromkeys(span for n in evidence.facts for span in step.facts[n].spans))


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
