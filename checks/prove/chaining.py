"""A line that follows from earlier lines as they are written, with no look inside their terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.build import And, log
from ..language.sorts import REAL
from ..language.substitution import plain, replace
from ..language.terms import Term
from . import lemmas, tactics
from .arithmetic import linear
from .call_sites import ground_subterms
from .context import Context

_RELATIONS = ("le", "lt", "eq")
_ARITHMETIC = ("add", "neg", "mul", "div")


def prove(context: Context, goal: Term, earlier: Sequence[Fact]) -> Fact | None:
    lines = [fact for fact in earlier if fact.statement.op in _RELATIONS]
    if goal.op not in _RELATIONS or not lines:
        return None
    same = next((fact for fact in lines if fact.statement is goal), None)
    methods = (_by_adding, _by_substitution, _by_logarithms)
    return same or next(filter(None, (method(context, goal, lines) for method in methods)), None)


def _opaque_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a number that are not plain arithmetic."""
    if all(free.sort.is_scalar for free in term.free):
        return
    if term.op in _ARITHMETIC and all(arg.sort.is_scalar for arg in term.args):
        for arg in term.args:
            yield from _opaque_parts(arg)
    else:
        yield term


def _parts_of(relation: Term) -> dict[Term, None]:
    return dict.fromkeys(part for side in relation.args for part in _opaque_parts(side))


def _by_adding(context: Context, goal: Term, lines: list[Fact]) -> Fact | None:
    """Put a letter for each norm, sum or function value. Their normal forms may be far larger than the argument."""
    lines = [fact for fact in lines if fact.statement.args[0].sort.is_scalar]
    if not goal.args[0].sort.is_scalar:
        return None
    parts = {part: None for fact in lines for part in _parts_of(fact.statement)}
    if not (own := _parts_of(goal)) or not own.keys() <= parts.keys():
        return None
    letters = {part: context.session.fresh("t", REAL) for part in parts}
    known = [replace(fact.statement, letters) for fact in lines]
    together, wanted = rules.assume(And(*known)), replace(goal, letters)
    numbers = [f for f in context.relations if all(free.sort.is_scalar for free in f.statement.free)]
    rows = [*rules.split(together), *numbers]
    left, right = wanted.args
    sides = [left <= right, right <= left] if goal.op == "eq" else [wanted]
    found = [fact for side in sides if (fact := linear(context, side, rows))]
    if len(found) < len(sides):
        return None
    general = rules.discharge(together.statement, rules.antisymmetry(*found) if goal.op == "eq" else found[0])
    for letter in reversed(letters.values()):
        general = rules.generalise(letter, general)
    instance = rules.instantiate(general, *parts)
    return context.calculator.convert(rules.modus_ponens(instance, rules.conjoin(*lines)), goal)


def _by_substitution(context: Context, goal: Term, lines: list[Fact]) -> Fact | None:
    """Put in what an earlier line found a term to be, if algebra then settles the goal."""
    for equation in reversed(lines):
        old, new = equation.statement.args
        if equation.statement.op != "eq" or old.sort != new.sort or old not in ground_subterms(goal):
            continue
        hole = context.session.fresh("h", old.sort)
        template = replace(goal, {old: hole})
        if fact := context.lookup(plain(replace(template, {hole: new}))):
            back = rules.rewrite(tactics.turned(context, equation), hole, template, fact)
            return context.calculator.convert(back, goal)
    return None


def _by_logarithms(context: Context, goal: Term, lines: list[Fact]) -> Fact | None:
    """Take logarithms in the earlier bounds on what the goal has the logarithm of."""
    inside = {node.args[0] for node in ground_subterms(goal) if node.op == "log"}
    bounds = [fact.statement.args for fact in lines if fact.statement.op == "le"]
    requests = [log(small) <= log(large) for small, large in bounds if small in inside or large in inside]
    if not requests or goal.op != "le":
        return None
    context = context.given(*lines, derived=True)
    found = [fact for request in requests for fact in lemmas.about(context, request)]
    return linear(context, goal, [*found, *lines]) if found else None
