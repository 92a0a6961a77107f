"""TeX source as tokens. Comments and verbatim text are gone, and the braces that remain are balanced."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from ..assertion import Problem
from . import limits
from .text import Origin, Text

TokenKind = Literal["command", "frozen", "text", "space", "par", "open", "close", "dollar", "parameter"]
"""A `frozen` token is a command that must not be expanded."""

LOST = "\ufffd"
"""Stands for text that a limit or a fault cost, so that a formula holding it cannot be read as something else."""


class Token(NamedTuple):
    kind: TokenKind
    text: str
    origin: Origin


class Comment(NamedTuple):
    """What follows `lemmacheck:` in a comment."""

    words: Text
    trailing: bool


class Findings:
    """What every stage notes on the side."""

    def __init__(self) -> None:
        self.problems: dict[Problem, None] = {}
        self.comments: dict[Origin, Comment] = {}

    def report(self, origin: Origin, message: str) -> None:
        self.problems[Problem(origin.source.span(origin.start, origin.end), message)] = None

    def note_comment(self, text: Text, start: int, end: int) -> list[Token]:
        """A comment to us leaves a space, by which it is withdrawn if a conditional skips it."""
        if addressed := _ADDRESSED.match(text.string, start, end):
            before = text.string[max(0, start - 200) : start].rpartition("\n")[2]
            origin = text.origin(start, end)._replace(verbatim=False)
            self.comments[origin] = Comment(text[addressed.end() : end].strip(), bool(before.strip("> \t\xa0")))
            return [Token("space", " ", origin)]
        return []


_ADDRESSED = re.compile(r"(?:%+|<!--+)\s*lemmacheck\s*:", re.IGNORECASE)
_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|python|pycode|sageblock|luacode"
_VERBATIM += "|Highlighting|Sinput|Soutput|verbbox|myverbbox|[BL]Verbatim|spverbatim|pyconsole"
_TOKEN = re.compile(
    rf"""(?P<text>[A-Za-z]+|[0-9]+|[^\\%{{}}$\#\s])
    |(?P<par>[^\S\n]*+\n(?:[^\S\n]*+\n)+[^\S\n]*|\\par(?![A-Za-z@]))
    |(?P<space>\s+)
    |(?P<open>\{{)|(?P<close>\}})|(?P<dollar>\$)
    |(?P<comment>%[^\n]*+(?:\n[^\S\n]*+(?!\n))?)
    |(?P<verbatim>\\begin\s*\{{(?P<environment>(?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end\s*\{{(?P=environment)\}}|\Z)
        |\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{{\[])[^\n]{{0,300}}?(?P=fence)
        |\\(?:url|href)\{{[^{{}}\n\#]{{0,500}}\}})
    |(?P<command>\\(?:[A-Za-z@]+|[^\n]|))
    |(?P<parameter>\#+[1-9]?)""",
    re.VERBOSE,
)
_SAME_LOOK = str.maketrans(
    dict.fromkeys("\t\v\f\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\u200b\u2060\ufeff", " ")
    | dict.fromkeys("\u2212\u2010\u2011\u2013", "-")
    | {"\u00b5": "μ"}
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
)


def normalised(text: Text) -> Text:
    """One spelling for the spaces, dashes and quotes that editors put in. Every character keeps its place."""
    return Text(text.string.translate(_SAME_LOOK), text.offsets, text.origins)


def lex(text: Text, findings: Findings) -> list[Token]:
    tokens: list[Token] = []
    source, shift, _, verbatim = text.origins[0]
    whole = verbatim and len(text.origins) == 1
    for match in _TOKEN.finditer(normalised(text).string):
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "comment":
            tokens += findings.note_comment(text, start, start + len(match[0].partition("\n")[0]))
            if text.string.startswith("\n", end):
                tokens.append(Token("par", "\n", text.origin(end, end + 1)))
        elif kind != "verbatim":
            origin = Origin(source, shift + start, shift + end, True) if whole else text.origin(start, end)
            tokens.append(Token(kind, match[0], origin))  # type: ignore[arg-type]
    return _balanced(tokens, findings)


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """The index of the closing brace for each opening brace that has one."""
    found, unclosed = {}, []
    for index, token in enumerate(tokens):
        if token.kind == "open":
            unclosed.append(index)
        elif token.kind == "close" and unclosed:
            found[unclosed.pop()] = index
    return found


def _balanced(tokens: list[Token], findings: Findings) -> list[Token]:
    """A brace without a partner becomes a plain character, so that it swallows nothing."""
    closers = partners(tokens)
    kept: list[Token] = []
    expected: list[int] = []
    resume = 0
    for index, token in enumerate(tokens):
        if index < resume:
            continue
        if index in closers and len(expected) == limits.BRACE_DEPTH:
            findings.report(token.origin, f"braces nest deeper than the limit of {limits.BRACE_DEPTH}")
            token, resume = made("text", LOST, token.origin), closers[index] + 1
        elif index in closers:
            expected.append(closers[index])
        elif expected and expected[-1] == index:
            expected.pop()
        elif token.kind in ("open", "close"):
            token = token._replace(kind="text")
        kept.append(token)
    return kept


def made(kind: TokenKind, text: str, origin: Origin) -> Token:
    """A token that the author did not type, on account of what stands at `origin`."""
    return Token(kind, text, origin._replace(verbatim=False))


def written_for(tex: str, origin: Origin) -> list[Token]:
    """Our own TeX, standing for what is at `origin`."""
    origin = origin._replace(verbatim=False)
    return [Token(match.lastgroup, match[0], origin) for match in _TOKEN.finditer(tex)]  # type: ignore[arg-type]


def spelling(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def is_word(token: Token) -> bool:
    """Whether this is a command made of letters, which a letter may not follow directly."""
    return token.kind == "command" and token.text[-1].isalpha()


def to_text(tokens: Sequence[Token], place: Origin) -> Text:
    """The tokens written out. With none, it is an empty text at `place`."""
    pieces: list[tuple[str, Origin]] = []
    after_word = False
    for token in tokens:
        if after_word and token.text[0].isalpha():
            origin = pieces[-1][1]
            pieces.append((" ", origin._replace(start=origin.end, verbatim=False) if origin.verbatim else origin))
        pieces.append((token.text, token.origin))
        after_word = is_word(token)
    return Text.of(pieces or [("", place._replace(verbatim=False))])


class Stream:
    """Tokens to be read from the front, with TeX's ways of taking an argument."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.stack = list(reversed(tokens))
        self.last: Token | None = None
        """The last token taken."""

    def __bool__(self) -> bool:
        return bool(self.stack)

    def pop(self) -> Token:
        self.last = self.stack.pop()
        return self.last

    def push(self, tokens: Sequence[Token]) -> None:
        self.stack.extend(reversed(tokens))

    def since(self, first: Token) -> Origin:
        """All from `first` to the last token taken."""
        return first.origin.through((self.last or first).origin)

    def ahead(self) -> Token | None:
        """The next token that is not a space."""
        return next((token for token in islice(reversed(self.stack), 8) if token.kind != "space"), None)

    def sees(self, text: str) -> bool:
        return (token := self.ahead()) is not None and token.text == text

    def skip_spaces(self) -> None:
        while self.stack and self.stack[-1].kind == "space":
            self.stack.pop()

    def take(self, text: str) -> bool:
        if seen := self.sees(text):
            self.skip_spaces()
            self.pop()
        return seen

    def argument(self) -> list[Token]:
        """A group without its braces, or else one command or character."""
        self.skip_spaces()
        if not self.stack or self.stack[-1].kind in ("close", "par", "dollar"):
            return []
        token = self.pop()
        if token.kind == "open":
            return self._rest_of_group()
        if token.kind == "text" and len(token.text) > 1:
            head = tail = token.origin
            if head.verbatim:
                head, tail = head._replace(end=head.start + 1), tail._replace(start=tail.start + 1)
            self.stack.append(Token("text", token.text[1:], tail))
            self.last = token = Token("text", token.text[0], head)
        return [token]

    def word(self) -> str:
        return spelling(self.argument())

    def option(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        if not self.sees(opener):
            return None
        length = self._distance([closer])
        if length is None:
            return None
        self.take(opener)
        return self.until([closer])

    def until(self, delimiter: Sequence[str]) -> list[Token] | None:
        """What precedes `delimiter` outside braces. Nothing is taken unless that comes soon, in this paragraph."""
        length = self._distance(delimiter)
        if length is None:
            return None
        return [self.pop() for _ in range(length + len(delimiter))][:length]

    def _distance(self, delimiter: Sequence[str]) -> int | None:
        depth = 0
        for distance, token in enumerate(islice(reversed(self.stack), limits.OPTION_TOKENS)):
            if depth == 0 and token.text == delimiter[0]:
                following = islice(reversed(self.stack), distance, distance + len(delimiter))
                if [each.text for each in following] == list(delimiter):
                    return distance
            depth += (token.kind == "open") - (token.kind == "close")
            if depth < 0 or token.kind == "par":
                break
        return None

    def _rest_of_group(self) -> list[Token]:
        group, depth = [], 1
        while self.stack:
            token = self.pop()
            depth += (token.kind == "open") - (token.kind == "close")
            if depth == 0:
                break
            group.append(token)
        return group
