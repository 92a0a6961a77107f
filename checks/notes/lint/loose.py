"""Indices that nothing binds, where the rest of the formula or of its sentence has another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..assertion import Finding
from ..formulas.syntax import Node, is_letter, spelled
from .sites import Site
from .trees import INDICES, Use, differences, letters_in, weight


def _indices(site: Site) -> list[Use]:
    return [use for use in site.uses if use.family and use.letter in INDICES and is_letter(use.node)]


def lone_indices(site: Site) -> Iterator[Finding]:
    """One that stands once, on a letter that elsewhere has the formula's running index, or none."""
    indices = _indices(site) if site.is_comparison else []
    counts, running = Counter(use.letter for use in site.uses), Counter(use.letter for use in indices)
    for use in (use for use in indices if counts[use.letter] == 1 and not use.is_bound):
        family, (usual, count) = use.family, running.most_common(1)[0]
        if not family or family.kind != "name" or family.indices[1:]:
            continue
        if any(other.mentions_freely(use.letter) for other in site.companions):
            continue
        opening = f"nothing gives {use.letter} a value"
        others = [u.node for u in site.uses if u.letter == family.text and u.node is not family]
        taken = [u.family for other in site.near(3) for u in other.uses if u.letter == usual and u.family]
        is_running = count > 1 and any(o.text == family.text and len(list(differences(family, o))) == 1 for o in taken)
        # Two times, as in E[X_t | F_s], or a multiple of a period, need no introduction.
        is_plain = {usual, use.letter} != {"s", "t"} and use.above[-1].kind != "product"
        if is_running and is_plain and not any(other.mentions_freely(use.letter) for other in site.near(2)[1:]):
            yield site.finding("loose-index", use.node, f"{opening}, and the other indices are {usual}")
        elif others and all(map(is_letter, others)) and _is_out_of_place(site, use, is_usually_bare=len(others) > 2):
            yield site.finding("loose-index", family, f"{opening}, and {family.text} has no index elsewhere here")


def _is_out_of_place(site: Site, use: Use, is_usually_bare: bool) -> bool:
    """Whether it stands on the right of a formula that is about no entry, as one with dots or a derivative is."""
    is_about_entries = any(node.kind in ("derivative", "partial", "dots") for node in site.nodes)
    is_about_entries |= any(node.text[1:2] == "_" for node in site.sides[0].walk())
    is_unknown = is_usually_bare or not any(use.letter in other.letters for other in site.near(5)[1:])
    is_whole_index = use.family is not None and use.family.indices == (use.node,) and use.letter != "s"
    return use.side > 0 and is_unknown and is_whole_index and not is_about_entries


def unbalanced_indices(site: Site) -> Iterator[Finding]:
    """Each side of an equation has one free index that the other lacks."""
    if not site.is_equation or weight(site.sides[1]) < 5:
        return
    free = [use for use in _indices(site) if not use.is_bound]
    left, right = (
        {u.letter: u for u in free if u.side == n and u.letter not in letters_in(site.sides[1 - n])} for n in (0, 1)
    )
    # The same term at two indices says that they agree.
    is_copy = all(a.kind == "name" for a, _ in differences(*site.sides[:2]))
    if len(left) == len(right) == 1 and not is_copy:
        (own,), (use,) = left, right.values()
        beside = (other for other in site.companions if not other.maths.run.display or own in other.letters)
        # v_s and v_i may be two fields with labels, if neither letter counts anything.
        around = [u for other in site.near(15) for u in other.uses if u.letter in (own, use.letter)]
        are_labels = {own, use.letter} & set("st") and len({u.family and u.family.text for u in around}) == 1
        if not are_labels and not any(other.mentions_freely(use.letter) for other in beside):
            yield site.finding(
                "loose-index", use.node, f"the left side has the index {own}, and the right {use.letter}"
            )


def idle_ranges(site: Site) -> Iterator[Finding]:
    """The "for i = 1, …, n" after a formula that has a j and no i."""
    index, kind = site.sides[0], site.maths.formula.kind
    if not is_letter(index) or index.text not in INDICES or not site.number:
        return
    words = " ".join(token.written for token in site.occurrence.before[-2:])
    if kind != "range" and not re.search("∀|for (all|each|every)", words):
        return
    previous = site.before(1)[0]
    if previous not in site.companions or not previous.is_comparison:
        return
    if any(index.text in other.letters or not other.is_parsed for other in site.companions):
        return
    mentioned = {letter for other in (site, *site.companions) if other is not previous for letter in other.letters}
    scripts = (use for use in previous.free if use.family or (use.above and use.above[-1].kind == "power"))
    free = {use.letter for use in scripts if use.letter in INDICES} - mentioned
    firsts = (node for node in previous.nodes if node.kind == "name" and node.indices == (Node("number", "1"),))
    found = free or set(map(spelled, firsts if previous in site.rows else ()))
    if len(found) == 1:
        yield site.finding(
            "loose-index", index, f"this gives a range to {index.text}, but the formula has {found.pop()}"
        )
