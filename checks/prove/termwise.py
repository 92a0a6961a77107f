"""An inequality between sums, expectations or integrals, proved term by term."""

from __future__ import annotations

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.words import AGGREGATES
from ..language.substitution import plain, rebuilt, substitute
from ..language.terms import Term, make, number, subterms
from .averaging import Level
from .context import Context


def _linear_parts(term: Term) -> list[Term]:
    """The aggregates that a number is a linear combination of, as it is written."""
    match term.op, term.args:
        case ("add" | "neg", parts):
            return [found for part in parts for found in _linear_parts(part)]
        case "mul", (a, b):
            return _linear_parts(b) or _linear_parts(a)
        case "div", (a, _):
            return _linear_parts(a)
    return [term] if term.op in AGGREGATES else []


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    if any(
        node.op in ("grad", "hessian") and node.args[0].op == "lambda" and _has_sum(node) for node in subterms(goal)
    ):
        # The sums show only once the derivative is worked out.
        fact = _prove(context, context.algebra.normal(goal), effort)
        return fact and context.calculator.convert(fact, goal)
    return _prove(context, goal, effort)


def _has_sum(term: Term) -> bool:
    return any(node.op in AGGREGATES for node in subterms(term))


def _prove(context: Context, goal: Term, effort: int) -> Fact | None:
    parts = [part for side in goal.args for part in _linear_parts(side)]
    if not parts or goal.op != "le":
        return None
    algebra, first = context.algebra, parts[0]
    variable = context.session.fresh(first.args[0].data, first.args[0].sort)
    level = Level(rebuilt(first, [variable, number(0), *first.args[2:]]), ())
    alike = {
        p
        for p in parts
        if p.op == first.op and list(map(algebra.normal, p.args[2:])) == list(map(algebra.normal, first.args[2:]))
    }
    if len(alike) < len(set(parts)) and first.op != "expect":
        return None

    def at_index(term: Term) -> Term:
        if term in alike:
            return substitute(term.args[1], {term.args[0]: variable})
        if alike.isdisjoint(_linear_parts(term)):
            return term if level.weight is number(1) else term / algebra.normal(level.weight)
        if term.op in ("add", "neg"):
            return make(term.op, *map(at_index, term.args))
        a, b = term.args
        return make("mul", a, at_index(b)) if term.op == "mul" and _linear_parts(b) else make(term.op, at_index(a), b)

    left, right = (plain(at_index(side)) for side in goal.args)
    axiom = axioms.positivity(level.total(right - left), False)
    if not context.calculator.same(axiom.statement.args[1], goal):
        return None
    inside = context.given(rules.assume(where := axioms.within(level.binder, variable)), derived=True)
    inside.tried.add("termwise")
    if (fact := inside.prove(left <= right, effort)) is None:
        return None
    everywhere = rules.generalise(
        variable, rules.discharge(where, inside.calculator.convert(fact, number(0) <= right - left))
    )
    lifted = context.given(everywhere, dormant=True).detach(axiom)
    return lifted and context.calculator.convert(lifted, goal)
