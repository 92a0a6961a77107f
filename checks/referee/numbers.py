"""The values of forms, and worked numbers to the digits shown."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from mpmath import iv

from ..kernel.formal import functions
from ..kernel.formal.binders import substituted
from ..kernel.formal.calculus import MARKS
from ..kernel.formal.forms import Atom, Form, NoForm, base, constant, symbol, unit
from ..notes.formulas.syntax import Node
from .case import Ruling, Written
from .translation import Translator

MOST_DECIMALS = 24
_UNITS = (100, 1024, 1024**2, 1024**3)
DRIFT = 0.001
_POINTS = ((2, 3, 5, 7, 11, 13), tuple(Fraction(1, n) for n in (2, 3, 5, 7, 11, 13)))
_ELEMENTARY = (base, functions.exp, functions.log, functions.wave)


def unknowns(form: Form) -> frozenset[Atom]:
    """The largest parts that no law of elementary functions looks into."""
    found: set[Atom] = set()
    for part in form.factors:
        if part.op in _ELEMENTARY and part.shape == "number":
            found |= unknowns(part.forms[0])
        elif part.op is not unit and part.form != functions.PI:
            found.add(part)
    return frozenset(found)


def differing(left: Form, right: Form) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """A point, and the values there of two forms that differ at every point tried where both are defined."""
    letters = sorted(unknowns(left) | unknowns(right), key=written)
    if len(letters) > len(_POINTS[0]) or any(part.shape != "number" or not written(part) for part in letters):
        return None
    found = None
    for point in reversed(_POINTS):
        try:
            ends = [substituted(side, dict(zip(letters, map(constant, point), strict=False))) for side in (left, right)]
            if all(0 in gap for gap in enclosures(ends[0] - ends[1])):
                return None
            places = tuple(f"{written(part)} = {value}" for part, value in zip(letters, point, strict=False))
            found = places, tuple(map(shown, ends))
        except NoForm:
            continue
    return found


def written(part: Atom) -> str:
    """A symbol whose indices and arguments are plain, as a reader would know it. Otherwise nothing."""
    inside = [str(f.value) if f.value is not None else written(f.lone) if f.lone else "" for f in part.forms]
    if part.op is not symbol or not all(inside) or set("│‹") & set(part.args[0]):
        return ""
    stem = part.args[0].rstrip(MARKS)
    indices, arguments = (inside[:n] for n in (len(inside) - part.args[0].count("("), len(inside)))
    return (
        stem
        + "".join(f"_{index}" for index in indices)
        + (f"({', '.join(rest)})" if (rest := arguments[len(indices) :]) else "")
    )


def enclosures(form: Form) -> list[Any]:
    """Intervals around a number, or around the entries of an array. NoForm if it has a letter."""
    rows = functions.entries_of(form) if form.shape != "number" else [[form]]
    if rows is None or (form.shape != "number" and not all(word for _, word in form.terms)):
        raise NoForm
    try:
        return [_enclosure(entry) for row in rows for entry in row]
    except (ArithmeticError, ValueError):
        raise NoForm from None


def _enclosure(form: Form) -> Any:
    found = iv.mpf(0)
    for (powers, _), size in form.terms.items():
        term = _rational(size)
        for part, own in powers:
            if part.op is functions.exp:
                term *= iv.exp(_small(_enclosure(part.args[0]) * _rational(own)))
            else:
                term *= _of_atom(part) ** (int(own) if own == int(own) else _rational(own))
        found += term
    if not isinstance(found, iv.mpf):
        raise NoForm
    return found


def _small(value: Any) -> Any:
    if not abs(value).b < 10_000:
        raise NoForm
    return value


def _rational(value: Any) -> Any:
    return iv.mpf(int(value.numerator)) / int(value.denominator)


def _of_atom(part: Atom) -> Any:
    if part.form == functions.PI:
        return +iv.pi
    if part.op in (base, functions.log):
        inside = _enclosure(part.args[0])
        return inside if part.op is base else iv.log(inside)
    if part.op is functions.wave and part.args[0] in ("sin", "cos"):
        return getattr(iv, part.args[0])(_small(_enclosure(part.args[1])))
    raise NoForm


def shown(form: Form) -> str:
    """As a fraction if that is short and no decimal is exact, and otherwise to six digits."""
    rows = functions.entries_of(form) if form.shape != "number" else None
    if rows:
        return "[" + "; ".join(", ".join(map(shown, row)) for row in rows) + "]"
    value = form.value
    if (
        value is not None
        and abs(value) < 1e12
        and value.denominator < 1000
        and (10**6 % value.denominator or value.denominator == 1)
    ):
        return str(value)
    return f"{float(enclosures(form)[0].mid):.6g}"


def slack(side: Node, value: Callable[[Node], Form]) -> list[Any]:
    """How far each entry moves if every decimal that may be rounded changes by 1 in its last digit. Empty if none."""
    whole = value(side)
    found: list[Any] = []
    for other in list(_nudged(side, is_result(side)))[:MOST_DECIMALS]:
        if moved := value(other) - whole:
            steps = [abs(step).b for step in enclosures(moved)]
            found = [a + b for a, b in zip(found, steps, strict=True)] if len(found) == len(steps) else steps
    return found


def _nudged(node: Node, is_shown: bool) -> Iterator[Node]:
    """A decimal with one digit, inside a calculation, is taken to be exact."""
    if node.kind == "number" and "." in node.text:
        digits = len(node.text.partition(".")[2])
        if is_shown or len(node.text.replace(".", "").lstrip("0")) > 1:
            yield replace(node, text=format(Decimal(node.text) + Decimal(1).scaleb(-digits), "f"))
    elif is_shown and node.kind == "number" and node.text.endswith("000"):
        yield replace(node, text=str(int(node.text) + 10 ** (len(node.text) - len(node.text.rstrip("0")))))
    elif is_shown and node.kind == "power":
        yield Node("product", "", (Node("number", "2"), node))
        return
    for place, part in enumerate(node.parts):
        for other in _nudged(part, is_shown):
            yield replace(node, parts=(*node.parts[:place], other, *node.parts[place + 1 :]))


def is_result(side: Node) -> bool:
    """Whether nothing is left to work out in it: 0.25, −3, 1.5 × 10⁻³, 40% or an array of such."""
    if side.kind == "product":
        others = [part for part in side.parts[1:] if part.kind != "times"]
        return side.parts[0].kind == "number" and all(p.text == "\\%" or p.parts[:1] == (_TEN,) for p in others)
    is_wrapper = side.kind in ("signed", "group", "array", "list") or (side.kind == "add" and len(side.parts) == 1)
    return (
        side.kind == "number"
        or side.parts[:1] == (_TEN,)
        and side.kind == "power"
        or (is_wrapper and all(map(is_result, side.parts)))
    )


_TEN = Node("number", "10")


def _may_be_meant(left: Form, right: Form, written: Written) -> bool:
    """Whether the result is the next whole number or is in another unit, or an angle may be in degrees."""
    if left.shape != "number" or not (left and right):
        return False
    one, other = (float(enclosures(side)[0].mid) for side in (left, right))
    is_whole = other.is_integer() and not one.is_integer() and abs(one - other) < 1 < abs(other) / 4
    is_converted = any(math.isclose(max(one / other, other / one), unit, rel_tol=0.01) for unit in _UNITS)
    angles = (node.parts[0] for node in written.left.walk() if node.text in ("sin", "cos", "tan") and node.parts)
    return is_whole or is_converted or any(not angle.letters for angle in angles)


def worked(written: Written, translator: Translator, difference: Form) -> Ruling:
    """Both sides are numbers, or arrays of numbers."""
    gaps = enclosures(difference)
    wrong = Ruling(values=tuple(map(shown, translator.sides(written))) if not translator.is_vague else ())
    if written.sign not in "=≈":
        if difference.shape != "number":
            return Ruling()
        holds = gaps[0].a > 0 or (not difference and written.sign in "≤≥")
        return Ruling(True) if holds else wrong if gaps[0].b < 0 or not difference else Ruling()
    if not difference:
        return Ruling(True)
    left, right = (
        found if len(found := slack(side, translator.form)) == len(gaps) else [0] * len(gaps) for side in written.sides
    )
    # A single digit is rounded, and more may be cut off.
    share = 1 if len(written.right.text.replace(".", "").lstrip("0")) != 1 else 0.5001
    is_rounded = all(gap == 0 or abs(gap).b < room * share for gap, room in zip(gaps, right, strict=True))
    if is_result(written.right) and is_rounded:
        return Ruling(True, guesses=("the result is rounded",))
    if _may_be_meant(*translator.sides(written), written):
        return Ruling()
    # Digits that were worked out from rounded ones can be off by much more than those are.
    scale = max(abs(entry).b for entry in enclosures(translator.form(written.left))) * DRIFT * any(left + right)
    is_off = any(abs(gap).a > (a + b) * 1.01 + scale for gap, a, b in zip(gaps, left, right, strict=True))
    return wrong if is_off and written.sign == "=" else Ruling()
