"""Sums and products of numbers, columns, rows and matrices, where I, 𝟏 and 0 take the size that they meet."""

from __future__ import annotations

from functools import reduce

from ...language.build import inner, outer
from ...language.sorts import Dimension, ShapeError, Sort, dimensions
from ...language.substitution import TERM_SIZE_LIMIT, TooLarge
from ...language.terms import Term, make, number, subterms, zero
from ...language.vocabulary import Invertible
from .context import Context, Row, Value
from .syntax import Unread

LOOSE = "?"
"""The size of an I or 𝟏 that has met nothing yet."""


def resized(term: Term, size: Dimension) -> Term:
    done: dict[Term, Term] = {}

    def sized(sort: Sort) -> Sort:
        parts = (sized(part) if isinstance(part, Sort) else size if part == LOOSE else part for part in sort.parts)
        return Sort(sort.kind, tuple(parts))

    def walk(node: Term) -> Term:
        if node not in done:
            data = size if node.op == "dimension" and node.data == LOOSE else node.data
            done[node] = make(node.op, *map(walk, node.args), data=data, sort=sized(node.sort))
        return done[node]

    return walk(term)


def settled(context: Context, term: Term) -> Term:
    """Give a size to whatever is still loose."""
    if term.size > TERM_SIZE_LIMIT:
        raise TooLarge(f"with its definitions written out, the formula is past the limit of {TERM_SIZE_LIMIT} symbols")
    sizes = dict.fromkeys(
        size for node in subterms(term) for size in ([node.data] if node.op == "dimension" else dimensions(node.sort))
    )
    if LOOSE not in sizes:
        return term
    others = [size for size in sizes if size != LOOSE]
    if len(others) > 1:
        context.doubts.append("the size of an identity matrix or a vector of ones is not stated")
    return resized(term, others[0] if len(others) == 1 else context.table.dimension)


def fitted(term: Term, sort: Sort) -> Term:
    if term is number(0) and sort.is_linear:
        return zero(sort)
    if term.sort.kind == sort.kind and LOOSE in term.sort.parts and sort.is_linear:
        return resized(term, sort.parts[term.sort.parts.index(LOOSE)])
    return term


def alike(terms: list[Term]) -> list[Term]:
    shaped = [term.sort for term in terms if not term.sort.is_scalar]
    shaped.sort(key=lambda sort: LOOSE in sort.parts)
    return [fitted(term, shaped[0]) for term in terms] if shaped else terms


def _meeting(left: Term, right: Term) -> tuple[Term, Term]:
    """Settle the size along which two factors meet."""
    inside, other = left.sort.parts[-1], right.sort.parts[0]
    if inside == other or LOOSE not in (inside, other):
        return left, right
    return (resized(left, other), right) if inside == LOOSE else (left, resized(right, inside))


def transposed(value: Value) -> Value:
    if isinstance(value, Row):
        return value.column
    return Row(value) if value.sort.kind == "vector" else value if value.sort.is_scalar else value.T


def _kind(value: Value) -> str:
    return "row" if isinstance(value, Row) else "scalar" if value.sort.is_scalar else value.sort.kind


def _times(left: Value, right: Value) -> Value:
    if isinstance(left, Row):
        if isinstance(right, Row):
            raise ShapeError("cannot multiply two row vectors")
        column, other = _meeting(left.column, right) if right.sort.is_linear else (left.column, right)
        return inner(column, other) if other.sort.kind == "vector" else Row(other.T * column)
    if isinstance(right, Row):
        if left.sort.kind != "vector":
            raise ShapeError(f"cannot multiply {left.sort} and a row vector")
        return outer(left, right.column)
    return make("mul", *(_meeting(left, right) if left.sort.is_linear and right.sort.is_linear else (left, right)))


def multiplied(context: Context, factors: list[Value], dots: set[int]) -> Value:
    """`dots` has the position of each factor that is written after a `·`."""
    scalars: list[Term] = []
    pending: list[Value] = []
    dotted = False
    for position, factor in enumerate(factors):
        dotted |= position in dots
        if isinstance(factor, Term) and factor.sort.is_scalar:
            scalars.append(factor)
            continue
        if _kind(factor) == "vector":
            while pending and _kind(pending[-1]) == "matrix":
                factor = _times(pending.pop(), factor)
            if pending and _kind(pending[-1]) in ("row", "vector"):
                left = pending.pop()
                if _kind(left) == "vector" and not dotted:
                    context.doubts.append("two vectors side by side are read as their inner product")
                product = _times(left if isinstance(left, Row) else Row(left), factor)
                assert isinstance(product, Term)
                scalars.append(product)
                dotted = False
                continue
            dotted = False
        pending.append(factor)
    if not pending:
        return reduce(Term.__mul__, scalars)
    shaped = reduce(_times, pending)
    if not scalars:
        return shaped
    scale = reduce(Term.__mul__, scalars)
    return Row(scale * shaped.column) if isinstance(shaped, Row) else scale * shaped


def with_rank(a: Term, rank: Term) -> Term:
    """That the columns, or the rows, of a matrix are independent."""
    sizes = [str(size) for size in a.sort.parts] if a.sort.kind == "matrix" else []
    if str(rank.data) not in sizes:
        raise Unread("a rank is read only if it is the number of rows or of columns")
    return Invertible(a if sizes[0] == sizes[1] else a.T * a if str(rank.data) == sizes[1] else a * a.T)
