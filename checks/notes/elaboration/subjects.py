"""What the subject of a word refers to, in the shape that the word asks for."""

from __future__ import annotations

from ...language.build import TRUE
from ...language.sorts import REAL
from ..english.lexicon import Part
from ..english.logic import WAIVED, Phrase, Said
from ..english.phrases import OF_FUNCTIONS
from ..formulas.table import unstyled
from . import referents
from .setting import Setting, Thing
from .word_rules import WordUse, referred

OPTIMA = ("minimizer", "maximizer", "optimal", "stationary point", "fixed point", "subgradient")
_NUMERIC = ("positive", "negative", "nonnegative", "nonpositive", "at most", "at least", "sums to", "scale", "weight")


def subjects(setting: Setting, said: Said, assumed: bool, kind: str | None = None) -> list[Thing]:
    if kind:
        return referred(setting, said.subject, assumed, kind=kind, variable=referents.variable(setting, said.word))
    word, subject = said.word, said.subject
    name = word.token.senses.get(Part.ADJECTIVE, "") if word.name == WAIVED else word.name
    names = {other.name for other in said.beside} | {w.name for key in subject.keys for w in setting.words.get(key, [])}
    if name in OPTIMA or (name == "unique" and names & {*OPTIMA}):
        optimum = word if name in OPTIMA else next(w for w in (*said.beside, word) if w.name in OPTIMA or w is word)
        owner = optimum.slots.get("of") or optimum.slots.get("object")
        owners = (owner.keys if all(m.keys for m in owner.symbols) else owner.symbols) if owner else subject.keys
        probe = WordUse(setting, optimum, things=[Thing(TRUE)] * max(len(owners), 1))
        return referred(setting, subject, assumed, want=probe.function("of", "object").sort.parts[0])
    is_set = "set" in names or any(
        maths.left.kind == "set_of" or maths.left.text in ("∪", "∩", "∖") for maths in subject.symbols
    )
    is_set = is_set or (
        name == "convex" and bool(subject.keys) and all(unstyled(key) in "CKXΩW" for key in subject.keys)
    )
    if name in (*OF_FUNCTIONS, "minimized", "maximized", "firmly nonexpansive", "one minimizer at most"):
        is_entry = name.endswith("creasing") and ("sequence" in names or any(m.is_listing for m in subject.symbols))
        points = [maths.keys[0] for maths in word.slots.get("at", Phrase()).symbols if maths.is_equation]
        letter = referents.variable(setting, word) or next(iter(points), None)
        kind = "set" if is_set else None if is_entry or _is_sequence_entry(subject, name) else "function"
        return referred(setting, subject, assumed, kind=kind, variable=letter)
    kind = (
        "vector"
        if name in ("unit", "orthogonal", "orthonormal") and "matrix" not in names
        else "set"
        if is_set
        else None
    )
    if (
        "function" in names
        and not all(m.is_name or m.is_declaration for m in subject.symbols)
        and name == "nonnegative"
    ):
        kind = "function"
    if subject.keys and all(setting.table.hints.get(key) == "function" for key in subject.keys):
        kind = kind or ("function" if all(referents.is_new(setting, maths) for maths in subject.symbols) else None)
    return referred(setting, subject, assumed, want=REAL if name in _NUMERIC and not kind else None, kind=kind)


def _is_sequence_entry(subject: Phrase, name: str) -> bool:
    return (
        name.endswith("creasing")
        and any(key in "ijknt" for m in subject.symbols for key in m.letters)
        and any(key[-1] in "_^" for m in subject.symbols for key in m.letters)
    )
