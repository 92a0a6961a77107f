"""Completing the square, with the parameters left as symbols."""

from __future__ import annotations

from functools import reduce
from typing import Any

from ...kernel.polynomial import Monomial, powers
from ...language.terms import Term, number
from .elimination import System
from .rows import Form, Problem, Row

GENERATOR_LIMIT = 8


def squares(problem: Problem, system: System) -> list[Row]:
    """Where the other monomials fix every multiplier, what is left is a quadratic form. These are its squares."""
    tables = [(form, generators, _table(problem, form, generators)) for form, generators in _spaces(problem, system)]
    quadratic = {monomial for _, _, table in tables for monomial in table.values()}
    weights = system.kernel(without=quadratic)
    if weights is None:
        return []
    rest = {m: sum(w * entry for w, entry in zip(weights, row, strict=True)) for m, row in system.rows.items()}
    found = []
    for form, generators, table in tables:
        size = range(len(generators))
        matrix = [
            [rest.get(table[min(i, j), max(i, j)], system.ring.zero) * (1 + (i == j)) for j in size] for i in size
        ]
        for row in _pivot_rows(matrix):
            parts = [
                problem.algebra.written(system.ours(entry)) * g
                for entry, g in zip(row, generators, strict=True)
                if entry
            ]
            found.append(problem.square(form, reduce(Term.__add__, parts)))
    return found


def _spaces(problem: Problem, system: System) -> list[tuple[Form, list[Term]]]:
    atoms = problem.algebra.atoms
    squared = [pairs[0][0] for m in system.rows if len(pairs := powers(m)) == 1 and pairs[0][1] == 2]
    numbers = [atoms[atom] for atom in squared if atom not in problem.algebra.squares]
    spaces = [(problem.forms[0], [*numbers, number(1)])] if numbers else []
    for form in problem.forms[1:]:
        present = [g for g in form.generators if set(problem.algebra.scalar(form.pairing(g, g))) <= set(system.rows)]
        is_plain = all(len(problem.algebra.scalar(form.pairing(u, v))) == 1 for u in present for v in present)
        spaces += [(form, present)] if present and is_plain else []
    return [(form, generators) for form, generators in spaces if len(generators) <= GENERATOR_LIMIT]


def _table(problem: Problem, form: Form, generators: list[Term]) -> dict[tuple[int, int], Monomial]:
    pairs = ((i, j) for j in range(len(generators)) for i in range(j + 1))
    return {(i, j): min(problem.algebra.scalar(form.pairing(generators[i], generators[j]))) for i, j in pairs}


def _pivot_rows(matrix: list[list[Any]]) -> list[list[Any]]:
    """The rows of a symmetric elimination without fractions, each freed of its common factor."""
    rows, previous = [], None
    while pivots := [k for k, row in enumerate(matrix) if row[k]]:
        k = min(pivots, key=lambda k: len(matrix[k][k]))
        pivot = matrix[k]
        if max(map(len, pivot)) > 60:
            return []
        common = reduce(lambda one, other: one.gcd(other), pivot)
        rows.append([entry.exquo(common) for entry in pivot])
        matrix = [
            [pivot[k] * entry - row[k] * above for entry, above in zip(row, pivot, strict=True)] for row in matrix
        ]
        matrix = matrix if previous is None else [[entry.exquo(previous) for entry in row] for row in matrix]
        previous = pivot[k]
    return rows
