"""Words that keep a sentence from being taken at face value: hedges, denials, and words that nothing used."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from .clauses import Clause, Role, Sentence
from .lexicon import Part
from .properties import RULES
from .subjects import Subjects
from .tokens import BREAK, Token

HEDGES = {
    "probability": "statements that hold with some probability are not checked",
    "limit": "statements about limits and large or small enough values are not checked",
    "denial": "it may be denied rather than asserted",
    "contradiction": "it is part of an argument by contradiction",
    "conditional": "conditional statements about chance are not checked",
}
_CHANGES = re.compile(r"(increase|decrease|raise|lower|reduce|enlarge|expand|shrink|grow|stretch|hurt|change|worsen)s?")


def hedge(sentence: Sentence, clause: Clause, formal: bool, in_proof: bool) -> str | None:
    """Why a conclusion is not read, if its sentence qualifies it in a way that claims cannot."""
    for token in _hedges_of(sentence, clause, formal):
        if formal or not token.means("vague", "equality"):
            return HEDGES.get(token.meaning, f'"{token.word}" qualifies it in a way that is not understood')
    if sentence.has(Role.WITNESS):
        return "statements that something exists are not checked"
    is_read = any(trait.negated for other in sentence.clauses if other.predicate for trait in other.predicate.traits)
    if not (in_proof or is_read) and any(token.means("not") for token in _without_lead_in(sentence.tokens)):
        return HEDGES["denial"]
    joints = [other.joint for other in sentence.clauses if other.concludes or other.joint == "iff"]
    return "it is one of several cases, or one side of an equivalence" if {"or", "iff", "⇐"} & {*joints} else None


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """In "projecting cannot increase distances: A", the negative belongs to the words, and A spells them out."""
    colon = next((place for place, token in enumerate(tokens) if token.means(":")), 0)
    words = [token for token in tokens[:colon] if token.part is not Part.FILLER]
    if any((token.means("formula") and not token.maths) or token.word == "following" for token in tokens[:colon]):
        return tokens
    harmless = [first for first, second in pairwise(words) if _CHANGES.fullmatch(second.word)]
    return [token for token in tokens if token not in harmless or token.word not in ("not", "cannot", "never")]


def _hedges_of(sentence: Sentence, clause: Clause, formal: bool) -> Iterator[Token]:
    """Outside a statement, a hedge that follows a further "let" does not count."""
    mentions, passed = clause.mentions(), False
    for token in sentence.tokens:
        if passed and token.part is Part.MOOD and not formal:
            return
        passed = passed or token.maths in mentions
        if token in sentence.hedges:
            yield token


def account_for(sentence: Sentence, subjects: Subjects) -> None:
    """In a statement, every word that can make a hypothesis must have made one."""
    scope, accounted = subjects.scope, {*subjects.accounted, *sentence.asides}
    for clause in sentence.clauses:
        if clause.role in (Role.CLAIM, Role.REASON):
            accounted.update(clause.subject.words(), clause.predicate.words() if clause.predicate else ())
    for before, token in pairwise([BREAK, *sentence.tokens]) if not sentence.is_part else ():
        is_telling = token.part in (Part.ADJECTIVE, Part.VERB) and token.meaning in RULES
        if is_telling and token not in accounted and not before.means("maybe"):
            scope.doubt(f'we cannot tell what "{token.word}" is said of')
    if any(clause.role in (Role.GOAL, Role.TERM) and clause.mentions() for clause in sentence.clauses):
        scope.doubt("a problem or a definition within the statement is not read")
    if len(_without_lead_in(sentence.tokens)) < len(sentence.tokens):
        scope.doubt("the words before the colon are not read")
    formulas = [token.maths for token in sentence.asides if token.maths]
    is_telling = any(maths.relations for maths in formulas) or any(t.part is Part.ADJECTIVE for t in sentence.asides)
    if is_telling and not sentence.asides[0].means("gloss"):
        scope.doubt("a remark in brackets is not read", (letter for maths in formulas for letter in maths.letters))
    if sentence.hedges and sentence.openers & {"let", "suppose", "define"} and not sentence.has(Role.CLAIM):
        scope.doubt(f'"{sentence.hedges[0].word}" in a hypothesis is not understood', level="ambiguity")
