"""Symbolic gradients of explicit functions, with the conditions under which they are right."""

from __future__ import annotations

from typing import NoReturn

from .build import TRUE, And, Expect, ForAll, Lambda, Sum, between, hessian, inner
from .registry import OPERATORS, Weights
from .substitution import fresh, plain, substitute
from .terms import Term, make, number, zero
from .vocabulary import TwiceDifferentiable

ONE = number(1)


class NotDifferentiated(ValueError):
    """The formula uses an operation that has no derivative in its record."""


def gradient(body: Term, variable: Term) -> tuple[Term, Term]:
    """The gradient of a number with respect to a symbol, and a condition.

    Wherever the condition holds, the body is differentiable in the symbol and this is its gradient.
    """
    pullback = Pullback(variable)
    result = pullback.of(plain(body), ONE)
    return plain(result), plain(And(*dict.fromkeys(pullback.conditions)))


class Pullback:
    """Reverse mode: `of(term, weight)` is the gradient of ⟨weight, term⟩ with the weight held fixed."""

    def __init__(self, variable: Term) -> None:
        self.variable = variable
        self.conditions: list[Term] = []

    def of(self, term: Term, weight: Term) -> Term:
        if term is self.variable:
            return weight
        if self.variable not in term.free:
            return zero(self.variable.sort)
        if term.op in ("sum", "expect"):
            return self._aggregate(term, weight)
        parts = [self.of(arg, inward) for arg, inward in self._rule(term, weight) if self.variable in arg.free]
        return make("add", *parts) if len(parts) > 1 else parts[0] if parts else zero(self.variable.sort)

    def _aggregate(self, term: Term, weight: Term) -> Term:
        index, body, *limits = term.args
        if any(self.variable in limit.free for limit in limits):
            raise NotDifferentiated(term.op)
        other = fresh(index.data, index.sort, term, weight, self.variable)
        inside = Pullback(self.variable)
        result = inside.of(substitute(body, {index: other}), weight)
        where = between(limits[0], other, limits[1]) if term.op == "sum" else TRUE
        self.conditions += [ForAll(other, condition, where) for condition in inside.conditions]
        return Sum(other, limits[0], limits[1], result) if term.op == "sum" else Expect(other, limits[0], result)

    def _rule(self, term: Term, weight: Term) -> Weights:
        derivative = OPERATORS[term.op].derivative
        return derivative(term, weight, self) if derivative else self.give_up(term)

    # What the operators' rules may ask for.

    inner = staticmethod(inner)

    def need(self, condition: Term) -> None:
        """The gradient is right only where this holds."""
        self.conditions.append(condition)

    def give_up(self, term: Term) -> NoReturn:
        raise NotDifferentiated(term.op)

    def through_gradient(self, term: Term, weight: Term) -> Weights:
        f, a = term.args
        if f.op == "lambda":
            x, body = f.args
            slope, condition = gradient(body, x)
            self.need(ForAll([*dict.fromkeys([self.variable, x])], condition))
            return [(plain(Lambda(x, slope)(a)), weight)]
        if self.variable in f.free or a.sort.kind == "matrix":
            self.give_up(term)
        self.need(TwiceDifferentiable(f))
        return [(a, hessian(f, a) * weight)]
