"""Which squares are worth trying: blocks of generators whose own squares could cancel something."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from ...kernel.polynomial import Monomial, Polynomial, power_of, powers, product, scaled, single
from ...language.terms import Term, number
from .rows import Column, Form, Problem, Row
from .semidefinite import Table

BLOCK_LIMIT = 22
TOTAL_LIMIT = 900


@dataclass
class Block:
    """A non-negative multiplier times any sum of squares of combinations of the basis."""

    form: Form
    multiplier: Column
    basis: list[tuple[Monomial, Term]]

    def table(self, problem: Problem, view: Callable[[Polynomial], Polynomial]) -> Table:
        weight = self.multiplier.poly()
        return [
            [
                view(product(scaled(_pairing(problem, self.form, u, v), 1, a + b), weight))
                for a, u in self.basis[: j + 1]
            ]
            for j, (b, v) in enumerate(self.basis)
        ]

    def column(self, problem: Problem, coefficients: Sequence[Fraction]) -> tuple[Column, Polynomial] | None:
        """The square of one combination. Its polynomial is left unreduced, as those of the table are."""
        used = [(c, a, v) for c, (a, v) in zip(coefficients, self.basis, strict=True) if c]
        if not used:
            return None
        poly: Polynomial = {}
        for c, a, u in used:
            for e, b, v in used:
                for monomial, size in _pairing(problem, self.form, u, v).items():
                    poly[monomial + a + b] = poly.get(monomial + a + b, 0) + size * (c * e)

        def fact():  # type: ignore[no-untyped-def]
            parts = (number(c) * problem.algebra.written(single(a)) * v for c, a, v in used)
            return self.form.fact(problem.algebra.normal(reduce(Term.__add__, parts)))

        square = Row({m: size for m, size in poly.items() if size}, "le", fact, is_square=True)
        column = Column((*self.multiplier.rows, square), self.multiplier.shift)
        return column, column.poly()


def _pairing(problem: Problem, form: Form, u: Term, v: Term) -> Polynomial:
    return problem.recoded(problem.algebra.scalar(form.pairing(u, v)))


def blocks(problem: Problem, monomials: Iterable[Monomial], multipliers: Sequence[tuple[Row, ...]]) -> list[Block]:
    present = {monomial: problem.support(monomial) for monomial in dict.fromkeys(monomials)}
    found: dict[tuple[int, tuple[Row, ...], Monomial], Block] = {}
    for rows in multipliers:
        first, *others = Column(rows).poly()
        for position, form in enumerate(problem.forms):
            for generator in form.generators:
                diagonal = next(iter(_pairing(problem, form, generator, generator)), None)
                if diagonal is None:
                    continue
                needed = problem.support(diagonal + first)
                for monomial in (monomial for monomial, atoms in present.items() if not needed & ~atoms):
                    shift = monomial - diagonal - first
                    if not problem.may_multiply((), shift) or any(monomial - first + o not in present for o in others):
                        continue
                    odd = sum(power_of(atom) for atom, exponent in powers(shift) if exponent % 2)
                    half = sum(power_of(atom, exponent // 2) for atom, exponent in powers(shift))
                    block = found.setdefault((position, rows, odd), Block(form, Column(rows, odd), []))
                    if len(block.basis) < BLOCK_LIMIT:
                        block.basis.append((half, generator))
    chosen, total = [], 0
    for block in found.values():
        total += len(block.basis) * (len(block.basis) + 1) // 2
        if total <= TOTAL_LIMIT:
            chosen.append(block)
    return chosen
