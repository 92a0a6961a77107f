"""Repairs, each checked before it is offered, and which findings share one cause."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat

from ..language.build import conjuncts
from ..language.claim import Claim
from ..language.printing import text
from ..language.substitution import rebuilt
from ..notes.assertion import Assertion, Variant, Weight
from ..result import Reading, Repair
from ..runtime.runner import Plan, ask
from . import tasks
from .decision import Judge
from .lines import MOST_ALTERNATIVES, Line
from .premises import end_to_end
from .repair_candidates import candidates, signs_of_emptiness

BATCH = 24
"""Candidates are built and screened this many at a time, after two short batches of the likeliest."""
MOST_DECIDED = 4
"""How many of those that survive a quick search get the prover and a long one."""
MOST_CAUSES = 3

_RELATIONS = ("le", "lt", "ge", "gt", "eq")


def mend(judge: Judge, line: Line, before: Line | None, after: Line | None) -> Plan[None]:
    """A side in the middle of a chain belongs to two links, so an edit to it answers to both.

    The link `before` is given only if it holds.
    """
    doubt, line.shows_repair = line.assertion.doubt, judge.repair
    if not (judge.repair or (doubt and doubt.weight is Weight.NARRATION)):
        return  # Where a repair is evidence, it is sought though it is not shown.
    line.is_link = bool(before or after)
    with suppress(Exception):  # a fault in building candidates costs the repair, never the finding
        yield from _mend(judge, line, before, after) if line.is_wrong else _mend_tentative(judge, line)


def _mend_tentative(judge: Judge, line: Line) -> Plan[None]:
    """A line that may be no assertion at all earns a warning only if one likely edit makes it provable."""
    if not line.is_balanced:
        return
    likeliest = islice(candidates(line.assertion), BATCH)
    edits = [variant for variant in likeliest if variant.edits and set(variant.claim.given) == set(line.claim.given)]
    index = yield from ask(tasks.first_standing, line.claim, tuple((edit.claim,) for edit in edits), judge.seed)
    if index is None or (yield from _is_empty(judge, line, edits[index].claim)):
        return
    if (yield from judge.proves(edits[index].claim)) and (yield from _fits(judge, line, edits[index])):
        line.repair = _repair(line, edits[index], proved=True)


def _repair(line: Line, variant: Variant, proved: bool) -> Repair:
    edits = () if line.dependent else variant.edits
    return Repair(variant.description, edits, "proved" if proved else "tested", Reading.of(variant.claim))


def _is_empty(judge: Judge, line: Line, mended: Claim) -> Plan[bool]:
    signs = tuple(signs_of_emptiness(line.assertion.claim, mended, line.is_link))
    return bool(signs) and (yield from ask(tasks.first_standing, None, signs, judge.seed)) is not None


def _fits(judge: Judge, line: Line, variant: Variant) -> Plan[bool]:
    """Make the edits and read the notes again. They must say what was meant, wherever that text is used.

    Another line that held and now fails has carried the slip along. It becomes `line.dependent`.
    """
    line.dependent = None
    if not variant.edits or line.assertion.revise is None:
        return True
    changes = line.assertion.revise(variant.edits)
    own = [new for old, new in changes if old.span == line.assertion.span and new]
    readings = (claim for new in own for claim in (new.claim, *new.alternatives) if claim)
    # Letters that nothing declares may get other shapes, so only the written form is compared.
    if text(variant.claim.goal) not in (text(claim.goal) for claim in readings):
        return False
    for old, new in changes:
        if (yield from _holds(judge, old)) and not (yield from _holds(judge, new)):
            if old.span == line.assertion.span:
                return False
            line.dependent = line.dependent or old.span
    return True


def _holds(judge: Judge, assertion: Assertion | None) -> Plan[bool]:
    """Whether some reading of it passes the searches."""
    for claim in (assertion.claim, *assertion.alternatives[:MOST_ALTERNATIVES]) if assertion else ():
        if claim and not (yield from judge.first_look(claim)).fails:
            return True
    return False


def _mend(judge: Judge, line: Line, before: Line | None, after: Line | None) -> Plan[None]:
    def with_link_before(variant: Variant) -> tuple[Claim, ...]:
        return variant.claim, *(_neighbour(line, variant, before, 0) if before else ())

    def with_link_after(variant: Variant) -> tuple[Claim, ...]:
        changed = _neighbour(line, variant, after, 1) if after else ()
        return (*with_link_before(variant), *changed) if changed else ()

    if after and after.fails and after.is_wrong:
        line.repair = yield from _first_that_checks(judge, line, candidates(line.assertion), with_link_after, after)
        if line.repair:
            after.cause = line
            return
    line.repair = yield from _first_that_checks(judge, line, candidates(line.assertion), with_link_before)
    skipping = end_to_end([line.claim, after.claim]) if line.fails and after and after.is_refuted else None
    if skipping and not line.repair:
        line.is_out_of_line = yield from judge.proves(skipping)


def _neighbour(line: Line, variant: Variant, other: Line, side: int) -> tuple[Claim, ...]:
    """The neighbouring link after the edit, if the edit changes the side that the two share."""
    if line.decision is None:
        return ()
    old, new, link = line.claim.goal, variant.claim.goal, other.claim.goal
    if any(goal.op not in _RELATIONS for goal in (old, new, link)) or link.args[1 - side] is not old.args[side]:
        return ()
    if new.args[side] is old.args[side] or new.args[side].sort.is_scalar != old.args[side].sort.is_scalar:
        return ()
    sides = [new.args[1], link.args[1]] if side else [link.args[0], new.args[0]]
    return (Claim(other.claim.given, rebuilt(link, sides)),)


def _first_that_checks(
    judge: Judge,
    line: Line,
    variants: Iterable[Variant],
    needs: Callable[[Variant], tuple[Claim, ...]],
    after: Line | None = None,
) -> Plan[Repair | None]:
    """`after` is the next link if the repair must mend that too. Its claim is then the last that `needs` gives."""
    options = ((variant, claims) for variant in variants if (claims := needs(variant)))
    batch: list[tuple[Variant, tuple[Claim, ...]]] = []
    decided, sizes = 0, chain((2, 6), repeat(BATCH))
    while decided < MOST_DECIDED and (batch := batch or list(islice(options, next(sizes)))):
        screened = tuple(claims for _, claims in batch)
        index = yield from ask(tasks.first_standing, line.assertion.claim, screened, judge.seed)
        if index is None:
            batch = []
            continue
        (variant, claims), batch = batch[index], batch[index + 1 :]
        # A link that only drops a signed term is empty, but the edit that also mends the next one is not.
        if (yield from _is_empty(judge, line, variant.claim)) and (
            after is None or (yield from _is_empty(judge, after, claims[-1]))
        ):
            continue
        decided += 1
        # Once a false candidate has passed the quick search, the next is likely false too, and dear to try to prove.
        if decided > 1 and (yield from judge.search(variant.claim, judge.instances)).counterexample:
            continue
        decisions = []
        for claim in claims:
            decisions.append((yield from judge.first_look(claim)))
        if all(decision.holds for decision in decisions) and (yield from _fits(judge, line, variant)):
            # The repair of a mere warning is not worth a long proof.
            final = decisions[0] if line.is_doubted else (yield from judge.decide(variant.claim))
            line.idle = (
                frozenset(variant.claim.given[n] for n in final.derivation.unused) if final.derivation else frozenset()
            )
            return _repair(line, variant, final.proved)
    return None


def _same_repair(line: Line, other: Line) -> bool:
    """One edit mends both, or the same change is needed in a side that both lines spell out."""
    if not (line.repair and other.repair):
        return False
    if line.repair.description != other.repair.description:
        return bool(line.repair.edits) and line.repair.edits == other.repair.edits
    share_a_side = line.fails and other.fails and not set(line.claim.goal.args).isdisjoint(other.claim.goal.args)
    return share_a_side or (line.repair.edits == other.repair.edits and not (line.dependent or other.dependent))


def trace_cause(judge: Judge, line: Line, earlier: Sequence[Line]) -> Plan[None]:
    """A false line that follows from an earlier false line of the same argument only carries its slip along."""
    for other in reversed(earlier[-MOST_CAUSES:]):
        if _same_repair(line, other):
            line.cause = other
            return
        if not (line.fails and other.fails and set(line.claim.symbols).issuperset(other.claim.goal.free)):
            continue
        carried = Claim(tuple(dict.fromkeys([*line.claim.given, *conjuncts(other.claim.goal)])), line.claim.goal)
        searched = yield from judge.search(carried, None)
        if searched.instances and not searched.counterexample and (yield from judge.proves(carried)):
            line.cause = other
            return
