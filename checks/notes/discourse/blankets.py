"""What the notes suggest of things without stating it of a letter. It may void a counterexample, and proves nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from ..english.lexicon import Part
from ..english.logic import UNKNOWN, Phrase, Said, Sentence, Word
from ..english.maths import Maths
from ..english.tokens import END, Token

KINDS = {"f": "function", "A": "matrix", "C": "set", "v": "vector", "c": "real"}
"""The letter that stands for any thing of each kind."""
_STAND_INS = {"function": "f", "loss": "f", "map": "f", "matrix": "A", "set": "C", "number": "c", "scale": "c"}
_STAND_INS |= {"vector": "v", "point": "v", "sphere": "v", "ball": "v", "simplex": "v"}
_STAND_INS |= dict.fromkeys(("thing", "example", "weight", "parameter"), "vc")
_SWEEPING = re.compile(
    r"^(all|every|each|our) (of )?(the |our )?NOUN( (?!BE)\w+){0,5} BE\b"
    r"|^(the )?NOUN( here| below| we \w+)? BE (been|assumed|taken|understood|alway)\b"
    r"|^(the )?NOUN (here|below|we \w+) BE\b"
    r"|\bwe (will |shall )?(alway |only )?(work|deal|restrict|confine|limit|stick)\b"
    r"|\bwe (will |shall )?(only (consider|treat|study|use|allow|look)|(consider|treat|study|use|allow) only)\b"
    r"|^only( \w+){1,3} NOUN (BE|will)\b"
    r"|^by (a |an )?NOUN we mean|\bletter BE\b|^(assume|suppose)( that)? (all|every|everything)\b"
    r"|^(this|these) (lecture|note|chapter|section) (BE about|concern|deal|treat)\b"
)
_SAY_NOTHING = ("euclidean", "real", "finite", "valued", "dimensional", "fixed", "integrable", "obtained", "unique")
_TYPEFACES = ("bold", "boldface", "lowercase", "uppercase", "capitalized", "italic", "underlined", "proper")
_CONNOTATIONS = {"weight": "nonnegative", "direction": "unit", "loss": "nonnegative", "cost": "nonnegative"}


def sweeping(sentence: Sentence) -> Iterator[Said]:
    """What "our functions vanish at zero" or "we work on the unit sphere" says of every thing of its kind."""
    tokens = [token for token in sentence.tokens if not token.means(Part.IDLE) or token.text == "alway"]
    if any(token.maths and token.maths.letters for token in tokens) or not _SWEEPING.search(_outline(tokens)):
        return
    letters = next((_STAND_INS[t.senses[Part.NOUN]] for t in tokens if t.means(Part.NOUN, *_STAND_INS)), "c")
    yield from (Said(Phrase((Maths.supplied(letter),)), word) for word in _qualities(tokens) for letter in letters)


def titled(title: list[Token]) -> Iterator[Said]:
    """What a title such as "Symmetric matrices" may say of the things below it."""
    for adjective, noun in pairwise(title):
        is_plural = noun.means(Part.NOUN, "function", "loss", "matrix", "vector", "number") and noun.written[-1:] == "s"
        for word in _qualities([adjective]) if is_plural else ():
            yield Said(Phrase((Maths.supplied(_STAND_INS[noun.senses[Part.NOUN]]),)), word)


def continued(sentence: Sentence) -> bool:
    """Whether it goes on about the letters just introduced, as "both have been rescaled" does, with no formula."""
    words = " ".join(token.text for token in sentence.tokens)
    is_pointing = re.match(r"(they|both|their|the (first|second|former|latter) (is|has|never|alway))\b", words)
    return bool(is_pointing) and not any(token.maths for token in sentence.tokens)


def _qualities(tokens: list[Token]) -> Iterator[Word]:
    for before, (token, after) in zip([END, *tokens], pairwise([*tokens, END]), strict=False):
        is_predicate = before.means(Part.LINK, "be") or before.text == "been"
        is_strange = token.is_unknown and not token.senses and token.text not in _TYPEFACES
        is_telling = token.means(Part.VERB, "vanishes", "sums to", "commute") or token.means(
            Part.NOUN, "simplex", "ball"
        )
        if token.means(Part.ADJECTIVE) and not token.means(Part.ADJECTIVE, *_SAY_NOTHING):
            yield Word(token.senses[Part.ADJECTIVE], token)
        elif is_telling or is_strange and ((is_predicate and not after.is_word) or after.means(Part.NOUN, *_STAND_INS)):
            yield Word(UNKNOWN, token)


def _outline(tokens: list[Token]) -> str:
    def part(token: Token) -> str:
        if token.means(Part.LINK, "be", "have") or token.means(Part.VERB):
            return "BE"
        return "NOUN" if token.means(Part.NOUN, *_STAND_INS) else token.text

    return " ".join(map(part, tokens))


def connotation(said: Said) -> Said | None:
    """Weights are often meant to be non-negative, and a direction to have length one."""
    name = _CONNOTATIONS.get(said.word.token.text)
    is_new = said.determiner != "the" and not any(maths.is_equation for maths in said.subject.symbols)
    return Said(said.subject, Word(name, said.word.token)) if name and is_new and said.subject.keys else None
