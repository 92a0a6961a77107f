"""A file may be input twice, or by two documents. Each of its lines is still reported once."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..language.location import Span
from ..result import Result

_GRAVITY = {"pass": 0, "unchecked": 1, "warning": 2, "error": 3}


def place_of(span: Span) -> Span:
    """The same for every name that the file goes by."""
    return replace(span, file=os.path.realpath(span.file))


def without_repeats(documents: Sequence[Sequence[Result]]) -> list[Result]:
    """Equal verdicts on one claim fold. Where documents disagree, the gravest reports the line, and passes stay."""
    place = cache(place_of)
    gravity: dict[Span, dict[int, int]] = {}
    for number, results in enumerate(documents):
        for result in results:
            seen = gravity.setdefault(place(result.span), {})
            seen[number] = max(seen.get(number, 0), _GRAVITY[result.level])
    kept: dict[object, Result] = {}
    for number, results in enumerate(documents):
        for result in results:
            seen, passes = gravity[place(result.span)], result.level == "pass"
            if not passes and number != max(seen, key=seen.__getitem__):
                continue
            if result.is_finding and _GRAVITY["pass"] in seen.values():
                note = "this line is part of another document too, and passes there"
                result = replace(result, repair=None, notes=(*result.notes, note))  # a repair would break it there
            claimed = result.reading.goal if result.reading else result.message
            key = place(result.span), result.kind, claimed, result.verdict if passes else None
            if key not in kept or _GRAVITY[result.level] > _GRAVITY[kept[key].level]:
                kept[key] = result
    # A consequence is shown under its cause, so it must name one that is still shown.
    causes = {place(result.span): result.span for result in kept.values() if result.is_finding and not result.caused_by}
    return [replace(r, caused_by=causes.get(place(r.caused_by))) if r.caused_by else r for r in kept.values()]
