"""Sums and products taken apart, and put together again as a person would write them. No value changes."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from .sorts import INTEGER, fits
from .terms import Term, make, number, zero


class Factors(NamedTuple):
    """coefficient · above / below, with the factors above in their order."""

    coefficient: Fraction
    above: tuple[Term, ...] = ()
    below: tuple[Term, ...] = ()

    @staticmethod
    def of(term: Term) -> Factors:
        match term:
            case Term("number"):
                return Factors(term.data)
            case Term("neg", (inside,)):
                return Factors(Fraction(-1)).times(Factors.of(inside))
            case Term("mul", parts):
                return reduce(Factors.times, map(Factors.of, parts))
            case Term("div", (top, bottom)) if (under := Factors.of(bottom)).coefficient:
                return Factors.of(top).times(Factors(1 / under.coefficient, under.below, under.above))
            case Term("pow", (base, Term("number") as exponent)) if exponent.data < 0:
                return Factors(Fraction(1), (), (base if exponent.data == -1 else base**-exponent.data,))
            case Term("pow", (Term("div", (top, bottom)), Term("number") as exponent)) if top is number(1):
                return Factors(Fraction(1), (), (bottom**exponent,))
            case Term("pow", (base, Term("number") as exponent)) if base is number(0) and exponent.data:
                return Factors(Fraction(0))
        return Factors(Fraction(1), (term,))

    def times(self, other: Factors) -> Factors:
        return Factors(self.coefficient * other.coefficient, self.above + other.above, self.below + other.below)

    def written(self) -> Term:
        """Parameters share one fraction, as in 2ρ²/(λm), and what they scale comes after it."""
        size = abs(self.coefficient)
        scaled = [factor for factor in self.above if not is_parameter(factor)]
        top = [factor for factor in self.above if is_parameter(factor)]
        if scaled and not top and size.numerator == 1 and (self.below or not scaled[0].sort.is_scalar):
            top, scaled = scaled, []
        top = [number(size.numerator)] * (size.numerator != 1) + top
        bottom = [number(size.denominator)] * (size.denominator != 1) + list(self.below)
        front = [_product(top) / _product(bottom)] if bottom else top
        product = _product(front + scaled)
        return -product if self.coefficient < 0 else product


def _product(factors: list[Term]) -> Term:
    return reduce(Term.__mul__, factors) if factors else number(1)


def is_parameter(term: Term) -> bool:
    """Whether a term is a number built from scalar letters alone, with no sum over an index."""
    if term.op == "named":
        return term.sort.is_scalar
    return term.sort.is_scalar and all(map(is_parameter, term.args[: 1 if term.op == "assuming" else None]))


def summands(term: Term) -> list[Term]:
    """The parts of a sum, each with its sign."""
    return [part for arg in term.args for part in summands(arg)] if term.op == "add" else [term]


def total(parts: list[Term]) -> Term:
    return make("add", *parts) if len(parts) > 1 else parts[0] if parts else number(0)


def gap(relation: Term) -> Term:
    """The larger side less the smaller."""
    smaller, larger = relation.args[::-1] if relation.op in ("ge", "gt") else relation.args
    return larger - smaller


def tidied(term: Term) -> Term:
    """The outermost sum or product with no factor 1, no summand 0 and no negative power."""
    neat = term
    if term.op == "add":
        parts = [part for part in summands(term) if part is not zero(part.sort)] or [zero(term.sort)]
        if term.sort == INTEGER:
            parts.sort(key=lambda part: not part.free)
        first = next((k for k, part in enumerate(parts) if Factors.of(part).coefficient > 0), 0)
        neat = total([parts[first], *parts[:first], *parts[first + 1 :]])
    elif term.op in ("neg", "mul", "div", "pow"):
        coefficient, above, below = Factors.of(term)
        above = tuple(factor for factor in above if factor.op != "identity" or not _acts(above))
        vanishes = not coefficient or any(factor.op == "zero" for factor in above)
        neat = zero(term.sort) if vanishes else Factors(coefficient, above, below).written()
    return neat if fits(neat.sort, term.sort) else term


def _acts(factors: tuple[Term, ...]) -> bool:
    return any(not factor.sort.is_scalar and factor.op != "identity" for factor in factors)
