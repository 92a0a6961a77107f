"""Ranges that are written as loops: "for t = 1 to T" does not say that t is 1."""

from __future__ import annotations

from ..formulas.syntax import is_letter
from .maths import Maths

_COUNTERS = "ijklmnstℓτ"


def starts_a_loop(maths: Maths) -> bool:
    """Whether it gives a plain letter a value, as `t = 1` and `t ← s + 1` do."""
    return maths.relations in (["="], ["←"], ["≔"]) and is_letter(maths.left) and maths.formula.kind == "chain"


def loop_range(start: Maths, end: Maths | None, is_falling: bool, is_continuous: bool) -> str:
    """The source of a formula for the values that the letter runs through. No end is given in "until it stops"."""
    letter, first = (start.only(side).source for side in start.formula.sides)
    last = end.only(end.formula.sides[-1]).source if end else r"\infty"
    is_counted = start.left.text in _COUNTERS and not is_continuous and last != "1" and "." not in first + last
    if is_falling or (last in ("0", "1") and first != "0"):
        first, last, is_counted = last, first, start.left.text in _COUNTERS and not is_continuous
    if last in (r"\infty", "∞"):
        return rf"{letter} = {first}, \ldots" if is_counted else rf"{letter} \ge {first}"
    return rf"{letter} = {first}, \ldots, {last}" if is_counted else rf"{first} \le {letter} \le {last}"
