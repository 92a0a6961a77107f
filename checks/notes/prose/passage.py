"""A run of sentences in one scope: a statement, a proof, or a stretch of prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from ...language.build import And, Not
from ..assertion import Assertion
from . import coinages, glossary
from .algorithms import supply_descent
from .asserting import Asserter, Thread
from .clauses import Role, Sentence
from .compounds import compound
from .equivalences import equivalence
from .hypotheses import Hypotheses
from .qualifiers import account_for
from .roles import Place, settle
from .scope import Scope
from .subjects import Subjects

_FOR_EXAMPLE = {"for example", "for instance", "e.g."}
_IN_ADDITION = {"in addition", "moreover", "also", "further", "furthermore", "additionally"}
_UNSPOKEN_ASSUMPTIONS = {"conversely", "converse", "inductive", "wlog", "generality"}
_BY_CONTRADICTION = {"suppose not", "by contradiction"}
_ALTERNATIVES = re.compile(r"\b(one|either|none) of (the following|these)")
_TWO_DIRECTIONS = "each direction of an equivalence assumes one side, and we cannot tell which"


@dataclass
class Passage:
    scope: Scope
    place: Place
    base: Assertion
    """What all its assertions share."""
    chains: Iterator[int] = field(default_factory=count)
    concluded: frozenset[str] = frozenset()
    """The letters that the conclusions of a statement use."""
    parts: dict[str, Scope] = field(default_factory=dict)
    """The scopes of the numbered parts of the statement."""
    thread: Thread = field(default_factory=Thread)
    defined_a_word: bool = False
    algorithm: str | None = None
    """The one that a statement names."""

    def read(self, sentence: Sentence, last: bool = False) -> list[Assertion]:
        """`last` marks the final sentence of a statement."""
        if self.place is not Place.PROOF:
            glossary.note_notation(sentence, self.scope)
        if self.place is Place.PROSE and glossary.defines_a_word(sentence, self.scope):
            glossary.learn(sentence, self.scope)
            glossary.learn_stability(sentence, self.scope)
            coinages.learn(sentence, self.scope)
            self.defined_a_word = self.thread.explaining = True
            return []
        if self.defined_a_word and self.scope.in_definition and glossary.learn_stability(sentence, self.scope):
            return []
        if sentence.tokens[-1].word == "?":
            return []
        passage = replace(self, scope=self.scope.copy()) if self._is_example(sentence) else self
        found = passage._read(sentence, last)
        self.thread.explaining = False
        return found

    def _is_example(self, sentence: Sentence) -> bool:
        """What "for example, f(x) = x⁴ is convex" says of f ends with the sentence."""
        mentioned = [clause.maths for clause in sentence.clauses if clause.opener == "the" and clause.maths]
        functions = [maths.keys[0] for maths in mentioned if maths.defines_a_function and not maths.run.display]
        redefines = sentence.has(Role.CLAIM) and any(key in self.scope.table for key in functions)
        return (
            self.place is Place.PROSE and not self.scope.standing and (redefines or bool(sentence.words & _FOR_EXAMPLE))
        )

    def _read(self, sentence: Sentence, last: bool) -> list[Assertion]:
        scope, thread, formal = self.scope, self.thread, self.place is Place.STATEMENT
        for clause in sentence.clauses if thread.cued or sentence.tokens[0].means("⇒") else ():
            clause.opener = clause.opener or "then"
        thread.cued = sentence.mood == (Role.CLAIM, "then") and sentence.is_open
        subjects = Subjects(scope)
        subjects.recall([key for key in _spoken_of(sentence) if not formal])
        settle(sentence, scope, self.place, last)
        self._change_case(sentence)
        if formal and any(clause.joint == "iff" for clause in sentence.clauses):
            found = [equivalence(sentence, subjects, self.base, self.concluded)]
            scope.doubt(_TWO_DIRECTIONS, level="gap")
            return found
        if formal and last and (whole := compound(sentence, subjects, self.base, self.concluded)):
            return [whole]
        hypotheses = Hypotheses(subjects, sentence.clauses, formal, self.concluded)
        if not (thread.absurd and self.place is Place.PROSE):
            hypotheses.take()
        if formal:
            self._complete(sentence, subjects)
        found = Asserter(sentence, subjects, self.place, self.base, thread, self.chains).assertions()
        if self.place is Place.PROSE:
            self._follow_argument(sentence, bool(found))
        if self.place is Place.PROSE and not thread.cued:
            scope.doubts = [doubt for doubt in scope.doubts if doubt not in hypotheses.passing_doubts]
        thread.case = (
            hypotheses.conditions or (hypotheses.suppositions if self.place is Place.PROOF else []) or thread.case
        )
        if hypotheses.conditions and not formal and not thread.cued:
            # The lines after "if A, then B" may go on with that case, unless it led to nothing.
            (scope.weaken if found else scope.withdraw)(thread.case)
        return found

    def _complete(self, sentence: Sentence, subjects: Subjects) -> None:
        """Add to a statement's hypotheses what its words only hint at, and our doubts about them."""
        scope = self.scope
        account_for(sentence, subjects)
        if "equivalent" in sentence.words:
            self.base = replace(self.base, tentative="it is one of several equivalent conditions")
            scope.doubt(_TWO_DIRECTIONS, level="gap")
        if _ALTERNATIVES.search(" ".join(token.word.lower() for token in sentence.tokens)):
            self.base = replace(self.base, tentative="it is one of several alternatives")
            scope.doubt("each part of the proof assumes one alternative, and we cannot tell which", level="gap")
        named = (token.meaning for token in sentence.tokens if token.means("descent", "projected descent"))
        self.algorithm = next(named, self.algorithm)
        letters = [letter for clause in sentence.clauses if clause.role is Role.CLAIM for letter in clause.letters]
        if self.algorithm and letters:
            supply_descent(scope, dict.fromkeys(letters), projected=self.algorithm != "descent")
        if sentence.answered:
            scope.doubts = [d for d in scope.doubts if d.letters and sentence.answered.isdisjoint(d.letters)]

    def _follow_argument(self, sentence: Sentence, asserted: bool) -> None:
        """In "Suppose A. Then B.", the supposition need not outlast the argument."""
        thread = self.thread
        if "suppose" in sentence.openers or "consider" in sentence.words:
            thread.supposed = self.scope.block if thread.supposed is None else thread.supposed
        elif not asserted and not sentence.openers & {"let", "define"}:
            thread.supposed = None
        if thread.supposed is not None and "then" in sentence.openers and not self.scope.in_definition:
            self.scope.make_passing(thread.supposed)

    def _change_case(self, sentence: Sentence) -> None:
        """ "Otherwise" denies the last condition, and a new case ends the one before."""
        scope, thread, words = self.scope, self.thread, sentence.words
        supposes = bool(sentence.openers & {"suppose", "if"})
        if supposes and not words & _IN_ADDITION:
            letters = {letter for c in sentence.clauses if c.opener in ("suppose", "if") for letter in c.letters}
            if all(s.data in letters for term in thread.case for s in term.free):
                scope.withdraw(thread.case)
            elif self.place is Place.PROOF or (self.place is Place.STATEMENT and sentence.has(Role.CLAIM)):
                scope.weaken(thread.case)
        if sentence.tokens[0].means("otherwise") and thread.case:
            scope.withdraw(thread.case)
            scope.assume(Not(And(*thread.case)))
            thread.case = []
        if any(token.means("contradiction") for token in sentence.hedges) and self.place is not Place.STATEMENT:
            thread.absurd = any(t.means("suppose") for t in sentence.tokens) or bool(words & _BY_CONTRADICTION)
        assumes_the_claim = "induction" in words and (supposes or "hypothesis" in words)
        if self.place is Place.PROOF and (assumes_the_claim or words & _UNSPOKEN_ASSUMPTIONS):
            scope.doubt("the proof makes an assumption here that is not read", level="gap")


def _spoken_of(sentence: Sentence) -> list[str]:
    """The letters that conclusions in words are about."""
    return [key for clause in sentence.clauses if clause.concludes and clause.predicate for key in clause.letters]
