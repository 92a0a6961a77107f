"""Both sides of a claim along one variable, for a figure."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..language.build import basis
from ..language.claim import Claim
from ..language.evidence import Shown
from ..language.printing import shown
from ..language.sorts import INTEGER, REAL
from ..language.terms import Term
from ..witness.cases import cases
from ..witness.check import examine
from ..witness.display import setting
from ..witness.evaluate import Evaluator
from ..witness.numbers import Exhausted, Meter, Undecided
from .arrays import Array, lifted
from .draws import Family, Structure
from .driver import QUICK, Lead, Searcher
from .local_search import complexity
from .measurements import Survey, values_of
from .rounding import exact_instances
from .structures import relevant
from .tables import Table

POINTS = 81
STOPS = 9
_TELLING = [Structure(1, 3, 2, Family.MIXED), Structure(1, 2, 1), Structure(2, 2), Structure(1, 2), Structure(3, 3)]
_MOST_DIALS = 3
_MOST_SWEEPS = 7
_MOST_WORK = 40_000
_CLEAR = 0.12
_NOISE = 1e-6


@dataclass(frozen=True)
class Profile:
    """It passes through a counterexample, or else through the tightest instance of a curve worth looking at."""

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
    """The instance. Whatever the hypotheses tie to a moving variable moves with it."""
    fails: bool
    """Whether the claim fails there, in exact arithmetic."""


def profile(
    claim: Claim, along: str | None = None, slider: str | None = None, seed: int = 0, fails: bool | None = None
) -> Profile | None:
    """`along` and `slider` name symbols, whose first entry moves. `fails` is the verdict, where it is known."""
    plottable = [c for c in cases(claim) if c.goal.op in ("le", "lt", "eq") and c.goal.args[0].sort.is_linear]
    for instances in {True: (QUICK, 100_000), None: (QUICK + 1,), False: ()}[fails]:
        for case in plottable:
            searcher = Searcher(claim, case, seed, instances)
            searcher.explore()
            if searcher.found is not None:
                sweeps = _sweeps(Survey(claim, case, seed, QUICK), [searcher.simplest_found()[0]], along)
                return _first_drawn(sweeps, slider, stay=True)
    if fails or not plottable:
        return None
    survey = Survey(claim, plottable[-1], seed, QUICK)
    return _first_drawn(_sweeps(survey, _tight_leads(survey), along), slider, stay=False)


def _first_drawn(sweeps: Iterator[_Sweep], slider: str | None, stay: bool) -> Profile | None:
    dull = []
    for sweep in islice(sweeps, _MOST_SWEEPS):
        if sweep.clarity < _CLEAR:
            dull.append(sweep)
        elif found := sweep.profile(slider, stay):
            return found
    dull.sort(key=lambda sweep: -sweep.clarity)
    return next(filter(None, (sweep.profile(slider, stay) for sweep in dull[:2])), None)


def _tight_leads(survey: Survey) -> Iterator[Lead]:
    for structure in dict.fromkeys(relevant(structure, survey.plan) for structure in _TELLING):
        instances = survey.evaluate(structure, 512)
        if instances is None or not (rows := np.flatnonzero(np.isfinite(instances.margin))).size:
            continue
        raw = instances.draws.raw(rows)
        left, right = (values_of(instances, _entry(side))[rows] for side in survey.case.goal.args)
        size = np.abs(left) + np.abs(right)
        # Zeros make a function degenerate and a side vanish, so plain numbers other than 0 are preferred.
        cost = complexity(raw).mean(0) + 3 * (raw == 0).mean(0) if raw.size else 0
        score = np.where(size > 1e-2, np.abs(right - left) / (size + 1e-9), 9) + 0.1 * cost
        order = np.argsort(score, kind="stable")
        # The tightest is often so for a dull reason, such as α = 1, so an ordinary one comes after it.
        yield from (Lead(structure, raw[:, k]) for k in dict.fromkeys([order[0], order[len(order) // 4]]))


def _entry(term: Term) -> Term:
    """The first number in a sequence, a matrix or a vector."""
    term = term(1) if term.sort.kind == "function" else term
    term = term * basis(1, term.sort.parts[1]) if term.sort.kind == "matrix" else term
    return term[1] if term.sort.kind == "vector" else term


def _dials(survey: Survey) -> list[Term]:
    """Points come before parameters, since moving them changes nothing else. Counts come last."""
    plan = survey.plan
    indices = {given.args[0] for given in plan.case.given if given.op == "le" and given.args[1].sort == INTEGER}

    def turns(symbol: Term) -> bool:
        sort = symbol.sort
        entry = sort.parts[1] if sort.kind == "function" and sort.parts[0] == INTEGER else sort
        counts = symbol in plan.counts and symbol not in indices
        return (counts or (entry.is_linear and entry != INTEGER)) and not plan.is_defined(symbol)

    def rank(s: Term) -> tuple[bool, ...]:
        unseen = s not in plan.case.goal.free
        return unseen, s in plan.counts, plan.is_needed(s), bool(plan.demands[s]), s.sort == REAL

    return sorted(filter(turns, plan.symbols), key=rank)


def _setter(symbol: Term, values: Any) -> Callable[[Any], Any]:
    def changed(old: Any) -> Any:
        if isinstance(old, Table):
            return Table(lambda k: _setter(symbol(1), values)(old(k)) if k == 1 else old(k), old.sort)
        if not (axes := len(symbol.sort.parts)):
            return values
        first = np.arange(np.prod(old.shape[-axes:])).reshape(old.shape[-axes:]) == 0
        return np.where(first, lifted(values, axes), old)

    return changed


def _sweeps(survey: Survey, leads: Iterator[Lead] | list[Lead], along: str | None) -> Iterator[_Sweep]:
    dials = [dial for dial in _dials(survey) if along in (None, dial.data)][:_MOST_DIALS]
    for lead in leads if dials else ():
        for dial in dials:
            if survey.work > _MOST_WORK:
                return
            if sweep := _Sweep.of(survey, lead, dial):
                yield sweep


class _Sweep(NamedTuple):
    survey: Survey
    lead: Lead
    dial: Term
    start: float
    xs: Array
    sides: Array
    """The lesser side and the greater, at each x."""

    @staticmethod
    def of(survey: Survey, lead: Lead, dial: Term) -> _Sweep | None:
        sweep = _Sweep(survey, lead, dial, 0.0, np.empty(0), np.empty(0))
        if not np.isfinite(start := sweep._value(dial)):
            return None
        if dial.sort == INTEGER:
            xs = np.unique([*np.linspace(0, max(12, 1.5 * start), 13).round(), start])
        else:
            wide = start + max(2.0, 2 * abs(start)) * np.linspace(-1, 1, 4 * POINTS - 3)
            if not (inside := wide[np.isfinite(sweep._grid(wide)[0, 0])]).size:
                return None
            # A round step puts round numbers among the points, and those are where equality usually holds.
            steps = (step * 10.0**power for power in range(-4, 9) for step in (1, 2.5, 5))
            step = next((step for step in steps if step * POINTS >= np.ptp(inside)), start)
            xs = np.unique(np.append(np.arange(inside[0] // step, inside[-1] // step + 2) * step, start).round(10))
        sides = sweep._grid(xs)[:, 0]
        valid = np.flatnonzero(np.isfinite(sides).all(0))
        kept = slice(valid[0], valid[-1] + 1) if valid.size > 1 else None
        return kept and sweep._replace(start=start, xs=xs[kept], sides=sides[:, kept])

    @property
    def clarity(self) -> float:
        """The widest gap between the curves as a share of their height, and 0 if neither moves."""
        if (np.nanmax(self.sides, 1) - np.nanmin(self.sides, 1)).max() <= _NOISE:
            return 0
        widest = np.nanmax(np.abs(self.sides[1] - self.sides[0])) / (np.nanmax(self.sides) - np.nanmin(self.sides))
        return 1 if self.survey.case.goal.op == "eq" else float(widest) + _NOISE

    def _value(self, dial: Term) -> float:
        instances = self.survey.evaluate(self.lead.structure, self.lead.raw[:, None])
        return np.nan if instances is None else float(values_of(instances, _entry(dial))[0])

    def _batch(self, moved: Mapping[Term, Array]) -> Array:
        """The two sides, for each of some values of the dials. One batch can hold only one value of a count."""
        rows = len(moved[self.dial])
        sides = np.full((2, rows), np.nan)
        counts = next((values for dial, values in moved.items() if dial.sort == INTEGER), np.zeros(rows))
        for count in np.unique(counts):
            chosen = counts == count
            changes = {d: _setter(d, int(count) if d.sort == INTEGER else v[chosen]) for d, v in moved.items()}
            raw = np.tile(self.lead.raw[:, None], chosen.sum())
            if instances := self.survey.evaluate(self.lead.structure, raw, changes=changes):
                sides[:, chosen] = [values_of(instances, _entry(side)) for side in self.survey.case.goal.args]
        return np.where(np.isfinite(sides).all(0), sides, np.nan)

    def _grid(self, xs: Array, knob: Term | None = None, stops: Array = (0,)) -> Array:
        moved = {self.dial: np.tile(xs, len(stops))} | ({} if knob is None else {knob: np.repeat(stops, len(xs))})
        return self._batch(moved).reshape(2, len(stops), len(xs))

    def _slack(self, sides: Array) -> Array:
        """Negative where the claim fails by more than rounding, and 0 where the sides are level."""
        gap = (sides[1] - sides[0]) / (1 + np.abs(sides).sum(0))
        gap = np.where(np.abs(gap) < _NOISE, 0, gap)
        return -np.abs(gap) if self.survey.case.goal.op == "eq" else gap

    def _slider(self, name: str | None, fails: bool) -> tuple[Term | None, Array, int, Array]:
        """The first other dial that moves the curves: its stops, the one at the instance, and the sides at each."""
        others = [d for d in _dials(self.survey) if d is not self.dial and name in (None, d.data)]
        for knob in [d for d in others if not d.sort == self.dial.sort == INTEGER][:_MOST_DIALS]:
            middle, steps = self._value(knob), np.arange(STOPS) - STOPS // 2
            if knob.sort == INTEGER:
                stops = middle + steps
            else:
                stops = middle * 2 ** (steps / 3) if knob.sort == REAL and middle > 0 else middle + steps / 2
                stops = np.array([stop if stop == middle else float(f"{stop:.3g}") for stop in stops])
            grid = self._grid(self.xs, knob, stops) if np.isfinite(middle) else np.full((2, STOPS, 1), np.nan)
            kept = np.isfinite(grid[0]).sum(1) > 1
            moves = (np.abs(grid - self.sides[:, None]) > _NOISE).any()
            if kept[STOPS // 2] and moves and (fails or not (self._slack(grid) < 0).any()):
                return knob, stops[kept], int(kept[: STOPS // 2].sum()), grid[:, kept]
        return None, np.empty(0), 0, self.sides[:, None]

    def _instance(self, at: float, doubted: bool) -> tuple[bool, tuple[Shown, ...], Mapping[str, int]] | None:
        """Whether the claim fails there, the instance in words, and its sizes. Curves that cross must be confirmed."""
        claim, case, meter = self.survey.claim, self.survey.case, Meter(300_000 if doubted else 20_000)
        changes = {self.dial: _setter(self.dial, int(at) if self.dial.sort == INTEGER else np.array([at]))}
        instances = self.survey.evaluate(self.lead.structure, self.lead.raw[:, None], changes=changes)
        for instance in exact_instances(instances, 0) if instances and np.isfinite(instances.margin[0]) else ():
            with suppress(Undecided, Exhausted):
                holds, exact = examine(case, instance, meter, False) if doubted else (True, Evaluator(instance, meter))
                if holds != doubted:
                    return doubted, setting(claim, case, exact), instance.sizes
        return None

    def profile(self, slider: str | None, stay: bool) -> Profile | None:
        """Unless told to stay at the instance, it opens where the sides come closest."""
        case, distance, slack = self.survey.case, np.abs(self.xs - self.start), self._slack(self.sides)
        at = float(self.xs[distance.argmin() if stay else np.lexsort((distance, slack.round(9)))[0]])
        opened = self._instance(at, doubted=stay or bool((slack < 0).any()))
        if opened is None:
            return None
        fails, described, sizes = opened
        knob, stops, opening, grid = self._slider(slider, fails)
        written = case.written if case.written.op in ("le", "lt", "ge", "gt", "eq") else case.goal
        left, right = (
            tuple(tuple(y if np.isfinite(y) else None for y in row) for row in side.tolist())
            for side in (grid[::-1] if written.op in ("ge", "gt") else grid)
        )

        def label(term: Term) -> Shown:
            term = term(1) if term.sort.kind == "function" else term
            flat = all(sizes.get(size, size) == 1 for size in term.sort.parts)
            return shown(term if flat else _entry(term))

        return Profile(
            (label(written.args[0]), label(written.args[1])),
            written.op,
            label(self.dial),
            tuple(self.xs.tolist()),
            at,
            None if knob is None else label(knob),
            tuple(stops.tolist()),
            opening,
            left,
            right,
            described,
            fails,
        )
