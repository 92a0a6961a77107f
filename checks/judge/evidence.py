"""How much the referee's evidence against a step counts. docs/referee.md has the table."""

from __future__ import annotations

import re

from ..notes.english.logic import UNKNOWN, Role, said_in
from ..notes.formulas.syntax import bare
from ..referee.case import SOLVING, NearMiss, Ruling, is_slope
from ..referee.entries import Entry

SMALLEST_SIDE = 5
"""In nodes of syntax. Some edit makes almost any shorter line true."""
_LOOSELY = re.compile(r"absorb|rescal|up to|instead|some authors|convention|\bround|\bmod(ulo)?\b|in distribution")
_BECAUSE = re.compile(r"\b(since|because|symmetry|homogeneity|so that)\b|,\s+so\b|^as\b|\border\b")
_IDLE_WORDS = ("convex", "smooth", "strongly convex", "lipschitz", "differentiable", "real", "label", "name", "topic")
"""The referee uses these, or they explain nothing."""
ERROR, WARNING = "near-miss", "possible-slip"


def may_be_accused(entry: Entry) -> bool:
    """If not, no edit of it is tried."""
    is_given = entry.is_first and entry.occurrence.use in ("assumed", "declared")
    is_short = max(side.size for side in entry.written.sides) <= SMALLEST_SIDE
    return not (entry.is_withheld or entry.is_value or is_given or is_short or _LOOSELY.search(entry.words))


def rule_broken(entry: Entry, ruling: Ruling) -> str | None:
    """A key of RULES, or None if the evidence is too weak to report."""
    if ruling.values and not entry.is_withheld:
        return None if _LOOSELY.search(entry.words) else _of_numbers(entry)
    miss, mismatch = ruling.near_miss, ruling.mismatch
    found = None
    # A line that is nearly another is most often a parallel case, unless it stands inside a calculation.
    if miss and miss.is_copy:
        is_inside = not entry.is_first and entry.written.sign == "=" and not is_slope(entry.written.left)
        found = WARNING if is_inside and miss.kind == "form" else None
    elif miss:
        found = _of_equation(entry, miss, bool(mismatch)) if entry.written.sign == "=" else _of_bound(entry, miss)
        found = WARNING if found and miss.is_vague and not miss.mends_next else found
    if not found and mismatch:
        is_shown = _is_worked_slope(entry) if mismatch.facts else _is_calculation(entry) and _is_large(entry)
        # Bars may be dropped for a sign or a range that is given in words.
        is_shown &= not any(
            (node.kind, node.text) == ("norm", "|") for side in entry.written.sides for node in side.walk()
        )
        found = ERROR if ruling.is_out_of_line else WARNING if is_shown else None
    if found and not (miss and miss.mends_next) and not is_slope(entry.written.left):
        if _has_unknown_property(entry):
            return None
        if _has_reason_in_words(entry):
            return WARNING if found == ERROR else None
    return found


def _is_worked_slope(entry: Entry) -> bool:
    """h′(u) = d(u²)/du only says which function h now is."""
    return is_slope(entry.written.left) and bare(entry.written.right).kind != "derivative"


def _has_unknown_property(entry: Entry) -> bool:
    """Whether its reason says in words what one of its letters is, as in "since Q is a hat matrix"."""
    clauses = (each for clause in entry.occurrence.spoken.sentence.clauses for each in (*clause.guards, clause))
    return any(
        atom.word.name == UNKNOWN and not set(atom.subject.keys).isdisjoint(entry.written.letters)
        for clause in clauses
        if clause.role is Role.REASON
        for atom in said_in(clause.logic)
    )


def _has_reason_in_words(entry: Entry) -> bool:
    """Such a reason gives no formula, and may well explain the step."""
    clauses = entry.occurrence.spoken.sentence.clauses
    others = [each for clause in clauses for each in (*clause.guards, clause) if each is not entry.clause]
    is_said = any(
        atom.word.name not in _IDLE_WORDS
        for clause in others
        for atom in said_in(clause.logic)
        if not atom.word.is_noun
    )
    return is_said or bool(_BECAUSE.search(entry.words))


def _of_numbers(entry: Entry) -> str | None:
    """A bare 0 = 1 is the end of an argument by contradiction, or a convention."""
    if entry.written.left.kind == "name":
        return None  # It may be another e, or another π.
    for side in entry.written.sides:
        has_sums = any(node.kind == "add" and node.parts[1:] for node in side.walk())
        if has_sums or (bare(side).kind not in ("number", "array", "add") and side.size > 2):
            return "wrong-number" if entry.written.sign == "=" else WARNING
    return None


def _is_calculation(entry: Entry) -> bool:
    """Whether it is a link of a chain, with work before it."""
    is_worked = entry.written.left.size > SMALLEST_SIDE and not entry.is_first
    return len(entry.occurrence.maths.relations) > 1 and (is_worked or _is_large(entry))


def _is_large(entry: Entry) -> bool:
    return min(side.size for side in entry.written.sides) > SMALLEST_SIDE


def _of_equation(entry: Entry, miss: NearMiss, differs: bool) -> str | None:
    left, right = entry.written.sides
    is_derived = is_slope(left) and (bool(miss.facts) or left.size > SMALLEST_SIDE)
    if miss.mends_next:
        return ERROR
    if SOLVING in miss.laws:
        return ERROR if miss.kind == "form" and not miss.facts else WARNING
    if entry.is_first and miss.is_parallel and not (entry.defines or entry.is_concluded or is_derived):
        return None
    if entry.is_first and entry.defines:
        # It may give its left side a new meaning, as the next example does.
        is_second_formula = bool(miss.facts) and right.size > SMALLEST_SIDE and not miss.is_on_left
        return (
            WARNING
            if is_second_formula and (entry.may_be_asserted or not entry.is_definition) and miss.kind == "form"
            else None
        )
    if not (_is_large(entry) or _is_calculation(entry) or is_derived or miss.facts):
        return None
    is_work = is_derived or _is_calculation(entry)
    if miss.kind == "letter":
        return WARNING if is_work else None
    return ERROR if is_work or (differs and entry.is_concluded) else WARNING


def _of_bound(entry: Entry, miss: NearMiss) -> str | None:
    """It counts only if the mended bound is just what its facts give, and the written one is not merely looser."""
    if miss.is_looser or (miss.is_parallel and len(miss.facts) == 1 and not _is_large(entry)):
        return None
    if miss.kind == "letter":
        return WARNING if _is_calculation(entry) and miss.facts else None
    if miss.kind == "direction" and miss.facts and not miss.laws:
        return None
    return ERROR if miss.laws and not miss.facts and _is_large(entry) else WARNING
