"""Sentences in which + and · are not those of the real numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..english.lexicon import Part
from ..english.logic import Sentence
from .nodes import Spoken

CAUSE = "the numbers may not be the real ones"
_SYSTEM = (
    r"(finite|binary|galois) field|field (with|of) \w* ?(element|characteristic)|semi ?ring|quaternion"
    r"|(boolean|tropical|max plus) (algebra|arithmetic)|ring\b(?! (of|buffer|topology|graph|network))"
    r"|(floating point|finite precision|\w+ precision|machine|computer|\w+ bit( \w+)?) arithmetic"
    r"|(floating point|(single|double|half|finite) precision|binary|octal|hexadecimal)( notation| ?[,:]| we| \$)"
    r"|base (\$|two|eight|sixteen) (,|:|we)|galois\$"
)
_GALOIS = re.compile(r"(\\mathbb|\\Bbb) ?\{?[FZ]\}?_\{?[\dpq]|^\\[FZ]_\{?[\dpq]|GF\W*\(|[𝔽ℤ][_₂₃]")
_INSIDE = re.compile(rf"\b(in|over|using|with|under) ((a|an|the|any|every) )?([a-z]+ )?({_SYSTEM})")
_NAMED = re.compile(
    r"\b(finite|binary) field|field (with|of) \w* ?(element|characteristic)|semiring|quaternion|\$ be a (\w+ )?ring\b"
)
_SETTLING = re.compile(r"\b(we (\w+ )?(work|compute|calculate)|(arithmetic|operations?|additions?|sums?) (is|are))\b")


def _words(sentence: Sentence) -> str:
    return " ".join(
        ("galois$" if _GALOIS.search(token.maths.source) else "$") if token.maths else token.written.lower()
        for token in sentence.tokens
    ).replace("-", " ")


def _is_standing(sentence: Sentence) -> bool:
    return any(token.means(Part.TURN, "standing", "section") for token in sentence.tokens)


def is_in_another(sentence: Sentence) -> bool:
    """As "in a ring, …" and "over 𝔽₂ we have …" are."""
    return bool(_INSIDE.search(_words(sentence)))


def sets_up_another(sentence: Sentence) -> bool:
    """Whether the sentences after it may be in that system too."""
    words = _words(sentence)
    return bool(_NAMED.search(words) or ((_is_standing(sentence) or _SETTLING.search(words)) and _INSIDE.search(words)))


def in_others(sentences: Iterable[Spoken]) -> set[Spoken]:
    """Those whose formulas the laws of the real numbers say nothing of."""
    found: set[Spoken] = set()
    opening: Spoken | None = None
    for spoken in sentences:
        if opening and opening.section != spoken.section and not _is_standing(opening.sentence):
            opening = None
        opening = opening or (spoken if sets_up_another(spoken.sentence) else None)
        if opening or is_in_another(spoken.sentence):
            found.add(spoken)
    return found
