"""Sums, products, maxima, integrals and limits."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.formal import binders, calculus, functions
from ...kernel.formal.forms import Form, NoForm, Traits, symbol
from ...notes.formulas.syntax import NOTHING, Node, bare, bound_names, is_letter, items, spelled
from .calls import Calls

_ENDLESS = frozenset(binders.INFINITY.factors)


class Binders(Calls):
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
            return binders.aggregate("∫", variable, *ends, self.form(body))

    def _limit(self, node: Node) -> Form:
        binder, body = node.parts
        if node.text != "lim" or binder.kind != "chain" or not is_letter(binder.parts[0]):
            return self._opaque(node)
        end = self.form(binder.parts[-1])
        with self._binding(binder.parts[0]) as variable:
            return binders.bound_in("lim", variable, end, self.form(body))

    def _evaluated(self, node: Node) -> Form:
        body, low, high = node.parts
        variable = low.parts[0] if low.kind == "chain" else next((p for p in body.walk() if is_letter(p)), NOTHING)
        if not is_letter(variable) or (low.kind != "chain" and (len(body.letters) != 1 or high == NOTHING)):
            return self._opaque(node)
        whole, (place,) = self.form(body), self.form(variable).factors[:1] or (None,)
        ends = (self.form(end.parts[-1] if end.kind == "chain" else end) for end in (low, high) if end != NOTHING)
        at = [binders.substituted(whole, {place: end}) for end in ends if place and end.atoms.isdisjoint(_ENDLESS)]
        if len(at) != 1 + (high != NOTHING):
            raise NoForm
        return at[-1] - at[0] if at[1:] else at[0]


def _free_index(body: Node) -> tuple[Node, ...]:
    """What a bare Σ runs over."""
    indices = {index for node in body.walk() if node.kind == "name" for index in node.indices if is_letter(index)}
    return tuple(indices) if len(indices) == 1 else ()
