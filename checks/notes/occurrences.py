"""Every formula of a document in its place, whatever the sentence around it was taken to say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ..language.location import Span
from .discourse.disclaimers import is_disclaimed
from .discourse.nodes import Asserted, Entered, Mentioned, Node, Premise, Spoken
from .english.logic import Clause, Joined, Logic, Quantified, Stated, children
from .english.maths import Maths
from .english.tokens import Token

Use = Literal["asserted", "defined", "declared", "assumed", "goal", "other"]
_USES: dict[str, Use] = {"define": "defined", "declare": "declared", "assume": "assumed"}


@dataclass(frozen=True, eq=False)
class Occurrence:
    maths: Maths
    spoken: Spoken
    """Its sentence."""
    position: int
    """Among the tokens of that sentence."""
    use: Use
    node: Premise | Asserted | Mentioned | None
    """What the reader made of it."""
    blocks: tuple[Entered, ...]
    """The statements, proofs, examples and the like that it stands in, outermost first."""

    @property
    def before(self) -> tuple[Token, ...]:
        return self.spoken.sentence.tokens[: self.position]

    @property
    def after(self) -> tuple[Token, ...]:
        return self.spoken.sentence.tokens[self.position + 1 :]

    @cached_property
    def is_disclaimed(self) -> bool:
        return is_disclaimed(self.spoken.sentence, Stated(self.maths))

    @cached_property
    def clause(self) -> Clause | None:
        clauses = [each for clause in self.spoken.sentence.clauses for each in (*clause.guards, clause)]
        return next((clause for clause in clauses if self.maths in clause.logic.mentions()), None)


def occurrences(nodes: Sequence[Node]) -> list[Occurrence]:
    """In the order of reading, which is that of the text."""
    made: dict[Maths, Premise | Asserted | Mentioned] = {}
    places: dict[Maths, tuple[Spoken, int, tuple[Entered, ...]]] = {}
    blocks: tuple[Entered, ...] = ()
    for node in nodes:
        if isinstance(node, Entered):
            blocks = (*blocks, node) if node.name else blocks[:-1]
        elif isinstance(node, Spoken):
            for position, token in enumerate(node.sentence.tokens):
                if token.maths:
                    places.setdefault(token.maths, (node, position, blocks))
        else:
            for maths in node.logic.mentions():
                if maths not in made or _use(made[maths]) == "other":
                    made[maths] = node
    # A formula that defines a letter and then works it out is read in parts.
    by_sign = {id(link): node for maths, node in made.items() for link in maths.formula.links}
    found: dict[tuple[Span, str], Occurrence] = {}
    for maths, (spoken, position, blocks) in places.items():
        part = by_sign.get(id(maths.formula.links[0])) if maths.formula.links else None
        own = made.get(maths) or part
        # A statement that cites an equation reads it a second time.
        found.setdefault((maths.span, maths.source), Occurrence(maths, spoken, position, _use(own), own, blocks))
    return [replace(each, use=_own_use(each)) for each in found.values()]


def _own_use(found: Occurrence) -> Use:
    """A node's use is not that of the ranges and conditions inside it, and a definition may be too odd to bind."""
    maths, clause = found.maths, found.clause
    for logic in _parts(found.node.logic) if found.node else ():
        is_implied = isinstance(logic, Joined) and logic.connective == "implies"
        limits = logic.where if isinstance(logic, Quantified) else children(logic)[:1] if is_implied else ()
        if any(maths in limit.mentions() for limit in limits):
            return "declared" if maths.is_declaration else "assumed"
    is_defining = maths.relations[:1] == ["="] and clause is not None and clause.cue == "define"
    is_marked = maths.relations[:1] in (["≔"], ["←"])
    return "defined" if is_marked or (is_defining and found.use == "assumed") else found.use


def _parts(logic: Logic) -> list[Logic]:
    return [logic, *(part for child in children(logic) for part in _parts(child))]


def _use(node: Premise | Asserted | Mentioned | None) -> Use:
    if isinstance(node, Premise):
        return _USES.get(node.kind, "other")
    if isinstance(node, Mentioned):
        return "goal" if node.kind == "goal" else "other"
    return "asserted" if node else "other"
