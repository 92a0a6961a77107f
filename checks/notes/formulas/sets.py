"""Sets, and the relations between terms."""

from __future__ import annotations

from ...language import build
from ...language.build import TRUE, And, Exists, ForAll, Iff, In, Ne, Not, Or, SetOf, between, dimension, universe
from ...language.sorts import INTEGER, REAL, ShapeError, Sort, element, matrix, sequence, subset, vector
from ...language.substitution import fresh
from ...language.terms import Eq, Term, make, number, subterms, symbol, zero
from ...language.vocabulary import Loewner, Minimizer, PositiveDefinite, PositiveSemidefinite, Subgradient, Symmetric
from . import hints
from .binders import objective
from .context import Context, Misfit, NeedsPoint, Row, Value, rule
from .conventions import size
from .derivatives import as_function, with_arguments
from .ellipses import pattern, swapped
from .linear import alike, fitted
from .names import domain, guessed_sort, known
from .syntax import NOTHING, Node, Unread, bare, is_letter, items, name, spelled
from .table import unstyled

_ORDER = {"≤": "le", "<": "lt", "≥": "ge", ">": "gt"}
_EQUAL = ("=", "≔", "≕")
_LOEWNER = {"⪯": "≤", "≺": "<", "⪰": "≥", "≻": ">"}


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
        case Node("sets", sign, (left, right)):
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
            if domain(context, function) is not None and (
                node.parts[0].text in ("int", "ri", "relint") or bare(f).kind == "partial"
            ):
                raise Unread("the interior of a set is not read")
            return build.domain_of(function, domain(context, function))
    found = context.term(node)
    if found.sort.kind != "set":
        raise Misfit(f"{found.sort} stands where a set is wanted")
    return found


@rule("collection", "sets")
def _collection(context: Context, node: Node, want: Sort | None) -> Term:
    inside = node.parts[0] if node.kind == "collection" else node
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
    if is_reals(context, base) and len(sizes) == 2 and base.key == base.text[0]:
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
    entries = collection(context, base)
    member = entries.sort.parts[0]
    if not member.is_scalar:
        return universe(sequence(member))
    v, i = fresh("v", vector(size(exponent)), entries), fresh("i", INTEGER, entries)
    each = In(v[i], entries) if member == REAL else _among(v[i], entries)
    return _restricted(v, TRUE if each is TRUE else ForAll(i, each, between(1, i, dimension(size(exponent)))))


def _among(x: Term, integers: Term) -> Term:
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


def _is_infinite(node: Node) -> bool:
    return node.kind == "infinity" or (node.kind == "add" and [p.parts[0].kind for p in node.parts] == ["infinity"])


def _interval(context: Context, ends: str, low: Node, high: Node) -> Term:
    left, right = (None if _is_infinite(end) else context.scalar(end) for end in (low, high))
    x = fresh("x", REAL, *(end for end in (left, right) if end is not None))
    above = TRUE if left is None else left <= x if ends[0] == "[" else left < x
    below = TRUE if right is None else x <= right if ends[1] == "]" else x < right
    return _restricted(x, And(above, below))


@rule("set_of")
def _set_of(context: Context, node: Node, want: Sort | None) -> Term:
    binder, condition = node.parts
    variable = binder.parts[0] if binder.kind == "chain" else binder
    if not is_letter(variable):
        raise Unread("only sets of the form {x : condition} are read")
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


@rule("chain")
def _chain(context: Context, node: Node, want: Sort | None) -> Term:
    sides, signs = node.parts[::2], node.parts[1::2]
    links = list(zip(sides, signs, sides[1:], strict=False))
    dots = next((position for position, side in enumerate(sides) if side.kind == "dots"), None)
    if dots is None:
        return And(*(related(context, *link) for link in links))
    start = min(n for n in range(dots + 1) if n == dots or sides[n].text == sides[dots - 1].text)
    run = pattern(sides[start : dots + 2])
    if run.last == NOTHING or len({sign.text for sign in signs[start : dots + 1]}) > 1:
        raise Unread("we cannot tell what the dots stand for")
    i, after = (
        symbol(run.index.key, INTEGER),
        Node("add", "", (Node("signed", "", (run.index,)), Node("signed", "+", (Node("number", "1"),)))),
    )
    with context.binding(run.index.key, i):
        step = related(context, run.entry, signs[start], swapped(run.entry, run.index, after))
    ordered = ForAll(i, step, And(context.integer(run.first) <= i, i < context.integer(run.last)))
    return And(ordered, *(related(context, *link) for link in links[:start] + links[dots + 1 :]))


@rule("conditions")
def _conditions(context: Context, node: Node, want: Sort | None) -> Term:
    return And(*(context.term(part) for part in node.parts))


def related(context: Context, left: Node, sign: Node, right: Node) -> Term:
    relation = sign.text
    if sign.parts:
        context.doubts.append("the condition written over the relation is not read")
    if relation in _EQUAL and right.kind == "list":
        return related(context, left, Node("relation", "∈"), Node("group", "{}", (right,)))
    if left.kind == "list" or right.kind == "list":
        return And(*(related(context, a, sign, b) for a in items(left) for b in items(right)))
    if relation in ("∈", "∉") or (relation in _EQUAL and is_optimum(right) and not is_optimum(left)):
        member = membership(context, left, right)
        return Not(member) if relation == "∉" else member
    if relation in _EQUAL and is_optimum(left) and not is_optimum(right):
        return membership(context, right, left)
    if relation in ("⊆", "⊇"):
        small, large = (left, right) if relation == "⊆" else (right, left)
        return inclusion(*(collection(context, side) for side in (small, large)))
    if relation == "⊥":
        u, v = (context.term(side, vector(context.table.dimension)) for side in (left, right))
        if u.sort.kind == "vector" and not any(free in context.table.outcomes for free in u.free + v.free):
            return Eq(build.inner(*alike([u, v])), 0)
    if relation not in (*_ORDER, *_EQUAL, *_LOEWNER, "≠"):
        reasons = {"≈": "approximate relations", "→": "limits", "∼": "statements about laws", "←": "assignments"}
        raise Unread(f"{reasons.get(relation, f'relations written {relation}')} are not checked")
    if _is_infinite(left) or _is_infinite(right):
        return _finite(context, left if _is_infinite(right) else right, relation)
    try:
        return _compared(context, left, relation, right)
    except NeedsPoint as need:
        if context.point is not None or relation == "≠":
            raise
        sort = need.sort
    context.culprit = None
    terms = [entry.term for entry in context.table.entries.values()]
    context.point = point = fresh("x", sort, *terms)
    try:
        calls = [n for side in (left, right) for n in side.walk() if n.kind == "call" and n.parts[0].kind == "name"]
        if any(call.parts[0].key in (*left.letters, *right.letters) and _is_called(context, call) for call in calls):
            raise Unread("a function stands without its argument")
        return ForAll(point, _compared(context, left, relation, right))
    finally:
        context.point = None


def _is_called(context: Context, call: Node) -> bool:
    f = context.table.get(call.parts[0].key)
    return f is not None and f.sort.kind == "function" and all(part.kind != "hole" for part in call.walk())


def is_optimum(node: Node) -> bool:
    return node.kind == "big" and node.text.startswith("arg")


def _finite(context: Context, side: Node, relation: str) -> Term:
    """Every term is finite where it is defined, so only an infimum or supremum has anything to say."""
    term = context.scalar(side)
    if relation in _EQUAL:
        raise Unread("∞ is not a number here")
    if term.op in ("inf", "sup"):
        f, over = term.args
        x, c = fresh("x", f.sort.parts[0], term), fresh("c", REAL, term)
        return Exists(c, ForAll(x, c <= f(x) if term.op == "inf" else f(x) <= c, In(x, over)))
    if any(part.op in ("inf", "sup") for part in subterms(term)):
        raise Unread("∞ is not a number here")
    return TRUE


def inclusion(small: Term, large: Term) -> Term:
    if small.sort.kind != "set":
        raise Misfit(f"{small.sort} stands where a set is wanted")
    x = fresh("x", small.sort.parts[0], small, large)
    return TRUE if In(x, large) is TRUE else ForAll(x, In(x, large), In(x, small))


def membership(context: Context, left: Node, right: Node) -> Term:
    right = bare(right) if bare(right).kind == "big" else right
    if is_optimum(right):
        f, over = objective(context, right)
        return Minimizer(fitted(context.term(left, f.sort.parts[0]), f.sort.parts[0]), f, on=over)
    if any(part.kind == "partial" for part in right.walk()):
        return _subgradient(context, left, right)
    is_new = left.kind == "name" and known(context, left) is None
    members = collection(context, right, None if is_new else context.term(left).sort)
    x = fitted(context.term(left, members.sort.parts[0]), members.sort.parts[0])
    if x.sort == REAL and members.sort == subset(INTEGER):
        return _among(x, members)
    context.unsure = True
    return In(x, members)


def subdifferential(context: Context, node: Node) -> tuple[Term, Term] | None:
    """The function and the point of ∂f(x)."""
    if node.kind == "call" and node.parts[0].kind == "partial":
        return with_arguments(context, node.parts[0].parts[0], node.parts[0].parts[1], items(node.parts[1].parts[0]))
    return None


def _sides(context: Context, left: Node, right: Node, want: Sort | None) -> list[Value]:
    """Both sides, the one with fewer undeclared letters first, since it steers the guesses of the other."""
    unknown = [sum(key not in context.table.entries for key in side.letters) for side in (left, right)]
    step = -1 if unknown[0] > unknown[1] and right.letters else 1
    values: list[Value] = []
    for side in (left, right)[::step]:
        value = context.value(side, want)
        values.append(value if isinstance(value, Row) or value.sort.kind == "set" else _evaluated(context, value))
        if isinstance(values[0], Term) and not values[0].sort.is_scalar:
            want = values[0].sort
    return values[::step]


def _evaluated(context: Context, term: Term) -> Term:
    return term if term.sort.kind == "function" and term.sort.parts[0] == INTEGER else context.at_point(term)


def _compared(context: Context, left: Node, relation: str, right: Node) -> Term:
    square = matrix(context.table.dimension, context.table.dimension)
    values = _sides(context, left, right, square if relation in _LOEWNER else None)
    if isinstance(values[0], Row) != isinstance(values[1], Row) and number(0) not in values:
        raise Unread("one side is a row vector and the other is not")
    a, b = alike([value.column if isinstance(value, Row) else value for value in values])
    if a.sort.kind == "set" and relation in _EQUAL:
        x = fresh("x", a.sort.parts[0], a, b)
        return ForAll(x, Iff(In(x, a), In(x, b)))
    if relation in (*_EQUAL, "≠"):
        return Ne(a, b) if relation == "≠" else Eq(a, b)
    order = _LOEWNER.get(relation, relation)
    if a.sort.kind == b.sort.kind == "matrix":
        if relation in _ORDER:
            raise Unread(f"{relation} between matrices may compare entries or quadratic forms")
        low, high = (a, b) if order in "≤<" else (b, a)
        difference = high if low.op == "zero" else high - low
        if order in "<>":
            return PositiveDefinite(difference)
        return PositiveSemidefinite(high) if low.op == "zero" else Loewner(low, high)
    if a.sort.kind == "vector" and a.sort == b.sort:
        i = fresh("i", INTEGER, a, b)
        entries = [number(0) if side.op == "zero" else side[i] for side in (a, b)]
        return ForAll(i, make(_ORDER[order], *entries), between(1, i, dimension(a.sort.parts[0])))
    if "matrix" in (a.sort.kind, b.sort.kind) and relation in _LOEWNER:
        raise Unread("a matrix is compared with a number")
    if not a.sort.is_scalar and b.op == "number":
        raise (Misfit if a.sort.kind == "vector" else ShapeError)(f"cannot compare {a.sort} and a number")
    return make(_ORDER[order], a, b)


def _subgradient(context: Context, left: Node, right: Node) -> Term:
    """v ∈ ∂f(x), or v ∈ η ∂f(x) + u, which says that (v − u)/η is a subgradient."""
    terms = right.parts if right.kind == "add" else (Node("signed", "", (right,)),)
    sets = [term for term in terms if any(part.kind == "partial" for part in term.walk())]
    body = sets[0].parts[0]
    *scales, last = body.parts if body.kind == "product" else (body,)
    found = subdifferential(context, last) if len(sets) == 1 else None
    if found is None:
        raise Unread("only one subdifferential ∂f(x), scaled and shifted, is read")
    f, point = found
    slope = fitted(context.term(left, point.sort), point.sort)
    if others := tuple(term for term in terms if term is not sets[0]):
        shift = context.term(Node("add", "", others), point.sort)
        slope = -shift if slope is zero(point.sort) else slope - shift
    if scales:
        slope = slope / context.scalar(Node("product", "", tuple(scales)))
    return Subgradient(-slope if sets[0].text == "-" else slope, f, point, on=domain(context, f))
