"""Steps that several methods share."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.substitution import plain
from ..language.terms import Eq, Term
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
