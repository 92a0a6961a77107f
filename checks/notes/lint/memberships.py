"""Memberships that disagree with the words before them, or with one another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..assertion import Finding
from ..formulas.syntax import Node, is_letter, items, spelled
from .declarations import MANY, declared_by
from .patterns import series
from .sites import Site
from .trees import is_transposed, number, plain

_SET = re.compile(
    r"(?<!data )\b((an?|the|any|every|convex|closed|open|compact|bounded|empty) "
    r"(set|cone|domain|region)|subset|subspace)$"
)
_POINT = re.compile(r"\b(point|vector|matrix)$")
_ALTERNATIVES = re.compile(r"\b(or|if|when|whereas|while|but|instead|case|to|into|as|from|than|not)\b")


def _dimension(space: Node) -> Node | None:
    """The n of ℝⁿ."""
    match space:
        case Node("power", _, (Node("name", "ℝ"), Node("name" | "number") as size)):
            return size
    return None


def members_for_subsets(site: Site) -> Iterator[Finding]:
    if site.maths.relations not in (["∈"], ["⊆"]) or site.sides[0].kind != "name":
        return
    subject, sign = site.sides[0], site.links[0].sign
    words = " ".join("$" if t.maths else t.written for t in site.occurrence.before[-4:] if t.written != "*").lower()
    if sign.text == "∈" and _dimension(site.sides[1]) and plain(subject.text).isupper():
        has_members = any(other.maths.relations == ["∈"] and other.sides[1] == subject for other in site.near(4))
        if has_members or _SET.search(words):
            yield site.finding("member-for-subset", sign, f"{subject.text} is a set, so it is a subset", "\\subseteq")
    elif sign.text == "⊆" and _POINT.search(words) and "ℝ" in site.letters:
        yield site.finding("member-for-subset", sign, f"{subject.text} is no set, so it is a member", "\\in")


def redeclarations(site: Site) -> Iterator[Finding]:
    """A list of memberships gives one letter two shapes."""
    for key, declared in site.memo(declared_by).items() if site.maths.relations == ["∈"] else ():
        for other in (other for other in site.companions if other.number < site.number):
            earlier = other.memo(declared_by).get(key) if other.maths.relations == ["∈"] else None
            if not earlier or earlier.shape == declared.shape or {None, MANY} & {*earlier.shape, *declared.shape}:
                continue
            between = site.occurrence.before[other.occurrence.position :]
            is_list = not any(t.maths and t.maths.is_call and t.maths.is_equation for t in between)
            is_list &= not _ALTERNATIVES.search(" ".join(t.written for t in between if not t.maths))
            if other.sides[0] == site.sides[0] and is_list:
                message = f"this is {declared.shape}, but the same sentence makes it {earlier.shape}"
                yield site.finding("doubtful-shape", site.sides[0], message)


def miscounted_tuples(site: Site) -> Iterator[Finding]:
    """As in (x₁, …, xₙ) ∈ ℝᵐ."""
    for link in (link for link in site.links if link.relation == "∈"):
        size, entries = _dimension(link.right), link.left.parts[0] if is_transposed(link.left) else link.left
        if not size or not is_letter(size) or entries.kind != "group" or entries.text not in ("()", "[]"):
            continue
        match [*series(entries.parts[0])]:
            case [([Node("name") as first, *_], Node("name") as last)] if first.text == last.text:
                is_all = first is items(entries.parts[0])[0] and last is items(entries.parts[0])[-1]
                is_counted = [number(index) for index in first.indices] == [1] and all(map(is_letter, last.indices))
                if is_all and is_counted and last.indices not in ((), (size,)):
                    message = f"the entries run up to {spelled(last)}, but the space has dimension {size.text}"
                    yield site.finding("mismatched-limit", size, message)
