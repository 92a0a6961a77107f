"""The claims that small edits of a relation give, with each edit in the author's own macros."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ...language.claim import Claim
from ...language.location import Edit
from ...language.sorts import ShapeError
from ..assertion import Variant
from ..documents.text import Text
from .layout import split
from .reading import relation
from .slips import Part, Rewrite, Slips, of_relation, unsquared
from .symbols import DROPPED_WITH_ARGUMENT, LETTERS, RELATIONS, TRANSPARENT
from .syntax import Formula, Link, Malformed, Node, Unread, is_letter, is_unbalanced, name
from .table import Reading, Table
from .typesetting import faults

REWRITE_LIMIT = 400
SIZE_LIMIT = 1500
"""Nodes of syntax in a relation that is still worth editing. Real ones have a few hundred."""
_QUOTED_LENGTH = 40
_AGREEING_COST = 3.7
_EDIT_SIZE = 5
_LAYOUT = TRANSPARENT | DROPPED_WITH_ARGUMENT | {r"\overset", r"\underset", r"\stackrel", "\\\\", "&"}
"""What the parser passes over. It is the author's all the same, so no edit may take it away."""
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_COMMANDS = {
    letter: command for command, letter in reversed(LETTERS.items()) if command[0] == "\\" and not letter.isascii()
}


def variants(text: Text, link: Link, table: Table, to_claim: Callable[[Reading], Claim]) -> Iterator[Variant]:
    """Likeliest first. `link` came from splitting `text`, and `table` is as it was where the link stands."""
    if link.left.size + link.right.size > SIZE_LIMIT:
        return
    for side, new_side, rewrite in _ranked(text.string, link, table):
        edits = edits_of(text, rewrite)
        left, sign, right = (new_side if part is side else part for part in (link.left, link.sign, link.right))
        try:
            if edits:
                mended = replace(link, left=left, sign=sign, right=right)
                reading = relation(mended, replace(table.copy(), allows_reuse=False))
                yield Variant(described(text, rewrite), edits, to_claim(reading))
        except (Unread, Malformed, ShapeError):
            continue


def _ranked(text: str, link: Link, table: Table) -> Iterator[tuple[Node, Node, Rewrite]]:
    """Each side with what a rewrite makes of it. Those that give a side from elsewhere in the notes come first."""
    rewrites = sorted(_rewrites(text, link, table), key=lambda pair: pair[1].cost)[:REWRITE_LIMIT]
    side_after = cache(lambda position: changed(text, *rewrites[position]))
    near = {id(side): _near(side, link, table) for side in (link.left, link.sign, link.right)}
    likely = (n for n, (side, rewrite) in enumerate(rewrites) if rewrite.cost < _AGREEING_COST and near[id(side)])
    agreeing = [n for n in likely if side_after(n) in near[id(rewrites[n][0])]]
    for position in dict.fromkeys([*agreeing, *range(len(rewrites))]):
        if (new := side_after(position)) is not None:
            yield rewrites[position][0], new, rewrites[position][1]


def _near(side: Node, link: Link, table: Table) -> set[Node]:
    """The sides from elsewhere that one small edit might give. With none, nothing has to be parsed ahead."""
    return {
        other
        for other in table.sides
        if other.kind not in ("name", "number", "call")
        and abs(other.size - side.size) <= _EDIT_SIZE
        and len(set(other.letters) ^ set(side.letters)) <= 1
        and other not in (link.left, link.right)
    }


def _rewrites(text: str, link: Link, table: Table) -> Iterator[tuple[Node, Rewrite]]:
    formulas = [piece for piece in split(text) if isinstance(piece, Formula)]
    chain = next((f for f in formulas if f.start <= link.sign.start < f.end), Formula((), (link,), 0, 0))
    for side in (link.right, link.left):
        if is_unbalanced(side):
            yield from ((side, rewrite) for rewrite in _balancings(text, side))
            return
    yield from ((link.sign, rewrite) for rewrite in of_relation(link.sign, [other.relation for other in chain.links]))
    table = table.copy()
    with suppress(Unread, Malformed):
        relation(link, table)  # Its undeclared letters get their sorts.
    written = [node for side in (link.right, link.left, *chain.sides) for node in side.walk() if node.kind == "name"]
    keys = [key for key in reversed(table.entries) if key in table and len(key) == 1 and _typed(key)]
    numbers = [key for key in keys if table.entries[key].term.sort.is_scalar]
    declared = [name(key) for key in numbers[:6] + [key for key in keys if key not in numbers][:4]]
    slips = Slips(table, list(dict.fromkeys(written + declared))[:16], link.relation == "=")
    # The left side of a later link has been checked once already, as the right side of the link before.
    for side, extra in ((link.right, 0), (link.left, 0.4 if link.start == link.left.start else 2.5)):
        for rewrite in (*slips.of_side(side), *unsquared(side)):
            yield side, replace(rewrite, cost=rewrite.cost + extra * (rewrite.cost >= 1))


def _typed(letter: str) -> str:
    return letter if letter.isascii() else _COMMANDS.get(letter, "")


def _balancings(text: str, side: Node) -> Iterator[Rewrite]:
    for stray in side.parts[:1]:
        yield Rewrite(1, "delete the bracket", ((stray, ("",)),))
        partner = {"(": ")", "[": "]", ")": "(", "]": "["}.get(stray.text)
        if partner in (")", "]"):
            for found in re.finditer(r"\s*(?:[,+\-|)\]]|\\[|r]|$)", text[stray.end : side.end]):
                at = stray.end + found.start()
                before = Node("character", "", (), at - 1, at)
                yield Rewrite(0.5, "close the bracket", ((before, (before, partner)),))
        elif partner:
            for found in re.finditer(r"(?:^|[+\-,(])\s*(\S)", text[side.start : stray.start]):
                first = Node("character", "", (), side.start + found.start(1), side.start + found.end(1))
                yield Rewrite(1.5, "open the bracket", ((first, (partner, first)),))
            for found in re.finditer(r"[)\]](?=\w)", text[side.start : stray.start]):
                typo = Node("character", "", (), side.start + found.start(), side.start + found.end())
                yield Rewrite(0.5, "write _ for the bracket", ((typo, ("_",)),))


def extent(text: str, node: Node) -> tuple[int, int]:
    """Where a node is written, inside the braces that make it an argument."""
    start, end = node.start, node.end
    if node.kind == "relation" and (stacked := re.search(r"\{\s*(\\[a-zA-Z]+|\S)\s*\}$", text[start:end])):
        return start + stacked.start(1), start + stacked.end(1)  # What is written over the sign stays.
    if node.kind == "character" or text[start : start + 1] + text[end - 1 : end] != "{}":
        return start, end
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", text[start : end - 1]):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return start, end
    return start + 1, end - 1


def _spelling(text: str, node: Node, parts: tuple[Part, ...], quote: Callable[[int, int], str]) -> str:
    result = ""
    for part, following in zip(parts, (*parts[1:], ""), strict=True):
        piece = part if isinstance(part, str) else quote(*extent(text, part)) if part.end else _typed(part.text)
        if isinstance(part, Node) and isinstance(following, str) and following.startswith("^"):
            expanded = text[slice(*extent(text, part))]
            piece = f"({piece})" if faults(expanded + following) > faults(expanded) else piece
        runs_on = piece[:1].isalpha() and re.search(r"\\[a-zA-Z]+$|[a-zA-Z]$", result)
        result += " " * bool(runs_on) + piece
    start, _ = extent(text, node)
    is_bare_argument = re.search(
        r"(?:[_^]|\\[dt]?frac\s*(?:\w|\\[a-zA-Z]+|\{[^{}]*\})?|\\sqrt)\s*$", text[max(start - 40, 0) : start]
    )
    return _as_argument(result) if is_bare_argument and node.kind != "character" else result


def _as_argument(tex: str) -> str:
    return tex if re.fullmatch(r"\w|\\[a-zA-Z]+", tex) else "{" + tex + "}"


def _spaced(before: str, tex: str, after: str) -> str:
    """With a space wherever a letter would run on into the name of a command."""
    joins_before = (tex + after)[:1].isalpha() and _ENDS_IN_COMMAND.search(before[-40:])
    joins_after = after[:1].isalpha() and _ENDS_IN_COMMAND.search(tex)
    return " " * bool(joins_before) + tex + " " * bool(joins_after)


def _rewritten(text: str, start: int, end: int, rewrite: Rewrite) -> str | None:
    """A stretch of the text after the rewrite."""
    written, position = "", start
    for node, parts in sorted(rewrite.changes, key=lambda change: change[0].start):
        low, high = extent(text, node)
        if low < position or (low == high and not is_letter(node)):
            return None
        new = _spelling(text, node, parts, lambda a, b: text[a:b])
        written += text[position:low] + _spaced(text[:low], new, text[high : high + 1])
        position = high
    return written + text[position:end]


def changed(text: str, side: Node, rewrite: Rewrite) -> Node | None:
    """The side as it reads after the rewrite."""
    if side.kind == "relation":
        return Node("relation", RELATIONS[str(rewrite.changes[0][1][0])])
    written = _rewritten(text, side.start, side.end, rewrite)
    formulas = [piece for piece in split.__wrapped__(written or "") if isinstance(piece, Formula)]
    return formulas[0].sides[0] if formulas and not formulas[0].links else None


def _layout(tex: str) -> Counter[str]:
    return Counter(found for found in re.findall(r"\\[a-zA-Z]+|\\.|&", tex) if found in _LAYOUT)


def edits_of(text: Text, rewrite: Rewrite) -> tuple[Edit, ...]:
    """The rewrite in the author's file, or nothing if it would reach inside a macro, harm markup or upset TeX."""
    quoted = [part for _, parts in rewrite.changes for part in parts if isinstance(part, Node) and part.end]
    nodes = [node for node, _ in rewrite.changes]
    if not all(text.is_replaceable(*extent(text.string, node)) for node in nodes + quoted):
        return ()
    old, new = text.string, _rewritten(text.string, 0, len(text), rewrite)
    if new is None or faults(new) > faults(old) or _layout(new) != _layout(old):
        return ()
    return tuple(_edit(text, *change) for change in sorted(rewrite.changes, key=lambda change: change[0].start))


def _edit(text: Text, node: Node, parts: tuple[Part, ...]) -> Edit:
    start, end = extent(text.string, node)
    new = _spelling(text.string, node, parts, text.written)
    if text.is_bare_argument(start, end):
        new = _as_argument(new)
    # Markdown takes no formula to begin or end with a space.
    if not new and end < len(text) and text.surroundings(start, end)[0].endswith("$"):
        end += text.is_verbatim(end, end + 1) and text.string[end] == " "
    if not new and start and text.surroundings(start, end)[1].startswith("$"):
        start -= text.is_verbatim(start - 1, start) and text.string[start - 1] == " "
    before, after = text.surroundings(start, end)
    return text.edit(start, end, _spaced(before, new, after))


def described(text: Text, rewrite: Rewrite) -> str:
    """What to do, with the new text where it is short and the words alone do not say which part changes."""
    (node, parts), *others = rewrite.changes
    old = " ".join(text.written(*extent(text.string, node)).split())
    new = " ".join(_spelling(text.string, node, parts, text.written).split())
    if others or not new or len(new) > _QUOTED_LENGTH or rewrite.description.startswith("write"):
        return rewrite.description
    return f"{rewrite.description} (write `{new}` for `{old}`)"
