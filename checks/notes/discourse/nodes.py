"""The notes as premises and assertions. They are still syntax: no letter has a shape yet."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal, TypeAlias

from ...language.location import Span
from ..assertion import Doubt
from ..english.logic import Logic, Phrase, Sentence, Word, formula_of, said_in
from ..english.maths import Maths


class Strength(IntEnum):
    POSSIBLE = 0
    """It may be in force. It voids a counterexample, and proves nothing."""
    LIKELY = 1
    """To use it is a guess."""
    FIRM = 2


class Reach(IntEnum):
    SENTENCE = 0
    PARAGRAPH = 1
    SECTION = 2
    BLOCK = 3
    """To the end of its statement or proof, or in prose until its letter is introduced again."""
    FILE = 4


@dataclass(frozen=True)
class WordDefinition:
    """The notes' definition of a word."""

    word: Word
    subject: Maths
    setting: tuple[Logic, ...]
    """What the definition takes for granted of its subject, such as its domain."""
    body: Logic | None
    """None if it could not be parsed."""


Kind = Literal["declare", "define", "assume", "word", "usage", "notation", "unread"]
"""`word` defines a word, `usage` assumes something of all things of a kind, and `notation` explains an operator."""


@dataclass(frozen=True, eq=False)
class Premise:
    kind: Kind
    logic: Logic
    keys: tuple[str, ...]
    """The letters that it is about. Words that were not read and have none may bear on any line."""
    unit: int
    """The statement, proof or paragraph that gave it."""
    strength: Strength = Strength.FIRM
    reach: Reach = Reach.BLOCK
    indices: tuple[str, ...] = ()
    """The indices that had no value where it stands, so that it holds for all of them."""
    doubt: Doubt | None = None
    word_definition: WordDefinition | None = None
    operator: str | None = None
    """Of a `notation`: the operator that it explains."""
    is_dormant: bool = False
    """Whether it is left over from an earlier statement or proof, and serves only a letter with no other meaning."""
    is_formal: bool = False
    """Whether a statement gave it."""
    is_sectional: bool = False
    """Whether it was stated for "this section"."""
    is_asserted: bool = False
    """Whether the prose asserted it, or used it to explain a word. No statement inherits it."""

    @cached_property
    def maths(self) -> Maths | None:
        return formula_of(self.logic)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that it uses, as a `word` premise would name them."""
        said = said_in(self.logic)
        return frozenset(
            word_key(word) for atom in said for word in Phrase(words=(atom.word, *atom.subject.words)).all_words()
        )


def word_key(word: Word) -> str:
    return word.token.text if word.name == "?" else word.name


@dataclass(frozen=True, eq=False)
class Asserted:
    """A formula with all its links, or a conclusion in words."""

    logic: Logic
    span: Span
    kind: Literal["statement", "step"]
    premises: tuple[Premise, ...]
    passage: tuple[Maths, ...]
    """The formulas around it, whose use of letters breaks ties between shapes."""
    units: tuple[int, ...] = ()
    """The statement that it is or proves, and its proof."""
    label: str | None = None
    statement: int | None = None
    doubts: tuple[Doubt, ...] = ()
    unread: Doubt | None = None
    """Why it cannot be accused, nor, if the doubt is about its meaning, judged at all."""
    malformed: str | None = None
    ranges: tuple[Logic, ...] = ()
    """Those that its own sentence gives."""
    is_gloss: bool = False
    """Whether it puts in words the formula that follows it."""
    speaks_of_matrices: bool = False
    """Whether its sentence does."""
    may_redefine: bool = False
    """Whether its left side was defined in an earlier section or case, and may get a new meaning here."""
    first_link: int = 0
    """The links before it are a definition."""


@dataclass(frozen=True, eq=False)
class Mentioned:
    """A formula that is neither assumed nor asserted."""

    kind: Literal["goal", "mention"]
    logic: Logic


@dataclass(frozen=True, eq=False)
class Entered:
    """The start of a block, or with no name its end."""

    name: str | None
    span: Span


@dataclass(frozen=True, eq=False)
class Spoken:
    """A sentence. The nodes that it gives come next."""

    sentence: Sentence
    section: int
    """How many headings stand before it."""
    statement: int | None
    """The number of the statement that it is part of, or whose proof it stands in."""
    is_formal: bool
    """Whether it is part of a statement."""


Node: TypeAlias = Premise | Asserted | Mentioned | Entered | Spoken
