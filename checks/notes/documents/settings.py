"""Macros that Quarto, MyST and Jupyter Book define in YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .files import TEX_SUFFIXES
from .inputs import Inputs
from .text import Text
from .tokens import Token, lex, written_for

FRONT_MATTER = re.compile(r"\s*+---\ *\n(?=[\w#-]+.*:)(?s:.*?)\n(?:---|\.\.\.)\ *$", re.MULTILINE)
_PROJECT_FILES = ("_quarto.yml", "myst.yml", "_config.yml")
_SECTION = re.compile(r"^( *)(?:math|[Mm]acros) *: *\n((?>(?:\1 [^\n]*\n|\ *\n)*))", re.MULTILINE)
_ENTRY = re.compile(
    r"""^ *+["']?\\*(\w+)["']? *:\s*(?:macro: *)?\[? *(?:"((?>(?:[^"\\\n]|\\.)*))"|'([^'\n]*)'|(\\[^\n]*))""",
    re.MULTILINE,
)


def configured_macros(text: Text, inputs: Inputs) -> Iterator[list[Token]]:
    """The definitions of the project, then those of the front matter. One by one, so that a fault costs one."""
    origin = text.origin(0, 0)
    project = [inputs.definitions([name], origin, (".yml",)) for name in _PROJECT_FILES]
    front = FRONT_MATTER.match(text.string)
    for settings in filter(None, [*project, text[: front.end()] if front else None]):
        yield from _definitions(settings, inputs)


def _definitions(text: Text, inputs: Inputs) -> Iterator[list[Token]]:
    """Both a table of macros, and TeX such as that under `header-includes`."""
    origin = text.origin(0, 0)
    for section in _SECTION.finditer(text.string + "\n"):
        for name, escaped, quoted, bare in _ENTRY.findall(section[2]):
            body = escaped.replace("\\\\", "\\") or quoted or bare
            count = max(re.findall("#([1-9])", body), default="0")
            yield written_for(rf"\newcommand{{\{name}}}[{count}]{{{body}}}", origin)
    for line in re.finditer(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator|usepackage|input)\b[^\n]*", text.string):
        yield lex(text[line.start() : line.end()], inputs.findings)
    for name in re.findall(r"(?<![\w./-])[\w./-]+\.(?:tex|sty)$", text.string, re.MULTILINE):
        if header := inputs.definitions([name], origin, TEX_SUFFIXES):
            yield lex(header, inputs.findings)
