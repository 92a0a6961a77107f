"""What to ask the library about, read off the way that the goal is written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..kernel.words import chained
from ..language.build import Sum, inner, norm
from ..language.substitution import plain
from ..language.terms import Eq, Term, make, number, subterms
from . import lemmas
from .call_sites import ground_subterms
from .context import Context


def facts(context: Context, focus: Sequence[Term]) -> Iterator[Fact]:
    nodes = dict.fromkeys(node for statement in focus[:1] for node in ground_subterms(statement))
    for node in [node for node in nodes if ("requested", node) not in context.tried]:
        context.tried.add(("requested", node))
        if node.op == "pow" and node.args[1] is number(2):
            yield from _squared_product(context, node.args[0])
        elif node.op == "sum" and node.sort.is_scalar:
            yield from _summed_lengths(context, node, focus[0])
        elif node.op in ("norm1", "spectral_norm"):
            yield from _other_norm(context, node, [other for other in nodes if other.op == node.op])
        yield from lemmas.self_placed(context, node, focus[0])


def _other_norm(context: Context, node: Term, lengths: list[Term]) -> Iterator[Fact]:
    """Split what is measured into two parts that are measured too, or into the two that it is written with."""
    whole, normal = node.args[0], context.algebra.normal
    if whole.op == "mul" and all(factor.sort.kind == "matrix" for factor in whole.args):
        yield from lemmas.about(context, node)
    measured = set(map(normal, lengths)) - {normal(node)}
    parts = [side for length in lengths[:6] for side in (length.args[0], -length.args[0]) if side.sort == whole.sort]
    parts = [part for part in parts if normal(make(node.op, whole - part)) in measured]
    for part in parts or (whole.args[:1] if whole.op == "add" else ()):
        yield from lemmas.about(context, make(node.op, part + (whole - part)))


def _is_a_multiple(term: Term, of: Term) -> bool:
    return term is of or (term.op in ("mul", "div") and of in term.args)


def _squared_product(context: Context, base: Term) -> Iterator[Fact]:
    """Bounds on the square of an inner product, or of a sum or mean of products."""
    while base.op in ("abs", "div") or (base.op == "mul" and base.args[1].op in ("sum", "expect")):
        base = base.args[base.op == "mul"]
    if base.op == "norm":
        for total in (node for node in ground_subterms(base) if node.op == "sum" and node.sort.kind == "vector"):
            if _is_a_multiple(base.args[0], total):
                yield from lemmas.about(context, norm(total) ** 2)
    elif base.op == "inner" and base.args[0] is not base.args[1]:
        yield from lemmas.about(context, base**2)
    elif base.op in ("sum", "expect") and base.sort.is_scalar:
        variable, body, *limits = base.args
        product = body * 1 if base.op == "expect" and body.op not in ("mul", "inner") else body
        yield from lemmas.about(context, make(base.op, variable, product, *limits) ** 2)


def _summed_lengths(context: Context, total: Term, goal: Term) -> Iterator[Fact]:
    """Where the goal adds up the lengths of some vectors and also holds the length of their sum."""
    index, body, low, high = total.args
    is_squared = body.op == "pow" and body.args[1] is number(2)
    length = body.args[0] if is_squared else body
    if length.op != "norm" or goal.op not in ("le", "lt"):
        return
    algebra = context.algebra
    whole = plain(Sum(index, low, high, length.args[0]))
    own = atoms_of(algebra.scalar(inner(whole, whole) if is_squared else norm(whole)))
    if own and set(own) <= set(atoms_of(algebra.gap(goal))):
        yield from lemmas.about(context, norm(whole) ** 2 if is_squared else norm(whole))


def guessed_inverses(context: Context, goal: Term) -> Iterator[Fact]:
    """A goal that gives an inverse in closed form is checked by multiplying."""
    if (
        goal.op == "eq"
        and goal.args[0].op == "inverse"
        and not any(node.op == "inverse" for node in subterms(goal.args[1]))
    ):
        yield from lemmas.about(context, goal)


def solved_system(context: Context, goal: Term, effort: int) -> Fact | None:
    """x = M⁻¹b follows from Mx = b, which has no inverse in it."""
    for x, solution in (goal.args, goal.args[::-1]):
        if found := _solved_for(context, x, solution, effort):
            return context.calculator.convert(found, goal)
    return None


def _solved_for(context: Context, x: Term, solution: Term, effort: int) -> Fact | None:
    factors = [solution]
    while factors[0].op == "mul" and not factors[0].args[0].sort.is_scalar:
        factors[:1] = factors[0].args
    if factors[0].op != "inverse" or x.sort.kind != "vector":
        return None
    matrix, target = factors[0].args[0], chained(factors[1:])
    system = context.prove(Eq(matrix * x, target), effort)
    if system is None:
        return None
    facts = lemmas.about(context.given(system, dormant=True), Eq(x, factors[0] * target))
    return facts[0] if facts else None
