"""The order in which methods are tried on an inequality, cheapest first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..kernel.words import AGGREGATES
from ..language.build import FALSE
from ..language.terms import Term, subterms
from . import (
    averaging,
    backward_chaining,
    calculus,
    entry_signs,
    existence,
    generalising,
    induction,
    instances,
    numeric_filter,
    reshaping,
    splitting,
    summing,
    tactics,
    termwise,
)
from .arithmetic import Arithmetic, linear
from .context import FULL, QUICK, Context, from_absurdity
from .search.driver import HIGHER_PRODUCTS, LINEAR, PAIRS, PRODUCTS, SQUARES


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    if numeric_filter.is_hopeless(context, goal):
        return None
    if effort == QUICK:
        return _quickly(context, goal) or entry_signs.prove(context, goal)
    for fact in backward_chaining.instances(context, goal):
        if context.calculator.same(fact.statement, goal):
            return context.calculator.convert(fact, goal)
    if goal is not FALSE:
        context = context.given(*summing.evaluated(context, [], goal), derived=True)
    for shortcut in (
        (reshaping.by_peeling, reshaping.by_unwrapping, reshaping.by_cancelling) if goal is not FALSE else ()
    ):
        if found := context.session.within(0.6, partial(shortcut, context, goal, effort)):
            return found
    narrow = context.given()
    narrow.is_narrow, narrow.held_back = True, False
    narrow = instances.prepared(narrow, goal)
    if found := from_absurdity(narrow, goal) or narrow.lookup(goal):
        return found
    if goal is not FALSE and (found := narrow.session.within(0.3, lambda: summing.prove(narrow, goal))):
        return found
    if narrow.held_back:
        first_tries = [
            lambda: linear(narrow, goal, narrow.relations),
            lambda: narrow.session.within(0.3, averaging.Averaging(narrow, goal, effort).first),
        ]
        if found := next(filter(None, (attempt() for attempt in first_tries)), None):
            return found
    context = narrow.given()
    context.is_narrow = False
    if narrow.held_back:
        context = instances.saturated(context, [goal])
    return next(filter(None, _attempts(context, goal, effort)), None)


def _quickly(context: Context, goal: Term) -> Fact | None:
    if goal is not FALSE and context.algebra.decide(goal) is False:
        return None
    related = _related(context, goal)
    key = (goal, context.calculator, *related)
    if key not in context.session.answers:
        context.session.answers[key] = linear(context, goal, related)
    return context.session.answers[key]


def _related(context: Context, goal: Term) -> list[Fact]:
    """The short facts that are linked to the goal through its atoms."""
    short = [f for f in context.relations if f.statement.size < 60 and f.statement.args[0].sort.is_scalar]
    if goal is FALSE or not goal.free:
        return short
    atoms = {fact: set(atoms_of(context.algebra.gap(fact.statement))) for fact in short}
    reached = set(atoms_of(context.algebra.gap(goal)))
    for _ in range(2):
        reached = reached.union(*(own for own in atoms.values() if own & reached and len(own - reached) <= 2))
    return [fact for fact in short if atoms[fact] <= reached]


def _within(context: Context, goal: Term) -> list[Fact]:
    """For a goal about plain numbers, the facts that bring in no new atom. Fewer rows leave room for harder algebra."""
    if goal is FALSE or not all(free.sort.is_scalar for free in goal.free):
        return context.relations
    algebra = context.algebra
    own = set(atoms_of(algebra.gap(goal)))
    own.update(
        [
            atom
            for index in own
            for part in algebra.atoms[index].args
            if algebra.atoms[index].op in ("div", "sqrt")
            for atom in atoms_of(algebra.scalar(part))
        ]
    )
    scalar = (fact for fact in context.relations if fact.statement.args[0].sort.is_scalar)
    return [fact for fact in scalar if own.issuperset(atoms_of(algebra.gap(fact.statement)))]


def _attempts(context: Context, goal: Term, effort: int) -> Iterator[Fact | None]:
    direct = Arithmetic(context, goal, context.relations)
    yield direct.prove(LINEAR)
    yield context.session.within(0.4, lambda: generalising.prove(context, goal, effort))
    if goal is not FALSE and goal.args[0].op == "abs" and goal.args[1].op != "sqrt":
        yield reshaping.by_both_signs(context, goal, effort)
    elif (disjunction := splitting.choice(context, goal)) is not None:
        yield tactics.by_cases(context, disjunction, goal, lambda inside: inside.prove(goal, effort))
        if disjunction.rule == "excluded middle":
            return  # every other method has failed on one of the cases
    share = context.session.within
    is_ordinary, is_full = goal is not FALSE, effort == FULL
    # In an induction step, the hypothesis stands in for the sums.
    has_means = (
        is_ordinary
        and "induction" not in context.tried
        and any(context.algebra.atoms[a].op in AGGREGATES for a in atoms_of(context.algebra.gap(goal)))
    )
    is_mixed = is_full and not has_means and calculus.is_mixed(context, goal)
    averages = averaging.Averaging(context, goal, effort)
    is_a_rate = is_full and induction.is_a_rate(goal)
    if is_ordinary:
        yield share(0.4, lambda: reshaping.by_cancelling(context, goal, effort, thorough=True))
    if is_a_rate:
        yield share(0.8, lambda: induction.prove(context, goal))
    if has_means:
        yield share(0.4, lambda: reshaping.by_second_moment(context, goal))
        is_nested = any(node.op in ("expect", "hessian") for node in subterms(goal))
        if is_nested:
            yield share(0.4, lambda: termwise.prove(context, goal, effort))
        yield share(0.5, averages.first)
        if not is_nested:
            yield share(0.4, lambda: reshaping.by_pairing(context, goal, effort))
            yield share(0.5, lambda: termwise.prove(context, goal, effort))
    if is_mixed:
        yield share(0.85, lambda: calculus.by_monotonicity(context, goal))
    yield direct.prove(PAIRS)
    if is_ordinary:
        yield existence.bound_infimum(context, goal, effort)
        yield share(0.6, lambda: reshaping.by_squaring(context, goal))
    if len(own := _within(context, goal)) < len(context.relations):
        yield linear(context, goal, own, SQUARES)
    yield direct.prove(SQUARES)
    if not has_means:
        yield share(0.5, averages.first)
    yield direct.prove(PRODUCTS)
    if is_ordinary:
        yield share(0.4, lambda: reshaping.by_logarithms(context, goal, effort))
        yield share(0.5, lambda: reshaping.by_exponentials(context, goal, effort))
    if is_full and not (is_mixed or has_means):
        yield share(0.6, lambda: calculus.by_monotonicity(context, goal))
    if is_full and not is_a_rate and not induction.speaks_of_points(goal):
        yield share(0.6, lambda: induction.prove(context, goal))
    yield from averages.further()
    if is_full and (wider := instances.with_auxiliary_points(context, goal)) is not None:
        yield linear(wider, goal, wider.relations, PRODUCTS)
    if is_full and not is_a_rate and induction.speaks_of_points(goal):
        yield share(0.6, lambda: induction.prove(context, goal))
    if direct.holds_at_a_sample and context.splits < 2:
        yield splitting.on_the_boundary(context, goal)
    if direct.is_small:
        yield direct.prove(HIGHER_PRODUCTS)
