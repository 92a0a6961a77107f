"""Rules that never end. Their first entries are computed; this shows that all the later ones exist too.

Past a frontier, every table is constant and only these rules apply. A rule can be followed for ever if each entry
rests on earlier ones, and its formula has a value wherever the index and those entries can lie.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from itertools import product
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from ..language.build import Lambda
from ..language.calculus import NotDifferentiated
from ..language.registry import BINDERS
from ..language.sorts import INTEGER, Sort
from ..language.substitution import fresh, plain, substitute
from ..language.terms import Term, number
from . import analysis, logic, matrices, numbers
from .cells import Cell
from .numbers import ZERO, Interval, Number, Undecided, enclosure, integer, is_rational, nonnegative
from .rules import Rule, offset, quantified
from .scopes import Scope, slope
from .values import Lookup, Spline, Stack, Table

if TYPE_CHECKING:
    from .evaluate import Evaluator


class Range(NamedTuple):
    """Where a number can lie. With `nonzero`, it may come close to 0 but is never 0."""

    low: Any = -inf
    high: Any = inf
    nonzero: bool = False

    @staticmethod
    def of(x: Number, nonzero: bool = False) -> Range:
        low, high = (x, x) if is_rational(x) else (enclosure(x).low, enclosure(x).high)
        return Range(low, high, nonzero or low > 0 or high < 0)

    @property
    def values(self) -> Interval:
        return Interval(self.low, self.high, sweep=True)

    @property
    def is_positive(self) -> bool:
        return self.nonzero and self.low >= 0

    def join(self, other: Range) -> Range:
        return Range(min(self.low, other.low), max(self.high, other.high), self.nonzero and other.nonzero)

    def widened(self, other: Range) -> Range:
        """A range that holds both, and can grow only a few more times."""
        stops = (-inf, -1, 0, 1, inf)
        low = self.low if self.low <= other.low else max(stop for stop in stops if stop <= other.low)
        high = self.high if self.high >= other.high else min(stop for stop in stops if stop >= other.high)
        return Range(low, high, self.nonzero and other.nonzero)

    def plus(self, other: Range) -> Range:
        alike = min(self.low, other.low) >= 0 or max(self.high, other.high) <= 0
        return Range.of(self.values + other.values, alike and (self.nonzero or other.nonzero))

    def times(self, other: Range) -> Range:
        return Range.of(self.values * other.values, self.nonzero and other.nonzero)

    def negated(self) -> Range:
        return Range.of(-self.values, self.nonzero)

    def absolute(self) -> Range:
        return Range.of(numbers.absolute(self.values), self.nonzero)

    def maximum(self, other: Range) -> Range:
        positive = self.is_positive or other.is_positive
        return Range(max(self.low, other.low), max(self.high, other.high), positive or self.nonzero and other.nonzero)

    def reciprocal(self) -> Range:
        _require(self.nonzero)
        if self.high <= 0:
            return self.negated().reciprocal().negated()
        return Range.of(numbers.reciprocal(self.values) if self.low >= 0 else ANY.values, True)

    def exp(self) -> Range:
        return Range.of(numbers.exp(self.values), True)

    def log(self) -> Range:
        _require(self.is_positive)
        return Range.of(numbers.log(self.values))

    def power(self, exponent: Range) -> Range:
        k = exponent.low
        if k == exponent.high and is_rational(k) and k.denominator == 1:
            base = self.reciprocal() if k < 0 else self
            return Range.of(numbers.power(base.values, abs(k)), self.nonzero)
        if self.is_positive:
            return exponent.times(self.log()).exp()
        _require(self.low >= 0 and exponent.is_positive)
        return NONNEGATIVE


ANY, NONNEGATIVE = Range(), Range(0)
Ranges: TypeAlias = Mapping[Term, Range]
"""Those of the variables that move. Of a vector or a matrix, nothing is known."""

_ON_NUMBERS: dict[str, Any] = {
    "add": lambda *parts: reduce(Range.plus, parts),
    "neg": Range.negated,
    "mul": Range.times,
    "div": lambda a, b: a.times(b.reciprocal()),
    "pow": Range.power,
    "sqrt": lambda a: a.power(Range.of(mpq(1, 2))),
    "abs": Range.absolute,
    "max": Range.maximum,
    "min": lambda a, b: a.negated().maximum(b.negated()).negated(),
    "exp": Range.exp,
    "log": Range.log,
    "floor": lambda a: Range(0) if a.low >= 0 else ANY,
    "ceil": lambda a: Range(a.low, inf, a.is_positive),
    **dict.fromkeys(("sin", "cos", "sign"), lambda _: Range(-1, 1)),
    **dict.fromkeys(("norm", "norm1", "norm_inf", "spectral_norm"), lambda _: NONNEGATIVE),
}
_LINEAR = ("add", "neg", "mul", "div", "inner", "outer", "transpose", "diag", "trace")
_ALWAYS_DEFINED = (*_LINEAR, "det", "le", "lt", "eq", "and", "or", "not", "implies")
AFFINE, CONVEX, STRONGLY_CONVEX = range(3)


def _require(condition: bool) -> None:
    if not condition:
        raise Undecided


def follow_for_ever(evaluate: Evaluator, rules: list[Rule], frontier: int) -> None:
    """Raises Undecided unless every entry exists. The other rules must define nothing from the frontier on."""
    for rule in rules:
        low, _ = evaluate.ends(rule.span, evaluate.root)
        assert low is not None
        for position in range(low + rule.shift, frontier + 1):
            evaluate(rule.symbol, evaluate.root)(mpq(position))
    _require(_is_well_founded(rules))
    tail = _Tail(evaluate, rules, frontier)
    while any([tail.grows(rule) for rule in rules]):
        pass


def _is_well_founded(rules: list[Rule]) -> bool:
    """Whether every chain of entries, each read by the one before, comes back to a sequence only further back."""
    symbols = [rule.symbol for rule in rules]
    ahead = dict.fromkeys(product(symbols, symbols), -inf)

    def lead(position: Term, leads: dict[Term, float]) -> float:
        """How far past the entry being defined a position can be. A fixed one is computed, so has no part here."""
        if leads.keys().isdisjoint(position.free):
            return -inf
        return next((k + step for index, k in leads.items() if (step := offset(position, index)) is not None), inf)

    def visit(reader: Term, node: Term, leads: dict[Term, float]) -> None:
        if leads.keys().isdisjoint(node.free) and node.op not in ("lambda", "set_of"):
            return
        if node.op == "apply" and node.args[0] in symbols:
            ahead[reader, node.args[0]] = max(ahead[reader, node.args[0]], lead(node.args[1], leads))
        for place, arg in enumerate(node.args):
            if node.op in BINDERS and place == 1:
                reach = lead(node.args[3], leads) if node.op in ("sum", "product") else inf
                visit(reader, arg, leads | {node.args[0]: reach})
            else:
                visit(reader, arg, leads)

    for rule in rules:
        assert rule.variable is not None
        for part in rule.relation.args[1:] if rule.value is None else [rule.value]:
            visit(rule.symbol, part, {rule.variable: -rule.shift})
    for via, start, end in product(symbols, repeat=3):
        if -inf not in (ahead[start, via], ahead[via, end]):
            ahead[start, end] = max(ahead[start, end], ahead[start, via] + ahead[via, end])
    return inf not in ahead.values() and all(ahead[symbol, symbol] < 0 for symbol in symbols)


class _Tail:
    """Each method raises Undecided unless its term is certain to have a value, wherever the variables lie."""

    def __init__(self, evaluate: Evaluator, rules: list[Rule], frontier: int) -> None:
        self.evaluate, self.frontier = evaluate, frontier
        self.later: dict[Term, Range | None] = {rule.symbol: None for rule in rules}
        """Where the entries past the frontier lie. It is widened until the rules cannot lead out of it."""

    def grows(self, rule: Rule) -> bool:
        assert rule.variable is not None
        try:
            found = self._entry(rule, {rule.variable: Range.of(Interval(self.frontier + 1 - rule.shift, inf))})
        except Undecided:
            found = self._entry_by_cells(rule, rule.variable)
        before = self.later[rule.symbol]
        self.later[rule.symbol] = found if before is None else before.widened(found)
        return self.later[rule.symbol] != before

    def _entry(self, rule: Rule, moving: Ranges) -> Range:
        if rule.value is not None:
            return self.range(rule.value, moving)
        _, f, *point, domain = rule.relation.args
        if rule.relation.data == "Minimizer":
            return self._minimiser(f, domain, moving)
        self.range(point[0], moving)
        self._curvature_of(f, moving)  # what is convex on the whole space has a subgradient at each point
        return ANY

    def _entry_by_cells(self, rule: Rule, variable: Term) -> Range:
        """A piecewise polynomial can be computed with unknowns for the index and for the entries that it reads."""

        def exists(cell: Cell) -> bool:
            index = cell.unknown("index")
            if nonnegative(index + rule.shift - self.frontier - 1):
                self.evaluate.canonical(rule, Scope(variable, index, self.evaluate.root))
            return True

        _require(logic.everywhere(self.evaluate, exists, relaxed=True))
        return ANY

    def range(self, term: Term, moving: Ranges) -> Range:
        self.evaluate.meter.spend(1)
        if term in moving:
            return moving[term]
        if _is_fixed(term, moving) or term.op == "apply":
            return self._looked_up(term, moving)
        match term:
            case Term("sum" | "product"):
                return self._series(term, moving)
            case Term("expect", (variable, body, law)) if _is_fixed(law, moving):
                self.evaluate(law, self.evaluate.root)
                mean = self.range(body, {**moving, variable: ANY})
                return mean._replace(nonzero=mean.is_positive)
            case Term("if", (condition, then, otherwise)):
                self.range(condition, moving)
                return self.range(then, moving).join(self.range(otherwise, moving))
            case Term("grad", (f, point)):
                self.range(point, moving)
                self._differentiable(f, moving)
                return ANY
            case Term("project", (onto, point)):
                self.range(point, moving)
                self._closed_and_convex(onto, moving)
                return ANY
            case Term("argmin", (f, domain)):
                return self._minimiser(f, domain, moving)
            case Term("basis", (index,)):
                place = self.range(index, moving)
                _require(place.low >= 1 and place.high <= self.evaluate.shape(term.sort)[0])
                return ANY
            case Term("inverse", (matrix,)):
                self.range(matrix, moving)
                _require(self._eigenvalues(matrix, moving).is_positive)
                return ANY
        _require(term.op in _ON_NUMBERS or term.op in _ALWAYS_DEFINED)
        parts = [self.range(arg, moving) for arg in term.args]
        if term.op in ("mul", "inner") and term.args[0] is term.args[1] and term.sort.is_scalar:
            return parts[0].power(Range.of(2))
        found = _ON_NUMBERS[term.op](*parts) if term.op in _ON_NUMBERS else ANY
        return found if term.sort.is_scalar else ANY

    def _looked_up(self, term: Term, moving: Ranges) -> Range:
        """Of a fixed term, an entry of a sequence, or a value of one of the instance's functions."""
        _require(term.sort.kind not in ("function", "set", "distribution"))
        if _is_fixed(term, moving):
            values = self._values(term, moving)
        elif term.args[0].sort.parts[0] == INTEGER:
            values = self._entries(term, moving)
        else:
            self.range(term.args[1], moving)
            _require(all(isinstance(f, Spline | Stack | Table | Lookup) for f in self._values(term.args[0], moving)))
            return ANY
        later = self.later.get(term.args[0]) if term.op == "apply" and not _is_fixed(term, moving) else None
        return reduce(Range.join, [*map(Range.of, values), *filter(None, [later])]) if term.sort.is_scalar else ANY

    def _entries(self, term: Term, moving: Ranges) -> list[Any]:
        """The entries that a term may pick. Those past the frontier repeat the last, unless they are in `later`."""
        sequence, position = term.args
        place, tables = self.range(position, moving), self._values(sequence, moving)
        if position.sort.kind == "element":
            first, last = 1, self.evaluate.instance.sizes[position.sort.parts[0]]
        else:
            _require(position.sort == INTEGER and place.low > -inf)
            first = min(integer(numbers.floor(mpq(place.low))), self.frontier)
            last = self.frontier if place.high == inf else integer(numbers.floor(mpq(place.high)))
        is_ruled = any(rule.symbol is sequence and rule.target is not sequence for rule in self.evaluate.instance.rules)
        _require(is_ruled or all(isinstance(table, Table) for table in tables))
        self.evaluate.meter.spend(last - first)
        listed = [k for table in tables if isinstance(table, Table) for k in table.entries if k > last]
        return [table(mpq(k)) for table in tables for k in [*range(first, last + 1), *listed]]

    def _values(self, term: Term, moving: Ranges) -> list[Any]:
        """Every value of a term that has only finitely many."""
        if _is_fixed(term, moving):
            return [self.evaluate(term, self.evaluate.root)]
        _require(term.op == "apply" and term.args[0] not in self.later)
        return self._entries(term, moving)

    def _series(self, term: Term, moving: Ranges) -> Range:
        index, body, low, high = term.args
        first, last = self.range(low, moving), self.range(high, moving)
        each = self.range(body, {**moving, index: Range.of(Interval(first.low, max(first.low, last.high)))})
        if not term.sort.is_scalar:
            return ANY
        if term.op == "product":
            return Range(0 if each.low >= 0 else -inf, inf, each.nonzero)
        # One positive term keeps a sum of squares from 0.
        begun = [self.range(plain(substitute(body, {index: low})), moving)] if first.high <= last.low else []
        return reduce(Range.plus, begun, each.times(NONNEGATIVE))

    def _eigenvalues(self, matrix: Term, moving: Ranges) -> Range:
        """Of a positive semidefinite matrix."""
        match matrix:
            case _ if _is_fixed(matrix, moving):
                _require(matrices.is_semidefinite(value := self.evaluate(matrix, self.evaluate.root)))
                return Range(0, inf, matrices.is_definite(value))
            case Term("outer", (u, v)) if u is v:
                return NONNEGATIVE
            case Term("add", parts):
                return reduce(Range.plus, [self._eigenvalues(part, moving) for part in parts])
            case Term("mul", (factor, scaled)) if factor.sort.is_scalar:
                weight = self.range(factor, moving)
                _require(weight.low >= 0)
                return weight.times(self._eigenvalues(scaled, moving))
            case Term("sum", (index, body, low, _)):
                return self._eigenvalues(body, self._within(index, low, moving)).times(NONNEGATIVE)
        raise Undecided

    def _within(self, index: Term, low: Term, moving: Ranges) -> Ranges:
        return {**moving, index: Range.of(Interval(self.range(low, moving).low, inf))}

    def _holds(self, condition: Term, moving: Ranges) -> None:
        match condition:
            case _ if _is_fixed(condition, moving):
                _require(self.evaluate(condition, self.evaluate.root))
            case Term("and", parts):
                for part in parts:
                    self._holds(part, moving)
            case Term("forall", (index, _)) if len((claim := quantified(condition)).variables) == 1:
                starts = [guard.args[0] for guard in claim.guards if guard.op == "le" and guard.args[1] is index]
                self._holds(claim.body, self._within(index, starts[0], moving) if starts else {**moving, index: ANY})
            case Term("is", (f,)) if condition.data == "Differentiable":
                self._differentiable(f, moving)
            case Term("lt", (left, right)):
                _require(self.range(right - left, moving).is_positive)
            case Term("not", (Term("eq", (left, right)),)):
                _require(self.range(right - left, moving).nonzero)
            case _:
                raise Undecided

    def _splines(self, f: Term, moving: Ranges) -> list[Spline]:
        return [analysis.as_spline(self.evaluate, value, f.sort.parts[0]) for value in self._values(f, moving)]

    def _differentiable(self, f: Term, moving: Ranges) -> None:
        if f.op == "lambda":
            with suppress(NotDifferentiated, Undecided):
                inside = {**moving, f.args[0]: ANY}
                self.range(f.args[1], inside)
                return self._holds(slope(*f.args)[1], inside)
        _require(all(spline.has_continuous_derivatives(1) for spline in self._splines(f, moving)))

    def _closed_and_convex(self, domain: Term, moving: Ranges) -> None:
        """And not empty, which all goes with having a nearest point."""
        sort: Sort = domain.sort.parts[0]
        shape = self.evaluate.shape(sort) if sort.is_linear else ()
        for collection in self._values(domain, moving):
            analysis.nearest(self.evaluate, collection, matrices.filled(shape, ZERO) if shape else ZERO, sort)

    def _minimiser(self, f: Term, domain: Term, moving: Ranges) -> Range:
        if f.op == "apply" and _is_fixed(domain, moving):
            # A family of functions has only finitely many members.
            member = fresh("f", f.sort, domain)
            for value in self._values(f, moving):
                analysis.minimum(self.evaluate, member, domain, Scope(member, value, self.evaluate.root)).some_point()
            return ANY
        self._closed_and_convex(domain, moving)
        if f.op == "lambda" and f.args[1].op in ("norm", "abs"):
            f = Lambda(f.args[0], f.args[1] ** 2)  # a distance is least where its square is
        _require(self._curvature_of(f, moving) == STRONGLY_CONVEX)
        return ANY

    def _curvature_of(self, f: Term, moving: Ranges) -> int:
        """Of a function that is convex on the whole space."""
        with suppress(Undecided):
            splines = self._splines(f, moving)
            _require(all(logic.is_convex(self.evaluate, spline) for spline in splines))
            return CONVEX
        _require(f.op == "lambda")
        x = fresh("x", f.sort.parts[0], f, *moving)
        body, inside = plain(f(x)), {**moving, x: ANY}
        self.range(body, inside)
        return self._curvature(body, x, inside)

    def _curvature(self, term: Term, x: Term, moving: Ranges) -> int:
        """In x, by the rules that keep convexity."""
        if term is x or x not in term.free:
            return AFFINE
        varying = [arg for arg in term.args if x in arg.free]
        match term:
            case Term("pow", (Term("norm" | "abs", (base,)) | base, two)) if two is number(2):
                _require(self._curvature(base, x, moving) == AFFINE)
                return STRONGLY_CONVEX if _is_shift(base, x) else CONVEX
            case Term("inner" | "mul", (u, v)) if u is v and term.sort.is_scalar:
                _require(self._curvature(u, x, moving) == AFFINE)
                return STRONGLY_CONVEX if _is_shift(u, x) else CONVEX
            case Term("sum", (index, body, low, _)) if varying == [body] and index is not x:
                return min(self._curvature(body, x, self._within(index, low, moving)), CONVEX)
            case Term("apply", (f, point)) if varying == [point]:
                _require(self._curvature(point, x, moving) == AFFINE and term.sort.is_scalar)
                return min(self._curvature_of(f, moving), CONVEX)
        parts = [self._curvature(arg, x, moving) for arg in varying]
        if term.op == "add":
            return max(parts)
        if term.op in ("max", "exp"):
            return CONVEX
        if term.op in ("abs", "norm", "norm1", "norm_inf") and parts == [AFFINE]:
            return CONVEX
        _require(term.op in _LINEAR and len(parts) == 1 and (term.op != "div" or varying[0] is term.args[0]))
        if parts == [AFFINE]:
            return AFFINE
        _require(term.op in ("mul", "div") and term.sort.is_scalar)
        [weight] = [self.range(arg, moving) for arg in term.args if arg is not varying[0]]
        _require(weight.low >= 0)
        return parts[0] if weight.is_positive else CONVEX


def _is_fixed(term: Term, moving: Ranges) -> bool:
    return moving.keys().isdisjoint(term.free)


def _is_shift(term: Term, x: Term) -> bool:
    """Whether the term is ±x plus something else."""
    varying = [arg for arg in term.args if x in arg.free]
    return term is x or (term.op in ("add", "neg") and len(varying) == 1 and _is_shift(varying[0], x))
