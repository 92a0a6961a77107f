"""What the search refutes, what it leaves alone, and what it reports."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck.language import build as b
from lemmacheck.language import sorts
from lemmacheck.language import vocabulary as say
from lemmacheck.language.claim import Claim
from lemmacheck.language.terms import Eq, symbol
from lemmacheck.refute import QUICK, measure, search, strategy, tightest

VECTOR, EXAMPLE = sorts.vector(), sorts.element()
s, r, c, β, λ, ρ, η = map(symbol, "srcβλρη")
i, j, m, t = (symbol(name, sorts.INTEGER) for name in "ijmt")
u, v, w = (symbol(name, VECTOR) for name in "uvw")
A, B = (symbol(name, sorts.matrix()) for name in "AB")
f, a, y = symbol("f", sorts.function(VECTOR)), symbol("a", sorts.sequence()), symbol("y", sorts.sequence())
x, g = (symbol(name, sorts.sequence(VECTOR)) for name in "xg")
C, D = symbol("C", sorts.subset(VECTOR)), symbol("D", sorts.distribution(EXAMPLE))
z, other, S = symbol("z", EXAMPLE), symbol("z′", EXAMPLE), symbol("S", sorts.sequence(EXAMPLE))
ℓ, X = symbol("ℓ", sorts.function(EXAMPLE, f.sort)), symbol("X", sorts.function(EXAMPLE))
norm, grad, inner = b.norm, b.grad, b.inner
closed_convex = [say.ConvexSet(C), say.Closed(C), say.Nonempty(C)]
lipschitz_loss = [λ > 0, ρ > 0, m >= 1, b.ForAll(z, say.Lipschitz(ℓ(z), ρ))]
convex_loss = [*lipschitz_loss, b.ForAll(z, say.Convex(ℓ(z))), *closed_convex]
descent = [β > 0, say.Convex(f), say.Smooth(f, β), say.Minimizer(u, f), m >= 1]
descent.append(b.ForAll(t, Eq(x(t + 1), x(t) - grad(f, x(t)) / β), where=t >= 0))


def total(body):
    return b.Sum(j, 1, m, body)


def each(statement):
    return b.ForAll(j, statement, where=b.between(1, j, m))


def learnt(sample):
    return b.argmin(b.Lambda(w, total(ℓ(w, sample(j))) / m + λ * norm(w) ** 2), C)


def ridge(k):
    solution = b.inverse(k * λ * m * b.identity() + total(b.outer(x(j), x(j)))) * total(y(j) * x(j))
    objective = b.Lambda(w, λ * norm(w) ** 2 + total((inner(w, x(j)) - y(j)) ** 2) / m)
    return Claim.of([λ > 0, m >= 1, say.Minimizer(u, objective)], Eq(u, b.named("ŵ", solution)))


def pointwise(k, loss=convex_loss):
    change = ℓ(learnt(b.replaced(S, i, other)), S(i)) - ℓ(learnt(S), S(i))
    return Claim.of([*loss, b.between(1, i, m)], change <= k * ρ**2 / (λ * m))


def self_bounding(k):
    return Claim.of([β > 0, say.Smooth(f, β), say.Nonnegative(f)], norm(grad(f, u)) ** 2 <= 2 * k * β * f(u))


def growth(k):
    setting = [λ > 0, say.ConvexSet(C), say.StronglyConvex(f, λ, on=C), say.Minimizer(u, f, on=C), b.In(v, C)]
    return Claim.of(setting, f(v) - f(u) >= λ / (2 * k) * norm(v - u) ** 2)


def squared_norm(k):
    return Claim.of([λ > 0], say.StronglyConvex(b.Lambda(w, λ * norm(w) ** 2), 2 * λ / k))


FIVE = [ridge, squared_norm, growth, self_bounding, pointwise]


@pytest.mark.parametrize("lemma", FIVE)
def test_a_constant_one_per_cent_too_good_is_refuted_on_every_seed(lemma):
    claim = lemma(Fraction(99, 100))
    assert [seed for seed in range(20) if search(claim, seed, shrink=False).witness is None] == []


@pytest.mark.parametrize("lemma", FIVE)
def test_the_sharp_constant_survives_a_hundred_thousand_valid_instances(lemma):
    found = search(lemma(1), instances=100_000)
    assert found.witness is None
    assert found.instances >= 100_000


def mean(body):
    return b.Expect(z, D, body)


convex, weights = say.Convex(f), [each(a(j) >= 0), Eq(total(a(j)), 1)]
subgradients = [convex, ρ > 0, η > 0, say.Minimizer(u, f), m >= 1]
subgradients += [
    b.ForAll(t, part, where=t >= 1)
    for part in (say.Subgradient(g(t), f, x(t)), norm(g(t)) <= ρ, Eq(x(t + 1), x(t) - η * g(t)))
]
spelt_out = b.ForAll([u, v], f(v) <= f(u) + inner(grad(f, u), v - u) + β / 2 * norm(v - u) ** 2)
ordered = [say.PositiveDefinite(A), say.Loewner(A, B)]
softplus = b.Lambda(s, b.log(1 + b.exp(s)))

# Each is a list of hypotheses, a true conclusion, and a false one close to it.
PAIRS = {
    "one part in a billion": (
        [],
        2 * inner(u, v) <= norm(u) ** 2 + norm(v) ** 2,
        2 * inner(u, v) <= Fraction("0.999999999") * (norm(u) ** 2 + norm(v) ** 2),
    ),
    "an irrational-looking tie": ([s > 0], b.log(13 * s) <= 13 * s - 1, b.log(13 * s) < 13 * s - 1),
    "a narrow dip": ([], (s - Fraction(4111, 100)) ** 2 >= 0, (s - Fraction(4111, 100)) ** 2 >= Fraction(1, 10**4)),
    "underflow": ([], b.log(1 + b.exp(-50 - s**2)) > 0, b.log(1 + b.exp(-s)) > Fraction(1, 100)),
    "cancellation": ([], Eq((s + 10**10) ** 2 - 10**20, s**2 + 2 * 10**10 * s), Eq((s + 1) ** 2, s**2 + 1)),
    "high dimension": ([], b.norm1(u) <= b.dimension("d") * b.norm_inf(u), b.norm1(u) <= 7 * b.norm_inf(u)),
    "many terms": ([m >= 1], total(1 / j) <= 1 + b.log(m), total(1 / j) <= 5),
    "orthonormal vectors": (
        [Eq(norm(u), 1), Eq(norm(v), 1), Eq(inner(u, v), 0)],
        Eq(norm(u + v) ** 2, 2),
        b.norm_inf(u + v) <= 1,
    ),
    "weights": (
        [convex, m >= 1, *weights],
        f(total(a(j) * x(j))) <= total(a(j) * f(x(j))),
        f(total(a(j) * x(j))) <= total(f(x(j))) / m,
    ),
    "signs": ([b.Or(Eq(s, 1), Eq(s, -1))], Eq(abs(s * r), abs(r)), Eq(s * r, r)),
    "a constrained minimiser": (
        [convex, say.Differentiable(f), *closed_convex, say.Minimizer(u, f, on=C), b.In(v, C)],
        inner(grad(f, u), v - u) >= 0,
        Eq(inner(grad(f, u), v - u), 0),
    ),
    "a step away from the minimiser": (
        [λ > 0, say.StronglyConvex(f, λ), say.Minimizer(u, f), b.between(0, s, 1)],
        f(u + s * (v - u)) <= s * f(v) + (1 - s) * f(u),
        f(u - s * (v - u)) <= s * f(v) + (1 - s) * f(u),
    ),
    "a stationary point": (
        [β > 0, say.Smooth(f, β), Eq(grad(f, u), 0)],
        f(v) >= f(u) - β / 2 * norm(v - u) ** 2,
        f(v) >= f(u),
    ),
    "projections": (
        closed_convex,
        norm(b.project(C, u) - b.project(C, v)) <= norm(u - v),
        b.norm_inf(b.project(C, u) - b.project(C, v)) <= b.norm_inf(u - v),
    ),
    "late iterates": (
        descent,
        f(x(m)) - f(u) <= β * norm(x(0) - u) ** 2 / (4 * m + 2),
        f(x(m)) - f(u) <= β * norm(x(0) - u) ** 2 / m**2,
    ),
    "subgradients": (
        subgradients,
        total(f(x(j)) - f(u)) <= norm(x(1) - u) ** 2 / (2 * η) + η * ρ**2 * m / 2,
        f(x(m + 1)) <= f(x(m)),
    ),
    "a definition spelt out": ([β > 0, spelt_out], f(w - grad(f, w) / β) <= f(w), say.Smooth(f, β)),
    "a recurrence with no stated start": (
        [b.ForAll(j, Eq(a(j + 1), a(j) / 2))],
        Eq(a(m), a(0) / 2**m),
        Eq(a(m), a(0) / (2 * m)),
    ),
    "smoothness on an interval": (
        [],
        say.Smooth(b.Lambda(s, abs(s) + s**2), 2, on=b.SetOf(s, s >= 1)),
        say.Smooth(b.Lambda(s, abs(s) + s**2), 1, on=b.SetOf(s, s >= 1)),
    ),
    "a set that must hold its own minimiser": (
        [λ > 0, say.StronglyConvex(f, λ), *closed_convex, b.In(b.argmin(f, C), C), b.In(v, C)],
        f(b.argmin(f, C)) <= f(v),
        f(b.argmin(f, C)) <= f(u),
    ),
    "the semidefinite order": (ordered, say.Loewner(b.inverse(B), b.inverse(A)), say.Loewner(A * A, B * B)),
    "singular matrices": ([λ > 0], say.Invertible(A.T * A + λ * b.identity()), say.Invertible(A.T * A)),
    "an asymmetric matrix": (
        [],
        Eq(grad(b.Lambda(w, inner(w, A * w)), u), (A + A.T) * u),
        Eq(grad(b.Lambda(w, inner(w, A * w)), u), 2 * A * u),
    ),
    "an integral": (
        [say.Differentiable(f)],
        Eq(f(u) - f(0 * u), b.Integral(s, 0, 1, inner(grad(f, s * u), u))),
        Eq(f(u), b.Integral(s, 0, 1, inner(grad(f, s * u), u))),
    ),
    "a smooth infimum": (
        [c > 0],
        b.Inf(b.Lambda(s, c / s + s), b.SetOf(s, s > 0)) >= b.sqrt(c),
        b.Inf(b.Lambda(s, c / s + s), b.SetOf(s, s > 0)) <= b.sqrt(c),
    ),
    "a property": ([], say.Smooth(softplus, Fraction(1, 4)), say.Smooth(softplus, Fraction(6, 25))),
    "a denial": ([], b.Not(say.Concave(softplus)), b.Not(say.Convex(b.Lambda(s, abs(s))))),
    "a constant that must exist": (
        [],
        b.Exists(c, b.ForAll(s, 2 * s <= s**2 + c)),
        b.Exists(c, b.ForAll(s, s**2 <= c * abs(s))),
    ),
    "a minimiser that must exist": (
        [convex],
        b.Exists(u, say.Minimizer(u, b.Lambda(w, f(w) + norm(w) ** 2))),
        b.Exists(u, say.Minimizer(u, f)),
    ),
    "moments": ([Eq(mean(X(z)), 0), Eq(mean(X(z) ** 2), 1)], mean(X(z) ** 4) >= 1, mean(X(z) ** 4) <= 3),
}


@pytest.mark.parametrize("kind", PAIRS)
def test_the_false_claim_is_refuted_and_the_true_one_is_tested(kind):
    hypotheses, true, false = PAIRS[kind]
    assert search(Claim.of(hypotheses, false), shrink=False).witness is not None
    found = search(Claim.of(hypotheses, true), instances=4000)
    assert (found.witness, found.reason) == (None, None)
    assert found.instances > 200


def test_stability_fails_without_convexity_for_one_sample():
    assert all(search(pointwise(2, [*lipschitz_loss, *closed_convex]), seed, shrink=False).witness for seed in range(5))


def test_stability_fails_without_convexity_on_average_for_a_large_sample():
    gap = b.Expect(S, b.iid(D, m), mean(ℓ(learnt(S), z)) - total(ℓ(learnt(S), S(j))) / m)
    found = search(Claim.of([*lipschitz_loss, *closed_convex], gap <= 2 * ρ**2 / (λ * m)))
    [size] = [line.text for line in found.witness.counterexample().setting if line.text.startswith("m = ")]
    assert int(size.removeprefix("m = ")) > 30


@pytest.mark.parametrize(
    ("hypotheses", "goal"),
    [
        ([m >= 1, each(a(j) >= 0)], a(m + 1) >= 0),
        ([m >= 1, each(a(j) >= 0)], a(i) <= total(a(j))),
        ([m >= 1, each(Eq(a(j + 1), a(j)))], Eq(a(m + 2), a(1))),
        ([], Eq(total(1), m)),
        ([], Eq(s / s, 1)),
        ([], Eq(b.exp(b.log(s)), s)),
        ([convex], Eq(b.argmin(f), b.argmin(b.Lambda(w, 2 * f(w))))),
        ([b.ForAll(j, Eq(a(j + 1), a(j) / 2))], Eq(a(i - 1), a(i - 2) / 2)),
        ([b.ForAll(j, Eq(a(j + 1), a(j) / 2)), Eq(a(-1), s)], Eq(a(0), s / 2)),
        ([b.ForAll(j, Eq(a(j + 1), a(j) + 1)), Eq(a(0), 0), b.between(-3, i, 3)], Eq(a(i), i)),
        ([b.ForAll(j, Eq(a(j), j**2))], Eq(a(-m), a(m))),
        ([b.ForAll(j, Eq(a(j), j**2)), b.ForAll(j, y(j) >= a(j))], y(-2) >= 4),
        ([], say.Smooth(b.Lambda(s, abs(s)), 0, on=b.SetOf(s, s >= 1))),
        ([], say.Smooth(b.Lambda(s, b.Max(0, 1 - s) + s**2), 2, on=b.SetOf(s, b.between(2, s, 3)))),
    ],
)
def test_nothing_meaningless_or_undefined_refutes(hypotheses, goal):
    assert search(Claim.of(hypotheses, goal), instances=4000).witness is None


def test_a_counterexample_is_small_and_keeps_the_authors_sides():
    found = search(growth(Fraction(1, 2))).witness.counterexample()
    assert {"d = 1", "λ = 1"} <= {line.text for line in found.setting}
    assert (found.left.text, found.right.text) == ("1/2", "1")


def test_a_counterexample_has_the_fewest_dimensions_and_shows_abbreviations():
    found = search(Claim.of([], b.named("n", b.norm1(u)) <= 6 * b.norm_inf(u))).witness.counterexample()
    assert [line.text for line in found.setting] == ["d = 7", "u = (1, 1, 1, 1, 1, 1, 1)", "n = 7"]


def test_a_witness_tells_which_other_claims_it_breaks():
    witness = search(self_bounding(Fraction(1, 2))).witness
    assert witness.breaks(self_bounding(Fraction(1, 4)))
    assert not witness.breaks(self_bounding(1))
    assert not witness.breaks(Claim.of([β < 0], norm(grad(f, u)) < 0))


def test_hypotheses_that_nothing_meets_are_told_apart_from_what_cannot_be_evaluated():
    empty = search(Claim.of([s > 1, s < 0], s >= 5), instances=QUICK)
    assert (empty.instances, empty.witness, empty.unsatisfied) == (0, None, True)
    beyond = search(Claim.of([], symbol("J", sorts.function(f.sort))(f) <= s), instances=QUICK)
    assert (beyond.instances, beyond.unsatisfied) == (0, False)
    assert "cannot evaluate" in beyond.reason


@pytest.mark.parametrize("goal", [b.Sum(j, 1, 10**12, 1 / j) <= s, b.exp(b.exp(b.exp(9 + s**2))) ** 10**9 >= 1])
def test_a_huge_computation_is_given_up(goal):
    found = search(Claim.of([], goal), instances=QUICK)
    assert (found.instances, found.witness) == (0, None)


def test_the_search_ends_when_few_structures_are_within_its_means():
    h = symbol("h", f.sort)
    close = say.Lipschitz(b.Lambda(w, f(w) - h(w)), ρ)
    claim = Claim.of([λ > 0, say.StronglyConvex(h, λ), say.Minimizer(u, f), say.Minimizer(v, h), close], f(v) >= f(u))
    assert search(claim).instances > 100


def test_a_hypothesis_may_be_a_property_of_a_sum():
    risk = b.Lambda(w, total(ℓ(w, S(j))))
    assert search(Claim.of([m >= 1, say.Convex(risk)], say.Convex(ℓ(S(1)))), shrink=False).witness is not None


def test_a_minimiser_on_an_interval_ignores_the_pieces_outside_it():
    change, bound = measure(pointwise(1), pointwise(1).goal.args, instances=20_000)
    assert np.all(change <= bound * (1 + 1e-6))


def test_a_bound_on_a_set_is_probed_at_its_members():
    h = symbol("h", f.sort)
    close = b.ForAll(w, abs(f(w) - h(w)) <= c, where=b.In(w, C))
    claim = Claim.of([c > 0, close, say.Minimizer(u, h, on=C), b.In(v, C)], f(u) <= f(v) + c)
    assert all(search(claim, seed, shrink=False).witness for seed in range(5))


def test_the_tightest_instance_shows_a_loose_constant():
    loose, sharp = tightest(pointwise(2)), tightest(pointwise(1))
    assert (loose.ratio, loose.attained) == (pytest.approx(0.5), False)
    assert (sharp.ratio, sharp.attained) == (pytest.approx(1), True)


def test_terms_are_measured_only_where_the_hypotheses_hold():
    slope, height = measure(self_bounding(1), [norm(grad(f, u)) ** 2, 2 * β * f(u)])
    assert len(slope) > 1000
    assert np.all(slope <= height * (1 + 1e-9) + 1e-9)


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(strategy(ridge(1)))
def test_the_strategy_gives_instances_to_test_a_solver_on(instance):
    rows = range(1, instance["m"] + 1)
    design, targets = np.array([instance["x"](k) for k in rows]), np.array([instance["y"](k) for k in rows])
    gram = design.T @ design + instance["λ"] * instance["m"] * np.eye(instance["d"])
    np.testing.assert_allclose(np.linalg.solve(gram, design.T @ targets), instance["ŵ"], rtol=1e-4, atol=1e-6)


@settings(max_examples=2, derandomize=True, database=None, deadline=None)
@given(st.booleans())
def test_the_search_runs_inside_another_hypothesis_test(_):
    assert search(self_bounding(1), 3) == search(self_bounding(1), 3)


def test_the_seed_alone_fixes_the_result_and_no_file_is_left(tmp_path):
    script = "from lemmacheck.refute import search; from lemmacheck.theorems.smoothness import self_bounding as t;"
    script += "print(search(t.statement, 7).instances)"

    def run(**variables):
        plain = {name: value for name, value in os.environ.items() if name != "CI"}
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=plain | variables)

    assert run(PYTHONHASHSEED="1") == run(PYTHONHASHSEED="2", CI="true")
    assert list(tmp_path.iterdir()) == []


def test_a_point_that_is_its_own_subgradient_is_found_by_chance():
    claim = Claim.of([say.Convex(f), say.Subgradient(u, f, u)], b.norm(u) <= b.norm(v))
    assert search(claim, instances=500).witness is not None
