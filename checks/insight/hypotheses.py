"""Is each hypothesis needed? Drop it, and look for a counterexample or a proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..kernel.obligations import presuppositions, side_conditions
from ..language import vocabulary
from ..language.build import And, conjuncts
from ..language.claim import Claim
from ..language.printing import shown, text
from ..language.substitution import plain
from ..language.terms import Term, subterms
from ..runner import Plan
from . import tasks
from .answers import Need
from .inquiry import Inquiry, attempt


def need(inquiry: Inquiry, position: int) -> Plan[Need]:
    claim = inquiry.claim
    hypothesis, rest = claim.given[position], claim.given[:position] + claim.given[position + 1 :]
    weaker = yield from _meaning_given_by(inquiry, hypothesis, rest)
    if weaker and (yield from _follows(inquiry, rest + weaker, (hypothesis,))) == (True,):
        return Need(shown(hypothesis), "gives meaning", "without it, a formula in the claim may have no meaning")
    found = yield from _without(inquiry, position, Claim(rest + weaker, claim.goal), weaker)
    return replace(found, instead=shown(And(*weaker))) if weaker else found


def _without(inquiry: Inquiry, position: int, variant: Claim, weaker: tuple[Term, ...]) -> Plan[Need]:
    hypothesis, own = shown(inquiry.claim.given[position]), inquiry.derivation
    lacking = f"with only “{text(And(*weaker))}”" if weaker else "without it"
    is_unused = own is not None and position in own.unused
    counterexample = None if is_unused else (yield from inquiry.refute(variant))
    # A claim that has no proof with the hypothesis will not get one without it.
    derivation = own if is_unused or own is None else None if counterexample else (yield from inquiry.prove(variant))
    if derivation:
        proviso = ", wherever the minimisers that it names exist" * bool(presuppositions(variant.plain()))
        answer = "can be weakened" if weaker else "not needed"
        return Need(hypothesis, answer, f"the claim is proved {lacking}{proviso}", derivation=derivation)
    if counterexample := counterexample or (yield from inquiry.refute(variant, thoroughly=True)):
        return Need(hypothesis, "needed", f"the claim is false {lacking}", counterexample=counterexample)
    return Need(hypothesis, "unknown", f"no proof and no counterexample was found {lacking}")


def _meaning_given_by(inquiry: Inquiry, hypothesis: Term, rest: tuple[Term, ...]) -> Plan[tuple[Term, ...]]:
    """The conditions for the claim to be defined that follow with the hypothesis, and not without it."""
    others = plain(And(inquiry.claim.goal, *rest))
    conditions = dict.fromkeys([*conjuncts(side_conditions(others)), *_conventions(others)])
    related = tuple(condition for condition in conditions if set(condition.free) & set(plain(hypothesis).free))
    lost = tuple(
        c for c, holds in zip(related, (yield from _follows(inquiry, rest, related)), strict=True) if not holds
    )
    kept = yield from _follows(inquiry, inquiry.claim.given, lost)
    return tuple(condition for condition, holds in zip(lost, kept, strict=True) if holds)


def _follows(inquiry: Inquiry, given: tuple[Term, ...], conditions: tuple[Term, ...]) -> Plan[tuple[bool, ...]]:
    found = (yield from attempt(tasks.follows, given, conditions, inquiry.judge.lemmas)) if conditions else ()
    return found or (False,) * len(conditions)


def _conventions(statement: Term) -> Iterator[Term]:
    """What a gradient, a projection or an eigenvalue takes for granted."""
    for node in subterms(statement):
        subject = node.args[0] if node.args else node
        if not set(statement.free).issuperset(subject.free):
            continue
        if node.op == "grad" and subject.op != "lambda":
            yield vocabulary.Differentiable(subject)
        elif node.op == "hessian" and subject.op != "lambda":
            yield vocabulary.TwiceDifferentiable(subject)
        elif node.op == "project":
            yield from (vocabulary.ConvexSet(subject), vocabulary.Closed(subject), vocabulary.Nonempty(subject))
        elif node.op in ("eigenvalue", "eigenvector"):
            yield vocabulary.Symmetric(subject)
