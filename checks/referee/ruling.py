"""The referee's one task: a case in, a ruling out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..kernel.formal import relations
from ..kernel.formal.binders import INFINITY
from ..kernel.formal.effort import effort, forget
from ..kernel.formal.forms import Form, NoForm, symbol
from ..kernel.formal.relations import Relation
from . import numbers, standard
from .case import Case, Ruling
from .letters import Letters
from .near_misses import close_states, mismatch, near_miss, replayed
from .search import Fact, Search, State, names
from .translation import Translator

READING_EFFORT, PROOF_EFFORT, EDIT_EFFORT = 20_000, 8_000, 25_000
MOST_MOVES = 120
LARGEST_FACT = 60
_ORDERS = frozenset({"O(", "o(", "Θ(", "Ω(", "Õ(", "𝒪("})


def rule(case: Case) -> Ruling:
    forget()
    is_ambiguous = any(node.kind == "either" for side in case.goal.sides for node in side.walk())
    # A stray \bf makes numbers look like vectors. So fonts are dropped if the goal has no meaning with them.
    for has_fonts, reading in ((True, 0), (True, 1) if is_ambiguous else (False, 0)):
        with suppress(NoForm, RecursionError):
            ruling = _ruled(case, Translator(Letters(case, has_fonts), reading))
            if ruling.follows or not is_ambiguous:
                return ruling
    return Ruling()


def _ruled(case: Case, translator: Translator) -> Ruling:
    search = None
    with effort(READING_EFFORT):
        goal, (left, right) = translator.relation(case.goal), translator.sides(case.goal)
        is_exact = not translator.is_vague and not names(goal.form) & _ORDERS and INFINITY.lone not in goal.form.factors
        if not (numbers.unknowns(left) or numbers.unknowns(right)):
            return _worked(case, translator, goal.form)
        if goal.is_evident(frozenset()):
            return _followed(State(goal), goal, translator.letters)
        laws = standard.results(translator, goal)
        search = Search([*_facts(case, translator, goal), *(Fact(relation, name) for name, relation in laws)])
    if search is None or case.goal.sign == "≈":
        return Ruling()
    with effort(PROOF_EFFORT):
        proof = search.proof(goal, MOST_MOVES)
        if proof and not _is_degenerate(proof, left, right):
            return _followed(proof, goal, translator.letters)
    ruling = Ruling()
    with effort(EDIT_EFFORT):
        states = close_states(search.visited, left, right) if case.source and is_exact else []
        ruling = Ruling(mismatch=mismatch(states, search) if goal.sign == "=" else None)
        if states:
            ruling = replace(ruling, near_miss=near_miss(case, translator, search, states))
    return ruling


def _is_degenerate(proof: State, left: Form, right: Form) -> bool:
    """Whether the facts make both sides 0, as ∇f(x) = 0 does to every formula for the gradient."""
    if not (left and right and proof.facts) or any(step is None or step.fact.sign != "=" for step in proof.steps):
        return False
    return not replayed([step for step in proof.steps if step], left)


def _followed(proof: State, goal: Relation, letters: Letters) -> Ruling:
    own = letters.relations[0]
    kinds = {node.kind for side in own.sides for node in side.walk()}
    is_delicate = goal.sign != "=" or bool(proof.facts) or bool(kinds & {"sqrt", "norm", "big"})
    guesses = [f"{key.rstrip('_^')} > 0" for key in own.letters if is_delicate and letters.is_guessed_positive(key)]
    guesses += [f"{key.rstrip('_^')} is symmetric" for key in own.letters if key in letters.guessed_symmetric]
    return Ruling(True, proof.sources, proof.laws, tuple(guesses))


def _facts(case: Case, translator: Translator, goal: Relation) -> Iterator[Fact]:
    slopes = [text.partition("│") for text in names(goal.form) if "│" in text]
    for number, written in enumerate(case.facts):
        with suppress(NoForm):
            relation, left = translator.relation(written), translator.form(written.left)
            if not 0 < len(relation.form.terms) <= LARGEST_FACT or relation.form.value is not None:
                continue
            yield Fact(relation, number, left)
            own = left.lone.args[0] if left.lone and left.lone.op is symbol else None
            order = max((len(places) for places, _, text in slopes if text == own), default=0)
            yield from _slopes(Fact(relation, number, left), min(order, 2))


def _slopes(fact: Fact, order: int) -> Iterator[Fact]:
    """The derivatives of a definition."""
    assert fact.first is not None
    for variable in sorted(fact.relation.variables & fact.first.atoms) if order else ():
        with suppress(NoForm):
            first = relations.differentiated(replace(fact.relation, form=fact.first), variable).form
            slope = Fact(relations.differentiated(fact.relation, variable), fact.source, first)
            yield slope
            yield from _slopes(slope, order - 1)


def _worked(case: Case, translator: Translator, difference: Form) -> Ruling:
    """Both sides are numbers, or arrays of numbers."""
    written, gaps = case.goal, numbers.enclosures(difference)
    wrong = Ruling(values=tuple(map(numbers.shown, translator.sides(written))) if not translator.is_vague else ())
    if written.sign not in "=≈":
        if difference.shape != "number":
            return Ruling()
        holds = gaps[0].a > 0 or (not difference and written.sign in "≤≥")
        return Ruling(True) if holds else wrong if gaps[0].b < 0 or not difference else Ruling()
    if not difference:
        return Ruling(True)
    left, right = (
        found if len(found := numbers.slack(side, translator.form)) == len(gaps) else [0] * len(gaps)
        for side in written.sides
    )
    if numbers.is_result(written.right) and all(
        gap == 0 or abs(gap).b < room for gap, room in zip(gaps, right, strict=True)
    ):
        return Ruling(True, guesses=("the result is rounded",))
    is_off = any(abs(gap).a > (one + other) * 1.01 for gap, one, other in zip(gaps, left, right, strict=True))
    return wrong if is_off and written.sign == "=" else Ruling()
