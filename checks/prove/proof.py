"""From a claim to a proof that the kernel has accepted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..kernel import facts as rules
from ..kernel.algebra import Algebra
from ..kernel.facts import Fact, Rejected
from ..kernel.obligations import Proved, accept, presuppositions, side_conditions
from ..language.claim import Claim
from ..language.display import Displayed
from ..language.evidence import Derivation
from ..language.sorts import ShapeError, dimensions, sequence, vector
from ..language.substitution import TooLarge
from ..language.terms import Term, subterms
from . import chaining, definedness, goals, invariants, lemma_requests, lemmas, properties
from .context import FULL, NORMAL, Context, Exhausted, Session
from .lemma import Lemma

BUDGET = 50_000
"""Units of work for one claim. A unit is about one column of a linear program."""

FAILURES = (Exhausted, Rejected, ShapeError, TooLarge, RecursionError)
"""A search may go wrong in these ways. Each can lose a proof, and none can forge one."""


@dataclass(frozen=True)
class Proof(Displayed):
    proved: Proved
    written: tuple[tuple[Term, str], ...] = ()
    """The author's own lines, with the reasons given for them."""

    def derivation(self) -> Derivation:
        from .presentation import tell

        return tell(self.proved, self.written)

    def statements(self) -> tuple[Term, ...]:
        """What each line of the derivation says."""
        from .presentation import told

        return tuple(line.statement for line in told(self.proved, self.written))


def opening(claim: Claim, library: Iterable[Lemma], budget: int = BUDGET, dormant: bool = False) -> Context:
    """The context that holds just a claim's hypotheses."""
    claim = claim.plain()
    names = {
        node.data
        for node in subterms(*claim.given, claim.goal)
        if node.op in ("symbol", "dimension") and (node in claim.symbols or not node.free)
    }
    context = Context(Session(tuple(library), budget, goals.prove, properties.grades, names))
    return context.given(*map(rules.assume, [*claim.given, *presuppositions(claim)]), dormant=dormant)


def closing(context: Context, claim: Claim, fact: Fact, premises: Sequence[Claim] = ()) -> Proof | None:
    """Show that the goal is defined, verify the lemmas that were used, and put it all to the kernel."""
    context.session.budget = max(context.session.budget, BUDGET // 2)
    defined = context.prove(side_conditions(claim.plain().goal), NORMAL)
    if defined is None:
        return None
    return Proof(accept(claim, _repaid(context, fact), _repaid(context, defined), premises))


def _repaid(context: Context, fact: Fact) -> Fact:
    for statement, (lemma, sorts, sizes) in context.session.borrowed.items():
        if statement in fact.hypotheses:
            verified = rules.cite(rules.resort(lemma.verified(), sorts, sizes), lemma.name)
            fact = rules.modus_ponens(rules.discharge(statement, fact), verified)
    return fact


def _nearest(claim: Claim) -> Claim:
    """The claim with only the hypotheses about the functions that the goal turns on, or about its points."""
    claim = claim.plain()
    goal = Algebra().normal(claim.goal) if claim.goal.op in ("le", "lt", "eq") else claim.goal
    wanted = set(goal.free) | {free for free in claim.symbols if free.sort.is_scalar or free.sort.kind == "set"}
    for _ in range(3):
        points = {
            free
            for free in wanted
            if free.sort.kind == "vector" or free.sort == sequence(vector(*dimensions(free.sort)[:1]))
        }
        wanted.update(
            free for hypothesis in claim.given if points.intersection(hypothesis.free) for free in hypothesis.free
        )
    return Claim(tuple(hypothesis for hypothesis in claim.given if wanted.issuperset(hypothesis.free)), claim.goal)


def _without_lemmas(context: Context, goal: Term) -> Fact | None:
    session = context.session
    everything, session.lemmas = session.lemmas, tuple(filter(lemmas.is_targeted, session.lemmas))
    try:
        return context.prove(goal, FULL)
    finally:
        session.lemmas = everything


def _search(context: Context, claim: Claim, premises: Sequence[Claim]) -> Fact | None:
    shared, goal = set(claim.plain().symbols), claim.plain().goal
    context.session.names.update(symbol.data for premise in premises for symbol in premise.symbols)
    if found := context.lookup(goal):
        return found
    earlier = [fact for premise in premises for fact in lemmas.from_premise(context, premise, shared)]
    if found := context.session.within(0.3, lambda: chaining.prove(context, goal, earlier)):
        return found
    if earlier:
        # A line most often follows from the lines before it alone, and that search is far smaller.
        # That no point beats a minimiser is the one thing that notes use there without a word.
        least = [fact for fact in context.properties if fact.statement.data == "Minimizer"]
        alone = context.bare().given(*context.facts.values(), dormant=True).given(*earlier, *least, derived=True)
        if found := context.session.within(0.4, lambda: _without_lemmas(alone, goal)):
            return found
        context = context.given(*earlier, derived=True)
    return context.prove(goal, FULL)


def attempt(claim: Claim, library: Iterable[Lemma], premises: Sequence[Claim], budget: int) -> Proof | None:
    """Notes hand a line every standing assumption, and most lines need few, so those few are tried first."""
    whole, near = opening(claim, library, budget), _nearest(claim)
    goal = claim.plain().goal
    whole = whole.given(*lemma_requests.guessed_inverses(whole, goal), derived=True)
    kept: list[Fact] = []
    with suppress(*FAILURES):
        kept = list(invariants.facts(whole, goal))
    whole = whole.given(*kept, derived=True)
    whole = definedness.settled(whole, [goal], NORMAL, alone=True)
    if len(near.given) < len(claim.plain().given) and not premises and not kept:
        context = opening(near, whole.session.lemmas, budget // 4)
        with suppress(*FAILURES):
            if fact := _search(context, near, ()):
                whole.session.borrowed.update(context.session.borrowed)
                return closing(whole, claim, fact)
        whole.session.budget -= budget // 4 - max(0, context.session.budget)
    fact = _search(whole, claim, premises)
    return None if fact is None else closing(whole, claim, fact, premises)


def prove(
    claim: Claim, lemmas: Iterable[Lemma] = (), premises: Sequence[Claim] = (), budget: int = BUDGET
) -> Proof | None:
    """Search for a proof. The caller vouches that each premise has been proved."""
    try:
        return attempt(claim, lemmas, premises, budget)
    except FAILURES:
        return None
