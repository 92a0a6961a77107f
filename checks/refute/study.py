"""Questions about a claim besides whether it fails: how tight it is, and how its sides move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language.claim import Claim
from ..language.evidence import Shown
from ..language.printing import shown
from ..language.sorts import REAL
from ..language.substitution import plain
from ..language.terms import Term
from ..witness.cases import Case, cases
from ..witness.check import examine
from ..witness.display import setting
from ..witness.evaluate import Evaluator
from ..witness.numbers import Undecided, Undefined, is_zero
from .arrays import Array, TooCostly, Unsupported, lifted
from .draws import Family, Structure
from .hunt import DEFAULT, QUICK, Hunt, Lead
from .instances import Instances
from .margins import sides
from .moves import complexity, shrunk
from .rounding import exact_instances
from .structures import SMALL, relevant

POINTS = 81
SLIDER_STEPS = 9
_TELLING = [Structure(1, 3, 2, Family.MIXED), Structure(1, 2, 1), Structure(2, 2), Structure(1, 2), Structure(3, 3)]


class _Survey(Hunt):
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

    def exactly(self, lead: Lead) -> Evaluator | None:
        instances = self.evaluate(lead.structure, lead.raw[:, None])
        for instance in exact_instances(instances, 0) if instances and np.isfinite(instances.margin[0]) else ():
            try:
                return examine(self.case, instance)[1]
            except Undecided:
                continue
        return None


@dataclass(frozen=True)
class Tightest:
    ratio: float
    """The largest quotient of the lesser side by the greater that was found, among instances where that is positive."""
    setting: tuple[Shown, ...]
    """Where it was found. Empty if the instance could not be confirmed exactly."""
    attained: bool
    """Whether the two sides are exactly equal there."""


def tightest(claim: Claim, seed: int = 0, instances: int = DEFAULT) -> Tightest | None:
    """For an inequality between numbers. None for any other claim, or if its greater side was never positive."""
    case = cases(claim)[-1]
    if case.goal.op not in ("le", "lt"):
        return None
    survey = _Survey(claim, case, seed, instances)
    survey.explore()
    if not survey.closest:
        return None
    structure = min(survey.closest, key=lambda s: (round(float(survey.closest[s][0].min()), 8), s))
    scores, raw = survey.closest[structure]
    best = float(scores.min())
    lead = Lead(structure, raw[:, scores.argmin()])
    lead = survey.simplest(lead, lambda batch: survey.nearness(batch) <= best + 1e-8, rounds=12)
    if (exact := survey.exactly(lead)) is None:
        return Tightest(-best, (), False)
    left, right = case.goal.args
    return Tightest(-best, setting(claim, case, exact), is_zero(exact.gap(left, right, exact.root)))


def measure(claim: Claim, terms: Sequence[Term], seed: int = 0, instances: int = QUICK) -> np.ndarray:
    """The value of each number-valued term, in rows, at valid instances, in columns. NaN where it has none."""
    hunt = Hunt(claim, cases(claim)[-1], seed, instances)
    structures = list(dict.fromkeys(relevant(structure, hunt.plan) for structure in SMALL))
    columns = [np.empty((len(terms), 0))]
    for structure in structures:
        batch = hunt.evaluate(structure, max(1, instances // len(structures)))
        if batch is not None and (valid := np.isfinite(batch.margin)).any():
            columns.append(np.array([_values(batch, term)[valid] for term in terms]).reshape(len(terms), -1))
    return np.concatenate(columns, axis=1)


def _values(instances: Instances, term: Term) -> Array:
    try:
        with np.errstate(all="ignore"):
            known = set(term.free) <= set(instances.plan.symbols)
            return (instances.batch(plain(term), instances.batch.root) if known else np.nan) + 0 * instances.margin
    except (Unsupported, Undefined, TooCostly):
        return np.full_like(instances.margin, np.nan)


@dataclass(frozen=True)
class Profile:
    """Both sides of a claim along one variable, through a counterexample or else a tight instance."""

    sides: tuple[Shown, Shown]
    relation: str
    """One of le, lt, ge, gt and eq, as the author wrote it."""
    along: Shown
    xs: tuple[float, ...]
    at: float
    """Where the instance itself lies."""
    slider: Shown | None
    slider_values: tuple[float, ...]
    opening: int
    """The slider's position at the instance."""
    left: tuple[tuple[float | None, ...], ...]
    """For each position of the slider, the value at each x. None where the hypotheses fail."""
    right: tuple[tuple[float | None, ...], ...]
    setting: tuple[Shown, ...]
    """The rest of the instance. Whatever the hypotheses tie to a moving variable moves with it."""


def profile(claim: Claim, along: str | None = None, slider: str | None = None, seed: int = 0) -> Profile | None:
    """`along` and `slider` name numbers or vectors, whose first coordinate moves. None if nothing can be plotted."""
    plottable = [case for case in cases(claim) if case.goal.op in ("le", "lt", "eq")]
    plottable = [case for case in plottable if case.goal.args[0].sort.kind in ("real", "integer", "vector")]
    for case in plottable:
        hunt = Hunt(claim, case, seed, QUICK + 1)
        hunt.explore(drawing=False)
        if hunt.found is not None:
            return _through(_Survey(claim, case, seed, QUICK), hunt.simplest_found()[0], along, slider)
    fallback = None
    for case in plottable[-1:]:
        survey = _Survey(claim, case, seed, QUICK)
        for lead in _tight_leads(survey):
            found = _through(survey, lead, along, slider)
            if found and _is_telling(found):
                return found
            fallback = fallback or found
    return fallback


def _is_telling(found: Profile) -> bool:
    left, right = (np.array(side[found.opening], dtype=float) for side in (found.left, found.right))
    apart = found.relation == "eq" or np.nanmax(np.abs(left - right)) > 1e-6
    return bool(apart and np.nanmax(left) - np.nanmin(left) + np.nanmax(right) - np.nanmin(right) > 1e-6)


def _tight_leads(survey: _Survey) -> Iterator[Lead]:
    for structure in dict.fromkeys(relevant(structure, survey.plan) for structure in _TELLING):
        instances = survey.evaluate(structure, 512)
        if instances is None or not (rows := np.flatnonzero(np.isfinite(instances.margin))).size:
            continue
        raw = instances.draws.raw(rows)
        left, right = (_values(instances, _plotted(side))[rows] for side in survey.case.goal.args)
        size = np.abs(left) + np.abs(right)
        # Zeros make a function degenerate and a side vanish, so plain numbers other than 0 are preferred.
        cost = complexity(raw).mean(0) + 3 * (raw == 0).mean(0) if raw.size else 0
        score = np.where(size > 1e-2, np.abs(right - left) / (size + 1e-9), 9) + 0.1 * cost
        yield from (Lead(structure, raw[:, k]) for k in np.argsort(score, kind="stable")[:2])


def _plotted(term: Term) -> Term:
    return term[1] if term.sort.kind == "vector" else term


def _movable(survey: _Survey) -> list[Term]:
    """Points come before parameters, since moving them changes nothing else."""
    plan = survey.plan
    free = [s for s in plan.symbols if s.sort.kind in ("real", "vector") and not plan.is_defined(s)]
    ranked = sorted(free, key=lambda s: (plan.is_needed(s), s not in plan.case.goal.free, bool(plan.demands[s]), s.sort == REAL))
    return ranked + [symbol for symbol in plan.symbols if symbol in plan.counts and not plan.is_defined(symbol)]


def _through(survey: _Survey, lead: Lead, along: str | None, slider: str | None) -> Profile | None:
    case, movable = survey.case, _movable(survey)
    x = next((s for s in movable if along in (None, s.data)), None)
    knob = next((s for s in movable if s is not x and slider in (None, s.data) and s not in survey.plan.counts), None)
    base, exact = survey.evaluate(lead.structure, lead.raw[:, None]), survey.exactly(lead)
    if x is None or base is None or exact is None:
        return None
    at, middle = (0.0 if s is None else float(np.ravel(base.values[s])[0]) for s in (x, knob))
    steps = np.arange(SLIDER_STEPS) - SLIDER_STEPS // 2
    knobs = np.zeros(1) if knob is None else middle * 2 ** (steps / 3) if knob.sort == REAL and middle > 0 else middle + steps / 2

    def curves(xs: Array, positions: Array) -> Array:
        return _curves(survey, lead, x, xs, knob, positions)

    if x in survey.plan.counts:
        xs = np.unique(np.linspace(0, max(12, 1.5 * at), 13).round().tolist() + [at])
    else:
        wide = at + max(2.0, 2 * abs(at)) * np.linspace(-1, 1, 4 * POINTS - 3)
        inside = wide[np.isfinite(curves(wide, np.array([middle]))[0, 0])]
        xs = np.unique(np.append(np.linspace(inside.min(), inside.max(), POINTS), at).round(12)) if inside.size else wide[:0]
    if len(xs) < 2:
        return None
    values, opening = curves(xs, knobs), len(knobs) // 2
    if np.isfinite(values[0, opening]).sum() < 2:
        return None
    values = values[::-1] if case.written.op in ("ge", "gt") else values
    left, right = (tuple(tuple(v if np.isfinite(v) else None for v in row) for row in side.tolist()) for side in values)
    written = case.written if case.written.op in ("le", "lt", "ge", "gt", "eq") else case.goal
    flat = all(size == 1 for size in base.batch.sizes.values())
    label = (lambda term: shown(term if flat else _plotted(term)))  # noqa: E731
    return Profile(
        (label(written.args[0]), label(written.args[1])),
        written.op,
        label(x),
        tuple(xs.tolist()),
        at,
        None if knob is None else label(knob),
        () if knob is None else tuple(knobs.tolist()),
        opening,
        left,
        right,
        setting(survey.claim, case, exact, without=[s for s in (x, knob) if s is not None and (flat or s.sort.is_scalar)]),
    )


def _curves(survey: _Survey, lead: Lead, x: Term, xs: Array, knob: Term | None, knobs: Array) -> Array:
    """The two sides, by position of the slider and by x."""

    def setter(symbol: Term, values: Array) -> Callable[[Any], Any]:
        if symbol.sort.kind != "vector":
            return lambda _: values
        return lambda old: np.where(np.arange(old.shape[-1]) == 0, lifted(values), old)

    def evaluated(points: Array, count: int) -> Array:
        changes = {x: setter(x, points)} | ({} if knob is None else {knob: setter(knob, np.repeat(knobs, count))})
        instances = survey.evaluate(lead.structure, np.tile(lead.raw[:, None], len(knobs) * count), changes=changes)
        if instances is None:
            return np.full((2, len(knobs), count), np.nan)
        return np.reshape([_values(instances, _plotted(side)) for side in survey.case.goal.args], (2, len(knobs), count))

    if x in survey.plan.counts:
        return np.concatenate([evaluated(int(k), 1) for k in xs], axis=2)
    return evaluated(np.tile(xs, len(knobs)), len(xs))
