"""The structures to try: a fixed ladder from the simplest up, and then those that Hypothesis draws and shrinks."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import TYPE_CHECKING

from .draws import Family, Structure
from .plan import Plan

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_K, _M, _P = Family.KINKED, Family.MIXED, Family.POLYNOMIAL

# dimension, terms, knots, family, outcomes, variant
SMALL = [
    Structure(1, 1, 0, _K, 2, 0),
    Structure(1, 2, 0, _K, 2, 0),
    Structure(1, 1, 1, _K, 2, 0),
    Structure(2, 2, 0, _K, 2, 0),
    Structure(1, 3, 2, _K, 3, 0),
    Structure(1, 2, 2, _M, 2, 1),
    Structure(2, 3, 1, _M, 2, 2),
    Structure(3, 4, 0, _K, 2, 3),
]
LARGE = [
    Structure(1, 1, 1, _P, 2, 4),
    Structure(1, 1, 2, _M, 3, 5),
    Structure(2, 1, 0, _K, 2, 6),
    Structure(2, 2, 0, _K, 2, 9),
    Structure(1, 4, 3, _K, 3, 7),
    Structure(1, 2, 0, Family.TIED, 2, 0),
    Structure(1, 4, 2, Family.TIED, 2, 0),
    Structure(1, 3, 1, _K, 4, 0),
    Structure(2, 4, 1, _K, 2, 0),
    Structure(1, 9, 1, Family.MIRRORED, 2, 0),
    Structure(1, 9, 1, _K, 2, 0),
    Structure(1, 9, 2, _K, 2, 0),
    Structure(1, 16, 2, Family.TIED, 2, 0),
    Structure(5, 2, 0, _K, 2, 0),
    Structure(1, 36, 0, _K, 2, 0),
    Structure(1, 36, 2, _K, 2, 0),
    Structure(10, 1, 0, _K, 2, 0),
    Structure(1, 144, 0, _K, 2, 0),
    Structure(40, 1, 0, _K, 2, 0),
    Structure(1, 1000, 0, _K, 2, 0),
]
USUAL = Structure(4, 8, 3, _P, 3, 255)
"""The bounds on what Hypothesis draws."""


def relevant(structure: Structure, plan: Plan) -> Structure:
    """The structure, with whatever the claim has no use for made plain."""
    knots = structure.knots if plan.has_functions else 0
    mirrored = structure.family == Family.MIRRORED and not plan.is_random
    return Structure(
        structure.dimension if plan.dimensions else 1,
        structure.terms if plan.counts else 1,
        knots,
        _K if mirrored else structure.family if knots or (structure.family == Family.TIED and plan.counts) else _K,
        structure.outcomes if plan.is_random else 2,
        structure.variant if plan.has_choices else 0,
    )


def whole_numbers(low: int, high: int) -> SearchStrategy[int]:
    """Made of booleans, since Hypothesis mixes the constants of whatever modules are loaded into its integers."""
    from hypothesis import strategies

    bits = strategies.tuples(*[strategies.booleans()] * (high - low).bit_length())
    return bits.map(lambda drawn: min(high, low + sum(bit << k for k, bit in enumerate(reversed(drawn)))))


def structures(plan: Plan) -> SearchStrategy[Structure]:
    from hypothesis import strategies

    ranges = zip(Structure(), relevant(USUAL, plan), strict=True)
    fields = strategies.tuples(*(whole_numbers(low, high) for low, high in ranges))
    return fields.map(lambda drawn: relevant(Structure(*drawn), plan))


def drive(plan: Plan, fails: Callable[[Structure, int], bool], seed: int, examples: int) -> None:
    """Let Hypothesis draw structures and seeds, and shrink the first pair that fails."""
    from hypothesis import HealthCheck, Phase, Verbosity, errors, find, settings, strategies

    chosen = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        print_blob=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        backend="hypothesis",
    )
    pairs = strategies.tuples(structures(plan), whole_numbers(0, 15))

    def run() -> None:
        try:
            find(pairs, lambda pair: fails(*pair), settings=chosen, random=Random(seed))
        except errors.NoSuchExample:
            return

    # Hypothesis keeps its state per thread, and refuses to start inside a caller's own test.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(run).result()
