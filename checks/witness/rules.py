"""What hypotheses say by their form: which symbol they define, and over which indices they range."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..language.build import TRUE, And, Implies, conjuncts, sqrt
from ..language.registry import BINDERS
from ..language.sorts import INTEGER, fits
from ..language.terms import Term, number, subterms
from .symmetry import is_sample


class Quantified(NamedTuple):
    """For all `variables` that meet `guards`, `body` holds."""

    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    body: Term

    @property
    def statement(self) -> Term:
        return Implies(And(*self.guards), self.body)


@lru_cache(maxsize=4096)
def quantified(statement: Term) -> Quantified:
    variables: list[Term] = []
    guards: list[Term] = []
    while statement.op in ("forall", "implies"):
        first = statement.args[0]
        if statement.op == "implies":
            guards += conjuncts(first)
        elif first in variables or any(first in guard.free for guard in guards):
            break
        else:
            variables.append(first)
        statement = statement.args[1]
    return Quantified(tuple(variables), tuple(guard for guard in guards if guard is not TRUE), statement)


def minimised(statement: Term) -> tuple[Term, Term] | None:
    """The function and the domain, if the statement says that a minimiser exists."""
    match statement:
        case Term("exists", (x, Term("is", (point, f, domain)) as body)) if body.data == "Minimizer" and point is x:
            return None if x in f.free + domain.free else (f, domain)
    return None


def is_discrete(variable: Term) -> bool:
    return variable.sort.kind in ("integer", "element") or is_sample(variable.sort)


class Limits(NamedTuple):
    """Bounds on an integer, each with whether it is strict."""

    lower: tuple[tuple[Term, bool], ...]
    upper: tuple[tuple[Term, bool], ...]


def limits(index: Term, guards: Iterable[Term], unbound: Iterable[Term] = ()) -> Limits:
    """The bounds that the guards put on an index, in terms that mention no unbound variable."""
    hidden = {index, *unbound}
    lower, upper = [], []
    for guard in guards:
        if guard.op in ("le", "lt", "eq"):
            left, right = guard.args
            if right is index and hidden.isdisjoint(left.free):
                lower.append((left, guard.op == "lt"))
            if left is index and hidden.isdisjoint(right.free):
                upper.append((right, guard.op == "lt"))
    return Limits(tuple(lower), tuple(upper))


def offset(position: Term, index: Term) -> int | None:
    """The whole number k for which the position is index + k."""
    if position is index:
        return 0
    if position.op == "add" and len(position.args) == 2:
        for base, step in (position.args, position.args[::-1]):
            amount, side = (step.args[0], -1) if step.op == "neg" else (step, 1)
            if amount.op == "number" and amount.sort == INTEGER and (inner := offset(base, index)) is not None:
                return inner + side * int(amount.data)
    return None


class Rule(NamedTuple):
    """A hypothesis that can be met by choosing one symbol, or one entry of it at a time."""

    hypothesis: Term
    symbol: Term
    target: Term
    """The symbol, or its entry."""
    relation: Term
    """What the target must satisfy: an equation, a weak inequality, or being a minimiser or a subgradient."""
    value: Term | None
    """For an equation or an inequality, a value that satisfies it."""
    variable: Term | None
    span: Limits
    shift: int
    """For a rule over an index, the target is the entry at index + shift."""
    earliest: int | None = None
    """For a rule with no stated start, the first entry that is known. It binds earlier ones too, which go unchecked."""

    @property
    def is_recurrence(self) -> bool:
        return self.variable is not None and self.value is not None and self.symbol in self.value.free


@lru_cache(maxsize=4096)
def rules_in(hypothesis: Term) -> tuple[Rule, ...]:
    variables, guards, relation = quantified(hypothesis)
    if len(variables) > 1 or (variables and variables[0].sort.kind not in ("integer", "element")):
        return ()
    index = variables[0] if variables else None
    found = []
    for target, value, others in _targets(relation):
        symbol = target.args[0] if target.op == "apply" else target
        if symbol.op != "symbol" or symbol is index or (value is not None and not fits(value.sort, target.sort)):
            continue
        shift = 0 if index is None else offset(target.args[1], index) if target.op == "apply" else None
        circular = any(symbol in other.free and target in subterms(other) for other in others)
        if shift is None or circular or (index is None and guards):
            continue
        if target.op == "apply" and target.args[1].sort.kind not in ("integer", "element"):
            continue
        span = limits(index, guards) if index is not None else Limits((), ())
        earliest = None
        if index is not None and index.sort == INTEGER and not span.lower:
            span = Limits(((number(0), False),), span.upper)
            read = (node.args[1] for node in subterms(relation) if node.op == "apply" and node.args[0] is symbol)
            earliest = min(0, *(offset(position, index) or 0 for position in read))
        found.append(Rule(hypothesis, symbol, target, relation, value, index, span, shift, earliest))
    return tuple(found)


def _targets(relation: Term) -> Iterator[tuple[Term, Term | None, tuple[Term, ...]]]:
    if relation.op == "is" and relation.data in ("Minimizer", "Subgradient"):
        yield relation.args[0], None, relation.args[1:]
    if relation.op in ("eq", "le"):
        for target, value in (relation.args, relation.args[::-1]):
            if relation.op == "eq" and target.op == "pow" and target.args[1] is number(2):
                yield target.args[0], sqrt(value), (value,)
            else:
                yield target, value, (value,)


class Reading(NamedTuple):
    """A stretch of a sequence that some hypothesis speaks of."""

    span: Limits
    shift: int


@lru_cache(maxsize=1024)
def readings(given: tuple[Term, ...], rules: tuple[Rule, ...]) -> dict[Term, list[Reading]]:
    """For each sequence that the hypotheses constrain along a range, the entries that have a meaning.

    They are those that its own rules speak of, and the start that another rule reads. Failing that,
    those that hypotheses with a last index speak of.
    """
    ranked: dict[Term, dict[int, list[Reading]]] = {}
    single: dict[Term, list[Reading]] = {}
    equated = {rule.symbol for rule in rules if rule.relation.op == "eq"}

    def visit(node: Term, spans: dict[Term, Limits | None], owners: list[Term]) -> None:
        if node.op == "apply" and node.args[0].op == "symbol" and node.args[1].sort == INTEGER:
            sequence, position = node.args
            if not any(symbol in spans for symbol in position.free):
                single.setdefault(sequence, []).append(Reading(Limits(*[((position, False),)] * 2), 0))
            for index, span in spans.items():
                if span is not None and (shift := offset(position, index)) is not None:
                    rank = 0 if sequence in owners else 1 if span.upper else 2
                    ranked.setdefault(sequence, {}).setdefault(rank, []).append(Reading(span, shift))
                    if owners and sequence in equated and not any(strict for _, strict in span.lower) and span.lower:
                        single.setdefault(sequence, []).append(Reading(Limits(span.lower, span.lower), shift))
        if node.op == "forall":
            variables, guards, body = quantified(node)
            inner = spans | {v: limits(v, guards, [*spans, *variables]) for v in variables}
            inner |= {
                rule.variable: rule.span for rule in rules if rule.hypothesis is node and rule.variable is not None
            }
            for part in (*guards, body):
                visit(part, inner, owners)
        elif node.op in BINDERS:
            ends = [((end, False),) for end in node.args[2:] if not any(symbol in spans for symbol in end.free)]
            visit(node.args[1], spans | {node.args[0]: Limits(*ends) if len(ends) == 2 else None}, owners)
        else:
            for arg in node.args:
                visit(arg, spans, owners)

    for hypothesis in given:
        visit(hypothesis, {}, [rule.symbol for rule in rules if rule.hypothesis is hypothesis])
    return {sequence: by_rank[min(by_rank)] + single.get(sequence, []) for sequence, by_rank in ranked.items()}
