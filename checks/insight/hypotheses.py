"""Is each hypothesis needed? Drop it, and look for a counterexample or a proof."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel.obligations import presuppositions, side_conditions
from ..language.build import And, Ne, conjuncts
from ..language.claim import Claim
from ..language.printing import shown, text
from ..language.registry import OPERATORS
from ..language.sorts import INTEGER
from ..language.substitution import plain
from ..language.terms import Term, make, subterms
from ..language.tidying import Factors
from ..runtime.runner import Plan
from . import tasks
from .answers import Need
from .inquiry import Inquiry, attempt

PATIENCE = 5
"""A class of functions has more corners than a parameter, so its search is this many times the usual length."""

_RELAXED = {"lt": "le", "gt": "ge"}


def need(inquiry: Inquiry, position: int) -> Plan[Need]:
    claim = inquiry.claim
    hypothesis, rest = claim.given[position], claim.given[:position] + claim.given[position + 1 :]
    weaker = yield from _meaning_given_by(inquiry, hypothesis, rest)
    if weaker and (yield from _follows(inquiry, rest + weaker, (hypothesis,))) == (True,):
        return Need(shown(hypothesis), "gives meaning", "without it, a formula in the claim may have no meaning")
    found = yield from _without(inquiry, position, weaker)
    if found.answer == "unknown" and not weaker and hypothesis.op in _RELAXED:
        relaxed = yield from _without(inquiry, position, (make(_RELAXED[hypothesis.op], *hypothesis.args),))
        return found if relaxed.answer == "unknown" else relaxed
    return found


def _without(inquiry: Inquiry, position: int, weaker: tuple[Term, ...]) -> Plan[Need]:
    given, derivation = inquiry.claim.given, inquiry.derivation
    hypothesis, variant = given[position], Claim(given[:position] + given[position + 1 :] + weaker, inquiry.claim.goal)
    granted = presuppositions(variant.plain())
    if plain(variant.goal) in granted:
        derivation = None  # a proof may take it for granted that a minimiser exists, which here is the whole claim
    is_of_a_function = any(free.sort.kind == "function" for free in hypothesis.free)
    longest, counterexample = inquiry.judge.instances * (PATIENCE if is_of_a_function else 1), None
    if derivation is None or position not in derivation.unused:
        # What is said of a function is seldom idle, and a proof that fails costs more than a long search.
        counterexample = yield from inquiry.refute(variant, longest if is_of_a_function else None)
        # A claim that has no proof with the hypothesis will not get one without it.
        derivation = (yield from inquiry.prove(variant)) if derivation and not counterexample else None
    lacking = f"with only “{text(And(*weaker))}”" if weaker else "without it"
    about = partial(Need, shown(hypothesis), instead=shown(And(*weaker)) if weaker else None)
    if derivation:
        message = f"the claim is proved {lacking}" + ", wherever its minimisers exist" * bool(granted)
        return about("can be weakened" if weaker else "not needed", message, derivation=derivation)
    if counterexample := counterexample or (yield from inquiry.refute(variant, longest)):
        return about("needed", f"the claim is false {lacking}", counterexample=counterexample)
    return about("unknown", f"no proof and no counterexample was found {lacking}")


def _meaning_given_by(inquiry: Inquiry, hypothesis: Term, rest: tuple[Term, ...]) -> Plan[tuple[Term, ...]]:
    """The conditions for the claim to be defined that follow with the hypothesis, and not without it."""
    others = plain(And(inquiry.claim.goal, *rest))
    conditions = dict.fromkeys([*_factorwise(conjuncts(side_conditions(others))), *_conventions(others)])
    related = tuple(condition for condition in conditions if set(condition.free) & set(plain(hypothesis).free))
    lost = tuple(
        c for c, holds in zip(related, (yield from _follows(inquiry, rest, related)), strict=True) if not holds
    )
    kept = yield from _follows(inquiry, inquiry.claim.given, lost)
    return tuple(condition for condition, holds in zip(lost, kept, strict=True) if holds)


def _follows(inquiry: Inquiry, given: tuple[Term, ...], conditions: tuple[Term, ...]) -> Plan[tuple[bool, ...]]:
    found = (yield from attempt(tasks.follows, given, conditions, inquiry.judge.lemmas)) if conditions else ()
    return found or (False,) * len(conditions)


def _factorwise(conditions: list[Term]) -> Iterator[Term]:
    """λm ≠ 0 is said of λ and of m. An integer that divides is a count, and a negative count teaches nothing."""
    for condition in conditions:
        conclusion = condition
        while conclusion.op in ("forall", "implies"):
            conclusion = conclusion.args[1]
        if set(condition.free).issuperset(conclusion.free):  # it stands under a quantifier that it does not mention
            condition = conclusion
        match condition:
            case Term("not", (Term("eq", (divisor, _)),)):
                bases = (part.args[0] if part.op == "pow" else part for part in Factors.of(divisor).above)
                yield from (base >= 1 if (base.op, base.sort) == ("symbol", INTEGER) else Ne(base, 0) for base in bases)
            case _:
                yield condition


def _conventions(statement: Term) -> Iterator[Term]:
    """What a gradient, a projection, a minimiser or an eigenvalue takes for granted."""
    for node in subterms(statement):
        presumes = OPERATORS[node.op].presumes
        for presumed in presumes(*node.args) if presumes else ():
            if set(statement.free).issuperset(presumed.free):
                yield presumed
