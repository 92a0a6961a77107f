"""The witness check accepts a counterexample only when it is one."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck.language import build as b
from lemmacheck.language import sorts
from lemmacheck.language import vocabulary as v
from lemmacheck.language.claim import Claim
from lemmacheck.language.substitution import plain
from lemmacheck.language.terms import Eq, number, symbol
from lemmacheck.witness import Instance, Witness, confirm
from lemmacheck.witness.cases import cases
from lemmacheck.witness.evaluate import Evaluator
from lemmacheck.witness.numbers import Undecided, Undefined, enclosure
from lemmacheck.witness.rules import rules_in
from lemmacheck.witness.values import Hinge, Law, Region, Spline, Table

seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)
x, y, t = symbol("x"), symbol("y"), symbol("t")
i, j, n = (symbol(name, sorts.INTEGER) for name in "ijn")
f, a = symbol("f", sorts.function(sorts.REAL)), symbol("a", sorts.sequence())


def exact(rows):
    return np.vectorize(mpq, otypes=[object])(rows)


def spline(curvature=0, slope=0, constant=0, hinges=()):
    made = tuple(Hinge(exact([1]), mpq(knot), degree, mpq(weight)) for knot, degree, weight in hinges)
    return Spline(exact([[curvature]]), exact([slope]), mpq(constant), made)


ABS = spline(slope=-1, hinges=[(0, 1, 2)])
HUBER = spline(slope=-1, constant="-1/2", hinges=[(-1, 2, "1/2"), (1, 2, "-1/2")])
TENT = spline(slope=1, hinges=[(0, 1, -2)])
STEP = spline(hinges=[(0, 0, 1)])
NEARLY = 1 - Fraction(1, 10**12)


def value(term, sizes=None, **values):
    evaluate = Evaluator(Instance(sizes or {}, {s: values[s.data] for s in term.free}))
    return evaluate(plain(term), evaluate.root)


def certified(statement, **values):
    try:
        return value(statement, **values)
    except Undecided:
        return False


@pytest.mark.parametrize(
    ("statement", "function", "expected"),
    [
        (v.Convex(f), ABS, True),
        (v.Convex(f), TENT, False),
        (v.Convex(f), STEP, False),
        (v.StronglyConvex(f, 1), HUBER, False),
        (v.StronglyConvex(f, 1, on=b.SetOf(x, abs(x) < 1)), HUBER, True),
        (v.StrictlyConvex(f), ABS, False),
        (v.Smooth(f, 1), HUBER, True),
        (v.Smooth(f, NEARLY), HUBER, False),
        (v.Smooth(f, 1000), ABS, False),
        (v.Lipschitz(f, 1), HUBER, True),
        (v.Lipschitz(f, NEARLY), TENT, False),
        (v.Lipschitz(f, 1000), STEP, False),
        (v.Lipschitz(f, 1000), spline(curvature=1), False),
        (v.Nonnegative(f), HUBER, True),
        (v.Nonnegative(f), spline(2, -2, NEARLY), False),
        (v.Minimizer(0, f), ABS, True),
        (v.Minimizer(1 - NEARLY, f), HUBER, False),
        (v.Subgradient(-1, f, 0), ABS, True),
        (v.Subgradient(1 / NEARLY, f, 0), ABS, False),
        (b.ForAll([x, y], f(y) <= f(x) + b.grad(f, x) * (y - x) + (y - x) ** 2 / 2), HUBER, True),
        (b.ForAll([x, y], f(y) <= f(x) + b.grad(f, x) * (y - x) + NEARLY * (y - x) ** 2 / 2), HUBER, False),
        (b.ForAll(x, b.grad(f, x) ** 2 >= f(x) / 10**6), HUBER, False),
    ],
)
def test_a_property_is_certified_exactly_when_it_holds(statement, function, expected):
    assert certified(statement, f=function) is expected


@pytest.mark.parametrize("term", [1 / (x - 1), b.log(x - 1), b.sqrt(-x), b.grad(f, x - 1), (x - 2) ** Fraction(1, 3)])
def test_an_undefined_operation_has_no_value(term):
    with pytest.raises(Undefined):
        value(term, x=mpq(1), f=ABS)


def test_a_tie_between_irrational_numbers_is_left_undecided():
    with pytest.raises(Undecided):
        value(b.log(6) < b.log(2) + b.log(3))


@seeded
@given(st.fractions(-30, 30, max_denominator=50))
def test_intervals_enclose_the_true_value(point):
    found = enclosure(value(b.log(1 + b.exp(x)) / b.sqrt(2 + x**2) - b.PI, x=mpq(point)))
    with mpmath.workprec(600):
        z = mpmath.mpf(point.numerator) / point.denominator
        low, high = (mpmath.mpf(int(mpq(end).numerator)) / int(mpq(end).denominator) for end in (found.low, found.high))
        assert low <= mpmath.log(1 + mpmath.exp(z)) / mpmath.sqrt(2 + z**2) - mpmath.pi <= high < low + 1e-60


@seeded
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(1, 2), st.integers(-2, 2)), max_size=3), st.integers(-4, 4))
def test_a_minimum_over_an_interval_is_no_higher_than_any_point_and_near_the_best(hinges, slope):
    function = spline(1, slope, 0, hinges)
    least = value(b.Inf(f, b.SetOf(x, b.between(-2, x, 2))), f=function)
    on_grid = min(function(mpq(k, 50)) for k in range(-100, 101))
    assert on_grid - mpq(1, 100) <= least <= on_grid


def test_argmin_needs_one_minimiser():
    assert value(b.argmin(b.Lambda(x, f(x - 3) + x**2)), f=ABS) == mpq(1, 2)
    for several in (b.Max(0, 1 - x), x**2 - abs(x)):
        with pytest.raises(Undecided):
            value(b.argmin(b.Lambda(x, several)))


def test_projections_land_on_the_nearest_point():
    region, point = symbol("C", sorts.subset(sorts.vector(2))), symbol("p", sorts.vector(2))
    wedge = Region(((exact([1, 1]), mpq(1)), (exact([-1, 0]), mpq(0))))
    assert list(value(b.project(region, point), C=wedge, p=exact([-1, 5]))) == [0, 1]
    ball = Region(ball=(exact([0, 0]), mpq(5)))
    assert list(value(b.project(region, point), C=ball, p=exact([6, 8]))) == [3, 4]


def test_an_integral_of_a_piecewise_polynomial_is_exact():
    assert value(b.Integral(t, -1, 2, t * f(t)), f=ABS) == mpq(7, 3)


@seeded
@given(st.lists(st.integers(-3, 3), min_size=9, max_size=9))
def test_matrix_functions_agree_with_numpy(entries):
    matrix, m = np.reshape(entries, (3, 3)), symbol("M", sorts.matrix(3, 3))
    assert float(value(b.det(m), M=exact(matrix.tolist()))) == pytest.approx(np.linalg.det(matrix), abs=1e-9)
    middle = enclosure(value(b.eigenvalue(m + m.T, 2), M=exact(matrix.tolist())))
    assert float(middle.low) == pytest.approx(np.linalg.eigvalsh(matrix + matrix.T)[1], abs=1e-9)


def test_summing_over_counts_agrees_with_summing_over_sequences():
    law, sample = symbol("D", sorts.distribution(sorts.REAL)), symbol("S", sorts.sequence())

    def mean(position):
        swapped = b.Sum(j, 1, 5, b.replaced(sample, i, y)(position(j))) ** 3
        body = b.Sum(i, 1, 5, b.Expect(y, law, swapped * sample(i))) * sample(2)
        return value(b.Expect(sample, b.iid(law, 5), body), D=Law((mpq(-1), mpq(2)), (mpq(1, 3), mpq(2, 3))))

    # Writing j + 0 for j hides the symmetry.
    assert mean(lambda k: k) == mean(lambda k: k + 0) != 0


def refutation(claim, rules=(), **values):
    return confirm(claim, cases(claim)[0], Instance({}, {s: values[s.data] for s in claim.symbols}, rules))


def test_a_witness_needs_every_hypothesis_and_a_failing_goal():
    claim = Claim.of([x > 0], x**2 >= x)
    assert refutation(claim, x=mpq(1, 2)).counterexample().left.text == "1/4"
    assert refutation(claim, x=mpq(1)) is None
    with pytest.raises(Undecided):
        refutation(Claim.of([x > 1], claim.goal), x=mpq(1, 2))


@pytest.mark.parametrize("wrong", [0.5, mpq(1, 2)])
def test_a_value_of_the_wrong_sort_is_refused(wrong):
    with pytest.raises(Undecided):
        refutation(Claim.of([], n * n >= n), n=wrong)


def test_a_hypothesis_about_every_index_is_checked_beyond_the_table():
    falling = b.ForAll(i, a(i + 1) <= a(i) - 1, where=i >= 1)
    claim = Claim.of([falling, b.ForAll(i, a(i) >= 0, where=i >= 1)], a(1) <= 0)
    for rules in ((), rules_in(plain(falling))[:1]):
        with pytest.raises(Undecided):
            refutation(claim, rules, a=Table({k: mpq(100 - k) for k in range(1, 5)}))


def test_a_rule_must_be_one_of_the_hypotheses():
    with pytest.raises(Undecided):
        refutation(Claim.of([x >= 0], x >= 0), rules_in(Eq(x, number(-1))), x=mpq(1))


def test_only_the_check_makes_a_witness():
    claim = Claim.of([], x >= 0)
    with pytest.raises(TypeError):
        Witness(object(), claim, cases(claim)[0], Evaluator(Instance({}, {})))
