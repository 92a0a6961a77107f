"""The ways to read a formula: as a relation, a value, a function, a declaration or a definition.

Each raises `Unread` or `Malformed` and then leaves the table as it was.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...language.build import TRUE, conjuncts
from ...language.sorts import Sort, dimensions
from ...language.terms import Term
from . import hints, norms, operators  # noqa: F401 (two of them only register rules)
from .attempts import Solved, solve
from .context import Context, T
from .declarations import declared
from .definitions import defined
from .derivatives import as_function
from .linear import settled
from .names import pointwise, range_of
from .obstacles import obstacle
from .relations import related
from .samples import drawn
from .subjects import range_where
from .syntax import Formula, Link, Node, Unread, chain
from .table import Declaration, Reading, Table


def foresee(formulas: Iterable[Formula], table: Table) -> None:
    """Note how a passage uses its letters, so that `T ≥ 1` or a bare `f` gets the sort that later lines need."""
    chains = [chain(formula) for formula in formulas]
    hints.note(chains, table)
    table.recent = set()
    table.size_letters.update(hints.size_letters(chains))
    table.sides.update(side for whole in chains for side in whole.parts[::2])
    if not any(dimensions(entry.term.sort) for entry in table.entries.values()):
        table.dimension = hints.first_dimension(chains) or table.dimension


def relation(source: Link | Formula, table: Table) -> Reading:
    """One link, or all the links of a formula together."""
    if isinstance(source, Link):
        sides = (source.left, source.right)
        return _read(table, sides, lambda context: related(context, source.left, source.sign, source.right))
    if not source.links:
        raise Unread(obstacle(source.sides[0]) or "this is no relation")
    return _read(table, source.sides, lambda context: context.term(chain(source)))


def value(source: Formula | Node, table: Table, want: Sort | None = None) -> Reading:
    """A number, point, matrix, set or law. `want` steers the guess for undeclared letters."""
    node = _expression(source)
    if want is not None and want.kind == "set":
        return _read(table, [node], lambda context: context.term(Node("collection", "set", (node,)), want))
    return _read(table, [node], lambda context: pointwise(context, node, want))


def function(source: Formula | Node, table: Table, variable: str | None = None) -> Reading:
    """f, f + g, ℓ(·, z), w ↦ …, ∇f, or an expression in the letter `variable`."""
    node = _expression(source)
    return _read(table, [node], lambda context: as_function(context, node, variable))


def declare(formula: Formula, table: Table, sort: Sort | None = None, kind: str | None = None) -> Declaration:
    """Introduce letters. The words around them may give a `sort`, or a `kind` whose sizes are guessed: vector,
    matrix, function, set, distribution or sample."""
    if formula.kind in ("chain", "draw") and formula.links[0].relation in ("=", "≔", "≕", "←", ":"):
        return define(formula, table)
    if formula.kind == "draw":
        return _declared(table, formula.sides, lambda context: drawn(context, formula.sides[0], formula.sides[-1]))
    if [link.relation for link in formula.links] == ["∈", "="]:
        define(formula.links[1], table)
        return declare(Formula(formula.sides[:2], formula.links[:1], formula.start, formula.end), table, sort, kind)
    return _declared(table, formula.sides, lambda context: declared(context, formula, sort, kind))


def define(formula: Formula | Link, table: Table, where: Formula | None = None) -> Declaration:
    """Give the left side of the first link its meaning. `where` is the range of an update rule's index."""
    if isinstance(formula, Link):
        formula = Formula((formula.left, formula.right), (formula,), formula.left.start, formula.end)
    whole = formula
    try:
        return _declared(table, whole.sides[:2], lambda context: defined(context, whole, where))
    except Unread:
        # In a = b = c, the last side defines a as well as the one that we cannot read.
        if [link.relation for link in whole.links[1:]] != ["="] or whole.links[0].relation == "≕":
            raise
        return define(replace(whole.links[0], right=whole.sides[2]), table, where)


def _expression(source: Formula | Node) -> Node:
    if isinstance(source, Formula) and source.links:
        raise Unread("a relation stands where an expression is wanted")
    return source.sides[0] if isinstance(source, Formula) else source


def _solved(table: Table, nodes: Iterable[Node], job: Callable[[Context], T], introducing: bool = False) -> Solved[T]:
    """Solve with the formula's own uses of its letters as hints, which count for this formula alone."""
    nodes, before = list(nodes), table.hints
    table.hints = dict(before)
    try:
        hints.note(nodes, table)
        table.hints = before | {key: hint for key, hint in table.hints.items() if hint != "point" or key not in before}
        table.hints |= {key: hint for key, hint in before.items() if key.endswith("=")}
        return solve(table, nodes, job, introducing)
    finally:
        table.hints = before


def _undeclared(table: Table, terms: Iterable[Term]) -> tuple[Term, ...]:
    guessed = {entry.term.free[0] for entry in table.entries.values() if entry.guessed}
    return tuple(dict.fromkeys(free for term in terms for free in term.free if free in guessed))


def _read(table: Table, nodes: Iterable[Node], job: Callable[[Context], Term]) -> Reading:
    nodes, usual = list(nodes), table.dimension
    shapes = [term.sort for node in nodes for key in node.letters if (term := table.get(key)) is not None]
    sizes = [size for sort in shapes for size in dimensions(sort)]
    # A new letter most likely lives in the space of the letters beside it.
    table.dimension = usual if usual in sizes or not sizes else sizes[-1]
    try:
        solved = _solved(table, nodes, lambda context: settled(context, job(context)))
    finally:
        table.dimension = usual
    term, context = solved.result, solved.context
    undeclared = _undeclared(table, [term])
    ranges = {index: range_of(index, *ends) for index, ends in context.ranges.items() if index in term.free}
    running = [index for index in undeclared if index in ranges and index.data.islower() and index.data != "m"]
    indices = tuple((index, range_where(context, index)) for index in running)
    conditions = _conditions(context, [where for index, where in ranges.items() if index not in running])
    doubts = tuple(dict.fromkeys(context.doubts))
    return Reading(term, solved.alternatives, undeclared, indices, conditions, doubts, context.is_afresh)


def _conditions(context: Context, more: list[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(part for whole in context.conditions + more for part in conjuncts(whole)))


def _declared(table: Table, nodes: Iterable[Node], job: Callable[[Context], Declaration]) -> Declaration:
    def finished(context: Context) -> Declaration:
        found = job(context)
        return replace(found, facts=tuple(settled(context, fact) for fact in found.facts if fact is not TRUE))

    solved = _solved(table, nodes, finished, introducing=True)
    found, context = solved.result, solved.context
    doubts = context.doubts + ["the formula can be read in more than one way"] * bool(solved.alternatives)
    facts = tuple(dict.fromkeys(found.facts + _conditions(context, [])))
    undeclared = _undeclared(table, found.subjects + found.facts)
    return replace(found, facts=facts, undeclared=undeclared, doubts=tuple(dict.fromkeys(doubts)))
