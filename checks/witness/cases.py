"""The ways in which a claim can fail. Each is a claim about points, and refuting any one refutes the whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, cast

from ..language.build import FALSE, And, ForAll, Lambda, conjuncts
from ..language.claim import Claim
from ..language.registry import BINDERS
from ..language.sorts import INTEGER
from ..language.substitution import fresh, plain, replace, substitute
from ..language.terms import Term, number, subterms
from ..language.vocabulary import definition
from .rules import limits, offset, quantified


class Case(NamedTuple):
    given: tuple[Term, ...]
    goal: Term
    written: Term
    """The goal as its author would write it."""

    @property
    def symbols(self) -> tuple[Term, ...]:
        return Claim(self.given, self.goal).symbols


@lru_cache(maxsize=256)
def cases(claim: Claim) -> tuple[Case, ...]:
    found = []
    for given, goal, written in _opened(claim.given, claim.goal):
        parts = [part for hypothesis in given for part in _parts(plain(hypothesis))]
        case = _without_definitions(_without_existence(Case(tuple(dict.fromkeys(parts)), plain(goal), written)))
        case = _with_named_minimisers(case)
        found.append(case._replace(given=(*case.given, *_conventions(case))))
    return tuple(dict.fromkeys(found))


def _opened(given: tuple[Term, ...], goal: Term) -> Iterator[tuple[tuple[Term, ...], Term, Term]]:
    match goal:
        case Term("and", parts) if parts:
            for part in parts:
                yield from _opened(given, part)
        case Term("named" | "assuming" | "described", (inside, *_)):
            yield from _opened(given, inside)
        case Term("implies", (condition, conclusion)):
            yield from _opened((*given, condition), conclusion)
        case Term("forall", (variable, body)):
            point = fresh(variable.data, variable.sort, goal, *given)
            yield from _opened(given, substitute(body, {variable: point}))
        case Term("is", (*_, domain)) if goal.data == "Smooth" and domain.op != "universe":
            # A kink outside the domain is no fault, so only the bound on the gradient's change can fail.
            demands = conjuncts(cast(Term, definition(goal)))
            yield from _opened(given, And(*(demand for demand in demands if demand.data != "Differentiable")))
        case Term("is") if goal.data != "Invertible" and (meaning := definition(goal)) is not None:
            yield from _opened(given, meaning)
            # A direction makes the plainer counterexample, but the eigenvalues also find one that few directions show.
            if goal.data in ("PositiveSemidefinite", "PositiveDefinite"):
                yield given, goal, goal
        case Term("not", (denied,)):
            yield (*given, denied), FALSE, goal
            yield given, goal, goal
        case _:
            yield given, goal, goal


def _parts(hypothesis: Term) -> Iterator[Term]:
    """A hypothesis as statements that each say one thing."""
    variables, guards, body = quantified(hypothesis)
    if body.op == "not" and body.args[0].op in ("le", "lt"):
        left, right = body.args[0].args
        body = right < left if body.args[0].op == "le" else right <= left
    for part in conjuncts(body):
        whole = ForAll(variables, part, And(*guards))
        yield from _parts(whole) if body.op == "and" else [whole]


def _without_existence(case: Case) -> Case:
    """Give a name to whatever a hypothesis says exists."""
    for hypothesis in case.given:
        if hypothesis.op == "exists":
            variable, body = hypothesis.args
            name = fresh(variable.data, variable.sort, case.goal, *case.given)
            rest = [other for other in case.given if other is not hypothesis]
            return _without_existence(case._replace(given=(*rest, *_parts(substitute(body, {variable: name})))))
    return case


def _without_definitions(case: Case) -> Case:
    """Write out each function that a hypothesis gives by a formula at every point."""
    for hypothesis in case.given:
        variables, guards, body = quantified(hypothesis)
        if guards or body.op != "eq" or any(variable.sort == INTEGER for variable in variables):
            continue
        for head, value in (body.args, body.args[::-1]):
            left = list(variables)
            while head.op == "apply" and head.args[1] in left:
                left.remove(head.args[1])
                head, value = head.args[0], Lambda(head.args[1], value)
            known = head.op == "symbol" and head.sort.kind in ("function", "set") and head.sort == value.sort
            if known and not left and head not in value.free:
                goal, *given = (
                    plain(substitute(s, {head: value})) for s in (case.goal, *case.given) if s is not hypothesis
                )
                return _without_definitions(Case(tuple(p for g in given for p in _parts(g)), goal, case.written))
    return case


def _with_named_minimisers(case: Case) -> Case:
    """Where only the value f(argmin f) matters, any minimiser will do, and it need not be the only one."""
    nodes = list(subterms(case.goal, *case.given))
    for hypothesis in case.given:
        if hypothesis.data == "Minimizer" and (point := hypothesis.args[0]).op == "argmin":
            f = point.args[0]
            uses = [node for node in nodes if point in node.args and node is not hypothesis]
            if point.args == hypothesis.args[1:] and all(node.op == "apply" and node.args[0] is f for node in uses):
                name = fresh(f"argmin {f.data or ''}".strip(), point.sort, case.goal, *case.given)
                goal, *given = (replace(statement, {point: name}) for statement in (case.goal, *case.given))
                return _with_named_minimisers(Case(tuple(given), goal, case.written))
    return case


def _conventions(case: Case) -> Iterator[Term]:
    """What notes leave unsaid: a count starts at 1, and an index lies in the range that its sequence is summed over."""
    nodes = list(subterms(case.goal, *case.given))
    free = case.symbols
    sums = [node for node in nodes if node.op in ("sum", "product")]
    ends = [end for node in sums for end in node.args[2:]] + [node.args[1] for node in nodes if node.op == "iid"]
    entries = [node for node in nodes if node.op == "apply" and node.args[1].sort == INTEGER]
    places = [node.args[-1] for node in nodes if node.op in ("pow", "basis", "eigenvalue")] + [
        e.args[1] for e in entries
    ]
    ranges = [part for node in nodes if node.op in BINDERS and node.args[0].sort == INTEGER for part in node.free]
    for k in (symbol for symbol in free if symbol.sort == INTEGER):
        stated = limits(k, case.given)
        if not stated.lower and (k in ranges or any(k in place.free for place in ends + places)):
            yield number(1) <= k
        if stated.upper or any(k in end.free for end in ends):
            continue
        sequences = [entry.args[0] for entry in entries if offset(entry.args[1], k) == 0]
        for node in sums:
            index, body, _, high = node.args
            singled_out = any(part.op == "eq" and set(part.args) == {index, k} for part in subterms(body))
            summed = any(sequence(index) in subterms(body) for sequence in sequences)
            if (singled_out or summed) and all(symbol in free for symbol in high.free):
                yield k <= high
