"""The relations that one formula gives, each with the letters that may take any value in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from ..notes.english.logic import Quantified, Role
from ..notes.formulas import split
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import NOTHING, Formula, Link, Node, head, is_letter, items
from ..notes.occurrences import Occurrence
from .case import Written, stem
from .shapes import arguments_of, coordinates

SIGNS = {"=": "=", "≔": "=", "≕": "=", "≤": "≤", "<": "<", "≥": "≥", ">": ">", "⪯": "≤", "⪰": "≥", "≈": "≈"}
_BRACE = re.compile(r"\\(?:under|over)brace")
_RELATION = re.compile(r"[=:<>]|\\(?:[lg]eq?|coloneqq|eqqcolon|triangleq)(?![a-zA-Z])")
LARGEST_SIDE = 600
INDICES = "ijklstr"


def relations(before: Occurrence | None, occurrence: Occurrence) -> Iterator[tuple[Written, tuple[Link, ...]]]:
    """Each with the links that it is made of. One that other notation implies has none."""
    yield from (
        (written, ()) for written in (*_mapped(before, occurrence), *_moments(occurrence), *_braced(occurrence))
    )
    yield from _chains(occurrence)


def _chains(occurrence: Occurrence) -> Iterator[tuple[Written, tuple[Link, ...]]]:
    for is_read, run in groupby(occurrence.maths.formula.links, key=_is_read):
        chain = tuple(run) if is_read else ()
        for link in chain:
            yield _written(occurrence, link.left, SIGNS[link.relation], link.right), (link,)
        signs = {SIGNS[link.relation] for link in chain} - {"="}
        if len(chain) > 1 and (signs <= set("≤<") or signs <= set("≥>")):
            sign = next((sign for sign in "<>≤≥" if sign in signs), "=")
            yield _written(occurrence, chain[0].left, sign, chain[-1].right), chain


def _is_read(link: Link) -> bool:
    unread = ("unread", "malformed", "list", "dots")
    return link.relation in SIGNS and all(
        s.kind not in unread and s.size < LARGEST_SIDE for s in (link.left, link.right)
    )


def _mapped(before: Occurrence | None, occurrence: Occurrence) -> Iterator[Written]:
    """The definition in "f: A → B, x ↦ …" or "f: x ↦ …"."""
    rule = occurrence.maths.formula.sides[-1]
    named = occurrence if occurrence.maths.relations[:1] == [":"] else before
    if rule.kind == "mapsto" and named and named.maths.relations[:1] == [":"] and named.spoken is occurrence.spoken:
        arguments = rule.parts[0] if rule.parts[0].kind == "group" else Node("group", "()", rule.parts[:1])
        yield Written(Node("call", "", (named.maths.left, arguments)), "=", rule.parts[1], arguments.letters)


def _moments(occurrence: Occurrence) -> Iterator[Written]:
    """The mean and the variance in "X ∼ N(μ, Σ)"."""
    maths = occurrence.maths
    law = maths.formula.sides[-1]
    if (
        maths.relations == ["∼"]
        and law.kind == "call"
        and law.parts[0].text in ("𝒩", "N")
        and maths.left.kind == "name"
    ):
        for operator, value in zip(
            ("𝔼", "Var"), arguments_of(law) if len(arguments_of(law)) == 2 else (), strict=False
        ):
            yield _written(occurrence, Node("expect", operator, (NOTHING, maths.left)), "=", value)


def _braced(occurrence: Occurrence) -> Iterator[Written]:
    """What is written under or over a brace, as in `\\underbrace{a - b}_{= 0}`."""
    source = occurrence.maths.source
    for found in _BRACE.finditer(source):
        body, rest = _argument(source[found.end() :])
        label = _argument(rest.lstrip()[1:])[0].strip() if rest.lstrip()[:1] in tuple("_^") else ""
        is_name = len(label) > 0 and not _RELATION.match(label)
        pieces = split(f"{body} {'=' * is_name} {label}") if label and "\\text" not in label else ()
        if (
            len(pieces) == 1
            and isinstance(pieces[0], Formula)
            and len(links := pieces[0].links) == 1
            and _is_read(links[0])
        ):
            link = links[0]
            if not is_name or head(link.right):
                sides = (link.right, link.left) if is_name or link.relation in "≔≕" else (link.left, link.right)
                yield _written(occurrence, sides[0], SIGNS[link.relation], sides[1])


def _argument(tex: str) -> tuple[str, str]:
    """What the opening braces hold, and what comes after them."""
    tex, depth = tex.lstrip(), 0
    for brace in re.finditer(r"\\.|[{}]", tex) if tex.startswith("{") else ():
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return tex[1 : brace.start()], tex[brace.end() :]
    return "", ""


def _written(occurrence: Occurrence, left: Node, sign: str, right: Node) -> Written:
    nodes = [node for side in (left, right) for node in side.walk()]
    spoken = occurrence.spoken
    is_supposed = occurrence.use == "assumed" and not spoken.is_formal and spoken.statement is not None
    restricted = _restricted(occurrence)
    found = [] if is_supposed else _indices(occurrence, left, right, nodes)
    arguments = _arguments(left, right) if left.kind == "call" and sign == "=" else []
    found += arguments + _quantified(occurrence, nodes)
    functions = {name.key for node in nodes if node.kind == "call" and (name := head(node))} - set(arguments)
    found = [key for key in found if key not in restricted]
    letters = set(left.letters + right.letters) - functions
    return Written(left, sign, right, tuple(key for key in dict.fromkeys(found) if key in letters))


def _restricted(occurrence: Occurrence) -> set[str]:
    """The letters that it holds for only under a condition such as i ≠ j, i ∉ S or t ≥ t₀."""
    guards = occurrence.clause.guards if occurrence.clause else ()
    links = [link for guard in guards for maths in guard.logic.mentions() for link in maths.formula.links]
    narrow = (link for link in links if link.relation in "≠∉" or (link.relation in "≥>" and link.right.letters))
    return {key for link in narrow for key in link.letters}


def _indices(occurrence: Occurrence, left: Node, right: Node, nodes: list[Node]) -> list[str]:
    if is_letter(left):
        return []  # "Put x = x_t" speaks of one t.
    indices = [index for node in nodes if node.kind == "name" for index in node.indices]
    powers = (node.parts for node in nodes if node.kind == "power")
    indices += [exponent for base, exponent in powers if base.kind == "name" and exponent.kind == "add"]
    name = head(left) if occurrence.use == "defined" else None
    is_constant = right.kind == "name" and initial(right.text) in "01I"  # Its subscript is a size.
    own = {key for index in (name.indices if name and not is_constant else ()) for key in index.letters}
    own &= set(right.letters)
    return [key for index in indices for key in index.letters if key in INDICES or key in own]


def _arguments(left: Node, right: Node) -> list[str]:
    """A vector may stand on the right by its entries. With no argument there, it is the value at one point."""
    written = (part for each in coordinates(left, right) for part in (each.parts if each.kind == "given" else (each,)))
    plain = [each.key for part in written for each in items(part) if each.kind == "name" and not each.letters[1:]]
    used = {initial(key) for key in right.letters}
    return (
        [key for key in plain if len(stem(key)) == 1 or key in right.letters] if used & set(map(initial, plain)) else []
    )


def _quantified(occurrence: Occurrence, nodes: list[Node]) -> list[str]:
    """Those that it is stated for. A lemma or a definition holds for all the points that it compares."""
    clause, logic = occurrence.clause, getattr(occurrence.node, "logic", None)
    ranges = (guard.logic for guard in (clause.guards if clause else ()) if guard.role is Role.RANGE)
    found = [key for logic in ranges for maths in logic.mentions() for key in maths.declared]
    found += logic.keys if isinstance(logic, Quantified) and logic.quantifier != "some" else ()
    if occurrence.spoken.is_formal and occurrence.use != "assumed":
        arguments = (each for node in nodes if node.kind == "call" for each in arguments_of(node))
        found += [each.key for each in arguments if each.kind == "name" and each.key in tuple("xyzuvw𝐱𝐲𝐳𝐮𝐯𝐰")]
    return found
