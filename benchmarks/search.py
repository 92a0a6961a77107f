"""Valid instances per CPU second: lemmacheck's search, plain Hypothesis, and a NumPy loop written for the one claim.

The claim is the self-bounding lemma, ‖∇f(x)‖² ≤ 2βf(x) for a β-smooth f ≥ 0. The peers work in dimensions 1 to 4, on
sums of one piecewise quadratic for each coordinate, convex or not, with two knots and shifted by its exact minimum. The
search draws up to three knots, turns the axes, goes up to dimension 10, and its time includes climbing. The last peer
has an easier job: convex Huber functions, whose minimum is known.
"""

import tempfile
import time
from collections.abc import Callable

import numpy as np
from hypothesis import configuration, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from lemmacheck.refute import search
from lemmacheck.theorems import library

INSTANCES = 1_000_000
FIVE = ["ridge_closed_form", "squared_norm_strongly_convex", "quadratic_growth", "self_bounding", "lipschitz_stability"]


def holds(β: np.ndarray, numbers: np.ndarray) -> bool:
    """The numbers lie in [−1, 1]. Six kinds run along the first axis, coordinates along the second, then instances."""
    left, middle, right = β * np.abs(numbers[0]), β * numbers[1], β * np.abs(numbers[2])
    knot, slope, x = np.abs(numbers[3]), numbers[4], 3 * numbers[5]

    def f(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inside = np.clip(t, -knot, knot)
        beyond, there = t - inside, slope + middle * inside
        bend = np.where(beyond < 0, left, right) + 1e-9 * β * (left * right == 0)
        return inside * (slope + middle * inside / 2) + beyond * (there + bend * beyond / 2), there + bend * beyond

    turning = [-knot - (slope - middle * knot) / (left + 1e-9 * β), knot - (slope + middle * knot) / (right + 1e-9 * β)]
    least = np.minimum.reduce([f(t)[0] for t in (*turning, -slope / (np.abs(middle) + 1e-9))])
    value, gradient = f(x)
    return bool(np.all((gradient * gradient).sum(0) <= 2 * β * (value - least).sum(0) * (1 + 1e-6) + 1e-6))


def huber_holds(β: np.ndarray, numbers: np.ndarray) -> bool:
    knot, x = np.abs(numbers[0]), 3 * numbers[1]
    inside = np.clip(x, -knot, knot)
    return bool(np.all(((β * inside) ** 2).sum(0) <= 2 * β * β * (inside * (x - inside / 2)).sum(0) + 1e-9))


def plain_hypothesis(examples: int = 1000) -> int:
    def numbers(size: int) -> st.SearchStrategy:
        return arrays(float, (6, size), elements=st.floats(-1, 1), fill=st.nothing())

    @settings(max_examples=examples, database=None, deadline=None, derandomize=True)
    @given(st.floats(0.01, 10), st.integers(1, 4).flatmap(numbers))
    def test(β: np.ndarray, drawn: np.ndarray) -> None:
        assert holds(β, drawn)

    test()
    return examples


def batched_by_hand(check: Callable[[np.ndarray, np.ndarray], bool], kinds: int, rows: int = 4096) -> int:
    rng = np.random.default_rng(0)
    for batch in range(INSTANCES // rows):
        assert check(rng.uniform(0.01, 10, rows), rng.uniform(-1, 1, (kinds, 1 + batch % 4, rows)))
    return INSTANCES // rows * rows


def searched(name: str, instances: int) -> int:
    found = search(library()[name].statement, instances=instances)
    assert found.witness is None
    return found.instances


def timed(work: Callable[[], int]) -> tuple[int, float]:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        count = work()
        times.append(time.process_time() - start)
    return count, min(times)


def main() -> None:
    runs = {
        "lemmacheck": timed(lambda: searched("self_bounding", INSTANCES)),
        "plain Hypothesis": timed(plain_hypothesis),
        "NumPy by hand": timed(lambda: batched_by_hand(holds, 6)),
        "NumPy by hand, Huber only": timed(lambda: batched_by_hand(huber_holds, 2)),
    }
    rates = {name: count / seconds for name, (count, seconds) in runs.items()}
    for name, rate in rates.items():
        print(f"{name:30}{rate:>12,.0f} instances/s   lemmacheck is {rates['lemmacheck'] / rate:,.2f} times this")
    for name in FIVE:
        count, seconds = timed(lambda name=name: searched(name, 100_000))  # type: ignore[misc]
        print(f"{name:30}{count:>12,} instances in {seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        main()
