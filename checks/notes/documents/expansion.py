"""Expanding macros, conditionals and inputs, within the limits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from . import commands, conditionals, limits, usual
from .inputs import Inputs
from .kinds import block_named
from .macros import DEFINERS, Macro
from .text import Text
from .tokens import LOST, Findings, Stream, Token, lex, made, spelling, written_for


class Expander:
    """The meanings that a document has given to commands so far."""

    def __init__(self, inputs: Inputs, macros: Mapping[str, Macro]) -> None:
        self.inputs, self.findings = inputs, inputs.findings
        self.macros = dict(macros)
        self.theorems: dict[str, str] = {}
        """The printed name of each environment that `\\newtheorem` made."""
        self.scoped = True
        """Whether a definition ends with its environment, as in LaTeX but not in MathJax."""
        self._preset = macros
        self._scopes: list[tuple[str, dict[str, Macro | None]]] = []
        self._stream = Stream([])
        self._output: list[Token] = []
        self._conditionals = 0
        self._total = self._spent = self._floor = 0
        self._culprit: tuple[Token, int] | None = None
        """The latest call that the author typed, and the height of the stream below it."""

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream = self._stream = Stream(tokens)
        output = self._output = []
        self._floor = len(tokens)
        while stream.stack:
            token = stream.pop()
            if token.kind == "frozen":
                token = token._replace(kind="command")
            elif token.kind == "command" and token.text in self.macros:
                self._call(token, self.macros[token.text])
                continue
            if token.kind != "command":
                output.append(token)
            elif token.text in DEFINERS:
                self._define(token)
            elif token.text in _PRIMITIVES:
                _PRIMITIVES[token.text](self, token)
            elif token.text in conditionals.CHOOSERS:
                stream.push(conditionals.chosen(token.text, stream, self.macros))
            elif conditionals.opens_conditional(token.text):
                self._conditional(token)
            else:
                output.append(token)
        return output

    def _call(self, name: Token, macro: Macro) -> None:
        stream = self._stream
        outermost = len(stream.stack) < self._floor
        arguments = macro.arguments(stream, name)
        call = Token(name.kind, name.text, stream.since(name))
        if outermost:
            self._spent = 0
        self._floor = min(self._floor, len(stream.stack))
        if outermost or name.origin.verbatim or self._culprit is None:
            self._culprit = call, len(stream.stack)
        if self._total > limits.EXPANDED_TOKENS:
            self._output.append(made("text", LOST, call.origin))
            return
        size = max(macro.size(arguments), sum(map(len, arguments))) + 1
        self._spent += size
        self._total += min(size, limits.CALL_TOKENS)
        if self._total > limits.EXPANDED_TOKENS:
            message = f"macros expand past the limit of {limits.EXPANDED_TOKENS:,} tokens in one document"
            self.findings.report(call.origin, message + "; later formulas that use one are not read")
        if self._spent > limits.CALL_TOKENS:
            self._abandon(*self._culprit)
        else:
            stream.push(macro.expand(arguments, call))

    def _abandon(self, call: Token, height: int) -> None:
        message = f"{call.text} expands past the limit of {limits.CALL_TOKENS:,} tokens; it may be defined by itself"
        self.findings.report(call.origin, message)
        lost = made("text", LOST, call.origin)
        del self._stream.stack[height:]
        while self._output and _within(self._output[-1], call):
            self._output.pop()
        self._output.append(lost)
        self.macros[call.text] = Macro((lost,))
        self._spent = 0

    def _define(self, definer: Token) -> None:
        provides = definer.text.lower().startswith(r"\provide")
        for name, macro in DEFINERS[definer.text](self._stream, definer).items():
            if provides and self.macros.get(name) is not self._preset.get(name):
                continue
            if definer.text in (r"\edef", r"\xdef"):
                macro = Macro(self._with_old_meaning(name, macro.body), macro.parameters, macro.prefix)
            self._assign(name, macro)

    def _with_old_meaning(self, name: str, body: Sequence[Token]) -> tuple[Token, ...]:
        old = self.macros[name].body[: limits.OPTION_TOKENS] if name in self.macros else ()
        return tuple(each for token in body for each in (old if token.text == name else [token]))

    def _assign(self, name: str, macro: Macro) -> None:
        if not name.startswith("\\") or name in DEFINERS or name in _PRIMITIVES or commands.keeps_meaning(name):
            return
        if self._scopes and self.scoped:
            self._scopes[-1][1].setdefault(name, self.macros.get(name))
        self.macros[name] = macro

    def _let(self, token: Token) -> None:
        name = self._stream.word()
        self._stream.take("=")
        meaning = self._stream.argument()
        if spelling(meaning) in (r"\relax", r"\undefined", r"\@undefined"):
            self.macros.pop(name, None)
            return
        frozen = tuple(each._replace(kind="frozen") if each.kind == "command" else each for each in meaning)
        self._assign(name, self.macros.get(spelling(meaning), Macro(frozen)))

    def _csname(self, token: Token) -> None:
        parts = self._stream.until([r"\endcsname"]) or []
        name = "".join(spelling(self.macros[p.text].body[:20]) if p.text in self.macros else p.text for p in parts)
        self._stream.push([made("command", "\\" + name.strip()[:100], self._stream.since(token))])

    def _expandafter(self, token: Token) -> None:
        stream = self._stream
        if len(stream.stack) < 2:
            return
        stream.skip_spaces()
        held = stream.argument() if not stream.sees("{") else []
        if stream.take(r"\csname"):
            self._csname(token)
        stream.push(held)

    def _newif(self, token: Token) -> None:
        name = self._stream.word()
        if name.startswith(r"\if") and name[3:].replace("@", "").isalpha():
            setters = "".join(rf"\def\{name[3:]}{value}{{\let{name}\if{value}}}" for value in ("true", "false"))
            self._stream.push(written_for(rf"{setters}\let{name}\iffalse", token.origin))

    def _conditional(self, token: Token) -> None:
        if conditionals.holds(token.text, self._stream, self.macros) or self._skip(token) == r"\else":
            self._conditionals += 1

    def _else(self, token: Token) -> None:
        if self._conditionals:
            self._conditionals -= 1
            self._skip(token)

    def _fi(self, token: Token) -> None:
        self._conditionals = max(0, self._conditionals - 1)

    def _skip(self, token: Token) -> str | None:
        ending = conditionals.skip_branch(self._stream, self.macros)
        if ending is None:
            self.findings.report(token.origin, rf"{token.text} has no \fi, so the rest of the file is not read")
        return ending

    def _newtheorem(self, token: Token) -> None:
        stream = self._stream
        stream.take("*")
        options = stream.option() or []
        name = stream.word()
        options = stream.option() or options
        if token.text == r"\declaretheorem":
            self.theorems[name] = spelling(options).replace(" ", "").partition("name=")[2].partition(",")[0]
        else:
            self.theorems[name] = stream.word()
            stream.option()
        if token.text.lower() == r"\newtcbtheorem":
            stream.argument()
            prefix = stream.word()
            opening = written_for(rf"\begin{{{name}@}}[{{#2}}]\label{{{prefix}:#3}}", token.origin)
            self.theorems[name + "@"] = self.theorems.pop(name)
            definition = written_for(rf"\newenvironment{{{name}}}[3][]{{", token.origin)
            stream.push([*definition, *opening, *written_for(rf"}}{{\end{{{name}@}}}}", token.origin)])

    def _environment(self, token: Token) -> None:
        name = self._stream.word()
        origin = self._stream.since(token)
        key = f"{token.text}{{{name}}}"
        macro = self.macros.get(key)
        if token.text == r"\begin" and name != "document":
            self._scopes.append((name, {}))
        elif self._scopes and self._scopes[-1][0] == name:
            for command, old in self._scopes.pop()[1].items():
                self.macros.pop(command, None)
                self.macros.update({command: old} if old else {})
        marker = [Token("command", token.text, origin), Token("open", "{", origin), Token("text", name or "?", origin)]
        marker.append(Token("close", "}", origin))
        if macro is None or (block_named(name) and not self._wraps_block(name)):
            self._output += marker
        else:
            self._call(Token("command", key, origin), macro)

    def _wraps_block(self, name: str) -> bool:
        """Whether the author's environment only wraps a known one. If not, its name says more than its layout."""
        opening = self.macros.get(f"\\begin{{{name}}}", Macro(())).body
        inner = (opening[at + 2].text for at in range(len(opening) - 2) if opening[at].text == r"\begin")
        return any(each in self.theorems or each == "proof" for each in inner)

    def _input(self, token: Token) -> None:
        stream = self._stream
        if stream.sees("{"):
            name = self._file_name()
        else:
            stream.skip_spaces()
            name = ""
            while stream and stream.stack[-1].kind == "text":
                name += stream.pop().text
        if token.text.endswith("import"):
            name += "/" + self._file_name()
        self._include(self.inputs.tex(name, ".tex", stream.since(token)))

    def _package(self, token: Token) -> None:
        self._stream.option()
        suffix = ".cls" if "class" in token.text.lower() else ".sty"
        tokens: list[Token] = []
        for name in self._file_name().replace(" ", "").replace("\n", "").split(","):
            tokens += written_for(usual.PACKAGES.get(name, ""), token.origin)
            if package := self.inputs.package(name, suffix, token.origin):
                tokens += [made("command", commands.PREAMBLE, token.origin), *package]
                tokens.append(made("command", commands.END_PREAMBLE, token.origin))
        self._include(tokens)

    def _file_name(self) -> str:
        parts = self._stream.argument()
        return spelling(
            each for p in parts for each in (self.macros[p.text].body[:50] if p.text in self.macros else [p])
        )

    def _include(self, tokens: Sequence[Token]) -> None:
        self._stream.push(tokens)
        self._floor = len(self._stream.stack)

    def _endinput(self, token: Token) -> None:
        stack = self._stream.stack
        while stack and stack[-1].origin.source is token.origin.source:
            stack.pop()


def _within(token: Token, call: Token) -> bool:
    return token.origin.source is call.origin.source and call.origin.start <= token.origin.start < call.origin.end


_PRIMITIVES: dict[str, Callable[[Expander, Token], None]] = {
    "\\" + name: handler
    for names, handler in {
        "let": Expander._let,
        "csname": Expander._csname,
        "expandafter": Expander._expandafter,
        "newif": Expander._newif,
        "else": Expander._else,
        "fi": Expander._fi,
        "newtheorem declaretheorem newmdtheoremenv newtcbtheorem NewTcbTheorem": Expander._newtheorem,
        "begin end": Expander._environment,
        "input include subfile import subimport": Expander._input,
        "usepackage RequirePackage documentclass LoadClass": Expander._package,
        "endinput": Expander._endinput,
    }.items()
    for name in names.split()
}


@cache
def usual_macros() -> Mapping[str, Macro]:
    expander = Expander(Inputs(None, Findings()), {})
    expander.expand(lex(Text.literal(usual.ALWAYS), expander.findings))
    return expander.macros
