"""The normal form of a vector or matrix: a combination of words, with polynomials as coefficients.

A word is a product of matrix atoms, and a vector's word ends in a vector atom. An outer product or a sum of matrices
is a word by itself, and absorbs whatever multiplies it. Sizes never enter, so a normal form holds in every dimension.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, TypeAlias

from ..language.build import And, Lambda, between, dimension, grad, indicator, inner, inverse, outer, trace
from ..language.sorts import Sort
from ..language.substitution import fresh, rebuilt, substitute
from ..language.terms import Eq, Term, make, zero
from . import scalars
from .polynomial import Polynomial, accumulate, common_powers, constant, plus, power_of, scaled, single, value_of
from .signs import NONNEGATIVE, UNKNOWN

if TYPE_CHECKING:
    from .algebra import Algebra

Word: TypeAlias = tuple[Term, ...]
Combination: TypeAlias = dict[Word, Polynomial]

AGGREGATES = ("sum", "expect", "integral")
MEASURES = ("inner", "trace", "norm", "norm1", "norm_inf", "spectral_norm")


def chained(factors: Sequence[Term]) -> Term:
    return reduce(lambda right, left: make("mul", left, right), reversed(factors))


def _order(word: Word) -> list[tuple[int, int]]:
    return [factor.key for factor in word]


def written(algebra: Algebra, combination: Combination, sort: Sort) -> Term:
    if sort.is_scalar:
        return algebra.written(combination.get((), {}))
    parts = []
    for word in sorted(combination, key=_order):
        factors = list(word) or [make("identity", sort=sort)]
        parts.append(
            chained(factors if value_of(combination[word]) == 1 else [algebra.written(combination[word]), *factors])
        )
    return make("add", *parts) if len(parts) > 1 else parts[0] if parts else zero(sort)


def add_into(algebra: Algebra, total: Combination, part: Combination, factor: Polynomial | None = None) -> Combination:
    for word, coefficient in part.items():
        if not accumulate(
            total.setdefault(word, {}), coefficient if factor is None else algebra.times(coefficient, factor)
        ):
            del total[word]
    return total


def lone_pair(combination: Combination) -> list[Word]:
    """The word, if the combination is just a product of two atoms."""
    return [word for word, c in combination.items() if len(combination) == 1 and len(word) == 2 and value_of(c) == 1]


def expand(algebra: Algebra, term: Term) -> Combination:
    if term.sort.is_scalar:
        return {(): p} if (p := algebra.scalar(term)) else {}
    of = algebra.combination
    match term.op, term.args:
        case "zero", _:
            return {}
        case "identity", _:
            return {(): constant(1)}
        case "add", parts:
            return reduce(lambda total, part: add_into(algebra, total, of(part)), parts, {})
        case "neg", (a,):
            return add_into(algebra, {}, of(a), constant(-1))
        case "mul", (a, b) if a.sort.is_scalar:
            return add_into(algebra, {}, of(b), algebra.scalar(a))
        case "div", (a, b):
            return add_into(algebra, {}, of(a), scalars.reciprocal(algebra, b))
        case "mul", (a, b):
            return _bilinear(algebra, a, b, _product)
        case "outer", (a, b):
            return _bilinear(algebra, a, b, _outer)
        case "transpose", (a,):
            return _linear(algebra, a, _transpose)
        case "inverse", (a,):
            return _inverse(algebra, a)
        case "if", (condition, a, b):
            return either(algebra, condition, a, b)
    resolved, is_atom = algebra.resolve(term)
    return _word(resolved) if is_atom else of(resolved)


def either(algebra: Algebra, condition: Term, then: Term, otherwise: Term) -> Combination:
    holds = scalars.truth_value(algebra, condition)
    total: Combination = {}
    for branch, weight in ((then, holds), (otherwise, plus(constant(1), holds, -1))):
        if weight:
            add_into(algebra, total, algebra.combination(branch), weight)
    return total


def _word(*factors: Term) -> Combination:
    return {factors: constant(1)}


def _linear(algebra: Algebra, a: Term, rule: Callable[[Algebra, Word, Sort], Combination]) -> Combination:
    total: Combination = {}
    for word, coefficient in algebra.combination(a).items():
        add_into(algebra, total, rule(algebra, word, a.sort), coefficient)
    return total


def _bilinear(algebra: Algebra, a: Term, b: Term, rule: Callable[[Algebra, Word, Word], Combination]) -> Combination:
    total: Combination = {}
    for left, p in algebra.combination(a).items():
        for right, q in algebra.combination(b).items():
            if (key := (rule, left, right)) not in algebra.products:
                algebra.products[key] = rule(algebra, left, right)
            add_into(algebra, total, algebra.products[key], algebra.times(p, q))
    return total


def _inside(algebra: Algebra, operation: Callable[..., Term], *operands: Word) -> Combination | None:
    """Move a linear operation under the sum or expectation that one of its operands is."""
    for position, word in enumerate(operands):
        if word and word[-1].op in AGGREGATES:
            variable, body, *limits = word[-1].args
            opened = algebra.local(variable.sort)
            terms = [chained(operand) for operand in operands]
            terms[position] = chained([*word[:-1], substitute(body, {variable: opened})])
            return algebra.combination(rebuilt(word[-1], [opened, operation(*terms), *limits]))
    return None


def _joined(algebra: Algebra, left: Word, right: Word) -> Word:
    while left and right and (left[-1], right[0]) in algebra.cancelling:
        left, right = left[:-1], right[1:]
    return left + right


def _product(algebra: Algebra, left: Word, right: Word) -> Combination:
    if not left or not right:
        return _word(*left, *right)
    if left[-1].op == "hessian" and left[-1].args[0].op == "lambda" and right[-1].sort.kind == "vector":
        # The Hessian times v is the gradient of the slope along v.
        (f, point), direction = left[-1].args, chained(right)
        y = fresh("y", point.sort, f, direction)
        bent, is_atom = algebra.resolve(grad(Lambda(y, inner(grad(f, y), direction)), point))
        if not is_atom:
            return algebra.combination(chained([*left[:-1], bent]))
    is_vector_sum = right[-1].sort.kind == "vector" and left[0].op not in AGGREGATES
    if not is_vector_sum and (moved := _inside(algebra, Term.__mul__, left, right)) is not None:
        return moved
    if left[0].op == "outer":
        (u, v), b = left[0].args, chained(right)
        return algebra.combination(inner(v, b) * u if b.sort.kind == "vector" else outer(u, b.T * v))
    if right[0].op == "outer":
        u, v = right[0].args
        return algebra.combination(outer(chained(left) * u, v))
    return _word(*_joined(algebra, left, right))


def _outer(algebra: Algebra, left: Word, right: Word) -> Combination:
    moved = _inside(algebra, outer, left, right)
    return _word(outer(chained(left), chained(right))) if moved is None else moved


def flipped(algebra: Algebra, word: Word) -> Word:
    def flip(factor: Term) -> Term:
        if factor.op == "transpose":
            return factor.args[0]
        if factor.op == "inverse":
            return inverse(algebra.normal(factor.args[0].T))
        return factor if factor.op == "diag" or factor in algebra.symmetric else factor.T

    return tuple(map(flip, reversed(word)))


def _transpose(algebra: Algebra, word: Word, _: Sort) -> Combination:
    if (moved := _inside(algebra, lambda a: a.T, word)) is not None:
        return moved
    return _word(outer(*reversed(word[0].args))) if word and word[0].op == "outer" else _word(*flipped(algebra, word))


def _primitive(algebra: Algebra, term: Term) -> tuple[Term, Combination]:
    """Write a non-zero combination as a number times a combination with no common factor."""
    combination = algebra.combination(term)
    if len(combination) == 1:
        [(word, coefficient)] = combination.items()
        return algebra.written(coefficient), _word(*word)
    common = sum(power_of(*pair) for pair in common_powers(m for p in combination.values() for m in p))
    first = combination[min(combination, key=_order)]
    size = first[min(first)]
    rest = {word: algebra.reduced(scaled(p, 1 / size, -common)) for word, p in combination.items()}
    return algebra.written(scaled(single(common), size)), rest


def _inverse(algebra: Algebra, a: Term) -> Combination:
    if not algebra.combination(a):
        return {}
    factor, rest = _primitive(algebra, a)
    word = next(iter(rest))
    if len(rest) == 1 and all(part.sort == a.sort for part in word):
        undoing = {left: right for left, right in sorted(algebra.cancelling, key=_order)}
        parts = [undoing.get(part, inverse(part)) for part in reversed(word)]
    else:
        parts = [inverse(written(algebra, rest, a.sort))]
    return add_into(algebra, {}, _word(*parts), scalars.reciprocal(algebra, factor))


def _number(p: Polynomial) -> Combination:
    return {(): p}


def _inner(algebra: Algebra, left: Word, right: Word) -> Combination:
    if (moved := _inside(algebra, inner, left, right)) is not None:
        return moved
    u, v = left[-1], right[-1]
    between_them = _joined(algebra, flipped(algebra, left[:-1]), right[:-1])
    if not between_them and {u.op, v.op} <= {"ones", "basis"}:
        size = dimension(u.sort.parts[0])
        if algebra.decide(And(*(between(1, index, size) for index in u.args + v.args))):
            return algebra.combination(
                size if u.op == v.op == "ones" else indicator(Eq((u.args + v.args)[0], (u.args + v.args)[-1]))
            )
    mirrored = flipped(algebra, between_them)
    first, *others = min((u, *between_them, v), (v, *mirrored, u), key=_order)
    is_square = u is v and between_them == mirrored and len(mirrored) % 2 == 0
    return _number(algebra.atom(inner(first, chained(others)), NONNEGATIVE if is_square else UNKNOWN))


def _trace(algebra: Algebra, word: Word, sort: Sort) -> Combination:
    if not word:
        return algebra.combination(dimension(sort.parts[0]))
    if (moved := _inside(algebra, trace, word)) is not None:
        return moved
    if word[0].op == "outer":
        return algebra.combination(inner(*word[0].args))
    if len(word) > 2 and (word[-1], word[0]) in algebra.cancelling:
        return algebra.combination(trace(chained(word[1:-1])))
    turns = [w[k:] + w[:k] for w in (word, flipped(algebra, word)) for k in range(len(word))]
    is_square = len(word) % 2 == 0 and any(turn == flipped(algebra, turn) for turn in turns)
    return _number(algebra.atom(trace(chained(min(turns, key=_order))), NONNEGATIVE if is_square else UNKNOWN))


def measure(algebra: Algebra, term: Term) -> Polynomial:
    """An inner product, trace or norm."""
    a = term.args[0]
    if term.op == "inner":
        return _bilinear(algebra, a, term.args[1], _inner).get((), {})
    if term.op == "trace":
        return _linear(algebra, a, _trace).get((), {})
    if not algebra.combination(a):
        return {}
    if a.op == "mul" and a.args[0].sort.is_scalar:
        return algebra.scalar(abs(a.args[0]) * make(term.op, a.args[1]))
    factor, rest = _primitive(algebra, a)
    unit = written(algebra, rest, a.sort)
    square = algebra.scalar(inner(unit, unit)) if term.op == "norm" else None
    sign = max(NONNEGATIVE, algebra.signs.of(square or {}))
    return algebra.times(algebra.scalar(abs(factor)), algebra.atom(make(term.op, unit), sign, square))
