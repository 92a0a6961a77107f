"""What "the loss" or "the step size" refers to."""

from __future__ import annotations

from dataclasses import replace

from ..english.lexicon import Part
from ..english.logic import LABEL, Clause, Logic, Phrase, Said, Sentence, atoms, mapped
from ..english.maths import Maths
from ..english.tokens import Token
from ..formulas.syntax import items
from .nodes import Premise
from .scope import Scope

_USUAL_LETTERS = {"loss": ("ℓ", "l"), "function": ("f", "F"), "algorithm": ("A", "𝒜"), "scale": ("η",)}
_ORDINALS = {"first": 0, "former": 0, "second": 1, "latter": 1}
_LISTED = ("vector", "function", "matrix", "point", "set", "number")


def resolved(clause: Clause, scope: Scope) -> Clause:
    def in_said(logic: Logic) -> Logic:
        if not isinstance(logic, Said) or logic.word.name in ("topic", "names"):
            return logic
        slots = {slot: _referent(phrase, scope) for slot, phrase in logic.word.slots.items()}
        subject = _referent(logic.subject, scope)
        if subject is logic.subject and all(slots[slot] is phrase for slot, phrase in logic.word.slots.items()):
            return logic
        word = replace(logic.word, slots=slots)
        return Said(subject, word, tuple(word if w is logic.word else w for w in logic.beside), logic.determiner)

    said = (atom for part in (clause, *clause.guards) for atom in atoms(part.logic) if isinstance(atom, Said))
    if all(phrase.symbols for atom in said for phrase in (atom.subject, *atom.word.slots.values())):
        return clause
    return replace(clause, logic=mapped(clause.logic, in_said), guards=tuple(resolved(g, scope) for g in clause.guards))


def introduced_pair(sentence: Sentence, own: list[Premise], before: tuple[Maths, ...]) -> tuple[Maths, ...]:
    """After a display, "the first" is more likely one of its terms."""
    declared = dict.fromkeys(p.maths for p in own if p.kind == "declare" and p.maths and not p.maths.is_bound)
    names = tuple(maths.only(item) for maths in declared for item in items(maths.left))
    if any(token.maths and token.maths.run.display for token in sentence.tokens):
        return ()
    return names if len(names) == 2 else before if {m.source for m in names} <= {m.source for m in before} else ()


def with_ordinals(words: list[Token], pair: tuple[Maths, ...]) -> list[Token]:
    """With a letter for the subject of "the first is convex"."""
    for place in reversed(range(len(words) - 2)) if pair else ():
        the, ordinal, verb = words[place : place + 3]
        if the.text == "the" and ordinal.text in _ORDINALS and verb.means(Part.LINK, "be", "have"):
            words = [*words[:place], Token("$", maths=pair[_ORDINALS[ordinal.text]]), *words[place + 2 :]]
    return words


def _referent(phrase: Phrase, scope: Scope) -> Phrase:
    head = phrase.head
    if phrase.symbols or head is None:
        return phrase
    if head.slots:
        slots = {slot: _referent(inner, scope) for slot, inner in head.slots.items()}
        is_same = all(slots[slot] is inner for slot, inner in head.slots.items())
        return (
            phrase
            if is_same
            else replace(phrase, words=tuple(replace(w, slots=slots) if w is head else w for w in phrase.words))
        )
    if head.is_plural and phrase.determiner in ("the", "") and len(phrase.words) == 1 and head.name in _LISTED:
        # "Both vectors" are the two that were introduced together.
        pair = next((p.maths for p in reversed(scope.premises) if p.kind == "declare" and p.maths), None)
        return Phrase((pair,)) if pair and len(pair.keys) == 2 and not pair.is_bound else phrase
    if phrase.determiner != "the" or any(word is not head and word.name != LABEL for word in phrase.words):
        return phrase
    if said := scope.named(head):
        return Phrase(tuple(maths.only(maths.subject) for maths in said.subject.symbols))
    usual = next((key for key in _USUAL_LETTERS.get(head.name, ()) if scope.introduces(key)), None)
    return Phrase((Maths.supplied(usual),)) if usual else phrase
