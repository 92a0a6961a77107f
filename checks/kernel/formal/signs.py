"""The signs that a form shows on its face."""

from __future__ import annotations

from .binders import aggregate, bound_in, delta, expectation
from .effort import remembered
from .forms import Atom, Form, NoForm, Word, base, cleared, content, identity, is_square, monomial, symbol, transpose
from .functions import exp, factorial, largest, log, norm, unordered

Known = frozenset[Form]
"""Forms that the notes say are not negative, as `content` leaves them."""


@remembered
def is_positive(form: Form, known: Known = frozenset(), strictly: bool = False) -> bool:
    """Wherever it is defined. Unless `strictly`, 0 counts. A matrix is positive if it is semidefinite."""
    if not form:
        return not strictly
    if all(size > 0 and _is_gram(word) and _are_positive(powers, known) for (powers, word), size in form.terms.items()):
        return not strictly or any(not word and _are_positive(powers, known, True) for powers, word in form.terms)
    if len(form.terms) == 1:
        return False
    try:
        for part, own in (pair for powers, _ in form.terms for pair in powers):
            if part.op is base and own < 0 and _is_positive(part, own, known, False):
                return is_positive(cleared(form, part, own), known, strictly)
        common, rest = content(form)
    except NoForm:
        return False
    return not strictly and rest in known and is_positive(common, known)


def sign(form: Form, known: Known = frozenset()) -> int:
    """1 if it is not negative, -1 if it is not positive, and 0 if that does not show."""
    return 1 if is_positive(form, known) else -1 if is_positive(-form, known) else 0


def _is_gram(word: Word) -> bool:
    if not word or word[0].op is identity:
        return True
    return len(word) % 2 == 0 and transpose(monomial((), word[: len(word) // 2])) == monomial(
        (), word[len(word) // 2 :]
    )


def _are_positive(powers: tuple[tuple[Atom, int], ...], known: Known, strictly: bool = False) -> bool:
    return all(_is_positive(part, own, known, strictly) for part, own in powers)


def _is_positive(part: Atom, own: int, known: Known, strictly: bool) -> bool:
    strictly = strictly and own > 0  # A denominator is not 0.
    if part.op in (exp, factorial) or (part.op in (symbol, unordered) and part.args[1].is_positive):
        return True
    if part.op is base and is_positive(part.args[0], known, strictly):
        return True
    if part.op is log and part.args[0].value is not None:
        return bool(part.args[0].value > 1)
    if part.op is largest:
        return any(is_positive(form, known, strictly) for form in part.args)
    if strictly:
        return False
    if (
        own.numerator % 2 == 0
        or own.denominator % 2 == 0
        or part.op in (norm, delta)
        or is_square(part)
        or part.form in known
    ):
        return True
    is_monotone = part.op in (aggregate, expectation) or (part.op is bound_in and part.args[0] != "argmax")
    return is_monotone and is_positive(part.args[-1], known)
