"""Where each function is called in a problem. These are the points at which to use what is known of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from ..kernel.algebra import Algebra
from ..language.registry import OPERATORS
from ..language.sorts import Sort
from ..language.substitution import plain
from ..language.terms import Term, subterms

POINT_LIMIT = 7


@lru_cache(maxsize=1 << 14)
def ground_subterms(statement: Term) -> tuple[Term, ...]:
    """The subterms that mention no bound variable."""
    free = set(statement.free)
    return tuple(node for node in subterms(statement) if free.issuperset(node.free))


def place(node: Term) -> tuple[Hashable, Term] | None:
    """What is called, and on what. All members of a family of functions count as one."""
    if node.op in ("apply", "grad", "hessian"):
        head, depth = node.args[0], 0
        while head.op == "apply":
            head, depth = head.args[0], depth + 1
        return ((head, depth), node.args[1]) if head.op in ("symbol", "lambda") else None
    if node.op in ("eigenvalue", "eigenvector"):
        return (node.args[0], -1), node.args[1]
    if node.op == "member":
        return "member", node.args[0]
    return (node.op, node.args[0]) if OPERATORS[node.op].triggers else None


@lru_cache(maxsize=1 << 14)
def _places(statement: Term) -> tuple[tuple[Hashable, Term], ...]:
    """A call under a binder counts too, if its point is free of the binder."""
    ground = set(ground_subterms(statement))
    return tuple(found for node in subterms(statement) if (found := place(node)) and found[1] in ground)


class CallSites:
    def __init__(self, algebra: Algebra, statements: Iterable[Term]) -> None:
        self.algebra = algebra
        self.nodes: dict[Term, None] = {}
        self.unsquared: set[Term] = set()
        self.written: set[str] = set()
        """The operations that the statements use as written."""
        self._places: dict[Hashable, dict[Term, None]] = {}
        self._distinct: dict[Hashable, list[Term]] = {}
        for statement in statements:
            self.look_at(statement)

    def look_at(self, statement: Term) -> None:
        self.written.update(node.op for node in subterms(statement))
        if statement.op == "is" and statement.data in ("Minimizer", "Subgradient"):
            point, f = (statement.args[0 if statement.data == "Minimizer" else 2], statement.args[1])
            self.add("member", point)
            self.look_at(plain(f(point)))
        is_relation = statement.op in ("le", "lt", "eq") or statement.sort.is_linear
        for form in (statement, self.algebra.normal(statement)) if is_relation else (statement,):
            if form is not statement:
                self.unsquared.update(node for node in ground_subterms(form) if node.op == "norm")
            self.nodes.update(dict.fromkeys(ground_subterms(form)))
            for key, point in _places(form):
                self.add(key, point)

    def follow(self, statements: Iterable[Term]) -> bool:
        """Note the further functions that these call on a plain letter, and say if there are any."""
        calls = (pair for statement in statements for pair in _places(statement) if isinstance(pair[0], tuple))
        new = [(key, x) for key, x in calls if x.op == "symbol" and x in self.nodes and x not in self.at(key)]
        for key, point in new:
            self.add(key, point)
        return bool(new)

    def add(self, key: Hashable, point: Term) -> None:
        self._places.setdefault(key, {})[point] = None
        self._distinct.pop(key, None)

    def at(self, key: Hashable) -> list[Term]:
        if key not in self._distinct:
            self._distinct[key] = self.distinct(self._places.get(key, ()))
        return self._distinct[key]

    def distinct(self, points: Iterable[Term], limit: int = POINT_LIMIT) -> list[Term]:
        by_normal_form: dict[Term, Term] = {}
        for point in points:
            if len(by_normal_form) < limit:
                by_normal_form.setdefault(self.algebra.normal(point), point)
        return list(by_normal_form.values())

    def of(self, *ops: str) -> Iterator[Term]:
        return (node for node in list(self.nodes) if node.op in ops)

    def points(self, sort: Sort) -> list[Term]:
        """Everything of this sort that plays the part of a point, for a statement that calls no function."""
        special = [*self.of("project", "argmin"), *self.at("member"), *self.of("symbol")]
        called = [point for key in self._places if isinstance(key, tuple) for point in self.at(key)]
        entries = [node for node in self.of("apply") if node.sort.kind == "vector"]
        measured = [*self.at("norm"), *(arg for node in self.of("inner") for arg in node.args)]
        return self.distinct(point for point in [*special, *called, *entries, *measured] if point.sort == sort)
