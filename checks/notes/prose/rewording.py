"""Turns of phrase that are put into a plainer order or form before the grammar reads them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ..formulas.syntax import NOTHING, Link, Node, chain, spelled
from ..formulas.table import unstyled
from .laws import with_laws
from .lexicon import Part
from .phrases import END
from .tokens import COMMA, Token, ranges_over

_EXTREMES = {"smallest": "minimized", "minimized": "minimized", "largest": "maximized", "maximized": "maximized"}


def simplified(tokens: list[Token]) -> list[Token]:
    """The sentence with some words in place of others."""
    tokens = _with_own_predicates(_with_variables_named(_with_centres(tokens)))
    return _with_probability_vectors(_with_plain_optima(_with_pieces(with_laws(_without_slogan(tokens)))))


def reworded(tokens: list[Token]) -> list[Token]:
    """The main words of a sentence, in the order that the grammar reads."""
    if (place := place_of_absence(tokens)) is not None:
        tokens = tokens[:place] + tokens[place + 1 :]
    tokens = _with_range_marked(_with_insertion_last(_without_certainty(tokens)))
    return _with_equations(_with_names_first(tokens))


def place_of_absence(tokens: list[Token]) -> int | None:
    """Where the "no" stands in a conclusion that starts "there is no". It is then read as a denied existence."""
    start = int(bool(tokens) and tokens[0].means("then"))
    first, second = [*tokens[start:], END, END][:2]
    return start + 1 if first.means("exists") and second.word == "no" else None


def _with_range_marked(tokens: list[Token]) -> list[Token]:
    """A sentence that ends "…, k ≥ 1" gives the range of an index."""
    main, comma, last = [END, END, END, *tokens][-3:]
    if not (main.maths and comma.means(",") and last.maths and ranges_over(last.maths, main.maths)):
        return tokens
    is_index = set(last.maths.keys) <= set("ijknt") - set(main.maths.keys)
    return [*tokens[:-1], Token(Part.ADVERBIAL, "for"), last] if is_index else tokens


def _with_centres(tokens: list[Token]) -> list[Token]:
    """A ball "about c" or "with centre c" is "centred at c"."""
    for place, (token, after) in enumerate(pairwise(tokens)):
        is_named = token.means("with", "and") and after.word in ("centre", "center")
        is_placed = token.word in ("about", "around") or is_named
        if is_placed and any(before.means("ball") for before in tokens[max(place - 5, 0) : place]):
            rest = tokens[place + 1 + is_named :]
            at = [] if rest and rest[0].means("at") else [Token(Part.PREPOSITION, "at", "at")]
            return [*tokens[:place], replace(token, part=Part.ADJECTIVE, meaning="centered"), *at, *rest]
    return tokens


def _with_variables_named(tokens: list[Token]) -> list[Token]:
    """ "If random variables satisfy X ≤ Y" is "if random variables X, Y satisfy X ≤ Y"."""
    for place, (quality, noun, verb, formula) in enumerate(zip(*(tokens[n:] for n in range(4)), strict=False)):
        maths = formula.maths
        if not (quality.means("random") and noun.word == "variables" and verb.means("satisfy") and maths):
            continue
        letters = {node.key: node for side in maths.formula.sides for node in side.walk() if node.kind == "name"}
        if len(letters) > 1 and letters.keys() <= set("UVWXYZ"):
            names = replace(maths.formula, sides=(Node("list", "", tuple(letters.values())),), links=())
            return [*tokens[: place + 2], replace(formula, maths=replace(maths, formula=names)), *tokens[place + 2 :]]
    return tokens


def _with_own_predicates(tokens: list[Token]) -> list[Token]:
    """ "f and g are convex and concave, respectively" is "f is convex, and g is concave"."""
    end = next((place for place, token in enumerate(tokens) if token.meaning == "respectively"), 0)
    verb = max((place for place, token in enumerate(tokens[:end]) if token.means("be")), default=0)
    if verb and end == verb + 1:
        end = next((place for place in range(end, len(tokens)) if tokens[place].means(",", "then")), len(tokens)) - 1
    said = [token for token in tokens[verb + 1 : end + 1] if not token.means(",") and token.meaning != "respectively"]
    joints = [place for place, token in enumerate(said) if token.means("and")]
    if not verb or len(joints) != 1:
        return tokens
    halves = said[: joints[0]], said[joints[0] + 1 :]
    start, subjects = _pair_before(tokens, verb)
    if not subjects or not all(any(token.part is Part.ADJECTIVE for token in half) for half in halves):
        return tokens
    first, second = ([subject, tokens[verb], *half] for subject, half in zip(subjects, halves, strict=True))
    return [*tokens[:start], *first, COMMA, said[joints[0]], *second, *tokens[end + 1 :]]


def _pair_before(tokens: list[Token], place: int) -> tuple[int, list[Token]]:
    """Where "f and g" or "f, g : X → Y" starts, and each of the two with what is declared of both."""
    first, joint, last = [END, END, *tokens][place - 1 : place + 2]
    if first.maths and joint.means("and") and last.maths:
        return place - 3, [first, last]
    if not (maths := last.maths) or (names := maths.formula.sides[0]).kind != "list" or len(names.parts) != 2:
        return place, []
    formula = maths.formula
    apart = (
        replace(
            formula,
            sides=(name, *formula.sides[1:]),
            links=(*(replace(link, left=name) for link in formula.links[:1]), *formula.links[1:]),
        )
        for name in names.parts
    )
    return place - 1, [replace(last, maths=replace(maths, formula=one)) for one in apart]


def _with_pieces(tokens: list[Token]) -> list[Token]:
    """ "Let h(r) = a if A and h(r) = b otherwise" is one definition by cases."""
    mood = END
    for place, token in enumerate(tokens):
        mood = token if token.part is Part.MOOD else mood
        if not (mood.means("let", "define") and token.maths and token.maths.relations in (["="], ["≔"])):
            continue
        left, parts, end = token.maths.formula.sides[0], [], place
        rest = [*tokens, *[END] * 5]
        while (piece := rest[end].maths) and (not piece.relations or piece.formula.sides[:-1] == (left,)):
            condition = rest[end + 2].maths
            if rest[end + 1].means("otherwise"):
                parts += [piece.formula.sides[-1], NOTHING]
                after = end + 2
                break
            if not (rest[end + 1].means("if", "for") and condition and condition.relations):
                break
            parts += [piece.formula.sides[-1], chain(condition.formula)]
            after = end + 3
            end = after + rest[after].means(",")
            end += rest[end].means("and")
        if len(parts) > 2 and token.maths.defines_a_function:
            formula, right = token.maths.formula, Node("cases", "", tuple(parts))
            whole = replace(formula, sides=(left, right), links=(replace(formula.links[0], right=right),))
            return [*tokens[:place], replace(token, maths=replace(token.maths, formula=whole)), *tokens[after:]]
    return tokens


def _without_certainty(tokens: list[Token]) -> list[Token]:
    """ "With probability 1" says no more than "surely"."""
    for place, token in enumerate(tokens[:-1]):
        if token.means("probability") and (chance := tokens[place + 1].maths) and chance.source == "1":
            return tokens[:place] + tokens[place + 2 :]
    return tokens


def _with_insertion_last(tokens: list[Token]) -> list[Token]:
    """In "the gradient of f, where A, is B" or "f(t) = …, t > 0, is convex", the subject meets its verb again."""
    verb = next((n for n, t in enumerate(tokens) if t.means("be", "have", "satisfy") or t.part is Part.VERB), 0)
    start = next((n for n, token in enumerate(tokens[:verb]) if token.means(",")), verb)
    if start >= verb - 1 or not tokens[verb - 1].means(",") or not (tokens[0].means("the") or tokens[0].maths):
        return tokens
    inserted = [token for token in tokens[start + 1 : verb - 1] if token.part is not Part.FILLER]
    if inserted and inserted[0].part is Part.FORMULA and (maths := inserted[0].maths) and maths.relations:
        inserted = [Token(Part.ADVERBIAL, "for"), *inserted] if maths.is_declaration else []
    elif inserted and inserted[0].means("with"):
        inserted[0] = Token(Part.ADVERBIAL, "where")
    if not inserted or not inserted[0].means("where", "for", "all"):
        return tokens
    return [*tokens[:start], *tokens[verb:], COMMA, *inserted]


def _without_slogan(tokens: list[Token]) -> list[Token]:
    """Words before ": if …" only announce a claim that brings its own hypotheses."""
    colon = next((place for place, token in enumerate(tokens[:-1]) if token.means(":")), 0)
    is_words = all(not t.maths and t.part not in (Part.MOOD, Part.HEDGE, Part.REFERENCE) for t in tokens[:colon])
    is_slogan = colon and is_words and tokens[0].part not in (Part.ADVERBIAL, Part.PREPOSITION)
    return tokens[colon + 1 :] if is_slogan and tokens[colon + 1].means("if", "let", "suppose") else tokens


def _with_plain_optima(tokens: list[Token]) -> list[Token]:
    """ "Is least when t = 1" is "is minimised at t = 1", and to minimise "over all x" is to minimise over x."""
    tokens, is_optimised = list(tokens), False
    for place, token in enumerate(tokens):
        before, _, word, point = [END, *tokens, END, END][place : place + 4]
        is_placed = point.maths and (word.means("at") or word.word in ("when", "for") and point.maths.is_equation)
        if before.means("be") and token.meaning in _EXTREMES and is_placed:
            tokens[place] = replace(token, meaning=_EXTREMES[token.meaning])
            tokens[place + 1] = Token(Part.PREPOSITION, "at", "at", word.place)
        is_optimised |= token.means("minimizer", "maximizer", "minimized", "maximized", "minimum", "maximum", "infimum")
        if is_optimised and token.word == "over all":
            tokens[place] = replace(token, part=Part.PREPOSITION, meaning="on")
    return tokens


def _with_probability_vectors(tokens: list[Token]) -> list[Token]:
    """A distribution p on {1, …, n}, or p₁, …, pₙ, is a list of numbers and no law to draw from."""
    tokens = list(tokens)
    for place, token in enumerate(tokens):
        if not token.means("distribution"):
            continue
        subject = next((t.maths for t in [*tokens[place + 1 : place + 2], *tokens[:place][::-1]] if t.maths), None)
        if subject and subject.keys and all(unstyled(key)[0] in "pqrwπμνλα" for key in subject.keys):
            sets = [b.maths for a, b in pairwise(tokens[place : place + 4]) if a.means("on") and b.maths]
            is_finite = any(re.fullmatch(r"\(\w\)|\(1,.*\)", spelled(maths.formula.sides[0])) for maths in sets)
            is_listed = any(node.kind == "dots" for side in subject.formula.sides for node in side.walk())
            if is_finite or is_listed:
                tokens[place] = replace(token, meaning="probability vector")
    return tokens


def _with_names_first(tokens: list[Token]) -> list[Token]:
    """ "Denote its minimiser by x" is "let x be its minimiser"."""
    start = next((n for n, token in enumerate(tokens) if token.word.lower() in ("denote", "we denote")), len(tokens))
    for place in range(start + 2, len(tokens) - 1):
        letter = tokens[place + 1].maths
        if tokens[place].word == "by" and letter and letter.is_name and tokens[start + 1].part is Part.DETERMINER:
            named = [Token(Part.MOOD, "let", "let"), tokens[place + 1], Token(Part.LINK, "be", "be")]
            return [*tokens[:start], *named, *tokens[start + 1 : place], *tokens[place + 2 :]]
    return tokens


def _with_equations(tokens: list[Token]) -> list[Token]:
    """ "Let w denote the estimator (XᵀX)⁻¹Xᵀy" is "let w = (XᵀX)⁻¹Xᵀy"."""
    for place, (mood, subject, link) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        is_defining = mood.means("let") or (mood.means("where") and link.word == "denotes")
        if not (is_defining and subject.maths and subject.maths.is_name and link.means("be")):
            continue
        end = place + 3
        while end < len(tokens) and (tokens[end].means("the") or tokens[end].part in (Part.NOUN, Part.FILLER)):
            end += 1
        value, after = [*tokens[end:], END, END][:2]
        if value.part is not Part.FORMULA or not value.maths or value.maths.relations or after.part is not Part.JOINT:
            continue
        left, right = subject.maths.formula.sides[0], value.maths.formula.sides[0]
        if (
            left.kind != "list"
            and right.kind in ("add", "product", "fraction", "slash", "big")
            and "×" not in spelled(right)
        ):
            equation = Link(left, Node("relation", "="), right, left.start, left.end)
            formula = replace(subject.maths.formula, sides=(left, right), links=(equation,))
            return [
                *tokens[: place + 1],
                replace(subject, maths=replace(subject.maths, formula=formula)),
                *tokens[end + 1 :],
            ]
    return tokens
