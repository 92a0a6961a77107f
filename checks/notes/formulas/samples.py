"""Samples and draws: S = (z_1, …, z_m), its neighbours, and z ∼ D."""

from __future__ import annotations

from ...language.build import TRUE, Expect, ForAll, In, Lambda, Or, Sum, between, iid, integers, outer, replaced
from ...language.sorts import INTEGER, REAL, distribution, function, sequence, vector
from ...language.terms import Eq, Term, number, symbol
from . import hints
from .chance import LAW, OUTCOME, law
from .context import Context
from .conventions import size
from .declarations import members
from .linear import LOOSE, fitted
from .names import guessed_sort, known
from .subjects import Subject, about, current_sort, ends, introduce_subject, subjects
from .syntax import NOTHING, Link, Node, Unread, bare, is_letter, items, spelled
from .table import Declaration


def is_tuple(node: Node) -> bool:
    """Whether this is (z_1, …, z_m) or {z_i}_{i=1}^m."""
    if node.kind == "power":
        node = node.parts[0]
    if node.kind == "entry":
        return node.parts[1].kind == "chain"
    entries = items(node.parts[0]) if node.kind == "group" else ()
    has_dots = any(entry.kind == "dots" for entry in entries)
    return has_dots and any(part.kind == "name" and part.indices for part in entries[0].walk())


def sample(context: Context, target: Node, right: Node, tail: Link | None) -> Declaration:
    """S = (z_1, …, z_m), whose `tail` may be ∼ Dᵐ or ∈ Zᵐ. With one letter on both sides, it is a vector."""
    table = context.table
    listing = right.parts[0] if right.kind == "group" else right
    found = subjects(context, listing)
    first, last = ends(context, found[0])
    if last is None or first is not number(1) or any(subject.index == NOTHING for subject in found):
        raise Unread("a sample is read only from 1 to a stated last index")
    if len(found) == 1 and hints.initial(target.text) == hints.initial(found[0].node.text).lower():
        table.forget(found[0].node.key)
        return Declaration((table.declare(target.key, vector(size(found[0].last))),))
    facts: tuple[Term, ...] = ()
    if tail and (tail.relation == "⊆" or (tail.relation == "∈" and tail.right.kind == "power")):
        home = tail.right if tail.relation == "⊆" else bare(tail.right.parts[0])
        facts = members(context, (Link(listing, Node("relation", "∈"), home, 0, 0),), None).facts
    whole = _sequence(context, target, found)
    table.bind(spelled(target), whole, certain=False)
    table.sizes[whole.free[-1]] = last
    if len(found) == 1 or "z_" not in table:
        table.bind(found[0].node.key if len(found) == 1 else "z_", whole, first=first, last=last, certain=False)
    for subject in found:
        if subject.node.key not in table:
            introduce_subject(context, subject, guessed_sort(context, subject.node.key, None), certain=False)
    if tail and tail.relation == "∼":
        drawn(context, listing, tail.right.parts[0] if tail.right.kind == "power" else tail.right)
    return Declaration((whole,), facts)


def _sequence(context: Context, target: Node, found: list[Subject]) -> Term:
    """The family of a sample's entries, if the notes have it already, and else a new symbol."""
    key = found[0].node.key
    known_family = context.table.entries.get(key) if len(found) == 1 else None
    if known_family and not known_family.parameters and known_family.term.free:
        return known_family.term
    is_example = len(found) > 1 or hints.initial(key) in "zZ"
    return symbol(
        spelled(target), sequence(hints.example(context.table) if is_example else guessed_sort(context, key, None))
    )


def with_replacement(context: Context, entries: tuple[Node, ...]) -> tuple[Term, Term] | None:
    """(z_1, …, z_{i-1}, z′, z_{i+1}, …, z_m), and its i."""
    stems = [entry.key for entry in entries if entry.kind == "name"]
    usual = max(stems, key=stems.count, default=None)
    odd = [position for position, entry in enumerate(entries) if entry.kind == "name" and entry.key != usual]
    if usual is None or len(odd) != 1:
        return None
    place, new = odd[0], entries[odd[0]]
    beside = [entries[n] for n in (place - 1, place + 1) if 0 <= n < len(entries) and entries[n].kind == "name"]
    letters = [part for entry in (new, *beside) for index in entry.indices for part in index.walk() if is_letter(part)]
    family = context.table.entries.get(usual)
    if family is None or family.parameters or (not letters and place):
        raise Unread("we cannot tell which entry of which sample is replaced")
    index = number(1) if place == 0 else context.integer(letters[0])
    context.ranges[index] = (family.first, family.last)
    return replaced(family.term, index, context.term(new, family.term.sort.parts[1])), index


def drawn(context: Context, left: Node, source: Node) -> Declaration:
    """z ∼ D, S ∼ Dᵐ, z_1, …, z_m ∼ D, (x, y) ∼ D or i ∼ U[m]."""
    table, found = context.table, subjects(context, left)
    if source.kind == "call" and source.parts[0].text in ("Bernoulli", "Bern", "Ber"):
        source = Node("atoms", "", (Node("number", "1"), source.parts[1], Node("number", "0"), NOTHING))
    if source.kind == "call" and source.parts[0].text in ("𝒩", "N") and is_letter(left):
        return _normal(context, left, items(source.parts[1].parts[0]))
    if source.kind == "atoms":
        if not is_letter(left):
            raise Unread("listed probabilities are read only for one letter")
        return (_weighted_index if len(source.parts) == 2 else _two_valued)(context, left, *source.parts)
    table.weights = {key: weight for key, weight in table.weights.items() if key[0].data not in left.letters}
    base = source.parts[0] if source.kind == "power" else source
    if base.kind == "name" and known(context, base) is None:
        current = current_sort(context, found[0].node) if source.kind != "power" and left.kind != "group" else None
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
            whole = table.get(node.key)
            if whole is None or whole.op != "symbol" or whole.sort != sequence(outcome):
                whole = table.declare(node.key, sequence(outcome), certain=False)
            _as_sample(context, whole, origin, count if len(found) == 1 else table.sizes.get(whole, count - 1))
        else:
            table.outcomes[table.declare(node.key, outcome, certain=False)] = origin
    return about(context, found, lambda s: In(context.term(s.node), origin) if origin.sort.kind == "set" else TRUE)


def _weighted_index(context: Context, letter: Node, *atom: Node) -> Declaration:
    """J is j with probability p_j."""
    value, chance = atom
    table, index = context.table, symbol(letter.key, INTEGER)
    if not is_letter(value):
        raise Unread("only the probability of one value is given")
    with context.binding(value.key, index):
        weight = context.scalar(chance)
    first, last = context.ranges.pop(index, (None, None))
    if first is None or last is None:
        raise Unread(f"we cannot tell which values {letter.text} takes")
    table.outcomes[table.declare(letter.key, INTEGER)] = values = integers(first, last)
    table.weights[index, values] = weight
    facts = ForAll(index, weight >= 0, between(first, index, last)), Eq(Sum(index, first, last, weight), 1)
    return Declaration((index,), facts)


def _two_valued(context: Context, letter: Node, *atoms: Node) -> Declaration:
    """X is a with probability p, and else b. The two values and the mean say all of that."""
    a, p, b = map(context.scalar, atoms[:3])
    q = 1 - p if atoms[3] == NOTHING else context.scalar(atoms[3])
    x = context.table.bind(letter.key, symbol(letter.key, function(OUTCOME.sort))(OUTCOME))
    context.table.outcomes[OUTCOME] = LAW
    mean = p if (a, b) == (number(1), number(0)) else p * a + q * b
    facts = [ForAll(OUTCOME, Or(Eq(x, a), Eq(x, b))), Eq(Expect(OUTCOME, LAW, x), mean)]
    facts += [between(0, p, 1)] * bool(p.free) + [Eq(p + q, 1)] * (bool(q.free) and q is not 1 - p)
    return Declaration((x,), tuple(facts))


def _normal(context: Context, letter: Node, parameters: tuple[Node, ...]) -> Declaration:
    """Its first two moments, which serve for a proof. A counterexample need not be normal."""
    if len(parameters) != 2:
        raise Unread("a normal law is read only with its mean and its variance")
    centre, spread = map(context.term, parameters)
    if spread.sort.kind == "matrix":
        sorts = [current_sort(context, letter), centre.sort, vector(spread.sort.parts[0])]
        sort = next(sort for sort in sorts if sort is not None and sort.kind == "vector")
        sort = vector(context.table.dimension) if LOOSE in sort.parts else sort
    else:
        sort = REAL
    x = context.table.bind(letter.key, symbol(letter.key, function(OUTCOME.sort, sort))(OUTCOME))
    context.table.outcomes[OUTCOME] = LAW
    context.doubts.append("of a normal law, only the mean and the variance are read")
    offset = x if centre is number(0) else x - centre
    moment = Expect(OUTCOME, LAW, offset**2 if sort == REAL else outer(offset, offset))
    return Declaration(
        (x,), (Eq(Expect(OUTCOME, LAW, x), fitted(centre, sort)), Eq(moment, fitted(spread, moment.sort)))
    )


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
        sort = current_sort(context, subject.node) or guessed_sort(context, key, None)
        part = symbol(subject.node.text, function(outcome, sort))
        table.bind(key, part(draw) if last is None else Lambda(i, part(draw(i))), first=first, last=last, certain=False)
    return True
