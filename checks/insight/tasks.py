"""The work that the questions send to workers. Each task answers with plain data, so that it can be cached."""

from __future__ import annotations

from dataclasses import dataclass

from ..judge.tasks import Lemmas
from ..language.claim import Claim
from ..language.printing import shown
from ..language.terms import Term
from ..language.tidying import gap
from .answers import Loss, Losses

SIDE_BUDGET = 1_500
"""Units of work for a side condition."""
FEWEST_INSTANCES = 20


@dataclass(frozen=True)
class Step:
    statement: Term
    reason: str
    slack: Term


def follows(given: tuple[Term, ...], conditions: tuple[Term, ...], lemmas: Lemmas) -> tuple[bool, ...]:
    from ..prove import prove

    return tuple(prove(Claim(given, goal), lemmas.value(), budget=SIDE_BUDGET) is not None for goal in conditions)


def worst_ratio(claim: Claim, seed: int) -> float | None:
    from ..refute import tightest

    found = tightest(claim, seed)
    return None if found is None else float(found.ratio)


def losses_of_chain(whole: Claim, links: tuple[tuple[Term, str], ...], seed: int) -> Losses | None:
    return _measured(whole, [Step(statement, reason, gap(statement)) for statement, reason in links], seed)


def losses_of_sum(claim: Claim, lemmas: Lemmas, seed: int) -> Losses | None:
    from ..prove import prove
    from ..prove.presentation import told

    proof = prove(claim, lemmas.value())
    parts = told(proof.proved)[-1].decisive if proof else ()
    steps = [Step(p.statement, p.reason, p.weight * gap(p.statement)) for p in parts if p.statement.op != "eq"]
    is_measurable = all(set(claim.symbols).issuperset(step.slack.free) for step in steps)
    return _measured(claim, steps, seed) if steps[1:] and is_measurable else None


def _measured(claim: Claim, steps: list[Step], seed: int) -> Losses | None:
    import numpy as np

    from ..refute import measure

    sides = [side for step in steps for side in step.statement.args]
    values = measure(claim, [*(step.slack for step in steps), *sides], seed)
    values = values[:, np.isfinite(values).all(axis=0)]
    slacks, sizes = np.maximum(values[: len(steps)], 0), np.abs(values[len(steps) :])
    # Where the whole gap is rounding error, its shares mean nothing.
    slacks = slacks[:, slacks.sum(axis=0) > 1e-7 * sizes.sum(axis=0)]
    if slacks.shape[1] < FEWEST_INSTANCES:
        return None
    shares = (slacks / slacks.sum(axis=0)).mean(axis=1)
    losses = (Loss(shown(step.statement), step.reason, float(share)) for step, share in zip(steps, shares, strict=True))
    return Losses(tuple(losses), slacks.shape[1])
