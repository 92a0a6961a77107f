"""From one instance of a batch to exact values. Those that follow a rule are only proposals, and are rebuilt."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq

from ..language.sorts import Sort
from ..witness import Instance, values
from .arrays import Array
from .instances import Instances
from .splines import Region, Spline
from .tables import Lookup, Stack, Table, rank


def rational(x: float) -> mpq:
    """The simplest rational that rounding error could have turned into x."""
    if not np.isfinite(x) or abs(x) < 1e-13:
        return mpq(0)
    return mpq(gmpy2.f2q(float(x), 2e-13 * max(abs(x), 0.1)))


class _Rounder:
    def __init__(self, instances: Instances, row: int, settle: bool) -> None:
        self.batch, self.row, self.settle = instances.batch, row, settle

    def number(self, x: Array, own: int = 0) -> Any:
        x = np.asarray(x, dtype=float)
        x = x[self.row if len(x) > 1 else 0] if x.ndim > own else x
        return np.array([rational(entry) for entry in x.flat], dtype=object).reshape(x.shape) if own else rational(x)

    def value(self, value: Any, sort: Sort) -> Any:
        match value:
            case Spline():
                size = value.linear.shape[-1]
                quadratic = self.number(np.zeros((size, size)) if value.quadratic is None else value.quadratic, 2)
                hinges = [
                    values.Hinge(self.number(a, 1), self.number(t), k, self.number(w)) for a, t, k, w in value.hinges
                ]
                kept = tuple(hinge for hinge in hinges if hinge.weight)
                return values.Spline(quadratic, self.number(value.linear, 1), self.number(value.constant), kept)
            case Stack():
                return values.Stack(tuple(self.value(entry, sort) for entry in value.entries), value.shape)
            case Table():
                entries = {k: self.value(entry, sort.parts[1]) for k, entry in sorted(value.entries.items())}
                if self.settle and sort.parts[0].kind == "integer" and sort.parts[1].is_linear:
                    entries[max(entries) + 1] = entries[max(entries)] * 0
                return values.Table(entries)
            case Lookup():
                kinds = value.entries or {(): value.make((1,) * (value.length or 1))}
                rounded = {kind: self.value(entry, sort.parts[1]) for kind, entry in kinds.items()}
                return values.Lookup(rounded, self.number(value.threshold), value.length, value.elements is not None)
            case values.Law():
                weights = [self.number(weight) for weight in value.weights[1:]]
                outcomes = tuple(self.value(outcome, sort.parts[0]) for outcome in value.outcomes)
                return values.Law(outcomes, (1 - sum(weights, mpq(0)), *weights))
            case Region():
                return self._set(value, sort.parts[0])
        if callable(value):
            size = int(np.prod(self.batch.shape(sort.parts[0])))
            return self.value(Spline(None, np.zeros(size), 0.0), sort)
        found = self.number(value, rank(sort))
        return max(found, mpq(1)) if sort.kind == "element" else found

    def _set(self, region: Region, member: Sort) -> Any:
        if region.points is not None:
            points = [self.number(point, 1) for point in region.points]
            return values.Points(tuple(point if member.kind == "vector" else point[0] for point in points))
        walls = tuple((self.number(normal, 1), self.number(limit)) for normal, limit in region.walls)
        ball = region.ball and (self.number(region.ball[0], 1), self.number(region.ball[1]))
        return values.Region(walls, ball, region.is_open)


def exact_instances(instances: Instances, row: int) -> Iterator[Instance]:
    """The instance; and then, if a sequence obeys an inequality for ever, the one where it comes to rest at 0."""
    plan = instances.plan
    equations = tuple(rule for rule in plan.rules if rule.relation.op != "le")
    for rules in dict.fromkeys([plan.rules, equations]):
        rounder = _Rounder(instances, row, settle=rules is not plan.rules)
        found = {symbol: rounder.value(instances.values[symbol], symbol.sort) for symbol in plan.symbols}
        yield Instance(instances.batch.sizes, found, rules)
