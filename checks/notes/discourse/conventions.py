"""Sentences that say what notation means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from ..assertion import Doubt, Weight
from ..english.lexicon import Part
from ..english.logic import (
    Logic,
    Phrase,
    Role,
    Said,
    Sentence,
    Stated,
    Unparsed,
    atoms,
)
from ..english.maths import Maths
from ..formulas.syntax import bare
from ..formulas.table import unstyled
from . import number_systems
from .nodes import Premise

_A_KNOWN_NORM = re.compile(
    r"euclid|usual|standard|associated|induced|spectral|operator|frobenius|2|canonical norm"
    r"|(inner|scalar|dot) product.*\b(its|corresponding) norm"
)
_MATRIX_NORMS = {"spectral": "spectral norm|operator norm", "frobenius": "frobenius"}
_OTHER_CONVENTIONS = re.compile(
    r"\bconvention|abuse of notation|(entry|element|component|coordinate) ?wise|broadcast|repeated ind"
    r"|brackets? (denote|mean|stand)"
    r"|(from|to) (every|each) (entry|component|coordinate)|row vectors?\b(?!.*column)|complex (number|vector|matri)"
)


def notations(sentence: Sentence, unit: int, is_formal: bool) -> Iterator[Premise]:
    """Which norm, inner product or logarithm is meant changes what a formula says."""
    text = " ".join(token.written.lower() for token in sentence.tokens)
    shown = [token.maths for token in sentence.tokens if token.maths]
    whole = Unparsed(sentence.tokens)

    def doubted(operator: str | None, cause: str, weight: Weight = Weight.MEANING, logic: Logic = whole) -> Premise:
        return Premise("notation", logic, (), unit, doubt=Doubt(weight, cause, logic.span), operator=operator)

    if frees_the_norm(sentence):
        yield doubted("norm", "the norm may not be the Euclidean one")
    for subject, verb in pairwise(sentence.tokens):
        is_bracket = subject.maths and subject.maths.left.text == "⟨⟩" and not subject.maths.relations
        if is_bracket and verb.means(Part.LINK, "be") and re.search("average|mean|weighted|empirical|normali", text):
            yield doubted("inner", "the inner product may not be the usual one")
    norms = _norm_signs(shown)
    if (len(norms) == 1 and "_" not in norms[0]) or re.search(r"matrix norms?|for matrices|norms? of a matrix", text):
        named = [name for name, pattern in _MATRIX_NORMS.items() if re.search(pattern, text)]
        yield from (Premise("notation", whole, (), unit, operator=name) for name in named if len(named) == 1)
    is_about_logs = re.search("logarithm|entropy|(information|measure).* in bits", text) or any(
        maths.source == r"\log" for maths in shown
    )
    is_natural = re.search(r"natural|unless", text) or any(maths.source == "e" for maths in shown)
    if (
        is_about_logs
        and re.search(r"\bbase\b|binary log|are binary|decimal|common log|\bbits\b", text)
        and not is_natural
    ):
        yield doubted("log", "the logarithm may not be the natural one")
    concluded = [clause.maths for clause in sentence.clauses if is_formal and clause.role is Role.CLAIM]
    for maths in shown:
        if maths not in concluded and (operator := redefined_operator(maths, sentence)):
            yield doubted(operator, f"the notes define {maths.source[:40]} for themselves", logic=Stated(maths))
    if number_systems.sets_up_another(sentence):
        yield doubted(None, number_systems.CAUSE)
    if _OTHER_CONVENTIONS.search(text):
        yield doubted(None, "a convention is stated that is not read", Weight.HYPOTHESIS)


def frees_the_norm(sentence: Sentence) -> bool:
    """Whether ‖·‖ may be another norm than the Euclidean one from here on."""
    text = " ".join(token.written.lower() for token in sentence.tokens)
    shown = [token.maths for token in sentence.tokens if token.maths]
    if re.search(r"(drop|omit|suppress)\w* the subscript", text) and any(maths.left.kind == "norm" for maths in shown):
        return True
    is_bare = any("_" not in source for source in _norm_signs(shown))
    is_explained = any(
        m.left.kind == "norm" and not m.relations and m.source.endswith(("\\|", "Vert", "‖")) for m in shown
    ) and re.search(r"writ|denot|stands? for|\bmean\b", text)
    is_general = (
        re.search(r"\b(arbitrary|general|generic) norm|\bnormed", text) or (is_bare and "norm" in text) or is_explained
    )
    return bool(is_general) and not _A_KNOWN_NORM.search(" ".join([text, *(maths.source for maths in shown)]))


def _norm_signs(shown: list[Maths]) -> list[str]:
    """Those that show a norm with no argument, as ‖·‖₁ does."""
    return [maths.source for maths in shown if maths.left.kind == "norm" and not maths.letters]


def redefined_operator(maths: Maths, sentence: Sentence) -> str | None:
    """Of `⟨u, v⟩ = …` or `‖x‖ = …`, in a sentence that names the operator."""
    left = maths.left.parts[0] if maths.left.kind == "power" else maths.left
    if maths.relations[:1] not in (["="], ["≔"]) or not left.parts:
        return None
    inside = bare(left.parts[0])
    is_general = all(part.kind == "name" for part in (inside.parts if inside.kind == "list" else (inside,)))
    is_named = any(re.search("product|norm|writ", token.text) for token in sentence.tokens) or maths.relations[0] == "≔"
    is_plain_norm = left.kind == "norm" and left.text == "‖" and left.parts[1].kind == "nothing"
    is_formula = all(key in maths.formula.sides[1].letters or key + "_" in maths.letters for key in left.letters)
    operator = "norm" if is_plain_norm else "inner" if left.text == "⟨⟩" else None
    return operator if is_general and is_named and is_formula else None


def explains_coordinates(sentence: Sentence) -> bool:
    """ "xᵢ is the i-th coordinate of x" is about notation, and not about any one x."""
    said = [atom for clause in sentence.clauses for atom in atoms(clause.logic) if isinstance(atom, Said)]
    return not any(token.maths and token.maths.run.display for token in sentence.tokens) and any(
        atom.word.token.text in ("coordinate", "entry", "component")
        and [unstyled(key[:-1]) for key in atom.subject.keys]
        == [*map(unstyled, atom.word.slots.get("of", Phrase()).keys[:1])]
        for atom in said
        if atom.subject.keys
    )
