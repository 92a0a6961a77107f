"""Where each function is called in a problem. These are the points at which to use what is known of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from ..kernel.algebra import Algebra
from ..language.sorts import Sort
from ..language.terms import Term
from .arithmetic import ground_subterms

POINT_LIMIT = 7
_WATCHED = frozenset(
    {
        "norm",
        "norm1",
        "norm_inf",
        "spectral_norm",
        "trace",
        "det",
        "inverse",
        "exp",
        "log",
        "sqrt",
        "sin",
        "cos",
        "basis",
    }
)


def place(node: Term) -> tuple[Hashable, Term] | None:
    """What is called, and on what. All members of a family of functions count as one."""
    if node.op in ("apply", "grad", "hessian"):
        head, depth = node.args[0], 0
        while head.op == "apply":
            head, depth = head.args[0], depth + 1
        return ((head, depth), node.args[1]) if head.op == "symbol" else None
    if node.op in ("eigenvalue", "eigenvector"):
        return (node.args[0], -1), node.args[1]
    if node.op == "member":
        return "member", node.args[0]
    return (node.op, node.args[0]) if node.op in _WATCHED else None


class Sightings:
    def __init__(self, algebra: Algebra, statements: Iterable[Term]) -> None:
        self.algebra = algebra
        self.nodes: dict[Term, None] = {}
        self._places: dict[Hashable, list[Term]] = {}
        self._distinct: dict[Hashable, list[Term]] = {}
        for statement in statements:
            self.look_at(statement)

    def look_at(self, statement: Term) -> None:
        is_relation = statement.op in ("le", "lt", "eq") or statement.sort.is_linear
        for form in (statement, self.algebra.normal(statement)) if is_relation else (statement,):
            for node in ground_subterms(form):
                if node not in self.nodes:
                    self.nodes[node] = None
                    if (found := place(node)) is not None:
                        self.add(*found)

    def add(self, key: Hashable, point: Term) -> None:
        self._places.setdefault(key, []).append(point)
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
