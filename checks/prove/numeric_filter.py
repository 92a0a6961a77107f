"""A quick look in floats at a goal about plain numbers, so that no search is spent on one that is false."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from ..language.registry import OPERATORS
from ..language.sorts import INTEGER
from ..language.terms import Term, subterms
from .context import Context

POINTS = 256
MARGIN = 1e-7


def _applied(op: str, args: list[Any]) -> Any:
    function = getattr(np, OPERATORS[op].numpy)
    return reduce(function, args) if args[1:] else function(*args)


def _is_numeric(relation: Term) -> bool:
    nodes = subterms(*relation.args)
    return relation.op in ("le", "lt") and all(
        n.sort.is_scalar and (OPERATORS[n.op].numpy or n.op in ("symbol", "number")) for n in nodes
    )


def is_hopeless(context: Context, goal: Term) -> bool:
    """Whether some numbers meet everything that is known of the goal's symbols, and break it."""
    if not _is_numeric(goal):
        return False
    symbols, known = dict.fromkeys(goal.free), {}
    for _ in range(3):
        known = {s: None for s in context.facts if any(free in symbols for free in s.free)}
        symbols.update(dict.fromkeys(free for statement in known for free in statement.free))
    if not all(map(_is_numeric, known)):
        return False
    generator = np.random.default_rng(0)
    values: dict[Term, Any] = {}
    for symbol in symbols:
        draws = np.exp(generator.normal(size=POINTS) * 1.5) * (
            1 if context.algebra.sign(symbol) else generator.choice([-1, 1], POINTS)
        )
        values[symbol] = np.round(3 * draws) if symbol.sort == INTEGER else draws

    def value(term: Term) -> Any:
        if term not in values:
            values[term] = float(term.data) if term.op == "number" else _applied(term.op, [*map(value, term.args)])
        return values[term]

    def excess(relation: Term) -> Any:
        left, right = map(value, relation.args)
        return (left - right) / (1 + np.abs(left) + np.abs(right))

    with np.errstate(all="ignore"):
        meets = [excess(s) < 0 if s.op == "lt" else excess(s) <= 1e-12 for s in known]
        largest = reduce(np.maximum, (np.abs(value(node)) for node in subterms(*goal.args)))
        return bool(np.any(reduce(np.logical_and, meets, (excess(goal) > MARGIN) & (largest < 1e6))))
