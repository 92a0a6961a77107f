"""Formulas that a sentence shows without putting them in force."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from ..english.lexicon import Part
from ..english.logic import Clause, Logic, Role, Sentence
from ..english.tokens import END, Token

_BEFORE = re.compile(
    r"\b(no|not|never|nothing|neither|nor|without|cannot|rather than|instead of|outside|(probability|chance) that)\b"
)
_AFTER = re.compile(r"(\w+ ){0,2}(fails?|false|violated|(not|never|no longer) (hold|need|requir|assum|necessary|true))")
_DENYING_A_VERB = ("cannot", "never")
_BREAKS = (",", ";", ":", "(", ")", "and", "but")
_NEW_CLAUSE = ("let", "then", "where", "with", "such", "if", "since", "define", "all", "exists")


def is_disclaimed(sentence: Sentence, logic: Logic) -> bool:
    """Whether it is asked, or its own stretch of words is negative: "we never require A", "A does not hold"."""
    start = _place(sentence, logic)
    # In "we cannot guarantee that", the verb opens no clause of its own.
    words = [t for last, t in pairwise([END, *sentence.tokens[:start]]) if last.text not in _DENYING_A_VERB]
    before = _stretch(reversed(words))[::-1]
    if sentence.tokens[-1].text == "?" or _BEFORE.search(_words(before)):
        return True
    if any(token.means(Part.HEDGE, "denial") or token.means(Part.TURN, "withdrawn") for token in before):
        return True
    maths = sentence.tokens[start].maths
    return bool(maths and maths.relations and _AFTER.match(_words(_stretch(sentence.tokens[start + 1 :]))))


def is_in_the_other_case(sentence: Sentence, clause: Clause) -> bool:
    """As C is in "if A then B, and otherwise C", where the grammar puts it under A."""
    starts = [_place(sentence, guard.logic) for guard in clause.guards if guard.role is Role.CONDITION]
    between = sentence.tokens[min(starts) : _place(sentence, clause.logic)] if starts else ()
    return any(
        token.means(Part.TURN, "otherwise") or (token.text, after.text) == ("if", "not")
        for token, after in pairwise([*between, END])
    )


def _place(sentence: Sentence, logic: Logic) -> int:
    """That of its first formula among the tokens."""
    own = set(logic.mentions())
    return next((n for n, token in enumerate(sentence.tokens) if token.maths in own), 0)


def _stretch(tokens: Iterable[Token]) -> list[Token]:
    return list(takewhile(lambda token: not (token.text in _BREAKS or token.means(Part.OPENER, *_NEW_CLAUSE)), tokens))


def _words(tokens: list[Token]) -> str:
    """Without the idioms that deny nothing, such as "no more than" and "without loss of generality"."""
    idioms = {Part.ADJECTIVE, Part.IDLE}
    return " ".join(
        "$" if token.maths else token.written.lower()
        for token in tokens
        if not (token.senses.keys() & idioms or token.means(Part.TURN, "case") or token.means(Part.NEGATION, "waived"))
    )
