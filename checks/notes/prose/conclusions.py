"""The clauses of a sentence that are asserted, as assertions with their hypotheses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...language.build import TRUE, And, conjuncts
from ...language.claim import Claim
from ...language.location import Span
from ...language.substitution import plain
from ...language.terms import Term, subterms
from .. import formulas
from ..assertion import Assertion, Variant
from ..formulas.names import argument_sorts
from ..formulas.syntax import Link, Malformed, is_letter, items
from ..formulas.table import Reading
from .clauses import Clause
from .conventions import conventions
from .descriptions import describe
from .scope import Scope
from .subjects import UNREADABLE, Subjects
from .tokens import Maths
from .trust import weighed

_NUMBERED = re.compile(r"(^|\\\\|\\q?quad)[\s&]*(\d{1,2}|[a-e]|[ivx]{1,4})\)")
"""A row of a display that opens with a label such as 2)."""


@dataclass(frozen=True)
class Stance:
    """How firmly a clause is asserted, and what it is part of."""

    base: Assertion
    """Its kind, label and statement, and any doubts or reasons to be tentative."""
    premises: tuple[Term, ...] = ()
    """Hypotheses of this clause alone."""
    hedge: str | None = None


def _hypotheses(scope: Scope, premises: tuple[Term, ...], reading: Reading) -> tuple[list[Term], list[Term]]:
    """All that is connected to a reading, without and with what may have lapsed."""
    own = [*premises, *reading.conditions, *(where for _, where in reading.indices)]
    firm, weak = scope.connected([reading.term, *own])
    return [*firm, *own], [*weak, *own]


def _claim(scope: Scope, given: list[Term], goal: Term) -> Claim:
    return formulas.claim(_pruned([*given, *conventions(scope, given, goal)]), goal, scope.table.own_letters())


def _pruned(given: list[Term]) -> list[Term]:
    """Without repeats, and without T ≥ 0 beside T ≥ 1."""
    parts = {
        plain(part) if part.size < 12 else part: part
        for whole in reversed(given)
        for part in reversed(conjuncts(whole))
    }
    floors = [
        (part.args[1], part.args[0].data, part.op == "lt")
        for part in parts
        if part.op in ("le", "lt") and part.args[0].op == "number"
    ]
    best = {term: (floor, strict) for term, floor, strict in sorted(floors, key=lambda found: found[1:])}

    def is_weaker(part: Term) -> bool:
        return (
            part.op in ("le", "lt")
            and part.args[0].op == "number"
            and best[part.args[1]] > (part.args[0].data, part.op == "lt")
        )

    kept = {written for part, written in parts.items() if not is_weaker(part)}
    return [part for part in dict.fromkeys(part for whole in given for part in conjuncts(whole)) if part in kept]


def assertion(scope: Scope, stance: Stance, span: Span, reading: Reading, letters: list[str]) -> Assertion:
    given, with_weak = _hypotheses(scope, stance.premises, reading)
    main = _claim(scope, given, reading.term)
    convex = [fact.args[0] for fact in main.given if fact.data == "ConvexSet"]
    onto = [node.args[0] for node in subterms(main.goal, *main.given) if node.op == "project"]
    if any(domain.op == "symbol" and domain not in convex for domain in onto):
        return replace(stance.base, span=span, unread="a projection is read only onto a convex set")
    others = [_hypotheses(scope, stance.premises, replace(reading, term=goal)) for goal in reading.alternatives]
    claims = [_claim(scope, with_weak, reading.term)] if with_weak != given else []
    claims += [
        _claim(scope, part, goal) for goal, both in zip(reading.alternatives, others, strict=True) for part in both
    ]
    alternatives = tuple(other for other in dict.fromkeys(claims) if other != main)
    base = replace(stance.base, span=span, claim=main, alternatives=alternatives)
    return weighed(base, scope, reading, given, letters)


def links(subjects: Subjects, stance: Stance, maths: Maths, start: int = 0) -> Iterator[Assertion]:
    """One assertion for each relation of a chain."""
    scope = subjects.scope
    subjects.recall(maths.letters)
    for link in maths.formula.links[start:]:
        span = maths.text.span(link.start, link.end)
        base = replace(stance.base, span=span)
        if stance.hedge:
            yield replace(base, unread=stance.hedge)
            continue
        try:
            found = assertion(scope, stance, span, formulas.relation(link, scope.table), list(link.letters))
        except Malformed as error:
            found = _malformed(scope, base, maths, link, error)
        except UNREADABLE as error:
            fault = None if base.tentative else _missing_argument(scope, link)
            yield replace(base, malformed=fault, unread=None if fault else str(error) or "it is nested too deeply")
            continue
        yield replace(found, variants=partial(_variants, scope.copy(), stance.premises, maths, link))


def _malformed(scope: Scope, base: Assertion, maths: Maths, link: Link, error: Malformed) -> Assertion:
    """A shape that was declared far away may be stale, and a formula that was cut is not the author's."""

    def is_sure(key: str) -> bool:
        is_own = scope.introduced.get(key, -1) >= scope.statement
        return (is_own or key in scope.lasting) and not any(key in d.letters for d in scope.doubts)

    stale = not all(map(is_sure, error.letters))
    if not base.tentative and (fault := _missing_argument(scope, link)):
        return replace(base, malformed=fault)
    if stale or maths.run.bare or (base.tentative if error.letters else not imbalance(maths, link)):
        return replace(base, unread=str(error))
    return replace(base, malformed=str(error))


def _missing_argument(scope: Scope, link: Link) -> str | None:
    """The fault of a line of a proof that calls a declared function both with all its arguments and with fewer."""
    calls = [node.parts for side in (link.left, link.right) for node in side.walk() if node.kind == "call"]
    counts = {(called.key, len(items(group.parts[0]))) for called, group in calls if is_letter(called)}
    for written, count in sorted(counts) if scope.statement <= scope.block else ():
        key = written if written in scope.table else scope.table.twin(written) or written
        if key not in scope.table.entries or key not in scope.table or any(key in d.letters for d in scope.doubts):
            continue
        wanted = len(argument_sorts(scope.meaning(key)))
        if count < wanted and (written, wanted) in counts and scope.meaning(key).op == "symbol":
            return f"{written} takes {wanted} arguments, not {count}"
    return None


def imbalance(maths: Maths, link: Link) -> str | None:
    """The fault of a link whose brackets do not balance. A side that two links share counts for the first."""
    sides = (link.left, link.right) if link is maths.formula.links[0] else (link.right,)
    faults = [side.text for side in sides if side.kind == "malformed"]
    if _NUMBERED.search(maths.text.string):
        return None
    return faults[0] if faults and "\ufffd" not in maths.text.string and not maths.run.bare else None


def _variants(scope: Scope, premises: tuple[Term, ...], maths: Maths, link: Link) -> Iterator[Variant]:
    def to_claim(reading: Reading) -> Claim:
        return _claim(scope, _hypotheses(scope, premises, reading)[0], reading.term)

    return formulas.variants(maths.text, link, scope.table, to_claim)


def in_words(subjects: Subjects, stance: Stance, clause: Clause, span: Span) -> Iterator[Assertion]:
    """A conclusion such as "f is 2λ-strongly convex"."""
    base = replace(stance.base, span=span)
    if stance.hedge:
        yield replace(base, unread=stance.hedge)
        return
    subjects.recall(clause.letters)
    subjects.readings, subjects.extra = [], []
    described = describe(subjects, clause, assumed=False)
    goal = And(*described.statements)
    if described.unread or goal is TRUE:
        yield replace(base, unread=described.unread[0] if described.unread else "it says nothing that we can check")
        return
    try:
        yield assertion(subjects.scope, stance, span, merged(goal, subjects), clause.letters)
    except UNREADABLE as error:
        yield replace(base, unread=str(error))


def merged(goal: Term, subjects: Subjects) -> Reading:
    """One reading from those of all the formulas in a clause."""
    readings = subjects.readings
    return Reading(
        goal,
        undeclared=tuple(symbol for reading in readings for symbol in reading.undeclared),
        indices=tuple(pair for reading in readings for pair in reading.indices if pair[0] in goal.free),
        conditions=(*(term for reading in readings for term in reading.conditions), *subjects.extra),
        doubts=tuple(doubt for reading in readings for doubt in reading.doubts),
        is_afresh=any(reading.is_afresh for reading in readings),
    )
