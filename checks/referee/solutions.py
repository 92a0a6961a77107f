"""A claimed solution, checked as a marker does: by putting it into the equation above it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..kernel.formal.binders import bound_in, opened, substituted
from ..kernel.formal.calculus import derivative
from ..kernel.formal.calculus import stem as stem_of
from ..kernel.formal.forms import Atom, Form, NoForm, symbol, vanishes
from ..kernel.formal.signs import is_positive
from ..notes.formulas.hints import initial
from .case import Case, is_slope
from .search import stems
from .translation import Translator


@dataclass(frozen=True)
class Solution:
    equation: Form
    unknown: Atom
    value: Form
    facts: tuple[int, ...]

    def is_solved_by(self, value: Form) -> bool:
        return value.shape == self.unknown.shape and bool(value) and vanishes(self.put_in(value))

    def put_in(self, value: Form) -> Form:
        return substituted(self.equation, {self.unknown: value})

    @property
    def strays(self) -> frozenset[str]:
        """The letters that are in the equation or in the value alone."""
        return (stems(self.equation) - stems(self.unknown.form)) ^ stems(self.value)


def solutions(case: Case, translator: Translator) -> Iterator[Solution]:
    left, value = translator.sides(case.goal)
    target = left.lone
    if case.goal.sign != "=" or target is None or target in value.atoms:
        return
    if found := _stationary(target):
        yield Solution(*found, value, ())
    for number in case.recent if target.op is symbol else ():
        written = case.facts[number]
        with suppress(NoForm):
            sides = translator.sides(written) if written.sign == "=" else (left, left)
            if sides[0] == left:
                found = _stationary(sides[1].lone) if sides[1].lone else None
                yield from [Solution(*found, value, (number,))] if found else []
                continue
            # "Setting this to zero" is often said in words alone.
            equation = sides[1] if is_slope(written.left) and sides[1] else sides[0] - sides[1]
            unknown = _unknown(target, equation)
            is_stationary = is_slope(written.left) or unknown is not target or target.shape != "number"
            if unknown and is_stationary and len(equation.terms) > 1 and unknown.form not in sides:
                yield Solution(equation, unknown, value, (number,))


def _unknown(target: Atom, equation: Form) -> Atom | None:
    """The solution of an equation in θ is called θ̂ or θ*."""
    if target in equation.atoms:
        return target
    twins = (part for part in sorted(equation.atoms) if part.op is symbol and part.forms == target.forms)
    return next((part for part in twins if stem_of(part) in (initial(stem_of(target)), stem_of(target)[0])), None)


def _stationary(best: Atom) -> tuple[Form, Atom] | None:
    """The gradient of a concave function whose maximum over the whole space is sought, and its variable."""
    if best.op is not bound_in or best.args[0] != "argmax" or len(best.args) > 3:
        return None
    variable, body = opened(best)
    slope = derivative(variable, body)
    is_concave = is_positive(-derivative(variable, slope))
    return (slope, variable.factors[0]) if is_concave and not any(p.op is derivative for p in slope.atoms) else None
