"""Means over i.i.d. samples. A formula that ignores the order of the sample is summed over counts, not sequences."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise, product
from math import comb, prod
from typing import Any, NamedTuple

from ..language.registry import BINDERS
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term, number, subterms
from .numbers import Undefined, is_rational
from .values import Law


class Symmetry(NamedTuple):
    """A formula sees the positions 1, ..., m only through the entries there, and through a few that it names."""

    named: tuple[Term, ...]
    sequences: tuple[Term, ...]
    """The sequences from outside whose entries it reads."""


@lru_cache(maxsize=4096)
def symmetry(whole: Term) -> Symmetry | None:
    """Of a sum, or of a mean over a sample."""
    size = _size(whole)
    nodes = list(subterms(whole.args[1]))
    binders = [whole, *(node for node in nodes if node.op in BINDERS)]
    bound = {node.args[0] for node in binders}
    irregular = {node.args[0] for node in binders if _size(node) is not size}
    moving = bound - irregular
    if size is None or whole.args[0] in irregular or moving & set(whole.free) or bound & set(size.free):
        return None
    named: dict[Term, None] = {}
    sequences: dict[Term, None] = {}
    for node in [whole, *nodes]:
        args = node.args[1:] if node.op in BINDERS else node.args
        if moving.isdisjoint(args):
            continue
        if node.op not in ("apply", "eq") or (node.op == "eq" and not args[0].sort.is_scalar):
            return None
        if node.op == "apply" and args[1].sort.kind != "integer":
            return None
        for position, arg in enumerate(args):
            if arg not in moving:
                if bound & set(arg.free):
                    return None
                (sequences if (node.op, position) == ("apply", 0) else named)[arg] = None
    return Symmetry(tuple(named), tuple(sequences))


def _size(binder: Term) -> Term | None:
    if binder.op == "sum" and binder.args[2] is number(1):
        return binder.args[3]
    return binder.args[2].args[1] if binder.op == "expect" and binder.args[2].op == "iid" else None


class Sample:
    """A sequence of outcomes at the positions 1, ..., m."""

    def __init__(self, outcomes: tuple[Any, ...], choices: list[int]) -> None:
        self.outcomes, self.choices = outcomes, choices
        self.groups: list[list[int]] = [[] for _ in outcomes]
        for position, choice in enumerate(choices, 1):
            self.groups[choice].append(position)

    def __call__(self, position: Any) -> Any:
        if not is_rational(position) or not 1 <= position <= len(self.choices):
            raise Undefined
        return self.outcomes[self.choices[int(position) - 1]]


def is_sample(sort: Sort) -> bool:
    return sort.kind == "function" and sort.parts[0] == INTEGER and sort.parts[1].kind == "element"


def every_sample(elements: tuple[Any, ...], size: int) -> Iterator[Sample]:
    """A statement that holds for each of these, and so reads no later entry, holds for every sequence."""
    return (Sample(elements, list(choices)) for choices in product(range(len(elements)), repeat=size))


def alike(sequences: list[Any], size: int, named: list[Any]) -> list[tuple[int, int]] | None:
    """For a symmetric sum, one position of each class with equal terms, and the size of the class."""
    if not sequences:
        groups = [list(range(1, size + 1))]
    elif len(sequences) == 1 and isinstance(sequences[0], Sample) and len(sequences[0].choices) == size:
        groups = sequences[0].groups
    else:
        return None
    apart = sorted({int(position) for position in named if 1 <= position <= size})
    rest = [[position for position in group if position not in apart] if apart else group for group in groups]
    return [(position, 1) for position in apart] + [(group[0], len(group)) for group in rest if group]


def sample_count(law: Law, size: int, named: list[Any] | None) -> int:
    kinds, apart = len(law.outcomes), size if named is None else min(size, len(named))
    return kinds**apart * comb(size - apart + kinds - 1, kinds - 1)


def samples(law: Law, size: int, named: list[Any] | None) -> Iterator[tuple[Sample, Any]]:
    """Samples with their probabilities. If only the named positions are told apart, one stands for all its orders."""
    kinds = range(len(law.outcomes))
    apart = range(1, size + 1) if named is None else sorted({int(k) for k in named if 1 <= k <= size})
    others = size - len(apart)
    for cuts in combinations_with_replacement(range(others + 1), len(kinds) - 1):
        steps = list(pairwise((0, *cuts, others)))
        orders = prod(comb(end, end - start) for start, end in steps)
        share = prod((law.weights[kind] ** (end - start) for kind, (start, end) in enumerate(steps)), start=1) * orders
        for chosen in product(kinds, repeat=len(apart)):
            choices = [kind for kind, (start, end) in enumerate(steps) for _ in range(end - start)]
            for position, kind in zip(apart, chosen, strict=True):
                choices.insert(position - 1, kind)
            yield Sample(law.outcomes, choices), prod((law.weights[kind] for kind in chosen), start=share)
