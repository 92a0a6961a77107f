"""What a formula looks like before its letters have a meaning. Positions are offsets into the text that was split.

A part that is not written is `NOTHING`.

| Kind | Text | Parts |
|---|---|---|
| `number` | Its digits | |
| `name` | A letter with its font, accent, star, prime and label; a word; an unknown `\\macro` | subscript, (k) above |
| `infinity`, `dots` | ∞, … | |
| `label` | A word or sign that is a whole script | |
| `hole` | `·` for an argument, `:` for a slice | |
| `add` | | `signed` terms |
| `signed` | `+`, `-`, `±`, `∓`, or empty for a first term | term |
| `product` | | factors, with a `times` node wherever `·`, `×` or `*` is written |
| `fraction`, `slash` | | above, below. In `a/bc`, below is the product bc. |
| `binary` | ⊙ ⊗ ⊕ ∘ ∪ ∩ ∖ ∧ ∨ mod : and so on | left, right |
| `power` | | base, exponent. A plain `^T` is a power. |
| `transpose` | `′` if it is written as a prime on a bold letter | operand |
| `prime`, `factorial` | | operand |
| `sqrt` | | operand, degree |
| `choose` | | above, below |
| `entry` | | operand, subscript; or the + or - above a bracket |
| `group` | `()`, `[]`, `{}`, `(]`, `[)`, `⟨⟩`, `⌊⌋`, `⌈⌉`, or empty for braces that do not show | content |
| `norm` | `‖` or a single bar, which around an `array` is a determinant | content, subscript |
| `call` | `macro` for an unknown macro with braces | callee, `group`. It may be a product, as in `a(b + c)`. |
| `operator` | log, exp, sin, tr, det, and min or max of a list | argument, subscript, exponent |
| `big` | ∑ ∏ ⋃ ⋂ min max inf sup argmin argmax and so on | binder, upper limit, body |
| `limit` | lim, limsup, liminf | binder, body |
| `integral` | | variable, or the call F(x) of dF(x); body; lower limit or set; upper limit |
| `evaluated` | | the body before a bar, subscript, superscript |
| `derivative` | | operand, then one variable for each order, or the power xⁿ of dxⁿ |
| `nabla`, `partial` | | operand, subscript, order |
| `expect` | 𝔼 Var Cov Pr | subscript, body |
| `plain_e` | | E as a name, and what follows. It is an expectation or a product. |
| `given` | | what, condition. Either may be a `list` or a `chain`. |
| `mapsto` | ↦ | variable, body |
| `set_of` | | member, condition |
| `array` | | rows, each a `list` |
| `cases` | | value, condition, value, condition … "Otherwise" is `NOTHING`. |
| `list`, `conditions` | | entries; or clauses, of which one at least is a `chain` |
| `chain` | | side, `relation`, side … |
| `either` | A letter that must have a value for the second to be fair | two readings, the likelier first |
| `opaque` | The source without spacing and sizing. It may mention any letter. | |
| `malformed` | The fault | `stray` brackets, if they are the fault. It is then a whole side. |
| `unread` | Why a whole side has no tree: it is missing, struck out or past a limit | |
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias


class Unread(Exception):
    """We cannot read this. The fault may well be ours."""


class Lost(Unread):
    """No part of this side can be trusted, or it is past a limit."""


class Malformed(Exception):
    """This is certainly ill-formed, if its letters mean what the table says."""

    def __init__(self, message: str, letters: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.letters = letters
        """The keys of the letters whose declared shapes disagree. Empty when brackets do not balance."""


@dataclass(frozen=True)
class Node:
    """One piece of syntax. Two nodes are equal when they are written alike, wherever they stand."""

    kind: str
    text: str = ""
    parts: tuple[Node, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    __match_args__ = ("kind", "text", "parts")

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.text, self.parts))

    def walk(self) -> Iterator[Node]:
        """This node and all within it, in the order of the text."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.parts[:1] if node.kind == "either" else node.parts))

    @cached_property
    def key(self) -> str:
        """How the table files a name: `x`, `x*`, `ŵ`, `f_inf`, and `x_` or `x^` for an entry of a family."""
        lower, upper = self.parts
        return self.text + "_" * (lower != NOTHING) + "^" * (upper != NOTHING)

    @cached_property
    def indices(self) -> tuple[Node, ...]:
        """The subscripts and bracketed superscripts of a name."""
        return tuple(index for part in self.parts if part != NOTHING for index in items(part))

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """The keys of the names that it mentions and does not bind itself."""
        if self.kind == "either":
            return self.parts[0].letters
        found = [self.key] if self.kind == "name" else []
        found += [letter for part in self.parts for letter in part.letters]
        if self.kind in BINDING_KINDS:
            binder = self.parts[0].parts[1] if self.parts[0].kind == "call" else self.parts[0]
            own = {name.key for name in bound_names(binder)} or set("ijk" if self.kind == "big" else "")
            found = [letter for letter in found if letter not in own]
        return tuple(dict.fromkeys(found))


NOTHING = Node("nothing")
BINDING_KINDS = frozenset({"big", "limit", "integral", "mapsto", "set_of", "expect"})


def name(text: str, lower: Node = NOTHING, upper: Node = NOTHING) -> Node:
    return Node("name", text, (lower, upper))


def is_letter(node: Node) -> bool:
    """Whether it is a name with no index."""
    return node.kind == "name" and node.parts == (NOTHING, NOTHING)


def is_unbalanced(side: Node) -> bool:
    """Whether its brackets do not pair."""
    return side.kind == "malformed" and bool(side.parts)


def items(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "list" else (node,)


def bare(node: Node) -> Node:
    """The node without the brackets that only group it."""
    while node.kind == "group" and node.text in ("()", "[]", "{}", "") and node.parts[0].kind != "list":
        node = node.parts[0]
    return node


def bound_names(binder: Node) -> tuple[Node, ...]:
    """The letters that a subscript such as `i = 1`, `0 ≤ t < T`, `j ≠ i` or `x, y ∈ C` introduces."""
    if binder.kind == "chain":
        sides = binder.parts[::2]
        named = [side for side in sides if any(is_letter(item) or item.kind == "group" for item in items(side))]
        if len(sides) > 2 and binder.parts[1].text in "≤<≥>":
            named = list(sides[1:-1])
        if not named or (len(sides) == 2 and sides[0].kind == "norm" and is_letter(sides[0].parts[0])):
            return tuple(node for node in sides[0].walk() if is_letter(node))[:1]
        return bound_names(named[0]) + tuple(n for side in named[1:] if len(sides) > 3 for n in bound_names(side))
    if binder.kind in ("list", "group", "conditions"):
        return tuple(dict.fromkeys(found for part in binder.parts for found in bound_names(part)))
    return (binder,) if is_letter(binder) else ()


@lru_cache(maxsize=1 << 12)
def spelled(node: Node) -> str:
    """A name or an index as plain text, such as `L_S`, `x_{t+1}` or `S^(i)`."""
    inside = [spelled(part) for part in node.parts]
    match node.kind:
        case "name":
            lower, upper = inside
            return (
                node.text.lstrip("\\")
                + (f"_{{{lower}}}" if len(lower) > 1 else lower and f"_{lower}")
                + (upper and f"^({upper})")
            )
        case "add":
            return "".join(inside).removeprefix("+")
        case "binary":
            return node.text.join(inside)
        case "given":
            return "|".join(inside)
        case "signed":
            return node.text + inside[0]
        case "group" | "call":
            return f"({inside[0]})" if node.kind == "group" else "".join(inside)
        case "list" | "fraction" | "slash" | "power":
            return {"list": ",", "power": "^"}.get(node.kind, "/").join(inside)
    return node.text + "".join(inside)


@dataclass(frozen=True)
class Words:
    """The content of a `\\text{...}`, which may hold `$...$` of its own."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Mark:
    """What stands between formulas: one of , ; . : ⇒ ⇐ ⇔ ∀ ∃ ∃! ∄ ∧ ∨ ( ), `gap` for a wide space, or `row`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Link:
    """One relation of a chain. A first link spans both sides, and a later one starts at its relation."""

    left: Node
    sign: Node
    right: Node
    start: int
    end: int
    remarks: tuple[Piece, ...] = ()
    """What stands beside this row when the chain goes on below it. It is usually a reason."""
    cites: tuple[str, ...] = ()
    """The labels, and the tags without their brackets, that it cites over its sign or beside its row."""

    @property
    def relation(self) -> str:
        """One of = ≔ ≕ ← ≤ < ≥ > ≠ ⪯ ≺ ⪰ ≻ ∈ ∉ ⊆ ⊇ ∼ ≈ ∝ ≲ ≳ ≪ ≫ → : and others. A subscript is kept, as in `≤_K`."""
        return self.sign.text

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.left.letters + self.right.letters))


Kind = Literal["term", "list", "chain", "membership", "subset", "signature", "draw", "range"]


@dataclass(frozen=True)
class Formula:
    """An expression, a list, or sides joined by relations. A side that could not be parsed fails when it is read."""

    sides: tuple[Node, ...]
    links: tuple[Link, ...]
    start: int
    end: int

    @property
    def kind(self) -> Kind:
        """`range` is `t = 0, 1, …`; `draw` has a ∼; `signature` is `f: A → B`; `chain` is any other relation."""
        relations = [link.relation for link in self.links]
        if not relations:
            return "list" if self.sides[0].kind == "list" else "term"
        if "∼" in relations:
            return "draw"
        if relations[:2] == [":", "→"]:
            return "signature"
        if relations == ["="] and self.sides[1].kind == "list" and self.sides[0].kind in ("name", "list"):
            return "range"
        return "membership" if relations[0] == "∈" else "subset" if relations[0] == "⊆" else "chain"

    @property
    def letters(self) -> tuple[str, ...]:
        """The keys of all its free names."""
        return tuple(dict.fromkeys(letter for side in self.sides for letter in side.letters))

    @property
    def subjects(self) -> tuple[str, ...]:
        """The keys of what it could declare or define: x and y in `x, y ∈ C`, μ and L in `0 < μ ≤ L`, `L_` in
        `L_S(w) = …`. Empty when no such side is a plain name or call."""
        ordered = all(link.relation in "≤<≥>" for link in self.links)
        sides = self.sides if ordered else self.sides[:1]
        if self.kind == "membership" and sides[0].text == "()" and self.sides[1].kind == "product":
            sides = sides[0].parts
        heads = [head(item) for side in sides for item in items(side)]
        return tuple(dict.fromkeys(found.key for found in heads if found))


def head(node: Node) -> Node | None:
    """The name in `x`, `x_t`, `x^k` or `f(x)`."""
    match node:
        case Node("call", _, (inner, _)):
            return head(inner)
        case Node("power", _, (Node("name", text, (lower, _)), exponent)) if _counts(exponent) and text != "e":
            return name(text, lower, exponent)
    return node if node.kind == "name" else None


def _counts(exponent: Node) -> bool:
    """Nobody declares a zeroth power, so x⁰ is a first iterate."""
    return is_iteration(exponent) or exponent == Node("number", "0")


def is_iteration(exponent: Node) -> bool:
    """Whether a superscript looks like the k or k+1 that counts iterates."""
    terms = [part.parts[0] for part in exponent.parts] if exponent.kind == "add" else [exponent]
    return is_letter(terms[0]) and terms[0].text in "ijklnst" and all(term.kind == "number" for term in terms[1:])


Piece: TypeAlias = Words | Mark | Formula


def chain(formula: Formula) -> Node:
    parts = [formula.sides[0], *(part for link in formula.links for part in (link.sign, link.right))]
    return Node("chain", "", tuple(parts), formula.start, formula.end)


def is_law(node: Node) -> bool:
    """As 𝒩(0, 1) is, where 𝒩(x | 0, 1) and 𝒩(x; 0, 1) are densities."""
    entries = items(node.parts[1].parts[0]) if node.kind == "call" and node.parts[0].text == "𝒩" else ()
    return len(entries) == 2 and not any(part.kind == "given" for part in node.walk())
