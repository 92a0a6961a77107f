"""Where each result stands in the picture of what rests on what. Foundations are on the left."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple, TypeAlias

from .outline import Entry

WIDTH, HEIGHT = 136, 34
GUTTER, ROW, LANE = 44, 42, 8
LETTERS = 19
SWEEPS = 6

Place: TypeAlias = tuple[Entry, int]
"""An entry in a column: its box in its own column, and further right the lane that its edges pass through."""


class Node(NamedTuple):
    entry: Entry
    x: int
    y: int

    @property
    def label(self) -> list[str]:
        return textwrap.wrap(self.entry.title.replace("_", " "), LETTERS, max_lines=2, placeholder="…")


class Edge(NamedTuple):
    start: Entry
    end: Entry
    path: str


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    width: int
    height: int


def layout(entries: Sequence[Entry]) -> Graph | None:
    """Of the entries that have a neighbour. Each connected group gets a band of its own."""
    nodes: list[Node] = []
    edges: list[Edge] = []
    top = 0
    for group in sorted(_groups(entries), key=len, reverse=True):
        depth = _depths(group)
        routes = {
            (start, end): [*((start, k) for k in range(depth[start], depth[end])), (end, depth[end])]
            for end in group
            for start in end.rests_on
        }
        middles, height = _heights(list(routes.values()), depth)
        middle = {place: top + round(y) for place, y in middles.items()}
        nodes += [Node(e, depth[e] * (WIDTH + GUTTER), middle[e, depth[e]] - HEIGHT // 2) for e in group]
        edges += [Edge(*ends, _path(route, middle)) for ends, route in routes.items()]
        top += height + LANE
    return Graph(nodes, edges, max(node.x for node in nodes) + WIDTH, top - LANE) if nodes else None


def _groups(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    seen: set[Entry] = set()
    for first in entries:
        if first not in seen and (first.rests_on or first.used_by):
            group = [first]
            seen.add(first)
            for entry in group:
                group += (new := [other for other in entry.rests_on + entry.used_by if other not in seen])
                seen.update(new)
            yield group


def _depths(group: Sequence[Entry]) -> dict[Entry, int]:
    order = list(TopologicalSorter({entry: entry.rests_on for entry in group}).static_order())
    depth: dict[Entry, int] = {}
    for entry in order:
        depth[entry] = max((depth[other] + 1 for other in entry.rests_on), default=0)
    for entry in reversed(order):
        if entry.used_by and len(entry.rests_on) <= 1:  # then moving right makes no more lanes than it saves
            depth[entry] = min(depth[other] for other in entry.used_by) - 1
    return depth


def _heights(routes: list[list[Place]], depth: dict[Entry, int]) -> tuple[dict[Place, float], int]:
    """Column by column, each place moves as near to the mean of its neighbours as the others there allow."""
    neighbours: dict[Place, list[Place]] = defaultdict(list)
    for one, other in dict.fromkeys(pair for route in routes for pair in pairwise(route)):
        neighbours[one].append(other)
        neighbours[other].append(one)
    room = {place: ROW if depth[place[0]] == place[1] else LANE for place in neighbours}
    columns = [[place for place in neighbours if place[1] == k] for k in range(max(depth.values()) + 1)]
    height = max(sum(room[place] for place in column) for column in columns)
    middle = {place: (k + 0.5) * height / len(column) for column in columns for k, place in enumerate(column)}
    for column in (columns + columns[::-1]) * SWEEPS:
        wanted = {place: fmean(middle[other] for other in neighbours[place]) for place in column}
        column.sort(key=wanted.__getitem__)
        ends = list(accumulate(room[place] for place in column))
        packed = [end - room[place] / 2 for place, end in zip(column, ends, strict=True)]
        # Nothing overlaps as long as the shifts from the packed column never decrease.
        shifts = [min(max(wanted[p] - y, 0), height - ends[-1]) for p, y in zip(column, packed, strict=True)]
        pushed_down, pushed_up = accumulate(shifts, max), reversed(list(accumulate(reversed(shifts), min)))
        for place, y, down, up in zip(column, packed, pushed_down, pushed_up, strict=True):
            middle[place] = y + (down + up) / 2
    return middle, height


def _path(route: list[Place], middle: dict[Place, int]) -> str:
    drops = (middle[after] - middle[before] for before, after in pairwise(route))
    bends = (f"c{GUTTER // 2} 0 {GUTTER // 2} {drop} {GUTTER} {drop}" for drop in drops)
    return f"M{route[0][1] * (WIDTH + GUTTER) + WIDTH} {middle[route[0]]}" + f"h{WIDTH}".join(bends)
