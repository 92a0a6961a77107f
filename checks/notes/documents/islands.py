"""The parts of a Markdown file that are not Markdown: formulas, TeX, code, comments and fences."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from . import commands
from .inputs import Inputs
from .kinds import block_named
from .settings import FRONT_MATTER
from .text import Text
from .tokens import Token, lex, made, written_for

FILLER = "\ue000"
"""Covers an island in the masked text."""

_ENVIRONMENT = "|".join(sorted(commands.DISPLAYS | commands.INNER_DISPLAYS))
# Atomic groups, since a possessive repeat of a group can match wrongly before Python 3.11.5.
_GROUP = r"\{(?>(?:[^{}\\]|\\.|GROUP){0,2000})\}"
for _ in range(3):
    _GROUP = _GROUP.replace("GROUP", r"\{(?>(?:[^{}\\]|\\.|GROUP){0,2000})\}")
_GROUP = _GROUP.replace("|GROUP", "")
_IN_PARAGRAPH = r"(?:[^$\\\n]|\\[^\n]|\\?\n(?![ >]*\n))"
_ISLAND = re.compile(
    rf"""^[ >]*+(?P<fence>(?P<marks>`{{3,}}+(?![^\n]*`)|~{{3,}}+|:{{3,}}+)\ *(?P<info>[^\n]*))
    |^\ *+(?P<admonition>(?:!!!|\?\?\?\+?)\ (?P<admonition_kind>[A-Za-z]+)\ *"?(?P<admonition_title>[^"\n]*)"?)
    |^\ *+(?P<bullet>[•◦▪‣●])
    |\\@ref\((?P<bookdown>[\w:.-]+)\)
    |(?P<callout>\[!(?P<callout_kind>[A-Za-z]+)\][-+]?\ *(?P<callout_title>[^\n]*))
    |(?P<comment><!--)
    |(?P<percent>^%[^\n]*|%\ *lemmacheck:[^\n]*)
    |(?P<script><(?P<element>(?:script|style|pre)\b|(?i:del|s|strike)(?=(?:\ [\w-]+=[^<>\n]{{0,200}})?>)
        |span(?=\ [^<>\n]{{0,200}}line-through)))
    |(?P<struck>\{{--(?s:.{{1,2000}}?)--\}}|\{{~~(?s:.{{0,2000}}?)~>|~~\}}
        |~~(?![\s~])(?>(?:\$\$?[^$]{{1,2000}}\$\$?|[^~\n]|~(?!~)|\n(?![ >]*\n)){{1,2000}})~~)
    |(?P<include>\{{\{{<\ *include\ +(?P<file>"[^"\n]+"|'[^'\n]+'|[^\s>]+)\ *>\}}\}})
    |(?P<role>[{{:](?P<role_name>[a-z:]{{2,20}})[}}:]`(?P<target>[^`\n]{{1,300}})`)
    |\$`(?P<quoted>[^`]{{1,2000}})`\$
    |(?P<code>(?P<ticks>`++)[^`\n]{{1,500}}(?P=ticks))
    |(?P<display>\$\$|\\{{1,2}}\[|\\begin\{{(?P<environment>(?:{_ENVIRONMENT})\*?)\}})
    |(?P<inline>\$(?>(?:\\(?:text|mbox)\w*{_GROUP}|{_IN_PARAGRAPH})*)\$?)
    |(?P<round>\\{{1,2}}\((?>(?:(?!\\[()]|\n\ *\n)(?s:.))*)\\\))
    |(?P<tex>\\(?:def|let|(?:re)?newcommand\*?)\\[A-Za-z]+(?:\#\d|\[\d\]|=?\\[A-Za-z]+)*(?:{_GROUP})?
        |\\[A-Za-z]+\*?(?>(?:{_GROUP}|\[[^\]\n]{{0,80}}\])*))
    |\\[^\n]""",
    re.VERBOSE | re.MULTILINE,
)
_DISPLAY_LABEL = re.compile(
    r" *\{#([\w:.-]+)[^{}\n]*\}| *\(([A-Za-z][\w:.-]{2,})\) *$|\s{0,9}:eqlabel:`([^`\n]+)`| *\((\d[\d.]*)\) *$",
    re.MULTILINE,
)
_OPTIONS = re.compile(r"(?:\n *:[\w-]+:(?: [^\n]*)?$)*", re.MULTILINE)
_TITLE = re.compile(r'(?:name|title)="([^"]*)"')
_DIV_TITLE = re.compile(r"\s*\n *#+ +([^\n]+)")
_ENDS_DISPLAY = re.compile(r"\n *\n *(?:#+ |\*\*|[A-Za-z]{2,},? [a-z]+ [a-z]{2,})")

_DOCUMENTER = re.compile(r"^ *```(?:math|@[a-z]|jldoctest)|(?<!`)``[^`\n]{0,80}\\[a-z]{2,}[^`\n]{0,80}``(?!`)", re.M)
"""Signs of Julia's Documenter, where double backticks hold mathematics."""
_PRICE = re.compile(r"\$\d[^\\=^_<>$]*(?:(?<=[\s(-])\$)?")
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:.-]+)\)")
_SPARE_BACKSLASH = re.compile(r"(?<!\\)\\(?=\\[{}|])")
"""Jekyll needs `\\\\{` for a brace."""
_COMMENT = re.compile(r"<!--[^\n]{0,500}?-->")
_QUOTE_MARKS = re.compile(r"(?<=\n)(?: *>)+")


def _blanked(text: Text, pattern: re.Pattern[str]) -> Text:
    return Text(pattern.sub(lambda found: " " * len(found[0]), text.string), text.offsets, text.origins)


def _in_formula(token: Token) -> Token:
    """Authors put a backslash before `_` and `*` to keep Markdown from taking them for emphasis."""
    if token.text in (r"\_", r"\*"):
        return made("text", token.text[1], token.origin)
    return made("space", " ", token.origin) if token.kind == "par" else token


@dataclass(frozen=True)
class _Fence:
    marks: str
    environment: str


class Islands:
    def __init__(self, text: Text, inputs: Inputs, convert: Callable[[Text], list[Token]]) -> None:
        """`convert` turns an included Markdown file into tokens."""
        self.inline: dict[int, tuple[int, list[Token]]] = {}
        """The end and the tokens of the island at each offset."""
        self.fences: dict[int, list[Token]] = {}
        """The same for islands that are blocks. Each is masked as a rule, and is found by the start of its line."""
        self.boxes: set[int] = set()
        """The starts of the lines that open an indented box. Each is masked as a list item."""
        self._text, self._string, self._inputs, self._convert = text, text.string, inputs, convert
        self._mask = list(text.string)
        self._is_documenter = bool(_DOCUMENTER.search(self._string))
        self._open: list[_Fence] = []
        self._closers: dict[str, int] = {}
        position = 0
        if front := FRONT_MATTER.match(self._string):
            position = front.end()
            self._block(0, position, [])
        while match := _ISLAND.search(self._string, position):
            position = getattr(self, f"_{match.lastgroup}")(match) if match.lastgroup else match.end()
        self.masked = "".join(self._mask)

    def _cover(self, start: int, end: int, tokens: list[Token]) -> int:
        self._mask[start:end] = FILLER * (end - start)
        self.inline[start] = end, tokens
        return end

    def _block(self, start: int, end: int, tokens: list[Token]) -> int:
        self._mask[start:end] = "___".ljust(end - start)
        self.fences[self._string.rfind("\n", 0, start) + 1] = tokens
        return end

    def _tex_for(self, tex: str, start: int, end: int | None = None) -> list[Token]:
        return written_for(tex, self._text.origin(start, start if end is None else end))

    def _lex(self, start: int, end: int) -> list[Token]:
        """TeX from here, without blank lines or the marks of a block quote around it."""
        part = self._text[start:end]
        if "&" not in part.string and r"\begin" not in part.string:
            part = _blanked(part, _SPARE_BACKSLASH)
        if "<!--" in part.string:
            for comment in _COMMENT.finditer(part.string):
                self._inputs.findings.note_comment(part, comment.start(), comment.end() - 3)
            part = _blanked(part, _COMMENT)
        if "\n" in part.string:
            line = self._string.rfind("\n", max(0, start - 2000), start) + 1
            if re.match(r" *>", self._string[line:start]):
                part = _blanked(part, _QUOTE_MARKS)
        tokens = lex(part, self._inputs.findings)
        return [_in_formula(token) for token in tokens]

    def _find(self, closer: str, start: int) -> int:
        """Remembers where it was, so that many openers with one far closer cost one search."""
        found = self._closers.get(closer, 0)
        if 0 <= found < start:
            found = self._closers[closer] = self._string.find(closer, start)
        return found

    def _percent(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), self._inputs.findings.note_comment(self._text, *match.span("percent")))

    def _bullet(self, match: re.Match[str]) -> int:
        if self._string.startswith(" ", match.end()):
            self._mask[match.start("bullet")] = "-"
            return match.end()
        return self._cover(*match.span("bullet"), self._tex_for(r"\par ", match.start()))

    def _comment(self, match: re.Match[str]) -> int:
        end = self._find("-->", match.end())
        if end < 0:
            return match.end()
        return self._cover(match.start(), end + 3, self._inputs.findings.note_comment(self._text, match.start(), end))

    def _script(self, match: re.Match[str]) -> int:
        closer = f"</{match['element']}>"
        end = self._find(closer, match.end())
        return match.end() if end < 0 else self._cover(match.start(), end + len(closer), [])

    def _struck(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), [])

    def _include(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), self._included(match["file"], match))

    def _included(self, name: str, match: re.Match[str]) -> list[Token]:
        text = self._inputs.notes(name.strip("/\"'"), self._text.origin(*match.span()))
        if text is None:
            return []
        return lex(text, self._inputs.findings) if name.endswith(".tex") else self._convert(text)

    def _role(self, match: re.Match[str]) -> int:
        role, target = match["role_name"], re.sub(r".*<|[>{}\\%$#]", "", match["target"])
        if role == "math":
            return self._formula(match, "target")
        if (words := self._string.find(" <", *match.span("target"))) > 0:
            return self._cover(*match.span(), self._lex(match.start("target"), words))
        command = "label" if role.endswith("label") else "ref" if role.endswith(("ref", "eq")) else None
        return self._cover(*match.span(), self._tex_for(rf"\{command}{{{target}}}" if command else "", *match.span()))

    def _formula(self, match: re.Match[str], group: str) -> int:
        return self._cover(*match.span(), self._between(r"\(", *match.span(group), r"\)"))

    def _between(self, opener: str, start: int, end: int, closer: str) -> list[Token]:
        return [*self._tex_for(opener, start), *self._lex(start, end), *self._tex_for(closer, end)]

    def _quoted(self, match: re.Match[str]) -> int:
        return self._formula(match, "quoted")

    def _code(self, match: re.Match[str]) -> int:
        if match["ticks"] == "``" and self._is_documenter:
            return self._cover(*match.span(), self._between(r"\(", match.start() + 2, match.end() - 2, r"\)"))
        return self._cover(*match.span(), self._tex_for("code", *match.span()))

    def _inline(self, match: re.Match[str]) -> int:
        start, end = match.span()
        if _PRICE.fullmatch(match[0]) and (not match[0].endswith("$") or self._string[end : end + 1].isdigit()):
            return start + 1
        if len(match[0]) > 1 and match[0].endswith("$"):
            return self._cover(start, end, self._between(r"\(", start + 1, end - 1, r"\)"))
        return self._cover(start, end, self._lex(start, end))

    def _round(self, match: re.Match[str]) -> int:
        width = match[0].index("(") + 1
        return self._cover(*match.span(), self._between(r"\(", match.start() + width, match.end() - width, r"\)"))

    def _tex(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), self._lex(*match.span()))

    def _display(self, match: re.Match[str]) -> int:
        closer = rf"\end{{{match['environment']}}}" if match["environment"] else match[0].replace("[", "]")
        start, inside = match.span()
        end = self._find(closer, inside)
        opener = re.compile(rf"(?<!\\){re.escape(match[0])}")
        if end < 0 or opener.search(self._string, inside, end) or _ENDS_DISPLAY.search(self._string, inside, end):
            if closer.endswith("]"):
                return inside
            blank = re.compile(r"\n *\n|\Z").search(self._string, inside)
            end = blank.start() if blank else inside
            return self._cover(start, end, self._lex(start, end))
        after, closing = end + len(closer), "$$"
        if named := _DISPLAY_LABEL.match(self._string, after):
            after, closing = named.end(), rf"\{'tag' if named[4] else 'label'}{{{named[named.lastindex or 0]}}}$$"
        if match["environment"]:
            inside, end = start, end + len(closer)
        elif closer == r"\]" and re.fullmatch(r"[\w ,.]*", self._string[inside:end]):
            return inside
        tokens, opening = [], "$$ "
        for label in _BOOKDOWN_LABEL.finditer(self._string, inside, end):
            tokens += self._between(opening, inside, label.start(), " ")
            tokens += self._tex_for(rf"\label{{{label[1]}}}", *label.span())
            inside, opening = label.end(), " "
        return self._cover(start, after, tokens + self._between(opening, inside, end, " " + closing))

    def _bookdown(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), self._tex_for(rf"\ref{{{match['bookdown']}}}", *match.span()))

    def _callout(self, match: re.Match[str]) -> int:
        return self._cover(*match.span(), self._box_title(match["callout_kind"], *match.span("callout_title")))

    def _admonition(self, match: re.Match[str]) -> int:
        start, end = match.span("admonition")
        self.boxes.add(match.start())
        self._mask[start : start + 2] = "+ "
        return self._cover(start + 2, end, self._box_title(match["admonition_kind"], *match.span("admonition_title")))

    def _box_title(self, word: str, start: int, end: int) -> list[Token]:
        """Opening words for a box of the kind `word`, unless its title has its own."""
        title = self._string[start:end].strip()
        if not block_named(word) or block_named(title.partition(" ")[0].rstrip(".:")):
            return self._between(r"\emph{", start, end, r"}\par ")
        opening = rf"\emph{{{word.title()}"
        return (
            self._between(opening + " (", start, end, r")}\par ") if title else self._tex_for(opening + r"}\par ", end)
        )

    def _fence(self, match: re.Match[str]) -> int:
        marks, info = match["marks"], match["info"].strip()
        start, end = match.span("fence")
        if not info and self._open and self._open[-1].marks[0] == marks[0]:
            return self._block(start, end, self._tex_for(rf"\end{{{self._open.pop().environment}}}", start, end))
        if not info and marks[0] == ":":
            return self._block(start, end, [])
        directive = re.match(r"\{([A-Za-z][\w:-]*)(?:\} *|,.*)", info)
        word = directive[1] if directive else info
        holds_prose = marks[0] == ":" or (directive and (":" in word or block_named(word) or word in _PROSE_DIRECTIVES))
        if word == "math" or not holds_prose:
            return self._code_block(match, word)
        options = _OPTIONS.match(self._string, end) or match
        title = (match.start("info") + directive.end(), end) if directive else None
        end = options.end()
        label = re.search(
            r"#([\w:.-]+)" if not directive else r"\n *:(?:label|name): *([\w:.-]+)", self._string[start:end]
        )
        words = [word] if directive else re.findall(r"(?:^|(?<=[{ ][.#])|(?<=callout-))[A-Za-z]+", info)
        named = next(filter(None, map(block_named, sorted(words, key=lambda each: each == "note"))), None)
        if not directive and (heading := _DIV_TITLE.match(self._string, end)):
            title, end = heading.span(1), heading.end()
        if attribute := _TITLE.search(self._string, start, match.end()):
            title = attribute.span(1)
        environment = named[1] if named and (named[0] != "remark" or named[1] == "remark") else "block"
        self._open.append(_Fence(marks, environment))
        tokens = self._tex_for(rf"\begin{{{environment}}}", start, match.end())
        tokens += self._between("{" if environment == "block" else "[{", *(title or (end, end)), "}")
        tokens += self._tex_for("" if environment == "block" else "]", end)
        return self._block(start, end, tokens + self._tex_for(rf"\label{{{label[1]}}}" if label else "", end))

    def _code_block(self, match: re.Match[str], language: str) -> int:
        start, inside = match.span("fence")
        closing = re.compile(rf"\n[ >]*+{match['marks']}+ *$|\Z", re.MULTILINE).search(self._string, inside) or match
        tokens = self._tex_for(r"\par ", start)
        if language == "math":
            options = _OPTIONS.match(self._string, inside, closing.start()) or match
            label = re.search(r":(?:label|name): *([\w:.-]+)", options[0])
            ending = rf" \label{{{label[1]}}}$$" if label else " $$"
            tokens += self._between("$$ ", options.end(), closing.start(), ending + r"\par ")
        elif language in ("{=tex}", "{=latex}"):
            tokens += lex(self._text[inside : closing.start()], self._inputs.findings)
        elif language == "include":
            tokens += self._included(match["info"].partition("}")[2].strip(), match)
        return self._block(start, closing.end(), tokens)


_PROSE_DIRECTIVES = commands.words(
    """admonition tip hint important attention caution danger seealso dropdown toggle margin sidebar card topic
    div"""
)
