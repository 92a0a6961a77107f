"""Workflow commands, which GitHub shows as annotations on the lines of a pull request."""

from __future__ import annotations

from collections.abc import Iterator

from ..language.location import Span
from ..result import Run
from .summary import advice, citations, in_one_line, severity, tally, with_lines
from .terminal import Command, Row


def render(run: Run) -> Iterator[Row]:
    """GitHub shows only the first ten annotations of each level, so findings come before problems with the files."""
    for result in run:
        if result.is_finding and not result.caused_by:
            lines = [in_one_line(result), *result.notes]
            lines += [f"compare {line}" for line in citations(result, run.sources)]
            lines += [f"read as: {with_lines(result.reading.essential(), result.span)}"] if result.reading else []
            lines += [f"help: {advice(result.repair)}"] if result.repair else []
            lines += [f"help: this comment would settle it: {result.remedy}"] if result.remedy else []
            yield _annotation(result.level, f"lemmacheck ({result.rule})", result.span, lines)
        elif result.remark:
            yield _annotation("notice", "lemmacheck", result.span, [result.remark])
    for problem in sorted(run.problems, key=lambda problem: not problem.fatal):
        yield _annotation(severity(problem), "lemmacheck", problem.span, [problem.message])
    yield Command(f"::{'warning' if run.checked_nothing else 'notice'} title=lemmacheck::{tally(run)}")


def _annotation(level: str, title: str, span: Span, lines: list[str]) -> Row:
    properties = {"title": title, "file": span.file, "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # GitHub drops an annotation that has columns and several lines
        properties |= {"col": span.column, "endColumn": span.end_column}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return Command(f"::{level} {listed}::{'%0A'.join(map(_escaped, lines))}")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
