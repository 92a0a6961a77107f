"""Samples and vectors that differ in one place: "S with zᵢ replaced by z′"."""

from __future__ import annotations

from ...language import build
from ...language.sorts import INTEGER, REAL
from ...language.terms import Term, number, symbol
from ..english.logic import Phrase, Word
from ..formulas.syntax import Unread, head
from . import chance
from .referents import is_new, things
from .setting import Setting
from .value_words import limits


def replacement(setting: Setting, subject: Phrase, words: tuple[Word, ...]) -> Term:
    """ "S⁽ⁱ⁾ is S with zᵢ replaced by z′", in any order of the words."""
    table, side = setting.table, head(subject.symbols[0].left) if len(subject.symbols) == 1 else None
    if side is None:
        raise Unread("only a letter can stand for a changed sample")
    if table.get(side.key) in table.sizes and side.indices:
        return build.TRUE  # "zᵢ is replaced by z′" only explains a formula.
    index = next((item for item in side.indices if item.kind == "name"), None)
    sample, i, new = next(reversed(table.sizes), None), symbol(index.key if index else "i", INTEGER), None
    for other in Phrase(words=words).mentions():
        term = setting.value(other.subject) if not is_new(setting, other) or other.keys[0][-1] == "_" else None
        while term is not None and term.op == "named":
            term = term.args[0]
        if term in table.sizes:
            sample = term
        elif term is not None and term.op == "apply" and term.args[0] is sample:
            i = term.args[1]
        elif term is not None and term.sort == INTEGER:
            i = term
        else:
            new = other
    if sample is None or sample.sort.kind != "function" or new is None or i.op != "symbol":
        raise Unread("we cannot tell what is replaced by what")
    entry, size = things(setting, Phrase((new,)), want=sample.sort.parts[1])[0].term, table.sizes[sample]
    name = side.key.replace("^", f"^({i.data})").replace("_", f"_{i.data}")
    value = build.named(name, build.replaced(sample, i, entry))
    table.bind(side.key, value, parameters=(i,) if index else (), first=number(1), last=size)
    return build.TRUE if index else build.between(1, i, size)


def neighbours(setting: Setting, subject: Phrase, differ: Word) -> Term:
    """ "S and S′ differ in one example" makes the second a copy of the first with one entry changed."""
    place = differ.slots.get("in") or differ.slots.get("at")
    written = [token for word in place.words for token in (word.written,)] if place else []
    is_single = place is None or (
        place.determiner in ("a", "single") and not any(word.is_plural for word in place.words)
    )
    pair = things(setting, subject)
    if len(pair) != 2 or pair[1].key is None or not is_single or "?" in [w.name for w in (place or Phrase()).words]:
        raise Unread(f"we cannot tell how they differ{' in ' * bool(written)}{' '.join(written)}")
    original, key, i = pair[0], pair[1].key, symbol("i°", INTEGER)
    if original.term.sort.kind == "vector":
        size = original.term.sort.parts[0]
        setting.bind(key, original.term + symbol("t°", REAL) * build.basis(i, size))
        return build.between(1, i, build.dimension(size))
    if original.index is not None and original.term.op == pair[1].term.op == "apply":
        first, last = limits(original)
        setting.bind(key, build.replaced(original.term.args[0], i, symbol("t°", original.term.sort)))
        setting.table.bind(key, setting.table.entries[key].term, first=first, last=last)
        return build.between(first, i, last)
    value, inside = chance.neighbour(setting, original.term, key)
    setting.bind(key, value.args[0])
    return inside
