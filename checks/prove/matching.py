"""Matching a lemma's formulas against a problem's, sizes and sorts included."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..kernel.facts import resorted
from ..language.build import Lambda
from ..language.registry import BINDERS, OPERATORS
from ..language.sorts import INTEGER, Dimension, Sort
from ..language.substitution import plain, substitute
from ..language.terms import Term


@dataclass
class Match:
    variables: frozenset[Term]
    values: dict[Term, Term] = field(default_factory=dict)
    sorts: dict[Sort, Sort] = field(default_factory=dict)
    sizes: dict[str, Dimension | None] = field(default_factory=dict)

    def extended(self, pattern: Term, term: Term) -> Match | None:
        new = Match(self.variables, dict(self.values), dict(self.sorts), dict(self.sizes))
        return new if new._match(pattern, term, {}) else None

    @property
    def changes_no_sort(self) -> bool:
        return all(old == new for old, new in [*self.sorts.items(), *self.sizes.items()])

    def open_variables(self, pattern: Term) -> list[Term]:
        return [free for free in pattern.free if free in self.variables and free not in self.values]

    def retyped(self, pattern: Term) -> Term:
        return resorted(pattern, self.sorts, self.sizes)

    def applied(self, pattern: Term) -> Term:
        values = {self.retyped(free): self.values[free] for free in pattern.free if free in self.values}
        return plain(substitute(self.retyped(pattern), values))

    def _same_sort(self, pattern: Sort, sort: Sort, may_narrow: bool = True) -> bool:
        if sort == INTEGER != pattern and not may_narrow and pattern.kind != "element":
            return False
        if pattern.kind == "element":
            return self.sorts.setdefault(pattern, sort) == sort
        if pattern.kind == "vector" and sort.is_scalar:
            return self.sizes.setdefault(pattern.parts[0], None) is None
        if pattern.kind != sort.kind:
            return (pattern.kind, sort.kind) == ("real", "integer")
        return all(
            self._same_sort(mine, theirs, False) if isinstance(mine, Sort) else self._same_size(mine, theirs)
            for mine, theirs in zip(pattern.parts, sort.parts, strict=True)
        )

    def _same_size(self, pattern: Dimension, size: Dimension) -> bool:
        return size == (self.sizes.setdefault(pattern, size) if isinstance(pattern, str) else pattern)

    def _match(self, pattern: Term, term: Term, bound: dict[Term, Term]) -> bool:
        if pattern in bound:
            return bound[pattern] is term
        if not self._same_sort(pattern.sort, term.sort):
            return False
        # A variable applied to bound variables, such as f(x), stands for any formula in them.
        head = pattern
        arguments: list[Term] = []
        while head.op == "apply" and head.args[1] in bound:
            head, arguments = head.args[0], [*arguments, bound[head.args[1]]]
        if head in self.variables and head not in bound:
            for argument in arguments:
                term = plain(Lambda(argument, term))
            escapes = any(variable in term.free for variable in bound.values())
            return not escapes and self._same_sort(head.sort, term.sort) and self.values.setdefault(head, term) is term
        if term.op not in (pattern.op, OPERATORS[pattern.op].on_numbers) or len(pattern.args) != len(term.args):
            return False
        if pattern.op in BINDERS:
            inside = {**bound, pattern.args[0]: term.args[0]}
            limits = zip(pattern.args[2:], term.args[2:], strict=True)
            return (
                self._same_sort(pattern.args[0].sort, term.args[0].sort)
                and self._match(pattern.args[1], term.args[1], inside)
                and all(self._match(mine, theirs, bound) for mine, theirs in limits)
            )
        if pattern.op == "dimension":
            return self._same_size(pattern.data, term.data)
        pairs = zip(pattern.args, term.args, strict=True)
        return pattern.data == term.data and all(self._match(mine, theirs, bound) for mine, theirs in pairs)
