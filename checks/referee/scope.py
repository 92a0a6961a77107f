"""Which relations a step may rest on, likeliest first, and which of them may speak against it."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ..notes.discourse.nodes import Asserted
from ..notes.discourse.roles import freed
from ..notes.formulas.syntax import head
from ..notes.occurrences import Occurrence
from .case import stem
from .entries import Entry
from .granted import is_granted
from .relations import INDICES

FARTHEST = 80
"""How many relations back a fact is sought, unless it is a definition or is cited."""
NEAR = 6
AHEAD = 8
"""How many relations on a step's own sentence may still explain it."""
MOST_FACTS = 12


class Scope:
    def __init__(self, occurrences: Sequence[Occurrence], entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._defining: dict[str, list[Entry]] = defaultdict(list)
        self._labelled: dict[str, list[Entry]] = defaultdict(list)
        self._proofs: dict[int | None, list[Entry]] = defaultdict(list)
        self._renewals: dict[str, list[int]] = defaultdict(list)
        """For each letter, the positions from which what was said of it before may no longer hold."""
        sentences = iter(dict.fromkeys(each.spoken for each in occurrences))
        sentence = None
        for entry in entries:
            spoken = entry.occurrence.spoken
            while sentence is not spoken and (sentence := next(sentences, spoken)):
                for key in freed(sentence.sentence):
                    self._renewals[stem(key)].append(entry.position)
            for label in entry.labels:
                self._labelled[label].append(entry)
            if not spoken.is_formal:
                self._proofs[spoken.statement].append(entry)
            if entry.defines and (entry.is_definition or entry.is_formula):
                self._define(entry.defines, entry)

    def _define(self, key: str, entry: Entry) -> None:
        rivals = [other for other in self._defining[key][-4:] if _slot(other) == _slot(entry)]
        is_new = entry.is_definition or not (
            entry.is_concluded or entry.cites or len(entry.occurrence.maths.relations) > 1
        )
        if is_new and rivals and all(other.occurrence.spoken is not entry.occurrence.spoken for other in rivals):
            self._renewals[key].append(entry.position)
        self._defining[key].append(entry)

    def facts(self, goal: Entry) -> tuple[Entry, ...]:
        near = self.entries[max(0, goal.position - FARTHEST) : goal.position + AHEAD]
        cited = (entry for label in goal.cites for entry in self._labelled.get(label, ())[-MOST_FACTS:])
        usable = {entry for entry in (*near, *cited) if _may_serve(entry, goal)}
        if goal.is_statement:
            proof = self._proofs[goal.occurrence.spoken.statement][-MOST_FACTS:]
            usable.update(entry for entry in proof if entry.occurrence.use in ("asserted", "defined"))
        wanted = {stem(key) for key in goal.written.letters}
        chosen: dict[Entry, None] = {}
        # The second round brings in what the definitions of the first speak of.
        for room in (MOST_FACTS - 4, MOST_FACTS):
            usable.update(entry for key in wanted for entry in self._definitions(key, goal))
            scored = ((_relevance(entry, goal, wanted), entry.position, entry) for entry in usable)
            for score, _, entry in sorted(scored, key=lambda each: each[:2], reverse=True):
                if score and len(chosen) < room and not self._is_stale(entry, goal):
                    chosen[entry] = None
            is_bridge = (entry for entry in chosen if entry.defines in wanted or goal.position - entry.position < 3)
            wanted |= {key for entry in is_bridge for key in entry.letters}
        return tuple(chosen)

    def _definitions(self, key: str, goal: Entry) -> list[Entry]:
        own = self._defining.get(key, [])
        end = bisect_left(own, goal.position, key=lambda entry: entry.position)
        return [entry for entry in own[max(0, end - 3) : end] if _may_serve(entry, goal)]

    def _is_stale(self, fact: Entry, goal: Entry) -> bool:
        """Whether a letter of it has since been given another meaning. A definition outlasts those of its parts."""
        if fact.occurrence is goal.occurrence or fact.labels & goal.cites:
            return False
        for key in [fact.defines] if fact.defines and (fact.is_definition or fact.is_formula) else fact.letters:
            places = self._renewals.get(key, [])
            first = bisect_left(places, fact.position + 1)
            if first < len(places) and places[first] <= goal.position:
                renewal = self.entries[places[first]]
                is_kept = fact.is_definition and renewal.defines == key and _slot(renewal) != _slot(fact)
                is_own = renewal.occurrence is fact.occurrence or (renewal is goal and goal.defines == key)
                if not (is_kept or is_own):
                    return True
        return False

    def may_accuse(self, fact: Entry, goal: Entry) -> bool:
        """Notes use a letter again without a word, so few lines are surely in force."""
        own, other = goal.occurrence.spoken, fact.occurrence.spoken
        if fact.occurrence is goal.occurrence or fact.labels & goal.cites:
            return True
        is_near = abs(goal.position - fact.position) <= NEAR and own.section == other.section
        if fact.is_conditional or (fact.is_value and (fact.defines in tuple(INDICES) or fact.written.left.indices)):
            return False
        if fact.is_value:
            return is_near and own.statement == other.statement
        if fact.defines and (fact.is_definition or fact.is_formula):
            is_only = all(rival is fact or _slot(rival) != _slot(fact) for rival in self._defining[fact.defines])
            return own.section == other.section or (is_only and fact.occurrence.maths.run.display)
        return is_near


def _slot(entry: Entry) -> tuple[object, ...]:
    """What a definition defines. A first entry and a rule can coexist."""
    name = head(entry.written.left)
    assert name is not None
    return name.key, tuple(index for index in name.indices if not index.letters)


def _relevance(fact: Entry, goal: Entry, wanted: set[str]) -> float:
    own = fact.letters - set(INDICES) or fact.letters
    is_cited = bool(fact.labels & goal.cites)
    if not (own & wanted or is_cited):
        return 0
    distance = 0 if fact.is_in_proof_of(goal) else abs(goal.position - fact.position)
    shared = len(own & wanted) / max(1, len(own))
    return 2 * shared + (fact.defines in wanted) + 6 / (4 + distance) + 2 * is_cited + min(len(own & wanted), 4) / 4


def _may_serve(entry: Entry, goal: Entry) -> bool:
    fact, own = entry.occurrence, goal.occurrence
    if entry.written.sign == "≈" != goal.written.sign:
        return False
    if (
        entry.is_probable
        and not goal.is_probable
        and any(n.kind == "expect" for s in goal.written.sides for n in s.walk())
    ):
        return False
    if fact is own:
        return entry.position < goal.position and all(link is not goal.links[0] for link in entry.links)
    if (fact.use in ("goal", "other") and not entry.is_definition) or not is_granted(fact, own):
        return False
    if entry.position > goal.position:
        is_explanation = fact.use != "asserted" or entry.is_reason
        return fact.spoken is own.spoken and is_explanation and not goal.is_reason
    if fact.spoken is own.spoken:
        return not (goal.is_reason and fact.use == "asserted")
    is_same_argument = fact.spoken.statement == own.spoken.statement
    if isinstance(fact.node, Asserted) and (entry.is_withheld or (fact.spoken.is_formal and is_same_argument)):
        return False
    return bool(entry.labels & goal.cites) or _is_in_force(entry, goal)


def _is_in_force(entry: Entry, goal: Entry) -> bool:
    """Of a relation in an earlier sentence."""
    fact, own = entry.occurrence, goal.occurrence
    distance, is_same_section = goal.position - entry.position, fact.spoken.section == own.spoken.section
    is_same_argument = fact.spoken.statement == own.spoken.statement
    if entry.is_value:
        if all(entry.written.left in side.walk() for side in goal.written.sides) and not goal.written.right.size < 9:
            return False
        if entry.defines in tuple(INDICES):
            return distance < NEAR and fact.use != "defined"  # It may be where a loop starts.
        return distance <= 2 * NEAR or (entry.written.right.kind == "array" and is_same_section)
    if entry.is_definition or (fact.use == "defined" and len(entry.links) > 1):
        return True
    if not entry.is_first and distance > NEAR:
        return False  # The ends of its chain say what it is good for.
    if isinstance(fact.node, Asserted) or fact.use == "defined":
        if fact.spoken.is_formal:
            return True
        is_open = is_same_argument or fact.spoken.statement is None
        return is_open and (
            distance <= NEAR or (not entry.is_conditional and (is_same_section or fact.maths.run.display))
        )
    is_premise = isinstance(own.node, Asserted) and any(premise is fact.node for premise in own.node.premises)
    return is_premise or (is_same_argument and (fact.spoken.is_formal or (distance <= NEAR and is_same_section)))
