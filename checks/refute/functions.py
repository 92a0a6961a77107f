"""Batches of functions that have the properties asked of them by construction.

Each is a sum of profiles along the axes of an orthonormal basis. A profile is quadratic between its knots, so the
family holds linear and quadratic functions, hinge, absolute value, Huber, max-affine plus quadratic, and their
non-convex kin.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from .arrays import Array, dot, length, lifted, outer, reflection, stacked
from .draws import Draws, Family
from .splines import Hinge, Region, Spline, minimiser

_FORWARD = np.ones(1)
_BACKWARD = -_FORWARD


@dataclass
class Requirements:
    """What the hypotheses ask of one function. None means no bound."""

    least_curvature: Array | None = None
    most_curvature: Array | None = None
    steepest: Array | None = None
    slope_limits: list[tuple[Array, Region]] = field(default_factory=list)
    """Bounds on the slope that need hold only within a region."""
    floors: list[tuple[Array, Region]] = field(default_factory=list)
    ceiling: Array | None = None
    derivatives: int = -1
    """How many continuous derivatives it needs. With −1 it may jump."""
    strictly: bool = False
    has_minimum: bool = False
    levels: bool = False
    """Whether it needs a stationary point. That then stands in for its lowest."""
    in_objective: bool = False
    """Whether a sum that holds it will be minimised."""
    values: list[tuple[Array, Array]] = field(default_factory=list)
    """Points with the values that it must take there."""

    @property
    def convex(self) -> bool:
        return self.least_curvature is not None and not np.any(self.least_curvature < 0)

    @property
    def is_bounded_below(self) -> bool:
        return self.has_minimum or any(region.is_everything for _, region in self.floors)

    def bound_below(self, curvature: Array) -> None:
        old = self.least_curvature
        self.least_curvature = curvature if old is None else np.maximum(old, curvature)

    def bound_above(self, curvature: Array) -> None:
        old = self.most_curvature
        self.most_curvature = curvature if old is None else np.minimum(old, curvature)


def function(draws: Draws, wanted: Requirements, size: int) -> Spline:
    rests = wanted.is_bounded_below or wanted.levels
    curved = wanted.least_curvature is not None and np.any(wanted.least_curvature > 0)
    if wanted.slope_limits and wanted.steepest is None and not curved and draws.structure.family != Family.POLYNOMIAL:
        wanted.steepest, wanted.slope_limits = wanted.slope_limits[0][0], wanted.slope_limits[1:]
    if size == 1:
        f = _profile(draws, wanted, wanted.steepest, draws.structure.knots, rests)
    else:
        f = _separable(draws, wanted, size, rests)
    for bound, domain in wanted.slope_limits:
        f.linear = f.linear + lifted(np.where(_steepest_within(f, domain) <= bound * (1 + 1e-12), 0, np.nan))
    if wanted.floors:
        lows = [
            f.lowest if region.is_everything else minimiser(f, region, np.zeros(size)) for _, region in wanted.floors
        ]
        lifts = [floor - f(low) for (floor, _), low in zip(wanted.floors, lows, strict=True)]
        f.constant = f.constant + stacked(lifts).max(0) + (draws.size() if wanted.ceiling is None else 0)
    elif wanted.values:
        f.constant = f.constant + wanted.values[0][1] - f(wanted.values[0][0])
    elif wanted.ceiling is None:
        f.constant = f.constant + np.round(draws.signed_fraction() * 2) / 2
    return f if wanted.ceiling is None else _under(f, wanted, draws, size)


def _steepest_within(f: Spline, domain: Region) -> Array:
    """Exactly on the line, and otherwise a bound from above."""
    if domain.points is not None or any(hinge.degree not in (1, 2) for hinge in f.hinges):
        return np.inf
    if f.linear.shape[-1] > 1:
        if domain.ball is None or f.hinges:
            return np.inf
        bend = 0.0 if f.quadratic is None else np.sqrt((f.quadratic**2).sum((-1, -2)))
        return length(f.gradient(domain.ball[0])) + bend * domain.ball[1]
    low, high = domain.ends()
    places = [low, high, *(np.clip(hinge.knot, low, high) for hinge in f.hinges)]
    return np.abs(
        stacked([f.gradient(lifted(np.asarray(x)), lean)[..., 0] for x in places for lean in (0.0, 1.0)])
    ).max(0)


def _under(f: Spline, wanted: Requirements, draws: Draws, size: int) -> Spline:
    """Flatten a function towards its floor, or lower it, until it stays under its ceiling."""
    if size > 1:
        f = Spline(None, 0 * f.linear, wanted.floors[0][0] if wanted.floors else 0.0)
    top = f.constant if size > 1 else f(minimiser(f.scaled(-1.0), Region(), np.zeros(1)))
    if not wanted.floors:
        f.constant = f.constant + wanted.ceiling - top - draws.size()
        return f
    floor = wanted.floors[0][0]
    factor = np.minimum(1, (wanted.ceiling - floor) / np.maximum(top - floor, 1e-12))
    flattened = f.scaled(factor)
    flattened.constant = flattened.constant + floor * (1 - factor)
    return flattened


def _separable(draws: Draws, wanted: Requirements, size: int, rests: bool) -> Spline:
    axes = reflection(draws.number(size))
    shares = None if wanted.steepest is None else np.abs(reflection(draws.number(size))[..., 0])
    quadratic, linear, constant, lowest, hinges = 0.0, 0.0, 0.0, 0.0, []
    for k in range(size):
        steepest = None if shares is None else wanted.steepest * shares[..., k]
        knots = draws.structure.knots if k < (1 if wanted.in_objective else 2) else 0
        profile, axis = _profile(draws, wanted, steepest, knots, rests), axes[..., k]
        if profile.quadratic is not None:
            quadratic = quadratic + outer(axis, axis) * profile.quadratic
        linear, constant = linear + axis * profile.linear, constant + profile.constant
        hinges += [hinge._replace(direction=axis if hinge.direction is _FORWARD else -axis) for hinge in profile.hinges]
        lowest = lowest + (axis * profile.lowest if rests else 0)
    return Spline(None if np.ndim(quadratic) == 0 else quadratic, linear, constant, hinges, lowest if rests else None)


def _ascending(values: list[Array]) -> list[Array]:
    """For so few values, comparing whole batches is faster than sorting each instance."""
    for i, j in combinations(range(len(values)), 2):
        values[i], values[j] = np.minimum(values[i], values[j]), np.maximum(values[i], values[j])
    return values


def _curvature(draws: Draws, low: Array | None, high: Array | None, strictly: bool) -> Array:
    if low is None:
        return draws.number() if high is None else high - draws.size()
    if high is None:
        return low + (draws.positive() if strictly else draws.size())
    place = draws.signed_fraction()
    if np.all(low == -high):
        return np.where(high < 0, np.nan, high) * place
    return low + np.where(low <= high, high - low, np.nan) * (np.abs(place) + (strictly & (place == 0)))


def _profile(draws: Draws, wanted: Requirements, steepest: Array | None, count: int, rests: bool) -> Spline:
    """A function on the line. If it `rests`, it is stationary somewhere."""
    family, low, high = draws.structure.family, wanted.least_curvature, wanted.most_curvature
    level = steepest is not None or wanted.ceiling is not None
    if wanted.derivatives >= 2 or (family == Family.POLYNOMIAL and not wanted.in_objective):
        if high is None and not level and count:
            return _polynomial(draws, wanted, count)
        if wanted.derivatives >= 2:
            if count and not level and not wanted.in_objective and (wanted.convex or not wanted.is_bounded_below):
                return _cubic(draws, wanted, rests)
            count = 0
    kinked = wanted.derivatives < 1
    knots = _ascending([draws.number() for _ in range(count)])
    straight = kinked and count and family in (Family.KINKED, Family.MIRRORED) and not wanted.strictly
    if straight and steepest is not None and low is None and high is None and not rests and wanted.ceiling is None:
        slopes = draws.signed_fraction(count + 1) * lifted(np.where(steepest < 0, np.nan, steepest))
        kinks = [Hinge(_FORWARD, knot, 1, slopes[:, k + 1] - slopes[:, k]) for k, knot in enumerate(knots)]
        return Spline(None, slopes[:, :1], 0.0, kinks)
    if straight:
        bends = [low if low is not None else high if high is not None else 0.0] * (count + 1)
    elif family == Family.KINKED and count == 2 and low is not None and high is not None and not wanted.strictly:
        # Huber's function, the worst case of most first-order methods.
        bends = [0.0 if level else low, np.where(low <= high, high, np.nan), 0.0 if level else low]
    else:
        bends = [
            0.0 if level and k in (0, count) else _curvature(draws, low, high, wanted.strictly)
            for k in range(count + 1)
        ]
    if wanted.is_bounded_below and not wanted.convex:
        bends[0], bends[-1] = np.abs(bends[0]), np.abs(bends[-1])
    hinges = []
    for k, knot in enumerate(knots):
        if kinked:
            jump = draws.size() if low is not None else -draws.size() if high is not None else draws.number()
            hinges.append(Hinge(_FORWARD, knot, 1, jump))
        if not straight:
            hinges.append(Hinge(_FORWARD, knot, 2, (bends[k + 1] - bends[k]) / 2))
    flat = np.ndim(bends[0]) == 0 and bends[0] == 0
    f = Spline(None if flat else lifted(np.asarray(bends[0], dtype=float), 2), np.zeros(1), 0.0, hinges)
    centre = lifted(draws.number())
    if wanted.ceiling is not None:
        _level_out(f, knots, wanted)
    elif rests or (count and level):
        # Measured from a knot, the plainest centre is the kink itself.
        centre = (
            centre * lifted(draws.fraction() > 0.4) + (lifted(knots[0]) + lifted(knots[-1])) / 2 if count else centre
        )
        f.linear = -f.gradient(centre, 0.5) + (0 if rests else lifted(draws.number()))
    else:
        f.linear = centre
    if rests:
        f.constant, f.lowest = -f(centre), centre
    if steepest is not None:
        f = _no_steeper(f, knots, steepest * draws.share(), wanted)
    if wanted.is_bounded_below and not wanted.convex and count:
        f.lowest = minimiser(f, Region(), centre)
    if (
        wanted.derivatives < 0
        and family == Family.MIXED
        and count
        and not (rests or wanted.in_objective or wanted.floors)
    ):
        f.hinges.append(Hinge(_FORWARD, knots[0], 0, draws.number() if wanted.ceiling is None else 0.0 * knots[0]))
    return f


def _level_out(f: Spline, knots: list[Array], wanted: Requirements) -> None:
    """Make a profile that starts level end level too, so that it is bounded."""
    if wanted.derivatives >= 1 or wanted.least_curvature is not None or wanted.most_curvature is not None:
        f.hinges = []
    elif knots:
        f.hinges.append(Hinge(_FORWARD, knots[-1] + 1, 1, -f.gradient(lifted(knots[-1] + 1))[..., 0]))


def _no_steeper(f: Spline, knots: list[Array], bound: Array, wanted: Requirements) -> Spline:
    """Scale a profile so that its steepest slope is the bound. Where curvature is bounded too, stretch it instead."""
    places = [lifted(knot) for knot in knots] or [np.zeros(1)]
    slopes = [
        f.gradient(place, lean)[..., 0] for place in places for lean in (0.0, 1.0)[: 1 + (wanted.derivatives < 1)]
    ]
    steepest = np.abs(stacked(slopes)).max(0)
    factor = np.where(bound < 0, np.nan, bound) / np.where(steepest > 1e-12, steepest, 1)
    if wanted.least_curvature is not None:
        factor = np.where(wanted.least_curvature > 0, np.nan, factor)
    if wanted.most_curvature is None and (wanted.least_curvature is None or wanted.convex):
        scaled = f.scaled(factor)
        scaled.lowest = f.lowest
        return scaled
    stretched = {id(hinge.knot): hinge.knot * factor for hinge in f.hinges}
    hinges = [Hinge(a, stretched[id(t)], k, w * factor if k == 1 else w) for a, t, k, w in f.hinges]
    lowest = None if f.lowest is None else f.lowest * lifted(factor)
    return Spline(f.quadratic, f.linear * lifted(factor), f.constant * factor**2, hinges, lowest)


def _cubic(draws: Draws, wanted: Requirements, rests: bool) -> Spline:
    """A profile whose curvature moves steadily from one value to another."""
    first, last = (_curvature(draws, wanted.least_curvature, wanted.most_curvature, wanted.strictly) for _ in range(2))
    start, width, centre = draws.number(), draws.positive(), lifted(draws.number())
    rate = (last - first) / (6 * width)
    f = Spline(
        lifted(first, 2), centre, 0.0, [Hinge(_FORWARD, start, 3, rate), Hinge(_FORWARD, start + width, 3, -rate)]
    )
    if rests:
        f.linear, f.lowest = f.linear - f.gradient(centre), centre
    return f


def _polynomial(draws: Draws, wanted: Requirements, count: int) -> Spline:
    """A quadratic plus cubic or quartic growth on either side of a centre, which is its minimiser if it has one."""
    centre, degree = draws.number(), 3 + count % 2
    upright = wanted.least_curvature is not None or wanted.has_minimum or bool(wanted.floors)
    bend = _curvature(draws, wanted.least_curvature, None, strictly=False)
    bend = np.maximum(bend, 0) if wanted.has_minimum or wanted.floors else bend
    weight = draws.positive if wanted.strictly else draws.size if upright else draws.number
    right = weight()
    left = right if count == 1 else weight()
    tilt = 0.0 if wanted.has_minimum or wanted.floors or wanted.levels else draws.number()
    hinges = [Hinge(_FORWARD, centre, degree, right), Hinge(_BACKWARD, -centre, degree, left)]
    lowest = lifted(centre) if wanted.has_minimum or wanted.floors or wanted.levels else None
    return Spline(lifted(bend, 2), lifted(tilt - bend * centre), bend * centre**2 / 2, hinges, lowest)


def region(draws: Draws, size: int, width: Array | None, radius: Array | None, anchor: Array, convex: bool) -> Region:
    """A closed set that holds the anchor, no wider than `width` and within `radius` of the origin."""
    if not convex and width is None and radius is None and draws.choice(2, plainest=1):
        return Region(points=[anchor, anchor + draws.number(size)], anchor=anchor)
    if radius is not None:
        radius = radius * draws.share() if width is None else np.minimum(radius, width / 2)
        return Region(ball=(np.zeros(size), radius + 0 * draws.number()), anchor=np.zeros(size))
    if size == 1:
        extent = draws.positive() if width is None else width * draws.share()
        low = anchor[..., 0] - extent * draws.fraction()
        walls = [(_BACKWARD, -low), (_FORWARD, low + extent)]
        return Region(walls[: 2 if width is not None else 2 - draws.choice(2)], anchor=anchor)
    shape = (
        "ball" if width is not None else ("half-space", "box", "ball", "plane", "wedge")[draws.structure.variant % 5]
    )
    if shape == "ball":
        return Region(ball=(anchor, draws.positive() if width is None else width * draws.share() / 2), anchor=anchor)
    if shape == "box":
        normals = [side * axis for axis in np.eye(size)[:3] for side in (1, -1)]
    else:
        normals = [draws.number(size) for _ in range(2 if shape == "wedge" else 1)]
    if shape == "plane":
        return Region([(side * normals[0], side * dot(normals[0], anchor)) for side in (1, -1)], anchor=anchor)
    return Region([(normal, dot(normal, anchor) + draws.size()) for normal in normals], anchor=anchor)
