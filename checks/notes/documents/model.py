"""A document as a tree of blocks, the same whichever format it was written in."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...language.location import Span
from ..assertion import Problem
from .text import Source, Text


@dataclass(frozen=True)
class Prose:
    """Words without markup, with single spaces, straight quotes and plain hyphens."""

    text: Text
    emphasised: tuple[tuple[int, int], ...] = ()
    """The stretches of `text` in italics or bold, which often mark a term being defined."""

    def part(self, start: int, end: int | None = None) -> Prose:
        end = len(self.text) if end is None else end
        first = bisect_right(self.emphasised, start, key=lambda stretch: stretch[1])
        last = bisect_left(self.emphasised, end, key=lambda stretch: stretch[0])
        stretches = ((max(low, start) - start, min(high, end) - start) for low, high in self.emphasised[first:last])
        return Prose(self.text[start:end], tuple(stretches))


@dataclass(frozen=True)
class Mark:
    """A `\\label` or `\\tag` that was taken out of a formula."""

    name: str
    offset: int
    """Where in the formula's text it stood, which tells its row."""
    span: Span


@dataclass(frozen=True)
class Math:
    """TeX mathematics without its delimiters, comments, labels, tags, colours and overlays."""

    text: Text
    display: bool = False
    environment: str | None = None
    """Such as `align`, without the star. Inner environments such as `aligned` stay in the text."""
    labels: tuple[Mark, ...] = ()
    tags: tuple[Mark, ...] = ()
    bare: bool = False
    """Whether it stood in the prose with no delimiters, so that its extent is a guess."""
    copied: range = range(0)
    """The offsets of a side that was copied from the display before, which this one is guessed to go on from."""


@dataclass(frozen=True)
class Reference:
    """`\\ref`, `\\eqref`, `\\cref`, `@eq-name` and their like."""

    labels: tuple[str, ...]
    span: Span


@dataclass(frozen=True)
class Directive:
    """A comment `lemmacheck: COMMAND ARGUMENT`."""

    command: Literal["assume", "ignore"]
    argument: tuple[Run, ...]
    span: Span
    trailing: bool
    """Whether it follows other text on its line, rather than having the line to itself."""
    rules: tuple[str, ...] = ()
    """Those named in `ignore[RULE, ...]`, which silences no others."""


Run = Prose | Math | Reference


@dataclass(frozen=True)
class Paragraph:
    """Runs in the order of the text. In Markdown and plain text, a display is often a paragraph of its own."""

    runs: tuple[Run, ...]
    span: Span


Kind = Literal[
    "heading",
    "statement",
    "proof",
    "definition",
    "assumption",
    "remark",
    "example",
    "exercise",
    "conjecture",
    "algorithm",
    "figure",
    "list",
    "item",
    "frame",
]


@dataclass(frozen=True)
class Block:
    """A heading has a title and no content, and a list holds items."""

    kind: Kind
    span: Span
    content: tuple[Block | Paragraph, ...] = ()
    name: str = ""
    """The word for it, in lower case: `lemma`, `corollary`, `solution`, `enumerate`, `itemize`."""
    title: tuple[Run, ...] = ()
    """Also a figure's caption, and an item's own marker."""
    label: str | None = None
    number: str | None = None
    """The number typed by hand, as in "Lemma 2.1"."""
    level: int = 0
    """Of a heading: smaller is more important."""
    proves: Span | None = None
    """Of a proof: the `span` of the block that it proves, if that is known."""


@dataclass(frozen=True)
class Document:
    content: tuple[Block | Paragraph, ...] = ()
    directives: tuple[Directive, ...] = ()
    """In the order of the text. They stand apart, since one may sit in the middle of a formula."""
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, Source] = field(default_factory=dict)
    """Every file that was read, by the name that spans give it."""
    ocr: bool = False
    """Whether it is plain text, where blocks are guessed and letters may have been misread."""
    covers: frozenset[str] = frozenset()
    """The real paths of the files that gave `content` its text, and of those that input them."""

    def written(self, span: Span) -> str:
        return self.sources[span.file].excerpt(span)

    def lines(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(source.content.split("\n")) for name, source in self.sources.items()}


def walk(content: tuple[Block | Paragraph, ...]) -> Iterator[Block | Paragraph]:
    """Every block and paragraph, each before what it holds."""
    for part in content:
        yield part
        if isinstance(part, Block):
            yield from walk(part.content)
