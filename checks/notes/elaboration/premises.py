"""Premises, read into the letters and facts of a setting."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from ...language.build import TRUE, And, ForAll, SetOf
from ...language.sorts import INTEGER, REAL
from ...language.terms import Term, symbol
from .. import formulas
from ..assertion import Doubt, Weight
from ..discourse.nodes import Premise, Strength, word_key
from ..english.logic import UNKNOWN, Logic, Phrase, Quantified, Said, Stated, core, syntax_nodes
from ..english.maths import Maths
from ..formulas.table import Table
from . import chance, referents
from .bindings import CHANGES
from .descent import supply_descent
from .ordering import in_order, provided_letters
from .relevance import stem
from .setting import UNREADABLE, Prover, Setting
from .statements import introduced, statement
from .subjects import OPTIMA
from .weighing import overrides
from .word_rules import ATTRIBUTES

_MOST_STALE_LETTERS = 4
_MATRIX_NORMS = {"spectral norm", "frobenius norm"}


def setting_of(premises: tuple[Premise, ...], table: Table, proves: Prover) -> Setting:
    setting = Setting(table.copy(), proves)
    for premise in premises:
        _note(setting, premise)
    table = setting.table
    table.hints |= {k: v for k, v in _hints(premises).items() if k not in table.hints}
    firm = [p for p in premises if p.kind in ("declare", "define", "assume") and p.strength > Strength.POSSIBLE]
    for premise in in_order(firm):
        apart = _held_apart(setting, premise, premises)
        _read(setting, premise, premises)
        for letter, stand_in in apart.items():
            setting.specialise(stand_in, letter)
    for premise in (p for p in premises if p.kind == "usage" and "descent" in " ".join(p.words)):
        supply_descent(setting, premise, premises)
    for premise in (p for p in premises if p.kind in ("declare", "assume") and p.strength is Strength.POSSIBLE):
        _read_if_it_fits(setting, premise)
    setting.premise, setting.readings = None, []
    return setting


def _hints(premises: Iterable[Premise]) -> dict[str, str]:
    table = Table()
    formulas.foresee([m.formula for p in premises if p.kind in ("define", "assume") for m in p.logic.mentions()], table)
    return table.hints


def _note(setting: Setting, premise: Premise) -> None:
    """What must be known before any formula is read."""
    inside = core(premise.logic)
    if premise.word_definition:
        setting.word_definitions[word_key(premise.word_definition.word)] = premise.word_definition
    elif premise.kind == "notation" and premise.doubt is None:
        setting.table.matrix_norm = premise.operator
    elif (premise.kind == "usage" or _shows_a_norm(inside)) and (names := premise.words & _MATRIX_NORMS):
        setting.table.matrix_norm = min(names).split()[0]
    elif premise.strength is Strength.POSSIBLE:
        return
    elif premise.kind == "assume" and isinstance(inside, Said):
        for key in (
            inside.subject.keys if not any(m.is_call and not m.is_equation for m in inside.subject.symbols) else ()
        ):
            setting.words.setdefault(key, []).append(inside.word)
            if inside.word.name in ("real", "number", "integer") and inside.word.written.startswith(
                ("real", "integer")
            ):
                setting.typed.add(key.rstrip("_"))
        for key in inside.word.slots.get("of", Phrase()).keys if inside.word.name == "size" else ():
            setting.words.setdefault(f"{key} has", []).append(inside.word.filled("value", inside.subject))
    elif premise.maths:
        setting.typed.update(_ranged(premise.maths))


def _shows_a_norm(logic: Logic) -> bool:
    """As in "where ‖A‖₂ is the spectral norm". ‖A‖_F says which it is, and leaves other norms open."""
    symbols = logic.subject.symbols if isinstance(logic, Said) else ()
    return any(maths.left.kind == "norm" and maths.left.parts[1].text in ("", "2") for maths in symbols)


def _ranged(maths: Maths) -> list[str]:
    """The letters that a formula puts in a set, or bounds from below."""
    if maths.formula.kind in ("membership", "range"):
        return [key.rstrip("_") for key in maths.keys]
    larger = [
        link.right if link.relation in "<≤" else link.left for link in maths.formula.links if link.relation in "<≤>≥"
    ]
    return [
        node.text for side in larger for node in (side.parts if side.kind == "list" else (side,)) if node.kind == "name"
    ]


def _held_apart(setting: Setting, premise: Premise, premises: tuple[Premise, ...]) -> dict[Term, Term]:
    """With η = 1/√t for a horizon t, a rule for every t must not capture the t in η."""
    entries = [entry for entry in setting.table.entries.values() if entry.term.op == "named" and not entry.parameters]
    bound = {*premise.indices, *(premise.logic.keys if isinstance(premise.logic, Quantified) else ())}
    # Beside the rule, η = 1/√t would be a schedule.
    bound &= {key for p in premises if p.kind == "define" and p.unit != premise.unit for key in p.logic.letters}
    letters = {s for entry in entries for s in entry.term.free if s.sort == INTEGER and s.data in bound}
    apart = {letter: symbol(f"{letter.data}°°", INTEGER) for letter in letters}
    for letter, stand_in in apart.items():
        setting.specialise(letter, stand_in)
    return apart


def _read(setting: Setting, premise: Premise, premises: tuple[Premise, ...]) -> None:
    place = premises.index(premise)
    origins = {
        key: n
        for n, other in enumerate(premises)
        if other.strength > Strength.POSSIBLE
        for key in provided_letters(other)
    }
    # Notes reuse letters without a word, so one that does not fit may have lost the meaning of an earlier passage.
    earlier = [key for key in premise.logic.letters if key in origins and origins[key] < place]
    stale = [key for key in earlier if premises[origins[key]].unit != premise.unit and key not in setting.table.recent]
    reason = ""
    is_latest = all(
        origins.get(key, 0) <= place or premises[origins[key]].unit == premise.unit for key in premise.logic.letters
    )
    for key in [None, *stale[:_MOST_STALE_LETTERS], *[""] * (is_latest and premise.kind != "assume")]:
        local = setting if key is None else setting.copy()
        local.premise, local.readings, local.table.allows_reuse = premise, [], key == ""
        local.table.forget(key or "")
        try:
            with local.hiding(premise.indices):
                term = _term(local, premise)
        except UNREADABLE as error:
            reason = reason or str(error)
            continue
        finally:
            local.table.allows_reuse = True
        vars(setting).update(vars(local))
        break
    else:
        return _give_up(setting, premise, premises, reason)
    readings = setting.readings
    setting.table.recent -= set() if premise.is_formal else set(premise.logic.letters)
    for index, where in dict.fromkeys(pair for reading in readings for pair in reading.indices):
        term = ForAll(index, term, where=where) if index in term.free and index.data in premise.indices else term
    arrays = [
        node.parts[0] for node in syntax_nodes(premise.logic) if node.kind == "name" and node.parts[0].kind == "list"
    ]
    paired = {key for indices in arrays for key in indices.letters if key in premise.indices}
    for index in (s for s in term.free if s.sort == INTEGER and s.data in paired):
        term = ForAll(index, term, where=index >= 0)  # The indices of an array have no range of their own.
    setting.assume(
        And(
            term,
            *(
                condition
                for reading in readings
                for condition in reading.conditions
                if not any(s.data in premise.indices for s in condition.free) and not overrides(setting, condition)
            ),
        )
    )
    for cause in (cause for reading in readings for cause in reading.doubts):
        setting.doubt(Weight.READING, cause)
    if any(reading.alternatives for reading in readings):
        setting.doubt(Weight.READING, "a hypothesis can be read in more than one way")
    if premise.kind == "define" and premise.strength is Strength.LIKELY:
        setting.guess(f"{premise.logic} is taken to be still in force")


def _term(setting: Setting, premise: Premise) -> Term:
    logic, maths = premise.logic, premise.maths
    if premise.kind == "define" and maths:
        return _defined(setting, logic, maths)
    if premise.kind == "declare" and maths:
        if not maths.relations and _gets_a_meaning(setting, maths):
            return TRUE
        if maths.formula.kind == "signature" and maths.keys == ("L_",) and chance.find_loss(setting) is not None:
            # A risk has its meaning from the loss, so this gives only its domain.
            domain = referents.collection(setting, Phrase((maths.only(maths.formula.sides[1]),)))
            setting.table.domains[setting.value(maths.left)] = domain
            return TRUE
        term = introduced(setting, maths)
        is_ranged = isinstance(logic, Quantified) and maths.relations and maths.formula.kind != "signature"
        is_ranged = is_ranged and not (maths.left.kind == "group" and maths.left.parts[0].kind == "list")
        return statement(setting, logic, True) if is_ranged else term
    inside = core(logic)
    if isinstance(inside, Said) and inside.word.name == "place":
        setting.places.append(premise)
        return TRUE
    return statement(setting, logic, True)


def _gets_a_meaning(setting: Setting, maths: Maths) -> bool:
    """Whether other words will give a bare name its shape."""
    words = [word for key in maths.keys for word in setting.words.get(key, [])]
    is_derived = any(
        w.name in (*OPTIMA, *CHANGES, "identity", "ones", "closest") or (w.name in ATTRIBUTES and w.slots)
        for w in words
    )
    is_drawn = any(
        w.name in ("sample", "example") or "from" in w.slots and w.name in chance.CHANCE_WORDS for w in words
    )
    return is_derived or is_drawn


def _defined(setting: Setting, logic: Logic, maths: Maths) -> Term:
    table, key = setting.table, maths.keys[0]
    ranges: list[Logic] = []
    while isinstance(logic, Quantified):
        ranges, logic = [*ranges, *logic.where], logic.body
    limits = [
        part.maths
        for part in ranges
        if isinstance(part, Stated) and part.maths.relations and set(part.maths.declared) & set(maths.arguments)
    ]
    whole = maths.part(1) if maths.relations[:2] == ["←", "="] else maths
    old, is_entry = table.get(key), key[-1] in "_^" and not maths.is_call
    with setting.hiding(
        k
        for k in maths.arguments
        if k in "ijkt" or (maths.is_call and k in maths.left.parts[1].letters and k.islower() and k != "z")
    ):
        for limit in limits if maths.is_call else ():
            with suppress(*UNREADABLE):
                introduced(setting, limit)
        declaration = formulas.define(whole.formula, table, where=limits[0].formula if limits and is_entry else None)
    setting.remember(whole, declaration)
    setting.declared.pop(whole.subject, None)
    if key[-1] not in "_^":
        setting.declared = {n: found for n, found in setting.declared.items() if all(t.key != key for t in found)}
    ties = [
        fact
        for fact in declaration.facts
        if fact.op == "eq" and fact.args[0] is old and old.sort in (fact.args[1].sort, REAL)
    ]
    for tie in ties:
        setting.specialise(*tie.args)
    if maths.is_call and len(maths.left.parts[1].letters) == 1:
        _restrict(
            setting,
            key,
            [m for m in limits if m.declared == maths.left.parts[1].letters],
            [part for part in ranges if isinstance(part, Said) and part.word.name == "place"],
        )
    return And(*(fact for fact in declaration.facts if fact not in ties))


def _restrict(setting: Setting, key: str, limits: list[Maths], places: list[Said]) -> None:
    """In "f(x) = −log x for x > 0", the range of the argument is the domain of f."""
    f = setting.table.get(key)
    if f is None:
        return
    for place in places:
        if (home := referents.collection(setting, place.subject)).op != "universe":
            setting.table.domains[f] = home
    for limit in limits if f.sort.kind == "function" else ():
        local = setting.copy()
        local.table.forget(limit.declared[0])
        declaration = referents.declare(local, limit, f.sort.parts[0])
        for point in (thing.term for thing in local.declared[limit.subject][:1]):
            if declaration.facts and point.sort == f.sort.parts[0]:
                setting.table.domains[f] = SetOf(point, And(*declaration.facts))


def _give_up(setting: Setting, premise: Premise, premises: tuple[Premise, ...], reason: str) -> None:
    later = premises[premises.index(premise) + 1 :]
    is_stale = not premise.is_formal and any(
        p.kind in ("declare", "define")
        and p.unit != premise.unit
        and {*map(stem, p.keys)} & {*map(stem, premise.logic.letters)}
        for p in later
    )
    inside = core(premise.logic)
    is_formula = isinstance(inside, Stated)
    defined = {key for other in premises if other.kind == "define" for key in other.keys}
    is_name = (
        isinstance(inside, Said)
        and inside.word.name == "?"
        and (inside.determiner == "the" or inside.word.written[:1].isupper())
    )
    if is_name and premise.keys and defined >= {*premise.keys}:
        return  # It is only the name of what a formula defines.
    cause = (
        f"{'the definition' if premise.kind == 'define' else 'the hypothesis'} {inside} is not read: {reason}"
        if is_formula
        else reason
    )
    is_slight = is_stale or (
        isinstance(inside, Said) and inside.word.name == "?" and inside.determiner == "the" and not premise.is_formal
    )
    # To drop a hypothesis in known words cannot help a proof. An unknown word may change what the others mean.
    is_strange = premise.is_formal and not is_formula and not (isinstance(inside, Said) and _is_known(inside))
    weight = Weight.MEANING if is_strange else Weight.NARRATION if is_slight else Weight.HYPOTHESIS
    if premise.kind == "declare" and premise.maths and not premise.maths.is_bound and not is_stale:
        # Its letters could be matrices or complex numbers.
        setting.guesses.append((Doubt(Weight.READING, cause, premise.logic.span), premise.keys))
    keys = () if premise.is_formal and not is_formula else premise.keys
    setting.doubts.append((Doubt(weight, cause, premise.logic.span, premise.keys), keys))


def _is_known(said: Said) -> bool:
    words = Phrase(words=(said.word, *said.subject.words)).all_words()
    return not any(
        word.name == UNKNOWN
        or word.name in chance.CHANCE_WORDS
        or word.name.endswith(("norm", "product", "eigenvalue"))
        for word in words
    )


def _read_if_it_fits(setting: Setting, premise: Premise) -> None:
    """A premise that may be in force must leave every letter as it is."""
    local = setting.copy()
    local.premise, local.readings, local.table.allows_reuse = premise, [], False
    maths = premise.maths
    is_statement = not maths or (
        maths.relations and maths.formula.kind not in ("signature", "draw") and not maths.is_listing
    )
    with suppress(*UNREADABLE), local.hiding(premise.indices):
        term = statement(local, premise.logic, False) if is_statement else TRUE
        for index, where in dict.fromkeys(pair for reading in local.readings for pair in reading.indices):
            term = ForAll(index, term, where=where) if index in term.free else term
        setting.premise = premise
        setting.assume(term)
