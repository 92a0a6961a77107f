"""From a path to what its notes assert."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..language.claim import Claim
from ..language.location import Span
from . import documents
from .assertion import Assertion, Doubt, Exemption, Notes, Weight, arbitrary
from .discourse.nodes import Asserted, Node
from .discourse.walk import discourse
from .disowned import Disowned
from .elaboration.claims import Elaborator
from .elaboration.setting import Prover
from .lint import lint
from .occurrences import occurrences
from .revision import Loader, Reviser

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
    nodes, faults = discourse(document)
    found = _assertions(nodes, remembering, faults)
    # A repair is tried while the prover is busy, so it goes by the answers that are known.
    again = partial(_assertions, proves=lambda claim: answers.get(claim, False), faults=[])
    revise = Reviser(load, document, nodes, found, again).changes
    disowned = Disowned(document)
    assertions = [
        replace(disowned.excused(assertion), revise=revise)
        for assertion in _with_repeats_excused(_with_unread_statements(found))
    ]
    written = tuple(occurrences(nodes))
    findings = [] if document.ocr else [f for f in lint(written, faults) if not disowned.is_marked(f.span)]
    links = {
        each.maths.text.span(n.start, n.end): each.maths.is_resumed(n)
        for each in written
        for n in each.maths.formula.links
    }
    judged = [*(assertion.span for assertion in assertions), *(finding.extent for finding in findings)]
    blanket = tuple(directive for directive in document.directives if not directive.rules)
    is_silent = _silencer(judged, blanket)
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
        occurrences=written,
        is_silent=_silencer(list(links), blanket),
        exemptions=tuple(
            Exemption(each.span, each.rules, _silencer([*judged, *links], (each,)))
            for each in document.directives
            if each.rules
        ),
        is_disowned=lambda span: links.get(span, False) or disowned.covers(span),
    )


def _assertions(nodes: Sequence[Node], proves: Prover, faults: list[Exception]) -> list[Assertion]:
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
    return list({(each.span, each.claim): each for each in found}.values())


def _with_unread_statements(assertions: list[Assertion]) -> list[Assertion]:
    """The proof of "all local minima are global" is about such a minimum, though no formula says so."""
    stated = [each for each in assertions if each.kind == "statement"]
    unread = {each.statement: each.span for each in stated if each.claim is None and each.chain is None}
    for each in stated:
        if each.chain is not None:
            unread.pop(each.statement, None)

    def weighed(step: Assertion) -> Assertion:
        doubt = Doubt(Weight.HYPOTHESIS, "the statement that it proves is not read", unread[step.statement])
        return replace(step, doubts=(*step.doubts, doubt))

    return [weighed(each) if each.kind == "step" and each.statement in unread else each for each in assertions]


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
