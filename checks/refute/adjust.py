"""Numbers, vectors and matrices that are moved until they meet the conditions on them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..language.build import exp, log, sqrt
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term, number
from ..witness.scopes import Scope
from . import arrays
from .arrays import Array, dot, length, lifted, quotient, reflection, stacked, transposed
from .batch import Batch
from .draws import Draws
from .forms import as_region
from .tables import Table, coordinates, rank, reshaped


class Condition(NamedTuple):
    """A statement about a stand-in, with its other variables bound."""

    batch: Batch
    stand_in: Term
    relation: Term
    scope: Scope

    def value(self, term: Term, candidate: Any = None, axes: int = 0) -> Any:
        return self.batch(term, Scope(self.stand_in, candidate, self.scope, axes))

    def holds(self, candidate: Any) -> Array:
        return self.value(self.relation, candidate) > 0

    def gap(self, candidate: Any, axes: int = 0) -> Array:
        left, right = self.relation.args
        return self.value(right - left, candidate, axes)

    @property
    def is_comparison(self) -> bool:
        return self.relation.op in ("le", "lt", "eq") and self.relation.args[0].sort.is_linear

    @property
    def is_affine(self) -> bool:
        return self.is_comparison and all(_is_affine(side, self.stand_in) for side in self.relation.args)


@lru_cache(maxsize=4096)
def _is_affine(term: Term, x: Term) -> bool:
    moving = [arg for arg in term.args if x in arg.free]
    if term is x or x not in term.free:
        return True
    linear_in_each = term.op in ("mul", "inner", "outer") or (term.op in ("div", "apply") and moving[0] is term.args[0])
    additive = term.op in ("add", "neg", "sum", "expect", "transpose", "trace", "diag")
    return (additive or (linear_in_each and len(moving) == 1)) and all(_is_affine(arg, x) for arg in moving)


@lru_cache(maxsize=4096)
def _degree(term: Term, x: Term) -> Fraction | None:
    """The k for which scaling x by s > 0 scales the term by s^k."""
    if term is x or x not in term.free:
        return Fraction(term is x)
    args = term.args[1:2] if term.op in ("sum", "expect") else term.args
    degrees: list[Any] = [_degree(arg, x) for arg in args]
    if None in degrees:
        return None
    if term.op in ("mul", "inner", "outer", "div"):
        return degrees[0] + degrees[1] * (-1 if term.op == "div" else 1)
    if term.op == "sqrt" or (term.op == "pow" and args[1].op == "number"):
        return degrees[0] * (Fraction(1, 2) if term.op == "sqrt" else args[1].data)
    if term.op in ("apply", "eigenvalue"):
        return degrees[0] if x not in args[1].free else None
    scaling = {"add", "neg", "sum", "expect", "transpose", "trace", "abs", "max", "min", "spectral_norm"}
    return degrees[0] if len(set(degrees)) == 1 and (term.op in scaling or term.op.startswith("norm")) else None


@lru_cache(maxsize=4096)
def _solutions(side: Term, value: Term, x: Term) -> tuple[Term, ...]:
    """The x at which a side that mentions it once takes a value."""
    moving = [k for k, arg in enumerate(side.args) if x in arg.free]
    if side is x or len(moving) != 1 or not all(arg.sort.is_scalar for arg in side.args):
        return (value,) * (side is x)
    inside, rest = side.args[moving[0]], [arg for arg in side.args if x not in arg.free]
    match side.op, moving[0]:
        case "add", _:
            values = [value - sum(rest[1:], rest[0])]
        case "neg", _:
            values = [-value]
        case "mul", _:
            values = [value / rest[0]]
        case "div", position:
            values = [rest[0] / value if position else value * rest[0]]
        case "pow", 1:
            values = [log(value) / log(rest[0])]
        case "pow", _:
            values = [sqrt(value), -sqrt(value)] if rest[0] is number(2) else [value ** (1 / rest[0])]
        case "abs", _:
            values = [value, -value]
        case "sqrt" | "exp" | "log", _:
            values = [{"sqrt": value**2, "exp": log(value), "log": exp(value)}[side.op]]
        case "max" | "min" | "floor" | "ceil", _:
            values = [value]
        case _:
            values = []
    return tuple(found for inner in values for found in _solutions(inside, inner, x))


def _boundaries(condition: Condition) -> list[Array]:
    (left, right), x = condition.relation.args, condition.stand_in
    side, other = (left, right) if x in left.free else (right, left)
    if x not in other.free and (found := _solutions(side, other, x)):
        return [condition.value(solution) for solution in found]
    if condition.is_affine and left.sort.is_scalar:
        at_zero = condition.gap(0.0)
        return [quotient(at_zero, at_zero - condition.gap(1.0))]
    return []


def scalar(draws: Draws, conditions: list[Condition], sort: Sort) -> Array:
    if not conditions:
        return draws.number() if sort != INTEGER else np.round(draws.number() * 2)
    low, high, open_low, open_high, others = -np.inf, np.inf, False, False, []
    for condition in conditions:
        relation, x = condition.relation, condition.stand_in
        if (options := _options(condition)) is not None:
            return np.choose(
                np.round(draws.size() * 3).astype(int) % len(options),
                np.broadcast_arrays(*options, draws.number())[:-1],
            )
        ends = _boundaries(condition) if condition.is_comparison else []
        if ends and relation.op == "eq":
            return np.where(draws.number() < 0, ends[-1], ends[0]) + 0.0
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
        x, symmetric, conditions = _matrix(draws, conditions, shape)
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
    flat, done = x.reshape(len(x), -1), []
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
    if not _is_affine(size.args[0], condition.stand_in):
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
            degree = _degree(side, condition.stand_in)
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


def whole_table(draws: Draws, table: Table, conditions: list[Condition], bounded: bool) -> Table:
    """Shift or scale all entries at once, for conditions on a sum or a mean. Entries with bounds are only scaled."""
    entry = table.sort.parts[1]
    if not entry.is_linear or entry == INTEGER:
        return table

    def mapped(source: Table, factor: Array, shift: Array) -> Table:
        return Table(lambda k: source(k) * lifted(factor, rank(entry)) + shift, table.sort)

    for condition in sorted(conditions, key=lambda c: not c.is_affine):
        shifts = condition.is_affine and condition.relation.args[0].sort.parts == entry.parts
        if shifts and not (bounded and _scaling(condition)):
            gap = condition.gap(table)
            shift = quotient(gap, gap - condition.gap(mapped(table, 1.0, 1.0)))
            table = mapped(table, 1.0, shift if condition.relation.op == "eq" else np.where(gap > 0, 0, shift * 2))
        elif (factor := _factor(draws, condition, table)) is not None:
            table = mapped(table, factor, 0.0)
    return table


def _words(condition: Condition) -> Iterator[str]:
    """The properties that a condition gives a matrix, whether it names them or writes them out."""
    a, relation = condition.stand_in, condition.relation
    if relation.op == "is" and relation.args == (a,):
        yield relation.data
    elif relation.op == "is" and relation.data == "Loewner" and relation.args[1] is a and relation.args[0].op == "zero":
        yield "PositiveSemidefinite"
    elif relation.op == "eq":
        left, right = sorted(relation.args, key=lambda side: -side.size)
        if left is a.T and right is a:
            yield "Symmetric"
        elif right.op == "identity" and left in (a.T * a, a * a.T):
            yield "Orthogonal"
        elif right is a and left.op == "mul" and left.args == (a, a):
            yield "Idempotent"


def _matrix(draws: Draws, conditions: list[Condition], shape: tuple[int, ...]) -> tuple[Array, bool, list[Condition]]:
    """A matrix with the properties that are named, whether it is symmetric, and the conditions still to meet."""
    words = {word for condition in conditions for word in _words(condition)}
    rest = [condition for condition in conditions if not any(_words(condition))]
    orders = [
        c for c in rest if c.relation.op == "is" and c.relation.data == "Loewner" and c.stand_in in c.relation.args
    ]
    rest = [condition for condition in rest if condition not in orders]
    size, unit = shape[0], np.eye(shape[0])
    definite = "PositiveDefinite" in words or {"PositiveSpectrum", "Symmetric"} <= words
    upright = definite or "PositiveSemidefinite" in words

    def turned(diagonal: Array) -> Array:
        axes = unit if "Diagonal" in words else reflection(draws.number(size))
        return arrays.product(axes * diagonal[..., None, :], transposed(axes))

    def square() -> Array:
        root = draws.number(size, size - draws.choice(size))
        return arrays.product(root, transposed(root))

    if "Orthogonal" in words:
        turn = reflection(draws.number(max(shape)))
        turn = turn if "Symmetric" in words else arrays.product(turn, reflection(draws.number(max(shape))))
        return turn[..., : shape[0], : shape[1]], "Symmetric" in words, rest
    if "DoublyStochastic" in words:
        weights = draws.size(size) + np.eye(size)[0] * 1e-300
        mixed = sum(lifted(weights[..., k] / weights.sum(-1), 2) * np.roll(unit, k, 0) for k in range(size))
        return (mixed + transposed(mixed)) / 2 if "Symmetric" in words else mixed, False, rest
    if "Idempotent" in words:
        projection = turned(1.0 * (draws.number(size) >= 0))
        oblique = arrays.product(arrays.product(projection, draws.number(size, size)), unit - projection)
        return projection if "Symmetric" in words or upright else projection + oblique, True, rest
    if orders:
        lows = [c.value(c.relation.args[0]) for c in orders if c.relation.args[1] is c.stand_in]
        highs = [c.value(c.relation.args[1]) for c in orders if c.relation.args[0] is c.stand_in]
        low = lows[0] if lows else 0 * unit if upright else None
        if low is None or not highs:
            return (low + square() if low is not None else highs[0] - square()), True, rest
        # For R ⪰ 0 and 0 ⪯ P ⪯ I, the matrix RPR/‖R‖ lies between 0 and R.
        room, part = highs[0] - low, turned(draws.fraction(size))
        largest = -arrays.least_eigenvalue(-room)
        return low + arrays.product(arrays.product(room, part), room) / lifted(largest + (largest == 0), 2), True, rest
    if "Diagonal" in words or (upright and draws.choice(2)):
        return (
            turned(draws.positive(size) if definite else draws.size(size) if upright else draws.number(size)),
            True,
            rest,
        )
    if upright:
        return square() + (unit * lifted(draws.positive(), 2) if definite else 0), True, rest
    raw = draws.number(*shape)
    if "PositiveSpectrum" in words:
        return np.triu(raw, 1) + unit * lifted(draws.positive(size)), False, rest
    return (np.triu(raw) + transposed(np.triu(raw, 1)), True, rest) if "Symmetric" in words else (raw, False, rest)
