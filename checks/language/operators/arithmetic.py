"""Sums, products, quotients, powers and choices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..notation import LATEX
from ..printer import Binding, Piece, Printer
from ..registry import Operator, Sorts, Weights, register
from ..sorts import INTEGER, REAL, TRUTH, Sort, matrix, vector, widened
from ..terms import Term, make, number
from .common import common_sort, nonzero, of_numbers, show_power, times

if TYPE_CHECKING:
    from ..calculus import Pullback


def _sum_shape(sorts: Sorts) -> Sort | None:
    return common_sort(sorts) if len(sorts) > 1 and sorts[0].is_linear else None


def _show_sum(out: Printer, term: Term) -> Piece:
    minus, written = out.form("minus"), out.at(term.args[0], Binding.SUM)
    for part in term.args[1:]:
        summand = out.at(part, Binding.SIGNED)
        written += f" {minus} {summand[1:]}" if summand.startswith(minus) else f" + {summand}"
    return Piece(written, Binding.SUM)


register(
    Operator(
        "add",
        _sum_shape,
        _show_sum,
        verb="add",
        derivative=lambda term, w, chain: [(part, w) for part in term.args],
        numpy="add",
        sympy="Add",
    ),
    Operator(
        "neg",
        lambda sorts: sorts[0] if len(sorts) == 1 and sorts[0].is_linear else None,
        lambda out, term: Piece(out.form("minus") + out.at(term.args[0], Binding.SERIES), Binding.SIGNED),
        derivative=lambda term, w, chain: [(term.args[0], -w)],
        numpy="negative",
    ),
)


def _product_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (factor, scaled) if factor.is_scalar and scaled.is_linear:
            return common_sort(sorts) if scaled.is_scalar else scaled
        case (Sort("matrix", (rows, inside)), Sort("matrix", (other, columns))) if inside == other:
            return matrix(rows, columns)
        case (Sort("matrix", (rows, inside)), Sort("vector", (other,))) if inside == other:
            return vector(rows)
    return None


def _product_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    a, b = term.args
    if a.sort.is_scalar:
        return [(a, times(w, b) if b.sort.is_scalar else chain.inner(w, b)), (b, times(a, w))]
    return [(a, make("outer", w, b) if b.sort.kind == "vector" else w * b.T), (b, a.T * w)]


register(
    Operator(
        "mul",
        _product_shape,
        lambda out, term: out.product(*map(out.piece, term.args)),
        verb="multiply",
        derivative=_product_rule,
        numpy="multiply",
        sympy="Mul",
    )
)


def _show_quotient(out: Printer, term: Term) -> Piece:
    top, bottom = map(out.piece, term.args)
    if term.args[0].op == "sum":
        return out.product(out.quotient(Piece("1"), bottom), top)
    return out.quotient(top, bottom)


def _quotient_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    a, b = term.args
    if chain.variable in b.free:
        chain.need(nonzero(b))
    return [(a, w / b), (b, -chain.inner(w, a) / b**2)]


register(
    Operator(
        "div",
        lambda sorts: widened(sorts[0]) if len(sorts) == 2 and sorts[0].is_linear and sorts[1].is_scalar else None,
        _show_quotient,
        verb="divide",
        domain=lambda top, bottom: nonzero(bottom) if bottom.op != "number" or bottom is number(0) else None,
        derivative=_quotient_rule,
        numpy="divide",
    )
)


def _power_domain(base: Term, exponent: Term) -> Term | None:
    if exponent.op == "number" and exponent.data >= 0:
        return None if exponent.sort == INTEGER else base >= 0
    if exponent.sort == INTEGER:
        return make("or", exponent >= 0, nonzero(base))
    return make("or", base > 0, make("and", base >= 0, exponent > 0))


def _power_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    match term.args:
        case (Term("norm" | "abs", (a,)), exponent) if exponent is number(2):
            return [(a, times(w, 2 * a))]
        case (Term("sqrt", (a,)), exponent) if exponent is number(2):
            chain.need(make("forall", chain.variable, a >= 0))
            return [(a, w)]
        case (a, Term("number") as k) if k.data.denominator == 1 and k.data >= 1:
            return [(a, times(w, k if k is number(1) else k * a ** number(k.data - 1)))]
    a, b = term.args
    chain.need(a > 0)
    return [(a, times(w, b * term / a)), (b, times(w, term * make("log", a)))]


register(
    Operator(
        "pow",
        of_numbers(2, REAL),
        show_power,
        verb="form a power from",
        domain=_power_domain,
        derivative=_power_rule,
        numpy="float_power",
        sympy="Pow",
    )
)


def _show_cases(out: Printer, term: Term) -> Piece:
    form = out.form
    if term.args[1:] == (number(1), number(0)):
        return Piece(form(("𝟙[{}]", r"\mathbf{{1}}\left[{}\right]"), out.at(term.args[0])))
    rows = []
    while term.op == "if":
        condition, then, term = term.args
        rows.append((out.at(then, Binding.MAP), form.words("if ") + out.at(condition, Binding.OR)))
    rows.append((out.at(term, Binding.MAP), form.words("otherwise")))
    written = form(("; ", r" \\ ")).join(form(("{} {}", "{} & {}"), *row) for row in rows)
    cases = form(("{{{}}}", r"\begin{{cases}}{}\end{{cases}}"), written)
    return Piece(cases, Binding.SERIES if form is LATEX else Binding.ATOM)


register(
    Operator(
        "if",
        lambda sorts: common_sort(sorts[1:]) if len(sorts) == 3 and sorts[0] == TRUTH else None,
        _show_cases,
        kinked=True,
    )
)
