"""The kernel refuses every misuse of its rules."""

import pickle
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck import (
    Claim,
    Eq,
    Exists,
    ForAll,
    Function,
    Integer,
    Lambda,
    Matrix,
    Real,
    Sequence,
    Sum,
    Vector,
    argmin,
    basis,
    dimension,
    grad,
    identity,
    inverse,
    log,
    norm,
    sqrt,
    trace,
)
from lemmacheck.kernel import axioms
from lemmacheck.kernel import facts as rules
from lemmacheck.kernel.certificate import Calculator, Summand, next_integer, square
from lemmacheck.kernel.facts import Fact, Rejected
from lemmacheck.kernel.obligations import Proved, accept, presuppositions, side_conditions
from lemmacheck.language.build import FALSE, TRUE, And, Implies, Integral, Not, Or, inner
from lemmacheck.language.sorts import ShapeError
from lemmacheck.language.terms import number
from lemmacheck.prove import prove

a, b, c, n, i = Real("a"), Real("b"), Real("c"), Integer("n"), Integer("i")
u, v, A, B, x = Vector("u"), Vector("v"), Matrix("A"), Matrix("B"), Sequence("x")
f = Function("f", of=a)
ONE = Fraction(1)


def young_certificate():
    """2⟨u, v⟩ ≤ a‖u‖² + ‖v‖²/a for a > 0, with its three summands."""
    positive = rules.assume(a > 0)
    denied = rules.assume(a * norm(u) ** 2 + norm(v) ** 2 / a + b < 2 * inner(u, v))
    summands = [
        Summand(ONE, (positive, denied)),
        Summand(ONE, (square(a * u - v),)),
        Summand(ONE, (positive, rules.assume(b >= 0))),
    ]
    return Calculator([positive]), summands


def test_a_sound_certificate_is_accepted_and_keeps_its_hypotheses():
    calculator, summands = young_certificate()
    fact = calculator.refute(summands)
    assert fact.statement is FALSE
    assert len(fact.hypotheses) == 3


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(0, 2), st.fractions(-3, 3, max_denominator=100).filter(lambda weight: weight != 1))
def test_a_changed_weight_is_rejected(position, weight):
    calculator, summands = young_certificate()
    summands[position] = replace(summands[position], weight=weight)
    with pytest.raises(Rejected):
        calculator.refute(summands)


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize(
    "mutate",
    [
        lambda summand: None,
        lambda summand: replace(summand, factors=summand.factors[:-1]),
        lambda summand: replace(summand, factors=(*summand.factors, square(b))),
        lambda summand: replace(summand, multiplier=number(1)),
        lambda summand: replace(summand, weight=1.0),
    ],
    ids=["dropped", "factor dropped", "factor added", "treated as an equation", "float weight"],
)
def test_a_mutated_summand_is_rejected(position, mutate):
    calculator, summands = young_certificate()
    summands[position] = mutate(summands[position])
    with pytest.raises(Rejected):
        calculator.refute(filter(None, summands))


def test_a_certificate_needs_a_strict_summand():
    weak = [Summand(ONE, (rules.assume(a >= 0),)), Summand(ONE, (rules.assume(a <= 0),))]
    with pytest.raises(Rejected, match="strictly"):
        Calculator().refute(weak)


def test_a_strict_fact_times_a_square_is_not_strict():
    summands = [Summand(ONE, (rules.assume(a > 0), square(b))), Summand(ONE, (rules.assume(a * b**2 <= 0),))]
    with pytest.raises(Rejected, match="strictly"):
        Calculator().refute(summands)


@pytest.mark.parametrize(
    "statement",
    [
        Eq(a / a, 1),
        Eq((a + b) / (a + b), 1),
        Eq(sqrt(a) ** 2, a),
        Eq(sqrt(a**2), a),
        Eq(sqrt(a * b), sqrt(a) * sqrt(b)),
        Eq(log(a * b), log(a) + log(b)),
        Eq(a**n * a, a ** (n + 1)),
        Eq(A * B, B * A),
        Eq(A.T, A),
        Eq(inverse(A) * (A * u), u),
        Eq(Sum(i, 1, n, 1), n),
        Eq(Sum(i, 1, n, x[i + 1] - x[i]), x[n + 1] - x[1]),
        Eq(Sum(i, 1, n, sqrt(i + 1) - sqrt(i)), sqrt(n + 1) - 1),
        Eq(norm(basis(n)), 1),
        Eq(Sum(i, 1, n, x[i]) ** 2, Sum(i, 1, n, x[i] ** 2)),
        Sum(i, 1, n, i) > 0,
        (Sum(i, 1, n, 1 / i) * 0 + n) >= 1,
    ],
    ids=str,
)
def test_what_needs_a_side_condition_is_not_evident(statement):
    with pytest.raises(Rejected):
        Calculator().evident(statement)


@pytest.mark.parametrize("f", [sqrt, log, lambda t: 1 / t], ids=["root", "logarithm", "reciprocal"])
@pytest.mark.parametrize("offset", [0, -1])
def test_a_lone_function_of_the_index_telescopes(f, offset):
    calculator = Calculator([rules.assume(n >= 2)])
    low = max(1, 1 - offset)
    steps = Sum(i, low, n, f(i + offset + 1) - f(i + offset))
    calculator.evident(Eq(steps, f(n + offset + 1) - f(number(low + offset))))
    with pytest.raises(Rejected):
        calculator.evident(Eq(steps, f(n + offset) - f(number(low + offset))))


def test_a_fact_about_a_letter_does_not_reach_a_bound_letter_of_the_same_name():
    with pytest.raises(Rejected):
        Calculator([rules.assume(a > 0)]).evident(ForAll(a, a > 0))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Fact(frozenset(), FALSE, "assume", (), None),
        lambda: replace(rules.assume(FALSE), hypotheses=frozenset()),
        lambda: pickle.dumps(rules.assume(a > 0)),
        lambda: Proved(Claim((), FALSE), rules.assume(FALSE), rules.conjoin()),
        lambda: rules.generalise(a, rules.assume(a > 0)),
        lambda: rules.generalise(b, square(b), as_stated=ForAll(a, a * b >= 0)),
        lambda: rules.generalise(number(1), Calculator().evident(number(0) < 1), as_stated=ForAll(n, number(0) < n)),
        lambda: rules.resort(Calculator().evident(Eq(trace(identity(2)), 2)), {}, {2: 3}),
        lambda: rules.modus_ponens(rules.discharge(a > 0, rules.assume(a > 0)), rules.assume(b > 0)),
        lambda: rules.by_contradiction(a > 0, rules.assume(b > 0)),
        lambda: rules.contradiction(rules.assume(a <= 0), rules.assume(a >= 0)),
        lambda: rules.antisymmetry(rules.assume(a <= b), rules.assume(b <= c)),
        lambda: rules.cases(rules.excluded_middle(a > 0), [rules.assume(a > 0)], number(0) < a),
        lambda: rules.exhibit(Exists(a, a < 0), number(1), square(number(1))),
        lambda: rules.resort(rules.assume(dimension("d") <= 1), {}, {"d": 2}),
        lambda: rules.resort(square(u), {}, {"d": 0}),
        lambda: rules.assume(Real("%1") > 0),
        lambda: next_integer(rules.assume(a < b)),
        lambda: axioms.induction(a, number(0), a >= 0),
        lambda: axioms.limit(a, a, b),
        lambda: axioms.mean_value(a, a**2, a, b),
    ],
)
def test_misuse_is_rejected(misuse):
    with pytest.raises((Rejected, ValueError)):
        misuse()


def test_an_integer_variable_takes_no_real_value():
    with pytest.raises(ShapeError):
        rules.instantiate(rules.assume(ForAll(n, n**2 >= n)), a)


def test_instantiation_captures_no_index():
    total = rules.assume(ForAll(a, Eq(Sum(i, 1, n, a * x[i]), a * Sum(i, 1, n, x[i]))))
    captured = Eq(Sum(i, 1, n, x[i] * x[i]), x[i] * Sum(i, 1, n, x[i]))
    with pytest.raises(Rejected):
        Calculator().convert(rules.instantiate(total, x[i]), captured)


def test_a_proof_may_assume_only_what_the_claim_gives():
    fact = rules.assume(a > 0)
    assert accept(Claim((a > 0,), a > 0), fact, rules.conjoin()).fact is fact
    with pytest.raises(Rejected, match="assumes more"):
        accept(Claim((), a > 0), fact, rules.conjoin())


def test_a_goal_must_be_shown_to_be_defined():
    goal = Eq(0 / a, 0)
    assert side_conditions(goal) is not TRUE
    with pytest.raises(Rejected, match="defined"):
        accept(Claim((), goal), Calculator().evident(goal), rules.conjoin())
    assert prove(Claim((), goal)) is None
    assert prove(Claim((a > 0,), goal)) is not None


def test_an_explicit_argmin_is_not_assumed_to_exist():
    assert prove(Claim((), Eq(argmin(Lambda(a, a - a**2)), Fraction(1, 2)))) is None
    assert prove(Claim((), f(argmin(f)) <= f(0))) is not None


@pytest.mark.parametrize("direction", [1, -1])
def test_a_model_with_the_wrong_sign_is_not_assumed_to_have_a_minimiser(direction):
    model = Lambda(b, f(a) + grad(f, a) * (b - a) - (b - a) ** 2 / 2)
    claim = Claim((), Eq(argmin(model), a + direction * grad(f, a)))
    assert presuppositions(claim.plain()) == []
    assert prove(claim) is None


def test_a_penalty_with_the_wrong_sign_is_not_assumed_to_leave_a_minimiser():
    g, w = Function("g"), Vector("w")
    for sign, granted in ((1, 1), (-1, 0)):
        nearby = argmin(Lambda(w, g(w) + sign * norm(w - u) ** 2 / (2 * b)))
        assert len(presuppositions(Claim((b > 0,), Eq(nearby, u)).plain())) == granted


def test_a_minimiser_is_not_granted_for_weights_that_the_claim_leaves_out():
    negative = argmin(Lambda(a, f(a) + b * a**2)) < 0
    assert len(presuppositions(Claim((b > 0,), negative).plain())) == 1
    for goal in (Exists(b, And(b > 0, negative)), Or(b <= 0, negative), Not(And(b > 0, negative))):
        assert presuppositions(Claim((), goal).plain()) == []


def test_an_integral_that_runs_backwards_must_be_defined():
    assert prove(Claim((), Eq(Integral(a, 0, -1, 0 * log(a)), 0))) is None
    assert prove(Claim((), Eq(Integral(a, 2, 1, 0 * log(a)), 0))) is not None


def test_an_undefined_condition_cannot_deny_an_implication():
    assert prove(Claim((), Not(Implies(Eq(number(1) / 0, 0), number(1) < 0)))) is None
    assert prove(Claim((), Not(Implies(Eq(number(1) / 1, 1), number(1) < 0)))) is not None


def test_more_facts_leave_the_first_calculator_as_it_was():
    first, positive = Calculator([rules.assume(b > 0)]), rules.assume(a > 0)
    first.algebra.normal(abs(a))
    assert positive.statement in first.extended([positive]).evident(Eq(abs(a), a)).hypotheses
    with pytest.raises(Rejected):
        first.evident(Eq(abs(a), a))
