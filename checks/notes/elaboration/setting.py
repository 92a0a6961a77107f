"""What the letters mean, and what is assumed of them, under one set of premises."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from ...language.build import TRUE, ForAll, conjuncts, named
from ...language.claim import Claim
from ...language.sorts import ShapeError, Sort
from ...language.substitution import TooLarge, substitute
from ...language.terms import Term
from .. import formulas
from ..assertion import Doubt, Weight
from ..discourse.nodes import Premise, Strength, WordDefinition
from ..english.logic import Word
from ..english.maths import Maths
from ..formulas.syntax import Malformed, Node, Unread
from ..formulas.table import Declaration, Reading, Table

UNREADABLE = (Unread, Malformed, ShapeError, TooLarge, RecursionError)
Prover = Callable[[Claim], bool]


@dataclass(frozen=True)
class Thing:
    """What a phrase refers to. For a family, it is the entry at `index`."""

    term: Term
    index: Term | None = None
    where: Term = TRUE
    key: str | None = None
    others: tuple[tuple[Term, Term], ...] = ()
    """Further indices with their ranges."""

    def each(self, statement: Term) -> Term:
        for index, where in self.others:
            statement = ForAll(index, statement, where=where)
        if self.index is None or self.index not in statement.free:
            return statement
        return ForAll(self.index, statement, where=self.where)


@dataclass(frozen=True)
class Fact:
    term: Term
    premise: Premise | None
    strength: Strength = Strength.FIRM


@dataclass
class Setting:
    table: Table
    proves: Prover
    words: dict[str, list[Word]] = field(default_factory=dict)
    """All that is assumed of each letter in words, which gives it its shape."""
    word_definitions: dict[str, WordDefinition] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    doubts: list[tuple[Doubt, tuple[str, ...]]] = field(default_factory=list)
    """Each with the letters that it concerns. With none, it concerns every line."""
    guesses: list[tuple[Doubt, tuple[str, ...]]] = field(default_factory=list)
    """Those that cannot be taken back, such as a definition that may have lapsed."""
    declared: dict[Node, list[Thing]] = field(default_factory=dict)
    """What each list of names introduced."""
    typed: set[str] = field(default_factory=set)
    """The names of the numbers whose range the notes state, so that none is guessed."""
    random: set[str] = field(default_factory=set)
    """The names of the random variables that words introduce."""
    independent: list[set[str]] = field(default_factory=list)
    """Those that are said to be independent of each other. An empty name stands for all the others."""
    waived: list[tuple[Term, Word]] = field(default_factory=list)
    limits: list[tuple[Term, Term]] = field(default_factory=list)
    """The letters that the clause in hand ranges over, with their conditions."""
    places: list[Premise] = field(default_factory=list)
    """Such as the "on K" of a conclusion."""
    readings: list[Reading] = field(default_factory=list)
    """Those of the clause in hand."""
    premise: Premise | None = None
    """The one being read, if any."""

    def copy(self) -> Setting:
        parts: dict[str, Any] = {
            name: type(value)(value) for name, value in vars(self).items() if isinstance(value, list | dict | set)
        }
        return replace(self, table=self.table.copy(), **parts)

    def assume(self, statement: Term, strength: Strength = Strength.FIRM) -> None:
        strength = min(strength, self.premise.strength) if self.premise else strength
        self.facts += [Fact(term, self.premise, strength) for term in conjuncts(statement)]

    def properties(self, subject: Term) -> list[str]:
        """The names of those that it is firmly assumed to have."""
        firm = (fact.term for fact in self.facts if fact.strength is Strength.FIRM)
        return [term.data for term in firm if term.op == "is" and term.args[0] is subject]

    def doubt(self, weight: Weight, cause: str) -> None:
        """About the premise being read, or else about the line."""
        premise = self.premise
        self.doubts.append(
            (Doubt(weight, cause, premise.logic.span if premise else None), premise.keys if premise else ())
        )

    def guess(self, cause: str) -> None:
        premise = self.premise
        self.guesses.append(
            (Doubt(Weight.READING, cause, premise.logic.span if premise else None), premise.keys if premise else ())
        )

    # Formulas

    def noted(self, reading: Reading) -> Term:
        self.readings.append(reading)
        return reading.term

    def value(self, node: Node, want: Sort | None = None) -> Term:
        return self.noted(formulas.value(node, self.table, want=want))

    def relation(self, maths: Maths) -> Term:
        return self.noted(formulas.relation(maths.formula, self.table))

    def remember(self, maths: Maths, declaration: Declaration) -> Declaration:
        keys, where = maths.keys, TRUE if declaration.where is None else declaration.where
        self.declared[maths.subject] = [
            Thing(
                term,
                declaration.index if declaration.index in term.free else None,
                where,
                keys[position] if len(keys) == len(declaration.subjects) else None,
            )
            for position, term in enumerate(declaration.subjects)
            if not maths.is_bound or len(keys) != len(declaration.subjects) or keys[position] in maths.declared
        ]
        self.readings.append(Reading(TRUE, undeclared=declaration.undeclared, doubts=declaration.doubts))
        return declaration

    # Letters

    def bind(self, key: str, value: Term) -> None:
        old, term = self.table.get(key), named(key.rstrip("_"), value)
        self.table.bind(key, term)
        if old is not None and old.op == "symbol" and old.sort == term.sort and old not in value.free:
            self.specialise(old, term)

    def specialise(self, symbol: Term, value: Term) -> None:
        """What was said of a letter is now said of its value."""
        values, table = {symbol: value}, self.table
        self.facts = [replace(fact, term=substitute(fact.term, values)) for fact in self.facts]
        for key, entry in list(table.entries.items()):
            if symbol in entry.term.free and symbol not in entry.parameters:
                table.entries[key] = replace(entry, term=substitute(entry.term, values), guessed=False)
        table.dependent.update({s: substitute(term, values) for s, term in table.dependent.items()})
        if symbol in table.domains:
            table.domains[value] = table.domains[symbol]
        self.declared = {
            node: [replace(thing, term=_entry(substitute(thing.term, values))) for thing in things]
            for node, things in self.declared.items()
        }

    @contextmanager
    def hiding(self, keys: Iterable[str]) -> Iterator[None]:
        """Let some letters have no meaning, or a new one, for a while."""
        saved = {key: self.table.entries.pop(key, None) for key in keys}
        words = {key: self.words.pop(key, []) for key in saved}
        hidden = {n: things for n, things in self.declared.items() if any(t.key in saved for t in things)}
        self.declared = {n: things for n, things in self.declared.items() if n not in hidden}
        try:
            yield
        finally:
            for key, entry in saved.items():
                self.table.forget(key)
                self.table.entries.update({key: entry} if entry else {})
            self.words.update(words)
            kept = {n: things for n, things in self.declared.items() if not any(t.key in saved for t in things)}
            self.declared = kept | hidden


def at(f: Term, x: Term) -> Term:
    """f(x), written out if f has no name."""
    return substitute(f.args[1], {f.args[0]: x}) if f.op == "lambda" else f(x)


def _entry(term: Term) -> Term:
    return at(*term.args) if term.op == "apply" else term
