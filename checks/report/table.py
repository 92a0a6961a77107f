"""The library at a glance."""

from __future__ import annotations

from collections.abc import Iterator

from ..result import Result, Run
from .summary import MARKS, setting
from .terminal import COLOURS, Row, padded, width
from .text import closing, findings

WIDEST_STATEMENT = 72


def render(run: Run) -> Iterator[Row]:
    columns = max((width(result.label or "") for result in run), default=0)

    def row(result: Result, middle: str, last: str) -> Row:
        last = last if len(last) <= WIDEST_STATEMENT else last[: WIDEST_STATEMENT - 1] + "…"
        opening = f"{MARKS[result.verdict]} {result.verdict:<9}"
        return Row(opening, f" {padded(result.label or '', columns)}  {middle}{last}", COLOURS[result.level])

    if theorems := [result for result in run if result.kind == "statement"]:
        yield Row(f"{'':11} {'theorem':<{columns}}  steps  instances  conclusion")
        for result in theorems:
            middle = f"{len(run.steps_of(result)) or 'auto':>5}  {result.instances:>9,}  "
            yield row(result, middle, result.reading.goal.text if result.reading else "")
        yield Row()
    if slips := [result for result in run if result.kind == "slip"]:
        yield Row(f"{'':11} {'known slip':<{columns}}  counterexample")
        yield from (row(result, "", setting(result) or result.message) for result in slips)
        yield Row()
    yield from findings(run)
    yield closing(run)
