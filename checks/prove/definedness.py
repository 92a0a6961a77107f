"""Showing the signs and inverses that let normal forms handle a formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from ..kernel.signs import POSITIVE
from ..language.calculus import NotDifferentiated, gradient
from ..language.substitution import plain, substitute
from ..language.terms import Term, number
from ..language.vocabulary import Invertible
from . import entry_signs
from .call_sites import ground_subterms
from .context import QUICK, Context


def settled(context: Context, statements: Iterable[Term], effort: int, alone: bool = False) -> Context:
    """The context with what can be shown of the denominators, roots, logarithms and inverses in the statements.

    With `alone`, only signs and facts about matrices are used, which is quick and most often enough.
    """
    nodes = dict.fromkeys(node for statement in statements for node in ground_subterms(statement))
    for node in sorted(nodes, key=lambda node: node.key):
        for condition in _conditions(context, node):
            if condition in context.facts:
                break
            if ("condition", condition, effort, alone) in context.tried:
                continue
            context.tried.add(("condition", condition, effort, alone))
            if fact := entry_signs.prove(context, condition):
                context = context.given(fact, derived=True, sign=True)
                break
            is_about_numbers = alone or all(free.sort.is_scalar for free in condition.free)
            attempt = partial(
                (context.bare() if is_about_numbers and effort > QUICK else context).prove, condition, effort
            )
            if fact := context.session.within(0.2, attempt):
                context = context.given(fact, derived=True, sign=condition.op != "is")
                break
    return context


def _conditions(context: Context, node: Term) -> Iterator[Term]:
    """What would let normal forms handle a node, best first."""
    nought, algebra = number(0), context.algebra
    match node:
        case Term("div", (_, a)) | Term("log", (a,)) if POSITIVE not in (algebra.sign(a), algebra.sign(-a)):
            while a.op in ("pow", "sqrt") and node.op == "div":
                a = a.args[0]
            yield from [nought < a] if algebra.sign(a) != POSITIVE else []
        case Term("pow", (a, exponent)) if (
            exponent.op != "number" or exponent.data < 0 or exponent.data.denominator > 1
        ):
            is_whole = exponent.sort.kind == "integer"
            yield from [] if is_whole and algebra.sign(a) else [nought < a, nought <= a][: 2 - algebra.sign(a)]
        case Term("sqrt", (a,)) if not algebra.sign(a):
            yield nought <= a
        case Term("inverse", (a,)):
            yield Invertible(a)
        case Term("grad", (Term("lambda", (variable, body)), point)) if algebra.resolve(node)[1]:
            with suppress(NotDifferentiated):
                yield plain(substitute(gradient(body, variable)[1], {variable: point}))
