"""The places of runs and of groups of them."""

from __future__ import annotations

from collections.abc import Sequence

from ...language.location import Span
from .model import Reference, Run


def span_of(run: Run) -> Span:
    return run.span if isinstance(run, Reference) else run.text.span()


def covering(spans: Sequence[Span]) -> Span:
    """The least span that holds all those that are in the same file as the first."""
    file = spans[0].file
    start = min((span.line, span.column) for span in spans if span.file == file)
    end = max((span.end_line, span.end_column) for span in spans if span.file == file)
    return Span(file, *start, *end)
