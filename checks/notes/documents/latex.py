"""Reading expanded LaTeX into blocks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from . import commands
from .bare import is_symbol
from .builder import Builder, Open
from .kinds import block_named
from .mathematics import formulas, skip_arguments, skip_overlay, skip_struck, take_formula, take_replacement, take_turns
from .model import Block, Kind, Math, Paragraph, Reference, Run
from .statements import Boundary
from .text import Origin
from .tokens import LOST, Findings, Stream, Token, spelling, written_for

_PLAIN = {"~": " ", "&": " ", "`": "'", "{": "", "}": ""}
_END_OF_PROOF = re.compile(r"(?:\\(?:hfill|quad|qquad|[,; ])|[\s~])*(?:\\(?:(?:black)?square|Box|qedsymbol)|[□∎■◻])")
_FILE_OR_LENGTH = re.compile(r"\S+\.(?:png|jpe?g|pdf|eps|svg)|-?[\d.]+\s*(?:pt|em|ex|mm|cm|in|\\[a-z]+)")
_ASSERTIVE = re.compile("inequality|identity|bound|rule|law|principle|statement|satz", re.IGNORECASE)
_TITLE_DEPTH = 3


@dataclass(frozen=True)
class Context:
    findings: Findings
    theorems: Mapping[str, str]
    ocr: bool
    depth: int = 0
    """How many titles and footnotes lie around what is being read."""


def read_blocks(tokens: Sequence[Token], context: Context) -> tuple[Block | Paragraph, ...]:
    return _Reader(tokens, context).read().finish() if tokens else ()


def read_runs(tokens: Sequence[Token] | None, context: Context) -> tuple[Run, ...]:
    """A title or another short text, whose paragraphs and blocks do not count."""
    if not tokens or context.depth > _TITLE_DEPTH:
        return ()
    return _Reader(tokens, replace(context, depth=context.depth + 1)).read().take_runs()


class _Reader:
    def __init__(self, tokens: Sequence[Token], context: Context) -> None:
        self.stream, self.context = Stream(tokens), context
        self.builder = Builder(tokens[0].origin, context.findings, context.ocr)
        self.emphasis = [False]
        """For each open brace."""

    def read(self) -> Builder:
        stream = self.stream
        while stream.stack:
            token = stream.pop()
            if token.kind == "text":
                self._text(token)
            elif token.kind == "space":
                self._write(" ", token)
            elif token.kind == "command":
                self._command(token)
            elif token.kind == "dollar":
                double = bool(stream) and stream.stack[-1].kind == "dollar" and bool(stream.pop())
                self._formula(token, "$$" if double else "$")
            elif token.kind == "par":
                self._break(token)
            elif token.kind == "open":
                self.emphasis.append(self.emphasis[-1])
            elif token.kind == "close" and len(self.emphasis) > 1:
                self.emphasis.pop()
        return self.builder

    def _write(self, text: str, token: Token) -> None:
        origin = token.origin if len(text) == len(token.text) else token.origin._replace(verbatim=False)
        self.builder.write(text, origin, self.emphasis[-1])

    def _text(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text in "□∎■◻" or text == "QED":
            self._end_of_proof(token)
        elif text in "-`'" and stream and stream.stack[-1].text == text:
            stream.pop()
            written = '"' if text != "-" else "—" if stream and stream.stack[-1].text == "-" and stream.pop() else "-"
            self.builder.write(written, stream.since(token), self.emphasis[-1])
        elif text in "^_":
            self._write(text, token)
            self._literal_groups()
        elif written := _PLAIN.get(text, text):
            self._write(written, token)

    def _literal_groups(self) -> None:
        """Keep the braces of `x_{t+1}` or `\\frac{a}{b}` typed outside a formula."""
        while self.stream and self.stream.stack[-1].kind == "open":
            opening = self.stream.stack[-1]
            for token in (opening, *self.stream.argument(), self.stream.last or opening):
                self._write(" " if token.text.isspace() else token.text, token)

    def _command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in _HANDLERS:
            _HANDLERS[name](self, token)
        elif name in commands.SILENT:
            skip_overlay(stream)
            skip_arguments(stream, commands.SILENT[name])
        elif name in commands.CHARACTERS:
            self.builder.write(commands.CHARACTERS[name], token.origin._replace(verbatim=False), self.emphasis[-1])
        elif name in commands.ACCENTS:
            for letter in stream.argument()[:1]:
                accented = unicodedata.normalize("NFC", letter.text[-1] + commands.ACCENTS[name])
                self.builder.write(accented, stream.since(token), self.emphasis[-1])
        elif is_symbol(name):
            self._write(name, token)
            self._literal_groups()
        else:
            self._unknown(token)

    def _unknown(self, token: Token) -> None:
        """Its arguments are read as text. Without any it may stand for a word, and its name is the best guess."""
        stream = self.stream
        skip_overlay(stream)
        if stream and stream.stack[-1].text == "[":
            stream.option()
        if stream and stream.stack[-1].kind == "open":
            if _FILE_OR_LENGTH.fullmatch(spelling(_leading_group(stream))):
                stream.argument()
        elif token.text[1:].isalpha():
            self._write(token.text[1:], token)

    def _struck(self, token: Token) -> None:
        if token.text == r"\st" and not self.stream.sees("{"):  # Many authors' macro for "such that".
            self._unknown(token)
        else:
            skip_struck(self.stream, token.text)

    def _replaced(self, token: Token) -> None:
        self.stream.push(take_replacement(self.stream))

    def _taking_turns(self, token: Token) -> None:
        """A whole block stands by itself. Part of a sentence would be read together with its alternatives."""
        shown, lasts = take_turns(self.stream, token.text)
        begun = (name.text for command, name in zip(shown, shown[2:], strict=False) if command.text == r"\begin")
        if lasts or any(map(self._named, begun)):
            self.stream.push(shown)
        elif any(each.kind in ("text", "dollar") for each in shown):
            self.stream.push(written_for(f"${LOST} = {LOST}$", self.stream.since(token)))

    def _space(self, token: Token) -> None:
        if token.text == "\\\\":
            self.stream.take("*")
            self.stream.option()
        elif token.text == r"\hspace":
            skip_arguments(self.stream, 1)
        elif token.text in (r"\vskip", r"\hskip", r"\kern"):
            self.stream.skip_spaces()
            while self.stream and re.fullmatch(r"[-.\d]+|pt|em|ex|mm|cm|in", self.stream.stack[-1].text):
                self.stream.pop()
        self._write(" ", token)

    def _break(self, token: Token) -> None:
        if self.context.depth:
            self._write(" ", token)
        else:
            self.builder.end_paragraph()

    def _emphasis(self, token: Token) -> None:
        skip_overlay(self.stream)
        if token.text in commands.EMPHASIS_SWITCHES:
            self.emphasis[-1] = len(self.emphasis) > 1
        elif self.stream.take("{"):
            self.emphasis.append(True)

    def _runs(self, tokens: Sequence[Token] | None) -> tuple[Run, ...]:
        return read_runs(tokens, self.context)

    def _formula(self, opener: Token, closer: str, environment: str | None = None) -> None:
        tokens = take_formula(self.stream, opener, closer, self.context.findings)
        self._add_formula(tokens, opener, closer not in ("$", r"\)") and environment != "math", environment)

    def _add_formula(self, tokens: list[Token], opener: Token, display: bool, environment: str | None) -> None:
        if len(tokens) < 9 and _END_OF_PROOF.fullmatch(spelling(tokens)):
            self._end_of_proof(opener)
            return
        # As in `$L-$smooth`, where the hyphen belongs to the word.
        if not display and len(tokens) > 1 and tokens[-1].text == "-" and tokens[-2].text not in ("^", "_"):
            self.stream.push([tokens.pop()])
        for part in formulas(tokens, opener.origin, display, environment):
            for run in [part] if isinstance(part, Math) else self._runs(part):
                self.builder.add_run(run)
        if any(token.text == r"\qed" for token in tokens[-6:]):
            self._end_of_proof(opener)

    def _delimited(self, token: Token) -> None:
        self._formula(token, r"\]" if token.text == r"\[" else r"\)")

    def _ensuremath(self, token: Token) -> None:
        self._add_formula(self.stream.argument(), token, False, None)

    def _heading(self, token: Token) -> None:
        self.stream.take("*")
        self.stream.option()
        title = self._runs(self.stream.argument())
        origin = self.stream.since(token)
        span = origin.source.span(origin.start, origin.end)
        self.builder.add(Block("heading", span, name=token.text[1:], title=title, level=commands.HEADINGS[token.text]))

    def _reference(self, token: Token) -> None:
        self.stream.take("*")
        if token.text == r"\hyperref":
            labels = spelling(self.stream.option() or [])
            self.stream.argument()
        else:
            labels = self.stream.word()
        origin = self.stream.since(token)
        names = tuple(label.strip() for label in labels.split(","))
        self.builder.add_run(Reference(names, origin.source.span(origin.start, origin.end)))

    def _label(self, token: Token) -> None:
        self.stream.option()
        self.builder.label(self.stream.word())

    def _footnote(self, token: Token) -> None:
        self.stream.option()
        if runs := self._runs(self.stream.argument()):
            origin = self.stream.since(token)
            self.builder.add_footnote(runs, origin.source.span(origin.start, origin.end))

    def _title(self, token: Token) -> None:
        skip_overlay(self.stream)
        self.stream.option()
        tokens = self.stream.argument()
        if holder := next((block for block in reversed(self.builder.open) if block.kind), None):
            holder.title = self._runs(tokens)

    def _item(self, token: Token) -> None:
        skip_overlay(self.stream)
        title = self._runs(self.stream.option())
        nearest = next((block for block in reversed(self.builder.open) if block.kind), None)
        if nearest is None:
            self.builder.end_paragraph()
            return
        if nearest.kind == "item":
            self.builder.end("item", None)
        self.builder.begin(Open("item", token.origin, "item", title=title))

    def _proof(self, token: Token) -> None:
        self.stream.push(written_for(r"\emph{Proof.} ", token.origin))
        self._break(token)

    def _end_of_proof(self, token: Token) -> None:
        self.builder.add(Boundary.END_OF_PROOF)

    def _rule(self, token: Token) -> None:
        self.builder.add(Boundary.RULE)

    def _begin(self, token: Token) -> None:
        stream = self.stream
        environment = stream.word()
        name = environment.rstrip("*")
        if name in commands.DISPLAYS or name == "math":
            skip_arguments(stream, commands.ENVIRONMENT_ARGUMENTS.get(name, 0))
            self._formula(token, r"\end", name)
        elif name in commands.INNER_DISPLAYS or name.endswith("matrix"):
            inside = take_formula(stream, token, r"\end", self.context.findings)
            opening = written_for(rf"\begin{{{name}}}", token.origin)
            closing = written_for(rf"\end{{{name}}}", (stream.last or token).origin)
            self._add_formula([*opening, *inside, *closing], token, True, None)
        elif name in commands.PICTURES:
            while stream and not (stream.pop().text == r"\end" and stream.word() == environment):
                if not stream:
                    self.context.findings.report(
                        token.origin, f"{name} never ends, so the rest of the file is not read"
                    )
        else:
            skip_overlay(stream)
            self.builder.begin(self._opened(environment, token.origin))

    def _opened(self, environment: str, origin: Origin) -> Open:
        stream, name = self.stream, environment.rstrip("*")
        option = stream.option()
        if name == "restatable":
            name = stream.word()
            stream.argument()
        if named := self._named(name):
            kind, word = named
            title = stream.argument() if kind == "proof" and name.endswith("of") and stream.sees("{") else option
            printed = self.context.theorems.get(name, "")
            if re.search(commands.FAULTY, printed, re.IGNORECASE):  # "False Claim" says more than its kind does.
                title = [*written_for(printed + ": ", origin), *(title or ())]
            return Open(environment, origin, kind, word, title=() if kind == "algorithm" else self._runs(title))
        if commands.LISTS.search(name):
            skip_arguments(stream, commands.ENVIRONMENT_ARGUMENTS.get(name, 0))
            return Open(environment, origin, "list", "enumerate" if "enum" in name.lower() else "itemize")
        skip_arguments(stream, commands.ENVIRONMENT_ARGUMENTS.get(name, 0))
        if name in commands.FIGURES:
            return Open(environment, origin, "figure", name)
        if name in commands.TITLED_BOXES or name in commands.BOXES:
            title = stream.argument() if name in commands.TITLED_BOXES and stream.sees("{") else _title_option(option)
            opening, closing = written_for(r"\emph{", origin), written_for(r"}\par ", origin)
            stream.push([*opening, *title, *closing])
        elif re.fullmatch(r"\w*frame(?!d)\w?|slide", name):
            return Open(environment, origin, "frame", title=self._runs(stream.argument() if stream.sees("{") else []))
        return Open(environment, origin, boxed=name in commands.BOXES or name in commands.TITLED_BOXES)

    def _named(self, environment: str) -> tuple[Kind, str] | None:
        printed = self.context.theorems.get(environment)
        if printed is None:
            return block_named(environment)
        words = [environment, *re.findall(r"[A-Za-z]+", printed.replace("name", ""))]
        kind: Kind = "statement" if _ASSERTIVE.search(printed) else "remark"
        return next(filter(None, map(block_named, reversed(words))), (kind, printed.lower()))

    def _end(self, token: Token) -> None:
        self.builder.end(self.stream.word(), token.origin)


def _title_option(options: list[Token] | None) -> list[Token]:
    """The value of `title=` among the options of a box."""
    stream = Stream(options or [])
    while stream:
        if stream.pop().text in ("title", "frametitle") and stream.take("="):
            return stream.until([","]) or stream.stack[::-1]
    return []


def _leading_group(stream: Stream) -> list[Token]:
    """A short group at the front, without taking it."""
    tokens = stream.stack[-2:-40:-1]
    return tokens[: next((index for index, token in enumerate(tokens) if token.kind == "close"), 0)]


_HANDLERS: dict[str, Callable[[_Reader, Token], None]] = {
    name: handler
    for names, handler in [
        (commands.HEADINGS, _Reader._heading),
        (commands.REFERENCES | {r"\hyperref"}, _Reader._reference),
        (commands.EMPHASIS | commands.EMPHASIS_SWITCHES, _Reader._emphasis),
        (commands.STRUCK | commands.DELETED, _Reader._struck),
        (commands.REPLACEMENTS, _Reader._replaced),
        (commands.TAKING_TURNS, _Reader._taking_turns),
        (commands.END_OF_PROOF, _Reader._end_of_proof),
        (commands.PARAGRAPH_BREAKS, _Reader._break),
        (commands.SPACES | {r"\hspace", r"\vskip", r"\hskip", r"\kern"}, _Reader._space),
        ([r"\[", r"\("], _Reader._delimited),
        ([r"\caption", r"\frametitle"], _Reader._title),
        ([r"\footnote", r"\footnotetext"], _Reader._footnote),
        ([r"\ensuremath"], _Reader._ensuremath),
        ([r"\label"], _Reader._label),
        ([r"\item"], _Reader._item),
        ([r"\proof"], _Reader._proof),
        ([r"\begin"], _Reader._begin),
        ([r"\end"], _Reader._end),
        ([commands.RULE], _Reader._rule),
    ]
    for name in names
}
