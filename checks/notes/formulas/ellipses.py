"""Sums and lists written with dots."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .syntax import NOTHING, Node, Unread, is_letter, name

_ONE = Node("number", "1")


@dataclass(frozen=True)
class Pattern:
    """The entries are `entry` with `index` running from `first` to `last`, which is NOTHING if they never end."""

    index: Node
    entry: Node
    first: Node
    last: Node

    def big(self, operator: str) -> Node:
        binder = Node("chain", "", (self.index, Node("relation", "="), self.first))
        return Node("big", operator, (binder, self.last, self.entry))


def swapped(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else replace(node, parts=tuple(swapped(part, old, new) for part in node.parts))


def _tidied(node: Node) -> Node:
    """As an author writes the first terms: q for q¹, 1 for q⁰, 1/1 and √1."""
    node = replace(node, parts=tuple(map(_tidied, node.parts)))
    match node:
        case Node("power", _, (base, Node("number", "1"))) | Node("fraction" | "slash", _, (base, Node("number", "1"))):
            return base
        case Node("power", _, (_, Node("number", "0"))) | Node("sqrt" | "power", _, (Node("number", "1"), _)):
            return _ONE
    return node


def pattern(entries: Sequence[Node]) -> Pattern:
    """The rule behind `a_1, a_2, …, a_n`."""
    dots = [position for position, entry in enumerate(entries) if entry.kind == "dots"]
    if len(dots) == 1 and dots[0] > 0:
        opening, closing = entries[: dots[0]], entries[dots[0] + 1 :]
        sample = (closing or opening)[-1]
        taken = {letter for entry in entries for letter in entry.letters}
        index = name(next((letter for letter in "ijkts" if letter not in taken), "ι"))
        counts = [part for part in sample.walk() if is_letter(part) or part.kind in ("add", "number")]
        for count in list(dict.fromkeys(counts))[:12]:
            entry = swapped(sample, count, index)
            for first in (1, 0, 2):
                written = [swapped(entry, index, Node("number", str(first + n))) for n in range(len(opening))]
                if list(map(_tidied, written)) == list(map(_tidied, opening)):
                    return Pattern(index, entry, Node("number", str(first)), count if closing else NOTHING)
    raise Unread("we cannot tell what the dots stand for")


def without_dots(terms: tuple[Node, ...]) -> tuple[Node, ...]:
    """Signed terms, with `a_1 + … + a_n` as one Σ."""
    if all(term.parts[0].kind != "dots" for term in terms):
        return terms
    if any(term.text not in ("", "+") for term in terms) or terms[-1].parts[0].kind == "dots":
        raise Unread("we cannot tell what the dots stand for")
    return (Node("signed", "", (pattern([term.parts[0] for term in terms]).big("∑"),)),)
