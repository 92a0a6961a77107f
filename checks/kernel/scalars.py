"""The normal form of a number. Those made of vectors or of binders are left to `words` and `aggregates`."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from ..language.build import Inf, Lambda, Not, exp, indicator, log, sqrt
from ..language.sorts import INTEGER
from ..language.substitution import fresh, plain
from ..language.terms import Term, make, number
from .polynomial import (
    EXPONENT_LIMIT,
    Polynomial,
    accumulate,
    common_powers,
    constant,
    plus,
    power_of,
    powers,
    scaled,
    single,
    value_of,
)
from .signs import NONNEGATIVE, POSITIVE, UNKNOWN

if TYPE_CHECKING:
    from .algebra import Algebra

EXPANDED_POWER_LIMIT = 40
ONE = number(1)


def expand(algebra: Algebra, term: Term) -> Polynomial:
    scalar = algebra.scalar
    match term.op, term.args:
        case "number", _:
            return constant(mpq(term.data.numerator, term.data.denominator))
        case "add", parts:
            return reduce(lambda total, part: accumulate(total, scalar(part)), parts, {})
        case "neg", (a,):
            return scaled(scalar(a), -1)
        case "mul", (a, b):
            return algebra.times(scalar(a), scalar(b))
        case "div", (a, b):
            return algebra.times(scalar(a), reciprocal(algebra, b))
        case "pow", (a, b):
            return _power(algebra, a, b)
        case "exp", (a,):
            return _exponential(algebra, scalar(a))
        case "log", (a,):
            return _logarithm(algebra, a)
        case "sqrt", (a,):
            return _root(algebra, a)
        case "abs", (a,):
            return _absolute(algebra, a)
        case "sign", (a,):
            return scalar(indicator(number(0) < a) - indicator(a < 0))
        case "min", (a, b):
            return scalar(a + b - make("max", a, b))
        case "max", (a, b):
            return _maximum(algebra, a, b)
        case "sup", (f, domain):
            x = fresh("x", f.sort.parts[0], f)
            return scalar(plain(-Inf(Lambda(x, -f(x)), domain)))
        case "dimension" | "pi", _:
            atom = algebra.atom(term, POSITIVE)
            if term.op == "dimension":
                algebra.signs.learn(plus(atom, constant(-1)), NONNEGATIVE)
            return atom
    resolved, is_atom = algebra.resolve(term)
    return algebra.atom(resolved) if is_atom else scalar(resolved)


def _product(algebra: Algebra, factors: list[Polynomial]) -> Polynomial:
    return reduce(algebra.times, factors, constant(1))


def _factored(
    algebra: Algebra, p: Polynomial, may_leave: Callable[[int, int], bool]
) -> tuple[Any, list[tuple[int, int]], Polynomial]:
    """Write a non-zero p as a positive number, times powers of atoms, times a rest."""
    common = [pair for pair in common_powers(p) if may_leave(*pair)]
    rest = algebra.reduced(scaled(p, 1, -sum(power_of(*pair) for pair in common)))
    size = abs(rest[min(rest)]) if rest else mpq(1)
    return size, common, scaled(rest, 1 / size)


def _whole_power(algebra: Algebra, base: Term, exponent: int) -> Polynomial:
    return algebra.power(algebra.scalar(base) if exponent >= 0 else reciprocal(algebra, base), abs(exponent))


def reciprocal(algebra: Algebra, term: Term) -> Polynomial:
    match term.op, term.args:
        case "mul", (a, b):
            return algebra.times(reciprocal(algebra, a), reciprocal(algebra, b))
        case "div", (a, b):
            return algebra.times(algebra.scalar(b), reciprocal(algebra, a))
        case "pow", (a, Term("number") as k) if k.sort == INTEGER and abs(k.data) <= EXPANDED_POWER_LIMIT:
            return _whole_power(algebra, a, -int(k.data))
    p = algebra.scalar(term)
    if not p:
        return {}
    size, common, rest = _factored(algebra, p, lambda atom, exponent: True)
    factors = [constant(1 / size)]
    for index, exponent in common:
        atom = algebra.atoms[index]
        if atom.op == "div" and exponent > 0:
            factors.append(algebra.power(algebra.scalar(atom.args[1]), exponent))
        elif exponent < 0 or algebra.signs.is_nonzero_atom(index):
            factors.append(single(power_of(index, -exponent)))
        else:
            factors.append(algebra.power(algebra.atom(ONE / atom, algebra.signs.of_atom(index)), exponent))
    if value_of(rest) is not None:
        return _product(algebra, [*factors, rest])
    opposite = scaled(rest, -1)
    if not algebra.signs.of(rest) and (algebra.signs.of(opposite) or rest[min(rest)] < 0):
        factors, rest = [*factors, constant(-1)], opposite
    return _product(algebra, [*factors, algebra.atom(ONE / algebra.written(rest), algebra.signs.of(rest))])


def _power(algebra: Algebra, base: Term, exponent: Term) -> Polynomial:
    p = algebra.scalar(exponent)
    fixed, sign = value_of(p), algebra.sign(base)
    is_atom = list(algebra.scalar(base).values()) == [1]
    if fixed is not None and abs(fixed) <= (EXPONENT_LIMIT if is_atom else EXPANDED_POWER_LIMIT):
        if fixed.denominator == 1:
            return _whole_power(algebra, base, int(fixed))
        if fixed.denominator == 2:
            return _whole_power(algebra, sqrt(base), int(fixed.numerator))
    if sign == POSITIVE:
        return algebra.scalar(exp(exponent * log(base)))
    if exponent.sort == INTEGER and fixed is None:
        # Peel factors while the exponent is known to stay at or above 0, so that aⁿ⁺¹ meets a·aⁿ.
        for peeled in range(min(int(p.get(0, 0)) + 1, 4), 0, -1):
            if algebra.decide(peeled <= exponent):
                rest = algebra.atom(algebra.normal(base) ** algebra.normal(exponent - peeled), sign)
                return algebra.times(_whole_power(algebra, base, peeled), rest)
    return algebra.atom(algebra.normal(base) ** algebra.written(p), sign)


def _exponential(algebra: Algebra, p: Polynomial) -> Polynomial:
    factors = []
    for monomial, size in p.items():
        inside = algebra.written(single(monomial))
        few = size.denominator <= 2 and abs(size) <= EXPANDED_POWER_LIMIT
        if few and inside.op == "log" and algebra.sign(inside.args[0]) == POSITIVE:
            factors.append(_power(algebra, inside.args[0], algebra.written(constant(size))))
        elif few and size.denominator == 2:
            factors.append(_whole_power(algebra, sqrt(exp(inside)), int(size.numerator)))
        else:
            unit = 1 if few else abs(size)
            [atom] = algebra.atom(exp(algebra.written({monomial: mpq(unit)})), POSITIVE)
            factors.append(single(atom * int(size / unit)))
    return _product(algebra, factors)


def _prime_powers(value: Any) -> list[tuple[int, int]]:
    """A positive rational as a product of powers. Only small primes are split off."""
    found = []
    for whole, direction in ((int(value.numerator), 1), (int(value.denominator), -1)):
        for prime in range(2, 100):
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + 1
            found += [(prime, direction * count)] if count else []
        found += [(whole, direction)] if whole > 1 else []
    return found


def _logarithm(algebra: Algebra, term: Term) -> Polynomial:
    match term.op, term.args:
        case "mul" | "div", (a, b) if algebra.sign(a) == algebra.sign(b) == POSITIVE:
            return plus(algebra.scalar(log(a)), algebra.scalar(log(b)), 1 if term.op == "mul" else -1)
        case "pow", (a, b) if algebra.sign(a) == POSITIVE:
            return algebra.scalar(b * log(a))
    p = algebra.scalar(term)
    if algebra.signs.of(p) != POSITIVE:
        return algebra.atom(log(algebra.written(p)))

    def logarithm_atom(q: Polynomial) -> Polynomial:
        return algebra.atom(log(algebra.written(q)), algebra.signs.of(plus(q, constant(-1))))

    size, common, rest = _factored(algebra, p, lambda atom, _: algebra.signs.of_atom(atom) == POSITIVE)
    total = {} if value_of(rest) == 1 else logarithm_atom(rest)
    for prime, exponent in _prime_powers(size):
        accumulate(total, logarithm_atom(constant(prime)), exponent)
    for index, exponent in common:
        match atom := algebra.atoms[index]:
            case Term("exp", (a,)):
                part = algebra.scalar(a)
            case Term("sqrt", (a,)):
                part = algebra.scalar(log(a) / 2)
            case Term("div", (_, a)):
                part = algebra.scalar(-log(a))
            case _:
                part = logarithm_atom(algebra.atom(atom))
        accumulate(total, part, exponent)
    return total


def _root(algebra: Algebra, term: Term) -> Polynomial:
    match term.op, term.args:
        case "pow", (a, k) if k is number(2):
            return algebra.scalar(abs(a))
        case "inner", (a, b) if a is b:
            return algebra.scalar(make("norm", a))
        case "mul" | "div", (a, b) if algebra.sign(a) or algebra.sign(b):
            return algebra.scalar(make(term.op, sqrt(a), sqrt(b)))
    p = algebra.scalar(term)
    if not p:
        return {}

    def root_atom(q: Polynomial) -> Polynomial:
        sign = algebra.signs.of(q)
        return algebra.atom(sqrt(algebra.written(q)), sign or NONNEGATIVE, q if sign else None)

    def has_root(atom: int, exponent: int) -> bool:
        return exponent % 2 == 0 or algebra.signs.of_atom(atom) != UNKNOWN

    size, common, rest = _factored(algebra, p, has_root)
    factors = [] if value_of(rest) == 1 else [root_atom(rest)]
    for prime, exponent in _prime_powers(size):
        factors += [constant(mpq(prime) ** (exponent // 2))] + ([root_atom(constant(prime))] if exponent % 2 else [])
    for index, exponent in common:
        atom = algebra.atoms[index]
        factors.append(_whole_power(algebra, abs(atom), exponent // 2))
        if exponent % 2:
            has_rule = atom.op == "div" or (atom.op == "inner" and atom.args[0] is atom.args[1])
            factors.append(algebra.scalar(sqrt(atom)) if has_rule else root_atom(algebra.atom(atom)))
    return _product(algebra, factors)


def _absolute(algebra: Algebra, term: Term) -> Polynomial:
    p = algebra.scalar(term)
    for candidate in (p, scaled(p, -1)):
        if algebra.signs.of(candidate):
            return candidate
    if term.op in ("mul", "div"):
        return algebra.scalar(make(term.op, *map(abs, term.args)))
    size, common, rest = _factored(algebra, p, lambda atom, exponent: True)
    factors = [constant(size)]
    for part, exponent in [(rest, 1), *((single(power_of(index)), exponent) for index, exponent in common)]:
        signed = next((q for q in (part, scaled(part, -1)) if algebra.signs.of(q)), None)
        if signed is None:
            part = scaled(part, 1 if part[min(part)] > 0 else -1)
            sign = POSITIVE if algebra.signs.is_nonzero(part) else NONNEGATIVE
            signed = algebra.atom(abs(algebra.written(part)), sign, algebra.times(part, part))
        factors.append(
            algebra.power(signed if exponent > 0 else reciprocal(algebra, algebra.written(signed)), abs(exponent))
        )
    return _product(algebra, factors)


def _maximum(algebra: Algebra, a: Term, b: Term) -> Polynomial:
    for larger, smaller in ((a, b), (b, a)):
        if algebra.decide(smaller <= larger):
            return algebra.scalar(larger)
    parts = sorted((algebra.normal(a), algebra.normal(b)), key=lambda part: part.key)
    return algebra.atom(make("max", *parts), max(algebra.sign(a), algebra.sign(b)))


def truth_value(algebra: Algebra, condition: Term) -> Polynomial:
    """1 where the condition holds, and 0 elsewhere."""
    holds = algebra.decide(condition)
    if holds is not None:
        return constant(int(holds))
    match condition.op, condition.args:
        case "not", (inside,):
            return plus(constant(1), truth_value(algebra, inside), -1)
        case "lt", (left, right):
            return truth_value(algebra, Not(right <= left))
        case "and", parts:
            return _product(algebra, [truth_value(algebra, part) for part in parts])
        case "or", parts:
            return truth_value(algebra, Not(make("and", *map(Not, parts))))
    atom = algebra.atom(indicator(algebra.normal(condition)), NONNEGATIVE)
    [(index, _)] = powers(*atom)
    if index not in algebra.squares:
        algebra.squares[index] = dict(atom)
        algebra.signs.learn(plus(constant(1), atom, -1), NONNEGATIVE)
    return atom
