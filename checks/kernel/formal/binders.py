"""Substitution, and the operators that bind a variable or average over chance."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Set
from itertools import count

from . import forms
from .effort import remembered
from .forms import ONE, ZERO, Atom, Form, NoForm, Word, atom, constant, dot, monomial, power, product, symbol, total
from .functions import MOST_TERMS_WRITTEN_OUT, exp, log, matrix_inverse, trace

Rule = Callable[[Atom], Form | None]
_FRESH = count()


@remembered
def opened(part: Atom, variable: Form | None = None) -> tuple[Form, Form]:
    """The variable and the body of a binder. The variable gets a name that no other binder's has."""
    old = part.args[1].factors[0]
    new = variable or symbol(f"%{part.key}", old.args[1])
    return new, substituted(part.args[-1], {old: new})


def fresh(like: Form) -> Form:
    """A variable that nothing has."""
    return symbol(f"%fresh{next(_FRESH)}", forms.Traits(like.shape))


@remembered
def _closed(op: Callable[..., Form], kind: str, variable: Form, *args: Form) -> Form:
    """The variable is named by how deeply binders nest, so its old name does not matter."""
    *limits, body = args
    inside = (int(part.args[1].factors[0].args[0][1:]) for part in body.atoms if part.op in BINDERS)
    old = variable.factors[0]
    new = symbol(f"#{max(inside, default=0) + 1}", forms.Traits(old.shape))
    if any(old.args[0] in part.args[1].depends for part in body.atoms if part.op is symbol):
        raise NoForm  # A letter that hides the variable would lose it.
    return atom(op, body.shape, kind, new, *limits, substituted(body, {old: new}))


def rewritten(
    form: Form, rule: Rule, concerns: Callable[[Atom], bool] = lambda part: True, brought: Set[Atom] = frozenset()
) -> Form:
    """With each outermost atom that the rule answers for replaced. Atoms that it does not concern are skipped.

    No binder captures one of the atoms that the rule is said to bring in.
    """
    done: dict[Atom, Form | None] = {}

    def of_atom(part: Atom) -> Form | None:
        if not concerns(part):
            return None
        if (found := rule(part)) is not None:
            return found
        args = part.args
        if part.op in BINDERS:
            variable, body = opened(part)
            if variable.factors[0] in brought:
                variable, body = opened(part, fresh(variable))
            args = (args[0], variable, *args[2:-1], body)
        new = tuple(of_form(arg) if isinstance(arg, Form) else arg for arg in args)
        op = matrix_inverse if part.op is forms.inverse else part.op
        return None if all(a is b for a, b in zip(args, new, strict=True)) else op(*new)

    def of_form(whole: Form) -> Form:
        for part in whole.factors:
            if part not in done:
                done[part] = of_atom(part)
        if all(done[part] is None for part in whole.factors):
            return whole
        found = []
        for (powers, word), size in whole.terms.items():
            kept = Form({(tuple(pair for pair in powers if done[pair[0]] is None), ()): size})
            numbers = (power(new, own) for part, own in powers if (new := done[part]) is not None)
            found.append(product([kept, *numbers, *(p.form if (n := done[p]) is None else n for p in word)]))
        return total(found)

    return of_form(form)


def substituted(form: Form, values: Mapping[Atom, Form]) -> Form:
    if form.atoms.isdisjoint(values):
        return form
    brought = frozenset().union(*(value.atoms for value in values.values()))
    return rewritten(form, values.get, lambda part: part in values or not part.inner.isdisjoint(values), brought)


def varies(part: Atom, variable: Atom) -> bool:
    if part is variable or variable in part.inner:
        return True
    return any(each.op is symbol and variable.args[0] in each.args[1].depends for each in (part, *part.inner))


def _linear(body: Form, moves: Callable[[Atom], bool], wrap: Callable[[Form], Form]) -> Form:
    """Apply a linear operator term by term, with all that it does not move taken outside."""
    found = []
    for (powers, word), size in body.terms.items():
        outside = Form({(tuple(pair for pair in powers if not moves(pair[0])), ()): size})
        numbers = {part: own for part, own in powers if moves(part)}
        left, middle, right = _trimmed(word, moves)
        if not middle:
            outside, left = outside * monomial((), word), ()
        lone = next(iter(numbers)) if len(numbers) == 1 and not middle else None
        if lone and lone.op is trace and numbers[lone] == 1:
            found.append(outside * trace(_linear(lone.args[0], moves, wrap)))
            continue
        left, middle, right = _with_dots(left, middle, right, numbers, moves)
        inside = monomial((pair for pair in numbers.items() if pair[1]), middle)
        found.append(outside * (monomial((), left) * wrap(inside) * monomial((), right)))
    return total(found)


def _trimmed(word: Word, moves: Callable[[Atom], bool]) -> tuple[Word, Word, Word]:
    places = [n for n, part in enumerate(word) if moves(part)]
    return (word[: places[0]], word[places[0] : places[-1] + 1], word[places[-1] + 1 :]) if places else (word, (), ())


def _with_dots(
    left: Word, middle: Word, right: Word, numbers: dict[Atom, int], moves: Callable[[Atom], bool]
) -> tuple[Word, Word, Word]:
    """Take the fixed vectors out of inner products too: Σ (aᵀxᵢ)(xᵢᵀb) is aᵀ(Σ xᵢxᵢᵀ)b."""

    def take() -> tuple[Word, Word, Word] | None:
        options = []
        for part in (part for part, own in numbers.items() if part.op is dot and own in (1, 2)):
            for parts in (part.args, [forms.transpose(each) for each in reversed(part.args)]):
                start, rest, end = _trimmed(tuple(each.factors[0] for each in parts), moves)
                if end and all(each.lone for each in parts) and not (start and middle):
                    options.append(([each.key for each in end], part, (start, rest, end)))
        if not options:
            return None
        _, part, found = min(options, key=lambda option: option[0])
        numbers[part] -= 1
        return found

    if not right and (not middle or middle[-1].shape == "column") and (found := take()):
        left, middle, right = left or found[0], middle + found[1], found[2]
    if not left and middle and middle[0].shape == "row" and (found := take()):
        left, turned = (tuple(forms.transpose(p.form).factors[0] for p in reversed(w)) for w in (found[2], found[1]))
        middle = turned + middle
    return left, middle, right


@remembered
def aggregate(kind: str, variable: Form, *args: Form, reorder: bool = True) -> Form:
    """A sum ∑ or an integral ∫. The arguments are two limits, or one set, or none, and then the body."""
    *limits, body = args
    bound = variable.factors[0]
    if kind == "∑" and len(limits) == 2 and (size := (limits[1] - limits[0]).value) is not None:
        if size.denominator != 1 or size < -1:
            raise NoForm
        if size < MOST_TERMS_WRITTEN_OUT:
            return total(substituted(body, {bound: limits[0] + constant(n)}) for n in range(int(size) + 1))

    def wrap(inside: Form) -> Form:
        for part in (part for part in inside.factors if part.op is delta and kind == "∑"):
            for place in (variable - part.args[0], variable + part.args[0]):
                if bound not in place.atoms:
                    is_outside = len(limits) == 2 and ((place - limits[0]).value or 0) < 0
                    return ZERO if is_outside else substituted(inside, {bound: place})
        is_finite = len(limits) == 2 and not any(INFINITY.factors[0] in limit.atoms for limit in limits)
        is_finite = is_finite and not (kind == "∫" and _has_pole(bound, inside, limits))
        if is_finite and (rule := _primitive(kind, bound, inside)) is not None:
            low = limits[0] - ONE if kind == "∑" else limits[0]
            return substituted(rule, {bound: limits[1]}) - substituted(rule, {bound: low})
        own = _closed(aggregate, kind, variable, *limits, inside)
        return _exchanged(kind, variable, limits, inside, own) if reorder else own

    return _linear(body, lambda part: varies(part, bound), wrap)


INFINITY = symbol("∞", forms.Traits(is_positive=True))


def delta(difference: Form) -> Form:
    """Kronecker's. A sum that meets it is taken to run over the place where it is 1."""
    if difference.value is not None:
        return ZERO if difference else ONE
    return atom(delta, "number", difference if difference.lead > 0 else -difference)


def _has_pole(bound: Atom, body: Form, limits: list[Form]) -> bool:
    below = any(part is bound and own < 0 for powers, _ in body.terms for part, own in powers)
    return below and bool(limits[0]) and limits[0].lead < 0 < (limits[1] or ONE).lead


def _exchanged(kind: str, variable: Form, limits: list[Form], body: Form, own: Form) -> Form:
    """Of the two orders of a double sum, the one that sorts first."""
    bound = variable.factors[0]
    ((powers, word),) = body.terms
    inner = [part for part in body.factors if part.op is aggregate]
    if len(inner) != 1 or dict(powers).get(inner[0], word.count(inner[0])) != 1:
        return own
    if any(bound in limit.atoms for limit in inner[0].args[2:-1]):
        return own
    other, inside = opened(inner[0])
    spread = product(inside if p is inner[0] else power(p.form, e) for p, e in (*powers, *((p, 1) for p in word)))
    first = aggregate(kind, variable, *limits, spread, reorder=False)
    return min(own, aggregate(inner[0].args[0], other, *inner[0].args[2:-1], first, reorder=False), key=hash)


def _primitive(kind: str, bound: Atom, body: Form) -> Form | None:
    """A function whose steps, or whose slope, is a power or an exponential of the variable."""
    x = bound.form
    ((powers, word),) = body.terms
    if word or bound.shape != "number":
        return None
    if all(part is bound for part, _ in powers):
        degree = powers[0][1] if powers else 0
        if kind == "∫":
            return log(x) if degree == -1 else power(x, degree + 1).scaled(1 / constant(degree + 1).value)
        pairs = (x * (x + ONE)).scaled(constant(0.5).value)
        return {0: x, 1: pairs, 2: pairs * (x + x + ONE) * power(constant(3), -1), 3: pairs * pairs}.get(degree)
    rate = log(body) * power(x, -1) if all(part.op is exp for part, _ in powers) else x
    if any(varies(part, bound) for part in rate.factors):
        return None
    return body * (power(rate, -1) if kind == "∫" else exp(rate) * power(exp(rate) - ONE, -1))


def bound_in(kind: str, variable: Form, *args: Form) -> Form:
    """max, argmax, lim or ∏. A minimum is the negative of the maximum of the negative."""
    *limits, body = args
    bound = variable.factors[0]
    size = (limits[1] - limits[0]).value if kind == "∏" and len(limits) == 2 else None
    if size is not None and size.denominator == 1 and 0 <= size < MOST_TERMS_WRITTEN_OUT:
        return product(substituted(body, {bound: limits[0] + constant(n)}) for n in range(int(size) + 1))
    if kind == "∏" and body.shape == "number":
        return exp(aggregate("∑", variable, *limits, log(body)))
    moving = total(term for term in body.summands() if any(varies(part, bound) for part in term.factors))
    if kind == "∏" or not moving:
        return _closed(bound_in, kind, variable, *args) if kind != "lim" else body
    fixed = [(part, own) for part, own in next(iter(forms.content(moving)[0].terms))[0] if not varies(part, bound)]
    scale = monomial((part, own) for part, own in fixed if part.op is symbol and part.args[1].is_positive)
    moving *= power(scale, -1)
    scale, moving = scale.scaled(size := max(map(abs, moving.terms.values()))), moving.scaled(1 / size)
    whole = _closed(bound_in, kind, variable, *limits, moving)
    if kind == "argmax":
        return atom(bound_in, bound.shape, *whole.factors[0].args)
    return scale * whole + body - scale * moving


def is_random(part: Atom, known: frozenset[Atom] = frozenset()) -> bool:
    if part in known or (part.op is expectation and not part.args[0] and not part.args[1]):
        return False
    if part.op is expectation and not part.args[0]:
        return any(is_random(each, known) for each in part.args[1].factors)
    is_own = part.op is symbol and part.args[1].is_random
    return is_own or any(is_random(each, known) for form in part.forms for each in form.factors)


def expectation(over: Form, given: Form, body: Form) -> Form:
    """`over` tells the laws apart where there are several. `given` is the sum of what is conditioned on."""
    known = frozenset(given.factors)

    def wrap(inside: Form) -> Form:
        part = inside.lone
        if part and part.op is expectation and part.args[0] == over and known <= set(part.args[1].factors):
            return expectation(over, given, part.args[2])
        return ONE if inside == ONE else atom(expectation, inside.shape, over, given, inside)

    def moves(part: Atom) -> bool:
        return is_random(part, known) and not (part.op is expectation and part.args[:2] == (over, given))

    return _linear(body, moves, wrap)


def telescoped(form: Form) -> Form:
    """With every sum written as one from 1 to a plain limit, with the terms left over, and integrals from 0."""

    def offset(index: Form) -> int:
        return math.floor(index.terms.get(((), ()), 0))

    def rule(part: Atom) -> Form | None:
        if part.op is not aggregate or len(part.args) != 5:
            return None
        variable, body = opened(part)
        if part.args[0] == "∫":
            low, high = (aggregate("∫", variable, ZERO, end, body) if end else ZERO for end in part.args[2:4])
            return high - low
        if INFINITY.factors[0] in part.args[2].atoms:
            return None
        bound = variable.factors[0]
        indices = [arg for each in body.atoms if each.op is symbol for arg in each.forms if bound in arg.factors]
        shift = min((offset(index) for index in indices if (index - variable).value is not None), default=0)
        body = telescoped(substituted(body, {bound: variable - constant(shift)}))

        def up_to(limit: Form) -> Form:
            steps = offset(limit) if INFINITY.factors[0] not in limit.atoms else 0
            plain = INFINITY if INFINITY.factors[0] in limit.atoms else limit - constant(steps)
            if abs(steps) > MOST_TERMS_WRITTEN_OUT:
                raise NoForm
            extra = (substituted(body, {bound: plain + constant(n + 1)}) for n in range(min(steps, 0), max(steps, 0)))
            whole = aggregate("∑", variable, ONE, plain, body) if plain else ZERO
            return whole + total(extra).scaled(1 if steps > 0 else -1)

        return up_to(part.args[3] + constant(shift)) - up_to(part.args[2] + constant(shift - 1))

    return rewritten(form, rule, lambda part: any(each.op is aggregate for each in (part, *part.inner)))


BINDERS = (aggregate, bound_in)
forms.THROUGH_TRANSPOSES.update((expectation, aggregate))
