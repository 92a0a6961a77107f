"""Standard results on probabilities and means."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.formal import functions
from ...kernel.formal.binders import INFINITY, aggregate, expectation, is_random, opened
from ...kernel.formal.forms import ONE, ZERO, Atom, Form, monomial, power, product, symbol, total
from ...kernel.formal.functions import HALF, unordered
from ...kernel.formal.signs import is_positive
from ..letters import CHANCES
from ..search import names
from .elementary import SQUARE
from .occasions import Law, Occasions, identities, inequalities

_CHANCES = (*CHANCES, "Pr", "π")
_LAWS = ("𝒩", "Gam", "Poiss")
_CASES = "total probability, given that the cases are all and do not overlap"
_DENSITY = "a distribution adds up to 1, given that the range is all of it"


def _distributions(found: Occasions) -> Iterator[Law]:
    """Only where the variable is all that the body is a distribution of."""
    for part in sorted(part for part in found.goal.atoms if part.op is aggregate and part.args[-1].lone):
        variable, body = opened(part)
        chance = body.factors[0]
        if chance.op not in (symbol, unordered) or any(p.args[0][0] == "#" for p in _symbols(body)):
            continue
        name, (first, *others) = chance.args[0].rstrip("_^("), chance.forms[-chance.args[0].count("(") :] or [ZERO]
        is_alone = not others or "label|" in names(others[0])
        is_whole = part.args[0] == "∑" or len(part.args) < 5 or part.args[2:4] == (-INFINITY, INFINITY)
        is_density = name in _CHANCES or (part.args[0] == "∫" and name.startswith("f_"))
        if first == variable and ((is_density and is_alone and is_whole) or (name in _LAWS and INFINITY in part.args)):
            yield Law(_DENSITY, part.form - ONE)


def _marginals(found: Occasions) -> Iterator[Law]:
    """A sum over the values of one of several things, or over the cases that a mean is taken in."""
    for part in sorted(part for part in found.goal.atoms if part.op is aggregate):
        variable, body = opened(part)
        joints = [each for each in body.factors if each.op is unordered and each.args[0] not in "∩∪"]
        if len(joints) != 1 or any(p.args[0][0] == "#" for p in _symbols(body)):
            continue
        cases = [event for event in joints[0].forms if variable.factors[0] in event.atoms]
        rest = (body * power(joints[0].form, -1)).lone
        if len(cases) != 1 or cases[0].lone is None or names(cases[0]) & {"≥(", ">("}:
            continue
        if body == joints[0].form and (others := [event for event in joints[0].forms if event not in cases]):
            yield Law(_CASES, part.form - unordered(*joints[0].args[:2], *others))
        is_mean = rest and rest.op is expectation and [rest.args[1]] == cases == joints[0].forms
        if rest and is_mean and variable.factors[0] not in rest.args[2].atoms:
            yield Law(_CASES, part.form - expectation(rest.args[0], ZERO, rest.args[2]))


def _symbols(form: Form) -> list[Atom]:
    return sorted(part for part in form.atoms if part.op is symbol)


def _centered(found: Occasions) -> Iterator[Law]:
    for inside, over, given in found["mean"]:
        for part in _symbols(inside):
            said = found.letters.said[found.letters.key_of(part)]
            if "centered" in said and is_random(part) and not given:
                yield Law(f"{part.args[0].rstrip('_^')} has mean 0", expectation(over, given, part.form))
            if "sign" in said and part.shape == "number":
                yield Law(f"{part.args[0].rstrip('_^')} is ±1", part.form * part.form - ONE)


def _independent(found: Occasions) -> Iterator[Law]:
    name = "independence"

    def are_independent(form: Form) -> bool:
        random = (part for part in _symbols(form) if part.args[1].is_random)
        return all("independent" in found.letters.said[found.letters.key_of(part)] for part in random)

    # Conditioning may tie independent variables together.
    for inside, over, given in (parts for parts in found["mean"] if not parts[2]):
        mean = partial(expectation, over, given)
        for (powers, word), _ in list(inside.terms.items())[:4]:
            factors = [monomial([pair]) for pair in powers if is_random(pair[0])] + [monomial((), word)] * bool(word)
            letters = [{part.args[0] for part in _symbols(each) if part.args[1].is_random} for each in factors]
            if len(factors) == 2 and letters[0].isdisjoint(letters[1]) and are_independent(product(factors)):
                yield Law(name, mean(product(factors)) - product(map(mean, factors)))
        for part in (part for part in inside.factors if part.op is functions.exp and len(inside.terms) == 1):
            ((powers, _),) = inside.terms
            for whole in (
                whole for whole in part.args[0].factors if whole.op is aggregate and are_independent(whole.form)
            ):
                variable, body = opened(whole)
                term = functions.exp(part.args[0].scaled(dict(powers)[part]) * power(whole.form, -1) * body)
                logarithm = aggregate("∑", variable, *whole.args[2:-1], functions.log(mean(term)))
                yield Law(name, mean(monomial([(part, dict(powers)[part])])) - functions.exp(logarithm))
    for (inside,) in found["spread"]:
        for body, variable, *limits in found["∑"]:
            whole = aggregate("∑", variable, *limits, body)
            if (
                body.shape == "number"
                and whole.factors
                and are_independent(body)
                and set(whole.factors) <= set(inside.factors)
            ):
                yield Law(name, _variance(whole) - aggregate("∑", variable, *limits, _variance(body)))


def _variance(form: Form) -> Form:
    mean = expectation(ZERO, ZERO, form)
    return expectation(ZERO, ZERO, form * form) - mean * mean


def _jensen(found: Occasions) -> Iterator[Law]:
    name = "Jensen's inequality"
    yield from (Law(SQUARE, _variance(inside)) for (inside,) in found["spread"] if inside.shape == "number")
    for inside, over, given in (parts for parts in found["mean"] if parts[0].shape == "number"):
        mean = partial(expectation, over, given)
        yield Law(name, mean(inside * inside) - mean(inside) * mean(inside))
        if len(inside.terms) == 1:
            yield Law(name, mean(functions.exp(inside)) - functions.exp(mean(inside)))
        # A root or a logarithm that nobody wrote would take its argument to be positive.
        if len(inside.terms) == 1 and (inside,) in found["log"]:
            yield Law(name, functions.log(mean(inside)) - mean(functions.log(inside)))
        if (
            (inside,) in found["root"]
            or is_positive(inside)
            or any(inside == size * size for *_, size in found.norms())
        ):
            yield Law(name, power(mean(inside), HALF) - mean(power(inside, HALF)))


def _markov(found: Occasions) -> Iterator[Law]:
    """For the quantity itself, its square, or an exponential of it whose mean is written."""
    for chance, quantity, level in found["tail"]:
        rising = [(quantity * quantity, level * level)] if level and level.lead > 0 else []
        said = (
            found.letters.said[found.letters.key_of(quantity.lone)]
            if quantity.lone and quantity.lone.op is symbol
            else None
        )
        is_plain = is_positive(quantity) or (said is not None and not said & {"signed", "centered"})
        rising += [(quantity, level)] * (is_plain and bool(rising))
        for (exponent,) in found["exp"] if len(quantity.terms) == 1 else ():
            rate = exponent * power(quantity, -1)
            if not any(map(is_random, rate.factors)) and is_positive(rate):
                rising.append((functions.exp(exponent), functions.exp(rate * level)))
        for inside, bound in rising:
            yield Law("Markov's inequality", expectation(ZERO, ZERO, inside) * power(bound, -1) - chance)


def _union(found: Occasions) -> Iterator[Law]:
    yield from (Law("the union bound", total(parts) - whole) for whole, *parts in found["union"])
    yield from (Law("a probability is at most 1", ONE - chance) for chance, *_ in found["tail"])


SOURCES = (*identities(_distributions, _marginals, _centered, _independent), *inequalities(_jensen, _markov, _union))
