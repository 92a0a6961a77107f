"""A certificate as a weighted sum: each fact once, with all that multiplies it gathered into one weight."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from ...kernel.algebra import Algebra
from ...kernel.certificate import Summand
from ...kernel.facts import Fact
from ...kernel.polynomial import Polynomial, constant, plus, scaled
from ...kernel.signs import POSITIVE
from ...language.substitution import plain
from ...language.terms import Eq, Term, number, zero
from ...language.tidying import Factors, gap, is_parameter, summands, tidied, total


class Part(NamedTuple):
    """One inequality of a sum, as it is shown."""

    weight: Term
    statement: Term
    reason: str
    left_over: bool = False


@dataclass
class WeightedSum:
    algebra: Algebra
    weights: dict[Fact, Term] = field(default_factory=dict)
    rest: Term = number(0)
    """What is not negative by its form alone."""
    scale: Term | None = None
    """The multiple of the goal's gap that the parts add up to. With none, they contradict each other."""

    @property
    def is_direct(self) -> bool:
        return self.scale is not None and self.algebra.sign(self.scale) == POSITIVE

    @staticmethod
    def of(certificate: Fact, algebra: Algebra, denied: Term | None, ignored: Term | None = None) -> WeightedSum:
        """`denied` is the opposite of the goal, and `ignored` a fact that only closes the argument."""
        found, of_the_goal, is_positive = WeightedSum(algebra), number(0), False
        for summand in certificate.detail:
            main = max(summand.factors, key=lambda fact: _importance(fact, denied), default=None)
            main = None if main is None or main.rule == "algebra" else main
            weight = _weight(summand, main)
            if main is None:
                found.rest += weight
            elif main.statement is not ignored:
                found.weights[main] = found.weights.get(main, number(0)) + weight
                if main.statement is denied:
                    of_the_goal += weight
                    is_positive |= all(fact.statement.op == "lt" for fact in summand.factors)
        if is_positive or algebra.sign(of_the_goal) == POSITIVE:
            found.weights = {fact: weight for fact, weight in found.weights.items() if fact.statement is not denied}
            found.scale = of_the_goal
        found._reduce()
        return found

    def _reduce(self) -> None:
        """Divide through by as much of the scale as leaves the weights simple."""
        scale = {} if self.scale is None else self.algebra.scalar(self.scale)
        weights = [self.algebra.scalar(weight) for weight in (*self.weights.values(), self.rest)]
        divisor = constant(abs(scale[max(scale)]) if scale else 1)
        if self.is_direct and all(_quotient(weight, scale) is not None for weight in weights):
            divisor = scale
        *reduced, self.rest = (self._written(_quotient(weight, divisor)) for weight in weights)
        self.weights = {fact: w for fact, w in zip(self.weights, reduced, strict=True) if w is not number(0)}
        if self.scale is not None:
            self.scale = self._written(_quotient(scale, divisor))

    def _written(self, weight: Polynomial | None) -> Term:
        return self.simplified(self.algebra.written(weight or {}))

    def simplified(self, weight: Term) -> Term:
        weight = plain(weight)
        return number(1) if self.algebra.decide(Eq(weight, 1)) else self.algebra.normal(weight)


def _quotient(p: Polynomial, q: Polynomial) -> Polynomial | None:
    """p/q, if that is a polynomial no longer than p."""
    found, leading = {}, max(q)
    for _ in range(len(p)):
        if p:
            shift, size = max(p) - leading, p[max(p)] / q[leading]
            found[shift], p = size, plus(p, scaled(q, -size, shift))
    return None if p else found


def denies(fact: Fact, denied: Term | None) -> bool:
    return (fact.premises[0] if fact.rule == "next integer" else fact).statement is denied


def _importance(fact: Fact, denied: Term | None) -> tuple[bool, ...]:
    """In a product, signs of parameters are the weight, and the fact with most to say is what they multiply."""
    is_sign = all(map(is_parameter, fact.statement.args))
    return denies(fact, denied), fact.rule != "algebra", not is_sign, fact.rule == "square"


def _weight(summand: Summand, main: Fact | None) -> Term:
    if summand.multiplier is not None:
        return summand.weight * summand.multiplier
    others = list(summand.factors)
    if main is not None:
        others.remove(main)
    return reduce(Term.__mul__, (gap(fact.statement) for fact in others), number(summand.weight))


def tight(part: Part) -> list[Term]:
    """What it means for a part to give nothing away."""
    if part.statement.op == "eq":
        return []
    left, right = part.statement.args
    if not part.left_over:
        return [Eq(left, right)]
    while left.op in ("norm", "pow"):
        left = left.args[0]
    added = [term for term in summands(left) if Factors.of(term).coefficient > 0]
    taken = [tidied(-term) for term in summands(left) if Factors.of(term).coefficient < 0]
    return [Eq(total(added), total(taken)) if added and taken else Eq(left, zero(left.sort))]
