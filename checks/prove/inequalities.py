"""The order in which methods are tried on an inequality, cheapest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..kernel import facts as rules
from ..kernel.certificate import Summand
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..language.build import FALSE
from ..language.terms import Term, number, subterms
from . import averaging, calculus, existence, families, goals, induction, instances, sidework
from .arithmetic import Arithmetic
from .context import FULL, NORMAL, QUICK, Context, from_absurdity
from .search.driver import HIGHER_PRODUCTS, LINEAR, PRODUCTS, SQUARES

SPLIT_LIMIT = 5


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    if effort == QUICK:
        return linear(context, goal, _related(context, goal))
    for fact in families.instances(context, goal):
        if context.calculator.same(fact.statement, goal):
            return context.calculator.convert(fact, goal)
    context = sidework.prepared(context, goal)
    if found := from_absurdity(context, goal) or context.lookup(goal):
        return found
    return next(filter(None, _attempts(context, goal, effort)), None)


def linear(context: Context, goal: Term, facts: Sequence[Fact], level: int = LINEAR) -> Fact | None:
    """The goal from these facts alone."""
    arithmetic = Arithmetic(context, goal, facts)
    return next(filter(None, map(arithmetic.prove, range(level + 1))), None)


def _related(context: Context, goal: Term) -> list[Fact]:
    """The short facts that are linked to the goal through its atoms."""
    short = [f for f in context.relations if f.statement.size < 60 and f.statement.args[0].sort.is_scalar]
    if goal is FALSE:
        return short
    atoms = {fact: set(atoms_of(context.algebra.gap(fact.statement))) for fact in short}
    reached = set(atoms_of(context.algebra.gap(goal)))
    for _ in range(2):
        reached = reached.union(*(own for own in atoms.values() if own & reached and len(own - reached) <= 2))
    return [fact for fact in short if atoms[fact] <= reached]


def _attempts(context: Context, goal: Term, effort: int) -> Iterator[Fact | None]:
    direct = Arithmetic(context, goal, context.relations)
    yield direct.prove(LINEAR)
    if (disjunction := _split(context, goal)) is not None and context.splits < SPLIT_LIMIT:
        yield goals.by_cases(context, disjunction, goal, lambda inside: goals.prove(inside, goal, effort))
    yield _by_squaring(context, goal)
    averages = averaging.attempts(context, goal, effort)
    yield next(averages, None)
    yield direct.prove(SQUARES)
    yield direct.prove(PRODUCTS)
    yield existence.bound_infimum(context, goal, effort)
    if effort == FULL:
        yield calculus.by_monotonicity(context, goal)
        yield induction.prove(context, goal)
    yield from averages
    if direct.is_small:
        yield direct.prove(HIGHER_PRODUCTS)
    if direct.holds_at_a_sample and context.splits < 2:
        yield _on_the_boundary(context, goal)
    if effort == FULL and (wider := instances.with_auxiliary_points(context, goal)) is not None:
        yield linear(wider, goal, wider.relations, PRODUCTS)


def _split(context: Context, goal: Term) -> Fact | None:
    """A case split that would remove a maximum, an absolute value, an indicator or a stated alternative."""
    algebra = context.algebra
    for fact in context.alternatives:
        if not any(context.lookup(option) for option in fact.statement.args):
            return fact
    own = [] if goal is FALSE else atoms_of(algebra.gap(goal))
    scalar = [fact.statement for fact in context.relations if fact.statement.args[0].sort.is_scalar]
    others = atoms_of(monomial for statement in scalar for monomial in algebra.gap(statement))
    for index in [*own, *others]:
        for node in sorted(subterms(algebra.atoms[index]), key=lambda node: node.key):
            if any(free.data.startswith("#") for free in node.free):
                continue
            if node.op == "if" or node.op == "max" or (node.op == "abs" and index in own):
                first = node.args[0]
                test = first if node.op == "if" else number(0) <= first if node.op == "abs" else first <= node.args[1]
                if (
                    algebra.decide(test) is None
                    and test not in context.facts
                    and rules.negation(test) not in context.facts
                ):
                    return rules.excluded_middle(test)
    for statement in context.facts:
        if statement.op == "not" and (equation := statement.args[0]).op == "eq" and equation.args[0].sort.is_scalar:
            test = equation.args[0] <= equation.args[1]
            if algebra.decide(test) is None and set(own) & set(atoms_of(algebra.gap(test))):
                return rules.excluded_middle(test)
    return None


def _by_squaring(context: Context, goal: Term) -> Fact | None:
    """a ≤ b follows from 0 ≤ b and a² ≤ b², which has one root fewer."""
    if goal is FALSE:
        return None
    algebra = context.algebra
    gap = algebra.gap(goal)
    rooted = {m: -size for m, size in gap.items() if size < 0 and any(a in algebra.squares for a in atoms_of([m]))}
    left, right = goal.args
    if not rooted or ("squared", goal) in context.tried:
        return None
    room = goals.prove(context, number(0) <= right, QUICK) or linear(context, number(0) <= right, context.relations)
    if room is None:
        return None
    squared = Term.__le__(left**2, right**2) if goal.op == "le" else left**2 < right**2
    inside = context.given()
    inside.tried.add(("squared", squared))
    fact = context.lookup(squared) or goals.prove(inside, squared, NORMAL)
    if fact is None:
        return None
    denied = rules.assume(rules.negation(goal))
    parts = [
        Summand(Fraction(1), (denied, denied)),
        Summand(Fraction(2), (denied, room)),
        Summand(Fraction(1), (fact,)),
    ]
    return rules.by_contradiction(goal, context.calculator.refute(parts))


def _on_the_boundary(context: Context, goal: Term) -> Fact | None:
    """A multiplier such as L − μ proves the goal only where it is positive. Treat the case L = μ apart."""
    for fact in context.calculator.known:
        if (
            fact.statement.op != "le"
            or fact.statement.args[0].sort == fact.statement.args[1].sort != number("1/2").sort
        ):
            continue
        left, right = fact.statement.args
        if context.algebra.decide(left < right) is not None:
            continue
        inside = context.assuming(left < right, sign=True)
        inside.splits += 1
        if (strictly := linear(inside, goal, inside.relations, SQUARES)) is None:
            continue
        level = context.given(rules.antisymmetry(fact, rules.assume(right <= left)))
        level.splits += 1
        if on_it := goals.prove(level, goal, NORMAL):
            return rules.cases(rules.excluded_middle(left < right), [strictly, on_it], goal)
    return None
