"""Every operator and every property is known to the kernel, the search and the witness check."""

from fractions import Fraction

import pytest
from lemmacheck import Count, Distribution, Example, Function, Integer, Matrix, Positive, Real, Set, Vector, define
from lemmacheck.language import build as b
from lemmacheck.language import sorts
from lemmacheck.language import vocabulary as v
from lemmacheck.language.claim import Claim
from lemmacheck.language.operators.common import of_numbers
from lemmacheck.language.printing import latex, text
from lemmacheck.language.registry import OPERATORS, PROPERTIES, Operator, register
from lemmacheck.language.symbolic import to_sympy
from lemmacheck.language.terms import Eq, make, subterms, symbol, zero
from lemmacheck.prove import prove
from lemmacheck.refute import QUICK, search
from lemmacheck.theorems import lemmas

s, t, p, i, n = Real("s"), Real("t"), Positive("p"), Integer("i"), Count("n")
x, y, A, B, C, f = Vector("x"), Vector("y"), Matrix("A"), Matrix("B"), Set("C"), Function("f")
φ, z, D, S = Function("φ", of=t), Example("z"), Distribution("D"), symbol("S", sorts.sequence(sorts.element()))
X, H, d = Function("X", of=z), Set("H", of=z), b.dimension("d")
parabola, cap = b.Lambda(t, t**2 + 1), b.Lambda(t, 1 - t**2)
closed_convex = [v.ConvexSet(C), v.Closed(C), v.Nonempty(C)]
form = b.inner(x, A * x)
at_least = define("{0} is at least {1}")(lambda larger, smaller: larger >= smaller)

# Each row: what it covers, hypotheses, a claim that turns on the meaning of those, and a false neighbour.
# The kernel knows of `product` and `Continuous` only that equal arguments give equal results.
EXAMPLES = [
    ("symbol number add neg mul eq", [], Eq(2 * s - s, s), Eq(2 * s + -s, 0)),
    ("div assuming", [], Eq(s / p * p, s), Eq(s / p, s * p)),
    ("pow ge", [], s**2 >= 0, s**3 >= 0),
    ("lt gt", [s > 1], b.Implies(t < 0, t < s), b.Implies(t < 2, t < s)),
    ("named", [], b.named("q", s**2) >= 0, b.named("q", s**2) > 0),
    ("described", [], at_least(s**2, 0), at_least(s**2, s)),
    ("pi", [], b.PI > 0, b.PI < 3),
    ("dimension ones", [], Eq(b.norm(b.ones()) ** 2, d), Eq(b.norm(b.ones()), d)),
    ("zero norm le", [], b.norm(zero(x.sort)) <= b.norm(x), b.norm(x) <= b.norm(zero(x.sort))),
    ("identity", [], Eq(b.identity() * x, x), Eq(b.identity() * x, -x)),
    ("basis inner", [], Eq(b.ones()[1], 1), Eq(x[1], b.norm(x))),
    ("universe", [], b.Inf(parabola) >= 0, b.Inf(parabola) >= 2),
    ("if", [], b.If(s > 0, s, 0) >= 0, b.If(s > 0, 0, s) >= 0),
    ("exp", [], b.exp(s) >= 1 + s, b.exp(s) >= 1),
    ("log", [], b.log(p) <= p - 1, b.log(p) >= 0),
    ("sqrt", [], Eq(b.sqrt(p) ** 2, p), b.sqrt(p) <= p),
    ("sin cos", [], Eq(make("sin", s) ** 2 + make("cos", s) ** 2, 1), make("sin", s) <= make("cos", s)),
    ("abs", [], abs(s) >= s, abs(s) <= s),
    ("max min", [], b.Min(s, t) <= b.Max(s, t), b.Max(s, t) <= b.Min(s, t)),
    ("sign", [], b.sign(s) * s >= 0, b.sign(s) >= 0),
    ("floor ceil", [], b.floor(s) <= b.ceil(s), b.ceil(s) <= b.floor(s)),
    ("outer trace", [], Eq(b.trace(b.outer(x, y)), b.inner(x, y)), b.trace(b.outer(x, y)) >= 0),
    ("norm1", [], b.norm(x) <= b.norm1(x), b.norm1(x) <= b.norm(x)),
    ("norm_inf", [], x[1] <= b.norm_inf(x), b.norm(x) <= b.norm_inf(x)),
    ("spectral_norm", [], b.norm(A * x) <= b.spectral_norm(A) * b.norm(x), b.spectral_norm(A) <= abs(b.trace(A))),
    ("transpose", [], Eq((A * B).T, B.T * A.T), Eq((A * B).T, A.T * B.T)),
    ("diag", [], Eq(b.diag(x).T, b.diag(x)), Eq(b.diag(x) * y, y)),
    ("inverse Invertible", [v.Invertible(A)], Eq(b.inverse(A) * (A * x), x), Eq(b.inverse(A), A)),
    (
        "det",
        [v.Invertible(A)],
        Eq(b.det(A + b.outer(x, y)), b.det(A) * (1 + b.inner(y, b.inverse(A) * x))),
        b.det(A) >= 0,
    ),
    (
        "eigenvalue eigenvector",
        [v.Symmetric(A)],
        Eq(A * b.eigenvector(A, 1), b.eigenvalue(A, 1) * b.eigenvector(A, 1)),
        Eq(A * b.eigenvector(A, 1), -b.eigenvalue(A, 1) * b.eigenvector(A, 1)),
    ),
    ("lambda apply", [], parabola(s) >= 1, cap(s) >= 0),
    ("grad", [], Eq(b.grad(parabola, s), 2 * s), Eq(b.grad(parabola, s), s)),
    (
        "hessian TwiceDifferentiable",
        [v.TwiceDifferentiable(f), v.Convex(f)],
        b.inner(y, b.hessian(f, x) * y) >= 0,
        b.inner(y, b.hessian(f, x) * y) <= 0,
    ),
    ("sum", [], Eq(b.Sum(i, 1, n, s), n * s), Eq(b.Sum(i, 1, n, i), n)),
    ("product", [], Eq(b.Product(i, 1, n, s + s), b.Product(i, 1, n, 2 * s)), Eq(b.Product(i, 1, n, s), s)),
    ("integral", [], Eq(b.Integral(t, 0, 1, 2 * t), 1), Eq(b.Integral(t, 0, 1, t), 1)),
    (
        "expect iid",
        [],
        Eq(b.Expect(S, b.iid(D, n), X(S[1])), b.Expect(z, D, X(z))),
        Eq(b.Expect(S, b.iid(D, n), X(S[1]) ** 2), b.Expect(z, D, X(z)) ** 2),
    ),
    ("inf", [], b.Inf(parabola) >= 1, b.Inf(parabola) > 1),
    ("sup", [], b.Sup(cap) <= 1, b.Sup(cap) < 1),
    ("argmin", [], parabola(b.argmin(parabola)) <= parabola(s), b.argmin(parabola) >= 1),
    ("project member Closed", closed_convex, b.In(b.project(C, x), C), b.In(2 * b.project(C, x), C)),
    ("not and or", [], b.Or(s >= 0, b.Not(b.And(s >= 0, t >= 0))), b.Or(s >= 0, b.Not(b.And(s < 0, t >= 0)))),
    ("implies forall", [], b.ForAll(t, t > 0, where=t > p), b.ForAll(t, t > p, where=t > 0)),
    ("exists", [], b.Exists(t, t > s), b.Exists(t, t**2 < s)),
    ("set_of", [], b.Inf(parabola, b.SetOf(t, t >= 1)) >= 2, b.Inf(parabola, b.SetOf(t, t >= 1)) >= 3),
    ("is StronglyConvex", [v.Convex(φ)], 2 * φ(0) <= φ(-1) + φ(1), 2 * φ(0) >= φ(-1) + φ(1)),
    ("Concave", [v.Concave(φ)], 2 * φ(0) >= φ(-1) + φ(1), 2 * φ(0) <= φ(-1) + φ(1)),
    ("StrictlyConvex", [v.StrictlyConvex(φ)], 2 * φ(0) < φ(-1) + φ(1), 2 * φ(0) + 1 < φ(-1) + φ(1)),
    ("Lipschitz", [v.Lipschitz(φ, p)], φ(1) - φ(0) <= p, φ(1) - φ(0) <= p / 2),
    ("Smooth", [v.Smooth(φ, p)], b.grad(φ, 1) - b.grad(φ, 0) <= p, b.grad(φ, 1) - b.grad(φ, 0) <= p / 2),
    ("Differentiable", [], v.Differentiable(parabola), v.Differentiable(b.Lambda(t, abs(t)))),
    ("Continuous", [v.Continuous(φ)], v.Continuous(φ), φ(0) <= φ(1)),
    ("Nonnegative", [v.Nonnegative(f)], f(x) >= 0, f(x) >= 1),
    ("Minimizer", [v.Minimizer(x, f)], f(x) <= f(y), f(y) <= f(x)),
    ("Subgradient", [v.Convex(φ), v.Subgradient(s, φ, 0)], φ(1) >= φ(0) + s, φ(1) <= φ(0) + s),
    ("ConvexSet", [], v.ConvexSet(b.SetOf(t, t >= 1)), v.ConvexSet(b.SetOf(t, t**2 >= 1))),
    ("Nonempty", [], v.Nonempty(b.SetOf(t, t > s)), v.Nonempty(b.SetOf(t, t**2 < s))),
    ("Finite", [v.Finite(H), b.In(z, H)], b.Inf(X, H) <= X(z), b.Inf(X, H) >= X(z)),
    ("Diameter", [v.Diameter(C, p), b.In(x, C), b.In(y, C)], b.norm(x - y) <= p, b.norm(x - y) <= p / 2),
    ("Symmetric", [v.Symmetric(A)], Eq(b.inner(y, A * x), b.inner(x, A * y)), form >= 0),
    ("PositiveSemidefinite", [v.PositiveSemidefinite(A)], form >= 0, v.Invertible(A)),
    ("PositiveDefinite", [v.PositiveDefinite(A)], v.Invertible(A), form >= b.norm(x) ** 2),
    ("Loewner", [v.Loewner(A, B)], form <= b.inner(x, B * x), form >= b.inner(x, B * x)),
    ("Orthogonal", [v.Orthogonal(A)], Eq(b.norm(A * x) ** 2, b.norm(x) ** 2), Eq(A * x, x)),
    ("PositiveSpectrum", [v.PositiveSpectrum(A)], b.Implies(v.Symmetric(A), form >= 0), v.Symmetric(A)),
    ("Diagonal", [v.Diagonal(A)], Eq(A.T, A), form >= 0),
    ("DoublyStochastic", [v.DoublyStochastic(A)], Eq(A * b.ones(), b.ones()), Eq(A * x, x)),
]
each_example = pytest.mark.parametrize(("names", "given", "true", "false"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
ONLY_IN_PROOFS = {"choice"}
"""A proof names with it a thing that exists. No claim can hold one, so it is never evaluated."""


def test_every_record_has_an_example():
    covered = {name for names, *_ in EXAMPLES for name in names.split()}
    assert covered == {*OPERATORS, *PROPERTIES} - ONLY_IN_PROOFS


@each_example
def test_the_kernel_proves_the_true_claim(names, given, true, false):
    used = {name for node in subterms(*given, true) for name in (node.op, node.data)}
    assert used >= set(names.split())
    assert prove(Claim.of(given, true), lemmas()) is not None


@each_example
def test_the_search_tests_the_true_claim(names, given, true, false):
    found = search(Claim.of(given, true), instances=QUICK)
    assert found.witness is None and found.instances > 0, found.reason


@each_example
def test_the_witness_check_confirms_a_counterexample_to_the_false_one(names, given, true, false):
    used = {name for node in subterms(*given, false) for name in (node.op, node.data)}
    assert used >= set(names.split())
    assert search(Claim.of(given, false), shrink=False).witness is not None


@pytest.fixture
def sigmoid():
    register(Operator("sigmoid", of_numbers(1, sorts.REAL), definition=lambda a: 1 / (1 + b.exp(-a))))
    yield lambda a: make("sigmoid", a)
    del OPERATORS["sigmoid"]


def test_an_operator_with_a_definition_needs_only_its_record(sigmoid):
    assert (text(sigmoid(s)), latex(sigmoid(s))) == ("sigmoid(s)", r"\operatorname{sigmoid}\left(s\right)")
    assert to_sympy(sigmoid(s)).subs(to_sympy(s), 0).doit() == Fraction(1, 2)
    assert prove(Claim.of([], b.grad(b.Lambda(t, sigmoid(t)), s) > 0)) is not None
    assert search(Claim.of([], sigmoid(s) <= Fraction(1, 2))).witness is not None


def test_a_name_has_only_one_record():
    with pytest.raises(ValueError, match="already an operator named exp"):
        register(Operator("exp", of_numbers(1)))
