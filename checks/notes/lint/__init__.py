"""Checks of every formula that need no algebra: binding, spelling, shape and form. docs/rules.md shows each."""

from __future__ import annotations

from collections.abc import Sequence

from ..assertion import Finding
from ..occurrences import Occurrence
from . import form
from .sites import Site

CHECKS = (form.unpaired_brackets,)
"""The surest first, since a relation gets one finding at most."""


def lint(occurrences: Sequence[Occurrence], faults: list[Exception]) -> list[Finding]:
    """In the order of the text. A bug in a check costs that check on that formula, and is added to `faults`."""
    findings: list[Finding] = []
    for site in map(Site, occurrences):
        own: list[Finding] = []
        for check in CHECKS:
            try:
                for finding in check(site):
                    own += [finding] * all(finding.extent != other.extent for other in own)
            except Exception as error:
                faults.append(error)
        findings += sorted(own, key=lambda finding: finding.span)
    return findings
