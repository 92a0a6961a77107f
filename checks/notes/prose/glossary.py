"""What the notes say that their words and their norms mean."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..formulas.syntax import Node
from .clauses import Sentence
from .lexicon import Part
from .scope import Scope

_A_KNOWN_NORM = re.compile(
    r"euclid|usual|standard|associated|induced|spectral|operator|frobenius|2|canonical norm"
    r"|(inner|scalar|dot) product.*\b(its|corresponding) norm"
)
_MATRIX_NORMS = {"spectral": "spectral norm|operator norm", "frobenius": "frobenius"}
_DEFINABLE = ("strongly convex", "smooth")


@dataclass(frozen=True)
class Meaning:
    """How the notes' definition of a property differs from the usual one."""

    doubled: bool = False
    """Whether its constant multiplies ‖·‖² without the usual half."""
    one_sided: bool = False
    """Whether "smooth" is only the quadratic upper bound."""
    measure: Node | None = None
    """The expectation that a rate of stability bounds."""


def defines_a_word(sentence: Sentence, scope: Scope) -> bool:
    """ "f is called convex if …", "a function is L-smooth if …", "smooth means …"."""
    tokens = [token for token in sentence.tokens if token.part is not Part.FILLER]
    if any(token.means("term") for token in tokens):
        return True
    turn = next((place for place, token in enumerate(tokens) if token.means("if", "iff") or token.word == "means"), 0)
    before = tokens[:turn]
    if not before or (before[0].means("let", "suppose", "then", "since") and "recall that" not in sentence.words):
        return False
    if tokens[turn].word == "means":
        return not before[-1].means("the", "which", "it")
    # Of a function that the notes have given, "f is convex if λ ≥ 0" is a claim.
    keys = [key for token in before if token.part is Part.FORMULA and token.maths for key in token.maths.keys[:1]]
    is_generic = any(token.means("a", "it") for token in before) or not any(key in scope.definitions for key in keys)
    is_worded = any(t.part in (Part.ADJECTIVE, Part.UNKNOWN) for t in before[-3:]) and not before[-1].means("which")
    return any(token.means("be") for token in before) and (scope.in_definition or (is_generic and is_worded))


def learn(sentence: Sentence, scope: Scope) -> None:
    """Take note of a definition of strong convexity or smoothness that is not the usual one."""
    stretches: dict[str, list[Node]] = {}
    current: list[Node] = []
    for token in sentence.tokens:
        if token.means(*_DEFINABLE) and token.meaning not in stretches:
            current = stretches[token.meaning] = []
        elif token.part is Part.FORMULA and token.maths:
            current += token.maths.formula.sides
    for word, sides in stretches.items():
        nodes = [node for side in sides for node in side.walk()]
        squares = [node for node in nodes if node.kind == "power" and node.parts[0].kind == "norm"]
        slopes = sum(node.kind == "slope" for node in nodes)
        twos = sum(node.kind == "number" and node.text in ("2", "0.5") for node in nodes)
        twos -= sum(inner.kind == "number" and inner.text == "2" for square in squares for inner in square.walk())
        is_chord_or_tangent = bool(squares) and slopes < 2
        scope.glossary[word] = Meaning(
            doubled=is_chord_or_tangent and twos <= 0,
            one_sided=word == "smooth" and is_chord_or_tangent and not any(node.kind == "abs" for node in nodes),
        )


def learn_stability(sentence: Sentence, scope: Scope) -> bool:
    """Whether the sentence gives the bound that defines "stable", which may come after the one with the word."""
    if any(token.means("stable") for token in sentence.tokens):
        scope.glossary["stable"] = Meaning()
    bounds = [t.maths.formula.sides[0] for t in sentence.tokens if t.maths and t.maths.relations == ["≤"]]
    measures = [side for side in bounds if side.kind == "expect"]
    if not measures or scope.glossary.get("stable") != Meaning():
        return False
    scope.glossary["stable"] = Meaning(measure=measures[0])
    return True


def note_notation(sentence: Sentence, scope: Scope) -> None:
    """Which norm or logarithm is meant changes what a formula says."""
    text = " ".join(token.word.lower() for token in sentence.tokens)
    shown = [token.maths for token in sentence.tokens if token.maths]
    norms = [maths.source for maths in shown if maths.formula.sides[0].kind == "norm" and not maths.letters]
    is_bare = any("_" not in source for source in norms)
    is_general = re.search(r"\b(arbitrary|general|generic) norm", text) or (is_bare and "norm" in text)
    if is_general and not _A_KNOWN_NORM.search(" ".join([text, *(maths.source for maths in shown)])):
        scope.doubt("the norm may not be the Euclidean one", level="ambiguity", operation="norm")
    if (is_bare and len(norms) == 1) or re.search(r"matrix norms?|for matrices|norms? of a matrix", text):
        named = [name for name, pattern in _MATRIX_NORMS.items() if re.search(pattern, text)]
        scope.table.matrix_norm = named[0] if len(named) == 1 else scope.table.matrix_norm
    is_about_logs = "logarithm" in text or any(maths.source == r"\log" for maths in shown)
    is_natural = re.search(r"natural|unless", text) or any(maths.source == "e" for maths in shown)
    if is_about_logs and re.search(r"\bbase\b|binary", text) and not is_natural:
        scope.doubt("the logarithm may not be the natural one", level="ambiguity", operation="log")
