"""Deciding TeX's conditionals. One that cannot be decided takes its first branch."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping

from .commands import named
from .macros import NO_VALUE, Macro
from .tokens import Stream, Token, spelling

_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_FALSE = {r"\iffalse", r"\ifvmode", r"\ifinner", r"\ifxetex", r"\ifluatex", r"\ifvoid", r"\ifeof"}
_WITH_BRACES = re.compile(
    r"\\(?:iff|ifthenelse|if(?:str\w+|blank|toggle|bool\w*|num\w+|(?:cs)?(?:un)?def(?:empty|string|void)?))"
)


def opens_conditional(name: str) -> bool:
    """Whether a `\\fi` belongs to this command."""
    return name.startswith(r"\if") and not _WITH_BRACES.fullmatch(name)


def holds(name: str, stream: Stream, macros: Mapping[str, Macro]) -> bool:
    """Take the test that follows the conditional `name`, and decide it."""
    if name == r"\ifdefined":
        return stream.word() in macros
    if name == r"\ifcsname":
        return "\\" + spelling(stream.until([r"\endcsname"]) or []) in macros
    if name in (r"\ifx", r"\if"):
        return _value(stream.word(), macros) == _value(stream.word(), macros)
    if name == r"\ifnum":
        left, relation, right = (_value(_next_word(stream), macros) for _ in range(3))
        if relation in _COMPARISONS and all(re.fullmatch("[0-9]{1,9}", side) for side in (left, right)):
            return _COMPARISONS[relation](int(left), int(right))
    return name not in _FALSE


def _next_word(stream: Stream) -> str:
    stream.skip_spaces()
    return stream.pop().text if stream and stream.stack[-1].kind in ("text", "command") else ""


def _value(word: str, macros: Mapping[str, Macro]) -> str:
    if word in macros:
        return spelling(macros[word].body[:20])
    return "" if word in (r"\empty", r"\@empty") else r"\undefined" if word.startswith("\\") else word


def skip_branch(stream: Stream, macros: Mapping[str, Macro]) -> list[Token]:
    """Take the tokens through the matching `\\else` or `\\fi`."""
    depth, skipped = 0, []
    while stream:
        skipped.append(stream.pop())
        name = skipped[-1].text
        if depth == 0 and name in (r"\else", r"\fi"):
            break
        if name == r"\newif":
            stream.argument()
        elif name in macros:
            depth += name.startswith(r"\if") and _value(name, macros) in (r"\iftrue", r"\iffalse")
        else:
            depth += opens_conditional(name) - (name == r"\fi")
    return skipped


CHOOSERS = named("ifthenelse ifstrempty ifblank ifstrequal ifdef ifundef @ifundefined @ifstar @ifnextchar") | {
    rf"\If{test}{branches}" for test in ("Boolean", "NoValue", "Value") for branches in ("TF", "T", "F")
}


def chosen(name: str, stream: Stream, macros: Mapping[str, Macro]) -> list[Token]:
    """Take the arguments of one of `CHOOSERS`, and give the branch that it picks."""
    test = "" if name == r"\@ifstar" else stream.word()
    other = stream.word() if name == r"\ifstrequal" else ""
    yes = [] if name.endswith("F") and not name.endswith("TF") else stream.argument()
    no = [] if name.endswith("T") else stream.argument()
    match name.rstrip("TF")[1:]:
        case "@ifstar":
            verdict = stream.take("*")
        case "@ifnextchar":
            verdict = stream.sees(test)
        case "ifthenelse":
            sides = re.fullmatch(r"\\(?:equal|isempty)\s*\{([^{}]*)\}\s*(?:\{([^{}]*)\})?", test)
            verdict = _value(sides[1], macros) == (sides[2] or "") if sides else not test.startswith((r"\eq", r"\ise"))
        case "ifdef":
            verdict = test in macros
        case "ifundef" | "@ifundefined":
            verdict = "\\" + test.removeprefix("\\") not in macros
        case "IfBoolean":
            verdict = test == "true"
        case "IfNoValue":
            verdict = test == NO_VALUE
        case "IfValue":
            verdict = test != NO_VALUE
        case _:
            verdict = test == other
    return yes if verdict else no
