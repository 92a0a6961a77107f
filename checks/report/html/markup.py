"""The templates and their filters. They escape everything, so text from notes stays text."""

from __future__ import annotations

import base64
import gzip
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .. import summary
from ..terminal import printable
from . import chart, graph, source
from .mathml import typeset
from .outline import Entry


def asset(name: str) -> Markup:
    return Markup((files(__package__) / name).read_text(encoding="utf-8"))


def _visible(value: Any) -> Any:
    """Control and direction characters are spelled out, as they are on a terminal."""
    return "\n".join(map(printable, value.split("\n"))) if type(value) is str else value


def _with_links(words: str, named: Mapping[str, Entry]) -> Markup:
    return Markup("").join(
        Markup('<a href="#{}">{}</a>').format(named[word].anchor, word) if word in named else printable(word)
        for word in re.split(r"(\w+)", words)
    )


def _upper_first(words: str) -> str:
    """An opening name or formula keeps its case."""
    return words[0].upper() + words[1:] if re.match("(a|[a-z]{2,}),? ", words) else words


def _sentence(words: str) -> Markup:
    pieces = re.split("`([^`]+)`", printable(_upper_first(words)) + "." * (not words.endswith((".", "?"))))
    return Markup("").join(Markup("<code>{}</code>").format(p) if odd % 2 else p for odd, p in enumerate(pieces))


def _breakable(name: str) -> Markup:
    return Markup("_<wbr>").join(printable(name).split("_"))


def _packed(content: bytes) -> Markup:
    return Markup(base64.b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode())


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"typeset": typeset, "with_links": _with_links, "brief": chart.brief, "packed": _packed}
    environment.filters |= {"upper_first": _upper_first, "sentence": _sentence, "breakable": _breakable}
    environment.globals |= {"summary": summary, "source": source, "chart": chart, "graph": graph, "id": id}
    return environment
