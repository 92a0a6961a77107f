"""Sums, products, maxima, integrals and limits."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.formal import binders, calculus, functions, integrals
from ...kernel.formal.forms import Form, NoForm, Traits, symbol
from ...notes.formulas.syntax import NOTHING, Node, bare, bound_names, is_letter, items, spelled
from ..case import Written
from .calls import Calls


class Binders(Calls):
    def _sides(self, written: Written) -> tuple[Form, Form]:
        """An antiderivative is checked by its slope."""
        left, right = written.sides
        if left.kind == "integral" and left.parts[2:] == (NOTHING, NOTHING) and written.sign == "=":
            variable, body = left.parts[:2]
            is_other = any(node.kind in ("integral", "expect") for node in right.walk())
            if is_letter(variable) and variable.key in right.letters and not is_other:
                slope = calculus.derivative(self.form(variable), self.form(right))
                if integrals.is_elementary(self.form(body), self.form(variable)):
                    return self.form(body), slope
        return super()._sides(written)

    def _big(self, node: Node) -> Form:
        binder, top, body = node.parts
        variables = bound_names(binder) if binder != NOTHING else _free_index(body) * (node.text in "∑∏")
        if not variables or node.text not in ("∑", "∏", "max", "min", "sup", "inf", "argmax", "argmin"):
            return self._opaque(node)
        limits = self._limits(binder, top, variables)
        if limits is None:
            # A condition picks out some of the terms, whose range is not written.
            is_single = binder.kind == "chain" and binder.parts[0].kind not in ("list", "group")
            variables = variables[:1] if is_single else variables
            if node.text == "∑":
                body = Node("product", "", (Node("condition", "", (binder, top)), body))
        way = -1 if node.text in ("min", "inf", "argmin") else 1

        def inside(rest: Sequence[Node]) -> Form:
            if not rest:
                return self.form(body).scaled(way)
            own = limits or (self.letters.ranges.get(rest[0].key, ()) if node.text in "∑∏" else ())
            ends = [self.form(end) for end in own]
            if limits is None and node.text != "∑":
                ends = [symbol(f"‹{spelled(binder)}›", Traits(), *self.bound)]
            with self._binding(rest[0]) as variable:
                found = inside(rest[1:])
                if node.text == "∑":
                    self._notice("∑", found, variable, *ends)
                    return binders.aggregate("∑", variable, *ends, found)
                if node.text in ("max", "sup", "min", "inf") and (best := self._over_ball(binder, variable, found)):
                    return best
                kind = "∏" if node.text == "∏" else "argmax" if "arg" in node.text else "max"
                if kind == "max":
                    self._notice("max", found, variable, *ends)
                return binders.bound_in(kind, variable, *ends, found)

        if "arg" in node.text and len(variables) > 1:
            return self._opaque(node)
        return inside(variables).scaled(way if "arg" not in node.text else 1)

    def _over_ball(self, binder: Node, variable: Form, body: Form) -> Form | None:
        """The maximum of a linear function over ‖w‖ ≤ r is r times a dual norm."""
        size, sign, radius = binder.parts if binder.kind == "chain" and len(binder.parts) == 3 else (NOTHING,) * 3
        dual = {"": "2", "2": "2", "1": "∞", "∞": "1"}.get(spelled(size.parts[1])) if size.kind == "norm" else None
        if not (dual and sign.text in "≤=" and is_letter(size.parts[0]) and variable.shape == "column"):
            return None
        slope = calculus.derivative(variable, body)
        is_linear = variable.factors[0] not in slope.atoms and body == functions.inner(variable, slope)
        return self.form(radius) * functions.norm(dual, slope) if is_linear else None

    def _condition(self, node: Node) -> Form:
        self.is_vague = True
        return symbol("where((", Traits(is_positive=True), *map(self.form, node.parts))

    def _limits(self, binder: Node, top: Node, variables: Sequence[Node]) -> tuple[Node, ...] | None:
        """Two ends, or a set, or none. None if the binder says something else."""
        signs = [part.text for part in binder.parts[1::2]] if binder.kind == "chain" else []
        is_plain = binder.kind != "chain" or items(binder.parts[0]) == tuple(variables)
        if binder.kind in ("nothing", "name", "list"):
            return (Node("number", "1"), top) if top != NOTHING else ()
        if signs == ["≤", "≤"] and items(binder.parts[2]) == tuple(variables):
            return binder.parts[0], binder.parts[4]
        if not is_plain or len(signs) != 1:
            return None
        end = binder.parts[2]
        if signs == ["="] and end.kind == "list" and any(part.kind == "dots" for part in end.parts):
            return end.parts[0], end.parts[-1]
        if signs == ["="] and top != NOTHING:
            return end, top
        if signs == ["∈"] and end.text == "[]" and end.parts[0].kind != "list":
            return Node("number", "1"), end.parts[0]
        return (end,) if signs == ["∈"] else None

    def _integral(self, node: Node) -> Form:
        written, body, low, high = node.parts
        if not is_letter(written) or (written.text in "μνPQF" and written.key not in body.letters):
            return self._opaque(node)
        ends = [self.form(end) for end in (low, high) if end != NOTHING]
        if len(ends) == 1 and low.text in ("ℝ", "𝐑"):
            ends = [-binders.INFINITY, binders.INFINITY]
        with self._binding(written) as variable:
            whole = bare(body)
            if whole.kind == "derivative" and whole.parts[1:] == (written,) and len(ends) == 2:
                first, last = (binders.substituted(self.form(whole.parts[0]), {variable.factors[0]: e}) for e in ends)
                if first != last:
                    return last - first
            self._notice("∫", self.form(body), variable, *ends)
            whole_form = binders.aggregate("∫", variable, *ends, self.form(body))
            return self._worked(integrals.integrated(whole_form), whole_form, node)

    def _worked(self, value: Form, before: Form, node: Node) -> Form:
        """A letter that has dropped out may depend on the variable in a way that is not written."""
        kept = {self.letters.key_of(part) for part in value.atoms if part.op is symbol}
        self.is_vague |= value != before and not kept >= set(node.letters) - {"e", "π"}
        return value

    def _limit(self, node: Node) -> Form:
        binder, body = node.parts
        if node.text != "lim" or binder.kind != "chain" or not is_letter(binder.parts[0]):
            return self._opaque(node)
        end = self.form(binder.parts[-1])
        with self._binding(binder.parts[0]) as variable:
            return self._worked(integrals.limit(variable, end, self.form(body)), self.form(body), node)

    def _evaluated(self, node: Node) -> Form:
        body, low, high = node.parts
        letters = [part for part in dict.fromkeys(body.walk()) if is_letter(part) and part.text not in ("e", "π")]
        integrated = (each.parts[0] for each in self.letters.nodes if each.kind == "integral")
        choices = [*(letters if len(letters) == 1 else ()), *(each for each in integrated if each in letters), NOTHING]
        variable = low.parts[0] if low.kind == "chain" else choices[0] if high != NOTHING else NOTHING
        if not is_letter(variable) or not (place := self.form(variable)).lone:
            return self._opaque(node)
        first, *last = (
            self.form(end.parts[-1] if end.kind == "chain" else end) for end in (low, high) if end != NOTHING
        )
        if last:
            return integrals.between(place, first, last[0], self.form(body))
        if binders.INFINITY.factors[0] in first.atoms:
            raise NoForm
        return binders.substituted(self.form(body), {place.factors[0]: first})


def _free_index(body: Node) -> tuple[Node, ...]:
    """What a bare Σ runs over."""
    indices = {index for node in body.walk() if node.kind == "name" for index in node.indices if is_letter(index)}
    return tuple(indices) if len(indices) == 1 else ()
