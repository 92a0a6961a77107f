"""The answers to the questions that can be asked of any claim, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..language.evidence import Counterexample, Derivation, Shown

Standing = Literal["sharp", "nearly sharp", "loose", "false", "unknown"]


@dataclass(frozen=True)
class Need:
    """What becomes of a claim without one of its hypotheses."""

    hypothesis: Shown
    answer: Literal["needed", "gives meaning", "can be weakened", "not needed", "unknown"]
    message: str
    """The answer and its grounds, in one sentence."""
    instead: Shown | None = None
    """The weaker hypothesis that stood in for it, where the claim has no meaning without one."""
    counterexample: Counterexample | None = None
    derivation: Derivation | None = None


@dataclass(frozen=True)
class Bound:
    """The claim with another constant, and what settles it."""

    constant: Shown
    statement: Shown
    derivation: Derivation | None = None
    instance: Counterexample | None = None


@dataclass(frozen=True)
class Sharpness:
    """Where the best constant lies. It is between `reached` and `proved`, and known when the two agree."""

    answer: Standing
    """Of the stated constant: it is the best, or within 1% of it, or a better one is proved, or it is refuted."""
    message: str
    form: Shown
    """The goal with a letter in place of the constant."""
    stated: Shown
    best: Shown | None = None
    proved: Bound | None = None
    """The best constant that the kernel accepted, with its derivation."""
    reached: Bound | None = None
    """A constant that cannot be bettered, with the exact instance that meets or breaks the bound there."""


@dataclass(frozen=True)
class Support:
    name: str
    says: str = ""
    direct: bool = True
    """Whether the proof cites it itself, and not only through a lemma."""


@dataclass(frozen=True)
class Foundations:
    """All that a proof rests on, besides the kernel's rules of logic and algebra."""

    lines: tuple[Support, ...] = ()
    """Earlier lines of the same notes, each named by its place. One that is not proved says so."""
    lemmas: tuple[Support, ...] = ()
    axioms: tuple[Support, ...] = ()


@dataclass(frozen=True)
class Loss:
    """One inequality of a proof, with its mean share of the gap between the two ends."""

    statement: Shown
    reason: str
    share: float


@dataclass(frozen=True)
class Losses:
    steps: tuple[Loss, ...]
    """In the order of the proof. The shares add up to 1."""
    instances: int
    """How many valid instances they were measured on."""


@dataclass(frozen=True)
class Insight:
    """A question that does not apply to the claim, or to its verdict, has no answer."""

    needs: tuple[Need, ...] = ()
    sharpness: Sharpness | None = None
    foundations: Foundations | None = None
    losses: Losses | None = None
