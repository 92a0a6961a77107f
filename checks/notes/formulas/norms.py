"""Norms, absolute values, and vectors and matrices written entry by entry."""

from __future__ import annotations

from ...language import build
from ...language.build import Sum, dimension, inner, sqrt
from ...language.sorts import INTEGER, REAL, Sort, vector
from ...language.substitution import fresh
from ...language.terms import Term, make, number, symbol
from . import hints
from .arithmetic import is_euclidean, power
from .context import Context, Row, Value, rule
from .conventions import size
from .ellipses import pattern
from .names import known
from .syntax import NOTHING, Node, Unread, bare, is_letter, spelled
from .table import unstyled

ARRAY_LIMIT = 4
_MATRIX_NORMS = dict.fromkeys(("f", "fr", "fro", "frob", "hs"), "frobenius")
_MATRIX_NORMS |= dict.fromkeys(("op", "sp", "spec", "2→2"), "spectral")


@rule("norm")
def _norm(context: Context, node: Node, want: Sort | None) -> Term:
    inside, index = node.parts
    if index.parts and spelled(index)[:2] in ("ℓ_", "ℓ^", "l_", "L_", "L^"):
        index = index.parts[1] if index.kind == "power" else index.parts[0]
    if index.text == "*" or index.text.endswith("*"):
        raise Unread("dual and nuclear norms are not read")
    if node.text == "|" and bare(inside).kind == "name":
        whole = known(context, bare(inside))
        sizes = [] if whole is None else [context.table.sizes[s] for s in whole.free if s in context.table.sizes]
        if sizes and whole is not None and whole.sort.kind == "function":
            return sizes[0]
    x = context.operand(inside, vector(context.table.dimension) if node.text == "‖" else None)
    if x.sort.is_scalar and index != NOTHING:
        # It may be a weighted norm, or that of a function or a random variable. None is the absolute value.
        raise Unread("bars with a subscript are read only around a vector or a matrix")
    if x.sort.is_scalar:
        return abs(x)
    if x.sort.kind == "matrix" and node.text == "‖":
        return _matrix_norm(context, x, index)
    if x.sort.kind != "vector":
        raise Unread(f"bars around {x.sort} are not read")
    if index == NOTHING or is_euclidean(context, index):
        return build.norm(x)
    if index.kind == "infinity" or index.text == "1":
        return build.norm1(x) if index.text == "1" else build.norm_inf(x)
    if index.text == "0" or (
        index.kind == "name" and index.key not in context.table.entries and index.text not in "pq"
    ):
        raise Unread("we do not know which norm this is")
    weight = context.term(index)
    if weight.sort.kind == "matrix":
        return sqrt(inner(x, weight * x))
    context.presuppose(weight >= 1)
    i = fresh("i", INTEGER, x, weight)
    return power(Sum(i, 1, dimension(x.sort.parts[0]), power(abs(x[i]), weight)), 1 / weight)


def _matrix_norm(context: Context, a: Term, index: Node) -> Term:
    kind = _MATRIX_NORMS.get(unstyled(spelled(index)).lower())
    if kind is None and index != NOTHING and index.text != "2":
        raise Unread("of the matrix norms, only the spectral and the Frobenius norm are read")
    if kind is None and hints.FROBENIUS in context.table.hints and index != NOTHING:
        kind = "spectral"
    kind = kind or context.table.matrix_norm or context.choose(("norm",), ("spectral", "frobenius"), fair=True)
    return build.spectral_norm(a) if kind == "spectral" else build.norm(a)


@rule("tuple")
def _tuple(context: Context, node: Node, want: Sort | None) -> Term:
    if any(entry.kind == "dots" for entry in node.parts):
        run = pattern(node.parts)
        if run.first.text != "1":
            raise Unread("coordinates are counted from 1")
        i, length = symbol(run.index.key, INTEGER), size(run.last)
        with context.binding(run.index.key, i):
            return Sum(i, 1, dimension(length), _entry(context, run.entry) * build.basis(i, length))
    length = len(node.parts)
    return _combination([(_entry(context, part), build.basis(n, length)) for n, part in enumerate(node.parts, 1)])


@rule("array")
def _array(context: Context, node: Node, want: Sort | None) -> Value:
    rows = [row.parts for row in node.parts]
    if len({len(row) for row in rows}) != 1 or max(len(rows), len(rows[0])) > ARRAY_LIMIT:
        raise Unread(f"a matrix is read entry by entry only up to {ARRAY_LIMIT} full rows and columns")
    others = [entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j]
    if len(rows) == len(rows[0]) > 1 and all(entry.kind == "dots" or entry.text == "0" for entry in others):
        return build.diag(context.term(Node("tuple", "", tuple(row[i] for i, row in enumerate(rows)))))
    if len(rows) == 1 or len(rows[0]) == 1:
        column = context.term(Node("tuple", "", tuple(entry for row in rows for entry in row)))
        return Row(column) if len(rows) == 1 else column
    return _combination(
        [
            (_entry(context, entry), build.outer(build.basis(i, len(rows)), build.basis(j, len(row))))
            for i, row in enumerate(rows, 1)
            for j, entry in enumerate(row, 1)
        ]
    )


def _entry(context: Context, node: Node) -> Term:
    guesses = len(context.guesses)
    term = context.term(node, REAL)
    if not term.sort.is_scalar or (is_letter(node) and len(context.guesses) > guesses):
        raise Unread("tuples and block matrices are read only when their entries are numbers")
    return term


def _combination(terms: list[tuple[Term, Term]]) -> Term:
    parts = [unit if weight is number(1) else weight * unit for weight, unit in terms if weight is not number(0)]
    return make("add", *parts) if len(parts) > 1 else parts[0] if parts else make("zero", sort=terms[0][1].sort)
