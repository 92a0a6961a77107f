"""Findings in the form of formulas, put among the verdicts on claims."""

from __future__ import annotations

from collections.abc import Sequence

from ..notes.assertion import Finding
from ..result import Repair, Result


def with_findings(results: Sequence[Result], findings: Sequence[Finding]) -> list[Result]:
    """One report for each line. A claim's own stands, unless it is a warning and the formula has an error."""
    merged = list(results)
    for finding in findings:
        found = _result(finding)
        claims = [n for n, other in enumerate(merged) if other.kind != "formula" and other.span.overlaps(found.span)]
        if any(merged[n].level in ("error", found.level) for n in claims):
            continue
        for n in claims if found.level == "error" else ():
            merged = _withdrawn(merged, n)
        in_file = [n for n, other in enumerate(merged) if other.span.file == found.span.file]
        after = [n + 1 for n in in_file if merged[n].span <= found.span]
        merged.insert(after[-1] if after else in_file[0] if in_file else len(merged), found)
    return merged


def _result(finding: Finding) -> Result:
    repair = Repair(finding.advice, finding.edits) if finding.edits else None
    return Result(finding.span, "formula", finding.rule, finding.message, repair=repair, origin=finding.origin)


def _withdrawn(results: list[Result], position: int) -> list[Result]:
    """A verdict on an ill-formed line is one on something that the author did not mean, as is all that rests on it."""
    gone, kept = {results[position].span}, results[:position]
    for n, old in enumerate(results[position:]):
        if n == 0 or old.caused_by in gone or gone.intersection(old.rests_on):
            gone.add(old.span)
            cause = "it rests on an ill-formed formula" if n else "its formula is ill-formed"
            old = Result(old.span, old.kind, "undecided", cause, old.label, old.statement, old.reading)
        kept.append(old)
    return kept
