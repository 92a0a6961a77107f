"""One batch of instances of a claim, built to meet its hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..language.sorts import INTEGER, REAL, Sort
from ..language.terms import Term
from ..witness.numbers import Undefined
from ..witness.rules import is_discrete, limits, offset
from ..witness.scopes import Scope
from ..witness.symmetry import Sample
from ..witness.values import Law
from . import adjust, functions
from .arrays import Array, TooCostly, Unsupported, least_eigenvalue, lifted, reflection, stacked
from .batch import Batch
from .constraints import constraints_in, impose
from .draws import Draws, Family
from .explicit_forms import as_spline
from .extrema import extremum
from .functions import Requirements
from .margins import SLACK, bindings
from .plan import Demand, Plan, head
from .solving import Condition
from .splines import Region, Spline
from .tables import Lookup, Stack, Table, coordinates, reshaped

Changes = Mapping[Term, Callable[[Any], Any]]
"""For some symbols, what to make of the value that was built."""
Bound = tuple[Demand, Scope, frozenset[Term]]
"""A demand, with the variables that the path so far has bound."""


class _Circular(Exception):
    """A value is needed in order to build itself."""


class Instances:
    """Symbols are built when first needed. `margin` is NaN for an instance that is not valid."""

    def __init__(self, plan: Plan, draws: Draws, allowance: float, changes: Changes | None = None) -> None:
        self.plan, self.draws, self._changes = plan, draws, changes or {}
        self.batch = Batch(self._sizes(), draws.rows, self._symbol, allowance)
        self.batch.horizon = min(draws.structure.terms, 12) + 2
        self.batch.sample_length = self._sample_length
        self.values: dict[Term, Any] = {}
        self._building: set[tuple[Term, tuple[int, ...]]] = set()
        self._elements = 0
        self.margin: Array = np.full(draws.rows, np.nan)
        self.met = False
        """Whether any instance meets the hypotheses."""

    def evaluate(self) -> None:
        batch, plan = self.batch, self.plan
        with np.errstate(all="ignore"):
            try:
                batch.meaningful = plan.meaningful
                goal = batch(plan.case.goal, batch.root)
            except Undefined:
                goal = np.nan
            except (_Circular, RecursionError) as error:
                raise Unsupported("a symbol that is defined in terms of itself") from error
            batch.meaningful = {}
            try:
                valid = batch.valid
                for hypothesis in plan.checked:
                    valid = valid & (batch(hypothesis, batch.root) > 0)
                for symbol in plan.symbols:
                    valid = valid & self._exists(batch(symbol, batch.root), symbol.sort)
            except Undefined:
                return
            except (_Circular, RecursionError) as error:
                raise Unsupported("a symbol that is defined in terms of itself") from error
            self.met = bool(np.any(valid))
            self.margin = np.where(np.broadcast_to(valid, self.margin.shape), goal, np.nan)

    def _exists(self, value: Any, sort: Sort) -> Array:
        """False where construction failed, which the goal may not show."""
        if isinstance(value, Table | Lookup):
            if not value.entries and isinstance(value, Table):
                value(1)
            return self._exists(next(reversed(value.entries.values()), 0.0), sort.parts[1])
        if isinstance(value, Spline):
            bend = 0 if value.quadratic is None else value.quadratic[..., 0, 0]
            return np.isfinite(value.constant + value.linear[..., 0] + bend + sum(h.weight for h in value.hinges))
        return np.isfinite(coordinates(value, sort)[..., 0]) if isinstance(value, np.ndarray) else True

    def sides(self) -> tuple[Array, Array] | None:
        """The smaller and the larger side of an inequality, or the two of an equation between numbers."""
        goal = self.plan.case.goal
        if goal.op not in ("le", "lt", "eq") or not goal.args[0].sort.is_scalar or np.isnan(self.margin).all():
            return None
        left, right = (self.batch(side, self.batch.root) + 0 * self.margin for side in goal.args)
        return left, right

    def _sizes(self) -> dict[str, int]:
        structure, names = self.draws.structure, list(self.plan.dimensions)
        sizes: dict[str, int] = {}
        # One dimension is the structure's, and the others may be lower.
        for name in names[:: -1 if structure.variant % 2 else 1]:
            lower = self.plan.dimensions[name].lower
            least = max((int(end.data) + strict for end, strict in lower if end.op == "number"), default=1)
            sizes[name] = max(least, structure.dimension - self.draws.choice(structure.dimension) * bool(sizes))
        return sizes | dict.fromkeys(self.plan.spaces, structure.outcomes)

    def _symbol(self, symbol: Term) -> Any:
        demands = [(demand, self.batch.root, frozenset[Term]()) for demand in self.plan.demands[symbol]]
        value = self._make(symbol, (), symbol.sort, demands)
        self.values[symbol] = self._changes[symbol](value) if symbol in self._changes else value
        return self.values[symbol]

    def _make(self, symbol: Term, path: tuple[int, ...], sort: Sort, demands: list[Bound]) -> Any:
        if (symbol, path) in self._building:
            raise _Circular
        self._building.add((symbol, path))
        self.batch.spend(3 + 8 * len(demands))
        try:
            return self._build(symbol, path, sort, demands)
        except _Circular:
            # Conditions that are checked afterwards can be left to chance.
            essential = [bound for bound in demands if bound[0].hypothesis not in self.plan.checked]
            if len(essential) == len(demands):
                raise
            return self._build(symbol, path, sort, essential)
        finally:
            self._building.discard((symbol, path))

    def _build(self, symbol: Term, path: tuple[int, ...], sort: Sort, demands: list[Bound]) -> Any:
        here = [bound for bound in demands if len(bound[0].path) == len(path)]
        # A long recurrence of inequalities is at its worst when none has slack, which chance would never give.
        exact = ("eq", "le") if self.draws.structure.terms > 8 else ("eq",)
        for demand, scope, _ in here:
            if demand.rule is not None and demand.rule.relation.op in exact:
                return self.batch(demand.rule.value, scope)  # type: ignore[arg-type]
            if demand.relation.data in ("Minimizer", "Subgradient") and demand.relation.args[0] is demand.stand_in:
                return self._optimal(demand, scope)
        if sort.kind == "function":
            return self._function(symbol, path, sort, demands)
        if sort.kind == "set":
            return self._set(symbol, sort, here)
        if sort.kind == "distribution":
            law = self._law(symbol, path, sort.parts[0])
            return adjust.collectively(self.draws, law, sort.parts[0], self._conditions(here), False)
        if sort.kind == "truth":
            raise Unsupported("a letter that stands for a statement")
        conditions = self._conditions(here)
        if sort.kind == "element" or (sort == INTEGER and symbol in self.plan.counts and not path):
            return self._discrete(sort, path, conditions)
        if not sort.is_scalar:
            return adjust.array(self.draws, conditions, sort, self.batch.shape(sort))
        inside = adjust.member(self.draws, conditions, sort)
        return adjust.scalar(self.draws, conditions, sort) if inside is None else inside

    def _conditions(self, demands: list[Bound]) -> list[Condition]:
        found = []
        for demand, scope, bound in demands:
            left = tuple(variable for variable in demand.variables if variable not in bound)
            for inner in bindings(self.batch, left, demand.guards, scope):
                if self._applies(demand.guards, inner) and not self._looks_ahead(demand, left, inner):
                    found.append(Condition(self.batch, demand.stand_in, demand.relation, inner))
        return found

    def _looks_ahead(self, demand: Demand, others: tuple[Term, ...], scope: Scope) -> bool:
        """In a condition on a pair of entries, the later one answers to the earlier."""
        if not demand.path or not is_discrete(demand.path[0]) or not demand.is_pairwise:
            return False
        position = self.batch(demand.path[0], scope)
        return any(self.batch(other, scope) >= position for other in others if other.sort == demand.path[0].sort)

    def _applies(self, guards: tuple[Term, ...], scope: Scope) -> bool:
        plain = (guard for guard in guards if all(symbol.sort == INTEGER for symbol in guard.free))
        return all(np.any(self.batch(guard, scope) > 0) for guard in plain)

    def _optimal(self, demand: Demand, scope: Scope) -> Array:
        relation = demand.relation
        target, f, *point, domain = relation.args
        if demand.is_stationarity and isinstance(level := self.batch(f, scope), Spline) and level.lowest is not None:
            return reshaped(level.lowest, self.batch.shape(target.sort))
        if relation.data == "Minimizer":
            near = self.draws.number(*self.batch.shape(target.sort) or (1,)) if target.sort.is_linear else 0
            return extremum(self.batch, f, domain, scope, near)[0]
        spline, x = as_spline(self.batch, self.batch(f, scope)), coordinates(self.batch(point[0], scope), target.sort)
        if f.op == "lambda" or head(f)[0] not in self.plan.convex_functions:
            self.batch.valid = self.batch.valid & _is_convex(spline)
        self.batch.spend(3 + 5 * len(spline.hinges))
        return reshaped(spline.gradient(x, 1 - self.draws.fraction()), self.batch.shape(target.sort))

    def _discrete(self, sort: Sort, path: tuple[int, ...], conditions: list[Condition]) -> int:
        if sort.kind == "element":
            low, high = 1, self.batch.sizes[sort.parts[0]]
            # A sample ends with element 1, and a lone example is the last element, so that they differ.
            self._elements += not path
            plainest = self.draws.structure.terms - path[-1] if path else -self._elements
            start = 1 + self.draws.choice(high, plainest)
        else:
            ends = [self.batch.ends(limits(c.stand_in, [c.relation]), c.scope) for c in conditions]
            low = max((end for end, _ in ends if end is not None), default=1)
            last = min((end for _, end in ends if end is not None), default=None)
            count = self.draws.structure.terms
            if last is None or not any(
                c.relation.free[1:] or "dimension" in (a.op for a in c.relation.args) for c in conditions
            ):
                start = low + count - 1 - (self.draws.choice(count) if self.draws.choice(3) == 2 else 0)
                high = start + 8 if last is None else last
            else:
                high = last
                start = (high, low, low + self.draws.choice(max(1, high - low + 1)))[self.draws.choice(3)]
        options = [
            *range(min(start, high), min(high, start + 8) + 1),
            *range(min(start, high) - 1, max(low, start - 8) - 1, -1),
        ]
        return next((k for k in options if all(np.any(c.holds(k)) for c in conditions)), start)

    def _law(self, symbol: Term, path: tuple[int, ...], outcome: Sort) -> Law:
        count = self.draws.structure.outcomes
        if outcome.kind == "element":
            outcomes = tuple(range(1, count + 1))
        else:
            outcomes = tuple(self._make(symbol, (*path, -k), outcome, []) for k in range(1, count + 1))
        if self.draws.structure.family == Family.MIRRORED:
            return Law(outcomes, (1 / count,) * count)
        weights = self.draws.positive(count)
        return Law(outcomes, tuple((weights / lifted(weights.sum(-1))).T))

    def _set(self, symbol: Term, sort: Sort, demands: list[Bound]) -> Region:
        member, bounds = sort.parts[0], {}
        anchor = None
        for demand, scope, _ in demands:
            for constraint in constraints_in(demand.hypothesis):
                bounds[constraint.kind] = self.batch(constraint.bound, scope)
            match demand.relation:
                case Term("member", (point, whole)) if whole is demand.stand_in and whole not in point.free:
                    anchor = anchor if demand.variables else coordinates(self.batch(point, scope), member)
        if member.kind in ("element", "integer"):
            size = self.batch.sizes[member.parts[0]] if member.parts else 3
            return Region(points=[np.array([k + 1.0]) for k in range(size - self.draws.choice(size))])
        if member.kind not in ("real", "vector"):
            raise Unsupported(f"a set whose members are each {member}")
        size = (self.batch.shape(member) or (1,))[0]
        anchor = self.draws.number(size) if anchor is None else anchor
        if "Finite" in bounds:
            return Region(points=[anchor, anchor + self.draws.number(size)], anchor=anchor)
        convex = symbol in self.plan.convex_sets
        if self.draws.structure.family == Family.MIRRORED and not bounds.keys() & {"Diameter", "radius"}:
            return Region(anchor=anchor)
        found = functions.region(self.draws, size, bounds.get("Diameter"), bounds.get("radius"), anchor, convex)
        found.is_open = "Closed" not in bounds and self.plan.case.goal.op == "exists" and size == 1
        return found

    def _function(self, symbol: Term, path: tuple[int, ...], sort: Sort, demands: list[Bound]) -> Any:
        argument, result = sort.parts
        deeper = [bound for bound in demands if len(bound[0].path) > len(path)]
        here = [bound for bound in demands if len(bound[0].path) == len(path)]
        if argument.kind in ("integer", "element"):
            table = self._table(symbol, path, sort, deeper)
            return adjust.collectively(self.draws, table, result, self._conditions(here), bool(deeper))
        if argument.is_linear and result.kind in ("real", "vector", "matrix"):
            return self._spline(symbol, sort, here)
        part = argument.parts[1] if argument.kind == "function" and argument.parts[0] == INTEGER else argument
        if not part.is_linear and part.kind != "element":
            raise Unsupported(f"a function of {argument}")
        length = None if part is argument else min(4, self._sample_length())
        elements = self.batch.sizes[part.parts[0]] if part.kind == "element" else None

        def value(kind: tuple[int, ...]) -> Any:
            sample = Sample(tuple(range(1, elements + 1)), [k - 1 for k in kind]) if elements else None
            if sample and deeper and len(kind) < self._sample_length():
                raise TooCostly
            steps = [(demand, scope, bound, demand.path[len(path)]) for demand, scope, bound in deeper]
            known = [(d, Scope(v, sample, s), b | {v}) for d, s, b, v in steps if sample or v not in d.relation.free]
            return self._make(symbol, (*path, *kind), result, known)

        return Lookup(value, sort, self.draws.number(), length, elements)

    def _table(self, symbol: Term, path: tuple[int, ...], sort: Sort, demands: list[Bound]) -> Table:
        family, (argument, result) = self.draws.structure.family, sort.parts
        recurs = any(demand.rule and demand.rule.is_recurrence for demand, *_ in demands)
        alike = not any(d.rule or not set(d.path[len(path)].free).isdisjoint(d.relation.free) for d, *_ in demands)
        models: dict[tuple[Term, ...], Any] = {}

        def entry(k: int) -> Any:
            # Earlier entries come first, a few at a time, which keeps the recursion shallow.
            for earlier in range(k % 4 + 4, k, 4) if recurs else ():
                table(earlier)
            own = self._at(demands, len(path), k)
            key = tuple(demand.hypothesis for demand, *_ in own)
            if alike and key in models and family == Family.TIED and argument == INTEGER:
                return models[key]
            if alike and family == Family.MIRRORED and isinstance(twin := models.pop(key, None), Spline):
                return twin.after(-np.eye(size := twin.linear.shape[-1]), np.zeros(size))
            models[key] = self._make(symbol, (*path, k), result, own)
            return models[key]

        table = Table(entry, sort)
        return table

    def _sample_length(self) -> int:
        sizes = self.plan.sample_sizes or [symbol for symbol in self.plan.symbols if symbol in self.plan.counts]
        lengths = [self.batch.whole(size, self.batch.root) for size in sizes]
        return max(1, (min if self.plan.sample_sizes else max)(lengths, default=2))

    def _at(self, demands: list[Bound], depth: int, k: int) -> list[Bound]:
        """The demands that bear on entry k."""
        found = []
        for demand, scope, bound in demands:
            position = demand.path[depth]
            moving = [v for v in demand.variables if v in position.free and v not in bound]
            if moving:
                index = k - (offset(position, moving[0]) or 0)
                scope, bound = Scope(moving[0], index, scope), bound | {moving[0]}
                left = set(demand.variables) - bound
                if demand.rule is not None:
                    applies = self.batch.covers(demand.rule.span, index)
                else:
                    applies = self._applies(tuple(g for g in demand.guards if left.isdisjoint(g.free)), scope)
            else:
                applies = self.batch.whole(position, scope) == k
            if applies:
                found.append((demand, scope, bound))
        return found

    def _spline(self, symbol: Term, sort: Sort, demands: list[Bound]) -> Spline | Stack:
        batch, (argument, result) = self.batch, sort.parts
        wanted = Requirements(
            derivatives=self.plan.derivatives.get(symbol, -1), levels=symbol in self.plan.level_functions
        )
        for demand, scope, bound in demands:
            left = tuple(v for v in demand.variables if v not in bound and is_discrete(v))
            for inner in bindings(batch, left, (), scope) if left else [scope]:
                for constraint in constraints_in(demand.hypothesis):
                    impose(wanted, constraint, batch, inner)
        wanted.values = [(coordinates(point, argument), value) for point, value in wanted.values]
        for objective, domain in self.plan.objectives:
            alone = head(objective)[0] is symbol and domain.op == "universe"
            wanted.has_minimum |= alone
            wanted.in_objective |= symbol in objective.free and not alone
        size = int(np.prod(batch.shape(argument)))
        batch.spend(size * (25 + 25 * self.draws.structure.knots))
        if result == REAL:
            return functions.function(self.draws, wanted, size)
        shape = batch.shape(result)
        count = int(np.prod(shape))
        if count == 1:
            return Stack([functions.function(self.draws, wanted, size)], shape)
        if count > 36:
            raise Unsupported("a function with so many outputs")
        matrix = self.draws.number(count, size)
        if wanted.steepest is not None:
            turns = [reflection(self.draws.number(max(count, size))) for _ in range(2)]
            matrix = (turns[0] * self.draws.share(max(count, size))[:, None]) @ turns[1] * lifted(wanted.steepest, 2)
        return Stack([Spline(None, matrix[:, k, :size], self.draws.number()) for k in range(count)], shape)


def _is_convex(f: Spline) -> Array:
    """A sufficient test."""
    fine = True if f.quadratic is None else least_eigenvalue(f.quadratic) >= -SLACK
    return stacked([fine, *((hinge.weight >= 0) & (hinge.degree > 0) for hinge in f.hinges)]).all(0)
