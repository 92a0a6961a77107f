"""A stream of tokens, cut into sentences and made ready for the grammar."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .clauses import Role, Sentence
from .grammar import SentenceReader
from .lexicon import Part
from .phrases import END
from .rewording import reworded, simplified
from .tokens import BREAK, COMMA, Token, ranges_over

_EQUALITY = ("with equality", "equality holds")
SENTENCE_LIMIT = 600
"""In tokens. Looking ahead within a sentence takes quadratic time, so a longer one is read in parts."""


def sentences(stream: list[Token]) -> Iterator[list[Token]]:
    for sentence in _cut(stream):
        yield from _with_equality_apart(sentence)


def _with_equality_apart(tokens: list[Token]) -> list[list[Token]]:
    """ "A ≤ B, with equality if C" is "A ≤ B" and "A = B if C"."""
    place = next((n for n, token in enumerate(tokens) if token.word.lower() in _EQUALITY), 0)
    bound = next((t.maths for t in reversed(tokens[:place]) if t.maths and not t.maths.is_declaration), None)
    if (
        bound is None
        or len(bound.relations) != 1
        or not any(token.means("if", "iff", "at") for token in tokens[place:][:2])
    ):
        return [tokens]
    (link,) = bound.formula.links
    equation = replace(bound.formula, links=(replace(link, sign=replace(link.sign, text="=")),))
    restated = Token(Part.FORMULA, "formula", maths=replace(bound, formula=equation))
    return [tokens[:place], [Token(Part.MOOD, "then"), restated, *tokens[place + 1 :]]]


def _cut(stream: list[Token]) -> Iterator[list[Token]]:
    """A paragraph break or a display ends a sentence only where a capital follows."""
    sentence: list[Token] = []
    depth = 0
    for position, token in enumerate(stream):
        last = sentence[-1] if sentence else BREAK
        following = stream[position + 1] if position + 1 < len(stream) else BREAK
        depth = 0 if token is BREAK else max(0, depth + token.means("(") - token.means(")"))
        waiting = last.part in (Part.MOOD, Part.ADVERBIAL, Part.LINK) or last.means("and", ",", ":")
        displayed = last.part is Part.FORMULA and last.maths is not None and last.maths.run.display
        if (
            token.means(";")
            and not depth
            and following.part in (Part.FILLER, Part.MOOD, Part.ADVERBIAL)
            and not following.means("where")
        ):
            token = BREAK
        elif token.means("."):
            quantifies = len(sentence) > 1 and sentence[-2].word == "∀"
            if depth or quantifies or last.means("then"):
                sentence.append(COMMA)
                continue
        elif token is BREAK:
            inline = following.maths is not None and not following.maths.run.display and not waiting
            moves_on = last.part is Part.FORMULA and following.part in (Part.UNKNOWN, Part.NOUN) and not following.maths
            if not (
                moves_on or (following.word[:1].isupper() and not following.maths) or inline or following.means("⇒")
            ):
                continue
        elif not (displayed and token.word[:1].isupper() and token.part is not Part.FORMULA):
            sentence.append(token)
            if token.word != "?":
                continue
            token = BREAK
        if sentence:
            yield sentence
        sentence = [] if token is BREAK or token.means(".") else [token]
    if sentence:
        yield sentence


def parse(tokens: list[Token], mood: tuple[Role, str] = (Role.CLAIM, "")) -> Sentence:
    tokens = simplified(tokens)
    sentence = Sentence(tokens, mood=mood)
    for start in range(0, len(tokens), SENTENCE_LIMIT):
        main = reworded(_without_brackets(tokens[start : start + SENTENCE_LIMIT], sentence.asides))
        sentence.hedges += [token for token in main if token.part is Part.HEDGE]
        SentenceReader(main, sentence).read()
    return sentence


def cases(sentence: Sentence) -> list[Sentence]:
    """ "A if x ≥ 0, and B if x ≤ 0" is two sentences, since each conclusion has a condition of its own."""
    clauses = sentence.clauses
    claims = [n for n, c in enumerate(clauses) if c.concludes]
    guards = [
        n
        for n, c in enumerate(clauses)
        if c.role in (Role.CONDITION, Role.RANGE) and c.group and c.group.host is Role.CLAIM
    ]
    cuts = [0]
    claims = [] if any(clause.joint == "iff" or clause.role is Role.WITNESS for clause in clauses) else claims
    for first, second in pairwise(claims):
        between = [n for n in guards if first < n < second]
        fronted = [n for n in between if (group := clauses[n].group) and group.fronted]
        if fronted or (between and any(n > second for n in guards)):
            cuts.append(fronted[0] if fronted else between[-1] + 1)
    return (
        [replace(sentence, clauses=clauses[start:end], is_part=True) for start, end in pairwise([*cuts, len(clauses)])]
        if cuts[1:]
        else [sentence]
    )


def _without_brackets(tokens: list[Token], asides: list[Token]) -> list[Token]:
    """What stands in brackets goes on the sentence, or is a condition for its end, or is a remark."""
    main: list[Token] = []
    conditions: list[Token] = []
    inside: list[Token] | None = None
    depth = 0
    for token in [*tokens, END]:
        depth += token.means("(") - token.means(")")
        if inside is None:
            if token.means("("):
                inside, depth = [], 1
            elif token is not END and not token.means(")"):
                main.append(token)
        elif depth > 0 and token is not END:
            inside += [] if token.means("(", ")") else [token]
        else:
            first = next((word for word in inside if word.part is not Part.FILLER), END)
            if first.maths and main and main[-1].maths and ranges_over(first.maths, main[-1].maths):
                main += [Token(Part.ADVERBIAL, "for"), *inside, COMMA]
            elif first.part is Part.FORMULA and first.maths and first.maths.is_declaration and first.maths.relations:
                conditions += [Token(Part.ADVERBIAL, "where"), *inside]
            elif first.means("with", "where", "all", "for", "some", "if", "maybe", "and", "suppose", "such"):
                main += [*inside, COMMA] if first.means("with", "and") else [COMMA, *inside, COMMA]
            elif inside and all(word.part in (Part.ADJECTIVE, Part.HEDGE, Part.FILLER) for word in inside):
                main += inside
            else:
                asides += inside
            inside = None
    return main + conditions
