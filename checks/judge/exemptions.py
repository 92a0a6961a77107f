"""Comments that silence rules by name. Which rule a line breaks is known only once it is judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from ..language.location import Span
from ..notes.assertion import Notes, Problem
from ..result import RULES, Result


def sifted(notes: Notes, results: Sequence[Result]) -> tuple[list[Result], list[Span]]:
    """The results to report, and the places of the others."""
    extents = {finding.span: finding.extent for finding in notes.findings}
    kept, dropped = [], []
    for result in results:
        place = extents.get(result.span, result.span)
        if any(result.rule in each.rules and each.covers(place) for each in notes.exemptions):
            dropped.append(place)
        else:
            kept.append(result)
    return kept, dropped


def with_unknown_rules(notes: Notes) -> Notes:
    """The notes, with a warning for each name that silences nothing because no rule has it."""
    unknown = [
        Problem(each.span, f"no rule is named `{name}`" + _guess(name))
        for each in notes.exemptions
        for name in each.rules
        if name not in RULES
    ]
    return replace(notes, problems=(*notes.problems, *unknown))


def _guess(name: str) -> str:
    return "".join(f"; did you mean `{near}`?" for near in get_close_matches(name, RULES, 1))
