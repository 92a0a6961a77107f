"""Trading an inequality for an easier one: by squaring, by removing an absolute value, or through exp and log."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import reduce

from ..kernel import facts as rules
from ..kernel.certificate import Summand
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of, power_of, scaled
from ..kernel.signs import POSITIVE
from ..language.build import exp, log
from ..language.substitution import plain
from ..language.terms import Term, make, number, subterms
from . import lemmas
from .arithmetic import linear
from .context import NORMAL, QUICK, Context
from .search.driver import PRODUCTS


def _once(context: Context, method: str) -> Context | None:
    """The context for a method's subgoal, unless this goal is already one."""
    if method in context.tried:
        return None
    inside = context.given()
    inside.tried.add(method)
    return inside


def by_squaring(context: Context, goal: Term) -> Fact | None:
    """a ≤ b follows from 0 ≤ b and a² ≤ b², which has one root fewer."""
    algebra, (left, right) = context.algebra, goal.args
    if any(
        algebra.atoms[atom].op == "apply" and algebra.atoms[atom].args[1].sort.kind == "vector"
        for atom in atoms_of(algebra.scalar(left))
    ):
        return None  # function values enter every fact linearly
    rooted = (
        atom
        for monomial, size in algebra.gap(goal).items()
        if size < 0 or (len(algebra.scalar(right)) == 1 and algebra.sign(left))
        for atom in atoms_of([monomial])
    )
    if (
        not any(atom in algebra.squares and algebra.atoms[atom].op != "if" for atom in rooted)
        or (inside := _once(context, "squaring")) is None
    ):
        return None
    squared = _room(context, right) and inside.prove(make(goal.op, left**2, right**2), NORMAL)
    return squared and _unsquared(context, goal, squared)


def _room(context: Context, bound: Term) -> Fact | None:
    return context.prove(bound >= 0, QUICK) or linear(context, number(0) <= bound, context.relations)


def _unsquared(context: Context, goal: Term, squared: Fact) -> Fact | None:
    if (room := _room(context, goal.args[1])) is None:
        return None
    denied = rules.assume(rules.negation(goal))
    parts = [
        Summand(Fraction(1), (denied, denied)),
        Summand(Fraction(2), (denied, room)),
        Summand(Fraction(1), (squared,)),
    ]
    return rules.by_contradiction(goal, context.calculator.refute(parts))


def by_peeling(context: Context, goal: Term, effort: int) -> Fact | None:
    """The same increasing function on both sides can be dropped."""
    left, right = goal.args
    if goal.op != "le" or left.op != right.op or left.op not in ("log", "exp", "sqrt"):
        return None
    inside = context.prove(left.args[0] <= right.args[0], min(effort, NORMAL))
    facts = lemmas.about(context.given(inside, derived=True), goal) if inside else []
    return context.calculator.convert(facts[0], goal) if facts else None


def by_unwrapping(context: Context, goal: Term, effort: int) -> Fact | None:
    """The logarithm of a sum is compared with a number by comparing the sum with its exponential."""
    logs = [side for side in goal.args if side.op == "log" and side.args[0].op == "sum"]
    if goal.op != "le" or len(logs) != 1:
        return None
    sides = [side if side in logs else log(context.algebra.normal(exp(side))) for side in goal.args]
    fact = by_peeling(context, make("le", *sides), effort)
    return fact and linear(context, goal, [fact])


def by_cancelling(context: Context, goal: Term, effort: int, thorough: bool = False) -> Fact | None:
    """The same non-negative weight on both sides can be dropped. A mere parameter is first left to linear programs."""
    if goal.op != "le":
        return None
    left, right = map(_multiplied, goal.args)
    shared = Counter(left) & Counter(right)
    if not shared:
        return None
    weight, small, large = (_product(part) for part in (shared, Counter(left) - shared, Counter(right) - shared))
    is_numeric = all(free.sort.is_scalar for free in weight.free)
    is_plain = all(side.op == "mul" and weight in side.args for side in goal.args)
    is_quick = is_plain and (weight.op == "add" or not is_numeric)
    # The thorough try skips a quick case only if the quick try did all that it would.
    is_worth_trying = not (is_quick and is_numeric) if thorough else is_quick
    if not is_worth_trying:
        return None
    sign = context.prove(weight >= 0, QUICK)
    if sign is None and (is_numeric or thorough):
        sign = (context.bare() if is_numeric else context).prove(weight >= 0, NORMAL)
    rest = sign and context.prove(small <= large, effort)
    if sign is None or rest is None:
        return None
    parts = [Summand(Fraction(1), (sign, rest)), Summand(Fraction(1), (rules.assume(rules.negation(goal)),))]
    return rules.by_contradiction(goal, context.calculator.refute(parts))


def _multiplied(term: Term) -> list[Term]:
    """The numbers that a term is written as a product of."""
    if term.op == "mul" and all(factor.sort.is_scalar for factor in term.args):
        return [part for factor in term.args for part in _multiplied(factor)]
    return [term]


def _product(factors: Counter[Term]) -> Term:
    return reduce(Term.__mul__, factors.elements()) if factors else number(1)


def by_pairing(context: Context, goal: Term, effort: int) -> Fact | None:
    """Where a sum and the terms beside it are both replaced by bounds, each is compared with its own."""
    left, right = goal.args
    if goal.op != "le" or not left.op == right.op == "add" or len(left.args) != len(right.args):
        return None
    pairs = [a <= b for a, b in zip(left.args, right.args, strict=True) if a is not b]
    sums = [pair for pair in pairs if any(node.op == "sum" for node in subterms(pair))]
    if not 0 < len(sums) < len(pairs):
        return None
    facts = []
    for pair in sorted(pairs, key=sums.__contains__):
        if (fact := context.prove(pair, effort if pair in sums else NORMAL)) is None:
            return None
        facts.append(Summand(Fraction(1), (fact,)))
    denied = Summand(Fraction(1), (rules.assume(rules.negation(goal)),))
    return rules.by_contradiction(goal, context.calculator.refute([*facts, denied]))


def by_second_moment(context: Context, goal: Term) -> Fact | None:
    """The mean of a length is at most the root of its mean square, which expands into inner products."""
    left, right = goal.args
    factors, mean = _factors(left)
    if goal.op != "le" or mean.op != "expect" or _factors(mean.args[1])[1].op not in ("norm", "abs"):
        return None
    if any(node.op == "expect" for node in subterms(right)) or (inside := _once(context, "squaring")) is None:
        return None
    variable, body, law = mean.args
    moment = make("expect", variable, body**2, law)
    bound = inside.prove(plain(factors**2 * moment <= right**2), NORMAL)
    if bound is None:
        return None
    jensen = lemmas.about(context, make("expect", variable, body * 1, law) ** 2)
    squared = linear(context, left**2 <= right**2, [bound, *jensen])
    return squared and _unsquared(context, goal, squared)


def _factors(term: Term) -> tuple[Term, Term]:
    """A product or quotient as a coefficient, and the factor that is written last."""
    match term:
        case Term("mul", (a, b)) if a.sort.is_scalar:
            coefficient, rest = _factors(b)
            return a * coefficient, rest
        case Term("div", (a, b)):
            coefficient, rest = _factors(a)
            return coefficient / b, rest
    return number(1), term


def by_both_signs(context: Context, goal: Term, effort: int) -> Fact | None:
    """|a| ≤ b follows from a ≤ b and −a ≤ b."""
    (inside,), right = goal.args[0].args, goal.args[1]
    branches = []
    either = rules.excluded_middle(inside >= 0)
    for case, side in zip(either.statement.args, (inside, -inside), strict=True):
        if (fact := context.prove(make(goal.op, side, right), effort)) is None:
            return None
        settled = context.assuming(case, sign=True)
        branches.append(settled.calculator.convert(fact, goal))
    return rules.cases(either, branches, goal)


def by_exponentials(context: Context, goal: Term, effort: int) -> Fact | None:
    """A sum of logarithms is at least 0 when the matching product is at least 1."""
    algebra = context.algebra
    gap = algebra.gap(goal)
    weights = [m - power_of(atom) for m in gap for atom in atoms_of([m]) if algebra.atoms[atom].op == "log"]
    is_plain = len(set(weights)) == 1 and algebra.signs.of_monomial(weights[0]) == POSITIVE
    gap = scaled(gap, 1, -weights[0]) if is_plain else gap
    logarithms = [m for m in gap if any(algebra.atoms[atom].op == "log" for atom in atoms_of([m]))]
    if not logarithms or not is_plain or (inside := _once(context, "exp and log")) is None:
        return None
    product = algebra.normal(exp(algebra.written(scaled(gap, 1 / min(abs(gap[m]) for m in logarithms)))))
    if algebra.sign(product) != POSITIVE or (fact := inside.prove(make(goal.op, number(1), product), effort)) is None:
        return None
    return _with_logarithm(context, goal, fact, 1 / product)


def by_logarithms(context: Context, goal: Term, effort: int) -> Fact | None:
    """Between positive products with powers in them, compare the logarithms."""
    algebra, (left, right) = context.algebra, goal.args
    has_powers = any(algebra.atoms[atom].op == "exp" for atom in atoms_of(algebra.gap(goal)))
    are_products = all(len(algebra.scalar(side)) == 1 or side.op in ("mul", "pow", "div") for side in goal.args)
    if not (has_powers and are_products and algebra.sign(left) == algebra.sign(right) == POSITIVE):
        return None
    inside = _once(context, "exp and log")
    if inside and all(free.sort.is_scalar for free in goal.free):
        inside = _once(inside.bare(), "exp and log")  # what was derived for the powers is of no use for the logarithms
    if inside is None:
        return None
    logarithms = make(goal.op, algebra.normal(log(left)), algebra.normal(log(right)))
    fact = _by_decay(context, goal, logarithms) or inside.prove(logarithms, effort)
    return fact and _with_logarithm(context, goal, fact, right / left)


def _by_decay(context: Context, goal: Term, logarithms: Term) -> Fact | None:
    """A power (1 − x)ᵏ is at most exp(−kx). Normal forms may split the logarithm of its base beyond recognition."""
    decays = [node for node in subterms(goal.args[0]) if node.op == "pow" and node.args[1].free]
    facts = [fact for node in decays for fact in lemmas.about(context, log(node.args[0]))]
    signs = (linear(context, number(0) <= node.args[1], context.relations) for node in decays)
    inside = context.bare().given(*filter(None, signs), sign=True)
    return linear(inside, logarithms, [*facts, *inside.relations], PRODUCTS) if facts else None


def _with_logarithm(context: Context, goal: Term, fact: Fact, ratio: Term) -> Fact | None:
    """The goal from a fact and the library's bounds on the logarithm of a ratio."""
    bounds = lemmas.about(context, log(ratio))
    return linear(context, goal, [fact, *bounds], PRODUCTS) if bounds else None
