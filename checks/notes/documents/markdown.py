"""Markdown, Quarto, MyST and plain text, rewritten as the LaTeX that says the same.

Formulas, code and fences are masked first, since Markdown would read a line `- y` of a formula as a list.
"""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt

from . import commands, limits
from .inputs import Inputs
from .islands import Islands
from .markup import inline_tokens
from .text import Text
from .tokens import Token, normalised, written_for

_HEADINGS = {f"h{level}": name for name, level in commands.HEADINGS.items()} | {"h6": r"\subparagraph"}
_ENVIRONMENTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote", "table": "table"}
_CONTAINERS = {*_ENVIRONMENTS, "list_item"}
_ATTRIBUTES = re.compile(r"\s\{(?:[#.-])[^{}]*\}$")


@cache
def _parser(plain: bool) -> MarkdownIt:
    """Indented text is no code here: in notes it is nearly always a formula or the body of a box."""
    unused = ["inline", "code", "fence", "html_block", "reference", *(["lheading"] if plain else [])]
    return MarkdownIt("commonmark", {"maxNesting": limits.BLOCK_DEPTH + 3}).enable("table").disable(unused)


def _container(name: str, is_box: bool, is_plain_bullet: bool) -> tuple[str, str]:
    """In plain text a bullet only starts a paragraph, since nothing there is indented to show how far it reaches."""
    if is_plain_bullet or (is_box and name != "list_item"):
        return r"\par ", r"\par "
    if name == "list_item" and not is_box:
        return r"\item{}", ""
    environment = "quote" if is_box else _ENVIRONMENTS[name]
    return rf"\begin{{{environment}}}{{}}", rf"\end{{{environment}}}"


def markdown_tokens(text: Text, inputs: Inputs, plain: bool) -> list[Token]:
    text = normalised(text)
    islands = Islands(text, inputs, lambda included: markdown_tokens(included, inputs, plain))
    masked = islands.masked
    starts = [0, *(newline.end() for newline in re.finditer("\n", masked)), len(masked) + 1]
    tokens: list[Token] = []
    closings: list[str] = []
    done = 0

    def write(tex: str, offset: int) -> None:
        offset = min(offset, len(masked))
        tokens.extend(written_for(tex, text.origin(offset, offset)))

    heading, in_table = None, False
    for block in _parser(plain).parse(masked):
        name, _, side = block.type.rpartition("_")
        start = starts[block.map[0]] if block.map else done
        in_table = side == "open" if name == "table" else in_table
        if name in _CONTAINERS and side == "open":
            opening, closing = _container(name, start in islands.boxes, plain and block.markup in ("-", "*", "+"))
            write(opening, start)
            closings.append(closing)
        elif name in _CONTAINERS:
            write(closings.pop(), done)
        elif block.type == "heading_open":
            heading = _HEADINGS[block.tag]
        elif block.type == "hr" and block.map:
            done = starts[block.map[1]] - 1
            fence = islands.fences.get(start)
            tokens += written_for(commands.RULE, text.origin(start, done)) if fence is None else fence
        elif block.type == "inline" and block.map and block.content:
            stretches = []
            for number, line in enumerate(block.content.split("\n"), block.map[0]):
                search = masked.find if in_table else masked.rfind
                found = search(line.strip(), max(done, starts[number]), starts[number + 1])
                stretches += [(found, found + len(line.strip()))] if found >= 0 else []
            if not stretches:
                continue
            done = stretches[-1][1]
            if heading:
                attributes = _ATTRIBUTES.search(masked, *stretches[-1])
                stretches[-1] = stretches[-1][0], attributes.start() if attributes else done
                label = re.search(r"#([\w:.-]+)", attributes[0]) if attributes else None
                write(heading + "{", start)
                tokens += inline_tokens(text, islands, stretches)
                write(rf"}}\label{{{label[1]}}}" if label else "}", done)
            else:
                tokens += inline_tokens(text, islands, stretches)
                write(r"\par ", done)
            heading = None
    return tokens
