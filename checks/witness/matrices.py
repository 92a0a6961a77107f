"""Exact linear algebra, all of it from the characteristic polynomial."""

from __future__ import annotations

import numpy as np
from gmpy2 import mpq

from .numbers import ONE, ZERO, Interval, Number, Undecided, Undefined, is_zero, nonnegative, reciprocal, sign
from .polynomials import real_roots


def filled(shape: tuple[int, ...], value: Number) -> np.ndarray:
    return np.full(shape, value, dtype=object)


def identity(size: int) -> np.ndarray:
    return np.where(np.eye(size, dtype=bool), ONE, ZERO)


def _characteristic(a: np.ndarray) -> tuple[list[Number], np.ndarray]:
    """The coefficients of det(xI + A) from the constant upwards, and the adjugate of A (Faddeev and LeVerrier)."""
    unit = identity(len(a))
    found, adjugate = [ONE], unit
    for k in range(1, len(a) + 1):
        product = a @ adjugate
        found.append(product.trace() * mpq(1, k))
        adjugate = unit * found[-1] - product if k < len(a) else adjugate
    return found[::-1], adjugate


def determinant(a: np.ndarray) -> Number:
    return _characteristic(a)[0][0]


def inverse(a: np.ndarray) -> np.ndarray:
    found, adjugate = _characteristic(a)
    return adjugate * reciprocal(found[0])


def is_symmetric(a: np.ndarray) -> bool:
    return all(a[i, j] is a[j, i] or not sign(a[i, j] - a[j, i]) for i in range(len(a)) for j in range(i))


def is_semidefinite(a: np.ndarray) -> bool:
    """A symmetric matrix has no negative eigenvalue exactly when det(xI + A) has no negative coefficient."""
    return is_symmetric(a) and all(map(nonnegative, _characteristic(a)[0]))


def is_definite(a: np.ndarray) -> bool:
    return is_symmetric(a) and all(sign(factor) > 0 for factor in _characteristic(a)[0])


def real_eigenvalues(a: np.ndarray) -> list[Number]:
    """In increasing order, each as often as it is repeated."""
    if len(a) == 1:
        return [a[0, 0]]
    roots = real_roots(_characteristic(-a)[0])
    ends = zip(sorted(low for low, _ in roots), sorted(high for _, high in roots), strict=True)
    return [low if low == high else Interval(low, high) for low, high in ends]


def eigenvalue(a: np.ndarray, index: int) -> Number:
    if not 1 <= index <= len(a) or not is_symmetric(a):
        raise Undefined
    return real_eigenvalues(a)[index - 1]


def eigenvector(a: np.ndarray, index: int) -> np.ndarray:
    """Of a diagonal matrix, whose eigenvectors need no roots."""
    value = eigenvalue(a, index)
    places = [k for k in range(len(a)) if is_zero(a[k, k] - value)]
    if len(places) != 1 or not all(is_zero(a[i, j]) for i in range(len(a)) for j in range(i)):
        raise Undecided
    return identity(len(a))[places[0]]
