"""Sparse polynomials with exact coefficients and integer exponents of either sign.

A monomial is one integer that packs the exponent of each numbered atom, so multiplying monomials is adding them.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from gmpy2 import mpq

from ..language.substitution import TooLarge

Monomial: TypeAlias = int
Polynomial: TypeAlias = dict[Monomial, Any]

EXPONENT_LIMIT = 2048
PRODUCT_LIMIT = 400_000
_BITS = 16  # room for the sum of many exponents within the limit
_HALF, _MASK = 1 << (_BITS - 1), (1 << _BITS) - 1


def power_of(atom: int, exponent: int = 1) -> Monomial:
    if abs(exponent) > EXPONENT_LIMIT:
        raise TooLarge(f"an exponent is past the limit of {EXPONENT_LIMIT}")
    return exponent << (_BITS * atom)


@lru_cache(maxsize=1 << 17)
def powers(monomial: Monomial) -> tuple[tuple[int, int], ...]:
    """The (atom, exponent) pairs."""
    pairs = []
    while monomial:
        atom = ((monomial & -monomial).bit_length() - 1) // _BITS
        exponent = (((monomial >> (_BITS * atom)) + _HALF) & _MASK) - _HALF
        pairs.append((atom, exponent))
        monomial -= power_of(atom, exponent)
    return tuple(pairs)


def constant(value: Any) -> Polynomial:
    return {0: mpq(value)} if value else {}


def single(monomial: Monomial) -> Polynomial:
    return {monomial: mpq(1)}


def value_of(p: Polynomial) -> Any:
    """The number that a constant polynomial is, else None."""
    return mpq(0) if not p else p.get(0) if len(p) == 1 else None


def accumulate(total: Polynomial, p: Polynomial, factor: Any = 1, shift: Monomial = 0) -> Polynomial:
    """Add factor · shift · p to the total, in place."""
    for monomial, coefficient in p.items():
        key = monomial + shift
        value = total.get(key, 0) + coefficient * factor
        if value:
            total[key] = value
        else:
            total.pop(key, None)
    return total


def plus(p: Polynomial, q: Polynomial, factor: Any = 1) -> Polynomial:
    return accumulate(dict(p), q, factor)


def scaled(p: Polynomial, factor: Any, shift: Monomial = 0) -> Polynomial:
    return {monomial + shift: coefficient * factor for monomial, coefficient in p.items()} if factor else {}


def product(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > PRODUCT_LIMIT:
        raise TooLarge(f"a product is past the limit of {PRODUCT_LIMIT} terms")
    total: Polynomial = {}
    for monomial, coefficient in q.items():
        accumulate(total, p, coefficient, monomial)
    return total


def atoms_of(monomials: Iterable[Monomial]) -> list[int]:
    return sorted({atom for monomial in monomials for atom, _ in powers(monomial)})


def common_powers(monomials: Iterable[Monomial]) -> list[tuple[int, int]]:
    """The least exponent of each atom, where that is not 0."""
    tables = [dict(powers(monomial)) for monomial in monomials]
    least = [(atom, min(table.get(atom, 0) for table in tables)) for atom in sorted(set().union(*tables))]
    return [pair for pair in least if pair[1]]
