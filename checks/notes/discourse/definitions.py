"""Sentences that say what a word means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from ..english.clauses import parse
from ..english.descriptions import NAME
from ..english.lexicon import Part
from ..english.logic import (
    LABEL,
    UNKNOWN,
    Clause,
    Joined,
    Logic,
    Phrase,
    Quantified,
    Role,
    Said,
    Sentence,
    Stated,
    Unparsed,
    Word,
    atoms,
    conjunction,
    conjuncts,
)
from ..english.maths import Maths
from ..english.phrases import CONTESTED, PARAMETRIC
from ..english.tokens import END, Token
from .nodes import WordDefinition, word_key
from .scope import Scope


def word_definitions(
    sentence: Sentence, scope: Scope, in_definition: bool, topic: Phrase | None
) -> tuple[list[WordDefinition], list[Clause]]:
    """The words that a sentence defines, and its other clauses."""
    found: list[WordDefinition] = []
    rest: list[Clause] = []
    clauses = list(sentence.clauses)
    claims = [n for n, clause in enumerate(clauses) if clause.role is Role.CLAIM]
    start = 0
    for place, end in zip(claims, [*claims[1:], len(clauses)], strict=False):
        while end < len(clauses) and end > place + 1 and clauses[end - 1].cue in ("the", "every"):
            end -= 1
        defined = _word_definition(clauses[start:place], clauses[place], clauses[place + 1 : end], scope, in_definition)
        found += [defined] if defined else []
        rest += [] if defined else clauses[start:end]
        start = end
    contested = list(_contested_definitions(sentence, scope, topic))
    names = {word.name for _, _, word in _heads(_without_asides(sentence.tokens))}
    others = [defined for defined in found if word_key(defined.word) not in names]
    if sum(token.means(Part.OPENER, "if", "iff") for token in sentence.tokens) > len(others) + len(names):
        others = [replace(defined, body=None) for defined in others]  # Two definitions may have run together.
    for token, verb in pairwise(sentence.tokens):
        is_missed = in_definition and not (found or names) and token.means(Part.ADJECTIVE, "stable", "uniformly stable")
        if is_missed or (
            token.means(Part.ADJECTIVE, *CONTESTED)
            and verb.text == "means"
            and token.senses[Part.ADJECTIVE] not in names
        ):
            others.append(WordDefinition(Word(token.senses[Part.ADJECTIVE], token), Maths.supplied("f"), (), None))
    return others + contested, [] if contested or len(others) < len(found) else rest + clauses[start:]


def _contested_definitions(sentence: Sentence, scope: Scope, topic: Phrase | None) -> Iterator[WordDefinition]:
    """Authors differ on these words, so "… c-smooth if …" counts as a definition whatever stands around it."""
    tokens = _without_asides(sentence.tokens)
    heads = _heads(tokens)
    before = tokens[: heads[0][0]] if heads else ()
    shown = [token.maths for token in before if token.maths]
    subjects = [m for m in shown if (m.is_name and not m.is_call) or m.formula.kind == "signature"]
    subjects = subjects or [*(topic.symbols if topic and any(t.text == "it" for t in before) else ())]
    subject = subjects[-1] if subjects else Maths.supplied("f")
    is_particular = (
        not all(m.keys for m in shown) or any(m.is_equation for m in shown) or any(map(scope.definition, subject.keys))
    )
    is_calling = any(token.means(Part.OPENER, "call") or token.means(Part.LINK, "called") for token in before)
    if (is_particular and not is_calling) or any(token.means(Part.OPENER, "if") for token in before):
        return
    for (_, start, word), after in zip(heads, [*heads[1:], None], strict=False):
        body = list(takewhile(lambda token: token.text != ";", tokens[start : after[0] if after else None]))
        cut = next((place for place, token in enumerate(body) if token.means(Part.OPENER, "if", "iff")), None)
        if cut and body[cut].text != "once":
            # Another word is defined from the last joint on.
            body = body[: max((n for n in range(cut) if body[n].text in (",", "and")), default=cut)]
        while body and not (
            body[-1].maths
            or body[-1].text.startswith("subtract")
            or body[-1].senses.keys() & {Part.ADJECTIVE, Part.NOUN}
        ):
            body.pop()
        is_usual = any(token.means(Part.NOUN, "gradient", "hessian") for token in body) and word.name == "smooth"
        logic = _subtraction(body, subject, word) or _condition(body, subject)
        if not is_usual or any(token.maths and token.maths.relations for token in body):
            yield WordDefinition(word, subject, (), logic)


def _without_asides(tokens: Sequence[Token]) -> list[Token]:
    """Without a bracket such as "(c > 0)"."""
    ends = [
        n for n in range(2, len(tokens)) if tokens[n].text == ")" and tokens[n - 2].text == "(" and tokens[n - 1].maths
    ]
    return [token for n, token in enumerate(tokens) if not any(end - 2 <= n <= end for end in ends)]


def _heads(tokens: Sequence[Token]) -> list[tuple[int, int, Word]]:
    return [head for place in range(len(tokens)) if (head := _head(tokens, place))]


def _head(tokens: Sequence[Token], place: int) -> tuple[int, int, Word] | None:
    """Where "c-smooth if" or "smooth with constant c if" starts and ends, and its word."""
    token, after = tokens[place], [*tokens[place + 1 : place + 5], *[END] * 4]
    if not token.means(Part.ADJECTIVE, "smooth", "strongly convex"):
        return None
    is_trailing = after[0].text == "with" and after[1].means(Part.NOUN, "parameter")
    constant, rest = (after[2].maths, after[3]) if is_trailing else (tokens[place - 1].maths, after[0])
    if not (
        place
        and constant
        and constant.is_name
        and (rest.means(Part.OPENER, "if", "iff") or rest.text.startswith("means"))
    ):
        return None
    word = Word(token.senses[Part.ADJECTIVE], token, slots={"parameter": Phrase((constant,))})
    return place - (not is_trailing), place + (5 if is_trailing else 2), word


def _subtraction(body: list[Token], subject: Maths, word: Word) -> Logic | None:
    """ "It stays convex after r is subtracted", or "subtracting r leaves it convex", is about f − r."""
    terms = [token.maths for token in body if token.maths and token.maths.keys != subject.keys]
    words = [token for token in body if token.senses.keys() & {Part.ADJECTIVE, Part.NEGATION, Part.HEDGE}]
    if not any(token.text.startswith("subtract") for token in body) or len(terms) != 1 or terms[0].relations:
        return None
    if [token.text for token in words] != ["convex"]:
        return None
    points = [key for key in terms[0].letters if key not in word.slots["parameter"].keys]
    value = subject.keys[0] + (f"({points[0]})" if points else "")
    return Said(Phrase((Maths.supplied(f"{value} - ({terms[0].source})"),)), Word("convex", words[0]))


def _condition(body: list[Token], subject: Maths) -> Logic | None:
    clauses = parse(body, "suppose", Phrase((subject,))).clauses
    said = [c for c in clauses if not (isinstance(c.logic, Said) and c.logic.word.name == "topic")]
    if not said or any(c.role not in (Role.GIVEN, Role.RANGE) or c.guards for c in said):
        return None
    ranges = tuple(c.logic for c in said if c.role is Role.RANGE)
    keys = tuple(key for part in ranges if isinstance(part, Stated) for key in part.maths.declared)
    parts = [c.logic for c in said if c.role is Role.GIVEN and not (c.maths and not c.maths.relations)]
    if not parts:
        return None
    return Quantified("all", keys, ranges, conjunction(parts)) if ranges else conjunction(parts)


def _word_definition(
    before: list[Clause], claim: Clause, after: list[Clause], scope: Scope, in_definition: bool
) -> WordDefinition | None:
    logic, sides = claim.logic, [c.logic for c in before if c.role is not Role.UNREAD]
    conditions = [guard.logic for guard in claim.guards if guard.role is Role.CONDITION]
    if isinstance(logic, Joined) and logic.connective == "iff":
        conditions.append(logic.parts[1])
        logic = logic.parts[0]
    said = [part for part in conjuncts(logic) if isinstance(part, Said) and len(part.subject.symbols) == 1]
    if not said:
        return None
    (subject,) = said[0].subject.symbols
    if subject.is_equation and not conditions:
        return None  # "c = … is called the gain" defines the letter.
    is_explained = not conditions and subject.is_supplied and claim.cue != "called" and said[0].determiner == "a"
    named = [part for part in (sides if is_explained else said) if isinstance(part, Said)]
    words = [part.word for part in named if not part.word.is_noun and part.word.name not in (LABEL, NAME)]
    words = words[-1:] or [part.word for part in named if claim.cue == "called"][-1:]
    if not words or not (conditions or is_explained or (claim.cue == "called" and len(claim.guards) + len(after))):
        return None
    (word,) = words
    is_generic = subject.is_supplied or not any(map(scope.definition, subject.keys))
    is_fronted = any(guard.is_fronted and guard.role is Role.CONDITION for guard in claim.guards)
    is_new_word = word.name == UNKNOWN or (word.name in PARAMETRIC and "parameter" in word.slots) or subject.is_supplied
    if not (
        claim.cue == "called"
        or (not is_fronted and claim.cue != "then" and (in_definition or (is_generic and is_new_word)))
    ):
        return None
    conditions = [part for part in conditions if not (isinstance(part, Stated) and part.maths is subject)]
    parts = [*([logic] if is_explained else conditions), *(c.logic for c in after if c.cue != "the")]
    body: Logic | None = conjunction(parts) if parts else None
    ranges = [guard.logic for guard in claim.guards if guard.role is Role.RANGE]
    if body and ranges:
        keys = tuple(key for part in ranges if isinstance(part, Stated) for key in part.maths.declared)
        body = Quantified("all", keys, tuple(ranges), body)
    if body and any(isinstance(atom, Unparsed) for atom in atoms(body)):
        body = None
    setting = tuple(part for part in sides if not (isinstance(part, Said) and part.word is word))
    return WordDefinition(replace(word, negated=False), subject, setting, body)
