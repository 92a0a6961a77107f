"""Repairs as a unified diff, byte for byte in the file's own encoding and line endings."""

from __future__ import annotations

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from ..language.location import Edit
from ..result import Run


def edited(lines: Sequence[str], edits: Iterable[Edit]) -> Iterator[tuple[int, Sequence[str], list[str]]]:
    """For each run of lines that the edits touch: its first line's number, and its lines before and after."""
    groups: list[list[Edit]] = []
    for edit in sorted(edits, key=lambda edit: edit.span):
        if groups and edit.span.line <= groups[-1][-1].span.end_line:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    for group in groups:
        first = group[0].span.line
        old = lines[first - 1 : group[-1].span.end_line]
        new = list(old)
        for edit in reversed(group):
            span = edit.span
            top, bottom = span.line - first, span.end_line - first
            changed = new[top][: span.column - 1] + edit.text + new[bottom][span.end_column - 1 :]
            new[top : bottom + 1] = changed.split("\n")
        yield first, old, new


def _clash(one: Edit, other: Edit) -> bool:
    a, b = one.span, other.span
    return (a.line, a.column) <= (b.end_line, b.end_column) and (b.line, b.column) <= (a.end_line, a.end_column)


def _chosen_edits(run: Run) -> dict[str, list[Edit]]:
    """The repairs of errors, but for those that touch an earlier one. A suspect line may be right as it is."""
    chosen: dict[str, list[Edit]] = defaultdict(list)
    for result in run:
        edits = result.repair.edits if result.repair and result.level == "error" else ()
        if not any(_clash(edit, other) for edit in edits for other in chosen[_target(edit)]):
            for edit in edits:
                chosen[_target(edit)].append(edit)
    return {file: edits for file, edits in chosen.items() if edits}


def _target(edit: Edit) -> str:
    """The file itself, from the working folder. Neither git nor patch writes through a symbolic link."""
    return Path(os.path.relpath(os.path.realpath(edit.span.file))).as_posix()


def render(run: Run) -> tuple[bytes, list[str]]:
    """The patch, and warnings about the repairs that applying it here will not make."""
    patch, warnings = b"", []
    for file, edits in _chosen_edits(run).items():
        before = BytesIO(Path(file).read_bytes()).readlines()
        after = _repaired(before, run.sources[edits[0].span.file], edits)
        if after is None:  # as in UTF-16
            warnings.append(f"no patch can carry the repairs to {file}; run without --diff to see them")
            continue
        if file.startswith("../"):
            warnings.append(f"{file} is outside the working folder; to apply the patch, run from one that holds it")
        name = os.fsencode(file) + b"\t" * (" " in file)
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
            patch += line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
    return patch, warnings


def _repaired(raw: list[bytes], lines: Sequence[str], edits: list[Edit]) -> list[bytes] | None:
    whole = b"".join(raw)
    # As the reader does, this gives one character for each byte that is not UTF-8, so the columns agree.
    saved = re.split("\r\n?|\n", whole.decode("utf-8-sig", "surrogateescape"))
    if list(map(len, saved[: len(lines)])) != list(map(len, lines)):
        return None
    if not whole.isascii() and whole.decode(errors="ignore").isascii():
        edits = [replace(e, text=e.text.encode("cp1252", "replace").decode("ascii", "surrogateescape")) for e in edits]
    ending = b"\r\n" if b"\r\n" in whole else b"\n"
    after = list(raw)
    for first, old, new in reversed(list(edited(saved, edits))):
        rows = slice(first - 1, first - 1 + len(old))
        was, now = (ending.join(line.encode(errors="surrogateescape") for line in block) for block in (old, new))
        block = b"".join(raw[rows])
        if was not in block:
            return None
        after[rows] = BytesIO(block.replace(was, now, 1)).readlines()
    return after
