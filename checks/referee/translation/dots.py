"""Sums written with dots, by the values of the terms that are written out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, takewhile

from ...kernel.formal import binders
from ...kernel.formal.forms import ONE, Form, NoForm, constant, total
from ...notes.formulas.syntax import Node, is_letter, name
from .algebra import Algebra

_COUNTER = name("𝔧")
"""A letter that notes do not use."""
MOST_NUMBERS = 4


class Dots(Algebra):
    def _add(self, node: Node) -> Form:
        places = [n for n, term in enumerate(node.parts) if term.parts[0].kind == "dots"]
        try:
            return super()._add(node)
        except NoForm:
            if len(places) != 1 or not places[0]:
                raise
        opening, closing = node.parts[: places[0]], node.parts[places[0] + 1 :]
        written = [self.form(term) for term in opening]
        with self._binding(_COUNTER) as counter:
            rules = self._finite(closing[0], written, counter) if closing else self._endless(opening[-1])
            for entry, last, end in rules:
                with suppress(NoForm):
                    count = _matching(lambda n: binders.substituted(entry, {counter.factors[0]: n}), last, written)  # noqa: B023
                    if count >= min(len(written), 2 if closing else 3) and count + bool(closing) > 1:
                        run = binders.aggregate("∑", counter, last + constant(1 - count), end, entry)
                        break
            else:
                raise NoForm
        return total([*written[:-count], run, *map(self.form, closing[1:])])

    def _finite(self, term: Node, written: Sequence[Form], counter: Form) -> Iterator[tuple[Form, Form, Form]]:
        """A rule for the terms, the count of the last one before the dots, and that of the one after them."""
        for letter in dict.fromkeys(filter(is_letter, term.walk())):
            end = self.form(letter)
            if end.lone and end.lone not in written[-1].atoms:
                entry = binders.substituted(self.form(term), {end.lone: counter})
                yield from ((entry, constant(last), end) for last in range(len(written) + 3))

    def _endless(self, term: Node) -> Iterator[tuple[Form, Form, Form]]:
        """Some of the numbers in the last term go up by 1 from each term to the next."""
        numbers = [node for node in term.walk() if node.kind == "number" and node.text.isdigit()][:MOST_NUMBERS]
        for size in range(1, len(numbers) + 1):
            for moving in combinations(numbers, size):
                yield self.form(_counted(term, moving)), constant(0), binders.INFINITY


def _matching(entry: Callable[[Form], Form], last: Form, written: Sequence[Form]) -> int:
    """How many of the terms before the dots obey a rule, going backwards."""

    def obeys(pair: tuple[int, Form]) -> bool:
        with suppress(NoForm):
            return entry(last - ONE.scaled(pair[0])) == pair[1]
        return False

    return len([*takewhile(obeys, enumerate(reversed(written)))])


def _counted(node: Node, moving: Sequence[Node]) -> Node:
    if any(node is each for each in moving):
        return Node("add", "", (Node("signed", "", (node,)), Node("signed", "+", (_COUNTER,))))
    return replace(node, parts=tuple(_counted(part, moving) for part in node.parts))
