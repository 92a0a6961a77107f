"""A semidefinite program that proposes squares. Its floats never reach the kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from ...kernel.polynomial import Polynomial
from .linear import Candidate

Table = list[list[Polynomial]]
"""For a block of generators, the polynomial of each pair: row j holds the pairs (0, j), ..., (j, j)."""


@dataclass(frozen=True)
class Solution:
    weights: list[float]
    grams: list[Any]


def solve(candidates: Sequence[Candidate], tables: Sequence[Table], sparse: bool) -> Solution | None:
    """Weights and Gram matrices that cancel. Unless `sparse`, the solution lies deep inside the feasible set."""
    import clarabel
    from scipy.sparse import csc_matrix

    numbers: dict[int | None, int] = {None: 0}
    columns = [
        [(numbers.setdefault(m, len(numbers)), float(size)) for m, size in candidate.poly.items()]
        + [(0, 1.0)] * candidate.strict
        for candidate in candidates
    ]
    for table in tables:
        for j, row in enumerate(table):
            for i, poly in enumerate(row):
                scale = 1.0 if i == j else 2**0.5  # the solver stores off-diagonal entries times √2
                columns.append([(numbers.setdefault(m, len(numbers)), scale * float(size)) for m, size in poly.items()])
    bounded = [k for k in range(len(columns)) if k >= len(candidates) or not candidates[k].signed]
    for place, k in enumerate(bounded, start=len(numbers)):
        columns[k].append((place, -1.0))
    height, width = len(numbers) + len(bounded), len(columns)
    starts = np.cumsum([0, *map(len, columns)])
    entries = [entry for column in columns for entry in sorted(column)]
    matrix = csc_matrix(([size for _, size in entries], [place for place, _ in entries], starts), shape=(height, width))
    cones = [clarabel.ZeroConeT(len(numbers)), clarabel.NonnegativeConeT(sum(not c.signed for c in candidates))]
    cones += [clarabel.PSDTriangleConeT(len(table)) for table in tables]
    costs, right = np.zeros(width), np.zeros(height)
    costs[: len(candidates)] = [candidate.cost * (sparse and not candidate.signed) for candidate in candidates]
    right[0] = 1
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.chordal_decomposition_enable = False
    try:
        found = clarabel.DefaultSolver(csc_matrix((width, width)), costs, matrix, right, cones, settings).solve()
    except BaseException as fault:
        if type(fault).__name__ != "PanicException":  # how the solver reports a failed factorisation
            raise
        return None
    x = np.array(found.x)
    if "Infeasible" in str(found.status) or not np.all(np.abs(x) < 1e7) or found.r_prim > 1e-6:
        return None
    grams, place = [], len(candidates)
    for table in tables:
        lower = np.zeros((len(table), len(table)))
        count = len(table) * (len(table) + 1) // 2
        lower[np.tril_indices(len(table))] = x[place : place + count]
        grams.append((lower + lower.T) / 2**0.5 + np.diag(np.diag(lower)) * (1 - 2**0.5))
        place += count
    return Solution(list(x[: len(candidates)]), grams)


def _nearby(value: float, tolerance: float) -> Fraction:
    """The plainest fraction within the tolerance."""
    exact = Fraction(value)
    for largest in (1, 2, 4, 6, 12, 24, 100, 1000, 10**5):
        if abs((near := exact.limit_denominator(largest)) - exact) <= tolerance:
            break
    return near


def _echelon(rows: Any) -> tuple[Any, list[int]]:
    rows, pivots = rows.copy(), []
    for k in range(len(rows)):
        i, j = np.unravel_index(np.argmax(np.abs(rows[k:]).round(6)), rows[k:].shape)
        rows[[k, k + i]] = rows[[k + i, k]]
        rows[k] /= rows[k, j]
        others = np.arange(len(rows)) != k
        rows[others] -= np.outer(rows[others, j], rows[k])
        pivots.append(int(j))
    return rows, pivots


def squares(gram: Any, floor: float, tolerance: float) -> Iterator[tuple[Fraction, ...]]:
    """Rational vectors whose squares should span a Gram matrix, with eigenvalues under the floor taken as 0.

    A tight bound forces the squares into a subspace, so that is rounded first, and the rest inside it.
    """
    values, vectors = np.linalg.eigh(gram)
    if values[-1] <= floor:
        return
    span, pivots = _echelon(vectors[:, values > floor].T)
    basis = np.array([[_nearby(entry, tolerance) for entry in row] for row in span], dtype=object)
    rest, directions = gram[np.ix_(pivots, pivots)].copy(), []
    for _ in pivots:
        k = int(np.argmax(np.diag(rest)))
        if rest[k, k] <= floor / 100:
            break
        row = rest[k] / rest[k, k]
        rest -= rest[k, k] * np.outer(row, row)
        directions.append(np.array([_nearby(entry, tolerance / 4) for entry in row], dtype=object) @ basis)
    yield from map(tuple, [*basis, *directions])
    for family in (directions, list(basis)):
        for one, other in combinations(family[:10], 2):
            yield from (tuple(one + other), tuple(one - other))
