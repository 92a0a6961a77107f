"""Questions about a claim besides whether it fails: how tight it is, and what values its terms take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..language.claim import Claim
from ..language.evidence import Shown
from ..language.substitution import plain
from ..language.terms import Term
from ..witness.cases import cases
from ..witness.check import examine
from ..witness.display import setting
from ..witness.evaluate import Evaluator
from ..witness.numbers import Meter, Undecided, Undefined, enclosure, is_zero
from .arrays import Array, TooCostly, Unsupported
from .driver import DEFAULT, QUICK, Lead, Searcher
from .instances import Instances
from .local_search import shrunk
from .margins import sides
from .rounding import exact_instances
from .structures import SMALL, relevant


class Survey(Searcher):
    """Looks for the largest ratio of the two sides, and takes no interest in whether it passes 1."""

    def follow(self, instances: Instances, rough: bool = False) -> bool:
        return False

    def nearness(self, instances: Instances) -> Array:
        if (both := instances.sides()) is None:
            return np.full(instances.draws.rows, np.inf)
        with np.errstate(all="ignore"):
            _, scale = sides(instances.batch, self.case.goal, instances.batch.root)
            return np.where(both[1] > 1e-3 * scale, np.round(-both[0] / both[1], 10), np.inf)

    def simplest(self, lead: Lead, acceptable: Callable[[Instances], Array], rounds: int) -> Lead:
        def keeps(raw: Array) -> Array:
            instances = self.evaluate(lead.structure, raw)
            return instances is not None and acceptable(instances)

        return lead._replace(raw=shrunk(lead.raw, keeps, self.rng, rounds, 256)[-1]) if lead.raw.size else lead

    def exactly(self, lead: Lead, caution: float = 0.0) -> Evaluator | None:
        instances = self.evaluate(lead.structure, lead.raw[:, None], caution=caution)
        for instance in exact_instances(instances, 0) if instances and np.isfinite(instances.margin[0]) else ():
            try:
                return examine(self.case, instance, Meter(200_000))[1]
            except Undecided:
                continue
        return None


@dataclass(frozen=True)
class Tightest:
    ratio: float
    """The largest quotient of the lesser side by the greater that was found, among instances where that is positive."""
    setting: tuple[Shown, ...]
    """Where it was found, confirmed exactly."""
    attained: bool
    """Whether the two sides are exactly equal there."""


def tightest(claim: Claim, seed: int = 0, instances: int = DEFAULT) -> Tightest | None:
    """For an inequality between numbers. None for any other claim, or if its greater side was never positive."""
    case = cases(claim)[-1]
    if case.goal.op not in ("le", "lt"):
        return None
    survey = Survey(claim, case, seed, instances)
    survey.explore()
    bests = [(float(scores.min()), Lead(s, raw[:, scores.argmin()])) for s, (scores, raw) in survey.closest.items()]
    # A ratio counts only if exact arithmetic agrees, so noise gives way to the best of another structure.
    for score, lead in sorted(bests, key=lambda pair: (round(pair[0], 8), pair[1].structure))[:6]:
        simple = survey.simplest(lead, lambda batch, best=score: survey.nearness(batch) <= best + 1e-8, rounds=12)  # type: ignore[misc]
        for exact in filter(None, (survey.exactly(simple), survey.exactly(lead, caution=1e-9))):
            left, right = (float(enclosure(exact(side, exact.root)).low) for side in case.goal.args)
            if right > 0 and abs(left / right + score) < 1e-3 * max(1, abs(score)):
                return Tightest(
                    left / right,
                    setting(claim, case, exact),
                    is_zero(exact.gap(case.goal.args[0], case.goal.args[1], exact.root)),
                )
    return None


def measure(claim: Claim, terms: Sequence[Term], seed: int = 0, instances: int = QUICK) -> np.ndarray:
    """The value of each number-valued term, in rows, at valid instances, in columns. NaN where it has none."""
    searcher = Searcher(claim, cases(claim)[-1], seed, instances)
    structures = list(dict.fromkeys(relevant(structure, searcher.plan) for structure in SMALL))
    columns = [np.empty((len(terms), 0))]
    for structure in structures:
        batch = searcher.evaluate(structure, max(1, instances // len(structures)))
        if batch is not None and (valid := np.isfinite(batch.margin)).any():
            columns.append(np.array([values_of(batch, term)[valid] for term in terms]).reshape(len(terms), -1))
    return np.concatenate(columns, axis=1)


def values_of(instances: Instances, term: Term) -> Array:
    try:
        with np.errstate(all="ignore"):
            known = set(term.free) <= set(instances.plan.symbols)
            return (instances.batch(plain(term), instances.batch.root) if known else np.nan) + 0 * instances.margin
    except (Unsupported, Undefined, TooCostly):
        return np.full_like(instances.margin, np.nan)
