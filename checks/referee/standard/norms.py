"""Standard results on norms and inner products."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.formal import binders, functions
from ...kernel.formal.forms import Form, identity, monomial, total
from .elementary import SQUARE
from .occasions import Law, Occasions, inequalities

_TRIANGLE = "the triangle inequality"
_SCHWARZ = "the Cauchy-Schwarz inequality"
_DUALS = ({"1", "∞"}, {"2", "*"}, {"any", "*"}, {"p", "q"})
_ORDER = ("∞", "2", "1")


def _size(kind: str, form: Form) -> Form:
    return functions.absolute(form) if kind == "|" else functions.norm(kind, form)


def _signs(found: Occasions) -> Iterator[Law]:
    for kind, inside, size in found.norms():
        if len((size * size).terms) > 1:
            yield Law(SQUARE, size * size)
        yield from (Law("x ≤ |x|", size + inside.scaled(way)) for way in (1, -1) if kind == "|")
    for parts in found["sum"]:
        if len(parts) == 2 and parts[0].shape == parts[1].shape == "column":
            yield Law(SQUARE, functions.inner(parts[0] - parts[1], parts[0] - parts[1]))


def _triangles(found: Occasions) -> Iterator[Law]:
    for kind, inside, size in found.norms():
        for parts in found["sum"]:
            if total(parts) == inside:
                yield Law(_TRIANGLE, total(_size(kind, part) for part in parts) - size)
        for sign, (body, variable, *limits) in [(own, parts) for own in "∑∫" for parts in found[own]]:
            whole = binders.aggregate(sign, variable, *limits, body)
            if len(inside.terms) == len(whole.terms) and set(whole.factors) <= set(inside.factors):
                yield Law(_TRIANGLE, binders.aggregate(sign, variable, *limits, _size(kind, body)) - _size(kind, whole))
        for body, over, given in found["mean"]:
            if inside == binders.expectation(over, given, body):
                yield Law("Jensen's inequality", binders.expectation(over, given, _size(kind, body)) - size)
    for three in combinations(found.norms(), 3):
        (kind, a, _), (second, b, _), (third, c, _) = three
        if kind == second == third and any(not a + b.scaled(i) + c.scaled(j) for i in (1, -1) for j in (1, -1)):
            whole = total(size for _, _, size in three)
            yield from (Law(_TRIANGLE, whole - size.scaled(2)) for _, _, size in three)


def _products(found: Occasions) -> Iterator[Law]:
    pairs = [(_SCHWARZ, a, b, _size("2", a) * _size("2", b)) for a, b in found["inner"] if a.shape == "column"]
    for (kind, one, size), (other_kind, other, other_size) in combinations(found.norms(), 2):
        if {kind, other_kind} in (*_DUALS, {"2"}) and one.shape == other.shape == "column":
            pairs.append((_SCHWARZ if kind == other_kind else "Hölder's inequality", one, other, size * other_size))
    for (one, weight, size), (other, other_weight, other_size) in combinations(found["weighted"], 2):
        if weight * other_weight == identity():
            pairs.append((_SCHWARZ, one, other, size * other_size))
    for name, left, right, bound in pairs:
        inner = functions.inner(left, right)
        if (left, right) in found["inner"] or set(inner.factors) <= found.goal.atoms:
            yield from (Law(name, bound - side) for side in (inner, -inner, functions.absolute(inner)))
            yield Law(name, bound * bound - inner * inner)


def _operators(found: Occasions) -> Iterator[Law]:
    for kind, inside, size in found.norms():
        factors = [parts for parts in found["matrix product"] if parts[0] * parts[1] == inside]
        word = next(iter(inside.terms))[1] if len(inside.terms) == 1 else ()
        factors += [(word[0].form, monomial((), word[1:]))] if word[1:] and word[0].shape == "matrix" else []
        for first, rest in factors if kind != "|" else ():
            yield Law("‖Ax‖ ≤ ‖A‖‖x‖", _size(kind, first) * _size(kind, rest) - _size(kind, first * rest))
        for other_kind, other, other_size in found.norms() if inside.shape == "column" else ():
            if other == inside and kind in _ORDER and other_kind in _ORDER[_ORDER.index(kind) + 1 :]:
                yield Law("‖x‖_∞ ≤ ‖x‖₂ ≤ ‖x‖₁", other_size - size)


SOURCES = inequalities(_signs, _triangles, _products, _operators)
