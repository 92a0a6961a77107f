"""Macros that Quarto, MyST and Jupyter Book define in YAML."""

from __future__ import annotations

import re

from .files import TEX_SUFFIXES
from .inputs import Inputs, as_preamble
from .text import Origin, Text
from .tokens import Token, lex

_PROJECT_FILES = ("_quarto.yml", "myst.yml", "_config.yml")
_SECTION = re.compile(r"^( *)(?:math|[Mm]acros) *: *\n((?:\1 [^\n]*\n|\ *\n)*+)", re.MULTILINE)
_ENTRY = re.compile(
    r"""^ *+["']?\\*(\w+)["']? *:\s*(?:macro: *)?\[? *(?:"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*)'|(\\[^\n]*))""", re.MULTILINE
)


def front_matter_macros(text: Text, inputs: Inputs) -> list[Token]:
    """Both a table of macros, and TeX definitions such as those under `header-includes`."""
    origin = text.origin(0, 0)
    tokens: list[Token] = []
    for section in _SECTION.finditer(text.string + "\n"):
        for name, escaped, quoted, bare in _ENTRY.findall(section[2]):
            body = escaped.replace("\\\\", "\\") or quoted or bare
            count = max(re.findall("#([1-9])", body), default="0")
            tokens += lex(Text.literal(rf"\newcommand{{\{name}}}[{count}]{{{body}}}"), inputs.findings)
    for line in re.finditer(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator|usepackage|input)\b[^\n]*", text.string):
        tokens += lex(text[line.start() : line.end()], inputs.findings)
    for name in re.findall(r"(?<![\w./-])[\w./-]+\.(?:tex|sty)$", text.string, re.MULTILINE):
        if header := inputs.definitions([name], origin, TEX_SUFFIXES):
            tokens += lex(header, inputs.findings)
    return as_preamble(tokens, origin)


def project_macros(origin: Origin, inputs: Inputs) -> list[Token]:
    texts = (inputs.definitions([name], origin, (".yml",)) for name in _PROJECT_FILES)
    return [token for text in texts if text for token in front_matter_macros(text, inputs)]
