"""Using a universal fact backward, where its conclusion has the very shape of the goal."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language.sorts import fits
from ..language.terms import Term
from .context import Context
from .matching import Match


def _conclusions(statement: Term, variables: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """What a universal statement concludes, with the variables bound on the way there."""
    if statement.op == "forall":
        yield from _conclusions(statement.args[1], (*variables, statement.args[0]))
    elif statement.op in ("implies", "and"):
        for part in statement.args[1:] if statement.op == "implies" else statement.args:
            yield from _conclusions(part, variables)
    else:
        yield variables, statement


def instances(context: Context, wanted: Term, subject_only: bool = False) -> Iterator[Fact]:
    """Instances of the universal facts whose conclusion matches."""

    def reached(fact: Fact | None, values: list[Term]) -> Iterator[Fact]:
        if fact is None:
            return
        if fact.statement.op == "forall" and values and fits(values[0].sort, fact.statement.args[0].sort):
            yield from reached(rules.instantiate(fact, values[0]), values[1:])
        elif fact.statement.op == "implies":
            yield from reached(context.detach(fact), values)
        elif fact.statement.op == "and":
            yield from (found for part in rules.split(fact) for found in reached(part, values))
        elif fact.statement.data == wanted.data and fact.statement.op == wanted.op:
            yield fact

    for universal in [fact for fact in context.facts.values() if fact.statement.op == "forall"]:
        for variables, option in _conclusions(universal.statement):
            if (option.op, option.data) != (wanted.op, wanted.data) or (
                key := ("family", universal, wanted)
            ) in context.tried:
                continue
            match = Match(frozenset(variables)).extended(
                *((option.args[0], wanted.args[0]) if subject_only else (option, wanted))
            )
            if match is not None and len(match.values) == len(variables) and match.changes_no_sort:
                context.tried.add(key)  # a condition may lead back to this goal
                found = list(reached(universal, [match.values[variable] for variable in variables]))
                context.tried.discard(key)
                yield from (
                    fact
                    for fact in found
                    if context.algebra.normal(fact.statement.args[0]) is context.algebra.normal(wanted.args[0])
                )
