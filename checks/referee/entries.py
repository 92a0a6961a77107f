"""Every relation that a document writes, with its part in the text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..language.location import Span
from ..notes.discourse.nodes import Asserted
from ..notes.english.lexicon import Part
from ..notes.english.logic import Clause, Role
from ..notes.formulas.syntax import Link, Words, bare, head, is_letter
from ..notes.occurrences import Occurrence
from .case import Written, is_slope, stem
from .relations import relations
from .shapes import arguments_of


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
    def is_probable(self) -> bool:
        """Whether it is said to hold with some probability."""
        return any(token.means(Part.HEDGE, "probability") for token in self.occurrence.spoken.sentence.tokens)

    @cached_property
    def words(self) -> str:
        """Those of its sentence, and those beside its row."""
        remarks = (piece.text for link in self.links for piece in link.remarks if isinstance(piece, Words))
        return " ".join([*(token.written for token in self.occurrence.spoken.sentence.tokens), *remarks]).lower()

    @property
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
        """Whether it gives a letter a number, or names a point, which holds for a few lines only."""
        left, right = self.written.sides
        is_point = right.kind == "name" and right.text == left.text and is_letter(left)
        return left.kind == "name" and (not right.letters or is_point) and self.written.sign == "="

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
        for written, links in relations(before, occurrence):
            found.append(Entry(written, occurrence, links, len(found)))
    return found
