"""Minima, maxima and projections in a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..language.build import conjuncts
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term
from ..witness.numbers import Undefined
from ..witness.rules import limits
from ..witness.scopes import Closure, Scope
from .arrays import Array, Unsupported, lifted, stacked
from .explicit_forms import as_region, as_spline
from .splines import Region, minimiser
from .tables import applied, coordinates, reshaped

if TYPE_CHECKING:
    from .batch import Batch

_GRID = np.sinh(np.linspace(-9, 9, 37)) / 8


def value(batch: Batch, term: Term, scope: Scope) -> Array:
    first, second = term.args
    if term.op == "project":
        region = as_region(batch, batch(first, scope))
        if region.points is not None:
            raise Undefined
        batch.spend(5 + 10 * len(region.walls))
        return reshaped(region.nearest(coordinates(batch(second, scope), term.sort)), batch.shape(term.sort))
    if term.op == "argmin":
        return extremum(batch, first, second, scope)[0]
    anywhere = np.zeros(batch.shape(first.sort.parts[0]) or (1,)) if first.sort.parts[0].is_linear else 0
    return extremum(batch, first, second, scope, anywhere, -1.0 if term.op == "sup" else 1.0)[1]


def extremum(
    batch: Batch, objective: Term, domain: Term, scope: Scope, near: Array | None = None, side: float = 1.0
) -> tuple[Array, Array]:
    """Where the objective times `side` is least, and its value there. Without `near`, the point must be unique."""
    sort, f, collection = objective.sort.parts[0], batch(objective, scope), batch(domain, scope)

    def at(x: Any, axes: int = scope.axes) -> Array:
        return f(x, axes) if isinstance(f, Closure) else applied(f, x, objective.sort)

    if not sort.is_linear or sort == INTEGER:
        return _among(_members(batch, collection, sort), at, side, near is None)
    shape = batch.shape(sort)
    try:
        spline = as_spline(batch, f)
        region = as_region(batch, collection)
        batch.spend((50 + 14 * len(spline.hinges)) * (1 + 10 * scope.axes**2))
        x = minimiser(spline if side > 0 else spline.scaled(side), region, near)
    except Unsupported:
        if np.prod(shape) != 1 or not isinstance(f, Closure):
            raise
        x = lifted(
            _by_zooming(batch, lambda t: at(reshaped(lifted(t), shape), scope.axes + 1) * side, collection, scope)
        )
        return reshaped(x, shape), at(reshaped(x, shape))
    return reshaped(x, shape), None if near is None else spline(x)


def _members(batch: Batch, collection: Any, sort: Sort) -> list[tuple[int, Array]]:
    """Each candidate, with the margin by which it belongs."""
    if sort.kind == "element":
        low, high = 1, batch.sizes[sort.parts[0]]
    elif isinstance(collection, Region) and collection.points is not None:
        low, high = 1, len(collection.points)
    elif sort == INTEGER and isinstance(collection, Closure):
        low, high = batch.ends(limits(collection.term.args[0], conjuncts(collection.term.args[1])), collection.scope)  # type: ignore[assignment]
    else:
        low = high = None  # type: ignore[assignment]
    if low is None or high is None:
        raise Unsupported(f"a minimum over infinitely many values, each {sort}")
    batch.spend(high - low)
    room = collection if isinstance(collection, Closure) else lambda k: collection.room(np.array([float(k)]))
    return [(k, margin) for k in range(low, high + 1) if np.any((margin := room(k)) >= 0)]


def _among(members: list[tuple[int, Array]], f: Any, side: float, unique: bool) -> tuple[Array, Array]:
    if not members:
        raise Undefined
    heights = stacked([np.where(margin >= 0, f(k) * side, np.inf) for k, margin in members])
    least = heights.min(0)
    point = np.array([float(k) for k, _ in members])[heights.argmin(0)]
    tied = (heights <= least + 1e-12).sum(0) > 1
    return np.where(tied & unique, np.nan, point), least * side


def _by_zooming(batch: Batch, f: Any, collection: Any, scope: Scope) -> Array:
    """On the line, the best point of a wide grid, and then of ever finer ones around it."""
    low, high = (as_region(batch, collection) if isinstance(collection, Closure | Region) else Region()).ends()
    batch.noise = max(batch.noise, 1e-4)
    points = np.minimum(np.maximum(batch.along_new_axis(_GRID, scope), low), high)
    for _ in range(9):
        heights = f(points)
        points, heights = np.broadcast_arrays(points, np.where(np.isnan(heights), np.inf, heights))
        centre = np.take_along_axis(points, heights.argmin(0)[None], 0)[0]
        left = np.where(points < centre, points, points[0]).max(0)
        right = np.where(points > centre, points, points[-1]).min(0)
        points = left + (right - left) * batch.along_new_axis(np.linspace(0, 1, 11), scope)
    return np.where((np.abs(centre) < _GRID[-2]) & np.isfinite(heights.min(0)), centre, np.nan)
