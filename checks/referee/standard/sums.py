"""Standard results on sums, series and integrals."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from itertools import combinations

from ...kernel.formal import calculus, functions
from ...kernel.formal.binders import INFINITY, aggregate, substituted
from ...kernel.formal.forms import ONE, ZERO, Form, Traits, power, symbol, vanishes
from ...kernel.formal.functions import HALF
from .occasions import Law, Occasions, identities, inequalities

_BAR = "\u0304"
_RATE = symbol("§rate", Traits())


def _series(found: Occasions) -> Iterator[Law]:
    """By the ratio of each term to the one before."""
    for body, variable, *limits in (parts for parts in found["∑"] if len(parts) == 4 and parts[0].shape == "number"):
        (index,), (low, high) = variable.factors, limits
        if index not in body.atoms or len(body.terms) > 1:
            continue
        whole, degree = aggregate("∑", variable, *limits, body), dict(next(iter(body.terms))[0]).get(index, 0)
        if degree in (1, 2) and low in (ZERO, ONE):
            body, low = body * power(variable, -degree), ZERO
        else:
            degree = 0
        ratio = substituted(body, {index: variable + ONE}) * power(body, -1)
        start = substituted(ratio, {index: low})
        if high == INFINITY and index not in ratio.atoms and abs(ratio.value or 0) < 1:
            name, value = "the geometric series", power(ONE - _RATE, -1)
        elif not low and high == INFINITY and vanishes(ratio * (variable + ONE) - start):
            name, value = "the exponential series", functions.exp(_RATE)
        elif not low and vanishes(ratio * (variable + ONE) * high - start * (high - variable)):
            name, value = "the binomial theorem", functions.raised(ONE + _RATE * power(high, -1), high)
        else:
            continue
        for _ in range(degree):  # Each factor k is the slope in the logarithm of the ratio.
            value = _RATE * calculus.derivative(_RATE, value)
        yield Law(name, whole - substituted(body, {index: low}) * substituted(value, {_RATE.factors[0]: start}))


def _primitives(found: Occasions) -> Iterator[Law]:
    for body, variable, *limits in (parts for parts in found["∫"] if len(parts) == 4):
        for part in sorted(part for part in body.atoms if part.op is symbol and "│" in part.args[0]):
            whole = calculus.undifferentiated(part, found.letters.traits)
            ends = [substituted(whole, {variable.factors[0]: limit}) for limit in limits]
            integral = aggregate("∫", variable, *limits, calculus.derivative(variable, whole))
            yield Law("the fundamental theorem of calculus", integral - ends[1] + ends[0])


def _sample_means(found: Occasions) -> Iterator[Law]:
    barred = {unicodedata.normalize("NFD", part.args[0]): part for part in found.goal.atoms if part.op is symbol}
    for _, variable, *limits in (
        parts for parts in found["∑"] if len(parts) == 4 and parts[2] == ONE and parts[3].lone
    ):
        for key, traits in [(key, found.letters.traits(key)) for key in found.letters.keys if key[-1] in "_^"]:
            text = unicodedata.normalize("NFD", key[:-1]) + _BAR
            mean = barred.get(text) or barred.get(text + "_")
            if mean and mean.shape == traits.shape and mean.forms in ([], limits[1:]):
                whole = aggregate("∑", variable, *limits, symbol(key, traits, variable))
                yield Law(f"{mean.args[0].rstrip('_')} is the mean of the {key[:-1]}", whole - limits[1] * mean.form)


def _cauchy_schwarz(found: Occasions) -> Iterator[Law]:
    for rest in dict.fromkeys(parts[1:] for parts in found["∑"]):
        bases = [base for (base,) in found["squared"] if rest[0].factors[0] in base.atoms][:3]
        for one, other in combinations([*bases, ONE], 2):
            bound = aggregate("∑", *rest, one * one) * aggregate("∑", *rest, other * other)
            for inner in (aggregate("∑", *rest, body) for body in (one * other, functions.absolute(one * other))):
                yield from _bounded(inner, bound)


def _bounded(inner: Form, square: Form) -> Iterator[Law]:
    name = "the Cauchy-Schwarz inequality"
    yield Law(name, square - inner * inner)
    yield from (Law(name, power(square, HALF) - side) for side in (inner, functions.absolute(inner)))


SOURCES = (*identities(_series, _primitives, _sample_means), *inequalities(_cauchy_schwarz))
