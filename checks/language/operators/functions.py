"""The standard functions of real numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..notation import LATEX
from ..printer import Binding, Piece, Printer
from ..registry import Operator, Weights, register
from ..sorts import INTEGER, REAL
from ..terms import Eq, Term, make, number
from .common import enclosed, nonzero, of_numbers, times

if TYPE_CHECKING:
    from ..calculus import Pullback


def _logarithm_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(a > 0)
    return [(a, w / a)]


register(
    Operator(
        "exp",
        of_numbers(1, REAL),
        derivative=lambda term, w, chain: [(term.args[0], times(w, term))],
        numpy="exp",
        sympy="exp",
        triggers=True,
        specialised=True,
    ),
    Operator(
        "log",
        of_numbers(1, REAL),
        domain=lambda a: a > 0,
        derivative=_logarithm_rule,
        numpy="log",
        sympy="log",
        triggers=True,
        specialised=True,
    ),
    Operator(
        "sin",
        of_numbers(1, REAL),
        derivative=lambda term, w, chain: [(term.args[0], times(w, make("cos", *term.args)))],
        numpy="sin",
        sympy="sin",
        triggers=True,
        specialised=True,
    ),
    Operator(
        "cos",
        of_numbers(1, REAL),
        derivative=lambda term, w, chain: [(term.args[0], times(w, -make("sin", *term.args)))],
        numpy="cos",
        sympy="cos",
        triggers=True,
        specialised=True,
    ),
)


def _show_root(out: Printer, term: Term) -> Piece:
    match inside := term.args[0]:
        case Term("trace", (Term("mul", (Term("transpose", (a,)), b)),)) if a is b:
            return Piece(out.form(("‖{}‖_F", r"\left\|{}\right\|_{{F}}"), out.at(a)))
    if out.form is LATEX:
        return Piece(rf"\sqrt{{{out.at(inside)}}}", Binding.POWER)
    return Piece("√" + out.at(inside, Binding.ATOM), Binding.POWER)


def _root_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(a > 0)
    return [(a, w / (2 * term))]


register(
    Operator(
        "sqrt",
        of_numbers(1, REAL),
        _show_root,
        domain=lambda a: a >= 0,
        derivative=_root_rule,
        numpy="sqrt",
        sympy="sqrt",
        triggers=True,
    )
)


def _absolute_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(nonzero(a))
    return [(a, times(w, make("sign", a)))]


def _show_extreme(out: Printer, term: Term) -> Piece:
    args = list(term.args)
    while args[0].op == term.op:
        args[:1] = args[0].args
    return out.applied(term.op, args)


def _extreme_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    a, b = term.args
    chain.need(make("not", Eq(a, b)))
    first = b < a if term.op == "max" else a < b
    return [(a, make("if", first, w, number(0))), (b, make("if", first, number(0), w))]


register(
    Operator(
        "abs",
        of_numbers(1),
        enclosed("|{}|", r"\left|{}\right|"),
        derivative=_absolute_rule,
        numpy="abs",
        sympy="Abs",
        kinked=True,
    ),
    Operator("max", of_numbers(2), _show_extreme, derivative=_extreme_rule, numpy="maximum", sympy="Max", kinked=True),
    Operator("min", of_numbers(2), _show_extreme, derivative=_extreme_rule, numpy="minimum", sympy="Min", kinked=True),
    # These jump, so NumPy's own functions would turn a rounding error into a whole unit.
    Operator("sign", of_numbers(1, INTEGER), sympy="sign"),
    Operator("floor", of_numbers(1, INTEGER), enclosed("⌊{}⌋", r"\left\lfloor {}\right\rfloor "), sympy="floor"),
    Operator("ceil", of_numbers(1, INTEGER), enclosed("⌈{}⌉", r"\left\lceil {}\right\rceil "), sympy="ceiling"),
)
