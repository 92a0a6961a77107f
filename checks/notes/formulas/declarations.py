"""Formulas that introduce letters: memberships, inclusions, bounds and ranges."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from ...language.build import TRUE, In, argmin, conjuncts
from ...language.sorts import INTEGER, REAL, Sort, function
from ...language.terms import Term, symbol
from . import hints
from .binders import bounds, objective
from .classes import is_class
from .context import Context
from .names import guessed_sort
from .relations import inclusion, is_optimum, related, subdifferential
from .sets import collection
from .signatures import argument_set, factors_of, signature
from .subjects import Subject, about, current_sort, introduce_subject, running, subjects
from .syntax import NOTHING, Formula, Link, Node, Unread, bare, chain, is_letter, items
from .table import Declaration


def declared(context: Context, formula: Formula, sort: Sort | None, kind: str | None) -> Declaration:
    links = formula.links
    match formula.kind:
        case "term" | "list":
            return _plain(context, formula.sides[0], sort, kind)
        case "membership" | "range":
            return members(context, links, sort)
        case "subset":
            return _subsets(context, links[0])
        case "signature":
            return signature(context, *formula.sides[:3])
    return _bounded(context, formula, sort, kind)


def _plain(context: Context, side: Node, sort: Sort | None, kind: str | None) -> Declaration:
    is_bracketed = side.kind == "group" and any(entry.kind == "dots" for entry in items(side.parts[0]))
    found = subjects(context, side.parts[0] if is_bracketed else side)
    for subject in found:
        key, current = subject.node.key, current_sort(context, subject.node)
        if sort is not None:
            introduce_subject(context, subject, sort, certain=True)
        elif current is not None and kind in (None, current.kind):
            introduce_subject(context, subject, current, context.table.entries[key].certain)
        else:
            guess = hints.of_kind(context.table, key, kind) if kind else guessed_sort(context, key, None)
            introduce_subject(context, subject, guess, certain=False)
    return about(context, found, lambda _: TRUE)


def members(context: Context, links: tuple[Link, ...], sort: Sort | None) -> Declaration:
    """x, y ∈ C ⊆ ℝᵈ, g_t ∈ ∂f(x_t), x* ∈ argmin …, or t = 0, 1, …"""
    table, link = context.table, links[0]
    if [later.relation for later in links[1:]] not in ([], ["⊆"]):
        raise Unread("only ⊆ is read after a membership")
    inherited = _subsets(context, links[1]).facts if links[1:] else ()
    home = Node("group", "{}", (link.right,)) if link.relation == "=" else link.right
    found = subjects(context, link.left)
    with running(context, found[0]):
        member, domain = _member_sort(context, found[0].node, home, sort)
    if sort == INTEGER or (link.relation == "=" and all(entry.kind == "number" for entry in items(link.right))):
        member = INTEGER
    parts = _components(context, link.left, home)
    for position, subject in enumerate(found):
        if member.kind == "function" and home.kind == "power":
            table.sizes[symbol(subject.node.key, member)] = context.integer(home.parts[1])
        certain = domain is not None and table.is_certain(home.letters)
        introduce_subject(context, subject, parts[position].sort.parts[0] if parts else member, certain)

    def state(subject: Subject) -> Term:
        if parts:
            return In(context.term(subject.node), parts[found.index(subject)])
        return related(context, subject.node, Node("relation", "∈"), home)

    result = about(context, found, state, domain)
    for letter, fact in product(result.subjects, result.facts):
        if letter.op == "symbol" and letter.sort == INTEGER and (last := bounds(fact, letter)[1]) is not None:
            table.bind(letter.data, letter, last=last)
        if domain is None and letter.free and letter.sort.is_linear:
            is_minimiser = fact.data == "Minimizer" and fact.args[0] is letter and letter.op == "symbol"
            table.dependent[letter.free[0]] = argmin(*fact.args[1:]) if is_minimiser else fact
    return replace(result, facts=(*inherited, *result.facts))


def _member_sort(context: Context, subject: Node, home: Node, sort: Sort | None) -> tuple[Sort, Term | None]:
    """What a set holds, and the set itself unless it is an argmin, a subdifferential or a class."""
    if is_optimum(bare(home)):
        return objective(context, bare(home))[0].sort.parts[0], None
    if (slope := subdifferential(context, home)) is not None:
        return slope[1].sort, None
    if is_class(context, subject, home):
        spaces = [part for part in home.walk() if part.kind == "power" and part.parts[0].text in ("ℝ", "𝐑")]
        if spaces:
            return function(collection(context, spaces[0]).sort.parts[0]), None
        return current_sort(context, subject) or hints.of_kind(context.table, subject.key, "function"), None
    hint = context.table.hints.get(subject.key)
    is_scalar = hint is None and subject.key in tuple(hints.PARAMETERS) and is_letter(home)
    hinted = REAL if hint == "number" or (is_scalar and home.key not in context.table) else None
    domain = collection(context, home, sort or current_sort(context, subject) or hinted)
    return domain.sort.parts[0], domain


def _components(context: Context, left: Node, home: Node) -> list[Term]:
    """The two sets of `(x, y) ∈ ℝᵈ × ℝ`."""
    if not any(part.kind == "group" and part.parts[0].kind == "list" for part in left.walk()):
        return []
    factors = factors_of(bare(home))
    if len(factors) != len(subjects(context, left)):
        raise Unread("tuples are read only as members of a product of as many sets")
    return [argument_set(context, factor) for factor in factors]


def _subsets(context: Context, link: Link) -> Declaration:
    whole = collection(context, link.right)
    found = subjects(context, link.left)
    for subject in found:
        introduce_subject(context, subject, whole.sort, certain=not whole.free)
    return about(context, found, lambda subject: inclusion(context.term(subject.node), whole))


def _bounded(context: Context, formula: Formula, sort: Sort | None, kind: str | None) -> Declaration:
    """0 < μ ≤ L, or a_1, …, a_n > 0."""
    if any(link.relation in "⪯≺⪰≻" for link in formula.links):
        kind = "matrix"
    found = {side: subjects(context, side) for side in formula.sides if _names_letters(side)}
    for position, listed in enumerate(found.values()):
        for subject in listed:
            is_new = current_sort(context, subject.node) is None
            _introduce_bounded(context, subject, formula, sort if position == 0 or is_new else None, kind)
    whole = chain(formula)
    family = next((side for side, listed in found.items() if any(s.index != NOTHING for s in listed)), None)
    if family is None or any(side.kind == "dots" for side in formula.sides):
        everyone = [subject for listed in found.values() for subject in listed]
        return replace(about(context, everyone, lambda _: TRUE), facts=tuple(conjuncts(context.term(whole))))

    def state(subject: Subject) -> Term:
        return context.term(replace(whole, parts=tuple(subject.node if p == family else p for p in whole.parts)))

    return about(context, found[family], state)


def _names_letters(side: Node) -> bool:
    is_constant = side.kind == "dots" or side.text.startswith("\\") or side.text in ("I", "𝐈", "𝟎", "e", "π")
    return not is_constant and all(item.kind in ("name", "dots") for item in items(side))


def _introduce_bounded(
    context: Context, subject: Subject, formula: Formula, sort: Sort | None, kind: str | None
) -> None:
    """A letter that has a meaning keeps it where that fits, since in `0 < μ ≤ L` only μ may be new."""
    table, key, current = context.table, subject.node.key, current_sort(context, subject.node)
    starts_counting = key in ("t", "k", "s") and current == REAL and table.hints.get(key) == "integer"
    may_stay = sort is None and key in table and subject.first == NOTHING and not starts_counting
    if may_stay and (current is None or context.choose(("kept", key), (True, False))):
        return
    if sort is not None:
        introduce_subject(context, subject, sort, certain=True)
    elif kind is not None:
        introduce_subject(context, subject, hints.of_kind(table, key, kind), certain=False)
    elif current is not None and key not in table:
        introduce_subject(context, subject, current, certain=current.is_scalar)
    elif [link.relation for link in formula.links] == ["≠"] and (shape := _unequal_sort(context, key, formula)):
        introduce_subject(context, subject, shape, certain=False)
    else:
        introduce_subject(context, subject, _number_sort(context, key, formula), certain=True)


def _unequal_sort(context: Context, key: str, formula: Formula) -> Sort | None:
    """The shape of the x in x ≠ 0 or x ≠ a, if it is no number."""
    others = [current_sort(context, side) for side in formula.sides if side.kind == "name" and side.key != key]
    kind = hints.candidates(context.table, key, None)[0].kind
    usual = hints.of_kind(context.table, key, kind) if kind in ("vector", "matrix") else None
    sort = next(filter(None, others), usual)
    return None if sort is None or sort.is_scalar else sort


def _number_sort(context: Context, key: str, formula: Formula) -> Sort:
    numerals = [side.text for side in formula.sides if side.kind == "number"]
    at_least = any(link.relation in "≤≥" for link in formula.links) and all(n.isdigit() for n in numerals)
    counts = key in tuple("ijkmndNT") and at_least and bool(set(numerals) - {"0"} or key in "ijk")
    return INTEGER if counts or context.table.hints.get(key) == "integer" else REAL
