"""The properties that notes name in words, each defined once.

A property with a definition needs nothing else: the kernel unfolds it, and the searcher evaluates it. The few
without one are primitive, and only axioms and certified constructors speak of them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .build import (
    And,
    Exists,
    ForAll,
    Implies,
    In,
    Lambda,
    Ne,
    basis,
    between,
    dimension,
    domain_of,
    grad,
    identity,
    inner,
    inverse,
    norm,
    ones,
)
from .registry import PROPERTIES, Property
from .sorts import INTEGER, REAL, ShapeError, Sort, vector
from .substitution import fresh
from .terms import Eq, Operand, Term, as_term, make


def definition(statement: Term) -> Term | None:
    """What an `is` statement means, or None if its property is primitive."""
    return PROPERTIES[statement.data].definition(*statement.args)


def _property(
    phrase: str, on_a_domain: int | None = None, **fields: Any
) -> Callable[[Callable[..., Term | None]], Callable[..., Term]]:
    """Register a definition and return the constructor of its statements.

    `on_a_domain` is the position of the function whose whole space is the default for the last argument. The other
    keywords are fields of its record.
    """

    def register(define: Callable[..., Term | None]) -> Callable[..., Term]:
        name, arity = define.__name__, define.__code__.co_argcount
        PROPERTIES[name] = Property(name, phrase, define, **fields)

        def state(*operands: Operand, on: Term | None = None) -> Term:
            args = [as_term(operand) for operand in operands]
            if on_a_domain is not None and len(args) == arity - 1:
                args.append(domain_of(args[on_a_domain], on))
            if len(args) != arity:
                raise ShapeError(f"{name} takes {arity - (on_a_domain is not None)} arguments, not {len(operands)}")
            define(*args)  # raises ShapeError where the arguments do not fit
            return make("is", *args, data=name)

        state.__name__, state.__doc__ = name, phrase
        return state

    return register


def _points(domain: Term, *avoiding: Term) -> tuple[Term, Term, Term]:
    """Two fresh points, and the statement that both lie in the domain."""
    member = _expect(domain, "set").parts[0]
    x, y = (fresh(name, member, domain, *avoiding) for name in "xy")
    return x, y, And(In(x, domain), In(y, domain))


def _expect(term: Term, kind: str) -> Sort:
    if term.sort.kind != kind:
        raise ShapeError(f"{term} is {term.sort}, not a {kind}")
    return term.sort


def _direction(a: Term) -> Term:
    return fresh("v", vector(_expect(a, "matrix").parts[1]), a)


# Functions


@_property("{0} is {1}-strongly convex", on_a_domain=0, at_zero="{0} is convex", graded=True, derivatives=0)
def StronglyConvex(f: Term, modulus: Term, domain: Term) -> Term:
    x, y, inside = _points(domain, f, modulus)
    α = fresh("α", REAL, f, modulus, domain)
    chord = α * f(x) + (1 - α) * f(y) - modulus / 2 * α * (1 - α) * norm(x - y) ** 2
    return ForAll([x, y, α], f(α * x + (1 - α) * y) <= chord, where=And(inside, between(0, α, 1)))


def Convex(f: Term, on: Term | None = None) -> Term:
    return StronglyConvex(f, 0, on=on)


@_property("{0} is concave", on_a_domain=0, derivatives=0)
def Concave(f: Term, domain: Term) -> Term:
    x, _, _ = _points(domain, f)
    return Convex(Lambda(x, -f(x)), domain)


@_property("{0} is strictly convex", on_a_domain=0, derivatives=0)
def StrictlyConvex(f: Term, domain: Term) -> Term:
    x, y, inside = _points(domain, f)
    α = fresh("α", REAL, f, domain)
    below = f(α * x + (1 - α) * y) < α * f(x) + (1 - α) * f(y)
    return And(Convex(f, domain), ForAll([x, y, α], below, where=And(inside, Ne(x, y), α > 0, α < 1)))


@_property("{0} is {1}-Lipschitz", on_a_domain=0, graded=True, derivatives=0)
def Lipschitz(f: Term, bound: Term, domain: Term) -> Term:
    x, y, inside = _points(domain, f, bound)
    return ForAll([x, y], norm(f(x) - f(y)) <= bound * norm(x - y), where=inside)


@_property("{0} is differentiable", derivatives=1)
def Differentiable(f: Term) -> None:
    grad(f, _points(domain_of(f))[0])


@_property("{0} is twice continuously differentiable", derivatives=2)
def TwiceDifferentiable(f: Term) -> None:
    Differentiable(f)


@_property("{0} is continuous", derivatives=0)
def Continuous(f: Term) -> None:
    Differentiable(f)


@_property("{0} is {1}-smooth", on_a_domain=0, graded=True, derivatives=1)
def Smooth(f: Term, bound: Term, domain: Term) -> Term:
    x, y, inside = _points(domain, f, bound)
    return And(Differentiable(f), ForAll([x, y], norm(grad(f, x) - grad(f, y)) <= bound * norm(x - y), where=inside))


@_property("{0} is non-negative", on_a_domain=0)
def Nonnegative(f: Term, domain: Term) -> Term:
    x, _, _ = _points(domain, f)
    return ForAll(x, f(x) >= 0, where=In(x, domain))


@_property("{0} minimises {1}", on_a_domain=1, preposition="over")
def Minimizer(point: Term, f: Term, domain: Term) -> Term:
    x, _, _ = _points(domain, f, point)
    return And(In(point, domain), ForAll(x, f(point) <= f(x), where=In(x, domain)))


@_property("{0} is a subgradient of {1} at {2}", on_a_domain=1)
def Subgradient(slope: Term, f: Term, point: Term, domain: Term) -> Term:
    _, y, _ = _points(domain, f, point, slope)
    return ForAll(y, f(y) >= f(point) + inner(slope, y - point), where=In(y, domain))


# Sets


@_property("{0} is convex")
def ConvexSet(domain: Term) -> Term:
    x, y, inside = _points(domain)
    α = fresh("α", REAL, domain)
    return ForAll([x, y, α], In(α * x + (1 - α) * y, domain), where=And(inside, between(0, α, 1)))


@_property("{0} is closed")
def Closed(domain: Term) -> None:
    _expect(domain, "set")


@_property("{0} is finite")
def Finite(domain: Term) -> None:
    _expect(domain, "set")


@_property("{0} is non-empty")
def Nonempty(domain: Term) -> Term:
    x, _, _ = _points(domain)
    return Exists(x, In(x, domain))


@_property("{0} has diameter at most {1}")
def Diameter(domain: Term, bound: Term) -> Term:
    x, y, inside = _points(domain, bound)
    return ForAll([x, y], norm(x - y) <= bound, where=inside)


# Matrices


@_property("{0} is symmetric")
def Symmetric(a: Term) -> Term:
    return Eq(a.T, a)


@_property("{0} is positive semidefinite")
def PositiveSemidefinite(a: Term) -> Term:
    v = _direction(a)
    return And(Symmetric(a), ForAll(v, inner(v, a * v) >= 0))


@_property("{0} is positive definite")
def PositiveDefinite(a: Term) -> Term:
    v = _direction(a)
    return And(PositiveSemidefinite(a), ForAll(v, Implies(Ne(v, 0), inner(v, a * v) > 0)))


@_property("{0} ⪯ {1}")
def Loewner(lower: Term, upper: Term) -> Term:
    return PositiveSemidefinite(upper - lower)


@_property("{0} is invertible")
def Invertible(a: Term) -> Term:
    unit = identity(_expect(a, "matrix").parts[0])
    return And(Eq(a * inverse(a), unit), Eq(inverse(a) * a, unit))


@_property("{0} is orthogonal")
def Orthogonal(a: Term) -> Term:
    unit = identity(_expect(a, "matrix").parts[0])
    return And(Eq(a.T * a, unit), Eq(a * a.T, unit))


@_property("the eigenvalues of {0} are real and positive")
def PositiveSpectrum(a: Term) -> None:
    inverse(a)


def _entries(a: Term, holds: Callable[[Term, Term, Term], Term]) -> Term:
    rows, columns = _expect(a, "matrix").parts
    i, j = fresh("i", INTEGER, a), fresh("j", INTEGER, a)
    inside = And(between(1, i, dimension(rows)), between(1, j, dimension(columns)))
    return ForAll([i, j], holds(i, j, inner(basis(i, rows), a * basis(j, columns))), where=inside)


@_property("{0} is diagonal")
def Diagonal(a: Term) -> Term:
    return And(Symmetric(a), _entries(a, lambda i, j, entry: Implies(Ne(i, j), Eq(entry, 0))))


@_property("{0} is doubly stochastic")
def DoublyStochastic(a: Term) -> Term:
    one = ones(_expect(a, "matrix").parts[0])
    return And(_entries(a, lambda i, j, entry: entry >= 0), Eq(a * one, one), Eq(a.T * one, one))
