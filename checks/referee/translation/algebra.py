"""Relations, letters, sums, products and powers. The method `_x` translates a node of the kind x."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce

from ...kernel.formal import binders, forms, functions
from ...kernel.formal.forms import ONE, ZERO, Atom, Form, NoForm, Traits, constant, power, symbol, total, transpose
from ...kernel.formal.relations import Relation
from ...notes.formulas.ellipses import pattern, without_dots
from ...notes.formulas.hints import initial
from ...notes.formulas.syntax import NOTHING, Node, Unread, bare, items, name, spelled
from ...notes.formulas.table import unstyled
from ..case import Written
from ..letters import Letters

E = name("e")
_OPPOSITE = {"≤": "≥", "<": ">"}


class Algebra:
    def __init__(self, letters: Letters, reading: int = 0, uses_bayes: bool = False) -> None:
        self.letters, self.reading = letters, reading
        self.uses_bayes = uses_bayes
        """Whether p(a | b) is p(a, b)/p(b), and not a function like another."""
        self.bound: list[Form] = []
        self.noticed: dict[tuple[str, tuple[Form, ...]], frozenset[Atom]] = {}
        """Norms, inner products and the like as they were written, with the variables bound around them."""
        self.is_vague = False
        """Whether some part was not understood."""
        self.sides = cache(self._sides)
        self._done: dict[tuple[Node, int], Form] = {}

    def relation(self, written: Written) -> Relation:
        left, right = self.sides(written)
        variables = frozenset(atom for key in written.variables for atom in self._variable(key))
        if written.sign in _OPPOSITE:
            return Relation(right - left, _OPPOSITE[written.sign], variables)  # type: ignore[arg-type]
        return Relation(left - right, written.sign if written.sign in "≥>" else "=", variables)  # type: ignore[arg-type]

    def _sides(self, written: Written) -> tuple[Form, Form]:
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
        is_open = self.letters.is_ambiguous(node)
        self.is_vague |= is_open
        return self.form(node.parts[self.reading * is_open])

    def _name(self, node: Node, arguments: Sequence[Form] = ()) -> Form:
        letters = self.letters
        node = node if letters.has_fonts else replace(node, text=unstyled(node.text))
        lower, upper = ([] if part == NOTHING else self._entries(items(part)) for part in node.parts)
        traits = letters.traits(node.key)
        self.is_vague |= node.text.startswith("\\") and not arguments  # An unknown macro may be a relation.
        self.is_vague |= node.text.lower().startswith(("const", "cst"))
        if not arguments and not upper:
            if initial(node.text) == "0":
                return ZERO
            if node.text == "π" and not lower and "π" not in letters.functions:
                return functions.PI
            if node == E and not letters.said["e"] and traits.shape == "number":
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
        traits = replace(traits, is_positive=True) if arguments and node.text in "pP" else traits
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
        if base == E and not self.letters.said["e"]:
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

    @contextmanager
    def _binding(self, variable: Node) -> Iterator[Form]:
        self.bound.append(symbol(variable.text, self.letters.traits(variable.key)))
        try:
            yield self.bound[-1]
        finally:
            self.bound.pop()
