"""Functions that are applied, and their derivatives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ...kernel.formal import calculus, functions
from ...kernel.formal.forms import ONE, Form, NoForm, Traits, symbol, transpose
from ...notes.formulas.syntax import NOTHING, Node, bare, is_letter, items, name, spelled
from ..letters import CHANCES, undotted
from ..shapes import arguments_of, is_entry_of
from .chance import Chance

_GAMMA = name("Γ")


class Calls(Chance):
    def _call(self, node: Node) -> Form:
        letters, callee = self.letters, node.parts[0]
        if letters.is_mean(node):
            return self._expect(Node("expect", "𝔼", (callee.parts[0], node.parts[1])))
        if not letters.is_call(node):
            return self._product(replace(node, kind="product"))
        entries = arguments_of(node)
        is_event = entries[0].kind in ("given", "chain", "conditions") or entries[0].text in ("∪", "⋃", "∩")
        if callee == _GAMMA and len(entries) == 1 and callee.key not in letters.parameters:
            return functions.factorial(self.form(entries[0]) - ONE)
        is_density = entries[0].kind == "given" and not any(n.kind == "chain" for n in entries[0].walk())
        is_chance = self.uses_bayes and is_letter(callee) if is_density or not is_event else callee.kind == "name"
        if callee.text in CHANCES and is_chance:
            text = "Pr" if callee.text in "P𝐏" and is_event and not is_density else callee.text.replace("P", "p")
            return self._chance(text + spelled(callee.parts[0]), node.parts[1].parts[0])
        takes_several = any(len(letters.parameters.get(key, ())) > 1 for key in callee.letters)
        if takes_several and len(entries) == 1 and bare(entries[0]).kind == "array":
            entries = tuple(entry for row in bare(entries[0]).parts for entry in row.parts)
        elif takes_several and len(entries) == 1 and bare(entries[0]).kind == "name":
            own = next(found for key in callee.letters if len(found := letters.parameters.get(key, ())) > 1)
            entries = own if all(is_entry_of(part, bare(entries[0])) for part in own) else entries
        if entries[0].kind == "given":
            bar = (Node("label", "|"),) * (callee.text != "𝒩")
            entries = (*items(entries[0].parts[0]), *bar, *items(entries[0].parts[1]))
        return self._applied(name("p") if callee == name("P") and is_density else callee, self._entries(entries))

    def _applied(self, callee: Node, arguments: list[Form]) -> Form:
        if callee.kind == "name":
            plain = replace(callee, text=undotted(callee.text).replace("′", ""))
            order = callee.text.count("′") + (undotted(callee.text) != callee.text)
            if order and len(arguments) == 1:
                return reduce(lambda found, _: _partial(found, -1), range(order), self._name(plain, arguments))
            return self._name(callee, arguments)
        if callee.kind in ("nabla", "partial", "derivative") and callee.parts[0].kind in ("name", "derivative"):
            return self._slope(callee, arguments)
        if self.letters.is_transpose(callee):
            return transpose(self._applied(callee.parts[0], arguments))
        if callee.kind == "power" and callee.parts[1].kind == "number" and not self.letters.is_iterate(callee):
            return functions.raised(self._applied(callee.parts[0], arguments), self.form(callee.parts[1]))
        self.is_vague = True
        inside = self.form(callee)
        return symbol("apply" + "(" * (1 + len(arguments)), Traits(inside.shape), inside, *arguments)

    def _slope(self, node: Node, arguments: list[Form] | None = None) -> Form:
        """A derivative, or its value at some arguments."""
        operand, *variables = node.parts
        if node.kind != "derivative":
            order = 1 if variables[1] == NOTHING else self.form(variables[1]).value
            if order not in (1, 2):
                return self._opaque(node)
            variables = variables[:1] * int(order)
        own = self.letters.parameters.get(operand.key) if operand.kind == "name" else None
        if arguments is None and own and variables[0] == NOTHING:
            arguments = self._entries(own)
        found = self._applied(operand, arguments) if arguments else self.form(operand)
        for variable in variables:
            found = self._by(variable, found, arguments or [], own, node.kind == "nabla")
        return found

    _derivative = _nabla = _partial = _slope

    def _by(self, written: Node, body: Form, arguments: list[Form], own: Sequence[Node] | None, is_all: bool) -> Form:
        is_whole = len(own or ()) > 1 and all(is_entry_of(each, written) for each in own or ())
        if written != NOTHING and not is_whole:
            variable = self.form(written)
            if own and written in own and len(own) == len(arguments) and body.lone:
                return _partial(body, own.index(written) - len(own))
            is_elsewhere = variable.lone and not any(
                part.op is symbol and calculus.stem(part) == written.text for part in body.atoms
            )
            if len(arguments) == 1 and is_elsewhere and body.lone and not written.indices and not own:
                return _partial(body, -1)
            return calculus.derivative(variable, body) if variable.lone else self._opaque(written)
        if (is_all or is_whole) and len(arguments) > 1 and own and all(each.shape == "number" for each in arguments):
            rows = functions.entries_of(body) if body.shape != "number" else [[body]]
            if not rows:
                raise NoForm
            slopes = [[_partial(row[0], n - len(own)) for n in range(len(own))] for row in rows]
            return functions.array(slopes) if len(slopes) > 1 else transpose(functions.array(slopes))
        if arguments:
            return _partial(body, -len(arguments))
        points = {part.forms[-1] for part in body.atoms if part.op is symbol and part.args[0].endswith("(")}
        if len(points) == 1 and (point := points.pop()).lone and point.shape == "column":
            return calculus.derivative(point, body)
        self.is_vague = True
        return symbol("∇(", Traits("column" if body.shape == "number" else "matrix"), body)


def _partial(call: Form, place: int) -> Form:
    """In an argument that is counted from the last."""
    if not call.lone or call.lone.op is not symbol or len(call.lone.forms) < -place:
        raise NoForm
    return calculus.partial(len(call.lone.forms) + place, call.lone)
