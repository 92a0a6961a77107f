"""Arithmetic on batches. A value's own axes come last, after the axis of instances and any that binders add."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""A NumPy array, or a plain number that is the same for every instance. NaN means that there is no value."""


class Unsupported(Exception):
    """The search cannot evaluate this. The message says what."""


class TooCostly(Exception):
    """One batch has used up its share of the work."""


def lifted(x: Array, rank: int = 1) -> Array:
    """A number, ready to scale a vector or a matrix."""
    return x[(..., *[None] * rank)] if isinstance(x, np.ndarray) else x


def total(v: Array) -> Array:
    return v[..., 0] if v.shape[-1] == 1 else v.sum(-1)


def dot(u: Array, v: Array) -> Array:
    return total(u * v)


def length(v: Array) -> Array:
    return np.abs(v[..., 0]) if v.shape[-1] == 1 else np.sqrt(dot(v, v))


def outer(u: Array, v: Array) -> Array:
    return u[..., :, None] * v[..., None, :]


def times(a: Array, v: Array) -> Array:
    return dot(a, v[..., None, :])


def transposed(a: Array) -> Array:
    return np.swapaxes(a, -1, -2)


def product(a: Array, b: Array) -> Array:
    # For a short inner axis, whole-batch arithmetic beats many tiny matrix products.
    return a @ b if a.shape[-1] > 3 else sum(outer(a[..., :, k], b[..., k, :]) for k in range(a.shape[-1]))


def quotient(a: Array, b: Array) -> Array:
    return a / np.where(b == 0, np.nan, b)


def stacked(parts: list[Array], axis: int = 0) -> Array:
    whole = np.stack(np.broadcast_arrays(*parts))
    return np.moveaxis(whole, 0, axis) if axis else whole


def largest(x: Array, rank: int) -> Array:
    return np.abs(x).max(tuple(range(-rank, 0))) if rank else np.abs(x)


def _finite(a: Array) -> tuple[Array, Array]:
    """LAPACK refuses a whole batch for one NaN, so such matrices are swapped for the identity."""
    fine = np.isfinite(a).all((-1, -2))
    return np.where(lifted(fine, 2), a, np.eye(a.shape[-1])), fine


def determinant(a: Array) -> Array:
    if a.shape[-1] > 2:
        return np.linalg.det(a)
    return a[..., 0, 0] if a.shape[-1] == 1 else a[..., 0, 0] * a[..., 1, 1] - a[..., 0, 1] * a[..., 1, 0]


def inverse(a: Array) -> Array:
    """NaN for a matrix that is singular, or so nearly that its inverse would be noise."""
    size = a.shape[-1]
    if size == 1:
        return quotient(1, np.where(np.abs(a) < 1e-13, 0, a))
    volume = determinant(a)
    fine = np.abs(volume) > 1e-9 * np.prod(length(a), -1)
    if size == 2:
        found = (lifted(a[..., 0, 0] + a[..., 1, 1], 2) * np.eye(2) - a) / lifted(volume, 2)
    else:
        found = np.linalg.inv(np.where(lifted(fine, 2), a, np.eye(size)))
    return np.where(lifted(fine, 2), found, np.nan)


def spectrum(a: Array) -> tuple[Array, Array]:
    """The eigenvalues in increasing order and the eigenvectors as columns. NaN unless the matrix is symmetric."""
    if a.shape[-1] == 1:
        return a[..., 0], np.ones_like(a)
    safe, fine = _finite(a)
    values, vectors = np.linalg.eigh(safe)
    fine &= largest(a - transposed(a), 2) <= 1e-10 * largest(a, 2)
    return np.where(lifted(fine), values, np.nan), vectors


def least_eigenvalue(a: Array) -> Array:
    """Of the symmetric part."""
    if a.shape[-1] == 2:
        p, q = a[..., 0, 0], a[..., 1, 1]
        return (p + q - np.hypot(p - q, a[..., 0, 1] + a[..., 1, 0])) / 2
    if a.shape[-1] == 1:
        return a[..., 0, 0]
    safe, fine = _finite(a + transposed(a))
    return np.where(fine, np.linalg.eigvalsh(safe)[..., 0] / 2, np.nan)


def eigenvalues(a: Array) -> Array:
    safe, fine = _finite(a)
    return np.where(lifted(fine), np.linalg.eigvals(safe), np.nan)


def reflection(v: Array) -> Array:
    """An orthogonal matrix that is rational in v, and the identity for v = 0."""
    if v.shape[-1] == 1:
        return np.where(lifted(v) < 0, -1.0, 1.0)
    square = dot(v, v)
    return np.eye(v.shape[-1]) - outer(v, v) * lifted(2 / np.where(square == 0, 1, square), 2)
