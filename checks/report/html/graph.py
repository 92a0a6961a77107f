"""Where each result stands in the picture of what rests on what. Foundations are on the left."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from graphlib import TopologicalSorter
from statistics import fmean
from typing import NamedTuple

from .outline import Entry

WIDTH, HEIGHT = 148, 36
COLUMN, ROW = 184, 44
LETTERS = 20
SWEEPS = 4


class Node(NamedTuple):
    entry: Entry
    x: int
    y: int

    @property
    def label(self) -> list[str]:
        return textwrap.wrap(self.entry.title.replace("_", " "), LETTERS, max_lines=2, placeholder="…")


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    width: int
    height: int


def layout(entries: Sequence[Entry]) -> Graph | None:
    """Of the entries that have a neighbour."""
    linked = [entry for entry in entries if entry.rests_on or entry.used_by]
    if not linked:
        return None
    columns = _columns(linked)
    rows = _rows(columns)
    nodes = {e: Node(e, k * COLUMN, round(rows[e] * ROW)) for k, column in enumerate(columns) for e in column}
    edges = [(nodes[other], nodes[entry]) for entry in linked for other in entry.rests_on]
    size = (len(columns) - 1) * COLUMN + WIDTH, max(node.y for node in nodes.values()) + HEIGHT
    return Graph(list(nodes.values()), edges, *size)


def _columns(entries: Sequence[Entry]) -> list[list[Entry]]:
    order = list(TopologicalSorter({entry: entry.rests_on for entry in entries}).static_order())
    depth: dict[Entry, int] = {}
    for entry in order:
        depth[entry] = max((depth[other] + 1 for other in entry.rests_on), default=0)
    for entry in reversed(order):
        if len(entry.used_by) > len(entry.rests_on):  # then moving right shortens more edges than it lengthens
            depth[entry] = min(depth[other] for other in entry.used_by) - 1
    return [[entry for entry in entries if depth[entry] == k] for k in range(max(depth.values()) + 1)]


def _rows(columns: list[list[Entry]]) -> dict[Entry, float]:
    """Each entry moves as near to the mean height of its neighbours as the others in its column allow."""
    tallest = max(map(len, columns))
    rows = {entry: (k + 0.5) * tallest / len(column) - 0.5 for column in columns for k, entry in enumerate(column)}
    for column in [*columns[1:], *reversed(columns[:-1])] * SWEEPS + columns:
        wanted = {entry: fmean(rows[other] for other in entry.rests_on + entry.used_by) for entry in column}
        column.sort(key=wanted.__getitem__)
        free = 0.0
        for k, entry in enumerate(column):
            rows[entry] = min(max(wanted[entry], free), tallest - len(column) + k)
            free = rows[entry] + 1
    return rows
