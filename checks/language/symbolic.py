"""Terms as SymPy expressions, exactly as written. No string is parsed, so no name can run as code."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from .claim import Claim
from .registry import BINDERS, OPERATORS
from .sorts import INTEGER, TRUTH
from .terms import Term


class Holds(Boolean):
    """A statement that SymPy has no class for: a quantifier, a membership or a property. Its name comes first."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({', '.join(map(printer.doprint, self.args[1:]))})"


def to_sympy(value: Term | Claim) -> Any:
    """Vectors and matrices become symbols that do not commute; ⟨·,·⟩, ‖·‖, ∇ and E become undefined functions."""
    if isinstance(value, Claim):
        return sympy.Implies(sympy.And(*map(to_sympy, value.given)), to_sympy(value.goal), evaluate=False)
    operator = OPERATORS[value.op]
    if operator.definition and not operator.sympy:
        return to_sympy(operator.definition(*value.args))
    match value:
        case Term("number"):
            return sympy.Rational(value.data.numerator, value.data.denominator)
        case Term("pi"):
            return sympy.pi
        case Term("zero"):
            return sympy.S.Zero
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
    if name := OPERATORS[term.op].sympy:
        if term.op in BINDERS:
            variable, body, *limits = args
            return getattr(sympy, name)(body, (variable, *limits))
        return getattr(sympy, name)(*args, evaluate=False)
    match term.op, args:
        case "neg", [inside]:
            return sympy.Mul(-1, inside, evaluate=False)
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
    if term.sort == TRUTH:
        return Holds(sympy.Symbol(term.data or term.op), *args)
    return sympy.Function(term.op, **_assumptions(term))(*args)


def _assumptions(term: Term) -> dict[str, bool]:
    if term.sort.is_scalar:
        return {"integer" if term.sort == INTEGER else "real": True}
    return {"commutative": not term.sort.is_linear}
