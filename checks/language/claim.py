"""A claim: the one value that proof, search, repair and printing all read."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from .build import conjuncts, dimension
from .display import Displayed
from .sorts import INTEGER, TRUTH, USUAL_SIZE, ShapeError, dimensions
from .substitution import plain, substitute
from .terms import Term, as_term, subterms


@dataclass(frozen=True)
class Claim(Displayed):
    """For every value of the free symbols and sizes that meets `given`, `goal` is defined and holds."""

    given: tuple[Term, ...]
    goal: Term

    @staticmethod
    def of(given: Iterable[Term], goal: Term, unwritten: Collection[str] = (USUAL_SIZE,)) -> Claim:
        """Gather what the symbols carry with them, and let a letter that names a size be that size.

        A size in `unwritten` may owe its name to us, so the author's letter is that size only if it counts.
        """
        statements = [*map(as_term, given), as_term(goal)]
        for statement in statements:
            if statement.sort != TRUTH:
                raise ShapeError(f"{statement} is {statement.sort}, not a statement")
        nodes = list(subterms(*statements))
        free = {symbol for statement in statements for symbol in statement.free}
        carried = [node.args[1] for node in nodes if node.op == "assuming" and node.args[0] in free]
        sizes = {name for node in nodes for name in dimensions(node.sort)}
        as_size = {
            s: dimension(s.data)
            for s in free
            if s.sort.is_scalar and s.data in sizes and (s.data not in unwritten or _counts(s, statements, nodes))
        }
        *hypotheses, conclusion = (substitute(statement, as_size) for statement in [*carried, *statements])
        return Claim(tuple(dict.fromkeys(part for whole in hypotheses for part in conjuncts(whole))), conclusion)

    @property
    def symbols(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(symbol for statement in (*self.given, self.goal) for symbol in statement.free))

    def plain(self) -> Claim:
        given = dict.fromkeys(part for whole in self.given for part in conjuncts(plain(whole)))
        return Claim(tuple(given), plain(self.goal))


def _counts(letter: Term, statements: list[Term], nodes: list[Term]) -> bool:
    """Whether it is an integer that is assumed positive, ends a sum, or is elsewhere spelled as the size."""
    if letter.sort != INTEGER:
        return False
    assumed = [*statements[:-1], *(node.args[1] for node in nodes if node.op == "assuming")]
    for fact in (part for whole in assumed for part in conjuncts(plain(whole))):
        match fact:
            case Term("le" | "lt", (Term("number") as floor, bounded)) if bounded is letter:
                if floor.data > 0 or (floor.data == 0 and fact.op == "lt"):
                    return True
    ends = [node.args[-1] for node in nodes if node.op in ("sum", "product")]
    return letter in ends or dimension(letter.data) in nodes
