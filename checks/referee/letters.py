"""What else is taken to be known of the letters of a case: which are positive, random or symmetric."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from ..kernel.formal.forms import Atom, Traits
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import NOTHING, Node, bare, bound_names, head, is_letter, spelled
from .case import Case
from .shapes import Shapes, arguments_of, callee_of, coordinates

POSITIVE_BY_HABIT = "αβγδεηκλνρστ" + "mnNTLMKDRGBC"
"""Unless the notes call them real, or they turn out to be vectors or matrices."""
COUNTS = "mnNT"
CHANCES = ("P", "p", "q", "𝐏")
DOT_ABOVE = "\u0307"


def undotted(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace(DOT_ABOVE, ""))


class Letters(Shapes):
    def __init__(self, case: Case, has_fonts: bool = True, is_local: bool = False, liberty: str = "") -> None:
        super().__init__(case, has_fonts, is_local)
        self.liberties = (liberty,) if liberty else ()
        """What this view of the case takes for granted."""
        self.keys = tuple(dict.fromkeys(node.key for node in self.nodes if node.kind == "name"))
        self.indices = {key for n in self.nodes if n.kind == "name" for index in n.indices for key in index.letters}
        self.parameters = dict(reversed([*self._parameters()]))
        self.ranges = self._ranges()
        self.laws = {node.parts[0] for node in self.nodes if node.kind == "expect"} - {NOTHING}
        self.rooted = self._rooted()
        self.guessed_symmetric = self._symmetric() if case.may_guess else set()
        self.random = self._random()
        self.signed = self._signed()
        slopes = (node for node in self.nodes if node.kind in ("derivative", "nabla", "partial"))
        self.varied = {name.text for node in slopes for part in node.parts[1:] if (name := head(part))}
        """The letters that something is differentiated by."""
        self.depends = self._dependence()
        self._traits: dict[str, Traits] = {}

    def traits(self, key: str) -> Traits:
        if key not in self._traits:
            shape, said = self._shape_of(key), self.said[key]
            self._traits[key] = Traits(
                shape,
                shape == "number" and ("positive" in said or self.is_guessed_positive(key)),
                key in self.random,
                shape == "matrix" and ("symmetric" in said or key in self.guessed_symmetric),
                self.depends.get(key, frozenset()),
            )
        return self._traits[key]

    def is_ambiguous(self, node: Node) -> bool:
        """A second reading that leaves an index outside its sum is fair only if the goal uses that index elsewhere."""
        return node.kind == "either" and (not node.text or node.text in self.case.goal.letters)

    @staticmethod
    def key_of(symbol: Atom) -> str:
        text: str = symbol.args[0].rstrip("(")
        own = text.rstrip("_^")
        return own + "_" * ("_" in text[len(own) :]) + "^" * text.endswith("^")

    def is_guessed_positive(self, key: str) -> bool:
        is_open = not self.said[key] & {"positive", "signed"} and key not in self.functions | self.random | self.signed
        is_plain = len(key.split("_")[0].rstrip("^*′")) == 1 and (key[0] not in "βLRDGBCMK" or key[-1] not in "_^")
        is_usual = (is_plain and key[0] in POSITIVE_BY_HABIT) or (key in "kt" and key in self.indices)
        return self.case.may_guess and is_open and is_usual and self._shape_of(key) == "number"

    def _parameters(self) -> Iterator[tuple[str, tuple[Node, ...]]]:
        """The arguments that a function has where it is defined, and is taken to have where they are left out."""
        for left, right in (relation.sides for relation in self.relations[1:] if relation.sign == "="):
            is_named = left.kind == "call" and left.parts[0].kind == "name" and self.is_call(left)
            if is_named and all(argument.kind == "name" for argument in arguments_of(left)):
                yield left.parts[0].key, coordinates(left, right)

    def _ranges(self) -> dict[str, tuple[Node, Node]]:
        """The limits of each index, for the sums that leave them out."""
        found: dict[str, set[tuple[Node, Node]]] = defaultdict(set)
        for node in self.nodes:
            if node.kind == "big" and node.parts[1] != NOTHING and node.parts[0].kind == "chain":
                for index in bound_names(node.parts[0]):
                    found[index.key].add((node.parts[0].parts[-1], node.parts[1]))
        ranges = {key: limits.pop() for key, limits in found.items() if len(limits) == 1}
        return {key + "′": limits for key, limits in ranges.items() if key + "′" not in found} | ranges

    def _signed(self) -> set[str]:
        """The letters whose absolute value is taken, or that are defined as a difference."""
        sizes = (bare(node.parts[0]) for node in self.nodes if node.kind == "norm" and node.text == "|")
        equations = (each for each in self.relations if each.sign == "=" and each.right.kind == "add")
        differences = (each.left for each in equations if any(term.text == "-" for term in each.right.parts))
        return {node.key for node in (*sizes, *differences) if node.kind == "name"}

    def _rooted(self) -> set[Node]:
        """The matrices whose square roots are written."""
        halved = [n for n in self.nodes if n.kind == "power" and spelled(n.parts[1]).endswith("/2")]
        bases = (bare(node.parts[0]) for node in (*halved, *(n for n in self.nodes if n.kind == "sqrt")))
        return {base for base in bases if is_letter(base) and self.shape(base) == "matrix"}

    def _symmetric(self) -> set[str]:
        """A guess, of a matrix that is never transposed, and is called Σ or Λ or stands in a quadratic form."""
        found = {key for key in self.keys if initial(key) in "ΣΛ" and self._shape_of(key) == "matrix"}
        turned = set()
        for node in self.nodes:
            if node.kind in ("power", "transpose") and self.is_transpose(node):
                turned |= set(node.letters) if bare(node.parts[0]).kind != "add" else set()
            factors = [f for part in node.parts for f in (part.parts if part.kind == "call" else (part,))]
            for row, middle, column in (
                zip(factors, factors[1:], factors[2:], strict=False) if node.kind == "product" else ()
            ):
                is_quadratic = self.shape(row) == "row" and set(column.letters) <= set(row.letters)
                if is_quadratic and (name := callee_of(middle)).kind == "name":
                    found.add(name.key)
        return {key for key in found - turned if initial(key) in "ABCHKLMPQSΣΛΩ" and "symmetric" not in self.said[key]}

    def _random(self) -> set[str]:
        """A letter under an expectation is random, unless the goal takes it outside one or it is a usual constant."""
        means = [node for node in self.nodes if node.kind in ("expect", "plain_e") or self.is_mean(node)]
        inside = {id(part) for mean in means for part in mean.walk()}
        goal = [node for side in self.relations[0].sides for node in side.walk()]
        fixed = {node.key for node in goal if node.kind == "name" and id(node) not in inside}
        outside = {node for node in goal if id(node) not in inside}
        fixed -= {node.key for node in goal if node.kind == "name" and node.indices and node not in outside}
        fixed -= {key for key in "XYZ" if self._shape_of(key) == "number"}
        fixed |= {key for node in self.nodes if node.kind == "big" for key in node.parts[1].letters}
        fixed |= self.indices
        found = {key for key, words in self.said.items() if "random" in words}
        for mean in means:
            law = mean.parts[0] if mean.kind == "expect" else NOTHING
            found |= {key for key in (law.parts[0] if law.kind == "chain" else law).letters}
            found |= {key for n in mean.walk() if n.kind == "given" for key in n.parts[1].letters} - self.indices
            own = [key for key in mean.parts[-1].letters if key not in self.functions] or [*mean.parts[-1].letters]
            free = [key for key in own if key[0] not in "αγηλμσθ" + COUNTS or len(key.rstrip("*")) > 1] or own
            free = [key for key in free if not self.said[key] & {"fixed", "positive"}] or free
            found |= set([key for key in free if key not in fixed] or ([] if found & set(own) else free))
        for relation in [*self.relations[1:]] * 2 if means else ():
            name, right = head(relation.left), relation.right
            loose = (node.key for node in right.walk() if node.kind == "name" and id(node) not in inside)
            if name and relation.sign == "=" and not self.is_mean(relation.left) and not found.isdisjoint(loose):
                found |= {name.key} - self.functions
        return found

    def is_mean(self, node: Node) -> bool:
        return node.kind == "call" and node.parts[0].text in ("E", "𝐄") and len(arguments_of(node)) == 1

    def _dependence(self) -> dict[str, frozenset[str]]:
        """What each letter is defined from, or is differentiated by. It matters only to derivatives."""
        slopes = [node for node in self.nodes if node.kind in ("derivative", "nabla", "partial")]
        varied = self.varied
        found: dict[str, set[str]] = defaultdict(set)
        for relation in self.relations if varied else ():
            left = relation.left
            if relation.sign == "=" and left.kind != "call" and (name := head(left)):
                own = {key.rstrip("_^") for key in left.letters if key != name.key}
                found[name.key] |= {key.rstrip("_^") for key in relation.right.letters} - own
        applied = {id(node.parts[0]) for node in self.nodes if node.kind == "call"}
        for node in slopes:
            if node.parts[0].kind == "name" and id(node) not in applied:
                found[node.parts[0].key] |= {name.text for part in node.parts[1:] if (name := head(part))}
        for _ in range(4):
            for stems in found.values():
                stems |= {more for key, others in found.items() if key.rstrip("_^") in stems for more in others}
        return {key: frozenset(stems & varied) for key, stems in found.items()}
