"""A claim: the one value that proof, search, repair and printing all read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .build import conjuncts, dimension
from .display import Displayed
from .sorts import TRUTH, ShapeError, dimensions
from .substitution import plain, substitute
from .terms import Term, as_term, subterms


@dataclass(frozen=True)
class Claim(Displayed):
    """For every value of the free symbols and sizes that meets `given`, `goal` is defined and holds."""

    given: tuple[Term, ...]
    goal: Term

    @staticmethod
    def of(given: Iterable[Term], goal: Term) -> Claim:
        """Gather what the symbols carry with them, and let a letter that names a size be that size."""
        statements = [*map(as_term, given), as_term(goal)]
        for statement in statements:
            if statement.sort != TRUTH:
                raise ShapeError(f"{statement} is {statement.sort}, not a statement")
        nodes = list(subterms(*statements))
        free = {symbol for statement in statements for symbol in statement.free}
        carried = [node.args[1] for node in nodes if node.op == "assuming" and node.args[0] in free]
        sizes = {name for node in nodes for name in dimensions(node.sort)}
        as_size = {s: dimension(s.data) for s in free if s.sort.is_scalar and s.data in sizes}
        *hypotheses, conclusion = (substitute(statement, as_size) for statement in [*carried, *statements])
        return Claim(tuple(dict.fromkeys(part for whole in hypotheses for part in conjuncts(whole))), conclusion)

    @property
    def symbols(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(symbol for statement in (*self.given, self.goal) for symbol in statement.free))

    def plain(self) -> Claim:
        given = dict.fromkeys(part for whole in self.given for part in conjuncts(plain(whole)))
        return Claim(tuple(given), plain(self.goal))
