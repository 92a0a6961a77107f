"""Minima, projections and integrals: exact for piecewise polynomials, and enclosed for other formulas in one number."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from ..language.build import conjuncts
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term, subterms
from . import matrices, numbers
from .cells import Cell, Wall, pieces, span, stationary_points, throughout
from .numbers import ONE, ZERO, Interval, Number, Undecided, Undefined, enclosure, is_zero, nonnegative, sign
from .polynomials import (
    Unknown,
    coefficient,
    coefficients,
    curvature,
    degree,
    derivative,
    substituted,
    unknowns,
    value_at,
)
from .rules import limits
from .scopes import Closure, Scope
from .values import Hinge, Points, Region, Spline

if TYPE_CHECKING:
    from .evaluate import Evaluator

BISECTIONS = 500
STRIPS = 200


def cells_of(evaluate: Evaluator, compute: Callable[[Cell], Any]) -> Iterator[tuple[Cell, Any]]:
    outer = evaluate.cell

    def inside(cell: Cell) -> Any:
        evaluate.cell = cell
        try:
            return compute(cell)
        finally:
            evaluate.cell = outer

    return pieces(inside, outer, evaluate.meter)


def _formulas(evaluate: Evaluator, f: Callable[[Any], Any], shape: tuple[int, ...]) -> tuple[list[Any], list[Any]]:
    """The unknowns of a function's argument, and its polynomial on each cell where it gives one and not None."""
    found = list(cells_of(evaluate, lambda cell: f(cell.unknown("x", shape))))
    names = unknowns(*np.ravel(found[0][0].unknown("x", shape)))
    for cell, formula in found:
        if isinstance(formula, Undecided):
            raise formula
        parts = [wall for wall, _ in cell.walls] + ([] if formula is None else list(np.ravel(formula)))
        if not set(unknowns(*parts)) <= set(names):
            raise Undecided
    return names, [(cell, formula) for cell, formula in found if formula is not None]


def _shaped(coordinates: list[Number], shape: tuple[int, ...]) -> Any:
    return np.array(coordinates, dtype=object).reshape(shape) if shape else coordinates[0]


def value(evaluate: Evaluator, term: Term, scope: Scope) -> Any:
    if term.op == "integral":
        return _integral(evaluate, term, scope)
    if term.op == "project":
        return nearest(evaluate, evaluate(term.args[0], scope), evaluate(term.args[1], scope), term.sort)
    found = minimum(evaluate, term.args[0], term.args[1], scope, side=-1 if term.op == "sup" else 1)
    if term.op == "argmin" and not found.unique:
        raise Undecided
    return found.some_point() if term.op == "argmin" else found.value * (-1 if term.op == "sup" else 1)


class Unbounded(Undefined):
    """The function takes values as low as one likes."""


class Minimum(NamedTuple):
    value: Number
    point: Any
    unique: bool
    """Whether `point` is, or encloses, every minimiser. With no point, this says that there is none."""

    def some_point(self) -> Any:
        if self.point is None:
            raise Undecided
        return self.point


def minimum(evaluate: Evaluator, objective: Term, domain: Term, scope: Scope, side: int = 1) -> Minimum:
    """Of the objective times `side`."""
    sort, function, inside = objective.sort.parts[0], evaluate(objective, scope), evaluate(domain, scope)

    def f(x: Any) -> Number:
        return function(x) * side

    if not sort.is_linear or sort == INTEGER or isinstance(inside, Points):
        points = [x for x in _members(evaluate, inside, sort) if inside(x)]
        if not points:
            raise Undefined
        least = -reduce(numbers.maximum, [-f(x) for x in points])
        best = [x for x in points if is_zero(f(x) - least)]
        return Minimum(least, best[0] if best else None, len(best) == 1)
    try:
        return _piecewise_minimum(evaluate, f, inside, evaluate.shape(sort))
    except Undecided as error:
        if evaluate.cell is not None or isinstance(error, Unbounded):
            raise
    if np.prod(evaluate.shape(sort)) != 1:
        return _affine_minimum(evaluate, f, inside, sort)
    jumps = {"if", "sign", "floor", "ceil", "inf", "sup", "argmin"}
    continuous = objective.op == "lambda" and not any(
        node.op in jumps or (node.op == "apply" and objective.args[0] in node.free) for node in subterms(objective)
    )
    found = _enclosed_minimum(f, inside, evaluate.shape(sort))
    return found if continuous and domain.op == "universe" else Minimum(found.value, None, False)


def _members(evaluate: Evaluator, collection: Any, sort: Sort) -> Iterable[Any]:
    if isinstance(collection, Points):
        return collection.members
    if sort.kind == "element":
        return map(mpq, range(1, evaluate.instance.sizes[sort.parts[0]] + 1))
    if sort == INTEGER and isinstance(collection, Closure):
        k, condition = collection.term.args
        low, high = evaluate.ends(limits(k, conjuncts(condition)), collection.scope)
        if low is not None and high is not None:
            return map(mpq, range(low, high + 1))
    raise Undecided


def _piecewise_minimum(evaluate: Evaluator, f: Any, inside: Any, shape: tuple[int, ...]) -> Minimum:
    names, formulas = _formulas(evaluate, lambda x: f(x) if inside(x) else None, shape)
    candidates: dict[tuple[Number, ...], Number] = {}
    sources: dict[tuple[Number, ...], Number] = {}
    level = []
    for cell, p in formulas:
        walls = [wall for wall, _ in cell.walls]
        if len(names) == 1:
            (x,) = np.ravel(cell.unknown("x", shape))
            ends = zip(span(cell, names[0]), (1, -1), strict=True)
            walls = [(x - end) * side for end, side in ends if end is not None]
        for height, point, flat in stationary_points(p, walls, names):
            level += [height] * flat
            if point is not None:
                key = tuple(point[x] for x in names)
                if key not in candidates or sign(substituted(p - sources[key], point)) < 0:
                    candidates[key], sources[key] = height, p
    if len(names) == 1 and any(_falls_for_ever(p, cell, names[0]) for cell, p in formulas):
        raise Unbounded
    if not candidates:
        raise Undefined
    best = reduce(lambda a, b: a if nonnegative(candidates[b] - candidates[a]) else b, candidates)
    least = candidates[best]
    if len(names) > 1 and not all(
        matrices.is_definite(curvature(p, names)) or throughout(p - least) for _, p in formulas
    ):
        raise Undecided
    point = _shaped(list(best), shape)
    # A stationary point on an open wall, or at a jump, gives only an infimum.
    here = dict(zip(names, best, strict=True))
    owners = [p for cell, p in formulas if _contains(cell, here)]
    reached = owners and (owners[0] is sources[best] or not sign(substituted(owners[0] - sources[best], here)))
    rivals = [height for key, height in candidates.items() if key is not best] + level
    return Minimum(least, point if reached else None, all(sign(height - least) for height in rivals))


def _contains(cell: Cell, point: dict[Any, Number]) -> bool:
    return all(sign(substituted(wall, point)) >= strict for wall, strict in cell.walls)


def _falls_for_ever(p: Number, cell: Cell, x: Unknown) -> bool:
    leading = sign(coefficients(p, x)[-1])
    ends = zip(span(cell, x), (-1, 1), strict=True)
    return degree(p) > 0 and any(end is None and leading * side ** degree(p) < 0 for end, side in ends)


def _enclosed_minimum(f: Any, inside: Any, shape: tuple[int, ...]) -> Minimum:
    """Branch and bound on the line."""
    upper, order = inf, count()
    boxes: list[tuple[Any, int, Any, Any]] = [(-inf, next(order), -inf, inf)]
    for _ in range(BISECTIONS):
        if not boxes:
            raise Undefined
        _, _, low, high = heapq.heappop(boxes)
        middle = (
            ZERO if low == -high else 2 * high - 1 if low == -inf else 2 * low + 1 if high == inf else (low + high) / 2
        )
        if inside(_shaped([middle], shape)):
            upper = min(upper, enclosure(f(_shaped([middle], shape))).high)
        for ends in ((low, middle), (middle, high)):
            box = _shaped([Interval(*ends, sweep=True)], shape)
            if _attempt(inside, box) is not False:
                height = _attempt(f, box)
                heapq.heappush(boxes, (-inf if height is None else enclosure(height).low, next(order), *ends))
    live = [box for box in boxes if box[0] <= upper]
    if upper == inf or not live:
        raise Undecided
    low, high = min(box[2] for box in live), max(box[3] for box in live)
    found = -inf < low and high < inf and boxes[0][0] > -inf
    return Minimum(Interval(boxes[0][0], upper), _shaped([Interval(low, high)], shape) if found else None, found)


def _attempt(f: Callable[[Any], Any], x: Any) -> Any:
    try:
        return f(x)
    except Undecided:
        return None


def convex_walls(evaluate: Evaluator, collection: Any, sort: Sort) -> list[Wall]:
    """A set as concave polynomials that are non-negative, or positive, exactly on it."""
    if not sort.is_linear or sort == INTEGER or not isinstance(collection, Closure | Region):
        raise Undecided

    def walls(x: Any) -> list[Wall]:
        if isinstance(collection, Region):
            return [(gap, collection.is_open) for gap in collection.gaps(x)]
        variable, condition = collection.term.args
        found, scope = [], Scope(variable, x, collection.scope)
        for part in conjuncts(condition):
            if part.op not in ("le", "lt", "eq"):
                raise Undecided
            left, right = part.args
            if left.op == "abs" and part.op != "eq":
                gaps = [evaluate(right, scope) + evaluate(left.args[0], scope) * side for side in (1, -1)]
            else:
                gaps = list(np.ravel(evaluate.gap(left, right, scope)))
            found += [(gap * side, part.op == "lt") for gap in gaps for side in (1, -1)[: 1 + (part.op == "eq")]]
        return found

    whole = list(cells_of(evaluate, lambda cell: walls(cell.unknown("x", evaluate.shape(sort)))))
    if len(whole) != 1 or isinstance(found := whole[0][1], Undecided):
        raise Undecided
    if not all(degree(p) < 2 or matrices.is_semidefinite(-curvature(p, unknowns(p))) for p, _ in found):
        raise Undecided
    return found


def _as_ball(walls: list[Wall], size: int) -> tuple[np.ndarray, Number] | None:
    """The centre and the squared radius."""
    if len(walls) != 1 or degree(p := walls[0][0]) != 2 or len(names := unknowns(p)) != size:
        return None
    bend = -curvature(p, names)
    if not all(map(is_zero, np.ravel(bend - matrices.identity(size) * bend[0, 0]))):
        return None
    scale = numbers.reciprocal(bend[0, 0])
    centre = np.array([coefficient(p, name) for name in names]) * scale
    return centre, substituted(p, dict(zip(names, centre, strict=True))) * scale * 2


def _affine_minimum(evaluate: Evaluator, f: Any, inside: Any, sort: Sort) -> Minimum:
    """Of an affine function on a ball."""
    line = as_spline(evaluate, f, sort)
    ball = _as_ball(convex_walls(evaluate, inside, sort), len(line.linear))
    if ball is None or line.hinges or not all(map(is_zero, line.quadratic.flat)) or sign(ball[1]) <= 0:
        raise Undecided
    return Minimum(line(ball[0]) - numbers.sqrt(ball[1] * (line.linear @ line.linear)), None, False)


def nearest(evaluate: Evaluator, collection: Any, x: Any, sort: Sort) -> Any:
    """The projection onto a closed convex set."""
    walls, shape = convex_walls(evaluate, collection, sort), evaluate.shape(sort)
    if any(strict for _, strict in walls):
        raise Undefined
    if collection(x):
        return x
    flat = np.ravel(x)
    if (ball := _as_ball(walls, len(flat))) is not None:
        centre, square = ball
        away = flat - centre
        return _shaped(list(centre + away * numbers.sqrt(square * numbers.reciprocal(away @ away))), shape)

    def distance(y: Any) -> Number:
        return sum(entry * entry for entry in np.ravel(y - x))

    return _piecewise_minimum(evaluate, distance, collection, shape).some_point()


def as_spline(evaluate: Evaluator, f: Any, sort: Sort) -> Spline:
    """A function as a spline: it must be quadratic, or continuous and piecewise quadratic on the line."""
    if isinstance(f, Spline):
        return f
    if not sort.is_linear or sort == INTEGER:
        raise Undecided
    names, formulas = _formulas(evaluate, f, evaluate.shape(sort))
    hinges = []
    if len(formulas) > 1:
        if len(names) > 1:
            raise Undecided
        spans = [(*span(cell, names[0]), p) for cell, p in formulas]
        if not all(end is None or numbers.is_rational(end) for low, high, _ in spans for end in (low, high)):
            raise Undecided
        spans.sort(key=lambda piece: (-inf if piece[0] is None else piece[0], inf if piece[1] is None else piece[1]))
        first = before = spans[0][2]
        for low, high, p in spans[1:]:
            jump = p - before
            if sign(substituted(jump, {names[0]: low})) or degree(jump) > 2:
                raise Undecided
            if low != high:
                weights = substituted(derivative(jump, names[0]), {names[0]: low}), coefficient(jump, *names * 2)
                hinges += [Hinge(np.array([ONE]), low, k, w) for k, w in enumerate(weights, 1) if not is_zero(w)]
                before = p
    else:
        first = formulas[0][1]
    linear = np.array([coefficient(first, x) for x in names], dtype=object)
    return Spline(curvature(first, names), linear, coefficient(first), tuple(hinges))


def _integral(evaluate: Evaluator, term: Term, scope: Scope) -> Any:
    variable, body, *ends = term.args
    low, high = (evaluate(end, scope) for end in ends)
    if not (numbers.is_rational(low) and numbers.is_rational(high)):
        raise Undecided
    side, (low, high) = sign(high - low), sorted((low, high))

    def f(x: Number) -> Any:
        return evaluate(body, Scope(variable, x, scope))

    try:
        (x,), formulas = _formulas(evaluate, lambda t: f(t) if sign(t - low) > 0 < sign(high - t) else None, ())
        shape = evaluate.shape(term.sort)
        total = matrices.filled((int(np.prod(shape)),), ZERO)
        for cell, formula in formulas:
            start, stop = span(cell, x)
            for k, p in enumerate(np.ravel(formula)):
                primitive = [ZERO, *(factor * mpq(1, n) for n, factor in enumerate(coefficients(p, x), 1))]
                total[k] += value_at(primitive, stop) - value_at(primitive, start)
        return _shaped(list(total * side), shape)
    except Undecided:
        width = (high - low) * mpq(1, STRIPS)
        return sum(f(Interval(low + k * width, low + (k + 1) * width)) * (width * side) for k in range(STRIPS))
