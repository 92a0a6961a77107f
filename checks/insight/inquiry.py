"""A judged claim under question, and the two things that can be tried on the claims near it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from ..authoring.theorem import Theorem
from ..judge.decision import Decision, Judge
from ..judge.tasks import Effort, Searched, derive
from ..language.claim import Claim
from ..language.evidence import Counterexample, Derivation
from ..language.substitution import plain, rebuilt
from ..language.terms import COMPARISONS
from ..result import Result
from ..runtime.runner import Failed, Inherited, Plan, ask

T = TypeVar("T")
Library: TypeAlias = Mapping[str, Inherited[Theorem]]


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
    behind: tuple[Result, ...]
    """The other lines that its derivation uses."""
    library: Library

    @property
    def derivation(self) -> Derivation | None:
        return self.result.derivation if self.result.verdict == "proved" else None

    def prove(self, variant: Claim) -> Plan[Derivation | None]:
        """From the library if it is there, afresh if the claim itself can be, and otherwise along its proof."""
        for theorem in self.library.values():
            stated = theorem.value.statement.plain()
            if stated.goal is plain(variant.goal) and set(variant.plain().given).issuperset(stated.given):
                derived = yield from attempt(derive, theorem, None)
                if derived and derived.derivation:
                    return derived.derivation
        proved = (line.claim for line in (*self.behind, *self.steps) if line.claim and line.verdict == "proved")
        lines = list(dict.fromkeys(proved))
        if not lines or (yield from self._proof(self.claim)):
            derivation = yield from self._proof(variant)
            if derivation or variant.given != self.claim.given:
                return derivation
        premises: tuple[Claim, ...] = ()
        for line in lines:
            adapted = self._adapted(line, variant)
            if adapted != line and (
                (yield from self.refute(adapted)) or not (yield from self._proof(adapted, premises))
            ):
                return None
            premises += (adapted,)
        return (yield from self._proof(variant, premises)) if premises else None

    def _adapted(self, line: Claim, variant: Claim) -> Claim:
        """A line of the proof, changed as the claim was: without the same hypothesis, or with the same new bound."""
        dropped = set(self.claim.given) - set(variant.given)
        given = (
            [*variant.given, *(h for h in line.given if h not in dropped)] if dropped & set(line.given) else line.given
        )
        goal, bounds = line.goal, dict(zip(self.claim.goal.args, variant.goal.args, strict=True))
        if goal.op in COMPARISONS and self.claim.goal.op in COMPARISONS:
            goal = rebuilt(goal, [bounds.get(side, side) for side in goal.args])
        return Claim(tuple(dict.fromkeys(given)), goal)

    def _proof(self, claim: Claim, premises: tuple[Claim, ...] = ()) -> Plan[Derivation | None]:
        return (yield from self.judge.prove(Decision(claim, Searched()), premises, Effort.WHOLE)).derivation

    def refute(self, variant: Claim, instances: int | None = None) -> Plan[Counterexample | None]:
        """With no number of instances, this is the quick search."""
        return (yield from self.judge.search(variant, instances)).counterexample
