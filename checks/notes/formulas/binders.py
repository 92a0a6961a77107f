"""Sums, products, integrals, extrema and maps: everything that binds a variable over a range or a set."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...language import build
from ...language.build import TRUE, And, If, In, Lambda, SetOf, conjuncts
from ...language.sorts import INTEGER, REAL, Sort, function, subset, vector
from ...language.substitution import fresh
from ...language.terms import Term, make, number, subterms, symbol, zero
from . import hints
from .arithmetic import constant
from .context import Context, Row, Value, rule
from .ellipses import pattern
from .names import argument_sorts, domain, introduce, known
from .syntax import NOTHING, Node, Unread, bare, bound_names, is_letter, items, name, spelled

RANGE_LIMIT = 1_000_000


def _constraints(binder: Node) -> list[Node]:
    return [part for part in (binder.parts if binder.kind == "conditions" else (binder,)) if part.kind == "chain"]


def _variables(context: Context, node: Node) -> tuple[Node, ...]:
    binder, _, body = node.parts
    if binder == NOTHING or binder.kind == "number":
        indices = (i for part in body.walk() if part.kind == "name" for i in part.indices)
        free = [i for i in indices if is_letter(i) and i.text in "ijkt" and i.key in body.letters]
        if node.text not in "∑∏":
            free = [part for part in body.walk() if is_letter(part) and hints.initial(part.text) in hints.POINTS]
        if len(set(free)) != 1:
            raise Unread(f"we cannot tell which variable {node.text} runs over")
        return (free[0],)
    found = bound_names(binder)
    match binder:
        case Node("chain", _, (Node("name") as i, Node("relation", "≠" | "<" as sign), Node("name") as j)):
            if j.text in "ijk" and j.key in body.letters and (i.key not in body.letters or _is_fixed(context, i)):
                found = (j,)
            elif j.text in "ijk" and j.key in body.letters and not _is_fixed(context, j):
                if sign == "≠":
                    context.doubts.append(f"the sum over {spelled(binder)} is read as running over both letters")
                found = (i, j)
    if not found:
        raise Unread(f"we cannot tell which variable {node.text} runs over")
    return found


def _is_fixed(context: Context, letter: Node) -> bool:
    return letter.key in context.table.entries


@rule("big")
def _big(context: Context, node: Node, want: Sort | None) -> Value:
    if node.text in "∑∏":
        return _aggregate(context, node, _variables(context, node), want)
    if node.text.startswith("arg"):
        return build.argmin(*objective(context, node))
    node = _with_argument(context, node)
    return _extremum(context, node, _variables(context, node))


def _with_argument(context: Context, node: Node) -> Node:
    """min f and min_C f as min_x f(x) and min_{x ∈ C} f(x)."""
    binder, top, body = node.parts
    f = known(context, body) if body.kind == "name" else None
    if f is None and binder == NOTHING and body.kind == "name" and body.key in tuple("fF"):
        f = introduce(context, body, hints.of_kind(context.table, body.key, "function"))
    if f is None or f.sort.kind != "function":
        return node
    is_set = binder.kind == "power" or (is_letter(binder) and hints.initial(binder.text).isupper())
    if binder == NOTHING or is_set:
        binder = Node("chain", "", (name("x"), Node("relation", "∈"), binder)) if is_set else name("x")
    return replace(node, parts=(binder, top, Node("call", "", (body, Node("group", "()", bound_names(binder)[:1])))))


def _sample(context: Context, binder: Node) -> tuple[Term, Term] | None:
    """The S of `z ∈ S`, with its length."""
    if binder.kind != "chain" or binder.parts[1].text != "∈" or binder.parts[2].kind != "name":
        return None
    sample = known(context, binder.parts[2])
    if sample is None or sample.sort.kind != "function":
        return None
    return next(((sample, context.table.sizes[s]) for s in sample.free if s in context.table.sizes), None)


def _aggregate(context: Context, node: Node, variables: tuple[Node, ...], want: Sort | None) -> Value:
    binder, top, body = node.parts
    if (found := _sample(context, binder)) is not None:
        sample, count = found
        j = fresh("j", INTEGER, *(entry.term for entry in context.table.entries.values()))
        with context.binding(variables[0].key, sample(j)):
            return _summed(node.text, j, number(1), count, TRUE, context.value(body, want))
    index = symbol(variables[0].key, INTEGER)
    outer = context.ranges.pop(index, None)
    last = None if top == NOTHING else _limit(context, top)
    with context.binding(variables[0].key, index):
        value = _aggregate(context, node, variables[1:], want) if variables[1:] else context.value(body, want)
        later = {variable.key for variable in variables[1:]}
        first, last, condition = _range(context, index, binder, last, later)
    if outer:
        context.ranges[index] = outer
    else:
        context.ranges.pop(index, None)
    if last.op == "symbol" and first.op == "number":
        context.presuppose(last >= first)
    return _summed(
        node.text, index, first, last, condition, value if isinstance(value, Row) else context.at_point(value)
    )


def _limit(context: Context, node: Node) -> Term:
    if node.kind == "infinity":
        raise Unread("infinite sums are not checked")
    value = constant(context.term(node, INTEGER))
    if value is not None and abs(value) > RANGE_LIMIT:
        raise Unread(f"a sum is past the limit of {RANGE_LIMIT} terms")
    return context.integer(node) if value is None or value.denominator != 1 else number(value)


def _range(context: Context, index: Term, binder: Node, last: Term | None, later: set[str]) -> tuple[Term, Term, Term]:
    """The first and last value of an index, and what else is asked of it. Its families give what is not written."""
    first, others = number(binder.text) if binder.text.isdigit() else None, []
    for chain in _constraints(binder):
        sides, signs = chain.parts[::2], chain.parts[1::2]
        for left, sign, right in zip(sides, signs, sides[1:], strict=False):
            left, right = (_own(side, index) for side in (left, right))
            mentioned = {*left.letters, *right.letters}
            if index.data not in mentioned or mentioned & later:
                continue
            if sign.text == "=" and right.kind != "list":
                first = _limit(context, right)
                continue
            for fact in conjuncts(context.term(Node("chain", "", (left, sign, right)))):
                low, high = bounds(fact, index)
                if low is not None and first is None:
                    first = low
                elif high is not None and last is None:
                    last = high
                else:
                    others.append(fact)
    known_first, known_last = context.ranges.get(index, (None, None))
    if later and len(_constraints(binder)) == 1 and len(binder.parts) > 3 and last is None:
        last = context.integer(binder.parts[-1])
    first, last = known_first if first is None else first, known_last if last is None else last
    first = number(1) if first is None else first
    if last is None and any(c.parts[1].text not in "≠<" for c in _constraints(binder)):
        raise Unread(f"we cannot tell which values {index.data} takes")
    if last is None:
        last = context.integer(name("T" if index.data in "ts" else "n"))
    return first, last, And(*others)


def _own(side: Node, index: Term) -> Node:
    """From the `i, j` of `1 ≤ i, j ≤ n`, this index alone."""
    return next((item for item in items(side) if is_letter(item) and item.key == index.data), side)


def bounds(fact: Term, index: Term) -> tuple[Term | None, Term | None]:
    if fact.op not in ("le", "lt", "ge", "gt") or any(side.sort != INTEGER for side in fact.args):
        return None, None
    low, high = fact.args if fact.op in ("le", "lt") else fact.args[::-1]
    strict = fact.op in ("lt", "gt")
    if high is index and index not in low.free:
        return (low + 1 if strict else low), None
    return None, (high - 1 if strict else high) if low is index and index not in high.free else None


def _summed(operator: str, index: Term, first: Term, last: Term, condition: Term, value: Value) -> Value:
    body = value.column if isinstance(value, Row) else value
    if operator == "∏" and not body.sort.is_scalar:
        raise Unread("only products of numbers are read")
    if condition is not TRUE:
        body = If(condition, body, zero(body.sort) if operator == "∑" else 1)
    total = (build.Sum if operator == "∑" else build.Product)(index, first, last, body)
    return Row(total) if isinstance(value, Row) else total


def passed_as(context: Context, letter: Node, body: Node) -> Sort | None:
    """What the first known function that takes this letter wants it to be."""
    for call in body.walk():
        if call.kind == "call" and call.parts[0].kind == "name" and letter in (given := items(call.parts[1].parts[0])):
            entry = context.table.entries.get(call.parts[0].key)
            wanted = argument_sorts(entry.term) if entry else []
            if len(wanted) >= len(given):
                return wanted[given.index(letter)]
    return None


def variable_sort(context: Context, letter: Node, body: Node) -> Sort:
    """The sort of a bound letter, by the first function that takes it, or else as it was last used."""
    if (passed := passed_as(context, letter, body)) is not None:
        return passed
    if any(part.kind == "name" and letter in part.indices and letter.text in "ijkst" for part in body.walk()):
        return INTEGER
    old = context.table.get(letter.key)
    sorts = [] if old is None or not old.sort.is_linear else [old.sort]
    point = (
        vector(context.table.dimension)
        if hints.initial(letter.text) in hints.POINTS and "_" not in letter.text
        else None
    )
    sorts += hints.candidates(context.table, letter.key, point if hints.GEOMETRIC in context.table.hints else None)
    sizes = (entry.term.sort.parts[::-1] for key in body.letters if (entry := context.table.entries.get(key)))
    sorts += [vector(size) for parts in sizes for size in parts if isinstance(size, str | int)]
    return context.choose(("bound", letter.key), list(dict.fromkeys(REAL if s == INTEGER else s for s in sorts)))


def _over(context: Context, node: Node, letter: Node, body: Callable[[], Term], later: set[str]) -> tuple[Term, Term]:
    """A function of one bound letter, and the set that it runs over."""
    binder, top, inside = node.parts
    constraints = [
        c for c in _constraints(binder) if letter.key in c.letters and not later & set(c.letters) or _lists(c, letter)
    ]
    home = next((c.parts[2] for c in constraints if c.parts[1].text == "∈" and letter in items(c.parts[0])), None)
    passed = passed_as(context, letter, inside)
    over = None if home is None else context.term(Node("collection", "set", (home,)), passed and subset(passed))
    sort = variable_sort(context, letter, inside) if over is None else over.sort.parts[0]
    x = context.variable(letter.key, sort, inside)
    with context.binding(letter.key, x):
        f = abstracted(x, body())
        if sort == INTEGER:
            first, last, condition = _range(context, x, binder, None if top == NOTHING else _limit(context, top), later)
            return f, build.integers(first, last) if condition is TRUE else SetOf(
                x, And(build.between(first, x, last), condition)
            )
        own = [replace(c, parts=(_own(c.parts[0], symbol(letter.key)), *c.parts[1:])) for c in constraints]
        condition = And(*(context.term(constraint) for constraint in own))
    if home is None and (stated := _stated_domain(context, f)) is not None:
        over, condition = stated, And(In(x, stated), condition)
    if over is not None and condition is In(x, over):
        return f, over
    return f, build.universe(sort) if condition is TRUE else SetOf(x, condition)


def _lists(constraint: Node, letter: Node) -> bool:
    return constraint.parts[0].kind == "list" and letter in constraint.parts[0].parts


def _stated_domain(context: Context, f: Term) -> Term | None:
    if f.op != "lambda":
        return domain(context, f)
    x, body = f.args
    called = (part.args[0] for part in subterms(body) if part.op == "apply" and part.args[1] is x)
    return next(
        (found for g in called if (found := domain(context, g)) is not None and found.sort == subset(x.sort)), None
    )


def objective(context: Context, node: Node) -> tuple[Term, Term]:
    """The function that an argmin or argmax minimises, and where."""
    node = _with_argument(context, node)
    body, sign = node.parts[2], -1 if node.text == "argmax" else 1
    letters = _variables(context, node)
    if len(letters) > 1:
        raise Unread("a minimiser over several variables is not read")
    return _over(context, node, letters[0], lambda: context.scalar(body) if sign > 0 else -context.scalar(body), set())


def _extremum(context: Context, node: Node, letters: tuple[Node, ...]) -> Term:
    def body() -> Term:
        return _extremum(context, node, letters[1:]) if letters[1:] else context.scalar(node.parts[2])

    f, over = _over(context, node, letters[0], body, {letter.key for letter in letters[1:]})
    return (build.Inf if node.text in ("min", "inf") else build.Sup)(f, over)


@rule("extremum")
def _listed_extremum(context: Context, node: Node, want: Sort | None) -> Term:
    """max(a, b), max{a_1, …, a_n} and inf{f(x) : x ∈ C}."""
    argument = node.parts[0]
    if argument.kind == "set_of":
        return context.term(Node("big", node.text, (argument.parts[1], NOTHING, argument.parts[0])))
    entries = items(argument.parts[0])
    if any(entry.kind == "dots" for entry in entries):
        return context.term(pattern(entries).big(node.text))
    return (build.Min if node.text in ("min", "inf") else build.Max)(*map(context.scalar, entries))


@rule("integral")
def _integral(context: Context, node: Node, want: Sort | None) -> Value:
    letter, body, low, high = node.parts
    if NOTHING in (low, high):
        raise Unread("only integrals between two limits are read")
    limits = [
        context.scalar(end.parts[2] if end.parts[:2] == (letter, Node("relation", "=")) else end) for end in (low, high)
    ]
    t = context.variable(letter.key, REAL, body)
    with context.binding(letter.key, t):
        value = context.value(body, want)
    total = make("integral", t, value.column if isinstance(value, Row) else value, *limits)
    return Row(total) if isinstance(value, Row) else total


@rule("mapsto")
def _map(context: Context, node: Node, want: Sort | None) -> Term:
    letter, body = bare(node.parts[0]), node.parts[1]
    if letter.kind == "group" and letter.text == "()":
        if any(context.table.hints.get(key) in ("vector", "matrix") for key in letter.letters):
            raise Unread("a map of several vectors is not read")
        with context.coordinates(items(letter.parts[0])) as point:
            return Lambda(point, context.operand(body))
    if not is_letter(letter):
        raise Unread("only maps of one variable are read")
    sort = want.parts[0] if want and want.kind == "function" else variable_sort(context, letter, body)
    x = context.variable(letter.key, sort, body)
    with context.binding(letter.key, x):
        return Lambda(x, context.operand(body))


def abstracted(x: Term, body: Term) -> Term:
    """x ↦ body, which is f itself when the body is f(x)."""
    is_call = x.sort != INTEGER and body.op == "apply" and body.args[1] is x and x not in body.args[0].free
    return body.args[0] if is_call and body.args[0].sort == function(x.sort, body.sort) else Lambda(x, body)
