"""Vectors and matrices, written out entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import permutations

from .binders import aggregate, bound_in, delta, expectation, fresh, opened, rewritten
from .forms import ONE, Atom, Form, NoForm, Traits, Word, dot, identity, power, product, symbol, total, transpose, unit
from .functions import absolute, entrywise, hadamard, norm, trace

Places = tuple[Form, ...]
"""None for a number, one for a row or a column, and two for a matrix."""
_RANKS = {"number": 0, "column": 1, "row": 1, "matrix": 2}
MOST_INDICES = 4


class Entries:
    """`named` gives the entry of a symbol. A sum runs as far as a written one does over the same place of a symbol."""

    def __init__(self, named: Callable[[Atom, Places], Form | None], written: Sequence[Form]) -> None:
        self.named = named
        self.ranges: dict[tuple[str, int], tuple[Form, ...]] = {}
        for form in written:
            for part in sorted(part for part in form.atoms if part.op is aggregate and part.args[0] == "∑"):
                variable, body = opened(part)
                for slot in _slots(variable, self.of(body, self.free(body))):
                    self.ranges.setdefault(slot, part.args[2:-1])

    @staticmethod
    def free(form: Form) -> Places:
        """Names for any one of its entries."""
        return tuple(symbol(text, Traits()) for text in ("§i", "§j")[: _RANKS[form.shape]])

    def spelled_out(self, form: Form, places: Places) -> Form:
        """In a form that does not depend on how its sums were nested."""
        return total(map(_in_order, self.of(form, places).summands()))

    def of(self, form: Form, places: Places = ()) -> Form:
        return total(
            product([Form({((), ()): size}), *(power(self._number(part), own) for part, own in powers)])
            * self._word(word, places)
            for (powers, word), size in form.terms.items()
        )

    def _number(self, part: Atom) -> Form:
        return rewritten(part.form, self._of_number)

    def _of_number(self, part: Atom) -> Form | None:
        if part.shape != "number":
            return part.form
        if part.op is dot:
            return self._word(tuple(each.factors[0] for each in part.args), ())
        if part.op is trace:
            return self._over(lambda index: self.of(part.args[0], (index, index)))
        if part.op is norm and part.args[0] in ("1", "∞") and _RANKS[part.args[1].shape] == 1:
            return self._over(lambda index: absolute(self.of(part.args[1], (index,))), part.args[0] == "∞")
        return self.named(part, ()) if part.op is symbol else None

    def _over(self, body: Callable[[Form], Form], is_largest: bool = False) -> Form:
        index = fresh(ONE)
        inside = body(index)
        limits = next((self.ranges[slot] for slot in _slots(index, inside) if slot in self.ranges), ())
        return bound_in("max", index, inside) if is_largest else aggregate("∑", index, *limits, inside)

    def _word(self, word: Word, places: Places) -> Form:
        if len(word) < 2:
            return self._entry(word[0], places) if word else ONE
        first, rest = word[0], word[1:]
        own = places[: first.shape != "row"]
        if first.shape == "column":
            return self._entry(first, own) * self._word(rest, places[1:])
        return self._over(lambda k: self._entry(first, (*own, k)) * self._word(rest, (k, *places[len(own) :])))

    def _entry(self, part: Atom, places: Places) -> Form:
        if len(places) != _RANKS[part.shape]:
            raise NoForm
        if part.op is transpose:
            return self.of(part.args[0], places[::-1])
        if part.op is identity:
            return delta(places[0] - places[1])
        if part.op is unit:
            own = [place for size, place in zip(part.args[:2], part.args[2:], strict=True) if size != ONE]
            return product(delta(place - mine - ONE) for place, mine in zip(places, own, strict=True))
        if part.op is hadamard:
            return product(self.of(each, places) for each in part.args)
        if part.op in (expectation, entrywise):
            return part.op(*part.args[:-1], self.of(part.args[-1], places))
        if part.op is aggregate:
            variable, body = opened(part, fresh(part.args[1]))
            return aggregate(part.args[0], variable, *part.args[2:-1], self.of(body, places))
        found = self.named(part, places) if part.op is symbol else None
        return symbol("entry" + "(" * (1 + len(places)), Traits(), part.form, *places) if found is None else found


def _in_order(term: Form) -> Form:
    """Of all the orders in which the sums of a term could be taken, the one that sorts first."""
    body, binders = term.scaled(1 / term.lead), []
    while sums := [p for p, own in next(iter(body.terms))[0] if p.op is aggregate and p.args[0] == "∑" and own >= 1]:
        variable, inside = opened(sums[0], fresh(ONE))
        body = body * power(sums[0].form, -1) * inside
        binders.append((variable, *sums[0].args[2:-1]))
        is_tied = any(own.factors[0] in limit.atoms for own, *_ in binders for limit in binders[-1][1:])
        if len(binders) > MOST_INDICES or is_tied or len(body.terms) != 1:
            return term

    def nested(order: Sequence[tuple[Form, ...]]) -> Form:
        return reduce(lambda inside, binder: aggregate("∑", *binder, inside, reorder=False), order, body)

    return min(map(nested, permutations(binders)), key=hash).scaled(term.lead) if len(binders) > 1 else term


def _slots(index: Form, body: Form) -> list[tuple[str, int]]:
    symbols = sorted((part for part in body.atoms if part.op is symbol), key=lambda part: part.args[0])
    return [(part.args[0], n) for part in symbols for n, each in enumerate(part.forms) if each == index]
