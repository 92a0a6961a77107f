"""Multipliers as polynomials in the parameters, solved for on the few columns that one sample needed."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from gmpy2 import mpq

from ...kernel.polynomial import Monomial, Polynomial, atoms_of, common_powers, power_of, powers, product, scaled
from ...language.terms import number
from .rows import Column, Problem, Row
from .sampling import Parameters

SIZE_LIMIT = 14
PARAMETER_LIMIT = 6
TERM_LIMIT = 600


class System:
    """A linear system for the weights of some columns, over polynomials in the parameters."""

    def __init__(self, parameters: Parameters, support: list[Column]) -> None:
        from sympy import QQ

        polys = [column.poly() for column in support]
        self.atoms = atoms_of(parameters.part(monomial) for p in polys for monomial in p)
        self.domain = QQ.poly_ring(*(f"p{k}" for k in range(max(1, len(self.atoms)))))
        self.ring = self.domain.ring
        self.shifts = [-sum(power_of(*pair) for pair in common_powers(map(parameters.part, p))) for p in polys]
        entries: dict[Monomial, list[dict[tuple[int, ...], Any]]] = {}
        for k, (p, shift) in enumerate(zip(polys, self.shifts, strict=True)):
            for monomial, size in p.items():
                exponents = dict(powers(parameters.part(monomial) + shift))
                row = entries.setdefault(monomial - parameters.part(monomial), [{} for _ in support])
                row[k][tuple(exponents.get(atom, 0) for atom in self.atoms) or (0,)] = QQ(size)
        self.rows = {monomial: tuple(map(self.ring, row)) for monomial, row in entries.items()}
        self.is_small = len(support) <= SIZE_LIMIT and len(self.atoms) <= PARAMETER_LIMIT

    def kernel(self, without: Container[Monomial] = ()) -> list[Any] | None:
        """The weights that cancel the monomials, if they are fixed up to a common factor."""
        from sympy.polys.matrices import DomainMatrix

        kept = dict.fromkeys(row for monomial, row in self.rows.items() if monomial not in without)
        rows = [list(row) for row in sorted(kept, key=lambda row: sum(map(len, row)))] or [
            [self.ring.zero] * len(self.shifts)
        ]
        if not self.is_small or sum(len(entry) for row in rows for entry in row) > TERM_LIMIT:
            return None
        kernel = DomainMatrix(rows, (len(rows), len(self.shifts)), self.domain).nullspace()
        return kernel.primitive()[1].to_list()[0] if kernel.shape[0] == 1 else None

    def ours(self, p: Any) -> Polynomial:
        return {sum(map(power_of, self.atoms, row)): mpq(int(c.numerator), int(c.denominator)) for row, c in p.items()}


def solve(
    problem: Problem, parameters: Parameters, support: list[Column], sample: dict[int, float]
) -> list[tuple[Column, Any]] | None:
    system = System(parameters, support)
    weights, shifts, ours = system.kernel(), system.shifts, system.ours
    if weights is None:
        return None
    first = next((w for w, column in zip(weights, support, strict=True) if w and not column.is_equation), weights[0])
    direction = 1 if parameters.specialised(ours(first), sample).get(0, 0) > 0 else -1
    solution = []
    for column, shift, weight in zip(support, shifts, weights, strict=True):
        if column.is_equation:
            solution += [
                (Column(column.rows, column.shift + shift + m), direction * size) for m, size in ours(weight).items()
            ]
        elif weight:
            size, factors = weight.factor_list()
            signed = _signed(
                problem,
                Column(column.rows, column.shift + shift),
                direction * mpq(size),
                [(ours(f), e) for f, e in factors],
            )
            if signed is None:
                return None
            solution.append(signed)
    is_sound = all(problem.may_multiply(column.rows, column.shift) for column, _ in solution)
    return solution if is_sound and any(problem.is_strict(column) for column, _ in solution) else None


def _signed(
    problem: Problem, column: Column, size: Any, factors: list[tuple[Polynomial, int]]
) -> tuple[Column, Any] | None:
    """The column times these factors, if each has an evident sign."""
    algebra, rows, shift = problem.algebra, list(column.rows), column.shift
    for factor, exponent in factors:
        if len(factor) == 1:
            [(monomial, unit)] = factor.items()
            size, shift = size * unit**exponent, shift + monomial * exponent
            continue
        direction = next((d for d in (1, -1) if algebra.decide(algebra.written(scaled(factor, d)) >= 0)), None)
        term = algebra.written(scaled(factor, direction or 1))
        if direction is not None:
            statement = number(0) < term if algebra.decide(term > 0) else number(0) <= term
            rows += [
                Row(scaled(factor, direction), statement.op, lambda s=statement: problem.calculator.evident(s))
            ] * exponent  # type: ignore[arg-type,misc]
            size *= direction**exponent
        elif exponent % 2 == 0:
            rows += [Row(product(factor, factor), "le", lambda t=term: problem.forms[0].fact(t))] * (exponent // 2)  # type: ignore[misc]
        else:
            return None
    return (Column(tuple(rows), shift), size) if size > 0 else None
