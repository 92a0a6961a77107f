"""Logic as terms: connectives and quantifiers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...language.build import TRUE, And, Exists, ForAll, Iff, Implies, In, Not, Or, conjuncts
from ...language.sorts import INTEGER
from ...language.substitution import replace as replaced
from ...language.terms import Term, subterms, symbol
from ..discourse.nodes import word_key
from ..english.logic import Joined, Logic, Quantified, Said, Stated, Unparsed, points, syntax_nodes
from ..english.maths import Maths
from ..formulas.binders import bounds
from ..formulas.obstacles import obstacle
from ..formulas.subjects import limits_of
from ..formulas.syntax import Unread
from ..formulas.table import Reading
from . import referents
from .defined_words import defined_term
from .setting import Setting
from .words import said_term

_CONNECTIVES: dict[str, Callable[..., Term]] = {"and": And, "or": Or, "not": Not, "implies": Implies, "iff": Iff}


def statement(setting: Setting, logic: Logic, assumed: bool) -> Term:
    match logic:
        case Stated(maths):
            return setting.relation(maths) if maths.relations else _named(maths)
        case Said():
            defined = setting.word_definitions.get(word_key(logic.word))
            return (
                defined_term(setting, logic, defined, assumed, statement)
                if defined
                else said_term(setting, logic, assumed)
            )
        case Joined(connective, parts):
            is_outright = assumed and connective == "and"
            return _CONNECTIVES[connective](*(statement(setting, part, is_outright) for part in parts))
        case Quantified():
            return _quantified(setting, logic, assumed)
    assert isinstance(logic, Unparsed)
    raise Unread(logic.cause or f'"{logic}" is not understood')


def _named(maths: Maths) -> Term:
    if reason := obstacle(maths.left):
        raise Unread(reason)
    return TRUE


def introduced(setting: Setting, maths: Maths) -> Term:
    """Declare the names in a formula, with the shape that words give them."""
    table, kind = setting.table, maths.formula.kind
    sort, shape = referents.shape(setting, maths)
    if not maths.relations:
        is_index = maths.keys[0] in tuple("ijkt") and sort in (None, INTEGER) and not shape and setting.premise is None
        if (sort or shape or maths.is_listing) and not is_index and not any(key in table for key in maths.keys):
            referents.declare(setting, maths, sort, shape)
        return TRUE
    if kind == "membership":
        sort, shape = sort if sort == INTEGER else None, None
    declaration = referents.declare(setting, maths, sort, shape if shape == "matrix" else None)
    return And(*declaration.facts)


def _quantified(setting: Setting, logic: Quantified, assumed: bool) -> Term:
    places = [part for part in logic.where if isinstance(part, Said) and part.word.name == "place"]
    keys = [*logic.keys, *(points(logic.body) if places else ())]
    outer, start = setting.limits, len(setting.readings)
    with setting.hiding(keys):
        for part in (p for p in logic.where if isinstance(p, Said)):
            for key in set(part.subject.keys) & set(keys):
                setting.words.setdefault(key, []).append(part.word)
        premise, setting.premise = setting.premise, None
        try:
            ranges = [part for part in logic.where if part not in places]
            conditions = [c for part in ranges for c in conjuncts(_range(setting, part, keys))]
        finally:
            setting.premise = premise
        own = [s for key in keys if (s := setting.table.get(key)) is not None and s.op == "symbol"]
        names = (node for node in syntax_nodes(logic.body) if node.kind == "name")
        indices = {index.text for node in names for index in node.indices} & {*"ijkt"}
        if any(s.data in indices and s.sort != INTEGER and any(s in c.free for c in conditions) for s in own):
            raise Unread("we cannot tell which indices are meant")
        setting.limits = [*outer, *((s, c) for s in own for c in conditions if s in c.free and s.sort != INTEGER)]
        try:
            body = statement(setting, logic.body, assumed and logic.quantifier != "some")
        finally:
            setting.limits = outer
        terms = [term for key in keys if (term := setting.table.get(key)) is not None]
    free = [s for s in body.free if s.data in keys and s.sort.kind != "function"]
    bound = list(dict.fromkeys([*(t for t in terms if t.op == "symbol"), *free]))
    for reading in setting.readings[start:]:
        conditions += [
            where for index, where in reading.indices if index in bound and limits_of(conditions, index)[0] is None
        ]
        conditions += [c for c in reading.conditions if any(s in c.free and _is_news(c, s, conditions) for s in bound)]
    setting.readings[start:] = [_without(reading, bound) for reading in setting.readings[start:]]
    for place in places:
        conditions += located(setting, place, [s for s in bound if s in body.free])
    return _closed(setting, logic.quantifier, bound, conditions, body)


def _is_news(condition: Term, letter: Term, stated: list[Term]) -> bool:
    """Whether notation limits a bound letter on a side where the words do not."""
    ends = zip(bounds(condition, letter), limits_of(stated, letter), strict=True)
    return condition not in stated and not any(new is not None and old is not None for new, old in ends)


def _without(reading: Reading, bound: list[Term]) -> Reading:
    indices = tuple(pair for pair in reading.indices if pair[0] not in bound)
    conditions = tuple(c for c in reading.conditions if not any(s in c.free for s in bound))
    return replace(
        reading,
        indices=indices,
        conditions=conditions,
        undeclared=tuple(s for s in reading.undeclared if s not in bound),
    )


def _range(setting: Setting, part: Logic, keys: list[str]) -> Term:
    if isinstance(part, Stated) and part.maths.is_declaration and set(part.maths.declared) & set(keys):
        return introduced(setting, part.maths)
    is_idle = isinstance(part, Said) and part.word.name in ("integer", "time") and not part.word.slots
    return TRUE if is_idle else statement(setting, part, True)


def located(setting: Setting, place: Said, letters: list[Term]) -> list[Term]:
    """What "on K" says of the points of a formula. "In round t" and "after T steps" say nothing."""
    if (
        all(key in tuple("ijkmnstKMNT") for key in place.subject.keys)
        and place.subject.keys
        and (place.beside or place.word.token.text == "after")
    ):
        return []
    if place.word.token.text not in ("on", "in", "over", "on all of"):
        if (
            place.subject.keys
            and all(key in [s.data for s in letters] or key in setting.table for key in place.subject.keys)
            and place.word.token.text == "at"
        ):
            return []
        raise Unread(f'"{place.word.written} {place.subject}" is not understood')
    home = referents.collection(setting, place.subject)
    inside = [In(x, home) for x in letters if x.sort == home.sort.parts[0]]
    if not inside and home.op != "universe":
        raise Unread(f"we cannot tell what lies in {place.subject}")
    return inside


def _closed(setting: Setting, quantifier: str, symbols: list[Term], conditions: list[Term], body: Term) -> Term:
    """The body under its quantifier."""
    parts = [And(*conditions), body]
    numbered = {
        node: symbol(f"{node.args[0].data}_{node.args[1].data}", node.sort)
        for node in subterms(*parts)
        if node.op == "apply"
        and node.args[0] in symbols
        and node.args[1].op == "number"
        and node.args[0].sort.parts[0] == INTEGER
    }
    where, body = (replaced(part, numbered) for part in parts)
    symbols = [*symbols, *numbered.values()]
    if quantifier == "some":
        return Exists([s for s in symbols if s in where.free + body.free], And(where, body))
    if quantifier == "loose":
        symbols = [s for s in symbols if s.sort != INTEGER and s not in setting.table.dependent]
    if not any(s in body.free for s in symbols):
        return body
    # In "… for i ≠ j, with each zᵢ ≥ 0", the last part is a hypothesis of its own.
    apart = [c for c in conjuncts(where) if not any(s in c.free for s in symbols)]
    conditions = [c for c in conjuncts(where) if c not in apart]
    excepted = [c.args[0].args[1] for c in conditions if c.op == "not" and c.args[0].op == "eq"]
    bound = [s for s in symbols if s in body.free or (s in where.free and s not in excepted)]
    for index in (s for s in bound if s.sort == INTEGER):
        first, last = limits_of(conditions, index)
        conditions[:0] = [index >= 1] if first is None and last is not None else []
        _end_families(setting, body, index, last)
    return And(*apart, ForAll(bound, body, where=And(*dict.fromkeys(conditions))))


def _end_families(setting: Setting, body: Term, index: Term, last: Term | None) -> None:
    """Later lines about an entry of these families keep to the range that was stated."""
    entries = setting.table.entries
    families = {node.args[0] for node in subterms(body) if node.op == "apply" and node.args[1] is index}
    for key in [
        key for key, entry in entries.items() if entry.term in families and entry.last is None and last is not None
    ]:
        entries[key] = replace(entries[key], last=last)
