"""Valid instances of a claim as a Hypothesis strategy, for testing one's own code against a theorem."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..language.claim import Claim
from ..language.sorts import Sort
from ..language.substitution import plain
from ..language.terms import subterms
from ..witness.cases import cases
from ..witness.values import Law
from .draws import Structure
from .driver import DEFAULT, Searcher, search
from .instances import Instances
from .splines import Spline
from .structures import structures, whole_numbers
from .tables import applied, coordinates, rank, reshaped

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_ROWS = 64


def strategy(claim: Claim) -> SearchStrategy[dict[str, Any]]:
    """Dictionaries from the names of sizes, symbols and abbreviations to values that meet the hypotheses.

    Numbers, vectors and matrices are floats and arrays. Sequences and functions are callables, and a function of a
    point also has `gradient`. A set is a test of membership, and a distribution a list of (outcome, probability).
    """
    from hypothesis import strategies

    if (reason := search(claim, instances=1, shrink=False).reason) is not None:
        raise ValueError(f"this claim has no strategy: {reason}")
    case = cases(claim)[-1]

    def build(drawn: tuple[Structure, int, int]) -> dict[str, Any] | None:
        structure, seed, start = drawn
        instances = Searcher(claim, case, seed, DEFAULT).evaluate(structure, _ROWS)
        if instances is None or not (valid := np.flatnonzero(np.isfinite(instances.margin))).size:
            return None
        return _instance(claim, instances, valid[start % len(valid)])

    drawn = strategies.tuples(
        structures(Searcher(claim, case, 0, 1).plan), whole_numbers(0, 4095), whole_numbers(0, _ROWS - 1)
    )
    return drawn.map(build).filter(lambda instance: instance is not None)  # type: ignore[return-value]


def _instance(claim: Claim, instances: Instances, row: int) -> dict[str, Any]:
    batch, symbols = instances.batch, instances.plan.symbols
    batch.allowance = np.inf
    named = [
        node for node in subterms(claim.goal, *claim.given) if node.op == "named" and set(node.free) <= set(symbols)
    ]

    def picked(value: Any, sort: Sort) -> Any:
        if isinstance(value, Law):
            return [(picked(o, sort.parts[0]), picked(w, Sort("real"))) for o, w in zip(*value[:2], strict=True)]
        if sort.kind == "set":
            return lambda x: bool(picked(value.room(coordinates(np.asarray(x), sort.parts[0])), Sort("real")) >= -1e-9)
        if sort.kind == "function":
            return called(value, sort)
        one = np.asarray(value)[row] if np.ndim(value) > rank(sort) else value
        return np.array(one) if rank(sort) else float(one) if sort.kind == "real" else int(one)

    def called(f: Any, sort: Sort) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            x = np.asarray(arguments[-1], dtype=float) if rank(sort.parts[0]) else arguments[-1]
            with np.errstate(all="ignore"):
                result = picked(applied(f, x, sort), sort.parts[1])
            return result(*arguments[:-1]) if arguments[1:] else result

        def gradient(x: Any) -> Any:
            slope = f.gradient(coordinates(np.asarray(x, dtype=float), sort.parts[0]))
            return picked(reshaped(slope, batch.shape(sort.parts[0])), sort.parts[0])

        if isinstance(f, Spline):
            call.gradient = gradient  # type: ignore[attr-defined]
        return call

    found: dict[str, Any] = dict(batch.sizes)
    with np.errstate(all="ignore"):
        for term in (*symbols, *(node for node in named if node.sort.kind != "set")):
            found.setdefault(term.data + "_" * (term.data in found), picked(batch(plain(term), batch.root), term.sort))
    return found
