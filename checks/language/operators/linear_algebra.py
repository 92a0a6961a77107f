"""Products and norms of vectors, and the functions of a matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..printer import Binding, Piece, Printer
from ..registry import Operator, Shape, Sorts, Weights, register
from ..sorts import REAL, matrix, vector
from ..terms import Term, make
from .common import enclosed, has, nonzero, times

if TYPE_CHECKING:
    from ..calculus import Pullback


def _kinds(sorts: Sorts) -> list[str]:
    return [sort.kind for sort in sorts]


def _measures(kind: str) -> Shape:
    return lambda sorts: REAL if _kinds(sorts) == [kind] else None


def _is_square(sorts: Sorts, *others: str) -> bool:
    """Whether the arguments are a square matrix and then things of these kinds."""
    return _kinds(sorts) == ["matrix", *others] and sorts[0].parts[0] == sorts[0].parts[1]


def _transposed(out: Printer, term: Term) -> Piece:
    return Piece(out.at(term, Binding.ATOM) + out.form(("ᵀ", r"^{{\top}}")), Binding.POWER)


def _show_inner(out: Printer, term: Term) -> Piece:
    """Coordinates take square brackets, since a subscript already picks a member of a sequence."""
    match term.args:
        case (Term("basis", (row,)), Term("mul", (whole, Term("basis", (column,))))) if whole.sort.kind == "matrix":
            index = f"{out.at(row)}, {out.at(column)}"
        case (whole, Term("basis", (position,))):
            index = out.at(position)
        case _:
            return enclosed("⟨{}, {}⟩", r"\left\langle {}, {}\right\rangle ")(out, term)
    return Piece(out.form(("{}[{}]", r"{}\left[{}\right]"), out.at(whole, Binding.ATOM), index))


register(
    Operator(
        "inner",
        lambda sorts: REAL if _kinds(sorts) == ["vector"] * 2 and sorts[0] == sorts[1] else None,
        _show_inner,
        verb="take the inner product of",
        derivative=lambda term, w, chain: [(a, times(w, b)) for a, b in (term.args, term.args[::-1])],
        on_numbers="mul",
    ),
    Operator(
        "outer",
        lambda sorts: matrix(*sorts[0].parts, *sorts[1].parts) if _kinds(sorts) == ["vector"] * 2 else None,
        lambda out, term: out.product(out.piece(term.args[0]), _transposed(out, term.args[1])),
        derivative=lambda term, w, chain: [(term.args[0], w * term.args[1]), (term.args[1], w.T * term.args[0])],
    ),
)


def _norm_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(nonzero(a))
    return [(a, times(w, a / term))]


register(
    Operator(
        "norm",
        _measures("vector"),
        enclosed("‖{}‖", r"\left\|{}\right\|"),
        derivative=_norm_rule,
        on_numbers="abs",
        triggers=True,
    ),
    Operator(
        "norm1",
        _measures("vector"),
        enclosed("‖{}‖₁", r"\left\|{}\right\|_{{1}}"),
        kinked=True,
        triggers=True,
        specialised=True,
    ),
    Operator(
        "norm_inf",
        _measures("vector"),
        enclosed("‖{}‖_∞", r"\left\|{}\right\|_{{\infty}}"),
        kinked=True,
        triggers=True,
        specialised=True,
    ),
    Operator(
        "spectral_norm",
        _measures("matrix"),
        enclosed("‖{}‖₂", r"\left\|{}\right\|_{{2}}"),
        triggers=True,
        specialised=True,
    ),
)


def _inverse_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(nonzero(make("det", a)))
    return [(a, -(term.T * w * term.T))]


def _determinant_rule(term: Term, w: Term, chain: Pullback) -> Weights:
    (a,) = term.args
    chain.need(nonzero(term))
    return [(a, times(w, term) * make("inverse", a).T)]


register(
    Operator(
        "transpose",
        lambda sorts: matrix(*sorts[0].parts[::-1]) if _kinds(sorts) == ["matrix"] else None,
        lambda out, term: _transposed(out, term.args[0]),
        derivative=lambda term, w, chain: [(term.args[0], w.T)],
    ),
    Operator("diag", lambda sorts: matrix(*sorts[0].parts * 2) if _kinds(sorts) == ["vector"] else None),
    Operator(
        "inverse",
        lambda sorts: sorts[0] if _is_square(sorts) else None,
        lambda out, term: Piece(out.scripted(out.piece(term.args[0]), "^", out.form("minus") + "1"), Binding.POWER),
        domain=lambda a: has("Invertible", a),
        derivative=_inverse_rule,
        triggers=True,
    ),
    Operator(
        "trace",
        lambda sorts: REAL if _is_square(sorts) else None,
        lambda out, term: out.applied("tr", term.args),
        derivative=lambda term, w, chain: [(term.args[0], w * make("identity", sort=term.args[0].sort))],
        triggers=True,
        specialised=True,
    ),
    Operator(
        "det",
        lambda sorts: REAL if _is_square(sorts) else None,
        derivative=_determinant_rule,
        triggers=True,
        specialised=True,
    ),
    Operator(
        "eigenvalue",
        lambda sorts: REAL if _is_square(sorts, "integer") else None,
        lambda out, term: out.indexed_call(("λ", r"\lambda"), term.args[1], term.args[0]),
        presumes=lambda a, index: [has("Symmetric", a)],
        rewritable=True,
        specialised=True,
    ),
    Operator(
        "eigenvector",
        lambda sorts: vector(sorts[0].parts[0]) if _is_square(sorts, "integer") else None,
        lambda out, term: out.indexed_call(("u", "u"), term.args[1], term.args[0]),
        presumes=lambda a, index: [has("Symmetric", a)],
    ),
)
