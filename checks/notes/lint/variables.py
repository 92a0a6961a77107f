"""Sums, integrals and derivatives whose variables do not agree with the rest of their formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..assertion import Finding
from ..formulas.syntax import Node, head, is_letter, spelled
from .contexts import best, rivals
from .indices import is_series, noun, variable_of
from .sites import Site
from .trees import INDICES, VARIABLES, Use, body_of, factors, is_symbol, letters_in, unwrapped, variables

_COUNTS = frozenset("nmNMTKB")


def captured_variables(site: Site) -> Iterator[Finding]:
    """As in p(x) = ∑ₓ p(x, y), where the sum takes away the x that the left side needs, and leaves a y."""
    if not site.is_equation:
        return
    for own, facing in ((1, 0), (0, 1)):
        side, other = site.sides[own], site.sides[facing]
        needed = {use.letter for use in site.free if use.side == facing and use.node is not other}
        needed -= {use.letter for use in site.free if use.side == own}
        operators = (node for node in side.walk() if node.kind in ("big", "integral") and "arg" not in node.text)
        for operator in operators:
            variable = variable_of(operator)
            if not variable or variable.text not in needed or any(map(_is_derivative, other.walk())):
                continue
            kin = VARIABLES if variable.text in VARIABLES else INDICES if variable.text in INDICES else ()
            left = letters_in(body_of(operator)).intersection(kin) - letters_in(other)
            left -= {each.text for node in side.walk() if node.kind in ("big", "integral") for each in variables(node)}
            left -= {use.letter for use in site.free if use.is_called or use.is_in_a_range}
            if len(left) == 1:
                message = f"the {noun(operator)} runs over {variable.text}, which the other side needs"
                yield site.finding("captured-variable", variable, f"{message}, and leaves {left.pop()}")


def _is_derivative(node: Node) -> bool:
    return node.kind in ("derivative", "partial", "nabla")


def miscounted_averages(site: Site) -> Iterator[Finding]:
    """A sum of m terms is divided by an n that has no other part in the formula."""
    for node in (node for node in site.nodes if node.kind == "product"):
        match factors(node)[-2:]:
            case [Node("fraction", _, (Node("number"), count)), Node("big", "∑", (_, end, _)) as series]:
                index = variable_of(series)
                if not (index and is_letter(count) and is_letter(end)) or count == end:
                    continue
                uses = [use for use in site.free if use.node == count]
                if count == index and len(uses) == 1:
                    message = f"the sum up to {end.text} is divided by its own index"
                    yield site.finding("escaped-index", count, message, site.written(end))
                elif {count.text, end.text} <= _COUNTS and len(uses) == 1:
                    message = f"the sum has {end.text} terms, but is divided by {count.text}"
                    yield site.finding("mismatched-limit", count, message)


def lost_indices(site: Site) -> Iterator[Finding]:
    """A letter stands once without the index that it has in like places, in this formula and those around it."""
    bare = Counter(use.letter for use in site.uses if not use.node.indices)
    indexed = {use.letter for use in site.uses if use.node.indices}
    for use in site.free:
        if use.node.indices or use.family or bare[use.letter] > 1 or use.letter not in indexed:
            continue
        if not is_symbol(use.letter) or _has_a_superscript(use) or not (indices := _running(use)):
            continue
        if any(u.node == use.node and not u.family for other in site.near(4)[1:] for u in other.uses):
            continue
        found = [r for r in rivals(site, use.node, use.letter, 4) if set(r.node.indices) <= indices and r.node.indices]
        if found and best(found) >= 1 and any(rival.site is site for rival in found):
            message = f"{use.letter} has no index here, but is {spelled(found[0].node)} in like places"
            yield site.finding("lost-index", use.node, message)


def _has_a_superscript(use: Use) -> bool:
    """Which may be its index."""
    return any(n.kind == "power" and n.parts[0] is use.node and is_letter(n.parts[1]) for n in use.above[-1:])


def _running(use: Use) -> set[Node]:
    """The indices of the sums around it."""
    around = (node for node in use.above if is_series(node) and use.is_within(body_of(node)))
    return {index for node in around for index in variables(node)}


def broken_chain_rules(site: Site) -> Iterator[Finding]:
    """In a product of derivatives, two letters that should cancel have different indices."""
    for link in site.links if site.is_equation else ():
        right = unwrapped(link.right)
        while is_series(right):
            right = unwrapped(body_of(right))
        whole, steps = _quotient(site.sides[0]), [_quotient(factor) for factor in factors(right)]
        if not whole or len(steps) < 2 or not all(steps):
            continue
        above = Counter([whole[1], *(step[0] for step in steps if step)])
        below = Counter([whole[0], *(step[1] for step in steps if step)])
        match [*(above - below).elements()], [*(below - above).elements()]:
            case [one], [other] if one.text == other.text and len(one.indices) == len(other.indices):
                message = f"{spelled(one)} and {spelled(other)} do not cancel in the chain rule"
                yield site.finding("broken-chain-rule", max(one, other, key=lambda node: node.start), message)


def _quotient(node: Node) -> tuple[Node, Node] | None:
    """The y and the x of ∂y/∂x or ∂y(x)/∂x."""
    match unwrapped(node):
        case Node("derivative", _, (operand, variable)):
            above, below = head(operand), head(variable)
            return (above, below) if above and below else None
    return None
