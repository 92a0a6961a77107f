"""The work that runs in workers. Each task answers with plain data, and imports its engine only when it runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..language.claim import Claim
from ..language.evidence import Counterexample, Derivation
from ..runner import Inherited

Lemmas: TypeAlias = Inherited[Callable[[], Any]]
"""Loads the library theorems that the prover may cite."""


@dataclass(frozen=True)
class Searched:
    instances: int = 0
    counterexample: Counterexample | None = None
    reason: str | None = None
    """Why nothing could be tried."""
    unsatisfied: bool = False
    """Whether the reason is that no instance met the hypotheses."""


@dataclass(frozen=True)
class Derived:
    derivation: Derivation | None = None
    refusal: str | None = None
    step: int | None = None
    """The step that was refused."""


def load_engines(lemmas: Lemmas) -> None:
    from .. import prove, refute  # noqa: F401

    lemmas.value()


def search(claim: Claim, seed: int, instances: int | None) -> Searched:
    """With no number of instances, this is the quick search."""
    from .. import refute

    found = refute.search(claim, seed, instances or refute.QUICK)
    counterexample = found.witness.counterexample() if found.witness else None
    return Searched(found.instances, counterexample, found.reason, found.unsatisfied)


def prove(claim: Claim, lemmas: Lemmas, premises: tuple[Claim, ...] = ()) -> Derivation | None:
    from ..prove import prove as find_proof

    proof = find_proof(claim, lemmas=lemmas.value(), premises=premises)
    return None if proof is None else proof.derivation()


def derive(theorem: Inherited[Any], lemmas: Lemmas | None) -> Derived:
    from ..theorem import Refused

    try:
        return Derived(theorem.value.derive(lemmas.value() if lemmas else ()).derivation())
    except Refused as refusal:
        return Derived(refusal=str(refusal), step=refusal.step)


def first_standing(broken: Claim | None, options: tuple[tuple[Claim, ...], ...], seed: int) -> int | None:
    """The first option with no claim that a quick search refutes. Counterexamples met on the way are tried first."""
    from .. import refute

    witnesses = []

    def stands(claim: Claim) -> bool:
        found = refute.search(claim, seed, refute.QUICK)
        if found.witness:
            witnesses.append(found.witness)
        return not found.witness and not found.unsatisfied

    if broken is not None:
        stands(broken)
    for index, claims in enumerate(options):
        if not any(witness.breaks(claim) for claim in claims for witness in witnesses) and all(map(stands, claims)):
            return index
    return None
