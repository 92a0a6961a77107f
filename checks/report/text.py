"""Findings as a compiler would print them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..language.location import Span
from ..result import Repair, Result, Run
from .patch import edited
from .summary import MARKS, advice, citations, counted, in_one_line, place, setting, severity, tally, with_lines
from .terminal import COLOURS, Row, padded, width

MOST_REASONS = 12
MOST_PLACES = 8
MOST_REMEDIES = 3
MOST_LINES = 6
WIDEST_EXCERPT = 160


def render(run: Run, verbose: bool = False) -> Iterator[Row]:
    yield from findings(run)
    if verbose:
        yield from (Row("skipped", f" {path}: the settings exclude it", COLOURS["unchecked"]) for path in run.excluded)
    yield from _every_line(run) if verbose else _not_checked(run)
    yield closing(run)


def concise(run: Run) -> Iterator[Row]:
    for problem in run.problems:
        yield Row(f"{place(problem.span)}: {severity(problem)}", f" {problem.message}", COLOURS[severity(problem)])
    for result in run:
        if (result.is_finding or result.level == "unchecked") and not result.caused_by:
            opening = f"{place(result.span)}: {result.level}[{result.rule}]"
            # With no counterexample to show, the edit is the evidence.
            edit = f": {result.repair.description}" if result.repair and not result.reading else ""
            yield Row(opening, f" {in_one_line(result)}{edit}", COLOURS[result.level])
        elif result.remark:
            yield Row(f"{place(result.span)}: note", f" {result.remark}", "cyan")
    yield closing(run)


def closing(run: Run) -> Row:
    doubtful = run.checked_nothing or run.counts["suspect"]
    return Row(tally(run), colour=COLOURS["error" if run.exit_status else "warning" if doubtful else "pass"])


def findings(run: Run) -> Iterator[Row]:
    for problem in run.problems:
        yield Row(severity(problem), f": {problem.message}", COLOURS[severity(problem)])
        span, lines = problem.span, run.sources.get(problem.span.file, ())
        yield Row(rest=f"{margin_for(span)}--> {place(span) if any(lines) else span.file}")
        if (span.line, span.column) != (span.end_line, span.end_column):
            yield from excerpt(span, lines, margin_for(span), COLOURS[severity(problem)])
        yield Row()
    folded = defaultdict(list)
    for result in run:
        folded[result.caused_by].append(result)
    for result in folded[None]:
        if result.is_finding:
            yield from diagnostic(result, run.sources, folded[result.span])
            yield Row()
        elif result.remark:
            span = result.span
            yield Row("note", f": {result.remark}", "cyan")
            yield Row(rest=f"{margin_for(span)}--> {place(span)}")
            yield from excerpt(span, run.sources.get(span.file, ()), margin_for(span), "cyan")
            yield Row()


def margin_for(span: Span) -> str:
    return " " * max(2, len(str(span.end_line)))


def diagnostic(result: Result, sources: Mapping[str, Sequence[str]], folded: Sequence[Result] = ()) -> Iterator[Row]:
    span, lines = result.span, sources.get(result.span.file, ())
    margin = margin_for(span)
    yield Row(f"{result.level}[{result.rule}]", f": {result.message}", COLOURS[result.level])
    yield Row(rest=f"{margin}--> {place(span)}")
    yield from excerpt(span, lines, margin, COLOURS[result.level])
    if result.reading:
        yield Row(rest=f"{margin} = read as: {with_lines(result.reading.essential(), span)}")
    yield from (Row(rest=f"{margin} = compare {line}") for line in citations(result, sources))
    if result.counterexample:
        yield Row(rest=f"{margin} = counterexample: {setting(result) or 'no choice is needed'}")
        yield from (Row(rest=f"{margin}     {line}") for line in sides(result))
    for note in result.notes:
        yield Row(rest=f"{margin} = note: {note}")
    for other in folded:
        yield Row(rest=f"{margin} = note: the same slip makes line {other.span.line} fail")
    if result.repair:
        yield from suggestion(result.repair, sources, margin)
    if result.remedy:
        yield Row("help", f": this comment would settle it: {result.remedy}", "cyan")


def sides(result: Result) -> list[str]:
    """The value of each side at the counterexample."""
    example, reading = result.counterexample, result.reading
    assert example is not None
    whole = reading is not None and reading.goal == example.failing
    if not (example.left and example.right):
        return [] if whole else [f"fails  {example.failing.text}"]
    if not (reading and reading.sides and whole):
        return [f"fails  {example.failing.text}", f"left   {example.left.text}", f"right  {example.right.text}"]
    columns = max(width(side.text) for side in reading.sides)
    rows = zip(("left ", "right"), reading.sides, (example.left, example.right), strict=True)
    return [
        f"{name}  {value.text}"
        if side.text == value.text
        else f"{name}  {padded(side.text, columns)}  {'= ' * (value.text[0] != '≈')}{value.text}"
        for name, side, value in rows
    ]


def _window(line: str, start: int) -> tuple[str, int]:
    """The part of a long line around a column, and how far that column has moved to the left."""
    cut = max(0, start - 30) if len(line) > WIDEST_EXCERPT else 0
    part = line[cut : cut + WIDEST_EXCERPT] + "…" * (len(line) > cut + WIDEST_EXCERPT)
    return ("…" + part, cut - 1) if cut else (part, 0)


def excerpt(span: Span, lines: Sequence[str], margin: str, colour: str) -> Iterator[Row]:
    numbers = range(span.line, min(span.end_line, len(lines)) + 1)
    if not numbers:
        return
    yield Row(rest=f"{margin} |")
    for number in numbers[:MOST_LINES]:
        line = lines[number - 1]
        start = span.column - 1 if number == span.line else len(line) - len(line.lstrip())
        end = span.end_column - 1 if number == span.end_line else len(line.rstrip())
        line, moved = _window(line, start)
        yield Row(rest=f"{number:>{len(margin)}} | {line}")
        if marked := width(line[start - moved : end - moved]):
            yield Row(f"{margin} | {' ' * width(line[: start - moved])}{'^' * marked}", colour=colour)
    yield Row(rest=f"{margin} |{' …' * (len(numbers) > MOST_LINES)}")


def suggestion(repair: Repair, sources: Mapping[str, Sequence[str]], margin: str) -> Iterator[Row]:
    yield Row("help", f": {advice(repair)}", "cyan")
    if not repair.edits:
        return
    first = min(edit.span for edit in repair.edits)
    edits = [edit for edit in repair.edits if edit.span.file == first.file]
    yield Row(rest=f"{margin} |")
    for number, old, new in edited(sources[first.file], edits):
        start = first.column - 1 if number == first.line else 0
        for sign, colour, block in (("-", "red", old), ("+", "green", new)):
            for offset, line in enumerate(block):
                yield Row(f"{number + offset:>{len(margin)}} {sign} ", _window(line, start)[0], colour)


def _not_checked(run: Run) -> Iterator[Row]:
    reasons = defaultdict(list)
    for result in run:
        if result.level == "unchecked":
            reasons[result.message].append(result)
    if not reasons:
        return
    several_files = len({result.span.file for result in run}) > 1
    yield Row("not checked", f": {counted(sum(map(len, reasons.values())), 'claim')}", COLOURS["unchecked"])
    for reason, results in sorted(reasons.items(), key=lambda item: -len(item[1]))[:MOST_REASONS]:
        places = list(dict.fromkeys(f"{r.span.file}:" * several_files + str(r.span.line) for r in results))
        word = "" if several_files else "lines " if places[1:] else "line "
        yield Row(rest=f"  {word}{', '.join(places[:MOST_PLACES])}{', …' * (len(places) > MOST_PLACES)}: {reason}")
        yield from _remedies(results)
    if len(reasons) > MOST_REASONS:
        yield Row(rest=f"  and {counted(len(reasons) - MOST_REASONS, 'more reason')}, which --verbose lists")
    yield Row()


def _remedies(results: Sequence[Result]) -> Iterator[Row]:
    """Lines with one cause can need different comments. One `assume` serves them all, but an `ignore` only one."""
    offered = Counter(remedy for remedy, _, _ in {(r.remedy, r.span.file, r.span.line): r for r in results} if remedy)
    lines = len({(result.span.file, result.span.line) for result in results})
    for remedy, count in offered.most_common(MOST_REMEDIES):
        freed = "it" if lines == 1 else "each" if "lemmacheck: ignore" in remedy else counted(count, "line")
        yield Row(rest=f"    to settle {freed}: {remedy}")


def _every_line(run: Run) -> Iterator[Row]:
    for result in run:
        opening = f"{MARKS[result.verdict]} {result.verdict:<10}"
        tested = f" ({counted(result.instances, 'instance')})" if result.verdict == "tested" else ""
        said = with_lines(result.reading, result.span) if result.reading else result.message
        yield Row(opening, f" {result.span.file}:{result.span.line}{tested}: {said}", COLOURS[result.level])
        if not result.is_finding:
            reason = [result.message] if result.reading and result.message else []
            remedy = [f"to settle it: {result.remedy}"] if result.remedy else []
            lines = (*reason, *(f"from {line}" for line in citations(result, run.sources)), *result.notes, *remedy)
            yield from (Row(rest=f"{' ' * len(opening)} {line}") for line in lines)
    yield Row()
