"""The inequalities that words such as "convex" and "β-smooth" stand for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ..notes.formulas import split
from ..notes.formulas.syntax import NOTHING, Formula, Node, is_letter, items, name
from .case import Written
from .shapes import arguments_of, callee_of, is_variance

_TANGENT = r"f(x) + \nabla f(x)^\top (y - x)"
_GAP = r"(\nabla f(x) - \nabla f(y))^\top (x - y)"
MEANINGS = {
    "convex": (rf"f(y) \ge {_TANGENT}", rf"{_GAP} \ge 0"),
    "concave": (rf"f(y) \le {_TANGENT}",),
    "strongly convex": (rf"f(y) \ge {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2", rf"{_GAP} \ge c \|x - y\|^2"),
    "smooth": (rf"f(y) \le {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2", r"\|\nabla f(x) - \nabla f(y)\| \le c \|x - y\|"),
    "lipschitz": (r"|f(x) - f(y)| \le c \|x - y\|", r"f(x) - f(y) \le c \|x - y\|", r"\|\nabla f(x)\| \le c"),
    "minimizer": (r"f(y) \ge f(c)", r"\nabla f(c) = 0"),
    "constrained minimizer": (r"f(y) \ge f(c)",),
}
"""`c` is the word's parameter, or the minimizer."""
_LOGISTIC = "is the logistic function", r"f(x) = \frac{1}{1 + e^{-x}}"
USUAL = {
    ("σ", 1): _LOGISTIC,
    ("sigmoid", 1): _LOGISTIC,
    ("𝒩", 3): ("is the normal density", r"f(x, y, z) = \frac{1}{\sqrt{2 \pi z}} \exp(-\frac{(x - y)^2}{2 z})"),
}
"""What a name with so many arguments means where the notes do not define it."""
_POINTS = {name("x"): name("𝔵"), name("y"): name("𝔶"), name("z"): name("𝔷")}
"""Letters that notes do not use."""


def meanings(word: str, parameter: Node | None, call: Node) -> Iterator[Written]:
    """`call` shows how the notes apply the function. The word speaks of its first argument."""
    function = next(node for node in call.parts[0].walk() if node.kind == "name")
    others = tuple(name(f"𝔷{n}") for n, _ in enumerate(arguments_of(call)[1:]))
    values = {**_POINTS, name("f"): function, name("c"): parameter or NOTHING}
    variables = (*(node.key for node in (*_POINTS.values(), *others)), *function.letters[1:])
    for link in (_parsed(tex).links[0] for tex in MEANINGS[word]):
        if parameter or "c" not in link.letters:
            left, right = (_filled(side, values, others) for side in (link.left, link.right))
            yield Written(left, link.relation, right, variables)


def usual(call: Node) -> Iterator[tuple[str, Written]]:
    function, arguments = callee_of(call.parts[0]), arguments_of(call)
    count = sum(len(items(part)) for each in arguments for part in (each.parts if each.kind == "given" else (each,)))
    if is_letter(function) and not is_variance(call) and (found := USUAL.get((function.text, count))):
        (link,) = _parsed(found[1]).links
        left, right = (_filled(side, {**_POINTS, name("f"): function}, ()) for side in (link.left, link.right))
        yield f"{function.text} {found[0]}", Written(left, "=", right, tuple(node.key for node in _POINTS.values()))


@cache
def _parsed(tex: str) -> Formula:
    (formula,) = split(tex)
    assert isinstance(formula, Formula)
    return formula


def _filled(node: Node, values: dict[Node, Node], others: tuple[Node, ...]) -> Node:
    if node in values:
        return values[node]
    parts = tuple(_filled(part, values, others) for part in node.parts)
    if node.kind == "call" and others and "f" in node.parts[0].letters:
        parts = parts[0], Node("group", "()", (Node("list", "", (*parts[1].parts, *others)),))
    return replace(node, parts=parts)
