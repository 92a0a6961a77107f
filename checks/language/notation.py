"""The two ways of writing mathematics, Unicode and LaTeX: their punctuation, and how each keeps a name safe."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

Form: TypeAlias = tuple[str, ...]
"""A format string for Unicode, and one for LaTeX."""

_SHARED_FORMS: dict[str, Form] = {
    "brackets": ("({})", r"\left({}\right)"),
    "minus": ("−", "-"),
    "times": ("·", r"\cdot "),
    "space": (" ", r"\,"),
    "blank": ("·", r"\cdot "),
    "member": ("∈", r"\in"),
    "call": ("{}({})", "{}({})"),
    "operator": ("{}", r"\operatorname{{{}}}"),
}

_RAISED = str.maketrans("0123456789−dkmnpt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵈᵏᵐⁿᵖᵗ")
_SPECIAL = {"{": r"\{", "}": r"\}", "\\": r"\backslash ", "%": r"\%", "#": r"\#", "$": r"\$", " ": r"\,", "−": "-"}
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde", "\u0307": "dot"}
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(\([^()]*\)|\[[^][]*\]|[^\W_]+|[^_^]))")


@dataclass(frozen=True)
class Notation:
    column: int
    name: Callable[[str], str]
    """Writes a name that may come from anyone's notes."""
    words: Callable[[str], str]
    """Writes English of our own."""
    script: Callable[[str, str], str]
    """Writes a subscript or a superscript, given `_` or `^`."""

    def __call__(self, form: Form | str, *parts: str) -> str:
        return (_SHARED_FORMS[form] if isinstance(form, str) else form)[self.column].format(*parts)


def _unicode_script(mark: str, content: str) -> str:
    content = content.replace(" ", "")
    if mark == "^" and re.fullmatch(r"−?\d+|[dkmnpt]", content):
        return content.translate(_RAISED)
    return mark + content if re.fullmatch(r"\d+|.", content) else f"{mark}{{{content}}}"


def _latex_characters(name: str) -> str:
    def one(character: str) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if len(marks) == 1 and marks[0] in _ACCENTS:
            return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
        if character in "&<>\"'^_~":
            # The full-width twins look alike, and mean nothing to TeX or to XML.
            return chr(ord(character) + 0xFEE0)
        return _SPECIAL.get(character, character if character.isprintable() else "?")

    written: list[str] = []
    for character in name:
        if character in _ACCENTS and written:
            written[-1] = rf"\{_ACCENTS[character]}{{{written[-1]}}}"
        else:
            written.append(one(character))
    return rf"\mathrm{{{name}}}" if re.fullmatch("[A-Za-z]{2,}", name) else "".join(written)


def _latex_name(name: str) -> str:
    name = re.sub(r"(?<=[^_^{])\*", "^*", name.replace("'", "′"))
    head, *rest = _SCRIPT.split(name)
    written = _latex_characters(head)
    for mark, braced, bare, after in zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True):
        script = _latex_name(braced) if braced else _latex_characters(bare or "")
        written = f"{{{written}}}{mark}{{{script}}}{_latex_characters(after)}"
    return written if len(written) == 1 else f"{{{written}}}"


def _latex_words(words: str) -> str:
    return rf"\text{{{words}}}" if re.search("[a-z]", words) else words.replace(" ⪯ ", r" \preceq ")


UNICODE = Notation(0, name=str, words=str, script=_unicode_script)
LATEX = Notation(1, name=_latex_name, words=_latex_words, script=lambda mark, content: f"{mark}{{{content}}}")
