"""The axioms that bear on what a problem mentions: minimisers, projections, coordinates, spectra and integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.build import Lambda, Sum, inner
from ..language.calculus import NotDifferentiated
from ..language.registry import BINDERS
from ..language.substitution import plain, substitute
from ..language.terms import Term, subterms, zero
from ..language.vocabulary import Differentiable
from . import existence, lemmas
from .call_sites import CallSites, place
from .context import LOOKUP, Context


def facts(context: Context, sites: CallSites) -> Iterator[Fact]:
    for node in list(sites.nodes):
        source = _SOURCES.get(node.op)
        if (
            source is None
            or (
                key := (
                    "foundation",
                    node.op,
                    context.algebra.normal(node)
                    if node.op in BINDERS
                    else tuple(map(context.algebra.normal, node.args)),
                )
            )
            in context.tried
        ):
            continue
        context.tried.add(key)
        found = [fact for fact in source(context, node) if fact]
        if not found and node.op in ("argmin", "inf"):
            context.tried.discard(key)  # another way of writing it may show more
        yield from found
    yield from _coordinates(context, sites)
    yield from _supporting_planes(context, sites)


def _projection(context: Context, node: Term) -> Iterator[Fact | None]:
    yield context.detach(axioms.nearest_point(*node.args))


def _minimiser(context: Context, node: Term) -> Iterator[Fact | None]:
    yield existence.minimiser(context, *node.args)


def _extreme_value(context: Context, node: Term) -> Iterator[Fact | None]:
    f, domain = node.args
    if node.op == "sup":
        x = context.session.fresh("x", f.sort.parts[0])
        f = plain(Lambda(x, -f(x)))
    yield from existence.infimum(context, f, domain)


def _other_norm(context: Context, node: Term) -> Iterator[Fact | None]:
    parts = rules.split(axioms.other_norms(node.args[0]))
    yield from parts[:1] if node.op == "norm1" else [parts[1], rules.choose(parts[2])]


def _series(context: Context, node: Term) -> Iterator[Fact | None]:
    index, body, low, high = node.args
    for part in subterms(body):
        if part.op == "pow" and part.args[1] is index and index not in part.args[0].free:
            yield from lemmas.about(context, Sum(index, low, high, part))


def _trace(context: Context, node: Term) -> Iterator[Fact | None]:
    """In coordinates, a trace with an inverse in it yields to what is known of vectors."""
    if any(part.op == "inverse" for part in subterms(node)) or "inverse" in context.tried:
        context.tried.add("inverse")
        yield axioms.trace_in_coordinates(node.args[0])


def _operator_norm(context: Context, node: Term) -> Iterator[Fact | None]:
    bound, attained, transposed = rules.split(axioms.operator_norm(node.args[0]))
    yield from (bound, *rules.split(rules.choose(attained)), transposed)


def _spectrum(context: Context, node: Term) -> Iterator[Fact | None]:
    if ("spectrum", node.args[0]) not in context.tried:
        context.tried.add(("spectrum", node.args[0]))
        # Only the eigenvector equations. The library's lemmas say the rest more briefly.
        whole = context.detach(axioms.spectral_theorem(node.args[0]))
        yield whole and rules.split(whole)[0]


def _hessian(context: Context, node: Term) -> Iterator[Fact | None]:
    yield context.detach(axioms.twice_differentiable(*node.args), LOOKUP)


def _rounding(context: Context, node: Term) -> Iterator[Fact | None]:
    yield axioms.rounding(node.args[0])


def _circle(context: Context, node: Term) -> Iterator[Fact | None]:
    yield axioms.circle(node.args[0])


def _integral(context: Context, node: Term) -> Iterator[Fact | None]:
    """Where the integrand holds ∇f along a path, integrate the derivative of f along that path."""
    variable, body, low, high = node.args
    t = context.session.fresh("t", variable.sort)
    for part in subterms(plain(substitute(body, {variable: t}))):
        if part.op == "grad" and t in part.args[1].free and t not in part.args[0].free:
            try:
                yield context.detach(
                    axioms.fundamental_theorem_of_calculus(t, plain(part.args[0](part.args[1])), low, high)
                )
            except NotDifferentiated:
                continue


_SOURCES: dict[str, Callable[[Context, Term], Iterator[Fact | None]]] = {
    "project": _projection,
    "argmin": _minimiser,
    "inf": _extreme_value,
    "sup": _extreme_value,
    "sum": _series,
    "trace": _trace,
    "norm1": _other_norm,
    "norm_inf": _other_norm,
    "spectral_norm": _operator_norm,
    "eigenvalue": _spectrum,
    "eigenvector": _spectrum,
    "hessian": _hessian,
    "floor": _rounding,
    "ceil": _rounding,
    "sin": _circle,
    "cos": _circle,
    "integral": _integral,
}


def _coordinates(context: Context, sites: CallSites) -> Iterator[Fact]:
    """Once coordinates are mentioned, write the inner products in them too."""
    everything = [node for whole in sites.of("sum", "forall", "inner") for node in subterms(whole)] * (
        "trace" not in sites.written
    )
    sorts = {node.sort for node in everything if node.op == "basis"}
    if not sorts:
        return
    pairs = [node.args for node in sites.of("inner")] + [node.args * 2 for node in sites.of("norm")]
    for u, v in pairs:
        key = ("coordinates", context.algebra.normal(inner(u, v)))
        if u.sort in sorts and "basis" not in (u.op, v.op) and key not in context.tried:
            context.tried.add(key)
            yield axioms.coordinates(u, v)


def _supporting_planes(context: Context, sites: CallSites) -> Iterator[Fact]:
    """A subgradient at a mean or a combination of points gives every form of Jensen's inequality."""
    is_finite = sites.written.isdisjoint(("sum", "expect", "integral")) and all(
        p.statement.data == "StronglyConvex" for p in context.properties
    )
    for fact in list(context.properties):
        f = fact.statement.args[0]
        if fact.statement.data != "StronglyConvex" or fact.statement.args[2].op != "universe" or f.op == "lambda":
            continue
        found = place(f(zero(f.sort.parts[0])))
        for point in sites.at(found[0]) if found else ():
            is_mean = any(node.op in ("sum", "expect", "integral") for node in subterms(point)) and point.op not in (
                "argmin",
                "apply",
            )
            is_combination = is_finite and 3 <= len(sites.at(found[0])) <= 5  # type: ignore[index]
            key = ("supporting plane", f, context.algebra.normal(point))
            if (is_mean or is_combination) and key not in context.tried and not context.lookup(Differentiable(f)):
                context.tried.add(key)
                if plane := context.detach(axioms.supporting_hyperplane(f, point)):
                    yield rules.choose(plane)
