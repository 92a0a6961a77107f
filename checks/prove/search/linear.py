"""Weights that make polynomials cancel: proposed by a linear program, then solved for exactly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from gmpy2 import mpq

from ...kernel.polynomial import Polynomial, accumulate, scaled

NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Candidate:
    poly: Polynomial
    signed: bool
    """Whether its weight may be negative."""
    strict: bool
    cost: float = 1.0


@cache
def _solver() -> Any:
    import highspy

    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "simplex_iteration_limit": 20_000}.items():
        solver.setOptionValue(option, value)
    return solver


def useful(candidates: Sequence[Candidate]) -> list[int]:
    """The candidates left once those with a monomial that nothing could cancel are gone."""
    alive = list(range(len(candidates)))
    while True:
        above: set[int] = set()
        below: set[int] = set()
        loose: set[int] = set()
        for k in alive:
            candidate = candidates[k]
            if candidate.signed:
                # Such a column can cancel anything, but not its own monomial.
                for monomial in candidate.poly:
                    if monomial in loose:
                        above.add(monomial)
                        below.add(monomial)
                    loose.add(monomial)
            else:
                for monomial, size in candidate.poly.items():
                    (above if size > 0 else below).add(monomial)
        cancellable = (above & below) | (loose & (above | below))
        kept = [k for k in alive if cancellable.issuperset(candidates[k].poly)]
        if len(kept) == len(alive):
            return kept
        alive = kept


def propose(candidates: Sequence[Candidate]) -> dict[int, float] | None:
    """Cheap weights, in floats, that cancel every monomial and give the strict candidates a total of 1."""
    import highspy

    alive = useful(candidates)
    if not any(candidates[k].strict for k in alive):
        return None
    numbers: dict[int | None, int] = {None: 0}
    owners, starts, indices, values = [], [0], [], []
    for k in alive:
        candidate = candidates[k]
        places = [numbers.setdefault(monomial, len(numbers)) for monomial in candidate.poly] + [0] * candidate.strict
        sizes = [*map(float, candidate.poly.values())] + [1.0] * candidate.strict
        for direction in (1, -1) if candidate.signed else (1,):
            owners.append((k, direction))
            indices += places
            values += sizes if direction > 0 else [-size for size in sizes]
            starts.append(len(indices))
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(owners), len(numbers)
    model.col_cost_ = [candidates[k].cost for k, _ in owners]
    model.col_lower_, model.col_upper_ = [0.0] * len(owners), [highspy.kHighsInf] * len(owners)
    model.row_lower_ = model.row_upper_ = [1.0] + [0.0] * (len(numbers) - 1)
    model.a_matrix_.start_, model.a_matrix_.index_, model.a_matrix_.value_ = starts, indices, values
    solver = _solver()
    solver.clearSolver()
    solver.passModel(model)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    weights = zip(owners, solver.getSolution().col_value, strict=True)
    return {k: direction * weight for (k, direction), weight in weights if weight > NEGLIGIBLE}


def exact(candidates: Sequence[Candidate]) -> dict[int, Any] | None:
    """The same, in rationals."""
    rough = propose(candidates)
    if rough is None:
        return None
    total = -1  # the key of an equation's constant term
    equations: dict[int | None, Polynomial] = {None: {total: mpq(-1)}}
    for k in rough:
        for monomial, size in [*candidates[k].poly.items(), *([(None, mpq(1))] * candidates[k].strict)]:
            equations.setdefault(monomial, {})[k] = size
    pivots: dict[int, Polynomial] = {}
    for equation in sorted(equations.values(), key=len):
        for k, solved in pivots.items():
            if k in equation:
                accumulate(equation, solved, -equation[k])
        if equation:
            if (k := max(equation)) == total:
                return None
            pivots[k] = scaled(equation, 1 / equation[k])
    weights = {k: mpq(Fraction(rough[k]).limit_denominator(10**6)) for k in rough if k not in pivots} | {total: mpq(1)}
    for k, solved in reversed(pivots.items()):
        weights[k] = -sum((size * weights[other] for other, size in solved.items() if other != k), mpq(0))
    del weights[total]
    if any(weight < 0 and not candidates[k].signed for k, weight in weights.items()):
        return None
    return {k: weight for k, weight in sorted(weights.items()) if weight}
