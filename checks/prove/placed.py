"""Lemmas whose instance is read off the way that the goal is written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..kernel.words import chained
from ..language.build import Lambda, Sum, inner, norm
from ..language.sorts import function
from ..language.substitution import plain
from ..language.terms import Eq, Term, make, number, subterms
from . import goals, lemmas, properties
from .context import Context
from .sightings import ground_subterms


def facts(context: Context, focus: Sequence[Term]) -> Iterator[Fact]:
    nodes = dict.fromkeys(node for statement in focus[:1] for node in ground_subterms(statement))
    for node in [node for node in nodes if ("placed", node) not in context.tried]:
        context.tried.add(("placed", node))
        if node.op == "pow" and node.args[1] is number(2):
            yield from filter(None, _squared_product(context, node.args[0]))
        elif node.op == "sum" and node.sort.is_scalar:
            yield from filter(None, _summed_lengths(context, node, focus[0]))
        elif node.op == "expect" and node.args[2].op == "iid":
            yield from filter(None, _regularised_learner(context, node, focus[0]))
        elif node.op in _TRIANGLES:
            yield from filter(None, _other_norm(context, node, [other for other in nodes if other.op == node.op]))


_TRIANGLES = {"norm1": ("norm1_triangle_inequality", "uv"), "spectral_norm": ("spectral_triangle_inequality", "XY")}


def _other_norm(context: Context, node: Term, lengths: list[Term]) -> Iterator[Fact | None]:
    """Split what is measured into two parts that are measured too, or into the two that it is written with."""
    whole, normal, (name, letters) = node.args[0], context.algebra.normal, _TRIANGLES[node.op]
    if whole.op == "mul" and all(factor.sort.kind == "matrix" for factor in whole.args):
        yield lemmas.named(context, "spectral_norm_of_product", X=whole.args[0], Z=whole.args[1])
    measured = set(map(normal, lengths)) - {normal(node)}
    parts = [side for length in lengths[:6] for side in (length.args[0], -length.args[0]) if side.sort == whole.sort]
    parts = [part for part in parts if normal(make(node.op, whole - part)) in measured]
    for part in parts or (whole.args[:1] if whole.op == "add" else ()):
        yield lemmas.named(context, name, **dict(zip(letters, (part, whole - part), strict=True)))


def _factors(term: Term) -> tuple[Term, Term]:
    return (term.args[0], term.args[1]) if term.op in ("mul", "inner") else (term, number(1))


def _is_a_multiple(term: Term, of: Term) -> bool:
    return term is of or (term.op in ("mul", "div") and of in term.args)


def _squared_product(context: Context, base: Term) -> Iterator[Fact | None]:
    """Cauchy–Schwarz, for the square of an inner product, or of a sum or mean of products."""
    while base.op in ("abs", "div") or (base.op == "mul" and base.args[1].op in ("sum", "expect")):
        base = base.args[base.op == "mul"]
    if base.op == "norm":
        for total in (node for node in ground_subterms(base) if node.op == "sum" and node.sort.kind == "vector"):
            index, body, low, high = total.args
            if _is_a_multiple(base.args[0], total):
                yield lemmas.named(context, "squared_norm_of_many", u=Lambda(index, body), k=low, n=high)
    elif base.op == "inner" and base.args[0] is not base.args[1]:
        u, v = base.args
        if v.op == "mul" and v.args[0].sort.kind == "matrix":
            yield lemmas.named(context, "cauchy_schwarz_semidefinite", A=v.args[0], u=u, v=v.args[1])
        yield lemmas.named(context, "cauchy_schwarz_squared", u=u, v=v)
    elif base.op in ("sum", "expect") and base.sort.is_scalar:
        variable, body, *limits = base.args
        u, v = (Lambda(variable, factor) for factor in _factors(body))
        if base.op == "expect":
            yield lemmas.named(context, "cauchy_schwarz_for_means", u=u, v=v, D=limits[0])
        elif body.op in ("mul", "inner"):
            yield lemmas.named(context, "cauchy_schwarz_for_sums", u=u, v=v, k=limits[0], n=limits[1])


def _summed_lengths(context: Context, total: Term, goal: Term) -> Iterator[Fact | None]:
    """Where the goal adds up the lengths of some vectors and also holds the length of their sum."""
    index, body, low, high = total.args
    is_squared = body.op == "pow" and body.args[1] is number(2)
    length = body.args[0] if is_squared else body
    if length.op != "norm" or goal.op not in ("le", "lt"):
        return
    algebra, terms = context.algebra, Lambda(index, length.args[0])
    whole = plain(Sum(index, low, high, length.args[0]))
    own = atoms_of(algebra.scalar(inner(whole, whole) if is_squared else norm(whole)))
    if own and set(own) <= set(atoms_of(algebra.gap(goal))):
        yield lemmas.named(context, "squared_norm_of_many" if is_squared else "norm_of_sum", u=terms, k=low, n=high)


def _regularised_learner(context: Context, mean: Term, goal: Term) -> Iterator[Fact | None]:
    """The risk bounds for the minimiser of an empirical risk plus a multiple of ‖w‖², however it is written."""
    law, size = mean.args[2].args
    learners = [node for node in subterms(mean) if node.op == "argmin" and node.sort.kind == "vector"]
    losses = [
        free
        for learner in learners[:1]
        for free in learner.free
        if free.sort == function(law.sort.parts[0], function(learner.sort))
    ]
    if len(losses) != 1 or ("learner", losses[0]) in context.tried:
        return
    context.tried.add(("learner", losses[0]))
    objective, domain = learners[0].args
    values = {
        "ℓ": losses[0],
        "D": law,
        "m": size,
        "C": domain,
        "λ": properties.multiple_of_squared_norm(context, objective),
    }
    yield lemmas.named(context, "regularised_gap_bound", **values)
    for point in (free for free in goal.free if free.sort == learners[0].sort):
        yield lemmas.named(context, "regularised_risk_bound", **values, w=point)


def guessed_inverses(context: Context, goal: Term) -> Iterator[Fact]:
    """A goal that gives an inverse in closed form is checked by multiplying."""
    if (
        goal.op == "eq"
        and goal.args[0].op == "inverse"
        and not any(node.op == "inverse" for node in subterms(goal.args[1]))
    ):
        yield from filter(None, [lemmas.named(context, "inverse_is_unique", A=goal.args[0].args[0], B=goal.args[1])])


def solved_system(context: Context, goal: Term, effort: int) -> Fact | None:
    """x = M⁻¹b follows from Mx = b, which has no inverse in it."""
    x, solution = goal.args
    factors = [solution]
    while factors[0].op == "mul" and not factors[0].args[0].sort.is_scalar:
        factors[:1] = factors[0].args
    if factors[0].op != "inverse" or x.sort.kind != "vector":
        return None
    matrix, target = factors[0].args[0], chained(factors[1:])
    system = goals.prove(context, Eq(matrix * x, target), effort)
    if system is None:
        return None
    fact = lemmas.named(context.given(system, dormant=True), "linear_system_solved", A=matrix, x=x, y=target)
    return fact and context.calculator.convert(fact, goal)
