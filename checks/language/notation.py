"""The two ways of writing mathematics, Unicode and LaTeX: their symbols, and how each keeps a name safe."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

_FORMS = {
    "brackets": ("({})", r"\left({}\right)"),
    "minus": ("−", "-"),
    "times": ("·", r"\cdot "),
    "space": (" ", r"\,"),
    "blank": ("·", r"\cdot "),
    "le": ("≤", r"\le"),
    "lt": ("<", "<"),
    "ge": ("≥", r"\ge"),
    "gt": (">", ">"),
    "eq": ("=", "="),
    "member": ("∈", r"\in"),
    "not eq": ("≠", r"\ne"),
    "not member": ("∉", r"\notin"),
    "pi": ("π", r"\pi "),
    "zero": ("0", "0"),
    "ones": ("𝟏", r"\mathbf{{1}}"),
    "identity": ("I", "I"),
    "reals": ("ℝ", r"\mathbb{{R}}"),
    "integers": ("ℤ", r"\mathbb{{Z}}"),
    "abs": ("|{}|", r"\left|{}\right|"),
    "norm": ("‖{}‖", r"\left\|{}\right\|"),
    "norm1": ("‖{}‖₁", r"\left\|{}\right\|_{{1}}"),
    "norm_inf": ("‖{}‖_∞", r"\left\|{}\right\|_{{\infty}}"),
    "spectral_norm": ("‖{}‖₂", r"\left\|{}\right\|_{{2}}"),
    "frobenius": ("‖{}‖_F", r"\left\|{}\right\|_{{F}}"),
    "floor": ("⌊{}⌋", r"\left\lfloor {}\right\rfloor "),
    "ceil": ("⌈{}⌉", r"\left\lceil {}\right\rceil "),
    "inner": ("⟨{}, {}⟩", r"\left\langle {}, {}\right\rangle "),
    "indicator": ("𝟙[{}]", r"\mathbf{{1}}\left[{}\right]"),
    "entry": ("{}[{}]", r"{}\left[{}\right]"),
    "replaced": ("{}[{} ← {}]", r"{}\left[{} \leftarrow {}\right]"),
    "call": ("{}({})", "{}({})"),
    "set_of": ("{{{} : {}}}", r"\left\{{{} : {}\right\}}"),
    "cases": ("{{{}}}", r"\begin{{cases}}{}\end{{cases}}"),
    "case": ("{} {}", "{} & {}"),
    "next case": ("; ", r" \\ "),
    "lambda": ("{} ↦ {}", r"{} \mapsto {}"),
    "draw": ("{}∼{}", r"{} \sim {}"),
    "expect": ("{}[{}]", r"{}\left[{}\right]"),
    "E": ("E", r"\mathbb{{E}}"),
    "nabla": ("∇", r"\nabla "),
    "sum": ("Σ", r"\sum"),
    "product": ("∏", r"\prod"),
    "integral": ("∫", r"\int"),
    "project": ("Π", r"\Pi"),
    "eigenvalue": ("λ", r"\lambda"),
    "eigenvector": ("u", "u"),
    "transposed": ("ᵀ", r"^{{\top}}"),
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

    def __call__(self, form: str, *parts: str) -> str:
        return _FORMS[form][self.column].format(*parts)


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
