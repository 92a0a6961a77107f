"""How far a sum, a minimum or a derivative reaches when no bracket says."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .syntax import NOTHING, Lost, Node, bare, bound_names, head
from .tokens import NESTING_LIMIT

AMBIGUOUS_SIZE_LIMIT = 2000
_REACHING = ("big", "limit", "expect")
_COUNTERS = frozenset("ijk")


def joined(kind: str, text: str, *parts: Node) -> Node:
    return Node(kind, text, parts, parts[0].start, parts[-1].end)


def product(factors: list[Node]) -> Node:
    return joined("product", "", *factors) if len(factors) > 1 else factors[0]


def either(first: Node, second: Node, fixed: str = "") -> Node:
    """Two fair readings. With `fixed`, the second is fair only if the notes have given that letter a value."""
    if first.size > AMBIGUOUS_SIZE_LIMIT:
        raise Lost(f"an ambiguous part is past the limit of {AMBIGUOUS_SIZE_LIMIT} symbols")
    return Node("either", fixed, (first, second), first.start, first.end)


def summed(terms: list[Node]) -> Node:
    """Signed terms as one sum, in which each Σ or min takes in the later terms that mention its variable."""
    if sum(_open_end(term) is not None for term in terms) > NESTING_LIMIT:
        raise Lost(f"a sum is past the limit of {NESTING_LIMIT} big operators")
    terms = list(terms)
    position = 0
    while position < len(terms) - 1:
        term, later = terms[position], terms[position + 1 :]
        if (operator := _open_end(term)) is not None:
            reach = _reach(operator, term, later)
            count = reach or int(_may_reach(operator, later[0]))
            if count:
                terms[position : position + 1 + count] = [_scoped(operator, term, later[:count], bool(reach))]
        position += 1
    return terms[0].parts[0] if len(terms) == 1 and not terms[0].text else joined("add", "", *terms)


def _scoped(operator: Node, term: Node, later: list[Node], mention_variable: bool) -> Node:
    """A term with the later ones that its operator reaches, or may reach."""
    widened = _widened(term, later)
    variables = bound_names(operator.parts[0])
    if operator.text != "∑" or (mention_variable and len(variables) != 1):
        return widened
    narrow, wide = joined("add", "", term, *later), joined("add", "", widened)
    both = either(wide, narrow, variables[0].key) if mention_variable else either(narrow, wide)
    return joined("signed", "+" if term.text else "", both)


def _open_end(node: Node) -> Node | None:
    """The big operator whose body ends this term."""
    while node.kind in ("signed", "product"):
        node = node.parts[-1]
    is_open = node.kind in _REACHING and (node.kind != "expect" or node.parts[0].kind == "chain")
    return node if is_open else None


def _reach(operator: Node, term: Node, later: list[Node]) -> int:
    """How many of the later terms belong to the operator."""
    binder, body = operator.parts[0], operator.parts[-1]
    if operator.text.startswith("arg") or (operator.text in ("min", "max") and binder == NOTHING and term.text == ""):
        return 0 if _is_enclosed(body) else len(later)
    if operator.text not in "∑∏" and (term.text == "-" or _is_enclosed(body)):
        return 0
    bound = _bound(operator)
    if binder.kind == "chain" and binder.parts[1].text == "≠" and bound.isdisjoint(body.letters):
        bound = set(binder.parts[2].letters)
    while (inner := _open_end(body)) is not None:
        bound |= {name.key for name in bound_names(inner.parts[0])}
        body = inner.parts[-1]
    return max((count for count, other in enumerate(later, 1) if bound & set(other.letters)), default=0)


def _is_enclosed(body: Node) -> bool:
    """Whether brackets show where it ends. Those of an inner product or a floor do not."""
    return body.kind == "group" and body.text in ("()", "[]", "{}", "")


def _bound(operator: Node) -> set[str]:
    """A sum with no limits runs over the usual index that its body has, if it has only one."""
    if operator.parts[0] == NOTHING and operator.text in "∑∏":
        usual = set(_COUNTERS.intersection(operator.parts[-1].letters))
        return usual if len(usual) == 1 else set()
    return {name.key for name in bound_names(operator.parts[0])}


def _may_reach(operator: Node, following: Node) -> bool:
    """Whether this is like `Σ f(x_t) − f(x*)`, which authors write for either scope."""
    body, other = operator.parts[-1], following.parts[0]
    if operator.text != "∑" or following.text != "-" or not body.kind == other.kind == "call":
        return False
    return (head(body) or NOTHING).text == (head(other) or NOTHING).text


def _widened(node: Node, later: list[Node]) -> Node:
    if not later:
        return node
    last = node.parts[-1]
    last = summed([joined("signed", "", last), *later]) if node.kind in _REACHING else _widened(last, later)
    return replace(node, parts=(*node.parts[:-1], last), end=later[-1].end)


def _over(operator: Node, factors: Sequence[Node], count: int) -> Node:
    """An operator whose first part, or whose body, is only so many of the factors."""
    place = 2 if operator.kind == "big" else 0
    parts = (*operator.parts[:place], product(list(factors[:count])), *operator.parts[place + 1 :])
    return product([replace(operator, parts=parts, end=factors[count - 1].end), *factors[count:]])


def _factors(node: Node) -> tuple[Node, ...]:
    """The shortest factors that it can be read as."""
    if node.kind == "either":
        return max(map(_factors, node.parts), key=len)
    return (*_factors(node.parts[0]), *node.parts[1:]) if node.kind == "product" else (node,)


def bounded(operator: Node) -> Node:
    """A ∏ may leave out the last factors if they lack its variable, and certainly leaves out another such ∏."""
    body, bound = operator.parts[2], _bound(operator)
    if operator.text != "∏" or body.kind not in ("product", "slash"):
        return operator
    count = max((n for n, factor in enumerate(body.parts, 1) if bound & set(factor.letters)), default=0)
    rest = [factor for factor in body.parts[count:] if factor.kind != "times"]
    if not count or not rest or any(node.kind == "opaque" for factor in rest for node in factor.walk()):
        return operator
    narrow = replace(_over(operator, body.parts, count), kind=body.kind)
    return narrow if rest[0].kind == "big" else either(operator, narrow)


def applied(operator: Node) -> Node:
    """In `log p(x) q(x)` and `∇ log p(x) r`, the operand may be the first factor alone."""
    factors = _factors(operator.parts[0])
    if len(factors) == 1 or factors[0].kind == "number":
        return operator
    if operator.kind != "operator":
        is_whole = bare(factors[0]).kind in ("call", "operator") or factors[0].kind == "group"
        return either(operator, _over(operator, factors, 1)) if is_whole else operator
    narrow = _over(operator, factors, 1)
    return either(narrow, operator) if factors[0].kind in ("fraction", "norm") else either(operator, narrow)


def divided(factors: list[Node], below: Node) -> Node:
    """A product over what follows a slash. `log 1/δ` is log(1/δ), and `log a/b` may be either."""
    outside, last = joined("slash", "", product(factors), below), factors[-1]
    if last.kind != "operator" or last.text not in ("log", "ln", "exp") or last.parts[0].kind == "group":
        if below.kind != "product":
            return outside
        return either(outside, product([joined("slash", "", product(factors), below.parts[0]), *below.parts[1:]]))
    argument = joined("slash", "", last.parts[0], below)
    inside = product([*factors[:-1], replace(last, parts=(argument, *last.parts[1:]), end=below.end)])
    return inside if last.parts[0].text == "1" else either(outside, inside)
