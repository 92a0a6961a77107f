"""Macros that a site or a book defines outside its pages. The files are searched as text, and never run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from .files import TEX_SUFFIXES
from .inputs import Inputs
from .project import sources_in
from .text import Text
from .tokens import Token, lex, written_for

FRONT_MATTER = re.compile(r"\s*+---\ *\n(?=[\w#-]+.*:)(?s:.*?)\n(?:---|\.\.\.)\ *$", re.MULTILINE)
_PROJECT_FILES = (
    *("_quarto.yml", "_metadata.yml", "myst.yml", "_config.yml", "_output.yml", "index.Rmd", "conf.py", "make.jl"),
    *("_includes/*", "_includes/*/*", "_layouts/*", "layouts/partials/*", "*[Mm]acros*"),
    *("javascripts/*", "js/*", "assets/js/*", "_static/*"),
)
_PROGRAMS = (".py", ".jl", ".js")
_LONGEST_PROGRAM = 50_000
"""A longer one is a library, such as KaTeX itself."""
_SUFFIXES = (".yml", ".rmd", ".qmd", ".md", ".html", ".tex", ".sty", *_PROGRAMS)
_DEFINER = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator|usepackage|input)\b")
_TABLE = re.compile(
    r"""[Mm]acros["']?\s*(?:=>|[:=])\s*(?:\{|Dict\()((?>\s*(?://|\#)[^\n]*|\s*ENTRY)*)""".replace(
        "ENTRY", r"""(?:"(?>(?:[^"\\\n]|\\.)*)"|'[^'\n]*'|[\w:,=>\[\]])"""
    )
)
_PAIR = re.compile(
    r"""["':]?\\*([A-Za-z]+)["']?\s*(?:=>|:)\s*\[?\s*(r|raw)?(?:"((?>(?:[^"\\\n]|\\.)*))"|'([^'\n]*)')"""
)
_HEADER = re.compile(r"(?<![\w./-])[\w./-]+\.(?:tex|sty|html)(?=[\"']?\]?$)", re.MULTILINE)
_LONGEST_DEFINITION = 2000
_SECTION = re.compile(r"^( *)(?:math|[Mm]acros) *: *\n((?>(?:\1 [^\n]*\n|\ *\n)*))", re.MULTILINE)
_ENTRY = re.compile(
    r"""^ *+["']?\\*(\w+)["']? *:\s*(?:macro: *)?\[? *(?:"((?>(?:[^"\\\n]|\\.)*))"|'([^'\n]*)'|(\\[^\n]*))""",
    re.MULTILINE,
)


def configured_macros(text: Text, inputs: Inputs) -> Iterator[list[Token]]:
    """The definitions of the project, then those of the front matter. One by one, so that a fault costs one."""
    origin = text.origin(0, 0)
    project = [inputs.definitions([path], origin, _SUFFIXES) for path in _project_files(text, inputs)]
    front = FRONT_MATTER.match(text.string)
    for settings in filter(None, [*project, text[: front.end()] if front else None]):
        yield from _definitions(settings, inputs)
        for name in _HEADER.findall(settings.string) if _is_yaml(settings, text) else ():
            if header := inputs.definitions([name], origin, (*TEX_SUFFIXES, ".html")):
                yield from _definitions(header, inputs) if name.endswith("html") else [lex(header, inputs.findings)]


def _is_yaml(settings: Text, page: Text) -> bool:
    source = settings.origins[0].source
    return source is page.origins[0].source or source.name.lower().endswith((".yml", ".rmd"))


def _project_files(page: Text, inputs: Inputs) -> Iterator[str]:
    """The farthest first, so that a nearer definition wins."""
    tree, own = inputs.tree, os.path.realpath(page.origins[0].source.name)
    if tree is None:
        return
    for folder in reversed(tree.folders):
        for pattern in _PROJECT_FILES:
            for source in sources_in(folder, pattern, tree, _SUFFIXES):
                is_settings = source.name.endswith(".yml") or re.search(
                    r"\\newcommand|\\def\b|[Mm]acros", source.content
                )
                is_library = source.name.endswith(_PROGRAMS) and len(source.content) > _LONGEST_PROGRAM
                if is_settings and not is_library and os.path.realpath(source.name) != own:
                    yield os.path.abspath(source.name)


def _definitions(text: Text, inputs: Inputs) -> Iterator[list[Token]]:
    """Tables of macros in YAML, JavaScript, Python or Julia, and TeX such as that under `header-includes`."""
    entries = [
        (name, escaped.replace("\\\\", "\\") or quoted or bare)
        for section in _SECTION.finditer(text.string + "\n")
        for name, escaped, quoted, bare in _ENTRY.findall(section[2])
    ]
    entries += [
        (name, double + single if raw else (double + single).replace("\\\\", "\\"))
        for table in _TABLE.finditer(text.string)
        for name, raw, double, single in _PAIR.findall(table[1])
    ]
    for name, body in entries:
        count = max(re.findall("#([1-9])", body), default="0")
        yield written_for(rf"\newcommand{{\{name}}}[{count}]{{{body}}}", text.origin(0, 0))
    end = len(text) if text.origins[0].source.name.endswith(_PROGRAMS) else 0
    while definer := _DEFINER.search(text.string, end):
        end = _end_of_line_outside_braces(text.string, definer.start())
        yield lex(text[definer.start() : end], inputs.findings)


def _end_of_line_outside_braces(string: str, start: int) -> int:
    depth = 0
    for mark in re.finditer(r"\\.|[{}\n]", string[start : start + _LONGEST_DEFINITION]):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == "\n" and depth <= 0:
            return start + mark.start()
    return string.find("\n", start) % (len(string) + 1)
