"""Equations, inequalities, memberships and chains of them."""

from __future__ import annotations

from dataclasses import replace

from ...language import build
from ...language.build import TRUE, And, Exists, ForAll, Iff, In, Ne, Not, between, dimension
from ...language.sorts import INTEGER, REAL, ShapeError, Sort, function, matrix, sequence, subset, vector
from ...language.substitution import fresh
from ...language.terms import Eq, Term, make, number, subterms, symbol, zero
from ...language.vocabulary import Loewner, Minimizer, PositiveDefinite, PositiveSemidefinite, Subgradient
from . import hints
from .binders import objective
from .classes import class_member, is_class
from .context import Context, Misfit, NeedsPoint, Row, Value, rule
from .derivatives import with_arguments
from .ellipses import pattern, swapped
from .linear import alike, fitted
from .names import domain, known
from .sets import among, collection, is_infinite
from .syntax import NOTHING, Node, Unread, bare, is_letter, items

_ORDER = {"≤": "le", "<": "lt", "≥": "ge", ">": "gt"}


_EQUAL = ("=", "≔", "≕")


_LOEWNER = {"⪯": "≤", "≺": "<", "⪰": "≥", "≻": ">"}


@rule("chain")
def _chain(context: Context, node: Node, want: Sort | None) -> Term:
    sides, signs = node.parts[::2], node.parts[1::2]
    links = list(zip(sides, signs, sides[1:], strict=False))
    dots = next((position for position, side in enumerate(sides) if side.kind == "dots"), None)
    if dots is None:
        return And(*(related(context, *link) for link in links))
    start = min(n for n in range(dots + 1) if n == dots or sides[n].text == sides[dots - 1].text)
    ordered = _monotone(context, sides[start : dots + 2], signs[start : dots + 1])
    return And(ordered, *(related(context, *link) for link in links[:start] + links[dots + 1 :]))


def _monotone(context: Context, sides: tuple[Node, ...], signs: tuple[Node, ...]) -> Term:
    """a_1 ≤ a_2 ≤ … ≤ a_n."""
    run = pattern(sides)
    if run.last == NOTHING or len(set(signs)) > 1:
        raise Unread("we cannot tell what the dots stand for")
    i = symbol(run.index.key, INTEGER)
    after = Node("add", "", (Node("signed", "", (run.index,)), Node("signed", "+", (Node("number", "1"),))))
    with context.binding(run.index.key, i):
        step = related(context, run.entry, signs[0], swapped(run.entry, run.index, after))
    return ForAll(i, step, And(context.integer(run.first) <= i, i < context.integer(run.last)))


@rule("conditions")
def _conditions(context: Context, node: Node, want: Sort | None) -> Term:
    return And(*(context.term(part) for part in node.parts))


def related(context: Context, left: Node, sign: Node, right: Node) -> Term:
    relation = sign.text
    if relation == "∋":
        return related(context, right, Node("relation", "∈"), left)
    if sign.parts:
        context.doubts.append("the condition written over the relation is not read")
    if relation in _ORDER and any(part.text == "±" for side in (left, right) for part in side.walk()):
        return And(*(related(context, _signed(left, chosen), sign, _signed(right, chosen)) for chosen in "+-"))
    if relation in _EQUAL and (right.kind == "list" or has_both_signs(right)):
        return related(context, left, Node("relation", "∈"), Node("group", "{}", (right,)))
    if left.kind == "list" or right.kind == "list":
        return And(*(related(context, a, sign, b) for a in items(left) for b in items(right)))
    if relation in _EQUAL and any(is_optimum(a) and b.text == "{}" for a, b in ((left, right), (right, left))):
        raise Unread("the set of all minimisers is not read")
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
        reasons |= dict.fromkeys("≅≍∝≲≳≪≫", reasons["≈"])
        raise Unread(f"{reasons.get(relation, f'relations written {relation}')} are not checked")
    if is_infinite(left) or is_infinite(right):
        return _finite(context, left if is_infinite(right) else right, relation)
    try:
        return _compared(context, left, relation, right)
    except NeedsPoint as need:
        if context.point is not None or relation == "≠":
            raise
        sort = need.sort
    return _everywhere(context, left, relation, right, sort)


def has_both_signs(node: Node) -> bool:
    """Whether it is like ±1."""
    return node.kind == "add" and [part.text for part in node.parts] == ["±"]


def _everywhere(context: Context, left: Node, relation: str, right: Node, sort: Sort) -> Term:
    """A relation between functions, such as f ≥ 0, holds at every point, and ∇f = 2Ax holds at x."""
    context.culprit = None
    terms = [entry.term for entry in context.table.entries.values()]
    letters = dict.fromkeys(
        key for key in left.letters + right.letters if hints.initial(key) in "xwθ" and len(key) == 1
    )
    written = [term for key in letters if (term := context.table.get(key)) is not None and term.sort == sort]
    by = [side.parts[1] for side in (left, right) if side.kind == "derivative" and is_letter(side.parts[1])]
    written = [context.term(by[0], sort)] if by else written
    if len(written) > 1:
        raise Misfit("a function stands without its argument")
    context.point = point = written[0] if written else fresh("x", sort, *terms)
    try:
        calls = [n for side in (left, right) for n in side.walk() if n.kind == "call" and n.parts[0].kind == "name"]
        if not by and any(_is_called(context, call) for call in calls):
            raise Unread("a function stands without its argument")
        compared = _compared(context, left, relation, right)
        if written:
            return compared
        if any(guess.sort in (sort, sequence(function(sort))) for guess in context.guesses):
            raise Unread("we cannot tell at which point the function is taken")
        return ForAll(point, compared)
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
    if is_class(context, left, right):
        return class_member(context, left, right)
    if any(part.kind == "partial" for part in right.walk()) and "dom" not in right.letters:
        return _subgradient(context, left, right)
    is_new = left.kind == "name" and known(context, left) is None
    members = collection(context, right, None if is_new else context.term(left).sort)
    x = fitted(context.term(left, members.sort.parts[0]), members.sort.parts[0])
    if x.sort == REAL and members.sort == subset(INTEGER):
        return among(x, members)
    context.unsure = True
    return In(x, members)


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
    # Some authors lay a derivative out as a row.
    is_derivative = "derivative" in (left.kind, right.kind)
    if isinstance(values[0], Row) != isinstance(values[1], Row) and number(0) not in values and not is_derivative:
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


def _signed(node: Node, sign: str) -> Node:
    """With this sign for every ±."""
    return replace(
        node, text=sign if node.text == "±" else node.text, parts=tuple(_signed(p, sign) for p in node.parts)
    )
