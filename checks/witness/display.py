"""An instance as a student would write it down."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import comb
from operator import add
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..language.build import And, If, Max, indicator, universe
from ..language.claim import Claim
from ..language.evidence import Counterexample, Shown
from ..language.printing import shown
from ..language.sorts import REAL, Sort
from ..language.substitution import fresh, plain
from ..language.terms import Term, make, number, subterms, symbol
from .cases import Case
from .evaluate import Evaluator
from .numbers import Exhausted, Interval, Number, Undecided, is_rational
from .values import Law, Lookup, Points, Region, Spline, Stack, Table

_LISTED = 4
"""How many entries of a sequence are written out one by one."""


def counterexample(claim: Claim, case: Case, evaluate: Evaluator) -> Counterexample:
    left = right = None
    if case.goal.op in ("le", "lt", "eq") and case.goal.args[0].sort.is_linear:
        values = [evaluate(side, evaluate.root) for side in case.goal.args]
        left, right = _distinguished(*(values[::-1] if case.written.op in ("ge", "gt") else values))
    return Counterexample(setting(claim, case, evaluate), shown(case.written), left, right)


def setting(claim: Claim, case: Case, evaluate: Evaluator) -> tuple[Shown, ...]:
    """The sizes, the symbols and the abbreviations."""
    symbols = case.symbols
    nodes = list(subterms(case.written, *claim.given))
    sizes = evaluate.instance.sizes
    spaces = {node.sort.parts[0] for node in nodes if node.sort.kind == "element"}
    lines = [
        _equation(
            fresh(name, REAL, *symbols),
            _listed(list(map(_plainly, range(1, size + 1))), "{}") if name in spaces else _plainly(size),
        )
        for name, size in sizes.items()
    ]
    for name in sorted(symbols, key=lambda name: not name.sort.is_scalar):
        lines += _described(name, evaluate(name, evaluate.root), evaluate)
    for node in nodes:
        if node.op == "named" and node.sort.is_linear and set(node.free) <= set(symbols):
            try:
                lines.append(_equation(node, _value(evaluate(plain(node), evaluate.root))))
            except (Undecided, Exhausted):
                continue
    return tuple(dict.fromkeys(lines))


def _join(*parts: Shown | str | tuple[str, str]) -> Shown:
    """A pair gives the text and the LaTeX, and a string is the same in both."""
    pairs = [(p.text, p.latex) if isinstance(p, Shown) else (p, p) if isinstance(p, str) else p for p in parts]
    return Shown("".join(text for text, _ in pairs), "".join(latex for _, latex in pairs))


def _words(words: str) -> tuple[str, str]:
    return words, rf"\text{{{words}}}"


def _plainly(value: object) -> Shown:
    return _join(str(value))


def _listed(items: list[Shown], brackets: str = "()") -> Shown:
    before, after = ((mark, "\\" + mark if mark in "{}" else mark) for mark in brackets)
    return _join(before, *[part for item in items for part in (", ", item)][1:], after)


def _equation(name: Term, value: Shown) -> Shown:
    return _join(shown(name), *(() if value.text.startswith("≈") else (" =",)), " ", value)


def _term(x: Number) -> Term:
    return number(Fraction(int(x.numerator), int(x.denominator)))


def _value(x: Any, digits: int = 5) -> Shown:
    if isinstance(x, np.ndarray):
        if x.size == 1:
            return _value(x.flat[0], digits)
        rows = [_value(row, digits) for row in x]
        if x.ndim == 1:
            return _listed(rows)
        cells = r" \\ ".join(" & ".join(_value(entry, digits).latex for entry in row) for row in x)
        return Shown(_listed(rows, "[]").text, rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}")
    if is_rational(x) and max(abs(x.numerator), x.denominator) < 10**12:
        return shown(_term(x))
    if isinstance(x, Interval) and not x.high - x.low <= 1e-4 * (abs(x.high) + 1e-30) < np.inf:
        return _join(_words("between "), _decimal(x.low, digits), _words(" and "), _decimal(x.high, digits))
    return _join(("≈ ", r"\approx "), _decimal(x.low if isinstance(x, Interval) else Interval(x, x).low, digits))


def _decimal(x: Any, digits: int) -> tuple[str, str]:
    written = format(x, f".{digits}g")
    mantissa, _, exponent = written.partition("e")
    latex = rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else written.replace("inf", r"\infty")
    return written.replace("inf", "∞").replace("-", "−"), latex


def _distinguished(left: Any, right: Any) -> tuple[Shown, Shown]:
    """Both values, with enough digits to tell them apart."""
    pairs = [(_value(left, digits), _value(right, digits)) for digits in (5, 12, 30)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def _described(name: Term, value: Any, evaluate: Evaluator) -> Iterator[Shown]:
    sort = name.sort
    match value:
        case Spline() | Stack():
            x = fresh("x", sort.parts[0], name)
            entries = [shown(_formula(f, x)) for f in (value.entries if isinstance(value, Stack) else [value])]
            yield _equation(name(x), entries[0] if len(entries) == 1 else _listed(entries))
        case Region() | Points():
            yield _equation(name, _set(value, sort.parts[0]))
        case Law(outcomes, weights):
            parts = [
                part
                for o, w in zip(outcomes, weights, strict=True)
                for part in (", ", _outcome(o), _words(" with probability "), _value(w))
            ]
            yield _join(shown(name), _words(" gives "), *parts[1:])
        case Lookup():
            for kind, entry in sorted(value.entries.items()):
                yield from _described(name(symbol(_kind(value, kind), sort.parts[0])), entry, evaluate)
        case _ if sort.kind == "function":
            yield from _entries(name, value, evaluate)
        case _:
            yield _equation(name, _value(value))


def _outcome(outcome: Any) -> Shown:
    return (
        _listed([_outcome(entry) for entry in outcome.entries.values()])
        if isinstance(outcome, Table)
        else _value(outcome)
    )


def _kind(lookup: Lookup, kind: tuple[int, ...]) -> str:
    sides = [str(k) if lookup.of_elements else f"{'>' if k else '≤'}{lookup.threshold}" for k in kind]
    return ",".join(sides) or "·"


def _entries(name: Term, table: Any, evaluate: Evaluator) -> Iterator[Shown]:
    argument, result = name.sort.parts
    listed = table.entries if isinstance(table, Table) else ()
    positions = sorted(listed if argument.kind == "element" and listed else evaluate.needed.get(name) or listed)

    def entry(k: int) -> Term:
        return name(number(k) if argument.kind == "integer" else symbol(str(k), argument))

    if len(positions) <= _LISTED or not (result.is_linear or result.kind == "element"):
        for k in positions:
            yield from _described(entry(k), table(mpq(k)), evaluate)
        return
    first, last = shown(entry(positions[0])), shown(entry(positions[-1]))
    values = [_value(table(mpq(k))) for k in range(positions[0], positions[-1] + 1)]
    if len(set(values)) == 1:
        yield _join(first, (" = … = ", r" = \dots = "), _equation(entry(positions[-1]), values[0]))
    else:
        yield _join("(", first, (", …, ", r", \dots, "), last, ") = ", _listed(values))


def _set(collection: Region | Points, member: Sort) -> Shown:
    if isinstance(collection, Points):
        return _listed([_value(point) for point in collection.members], "{}")
    x, ball = symbol("x", member), collection.ball
    if not collection.walls and ball is None:
        return shown(universe(member))
    if len((collection.walls or [ball])[0][0]) == 1:  # type: ignore[index]
        ends = {1 if normal[0] > 0 else -1: limit / normal[0] for normal, limit in collection.walls if normal[0]}
        ends |= {side: ball[0][0] + side * ball[1] for side in (1, -1)} if ball else {}
        low, high = (
            _value(ends[s]) if s in ends else _join(("−∞", r"-\infty") if s < 0 else ("∞", r"\infty")) for s in (-1, 1)
        )
        return _join(
            "[("[collection.is_open or -1 not in ends], low, ", ", high, "])"[collection.is_open or 1 not in ends]
        )
    if ball:
        return _join(_words("the ball of radius "), _value(ball[1]), _words(" around "), _value(ball[0]))
    walls = [
        _polynomial([(_coordinates(x, len(a))[k], a[k]) for k in range(len(a))]) <= _term(b)
        for a, b in collection.walls
    ]
    return shown(make("set_of", x, And(*walls)))


def _coordinates(x: Term, size: int) -> list[Term]:
    return [symbol(x.data, REAL)] if size == 1 else [symbol(f"{x.data}_{k + 1}", REAL) for k in range(size)]


def _polynomial(parts: list[tuple[Term | None, Number]]) -> Term:
    """A sum of multiples, with None for the constant."""
    terms = []
    for part, factor in parts:
        size = _term(abs(factor))
        top, bottom = size.data.numerator, size.data.denominator
        if factor:
            whole = size if part is None else part if top == 1 else top * part
            whole = whole if part is None or bottom == 1 else whole / bottom
            terms.append(-whole if factor < 0 else whole)
    return reduce(add, terms) if terms else number(0)


def _formula(f: Spline, x: Term) -> Term:
    xs = _coordinates(x, len(f.linear))
    if len(xs) == 1:
        return _by_pieces(f, xs[0])
    q = f.quadratic
    squares = [(xs[i] ** 2, q[i, i] / 2) for i in range(len(xs))]
    crosses = [(xs[i] * xs[j], (q[i, j] + q[j, i]) / 2) for j in range(len(xs)) for i in range(j)]
    hinges = []
    for direction, knot, degree, weight in f.hinges:
        reach = _polynomial([*zip(xs, direction, strict=True), (None, -knot)])
        hinges.append(
            (indicator(reach >= 0) if degree == 0 else Max(0, reach) ** degree if degree > 1 else Max(0, reach), weight)
        )
    return _polynomial([*squares, *crosses, *zip(xs, f.linear, strict=True), (None, f.constant), *hinges])


def _by_pieces(f: Spline, x: Term) -> Term:
    knots = sorted({hinge.knot / hinge.direction[0] for hinge in f.hinges if hinge.direction[0]})
    inside = (
        [knots[0] - 1, *((a + b) / 2 for a, b in zip(knots, knots[1:], strict=False)), knots[-1] + 1] if knots else [0]
    )
    pieces: list[tuple[Number | None, Term]] = []
    for point, end in zip(inside, [*knots, None], strict=True):
        total = [f.constant, f.linear[0], f.quadratic[0, 0] / 2, 0, 0]
        for (a,), knot, degree, weight in f.hinges:
            for k in range(degree + 1 if a * point >= knot else 0):
                total[k] += weight * comb(degree, k) * a**k * (-knot) ** (degree - k)
        formula = _polynomial([(None if k == 0 else x if k == 1 else x**k, total[k]) for k in range(4, -1, -1)])
        pieces[-1:] = [(end, formula)] if pieces and pieces[-1][1] is formula else [*pieces[-1:], (end, formula)]
    whole = pieces[-1][1]
    for end, formula in reversed(pieces[:-1]):
        whole = If(x < _term(end), formula, whole)
    return whole
