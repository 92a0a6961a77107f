"""The library's own formulas against tools that share no code with it."""

import numpy as np
import pytest
from hypothesis import given, settings
from lemmacheck import to_sympy
from lemmacheck.refute import strategy
from lemmacheck.theorems import library
from PEPit import PEP, Expression
from PEPit.functions import ConvexLipschitzFunction, SmoothConvexFunction, SmoothFunction
from sklearn.linear_model import Ridge


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(strategy(library()["ridge_closed_form"].statement))
def test_ridge_formula_is_what_scikit_learn_fits(instance):
    m = instance["m"]
    inputs, labels = (np.array([instance[name](i) for i in range(1, m + 1)]) for name in "xy")
    # scikit-learn penalises the summed squared error, where ours is the mean.
    fitted = Ridge(alpha=instance["λ"] * m, fit_intercept=False, solver="svd").fit(inputs, labels)
    assert instance["ŵ"] == pytest.approx(fitted.coef_, rel=1e-6, abs=1e-8)


def bound(name):
    return library()[name].statement.goal.args[1]


def factor(name):
    """The constant of a bound that is a constant times some other quantity."""
    return bound(name).args[0]


def at(term, **parameters):
    formula = to_sympy(term)
    return float(formula.subs({symbol: parameters[symbol.name] for symbol in formula.free_symbols}))


def worst(problem, quantity):
    problem.set_performance_metric(quantity)
    return problem.solve(verbose=0, solver="CLARABEL")


def minimiser(problem, losses, weight):
    """A point where the gradients of the mean loss and of weight·‖w‖² cancel."""
    point, (own, *others) = problem.set_initial_point(), losses
    slope = sum((-loss.gradient(point) for loss in others), -2 * weight * len(losses) * point)
    own.add_point((point, slope, Expression()))
    return point


@pytest.mark.parametrize(("λ", "ρ", "m"), [(1, 1, 1), (0.5, 1, 3), (2, 3, 4)])
@pytest.mark.parametrize(
    ("name", "share", "slack"),
    [
        ("sharp_distance_bound", 1, 1),
        ("sharp_pointwise_stability", 1, 1),
        ("halved_distance_bound", 0.5, 1),
        ("halved_pointwise_stability", 0.5, 1),
        ("distance_bound", 1, 2),
        ("pointwise_stability", 1, 2),
    ],
)
def test_lipschitz_bounds_against_the_worst_case(name, share, slack, λ, ρ, m):
    problem = PEP()
    old, new, *shared = (problem.declare_function(ConvexLipschitzFunction, M=ρ) for _ in range(m + 1))
    u, v = (minimiser(problem, [own, *shared], share * λ) for own in (old, new))
    found = worst(problem, (v - u) ** 2) ** 0.5 if "distance" in name else worst(problem, old(v) - old(u))
    assert at(bound(name), λ=λ, ρ=ρ, m=m) == pytest.approx(slack * found, rel=1e-4)


@pytest.mark.parametrize(("λ", "β"), [(1, 1), (4, 1), (0.5, 2)])
def test_smooth_rate_is_the_worst_case_for_one_of_two_examples(λ, β):
    problem = PEP()
    losses = [problem.declare_function(SmoothConvexFunction, L=β) for _ in range(2)]
    for loss in losses:
        problem.add_constraint(loss(loss.stationary_point()) >= 0)
    outputs = [minimiser(problem, [loss], λ) for loss in losses]
    training = (losses[0](outputs[0]) + losses[1](outputs[1])) / 2
    risk = sum((loss(output) for loss in losses for output in outputs), 0 * training) / 4
    problem.set_initial_condition(training <= 1)
    rate = at(factor("sharp_smooth_gap_bound"), λ=λ, β=β, m=1)
    assert rate == pytest.approx(worst(problem, risk - training), rel=1e-4)


@pytest.mark.parametrize("β", [0.5, 3])
def test_self_bounding_constant_is_the_worst_case(β):
    problem = PEP()
    f, x = problem.declare_function(SmoothFunction, L=β), problem.set_initial_point()
    problem.add_constraint(f(x - f.gradient(x) / β) >= 0)
    problem.set_initial_condition(f(x) <= 1)
    assert at(factor("self_bounding"), β=β) == pytest.approx(worst(problem, f.gradient(x) ** 2), rel=1e-4)
