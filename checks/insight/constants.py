"""Finding the constant in a claim, and writing the claim with any other in its place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from ..kernel.algebra import Algebra
from ..language import vocabulary
from ..language.build import conjuncts, sqrt
from ..language.claim import Claim
from ..language.registry import PROPERTIES
from ..language.sorts import REAL
from ..language.substitution import fresh, plain, rebuilt, substitute
from ..language.terms import COMPARISONS, Term, make, number, subterms
from ..language.tidying import Factors, is_parameter, summands, tidied, total


@dataclass(frozen=True, order=True)
class Constant:
    """A positive number with a rational square, such as 2, 1/2 or √8."""

    square: Fraction

    @staticmethod
    def of(value: Fraction) -> Constant:
        return Constant(value**2)

    def __float__(self) -> float:
        return float(self.square) ** 0.5

    @property
    def term(self) -> Term:
        root = Fraction(isqrt(self.square.numerator), isqrt(self.square.denominator))
        return number(root) if root**2 == self.square else sqrt(number(self.square))


@dataclass(frozen=True)
class Family:
    """A claim for each value of one constant. Taken apart, it says `measured ≤ constant·unit`, or else ≥."""

    given: tuple[Term, ...]
    form: Term
    letter: Term
    stated: Constant
    is_upper: bool
    conditions: tuple[Term, ...]
    """Those inside the goal, on its own variables."""
    measured: Term
    unit: Term

    def goal(self, constant: Constant) -> Term:
        """A best constant is met exactly, so a strict relation is kept only for the stated one."""
        goal = _filled(self.form, self.letter, constant.term)
        relaxed = {"lt": "le", "gt": "ge"}.get(goal.op) if constant != self.stated else None
        return make(relaxed, *goal.args) if relaxed else goal

    def claim(self, constant: Constant) -> Claim:
        return Claim(self.given, self.goal(constant))

    def unmet(self, constant: Constant) -> Claim:
        """That the bound is never met. A counterexample rules out every better constant."""
        bound = tidied(constant.term * self.unit)
        relation = self.measured < bound if self.is_upper else self.measured > bound
        return Claim((*self.given, *self.conditions, self.unit > 0), relation)

    def ratio(self) -> Claim:
        """An inequality whose smaller side, over its larger, is greatest at the best constant."""
        sides = (self.measured, self.unit) if self.is_upper else (self.unit, self.measured)
        return Claim((*self.given, *self.conditions, self.unit > 0), make("le", *sides))


def family(claim: Claim) -> Family | None:
    names = [term for term in subterms(claim.goal, *claim.given) if term.op in ("symbol", "named")]
    letter = fresh("c", REAL, *(make("symbol", data=term.data, sort=REAL) for term in names))
    if (found := _with_letter(claim.goal, letter, claim.given)) is None:
        return None
    form, stated = found
    conditions, relation = _opened(form, claim)
    side, position = next((k, p) for k in (0, 1) for p, s in enumerate(summands(relation.args[k])) if letter in s.free)
    same_side = summands(relation.args[side])
    scaled = _filled(same_side.pop(position), letter, number(1))
    sign = 1 if Factors.of(scaled).coefficient > 0 else -1
    other, beside = summands(relation.args[1 - side]), same_side
    added, taken = (other, beside) if sign > 0 else (beside, other)
    measured = tidied(total([*added, *(tidied(-part) for part in taken)]))
    on_larger_side = side == (relation.op in ("le", "lt"))
    is_upper = on_larger_side == (sign > 0)
    return Family(claim.given, form, letter, Constant.of(stated), is_upper, conditions, measured, tidied(sign * scaled))


def _with_letter(goal: Term, letter: Term, given: tuple[Term, ...]) -> tuple[Term, Fraction] | None:
    """The goal with a letter in place of its constant, and the value that the letter stands for."""
    args = list(goal.args)
    if goal.op in ("forall", "implies"):
        inside = _with_letter(args[1], letter, given)
        return inside and (rebuilt(goal, [args[0], inside[0]]), inside[1])
    if goal.op == "is" and PROPERTIES[goal.data].graded and Factors.of(args[1]).coefficient > 0:
        args[1], stated = _scaled(args[1], letter)
        return rebuilt(goal, args), stated
    if goal.op not in COMPARISONS:
        return None
    for side, position in _places(goal, given):
        parts = [args[side]] if position is None else summands(args[side])
        parts[position or 0], stated = _scaled(parts[position or 0], letter)
        args[side] = total(parts)
        return rebuilt(goal, args), stated
    return None


def _places(relation: Term, given: tuple[Term, ...]) -> Iterator[tuple[int, int | None]]:
    """Where a reader would look for the constant, likeliest first: a side, and one of its summands or all."""
    left, right = map(summands, relation.args)
    signs = Algebra(plain(hypothesis) for hypothesis in given if hypothesis.op in COMPARISONS and hypothesis.size < 30)
    if right[1:] and all(signs.sign(plain(part)) for part in right):
        yield int(not (_is_weighted(relation.args[0]) and Factors.of(relation.args[0]).coefficient != 1)), None
    for side, parts in ((1, right), (0, left)):
        yield from ((side, k) for k in reversed(range(len(parts))) if _is_weighted(parts[k]))
    if Factors.of(right[-1]).coefficient:
        yield 1, len(right) - 1


def _is_weighted(term: Term) -> bool:
    """Whether a number or a parameter multiplies it. The 1/m of a mean does not count."""
    coefficient, above, below = Factors.of(term)
    parameters = [factor for factor in (*above, *below) if is_parameter(factor)]
    is_mean = any(factor.op == "sum" for factor in above) and len(parameters) == len(below) == abs(coefficient) == 1
    return term.op != "add" and coefficient != 0 and (abs(coefficient) != 1 or bool(parameters)) and not is_mean


def _scaled(term: Term, letter: Term) -> tuple[Term, Fraction]:
    coefficient, above, below = Factors.of(term)
    return Factors(coefficient / abs(coefficient), (letter, *above), below).written(), abs(coefficient)


def _filled(form: Term, letter: Term, value: Term) -> Term:
    if letter not in form.free or form is letter:
        return value if form is letter else form
    filled = rebuilt(form, [_filled(arg, letter, value) for arg in form.args])
    return filled if form.op == "add" else tidied(filled)


def _opened(goal: Term, claim: Claim) -> tuple[tuple[Term, ...], Term]:
    """The conditions and the inequality at the heart of a goal, with its variables set free."""
    conditions: list[Term] = []
    while goal.op not in COMPARISONS:
        if goal.op == "forall":
            variable = fresh(goal.args[0].data, goal.args[0].sort, goal, *conditions, *claim.symbols)
            goal = substitute(goal.args[1], {goal.args[0]: variable})
        elif goal.op == "implies":
            conditions += conjuncts(goal.args[0])
            goal = goal.args[1]
        else:
            meaning = vocabulary.definition(goal)
            assert meaning is not None
            goal = conjuncts(meaning)[-1]
    return tuple(conditions), goal
