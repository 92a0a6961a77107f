"""Formulas that introduce letters: memberships, signatures, bounds, ranges and draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from ...language.build import TRUE, ForAll, In, Lambda, conjuncts, iid, universe
from ...language.sorts import INTEGER, REAL, Sort, distribution, function, sequence, subset
from ...language.substitution import fresh
from ...language.terms import Term, number, symbol
from . import hints
from .binders import bounds, objective
from .chance import law
from .context import Context
from .names import guessed_sort, known
from .sets import collection, inclusion, is_optimum, related, subdifferential
from .subjects import Subject, ends, introduce_subject, range_where, running, subjects
from .syntax import NOTHING, Formula, Link, Node, Unread, bare, head, is_letter, items, name
from .table import Declaration


def declared(context: Context, formula: Formula, sort: Sort | None, kind: str | None) -> Declaration:
    links = formula.links
    match formula.kind:
        case "term" | "list":
            return _plain(context, formula.sides[0], sort, kind)
        case "membership" | "range":
            return _members(context, links, sort)
        case "subset":
            return _subsets(context, links[0])
        case "signature":
            return _signature(context, *formula.sides[:3])
        case "draw":
            return drawn(context, links[0].left, links[-1].right)
    return _bounded(context, formula, sort, kind)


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


def _current_sort(context: Context, node: Node) -> Sort | None:
    entry = context.table.entries.get(node.key)
    if entry is None or (node.indices and (entry.parameters or entry.term.sort.kind != "function")):
        return None
    return entry.term.sort.parts[1] if node.indices else entry.term.sort


def _plain(context: Context, side: Node, sort: Sort | None, kind: str | None) -> Declaration:
    found = subjects(context, side)
    for subject in found:
        key, current = subject.node.key, _current_sort(context, subject.node)
        fitting = current is not None and kind in (None, current.kind)
        if sort is None and fitting and current is not None:
            entry = context.table.entries[key]
            introduce_subject(context, subject, current, entry.certain)
            continue
        guess = hints.of_kind(context.table, key, kind) if kind else guessed_sort(context, key, None)
        introduce_subject(context, subject, sort or guess, certain=sort is not None)
    return about(context, found, lambda _: TRUE)


def _members(context: Context, links: tuple[Link, ...], sort: Sort | None) -> Declaration:
    link = links[0]
    if [later.relation for later in links[1:]] not in ([], ["⊆"]):
        raise Unread("only ⊆ is read after a membership")
    inherited = _subsets(context, links[1]).facts if links[1:] else ()
    home = Node("group", "{}", (link.right,)) if link.relation == "=" else link.right
    found = subjects(context, link.left)
    first = found[0]
    domain, tie = None, None
    with running(context, first):
        if is_optimum(bare(home)):
            tie = context.term(bare(home))
            member = objective(context, bare(home))[0].sort.parts[0]
        elif (slope := subdifferential(context, home)) is not None:
            member = slope[1].sort
        else:
            hinted = {"number": REAL}.get(context.table.hints.get(first.node.key, ""))
            domain = collection(context, home, sort or _current_sort(context, first.node) or hinted)
            member = domain.sort.parts[0]
    if link.relation == "=" and all(entry.kind == "number" for entry in items(link.right)):
        member = INTEGER
    certain = domain is not None and all(
        context.table.entries[key].certain for key in home.letters if key in context.table.entries
    )
    parts = _components(context, link.left, home)
    for position, subject in enumerate(found):
        sort = parts[position].sort.parts[0] if parts else INTEGER if sort == INTEGER else member
        if member.kind == "function" and home.kind == "power":
            context.table.sizes[symbol(subject.node.key, member)] = context.integer(home.parts[1])
        introduce_subject(context, subject, sort, certain)

    def state(subject: Subject) -> Term:
        if parts:
            return In(context.term(subject.node), parts[found.index(subject)])
        return related(context, subject.node, Node("relation", "∈"), home)

    result = about(context, found, state, domain)
    for letter, fact in product(result.subjects, result.facts):
        if letter.op == "symbol" and letter.sort == INTEGER and (last := bounds(fact, letter)[1]) is not None:
            context.table.bind(letter.data, letter, last=last)
    for subject in result.subjects if domain is None else ():
        context.table.dependent[subject.free[0]] = (
            tie if tie is not None and subject.op == "symbol" else result.facts[0]
        )
    return replace(result, facts=(*inherited, *result.facts))


def _factors(node: Node) -> list[Node]:
    return [part for part in node.parts if part.kind != "times"] if node.kind == "product" else [node]


def _components(context: Context, left: Node, home: Node) -> list[Term]:
    """The two sets of `(x, y) ∈ ℝᵈ × ℝ`."""
    if not any(part.kind == "group" and part.parts[0].kind == "list" for part in left.walk()):
        return []
    factors = _factors(bare(home))
    if len(factors) != len(subjects(context, left)):
        raise Unread("tuples are read only as members of a product of as many sets")
    return [_argument_set(context, factor) for factor in factors]


def _argument_set(context: Context, node: Node) -> Term:
    if node.kind == "name" and node.text.endswith("*"):
        return universe(sequence(_argument_set(context, replace(node, text=node.text[:-1])).sort.parts[0]))
    return collection(context, node, REAL if is_letter(node) and hints.initial(node.text) == "Y" else None)


def _subsets(context: Context, link: Link) -> Declaration:
    whole = collection(context, link.right)
    found = subjects(context, link.left)
    for subject in found:
        introduce_subject(context, subject, whole.sort, certain=not whole.free)
    return about(context, found, lambda subject: inclusion(context.term(subject.node), whole))


def _signature(context: Context, left: Node, source: Node, target: Node) -> Declaration:
    table = context.table
    if hints.initial((head(items(left)[0]) or name("f")).text) == "l" and len(_factors(source)) > 1:
        first = _factors(source)[0]
        domains = [
            collection(context, first, hints.hypothesis(table)),
            *map(lambda n: _argument_set(context, n), _factors(source)[1:]),
        ]
    else:
        curve = table.hints.get((head(items(left)[0]) or name("f")).key) == "curve"
        domains = [
            collection(context, part, REAL) if curve else _argument_set(context, part) for part in _factors(source)
        ]
    values = _argument_set(context, target.parts[0] if _adds_infinity(context, target) else target)
    sort = REAL if values.sort == subset(INTEGER) else values.sort.parts[0]
    for domain in domains:
        sort = function(domain.sort.parts[0], sort)
    certain = all(table.entries[key].certain for key in source.letters + target.letters if key in table.entries)
    fixed: list[Term] = []
    if left.kind == "call":
        left, (hole, *others) = left.parts[0], items(left.parts[1].parts[0])
        if hole.kind != "hole" and not is_letter(hole):
            raise Unread("this signature is not understood")
        fixed = [context.term(other, hints.example(table)) for other in others]
        for term in fixed:
            sort = function(term.sort, sort)
    found = subjects(context, left)
    for subject in found:
        introduce_subject(context, subject, sort, certain and not fixed)

    def state(subject: Subject) -> Term:
        f = context.term(subject.node)
        table.domains.pop(f.free[0], None)
        if domains[0].op != "universe" and domains[0].sort != subset(INTEGER):
            table.domains[f.free[0]] = domains[0]
        points: list[Term] = []
        for domain in domains:
            points.append(fresh("z" if points else "x", domain.sort.parts[0], f, values, *domains, *points, *fixed))
        inside = In(f(*points, *fixed), values) if values.sort != subset(INTEGER) else TRUE
        where = In(points[0], domains[0])
        return TRUE if inside is TRUE else ForAll([*points, *(t for t in fixed if t.op == "symbol")], inside, where)

    result = about(context, found, state, domains[0])
    if not fixed:
        return result
    is_any = fixed[0].op == "symbol" and fixed[0].data not in table
    result = replace(result, subjects=tuple(f(*fixed) for f in result.subjects))
    return replace(result, index=fixed[0], where=TRUE) if is_any else result


def _adds_infinity(context: Context, target: Node) -> bool:
    found = target.kind == "sets" and any(part.kind == "infinity" for part in target.parts[1].walk())
    if found:
        context.doubts.append("the function is read as finite everywhere")
    return found


def _bounded(context: Context, formula: Formula, sort: Sort | None, kind: str | None) -> Declaration:
    """0 < μ ≤ L, or a_1, …, a_n > 0."""
    table = context.table
    if any(link.relation in "⪯≺⪰≻" for link in formula.links):
        kind = "matrix"
    sides = [side for side in formula.sides if all(head(item) is item or item.kind == "dots" for item in items(side))]
    sides = [side for side in sides if side.kind != "dots" and side.text not in ("I", "𝐈", "𝟎", "e", "π")]
    found = {side: subjects(context, side) for side in sides}
    for position, side in enumerate(sides):
        for subject in found[side]:
            key, current = subject.node.key, _current_sort(context, subject.node)
            wanted = sort if position == 0 or current is None else None
            if wanted is None and key in table and (current is None or context.choose(("kept", key), (True, False))):
                if (
                    not (key in "tks" and current == REAL and table.hints.get(key) == "integer")
                    and subject.first == NOTHING
                ):
                    continue
            if kind is not None or wanted is not None:
                introduce_subject(context, subject, wanted or hints.of_kind(table, key, kind or ""), kind is None)
            elif current is not None and key not in table:
                introduce_subject(context, subject, current, current.is_scalar)
            else:
                introduce_subject(context, subject, _number_sort(context, key, formula), True)
    everyone = [subject for side in sides for subject in found[side]]
    running_sides = [side for side in sides if any(subject.index != NOTHING for subject in found[side])]
    if not running_sides:
        facts = conjuncts(context.term(chain(formula)))
        return replace(about(context, everyone, lambda _: TRUE), facts=tuple(facts))

    def state(subject: Subject) -> Term:
        whole = chain(formula)
        return context.term(
            replace(whole, parts=tuple(subject.node if p == running_sides[0] else p for p in whole.parts))
        )

    return about(context, found[running_sides[0]], state)


def _number_sort(context: Context, key: str, formula: Formula) -> Sort:
    numerals = [side.text for side in formula.sides if side.kind == "number"]
    at_least = any(link.relation in "≤≥" for link in formula.links) and all(n.isdigit() for n in numerals)
    counts = key in tuple("ijkmndNT") and at_least and bool(set(numerals) - {"0"} or key in "ijk")
    return INTEGER if counts or context.table.hints.get(key) == "integer" else REAL


def chain(formula: Formula) -> Node:
    parts = [formula.sides[0], *(part for link in formula.links for part in (link.sign, link.right))]
    return Node("chain", "", tuple(parts), formula.start, formula.end)


def drawn(context: Context, left: Node, source: Node) -> Declaration:
    """z ∼ D, S ∼ Dᵐ, z_1, …, z_m ∼ D, (x, y) ∼ D or i ∼ U[m]."""
    table, found = context.table, subjects(context, left)
    base = source.parts[0] if source.kind == "power" else source
    if base.kind == "name" and known(context, base) is None:
        current = _current_sort(context, found[0].node) if source.kind != "power" and left.kind != "group" else None
        if current or hints.initial(found[0].node.text) in "XY":
            context.term(base, distribution(current or guessed_sort(context, found[0].node.key.lower(), None)))
    origin, count = law(context, source)
    outcome = origin.sort.parts[0]
    pair = _drawn_pair(context, left, found, origin)
    for subject in [] if pair else found:
        node = subject.node
        if subject.index != NOTHING:
            first, last = ends(context, subject)
            if last is None or first is not number(1):
                raise Unread("a sequence of draws is read only from 1 to a stated last index")
            introduce_subject(context, subject, outcome, certain=False)
            _as_sample(context, table.entries[node.key].term, origin, last)
        elif node.indices:
            raise Unread("a draw of one entry of a family is not read")
        elif count is not None and (len(found) == 1 or hints.initial(node.text) == "S"):
            sample = table.get(node.key)
            if sample is None or sample.op != "symbol" or sample.sort != sequence(outcome):
                sample = table.declare(node.key, sequence(outcome), certain=False)
            _as_sample(context, sample, origin, count if len(found) == 1 else table.sizes.get(sample, count - 1))
        else:
            table.outcomes[table.declare(node.key, outcome, certain=False)] = origin
    return about(context, found, lambda s: In(context.term(s.node), origin) if origin.sort.kind == "set" else TRUE)


def _as_sample(context: Context, sample: Term, origin: Term, count: Term) -> None:
    if sample.op != "symbol":
        raise Unread("these draws were already given another meaning")
    context.table.outcomes[sample], context.table.sizes[sample] = iid(origin, count), count
    context.presuppose(count >= 1)
    if "z_" not in context.table and sample.data == "S":
        context.table.bind("z_", sample, first=number(1), last=count, certain=False)


def _drawn_pair(context: Context, left: Node, found: list[Subject], origin: Term) -> bool:
    """x and y as functions of one example, or x_i and y_i of the i-th in a sample."""
    if items(left)[0].kind != "group" or any(hints.initial(subject.node.text) == "S" for subject in found):
        return False
    table, outcome = context.table, origin.sort.parts[0]
    first, last = ends(context, found[0])
    if last is None and found[0].index != NOTHING:
        raise Unread("a sequence of draws is read only from 1 to a stated last index")
    draw = symbol("z", outcome) if last is None else symbol("S", sequence(outcome))
    if last is None:
        table.outcomes[draw] = origin
    else:
        _as_sample(context, draw, origin, last)
    for subject in found:
        key, i = subject.node.key, symbol("i", INTEGER)
        sort = _current_sort(context, subject.node) or guessed_sort(context, key, None)
        part = symbol(subject.node.text, function(outcome, sort))
        table.bind(key, part(draw) if last is None else Lambda(i, part(draw(i))), first=first, last=last, certain=False)
    return True
