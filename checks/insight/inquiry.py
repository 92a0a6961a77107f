"""A judged claim under question, and the two things that can be tried on the claims near it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..judge.decision import Judge
from ..language.claim import Claim
from ..language.evidence import Counterexample, Derivation
from ..result import Result
from ..runner import Failed, Plan, ask
from . import tasks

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
        proved = (step.claim for step in self.steps if step.claim and step.verdict == "proved")
        usable = tuple(
            claim for claim in proved if set(claim.given).isdisjoint(set(self.claim.given) - set(variant.given))
        )
        return attempt(tasks.prove_variant, variant, self.judge.lemmas, usable)

    def refute(self, variant: Claim, thoroughly: bool = False) -> Plan[Counterexample | None]:
        searched = yield from self.judge.search(variant, self.judge.instances if thoroughly else None)
        return searched.counterexample
