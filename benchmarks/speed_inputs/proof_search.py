"""Seconds for each true claim that PEPit can state. PEPit fixes the parameters, and we keep them symbolic."""

import json
import time
from pathlib import Path

from lemmacheck.notes import read
from lemmacheck.prove import prove
from lemmacheck.theorems import lemmas
from PEPit import PEP
from PEPit import functions as classes


def growth(problem):
    g = problem.declare_function(classes.StronglyConvexFunction, mu=1)
    u, w = g.stationary_point(), problem.set_initial_point()
    return g(w) - g(u), (w - u) ** 2, 2


def self_bounding(problem):
    g = problem.declare_function(classes.SmoothFunction, L=1)
    w = problem.set_initial_point()
    problem.add_constraint(g(w - g.gradient(w)) >= 0)
    return g(w), g.gradient(w) ** 2, 2


def stability(problem, n=10):
    """The loss moves by at most the distance, and the sharp bound on that is 1/(λn)."""
    shared = problem.declare_function(classes.StronglyConvexFunction, mu=2)
    old, new = (problem.declare_function(classes.ConvexLipschitzFunction, M=1) for _ in range(2))
    u, w = ((shared + loss / n).stationary_point() for loss in (old, new))
    return None, old(w) - old(u), 1 / n


def cocoercivity(problem):
    g = problem.declare_function(classes.SmoothConvexFunction, L=1)
    u, w = problem.set_initial_point(), problem.set_initial_point()
    change = g.gradient(u) - g.gradient(w)
    return change * (u - w), change**2, 1


def contraction(problem):
    g = problem.declare_function(classes.SmoothStronglyConvexFunction, mu=0.25, L=1)
    u, w = problem.set_initial_point(), problem.set_initial_point()
    return (u - w) ** 2, (u - w - g.gradient(u) + g.gradient(w)) ** 2, 0.75**2


def with_pepit(state):
    problem = PEP()
    bounded, measured, worst = state(problem)
    if bounded is not None:
        problem.set_initial_condition(bounded <= 1)
    problem.set_performance_metric(measured)
    return abs(problem.solve(verbose=0) - worst) < 1e-2 * worst


def seconds(settle, *arguments):
    start = time.process_time()
    if not settle(*arguments):
        raise SystemExit(f"{settle.__name__} did not settle {arguments[0]}")
    return time.process_time() - start


if __name__ == "__main__":
    claims = {line.label: line.claim for line in read(Path(__file__).with_name("claims.tex")).assertions}
    stated = {
        state.__name__.replace("_", "-"): state
        for state in (growth, self_bounding, stability, cocoercivity, contraction)
    }
    # Each side first loads its solvers on a problem of its own, and is then timed on its first sight of each claim.
    with_pepit(growth)
    prove(claims["cauchy-schwarz"], lemmas())
    ours = [seconds(prove, claims[label], lemmas()) for label in stated]
    print(json.dumps({"lemmacheck": ours, "PEPit": [seconds(with_pepit, state) for state in stated.values()]}))
