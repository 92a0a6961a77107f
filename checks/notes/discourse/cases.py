"""Where an argument takes a new case, and which suppositions end there."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ..assertion import Doubt, Weight
from ..english.lexicon import Part
from ..english.logic import Clause, Joined, Sentence, Stated, Unparsed, conjunction, conjuncts, core, said_in
from . import doubts
from .nodes import Premise, Reach, Strength
from .roles import Place, freed
from .state import PassageState

_CONTRASTS = ("instead", "now", "next", "finally", "conversely", "on the other hand", "in contrast", "by contrast")
_DISMISSAL = re.compile(
    r"\b(are done|nothing (more |left )?to (prove|show|do|check)|(is|are) (trivial|obviou?s?|clear|immediate|vacuous))"
    r"(?! that| from| by)"
)
_MOVES = ("without", "before", "below", "outside", "inside", "beyond", "away")
"""A sentence that starts with one of these says where it holds, and leaves the case before it."""


def change_case(passage: PassageState, sentence: Sentence, clauses: list[Clause], turns: set[str]) -> None:
    whole = Unparsed(sentence.tokens)
    supposed = [c for clause in clauses for c in (clause, *clause.guards) if c.cue in ("suppose", "if")]
    # "Assume f convex. Assume f smooth." piles up, but "Suppose x > 0. … Suppose x < 0." does not.
    is_rival = "case" in turns or any(c.cue == "if" or c.maths and c.maths.relations for c in supposed)
    words = [said.word for c in supposed for said in said_in(c.logic)]
    is_rival = is_rival or any(word.negated or word.name.endswith(("concave", "negative")) for word in words)
    letters = {letter for clause in supposed for letter in clause.logic.letters}
    if supposed and is_rival and "more" not in turns and any(token.text in _CONTRASTS for token in sentence.tokens):
        logics = [p.logic for p in passage.closed_case if letters.issuperset(p.logic.letters)]
        passage.scope = passage.scope.weakened([p for p in passage.scope if p.logic in logics], Strength.POSSIBLE)
    if supposed and is_rival and "more" not in turns and passage.case:
        is_same = all(letters.issuperset(p.logic.letters) for p in passage.case)
        is_over = is_same and ("case" in turns or not _may_pile_up(passage.case, supposed))
        is_kept = passage.place is Place.PROSE and not is_same
        _end_case(passage, None if is_over else Strength.FIRM if is_kept else Strength.POSSIBLE)
    if sentence.tokens[0].means(Part.TURN, "otherwise") and passage.case:
        denial = Joined("not", (conjunction(p.logic for p in passage.case),))
        _end_case(passage, None)
        passage.add(Premise("assume", denial, denial.letters, passage.unit))
    elif "otherwise" in turns and passage.place is Place.PROOF:
        turns = turns | {"case"}
    if passage.is_formal:
        return
    is_moved = sentence.tokens[0].text in _MOVES
    if is_moved:
        passage.doubt(doubts.not_read(Unparsed(sentence.tokens[:1]), Weight.HYPOTHESIS), whole, reach=Reach.SENTENCE)
    if any(a.text in ("merely", "only") and b.means(Part.ADJECTIVE) for a, b in pairwise(sentence.tokens)):
        named = {key for token in sentence.tokens if token.maths for key in token.maths.keys}
        worded = [p for p in passage.scope if p.kind == "assume" and p.words and named & {*p.keys} and not p.is_formal]
        passage.scope = passage.scope.weakened(worded, Strength.POSSIBLE)
    if "general" in turns or is_moved:
        special = [p.logic for p in (*passage.case, *passage.closed_case)]
        passing = [p for p in passage.scope if p.reach <= Reach.PARAGRAPH or (p.logic in special and not p.is_formal)]
        passage.scope = passage.scope.weakened(passing, Strength.POSSIBLE)
    for key in freed(sentence):
        passage.scope = passage.scope.renewed(key, lambda premise: premise.is_formal, wholly=True, is_range=False)
    if "absurd" in turns:
        passage.is_absurd = bool(supposed) or any(t.text.startswith(("by", "supp", "assum")) for t in sentence.tokens)
    if "case" in turns and not (supposed and sentence.tokens[0].text.startswith("case")):
        _end_case(passage, Strength.POSSIBLE)
        passage.doubt(Doubt(Weight.HYPOTHESIS, "the argument takes a case here that is not read", whole.span), whole)
    if "withdrawn" in turns and any("assum" in token.text or "requir" in token.text for token in sentence.tokens):
        passage.scope = passage.scope.weakened(doubts.withdrawn(sentence, passage.scope), Strength.POSSIBLE)


def dismiss_case(passage: PassageState, sentence: Sentence) -> None:
    """After "if u = v we are done", the argument goes on in the other case."""
    words = " ".join("$" if token.maths else token.text for token in sentence.tokens)
    if passage.is_formal or not _DISMISSAL.search(words):
        return
    conditions = [c for whole in sentence.clauses for c in (whole, *whole.guards) if c.cue in ("if", "unless", "for")]
    told = [part for clause in conditions for part in conjuncts(clause.logic)]
    passage.scope = passage.scope.without(p for p in passage.own if p.logic in told)
    if limits := [part for part in told if not (isinstance(part, Stated) and part.maths.is_name)]:
        denial = Joined("not", (conjunction(dict.fromkeys(limits)),))
        passage.add(Premise("assume", denial, denial.letters, passage.unit, Strength.POSSIBLE))


def _may_pile_up(case: list[Premise], supposed: list[Clause]) -> bool:
    """Rival cases compare the same two things, or give one thing two values. u > 0 and u < v may both be meant."""
    told = [[m for each in group for m in each.logic.mentions() if m.relations] for group in (case, supposed)]
    old, new = ({side for maths in group for side in maths.formula.sides} for group in told)
    are_values = all(maths.relations[0] in "=∈" for group in told for maths in group)
    return bool(old and new) and len(old & new) < 2 and not (are_values and any(side.letters for side in old & new))


def _end_case(passage: PassageState, strength: Strength | None) -> None:
    logics = [premise.logic for premise in passage.case]
    ended = [p for p in passage.scope if p.logic in logics and p.reach is not Reach.FILE]
    passage.scope = passage.scope.without(ended) if strength is None else passage.scope.weakened(ended, strength)
    passage.case = []


def follow_argument(passage: PassageState, clauses: list[Clause], claims: list[Clause]) -> None:
    """In "Suppose A. Then B.", the supposition need not outlast the paragraph."""
    supposed = [
        p
        for p in passage.own
        if p.kind in ("assume", "declare")
        and any(
            p.logic in conjuncts(c.logic) or core(p.logic) in conjuncts(c.logic)
            for clause in clauses
            for c in (clause, *clause.guards)
            if c.cue in ("suppose", "if") and c.logic not in [x.logic for x in claims]
        )
        and not (p.maths and not p.maths.relations)
    ]
    supposed += [
        p for p in passage.own if supposed and p.kind == "assume" and p not in supposed and passage.place is Place.PROOF
    ]
    passage.case = (supposed if not (passage.is_formal and not claims) else []) or passage.case
    if passage.place is Place.PROSE and not passage.in_definition and any(claim.cue == "then" for claim in claims):
        logics = [p.logic for p in passage.case]
        passage.scope = passage.scope.changed(
            lambda p: replace(p, reach=Reach.PARAGRAPH) if p.logic in logics and p.reach is Reach.BLOCK else p
        )
