"""Whether what a formula, or the words about it, say may be taken for granted at a step."""

from __future__ import annotations

from ..notes.discourse.nodes import Asserted, Premise, Strength
from ..notes.english.logic import Joined, Logic, Role, children
from ..notes.english.maths import Maths
from ..notes.occurrences import Occurrence


def is_granted(source: Occurrence, step: Occurrence) -> bool:
    """Not if it is one of two alternatives, or is denied, or belongs to a case or a range that is over."""
    if source.use == "defined":
        return True
    if source.node and _is_hedged(source.maths, source.node.logic):
        return False
    if source is not step and source.is_disclaimed:
        return False
    return source.spoken is step.spoken or not _is_over(source, step)


def is_yet_to_be_shown(source: Occurrence, step: Occurrence) -> bool:
    """Whether it is the step itself, a goal, a conclusion after it, or the statement that it helps to prove."""
    if source is step or source.use == "goal":
        return True
    if source.spoken is step.spoken:
        claims = (clause for clause in source.spoken.sentence.clauses if clause.role is Role.CLAIM)
        is_later = source.use == "asserted" and source.position > step.position
        return is_later and any(source.maths in claim.logic.mentions() for claim in claims)
    return source.use == "asserted" and source.spoken.is_formal and source.spoken.statement == step.spoken.statement


def _is_hedged(maths: Maths, logic: Logic) -> bool:
    if isinstance(logic, Joined) and logic.connective in ("or", "not"):
        return maths in logic.mentions()
    return any(_is_hedged(maths, part) for part in children(logic))


def _is_over(source: Occurrence, step: Occurrence) -> bool:
    """The reader knows where a condition ends, and which bound on a letter is the latest."""
    given = source.node
    if not (isinstance(given, Premise) and isinstance(step.node, Asserted)):
        return False
    held = [premise for premise in step.node.premises if premise.strength > Strength.POSSIBLE]
    if any(
        source.maths in premise.logic.mentions() and not _is_hedged(source.maths, premise.logic) for premise in held
    ):
        return False
    is_replaced = source.maths.is_bound and any(p.keys == given.keys and p.maths and p.maths.is_bound for p in held)
    return is_replaced or (source.clause is not None and source.clause.role is Role.CONDITION)
