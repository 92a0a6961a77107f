"""The edits that a referee tries: the reader's, made in one place or in all like places, and a few more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from ..language import sorts
from ..notes.formulas.slips import Rewrite, Slips, of_relation, unsquared
from ..notes.formulas.syntax import Node, bare, is_letter, spelled
from ..notes.formulas.table import Table
from .case import Case
from .letters import Letters

RELATION = 2
"""The place of an edit to the sign. The sides are 0 and 1."""
MOST_EDITS = 140
_WEAK = ("drop this term", "take the gradient", "drop the gradient")
"""A whole term may vanish for a reason that is given in words."""


def edits(case: Case, letters: Letters) -> list[tuple[int, Rewrite]]:
    """Each with its place, likeliest first."""
    goal = case.goal
    written = list(dict.fromkeys(node for side in goal.sides for node in side.walk() if node.kind == "name"))
    own = len(written)
    written += [node for fact in case.facts[:3] for node in fact.left.walk() if is_letter(node) and node not in written]
    written += [
        node for fact in case.facts[:2] for node in fact.right.walk() if is_letter(node) and node not in written
    ]
    written = [node if number < own else replace(node, start=0, end=0) for number, node in enumerate(written)]
    slips = Slips(_table(written, letters), written[:16], goal.sign == "=")
    found = []
    for place, side in enumerate(goal.sides):
        single = [*slips.of_side(side), *unsquared(side), *_in_arguments(side, slips), *_others(side, letters)]
        found += [
            (place, replace(rewrite, cost=rewrite.cost + 0.5 * (place == 0)))
            for rewrite in (*single, *_repeated(single))
            if rewrite.description not in _WEAK
        ]
    found += [(RELATION, each) for each in of_relation(case.relation, [goal.sign]) if "reverse" in each.description]
    return sorted(found, key=lambda pair: pair[1].cost)[:MOST_EDITS]


def _table(written: list[Node], letters: Letters) -> Table:
    table, shapes = Table(), {"column": sorts.vector("d"), "matrix": sorts.matrix("d", "d")}
    for node in written:
        sort = shapes.get(letters.traits(node.key).shape, sorts.INTEGER if node.key in letters.indices else sorts.REAL)
        table.declare(node.key, sorts.function(sorts.vector("d")) if node.key in letters.functions else sort)
    return table


def _in_arguments(side: Node, slips: Slips) -> Iterator[Rewrite]:
    """What exp, log or a root is taken of, and each entry of an array, can lose a sign or a factor as a side can."""
    for node in side.walk():
        inside = node.parts[:1] if node.kind in ("operator", "sqrt") else node.parts if node.kind == "list" else ()
        inside = node.parts[1:] if node.kind == "power" and node.parts[0].text == "e" else inside
        for part in (bare(part) for part in inside):
            if part.kind not in ("add", "list", "dots") and part.end:
                own = (each for each in slips.of_side(part) if each.description.startswith(("mul", "div", "change")))
                yield from (replace(each, cost=each.cost + 0.3) for each in own)


def _others(side: Node, letters: Letters) -> Iterator[Rewrite]:
    places: dict[Node, list[Node]] = defaultdict(list)
    for node in side.walk():
        if node.kind == "name":
            places[node].append(node)
        if (
            node.kind == "name"
            and letters.shape(node) == "number"
            and node.key not in letters.functions | letters.indices
        ):
            yield Rewrite(2.8, f"cube {spelled(node)}", ((node, (node, "^3")),))
        if node.kind == "product":
            for factor in node.parts:
                if factor.kind == "power" and factor.parts[1].text == "2" and is_letter(factor.parts[0]):
                    yield Rewrite(2.9, f"drop the factor {spelled(factor.parts[0])}²", ((factor, ("",)),))
    alike = [node for node in places if node.key not in letters.functions and node.key not in letters.indices]
    for one, other in combinations(alike[:7], 2):
        if letters.shape(one) == letters.shape(other) and one not in other.walk() and other not in one.walk():
            changes = [(place, (other,)) for place in places[one]] + [(place, (one,)) for place in places[other]]
            yield Rewrite(2.7, f"swap {spelled(one)} and {spelled(other)}", tuple(changes))


def _repeated(rewrites: list[Rewrite]) -> Iterator[Rewrite]:
    """A slip is copied along with the part that it is in."""
    alike: dict[object, list[Rewrite]] = defaultdict(list)
    for rewrite in rewrites:
        if rewrite.cost < 3:
            alike[rewrite.description, tuple(node for node, _ in rewrite.changes)].append(rewrite)
    for group in alike.values():
        changes = {node.start: (node, parts) for rewrite in group for node, parts in rewrite.changes}
        if len(changes) > len(group[0].changes):
            yield Rewrite(group[0].cost + 0.4, group[0].description + " throughout", tuple(changes.values()))
