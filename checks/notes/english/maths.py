"""A formula in its place in a sentence, and what its form alone says of its part there."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ...language.location import Span
from ..documents import Math, Text
from ..formulas import split
from ..formulas.syntax import Formula, Link, Node, bare, head, is_letter, items, spelled

IMPLIED = "<implied>"
"""The name of the file that a formula is in when the notes do not write it."""


@dataclass(frozen=True, eq=False)
class Maths:
    formula: Formula
    text: Text
    run: Math

    @staticmethod
    def supplied(source: str) -> Maths:
        """A formula that the words imply, such as the f of "a function is convex if it …"."""
        text = Text.literal(source, IMPLIED)
        (formula,) = split(source)
        assert isinstance(formula, Formula)
        return Maths(formula, text, Math(text))

    @cached_property
    def letters(self) -> tuple[str, ...]:
        return self.formula.letters

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The letters that it could introduce."""
        if not self.is_listing:
            return self.formula.subjects
        return tuple(key for key in self.formula.sides[0].letters if key[-1] in "_^" or key in self.formula.subjects)

    @cached_property
    def relations(self) -> list[str]:
        return [link.relation for link in self.formula.links]

    @property
    def is_supplied(self) -> bool:
        return self.span.file == IMPLIED

    @cached_property
    def is_obscure(self) -> bool:
        """Whether its first side holds something unknown, and so may be a relation."""
        return any(node.kind in ("unread", "malformed", "opaque") for node in self.left.walk())

    @property
    def left(self) -> Node:
        return self.formula.sides[0]

    @cached_property
    def subject(self) -> Node:
        """What words beside it describe: the η of `0 < η ≤ 1`, or the x of `x ∈ C`."""
        sides = self.formula.sides
        return sides[1] if self.is_bound and not sides[0].letters else sides[0]

    @property
    def source(self) -> str:
        return " ".join(self.text.string[self.formula.start : self.formula.end].split())

    @cached_property
    def span(self) -> Span:
        return self.text.span(self.formula.start, self.formula.end)

    def is_resumed(self, link: Link) -> bool:
        """Whether the link's left side is only a guess at where a broken chain left off."""
        return link.left.start in self.run.copied

    def part(self, first: int, last: int | None = None) -> Maths:
        """Some consecutive links of a chain."""
        links = self.formula.links[first:last]
        sides = (links[0].left, *(link.right for link in links))
        return replace(self, formula=Formula(sides, links, links[0].start, links[-1].end))

    def only(self, node: Node) -> Maths:
        """One of its parts, as a formula of its own."""
        return replace(self, formula=Formula((node,), (), node.start, node.end))

    @cached_property
    def is_listing(self) -> bool:
        """Whether it starts with a whole family: `a_1, …, a_n`, `(a_k)_{k ≥ 0}`, `{a_k}`."""
        side = self.left
        if side.kind == "list":
            return any(item.kind == "dots" for item in side.parts)
        side = side.parts[0] if side.kind == "power" and side.parts[0].kind == "entry" else side
        side = side.parts[0] if side.kind == "entry" else side
        if side.kind != "group" or side.text not in ("()", "{}"):
            return False
        entries = items(bare(side.parts[0]))
        has_dots = any(node.kind == "dots" for node in entries)
        are_entries = all(node.kind == "dots" or (node.kind == "name" and node.indices) for node in entries)
        return are_entries and self.relations in (([],) if has_dots else ([], ["⊆"], ["∈"]))

    @property
    def is_name(self) -> bool:
        """Whether it only names things: `x`, `a_1, …, a_n`."""
        return not self.formula.links and bool(self.keys)

    @property
    def is_call(self) -> bool:
        return any(item.kind == "call" for item in items(self.left))

    @cached_property
    def is_equation(self) -> bool:
        """Whether it starts with a name or a call and an equals sign, and so could be a definition."""
        is_chain = self.formula.kind == "chain" or self.relations[:2] == ["=", "∼"]
        return is_chain and self.relations[0] in "=≔←" and head(self.left) is not None and bool(self.keys)

    @property
    def has_a_bare_value(self) -> bool:
        """Whether it is like `c = 0` or `y = x`."""
        return is_letter(self.left) and all(side.kind == "number" or is_letter(side) for side in self.formula.sides)

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The letters that its left side takes: x and y in `f(x, y)`, t in `η_t`."""
        return tuple(key for key in self.subject.letters if key not in self.keys)

    @cached_property
    def defines_a_function(self) -> bool:
        """Whether it starts like `f(x, y) =`, with plain letters as arguments."""
        arguments = items(self.left.parts[1].parts[0]) if self.is_equation and self.left.kind == "call" else ()
        return bool(arguments) and all(is_letter(node) or node.kind in ("hole", "group") for node in arguments)

    @cached_property
    def is_update(self) -> bool:
        """Whether it gives an entry of a sequence in terms of other entries."""
        if not self.is_equation or self.is_call or self.keys[0][-1] not in "_^":
            return False
        heads = (head(node) for node in self.formula.sides[1].walk())
        return bool(self.arguments) and any(found is not None and found.key == self.keys[0] for found in heads)

    @cached_property
    def defined(self) -> str:
        """What a second equation would have to define to replace this one. A first entry and a rule can coexist."""
        target = head(self.left)
        return spelled(target) if target and target.indices and not target.letters[1:] else (*self.keys, "")[0]

    @cached_property
    def is_bound(self) -> bool:
        """Whether it bounds plain letters: `0 < η ≤ 1/L`."""
        if not self.relations or not all(relation in "<≤>≥≠⪰≻" for relation in self.relations):
            return False
        sides = self.formula.sides
        short = sides if len(sides) > 2 or not sides[0].letters else sides[:1]
        named = [side for side in short if all(item.kind in ("name", "dots") for item in items(side))]
        others = [key for side in sides if side not in named for key in side.letters]
        return bool(named) and not any(side.kind == "name" and side.key in others for side in named)

    @cached_property
    def measured(self) -> tuple[str, ...]:
        """The letter whose size it bounds, as in `‖x‖ ≤ 1`."""
        side = self.left
        is_capped = self.relations in (["≤"], ["<"], ["="]) and side.kind == "norm" and is_letter(side.parts[0])
        return side.parts[0].letters if is_capped and side.parts[0].key not in self.formula.sides[1].letters else ()

    @cached_property
    def is_declaration(self) -> bool:
        """Whether it can introduce its letters: `x`, `x ∈ C`, `f: A → B`, `η > 0`, `t = 1, …, T`."""
        kind = self.formula.kind
        if kind in ("membership", "subset", "signature", "draw", "range"):
            return bool(self.keys) and not self.is_equation and (kind == "signature" or not self.is_call)
        return (self.is_name and not self.is_call) or self.is_bound

    @cached_property
    def declared(self) -> tuple[str, ...]:
        """The letters that it is about, if it stands after "let" or "for all"."""
        if self.is_bound:
            sides = self.formula.sides
            inner = sides[1:-1] if len(sides) > 2 else (self.subject,)
            return tuple(key for key in self.keys if any(key in side.letters for side in inner)) or self.keys
        if self.relations == ["∉"] and is_letter(self.left):
            return self.left.letters
        return self.keys if self.is_declaration or self.is_equation else self.measured
