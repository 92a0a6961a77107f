"""A second try at a proof, from what the notes have already proved."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ..language.claim import Claim
from ..language.printing import shown
from ..language.terms import Term, make
from ..notes.assertion import Assertion
from ..runtime.runner import Plan
from .decision import Judge
from .lines import Line
from .tasks import Effort

ROUNDS = 3
"""A line proved in one round is a premise in the next."""
MOST_STEPS = 10
MOST_STATEMENTS = 4
LOOK_BACK = 80

_CHAINS = {"le": ("lt", "le", "eq"), "ge": ("gt", "ge", "eq")}


def _may_support(other: Line, line: Line, on_trust: bool) -> bool:
    """A step may take on trust a line that passed every test. A statement needs the kernel's word."""
    if on_trust and line.assertion.kind == "step":
        return other.holds and not other.is_doubted or other.proved
    return other.proved and not other.is_on_trust


def candidates(lines: Sequence[Line], index: int) -> list[int]:
    """The positions of the lines that `available` may give, whatever their verdicts turn out to be."""
    own, letters = lines[index].assertion, set(lines[index].claim.goal.free)

    def may_serve(other: Assertion, is_later: bool) -> bool:
        readings = [claim for claim in (other.claim, *other.alternatives) if claim]
        if other.statement == own.statement:
            return bool(readings) and (other.kind == "step" or (own.kind != "step" and not is_later))
        return not is_later and any(_is_related(other, claim, letters) for claim in readings)

    end = index + 1 + LOOK_BACK * (own.kind == "statement" and own.statement is not None)
    near = range(max(0, index - LOOK_BACK), min(end, len(lines)))
    return [n for n in near if n != index and may_serve(lines[n].assertion, n > index)]


def _is_related(other: Assertion, claim: Claim, letters: set[Term]) -> bool:
    """Whether a line of another argument may speak of these letters."""
    return (other.kind == "statement" or letters.issuperset(claim.goal.free)) and not letters.isdisjoint(claim.symbols)


def available(lines: Sequence[Line], index: int, on_trust: bool = False) -> list[Line]:
    """The lines that a line may rest on. A step never gets the statement that it helps to prove."""
    line = lines[index]
    number, letters = line.assertion.statement, set(line.claim.goal.free)
    usable = [lines[n] for n in candidates(lines, index) if _may_support(lines[n], line, on_trust)]
    own = [o for o in usable if o.assertion.statement == number]
    related = [o for o in usable if o.assertion.statement != number and _is_related(o.assertion, o.claim, letters)]
    # A statement stands for the steps of its proof, which would otherwise crowd out the statements before it.
    stated = {o.assertion.statement for o in related if o.assertion.kind == "statement"} - {None}
    related = [o for o in related if o.assertion.kind == "statement" or o.assertion.statement not in stated]
    return related[-MOST_STATEMENTS:] + own[-MOST_STEPS:]


def retry(judge: Judge, line: Line, proved: list[Line], last: bool = False) -> Plan[None]:
    assert line.decision is not None
    line.premises = tuple(proved)
    origins = {other.claim: [other] for other in proved}
    for chain, group in groupby(proved, key=lambda other: other.assertion.chain):
        links = list(group)
        claims = tuple(link.claim for link in links)
        whole = end_to_end(claims) if chain is not None and len(claims) > 1 else None
        if whole is not None and (yield from judge.proves(whole, claims)):
            origins.setdefault(whole, links)
    premises = tuple(origins)
    if last:
        # A line that may lack a hypothesis is seldom proved, and then by a short proof.
        effort = Effort.MODEST if line.is_tentative else Effort.WHOLE
        line.decision = yield from judge.last_try(line.decision, premises, effort)
    else:
        line.decision = yield from judge.prove(line.decision, premises)
    if line.decision.derivation and (used := line.decision.derivation.premises):
        from ..kernel.obligations import as_statement

        behind = [other for claim, lines in origins.items() if shown(as_statement(claim)) in used for other in lines]
        line.rests_on = tuple(sorted({other.assertion.span for other in behind}))
        line.is_on_trust = any(other.is_on_trust or not other.proved for other in behind)


def end_to_end(links: Sequence[Claim]) -> Claim | None:
    """What consecutive links say about their first and last sides. It is a proposal, for the kernel to prove."""
    goals = [link.goal for link in links]
    used = {goal.op for goal in goals}
    for relations in _CHAINS.values():
        if used.issubset(relations) and all(a.args[1] is b.args[0] for a, b in zip(goals, goals[1:], strict=False)):
            strongest = next(relation for relation in relations if relation in used)
            given = dict.fromkeys(hypothesis for link in links for hypothesis in link.given)
            return Claim(tuple(given), make(strongest, goals[0].args[0], goals[-1].args[1]))
    return None
