"""Conditions on one unknown value, and what their form says about solving them."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ..language.build import exp, log, sqrt
from ..language.terms import Term, number
from ..witness.scopes import Scope
from .arrays import Array
from .batch import Batch


class Condition(NamedTuple):
    """A statement about a stand-in, with its other variables bound."""

    batch: Batch
    stand_in: Term
    relation: Term
    scope: Scope

    def value(self, term: Term, candidate: Any = None, axes: int = 0) -> Any:
        return self.batch(term, Scope(self.stand_in, candidate, self.scope, axes))

    def holds(self, candidate: Any) -> Array:
        return self.value(self.relation, candidate) > 0

    def gap(self, candidate: Any, axes: int = 0) -> Array:
        left, right = self.relation.args
        return self.value(right - left, candidate, axes)

    @property
    def is_comparison(self) -> bool:
        return self.relation.op in ("le", "lt", "eq") and self.relation.args[0].sort.is_linear

    @property
    def is_affine(self) -> bool:
        return self.is_comparison and all(is_affine(side, self.stand_in) for side in self.relation.args)


@lru_cache(maxsize=4096)
def is_affine(term: Term, x: Term) -> bool:
    moving = [arg for arg in term.args if x in arg.free]
    if term is x or x not in term.free:
        return True
    if term.op == "expect" and term.args[2] is x:
        return x not in term.args[1].free and is_affine(term.args[1], term.args[0])
    linear_in_each = term.op in ("mul", "inner", "outer") or (
        term.op in ("div", "apply", "grad") and moving[0] is term.args[0]
    )
    additive = term.op in ("add", "neg", "sum", "expect", "transpose", "trace", "diag")
    return (additive or (linear_in_each and len(moving) == 1)) and all(is_affine(arg, x) for arg in moving)


@lru_cache(maxsize=4096)
def degree_in(term: Term, x: Term) -> Fraction | None:
    """The k for which scaling x by s > 0 scales the term by s^k."""
    if term is x or x not in term.free:
        return Fraction(term is x)
    if term.op == "expect" and term.args[2] is x:
        return None if x in term.args[1].free else degree_in(term.args[1], term.args[0])
    args = term.args[1:2] if term.op in ("sum", "expect") else term.args
    degrees: list[Any] = [degree_in(arg, x) for arg in args]
    if None in degrees:
        return None
    if term.op in ("mul", "inner", "outer", "div"):
        return degrees[0] + degrees[1] * (-1 if term.op == "div" else 1)
    if term.op == "sqrt" or (term.op == "pow" and args[1].op == "number"):
        return degrees[0] * (Fraction(1, 2) if term.op == "sqrt" else args[1].data)
    if term.op in ("apply", "eigenvalue"):
        return degrees[0] if x not in args[1].free else None
    scaling = {"add", "neg", "sum", "expect", "transpose", "trace", "abs", "max", "min", "spectral_norm"}
    return degrees[0] if len(set(degrees)) == 1 and (term.op in scaling or term.op.startswith("norm")) else None


@lru_cache(maxsize=4096)
def solutions(side: Term, value: Term, x: Term) -> tuple[Term, ...]:
    """The x at which a side that mentions it once takes a value."""
    moving = [k for k, arg in enumerate(side.args) if x in arg.free]
    if side is x or len(moving) != 1 or not all(arg.sort.is_scalar for arg in side.args):
        return (value,) * (side is x)
    inside, rest = side.args[moving[0]], [arg for arg in side.args if x not in arg.free]
    match side.op, moving[0]:
        case "add", _:
            values = [value - sum(rest[1:], rest[0])]
        case "neg", _:
            values = [-value]
        case "mul", _:
            values = [value / rest[0]]
        case "div", position:
            values = [rest[0] / value if position else value * rest[0]]
        case "pow", 1:
            values = [log(value) / log(rest[0])]
        case "pow", _:
            values = [sqrt(value), -sqrt(value)] if rest[0] is number(2) else [value ** (1 / rest[0])]
        case "abs", _:
            values = [value, -value]
        case "sqrt" | "exp" | "log", _:
            values = [{"sqrt": value**2, "exp": log(value), "log": exp(value)}[side.op]]
        case "max" | "min" | "floor" | "ceil", _:
            values = [value]
        case _:
            values = []
    return tuple(found for inner in values for found in solutions(inside, inner, x))
