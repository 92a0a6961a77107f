"""The normal form of a sum, expectation or integral.

Linearity leaves one atom for each monomial that depends on the variable. Sums count from 1 and are shifted so that
they telescope. Nested binders take one fixed order, with sums outermost.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..language.build import FALSE, Expect, If, Sum, between, indicator
from ..language.sorts import INTEGER
from ..language.substitution import plain, rebuilt, replace, substitute
from ..language.terms import Eq, Term, number, subterms
from . import words
from .binders import canonical_variable
from .polynomial import Monomial, constant, plus, power_of, powers, single, value_of
from .signs import NONNEGATIVE, POSITIVE, UNKNOWN

if TYPE_CHECKING:
    from .algebra import Algebra
    from .words import Combination, Word

WRITTEN_OUT_LIMIT = 6
ONE = number(1)


def expand(algebra: Algebra, term: Term, may_swap: bool = True) -> Combination:
    variable, body, *limits = term.args
    if term.op == "sum":
        count = algebra.normal(limits[1] - limits[0] + 1)
        index = algebra.local(INTEGER, ONE, count)
        body = substitute(body, {variable: index if limits[0] is ONE else index + limits[0] - 1})
        term = Sum(index, ONE, count, body)
        simpler = _with_plain_limit(algebra, term)
        if simpler is None:
            simpler = _without_single_index(algebra, term)
        if simpler is not None:
            return algebra.combination(simpler)
    else:
        ordered = term.op == "integral" and algebra.decide(limits[0] <= limits[1])
        opened = algebra.local(variable.sort, *(limits if ordered else ()))
        term = rebuilt(term, [opened, substitute(body, {variable: opened}), *map(algebra.normal, limits)])
    variable, body = term.args[:2]
    total: Combination = {}
    for word, p in algebra.combination(body).items():
        moving = any(variable in factor.free for factor in word)
        # Fixed matrices stay outside a sum of vectors.
        fixed = (
            next(k for k, factor in enumerate(word) if variable in factor.free)
            if moving and term.sort.kind == "vector"
            else 0
        )
        for monomial, size in p.items():
            inside = sum(power_of(*pair) for pair in powers(monomial) if variable in algebra.atoms[pair[0]].free)
            part = _of_monomial(algebra, term, inside, word[fixed:] if moving else (), may_swap)
            part = {(word[:fixed] + rest if moving else word): size for rest, size in part.items()}
            words.add_into(algebra, total, part, {monomial - inside: size})
    return total


def _at(total: Term, index: Term | int) -> Term:
    variable, body = total.args[:2]
    return substitute(body, {variable: number(index) if isinstance(index, int) else index})


def _with_plain_limit(algebra: Algebra, total: Term) -> Term | None:
    """Write a short sum out, and bring an upper limit n ± c to n."""
    index, body, _, count = total.args
    p = algebra.scalar(count)
    offset = int(p.get(0, 0)) - (len(p.keys() - {0}) > 1)  # from k to n, the count is n − k + 1
    if algebra.decide(count <= 0):
        return 0 * body
    if not offset or abs(offset) > WRITTEN_OUT_LIMIT or not algebra.decide(count >= 0):
        return None
    if not algebra.decide(offset <= count):
        return None
    if offset > 0:
        return Sum(index, 1, count - 1, body) + _at(total, count)
    return Sum(index, 1, count + 1, body) - _at(total, count + 1)


def _without_single_index(algebra: Algebra, total: Term) -> Term | None:
    """Split off the one term where a test j = i in the body holds."""
    index, body, low, high = total.args
    for test in subterms(body):
        if test.op != "eq" or index not in test.free or not test.args[0].sort == test.args[1].sort == INTEGER:
            continue
        slope = algebra.gap(test).get(next(iter(algebra.scalar(index))))
        if slope not in (1, -1):
            continue
        special = algebra.normal(index - int(slope) * (test.args[1] - test.args[0]))
        elsewhere = Sum(index, low, high, replace(body, {test: FALSE}))
        if index not in special.free and elsewhere is not total:
            return elsewhere + indicator(between(low, special, high)) * (_at(total, special) - _at(elsewhere, special))
    return None


def _of_monomial(algebra: Algebra, whole: Term, monomial: Monomial, word: Word, may_swap: bool) -> Combination:
    variable, _, *limits = whole.args
    factor = algebra.written(single(monomial))
    body = words.chained([factor, *word] if monomial or not word else word)
    term = rebuilt(whole, [variable, body, *limits])
    simpler = _closed_form(algebra, term, monomial, word)
    if simpler is None and whole.op == "sum":
        simpler = _shifted(algebra, term)
    swapped, tied = (None, False) if word else _swapped(algebra, term, monomial)
    if simpler is None and not tied:
        simpler = swapped
    if simpler is None and limits[0].op == "iid":
        simpler = _over_single_draws(algebra, term)
    if simpler is not None:
        return algebra.combination(simpler)
    own = _atom(algebra, term, UNKNOWN if word else algebra.signs.of_monomial(monomial))
    if swapped is not None and may_swap:
        other = expand(algebra, swapped, may_swap=False)
        if len(other.get((), {})) == 1:
            return min(own, other, key=lambda choice: min(choice.get((), {0: 0})))
    return own


def _atom(algebra: Algebra, term: Term, sign: int) -> Combination:
    variable, body, *limits = term.args
    renamed = canonical_variable(variable, body)
    atom = rebuilt(term, [renamed, algebra.normal(substitute(body, {variable: renamed})), *limits])
    if not term.sort.is_scalar:
        return {(atom,): constant(1)}
    if term.op == "sum" and not algebra.decide(limits[0] <= limits[1]):
        sign = min(sign, NONNEGATIVE)
    if term.op == "integral":
        sign = min(sign, algebra.sign(limits[1] - limits[0]))
    return {(): algebra.atom(atom, min(sign, POSITIVE))}


def _closed_form(algebra: Algebra, term: Term, monomial: Monomial, word: Word) -> Term | None:
    variable, _, *limits = term.args
    pairs = powers(monomial)
    if word or len(pairs) > 1 or (pairs and (algebra.atoms[pairs[0][0]] is not variable or pairs[0][1] < 0)):
        return None
    degree = pairs[0][1] if pairs else 0
    if term.op == "integral":
        return (limits[1] ** (degree + 1) - limits[0] ** (degree + 1)) / (degree + 1)
    if term.op == "expect":
        return None if degree else ONE
    n = limits[1]
    if degree > 3 or not algebra.decide(n >= 0):
        return None
    triangle = n * (n + 1) / 2
    return [n, triangle, triangle * (2 * n + 1) / 3, triangle**2][degree]


def _shifted(algebra: Algebra, total: Term) -> Term | None:
    """Move the index by one, towards the form whose earliest entry of a sequence is the index itself.

    A lone root, logarithm or reciprocal counts as a sequence.
    """
    index, body, low, count = total.args
    positions = [node.args[1] for node in subterms(body) if node.op == "apply" and node.args[1].free == (index,)]
    positions += [body.args[-1]] if body.op in ("sqrt", "log", "div") and not positions else []
    gaps = (plus(algebra.scalar(p), algebra.scalar(index), -1) for p in positions if p.sort == INTEGER)
    earliest = min((offset for offset in map(value_of, gaps) if offset is not None), default=0)
    if not 0 < abs(earliest) <= WRITTEN_OUT_LIMIT or not algebra.decide(count >= 0):
        return None
    if earliest > 0:
        return Sum(index, low, count, _at(total, index - 1)) + _at(total, count) - _at(total, 0)
    return Sum(index, low, count, _at(total, index + 1)) + _at(total, 1) - _at(total, count + 1)


def rank(term: Term) -> tuple[int, list[tuple[int, int]]]:
    """Binders of lower rank go outside."""
    kind = "iid" if term.args[2].op == "iid" else term.op
    return ("sum", "iid", "expect", "integral").index(kind), [limit.key for limit in term.args[2:]]


def _swapped(algebra: Algebra, term: Term, monomial: Monomial) -> tuple[Term | None, bool]:
    """The same value with an inner binder of no higher rank outermost, and whether the ranks are tied."""
    variable, _, *limits = term.args
    movable = [
        (index, atom)
        for index, exponent in powers(monomial)
        if exponent > 0
        and (atom := algebra.atoms[index]).op in words.AGGREGATES
        and rank(atom) <= rank(term)
        and not any(variable in limit.free for limit in atom.args[2:])
    ]
    if not movable:
        return None, False
    index, atom = min(movable, key=lambda pair: rank(pair[1]))
    other = algebra.local(atom.args[0].sort)
    inside = rebuilt(term, [variable, algebra.written(single(monomial - power_of(index))) * _at(atom, other), *limits])
    return rebuilt(atom, [other, inside, *atom.args[2:]]), rank(atom) == rank(term)


def _over_single_draws(algebra: Algebra, term: Term) -> Term | None:
    """A mean over a sample that reads only a few entries is a mean over that many independent draws."""
    sample, body, law = term.args
    entries = [node for node in subterms(body) if node.op == "apply" and node.args[0] is sample]
    indices = [entry.args[1] for entry in entries]
    draws = {entry: algebra.local(entry.sort) for entry in entries}
    independent = replace(body, draws)
    if sample in independent.free or any(sample in index.free for index in indices):
        return None
    for draw in draws.values():
        independent = Expect(draw, law.args[0], independent)
    if all(algebra.decide(Eq(i, j)) is False for k, i in enumerate(indices) for j in indices[:k]):
        return independent
    if len(entries) > 2:
        return None
    return plain(If(Eq(*indices), Expect(sample, law, replace(body, {entries[1]: entries[0]})), independent))
