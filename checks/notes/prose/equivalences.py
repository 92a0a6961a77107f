"""Statements of the form "A if and only if B", where each side may have quantifiers of its own."""

from __future__ import annotations

from dataclasses import replace

from ...language.build import And, ForAll, Iff, Or
from ...language.terms import Term, subterms
from ..assertion import Assertion
from ..documents.spans import covering
from ..formulas.syntax import Unread
from . import conclusions
from .clauses import Clause, Role, Sentence
from .closure import quantified
from .descriptions import describe
from .hypotheses import Hypotheses
from .introductions import Introductions
from .subjects import UNREADABLE, Subjects


def equivalence(sentence: Sentence, subjects: Subjects, base: Assertion, concluded: frozenset[str]) -> Assertion:
    clauses = sentence.clauses
    turn = next(position for position, clause in enumerate(clauses) if clause.joint == "iff")
    first = next((position for position, clause in enumerate(clauses) if clause.role is Role.CLAIM), turn)
    span = covering([span for clause in clauses[first:] if (span := clause.span)] or [base.span])
    if first and (mention := clauses[first - 1].maths) and not (mention.keys or mention.relations):
        first -= 1  # The ∇f(x) of "∇f(x) vanishes" introduces nothing.
    Hypotheses(subjects, clauses[:first], True, concluded).take()
    try:
        if sentence.hedges or sentence.has(Role.WITNESS):
            raise Unread("an equivalence with a qualifier is not read")
        left, right = side(subjects, clauses[first:turn]), side(subjects, clauses[turn:])
        goal = Iff(_everywhere(subjects, left, right), _everywhere(subjects, right, left))
        return conclusions.assertion(
            subjects.scope, conclusions.Stance(base), span, conclusions.merged(goal, subjects), []
        )
    except UNREADABLE as error:
        return replace(base, span=span, unread=str(error))


def _everywhere(subjects: Subjects, statement: Term, other: Term) -> Term:
    """A point that only one side speaks of, and no hypothesis, is any point there."""
    scope = subjects.scope
    points = [node.args[1] for node in subterms(statement) if node.op in ("apply", "grad", "hessian")]
    loose = [
        p
        for p in statement.free
        if p in points and p not in other.free and not any(p in fact.term.free for fact in scope.facts)
    ]
    return ForAll([point for point in loose if point not in scope.table.dependent], statement)


def side(subjects: Subjects, clauses: list[Clause]) -> Term:
    """The clauses as one statement, closed over their own quantifiers."""
    if any(clause.role is not Role.RANGE for clause in clauses if clause.group):
        raise Unread("an equivalence with conditions is not read")
    groups = list(dict.fromkeys(clause.group for clause in clauses if clause.group))
    parts: list[Term] = []
    with quantified(Introductions(subjects, clauses, formal=True), groups) as bind:
        for clause in (clause for clause in clauses if not clause.group):
            if clause.maths is None:
                described = describe(subjects, clause, assumed=False)
                if described.unread:
                    raise Unread(described.unread[0])
                said = described.statements
            else:
                said = [subjects.relation(clause.maths)] if clause.maths.relations else []
            parts += [Or(parts.pop(), And(*said))] if clause.joint == "or" and parts else said
        if not parts:
            raise Unread("one side of the equivalence is not read")
        return bind(And(*parts))
