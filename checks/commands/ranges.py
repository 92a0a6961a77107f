"""Arguments of the form FILE:FIRST-LAST, and which places of the notes they ask about."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from ..language.location import Span
from .settings import UserError

_LINES = re.compile(r"(?P<file>.+?):(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9})|:[0-9]+)?:?", re.DOTALL)
"""FILE:LINE:COLUMN is how findings are printed, so it may be pasted."""


def split(argument: Path) -> tuple[Path, range | None]:
    """The path that an argument names, and its lines. A file that really has that name comes first."""
    name = str(argument)
    if os.path.lexists(name):
        return argument, None
    file, _, lines = name.rpartition(":")
    # Without a column first, for a file whose own name ends in a colon and a number.
    found = _LINES.fullmatch(f"_:{lines}") if os.path.lexists(file) else None
    if not found and (found := _LINES.fullmatch(name)):
        file = found["file"]
    if not found:
        if os.path.isfile(file):
            raise UserError(f"`{lines}` is no range of lines; write {file}:12 or {file}:12-30")
        return argument, None
    first, last = int(found["first"]), int(found["last"] or found["first"])
    if first < 1:
        raise UserError(f"{name}: lines are counted from 1")
    if last < first:
        raise UserError(f"{name}: the range ends before it starts; did you mean {file}:{max(last, 1)}-{first}?")
    if os.path.isdir(file):
        raise UserError(f"{file} is a folder, so it has no lines; name one file of notes in it")
    return Path(file), range(first, last + 1)


class Selection:
    """All that some arguments name between them."""

    def __init__(self, arguments: Iterable[Path]) -> None:
        named = [split(argument) for argument in arguments]
        self.paths = list(dict.fromkeys(path for path, _ in named))
        self._real = cache(lambda file: Path(os.path.realpath(file)))
        self._whole = {self._real(path) for path, lines in named if lines is None}
        self._ranges: dict[Path, list[range]] = defaultdict(list)
        for path, lines in named:
            if lines is not None:
                self._ranges[self._real(path)].append(lines)

    def includes(self, document: Path, span: Span) -> bool:
        """Whether a place in a document, or in a file that it inputs, is asked about."""
        if self._real(document) not in self._ranges:
            return True
        file = self._real(span.file)
        if self._whole.intersection((self._real(document), file, *file.parents)):
            return True
        return any(lines.start <= span.end_line and span.line < lines.stop for lines in self._ranges.get(file, ()))

    def check_against(self, sources: Mapping[str, Sequence[str]]) -> None:
        """A range past the end of its file is a mistake, and must not pass for a clean run."""
        for file, text in sources.items():
            length = max(1, len(text) - (not text or not text[-1]))  # the last line ending starts no line
            for lines in self._ranges.get(self._real(file), ()):
                if lines.start > length:
                    raise UserError(f"{file} ends at line {length}, so it has no line {lines.start}")
