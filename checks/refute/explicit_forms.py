"""Explicit functions and sets as splines and regions, so that they can be minimised exactly."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..language.build import conjuncts
from ..language.terms import Term, number
from ..witness.scopes import Closure, Scope
from .arrays import Array, Unsupported, dot, lifted, outer, product, quotient, times, transposed
from .splines import Hinge, Region, Spline, added

if TYPE_CHECKING:
    from .batch import Batch


class Affine(NamedTuple):
    """x ↦ matrix·x + shift."""

    matrix: Array
    shift: Array


class Form:
    """Reads terms as functions of one variable."""

    def __init__(self, batch: Batch, variable: Term) -> None:
        if variable.sort.kind not in ("real", "vector"):
            raise Unsupported(f"a minimum over {variable.sort}")
        self.batch, self.variable = batch, variable
        self.size = (batch.shape(variable.sort) or (1,))[0]

    def constant(self, value: Array) -> Spline:
        return Spline(None, np.zeros(self.size), value)

    def scalar(self, term: Term, scope: Scope) -> Spline:
        x, value = self.variable, self.batch
        if x not in term.free:
            return self.constant(value(term, scope))
        value.spend(4)
        match term:
            case Term("symbol"):
                return Spline(None, np.ones(1), 0.0)
            case Term("add", parts):
                return added([self.scalar(part, scope) for part in parts])
            case Term("neg", (a,)):
                return self.scalar(a, scope).scaled(-1.0)
            case Term("mul", (a, b)) if x not in a.free or x not in b.free:
                fixed, moving = (a, b) if x in b.free else (b, a)
                return self.scalar(moving, scope).scaled(value(fixed, scope))
            case Term("div", (a, b)) if x not in b.free:
                return self.scalar(a, scope).scaled(quotient(1.0, value(b, scope)))
            case Term("mul" | "inner", (a, b)):
                return _inner(self.affine(a, scope), self.affine(b, scope))
            case Term("pow", (Term("max", (a, b)), two)) if two is number(2) and number(0) in (a, b):
                return self._hinge(self.affine(b if a is number(0) else a, scope), 0, 2)
            case Term("pow", (base, two)) if two is number(2):
                root = base.args[0] if base.op in ("norm", "abs") else base
                if root is x:
                    return Spline(2 * np.eye(self.size), np.zeros(self.size), 0.0)
                return _inner(*[self.affine(root, scope)] * 2)
            case Term("abs" | "norm" | "norm1" | "norm_inf", (a,)):
                inside = self.affine(a, scope)
                entries = range(inside.shift.shape[-1])
                if len(entries) == 1 or term.op == "norm1":
                    kinks = [self._hinge(inside, k, 1).scaled(2.0) for k in entries]
                    return added([*kinks, Spline(None, -inside.matrix.sum(-2), -inside.shift.sum(-1))])
            case Term("max" | "min", (a, b)):
                kink = self._hinge(self.affine(a - b, scope), 0, 1)
                return added(
                    [self.scalar(b, scope), kink] if term.op == "max" else [self.scalar(a, scope), kink.scaled(-1.0)]
                )
            case Term("apply", (f, point)) if x not in f.free and isinstance(spline := value(f, scope), Spline):
                return spline if point is x else spline.after(*self.affine(point, scope))
            case Term("sum" | "expect"):
                return added([self.constant(0.0), *self._summands(term, scope)])
            case Term("if", (condition, a, b)) if x not in condition.free:
                holds = value(condition, scope) > 0
                if np.ndim(holds) == 0:
                    return self.scalar(a if holds else b, scope)
                return added([self.scalar(a, scope).scaled(1.0 * holds), self.scalar(b, scope).scaled(1.0 - holds)])
        raise Unsupported("the minimum of a function that is not piecewise quadratic")

    def _summands(self, term: Term, scope: Scope) -> list[Spline]:
        parts = [(self.scalar(term.args[1], inner), weight) for inner, weight in self.batch.summands(term, scope)]
        weights: dict[int, Array] = {}
        for part, weight in parts:
            weights[id(part)] = weights.get(id(part), 0) + weight
        return [part.scaled(weights[key]) for key, part in {id(part): part for part, _ in parts}.items()]

    def _hinge(self, inside: Affine, entry: int, degree: int) -> Spline:
        hinge = Hinge(inside.matrix[..., entry, :], -inside.shift[..., entry], degree, 1.0)
        return Spline(None, np.zeros(self.size), 0.0, [hinge])

    def affine(self, term: Term, scope: Scope) -> Affine:
        """A number counts as a vector of length 1."""
        x, value = self.variable, self.batch
        if term.sort.is_scalar:
            if (line := self.scalar(term, scope)).is_affine:
                return Affine(line.linear[..., None, :], lifted(np.asarray(line.constant, dtype=float)))
        elif x not in term.free:
            return Affine(np.zeros((*value.shape(term.sort), self.size)), value(term, scope))
        match term:
            case Term("symbol") if term.sort.kind == "vector":
                return Affine(np.eye(self.size), np.zeros(self.size))
            case Term("add", parts) if term.sort.kind == "vector":
                return Affine(*map(sum, zip(*(self.affine(part, scope) for part in parts), strict=True)))
            case Term("neg", (a,)) if term.sort.kind == "vector":
                return _scaled(self.affine(a, scope), -1.0)
            case Term("div", (a, b)) if term.sort.kind == "vector" and x not in b.free:
                return _scaled(self.affine(a, scope), quotient(1.0, value(b, scope)))
            case Term("mul", (a, b)) if term.sort.kind == "vector" and x not in a.free:
                factor, inside = value(a, scope), self.affine(b, scope)
                if a.sort.is_scalar:
                    return _scaled(inside, factor)
                return Affine(product(factor, inside.matrix), times(factor, inside.shift))
            case Term("mul", (a, b)) if term.sort.kind == "vector" and a.sort.is_scalar and x not in b.free:
                along, factor = value(b, scope), self.affine(a, scope)
                return Affine(outer(along, factor.matrix[..., 0, :]), along * factor.shift)
        raise Unsupported("the minimum of a function that is not piecewise quadratic")


def _scaled(inside: Affine, factor: Array) -> Affine:
    return Affine(inside.matrix * lifted(factor, 2), inside.shift * lifted(factor))


def _inner(u: Affine, v: Affine) -> Spline:
    linear = times(transposed(u.matrix), v.shift) + times(transposed(v.matrix), u.shift)
    if not (u.matrix.any() and v.matrix.any()) and min(u.matrix.ndim, v.matrix.ndim) == 2:
        return Spline(None, linear, dot(u.shift, v.shift))
    square = product(transposed(u.matrix), v.matrix)
    return Spline(square + transposed(square), linear, dot(u.shift, v.shift))


def as_spline(batch: Batch, f: Any) -> Spline:
    if isinstance(f, Spline):
        return f
    if not isinstance(f, Closure):
        raise Unsupported("the minimum of a function that is not piecewise quadratic")
    return Form(batch, f.term.args[0]).scalar(f.term.args[1], f.scope)


def as_region(batch: Batch, collection: Any) -> Region:
    """The closure of a set."""
    if isinstance(collection, Region):
        return collection
    x, condition = collection.term.args
    form, scope, region = Form(batch, x), collection.scope, Region()
    for part in conjuncts(condition):
        match part:
            case Term("member", (point, other)) if point is x:
                inner = as_region(batch, batch(other, scope))
                region = Region(region.walls + inner.walls, region.ball or inner.ball)
            case Term("le" | "lt", (Term("pow", (Term("norm" | "abs" | "symbol") as size, two)), bound)) if (
                two is number(2) and x not in bound.free
            ):
                region.ball = _centre(form, size.args[0] if size.args else size, scope), np.sqrt(batch(bound, scope))
            case Term("eq", (Term("norm" | "abs", (inside,)), radius)) if form.size == 1 and part is condition:
                centre = _centre(form, inside, scope)
                region.points = [centre + side * lifted(batch(radius, scope) + 0.0) for side in (1, -1)]
            case Term("not", (Term("eq", (point, _)),)) if point is x:
                continue
            case Term("le" | "lt", (Term("norm", (inside,)), bound)) if x not in bound.free:
                region.ball = _centre(form, inside, scope), batch(bound, scope) + 0.0
            case Term("le" | "lt", (Term("abs" | "norm_inf" | "norm1" as op, (inside,)), bound)) if (
                x not in bound.free and (op != "norm1" or form.size == 1)
            ):
                region.walls += _walls(form.affine(inside, scope), batch(bound, scope), (1, -1))
            case Term("le" | "lt" | "eq", (left, right)):
                region.walls += _walls(form.affine(left - right, scope), 0.0, (1, -1) if part.op == "eq" else (1,))
            case _:
                raise Unsupported(f"the set of points with {part}")
    return region


def _centre(form: Form, inside: Term, scope: Scope) -> Array:
    matrix, shift = form.affine(inside, scope)
    if matrix.shape != (form.size, form.size) or not np.array_equal(np.abs(matrix), np.eye(form.size)):
        raise Unsupported("a set that is not a ball or a polyhedron")
    return -shift * np.diag(matrix)


def _walls(inside: Affine, bound: Array, sides: tuple[int, ...]) -> list[tuple[Array, Array]]:
    entries = range(inside.shift.shape[-1])
    return [(s * inside.matrix[..., k, :], bound - s * inside.shift[..., k]) for k in entries for s in sides]
