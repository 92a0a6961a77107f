"""Text that remembers where in the author's files each of its characters came from."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...language.location import Edit, Span

_CALLED = re.compile(r"\\+(?:(?:begin|end)\{[^{}]*\}|[A-Za-z@]+\*?(?:\[\\+[bB]igg?\])?|.)|.", re.DOTALL)
"""The name at the start of a macro call."""


@dataclass(frozen=True, eq=False)
class Source:
    """One file as decoded, with every line ending turned into a newline."""

    name: str
    content: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.content))]

    def span(self, start: int, end: int) -> Span:
        return Span(self.name, *self._position(start), *self._position(end))

    def excerpt(self, span: Span) -> str:
        return self.content[self._slice(span)]

    def edited(self, edits: Iterable[Edit]) -> Source:
        """The file as it would be after those of the edits that are to it."""
        own = sorted((edit for edit in edits if edit.span.file == self.name), key=lambda edit: edit.span)
        pieces, done = [], 0
        for edit in own:
            part = self._slice(edit.span)
            pieces += [self.content[done : part.start], edit.text]
            done = part.stop
        return replace(self, content="".join([*pieces, self.content[done:]])) if own else self

    def _slice(self, span: Span) -> slice:
        starts = self._line_starts
        return slice(starts[span.line - 1] + span.column - 1, starts[span.end_line - 1] + span.end_column - 1)

    @property
    def is_json(self) -> bool:
        return self.name.lower().endswith(".ipynb")

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


class Origin(NamedTuple):
    """The stretch of a file behind some characters."""

    source: Source
    start: int
    end: int
    verbatim: bool
    """Whether the characters stand there one for one. Otherwise the whole stretch, such as a macro call, makes each."""

    def through(self, last: Origin) -> Origin:
        """The stretch from here to the end of `last`, as the maker of other characters."""
        if last.source is not self.source:
            return Origin(self.source, self.start, self.end, False)
        return Origin(self.source, min(self.start, last.start), max(self.end, last.end), False)


@dataclass(frozen=True, eq=False)
class Text:
    """A string after macro expansion.

    A character from a macro's body maps to the whole macro call, and one from an argument keeps its own place.
    The methods take offsets into `string`, as a slice does.
    """

    string: str
    offsets: tuple[int, ...]
    """Where in `string` each of `origins` takes over."""
    origins: tuple[Origin, ...]

    @staticmethod
    def of(pieces: Iterable[tuple[str, Origin]]) -> Text:
        strings: list[str] = []
        offsets: list[int] = []
        origins: list[Origin] = []
        length = 0
        for string, origin in pieces:
            last = origins[-1] if origins else None
            if last and last.verbatim and origin.verbatim and last.end == origin.start and last.source is origin.source:
                origins[-1] = Origin(last.source, last.start, origin.end, True)
            elif last != origin or origin.verbatim:
                offsets.append(length)
                origins.append(origin)
            strings.append(string)
            length += len(string)
        return Text("".join(strings), tuple(offsets), tuple(origins))

    @staticmethod
    def whole(source: Source) -> Text:
        return Text(source.content, (0,), (Origin(source, 0, len(source.content), True),))

    @staticmethod
    def literal(string: str, name: str = "<text>") -> Text:
        """A string as a file of its own."""
        return Text.whole(Source(name, string))

    @staticmethod
    def join(texts: Iterable[Text]) -> Text:
        return Text.of(piece for text in texts for piece in text.pieces())

    def __str__(self) -> str:
        return self.string

    def __repr__(self) -> str:
        return f"Text({self.string!r})"

    def __len__(self) -> int:
        return len(self.string)

    def __getitem__(self, part: slice) -> Text:
        start, end, _ = part.indices(len(self.string))
        return Text.of(self.pieces(start, max(start, end)))

    def strip(self) -> Text:
        start = len(self.string) - len(self.string.lstrip())
        return self[start : len(self.string.rstrip())]

    def pieces(self, start: int = 0, end: int | None = None) -> list[tuple[str, Origin]]:
        """The stretch cut wherever its origin changes. An empty stretch still has one piece, which tells its place."""
        end = len(self.string) if end is None else end
        pieces: list[tuple[str, Origin]] = []
        for index in range(bisect_right(self.offsets, start) - 1, len(self.offsets)):
            offset, origin = self.offsets[index], self.origins[index]
            if pieces and offset >= end:
                break
            low = max(start, offset)
            high = min(end, self.offsets[index + 1]) if index + 1 < len(self.offsets) else end
            if origin.verbatim:
                origin = Origin(origin.source, origin.start + low - offset, origin.start + high - offset, True)
            pieces.append((self.string[low:high], origin))
        return pieces

    def origin(self, start: int = 0, end: int | None = None) -> Origin:
        """The smallest stretch of one file that holds all that made these characters."""
        (_, whole), *others = self.pieces(start, end)
        for _, origin in others:
            whole = whole.through(origin)
        return whole

    def span(self, start: int = 0, end: int | None = None) -> Span:
        origin = self.origin(start, end)
        return origin.source.span(origin.start, origin.end)

    def written(self, start: int = 0, end: int | None = None) -> str:
        """What the author typed at `span(start, end)`, macros unexpanded."""
        origin = self.origin(start, end)
        typed = origin.source.content[origin.start : origin.end]
        return re.sub(r'\\(["\\])', r"\1", typed) if origin.source.is_json else typed

    def edit(self, start: int, end: int, replacement: str) -> Edit:
        """The change to the file that puts `replacement` for these characters. A notebook needs it escaped."""
        if self.origin(start, end).source.is_json:
            replacement = json.dumps(replacement, ensure_ascii=False)[1:-1]
        return Edit(self.span(start, end), replacement)

    def is_verbatim(self, start: int = 0, end: int | None = None) -> bool:
        """Whether the file has exactly these characters at `span(start, end)`."""
        return self.written(start, end) == self.string[start:end]

    def is_replaceable(self, start: int = 0, end: int | None = None) -> bool:
        """Whether editing `span(start, end)` changes these characters alone: they hold whole macro calls or none."""
        end = len(self.string) if end is None else end
        edited = self.origin(start, end)
        if (edited.source.is_json and "\n" in self.written(start, end)) or self._hides_markup(start, end):
            return False
        outside = self.pieces(0, start) + self.pieces(end)
        return not any(
            string.strip()
            and origin.source is edited.source
            and origin.start < edited.end
            and edited.start < origin.end
            and (origin.verbatim or edited.start <= origin.start or origin.end < edited.end)
            for string, origin in outside
        )

    def _hides_markup(self, start: int, end: int) -> bool:
        """Whether the file holds more at `span(start, end)` than what made these characters, such as a comment."""
        source, first, last, _ = self.origin(start, end)
        rest = list(source.content[first:last])
        for _, origin in self.pieces(start, end):
            if origin.source is not source:
                return True
            called = None if origin.verbatim else _CALLED.match(source.content, origin.start, origin.end)
            stop = called.end() if called else origin.end
            rest[origin.start - first : stop - first] = " " * (stop - origin.start)
        # Only the brackets around the arguments of macros may be left.
        left = re.sub(r"[\s\[\]]", "", "".join(rest))
        while "{}" in left:
            left = left.replace("{}", "")
        return bool(left)

    def is_bare_argument(self, start: int, end: int) -> bool:
        """Whether a macro takes these characters as an argument without braces, as in `\\norm x`."""
        source, first, last, _ = self.origin(start, end)
        return any(
            not call.verbatim
            and call.source is source
            and call.start < first
            and last <= call.end
            and (before := source.content[call.start : first]).count("{") + before.count("[")
            == before.count("}") + before.count("]")
            for call in self.origins
        )

    def surroundings(self, start: int, end: int) -> tuple[str, str]:
        """A little of what the author typed before and after `span(start, end)`."""
        source, first, last, _ = self.origin(start, end)
        return source.content[max(first - 40, 0) : first], source.content[last : last + 40]
