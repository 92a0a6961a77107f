"""From syntax to forms. What has no law here becomes an unknown function of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from ..kernel.formal import binders, calculus, forms, functions
from ..kernel.formal.forms import ONE, ZERO, Atom, Form, NoForm, Traits, constant, power, symbol, total, transpose
from ..kernel.formal.relations import Relation
from ..kernel.formal.signs import is_positive
from ..notes.formulas.ellipses import pattern, without_dots
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import NOTHING, Node, Unread, bare, bound_names, is_letter, items, name, spelled
from ..notes.formulas.table import unstyled
from .case import Written
from .letters import CHANCES, Letters, arguments_of, undotted

_HALF = Fraction(1, 2)
_OPPOSITE = {"≤": "≥", "<": ">"}
_E, _GAMMA = name("e"), name("Γ")
_INDICATORS = ("𝟏", "𝟙", "𝕀")
BASIS = "basis_"
"""The vector with a 1 at its index."""


class Translator:
    def __init__(self, letters: Letters, reading: int = 0, uses_bayes: bool = False) -> None:
        self.letters, self.reading = letters, reading
        self.uses_bayes = uses_bayes
        """Whether p(a | b) is p(a, b)/p(b), and not a function like another."""
        self.bound: list[Form] = []
        self.noticed: dict[tuple[str, tuple[Form, ...]], frozenset[Atom]] = {}
        """Norms, inner products and the like as they were written, with the variables bound around them."""
        self.is_vague = False
        """Whether some part was not understood."""
        self._done: dict[tuple[Node, int], Form] = {}

    def relation(self, written: Written) -> Relation:
        left, right = self.sides(written)
        variables = frozenset(atom for key in written.variables for atom in self._variable(key))
        if written.sign in _OPPOSITE:
            return Relation(right - left, _OPPOSITE[written.sign], variables)  # type: ignore[arg-type]
        return Relation(left - right, written.sign if written.sign in "≥>" else "=", variables)  # type: ignore[arg-type]

    def sides(self, written: Written) -> tuple[Form, Form]:
        left, right = map(self.form, written.sides)
        # Authors lay a gradient out either way.
        is_slope = written.left.kind in ("derivative", "nabla") or bare(written.left).kind == "call"
        return left, transpose(right) if is_slope and {left.shape, right.shape} == {"row", "column"} else right

    def term(self, node: Node) -> Form:
        """A part of a side, as `sides` would give it."""
        return self.form(node)

    def _variable(self, key: str) -> tuple[Atom, ...]:
        if key[-1] not in "_^":
            return symbol(key, self.letters.traits(key)).factors
        written = (node for node in self.letters.nodes if node.kind == "name" and node.key == key)
        return tuple(atom for node in written if not node.letters[1:] for atom in self.form(node).factors)

    def form(self, node: Node) -> Form:
        place = node, len(self.bound)
        if node.size > 6 and not self.bound and place in self._done:
            return self._done[place]
        try:
            found: Form = getattr(self, f"_{node.kind}", self._unknown)(node)
        except Unread:
            found = self._opaque(node)
        if node.size > 6 and not self.bound:
            self._done[place] = found
        return found

    def _notice(self, kind: str, *parts: Form) -> None:
        self.noticed.setdefault((kind, parts), frozenset(each.factors[0] for each in self.bound))

    def _unknown(self, node: Node, text: str = "") -> Form:
        if node.kind in ("unread", "malformed"):
            raise NoForm
        self.is_vague |= node.kind not in ("nothing", "list", "label", "relation", "chain", "given")
        parts = [self.form(part) for part in node.parts]
        return symbol(f"{text or node.kind + node.text}{'(' * len(parts)}", Traits(), *parts)

    def _opaque(self, node: Node) -> Form:
        """It may mention any letter, so it is constant to nothing."""
        self.is_vague = True
        hidden = frozenset().union(*self.letters.depends.values())
        return symbol(f"‹{spelled(node)}›{node.size}", Traits(is_random=True, depends=hidden), *self.bound)

    def _dots(self, node: Node) -> Form:
        raise NoForm

    def _list(self, node: Node) -> Form:
        parts = self._entries(node.parts)
        return symbol("list" + "(" * len(parts), Traits(), *parts)

    def _entries(self, nodes: Sequence[Node]) -> list[Form]:
        """Dots among arguments are an argument like another."""
        self.is_vague |= any(node.kind == "dots" for node in nodes)
        return [symbol("…", Traits(), *self.bound) if node.kind == "dots" else self.form(node) for node in nodes]

    def _number(self, node: Node) -> Form:
        try:
            return constant(Fraction(node.text))
        except ValueError:
            raise NoForm from None

    def _infinity(self, node: Node) -> Form:
        return binders.INFINITY

    def _either(self, node: Node) -> Form:
        self.is_vague = True
        return self.form(node.parts[self.reading])

    def _name(self, node: Node, arguments: Sequence[Form] = ()) -> Form:
        letters = self.letters
        node = node if letters.has_fonts else replace(node, text=unstyled(node.text))
        lower, upper = ([] if part == NOTHING else self._entries(items(part)) for part in node.parts)
        traits = letters.traits(node.key)
        self.is_vague |= node.text.startswith("\\") and not arguments  # An unknown macro may be a relation.
        if not arguments and not upper:
            if initial(node.text) == "0":
                return ZERO
            if node.text == "π" and not lower and "π" not in letters.functions:
                return functions.PI
            if node == _E and not letters.said["e"] and traits.shape == "number":
                return functions.exp(ONE)
            if len(node.text) == 1 and initial(node.text) == "I" and len(lower) < 2 and self._has_arrays():
                return forms.identity()
            self.is_vague |= node.key == "i" and "i" not in letters.indices and not self.bound  # It may be √−1.
            if node.text in ("𝟏", "𝟙") and not lower:
                traits = Traits("column")
        traits = replace(traits, depends=frozenset()) if arguments and node.key in letters.parameters else traits
        text = node.text + "_" * len(lower) + "^" * len(upper) + "(" * len(arguments)
        if node in letters.rooted and not arguments:
            return power(self._root(node), 2)
        traits = replace(traits, is_positive=True) if arguments and node.text in CHANCES else traits
        found = symbol(text, traits, *lower, *upper, *arguments)
        if arguments:
            self._notice("call", found)
        return found

    def _root(self, matrix: Node) -> Form:
        """A matrix whose root is written is the square of that root."""
        return symbol(spelled(matrix) + "_root", Traits("matrix", is_symmetric=True))

    def _has_arrays(self) -> bool:
        return any(
            self.letters.shape(node) != "number" for node in self.letters.nodes if node.kind in ("name", "array")
        )

    def _add(self, node: Node) -> Form:
        try:
            terms = without_dots(node.parts)
        except Unread:
            raise NoForm from None
        parts = [self.form(term) for term in terms]
        if len(parts) > 1:
            self._notice("sum", *parts)
        return total(parts)

    def _signed(self, node: Node) -> Form:
        if node.text not in ("", "+", "-"):
            raise NoForm
        return self.form(node.parts[0]).scaled(-1 if node.text == "-" else 1)

    def _product(self, node: Node) -> Form:
        factors = [factor for factor in node.parts if factor.kind != "times"]
        if any(factor.kind == "dots" for factor in factors):
            try:
                return self.form(pattern(factors).big("∏"))
            except Unread:
                raise NoForm from None
        if factors[-1].text == "\\%":
            return self._product(replace(node, parts=tuple(factors[:-1]))).scaled(Fraction(1, 100))
        cut = next((n for n, part in enumerate(node.parts) if part.text == "·" and part.kind == "times"), None)
        if cut and cut + 1 < len(node.parts):
            left, right = (self._product(replace(node, parts=p)) for p in (node.parts[:cut], node.parts[cut + 1 :]))
            return self._inner(left, right) if left.shape == right.shape == "column" else left * right
        parts = [self.form(factor) for factor in factors]
        for left, right in zip(parts, parts[1:], strict=False):
            if (left.shape, right.shape) == ("row", "column"):
                self._notice("inner", transpose(left), right)
        if parts[0].shape == "matrix" and parts[1:]:
            self._notice("matrix product", parts[0], forms.product(parts[1:]))
        return reduce(Form.__mul__, parts)

    def _inner(self, left: Form, right: Form) -> Form:
        self._notice("inner", left, right)
        return functions.inner(left, right)

    def _fraction(self, node: Node) -> Form:
        below = self.form(node.parts[1])
        if below.shape != "number":
            raise NoForm
        return self.form(node.parts[0]) * self._raised(bare(node.parts[1]), constant(-1))

    _slash = _fraction

    def _raised(self, node: Node, exponent: Form) -> Form:
        """Factor by factor where that is written, since a product of sums does not show its factors."""
        is_whole = exponent.value is not None and exponent.value.denominator == 1
        if is_whole and exponent.value < 0 and self.letters.shape(node) == "number":
            factors = [bare(part) for part in node.parts if part.kind != "times"]
            is_product = node.kind == "product" or (node.kind == "call" and not self.letters.is_call(node))
            if is_product and all(self.letters.shape(part) == "number" and part.kind != "dots" for part in factors):
                return forms.product(self._raised(part, exponent) for part in factors)
            if node.kind == "power" and node.parts[1].kind == "number" and not self.letters.is_iterate(node):
                return self._raised(bare(node.parts[0]), exponent * self.form(node.parts[1]))
        if node in self.letters.rooted and exponent.value is not None:
            return power(self._root(node), 2 * exponent.value)
        base = self.form(node)
        if exponent.value == 2 and base.shape == "number":
            self._notice("squared", base)
            self._notice("square", base) if len(base.terms) > 1 else None
        elif exponent.value is None and base.shape == "number":
            self._notice("power", base, exponent)
        return functions.raised(base, exponent)

    def _power(self, node: Node) -> Form:
        base, exponent = node.parts
        if self.letters.is_transpose(node):
            return transpose(self.form(base))
        if self.letters.is_iterate(node):
            return self.form(name(base.text, base.parts[0], exponent))
        if (
            exponent.kind in ("label", "list", "opaque", "binary", "hole")
            or initial(base.text or "x") == "R" != base.text
        ):
            return self._scripted(base, f"^{spelled(exponent)}")
        if base == _E and not self.letters.said["e"]:
            return self._exp(self.form(exponent))
        if base.kind == "call" and not self.letters.is_call(base):
            return self.form(base.parts[0]) * self._power(replace(node, parts=(base.parts[1], exponent)))
        if base.kind == "operator" and base.parts[0].kind == "group" and base.text in ("log", "ln"):
            self.is_vague = True  # log(x)² may be either.
        return self._raised(bare(base), self.form(exponent))

    def _scripted(self, base: Node, script: str) -> Form:
        self.is_vague |= not base.text.startswith(("ℝ", "𝐑"))
        inside = self.form(base)
        return symbol(script + "(", Traits(inside.shape), inside, *self.bound * self.is_vague)

    def _transpose(self, node: Node) -> Form:
        inside = node.parts[0]
        if inside.kind == "call" and not self.letters.is_call(inside):
            return self.form(inside.parts[0]) * transpose(self.form(inside.parts[1]))
        return transpose(self.form(inside))

    def _exp(self, inside: Form) -> Form:
        self._notice("exp", inside)
        return functions.exp(inside)

    def _sqrt(self, node: Node) -> Form:
        degree = constant(2) if node.parts[1] == NOTHING else self.form(node.parts[1])
        self._notice("root", self.form(node.parts[0]))
        return self._raised(bare(node.parts[0]), power(degree, -1))

    def _factorial(self, node: Node) -> Form:
        inside = node.parts[0]
        if inside.kind == "call" and not self.letters.is_call(inside):
            return self.form(inside.parts[0]) * functions.factorial(self.form(inside.parts[1]))
        return functions.factorial(self.form(inside))

    def _choose(self, node: Node) -> Form:
        above, below = map(self.form, node.parts)
        return functions.factorial(above) * power(functions.factorial(below) * functions.factorial(above - below), -1)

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
            return power(functions.inner(inside, self.form(node.parts[1]) * inside), _HALF)
        kind = "2" if kind == "op" else kind or ("2" if inside.shape != "number" else "any")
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
            "sqrt": lambda inside: power(inside, _HALF),
            "tr": functions.trace,
            "det": functions.determinant,
            "tan": lambda inside: functions.wave("sin", inside) * power(functions.wave("cos", inside), -1),
            "sinh": lambda inside: (functions.exp(inside) - functions.exp(-inside)).scaled(_HALF),
            "cosh": lambda inside: (functions.exp(inside) + functions.exp(-inside)).scaled(_HALF),
        }
        if len(parts) == 1 and word in ("log", "ln"):
            self._notice("log", parts[0])
            self.is_vague |= word == "log" and base == NOTHING and not argument.letters  # Its base is not known.
            scale = ONE if base in (NOTHING, _E) else power(functions.log(self.form(base)), -1)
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
            entries = own if all(initial(part.text) == initial(bare(entries[0]).text) for part in own) else entries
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
        if written != NOTHING:
            variable = self.form(written)
            if own and written in own and len(own) == len(arguments) and body.lone:
                return _partial(body, own.index(written) - len(own))
            is_elsewhere = variable.lone and not any(
                part.op is symbol and calculus.stem(part) == written.text for part in body.atoms
            )
            if len(arguments) == 1 and is_elsewhere and body.lone and not written.indices and not own:
                return _partial(body, -1)
            return calculus.derivative(variable, body) if variable.lone else self._opaque(written)
        if is_all and len(arguments) > 1 and own and all(each.shape == "number" for each in arguments):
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

    def _plain_e(self, node: Node) -> Form:
        return self._expect(Node("expect", "𝔼", (node.parts[0].parts[0], node.parts[1])))

    def _expect(self, node: Node) -> Form:
        law, body = node.parts
        inside = body.parts[0] if body.kind == "group" and body.text in "()[]{}" else body
        is_told = len(self.letters.laws) > 1 and law != NOTHING
        if node.text == "Pr" and inside.kind == "given" and not any(n.kind == "chain" for n in inside.walk()):
            return self._call(Node("call", "", (name("P"), Node("group", "()", (inside,)))))
        if node.text == "Pr" and self.uses_bayes and not any(n.kind == "chain" for n in inside.walk()):
            return self._chance("p", inside)
        if node.text == "Pr":
            return self._chance("Pr" + spelled(law) * is_told, inside)
        over = symbol(spelled(law), Traits()) if is_told else ZERO
        what, condition = inside.parts if inside.kind == "given" else (inside, None)
        given = total(self._events(condition)) if condition else ZERO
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

    @contextmanager
    def _binding(self, variable: Node) -> Iterator[Form]:
        self.bound.append(symbol(variable.text, self.letters.traits(variable.key)))
        try:
            yield self.bound[-1]
        finally:
            self.bound.pop()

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
        if not is_letter(written):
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


_ENDLESS = frozenset(binders.INFINITY.factors)


def _partial(call: Form, place: int) -> Form:
    """In an argument that is counted from the last."""
    if not call.lone or call.lone.op is not symbol or len(call.lone.forms) < -place:
        raise NoForm
    return calculus.partial(len(call.lone.forms) + place, call.lone)


def _free_index(body: Node) -> tuple[Node, ...]:
    """What a bare Σ runs over."""
    indices = {index for node in body.walk() if node.kind == "name" for index in node.indices if is_letter(index)}
    return tuple(indices) if len(indices) == 1 else ()
