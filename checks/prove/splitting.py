"""Choosing a case split."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..language.build import FALSE
from ..language.terms import Term, number, subterms
from .arithmetic import linear
from .context import NORMAL, Context
from .search.driver import SQUARES

SPLIT_LIMIT = 7


def choice(context: Context, goal: Term) -> Fact | None:
    """A split that would remove a stated alternative, a maximum, an absolute value or an indicator."""
    if context.splits >= SPLIT_LIMIT:
        return None
    for fact in context.alternatives:
        if not any(context.lookup(option) for option in fact.statement.args):
            return fact
    for test in _tests(context, goal):
        if (
            context.algebra.decide(test) is None
            and test not in context.facts
            and rules.negation(test) not in context.facts
        ):
            return rules.excluded_middle(test)
    return None


def _tests(context: Context, goal: Term) -> Iterator[Term]:
    algebra = context.algebra
    own = [] if goal is FALSE else atoms_of(algebra.gap(goal))
    scalar = [fact.statement for fact in context.relations if fact.statement.args[0].sort.is_scalar]
    for index in [*own, *atoms_of(monomial for statement in scalar for monomial in algebra.gap(statement))]:
        for node in sorted(subterms(algebra.atoms[index]), key=lambda node: node.key):
            if any(free.data.startswith("#") for free in node.free):
                continue
            if node.op == "if":
                yield node.args[0]
            elif node.op == "max":
                yield node.args[0] <= node.args[1]
            elif node.op == "abs" and index in own:
                yield number(0) <= node.args[0]
    for statement in context.facts:
        match statement:
            case Term("not", (Term("eq", (left, right)),)) if left.sort.is_scalar:
                if set(goal.free).issuperset(statement.free):
                    yield left <= right


def on_the_boundary(context: Context, goal: Term) -> Fact | None:
    """A multiplier such as L − μ proves the goal only where it is positive. Treat the case L = μ apart."""
    for fact in context.calculator.known:
        if fact.statement.op != "le" or all(side.sort.kind == "integer" for side in fact.statement.args):
            continue
        left, right = fact.statement.args
        if context.algebra.decide(left < right) is not None:
            continue
        inside = context.assuming(left < right, sign=True)
        if (strictly := linear(inside, goal, inside.relations, SQUARES)) is None:
            continue
        level = context.given(rules.antisymmetry(fact, rules.assume(right <= left)))
        level.splits += 1
        if on_it := level.prove(goal, NORMAL):
            return rules.cases(rules.excluded_middle(left < right), [strictly, on_it], goal)
    return None
