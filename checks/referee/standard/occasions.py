"""What a standard result is stated from, and how."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...kernel.formal.forms import Atom, Form
from ...kernel.formal.relations import Relation
from ..translation import Translator

MOST_OCCASIONS = 8


class Occasions:
    """The parts of a goal as they are written, which its normal form no longer shows."""

    def __init__(self, translator: Translator, goal: Relation) -> None:
        self.letters, self.goal = translator.letters, goal.form
        self._noticed = list(translator.noticed)
        self.bound: frozenset[Atom] = frozenset().union(*translator.noticed.values())
        """The variables that are bound around them, and so may take any value."""

    def __getitem__(self, kind: str) -> list[tuple[Form, ...]]:
        return [parts for own, parts in self._noticed if own == kind][:MOST_OCCASIONS]

    def norms(self) -> list[tuple[str, Form, Form]]:
        """The kind, the operand and the value of each. The kind of an absolute value is a bar."""
        found = [(kind[5:], parts[0], parts[1]) for kind, parts in self._noticed if kind.startswith("norm ")]
        return found[:MOST_OCCASIONS]


class Law(NamedTuple):
    name: str
    form: Form
    variables: frozenset[Atom] = frozenset()


@dataclass(frozen=True)
class Source:
    laws: Callable[[Occasions], Iterator[Law]]
    is_exact: bool
    """Whether their forms are 0. Otherwise they are not negative."""

    def __call__(self, occasions: Occasions) -> Iterator[Law]:
        return self.laws(occasions)


def identities(*sources: Callable[[Occasions], Iterator[Law]]) -> tuple[Source, ...]:
    return tuple(Source(laws, True) for laws in sources)


def inequalities(*sources: Callable[[Occasions], Iterator[Law]]) -> tuple[Source, ...]:
    return tuple(Source(laws, False) for laws in sources)
