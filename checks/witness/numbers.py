"""Exact numbers: rationals where possible, and otherwise intervals that are rounded outwards."""

from __future__ import annotations

from math import inf
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq

Number: TypeAlias = Any
"""A rational, an Interval, or a polynomial in the unknowns of a quantifier."""

ZERO, ONE = mpq(0), mpq(1)
BITS_LIMIT = 20_000
"""A rational longer than this is carried on as an interval."""

_DOWN = gmpy2.context(precision=256, round=gmpy2.RoundDown)
_UP = gmpy2.context(precision=256, round=gmpy2.RoundUp)
# Their operands must be floats, since integers and rationals take other paths. Their `div` must not be used at all:
# in gmpy2 2.2 it rounds to the nearest of 53 bits, whatever the context says.
_NOUGHT, _MINUS_ONE = mpfr(0), mpfr(-1)


class Undecided(Exception):
    """Exact arithmetic cannot settle the question."""


class Undefined(Undecided):
    """The formula has no value here."""


class Exhausted(BaseException):
    """The work has run out. Not an Exception, since no handler inside an evaluation may catch it."""


class Meter:
    """Counts operations."""

    def __init__(self, limit: int = 2_000_000) -> None:
        self.limit, self.used = limit, 0

    def spend(self, operations: int) -> None:
        self.used += operations
        if self.used > self.limit:
            raise Exhausted


class Interval:
    """An unknown real number between two bounds, which may be infinite.

    A `sweep` is instead the range of a function on a piece of its domain, so a pole at one end does not spoil it.
    """

    __slots__ = ("low", "high", "sweep")

    def __init__(self, low: Any, high: Any, sweep: bool = False) -> None:
        self.sweep = sweep
        self.low, self.high = mpfr(low, 0, _DOWN), mpfr(high, 0, _UP)
        if not self.low <= self.high:
            raise Undecided

    def __add__(self, other: Number) -> Number:
        if not _is_constant(other):
            return NotImplemented
        other = enclosure(other)
        return Interval(_DOWN.add(self.low, other.low), _UP.add(self.high, other.high), self.sweep or other.sweep)

    def __mul__(self, other: Number) -> Number:
        if not _is_constant(other):
            return NotImplemented
        if is_zero(other):
            return ZERO
        other = enclosure(other)
        # An infinite end stands for a finite number, so its product with 0 is 0.
        ends = [(a, b) if a and b else (_NOUGHT,) * 2 for a in (self.low, self.high) for b in (other.low, other.high)]
        low, high = min(_DOWN.mul(*pair) for pair in ends), max(_UP.mul(*pair) for pair in ends)
        return Interval(low, high, self.sweep or other.sweep)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Interval:
        return Interval(_DOWN.minus(self.high), _UP.minus(self.low), self.sweep)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def nonnegative(self) -> bool:
        if self.low < 0 <= self.high:
            raise Undecided
        return self.low >= 0


def _is_constant(x: Number) -> bool:
    return isinstance(x, mpq | int | Interval)


def is_rational(x: Number) -> bool:
    return isinstance(x, mpq | int)


def is_zero(x: Number) -> bool:
    """Whether x is known to be 0 with no further reasoning."""
    return is_rational(x) and x == 0


def enclosure(x: Number) -> Interval:
    if not _is_constant(x):
        raise Undecided
    return x if isinstance(x, Interval) else Interval(x, x)


def pi() -> Interval:
    return Interval(_DOWN.const_pi(), _UP.const_pi())


def nonnegative(x: Number) -> bool:
    """Whether x ≥ 0. Every comparison in this package comes down to this one."""
    return x >= 0 if is_rational(x) else x.nonnegative()


def sign(x: Number) -> int:
    return -1 if not nonnegative(x) else 0 if nonnegative(-x) else 1


def integer(x: Number) -> int:
    if not is_rational(x) or x.denominator != 1:
        raise Undecided
    return int(x)


def shortened(x: Any) -> Any:
    too_long = isinstance(x, mpq) and x.numerator.bit_length() + x.denominator.bit_length() > BITS_LIMIT
    return enclosure(x) if too_long else x


def reciprocal(x: Number) -> Number:
    if is_zero(x):
        raise Undefined
    if is_rational(x):
        return ONE / x
    x = enclosure(x)
    if x.sweep and x.low == 0 < x.high:
        return Interval(_DOWN.pow(x.high, _MINUS_ONE), inf, True)
    if x.low <= 0 <= x.high:
        raise Undecided
    return Interval(_DOWN.pow(x.high, _MINUS_ONE), _UP.pow(x.low, _MINUS_ONE), x.sweep)


def maximum(x: Number, y: Number) -> Number:
    if _is_constant(x) and _is_constant(y) and not (is_rational(x) and is_rational(y)):
        a, b = enclosure(x), enclosure(y)
        return x if a.low >= b.high else y if b.low >= a.high else Interval(max(a.low, b.low), max(a.high, b.high))
    return x if nonnegative(x - y) else y


def absolute(x: Number) -> Number:
    return maximum(maximum(x, -x), ZERO)


def _increasing(name: str, x: Number) -> Interval:
    x = enclosure(x)
    return Interval(getattr(_DOWN, name)(x.low), getattr(_UP, name)(x.high), x.sweep)


def exp(x: Number) -> Number:
    return ONE if is_zero(x) else _increasing("exp", x)


def log(x: Number) -> Number:
    if not (isinstance(x, Interval) and x.sweep and x.low == 0 < x.high) and sign(x) <= 0:
        raise Undefined
    return ZERO if is_zero(x - 1) else _increasing("log", x)


def sqrt(x: Number) -> Number:
    return power(x, mpq(1, 2))


def wave(name: str, x: Number) -> Number:
    """The sine or the cosine. Neither moves faster than its argument."""
    if is_zero(x):
        return ZERO if name == "sin" else ONE
    x = enclosure(x)
    if not gmpy2.is_finite(width := _UP.sub(x.high, x.low)) or not -1e9 <= x.low <= 1e9:
        return Interval(-1, 1)
    return _increasing(name, Interval(x.low, x.low)) + Interval(_DOWN.minus(width), width)


def floor(x: Number) -> Number:
    if is_rational(x):
        return mpq(x.numerator // x.denominator)
    x = enclosure(x)
    if not -1e30 < x.low <= x.high < 1e30 or floor(mpq(x.low)) != floor(mpq(x.high)):
        raise Undecided
    return floor(mpq(x.low))


def power(base: Number, exponent: Number) -> Number:
    if is_rational(exponent) and exponent.denominator == 1:
        return _whole_power(base, int(exponent))
    if not nonnegative(base):
        raise Undefined
    if is_zero(base):
        if sign(exponent) <= 0:
            raise Undefined
        return ZERO
    if is_rational(exponent) and exponent.denominator <= 64:
        if is_rational(base):
            roots = [gmpy2.iroot(part, int(exponent.denominator)) for part in (base.numerator, base.denominator)]
            if all(exact for _, exact in roots):
                return _whole_power(mpq(roots[0][0], roots[1][0]), int(exponent.numerator))
        if exponent.denominator == 2:
            return _whole_power(_increasing("sqrt", base), int(exponent.numerator))
    return exp(exponent * log(base))


def _whole_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        return reciprocal(_whole_power(base, -exponent))
    if exponent <= 1:
        return base if exponent else ONE
    if exponent.bit_length() > 200 or (exponent > 12 and not _is_constant(base)):
        raise Undecided
    half = _whole_power(base, exponent // 2)
    half = absolute(half) if isinstance(half, Interval) else half
    return shortened(half * half * base if exponent % 2 else half * half)
