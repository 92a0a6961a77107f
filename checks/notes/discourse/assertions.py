"""The claims of a sentence, as assertions under their conditions."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ..assertion import Doubt, Weight
from ..english.lexicon import Part
from ..english.logic import LABEL, UNKNOWN, Clause, Joined, Logic, Role, Sentence, core, said_in
from ..english.tokens import END
from . import doubts
from .hypotheses import doubt_unread, with_guards
from .lead_ins import NAMING, leads_in
from .nodes import Reach, Strength
from .premises import add_premise, assume, quantified_parts
from .roles import CUES, Place, is_stationarity
from .scope import Scope
from .state import PassageState


def assert_claims(passage: PassageState, claims: list[Clause], sentence: Sentence) -> None:
    if (
        sentence.tokens[0].is_word
        and not sentence.tokens[0].means(Part.OPENER, "then")
        and not any(c.cue == "satisfy" for c in claims)
    ):
        passage.equation = None
    shared = [
        g
        for g in (claims[0].guards if claims else ())
        if all(any(g.logic is h.logic for h in c.guards) for c in claims if c.role is Role.CLAIM)
    ]
    for guard in shared:
        assume(passage, guard, sentence)
    claims = (
        _with_equivalences(claims)
        if passage.is_formal
        else [replace(c, joint="⇒") if c.joint == "⇔" else c for c in claims]
    )
    for before, clause, after in zip([None, *claims], claims, [*claims[1:], None], strict=False):
        if clause.role not in (Role.CLAIM, Role.REASON):
            (doubt_unread if clause.role is Role.UNREAD else assume)(passage, clause, sentence)
            continue
        outer, known = passage.scope, [guard.logic for guard in shared]
        for guard in (guard for guard in clause.guards if guard.logic not in known):
            assume(passage, guard, sentence)
        if clause.joint == ":" and before and before.maths and before.maths.is_obscure and passage.is_formal:
            doubt = Doubt(Weight.MEANING, "what stands before its colon may be a quantifier", before.logic.span)
            passage.doubt(doubt, before.logic, reach=Reach.SENTENCE)
        if clause.joint == "⇒" and before and before.role is Role.CLAIM and _is_premise(passage, before):
            assume(passage, replace(before, role=Role.CONDITION, cue="if"), sentence)
        is_premise = after is not None and after.joint == "⇒" and _is_premise(passage, clause)
        if not (is_premise and (passage.is_formal or clause.cue not in CUES)):
            _claim(passage, clause, sentence, is_premise)
        if len(shared) < len(clause.guards) or clause.joint == "⇒":
            local = [p for p in passage.scope if p not in outer.premises and p in passage.own]
            passage.scope = outer.added(*(replace(p, strength=Strength.POSSIBLE) for p in local if p.kind != "define"))
    if passage.is_formal and claims:
        passage.case = [
            p
            for p in passage.own
            if any(
                p.logic in quantified_parts(g.logic) or core(p.logic) in quantified_parts(g.logic)
                for g in shared
                if g.role is Role.CONDITION
            )
        ]


def _is_premise(passage: PassageState, clause: Clause) -> bool:
    """Whether a formula before an arrow may be just the condition of the next. A line of a calculation is not."""
    maths = clause.maths
    is_calculation = maths is not None and (len(maths.relations) > 1 or passage.place is Place.PROOF)
    return passage.is_formal or not (is_calculation and doubts.is_firm(clause, passage.place))


def _claim(passage: PassageState, clause: Clause, sentence: Sentence, is_premise: bool) -> None:
    maths, logic = clause.maths, clause.logic
    if clause.cue == "called" or (maths and not maths.relations and not maths.is_obscure):
        return passage.mention(clause, "mention")
    if clause.cue == "passing" and not passage.is_formal:
        return add_premise(passage, "assume", clause, logic.letters, Reach.BLOCK, Strength.POSSIBLE)
    if sentence.tokens[-1].text == "?" and not passage.is_formal:
        return passage.mention(clause, "goal")
    is_arithmetic = maths is not None and (maths.run.display or clause.cue == "then") and not maths.run.bare
    if not (passage.is_formal or (logic.letters or is_arithmetic) and _is_about_formulas(logic)):
        return _doubt_reason(passage, clause)
    if maths and not passage.is_formal and is_stationarity(maths, passage.scope):
        add_premise(passage, "assume", clause, maths.letters, Reach.SENTENCE)
        passage.equation = passage.own[-1]
        return
    kind = "statement" if passage.is_formal and clause.role is Role.CLAIM else "step"
    found = doubts.of_claim(clause, sentence, passage.place, is_premise, passage.in_definition)
    unread = doubts.hedge(sentence, clause, passage.is_absurd, passage.is_formal)
    node = replace(
        passage.asserted(logic, kind), doubts=found, unread=unread, ranges=tuple(guard.logic for guard in clause.guards)
    )
    node = replace(node, speaks_of_matrices=any(token.means(Part.NOUN, "matrix") for token in sentence.tokens))
    is_restated = clause.joint == "gloss" and not any(logic.mentions())
    node = replace(node, is_gloss=not maths and (is_restated or leads_in(clause, sentence)))
    if node.is_gloss and not any(said.subject.symbols for said in said_in(logic)):
        doubt = Doubt(Weight.HYPOTHESIS, "it may only put the next formula into words", logic.span)
        node = replace(node, doubts=(*node.doubts, doubt))
    if maths and maths.is_equation:
        node = replace(node, may_redefine=passage.scope.definition(maths.keys[0]) in passage.earlier)
    if passage.equation and maths and maths.relations == ["="]:
        others = tuple(
            p
            for p in node.premises
            if p.logic is not passage.equation.logic and not (p.maths and is_stationarity(p.maths, Scope()))
        )
        node = replace(node, premises=(*others, passage.equation), doubts=())
        passage.equation = replace(passage.equation, logic=logic, keys=logic.letters)
    passage.nodes.append(node)
    if (
        any(doubt.weight is Weight.HYPOTHESIS for doubt in node.doubts)
        and not unread
        and not (maths and len(maths.relations) > 2)
    ):
        # What may be a condition may also hold for the lines after it.
        count = len(passage.nodes)
        add_premise(
            passage,
            "assume",
            with_guards(passage, replace(clause, cue="be")),
            logic.letters,
            Reach.BLOCK,
            Strength.LIKELY if _describes_a_letter(passage, clause, sentence) else Strength.POSSIBLE,
        )
        is_told = (doubts.is_firm(clause, passage.place) and not (maths and maths.is_equation)) or any(
            m.is_supplied for m in logic.mentions()
        )
        echoes = passage.nodes[count:] if is_told else []
        passage.scope = passage.scope.changed(lambda p: replace(p, is_asserted=True) if p in echoes else p)
        del passage.nodes[count:]


def _describes_a_letter(passage: PassageState, clause: Clause, sentence: Sentence) -> bool:
    """As "…, and each has ‖ξ‖ ≤ σ" does of a letter that its paragraph has just introduced, and left free."""
    maths, words = clause.maths, [token for token in sentence.tokens if token.text not in ",:"]
    if passage.place is not Place.PROSE or passage.in_definition or not maths or maths.run.display:
        return False
    before = next((a for a, b in pairwise(words) if b.maths is maths), END)
    is_told = clause.cue == "satisfy" or before.text in ("so that", "is such that") or before.means(Part.JOINT, "gloss")
    fresh = {key for p in passage.scope if p.kind == "declare" and p.unit == passage.unit for key in p.keys}
    is_free = not any(map(passage.scope.definition, maths.left.letters))
    return is_told and is_free and not fresh.isdisjoint(maths.left.letters) and not doubts.is_deduced(sentence)


def _doubt_reason(passage: PassageState, clause: Clause) -> None:
    """ "Since Q is an involution" may be all that the notes say of Q."""
    for said in said_in(clause.logic) if clause.role is Role.REASON else ():
        keys = tuple(key for key in said.subject.keys if key[0].isupper())
        if keys and (said.word.name == UNKNOWN or said.word.is_noun and said.word.name not in NAMING):
            doubt = replace(doubts.not_read(said, Weight.HYPOTHESIS), letters=keys)
            passage.doubt(doubt, said, keys, Reach.SENTENCE)


def _with_equivalences(claims: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    for clause in claims:
        if clause.joint == "⇔" and joined:
            clause = replace(joined[-1], logic=Joined("iff", (joined.pop().logic, clause.logic)), guards=clause.guards)
        joined.append(clause)
    return joined


def _is_about_formulas(logic: Logic) -> bool:
    """Outside a statement, words assert something only if they are all known and their subject has a symbol."""
    said = said_in(logic)
    is_known = all(
        atom.word.name != UNKNOWN and any(m.letters and not m.is_supplied for m in atom.subject.mentions())
        for atom in said
    )
    return is_known and not (
        said and all(atom.word.is_noun and not atom.word.slots or atom.word.name == LABEL for atom in said)
    )
