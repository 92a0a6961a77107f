"""Checks of every formula that need no algebra: binding, spelling, shape and form. docs/rules.md shows each."""

from __future__ import annotations

from collections.abc import Sequence

from ..assertion import Finding
from ..elaboration.claims import is_whole
from ..occurrences import Occurrence
from . import definitions, form, indices, letters, loose, memberships, patterns, shapes, standard, typos, variables
from .sites import Page

CHECKS = (
    form.unpaired_brackets,
    form.spare_closers,
    form.unpaired_bars,
    typos.dangling_operators,
    typos.lost_backslashes,
    typos.doubled_signs,
    typos.lost_memberships,
    typos.infima_for_infinity,
    typos.lost_scripts,
    typos.lost_limits,
    typos.misspelled_commands,
    typos.uneven_derivatives,
    form.misplaced_relations,
    form.overlapping_cases,
    form.empty_ranges,
    form.transposes_as_limits,
    form.minimisers_as_values,
    form.lone_differentials,
    indices.repeated_indices,
    indices.wrong_indices,
    indices.escaped_indices,
    variables.captured_variables,
    variables.broken_chain_rules,
    memberships.members_for_subsets,
    definitions.circles,
    definitions.circles_of_rows,
    patterns.broken_dots,
    patterns.broken_counts,
    patterns.broken_matrices,
    letters.strays,
    standard.misquotations,
    shapes.shape_clashes,
    shapes.untransposed_forms,
    memberships.redeclarations,
    memberships.miscounted_tuples,
    form.self_comparisons,
    form.self_differences,
    form.missing_differentials,
    typos.unbraced_scripts,
    indices.mismatched_limits,
    indices.other_ends,
    variables.miscounted_averages,
    definitions.unused_arguments,
    letters.other_cases,
    letters.renamed_sequences,
    letters.stray_glosses,
    variables.lost_indices,
    loose.lone_indices,
    loose.unbalanced_indices,
    loose.idle_ranges,
    patterns.half_edited_copies,
)
"""The surest first, since a relation gets one finding at most."""


def lint(occurrences: Sequence[Occurrence], faults: list[Exception]) -> list[Finding]:
    """In the order of the text. A bug in a check costs that check on that formula, and is added to `faults`."""
    findings: list[Finding] = []
    for site in (site for site in Page(occurrences).sites if is_whole(site.maths) and not site.has_code):
        own: list[Finding] = []
        for check in CHECKS:
            try:
                for finding in check(site):
                    own += [finding] * all(finding.extent != other.extent for other in own)
            except Exception as error:
                faults.append(error)
        findings += sorted(own, key=lambda finding: finding.span)
    return findings
