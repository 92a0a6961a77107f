"""What a sentence says: words about phrases, formulas, and the logic that joins them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import TypeAlias

from ...language.location import Span
from ..documents.spans import covering
from ..formulas.syntax import Node, is_letter, items
from .maths import IMPLIED, Maths
from .tokens import Token

UNKNOWN, LABEL, WAIVED = "?", "label", "waived"
"""Names of words: one that the lexicon lacks, one that only tells things apart, and "not necessarily …"."""


@dataclass(frozen=True, eq=False)
class Word:
    name: str
    token: Token
    is_noun: bool = False
    slots: Mapping[str, Phrase] = field(default_factory=dict)
    """Its complements, by preposition, or as `object` or `parameter`."""
    negated: bool = False

    @property
    def written(self) -> str:
        return self.token.written

    @property
    def is_plural(self) -> bool:
        return self.is_noun and self.written.endswith(("s", "moduli")) and not self.written.endswith(("ss", "us", "is"))

    def filled(self, slot: str, phrase: Phrase) -> Word:
        return replace(self, slots={**self.slots, slot: phrase})

    def __str__(self) -> str:
        slots = [f"{slot} {phrase}".removeprefix("object ") for slot, phrase in self.slots.items()]
        return " ".join(["not"] * self.negated + [self.written or self.name, *slots])


@dataclass(frozen=True, eq=False)
class Phrase:
    symbols: tuple[Maths, ...] = ()
    words: tuple[Word, ...] = ()
    determiner: str = ""
    labels: tuple[str, ...] = ()
    """Those of a reference, as in "the assumptions of Theorem 2"."""
    possessions: tuple[Phrase, ...] = ()
    """What follows "with" or "of": a set with diameter D."""

    def word(self, *names: str) -> Word | None:
        return next((word for word in self.words if word.name in names), None)

    @property
    def head(self) -> Word | None:
        return next((word for word in reversed(self.words) if word.is_noun), None)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key for maths in self.symbols for key in maths.declared or maths.keys)

    @property
    def bare(self) -> Phrase:
        """What it refers to, without what it says of it."""
        return Phrase(self.symbols) if self.symbols else replace(self, possessions=())

    def all_words(self) -> Iterator[Word]:
        """With those of its complements that have no symbol."""
        for word in self.words:
            yield word
            yield from (inner for phrase in word.slots.values() if not phrase.symbols for inner in phrase.all_words())

    def mentions(self) -> Iterator[Maths]:
        yield from self.symbols
        for phrase in (*(phrase for word in self.words for phrase in word.slots.values()), *self.possessions):
            yield from phrase.mentions()

    def __str__(self) -> str:
        symbols = ", ".join(f"${maths.source}$" for maths in self.symbols)
        return " ".join(filter(None, [self.determiner, *map(str, self.words), symbols, *self.labels]))


class _Logic:
    def mentions(self) -> Iterator[Maths]:
        raise NotImplementedError

    def places(self) -> Iterator[Span | None]:
        return (maths.span for maths in self.mentions())

    @cached_property
    def letters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(letter for maths in self.mentions() for letter in maths.letters))

    @cached_property
    def span(self) -> Span | None:
        spans = [span for span in self.places() if span and span.file != IMPLIED]
        return covering(spans) if spans else next(filter(None, self.places()), None)


@dataclass(frozen=True, eq=False)
class Stated(_Logic):
    maths: Maths

    def mentions(self) -> Iterator[Maths]:
        yield self.maths

    def __str__(self) -> str:
        return f"${self.maths.source}$"


@dataclass(frozen=True, eq=False)
class Said(_Logic):
    """One word about one subject."""

    subject: Phrase
    word: Word
    beside: tuple[Word, ...] = ()
    """All the words of the same description, since "smallest" bears on "eigenvalue"."""
    determiner: str = ""

    def mentions(self) -> Iterator[Maths]:
        yield from self.subject.mentions()
        for phrase in self.word.slots.values():
            yield from phrase.mentions()

    def places(self) -> Iterator[Span | None]:
        """A subject that an earlier sentence named is not part of the place."""
        own = self.word.token.span
        near = (m.span for m in self.mentions() if own is None or abs(m.span.end_line - own.line) <= 1)
        return iter([own, *near])

    @cached_property
    def letters(self) -> tuple[str, ...]:
        own = [maths.subject.letters for maths in self.subject.symbols]
        others = [maths.letters for maths in self.mentions() if maths not in self.subject.symbols]
        return tuple(dict.fromkeys(letter for letters in own + others for letter in letters))

    def __str__(self) -> str:
        subject = ", ".join(f"${m.text.string[m.subject.start : m.subject.end]}$" for m in self.subject.symbols)
        return f"{subject or self.subject}: {self.word}"


@dataclass(frozen=True, eq=False)
class Unparsed(_Logic):
    """Words that no rule took."""

    tokens: tuple[Token, ...]
    about: tuple[Maths, ...] = ()
    cause: str = ""

    def mentions(self) -> Iterator[Maths]:
        yield from self.about

    def places(self) -> Iterator[Span | None]:
        return (token.span for token in self.tokens) if self.tokens else super().places()

    def __str__(self) -> str:
        words = [f"${token.maths.source}$" if token.maths else token.written for token in self.tokens]
        return " ".join(filter(None, words or [f"${maths.source}$" for maths in self.about]))


@dataclass(frozen=True, eq=False)
class Joined(_Logic):
    connective: str
    """and, or, not, implies or iff."""
    parts: tuple[Logic, ...]

    def mentions(self) -> Iterator[Maths]:
        return (maths for part in self.parts for maths in part.mentions())

    def places(self) -> Iterator[Span | None]:
        return (part.span for part in self.parts)

    def __str__(self) -> str:
        return (
            f"not ({self.parts[0]})" if self.connective == "not" else f" {self.connective} ".join(map(str, self.parts))
        )


@dataclass(frozen=True, eq=False)
class Quantified(_Logic):
    quantifier: str
    """all, some, or `loose` for letters that nothing introduces."""
    keys: tuple[str, ...]
    where: tuple[Logic, ...]
    body: Logic

    def mentions(self) -> Iterator[Maths]:
        return (maths for part in (self.body, *self.where) for maths in part.mentions())

    def places(self) -> Iterator[Span | None]:
        return (part.span for part in (self.body, *self.where))

    @cached_property
    def letters(self) -> tuple[str, ...]:
        inside = dict.fromkeys(letter for part in (self.body, *self.where) for letter in part.letters)
        return tuple(letter for letter in inside if letter not in self.keys or self.quantifier == "loose")

    def __str__(self) -> str:
        ranges = ", ".join(map(str, self.where))
        return f"({self.body}) for {self.quantifier} {ranges}" if ranges else str(self.body)


Logic: TypeAlias = Stated | Said | Unparsed | Joined | Quantified


def conjunction(parts: Iterable[Logic]) -> Logic:
    found = tuple(parts)
    return found[0] if len(found) == 1 else Joined("and", found)


def conjuncts(logic: Logic) -> list[Logic]:
    is_conjunction = isinstance(logic, Joined) and logic.connective == "and"
    return [atom for part in children(logic) for atom in conjuncts(part)] if is_conjunction else [logic]


def children(logic: Logic) -> tuple[Logic, ...]:
    if isinstance(logic, Quantified):
        return (logic.body, *logic.where)
    return logic.parts if isinstance(logic, Joined) else ()


def atoms(logic: Logic) -> Iterator[Logic]:
    if isinstance(logic, Joined | Quantified):
        yield from (atom for child in children(logic) for atom in atoms(child))
    else:
        yield logic


def core(logic: Logic) -> Logic:
    """Without its universal quantifiers."""
    return core(logic.body) if isinstance(logic, Quantified) and logic.quantifier != "some" else logic


def mapped(logic: Logic, change: Callable[[Logic], Logic]) -> Logic:
    """With each atom changed."""
    if isinstance(logic, Quantified):
        return replace(logic, where=tuple(mapped(p, change) for p in logic.where), body=mapped(logic.body, change))
    return (
        replace(logic, parts=tuple(mapped(p, change) for p in logic.parts))
        if isinstance(logic, Joined)
        else change(logic)
    )


def said_in(logic: Logic) -> list[Said]:
    """The atoms that are words."""
    return [atom for atom in atoms(logic) if isinstance(atom, Said)]


def syntax_nodes(logic: Logic) -> Iterator[Node]:
    """Every node of every formula that it mentions."""
    return (node for maths in logic.mentions() for side in maths.formula.sides for node in side.walk())


def points(logic: Logic) -> list[str]:
    """The plain letters that are passed to a function."""
    calls = (node for node in syntax_nodes(logic) if node.kind == "call")
    arguments = (argument for call in calls for argument in items(call.parts[1].parts[0]))
    return list(dict.fromkeys(a.key for a in arguments if is_letter(a) and len(a.key) == 1 and not a.key.isupper()))


def formula_of(logic: Logic) -> Maths | None:
    inside = core(logic)
    return inside.maths if isinstance(inside, Stated) else None


class Role(Enum):
    GIVEN = "given"
    CONDITION = "condition"
    RANGE = "range"
    CLAIM = "claim"
    REASON = "reason"
    GOAL = "goal"
    UNREAD = "unread"


@dataclass(frozen=True, eq=False)
class Clause:
    role: Role
    logic: Logic
    cue: str = ""
    """The meaning of the word that gave it its role. `the` marks what a phrase takes for granted."""
    guards: tuple[Clause, ...] = ()
    """The conditions and ranges that it alone stands under."""
    joint: str = ""
    """What ties it to the clause before."""
    is_fronted: bool = False
    """Of a guard: whether it stands before what it governs."""

    @property
    def maths(self) -> Maths | None:
        return formula_of(self.logic)


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[Token, ...]
    clauses: tuple[Clause, ...]
    mood: str
    """The opener that is in force at its end, which a list after it inherits."""
    is_open: bool
    """Whether it breaks off, as before a list."""
    topic: Phrase | None
    """What "it" would mean next."""
