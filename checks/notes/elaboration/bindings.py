"""Words that give a letter its meaning: "let w minimise f", "with rows x₁, …, xₙ"."""

from __future__ import annotations

from ...language import build
from ...language.build import TRUE, And, Lambda
from ...language.substitution import substitute
from ...language.terms import Term
from ..english.logic import Said
from ..english.maths import Maths
from ..formulas.syntax import Unread, is_letter, spelled
from ..formulas.table import unstyled
from . import chance, referents, samples
from .setting import Setting, Thing
from .value_words import limits
from .word_rules import WordUse

CHANGES = ("replacing", "replaced", "putting")


def binding(setting: Setting, said: Said) -> Term | None:
    """The words that give their subject a meaning, which are read together when the first of them comes."""
    word, subject, beside = said.word, said.subject, said.beside or (said.word,)
    is_changed = any(other.name in CHANGES for other in beside)
    if is_changed:
        return samples.replacement(setting, subject, beside) if word is beside[0] else TRUE
    if word.name in ("differ", "neighbouring"):
        return samples.neighbours(setting, subject, word)
    if word.name == "sample" and any(maths.is_equation and maths.arguments for maths in subject.symbols):
        return TRUE  # Its formula says what it holds.
    drawn = [
        other
        for other in beside
        if other.name in chance.CHANCE_WORDS or (other.name == "example" and "from" in other.slots)
    ]
    if word in drawn or (word.name in ("outcome", "formula") and any(other.name == "unbiased" for other in drawn)):
        words = [
            *beside,
            *(w for key in subject.keys[:1] for w in setting.words.get(key, []) if w.is_noun and w.name != "sample"),
        ]
        return And(*chance.randomise(setting, subject, words)) if word is drawn[0] else TRUE
    if word.name == "minimizer" and len(subject.symbols) == 1 and _minimiser_of_each(setting, said, subject.symbols[0]):
        return TRUE
    if word.name == "function" and "on" in word.slots and len(subject.keys) == 1:
        domain, f = referents.collection(setting, word.slots["on"]), setting.table.get(subject.keys[0])
        setting.table.domains.update({f: domain} if f is not None and domain.op != "universe" else {})
    return None


def _minimiser_of_each(setting: Setting, said: Said, maths: Maths) -> bool:
    """ "Let A(S) minimise L_S" and "let w_S minimise L_S" define a map on all samples."""
    side, table = maths.left, setting.table
    inside = side.parts[1].parts[:1] if side.kind == "call" else side.indices if side.kind == "name" else ()
    if (
        maths.relations
        or not maths.keys
        or len(inside) != 1
        or not is_letter(inside[0])
        or (side.kind == "name" and unstyled(inside[0].text) != "S")
    ):
        return False
    use = WordUse(setting, said.word, said.beside, [Thing(TRUE)])
    f, key = use.function("of", "object"), maths.keys[0]
    value, argument = build.argmin(f, use.domain(f)), table.get(inside[0].key)
    if argument is None or argument.op != "symbol" or argument not in value.free:
        return False
    if side.kind == "call":
        table.bind(key, build.named(key, Lambda(argument, value)))
    else:
        table.bind(key, value, parameters=(argument,))
    return True


def defined_as(setting: Setting, maths: Maths, thing: Thing) -> Term | None:
    key, side = maths.declared[0] if len(maths.declared) == 1 else "".join(maths.keys), maths.subject
    known, fact = setting.table.get(key), TRUE
    if thing.index is not None and thing.index in thing.term.free:
        if maths.is_listing or "dots" in maths.source:
            return _numbered(setting, maths, thing, thing.index)
        if thing.term.op != "eigenvalue" or not maths.is_name:
            return None
        fact = thing.where
    if not key or side.kind not in ("name", "call") or (known is not None and known.op != "symbol"):
        return None
    if key[-1] not in "_^":
        is_map = side.kind == "call" and thing.term.op == "project" and thing.term.args[1].op == "symbol"
        setting.bind(key, Lambda(thing.term.args[1], thing.term) if is_map else thing.term)
    elif side.kind == "name" and known is None:
        setting.bind(spelled(side), thing.term)
    else:
        return None
    return fact


def _numbered(setting: Setting, maths: Maths, thing: Thing, index: Term) -> Term:
    """ "With rows x₁, …, xₙ" or "with eigenvalues λ₁ ≥ … ≥ λₙ" numbers the parts of a matrix."""
    key, (first, last), order = maths.letters[0], limits(thing), set(maths.relations) - {"∈"}
    is_sorted = order <= {"≤"} or order <= {"≥"}
    if key[-1] != "_" or (thing.term.op == "eigenvalue") != bool(order) or not is_sorted:
        raise Unread(f"we cannot tell which is which among {maths.source}")
    entry = substitute(thing.term, {index: last + 1 - index}) if order == {"≥"} else thing.term
    old, family = setting.table.get(key), Lambda(index, entry)
    if old is not None and old.op == "symbol" and old.sort == family.sort:
        setting.facts = [f for f in setting.facts if not (order and f.term.op == "forall" and old in f.term.free)]
        setting.specialise(old, family)
    setting.table.bind(key, family, first=first, last=last)
    return TRUE
