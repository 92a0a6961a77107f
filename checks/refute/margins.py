"""How well statements hold in a batch. Quantifiers over the reals are only probed; the witness check decides them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

import numpy as np

from ..language.build import ForAll, In, Not
from ..language.calculus import NotDifferentiated
from ..language.registry import PROPERTIES
from ..language.sorts import INTEGER
from ..language.substitution import plain
from ..language.terms import Term, subterms
from ..language.vocabulary import definition
from ..witness.rules import Quantified, is_discrete, limits, minimised, quantified
from ..witness.scopes import Closure, Scope, slope
from ..witness.symmetry import every_sample, is_sample
from . import arrays
from .arrays import Array, Unsupported, largest
from .explicit_forms import as_spline
from .extrema import extremum
from .splines import Region, Spline
from .tables import coordinates, rank, reshaped

if TYPE_CHECKING:
    from .batch import Batch

SLACK = 1e-11
"""Two values whose relative difference is below this count as equal."""


def sides(batch: Batch, comparison: Term, scope: Scope) -> tuple[Array, Array]:
    """Right minus left, or for an equation minus their distance; and the size of what was added up to get there."""
    left, right = comparison.args
    if not left.sort.is_linear and left.sort.kind != "element":
        raise Unsupported(f"an equation whose sides are each {left.sort}")
    gap, own = batch(right, scope) - batch(left, scope), rank(left.sort)
    if isinstance(gap, int):
        return -abs(gap) if comparison.op == "eq" else gap, 1
    scale = sum(largest(batch(part, scope), own) for part in (*_summands(left), *_summands(right)))
    return -largest(gap, own) if comparison.op == "eq" else gap, scale + 1e-3


@lru_cache(maxsize=4096)
def _summands(term: Term) -> tuple[Term, ...]:
    return tuple(part for arg in term.args for part in _summands(arg)) if term.op in ("add", "neg") else (term,)


def margin(batch: Batch, term: Term, scope: Scope) -> Array:
    match term:
        case Term("le" | "lt" | "eq"):
            gap, scale = sides(batch, term, scope)
            return gap / scale + (-SLACK if term.op == "lt" else SLACK)
        case Term("and", parts):
            found = 1.0
            for part in parts:
                found = np.minimum(found, batch(part, scope))
                if np.ndim(found) == 0 and found < 0:
                    break
            return found
        case Term("or", parts):
            return reduce(np.maximum, (batch(part, scope) for part in parts), -1.0)
        case Term("implies", (condition, conclusion)):
            applies = batch(condition, scope)
            if np.ndim(applies) == 0:
                return batch(conclusion, scope) if applies > 0 else 1.0
            return np.where(applies > 0, batch(conclusion, scope), 1.0)
        case Term("member", (point, collection)):
            x, region = batch(point, scope), batch(collection, scope)
            if isinstance(region, Closure):
                return region(x, scope.axes)
            return region.room(coordinates(x, point.sort)) + (-SLACK if region.is_open else SLACK)
        case Term("exists", (x, _)) if (problem := minimised(term)) is not None and x.sort.kind in ("real", "vector"):
            point = extremum(batch, *problem, scope, np.zeros(batch.shape(x.sort) or (1,)))[0]
            inside = batch(In(x, problem[1]), Scope(x, point, scope))
            return np.where((inside > 0) & np.isfinite(largest(point, rank(x.sort))), 1.0, -1.0)
        case Term("exists", (variable, body)):
            parts = body.args if body.op == "and" and body.args else (body,)
            return -_for_all(batch, Quantified((variable,), parts[:-1], Not(parts[-1])), scope)
        case Term("forall"):
            return _for_all(batch, quantified(term), scope)
    return _property(batch, term, scope)


def bindings(batch: Batch, variables: tuple[Term, ...], guards: tuple[Term, ...], scope: Scope) -> Iterator[Scope]:
    """Every value of some integers and elements, within the limits that the guards set."""
    if not variables:
        yield scope
        return
    variable, rest = variables[0], variables[1:]
    if is_sample(variable.sort):
        elements, size = tuple(range(1, batch.sizes[variable.sort.parts[1].parts[0]] + 1)), batch.sample_length()
        batch.spend(len(elements) ** min(size, 30) * 10)
        for sample in every_sample(elements, size):
            yield from bindings(batch, rest, guards, Scope(variable, sample, scope))
        return
    if variable.sort == INTEGER:
        hidden = [s for guard in guards for s in guard.free if s in rest]
        low, high = batch.ends(limits(variable, guards, hidden), scope)
        low = 0 if low is None else low
        high = max(low + 1, batch.horizon) if high is None else high
    else:
        low, high = 1, batch.sizes[variable.sort.parts[0]]
    batch.spend((high - low) / 2)
    for k in range(low, high + 1):
        yield from bindings(batch, rest, guards, Scope(variable, k, scope))


@lru_cache(maxsize=64)
def _probes(shapes: tuple[tuple[int, ...], ...], depth: int) -> list[Array]:
    """Near and far points. Those of an inner quantifier reach further, so that it can answer the outer one."""
    far = 1000.0 ** (depth + 1)
    line = [0, *(s * x for x in (1 / far, 0.1, 0.3, 0.55, 0.8, 1, 1.4, 2, 2.6, 4, 12, far) for s in (1, -1))]
    if len(shapes) == 1 and np.prod(shapes[0]) == 1:
        return [np.reshape(line, (-1, *shapes[0]))]
    rng = np.random.default_rng(0)
    reach = np.resize([1, 0.3, 1, 3, 1, far], 48)
    near = [rng.choice(line[:1] + line[3:-4], (48, *shape)) for shape in shapes]
    return [(points.T * reach).T for points in near]


def _points(batch: Batch, variables: list[Term], statement: Term, scope: Scope) -> list[Array]:
    """The usual probes, and on the line the places where a function of the statement turns or bends."""
    shapes = tuple(batch.shape(variable.sort) for variable in variables)
    usual = [batch.along_new_axis(p, scope, len(s)) for p, s in zip(_probes(shapes, scope.axes), shapes, strict=True)]
    if scope.axes or not variables or any(np.prod(shape) != 1 for shape in shapes):
        return usual
    functions = [batch(s, scope) for s in statement.free if s.sort.kind == "function" and s not in variables]
    special = [x for f in functions if isinstance(f, Spline) and f.linear.shape[-1] == 1 for x in f.landmarks()]
    if not special:
        return usual
    table = arrays.stacked([*special, np.zeros(batch.rows)])
    # Later variables sit just beside the first, which tests what happens across a knot.
    beside = [(table + 0.02 * k).reshape(*table.shape, *shape) for k, shape in enumerate(shapes)]
    return [np.concatenate([np.broadcast_to(a, (len(a), *b.shape[1:])), b]) for a, b in zip(usual, beside, strict=True)]


def _inside(batch: Batch, variable: Term, points: Array, guards: tuple[Term, ...], scope: Scope) -> Array:
    """Move the probes into the set that they range over, which they might otherwise all miss."""
    for guard in guards:
        if guard.op == "member" and guard.args[0] is variable and guard.args[1].op == "symbol":
            region, flat = batch(guard.args[1], scope), coordinates(points, variable.sort)
            if isinstance(region, Region) and variable.sort.kind != "matrix":
                return reshaped(region.nearest(flat), batch.shape(variable.sort))
    return points


def _for_all(batch: Batch, claim: Quantified, scope: Scope) -> Array:
    discrete = tuple(filter(is_discrete, claim.variables))
    real = [variable for variable in claim.variables if not is_discrete(variable)]
    if not all(variable.sort.is_linear for variable in real):
        raise Unsupported(f"a statement about every {real[-1].sort.kind}")
    guards = tuple(guard for guard in claim.guards if set(real).isdisjoint(guard.free))
    found = 1.0
    for inner in bindings(batch, discrete, guards, scope):
        for variable, points in zip(real, _points(batch, real, claim.statement, inner), strict=True):
            inner = Scope(variable, _inside(batch, variable, points, claim.guards, inner), inner, scope.axes + 1)
        here = batch(claim.statement, inner)
        # A probe where the statement has no value, such as a kink or an overflow, says nothing.
        found = np.minimum(found, np.fmin.reduce(here) if np.ndim(here) > scope.axes + 1 else here)
    return found


def _has_gradient(batch: Batch, f: Term, scope: Scope) -> Array:
    """Positive if the rules of calculus apply at every probe, and otherwise NaN."""
    if f.op != "lambda":
        raise Unsupported(f"whether {f} is differentiable")
    try:
        condition = slope(*f.args)[1]
    except NotDifferentiated as error:
        raise Unsupported(f"the derivative of {error}") from error
    return np.where(batch(ForAll(f.args[0], condition), scope) > 0, 1.0, np.nan)


def _property(batch: Batch, statement: Term, scope: Scope) -> Array:
    name, subject = statement.data, statement.args[0]
    match name:
        case "PositiveSemidefinite" | "PositiveDefinite":
            a = batch(subject, scope)
            scale = sum(largest(batch(part, scope), 2) for part in _summands(subject)) + 1e-3
            skew = largest(a - arrays.transposed(a), 2) / scale
            least = arrays.least_eigenvalue(a) / scale + (SLACK if name == "PositiveSemidefinite" else -SLACK)
            return np.where(skew > SLACK, -skew, least)
        case "Invertible":
            a = batch(subject, scope)
            return np.abs(arrays.determinant(a)) / (np.prod(arrays.length(a), -1) + 1e-30) - 1e-12 + 0 * largest(a, 2)
        case "PositiveSpectrum":
            values = arrays.eigenvalues(batch(subject, scope))
            return np.where(largest(values.imag, 1) > 1e-7, -1.0, values.real.min(-1) - 1e-7)
        case "Continuous" | "Differentiable" | "TwiceDifferentiable":
            order = PROPERTIES[name].derivatives or 0
            try:
                rough = [hinge for hinge in as_spline(batch, batch(subject, scope)).hinges if hinge.degree <= order]
            except Unsupported:
                return _has_gradient(batch, subject, scope)
            return reduce(np.minimum, (SLACK - np.abs(h.weight) * largest(h.direction, 1) for h in rough), 1.0)
        case "Closed" | "Finite" if name == "Closed" or subject.sort.parts[0].kind in ("element", "integer"):
            if subject.op == "set_of" and subject.sort.parts[0].kind in ("real", "vector"):
                return 1.0 if all(node.op not in ("lt", "not") for node in subterms(subject)) else np.nan
            return 1.0
    meaning = definition(statement)
    if meaning is None:
        raise Unsupported(f"the statement that {statement}")
    return batch(plain(meaning), scope)
