"""What is known at one point of a passage, and the nodes that it has given so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...language.location import Span
from ..assertion import Doubt, Weight
from ..english.logic import Clause, Logic, Phrase
from ..english.maths import Maths
from .nodes import Asserted, Mentioned, Node, Premise, Reach
from .roles import Place
from .scope import Scope


@dataclass
class PassageState:
    scope: Scope
    place: Place
    unit: int
    nodes: list[Node]
    span: Span
    units: tuple[int, ...] = ()
    label: str | None = None
    statement: int | None = None
    formulas: tuple[Maths, ...] = ()
    concluded: frozenset[str] = frozenset()
    """The letters that the conclusions of a statement use."""
    reach: Reach = Reach.BLOCK
    """That of what is assumed now."""
    in_definition: bool = False
    is_scanned: bool = False
    """Whether the end of a proof is only guessed."""
    topic: Phrase | None = None
    case: list[Premise] = field(default_factory=list)
    """What the latest "if" or "suppose" assumed."""
    closed_case: list[Premise] = field(default_factory=list)
    """The same of an earlier paragraph, or what the latest example assumed."""
    pair: tuple[Maths, ...] = ()
    """What "the former" and "the latter" would mean."""
    equation: Premise | None = None
    """An equation that is being solved, which the equations after it follow from."""
    earlier: tuple[Premise, ...] = ()
    """What was in force at the latest heading or numbered case of the prose."""
    is_absurd: bool = False
    is_inductive: bool = False
    """Whether an induction is under way, so that what is supposed of step t is not supposed of every step."""
    is_cued: bool = False
    """Whether the last sentence broke off after a word such as "then"."""
    own: list[Premise] = field(default_factory=list)
    """The premises of the sentence in hand."""

    @property
    def is_formal(self) -> bool:
        return self.place is Place.STATEMENT

    def add(self, *premises: Premise) -> None:
        self.scope = self.scope.added(*premises)
        self.own += premises
        self.nodes += premises

    def doubt(self, doubt: Doubt, logic: Logic, keys: Iterable[str] = (), reach: Reach | None = None) -> None:
        usual = self.reach if self.place is not Place.PROSE or keys or self.reach is Reach.FILE else Reach.PARAGRAPH
        self.add(
            Premise(
                "unread",
                logic,
                tuple(keys),
                self.unit,
                reach=usual if reach is None else reach,
                doubt=doubt,
                is_formal=self.is_formal,
            )
        )

    def mention(self, clause: Clause, kind: str) -> None:
        if any(maths.relations for maths in clause.logic.mentions()):
            self.nodes.append(Mentioned("goal" if kind == "goal" else "mention", clause.logic))
        keys = tuple(key for maths in clause.logic.mentions() for key in maths.declared if maths.relations)
        if keys and kind == "goal" and self.place is Place.PROSE:
            # "We need a step with η < 1" may be all that the notes ever say of the letter.
            doubt = Doubt(Weight.HYPOTHESIS, "what is asked for there may be assumed here", clause.logic.span)
            self.scope = self.scope.added(
                Premise("unread", clause.logic, keys, self.unit, doubt=doubt, is_dormant=True)
            )

    def reach_of(self, doubt: Doubt, clause: Clause) -> Reach | None:
        """In prose, narration bears on its own paragraph, and a supposition on its section."""
        if self.place is not Place.PROSE:
            return None
        is_supposed = clause.cue == "suppose" and self.reach is not Reach.FILE and not clause.logic.letters
        return Reach.PARAGRAPH if doubt.weight is Weight.NARRATION else Reach.SECTION if is_supposed else None

    def asserted(self, logic: Logic, kind: str) -> Asserted:
        is_stated = kind == "statement"
        return Asserted(
            logic,
            logic.span or self.span,
            "statement" if is_stated else "step",
            self.scope.premises,
            self.formulas,
            self.units,
            self.label if is_stated else None,
            self.statement,
        )
