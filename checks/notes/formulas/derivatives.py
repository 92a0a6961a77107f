"""Expressions as functions, and their gradients, Hessians and partial derivatives."""

from __future__ import annotations

from collections.abc import Sequence

from ...language.build import Lambda, basis, dimension, grad, hessian, inner
from ...language.sorts import INTEGER, REAL, Sort, function
from ...language.substitution import fresh
from ...language.terms import Term, number
from . import hints
from .binders import abstracted, variable_sort
from .context import Context, rule
from .names import argument_sorts, arguments_of, introduce, known, pointwise, within
from .syntax import NOTHING, Node, Unread, bare, head, is_letter, items, name, spelled


def as_function(context: Context, node: Node, variable: str | None = None) -> Term:
    """f, f + g, ℓ(·, z), w ↦ …, or an expression in one of its letters."""
    node = bare(node)
    expect_functions(context, node)
    if variable is None or variable not in node.letters:
        f = pointwise(context, node)
        if f.sort.kind == "function":
            return f
        variable = _likely_variable(context, node)
    letter = name(variable)
    old = context.table.get(variable)
    sort = old.sort if old is not None and old.op == "symbol" else variable_sort(context, letter, node)
    x = context.variable(variable, sort, node)
    with context.binding(variable, x):
        body = context.operand(node)
    return abstracted(x, body)


@rule("as_function")
def _as_function(context: Context, node: Node, want: Sort | None) -> Term:
    return as_function(context, node.parts[0])


def expect_functions(context: Context, node: Node) -> None:
    """Guess that the undeclared f and g of `f + λg` are functions."""
    if node.kind == "name":
        if known(context, node) is None:
            introduce(context, node, hints.of_kind(context.table, node.key, "function"))
    elif node.kind in ("add", "signed", "product", "group") or node.text == "∘":
        for part in node.parts:
            if part.kind != "name" or hints.initial(part.text) in "fghFφψl":
                expect_functions(context, part)


def _likely_variable(context: Context, node: Node) -> str:
    terms = {key: context.table.get(key) for key in node.letters if len(key) == 1}
    free = [key for key, term in terms.items() if term is not None and term.op == "symbol" and term.sort.is_linear]
    new = [key for key in free if key not in context.table and hints.initial(key) in hints.POINTS + "ts"]
    for candidates in (new, [key for key in free if hints.initial(key) in hints.POINTS + "ts"], free):
        preferred = [key for key in candidates if hints.initial(key) in "wθ"] or candidates
        if len(preferred) == 1:
            return preferred[0]
    raise Unread("we cannot tell which variable this is a function of")


def with_arguments(context: Context, operand: Node, variable: Node, arguments: Sequence[Node]) -> tuple[Term, Term]:
    """For ∇ℓ(w, z) or ∇_y f(x, y): the function of the one argument that varies, and that argument."""
    if operand.kind == "name" and known(context, operand) is None:
        context.term(Node("call", "", (operand, Node("group", "()", (Node("list", "", tuple(arguments)),)))))
    f = as_function(context, operand)
    given = arguments_of(context, f, operand, arguments)
    stems = [hints.initial((head(argument) or name("?")).text) for argument in arguments]
    place = stems.index(hints.initial(variable.text)) if variable.text and hints.initial(variable.text) in stems else 0
    place = list(arguments).index(variable) if variable in arguments else place
    if place == 0:
        return f(*given[1:]), given[0]
    x = fresh("x", argument_sorts(f)[place], f, *given)
    return Lambda(x, f(*given[:place], x, *given[place + 1 :])), given[place]


def _differentiated(f: Term, x: Term, order: Node) -> Term:
    if order != NOTHING and order.text != "2":
        raise Unread("only first and second derivatives are read")
    if f.sort.parts[1] != REAL or f.sort.parts[0] == INTEGER or (order.text and x.sort.kind == "matrix"):
        raise Unread("derivatives are read only for functions whose values are numbers")
    return grad(f, x) if order == NOTHING else hessian(f, x)


@rule("slope")
def _gradient_at(context: Context, node: Node, want: Sort | None) -> Term:
    """∇f(x), as `call` hands it over."""
    operand, variable, order, *arguments = node.parts
    if variable.kind == "number" and len(arguments) > 1:
        places = {str(place): head(argument) for place, argument in enumerate(arguments, 1)}
        variable = places.get(variable.text) or variable
    if variable.kind == "number" or (is_letter(variable) and variable.text in "ijk"):
        slope = context.term(Node("slope", "", (operand, NOTHING, order, *arguments)))
        return _coordinate(context, slope, [variable])
    if is_letter(variable) and any(variable.key in part.letters and part != variable for part in arguments[:1]):
        call = Node("call", "", (operand, Node("group", "()", (Node("list", "", tuple(arguments)),))))
        if context.choose(("total", node.start), (True, False), fair=True):
            return _by_variable(context, call, variable, order)
    return _differentiated(*with_arguments(context, operand, variable, arguments), order)


def _by_variable(context: Context, body: Node, variable: Node, order: Node) -> Term:
    if not is_letter(variable):
        raise Unread(f"a derivative by {spelled(variable)} is not read")
    x = known(context, variable)
    x = introduce(context, variable, variable_sort(context, variable, body)) if x is None else x
    if x.op != "symbol":
        return _differentiated(as_function(context, body, variable.key), x, order)
    # Definitions that mention the variable vary with it, so the symbol itself is bound.
    value = context.operand(body)
    if x not in value.free:
        raise Unread(f"the expression does not show how it depends on {variable.text}")
    return _differentiated(abstracted(x, value), x, order)


@rule("nabla")
def _gradient(context: Context, node: Node, want: Sort | None) -> Term:
    operand, variable, order = node.parts
    expect_functions(context, bare(operand) if variable == NOTHING else NOTHING)
    f = pointwise(context, operand) if variable == NOTHING or operand.kind == "name" else None
    if f is not None and f.sort.kind == "function":
        if f.sort.parts[1].kind == "function":
            raise Unread("the gradient of a function of several arguments stands without them")
        x = fresh("x", f.sort.parts[0], f)
        return Lambda(x, _differentiated(f, x, order))
    return _by_variable(
        context, operand, name(_likely_variable(context, operand)) if f is not None else variable, order
    )


def _coordinate(context: Context, slope: Term, indices: list[Node]) -> Term:
    if slope.sort.is_scalar or len(indices) != len(slope.sort.parts):
        raise Unread("this partial derivative is not understood")
    units = []
    for index in indices:
        position = context.integer(index)
        within(context, position, number(1), dimension(slope.sort.parts[0]))
        units.append(basis(position, slope.sort.parts[0]))
    return inner(slope, units[0]) if len(units) == 1 else inner(units[0], slope * units[1])


@rule("derivative")
def _derivative(context: Context, node: Node, want: Sort | None) -> Term:
    """d/dx and ∂/∂xᵢ."""
    operand, *variables = node.parts
    variables = [name(v.parts[0].text, v.parts[1].parts[0]) if v.kind == "call" else v for v in variables]
    if len(variables) > 2 or len({v.text for v in variables}) > 1 or any(v.kind != "name" for v in variables):
        raise Unread("this derivative is not understood")
    order = NOTHING if len(variables) == 1 else Node("number", "2")
    letter, indices = name(variables[0].text), [index for v in variables for index in v.indices]
    f = known(context, operand) if operand.kind == "name" else None
    if f is not None and f.sort == function(f.sort.parts[0] if f.sort.parts else REAL):
        x = fresh("x", f.sort.parts[0], f)
        slope = _differentiated(f, x, order)
        return Lambda(x, _coordinate(context, slope, indices) if indices else slope)
    slope = _by_variable(context, operand, letter, order)
    return _coordinate(context, slope, indices) if indices else slope


@rule("partial")
def _partial(context: Context, node: Node, want: Sort | None) -> Term:
    operand, variable, order = node.parts
    if variable == NOTHING:
        raise Unread("a subdifferential is read only after ∈")
    by = [name("x", part) if part.text in "ijk" else part for part in items(variable)]
    return context.term(Node("derivative", "", (operand, *by * (2 if order.text == "2" and len(by) == 1 else 1))))
