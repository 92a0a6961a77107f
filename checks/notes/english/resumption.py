"""A chain that goes on in a new display after some words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..documents import Math, Prose, Run, Text
from ..formulas import Formula, Mark, Node, split

_MOST_RUNS = 12
_MOST_WORDS = 50
_MOST_WORDS_AFTER_A_TERM = 20
_ANOTHER_SUBJECT = re.compile(
    r"\b(?:(?:first|second|third|last|other|each) (?:term|sum|part|factor)|former|latter|left|numerator|denominator)\b"
    r"|(?<!which)(?<!this)(?<!that)(?<!\bit) (?:is|are|be|of)\W*$",
    re.IGNORECASE,
)


def resumed(run: Math, before: Sequence[Run | None]) -> Math:
    """A display that starts with a relation, with the side at which the display before it stopped put in front."""
    first = next(iter(split(run.text.string)), None) if run.display else None
    if not isinstance(first, Formula) or not first.links or first.sides[0].start != first.sides[0].end:
        return run
    words = ""
    for earlier in before[: -_MOST_RUNS - 1 : -1]:
        if isinstance(earlier, Math) and earlier.display:
            side = _last_side(earlier)
            is_chain = any(isinstance(piece, Formula) and piece.links for piece in split(earlier.text.string))
            most = _MOST_WORDS if is_chain else _MOST_WORDS_AFTER_A_TERM
            if side is None or len(words.split()) > most or _ANOTHER_SUBJECT.search(words):
                break
            return _after(earlier.text.string[side.start : side.end], run, first.start)
        words = (earlier.text.string if isinstance(earlier, Prose) else " $ ") + words
    return run


def _last_side(display: Math) -> Node | None:
    """That of the last formula which starts a row, since the others in the row only qualify it."""
    pieces = split(display.text.string)
    leading = [
        piece
        for before, piece in zip((Mark("row", 0, 0), *pieces), pieces, strict=False)
        if isinstance(piece, Formula) and isinstance(before, Mark) and before.text in ("row", "⇒")
    ]
    return leading[-1].sides[-1] if leading and leading[-1].sides[-1].kind not in ("unread", "malformed") else None


def _after(side: str, run: Math, offset: int) -> Math:
    """The copy has no extent in the file, so findings stay in this display and no repair edits it."""
    place = run.text.origin(offset, offset)._replace(verbatim=False)
    text = Text.join([run.text[:offset], Text.of([(side + " ", place)]), run.text[offset:]])
    labels, tags = (
        tuple(replace(mark, offset=mark.offset + len(side) + 1) for mark in marks) for marks in (run.labels, run.tags)
    )
    return replace(run, text=text, labels=labels, tags=tags, copied=range(offset, offset + len(side)))
