"""From a path to what its notes assert."""

from __future__ import annotations

from pathlib import Path

from . import documents
from .assertion import Notes
from .prose.discourse import assertions


def read(path: str | Path) -> Notes:
    """Read a file of notes. A file that cannot be read gives a fatal problem, and never an exception."""
    return _notes(documents.load(Path(path)))


def read_text(text: str, suffix: str = ".tex") -> Notes:
    """Read notes that are held in a string, in the format that the suffix names."""
    return _notes(documents.parse(text, suffix))


def _notes(document: documents.Document) -> Notes:
    found, faults = assertions(document)
    return Notes(tuple(found), document.problems, document.lines(), tuple(faults), document.covers)
