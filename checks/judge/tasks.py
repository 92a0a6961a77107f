"""The work that runs in workers. Each task answers with plain data, and imports its engine only when it runs."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from typing import Any, TypeAlias

from ..language.claim import Claim
from ..language.evidence import Counterexample, Derivation
from ..referee.case import Case, Ruling
from ..runtime.runner import Inherited

Lemmas: TypeAlias = Inherited[Callable[[], Any]]
"""Loads the library theorems that the prover may cite."""


class Effort(IntEnum):
    """The percentage of the prover's budget that one try gets."""

    BRIEF = 10
    MODEST = 30
    WHOLE = 100


@dataclass(frozen=True)
class Searched:
    instances: int = 0
    counterexample: Counterexample | None = None
    reason: str | None = None
    """Why nothing could be tried."""
    unsatisfied: bool = False
    """Whether the reason is that no instance met the hypotheses."""
    stopped: bool = False
    """Whether the reason is a crash or a time-out."""


@dataclass(frozen=True)
class Derived:
    derivation: Derivation | None = None
    refusal: str | None = None
    step: int | None = None
    """The step that was refused."""


def load_engines(lemmas: Lemmas) -> None:
    """What nearly every task needs. The engines import the rest when a claim calls for it."""
    for module in ("..prove", "..refute", "highspy", "sympy.polys.matrices"):
        import_module(module, __package__)

    lemmas.value()


def referee(case: Case) -> Ruling:
    from ..referee.ruling import rule

    return rule(case)


def search(claim: Claim, seed: int, instances: int | None) -> Searched:
    """With no number of instances, this is the quick search."""
    from .. import refute

    found = refute.search(claim, seed, instances or refute.QUICK)
    counterexample = found.witness.counterexample() if found.witness else None
    return Searched(found.instances, counterexample, found.reason, found.unsatisfied)


@contextmanager
def _rarely_collecting() -> Iterator[None]:
    """A proof makes millions of small objects and keeps most of them, so looking for garbage often is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_rarely_collecting()
def prove(claim: Claim, lemmas: Lemmas, premises: tuple[Claim, ...], effort: Effort) -> Derivation | None:
    from ..prove import proof

    found = proof.prove(claim, lemmas.value(), premises, proof.BUDGET * effort // 100)
    return None if found is None else found.derivation()


@_rarely_collecting()
def derive(theorem: Inherited[Any], lemmas: Lemmas | None) -> Derived:
    from ..authoring.proofs import Refused

    try:
        return Derived(theorem.value.derive(lemmas.value() if lemmas else ()).derivation())
    except Refused as refusal:
        return Derived(refusal=str(refusal), step=refusal.step)


def first_standing(broken: Claim | None, options: tuple[tuple[Claim, ...], ...], seed: int) -> int | None:
    """The first option whose claims all pass a quick search. Counterexamples met on the way are tried first."""
    from .. import refute

    witnesses = []

    def stands(claim: Claim) -> bool:
        found = refute.search(claim, seed, refute.QUICK, shrink=False)
        if found.witness:
            witnesses.append(found.witness)
        return not found.witness and found.instances > 0

    if broken is not None:
        stands(broken)
    for index, claims in enumerate(options):
        if not any(witness.breaks(claim) for claim in claims for witness in witnesses) and all(map(stands, claims)):
            return index
    return None
