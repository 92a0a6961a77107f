"""Multipliers as polynomials in the parameters, solved for on the few columns that one sample needed."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import partial
from typing import Any

from gmpy2 import mpq

from ...kernel.polynomial import Monomial, Polynomial, atoms_of, common_powers, power_of, powers, product, scaled
from ...language.terms import make, number
from . import linear
from .linear import Candidate
from .rows import Column, Kind, Problem, Row, Solution, products
from .sampling import Parameters

SIZE_LIMIT = 14
PARAMETER_LIMIT = 6
TERM_LIMIT = 600


class System:
    """A linear system for the weights of some columns, over polynomials in the parameters."""

    def __init__(self, part: Callable[[Monomial], Monomial], support: list[Column]) -> None:
        from sympy import QQ

        polys = [column.poly() for column in support]
        self.atoms = atoms_of(part(monomial) for p in polys for monomial in p)
        self.domain = QQ.poly_ring(*(f"p{k}" for k in range(max(1, len(self.atoms)))))
        self.ring = self.domain.ring
        self.shifts = [-sum(power_of(*pair) for pair in common_powers(map(part, p))) for p in polys]
        entries: dict[Monomial, list[dict[tuple[int, ...], Any]]] = {}
        for k, (p, shift) in enumerate(zip(polys, self.shifts, strict=True)):
            for monomial, size in p.items():
                exponents = dict(powers(part(monomial) + shift))
                row = entries.setdefault(monomial - part(monomial), [{} for _ in support])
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


def solve(problem: Problem, parameters: Parameters, support: list[Column], sample: dict[int, float]) -> Solution | None:
    system = System(parameters.part, support)
    weights = system.kernel()
    if weights is None:
        return None
    first = next((w for w, column in zip(weights, support, strict=True) if w and not column.is_equation), weights[0])
    direction = 1 if parameters.specialised(system.ours(first), sample).get(0, 0) > 0 else -1
    bounds = [row for row in problem.rows[1:] if parameters.spans(row)]
    solution: Solution = []
    for column, shift, weight in zip(support, system.shifts, weights, strict=True):
        base = Column(column.rows, column.shift + shift)
        if column.is_equation:
            solution += [(Column(base.rows, base.shift + m), direction * c) for m, c in system.ours(weight).items()]
        elif weight:
            if (signed := _times(problem, system, base, direction * weight, bounds)) is None:
                return None
            solution += signed
    return _checked(problem, solution)


def by_factoring(problem: Problem) -> Solution | None:
    """The goal alone, where its gap is a product of squares and of factors with evident signs."""
    goal = Column((problem.rows[0],))
    if goal.is_equation or not 1 < len(goal.poly()) <= 40:
        return None
    system = System(lambda monomial: monomial, [goal])
    rest = _times(problem, system, Column((), -system.shifts[0]), -system.rows[0][0], []) if system.is_small else None
    return None if rest is None else _checked(problem, [(goal, mpq(1)), *rest])


def _checked(problem: Problem, solution: Solution) -> Solution | None:
    is_sound = all(problem.may_multiply(column.rows, column.shift) for column, _ in solution)
    return solution if is_sound and any(problem.is_strict(column) for column, _ in solution) else None


def _times(problem: Problem, system: System, column: Column, weight: Any, bounds: list[Row]) -> Solution | None:
    """The column times a polynomial, as columns with positive weights, if each factor's sign can be shown."""
    size, factors = weight.factor_list()
    found: Solution = [(column, mpq(size))]
    for factor, exponent in factors:
        ways = _as_columns(problem, system.ours(factor), exponent, bounds)
        if ways is None:
            return None
        found = [(Column(a.rows + b.rows, a.shift + b.shift), u * v) for a, u in found for b, v in ways]
    return found if all(size > 0 for _, size in found) else None


def _as_columns(problem: Problem, factor: Polynomial, exponent: int, bounds: list[Row]) -> Solution | None:
    """A power of a factor as columns whose weights all have one sign."""
    algebra = problem.algebra
    if len(factor) == 1:
        return [(Column((), monomial * exponent), size**exponent) for monomial, size in factor.items()]
    for direction in (1, -1):
        term = algebra.written(scaled(factor, direction))
        if algebra.decide(term >= 0):
            kind: Kind = "lt" if algebra.decide(term > 0) else "le"
            row = Row(scaled(factor, direction), kind, partial(problem.calculator.evident, make(kind, number(0), term)))
            return [(Column((row,) * exponent), mpq(direction**exponent))]
    if exponent % 2 == 0:
        row = Row(product(factor, factor), "le", partial(problem.forms[0].fact, algebra.written(factor)))
        return [(Column((row,) * (exponent // 2)), mpq(1))]
    columns = products(bounds, 2) if bounds and exponent == 1 else []
    candidates = [Candidate(column.poly(), False, False) for column in columns]
    for direction in (1, -1) if columns else ():
        weights = linear.exact([*candidates, Candidate(scaled(factor, -direction), False, True)])
        if weights is not None:
            return [(columns[k], direction * size) for k, size in weights.items() if k < len(columns)]
    return None
