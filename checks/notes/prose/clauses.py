"""What the grammar finds in a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from ...language.location import Span
from ..documents.spans import covering
from .lexicon import Part
from .tokens import BREAK, Maths, Token


class Role(Enum):
    GIVEN = auto()
    """Let, suppose, where: it holds from here on."""
    CONDITION = auto()
    """If, whenever: it holds for this sentence."""
    RANGE = auto()
    """For all."""
    WITNESS = auto()
    """There exists."""
    CLAIM = auto()
    REASON = auto()
    """Since, because, using."""
    GOAL = auto()
    """What is to be shown or solved."""
    TERM = auto()
    """Part of the definition of a word."""


ASSUMED = (Role.GIVEN, Role.CONDITION, Role.RANGE, Role.WITNESS)
SUPPOSING = ("suppose", "if", "factor")
"""The openers that put a condition on letters, where the others may introduce them."""


@dataclass(eq=False)
class Trait:
    """An adjective, noun or verb of the lexicon, with what completes it."""

    name: str
    token: Token
    slots: dict[str, Phrase] = field(default_factory=dict)
    """By preposition, and `parameter` or `object`."""
    negated: bool = False


@dataclass(eq=False)
class Phrase:
    """A noun phrase, or what follows "is"."""

    symbols: list[Maths] = field(default_factory=list)
    traits: list[Trait] = field(default_factory=list)
    determiner: str | None = None
    unknown: list[Token] = field(default_factory=list)
    references: list[Token] = field(default_factory=list)

    def trait(self, *names: str) -> Trait | None:
        return next((trait for trait in self.traits if trait.name in names), None)

    def words(self) -> Iterator[Token]:
        for trait in self.traits:
            yield trait.token
            for inner in trait.slots.values():
                yield from inner.words()

    def mentions(self) -> Iterator[Maths]:
        """Its formulas and those of the phrases within it."""
        yield from self.symbols
        for trait in self.traits:
            for inner in trait.slots.values():
                yield from inner.mentions()


@dataclass(eq=False)
class Group:
    """One quantifier or other subordinate clause."""

    opener: str
    fronted: bool
    """Whether it comes before the clause that it hangs on."""
    host: Role
    parent: Group | None = None


@dataclass(eq=False)
class Clause:
    """A formula that is stated, or else something that is said of a subject."""

    role: Role
    opener: str
    """The meaning of the word that gave it its role, such as `define` or `where`. Empty if there is none."""
    subject: Phrase
    maths: Maths | None = None
    predicate: Phrase | None = None
    """It is the subject itself for the words that stand around the subject's symbols."""
    group: Group | None = None
    after: Token = BREAK
    """The word or mark before its formula."""
    joint: str = ""
    """What joins it to the clause before: `or`, `gloss`, `iff`, or an arrow."""

    def mentions(self) -> list[Maths]:
        if self.maths:
            return [self.maths]
        return list(dict.fromkeys([*self.subject.mentions(), *(self.predicate.mentions() if self.predicate else ())]))

    @property
    def concludes(self) -> bool:
        return self.role is Role.CLAIM and bool(self.predicate or (self.maths and self.maths.relations))

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(letter for maths in self.mentions() for letter in maths.letters))

    @property
    def span(self) -> Span | None:
        if self.maths:
            return self.maths.span
        said = self.predicate or self.subject
        spans = [maths.span for maths in (*self.subject.symbols, *said.mentions())]
        spans += [span for token in (*(t.token for t in said.traits), *said.unknown) if (span := token.span)]
        return covering(spans) if spans else None


@dataclass
class Sentence:
    tokens: list[Token]
    clauses: list[Clause] = field(default_factory=list)
    hedges: list[Token] = field(default_factory=list)
    asides: list[Token] = field(default_factory=list)
    """The words of remarks in brackets."""
    answered: set[str] = field(default_factory=set)
    """The letters about which a comment has added a hypothesis, and so settled our doubts."""
    is_part: bool = False
    """Whether it is one case of a longer sentence, whose tokens it shares."""
    mood: tuple[Role, str] = (Role.CLAIM, "")
    """The role and opener in force at its end, which the items of a list that follows take on."""

    def has(self, role: Role) -> bool:
        return any(clause.role is role for clause in self.clauses)

    @property
    def openers(self) -> set[str]:
        return {clause.opener for clause in self.clauses}

    @property
    def words(self) -> set[str]:
        return {token.word.lower() for token in self.tokens}

    @property
    def is_open(self) -> bool:
        """Whether it is left for a list or a display to complete."""
        last = next(
            (token for token in reversed(self.tokens) if token.part is not Part.FILLER and not token.means(",")), BREAK
        )
        return last.means(":", "such", "which") or last.part in (Part.MOOD, Part.ADVERBIAL, Part.LINK)
