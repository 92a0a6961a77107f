"""The searcher looks for counterexamples to the kernel itself: to its normal forms, and to each axiom."""

from random import Random

import pytest
from lemmacheck import (
    Claim,
    Distribution,
    Eq,
    Expect,
    ForAll,
    Function,
    If,
    Integer,
    Lambda,
    Matrix,
    Max,
    Min,
    Real,
    Sequence,
    Set,
    Sum,
    Symmetric,
    Vector,
    exp,
    grad,
    identity,
    iid,
    inner,
    integers,
    inverse,
    log,
    norm,
    outer,
    sqrt,
    trace,
)
from lemmacheck.kernel import axioms
from lemmacheck.kernel.algebra import Algebra
from lemmacheck.language.build import FALSE, Not, SetOf, conjuncts
from lemmacheck.language.substitution import plain
from lemmacheck.language.terms import number
from lemmacheck.refute import QUICK, search
from lemmacheck.witness.cases import cases

a, b, p, t, n, k = Real("a"), Real("b"), Real("p"), Real("t"), Integer("n"), Integer("k")
u, v, A, B = Vector("u"), Vector("v"), Matrix("A"), Matrix("B")
xs, us, f, C = Sequence("x"), Sequence("w", of=u), Function("f"), Set("C")
D, S = Distribution("D", of=a), Sequence("S")
KNOWN = (p > 0, b >= 0, n >= 1, k >= 1, k <= n, Symmetric(A))


def scalar(random, depth, indices):
    if depth <= 0:
        return random.choice([a, b, p, n, number(random.randint(-2, 3)), *indices, *(xs[i] for i in indices)])
    index = Integer(f"i{depth}")

    def part(more=()):
        return scalar(random, depth - random.randint(1, 2), [*indices, *more])

    def direction():
        return vector(random, depth - 1, indices)

    return random.choice(
        [
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: part() * part(),
            lambda: part() / random.choice([p, p + b, n, 1 + part() ** 2]),
            lambda: part() ** 2,
            lambda: abs(part()),
            lambda: random.choice([Max, Min])(part(), part()),
            lambda: sqrt(random.choice([p, 8 * b, n / p, part() ** 2])),
            lambda: log(random.choice([6 * p, p + b, 1 + exp(a)])),
            lambda: exp(random.choice([a / 2, a - b, log(p)])),
            lambda: If(random.choice([a <= b, Eq(random.choice(indices), k)]), part(), part()),
            lambda: Sum(index, 1, n, part([index])),
            lambda: Sum(index, 0, n - 1, scalar(random, depth - 1, [index + 1])),
            lambda: Sum(index, 1, n, random.choice([sqrt, log, lambda t: 1 / t])(index + random.choice([1, 2]))),
            lambda: inner(direction(), direction()),
            lambda: norm(direction()),
            lambda: trace(matrix(random, depth - 1, indices)),
            lambda: Expect(S, iid(D, n), Sum(index, 1, n, S[index] * random.choice([S[k], a, S[index]])) ** 2),
        ]
    )()


def vector(random, depth, indices):
    if depth <= 0:
        return random.choice([u, v, *(us[i] for i in indices)])
    index = Integer(f"j{depth}")
    return random.choice(
        [
            lambda: vector(random, depth - 1, indices) - vector(random, depth - 1, indices),
            lambda: scalar(random, depth - 2, indices) * vector(random, depth - 1, indices),
            lambda: matrix(random, depth - 1, indices) * vector(random, depth - 1, indices),
            lambda: Sum(index, 1, n, vector(random, depth - 1, [*indices, index])),
        ]
    )()


def matrix(random, depth, indices):
    if depth <= 0:
        return random.choice([A, B, B.T, identity(), inverse(p * identity() + B.T * B)])
    index = Integer(f"l{depth}")
    return random.choice(
        [
            lambda: matrix(random, depth - 1, indices) * matrix(random, depth - 1, indices),
            lambda: (matrix(random, depth - 1, indices) + matrix(random, depth - 1, indices)).T,
            lambda: outer(vector(random, depth - 1, indices), vector(random, depth - 1, indices)),
            lambda: Sum(index, 1, n, matrix(random, depth - 1, [*indices, index])),
        ]
    )()


def holds(claim):
    found = search(claim, seed=0, instances=QUICK)
    assert found.witness is None, found.witness.counterexample()
    return found.instances


@pytest.mark.parametrize("seed", range(60))
def test_a_normal_form_equals_its_term(seed):
    term = scalar(Random(seed), 3, [k])
    known = [plain(s) for s in KNOWN[:-1]] + [Eq(A.T, A)]
    # One more term on each side keeps the two from being the same formula.
    assert holds(Claim.of(KNOWN, Eq(term + a, a + Algebra(known).normal(plain(term))))) > 0


@pytest.mark.parametrize(
    "body",
    [
        norm(B * u - v) ** 2,
        log(1 + exp(-inner(u, v))),
        sqrt(1 + norm(u) ** 2),
        inner(u, B * u) ** 3 / (1 + norm(u) ** 2),
    ],
    ids=str,
)
def test_a_symbolic_gradient_is_the_limit_of_difference_quotients(body):
    import numpy as np
    from hypothesis import given, settings
    from lemmacheck.refute import strategy

    h, step = Vector("h"), number("1/1000000")
    function = Lambda(u, body)
    exact, rough = Real("exact"), Real("rough")
    quotient = (function(u + step * h) - function(u - step * h)) / (2 * step)
    setting = [Eq(exact, inner(grad(function, u), h)), Eq(rough, quotient), *(norm(w) <= 2 for w in (u, v, h))]

    @settings(derandomize=True, database=None, deadline=None, max_examples=10)
    @given(strategy(Claim.of(setting, exact <= rough + 1)))
    def compare(instance):
        assert np.isclose(instance["exact"], instance["rough"], rtol=1e-3, atol=1e-3)

    compare()


i, z, g = Integer("i"), Real("z"), Lambda(t, abs(a * t - 1) + b * t**2)
AXIOM_INSTANCES = {
    "induction": lambda: axioms.induction(i, number(1), xs[i] >= 0),
    "rounding": lambda: axioms.rounding(a),
    "circle": lambda: axioms.circle(a),
    "positivity": lambda: axioms.positivity(Sum(i, k, n, xs[i]), True),
    "exchangeability": lambda: axioms.exchangeability(Expect(S, iid(D, n), Expect(z, D, Max(S[1], z) * z)), k),
    "mean value": lambda: axioms.mean_value(t, t**2, a, b),
    "fundamental theorem of calculus": lambda: axioms.fundamental_theorem_of_calculus(t, a * t**3, a, b),
    "limit": lambda: axioms.limit(t, a, b),
    "directional derivative": lambda: axioms.directional_derivative(t, Lambda(z, z**2), a, b, p, Real("c"), 1),
    "chain rule": lambda: axioms.chain_rule(g),
    "twice differentiable": lambda: axioms.twice_differentiable(f, u),
    "supporting hyperplane": lambda: axioms.supporting_hyperplane(f, u),
    "existence of minimisers": lambda: axioms.existence_of_minimisers(Function("h", of=a), p, SetOf(z, z >= b)),
    "nearest point": lambda: axioms.nearest_point(C, u),
    "whole space": lambda: axioms.whole_space(u.sort),
    "finite minimum": lambda: axioms.finite_minimum(xs, Set("K", of=n)),
    "finite range": lambda: axioms.finite_range(Set("K", of=n), number(0), n),
    "infimum": lambda: axioms.infimum(xs, integers(1, n), a),
    "definiteness": lambda: axioms.definiteness(u, v),
    "extensionality": lambda: axioms.extensionality(u, v),
    "coordinates": lambda: axioms.coordinates(u, v),
    "other norms": lambda: axioms.other_norms(u),
    "operator norm": lambda: axioms.operator_norm(B),
    "invertibility": lambda: axioms.invertibility(B),
    "trace in coordinates": lambda: axioms.trace_in_coordinates(B),
    "determinant": lambda: axioms.determinant(A, B, u, v),
    "spectral theorem": lambda: axioms.spectral_theorem(A),
    "positive spectrum": lambda: axioms.positive_spectrum(B),
}


BEYOND_THE_SEARCHER = {"directional derivative"}
"""Its hypothesis divides by a quantified variable, which the searcher only probes."""


def test_every_axiom_has_an_instance_here():
    assert set(AXIOM_INSTANCES) == set(axioms.AXIOMS)


def parts_of(name):
    statement = AXIOM_INSTANCES[name]().statement
    return [Claim(case.given, case.goal) for case in cases(Claim((), statement)) if case.goal is not FALSE]


def could_fail(claim):
    """Whether the searcher refutes the opposite, and so evaluates the hypotheses and the goal exactly."""
    return search(Claim(claim.given, Not(claim.goal)), seed=0, instances=QUICK, shrink=False).witness is not None


@pytest.mark.parametrize("name", [name for name in AXIOM_INSTANCES if name not in BEYOND_THE_SEARCHER])
def test_an_axiom_has_no_counterexample(name):
    assert parts_of(name)
    for part in parts_of(name):
        assert holds(part) > 0
        assert could_fail(part)


@pytest.mark.parametrize("side", [1, -1])
def test_the_directional_derivative_of_a_square_is_the_limit_of_its_quotients(side):
    """The quotients of z² at a along b are 2ab + αb², so the searcher is given them in that form."""
    rate = Real("c")
    premise, conclusion = axioms.directional_derivative(t, Lambda(z, z**2), a, b, p, rate, side).statement.args
    inside, bound = conjuncts(premise)[-1].args[1].args
    by_hand = side * (2 * a * b + t * b**2) + p + t * rate
    assert holds(Claim.of([inside], Eq(bound.args[1], by_hand))) > 0
    claim = Claim.of([ForAll(t, by_hand >= 0, where=inside)], conclusion)
    assert holds(claim) > 0
    assert could_fail(claim)
