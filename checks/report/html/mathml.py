"""Our printers' LaTeX as MathML that a browser spaces and wraps well."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from ...language.evidence import Shown
from ..terminal import printable

LONGEST = 20_000
"""A formula with more characters of LaTeX than this is shown as plain text."""

_RELATIONS = frozenset("=≠≤<≥>∈∉⪯↦")
_SIGNS = frozenset("+−")
_SCRIPTED = ("msub", "msup", "msubsup")
_GLYPHS = {"~": "∼", "^": "ˆ", "*": "∗"}
_LONGEST_UNBROKEN = 24
"""A bracket that holds more characters than this may break across lines."""


def typeset(formula: Shown) -> Markup:
    """Browsers break no line inside <math>, so each place where one may break starts a new element."""
    pieces = _pieces(formula.latex) if len(formula.latex) <= LONGEST else None
    if pieces is None:
        return Markup('<span class="formula plain">{}</span>').format(printable(formula.text))
    return Markup('<span class="formula">{}</span>').format(pieces)


@lru_cache(maxsize=4096)
def _pieces(latex: str) -> Markup | None:
    try:
        (row,) = convert_to_element(latex)
        _mend(row)
        return Markup("").join(map(_written, _clauses(row)))
    except RecursionError:
        return None


def _mend(parent: Element, in_script: bool = False) -> None:
    """latex2mathml keeps character references as text, and leaves to the browser much that TeX decides itself."""
    parent[:] = _with_calls_grouped(parent)
    for position, node in enumerate(parent):
        if node.text:
            symbol = unescape(node.text)
            node.text = "𝟏" if (symbol, node.get("mathvariant")) == ("1", "bold") else _GLYPHS.get(symbol, symbol)
        if node.text == "∼":
            node.tag = "mo"
        if node.tag == "mo":
            _space(node, parent[position - 1] if position else None, in_script)
        _mend(node, in_script or (parent.tag in _SCRIPTED and position > 0))
    if _is_bracketed(parent):
        # A stretchy bracket is set with room to spare, so only tall content gets one.
        tall = any(node.tag in ("mfrac", "mtable") or node.text in ("∑", "∏", "∫") for node in parent.iter())
        for fence in (parent[0], parent[-1]):
            if fence.get("fence"):
                fence.attrib.update(stretchy=str(tall).lower(), lspace="0", rspace="0")


def _with_calls_grouped(parent: Element) -> list[Element]:
    """The printer gives a call plain brackets, which would not grow with its arguments."""
    nodes: list[Element] = []
    opened: list[int] = []
    for node in parent:
        nodes.append(node)
        bracket = unescape(node.text or "") if node.tag == "mo" and not node.get("fence") else None
        if bracket == "(":
            opened.append(len(nodes) - 1)
        elif bracket == ")" and opened:
            start, group = opened.pop(), Element("mrow")
            nodes[start].attrib.update(fence="true", form="prefix")
            node.attrib.update(fence="true", form="postfix")
            group.extend(nodes[start:])
            nodes[start:] = [group]
    return nodes


def _is_bracketed(node: Element) -> bool:
    return node.tag == "mrow" and len(node) > 1 and bool(node[0].get("fence"))


def _space(operator: Element, before: Element | None, in_script: bool) -> None:
    symbol = operator.text or ""
    follows_operand = before is not None and before.tag not in ("mo", "mtext")
    if in_script or symbol == "∇" or (symbol in _SIGNS and not follows_operand):
        operator.attrib.update(lspace="0", rspace="0")
    elif symbol in _SIGNS | _RELATIONS:
        operator.set("form", "infix")
    elif symbol.isascii() and symbol.isalpha():
        operator.attrib.update(lspace="0", rspace="0.1em")


def _opened(row: Element) -> Iterator[Element]:
    """The row, with the content of each long bracket that has no need to stretch brought up into it."""
    for node in row:
        flat = _is_bracketed(node) and node[0].get("stretchy") == "false"
        yield from _opened(node) if flat and len("".join(node.itertext())) > _LONGEST_UNBROKEN else [node]


def _clauses(row: Element) -> Iterator[list[Element]]:
    """Split before each outermost relation or sign, and around words."""
    clause: list[Element] = []
    for node in _opened(row):
        if clause and (node.get("form") == "infix" or "mtext" in (node.tag, clause[-1].tag)):
            yield clause
            clause = []
        clause.append(node)
    if clause:
        yield clause


def _written(clause: list[Element]) -> Markup:
    if clause[0].tag == "mtext":
        return Markup("{}").format((clause[0].text or "").replace("\xa0", " "))
    math = Element("math", displaystyle="true")
    math.extend(clause)
    return Markup(tostring(math, encoding="unicode"))
