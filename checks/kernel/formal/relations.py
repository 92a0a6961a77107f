"""Relations between forms, and the only ways in which one may be traded for another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from .binders import BINDERS, aggregate, bound_in, expectation, is_random, opened, substituted, telescoped
from .calculus import derivative, is_chain_rule
from .effort import spend
from .forms import (
    ONE,
    ZERO,
    Atom,
    Form,
    NoForm,
    Traits,
    base,
    dot,
    inverse,
    monomial,
    power,
    product,
    symbol,
    total,
    transpose,
    vanishes,
)
from .functions import exp, largest, log, matrix_inverse, rounded, trace
from .integrals import from_zero, integrated
from .signs import Known, is_positive, sign


@dataclass(frozen=True)
class Relation:
    """`form` compared with 0, for all values of the variables."""

    form: Form
    sign: Literal["=", "≥", ">"]
    variables: frozenset[Atom] = frozenset()

    def is_evident(self, known: Known) -> bool:
        return (self.sign != ">" and (vanishes(self.form) or is_chain_rule(self.form))) or (
            self.sign != "=" and is_positive(self.form, known, self.sign == ">")
        )


def consequences(fact: Relation, known: Known) -> Iterator[Relation]:
    """What a fact says in other words."""
    if fact.form.shape != "number" and fact.sign == "=" and (turned := transpose(fact.form)) != fact.form:
        yield replace(fact, form=turned)
    yield from _equivalents(fact, known)


def optimality(point: Form, best: Atom) -> Iterator[Relation]:
    """What it says of a point that it is an argmax."""
    variable, body = opened(best, symbol("§best", Traits(best.shape)))
    value = substituted(body, {variable.factors[0]: point})
    yield Relation(value - body, "≥", frozenset(variable.factors))
    yield Relation(bound_in("max", variable, *best.args[2:-1], body) - value, "=")
    if len(best.args) == 3:
        yield Relation(substituted(derivative(variable, body), {variable.factors[0]: point}), "=")


def differentiated(fact: Relation, variable: Atom) -> Relation:
    if fact.sign != "=" or variable not in fact.variables:
        raise NoForm
    return replace(fact, form=derivative(variable.form, fact.form))


def sufficient(goal: Relation, known: Known) -> Iterator[Relation]:
    """Simpler goals, each of which gives this one."""
    form = goal.form
    for restated in (telescoped, integrated, from_zero):
        with suppress(NoForm):
            is_useful = restated is not from_zero or sum(part.op is aggregate for part in form.atoms) > 1
            if is_useful and (new := restated(form)) != form:
                yield replace(goal, form=new)
    yield from _equivalents(goal, known)
    if goal.sign != ">":
        yield from (replace(goal, form=inside) for inside in (*_stripped(goal, known), *_termwise(form)))
    if goal.sign == "≥":
        yield from _at_best_point(goal, known)
    for part in (part for part in form.factors if part.op is inverse and goal.sign == "="):
        if any(word[:1] == (part,) for _, word in form.terms):
            yield replace(goal, form=part.args[0] * form)
        elif any(word[-1:] == (part,) for _, word in form.terms):
            yield replace(goal, form=form * part.args[0])


def _equivalents(relation: Relation, known: Known) -> Iterator[Relation]:
    """With logarithms taken, or with roots squared."""
    form = relation.form
    above = total(term for term in form.summands() if term.lead > 0)
    below = above - form
    if form.shape != "number" or not (is_positive(above, known) and is_positive(below, known)):
        return
    if any(own != int(own) and part.op is not exp for powers, _ in form.terms for part, own in powers):
        yield replace(relation, form=above * above - below * below)
    if any(part.op is exp for part in form.factors) and all(is_positive(side, known, True) for side in (above, below)):
        yield replace(relation, form=log(above) - log(below))


def _is_increasing(part: Atom) -> bool:
    """In its last argument."""
    if part.op is bound_in:
        return part.args[0] in ("max", "lim")
    return part.op in (base, exp, log, aggregate, expectation, largest, rounded, trace)


def _stripped(goal: Relation, known: Known) -> Iterator[Form]:
    """From c·W(a) − c·W(b) to a − b."""
    if len(goal.form.terms) != 2:
        return
    first, second = goal.form.summands()
    ones, others = ([p for p in one.factors if p not in two.factors] for one, two in ((first, second), (second, first)))
    if len(ones) != 1 or len(others) != 1 or ones[0].op is not others[0].op:
        return
    one, other = ones[0], others[0]
    if len(one.args) != len(other.args) or _replaced(first, one, other.form) != -second:
        return
    args, theirs = _opened(one, goal.form), _opened(other, goal.form)
    places = [n for n, (a, b) in enumerate(zip(args, theirs, strict=True)) if a != b]
    if len(places) != 1 or not isinstance(args[places[0]], Form):
        return
    is_monotone = places[0] == len(args) - 1 and _is_increasing(one)
    slope = 1 if goal.sign == "=" else is_monotone and _slope(first, one, other.form, known)
    if slope:
        yield (args[places[0]] - theirs[places[0]]).scaled(slope)


def _termwise(form: Form) -> Iterator[Form]:
    """From a sum of sums over one range, or of means, to the sum of what they are taken of."""
    for model in [part for part in form.factors if part.op in (aggregate, expectation)][:1]:
        found = []
        for term in form.summands():
            ((powers, word),) = term.terms
            sums = [p for p in term.factors if _range(p) == _range(model) and dict(powers).get(p, word.count(p)) == 1]
            if model.op is expectation:
                rest = _replaced(term, sums[0], ONE) if sums else term
                if any(map(is_random, rest.factors)):
                    return
                found.append(_replaced(term, sums[0], sums[0].args[-1]) if sums else term)
            elif sums:
                found.append(_replaced(term, sums[0], opened(sums[0], _variable(model, form))[1]))
            else:
                return
        yield total(found)


def _range(part: Atom) -> tuple[object, ...]:
    return (part.op, part.args[0], *part.args[2:-1]) if part.op in BINDERS else (part.op, *part.args[:-1])


def _at_best_point(goal: Relation, known: Known) -> Iterator[Relation]:
    """A maximum is bounded if its body is at any point, and other maxima over that set bound their bodies there."""
    maxima = sorted(part for part in goal.form.atoms if part.op is bound_in and part.args[0] == "max")
    for best in (part for part in maxima if part in goal.form.factors):
        point = _variable(best, goal.form)
        if _slope(goal.form, best, opened(best, point)[1], known) == -1:
            found = replace(goal, form=_replaced(goal.form, best, opened(best, point)[1]))
            for other in (p for p in maxima if _range(p) == _range(best) and p.args[1].shape == point.shape):
                bound = Relation(other.form - opened(other, point)[1], "≥")
                found = Rewriting(bound, other.form, lambda _: [{}], known).of(found) if other is not best else found
            yield found
            return


def _variable(part: Atom, within: Form) -> Form:
    """A name for the variable of a binder that `within` does not use."""
    taken = {each.args[0] for each in within.atoms if each.op is symbol}
    text = next(text for n in range(len(taken) + 1) if (text := f"§{n}") not in taken)
    return symbol(text, Traits(part.args[1].shape))


def _opened(part: Atom, within: Form) -> tuple[Any, ...]:
    if part.op not in BINDERS:
        return part.args
    variable, body = opened(part, _variable(part, within))
    return part.args[0], variable, *part.args[2:-1], body


def _replaced(form: Form, part: Atom, new: Form) -> Form:
    """Only where the atom lies in no other."""
    found = []
    for (powers, word), size in form.terms.items():
        kept = Form({(tuple(pair for pair in powers if pair[0] is not part), ()): size})
        own = [power(new, exponent) for each, exponent in powers if each is part]
        found.append(product([kept, *own, *(new if each is part else each.form for each in word)]))
    return total(found)


def _slope(form: Form, part: Atom, new: Form | None, known: Known) -> int:
    """1 or -1 if the form rises or falls with an atom, between its value and the new one, and otherwise 0."""
    cofactors: dict[int, Form] = {}
    for (powers, word), size in form.terms.items():
        if part in word and word != (part,):
            return 0
        if own := dict(powers).get(part, int(part in word)):
            rest = Form({(tuple(pair for pair in powers if pair[0] is not part), () if part in word else word): size})
            cofactors[own] = cofactors.get(own, ZERO) + rest
    if any(own != 1 and own == int(own) for own in cofactors):
        old = part.args[0] if part.op is base else part.form
        if not all(is_positive(value, known) for value in (old, new or ZERO)):
            return 0
    signs = {sign(rest, known) * (1 if own > 0 else -1) for own, rest in cofactors.items()}
    return signs.pop() if len(signs) == 1 else 0


Proposer = Callable[[Form], Iterable[Mapping[Atom, Form]]]
"""Values for a fact's variables that may suit a form. It is not trusted."""


def essential(pivot: Form) -> frozenset[Atom]:
    """The atoms that a form must have for a pivot to be found in it. A positive factor can be divided out."""
    kept = [part for part in pivot.factors if part.op is not symbol or not part.args[1].is_positive or part.forms]
    return frozenset(kept).union(*(part.inner for part in kept)) if kept else pivot.atoms


class Rewriting:
    """Uses a fact to get rid of one of its terms, the pivot, wherever that leaves a goal no weaker."""

    def __init__(self, fact: Relation, pivot: Form, propose: Proposer, known: Known) -> None:
        self.fact, self.pivot, self.propose, self.known = fact, pivot, propose, known
        self._needed = {part.args[0] for part in essential(pivot) - fact.variables if part.op is symbol}
        self._needed -= {text for text in self._needed if text.startswith("#")}
        self._instances: dict[object, tuple[Form, Form]] = {}

    def of(self, goal: Relation) -> Relation:
        if goal.sign == "=" != self.fact.sign:
            return goal
        self._is_strict = False
        form = self._lowered(goal.form, int(self.fact.sign != "="), goal.form, is_top=True)
        return Relation(form, "≥" if self._is_strict and goal.sign == ">" else goal.sign)

    def _concerns(self, atoms: Iterable[Atom]) -> bool:
        return self._needed <= {part.args[0] for part in atoms if part.op is symbol}

    def _lowered(self, form: Form, way: int, within: Form, is_top: bool = False) -> Form:
        """A form that is no larger if `way` is 1, no smaller if it is -1, and equal if it is 0."""
        spend(len(form.terms))
        instances = []
        for values in self.propose(form):
            if (key := tuple(values.items())) not in self._instances and values.keys() <= self.fact.variables:
                self._instances[key] = substituted(self.fact.form, values), substituted(self.pivot, values)
            if key in self._instances and len(self._instances[key][1].terms) == 1:
                instances.append(self._instances[key])
        # What a fact brings in is not rewritten again, or a recurrence would never end.
        pivots = {pivot.factors for _, pivot in instances}
        for part in [part for part in form.factors if part.inner and (part,) not in pivots]:
            if self._concerns(part.inner) and part in form.factors:
                form = self._inside(form, part, way, within)
        for fact, pivot in instances:
            form = self._eliminated(form, fact, pivot, way, is_top)
        return form

    def _inside(self, form: Form, part: Atom, way: int, within: Form) -> Form:
        slope = way and _is_increasing(part) and _slope(form, part, None, self.known)
        if way and not slope:
            return form
        args = list(_opened(part, within))
        within = within + args[1] if part.op in BINDERS else within
        new = list(args)
        if part.op is dot:
            # Its factors are rewritten one by one here, and in runs by `_eliminated`.
            new = [self._lowered(each, 0, within) for each in part.forms]
        for n, arg in enumerate(args if part.op is not dot else ()):
            is_variable = (n == 1 and part.op in BINDERS) or (n == 0 and part.op is derivative)
            if isinstance(arg, Form) and not is_variable and (not way or n == len(args) - 1 or part.op is largest):
                new[n] = self._lowered(arg, way * slope, within) if self._concerns(arg.atoms) else arg
        if new == args:
            return form
        rebuilt = (matrix_inverse if part.op is inverse else part.op)(*new)
        return _replaced(form, part, rebuilt) if not way or _slope(form, part, rebuilt, self.known) else form

    def _eliminated(self, form: Form, fact: Form, pivot: Form, way: int, is_top: bool) -> Form:
        (key,) = pivot.terms
        if key not in fact.terms or not essential(pivot) <= form.atoms and not key[1]:
            return form
        pivot = Form({key: fact.terms[key]})
        if not any(part in form.atoms for part in pivot.factors):
            return form
        if solved := self._solved(fact, pivot):
            part, cofactor = solved
            value = (pivot - fact) * power(cofactor, -1)
            if part not in form.factors:
                return form
            if not way or way == _slope(form, part, value, self.known) * sign(cofactor, self.known):
                new = _replaced(form, part, value)
                self._is_strict |= is_top and self._is_gain(form - new, fact)
                return new
            return form
        for _ in range(4):
            found = [(left, right) for term in form.summands() for left, right in _around(term, pivot)[:1]]
            if way:
                whole = total(left for left, right in found if right == ONE and left.shape == "number")
                usable = [(whole, ONE)] if whole and sign(whole, self.known) == way else []
                found = usable or [(a, b) for a, b in found if b == ONE and sign(a, self.known) == way]
                found = [(left, right) for left, right in found if left.shape == "number"]
            if not found:
                break
            gain = total(left * fact * right for left, right in found)
            self._is_strict |= is_top and self._is_gain(gain, fact)
            form -= gain
            if way or not key[1]:
                break
        return form

    def _is_gain(self, gain: Form, fact: Form) -> bool:
        """Whether it is a positive multiple of a strict fact."""
        if self.fact.sign != ">" or fact.shape != "number":
            return False
        ratios = (term * power(next(fact.summands()), -1) for term in gain.summands())
        return any(ratio * fact == gain and is_positive(ratio, self.known, True) for ratio in ratios)

    def _solved(self, fact: Form, pivot: Form) -> tuple[Atom, Form] | None:
        """The pivot as one atom times a positive number, if the fact can be solved for that atom."""
        ((powers, word),) = pivot.terms
        marked = [part for part in self.pivot.factors if not is_positive(part.form, self.known, True)]
        if len(word) > 1 or len(marked) > 1:
            return None
        parts = word or [part for part, own in powers if own == 1 and not is_positive(part.form, self.known, True)]
        parts = parts or [part for part, own in powers if own == 1]
        if len(parts) != 1 or parts[0] in (fact - pivot).factors:
            return None
        cofactor = _replaced(pivot, parts[0], ONE)
        return (parts[0], cofactor) if is_positive(cofactor.scaled(cofactor.lead), self.known, True) else None


def _around(term: Form, pivot: Form) -> list[tuple[Form, Form]]:
    """The ways to write a term as left · pivot · right, with no division by what may be 0."""
    ((powers, word),), ((needed, wanted),) = term.terms, pivot.terms
    own = dict(powers)
    if wanted and not (wanted[0] in term.atoms or transpose(wanted[0].form).factors[0] in term.atoms):
        return []
    if not all(
        own.get(part, 0) * exponent >= exponent**2 or is_positive(part.form, strictly=True) or exponent < 0
        for part, exponent in needed
    ) or not (wanted or any(part in own for part, _ in needed)):
        return []
    numbers = Form({(powers, ()): term.lead / pivot.lead}) * power(monomial(needed), -1)
    if not wanted:
        return [(numbers, monomial((), word))]
    views = [(numbers, word, ONE)]
    for part in (part for part, exponent in powers if part.op is dot and exponent >= 1):
        for parts in (part.args, [transpose(each) for each in reversed(part.args)]):
            if all(each.lone for each in parts):
                rest = numbers * power(part.form, -1)
                views.append((rest, tuple(each.factors[0] for each in parts), monomial((), word)))
    return [
        (rest * monomial((), whole[:n]), monomial((), whole[n + len(wanted) :]) * after)
        for rest, whole, after in views
        for n in range(len(whole) - len(wanted) + 1)
        if whole[n : n + len(wanted)] == wanted and (after == ONE or not n + len(wanted) < len(whole))
    ]
