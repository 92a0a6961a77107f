"""Multipliers as polynomials in the parameters, solved for on the few columns that one sample needed."""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from ...kernel.polynomial import Monomial, Polynomial, atoms_of, common_powers, power_of, powers, product, scaled
from ...kernel.signs import POSITIVE
from ...language.terms import number
from .rows import Column, Problem, Row
from .sampling import Parameters

SIZE_LIMIT = 14


def solve(
    problem: Problem, parameters: Parameters, support: list[Column], sample: dict[int, float]
) -> list[tuple[Column, Any]] | None:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    polys = [column.poly() for column in support]
    atoms = atoms_of(parameters.part(monomial) for p in polys for monomial in p)
    if not atoms or len(support) > SIZE_LIMIT or len(atoms) > 6:
        return None
    domain = QQ.poly_ring(*(f"p{k}" for k in range(len(atoms))))
    shifts = [-sum(power_of(*pair) for pair in common_powers(map(parameters.part, p))) for p in polys]
    entries: dict[Monomial, list[dict[tuple[int, ...], Any]]] = {}
    for k, (p, shift) in enumerate(zip(polys, shifts, strict=True)):
        for monomial, size in p.items():
            exponents = dict(powers(parameters.part(monomial) + shift))
            row = entries.setdefault(monomial - parameters.part(monomial), [{} for _ in support])
            row[k][tuple(exponents.get(atom, 0) for atom in atoms)] = QQ(int(size.numerator), int(size.denominator))
    rows = sorted(
        ({tuple(map(domain.ring, row)): None for row in entries.values()}), key=lambda row: sum(map(len, row))
    )
    kernel = DomainMatrix([list(row) for row in rows], (len(rows), len(support)), domain).nullspace()
    if kernel.shape[0] != 1:
        return None

    def ours(p: Any) -> Polynomial:
        return {sum(map(power_of, atoms, row)): mpq(int(c.numerator), int(c.denominator)) for row, c in p.items()}

    weights = kernel.primitive()[1].to_list()[0]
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
        direction = next((d for d in (1, -1) if algebra.signs.of(algebra.reduced(scaled(factor, d)))), None)
        term = algebra.written(scaled(factor, direction or 1))
        if direction is not None:
            statement = number(0) < term if algebra.sign(term) == POSITIVE else number(0) <= term
            rows += [
                Row(scaled(factor, direction), statement.op, lambda s=statement: problem.calculator.evident(s))
            ] * exponent  # type: ignore[arg-type,misc]
            size *= direction**exponent
        elif exponent % 2 == 0:
            rows += [Row(product(factor, factor), "le", lambda t=term: problem.forms[0].fact(t))] * (exponent // 2)  # type: ignore[misc]
        else:
            return None
    return (Column(tuple(rows), shift), size) if size > 0 else None
