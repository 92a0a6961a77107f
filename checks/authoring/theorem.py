"""Theorems as an author writes them: one statement, and a proof in lines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..language.build import TRUE, conjuncts
from ..language.claim import Claim
from ..language.display import Displayed
from ..language.location import Span
from ..language.occurrence import Finder
from ..language.printing import text
from ..language.sorts import ShapeError
from ..language.terms import Term
from .proofs import Citable, Line, Reason, Refused, here, words

if TYPE_CHECKING:
    from ..kernel.facts import Fact
    from ..prove import Proof
    from ..prove.lemma import Lemma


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
        self.span = here()
        self.statement = Claim.of([self.given] if isinstance(self.given, Term) else self.given, self.claim)
        self.intuition = " ".join(self.intuition.split())
        if self.claim is TRUE:
            raise ShapeError("state what is claimed, as claim=...")

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.name}: {text(self.statement)}"


@dataclass(eq=False, repr=False)
class Theorem(_Entry, Citable):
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
        from .proof_checker import derive

        return derive(self, tuple(lemmas))

    def verified(self) -> Fact:
        from .proof_checker import closed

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


def collect(namespace: Mapping[str, object]) -> dict[str, Theorem | Slip]:
    """The theorems and slips among a module's variables. Each takes the first name that it is found under."""
    found = {name: value for name, value in namespace.items() if isinstance(value, Theorem | Slip)}
    for name, value in found.items():
        if value.name == "claim":
            value.name = name
    return {name: value for name, value in found.items() if value.name == name}
