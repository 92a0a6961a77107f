"""A run of sentences in one scope: a statement, a proof, or a stretch of prose."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from ..assertion import Doubt, Weight
from ..english.lexicon import Part
from ..english.logic import UNKNOWN, Clause, Phrase, Said, Sentence, Unparsed, Word
from ..english.tokens import END, Token
from . import doubts
from .anaphora import introduced_pair, resolved
from .assertions import assert_claims
from .blankets import continued, sweeping, titled
from .cases import change_case, dismiss_case, follow_argument
from .conventions import explains_coordinates, notations
from .definitions import word_definitions
from .hypotheses import assume_hypotheses
from .nodes import Premise, Reach, Strength
from .roles import Place
from .state import PassageState


class Passage(PassageState):
    def read(self, sentence: Sentence, concludes: bool = False) -> None:
        """`concludes` marks a statement's last sentence that could be a conclusion."""
        before, self.own, outer, reach = self.own, [], self.scope, self.reach
        turns = {token.senses[Part.TURN] for token in sentence.tokens if token.means(Part.TURN)}
        clauses = list(sentence.clauses)
        self._follow_induction(sentence)
        if self.place is not Place.PROOF:
            self.add(*(replace(p, reach=Reach.FILE) for p in notations(sentence, self.unit, self.is_formal)))
        if self.place is Place.PROSE:
            clauses = [] if explains_coordinates(sentence) else self._without_word_definitions(sentence)
            self.reach = Reach.FILE if turns & {"standing", "local", "section"} else self.reach
        clauses = [resolved(clause, self.scope) for clause in clauses]
        if self.is_cued or sentence.tokens[0].text == "⇒":
            clauses = [replace(c, cue=c.cue or "then") for c in clauses]
        change_case(self, sentence, clauses, turns)
        claims = assume_hypotheses(self, clauses, sentence, concludes)
        if not self.is_formal:
            self._discount(sentence)
            self._doubt_more_said(sentence, before)
        assert_claims(self, claims, sentence)
        if "section" in turns and self.place is Place.PROSE:
            self.scope = self.scope.changed(
                lambda p: replace(p, is_sectional=True) if any(p.logic is q.logic for q in self.own) else p
            )
        if self.place is Place.PROSE and "instance" in turns and claims and self.reach is not Reach.FILE:
            self.scope = outer
        follow_argument(self, clauses, claims)
        dismiss_case(self, sentence)
        self.case = (
            [p for p in self.own if p.kind in ("assume", "declare")] or self.case if "case" in turns else self.case
        )
        is_region = any(g.cue == "for" and g.maths and g.maths.is_bound for claim in claims for g in claim.guards)
        self.closed_case = self.own if "instance" in turns or is_region else self.closed_case
        self.pair = introduced_pair(sentence, self.own, self.pair)
        self.reach, self.topic, self.is_cued = reach, sentence.topic, sentence.mood == "then" and sentence.is_open
        self.scope = self.scope if self.is_cued else self.scope.ended(Reach.SENTENCE)

    def _follow_induction(self, sentence: Sentence) -> None:
        words = " ".join("$" if token.maths else token.text for token in sentence.tokens)
        is_strong = re.search(r"\b(assume|suppose).* (all|every) (\w+ ){0,2}up to \$", words)
        is_going_on = self.is_inductive and self.place is Place.PROOF
        self.is_inductive = not self.is_formal and bool(is_going_on or is_strong or "induct" in words)
        if self.is_inductive and is_strong:
            whole = Unparsed(tuple(sentence.tokens))
            self.doubt(Doubt(Weight.HYPOTHESIS, "it is also supposed of the earlier steps", whole.span), whole)

    def _discount(self, sentence: Sentence) -> None:
        """Words that were not read may alter what their sentence assumes, or say something of its letters."""
        strange = doubts.strange_words(sentence)
        is_reported = doubts.is_reported(sentence)
        chosen = [p for p in self.own if p.kind == "define" and is_reported and {*p.keys} & self._free_letters()]
        for premise in (p for p in self.own if p.kind == "assume" or p in chosen or (p.maths and p.maths.is_bound)):
            if (strength := doubts.strength_beside(strange, sentence, premise)) < premise.strength:
                self.scope = self.scope.weakened([premise], strength)
        openers = {token.senses.get(Part.OPENER) for token, after in pairwise(sentence.tokens) if after.text != "its"}
        is_explaining = "call" in openers or any(token.text in ("means", "means that") for token in sentence.tokens)
        if is_explaining or ({"define", "if"} <= openers and not any(p.kind == "define" for p in self.own)):
            # What only explains a word is not assumed of the letters of a later statement.
            told = {premise.logic for premise in self.own if premise.kind == "assume"}
            self.scope = self.scope.changed(
                lambda p: replace(p, strength=Strength.POSSIBLE, is_asserted=True) if p.logic in told else p
            )
        self._remember_kinds(sentence, strange)
        if not any(premise.kind == "usage" for premise in self.own):
            self.add(*(Premise("usage", s, (), self.unit, Strength.POSSIBLE, Reach.FILE) for s in sweeping(sentence)))
        declared = {key for premise in self.own if premise.kind == "declare" for key in premise.keys}
        for doubt, logic, keys in doubts.lost_descriptions(sentence):
            if declared.issuperset(keys):
                self.doubt(doubt, logic, keys)
        if not strange:
            return
        whole, words = Unparsed(tuple(strange)), [token for token in sentence.tokens if token.text != ","]
        shown = [token.maths for token, after in pairwise([*sentence.tokens, END]) if not after.is_hyphenated]
        names = [maths for maths in shown if maths and maths.is_name and not maths.is_call]
        glosses = [
            b.maths for a, b in pairwise(words) if a.means(Part.JOINT, "gloss") and b.maths and b.maths.relations
        ]
        spelled = {*ascii_lowercase, "N", "T", *(key for maths in glosses for key in maths.letters)}
        for key in (
            key for maths in names for key in maths.keys if not self.scope.introduces(key) and self.place is Place.PROSE
        ):
            if key[-1] not in "_^" and key not in spelled:
                doubt = Doubt(Weight.HYPOTHESIS, f"what is said of {key} is not understood", whole.span)
                self.scope = self.scope.added(Premise("unread", whole, (key,), self.unit, doubt=doubt, is_dormant=True))

    def _doubt_more_said(self, sentence: Sentence, before: list[Premise]) -> None:
        keys = [key for p in before if p.kind == "declare" and p.unit == self.unit for key in p.keys]
        if keys and continued(sentence) and not any(p.kind == "assume" for p in self.own):
            whole = Unparsed(sentence.tokens)
            self.doubt(doubts.not_read(whole, Weight.HYPOTHESIS), whole, keys)

    def entitle(self, title: list[Token]) -> None:
        """A title speaks only of letters that no other words describe."""
        for said in titled(title):
            self.add(Premise("usage", said, (), self.unit, Strength.POSSIBLE, Reach.SECTION, is_dormant=True))

    def _free_letters(self) -> set[str]:
        return {key for p in self.scope if p.kind == "declare" and p not in self.own for key in p.keys}

    def _remember_kinds(self, sentence: Sentence, strange: list[Token]) -> None:
        """What is said of "every input", or of "step sizes", may bear on any letter that is later called one."""
        nouns = [
            token for before, token in pairwise(sentence.tokens) if strange and before.means(Part.DETERMINER, "every")
        ]
        nouns += [
            token
            for token in sentence.tokens[:1]
            if token.written.endswith("s") and not any(t.maths for t in sentence.tokens)
        ]
        for token in (noun for noun in nouns if noun.means(Part.NOUN, "thing", "example", "weight", "scale")):
            doubt = Doubt(Weight.HYPOTHESIS, f'what is said of "{token.written}" is not understood', token.span)
            said = Said(Phrase(), Word(UNKNOWN, token))
            self.add(Premise("word", said, (), self.unit, reach=Reach.FILE, doubt=doubt))

    def _without_word_definitions(self, sentence: Sentence) -> list[Clause]:
        found, clauses = word_definitions(sentence, self.scope, self.in_definition, self.topic)
        for defined in found:
            logic = Said(Phrase((defined.subject,)), defined.word)
            self.add(Premise("word", logic, (), self.unit, reach=Reach.FILE, word_definition=defined))
        if found:
            doubt = Doubt(Weight.HYPOTHESIS, "it may be part of a definition", found[0].word.token.span)
            self.scope = self.scope.added(
                Premise("unread", Unparsed(()), (), self.unit, reach=Reach.PARAGRAPH, doubt=doubt)
            )
        return clauses
