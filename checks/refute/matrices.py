"""Batches of matrices with named properties."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from . import arrays
from .arrays import Array, lifted, reflection, transposed
from .draws import Draws
from .solving import Condition


def _words(condition: Condition) -> Iterator[str]:
    """The properties that a condition gives a matrix, whether it names them or writes them out."""
    a, relation = condition.stand_in, condition.relation
    if relation.op == "is" and relation.args == (a,):
        yield relation.data
    elif relation.op == "is" and relation.data == "Loewner" and relation.args[1] is a and relation.args[0].op == "zero":
        yield "PositiveSemidefinite"
    elif relation.op == "eq":
        left, right = sorted(relation.args, key=lambda side: -side.size)
        if left is a.T and right is a:
            yield "Symmetric"
        elif right.op == "identity" and left in (a.T * a, a * a.T):
            yield "Orthogonal"
        elif right is a and left.op == "mul" and left.args == (a, a):
            yield "Idempotent"


def matrix(draws: Draws, conditions: list[Condition], shape: tuple[int, ...]) -> tuple[Array, bool, list[Condition]]:
    """A matrix with the properties that are named, whether it is symmetric, and the conditions still to meet."""
    words = {word for condition in conditions for word in _words(condition)}
    rest = [condition for condition in conditions if not any(_words(condition))]
    orders = [
        c for c in rest if c.relation.op == "is" and c.relation.data == "Loewner" and c.stand_in in c.relation.args
    ]
    rest = [condition for condition in rest if condition not in orders]
    size, unit = shape[0], np.eye(shape[0])
    definite = "PositiveDefinite" in words or {"PositiveSpectrum", "Symmetric"} <= words
    upright = definite or "PositiveSemidefinite" in words

    def turned(diagonal: Array) -> Array:
        axes = unit if "Diagonal" in words else reflection(draws.number(size))
        return arrays.product(axes * diagonal[..., None, :], transposed(axes))

    def square() -> Array:
        root = draws.number(size, size - draws.choice(size))
        return arrays.product(root, transposed(root))

    if "Orthogonal" in words:
        turn = reflection(draws.number(max(shape)))
        turn = turn if "Symmetric" in words else arrays.product(turn, reflection(draws.number(max(shape))))
        return turn[..., : shape[0], : shape[1]], "Symmetric" in words, rest
    if "DoublyStochastic" in words:
        weights = draws.size(size) + np.eye(size)[0] * 1e-300
        mixed = sum(lifted(weights[..., k] / weights.sum(-1), 2) * np.roll(unit, k, 0) for k in range(size))
        return (mixed + transposed(mixed)) / 2 if "Symmetric" in words else mixed, False, rest
    if "Idempotent" in words:
        projection = turned(1.0 * (draws.number(size) >= 0))
        oblique = arrays.product(arrays.product(projection, draws.number(size, size)), unit - projection)
        return projection if "Symmetric" in words or upright else projection + oblique, True, rest
    if orders:
        lows = [c.value(c.relation.args[0]) for c in orders if c.relation.args[1] is c.stand_in]
        highs = [c.value(c.relation.args[1]) for c in orders if c.relation.args[0] is c.stand_in]
        low = lows[0] if lows else 0 * unit if upright else None
        if low is None or not highs:
            return (low + square() if low is not None else highs[0] - square()), True, rest
        # For R ⪰ 0 and 0 ⪯ P ⪯ I, the matrix RPR/‖R‖ lies between 0 and R.
        room, part = highs[0] - low, turned(draws.fraction(size))
        largest = -arrays.least_eigenvalue(-room)
        return low + arrays.product(arrays.product(room, part), room) / lifted(largest + (largest == 0), 2), True, rest
    if "Diagonal" in words or (upright and draws.choice(2)):
        return (
            turned(draws.positive(size) if definite else draws.size(size) if upright else draws.number(size)),
            True,
            rest,
        )
    if upright:
        return square() + (unit * lifted(draws.positive(), 2) if definite else 0), True, rest
    raw = draws.number(*shape)
    if "PositiveSpectrum" in words:
        return np.triu(raw, 1) + unit * lifted(draws.positive(size)), False, rest
    return (np.triu(raw) + transposed(np.triu(raw, 1)), True, rest) if "Symmetric" in words else (raw, False, rest)
