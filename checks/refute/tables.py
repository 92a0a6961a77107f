"""Batches of functions with finitely many values. An entry is made when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from ..language.sorts import Sort
from .arrays import Array, Unsupported, lifted, stacked
from .splines import Spline, added

RANKS = {"vector": 1, "matrix": 2}


def rank(sort: Sort) -> int:
    return RANKS.get(sort.kind, 0)


def coordinates(x: Array, sort: Sort) -> Array:
    """A number, vector or matrix as a vector."""
    if sort.kind == "matrix":
        return x.reshape(*x.shape[:-2], -1)
    return x if sort.kind == "vector" else np.asarray(x, dtype=float)[..., None]


def reshaped(flat: Array, shape: tuple[int, ...]) -> Array:
    return flat.reshape(flat.shape[:-1] + shape)


def selected(options: list[tuple[Array, Any]], sort: Sort) -> Any:
    """For each instance, the value whose mask holds there."""
    values = [value for _, value in options]
    if all(isinstance(value, Spline) for value in values):
        return added([value.scaled(1.0 * mask) for mask, value in options])
    if sort.kind == "function":
        return lambda x: selected([(mask, applied(f, x, sort)) for mask, f in options], sort.parts[1])
    if sort.kind in ("set", "distribution"):
        raise Unsupported(f"{sort} that depends on a number")
    result: Array = np.nan
    for mask, value in options:
        result = np.where(lifted(mask, rank(sort)), value, result)
    return result


def applied(f: Any, x: Any, sort: Sort) -> Any:
    return f(coordinates(x, sort.parts[0])) if isinstance(f, Spline | Stack) else f(x)


@dataclass
class Table:
    """A function of an integer or an element."""

    make: Callable[[int], Any]
    sort: Sort
    entries: dict[int, Any] = field(default_factory=dict)

    def __call__(self, index: Array) -> Any:
        if isinstance(index, np.ndarray):
            known = index[np.isfinite(index)]
            low, high = (int(known.min()), int(known.max())) if known.size else (1, 1)
            if high - low > 64:
                raise Unsupported("an index that is computed from real numbers")
            return selected([(index == k, self(k)) for k in range(low, high + 1)], self.sort.parts[1])
        if index not in self.entries:
            self.entries[int(index)] = self.make(int(index))
        return self.entries[index]


@dataclass
class Lookup:
    """The batched form of `witness.values.Lookup`."""

    make: Callable[[tuple[int, ...]], Any]
    sort: Sort
    threshold: Array
    length: int | None
    elements: int | None
    """How many elements there are, if the argument is made of them."""
    entries: dict[tuple[int, ...], Any] = field(default_factory=dict)

    def __call__(self, argument: Any) -> Any:
        parts = [argument] if self.length is None else [argument(k + 1) for k in range(self.length)]
        if self.elements is None:
            part_sort = self.sort.parts[0] if self.length is None else self.sort.parts[0].parts[1]
            parts = [1 * (coordinates(part, part_sort)[..., 0] > self.threshold) for part in parts]
        if not any(isinstance(part, np.ndarray) for part in parts):
            return self._entry(tuple(map(int, parts)))
        kinds = product(range(2) if self.elements is None else range(1, self.elements + 1), repeat=len(parts))
        masks = {kind: stacked([part == k for part, k in zip(parts, kind, strict=True)]).all(0) for kind in kinds}
        return selected([(mask, self._entry(kind)) for kind, mask in masks.items()], self.sort.parts[1])

    def _entry(self, kind: tuple[int, ...]) -> Any:
        if kind not in self.entries:
            self.entries[kind] = self.make(kind)
        return self.entries[kind]


@dataclass
class Stack:
    """The batched form of `witness.values.Stack`."""

    entries: list[Spline]
    shape: tuple[int, ...]

    def __call__(self, x: Array) -> Array:
        return reshaped(stacked([entry(x) for entry in self.entries], -1), self.shape)
