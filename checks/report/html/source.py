"""The author's own lines, with the part in question marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from ...language.location import Span
from ...result import Repair
from ..patch import edited

CONTEXT = 120
"""Characters kept on either side of the marked part."""
LONGEST_MARK = 600
MOST_LINES = 8
_TOKEN = re.compile(r"\\?[A-Za-z]+|.", re.DOTALL)


class SourceLine(NamedTuple):
    number: int
    before: str
    marked: str
    after: str
    change: str = ""
    """`del` or `ins` in a repair."""


def _clipped(number: int, line: str, start: int, end: int, change: str = "") -> SourceLine:
    before, marked, after = line[:start].lstrip(), line[start:end], line[end:].rstrip()
    return SourceLine(
        number,
        "…" * (len(before) > CONTEXT) + before[-CONTEXT:],
        marked[:LONGEST_MARK] + "…" * (len(marked) > LONGEST_MARK),
        after[:CONTEXT] + "…" * (len(after) > CONTEXT),
        change,
    )


def excerpt(span: Span, sources: Mapping[str, Sequence[str]]) -> Iterator[SourceLine]:
    lines = sources.get(span.file, ())[span.line - 1 : span.end_line][:MOST_LINES]
    for number, line in enumerate(lines, span.line):
        start = span.column - 1 if number == span.line else len(line) - len(line.lstrip())
        yield _clipped(number, line, start, span.end_column - 1 if number == span.end_line else len(line))


def changes(repair: Repair, sources: Mapping[str, Sequence[str]]) -> Iterator[SourceLine]:
    for file in dict.fromkeys(edit.span.file for edit in repair.edits):
        for number, old, new in edited(sources[file], [edit for edit in repair.edits if edit.span.file == file]):
            before, after = "\n".join(old), "\n".join(new)
            was, now = _TOKEN.findall(before), _TOKEN.findall(after)
            kept = commonprefix([was, now])
            head, tail = (
                len("".join(kept)),
                len("".join(commonprefix([was[len(kept) :][::-1], now[len(kept) :][::-1]]))),
            )
            yield _clipped(number, before, head, len(before) - tail, "del")
            yield _clipped(number, after, head, len(after) - tail, "ins")


def elsewhere(span: Span | None, own: Span) -> str:
    """Where a hypothesis stands, unless that is the line itself. A page is published, so this names no folder."""
    if span is None or (span.file, span.line) == (own.file, own.line):
        return ""
    return f"{Path(span.file).name}, " * (span.file != own.file) + f"line {span.line}"
