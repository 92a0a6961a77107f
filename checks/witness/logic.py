"""Connectives, quantifiers and properties. Each answer is certain: whatever is not raises Undecided."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import product
from math import inf
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from ..language.build import And, ForAll, Not, conjuncts
from ..language.registry import PROPERTIES
from ..language.sorts import INTEGER
from ..language.substitution import fresh, plain, replace
from ..language.terms import Term
from ..language.vocabulary import definition
from . import analysis, matrices
from .cells import Cell
from .numbers import ONE, ZERO, Interval, Number, Undecided, nonnegative, sign
from .polynomials import Polynomial
from .rules import Quantified, Rule, is_discrete, limits, minimised, quantified
from .scopes import Closure, Scope
from .symmetry import every_sample, is_sample
from .values import Points, Spline

if TYPE_CHECKING:
    from .evaluate import Evaluator

Question = Callable[[], bool]


def every(questions: Iterable[Question]) -> bool:
    """False if any answer is, even when another is undecided."""
    doubt = None
    for question in questions:
        try:
            if not question():
                return False
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return True


def _certainly(holds: bool) -> bool:
    """For a sufficient condition, whose failure shows nothing."""
    if not holds:
        raise Undecided
    return True


def truth(evaluate: Evaluator, term: Term, scope: Scope) -> bool:
    match term:
        case Term("and", parts):
            return every(partial(evaluate, part, scope) for part in parts)
        case Term("or", parts):
            return not every(partial(evaluate, Not(part), scope) for part in parts)
        case Term("implies", (condition, conclusion)):
            return not every(partial(evaluate, part, scope) for part in (condition, Not(conclusion)))
        case Term("exists") if (problem := minimised(term)) is not None:
            try:
                found = analysis.minimum(evaluate, *problem, scope)
            except analysis.Unbounded:
                return False
            return found.point is not None or not _certainly(found.unique)
        case Term("exists", (variable, body)):
            *guards, last = conjuncts(body) or [body]
            return not evaluate(ForAll(variable, Not(last), And(*guards)), scope)
        case Term("forall"):
            return _for_all(evaluate, quantified(term), scope)
    return _property(evaluate, term, scope)


def everywhere(evaluate: Evaluator, question: Callable[[Cell], bool], relaxed: bool = False) -> bool:
    """Whether the answer is yes on every cell. `relaxed` says that the cells hold more points than were asked about."""
    outer, doubt = evaluate.cell, None
    for _, answer in analysis.cells_of(evaluate, question):
        if isinstance(answer, Undecided):
            doubt = answer
        elif not answer:
            # Under an outer unknown, this cell may exist for only some of its values.
            return not _certainly(outer is None and not relaxed)
    if doubt:
        raise doubt
    return True


def _for_all(evaluate: Evaluator, claim: Quantified, scope: Scope) -> bool:
    if not claim.variables:
        return evaluate(claim.statement, scope)
    discrete = [variable for variable in claim.variables if is_discrete(variable)]
    if discrete:
        rest = claim._replace(variables=tuple(other for other in claim.variables if other is not discrete[0]))
        return every(_each_discrete(evaluate, discrete[0], rest, scope))
    if not all(variable.sort.is_linear for variable in claim.variables):
        raise Undecided

    def at(values: Iterable[Any]) -> bool:
        inner = scope
        for variable, value in zip(claim.variables, values, strict=True):
            inner = Scope(variable, value, inner)
        return evaluate(claim.statement, inner)

    shapes = [evaluate.shape(variable.sort) for variable in claim.variables]
    try:
        return everywhere(evaluate, lambda cell: at(cell.unknown(f"{k}.", shape) for k, shape in enumerate(shapes)))
    except Undecided:
        pass

    def spread(values: Iterable[Number]) -> bool:
        return at(matrices.filled(shape, x) if shape else x for x, shape in zip(values, shapes, strict=True))

    try:
        return spread([Interval(-inf, inf)] * len(shapes))
    except Undecided:
        tried = list(product(_likely_points(scope), repeat=len(shapes)))[:200]
        return not _certainly(not every(partial(spread, values) for values in tried))


def _likely_points(scope: Scope) -> list[Number]:
    """Values that may break a statement. Those made from an outer unknown c answer "there is a c such that"."""
    points = [ZERO, ONE, -ONE, mpq(1, 100), mpq(100)]
    inner: Scope | None = scope
    while inner is not None and inner.variable is not None:
        if isinstance(c := inner.known[inner.variable], Polynomial):
            points += [c + 1, -c - 1, c * c + 1, c * mpq(1, 2), c * 2, c, c - 1]
        inner = inner.outer
    return points


def _each_discrete(evaluate: Evaluator, variable: Term, rest: Quantified, scope: Scope) -> Iterator[Question]:
    def at(value: Number) -> bool:
        return _for_all(evaluate, rest, Scope(variable, value, scope))

    def beyond(end: int, side: int) -> bool:
        def question(cell: Cell) -> bool:
            index = cell.unknown("index")
            return not nonnegative((index - end) * side - 1) or at(index)

        return everywhere(evaluate, question, relaxed=True)

    if is_sample(variable.sort):
        elements = tuple(mpq(k + 1) for k in range(evaluate.instance.sizes[variable.sort.parts[1].parts[0]]))
        counts = [int(k) for name, k in evaluate.instance.values.items() if name.sort == INTEGER]
        yield from (partial(at, sample) for sample in every_sample(elements, min(12, max([1, *counts]))))
        return
    low: int | None = 1
    high: int | None = evaluate.instance.sizes[variable.sort.parts[0]] if variable.sort != INTEGER else None
    if variable.sort == INTEGER:
        low, high = evaluate.ends(limits(variable, rest.guards, rest.variables), scope)
    first = min(-2, high or 0) if low is None else low
    last = max(evaluate.horizon + 1, first) if high is None else high
    yield from (partial(at, mpq(k)) for k in range(first, last + 1))
    yield from (partial(beyond, end, side) for limit, end, side in ((low, first, -1), (high, last, 1)) if limit is None)


@lru_cache(maxsize=1024)
def with_stand_in(rule: Rule) -> tuple[Term, Term]:
    """A new symbol, and the rule's relation with that symbol for its target."""
    stand_in = fresh("proposal", rule.target.sort, rule.relation)
    return stand_in, replace(rule.relation, {rule.target: stand_in})


def _property(evaluate: Evaluator, statement: Term, scope: Scope) -> bool:
    name, args = statement.data, statement.args
    values = [evaluate(arg, scope) for arg in args]
    match name:
        case "PositiveSemidefinite":
            return matrices.is_semidefinite(values[0])
        case "PositiveDefinite":
            return matrices.is_definite(values[0])
        case "Invertible":
            return sign(matrices.determinant(values[0])) != 0
        case "PositiveSpectrum":
            found = matrices.real_eigenvalues(values[0])
            return len(found) == len(values[0]) and all(sign(value) > 0 for value in found)
        case "Finite":
            return _certainly(args[0].sort.parts[0].kind == "element" or isinstance(values[0], Points))
        case "Closed" | "Nonempty" if isinstance(values[0], Points):
            return name == "Closed" or bool(values[0].members)
        case "Closed" | "ConvexSet":
            walls = analysis.convex_walls(evaluate, values[0], args[0].sort.parts[0])
            return _certainly(name == "ConvexSet" or not any(strict for _, strict in walls))
        case "Nonempty" if args[0].sort.parts[0].kind == "vector" and evaluate.shape(args[0].sort.parts[0]) != (1,):
            sort = args[0].sort.parts[0]
            return analysis.nearest(evaluate, values[0], matrices.filled(evaluate.shape(sort), ZERO), sort) is not None
        case "Continuous" | "Differentiable" | "TwiceDifferentiable":
            spline = analysis.as_spline(evaluate, values[0], args[0].sort.parts[0])
            # The spline of an explicit function has one hinge of each degree at a knot, so none cancels another.
            regular = spline.has_continuous_derivatives(PROPERTIES[name].derivatives or 0)
            return regular if isinstance(values[0], Closure) else _certainly(regular)
        case "StronglyConvex" | "StrictlyConvex" | "Smooth" | "Lipschitz" if args[0].sort.parts[1].is_scalar:
            return _certainly(_has_shape(evaluate, statement, values))
    meaning = definition(statement)
    if meaning is None:
        raise Undecided
    return evaluate(plain(meaning), scope)


def _has_shape(evaluate: Evaluator, statement: Term, values: list[Any]) -> bool:
    """Bound a spline's slope or curvature on each piece. With the right kinks between pieces, the bound is global."""
    sort = statement.args[0].sort.parts[0]
    f, bound, domain = analysis.as_spline(evaluate, values[0], sort), values[1], values[-1]
    try:
        analysis.convex_walls(evaluate, domain, sort)
    except Undecided:
        domain = None
    unit = matrices.identity(len(f.linear))

    def holds(test: Callable[[Any], bool], order: int) -> bool:
        def question(cell: Cell) -> bool:
            x = cell.unknown("x", evaluate.shape(sort))
            inside = [] if domain is None else [partial(domain, x)]
            return not every([*inside, lambda: not test(f.derivative(x, order, one_sided=True))])

        return everywhere(evaluate, question)

    match statement.data:
        case "Lipschitz":
            regular = f.has_continuous_derivatives(0) and nonnegative(bound)
            return regular and holds(lambda g: nonnegative(bound * bound - g @ g), 1)
        case "Smooth":
            regular = f.has_continuous_derivatives(1)
            return regular and holds(lambda h: all(matrices.is_semidefinite(unit * bound + h * s) for s in (1, -1)), 2)
        case "StrictlyConvex" if len(unit) == 1:
            # A polynomial that is not constant vanishes only at isolated points.
            return f.has_convex_kinks() and holds(lambda h: sign(h[0, 0]) >= (not isinstance(h[0, 0], Polynomial)), 2)
        case "StrictlyConvex":
            return f.has_convex_kinks() and holds(matrices.is_definite, 2)
    return f.has_convex_kinks() and holds(lambda h: matrices.is_semidefinite(h - unit * bound), 2)


def is_convex(evaluate: Evaluator, f: Spline) -> bool:
    def question(cell: Cell) -> bool:
        return matrices.is_semidefinite(f.derivative(cell.unknown("x", (len(f.linear),)), 2, one_sided=True))

    return f.has_convex_kinks() and everywhere(evaluate, question)
