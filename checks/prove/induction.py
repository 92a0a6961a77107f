"""Induction on a number of steps."""

from __future__ import annotations

from functools import partial
from itertools import islice

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.obligations import side_conditions
from ..language.build import ForAll, Implies
from ..language.sorts import INTEGER
from ..language.substitution import plain, substitute
from ..language.terms import Term, make, number, subterms
from . import lemmas
from .arithmetic import linear
from .context import FULL, NORMAL, Context
from .search.driver import PRODUCTS


def is_a_rate(goal: Term) -> bool:
    """Whether the goal bounds the entry n of a sequence by a power with n in its exponent."""
    entries = {
        free
        for node in subterms(goal)
        if node.op == "apply" and node.args[1].sort == INTEGER
        for free in node.args[1].free
        if free in goal.free
    }
    return any(node.op in ("pow", "exp") and entries & _counted(node.args[-1]) for node in subterms(goal))


def _counted(exponent: Term) -> set[Term]:
    """Its letters, other than those that only pick an entry of a sequence."""
    if exponent.op == "apply":
        return set()
    return set().union(*map(_counted, exponent.args)) if exponent.args else {exponent}


def speaks_of_points(goal: Term) -> bool:
    """Whether the goal sums over vectors, where arguing at one index is likelier to work than induction."""
    return any(
        node.op == "sum" and any(part.sort.kind == "vector" for part in subterms(node)) for node in subterms(goal)
    )


def _has_point_at(statement: Term, n: Term) -> bool:
    return any(node.op == "apply" and node.sort.kind == "vector" and node.args[1] is n for node in subterms(statement))


def prove(context: Context, goal: Term) -> Fact | None:
    if not context.tried.isdisjoint(("induction", "termwise")) or any(
        node.op in ("expect", "argmin") for node in subterms(goal)
    ):
        return None
    counters = [node.args[-1] for node in subterms(goal) if node.op in ("sum", "product", "pow", "apply")]
    letters = [free for free in goal.free if free.sort == INTEGER and any(free in counter.free for counter in counters)]
    # The number of steps picks an iterate, while a number of examples only ends a sum.
    steps = [n for n in letters if _has_point_at(goal, n)]
    for n in (steps or letters)[:2]:
        starts = [number(k) for k in (0, 1, 2) if context.algebra.decide(k <= n)]
        # The claim is often plain to see one step before the first that it speaks of.
        easy = (
            k
            for k in starts
            if context.algebra.decide(at_k := plain(substitute(goal, {n: k})))
            and context.algebra.decide(side_conditions(at_k))
        )
        for start in dict.fromkeys([*islice(easy, 1), *starts[-1:]]):
            if fact := context.session.within(0.7, partial(by_induction, context, goal, n, start)):
                return fact
    return None


def _step(context: Context, so_far: Fact, following: Term, k: Term) -> Fact | None:
    """A bound with a factor rᵏ most often holds because each step multiplies what is bounded by r."""
    earlier = so_far.statement
    factors = [node for node in subterms(earlier) if node.op in ("pow", "exp") and k in node.args[-1].free]
    if earlier.op == "le" and len(factors) == 1 and factors[0] not in set(subterms(earlier.args[0])):
        exponent = factors[0].args[-1]
        change = context.algebra.normal(plain(substitute(exponent, {k: k + 1})) - exponent)
        # A factor exp(−ck) most often comes from 1 − c ≤ exp(−c).
        ratio = 1 + change if factors[0].op == "exp" else factors[0].args[0] ** change
        contracts = following.args[0] <= context.algebra.normal(ratio) * earlier.args[0]
        if factors[0].op == "pow" and not any(node.op == "sum" for node in subterms(earlier)):
            # A step may also add something, as noise does.
            added = context.algebra.normal(following.args[1] - ratio * earlier.args[1])
            contracts = following.args[0] <= contracts.args[1] + added if added is not number(0) else contracts
        if fact := context.session.within(0.4, lambda: context.prove(contracts, NORMAL)):
            known = [fact, so_far, *context.bare().relations]
            if factors[0].op == "exp":
                size = context.prove(earlier.args[1] >= 0, NORMAL)
                known += filter(None, [size, *lemmas.about(context, make("exp", change))])
            if found := linear(context, following, known, PRODUCTS):
                return found
    return context.given(so_far).prove(following, FULL)


def by_induction(context: Context, goal: Term, n: Term, start: Term) -> Fact | None:
    """The hypotheses may speak of n too, so the induction runs over a second index k, up to n."""
    context = context.given()
    context.tried.add("induction")
    k = context.session.fresh("k", INTEGER)
    # The step may need the claim at another point, so points that nothing limits are generalised first.
    limited = {free for statement in context.facts for free in statement.free}
    loose = [
        free for free in goal.free if free not in limited and not free.sort.is_scalar and free.sort.kind != "function"
    ]
    up_to_n = plain(Implies(k <= n, ForAll(loose, substitute(goal, {n: k}))))
    principle = axioms.induction(k, start, up_to_n)
    base, step = principle.statement.args[0].args[0], principle.statement.args[0].args[-1]
    if (first := context.prove(base, NORMAL)) is None:
        return None
    condition, following = step.args[1].args
    # What was derived about the last iterate would only crowd the step.
    context.relations = [
        f for f in context.relations if f.statement in context.stated or not _has_point_at(f.statement, n)
    ]
    inside = context.given(rules.assume(condition), rules.assume(following.args[0]), derived=True)
    so_far = inside.detach(rules.split(rules.assume(condition))[-1])
    onward = so_far and _step(inside, so_far, following.args[1], k)
    if onward is None:
        return None
    every_step = rules.generalise(k, rules.discharge(condition, rules.discharge(following.args[0], onward)))
    reached = context.detach(rules.instantiate(rules.modus_ponens(principle, rules.conjoin(first, every_step)), n))
    at_n = reached and context.detach(reached)
    return at_n and context.calculator.convert(rules.instantiate(at_n, *loose), goal)
