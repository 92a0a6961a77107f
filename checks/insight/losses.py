"""Which step loses the most: each inequality's share of the gap between the ends of its chain or sum."""

from __future__ import annotations

from collections.abc import Iterator

from ..language.claim import Claim
from ..language.terms import COMPARISONS
from ..result import Result
from ..runtime.runner import Plan
from . import tasks
from .answers import Losses
from .inquiry import Inquiry, attempt


def losses(inquiry: Inquiry) -> Plan[Losses | None]:
    judge, derivation = inquiry.judge, inquiry.derivation
    for chain in reversed(list(_chains(inquiry.steps))):
        links = [(step, claim) for step, claim in chain if claim.goal.op in COMPARISONS]
        if links[1:]:
            given = dict.fromkeys(hypothesis for _, claim in chain for hypothesis in claim.given)
            reasons = tuple((claim.goal, step.reason or f"line {step.span.line}") for step, claim in links)
            return (
                yield from attempt(tasks.losses_of_chain, Claim(tuple(given), links[0][1].goal), reasons, judge.seed)
            )
    if derivation and derivation.equality[1:]:
        return (yield from attempt(tasks.losses_of_sum, inquiry.claim, judge.lemmas, judge.seed))
    return None


def _chains(steps: tuple[Result, ...]) -> Iterator[list[tuple[Result, Claim]]]:
    """Runs of sound lines, each starting from the side that the one before it ends on."""
    chain: list[tuple[Result, Claim]] = []
    for step in steps:
        claim = step.claim
        is_link = claim is not None and step.level == "pass" and claim.goal.op in (*COMPARISONS, "eq")
        if chain and not (claim and is_link and claim.goal.args[0] is chain[-1][1].goal.args[1]):
            yield chain
            chain = []
        if claim and is_link:
            chain.append((step, claim))
    yield chain
