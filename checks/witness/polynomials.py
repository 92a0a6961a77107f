"""Polynomials in the unknowns that stand for quantified variables, and the real roots of those in one unknown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from gmpy2 import mpq

from .numbers import ZERO, Meter, Number, Undecided, is_rational, is_zero, reciprocal, sign


class Scope(Protocol):
    depth: int
    meter: Meter

    def nonnegative(self, value: Polynomial) -> bool: ...


Unknown = tuple[int, str]
"""The depth of its quantifier, and a name."""


class Polynomial:
    """Never a constant: arithmetic gives a plain number when the unknowns cancel."""

    __slots__ = ("terms", "scope")

    def __init__(self, terms: dict[tuple[Unknown, ...], Number], scope: Scope) -> None:
        self.terms = terms
        self.scope = scope
        """The innermost quantifier that took part in making it, which knows where the unknowns range."""

    def _made(self, terms: Iterable[tuple[tuple[Unknown, ...], Number]], other: Number = None) -> Number:
        total: dict[tuple[Unknown, ...], Number] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        total = {monomial: coefficient for monomial, coefficient in total.items() if not is_zero(coefficient)}
        self.scope.meter.spend(2 + len(total) // 2)
        deeper = isinstance(other, Polynomial) and other.scope.depth > self.scope.depth
        return Polynomial(total, other.scope if deeper else self.scope) if any(total) else total.get((), ZERO)

    def __add__(self, other: Number) -> Number:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return self._made([*self.terms.items(), *terms_of(other).items()], other)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if len(self.terms) * len(terms_of(other)) > 20_000:
            raise Undecided
        pairs = ((left, right) for left in self.terms.items() for right in terms_of(other).items())
        return self._made(((tuple(sorted(m + n)), a * b) for (m, a), (n, b) in pairs), other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Number:
        return Polynomial({monomial: -coefficient for monomial, coefficient in self.terms.items()}, self.scope)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def nonnegative(self) -> bool:
        return self.scope.nonnegative(self)


def terms_of(p: Number) -> Mapping[tuple[Unknown, ...], Number]:
    return p.terms if isinstance(p, Polynomial) else {(): p}


def degree(p: Number) -> int:
    return max(map(len, terms_of(p)))


def unknowns(*polynomials: Number) -> list[Unknown]:
    return sorted({unknown for p in polynomials for monomial in terms_of(p) for unknown in monomial})


def coefficient(p: Number, *monomial: Unknown) -> Number:
    return terms_of(p).get(tuple(sorted(monomial)), ZERO)


def derivative(p: Number, x: Unknown) -> Number:
    if not isinstance(p, Polynomial):
        return ZERO
    return p._made((m[: m.index(x)] + m[m.index(x) + 1 :], c * m.count(x)) for m, c in p.terms.items() if x in m)


def curvature(p: Number, names: list[Unknown]) -> np.ndarray:
    """The Hessian of a polynomial of degree at most 2."""
    if degree(p) > 2:
        raise Undecided
    return np.array([[coefficient(p, x, y) * (2 if x == y else 1) for y in names] for x in names], dtype=object)


def substituted(p: Number, values: Mapping[Unknown, Number]) -> Number:
    if not isinstance(p, Polynomial):
        return p
    parts: list[tuple[tuple[Unknown, ...], Number]] = []
    for monomial, factor in p.terms.items():
        products = [(tuple(x for x in monomial if x not in values), factor)]
        for x in filter(values.__contains__, monomial):
            products = [(m + n, a * b) for m, a in products for n, b in terms_of(values[x]).items()]
        parts += [(tuple(sorted(m)), a) for m, a in products]
    return p._made(parts)


def solution(equations: Iterable[Number]) -> dict[Unknown, Number] | None:
    """Some unknowns in terms of the others, so that all the affine expressions are 0. None if they cannot be."""
    solved: dict[Unknown, Number] = {}
    for equation in equations:
        rest = substituted(equation, solved)
        if not isinstance(rest, Polynomial):
            if sign(rest):
                return None
            continue
        x = unknowns(rest)[0]
        value = substituted(rest, {x: ZERO}) * -reciprocal(coefficient(rest, x))
        solved = {name: substituted(known, {x: value}) for name, known in solved.items()} | {x: value}
    return solved


# Polynomials in one unknown, as lists of coefficients from the constant upwards.


def coefficients(p: Number, x: Unknown) -> list[Number]:
    return [coefficient(p, *[x] * k) for k in range(degree(p) + 1)]


def value_at(p: list[Number], x: Number) -> Number:
    total = ZERO
    for factor in reversed(p):
        total = total * x + factor
    return total


def real_roots(p: list[Number]) -> list[tuple[Any, Any]]:
    """Narrow rational bounds on each real root, as often as it is repeated. The two are equal if it is found."""
    if not all(map(is_rational, p)):
        raise Undecided
    if len(p) < 2:
        return []
    chain = [p, [k * factor for k, factor in enumerate(p)][1:]]
    while remainder := _divide(chain[-2], chain[-1])[1]:
        chain.append([-factor for factor in remainder])
    repeated = chain[-1]
    chain = [_divide(member, repeated)[0] for member in chain]

    def changes(x: Number) -> int:
        signs = [value > 0 for value in (value_at(member, x) for member in chain) if value]
        return sum(a != b for a, b in pairwise(signs))

    # By Sturm's theorem, changes(a) − changes(b) distinct roots lie in (a, b].
    radius = mpq(2 + int(max(abs(mpq(factor) / p[-1]) for factor in p)))
    found, spans = [], [(-radius, radius)]
    while spans:
        low, high = spans.pop()
        count = changes(low) - changes(high)
        if count == 1:
            found.append(_narrowed(chain[0], low, high))
        elif count:
            spans += [(low, (low + high) / 2), ((low + high) / 2, high)]
    return sorted(found + real_roots(repeated))


def _narrowed(p: list[Number], low: Number, high: Number) -> tuple[Any, Any]:
    """The one simple root in (low, high]."""
    at_high = sign(value_at(p, high))
    while at_high and high - low > mpq(1, 2**90):
        middle = (low + high) / 2
        here = sign(value_at(p, middle))
        low, high, at_high = (middle, high, at_high) if here == -at_high else (low, middle, here)
    guess = mpq(Fraction(int(high.numerator), int(high.denominator)).limit_denominator(2**40)) if at_high else high
    return (guess, guess) if low < guess <= high and not value_at(p, guess) else (low, high)


def _divide(p: list[Number], q: list[Number]) -> tuple[list[Number], list[Number]]:
    rest, quotient = list(p), []
    while len(rest) >= len(q):
        quotient.append(factor := mpq(rest[-1]) / q[-1])
        rest = [a - factor * b for a, b in zip(rest, [ZERO] * (len(rest) - len(q)) + q, strict=True)][:-1]
    while rest and not rest[-1]:
        rest.pop()
    return quotient[::-1], rest
