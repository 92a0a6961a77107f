"""Steps that several methods share."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.sorts import REAL
from ..language.substitution import plain, rebuilt, substitute
from ..language.terms import Eq, Term, make, number
from .context import QUICK, Context

Attempt = Callable[[Context], Fact | None]


def by_cases(context: Context, disjunction: Fact, goal: Term, attempt: Attempt) -> Fact | None:
    branches = []
    for case in disjunction.statement.args:
        inside = context.assuming(case, sign=case.op in ("le", "lt", "not"))
        inside.splits += 1
        absurd = context.prove(rules.negation(case), QUICK) if case.op in ("le", "lt") else None
        branch = rules.cases(rules.contradiction(absurd, rules.assume(case)), [], goal) if absurd else attempt(inside)
        if branch is None:
            return None
        branches.append(branch)
    return rules.cases(disjunction, branches, goal)


def congruent(context: Context, equation: Fact, wrap: Callable[[Term], Term]) -> Fact:
    """Both sides of an equation, with the same thing done to them."""
    left = equation.statement.args[0]
    hole = context.session.fresh("h", equation.statement.args[1].sort if left.sort.kind == "integer" else left.sort)
    before = plain(wrap(left))
    return rules.rewrite(equation, hole, Eq(before, wrap(hole)), context.calculator.evident(Eq(before, before)))


def turned(context: Context, equation: Fact) -> Fact:
    """The equation with its sides swapped."""
    left = equation.statement.args[0]
    hole = context.session.fresh("h", left.sort)
    return rules.rewrite(equation, hole, Eq(hole, left), context.calculator.evident(Eq(left, left)))


def opened(context: Context, total: Term) -> tuple[Context, Term, Term]:
    """The context inside a sum, a generic index, and the term there."""
    index = context.session.fresh(total.args[0].data, total.args[0].sort)
    inside = context.given(rules.assume(axioms.within(total, index)), derived=True)
    return inside, index, plain(substitute(total.args[1], {total.args[0]: index}))


def summed(context: Context, total: Term, index: Term, at_index: Fact) -> Fact | None:
    """A relation at a generic index, added up over the range of a sum. The result compares one sum with 0."""
    op, (left, right) = at_index.statement.op, at_index.statement.args
    where, calculator = axioms.within(total, index), context.calculator

    def lifted(term: Fact) -> Fact | None:
        whole = rebuilt(total, [index, term.statement.args[1], *total.args[2:]])
        everywhere = rules.generalise(index, rules.discharge(where, term))
        return context.given(everywhere, dormant=True).detach(axioms.positivity(whole, op == "lt"))

    if op != "eq":
        return lifted(calculator.convert(at_index, make(op, number(0), right - left)))
    hole, gaps = context.session.fresh("h", REAL), []
    for template in (number(0) <= hole - left, number(0) <= left - hole):
        level = calculator.evident(plain(substitute(template, {hole: left})))
        gaps.append(lifted(rules.rewrite(at_index, hole, template, level)))
    above, below = gaps
    return above and below and rules.antisymmetry(above, calculator.convert(below, above.statement.args[1] <= 0))
