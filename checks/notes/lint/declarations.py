"""What the formulas around a place say of the shapes of its letters."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..formulas.hints import is_bold
from ..formulas.syntax import Node, items, spelled
from .sites import Site
from .trees import is_symbol, is_transposed, number, plain, terms

MANY = "?"
"""A size that is not known, but is not 1."""
REACH = 25
"""How many formulas back a declaration or a habit is trusted."""


class Shape(NamedTuple):
    """Each size is 1, `MANY` or as the notes spell it, or `None` if it could be anything."""

    rows: str | None
    columns: str | None

    @property
    def rank(self) -> int | None:
        """0 for a number, 1 for a vector and 2 for a matrix."""
        return None if None in self else 2 - self.count("1")

    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    def __str__(self) -> str:
        match self:
            case ("1", "1"):
                return "a number"
            case ("1", size) | (size, "1"):
                return ("a row" if self.rows == "1" else "a column") + f" of length {size}" * (size not in (MANY, None))
            case (None, _) | (_, None):
                return f"a term with several {'rows' if self.rows else 'columns'}"
        return "a matrix" + f" of size {self.rows}×{self.columns}" * (MANY not in self)


UNKNOWN, NUMBER, MATRIX = Shape(None, None), Shape("1", "1"), Shape(MANY, MANY)


class Declared(NamedTuple):
    shape: Shape
    is_vector: bool = False
    """Whether the notes leave open if it is a column or a row."""


VECTOR = Declared(Shape(MANY, "1"), True)


def _of_space(node: Node) -> Declared:
    """The members of ℝ, ℝⁿ or ℝ^{m×n}."""
    base, size = node.parts if node.kind == "power" else (node, None)
    if base.kind != "name" or base.text[0] not in "ℝℂ" or base.parts[1].kind != "nothing":
        return Declared(UNKNOWN)
    if size is None:
        return Declared(NUMBER)
    match size.parts if size.kind == "product" else (size,):
        case (rows, Node("times", "×"), columns):
            return Declared(Shape(_size(rows), _size(columns)))
        case (length,) if not any(part.text == "×" for part in length.walk()):
            return Declared(Shape(_size(length), "1"), length.text != "1")
    return Declared(UNKNOWN)


def _size(node: Node) -> str:
    """n + 1 may be written in many ways, and may be what another letter stands for."""
    return spelled(node) if node.kind in ("name", "number") else MANY


def key_of(name: Node) -> str:
    """One for a whole family, but M₁ and M₂ are letters of their own."""
    return spelled(name) if name.indices and not any(index.letters for index in name.indices) else name.key


def declared_by(site: Site) -> dict[str, Declared]:
    """A function's shape is that of its values, under its key with `(` added. That of its argument is under `)`."""
    formula, relations = site.maths.formula, site.maths.relations
    names = [item for item in items(formula.sides[0]) if item.kind == "name"]
    if formula.kind == "signature":
        ends = {")": formula.sides[1], "(": formula.sides[2]}
        return {key_of(name) + end: _of_space(space) for name in names for end, space in ends.items()}
    if relations[-1:] == ["∈"] and all(relation in "=≔" for relation in relations[:-1]):
        return {key_of(name): _of_space(formula.sides[-1]) for name in names}
    if site.maths.is_bound and set(relations) <= set("<≤>≥") and any(number(side) == 0 for side in formula.sides):
        # A vector can be positive too, so this serves only letters that are seldom one.
        small = [name for name in names if plain(name.text).islower() and not is_bold(name.text)]
        return {
            key_of(n): Declared(NUMBER) for n in small if (n.indices or n.text in "αγδεη") and not _is_vector(site, n)
        }
    return {}


def _declared_around(site: Site) -> list[dict[str, set[Declared]]]:
    """The shapes that each letter is given in its sentence, and those in the formulas nearby."""
    beside = [other for other in site.companions if other in site.rows or not other.maths.run.display]
    tables: list[dict[str, set[Declared]]] = [{}, {}]
    for table, others in zip(tables, ((site, *beside), site.near(2 * REACH)), strict=True):
        for key, declared in (item for other in others for item in other.memo(declared_by).items()):
            table.setdefault(key, set()).add(declared)
    return tables


def declaration(site: Site, key: str) -> Declared | Site | None:
    """The shape that a letter was given, or the formula that defines it. None if that may no longer hold."""
    own, stated = (table.get(key, set()) for table in site.memo(_declared_around))
    if own:
        return next(iter(own)) if len(own) == 1 else None
    for other in site.before(REACH) if len(stated) < 2 else ():
        is_relevant = key in other.memo(declared_by) or key in other.maths.declared
        if not is_relevant or not site.sees(other) or _explains_an_identity(other):
            continue
        if key in (found := other.memo(declared_by)):
            return found[key]
        if other.occurrence.use in ("defined", "declared", "assumed") and key in other.maths.declared:
            is_definition = other.is_equation and other.sides[0].kind == "name" and not other.sides[0].indices
            return other if is_definition and other.sides[1].letters and not stated else None
    return None


def _explains_an_identity(site: Site) -> bool:
    """The letters of a general rule are its own."""
    earlier = (other for other in site.companions if other.number < site.number)
    return any(other.is_equation and not other.maths.is_equation for other in earlier)


def by_habit(site: Site, name: Node) -> Declared:
    """Bold letters are vectors and matrices, and so is a small one that is transposed or measured nearby."""
    # A prime or a dagger may transpose.
    if not is_symbol(name.text) or set(name.text) & set("′†"):
        return Declared(UNKNOWN)
    # With no braces around it, \bf runs on over the letters that follow.
    is_meant = is_bold(name.text) and not re.search(r"[^{]\\bf\b", site.maths.text.string)
    # Nor does \mathbf make Greek bold, and an X that multiplies nothing may be a random vector.
    is_meant &= plain(name.text).isascii() or bool(re.search("boldsymbol|bm|pmb|vec", site.maths.text.string))
    is_meant &= plain(name.text) != "X" or any(node.kind == "product" and name in node.walk() for node in site.nodes)
    if is_meant and not name.indices and plain(name.text) not in "PEYZfg":
        return VECTOR if plain(name.text).islower() else Declared(MATRIX)
    return VECTOR if _is_vector(site, name) else Declared(UNKNOWN)


def is_coefficient(site: Site, name: Node) -> bool:
    """By habit: a plain small letter among bold ones, or one of those that are kept for step sizes and weights."""
    is_plain = name.kind == "name" and is_symbol(name.text) and plain(name.text).islower() and not is_bold(name.text)
    has_bold = any(is_bold(letter) and plain(letter).islower() for letter in site.letters if letter)
    has_bold &= not any(len(letter) == 1 and "A" <= letter <= "Z" for letter in site.letters - {"T", "N"})
    is_plain &= not any(is_bold(letter) and plain(letter) == plain(name.text) for letter in site.letters if letter)
    return is_plain and (name.text in "αγηλ" or has_bold) and not _is_vector(site, name)


def is_real_valued(site: Site, function: Node) -> bool:
    """By habit: it has a gradient, and a letter that objectives have. That of a constraint may be a Jacobian."""
    return function.text in tuple("fFJLRℓℒ") and any(
        function.key in other.memo(_differentiated) for other in site.near(REACH) if site.sees(other)
    )


def _is_vector(site: Site, name: Node) -> bool:
    """Whether formulas nearby transpose it or take its norm, and none beside it takes its power."""
    if any(
        node.kind == "power" and node.parts[0] == name and number(node.parts[1])
        for row in site.rows
        for node in row.nodes
    ):
        return False
    written = (name.text, *(index.letters for index in name.indices))
    seen = [other for other in site.near(REACH) if written in other.memo(_used_as_vectors) and site.sees(other)]
    # u_i may be one of many vectors there, and an entry here.
    has_entries = bool(name.indices) and any((name.text,) in other.memo(_used_as_vectors) for other in site.near(REACH))
    return (site in seen or len(seen) > 1) and not has_entries and name.text not in "fgh"


def _used_as_vectors(site: Site) -> set[tuple[object, ...]]:
    """The small letters that it transposes or takes a norm of, each with the letters of its indices."""
    parts = [n.parts[0] for n in site.nodes if n.kind == "transpose" or (n.kind == "norm" and n.text == "‖")]
    parts += [f.parts[0] for n in site.nodes if n.kind in ("product", "call") for f in n.parts if is_transposed(f)]
    pairs = (term for part in parts if len(terms(part)) <= 2 for _, term in terms(part))
    names = (term for term in pairs if term.kind == "name" and is_symbol(term.text))
    return {(n.text, *(index.letters for index in n.indices)) for n in names if plain(n.text).islower()}


def _differentiated(site: Site) -> set[str]:
    return {node.parts[0].key for node in site.nodes if node.kind == "nabla" and node.parts[0].kind == "name"}
