"""O(h), ∞ and 𝒩(0, 1) stand for no one value, so two of a kind do not cancel."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..kernel.formal.binders import INFINITY
from ..kernel.formal.forms import Atom, Form, symbol
from ..notes.formulas.syntax import Node, is_law

_ORDERS = ("O", "o", "Θ", "Ω", "Õ", "𝒪")
_ARITHMETIC = ("add", "signed", "product", "fraction", "slash", "group", "power")


def indefinite(*forms: Form) -> set[Atom]:
    """An ∞ counts only as a value, and not as the end of a range."""
    orders = (part for form in forms for part in form.atoms if part.op is symbol)
    infinite = (part for form in forms for part in form.factors if part in INFINITY.factors)
    return {part for part in orders if part.args[0].endswith("(") and part.args[0][:-1] in _ORDERS} | {*infinite}


def is_repeated(side: Node) -> bool:
    found = list(_operands(side))
    return len(set(found)) < len(found)


def is_lost(facts: Iterable[Form], sides: Iterable[Form]) -> bool:
    """Whether the facts that a step uses have one that the step no longer shows."""
    return not indefinite(*facts) <= indefinite(*sides)


def _operands(node: Node) -> Iterator[Node]:
    is_call = node.kind == "call"
    if node.kind == "infinity" or is_law(node) or (is_call and node.parts[0].text in _ORDERS):
        yield node
    elif node.kind in _ARITHMETIC or (is_call and node.parts[0].kind == "number"):
        for part in node.parts:
            yield from _operands(part)
