"""Properties that users define in their own files, such as a class of functions."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps
from inspect import signature

from ..language.sorts import TRUTH, ShapeError
from ..language.substitution import substitute
from ..language.terms import Operand, Term, as_term, make, symbol

_PLACE = re.compile(r"\{(\d)\}")


def define(phrase: str) -> Callable[[Callable[..., Term]], Callable[..., Term]]:
    """Turn a function that returns a statement into a named property.

    The phrase says how it reads, with {0}, {1}, ... for the arguments, as in "{0} is {1}-PL".
    """
    if not isinstance(phrase, str):
        raise ShapeError('say how the property reads, as in @define("{0} is {1}-PL")')
    if special := re.search(r"[\\{}$%#&_^~<>]", _PLACE.sub("", phrase)):
        raise ShapeError(f"a phrase holds words and places such as {{0}}, and {special[0]} is neither")

    def decorate(definition: Callable[..., Term]) -> Callable[..., Term]:
        name, parameters = definition.__name__, signature(definition)
        count = len(parameters.parameters)
        if set(map(int, _PLACE.findall(phrase))) != set(range(count)):
            places = ", ".join(f"{{{k}}}" for k in range(count))
            raise ShapeError(f"the phrase for {name} needs a place for each argument and no other: {places}")

        @wraps(definition)
        def state(*operands: Operand, **named: Operand) -> Term:
            try:
                call = parameters.bind(*operands, **named)
            except TypeError as error:
                raise ShapeError(f"{name}: {error}") from None
            call.apply_defaults()
            # The definition sees stand-ins, so that its bound letters cannot capture those of the arguments.
            values = {key: as_term(operand) for key, operand in call.arguments.items()}
            stand_ins = {key: symbol(f"{name}'s {key}", value.sort) for key, value in values.items()}
            call.arguments.update(stand_ins)
            meaning = as_term(definition(*call.args, **call.kwargs))
            if meaning.sort != TRUTH:
                raise ShapeError(f"the definition of {name} gives {meaning.sort}, not a statement")
            if loose := [free for free in meaning.free if free not in stand_ins.values()]:
                raise ShapeError(f"in {name}, {loose[0]} is neither an argument nor bound by ForAll or Exists")
            meaning = substitute(meaning, {stand_ins[key]: value for key, value in values.items()})
            return make("described", meaning, *values.values(), data=phrase)

        return state

    return decorate
