"""Which symbol is built to meet which hypothesis. What no symbol can see to is left to filtering."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..language.build import FALSE, And, Lambda, SetOf, universe
from ..language.registry import BINDERS
from ..language.sorts import INTEGER
from ..language.substitution import fresh, plain, replace
from ..language.terms import Term, number, subterms
from ..language.vocabulary import Minimizer
from ..witness.cases import Case
from ..witness.check import size_names, spaces
from ..witness.rules import Limits, Rule, is_discrete, limits, offset, quantified, readings, rules_in
from ..witness.symmetry import is_sample
from .constraints import constrained, constraints_in


class Demand(NamedTuple):
    """A hypothesis, seen as a condition on one symbol or on each of its entries."""

    hypothesis: Term
    path: tuple[Term, ...]
    """The arguments that lead from the symbol to the target."""
    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    stand_in: Term
    relation: Term
    """What the target must satisfy, with the stand-in in its place."""
    rule: Rule | None
    is_pairwise: bool
    """Whether the relation speaks of other entries of the same symbol."""

    @property
    def is_stationarity(self) -> bool:
        """Whether the target is built as a minimiser, though it need only have gradient 0."""
        return self.hypothesis.op == "eq" and self.relation.data == "Minimizer"


def head(term: Term) -> tuple[Term, tuple[Term, ...]]:
    path: list[Term] = []
    while term.op == "apply":
        term, path = term.args[0], [term.args[1], *path]
    return term, tuple(path)


class Plan:
    def __init__(self, case: Case) -> None:
        self.case, self.symbols = case, case.symbols
        self.nodes = list(subterms(case.goal, *case.given))
        self.demands: dict[Term, list[Demand]] = {symbol: [] for symbol in self.symbols}
        self._needs: dict[Term, set[Term]] = {symbol: set() for symbol in self.symbols}
        self.checked: list[Term] = []
        """The hypotheses that construction does not guarantee."""
        waiting = sorted(case.given, key=lambda hypothesis: hypothesis.op != "forall")
        for claim in (self._as_constraint, self._as_rule):
            waiting = [hypothesis for hypothesis in waiting if not claim(hypothesis)]
        for hypothesis in waiting:
            self._as_adjustment(hypothesis)
        self.checked += waiting
        self.rules = tuple(d.rule for demands in self.demands.values() for d in demands if d.rule is not None)
        self.meaningful = readings(case.given, self.rules)

    # What varies between batches.

    @cached_property
    def dimensions(self) -> dict[str, Limits]:
        found = {size: Limits((), ()) for node in self.nodes for size in size_names(node) if size not in self.spaces}
        return found | {node.data: limits(node, self.case.given) for node in self.nodes if node.op == "dimension"}

    @cached_property
    def spaces(self) -> list[str]:
        return list(dict.fromkeys(name for node in self.nodes for name in spaces(node.sort)))

    @cached_property
    def counts(self) -> set[Term]:
        """The integers that steer evaluation, and so are the same throughout a batch."""
        steering: list[Term] = []
        for node in self.nodes:
            if node.op in ("sum", "product"):
                steering += node.args[2:]
            elif node.op in ("iid", "apply", "basis", "eigenvalue", "eigenvector") and node.args[-1].sort == INTEGER:
                steering.append(node.args[-1])
            elif node.op in ("le", "lt", "eq") and not set(node.free) <= set(self.symbols):
                steering += [node] * all(symbol.sort == INTEGER for symbol in node.free)
        return {s for term in steering for s in term.free if s.sort == INTEGER and s in self.symbols}

    @cached_property
    def has_functions(self) -> bool:
        def continuous(symbol: Term) -> bool:
            sort = symbol.sort
            while sort.kind == "function" and sort.parts[0].kind not in ("real", "vector", "matrix"):
                sort = sort.parts[1]
            return sort.kind == "function"

        return any(map(continuous, self.symbols))

    @cached_property
    def has_choices(self) -> bool:
        """Whether batches of the same sizes can differ in more than their numbers."""
        kinds = {node.sort.kind for node in self.nodes if node.op == "symbol"}
        return bool(kinds & {"set", "element", "matrix"}) or len(self.counts) > 1 or len(self.dimensions) > 1

    @cached_property
    def is_random(self) -> bool:
        return bool(self.spaces) or any(node.op == "expect" for node in self.nodes)

    @cached_property
    def sample_sizes(self) -> list[Term]:
        return [node.args[1] for node in self.nodes if node.op == "iid" and set(node.args[1].free) <= set(self.symbols)]

    @cached_property
    def is_probed(self) -> bool:
        """Whether some hypothesis about all real numbers is only tried at points."""
        quantifiers = (node for node in subterms(*self.checked) if node.op in ("forall", "exists", "is"))
        return any(
            node.args[0].sort.kind != "matrix" if node.op == "is" else not is_discrete(node.args[0])
            for node in quantifiers
        )

    @cached_property
    def asks_for_points(self) -> bool:
        """Whether the goal says that something exists, so that failing to find it is no sign that it fails."""
        goal = self.case.goal
        if goal.op in ("le", "lt", "eq"):
            return False
        return goal is FALSE or any(node.op in ("exists", "not") for node in subterms(goal))

    @cached_property
    def constants(self) -> list[float]:
        found = {abs(node.data) for node in self.nodes if node.op == "number" and 1e-12 < abs(node.data) < 1e12}
        return [float(value) for value in sorted(found - {1, 2})]

    @cached_property
    def derivatives(self) -> dict[Term, int]:
        """How often the claim differentiates each function."""
        found: dict[Term, int] = {}
        for node in self.nodes:
            if node.op in ("grad", "hessian"):
                twice = node.op == "hessian" or any(part.op == "grad" for part in subterms(node.args[0]))
                for symbol in node.args[0].free:
                    found[symbol] = max(found.get(symbol, 0), 1 + twice)
        return found

    @cached_property
    def objectives(self) -> list[tuple[Term, Term]]:
        """Each function that is minimised, with its domain."""
        demands = [d for each in self.demands.values() for d in each if not d.is_stationarity]
        statements = [
            *(node for node in self.nodes if node.op != "is"),
            *subterms(*self.case.given),
            *(demand.relation for demand in demands),
        ]
        found = [node.args for node in statements if node.op in ("inf", "argmin", "sup")]
        return found + [node.args[1:] for node in statements if node.op == "is" and node.data == "Minimizer"]  # type: ignore[return-value]

    @cached_property
    def convex_sets(self) -> set[Term]:
        """Sets that are said to be convex, or are used as only convex sets are."""
        found = [node.args[0] for node in self.nodes if node.op == "project"]
        found += [
            node.args[-1] for node in self.nodes if node.op == "is" and ("Conv" in node.data or "Conc" in node.data)
        ]
        return {symbol for term in found for symbol in term.free}

    @cached_property
    def convex_functions(self) -> set[Term]:
        wanted = (constraint for hypothesis in self.case.given for constraint in constraints_in(hypothesis))
        return {
            head(constraint.target)[0]
            for constraint in wanted
            if constraint.kind in ("StronglyConvex", "StrictlyConvex")
        }

    @cached_property
    def level_functions(self) -> set[Term]:
        """Those that must have a stationary point."""
        return {d.relation.args[1] for demands in self.demands.values() for d in demands if d.is_stationarity}

    def is_defined(self, symbol: Term) -> bool:
        """Whether the hypotheses leave a symbol no freedom."""
        return any(
            d.relation.op == "eq" and d.stand_in in d.relation.args or d.relation.data in ("Minimizer", "Subgradient")
            for d in self.demands[symbol]
        )

    def is_needed(self, symbol: Term) -> bool:
        """Whether another symbol is built from this one."""
        return any(symbol in needs for needs in self._needs.values())

    # Sharing out the hypotheses.

    def _reaches(self, start: Term, end: Term) -> bool:
        seen, stack = set(), [start]
        while stack:
            if (symbol := stack.pop()) is end:
                return True
            if symbol not in seen:
                seen.add(symbol)
                stack += self._needs[symbol]
        return False

    def _give(self, hypothesis: Term, target: Term, reading: Term, rule: Rule | None = None) -> bool:
        """Make a target answer for a hypothesis, unless what the hypothesis needs is built from the target."""
        (symbol, path), (variables, guards, body) = head(target), quantified(reading)
        if symbol not in self.demands or symbol in variables:
            return False
        others = [other for other in hypothesis.free if other is not symbol]
        # Sequences may be built from each other, entry by entry.
        stepwise = bool(path) and path[0].sort == INTEGER
        if any(self._reaches(o, symbol) and not (stepwise and o.sort.kind == "function" and rule) for o in others):
            return False
        stand_in = fresh("target", target.sort, hypothesis, body)
        relation = replace(body, {target: stand_in})
        if relation.data == "Subgradient" and any(stand_in in part.free for part in relation.args[1:]):
            return False  # A subgradient cannot be built at a point that depends on it.
        self.demands[symbol].append(
            Demand(hypothesis, path, variables, guards, stand_in, relation, rule, symbol in relation.free)
        )
        self._needs[symbol].update(others)
        return True

    def _as_constraint(self, hypothesis: Term) -> bool:
        """Properties of functions and sets."""
        constraint = constrained(hypothesis)
        if constraint is None:
            return False
        target, certain = constraint
        variables = quantified(hypothesis).variables
        simple = all(step in variables or set(variables).isdisjoint(step.free) for step in head(target)[1])
        if not simple or not self._give(hypothesis, target, hypothesis):
            return False
        self.checked += [] if certain else [hypothesis]
        return True

    def _as_rule(self, hypothesis: Term) -> bool:
        if (meaning := _spelt_out(hypothesis)) is not None:
            return self._give(hypothesis, quantified(meaning).body.args[0], meaning)
        variables, _, body = quantified(hypothesis)
        if body.op == "is" and body.data == "Minimizer" and any(is_sample(variable.sort) for variable in variables):
            return head(body.args[0])[1] == variables and self._give(hypothesis, body.args[0], hypothesis)
        latest_first = sorted(
            rules_in(hypothesis),
            key=lambda rule: (-rule.shift, rule.target.op == "symbol" and not rule.target.sort.is_scalar),
        )
        for rule in latest_first:
            taken = [demand.rule for demand in self.demands.get(rule.symbol, []) if demand.rule is not None]
            clash = any(
                old.target is rule.target
                or old.symbol in (old.target, rule.target)
                or (old.variable is not None and (rule.variable is not None or not _is_before(rule.target, old)))
                for old in taken
            )
            recurrence = rule.is_recurrence and not rule.span.upper
            if clash or (rule.relation.op == "le" and not recurrence) or self._is_later(rule):
                continue
            if rule.target.sort.kind in ("function", "set", "distribution") and rule.relation.op != "eq":
                continue
            if self._give(hypothesis, rule.target, hypothesis, rule):
                self.checked += [hypothesis] * (rule.relation.op == "le")
                return True
        return False

    def _is_later(self, rule: Rule) -> bool:
        """Whether the rule would define an entry by one further on."""
        if rule.variable is None:
            return rule.symbol in self.counts and any(s.sort != INTEGER for s in rule.hypothesis.free)
        steps = [
            offset(node.args[1], rule.variable)
            for node in subterms(rule.relation)
            if node.op == "apply" and node.args[0] is rule.symbol
        ]
        return any(step is not None and step > rule.shift for step in steps)

    def _as_adjustment(self, hypothesis: Term) -> None:
        variables, _, body = quantified(hypothesis)
        if not all(map(is_discrete, variables)):
            return
        ranked = sorted(
            _targets(body, variables), key=lambda target: self._preference(target, body, variables), reverse=True
        )
        for target in ranked:
            symbol = head(target)[0]
            defined = any(
                d.rule and d.rule.relation.op != "le" and d.rule.target in (symbol, target)
                for d in self.demands.get(symbol, [])
            )
            fixed = symbol in self.counts and any(s.sort != INTEGER for s in hypothesis.free)
            if not defined and not fixed and self._give(hypothesis, target, hypothesis):
                return

    def _preference(self, target: Term, body: Term, variables: tuple[Term, ...]) -> tuple[int, ...]:
        """Highest for the target that is easiest to adjust: a number or vector that stands alone and is still free."""
        symbol, path = head(target)
        if symbol not in self.demands:
            return (-1,)
        alone = body.op in ("le", "lt", "eq", "member", "is") and target in body.args[: 1 if body.op == "member" else 2]
        entrywise = bool(variables) and any(variable in target.free for variable in variables)
        steps = [(offset(place, v) or 0, k) for place in path for k, v in enumerate(variables) if v in place.free]
        step = max(steps, default=(0, 0))
        if target.sort.kind == "function" and target.sort.parts[0].kind not in ("integer", "element"):
            return (0,)
        if target.sort.kind in ("set", "distribution"):
            return (0, target.sort.kind == "distribution")
        if symbol in self.counts and not entrywise:
            return (1, body.op in ("le", "lt") and body.args[0] is symbol and not variables, not variables)
        bounded_already = sum(
            demand.path == path and number(0) not in demand.relation.args for demand in self.demands[symbol]
        )
        greater = body.op == "is" and body.args[-1] is target
        return (
            2,
            entrywise and target.sort.is_linear,
            alone,
            *step,
            target.sort.is_linear,
            -bounded_already,
            greater,
            len(target.sort.parts) > 0,
            self.symbols.index(symbol),
        )


def _is_before(entry: Term, rule: Rule) -> bool:
    """Whether an entry may come before those that a rule defines."""
    position, starts = entry.args[1], [end.data + strict for end, strict in rule.span.lower if end.op == "number"]
    return position.op != "number" or not starts or position.data < max(starts) + rule.shift


def _targets(body: Term, variables: tuple[Term, ...]) -> Iterator[Term]:
    """The symbols in a statement, each applied to as many quantified or fixed indices as it is there."""
    inner = {node.args[0] for node in subterms(body) if node.op in BINDERS}

    def is_entry(node: Term) -> bool:
        if node.op != "apply":
            return node.op == "symbol" and node in body.free and node not in variables
        position = node.args[1]
        moving = [variable for variable in variables if variable in position.free]
        simple = not moving or offset(position, moving[0]) is not None
        return (
            is_discrete(position)
            and (position.sort.kind != "function" or position in variables)
            and inner.isdisjoint(position.free)
            and simple
            and is_entry(node.args[0])
        )

    seen, stack = set(), [body]
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            if is_entry(node):
                yield node
            else:
                stack += node.args


def _spelt_out(hypothesis: Term) -> Term | None:
    """The same hypothesis in words, if it spells out that a point is a minimiser or is stationary."""
    variables, guards, body = quantified(hypothesis)
    match variables, body:
        case (), Term("eq", (Term("grad", (f, point)), nought)) if nought.op == "zero" or nought is number(0):
            return plain(Minimizer(point, f)) if point.op == "symbol" and point not in f.free else None
        case (x,), Term("le", (least, value)) if x not in least.free:
            domain = SetOf(x, And(*guards)) if guards else universe(x.sort)
            if len(guards) == 1 and guards[0].op == "member" and guards[0].args[0] is x:
                domain = guards[0].args[1]
            for point in least.free:
                if (
                    point.sort == x.sort != INTEGER
                    and point not in value.free
                    and plain(Lambda(x, value)(point)) is least
                ):
                    return plain(Minimizer(point, Lambda(x, value), on=domain))
    return None


@lru_cache(maxsize=256)
def plan_for(case: Case) -> Plan:
    return Plan(case)
