"""The claims of claims.tex as a plain Hypothesis suite: 100 examples each, shrinking on."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.linalg import lstsq, norm, solve

positive = st.floats(0.1, 10)
size, count = st.shared(st.integers(1, 5), key="d"), st.shared(st.integers(1, 10), key="n")
entry = st.floats(-10, 10)
vector, targets = arrays(float, size, elements=entry), arrays(float, count, elements=entry)
square, points = (arrays(float, st.tuples(rows, size), elements=entry) for rows in (size, count))


def at_most(left, right):
    assert left <= right + 1e-9 * (1 + abs(right))


def ridge(scaled):
    @given(points, targets, positive)
    def test(x, y, λ):
        n, d = x.shape
        minimiser = lstsq(np.vstack([x, np.sqrt(λ * n) * np.eye(d)]), np.concatenate([y, np.zeros(d)]))[0]
        assert np.allclose(minimiser, solve(λ * (n if scaled else 1) * np.eye(d) + x.T @ x, x.T @ y), atol=1e-6)

    return test


@given(vector, vector, positive, st.floats(0, 1))
def squared_norm(u, w, c, t):
    at_most(c * norm(t * u + (1 - t) * w) ** 2, c * (t * u @ u + (1 - t) * w @ w - t * (1 - t) * norm(u - w) ** 2))


def growth(factor):
    @given(square, vector, vector, positive)
    def test(a, u, w, μ):
        at_most(factor * μ * norm(w - u) ** 2, (norm(a @ (w - u)) ** 2 + μ * norm(w - u) ** 2) / 2)

    return test


def self_bounding(factor):
    @given(square, vector, st.floats(0, 10))
    def test(a, w, floor):
        at_most(norm(a.T @ a @ w) ** 2, factor * norm(a, 2) ** 2 * (norm(a @ w) ** 2 / 2 + floor))

    return test


def logistic_minimiser(x, λ):
    w = np.zeros(x.shape[1])
    for _ in range(50):
        p = (1 - np.tanh(x @ w / 2)) / 2
        step = solve((x.T * p * (1 - p)) @ x / len(x) + 2 * λ * np.eye(len(w)), 2 * λ * w - x.T @ p / len(x))
        w = w - step
        if norm(step) < 1e-12:
            break
    return w


def replace_one(holds):
    """For the logistic loss on examples of length at most 1, which is 1-Lipschitz."""

    @given(points, vector, positive)
    def test(x, other, λ):
        x = np.vstack([x, other])
        x /= np.maximum(1, norm(x, axis=1))[:, None]
        holds(logistic_minimiser(x[:-1], λ), logistic_minimiser(x[1:], λ), x[0], λ, len(x) - 1)

    return test


def loss_bound(u, w, z, λ, n):
    at_most(np.logaddexp(0, -w @ z), np.logaddexp(0, -u @ z) + 2 / (λ * n))


@given(square, vector, vector)
def cocoercivity(a, u, w):
    change = a.T @ a @ (u - w)
    at_most(change @ change, norm(a, 2) ** 2 * (u - w) @ change)


@given(square, vector, vector, positive)
def contraction(a, u, w, μ):
    smoothness = norm(a, 2) ** 2 + μ
    at_most(norm(u - w - (a.T @ a @ (u - w) + μ * (u - w)) / smoothness), (1 - μ / smoothness) * norm(u - w))


@given(vector)
def gap(w):
    at_most(2 * (np.sqrt(1 + w @ w) - 1), w @ w / np.sqrt(1 + w @ w))


@given(vector, vector)
def cauchy_schwarz(u, w):
    at_most(abs(u @ w), norm(u) * norm(w))


@given(vector)
def norms(w):
    at_most(norm(w, 1) ** 2, 2 * w @ w)


TESTS = {
    "ridge": ridge(scaled=True),
    "false-ridge": ridge(scaled=False),
    "squared-norm": squared_norm,
    "growth": growth(1 / 2),
    "false-growth": growth(1),
    "self-bounding": self_bounding(2),
    "false-self-bounding-half": self_bounding(1),
    "false-self-bounding-near": self_bounding(1.99),
    "stability": replace_one(loss_bound),
    "false-distance-near": replace_one(lambda u, w, z, λ, n: at_most(norm(u - w), 0.9 / (λ * n))),
    "false-distance-rate": replace_one(lambda u, w, z, λ, n: at_most(norm(u - w), 19 / (λ * n**2))),
    "cocoercivity": cocoercivity,
    "contraction": contraction,
    "false-gap": gap,
    "cauchy-schwarz": cauchy_schwarz,
    "false-norms": norms,
}


def outcome(test):
    try:
        settings(max_examples=100, database=None, deadline=None, derandomize=True, report_multiple_bugs=False)(test)()
    except AssertionError:
        return "refuted"
    return "tested"


if __name__ == "__main__":
    print(json.dumps({name: outcome(test) for name, test in TESTS.items()}))
