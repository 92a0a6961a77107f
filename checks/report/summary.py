"""The sentences that every format shares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import floor

from ..language.evidence import Shown
from ..language.location import Span
from ..notes.assertion import Problem
from ..result import Reading, Repair, Result, Run

MARKS = {
    "proved": "✓",
    "follows": "→",
    "tested": "~",
    "refuted": "✗",
    "ill-formed": "✗",
    "suspect": "?",
    "unchecked": "-",
}
_OUTCOMES = {
    "proved": "is then proved",
    "follows": "then follows",
    "tested": "then passes every test, but is not proved",
}


def place(span: Span) -> str:
    return f"{span.file}:{span.line}:{span.column}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def severity(problem: Problem) -> str:
    return "error" if problem.fatal else "warning"


def line_of(span: Span, own: Span) -> str:
    return f"{'line ' if span.file == own.file else span.file + ':'}{span.line}"


def citations(result: Result, sources: Mapping[str, Sequence[str]]) -> list[str]:
    """The lines that a result cites, in the author's words."""
    return [f"{line_of(span, result.span)}: {span.quoted(sources)}" for span in result.cited]


def with_lines(reading: Reading, own: Span) -> Reading:
    """With the line of each hypothesis that the notes state elsewhere."""

    def noted(part: Shown, span: Span | None) -> Shown:
        if span is None or (span.file, span.line) == (own.file, own.line):
            return part
        return replace(part, text=f"{part.text} [{line_of(span, own)}]")

    return replace(reading, given=tuple(map(noted, reading.given, reading.places))) if reading.places else reading


def setting(result: Result) -> str:
    return ", ".join(part.text for part in result.counterexample.setting) if result.counterexample else ""


def advice(repair: Repair) -> str:
    if repair.verdict is None:
        return repair.description
    return f"{repair.description}; the line {_OUTCOMES[repair.verdict]}"


def in_one_line(result: Result) -> str:
    line, example = result.message, result.counterexample
    if example and example.left and example.right:
        line += f": left is {example.left.text}, right is {example.right.text}"
    return f"{line} at {setting(result)}" if setting(result) else line


def verified_share(run: Run) -> float | None:
    """A percentage, or None if nothing is asserted. It is rounded down, so that it never looks as if it met a floor."""
    return floor(run.verified_percent * 10) / 10 if any(r.kind in ("statement", "step") for r in run) else None


def verified(run: Run) -> str:
    return f"{verified_share(run):g}% verified" + f", and --fail-under asks for {run.fail_under:g}%" * run.falls_short


def tally(run: Run) -> str:
    excluded = f"; skipped {counted(len(run.excluded), 'excluded path')}" * bool(run.excluded)
    ignored = f"; {len(run.ignored)} ignored" * bool(run.ignored)
    share = "" if run.library or verified_share(run) is None else f"; {verified(run)}"
    return _counts(run) + ignored + excluded + share


def _counts(run: Run) -> str:
    if not run.results:
        return "nothing was checked" + ": no assertion was found" * (not run.ignored)
    if run.library:
        return _library_tally(run)
    groups = {"claim": run.claims, "faulty formula": tuple(result for result in run if result.kind == "formula")}
    counts = "; ".join(_by_verdict(Run(results), noun) for noun, results in groups.items() if results)
    return "nothing was checked; " * run.checked_nothing + counts


def _by_verdict(run: Run, noun: str) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in run.counts.items() if count)
    return f"{counted(len(run), noun)}: {counts}"


def _library_tally(run: Run) -> str:
    parts = []
    for kind, noun, wanted in [
        ("statement", "theorem", "proved"),
        ("step", "step", "proved"),
        ("slip", "known slip", "refuted"),
    ]:
        if results := [result for result in run if result.kind == kind]:
            parts.append(f"{sum(r.verdict == wanted for r in results)} of {counted(len(results), noun)} {wanted}")
    return f"{', '.join(parts)}; {counted(sum(result.instances for result in run), 'instance')} tested"
