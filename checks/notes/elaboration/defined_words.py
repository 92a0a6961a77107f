"""Words that the notes define for themselves, and whether they agree with the usual meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...language import vocabulary
from ...language.build import And, ForAll, conjuncts, grad, inner, norm, universe
from ...language.claim import Claim
from ...language.sorts import INTEGER, REAL
from ...language.substitution import fresh, plain, rebuilt, substitute
from ...language.substitution import replace as replaced
from ...language.terms import Eq, Term, make, number, subterms, symbol
from ..assertion import Weight
from ..discourse.nodes import WordDefinition, word_key
from ..english.logic import Joined, Logic, Phrase, Quantified, Said, Stated, Word, points, syntax_nodes
from ..english.maths import Maths
from ..english.phrases import CONTESTED
from ..formulas.syntax import Unread
from . import chance, referents
from .setting import UNREADABLE, Setting, Thing
from .subjects import subjects
from .word_rules import RULES, WordUse, point_of
from .words import said_term

Elaborate = Callable[[Setting, Logic, bool], Term]
"""`statements.statement`, passed in because definitions and statements contain each other."""
_SCALES = (1, 2, Fraction(1, 2))


def defined_term(setting: Setting, said: Said, defined: WordDefinition, assumed: bool, statement: Elaborate) -> Term:
    """A built-in property stands in for the notes' definition only where the prover shows that they agree."""
    is_built_in = said.word.name != "?"
    try:
        if said.word.name.endswith("stable") and _is_usual_stability(setting, said, defined):
            return said_term(setting, said, assumed)
        if any(isinstance(part, Said) and part.word.name == "random" for part in defined.setting) and assumed:
            chance.randomise(setting, said.subject, [Word("random", said.word.token)])
        things = subjects(setting, said, assumed, "function" if _is_of_functions(defined) else None)
        return And(
            *(
                thing.each(_of_one(setting, said, defined, things, n, assumed, statement))
                for n, thing in enumerate(things)
            )
        )
    except UNREADABLE:
        if not is_built_in:
            raise
    if said.word.name in CONTESTED:
        cause = f'the notes\' definition of "{said.word.written}" is not read, so the usual one stands in'
        setting.guess(cause)
        setting.doubt(Weight.READING, cause)
    return said_term(setting, said, assumed)


def _is_usual_stability(setting: Setting, said: Said, defined: WordDefinition) -> bool:
    """Whether the quantity that the notes bound by a rate is the usual one."""
    bounds = [m for m in defined.body.mentions() if m.relations == ["≤"] and not m.is_bound] if defined.body else []
    if len(bounds) != 1:
        return False
    local = setting.copy()
    algorithm = referents.things(local, said.subject)[0].term
    local.table.bind(defined.subject.keys[0], algorithm)
    own = local.value(bounds[0].left)
    usual = chance.stability(local, algorithm, number(0), said.word.name != "stable")
    sizes = [size >= 1 for size in local.table.sizes.values()]
    return usual.op == "le" and setting.proves(Claim.of(sizes, Eq(own, usual.args[0])))


def _is_of_functions(defined: WordDefinition) -> bool:
    if not defined.subject.keys:
        raise Unread(f'the definition of "{defined.word.written}" is not read')
    calls = syntax_nodes(defined.body or Stated(defined.subject))
    is_called = any(
        node.kind in ("call", "nabla") and node.parts[0].letters[:1] == defined.subject.keys[:1] for node in calls
    )
    return is_called or defined.subject.formula.kind == "signature" or defined.subject.keys[0] in tuple("fghF")


def _of_one(
    setting: Setting,
    said: Said,
    defined: WordDefinition,
    things: list[Thing],
    position: int,
    assumed: bool,
    statement: Elaborate,
) -> Term:
    term, use = things[position].term, WordUse(setting, said.word, said.beside, things, position, assumed)
    if ("parameter" in said.word.slots) != ("parameter" in defined.word.slots) or said.word.negated:
        raise Unread(f'"{said.word.written}" is not used as it was defined')
    parameter = use.value("parameter", want=REAL) if "parameter" in said.word.slots else None
    others: list[Term] = []
    while (
        term.sort.kind == "function"
        and term.sort.parts[1].kind == "function"
        and defined.word.name not in ("stable", "uniformly stable")
    ):
        others.append(point_of(term, "z"))
        term = term(others[-1])
    is_map = term.sort.kind == "function" and term.sort.parts[0].is_linear and term.sort.parts[0] != INTEGER
    subject, constant = symbol("f°", term.sort) if is_map else term, symbol("c°", REAL)
    own = partial(_definition, statement, setting, defined, things[position].key, subject, constant)
    scale = _agreement(setting, said.word, own(None), subject, constant) if is_map and said.word.name in RULES else None
    if scale is not None:
        usual = said_term(setting, said, assumed)
        return usual if scale == 1 else _scaled(usual, parameter, scale)
    meant = own(use.domain(term) if is_map else None)
    use.check_slots()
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
    statement: Elaborate,
    setting: Setting,
    defined: WordDefinition,
    key: str | None,
    subject: Term,
    constant: Term,
    domain: Term | None,
) -> Term:
    if defined.body is None:
        raise Unread(f'the definition of "{defined.word.written}" is not read')
    local, (own,) = setting.copy(), defined.subject.keys[:1]
    local.premise, local.limits, local.declared = None, [], {}
    local.word_definitions.pop(word_key(defined.word))
    meanings = {own: subject} | {k: constant for k in defined.word.slots.get("parameter", Phrase()).keys}
    if defined.subject.formula.kind == "signature" and subject.sort.kind == "function":
        source = defined.subject.formula.sides[1]
        meanings |= (
            {source.key: universe(subject.sort.parts[0]) if domain is None else domain}
            if source.kind == "name" and source.text[0] not in "ℝ𝐑"
            else {}
        )
    elif domain is not None and domain.op != "universe":
        raise Unread(f'"{defined.word.written}" was defined only on the whole space')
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
    body = _in_own_space(defined.body) if sizes else defined.body
    loose = tuple(letter for letter in points(body) if letter not in meanings and letter in body.letters)
    qualities = [part for part in defined.setting if isinstance(part, Said) and not part.word.is_noun]
    known = [
        statement(local, part, False) for part in qualities if part.subject.keys == (own,) and part.word.name in RULES
    ]
    found = And(*known, statement(local, Quantified("loose", loose, (), body), False))
    if any(reading.doubts or reading.alternatives for reading in local.readings[len(setting.readings) :]):
        raise Unread(f'the definition of "{defined.word.written}" can be read in more than one way')
    has_gradient = any(node.op == "grad" and node.args[0] is subject for node in subterms(found))
    return And(*dict.fromkeys([*([vocabulary.Differentiable(subject)] if has_gradient else []), *conjuncts(found)]))


def _in_own_space(logic: Logic) -> Logic:
    """A definition for ℝᵈ serves for ℝⁿ, so its points take the space of the subject."""
    if isinstance(logic, Joined):
        return replace(logic, parts=tuple(map(_in_own_space, logic.parts)))
    if isinstance(logic, Quantified):
        where = tuple(part for part in logic.where if not _is_whole_space(part))
        return replace(logic, where=where, body=_in_own_space(logic.body))
    return logic


def _is_whole_space(part: Logic) -> bool:
    if not (isinstance(part, Stated) and part.maths.formula.kind == "membership"):
        return False
    home = part.maths.formula.sides[-1]
    return home.kind == "power" and home.parts[0].text in ("ℝ", "𝐑") and home.parts[1].kind == "name"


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
    usual = RULES[word.name](f, WordUse(local, replace(word, slots=slots), (), [Thing(f)], assumed=False))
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
