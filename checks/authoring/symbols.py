"""The letters that a claim in Python is written with."""

from __future__ import annotations

from ..language import sorts
from ..language.build import domain_of
from ..language.sorts import USUAL_SIZE, Dimension, Sort
from ..language.terms import Term, make, symbol


def Real(name: str) -> Term:
    return symbol(name)


def Positive(name: str) -> Term:
    """A real number above 0. Every claim that uses it gains that hypothesis."""
    return make("assuming", symbol(name), symbol(name) > 0)


def Integer(name: str) -> Term:
    return symbol(name, sorts.INTEGER)


def Count(name: str) -> Term:
    """An integer from 1 on, such as a sample size. Every claim that uses it gains that hypothesis."""
    return make("assuming", Integer(name), Integer(name) >= 1)


def Vector(name: str, size: Dimension = USUAL_SIZE) -> Term:
    return symbol(name, sorts.vector(size))


def Matrix(name: str, rows: Dimension = USUAL_SIZE, columns: Dimension = USUAL_SIZE) -> Term:
    return symbol(name, sorts.matrix(rows, columns))


def Example(name: str, space: str = "Z") -> Term:
    """A member of a set with no structure, such as a labelled example."""
    return symbol(name, sorts.element(space))


def _sort(like: Term | None, default: Sort) -> Sort:
    return default if like is None else like.sort


def Function(name: str, of: Term | None = None, to: Term | None = None) -> Term:
    """A function of things like `of` (a vector, by default) to things like `to` (a number)."""
    return symbol(name, sorts.function(_sort(of, sorts.vector()), _sort(to, sorts.REAL)))


def Point(name: str, of: Term) -> Term:
    """Something that the function `of` can be called on."""
    return symbol(name, domain_of(of).sort.parts[0])


def Loss(name: str) -> Term:
    """ℓ(w, z), for a vector w and an example z. ℓ(z) is the function of w."""
    return Function(name, of=Example("z"), to=Function("f"))


def Sequence(name: str, of: Term | None = None) -> Term:
    """Numbered things like `of` (numbers, by default)."""
    return symbol(name, sorts.sequence(_sort(of, sorts.REAL)))


def Sample(name: str) -> Term:
    return Sequence(name, of=Example("z"))


def Set(name: str, of: Term | None = None) -> Term:
    return symbol(name, sorts.subset(_sort(of, sorts.vector())))


def Distribution(name: str, of: Term | None = None) -> Term:
    return symbol(name, sorts.distribution(_sort(of, sorts.element())))
