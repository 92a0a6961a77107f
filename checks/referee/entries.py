"""Every relation that a document writes, with the letters that may take any value in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ..language.location import Span
from ..notes.discourse.nodes import Asserted
from ..notes.english.lexicon import Part
from ..notes.english.logic import Clause, Quantified, Role
from ..notes.formulas import split
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import NOTHING, Formula, Link, Node, bare, head, is_letter, items
from ..notes.occurrences import Occurrence
from .case import Written, is_slope, stem
from .letters import arguments_of

SIGNS = {"=": "=", "≔": "=", "≕": "=", "≤": "≤", "<": "<", "≥": "≥", ">": ">", "⪯": "≤", "⪰": "≥", "≈": "≈"}
_BRACE = re.compile(r"\\(?:under|over)brace")
_RELATION = re.compile(r"[=:<>]|\\(?:[lg]eq?|coloneqq|eqqcolon|triangleq)(?![a-zA-Z])")
LARGEST_SIDE = 600
INDICES = "ijklstr"


@dataclass(frozen=True, eq=False)
class Entry:
    """One link of a chain, or its two ends, or a relation that other notation implies."""

    written: Written
    occurrence: Occurrence
    links: tuple[Link, ...]
    position: int

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        maths = self.occurrence.maths
        return tuple(maths.text.span(link.start, link.end) for link in self.links) or (maths.span,)

    @cached_property
    def letters(self) -> frozenset[str]:
        """The stems of those that it is about, as against those that may take any value."""
        return frozenset(stem(key) for key in self.written.letters if key not in self.written.variables)

    @cached_property
    def defines(self) -> str | None:
        """The letter that it gives a value, if it is read as a definition."""
        left = self.written.left
        name = head(left) if self.written.sign == "=" and not is_slope(left) else None
        return stem(name.key) if name else None

    @cached_property
    def is_formula(self) -> bool:
        """Whether it gives a function in terms of its arguments."""
        left, right = self.written.sides
        if not (self.defines and self.is_first and left.kind == "call" and self.written.variables):
            return False
        return all(bare(each).kind == "name" for each in arguments_of(left)) and self.defines not in right.letters

    @cached_property
    def is_definition(self) -> bool:
        if self.is_formula and self.occurrence.use != "asserted":
            return True
        is_marked = self.occurrence.use == "defined" and self.is_first
        return self.defines is not None and (is_marked or (not self.links and self.written.right.kind != "number"))

    @cached_property
    def is_withheld(self) -> bool:
        """Whether it is denied, wished for or asked. One that holds by chance or in the limit is still put forward."""
        node, hedges = self.occurrence.node, {t.senses.get(Part.HEDGE) for t in self.occurrence.spoken.sentence.tokens}
        is_qualified = bool(hedges & {"probability", "limit"}) and not hedges & {"denial", "wish", "modular"}
        return "modular" in hedges or (isinstance(node, Asserted) and node.unread is not None and not is_qualified)

    @cached_property
    def clause(self) -> Clause | None:
        return self.occurrence.clause

    @property
    def is_reason(self) -> bool:
        return self.clause is not None and self.clause.role is Role.REASON

    @cached_property
    def is_conditional(self) -> bool:
        """Whether it is said to hold in one case only."""
        guards = self.clause.guards if self.clause else ()
        return any(guard.role is Role.CONDITION or any(m.is_bound for m in guard.logic.mentions()) for guard in guards)

    @property
    def is_concluded(self) -> bool:
        """Whether it comes after "hence", "we get" or ⇒."""
        return self.occurrence.use == "asserted" and self.clause is not None and self.clause.cue == "then"

    @property
    def may_be_asserted(self) -> bool:
        """Whether it is displayed, and nothing but its form marks it as a definition."""
        maths, cue = self.occurrence.maths, self.clause.cue if self.clause else ""
        is_marked = self.is_first and (maths.relations[0] != "=" or cue == "define")
        return (
            maths.run.display and self.occurrence.use in ("defined", "other") and not is_marked and not self.is_withheld
        )

    @property
    def is_first(self) -> bool:
        return not self.links or self.written.left is self.occurrence.maths.left

    @property
    def is_statement(self) -> bool:
        return self.occurrence.spoken.is_formal and self.occurrence.use == "asserted"

    def is_in_proof_of(self, statement: Entry) -> bool:
        own, other = self.occurrence.spoken, statement.occurrence.spoken
        return statement.is_statement and own.statement == other.statement and not own.is_formal

    @property
    def is_value(self) -> bool:
        return self.written.left.kind == "name" and not self.written.right.letters and self.written.sign == "="

    @cached_property
    def labels(self) -> frozenset[str]:
        """The names by which it can be cited."""
        run, node = self.occurrence.maths.run, self.occurrence.node
        own = [node.label] if isinstance(node, Asserted) and node.label and self.is_statement else []
        return frozenset([*(mark.name.strip("()") for mark in (*run.labels, *run.tags)), *own])

    @cached_property
    def cites(self) -> frozenset[str]:
        spoken = (label for token in self.occurrence.spoken.sentence.tokens for label in token.labels)
        return frozenset(label.strip("()") for label in (*spoken, *(c for link in self.links for c in link.cites)))


def entries(occurrences: Sequence[Occurrence]) -> list[Entry]:
    found: list[Entry] = []
    for before, occurrence in zip([None, *occurrences], occurrences, strict=False):
        implied = [
            (written, ()) for written in (*_mapped(before, occurrence), *_moments(occurrence), *_braced(occurrence))
        ]
        for written, links in (*implied, *_relations(occurrence)):
            found.append(Entry(written, occurrence, links, len(found)))
    return found


def _relations(occurrence: Occurrence) -> Iterator[tuple[Written, tuple[Link, ...]]]:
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
    found = [] if is_supposed else _indices(occurrence, left, right, nodes)
    arguments = _arguments(left, right) if left.kind == "call" and sign == "=" else []
    found += arguments + _quantified(occurrence, nodes)
    functions = {name.key for node in nodes if node.kind == "call" and (name := head(node))} - set(arguments)
    letters = set(left.letters + right.letters) - functions
    return Written(left, sign, right, tuple(key for key in dict.fromkeys(found) if key in letters))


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
    written = (part for each in arguments_of(left) for part in (each.parts if each.kind == "given" else (each,)))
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
