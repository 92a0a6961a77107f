"""The small edits that undo the slips authors make, each with a cost that is lower the likelier the slip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...language.sorts import INTEGER, Sort
from . import hints
from .syntax import NOTHING, Node, is_letter, items, spelled
from .table import Table

Part = str | Node
"""New TeX, or a piece of the formula as its author wrote it."""


@dataclass(frozen=True)
class Rewrite:
    cost: float
    description: str
    changes: tuple[tuple[Node, tuple[Part, ...]], ...]


def _edit(cost: float, description: str, node: Node, *parts: Part) -> Rewrite:
    return Rewrite(cost, description, ((node, parts),))


_SIGNS = {"≤": r"\le", "<": "<", "≥": r"\ge", ">": ">", "=": "=", "⪯": r"\preceq", "⪰": r"\succeq"}
_OPPOSITE = {"≤": "≥", "≥": "≤", "<": ">", ">": "<", "⪯": "⪰", "⪰": "⪯"}


def of_relation(sign: Node, neighbours: list[str]) -> Iterator[Rewrite]:
    relation = sign.text
    if relation in _OPPOSITE:
        opposite = _OPPOSITE[relation]
        is_alone = neighbours.count(relation) == 1 and len(neighbours) > 1
        yield _edit(
            0.5 if is_alone and opposite in neighbours else 1.4 if is_alone else 2.5,
            "reverse the inequality",
            sign,
            _SIGNS[opposite],
        )
    if relation in "<>":
        yield _edit(0.2, "allow equality", sign, _SIGNS["≤" if relation == "<" else "≥"])
    # Only in a chain that is a bound already does this leave its conclusion as strong as it was.
    for weaker, strict in (("≤", "<"), ("≥", ">")):
        if relation == "=" and (weaker in neighbours or strict in neighbours):
            yield _edit(4.5, f"write {weaker} for =", sign, _SIGNS[weaker])


class Slips:
    """Rewrites of one side of a relation. `letters` are names that the passage uses, with where each is written."""

    def __init__(self, table: Table, letters: list[Node], is_equation: bool) -> None:
        self.table, self.is_equation = table, is_equation
        self.letters = [node for node in dict.fromkeys(letters) if self._sort(node) is not None]
        self.parameters = [
            n for n in self.letters if not n.indices and (s := self._sort(n)) and s.is_scalar and n.text not in "ijk"
        ]

    def _sort(self, node: Node) -> Sort | None:
        entry = self.table.entries.get(node.key) if node.kind == "name" else None
        if entry is None:
            return INTEGER if is_letter(node) and node.text in hints.COUNTERS + "d" else None
        sort = entry.term.sort
        return sort.parts[1] if node.indices and not entry.parameters and sort.kind == "function" else sort

    def of_side(self, side: Node) -> Iterator[Rewrite]:
        if side.kind == "malformed":
            return
        if side.kind != "add":
            yield from self._term(side, 0)
            yield _edit(1.5 if self.is_equation else 6, "change the sign", side, "-", side)
        yield _edit(3, "take the square root", side, r"\sqrt{", side, "}")
        yield from self._within(side, 0)
        for old in dict.fromkeys(node for node in side.walk() if node.kind == "name"):
            places = [node for node in side.walk() if node == old]
            for new in self._alike(old) if len(places) > 1 else ():
                yield Rewrite(self._stray(old) + 0.2, _swap(old, new), tuple((place, (new,)) for place in places))

    def _within(self, node: Node, depth: float) -> Iterator[Rewrite]:
        for rewrite in self._local(node):
            yield Rewrite(rewrite.cost + depth, rewrite.description, rewrite.changes)
        if node.kind == "name":
            return
        skipped = {"power": node.parts[1:], "norm": node.parts[1:], "big": node.parts[:2], "nabla": node.parts}
        for part in node.parts[:1] if node.kind == "either" else node.parts:
            if not any(part is other for other in skipped.get(node.kind, ())):
                yield from self._within(part, depth + 0.15 * (node.kind in ("norm", "call", "group")))

    def _local(self, node: Node) -> Iterator[Rewrite]:
        match node:
            case Node("add", _, terms):
                for term in terms:
                    yield from self._signed(term, len(terms))
                if [term.text for term in terms] == ["", "-"]:
                    first, second = (term.parts[0] for term in terms)
                    yield Rewrite(1.6, "swap the two terms", ((first, (second,)), (second, (first,))))
            case Node("number", text) if text.isdigit() and len(text) < 4:
                value = int(text)
                for cost, other in (
                    (1, 2 * value),
                    (1, value / 2),
                    (3, value + 1),
                    (3, value - 1),
                    (3.5, 4 * value),
                    (3.5, value / 4),
                ):
                    if other == int(other) and other != value and other > 0:
                        yield _edit(cost, f"write {int(other)} for {value}", node, str(int(other)))
            case Node("name"):
                yield from self._name(node)
            case Node("product", _, factors):
                yield from self._product(node, [factor for factor in factors if factor.kind != "times"])
            case Node("power", _, (base, exponent)):
                yield from self._power(node, base, exponent)
            case Node("transpose", _, (base,)):
                yield _edit(2, "drop the transpose", node, base)
            case Node("sqrt", _, (inside, _)):
                yield _edit(2, "drop the square root", node, *_bracketed(inside))
            case Node("fraction" | "slash", _, (top, bottom)):
                yield Rewrite(3, "turn the fraction over", ((top, (bottom,)), (bottom, (top,))))
                yield _edit(1.9, "take the square root of the denominator", bottom, r"\sqrt{", bottom, "}")
                if is_letter(top):
                    yield _edit(4.5, f"drop the factor {spelled(top)}", top, "1")
            case Node("call", _, (called, Node("group", _, (inside,)))):
                yield from self._call(node, called, items(inside))
            case Node("big", text, (binder, top, _)):
                yield from _shifted(top, 2.2) if top != NOTHING else ()
                yield from (
                    _shifted(binder.parts[2], 2.2) if binder.kind == "chain" and binder.parts[1].text == "=" else ()
                )
                word = Node("word", text, (), node.start, max(binder.start - 1, node.start))
                if text in ("min", "max", "argmin", "argmax") and binder != NOTHING:
                    meant = {"min": "max", "max": "min"}.get(text, text[3:])
                    yield _edit(2.5, f"write {meant} for {text}", word, "\\" + meant)
            case Node("group", "()", (inside,)) if inside.kind == "add" and any(map(self._is_matrix, inside.walk())):
                yield _edit(2.4, "invert the matrix", node, node, "^{-1}")

    def _is_matrix(self, node: Node) -> bool:
        return (sort := self._sort(node)) is not None and sort.kind == "matrix"

    def _signed(self, term: Node, count: int) -> Iterator[Rewrite]:
        body = term.parts[0]
        flipped = {"": ("-", body), "+": ("- ", body), "-": ("+ " if count > 1 else "", body)}.get(term.text)
        if flipped:
            yield _edit((1.2 if self.is_equation else 1.8) + (not term.text), "change the sign", term, *flipped)
        if term.text and count > 1:
            yield _edit(5, "drop this term", term, "")
        is_point = (sort := self._sort(body)) is not None and not sort.is_scalar
        yield from self._term(body, 1.5 if is_point else 0)

    def _term(self, term: Node, cost: float) -> Iterator[Rewrite]:
        """Put a factor into a term, where its author would have written it."""
        fraction = next((factor for factor in _factors(term)[:3] if factor.kind == "fraction"), None)
        top, bottom = (term, None) if fraction is None else fraction.parts
        if not _starts_with_numeral(top):
            yield _edit(cost + 1.1, "multiply by 2", top, "2", *_bracketed(top))
        if bottom is None:
            yield from (
                [] if _starts_with_numeral(top) else [_edit(cost + 1.3, "divide by 2", term, r"\frac{1}{2} ", term)]
            )
        elif not _starts_with_numeral(bottom):
            yield _edit(cost + 1.1, "divide by 2", bottom, "2", *_bracketed(bottom))
        for letter in self.parameters:
            rest = () if top.text == "1" else _bracketed(top)
            title = spelled(letter)
            if letter in _factors(term.parts[1] if term.kind == "slash" else bottom):
                continue
            times = (
                (top.parts[0], letter, *top.parts[1:])
                if top.kind == "product" and _starts_with_numeral(top)
                else (top, letter)
                if top.kind == "number" and rest
                else (letter, *rest)
            )
            yield _edit(cost + 2.8, f"multiply by {title}", top, *times)
            if letter in _factors(top):
                continue
            if bottom is None:
                yield _edit(cost + 3.2, f"divide by {title}", term, r"\frac{1}{", letter, "} ", term)
            else:
                yield _edit(cost + 3, f"divide by {title}", bottom, *_bracketed(bottom), letter)
            if not _starts_with_numeral(top) and letter.key not in term.letters:
                yield _edit(cost + 3.6, f"multiply by 2{title}", top, "2", letter, *rest)
        if is_letter(term) and (sort := self._sort(term)) is not None:
            for f in self.letters:
                if (shape := self._sort(f)) and shape.kind == "function" and shape.parts[0] == sort:
                    yield _edit(2.2, f"apply {spelled(f)} to {term.text}", term, f, "(", term, ")")
            if sort.is_scalar and any(map(self._is_matrix, self.letters)):
                yield _edit(1, "multiply by the identity matrix", term, term, "I")

    def _name(self, node: Node) -> Iterator[Rewrite]:
        sort = self._sort(node)
        for index in node.indices:
            yield from _shifted(index, 1.7)
            for other in self.letters:
                if self._sort(other) == INTEGER and other != index and not other.indices:
                    yield _edit(self._stray(index), _swap(index, other), index, other)
        for other in self._alike(node):
            yield _edit(self._stray(node), _swap(node, other), node, other)
        if sort is not None and sort.is_scalar:
            yield _edit(1.5, f"square {spelled(node)}", node, node, "^2")
            yield _edit(2.1, f"take the square root of {spelled(node)}", node, r"\sqrt{", node, "}")
        if sort is not None and sort.kind in ("matrix", "vector"):
            yield _edit(2 if sort.kind == "matrix" else 4, f"transpose {spelled(node)}", node, node, r"^\top")
        if self._is_matrix(node):
            yield _edit(2.3, f"invert {spelled(node)}", node, node, "^{-1}")

    def _alike(self, node: Node) -> list[Node]:
        sort = self._sort(node)
        others = [other for other in self.letters if other != node]
        return [o for o in others if (s := self._sort(o)) == sort or (s and sort and s.is_scalar and sort.is_scalar)]

    def _stray(self, node: Node) -> float:
        """A letter that the notes never introduced is the likeliest slip of all."""
        entry = self.table.entries.get(node.key) if is_letter(node) else None
        is_stray = entry is not None and entry.guessed and node.text not in "ijkt"
        return 0.8 if is_stray else 3.3

    def _product(self, node: Node, factors: list[Node]) -> Iterator[Rewrite]:
        for position, factor in enumerate(factors):
            rest = [*factors[:position], *factors[position + 1 :]]
            is_number = factor.kind in ("number", "fraction") or factor in self.parameters
            if is_number and len(factors) == len(node.parts):
                yield _edit(1 if factor.text == "2" else 3.4, f"drop the factor {spelled(factor)}", factor, "")
            if is_number or factor.kind in ("operator", "sqrt"):
                yield _edit(
                    2.6, "divide by this factor instead of multiplying", node, r"\frac{", *rest, "}{", factor, "}"
                )
        for left, right in zip(factors, factors[1:], strict=False):
            if any(map(self._is_matrix, left.walk())) and any(map(self._is_matrix, right.walk())) and left != right:
                yield Rewrite(1.9, "swap the two matrices", ((left, (right,)), (right, (left,))))
        plain = [f for f in factors if self._is_matrix(f)]
        for turned in (f for f in factors if f.kind in ("transpose", "power") and f.parts[0] in plain):
            other = plain[plain.index(turned.parts[0])]
            yield Rewrite(1.8, "move the transpose", ((turned, (other,)), (other, (turned,))))

    def _power(self, node: Node, base: Node, exponent: Node) -> Iterator[Rewrite]:
        if exponent.text == "2" or exponent.text == "T" and self._is_matrix(base):
            yield _edit(1.5, "drop the square" if exponent.text == "2" else "drop the transpose", node, base)
        if exponent.kind == "add" and [term.text for term in exponent.parts] == ["-"]:
            inner = exponent.parts[0].parts[0]
            yield (
                _edit(2, "drop the inverse", node, base)
                if inner.text == "1"
                else _edit(2, "change the sign of the exponent", exponent, inner)
            )
            if inner.text in ("1", "2"):
                other = "2" if inner.text == "1" else "1"
                yield _edit(1.9, f"write -{other} for -{inner.text}", inner, other)
        elif exponent.text == "2":
            for cost, other in ((1.6, "4"), (3, "3")):
                yield _edit(cost, f"write {other} for 2", exponent, other)
        else:
            yield from _shifted(exponent, 1.9)
            yield _edit(2.5, "change the sign of the exponent", exponent, "-", *_bracketed(exponent))

    def _call(self, node: Node, called: Node, arguments: tuple[Node, ...]) -> Iterator[Rewrite]:
        if len(arguments) == 2:
            yield Rewrite(2.2, "swap the arguments", ((arguments[0], arguments[1:]), (arguments[1], arguments[:1])))
        if called.kind == "nabla":
            yield _edit(3.5, "drop the gradient", called, called.parts[0])
        elif called.kind == "name" and (sort := self._sort(called)) is not None and sort.kind == "function":
            yield _edit(3.5, "take the gradient", called, r"\nabla ", called)
            yield from [_edit(3.8, f"drop {spelled(called)}", node, *_bracketed(arguments[0]))] * (len(arguments) == 1)


def unsquared(side: Node) -> Iterator[Rewrite]:
    """Square a norm, a bracket or an inner product that has no exponent."""
    raised = [node.parts[0] for node in side.walk() if node.kind in ("power", "transpose")]
    called = [node.parts[1] for node in side.walk() if node.kind == "call"]
    for node in side.walk():
        if node.kind in ("norm", "group") and node.text and not any(node is other for other in raised):
            is_argument = any(node is other for other in called)
            cost = 1.2 if node.kind == "norm" else 3.4 if is_argument else 2
            yield _edit(cost, "square this factor", node, node, "^2")


def _swap(old: Node, new: Node) -> str:
    return f"write {spelled(new)} for {spelled(old)}"


def _starts_with_numeral(node: Node) -> bool:
    while node.kind in ("product", "power", "slash"):
        node = node.parts[0]
    return node.kind == "number"


def _bracketed(node: Node) -> tuple[Part, ...]:
    return ("(", node, ")") if node.kind == "add" else (node,)


def _shifted(index: Node, cost: float) -> Iterator[Rewrite]:
    """An index or a limit that is off by one."""
    if index.kind == "number" and index.text in ("0", "1", "2"):
        for other in {"0": "1", "1": "02", "2": "1"}[index.text]:
            yield _edit(cost + 0.2, f"write {other} for {index.text}", index, other)
    elif is_letter(index):
        for step in ("+1", "-1"):
            yield _edit(cost, f"write {index.text}{step} for {index.text}", index, index, step)
    elif index.kind == "add" and len(index.parts) == 2 and index.parts[1].parts[0].text == "1":
        letter = index.parts[0].parts[0]
        yield _edit(cost, _swap(index, letter), index, letter)


def _factors(node: Node | None) -> tuple[Node, ...]:
    return () if node is None else node.parts if node.kind == "product" else (node,)
