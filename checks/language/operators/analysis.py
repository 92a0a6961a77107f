"""Functions and their derivatives; sums, integrals and means; extrema and projections."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..notation import Form
from ..printer import Binding, Piece, Printer
from ..registry import Operator, Shape, Show, Sorts, Weights, register
from ..sorts import INTEGER, REAL, Sort, distribution, fits, function, matrix, sequence, subset, widened
from ..terms import Term, make
from .common import has, show_power, times

if TYPE_CHECKING:
    from ..calculus import Pullback


_NABLA = ("∇", r"\nabla ")


def _show_function(out: Printer, term: Term) -> Piece:
    match term.args:
        case (j, Term("if", (Term("eq", (k, index)), entry, Term("apply", (sample, last))))) if (
            j is k is last and j not in (*index.free, *entry.free, *sample.free)
        ):
            replaced = ("{}[{} ← {}]", r"{}\left[{} \leftarrow {}\right]")
            return Piece(out.form(replaced, out.at(sample, Binding.ATOM), out.at(index), out.at(entry)))
        case (x, Term("apply", (Term("apply") as f, last))) if x is last and x not in f.free:
            return out.piece(f)
    variable, body = term.args
    return Piece(out.form(("{} ↦ {}", r"{} \mapsto {}"), out.at(variable), out.at(body, Binding.MAP)), Binding.MAP)


def _call_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("function", (wanted, result)), given) if fits(given, wanted):
            return result
    return None


def _call_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    f, a = term.args
    if chain.variable in f.free or term.sort != REAL or not a.sort.is_linear:
        chain.give_up(term)
    slope = make("grad", f, a)
    chain.need(has("Differentiable", f))
    return [(a, times(w, slope))]


register(
    Operator(
        "lambda",
        lambda sorts: function(sorts[0], widened(sorts[1])) if len(sorts) == 2 else None,
        _show_function,
        binds=True,
    ),
    Operator(
        "apply",
        _call_shape,
        lambda out, term: out.call(term.args[0], [term.args[1]]),
        verb="form a call from",
        derivative=_call_rule,
        rewritable=True,
    ),
)


def _gradient_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("function", (wanted, Sort("real"))), given) if wanted != INTEGER and fits(given, wanted):
            return wanted if wanted.is_linear else None
    return None


def _show_gradient(out: Printer, term: Term) -> Piece:
    match term.args:
        case (Term("lambda", (t, Term("grad", (f, s)))), x) if s is t and t not in f.free:
            return out.call(f, [x], after="″")
        case (Term("lambda", (variable, body)), point) if variable is point:
            by = out.form(_NABLA).strip() + out.form.script("_", out.at(variable))
            return Piece(by + out.form("brackets", out.at(body)), Binding.POWER)
    f, x = term.args
    return out.call(f, [x], after="′") if x.sort.is_scalar else out.call(f, [x], before=out.form(_NABLA))


def _hessian_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("function", (Sort("vector", (size,)) as wanted, Sort("real"))), given) if given == wanted:
            return matrix(size, size)
    return None


def _show_hessian(out: Printer, term: Term) -> Piece:
    return out.call(term.args[0], [term.args[1]], before=out.form(_NABLA).strip() + out.form.script("^", "2"))


register(
    Operator(
        "grad",
        _gradient_shape,
        _show_gradient,
        presumes=lambda f, x: [] if f.op == "lambda" else [has("Differentiable", f)],
        derivative=lambda term, w, chain: chain.through_gradient(term, w),
        rewritable=True,
    ),
    Operator(
        "hessian",
        _hessian_shape,
        _show_hessian,
        presumes=lambda f, x: [] if f.op == "lambda" else [has("TwiceDifferentiable", f)],
        specialised=True,
    ),
)


def _series(out: Printer, sign: Form, low: str, high: Term, body: Term) -> Piece:
    limits = out.form.script("_", low) + "^" + out.form.script("_", out.at(high))[1:]  # never raised: Σ_{i=1}^m
    return Piece(f"{out.form(sign)}{limits} {out.at(body, Binding.SERIES)}", Binding.SERIES)


def _indexed(*sign: str) -> Show:
    def show(out: Printer, term: Term) -> Piece:
        index, body, low, high = term.args
        return _series(out, sign, f"{out.at(index)}={out.at(low)}", high, body)

    return show


def _is_indexed(sorts: Sorts) -> bool:
    return len(sorts) == 4 and sorts[0] == sorts[2] == sorts[3] == INTEGER


def _integral_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("real"), body, low, high) if body.is_linear and low.is_scalar and high.is_scalar:
            return widened(body)
    return None


def _show_integral(out: Printer, term: Term) -> Piece:
    variable, body, low, high = term.args
    series = _series(out, ("∫", r"\int"), out.at(low), high, body)
    return Piece(f"{series.written}{out.form('space')}d{out.at(variable)}", Binding.SERIES)


register(
    Operator(
        "sum",
        lambda sorts: widened(sorts[1]) if _is_indexed(sorts) and sorts[1].is_linear else None,
        _indexed("Σ", r"\sum"),
        binds=True,
        sympy="Sum",
    ),
    Operator(
        "product",
        lambda sorts: REAL if _is_indexed(sorts) and sorts[1].is_scalar else None,
        _indexed("∏", r"\prod"),
        binds=True,
        sympy="Product",
    ),
    Operator("integral", _integral_shape, _show_integral, binds=True, sympy="Integral"),
)


def _mean_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (variable, body, law) if body.is_linear and law == distribution(variable):
            return widened(body)
    return None


def _show_mean(out: Printer, term: Term) -> Piece:
    variable, body, law = map(out.at, term.args)
    drawn = out.form(("E", r"\mathbb{{E}}")) + out.form.script("_", out.form(("{}∼{}", r"{} \sim {}"), variable, law))
    return Piece(out.form(("{}[{}]", r"{}\left[{}\right]"), drawn, body), wordy=True)


def _sample_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("distribution", (outcome,)), Sort("integer")):
            return distribution(sequence(outcome))
    return None


register(Operator("expect", _mean_shape, _show_mean, binds=True), Operator("iid", _sample_shape, show_power))


def _extremum_shape(gives_point: bool) -> Shape:
    def shape(sorts: Sorts) -> Sort | None:
        match sorts:
            case (Sort("function", (point, Sort("real"))), domain) if domain == subset(point):
                return point if gives_point else REAL
        return None

    return shape


def _show_extremum(out: Printer, term: Term) -> Piece:
    form, (f, domain) = out.form, term.args
    where = [] if domain.op == "universe" else [out.at(domain)]
    if f.op == "lambda":
        where, f = [out.at(f.args[0]), *where], f.args[1]
    under = form.script("_", f" {form('member')} ".join(where)) if where else ""
    return Piece(f"{form('operator', term.op)}{under} {out.at(f, Binding.SERIES)}", Binding.SERIES, True)


def _attainable(f: Term, domain: Term) -> list[Term]:
    is_unspecified = domain.op == "symbol" and domain.sort.parts[0].kind == "vector"
    return [has("Closed", domain), has("Nonempty", domain)] if is_unspecified else []


def _projection_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (Sort("set", (member,)), point) if member.is_linear and fits(point, member):
            return member
    return None


register(
    Operator("inf", _extremum_shape(gives_point=False), _show_extremum, rewritable=True),
    Operator("sup", _extremum_shape(gives_point=False), _show_extremum),
    Operator("argmin", _extremum_shape(gives_point=True), _show_extremum, presumes=_attainable, rewritable=True),
    Operator(
        "project",
        _projection_shape,
        lambda out, term: out.indexed_call(("Π", r"\Pi"), *term.args),
        presumes=lambda onto, x: [has(name, onto) for name in ("ConvexSet", "Closed", "Nonempty")],
        rewritable=True,
    ),
)
