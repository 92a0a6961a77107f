"""From terms that were read one by one to a claim that is as plain as it can be."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ...language.build import conjuncts
from ...language.claim import Claim
from ...language.sorts import INTEGER, fits
from ...language.substitution import replace, substitute
from ...language.terms import Eq, Term, subterms, symbol


def claim(given: Iterable[Term], goal: Term, unwritten: Collection[str] = ()) -> Claim:
    """Like `Claim.of`. A family used only at numerals, as in μ₁ + μ₂, becomes separate symbols, and a symbol that
    was defined after it had been used is replaced by its definition."""
    statements = _separated([*(part for whole in given for part in conjuncts(whole)), goal])
    position = 0
    while position < len(statements) - 1:
        if _is_tie(statements[position]):
            letter, meaning = statements.pop(position).args
            statements = [substitute(statement, {letter: meaning}) for statement in statements]
        else:
            position += 1
    whole = Claim.of(map(_unnamed, statements[:-1]), statements[-1], unwritten)
    return Claim(tuple(dict.fromkeys(whole.given)), whole.goal)


def _is_tie(statement: Term) -> bool:
    if statement.op != "eq":
        return False
    letter, meaning = statement.args
    is_definition = letter.op == "symbol" and (
        letter.sort.kind == "function" or meaning.op == "named" and meaning.data == letter.data
    )
    return is_definition and letter not in meaning.free and fits(meaning.sort, letter.sort)


def _separated(statements: list[Term]) -> list[Term]:
    entries: dict[Term, Term] = {}
    whole: set[Term] = set()
    for node in subterms(*statements):
        is_entry = node.op == "apply" and node.args[0].op == "symbol" and node.args[0].sort.parts[0] == INTEGER
        if is_entry and node.args[1].op == "number":
            entries[node] = symbol(f"{node.args[0].data}_{node.args[1].data}", node.sort)
        else:
            whole.update(arg for arg in node.args if arg.op == "symbol")
    apart = {entry: letter for entry, letter in entries.items() if entry.args[0] not in whole}
    return [replace(statement, apart) for statement in statements] if apart else statements


def _unnamed(statement: Term) -> Term:
    """x₁ = 0 for the hypothesis that defines x₁, whose right side is so far named x₁ too."""
    if statement.op == "eq" and statement.args[1].op == "named":
        left, right = statement.args
        is_entry = left.op == "apply" and left.args[0].op == "symbol" and left.args[1].op == "number"
        if (is_entry or left.op == "symbol") and right.data.startswith(left.free[0].data):
            return Eq(left, right.args[0])
    return statement
