"""Syntax that has no typed term. It is refused before reading, since a rule may pass over a script unseen."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from .syntax import Node, is_letter, name

_D = name("d")
_BINARY = ("∘", "∪", "∩", "∖", "∧", "∨")
_WITHOUT_TERM = ("cot", "sec", "csc", "coth", "arcsin", "arccos", "arctan", "dim", "ker", "deg", "gcd", "lcm", "hom")
_BIG = ("∑", "∏", "min", "max", "inf", "sup", "argmin", "argmax")


@lru_cache(maxsize=1 << 12)
def obstacle(side: Node) -> str:
    """Why it cannot be read as a term, whatever its letters mean. Empty if nothing is known against it."""
    return next(filter(None, map(_reason, side.walk())), "")


def has_differentials(sides: Sequence[Node]) -> bool:
    """As df = 2x dx has. Its d is no factor."""
    first = sides[0].parts
    is_led = sides[0].kind in ("product", "call") and len(first) == 2 and first[0] == _D
    pairs = (pair for side in sides[1:] for n in side.walk() if n.kind == "product" for pair in pairwise(n.parts))
    return is_led and any(left == _D and right.kind in ("name", "transpose", "power") for left, right in pairs)


def _reason(node: Node) -> str:
    match node:
        case Node("unread" | "malformed", fault):
            return fault
        case Node("opaque", text) | Node("call", "macro", (Node("name", text), _)):
            return f"{text if len(text) < 40 else text[:36] + ' …'} is not understood"
        case Node("given"):
            return "conditioning is not read"
        case Node("limit"):
            return "limits are not checked"
        case Node("evaluated") | Node("hole", ":") | Node("signed", "∓") | Node("name", "arg"):
            return "this notation is not read"
        case Node("binary" | "big", sign) if sign not in _BINARY + _BIG:
            return f"{sign} is not understood"
        case Node("operator", word) if word in _WITHOUT_TERM:
            return f"{word} is not understood"
        case Node("name", words) if " " in words or "." in words:
            return f"the words “{words}” stand inside the formula"
        case Node("norm", "|", (Node("array"), _)):
            return "determinants written entry by entry are not read"
        case Node("integral", _, (variable, *_)) if not is_letter(variable):
            return "the integral does not run over a plain letter"
    return ""
