"""The update rule of gradient descent, where the notes only name the method."""

from __future__ import annotations

from ...language.build import ForAll, grad, project
from ...language.sorts import INTEGER, REAL, function, sequence
from ...language.terms import Eq, symbol
from ..assertion import Weight
from ..discourse.nodes import Premise, Strength
from ..english.logic import Said, core
from ..english.maths import Maths
from ..formulas import hints
from .setting import UNREADABLE, Setting


def supply_descent(setting: Setting, premise: Premise, premises: tuple[Premise, ...]) -> None:
    """Give gradient descent its update rule, where a statement names it and does not write it out."""
    table, setting.premise = setting.table, premise
    keys = [key[:-1] for key in table.hints if key.endswith(("_?", "_=", "^?")) and hints.initial(key) in hints.POINTS]
    keys = list(dict.fromkeys(keys))
    if any(table.get(key) in table.dependent for key in keys) or not keys:
        return
    terms = [entry.term for entry in table.entries.values() if entry.term.op in ("symbol", "named")]
    functions = [
        t
        for t in terms
        if t.sort.kind == "function" and t.sort.parts[0].kind == "vector" and t.sort == function(t.sort.parts[0])
    ]
    sets, is_projected = [term for term in terms if term.sort.kind == "set"], "projected descent" in premise.words
    said = [
        inside for p in reversed(premises) if p.strength is Strength.FIRM and isinstance(inside := core(p.logic), Said)
    ]
    steps = [
        maths.subject
        for s in said
        if s.word.name == "scale" and "radius" not in s.word.written
        for maths in s.subject.symbols
    ]
    steps += [
        Maths.supplied(key + "t" * (key[-1] == "_")).left for key in ("η", "α", "γ", "η_", "α_", "γ_") if key in table
    ]
    if len(keys) != 1 or len(functions) != 1 or not steps or (is_projected and len(sets) != 1):
        return setting.doubt(Weight.HYPOTHESIS, "we cannot tell which update rule gradient descent has here")
    (f,), (key,), t = functions, keys, symbol("t", INTEGER)
    try:
        with setting.hiding(["t"]):
            is_varying = steps[0].kind == "name" and any(index.letters for index in steps[0].indices)
            step = setting.value(Maths.supplied(steps[0].key + "t").left if is_varying else steps[0], REAL)
    except UNREADABLE as error:
        return setting.doubt(Weight.HYPOTHESIS, f"the step size of gradient descent is not read: {error}")
    old = table.get(key)
    x = old if old is not None and old.op == "symbol" else table.declare(key, f.sort.parts[0], certain=False)
    if x.sort != sequence(f.sort.parts[0]) or not step.sort.is_scalar:
        return setting.doubt(Weight.HYPOTHESIS, "we cannot tell which update rule gradient descent has here")
    first, moved = hints.origin(table, key), x(t) - step * grad(f, x(t))
    rule = ForAll(t, Eq(x(t + 1), project(sets[0], moved) if is_projected else moved), where=t >= first)
    table.bind(key, x, first=first, certain=False)
    table.dependent[x] = rule
    setting.assume(rule)
