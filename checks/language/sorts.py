"""The shapes that a term can have."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

Dimension = str | int
"""A fixed size, or the name of a size that stands for every positive integer."""

USUAL_SIZE = "d"
"""The name of a size that the author leaves unnamed."""


class ShapeError(TypeError):
    """A formula whose parts do not fit together. The message is written for its author."""


class Sort(NamedTuple):
    kind: str
    parts: tuple[Any, ...] = ()

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("real", "integer")

    @property
    def is_linear(self) -> bool:
        """Whether values can be added and scaled."""
        return self.kind in ("real", "integer", "vector", "matrix")

    def __str__(self) -> str:
        match self.kind, self.parts:
            case "vector", (size,):
                return f"a vector of length {size}"
            case "matrix", (rows, columns):
                return f"a {rows}×{columns} matrix"
            case "function", (Sort("integer"), result):
                return f"a sequence, each entry {result}"
            case "function", (argument, result):
                return f"a function from {argument} to {result}"
            case "element", (name,):
                return f"an element of {name}"
        return {"real": "a number", "integer": "an integer", "truth": "a statement"}.get(self.kind, f"a {self.kind}")


REAL = Sort("real")
INTEGER = Sort("integer")
TRUTH = Sort("truth")


def _checked(*sizes: Dimension) -> tuple[Dimension, ...]:
    if any(not isinstance(size, str) and not (type(size) is int and size > 0) for size in sizes):
        raise ShapeError(f"a size is a name or a whole number from 1 on, not {' or '.join(map(repr, sizes))}")
    return sizes


def vector(size: Dimension = USUAL_SIZE) -> Sort:
    return Sort("vector", _checked(size))


def matrix(rows: Dimension = USUAL_SIZE, columns: Dimension = USUAL_SIZE) -> Sort:
    return Sort("matrix", _checked(rows, columns))


def element(space: str = "Z") -> Sort:
    """A member of a non-empty set with no structure: an example, a hypothesis, an outcome."""
    return Sort("element", (space,))


def function(argument: Sort, result: Sort = REAL) -> Sort:
    return Sort("function", (argument, result))


def sequence(entry: Sort = REAL) -> Sort:
    return function(INTEGER, entry)


def subset(member: Sort) -> Sort:
    return Sort("set", (member,))


def distribution(outcome: Sort) -> Sort:
    return Sort("distribution", (outcome,))


def widened(sort: Sort) -> Sort:
    return REAL if sort == INTEGER else sort


def fits(given: Sort, wanted: Sort) -> bool:
    """Whether a value of one sort may stand where the other is wanted."""
    if given.kind == wanted.kind == "function":
        return given.parts[0] == wanted.parts[0] and fits(given.parts[1], wanted.parts[1])
    return given == wanted or (given, wanted) == (INTEGER, REAL)


@lru_cache(maxsize=1 << 10)
def dimensions(sort: Sort) -> tuple[str, ...]:
    """The names of the sizes in a sort."""
    if sort.kind in ("vector", "matrix"):
        return tuple(size for size in sort.parts if isinstance(size, str))
    return tuple(name for part in sort.parts if isinstance(part, Sort) for name in dimensions(part))
