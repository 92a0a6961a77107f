"""Which clauses of a sentence are assumed, and in which order."""

from __future__ import annotations

from dataclasses import replace

from ..assertion import Doubt, Weight
from ..english.logic import Clause, Joined, Quantified, Role, Sentence, Unparsed, conjunction
from . import doubts
from .nodes import Asserted, Reach, Spoken, Strength
from .premises import add_premise, assume
from .roles import CUES, SUPPOSING, Place, settled
from .state import PassageState

_RECENT = 40
"""How many nodes back a statement's last conclusion is looked for."""
_REMEMBERED = 400
"""And how many an earlier use of a letter."""
_HOISTED = ("where", "with", "such", "the", "every", "define", "some")


def assume_hypotheses(
    passage: PassageState, clauses: list[Clause], sentence: Sentence, concludes: bool
) -> list[Clause]:
    """Assume what the sentence assumes, and give what is left to assert."""
    claims: list[Clause] = []
    worded = [c for c in clauses if c.role is Role.CLAIM and not c.maths]
    place = Place.PROSE if passage.is_scanned and not passage.is_formal else passage.place
    told = [c for c in worded if settled(c, [], passage.scope, place, concludes).role is Role.GIVEN]
    subjects = {maths for clause in told for maths in clause.logic.mentions()}
    # What a description takes for granted is assumed with it.
    clauses = [
        replace(c, role=Role.GIVEN, cue="be")
        if c in told or (c.cue == "the" and subjects & set(c.logic.mentions()))
        else c
        for c in clauses
    ]
    first = sorted(
        clauses,
        key=lambda c: (
            c.role in (Role.CLAIM, Role.REASON) or (c.cue not in _HOISTED and _follows_a_claim(passage, c, clauses))
        ),
    )
    for written in first:
        clause = settled(written, [c for c in clauses if c is not written], passage.scope, passage.place, concludes)
        if passage.in_definition and written.role is Role.GIVEN and written.cue in ("the", "every", "be"):
            clause = written
        if clause.cue == "define" and _is_derived(passage, written, sentence):
            doubt = Doubt(Weight.HYPOTHESIS, "it may be part of a definition", written.logic.span)
            passage.nodes.append(replace(passage.asserted(written.logic, "step"), doubts=(doubt,)))
        if clause.role is Role.UNREAD and not (claims and clause.cue not in _HOISTED):
            doubt_unread(passage, clause, sentence)
        elif clause.role is Role.GOAL:
            passage.mention(clause, "goal")
            if passage.is_formal and clause.maths and clause.maths.relations:  # "We need s ≤ 1 here."
                add_premise(passage, "assume", clause, clause.logic.letters, Reach.BLOCK, Strength.POSSIBLE)
        elif clause.role in (Role.CLAIM, Role.REASON) or claims and clause.cue not in (*_HOISTED, "be"):
            claims.append(clause)
        else:
            assume(passage, with_guards(passage, clause), sentence)
    return claims


def _is_derived(passage: PassageState, clause: Clause, sentence: Sentence) -> bool:
    """ "Hence g(x) = …" works out a g that earlier relations have used, though we know no other meaning for it."""
    maths = clause.maths
    if passage.is_formal or passage.in_definition or clause.role is not Role.CLAIM or clause.cue != "then":
        return False
    if not (maths and maths.is_equation and maths.relations[0] == "=") or maths.is_update:
        return False
    earlier = (node.sentence for node in passage.nodes[-_REMEMBERED:] if isinstance(node, Spoken))
    formulas = (token.maths for other in earlier if other is not sentence for token in other.tokens if token.maths)
    return any(other.relations and maths.keys[0] in other.letters for other in formulas)


def _follows_a_claim(passage: PassageState, clause: Clause, clauses: list[Clause]) -> bool:
    before = clauses[: clauses.index(clause)]
    is_new = clause.role is Role.GIVEN or (clause.role is Role.UNREAD and clause.cue in ("let", "suppose"))
    return (
        not passage.is_formal
        and is_new
        and any(c.role is Role.CLAIM and c.maths and c.maths.relations and not c.maths.declared for c in before)
    )


def with_guards(passage: PassageState, clause: Clause) -> Clause:
    """A clause that turned out to be a hypothesis takes its ranges and conditions inside."""
    guards, maths = clause.guards, clause.maths
    if maths and maths.is_equation and clause.cue == "define":
        # Only the range of an argument belongs to a definition. The others limit its parameters.
        variables = {key for g in guards if g.role is Role.RANGE and g.maths for key in g.maths.declared} & {
            *maths.arguments
        }
        entries = set() if maths.is_call else {*maths.arguments}
        guards = tuple(
            guard
            for guard in guards
            if {*guard.logic.letters} & (variables | entries if guard.role is Role.RANGE else entries)
        )
        for guard in (guard for guard in clause.guards if guard not in guards):
            assume(passage, replace(guard, role=Role.GIVEN), None)
    ranges = [guard for guard in guards if guard.role is Role.RANGE]
    conditions = [guard.logic for guard in guards if guard not in ranges]
    logic = Joined("implies", (conjunction(conditions), clause.logic)) if conditions else clause.logic
    keys = tuple(key for guard in ranges if guard.maths and not guard.maths.is_equation for key in guard.maths.declared)
    return replace(clause, logic=Quantified("all", keys, tuple(g.logic for g in ranges), logic) if ranges else logic)


def doubt_unread(passage: PassageState, clause: Clause, sentence: Sentence) -> None:
    assert isinstance(clause.logic, Unparsed)
    if found := doubts.of_unread(clause, sentence, passage.place, passage.reach is Reach.FILE):
        reach = passage.reach_of(found, clause)
        stated = (node for node in passage.nodes[-_RECENT:] if isinstance(node, Asserted))
        if (
            passage.is_scanned
            and passage.is_formal
            and clause.cue not in (*SUPPOSING, "let")
            and not any(c.role is Role.CLAIM and c.maths and c.maths.relations for c in sentence.clauses)
            and any(node.statement == passage.statement for node in stated)
        ):
            # The end of a scanned statement is only guessed, so this is likely a remark after it.
            found, reach = replace(found, weight=Weight.NARRATION), Reach.SENTENCE
        is_own = passage.is_formal and not any(c.role is Role.GIVEN and c.cue != "the" for c in sentence.clauses)
        claims = [c for c in sentence.clauses if c.role is Role.CLAIM]
        is_concluded = any(
            c.cue in CUES or (c.maths and c.maths.relations and not c.maths.is_declaration) for c in claims
        )
        is_passing = (is_own and is_concluded) or (
            not passage.is_formal
            and found.weight is Weight.HYPOTHESIS
            and clause.cue not in ("suppose", "standing", "let")
        )
        keys = () if passage.is_formal or found.weight is Weight.NARRATION else clause.logic.letters
        passage.doubt(found, clause.logic, keys, reach)
        if is_passing and not sentence.is_open:
            passage.scope = passage.scope.changed(
                lambda p: replace(p, reach=Reach.SENTENCE) if p is passage.own[-1] else p
            )
