"""The textbook foundations that proofs start from. Each function returns one instance of its axiom."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from ..language import build as b
from ..language import vocabulary as v
from ..language.build import And, Exists, ForAll, Implies, In, Lambda, Sum, between, inner, norm
from ..language.calculus import gradient
from ..language.sorts import INTEGER, REAL, Sort, vector
from ..language.substitution import fresh, rebuilt, substitute
from ..language.terms import Eq, Term, make, number
from .facts import Fact, _derive, require

Arguments = ParamSpec("Arguments")

AXIOMS: dict[str, str] = {}
"""Each axiom's name, with what it says."""


def _axiom(schema: Callable[Arguments, Term]) -> Callable[Arguments, Fact]:
    name = schema.__name__.replace("_", " ")
    AXIOMS[name] = " ".join((schema.__doc__ or "").split())

    @wraps(schema)
    def instance(*args: Arguments.args, **options: Arguments.kwargs) -> Fact:
        return _derive(schema(*args, **options), "axiom", detail=name)

    return instance


def unfold(fact: Fact) -> Fact:
    meaning = v.definition(fact.statement) if fact.statement.op == "is" else None
    require(meaning is not None, "the property has no definition")
    assert meaning is not None
    return _derive(meaning, "unfold", [fact])


def fold(statement: Term) -> Fact:
    """That a property follows from its definition."""
    meaning = v.definition(statement) if statement.op == "is" else None
    require(meaning is not None, "the property has no definition")
    assert meaning is not None
    return _derive(Implies(meaning, statement), "fold")


# Numbers


@_axiom
def induction(n: Term, start: Term, statement: Term) -> Term:
    """What holds at the start, and passes from each integer to the next, holds from the start on."""
    require(n.sort == start.sort == INTEGER and n not in start.free, "induction runs over integers from a fixed start")
    step = ForAll(n, substitute(statement, {n: n + 1}), where=And(start <= n, statement))
    return Implies(And(substitute(statement, {n: start}), step), ForAll(n, statement, where=start <= n))


@_axiom
def rounding(x: Term) -> Term:
    """x − 1 < ⌊x⌋ ≤ x ≤ ⌈x⌉ < x + 1."""
    floor, ceiling = make("floor", x), make("ceil", x)
    return And(x - 1 < floor, floor <= x, x <= ceiling, ceiling < x + 1)


@_axiom
def circle(x: Term) -> Term:
    """sin²x + cos²x = 1, sin 0 = 0 and cos 0 = 1."""
    at_zero = And(Eq(make("sin", number(0)), 0), Eq(make("cos", number(0)), 1))
    return And(Eq(make("sin", x) ** 2 + make("cos", x) ** 2, 1), at_zero)


# Sums, expectations and integrals


def within(aggregate: Term, variable: Term) -> Term:
    """That a variable lies in the range of a sum, expectation or integral."""
    return b.TRUE if aggregate.op == "expect" else between(aggregate.args[2], variable, aggregate.args[3])


@_axiom
def positivity(aggregate: Term, strict: bool) -> Term:
    """A sum, expectation or integral of non-negative values is non-negative, and of positive ones positive."""
    require(aggregate.op in ("sum", "expect", "integral"), "not a sum, expectation or integral")
    variable, body, *limits = aggregate.args
    require(not any(variable in limit.free for limit in limits), "a limit mentions the variable")
    relation = "lt" if strict else "le"
    if aggregate.op == "integral":
        has_room = make(relation, *limits)
    else:
        has_room = make("le", *limits) if strict and aggregate.op == "sum" else b.TRUE
    everywhere = ForAll(variable, make(relation, number(0), body), where=within(aggregate, variable))
    return Implies(And(everywhere, has_room), make(relation, number(0), aggregate))


@_axiom
def exchangeability(mean: Term, index: Term) -> Term:
    """Swapping one entry of an i.i.d. sample with a further independent draw changes no expectation."""
    require(
        mean.op == "expect" and mean.args[2].op == "iid" and mean.args[1].op == "expect", "not E over S of E over z"
    )
    sample, inside, law = mean.args
    draw, body, single = inside.args
    require(single is law.args[0] and sample not in law.free and draw not in law.free, "the laws differ")
    require(sample not in index.free and draw not in index.free, "the index is random")
    swapped = substitute(body, {sample: b.replaced(sample, index, draw), draw: sample(index)})
    same = Eq(mean, rebuilt(mean, [sample, rebuilt(inside, [draw, swapped, single]), law]))
    return Implies(between(1, index, law.args[1]), same)


# Calculus


def _slope_along(t: Term, body: Term, low: Term, high: Term) -> tuple[Term, Term, Term]:
    """The derivative, the condition that it exists from low to high, and the change in the body between them."""
    require(t.sort == REAL and t not in low.free + high.free, "the limits mention the variable")
    slope, condition = gradient(body, t)
    g = Lambda(t, body)
    return slope, ForAll(t, condition, where=between(low, t, high)), g(high) - g(low)


@_axiom
def mean_value(t: Term, body: Term, low: Term, high: Term) -> Term:
    """A differentiable function's chord has the slope of a tangent between its ends."""
    slope, exists, change = _slope_along(t, body, low, high)
    return Implies(And(low < high, exists), Exists(t, And(low < t, t < high, Eq(change, slope * (high - low)))))


@_axiom
def fundamental_theorem_of_calculus(t: Term, body: Term, low: Term, high: Term) -> Term:
    """The integral of a derivative is the change in the function."""
    slope, exists, change = _slope_along(t, body, low, high)
    return Implies(And(low <= high, exists), Eq(b.Integral(t, low, high, slope), change))


@_axiom
def limit(α: Term, value: Term, rate: Term) -> Term:
    """If 0 ≤ value + α·rate for every α in (0, 1), then 0 ≤ value."""
    require(α.sort == REAL and α not in value.free + rate.free, "the value or the rate moves with α")
    return Implies(ForAll(α, value + α * rate >= 0, where=And(α > 0, α < 1)), value >= 0)


@_axiom
def directional_derivative(α: Term, f: Term, x: Term, h: Term, value: Term, rate: Term, side: int) -> Term:
    """⟨∇f(x), h⟩ is the limit of (f(x + αh) − f(x))/α, so a bound on the quotients passes to it."""
    require(α.sort == REAL and not any(α in part.free for part in (f, x, h, value, rate)), "a part moves with α")
    quotients = ForAll(α, side * (f(x + α * h) - f(x)) / α + value + α * rate >= 0, where=And(α > 0, α < 1))
    return Implies(And(v.Differentiable(f), quotients), side * inner(b.grad(f, x), h) + value >= 0)


@_axiom
def chain_rule(f: Term) -> Term:
    """Sums, products and compositions of differentiable functions are differentiable."""
    x = fresh("x", f.sort.parts[0], f)
    return Implies(ForAll(x, gradient(f(x), x)[1]), v.Differentiable(f))


@_axiom
def twice_differentiable(f: Term, x: Term) -> Term:
    """A twice continuously differentiable function is differentiable, with a symmetric Hessian."""
    symmetric = v.Symmetric(b.hessian(f, x)) if x.sort.kind == "vector" else b.TRUE
    return Implies(v.TwiceDifferentiable(f), And(v.Differentiable(f), symmetric))


# Existence


@_axiom
def supporting_hyperplane(f: Term, x: Term) -> Term:
    """A function that is convex on the whole space has a subgradient at each point."""
    g = fresh("g", f.sort.parts[0], f, x)
    require(g.sort.is_linear and g.sort != INTEGER, "not a function on a vector space")
    return Implies(v.Convex(f), Exists(g, v.Subgradient(g, f, x)))


def _closed_and_convex(domain: Term) -> Term:
    require(domain.sort.parts[0] != INTEGER, "not a subset of a vector space")
    return b.TRUE if domain.op == "universe" else And(v.ConvexSet(domain), v.Closed(domain), v.Nonempty(domain))


@_axiom
def existence_of_minimisers(f: Term, modulus: Term, domain: Term) -> Term:
    """A strongly convex function on the whole space attains its minimum over a non-empty closed convex set."""
    conditions = And(modulus > 0, v.StronglyConvex(f, modulus), _closed_and_convex(domain))
    return Implies(conditions, v.Minimizer(b.argmin(f, domain), f, domain))


@_axiom
def nearest_point(domain: Term, x: Term) -> Term:
    """A non-empty closed convex set has a point nearest to any other."""
    y = fresh("y", domain.sort.parts[0], domain, x)
    return Implies(_closed_and_convex(domain), v.Minimizer(b.project(domain, x), Lambda(y, norm(y - x) ** 2), domain))


@_axiom
def whole_space(member: Sort) -> Term:
    """The whole space is closed."""
    return v.Closed(b.universe(member))


@_axiom
def finite_minimum(f: Term, domain: Term) -> Term:
    """A function attains its minimum over a finite non-empty set."""
    return Implies(And(v.Finite(domain), v.Nonempty(domain)), v.Minimizer(b.argmin(f, domain), f, domain))


@_axiom
def finite_range(domain: Term, low: Term, high: Term) -> Term:
    """A bounded set of integers is finite."""
    k = fresh("k", INTEGER, domain, low, high)
    require(domain.sort.parts[0] == INTEGER, "not a set of integers")
    return Implies(ForAll(k, between(low, k, high), where=In(k, domain)), v.Finite(domain))


@_axiom
def infimum(f: Term, domain: Term, bound: Term) -> Term:
    """A non-empty set of values with a lower bound has a greatest lower bound."""
    x, least = fresh("x", f.sort.parts[0], f, domain, bound), b.Inf(f, domain)

    def below(value: Term) -> Term:
        return ForAll(x, value <= f(x), where=In(x, domain))

    return Implies(And(v.Nonempty(domain), below(bound)), And(bound <= least, below(least)))


# Linear algebra


@_axiom
def definiteness(x: Term, y: Term) -> Term:
    """Vectors at distance 0 are equal."""
    return Implies(inner(x - y, x - y) <= 0, Eq(x, y))


@_axiom
def extensionality(x: Term, y: Term) -> Term:
    """Vectors with the same inner products, and matrices with the same action on vectors, are equal."""
    require(x.sort.kind in ("vector", "matrix"), "not vectors or matrices")
    u = fresh("u", vector(x.sort.parts[-1]), x, y)
    agree = Eq(x * u, y * u) if x.sort.kind == "matrix" else Eq(inner(u, x), inner(u, y))
    return Implies(ForAll(u, agree), Eq(x, y))


def _index(*vectors: Term) -> tuple[Term, Term]:
    require(vectors[0].sort.kind in ("vector", "matrix"), "it has no coordinates")
    return fresh("j", INTEGER, *vectors), b.dimension(vectors[0].sort.parts[0])


@_axiom
def coordinates(x: Term, y: Term) -> Term:
    """⟨x, y⟩ = Σ xⱼyⱼ."""
    j, size = _index(x, y)
    return Eq(inner(x, y), Sum(j, 1, size, x[j] * y[j]))


@_axiom
def other_norms(x: Term) -> Term:
    """‖x‖₁ = Σ|xⱼ|, and ‖x‖∞ is the largest |xⱼ|."""
    j, size = _index(x)
    inside = between(1, j, size)
    largest = And(
        ForAll(j, abs(x[j]) <= b.norm_inf(x), where=inside), Exists(j, And(inside, Eq(abs(x[j]), b.norm_inf(x))))
    )
    return And(Eq(b.norm1(x), Sum(j, 1, size, abs(x[j]))), largest)


@_axiom
def operator_norm(a: Term) -> Term:
    """‖A‖ is the largest value of ‖Ax‖ over unit vectors, and ‖Aᵀ‖ = ‖A‖."""
    x, size = fresh("x", vector(a.sort.parts[1]), a), b.spectral_norm(a)
    attained = Exists(x, And(Eq(norm(x), 1), Eq(norm(a * x), size)))
    return And(ForAll(x, norm(a * x) <= size * norm(x)), attained, Eq(b.spectral_norm(a.T), size))


@_axiom
def invertibility(a: Term) -> Term:
    """A square matrix that sends only 0 to 0 has an inverse."""
    x = fresh("x", vector(a.sort.parts[1]), a)
    return Implies(ForAll(x, Eq(x, 0), where=Eq(a * x, 0)), v.Invertible(a))


@_axiom
def trace_in_coordinates(a: Term) -> Term:
    """tr A = Σ Aⱼⱼ."""
    j, size = _index(a)
    return Eq(b.trace(a), Sum(j, 1, size, (a * b.basis(j, a.sort.parts[0]))[j]))


@_axiom
def determinant(a: Term, other: Term, x: Term, y: Term) -> Term:
    """det(AB) = det A · det B, det Aᵀ = det A, and det(I + xyᵀ) = 1 + ⟨x, y⟩."""
    rank_one = Eq(b.det(b.identity(a.sort.parts[0]) + b.outer(x, y)), 1 + inner(x, y))
    return And(Eq(b.det(a * other), b.det(a) * b.det(other)), Eq(b.det(a.T), b.det(a)), rank_one)


@_axiom
def spectral_theorem(a: Term) -> Term:
    """A symmetric matrix has an orthonormal basis of eigenvectors, listed by increasing real eigenvalue."""
    j, size = _index(a)
    k = fresh("k", INTEGER, a, j)
    q, value, inside = b.eigenvector(a, j), b.eigenvalue(a, j), between(1, j, size)
    pairs = And(inside, between(1, k, size))
    return Implies(
        v.Symmetric(a),
        And(
            ForAll(j, And(Eq(a * q, value * q), Eq(inner(q, q), 1)), where=inside),
            Eq(Sum(j, 1, size, b.outer(q, q)), b.identity(a.sort.parts[0])),
            ForAll([j, k], Eq(inner(q, b.eigenvector(a, k)), 0), where=And(pairs, b.Ne(j, k))),
            ForAll([j, k], value <= b.eigenvalue(a, k), where=And(pairs, j <= k)),
        ),
    )


@_axiom
def positive_spectrum(a: Term) -> Term:
    """Where every eigenvalue is positive, Ax = λx with x ≠ 0 gives λ > 0."""
    x, value = fresh("x", vector(a.sort.parts[0]), a), fresh("λ", REAL, a)
    return Implies(
        v.PositiveSpectrum(a), ForAll([x, value], value > 0, where=And(Eq(a * x, value * x), inner(x, x) > 0))
    )
