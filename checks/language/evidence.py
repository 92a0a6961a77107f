"""What proof and search hand back, as plain data that can be stored and rendered."""

from __future__ import annotations

from dataclasses import dataclass

from .display import Displayed


@dataclass(frozen=True)
class Shown:
    """One piece of mathematics, printed by our own printers."""

    text: str
    latex: str


@dataclass(frozen=True)
class Counterexample(Displayed):
    """An instance that meets every hypothesis and breaks the goal, confirmed exactly."""

    setting: tuple[Shown, ...]
    """Each a whole statement, such as `f(x) = x²/2 on ℝ` or `β = 1`."""
    failing: Shown
    """The relation that fails."""
    left: Shown | None
    """The value of its left side, as the author wrote it. A property has no sides."""
    right: Shown | None


@dataclass(frozen=True)
class Contribution:
    """One inequality of a weighted sum, or one square that is left over."""

    weight: Shown
    statement: Shown
    reason: str
    left_over: bool = False


@dataclass(frozen=True)
class ProofLine:
    statement: Shown
    reason: str
    parts: tuple[Contribution, ...] = ()
    depth: int = 0


@dataclass(frozen=True)
class Derivation(Displayed):
    """A proof that the kernel accepted, as a reader would follow it."""

    lines: tuple[ProofLine, ...]
    lemmas: tuple[str, ...]
    """The library results that it cites directly."""
    axioms: tuple[str, ...]
    """Every axiom that it rests on, through its lemmas too."""
    deeper_lemmas: tuple[str, ...] = ()
    """The results that it rests on only through its lemmas."""
    premises: tuple[Shown, ...] = ()
    """The earlier proved lines that it uses."""
    unused: tuple[int, ...] = ()
    """The positions of the hypotheses that it never uses."""
    equality: tuple[Shown, ...] = ()
    """If it is one weighted sum: the equations that hold, where their weights are not 0, just when the bound is met."""
