"""What the referee is asked about one step, and what it answers. Both are plain data, for workers and the cache."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..notes.formulas.slips import Rewrite
from ..notes.formulas.syntax import NOTHING, Node

Kind = Literal["form", "letter", "direction"]
"""Of an edit. `form` changes a sign, a number, a power, an index or a transpose; `letter` what a line speaks of."""
SOLVING = "putting the solution into its equation"
TAYLOR = "Taylor's expansion"
"""Two of the laws that a ruling can name."""


def stem(key: str) -> str:
    """Without the marks of indices and derivatives."""
    return key.rstrip("_^").replace("′", "")


def is_slope(side: Node) -> bool:
    """Whether it has a derivative in it."""
    return any(
        node.kind in ("derivative", "nabla", "partial") or (node.kind == "call" and "′" in node.parts[0].text)
        for node in side.walk()
    )


@dataclass(frozen=True)
class Written:
    """A relation as the notes write it."""

    left: Node
    sign: str
    """One of = ≤ < ≥ > ≈ →."""
    right: Node
    variables: tuple[str, ...] = ()
    """The letters that may take any value."""

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.left.letters + self.right.letters))


@dataclass(frozen=True)
class Case:
    goal: Written
    facts: tuple[Written, ...] = ()
    """The likeliest to serve come first."""
    said: tuple[tuple[str, str], ...] = ()
    """Letters with a word that the notes use of them: column, matrix, number, function, positive, random …"""
    properties: tuple[tuple[str, Written], ...] = ()
    """What words such as "f is convex" stand for, each with those words."""
    recent: tuple[int, ...] = ()
    """The positions of the facts that stand just before the goal."""
    chain: tuple[int, ...] = ()
    """Those of the earlier links of its own chain."""
    may_guess: bool = True
    source: str = ""
    """The text that the goal was parsed from, if edits of it are to be tried."""
    relation: Node = NOTHING
    """The goal's sign, with its place in that text."""
    next_side: Node | None = None
    """What the chain goes on to equal."""
    accusers: tuple[int, ...] = ()
    """The positions of the facts that are so surely in force that they may speak against the goal."""


@dataclass(frozen=True)
class Change:
    old: Node
    new: tuple[Node, ...]
    """Pieces of the formula, and nodes of kind `tex` that hold new text."""


@dataclass(frozen=True)
class NearMiss:
    """A small edit after which the step follows."""

    description: str
    changes: tuple[Change, ...]
    cost: float
    is_on_left: bool
    facts: tuple[int, ...]
    laws: tuple[str, ...]
    kind: Kind
    is_copy: bool = False
    """Whether it only makes the line repeat a fact."""
    is_parallel: bool = False
    """Whether a fact that it uses has the same left side, so that the line may be another case of it."""
    is_looser: bool = False
    """Whether the inequality as written may well claim less than the mended one."""
    is_vague: bool = False
    """Whether some part of the step was not understood."""
    mends_next: bool = False
    """Whether the next link follows after the edit, and not before it."""

    @property
    def rewrite(self) -> Rewrite:
        changes = ((c.old, tuple(part.text if part.kind == "tex" else part for part in c.new)) for c in self.changes)
        return Rewrite(self.cost, self.description, tuple(changes))


@dataclass(frozen=True)
class Mismatch:
    """Both sides of an equation come to depend on the same unknowns, and differ at a point."""

    facts: tuple[int, ...]
    point: tuple[str, ...]
    """Such as `x = 2`. Empty if both sides come to numbers."""
    values: tuple[str, ...]


@dataclass(frozen=True)
class Ruling:
    follows: bool = False
    facts: tuple[int, ...] = ()
    """The positions of those that it rests on."""
    laws: tuple[str, ...] = ()
    """The standard results that it uses."""
    guesses: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    """Of its two sides, if they are numbers that break it."""
    near_miss: NearMiss | None = None
    mismatch: Mismatch | None = None
    is_out_of_line: bool = False
    """Whether the sides before and after its right side agree with each other."""
