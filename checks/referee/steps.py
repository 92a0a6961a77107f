"""The steps of a document, each with the other formulas that it may rest on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from ..language.location import Span
from ..notes.discourse.nodes import Asserted
from ..notes.english.lexicon import Part
from ..notes.english.logic import Quantified, Role
from ..notes.formulas.syntax import Link, Node, head
from ..notes.occurrences import Occurrence
from .case import Case, Written
from .letters import arguments_of
from .words import Words

SIGNS = {"=": "=", "≔": "=", "≕": "=", "≤": "≤", "<": "<", "≥": "≥", ">": ">", "⪯": "≤", "⪰": "≥", "≈": "≈"}
FARTHEST = 80
"""How many relations back a fact is sought, unless it is a definition."""
MOST_FACTS = 14
LARGEST_SIDE = 600
INDICES = "ijklstr"


@dataclass(frozen=True, eq=False)
class Entry:
    """A relation that the notes write: one link of a chain, or its two ends."""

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
        """Without marks of indices and derivatives, and without the letters that may take any value."""
        return frozenset(_stem(key) for key in self.written.letters if key not in self.written.variables)

    @cached_property
    def defines(self) -> str | None:
        """The letter that it gives a value."""
        name = head(self.written.left) if self.written.sign == "=" else None
        return _stem(name.key) if name else None

    @cached_property
    def is_definition(self) -> bool:
        """A formula for a function is one wherever it is not asserted, whatever its sentence was taken to say."""
        gives_a_function = self.written.left.kind == "call" and bool(self.written.variables)
        is_open = self.occurrence.use != "asserted" and gives_a_function and self.occurrence.maths.defines_a_function
        return self.defines is not None and (self.occurrence.use == "defined" or is_open or not self.links)

    @cached_property
    def is_withheld(self) -> bool:
        """Whether it is denied, wished for or asked. One that holds by chance or in the limit is still put forward."""
        node, hedges = self.occurrence.node, {t.senses.get(Part.HEDGE) for t in self.occurrence.spoken.sentence.tokens}
        is_qualified = bool(hedges & {"probability", "limit"}) and not hedges & {"denial", "wish", "modular"}
        return "modular" in hedges or (isinstance(node, Asserted) and node.unread is not None and not is_qualified)

    @property
    def is_first(self) -> bool:
        return self.written.left is self.occurrence.maths.left

    def is_in_proof_of(self, statement: Entry) -> bool:
        own, other = self.occurrence.spoken, statement.occurrence.spoken
        return statement.is_statement and own.statement == other.statement and not own.is_formal

    @property
    def is_statement(self) -> bool:
        return self.occurrence.spoken.is_formal and self.occurrence.use == "asserted"

    @property
    def is_value(self) -> bool:
        return self.written.left.kind == "name" and not self.written.right.letters and self.written.sign == "="


@dataclass(frozen=True, eq=False)
class Step:
    entry: Entry
    facts: tuple[Entry, ...]
    said: tuple[tuple[str, str], ...]

    @property
    def span(self) -> Span:
        return self.entry.spans[0]

    @property
    def is_statement(self) -> bool:
        return self.entry.is_statement

    def case(self, with_edits: bool) -> Case:
        maths, (link,) = self.entry.occurrence.maths, self.entry.links
        goal = replace(self.entry.written, variables=())
        varied = {n.parts[0] for side in goal.sides for n in side.walk() if n.kind == "derivative"}
        facts = tuple(_without_arguments(fact.written, varied, goal) for fact in self.facts)
        if not with_edits:
            return Case(goal, facts, self.said, not self.is_statement)
        following = (other for other in maths.formula.links if other.left is link.right and other.relation == "=")
        next_side = next((other.right for other in following), None)
        return Case(goal, facts, self.said, not self.is_statement, maths.text.string, link.sign, next_side)


def _without_arguments(fact: Written, varied: set[Node], goal: Written) -> Written:
    """u(a, b) = … serves as u = … for a goal that writes ∂u/∂a."""
    is_applied = any(
        node.kind == "call" and node.parts[0].kind == "derivative" for side in goal.sides for node in side.walk()
    )
    if varied and not is_applied and fact.left.kind == "call" and fact.left.parts[0].kind == "name" and fact.variables:
        called = (node.parts[0] for side in goal.sides for node in side.walk() if node.kind == "call")
        if fact.left.parts[0] not in called:
            return Written(fact.left.parts[0], fact.sign, fact.right)
    return fact


def _stem(key: str) -> str:
    return key.rstrip("_^").replace("′", "")


class Steps:
    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        self.entries: list[Entry] = []
        self.words = Words(occurrences)
        self._defining: dict[str, list[Entry]] = defaultdict(list)
        self._arguments: dict[int | None, list[Entry]] = defaultdict(list)
        for before, occurrence in zip([None, *occurrences], occurrences, strict=False):
            for written, links in (*_mapped(before, occurrence), *_relations(occurrence)):
                self.entries.append(entry := Entry(written, occurrence, links, len(self.entries)))
                self._arguments[occurrence.spoken.statement].append(entry)
                if entry.defines and entry.is_definition:
                    self._defining[entry.defines].append(entry)

    def links(self) -> Iterator[Entry]:
        return (entry for entry in self.entries if len(entry.links) == 1)

    def beside(self, link: Entry) -> list[Entry]:
        """The links before and after it in its chain."""
        near = self.entries[max(0, link.position - 1) : link.position + 2]
        return [e for e in near if e is not link and e.occurrence is link.occurrence and len(e.links) == 1]

    def may_be_claimed(self, link: Entry) -> bool:
        """Whether a relation that its sentence does not assert could still be a step: work, or a second formula."""
        left, right = link.written.sides
        if not link.is_first or not link.written.letters:
            return link.written.sign == "=" or link.occurrence.maths.run.display
        if link.is_value or link.written.sign != "=" or link.occurrence.use in ("assumed", "declared"):
            return False
        if link.defines is None:
            return bool(set(left.letters) & set(right.letters))
        earlier = self.entries[max(0, link.position - 8) : link.position]
        return any(link.defines in map(_stem, entry.written.letters) for entry in earlier)

    def step(self, goal: Entry) -> Step:
        near = self.entries[max(0, goal.position - FARTHEST) : goal.position + 8]
        usable = [entry for entry in near if _may_serve(entry, goal)]
        if goal.is_statement:
            proof = [entry for entry in self._arguments[goal.occurrence.spoken.statement] if entry.is_in_proof_of(goal)]
            usable += [entry for entry in proof[-MOST_FACTS:] if entry.occurrence.use in ("asserted", "defined")]
        wanted = {_stem(key) for key in goal.written.letters}
        chosen: dict[Entry, None] = {}
        for room in (MOST_FACTS - 4, MOST_FACTS):
            definitions = [found for key in sorted(wanted) for found in self._latest(key, goal)]
            ranked = sorted({*usable, *definitions}, key=lambda e: (-_relevance(e, goal, wanted), -e.position))
            for entry in ranked:
                if len(chosen) < room and _relevance(entry, goal, wanted) > 0 and not self._is_stale(entry, goal):
                    chosen[entry] = None
            wanted |= {key for entry in chosen if entry.defines in wanted for key in entry.letters}
        keys = {key for entry in (goal, *chosen) for key in entry.written.letters}
        return Step(goal, tuple(chosen), self.words.about(keys, goal.occurrence))

    def _latest(self, key: str, goal: Entry) -> list[Entry]:
        earlier = [entry for entry in self._defining[key] if entry.position < goal.position and _may_serve(entry, goal)]
        return [entry for entry in earlier[-4:] if not self._is_stale(entry, goal)]

    def _is_stale(self, entry: Entry, goal: Entry) -> bool:
        """Whether its left side has been defined anew since."""
        return any(
            entry.position < other.position <= goal.position + 8
            and other.occurrence.spoken is not entry.occurrence.spoken
            and other.position < goal.position
            and other.occurrence is not goal.occurrence
            and _is_same_slot(other.written.left, entry.written.left)
            for other in self._defining.get(entry.defines or "", ())
        )


def _is_same_slot(one: Node, other: Node) -> bool:
    """Whether two left sides define the same thing. A first entry and a rule can coexist."""

    def slot(node: Node) -> tuple[object, ...]:
        name = head(node)
        assert name is not None
        return name.key, tuple(index for index in name.indices if not index.letters)

    return slot(one) == slot(other)


def _relevance(entry: Entry, goal: Entry, wanted: set[str]) -> float:
    own = entry.letters - set(INDICES)
    if not own & wanted:
        return 0
    distance = 0 if entry.is_in_proof_of(goal) else abs(goal.position - entry.position)
    is_cited = bool(set(goal.links[0].cites) & set(getattr(entry.occurrence.maths.run, "labels", ())))
    shared = len(own & wanted) / len(own)
    return 2 * shared + (entry.defines in wanted) + 6 / (4 + distance) + 2 * is_cited + min(len(own & wanted), 4) / 4


def _may_serve(entry: Entry, goal: Entry) -> bool:
    fact, own = entry.occurrence, goal.occurrence
    if entry.written.sign == "≈" or (fact.use in ("goal", "other") and not entry.is_definition and fact is not own):
        return False
    if fact is own:
        return entry.position < goal.position and all(link is not goal.links[0] for link in entry.links)
    if entry.is_value and abs(goal.position - entry.position) > 12 and entry.written.right.kind != "array":
        return False
    if entry.is_value and all(entry.written.left in side.walk() for side in goal.written.sides):
        return False
    if entry.position > goal.position:
        is_explanation = fact.use != "asserted" or _is_reason(fact)
        return fact.spoken is own.spoken and is_explanation and own.use == "asserted" and not _is_reason(own)
    if fact.use == "defined" or entry.is_definition or fact.spoken is own.spoken:
        return not (_is_reason(own) and fact.use == "asserted")
    is_same_argument = fact.spoken.statement == own.spoken.statement
    if isinstance(fact.node, Asserted):
        if (
            entry.is_withheld
            or any(guard.role is Role.CONDITION for guard in _guards(fact))
            and not fact.spoken.is_formal
            and goal.position - entry.position > 6
        ):
            return False
        return not is_same_argument if fact.spoken.is_formal else is_same_argument or fact.spoken.statement is None
    in_scope = isinstance(own.node, Asserted) and any(premise is fact.node for premise in own.node.premises)
    return (
        in_scope
        or (is_same_argument and fact.spoken.is_formal)
        or (not isinstance(own.node, Asserted) and goal.position - entry.position < 6)
    )


def _guards(occurrence: Occurrence) -> tuple:
    return occurrence.clause.guards if occurrence.clause else ()


def _is_reason(occurrence: Occurrence) -> bool:
    return occurrence.clause is not None and occurrence.clause.role is Role.REASON


def _relations(occurrence: Occurrence) -> Iterator[tuple[Written, tuple[Link, ...]]]:
    links = occurrence.maths.formula.links
    for is_read, run in groupby(links, key=_is_read):
        chain = tuple(run) if is_read else ()
        for link in chain:
            yield _written(occurrence, link.left, SIGNS[link.relation], link.right), (link,)
        signs = {SIGNS[link.relation] for link in chain} - {"="}
        if len(chain) > 1 and (signs <= set("≤<") or signs <= set("≥>")):
            sign = next((sign for sign in "<>≤≥" if sign in signs), "=")
            yield _written(occurrence, chain[0].left, sign, chain[-1].right), chain


def _mapped(before: Occurrence | None, occurrence: Occurrence) -> Iterator[tuple[Written, tuple[Link, ...]]]:
    """The definition in "f: A → B, x ↦ …" or "f: x ↦ …"."""
    rule = occurrence.maths.formula.sides[-1]
    named = occurrence if occurrence.maths.relations[:1] == [":"] else before
    if rule.kind == "mapsto" and named and named.maths.relations[:1] == [":"] and named.spoken is occurrence.spoken:
        arguments = rule.parts[0] if rule.parts[0].kind == "group" else Node("group", "()", rule.parts[:1])
        left = Node("call", "", (named.maths.left, arguments))
        yield Written(left, "=", rule.parts[1], arguments.letters), ()


def _is_read(link: Link) -> bool:
    sides = link.left, link.right
    return link.relation in SIGNS and all(
        s.kind not in ("unread", "malformed", "list") and s.size < LARGEST_SIDE for s in sides
    )


def _indices(left: Node) -> tuple[Node, ...]:
    name = head(left)
    return name.indices if name else ()


def _written(occurrence: Occurrence, left: Node, sign: str, right: Node) -> Written:
    """Its free letters are its indices, the arguments of what it defines, and those that it is stated for."""
    nodes = [node for side in (left, right) for node in side.walk()]
    found = [key for node in nodes if node.kind == "name" for index in node.indices for key in index.letters]
    found += [
        key
        for node in nodes
        if node.kind == "power" and node.parts[0].kind == "name" and node.parts[1].kind == "add"
        for key in node.parts[1].letters
    ]
    found = [
        key
        for key in found
        if key in INDICES or (occurrence.use == "defined" and any(key in index.letters for index in _indices(left)))
    ]
    if occurrence.use == "assumed" and not occurrence.spoken.is_formal and occurrence.spoken.statement is not None:
        found = []
    if left.kind == "call" and sign == "=":
        for argument in arguments_of(left):
            is_plain = argument.kind == "name" and len(argument.text) == 1 and not argument.letters[1:]
            if is_plain and (argument.key in right.letters or occurrence.use == "defined" and right.letters):
                found.append(argument.key)
    clause = occurrence.clause
    for guard in clause.guards if clause else ():
        found += [key for maths in guard.logic.mentions() for key in maths.declared] if guard.role is Role.RANGE else []
    logic = getattr(occurrence.node, "logic", None)
    found += logic.keys if isinstance(logic, Quantified) and logic.quantifier != "some" else ()
    letters = left.letters + right.letters
    functions = {name.key for node in nodes if node.kind == "call" and (name := head(node))}
    return Written(
        left, sign, right, tuple(key for key in dict.fromkeys(found) if key in letters and key not in functions)
    )
