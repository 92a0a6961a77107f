"""How far a counterexample to a reading can be trusted to be one to the notes.

A doubt makes it a warning. Where a hypothesis is known or very likely to be missing it says nothing at all, and the
assertion is tentative.
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from ...language.sorts import INTEGER
from ...language.terms import Term, subterms
from ..assertion import Assertion
from ..formulas.table import Reading, unstyled
from .scope import Doubt, Scope

MOST_USES_OF_A_STRAY = 3
MOST_DOUBTS = 1
"""With more, a warning would nearly always be about our reading, and not about the notes."""
SETS_A_LETTER = "it may give a letter its value, and not assert anything"
_REGULARITY = ("Differentiable", "TwiceDifferentiable", "Continuous", "Nonempty")


def weighed(base: Assertion, scope: Scope, reading: Reading, given: list[Term], letters: list[str]) -> Assertion:
    """The assertion with all that can be said against the reading. `given` leaves out the conventions."""
    nodes = set(subterms(reading.term, *given))
    found = [doubt for doubt in scope.doubts if _concerns(doubt, scope, nodes, letters)]
    is_step = base.kind == "step"
    # A warning about an unread hypothesis belongs to the statement that has it, and not to every line below.
    # A rearrangement seldom depends on one.
    is_loose = is_step and not _is_rearrangement(reading.term)
    unread = [d for d in found if d.level in ("gap", "doubt", "quibble")]
    gaps = [d.reason for d in unread if (d.level == "gap" and d.letters) or is_loose]
    gaps += [d.reason for d in found if d.operation and is_loose]
    gaps += reading.doubts[-1:] if reading.is_afresh else ()
    undeclared = _undeclared(scope, reading, given)
    if unknown := _unknown(scope, reading.term, given, undeclared, is_step):
        gaps.append(f"the notes say nothing here of {', '.join(unknown)}")
    if _sets_a_letter(scope, reading.term, is_step):
        gaps.insert(0, SETS_A_LETTER)
    if loose := _unconstrained(reading.term, given, undeclared, is_step):
        gaps.append(
            f"no hypothesis bears on {', '.join(loose)}, so it may be a condition, or rest on one that we missed"
        )
    lost = list(_lost(scope, nodes))
    gaps += lost if is_step else ()
    if is_loose and any("*" in symbol.data for symbol in undeclared):
        gaps.append("we did not find which optimum is meant")
    missing = [f"the notes never introduce {symbol.data}" for symbol in undeclared]
    if len(reasons := dict.fromkeys([*base.doubts, *(d.reason for d in unread), *missing])) > MOST_DOUBTS:
        gaps.append("; ".join(reasons))
    doubts = [*base.doubts, *(d.reason for d in found if d.level != "ambiguity"), *reading.doubts, *lost]
    if is_step and reading.term.op in ("lt", "gt") and not any(fact.op in ("ne", "not") for fact in given):
        doubts.append("a proof may leave out the case of equality without saying so")
    return replace(
        base,
        doubts=tuple(dict.fromkeys(doubts)),
        ambiguities=tuple(dict.fromkeys(doubt.reason for doubt in found if doubt.level == "ambiguity")),
        tentative=base.tentative or next(iter(gaps), None),
        undeclared=tuple(undeclared),
    )


def with_habits(assertions: list[Assertion]) -> list[Assertion]:
    """What many lines do is no slip: we missed where the letter was introduced, or was given another shape."""
    uses = Counter(symbol for assertion in assertions for symbol in assertion.undeclared)

    faults = Counter(a.malformed for a in assertions if a.malformed and "bracket" not in a.malformed)

    def weigh(assertion: Assertion) -> Assertion:
        if assertion.malformed and faults[assertion.malformed] > MOST_USES_OF_A_STRAY:
            return replace(assertion, malformed=None, unread=assertion.malformed)
        habitual = [
            symbol.data
            for symbol in assertion.undeclared
            if uses[symbol] > MOST_USES_OF_A_STRAY and "*" not in symbol.data
        ]
        if not habitual or assertion.kind != "step" or assertion.tentative:
            return assertion
        return replace(assertion, tentative=f"we did not find what {', '.join(habitual)} stands for")

    return [weigh(assertion) for assertion in assertions]


def _sets_a_letter(scope: Scope, goal: Term, is_step: bool) -> bool:
    """Whether one side of an equation is a letter, entry or f(x) that the other does not have, and no rule ties."""
    for side, other in (goal.args, goal.args[::-1]) if goal.op == "eq" else ():
        is_entry = side.op == "apply" and side.args[1].sort == INTEGER
        is_call = side is goal.args[0] and side.op == "apply" and side.args[1] in other.free and not is_entry
        is_square = side.op == "pow" and side.args[1].op == "number" and is_step
        letter = side.args[0] if is_entry or is_call or is_square else side
        is_free = letter.op == "symbol" and letter not in other.free and letter not in scope.table.dependent
        is_numbered = side.op in ("named", "dimension") and len(side.data) == 1 and other.op == "number"
        if (is_free and is_call) or (is_step and (is_free or (is_numbered and other.data not in (0, 1)))):
            return True
    return False


def _unconstrained(goal: Term, given: list[Term], undeclared: list[Term], is_step: bool) -> list[str]:
    """The letters that make a line fail for no better reason than that they could be anything.

    Nobody asserts u ≠ 0 of every u, or "f is convex" of every f. A slip keeps the letters of the line that was meant.
    """
    if goal.op == "is":
        subject = goal.args[0]
        is_told = any(subject in fact.free and _is_telling(fact) for fact in given)
        is_plain = all(part.op in ("symbol", "number", "universe") for part in goal.args)
        return [subject.data] if is_plain and not is_told and subject.op == "symbol" else []
    relation = goal.args[0] if goal.op == "not" else goal
    if relation.op not in ("eq", "ne", "le", "lt", "ge", "gt", "member"):
        return []
    if any(node.op == "named" and not node.sort.is_scalar for node in subterms(goal)):
        return []
    left, right = relation.args
    if left.op == right.op == "number":
        return ["its numbers"]
    letters = [s for s in goal.free if s.sort != INTEGER and s not in undeclared]
    related = {s for fact in given for s in fact.free if _relates(fact)}
    for side, other in ((left, right), (right, left)):
        is_bound = not other.free or relation.op == "member"
        if is_bound and (_is_bare(side) or (is_step and (side.op == "inner" or relation.op == "member"))):
            is_wild = is_step or (relation.op == "eq" and side.op == "sum")
            return [s.data for s in letters if s in side.free and s not in related and (is_wild or _is_idle(s, given))]
        bare = side.args[0] if side.op == "apply" else side
        if is_step and _is_bare(side) and bare.op == "symbol" and bare not in other.free and _is_idle(bare, given):
            return [bare.data]
    one_sided = [s for s in letters if (s in left.free) != (s in right.free) and is_step and relation.op == "eq"]
    particular = [s for s in one_sided if s.sort.kind in ("vector", "matrix") or len(unstyled(s.data)) > 1]
    return [s.data for s in particular if _is_idle(s, given)]


def _is_bare(term: Term) -> bool:
    """Whether it is a letter, an entry, or a sum of entries."""
    term = term.args[1] if term.op == "sum" else term
    return term.op == "symbol" or (term.op == "apply" and term.args[0].op == "symbol" and term.args[1].sort == INTEGER)


def _is_idle(symbol: Term, given: list[Term]) -> bool:
    return not any(symbol in fact.free and fact.op != "member" for fact in given)


def _relates(fact: Term) -> bool:
    return sum(symbol.sort != INTEGER for symbol in fact.free) > 1


def _is_rearrangement(goal: Term) -> bool:
    if goal.op != "eq" or any(side.op in ("symbol", "apply", "number") for side in goal.args):
        return False
    left, right = (set(side.free) for side in goal.args)
    return left == right


def _concerns(doubt: Doubt, scope: Scope, nodes: set[Term], letters: list[str]) -> bool:
    if doubt.operation:
        return any(node.op == doubt.operation for node in nodes)
    names = {node.data for node in nodes if node.op in ("symbol", "named")}
    for key, meaning in zip_longest(doubt.letters, doubt.meanings):
        term = scope.table.get(key)
        is_later = scope.introduced.get(key, scope.block) > doubt.block
        if (key in scope.table and term is not meaning and is_later) or (term is None and scope.table.twin(key)):
            continue
        if key in letters or term in nodes or (term is None and key.rstrip("_^") in names):
            return True
    return not doubt.letters


def _undeclared(scope: Scope, reading: Reading, given: list[Term]) -> list[Term]:
    """The letters that nothing introduces or describes, and that may stand for something particular."""
    guessed = {entry.term for entry in scope.table.entries.values() if entry.guessed} | set(reading.undeclared)
    described = {s for fact in given for s in fact.free if s.sort.is_linear}
    described |= {
        s for fact in given for s in (fact.args[0] if fact.data == "Minimizer" else fact).free if not _is_named_set(s)
    }
    described |= {fact.args[0] for fact in given if fact.op == "is"}
    own = [d.term for key, d in scope.definitions.items() if scope.introduced.get(key, 0) >= scope.statement]
    described |= {symbol for term in own for symbol in term.free if symbol.sort.is_scalar}
    if reading.term.op == "eq" and scope.block == scope.statement:
        # An identity holds whatever the numbers that stand on both of its sides.
        described |= {s for s in reading.term.args[0].free if s in reading.term.args[1].free and s.sort.is_scalar}
    used = [
        *reading.term.free,
        *(s for fact in given for s in fact.free if fact.data == "Minimizer" or _is_named_set(s)),
    ]
    return [s for s in dict.fromkeys(used) if s in guessed and s not in described and _may_be_particular(scope, s)]


def _is_named_set(symbol: Term) -> bool:
    """Whether it is a set of numbers or vectors, or a family of them, which a letter such as Δ may pick out."""
    sort = symbol.sort.parts[1] if symbol.sort.kind == "function" else symbol.sort
    return sort.kind == "set" and sort.parts[0].is_linear and unstyled(symbol.data) not in tuple("HWCKΩ")


def _may_be_particular(scope: Scope, symbol: Term) -> bool:
    """A plain point, example or count is understood as arbitrary. A constant, a function or a marked point is not."""
    sort, letter = symbol.sort, symbol.data.rstrip("′")
    entry = sort.parts[1] if sort.parts[:1] == (INTEGER,) else sort
    if symbol.data in scope.introduced or sort == INTEGER or entry.kind in ("element", "distribution"):
        return False
    is_plain = len(unicodedata.normalize("NFD", letter)) == 1 and unstyled(letter) + "_" not in scope.definitions
    return symbol not in scope.table.sizes and not (is_plain and (sort.kind == "vector" or letter in "xy"))


def _unknown(scope: Scope, goal: Term, given: list[Term], undeclared: list[Term], is_step: bool) -> list[str]:
    """Little is true of every function or set, so where nothing is assumed of one we have missed something.

    A statement that introduces a plain letter for it is taken at its word.
    """
    qualified = {
        symbol
        for fact in given
        if _is_telling(fact) or (goal.op == "eq" and _is_formula(fact) and fact in scope.table.dependent.values())
        for symbol in fact.free
    }
    unknown = [
        symbol
        for symbol in undeclared
        if not symbol.sort.is_linear and (is_step or len(symbol.data) > 1 or _is_trajectory(symbol))
    ]
    entries = {entry.term: entry for entry in scope.table.entries.values()}
    in_rules = (s for fact in given if fact in scope.table.dependent.values() for s in fact.free if s not in goal.free)
    unknown += [s for s in in_rules if s in entries and entries[s].guessed and _is_map(s) and s not in qualified]
    for symbol in goal.free:
        if is_step and _is_trajectory(symbol) and symbol in entries and entries[symbol].last is None:
            is_ruled = symbol in qualified or symbol in scope.table.dependent or _is_rearrangement(goal)
            unknown += [] if is_ruled else [symbol]
        is_family = symbol.sort.parts[:1] == (INTEGER,) and is_step and goal.op != "eq"
        sort = symbol.sort.parts[1] if is_family and symbol.sort.kind == "function" else symbol.sort
        is_rich = sort.kind == "set" or (sort.kind == "function" and sort.parts[0].kind != "element")
        if not is_rich or sort.parts[0] == INTEGER or symbol in qualified:
            continue
        key = next((key for key, entry in scope.table.entries.items() if entry.term is symbol), "")
        is_own = scope.introduced.get(key, 0) >= scope.statement and len(key.rstrip("′̂")) == 1 and key.isalpha()
        if not is_own or (is_step and goal.op != "eq"):
            unknown.append(symbol)
    return [symbol.data for symbol in dict.fromkeys(unknown)]


def _is_trajectory(symbol: Term) -> bool:
    return symbol.sort.kind == "function" and symbol.sort.parts[0] == INTEGER and symbol.sort.parts[1].kind == "vector"


def _is_map(symbol: Term) -> bool:
    return (
        symbol.sort.kind == "function" and symbol.sort.parts[0].kind == "vector" and not symbol.sort.parts[1].is_scalar
    )


def _is_formula(rule: Term) -> bool:
    """Whether an update rule gives the next iterate outright, and not as a minimiser."""
    return rule.op == "forall" and not any(node.data == "Minimizer" for node in subterms(rule))


def _is_telling(fact: Term) -> bool:
    """Whether a hypothesis says more than where a function takes its values, or that it has derivatives."""
    while fact.op in ("forall", "implies"):
        fact = fact.args[1]
    is_rule = fact.op == "eq" or fact.data == "Minimizer"
    is_update = is_rule and fact.args[0].op == "apply" and fact.args[0].args[1].sort == INTEGER
    return fact.op != "member" and fact.data not in _REGULARITY and not is_update


def _lost(scope: Scope, nodes: set[Term]) -> Iterator[str]:
    """A hypothesis is lost if it was taken to be about the wrong letter, or about one with another shape."""
    names = {node.data for node in nodes if node.op == "symbol"}
    current = {symbol for entry in scope.table.entries.values() for symbol in entry.term.free} | nodes
    guessed = {entry.term for entry in scope.table.entries.values() if entry.guessed}
    for fact in (fact.term for fact in scope.facts if fact.block == scope.block and not fact.weak):
        subject = fact.args[0] if fact.op == "is" else None
        if subject is not None and subject in guessed - nodes and subject.data not in scope.introduced:
            yield f"a hypothesis is about {subject.data}, which appears nowhere else"
        for symbol in fact.free:
            if symbol.data in names and symbol not in current:
                yield f"{symbol.data} seems to be used for two kinds of thing"
