"""What a result is shown of a goal, so that it can find its own instances there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from .terms import Term


@dataclass(frozen=True)
class Occurrence:
    """One subterm of a goal."""

    term: Term
    goal: Term
    multiple_of_squared_norm: Callable[[Term], Term]
    """The constant in front of ‖x‖² in a function of x, however that is written."""


Finder: TypeAlias = Callable[[Occurrence], Iterable[Mapping[str, Term]]]
"""Gives values for a result's symbols, by name, once for each instance that is worth having."""
