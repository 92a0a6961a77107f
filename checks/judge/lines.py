"""One line of notes: its claim is decided, then weighed against the doubts about its reading."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..language.claim import Claim
from ..language.location import Span
from ..language.printing import text
from ..language.sorts import fits
from ..language.substitution import plain, substitute
from ..language.terms import Term, subterms
from ..notes.assertion import Assertion
from ..result import Repair, Result
from ..runtime.runner import Plan
from .decision import Decision, Judge

MOST_ALTERNATIVES = 4
MOST_STAND_INS = 8


@dataclass(eq=False)
class Line:
    """What is known of one assertion so far."""

    assertion: Assertion
    decision: Decision | None = None
    reread: bool = False
    """Whether the first reading failed, and the decision is about another."""
    undecided_reading: bool = False
    stray: tuple[Term, Term] | None = None
    """A letter that the notes never introduce, and the one in scope that makes the line check."""
    premises: tuple[Line, ...] = ()
    """Those of the latest try at a proof."""
    rests_on: tuple[Span, ...] = ()
    repair: Repair | None = None
    is_link: bool = False
    """Whether a repair has a neighbour in its chain to answer to."""
    dependent: Span | None = None
    """A line that holds, and would fail after the repair. The repair is then advice without edits."""
    cause: Line | None = None

    @property
    def proved(self) -> bool:
        return self.decision is not None and self.decision.proved

    @property
    def holds(self) -> bool:
        return self.decision is not None and self.decision.holds

    @property
    def fails(self) -> bool:
        return self.decision is not None and self.decision.fails

    @property
    def is_doubted(self) -> bool:
        assertion = self.assertion
        return bool(assertion.tentative or assertion.doubts or assertion.ambiguities or assertion.undeclared)

    @property
    def deserves_retry(self) -> bool:
        """Not if the reading is in doubt and no test bears it out: such a claim is seldom true, and dear to fail on."""
        return self.decision is not None and self.decision.is_open and (self.holds or not self.is_doubted)

    @property
    def deserves_long_proof(self) -> bool:
        """Not if no proof would count, nor for an aside that may be no assertion."""
        assertion = self.assertion
        is_aside = assertion.tentative and assertion.statement is None
        return self.deserves_retry and not (assertion.ambiguities or is_aside)

    @property
    def is_wrong(self) -> bool:
        """Whether it will be reported as an error or a warning that a repair might mend."""
        return bool(self.assertion.malformed) or (self.fails and bool(self.repair or not self.assertion.tentative))

    @property
    def claim(self) -> Claim:
        assert self.decision is not None
        return self.decision.claim

    def decide(self, judge: Judge, rare_letters: set[Term]) -> Plan[None]:
        assertion = self.assertion
        if assertion.claim is None:
            return
        self.decision = yield from judge.first_look(assertion.claim)
        if not self.fails:
            return
        self.undecided_reading = len(assertion.alternatives) > MOST_ALTERNATIVES
        for alternative in assertion.alternatives[:MOST_ALTERNATIVES]:
            other = yield from judge.first_look(alternative)
            if other.holds:
                self.decision, self.reread = other, True
                return
            self.undecided_reading |= not other.fails
        if not (assertion.doubts or assertion.ambiguities or assertion.tentative or self.undecided_reading):
            yield from self._look_for_stray(judge, rare_letters)

    def _look_for_stray(self, judge: Judge, rare_letters: set[Term]) -> Plan[None]:
        """A letter that many lines use was introduced in a way that we missed, so only a rare one can be stray."""
        claim, undeclared = self.claim, self.assertion.undeclared
        for stray in (letter for letter in undeclared if letter in rare_letters):
            for meant in list(_stand_ins(claim, stray, undeclared))[:MOST_STAND_INS]:
                given = tuple(hypothesis for hypothesis in claim.given if stray not in hypothesis.free)
                mended = Claim(given, substitute(claim.goal, {stray: meant}))
                if _says_less(mended.goal, claim.goal):
                    continue
                decision = yield from judge.first_look(mended)
                if decision.proved or (decision.holds and claim.goal.op == "eq"):
                    self.stray = stray, meant
                    return

    def result(self) -> Result:
        assertion = self.assertion
        if self.decision is not None:
            result = self._weighed(self.decision.result(assertion.span, assertion.kind))
        elif assertion.malformed:
            result = Result(assertion.span, assertion.kind, "ill-formed", assertion.malformed)
        else:
            result = Result(assertion.span, assertion.kind, "unread", assertion.unread or "it could not be read")
        if self.repair and self.dependent:
            note = f"line {self.dependent.line} relies on this as it stands, so the repair is left out of the patch"
            result = replace(result, notes=(*result.notes, note))
        return replace(
            result,
            label=assertion.label,
            statement=assertion.statement,
            repair=self.repair,
            rests_on=self.rests_on if result.derivation else (),
            remedy=assertion.remedy if result.verdict in ("suspect", "unchecked") else None,
            caused_by=self.cause.assertion.span if self.cause else None,
        )

    def _weighed(self, result: Result) -> Result:
        assertion = self.assertion
        ambiguities = list(assertion.ambiguities)
        if self.reread and assertion.claim:
            if set(assertion.claim.given).issuperset(self.claim.given):
                result = replace(result, notes=(*result.notes, f"it fails if read as {text(assertion.claim.goal)}"))
            else:
                ambiguities.append("it fails without hypotheses that the notes may not mean")
        if result.is_finding and assertion.tentative and not self.repair:
            return replace(result, rule="undecided", message=assertion.tentative, counterexample=None)
        if result.verdict == "proved" and ambiguities:
            doubt = "; ".join(ambiguities)
            if not result.instances:
                return replace(result, rule="undecided", message=f"it holds as read, but {doubt}", derivation=None)
            return replace(result, rule="tested", derivation=None, notes=(*result.notes, f"not proved, since {doubt}"))
        if result.verdict != "refuted":
            return result
        if self.stray:
            stray, meant = map(text, self.stray)
            message = f"{stray} is never introduced, and with {meant} in its place the line checks"
            return replace(result, rule="stray-letter", message=message, counterexample=None)
        doubts = [doubt for doubt in (assertion.tentative, *assertion.ambiguities, *assertion.doubts) if doubt]
        if self.undecided_reading:
            doubts.append("it has another reading, which could not be decided")
        if doubts:
            return replace(result, rule="doubtful-reading", message=f"this fails as read, but {'; '.join(doubts)}")
        if assertion.undeclared:
            letters = ", ".join(map(text, assertion.undeclared))
            message = f"this fails for some value of {letters}, which the notes never introduce"
            return replace(result, rule="undeclared-symbol", message=message)
        return result


def _stand_ins(claim: Claim, stray: Term, undeclared: tuple[Term, ...]) -> Iterator[Term]:
    """A letter with only its usual sign may be a constant from elsewhere in a bound, but not in an identity."""
    about = [hypothesis for hypothesis in claim.given if stray in hypothesis.free]
    if about and (claim.goal.op != "eq" or any(len(hypothesis.free) > 1 for hypothesis in about)):
        return
    symbols = set(claim.symbols)
    for term in subterms(claim.goal, *claim.given):
        in_scope = term.op in ("symbol", "named", "dimension") and symbols.issuperset(term.free)
        if in_scope and term not in undeclared and stray not in term.free and fits(term.sort, stray.sort):
            yield term


def _says_less(mended: Term, original: Term) -> bool:
    """Whether merging two letters only made the line trivial, as x for y does in f(y) ≤ f(x) or in ‖x − y‖."""

    def collapses(goal: Term) -> int:
        pairs = (term for term in subterms(plain(goal)) if len(term.args) == 2)
        return sum(
            term.args[0] is term.args[1]
            if term.op in ("eq", "le", "lt")
            else term.op == "add" and term.args[1].op == "neg" and term.args[1].args[0] is term.args[0]
            for term in pairs
        )

    return collapses(mended) > collapses(original)
