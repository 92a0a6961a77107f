"""The hypotheses that a function or a set can be built to meet."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from ..language.build import TRUE, And, ForAll, SetOf, norm, sqrt
from ..language.registry import PROPERTIES
from ..language.sorts import REAL
from ..language.substitution import fresh, plain, replace
from ..language.terms import Term, make, number, subterms
from ..language.vocabulary import definition
from ..witness.rules import quantified
from ..witness.scopes import Scope, differentiated
from .batch import Batch
from .explicit_forms import as_region
from .functions import Requirements
from .solving import is_affine
from .splines import Region, Spline
from .tables import coordinates


class Constraint(NamedTuple):
    target: Term
    kind: str
    """The name of a property in the vocabulary, or of a bound."""
    bound: Term = TRUE
    domain: Term | None = None
    """Where it must hold, if not everywhere."""
    points: tuple[Term, ...] = ()


_OF_SETS = {"ConvexSet", "Closed", "Nonempty", "Finite", "Diameter"}


def _is_function(term: Term) -> bool:
    return (
        term.op in ("symbol", "apply")
        and term.sort.kind == "function"
        and term.sort.parts[0].kind in ("real", "vector", "matrix")
    )


@lru_cache(maxsize=4096)
def constraints_in(hypothesis: Term) -> tuple[Constraint, ...]:
    variables, guards, body = quantified(hypothesis)
    if body.op == "is" and (_is_function(f := body.args[0]) or f.sort.kind == "set"):
        if any(variable in body.free and variable not in f.free for variable in variables):
            return ()  # One function cannot be built for every value of a constant.
        domain = None if body.args[-1].op == "universe" else body.args[-1]
        record = PROPERTIES[body.data]
        if record.graded and (f.sort.parts[1] == REAL or body.data == "Lipschitz"):
            return (Constraint(f, body.data, body.args[1], domain),)
        if (body.data in _OF_SETS or (record.derivatives is not None and not record.graded)) and f.op != "set_of":
            return (Constraint(f, body.data, body.args[-1] if body.data == "Diameter" else TRUE),)
        if body.data == "Nonnegative":
            return (Constraint(f, "floor", number(0), domain),)
    if body.data in ("StronglyConvex", "Concave") and body.op == "is" and body.args[0].op == "lambda":
        return constraints_in(plain(ForAll(variables, cast(Term, definition(body)), And(*guards))))
    if body.op == "eq" and not variables:
        for call, value in (body.args, body.args[::-1]):
            if (
                call.op == "apply"
                and _is_function(f := call.args[0])
                and call.sort == REAL
                and not value.free + call.args[1].free
            ):
                return (Constraint(f, "value", value, points=(call.args[1],)),)
    for x in variables[::-1]:
        if x.sort.kind in ("real", "vector", "matrix"):
            inside = [guard for guard in guards if x in guard.free]
            named = len(inside) == 1 and inside[0].op == "member" and inside[0].args[0] is x
            domain = inside[0].args[1] if named else SetOf(x, And(*inside)) if inside else None
            found = [constraint._replace(domain=domain) for constraint in _pointwise(body, x)]
            if named and body.op == "le" and body.args[0].op in ("norm", "abs") and body.args[0].args[0] is x:
                found = [Constraint(inside[0].args[1], "radius", body.args[1])]
            others = {variable for variable in variables if variable.sort.kind not in ("integer", "element")}
            if found and all(
                others.isdisjoint(constraint.bound.free) and x not in constraint.target.free for constraint in found
            ):
                return tuple(found)
    points = tuple(variable for variable in variables if variable.sort.kind in ("real", "vector"))
    return tuple(_between_points(body, points)) if 2 <= len(points) <= 3 and body.op == "le" else ()


def _between_points(body: Term, points: tuple[Term, ...]) -> Iterator[Constraint]:
    """Definitions that are spelt out: of a Lipschitz function or gradient, of convexity, of the descent bound."""
    calls = [
        node
        for node in subterms(body)
        if node.op in ("apply", "grad") and _is_function(node.args[0]) and not set(points).isdisjoint(node.free)
    ]
    functions = list(dict.fromkeys(node.args[0] for node in calls))
    if len(functions) != 1 or not set((f := functions[0]).free) <= set(body.free) - set(points):
        return
    (left, right), (x, y) = body.args, points[:2]
    if x.sort == y.sort == f.sort.parts[0] and right.op == "mul" and right.args[1] in (norm(x - y), norm(y - x)):
        for kind, call in (("Lipschitz", "apply"), ("Smooth", "grad"))[: 1 + (f.sort.parts[1] == REAL)]:
            a, b = make(call, f, x), make(call, f, y)
            if left in (norm(a - b), norm(b - a)) and set(points).isdisjoint(right.args[0].free):
                yield Constraint(f, kind, right.args[0])
    elif f.sort.parts[1] == REAL and f.sort.parts[0].kind != "matrix":
        stand_in = fresh("f", f.sort, body)
        if is_affine(replace(right - left, {f: stand_in}), stand_in):
            yield Constraint(f, "between points", right - left, points=points)


def _pointwise(body: Term, x: Term) -> list[Constraint]:
    """Bounds at every x on the value, the slope or the curvature."""

    def of(term: Term) -> tuple[Term, int] | None:
        if term.op not in ("apply", "grad", "hessian") or term.args[1] is not x:
            return None
        twice = differentiated(term.args[0]) if term.op == "grad" else None
        f, order = (term.args[0], ("apply", "grad", "hessian").index(term.op)) if twice is None else (twice, 2)
        return (f, order) if _is_function(f) and f.sort.parts[1] == REAL else None

    match body:
        case Term("le" | "lt", (left, right)):
            low, high = left, right
        case Term("is", (Term("hessian") as high,)) if body.data == "PositiveSemidefinite":
            low = number(0)
        case Term("is", (left, right)) if body.data == "Loewner":
            low, high = _multiple_of_identity(left), _multiple_of_identity(right)
        case _:
            return []
    if low.op == "pow" and low.args[1] is number(2):
        low, high = low.args[0] if low.args[0].op in ("norm", "abs") else abs(low.args[0]), sqrt(high)
    if low.op in ("norm", "abs", "spectral_norm") and (found := of(low.args[0])):
        f, order = found
        both = [Constraint(f, "floor", -high), Constraint(f, "ceiling", high)]
        return both if order == 0 else [Constraint(f, ("Lipschitz", "Smooth")[order - 1], high)]
    for side, bound, kinds in (
        (low, high, ("ceiling", "", "bends at most")),
        (high, low, ("floor", "", "StronglyConvex")),
    ):
        if (found := of(side)) and kinds[found[1]] and bound.sort.is_scalar and found[0] not in bound.free:
            return [Constraint(found[0], kinds[found[1]], bound)]
    return []


def _multiple_of_identity(a: Term) -> Term:
    if a.op in ("identity", "zero"):
        return number(int(a.op == "identity"))
    if a.op == "neg" and (inside := _multiple_of_identity(a.args[0])).sort.is_scalar:
        return -inside
    return a.args[0] if a.op == "mul" and a.args[1].op == "identity" and a.args[0].sort.is_scalar else a


def constrained(hypothesis: Term) -> tuple[Term, bool] | None:
    """The function or set that a hypothesis is about, and whether building it is sure to meet the hypothesis."""
    found = constraints_in(hypothesis)
    if not found:
        return None
    doubtful = quantified(hypothesis).body.op == "lt" or found[0].kind in ("value", "between points")
    return found[0].target, not doubtful


def _derivatives(kind: str) -> int:
    """How many continuous derivatives a function needs to meet a constraint. With −1 it may jump."""
    needed = PROPERTIES[kind].derivatives if kind in PROPERTIES else 2 if kind == "bends at most" else None
    return -1 if needed is None else needed


def impose(wanted: Requirements, constraint: Constraint, batch: Batch, scope: Scope) -> None:
    """Add one constraint to those for a function."""
    if constraint.kind == "between points":
        return _impose_between_points(wanted, constraint, batch, scope)
    bound = 0.0 if constraint.bound is TRUE else batch(constraint.bound, scope)
    domain = Region() if constraint.domain is None else as_region(batch, batch(constraint.domain, scope))
    wanted.derivatives = max(wanted.derivatives, _derivatives(constraint.kind))
    match constraint.kind:
        case "StronglyConvex" | "StrictlyConvex":
            wanted.bound_below(bound)
            wanted.strictly |= constraint.kind == "StrictlyConvex"
        case "Concave" | "bends at most":
            wanted.bound_above(bound)
        case "Smooth":
            wanted.bound_below(-bound)
            wanted.bound_above(bound)
        case "Lipschitz" if not domain.is_everything:
            wanted.slope_limits.append((bound, domain))
        case "Lipschitz":
            wanted.steepest = bound if wanted.steepest is None else np.minimum(wanted.steepest, bound)
        case "floor":
            wanted.floors.append((bound, domain))
        case "ceiling":
            wanted.ceiling = bound
        case "value":
            wanted.values.append((coordinates(batch(constraint.points[0], scope), constraint.points[0].sort), bound))
    return None


def _impose_between_points(wanted: Requirements, constraint: Constraint, batch: Batch, scope: Scope) -> None:
    """An inequality between points that is linear in f bounds its curvature. The bound is where c‖x‖²/2 meets it."""
    for k, point in enumerate(constraint.points):
        place = (0.0, 1.0, 0.5)[k] if point.sort == constraint.target.sort.parts[0] else 0.5
        scope = Scope(point, place * np.eye(batch.shape(point.sort)[0])[0] if point.sort.parts else place, scope)
    size = (batch.shape(constraint.target.sort.parts[0]) or (1,))[0]
    f = fresh("f", constraint.target.sort, constraint.bound)
    gap = replace(constraint.bound, {constraint.target: f})
    flat, bent = (batch(gap, Scope(f, Spline(c * np.eye(size), np.zeros(size), 0.0), scope)) for c in (0, 1))
    wanted.derivatives = max(wanted.derivatives, 0)
    if np.all(bent > flat):
        wanted.bound_below(flat / (flat - bent))
    elif np.all(bent < flat):
        wanted.bound_above(flat / (flat - bent))
