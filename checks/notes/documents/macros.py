"""Macros, and the commands that define them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from .tokens import Stream, Token, made, spelling, written_for

NO_VALUE = "-NoValue-"


@dataclass(frozen=True)
class Parameter:
    form: Literal["required", "optional", "flag", "delimited", "group"] = "required"
    delimiters: tuple[str, ...] = ()
    """The two brackets of an optional parameter, the character of a flag, or what ends a delimited parameter."""
    default: tuple[Token, ...] | None = None


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    """What must follow the name, as the bracket in `\\def\\pair(#1,#2)`."""

    def arguments(self, stream: Stream, name: Token) -> list[Sequence[Token]]:
        for text in self.prefix:
            stream.take(text)
        return [_argument(parameter, stream, name) for parameter in self.parameters]

    def size(self, arguments: Sequence[Sequence[Token]]) -> int:
        """The length of the expansion, known before it is built."""
        return sum(len(_passed(token, arguments) or "1") for token in self.body)

    def expand(self, arguments: Sequence[Sequence[Token]], call: Token) -> list[Token]:
        tokens: list[Token] = []
        for token in self.body:
            if token.kind != "parameter":
                tokens.append(Token(token.kind, token.text, call.origin))
            elif (passed := _passed(token, arguments)) is not None:
                tokens += passed
            else:
                tokens.append(Token(token.kind, token.text.replace("##", "#"), call.origin))
        return tokens


def _passed(token: Token, arguments: Sequence[Sequence[Token]]) -> Sequence[Token] | None:
    if token.kind == "parameter" and len(token.text) == 2 and "1" <= token.text[1] <= str(len(arguments)):
        return arguments[int(token.text[1]) - 1]
    return None


def _argument(parameter: Parameter, stream: Stream, name: Token) -> Sequence[Token]:
    if parameter.form == "required":
        return stream.argument()
    if parameter.form == "delimited":
        return stream.until(parameter.delimiters) or []
    if parameter.form == "flag":
        return [made("text", "true" if stream.take(*parameter.delimiters) else "false", name.origin)]
    if parameter.form == "group":
        given = stream.argument() if stream and stream.stack[-1].kind == "open" else None
    else:
        given = stream.option(*parameter.delimiters)
    if given is not None:
        return given
    if parameter.default is None:
        return [made("text", NO_VALUE, name.origin)]
    return [made(token.kind, token.text, name.origin) for token in parameter.default]


_STAR = Parameter("flag", ("*",))
_OPTION = Parameter("optional", ("[", "]"))
Definitions = dict[str, Macro]
"""An environment is kept as `\\begin{name}` and `\\end{name}`."""


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spelling(stream.option() or [])
    parameters = [Parameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if parameters and (default := stream.option()) is not None:
        parameters[0] = Parameter("optional", ("[", "]"), tuple(default))
    return tuple(parameters)


def _xparse_parameters(stream: Stream) -> tuple[Parameter, ...]:
    letters = Stream(stream.argument())
    parameters: list[Parameter] = []
    while letters and len(parameters) < 9:
        letter = letters.word()
        if not letter and letters:
            letters.pop()
        elif letter == "m":
            parameters.append(Parameter())
        elif letter in ("s", "t"):
            parameters.append(_STAR if letter == "s" else Parameter("flag", (letters.word(),)))
        elif letter == "g":
            parameters.append(Parameter("group"))
        elif letter in ("o", "O", "d", "D", "r", "R"):
            brackets = ("[", "]") if letter in "oO" else (letters.word(), letters.word())
            parameters.append(Parameter("optional", brackets, tuple(letters.argument()) if letter.isupper() else None))
    return tuple(parameters)


def _body(stream: Stream) -> tuple[Token, ...]:
    while stream and stream.stack[-1].kind in ("space", "par"):
        stream.pop()
    return tuple(stream.argument())


def _command(parameters: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream, Token], Definitions]:
    def define(stream: Stream, definer: Token) -> Definitions:
        stream.take("*")
        name, taken = stream.word(), parameters(stream)
        return {name: Macro(_body(stream), taken)}

    return define


def _environment(parameters: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream, Token], Definitions]:
    def define(stream: Stream, definer: Token) -> Definitions:
        stream.take("*")
        name, taken = stream.word(), parameters(stream)
        return {f"\\begin{{{name}}}": Macro(_body(stream), taken), f"\\end{{{name}}}": Macro(_body(stream))}

    return define


def _def(stream: Stream, definer: Token) -> Definitions:
    name = stream.word()
    delimiters: list[list[str]] = [[]]
    while stream and stream.stack[-1].kind not in ("open", "close", "par"):
        token = stream.pop()
        if token.kind == "parameter":
            delimiters.append([])
        elif token.kind != "space":
            delimiters[-1].append(token.text)
    parameters = tuple(Parameter("delimited", tuple(ending)) if ending else Parameter() for ending in delimiters[1:10])
    return {name: Macro(tuple(stream.argument()), parameters, tuple(delimiters[0]))}


def _operator(stream: Stream, definer: Token) -> Definitions:
    stream.take("*")
    name = stream.word()
    *opening, closing = written_for(r"\operatorname{}", definer.origin)
    body = stream.argument()
    has_font = bool(body) and body[0].kind == "command"
    return {name: Macro(tuple(body) if has_font else (*opening, *body, closing))}


def _paired_delimiter(stream: Stream, definer: Token) -> Definitions:
    name = stream.word()
    has_body = definer.text != r"\DeclarePairedDelimiter"
    parameters = _latex_parameters(stream) if has_body else (Parameter(),)
    before = stream.argument() if definer.text.endswith("PP") else []
    left, right = stream.argument(), stream.argument()
    after = stream.argument() if definer.text.endswith("PP") else []
    inside = stream.argument() if has_body else written_for("#1", definer.origin)
    # The star and the size come first, so the author's parameters move up by two.
    body = [
        token._replace(text=f"#{int(token.text[1]) + 2}") if re.fullmatch("#[1-7]", token.text) else token
        for token in (*before, *left, *inside, *right, *after)
    ]
    return {name: Macro(tuple(body), (_STAR, _OPTION, *parameters[:7]))}


DEFINERS: dict[str, Callable[[Stream, Token], Definitions]] = {
    "\\" + name: definer
    for names, definer in {
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd": _command(_latex_parameters),
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": _command(_xparse_parameters),
        "ProvideDocumentCommand": _command(_xparse_parameters),
        "newenvironment renewenvironment": _environment(_latex_parameters),
        "NewDocumentEnvironment RenewDocumentEnvironment": _environment(_xparse_parameters),
        "def gdef edef xdef": _def,
        "DeclareMathOperator": _operator,
        "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP": _paired_delimiter,
    }.items()
    for name in names.split()
}
