"""The small edit that would make a step follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..kernel.formal.forms import ZERO, Form, NoForm, transpose
from ..kernel.formal.relations import Relation
from ..kernel.formal.signs import is_positive
from ..notes.formulas.slips import Rewrite, of_relation
from ..notes.formulas.syntax import Node
from ..notes.formulas.variants import changed
from .case import SOLVING, Case, Change, Kind, NearMiss, Written, is_slope, stem
from .edits import Edit, edits
from .gaps import Gap
from .search import Search, State
from .solutions import Solution
from .translation import Translator

MOST_EDITS = 90
BUDGET = 25


class Mender:
    def __init__(self, case: Case, translator: Translator, search: Search, goal: Relation) -> None:
        self.case, self.translator, self.search, self.goal = case, translator, search, goal
        self._moved = cache(lambda gap, term: gap.moved(self._term(term)))

    def closing(self, gaps: Sequence[Gap]) -> NearMiss | None:
        """An edit that closes one of the gaps. Only the terms that it touches are read again."""
        tried = 0
        for edit in edits(self.case, self.translator.letters, frozenset().union(*(gap.strays for gap in gaps))):
            with suppress(NoForm):
                term = self._touched(edit)
                open_ = [gap for gap in gaps if self._bears_on(edit, gap) and gap.may_lie_in(self._moved(gap, term))]
                tried += bool(open_)
                if tried > MOST_EDITS:
                    break
                change = self._change(edit, term) if open_ else ZERO
                for gap in open_ if change else ():
                    times = gap.multiple_of(change)
                    fitted = edit if times == 1 else times and edit.repeated(times)
                    if fitted and (found := self._confirmed(fitted, gap, change.scaled(times))):
                        return found
        return None

    def solving(self, solution: Solution) -> NearMiss | None:
        """An edit after which the claimed solution solves its equation."""
        own = (edit for edit in edits(self.case, self.translator.letters, solution.strays) if not edit.is_on_left)
        for edit in [edit for edit in own if solution.strays <= edit.letters and not edit.is_substitution][:MOST_EDITS]:
            with suppress(NoForm):
                if (written := self._mended(edit)) and solution.is_solved_by(self.translator.form(written.right)):
                    return _near_miss(edit.rewrite, False, solution.facts, (SOLVING,), edit.kind)
        return None

    def reversal(self) -> NearMiss | None:
        """The opposite inequality follows, and not as an equation."""
        sign = self.case.relation
        opposite = Relation(-self.goal.form, "≥")
        sure = Search([fact for fact in self.search.facts if fact.may_accuse(self.case.accusers)])
        proof = sure.proof(opposite, BUDGET)
        if (
            proof is None
            or len(proof.sources) > 1
            or not (proof.goal.form or any(fact.relation.sign != "=" for fact in proof.facts))
        ):
            return None
        if any(self.case.facts[n].sign == "=" for n in proof.sources) and not proof.laws:
            return None  # An equation of another case makes a side vanish.
        rewrite = next(each for each in of_relation(sign, [sign.text]) if "reverse" in each.description)
        found = _near_miss(rewrite, False, proof.sources, proof.laws, "direction")
        return replace(found, is_copy=self._is_copy(self.case.goal, proof))

    def _term(self, node: Node) -> Form:
        """Laid out as the goal is, which for a gradient may differ from how it is written."""
        found = self.translator.term(node)
        return transpose(found) if {found.shape, self.goal.form.shape} == {"row", "column"} else found

    def _touched(self, edit: Edit) -> Node:
        side = self.case.goal.sides[not edit.is_on_left]
        places = [node for node, _ in edit.rewrite.changes]
        terms = side.parts if side.kind == "add" and all(term.parts[0].kind != "dots" for term in side.parts) else ()
        return next((term for term in terms if all(term.start <= p.start and p.end <= term.end for p in places)), side)

    def _bears_on(self, edit: Edit, gap: Gap) -> bool:
        """A letter that only one side has must be edited, unless it is written twice and so may cancel."""
        relations = (self.case.goal, *(self.case.facts[n] for n in gap.state.sources))
        defined = {stem(key) for fact in relations[1:] for key in fact.left.letters}
        if not edit.letters <= gap.telling | defined and not edit.rewrite.description.startswith("write"):
            return False
        if edit.is_substitution and (
            not edit.letters & (gap.telling | defined) or (gap.strays and not self.case.next_side)
        ):
            return False
        if edit.letters and gap.strays:
            return bool(edit.letters & (gap.strays | defined))
        written = _leaves(*(side for relation in relations for side in relation.sides))
        return all(written[key] != 1 for key in gap.strays)

    def _change(self, edit: Edit, term: Node) -> Form:
        """What the edit adds to the goal's form."""
        new = _grafted(self.case.source, term, edit.rewrite)
        change = self._term(new) - self._term(term) if new else ZERO
        return -change if edit.is_on_left == (self.case.goal.sign in "≤<") else change

    def _mended(self, edit: Edit) -> Written | None:
        goal = self.case.goal
        new = changed(self.case.source, goal.sides[not edit.is_on_left], edit.rewrite)
        if new is None:
            return None
        return replace(goal, left=new) if edit.is_on_left else replace(goal, right=new)

    def _confirmed(self, edit: Edit, gap: Gap, change: Form) -> NearMiss | None:
        written = self._mended(edit)
        if written is None or not gap.moved(change) or self._is_empty(written, edit, gap):
            return None
        proof = Search(gap.state.facts).proof(self.translator.relation(written), BUDGET)
        if proof is None or (self.goal.sign != "=" and not proof.facts):
            return None
        mends_next = not edit.is_on_left and self._mends_next(written.right)
        if edit.is_substitution and gap.strays and not mends_next:
            return None
        return replace(
            _near_miss(edit.rewrite, edit.is_on_left, proof.sources, proof.laws, edit.kind),
            is_copy=self._is_copy(written, proof),
            is_parallel=any(self.case.facts[n].left == self.case.goal.left for n in proof.sources),
            is_looser=self.goal.sign != "=" and is_positive(-change, self.search.known),
            mends_next=mends_next,
        )

    def _is_empty(self, written: Written, edit: Edit, gap: Gap) -> bool:
        """Whether the mended line says nothing: a side or a bracket vanishes, or the two sides are the same."""
        if not all(side.kind == "number" or gap.moved(self._term(side)) for side in written.sides):
            return True
        if self._cancellations(written) > self._cancellations(self.case.goal):
            return True
        if edit.letters:
            left, right = (Counter(key for key in _leaves(side).elements() if key.isalpha()) for side in written.sides)
            return all(key in self.translator.letters.indices for key in (left - right) + (right - left))
        return _outline(written.left) == _outline(written.right) and not gap.state.laws

    def _cancellations(self, written: Written) -> int:
        """Of sums that come to 0, and of derivatives of a thing by itself."""
        nodes = [node for side in written.sides for node in side.walk()]
        slopes = (node for node in nodes if node.kind in ("nabla", "derivative", "partial"))
        empty = sum(not self.translator.form(node) for node in nodes if node.kind == "add")
        return empty + sum(node.parts[0] == node.parts[1] for node in slopes)

    def _is_copy(self, written: Written, proof: State) -> bool:
        alike = (fact for n in proof.sources if is_slope((fact := self.case.facts[n]).left) == is_slope(written.left))
        return any(_leaves(*written.sides) == _leaves(*fact.sides) for fact in alike)

    def _mends_next(self, mended: Node) -> bool:
        if self.case.next_side is None:
            return False
        with suppress(NoForm):
            old, new = (Written(side, "=", self.case.next_side) for side in (self.case.goal.right, mended))
            return self.follows(new) and not self.follows(old)
        return False

    def follows(self, written: Written) -> bool:
        return self.search.proof(self.translator.relation(written), BUDGET) is not None


def _grafted(source: str, node: Node, rewrite: Rewrite) -> Node | None:
    """The node after an edit, with only the innermost term that holds the edit parsed again."""
    places = [old for old, _ in rewrite.changes]

    def holds(part: Node) -> bool:
        return part.kind == "signed" and all(part.start <= old.start and old.end <= part.end for old in places)

    def within(part: Node) -> Node:
        return (
            signed
            if part is term
            else replace(part, parts=tuple(map(within, part.parts)))
            if part.start <= term.start <= part.end
            else part
        )

    term = [node, *filter(holds, node.walk())][-1]
    new = changed(source, term, rewrite)
    if new is None or term is node:
        return new
    signed = Node("signed", "", (Node("group", "", (new,)),))
    return within(node)


def _near_miss(
    rewrite: Rewrite, is_on_left: bool, facts: tuple[int, ...], laws: tuple[str, ...], kind: Kind
) -> NearMiss:
    def pieces(parts: Sequence[str | Node]) -> Iterator[Node]:
        return (Node("tex", part) if isinstance(part, str) else part for part in parts)

    changes = tuple(Change(node, tuple(pieces(parts))) for node, parts in rewrite.changes)
    return NearMiss(rewrite.description, changes, rewrite.cost, is_on_left, facts, laws, kind)


def _leaves(*sides: Node) -> Counter[str]:
    return Counter(node.text for side in sides for node in side.walk() if node.kind in ("name", "number"))


def _outline(node: Node) -> str:
    """The same for two formulas that differ only in brackets, factors of 1, and the order of terms."""
    parts = [_outline(part) for part in node.parts if part.kind != "times"]
    if node.kind in ("product", "call"):
        return " ".join(part for part in parts if part != "1")
    if node.kind in ("group", "add") or (node.kind == "signed" and node.text != "-"):
        return parts[0] if len(parts) == 1 else f"({' + '.join(sorted(parts))})"
    return node.text + (f"{node.kind}({', '.join(parts)})" if parts else "")
