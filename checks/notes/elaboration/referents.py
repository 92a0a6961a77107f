"""What the symbols of a phrase refer to, and how the words around them give them a shape."""

from __future__ import annotations

from ...language import sorts
from ...language.build import In, SetOf, conjuncts, norm, universe
from ...language.sorts import INTEGER, REAL, Sort
from ...language.terms import Eq, Term, number, symbol, zero
from .. import formulas
from ..english.logic import LABEL, Phrase, Word
from ..english.maths import Maths
from ..formulas import hints
from ..formulas.chance import EVENT
from ..formulas.conventions import size
from ..formulas.sets import simplex
from ..formulas.syntax import Node, Unread, bound_names, items
from ..formulas.table import Declaration, unstyled
from .setting import Setting, Thing

_SORTS = {
    **dict.fromkeys(["number", "parameter", "scale", "real", "variable", "weight", "time"], REAL),
    **dict.fromkeys(["integer", "count", "size"], INTEGER),
}
_KINDS = {
    **dict.fromkeys(["function", "loss", "smooth", "lipschitz", "strongly convex", "differentiable"], "function"),
    **dict.fromkeys(["vector", "probability vector", "eigenvector"], "vector"),
    **dict.fromkeys(["matrix", "projection matrix", "symmetric", "psd", "pd", "invertible"], "matrix"),
    **dict.fromkeys(["set", "subspace", "cone", "closed", "compact"], "set"),
    **{"space": "space", "distribution": "distribution"},
}
_HOMES = {"within": "object", "point": "of in", "vector": "in", "matrix": "in", "set": "of in", "subspace": "of"}
_HOMES |= dict.fromkeys(["distribution", "convex", *(name for name in _KINDS if _KINDS[name] == "function")], "on")


def shape(setting: Setting, maths: Maths) -> tuple[Sort | None, str | None]:
    """The sort, or failing that the kind of sort, that words give to the names in a formula."""
    words = [word for key in maths.declared[:1] for word in setting.words.get(key, [])]
    names, table = [word.name for word in words], setting.table
    for word in words:
        if sort := _stated_sort(setting, word, names, maths.is_listing):
            return sort, None
    if "algorithm" in names and table.sizes:
        return sorts.function(sorts.sequence(hints.example(table)), hints.hypothesis(table)), None
    has_examples = not table.hints.keys().isdisjoint(("L_?", "S", "z_?"))
    if "loss" in names and table.hints.get(maths.keys[0]) in ("loss", *[None] * has_examples):
        return sorts.function(hints.example(table), sorts.function(hints.hypothesis(table))), None
    is_one_vector = any(
        word.name in ("probability vector", "distribution") and not word.written.endswith("vectors") for word in words
    )
    is_number = "number" in names and "loss" in names and "function" not in names
    if {"variable", "symmetric"} <= {*names} or is_number or (maths.is_listing and is_one_vector):
        return REAL, None
    if "event" in names:
        return EVENT, None
    kind = next((_KINDS[name] for name in names if name in _KINDS), None)
    found = [_SORTS[word.name] for word in words if word.name in _SORTS and not word.token.text.endswith(" valued")]
    if kind or not found or {"map", "algorithm"} & {*names} or ("sample" in names and not maths.is_listing):
        return None, kind
    is_index = names.count("time") and table.hints.get(maths.keys[0]) == "integer"
    is_point = {*names} & {"weight", "parameter"} and table.hints.get(maths.keys[0]) == "vector"
    return (None, "vector") if is_point else (INTEGER if INTEGER in found or is_index else REAL, None)


def _stated_sort(setting: Setting, word: Word, names: list[str], is_listed: bool) -> Sort | None:
    if word.name in ("function", "map") and {"from", "to"} <= word.slots.keys():
        source, target = (collection(setting, word.slots[end]).sort.parts[0] for end in ("from", "to"))
        return sorts.function(source, target)
    if word.name == "sized" or (word.name == "dimensional" and "vector" in names and word.slots):
        sizes = [size(maths.left) for maths in word.slots["parameter"].symbols]
        return sorts.matrix(*sizes) if word.name == "sized" else sorts.vector(*sizes[:1])
    home = next((word.slots[slot] for slot in _HOMES.get(word.name, "").split() if slot in word.slots), None)
    if word.name in ("probability vector", "distribution") and "on" in word.slots and not is_listed:
        indices = collection(setting, word.slots["on"])
        if indices.sort.parts[0] == INTEGER:
            ends = conjuncts(In(symbol("i", INTEGER), indices))
            if len(ends) != 2 or ends[0].args[0] is not number(1):
                raise Unread("a probability vector is read only on the integers from 1")
            last = ends[1].args[1]
            return sorts.vector(int(last.data) if last.op == "number" else last.data)
    is_value = word.name == "within" and {"function", "loss"} & {*names}
    if not (home and home.symbols) or is_value or {"integer", "count", "loss"} & {*names} or variable(setting, word):
        return None
    member = collection(setting, home).sort.parts[0]
    if word.name == "distribution":
        return sorts.distribution(member)
    return (
        sorts.function(member)
        if _HOMES[word.name] == "on"
        else sorts.subset(member)
        if "set" in names or "subspace" in names
        else member
    )


def variable(setting: Setting, word: Word) -> str | None:
    """The letter in "over w ∈ C" or "with respect to w"."""
    for slot in ("wrt", "in", "on"):
        for maths in (m for m in word.slots.get(slot, Phrase()).symbols if m.keys):
            known = setting.table.get(maths.keys[0])
            is_set = known.sort.kind == "set" if known is not None else slot != "wrt" and not maths.letters[0].islower()
            if (
                (maths.is_name and not is_set and not maths.is_call)
                or maths.formula.kind == "membership"
                or maths.is_bound
            ):
                return maths.declared[0]
    return None


def declare(setting: Setting, maths: Maths, sort: Sort | None = None, kind: str | None = None) -> Declaration:
    table = setting.table
    declaration = formulas.declare(maths.formula, table, sort=sort, kind="set" if kind == "space" else kind)
    sets = [term for term in declaration.subjects if term.op == "symbol" and term.sort.kind == "set"]
    is_abstract = kind == "space" or (kind == "set" and all(term.sort.parts[0].kind == "element" for term in sets))
    if is_abstract and len(sets) == len(declaration.subjects):
        # A set with no structure is a space of its own, not a part of another.
        spaces = [universe(term.sort.parts[0]) for term in sets]
        for key, space in zip(maths.keys, spaces, strict=False):
            table.bind(key, space, certain=False)
        declaration = Declaration(tuple(spaces))
    return setting.remember(maths, declaration)


def collection(setting: Setting, phrase: Phrase) -> Term:
    """The set that a phrase such as "C", "ℝᵈ", "w ∈ C" or "the unit ball" gives."""
    if phrase.word("ball", "sphere", "simplex") and not any(maths.keys for maths in phrase.symbols):
        return standard_set(setting, phrase)
    if len(phrase.symbols) != 1:
        raise Unread(f'we cannot tell which set "{phrase}" is')
    (maths,) = phrase.symbols
    node = maths.formula.sides[1] if maths.formula.kind == "membership" else maths.left
    if (
        is_new(setting, maths)
        and not setting.table.twin(maths.keys[0])
        and unstyled(maths.letters[0])[0] not in "RN"
        and maths.letters[0][0] not in "ℤℂ"
    ):
        declare(setting, maths, kind="set")
    found = setting.value(node, sorts.subset(sorts.vector(setting.table.dimension)))
    if found.sort.kind != "set":
        raise Unread(f"{found} is not a set")
    return found


def standard_set(setting: Setting, phrase: Phrase) -> Term:
    """A ball or a sphere, or the probability simplex."""
    head = phrase.head
    assert head is not None
    space = collection(setting, head.slots["in"]) if "in" in head.slots else None
    x = symbol("x°", sorts.vector(setting.table.dimension) if space is None else space.sort.parts[0])
    if any(word is not head and word.name not in ("unit", "closed", "euclidean", LABEL) for word in phrase.words):
        raise Unread(f'"{phrase}" is not understood')
    if head.name == "simplex":
        return simplex(x.sort.parts[0])
    radius = head.slots.get("of")
    if (radius is None) != bool(phrase.word("unit")) or (radius and not (radius.symbols and radius.word("scale"))):
        raise Unread(f'we cannot tell the radius of "{head.written}"')
    centre = things(setting, head.slots["at"], x.sort)[0].term if "at" in head.slots else zero(x.sort)
    length = things(setting, radius, REAL)[0].term if radius else number(1)
    distance = norm(x if centre.op == "zero" else x - centre)
    return SetOf(x, Eq(distance, length) if head.name == "sphere" else distance <= length)


def is_new(setting: Setting, maths: Maths) -> bool:
    """Whether it is a name that has no meaning yet."""
    is_plain = all(item.kind != "power" for item in items(maths.left))
    return maths.is_name and not maths.is_call and is_plain and not any(key in setting.table for key in maths.keys)


def things(
    setting: Setting, phrase: Phrase, want: Sort | None = None, kind: str | None = None, variable: str | None = None
) -> list[Thing]:
    """Those of its symbols. `want` and `kind` settle the shape of a name that has none yet."""
    if not phrase.symbols:
        raise Unread(f'we cannot tell what "{phrase}" refers to')
    return [thing for maths in phrase.symbols for thing in _things(setting, maths, want, kind, variable)]


def _things(setting: Setting, maths: Maths, want: Sort | None, kind: str | None, letter: str | None) -> list[Thing]:
    table, side = setting.table, maths.subject
    if maths.relations and not (maths.declared or maths.keys):
        raise Unread(f"{maths.source} is a relation, where a value is expected")
    if len(maths.keys) > 1 and maths.is_bound and all(other.kind == "name" for other in maths.formula.sides):
        side = Node("list", "", maths.formula.sides)
    name = maths.only(side)
    is_entry = side.kind == "name" and bool(side.indices)
    if side in setting.declared and not is_entry and not maths.is_equation:
        return setting.declared[side]
    if name.is_listing or (
        is_new(setting, name) and (want or kind) and not (is_entry and kind) and not table.twin(name.keys[0])
    ):
        known = table.get(name.keys[0]) if name.is_listing and name.keys else None
        if known is not None and (known.op != "symbol" or table.entries[name.keys[0]].parameters):
            return _entries(setting, name)
        declare(
            setting, name, known.sort.parts[1] if known is not None and known.sort.kind == "function" else want, kind
        )
        return setting.declared[name.subject]
    if side.kind == "entry" and side.parts[0].text in ("()", "{}"):
        whole, index = side.parts
        side = whole.parts[0] if any(bound.key in whole.letters for bound in bound_names(index)) else side
    found = []
    for item in items(side):
        known = table.get(item.key) if item.kind == "name" else None
        if maths.defines_a_function and item.parts[0].kind == "name":
            item = item.parts[0]
        if kind == "function" and (known is None or known.sort.kind != "set"):
            term = setting.noted(formulas.function(item, table, variable=letter))
        else:
            term = setting.value(item, want)
            term = zero(want) if term is number(0) and want and want.is_linear else term
        found.append(Thing(term, key=item.key if item.kind == "name" else None))
    return found


def _entries(setting: Setting, listing: Maths) -> list[Thing]:
    """Those of a family that already has a meaning, which declaring it would take away."""
    local = setting.copy()
    local.table.forget(listing.keys[0])
    declaration = formulas.declare(listing.formula, local.table)
    if declaration.index is None or len(declaration.subjects) != 1 or declaration.where is None:
        raise Unread(f"we cannot tell what {listing.source} refers to")
    entry = Maths.supplied(
        f"{listing.keys[0]}{{{declaration.index.data}}}".replace("^{", "^{(").replace(
            "}", ")}" if listing.keys[0][-1] == "^" else "}"
        )
    )
    with setting.hiding([declaration.index.data]):
        term = formulas.value(entry.left, setting.table).term
    return [Thing(term, declaration.index, declaration.where, listing.keys[0])]
