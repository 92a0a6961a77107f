"""Equations that say what a name means: abbreviations, minimisers, update rules and samples."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace

from ...language.build import TRUE, ForAll, Lambda, argmin, named, replaced
from ...language.sorts import INTEGER, REAL, Sort, fits, sequence, vector
from ...language.substitution import fresh
from ...language.terms import Eq, Term, number, symbol
from ...language.vocabulary import Minimizer
from . import hints
from .binders import objective, passed_as, variable_sort
from .chance import written_out
from .context import Context
from .conventions import size
from .declarations import about, chain, declared, drawn
from .derivatives import expect_functions
from .ellipses import swapped
from .linear import fitted, settled
from .names import argument_sorts, guessed_sort, known, pointwise, range_of
from .sets import is_optimum, related
from .subjects import Subject, ends, introduce_subject, stated_ends, subjects
from .syntax import NOTHING, Formula, Node, Unread, bare, head, is_letter, items, name, spelled
from .table import Declaration, Entry


def defined(context: Context, formula: Formula, where: Formula | None) -> Declaration:
    if not formula.links or formula.links[0].relation not in ("=", "≔", "≕", "←", ":"):
        raise Unread("a definition is read only as an equation")
    left, right = formula.sides[:2][:: -1 if formula.links[0].relation == "≕" else 1]
    target = head(left)
    if target is None:
        raise Unread("the left side is not a name that could be defined")
    if target.key in context.table and target.key not in context.table.entries:
        raise Unread("a derivative cannot be defined")
    if _is_tuple(right):
        return _sample(context, formula, target, right)
    if left.kind != "call" and target.indices and _is_update(context, target, right):
        return _update(context, target, right, where)
    if target.key in right.letters and not target.indices:
        raise Unread(f"{target.text} is given in terms of itself")
    arguments = items(left.parts[1].parts[0]) if left.kind == "call" else ()
    if len(arguments) == 1 and arguments[0].kind == "name" and arguments[0].indices and target.key not in context.table:
        letter = name(arguments[0].text + "′")
        right, arguments = swapped(right, arguments[0], letter), (letter,)
    if not all(is_letter(argument) or argument.kind in ("hole", "group") for argument in arguments):
        raise Unread("a function is defined only at plain letters")
    if len(formula.sides) == 3 and right.kind == "call" and is_optimum(formula.sides[2]):
        defined(context, Formula(formula.sides[1:], formula.links[1:], right.start, formula.end), where)
    is_attained = right.kind == "big" and right.text in ("min", "max", "argmin", "argmax")
    if is_attained and not arguments and not target.indices and (found := _optimum(context, target, right)):
        return found
    letters = [p for a in arguments if a.kind != "hole" for p in items(a.parts[0] if a.kind == "group" else a)]
    result = _abbreviation(context, target, letters, right)
    if len(letters) != len(arguments) and target.key in context.table.entries:
        context.table.entries[target.key] = replace(context.table.entries[target.key], certain=False)
    return result


def _is_update(context: Context, target: Node, right: Node) -> bool:
    counts = all(index.text in "ijklnst" for index in target.indices)
    return (
        not all(map(is_letter, target.indices))
        or (counts and target.key in right.letters)
        or (counts and any(head(part) and head(part).key == target.key for part in right.walk()))
    )


def _optimum(context: Context, target: Node, right: Node) -> Declaration | None:
    """ŵ = argmin …, or f* = min …, which says that a minimiser exists."""
    table = context.table
    if not right.text.startswith("arg") and (
        right.parts[0].kind == "list" or context.term(right).args[0].sort.parts[0] == INTEGER
    ):
        return None
    f, over = objective(context, replace(right, text="arg" + right.text[-3:]))
    f, sort = settled(context, f), f.sort.parts[0]
    if right.text.startswith("arg"):
        point = table.declare(target.key, sort, certain=False)
        result = Declaration((point,))
    else:
        point = fresh("x°", sort, f, *(entry.term for entry in table.entries.values()))
        value = f(point) if right.text == "min" else -f(point)
        result = _entered(context, target.key, named(target.text, value), ())
    table.dependent[point] = argmin(f, over)
    return replace(result, facts=(*result.facts, Minimizer(point, f, on=over)))


def _parameter(context: Context, letter: Node, body: Node, declared_sort: Sort | None, is_index: bool) -> Term:
    old = known(context, letter)
    if not is_letter(letter):
        raise Unread("a function is defined only at plain letters")
    if (
        old is not None
        and old.op == "symbol"
        and (is_index or not old.sort.is_linear)
        and declared_sort in (None, old.sort)
    ):
        if old.sort == INTEGER or letter.text not in "ijkt" or not is_index:
            return old
    table, initial = context.table, hints.initial(letter.text)
    if declared_sort is not None:
        sort = declared_sort
    elif initial in "SD" and passed_as(context, letter, body) is None:
        sort = hints.of_kind(table, letter.key, "sample" if initial == "S" else "distribution")
    elif is_index and letter.text in "ijklmnstTNK":
        sort = INTEGER
    elif initial == "z" and any(part.kind == "list" and letter in part.parts[1:] for part in body.walk()):
        sort = passed_as(context, letter, body) or hints.example(table)
    elif initial in "hw" and any(part.kind == "list" and letter == part.parts[0] for part in body.walk()):
        sort = passed_as(context, letter, body) or hints.hypothesis(table)
    elif table.hints.get(letter.key) == "integer" and letter.text in "mnNT":
        sort = INTEGER
    else:
        sort = variable_sort(context, letter, body)
    return symbol(letter.key, sort) if is_index else context.variable(letter.key, sort, body)


def _abbreviation(context: Context, target: Node, arguments: list[Node], right: Node) -> Declaration:
    table = context.table
    old = table.entries.get(target.key)
    stated = (
        argument_sorts(old.term, 9)[: len(arguments)] if old and old.term.op == "symbol" and not target.indices else []
    )
    if len(stated) != len(arguments) or not context.choose(("signature", target.key), (True, False)):
        stated = []
    with ExitStack() as stack:
        parameters, variables = [], []
        for letter in target.indices:
            if not _is_label(context, letter, right):
                parameters.append(_parameter(context, letter, right, None, is_index=True))
                stack.enter_context(context.binding(letter.key, parameters[-1]))
        for position, letter in enumerate(arguments):
            variables.append(_parameter(context, letter, right, stated[position] if stated else None, is_index=False))
            stack.enter_context(context.binding(letter.key, variables[-1]))
        want = old.term.sort if old and not arguments and not old.parameters else None
        want = (
            want.parts[1] if want and target.indices and want.kind == "function" else None if target.indices else want
        )
        if not arguments and right.kind == "add" and hints.initial(target.text) in "fghFφψ":
            if all(part.kind != "call" for part in right.walk()) and table.hints.get(target.key) != "vector":
                expect_functions(context, right)
        value = pointwise(context, right, want)
        value = (
            fitted(value, want or guessed_sort(context, target.key, None))
            if value is number(0) and not arguments
            else value
        )
    value = written_out(context, settled(context, value), [v for v in parameters + variables if not v.sort.is_linear])
    if any(v.sort.kind == "function" and v not in value.free for v in variables):
        raise Unread(f"the definition of {target.text} does not show how it depends on its argument")
    for variable in variables:
        value = Lambda(variable, value)
    if len(parameters) == len(target.indices) and all(p in value.free or p.sort == INTEGER for p in parameters):
        if parameters:
            return _entered(context, target.key, value, tuple(parameters), spelled(target))
    return _entered(context, spelled(target), named(spelled(target), value), ())


def _is_label(context: Context, letter: Node, right: Node) -> bool:
    """Whether a subscript only tells names apart, as the r of `w_r` does when nothing mentions r."""
    if not is_letter(letter):
        return True
    is_used = letter.key in right.letters or known(context, letter) is not None
    return not is_used and letter.text not in "ijkt"


def _entered(context: Context, key: str, value: Term, parameters: tuple[Term, ...], title: str = "") -> Declaration:
    """Bind a name. If it was a symbol until now, what was said of that symbol is said of the value."""
    table = context.table
    old, whole = table.entries.get(key), value
    for parameter in reversed(parameters):
        whole = Lambda(parameter, whole)
    facts: tuple[Term, ...] = ()
    if old and old.term.op == "symbol" and not old.parameters and old.term not in (*whole.free, *table.sizes):
        if fits(whole.sort, old.term.sort) or (whole.sort, old.term.sort) == (REAL, INTEGER):
            facts = (Eq(old.term, whole if whole.op == "named" else named(old.term.data, whole)),)
            table.forget(key)
    first, last = context.ranges.pop(parameters[0], (None, None)) if parameters else (None, None)
    if first is None and parameters and parameters[0].sort == INTEGER:
        first = hints.origin(table, key) if old is None or old.first is None else old.first
    certain = not any(entry.term in value.free and not entry.certain for entry in table.entries.values())
    table.bind(key, value, parameters, first, last, certain)
    return Declaration((named(title, value) if title else value,), facts)


def _update(context: Context, target: Node, right: Node, where: Formula | None) -> Declaration:
    """x_{t+1} = …, for every t, or x_1 = …"""
    table, key = context.table, target.key
    old = table.entries.get(key)
    if old is not None and old.parameters:
        table.forget(key)
    letters = list(dict.fromkeys(part for index in target.indices for part in index.walk() if is_letter(part)))
    if not letters:
        return _first_entry(context, target, right)
    if len(letters) > 1 or len(target.indices) > 1:
        raise Unread("an update rule is read only with one index")
    table.hints |= {key + "?": "family"}
    t = symbol(letters[0].key, INTEGER)
    with context.binding(letters[0].key, t):
        fact = settled(context, related(context, target, Node("relation", "="), right))
        entry = context.term(target)
    if key not in table.entries:
        raise Unread(f"{spelled(target)} is not an entry of a sequence")
    family = table.entries[key]
    start = hints.origin(table, key) if family.first is None else family.first
    known_first, last = context.ranges.pop(t, (None, None))
    looks_back = any(
        part == Node("signed", "-", (Node("number", "1"),))
        for n in right.walk()
        if n.kind == "name"
        for i in n.indices
        for part in i.parts
    )
    if looks_back and family.first is None and key + "=" not in table.hints:
        start = number(0)
    first = number(start.data + looks_back) if start.op == "number" else start
    if known_first is not None and known_first.op == first.op == "number" and known_first.data > first.data:
        first = known_first
    if where is not None:
        stated_first, last = stated_ends(context, letters[0], chain(where))
        first = first if stated_first is None else stated_first
        start = first if family.first is None and key + "=" not in table.hints and not looks_back else start
    table.entries[key] = Entry(family.term, certain=family.certain, first=start, last=last)
    rule = ForAll(t, fact, range_of(t, first, last))
    table.dependent[family.term.free[0]] = rule
    return Declaration((entry,), (rule,), t, range_of(t, first, last))


def _first_entry(context: Context, target: Node, right: Node) -> Declaration:
    value = pointwise(context, right)
    if value is number(0) or value.op in ("identity", "ones"):
        current = known(context, target)
        value = fitted(value, guessed_sort(context, target.key, None) if current is None else current.sort)
    value = settled(context, value)
    subject = Subject(target)
    introduce_subject(context, subject, REAL if value.sort == INTEGER else value.sort, certain=False)
    return about(context, [subject], lambda _: Eq(context.term(target), named(spelled(target), value)))


def _is_tuple(node: Node) -> bool:
    if node.kind == "power":
        node = node.parts[0]
    if node.kind == "entry":
        return node.parts[1].kind == "chain"
    entries = items(node.parts[0]) if node.kind == "group" else ()
    return any(entry.kind == "dots" for entry in entries) and any(
        part.kind == "name" and part.indices for part in entries[0].walk()
    )


def _sample(context: Context, formula: Formula, target: Node, right: Node) -> Declaration:
    """S = (z_1, …, z_m), perhaps followed by ∼ Dᵐ or ∈ Zᵐ, or the same with one entry replaced."""
    table = context.table
    listing = right.parts[0] if right.kind == "group" else right
    if right.kind == "group" and (changed := _with_replacement(context, items(listing))) is not None:
        value, parameters = changed
        parameters = tuple(p for p in parameters if p.data in target.letters)
        if len(parameters) == len(target.indices) and parameters:
            return _entered(context, target.key, value, parameters, spelled(target))
        return _entered(context, spelled(target), named(spelled(target), value), ())
    found = subjects(context, listing)
    first, last = ends(context, found[0])
    if last is None or first is not number(1) or any(subject.index == NOTHING for subject in found):
        raise Unread("a sample is read only from 1 to a stated last index")
    tail = formula.links[1] if formula.links[1:] else None
    if found[0].node.text == target.text.lower() == target.text or hints.initial(target.text) == found[0].node.text:
        return Declaration((table.declare(target.key, vector(size(found[0].last))),))
    facts: tuple[Term, ...] = ()
    if tail and tail.relation == "∈" and tail.right.kind == "power":
        link = replace(tail, left=listing, right=bare(tail.right.parts[0]))
        facts = declared(context, Formula((link.left, link.right), (link,), 0, 0), None, None).facts
    entries = table.entries.get(found[0].node.key)
    if len(found) == 1 and entries is not None and not entries.parameters:
        sample = entries.term
    else:
        entry = (
            hints.example(table)
            if len(found) > 1 or hints.initial(found[0].node.text) == "z"
            else guessed_sort(context, found[0].node.key, None)
        )
        sample = symbol(spelled(target), sequence(entry))
    table.bind(spelled(target), sample, certain=False)
    table.sizes[sample.free[-1]] = last
    if len(found) == 1 or "z_" not in table:
        table.bind(found[0].node.key if len(found) == 1 else "z_", sample, first=first, last=last, certain=False)
    for subject in found if len(found) > 1 else ():
        if subject.node.key not in table:
            introduce_subject(context, subject, guessed_sort(context, subject.node.key, None), certain=False)
    if tail and tail.relation == "∼":
        drawn(context, listing, tail.right.parts[0] if tail.right.kind == "power" else tail.right)
    return Declaration((sample,), tuple(fact for fact in facts if fact is not TRUE))


def _with_replacement(context: Context, entries: tuple[Node, ...]) -> tuple[Term, tuple[Term, ...]] | None:
    """(z_1, …, z_{i-1}, z′, z_{i+1}, …, z_m)."""
    stems = [entry.key for entry in entries if entry.kind == "name"]
    usual = max(stems, key=stems.count, default=None)
    odd = [position for position, entry in enumerate(entries) if entry.kind == "name" and entry.key != usual]
    if usual is None or len(odd) != 1:
        return None
    place, new = odd[0], entries[odd[0]]
    beside = [entries[n] for n in (place - 1, place + 1) if 0 <= n < len(entries) and entries[n].kind == "name"]
    letters = [part for entry in (new, *beside) for index in entry.indices for part in index.walk() if is_letter(part)]
    family = context.table.entries.get(usual)
    if family is None or (not letters and place):
        raise Unread("we cannot tell which entry of which sample is replaced")
    index = number(1) if place == 0 else context.integer(letters[0])
    context.ranges[index] = (family.first, family.last)
    value = replaced(family.term, index, context.term(new, family.term.sort.parts[1]))
    return value, (index,) if index.op == "symbol" else ()
