"""Facts about whole sums, from what is known at each index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..language.build import Sum, inner, log
from ..language.sorts import INTEGER
from ..language.terms import Eq, Term, number, subterms
from . import backward_chaining, definedness, instances, tactics
from .arithmetic import linear
from .call_sites import ground_subterms
from .context import QUICK, Context

RANGE_LIMIT = 3


def prove(context: Context, goal: Term) -> Fact | None:
    """Add up the facts that relate each step to the next. Their sums telescope."""
    if not context.tried.isdisjoint(("termwise", "induction")):
        return None
    found = [
        fact
        for universal in context.universals
        if (sequences := _stepped(universal.statement)) and not sequences.isdisjoint(goal.free)
        for total in _ranges(context, goal, sequences)
        for fact in _added_up(context, goal, universal, total)
    ]
    if not found:
        return None
    # The ends of the sums are new points at which to use what is known.
    context = instances.saturated(context.given(), [goal, *(context.algebra.normal(fact.statement) for fact in found)])
    return linear(context, goal, [*found, *context.relations, *evaluated(context, found)])


@cache
def _stepped(statement: Term) -> frozenset[Term]:
    """The sequences that a relation for every index reads at two places."""
    if statement.op != "forall" or statement.args[0].sort != INTEGER:
        return frozenset()
    index, body = statement.args
    body = body.args[1] if body.op == "implies" else body
    if body.op not in ("le", "lt", "eq"):
        return frozenset()
    read = [node.args[0] for node in subterms(body) if node.op == "apply" and node.args[1].free == (index,)]
    return frozenset(sequence for sequence in read if read.count(sequence) > 1)


def _ranges(context: Context, goal: Term, sequences: frozenset[Term]) -> list[Term]:
    """Empty sums over the ranges that the goal writes, or else over the steps up to an entry that it names."""
    nodes, normal = ground_subterms(goal), context.algebra.normal
    limits = [node.args[2:] for node in nodes if node.op == "sum"]
    ends = list({n.args[1] for n in nodes if n.op == "apply" and n.args[0] in sequences and n.args[1].free})
    if len(ends) == 1 and not limits:
        limits = [(number(0), ends[0] - 1), (number(1), ends[0] - 1), (number(1), ends[0])]
    distinct = list(dict.fromkeys((normal(low), normal(high)) for low, high in limits))[:RANGE_LIMIT]
    return [Sum(context.session.fresh("t", INTEGER), low, high, 0) for low, high in distinct]


def _added_up(context: Context, goal: Term, universal: Fact, total: Term) -> Iterator[Fact]:
    inside, index, _ = tactics.opened(context, total)
    context.session.spend(4)
    if (step := inside.detach(rules.instantiate(universal, index))) is None:
        return
    sort = step.statement.args[0].sort
    sequences = _stepped(universal.statement)
    if sort.is_scalar:
        if any(node.op == "log" and sequences.intersection(node.free) for node in ground_subterms(goal)):
            step = _in_logarithms(inside, step) or step
        yield from filter(None, [tactics.summed(context, total, index, step)])
        return
    # An equation between vectors is read along each direction in which the goal measures the sequence.
    products = (node.args for node in ground_subterms(goal) if node.op == "inner" and node.args[0].sort == sort)
    directions = (u for pair in products for u, v in (pair, pair[::-1]) if sequences.intersection(v.free))
    for u in dict.fromkeys(u for u in directions if sequences.isdisjoint(u.free)):
        along = tactics.congruent(context, step, partial(inner, u))
        yield from filter(None, [tactics.summed(context, total, index, along)])


def _in_logarithms(context: Context, step: Fact) -> Fact | None:
    """An update by a factor telescopes only as a sum of logarithms."""
    new, product = step.statement.args
    if step.statement.op != "eq" or product.op != "mul":
        return None
    context = definedness.settled(context, [*map(log, product.args)], QUICK)
    split = Eq(log(new), context.algebra.normal(log(product)))
    return context.calculator.convert(tactics.congruent(context, step, log), split)


def evaluated(context: Context, facts: list[Fact], *goals: Term) -> list[Fact]:
    """Equations for the sums with logarithms in them or around them, which normal forms leave whole."""
    found: list[Fact] = []
    statements = [*goals, *(fact.statement for fact in facts)]
    for total in dict.fromkeys(node for s in statements for node in ground_subterms(s) if _is_a_sum_of_logs(node)):
        found += filter(None, [_with_logs_split(context, total)])
    found += (fact for goal in goals for fact in _centred_terms(context, goal))
    relations = [s for s in [*statements, *(fact.statement for fact in found)] if _has_log_of_sum(s)]
    algebra = context.algebra
    atoms = (algebra.atoms[a] for s in relations if s.op in ("le", "lt", "eq") for a in atoms_of(algebra.gap(s)))
    for atom in dict.fromkeys(atoms):
        if atom.op == "log" and atom.args[0].op == "sum" and (value := _by_entries(context, atom.args[0])):
            found.append(tactics.congruent(context, value, log))
    return found


def _centred_terms(context: Context, goal: Term) -> Iterator[Fact]:
    """The sums that vanish because each variable has mean 0, as the cross terms of a variance do."""
    bodies = (node for fact in context.universals for node in subterms(fact.statement) if node.op == "eq")
    if not any(node.args[0].op == "expect" for node in bodies) or "termwise" in context.tried:
        return
    algebra = context.algebra
    for total in [algebra.atoms[atom] for atom in atoms_of(algebra.gap(goal))]:
        if total.op == "sum" and any(node.op == "expect" for node in subterms(total)):
            yield from filter(None, [_vanishing(context, total)])


def _vanishing(context: Context, total: Term) -> Fact | None:
    inside, index, term = tactics.opened(context, total)
    inside = instances.saturated(inside, [term])
    nought = inside.lookup(Eq(term, 0)) or (_vanishing(inside, term) if term.op == "sum" else None)
    whole = nought and tactics.summed(context, total, index, nought)
    return whole and context.calculator.convert(whole, Eq(total, 0))


def _has_log_of_sum(statement: Term) -> bool:
    return any(node.op == "log" and node.args[0].op in ("sum", "mul", "div") for node in subterms(statement))


def _is_a_sum_of_logs(term: Term) -> bool:
    return term.op == "sum" and term.args[1].op == "log" and term.args[1].args[0].op in ("mul", "div")


def _with_logs_split(context: Context, total: Term) -> Fact | None:
    """The logarithm of a ratio is a difference only where both parts are known to be positive."""
    inside, index, term = tactics.opened(context, total)
    inside = definedness.settled(inside, [term, *map(log, term.args[0].args)], QUICK)
    split = inside.algebra.normal(term)
    if context.calculator.same(term, split):
        return None
    return tactics.summed(context, total, index, inside.calculator.evident(Eq(term, split)))


def _by_entries(context: Context, total: Term) -> Fact | None:
    """The value of a sum whose terms a hypothesis gives, such as the weights at the start."""
    inside, index, term = tactics.opened(context, total)
    for entry in backward_chaining.instances(inside, Eq(term, term), subject_only=True):
        value = entry.statement.args[1]
        if all(free.sort.is_scalar for free in value.free) and (fact := tactics.summed(context, total, index, entry)):
            closed = context.algebra.normal(Sum(index, total.args[2], total.args[3], value))
            return context.calculator.convert(fact, Eq(total, closed))
    return None
