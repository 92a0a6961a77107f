"""One claim, decided by proof and by search."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..language.build import Not
from ..language.claim import Claim
from ..language.evidence import Derivation
from ..language.location import Span
from ..result import Kind, Reading, Result
from ..runtime.runner import Failed, Plan, ask
from . import tasks
from .tasks import Effort, Lemmas, Searched

MOST_DENIALS = 3

_RELATIONS = {"eq": "equality", "le": "inequality", "lt": "inequality", "ge": "inequality", "gt": "inequality"}


@dataclass(frozen=True)
class Decision:
    claim: Claim
    searched: Searched
    derivation: Derivation | None = None
    contradictory: bool = False
    """Whether the kernel proved that nothing meets the hypotheses."""
    trouble: str | None = None
    """Why the prover did not finish."""

    @property
    def fails(self) -> bool:
        return self.searched.counterexample is not None

    @property
    def proved(self) -> bool:
        return self.derivation is not None and not self.fails and not self.contradictory

    @property
    def holds(self) -> bool:
        return self.proved or (self.searched.instances > 0 and not self.fails)

    @property
    def is_open(self) -> bool:
        """Whether a further try at a proof could change the verdict."""
        return self.derivation is None and not (self.fails or self.contradictory or self.trouble)

    def result(self, span: Span, kind: Kind) -> Result:
        """The verdict on the claim exactly as it stands."""
        searched, notes = self.searched, []
        if self.fails and self.derivation:
            rule, message = "internal-fault", "both proved and refuted: this is a bug in lemmacheck, please report it"
        elif self.fails:
            rule = "false-step" if kind == "step" else "false-statement"
            message = f"this {_RELATIONS.get(self.claim.goal.op, 'claim')} is false"
        elif self.contradictory:
            rule, message = "contradictory-hypotheses", "the hypotheses contradict each other, so this says nothing"
        elif self.holds:
            rule, message = "proved" if self.proved else "tested", ""
            if searched.reason:
                notes.append(f"no instance was tried: {searched.reason}")
        else:
            rule, message = "undecided", f"no proof was found, and {searched.reason or 'no instance could be tried'}"
        if self.trouble and not self.fails:
            notes.append(f"the search for a proof stopped: {self.trouble}")
        return Result(
            span,
            kind,
            rule,
            message,
            reading=Reading.of(self.claim),
            instances=searched.instances,
            counterexample=searched.counterexample,
            derivation=None if self.contradictory else self.derivation,
            notes=tuple(notes),
            claim=self.claim,
        )


@dataclass(frozen=True)
class Judge:
    lemmas: Lemmas
    seed: int
    instances: int
    repair: bool = True

    def search(self, claim: Claim, instances: int | None) -> Plan[Searched]:
        try:
            return (yield from ask(tasks.search, claim, self.seed, instances))
        except Failed as failure:
            return Searched(reason=str(failure), stopped=True)

    def prove(
        self, decision: Decision, premises: tuple[Claim, ...] = (), effort: Effort = Effort.BRIEF
    ) -> Plan[Decision]:
        """The proof is only as good as the premises, which the caller answers for."""
        try:
            derivation = yield from ask(tasks.prove, decision.claim, self.lemmas, premises, effort)
        except Failed as failure:
            return replace(decision, trouble=str(failure))
        return replace(decision, derivation=derivation)

    def proves(self, claim: Claim, premises: tuple[Claim, ...] = ()) -> Plan[bool]:
        return (yield from self.prove(Decision(claim, Searched()), premises)).proved

    def decide(self, claim: Claim) -> Plan[Decision]:
        decision = yield from self.first_look(claim)
        return (yield from self.last_try(decision)) if decision.is_open else decision

    def first_look(self, claim: Claim) -> Plan[Decision]:
        """Cheapest first: most false claims fail at once, most proofs are short, and a proved claim needs no more."""
        decision = Decision(claim, (yield from self.search(claim, None)))
        if decision.fails:
            return decision
        decision = yield from self.prove(decision)
        if not decision.proved and not decision.searched.stopped:
            longer = yield from self.search(claim, self.instances)
            decision = decision if longer.stopped else replace(decision, searched=longer)
        return (yield from self.look_for_contradiction(decision))

    def last_try(
        self, decision: Decision, premises: tuple[Claim, ...] = (), effort: Effort = Effort.WHOLE
    ) -> Plan[Decision]:
        """The prover with a large budget. Failing at that is the dearest work there is."""
        decision = yield from self.prove(decision, premises, effort)
        if effort is Effort.WHOLE and premises and decision.holds and not decision.proved:
            decision = yield from self.prove(decision, (), effort)  # Premises that do not help use up the budget.
        return (yield from self.look_for_contradiction(decision)) if decision.proved else decision

    def look_for_contradiction(self, decision: Decision) -> Plan[Decision]:
        claim = decision.claim
        may_be_empty = decision.searched.unsatisfied or (decision.proved and not decision.searched.instances)
        if not may_be_empty or not claim.given:
            return decision
        # The prover works back from a goal, so it is asked to deny something that is known to follow.
        known = [hypothesis for hypothesis in claim.given if hypothesis.op in _RELATIONS][-MOST_DENIALS:]
        for statement in known + [claim.goal] * decision.proved:
            if (yield from self.proves(Claim(claim.given, Not(statement)))):
                return replace(decision, contradictory=True)
        return decision
