"""Theorems and known slips written in Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..notes.assertion import Assertion
from ..result import Result
from ..runtime.runner import Failed, Inherited, Plan, ask
from . import tasks
from .decision import Decision, Judge
from .lines import Line
from .repairs import mend
from .tasks import Derived

if TYPE_CHECKING:
    from ..authoring.theorem import Slip, Theorem

HEADLINE_INSTANCES = 100_000
LIBRARY_SHARE = 10
"""The other library results are proved and many, so each gets one part in so many of the instances."""


def plans(judge: Judge, entries: Iterable[Theorem | Slip], library: bool = False) -> Iterator[Plan[Result]]:
    """One plan for each statement, followed by one for each of its steps."""
    from ..authoring.theorem import Slip

    for number, entry in enumerate(entries):
        if isinstance(entry, Slip):
            yield _slip(judge, entry, number)
            continue
        theorem = Inherited(entry, identity=entry.name if library else None)
        yield _statement(judge, theorem, number)
        yield from (_step(judge, theorem, number, index) for index in range(len(entry.steps)))


def _derive(judge: Judge, theorem: Inherited[Theorem]) -> Plan[Derived]:
    # A library result is given no lemmas but those that it cites, so it cannot rest on itself.
    try:
        return (yield from ask(tasks.derive, theorem, None if theorem.identity else judge.lemmas))
    except Failed as failure:
        return Derived(refusal=str(failure))


def _instances(judge: Judge, theorem: Inherited[Theorem]) -> int:
    if theorem.identity and theorem.value.headline:
        return max(judge.instances, HEADLINE_INSTANCES)
    return max(1, judge.instances // LIBRARY_SHARE) if theorem.identity else judge.instances


def _statement(judge: Judge, theorem: Inherited[Theorem], number: int) -> Plan[Result]:
    entry, built_in = theorem.value, theorem.identity is not None
    searched = yield from judge.search(entry.statement, _instances(judge, theorem))
    derived = Derived() if searched.counterexample and not entry.steps else (yield from _derive(judge, theorem))
    decision = Decision(entry.statement, searched, derived.derivation)
    if decision.is_open and derived.step is not None and not built_in:
        decision = yield from judge.prove(decision, effort=tasks.Effort.WHOLE)
    result = (yield from judge.look_for_contradiction(decision)).result(entry.span, "statement")
    if decision.fails and not built_in:
        line = Line(Assertion(entry.span, "statement", claim=entry.statement), decision)
        yield from mend(judge, line, None, None)
        result = replace(result, repair=line.repair)
    if derived.refusal and derived.step is None and not result.is_finding:
        if entry.steps or built_in:
            result = replace(result, rule="refused-proof", message=derived.refusal)
        else:
            result = replace(result, notes=(*result.notes, derived.refusal))
    return replace(result, label=entry.name, statement=number, intuition=entry.intuition, tight_for=entry.tight_for)


def _step(judge: Judge, theorem: Inherited[Theorem], number: int, index: int) -> Plan[Result]:
    step = theorem.value.steps[index]
    derived = yield from _derive(judge, theorem)
    if derived.derivation:
        decision = Decision(step.claim, (yield from judge.search(step.claim, None)), derived.derivation)
    else:
        decision = yield from judge.decide(step.claim)
    result = decision.result(step.span, "step")
    if derived.derivation:
        result = replace(result, derivation=None)  # it is shown once, with the statement
    elif derived.step == index and not result.is_finding:
        notes = ("the line itself is true, so it is the reason given that falls short",) if decision.proved else ()
        result = replace(result, rule="refused-proof", message=derived.refusal or "", notes=notes, derivation=None)
    return replace(result, label=theorem.value.name, statement=number, reason=step.reason)


def _slip(judge: Judge, slip: Slip, number: int) -> Plan[Result]:
    searched = yield from judge.search(slip.statement, max(judge.instances, HEADLINE_INSTANCES))
    result = Decision(slip.statement, searched).result(slip.span, "slip")
    if searched.counterexample:
        result = replace(result, rule="known-slip", message="")
    else:
        reason = searched.reason or "the search found no counterexample"
        result = replace(result, rule="undecided", message=f"this is listed as a slip, but {reason}")
    garbles = slip.garbles.name if slip.garbles else None
    return replace(result, label=slip.name, statement=number, intuition=slip.intuition, garbles=garbles)
