"""Putting words and formulas together into paragraphs, and paragraphs into blocks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...language.location import Span
from . import limits
from .bare import with_bare_math
from .model import Block, Kind, Paragraph, Prose, Run
from .spans import covering, span_of
from .statements import Boundary, Part, leading_title, regrouped
from .text import Origin, Text
from .tokens import Findings


@dataclass
class Open:
    """An environment that has begun. One without a kind makes no block."""

    environment: str
    origin: Origin
    kind: Kind | None = None
    name: str = ""
    boxed: bool = False
    title: tuple[Run, ...] = ()
    label: str | None = None
    parts: list[Part] = field(default_factory=list)


class Builder:
    def __init__(self, origin: Origin, findings: Findings, ocr: bool) -> None:
        self.open = [Open("", origin)]
        self._findings, self._ocr = findings, ocr
        self._runs: list[Run] = []
        self._words: list[tuple[str, Origin]] = []
        self._length = 0
        self._emphasised: list[tuple[int, int]] = []
        self._in_emphasis = False
        self._footnotes: list[Block] = []

    def write(self, text: str, origin: Origin, emphasised: bool = False) -> None:
        if text[0] == " " and (self._words[-1][0].endswith(" ") if self._words else not self._runs):
            if text.strip():
                self.write(text.lstrip(), origin, emphasised)
            return
        if text in ".,;:" and self._ends_in_space():
            self._take_back()
        if self._words and unicodedata.combining(text[0]):
            text, origin = self._composed(text, origin)
        if self._is_broken_compound(text):
            self._take_back()
        if emphasised and text != " ":
            start = self._emphasised.pop()[0] if self._in_emphasis and self._emphasised else self._length
            self._emphasised.append((min(start, self._length), self._length + len(text)))
        self._in_emphasis = emphasised and (self._in_emphasis or text != " ")
        self._words.append((text, origin))
        self._length += len(text)

    def _ends_in_space(self) -> bool:
        return bool(self._words) and self._words[-1][0] == " "

    def _take_back(self) -> tuple[str, Origin]:
        self._length -= len(self._words[-1][0])
        return self._words.pop()

    def _is_broken_compound(self, word: str) -> bool:
        """Whether the word goes on after a hyphen at the end of a line, as in "non- negative"."""
        if len(self._words) < 3 or self._words[-2][0] != "-" or not self._ends_in_space():
            return False
        return word.isalpha() and word not in ("and", "or", "to") and self._words[-3][0].isalpha()

    def _composed(self, mark: str, origin: Origin) -> tuple[str, Origin]:
        """Take back the last word and put the accent on it, however the file spells that."""
        word, start = self._take_back()
        return unicodedata.normalize("NFC", word + mark), start.through(origin)

    def add_run(self, run: Run) -> None:
        self._end_prose()
        self._runs.append(run)

    def add_footnote(self, runs: tuple[Run, ...], span: Span) -> None:
        """It waits for the end of the paragraph, so that it interrupts no sentence."""
        self._footnotes.append(Block("remark", span, (Paragraph(runs, span),), "footnote"))

    def add(self, part: Block | Boundary) -> None:
        self.end_paragraph()
        self.open[-1].parts.append(part)

    def label(self, name: str) -> None:
        parts = self.open[-1].parts
        if parts and isinstance(parts[-1], Block) and parts[-1].kind == "heading" and not self._runs:
            parts[-1] = replace(parts[-1], label=parts[-1].label or name)
        elif holder := next((each for each in reversed(self.open) if each.kind), None):
            holder.label = holder.label or name

    def begin(self, block: Open) -> None:
        if len(self.open) > limits.BLOCK_DEPTH:
            self._findings.report(self.open[-1].origin, f"blocks nest deeper than the limit of {limits.BLOCK_DEPTH}")
            return
        if block.kind or block.boxed:
            self.end_paragraph()
        else:
            block.parts = self.open[-1].parts
        self.open.append(block)

    def end(self, environment: str, origin: Origin | None) -> None:
        """Close the environment, and any left open inside it."""
        if any(block.environment == environment for block in self.open[1:]):
            while self.open[-1].environment != environment:
                self._close(None)
            self._close(origin)

    def end_paragraph(self) -> None:
        if runs := self.take_runs():
            self.open[-1].parts.append(Paragraph(runs, covering([span_of(run) for run in runs])))
        self.open[-1].parts += self._footnotes
        self._footnotes = []

    def take_runs(self) -> tuple[Run, ...]:
        if self._ends_in_space():
            self._take_back()
        self._end_prose()
        runs, self._runs = self._runs, []
        return tuple(runs)

    def finish(self) -> tuple[Block | Paragraph, ...]:
        while len(self.open) > 1:
            self._close(None)
        self.end_paragraph()
        return regrouped(self.open[0].parts, self._ocr, boxed=False)

    def _end_prose(self) -> None:
        if self._words:
            prose = Prose(Text.of(self._words), tuple(self._emphasised))
            if self._runs and re.match(r" -[^\W\d]{2}", prose.text.string):
                prose = prose.part(1)
            self._runs += with_bare_math(prose)
        self._words, self._length, self._emphasised = [], 0, []

    def _close(self, end: Origin | None) -> None:
        block = self.open[-1]
        if block.kind or block.boxed:
            self.end_paragraph()
        self.open.pop()
        if block.kind is None and not block.boxed:
            return
        content = regrouped(block.parts, self._ocr, block.boxed, within=block.kind)
        if block.kind is None:
            self.open[-1].parts += content
            return
        if block.kind in ("statement", "definition", "assumption") and not block.title:
            block.title, content = leading_title(content)
        places: Sequence[Origin] = [block.origin, end] if end else [block.origin]
        spans = [place.source.span(place.start, place.end) for place in places] + [part.span for part in content]
        self.open[-1].parts.append(Block(block.kind, covering(spans), content, block.name, block.title, block.label))
        if block.kind in ("list", "item") and block.parts[-1:] == [Boundary.END_OF_PROOF]:
            self.open[-1].parts.append(Boundary.END_OF_PROOF)
