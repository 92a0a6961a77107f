"""Classes of functions that are written as sets: C¹, C², C_L^{1,1}, 𝓕_L, 𝓕_{μ,L} and 𝓢_{μ,L}."""

from __future__ import annotations

from ...language import vocabulary
from ...language.build import And
from ...language.terms import Term
from .context import Context
from .derivatives import as_function
from .syntax import NOTHING, Node, Unread, items, spelled
from .table import unstyled


def _parts(node: Node) -> tuple[Node, Node]:
    """The name of a class and its superscript, without the (ℝⁿ) that may follow."""
    node = node.parts[0] if node.kind == "call" else node
    return (node.parts[0], node.parts[1]) if node.kind == "power" else (node, NOTHING)


def is_class(context: Context, member: Node, node: Node) -> bool:
    title, order = _parts(node)
    if member.kind != "name" or unstyled(member.text)[0] not in "fghFφψl" or title.kind != "name":
        return False
    if title.key in context.table:
        return False
    letter = unstyled(title.text)
    return (letter == "C" and order != NOTHING) or (
        letter in ("F", "S") and title.text != letter and bool(title.indices)
    )


def class_member(context: Context, member: Node, node: Node) -> Term:
    title, order = _parts(node)
    if node.kind == "call" and not spelled(node.parts[1]).startswith(("(ℝ", "(𝐑")):
        context.doubts.append("a class of functions on a set is read as one on the whole space")
    f, constants = as_function(context, member), [context.scalar(index) for index in title.indices]
    orders = [part.text for part in items(order)]
    if unstyled(title.text) != "C" and orders in ([""], ["1", "1"]) and len(constants) <= 2:
        modulus = constants[0] if len(constants) == 2 else 0
        return And(vocabulary.StronglyConvex(f, modulus), vocabulary.Smooth(f, constants[-1]))
    if orders in (["1", "1"], ["2", "1"]) and len(constants) == 1 and unstyled(title.text) == "C":
        return And(vocabulary.Smooth(f, constants[0]), *[vocabulary.TwiceDifferentiable(f)] * (orders[0] == "2"))
    plain = {"0": vocabulary.Continuous, "1": vocabulary.Differentiable, "2": vocabulary.TwiceDifferentiable}
    if constants or order.text not in plain:
        raise Unread(f"the class {spelled(node)} is not understood")
    return plain[order.text](f)
