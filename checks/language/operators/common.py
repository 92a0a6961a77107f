"""Pieces that the records of several operators share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..printer import Binding, Piece, Printer
from ..registry import Shape, Show, Sorts
from ..sorts import REAL, Sort
from ..terms import Eq, Term, make, number

if TYPE_CHECKING:
    pass


def common_sort(sorts: Sorts) -> Sort | None:
    if len(set(sorts)) == 1:
        return sorts[0]
    return REAL if sorts and all(sort.is_scalar for sort in sorts) else None


def of_numbers(count: int, result: Sort | None = None) -> Shape:
    """The shape of a function of so many numbers. With no `result`, integers give an integer."""

    def shape(sorts: Sorts) -> Sort | None:
        fit = len(sorts) == count and all(sort.is_scalar for sort in sorts)
        return (result or common_sort(sorts)) if fit else None

    return shape


def enclosed(*form: str) -> Show:
    """Arguments between delimiters, in Unicode and in LaTeX."""
    return lambda out, term: Piece(out.form(form, *map(out.at, term.args)))


def show_power(out: Printer, term: Term) -> Piece:
    return Piece(out.scripted(out.piece(term.args[0]), "^", out.at(term.args[1])), Binding.POWER)


def times(left: Term, right: Term) -> Term:
    return right if left is number(1) else left if right is number(1) else left * right


def nonzero(term: Term) -> Term:
    return make("not", Eq(term, 0))


def has(name: str, *args: Term) -> Term:
    """The statement of a property."""
    return make("is", *args, data=name)
