"""Sums, products and relations whose parts have shapes that cannot go together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ..assertion import Finding
from ..formulas.hints import is_bold
from ..formulas.syntax import NOTHING, Node, items, name
from .declarations import (
    MANY,
    NUMBER,
    UNKNOWN,
    Declared,
    Shape,
    by_habit,
    declaration,
    is_coefficient,
    is_real_valued,
    key_of,
)
from .sites import Site
from .trees import (
    COMPARISONS,
    INDICES,
    arguments,
    is_symbol,
    is_transposed,
    juxtaposed,
    number,
    plain,
    terms,
    unwrapped,
)

MOST_FACTORS = 10
MOST_DEFINITIONS = 2
"""How many are unfolded, one inside another."""


class Clash(Exception):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.node = node


@dataclass(frozen=True)
class Convention:
    vectors_are_rows: bool = False
    slices_are_columns: bool = False
    """Whether a row of a matrix is taken as a column, like any other vector."""


CONVENTIONS = (Convention(), Convention(vectors_are_rows=True), Convention(slices_are_columns=True))


def shape_clashes(site: Site) -> Iterator[Finding]:
    """A clash counts only if it arises under every convention."""
    if not (site.links or site.maths.run.display) or len(site.uses) < 2:
        return
    for rule, trusts_habits in (("shape-clash", False), ("doubtful-shape", True)):
        clashes = []
        for convention in CONVENTIONS:
            try:
                _Shapes(site, convention, trusts_habits).check()
                break
            except Clash as clash:
                clashes.append(clash)
        else:
            yield site.finding(rule, clashes[0].node, str(clashes[0]))
            return


def untransposed_forms(site: Site) -> Iterator[Finding]:
    """A number would be squared, so the v of v M v is a vector whatever the notes say of it."""
    for node in (node for node in site.nodes if node.kind in ("product", "call")):
        parts = juxtaposed(node, lambda callee, argument: _is_capital(callee) and unwrapped(argument).kind == "add")
        for first, middle, last in zip(parts, parts[1:], parts[2:], strict=False):
            vector = unwrapped(first.parts[0] if is_transposed(first) else first)
            small = [term for _, term in terms(vector) if term.kind == "name" and plain(term.text).islower()]
            if first == last and _is_capital(middle) and small and is_symbol(small[0].text) and small[0].text != "d":
                yield site.finding("doubtful-shape", last, "a quadratic form needs a transpose on one side")


def _is_capital(node: Node) -> bool:
    """Whether it looks like a matrix, or its inverse."""
    base = node.parts[0] if node.kind == "power" and number(node.parts[1]) == -1 else node
    return base.kind == "name" and is_symbol(base.text) and plain(base.text).isupper() and plain(base.text) not in "ΔI"


def _differ(one: str | None, other: str | None) -> bool:
    if one is None or other is None or one == other:
        return False
    return "1" in (one, other) or (MANY not in (one, other) and one.isdigit() == other.isdigit())


def _are_at_odds(one: tuple[Node, Shape], other: tuple[Node, Shape], is_exact: bool) -> bool:
    """Outside an equation, a lone letter may stand for all the entries of a vector, or all the rows of a matrix."""
    if not (one[0].letters and other[0].letters and any(map(_differ, one[1], other[1]))):
        return False
    (node, small), (_, large) = sorted((one, other), key=lambda pair: pair[1].rank or 0)
    if is_exact or small.rank == large.rank:
        return True
    if small.rank == 0:
        return any(part.kind in ("norm", "call", "transpose") for part in node.walk())
    return small.columns == "1" and unwrapped(node).kind == "product"


class _Shapes:
    def __init__(self, site: Site, convention: Convention, trusts_habits: bool, depth: int = 0) -> None:
        self.site, self.convention, self.trusts_habits, self.depth = site, convention, trusts_habits, depth
        self.bound = {use.letter for use in site.uses if use.is_bound}
        self.has_slices = any(node.kind == "hole" and node.text == ":" for node in site.nodes)
        self.letter = cache(self._letter)
        self.found: dict[int, tuple[Node, Shape]] = {}

    def check(self) -> None:
        shapes = [self.of(side) for side in self.site.sides]
        known = NOTHING, UNKNOWN
        for link, (left, right) in zip(self.site.links, pairwise(shapes), strict=True):
            known = known if left == UNKNOWN else (link.left, left)
            sides = [unwrapped(term) for side in (link.left, link.right) for _, term in terms(side)]
            if (
                link.relation in "⪰⪯≻≺"
                and len(sides) == 2
                and {plain(side.text) or side.text for side in sides} == {"I", "‖"}
            ):
                raise Clash(link.sign, "this compares a norm, which is a number, with a matrix")
            if link.relation not in COMPARISONS or link.right.letters == link.left.letters[:1]:
                known = NOTHING, UNKNOWN
            elif not self.trusts_habits and _are_at_odds(known, (link.right, right), link.relation in "=≔"):
                raise Clash(link.right, f"this is {right}, and the other side is {known[1]}")

    def _letter(self, name: Node, is_called: bool = False) -> Shape:
        found = None if name.text in self.bound else declaration(self.site, key_of(name) + "(" * is_called)
        found = self._as_argument(name) or found
        if isinstance(found, Site) and self.depth < MOST_DEFINITIONS:
            with suppress(Clash):
                shape = _Shapes(found, self.convention, self.trusts_habits, self.depth + 1).of(found.sides[1])
                return UNKNOWN if shape.rank is None else shape
        if not isinstance(found, Declared) and self.trusts_habits:
            is_real = is_called and is_real_valued(self.site, name)
            found = Declared(NUMBER if is_real else UNKNOWN) if is_called else by_habit(self.site, name)
        if not isinstance(found, Declared):
            return UNKNOWN
        # W_k and W_{k+1} may differ in size.
        shape = Shape(*(s if s in (None, "1") else MANY for s in found.shape)) if name.indices else found.shape
        return shape.transposed() if found.is_vector and self.convention.vectors_are_rows else shape

    def _as_argument(self, name: Node) -> Declared | None:
        """The x of f(x) = … lies in the domain of f, whatever x is elsewhere."""
        match self.site.sides[0]:
            case Node("call", _, (Node("name") as function, Node("group", _, (argument,)))) if argument == name:
                found = declaration(self.site, key_of(function) + ")") if self.site.is_equation else None
                return found if isinstance(found, Declared) and found.shape != UNKNOWN else None
        return None

    def of(self, node: Node) -> Shape:
        if node.text == "()" and node.parts[0].kind == "name" and node.parts[0].indices:
            return UNKNOWN  # (p_i) is the whole family.
        if id(node) not in self.found:
            self.found[id(node)] = node, self._of(unwrapped(node))
        return self.found[id(node)][1]

    def _of(self, node: Node) -> Shape:
        if len(parts := juxtaposed(node, self._is_factor)) > 1:
            return self._product(node, parts)
        match node:
            case Node("name"):
                return self._name(node)
            case Node("number"):
                return NUMBER
            case Node("add"):
                return self._sum(node)
            case Node("transpose", _, (base,)):
                return UNKNOWN if self.of(base) == NUMBER and base.kind == "call" else self.of(base).transposed()
            case Node("power", _, (base, exponent)):
                return self._power(node, self.of(base), exponent)
            case Node("fraction" | "slash", _, (above, below)):
                top, bottom = self.of(above), self.of(below)
                return (
                    top if bottom.rank in (0, None) and (bottom.rank == 0 or top.rank or not above.letters) else UNKNOWN
                )
            case Node("big", "∑", (_, _, body)) | Node("expect", "𝔼", (_, body)):
                return self.of(body)
            case Node("sqrt", _, (body, _)):
                return NUMBER if self.of(body) == NUMBER else UNKNOWN
        is_opaque = node.kind in ("derivative", "nabla", "partial", "integral") or node.text == "macro"
        for part in () if is_opaque else node.parts:
            self.of(part)
        match node:
            case Node("norm", "‖") | Node("operator", "tr" | "det"):
                return NUMBER
            case Node("group", "⟨⟩", (Node("list", _, (_, _)),)):
                return NUMBER
            case Node("call", _, (Node("name") as function, _)):
                # A function of points may be applied to a matrix of them.
                is_spread = any(
                    is_bold(part.text) and plain(part.text).isupper() for part in arguments(node) if part.text
                )
                return UNKNOWN if is_spread else self.letter(function, True)
        return UNKNOWN

    def _is_factor(self, callee: Node, argument: Node) -> bool:
        """Whether a letter multiplies the bracket after it."""
        return (
            unwrapped(argument).kind == "add"
            and (self.of(callee).rank == 2 or self._is_number(callee))
            and self.of(argument).rank in (1, 2)
        )

    def _name(self, node: Node) -> Shape:
        match items(node.parts[0]):
            case (Node("hole", ":"), Node("name" | "number")):
                return Shape(MANY, "1")
            case (Node("name" | "number"), Node("hole", ":")):
                return Shape(MANY, "1") if self.convention.slices_are_columns else Shape("1", MANY)
            case (Node("name", i), Node("name", j)) if (
                i in INDICES[:4] and j in INDICES[:4] and plain(node.text).isupper()
            ):
                if self.trusts_habits or self.has_slices or self.letter(name(node.text)).rank == 2:
                    return NUMBER
        return self.letter(node)

    def _is_number(self, node: Node) -> bool:
        """Of a factor."""
        is_small = self.trusts_habits and node.text not in "fgh" and self.of(node) == UNKNOWN
        return (self.of(node) == NUMBER and node.text != "f") or (is_small and is_coefficient(self.site, node))

    def _sum(self, node: Node) -> Shape:
        parts = [(term, self.of(term)) for _, term in terms(node)]
        known = [(term, shape) for term, shape in parts if term.letters and shape.rank is not None]
        for one, other in pairwise(known):
            if _are_at_odds(one, other, is_exact=False):
                raise Clash(other[0], f"this is {other[1]}, and is added to {one[1]}")
        term, widest = max(known or parts, key=lambda part: part[1].rank or 0)
        others = [unwrapped(term) for term, shape in parts if shape.rank is None]
        # A lone letter may be spread over whatever the other terms are.
        is_spread = unwrapped(term).kind == "name" and (widest.rank == 0 or any(o.kind != "name" for o in others))
        return UNKNOWN if others and (is_spread or not known) else widest

    def _power(self, node: Node, base: Shape, exponent: Node) -> Shape:
        if base.rank == 2 and number(exponent) in (-1, 2) and _differ(base.rows, base.columns):
            raise Clash(node, f"this is a power of {base}, which is not square")
        return base if base.rank == 0 or (base.rank == 2 and number(exponent) == -1) else UNKNOWN

    def _product(self, node: Node, parts: Sequence[Node]) -> Shape:
        # Outside a product, a plain T above a letter may count its steps.
        parts = [
            replace(part, kind="transpose", parts=part.parts[:1]) if is_transposed(part) else part for part in parts
        ]
        arrays = [(part, self.of(part)) for part in parts if part.kind != "times" and not self._is_number(part)]
        if not arrays:
            return NUMBER if all(self.of(part) == NUMBER for part in parts if part.kind != "times") else UNKNOWN
        is_signed = any(part.kind == "times" and arrays[0][0].end <= part.start < arrays[-1][0].start for part in parts)
        # Two vectors may be multiplied entry by entry, and a star may transpose.
        is_entrywise = all(part.kind == "name" and shape.rank == 1 for part, shape in arrays)
        is_starred = arrays[0][0].text.endswith("*")
        if is_signed or len(arrays) > MOST_FACTORS or (arrays[1:] and (is_entrywise or is_starred)):
            return UNKNOWN
        for (_, one), (right, other) in pairwise(arrays):
            if one.rank == other.rank == 2 and _differ(one.columns, other.rows):
                raise Clash(right, f"this is {other}, and cannot follow {one} in a product")
        shapes = [shape for _, shape in arrays]
        if any(shape.rank is None for shape in shapes):
            # Whatever the other factor is, a vector on the left keeps its rows, and one on the right its columns.
            if len(shapes) == 2 and 1 in (shapes[0].rank, shapes[1].rank) and all(p.kind != "call" for p, _ in arrays):
                return Shape(shapes[0].rows if shapes[0].rank else None, shapes[1].columns if shapes[1].rank else None)
            return UNKNOWN
        results = _products(tuple(shapes))
        if not results:
            (_, one), (right, other) = next(
                pair for pair in pairwise(arrays) if _differ(pair[0][1].columns, pair[1][1].rows)
            )
            raise Clash(right, f"this is {other}, and cannot follow {one} in a product")
        return results.pop() if len(results) == 1 else UNKNOWN


def _products(shapes: tuple[Shape, ...]) -> set[Shape]:
    """What the factors give under each way of grouping them. A group that gives a number commutes with the rest."""

    @cache
    def between(start: int, end: int) -> frozenset[Shape]:
        if end - start == 1:
            return frozenset(shapes[start:end])
        pairs = ((a, b) for cut in range(start + 1, end) for a in between(start, cut) for b in between(cut, end))
        return frozenset(
            b if a == NUMBER else a if b == NUMBER else Shape(a.rows, b.columns)
            for a, b in pairs
            if NUMBER in (a, b) or not _differ(a.columns, b.rows)
        )

    return set(between(0, len(shapes)))
