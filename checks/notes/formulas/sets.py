"""Sets: number systems, intervals, lists and {x : condition}."""

from __future__ import annotations

from ...language import build
from ...language.build import TRUE, And, Exists, ForAll, In, Not, Or, SetOf, between, dimension, universe
from ...language.sorts import INTEGER, REAL, Dimension, Sort, element, matrix, sequence, subset, vector
from ...language.substitution import fresh
from ...language.terms import Eq, Term, symbol
from ...language.vocabulary import PositiveDefinite, PositiveSemidefinite, Symmetric
from . import hints
from .context import Context, Misfit, rule
from .conventions import size
from .derivatives import as_function
from .ellipses import pattern
from .names import domain, guessed_sort, known
from .syntax import Node, Unread, bare, is_letter, items, name, spelled
from .table import unstyled


def collection(context: Context, node: Node, member: Sort | None = None) -> Term:
    """A set. `member` steers the guess for an undeclared one."""
    match node:
        case Node("name"):
            return _named_set(context, node, member)
        case Node("power", _, (base, exponent)):
            return _tuples(context, base, exponent)
        case Node("group", "[]", (inside,)) if inside.kind != "list":
            return build.integers(1, context.integer(inside))
        case Node("group", "{}", (inside,)):
            return _listed(context, items(inside))
        case Node("group", "()" | "[]" | "(]" | "[)" as ends, (Node("list", _, (low, high)),)):
            return _interval(context, ends, low, high)
        case Node("group", "()" | "", (inside,)):
            return collection(context, inside, member)
        case Node("binary", "∪" | "∩" | "∖" as sign, (left, right)):
            first = collection(context, left, member)
            second = collection(context, right, first.sort.parts[0])
            x = fresh("x", first.sort.parts[0], first, second)
            here = In(x, first)
            there = Eq(x, 0) if right.text == "{}" and spelled(right) in ("(0)", "(𝟎)") else In(x, second)
            return SetOf(x, Or(here, there) if sign == "∪" else And(here, there if sign == "∩" else Not(there)))
        case Node("product", _, (_, Node("times", "×"), *_)):
            return universe(hints.example(context.table))
        case Node("product" | "call", _, (*_, Node("name", "dom"), f)) | Node(
            "product", _, (*_, Node("call", _, (Node("name", "dom"), f)))
        ):
            function = as_function(context, bare(f).parts[0] if bare(f).kind == "partial" else f)
            is_interior = node.parts[0].text in ("int", "ri", "relint") or bare(f).kind == "partial"
            if is_interior and domain(context, function) is not None:
                context.doubts.append("the interior of a domain is read as the whole domain")
            return build.domain_of(function, domain(context, function))
    found = context.term(node)
    if found.sort.kind != "set":
        raise Misfit(f"{found.sort} stands where a set is wanted")
    return found


@rule("collection")
def _collection(context: Context, node: Node, want: Sort | None) -> Term:
    inside = node.parts[0]
    member = want.parts[0] if want and want.kind == "set" else None
    if inside.text == "()" and node.text != "set" and member is None:
        raise Unread("tuples are not read")
    return collection(context, inside, member)


def is_reals(context: Context, node: Node) -> bool:
    return node.kind == "name" and unstyled(node.text)[0] == "R" and (node.text[0] in "ℝ𝐑ℜ" or "R" not in context.table)


def _sign_condition(node: Node, x: Term) -> Term:
    """What the + of ℝ₊ says."""
    marks = node.text[1:].replace("_", "").replace("⁺", "+") + spelled(node.parts[0])
    if marks not in ("", "+", "++", "≥0", ">0"):
        raise Unread(f"the set {spelled(node)} is not understood")
    return TRUE if not marks else x > 0 if marks in ("++", ">0") else x >= 0


def _restricted(x: Term, condition: Term) -> Term:
    return universe(x.sort) if condition is TRUE else SetOf(x, condition)


def _named_set(context: Context, node: Node, member: Sort | None) -> Term:
    k, x = symbol("k", INTEGER), symbol("x", REAL)
    if node.text[0] in "ℕℤ" and node.key in context.table:
        return context.term(node)
    if node.text[0] in "ℂℚ𝔽":
        raise Unread(f"{node.text[0]} is not read, since all numbers are taken to be real")
    if is_reals(context, node):
        if "⁺" in node.text:
            context.doubts.append("ℝ⁺ may or may not hold 0")
        return _restricted(x, _sign_condition(node, x))
    if node.text[0] in "ℕ𝐍" or (node.text == "N" and "N" not in context.table):
        has_zero = node.parts[0].text == "0"
        return SetOf(k, k >= (0 if has_zero else 1))
    if node.text[0] == "ℤ":
        return _restricted(k, k >= 1 if node.text[1:] in ("⁺", "_+") else _sign_condition(node, k))
    if node.text == "∅":
        return SetOf(symbol("x", member or vector(context.table.dimension)), build.FALSE)
    found = known(context, node)
    if found is None and node.key in ("𝔼", "𝐄", "𝕍", "ℍ"):
        return universe(vector(context.table.dimension))
    if found is None and node.text == "Δ" and len(node.indices) == 1 and is_letter(node.indices[0]):
        return simplex(size(node.indices[0]))
    if found is None:
        if hints.initial(node.text) in "ZH" and (member is None or member.kind == "element"):
            member = hints.of_kind(context.table, node.key, "set").parts[0]
        sort = member or hints.of_kind(context.table, node.key, "set").parts[0]
        if sort == element(hints.initial(node.text)):
            return universe(sort)
        found = context.term(node, subset(REAL if sort == INTEGER else sort))
    if found.sort.kind != "set":
        raise Misfit(f"{spelled(node)} is {found.sort} here, and a set is wanted")
    return found


def _tuples(context: Context, base: Node, exponent: Node) -> Term:
    """ℝᵈ, ℝᵐˣⁿ, 𝕊ⁿ₊, [0, 1]ᵈ and Zᵐ."""
    sizes = [part for part in exponent.parts if part.kind != "times"] if exponent.kind == "product" else [exponent]
    if len(sizes) == 3 and sizes[1] == name("x"):
        del sizes[1]
    if is_reals(context, base) and len(sizes) == 2 and len(exponent.parts) == 3 and base.key == base.text[0]:
        rows, columns = map(size, sizes)
        return universe(vector(rows) if columns == 1 else matrix(rows, columns))
    if base.kind == "name" and base.text[0] in "𝕊𝐒" and len(sizes) == 1:
        a = symbol("A", matrix(size(exponent), size(exponent)))
        cone = {"": Symmetric, "_+": PositiveSemidefinite, "_++": PositiveDefinite}.get(base.text[1:])
        if cone is None:
            raise Unread(f"the set {spelled(base)} is not understood")
        if not base.text[1:]:
            context.doubts.append("𝕊ⁿ is read as the symmetric matrices")
        return SetOf(a, cone(a))
    if base == name("Δ") and known(context, base) is None:
        return simplex(size(exponent))
    entries = collection(context, base)
    member = entries.sort.parts[0]
    if not member.is_scalar:
        return universe(sequence(member))
    v, i = fresh("v", vector(size(exponent)), entries), fresh("i", INTEGER, entries)
    each = In(v[i], entries) if member == REAL else among(v[i], entries)
    return _restricted(v, TRUE if each is TRUE else ForAll(i, each, between(1, i, dimension(size(exponent)))))


def simplex(length: Dimension) -> Term:
    x, i, last = symbol("x", vector(length)), symbol("i", INTEGER), dimension(length)
    return SetOf(x, And(ForAll(i, x[i] >= 0, where=between(1, i, last)), Eq(build.Sum(i, 1, last, x[i]), 1)))


def among(x: Term, integers: Term) -> Term:
    k = fresh("k", INTEGER, x, integers)
    return Exists(k, And(In(k, integers), Eq(x, k)))


def counted(context: Context, entries: tuple[Node, ...]) -> tuple[Term, Term | None]:
    """The ends of `1, 2, …, n` or `0, 1, …`."""
    dots = next((position for position, entry in enumerate(entries) if entry.kind == "dots"), None)
    numerals = [int(entry.text) for entry in entries[:dots] if entry.kind == "number" and entry.text[-6:].isdigit()]
    if not dots or any(b - a != 1 for a, b in zip(numerals, numerals[1:], strict=False)):
        raise Unread("we cannot tell what the dots stand for")
    is_open = dots == len(entries) - 1 or entries[-1].kind == "infinity"
    return context.integer(entries[0]), None if is_open else context.integer(entries[-1])


def _listed(context: Context, entries: tuple[Node, ...]) -> Term:
    if any(entry.kind == "dots" for entry in entries):
        if entries[0].kind == "name" and entries[0].indices:
            raise Unread(f"a set of points such as {spelled(pattern(entries).entry)} is not read")
        first, last = counted(context, entries)
        k = fresh("k", INTEGER, first)
        return SetOf(k, first <= k) if last is None else build.integers(first, last)
    values = []
    for entry in entries:
        both = entry.kind == "add" and len(entry.parts) == 1 and entry.parts[0].text == "±"
        value = context.term(entry.parts[0].parts[0] if both else entry)
        values += [-value, value] if both else [value]
    x = fresh("x", REAL if values[0].sort.is_scalar else values[0].sort, *values)
    return SetOf(x, Or(*(Eq(x, value) for value in values)))


def is_infinite(node: Node) -> bool:
    return node.kind == "infinity" or (node.kind == "add" and [p.parts[0].kind for p in node.parts] == ["infinity"])


def _interval(context: Context, ends: str, low: Node, high: Node) -> Term:
    left, right = (None if is_infinite(end) else context.operand(end) for end in (low, high))
    if left is not None and right is not None and left.sort.kind == "vector":
        z, t = fresh("z", left.sort, left, right), fresh("t", REAL, left, right)
        inside = And(t >= 0 if ends[0] == "[" else t > 0, t <= 1 if ends[1] == "]" else t < 1)
        return SetOf(z, Exists(t, And(inside, Eq(z, left + t * (right - left)))))
    if not all(end is None or end.sort.is_scalar for end in (left, right)):
        raise Misfit("the ends of an interval are neither numbers nor points")
    x = fresh("x", REAL, *(end for end in (left, right) if end is not None))
    above = TRUE if left is None else left <= x if ends[0] == "[" else left < x
    below = TRUE if right is None else x <= right if ends[1] == "]" else x < right
    return _restricted(x, And(above, below))


@rule("set_of")
def _set_of(context: Context, node: Node, want: Sort | None) -> Term:
    binder, condition = node.parts
    variable = binder.parts[0] if binder.kind == "chain" else binder
    if variable.kind == "group" and variable.text == "()":
        letters = items(variable.parts[0])
        if any(context.table.hints.get(key) in ("vector", "matrix") for key in variable.letters):
            raise Unread("a set of tuples of vectors is not read")
        home = TRUE if binder is variable else collection(context, binder.parts[2])
        with context.coordinates(letters) as point:
            return SetOf(point, And(TRUE if home is TRUE else In(point, home), context.term(condition)))
    if not is_letter(variable):
        raise Unread("only sets of the form {x : condition} are read")
    if variable.key not in (key.rstrip("_") for key in condition.letters):
        raise Unread(f"the condition of the set does not mention {variable.text}")
    homes = [
        c.parts[2] for c in (binder, condition, *condition.parts) if c.parts[:2] == (variable, Node("relation", "∈"))
    ]
    if any(c.kind == "chain" and c.parts[1].text == "∈" and variable.key not in c.letters for c in condition.parts):
        raise Unread("a second letter ranges over values in the set's condition")
    old = context.table.get(variable.key)
    sort = collection(context, homes[0]).sort.parts[0] if homes else None if old is None else old.sort
    x = context.variable(variable.key, sort or guessed_sort(context, variable.key, None), node)
    with context.binding(variable.key, x):
        stated = [context.term(part) for part in (binder, condition) if part != variable]
    return SetOf(x, And(*stated))
