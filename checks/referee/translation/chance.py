"""Events, probabilities and means."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.formal import binders, forms, functions
from ...kernel.formal.forms import ONE, ZERO, Form, Traits, power, symbol, total, transpose
from ...kernel.formal.signs import is_positive
from ...notes.formulas.syntax import NOTHING, Node, bare, items, name, spelled
from ..case import Written
from .operators import Operators

_INDICATORS = ("𝟏", "𝟙", "𝕀")


class Chance(Operators):
    def _chain(self, node: Node) -> Form:
        """An event. Scaling an inequality, or moving a term across, leaves it the same."""
        if len(node.parts) != 3 or node.parts[1].text not in "≤<≥>" or node.parts[0].kind == "list":
            return self._unknown(node)
        relation = self.relation(Written(node.parts[0], node.parts[1].text, node.parts[2]))
        if not relation.form:
            return self._unknown(node)
        if len(relation.form.terms) == 2 and any(part.op is functions.exp for part in relation.form.factors):
            above, below = sorted(relation.form.summands(), key=lambda term: -term.lead)
            if is_positive(above, strictly=True) and is_positive(-below, strictly=True):
                relation = replace(relation, form=functions.log(above) - functions.log(-below))
        common, rest = forms.content(relation.form)
        is_scale = all(part.op is symbol and part.args[1].is_positive for part in common.factors)
        rest = rest if is_scale else relation.form.scaled(1 / abs(relation.form.lead))
        return symbol(relation.sign + "(", Traits(), rest)

    def _events(self, node: Node) -> list[Form]:
        node = bare(node)
        if node.kind in ("list", "conditions") or (node.kind, node.text) == ("binary", "∩"):
            return [event for part in node.parts for event in self._events(part)]
        if node.kind == "chain" and node.parts[0].kind == "list" and all(p.kind != "dots" for p in node.parts[0].parts):
            *others, last = node.parts[0].parts
            return [*map(self.form, others), self.form(replace(node, parts=(last, *node.parts[1:])))]
        return self._entries([node])

    def _chance(self, text: str, inside: Node) -> Form:
        """P(A | B) is P(A, B)/P(B)."""
        what, condition = inside.parts if inside.kind == "given" else (inside, None)
        given, what = self._events(condition) if condition else [], bare(what)
        signs = [part.text for part in what.parts[1::2]] if what.kind == "chain" else []
        if signs in (["<"], [">"]) and not given:
            opposite = Node("relation", "≥" if signs == ["<"] else "≤")
            return ONE - self._chance(text, replace(what, parts=(what.parts[0], opposite, what.parts[2])))
        joint = functions.unordered(text, Traits(is_positive=True), *self._events(what), *given)
        if signs == ["≥"] and not given:
            self._notice("tail", joint, self.form(what.parts[0]), self.form(what.parts[2]))
        elif (what.kind, what.text) == ("binary", "∪") and not given:
            self._notice("union", joint, *(self._chance(text, part) for part in what.parts))
        elif (what.kind, what.text) == ("big", "⋃") and not given:
            each = Node("expect", "Pr", (NOTHING, what.parts[2]))
            self._notice("union", joint, self.form(replace(what, text="∑", parts=(*what.parts[:2], each))))
        return joint * power(functions.unordered(text, Traits(is_positive=True), *given), -1) if given else joint

    def _plain_e(self, node: Node) -> Form:
        return self._expect(Node("expect", "𝔼", (node.parts[0].parts[0], node.parts[1])))

    def _expect(self, node: Node) -> Form:
        law, body = node.parts
        inside = body.parts[0] if body.kind == "group" and body.text in "()[]{}" else body
        is_told = len(self.letters.laws) > 1 and law != NOTHING
        if node.text == "Pr" and inside.kind == "given" and not any(n.kind == "chain" for n in inside.walk()):
            return self.form(Node("call", "", (name("P"), Node("group", "()", (inside,)))))
        if node.text == "Pr" and self.uses_bayes and not any(n.kind == "chain" for n in inside.walk()):
            return self._chance("p", inside)
        if node.text == "Pr":
            return self._chance("Pr" + spelled(law) * is_told, inside)
        parameters = (
            frozenset(part.text for part in (law.parts[-1] if law.kind == "chain" else law).walk())
            & self.letters.varied
        )
        over = symbol(spelled(law), Traits(depends=parameters)) if is_told or parameters else ZERO
        what, condition = inside.parts if inside.kind == "given" else (inside, None)
        events = self._events(condition) if condition else []
        given = total(event if event.lone else symbol("given(", Traits(), event) for event in events)
        if node.text == "𝔼" and what.kind == "call" and what.parts[0].text in _INDICATORS and not condition:
            return self._chance("Pr" + spelled(law) * is_told, what.parts[1].parts[0])
        parts = self._entries(items(what))

        def mean(form: Form) -> Form:
            return binders.expectation(over, given, form)

        if node.text == "𝔼" and len(parts) == 1:
            self._notice("mean", parts[0], over, given)
            return mean(parts[0])
        if len(parts) > 2 or node.text == "𝔼":
            return self._opaque(node)
        left, right = parts[0], transpose(parts[-1])
        if len(parts) == 1:
            self._notice("spread", left)
        return mean(left * right) - mean(left) * mean(right)
