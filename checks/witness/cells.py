"""Statements about every real number, decided piece by piece.

A formula is evaluated with unknowns for its variables. When it asks for a sign that is not the same throughout the
present cell, the cell is cut in two and the evaluation starts again on each half. Cells are polyhedra, and together
they cover the whole space.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from gmpy2 import mpq

from .matrices import is_semidefinite
from .numbers import ONE, ZERO, Meter, Number, Undecided, absolute, nonnegative, reciprocal, sign
from .polynomials import (
    Polynomial,
    Unknown,
    coefficient,
    coefficients,
    curvature,
    degree,
    derivative,
    real_roots,
    solution,
    substituted,
    terms_of,
    unknowns,
    value_at,
)

CELLS_LIMIT = 400
FACES_LIMIT = 600

Wall = tuple[Number, bool]
"""An affine expression that is non-negative on the cell, and whether it is positive there."""


class _Cut(BaseException):
    """Not an Exception, so that it passes every handler on its way to the quantifier that it names."""

    def __init__(self, cell: Cell, along: Polynomial) -> None:
        self.cell, self.along = cell, along


class Cell:
    def __init__(self, walls: tuple[Wall, ...], outer: Cell | None, meter: Meter) -> None:
        self.walls, self.outer, self.meter = walls, outer, meter
        self.depth: int = outer.depth + 1 if outer else 0

    def unknown(self, name: str, shape: tuple[int, ...] = ()) -> Any:
        entries = [Polynomial({((self.depth, f"{name}{k:03}"),): ONE}, self) for k in range(int(np.prod(shape)))]
        return np.array(entries, dtype=object).reshape(shape) if shape else entries[0]

    def all_walls(self) -> list[Wall]:
        return [*self.walls, *(self.outer.all_walls() if self.outer else [])]

    def nonnegative(self, p: Polynomial) -> bool:
        names = unknowns(p)
        if self.outer and names[-1][0] < self.depth:
            return self.outer.nonnegative(p)
        walls = self.all_walls()
        self.meter.spend(1 + len(walls) * len(names))
        if degree(p) == 1:
            if not _inhabited([*walls, (-p, True)]):
                return True
            if not _inhabited([*walls, (p, False)]):
                return False
            raise _Cut(self, p)
        if len(names) == 1:
            return _nonnegative_between_roots(coefficients(p, names[0]), Polynomial({(names[0],): ONE}, self))
        closure = [wall for wall, _ in walls]
        if _never_negative(p, closure):
            return True
        if _never_negative(-p - mpq(1, 10**12), closure):
            return False
        raise Undecided


def throughout(p: Number) -> bool:
    """Whether a polynomial from a finished cell is non-negative on all of it."""
    try:
        return nonnegative(p)
    except _Cut:
        return False


def pieces(evaluate: Callable[[Cell], Any], outer: Cell | None, meter: Meter) -> Iterator[tuple[Cell, Any]]:
    """Non-empty cells that cover the space, each with the value there, or with the Undecided that was raised."""
    waiting: list[tuple[Wall, ...]] = [()]
    for _ in range(CELLS_LIMIT):
        if not waiting:
            return
        cell = Cell(waiting.pop(), outer, meter)
        try:
            result = evaluate(cell)
        except _Cut as cut:
            if cut.cell is not cell:
                raise
            waiting += [(*cell.walls, (-cut.along, True)), (*cell.walls, (cut.along, False))]
            continue
        except Undecided as doubt:
            result = doubt
        yield cell, result
    raise Undecided


def _inhabited(walls: Sequence[Wall]) -> bool:
    """Whether some point is inside all the walls, by Fourier and Motzkin's elimination."""
    rows = [(dict(terms_of(wall)), strict) for wall, strict in walls]
    for x in unknowns(*(wall for wall, _ in walls)):
        sides: dict[int, list[tuple[dict[Any, Number], bool]]] = {-1: [], 0: [], 1: []}
        for row, strict in rows:
            factor = row.pop((x,), ZERO)
            scale = reciprocal(absolute(factor)) if (side := sign(factor)) else ONE
            sides[side].append(({key: value * scale for key, value in row.items()}, strict))
        rows = sides[0] + [
            ({key: a.get(key, ZERO) + b.get(key, ZERO) for key in a | b}, s or t)
            for a, s in sides[1]
            for b, t in sides[-1]
        ]
        if len(rows) > 2000:
            raise Undecided
    return all(sign(row.get((), ZERO)) >= strict for row, strict in rows)


def _nonnegative_between_roots(p: list[Number], x: Polynomial) -> bool:
    if len(p) == 3 and sign(p[2]) > 0 and nonnegative(4 * p[0] * p[2] - p[1] * p[1]):
        return True
    roots = sorted(set(real_roots(p)))
    if any(left[1] >= right[0] for left, right in pairwise(roots)):
        raise Undecided
    below = None
    for low, high in roots:
        if not nonnegative(x - low):
            return value_at(p, low - 1 if below is None else (below + low) / 2) > 0
        if nonnegative(high - x):
            if low != high:
                raise Undecided
            return True
        below = high
    return value_at(p, ZERO if below is None else below + 1) > 0


def stationary_points(
    p: Number, walls: Sequence[Number], names: list[Unknown], fixed: Sequence[Number] = ()
) -> Iterator[tuple[Number, dict[Unknown, Number] | None, bool]]:
    """Where a quadratic is stationary on each face of a polyhedron. If it attains a minimum, that is among them.

    Each comes as a value, a point (None if it lies outside), and whether the quadratic is constant along a line there.
    """
    faces = (face for count in range(len(names) + 1 - len(fixed)) for face in combinations(range(len(walls)), count))
    for number, face in enumerate(faces):
        if number > FACES_LIMIT or degree(p) > 2:
            raise Undecided
        on_face = solution([*fixed, *(walls[k] for k in face)])
        if on_face is None:
            continue
        restricted, free = substituted(p, on_face), [x for x in names if x not in on_face]
        still = solution(derivative(restricted, x) for x in free)
        if still is None:
            continue
        flat = {x: ZERO for x in free if x not in still}
        point = flat | {x: substituted(value, flat) for x, value in still.items()}
        point |= {x: substituted(value, point) for x, value in on_face.items()}
        inside = all(nonnegative(substituted(wall, point)) for k, wall in enumerate(walls) if k not in face)
        yield substituted(p, point), point if inside else None, bool(flat)


def _never_negative(p: Polynomial, walls: list[Number]) -> bool:
    """Whether a quadratic is non-negative on a closed polyhedron.

    Made homogeneous, it must be non-negative on a cone, and so on a bounded slice of the cone, where it has a minimum.
    """
    if degree(p) > 2:
        return all(nonnegative(c) and all(m.count(x) % 2 == 0 for x in m) for m, c in p.terms.items())
    t: Unknown = (-1, "")

    def homogeneous(q: Number, order: int) -> Polynomial:
        return Polynomial({(t,) * (order - len(m)) + m: c for m, c in terms_of(q).items()}, p.scope)

    form, names = homogeneous(p, 2), [t, *unknowns(p, *walls)]
    if is_semidefinite(curvature(form, names)):
        return True
    cones = [[homogeneous(wall, 1) for wall in (ONE, *walls)]]
    # A cone that holds a whole line has no bounded slice, so it is first cut across each such line.
    for x in names:
        if x not in (solution(cones[0]) or {}):
            cones = [[*cone, Polynomial({(x,): side}, p.scope)] for cone in cones for side in (ONE, -ONE)]
    return len(solution(cones[0]) or {}) == len(names) and all(
        point is None or nonnegative(value)
        for cone in cones
        for value, point, _ in stationary_points(form, cone, names, fixed=[sum(cone) - 1])
    )


def span(cell: Cell, x: Unknown) -> tuple[Number | None, Number | None]:
    """The ends of a cell in one unknown, None where it has no end."""
    ends: dict[int, Number | None] = {1: None, -1: None}
    for wall, _ in cell.walls:
        if unknowns(wall) != [x]:
            raise Undecided
        side, end = sign(coefficient(wall, x)), -coefficient(wall) * reciprocal(coefficient(wall, x))
        if ends[side] is None or nonnegative((end - ends[side]) * side):
            ends[side] = end
    return ends[1], ends[-1]
