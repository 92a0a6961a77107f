"""Each method of the prover, on a true claim and on a false neighbour of it."""

from fractions import Fraction

import pytest
from lemmacheck import (
    And,
    Claim,
    Closed,
    Convex,
    ConvexSet,
    Count,
    Differentiable,
    Distribution,
    Eq,
    Example,
    Expect,
    ForAll,
    Function,
    In,
    Integer,
    Integral,
    Lambda,
    Lipschitz,
    Loss,
    Matrix,
    Max,
    Minimizer,
    Ne,
    Nonempty,
    Positive,
    PositiveDefinite,
    PositiveSemidefinite,
    Real,
    Sample,
    Sequence,
    Set,
    Smooth,
    StronglyConvex,
    Subgradient,
    Sum,
    Symmetric,
    TwiceDifferentiable,
    Vector,
    argmin,
    between,
    dimension,
    eigenvalue,
    exp,
    grad,
    hessian,
    identity,
    iid,
    indicator,
    inner,
    inverse,
    log,
    norm,
    norm1,
    norm_inf,
    outer,
    project,
    spectral_norm,
    sqrt,
    trace,
)
from lemmacheck.prove import prove
from lemmacheck.prove.proof import BUDGET
from lemmacheck.theorems import lemmas, library

x, y, g, best, f, C = Vector("x"), Vector("y"), Vector("g"), Vector("x*"), Function("f"), Set("C")
η, β, μ, ρ, λ, s, t = Positive("η"), Positive("β"), Positive("μ"), Positive("ρ"), Positive("λ"), Real("s"), Real("t")
i, j, n, A, B, d = Integer("i"), Integer("j"), Count("n"), Matrix("A"), Matrix("B"), dimension("d")
xs, gs, a, b = Sequence("p", of=x), Sequence("h", of=x), Sequence("a"), Sequence("b")
ℓ, S, D, z, X = Loss("ℓ"), Sample("S"), Distribution("D"), Example("z"), Function("X", of=Example("z"))

each = between(1, i, n)
closed_convex = [ConvexSet(C), Closed(C), Nonempty(C)]
descent = ForAll(i, Eq(xs[i + 1], xs[i] - grad(f, xs[i]) / β), where=i >= 0)
learner = argmin(Lambda(x, Sum(j, 1, n, ℓ(x, S[j])) / n + λ / 2 * norm(x) ** 2))
mean = Expect(z, D, X(z))
softplus = Lambda(x, log(1 + exp(inner(x, g))))


def total(body):
    return Sum(i, 1, n, body)


def mass(time):
    return total(W[time][i])


k, fs, W = Count("k"), Sequence("f", of=f), Sequence("W", of=a)
risk = Lambda(x, total(fs[i](x)) / n)
smooth_terms = [ForAll(i, Convex(fs[i]), where=each), ForAll(i, Smooth(fs[i], β), where=each)]
growth = [Eq(a[1], 1), ForAll(i, Eq(a[i + 1], a[i] * exp(b[i])), where=i >= 1)]
weights = [ForAll(i, Eq(W[1][i], 1)), ForAll([j, i], Eq(W[j + 1][i], W[j][i] * exp(a[j] * b[i])), where=j >= 1)]

# Each case is true at c = 1 and false at c = 1/2.
CASES = {
    "squares with parameters": lambda c: ([], norm(x + y) ** 2 <= c * (1 + η) * (norm(x) ** 2 + norm(y) ** 2 / η)),
    "interpolation": lambda c: (
        [Smooth(f, β), Convex(f)],
        norm(grad(f, x) - grad(f, y)) ** 2 <= c * β * inner(grad(f, x) - grad(f, y), x - y),
    ),
    "a property spelled out": lambda c: (
        [Differentiable(f), ForAll([x, y], norm(grad(f, y) - grad(f, x)) <= β * norm(y - x))],
        f(g) <= f(0 * g) + inner(grad(f, 0 * g), g) + c * β / 2 * norm(g) ** 2,
    ),
    "an auxiliary point": lambda c: (
        [Smooth(f, β), ForAll(y, f(y) >= s)],
        norm(grad(f, x)) ** 2 <= c * 2 * β * (f(x) - s),
    ),
    "subgradients": lambda c: (
        [StronglyConvex(f, μ), Subgradient(g, f, x), Minimizer(best, f)],
        μ * norm(x - best) <= c * norm(g),
    ),
    "projections": lambda c: (closed_convex, norm(project(C, x) - project(C, y)) <= c * norm(x - y)),
    "Jensen": lambda c: ([Convex(f)], f(total(xs[i]) / n) <= c * total(f(xs[i])) / n),
    "telescoping": lambda c: (
        [ForAll(i, Eq(xs[i + 1], xs[i] - η * gs[i]), where=each)],
        total(inner(gs[i], xs[i] - y)) <= c * (norm(xs[1] - y) ** 2 / η + η * total(norm(gs[i]) ** 2)) / 2,
    ),
    "induction on a rate": lambda c: (
        [Smooth(f, β), StronglyConvex(f, μ), Minimizer(best, f), descent],
        norm(xs[n] - best) ** 2 <= c * (1 - μ / β) ** n * norm(xs[0] - best) ** 2,
    ),
    "a contracting step": lambda c: (
        [Smooth(f, β), StronglyConvex(f, μ), Minimizer(best, f), descent],
        f(xs[n]) - f(best) <= c * (1 - μ / β) ** n * (f(xs[0]) - f(best)),
    ),
    "an exponential rate": lambda c: (
        [Smooth(f, β), StronglyConvex(f, μ), Minimizer(best, f), descent],
        f(xs[n]) - f(best) <= c * exp(-n * μ / β) * (f(xs[0]) - f(best)),
    ),
    "the size of an inner product": lambda c: (
        [norm(x) <= ρ, norm(y - g) <= η],
        abs(inner(y, x) - inner(g, x)) + s <= c * ρ * η + s,
    ),
    "a second derivative": lambda c: ([], Smooth(Lambda(t, sqrt(1 + t**2)), c)),
    "a sample size": lambda c: ([η < 1, n >= log(ρ / μ) / η], ρ * (1 - η) ** n <= c * μ),
    "a scaled inverse": lambda c: (
        [],
        Minimizer(
            c * inverse(A.T * A / n + λ * identity()) * A.T * y / n,
            Lambda(x, norm(y - A * x) ** 2 / n + λ * norm(x) ** 2),
        ),
    ),
    "induction on a sum": lambda c: ([], total(1 / sqrt(i)) <= c * 2 * sqrt(n)),
    "a geometric series": lambda c: ([η < 1], Sum(i, 0, n, η**i) <= c / (1 - η)),
    "Cauchy–Schwarz for sums": lambda c: ([], total(a[i] * b[i]) ** 2 <= c * total(a[i] ** 2) * total(b[i] ** 2)),
    "orthogonal terms": lambda c: (
        [ForAll([i, j], Eq(inner(xs[i], xs[j]), 0), where=And(each, between(1, j, n), Ne(i, j)))],
        norm(total(xs[i])) ** 2 <= c * total(norm(xs[i]) ** 2),
    ),
    "Hölder": lambda c: ([], inner(x, y) <= c * norm1(x) * norm_inf(y)),
    "the 1-norm": lambda c: ([], norm1(x) - norm1(y) <= c * norm1(x + y)),
    "the spectral norm": lambda c: ([], spectral_norm(A * B) <= c * spectral_norm(A) * spectral_norm(B)),
    "a smooth function's Hessian": lambda c: (
        [TwiceDifferentiable(f), Smooth(f, β)],
        PositiveSemidefinite(c * β * identity() - hessian(f, x)),
    ),
    "cases": lambda c: ([], abs(Max(0, 1 - s) - Max(0, 1 - t)) <= c * abs(s - t)),
    "derivatives": lambda c: ([], log(exp(t) + exp(-t)) <= log(2) + c * t**2 / 2),
    "an integral": lambda c: (
        [Smooth(f, β)],
        Integral(t, 0, 1, inner(grad(f, x + t * g) - grad(f, x), g)) <= c * β / 2 * norm(g) ** 2,
    ),
    "a Hessian": lambda c: ([], inner(y, hessian(softplus, x) * y) <= c * inner(g, y) ** 2 / 4),
    "inverses": lambda c: ([PositiveSemidefinite(A)], norm(inverse(A + λ * identity()) * x) <= c * norm(x) / λ),
    "a guessed inverse": lambda c: (
        [],
        Eq(inverse(identity() + outer(x, x)), identity() - c * outer(x, x) / (1 + norm(x) ** 2)),
    ),
    "the semidefinite order": lambda c: (
        [PositiveDefinite(A), PositiveDefinite(B), PositiveSemidefinite(B - A)],
        inner(x, inverse(B) * x) <= c * inner(x, inverse(A) * x),
    ),
    "eigenvalues": lambda c: (
        [Symmetric(A), PositiveSemidefinite(B)],
        trace(A * B) <= c * eigenvalue(A, d) * trace(B),
    ),
    "the variance of a mean": lambda c: (
        [],
        Eq(Expect(S, iid(D, n), (total(X(S[i])) / n - mean) ** 2), c * Expect(z, D, (X(z) - mean) ** 2) / n),
    ),
    "a bounded variable": lambda c: (
        [ForAll(z, between(0, X(z), ρ))],
        Expect(z, D, (X(z) - mean) ** 2) <= c * ρ**2 / 4,
    ),
    "a composed function": lambda c: ([Convex(f)], StronglyConvex(Lambda(x, f(A * x) + c * λ * norm(x) ** 2), 2 * λ)),
    "a constrained minimiser": lambda c: (
        [Minimizer(best, f, on=C), Convex(f), Differentiable(f), ConvexSet(C), In(x, C)],
        inner(grad(f, best), x - best) <= c * (f(x) - f(best)),
    ),
    "a mean of smooth functions": lambda c: (
        smooth_terms,
        norm(grad(risk, x) - grad(risk, y)) ** 2 <= c * β * inner(grad(risk, x) - grad(risk, y), x - y),
    ),
    "a penalised mean": lambda c: (smooth_terms, Smooth(Lambda(x, risk(x) + λ * norm(x) ** 2), β + 2 * c * λ)),
    "the increments of an update": lambda c: (
        [ForAll(i, Eq(xs[i], xs[i - 1] + a[i] * gs[i]), where=each)],
        Eq(inner(y, xs[n] - xs[0]), c * total(a[i] * inner(y, gs[i]))),
    ),
    "an update by a factor": lambda c: (growth, Eq(log(a[n + 1]), c * total(b[i]))),
    "telescoping logarithms": lambda c: (
        weights,
        Eq(log(mass(k + 1)), c * log(n) + Sum(j, 1, k, log(mass(j + 1) / mass(j)))),
    ),
    "one weight among many": lambda c: (
        [*weights, between(1, j, n)],
        log(W[k + 1][j]) <= log(c * mass(k + 1)),
    ),
    "a common weight": lambda c: (
        [ForAll(i, And(a[i] >= 0, b[i] >= 0), where=each)],
        total(a[i] * exp(-η * b[i])) <= total(a[i] * (1 - η * b[i] + c * η**2 * b[i] ** 2 / 2)),
    ),
    "an indicator under a loss": lambda c: (
        [],
        total(log(2) * indicator(inner(x, gs[i]) <= 0)) / n <= c * total(log(1 + exp(-inner(x, gs[i])))) / n,
    ),
    "a combination of vectors": lambda c: (
        [],
        norm(total(a[i] * xs[i])) ** 2 <= c * total(a[i] ** 2) * total(norm(xs[i]) ** 2),
    ),
    "a second moment": lambda c: (
        [Eq(mean, 0), Expect(z, D, X(z) ** 2) <= 1],
        Expect(S, iid(D, n), abs(total(X(S[i])))) <= c * sqrt(n),
    ),
    "summation by parts": lambda c: (
        [n >= 2],
        Eq(
            total(sqrt(i) * (a[i] - a[i + 1])),
            c * (a[1] + s) + Sum(i, 2, n, (a[i] + s) * (sqrt(i) - sqrt(i - 1))) - sqrt(n) * (a[n + 1] + s),
        ),
    ),
    "a sum and a term beside it": lambda c: (
        [n >= 2, ForAll(i, norm(xs[i] - y) <= ρ, where=i >= 1)],
        norm(xs[1] - y) ** 2 + Sum(i, 2, n, norm(xs[i] - y) ** 2 * (sqrt(i) - sqrt(i - 1)))
        <= c * ρ**2 + ρ**2 * Sum(i, 2, n, sqrt(i) - sqrt(i - 1)),
    ),
    "a condition number": lambda c: ([β > 1, μ < ρ, i >= β * log(ρ / μ)], ρ * (1 - 1 / β) ** i <= c * μ),
    "an inverse on the left": lambda c: (
        [PositiveDefinite(A)],
        Eq(inverse(A + outer(x, x)) * x, c / (1 + inner(x, inverse(A) * x)) * (inverse(A) * x)),
    ),
    "the risk of a regularised learner": lambda c: (
        [ForAll(z, Convex(ℓ(z))), ForAll(z, Lipschitz(ℓ(z), ρ))],
        Expect(S, iid(D, n), Expect(z, D, ℓ(learner, z)))
        <= Expect(z, D, ℓ(y, z)) + (2 * c - 1) * (λ / 2 * norm(y) ** 2 + 2 * ρ**2 / (λ * n)),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_true_claim_is_proved(name):
    assert prove(Claim.of(*CASES[name](1)), lemmas()) is not None


@pytest.mark.parametrize("name", CASES)
def test_its_false_neighbour_is_not(name):
    assert prove(Claim.of(*CASES[name](Fraction(1, 2))), lemmas(), budget=BUDGET // 5) is None


def test_an_earlier_line_serves_as_a_premise_at_other_points():
    earlier = Claim.of([], f(x) <= norm(x))
    later = Claim.of([], total(f(xs[i])) <= total(norm(xs[i])))
    assert prove(later) is None
    assert prove(later, premises=[earlier]) is not None


drift = norm(xs[i + 1] - gs[i + 1]) - norm(xs[i] - gs[i])
long_step = x - η * grad(risk, x) - y + η * grad(risk, y)

# Earlier lines, then a goal that follows from them at c = 1 and does not at c = 1/2.
SEQUELS = {
    "a chain": lambda c: (
        [([], norm(long_step) <= 2 * norm(x)), ([norm(x) <= ρ], 2 * norm(x) <= 2 * ρ)],
        ([*smooth_terms, norm(x) <= ρ], norm(long_step) <= c * 2 * ρ),
    ),
    "a substitution": lambda c: ([([], Eq(A * x, s * y))], ([], Eq(norm(A * x) ** 2, c * s**2 * norm(y) ** 2))),
    "logarithms": lambda c: ([([], f(x) <= exp(f(y)))], ([f(x) > 0], log(f(x)) <= c * f(y))),
    "a written sum that telescopes": lambda c: ([([i >= 1], drift <= ρ)], ([], total(drift) <= c * n * ρ)),
    "the last of many steps": lambda c: (
        [([i >= 0], drift <= ρ)],
        ([Eq(xs[0], gs[0])], norm(xs[n] - gs[n]) <= c * n * ρ),
    ),
}


@pytest.mark.parametrize("name", SEQUELS)
@pytest.mark.parametrize("c", [1, Fraction(1, 2)])
def test_a_brief_try_finds_just_what_follows_from_earlier_lines(name, c):
    earlier, line = SEQUELS[name](c)
    found = prove(Claim.of(*line), lemmas(), [Claim.of(*premise) for premise in earlier], BUDGET // 10)
    assert (found is not None) == (c == 1)


def test_a_premise_is_not_used_where_its_hypothesis_is_unknown():
    assert prove(Claim.of([], s**3 >= 0), premises=[Claim.of([s >= 0], s**3 >= 0)]) is None


def test_a_bound_that_cancels_to_nothing_does_not_stop_the_search():
    centre = total(xs[i]) / n
    spread = total(norm(xs[i] - centre) ** 2)
    assert prove(Claim.of([s > -1], f(centre) <= total(f(xs[i])) / n - s / (2 * n) * spread), lemmas()) is None


def test_a_sample_of_one_is_no_obstacle():
    stated = library()["smooth_distance_bound"].statement
    size = next(free for free in stated.goal.free if free.data == "m")
    assert prove(Claim.of([Eq(1, size), *stated.given], stated.goal), lemmas()) is not None


def test_the_search_stops_when_its_budget_is_spent():
    claim = Claim.of(*CASES["interpolation"](1))
    assert prove(claim, lemmas(), budget=10) is None
