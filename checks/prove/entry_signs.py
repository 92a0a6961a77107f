"""The sign of a formula in the entries of a sequence, or in sums of them, from the sign of every entry."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.facts import Fact
from ..kernel.signs import POSITIVE
from ..language.sorts import INTEGER
from ..language.terms import Term, number
from . import backward_chaining, tactics
from .context import Context


def prove(context: Context, goal: Term) -> Fact | None:
    if goal.op not in ("le", "lt") or goal.args[0] is not number(0):
        return None
    signs = [fact for part in dict.fromkeys(_parts(goal.args[1])) if (fact := _sign(context, part))]
    return context.given(*signs, derived=True, sign=True).lookup(goal) if signs else None


def _parts(term: Term) -> Iterator[Term]:
    if not term.sort.is_scalar:
        return
    if term.op == "sum" or (term.op == "apply" and term.args[1].sort == INTEGER):
        yield term
    elif term.op in ("add", "mul", "div", "pow", "sqrt"):
        for arg in term.args:
            yield from _parts(arg)


def _sign(context: Context, part: Term) -> Fact | None:
    """That an entry or a sum is positive, or else that it is not negative."""
    if context.algebra.sign(part) == POSITIVE:
        return None
    nought = number(0)
    if part.op == "apply":
        wanted = (nought < part, nought <= part)
        offered = (fact for sign in wanted for fact in backward_chaining.instances(context, sign))
        return next(offered, None)
    if not list(_parts(part.args[1])):
        return None
    inside, index, term = tactics.opened(context, part)
    each = (prove(inside, sign) for sign in (nought < term, nought <= term))
    return next(filter(None, (fact and tactics.summed(context, part, index, fact) for fact in each)), None)
