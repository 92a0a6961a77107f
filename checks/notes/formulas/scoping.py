"""How far a sum, a minimum or a derivative reaches when no bracket says."""

from __future__ import annotations

from dataclasses import replace

from .syntax import NOTHING, Node, bound_names, head


def joined(kind: str, text: str, *parts: Node) -> Node:
    return Node(kind, text, parts, parts[0].start, parts[-1].end)


def product(factors: list[Node]) -> Node:
    return joined("product", "", *factors) if len(factors) > 1 else factors[0]


def summed(terms: list[Node]) -> Node:
    """Signed terms as one sum, in which each Σ or min takes in the later terms that mention its variable."""
    terms = list(terms)
    position = 0
    while position < len(terms) - 1:
        operator = _open_end(terms[position])
        if operator is not None:
            reach = _reach(operator, terms[position], terms[position + 1 :])
            terms[position : position + 1 + reach] = [_widened(terms[position], terms[position + 1 :][:reach])]
            if not reach and _may_reach(operator, terms[position + 1]):
                wide = _widened(terms[position], [terms[position + 1]])
                narrow = joined("add", "", *terms[position : position + 2])
                either = joined("either", "", narrow, joined("add", "", wide))
                terms[position : position + 2] = [replace(joined("signed", "", either), text="+" if position else "")]
        position += 1
    return terms[0].parts[0] if len(terms) == 1 and not terms[0].text else joined("add", "", *terms)


def _open_end(node: Node) -> Node | None:
    """The big operator whose body ends this term."""
    while node.kind in ("signed", "product"):
        node = node.parts[-1]
    return node if node.kind == "big" else None


def _reach(operator: Node, term: Node, later: list[Node]) -> int:
    """How many of the later terms belong to the operator."""
    binder, _, body = operator.parts
    if operator.text.startswith("arg"):
        return 0 if body.kind == "group" else len(later)
    if operator.text not in "∑∏" and (term.text == "-" or body.kind == "group"):
        return 0
    bound = {name.key for name in bound_names(binder)}
    while (inner := _open_end(body)) is not None:
        bound |= {name.key for name in bound_names(inner.parts[0])}
        body = inner.parts[2]
    return max((count for count, other in enumerate(later, 1) if bound & set(other.letters)), default=0)


def _may_reach(operator: Node, following: Node) -> bool:
    """Whether this is like `Σ f(x_t) − f(x*)`, which authors write for either scope."""
    body, other = operator.parts[2], following.parts[0]
    if operator.text != "∑" or following.text != "-" or not body.kind == other.kind == "call":
        return False
    return (head(body) or NOTHING).text == (head(other) or NOTHING).text


def _widened(node: Node, later: list[Node]) -> Node:
    if not later:
        return node
    last = node.parts[-1]
    last = summed([joined("signed", "", last), *later]) if node.kind == "big" else _widened(last, later)
    return replace(node, parts=(*node.parts[:-1], last), end=later[-1].end)


def divided(factors: list[Node], below: Node) -> Node:
    """A product over what follows a slash. `log 1/δ` is log(1/δ), and `log a/b` may be either."""
    outside, last = joined("slash", "", product(factors), below), factors[-1]
    if last.kind != "operator" or last.text not in ("log", "ln", "exp") or last.parts[0].kind == "group":
        return outside
    argument = joined("slash", "", last.parts[0], below)
    inside = product([*factors[:-1], replace(last, parts=(argument, *last.parts[1:]), end=below.end)])
    return inside if last.parts[0].text == "1" else joined("either", "", outside, inside)
