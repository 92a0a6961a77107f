"""What the use of an undeclared letter says about its sort."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...language.sorts import INTEGER, REAL, Sort, distribution, element, function, matrix, sequence, subset, vector
from ...language.terms import Term, number
from .scoping import joined
from .syntax import NOTHING, Node, bare, head, is_iteration, is_letter, items, spelled
from .table import Table, unstyled

POINTS = "xywuvzθ"
PARAMETERS = "αβγδεηκλμνρστ"
COUNTERS = "ijkmnNT"
FUNCTIONS = "fghFGHJLlRφψΦΨ"
MATRICES = "ABHKMPQUVWXΣΦΛ"
GEOMETRIC, FROBENIUS, FROM_ZERO, TRANSPOSES = " geometric", " frobenius", " from zero", " transposes"
"""Keys of hints about the whole passage: it has norms or gradients, it writes ‖·‖_F, counts from 0, or writes ᵀ."""


def initial(key: str) -> str:
    """The letter that a name is built on."""
    return unicodedata.normalize("NFKD", key)[0]


def is_bold(key: str) -> bool:
    return bool(key) and "BOLD" in unicodedata.name(key[0], "")


def note(nodes: Iterable[Node], table: Table) -> None:
    """Record how these formulas use their letters. The first use wins, and replaces what earlier passages said."""
    found: dict[str, str] = {}
    for top in nodes:
        for key, hint in _uses_within(top):
            if key not in found or key.endswith("=") and hint < found[key] or found[key] == "point":
                found[key] = hint
    table.hints |= found


@lru_cache(maxsize=1 << 12)
def _uses_within(top: Node) -> tuple[tuple[str, str], ...]:
    """A premise is read again for each line that it bears on, so this is remembered."""
    return tuple(dict.fromkeys(use for node in top.walk() for use in _uses(node)))


def _uses(node: Node) -> Iterable[tuple[str, str]]:
    match node:
        case Node("name") if node.indices:
            for index in node.indices:
                yield from _counters(index)
                if index.kind == "number" and index.text in "01":
                    yield node.key + "=", index.text
                elif index.kind != "number":
                    yield node.key + "?", "family"
        case Node("power", _, (Node("name") as base, exponent)):
            if is_iteration(exponent) and exponent.kind == "add" and initial(base.text) in POINTS + "gλ":
                yield base.text + "^?", "family"
                yield from _counters(exponent)
            elif exponent.text in ("0", "1") and initial(base.text) in POINTS:
                yield base.text + "^=", exponent.text
            elif exponent == Node("name", "T", (NOTHING, NOTHING)) and initial(base.text) in POINTS + MATRICES:
                yield TRANSPOSES, "yes"
                yield from _vectors(base)
            elif exponent.kind == "number" and exponent.text not in "01" and initial(base.text) in POINTS:
                yield base.key, "number"
            elif unstyled(base.text) in ("R", "D", "Z") and exponent.text != "T":
                yield from _counters(exponent)
        case Node("big", text, (binder, top, _)):
            yield from _counters(top) if text in "∑∏" else ()
            if binder.kind == "chain" and binder.parts[-1].text == "0" and binder.parts[1].text == "=":
                yield FROM_ZERO, "yes"
        case Node("chain", _, (Node("name", "t" | "k"), Node("relation", "≥" | "="), right)):
            yield from [(FROM_ZERO, "yes")] if items(right)[0].text == "0" else []
        case Node("chain", _, (_, Node("relation", ":"), Node("power", _, (Node("name", "ℝ" | "𝐑"), size)), *_)):
            yield from [(GEOMETRIC, "yes")] * is_letter(size)
        case Node("norm", "‖", (inside, subscript)):
            yield (FROBENIUS if subscript.text == "F" else GEOMETRIC), "yes"
            yield from _vectors(inside, may_scale=False)
        case Node("group", "⟨⟩", (inside,)) | Node("transpose", _, (inside,)):
            yield GEOMETRIC, "yes"
            yield from [(TRANSPOSES, "yes")] * (node.kind == "transpose")
            for part in items(inside):
                yield from _vectors(part)
        case Node("factorial" | "choose"):
            yield from _counters(node)
        case Node("operator", "tr" | "det", (inside, *_)):
            yield from ((key, "matrix") for key in inside.letters if initial(key) in MATRICES)
            later = bare(inside).parts[1:] if bare(inside).kind == "product" else ()  # A constant would come first.
            yield from ((factor.key, "matrix") for factor in later if is_capital(factor))
        case Node("nabla", _, (operand, *_)):
            yield GEOMETRIC, "yes"
            yield from [(operand.key, "function")] if operand.kind == "name" else []
        case Node("call", _, (called, Node("group", "()", (inside,)))):
            yield from _call(called, items(inside))
        case Node("product", _, factors):
            yield from ((key, "matrix") for key in inverted(factors))
            for left, right in zip(factors, factors[1:], strict=False):
                if left.kind == "transpose" or (left.kind == "power" and left.parts[1].text == "T"):
                    yield from _vectors(right) if left.kind == "transpose" and is_capital(right) else ()
                    if left.parts[0].text in tuple("abcgpq") and right.text in tuple(POINTS):
                        yield from _vectors(left.parts[0])
                    is_applied = (
                        right.kind == "call"
                        and right.parts[0].text in tuple(MATRICES)
                        and right.parts[1].parts[0].kind == "add"
                    )
                    yield from _vectors(joined("product", "", *right.parts) if is_applied else right)


def _call(called: Node, arguments: tuple[Node, ...]) -> Iterable[tuple[str, str]]:
    if called.kind == "nabla":
        yield from _vectors(arguments[0])
    if called.kind == "name" and "′" in called.text and initial(called.text) in FUNCTIONS + "σ":
        yield called.key.replace("′", ""), "curve"
    elif called.kind == "name" and (len(arguments) > 1 or arguments[0].kind == "name"):
        yield called.key, "function" if len(arguments) == 1 else "loss"
        yield from (
            (part.key, "point") for part in arguments[:1] if part.kind == "name" and initial(part.text) in POINTS
        )


def _counters(node: Node) -> Iterable[tuple[str, str]]:
    for part in node.walk():
        if is_letter(part) and part.text in COUNTERS + "tsdplrbKMI":
            yield part.key, "integer"


def inverted(factors: Sequence[Node]) -> Iterable[str]:
    """The capitals of P⁻¹A and of (I − cP)⁻¹v. Numbers would be divided."""
    for place, factor in enumerate(factors):
        if factor.kind == "power" and spelled(factor.parts[1]) == "-1":
            beside = [*factors[max(0, place - 1) : place], *factors[place + 1 : place + 2]]
            own, others = ([key for node in nodes for key in node.letters] for nodes in ([factor], beside))
            own_capitals, other_capitals = ([key for key in keys if initial(key) in MATRICES] for keys in (own, others))
            is_applied = any(node.kind == "call" for part in (factor, *beside) for node in part.walk())
            if own_capitals and factor.parts[0] in factors[place + 2 :]:
                yield from (each.key for each in (factor.parts[0], *beside) if is_capital(each))
            if own_capitals and (other_capitals or "I" in own) and not is_applied:
                yield from own_capitals + [key for key in other_capitals if key[-1] != "_"]  # Aⱼ may be a column.


def is_capital(node: Node) -> bool:
    return node.kind == "name" and initial(node.text).isupper() and initial(node.text) not in "NT"


def _vectors(node: Node, may_scale: bool = True) -> Iterable[tuple[str, str]]:
    """The letters that make an expression a vector. A parameter is one only where it cannot be a factor or a base."""
    node = bare(node)
    if node.kind in ("add", "signed"):
        for part in node.parts:
            yield from _vectors(part, may_scale)
    elif node.kind == "product":
        yield from _vectors(node.parts[-1])
        yield from ((part.key, "matrix") for part in node.parts[:-1] if part.kind == "name" and part.text in MATRICES)
    elif node.kind == "power" and not may_scale and not head(node):
        # Under a norm, the square or the inverse of a capital is that of a matrix.
        is_raised = spelled(node.parts[1]) in ("2", "-1") and is_capital(node.parts[0])
        yield from [(node.parts[0].key, "matrix")] * is_raised
    elif node.kind in ("name", "power") and (found := head(node)):
        letter = initial(found.text)
        if not (may_scale and letter in "αηλγ"):
            yield found.key, "matrix" if letter in MATRICES else "vector"


def candidates(table: Table, key: str, want: Sort | None) -> list[Sort]:
    """The sorts that an undeclared letter, or an entry of an undeclared family, may have, likeliest first."""
    letter, hint = initial(key), table.hints.get(key)
    point, square = vector(table.dimension), matrix(table.dimension, table.dimension)
    if want is not None and not want.is_linear:
        return [want]
    if want == INTEGER:
        return [INTEGER]
    if want is not None and want.kind == "vector":
        point = want
    if want is not None and want.kind == "matrix":
        square = want
    relative = _relative(table, key)
    is_point = hint == "point" and GEOMETRIC in table.hints
    likely = [
        relative if want is None or (relative and relative.kind == want.kind) else None,
        {"integer": INTEGER, "matrix": square, "vector": point, "number": REAL}.get(hint or ""),
        (square if letter.isupper() else point) if is_bold(key) else None,
        square if want == square and letter in MATRICES else None,
        point if (want == point and letter not in PARAMETERS) or (is_point and want != REAL) else None,
        INTEGER if key in tuple("ijknNT") else None,
        REAL,
        square if letter.isupper() else point,
        point if letter.isupper() and hint != "matrix" else None,
    ]
    if (is_bold(key) or (hint == "vector" and letter.isupper())) and key[-1] not in "_^":
        likely = [sort for sort in likely if sort and not sort.is_scalar]
    return list(dict.fromkeys(sort for sort in likely if sort))


def _relative(table: Table, key: str) -> Sort | None:
    """The sort of x, for x′, x* or xₜ."""
    for other, entry in reversed(table.entries.items()):
        if initial(other) == initial(key) and other[0].isalpha() and (len(other) < 4 or not other.isalpha()):
            sort = entry.term.sort
            sort = sort.parts[1] if other[-1] in "_^" and not entry.parameters and sort.kind == "function" else sort
            is_coordinate = other[-1] in "_^" and sort.is_scalar
            if sort.kind in ("vector", "matrix", "element") or (sort.is_scalar and not is_coordinate and key[1:]):
                return sort
    return None


def of_kind(table: Table, key: str, kind: str) -> Sort:
    """The sort of a letter that is said to be a vector, matrix, function, set, distribution or sample."""
    point = vector(table.dimension)
    if kind == "function":
        hint = table.hints.get(key)
        if hint == "loss" or (initial(key) == "l" and hint is None and "S" in table):
            return function(example(table), function(hypothesis(table)))
        return function(REAL if hint == "curve" else point)
    if kind == "set":
        letter = initial(key)
        return subset(hypothesis(table) if letter == "H" else example(table) if letter == "Z" else point)
    sorts = {"vector": point, "matrix": matrix(table.dimension, table.dimension), "sample": sequence(example(table))}
    return sorts.get(kind) or distribution(example(table))


def example(table: Table) -> Sort:
    """The sort of one data point."""
    for law in table.outcomes.values():
        outcome = law.sort.parts[0]
        if law.sort.kind == "distribution" and outcome.kind != "function" and "Ω" not in outcome.parts:
            return outcome
    entry = table.entries.get("z_")
    return entry.term.sort.parts[1] if entry and not entry.parameters and entry.certain else element("Z")


def hypothesis(table: Table) -> Sort:
    """The sort of what a learner returns: a vector, unless nothing in the passage is geometric."""
    entry = table.entries.get("H") or table.entries.get("ℋ")
    if entry and entry.term.sort.kind == "set":
        return entry.term.sort.parts[0]
    is_abstract = GEOMETRIC not in table.hints and not any(initial(key) in "wθ" for key in table.hints)
    return element("H") if is_abstract else vector(table.dimension)


def size_letters(nodes: Iterable[Node]) -> Iterable[str]:
    """The letters that stand where a size can: in ℝᵐˣⁿ, I_d, x_d or at the top of a sum."""
    return (letter for top in nodes for letter in _size_letters(top))


@lru_cache(maxsize=1 << 12)
def _size_letters(top: Node) -> tuple[str, ...]:
    found: list[str] = []
    for node in top.walk():
        places = node.parts[1:2] if node.kind in ("power", "big") else node.indices if node.kind == "name" else ()
        found += (spelled(part) for place in places for part in place.walk() if part.kind == "name")
    return tuple(found)


def first_dimension(nodes: Iterable[Node]) -> str | None:
    """The n of the first ℝⁿ."""
    powers = (node.parts for top in nodes for node in top.walk() if node.kind == "power")
    return next((size.text for base, size in powers if base.text in ("ℝ", "𝐑") and is_letter(size)), None)


def origin(table: Table, key: str = "") -> Term:
    """Where a sequence starts, by the first entry of it, or else of any sequence, that the passage mentions."""
    from_zero = FROM_ZERO in table.hints or any(hint == "0" for hint in table.hints.values())
    return number(table.hints.get(key + "=", "0" if from_zero else "1"))
