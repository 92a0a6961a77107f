"""One result in full: its statement, its proof or counterexample, and the answers to the questions about it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from ..insight.answers import Foundations, Insight, Losses, Need, Sharpness
from ..language.evidence import Counterexample, Derivation
from ..result import Result, Run
from .summary import MARKS, counted, place, with_lines
from .terminal import COLOURS, Row, padded, width
from .text import diagnostic, excerpt, sides

PAGE_WIDTH = 100


def section(title: str, lines: Iterable[str]) -> Iterator[Row]:
    if body := [Row(rest=f"  {line}") for line in lines]:
        yield Row()
        yield Row(title, colour="blue")
        yield from body


def render(result: Result, run: Run, insight: Insight) -> Iterator[Row]:
    searched = f", with no counterexample in {counted(result.instances, 'instance')}"
    verdict = result.verdict + searched * (result.instances > 0 and not result.counterexample)
    yield Row(f"{MARKS[result.verdict]} {result.label or place(result.span)}", f": {verdict}", COLOURS[result.level])
    if not run.library and not result.is_finding:
        margin = " " * max(2, len(str(result.span.end_line)))
        yield from excerpt(result.span, run.sources.get(result.span.file, ()), margin, COLOURS[result.level])
    if result.reading:
        reading = with_lines(result.reading, result.span)
        yield from section("Given", (hypothesis.text for hypothesis in reading.stated))
        yield from section("Guessing", (hypothesis.text for hypothesis in reading.guesses))
        yield from section("Where", (definition.text for definition in reading.definitions))
        yield from section("Claim", [reading.goal.text])
    yield from section("Why" if result.kind != "slip" else "The slip", textwrap.wrap(result.intuition, PAGE_WIDTH))
    if result.is_finding:
        yield Row()
        yield from diagnostic(result, run.sources, [other for other in run if other.caused_by == result.span])
    else:
        yield from _evidence(result)
    if result.caused_by:
        yield from section("Follows from", [f"the finding at {place(result.caused_by)}"])
    yield from _proofs(result, run)
    yield from section("When equality holds", _equality(result, insight.sharpness))
    yield from section("Which step loses the most", _losses(insight.losses) if insight.losses else ())
    yield from section("Is each hypothesis needed?", (line for need in insight.needs for line in _need(need)))
    yield from section("Is the constant sharp?", _sharpness(insight.sharpness) if insight.sharpness else ())
    if insight.foundations:
        yield from section("What it rests on", _foundations(insight.foundations, result.derivation is not None))


def _wrapped(words: str, indent: str = "") -> list[str]:
    return textwrap.wrap(words, PAGE_WIDTH, initial_indent=indent, subsequent_indent=indent, break_long_words=False)


def _evidence(result: Result) -> Iterator[Row]:
    if result.counterexample:
        yield from section("Counterexample", [*(part.text for part in result.counterexample.setting), *sides(result)])
    yield from section("The true result", [result.garbles] if result.garbles else [])
    if result.message and result.verdict in ("unchecked", "follows"):
        yield from section("Not checked" if result.verdict == "unchecked" else "Why it holds", [result.message])
    yield from section("Notes", result.notes)
    yield from section("To settle it", [result.remedy] if result.remedy else [])


def _proofs(result: Result, run: Run) -> Iterator[Row]:
    """A proof written in Python is its own derivation. One in notes is shown beside the derivation that was found."""
    steps = run.steps_of(result) if result.kind == "statement" else []
    if not (result.derivation and steps and all(step.reason and step.verdict == "proved" for step in steps)):
        yield from section("Proof, as written", (line for step in steps for line in _step(step, run)))
    if result.derivation:
        yield from section("Derivation, as the kernel accepted it", _derivation(result.derivation))


def _step(step: Result, run: Run) -> Iterator[str]:
    verdict = "" if step.verdict == "proved" else f"  ({step.verdict}, line {step.span.line})"
    yield f"{MARKS[step.verdict]} {step.reading.goal.text if step.reading else step.span.quoted(run.sources)}{verdict}"
    if step.message and not step.reading:
        yield f"    {step.message}"
    if step.reason:
        yield f"    by {step.reason}"


def _derivation(derivation: Derivation) -> Iterator[str]:
    for number, line in enumerate(derivation.lines, 1):
        indent = "    " * line.depth
        yield f"{indent}{number:>2}. {line.statement.text}"
        yield f"{indent}      {line.reason}{':' * bool(line.parts)}"
        weights = ["" if part.weight.text == "1" else f"{part.weight.text} ×" for part in line.parts]
        for weight, part in zip(weights, line.parts, strict=True):
            yield f"{indent}       {padded(weight, max(map(width, weights)))} [{part.statement.text}]  {part.reason}"


def _instance(example: Counterexample) -> str:
    values = f"; the sides are {example.left.text} and {example.right.text}" if example.left and example.right else ""
    return (", ".join(part.text for part in example.setting) or "no choice is needed") + values


def _equality(result: Result, sharpness: Sharpness | None) -> Iterator[str]:
    if result.tight_for:
        yield from _wrapped(f"for {result.tight_for}")
    if result.derivation and (equations := result.derivation.equality):
        yield "when the proof gives nothing away:"
        yield from (f"  {equation.text}" for equation in equations)
    if sharpness and sharpness.answer == "sharp" and sharpness.reached and sharpness.reached.instance:
        yield f"for instance at {_instance(sharpness.reached.instance)}"


def _losses(losses: Losses) -> Iterator[str]:
    most = max(losses.steps, key=lambda step: step.share)
    for step in losses.steps:
        yield f"{'*' if step is most else ' '} {step.share:4.0%}  {step.statement.text}"
    yield f"as a share of the whole gap, on average over {counted(losses.instances, 'valid instance')}"


def _need(need: Need) -> Iterator[str]:
    yield f"{need.hypothesis.text}: {need.answer} ({need.message})"
    if need.counterexample:
        yield f"    at {_instance(need.counterexample)}"


def _sharpness(sharpness: Sharpness) -> Iterator[str]:
    yield f"{sharpness.form.text}, stated with {sharpness.stated.text}: {sharpness.answer}"
    yield from _wrapped(sharpness.message, "    ")
    if sharpness.proved and sharpness.proved.constant != sharpness.stated:
        yield f"    proved: {sharpness.proved.statement.text}"
    if sharpness.answer != "sharp" and sharpness.reached and sharpness.reached.instance:
        yield f"    {sharpness.reached.constant.text} is reached at {_instance(sharpness.reached.instance)}"


def _foundations(foundations: Foundations, is_derived: bool) -> Iterator[str]:
    groups = [
        ("earlier lines", foundations.lines),
        ("lemmas", [lemma for lemma in foundations.lemmas if lemma.direct]),
        ("through them", [lemma for lemma in foundations.lemmas if not lemma.direct]),
        ("axioms", foundations.axioms),
    ]
    for title, supports in groups:
        if supports:
            yield title
            columns = max(width(support.name) for support in supports)
            yield from (f"  {padded(support.name, columns)}  {support.says}" for support in supports)
    if is_derived and not foundations.axioms:
        yield "no axiom beyond the kernel's rules of logic and algebra"
