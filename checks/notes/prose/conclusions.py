"""The clauses of a sentence that are asserted, as assertions with their hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from ...language.build import TRUE, And, conjuncts
from ...language.claim import Claim
from ...language.location import Span
from ...language.substitution import plain
from ...language.terms import Term, subterms
from .. import formulas
from ..assertion import Assertion, Variant
from ..formulas.syntax import Link, Malformed
from ..formulas.table import Reading
from .clauses import Clause
from .conventions import conventions, doubtful
from .descriptions import describe
from .scope import Doubt, Scope
from .subjects import UNREADABLE, Subjects
from .tokens import Maths


@dataclass(frozen=True)
class Stance:
    """How firmly a clause is asserted, and what it is part of."""

    base: Assertion
    """Its kind, label and statement, and any doubts or reasons to be tentative."""
    premises: tuple[Term, ...] = ()
    """Hypotheses of this clause alone."""
    hedge: str | None = None
    wants_hypotheses: bool = False
    """Whether it stands where a function or set with no hypothesis is a sign that we missed them."""


def claim(scope: Scope, premises: tuple[Term, ...], reading: Reading, weak: bool = False) -> Claim:
    """The reading with every hypothesis that is connected to it."""
    goal = reading.term
    own = [*premises, *reading.conditions, *(where for _, where in reading.indices)]
    given = [*scope.connected([goal, *own], weak), *own]
    return formulas.claim(_pruned([*given, *conventions(scope, given, goal)]), goal)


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
    main = claim(scope, stance.premises, reading)
    others = [replace(reading, term=term) for term in reading.alternatives]
    readings = [claim(scope, stance.premises, one, weak) for weak in (False, True) for one in (reading, *others)]
    statements = [reading.term, *stance.premises, *scope.connected([reading.term, *stance.premises])]
    nodes = set(subterms(*statements))
    doubts = [doubt for doubt in scope.doubts if _concerns(doubt, scope, nodes, letters)]

    def reasons(level: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(doubt.reason for doubt in doubts if doubt.level == level))

    used = dict.fromkeys(
        [*reading.term.free, *(s for given in statements if given.data == "Minimizer" for s in given.free)]
    )
    guessed = {entry.term for entry in scope.table.entries.values() if entry.guessed} | set(reading.undeclared)
    undeclared = [symbol for symbol in used if symbol in guessed and doubtful(scope, symbol)]
    described = {s for given in statements[1:] for s in (given.args[0] if given.data == "Minimizer" else given).free}
    described |= {s for given in statements[1:] for s in given.free if s.sort.kind != "function"}
    undeclared = [symbol for symbol in undeclared if symbol not in described]
    unknown = [symbol.data for symbol in undeclared if not symbol.sort.is_linear]
    tentative = stance.base.tentative or next(iter(reasons("gap")), None)
    if stance.wants_hypotheses:
        qualified = {free for given in statements[1:] if given.op in ("is", "forall") for free in given.free}
        unknown += [s.data for s in reading.term.free if s not in qualified and _is_rich(s) and s.data not in unknown]
    if unknown and stance.base.kind == "step":
        tentative = tentative or f"the notes say nothing here of {', '.join(unknown)}"
    unconvex = [n for n in subterms(main.goal, *main.given) if n.op == "project" and n.args[0].op == "symbol"]
    unconvex = [n for n in unconvex if not any(g.data == "ConvexSet" and g.args[0] is n.args[0] for g in main.given)]
    if unconvex:
        return replace(stance.base, span=span, unread="a projection is read only onto a convex set")
    return replace(
        stance.base,
        span=span,
        claim=main,
        doubts=tuple(
            dict.fromkeys((*stance.base.doubts, *reasons("doubt"), *reading.doubts, *_reshaped(scope, nodes)))
        ),
        ambiguities=reasons("ambiguity"),
        tentative=tentative,
        alternatives=tuple(other for other in dict.fromkeys(readings) if other != main),
        undeclared=tuple(undeclared),
    )


def _is_rich(symbol: Term) -> bool:
    """Whether it is a set or a function, and no mere list."""
    return symbol.sort.kind == "set" or (
        symbol.sort.kind == "function" and symbol.sort.parts[0].kind in ("real", "vector")
    )


def _reshaped(scope: Scope, nodes: set[Term]) -> Iterator[str]:
    """A hypothesis is lost if its letter was read with one shape there and with another here."""
    names = {node.data for node in nodes if node.op == "symbol"}
    current = {symbol for entry in scope.table.entries.values() for symbol in entry.term.free} | nodes
    guessed = {entry.term for entry in scope.table.entries.values() if entry.guessed}
    for fact in scope.facts:
        subject = fact.term.args[0] if fact.term.op == "is" and fact.block == scope.block and not fact.weak else None
        if subject in guessed and subject not in nodes and subject.data not in scope.introduced:
            yield f"a hypothesis is about {subject.data}, which appears nowhere else"
        for symbol in fact.term.free if fact.block == scope.block and not fact.weak else ():
            if symbol.data in names and symbol not in current:
                yield f"{symbol.data} seems to be used for two kinds of thing"


def _concerns(doubt: Doubt, scope: Scope, nodes: set[Term], letters: list[str]) -> bool:
    if doubt.operation:
        return any(node.op == doubt.operation for node in nodes)
    names = {node.data for node in nodes if node.op in ("symbol", "named")}
    for key, meaning in zip_longest(doubt.letters, doubt.meanings):
        term = scope.table.get(key)
        is_redeclared = (
            key in scope.table and term is not meaning and scope.introduced.get(key, scope.block) > doubt.block
        )
        is_twin = term is None and scope.table.twin(key) is not None
        if not (is_redeclared or is_twin) and (
            key in letters or term in nodes or (term is None and key.rstrip("_^") in names)
        ):
            return True
    return not doubt.letters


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
            yield replace(base, unread=str(error) or "it is nested too deeply")
            continue
        yield replace(found, variants=partial(_variants, scope.copy(), stance.premises, maths, link))


def _malformed(scope: Scope, base: Assertion, maths: Maths, link: Link, error: Malformed) -> Assertion:
    """A shape that was declared far away may be stale, and a formula that was cut is not the author's."""
    stale = any(key not in scope.introduced or any(key in d.letters for d in scope.doubts) for key in error.letters)
    if stale or maths.run.bare or (base.tentative if error.letters else not imbalance(maths, link)):
        return replace(base, unread=str(error))
    return replace(base, malformed=str(error))


def imbalance(maths: Maths, link: Link) -> str | None:
    """The fault of a link whose brackets do not balance. A side that two links share counts for the first."""
    sides = (link.left, link.right) if link is maths.formula.links[0] else (link.right,)
    faults = [side.text for side in sides if side.kind == "malformed"]
    return faults[0] if faults and "\ufffd" not in maths.text.string and not maths.run.bare else None


def _variants(scope: Scope, premises: tuple[Term, ...], maths: Maths, link: Link) -> Iterator[Variant]:
    return formulas.variants(maths.text, link, scope.table, partial(claim, scope, premises))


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
    )
