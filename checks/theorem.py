"""Theorems as an author writes them: one statement, and a proof in lines."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from .language.build import TRUE, conjuncts
from .language.claim import Claim
from .language.display import Displayed
from .language.location import Span
from .language.occurrence import Finder
from .language.printing import text
from .language.sorts import ShapeError
from .language.terms import Eq, Operand, Term, as_term, make

if TYPE_CHECKING:
    from .kernel.facts import Fact
    from .prove import Proof
    from .prove.lemma import Lemma

_RELATIONS = {"≤": "le", "<=": "le", "<": "lt", "≥": "ge", ">=": "ge", ">": "gt", "=": "eq"}


class Refused(Exception):
    """The kernel did not accept a proof. `step` is the index of the line at fault, if one is."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step


def _here(whole_call: bool = False) -> Span:
    """The line of the author's file that is being run."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") == __name__:
        frame = frame.f_back
    last = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))[1] if whole_call else None
    return Span(frame.f_code.co_filename, frame.f_lineno, 1, last or frame.f_lineno, 1)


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
    return Reason("{}", (cited,), _here())


@dataclass(frozen=True)
class Limit:
    line: Line
    along: tuple[Term, Term, Term] | None


def limit(line: Line, along: tuple[Term, Term, Term] | None = None) -> Reason:
    """Let α tend to 0 in a line that holds for every α in (0, 1).

    With `along=(f, x, h)`, the line's quotient (f(x + αh) − f(x))/α becomes ⟨∇f(x), h⟩.
    """
    return Reason("the limit α → 0", ((Limit(line, along), (), {}),), _here())


@dataclass(frozen=True, eq=False)
class Line:
    """One asserted statement. Symbols that the theorem does not mention stand for any value that meets `where`."""

    statement: Term
    reason: Reason
    where: Term
    span: Span
    links: tuple[Line, ...] = ()


def have(statement: Term, reason: Reason = algebra, where: Term = TRUE) -> Line:
    return Line(as_term(statement), reason, where, _here())


def calc(start: Operand, *links: tuple[str, Operand, Reason], where: Term = TRUE) -> Line:
    """A chain. Each link is (relation, right side, reason), and the whole relates the start to the end."""
    span, left, lines = _here(whole_call=True), as_term(start), []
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


@dataclass(frozen=True)
class Step:
    """A line of a proof as a claim of its own."""

    claim: Claim
    reason: str
    span: Span


@dataclass(eq=False, repr=False)
class _Entry(Displayed):
    given: Iterable[Term] = ()
    claim: Term = TRUE
    intuition: str = ""
    name: str = "claim"
    span: Span = field(init=False)
    statement: Claim = field(init=False)

    def __post_init__(self) -> None:
        self.span = _here()
        self.statement = Claim.of([self.given] if isinstance(self.given, Term) else self.given, self.claim)
        self.intuition = " ".join(self.intuition.split())
        if self.claim is TRUE:
            raise ShapeError("state what is claimed, as claim=...")

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.name}: {text(self.statement)}"


@dataclass(eq=False, repr=False)
class Theorem(_Entry):
    """With no written proof, one is searched for."""

    proof: Line | Reason | Iterable[Line] | None = None
    tight_for: str = ""
    """The case of equality, in words."""
    automatic: bool = False
    """Whether the prover should use this result wherever its hypotheses are known."""
    on_request: Term | tuple[Term, ...] | None = None
    """A shape, in the result's own symbols. The result is used when the prover asks about a term of that shape."""
    instances: Finder | None = None
    """Finds the result's instances in a goal, where no one shape describes them."""
    headline: int = 0
    """Its place among the library's main results, from 1. Those are tested hardest and shown first."""
    _verified: Fact | None = field(default=None, init=False, repr=False)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        if isinstance(self.proof, Reason):
            return (Line(self.statement.goal, self.proof, TRUE, self.proof.span or self.span),)
        return (self.proof,) if isinstance(self.proof, Line) else tuple(self.proof or ())

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(
            Step(
                Claim.of([*self.statement.given, *conjuncts(link.where)], link.statement), words(link.reason), link.span
            )
            for line in self.lines
            for link in line.links or (line,)
        )

    def derive(self, lemmas: Iterable[Lemma] = ()) -> Proof:
        from .scripts import derive

        return derive(self, tuple(lemmas))

    def verified(self) -> Fact:
        from .scripts import closed

        if self._verified is None:
            try:
                self._verified = closed(self.derive())
            except Refused as refusal:
                raise Refused(f"the proof of {self.name} is refused: {refusal}") from refusal
        return self._verified


@dataclass(eq=False, repr=False)
class Slip(_Entry):
    """A false statement that notes have made. The search must find its counterexample."""

    garbles: Theorem | None = None


def words(reason: Reason) -> str:
    def describe(source: Any, values: tuple[Term, ...]) -> str:
        if isinstance(source, Theorem):
            return source.name
        if isinstance(source, Line):
            return "an earlier line"
        if isinstance(source, Term):
            return repr(source) + (f", at {', '.join(map(repr, values))}" if values else "")
        return f"the axiom of {source.detail}"

    parts = iter([describe(source, values) for source, values, _ in reason.cited if not isinstance(source, Limit)])
    first, *rest = reason.words.split("{}")
    return first + "".join(next(parts) + piece for piece in rest)


def collect(namespace: Mapping[str, object]) -> dict[str, Theorem | Slip]:
    """The theorems and slips among a module's variables. Each takes the first name that it is found under."""
    found = {name: value for name, value in namespace.items() if isinstance(value, Theorem | Slip)}
    for name, value in found.items():
        if value.name == "claim":
            value.name = name
    return {name: value for name, value in found.items() if value.name == name}
