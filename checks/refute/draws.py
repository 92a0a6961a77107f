"""The free choices behind a batch of instances.

Every instance is made from one column of raw numbers, and any column gives an instance that is built to meet the
hypotheses. So climbing and shrinking move only the raw numbers. Simple ones give simple instances, and 0 is simplest.
"""

from __future__ import annotations

from enum import IntEnum
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from .arrays import Array


class Family(IntEnum):
    """How a function may bend between and at its knots. Its hypotheses narrow this further."""

    KINKED = 0
    MIXED = 1
    POLYNOMIAL = 2
    MIRRORED = 3
    """Kinked, with the entries of a table in pairs f(x) and f(−x), and every outcome equally likely."""
    TIED = 4
    """Mixed, with all the entries of a sequence the same."""


class Structure(NamedTuple):
    """What the instances of one batch share. Smaller is simpler, field by field."""

    dimension: int = 1
    terms: int = 1
    """How many examples, steps or terms there are."""
    knots: int = 0
    family: int = Family.KINKED
    outcomes: int = 2
    """The size of an abstract set, and of the support of a distribution."""
    variant: int = 0
    """Seeds the other discrete choices. With 0 each is the plainest, and all sizes are equal."""


_PALETTE = 240
_SIGNED = np.array([1, -1])[:, None]
_PLAIN = [0, 1, -1]
_SMALL = [0, 0, 1, 1, -1, -1, 2, -2, 0.5, -0.5, 3, 4]
_GENERIC = (_SIGNED * np.arange(1, 61) / 20).ravel()
_WIDE = [*(_SIGNED * [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.9, 0.99, 1, 1, 1.1, 2, 5, 10, 30, 100, 1000]).ravel(), 0]
_ONES = [1] * 10 + [0, -1]


def palettes(constants: list[float]) -> np.ndarray:
    """Rows of values to draw from: corners, small numbers, generic ones, extremes, ties, and the claim's own."""
    own = [sign * value for c in constants for value in (c, 1 / c, c + 1, 0.99 * c, 1.01 * c) for sign in (1, -1)]
    mixed = [*_SMALL * 5, *_GENERIC[::3], *_WIDE, *own]
    styles = [_PLAIN, _SMALL, _SMALL, _GENERIC, _GENERIC, _WIDE, _ONES, [*own[:120], *mixed]]
    return np.array([np.resize(np.array(style, dtype=float), _PALETTE) for style in styles])


class Draws:
    def __init__(
        self, structure: Structure, rows: int, source: np.random.Generator | Array, palette: Array, caution: float = 0.0
    ) -> None:
        """The source is a generator, or raw numbers to replay with a column for each instance.

        With some caution, values keep that far inside their bounds, so that rounding cannot take them across.
        """
        self._caution = caution
        self.structure, self.rows, self._source = structure, rows, source
        self._choices = Random(structure.variant)
        self._values = palette.ravel()
        self._starts = (np.arange(rows) % len(palette) * _PALETTE).astype(np.uint16)
        self._block = source if isinstance(source, np.ndarray) else np.empty((0, rows))
        self._blocks: list[Array] = []
        self._used = 0

    def raw(self, rows: Array) -> Array:
        """What has been drawn for some of the instances."""
        return np.concatenate([block[:, rows] for block in (*self._blocks, self._block[: self._used])])

    def number(self, *shape: int) -> Array:
        size = prod(shape)
        if self._used + size > len(self._block):
            self._blocks.append(self._block[: self._used])
            self._block, self._used = self._fresh(max(size, 8)), 0
        self._used += size
        taken = self._block[self._used - size : self._used]
        # Instances lie next to each other in memory, which keeps NumPy's inner loops long.
        return taken.reshape(*shape[::-1], self.rows).T

    def _fresh(self, size: int) -> Array:
        if isinstance(self._source, np.ndarray):
            return np.zeros((size, self.rows))
        picks = self._source.integers(0, _PALETTE, (size, self.rows), dtype=np.uint16)
        return self._values.take(picks + self._starts)

    def size(self, *shape: int) -> Array:
        return np.abs(self.number(*shape))

    def positive(self, *shape: int) -> Array:
        size = self.size(*shape)
        return size + (size == 0)

    def signed_fraction(self, *shape: int) -> Array:
        raw = self.number(*shape)
        return raw / np.maximum(raw * raw, 1 + self._caution)

    def fraction(self, *shape: int) -> Array:
        return np.abs(self.signed_fraction(*shape))

    def share(self, *shape: int) -> Array:
        """A part of a bound, most often all of it."""
        return 1 / np.maximum(self.size(*shape), 1 + self._caution)

    def choice(self, options: int, plainest: int = 0) -> int:
        """One discrete choice for the whole batch."""
        return self._choices.randrange(options) if self.structure.variant else plainest % options
