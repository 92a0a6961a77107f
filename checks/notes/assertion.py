"""What the reader hands to the judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Literal

from ..language.claim import Claim
from ..language.location import Edit, Span
from ..language.terms import Term

if TYPE_CHECKING:
    from .discourse.nodes import Node
    from .occurrences import Occurrence


class Weight(IntEnum):
    """How much a doubt counts against a verdict. docs/notes.md has the table."""

    NARRATION = 0
    """Words nearby were not read. A failure is an error only if a small edit mends it."""
    READING = 1
    """The reading took a liberty. A failure is at most a warning."""
    HYPOTHESIS = 2
    """A hypothesis may be missing. A failure is a warning only if a small edit makes the line provable."""
    MEANING = 3
    """The line may say something else. It is neither proved nor refuted."""


@dataclass(frozen=True)
class Doubt:
    weight: Weight
    cause: str
    span: Span | None = None
    """Where it arose, if not on the line itself."""
    letters: tuple[str, ...] = ()
    """Those that an `assume` comment would have to speak of."""
    comment: str = ""
    """What such a comment would say, where that is known."""
    is_final: bool = False
    """Whether the formulas around the line cannot settle it either."""


def arbitrary(letters: Sequence[str]) -> str:
    """The words of a comment which says that nothing more is assumed of some letters."""
    return f"${', '.join(letters)}$ {'are' if letters[1:] else 'is'} arbitrary"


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
    """With every hypothesis that is firm or likely."""
    unread: Doubt | None = None
    """Why there is no claim, when the fault may be ours."""
    malformed: str | None = None
    """Why there is no claim, when the fault is certainly in the notes."""
    doubts: tuple[Doubt, ...] = ()
    firm: Claim | None = None
    """The claim without the hypotheses that are guesses, if it has any."""
    guesses: tuple[Doubt, ...] = ()
    """The guesses that are part of its terms, and cannot be left out."""
    fullest: Claim | None = None
    """The claim with every hypothesis that may be in force, if there are more. A counterexample must meet them too."""
    possible: Doubt | None = None
    """It names the first of those hypotheses."""
    alternatives: tuple[Claim, ...] = ()
    """Other fair readings. The line is refuted only if all of them fail."""
    places: tuple[tuple[Term, Span], ...] = ()
    """Where the notes state each hypothesis."""
    undeclared: tuple[Term, ...] = ()
    """Symbols of the claim that the notes never introduce."""
    statement: int | None = None
    """The number of the statement that this is part of, or whose proof it stands in."""
    chain: int | None = None
    """The number of the chain that this is a link of."""
    variants: Callable[[], Iterator[Variant]] | None = field(default=None, compare=False)
    """Nearby claims, likeliest slip first, for the repair search."""
    revise: Callable[[Sequence[Edit]], list[tuple[Assertion, Assertion | None]]] | None = field(
        default=None, compare=False
    )
    """Reads the notes again with some edits made. It gives each assertion that changes, and what is left of it."""

    @property
    def doubt(self) -> Doubt | None:
        """The heaviest."""
        return max(self.doubts, key=lambda doubt: doubt.weight, default=None)

    def is_doubted(self, weight: Weight) -> bool:
        return any(doubt.weight >= weight for doubt in self.doubts)


@dataclass(frozen=True)
class Finding:
    """A fault that the form of a formula shows, whether or not the formula asserts anything."""

    rule: str
    span: Span
    """The narrowest part that shows it."""
    extent: Span
    """The relation or lone term that it is in."""
    message: str
    advice: str = ""
    """What the edits do, in words."""
    edits: tuple[Edit, ...] = ()
    origin: Span | None = None
    """The other formula that it disagrees with."""


@dataclass(frozen=True)
class Problem:
    """A fault of the file, not of one assertion: it cannot be opened, an input is missing, a limit is passed."""

    span: Span
    message: str
    fatal: bool = False
    """Whether nothing of the file could be read."""


@dataclass(frozen=True)
class Exemption:
    """A comment `ignore[RULE, ...]`. Its line is judged as usual, and only results by those rules are dropped."""

    span: Span
    rules: tuple[str, ...]
    covers: Callable[[Span], bool] = field(compare=False)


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
    ignored: tuple[Assertion, ...] = ()
    """Those that an `ignore` comment silences."""
    nodes: tuple[Node, ...] = field(default=(), compare=False)
    """All that the notes declare, define, assume and assert, in order."""
    findings: tuple[Finding, ...] = ()
    ignored_findings: tuple[Finding, ...] = ()
    exemptions: tuple[Exemption, ...] = ()
    occurrences: tuple[Occurrence, ...] = field(default=(), compare=False)
    is_silent: Callable[[Span], bool] = field(default=lambda span: False, compare=False)
    """Whether an `ignore` comment covers a relation that is no assertion."""
    is_disowned: Callable[[Span], bool] = field(default=lambda span: False, compare=False)
    """Whether the notes show a line without standing behind it, or its left side is a guess."""
