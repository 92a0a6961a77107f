"""The textbook results that a goal calls for, by the way that its parts are written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations

from ..kernel.formal import binders, functions
from ..kernel.formal.forms import (
    ONE,
    Atom,
    Form,
    NoForm,
    constant,
    identity,
    inverse,
    monomial,
    power,
    symbol,
    total,
    transpose,
)
from ..kernel.formal.relations import Relation
from .letters import COUNTS
from .translation import Translator

Noticed = Mapping[tuple[str, tuple[Form, ...]], frozenset[Atom]]
MOST_NORMS = 8
_SQUARE = "a square is not negative"


def results(translator: Translator, goal: Relation) -> list[tuple[str, Relation]]:
    """Each with its name."""
    found = _inequalities(dict(translator.noticed), goal.form) if goal.sign != "=" else []
    for key, words in list(translator.letters.said.items()):
        traits = translator.letters.traits(key)
        if "orthogonal" in words and traits.shape == "matrix" and key[-1] not in "_^":
            matrix, name = symbol(key, traits), f"{key} is orthogonal"
            found += [(name, Relation(one * transpose(one) - identity(), "=")) for one in (transpose(matrix), matrix)]
            found.append((name, Relation(inverse(matrix) - transpose(matrix), "=")))
    return found


def _inequalities(noticed: Noticed, goal: Form) -> list[tuple[str, Relation]]:
    """The variables bound around a part may take any value."""
    found = {}
    norms = [(kind, *parts) for kind, parts in noticed if kind.startswith("norm")][:MOST_NORMS]
    for (kind, parts), bound in noticed.items():
        with suppress(NoForm):
            for name, form in _about(kind, parts, noticed):
                found[Relation(form, "≥", bound)] = name
    everywhere = frozenset().union(*noticed.values())
    with suppress(NoForm):
        found |= {Relation(form, "≥", everywhere): name for name, form in _between_norms(norms)}
    for part in goal.atoms:
        if part.op is symbol and part.args[0] in tuple(COUNTS) and part.args[1].is_positive:
            found[Relation(part.form - ONE, "≥")] = f"{part.args[0]} ≥ 1"
    return [(name, relation) for relation, name in found.items() if relation.form]


def _size(kind: str, form: Form) -> Form:
    return functions.absolute(form) if kind == "norm |" else functions.norm(kind.removeprefix("norm "), form)


def _about(kind: str, parts: tuple[Form, ...], noticed: Noticed) -> Iterator[tuple[str, Form]]:
    first = parts[0]
    if kind.startswith("norm"):
        if len((square := parts[1] * parts[1]).terms) > 1:
            yield _SQUARE, square
        if kind == "norm |":
            yield from (("x ≤ |x|", parts[1] + first.scaled(way)) for way in (1, -1))
        yield from _of_size(kind, first, parts[1], noticed)
    elif kind in ("square", "variance"):
        yield _SQUARE, first * first if kind == "square" else first
    elif kind == "inner" and first.shape == "column":
        inner, bound = functions.inner(*parts), functions.norm("2", first) * functions.norm("2", parts[1])
        for side in (inner, -inner, functions.absolute(inner)):
            yield "the Cauchy-Schwarz inequality", bound - side
        yield "the Cauchy-Schwarz inequality", bound * bound - inner * inner
    elif kind == "exp" and first.shape == "number":
        yield "1 + x ≤ eˣ", functions.exp(first) - first - ONE
    elif kind == "log" and first.shape == "number":
        yield "log x ≤ x − 1", first - ONE - functions.log(first)
    elif kind == "largest":
        yield from (("a maximum bounds its entries", functions.largest(*parts) - part) for part in parts)
    elif kind == "max" and first.shape == "number" and not parts[2:]:
        yield "a maximum bounds its entries", binders.bound_in("max", parts[1], first) - first
    elif kind == "mean" and first.shape == "number":
        yield from _jensen(first, parts[1], parts[2])


def _of_size(kind: str, inside: Form, size: Form, noticed: Noticed) -> Iterator[tuple[str, Form]]:
    for other, parts in noticed:
        if other == "sum" and total(parts) == inside:
            yield "the triangle inequality", total(_size(kind, part) for part in parts) - size
        elif other == "∑" and _is_multiple(inside, whole := binders.aggregate("∑", *parts[1:], parts[0])):
            yield (
                "the triangle inequality",
                binders.aggregate("∑", *parts[1:], _size(kind, parts[0])) - _size(kind, whole),
            )
        elif other == "mean" and inside == binders.expectation(parts[1], parts[2], parts[0]):
            yield "Jensen's inequality", binders.expectation(parts[1], parts[2], _size(kind, parts[0])) - size
    word = next(iter(inside.terms))[1] if len(inside.terms) == 1 else ()
    if len(word) > 1 and word[0].shape == "matrix" and kind == "norm 2":
        first, rest = word[0].form, monomial((), word[1:])
        yield "‖Ax‖ ≤ ‖A‖‖x‖", _size(kind, first) * _size(kind, rest) - _size(kind, first * rest)


def _is_multiple(form: Form, other: Form) -> bool:
    return len(form.terms) == len(other.terms) and set(other.factors) <= set(form.factors)


def _jensen(inside: Form, over: Form, given: Form) -> Iterator[tuple[str, Form]]:
    def mean(form: Form) -> Form:
        return binders.expectation(over, given, form)

    half = constant(0.5).value
    yield "Jensen's inequality", mean(inside * inside) - mean(inside) * mean(inside)
    if len(inside.terms) == 1:
        yield "Jensen's inequality", mean(functions.exp(inside)) - functions.exp(mean(inside))
        yield "Jensen's inequality", functions.log(mean(inside)) - mean(functions.log(inside))
    yield "Jensen's inequality", power(mean(inside), half) - mean(power(inside, half))


def _between_norms(norms: list[tuple]) -> Iterator[tuple[str, Form]]:
    for three in combinations(norms, 3):
        (kind, a, _), (second, b, _), (third, c, _) = three
        if kind == second == third and any(not a + b.scaled(i) + c.scaled(j) for i in (1, -1) for j in (1, -1)):
            whole = total(size for _, _, size in three)
            yield from (("the triangle inequality", whole - size.scaled(2)) for _, _, size in three)
