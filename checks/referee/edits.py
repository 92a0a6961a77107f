"""The edits that a referee tries: the reader's, made in one place or in all like places, and a few more."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from ..language import sorts
from ..notes.formulas.hints import initial
from ..notes.formulas.slips import Rewrite, Slips, unsquared
from ..notes.formulas.syntax import Node, bare, bound_names, is_letter, spelled
from ..notes.formulas.table import Table, unstyled
from .case import Case, Kind, stem
from .letters import Letters

_SIZES = frozenset("mnMNKT")
_OVER = ("big", "expect", "integral")
_LOSABLE = ("log", "ln", "exp")
_WEAK = ("drop this term", "take the gradient", "drop the gradient", "swap the arguments")
"""A whole term may vanish, and a function be symmetric, for a reason that is given in words."""


@dataclass(frozen=True)
class Edit:
    rewrite: Rewrite
    is_on_left: bool
    letters: frozenset[str]
    """The stems of those that it puts in or takes out. Indices are none."""

    @property
    def kind(self) -> Kind:
        is_size = len(self.letters) == 2 and self.letters <= _SIZES
        return "letter" if self.letters and not is_size else "form"

    @property
    def is_substitution(self) -> bool:
        """Whether it puts one letter for another, as a step does that uses a definition. Sizes seldom do that."""
        if self.letters <= _SIZES or self.is_of_twins:
            return False
        return len(self.letters) > 1 or (bool(self.letters) and self.rewrite.description.startswith("write"))

    @property
    def is_of_twins(self) -> bool:
        """Whether it only puts on or takes off a hat, a bar or a star."""
        plain = {initial(key) for key in self.letters}
        return len(self.letters) == 2 and len(plain) == 1 and plain <= {unstyled(key) for key in self.letters}

    def repeated(self, times: Any) -> Edit | None:
        """If it changes a whole number, the edit that changes it so many times as much."""
        (node, (new, *rest)), *others = self.rewrite.changes
        if others or not (isinstance(new, str) and new.isdigit() and (rest or node.text.isdigit())):
            return None
        old = 1 if rest else int(node.text)
        value = old + times * (int(new) - old)
        if value.denominator != 1 or not 0 < value < (10 if rest else 1000):
            return None
        description = self.rewrite.description.replace(new, str(value), 1)
        return replace(self, rewrite=Rewrite(self.rewrite.cost, description, ((node, (str(value), *rest)),)))


def edits(case: Case, letters: Letters, strays: Set[str]) -> list[Edit]:
    """Likeliest first. `strays` are the letters that only one side speaks of."""
    goal = case.goal
    written = [node for side in goal.sides for node in side.walk() if node.kind == "name"]
    others = (node for n in case.accusers for side in case.facts[n].sides for node in side.walk())
    written += [replace(node, start=0, end=0) for node in others if is_letter(node) and node.key in strays]
    written = list(dict.fromkeys(written))
    slips = Slips(_table(written, letters), written[:16], goal.sign == "=")
    found = []
    for side, other in (goal.sides, goal.sides[::-1]):
        single = [*slips.of_side(side), *unsquared(side), *_in_arguments(side, slips), *_others(side, letters)]
        single += [*_brought_over(side, other, strays, letters), *_lost_operators(side, other)]
        single += _matrix_factors(side, other, letters)
        found += [
            Edit(replace(each, cost=_cost(each, side is goal.left)), side is goal.left, _changed(each, letters))
            for each in (*single, *_repeated(single))
            if each.description not in _WEAK and not _may_be_idle(each, side, letters)
        ]
    return sorted(found, key=lambda edit: edit.rewrite.cost)


def _cost(rewrite: Rewrite, is_on_left: bool) -> float:
    """Nobody writes a factor 1, so the edit that drops the factor comes first."""
    return rewrite.cost + 0.5 * is_on_left + 0.1 * rewrite.description.startswith("write 1 ")


def _may_be_idle(rewrite: Rewrite, side: Node, letters: Letters) -> bool:
    """Whether it transposes what may be symmetric, swaps what may be numbers, or mistakes a T or an index."""
    node, turned = rewrite.changes[0][0], [part for part in side.walk() if letters.is_transpose(part)]
    new = [part for _, parts in rewrite.changes for part in parts if isinstance(part, Node) and part is not node]
    if node.kind == "name" and any(
        (p.key in letters.indices) != (node.key in letters.indices)
        for p in new
        if p.kind == "name" and rewrite.description.startswith("write")
    ):
        return True
    if any(node is part.parts[-1] for part in turned if part.kind == "power"):
        return True
    if rewrite.description == "swap the two matrices":
        return not turned and not any(part.kind == "power" and spelled(part.parts[1]) == "-1" for part in side.walk())
    is_of_matrix = rewrite.description.startswith("transpose") and letters.shape(node) == "matrix"
    return is_of_matrix and not any(letters.is_transpose(other) and other.parts[0] == node for other in letters.nodes)


def _changed(rewrite: Rewrite, letters: Letters) -> frozenset[str]:
    def count(nodes: Iterator[Node]) -> Counter[str]:
        return Counter(part.key for node in nodes for part in node.walk() if part.kind == "name")

    old = count(node for node, _ in rewrite.changes)
    new = count(part for _, parts in rewrite.changes for part in parts if isinstance(part, Node))
    node = rewrite.changes[0][0]
    indices = (
        part
        for name in letters.nodes
        if name.kind == "name"
        for index in name.indices
        for part in (index, *index.parts)
    )
    if node.kind == "number" and any(node is part for part in indices):
        return frozenset({node.text})  # x₁ and x₂ are two letters.
    changed = old.keys() if rewrite.description.startswith("swap the letters") else (old - new) + (new - old)
    return frozenset(stem(key) for key in changed if key not in letters.indices or key not in "ijklst")


def _table(written: list[Node], letters: Letters) -> Table:
    table, shapes = Table(), {"column": sorts.vector("d"), "matrix": sorts.matrix("d", "d")}
    for node in written:
        sort = shapes.get(letters.traits(node.key).shape, sorts.INTEGER if node.key in letters.indices else sorts.REAL)
        table.declare(node.key, sorts.function(sorts.vector("d")) if node.key in letters.functions else sort)
    return table


def _in_arguments(side: Node, slips: Slips) -> Iterator[Rewrite]:
    """What an operator is applied to, and each entry of an array, can lose a sign or a factor as a side can."""
    for node in side.walk():
        inside = node.parts[:1] if node.kind in ("operator", "sqrt") else node.parts if node.kind == "list" else ()
        inside = node.parts[1:] if node.kind == "power" and node.parts[0].text == "e" else inside
        for part in (bare(part) for part in inside):
            if part.kind not in ("add", "list", "dots") and part.end:
                own = (each for each in slips.of_side(part) if each.description.startswith(("mul", "div", "change")))
                yield from (replace(each, cost=each.cost + 0.3) for each in own)


def _others(side: Node, letters: Letters) -> Iterator[Rewrite]:
    places: dict[Node, list[Node]] = defaultdict(list)
    for node in (node for node in side.walk() if node.kind == "name"):
        if node.key not in letters.functions | letters.indices:
            places[node].append(node)
            yield from [Rewrite(2.8, f"cube {spelled(node)}", ((node, (node, "^3")),))] * (
                letters.shape(node) == "number"
            )
    for factor in (factor for node in side.walk() if node.kind == "product" for factor in node.parts):
        if factor.kind == "power" and factor.parts[1].text == "2" and is_letter(factor.parts[0]):
            yield Rewrite(2.9, f"drop the factor {spelled(factor.parts[0])}²", ((factor, ("",)),))
    for one, other in combinations(list(places)[:7], 2):
        if letters.shape(one) == letters.shape(other) and one not in other.walk() and other not in one.walk():
            changes = [(place, (other,)) for place in places[one]] + [(place, (one,)) for place in places[other]]
            yield Rewrite(3.2, f"swap the letters {spelled(one)} and {spelled(other)}", tuple(changes))


def _brought_over(side: Node, other: Node, strays: Set[str], letters: Letters) -> Iterator[Rewrite]:
    """Put into a term what only the other side has: a factor, or a function around a bracket."""
    wanted = strays - {stem(key) for key in side.letters}
    lost = [
        node for node in other.walk() if node.kind in ("name", "call") and wanted & set(map(stem, node.letters[:1]))
    ]
    for part in dict.fromkeys(lost):
        bodies = [node.parts[-1] for node in side.walk() if (node.kind, node.text) == ("big", "∑")]
        if len(bodies) > 1 and not any(body.kind in ("big", "add") for body in bodies):
            yield Rewrite(
                3.2, f"put in the factor {spelled(part)} throughout", tuple((b, (b, " ", part)) for b in bodies)
            )
        for node in side.walk():
            if part.kind == "name" and part.key in letters.functions:
                if node.kind == "group" and node.text == "()" and node.parts[0].kind != "list":
                    yield Rewrite(3, f"apply {spelled(part)}", ((node, (part, node)),))
            elif node.kind in ("product", "integral", "big") or (
                node.kind == "signed" and node.parts[0].kind == "name"
            ):
                last = node.parts[1 if node.kind == "integral" else -1]
                yield Rewrite(3.1, f"put in the factor {spelled(part)}", ((last, (last, " ", part)),))


def _lost_operators(side: Node, other: Node) -> Iterator[Rewrite]:
    """Put back a logarithm, an exponential or a sum that the other side has."""
    theirs = [*other.walk()]
    for node in side.walk():
        factors = node.parts if node.kind == "product" else ()
        bodies = (node.parts[1 if node.kind == "integral" else -1],) if node.kind in _OVER else ()
        places = [*factors, *bodies, *(node.parts if node.kind == "signed" else ()), *[side] * (node is side)]
        for word in dict.fromkeys(each.text for each in theirs if each.kind == "operator" and each.text in _LOSABLE):
            for place in (place for place in places if place.kind in ("call", "group", "fraction", "integral")):
                is_inside = place.kind == "group" and place.text == "[]"
                place = place.parts[0] if is_inside else place
                new = ("(", place, ")") if place.kind == "add" else (place,)
                yield Rewrite(3, f"put in {word}", ((place, (f"\\{word} ", *new)),))
        for big in dict.fromkeys(each for each in theirs if (each.kind, each.text) == ("big", "∑") and each.end):
            index, sign = (
                {name.key for name in bound_names(big.parts[0])},
                Node("word", "", (), big.start, big.parts[2].start),
            )
            first = next((place for place in places[: len(factors) or None] if index & {*place.letters}), None)
            if first and index & {*side.letters}:
                yield Rewrite(3, "put in the sum", ((first, (sign, first)),))


def _matrix_factors(side: Node, other: Node, letters: Letters) -> Iterator[Rewrite]:
    """Drop a matrix from a product, or put in one that the step has elsewhere."""
    products = [node for each in (side, other) for node in each.walk() if node.kind == "product"]
    matrices = [f for node in products for f in node.parts if f.size < 9 and letters.shape(f) == "matrix" and f.end]
    for node in (node for node in side.walk() if node.kind == "product"):
        for factor in (factor for factor in node.parts if letters.shape(factor) == "matrix"):
            yield Rewrite(3.3, f"drop the matrix {spelled(factor)}", ((factor, ("",)),))
            for new in (new for new in list(dict.fromkeys(matrices))[:5] if new != factor):
                yield Rewrite(3.4, f"put in the matrix {spelled(new)}", ((factor, (factor, " ", new)),))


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
