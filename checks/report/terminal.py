"""Getting lines onto a terminal or into a log: whatever the notes hold stays text, and any encoding will do."""

from __future__ import annotations

import codecs
import hashlib
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple, TextIO

import click

COLOURS = {"error": "red", "warning": "yellow", "pass": "green", "unchecked": "cyan"}

_SPELLED = {
    **{"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "x", "‖": "||", "⟨": "<", "⟩": ">", "∇": "grad "},
    **{"∈": "in", "∉": "not in", "↦": "->", "→": "->", "∼": "~", "⪯": "<=", "√": "sqrt ", "∞": "inf", "≈": "~"},
    **{"Σ": "sum", "∏": "prod", "∫": "int", "′": "'", "″": "''", "…": "...", "⌊": "floor(", "⌋": ")", "⌈": "ceil("},
    **{"⌉": ")", "✓": "+", "✗": "x", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "λ": "lambda"},
    **{"\u0302": "_hat", "\u0304": "_bar", "\u0303": "_tilde", "∂": "d", "←": "<-"},
}

# GitHub obeys `##[name]` anywhere in a line of a log, and `::name::` at its start. It compares text as a locale does,
# which may pass over characters outside ASCII.
_BRACKETED_COMMAND = re.compile(r"(#[^\0-\x7f]*#[^\0-\x7f]*)\[")
_LEADING_COMMAND = re.compile(r"^([^!-~]*):(?=[^\0-\x7f]*:)")


class Row(NamedTuple):
    """A line of output whose opening may be coloured."""

    opening: str = ""
    rest: str = ""
    colour: str | None = None

    def __str__(self) -> str:
        return self.inert(self.opening + self.rest).rstrip()

    def inert(self, line: str) -> str:
        """The line as neither a terminal nor a log would obey it."""
        return _LEADING_COMMAND.sub(r"\1\\x3a", printable(line))


class Command(Row):
    """A workflow command of our own."""

    def inert(self, line: str) -> str:
        return printable(line)


def fenced(content: bytes) -> bytes:
    """Bytes that must stay as they are, between two lines that make a log pass over any command in them."""
    lines = content.decode(errors="replace").replace("\r", "\n").split("\n")
    if not any(_BRACKETED_COMMAND.search(line) or _LEADING_COMMAND.match(line) for line in lines):
        return content
    token = hashlib.sha256(content).hexdigest().encode()  # which the content cannot hold
    return b"::stop-commands::%b\n%b::%b::\n" % (token, content, token)


def printable(text: str) -> str:
    """With every control, format and line-breaking character written as an escape, and the bracket of `##[` too."""
    text = _BRACKETED_COMMAND.sub(r"\1\\x5b", text)
    if text.isprintable():
        return text
    return "".join(
        character
        if character.isprintable()
        else " "
        if character == "\t" or unicodedata.category(character) == "Zs"
        else ascii(character)[1:-1]
        for character in text
    )


def width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in printable(text)
    )


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _in_ascii(character: str) -> str:
    if character.isascii() or character in _SPELLED:
        return _SPELLED.get(character, character)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    parts = unicodedata.normalize("NFKD", character)
    if parts == character:
        return "" if unicodedata.combining(character) else ascii(character)[1:-1]
    mark = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).split(" ")[0], "")
    return mark + "".join(map(_in_ascii, parts))


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelled = [_in_ascii(character) for character in error.object[error.start : error.end]]
    # A raised −1 is one exponent, so it gets one caret.
    merged = [s[1:] if s[:1] == before[:1] == "^" else s for before, s in zip(["", *spelled], spelled, strict=False)]
    return "".join(merged), error.end


codecs.register_error("lemmacheck.spell_out", _spell_out)


def as_text(rows: Iterable[Row]) -> str:
    return "\n".join(map(str, rows))


def write(rows: Iterable[Row], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    coloured, encoding = stream.isatty() and not os.environ.get("NO_COLOR"), stream.encoding or "utf-8"

    def spelled(text: str) -> str:
        return text.encode(encoding, "lemmacheck.spell_out").decode(encoding)

    for row in rows:
        line = row.inert(spelled(str(row)))  # once more, since a full-width ＃ may be spelled as #
        if coloured and row.colour:
            end = len(spelled(printable(row.opening)))
            line = click.style(line[:end], fg=row.colour, bold=True) + line[end:]
        stream.write(line + "\n")
    stream.flush()


class ProgressBar:
    """One line on standard error, if that is a terminal. Leaving the context wipes it."""

    CELLS = 30

    def __init__(self) -> None:
        self.visible, self.drawn = sys.stderr.isatty(), ""

    def __call__(self, label: str, done: int, total: int) -> None:
        self._draw(f"{label:<9} [{'#' * (self.CELLS * done // total):<{self.CELLS}}] {done}/{total}")

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: object) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        if self.visible and line != self.drawn:
            self.drawn = line
            sys.stderr.write(f"\r\x1b[K{line}")
            sys.stderr.flush()
