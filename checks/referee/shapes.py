"""Which letters are functions, vectors and matrices, by what the notes say, by their use, and by habit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..kernel.formal.forms import TURNED, Shape
from ..notes.formulas.hints import initial, inverted, is_bold, is_capital
from ..notes.formulas.syntax import (
    NOTHING,
    Node,
    bare,
    is_iteration,
    is_letter,
    items,
    name,
    spelled,
)
from .case import Case, Written

FUNCTIONS = "fghFGHJLlRφψΦΨΓOoPpEσ"
_FACTORS = tuple("αβγηλ")
_T = name("T")
_SHAPES: tuple[Shape, ...] = ("number", "column", "matrix")


def arguments_of(call: Node) -> tuple[Node, ...]:
    group = call.parts[1]
    return items(group.parts[0]) if group.kind == "group" and group.parts else (group,)


def callee_of(node: Node) -> Node:
    """The f of f²(x), f⁻¹(x) and ∇f(x)."""
    while node.kind in ("power", "transpose", "nabla", "partial", "derivative", "prime"):
        node = node.parts[0]
    return node


def is_variance(call: Node) -> bool:
    """Whether it is σ² times a bracket, and no square of the logistic function."""
    callee, first = call.parts[0], bare(arguments_of(call)[0])
    return (
        callee.kind == "power"
        and spelled(callee) in ("σ^2", "σ^4", "σ^-2")
        and first.kind not in ("name", "given", "chain")
    )


def is_entry_of(entry: Node, vector: Node) -> bool:
    return is_letter(vector) and entry.kind == "name" and initial(entry.text) == initial(vector.text)


def coordinates(call: Node, value: Node) -> tuple[Node, ...]:
    """The arguments of a function as it is defined. In f(x) = x₁x₂ they are x₁ and x₂."""
    arguments = arguments_of(call)
    entries = {node for node in value.walk() if len(arguments) == 1 and is_entry_of(node, arguments[0])}
    if len(entries) < 2 or any(len(node.indices) != 1 or not node.indices[0].text.isdigit() for node in entries):
        return arguments
    found = sorted(entries, key=lambda node: int(node.indices[0].text))
    is_full = [int(node.indices[0].text) for node in found] in ([*range(n, n + len(found))] for n in (0, 1))
    return tuple(found) if is_full and len({node.key for node in found}) == 1 else arguments


class Shapes:
    """Where uses disagree, the goal's wins, and then that of the likelier fact."""

    def __init__(self, case: Case, has_fonts: bool, is_local: bool) -> None:
        self.case, self.has_fonts = case, has_fonts
        self.is_local = is_local
        """Whether the goal alone settles the shapes of its letters."""
        self.relations = (case.goal, *case.facts, *(written for _, written in case.properties))
        self.said: dict[str, set[str]] = defaultdict(set)
        for key, word in case.said:
            self.said[key].add(word)
        self.nodes = [node for relation in self.relations for side in relation.sides for node in side.walk()]
        self.functions = self._functions()
        self.iterated = self._iterated()
        self.t_is_a_letter = self.nodes.count(_T) > sum(n.kind == "power" and n.parts[1] == _T for n in self.nodes)
        self.shapes: dict[str, Shape] = {}
        self._infer_shapes()

    def is_call(self, node: Node) -> bool:
        """As against a product with a bracket."""
        callee, first = callee_of(node.parts[0]), arguments_of(node)[0]
        if len(arguments_of(node)) > 1 or first.kind in ("given", "chain", "conditions", "hole") or node.text:
            return True
        if node.parts[0].kind in ("nabla", "partial", "derivative"):
            return node.parts[0].kind != "derivative" or callee.kind == "name"
        if callee.kind == "name":
            return callee.key in self.functions and not self.is_transpose(node.parts[0])
        return callee.kind != "number" and first.kind == "name" and callee.kind in ("group", "call", "entry")

    def is_transpose(self, node: Node) -> bool:
        if node.kind != "power" or node.parts[1] != _T:
            return node.kind == "transpose"
        base = bare(node.parts[0])
        if self.t_is_a_letter and base.kind == "name" and base.text in self.iterated:
            return False
        if base.kind == "name" and not self.t_is_a_letter and base.text != "e":
            return self.shapes.get(base.key) != "number" and initial(base.text) not in "γηρ"
        return self.shape(base) != "number" or not (
            self.t_is_a_letter or any(part.kind == "number" for part in base.walk())
        )

    def is_iterate(self, node: Node) -> bool:
        """Whether a power is the entry of a sequence."""
        base, exponent = node.parts
        if base.kind != "name" or base.parts[1] != NOTHING or self.is_transpose(node):
            return False
        is_count = is_iteration(exponent) or exponent == _T or exponent.text in ("0", "1")
        return is_count and (base.text in self.iterated or self._shape_of(base.key) == "column")

    def _functions(self) -> set[str]:
        calls = [(callee_of(node.parts[0]), node) for node in self.nodes if node.kind == "call"]
        called = {id(callee) for callee, _ in calls}
        called |= {id(callee_of(node)) for node in self.nodes if node.kind in ("nabla", "partial", "derivative")}
        alone = {node.key for node in self.nodes if node.kind == "name" and id(node) not in called}
        turned = {id(node.parts[0]) for node in self.nodes if node.kind == "transpose" or node.parts[1:] == (_T,)}
        found = {key for key, words in self.said.items() if "function" in words and key not in alone}
        for callee, node in ((callee, node) for callee, node in calls if callee.kind == "name"):
            first, key = bare(arguments_of(node)[0]), callee.key
            is_plain = first.kind in ("name", "given", "chain") or len(arguments_of(node)) > 1
            is_usual = initial(key) in FUNCTIONS or len(key.split("_")[0]) > 2 or "′" in key
            is_number = bool(self.said[key] & {"number", "matrix", "positive"}) and "function" not in self.said[key]
            is_gradient = node.parts[0].kind == "nabla"
            is_factor = (
                first.text == callee.text or id(node) in turned or (key in _FACTORS and not arguments_of(node)[1:])
            )
            if is_variance(node) or (key in alone and is_factor and not is_gradient):
                continue
            is_likely = is_plain or (not is_number and (is_usual or first.kind not in ("add", "fraction")))
            if is_gradient or (is_plain and node.parts[0] is callee) or (is_likely and key not in alone):
                found.add(key)
        return found | {key.replace("′", "") for key in found if "′" in key}

    def _iterated(self) -> set[str]:
        """The letters that count their entries above, as in xᵏ⁺¹ = xᵏ − …"""
        found = set()
        for relation in self.relations:
            left = relation.left
            if left.kind == "power" and left.parts[0].kind == "name" and left.parts[1].kind == "add":
                steps = (node for node in relation.right.walk() if node.kind == "power" and is_iteration(node.parts[1]))
                if relation.right.kind == "add" and any(node.parts[0].text == left.parts[0].text for node in steps):
                    found.add(left.parts[0].text)
        return found

    def _shape_of(self, key: str) -> Shape:
        if key in self.shapes:
            return self.shapes[key]
        if key.endswith("^") and self.shapes.get(key[:-1], "number") != "number":
            return self.shapes[key[:-1]]
        if self.has_fonts and is_bold(key) and initial(key).isalpha():
            return "matrix" if initial(key).isupper() else "column"
        return "number"

    def shape(self, node: Node) -> Shape:
        match node:
            case Node("name"):
                return self._shape_of(node.key)
            case Node("transpose", _, (inside,)):
                return TURNED[self.shape(inside)]
            case Node("power", _, (base, exponent)):
                shape = self._shape_of(base.key + "^") if base.kind == "name" else "number"
                shape = self.shape(base) if shape == "number" or not is_iteration(exponent) else shape
                return TURNED[shape] if exponent == _T else shape
            case Node("nabla", _, (_, variable, order)) if variable.kind == "name" and order == NOTHING:
                return self.shape(variable)
            case Node("nabla", _, (_, _, order)):
                return "matrix" if order.text == "2" else "column"
            case Node("call", _, (callee, _)) if self.is_call(node):
                return self.shape(callee)
            case Node("product" | "call", _, factors):
                shapes = [shape for shape in map(self.shape, factors) if shape != "number"]
                if not shapes or (shapes[0], shapes[-1]) in (("row", "column"), ("column", "column")) and shapes[1:]:
                    return "number" if len(shapes) % 2 == 0 or "matrix" in shapes or not shapes else "column"
                return "column" if shapes[-1] == "column" else "row" if shapes[0] == "row" else "matrix"
            case Node("group", "()", (Node("list"),)):
                return "column"
            case Node("array", _, rows):
                return "column" if len(rows[0].parts) == 1 else "row" if len(rows) == 1 else "matrix"
        return next((shape for shape in map(self.shape, self._linear_parts(node)) if shape != "number"), "number")

    @staticmethod
    def _linear_parts(node: Node) -> tuple[Node, ...]:
        """The parts that have the shape of the whole."""
        if node.kind in ("add", "signed", "either") or (node.kind, node.text) == ("binary", "⊙"):
            return node.parts
        if node.kind in ("fraction", "slash", "given") or (node.kind == "group" and bare(node) is not node):
            return node.parts[:1]
        if (node.kind, node.text) in (("big", "∑"), ("expect", "𝔼")) or node.kind == "limit":
            return node.parts[-1:]
        return node.parts[1:2] if node.kind == "integral" else ()

    def _infer_shapes(self) -> None:
        stated = {key: shape for key, words in self.said.items() for shape in _SHAPES if shape in words}
        stated = {key: shape for key, shape in stated.items() if self._may_be(key, shape)}
        for number, relation in enumerate(self.relations):
            nodes = [node for side in relation.sides for node in side.walk()]
            for node in nodes:
                self._note_use(node)
            if number == 0 and self.is_local:
                self._spread([relation])
                self.shapes |= {key: self._shape_of(key) for key in relation.letters}
            elif number == 0:
                # What the notes said may be of an earlier use of the letter, but it knows a matrix from a column.
                used = self.shapes.items()
                self.shapes = stated | {k: shape for k, shape in used if "number" in (shape, stated.get(k, "number"))}
        self._spread(self.relations)

    def _may_be(self, key: str, shape: Shape) -> bool:
        """Words often describe something else that the letter stands in."""
        return self._shape_of(key) == shape if shape == "number" else shape == "column" or initial(key).isupper()

    def _spread(self, relations: Sequence[Written]) -> None:
        for relation in [*relations] * 2:
            self._agree(relation.sides if relation.sign == "=" else ())
            for node in (node for side in relation.sides for node in side.walk()):
                self._agree(node.parts if node.kind == "add" else ())
                if node.kind == "product" or (node.kind == "call" and not self.is_call(node)):
                    self._note_factors(node.parts)

    def _note_use(self, node: Node) -> None:
        match node:
            case Node("norm", "‖", (inside, _)):
                self._demand(inside, None)
            case Node("group", "⟨⟩", (Node("list", _, pair),)):
                is_vector = any(initial(key).islower() for part in pair if is_letter(part) for key in part.letters)
                for part in pair:
                    self._demand(part, "column" if is_vector else None)
            case Node("transpose" | "power", _, (inside, *_)) if self.is_transpose(node):
                self._demand(inside, None)
            case Node("power", _, (Node("group", _, (Node("product", _, factors),)), exponent)) if (
                spelled(exponent) == "-1"
            ):
                for factor in factors if all(is_letter(part) and _may_be_matrix(part.key) for part in factors) else ():
                    self._demand(factor, "matrix")
            case Node("product", _, factors):
                for key in (key for key in inverted(factors) if key not in self.functions):
                    self.shapes.setdefault(key, "matrix")
            case Node("operator", "tr" | "det", (inside, *_)):
                self._demand(inside, "matrix")
            case Node("call", _, (Node("nabla", _, (_, Node("nothing"), _)), _)) if len(arguments_of(node)) == 1:
                self._demand(arguments_of(node)[0], None)
            case Node("operator", "exp" | "log" | "ln", (inside, *_)) if bare(inside).kind == "name":
                self.shapes.setdefault(bare(inside).key, "number") if bare(inside).indices else None
            case Node("fraction" | "slash", _, (_, number)) | Node("big", _, (_, number, _)):
                for part in number.parts if number.kind == "product" else (number,):
                    self.shapes.setdefault(part.key, "number") if is_letter(part) and not is_bold(part.key) else None
            case Node("power", _, (Node("name") as base, Node("number", "2"))) if not base.text.isupper():
                self.shapes.setdefault(base.key, "number") if not is_bold(base.key) else None

    def _agree(self, parts: Sequence[Node]) -> None:
        shape = next((shape for shape in map(self.shape, parts) if shape != "number"), None)
        for part in parts if shape else ():
            self._demand(part, shape)

    def _note_factors(self, factors: Sequence[Node]) -> None:
        """A capital beside a matrix or before a vector is a matrix, and what follows a row is no number."""
        factors = [factor for factor in factors if factor.kind != "times"]
        for left, right in zip(factors, factors[1:], strict=False):
            one, other = self.shape(left), self.shape(right)
            if other != "number" and (own := callee_of(bare(left))).kind == "name" and _may_be_matrix(own.key):
                self._demand(left, "matrix")
            elif one == "row" or (one == "matrix" and self.is_transpose(left)):
                self._demand(right, None)
            elif one == "matrix" and (own := callee_of(bare(right))).kind == "name":
                # A constant would be written first.
                self._demand(right, None) if is_capital(own) or initial(own.key) in "xywuvzθb" else None

    def _demand(self, node: Node, shape: Shape | None) -> None:
        """Make an expression a vector or a matrix, if it is not one yet. With no `shape`, capitals are matrices."""
        if self.shape(node) != "number":
            self._agree(bare(node).parts if bare(node).kind == "add" else ())
        elif node.kind == "nabla":
            self._demand(node.parts[1], shape)
        elif node.kind == "name":
            is_map = "map" in self.said[node.key] and node.key in self.functions
            is_matrix = shape == "matrix" or (shape != "column" and initial(node.key).isupper() and not is_map)
            if shape != "row" and (not is_matrix or initial(node.key).isupper()):
                self.shapes.setdefault(node.key, "matrix" if is_matrix else "column")
        elif (
            node.kind == "call"
            and self.is_call(node)
            or node.kind == "power"
            and node.parts[0].kind == "name"
            and is_iteration(node.parts[1])
        ):
            self._demand(node.parts[0], shape)
        elif node.kind in ("power", "transpose"):
            is_turned = self.is_transpose(node)
            self._demand(node.parts[0], shape and TURNED[shape] if is_turned else "matrix")
        elif node.kind in ("product", "call"):
            is_inner = any(self.shape(factor) != "number" for factor in node.parts)
            for factor in reversed(node.parts if not is_inner else ()):
                if not (factor.kind == "name" and initial(factor.key) in "αηλγtnm"):
                    self._demand(factor, shape)
                if self.shape(factor) != "number":
                    break
        else:
            for part in self._linear_parts(node):
                self._demand(part, shape)


def _may_be_matrix(key: str) -> bool:
    return initial(key).isupper() and initial(key) not in "LNTCR"
