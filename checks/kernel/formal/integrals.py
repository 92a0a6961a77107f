"""Limits and definite integrals of elementary functions. What cannot be worked out stays an atom."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .binders import INFINITY, aggregate, bound_in, opened, rewritten, substituted, varies
from .calculus import derivative
from .forms import ONE, ZERO, Atom, Form, NoForm, base, monomial, power, product, total
from .functions import HALF, PI, exp, factorial, log, raised, wave
from .signs import is_positive, sign

MOST_GUESSES = 10
Terms = dict[Form, Form]
"""For each monomial in a variable, its coefficient."""


def is_elementary(form: Form, variable: Form) -> bool:
    """If so, it is continuous wherever it is defined."""
    return form.shape == "number" and all(
        part.form == variable
        or not varies(part, variable.factors[0])
        or (part.op in (base, exp, log, wave) and part.args[0] != "sign" and is_elementary(part.forms[0], variable))
        for part in form.factors
    )


def _collected(form: Form, variable: Form) -> Terms:
    found: Terms = {}
    for (powers, _), size in form.terms.items():
        moving = [pair for pair in powers if varies(pair[0], variable.factors[0])]
        own = monomial(moving)
        found[own] = found.get(own, ZERO) + monomial(pair for pair in powers if pair not in moving).scaled(size)
    return {own: coefficient for own, coefficient in found.items() if coefficient}


def _powers(term: Form) -> tuple[tuple[Atom, Any], ...]:
    return next(iter(term.terms))[0]


def limit(variable: Form, end: Form, body: Form, exists: bool = False) -> Form:
    """If it `exists`, as at the end of an integral, an exponential that may vanish there does."""
    if end == -INFINITY:
        return limit(variable, INFINITY, substituted(body, {variable.factors[0]: -variable}), exists)
    if not is_elementary(body, variable):
        return bound_in("lim", variable, end, body)
    found, rest = ZERO, ZERO
    for term, coefficient in _collected(body, variable).items():
        try:
            value = _far(term, variable, exists) if end == INFINITY else _near(term, variable, end, exists)
            found += coefficient * value
        except NoForm:
            rest += coefficient * term
    return found + bound_in("lim", variable, end, rest)


def _near(term: Form, variable: Form, end: Form, exists: bool) -> Form:
    with suppress(NoForm):
        return substituted(term, {variable.factors[0]: end})
    # A power of something that vanishes there outweighs its logarithm.
    plain = monomial(pair for pair in _powers(term) if pair[0].op is not log)
    for part, exponent in _collected(log(plain), variable).items():
        if part.lone and part.lone.op is log and not substituted(part.lone.args[0], {variable.factors[0]: end}):
            substituted(plain * raised(part.lone.args[0], -exponent), {variable.factors[0]: end})
            if _is_above_zero(exponent, exists):
                return ZERO
    raise NoForm


def _is_above_zero(form: Form, may_guess: bool) -> bool:
    return is_positive(form, strictly=True) or (may_guess and not is_positive(-form))


def _far(term: Form, variable: Form, exists: bool) -> Form:
    rate = total(part.args[0].scaled(own) for part, own in _powers(term) if part.op is exp)
    if not rate:
        degree, coefficient = _leading(term, variable)
        if degree > 0:
            raise NoForm
        return ZERO if degree else coefficient
    rates, others = _collected(rate, variable), [pair for pair in _powers(term) if pair[0].op is not exp]
    exponent = rates.pop(log(variable), ZERO)
    degree, _ = _leading(monomial(pair for pair in others if pair[0].op not in (log, wave)), variable)
    if any(part.op is wave and own < 0 for part, own in others) or any(
        each.op is exp and varies(each, variable.factors[0]) for part, _ in others for each in part.inner
    ):
        raise NoForm
    if rates:
        degree, slope = _leading(total(own * coefficient for own, coefficient in rates.items()), variable)
    else:
        degree, slope = 1, exponent + ONE.scaled(degree)
    if degree > 0 and _is_above_zero(-slope, exists):
        return ZERO
    raise NoForm


def _leading(form: Form, variable: Form) -> tuple[Any, Form]:
    """The degree and the coefficient of the power that an algebraic function comes to resemble."""
    orders: dict[Any, Form] = {}
    for term, coefficient in _collected(form, variable).items():
        degree = 0
        for part, own in _powers(term):
            if part.form != variable and part.op is not base:
                raise NoForm
            inner, scale = (1, ONE) if part.form == variable else _leading(part.args[0], variable)
            degree, coefficient = degree + inner * own, coefficient * power(scale, own)
        orders[degree] = orders.get(degree, ZERO) + coefficient
    if not orders[max(orders)]:
        raise NoForm
    return max(orders), orders[max(orders)]


def between(variable: Form, low: Form, high: Form, body: Form) -> Form:
    """Its value at the upper end, less that at the lower."""

    def at(end: Form) -> Form:
        if end in (INFINITY, -INFINITY) or is_elementary(body, variable):
            return limit(variable, end, body, exists=True)
        return substituted(body, {variable.factors[0]: end})

    return at(high) - at(low)


def integrated(form: Form) -> Form:
    """Each integral is taken to exist."""

    def rule(part: Atom) -> Form | None:
        if _is_definite(part):
            variable, body = opened(part)
            with suppress(NoForm):
                return _integral(variable, part.args[2], part.args[3], integrated(body))
        return None

    return rewritten(form, rule, lambda part: any(map(_is_definite, (part, *part.inner))))


def _is_definite(part: Atom) -> bool:
    return part.op is aggregate and part.args[0] == "∫" and len(part.args) == 5


def _integral(variable: Form, low: Form, high: Form, body: Form) -> Form:
    """Each term has a known integral, or is the slope of a guess but for simpler terms."""
    if not is_elementary(body, variable) or _has_a_pole(variable, low, high, body):
        raise NoForm
    rest, found, primitive = _collected(_without_sine_squares(body), variable), ZERO, ZERO
    for _ in range(MOST_GUESSES):
        term = max(rest, key=lambda each: _rank(each, variable))
        coefficient = rest.pop(term)
        if (known := _known(term, variable, low, high)) is not None:
            found += coefficient * known
        else:
            guess, slope = next(_fitting(term, variable), (ZERO, {term: ZERO}))
            share = coefficient * power(slope.pop(term), -1)
            primitive += share * guess
            for other, own in slope.items():
                rest[other] = rest.get(other, ZERO) - share * own
        if not (rest := {other: own for other, own in rest.items() if own}):
            found += between(variable, low, high, primitive)
            if any(part.op is bound_in and part.args[0] == "lim" for part in found.atoms):
                raise NoForm
            return found
    raise NoForm


def _has_a_pole(variable: Form, low: Form, high: Form, body: Form) -> bool:
    """Whether a denominator plainly changes its sign between the ends, where no primitive gives the integral."""
    below = {part for powers, _ in body.terms for part, own in powers if own < 0 and varies(part, variable.factors[0])}
    for denominator in (part.args[0] if part.op is base else part.form for part in below):
        ends = [substituted(denominator, {variable.factors[0]: end}) for end in (low, high)]
        if all(ends) and sign(ends[0]) * sign(ends[1]) < 0:
            return True
    return False


def _without_sine_squares(form: Form) -> Form:
    def lowered(part: Atom, own: Any) -> Form:
        if part.op is wave and part.args[0] == "sin" and own == int(own) > 1:
            return power(ONE - power(wave("cos", part.args[1]), 2), own // 2) * power(part.form, own % 2)
        return power(part.form, own)

    return total(product(lowered(*pair) for pair in powers).scaled(size) for (powers, _), size in form.terms.items())


def _rank(term: Form, variable: Form) -> tuple[Any, Any]:
    powers = _powers(term)
    return sum(own for part, own in powers if part.op in (log, wave)), dict(powers).get(variable.factors[0], 0)


def _fitting(term: Form, variable: Form) -> Iterator[tuple[Form, Terms]]:
    guesses = [term, term * power(variable, -1), term * variable, log(variable)]
    for part, _ in _powers(term):
        if part.op is wave and part.args[0] != "tanh":
            guesses.append(term * power(part.form, -1) * wave("sin" if part.args[0] == "cos" else "cos", part.args[1]))
        elif part.op is base:
            guesses += [term * part.form * power(variable, -n) for n in (0, 1)] + [log(part.args[0])]
    rank = _rank(term, variable)
    for guess in (guess for guess in guesses if guess.value is None):
        slope = _collected(_without_sine_squares(derivative(variable, guess)), variable)
        ranks = [_rank(other, variable) for other in slope if other != term]
        if term in slope and all(other < rank and other[1] >= min(0, rank[1]) for other in ranks):
            yield guess, slope


def _known(term: Form, variable: Form, low: Form, high: Form) -> Form | None:
    """The integrals of Euler and of Gauss."""
    parts = _collected(log(term), variable)
    rise, fall, rate, curve = (
        parts.pop(each, ZERO) for each in (log(variable), log(ONE - variable), variable, variable * variable)
    )
    if parts:
        return None
    if (low, high) == (ZERO, ONE) and fall and not (rate or curve):
        return factorial(rise) * factorial(fall) * power(factorial(rise + fall + ONE), -1)
    if (low, high) == (ZERO, INFINITY) and not (fall or curve) and _is_above_zero(-rate, True):
        return factorial(rise) * raised(-rate, -rise - ONE)
    is_whole = (low, high) == (-INFINITY, INFINITY)
    is_half = (low, high, rate) == (ZERO, INFINITY, ZERO)
    if (is_whole or is_half) and not (rise or fall) and _is_above_zero(-curve, True):
        width = power(-curve, -1)
        return (power(PI * width, HALF) * exp((rate * rate * width).scaled(HALF / 2))).scaled(is_whole or HALF)
    return None


def from_zero(form: Form) -> Form:
    """With the variable of each sum and integral moved to start at 0, and each finite integral scaled to end at 1."""

    def rule(part: Atom) -> Form | None:
        if part.op is not aggregate or len(part.args) != 5 or INFINITY.factors[0] in part.args[2].atoms:
            return None
        (variable, body), (kind, _, low, high, _) = opened(part), part.args
        length = high if high == INFINITY else high - low
        scale = length if kind == "∫" and high != INFINITY else ONE
        body = from_zero(substituted(body, {variable.factors[0]: low + scale * variable}))
        return scale * aggregate(kind, variable, ZERO, length if scale == ONE else ONE, body)

    return rewritten(form, rule, lambda part: any(each.op is aggregate for each in (part, *part.inner)))
