"""What is in force at one place in the notes: letters, hypotheses, and doubts about both."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, Literal

from ...language import substitution
from ...language.build import TRUE, ForAll, conjuncts
from ...language.sorts import Sort
from ...language.substitution import substitute
from ...language.terms import Term, subterms
from ..formulas.table import Table, unstyled

if TYPE_CHECKING:
    from .glossary import Meaning
    from .tokens import Maths

Level = Literal["liberty", "quibble", "doubt", "ambiguity", "gap"]
"""A guess that the reading made; or else an unread qualifier, hypothesis, meaning, or definition or case."""

MEMORY_LIMIT = 150
"""How many hypotheses and doubts stay in force. It keeps the time for a claim independent of the length of the file."""


@dataclass(frozen=True)
class Thing:
    """What a phrase refers to. For a family, it is the entry at `index`."""

    term: Term
    index: Term | None = None
    where: Term = TRUE
    key: str | None = None

    def each(self, statement: Term) -> Term:
        if self.index is None or self.index not in statement.free:
            return statement
        return ForAll(self.index, statement, where=self.where)


@dataclass(frozen=True)
class Fact:
    term: Term
    block: int
    """The statement, proof or stretch of prose that gave it."""
    standing: bool = False
    """Whether it outlives a new introduction of its letters, as after "Throughout"."""
    weak: bool = False
    """Whether it may have lapsed. A line is then refuted only if it fails with the fact as well as without."""
    passing: bool = False
    """Whether it came from a quantifier or a case, and so weakens when its paragraph ends."""


@dataclass(frozen=True)
class Doubt:
    reason: str
    letters: tuple[str, ...]
    """The keys that it concerns. With none, it concerns every claim."""
    block: int
    level: Level = "doubt"

    operation: str | None = None
    """If set, it concerns the claims that use this operation."""
    standing: bool = False
    meanings: tuple[Term | None, ...] = ()
    """What its letters meant when it arose."""
    passing: bool = False


@dataclass(frozen=True)
class Definition:
    """A definition is read again when the letters in it get new meanings."""

    maths: Maths
    where: Maths | None
    term: Term
    meanings: tuple[Term | None, ...]


@dataclass
class Scope:
    table: Table = field(default_factory=Table)
    facts: list[Fact] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    introduced: dict[str, int] = field(default_factory=dict)
    """The block that last introduced each key, even if it gave no shape."""
    lasting: set[str] = field(default_factory=set)
    """The keys that were introduced in a definition or assumption block, or after "Throughout"."""
    typed: dict[Term, None] = field(default_factory=dict)
    """The numbers whose range the notes state, so that no convention applies."""
    nouns: dict[str, list[Thing]] = field(default_factory=dict)
    """What "the loss" or "it" refers to."""
    glossary: dict[str, Meaning] = field(default_factory=dict)
    usual: list[str] = field(default_factory=list)
    """What is assumed of all functions."""
    coinages: dict[str, Callable[[Scope, list[Term]], Term]] = field(default_factory=dict)
    """For each word that the notes define, what it says of a subject and a parameter."""
    dormant: dict[str, Definition] = field(default_factory=dict)
    """The definitions of earlier statements and proofs, which serve for a letter that has no other meaning."""
    block: int = 0
    statement: float = inf
    """The first block of the statement that this is, or proves."""
    section: int = 0
    """The first block after the latest heading."""
    standing: bool = False
    in_definition: bool = False

    def copy(self) -> Scope:
        scope = Scope(**{name: copy(value) for name, value in vars(self).items()})
        scope.table = self.table.copy()
        return scope

    def assume(self, statement: Term, weak: bool = False, passing: bool = False) -> None:
        for term in conjuncts(statement):
            if not (weak and any(fact.term is term for fact in self.facts)):
                self.facts = [
                    fact for fact in self.facts if fact.term is not term or (fact.standing and not self.standing)
                ]
                self.facts.append(Fact(term, self.block, self.standing and not passing, weak, passing or weak))
        while len(self.facts) > MEMORY_LIMIT:
            oldest = min(self.facts, key=lambda fact: (fact.standing, not fact.weak))
            self.facts.remove(oldest)
            reason = f"more than {MEMORY_LIMIT} hypotheses are in force, and the oldest were dropped"
            self.doubt(reason, [symbol.data for symbol in oldest.term.free], "gap")

    def weaken(self, statements: list[Term], standing: bool = False) -> None:
        self.facts = [
            replace(f, weak=True) if f.term in statements and f.standing == standing else f for f in self.facts
        ]

    def withdraw(self, statements: list[Term]) -> None:
        self.facts = [
            f for f in self.facts if f.term not in statements or f.standing or not (f.passing or f.block == self.block)
        ]

    def meaning(self, key: str) -> Term:
        """Of a key that is in the table. The derivative f′ is there by way of f."""
        return self.table.entries[key if key in self.table.entries else key.replace("′", "")].term

    def is_old(self, key: str) -> bool:
        """Whether it was introduced before the latest heading."""
        return self.introduced.get(key, self.section) < self.section

    def forget_guesses(self) -> None:
        """A guessed shape holds only as long as a hypothesis uses it, or a definition uses the function."""
        written = [entry.term for entry in self.table.entries.values() if entry.term.op != "symbol"]
        defined = {symbol for term in written for symbol in term.free if symbol.sort.kind == "function"}
        used = {symbol for fact in self.facts for symbol in fact.term.free}
        for key, entry in list(self.table.entries.items()):
            if entry.guessed and used.isdisjoint(entry.term.free) and entry.term not in defined:
                self.table.forget(key)

    def holds(self, statement: Term) -> bool:
        return any(fact.term is statement and not fact.weak for fact in self.facts)

    def doubt(
        self,
        reason: str,
        letters: Iterable[str] = (),
        level: Level = "doubt",
        operation: str | None = None,
    ) -> None:
        keys = tuple(letters)
        meanings, passing = tuple(map(self.table.get, keys)), not keys and not operation
        doubt = Doubt(reason, keys, self.block, level, operation, self.standing, meanings, passing)
        if doubt not in self.doubts:
            self.doubts.append(doubt)
        if len(self.doubts) > MEMORY_LIMIT:
            first, second, *rest = self.doubts
            letters = dict.fromkeys(first.letters + second.letters) if first.letters and second.letters else ()
            self.doubts = [Doubt(second.reason, tuple(letters), second.block, "gap"), *rest]

    def renew(self, key: str, wholly: bool = True) -> None:
        """A letter is introduced again, so what other blocks said of it lapses, or at least may have."""
        old = self.table.get(key)
        self.definitions.pop(key, None)
        if old is not None and old.op == "symbol":
            self.facts = [
                replace(fact, weak=True) if self._is_stale(fact, old) else fact
                for fact in self.facts
                if not (wholly and self._is_stale(fact, old))
            ]
            self.table.dependent.pop(old, None)
        elif old is not None and old.op == "named" and wholly and not old.sort.is_scalar:
            self.facts = [fact for fact in self.facts if fact.standing or old not in fact.term.args[:1]]
        self.answer(key)
        self.introduced[key] = self.block

    def answer(self, key: str) -> None:
        """Drop what other blocks left in doubt about a letter."""
        self.doubts = [doubt for doubt in self.doubts if not (self._may_lapse(doubt, key) and doubt.letters == (key,))]

    def _is_stale(self, fact: Fact, symbol: Term) -> bool:
        """What makes another letter depend on this one goes on holding, whatever this one now is."""
        if self._is_tie(fact.term) and symbol not in self.table.dependent:
            return False
        return symbol in fact.term.free and not fact.standing and (fact.block != self.block or fact.passing)

    def _is_tie(self, term: Term) -> bool:
        return term.data == "Minimizer" or term in self.table.dependent.values()

    def _may_lapse(self, doubt: Doubt, key: str) -> bool:
        return key in doubt.letters and doubt.block != self.block and not doubt.standing

    def specialise(self, symbol: Term, value: Term) -> None:
        """From here on, what was said of a symbol or an abbreviation is said of its value."""
        put = substitute if symbol.op == "symbol" else substitution.replace
        self.facts = [replace(fact, term=put(fact.term, {symbol: value})) for fact in self.facts]
        for key, entry in list(self.table.entries.items()):
            if symbol in entry.term.free and key not in self.definitions and symbol not in entry.parameters:
                self.table.entries[key] = replace(entry, term=substitute(entry.term, {symbol: value}))
        self.table.dependent = {s: put(term, {symbol: value}) for s, term in self.table.dependent.items()}

    def end_paragraph(self) -> None:
        """The range of a letter lapses, unless a definition or a lasting hypothesis goes on using the letter."""
        lasting = [fact.term for fact in self.facts if not fact.passing and not fact.weak]
        used = {symbol for term in (*lasting, *(d.term for d in self.definitions.values())) for symbol in term.free}
        self.facts = [
            replace(fact, weak=True) if fact.passing and not used.issuperset(fact.term.free) else fact
            for fact in self.facts
        ]

    def make_passing(self, since: int) -> None:
        """Prose has drawn a conclusion from its latest suppositions, so they may have been made for that alone."""
        self.facts = [
            replace(fact, passing=True)
            if fact.block >= since and not fact.standing and not self._is_tie(fact.term)
            else fact
            for fact in self.facts
        ]
        self.doubts = [
            replace(doubt, passing=True) if doubt.block >= since and doubt.level == "doubt" else doubt
            for doubt in self.doubts
        ]

    def begin_section(self, block: int) -> None:
        # What prose left unread is taken to bear on its own section and the next.
        self.doubts = [
            d for d in self.doubts if d.standing or d.block >= self.section or d.level in ("gap", "ambiguity")
        ]
        self.block = self.section = block
        for key, definition in list(self.definitions.items()):
            # An example that takes the usual letter for a function or a point lasts only as long as its section.
            is_used = any(definition.term in subterms(fact.term) for fact in self.facts if not fact.passing)
            if unstyled(key) in tuple("fghuvwxyz") and key not in self.lasting and not is_used:
                self.dormant.update({key: definition} if key in "fgh" else {})
                self.table.forget(key)
                del self.definitions[key]
                self.introduced.pop(key, None)
        self.facts = [fact for fact in self.facts if not (fact.weak and fact.passing)]
        self.doubts = [doubt for doubt in self.doubts if doubt.standing or not doubt.passing]

    def connected(self, terms: Iterable[Term]) -> tuple[list[Term], list[Term]]:
        """The hypotheses that share a symbol with the terms, directly or through other hypotheses.

        They come twice: first the firm ones alone, and then with the weak ones.
        """
        terms = list(terms)
        firm = self._reached(terms, [fact.term for fact in self.facts if not fact.weak])
        used = {symbol for term in (*terms, *firm) for symbol in term.free}
        bearing = [f for f in self.facts if not f.weak or f.term.op in ("is", "forall") or used.issuperset(f.term.free)]
        return firm, self._reached(terms, [f.term for f in bearing]) if any(f.weak for f in bearing) else firm

    def _reached(self, terms: list[Term], facts: list[Term]) -> list[Term]:
        waiting = {fact: self._handles(fact) for fact in facts}
        reached = {link for term in terms for link in _links(term, with_sizes=True)}
        while more := [fact for fact, handles in waiting.items() if not reached.isdisjoint(handles)]:
            for fact in more:
                del waiting[fact]
                reached.update(_links(fact, with_sizes=True))
        return [fact for fact in dict.fromkeys(facts) if fact not in waiting]

    def _handles(self, fact: Term) -> Iterable[Term | str]:
        """A fact that says what a minimiser, an iterate or a factor is, says nothing of the numbers in it."""
        is_factored = fact.op == "eq" and fact.args[0].op == "named" and not fact.args[0].sort.is_scalar
        if not (is_factored or self._is_tie(fact)):
            return _links(fact)
        own = [symbol.data for symbol in fact.free if symbol in self.table.dependent]
        return [link for link in _links(fact) if not isinstance(link, str) or link in own]


@lru_cache(maxsize=1 << 12)
def _links(term: Term, with_sizes: bool = False) -> frozenset[Term | str]:
    """A number goes by its name, since a size of that name is the same number."""
    links = {symbol.data if symbol.sort.is_scalar else symbol for symbol in term.free}
    if with_sizes:
        links.update(space for symbol in term.free for space in _spaces(symbol.sort))
    for node in subterms(term) if with_sizes or not term.free else ():
        links.update([node.data] if node.op == "dimension" else _spaces(node.sort) if node.op == "universe" else ())
    return frozenset(links)


def _spaces(sort: Sort) -> Iterator[str]:
    """The names of the sizes and abstract spaces in a sort."""
    for part in sort.parts:
        yield from _spaces(part) if isinstance(part, Sort) else [str(part)]
