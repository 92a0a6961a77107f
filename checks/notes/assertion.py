"""What the reader hands to the judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..language.claim import Claim
from ..language.location import Edit, Span
from ..language.terms import Term


@dataclass(frozen=True)
class Variant:
    """The claim that a small edit to the notes would give."""

    description: str
    edits: tuple[Edit, ...]
    claim: Claim


@dataclass(frozen=True)
class Assertion:
    """One relation or property that the notes assert."""

    span: Span
    kind: Literal["statement", "step"]
    label: str | None = None
    claim: Claim | None = None
    unread: str | None = None
    """Why there is no claim, when the fault may be ours."""
    malformed: str | None = None
    """Why there is no claim, when the fault is certainly in the notes."""
    doubts: tuple[str, ...] = ()
    """Why a failure may be a misreading. With any, a counterexample gives `suspect`."""
    ambiguities: tuple[str, ...] = ()
    """Unread words that may change what a symbol means. With any, nothing is `proved` or `refuted`."""
    tentative: str | None = None
    """Why a failure would say nothing about the notes: the line may be a condition, or rests on an unread
    definition. It can be `proved` or `tested`, but a counterexample gives `unchecked` with this reason."""
    alternatives: tuple[Claim, ...] = ()
    """Other fair readings. The line is refuted only if all of them fail."""
    undeclared: tuple[Term, ...] = ()
    """Symbols of the claim that the notes never introduce."""
    statement: int | None = None
    """The number of the statement that this is part of, or whose proof it stands in."""
    chain: int | None = None
    """The number of the chain that this is a link of."""
    remedy: str | None = None
    """The comment that would settle an unread or doubtful line."""
    variants: Callable[[], Iterator[Variant]] | None = field(default=None, compare=False)
    """Nearby claims, likeliest slip first, for the repair search."""
    revise: Callable[[Sequence[Edit]], list[tuple[Assertion, Assertion | None]]] | None = field(
        default=None, compare=False
    )
    """Reads the notes again with some edits made. It gives each assertion that changes, and what is left of it."""


@dataclass(frozen=True)
class Problem:
    """A fault of the file, not of one assertion: it cannot be opened, an input is missing, a limit is passed."""

    span: Span
    message: str
    fatal: bool = False
    """Whether nothing of the file could be read."""


@dataclass(frozen=True)
class Notes:
    """All that one file says."""

    assertions: tuple[Assertion, ...] = ()
    """In the order of the text."""
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The lines of each file that a span can name."""
    faults: tuple[Exception, ...] = field(default=(), compare=False)
    """Bugs in the reader. Each cost one sentence, which is reported as unread. The fuzzer and the tests raise them."""
    covers: frozenset[str] = frozenset()
    """The real paths of the files that were read as text, and so need no reading of their own."""
