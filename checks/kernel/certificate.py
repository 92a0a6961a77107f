"""The rules of algebra, and the certificate check at the core of nearly every proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from ..language.build import FALSE, inner
from ..language.sorts import INTEGER
from ..language.substitution import plain
from ..language.terms import Term, make, number
from .algebra import RESERVED, Algebra
from .facts import Fact, _derive, conjoin, require
from .polynomial import Polynomial, atoms_of, plus, power_of, powers


@dataclass(frozen=True)
class Summand:
    """A positive weight times a product of inequalities, or any multiple of one equation."""

    weight: Fraction
    factors: tuple[Fact, ...]
    multiplier: Term | None = None
    """Only for an equation."""


def square(value: Term) -> Fact:
    require(value.sort.is_linear, "only a number, vector or matrix has a square")
    return _derive(number(0) <= inner(value, value), "square", detail=value)


def next_integer(fact: Fact) -> Fact:
    """Between integers, a < b gives a + 1 ≤ b."""
    require(fact.statement.op == "lt" and all(side.sort == INTEGER for side in fact.statement.args), "not integers")
    left, right = fact.statement.args
    return _derive(make("le", left + 1, right), "next integer", [fact])


class Calculator:
    """Algebra under some facts, which every result then rests on."""

    def __init__(self, known: Iterable[Fact] = (), on_work: Callable[[int], None] = lambda work: None) -> None:
        self.known = tuple(known)
        self._basis = _derive(make("and"), "known", [conjoin(*self.known)])
        self.algebra = Algebra((fact.statement for fact in self.known), on_work)

    def extended(self, more: Iterable[Fact]) -> Calculator:
        """Algebra under these facts as well."""
        more = tuple(more)
        new = Calculator()
        new.known = (*self.known, *more)
        new._basis = _derive(make("and"), "known", [conjoin(*new.known)])
        new.algebra = self.algebra.extended(fact.statement for fact in more)
        return new

    def evident(self, statement: Term) -> Fact:
        require(self.algebra.decide(plain(statement)) is True, "normal forms do not settle it")
        return _derive(statement, "algebra", [self._basis])

    def same(self, one: Term, other: Term) -> bool:
        if one.op == other.op and one.op in ("le", "lt"):
            return self.algebra.vanishes(plus(self.algebra.gap(one), self.algebra.gap(other), -1))
        return self.algebra.normal(one) is self.algebra.normal(other)

    def convert(self, fact: Fact, statement: Term) -> Fact:
        statement = plain(statement)
        if statement is fact.statement:
            return fact
        require(self.same(fact.statement, statement), "the two statements have different normal forms")
        return _derive(statement, "convert", [fact, self._basis])

    def refute(self, certificate: Iterable[Summand]) -> Fact:
        """No summand is negative and one is positive, yet they add up to 0: the facts contradict each other."""
        summands = tuple(certificate)
        for summand in summands:
            relations = [factor.statement.op for factor in summand.factors]
            require(isinstance(summand.weight, Fraction) and summand.weight > 0, "a weight is not a positive rational")
            if summand.multiplier is None:
                require(set(relations) <= {"le", "lt"}, "a factor is not an inequality")
            else:
                require(relations == ["eq"] and summand.factors[0].statement.args[0].sort.is_scalar, "not an equation")
                require(summand.multiplier.sort.is_scalar, "a multiplier is not a number")
                require(
                    not any(s.data.startswith(RESERVED) for s in summand.multiplier.free), "a reserved name is free"
                )
        strict = (all(factor.statement.op == "lt" for factor in summand.factors) for summand in summands)
        require(any(strict), "no summand is strictly positive")
        require(self.algebra.vanishes(self._total(summands)), "the summands do not add up to 0")
        premises = [factor for summand in summands for factor in summand.factors]
        return _derive(FALSE, "certificate", [*premises, self._basis], summands)

    def _total(self, summands: tuple[Summand, ...]) -> Polynomial:
        """Multiply out and add in SymPy, apart from the arithmetic that the search used."""
        from gmpy2 import mpq
        from sympy import QQ
        from sympy.polys.rings import ring

        products = [
            [self.algebra.gap(factor.statement) for factor in summand.factors]
            + ([] if summand.multiplier is None else [self.algebra.scalar(plain(summand.multiplier))])
            for summand in summands
        ]
        atoms = atoms_of(monomial for factors in products for factor in factors for monomial in factor)
        width = 8 * (len(atoms) // 8 + 1)  # SymPy compiles code for each width, so few widths are used
        polynomials = ring([f"a{k}" for k in range(width)], QQ)[0]

        def converted(p: Polynomial) -> Any:
            rows = ((dict(powers(monomial)), size) for monomial, size in p.items())
            padding = (0,) * (width - len(atoms))
            return polynomials(
                {
                    (*(row.get(a, 0) for a in atoms), *padding): QQ(int(c.numerator), int(c.denominator))
                    for row, c in rows
                }
            )

        total = polynomials.zero
        for summand, factors in zip(summands, products, strict=True):
            total += prod(map(converted, factors), start=polynomials(QQ(*summand.weight.as_integer_ratio())))
        return self.algebra.reduced(
            {sum(map(power_of, atoms, row)): mpq(int(c.numerator), int(c.denominator)) for row, c in total.items()}
        )
