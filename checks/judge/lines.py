"""One line of notes, and the evidence about it that has been gathered."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..language.claim import Claim
from ..language.location import Span
from ..language.sorts import fits
from ..language.substitution import plain, substitute
from ..language.terms import Term, subterms
from ..notes.assertion import Assertion, Doubt, Weight
from ..result import Repair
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
    void: Doubt | None = None
    """Why its counterexample says nothing: it breaks a hypothesis that may be in force."""
    unsettled: Doubt | None = None
    """Another reading, which could not be decided."""
    guessed: tuple[Term, ...] = ()
    """The guesses that its proof needs."""
    is_on_trust: bool = False
    """Whether its proof uses a line that is only tested."""
    is_out_of_line: bool = False
    """Whether the lines before and after it agree with each other, and not with it."""
    shows_repair: bool = True
    is_settled: bool = False
    """Whether the referee found that it follows."""
    stray: tuple[Term, Term] | None = None
    """A letter that the notes never introduce, and the one in scope that makes the line check."""
    premises: tuple[Line, ...] = ()
    """Those of the latest try at a proof."""
    rests_on: tuple[Span, ...] = ()
    repair: Repair | None = None
    idle: frozenset[Term] = frozenset()
    """The hypotheses that the proof of its repair does without."""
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
    def is_refuted(self) -> bool:
        return self.fails and self.void is None

    @property
    def is_doubted(self) -> bool:
        assertion = self.assertion
        return assertion.is_doubted(Weight.READING) or bool(assertion.undeclared)

    @property
    def is_balanced(self) -> bool:
        """Whether its sides have much the same letters. Some edit makes almost any other condition true."""
        if self.claim.goal.op not in ("le", "lt", "ge", "gt", "eq"):
            return False
        left, right = (set(side.free) for side in self.claim.goal.args)
        return 2 * len(left & right) > max(len(left), len(right))

    @property
    def is_tentative(self) -> bool:
        """Whether a failure alone says nothing."""
        return self.assertion.is_doubted(Weight.HYPOTHESIS)

    @property
    def deserves_retry(self) -> bool:
        """Not if the reading is in doubt and no test bears it out: such a claim is seldom true, and dear to fail on."""
        if self.decision is None or self.assertion.is_doubted(Weight.MEANING):
            return False  # No proof would count.
        return self.decision.is_open and (self.holds or not self.is_doubted)

    @property
    def deserves_long_proof(self) -> bool:
        """Not if it follows already, nor for an aside that may be no assertion."""
        is_aside = self.is_tentative and self.assertion.statement is None
        return self.deserves_retry and not (is_aside or self.is_settled)

    @property
    def is_wrong(self) -> bool:
        """Whether it will be reported as an error or a warning that a repair might mend."""
        return bool(self.assertion.malformed) or (self.is_refuted and bool(self.repair or not self.is_tentative))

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
        is_unsettled = len(assertion.alternatives) > MOST_ALTERNATIVES
        for alternative in assertion.alternatives[:MOST_ALTERNATIVES]:
            other = yield from judge.first_look(alternative)
            if other.holds:
                self.decision, self.reread = other, True
                return
            is_unsettled |= not other.fails
        if is_unsettled:
            self.unsettled = Doubt(Weight.READING, "it has another reading, which could not be decided")
        if assertion.fullest:
            yield from self._try_every_hypothesis(judge, assertion.fullest)
        if not (assertion.is_doubted(Weight.READING) or self.unsettled or self.void):
            yield from self._look_for_stray(judge, rare_letters)

    def _try_every_hypothesis(self, judge: Judge, fullest: Claim) -> Plan[None]:
        if self.is_tentative and not self.is_balanced:
            # It stays unchecked whatever comes of this, which only picks the cause to name.
            decision = Decision(fullest, (yield from judge.search(fullest, None)))
        else:
            decision = yield from judge.first_look(fullest)
        doubt = self.assertion.possible
        if doubt and decision.holds:
            self.void = doubt
        elif doubt and not (decision.fails or decision.contradictory):
            self.unsettled = replace(doubt, weight=Weight.HYPOTHESIS if self.is_tentative else Weight.READING)

    def drop_guesses(self, judge: Judge) -> Plan[None]:
        """Find which guesses the proof needs, and try for one that needs none."""
        firm, decision = self.assertion.firm, self.decision
        assert firm and decision and decision.derivation
        unused = decision.derivation.unused
        needed = [term for n, term in enumerate(self.claim.given) if term not in firm.given and n not in unused]
        if needed and not (yield from judge.search(firm, None)).counterexample:
            premises = tuple(other.claim for other in self.premises if other.assertion.span in self.rests_on)
            better = yield from judge.prove(replace(decision, claim=firm, derivation=None), premises)
            self.decision, needed = (better, []) if better.proved else (decision, needed)
        self.guessed = tuple(needed)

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
