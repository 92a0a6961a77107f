"""Numbers, vectors and matrices that are moved until they meet the conditions on them."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from ..language.build import sqrt
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term, number
from ..witness.values import Law
from .arrays import Array, dot, length, lifted, quotient, reflection, stacked, transposed
from .draws import Draws
from .explicit_forms import as_region
from .matrices import matrix
from .solving import Condition, degree_in, is_affine, solutions
from .tables import Table, coordinates, rank, reshaped


def _boundaries(condition: Condition) -> list[Array]:
    (left, right), x = condition.relation.args, condition.stand_in
    side, other = (left, right) if x in left.free else (right, left)
    if x not in other.free and (found := solutions(side, other, x)):
        return [condition.value(solution) for solution in found]
    if condition.is_affine and left.sort.is_scalar:
        at_zero = condition.gap(0.0)
        return [quotient(at_zero, at_zero - condition.gap(1.0))]
    return []


def scalar(draws: Draws, conditions: list[Condition], sort: Sort) -> Array:
    if not conditions:
        return draws.number() if sort != INTEGER else np.round(draws.number() * 2)
    low: Array = -np.inf
    high: Array = np.inf
    open_low, open_high, others = False, False, []
    for condition in conditions:
        relation, x = condition.relation, condition.stand_in
        if (options := _options(condition)) is not None:
            picks = np.rint(draws.size() * 3) % len(options)
            return sum(option * (picks == k) for k, option in enumerate(options))
        ends = _boundaries(condition) if condition.is_comparison else []
        if ends and relation.op == "eq":
            return np.where(draws.number() < 0, ends[-1] + 0.0, ends[0])
        others += [] if ends else [condition]
        for end in ends:
            if x in relation.args:
                above, below = relation.args[1] is x, relation.args[0] is x
            else:
                above, below = (condition.holds(end + side * 1e-6 * (1e-3 + np.abs(end))) for side in (1, -1))
                above, below = above & ~below, below & ~above
            low, high = np.maximum(low, np.where(above, end, -np.inf)), np.minimum(high, np.where(below, end, np.inf))
            open_low |= relation.op == "lt" and bool(np.any(above))
            open_high |= relation.op == "lt" and bool(np.any(below))
    if sort == INTEGER:
        low = np.floor(low + 1e-9) + 1 if open_low else np.ceil(low - 1e-9)
        high = np.ceil(high - 1e-9) - 1 if open_high else np.floor(high + 1e-9)
        return _tried(np.round(_between(draws, low, high, False, False, 3)), others, 0)
    return _tried(_between(draws, low, high, open_low, open_high, 1), others, 0)


def _options(condition: Condition) -> list[Array] | None:
    """The values allowed by a statement such as y = 1 or y = −1."""
    relation, x = condition.relation, condition.stand_in
    if relation.op == "or" and all(p.op == "eq" and p.args[0] is x and x not in p.args[1].free for p in relation.args):
        return [condition.value(part.args[1]) + 0.0 for part in relation.args] or None
    return None


def _between(draws: Draws, low: Array, high: Array, open_low: bool, open_high: bool, stride: int) -> Array:
    raw = draws.number()
    size = np.abs(raw) * stride
    if np.ndim(low) == np.ndim(high) == 0 and high == np.inf and low > -np.inf:
        return low + size + (open_low & (size == 0))
    part = np.abs(raw) / np.maximum(raw * raw, 1)
    part = np.where((open_low & (part == 0)) | (open_high & (part == 1)), 0.5, part)
    # A range far wider than the raw numbers is also entered from its ends in plain steps.
    inside = np.where((high - low > 8) & (raw < 0) & (size < high - low), low + size, low + (high - low) * part)
    outside = np.where(raw < 0, high - size, low + size + (open_low & (size == 0)))
    one_end = np.where(np.isfinite(low), low + size + (open_low & (size == 0)), high - size - (open_high & (size == 0)))
    both = np.where(low <= high, inside, outside)
    return np.where(np.isfinite(low) & np.isfinite(high), both, np.where(np.isinf(low) & np.isinf(high), raw, one_end))


def _tried(x: Array, conditions: list[Condition], own: int) -> Array:
    """Where some condition fails, the first of a few relatives of x that meets them all."""
    if not conditions:
        return x
    found, settled = x, False
    for candidate in (x, -x, np.abs(x), x / 4, x + 1, 4 * x, x / 32, 0 * x):
        fine = stacked([condition.holds(candidate) for condition in conditions]).all(0)
        found = np.where(lifted(fine & ~np.asarray(settled), own), candidate, found)
        settled = settled | fine
        if np.all(settled):
            break
    return found


def array(draws: Draws, conditions: list[Condition], sort: Sort, shape: tuple[int, ...]) -> Array:
    """A vector or a matrix."""
    own, symmetric = rank(sort), False
    if sort.kind == "matrix":
        x, symmetric, conditions = matrix(draws, conditions, shape)
    else:
        x = draws.number(*shape)
    linear = [c for c in conditions if c.relation.op == "eq" and c.is_affine]
    bounded = any(c.relation.op in ("le", "lt") and c.is_affine for c in conditions)
    scalable = bounded and len(linear) == 1 and _scaling(linear[0]) is not None
    if linear and not scalable:
        x = _onto_plane(x, linear, shape, symmetric)
    others = []
    for condition in sorted(
        conditions, key=lambda c: (not c.is_affine, c.relation.op != "member", c.relation.op == "eq")
    ):
        relation = condition.relation
        if condition in linear and not scalable:
            continue
        if relation.op == "member" and relation.args[0] is condition.stand_in:
            x = _into(draws, condition, x, sort, shape)
        elif relation.op in ("le", "lt") and condition.is_affine:
            normal = _jacobian(condition, shape, symmetric)[..., 0, :]
            shortfall = np.minimum(condition.gap(x), 0) * (
                2 if bounded and len(conditions) > 1 else 1 + draws.fraction()
            )
            x = x - reshaped(normal * lifted(shortfall / np.maximum(dot(normal, normal), 1e-300)), shape)
        elif (moved := _within_ball(draws, condition, x, alone=len(conditions) == 1)) is not None:
            x = moved
        elif (factor := _factor(draws, condition, x)) is not None:
            x = x * lifted(factor, own)
        else:
            others.append(condition)
    return _tried(x, others, own)


def _into(draws: Draws, condition: Condition, x: Array, sort: Sort, shape: tuple[int, ...]) -> Array:
    region = as_region(condition.batch, condition.value(condition.relation.args[1]))
    edge = region.nearest(coordinates(x, sort))
    if region.anchor is not None and region.points is None:
        edge = region.anchor + (edge - region.anchor) * lifted(draws.share())
    return reshaped(edge, shape)


def member(draws: Draws, conditions: list[Condition], sort: Sort) -> Array | None:
    """A number that must lie in a set."""
    inside = [c for c in conditions if c.relation.op == "member" and c.relation.args[0] is c.stand_in]
    return _into(draws, inside[0], draws.number(), sort, ()) if inside else None


def _directions(shape: tuple[int, ...], symmetric: bool) -> Array:
    units = np.eye(int(np.prod(shape))).reshape(-1, *shape)
    return (units + transposed(units)) / 2 if symmetric else units


def _jacobian(condition: Condition, shape: tuple[int, ...], symmetric: bool) -> Array:
    sort = condition.relation.args[0].sort
    origin = coordinates(condition.gap(np.zeros(shape)), sort)
    return stacked([coordinates(condition.gap(unit), sort) - origin for unit in _directions(shape, symmetric)], -1)


def _onto_plane(x: Array, equations: list[Condition], shape: tuple[int, ...], symmetric: bool) -> Array:
    """The nearest point that meets some affine equations, by Gram and Schmidt."""
    flat = x.reshape(len(x), -1)
    done: list[Array] = []
    for equation in equations:
        rows = _jacobian(equation, shape, symmetric)
        for k in range(rows.shape[-2]):
            row = along = rows[..., k, :]
            for earlier in done:
                along = along - earlier * lifted(dot(along, earlier))
            size = dot(along, along)
            size = np.where(size > 1e-18 * dot(row, row), size, np.inf)
            miss = coordinates(equation.gap(reshaped(flat, shape)), equation.relation.args[0].sort)[..., k]
            flat = flat - along * lifted(miss / size)
            done.append(along / lifted(np.sqrt(size)))
    return reshaped(flat, shape)


def _within_ball(draws: Draws, condition: Condition, x: Array, alone: bool) -> Array | None:
    """For ‖x − c‖ ≤ r or = r. Where it can, it lands on a rational point of the sphere."""
    if not condition.is_comparison or condition.stand_in.sort.kind != "vector":
        return None
    size, bound = condition.relation.args
    if size.op == "pow" and size.args[1] is number(2):
        size, bound = size.args[0], sqrt(bound)
    if size.op != "norm" or condition.stand_in in bound.free or size.args[0].sort != condition.stand_in.sort:
        return None
    if not is_affine(size.args[0], condition.stand_in):
        return None
    shift = condition.value(size.args[0], np.zeros(x.shape[-1]))
    stretch = (condition.value(size.args[0], np.ones(x.shape[-1])) - shift)[..., :1]
    centre = -quotient(shift, stretch)
    radius = condition.value(bound) / np.abs(stretch[..., 0])
    if condition.relation.op != "eq":
        radius = radius * draws.share() * (0.5 if condition.relation.op == "lt" else 1)
    if alone:
        edge = centre + reflection(x)[..., 0] * lifted(radius)
    else:
        edge = centre + (x - centre) * lifted(quotient(radius, length(x - centre)))
    return np.where(lifted(condition.holds(x)), x, edge)


def _scaling(condition: Condition) -> tuple[Term, Term, Fraction] | None:
    """A side that is homogeneous in the stand-in, the other side, which is free of it, and the degree."""
    if condition.is_comparison and condition.relation.args[0].sort.is_scalar:
        for side, other in (condition.relation.args, condition.relation.args[::-1]):
            degree = degree_in(side, condition.stand_in)
            if degree and condition.stand_in not in other.free and other is not number(0):
                return side, other, degree
    return None


def _factor(draws: Draws, condition: Condition, x: Any) -> Array | None:
    if (scaling := _scaling(condition)) is None:
        return None
    side, other, degree = scaling
    ratio = quotient(condition.value(other), condition.value(side, x))
    factor = ratio if degree == 1 and condition.relation.op == "eq" else np.power(ratio, float(1 / degree))
    if condition.relation.op != "eq":
        factor = factor * draws.share() ** (1 if (side is condition.relation.args[0]) == (degree > 0) else -1)
    return np.where(condition.holds(x), 1.0, factor)


def collectively(draws: Draws, table: Any, entry: Sort, conditions: list[Condition], bounded: bool) -> Any:
    """Shift or scale all entries of a table or outcomes of a law, for conditions on a sum or a mean.

    Entries that have bounds of their own are only scaled.
    """
    if not entry.is_linear or entry == INTEGER:
        return table

    def mapped(source: Any, factor: Array, shift: Array) -> Any:
        if isinstance(source, Law):
            return source._replace(outcomes=tuple(x * lifted(factor, rank(entry)) + shift for x in source.outcomes))
        return Table(lambda k: source(k) * lifted(factor, rank(entry)) + shift, source.sort)

    for condition in sorted(conditions, key=lambda c: not c.is_affine):
        shifts = condition.is_affine and condition.relation.args[0].sort.parts == entry.parts
        if shifts and not (bounded and _scaling(condition)):
            gap = condition.gap(table)
            shift = quotient(gap, gap - condition.gap(mapped(table, 1.0, 1.0)))
            table = mapped(table, 1.0, shift if condition.relation.op == "eq" else np.where(gap > 0, 0, shift * 2))
        elif (factor := _factor(draws, condition, table)) is not None:
            table = mapped(table, factor, 0.0)
    return table
