"""Which clause a "for all" belongs to.

In "suppose ‖∇f(x)‖ ≤ G for all x" it is part of the hypothesis. In "then A for all x" and "for all x, if A then B" it
only introduces a letter of the claim.
"""

from __future__ import annotations

from collections.abc import Iterable

from ..formulas.syntax import is_letter, items
from .clauses import Clause, Group, Role

_HYPOTHESES = (Role.GIVEN, Role.CONDITION)


def variables(group: Group, clauses: Iterable[Clause]) -> list[str]:
    """The keys of the letters that a quantifier ranges over."""
    keys: list[str] = []
    for clause in clauses:
        maths = clause.maths
        if clause.group is group and maths and maths.measured and clause.opener in ("all", "for"):
            keys.append(maths.measured)
        elif clause.group is group and maths and maths.is_declaration and (clause.opener != "with" or not keys):
            sides = maths.formula.sides
            middle = (
                sides
                if maths.relations == ["≠"] and all(side.text in tuple("ijkl") for side in sides)
                else sides[1:-1]
                if maths.is_bound and len(sides) > 2
                else sides[1:]
                if sides[0].kind == "number"
                else sides[:1]
            )
            keys += [item.key for side in middle for item in items(side) if is_letter(item)]
    return list(dict.fromkeys(keys))


def bound_by(clauses: list[Clause]) -> dict[Clause, list[Group]]:
    """The quantifiers that are part of each hypothesis."""
    bound: dict[Clause, list[Group]] = {}
    for group in dict.fromkeys(c.group for c in clauses if c.role is Role.RANGE and c.group):
        places = [place for place, clause in enumerate(clauses) if clause.group is group]
        keys = variables(group, clauses)
        beside = clauses[places[-1] + 1 :] if group.fronted else clauses[: places[0]][::-1]
        targets = []
        for clause in beside:
            if clause.role is Role.RANGE and clause.group is not group:
                continue
            if clause.role not in _HYPOTHESES or (group.fronted and clause.role is Role.CONDITION and not group.parent):
                break
            if clause.opener == "the" and group.host is Role.CLAIM:
                break
            if clause.maths and set(clause.maths.keys[:1]) & set(keys) and clause.maths.is_declaration:
                break
            if any(key in clause.letters for key in keys):
                targets.append(clause)
        if any(_defines_with(clause, keys) for clause in targets) and not any(_counts(c, keys) for c in targets):
            continue
        is_plain = group.opener == "for" and not any(_counts(c, keys) or is_argument(c, keys) for c in targets)
        is_indefinite = any(clauses[place].subject.determiner in ("a", "the") for place in places)
        if not (is_plain or (group.opener == "for" and is_indefinite)):
            for clause in targets:
                bound.setdefault(clause, []).append(group)
            used = [key for key in keys if any(key in clause.letters for clause in targets)]
            for clause in (clauses[place] for place in places if targets):
                if clause.letters and not any(key in clause.letters for key in used):
                    clause.role, clause.group = Role.GIVEN, None
    return bound


def _counts(clause: Clause, keys: list[str]) -> bool:
    """Whether one of the letters is an index in the clause."""
    nodes = (node for maths in clause.mentions() for side in maths.formula.sides for node in side.walk())
    indices = (index for node in nodes if node.kind == "name" for index in node.indices)
    return any(key in index.letters and key in "ijklnst" for index in indices for key in keys)


def is_argument(clause: Clause, keys: list[str]) -> bool:
    nodes = (node for maths in clause.mentions() for side in maths.formula.sides for node in side.walk())
    return any(key in node.parts[-1].letters for node in nodes if node.kind in ("call", "slope") for key in keys)


def _defines_with(clause: Clause, keys: list[str]) -> bool:
    """Whether it introduces something that depends on the letters, as in "for each x let p be its projection"."""
    if clause.maths:
        return clause.maths.is_equation and clause.opener not in ("suppose", "if", "with", "such")
    own = [letter for maths in clause.subject.symbols for letter in maths.letters]
    return clause.opener in ("let", "define") and bool(own) and not any(key in own for key in keys)
