"""Things that must be shown to exist: minimisers, infima, members of sets and witnesses."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of, power_of, powers
from ..kernel.signs import POSITIVE
from ..language.build import FALSE, In, Inf, argmin, conjuncts, norm, spectral_norm, universe
from ..language.sorts import INTEGER, fits
from ..language.substitution import plain, substitute
from ..language.terms import Eq, Term, make, number, subterms, zero
from ..language.vocabulary import Minimizer
from .arithmetic import linear
from .call_sites import ground_subterms
from .context import LOOKUP, NORMAL, QUICK, Context


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    variable, body = goal.args
    nodes = [node for statement in [goal, *context.facts] for node in ground_subterms(statement)]
    near = [node for node in ground_subterms(goal) if node.size < 12] + [
        s.args[0] for s in context.facts if s.op == "member"
    ]
    guesses = (
        [number(1), number(0)] if variable.sort.is_scalar else [zero(variable.sort)] if variable.sort.is_linear else []
    )
    guesses += near + [node for node in nodes if node.op in ("symbol", "choice")]
    if variable.sort.is_scalar:
        guesses += map(number, (2, 3, -1, "1/2"))
    elif variable.sort.kind == "vector" or (variable.sort.kind == "matrix" and len(set(variable.sort.parts)) == 1):
        guesses.insert(1, make("ones" if variable.sort.kind == "vector" else "identity", sort=variable.sort))
    if variable.sort == INTEGER:
        guesses = [node for node in nodes if node.op in ("ceil", "floor")] + guesses
    if effort >= NORMAL:
        guesses += [spectral_norm(node) + 1 for node in goal.free if node.sort.kind == "matrix"]
        guesses += [norm(node) + 1 for node in goal.free if node.sort.kind == "vector" or node.sort.is_scalar]
    if variable.sort.kind == "element":
        guesses.append(context.session.fresh("z", variable.sort))
    for level in range(QUICK, min(effort, NORMAL) + 1):
        for guess in [guess for guess in dict.fromkeys(guesses) if fits(guess.sort, variable.sort)][:14]:
            if fact := context.prove(plain(substitute(body, {variable: guess})), level):
                return rules.exhibit(goal, guess, fact)
    return None


def limits(domain: Term) -> tuple[Term, Term] | None:
    """The ends of a range of integers."""
    if domain.op != "set_of" or domain.args[0].sort != INTEGER:
        return None
    variable, condition = domain.args
    bounds = [part.args for part in conjuncts(condition) if part.op in ("le", "lt")]
    lows, highs = [a for a, b in bounds if b is variable], [b for a, b in bounds if a is variable]
    return (lows[0], highs[0]) if lows and highs and lows[0].sort == highs[0].sort == INTEGER else None


def finite(context: Context, domain: Term) -> Fact | None:
    ends = limits(domain)
    return ends and context.detach(axioms.finite_range(domain, *ends))


def minimiser(context: Context, f: Term, domain: Term) -> Fact | None:
    """That argmin f is a minimiser."""
    if fact := context.prove(Minimizer(argmin(f, domain), f, domain), LOOKUP) if f.op != "lambda" else None:
        return fact
    if fact := context.detach(axioms.finite_minimum(f, domain)):
        return fact
    if f.sort.parts[0].is_linear and f.sort.parts[0] != INTEGER:
        for grade in context.session.grades(context, "StronglyConvex", f, universe(f.sort.parts[0])):
            inside = context.given(grade, dormant=True)
            if fact := inside.detach(axioms.existence_of_minimisers(f, grade.statement.args[1], domain)):
                return fact
    return None


def infimum(context: Context, f: Term, domain: Term) -> Iterator[Fact]:
    """What is known of inf f: it is attained, or at least it is a lower bound."""
    wanted = context.algebra.normal(Inf(f, domain))
    known = (fact for fact in context.properties if fact.statement.data == "Minimizer")
    attained = next((fact for fact in known if context.algebra.normal(Inf(*fact.statement.args[1:])) is wanted), None)
    attained = attained or minimiser(context, f, domain)
    if attained is None and ("bounded below", wanted) not in context.tried:
        context.tried.add(("bounded below", wanted))
        yield from filter(None, [context.detach(axioms.infimum(f, domain, number(0)), NORMAL)])
    if attained is None:
        return
    point, f, domain = attained.statement.args
    inside = context.given(attained, derived=True)
    if bounds := inside.detach(axioms.infimum(f, domain, plain(f(point)))):
        # The place of a finite minimum would only add points. `bound_infimum` gives the other direction.
        yield from rules.split(bounds)[1:] if point.sort == INTEGER and point.op == "argmin" else (attained, bounds)


def bound_infimum(context: Context, goal: Term, effort: int) -> Fact | None:
    """To be below an infimum, be below every value."""
    if goal.op != "le":
        return None
    algebra = context.algebra
    gap = algebra.gap(goal)
    for index in atoms_of(gap):
        atom = algebra.atoms[index]
        weight = {m - power_of(index): size for m, size in gap.items() if (index, 1) in powers(m)}
        if atom.op == "inf" and algebra.signs.of(weight) == POSITIVE:
            bound = algebra.normal(atom - algebra.written(gap) / algebra.written(weight))
            if atom not in set(subterms(bound)) and (
                fact := context.detach(axioms.infimum(atom.args[0], atom.args[1], bound), effort)
            ):
                return linear(context, goal, rules.split(fact)[:1])
    return None


def membership(context: Context, goal: Term) -> Fact | None:
    """That an iterate lies in a set: it is the first, or the update rule put it there."""
    point, domain = goal.args
    if point.op == "project" and (nearest := context.detach(axioms.nearest_point(*point.args))):
        inside = rules.split(axioms.unfold(nearest))[0]
        return context.calculator.convert(inside, goal) if context.calculator.same(inside.statement, goal) else None
    if point.op != "apply" or point.args[1].sort != INTEGER or ("membership", goal) in context.tried:
        return None
    for rule in context.universals:
        variable, body = rule.statement.args if rule.statement.op == "forall" else (FALSE, FALSE)
        update = body.args[1] if body.op == "implies" else body
        if (
            update.op != "eq"
            or update.args[0].op != "apply"
            or update.args[0].args[0] is not point.args[0]
            or update.args[1].op != "project"
        ):
            continue
        index = point.args[1]
        step = rules.instantiate(rule, context.algebra.normal(index + variable - update.args[0].args[1]))

        def later(inside: Context, step: Fact = step) -> Fact | None:
            equation = inside.detach(step)
            moved = equation and inside.prove(plain(In(equation.statement.args[1], domain)), QUICK)
            return moved and equation and inside.given(equation).calculator.convert(moved, goal)

        for first in (
            s.args[0].args[1]
            for s in context.facts
            if s.op == "member" and s.args[0].op == "apply" and s.args[0].args[0] is point.args[0]
        ):
            at_start = context.assuming(index <= first).prove(Eq(index, first), QUICK)
            if first.op != "number" or at_start is None:
                continue
            if start := context.given(at_start).lookup(goal):
                rest = later(context.assuming(first < index))
                return rest and rules.cases(rules.excluded_middle(index <= first), [start, rest], goal)
        return later(context)
    return None
