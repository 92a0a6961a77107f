"""Parts that are written alike, but for one place: terms around dots, entries of a matrix, copies of a formula."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import mode

from ..assertion import Finding
from ..formulas.scoping import product
from ..formulas.syntax import NOTHING, Node, chain, items, spelled
from .sites import Site
from .trees import differences, factors, is_parsed, marks, number, terms, unfonted, unwrapped


def series(node: Node) -> Iterator[tuple[list[Node], Node]]:
    """The terms before some dots, and the one after them."""
    if node.kind not in ("add", "list", "product"):
        return
    entries = []
    for part in [term for _, term in terms(node)] if node.kind == "add" else node.parts:
        first, *rest = factors(part)
        # The sign or comma after the dots is often left out.
        entries += [first, product(rest)] if first.kind == "dots" and rest else [part] * (part.kind != "times")
    for n, entry in enumerate(entries[1:-1], 1):
        if entry.kind == "dots":
            yield entries[max(n - 2, 0) : n], entries[n + 1]


def _skeleton(node: Node) -> tuple[object, ...]:
    """All but its subscripts."""
    if node.kind == "name":
        return node.text, node.parts[0] != NOTHING, node.parts[1] != NOTHING
    return node.kind, node.text, *map(_skeleton, node.parts)


def _indexed(node: Node) -> list[Node]:
    return [part for part in node.walk() if part.kind == "name" and len(part.indices) == 1]


def broken_dots(site: Site) -> Iterator[Finding]:
    rows = {id(row) for node in site.nodes if node.kind == "array" for row in node.parts}
    for node in site.nodes:
        for leading, last in series(node):
            if not all(map(is_parsed, (*leading, last))):
                continue
            yield from _unnumbered(site, leading, last)
            if not _indexed(last):
                continue
            alike = [term for term in (*leading, last) if _skeleton(term) == _skeleton(last)]
            if leading == [last] and last.kind == "name" and number(last.indices[0]) == 1:
                yield site.finding("broken-pattern", last, "the dots lead from this term to itself")
            elif leading[-1] not in alike:
                if node.kind == "add" and leading[1:] and _skeleton(leading[0]) == _skeleton(leading[1]):
                    yield from _lost_script(site, leading, last)
                yield from _odd_term(site, node, leading[-1], last)
            elif alike[2:] or (node.kind == "add" and id(node) not in rows):
                yield from _odd_index(site, alike)


def _unnumbered(site: Site, leading: list[Node], last: Node) -> Iterator[Finding]:
    """The first two terms count up, and the last has no index. Or they do not count, though the last has moved on."""
    if not leading[1:]:
        return
    match [*differences(*leading)], [*differences(leading[1], last)]:
        case [(Node("number"), Node("number"))], [(Node("number"), Node("nothing"))] if last.kind == "name":
            yield site.finding("broken-pattern", last, "this lacks the index of the terms before the dots")
        case [], [(Node("number", "1"), Node("name" | "add")), *_] if _indexed(last):
            yield site.finding("broken-pattern", leading[1], "the first two terms are the same, and the last is not")


def _odd_term(site: Site, whole: Node, first: Node, last: Node) -> Iterator[Finding]:
    match [(a, b) for a, b in differences(first, last) if not _is_index_of(first, a)]:
        case [(a, b)] if {a.kind, b.kind} == {"list", "given"}:
            odd = a if a.kind == "list" else b
            yield site.finding("broken-pattern", odd, "this has a comma where the term across the dots has a bar")
        case [(Node("name") as a, Node("name") as b)] if a.indices != b.indices and _is_one_family(whole, a, b):
            yield site.finding("broken-pattern", b, f"the dots lead from {spelled(a)} to {spelled(b)}")


def _is_one_family(whole: Node, first: Node, last: Node) -> bool:
    """Lists may take two families in turn, mark the one entry that has changed, or run through the alphabet."""
    counts = Counter(node.text for node in whole.walk())
    if counts[first.text] > 2 or counts[last.text] > 1 or (whole.kind == "list" and counts["…"] > 1):
        return False
    if "_" in first.text + last.text:
        return False  # In w_jM the subscript is taken for a label.
    is_numbered = bool(last.indices) and any(part.kind == "number" for part in first.walk())
    return is_numbered and not marks(first.text + last.text) and unfonted(first.text) != unfonted(last.text)


def _lost_script(site: Site, leading: list[Node], last: Node) -> Iterator[Finding]:
    """The terms before the dots share a power or a transpose that the last one lacks."""
    match [(a, b) for a, b in differences(leading[-1], last) if not _is_index_of(leading[-1], a)]:
        case [(Node("power" | "transpose", _, (base, *_)), b)] if _skeleton(base) == _skeleton(b):
            yield site.finding("broken-pattern", b, "this lacks the superscript of the terms before the dots")


def _is_index_of(term: Node, part: Node) -> bool:
    return any(part is inner for name in term.walk() if name.kind == "name" for p in name.parts for inner in p.walk())


def _odd_index(site: Site, alike: Sequence[Node]) -> Iterator[Finding]:
    slots = list(zip(*map(_indexed, alike), strict=False))
    for one, other in combinations(slots[:8], 2):
        same = [unwrapped(a.indices[0]) == unwrapped(b.indices[0]) for a, b in zip(one, other, strict=True)]
        if same.count(False) == 1 and same[0] and one[0].text != other[0].text and one[0].indices[0].text in ("0", "1"):
            n = same.index(False)
            message = (
                f"{spelled(one[n])} and {spelled(other[n])} differ in their index, which they share in other terms"
            )
            yield site.finding("broken-pattern", other[n], message)


def broken_counts(site: Site) -> Iterator[Finding]:
    """The terms of a sum count 0, 1, 2, 3, but one of them has the number of its neighbour."""
    for node in (node for node in site.nodes if node.kind == "add" and len(node.parts) > 2):
        *_, (_, dots), last, again = terms(node)
        if dots.kind == "dots" and last == again and _indexed(last[1]):
            yield site.finding("broken-pattern", again[1], "the last term stands twice")
        found = defaultdict(list)
        for place, (_, term) in enumerate(terms(node)):
            for name in (part for part in factors(term) if part.kind == "name" and len(part.indices) == 1):
                if (count := number(name.indices[0])) is not None:
                    found[name.text].append((count - place, name))
        for names in (names for names in found.values() if len(node.parts) - 1 <= len(names) <= len(node.parts)):
            usual = mode(offset for offset, _ in names)
            odd = [name for offset, name in names if offset != usual]
            is_regular = len(names) > 3 or (len(names) == 3 and len({_skeleton(term) for _, term in terms(node)}) == 1)
            if len(odd) == 1 and is_regular and sum(name == odd[0] for _, name in names) == 2:
                yield site.finding(
                    "broken-pattern", odd[0], f"{spelled(odd[0])} stands twice, where the other terms count on"
                )


def _subscripts(entry: Node) -> list[str]:
    """One by one, so that a₁₂ has two."""
    found: list[str] = []
    for index in (index for name in entry.walk() if name.kind == "name" for index in name.indices):
        for part in index.parts if index.kind == "product" else (index,):
            is_pair = part.kind == "number" and len(part.text) == 2
            found += list(part.text) if is_pair else [spelled(part)]
    labels = (name.text.partition("_")[2] for name in entry.walk() if name.kind == "name")
    return [] if any(labels) else found


def broken_matrices(site: Site) -> Iterator[Finding]:
    """Each entry has the index of its row and that of its column, but for one."""
    for node in (node for node in site.nodes if node.kind == "array" and is_parsed(node)):
        entries = {(r, c): entry for r, row in enumerate(node.parts) for c, entry in enumerate(items(row))}
        pairs = {place: pair for place, entry in entries.items() if len(pair := _subscripts(entry)) == 2}
        is_ragged = len({len(items(node.parts[row])) for row, _ in pairs}) > 1
        if len(pairs) < 4 or is_ragged or len({_skeleton(entries[place]) for place in pairs}) > 1:
            continue
        for order in (1, -1):
            wrong = [_misfits(pairs, axis, slot) for axis, slot in enumerate((0, 1)[::order])]
            match sorted(wrong, key=len):
                # A symmetric matrix may repeat its upper half.
                case [[], [(place, usual)]] if pairs[place] != pairs.get(place[::-1]) or place[0] == place[1]:
                    yield site.finding(
                        "broken-pattern", entries[place], f"the entries in line with this one have the index {usual}"
                    )


def _misfits(pairs: dict[tuple[int, int], list[str]], axis: int, slot: int) -> list[tuple[tuple[int, int], str]]:
    """The entries whose index in a slot is not the usual one of their row or column."""
    lines = defaultdict(list)
    for place, pair in pairs.items():
        lines[place[axis]].append(pair[slot])
    usual = {line: mode(indices) for line, indices in lines.items()}
    return [(place, usual[place[axis]]) for place, pair in pairs.items() if pair[slot] != usual[place[axis]]]


def half_edited_copies(site: Site) -> Iterator[Finding]:
    """A copy of a formula in which a letter took a new index in all its places but one."""
    whole = chain(site.maths.formula)
    for other in site.before(3) if site.is_comparison and len(_indexed(whole)) > 2 else ():
        source = chain(other.maths.formula)
        if source.size != whole.size or not all(
            a.kind == b.kind and b.kind != "add" for a, b in differences(source, whole)
        ):
            continue
        pairs = [(a, b) for a, b in zip(_indexed(source), _indexed(whole), strict=False) if a.text == b.text]
        for old, kept in ((a, b) for a, b in pairs if a == b):
            copies = [b for a, b in pairs if a == old and b is not kept]
            # Where the source has two indices, the copy may have swapped or shifted them.
            is_single = all(a == old for a, _ in pairs if a.text == old.text)
            if len(copies) > 1 and len(set(copies)) == 1 and copies[0] != old and is_single:
                message = (
                    f"this follows {other.where(old, site)} with {spelled(copies[0])} for {spelled(old)}, except here"
                )
                yield site.finding("half-edited-copy", kept, message)
