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
        self._preamble: int | None = 0
        """Where in the output the preamble began, until `\\begin{document}` drops it."""
        self._conditionals = 0
        self._total = self._spent = self._floor = 0
        self._culprit: tuple[Token, int] | None = None
        """The latest call that the author typed, and the height of the stream below it."""

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream = self._stream = Stream(tokens)
        output = self._output = []
        self._floor, self._preamble = len(tokens), 0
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
            elif conditionals.opens_conditional(token.text) and not any(map(stream.sees, "(_^")):
                self._conditional(token)
            else:
                output.append(token)
        return [token for token in output if token.origin.source not in self.inputs.muted]

    def _call(self, name: Token, macro: Macro) -> None:
        if name.origin.source.name in self.inputs.outside and self._could_capture(macro):
            return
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

    def _could_capture(self, macro: Macro) -> bool:
        """Whether the notes defined this macro so that it could turn the text after it into a definition."""
        own = any(token.origin.source.name in self.inputs.sources for token in macro.body)
        return own and (bool(macro.parameters) or any(token.text in DEFINERS for token in macro.body))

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
        at = next((index for index, token in enumerate(body) if token.text == name), None)
        return tuple(body) if at is None else (*body[:at], *old, *body[at + 1 :])

    def _assign(self, name: str, macro: Macro) -> None:
        if not name.startswith("\\") or name in DEFINERS or commands.keeps_meaning(name):
            return
        if _PRIMITIVES.get(name, Expander._grouping) is not Expander._grouping:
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
        name = self._spelt(self._stream.until([r"\endcsname"]) or [])
        self._stream.push([made("command", "\\" + name[:100], self._stream.since(token))])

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

    def _skip(self, token: Token) -> str:
        skipped = conditionals.skip_branch(self._stream, self.macros)
        for each in skipped:
            self.findings.comments.pop(each.origin, None)
        ending = skipped[-1].text if skipped else ""
        if ending not in (r"\else", r"\fi"):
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
        if name == "document":
            self._document(token)
            return
        origin = self._stream.since(token)
        key = f"{token.text}{{{name}}}"
        macro = self.macros.get(key)
        if token.text == r"\begin":
            self._scopes.append((name, {}))
        elif self._scopes and self._scopes[-1][0] == name:
            for command, old in self._scopes.pop()[1].items():
                self.macros.pop(command, None)
                self.macros.update({command: old} if old else {})
        marker = [Token("command", token.text, origin), Token("open", "{", origin), Token("text", name or "?", origin)]
        marker.append(Token("close", "}", origin))
        if macro is None:
            self._output += marker
        elif block_named(name) and not self._wraps_block(name):
            self._output += marker
            given = [each for each in macro.arguments(self._stream, token) if each and each[0].origin.verbatim]
            if given:
                self._stream.push([*written_for("[{", origin), *given[-1], *written_for("}]", origin)])
        else:
            self._call(Token("command", key, origin), macro)

    def _document(self, token: Token) -> None:
        if token.text == r"\end":
            self._endinput(token)
        elif self._preamble is not None:
            del self._output[self._preamble :]
        self._preamble = None

    def _wraps_block(self, name: str) -> bool:
        """Whether the author's environment only wraps a known one. If not, its name says more than its layout."""
        opening = self.macros.get(f"\\begin{{{name}}}", Macro(())).body
        inner = (opening[at + 2].text for at in range(len(opening) - 2) if opening[at].text == r"\begin")
        return any(each in self.theorems or each == "proof" for each in inner)

    def _input(self, token: Token) -> None:
        stream = self._stream
        if stream.sees("{"):
            name = self._spelt(stream.argument())
        else:
            stream.skip_spaces()
            name = ""
            while stream and stream.stack[-1].kind in (("text", "space") if name.count('"') % 2 else ("text",)):
                name += stream.pop().text
        if token.text.endswith("import"):
            name += "/" + self._spelt(stream.argument())
        self._include(self.inputs.tex(name.replace('"', ""), stream.since(token)))

    def _package(self, token: Token) -> None:
        self._stream.option()
        if token.text == r"\documentclass" and self._preamble is None:
            self._preamble = len(self._output)
        suffix = ".cls" if "class" in token.text.lower() else ".sty"
        names = [name.strip() for name in self._spelt(self._stream.argument()).split(",")]
        self._include([each for name in names for each in self.inputs.package(name, suffix, token.origin)])

    def _spelt(self, tokens: Sequence[Token]) -> str:
        """A name that may be made of simple macros."""
        macros = self.macros
        return "".join(spelling(macros[t.text].body[:30]) if t.text in macros else t.text for t in tokens[:500]).strip()

    def _include(self, tokens: Sequence[Token]) -> None:
        if tokens:
            self._stream.push(tokens)
            self._floor = len(self._stream.stack)

    def _grouping(self, token: Token) -> None:
        """TeX takes the arguments of `\\frac\\a\\b` before it expands them, so each needs braces first."""
        stream = self._stream
        self._output.append(token)
        taken: list[Token] = []
        for _ in range(2 if token.text.endswith("frac") else 1):
            while stream and stream.stack[-1].kind == "space":
                taken.append(stream.pop())
            first = stream.ahead()
            argument = stream.argument()
            if first and first.kind == "open":
                taken += [first, *argument, stream.last or first]
            elif first and first.text in self.macros and not self.macros[first.text].parameters:
                taken += [made("open", "{", first.origin), first, made("close", "}", first.origin)]
            else:
                taken += argument
        stream.push(taken)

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
        "frac dfrac tfrac sqrt hat widehat bar overline tilde widetilde vec mathbf boldsymbol bm": Expander._grouping,
        "endinput": Expander._endinput,
    }.items()
    for name in names.split()
}


@cache
def usual_macros() -> Mapping[str, Macro]:
    expander = Expander(Inputs(None, Findings()), {})
    expander.expand(lex(Text.literal(usual.ALWAYS), expander.findings))
    return expander.macros
