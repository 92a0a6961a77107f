"""Numbers, sums, products, quotients and powers."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ...language import build
from ...language.build import If, Lambda, Sum, dimension, exp, inner, named, sqrt
from ...language.sorts import INTEGER, REAL, Sort, function, matrix, vector
from ...language.substitution import fresh
from ...language.terms import Term, make, number, subterms
from ...language.vocabulary import PositiveDefinite, PositiveSemidefinite
from . import hints
from .context import Context, Misfit, Row, Value, rule
from .ellipses import pattern, without_dots
from .linear import alike, multiplied, transposed
from .names import call, derivative, following, indexed, pointwise
from .syntax import NOTHING, Node, Unread, is_iteration, items, name, spelled

DIGIT_LIMIT = 60
EXPONENT_LIMIT = 10_000


@rule("number")
def _number(context: Context, node: Node, want: Sort | None) -> Term:
    if len(node.text) > DIGIT_LIMIT:
        raise Unread(f"a number is past the limit of {DIGIT_LIMIT} digits")
    return number(node.text)


@rule("infinity", "dots", "label")
def _not_a_value(context: Context, node: Node, want: Sort | None) -> Term:
    reasons = {"infinity": "∞ is not a number here", "dots": "we cannot tell what the dots stand for"}
    raise Unread(reasons.get(node.kind, f"“{node.text}” is not understood"))


@rule("either")
def _either(context: Context, node: Node, want: Sort | None) -> Value:
    entry = context.table.entries.get(node.text)
    is_fair = not node.text or (entry is not None and not entry.guessed and entry.term not in context.bound)
    return context.value(context.choose(("scope", node.start), node.parts[: 1 + is_fair], fair=True), want)


def _at_point(context: Context, value: Value) -> Value:
    return value if isinstance(value, Row) else context.at_point(value)


@rule("add")
def _add(context: Context, node: Node, want: Sort | None) -> Value:
    values: list[Value] = []
    parts = without_dots(node.parts)
    for part in parts:
        if part.text == "±":
            raise Unread("± stands for two formulas")
        value = _at_point(context, context.value(part.parts[0], want))
        values.append(value)
        if isinstance(value, Term) and (value.free or not value.sort.is_scalar) and want != INTEGER:
            want = REAL if value.sort.is_scalar else value.sort
    rows = [isinstance(value, Row) for value in values]
    if any(rows) and not all(rows):
        raise Unread("a row vector is added to something that is not one")
    terms = alike([value.column if isinstance(value, Row) else value for value in values])
    signed = [-term if part.text == "-" else term for part, term in zip(parts, terms, strict=True)]
    total = make("add", *signed) if len(signed) > 1 else signed[0]
    return Row(total) if rows[0] else total


@rule("product")
def _product(context: Context, node: Node, want: Sort | None) -> Value:
    factors: list[Value] = []
    dots = set()
    if any(part.kind == "dots" for part in node.parts):
        return context.value(pattern([part for part in node.parts if part.kind != "times"]).big("∏"))
    if _is_set(node):
        return context.term(Node("collection", "set", (node,)))
    for position, part in enumerate(node.parts):
        if part.kind == "times":
            dots.add(len(factors))
            continue
        shaped = next((f for f in reversed(factors) if isinstance(f, Row) or not f.sort.is_scalar), None)
        expected = want if shaped is None else following(shaped, want)
        if isinstance(shaped, Term) and shaped.sort.kind == "vector" and len(factors) in dots:
            expected = shaped.sort
        elif position < len(node.parts) - 1 and expected != INTEGER:
            expected = _inner_factor(part, expected, shaped)
        if (
            part == name("D")
            and "D" not in context.table.entries
            and "call" in [p.kind for p in node.parts[position + 1 :][:1]]
        ):
            raise Unread("D may stand for a derivative here")
        read = context.factors(_primed(context, node.parts, position), expected)
        is_crossed = position and node.parts[position - 1].text == "×"
        if is_crossed and all(isinstance(f, Term) and f.sort.kind == "vector" for f in (shaped, read[0])):
            raise Unread("a cross product is not read")
        if factors and len(factors) not in dots and (image := _image(factors[-1], read[0])) is not None:
            factors[-1], read = image, read[1:]
        factors += read
    return factors[0] if len(factors) == 1 else multiplied(context, [_at_point(context, f) for f in factors], dots)


def _image(operator: Value, point: Value) -> Term | None:
    """Π_C x, a map of vectors written without brackets."""
    if isinstance(operator, Row) or isinstance(point, Row) or point.sort.kind != "vector":
        return None
    return call(operator, [point]) if operator.sort == function(point.sort, point.sort) else None


def _is_set(node: Node) -> bool:
    is_cross = len(node.parts) > 2 and all(part.text == "×" for part in node.parts[1::2])
    is_domain = any(part.text == "dom" for part in node.parts[:-1])
    return (
        is_domain
        or is_cross
        and all(p.kind in ("name", "power") and hints.initial(spelled(p)) in "XYR" for p in node.parts[::2])
    )


def _primed(context: Context, parts: tuple[Node, ...], position: int) -> Node:
    """The x′ of x′Ax, X′(y − b) or xx′ as a transpose, unless the notes have an x′ or write ᵀ."""
    part = parts[position]
    primed = part.parts[0] if part.kind == "call" else part
    if primed.kind != "name" or "′" not in primed.text or primed.key in context.table.entries:
        return part
    if hints.TRANSPOSES in context.table.hints:
        return part
    plain = replace(primed, text=primed.text.replace("′", "", 1))
    entry = context.table.entries.get(plain.key)
    sort = (
        None
        if entry is None
        else entry.term.sort.parts[-1]
        if plain.indices and not entry.parameters
        else entry.term.sort
    )
    is_inner = position < len(parts) - 1 and parts[position + 1].kind != "times"
    if not isinstance(sort, Sort) or sort.kind not in ("vector", "matrix"):
        return part
    if not (is_inner or part.kind == "call" or plain in parts[:position]):
        return part
    turned = Node("transpose", "", (plain,))
    return replace(part, parts=(turned, part.parts[1])) if part.kind == "call" else turned


def _inner_factor(part: Node, expected: Sort | None, shaped: Value | None) -> Sort | None:
    """What is expected of a factor that is not the last."""
    if expected is None or expected.is_scalar or part.kind != "name":
        return None
    if hints.initial(part.text) in hints.MATRICES and expected.is_linear:
        return matrix(expected.parts[0], expected.parts[0])
    return expected if shaped is not None else None


def _quotient(context: Context, top: Value, bottom: Value) -> Value:
    top, bottom = _at_point(context, top), _at_point(context, bottom)
    if isinstance(bottom, Row) or not bottom.sort.is_scalar:
        raise Misfit("division by a vector or matrix is not read")
    for factor in _factors(bottom):
        is_count = factor.op == "symbol" or factor.op == "add" and factor.args[0].op in ("symbol", "dimension")
        if factor.sort == INTEGER and is_count and len(factor.free) <= 1:
            context.presuppose(factor >= 1)
    return Row(top.column / bottom) if isinstance(top, Row) else top / bottom


def _factors(term: Term) -> list[Term]:
    if term.op in ("mul", "sqrt", "pow"):
        return [factor for arg in term.args[: 1 if term.op == "pow" else 2] for factor in _factors(arg)]
    return [term]


@rule("fraction")
def _fraction(context: Context, node: Node, want: Sort | None) -> Value:
    top, bottom = node.parts
    return _quotient(context, context.value(top, None if want == INTEGER else want), context.value(bottom, REAL))


@rule("slash")
def _slash(context: Context, node: Node, want: Sort | None) -> list[Value]:
    """a/bc is a/(bc), or else (a/b)c. A norm or a vector after the slash is more likely a further factor."""
    top = context.value(node.parts[0], want if want != INTEGER else None)
    below = node.parts[1].parts if node.parts[1].kind == "product" else node.parts[1:]
    factors = [factor for part in below for factor in context.factors(part, REAL)]
    numbers = next((n for n, f in enumerate(factors) if isinstance(f, Row) or not f.sort.is_scalar), len(factors))
    has_norm = [any(t.op in ("norm", "inner") for t in subterms(f)) for f in factors[:numbers] if isinstance(f, Term)]
    likely = has_norm.index(True, 1) if True in has_norm[1:] else max(numbers, 1)
    count = context.choose(("slash", node.start), list(dict.fromkeys([likely, 1, max(numbers, 1)])), fair=True)
    return [_quotient(context, top, multiplied(context, factors[:count], set())), *factors[count:]]


@rule("transpose")
def _transpose(context: Context, node: Node, want: Sort | None) -> list[Value]:
    if _is_tuple(node.parts[0]):
        return context.factors(node.parts[0])
    if node.text and replace(node.parts[0], text=node.parts[0].text + node.text).key in context.table.entries:
        raise Unread("the prime may be a transpose, or part of a name")
    *before, last = context.factors(node.parts[0], _transposable(context, node.parts[0]))
    context.refuse_guessed_number(last := _at_point(context, last))
    return [*before, transposed(last)]


def _is_tuple(node: Node) -> bool:
    """(a, b)ᵀ is the column that (a, b) is already read as."""
    return node.kind == "group" and node.text in ("()", "[]") and node.parts[0].kind == "list"


def _transposable(context: Context, node: Node) -> Sort:
    size = context.table.dimension
    return matrix(size, size) if node.kind == "name" and hints.initial(node.text).isupper() else vector(size)


@rule("power")
def _power(context: Context, node: Node, want: Sort | None) -> list[Value] | Term:
    base, exponent = node.parts
    table = context.table
    if _is_tuple(base) and exponent == name("T"):
        return context.term(base)
    if base.kind == "name" and base.text[0] == "ℝ":
        return context.term(Node("collection", "set", (node,)))
    if base.kind == "name" and base.parts[1] == NOTHING:
        euler = table.get("e")
        if base in (name("𝐞"), name("𝕖")) and base.key not in table.entries and exponent != name("T"):
            base = name("e")
        if base == name("e") and (euler is None or not euler.sort.is_scalar):
            return exp(context.scalar(exponent))
        if (entry := _iterate(context, base, exponent, want)) is not None:
            return entry
    is_transpose = exponent == name("T") or (exponent == name("t") and not _counts(context, "t"))
    hinted = base.kind == "name" and table.hints.get(base.key) in ("vector", "matrix")
    *before, last = context.factors(base, _transposable(context, base) if is_transpose and hinted else None)
    last = _at_point(context, last)
    if is_transpose and (isinstance(last, Row) or not last.sort.is_scalar):
        is_square = isinstance(last, Term) and last.sort.kind == "matrix" and len(set(last.sort.parts)) == 1
        if is_square and (exponent.text == "t" or (_counts(context, "T") and base.kind == "group")):
            raise Unread(f"the {exponent.text} on a matrix may be a power or a transpose")
        return [*before, transposed(last)]
    if exponent == name("T") and last in context.guesses and base.text in tuple(hints.MATRICES):
        raise Misfit(f"{base.text} is transposed, and so is no number")
    if isinstance(last, Row) or last.sort.kind == "vector":
        raise Misfit("a power of a vector is not read")
    degree = context.scalar(exponent)
    if base.kind == "norm" and (
        last.op == "sqrt" and degree is number(2) or last.op == "pow" and last.args[1] is 1 / degree
    ):
        return [last.args[0]]
    fraction = constant(degree)
    if last.sort.kind == "matrix" and fraction is not None and fraction.denominator == 2:
        return [*before, _matrix_root(context, last, number(fraction))]
    return [*before, power(last, degree)]


def _matrix_root(context: Context, a: Term, exponent: Term) -> Term:
    """A^{1/2} or A^{-1/2}, through the spectral decomposition."""
    context.presuppose(PositiveSemidefinite(a) if exponent.data > 0 else PositiveDefinite(a))
    i = fresh("i", INTEGER, a)
    direction = build.eigenvector(a, i)
    root = Sum(
        i, 1, dimension(a.sort.parts[0]), power(build.eigenvalue(a, i), exponent) * build.outer(direction, direction)
    )
    return named(f"{a.data}^({exponent.data})", root) if a.op in ("symbol", "named") else root


def _counts(context: Context, letter: str) -> bool:
    return letter in context.table or context.table.hints.get(letter) == "integer"


def _iterate(context: Context, base: Node, exponent: Node, want: Sort | None) -> Term | None:
    """x^k as the k-th iterate."""
    table, entry = context.table, name(base.text, base.parts[0], exponent)
    family = base.text + "^"
    if exponent == name("T") and not context.choose(("iterate", base.start), (False, family in table.entries)):
        return None
    plain = table.get(base.key)
    if plain is not None and plain.sort.kind in ("real", "integer", "matrix") and family not in table.entries:
        return None
    is_family = family in table.entries or family + "?" in table.hints
    is_family &= exponent.text != "2" or plain is None and not base.indices
    is_vector = plain is not None and (
        plain.sort.kind == "vector" and (exponent != name("t") or _counts(context, "t")) or plain in table.sizes
    )
    is_vector &= is_iteration(exponent) or exponent == name("I")
    if is_vector or (
        is_family and exponent.kind != "group" and not (exponent.kind == "add" and exponent.parts[0].text)
    ):
        return context.term(entry, want)
    return None


def constant(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numerals."""
    if term.op == "number":
        return term.data
    if term.free or term.op not in ("neg", "add", "mul", "div", "pow", "named"):
        return None
    values = [value for arg in term.args if (value := constant(arg)) is not None]
    if len(values) < len(term.args):
        return None
    first, last = values[0], values[-1]
    if term.op == "pow":
        return first**last.numerator if last.denominator == 1 and (first or last > 0) else None
    if term.op == "div":
        return first / last if last else None
    return -first if term.op == "neg" else first * last if term.op == "mul" else sum(values, Fraction(0))


def _growth(term: Term) -> Fraction:
    """A bound on the total exponent that nested powers give."""
    if term.op == "pow":
        return _growth(term.args[0]) * max(abs(constant(term.args[1]) or Fraction(1)), Fraction(1))
    inside = term.args if term.op in ("neg", "add", "mul", "div", "named") and term.size < 500 else ()
    return max(map(_growth, inside), default=Fraction(1))


def power(base: Term, exponent: Term) -> Term:
    value = constant(exponent)
    if value is not None and abs(value) * _growth(base) > EXPONENT_LIMIT:
        raise Unread(f"an exponent is past the limit of {EXPONENT_LIMIT}")
    if base.sort.kind == "matrix":
        if value is None or value.denominator != 1 or not 0 < abs(value) <= 8:
            raise Unread("only small whole powers of a matrix are read")
        return base ** number(value)
    if not base.sort.is_scalar:
        raise Unread(f"a power of {base.sort} is not read")
    return base ** (exponent if value is None else number(value))


@rule("sqrt")
def _root(context: Context, node: Node, want: Sort | None) -> Term:
    inside, degree = node.parts
    radicand = context.scalar(inside)
    return sqrt(radicand) if degree == NOTHING else power(radicand, 1 / context.scalar(degree))


@rule("prime")
def _prime(context: Context, node: Node, want: Sort | None) -> Value:
    term = pointwise(context, node.parts[0])
    if term.sort.kind in ("vector", "matrix"):
        return transposed(term)
    if term.sort.kind != "function" or term.sort.parts[0] != REAL:
        raise Unread("we cannot tell which variable the prime differentiates by")
    return derivative(term)


@rule("binary")
def _binary(context: Context, node: Node, want: Sort | None) -> Term:
    if node.text in ("∧", "∨"):
        pair = Node("group", "()", (Node("list", "", node.parts),))
        return context.term(Node("extremum", "min" if node.text == "∧" else "max", (pair,)), want)
    if node.text != "∘":
        return context.term(Node("collection", "", (node,)), want)
    outer, first = (pointwise(context, part) for part in node.parts)
    if outer.sort.kind != "function" or first.sort.kind != "function":
        raise Unread("∘ is read only between two functions")
    x = fresh("x", first.sort.parts[0], outer, first)
    return Lambda(x, outer(first(x)))


def is_euclidean(context: Context, subscript: Node) -> bool:
    """Whether the subscript of a norm or an inner product is 2, or only names the whole space."""
    space = context.table.get(subscript.key) if subscript.kind == "name" else None
    is_reals = subscript.kind == "power" and subscript.parts[0].text in ("ℝ", "𝐑")
    return subscript == Node("number", "2") or is_reals or (space is not None and space.op == "universe")


@rule("entry")
def _entry(context: Context, node: Node, want: Sort | None) -> list[Value]:
    base, index = node.parts
    if base.text == "0":
        return [number(0)]
    if base.text == "⟨⟩" and index.text != "F" and not is_euclidean(context, index):
        if context.term(index, matrix(context.table.dimension, context.table.dimension)).sort.kind != "matrix":
            raise Unread("we do not know which inner product this is")
        *left, right = items(base.parts[0])
        return [_inner(context, (*left, Node("product", "", (index, right))))]
    if base.text == "⟨⟩":
        return context.factors(base)
    *before, whole = context.factors(base)
    if isinstance(whole, Term) and whole.sort.is_scalar and index.text in ("+", "-"):
        return [*before, build.Max(whole if index.text == "+" else -whole, 0)]
    if isinstance(whole, Row):
        raise Unread("a subscript on a row vector is not read")
    return [*before, indexed(context, whole, items(index))]


@rule("group")
def _group(context: Context, node: Node, want: Sort | None) -> Value:
    inside = node.parts[0]
    if node.text == "⟨⟩":
        return _inner(context, items(inside))
    if node.text in ("⌊⌋", "⌈⌉"):
        return make("floor" if node.text == "⌊⌋" else "ceil", context.scalar(inside))
    if node.text == "[]" and inside.kind == "chain":
        return build.indicator(context.term(inside))
    is_set = want is not None and want.kind == "set"
    if inside.kind == "list" and node.text in ("()", "[]") and not is_set:
        return context.value(Node("tuple", "", inside.parts))
    if inside.kind == "list" or is_set:
        return context.value(Node("collection", "", (node,)), want)
    return context.value(inside, want)


def _inner(context: Context, pair: tuple[Node, ...]) -> Term:
    if len(pair) != 2:
        raise Unread("angle brackets are read only around two arguments")
    left = context.operand(pair[0], vector(context.table.dimension))
    return inner(*alike([left, context.operand(pair[1], left.sort)]))


@rule("cases")
def _cases(context: Context, node: Node, want: Sort | None) -> Term:
    if not node.parts or NOTHING in node.parts[1:-1:2]:
        raise Unread("the cases are not understood")
    values = alike([context.operand(part, want) for part in node.parts[::2]])
    conditions = [context.term(part) for part in node.parts[1::2] if part != NOTHING]
    result = values[-1]
    for value, condition in reversed(list(zip(values[:-1], conditions, strict=False))):
        result = If(condition, value, result)
    return result
