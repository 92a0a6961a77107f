"""Undoes the liberties that authors take with notation, before any letter has a meaning."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from ..notes.formulas.hints import MATRICES, initial, is_bold
from ..notes.formulas.syntax import NOTHING, Node, bound_names, is_letter, name
from .case import Case, Written
from .letters import Letters
from .shapes import arguments_of

_Rule = Callable[[Node], Node]


def tidied(case: Case) -> Case:
    """The same case if nothing changes, so that its nodes keep their places."""
    nodes = [node for each in (case.goal, *case.facts) for side in each.sides for node in side.walk()]
    bound = {index.text for node in nodes if node.kind == "big" for index in bound_names(node.parts[0])}
    maps = {key for key, word in case.said if word == "map" and key[0].isupper()}
    maps -= {key for key, word in case.said if word in ("linear", "matrix", "number")}
    columns = {key for key, word in case.said if word == "column"}
    case = _with_primes_turned(case, nodes)
    return _mapped(case, lambda node: _tidy(_with_images(_crossed(node, columns), maps), bound))


def _with_primes_turned(case: Case, nodes: list[Node]) -> Case:
    """Where notes write X′X or 𝐱𝐱′, and never ᵀ, a prime is a transpose, unless it is on a letter of its own."""
    described, arrays = {key for key, _ in case.said}, {key for key, word in case.said if word in ("column", "matrix")}
    callees = {node.parts[0] for node in nodes if node.kind == "call"}

    def plain(node: Node) -> Node | None:
        if node.kind != "name" or node.text.count("′") != 1 or node.key in described:
            return None
        own = replace(node, text=node.text.replace("′", ""), end=node.end - 1)
        return own if node not in callees or is_array(own) else None

    def is_array(node: Node) -> bool:
        return is_bold(node.text) or node.key in arrays or initial(node.text) in MATRICES + "YZ"

    pairs = [pair for node in nodes if node.kind == "product" for pair in combinations(node.parts, 2)]
    is_inner = any(plain(left) == right and is_array(right) for left, right in pairs)
    is_outer = any(plain(right) == left and is_bold(left.text) for left, right in pairs)
    if not (is_inner or is_outer) or any(node.kind == "transpose" and not node.text for node in nodes):
        return case
    # An edit is spelled from the source, in which the prime must come last.
    own = (node for side in case.goal.sides for node in side.walk() if plain(node))
    source = case.source if all(case.source[node.end - 1 : node.end] in "'′" for node in own) else ""
    turned = _mapped(case, lambda n: Node("transpose", "′", (it,), n.start, n.end) if (it := plain(n)) else n)
    return replace(turned, source=source)


def _crossed(node: Node, columns: set[str]) -> Node:
    """The cross product of two vectors obeys none of the laws of a product."""
    match node:
        case Node("product", _, (*_, Node("name") as left, Node("times", "×"), Node("name") as right)):
            return replace(node, kind="opaque", text="×") if {left.key, right.key} <= columns else node
    return node


def _with_images(node: Node, maps: set[str]) -> Node:
    """If T is an operator, Tv is its value at v, and T(u + v) need not be Tu + Tv."""
    if node.kind not in ("product", "call") or not maps:
        return node
    *before, last = node.parts
    while before and before[-1].kind == "name" and before[-1].key in maps:
        callee = before.pop()
        argument = last if last.text == "()" else Node("group", "()", (last,), last.start, last.end)
        last = Node(
            "call", node.text if node.kind == "call" and node.text else "of", (callee, argument), callee.start, last.end
        )
    return replace(node, parts=(*before, last)) if before else last


def _mapped(case: Case, rule: _Rule) -> Case:
    def within(node: Node) -> Node:
        parts = tuple(map(within, node.parts))
        return rule(node if all(a is b for a, b in zip(parts, node.parts, strict=True)) else replace(node, parts=parts))

    def of(written: Written) -> Written:
        return replace(written, left=within(written.left), right=within(written.right))

    following = case.next_side and within(case.next_side)
    return replace(case, goal=of(case.goal), facts=tuple(map(of, case.facts)), next_side=following)


def _tidy(node: Node, bound: set[str]) -> Node:
    match node:
        case Node("name", text, (Node("nothing"), upper)) if (
            len(text) == 4 and text[1] == "_" and set(text[2:]) & bound
        ):
            return replace(node, text=text[0], parts=(Node("list", "", tuple(map(name, text[2:]))), upper))
        case Node("name", _, (Node("product", _, indices), upper)) if all(
            is_letter(index) or index.kind == "number" for index in indices
        ) and is_letter(indices[0]):
            return replace(node, parts=(Node("list", "", indices), upper))
        case Node("entry", _, (inside, Node("product", _, indices))) if all(map(is_letter, indices)):
            return replace(node, parts=(inside, Node("list", "", indices)))
        case Node("product", _, factors) if any(factor == _DELTA for factor in factors[:-1]):
            return _with_increments(node)
        case Node("integral", _, (variable, body, Node("chain", _, (own, Node(_, "="), low)), high)) if own == variable:
            return replace(node, parts=(variable, body, low, high))
        case Node("power", _, (base, Node("name", "𝐓") as turned)):
            return replace(node, parts=(base, replace(turned, text="T")))
        case Node("power", _, (base, Node("opaque", "⊙ 2" | "∘ 2"))):
            return replace(node, kind="binary", text="⊙", parts=(base, base))
        case Node(
            "big", "∑", (Node("conditions", _, (first, Node("chain", _, (_, Node(_, "≠"), left_out)))), top, body)
        ):
            return _without(node, replace(node, parts=(first, top, body)), left_out)
        case Node("big", "∑", (Node("chain", _, (index, Node(_, "≠"), left_out)), top, body)) if is_letter(index):
            return _without(node, replace(node, parts=(index, top, body)), left_out)
        case Node("big", "∑" | "∏", (Node("chain", _, (index, Node(_, "≥"), low)), Node("nothing"), body)):
            binder = Node("chain", "", (index, Node("relation", "="), low))
            return replace(node, parts=(binder, Node("infinity", "∞"), body))
    return node


_DELTA = name("Δ")


def _with_increments(product: Node) -> Node:
    """Δx is one letter."""
    factors: list[Node] = []
    for factor in product.parts:
        if factors[-1:] == [_DELTA] and factor.kind == "name":
            factor = replace(factor, text=factor.text + "_Δ", start=factors.pop().start)
        factors.append(factor)
    return replace(product, parts=tuple(factors)) if factors[1:] else factors[0]


def _without(node: Node, whole: Node, left_out: Node) -> Node:
    """A sum over j ≠ i is the whole sum less one term."""
    indices, body = bound_names(whole.parts[0]), whole.parts[2]
    if len(indices) != 1 or indices[0].key not in body.letters:
        return node
    term = Node("evaluated", "", (body, Node("chain", "", (indices[0], Node("relation", "="), left_out)), NOTHING))
    terms = Node("signed", "", (whole,)), Node("signed", "-", (term,))
    return replace(node, kind="group", text="()", parts=(Node("add", "", terms),))


def with_arguments(case: Case, letters: Letters, nearest: int) -> Case:
    """A function that stands bare in one place, and has the same arguments wherever else, has them everywhere."""
    relations = (case.goal, *case.facts[:nearest])
    nodes = [node for relation in relations for side in relation.sides for node in side.walk()]
    calls = [node for node in nodes if node.kind == "call" and letters.is_call(node)]
    callees = {id(part) for call in calls for part in call.parts[0].walk()}
    bare = {node for node in nodes if node.kind == "name" and id(node) not in callees}
    own = {node for side in case.goal.sides for node in side.walk()}
    known: dict[Node, set[tuple[Node, ...]]] = {}
    for call in (call for call in calls if call.parts[0] in bare and call.parts[0] in own):
        if call in own or not any(other.kind == "call" and other.parts[0] == call.parts[0] for other in own):
            known.setdefault(call.parts[0], set()).add(arguments_of(call))
    dropped = {callee: found.pop() for callee, found in known.items() if len(found) == 1}

    def rule(node: Node) -> Node:
        is_idle = node.kind == "call" and dropped.get(node.parts[0]) == arguments_of(node)
        return replace(node.parts[0], start=node.start, end=node.end) if is_idle else node

    return _mapped(case, rule) if dropped else case
