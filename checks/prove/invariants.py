"""That a sequence given by an update rule stays positive, where the goal divides by it or takes its logarithm."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.obligations import side_conditions
from ..language.build import TRUE, And, ForAll, conjuncts
from ..language.sorts import INTEGER
from ..language.substitution import plain, substitute
from ..language.terms import Term
from ..language.vocabulary import PositiveDefinite
from . import induction
from .context import Context


def _opened(statement: Term) -> tuple[list[Term], list[Term], Term]:
    """The variables, conditions and conclusion of a universal statement."""
    variables, conditions = [], []
    while statement.op in ("forall", "implies"):
        first, statement = statement.args
        if first.op == "symbol":
            variables.append(first)
        else:
            conditions += conjuncts(first)
    return variables, conditions, statement


def _call(term: Term) -> tuple[Term, list[Term]]:
    arguments: list[Term] = []
    while term.op == "apply":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def facts(context: Context, goal: Term) -> Iterator[Fact]:
    delicate = side_conditions(goal).free
    equations = [opened for statement in context.stated if (opened := _opened(statement))[2].op == "eq"]
    for variables, conditions, update in equations:
        sequence, indices = _call(update.args[0])
        if sequence not in delicate or sequence not in update.args[1].free or not indices or indices[0].sort != INTEGER:
            continue
        calls = (_call(equation.args[0]) for _, _, equation in equations)
        start = next((own[0] for head, own in calls if head is sequence and own and own[0].op == "number"), None)
        time = next((variable for variable in variables if variable in indices[0].free), None)
        if start is None or time is None:
            continue
        n = context.session.fresh("n", INTEGER)
        entry = sequence(*indices[:0:-1], n)
        if not (entry.sort.is_scalar or entry.sort.kind == "matrix"):
            continue
        others = [variable for variable in variables if variable is not time]
        positive = entry > 0 if entry.sort.is_scalar else PositiveDefinite(entry)
        claim = plain(ForAll(others, positive, where=And(TRUE, *(c for c in conditions if time not in c.free))))
        ends = [
            substitute(c, {time: n + time - indices[0]})
            for c in conditions
            if c.op in ("le", "lt") and c.args[0] is time
        ]
        where = plain(And(start <= n, *(context.algebra.normal(plain(end)) for end in ends)))
        if fact := induction.by_induction(context.assuming(where), claim, n, start):
            yield rules.generalise(n, rules.discharge(where, fact))
