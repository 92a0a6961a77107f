"""Conclusions that are one statement as a whole: "A or B", "there is a c such that A", "it is false that A"."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ...language.build import And, Exists, ForAll, Not
from ...language.terms import Term
from ..assertion import Assertion
from ..documents.spans import covering
from ..formulas.syntax import Unread
from . import conclusions
from .clauses import Clause, Role, Sentence
from .closure import quantified
from .equivalences import side
from .hypotheses import Hypotheses
from .introductions import Introductions
from .lexicon import Part
from .quantifiers import variables
from .rewording import place_of_absence
from .subjects import UNREADABLE, Subjects

_DENIALS = ("false", "not true", "untrue", "incorrect", "not the case")
_COUNTS = {"exactly", "exactly one", "a single", "single", "two", "three", "another"}
_OF_SOME_SIZE = "what it denies may be meant to fail only in some dimension, or for some of its letters"


def compound(sentence: Sentence, subjects: Subjects, base: Assertion, concluded: frozenset[str]) -> Assertion | None:
    """The sentence as one assertion, if it has one of these forms and leaves no doubt about what governs what."""
    clauses = sentence.clauses
    negations = [token for token in sentence.tokens if token.means("not")]
    is_absence = len(negations) == 1 and place_of_absence(sentence.tokens) is not None
    if sentence.is_part or (negations and not is_absence):
        return None
    if _is_denial(sentence):
        given, read = [], _denied
        base = replace(base, tentative=_OF_SOME_SIZE)
    elif sentence.hedges or (sentence.has(Role.WITNESS) and sentence.words & _COUNTS):
        return None
    elif sentence.has(Role.WITNESS):
        start = next(n for n, clause in enumerate(clauses) if clause.role in (Role.WITNESS, Role.CLAIM))
        given, read = clauses[:start], _absence if is_absence else _existence
    elif _offers_a_choice(sentence):
        given, read = [clause for clause in clauses if clause.role is not Role.CLAIM], _choice
    else:
        return None
    stated = [clause for clause in clauses if clause not in given]
    span = covering([span for clause in stated if (span := clause.span)] or [base.span])
    Hypotheses(subjects, given, True, concluded).take()
    subjects.readings, subjects.extra = [], []
    try:
        reading = conclusions.merged(read(subjects, stated), subjects)
        reading = replace(
            reading, conditions=tuple(c for c in reading.conditions if set(c.free) <= {*reading.term.free})
        )
        return conclusions.assertion(subjects.scope, conclusions.Stance(base), span, reading, [])
    except UNREADABLE as error:
        return replace(base, span=span, unread=str(error))


def _is_denial(sentence: Sentence) -> bool:
    """Whether it starts "it is false that" or ends "is false"."""
    hedges = [token for token in sentence.hedges if token.word.lower() != "in general"]
    if len(hedges) != 1 or hedges[0].word.lower() not in _DENIALS:
        return False
    if "for any" in sentence.words:
        return False  # After a denial, it may mean "for none".
    words = [token for token in sentence.tokens if token.part is not Part.FILLER and token.word.lower() != "in general"]
    return (words[-1] is hedges[0] and words[-2:][0].means("be")) or (words[0].means("it") and hedges[0] in words[2:3])


def _offers_a_choice(sentence: Sentence) -> bool:
    """ "A, or equivalently B" and "A, or B" may only put one thing in two ways."""
    is_restated = any(token.means("gloss") for token in sentence.tokens) or (
        "either" not in sentence.words and any(a.means(",") and b.means("or") for a, b in pairwise(sentence.tokens))
    )
    return not is_restated and any(clause.concludes and clause.joint == "or" for clause in sentence.clauses)


def _choice(subjects: Subjects, clauses: list[Clause]) -> Term:
    if any(clause.joint != "or" for clause in [clause for clause in clauses if clause.concludes][1:]):
        raise Unread('we cannot tell how "and" and "or" are grouped')
    cases = side(subjects, [replace(clause, group=None) for clause in clauses if clause.concludes])
    if cases.op != "or":
        raise Unread("one of the cases is not read")
    return cases


def _denied(subjects: Subjects, clauses: list[Clause]) -> Term:
    formulas = [clause for clause in clauses if clause.role is Role.CLAIM and clause.maths and clause.maths.relations]
    ranges = [clause for clause in clauses if clause.role is Role.RANGE]
    others = [c for c in clauses if c not in (*formulas, *ranges) and not c.subject.trait("formula")]
    if len(formulas) != 1 or not ranges or any(clause.mentions() for clause in others):
        raise Unread("a denial is read only of one formula, with the ranges of its letters")
    points, whole = _opened(side(subjects, [*formulas, *ranges]), "forall")
    return Exists(points, And(whole.args[0], Not(whole.args[1])) if whole.op == "implies" else Not(whole))


def _opened(statement: Term, quantifier: str) -> tuple[list[Term], Term]:
    points = []
    while statement.op == quantifier:
        point, statement = statement.args
        points.append(point)
    return points, statement


def _absence(subjects: Subjects, clauses: list[Clause]) -> Term:
    points, body = _opened(_existence(subjects, clauses), "exists")
    return ForAll(points, Not(body))


def _existence(subjects: Subjects, clauses: list[Clause]) -> Term:
    """ "There is a c such that A for all x", or "A for some c" with no other quantifier beside it."""
    witnesses = [clause for clause in clauses if clause.role is Role.WITNESS]
    group = witnesses[0].group
    is_trailing = clauses[0].role is Role.CLAIM
    if (
        group is None
        or any(c.group is not group for c in witnesses)
        or (is_trailing and clauses[-1].group is not group)
    ):
        raise Unread("we cannot tell what may depend on what")
    if is_trailing and any(clause.role is Role.RANGE for clause in clauses):
        raise Unread("we cannot tell what may depend on what")
    subject = witnesses[0].subject
    own = [c for c in witnesses if c.subject is subject and (c.maths in subject.symbols or c.predicate is subject)]
    keys = variables(group, own)
    if not keys or subject.trait("unique") or any(key in subjects.table for key in keys):
        raise Unread("we cannot tell what is said to exist")
    reader = Introductions(subjects, [replace(clause, role=Role.RANGE) for clause in own], formal=True)
    known = {*subjects.table.entries, *subjects.scope.introduced}
    with quantified(reader, [group]) as bind:
        body = side(subjects, [replace(c, group=None) if c in witnesses else c for c in clauses if c not in own])
        whole, points = bind(body), []
    while whole is not body and whole.op == "forall":
        point, whole = whole.args
        points.append(point)
    goal = Exists(points, body if whole is body else And(*whole.args))
    if not points or any(letter.data not in known and letter.data + "_" not in known for letter in goal.free):
        raise Unread("we cannot tell what may depend on what")
    return goal
