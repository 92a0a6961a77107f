"""From a path to what its notes assert."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import zip_longest
from pathlib import Path

from ..language.claim import Claim
from ..language.location import Edit, Span
from . import documents
from .assertion import Assertion, Doubt, Notes, Weight, arbitrary
from .discourse.nodes import Asserted, Node
from .discourse.walk import discourse
from .disowned import Disowned
from .elaboration.claims import Elaborator
from .elaboration.setting import Prover
from .lint import lint
from .occurrences import occurrences

Loader = Callable[[Sequence[Edit]], documents.Document]
MOST_REPEATS_OF_A_SLIP = 3


def read(path: str | Path, proves: Prover | None = None) -> Notes:
    """Read a file of notes. A file that cannot be read gives a fatal problem, and never an exception.

    `proves` tells whether a definition in the notes is the usual one. Without it, their own always stands.
    """
    return _notes(partial(documents.load, Path(path)), proves)


def read_text(text: str, suffix: str = ".tex", proves: Prover | None = None) -> Notes:
    """Read notes that are held in a string, in the format that the suffix names."""
    return _notes(partial(documents.parse, text, suffix), proves)


def _notes(load: Loader, proves: Prover | None) -> Notes:
    answers: dict[Claim, bool] = {}

    def remembering(claim: Claim) -> bool:
        if claim not in answers:
            answers[claim] = proves is not None and proves(claim)
        return answers[claim]

    document = load(())
    nodes, found, faults = _understood(document, remembering)
    # A repair is tried while the prover is busy, so it goes by the answers that are known.
    revise = partial(_changes, load, found, lambda claim: answers.get(claim, False))
    disowned = Disowned(document)
    assertions = [replace(disowned.excused(assertion), revise=revise) for assertion in found]
    findings = [] if document.ocr else [f for f in lint(occurrences(nodes), faults) if not disowned.is_marked(f.span)]
    is_silent = _silencer([*(a.span for a in assertions), *(f.extent for f in findings)], document.directives)
    return Notes(
        tuple(assertion for assertion in assertions if not is_silent(assertion.span)),
        document.problems,
        document.lines(),
        tuple(faults),
        document.covers,
        tuple(assertion for assertion in assertions if is_silent(assertion.span)),
        tuple(nodes),
        findings=tuple(finding for finding in findings if not is_silent(finding.extent)),
        ignored_findings=tuple(finding for finding in findings if is_silent(finding.extent)),
    )


def _understood(document: documents.Document, proves: Prover) -> tuple[list[Node], list[Assertion], list[Exception]]:
    nodes, faults = discourse(document)
    elaborator = Elaborator(proves)
    found: list[Assertion] = []
    for node in nodes:
        try:
            found += elaborator.assertions(node) if isinstance(node, Asserted) else []
        except Exception as error:  # Whatever the fault, it must cost this line alone.
            faults.append(error)
            if isinstance(node, Asserted):
                found += elaborator.assertions(
                    replace(node, unread=Doubt(Weight.MEANING, f"lemmacheck failed on it with {error!r}"))
                )
    return nodes, _with_repeats_excused(list({(each.span, each.claim): each for each in found}.values())), faults


def _with_repeats_excused(assertions: list[Assertion]) -> list[Assertion]:
    """What many lines do is no slip: we missed where the letter was introduced, or was given another shape."""
    uses = Counter(symbol for assertion in assertions for symbol in assertion.undeclared)
    faults = Counter(a.malformed for a in assertions if a.malformed and "bracket" not in a.malformed)

    def weighed(assertion: Assertion) -> Assertion:
        if assertion.malformed and faults[assertion.malformed] > MOST_REPEATS_OF_A_SLIP:
            return replace(assertion, malformed=None, unread=Doubt(Weight.MEANING, assertion.malformed))
        repeated = [s.data for s in assertion.undeclared if uses[s] > MOST_REPEATS_OF_A_SLIP or "*" in s.data]
        if not repeated or assertion.kind != "step":
            return assertion
        doubt = Doubt(
            Weight.HYPOTHESIS,
            f"we did not find what {repeated[0]} stands for",
            None,
            (repeated[0],),
            arbitrary(repeated[:1]),
        )
        return replace(assertion, doubts=(*assertion.doubts, doubt))

    return [weighed(assertion) for assertion in assertions]


def _silencer(spans: Sequence[Span], directives: tuple[documents.Directive, ...]) -> Callable[[Span], bool]:
    """`ignore` at the end of a line silences that line, and on its own line the next on which one of these starts."""
    starts = sorted({(span.file, span.line) for span in spans})
    silent = set()
    for directive in (directive for directive in directives if directive.command == "ignore"):
        place = (directive.span.file, directive.span.line)
        following = [start for start in starts[bisect_left(starts, place) :][:1] if start[0] == place[0]]
        silent.update([place] if directive.trailing else following)
    return lambda span: any((span.file, n) in silent for n in range(span.line, span.end_line + 1))


def _changes(
    load: Loader, before: list[Assertion], proves: Prover, edits: Sequence[Edit]
) -> list[tuple[Assertion, Assertion | None]]:
    _, after, _ = _understood(load(edits), proves)
    said, says = ([(each.claim, each.malformed) for each in found] for found in (before, after))
    if len(before) == len(after):
        return [(old, new) for old, new, was, now in zip(before, after, said, says, strict=True) if was != now]
    # Mending a bracket can split one assertion or join two.
    return [
        pair
        for change, start, end, new_start, new_end in SequenceMatcher(None, said, says, autojunk=False).get_opcodes()
        if change != "equal"
        for pair in zip_longest(before[start:end], after[new_start:new_end][: end - start])
    ]
