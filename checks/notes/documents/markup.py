"""The inline markup of Markdown: emphasis, links, references, HTML tags and entities."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence

from .islands import FILLER, Islands
from .kinds import block_named
from .text import Text
from .tokens import Token, made, written_for

_PIECE = re.compile(
    rf"""(?P<island>{FILLER})
    |(?P<dropped>!\[[^\[\]]{{0,500}}\](?:\([^()]{{0,500}}\))?(?:\{{[^{{}}]{{0,200}}\}})?|\[(?:\^|-?@(?!\w+-))[^\[\]]{{1,200}}\]:?
        |https?://\S+|^\([\w:.-]+\)=$|\{{[%:][^{{}}]{{0,200}}\}})
    |(?P<anchor>\[[^\[\]]{{0,200}}\]\(\#(?P<fragment>[\w:.-]+)\))
    |(?P<reference>\[?@(?P<label>[a-z]{{2,4}}-[\w-]*\w)\]?)
    |(?P<link>\[(?=[^\[\]]{{0,200}}\]\([^()]{{0,500}}\))|\]\([^()]{{0,500}}\))
    |(?P<tag></?(?P<element>[a-z]+[1-6]?)(?>(?:\ +[\w-]+(?:=(?:"[^"<>]*"|'[^'<>]*'|[\w#%]+))|\ open)*)\ ?/?>)
    |(?P<entity>&\#?\w{{2,8}};)
    |(?P<emphasis>\*{{1,3}}|_{{1,3}})
    |(?P<escape>\\[^\w\s]|\\_)
    |(?P<space>\s+|\\$)
    |(?P<text>[A-Za-z]+|.)""",
    re.VERBOSE | re.MULTILINE,
)
_TAGS = {
    **dict.fromkeys(["b", "strong", "i", "em", "u"], (r"\emph{", "}")),
    **dict.fromkeys(["details", "blockquote", "div"], (r"\begin{quote}\relax{}", r"\end{quote}")),
    **dict.fromkeys(["p", "li", "tr"], (r"\par ", r"\par ")),
    **dict.fromkeys(["br", "td"], (" ", " ")),
    **{f"h{level}": (r"\par\emph{", r"}\par ") for level in range(1, 7)},
    "summary": (r"\emph{", r"}\par "),
}


def inline_tokens(text: Text, islands: Islands, lines: Sequence[tuple[int, int]]) -> list[Token]:
    """The tokens of one paragraph, whose `lines` are stretches of `text`."""
    tokens: list[Token] = []
    unclosed: dict[str, int] = {}
    """For each mark of emphasis that may yet be closed, its index in `tokens`."""
    masked = islands.masked
    for position, end in lines:
        if tokens:
            tokens.append(made("space", " ", text.origin(position, position)))
        while position < end and (match := _PIECE.match(masked, position, end)):
            kind, start, position = match.lastgroup, *match.span()
            origin = text.origin(start, position)
            if kind == "island":
                position, inside = islands.inline.get(start, (position, []))
                tokens += inside
            elif kind == "space":
                tokens.append(Token("space", " " * len(match[0]), origin))
            elif kind in ("anchor", "reference"):
                tokens += written_for(rf"\ref{{{match['fragment'] or match['label']}}}", origin)
            elif kind == "tag":
                tokens += written_for(_tag(match["element"], match[0]), origin)
            elif kind == "entity":
                tokens.append(made("text", html.unescape(match[0]).replace("\xa0", " ") or " ", origin))
            elif kind == "escape":
                tokens.append(made("text", match[0][1], origin))
            elif kind == "text" and match[0] in "{}&":
                tokens.append(made("command", "\\" + match[0], origin))
            elif kind == "emphasis" and match[0] in unclosed and _may_close(masked, start, position):
                opening = unclosed.pop(match[0])
                tokens[opening] = made("command", EMPHASIS_ON, tokens[opening].origin)
                tokens.append(made("command", EMPHASIS_OFF, origin))
            elif kind in ("text", "emphasis"):
                if kind == "emphasis" and _may_open(masked, start, position):
                    unclosed[match[0]] = len(tokens)
                tokens.append(Token("text", match[0], origin))
    return [each for token in tokens for each in _spelt_out(token)]


EMPHASIS_ON, EMPHASIS_OFF = r"\emph{", "}"


def _tag(element: str, tag: str) -> str:
    tex = _TAGS.get(element, ("", ""))[tag.startswith("</")]
    classes = re.search(r"class=\W([\w -]+)", tag) if element == "div" else None
    named = next(filter(None, map(block_named, classes[1].split())), None) if classes else None
    return tex + rf"\emph{{{named[1].title()}}}\par " if named else tex


def _spelt_out(token: Token) -> list[Token]:
    is_mark = token.kind == "command" and token.text in (EMPHASIS_ON, EMPHASIS_OFF)
    return written_for(token.text, token.origin) if is_mark else [token]


def _may_open(string: str, start: int, end: int) -> bool:
    before = string[start - 1 : start]
    return bool(string[end : end + 1].strip()) and not before.isalnum() and before != "^"


def _may_close(string: str, start: int, end: int) -> bool:
    return not string[start - 1].isspace() and not (string[start] == "_" and string[end : end + 1].isalnum())
