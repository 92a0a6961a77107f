"""Derivatives of forms. One that cannot be worked out stays an atom, and is tried again when its parts change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from .binders import aggregate, delta, expectation, opened, substituted
from .forms import (
    ONE,
    Atom,
    Form,
    NoForm,
    Shape,
    Traits,
    atom,
    base,
    dot,
    identity,
    inverse,
    monomial,
    power,
    product,
    symbol,
    total,
    transpose,
)
from .functions import determinant, exp, hadamard, log, matrix_inverse, trace, wave

MARKS = "_^("
"""The text of a symbol is its stem, and one of these for each lower index, upper index and argument."""
_SHAPES: dict[tuple[Shape, Shape], Shape] = {
    ("number", "column"): "column",
    ("number", "row"): "row",
    ("number", "matrix"): "matrix",
}


def stem(part: Atom) -> str:
    return str(part.args[0]).rpartition("│")[2].rstrip(MARKS)


def partial(place: int, part: Atom) -> Form:
    """The derivative of an unknown function in one of its arguments. Mixed ones commute."""
    text, traits, *args = part.args
    earlier, _, own = text.rpartition("│")
    by = args[place].shape
    shape = traits.shape if by == "number" else _SHAPES.get((traits.shape, by), "matrix")
    is_hessian = by == "column" and earlier == str(place)
    new = replace(traits, shape=shape, is_positive=False, is_symmetric=is_hessian)
    return symbol("".join(sorted(earlier + str(place))) + "│" + own, new, *args)


def undifferentiated(part: Atom, traits_of: Callable[[str], Traits]) -> Form:
    """The function that a first derivative is of, at the same arguments."""
    places, _, own = part.args[0].rpartition("│")
    if len(places) != 1:
        raise NoForm
    return symbol(own, traits_of(own.rstrip("(")), *part.forms)


def derivative(variable: Form, body: Form) -> Form:
    """A gradient has the shape of its variable."""
    by = variable.lone
    if by is None or by.op is not symbol:
        raise NoForm
    try:
        if any(part.op is symbol for part in body.atoms) and not any(_moves(part, by) for part in body.factors):
            raise NoForm  # Nobody differentiates a constant: it depends on the variable in a way that is not written.
        if by.shape == "number":
            return _change(body, by, ONE)
        step = symbol("%step", Traits(by.shape))
        return _coefficient(_change(body, by, step), step.factors[0], body.shape)
    except NoForm:
        return _undecided(by, body)


def _undecided(by: Atom, body: Form) -> Form:
    shape = body.shape if by.shape == "number" else _SHAPES.get((body.shape, by.shape), "matrix")
    return total(
        atom(derivative, shape, by.form, term.scaled(1 / term.lead)).scaled(term.lead)
        for term in body.summands()
        if term.value is None
    )


def _hides(part: Atom, by: Atom) -> bool:
    """Whether a symbol may change with the variable, apart from its arguments: by its definition, or as x with xᵢ."""
    return stem(by) in part.args[1].depends or (stem(part) == stem(by) and part.args[0] != by.args[0])


def _moves(part: Atom, by: Atom) -> bool:
    return any(p.op is symbol and (p.args[0] == by.args[0] or _hides(p, by)) for p in (part, *part.inner))


def _change(form: Form, by: Atom, step: Form) -> Form:
    """To first order, as the variable takes a step."""
    changes = {part: _of_atom(part, by, step) for part in form.factors if _moves(part, by)}
    found = []
    for (powers, word), size in form.terms.items():
        for part, own in (pair for pair in powers if pair[0] in changes):
            rest = monomial(pair for pair in powers if pair[0] is not part) * _lowered(part, own)
            found.append((rest * changes[part] * monomial((), word)).scaled(size * own))
        numbers = Form({(powers, ()): size})
        found += [numbers * each for each in _one_changed([p.form for p in word], [changes.get(p) for p in word])]
    return total(found)


def _lowered(part: Atom, own: int) -> Form:
    return monomial([(part, own - 1)]) if own != 1 else ONE


def _one_changed(parts: Sequence[Form], changes: Sequence[Form | None]) -> list[Form]:
    return [product([*parts[:n], change, *parts[n + 1 :]]) for n, change in enumerate(changes) if change]


def _of_atom(part: Atom, by: Atom, step: Form) -> Form:
    if part is by:
        return step
    if part.op is symbol:
        return _of_symbol(part, by, step)
    if part.op is aggregate:
        variable, body = opened(part)
        limits = part.args[2:-1]
        ends = [_change(limit, by, step) for limit in limits]
        if any(ends) and (part.args[0], len(limits)) != ("∫", 2):
            raise NoForm
        at_ends = (
            (substituted(body, {variable.factors[0]: limit}) * end).scaled(sign)
            for limit, end, sign in zip(limits, ends, (-1, 1), strict=False)
            if end
        )
        return aggregate(part.args[0], variable, *limits, _change(body, by, step)) + total(at_ends)
    if part.op is derivative:
        return _along(_undecided(by, part.form), part, step)
    changes = [_change(form, by, step) for form in part.forms]
    inside, change = part.forms[-1], changes[-1]
    if part.op is dot:
        return total(_one_changed(part.args, changes))
    if part.op is hadamard:
        return total(hadamard(*part.args[:n], each, *part.args[n + 1 :]) for n, each in enumerate(changes))
    if part.op in (base, transpose, trace) or (part.op is expectation and not any(changes[:-1])):
        return part.op(*part.args[:-1], change)
    if part.op is inverse:
        return -(part.form * change * part.form)
    if part.op is determinant:
        return part.form * trace(matrix_inverse(inside) * change)
    if part.op in (exp, log):
        return change * (part.form if part.op is exp else power(inside, -1))
    if part.op is wave and part.shape == "number" and part.args[0] != "sign":
        slopes = {"sin": wave("cos", inside), "cos": -wave("sin", inside), "tanh": ONE - part.form * part.form}
        return change * slopes[part.args[0]]
    raise NoForm


def _of_symbol(part: Atom, by: Atom, step: Form) -> Form:
    if _hides(part, by):
        return _along(_undecided(by, part.form), part, step)
    if part.args[0] == by.args[0]:
        if "(" in part.args[0]:
            raise NoForm
        return product(delta(own - other) for own, other in zip(part.forms, by.forms, strict=True)) * step
    changes = [_change(form, by, step) for form in part.forms]
    return total(_along(partial(place, part), part, change) for place, change in enumerate(changes) if change)


def _along(slope: Form, part: Atom, step: Form) -> Form:
    if step.shape == "number" or (part.shape, step.shape) == ("column", "column"):
        return slope * step
    if part.shape != "number":
        raise NoForm
    return trace(transpose(slope) * step)


def _coefficient(change: Form, step: Atom, shape: Shape) -> Form:
    """The gradient G in ⟨G, step⟩, or the symmetric H in H·step. Authors disagree on the layout of any other H."""
    found, turned = [], transpose(step.form).factors[0]
    for (powers, word), size in change.terms.items():
        holders = [part for part, _ in powers if step in part.inner]
        rest = Form({(tuple(pair for pair in powers if pair[0] not in holders), ()): size})
        if not holders and word[-1:] == (step,):
            found.append(rest * (monomial((), word[:-1]) if word[1:] else identity()))
            continue
        if len(holders) != 1 or holders[0].op not in (dot, trace):
            raise NoForm
        parts = holders[0].forms if holders[0].op is dot else [p.form for p in next(iter(holders[0].args[0].terms))[1]]
        if turned.form in parts:
            parts = [transpose(each) for each in reversed(parts)]
        if step.form not in parts:
            raise NoForm
        place = parts.index(step.form)
        around = parts[place + 1 :] + parts[:place]
        own = transpose(product(around) if around else identity())
        found.append(rest * (own if shape == "number" else monomial((), word) * transpose(own)))
    whole = total(found)
    if shape != "number" and (shape != "column" or whole != transpose(whole)):
        raise NoForm
    return whole


def is_chain_rule(form: Form) -> bool:
    """Whether it is ∂a/∂z less some products ∂a/∂b ⋯ ∂y/∂z. They are taken to be all the ways from z to a."""
    if len(form.terms) < 2 or not all(part.op is derivative and part.shape == "number" for part in form.factors):
        return False
    whole, *paths = sorted(form.summands(), key=lambda term: len(term.factors))
    if len(whole.factors) != 1 or whole != whole.factors[0].form.scaled(whole.lead):
        return False
    for path in paths:
        below = {part.args[1]: part.args[0] for part in path.factors}
        end, place = whole.factors[0].args
        for _ in path.factors:
            place = below.pop(place, None)
        if place != end or path != product(part.form for part in path.factors).scaled(-whole.lead):
            return False
    return True
