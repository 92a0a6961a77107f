"""The referee's one task: a case in, a ruling out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..kernel.formal import relations
from ..kernel.formal.binders import bound_in, expectation, is_random
from ..kernel.formal.effort import effort, forget
from ..kernel.formal.forms import Form, NoForm, constant, monomial, symbol
from ..kernel.formal.functions import absolute, log
from ..kernel.formal.relations import Relation
from . import numbers, standard, views
from .case import SOLVING, TAYLOR, Case, Ruling, Written
from .gaps import gaps, mismatch, replayed
from .indefinite import indefinite, is_lost, is_repeated
from .letters import Letters
from .near_misses import BUDGET, Mender
from .search import Fact, Search, State, names
from .solutions import solutions
from .translation import Translator

READING_EFFORT, PROOF_EFFORT, EDIT_EFFORT = 20_000, 8_000, 25_000
MOST_MOVES = 100
LARGEST_FACT = 60


def rule(case: Case) -> Ruling:
    """A step follows if it does under any fair view. Evidence against it comes from the first that makes sense."""
    if any(map(is_repeated, case.goal.sides)):
        return Ruling()
    forget()
    trials: list[Trial] = []
    for translator in views.of(case):
        with suppress(NoForm, RecursionError):
            trial = Trial(translator)
            if (ruling := trial.decided(is_first=not trials)) is not None:
                return ruling
            trials.append(trial)
    for trial in trials:
        with suppress(NoForm, RecursionError):
            if (ruling := trial.evidence()) != Ruling():
                return ruling
    return Ruling()


class Trial:
    """One view of a case."""

    def __init__(self, translator: Translator) -> None:
        self.translator, self.case = translator, translator.letters.case
        self.search: Search | None = None

    def decided(self, is_first: bool) -> Ruling | None:
        case, translator = self.case, self.translator
        with effort(READING_EFFORT):
            self.goal, self.sides = translator.relation(case.goal), translator.sides(case.goal)
            form = self.goal.form
            self.is_vague = translator.is_vague
            self.is_exact = not indefinite(form)
            if not any(map(numbers.unknowns, self.sides)):
                return numbers.worked(case.goal, translator, form) if is_first else None
            if self.goal.is_evident(frozenset()):
                return _followed(State(self.goal), self.goal, translator.letters)
            laws = [Fact(relation, name) for name, relation in standard.results(translator, self.goal)]
            self.search = Search([*_facts(case, translator, self.goal), *laws])
        if self.search is None:
            return Ruling()
        with effort(PROOF_EFFORT):
            proof = self.search.proof(self.goal, MOST_MOVES if self._is_promising(is_first) else BUDGET)
            if proof and is_lost((step.fact.form for step in proof.steps if step), self.sides):
                return Ruling()
            if proof and not _is_degenerate(proof, *self.sides) and not self._is_detour(proof):
                return _followed(proof, self.goal, translator.letters)
        with effort(PROOF_EFFORT), suppress(NoForm):
            return self._solved()
        return None

    def _is_promising(self, is_first: bool) -> bool:
        """An equation is not if one side has a letter that no fact speaks of. Nor is any view but the first."""
        assert self.search is not None
        spoken = frozenset().union(*(names(fact.relation.form) for fact in self.search.facts))
        is_open = any(fact.relation.variables for fact in self.search.facts)
        strays = {text for text in names(self.sides[0]) ^ names(self.sides[1]) if "(" in text or not is_open}
        return is_first and (self.goal.sign != "=" or strays <= spoken)

    def _is_detour(self, proof: State) -> bool:
        """Whether it goes back through the head of its chain, where one edit would let it follow by itself."""
        if not (self.search and self.case.source and set(proof.sources) & set(self.case.chain)):
            return False
        own = [gap for gap in gaps(self.search.visited[:1], (), *self.sides) if not gap.strays]
        return bool(own and Mender(self.case, self.translator, self.search, self.goal).closing(own))

    def _solved(self) -> Ruling | None:
        assert self.search is not None
        habits = Search([fact for fact in self.search.facts if isinstance(fact.source, str)])
        for solution in solutions(self.case, self.translator) if self.case.may_guess else ():
            if solution.value and habits.proof(Relation(solution.put_in(solution.value), "="), BUDGET):
                return Ruling(True, solution.facts, (SOLVING,))
        return None

    def evidence(self) -> Ruling:
        case, search, ruling = self.case, self.search, Ruling()
        if not (search and search.visited and case.source and self.is_exact):
            return ruling
        if case.goal.sign == "≈" and all(fact.source != TAYLOR for fact in search.facts):
            return ruling
        visited, mender = search.visited, Mender(case, self.translator, search, self.goal)
        with effort(EDIT_EFFORT):
            found = [
                g for g in gaps(visited, case.accusers, *self.sides) if not _may_be_settled_in_words(case.goal, g.rest)
            ]
            if self.is_vague or case.goal.sign == "≈":
                # What an unknown part may hide is no evidence, but one edit beside it is some.
                miss = mender.closing(found) if found else None
                is_sure = miss and (TAYLOR in miss.laws if case.goal.sign == "≈" else miss.kind == "form")
                return Ruling(near_miss=replace(miss, is_vague=True)) if miss and is_sure else ruling
            ruling = Ruling(mismatch=mismatch(found, search) if self.goal.sign == "=" else None)
            miss = mender.closing(found) if found else None
            for solution in solutions(case, self.translator):
                is_close = len(solution.strays) < 2 and set(solution.facts) <= set(case.accusers)
                miss = miss or (mender.solving(solution) if is_close else None)
            if isinstance(self.translator, views.ByEntries) and miss and "transpose" in miss.description:
                return Ruling()  # Authors lay their data out either way.
            ruling = replace(
                ruling, near_miss=miss or (mender.reversal() if self.goal.sign != "=" and self.goal.form else None)
            )
            if ruling.mismatch and case.next_side:
                ruling = replace(ruling, is_out_of_line=mender.follows(Written(case.goal.left, "=", case.next_side)))
        return ruling


def _may_be_settled_in_words(goal: Written, rest: Form) -> bool:
    """Whether what is left turns on the sign of a letter, or on log 2, which is 1 in bits."""
    has_log = any((node.kind, node.text) == ("operator", "log") for side in goal.sides for node in side.walk())
    letters = (part.form for part in rest.atoms if part.op is symbol and part.shape == "number")
    sizes = {part for letter in letters for part in absolute(letter).factors if part.op is not symbol}
    return (has_log and log(constant(2)).lone in rest.atoms) or not sizes.isdisjoint(rest.atoms)


def _is_degenerate(proof: State, left: Form, right: Form) -> bool:
    """Whether the facts make a whole side 0, as ∇f(x) = 0 does, or a term on whose factor the sides disagree."""
    steps = [step for step in proof.steps if step]
    if not (left and right and steps) or any(step.fact.sign != "=" for step in steps):
        return False
    disputed = (monomial(*key) for key, size in left.terms.items() if right.terms.get(key, size) != size)
    return not all(replayed(steps, form) for form in (left, *disputed))


def _followed(proof: State, goal: Relation, letters: Letters) -> Ruling:
    own = letters.case.goal
    kinds = {node.kind for side in own.sides for node in side.walk()}
    is_delicate = (
        goal.sign != "=" or bool(proof.facts) or bool(kinds & {"sqrt", "norm", "big", "integral", "limit", "evaluated"})
    )
    guesses = [f"{key.rstrip('_^')} > 0" for key in own.letters if is_delicate and letters.is_guessed_positive(key)]
    guesses += [f"{key.rstrip('_^')} is symmetric" for key in own.letters if key in letters.guessed_symmetric]
    return Ruling(True, proof.sources, proof.laws, (*guesses, *letters.liberties))


def _facts(case: Case, translator: Translator, goal: Relation) -> Iterator[Fact]:
    slopes = [text.partition("│") for text in names(goal.form) if "│" in text]
    sources: list[tuple[int | str, Written]] = [*enumerate(case.facts), *case.properties]
    sources.sort(key=lambda pair: pair[0] not in case.accusers)
    for source, written in sources:
        with suppress(NoForm):
            relation, (left, right) = translator.relation(written), translator.sides(written)
            if not 0 < len(relation.form.terms) <= LARGEST_FACT or relation.form.value is not None:
                continue
            if left and right and left.shape != right.shape:
                continue  # A matrix that equals a number would commute with everything.
            if written.sign == "=" and _hides_chance(relation.form, goal):
                continue
            if (best := right.lone) and best.op is bound_in and best.args[0] == "argmax" and written.sign == "=":
                for each in (each for each in relations.optimality(left, best) if each.form):
                    yield Fact(replace(each, variables=each.variables | relation.variables), source)
            yield Fact(relation, source, left)
            own = left.lone.args[0] if left.lone and left.lone.op is symbol else None
            order = max((len(places) for places, _, text in slopes if text == own), default=0)
            yield from _slopes(Fact(relation, source, left), min(order, 2))


def _hides_chance(equation: Form, goal: Relation) -> bool:
    """Whether it gives a random letter of the goal by functions that would pass for constants, and leave the mean."""
    averaged = {text for mean in goal.form.atoms if mean.op is expectation for text in names(mean.args[-1])}
    random = [part for part in equation.factors if is_random(part)]
    is_lone = len(random) == 1 and random[0].op is symbol and random[0].args[0] in averaged
    return is_lone and any(part.forms and part not in random for part in equation.factors)


def _slopes(fact: Fact, order: int) -> Iterator[Fact]:
    """The derivatives of a definition."""
    assert fact.first is not None
    for variable in sorted(fact.relation.variables & fact.first.atoms) if order else ():
        with suppress(NoForm):
            first = relations.differentiated(replace(fact.relation, form=fact.first), variable).form
            slope = Fact(relations.differentiated(fact.relation, variable), fact.source, first)
            yield from [slope] if slope.relation.form else []
            yield from _slopes(slope, order - 1)
