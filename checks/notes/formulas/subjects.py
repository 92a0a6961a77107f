"""The things that a declaration is about: single letters, and families with their range of indices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...language.build import TRUE, ForAll, conjuncts
from ...language.sorts import INTEGER, Sort, sequence
from ...language.terms import Term, number, symbol
from . import hints
from .binders import bounds
from .context import Context
from .ellipses import pattern
from .names import known, range_of
from .syntax import NOTHING, Node, Unread, bound_names, head, is_letter, items, name, spelled
from .table import Declaration


@dataclass(frozen=True)
class Subject:
    node: Node
    """The letter, or a family's entry at `index`."""
    index: Node = NOTHING
    first: Node = NOTHING
    last: Node = NOTHING
    condition: Node = NOTHING
    """The `t ≥ 0` of `(r_t)_{t ≥ 0}`."""


def subjects(context: Context, side: Node) -> list[Subject]:
    """Read `x, y`, `f_1, …, f_m, g`, `(x_1, y_1), …, (x_m, y_m)`, `x_t` or `(r_t)_{t ≥ 0}`."""
    entries, found = list(items(side)), []
    while entries:
        dots = next((position for position, entry in enumerate(entries) if entry.kind == "dots"), 0)
        if dots and _stems(entries[0]) == _stems(entries[dots - 1]):
            ends = entries[dots + 1 :] and _stems(entries[dots + 1]) == _stems(entries[0])
            rule = pattern(entries[: dots + 1 + bool(ends)])
            found += [Subject(part, rule.index, rule.first, rule.last) for part in _members(rule.entry)]
            del entries[: dots + 1 + bool(ends)]
        else:
            found += _written_once(context, entries.pop(0))
    return found


def _stems(node: Node) -> list[str]:
    return [(head(part) or part).text for part in items(node.parts[0] if node.kind == "group" else node)]


def _members(node: Node) -> list[Node]:
    if node.kind == "group":
        return [member for part in items(node.parts[0]) for member in _members(part)]
    if node.kind == "power" and node.parts[0].kind == "name" and node.parts[0].parts[1] == NOTHING:
        return [replace(node.parts[0], parts=(node.parts[0].parts[0], node.parts[1]))]
    if node.kind != "name":
        raise Unread(f"{spelled(node) or 'this'} is not a letter that could be introduced")
    return [node]


def _written_once(context: Context, node: Node) -> list[Subject]:
    last = NOTHING
    if node.kind == "power" and node.parts[0].kind == "entry":
        node, last = node.parts
    if node.kind == "entry" and bound_names(node.parts[1]):
        group, binder = node.parts
        index = bound_names(binder)[0]
        if binder.kind == "chain" and binder.parts[1].text == "=" and binder.parts[2].kind != "list":
            return [
                Subject(part, index, binder.parts[2], NOTHING if last.kind == "infinity" else last)
                for part in _members(group)
            ]
        return [
            Subject(part, index, condition=binder if binder.kind == "chain" else NOTHING) for part in _members(group)
        ]
    return [Subject(part, _running_index(context, part)) for part in _members(node)]


def _running_index(context: Context, node: Node) -> Node:
    """The t of `η_t > 0`, which speaks of every t unless both t and the family are already fixed."""
    letters = [part for index in node.indices for part in index.walk() if is_letter(part)]
    if len(letters) != 1 or letters[0].text not in "ijklst" + "n" * (known(context, name("n")) is None):
        return NOTHING
    return NOTHING if letters[0].key in context.table and node.key in context.table else letters[0]


def ends(context: Context, subject: Subject) -> tuple[Term | None, Term | None]:
    if subject.condition != NOTHING:
        return stated_ends(context, subject.index, subject.condition)
    first, last = (None if end == NOTHING else context.integer(end) for end in (subject.first, subject.last))
    if last is not None and first is not None:
        context.presuppose(last >= first)
        for count in last.free:
            context.table.bind(count.data, count)
    return first, last


def stated_ends(context: Context, index: Node, condition: Node) -> tuple[Term | None, Term | None]:
    """The ends of `t ≥ 0`, `t ∈ [T]` or `t = 1, …, T`."""
    variable = symbol(index.key, INTEGER)
    with context.binding(index.key, variable):
        facts = conjuncts(context.term(condition))
    if any(all(end is None for end in bounds(fact, variable)) for fact in facts):
        raise Unread(f"the range of {index.text} is not understood")
    return limits_of(facts, variable)


def limits_of(conditions: Sequence[Term], index: Term) -> tuple[Term | None, Term | None]:
    """The first lower and the first upper bound that the conditions put on an index."""
    found = [bounds(condition, index) for condition in conditions]
    first = next((low for low, _ in found if low is not None), None)
    return first, next((high for _, high in found if high is not None), None)


def introduce_subject(context: Context, subject: Subject, sort: Sort, certain: bool) -> None:
    """Enter a letter or a family in the table. One more entry of a known family leaves the family as it is."""
    table, node = context.table, subject.node
    if not node.indices:
        table.declare(node.key, sort, certain)
        return
    old = table.entries.get(node.key)
    is_same = old is not None and not old.parameters and old.term.sort == sequence(sort)
    numeral = number(node.indices[0].text) if node.indices[0].kind == "number" else None
    is_label = subject.index == NOTHING and any(is_letter(i) and i.text not in "ijklnstTNmK" for i in node.indices)
    clashes = numeral is not None and numeral.data > 1 and old is not None and not is_same and not old.guessed
    if is_label or clashes:
        table.declare(spelled(node), sort, certain)
        return
    if len(node.indices) > 1:
        table.declare(node.key, sequence(sort), certain)
        return
    first, last = ends(context, subject)
    if first is None and numeral is not None and numeral.data <= 1:
        first = numeral
    if is_same and old is not None and subject.first == NOTHING:
        is_earlier = first is not None and (old.first is None or first is number(0))
        first, last = first if is_earlier else old.first, old.last if last is None else last
    family = old.term if is_same and old is not None else table.declare(node.key, sort, certain)
    table.bind(
        node.key, family, first=first, last=last, certain=certain or (is_same and old is not None and old.certain)
    )


@contextmanager
def running(context: Context, subject: Subject) -> Iterator[Term | None]:
    """Bind a family's index while something is said of its entry."""
    if subject.index == NOTHING:
        yield None
        return
    index = symbol(subject.index.key, INTEGER)
    context.ranges.pop(index, None)
    with context.binding(subject.index.key, index):
        yield index


def range_where(context: Context, index: Term | None) -> Term:
    """The range that the families just read give an index."""
    if index is None:
        return TRUE
    first, last = context.ranges.pop(index, (None, None))
    return range_of(index, hints.origin(context.table) if first is None else first, last)


def about(
    context: Context, found: list[Subject], state: Callable[[Subject], Term], domain: Term | None = None
) -> Declaration:
    """Say the same of each subject, which is in the table by now."""
    terms, facts, ranges = [], [], []
    for subject in found:
        with running(context, subject) as index:
            terms.append(context.term(subject.node))
            fact = state(subject)
        limits = None if index is None else context.ranges.get(index)
        where = range_where(context, index)
        facts += conjuncts(fact) if index is None or fact is TRUE else [ForAll(index, fact, where)]
        ranges += [] if index is None else [(index, where)]
        entry = context.table.entries.get(subject.node.key)
        if entry and entry.first is None and limits is not None and subject.node.indices == (subject.index,):
            context.table.entries[subject.node.key] = replace(entry, first=limits[0], last=limits[1])
    if len(set(ranges)) > 1:
        context.doubts.append("families with different ranges are introduced together")
    index, where = ranges[0] if ranges else (None, TRUE)
    return Declaration(tuple(terms), tuple(facts), index, None if index is None else where, domain)


def current_sort(context: Context, node: Node) -> Sort | None:
    entry = context.table.entries.get(node.key)
    if entry is None or (node.indices and (entry.parameters or entry.term.sort.kind != "function")):
        return None
    return entry.term.sort.parts[1] if node.indices else entry.term.sort
