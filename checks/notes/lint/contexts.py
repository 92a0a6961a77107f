"""Which letters the formulas nearby have in the place of a given one, going by the symbols on either side of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..formulas.syntax import NOTHING, Node, chain
from .sites import Site

_BETWEEN = {"power": "^", "list": ",", "given": "|", "fraction": "/", "slash": "/"}
_UNWRITTEN = ("nothing", "times", "add", "signed", "product", "call", "chain")
MOST_CONTEXT = 12


class Rival(NamedTuple):
    node: Node
    site: Site
    shared: int
    """How many symbols around it are those around the given letter."""


def _symbols(node: Node) -> Iterator[tuple[str, Node]]:
    """In the order of reading, whatever the spacing and the kind of bracket."""
    match node:
        case Node("name", letter, scripts):
            yield letter, node
            for place, script in zip("_^", scripts, strict=True):
                yield from [(place, NOTHING), *_symbols(script)] if script != NOTHING else ()
        case Node("either", _, (inner, _)) | Node("group", "", (inner,)):
            yield from _symbols(inner)
        case Node("group", _, (inner,)):
            yield from [("(", NOTHING), *_symbols(inner), (")", NOTHING)]
        case Node(kind, text, parts):
            if kind not in _BETWEEN and (kind not in _UNWRITTEN or (kind == "signed" and text)):
                yield text or kind, NOTHING
            for n, part in enumerate(parts):
                yield from [(_BETWEEN[kind], NOTHING)] if n and kind in _BETWEEN else ()
                yield from _symbols(part)


def _line(site: Site) -> list[tuple[str, Node]]:
    return list(_symbols(chain(site.maths.formula)))


def _places(site: Site) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for n, (_, node) in enumerate(site.memo(_line)):
        found.setdefault(node.text, []).append(n)
    return found


def rivals(site: Site, node: Node, letter: str, reach: int) -> list[Rival]:
    """The places of a letter, within some formulas of this one, with the likest first."""
    line = site.memo(_line)
    own = next((n for n in site.memo(_places).get(node.text, ()) if line[n][1] is node), None)
    if own is None:
        return []
    found = []
    for other in site.page.mentioning(letter, site.number - reach, site.number + reach):
        there = other.memo(_line)
        for n in other.memo(_places).get(letter, [])[:MOST_CONTEXT]:
            left = _common(line[max(own - MOST_CONTEXT, 0) : own][::-1], there[max(n - MOST_CONTEXT, 0) : n][::-1])
            # An index that only the rival has is passed over.
            after = n + (1 if node.indices else len(list(_symbols(there[n][1]))))
            right = _common(line[own + 1 : own + MOST_CONTEXT], there[after : after + MOST_CONTEXT])
            if there[n][1] is not node:
                found.append(Rival(there[n][1], other, left + right))
    return sorted(found, key=lambda rival: -rival.shared)


def best(found: list[Rival]) -> int:
    return found[0].shared if found else 0


def _common(one: list[tuple[str, Node]], other: list[tuple[str, Node]]) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if a[0] != b[0]), len(pairs))
