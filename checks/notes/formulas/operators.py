"""The named functions: log, exp, the hyperbolic functions, trace, determinant and factorial."""

from __future__ import annotations

from dataclasses import replace

from ...language.build import Product, exp, log, named
from ...language.sorts import INTEGER, Sort, matrix, vector
from ...language.substitution import fresh
from ...language.terms import Term, make, number
from .arithmetic import EXPONENT_LIMIT, constant, power
from .context import Context, Value, rule
from .names import known
from .syntax import NOTHING, Node, Unread, bare, name

_HYPERBOLIC = {
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "tanh": lambda x: (exp(x) - exp(-x)) / (exp(x) + exp(-x)),
    "tan": lambda x: make("sin", x) / make("cos", x),
}


@rule("operator")
def _operator(context: Context, node: Node, want: Sort | None) -> list[Value]:
    """In `log x (1 − x)` the bracket is a further factor, or else part of the argument."""
    argument = node.parts[0]
    called = known(context, argument.parts[0]) if argument.kind == "call" and argument.parts[0].kind == "name" else None
    is_product = called is not None and called.sort.is_linear and bare(argument.parts[1]).kind == "add"
    if is_product and context.choose(("argument", node.start), (True, False), fair=node.text in ("log", "ln")):
        return [
            _applied(context, replace(node, parts=(argument.parts[0], *node.parts[1:]))),
            context.value(argument.parts[1]),
        ]
    return [_applied(context, node)]


def _applied(context: Context, node: Node) -> Term:
    argument, base, exponent = node.parts
    if node.text in ("min", "max", "inf", "sup"):
        return context.term(Node("extremum", node.text, (argument,)))
    if node.text in ("tr", "det", "diag"):
        size = context.table.dimension
        x = context.operand(argument, vector(size) if node.text == "diag" else matrix(size, size))
        if x.sort.is_scalar and node.text != "diag":
            context.refuse_guessed_number(x)
            return x
        if x.sort.kind == "matrix" and node.text == "diag":
            raise Unread("diag is read only for a vector")
        result = make({"tr": "trace"}.get(node.text, node.text), x)
    else:
        x = context.scalar(argument)
        if node.text in _HYPERBOLIC:
            result = _HYPERBOLIC[node.text](x)
            result = named(f"{node.text}({x})", result) if x.size < 8 else result
        else:
            result = make({"ln": "log", "lg": "log"}.get(node.text, node.text), x)
    if node.text == "lg" or base != NOTHING and base != name("e"):
        if node.text not in ("log", "lg"):
            raise Unread(f"a subscript on {node.text} is not read")
        value = number(2) if base == NOTHING else context.scalar(base)
        if value.op == "symbol" and value.data not in context.table:
            context.presuppose(value > 1)
        result = result / log(value)
    if exponent.kind == "add":
        raise Unread("inverse functions are not read")
    return result if exponent == NOTHING else power(result, context.scalar(exponent))


@rule("factorial", "choose")
def _counting(context: Context, node: Node, want: Sort | None) -> Term:
    n, k = context.integer(node.parts[0]), context.integer(node.parts[-1])
    if (value := constant(k)) is not None and abs(value) > EXPONENT_LIMIT:
        raise Unread(f"a factorial is past the limit of {EXPONENT_LIMIT}")
    context.presuppose(k >= 0)
    j = fresh("j", INTEGER, n, k)
    return Product(j, 1, k, j if node.kind == "factorial" else (n - j + 1) / j)
