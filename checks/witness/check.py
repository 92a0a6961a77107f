"""The only way to a refutation."""

from __future__ import annotations

from typing import Any

import numpy as np
from gmpy2 import mpq

from ..language.claim import Claim
from ..language.evidence import Counterexample
from ..language.sorts import INTEGER, Sort, dimensions
from ..language.terms import Term, subterms
from .cases import Case, cases
from .endless import follow_for_ever
from .evaluate import Evaluator, Instance
from .numbers import Exhausted, Meter, Undecided, integer, is_rational
from .rules import Rule, readings, rules_in
from .values import Law, Lookup, Points, Region, Spline, Stack, Table

_KEY = object()


class Unmet(Undecided):
    """Some hypothesis fails, or cannot be certified."""

    def __init__(self, failing: Term | None = None) -> None:
        self.failing = failing


class Witness:
    """An instance at which every hypothesis of a claim holds, and its goal is defined and fails."""

    def __init__(self, key: object, claim: Claim, case: Case, evaluator: Evaluator) -> None:
        if key is not _KEY:
            raise TypeError("only `confirm` makes a witness")
        self._claim, self._case, self._evaluator = claim, case, evaluator

    def counterexample(self) -> Counterexample:
        from .display import counterexample

        return counterexample(self._claim, self._case, self._evaluator)

    def breaks(self, other: Claim) -> bool:
        """Whether the same instance refutes another claim."""
        instance = self._evaluator.instance
        for case in cases(other):
            rules = tuple(rule for rule in instance.rules if rule.hypothesis in case.given)
            try:
                if confirm(
                    other,
                    case,
                    Instance(instance.sizes, instance.values, rules),
                    Meter(self._evaluator.meter.used + 20_000),
                ):
                    return True
            except Undecided:
                continue
        return False


def confirm(claim: Claim, case: Case, instance: Instance, meter: Meter | None = None) -> Witness | None:
    """A witness, or None if the goal holds. Raises Undecided if the instance is not certainly a valid one."""
    if case not in cases(claim):
        raise ValueError("the case belongs to another claim")
    holds, evaluate = examine(case, instance, meter, thorough=False)
    return None if holds else Witness(_KEY, claim, case, evaluate)


def examine(
    case: Case, instance: Instance, meter: Meter | None = None, thorough: bool = True
) -> tuple[bool, Evaluator]:
    """Whether the goal holds. The hypotheses are checked if it does not, or if `thorough`."""
    evaluate = Evaluator(instance, meter)
    sizes = {size for node in subterms(case.goal, *case.given) for size in size_names(node)}
    if not all(instance.sizes.get(size, 0) >= 1 for size in sizes):
        raise Undecided
    if not all(_fits(evaluate, instance.values.get(symbol), symbol.sort) for symbol in case.symbols):
        raise Undecided
    if not all(rule.hypothesis in case.given and rule in rules_in(rule.hypothesis) for rule in instance.rules):
        raise Undecided
    try:
        # The goal comes first, while no value is known yet, so that every entry it rests on must have a meaning.
        evaluate.meaningful = readings(case.given, instance.rules)
        holds = evaluate(case.goal, evaluate.root)
        evaluate.meaningful, evaluate.recording = {}, False
        if thorough or not holds:
            _check_hypotheses(evaluate, case)
    except (Exhausted, RecursionError) as error:
        raise Undecided from error
    evaluate.meter.limit += 100_000  # enough to show the instance
    return holds, evaluate


def _check_hypotheses(evaluate: Evaluator, case: Case) -> None:
    ruled = [rule.hypothesis for rule in evaluate.instance.rules]
    try:
        followed = {rule: _follow(evaluate, rule) for rule in evaluate.instance.rules}
        frontier = max([evaluate.horizon, *(position for position, _ in followed.values())]) + 1
        follow_for_ever(evaluate, [rule for rule, (_, is_endless) in followed.items() if is_endless], frontier)
        failing = next((h for h in case.given if h not in ruled and not evaluate(h, evaluate.root)), None)
    except (Undecided, Exhausted) as error:
        raise Unmet from error
    if failing is not None:
        raise Unmet(failing)


def size_names(node: Term) -> list[str]:
    """The dimensions and the abstract sets that a term's own sort speaks of."""
    return [node.data] if node.op == "dimension" else [*dimensions(node.sort), *spaces(node.sort)]


def spaces(sort: Sort) -> list[str]:
    if sort.kind == "element":
        return [sort.parts[0]]
    return [name for part in sort.parts if isinstance(part, Sort) for name in spaces(part)]


def _follow(evaluate: Evaluator, rule: Rule) -> tuple[int, bool]:
    """Check that no other rule defines the same entries, and compute them all unless the rule never ends.

    Gives the position where it ends, or else begins, and whether it is endless.
    """
    others = [other for other in evaluate.instance.rules if other.symbol is rule.symbol and other is not rule]
    if any(
        other.target is other.symbol or (other.variable is not None and rule.variable is not None) for other in others
    ):
        raise Undecided
    if rule.variable is None:
        evaluate(rule.target, evaluate.root)
        return 0 if rule.target is rule.symbol else integer(evaluate(rule.target.args[1], evaluate.root)), False
    if rule.variable.sort == INTEGER:
        low, high = evaluate.ends(rule.span, evaluate.root)
        known = [limit for side in rule.span for limit, _ in side]
        if low is None or not all(is_rational(evaluate(limit, evaluate.root)) for limit in known):
            raise Undecided
    else:
        low, high = 1, evaluate.instance.sizes[rule.variable.sort.parts[0]]
    if high is None:
        return low + rule.shift, True
    for k in range(low, high + 1):
        evaluate(rule.symbol, evaluate.root)(mpq(k + rule.shift))
    return high + rule.shift, False


def _fits(evaluate: Evaluator, value: Any, sort: Sort) -> bool:
    match sort.kind, value:
        case "real", mpq():
            return True
        case "integer" | "element", mpq() if value.denominator == 1:
            return sort == INTEGER or 1 <= value <= evaluate.instance.sizes[sort.parts[0]]
        case "vector" | "matrix", np.ndarray():
            return value.shape == evaluate.shape(sort) and all(isinstance(entry, mpq) for entry in value.flat)
        case "set", Region():
            return sort.parts[0].kind in ("real", "vector")
        case "set", Points():
            return all(_fits(evaluate, member, sort.parts[0]) for member in value.members)
        case "distribution", Law(outcomes, weights, None):
            exact = all(isinstance(weight, mpq) for weight in weights)
            return exact and value.is_normalised() and all(_fits(evaluate, o, sort.parts[0]) for o in outcomes)
        case "function", Table() | Lookup():
            return all(_fits(evaluate, entry, sort.parts[1]) for entry in value.entries.values())
        case "function", Spline():
            return sort.parts[1].kind == "real"
        case "function", Stack():
            return sort.parts[1].is_linear and value.shape == evaluate.shape(sort.parts[1])
    return False
