"""The search for a counterexample. Floating point only gives leads; the witness check has the last word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..language.build import FALSE
from ..language.claim import Claim
from ..language.substitution import TooLarge
from ..witness.cases import Case, cases
from ..witness.check import Unmet, Witness, confirm
from ..witness.numbers import Meter, Undecided, Undefined
from ..witness.rules import quantified
from .arrays import Array, TooCostly, Unsupported
from .draws import Draws, Family, Structure, palettes
from .instances import Changes, Instances
from .local_search import complexity, mutated, shrunk
from .plan import plan_for
from .rounding import exact_instances
from .structures import LARGE, SMALL, drive, relevant

DEFAULT = 20_000
QUICK = 2_000
"""Enough to cross-check a proved claim or to screen a repair. It tries only the small structures."""

_WORK_PER_INSTANCE = 2.0
_AMPLE = 400_000
"""The work allowed to one batch that is known to be worth it."""
_CHECKS = 14
"""How many leads may go to the witness check and come to nothing."""
_SAMPLE_SIZES = tuple(2**k - 1 for k in range(4, 10))
"""Odd, so that two equally likely outcomes never tie."""


@dataclass(frozen=True)
class Search:
    instances: int
    """How many met every hypothesis, with the goal defined."""
    witness: Witness | None = None
    reason: str | None = None
    """Why the search says nothing about the claim."""
    unsatisfied: bool = False
    """Whether the reason is that no instance met the hypotheses."""


def search(claim: Claim, seed: int = 0, instances: int = DEFAULT, shrink: bool = True) -> Search:
    """Look for a counterexample, with the effort that about so many instances of a typical claim take."""
    try:
        parts = cases(claim)
    except TooLarge as error:
        return Search(0, reason=str(error))
    results = []
    for case in parts:
        results.append(Searcher(claim, case, seed, instances, shrink).run())
        if results[-1].witness is not None:
            return results[-1]
    # Each part of the goal must have been tried, unless its own condition never arises.
    counted = [result for case, result in zip(parts, results, strict=True) if not _is_auxiliary(case)] or results
    return min([result for result in counted if not result.unsatisfied] or counted, key=lambda result: result.instances)


def _is_auxiliary(case: Case) -> bool:
    """A way to find counterexamples, where another case of the same claim does the testing."""
    return case.goal is FALSE or case.goal.data == "Differentiable"


class Lead(NamedTuple):
    structure: Structure
    raw: Array


class Searcher:
    """The search on one case. Work is counted in operations, so that the seed fixes the outcome."""

    def __init__(self, claim: Claim, case: Case, seed: int, instances: int, shrink: bool = True) -> None:
        self.claim, self.case, self.plan = claim, case, plan_for(case)
        self.seed, self.wanted, self.shrink = seed % 2**63, instances, shrink
        self.rng = np.random.default_rng(self.seed)
        self.palette = palettes(self.plan.constants)
        self.budget = max(instances, QUICK) * _WORK_PER_INSTANCE + 3000
        self.work, self.valid, self.checks = 0.0, 0, _CHECKS
        self.roundings = 2
        """How many leads with long decimals may be simplified in the hope of an exact instance."""
        self.floor = 0.0
        """Violations up to this size have turned out to be rounding error."""
        self.met, self.doubted, self.cleared = False, 0, 0
        self.obstacle: str | None = None
        self.could_evaluate = False
        self.yields: dict[Structure, float] = {}
        self.too_large: list[Structure] = []
        self.closest: dict[Structure, tuple[Array, Array]] = {}
        self.found: tuple[Lead, Witness] | None = None

    def run(self) -> Search:
        self.explore()
        if self.found is not None:
            return Search(max(self.valid, 1), (self.simplest_found() if self.shrink else self.found)[1])
        if self.doubted > max(1, self.cleared):
            return Search(0, reason="it seems to fail in floating point, but no instance could be confirmed exactly")
        if self.valid:
            return Search(self.valid)
        if self.obstacle is not None:
            return Search(0, reason=f"the search cannot evaluate {self.obstacle}")
        if self.met and self.plan.asks_for_points:
            return Search(0, reason="the search could neither find what is said to exist nor rule it out")
        if self.met:
            return Search(0, reason="the conclusion was undefined at every instance that met the hypotheses")
        return Search(0, reason="no instance was found that meets all the hypotheses", unsatisfied=True)

    def explore(self, drawing: bool = True) -> None:
        thorough = self.wanted > QUICK
        small = list(dict.fromkeys(relevant(structure, self.plan) for structure in SMALL))
        large = [s for s in dict.fromkeys(relevant(structure, self.plan) for structure in LARGE) if s not in small]
        rows = int(np.clip(self.wanted // (2 * len(small)), 256, 2048 if len(small) > 2 else 8192))
        for structure in small:
            if self._sample(structure, rows) or (self.work > self.budget and self.valid):
                return
        if not thorough and self.valid:
            self._climb(1, 3)
            return
        for structure in large:
            size = structure.terms * structure.dimension
            if self.work < 0.75 * self.budget and self._sample(
                structure, max(32, min(rows // 2, max(4096, self.wanted // 8) // size))
            ):
                return
        if self._climb(4, 7) or self._large_samples() or not (thorough and drawing and self.could_evaluate):
            return
        self._draw()
        self._make_up()

    def _draw(self) -> None:
        """Go on with structures that Hypothesis draws."""
        limit = self.work + self.budget / 4
        rows = int(np.clip(self.wanted // 12, 1024, 8192))
        batches = 1 + self.wanted // 250_000  # a draw by Hypothesis costs half as much as a batch
        outcomes: dict[tuple[Structure, int], tuple[Lead, Witness] | None] = {}

        def fails(structure: Structure, seed: int) -> bool:
            enough = self.valid >= self.wanted and len(outcomes) >= 4 and not any(outcomes.values())
            if (structure, seed) not in outcomes and self.work <= limit and not enough:
                self.rng, self.found = np.random.default_rng([self.seed, seed, *structure]), None
                for _ in range(batches):
                    if self._sample(structure, rows):
                        break
                outcomes[structure, seed] = self.found
            return outcomes.get((structure, seed)) is not None

        drive(self.plan, fails, self.seed, 5 + 3 * max(0, self.wanted - self.valid) // (2 * rows * batches))
        self.found = min(filter(None, outcomes.values()), key=lambda pair: pair[0].structure, default=None)

    def _make_up(self) -> None:
        """Reach the number of instances with the structures that gave the most for their work."""
        cheapest = sorted(self.yields, key=lambda structure: -self.yields[structure])[:4]
        limit = self.work + self.budget * (1 if self.wanted > DEFAULT else 0.1)
        for structure in cheapest * (1 + self.wanted // 4096):
            if self.found is not None or self.valid >= self.wanted or self.work > limit:
                return
            self._sample(structure, 4096)

    def evaluate(
        self,
        structure: Structure,
        source: Array | int,
        allowance: float | None = None,
        changes: Changes | None = None,
        caution: float = 0.0,
    ) -> Instances | None:
        """A batch, of so many fresh instances or from the given raw numbers."""
        rows, numbers = (source, self.rng) if isinstance(source, int) else (source.shape[1], source)
        draws = Draws(structure, rows, numbers, self.palette, caution)
        instances = Instances(self.plan, draws, allowance or max(self.budget / 5, 6000), changes)
        try:
            instances.evaluate()
        except Unsupported as error:
            self.obstacle = self.obstacle or str(error)
            return None
        except (TooCostly, OverflowError):
            self.obstacle = self.obstacle or "it within its limit on work"
            self.too_large.append(structure)
            return None
        finally:
            self.work += instances.batch.work + 30
        return instances

    def _sample(self, structure: Structure, rows: int, allowance: float | None = None) -> bool:
        if allowance is None and any(
            all(a >= b for a, b in zip(structure[:3], s[:3], strict=True)) for s in self.too_large
        ):
            return False
        if structure.dimension > 10 and any(node.sort.kind in ("matrix", "function") for node in self.plan.nodes):
            return False
        instances = self.evaluate(structure, rows, allowance)
        if instances is None:
            return False
        self.met, self.could_evaluate = self.met or instances.met, True
        if self.follow(instances):
            return True
        # A tie under a strict inequality that the witness check did not confirm was underflow.
        if valid := int((instances.margin >= -max(self.floor, 3 * instances.batch.noise)).sum()):
            self.valid += valid
            self.yields.setdefault(structure, valid / rows / (instances.batch.work / instances.batch.step + 1))
        nearness = self.nearness(instances)
        best = np.argpartition(nearness, min(12, rows - 1))[:12]
        if (best := best[np.isfinite(nearness[best])]).size:
            self.closest.setdefault(structure, (nearness[best], instances.draws.raw(best)))
        return False

    def nearness(self, instances: Instances) -> Array:
        """How far each instance is from failing. One that is exactly tight has no slope to follow."""
        with np.errstate(all="ignore"):
            sides = instances.sides()
            gap = instances.margin if sides is None else (sides[1] - sides[0]) / (np.abs(sides[0]) + np.abs(sides[1]))
            return np.where(instances.margin > max(1e-9, self.floor), gap, np.inf)

    def _violations(self, instances: Instances) -> Array:
        noise = instances.batch.noise if instances.batch.noise > 1e-11 else 0.0
        return instances.margin < -max(self.floor, noise)

    def follow(self, instances: Instances, rough: bool = False) -> bool:
        """Take the plainest and the largest violations in a batch to the witness check."""
        rows = np.flatnonzero(self._violations(instances))
        if not rows.size or self.checks <= 0:
            return False
        rows = rows[np.argsort(instances.margin[rows], kind="stable")[:200]]
        raw, structure = instances.draws.raw(rows), instances.draws.structure
        plainest = np.argsort(
            complexity(raw[:60]).sum(0) + 30 * (instances.margin[rows] > instances.margin[rows[0]] / 1e4), kind="stable"
        )
        for k in dict.fromkeys([plainest[0], 0, plainest[len(rows) // 4]]):
            if self.checks <= 0 or not self._violations(instances)[rows[k]]:
                continue
            lead = Lead(structure, raw[:, k])
            witness = self._judge(instances, rows[k])
            if witness is None and rough and self.roundings and self._violations(instances)[rows[k]]:
                self.roundings -= 1
                lead, witness = self._simplified(lead) or (lead, self._confirmed(lead, caution=1e-6))
            if witness is not None:
                self.found = lead, witness
                return True
            self.checks -= 1
        return False

    def _judge(self, instances: Instances, row: int) -> Witness | None:
        violation, doubtful = -instances.margin[row], False
        for instance in exact_instances(instances, row):
            meter = Meter(
                3_000_000 if instances.draws.structure.terms > 100 else 15_000 if self.plan.is_probed else 60_000
            )
            try:
                witness = confirm(self.claim, self.case, instance, meter)
            except Undecided as error:
                excused = self._is_excused(error)
                doubtful = violation > 1e-4 and not excused and not self.plan.asks_for_points
                continue
            finally:
                self.checks -= meter.used // 5_000
            if witness is None:
                self.cleared += 1
                # At the edge of a strict inequality, or a jump, rounding can look like a violation of any size.
                self.floor = max(self.floor, min(30 * violation, 0.05)) if violation > 3e-11 else self.floor
                self.checks -= 2 * (violation <= 3e-11)
            return witness
        # A lone violation in a batch is more likely rounding, such as a gradient of 1e-16 taken for non-zero.
        self.doubted += doubtful and int(np.count_nonzero(self._violations(instances))) > 2
        self.checks -= 2 * (violation <= 3e-11)
        if self.checks <= _CHECKS // 2 and violation <= 3e-11:
            self.floor = max(self.floor, 3e-11)
        return None

    def _is_excused(self, error: Undecided) -> bool:
        """Whether the instance may never have been valid. An equation may fail through rounding, so is no excuse."""
        if self.plan.is_probed or isinstance(error, Undefined):
            return True
        return isinstance(error, Unmet) and error.failing is not None and quantified(error.failing).body.op != "eq"

    def _climb(self, structures: int, generations: int) -> bool:
        if self.case.goal.op == "eq":
            return False
        ranked = sorted(
            self.closest, key=lambda s: (s.terms * s.dimension > 12, round(float(np.median(self.closest[s][0])), 2))
        )
        limit = self.work + 0.4 * self.budget
        for structure in [s for s in ranked if self.closest[s][1].size][:structures]:
            nearness, parents = self.closest[structure]
            for _ in range(generations):
                children = 32
                if (
                    self.work > limit
                    or (instances := self.evaluate(structure, raw := mutated(parents, children, self.rng))) is None
                ):
                    break
                if self.follow(instances, rough=True):
                    return True
                scores = self.nearness(instances).reshape(-1, children)
                parents = raw[:, scores.argmin(1) + children * np.arange(len(scores))]
                nearness = scores.min(1)
                self.closest[structure] = nearness, parents
        return False

    def _large_samples(self) -> bool:
        """An average over samples may fail only from some size on, so follow the nearest misses as the size doubles."""
        plan = self.plan
        if not plan.sample_sizes or not plan.has_functions or not plan.objectives or plan.convex_functions:
            return False
        trial = self.evaluate(Structure(1, _SAMPLE_SIZES[0], 1, Family.MIRRORED), 2048, _AMPLE)
        if trial is None:
            return False
        raw = trial.draws.raw(np.arange(2048))
        promising = raw[:, np.argsort(self.nearness(trial) + 1e-3 * complexity(raw).sum(0), kind="stable")[:24]]
        for count in _SAMPLE_SIZES[1:]:
            instances = self.evaluate(Structure(1, count, 1, Family.MIRRORED), promising, _AMPLE)
            if instances is None or self.follow(instances) or not (self.nearness(instances) < 0.5).any():
                break
        return self.found is not None

    # Shrinking: lower dimension, then fewer terms and a plainer function, then smaller numbers.

    def simplest_found(self) -> tuple[Lead, Witness]:
        assert self.found is not None
        lead, witness = self.found
        if lead.structure.terms > 100 and self.plan.sample_sizes:
            return self.found
        limit = self.work + self.budget
        for field in ("dimension", "terms"):
            too_small = 0 if getattr(lead.structure, field) > 3 else getattr(lead.structure, field) - 1
            while too_small + 1 < (enough := getattr(lead.structure, field)) and self.work < limit:
                middle, self.found, self.checks = (too_small + enough) // 2, None, 3
                self._sample(lead.structure._replace(**{field: middle}), max(64, 2048 // middle))
                too_small = too_small if self.found else middle
                lead, witness = self.found or (lead, witness)
        return self._simplified(lead) or (lead, witness)

    def _simplified(self, lead: Lead) -> tuple[Lead, Witness] | None:
        structure = lead.structure
        if not lead.raw.size:
            return None
        limit = self.work + max(self.budget, 40_000)

        def fails(raw: Array) -> Array:
            instances = self.evaluate(structure, raw, _AMPLE) if self.work < limit else None
            return False if instances is None else self._violations(instances)

        trail = shrunk(lead.raw, fails, self.rng, rounds=14, rows=256)[:0:-1]
        for raw in trail[:2] + trail[2::3]:
            if witness := self._confirmed(Lead(structure, raw)):
                return Lead(structure, raw), witness
        return None

    def _confirmed(self, lead: Lead, caution: float = 0.0) -> Witness | None:
        instances = self.evaluate(lead.structure, lead.raw[:, None], _AMPLE, caution=caution)
        return self._judge(instances, 0) if instances is not None and self._violations(instances)[0] else None
