"""Batches of functions and sets, and their minimisers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import perm
from typing import NamedTuple

import numpy as np

from .arrays import (
    Array,
    Unsupported,
    dot,
    inverse,
    least_eigenvalue,
    length,
    lifted,
    outer,
    product,
    stacked,
    times,
    transposed,
)

FAR = 1e9
"""Stands for infinity on the line."""
_TINY = 1e-11


class Hinge(NamedTuple):
    direction: Array
    knot: Array
    degree: int
    weight: Array


@dataclass
class Spline:
    """The batched form of `witness.values.Spline`. It is called on coordinates."""

    quadratic: Array | None
    linear: Array
    constant: Array
    hinges: list[Hinge] = field(default_factory=list)
    lowest: Array | None = None
    """A minimiser over the whole space, if it was built with one."""

    @property
    def is_affine(self) -> bool:
        return self.quadratic is None and not self.hinges

    def __call__(self, x: Array) -> Array:
        slope = self.linear if self.quadratic is None else times(self.quadratic, x) / 2 + self.linear
        value = dot(slope, x) + self.constant
        for _, weight in self._active(x, 0):
            value = value + weight
        return value

    def _active(self, x: Array, order: int, lean: Array = 1.0) -> Iterable[tuple[Array, Array]]:
        """Each hinge's direction, and its derivative along it. On a kink, `lean` is the share of the jump taken."""
        for direction, knot, degree, weight in self.hinges:
            if degree < order:
                continue
            reach = dot(direction, x) - knot
            if degree == order:
                yield direction, weight * (np.where(np.abs(reach) <= _TINY, lean, reach > 0) * perm(degree, order))
            else:
                power = np.maximum(reach, 0) ** (degree - order) if degree > order + 1 else np.maximum(reach, 0)
                yield direction, weight * power * perm(degree, order) if order else weight * power

    def gradient(self, x: Array, lean: Array = 1.0) -> Array:
        slope = self.linear + (0 * x if self.quadratic is None else times(self.quadratic, x))
        for direction, weight in self._active(x, 1, lean):
            slope = slope + direction * lifted(weight)
        return slope

    def hessian(self, x: Array) -> Array:
        bend = 0 * outer(x, x) + (0 if self.quadratic is None else self.quadratic)
        for direction, weight in self._active(x, 2):
            bend = bend + outer(direction, direction) * lifted(weight, 2)
        return bend

    def landmarks(self) -> list[Array]:
        """On the line: points on either side of each knot, and where each piece would be stationary."""
        knots = {id(hinge.knot): hinge.knot * hinge.direction[..., 0] for hinge in self.hinges}
        beside = [knot + step for knot in knots.values() for step in (-0.01, 0.001)] or [np.zeros(1)]
        bends = [self.hessian(lifted(x))[..., 0, 0] for x in beside]
        steps = [self.gradient(lifted(x))[..., 0] / (bend + (bend == 0)) for x, bend in zip(beside, bends, strict=True)]
        return beside + [x - step for x, step in zip(beside, steps, strict=True)]

    def scaled(self, factor: Array) -> Spline:
        quadratic = None if self.quadratic is None else self.quadratic * lifted(factor, 2)
        hinges = [Hinge(a, t, degree, weight * factor) for a, t, degree, weight in self.hinges]
        return Spline(quadratic, self.linear * lifted(factor), self.constant * factor, hinges)

    def after(self, matrix: Array, shift: Array) -> Spline:
        """x ↦ f(matrix·x + shift)."""
        back, smooth = transposed(matrix), Spline(self.quadratic, self.linear, self.constant)
        quadratic = None if self.quadratic is None else product(back, product(self.quadratic, matrix))
        hinges = [Hinge(times(back, a), t - dot(a, shift), degree, w) for a, t, degree, w in self.hinges]
        return Spline(quadratic, times(back, smooth.gradient(shift)), smooth(shift), hinges)


def added(parts: list[Spline]) -> Spline:
    quadratics = [part.quadratic for part in parts if part.quadratic is not None]
    hinges: dict[tuple[int, int, int], Hinge] = {}
    for hinge in (hinge for part in parts for hinge in part.hinges):
        key = (id(hinge.direction), id(hinge.knot), hinge.degree)
        hinges[key] = hinge._replace(weight=hinge.weight + hinges[key].weight) if key in hinges else hinge
    linear, constant = sum(part.linear for part in parts), sum(part.constant for part in parts)
    return Spline(sum(quadratics) if quadratics else None, linear, constant, list(hinges.values()))


@dataclass
class Region:
    """The points x with ⟨normal, x⟩ ≤ limit for each wall, within the ball if any; or the listed points."""

    walls: list[tuple[Array, Array]] = field(default_factory=list)
    ball: tuple[Array, Array] | None = None
    points: list[Array] | None = None
    anchor: Array | None = None
    """A member, if one is known."""
    is_open: bool = False

    @property
    def is_everything(self) -> bool:
        return not self.walls and self.ball is None and self.points is None

    def room(self, x: Array) -> Array:
        """Non-negative inside."""
        if self.points is not None:
            return -stacked([length(x - point) for point in self.points]).min(0)
        gaps = [limit - dot(normal, x) for normal, limit in self.walls]
        if self.ball is not None:
            gaps.append(self.ball[1] - length(x - self.ball[0]))
        return stacked(gaps).min(0) if gaps else 1.0

    def ends(self) -> tuple[Array, Array]:
        """Of a region on the line."""
        low: Array = -FAR
        high: Array = FAR
        for normal, limit in self.walls:
            end = limit / normal[..., 0]
            low = np.where(normal[..., 0] < 0, np.maximum(low, end), low)
            high = np.where(normal[..., 0] > 0, np.minimum(high, end), high)
        if self.ball is not None:
            centre, radius = self.ball[0][..., 0], self.ball[1]
            low, high = np.maximum(low, centre - radius), np.minimum(high, centre + radius)
        return np.where(low <= high + _TINY, low, np.nan), high

    def nearest(self, x: Array) -> Array:
        if self.points is None and x.shape[-1] == 1:
            low, high = self.ends()
            return np.minimum(np.maximum(x, lifted(low)), lifted(high))
        if self.ball is not None and not self.walls:
            centre, radius = self.ball
            return centre + (x - centre) * lifted(np.minimum(1, radius / np.maximum(length(x - centre), 1e-300)))
        return x if self.is_everything else minimiser(Spline(np.eye(x.shape[-1]), -x, 0.0), self)


def minimiser(f: Spline, region: Region, near: Array | None = None) -> Array:
    """NaN where there is none. Where there are several, the one closest to `near`, or NaN without it."""
    if region.points is not None:
        heights = stacked([f(point) for point in region.points])
        choices = stacked([point + 0 * lifted(heights[0]) for point in region.points])
        return np.take_along_axis(choices, lifted(heights.argmin(0))[None], 0)[0]
    if f.lowest is not None and region.is_everything and near is not None and f.linear.shape[-1] > 1:
        return f.lowest
    if any(hinge.degree not in (1, 2) for hinge in f.hinges):
        if f.lowest is not None and region.is_everything:
            return f.lowest
        raise Unsupported("the minimum of a function that is not piecewise quadratic")
    if f.is_affine and region.ball is not None and not region.walls and f.linear.shape[-1] > 1:
        return region.ball[0] - f.linear * lifted(region.ball[1] / length(f.linear))
    if f.linear.shape[-1] == 1:
        return lifted(np.asarray(_on_the_line(f, *region.ends(), None if near is None else near[..., 0])))
    return _by_duality(f, region)


def _on_the_line(f: Spline, low: Array, high: Array, near: Array | None) -> Array:
    base = [0.0 if f.quadratic is None else f.quadratic[..., 0, 0] / 2, f.linear[..., 0], 0.0]
    steps: dict[tuple[int, int], list[Array]] = {}
    for direction, knot, degree, weight in f.hinges:
        a = direction[..., 0]
        part = [0.0, weight * a, -weight * knot]
        if degree == 2:
            part = [part[1] * a, 2 * part[2] * a, -part[2] * knot]
        if (a <= 0).any():
            base = [old + new * (a < 0) + new * (a == 0) * (knot <= 0) for old, new in zip(base, part, strict=True)]
            part = [new * np.sign(a) for new in part]
        step = steps.setdefault((id(direction), id(knot)), [knot / (a + (a == 0)), 0.0, 0.0, 0.0])
        step[1:] = [old + new for old, new in zip(step[1:], part, strict=True)]
    table = stacked([low, *base, *(entry for step in steps.values() for entry in step), high]).astype(float, copy=False)
    low, high, rows = table[0], table[-1], table[:-1].reshape(-1, 4, *table.shape[1:])
    if len(steps) > 1 and (rows[1:-1, 0] > rows[2:, 0]).any():
        rows[1:] = np.take_along_axis(rows[1:], rows[1:, :1].argsort(0), 0)
    starts = np.minimum(np.maximum(rows[:, 0], low), high)
    stops = np.concatenate([starts[1:], high[None]])
    for k in range(1, len(rows)):
        rows[k, 1:] += rows[k - 1, 1:]
    a, b, c = np.moveaxis(rows[:, 1:], 1, 0)
    a, b = a * (np.abs(a) > _TINY), b * (np.abs(b) > _TINY)
    flat, falling = (a == 0) & (b == 0), a * (starts + stops) + b < 0
    x = np.where(a > 0, -b / (2 * a), np.where(flat, 0.0 if near is None else near, np.where(falling, stops, starts)))
    x = np.minimum(np.maximum(x, starts), stops)
    outside = (rows[:, 0] > high) | np.concatenate([rows[1:, 0] < low, np.zeros_like(low, bool)[None]])
    outside[0] = len(steps) > 0 and rows[1, 0] < low
    heights = np.where(outside, np.inf, (a * x + b) * x + c)
    least = heights.min(0)
    tied = heights <= least + _TINY * 1e-2 * (np.abs(least) + np.abs(c))
    if near is None:
        first = np.where(tied, np.where(flat, starts, x), np.inf).min(0)
        last = np.where(tied, np.where(flat, stops, x), -np.inf).max(0)
        best = np.where(heights == least, x, np.inf).min(0)
        best = np.where(last - first < 1e-5 * (1 + np.abs(best)), best, np.nan)
    else:
        distance = np.where(tied & (flat | (heights == least)), np.abs(x - near), np.inf)
        best = np.where(distance == distance.min(0), x, np.inf).min(0)
    return np.where(np.abs(best) + 0 * least < FAR / 2, best, np.nan)


def _by_duality(f: Spline, region: Region) -> Array:
    """Coordinate ascent on the multipliers of the walls and convex hinges, for a positive definite quadratic part."""
    if f.quadratic is None or region.ball is not None:
        raise Unsupported("this minimum in more than one dimension")
    back = inverse(f.quadratic) * lifted(np.where(least_eigenvalue(f.quadratic) > 0, 1, np.nan), 2)
    x = -times(back, f.linear)
    # Each is a direction, a knot, the largest multiplier, and the give of a squared hinge.
    springs: list[tuple[Array, ...]] = [(normal, limit, np.inf, 0.0) for normal, limit in region.walls]
    for direction, knot, degree, weight in f.hinges:
        weight = np.where(weight < 0, np.nan, weight)
        springs.append(
            (direction, knot, weight, 0.0) if degree == 1 else (direction, knot, np.inf, 0.5 / (weight + 1e-300))
        )
    if len(springs) > 12:
        raise Unsupported("this minimum in more than one dimension")
    pulls = [times(back, spring[0]) for spring in springs]
    stiffness = [dot(spring[0], pull) + spring[3] + 1e-300 for spring, pull in zip(springs, pulls, strict=True)]
    forces: list[Array] = [0.0] * len(springs)
    moved = 0.0
    for _ in range(12):
        moved = 0.0
        for k, (direction, knot, most, give) in enumerate(springs):
            excess = dot(direction, x) - knot - give * forces[k]
            force = np.minimum(np.maximum(forces[k] + excess / stiffness[k], 0), most)
            step = pulls[k] * lifted(force - forces[k])
            x, moved, forces[k] = x - step, moved + np.abs(step), force
        if np.mean(moved > 1e-13) < 0.1:
            break
    return x if not springs else np.where(lifted(length(moved) <= 1e-13 * (1 + length(x))), x, np.nan)
