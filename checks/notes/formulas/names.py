"""Letters, families and calls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...language.build import And, In, Lambda, basis, dimension, grad, hessian, inner, named
from ...language.sorts import INTEGER, REAL, ShapeError, Sort, dimensions, fits, function, sequence, vector
from ...language.substitution import fresh, substitute
from ...language.terms import Term, number, symbol
from . import conventions, hints
from .context import Context, Misfit, NeedsPoint, Row, Value, rule
from .linear import fitted
from .syntax import NOTHING, Node, Unread, bare, is_letter, items, name, spelled
from .table import Entry


def lookup(context: Context, key: str) -> Entry | None:
    """The entry for a key, or for the same letter in another font, since authors mix 𝐱 with x and 𝒟 with D."""
    entries = context.table.entries
    if key in entries:
        return entries[key]
    twin = context.table.twin(key)
    if twin is None or not context.choose(("twin", key), (True, False)):
        return None
    context.unsure |= "ℓ" not in (key, twin)
    return entries[twin]


def guess(context: Context, key: str, sort: Sort, stem: str | None = None) -> Term:
    term = symbol(stem or key, sort)
    context.table.entries[key] = Entry(term, guessed=True, certain=False)
    context.guesses.append(term)
    return term


def guessed_sort(context: Context, key: str, want: Sort | None) -> Sort:
    return context.choose(key, hints.candidates(context.table, key, want))


@rule("name")
def _name(context: Context, node: Node, want: Sort | None) -> Term:
    found = known(context, node)
    return introduce(context, node, guessed_sort(context, node.key, want)) if found is None else found


def known(context: Context, node: Node) -> Term | None:
    """What a name means by the table or by convention."""
    table = context.table
    if node.indices and spelled(node) in table.entries:
        return table.entries[spelled(node)].term
    matrix, lower = table.get(node.text), node.parts[0]
    if matrix is not None and matrix.sort.kind == "matrix" and lower.kind == "number" and len(lower.text) == 2:
        # The 12 of A₁₂ is a row and a column.
        place = Node("list", "", tuple(Node("number", digit) for digit in lower.text))
        return known(context, replace(node, parts=(place, node.parts[1])))
    if node.key not in table.entries and (usual := conventions.named_object(context, node)) is not None:
        return usual
    written = spelled(node)
    if node.key not in table.entries and any(written in dimensions(e.term.sort) for e in table.entries.values()):
        return dimension(written)
    entry = lookup(context, node.key)
    if entry and not node.indices:
        return entry.term
    whole = _container(context, node) if node.indices else None
    is_family = entry and (whole is None or context.choose(("family", node.key), (True, False)))
    if entry and is_family and (found := _entry(context, node, entry)) is not None:
        return found
    if whole is not None:
        return indexed(context, whole, items(node.parts[0]) if node.parts[0] != NOTHING else node.indices)
    if entry and (usual := conventions.named_object(context, node)) is not None:
        return usual
    return _derivative(context, node) if "′" in node.text else _other_case(context, node)


def _container(context: Context, node: Node) -> Term | None:
    """The vector, matrix or sequence that `x_i`, `A_{ij}` or `x_i^{(t)}` may be an entry of."""
    lower, upper = node.parts
    if lower == NOTHING and upper.text in ("i", "j") and node.key not in context.table.entries:
        lower, upper = upper, lower
    outer = name(node.text, upper=upper)
    entry = lookup(context, outer.key) if lower != NOTHING else None
    is_parameter = is_letter(lower) and lower.text in hints.PARAMETERS and lower.key in context.table
    if is_parameter and context.table.entries[lower.key].term.sort == REAL:
        return None
    if entry is None or (upper != NOTHING and entry.term.sort.kind != "function"):
        return None
    whole = entry.term if upper == NOTHING else _entry(context, outer, entry)
    if whole is None or whole.sort.kind not in ("vector", "matrix") and not _is_sequence(whole):
        return None
    if whole.sort.kind == "matrix" and len(items(lower)) != 2 or whole in context.table.sizes:
        return None
    if node.key in context.table.entries or whole.sort.kind != "vector":
        return whole
    # Beside a vector x, the name x_t is more likely an iterate, and x_i a coordinate.
    counts_coordinates = set(lower.letters) <= {*"ijkl", whole.sort.parts[0]} and lower.text != "0"
    index = context.table.entries.get(lower.key) if is_letter(lower) else None
    counts_coordinates |= index is not None and index.last is not None and index.last.data == whole.sort.parts[0]
    is_coordinate = counts_coordinates and context.table.hints.get(node.key) not in ("vector", "point")
    context.unsure = True
    return whole if context.choose(("coordinate", node.key), (is_coordinate, not is_coordinate)) else None


def _is_sequence(term: Term) -> bool:
    return term.sort.kind == "function" and term.sort.parts[0] == INTEGER


def _derivative(context: Context, node: Node) -> Term | None:
    base = replace(node, text=node.text.replace("′", "", 1))
    f = known(context, base) if base.key.replace("′", "") in context.table.entries else None
    if (
        f is None
        or f.sort.kind != "function"
        or f.sort.parts[0].kind not in ("real", "vector")
        or not f.sort.parts[1].is_linear
    ):
        return _other_case(context, node)
    if f.sort.parts[1].kind == "vector":
        return Lambda(f.args[0], hessian(*f.args[1].args)) if f.op == "lambda" and f.args[1].op == "grad" else None
    return derivative(f)


def derivative(f: Term) -> Term:
    t = fresh("t", f.sort.parts[0], f)
    return Lambda(t, grad(f, t))


def _other_case(context: Context, node: Node) -> Term | None:
    """Handwriting blurs S and s, so an undeclared s is the sample where there is one."""
    sample = context.table.get("S")
    if node.text != "s" or sample not in context.table.sizes:
        return None
    capital = replace(node, text="S")
    if not context.choose(("case", node.key), (True, False)):
        return None
    context.unsure = True
    return known(context, capital)


def _entry(context: Context, node: Node, entry: Entry) -> Term | None:
    """One member of a family, from the first of its meanings that the indices fit."""
    for meaning in (entry, *entry.others):
        if not meaning.parameters and meaning.term.sort.kind != "function":
            continue
        wanted = [parameter.sort for parameter in meaning.parameters] or [meaning.term.sort.parts[0]]
        if meaning.parameters and len(wanted) != len(node.indices):
            continue
        given = [_index(context, index, sort) for index, sort in zip(node.indices, wanted, strict=False)]
        if not all(fits(term.sort, sort) for term, sort in zip(given, wanted, strict=False)):
            continue
        is_random = any(free in context.table.outcomes for free in meaning.term.free)
        last = meaning.last if is_random and meaning.first is number(1) else None
        if last is not None and last.op == given[0].op == "number" and not 1 <= given[0].data <= last.data:
            raise Unread(f"{spelled(node)} is not among the random variables that were listed")
        if given[0].sort == INTEGER:
            within(context, given[0], meaning.first, meaning.last)
        if not meaning.parameters:
            found = indexed(context, call(meaning.term, given[:1]), node.indices[1:])
            return (
                named(spelled(node), found)
                if meaning.term in context.table.sizes and meaning.term.data != node.text
                else found
            )
        values = dict(zip(meaning.parameters, given, strict=True))
        for condition in meaning.conditions:
            context.presuppose(substitute(condition, values))
        return named(spelled(node), substitute(meaning.term, values))
    return None


def _index(context: Context, node: Node, want: Sort | None) -> Term:
    """A subscript. Undeclared, S is a sample, D a distribution and a Greek letter a number."""
    if is_letter(node):
        letter, table = hints.initial(node.text), context.table
        if letter in "SD":
            want = hints.of_kind(table, node.key, "sample" if letter == "S" else "distribution")
        elif want is None or (want.kind in ("function", "distribution") and letter.islower()):
            want = None if letter in hints.PARAMETERS + hints.POINTS else INTEGER
    return context.term(node, INTEGER if want is None and not is_letter(node) else want)


def within(context: Context, index: Term, first: Term | None, last: Term | None) -> None:
    """Note the range that a family gives its index."""
    if index.op == "symbol":
        low, high = context.ranges.get(index, (None, None))
        own = context.table.entries.get(index.data)
        last = None if own is not None and own.last is not None else last
        is_tighter = low is None or (first is not None and is_later(first, low))
        context.ranges[index] = (first if is_tighter else low, last if high is None else high)
    elif first is not None and index.op == "add" and index.args[-1].op == "neg":
        context.presuppose(index >= first)


def range_of(index: Term, first: Term | None, last: Term | None) -> Term:
    low = [] if first is None else [first <= index]
    return And(*low, *([] if last is None or index in last.free else [index <= last]))


def indexed(context: Context, whole: Term, indices: tuple[Node, ...]) -> Term:
    positions = [context.integer(index) for index in indices]
    if whole.sort.kind == "matrix" and len(positions) == 2:
        for position, size in zip(positions, whole.sort.parts, strict=True):
            within(context, position, number(1), dimension(size))
        return inner(basis(positions[0], whole.sort.parts[0]), whole * basis(positions[1], whole.sort.parts[1]))
    for position in positions:
        if whole.sort.kind == "vector":
            if position is number(0):
                raise Unread("coordinates are counted from 1")
            if position.op == "number":
                context.conditions.append(position <= dimension(whole.sort.parts[0]))
            within(context, position, number(1), dimension(whole.sort.parts[0]))
        elif not _is_sequence(whole):
            raise Misfit(f"we cannot tell what a subscript means on {whole.sort}")
        whole = whole[position]
    return whole


def introduce(context: Context, node: Node, sort: Sort) -> Term:
    """Guess a symbol for a name, so that the name has this sort."""
    stem = node.text.rstrip("*⁺†⁻")
    base = context.table.get(stem)
    if stem != node.text and base is not None and base.sort.kind == "matrix":
        raise Unread(f"we cannot tell what {node.text} does to the matrix {stem}")
    if base is not None and base.sort.kind == "function" and node.parts[1] != NOTHING and base.sort.parts[0] != INTEGER:
        raise Unread(f"{spelled(node)} may be a higher derivative, which is not read")
    if unknown := re.match(r"\\[A-Za-z]+", node.text):
        raise Unread(f"{unknown[0]} is not understood")
    if re.fullmatch("[A-Za-z]{2,}", node.text):
        raise Unread(f"{node.text} is not defined")
    if not node.indices:
        return guess(context, node.key, sort)
    given = [_index(context, index, None) for index in node.indices]
    if node.key in context.table.entries or any(term.sort.kind in ("set", "distribution") for term in given):
        if any(free in context.bound or free in context.table.outcomes for term in given for free in term.free):
            raise Misfit(f"{spelled(node)} does not fit what was said of {node.text} before")
        return guess(context, spelled(node), sort)
    for term in reversed(given):
        sort = function(term.sort, sort)
    family = guess(context, node.key, sort, node.text)
    for term in given:
        family = family(term)
    return family


def pointwise(context: Context, node: Node, want: Sort | None = None) -> Term:
    """A term, or the function that an expression such as f + g or ℓ(·, z) makes."""
    outer, context.point = context.point, None
    try:
        return context.term(node, want)
    except NeedsPoint as need:
        context.culprit = None
        taken = [entry.term for key in node.letters if (entry := context.table.entries.get(key))]
        point = context.point = fresh("x", need.sort, *taken, *context.bound)
        return Lambda(point, context.operand(node))
    finally:
        context.point = outer


@rule("hole")
def _hole(context: Context, node: Node, want: Sort | None) -> Term:
    if context.point is None:
        raise NeedsPoint(want or vector(context.table.dimension))
    return context.point


@rule("call")
def _call(context: Context, node: Node, want: Sort | None) -> list[Value] | Term:
    called, group = node.parts
    arguments = [part for item in items(group.parts[0]) for part in flattened(item)]
    if (usual := conventions.called_object(context, called, group)) is not None:
        return usual
    if called.kind in ("power", "transpose") and _is_function(context, called.parts[0]):
        if called.kind == "power" and called.parts[1].kind == "add":
            raise Unread("inverse functions are not read")
        moved = replace(node, parts=(called.parts[0], group))
        return context.factors(replace(called, parts=(moved, *called.parts[1:])), want)
    if called.kind == "derivative" and len(arguments) > 1 and len(called.parts) == 2:
        return context.factors(Node("slope", "", (*called.parts, NOTHING, *arguments)))
    if called.kind == "nabla":
        return context.factors(replace(called, kind="slope", parts=(*called.parts, *arguments)), want)
    before: list[Value] = []
    if called.kind == "name":
        f: Value | None = known(context, called)
        if f is None and _looks_called(context, called, group):
            f = _undeclared_function(context, called, arguments, want)
        f = context.term(called) if f is None else f
    elif called.kind == "group" and bare(called).kind != "list" and bare(group).kind != "add":
        f = pointwise(context, called)
    else:
        *before, f = context.factors(called)
    if isinstance(f, Term) and f.sort.kind == "function":
        return [*before, call(f, arguments_of(context, f, called, arguments))]
    if isinstance(f, Term) and called.kind == "name":
        counts = all(key in "ijkln" and context.table.hints.get(key, "integer") == "integer" for key in group.letters)
        if f.sort.kind in ("vector", "matrix") and counts and len(arguments) == len(f.sort.parts):
            return indexed(context, f, tuple(arguments))
        is_bare = (
            arguments[0].kind in ("name", "number")
            and arguments[0] != called
            and (f.sort.kind != "matrix" or group.letters[:1] == ("S",))
        )
        if group.text == "()" and (len(arguments) > 1 or is_bare):
            raise Misfit(f"{spelled(called)} is {f.sort} here, but is used like a function")
        context.unsure |= hints.initial(called.text) in hints.FUNCTIONS
    return [*before, f, context.value(group, following(f, want))]


def following(left: Value, want: Sort | None) -> Sort | None:
    """What the factor to the right of this one is expected to be."""
    if isinstance(left, Row):
        return left.column.sort
    if left.sort.kind == "matrix":
        return want if want and want.kind == "matrix" else vector(left.sort.parts[1])
    return want if left.sort.is_scalar else REAL


def flattened(argument: Node) -> tuple[Node, ...]:
    """ℓ(w, (x, y)) is ℓ(w, x, y)."""
    is_pair = argument.kind == "group" and argument.text == "()" and argument.parts[0].kind == "list"
    return argument.parts[0].parts if is_pair else (argument,)


def _is_function(context: Context, node: Node) -> bool:
    if node.kind != "name":
        return node.kind == "nabla"
    term = context.table.get(node.key) if not node.indices else known(context, node)
    return node.key in conventions.SPECTRAL or (term is not None and term.sort.kind == "function")


def _looks_called(context: Context, called: Node, group: Node) -> bool:
    inside, letter = group.parts[0], hints.initial(called.text)
    hint = context.table.hints.get(called.key)
    if inside.kind == "list" or len(called.text) > 2 or hint in ("function", "loss", "curve"):
        return True
    likely = group.text == "()" and (letter in "fghFφψl" or (inside.kind != "add" and letter not in hints.PARAMETERS))
    return context.choose(("call", called.key), (likely, not likely))


def _undeclared_function(context: Context, called: Node, arguments: list[Node], want: Sort | None) -> Term:
    table = context.table
    if "′" in called.text and hints.initial(called.text) in hints.FUNCTIONS + "σ":
        base = replace(called, text=called.text.replace("′", ""))
        if known(context, base) is not None:
            raise Misfit(f"we cannot tell what the prime on {base.text} means")
        introduce(context, base, function(REAL))
        return context.term(called)
    if called.text.endswith("*") and called.text[:-1] in table.entries:
        raise Unread("conjugate functions are not read")
    is_loss = len(arguments) == 2 and hints.initial(called.text) == "l"
    wants: list[Sort | None] = [_likely_argument(context, called, argument) for argument in arguments]
    if is_loss:
        wants = [hints.hypothesis(table), hints.example(table) if "z" in spelled(arguments[1]) else None]
    given = [context.term(argument, sort) for argument, sort in zip(arguments, wants, strict=True)]
    given = [term if _is_sequence(term) else context.at_point(term) for term in given]
    if given[-1].sort.kind in ("matrix", "set") and hints.initial(called.text) not in "fghFG":
        raise Unread(f"{spelled(called)} is not defined")
    is_learner = given[0].sort == sequence(hints.example(table)) and hints.initial(called.text) in "AhwM"
    results = [want if want and want != INTEGER else hints.hypothesis(table) if is_learner else REAL, REAL]
    sort = context.choose(called.key, list(dict.fromkeys([*results, vector(table.dimension)])))
    for term in given:
        sort = function(REAL if term.op == "number" else term.sort, sort)
    found = known(context, called)
    return introduce(context, called, sort) if found is None else found


def _likely_argument(context: Context, called: Node, argument: Node) -> Sort | None:
    table = context.table
    letters = {hints.initial(key) for key in argument.letters}
    if argument.kind == "name" and hints.initial(argument.text) == "S":
        return hints.of_kind(table, "S", "sample")
    if argument.kind == "call" or letters == {"h"}:
        return hints.hypothesis(table) if letters & set("Sh") else None
    is_point = letters & set(hints.POINTS) and table.hints.get(called.key) != "curve"
    return vector(table.dimension) if is_point or argument.kind == "hole" else None


def argument_sorts(f: Term) -> list[Sort]:
    """What a curried function takes, in the order that the arguments are written."""
    sorts: list[Sort] = []
    sort = f.sort
    while sort.kind == "function":
        argument, sort = sort.parts
        sorts.insert(0, argument)
    return sorts


def arguments_of(context: Context, f: Term, function_node: Node, arguments: Sequence[Node]) -> list[Term]:
    wanted = argument_sorts(f)
    # A function from an earlier passage has usually given its letter to another by now.
    is_recent = context.table.recent.intersection(function_node.letters)
    fault = ShapeError if is_recent else Misfit
    if len(wanted) != len(arguments):
        context.culprit = function_node
        fault = (
            (Misfit if wanted[0].kind == "vector" and len(arguments) > 2 else fault)
            if len(wanted) == 1
            else ShapeError
            if len(arguments) < len(wanted)
            else Misfit
        )
        raise fault(
            f"{spelled(function_node)} takes {len(wanted)} argument{'s' * (len(wanted) != 1)}, not {len(arguments)}"
        )
    given = [argument_term(context, argument, sort) for argument, sort in zip(arguments, wanted, strict=True)]
    for term, sort in zip(given, wanted, strict=True):
        if not fits(term.sort, sort):
            is_slip = term.sort.is_linear and sort.is_linear and sort != INTEGER and term.sort.kind != sort.kind
            raise (fault if is_slip else Misfit)(f"{spelled(function_node)} takes {sort}, not {term.sort}")
    in_domain(context, f, given[0])
    return given


def argument_term(context: Context, node: Node, sort: Sort) -> Term:
    term = context.term(node, sort)
    if term.sort.kind == "function" and sort.kind != "function":
        term = context.at_point(term)
    return fitted(term, sort)


def domain(context: Context, f: Term) -> Term | None:
    domains = context.table.domains
    return next((domains[g] for g in (f, *f.free) if g in domains and f.sort.kind == "function"), None)


def in_domain(context: Context, f: Term, point: Term) -> None:
    """A letter that is passed to a function on C is taken to lie in C."""
    within_set = domain(context, f)
    if within_set is not None and point.op == "symbol" and within_set.sort.parts[0] == point.sort:
        context.presuppose(In(point, within_set))


def call(f: Term, arguments: list[Term]) -> Term:
    """f at its arguments, written out where f is a map that has no name."""
    for argument in reversed(arguments):
        f = (
            substitute(f.args[1], {f.args[0]: argument})
            if f.op == "lambda" and fits(argument.sort, f.args[0].sort)
            else f(argument)
        )
    return f


def is_later(index: Term, other: Term) -> bool:
    return index.op == other.op == "number" and index.data > other.data
