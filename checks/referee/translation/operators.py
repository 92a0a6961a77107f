"""Brackets, arrays, norms and operators that have a name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...kernel.formal import binders, calculus, forms, functions
from ...kernel.formal.forms import ONE, ZERO, Form, Traits, power, symbol, total, transpose
from ...notes.formulas.ellipses import pattern
from ...notes.formulas.hints import initial
from ...notes.formulas.syntax import NOTHING, Node, Unread, bare, is_letter, items, spelled
from .algebra import E
from .dots import Dots

BASIS = "basis_"
"""The vector with a 1 at its index."""


class Operators(Dots):
    def _group(self, node: Node) -> Form:
        inside = node.parts[0]
        if node.text == "⟨⟩" and len(items(inside)) == 2:
            left, right = map(self.form, inside.parts)
            if self.letters.said["⟨⟩"]:
                self.is_vague = True
                right = symbol("⟨⟩", Traits("matrix", is_symmetric=True)) * right
            return self._inner(left, right)
        if node.text in ("⌊⌋", "⌈⌉"):
            return functions.rounded("floor" if node.text == "⌊⌋" else "ceiling", self.form(inside))
        if inside.kind == "list" and node.text == "()" and any(part.kind == "dots" for part in inside.parts):
            return self._stacked(inside.parts)
        if inside.kind == "list" and node.text == "()":
            entries = self._entries(inside.parts)
            if all(entry.shape == "number" for entry in entries):
                return functions.array([[entry] for entry in entries])
        return self.form(inside) if bare(node) is not node else self._unknown(node)

    def _array(self, node: Node) -> Form:
        rows = [row.parts for row in node.parts]
        if any(entry.kind == "dots" for row in rows for entry in row) and 1 in (len(rows), len(rows[0])):
            entries = [entry for row in rows for entry in row]
            return self._stacked(entries) if rows[1:] else transpose(self._stacked(entries, transpose))
        return functions.array([[self.form(entry) for entry in row] for row in rows])

    def _stacked(self, entries: Sequence[Node], turned: Callable[[Form], Form] = lambda form: form) -> Form:
        """Numbers or rows with dots between them, one below another."""
        rule = pattern(entries)
        limits = [self.form(end) for end in (rule.first, rule.last) if rule.last != NOTHING]
        with self._binding(rule.index) as index:
            entry = turned(self.form(rule.entry))
            if entry.shape not in ("number", "row"):
                raise Unread
            return binders.aggregate("∑", index, *limits, symbol(BASIS, Traits("column"), index) * entry)

    def _norm(self, node: Node) -> Form:
        inside, kind = self.form(node.parts[0]), spelled(node.parts[1])
        if node.text == "|" and inside.shape == "matrix":
            return functions.determinant(inside)
        if node.text == "|" and is_letter(node.parts[0]) and initial(node.parts[0].text).isupper():
            size = symbol("size(", Traits(is_positive=True), inside)
            return size if node.parts[0].key not in self.letters.random else functions.absolute(inside)
        self.is_vague |= bool(node.parts[1].letters) and kind not in ("F", "op")
        if inside.shape == "column" and self.letters.shape(node.parts[1]) == "matrix" and kind != "F":
            weight = self.form(node.parts[1])
            found = power(functions.inner(inside, weight * inside), functions.HALF)
            self._notice("weighted", inside, weight, found)
            return found
        is_euclidean = inside.shape != "number" and "general" not in self.letters.said["‖‖"]
        kind = "2" if kind == "op" else kind or ("2" if is_euclidean else "any")
        is_plain = node.text == "|" and inside.shape == "number"
        found = functions.absolute(inside) if is_plain else functions.norm(kind, inside)
        self._notice("norm " + ("|" if is_plain else kind), inside, found)
        return found

    def _operator(self, node: Node) -> Form:
        argument, base, exponent = node.parts
        if exponent != NOTHING:
            plain = self._operator(replace(node, parts=(argument, base, NOTHING)))
            is_inverse = self.form(exponent).value == -1
            return symbol("inverse(", Traits(), plain) if is_inverse else functions.raised(plain, self.form(exponent))
        entries = items(argument.parts[0]) if argument.kind == "group" and argument.text in "()[]{}" else (argument,)
        parts, word = self._entries(entries), node.text
        if word in ("max", "min", "sup", "inf") and len(parts) > 1 and all(e.kind != "dots" for e in entries):
            way = 1 if word in ("max", "sup") else -1
            self._notice("largest", *(part.scaled(way) for part in parts))
            return functions.largest(*(part.scaled(way) for part in parts)).scaled(way)
        laws: dict[str, Callable[[Form], Form]] = {
            "exp": self._exp,
            "sqrt": lambda inside: power(inside, functions.HALF),
            "tr": functions.trace,
            "det": functions.determinant,
            "tan": lambda inside: functions.wave("sin", inside) * power(functions.wave("cos", inside), -1),
            "sinh": lambda inside: (functions.exp(inside) - functions.exp(-inside)).scaled(functions.HALF),
            "cosh": lambda inside: (functions.exp(inside) + functions.exp(-inside)).scaled(functions.HALF),
        }
        if len(parts) == 1 and word in ("log", "ln"):
            self._notice("log", parts[0])
            self.is_vague |= word == "log" and base == NOTHING and not argument.letters  # Its base is not known.
            scale = ONE if base in (NOTHING, E) else power(functions.log(self.form(base)), -1)
            return functions.log(parts[0]) * scale
        if len(parts) == 1 and word in ("sin", "cos", "tanh", "sign"):
            return functions.wave(word, parts[0])
        if len(parts) == 1 and word in laws:
            return laws[word](parts[0])
        return symbol(word + "(" * len(parts), Traits("matrix" if word == "diag" else "number"), *parts)

    def _binary(self, node: Node) -> Form:
        parts = [self.form(part) for part in node.parts]
        are_arrays = all(part.shape != "number" for part in parts)
        if node.text == "⊙" or (node.text == "∘" and are_arrays):
            return functions.hadamard(*parts)
        if node.text in ("∧", "∨") and not are_arrays and all(part.kind != "chain" for part in node.parts):
            way = 1 if node.text == "∨" else -1
            return functions.largest(*(part.scaled(way) for part in parts)).scaled(way)
        if node.text in ("∩", "∪"):
            return functions.unordered(node.text, Traits(), *parts)
        self.is_vague = True
        return symbol(node.text + "((", Traits("matrix" if are_arrays else "number"), *parts)

    def _entry(self, node: Node) -> Form:
        inside, index = self.form(node.parts[0]), node.parts[1]
        if index.kind == "label":
            is_part = index.text == "+" and inside.shape == "number"
            return functions.largest(inside, ZERO) if is_part else self._scripted(node.parts[0], index.text)
        places = self._entries(items(index))
        if inside.shape == "number":
            return symbol("entry" + "(" * (1 + len(places)), Traits(), inside, *places)
        return total(
            Form({(powers, ()): size}) * self._entry_of(forms.monomial((), word), places)
            for (powers, word), size in inside.terms.items()
        )

    def _entry_of(self, word: Form, places: list[Form]) -> Form:
        part = word.lone
        if part and part.op is functions.hadamard:
            return forms.product(self._entry_of(each, places) for each in part.args)
        if part and part.op is symbol and not set("_(│") & set(part.args[0]):
            stem = calculus.stem(part)
            text = stem + "_" * len(places) + part.args[0][len(stem) :]
            traits = self.letters.traits(stem + "_" + part.args[0][len(stem) :][:1])
            if traits.shape == "number":
                return symbol(text, traits, *places, *part.forms)
        return symbol("entry" + "(" * (1 + len(places)), Traits(), word, *places)
