"""Local moves on the raw numbers of instances: towards a violation, and then towards simplicity."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import Array

_SIMPLE = np.array([0, 1, -1, 2, -2, 0.5, -0.5, 3, 4, 0.25, 10, 0.1])
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 100, 1000, 10_000, 1_000_000])


def mutated(parents: Array, children: int, rng: np.random.Generator) -> Array:
    """Each column `children` times, the first unchanged, the others with steps of all sizes."""
    raw = np.repeat(parents, children, axis=1)
    size, rows = raw.shape
    reach = 10.0 ** rng.uniform(-3, 0.3, rows)
    chance = rng.choice([1 / size, 2 / size, 0.3, 1.0], rows)
    chance[::children] = 0
    luck = rng.random((size, rows))
    moved = raw + rng.standard_normal((size, rows)) * reach * (np.abs(raw) + 0.1)
    # Raw numbers at 0 and ±1 put an instance on the boundary of its hypotheses, so they are left and sought out.
    sticky = (np.abs(raw) == 1) | (raw == 0)
    moved = np.where(
        luck < chance * np.where(sticky, 0.1, 0.25) / size**0.5, rng.choice(_SIMPLE[:3], (size, rows)), moved
    )
    moved = np.clip(moved, -1e5, 1e5) * (np.abs(moved) > 1e-5)
    return np.where(luck < chance * np.where(sticky & (chance == 1), 0.3, 1), moved, raw)


def complexity(raw: Array) -> Array:
    """The one order of simplicity: 0, then 1, then short numerators and denominators."""
    scaled = raw[..., None] * _DENOMINATORS
    fits = np.abs(scaled - np.round(scaled)) < 1e-9
    denominator = np.where(fits.any(-1), _DENOMINATORS[fits.argmax(-1)], 1e9)
    return np.log2(1 + np.abs(raw) * denominator) + 1.2 * np.log2(denominator) + 0.1 * (raw < 0)


def shrunk(
    raw: Array, fails: Callable[[Array], Array], rng: np.random.Generator, rounds: int, rows: int
) -> list[Array]:
    """Ever simpler columns that still fail."""
    trail, size, idle = [raw], len(raw), 0
    for _ in range(rounds):
        now = trail[-1]
        rounded = np.round(now[:, None] * _DENOMINATORS[:-1]) / _DENOMINATORS[:-1]
        options = np.column_stack([now, np.tile(_SIMPLE, (size, 1)), np.abs(now), np.round(now / 2), rounded])
        costs = complexity(options)
        if not (costs < costs[:, :1]).any():
            break
        picks = np.where(
            rng.random((size, rows)) < 0.5,
            rng.integers(1, 4, (size, rows)),
            rng.integers(1, options.shape[1], (size, rows)),
        )
        chance = np.exp(rng.uniform(np.log(0.7 / size), 0, rows))
        picks *= rng.random((size, rows)) < chance
        # Most instances take only simpler numbers. The others may trade one number against another.
        picks *= (np.take_along_axis(costs, picks, 1) < costs[:, :1]) | (np.arange(rows) % 4 == 0)
        uniform = min(rows, options.shape[1])
        picks[:, :uniform] = np.arange(uniform)
        picks[:, :uniform] *= costs[:, :uniform] < costs[:, :1]
        candidates = np.take_along_axis(options, picks, 1)
        totals = np.where(fails(candidates), np.take_along_axis(costs, picks, 1).sum(0), np.inf)
        if totals.min() < costs[:, 0].sum() - 1e-9:
            trail.append(candidates[:, totals.argmin()])
            idle = 0
        elif (idle := idle + 1) == 2:
            break
    return trail
