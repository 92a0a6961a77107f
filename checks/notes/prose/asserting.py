"""Which clauses of a sentence give assertions, and how firmly the words assert them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...language.terms import Term
from ..assertion import Assertion
from . import conclusions
from .clauses import Clause, Phrase, Role, Sentence
from .conclusions import Stance
from .definitions import names_the_objective
from .descriptions import describe
from .lexicon import Part
from .qualifiers import HEDGES, hedge
from .roles import CUES, Place, differentiates
from .subjects import UNREADABLE, Subjects
from .tokens import Maths
from .trust import SETS_A_LETTER

_MAY_BE_A_CONDITION = "it may be a condition, and not an assertion"
_MAY_BE_A_DEFINITION = "it may be part of a definition"


@dataclass
class Thread:
    """What a passage carries from one sentence to the next."""

    cued: bool = False
    """Whether the last sentence broke off after a word such as "then"."""
    explaining: bool = False
    """Whether the last sentence defined a word, which the next may put another way."""
    absurd: bool = False
    """Whether something is being supposed for the sake of contradiction."""
    supposed: int | None = None
    """The block of the first supposition of an argument in prose."""
    case: list[Term] = field(default_factory=list)
    """What the latest "if" assumed."""
    equation: Term | None = None
    """An equation that is being solved, which the equations after it follow from."""


@dataclass
class Asserter:
    sentence: Sentence
    subjects: Subjects
    place: Place
    base: Assertion
    thread: Thread
    chains: Iterator[int]

    @property
    def formal(self) -> bool:
        return self.place is Place.STATEMENT

    def assertions(self) -> list[Assertion]:
        clauses = self.sentence.clauses
        if self.formal and self.sentence.has(Role.WITNESS) and not self.sentence.has(Role.CLAIM):
            first = next(clause for clause in clauses if clause.role is Role.WITNESS)
            return [replace(self.base, span=first.span or self.base.span, unread=self._hedge(first))]
        for clause in clauses if not self.formal else ():
            self._note_reminder(clause)
        found = [assertion for clause in clauses for assertion in self._clause(clause)]
        return found + list(self._unbalanced([assertion for assertion in found if assertion.malformed]))

    def _hedge(self, clause: Clause) -> str | None:
        if self.thread.absurd:
            return HEDGES["contradiction"]
        if differentiates(clause, self.sentence.clauses, self.subjects.scope):
            return None
        return hedge(self.sentence, clause, self.formal, self.place is Place.PROOF)

    def _clause(self, clause: Clause) -> Iterator[Assertion]:
        maths, step = clause.maths, replace(self.base, kind="step", label=None)
        if maths and clause.role is Role.GIVEN and (link := names_the_objective(maths)):
            fault = "a minimiser is equated with the objective, whose variable is bound by the argmin"
            yield replace(step, span=maths.text.span(link.start, link.end), malformed=fault)
        elif maths and clause.role is Role.GIVEN and clause.opener == "define" and not self.formal and _goes_on(maths):
            stance = Stance(replace(step, chain=next(self.chains), tentative=_MAY_BE_A_DEFINITION))
            yield from conclusions.links(self.subjects, stance, maths, start=1)
        if clause.role not in (Role.CLAIM, Role.REASON):
            return
        stance = Stance(step if clause.role is Role.REASON else self.base, hedge=self._hedge(clause))
        if maths and maths.relations:
            yield from self._formula(stance, clause, maths) if not self._only_reminds(clause, maths) else ()
        elif maths and maths.run.display and any(node.kind == "unread" for node in maths.formula.sides[0].walk()):
            yield replace(self.base, span=maths.span, unread=maths.formula.sides[0].text or "it could not be parsed")
        elif clause.predicate and clause.role is Role.CLAIM:
            yield from self._words(stance, clause)

    def _unbalanced(self, reported: list[Assertion]) -> Iterator[Assertion]:
        """Brackets must balance in a definition or a goal as much as in a claim."""
        for maths in (token.maths for token in self.sentence.tokens if token.maths and token.maths.run.display):
            for link in maths.formula.links:
                if fault := conclusions.imbalance(maths, link):
                    span = maths.text.span(link.start, link.end)
                    if all(assertion.span != span for assertion in reported):
                        yield replace(self.base, kind="step", label=None, span=span, malformed=fault)

    # Bounds and properties that are cited in passing

    def _only_reminds(self, clause: Clause, maths: Maths) -> bool:
        if self.formal or clause.role not in (Role.CLAIM, Role.REASON, Role.GOAL):
            return False
        is_cued = clause.role is Role.CLAIM and (clause.opener in CUES or maths.run.display)
        return not is_cued and (maths.is_declaration or (maths.is_equation and maths.formula.sides[0].kind == "name"))

    def _note_reminder(self, clause: Clause) -> None:
        """It may be a hypothesis that we missed."""
        scope, cited = self.subjects.scope, []
        is_unargued = self.place is Place.PROSE and clause.role is Role.CLAIM and clause.opener != "then"
        is_unargued &= any(key not in scope.definitions for maths in clause.subject.symbols for key in maths.keys)
        if clause.predicate and (clause.role is Role.REASON or is_unargued):
            cited = describe(Subjects(scope.copy()), clause, assumed=False).statements
        elif clause.maths and clause.maths.relations and self._only_reminds(clause, clause.maths):
            with suppress(*UNREADABLE):
                cited = [self.subjects.relation(clause.maths)]
        for statement in cited:
            if any(side.op == "symbol" for side in statement.args) or statement.op == "and":
                scope.assume(statement, weak=True)

    # Formulas

    def _formula(self, stance: Stance, clause: Clause, maths: Maths) -> Iterator[Assertion]:
        stance = replace(stance, base=replace(stance.base, chain=next(self.chains)))
        if not self.formal and self._is_being_solved(maths):
            return
        before, after = self._neighbours(clause)
        if (equation := self._equation_in_hand(maths)) is not None:
            stance = replace(stance, premises=(equation,))
            with suppress(*UNREADABLE):
                self.thread.equation = self.subjects.relation(maths)
        elif clause.joint in ("⇒", "⇔") and before and before.maths and self._may_be_a_premise(before, before.maths):
            try:
                stance = replace(stance, premises=(self.subjects.relation(before.maths),))
            except UNREADABLE:
                stance = replace(stance, hedge=stance.hedge or "the formula that it follows from is not read")
        elif after and after.joint in ("⇒", "⇔") and self._may_be_a_premise(clause, maths):
            if self.formal or not self._is_firm(clause, maths):
                return
            stance = replace(stance, base=replace(stance.base, tentative=_MAY_BE_A_CONDITION))
        base = self._weighed(stance, clause, maths)
        found = list(conclusions.links(self.subjects, replace(stance, base=base), maths)) if base else []
        if found and found[0].tentative == SETS_A_LETTER and maths.defines_a_function:
            self.subjects.scope.doubt(f"{maths.source} may be a definition", maths.keys, "gap")
        yield from found

    def _neighbours(self, clause: Clause) -> tuple[Clause | None, Clause | None]:
        stated = [
            c for c in self.sentence.clauses if c.maths and c.maths.relations and c.role in (Role.CLAIM, Role.REASON)
        ]
        padded: list[Clause | None] = [None, *stated, None]
        return padded[stated.index(clause)], padded[stated.index(clause) + 2]

    def _may_be_a_premise(self, clause: Clause, maths: Maths) -> bool:
        """Whether a formula before an arrow may be just the condition of the next. A line of a calculation is not."""
        is_calculation = self.place is Place.PROOF or len(maths.relations) > 1
        return self.formal or not (is_calculation and self._is_firm(clause, maths))

    def _weighed(self, stance: Stance, clause: Clause, maths: Maths) -> Assertion | None:
        """With the doubts that the words leave, or None for a formula that the prose only mentions."""
        base, tentative = stance.base, stance.base.tentative
        if self.formal and clause.subject.unknown:
            words = " ".join(token.word for token in clause.subject.unknown)
            base = replace(base, doubts=(*base.doubts, f'"{words}" is not understood'))
        if maths.relations == ["="] and _has_an_intermediate_point(self.sentence, maths):
            tentative = tentative or "it may hold only for some value in the range"
        if self.thread.explaining:
            tentative = tentative or _MAY_BE_A_DEFINITION
        if not (self.formal or stance.premises or self._is_firm(clause, maths)):
            is_main = clause.after.means(",", ":", "and", ";", "end") or clause.opener in CUES
            if self.place is Place.PROSE and not maths.run.display and not is_main:
                return None
            if (
                maths.run.display
                and _is_balanced(maths)
                and not (maths.is_equation and maths.formula.sides[0].kind == "name")
            ):
                base = replace(base, doubts=(*base.doubts, "no words say that it is asserted"))
            else:
                tentative = tentative or _MAY_BE_A_CONDITION
        elif self.place is Place.PROSE and not (stance.premises or len(maths.relations) > 1 or self._is_argued()):
            base = replace(base, doubts=(*base.doubts, "outside a statement or proof, its hypotheses may be elsewhere"))
        is_worked_out = self.place is Place.PROOF and maths.run.display
        if any(token.means("vague") for token in self.sentence.hedges) and not is_worked_out:
            tentative = tentative or "it is not firmly asserted"
        return replace(base, tentative=tentative)

    def _is_firm(self, clause: Clause, maths: Maths) -> bool:
        if clause.role is Role.REASON:
            return False
        if self.place is Place.PROOF:
            return maths.run.display or clause.opener in CUES
        if not maths.run.display:
            return clause.opener == "then" and (_is_balanced(maths) or self._is_argued())
        ends = maths.formula.sides[0], maths.formula.sides[-1]
        return clause.opener == "then" or (len(maths.relations) > 1 and all(end.letters for end in ends))

    def _is_argued(self) -> bool:
        return self.place is Place.PROOF or self.thread.supposed is not None or self.sentence.has(Role.CONDITION)

    def _is_being_solved(self, maths: Maths) -> bool:
        """ "The solution satisfies ∇f(w) = 0" says what w is, since it cannot hold of every w."""
        if maths.relations != ["="] or maths.formula.sides[1].text != "0":
            return False
        try:
            equation = self.subjects.relation(maths)
        except UNREADABLE:
            return False
        point = equation.args[0].args[1] if equation.op == "eq" and equation.args[0].op == "grad" else equation
        if point.op != "symbol" or any(point in f.term.free for f in self.subjects.scope.facts if not f.weak):
            return False
        self.thread.equation = equation
        return True

    def _equation_in_hand(self, maths: Maths) -> Term | None:
        """The equation being solved, until a sentence opens with words of its own."""
        goes_on = self.sentence.tokens[0].part in (Part.FORMULA, Part.JOINT, Part.MOOD, Part.FILLER)
        if not goes_on and "satisfy" not in self.sentence.openers:
            self.thread.equation = None
        return self.thread.equation if maths.relations == ["="] else None

    # Conclusions in words

    def _words(self, stance: Stance, clause: Clause) -> Iterator[Assertion]:
        span, symbols, definitions = clause.span, clause.subject.symbols, self.subjects.scope.definitions
        if span is None or not (self.formal or symbols):
            return
        if _is_vague(clause.subject):
            stance = replace(stance, base=replace(stance.base, tentative="we cannot tell what it is said of"))
        is_explicit = any(maths.is_equation or not definitions.keys().isdisjoint(maths.keys) for maths in symbols)
        is_firm = clause.opener == "then" and (self._is_argued() or is_explicit)
        if not (self.formal or is_firm or (self.place is Place.PROOF and any(m.defines_a_function for m in symbols))):
            stance = replace(stance, base=replace(stance.base, tentative=_MAY_BE_A_CONDITION))
        is_restated = any(other.concludes and other.maths for other in self.sentence.clauses)
        for found in conclusions.in_words(self.subjects, stance, clause, span):
            if found.claim or (self.formal and not is_restated):
                yield found


def _has_an_intermediate_point(sentence: Sentence, equation: Maths) -> bool:
    """In "f(b) = f(a) + f′(ξ)(b − a), where ξ ∈ [a, b]", the letter is the argument of a derivative at one point."""
    ranged = {key for c in sentence.clauses if c.opener in ("where", "with") and c.maths for key in c.maths.keys}
    defined = {key for c in sentence.clauses if c.maths and c.maths.is_equation for key in c.maths.keys}
    left, right = equation.formula.sides
    calls = [node.parts for node in right.walk() if node.kind == "call"]
    inside = {key for f, group in calls if f.kind == "nabla" or "′" in f.text for key in group.letters}
    return bool((ranged & inside) - defined - set(left.letters))


def _is_vague(subject: Phrase) -> bool:
    """ "The set of all directions" is not the set that was named last."""
    is_owned = any(any(trait.slots.get("of", Phrase()).symbols) for trait in subject.traits)
    return not (subject.symbols or is_owned) and bool(subject.unknown or any(t.slots for t in subject.traits))


def _is_balanced(maths: Maths) -> bool:
    """Whether its two ends have much the same letters, as those of an identity do and those of a condition seldom."""
    left, right = (set(side.letters) for side in (maths.formula.sides[0], maths.formula.sides[-1]))
    return maths.relations[0] in "=≤≥<>" and 2 * len(left & right) >= max(len(left), len(right), 1)


def _goes_on(maths: Maths) -> bool:
    """Whether a definition is followed by further relations, which are claims about it."""
    return maths.is_equation and len(maths.relations) > 1 and all(sign in "=≔≤<≥>" for sign in maths.relations)
