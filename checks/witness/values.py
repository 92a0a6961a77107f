"""The functions, sets and distributions that an instance can hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import perm
from typing import Any, NamedTuple

import numpy as np

from .numbers import (
    ZERO,
    Interval,
    Number,
    Undecided,
    Undefined,
    integer,
    is_rational,
    maximum,
    nonnegative,
    power,
    sign,
)


class Hinge(NamedTuple):
    """weight · (⟨direction, x⟩ − knot)^degree where the bracket is non-negative, and 0 elsewhere."""

    direction: np.ndarray
    knot: Number
    degree: int
    weight: Number


@dataclass(frozen=True, eq=False)
class Spline:
    """½⟨x, Qx⟩ + ⟨b, x⟩ + c plus hinges, on the coordinates of a number, a vector or a matrix.

    Its regularity can be read off: a hinge of degree k leaves k − 1 continuous derivatives.
    """

    quadratic: np.ndarray
    linear: np.ndarray
    constant: Number
    hinges: tuple[Hinge, ...] = ()

    def has_continuous_derivatives(self, order: int) -> bool:
        return all(hinge.degree > order for hinge in self.hinges)

    def has_convex_kinks(self) -> bool:
        return all(hinge.degree > 1 or (hinge.degree == 1 and nonnegative(hinge.weight)) for hinge in self.hinges)

    def __call__(self, x: Any) -> Number:
        return self.derivative(x, 0)

    def derivative(self, x: Any, order: int, one_sided: bool = False) -> Any:
        """The value, gradient or Hessian. On a knot that breaks it, `one_sided` takes the side that the hinge is on."""
        x = np.ravel(np.array(x, dtype=object))
        symmetric = (self.quadratic + self.quadratic.T) * power(2, -1)
        if order == 0:
            total = x @ (symmetric @ x * power(2, -1) + self.linear) + self.constant
        else:
            total = symmetric @ x + self.linear if order == 1 else symmetric
        for direction, knot, degree, weight in self.hinges:
            reach = direction @ x - knot
            if degree > order and isinstance(reach, Interval):
                reach = maximum(reach, ZERO)
            elif not nonnegative(reach):
                continue
            if order and degree <= order and not one_sided and not sign(reach):
                raise Undefined
            if degree >= order:
                size = weight * perm(degree, order) * power(reach, degree - order)
                total = total + (
                    size if order == 0 else (direction if order == 1 else np.outer(*[direction] * 2)) * size
                )
        return total


@dataclass(frozen=True, eq=False)
class Stack:
    """A function with a vector or matrix for its value, and a spline for each entry."""

    entries: tuple[Spline, ...]
    shape: tuple[int, ...]

    def __call__(self, x: Any) -> np.ndarray:
        return np.array([entry(x) for entry in self.entries], dtype=object).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Table:
    """A function of an integer or an element. An entry that is not listed repeats the one before, or the first."""

    entries: Mapping[int, Any]

    def __call__(self, index: Number) -> Any:
        if is_rational(index):
            k = integer(index)
            return self.entries[k if k in self.entries else max(self._before(k), default=min(self.entries))]
        if nonnegative(index - max(self.entries)):
            return self.entries[max(self.entries)]
        if nonnegative(min(self.entries) - index):
            return self.entries[min(self.entries)]
        raise Undecided

    def _before(self, index: int) -> list[int]:
        return [key for key in self.entries if key < index]


@dataclass(frozen=True, eq=False)
class Lookup:
    """A function of anything, which sees only finitely many kinds of argument.

    An element is a kind of its own. A number, or the first coordinate of a vector, is above the threshold or is not.
    A sequence has the kinds of its first `length` entries.
    """

    entries: Mapping[tuple[int, ...], Any]
    threshold: Number
    length: int | None
    of_elements: bool

    def __call__(self, argument: Any) -> Any:
        parts = [argument] if self.length is None else [argument(k + 1) for k in range(self.length)]
        kind = tuple(integer(part) if self.of_elements else self._side(part) for part in parts)
        return self.entries[kind if kind in self.entries else min(self.entries)]

    def _side(self, part: Any) -> int:
        return int(not nonnegative(self.threshold - np.ravel(part)[0]))


@dataclass(frozen=True, eq=False)
class Region:
    """A convex set: the points with ⟨normal, x⟩ ≤ limit for each wall, within the ball if there is one."""

    walls: tuple[tuple[np.ndarray, Number], ...] = ()
    ball: tuple[np.ndarray, Number] | None = None
    is_open: bool = False
    """Whether the inequalities are strict instead."""

    def gaps(self, x: Any) -> list[Number]:
        """Concave functions that are all non-negative exactly on the set."""
        x = np.ravel(np.array(x, dtype=object))
        found = [limit - normal @ x for normal, limit in self.walls]
        if self.ball is not None:
            centre, radius = self.ball
            found.append(radius * abs(radius) - (x - centre) @ (x - centre))
        return found

    def __call__(self, x: Any) -> bool:
        return all(not nonnegative(-gap) if self.is_open else nonnegative(gap) for gap in self.gaps(x))


@dataclass(frozen=True, eq=False)
class Points:
    """A finite set."""

    members: tuple[Any, ...]

    def __call__(self, x: Any) -> bool:
        return any(not any(map(sign, np.ravel(x - member))) for member in self.members)


class Law(NamedTuple):
    """A distribution on finitely many outcomes. With a size, it is the law of that many independent draws."""

    outcomes: tuple[Any, ...]
    weights: tuple[Any, ...]
    size: int | None = None

    def is_normalised(self) -> bool:
        return all(weight > 0 for weight in self.weights) and sum(self.weights, ZERO) == 1
