"""Constructors for everything that Python's operators do not spell."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from . import sorts
from .sorts import INTEGER, REAL, USUAL_SIZE, Dimension, Sort
from .substitution import fresh, substitute
from .terms import Eq, Operand, Term, as_term, make, number

TRUE = make("and")
FALSE = make("or")
PI = make("pi", sort=REAL)


def _node(op: str, *args: Operand) -> Term:
    return make(op, *map(as_term, args))


def named(name: str, value: Operand) -> Term:
    """An abbreviation: it prints as its name and means its value."""
    return make("named", as_term(value), data=name)


def dimension(size: Dimension) -> Term:
    """A size as a number in a formula. A named size is at least 1."""
    return number(size) if isinstance(size, int) else make("dimension", data=size, sort=INTEGER)


# Scalars


def exp(x: Operand) -> Term:
    return _node("exp", x)


def log(x: Operand) -> Term:
    return _node("log", x)


def sqrt(x: Operand) -> Term:
    return _node("sqrt", x)


def ceil(x: Operand) -> Term:
    return _node("ceil", x)


def floor(x: Operand) -> Term:
    return _node("floor", x)


def sign(x: Operand) -> Term:
    return _node("sign", x)


def Max(*values: Operand) -> Term:
    return reduce(lambda left, right: make("max", left, right), map(as_term, values))


def Min(*values: Operand) -> Term:
    return reduce(lambda left, right: make("min", left, right), map(as_term, values))


def If(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return _node("if", condition, then, otherwise)


def indicator(condition: Term) -> Term:
    return If(condition, 1, 0)


# Vectors and matrices. A number counts as a vector of length 1.


def inner(left: Operand, right: Operand) -> Term:
    u, v = as_term(left), as_term(right)
    if u.sort.kind == v.sort.kind == "matrix":
        return trace(u.T * v)
    return u * v if u.sort.is_scalar and v.sort.is_scalar else make("inner", u, v)


def norm(x: Operand) -> Term:
    """The Euclidean norm, which for a matrix is the Frobenius norm."""
    x = as_term(x)
    if x.sort.kind == "matrix":
        return sqrt(inner(x, x))
    return abs(x) if x.sort.is_scalar else make("norm", x)


def norm1(x: Term) -> Term:
    return make("norm1", x)


def norm_inf(x: Term) -> Term:
    return make("norm_inf", x)


def spectral_norm(a: Term) -> Term:
    return make("spectral_norm", a)


def outer(u: Term, v: Term) -> Term:
    return make("outer", u, v)


def inverse(a: Term) -> Term:
    return make("inverse", a)


def trace(a: Term) -> Term:
    return make("trace", a)


def det(a: Term) -> Term:
    return make("det", a)


def diag(v: Term) -> Term:
    return make("diag", v)


def identity(size: Dimension = USUAL_SIZE) -> Term:
    return make("identity", sort=sorts.matrix(size, size))


def ones(size: Dimension = USUAL_SIZE) -> Term:
    return make("ones", sort=sorts.vector(size))


def basis(index: Operand, size: Dimension = USUAL_SIZE) -> Term:
    return make("basis", as_term(index), sort=sorts.vector(size))


def eigenvalue(a: Term, index: Operand) -> Term:
    """Of a symmetric matrix, in increasing order from index 1."""
    return _node("eigenvalue", a, index)


def eigenvector(a: Term, index: Operand) -> Term:
    """The member of an orthonormal eigenbasis that goes with `eigenvalue(a, index)`."""
    return _node("eigenvector", a, index)


# Functions, sums and expectations


def Lambda(variable: Term, body: Operand) -> Term:
    return _node("lambda", variable, body)


def grad(f: Term, x: Operand) -> Term:
    """The gradient at x, or the derivative of a function of one number."""
    return _node("grad", f, x)


def hessian(f: Term, x: Operand) -> Term:
    if as_term(x).sort.is_scalar:
        t = fresh("t", REAL, f)
        return grad(Lambda(t, grad(f, t)), x)
    return _node("hessian", f, x)


def Sum(index: Term, low: Operand, high: Operand, body: Operand) -> Term:
    """Both limits are included, and the sum is 0 when high < low."""
    return _node("sum", index, body, low, high)


def Product(index: Term, low: Operand, high: Operand, body: Operand) -> Term:
    return _node("product", index, body, low, high)


def Integral(variable: Term, low: Operand, high: Operand, body: Operand) -> Term:
    return _node("integral", variable, body, low, high)


def Expect(variable: Term, law: Term, body: Operand) -> Term:
    """The mean over one draw. Nested means draw independently."""
    return _node("expect", variable, body, law)


def iid(law: Term, size: Operand) -> Term:
    """The law of a sample, a sequence whose entries 1, ..., size are independent draws."""
    return _node("iid", law, size)


def replaced(sample: Term, index: Operand, entry: Term) -> Term:
    """The sequence with one entry replaced."""
    j = fresh("j", INTEGER, sample, as_term(index), entry)
    return Lambda(j, If(Eq(j, index), entry, sample(j)))


def domain_of(f: Term, over: Term | None = None) -> Term:
    if f.sort.kind != "function":
        raise sorts.ShapeError(f"{f} is {f.sort}, not a function")
    return universe(f.sort.parts[0]) if over is None else over


def Inf(f: Term, over: Term | None = None) -> Term:
    return make("inf", f, domain_of(f, over))


def Sup(f: Term, over: Term | None = None) -> Term:
    return make("sup", f, domain_of(f, over))


def argmin(f: Term, over: Term | None = None) -> Term:
    """A minimiser. It is undefined where there is none."""
    return make("argmin", f, domain_of(f, over))


def project(onto: Term, x: Operand) -> Term:
    """The nearest point of a non-empty closed convex set."""
    return _node("project", onto, x)


# Sets and logic


def universe(member: Sort) -> Term:
    return make("universe", sort=sorts.subset(member))


def SetOf(variable: Term, condition: Term) -> Term:
    return make("set_of", variable, condition)


def choice(variable: Term, condition: Term) -> Term:
    """Some value that meets the condition, if any does. Proofs use it to name a thing that exists."""
    return make("choice", SetOf(variable, condition))


def integers(low: Operand, high: Operand) -> Term:
    """The set {low, ..., high}."""
    k = fresh("k", INTEGER, as_term(low), as_term(high))
    return SetOf(k, between(low, k, high))


def In(x: Operand, collection: Term) -> Term:
    member = _node("member", x, collection)
    if collection.op == "set_of":
        return substitute(collection.args[1], {collection.args[0]: member.args[0]})
    return TRUE if collection.op == "universe" else member


def between(low: Operand, x: Operand, high: Operand) -> Term:
    return And(_node("le", low, x), _node("le", x, high))


def conjuncts(statement: Term) -> list[Term]:
    return [part for arg in statement.args for part in conjuncts(arg)] if statement.op == "and" else [statement]


def And(*statements: Term) -> Term:
    parts = [part for statement in statements for part in conjuncts(as_term(statement))]
    return parts[0] if len(parts) == 1 else make("and", *parts)


def Or(*statements: Term) -> Term:
    return statements[0] if len(statements) == 1 else _node("or", *statements)


def Not(statement: Term) -> Term:
    return _node("not", statement)


def Ne(left: Operand, right: Operand) -> Term:
    return Not(Eq(left, right))


def Implies(condition: Term, conclusion: Term) -> Term:
    return conclusion if condition is TRUE else _node("implies", condition, conclusion)


def Iff(left: Term, right: Term) -> Term:
    return And(Implies(left, right), Implies(right, left))


def ForAll(variables: Term | Sequence[Term], body: Term, where: Term = TRUE) -> Term:
    return _quantified("forall", variables, Implies(where, body))


def Exists(variables: Term | Sequence[Term], body: Term) -> Term:
    return _quantified("exists", variables, body)


def _quantified(op: str, variables: Term | Sequence[Term], body: Term) -> Term:
    for variable in reversed([variables] if isinstance(variables, Term) else variables):
        body = _node(op, variable, body)
    return body
