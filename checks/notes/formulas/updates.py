"""Update rules, and the first entries that start them. They are hypotheses about a sequence."""

from __future__ import annotations

from dataclasses import replace

from ...language.build import ForAll, named
from ...language.sorts import INTEGER, REAL, fits, sequence
from ...language.terms import Eq, Term, number, symbol
from . import hints
from .context import Context
from .linear import fitted, settled
from .names import guessed_sort, is_later, known, pointwise, range_of
from .relations import related
from .subjects import Subject, about, introduce_subject, stated_ends
from .syntax import NOTHING, Formula, Node, Unread, chain, head, is_letter, spelled
from .table import Declaration, Entry

_ONE_BACK = Node("signed", "-", (Node("number", "1"),))


def is_update(target: Node, right: Node) -> bool:
    """Whether an equation speaks of one entry of a sequence, or of an entry in terms of others."""
    if not all(map(is_letter, target.indices)):
        return True
    is_counted = bool(target.indices) and all(index.text in "ijklnst" for index in target.indices)
    return is_counted and target.key in (found.key for part in right.walk() if (found := head(part)))


def update(context: Context, target: Node, right: Node, where: Formula | None) -> Declaration:
    """x_{t+1} = …, for every t, or x_1 = …"""
    table, key = context.table, target.key
    old = table.entries.get(key)
    if old is not None and old.parameters:
        table.forget(key)
    letters = list(dict.fromkeys(part for index in target.indices for part in index.walk() if is_letter(part)))
    if not letters:
        start = _first_entry(context, target, right)
        return start if old is None else replace(start, facts=(*start.facts, *_later_entries(context, target, old)))
    if len(target.indices) == 2 and is_letter(target.indices[1]) and target.parts[1] == NOTHING:
        return _for_each_coordinate(context, target, right, where)
    if len(letters) > 1 or len(target.indices) > 1:
        raise Unread("an update rule is read only with one index, or with a time and then a coordinate")
    return _rule(context, target, letters[0], right, where)


def _later_entries(context: Context, start: Node, formula: Entry) -> list[Term]:
    """After a_k = 1/k², a_0 = 0 is an exception to the formula, which still gives the other entries."""
    family = context.table.get(start.key)
    if [p.sort for p in formula.parameters] != [INTEGER] or family is None or not family.sort.parts:
        return []
    entry = family.sort.parts[-1]
    if not (entry.is_scalar if formula.term.sort.is_scalar else fits(formula.term.sort, entry)):
        return []
    t, after = formula.parameters[0], _shifted(context.integer(start.indices[0]), 1)
    first = formula.first if formula.first is not None and is_later(formula.first, after) else after
    rule = ForAll(t, Eq(family[t], formula.term), range_of(t, first, formula.last))
    context.table.dependent[family] = rule
    return [rule]


def _for_each_coordinate(context: Context, target: Node, right: Node, where: Formula | None) -> Declaration:
    """w_{t+1,i} = … or w_{1,i} = …, for every i."""
    table, (time, coordinate) = context.table, target.indices
    if target.key not in table:
        table.declare(target.key, sequence(REAL), certain=False)
    counters = [part for part in time.walk() if is_letter(part)]
    i = symbol(coordinate.key, INTEGER)
    with context.binding(coordinate.key, i):
        if counters:
            is_about_time = where is not None and counters[0].key in where.letters
            found = _rule(context, target, counters[0], right, where if is_about_time else None)
        else:
            found = Declaration((context.term(target),), (related(context, target, Node("relation", "="), right),))
            table.entries[target.key] = replace(table.entries[target.key], first=context.integer(time))
    first, last = context.ranges.pop(i, (None, None))
    if where is not None and coordinate.key in where.letters:
        first, last = stated_ends(context, coordinate, chain(where))
    rule = ForAll(i, found.facts[0], range_of(i, number(1) if first is None else first, last))
    if counters:
        table.dependent[table.entries[target.key].term.free[0]] = rule
    return replace(found, facts=(rule,))


def _rule(context: Context, target: Node, counter: Node, right: Node, where: Formula | None) -> Declaration:
    table, key = context.table, target.key
    table.hints |= {key + "?": "family"}
    t = symbol(counter.key, INTEGER)
    with context.binding(counter.key, t):
        fact = settled(context, related(context, target, Node("relation", "="), right))
        entry = context.term(target)
    if key not in table.entries:
        raise Unread(f"{spelled(target)} is not an entry of a sequence")
    family = table.entries[key]
    back = int(any(_ONE_BACK in index.parts for part in right.walk() if part.kind == "name" for index in part.indices))
    stated_first, last = context.ranges.pop(t, (None, None))
    if where is not None:
        stated_first, last = stated_ends(context, counter, chain(where))
    start = family.first
    if start is None and key + "=" not in table.hints and (back or stated_first is not None):
        start = number(0) if stated_first is None else _shifted(stated_first, -back)
    start = hints.origin(table, key) if start is None else start
    first = _shifted(start, back)
    if stated_first is not None and (where is not None or is_later(stated_first, first)):
        first = stated_first
    table.entries[key] = Entry(family.term, certain=family.certain, first=start, last=last)
    rule = ForAll(t, fact, range_of(t, first, last))
    table.dependent[family.term.free[0]] = rule
    return Declaration((entry,), (rule,), t, range_of(t, first, last))


def _shifted(index: Term, steps: int) -> Term:
    return number(max(index.data + steps, 0)) if index.op == "number" else index


def _first_entry(context: Context, target: Node, right: Node) -> Declaration:
    value = pointwise(context, right)
    if value is number(0) or value.op in ("identity", "ones"):
        current = known(context, target)
        value = fitted(value, guessed_sort(context, target.key, None) if current is None else current.sort)
    value = settled(context, value)
    subject = Subject(target)
    introduce_subject(context, subject, REAL if value.sort == INTEGER else value.sort, certain=False)
    return about(context, [subject], lambda _: Eq(context.term(target), named(spelled(target), value)))
