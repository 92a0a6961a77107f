"""What the notes say that their words and their norms mean."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..formulas.syntax import Node
from .clauses import Role, Sentence
from .lexicon import Part
from .scope import Scope

_DEFINABLE = ("strongly convex", "smooth")


@dataclass(frozen=True)
class Meaning:
    """How the notes' definition of a property differs from the usual one."""

    doubled: bool = False
    """Whether its constant multiplies ‖·‖² without the usual half."""
    one_sided: bool = False
    """Whether "smooth" is only the quadratic upper bound."""


def defines_a_word(sentence: Sentence, in_definition: bool) -> bool:
    """ "f is called convex if …", "a function is L-smooth if …", "smooth means …"."""
    tokens = sentence.tokens
    if any(clause.role is Role.TERM for clause in sentence.clauses) or any(t.means("term") for t in tokens):
        return True
    words = [place for place, token in enumerate(tokens) if token.part in (Part.ADJECTIVE, Part.UNKNOWN)]
    if not words or tokens[0].means("let", "suppose", "if", "then", "since"):
        return False
    turn = next(
        (place for place, token in enumerate(tokens) if token.means("if", "iff") or token.word == "means"), None
    )
    if turn is None or turn < words[0]:
        return False
    before = [token for token in tokens[:turn] if token.part is not Part.FILLER]
    if tokens[turn].word == "means":
        return before[-1].part in (Part.ADJECTIVE, Part.UNKNOWN) and before[-1].word.lower() not in ("this", "which")
    is_generic = any(token.means("a", "it") for token in before[:1]) or any(t.means("a") for t in before)
    is_worded = any(token.part in (Part.ADJECTIVE, Part.UNKNOWN) for token in before[-3:]) and not before[-1].means(
        "which"
    )
    return any(t.means("be") for t in before) and (in_definition or (is_generic and is_worded))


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


def note_notation(sentence: Sentence, scope: Scope) -> None:
    """Which norm or logarithm is meant changes what a formula says."""
    words = [token.word.lower() for token in sentence.tokens]
    text = " ".join(words)
    sources = [token.maths.source for token in sentence.tokens if token.maths]
    bare_norm = any(
        re.fullmatch(r"\W*(\\(left|right|[lr]?Vert|cdot|bullet|[|,;])|[|‖·{}\s])+", source) for source in sources
    )
    if (
        re.search(r"\b(arbitrary|any|general|some|a|generic) norm\b(?! without| with no)", text)
        and "euclidean" not in text
    ):
        if bare_norm or re.search(r"\b(arbitrary|general|generic) norm", text):
            scope.doubt("the norm may not be the Euclidean one", level="ambiguity", operation="norm")
    elif (
        bare_norm
        and "norm" in text
        and not re.search(r"euclid|usual|standard|associated|induced|spectral|operator|frobenius", text)
    ):
        if not any(re.search(r"2", source) for source in sources) and "2" not in text:
            scope.doubt("the norm may not be the Euclidean one", level="ambiguity", operation="norm")
    is_general = bare_norm or re.search(r"matrix norms?|for matrices|norms? of a matrix", text)
    for name, pattern in (("spectral", "spectral norm|operator norm"), ("frobenius", "frobenius")):
        if (
            is_general
            and re.search(pattern, text)
            and not any(re.search(r"_\W*(F|\\\w+\W*(F|op))", s) for s in sources)
        ):
            scope.table.matrix_norm = name
    is_about_logs = "logarithm" in text or any(source.startswith(r"\log") and len(source) < 6 for source in sources)
    if is_about_logs and re.search(r"\bbase\b|binary", text) and not re.search(r"natural|unless", text):
        if not any(source == "e" for source in sources):
            scope.doubt("the logarithm may not be the natural one", level="ambiguity", operation="log")
