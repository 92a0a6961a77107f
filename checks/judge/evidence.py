"""How much the referee's evidence against a step counts. docs/referee.md has the table."""

from __future__ import annotations

from ..notes.formulas.syntax import Node, bare
from ..referee.case import NearMiss, Ruling
from ..referee.steps import Entry, Step

NEAR = 6
"""How many relations back a line can be taken to still hold."""
SMALLEST_SIDE = 5
"""In nodes of syntax. Some edit makes almost any shorter line true."""
_LETTER_EDITS = ("write", "swap", "multiply by", "divide by", "drop the factor", "apply", "drop ")


def rule_broken(step: Step, ruling: Ruling) -> str | None:
    """A key of RULES, or None if the evidence is too weak to report."""
    entry = step.entry
    if entry.is_withheld:
        return None
    if ruling.values:
        return _of_numbers(entry)
    miss, mismatch = ruling.near_miss, ruling.mismatch
    if entry.occurrence.use in ("assumed", "declared") and entry.is_first or entry.is_value:
        return None
    if miss and not miss.is_copy and _are_current(step, miss.facts):
        found = _of_equation(step, miss, bool(mismatch)) if entry.written.sign == "=" else _of_bound(step, miss)
        if found:
            return found
    if mismatch and _are_current(step, mismatch.facts):
        is_derived = _is_slope(entry.written.left) and bool(mismatch.facts)
        return "possible-slip" if is_derived or (_is_calculation(entry) and not mismatch.facts) else None
    return None


def _of_numbers(entry: Entry) -> str | None:
    """A bare 0 = 1 is the end of an argument by contradiction, or a convention."""
    is_worked = any(bare(side).kind not in ("number", "array") and side.size > 3 for side in entry.written.sides)
    is_worked = is_worked or any(
        side.kind == "array" and any(n.kind == "add" and n.parts[1:] for n in side.walk())
        for side in entry.written.sides
    )
    return "wrong-number" if is_worked and entry.written.sign == "=" else "possible-slip" if is_worked else None


def _is_slope(side: Node) -> bool:
    return any(node.kind in ("derivative", "nabla", "partial") or "′" in node.text for node in side.walk())


def _is_calculation(entry: Entry) -> bool:
    """Whether it is a link of a displayed chain with work on both sides."""
    maths = entry.occurrence.maths
    return len(maths.relations) > 1 and min(side.size for side in entry.written.sides) > SMALLEST_SIDE


def _are_current(step: Step, positions: tuple[int, ...]) -> bool:
    """Notes use a letter again without a word, so only a line nearby, or a function's last formula, can accuse."""
    goal = step.entry
    for fact in (step.facts[n] for n in positions):
        is_near = fact.occurrence is goal.occurrence or abs(goal.position - fact.position) <= NEAR
        is_named = fact.is_definition and not fact.is_value
        if not (is_near or is_named) or fact.occurrence.spoken.section != goal.occurrence.spoken.section:
            return False
    return True


def _is_of_letters(miss: NearMiss) -> bool:
    """As against an edit of a sign, a number, a power, an index or a transpose."""
    new = [part for change in miss.changes for part in change.new if part.kind == "name"]
    old = [node for change in miss.changes for node in change.old.walk() if node.kind == "name"]
    return (
        set(new) - set(old) != set()
        or miss.description.startswith(("drop the factor", "swap"))
        and bool(old)
        and "matrices" not in miss.description
        and "terms" not in miss.description
    )


def _of_equation(step: Step, miss: NearMiss, differs: bool) -> str | None:
    entry = step.entry
    left, right = entry.written.sides
    is_derived = _is_slope(left) and (bool(miss.facts) or left.size > SMALLEST_SIDE)
    is_concluded = (
        entry.occurrence.use == "asserted"
        and entry.occurrence.clause is not None
        and entry.occurrence.clause.cue == "then"
    )
    if miss.mends_next:
        return "near-miss"
    if entry.is_first and entry.defines and not is_derived:
        # It may give its left side a new meaning, as the next example does.
        is_other_form = bool(miss.facts) and right.size > SMALLEST_SIDE and not miss.is_on_left
        return (
            ("near-miss" if is_concluded and not _is_of_letters(miss) else "possible-slip") if is_other_form else None
        )
    if min(left.size, right.size) <= SMALLEST_SIDE and not is_derived and not miss.facts:
        return None
    if _is_of_letters(miss):
        return "possible-slip" if _is_calculation(entry) or is_derived else None
    return "near-miss" if is_derived or _is_calculation(entry) or differs else "possible-slip"


def _of_bound(step: Step, miss: NearMiss) -> str | None:
    """It counts only if the mended bound is just what its facts give, and the written one is not merely looser."""
    is_reversed = miss.description.startswith("reverse")
    if not (miss.facts or miss.laws) or step.entry.occurrence.use != "asserted" or _is_of_letters(miss):
        return None
    if not (miss.is_too_strong or is_reversed) or min(side.size for side in step.entry.written.sides) <= SMALLEST_SIDE:
        return None
    return "possible-slip" if miss.facts else "near-miss"
