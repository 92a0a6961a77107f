"""The lines of a written proof, and the reasons that they give."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..language.build import TRUE
from ..language.location import Span
from ..language.sorts import ShapeError
from ..language.terms import Eq, Operand, Term, as_term, make

if TYPE_CHECKING:
    pass

_RELATIONS = {"≤": "le", "<=": "le", "<": "lt", "≥": "ge", ">=": "ge", ">": "gt", "=": "eq"}


class Refused(Exception):
    """The kernel did not accept a proof. `step` is the index of the line at fault, if one is."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step


def here(whole_call: bool = False) -> Span:
    """The line of the author's file that is being run."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    last = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))[1] if whole_call else None
    return Span(frame.f_code.co_filename, frame.f_lineno, 1, last or frame.f_lineno, 1)


class Citable:
    """A result that a line can cite."""

    name: str


@dataclass(frozen=True)
class Reason:
    """Why a line holds: its words, and what it cites, with any values for the cited variables."""

    words: str
    cited: tuple[tuple[Any, tuple[Term, ...], Mapping[str, Term]], ...] = ()
    span: Span | None = None

    def __add__(self, other: Reason) -> Reason:
        return Reason(f"{self.words}, and {other.words}", self.cited + other.cited, self.span or other.span)

    def saying(self, words: str) -> Reason:
        return Reason(words, self.cited, self.span)


algebra: Reason = Reason("algebra")
"""Normal forms, squares, signs and the plain hypotheses, with nothing cited."""


def by(source: Any, /, *values: Operand, **symbols: Operand) -> Reason:
    """Cite a hypothesis, an earlier line, a theorem, or an instance of an axiom.

    Values go to its quantified variables in order, or to a theorem's symbols by name, with _ for a prime. A theorem's
    other symbols stand for themselves where the line shares them. What is still open is searched for.
    """
    cited = (source, tuple(map(as_term, values)), {name: as_term(value) for name, value in symbols.items()})
    return Reason("{}", (cited,), here())


@dataclass(frozen=True)
class Limit:
    line: Line
    along: tuple[Term, Term, Term] | None


def limit(line: Line, along: tuple[Term, Term, Term] | None = None) -> Reason:
    """Let α tend to 0 in a line that holds for every α in (0, 1).

    With `along=(f, x, h)`, the line's quotient (f(x + αh) − f(x))/α becomes ⟨∇f(x), h⟩.
    """
    return Reason("the limit α → 0", ((Limit(line, along), (), {}),), here())


@dataclass(frozen=True, eq=False)
class Line:
    """One asserted statement. Symbols that the theorem does not mention stand for any value that meets `where`."""

    statement: Term
    reason: Reason
    where: Term
    span: Span
    links: tuple[Line, ...] = ()


def have(statement: Term, reason: Reason = algebra, where: Term = TRUE) -> Line:
    return Line(as_term(statement), reason, where, here())


def calc(start: Operand, *links: tuple[str, Operand, Reason], where: Term = TRUE) -> Line:
    """A chain. Each link is (relation, right side, reason), and the whole relates the start to the end."""
    span, left, lines = here(whole_call=True), as_term(start), []
    for count, (relation, right, reason) in enumerate(links, start=1):
        if relation not in _RELATIONS:
            raise ShapeError(f"{relation!r} is not one of {' '.join(_RELATIONS)}")
        line = span.line + count if span.end_line > span.line + len(links) else span.line  # one link a line
        own = reason.span or Span(span.file, line, 1, line, 1)
        lines.append(Line(_related(_RELATIONS[relation], left, right), reason, where, own))
        left = lines[-1].statement.args[1]
    ops = {line.statement.op for line in lines}
    if not ops or (ops & {"le", "lt"} and ops & {"ge", "gt"}):
        raise ShapeError("a chain needs at least one link, and must not change direction")
    overall = next(op for op in ("lt", "gt", "le", "ge", "eq") if op in ops)
    return Line(_related(overall, lines[0].statement.args[0], left), algebra, where, span, tuple(lines))


def _related(op: str, left: Term, right: Operand) -> Term:
    return Eq(left, right) if op == "eq" else make(op, left, as_term(right))


def words(reason: Reason) -> str:
    def describe(source: Any, values: tuple[Term, ...]) -> str:
        if isinstance(source, Citable):
            return source.name
        if isinstance(source, Line):
            return "an earlier line"
        if isinstance(source, Term):
            return repr(source) + (f", at {', '.join(map(repr, values))}" if values else "")
        return f"the axiom of {source.detail}"

    parts = iter([describe(source, values) for source, values, _ in reason.cited if not isinstance(source, Limit)])
    first, *rest = reason.words.split("{}")
    return first + "".join(next(parts) + piece for piece in rest)
