"""Where it matters whether capital letters are numbers or matrices."""

from __future__ import annotations

from collections.abc import Collection
from itertools import combinations, product

from ...language.terms import Term, subterms


def multiplied(term: Term, letters: Collection[Term]) -> set[tuple[Term, Term]]:
    """The pairs of these letters that would stand in one product, in that order, if the term were multiplied out."""
    pairs: set[tuple[Term, Term]] = set()
    for node in subterms(term):
        factors = node.args if node.op == "mul" else node.args[:1] * 2 if node.op == "pow" else ()
        inside = [[letter for letter in factor.free if letter in letters] for factor in factors]
        pairs.update(pair for left, right in combinations(inside, 2) for pair in product(left, right))
    return pairs


def commuted(term: Term, letters: Collection[Term]) -> list[Term]:
    """Those that are multiplied in both orders."""
    pairs = multiplied(term, letters)
    return [a for a in letters if any(a is not b and {(a, b), (b, a)} <= pairs for b in letters)]
