"""A judged claim under question, and the two things that can be tried on the claims near it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..judge.decision import Decision, Judge
from ..judge.tasks import Searched
from ..language.claim import Claim
from ..language.evidence import Counterexample, Derivation
from ..result import Result
from ..runner import Failed, Plan, ask

T = TypeVar("T")


def attempt(task: Callable[..., T], *args: Any) -> Plan[T | None]:
    """A task that passes a limit leaves its question unanswered."""
    try:
        return (yield from ask(task, *args))
    except Failed:
        return None


@dataclass(frozen=True)
class Inquiry:
    judge: Judge
    claim: Claim
    result: Result
    steps: tuple[Result, ...]
    """The lines of its written proof."""

    @property
    def derivation(self) -> Derivation | None:
        return self.result.derivation if self.result.verdict == "proved" else None

    def prove(self, variant: Claim) -> Plan[Derivation | None]:
        """Afresh if the prover can manage the claim itself, and otherwise along the lines of its written proof."""
        lines = [step.claim for step in self.steps if step.claim and step.verdict == "proved"]
        if (not lines or (yield from self._proof(self.claim))) and (derivation := (yield from self._proof(variant))):
            return derivation
        dropped = set(self.claim.given) - set(variant.given)
        premises: tuple[Claim, ...] = ()
        for line in lines:
            if not dropped.isdisjoint(line.given):
                given = dict.fromkeys([*variant.given, *(h for h in line.given if h not in dropped)])
                line = Claim(tuple(given), line.goal)
                if not (yield from self._proof(line, premises)):
                    return None
            premises += (line,)
        return (yield from self._proof(variant, premises)) if premises else None

    def _proof(self, claim: Claim, premises: tuple[Claim, ...] = ()) -> Plan[Derivation | None]:
        return (yield from self.judge.prove(Decision(claim, Searched()), premises)).derivation

    def refute(self, variant: Claim, instances: int | None = None) -> Plan[Counterexample | None]:
        """With no number of instances, this is the quick search."""
        return (yield from self.judge.search(variant, instances)).counterexample
