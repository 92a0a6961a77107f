"""The figure of any claim."""

from __future__ import annotations

from math import floor, inf, isclose, log10
from typing import TYPE_CHECKING

from ...language.claim import Claim
from .chart import Curve, Figure, Slider, Values, brief, words

if TYPE_CHECKING:
    from ...refute import Profile

_EXPECTED = {
    "le": "stay at or under",
    "lt": "stay under",
    "ge": "stay at or above",
    "gt": "stay above",
    "eq": "lie on",
}


def figure_of(
    claim: Claim, seed: int, fails: bool | None = None, along: str | None = None, slider: str | None = None
) -> Figure | None:
    """Its classic picture if it has one, or else both sides along one variable. None if it has no two sides."""
    from ...refute import profile
    from .classics import classic

    if not (along or slider) and (picture := classic(claim)):
        return picture
    found = profile(claim, along, slider, seed, fails)
    return _both_sides(found) if found else None


def _level(left: float | None, right: float | None) -> bool:
    return left is not None and right is not None and isclose(left, right, rel_tol=1e-6, abs_tol=1e-7)


def _fails(relation: str, left: float | None, right: float | None) -> bool:
    if left is None or right is None:
        return False
    if _level(left, right):
        return relation in ("lt", "gt") and left == right
    return relation == "eq" or (left > right) == (relation in ("le", "lt"))


def _reading(found: Profile, left: float | None, right: float | None) -> str:
    place = f"At {found.along.text} = {brief(found.at)}"
    if left is None or right is None:
        return f"{place} the hypotheses do not hold"
    if _level(left, right):
        return f"{place} both sides are {brief(round(left, 7))}"
    digits = next(digits for digits in range(4, 9) if brief(left, digits) != brief(right, digits))
    return f"{place} the left side is {brief(left, digits)} and the right is {brief(right, digits)}"


def _both_sides(found: Profile) -> Figure:
    here = min(range(len(found.xs)), key=lambda k: abs(found.xs[k] - found.at))
    rows = list(zip(found.left, found.right, strict=True))
    pairs = [(left[here], right[here]) for left, right in rows]
    refutes = found.fails
    tight = _level(*pairs[found.opening])
    spot = "a counterexample" if refutes else "a case of equality" if tight else "its closest case"
    heights = _heights(rows, found.opening, pairs[found.opening])
    decimals = 3 - floor(log10(heights[1] - heights[0]))  # finer than a pixel, and half the size of the page
    curves = [
        Curve.of(name, style, [found.xs], [[y and round(y, decimals) for y in row] for row in side])
        for name, style, side in zip(found.sides, ("solid", "dashed"), (found.left, found.right), strict=True)
    ]
    if refutes:
        every = max(1, len(found.xs) // 20)
        marks = [[a if _fails(found.relation, a, b) else None for a, b in zip(*row, strict=True)] for row in rows]
        curves.append(Curve.of(words("it fails"), "failures", [found.xs[::every]], [row[::every] for row in marks]))
    if refutes or found.relation != "eq":
        curves.append(Curve.of(words("the gap"), "gap", [[found.at] * 2], pairs))
    readings = tuple(_reading(found, *pair) for pair in pairs)
    return Figure(
        f"The solid curve should {_EXPECTED[found.relation]} the dashed one. The figure opens at {spot}.",
        found.along.text,
        tuple(curves),
        Slider(found.slider, found.slider_values, found.opening) if found.slider else None,
        readings,
        found.setting,
        heights,
        refutes=refutes,
    )


def _heights(rows: list[tuple[Values, Values]], opening: int, shown: Values) -> tuple[float, float]:
    """One scale for every stop. It suits the opening curves, and neither a pole nor a far stop can flatten them."""
    every = [y for row in rows for side in row for y in side if y is not None]
    opened = sorted(y for side in rows[opening] for y in side if y is not None)
    tail = len(opened) // 10
    usual = [*opened[tail : len(opened) - tail], *(y for y in shown if y is not None)]
    reach = inf if _level(min(usual), max(usual)) else (max(usual) - min(usual)) * 0.7
    low, high = max(min(every), min(usual) - reach), min(max(every), max(usual) + reach)
    margin = max(1, abs(low)) if _level(low, high) else (high - low) / 20
    return low - margin, high + margin
