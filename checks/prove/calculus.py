"""Inequalities in one real variable, by the sign of a derivative on each side of a point where they hold."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.certificate import Summand
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..language.build import FALSE, And, ForAll
from ..language.calculus import NotDifferentiated
from ..language.sorts import REAL
from ..language.substitution import plain, substitute
from ..language.terms import Term, number, subterms
from . import definedness, tactics
from .context import FULL, NORMAL, QUICK, Context

DERIVATIVE_LIMIT = 3


def _curved_variables(gap: Term) -> list[Term]:
    def is_curved(node: Term) -> bool:
        return node.op in ("exp", "log", "sin", "cos", "sqrt", "apply", "grad") or (
            node.op == "pow" and node.args[1].op != "number"
        )

    return [x for x in gap.free if x.sort == REAL and any(x in node.free for node in subterms(gap) if is_curved(node))]


def is_mixed(context: Context, goal: Term) -> bool:
    """Whether a variable stands both in exp or log and outside it, so that algebra alone will not do."""
    if goal is FALSE:
        return False
    atoms = [context.algebra.atoms[atom] for atom in atoms_of(context.algebra.gap(goal))]
    inside = {
        x for atom in atoms for node in subterms(atom) if node.op in ("exp", "log", "sin", "cos") for x in node.free
    }
    return any(atom in inside and atom.sort == REAL for atom in atoms) and all(s.sort.is_scalar for s in goal.free)


def by_monotonicity(context: Context, goal: Term) -> Fact | None:
    depth = sum(("derivative", k) in context.tried for k in range(DERIVATIVE_LIMIT))
    if goal is FALSE or depth == DERIVATIVE_LIMIT:
        return None
    context = context.given()
    context.tried.add(("derivative", depth))
    gap = context.algebra.normal(goal.args[1] - goal.args[0])
    variables = _curved_variables(gap)
    for x in sorted(variables, key=lambda x: x not in context.newest)[:2]:
        for anchor in list(_anchors(context, gap, x))[:2]:
            if fact := from_anchor(context, goal, x, anchor):
                return fact
    return None


def _anchors(context: Context, gap: Term, x: Term) -> Iterator[Term]:
    """Points where the two sides meet, and then ends of the variable's range."""
    ends = [
        side
        for fact in context.relations
        if x in fact.statement.args
        for side in fact.statement.args
        if x not in side.free
    ]
    others = [free for free in gap.free if free.sort == REAL and free is not x]
    options = dict.fromkeys([*ends, *others, number(0), number(1)])
    values = {anchor: context.algebra.scalar(plain(substitute(gap, {x: anchor}))) for anchor in options}
    yield from (anchor for anchor, value in values.items() if context.algebra.vanishes(value))
    yield from (
        anchor
        for anchor, value in values.items()
        if not context.algebra.vanishes(value)
        and (anchor in ends or anchor.op == "number")
        and context.algebra.signs.of(value)
    )


def from_anchor(context: Context, goal: Term, x: Term, anchor: Term) -> Fact | None:
    gap = context.algebra.normal(goal.args[1] - goal.args[0])
    at_anchor = context.prove(substitute(gap, {x: anchor}) >= 0, NORMAL)
    if at_anchor is None:
        return None

    def on_it(inside: Context) -> Fact | None:
        same = rules.antisymmetry(rules.assume(x <= anchor), rules.assume(anchor <= x))
        return inside.given(same, at_anchor).prove(goal, NORMAL)

    def at_most(inside: Context) -> Fact | None:
        return _split(inside, goal, x < anchor, lambda left: _away(left, goal, gap, x, anchor, at_anchor, -1), on_it)

    return _split(context, goal, anchor < x, lambda right: _away(right, goal, gap, x, anchor, at_anchor, 1), at_most)


def _split(context: Context, goal: Term, test: Term, then: tactics.Attempt, otherwise: tactics.Attempt) -> Fact | None:
    attempts = iter((then, otherwise))
    branches = []
    for case, attempt in zip((test, rules.negation(test)), attempts, strict=True):
        absurd = context.prove(rules.negation(case), QUICK)
        branch = (
            rules.cases(rules.contradiction(absurd, rules.assume(case)), [], goal)
            if absurd
            else attempt(context.assuming(case, sign=True))
        )
        if branch is None:
            return None
        branches.append(branch)
    return rules.cases(rules.excluded_middle(test), branches, goal)


def _away(
    context: Context, goal: Term, gap: Term, x: Term, anchor: Term, at_anchor: Fact, direction: int
) -> Fact | None:
    """The gap between the sides does not shrink on the way from the anchor to x."""
    t = context.session.fresh("t", REAL)
    low, high = (anchor, x) if direction > 0 else (x, anchor)
    try:
        theorem = axioms.mean_value(t, substitute(gap, {x: t}), low, high)
    except NotDifferentiated:
        return None
    if (exists := context.detach(theorem, NORMAL)) is None:
        return None
    slope = exists.statement.args[1].args[-1].args[1].args[0]
    growing = plain(
        ForAll(t, direction * slope >= 0 if goal.op == "le" else direction * slope > 0, where=And(low < t, t < high))
    )
    inside = context.assuming(growing.args[1].args[0])
    inside.newest = (t,)
    inside = definedness.settled(inside, [slope], QUICK)
    wanted = growing.args[1].args[1]
    if (sign := inside.prove(inside.algebra.normal(wanted), FULL)) is None:
        return None
    sign = inside.calculator.convert(sign, wanted)
    everywhere = rules.generalise(t, rules.discharge(growing.args[1].args[0], sign))
    after, before, change = rules.split(rules.choose(exists))
    there = rules.modus_ponens(rules.instantiate(everywhere, after.statement.args[1]), rules.conjoin(after, before))
    one = Fraction(1)
    certificate = [
        Summand(one, (rules.assume(rules.negation(goal)),)),
        Summand(one, (at_anchor,)),
        Summand(one, (there, rules.assume(low < high))),
        Summand(one, (change,), number(-direction)),
    ]
    return rules.by_contradiction(goal, context.calculator.refute(certificate))
