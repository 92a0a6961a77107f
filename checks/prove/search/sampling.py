"""Parameters, and numbers for them. A search at one sample is small, and shows which rows a proof will need."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from ...kernel.polynomial import Monomial, Polynomial, atoms_of, power_of, powers
from ...language.sorts import INTEGER
from ...language.terms import Term
from .rows import Problem, Row

TRIES = 600


@cache
def _draws(position: int) -> Any:
    generator = np.random.default_rng(position)
    return np.exp(generator.normal(size=TRIES) * np.linspace(0.4, 3.5, TRIES))


def _is_plain(atom: Term, moving: tuple[Term, ...]) -> bool:
    if any(free in moving for free in atom.free):
        return False
    if atom.op == "apply":
        return atom.args[1].sort == INTEGER
    return atom.op in ("symbol", "dimension") or (atom.op == "sqrt" and all(free.sort.is_scalar for free in atom.free))


class Parameters:
    """The atoms of a problem that are plain numbers with bounds, such as λ, m or √T."""

    def __init__(self, problem: Problem) -> None:
        self._algebra = algebra = problem.algebra
        self._parts: dict[Monomial, Monomial] = {}
        present = problem.atoms()
        equations = [atoms_of(row.poly) for row in problem.rows if row.kind == "eq" and row.fact]
        plain = {atom for atom in present if _is_plain(algebra.atoms[atom], problem.moving)}
        bounds = (atoms_of(row.poly) for row in problem.rows[1:] if row.kind != "eq" and not row.is_square)
        symbols = {atom for atom in plain if algebra.atoms[atom].op == "symbol"}
        bounded = {atom for atoms in bounds if len(atoms) <= 3 and symbols.issuperset(atoms) for atom in atoms}
        self.atoms = {a for a in plain if a in bounded or algebra.signs.of_atom(a) or algebra.atoms[a].sort == INTEGER}
        for atoms in equations:
            if self.atoms.issuperset(atoms):  # no sample would meet the equation
                self.atoms.difference_update(atoms)
        self._roots = {
            atom: square
            for atom in sorted(self.atoms, key=lambda atom: algebra.atoms[atom].key)
            if (square := problem.recoded(algebra.squares.get(atom, {})))
            and atom not in atoms_of(square)
            and set(present).issuperset(atoms_of(square))
        }
        for atom, square in list(self._roots.items()):
            if not self.atoms.issuperset(atoms_of(square)):
                self.atoms.remove(atom)
                del self._roots[atom]

    def part(self, monomial: Monomial) -> Monomial:
        """The factor of a monomial that is made of parameters."""
        found = self._parts.get(monomial)
        if found is None:
            found = self._parts[monomial] = sum(power_of(*pair) for pair in powers(monomial) if pair[0] in self.atoms)
        return found

    def spans(self, row: Row) -> bool:
        return all(self.part(monomial) == monomial for monomial in row.poly)

    def samples(self, rows: list[Row], count: int) -> list[dict[int, float]]:
        """Values that meet the given inequalities between parameters, with room to spare."""
        columns = {atom: _draws(position) for position, atom in enumerate(sorted(self.atoms))}
        for position, atom in enumerate(sorted(self.atoms)):
            if not self._algebra.signs.of_atom(atom) and self._algebra.atoms[atom].sort != INTEGER:
                columns[atom] = columns[atom] * np.sign(np.log(_draws(position + 50)) + 0.5)
        valid = np.ones(TRIES, dtype=bool)
        with np.errstate(all="ignore"):
            for atom, square in self._roots.items():
                columns[atom] = np.sqrt(_value(square, columns) * np.ones(TRIES))
                valid &= columns[atom] > 0
            for row in rows:
                if row.kind != "eq":
                    valid &= _value(row.poly, columns) > 1e-3 * _value(
                        {m: abs(c) for m, c in row.poly.items()}, columns
                    )
        chosen = np.flatnonzero(valid)
        spread = chosen[:: max(1, len(chosen) // count)][:count]
        return [{atom: float(column[k]) for atom, column in columns.items()} for k in spread]

    def specialised(self, p: Polynomial, sample: dict[int, float]) -> Polynomial:
        total: dict[Monomial, float] = {}
        for monomial, size in p.items():
            part, value = self.part(monomial), float(size)
            for atom, exponent in powers(part):
                value *= sample[atom] ** exponent
            total[monomial - part] = total.get(monomial - part, 0.0) + value
        return {monomial: value for monomial, value in total.items() if abs(value) > 1e-12}


def _value(p: Polynomial, columns: dict[int, Any]) -> Any:
    total = 0.0
    for monomial, size in p.items():
        term = float(size)
        for atom, exponent in powers(monomial):
            term = term * columns[atom] ** exponent
        total = total + term
    return total
