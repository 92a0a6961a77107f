"""One result in full: its statement, and its proof or its counterexample."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from ..language.evidence import Derivation
from ..result import Result, Run
from .summary import MARKS, counted, place
from .terminal import COLOURS, Row
from .text import diagnostic, excerpt, sides

PAGE_WIDTH = 100


def section(title: str, lines: Iterable[str]) -> Iterator[Row]:
    if body := [Row(rest=f"  {line}") for line in lines]:
        yield Row()
        yield Row(title, colour="blue")
        yield from body


def render(result: Result, run: Run) -> Iterator[Row]:
    searched = f", with no counterexample in {counted(result.instances, 'instance')}"
    verdict = result.verdict + searched * (result.instances > 0 and not result.counterexample)
    yield Row(f"{MARKS[result.verdict]} {result.label or place(result.span)}", f": {verdict}", COLOURS[result.level])
    if not run.library and not result.is_finding:
        margin = " " * max(2, len(str(result.span.end_line)))
        yield from excerpt(result.span, run.sources.get(result.span.file, ()), margin, COLOURS[result.level])
    if reading := result.reading:
        yield from section("Given", (hypothesis.text for hypothesis in reading.given))
        yield from section("Where", (definition.text for definition in reading.definitions))
        yield from section("Claim", [reading.goal.text])
    yield from section("Why" if result.kind != "slip" else "The slip", textwrap.wrap(result.intuition, PAGE_WIDTH))
    yield from section("Equality holds for", textwrap.wrap(result.tight_for, PAGE_WIDTH))
    if result.is_finding:
        yield Row()
        yield from diagnostic(result, run.sources, [other for other in run if other.caused_by == result.span])
    else:
        yield from _evidence(result)
    if result.caused_by:
        yield from section("Follows from", [f"the finding at {place(result.caused_by)}"])
    if result.kind == "statement":
        yield from section("Proof, as written", (line for step in run.steps_of(result) for line in _step(step)))
    if result.derivation:
        yield from _derivation(result.derivation)


def _evidence(result: Result) -> Iterator[Row]:
    if result.counterexample:
        yield from section("Counterexample", [*(part.text for part in result.counterexample.setting), *sides(result)])
    yield from section("The true result", [result.garbles] if result.garbles else [])
    yield from section("Not checked", [result.message] if result.message and result.verdict == "unchecked" else [])
    yield from section("Notes", result.notes)
    yield from section("To settle it", [result.remedy] if result.remedy else [])


def _step(step: Result) -> Iterator[str]:
    verdict = "" if step.verdict == "proved" else f"  ({step.verdict}, line {step.span.line})"
    yield f"{MARKS[step.verdict]} {step.reading.goal.text if step.reading else step.message}{verdict}"
    if step.reason:
        yield f"    by {step.reason}"


def _derivation(derivation: Derivation) -> Iterator[Row]:
    lines = []
    for number, line in enumerate(derivation.lines, 1):
        indent = "  " * line.depth
        lines += [f"{indent}{number:>2}. {line.statement.text}", f"{indent}      {line.reason}"]
        for part in line.parts:
            weight = "" if part.weight.text == "1" else f"{part.weight.text} × "
            lines.append(f"{indent}      + {weight}[{part.statement.text}]  {part.reason}")
    yield from section("Derivation, as the kernel accepted it", lines)
    rests_on = [("lemmas", derivation.lemmas), ("axioms", derivation.axioms)]
    listed = (f"{kind}: {', '.join(names)}" for kind, names in rests_on if names)
    yield from section("Rests on", (row for line in listed for row in textwrap.wrap(line, PAGE_WIDTH)))
