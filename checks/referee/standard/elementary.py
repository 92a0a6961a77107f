"""Standard results on numbers, elementary functions, maxima and convexity."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from ...kernel.formal import binders, calculus, functions
from ...kernel.formal.forms import ONE, Atom, Form, identity, inverse, monomial, power, symbol, transpose
from ...kernel.formal.functions import HALF
from ...kernel.formal.signs import is_positive, sign
from ..case import TAYLOR
from ..letters import COUNTS
from .occasions import Law, Occasions, identities, inequalities

Applied = Callable[[Form], Form]
SQUARE = "a square is not negative"


def _orthogonal(found: Occasions) -> Iterator[Law]:
    for key, words in list(found.letters.said.items()):
        traits = found.letters.traits(key)
        if "orthogonal" in words and traits.shape == "matrix" and key[-1] not in "_^":
            matrix, name = symbol(key, traits), f"{key} is orthogonal"
            yield Law(name, transpose(matrix) * matrix - identity())
            if "oblong" not in words:
                yield Law(name, matrix * transpose(matrix) - identity())
                yield Law(name, inverse(matrix) - transpose(matrix))


def _waves(found: Occasions) -> Iterator[Law]:
    for part in sorted(found.goal.atoms):
        if part.op is functions.wave and part.args[0] == "cos" and part.shape == "number":
            sine = functions.wave("sin", part.args[1])
            yield Law("sin² + cos² = 1", part.form * part.form + sine * sine - ONE)


def _likelihoods(found: Occasions) -> Iterator[Law]:
    for part in sorted(found.goal.atoms):
        if part.op is binders.bound_in and part.args[0] == "argmax" and len(part.args[-1].terms) == 1:
            variable, body = binders.opened(part)
            if (
                body.lead > 0
                and body.shape == "number"
                and all(binders.varies(p, variable.factors[0]) or is_positive(p.form) for p in body.factors)
            ):
                same = binders.bound_in("argmax", variable, *part.args[2:-1], functions.log(body))
                yield Law("the logarithm is increasing", part.form - same)


def _taylor(found: Occasions) -> Iterator[Law]:
    """Only where the step says ≈, and to the order that it writes."""
    calls = [call for (call,) in found["call"] if call.lone and call.lone.op is symbol]
    for part in sorted(found.goal.atoms) if found.letters.case.goal.sign == "≈" else ():
        if part.op is symbol and part.args[0][1:2] == "│":
            place, centre = int(part.args[0][0]), calculus.undifferentiated(part, found.letters.traits)
            curvature = calculus.partial(place, part)
            for call in (call for call in calls if call.factors[0].args[0] == centre.factors[0].args[0]):
                step = call.factors[0].forms[place] - part.forms[place]
                if step and _applied(centre.factors[0], place + 2, part.forms[place] + step) == call:
                    is_curved = curvature.factors[0] in found.goal.atoms
                    slope = part.form + (curvature * step).scaled(HALF * is_curved)
                    yield Law(TAYLOR, call - centre - (transpose(slope) if slope.shape == "column" else slope) * step)


def _squares(found: Occasions) -> Iterator[Law]:
    yield from (Law(SQUARE, base * base) for (base,) in found["square"])
    for parts in found["sum"]:
        if len(parts) == 2 and all(part.shape == "number" for part in parts):
            yield Law(SQUARE, (parts[0] - parts[1]) * (parts[0] - parts[1]))


def _roots(found: Occasions) -> Iterator[Law]:
    for (inside,) in found["root"]:
        for parts in found["sum"]:
            if len(parts) == 2 and parts[0] + parts[1] == inside:
                yield Law("√(a + b) ≤ √a + √b", power(parts[0], HALF) + power(parts[1], HALF) - power(inside, HALF))


def _exponentials(found: Occasions) -> Iterator[Law]:
    for (inside,) in (parts for parts in found["exp"] if parts[0].shape == "number"):
        yield Law("1 + x ≤ eˣ", functions.exp(inside) - inside - ONE)
    for (inside,) in (parts for parts in found["log"] if parts[0].shape == "number"):
        yield Law("log x ≤ x − 1", inside - ONE - functions.log(inside))
    for base, exponent in found["power"]:
        if len(base.terms) > 1 and base.terms.get(((), ())) == 1 and sign(exponent) != -1:
            yield Law("1 + x ≤ eˣ", functions.exp((base - ONE) * exponent) - functions.raised(base, exponent))


def _counts(found: Occasions) -> Iterator[Law]:
    for part in sorted(found.goal.atoms):
        if part.op is symbol and part.args[0] in tuple(COUNTS) and part.args[1].is_positive:
            yield Law(f"{part.args[0]} ≥ 1", part.form - ONE)


def _maxima(found: Occasions) -> Iterator[Law]:
    name = "a maximum bounds its entries"
    for parts in found["largest"]:
        yield from (Law(name, functions.largest(*parts) - part) for part in parts)
    for body, variable, *limits in found["max"]:
        whole = binders.bound_in("max", variable, *limits, body)
        yield Law(name + ", given that the point is one of them" * bool(limits), whole - body)


def _convexity(found: Occasions) -> Iterator[Law]:
    """Jensen's inequality, where a convex or concave function is applied to a mean of its other arguments."""
    said = [phrase.partition(" is ") for phrase, _ in found.letters.case.properties]
    ways = {name: 1 if word == "convex" else -1 for name, _, word in said if word in ("convex", "concave")}
    for (call,) in found["call"]:
        part = call.lone
        if not (part and part.op is symbol and (way := ways.get(part.args[0].rstrip("_^(")))):
            continue
        place = len(part.args) - part.args[0].count("(")
        at = partial(_applied, part, place)
        alike = (other.lone for (other,) in found["call"] if other.lone and other.lone is not part)
        points = [other.args[place] for other in alike if other.args[0] == part.args[0]]
        for mean in (*_between(part.args[place], points, at), *_averages(part.args[place], found, at)):
            yield Law("Jensen's inequality", (mean - call).scaled(way))


def _applied(call: Atom, place: int, point: Form) -> Form:
    return call.op(*call.args[:place], point, *call.args[place + 1 :])


def _between(point: Form, others: list[Form], at: Applied) -> Iterator[Form]:
    for one, other in combinations(others, 2):
        step = one - other
        for term in list((point - other).summands())[:2] if step else ():
            for (powers, word), size in list(step.terms.items())[:2]:
                (own, own_word), weight = next(iter(term.terms.items()))
                share = Form({(own, ()): weight / size}) * power(monomial(powers), -1)
                if own_word == word and share * step == point - other and -1 not in (sign(share), sign(ONE - share)):
                    yield share * at(one) + (ONE - share) * at(other)


def _averages(point: Form, found: Occasions, at: Applied) -> Iterator[Form]:
    for body, variable, *limits in found["∑"]:
        count = power(limits[1] - limits[0] + ONE, -1) if len(limits) == 2 else None
        if count and count * binders.aggregate("∑", variable, *limits, body) == point:
            yield count * binders.aggregate("∑", variable, *limits, at(body))
    for inside, over, given in found["mean"]:
        if binders.expectation(over, given, inside) == point:
            yield binders.expectation(over, given, at(inside))


SOURCES = (
    *identities(_orthogonal, _waves, _likelihoods, _taylor),
    *inequalities(_squares, _roots, _exponentials, _counts, _maxima, _convexity),
)
