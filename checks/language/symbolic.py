"""Terms as SymPy expressions, exactly as written. No string is parsed, so no name can run as code."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from .claim import Claim
from .sorts import INTEGER, TRUTH
from .terms import Term

_UNEVALUATED: dict[str, Callable[..., Any]] = {
    op: partial(constructor, evaluate=False)
    for op, constructor in {
        "add": sympy.Add,
        "mul": sympy.Mul,
        "neg": partial(sympy.Mul, -1),
        "pow": sympy.Pow,
        "abs": sympy.Abs,
        "exp": sympy.exp,
        "log": sympy.log,
        "sqrt": sympy.sqrt,
        "sin": sympy.sin,
        "cos": sympy.cos,
        "sign": sympy.sign,
        "floor": sympy.floor,
        "ceil": sympy.ceiling,
        "max": sympy.Max,
        "min": sympy.Min,
        "le": sympy.Le,
        "lt": sympy.Lt,
        "ge": sympy.Ge,
        "gt": sympy.Gt,
        "eq": sympy.Eq,
        "not": sympy.Not,
        "implies": sympy.Implies,
    }.items()
}


class Holds(Boolean):
    """A statement that SymPy has no class for: a quantifier, a membership or a property. Its name comes first."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({', '.join(map(printer.doprint, self.args[1:]))})"


def to_sympy(value: Term | Claim) -> Any:
    """Vectors and matrices become symbols that do not commute; ⟨·,·⟩, ‖·‖, ∇ and E become undefined functions."""
    if isinstance(value, Claim):
        return sympy.Implies(sympy.And(*map(to_sympy, value.given)), to_sympy(value.goal), evaluate=False)
    match value:
        case Term("number"):
            return sympy.Rational(value.data.numerator, value.data.denominator)
        case Term("pi"):
            return sympy.pi
        case Term("zero"):
            return sympy.S.Zero
        case Term("named" | "assuming", (inside, *_)):
            return to_sympy(inside)
        case Term("dimension"):
            return sympy.Symbol(value.data, integer=True, positive=True)
        case Term("symbol" | "ones" | "identity" | "universe"):
            return sympy.Symbol(value.data or value.op, **_assumptions(value))
        case Term("apply", (function, point)):
            points = [point]
            while function.op == "apply":
                function, point = function.args
                points.append(point)
            if function.op == "symbol":
                return sympy.Function(function.data, **_assumptions(value))(*map(to_sympy, points))
    return _compound(value, [to_sympy(arg) for arg in value.args])


def _compound(term: Term, args: list[Any]) -> Any:
    match term.op, args:
        case op, _ if op in _UNEVALUATED:
            return _UNEVALUATED[op](*args)
        case "div", [top, bottom]:
            return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=False), evaluate=False)
        case "inverse", [matrix]:
            return sympy.Pow(matrix, -1, evaluate=False)
        case "and" | "or", _:
            return (sympy.And if term.op == "and" else sympy.Or)(*args)
        case "if", [condition, then, otherwise]:
            return sympy.Piecewise((then, condition), (otherwise, True), evaluate=False)
        case "lambda", [variable, body]:
            return sympy.Lambda(variable, body)
        case "sum" | "product" | "integral" as op, [variable, body, low, high]:
            series = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}[op]
            return series(body, (variable, low, high))
    if term.sort == TRUTH:
        return Holds(sympy.Symbol(term.data or term.op), *args)
    return sympy.Function(term.op, **_assumptions(term))(*args)


def _assumptions(term: Term) -> dict[str, bool]:
    if term.sort.is_scalar:
        return {"integer" if term.sort == INTEGER else "real": True}
    return {"commutative": not term.sort.is_linear}
