"""The Markdown cells of a Jupyter notebook, with their places in the JSON file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from . import limits
from .files import Empty, Unreadable
from .text import Origin, Source, Text

_STRING = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"')
_COLON = re.compile(r"\s*:")
_CHARACTERS = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")


def markdown_cells(source: Source) -> Text:
    # The json module keeps no positions, so each string value is swapped for its offset before parsing.
    def offset(string: re.Match[str]) -> str:
        is_key = _COLON.match(source.content, string.end())
        return string[0] if is_key else f'"{string.start()}"'

    try:
        json.loads(source.content)
        cells = json.loads(_STRING.sub(offset, source.content))["cells"]
        pieces = [piece for cell in cells for piece in _cell(cell, source)]
    except json.JSONDecodeError as error:
        raise Unreadable(f"the notebook is not valid JSON (line {error.lineno}: {error.msg})") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable("this is not a Jupyter notebook of format 4") from None
    if not pieces:
        raise Empty("the notebook has no Markdown cells")
    text = Text.of(pieces)
    if len(text) > limits.FILE_BYTES:
        raise Unreadable(f"its Markdown cells are over the size limit of {limits.FILE_BYTES // 1_000_000} MB")
    return text


def _cell(cell: dict[str, str | list[str]], source: Source) -> Iterator[tuple[str, Origin]]:
    kind, lines = cell["cell_type"], cell["source"]
    if not isinstance(kind, str) or not source.content.startswith('"markdown"', int(kind)):
        return
    for line in [lines] if isinstance(lines, str) else lines:
        string = _STRING.match(source.content, int(line)) if isinstance(line, str) else None
        if string is None:
            raise TypeError(line)
        for part in _CHARACTERS.finditer(source.content, string.start() + 1, string.end() - 1):
            escaped = part[0].startswith("\\")
            characters = json.loads(f'"{part[0]}"').encode(errors="replace").decode() if escaped else part[0]
            yield characters.replace("\r", " "), Origin(source, *part.span(), not escaped)
        end = string.end() - 1
    if lines:
        yield "\n\n", Origin(source, end, end, False)
