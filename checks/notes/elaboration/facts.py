"""Which facts of a setting are connected to a goal, and which of them are redundant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...language.build import In, conjuncts
from ...language.sorts import Sort
from ...language.substitution import plain
from ...language.terms import Term, subterms
from ..discourse.nodes import Strength
from .setting import Fact, Setting


def connected(setting: Setting, terms: list[Term], strength: Strength) -> list[Fact]:
    """The facts that share a symbol with the terms, directly or through other facts."""
    facts = [fact for fact in setting.facts if fact.strength >= max(strength, Strength.LIKELY)]
    waiting = {fact: _handles(setting, fact.term) for fact in facts}
    reached = {link for term in terms for link in _links(term, with_sizes=True)}
    while more := [fact for fact, handles in waiting.items() if not reached.isdisjoint(handles)]:
        for fact in more:
            del waiting[fact]
            reached.update(_links(fact.term, with_sizes=True))
    # One that is only possible may bring in letters that firm ones speak of, but none of its own.
    possible = [f for f in setting.facts if f.strength is strength is Strength.POSSIBLE and f.term.free]
    spoken = reached.union(*(_links(fact.term) for fact in facts))
    shared = {link for link in reached if not isinstance(link, str)}
    fitting = [f for f in possible if reached >= _links(f.term) or (f.term.op == "is" and f.term.args[0] in reached)]
    fitting += [f for f in possible if f not in fitting and spoken >= _links(f.term) and shared & _links(f.term)]
    firm = connected(setting, [*terms, *(f.term for f in fitting)], Strength.LIKELY) if fitting else []
    return (firm or [fact for fact in facts if fact not in waiting]) + fitting


def is_a_bound(fact: Term) -> bool:
    return fact.op in ("le", "lt", "ge", "gt") and all(symbol.sort.is_scalar for symbol in fact.free)


def _handles(setting: Setting, fact: Term) -> Iterable[Term | str]:
    """A fact that says what a minimiser, an iterate or a factor is, says nothing of the numbers in it."""
    dependent = setting.table.dependent
    is_factored = fact.op == "eq" and fact.args[0].op == "named" and not fact.args[0].sort.is_scalar
    if not (is_factored or fact.data == "Minimizer" or fact in dependent.values()):
        return _links(fact)
    own = [symbol.data for symbol in fact.free if symbol in dependent]
    return [link for link in _links(fact) if not isinstance(link, str) or link in own]


@lru_cache(maxsize=1 << 12)
def _links(term: Term, with_sizes: bool = False) -> frozenset[Term | str]:
    """A number goes by its name, since a size of that name is the same number."""
    links = {symbol.data if symbol.sort.is_scalar else symbol for symbol in term.free}
    if with_sizes:
        links.update(space for symbol in term.free for space in _spaces(symbol.sort))
    for node in subterms(term) if with_sizes or not term.free else ():
        links.update([node.data] if node.op == "dimension" else _spaces(node.sort) if node.op == "universe" else ())
    return frozenset(links)


def _spaces(sort: Sort) -> Iterator[str]:
    """The names of the sizes and abstract spaces in a sort."""
    for part in sort.parts:
        yield from _spaces(part) if isinstance(part, Sort) else [str(part)]


def _from_the_start(fact: Term, given: list[Term]) -> Term:
    """Iterates that are projected onto K all lie in it if the first does, and a counterexample can check that."""
    match fact:
        case Term("forall", (t, Term("implies", (Term("le", (first, index)), Term("member", (entry, home)))))):
            rules = (node.args for other in given for node in subterms(other) if node.op == "eq")
            is_projected = entry.op == "apply" and any(
                left is entry.args[0](t + 1) and right.op == "project" and right.args[0] is home
                for left, right in rules
            )
            return In(entry.args[0](first), home) if is_projected and index is t is entry.args[1] else fact
    return fact


def pruned(given: list[Term]) -> list[Term]:
    """Without repeats, and without T ≥ 0 beside T ≥ 1."""
    parts = {part: plain(part) if part.size < 12 else part for whole in given for part in conjuncts(whole)}
    parts = {part: normal for part, normal in parts.items() if part.op != "eq" or part.args[0] is not part.args[1]}
    parts = {_from_the_start(part, given): normal for part, normal in parts.items()}
    floors = {
        p: (p.args[0].data, p.op == "lt") for p in parts.values() if p.op in ("le", "lt") and p.args[0].op == "number"
    }
    best = {p.args[1]: p for p in sorted(floors, key=floors.__getitem__)}
    kept = {
        normal: written
        for written, normal in reversed(parts.items())
        if normal not in floors or best[normal.args[1]] is normal
    }
    return [written for written in parts if written in kept.values()]
