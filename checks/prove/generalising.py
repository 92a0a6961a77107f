"""An inequality about exp or log of some compound number is often true of every number."""

from __future__ import annotations

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.words import AGGREGATES
from ..language.build import FALSE, And
from ..language.sorts import REAL
from ..language.substitution import replace
from ..language.terms import Term, subterms
from .call_sites import ground_subterms
from .context import Context


def _is_arithmetic(term: Term) -> bool:
    return all(free.sort.is_scalar for free in term.free)


def _compounds(term: Term) -> list[Term]:
    """The largest parts of a number that are built from vectors or functions."""
    if _is_arithmetic(term):
        return []
    if term.op in ("inner", "norm", "apply", "trace", *AGGREGATES):
        return [term]
    if term.op == "mul" and all(_compounds(factor) == [factor] for factor in term.args):
        return [term]
    return [part for arg in term.args for part in _compounds(arg)]


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    if goal is FALSE or any(node.op in ("if", *AGGREGATES) for node in subterms(goal)):
        return None
    curved = (
        node
        for node in ground_subterms(goal)
        if node.op in ("exp", "log") or (node.op == "grad" and node.args[0].op == "lambda")
    )
    if all(map(_is_arithmetic, curved)):
        return None
    parts = [part for part in dict.fromkeys(_compounds(goal)) if part.sort.is_scalar]
    letters = {part: context.session.fresh("t", REAL) for part in parts}
    general = replace(goal, letters)
    if not _is_arithmetic(general):
        return None
    bounds = [fact for fact in context.relations if _is_a_bound(fact.statement, letters)]
    carried = And(*(replace(fact.statement, letters) for fact in bounds))
    if (fact := context.bare().assuming(carried).prove(general, effort)) is None:
        return None
    fact = rules.discharge(carried, fact) if bounds else fact
    for letter in reversed(letters.values()):
        fact = rules.generalise(letter, fact)
    fact = rules.instantiate(fact, *parts)
    return context.calculator.convert(rules.modus_ponens(fact, rules.conjoin(*bounds)) if bounds else fact, goal)


def _is_a_bound(statement: Term, letters: dict[Term, Term]) -> bool:
    """Whether it compares one of the compound numbers with a parameter."""
    sides = statement.args
    return statement.op != "eq" and any(a in letters and _is_arithmetic(b) for a, b in (sides, sides[::-1]))
