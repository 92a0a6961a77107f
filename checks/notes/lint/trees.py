"""Questions about syntax trees that several checks ask."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ..formulas.syntax import BINDING_KINDS, NOTHING, Node, bare, bound_names, is_letter, items

UNPARSED = ("opaque", "malformed", "unread")
SERIES = ("∑", "∏", "⋃", "⋂")
COMPARISONS = frozenset("=≔≤<≥>≈⪯⪰≺≻←")
INDICES = tuple("ijklst")
VARIABLES = tuple("stuvwxyz")


@dataclass(frozen=True, eq=False)
class Use:
    """One name at one place."""

    node: Node
    above: tuple[Node, ...]
    """The nodes that hold it, from its side down."""
    side: int
    is_bound: bool

    @property
    def letter(self) -> str:
        return self.node.text

    @property
    def family(self) -> Node | None:
        """The name or bracket that it indexes, as the i of x_i, x_{i+1} or A_{ij} does."""
        below = self.node
        for node in reversed(self.above):
            if node.kind == "name" or (node.kind == "entry" and below is node.parts[1]):
                return node
            if node.kind not in ("add", "signed", "list", "product"):
                return None
            below = node
        return None

    @property
    def is_called(self) -> bool:
        return any(node.kind == "call" and node.parts[0] is self.node for node in self.above[-1:])

    @property
    def is_argument(self) -> bool:
        kinds = [node.kind for node in self.above[-3:] if node.kind != "list"]
        return kinds[-2:] == ["call", "group"]

    @property
    def is_in_a_range(self) -> bool:
        """Whether it stands under or over a sum, a minimum or the like."""
        return any(node.kind == "big" and not self.is_within(node.parts[2]) for node in self.above)

    def is_within(self, node: Node) -> bool:
        return self.node is node or any(node is other for other in self.above)


def uses_in(node: Node, side: int, above: tuple[Node, ...] = (), bound: frozenset[str] = frozenset()) -> Iterator[Use]:
    if node.kind == "name":
        yield Use(node, above, side, node.text in bound)
    if node.kind in BINDING_KINDS:
        bound |= {variable.text for variable in variables(node)} or implied_indices(node)
    for part in node.parts[:1] if node.kind == "either" else node.parts:
        if part is not NOTHING:
            yield from uses_in(part, side, (*above, node), bound)


def variables(node: Node) -> tuple[Node, ...]:
    """The letters that a sum, an integral, a limit or the like binds."""
    binder = node.parts[0]
    if binder.kind == "product" and all(map(is_letter, binder.parts)):
        return binder.parts
    return bound_names(binder.parts[1] if binder.kind == "call" else binder)


def implied_indices(node: Node) -> frozenset[str]:
    """A sum that names no index may run over any."""
    return frozenset(part.text for part in node.walk() if is_letter(part) and node.kind == "big")


def body_of(node: Node) -> Node:
    return node.parts[1] if node.kind == "integral" else node.parts[-1]


def letters_in(node: Node) -> set[str]:
    """With those of a subscript such as uv, which is parsed as a label."""
    found = set()
    for part in node.walk():
        if part.kind in ("name", "label"):
            stem, _, label = part.text.partition("_")
            found |= {part.text, *(label if len(label) < 4 else ()), *(stem[1:] if stem.startswith("Δ") else ())}
    return found


def is_parsed(node: Node) -> bool:
    """Whether all of it is known. An unknown macro may stand for anything."""
    return not any(part.kind in UNPARSED or part.text.startswith("\\") for part in node.walk())


def plain(letter: str) -> str:
    """Without font, accent, star, prime or label."""
    return "".join(c for c in unicodedata.normalize("NFKD", letter.partition("_")[0]) if c.isalpha())


def is_symbol(letter: str) -> bool:
    """Whether a name is one letter, and no word."""
    return len(plain(letter)) == 1 and "_" not in letter and "\\" not in letter


def unfonted(letter: str) -> str:
    return unicodedata.normalize("NFKD", letter)


def marks(letter: str) -> str:
    """Its accent, star or prime."""
    return re.sub(r"\w", "", unfonted(letter))


def differences(one: Node, other: Node) -> Iterator[tuple[Node, Node]]:
    """The smallest parts at which two trees differ. Names that differ still have their indices compared."""
    if one.kind != other.kind or len(one.parts) != len(other.parts):
        yield one, other
        return
    if one.text != other.text:
        yield one, other
    for pair in zip(one.parts[:1] if one.kind == "either" else one.parts, other.parts, strict=False):
        yield from differences(*pair)


def unwrapped(node: Node) -> Node:
    """Without grouping brackets, and in its likelier reading."""
    while (node := bare(node)).kind == "either":
        node = node.parts[0]
    return node


def arguments(call: Node) -> tuple[Node, ...]:
    return items(call.parts[1].parts[0]) if call.parts[1].kind == "group" else (call.parts[1],)


def terms(node: Node) -> list[tuple[bool, Node]]:
    """Each term of a sum, with whether it is subtracted."""
    node = unwrapped(node)
    return [(part.text == "-", part.parts[0]) for part in node.parts] if node.kind == "add" else [(False, node)]


def factors(node: Node) -> list[Node]:
    node = unwrapped(node)
    return [part for part in node.parts if part.kind != "times"] if node.kind == "product" else [node]


def number(node: Node) -> float | None:
    """The value of a numeral, with its sign."""
    (is_negative, term), *others = terms(node)
    if others or term.kind not in ("number", "infinity"):
        return None
    with suppress(ValueError):
        return (-1 if is_negative else 1) * float(term.text.replace("∞", "inf"))
    return None


def weight(node: Node) -> int:
    """How many symbols it is written with, brackets apart."""
    return sum(part.kind not in ("nothing", "signed", "group") for part in node.walk())


def is_transposed(node: Node) -> bool:
    return node.kind == "transpose" or (node.kind == "power" and node.parts[1].text in ("T", "𝐓"))


def juxtaposed(node: Node, multiplies: Callable[[Node, Node], bool]) -> list[Node]:
    """The factors of a product, with its signs. The parser takes a(b)² for the square of a call, and this undoes it
    after a bracket or a power, and after a letter if `multiplies` says so."""
    if node.kind == "product":
        return [factor for part in node.parts for factor in juxtaposed(part, multiplies)]
    if node.kind == "call" and node.parts[1].kind == "group" and len(arguments(node)) == 1:
        callee, argument = node.parts
        is_bracket = callee.kind == "group" or is_transposed(callee)
        if (is_bracket and not _may_be_applied(node)) or multiplies(callee, argument):
            return [*juxtaposed(callee, multiplies), argument]
    if node.kind in ("power", "transpose", "prime") and len(inner := juxtaposed(node.parts[0], multiplies)) > 1:
        return [*inner[:-1], replace(node, parts=(inner[-1], *node.parts[1:]), start=inner[-1].start)]
    return [node]


def _may_be_applied(call: Node) -> bool:
    """As in (Ax)(i) or φᵀ(x)."""
    return unwrapped(call.parts[1]).kind in ("name", "number")
