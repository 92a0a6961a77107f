"""Choosing where to use the statements that hold everywhere."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of, powers
from ..language.build import conjuncts, domain_of, grad, indicator
from ..language.registry import OPERATORS
from ..language.sorts import INTEGER, REAL, fits
from ..language.substitution import plain, substitute
from ..language.terms import Eq, Term, number, subterms, zero
from . import axiom_instances, definedness, lemma_requests, lemmas, norm_bounds
from .arithmetic import positive_form
from .call_sites import CallSites, ground_subterms, place
from .context import LOOKUP, NORMAL, QUICK, Context

ROUNDS = 5
INSTANCE_LIMIT = 42


@dataclass(frozen=True)
class Pattern:
    """Where a universal statement's variables stand."""

    variables: tuple[Term, ...]
    triggers: tuple[tuple[tuple[Hashable, int], ...], ...]
    """For each variable, the functions that are called on it, or on it plus a constant."""
    compound: tuple[tuple[Hashable, Term], ...]
    is_definition: bool


@cache
def pattern(statement: Term) -> Pattern:
    variables, fixed = [], statement.free
    while statement.op == "forall":
        variables.append(statement.args[0])
        statement = statement.args[1]
    body = statement.args[1] if statement.op == "implies" else statement
    is_definition = (
        body.op == "eq" and OPERATORS[body.args[0].op].rewritable and set(variables) <= set(body.args[0].free)
    )
    places = [found for node in subterms(body.args[0] if is_definition else body) if (found := place(node))]
    places = [
        (key, point)
        for key, point in places
        if not (isinstance(key, tuple) and key[0].op == "symbol" and key[0] not in fixed)
    ]
    triggers = []
    for variable in variables:
        own = [(key, offset) for key, point in places if (offset := _offset(point, variable)) is not None]
        calls = [pair for pair in own if isinstance(pair[0], tuple)]
        triggers.append(tuple(dict.fromkeys(calls or (own if variable.sort.kind != "vector" else []))))
    compound = tuple(
        (key, point) for key, point in places if isinstance(key, tuple) and len(set(point.free) & set(variables)) > 1
    )
    return Pattern(tuple(variables), tuple(triggers), compound, is_definition)


def _offset(point: Term, variable: Term) -> int | None:
    match point:
        case Term("add", (first, Term("number") as step)) if first is variable and point.sort == INTEGER:
            return int(step.data)
        case Term("add", (first, Term("neg", (Term("number") as step,)))) if (
            first is variable and point.sort == INTEGER
        ):
            return -int(step.data)
    return 0 if point is variable else None


def prepared(context: Context, goal: Term) -> Context:
    context = definedness.settled(context.given(), [goal, *context.stated], QUICK)
    context = context.given(*_inherited(context, goal), derived=True)
    context = saturated(context, [goal])
    return definedness.settled(context, [goal, *context.stated], NORMAL)


def _inherited(context: Context, goal: Term) -> Iterator[Fact]:
    """What a sum of smooth functions has from its terms. Facts about its gradient do not split term by term."""
    for f in dict.fromkeys(node.args[0] for node in ground_subterms(goal) if node.op == "grad"):
        if f.op != "lambda" or ("inherited", f) in context.tried or not _sums_unknown_functions(f):
            continue
        context.tried.add(("inherited", f))
        for name in ("Smooth", "StronglyConvex"):
            if (fact := next(context.session.grades(context, name, f, domain_of(f)), None)) is None:
                break
            yield fact


def _sums_unknown_functions(f: Term) -> bool:
    calls = (node for total in subterms(f) if total.op == "sum" for node in subterms(total) if node.op == "apply")
    return any(f.args[0] in call.args[1].free for call in calls)


def saturated(context: Context, focus: Sequence[Term], extra: Sequence[tuple[Hashable, Term]] = ()) -> Context:
    """The context with the instances that bear on these formulas."""
    sources = [*focus, *context.stated, *context.landmarks]
    for _ in range(ROUNDS):
        sites = CallSites(context.algebra, sources)
        for key, point in extra:
            sites.add(key, point)
        # Whatever changes normal forms or names new points comes first, so that the rest is made only once.
        shaping = [*axiom_instances.facts(context, sites), *_instances(context, sites, shaping=True)]
        shaping = shaping or list(lemmas.consequences(context, sites))
        if not shaping:
            break
        context = context.given(*shaping, derived=True)
        named = [fact.statement for fact in shaping if fact.statement.op not in ("forall", "implies")]
        context.landmarks += named
        sources += named
        context = definedness.settled(context, named, QUICK)
    else:
        context = context.given(*lemmas.consequences(context, CallSites(context.algebra, sources)), derived=True)
        sites = CallSites(context.algebra, sources)
    for _ in range(2):
        known = len(context.universals)
        found = list(_instances(context, sites, shaping=False))
        context = context.given(*found, derived=True)
        if not sites.follow(fact.statement for fact in found) and len(context.universals) == known:
            break
    found = [*norm_bounds.facts(context, focus), *lemma_requests.facts(context, focus)]
    return context.given(*found, derived=True)


def _is_shaping(statement: Term) -> bool:
    while statement.op in ("forall", "implies"):
        statement = statement.args[1]
    if statement.op == "and":
        return any(map(_is_shaping, statement.args))
    if statement.op not in ("le", "lt"):
        return True
    # The sign of one entry of a sequence, such as η_t > 0.
    calls = [node for node in subterms(statement) if node.op == "apply"]
    return statement.size < 9 and len(calls) == 1 and calls[0].args[1].sort == INTEGER and calls[0] in statement.args


def _instances(context: Context, sites: CallSites, shaping: bool) -> Iterator[Fact]:
    for universal in list(context.universals):
        statement = universal.statement
        if _is_shaping(statement) != shaping or positive_form(statement) is not None:
            continue
        if context.is_narrow and _pairs_numbers(pattern(statement)):
            context.held_back = context.held_back or any(_choices(context, sites, pattern(statement)))
            continue
        for values in islice(_choices(context, sites, pattern(statement)), INSTANCE_LIMIT):
            key = (statement, *map(context.algebra.normal, values))
            if key in context.tried:
                continue
            context.session.spend(4)
            instance = rules.instantiate(universal, *values)
            fact = context.detach(instance, QUICK if shaping or len(values) < 2 else LOOKUP)
            fact = fact or _guarded(context, instance)
            if fact is not None:
                added = _new_norms(sites, fact.statement)
                if context.is_narrow and len(added) == 1 and added[0].args[0].op == "add":
                    context.held_back = True
                    continue
                context.tried.add(key)
                if len(added) < 2:
                    yield fact


def _pairs_numbers(found: Pattern) -> bool:
    """Whether it relates every two exponentials or logarithms, which makes many rows and is seldom needed."""
    return len(found.triggers) == 2 and all(own and isinstance(own[0][0], str) for own in found.triggers)


def _guarded(context: Context, instance: Fact) -> Fact | None:
    """An equation that holds only for i ≠ j, times the indicator of that, so that it can be summed over j."""
    if instance.statement.op != "implies":
        return None
    condition, equation = instance.statement.args
    tests = [
        c for c in conjuncts(condition) if c.op == "not" and c.args[0].op == "eq" and c.args[0].args[0].sort == INTEGER
    ]
    if (
        len(tests) != 1
        or equation.op != "eq"
        or not equation.args[0].sort.is_scalar
        or context.algebra.decide(tests[0]) is not None
    ):
        return None
    goal = Eq(indicator(tests[0]) * (equation.args[0] - equation.args[1]), 0)
    distinct = context.assuming(tests[0], sign=True)
    if (holds := distinct.detach(instance)) is None:
        return None
    same = context.assuming(tests[0].args[0])
    branches = [distinct.calculator.convert(holds, goal), same.lookup(goal)]
    return branches[1] and rules.cases(rules.excluded_middle(tests[0]), [*filter(None, branches)], goal)


def _new_norms(sites: CallSites, statement: Term) -> list[Term]:
    """The norms in an inequality that the problem never leaves unsquared."""
    indices = atoms_of(sites.algebra.gap(statement)) if statement.op == "le" else []
    atoms = (sites.algebra.atoms[index] for index in indices)
    return [atom for atom in atoms if atom.op == "norm" and atom not in sites.unsquared]


def _choices(context: Context, sites: CallSites, found: Pattern) -> Iterator[tuple[Term, ...]]:
    options: list[list[Term | None]] = []
    for variable, triggers in zip(found.variables, found.triggers, strict=True):
        points = [p for key, offset in triggers for p in _shifted(sites, key, offset, found.is_definition)]
        if not triggers and variable.sort == REAL and len(found.variables) > 1:
            options.append([None])
            continue
        if not triggers:
            points = sites.points(variable.sort)[: 7 if len(found.variables) == 1 else 4]
        options.append([*sites.distinct(point for point in points if fits(point.sort, variable.sort))])
    for values in product(*options):
        points = [value for value in values if value is not None and value.sort.is_linear and value.sort != INTEGER]
        if (
            len(points) == 2
            and points[0] is points[1]
            and all(found.triggers[k] for k, value in enumerate(values) if value is not None)
        ):
            continue
        if None in values:
            yield from _solved(context, sites, found, values)
        else:
            yield values  # type: ignore[misc]


def _shifted(sites: CallSites, key: Hashable, offset: int, is_definition: bool) -> Iterator[Term]:
    seen, algebra = sites.at(key), sites.algebra
    for point in seen:
        if not offset:
            yield point
            continue
        earlier = algebra.normal(point - offset)
        # An update rule is unrolled only where the problem takes a step, or it would never stop.
        steps_forward = algebra.scalar(point).get(0, 0) >= offset and len(algebra.scalar(point)) > 1
        is_first_step = point.op == "number" and point.data <= 2
        if not is_definition or steps_forward or is_first_step or earlier in map(algebra.normal, seen):
            yield earlier


def _solved(
    context: Context, sites: CallSites, found: Pattern, values: tuple[Term | None, ...]
) -> Iterator[tuple[Term, ...]]:
    """Choose the one open weight so that a point such as αx + (1 − α)y is one that the problem mentions."""
    if values.count(None) > 1 or not found.compound:
        return
    algebra, (key, point) = context.algebra, found.compound[0]

    def at(weight: Term) -> Term:
        return plain(
            substitute(
                point, {v: weight if value is None else value for v, value in zip(found.variables, values, strict=True)}
            )
        )

    start, slope = at(number(0)), algebra.combination(at(number(1)) - at(number(0)))
    for target in sites.at(key):
        if target in values or not slope:
            continue
        moved = algebra.combination(target - start)
        for word, unit, size in ((word, m, size) for word, p in slope.items() for m, size in p.items()):
            multiples = {
                m - unit: c / size
                for m, c in moved.get(word, {}).items()
                if all(dict(powers(m)).get(a, 0) >= e for a, e in powers(unit))
            }
            weight = algebra.written(multiples)
            if multiples and not algebra.combination(at(weight) - target):
                yield tuple(weight if value is None else value for value in values)
                break


def with_auxiliary_points(context: Context, goal: Term) -> Context | None:
    """Also use what is known at 0, at the plain symbols, and one gradient step from each point."""
    sites, extra = CallSites(context.algebra, [goal, *context.stated]), []
    for fact in context.properties:
        if fact.statement.data == "Smooth":
            f, bound, _ = fact.statement.args
            if (found := place(grad(f, zero(f.sort.parts[0])))) is not None:
                extra += [(found[0], x - grad(f, x) / bound) for x in sites.at(found[0])[:2]]
        elif fact.statement.data == "Minimizer" and fact.statement.args[0].sort.is_linear:
            point, f, _ = fact.statement.args
            keys = [found[0] for node in subterms(plain(f(point))) if (found := place(node)) and found[1] is point]
            extra += [(key, x) for key in [*keys, "member"] for x in [zero(point.sort), *sites.points(point.sort)[:3]]]
    if not extra:
        return None
    wider = saturated(context.given(), [goal], extra)
    return wider if len(wider.relations) > len(context.relations) else None
