"""The notes as they were understood, for `lemmacheck read`."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..language.location import Span
from ..notes.assertion import Assertion, Notes, Weight
from ..notes.discourse.nodes import Asserted, Entered, Mentioned, Premise, Reach, Strength
from ..result import Reading
from ..runtime.plain_data import encode
from .summary import place, severity, with_lines
from .terminal import COLOURS, Row

_REACHES = {Reach.SENTENCE: "its sentence", Reach.PARAGRAPH: "its paragraph", Reach.SECTION: "its section"}
_COLOURS = {"assert": "cyan", "unread": COLOURS["warning"], "ignored": COLOURS["unchecked"]}


@dataclass(frozen=True)
class Entry:
    kind: str
    span: Span
    text: str
    scope: tuple[str, ...]
    """The blocks that it stands in."""
    reach: str = ""
    remarks: tuple[str, ...] = ()


def entries(notes: Notes) -> Iterator[Entry]:
    ignored = {assertion.span for assertion in notes.ignored}
    by_line: dict[tuple[str, int], list[Assertion]] = defaultdict(list)
    for assertion in (*notes.assertions, *notes.ignored):
        by_line[assertion.span.file, assertion.span.line].append(assertion)
    blocks: list[str] = []
    for node in notes.nodes:
        if isinstance(node, Entered):
            blocks = [*blocks, node.name] if node.name else blocks[:-1]
            yield from [Entry("block", node.span, node.name, tuple(blocks[:-1]))] if node.name else ()
        elif isinstance(node, Asserted):
            lines = (by_line[node.span.file, n] for n in range(node.span.line, node.span.end_line + 1))
            for assertion in [a for found in lines for a in found if _lies_in(a.span, node.span)]:
                by_line[assertion.span.file, assertion.span.line].remove(assertion)
                yield _assertion(assertion, tuple(blocks), assertion.span in ignored)
        elif isinstance(node, Premise | Mentioned) and (entry := _premise(node, tuple(blocks))):
            yield entry
    yield from (_assertion(a, (), a.span in ignored) for found in by_line.values() for a in found)


def _lies_in(inner: Span, outer: Span) -> bool:
    return (outer.line, outer.column) <= (inner.line, inner.column) <= (outer.end_line, outer.end_column)


def _assertion(assertion: Assertion, blocks: tuple[str, ...], is_ignored: bool) -> Entry:
    if assertion.claim:
        text = str(with_lines(Reading.of(assertion.claim).placed(assertion, assertion.claim), assertion.span))
    else:
        text = f"ill-formed: {assertion.malformed}" if assertion.malformed else "not read"
    doubts = [*filter(None, [assertion.unread]), *assertion.guesses, *assertion.doubts]
    remarks = tuple(dict.fromkeys(doubt.cause for doubt in doubts if doubt.weight > Weight.NARRATION))
    return Entry("ignored" if is_ignored else "assert", assertion.span, text, blocks, remarks=remarks)


def _premise(node: Premise | Mentioned, blocks: tuple[str, ...]) -> Entry | None:
    span = node.logic.span
    if span is None:
        return None
    if isinstance(node, Mentioned):
        return Entry(node.kind, span, str(node.logic), blocks)
    if node.kind == "unread":
        return Entry("unread", span, node.doubt.cause, blocks) if node.doubt else None
    text = str(node.logic)
    if node.word_definition:
        text += f", if {node.word_definition.body}" if node.word_definition.body else ", whose definition is not read"
    usual = f"the {blocks[-1].split()[0]}" if blocks and node.reach is Reach.BLOCK else "the file"
    remarks = {Strength.LIKELY: ("a guess",), Strength.POSSIBLE: ("it may be in force",)}.get(node.strength, ())
    kind = {"word": "define", "usage": "assume"}.get(node.kind, node.kind)
    return Entry(kind, span, text, blocks, _REACHES.get(node.reach, usual), remarks)


def render(notes: Notes) -> Iterator[Row]:
    for problem in notes.problems:
        yield Row(f"{place(problem.span)}: {severity(problem)}", f" {problem.message}", COLOURS[severity(problem)])
    file = None
    for entry in entries(notes):
        if entry.span.file != file:
            yield Row(file := entry.span.file, colour="cyan")
        opening = f"{entry.span.line:>5} {'  ' * len(entry.scope)}"
        if entry.kind == "block":
            yield Row(opening + entry.text, colour="cyan")
            continue
        is_usual = not entry.reach or (entry.scope and entry.reach.startswith("the ") and entry.reach != "the file")
        reach = "" if is_usual else f"  (in {entry.reach})"
        yield Row(f"{opening}{entry.kind:<8}", f" {entry.text}{reach}", _COLOURS.get(entry.kind))
        yield from (Row(rest=f"{' ' * len(opening)}{'':<8} {remark}") for remark in entry.remarks)


def as_json(notes: Notes) -> str:
    found = [
        {
            **encode(e.span),
            "kind": e.kind,
            "text": e.text,
            "scope": e.scope,
            "reach": e.reach or None,
            "remarks": e.remarks,
        }
        for e in entries(notes)
    ]
    problems = [{**encode(p.span), "level": severity(p), "message": p.message} for p in notes.problems]
    return json.dumps({"version": 1, "nodes": found, "problems": problems}).replace("##[", r"##\u005b")
