"""Logic as terms: connectives, quantifiers, and the words that the notes define for themselves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...language import vocabulary
from ...language.build import (
    TRUE,
    And,
    Exists,
    ForAll,
    Iff,
    Implies,
    In,
    Not,
    Or,
    conjuncts,
    grad,
    inner,
    norm,
    universe,
)
from ...language.claim import Claim
from ...language.sorts import INTEGER, REAL
from ...language.substitution import fresh, plain, rebuilt, substitute
from ...language.substitution import replace as replaced
from ...language.terms import Term, make, number, subterms, symbol
from ..assertion import Weight
from ..discourse.nodes import Coinage, word_key
from ..english.logic import Joined, Logic, Phrase, Quantified, Said, Stated, Unparsed, Word, atoms, points
from ..english.maths import Maths
from ..english.phrases import CONTESTED
from ..formulas.binders import bounds
from ..formulas.subjects import limits_of
from ..formulas.syntax import Unread
from ..formulas.table import Reading
from . import chance, referents
from .sayings import RULES, Saying, point_of
from .setting import UNREADABLE, Setting, Thing
from .words import said_term, subjects

_CONNECTIVES: dict[str, Callable[..., Term]] = {"and": And, "or": Or, "not": Not, "implies": Implies, "iff": Iff}
_SCALES = (1, 2, Fraction(1, 2))


def statement(setting: Setting, logic: Logic, assumed: bool) -> Term:
    match logic:
        case Stated(maths):
            return setting.relation(maths) if maths.relations else _named(maths)
        case Said():
            coinage = setting.coinages.get(word_key(logic.word))
            return _coined(setting, logic, coinage, assumed) if coinage else said_term(setting, logic, assumed)
        case Joined(connective, parts):
            is_outright = assumed and connective == "and"
            return _CONNECTIVES[connective](*(statement(setting, part, is_outright) for part in parts))
        case Quantified():
            return _quantified(setting, logic, assumed)
    assert isinstance(logic, Unparsed)
    raise Unread(logic.cause or f'"{logic}" is not understood')


def _named(maths: Maths) -> Term:
    if maths.left.kind in ("unread", "malformed"):
        raise Unread(maths.left.text or "it could not be parsed")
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


# Quantifiers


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
        setting.limits = [*outer, *((s, c) for s in own for c in conditions if s in c.free and s.sort != INTEGER)]
        try:
            body = statement(setting, logic.body, assumed and logic.quantifier != "some")
        finally:
            setting.limits = outer
        terms = [term for key in keys if (term := setting.table.get(key)) is not None]
    bound = [
        s
        for s in dict.fromkeys(
            [
                *(t for t in terms if t.op == "symbol"),
                *(s for s in body.free if s.data in keys and s.sort.kind != "function"),
            ]
        )
    ]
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
        all(key in tuple("ijknstKNT") for key in place.subject.keys)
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


# The notes' own words


def _coined(setting: Setting, said: Said, coinage: Coinage, assumed: bool) -> Term:
    """A built-in property stands in for the notes' definition only where the prover shows that they agree."""
    is_built_in = said.word.name != "?"
    try:
        if any(isinstance(part, Said) and part.word.name == "random" for part in coinage.setting) and assumed:
            chance.randomise(setting, said.subject, [Word("random", said.word.token)])
        things = subjects(setting, said, assumed, "function" if _is_of_functions(coinage) else None)
        return And(*(thing.each(_of_one(setting, said, coinage, things, n, assumed)) for n, thing in enumerate(things)))
    except UNREADABLE:
        if not is_built_in:
            raise
    if said.word.name in CONTESTED:
        cause = f'the notes\' definition of "{said.word.written}" is not read, so the usual one stands in'
        setting.guess(cause)
        setting.doubt(Weight.READING, cause)
    return said_term(setting, said, assumed)


def _is_of_functions(coinage: Coinage) -> bool:
    calls = (
        node
        for atom in atoms(coinage.body or Stated(coinage.subject))
        for m in atom.mentions()
        for s in m.formula.sides
        for node in s.walk()
    )
    is_called = any(
        node.kind in ("call", "nabla") and node.parts[0].letters[:1] == coinage.subject.keys[:1] for node in calls
    )
    return is_called or coinage.subject.formula.kind == "signature" or coinage.subject.keys[0] in tuple("fghF")


def _of_one(setting: Setting, said: Said, coinage: Coinage, things: list[Thing], position: int, assumed: bool) -> Term:
    term, saying = things[position].term, Saying(setting, said.word, said.beside, things, position, assumed)
    if ("parameter" in said.word.slots) != ("parameter" in coinage.word.slots) or said.word.negated:
        raise Unread(f'"{said.word.written}" is not used as it was defined')
    parameter = saying.value("parameter", want=REAL) if "parameter" in said.word.slots else None
    others: list[Term] = []
    while (
        term.sort.kind == "function"
        and term.sort.parts[1].kind == "function"
        and coinage.word.name not in ("stable", "uniformly stable")
    ):
        others.append(point_of(term, "z"))
        term = term(others[-1])
    is_map = term.sort.kind == "function" and term.sort.parts[0].is_linear and term.sort.parts[0] != INTEGER
    subject, constant = symbol("f°", term.sort) if is_map else term, symbol("c°", REAL)
    own = partial(_definition, setting, coinage, things[position].key, subject, constant)
    scale = _agreement(setting, said.word, own(None), subject, constant) if is_map and said.word.name in RULES else None
    if scale is not None:
        return (
            said_term(setting, said, assumed)
            if scale == 1
            else _scaled(said_term(setting, replace(said, subject=said.subject), assumed), parameter, scale)
        )
    meant = own(saying.domain(term) if is_map else None)
    saying.check_slots()
    values = {constant: parameter} if parameter is not None else {}
    stated = substitute(meant, values | ({subject: term} if is_map else {}))
    is_convex = any(word.name.endswith("convex") for word in setting.words.get(things[position].key or "", []))
    if said.word.name == "smooth" and is_convex and assumed and parameter is not None:
        # For a convex function, the quadratic upper bound is smoothness.
        for scale in (
            k for k in _SCALES if _agree(setting, meant, _upper_bound(subject, k * constant), subject, constant)
        ):
            return _scaled(said_term(setting, said, assumed), parameter, scale)
    # The phrase is printed as TeX too, so only letters of the notes' word go into it.
    phrase = "{0} is " + "{1}-" * (parameter is not None) + re.sub(r"[^\w ]|_", "", said.word.written).replace(" ", "-")
    shown = term.args[0] if term.op == "apply" and chance.is_random(setting, term.args[1]) else term
    arguments = [shown] if parameter is None else [shown, parameter]
    return ForAll(others, stated if said.word.name in RULES else make("described", stated, *arguments, data=phrase))


def _scaled(stated: Term, parameter: Term | None, scale: int | Fraction) -> Term:
    properties = [
        node for node in subterms(stated) if node.op == "is" and len(node.args) == 3 and node.args[1] is parameter
    ]
    make = {"StronglyConvex": vocabulary.StronglyConvex, "Smooth": vocabulary.Smooth, "Lipschitz": vocabulary.Lipschitz}
    changed = {p: make[p.data](p.args[0], number(scale) * p.args[1], p.args[2]) for p in properties if scale != 1}
    return replaced(stated, changed)


def _definition(
    setting: Setting, coinage: Coinage, key: str | None, subject: Term, constant: Term, domain: Term | None
) -> Term:
    if coinage.body is None:
        raise Unread(f'the definition of "{coinage.word.written}" is not read')
    local, (own,) = setting.copy(), coinage.subject.keys[:1]
    local.premise, local.limits, local.declared = None, [], {}
    local.coinages.pop(word_key(coinage.word))
    meanings = {own: subject} | {k: constant for k in coinage.word.slots.get("parameter", Phrase()).keys}
    if coinage.subject.formula.kind == "signature" and subject.sort.kind == "function":
        source = coinage.subject.formula.sides[1]
        meanings |= (
            {source.key: universe(subject.sort.parts[0]) if domain is None else domain}
            if source.kind == "name" and source.text[0] not in "ℝ𝐑"
            else {}
        )
    elif domain is not None and domain.op != "universe":
        raise Unread(f'"{coinage.word.written}" was defined only on the whole space')
    if key and (least := setting.table.get(key + "*")) is not None:
        meanings[own + "*"] = least
    for letter, meaning in meanings.items():
        local.table.bind(letter, meaning)
    sizes = (
        [size for size in subject.sort.parts[0].parts if isinstance(size, str)]
        if subject.sort.kind == "function"
        else []
    )
    local.table.dimension = sizes[0] if sizes else local.table.dimension
    body = _in_space(coinage.body, local.table.dimension) if sizes else coinage.body
    loose = tuple(letter for letter in points(body) if letter not in meanings and letter in body.letters)
    qualities = [part for part in coinage.setting if isinstance(part, Said) and not part.word.is_noun]
    known = [
        statement(local, part, False) for part in qualities if part.subject.keys == (own,) and part.word.name in RULES
    ]
    found = And(*known, statement(local, Quantified("loose", loose, (), body), False))
    if any(reading.doubts or reading.alternatives for reading in local.readings[len(setting.readings) :]):
        raise Unread(f'the definition of "{coinage.word.written}" can be read in more than one way')
    has_gradient = any(node.op == "grad" and node.args[0] is subject for node in subterms(found))
    return And(*dict.fromkeys([*([vocabulary.Differentiable(subject)] if has_gradient else []), *conjuncts(found)]))


def _in_space(logic: Logic, size: str | int) -> Logic:
    """A definition for ℝᵈ serves for ℝⁿ, so its points take the space of the subject."""
    if not isinstance(logic, Quantified | Joined):
        return logic
    if isinstance(logic, Joined):
        return replace(logic, parts=tuple(_in_space(part, size) for part in logic.parts))

    def is_whole_space(part: Logic) -> bool:
        home = (
            part.maths.formula.sides[-1]
            if isinstance(part, Stated) and part.maths.formula.kind == "membership"
            else None
        )
        return (
            home is not None
            and home.kind == "power"
            and home.parts[0].text in ("ℝ", "𝐑")
            and home.parts[1].kind == "name"
        )

    return replace(
        logic, where=tuple(p for p in logic.where if not is_whole_space(p)), body=_in_space(logic.body, size)
    )


def _agreement(setting: Setting, word: Word, own: Term, f: Term, constant: Term) -> int | Fraction | None:
    """The factor between the notes' constant and the usual one, if their definition is the usual one at all."""
    for scale in _SCALES if "parameter" in word.slots else _SCALES[:1]:
        if any(
            _agree(setting, own, form, f, constant)
            for form in _usual_forms(setting, word, f, constant if scale == 1 else number(scale) * constant, own)
        ):
            return scale
    return None


def _usual_forms(setting: Setting, word: Word, f: Term, constant: Term, own: Term) -> Iterator[Term]:
    """The built-in property, or a form of it that is like the notes' and that the prover cannot derive it from."""
    local = setting.copy()
    local.declared = {}
    local.table.bind("c", constant)
    local.limits, slots = [], {"parameter": Phrase((Maths.supplied("c"),))} if "parameter" in word.slots else {}
    usual = RULES[word.name](f, Saying(local, replace(word, slots=slots), (), [Thing(f)], assumed=False))
    operators = {node.op for node in subterms(own)}
    if usual.data == "StronglyConvex" and "lt" in operators:
        chord = vocabulary.definition(usual)
        assert chord is not None
        yield _strictly(chord)
    elif usual.data == "Smooth" and "abs" in operators:
        yield _upper_bound(f, constant, is_two_sided=True)
    else:
        yield usual


def _strictly(chord: Term) -> Term:
    """Without the two ends of the chord, where both sides are equal."""
    if chord.op == "le" and {number(0), number(1)} & {*chord.args}:
        return chord.args[0] < chord.args[1]
    return rebuilt(chord, list(map(_strictly, chord.args))) if chord.op in ("forall", "implies", "and") else chord


def _upper_bound(f: Term, constant: Term, is_two_sided: bool = False) -> Term:
    x, y = (fresh(name, f.sort.parts[0], f) for name in "xy")
    gap = f(y) - f(x) - inner(grad(f, x), y - x)
    return ForAll([x, y], (abs(gap) if is_two_sided else gap) <= constant / 2 * norm(y - x) ** 2)


def _agree(setting: Setting, own: Term, usual: Term, f: Term, constant: Term) -> bool:
    regular = [part for part in conjuncts(own) if part.data == "Differentiable"]
    own = And(*(part for part in conjuncts(own) if part not in regular))
    if plain(own) is plain(usual):
        return True
    if not set(own.free) <= {f, constant}:
        return False
    given = [constant > 0, *regular]
    return setting.proves(Claim.of([*given, own], usual)) and setting.proves(Claim.of([*given, usual], own))
