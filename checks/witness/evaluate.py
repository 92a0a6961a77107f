"""The exact value of a plain term at one instance."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..language.calculus import NotDifferentiated
from ..language.sorts import INTEGER, Sort
from ..language.terms import Term, number
from . import analysis, logic, matrices, numbers
from .cells import Cell
from .numbers import ONE, ZERO, Meter, Number, Undecided, Undefined, absolute, integer, is_rational, nonnegative, sign
from .rules import Limits, Reading, Rule
from .scopes import Closure, Scope, bend, differentiated, slope
from .symmetry import alike, sample_count, samples, symmetry
from .values import Law, Region, Spline, Table


@dataclass(frozen=True, eq=False)
class Instance:
    sizes: Mapping[str, int]
    """Each dimension, and the number of members of each abstract set."""
    values: Mapping[Term, Any]
    """For a symbol with a rule, this is only a proposal."""
    rules: tuple[Rule, ...] = ()


def _entries(x: Any) -> Any:
    """As objects, since NumPy would turn an exact integer into a machine one."""
    return np.ravel(np.asarray(x, dtype=object))


def _squared(x: Any) -> Number:
    return sum((numbers.power(entry, 2) for entry in _entries(x)), ZERO)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: reduce(add, parts),
    "neg": lambda x: -x,
    "mul": lambda a, b: a @ b if isinstance(a, np.ndarray) else b * a,
    "div": lambda a, b: a * numbers.reciprocal(b),
    "abs": absolute,
    "max": numbers.maximum,
    "min": lambda a, b: -numbers.maximum(-a, -b),
    "sign": lambda x: mpq(sign(x)),
    "floor": numbers.floor,
    "ceil": lambda x: -numbers.floor(-x),
    "exp": numbers.exp,
    "log": numbers.log,
    "sqrt": numbers.sqrt,
    "sin": lambda x: numbers.wave("sin", x),
    "cos": lambda x: numbers.wave("cos", x),
    "pi": numbers.pi,
    "inner": lambda u, v: u @ v,
    "outer": np.outer,
    "norm": lambda v: absolute(v[0]) if len(v) == 1 else numbers.sqrt(_squared(v)),
    "norm1": lambda v: sum(map(absolute, v)),
    "norm_inf": lambda v: reduce(numbers.maximum, map(absolute, v)),
    "spectral_norm": lambda a: numbers.sqrt(absolute(matrices.real_eigenvalues(a.T @ a)[-1])),
    "transpose": lambda a: a.T,
    "diag": lambda v: matrices.identity(len(v)) * v,
    "trace": lambda a: a.trace(),
    "det": matrices.determinant,
    "inverse": matrices.inverse,
    "eigenvalue": lambda a, k: matrices.eigenvalue(a, integer(k)),
    "eigenvector": lambda a, k: matrices.eigenvector(a, integer(k)),
    "member": lambda x, collection: collection(x),
    "not": lambda holds: not holds,
}


class Evaluator:
    def __init__(self, instance: Instance, meter: Meter | None = None) -> None:
        self.instance, self.meter = instance, meter or Meter()
        self.root = Scope()
        self.cell: Cell | None = None
        """That of the innermost quantifier over the reals now being decided."""
        self.meaningful: Mapping[Term, list[Reading]] = {}
        self.needed: dict[Term, set[int]] = {}
        """The entries of each sequence that the goal rests on."""
        self.recording = True
        self.entries: dict[tuple[Term, int | None], Any] = {}
        """What the rules have given so far."""
        tables = [value for value in instance.values.values() if isinstance(value, Table)]
        self.horizon = max((max(table.entries) for table in tables), default=1) + 2
        """From here on, every table is constant."""

    def __call__(self, term: Term, scope: Scope) -> Any:
        scope = scope.home(term)
        if term not in scope.known:
            self.meter.spend(1)
            scope.known[term] = numbers.shortened(self._compute(term, scope))
        return scope.known[term]

    def shape(self, sort: Sort) -> tuple[int, ...]:
        return tuple(self.instance.sizes[size] if isinstance(size, str) else size for size in sort.parts)

    def _compute(self, term: Term, scope: Scope) -> Any:
        args = term.args
        if term.op in _OPERATIONS:
            return _OPERATIONS[term.op](*[self(arg, scope) for arg in args])
        match term.op:
            case "number":
                return mpq(term.data)
            case "symbol":
                return self._symbol(term)
            case "dimension":
                return mpq(self.instance.sizes[term.data])
            case "zero" | "ones":
                return matrices.filled(self.shape(term.sort), ZERO if term.op == "zero" else ONE)
            case "identity":
                return matrices.identity(self.shape(term.sort)[0])
            case "basis":
                (size,), k = self.shape(term.sort), integer(self(args[0], scope))
                if not 1 <= k <= size:
                    raise Undefined
                return matrices.identity(size)[k - 1]
            case "pow" if args[1] is number(2) and args[0].op in ("norm", "abs", "sqrt"):
                return self._signed_square(args[0], scope)
            case "pow":
                return numbers.power(self(args[0], scope), self(args[1], scope))
            case "if":
                return self(args[1] if self(args[0], scope) else args[2], scope)
            case "lambda" | "set_of":
                return Closure(term, scope, self)
            case "universe":
                return Region()
            case "apply":
                argument = self(args[1], scope)
                self._check_meaning(args[0], argument)
                return self(args[0], scope)(argument)
            case "grad" | "hessian":
                return self._derivative(term, scope)
            case "sum" | "product":
                return self._series(term, scope)
            case "iid":
                law, size = self(args[0], scope), integer(self(args[1], scope))
                if law.size is not None or size < 1:
                    raise Undefined
                return law._replace(size=size)
            case "expect":
                return self._mean(term, scope)
            case "le" | "lt" | "eq":
                return self._compare(term, scope)
            case "integral" | "inf" | "sup" | "argmin" | "project":
                return analysis.value(self, term, scope)
            case "and" | "or" | "implies" | "forall" | "exists" | "is":
                return logic.truth(self, term, scope)
        raise Undecided

    def _compare(self, term: Term, scope: Scope) -> bool:
        left, right = term.args
        if left is right:
            self(left, scope)
            return term.op != "lt"
        if not left.sort.is_linear and left.sort.kind != "element":
            raise Undecided
        gaps = _entries(self.gap(left, right, scope))
        if term.op == "eq":
            return logic.every(lambda gap=gap: not sign(gap) for gap in gaps)  # type: ignore[misc]
        return nonnegative(gaps[0]) if term.op == "le" else not nonnegative(-gaps[0])

    def gap(self, left: Term, right: Term, scope: Scope) -> Any:
        """A value with the sign of right − left. Roots are compared through their squares, which stay rational."""
        if _is_root(left) or _is_root(right):
            return self._signed_square(right, scope) - self._signed_square(left, scope)
        return self(right, scope) - self(left, scope)

    def _signed_square(self, term: Term, scope: Scope) -> Number:
        """The value times its absolute value."""
        match term:
            case Term("norm" | "abs", (inside,)):
                return _squared(self(inside, scope))
            case Term("sqrt", (inside,)):
                if not nonnegative(value := self(inside, scope)):
                    raise Undefined
                return value
            case Term("mul" | "div", (a, b)):
                second = self._signed_square(b, scope)
                return self._signed_square(a, scope) * (second if term.op == "mul" else numbers.reciprocal(second))
        return (value := self(term, scope)) * absolute(value)

    def _series(self, term: Term, scope: Scope) -> Any:
        index, body, *ends = term.args
        low, high = (integer(self(end, scope)) for end in ends)
        if high < low - 1:
            raise Undefined
        classes = None
        if high > 3 and (shape := symmetry(term)):
            classes = alike([self(s, scope) for s in shape.sequences], high, self._positions(shape.named, scope))
        self.meter.spend(0 if classes else high - low)
        classes = classes or [(k, 1) for k in range(low, high + 1)]
        values = (self(body, Scope(index, mpq(k), scope)) * count for k, count in classes)
        if term.op == "product":
            return reduce(lambda a, b: numbers.shortened(mul(a, b)), values, ONE)
        nothing = ZERO if term.sort.is_scalar else matrices.filled(self.shape(term.sort), ZERO)
        return reduce(lambda a, b: numbers.shortened(add(a, b)), values, nothing)

    def _positions(self, named: tuple[Term, ...], scope: Scope) -> list[int]:
        return [integer(self(position, scope)) for position in named]

    def _mean(self, term: Term, scope: Scope) -> Any:
        variable, body, source = term.args
        law: Law = self(source, scope)
        draws: Any = zip(law.outcomes, law.weights, strict=True)
        if law.size is not None:
            shape = symmetry(term)
            named = self._positions(shape.named, scope) if shape and not shape.sequences else None
            self.meter.spend(sample_count(law, law.size, named))
            draws = samples(law, law.size, named)
        return reduce(add, (self(body, Scope(variable, draw, scope)) * weight for draw, weight in draws))

    def _derivative(self, term: Term, scope: Scope) -> Any:
        source, order = term.args[0], 1 if term.op == "grad" else 2
        x = self(term.args[1], scope)
        if (original := differentiated(source)) is not None and original.op != "lambda":
            source, order = original, 2
        f = self(source, scope)
        if isinstance(f, Closure):
            try:
                return self._symbolic_derivative(f, x, order)
            except NotDifferentiated:
                f = analysis.as_spline(self, f, source.sort.parts[0])
        if not isinstance(f, Spline):
            raise Undecided
        found = f.derivative(x, order)
        return np.ravel(found)[0] if term.sort.is_scalar else found.reshape(self.shape(term.sort))

    def _symbolic_derivative(self, f: Closure, x: Any, order: int) -> Any:
        variable, body = f.term.args
        here = Scope(variable, x, f.scope)
        if order == 2 and variable.sort.is_scalar:
            raise Undecided
        direction, formula, condition = bend(variable, body) if order == 2 else (None, *slope(variable, body))
        self(body, here)
        if not self(condition, here):
            raise NotDifferentiated
        if direction is None:
            return self(formula, here)
        return np.array([self(formula, Scope(direction, e, here)) for e in matrices.identity(len(x))], dtype=object)

    def ends(self, span: Limits, scope: Scope) -> tuple[int | None, int | None]:
        """The first and last integer within the limits, None where no limit is known."""
        lows, highs = ([(self(end, scope), strict) for end, strict in side] for side in span)
        lows, highs = ([pair for pair in side if is_rational(pair[0])] for side in (lows, highs))
        low = max((numbers.floor(x) + 1 if strict else -numbers.floor(-x) for x, strict in lows), default=None)
        high = min((-numbers.floor(-x) - 1 if strict else numbers.floor(x) for x, strict in highs), default=None)
        return None if low is None else int(low), None if high is None else int(high)

    def covers(self, span: Limits, position: Number) -> bool:
        low, high = self.ends(span, self.root)
        return (low is None or nonnegative(position - low)) and (high is None or nonnegative(high - position))

    def _check_meaning(self, sequence: Term, position: Any) -> None:
        if self.recording and sequence.sort.parts[0] == INTEGER and is_rational(position):
            self.needed.setdefault(sequence, set()).add(int(position))
        stretches = self.meaningful.get(sequence)
        if stretches and not any(self.covers(span, position - shift) for span, shift in stretches):
            raise Undefined

    # Symbols that follow a rule. Each entry is the proposed one if that meets the rule, or else one that must.

    def _symbol(self, symbol: Term) -> Any:
        rules = [rule for rule in self.instance.rules if rule.symbol is symbol]
        if symbol not in self.instance.values:
            raise Undecided
        proposal = self.instance.values[symbol]
        if not rules:
            return proposal
        if rules[0].target is symbol:
            return self._obeying(rules[0], self.root, None, proposal)
        return lambda position: self._entry(rules, position, proposal)

    def rules_at(self, rules: list[Rule], position: Number) -> list[Rule]:
        return [
            rule
            for rule in rules
            if (
                not sign(self(rule.target.args[1], self.root) - position)
                if rule.variable is None
                else self.covers(rule.span, position - rule.shift)
            )
        ]

    def _entry(self, rules: list[Rule], position: Number, proposals: Table) -> Any:
        symbol = rules[0].symbol
        if is_rational(position) and (symbol, int(position)) in self.entries:
            return self.entries[symbol, int(position)]
        if any(rule.earliest is not None and not nonnegative(position - rule.earliest) for rule in rules):
            raise Undefined
        applying = self.rules_at(rules, position)
        if not applying:
            return proposals(position)
        if len(applying) > 1:
            raise Undecided
        rule = applying[0]
        scope = self.root if rule.variable is None else Scope(rule.variable, position - rule.shift, self.root)
        if is_rational(position):
            # Earlier entries come first, a few at a time, which keeps the recursion shallow.
            for earlier in range(int(position) % 4 + 4, int(position), 4) if rule.variable is not None else ():
                if (symbol, earlier) not in self.entries and rule.is_recurrence:
                    self._entry(rules, mpq(earlier), proposals)
            return self._obeying(rule, scope, int(position), proposals(position))
        if rule.relation.data == "Subgradient" and nonnegative(position - self.horizon):
            return self.canonical(rule, scope)
        # Far along a recurrence, nothing is known of the entry.
        if not rule.target.sort.is_linear or rule.target.sort == INTEGER:
            raise Undecided
        name = f"{symbol.key}{symbol.data!r}{sorted(position.terms.items())}"
        return position.scope.unknown(name, self.shape(rule.target.sort))

    def _obeying(self, rule: Rule, scope: Scope, position: int | None, proposal: Any) -> Any:
        key = (rule.symbol, position)
        if rule.relation.op != "eq" and (position is None or position < self.horizon):
            stand_in, relation = logic.with_stand_in(rule)
            try:
                if self(relation, Scope(stand_in, proposal, scope)):
                    return self.entries.setdefault(key, proposal)
            except Undecided:
                pass
        return self.entries.setdefault(key, self.canonical(rule, scope))

    def canonical(self, rule: Rule, scope: Scope) -> Any:
        """A value that is certain to meet the rule."""
        if rule.value is not None:
            return self(rule.value, scope)
        _, f, *point, domain = rule.relation.args
        if rule.relation.data == "Minimizer":
            return analysis.minimum(self, f, domain, scope).some_point()
        spline = analysis.as_spline(self, self(f, scope), f.sort.parts[0])
        if not logic.is_convex(self, spline):
            raise Undecided
        found = spline.derivative(self(point[0], scope), 1, one_sided=True)
        return found[0] if rule.target.sort.is_scalar else found.reshape(self.shape(rule.target.sort))


def _is_root(term: Term) -> bool:
    if term.op in ("mul", "div") and term.sort.is_scalar:
        return any(map(_is_root, term.args))
    return term.op in ("sqrt", "norm")
