"""From a path to what its notes assert."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import zip_longest
from pathlib import Path

from ..language.location import Edit
from . import documents
from .assertion import Assertion, Notes
from .disowned import with_disowned_excused
from .prose.discourse import assertions

Loader = Callable[[Sequence[Edit]], documents.Document]


def read(path: str | Path) -> Notes:
    """Read a file of notes. A file that cannot be read gives a fatal problem, and never an exception."""
    return _notes(partial(documents.load, Path(path)))


def read_text(text: str, suffix: str = ".tex") -> Notes:
    """Read notes that are held in a string, in the format that the suffix names."""
    return _notes(partial(documents.parse, text, suffix))


def _notes(load: Loader) -> Notes:
    document = load(())
    found, faults = assertions(document)
    found = with_disowned_excused(found, document)
    revise = partial(_changes, load, found)
    revisable = tuple(replace(assertion, revise=revise) for assertion in found)
    return Notes(revisable, document.problems, document.lines(), tuple(faults), document.covers)


def _changes(load: Loader, before: list[Assertion], edits: Sequence[Edit]) -> list[tuple[Assertion, Assertion | None]]:
    after, _ = assertions(load(edits))
    said, says = ([(each.claim, each.malformed) for each in found] for found in (before, after))
    if len(before) == len(after):
        return [(old, new) for old, new, was, now in zip(before, after, said, says, strict=True) if was != now]
    # Mending a bracket can split one assertion or join two.
    return [
        pair
        for change, start, end, new_start, new_end in SequenceMatcher(None, said, says, autojunk=False).get_opcodes()
        if change != "equal"
        for pair in zip_longest(before[start:end], after[new_start:new_end][: end - start])
    ]
