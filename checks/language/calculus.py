"""Symbolic gradients of explicit functions, with the conditions under which they are right."""

from __future__ import annotations

from .build import TRUE, And, Expect, ForAll, Lambda, Ne, Sum, between, grad, hessian, inner, inverse, log, outer, sign
from .sorts import REAL
from .substitution import fresh, plain, substitute
from .terms import Term, make, number, zero
from .vocabulary import Differentiable, TwiceDifferentiable

ONE = number(1)


class NotDifferentiated(ValueError):
    """The formula uses an operation that has no rule here."""


def gradient(body: Term, variable: Term) -> tuple[Term, Term]:
    """The gradient of a number with respect to a symbol, and a condition.

    Wherever the condition holds, the body is differentiable in the symbol and this is its gradient.
    """
    pullback = _Pullback(variable)
    result = pullback.of(plain(body), ONE)
    return plain(result), plain(And(*dict.fromkeys(pullback.conditions)))


def _times(left: Term, right: Term) -> Term:
    return right if left is ONE else left if right is ONE else left * right


class _Pullback:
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
        inside = _Pullback(self.variable)
        result = inside.of(substitute(body, {index: other}), weight)
        where = between(limits[0], other, limits[1]) if term.op == "sum" else TRUE
        self.conditions += [ForAll(other, condition, where) for condition in inside.conditions]
        return Sum(other, limits[0], limits[1], result) if term.op == "sum" else Expect(other, limits[0], result)

    def _rule(self, term: Term, w: Term) -> list[tuple[Term, Term]]:
        """Each argument with the weight that it inherits."""
        need = self.conditions.append
        match term:
            case Term("add", parts):
                return [(part, w) for part in parts]
            case Term("neg", (a,)):
                return [(a, -w)]
            case Term("mul", (a, b)) if a.sort.is_scalar:
                return [(a, _times(w, b) if b.sort.is_scalar else inner(w, b)), (b, _times(a, w))]
            case Term("mul", (a, b)):
                return [(a, outer(w, b) if b.sort.kind == "vector" else w * b.T), (b, a.T * w)]
            case Term("div", (a, b)):
                if self.variable in b.free:
                    need(Ne(b, 0))
                return [(a, w / b), (b, -inner(w, a) / b**2)]
            case Term("pow", (Term("norm" | "abs", (a,)), exponent)) if exponent is number(2):
                return [(a, _times(w, 2 * a))]
            case Term("pow", (Term("sqrt", (a,)), exponent)) if exponent is number(2):
                need(ForAll(self.variable, a >= 0))
                return [(a, w)]
            case Term("pow", (a, Term("number") as k)) if k.data.denominator == 1 and k.data >= 1:
                return [(a, _times(w, ONE if k is ONE else k * a ** number(k.data - 1)))]
            case Term("pow", (a, b)):
                need(a > 0)
                return [(a, _times(w, b * term / a)), (b, _times(w, term * log(a)))]
            case Term("exp", (a,)):
                return [(a, _times(w, term))]
            case Term("log" | "sqrt", (a,)):
                need(a > 0)
                return [(a, w / (a if term.op == "log" else 2 * term))]
            case Term("sin" | "cos", (a,)):
                return [(a, _times(w, make("cos", a) if term.op == "sin" else -make("sin", a)))]
            case Term("abs" | "norm", (a,)):
                need(Ne(a, 0))
                return [(a, _times(w, sign(a) if term.op == "abs" else a / term))]
            case Term("max" | "min", (a, b)):
                need(Ne(a, b))
                first = b < a if term.op == "max" else a < b
                return [(a, make("if", first, w, number(0))), (b, make("if", first, number(0), w))]
            case Term("inner", (a, b)):
                return [(a, _times(w, b)), (b, _times(w, a))]
            case Term("outer", (a, b)):
                return [(a, w * b), (b, w.T * a)]
            case Term("transpose", (a,)):
                return [(a, w.T)]
            case Term("trace", (a,)):
                return [(a, w * make("identity", sort=a.sort))]
            case Term("inverse" | "det", (a,)):
                need(Ne(make("det", a), 0))
                return [(a, -(term.T * w * term.T) if term.op == "inverse" else _times(w, term) * inverse(a).T)]
            case Term("apply", (f, a)) if self.variable not in f.free and term.sort == REAL and a.sort.is_linear:
                need(Differentiable(f))
                return [(a, _times(w, grad(f, a)))]
            case Term("grad", (Term("lambda", (x, body)), a)):
                slope, condition = gradient(body, x)
                need(ForAll([*dict.fromkeys([self.variable, x])], condition))
                return [(plain(Lambda(x, slope)(a)), w)]
            case Term("grad", (f, a)) if self.variable not in f.free and a.sort.kind != "matrix":
                need(TwiceDifferentiable(f))
                return [(a, hessian(f, a) * w)]
        raise NotDifferentiated(term.op)
