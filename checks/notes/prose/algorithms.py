"""The update rule of an algorithm that the notes name but do not write out."""

from __future__ import annotations

from collections.abc import Iterable

from ...language.build import ForAll, grad, project
from ...language.sorts import INTEGER, REAL, function
from ...language.terms import Eq, Term, symbol
from ..formulas import hints
from .scope import Scope

_STEP_LETTERS = ("η", "α", "γ", "η_", "α_", "γ_")


def supply_descent(scope: Scope, letters: Iterable[str], projected: bool) -> None:
    """Let the one sequence among the letters that has no rule be that of gradient descent, if the rest is clear."""
    table = scope.table
    terms = [entry.term for entry in table.entries.values() if entry.term.op in ("symbol", "named")]
    functions = [t for t in terms if t.sort.kind == "function" and t.sort == function(t.sort.parts[0])]
    functions = [f for f in functions if f.sort.parts[0].kind == "vector"]
    keys = [key for key in letters if key[-1] in "_^" and hints.initial(key) in hints.POINTS]
    if len(keys) != 1 or table.get(keys[0]) in table.dependent:
        return
    sets = [term for term in terms if term.sort.kind == "set"]
    step = _step_size(scope)
    if len(functions) != 1 or step is None or (projected and len(sets) != 1):
        scope.doubt("we cannot tell which update rule gradient descent has here", keys)
        return
    (f,), (key,) = functions, keys
    x, t = table.declare(key, f.sort.parts[0], certain=False), symbol("t", INTEGER)
    first = hints.origin(table, key)
    moved = x(t) - (step if step.sort.is_scalar else step(t)) * grad(f, x(t))
    rule = ForAll(t, Eq(x(t + 1), project(sets[0], moved) if projected else moved), where=t >= first)
    table.bind(key, x, first=first, certain=False)
    table.dependent[x] = rule
    scope.introduced[key] = scope.block
    scope.assume(rule)


def _step_size(scope: Scope) -> Term | None:
    named = [thing.term for thing in scope.nouns.get("scale", []) if thing.index is None]
    usual = [
        scope.meaning(key) for key in _STEP_LETTERS if key in scope.table and not scope.table.entries[key].parameters
    ]
    return next((term for term in named + usual if term.sort in (REAL, INTEGER, function(INTEGER))), None)
