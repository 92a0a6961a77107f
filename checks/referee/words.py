"""The few things that the referee takes from the prose: which letters are vectors, positive, random and so on."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import takewhile

from ..notes.discourse.conventions import frees_the_norm
from ..notes.discourse.nodes import Spoken
from ..notes.discourse.roles import freed
from ..notes.english.lexicon import Part
from ..notes.english.logic import Role, Said, said_in
from ..notes.english.maths import Maths
from ..notes.english.tokens import Token
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import Node, head, is_letter, items, spelled
from ..notes.formulas.table import unstyled
from ..notes.occurrences import Occurrence
from .case import Written
from .granted import is_granted, is_yet_to_be_shown
from .properties import MEANINGS, meanings, usual
from .shapes import callee_of

_MEANINGS = {
    "column": ("vector", "probability vector", "eigenvector"),
    "matrix": ("matrix", "symmetric", "psd", "pd", "projection matrix", "hessian", "invertible"),
    "symmetric": ("symmetric", "psd", "pd", "projection matrix", "hessian", "covariance", "diagonal"),
    "number": ("number", "integer", "count", "eigenvalue", "rate"),
    "function": ("function", "map", "loss"),
    "map": ("map",),
    "linear": ("linear",),
    "positive": ("positive", "nonnegative", "count", "rate"),
    "signed": ("real", "scalar", "negative", "nonpositive", "eigenvalue"),
    "random": ("random", "iid", "independent", "rademacher", "bernoulli", "drawn"),
    "fixed": ("fixed",),
    "orthogonal": ("orthogonal", "orthonormal"),
    "independent": ("iid", "independent", "pairwise independent", "rademacher"),
    "centered": ("centered", "rademacher"),
    "sign": ("rademacher",),
}
_RIVALS = ({"column", "matrix", "number"}, {"positive", "signed"}, {"random", "fixed"})
_LASTING = {"column", "matrix", "number", "function", "symmetric", "oblong", "own", "map", "linear", "sign", "centered"}
"""The others hold for a section only."""
_PROVABLE = {"positive", "symmetric", "orthogonal", "independent", "centered"}
"""These may be what a step sets out to show. The others only say what kind of thing a letter is."""


class Words:
    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        self._sentences = {spoken: n for n, spoken in enumerate(dict.fromkeys(each.spoken for each in occurrences))}
        self._said: dict[str, list[tuple[int, Spoken, str, Occurrence | None]]] = defaultdict(list)
        places = {each.maths: each for each in occurrences}
        found: list[tuple[Spoken, str, str, Occurrence | None]] = [
            (each.spoken, key, word, each) for each in occurrences for key, word in _declared(each.maths, each.use)
        ]
        self._properties: dict[str, list[tuple[int, Spoken, str, Node | None, Occurrence | None]]] = defaultdict(list)
        for spoken, number in self._sentences.items():
            clauses = [each for clause in spoken.sentence.clauses for each in (*clause.guards, clause)]
            stated = (atom for clause in clauses if clause.role is not Role.GOAL for atom in said_in(clause.logic))
            for atom in (atom for atom in stated if not atom.word.negated):
                source = next((places[maths] for maths in atom.mentions() if maths in places), None)
                for key, word, parameter in _of_function(atom):
                    self._properties[key].append((number, spoken, word, parameter, source))
                words = [word for word, names in _MEANINGS.items() if atom.word.name in names]
                for maths in (maths for maths in atom.subject.symbols if not maths.is_call):
                    found += [(spoken, key, word, places.get(maths)) for key in maths.declared for word in words]
        found += [(each.spoken, key, word, each) for each in occurrences for key, word in _beside(each)]
        found += [(spoken, "‖‖", "general", None) for spoken in self._sentences if frees_the_norm(spoken.sentence)]
        found += [(spoken, key, "signed", None) for spoken in self._sentences for key in freed(spoken.sentence)]
        found.sort(key=lambda each: (self._sentences[each[0]], each[2] == "positive"))
        for spoken, key, word, source in found:
            self._said[key].append((self._sentences[spoken], spoken, word, source))

    def about(self, keys: Set[str], place: Occurrence) -> tuple[tuple[str, str], ...]:
        """What was last said of each, up to the end of a sentence."""
        found = []
        for key in sorted({*keys, "⟨⟩", "‖‖"}):
            said, words = self._said.get(key, []), set[str]()
            end = bisect_right(said, self._sentences[place.spoken], key=lambda each: each[0])
            for _, spoken, word, source in said[max(0, end - 8) : end]:
                if word in _PROVABLE and not _may_be_used(source, place):
                    continue
                is_near = spoken.section == place.spoken.section
                is_in_force = word != "positive" or spoken.statement in (None, place.spoken.statement)
                if word in _LASTING or (is_near and is_in_force):
                    words = words.difference(*(rivals for rivals in _RIVALS if word in rivals)) | {word}
            found += [(key, word) for word in sorted(words)]
        return tuple(found)

    def properties(self, goal: Written, place: Occurrence, defined: Set[str | None]) -> tuple[tuple[str, Written], ...]:
        """Of the functions that a relation applies."""
        calls = {callee_of(n.parts[0]): n for side in goal.sides for n in side.walk() if n.kind == "call"}
        spoken_words = " ".join(token.written.lower() for token in place.spoken.sentence.tokens)
        is_appeal = "convexity" in spoken_words and not re.search(r"concav|non-? ?convex|\bnot\b|without", spoken_words)
        found: list[tuple[str, Written]] = []
        for key, call in ((name.key, call) for name, call in calls.items() if name.kind == "name"):
            found += usual(call) if key not in defined else ()
            said = self._properties.get(key, [])
            end = bisect_right(said, self._sentences[place.spoken], key=lambda each: each[0])
            words: dict[str, Node | None] = {"convex": None} if is_appeal and initial(key) in "fgFLℓl" else {}
            for _, spoken, word, parameter, source in said[max(0, end - 8) : end]:
                is_own = spoken.is_formal and place.spoken.is_formal  # It may be what the statement claims.
                if spoken.statement in (None, place.spoken.statement) and not is_own and _may_be_used(source, place):
                    words[word] = parameter or words.get(word)
            if "concave" in words:
                words.pop("convex", None)
            elif "strongly convex" in words:
                words["convex"] = None
            for word, parameter in words.items():
                found += [(_phrase(key, word, parameter), each) for each in meanings(word, parameter, call)]
        return tuple(found)


def _may_be_used(source: Occurrence | None, step: Occurrence) -> bool:
    return source is None or (is_granted(source, step) and not is_yet_to_be_shown(source, step))


def _phrase(key: str, word: str, parameter: Node | None) -> str:
    function, value = key.rstrip("_^"), spelled(parameter) if parameter else ""
    if word.endswith("minimizer"):
        return f"{value} minimizes {function}"
    return f"{function} is {value + '-' if value else ''}{word.replace('lip', 'Lip')}"


def _of_function(atom: Said) -> Iterator[tuple[str, str, Node | None]]:
    """The key of a function, a word of MEANINGS, and its parameter."""
    word, slots = atom.word.name, atom.word.slots
    if word not in MEANINGS or "wrt" in slots:
        return
    subjects = [maths.subject for maths in atom.subject.mentions()][: len(atom.subject.symbols) or 1]
    slot = slots.get("parameter") or slots.get("of") or slots.get("object")
    values = [maths.subject for maths in slot.symbols] if slot else []
    if word == "minimizer":
        subjects, values = values, subjects
        word = (
            "constrained minimizer"
            if slots.keys() & {"on", "in"} or any(m.relations for m in atom.subject.symbols)
            else word
        )
    is_of_gradient = bool(atom.subject.word("gradient")) or any(node.kind == "nabla" for node in subjects)
    if atom.subject.symbols or (is_of_gradient and word == "lipschitz"):
        for name in filter(None, (head(callee_of(n.parts[0] if n.kind == "call" else n)) for n in subjects)):
            yield name.key, "smooth" if is_of_gradient else word, values[0] if values else None


def _beside(occurrence: Occurrence) -> Iterator[tuple[str, str]]:
    """The words of "a symmetric matrix A" and "A is symmetric", in a sentence that may not have been parsed."""

    def is_describing(token: Token) -> bool:
        parts = (Part.ADJECTIVE, Part.NOUN, Part.DETERMINER, Part.IDLE)
        return not token.maths and any(map(token.means, parts)) and not token.means(Part.NEGATION)

    maths, after = occurrence.maths, occurrence.after
    if maths.is_name and not maths.is_call:
        words = [*takewhile(is_describing, reversed(occurrence.before))]
        words += takewhile(is_describing, after[1:]) if after and after[0].means(Part.LINK, "be") else ()
        meant = {token.senses.get(part) for token in words for part in (Part.ADJECTIVE, Part.NOUN)}
        yield from ((key, w) for key in maths.keys for w, names in _MEANINGS.items() if not meant.isdisjoint(names))


def _declared(maths: Maths, use: str) -> Iterator[tuple[str, str]]:
    formula, relations = maths.formula, maths.relations
    if relations[:1] == ["∈"] or relations[-1:] == ["∈"] and maths.is_equation:
        yield from ((key, word) for key in maths.keys for word in _of_set(formula.sides[-1]) if not maths.is_call)
    elif relations[:1] in (["="], ["≔"]) and _is_pairing(maths.left, formula.sides[1]):
        yield "⟨⟩", "own"
    elif relations == ["∼"]:
        yield from ((key, "random") for key in maths.keys)
    elif formula.kind == "signature":
        yield from ((key, word) for key in maths.keys for word in ("function", *_of_set(formula.sides[-1])))
    elif use != "other" and maths.is_bound and len(formula.sides) > 1:
        for link in formula.links:
            low, high = (link.left, link.right) if link.relation in "<≤" else (link.right, link.left)
            if low.kind == "number" and link.relation in "<≤>≥":
                # c₁ > 0 says nothing of c₂.
                names = (part for part in items(high) if part.kind == "name")
                yield from ((name.key, "positive") for name in names if all(i.letters for i in name.indices))
            elif link.relation in "<≤>≥" and (high.text == "0" or spelled(high).startswith("-")):
                yield from ((part.key, "signed") for part in items(low) if part.kind == "name")
            elif link.relation in "⪰≻" and link.left.kind == "name":
                yield from ((link.left.key, word) for word in ("matrix", "symmetric"))


def _is_pairing(left: Node, right: Node) -> bool:
    """Whether ⟨u, v⟩ is given a formula that is more than uᵀv or Σ uᵢvᵢ."""
    pair = items(left.parts[0]) if left.text == "⟨⟩" else ()
    if len(pair) != 2 or not all(map(is_letter, pair)) or right.kind == "number":
        return False
    others = {initial(key) for key in right.letters} - {initial(part.text) for part in pair} - set("Tijdnm")
    return bool(others) or any(
        node.kind in ("integral", "fraction", "expect") or node.text == "2" for node in right.walk()
    )


def _of_set(node: Node) -> tuple[str, ...]:
    if node.kind == "power" and unstyled(node.parts[0].text).startswith(("R", "S")):
        is_matrix = any(part.kind == "times" for part in node.parts[1].parts)
        is_oblong = is_matrix and node.parts[1].parts[0] != node.parts[1].parts[-1]
        return ("matrix", *["oblong"] * is_oblong) if is_matrix else ("column",) if node.parts[0].text[0] != "𝕊" else ()
    if node.kind == "name" and node.text[0] in "ℝℕ":
        return "number", "signed" if node.text == "ℝ" else "positive"
    if node.kind == "group" and node.text in ("()", "[]", "(]", "[)") and len(items(node.parts[0])) == 2:
        return "number", "positive" if node.parts[0].parts[0].kind == "number" else "signed"
    return ()
