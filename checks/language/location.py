"""Places in a user's files, and changes to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LONGEST_QUOTE = 600


@dataclass(frozen=True, order=True)
class Span:
    """Lines and columns count characters from 1, and `end_column` is just past the last one."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def overlaps(self, other: Span) -> bool:
        return (
            self.file == other.file
            and (self.line, self.column) < (other.end_line, other.end_column)
            and (other.line, other.column) < (self.end_line, self.end_column)
        )

    def quoted(self, sources: Mapping[str, Sequence[str]]) -> str:
        """The text at this place, on one line. `sources` has the lines of each file."""
        lines = list(sources.get(self.file, ())[self.line - 1 : self.end_line])
        if lines:
            lines[-1] = lines[-1][: self.end_column - 1]
            lines[0] = lines[0][self.column - 1 :]
        text = " ".join(" ".join(lines).split())
        return text[:LONGEST_QUOTE] + "…" * (len(text) > LONGEST_QUOTE)


@dataclass(frozen=True)
class Edit:
    """Put `text` in place of `span`, which is empty for an insertion."""

    span: Span
    text: str
