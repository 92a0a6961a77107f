"""The names that normal forms give to bound variables."""

from __future__ import annotations

from functools import lru_cache

from ..language.registry import BINDERS
from ..language.terms import Term, symbol


@lru_cache(maxsize=1 << 16)
def _height(term: Term) -> int:
    return max(map(_height, term.args), default=0) + (term.op in BINDERS)


def canonical_variable(variable: Term, body: Term) -> Term:
    """A name fixed by the body's shape, so that renaming a bound variable changes no normal form."""
    taken = {free.data for free in body.free if free is not variable}
    level = _height(body) + 1
    while f"#{level}" in taken:
        level += 1
    return symbol(f"#{level}", variable.sort)
