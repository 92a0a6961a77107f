"""Bindings of variables, and the derivatives of explicit functions. Exact and floating evaluation share both."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from ..language.build import And, inner
from ..language.calculus import gradient
from ..language.substitution import fresh, plain, substitute
from ..language.terms import Term


class Scope:
    """One bound variable. A term's value is kept in the outermost scope that binds all its symbols."""

    __slots__ = ("variable", "outer", "known", "axes")

    def __init__(
        self, variable: Term | None = None, value: Any = None, outer: Scope | None = None, axes: int = 0
    ) -> None:
        self.variable, self.outer = variable, outer
        self.known: dict[Any, Any] = {} if variable is None else {variable: value}
        self.axes: int = max(axes, outer.axes if outer else 0)
        """In a batch, how many leading axes the values in this scope can have beyond that of the instances."""

    def home(self, term: Term) -> Scope:
        scope = self
        while scope.outer is not None and scope.variable not in term.free:
            scope = scope.outer
        return scope


class Closure(NamedTuple):
    """An explicit function or set, with the bindings that it was made under."""

    term: Term
    scope: Scope
    evaluate: Callable[[Term, Scope], Any]

    def __call__(self, argument: Any, axes: int = 0) -> Any:
        return self.evaluate(self.term.args[1], Scope(self.term.args[0], argument, self.scope, axes))


@lru_cache(maxsize=4096)
def slope(variable: Term, body: Term) -> tuple[Term, Term]:
    """The gradient of a formula, and a condition under which it is right on a whole neighbourhood."""
    match body:
        case Term("grad", (Term("lambda", (x, inside)), point)):
            first, condition = (plain(substitute(part, {x: point})) for part in slope(x, inside))
            second, further = gradient(first, variable)
            return second, And(condition, further)
    return gradient(body, variable)


@lru_cache(maxsize=1024)
def bend(variable: Term, body: Term) -> tuple[Term, Term, Term]:
    """A new vector, the Hessian of a formula times that vector, and the condition."""
    first, condition = slope(variable, body)
    direction = fresh("direction", variable.sort, body, variable)
    second, further = gradient(inner(first, direction), variable)
    return direction, second, And(condition, further)


def differentiated(f: Term) -> Term | None:
    """The function g, if f is t ↦ g′(t)."""
    match f:
        case Term("lambda", (t, Term("grad", (g, point)))) if point is t and t not in g.free:
            return g
    return None
