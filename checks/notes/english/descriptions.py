"""What a phrase says of its subject, and what it takes for granted of the things that it mentions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..formulas.syntax import items
from .logic import LABEL, UNKNOWN, Logic, Phrase, Said, Stated, Unparsed, Word
from .phrases import OF_FUNCTIONS

NAME = "name"
"""The name of a word that only says what a formula is called."""
PICKING = frozenset({"smallest", "largest", "global", "euclidean", "unique", "ordinal", LABEL})
"""Words that pick a thing out, rather than saying something of it."""
_ALTERING = (
    "squared",
    "expected",
    "total",
    "partial",
    "cumulative",
    "running",
    "averaged",
    "excess",
    "second",
    "third",
)
_ALWAYS_MEANT = ("iid", "independent", "drawn", "random", "differ", "spectral norm", "frobenius norm")


def is_altering(word: Word) -> bool:
    """Whether it may only tell one loss from another, and yet a squared norm is no norm."""
    return word.name == LABEL and word.token.text in _ALTERING


def described(subject: Phrase, description: Phrase, assumed: bool) -> Iterator[Logic]:
    is_given = subject.symbols and all(maths.is_equation or not maths.keys for maths in subject.symbols)
    is_definite = description.determiner in ("the", "its") or any(map(is_altering, description.words))
    is_titled = is_given and is_definite and description.head
    is_formula = description.word("formula", "identity") and any(m.relations for m in subject.symbols)
    if description.word("upper bound", "lower bound"):
        is_formula = is_formula or any(m.relations and not m.declared for m in subject.symbols)
    is_naming = assumed and (is_titled or is_formula)
    for word in description.words:
        if is_naming and word.name not in _ALWAYS_MEANT and not (word.is_noun and word.name in ("function", "loss")):
            word = Word(NAME, word.token, word.is_noun)
        yield Said(subject.bare, word, description.words, description.determiner)
    for possession in description.possessions:
        yield from possessed(subject, possession, assumed)


def possessed(owner: Phrase, possession: Phrase, assumed: bool) -> Iterator[Logic]:
    """ "f has a Lipschitz gradient" says "Lipschitz" of the gradient of f, and "has minimiser x*" says what x* is."""
    head = possession.head
    if assumed and any(map(is_altering, possession.words)) and any(m.is_equation for m in possession.symbols):
        return  # In "with partial sums Bₜ = …", the formula says all.
    is_each = head is not None and head.is_plural and head.name in ("minimizer", "mean", "variance")
    if head is None or "of" in head.slots or (is_each and len(possession.keys) > len(owner.keys)):
        yield from (
            described(owner, possession, assumed)
            if head is None and len(possession.words) == 1
            else [unparsed(possession)]
        )
        return
    owned = head.filled("of", owner.bare)
    possession = replace(possession, words=tuple(owned if word is head else word for word in possession.words))
    equations = [Stated(maths) for maths in possession.symbols if maths.relations[:1] == ["="] and not assumed]
    if equations and possession.determiner == "a" and head.name in ("minimizer", "maximizer"):
        yield unparsed(possession, "it says that something exists")
    elif equations and head.name not in ("minimizer", "maximizer"):
        yield from equations
    elif possession.symbols:
        yield from described(Phrase(possession.symbols), replace(possession, determiner=""), assumed)
    else:
        picking = tuple(word for word in possession.words if word is owned or word.name in PICKING)
        attribute = Phrase(words=picking, determiner=possession.determiner or "bare")
        qualities = tuple(word for word in possession.words if word not in picking)
        others = (Word("alike" if possession.determiner == "same" else "exists", head.token),)
        yield from described(attribute, Phrase(words=qualities or others, possessions=possession.possessions), assumed)


def presupposed(phrase: Phrase, is_owned: bool = False) -> Iterator[Logic]:
    """In "a minimiser of the convex function f: A → B", what is said of f."""
    for slot, inner in ((slot, inner) for word in phrase.words for slot, inner in word.slots.items()):
        is_set = inner.word("set", "space", "subspace") or any(m.formula.kind == "subset" for m in inner.symbols)
        names_a_variable = slot in ("on", "in", "wrt") and not (is_set or inner.word("function", "loss", *OF_FUNCTIONS))
        yield from presupposed(inner)
        for possession in inner.possessions if not inner.symbols else ():
            yield from possessed(inner, possession, assumed=True)
        if inner.symbols and not names_a_variable:
            yield from (Stated(m) for m in inner.symbols if m.declared and (m.relations or inner.words))
            yield from described(inner, inner, assumed=True) if inner.keys else ()
    for possession in phrase.possessions:
        yield from presupposed(possession)
        yield from (Stated(maths) for maths in possession.symbols if maths.relations and not is_owned)


def unparsed(phrase: Phrase, cause: str = "") -> Unparsed:
    return Unparsed(tuple(word.token for word in phrase.words), tuple(phrase.mentions()), cause)


def distributed(subject: Phrase, description: Phrase, respectively: bool) -> list[tuple[Phrase, Phrase]] | None:
    """ "f and g are L-smooth and M-smooth respectively" says one word of each. None if that cannot be told."""
    count, names = len(subject.keys), [word.name for word in description.words if word.name != UNKNOWN]
    is_repeated = len(set(names)) < len(names) and any("parameter" in word.slots for word in description.words)
    slots = [phrase for word in description.words for phrase in word.slots.values()]
    is_paired = any(len(phrase.symbols) == count for phrase in (*slots, *description.possessions))
    if count < 2 or not (is_repeated or (respectively and not is_paired)):
        return [(subject, description)]
    adjectives = [word for word in description.words if not word.is_noun]
    if not respectively or len(adjectives) != count:
        return None
    each = [maths.only(item) for maths in subject.symbols for item in items(maths.left)]
    nouns = tuple(word for word in description.words if word.is_noun)
    pairs = zip(each, adjectives, strict=True) if len(each) == count else ()
    return [(Phrase((maths,)), Phrase(words=(word, *nouns))) for maths, word in pairs] or None
