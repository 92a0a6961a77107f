"""Capture-free substitution, and the plain form that proof and search work on."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from .registry import BINDERS, OPERATORS
from .sorts import ShapeError, Sort, fits
from .terms import Term, make, symbol

TERM_SIZE_LIMIT = 200_000
"""Abbreviations can double a formula at each level, so the written-out size has a limit."""


class TooLarge(ValueError):
    """A formula past one of the stated limits. The message names the limit."""


def fresh(name: str, sort: Sort, *avoiding: Term) -> Term:
    """A symbol whose name is free in none of the given terms."""
    taken = {free.data for term in avoiding for free in term.free}
    while name in taken:
        name += "′"
    return symbol(name, sort)


def rebuilt(term: Term, args: list[Term] | tuple[Term, ...]) -> Term:
    return make(term.op, *args, data=term.data, sort=term.sort)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free symbols, all at once."""
    for old, new in values.items():
        if old.op != "symbol" or not fits(new.sort, old.sort):
            raise ShapeError(f"{new} is {new.sort} and cannot stand for {old}, which is {old.sort}")
    return _substitute(term, values, {})


def _substitute(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term.op == "symbol":
        return values.get(term, term)
    if term in done:
        return done[term]
    live = {free: values[free] for free in term.free if values.get(free, free) is not free}
    if not live:
        return term
    if term.op in BINDERS:
        variable, body, *limits = term.args
        live.pop(variable, None)
        if any(variable.data == free.data for value in live.values() for free in value.free):
            live[variable] = fresh(variable.data, variable.sort, body, *live.values())
        args = [live.get(variable, variable), _substitute(body, live, {})]
        result = rebuilt(term, args + [_substitute(limit, values, done) for limit in limits])
    else:
        args = [_substitute(arg, values, done) for arg in term.args]
        # An abbreviation names one value, so a changed value loses the name.
        result = args[0] if term.op == "named" else rebuilt(term, args)
    done[term] = result
    return result


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for whole subterms, wherever no binder captures a symbol of either."""
    done: dict[Term, Term] = {}

    def walk(node: Term) -> Term:
        if node in values or not node.args:
            return values.get(node, node)
        if node not in done:
            if node.op in BINDERS:
                variable, body, *limits = node.args
                if any(variable in side.free for pair in values.items() for side in pair):
                    other = fresh(variable.data, variable.sort, body, *values, *values.values())
                    variable, body = other, substitute(body, {variable: other})
                new_body = walk(body)
                bound = node.args[:2] if new_body is body else (variable, new_body)
                done[node] = rebuilt(node, [*bound, *map(walk, limits)])
            else:
                done[node] = rebuilt(node, [walk(arg) for arg in node.args])
        return done[node]

    return walk(term)


@lru_cache(maxsize=1 << 16)
def plain(term: Term) -> Term:
    """The same formula with every defined operator, such as ≥, and every call of an explicit function written out."""
    if not term.args:
        return term
    if definition := OPERATORS[term.op].definition:
        return plain(definition(*term.args))
    args = [plain(arg) for arg in term.args]
    if sum(arg.size for arg in args) > TERM_SIZE_LIMIT:
        raise TooLarge(f"with its definitions written out, the formula is past the limit of {TERM_SIZE_LIMIT} symbols")
    match term.op, args:
        case ("apply", [Term("lambda", (variable, body)), value]) | (
            "member",
            [value, Term("set_of", (variable, body))],
        ):
            return plain(substitute(body, {variable: value}))
        case "apply", [Term("if", (condition, then, otherwise)), value]:
            return plain(make("if", condition, then(value), otherwise(value)))
        case "member", [_, Term("universe")]:
            return make("and")
        case "lambda", [variable, Term("apply", (f, last))] if (
            last is variable and variable not in f.free and f.sort == term.sort
        ):
            return f
        case "implies", [Term("and", ()), conclusion]:
            return conclusion
        case "and", _:
            parts = [part for arg in args for part in (arg.args if arg.op == "and" else (arg,))]
            return parts[0] if len(parts) == 1 else make("and", *parts)
    return rebuilt(term, args)
