"""A limit on work that is counted, not timed, so that every machine gives the same answer."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
_left = [math.inf]
_tables: list[Any] = []


class Exhausted(Exception):
    pass


def spend(amount: int) -> None:
    _left[0] -= amount
    if _left[0] < 0:
        raise Exhausted


@contextmanager
def effort(limit: int) -> Iterator[None]:
    """Ends the block quietly when it has multiplied about so many pairs of terms."""
    _left[0] = limit
    try:
        yield
    except Exhausted:
        pass
    finally:
        _left[0] = math.inf


def remembered(function: F) -> F:
    _tables.append(table := lru_cache(maxsize=1 << 14)(function))
    return cast(F, table)


def forget() -> None:
    """What is remembered costs nothing, so a task must not inherit it from another."""
    for table in _tables:
        table.cache_clear()
