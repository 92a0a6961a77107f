"""Sentences that say what words or notation mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from ..assertion import Doubt, Weight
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
from ..formulas.syntax import bare
from .nodes import Premise, WordDefinition
from .scope import Scope

_A_KNOWN_NORM = re.compile(
    r"euclid|usual|standard|associated|induced|spectral|operator|frobenius|2|canonical norm"
    r"|(inner|scalar|dot) product.*\b(its|corresponding) norm"
)
_MATRIX_NORMS = {"spectral": "spectral norm|operator norm", "frobenius": "frobenius"}
_OTHER_CONVENTIONS = re.compile(
    r"\bconvention|abuse of notation|(entry|element|component|coordinate) ?wise|broadcast|repeated ind"
    r"|(from|to) (every|each) (entry|component|coordinate)|row vectors?\b(?!.*column)|complex (number|vector|matri)"
)


def notations(sentence: Sentence, unit: int) -> Iterator[Premise]:
    """Which norm, inner product or logarithm is meant changes what a formula says."""
    text = " ".join(token.written.lower() for token in sentence.tokens)
    shown = [token.maths for token in sentence.tokens if token.maths]
    whole = Unparsed(sentence.tokens)

    def doubted(operator: str | None, cause: str, weight: Weight = Weight.MEANING, logic: Logic = whole) -> Premise:
        return Premise("notation", logic, (), unit, doubt=Doubt(weight, cause, logic.span), operator=operator)

    norms = [maths.source for maths in shown if maths.left.kind == "norm" and not maths.letters]
    is_bare = any("_" not in source for source in norms)
    is_explained = any(
        m.left.kind == "norm" and not m.relations and m.source.endswith(("\\|", "Vert", "‖")) for m in shown
    ) and re.search(r"writ|denot|stands? for|\bmean\b", text)
    is_general = (
        re.search(r"\b(arbitrary|general|generic) norm|\bnormed", text) or (is_bare and "norm" in text) or is_explained
    )
    if is_general and not _A_KNOWN_NORM.search(" ".join([text, *(maths.source for maths in shown)])):
        yield doubted("norm", "the norm may not be the Euclidean one")
    if re.search(r"(drop|omit|suppress)\w* the subscript", text) and any(maths.left.kind == "norm" for maths in shown):
        yield doubted("norm", "the norm may not be the Euclidean one")
    for subject, verb in pairwise(sentence.tokens):
        is_bracket = subject.maths and subject.maths.left.text == "⟨⟩" and not subject.maths.relations
        if is_bracket and verb.means(Part.LINK, "be") and re.search("average|mean|weighted|empirical|normali", text):
            yield doubted("inner", "the inner product may not be the usual one")
    if (is_bare and len(norms) == 1) or re.search(r"matrix norms?|for matrices|norms? of a matrix", text):
        named = [name for name, pattern in _MATRIX_NORMS.items() if re.search(pattern, text)]
        yield from (Premise("notation", whole, (), unit, operator=name) for name in named if len(named) == 1)
    is_about_logs = re.search("logarithm|entropy", text) or any(maths.source == r"\log" for maths in shown)
    is_natural = re.search(r"natural|unless", text) or any(maths.source == "e" for maths in shown)
    if is_about_logs and re.search(r"\bbase\b|binary log|\bbits\b", text) and not is_natural:
        yield doubted("log", "the logarithm may not be the natural one")
    for maths in shown:
        if operator := redefined_operator(maths, sentence):
            yield doubted(operator, f"the notes define {maths.source[:40]} for themselves", logic=Stated(maths))
    if _OTHER_CONVENTIONS.search(text):
        yield doubted(None, "a convention is stated that is not read", Weight.HYPOTHESIS)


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
        and [key[:-1] for key in atom.subject.keys] == list(atom.word.slots.get("of", Phrase()).keys[:1])
        for atom in said
        if atom.subject.keys
    )


def word_definitions(
    sentence: Sentence, scope: Scope, in_definition: bool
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
        defined = defined and _with_subtraction(defined, sentence)
        found += [defined] if defined else []
        rest += [] if defined else clauses[start:end]
        start = end
    return found, rest + clauses[start:]


def _with_subtraction(defined: WordDefinition, sentence: Sentence) -> WordDefinition:
    """ "… if it stays convex after r is subtracted", or "… if subtracting r leaves it convex", is about f − r."""
    rest = list(dropwhile(lambda token: token.span != defined.word.token.span, sentence.tokens))[1:]
    rest = list(takewhile(lambda token: not (token.means(Part.ADJECTIVE, *CONTESTED) or token.text == ";"), rest))
    terms = [token.maths for token in rest if token.maths and token.maths.keys != defined.subject.keys]
    words = [
        token for token in rest if token.means(Part.ADJECTIVE) or token.senses.keys() & {Part.NEGATION, Part.HEDGE}
    ]
    if not any(token.text.startswith("subtract") for token in rest) or len(terms) != 1 or terms[0].relations:
        return defined
    if [token.text for token in words] != ["convex"]:
        return defined
    points = [key for key in terms[0].letters if key not in defined.word.slots.get("parameter", Phrase()).keys]
    value = defined.subject.keys[0] + (f"({points[0]})" if points else "")
    difference = Phrase((Maths.supplied(f"{value} - ({terms[0].source})"),))
    return replace(defined, body=Said(difference, Word("convex", words[0])))


def unread_word_definitions(sentence: Sentence) -> list[WordDefinition]:
    """A sentence that has the look of a definition may change a word, though we could not parse it."""
    is_calling = any(token.means(Part.OPENER, "call") or token.means(Part.LINK, "called") for token in sentence.tokens)
    has_formula = any(
        token.maths and token.maths.relations and not token.maths.is_declaration for token in sentence.tokens
    )
    words = [Word(t.senses[Part.ADJECTIVE], t) for t in sentence.tokens if t.means(Part.ADJECTIVE, *CONTESTED)]
    return [WordDefinition(word, Maths.supplied("f"), (), None) for word in words[:1] if is_calling and has_formula]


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
