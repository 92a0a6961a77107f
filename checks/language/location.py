"""Places in a user's files, and changes to them."""

from __future__ import annotations

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Edit:
    """Put `text` in place of `span`, which is empty for an insertion."""

    span: Span
    text: str
