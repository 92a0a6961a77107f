"""Facts as polynomials, and their products as candidate summands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import prod
from typing import Any, Literal, NamedTuple

from ...kernel.certificate import Calculator, Summand
from ...kernel.facts import Fact
from ...kernel.polynomial import (
    Monomial,
    Polynomial,
    accumulate,
    atoms_of,
    common_powers,
    constant,
    plus,
    power_of,
    powers,
    product,
    scaled,
    single,
)
from ...kernel.signs import POSITIVE
from ...language.terms import Term, number

Kind = Literal["le", "lt", "eq"]


@dataclass(eq=False)
class Row:
    """A polynomial that is known to be ≥ 0, > 0 or 0."""

    poly: Polynomial
    kind: Kind
    fact: Callable[[], Fact] | None = None
    """None for what normal forms already know, and for what is 0 only on average."""
    denominators: tuple[Term, ...] = ()
    """The positive factors that the fact was multiplied by."""
    average: Term | None = None
    """The term whose mean is 0, over the variables in `averaged`. Its multipliers must not mention them."""
    averaged: tuple[Term, ...] = ()
    is_square: bool = False


class Column(NamedTuple):
    """A monomial times a product of rows."""

    rows: tuple[Row, ...]
    shift: Monomial = 0

    @property
    def is_equation(self) -> bool:
        return any(row.kind == "eq" for row in self.rows)

    def poly(self) -> Polynomial:
        return reduce(product, (row.poly for row in self.rows), single(self.shift))


Solution = list[tuple[Column, Any]]
"""Columns with their weights."""


def products(bounds: Sequence[Row], count: int) -> list[Column]:
    """Products of up to `count` of the inequalities, where these stay short."""
    usable = [row for row in bounds if row.kind != "eq" and not row.is_square][:12]
    factors = (rows for k in range(count + 1) for rows in combinations_with_replacement(usable, k))
    return [Column(rows) for rows in factors if prod(len(row.poly) for row in rows) <= 100]


@dataclass
class Form:
    """A quadratic form that is never negative, with the vectors that it may be applied to."""

    generators: list[Term]
    pairing: Callable[[Term, Term], Term]
    fact: Callable[[Term], Fact]


@dataclass
class Problem:
    """Rows that should contradict each other. The first is the negated goal."""

    calculator: Calculator
    rows: list[Row] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    moving: tuple[Term, ...] = ()
    """The variables that are averaged over."""

    def __post_init__(self) -> None:
        self.algebra = self.calculator.algebra
        self._seen: set[tuple[Kind, frozenset[tuple[Monomial, Any]]]] = set()
        self._roots: dict[int, int] = {}
        self._traits: dict[Monomial, tuple[bool, bool, set[Term]]] = {}

    def row(self, p: Polynomial, kind: Kind, fact: Callable[[], Fact] | None, **details: Any) -> Row:
        """A row with its positive denominators cleared."""
        cleared: list[Term] = []
        moving = details.get("averaged", ())
        for _ in range(8):
            atoms = [self.algebra.atoms[atom] for atom in self.algebra.denominators(p)]
            usable = [a for a in atoms if self.algebra.sign(a.args[1]) == POSITIVE and not set(moving) & set(a.free)]
            if not usable:
                break
            p, times = self.algebra.clear(p, self.algebra.atoms.index(usable[0]))
            cleared += [usable[0].args[1]] * times
        return Row(self.recoded(p), kind, fact, tuple(cleared), **details)

    def add(self, p: Polynomial, kind: Kind, fact: Callable[[], Fact] | None, **details: Any) -> None:
        if (p or kind == "lt") and (key := (kind, frozenset(p.items()))) not in self._seen:
            self._seen.add(key)
            self.rows.append(self.row(p, kind, fact, **details))

    def add_fact(self, fact: Fact) -> None:
        self.add(self.algebra.gap(fact.statement), fact.statement.op, lambda: fact)  # type: ignore[arg-type]

    def square(self, form: Form, value: Term) -> Row:
        poly = self.algebra.scalar(form.pairing(value, value))
        return self.row(poly, "le", lambda: form.fact(value), is_square=True)

    def atoms(self) -> list[int]:
        return atoms_of(monomial for row in self.rows for monomial in row.poly)

    def recoded(self, p: Polynomial) -> Polynomial:
        """Write an atom whose root is in use as the square of that root."""
        if not self._roots:
            return p
        total: Polynomial = {}
        for monomial, size in p.items():
            swaps = (pair for pair in powers(monomial) if pair[0] in self._roots)
            accumulate(
                total, {monomial + sum(power_of(self._roots[a], 2 * e) - power_of(a, e) for a, e in swaps): size}
            )
        return total

    def close(self) -> None:
        """Add what normal forms know of the atoms: the squares of roots, and q · 1/q = 1."""
        pending, done = self.atoms(), set()
        own = atoms_of(
            monomial for row in self.rows if row is self.rows[0] or row.kind == "eq" for monomial in row.poly
        )
        for atom in pending:
            if atom in done:
                continue
            done.add(atom)
            term, square = self.algebra.atoms[atom], self.algebra.squares.get(atom)
            if term.op == "abs" and atom not in own:
                continue  # its two linear bounds serve
            if square is not None:
                pending += atoms_of(square)
                under = atoms_of(square)
                divides = any(pair[0] == atom and pair[1] < 0 for m in self.rows[0].poly for pair in powers(m))
                if (term.op == "sqrt" or divides) and len(under) == 1 and square == single(power_of(under[0])):
                    self._roots[under[0]] = atom
                else:
                    self.rows.append(Row(plus(single(power_of(atom, 2)), square, -1), "eq"))
            elif term.op == "div" and self.algebra.is_nonzero(term.args[1]):
                whole = product(self.algebra.scalar(term.args[1]), single(power_of(atom)))
                self.rows.append(Row(plus(whole, constant(-1)), "eq"))
        for row in self.rows:
            row.poly = self.recoded(row.poly)
        goal = self.rows[0]
        for atom, exponent in common_powers(goal.poly) if goal.poly else ():
            if exponent < 0 and self.algebra.atoms[atom].op in ("norm", "sum", "expect"):
                goal.poly = scaled(goal.poly, 1, power_of(atom, -exponent))
                goal.denominators += (self.algebra.atoms[atom],) * -exponent

    def may_multiply(self, rows: Sequence[Row], shift: Monomial) -> bool:
        traits = self._traits.get(shift)
        if traits is None:
            signs, pairs = self.algebra.signs, powers(shift)
            is_defined = all(exponent > 0 or signs.is_nonzero_atom(atom) for atom, exponent in pairs)
            moving = {free for atom, _ in pairs for free in self.algebra.atoms[atom].free if free in self.moving}
            traits = self._traits[shift] = is_defined, is_defined and bool(signs.of_monomial(shift)), moving
        for row in rows:
            if row.kind == "eq":
                return traits[0] and traits[2].isdisjoint(row.averaged)
        return traits[1]

    def support(self, monomial: Monomial) -> int:
        """A bit for each atom of the monomial that may be 0, and so cannot be divided by."""
        return sum(1 << atom for atom, _ in powers(monomial) if not self.algebra.signs.is_nonzero_atom(atom))

    def is_strict(self, column: Column) -> bool:
        return all(row.kind == "lt" for row in column.rows) and self.algebra.signs.of_monomial(column.shift) == POSITIVE

    def multiplier(self, column: Column, weight: Any) -> Term:
        """What an equation's column multiplies it by."""
        return reduce(Term.__mul__, column.rows[0].denominators, self.algebra.written({column.shift: weight}))

    def summands(self, solution: Solution) -> list[Summand]:
        found = []
        for column, weight in solution:
            facts = [row.fact() for row in column.rows if row.fact]
            if column.is_equation:
                found += [Summand(Fraction(1), (fact,), self.multiplier(column, weight)) for fact in facts]
            else:
                positive = [number(0) < q for row in column.rows for q in row.denominators] + self._signs(column.shift)
                size = Fraction(int(weight.numerator), int(weight.denominator))
                found.append(Summand(size, (*map(self.calculator.evident, positive), *facts)))
        return found

    def _signs(self, monomial: Monomial) -> list[Term]:
        """Statements of the monomial's sign. A power of a root is stated factor by factor, or it would reduce."""
        roots = [(atom, e) for atom, e in powers(monomial) if atom in self.algebra.squares and e > 1]
        parts = [power_of(atom) for atom, e in roots for _ in range(e)]
        parts += [rest] if (rest := monomial - sum(parts)) else []
        strict = [self.algebra.signs.of_monomial(part) == POSITIVE for part in parts]
        written = [self.algebra.written(single(part)) for part in parts]
        return [number(0) < term if s else number(0) <= term for term, s in zip(written, strict, strict=True)]
