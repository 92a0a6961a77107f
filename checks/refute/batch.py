"""The floating-point value of a plain term at a whole batch of instances.

A statement's value is a margin: positive where it holds, negative where it fails, NaN where it is undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from math import ceil, floor
from operator import add
from typing import Any

import numpy as np

from ..language.calculus import NotDifferentiated
from ..language.registry import OPERATORS
from ..language.sorts import Sort
from ..language.terms import Term
from ..witness.numbers import Undefined
from ..witness.rules import Limits, Reading
from ..witness.scopes import Closure, Scope, bend, differentiated, slope
from ..witness.symmetry import alike, sample_count, samples, symmetry
from ..witness.values import Law
from . import arrays, extrema, margins
from .arrays import Array, TooCostly, Unsupported, lifted, quotient, stacked
from .splines import Region, Spline
from .tables import applied, coordinates, rank, reshaped, selected

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(24)


def _rounded(function: Callable[[Array], Array], nudge: float) -> Callable[[Array], Array]:
    def whole(x: Array) -> Array:
        found = function(x + nudge)
        return int(found) if np.ndim(found) == 0 and np.isfinite(found) else found

    return whole


def _power(base: Array, exponent: Array) -> Array:
    if isinstance(exponent, int) and exponent == 2:
        return base * base
    found = np.power(base + 0.0, exponent + 0.0)
    return np.where(np.isinf(found), np.nan, found)


def _spectral_norm(a: Array) -> Array:
    return np.sqrt(np.abs(arrays.least_eigenvalue(-arrays.product(arrays.transposed(a), a))))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: reduce(add, parts),
    "neg": lambda x: -x,
    "abs": abs,
    "pow": _power,
    "max": lambda a, b: max(a, b) if isinstance(a, int) and isinstance(b, int) else np.maximum(a, b),
    "min": lambda a, b: min(a, b) if isinstance(a, int) and isinstance(b, int) else np.minimum(a, b),
    "sign": lambda x: np.sign(x * (np.abs(x) > 1e-13)),
    "floor": _rounded(np.floor, 1e-11),
    "ceil": _rounded(np.ceil, -1e-11),
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "pi": lambda: np.pi,
    "inner": arrays.dot,
    "outer": arrays.outer,
    "norm": arrays.length,
    "norm1": lambda v: arrays.total(np.abs(v)),
    "norm_inf": lambda v: arrays.largest(v, 1),
    "spectral_norm": _spectral_norm,
    "transpose": arrays.transposed,
    "diag": lambda v: lifted(v) * np.eye(v.shape[-1]),
    "trace": lambda a: np.trace(a, axis1=-2, axis2=-1),
    "det": arrays.determinant,
    "inverse": arrays.inverse,
    "not": lambda margin: -margin,
    "universe": Region,
}


class Batch:
    def __init__(self, sizes: Mapping[str, int], rows: int, symbol: Callable[[Term], Any], allowance: float) -> None:
        self.sizes, self.rows, self._symbol = sizes, rows, symbol
        self.root = Scope()
        self.work, self.allowance = 0.0, allowance
        self.noise = 1e-11
        """The relative error to expect. Approximate methods raise it."""
        self.horizon = 3
        """How far to follow a sequence that has no end."""
        self.sample_length: Callable[[], int] = lambda: 1
        """How many entries of a sample the claim can read."""
        self.valid: Array = True
        self.meaningful: Mapping[Term, list[Reading]] = {}
        self._widest = max(sizes.values(), default=1)
        self.step = 1 + rows * self._widest / 3000

    def spend(self, operations: float) -> None:
        self.work += operations * self.step
        if self.work > self.allowance:
            raise TooCostly

    def __call__(self, term: Term, scope: Scope) -> Any:
        scope = scope.home(term)
        if term not in scope.known:
            self.spend((1 + 10 * scope.axes**2) * (self._widest if term.sort.kind == "matrix" else 1))
            scope.known[term] = self._compute(term, scope)
        return scope.known[term]

    def shape(self, sort: Sort) -> tuple[int, ...]:
        return tuple(self.sizes[size] if isinstance(size, str) else size for size in sort.parts)

    def whole(self, term: Term, scope: Scope) -> int:
        """An integer that steers the evaluation, so that instances which disagree on it are given up."""
        value = self(term, scope)
        if isinstance(value, int):
            return value
        known = np.extract(np.abs(value) < 1e6, value)
        if not known.size or np.ndim(value) > 1:
            raise Undefined
        self.valid = self.valid & (value == known[0])
        return int(known[0])

    def _compute(self, term: Term, scope: Scope) -> Any:
        op, args = term.op, term.args
        if op in _OPERATIONS:
            return _OPERATIONS[op](*[self(arg, scope) for arg in args])
        match op:
            case "number":
                exact = term.data
                if abs(exact) > 1e300:
                    raise Unsupported("a number beyond the range of floating point")
                return int(exact) if exact.denominator == 1 and abs(exact) < 1e6 else float(exact)
            case "symbol":
                return self._symbol(term)
            case "mul":
                a, b = self(args[0], scope), self(args[1], scope)
                if args[0].sort.is_scalar:
                    return lifted(a, rank(term.sort)) * b if term.sort.parts else a * b
                return arrays.times(a, b) if term.sort.kind == "vector" else arrays.product(a, b)
            case "div":
                a, b = self(args[0], scope), self(args[1], scope)
                return a / b if isinstance(b, int | float) and b else quotient(a, lifted(b, rank(term.sort)))
            case "apply":
                return self._call(term, scope)
            case "dimension":
                return self.sizes[term.data]
            case "zero" | "ones":
                return np.full(self.shape(term.sort), float(op == "ones"))
            case "identity":
                return np.eye(self.shape(term.sort)[0])
            case "basis":
                (size,) = self.shape(term.sort)
                return np.eye(size)[self._position(args[0], size, scope)]
            case "eigenvalue" | "eigenvector":
                spectra = scope.home(args[0]).known
                if (key := ("spectrum", args[0])) not in spectra:
                    self.spend(100 * self.shape(args[0].sort)[0])
                    spectra[key] = arrays.spectrum(self(args[0], scope))
                values, vectors = spectra[key]
                k = self._position(args[1], values.shape[-1], scope)
                return values[..., k] if op == "eigenvalue" else vectors[..., k] + 0 * values
            case "if":
                margin = self(args[0], scope)
                if not isinstance(margin, np.ndarray):
                    return self(args[1] if margin > 0 else args[2], scope)
                return selected([(margin > 0, self(args[1], scope)), (margin <= 0, self(args[2], scope))], term.sort)
            case "lambda" | "set_of":
                return Closure(term, scope, self)
            case "grad" | "hessian":
                return self._derivative(term, scope)
            case "sum" | "expect":
                nothing = np.zeros(self.shape(term.sort)) if term.sort.parts else 0.0
                parts = ((self(args[1], inner), weight) for inner, weight in self.summands(term, scope))
                return sum(
                    (v if isinstance(w, int) and w == 1 else v * lifted(w, rank(term.sort)) for v, w in parts), nothing
                )
            case "product":
                return reduce(np.multiply, (self(args[1], inner) for inner, _ in self.summands(term, scope)), 1.0)
            case "iid":
                law, size = self(args[0], scope), self.whole(args[1], scope)
                if law.size is not None or size < 1:
                    raise Undefined
                return law._replace(size=size)
            case "integral":
                return self._integral(term, scope)
            case "inf" | "sup" | "argmin" | "project":
                return extrema.value(self, term, scope)
        if name := OPERATORS[op].numpy:
            return getattr(np, name)(*[self(arg, scope) + 0.0 for arg in args])
        if term.sort.kind == "truth":
            return margins.margin(self, term, scope)
        raise Unsupported(f"the operation {op}")

    def _position(self, index: Term, size: int, scope: Scope) -> int:
        if not 1 <= (k := self.whole(index, scope)) <= size:
            raise Undefined
        return k - 1

    def _call(self, term: Term, scope: Scope) -> Any:
        source, point = term.args
        f, x = self(source, scope), self(point, scope)
        if isinstance(x, int):
            stretches = self.meaningful.get(source)
            if stretches and not any(self.covers(span, x - shift) for span, shift in stretches):
                raise Undefined
        if isinstance(f, Spline):
            self.spend((3 + 4 * len(f.hinges)) * (1 + 10 * scope.axes**2))
        return f(x, scope.axes) if isinstance(f, Closure) else applied(f, x, source.sort)

    def ends(self, span: Limits, scope: Scope) -> tuple[int | None, int | None]:
        """The first and last integer within those limits that all instances share."""
        lows, highs = ([(self(end, scope), strict) for end, strict in side] for side in span)
        lows, highs = ([(x, s) for x, s in side if np.ndim(x) == 0 and abs(x) < 1e15] for side in (lows, highs))
        low = max((floor(x) + 1 if strict else ceil(x) for x, strict in lows), default=None)
        return low, min((ceil(x) - 1 if strict else floor(x) for x, strict in highs), default=None)

    def covers(self, span: Limits, position: int) -> bool:
        low, high = self.ends(span, self.root)
        return (low is None or low <= position) and (high is None or position <= high)

    def summands(self, term: Term, scope: Scope) -> Iterator[tuple[Scope, Array]]:
        """The bindings of a sum or a mean, each with its weight."""
        variable = term.args[0]
        if term.op == "expect":
            yield from ((Scope(variable, draw, scope), weight) for draw, weight in self._draws(term, scope))
            return
        low, high = self.whole(term.args[2], scope), self.whole(term.args[3], scope)
        if high < low - 1:
            raise Undefined
        if high > 3 and (shape := symmetry(term)):
            named = [self.whole(position, scope) for position in shape.named]
            if classes := alike([self(sequence, scope) for sequence in shape.sequences], high, named):
                yield from ((Scope(variable, k, scope), count) for k, count in classes)
                return
        self.spend((high - low) / 2)
        yield from ((Scope(variable, k, scope), 1) for k in range(low, high + 1))

    def _draws(self, term: Term, scope: Scope) -> Iterator[tuple[Any, Array]]:
        law: Law = self(term.args[2], scope)
        if law.size is None:
            yield from zip(law.outcomes, law.weights, strict=True)
            return
        shape = symmetry(term)
        named = [self.whole(position, scope) for position in shape.named] if shape and not shape.sequences else None
        if law.size > 1001 or (count := sample_count(law, law.size, named)) > 5000:
            raise TooCostly
        self.spend(count * 2)
        for sample, weight in samples(law, law.size, named):
            if law.size > 50 and np.max(weight) < 1e-5:
                self.noise = max(self.noise, 1e-2)
            else:
                yield sample, weight

    def along_new_axis(self, points: Array, scope: Scope, own: int = 0) -> Array:
        """Points that are the same for every instance, shaped to lead all the axes in scope."""
        return points.reshape(len(points), *[1] * (scope.axes + 1), *points.shape[points.ndim - own :])

    def _integral(self, term: Term, scope: Scope) -> Array:
        variable, body, *limits = term.args
        low, high = (self(limit, scope) for limit in limits)
        points = low + (high - low) * self.along_new_axis((_NODES + 1) / 2, scope)
        weights = self.along_new_axis(_WEIGHTS / 2, scope) * (high - low)
        self.noise = max(self.noise, 1e-2)
        return (self(body, Scope(variable, points, scope, scope.axes + 1)) * lifted(weights, rank(term.sort))).sum(0)

    def _derivative(self, term: Term, scope: Scope) -> Array:
        source, second = term.args[0], term.op == "hessian"
        x, sort = self(term.args[1], scope), source.sort.parts[0]
        if (original := differentiated(source)) is not None and original.op != "lambda":
            source, second = original, True
        f = self(source, scope)
        if isinstance(f, Spline):
            self.spend((3 + 5 * len(f.hinges)) * (1 + 10 * scope.axes**2))
            if second:
                return f.hessian(coordinates(x, sort))[(..., 0, 0) if sort.is_scalar else ...]
            return reshaped(f.gradient(coordinates(x, sort), np.nan), self.shape(sort))
        if not isinstance(f, Closure):
            raise Unsupported("the derivative of a function that is given by cases")
        variable, body = f.term.args
        here = Scope(variable, x, f.scope, scope.axes)
        try:
            direction, formula, condition = bend(variable, body) if second else (None, *slope(variable, body))
        except NotDifferentiated as error:
            if second:
                raise Unsupported(f"the second derivative of {error}") from error
            return self._differences(f, coordinates(x, sort), sort, scope.axes)
        defined = np.where(self(condition, here) > 0, 0.0, np.nan) * self(body, here)
        if direction is None:
            return self(formula, here) + lifted(defined, rank(sort))
        columns = [self(formula, Scope(direction, e, here)) for e in np.eye(x.shape[-1])]
        return stacked(columns, -1) + lifted(defined, 2)

    def _differences(self, f: Closure, x: Array, sort: Sort, axes: int) -> Array:
        self.noise = max(self.noise, 1e-4)
        slopes = []
        for step in np.eye(x.shape[-1]) * 1e-6:
            before, here, after = (f(reshaped(x + k * step, self.shape(sort)), axes) for k in (-1, 0, 1))
            kinked = np.abs(after - 2 * here + before) > 1e-9 + 1e-14 * np.abs(here)
            slopes.append(np.where(kinked, np.nan, (after - before) / 2e-6))
        return reshaped(stacked(slopes, -1), self.shape(sort))
