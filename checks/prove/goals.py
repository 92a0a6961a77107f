"""Taking a goal apart by its logic, down to properties and inequalities."""

from __future__ import annotations

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.build import FALSE, TRUE, inner
from ..language.substitution import plain, substitute
from ..language.terms import Term
from . import existence, inequalities, instances, lemma_requests, properties
from .arithmetic import linear
from .context import LOOKUP, NORMAL, QUICK, Context, from_absurdity


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    goal = plain(goal)
    context.session.spend(1)
    if goal is TRUE:
        return rules.conjoin()
    if found := from_absurdity(context, goal) or context.lookup(goal):
        return found
    match goal:
        case Term("and", parts):
            return prove_all(context, parts, effort)
        case Term("forall", (variable, body)):
            opened = context.session.fresh(variable.data, variable.sort)
            inside = prove(context, plain(substitute(body, {variable: opened})), effort)
            return inside and rules.generalise(opened, inside, as_stated=goal)
        case Term("implies", (condition, conclusion)):
            inside = prove(context.assuming(condition), conclusion, effort)
            return inside and rules.discharge(condition, inside)
        case Term("is" | "member"):
            return properties.prove(context, goal, effort)
    if effort == LOOKUP:
        return None
    match goal:
        case Term("le" | "lt") | Term("or", ()):
            return inequalities.prove(context, goal, effort)
        case Term("eq"):
            return _equation(context, goal, effort)
        case Term("not", (denied,)):
            return _denial(context, goal, denied, effort)
        case Term("or", options):
            return _either(context, goal, options, effort)
        case Term("exists"):
            return existence.prove(context, goal, effort)
    return None


def prove_all(context: Context, goals: tuple[Term, ...], effort: int) -> Fact | None:
    facts = []
    for goal in goals:
        if (fact := prove(context, goal, effort)) is None:
            return None
        facts.append(fact)
        if effort >= NORMAL and goal.op not in ("le", "lt") and len(facts) < len(goals):
            context = context.given(fact, derived=True)
    return rules.conjoin(*facts)


def _equation(context: Context, goal: Term, effort: int) -> Fact | None:
    left, right = goal.args
    if left.sort.is_scalar:
        if effort >= NORMAL:
            context = instances.prepared(context, goal)
            if found := context.lookup(goal):
                return found
        below = prove(context, left <= right, effort)
        above = below and prove(context, right <= left, effort)
        return above and below and rules.antisymmetry(below, above)
    if left.sort.kind not in ("vector", "matrix") or effort < NORMAL:
        return None
    if found := context.session.within(0.5, lambda: lemma_requests.solved_system(context, goal, effort)):
        return found
    context = instances.prepared(context, goal)
    if found := context.lookup(goal):
        return found
    same_action = axioms.extensionality(left, right)
    if left.sort.kind == "matrix":
        return context.detach(same_action, effort)
    u = context.session.fresh("u", left.sort)
    probes = inner(u, left), inner(u, right)
    below = linear(context, probes[0] <= probes[1], context.relations)
    above = below and linear(context, probes[1] <= probes[0], context.relations)
    if above and below:
        wanted = same_action.statement.args[0]
        return rules.modus_ponens(same_action, rules.generalise(u, rules.antisymmetry(below, above), as_stated=wanted))
    found = context.detach(axioms.definiteness(left, right), effort) or context.detach(same_action, effort)
    absurd = None if found else prove(context.assuming(rules.negation(goal)), FALSE, NORMAL)
    return found or (absurd and rules.by_contradiction(goal, absurd))


def _denial(context: Context, goal: Term, inside: Term, effort: int) -> Fact | None:
    if inside.op in ("le", "lt"):
        opposite = prove(context, rules.negation(inside), effort)
        return opposite and rules.by_contradiction(goal, rules.contradiction(opposite, rules.assume(inside)))
    if inside.op == "eq" and inside.args[0].sort.is_scalar:
        for small, large in (inside.args[::-1], inside.args):
            if strict := prove(context, small < large, min(effort, NORMAL)):
                absurd = linear(context, FALSE, [strict, rules.assume(inside)])
                return absurd and rules.by_contradiction(goal, absurd)
    if inside.op == "not" or effort == QUICK:
        return None
    absurd = prove(context.assuming(inside), FALSE, effort)
    return absurd and rules.by_contradiction(goal, absurd)


def _either(context: Context, goal: Term, options: tuple[Term, ...], effort: int) -> Fact | None:
    for option in options:
        if fact := prove(context, option, QUICK):
            return rules.disjoin(fact, goal)
    denied = rules.assume(rules.negation(goal))
    absurd = prove(context.given(denied), FALSE, effort)
    return absurd and rules.by_contradiction(goal, absurd)
