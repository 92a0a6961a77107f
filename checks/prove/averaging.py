"""Sums, expectations and integrals: argue at one generic index, with extra rows that are 0 on average.

If the other rows make some combination of those extra rows positive at every index, its mean is positive and 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.aggregates import rank
from ..kernel.algebra import Algebra
from ..kernel.certificate import Summand
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of, power_of, powers, single
from ..kernel.words import AGGREGATES
from ..language.build import FALSE, Expect, Sum, norm
from ..language.sorts import INTEGER
from ..language.substitution import plain, rebuilt, substitute
from ..language.terms import Term, make, number, subterms
from . import definedness, existence, instances
from .arithmetic import Arithmetic, Average
from .call_sites import ground_subterms
from .context import FULL, QUICK, Context
from .search.driver import LINEAR, PAIRS, PRODUCTS, SQUARES
from .search.rows import Solution

DEPTH_LIMIT = 3
MEAN_LIMIT = 80


@dataclass(frozen=True)
class Level:
    """An opened binder."""

    binder: Term
    bodies: tuple[Term, ...]
    """Terms at the generic index whose means are of interest."""

    @property
    def variable(self) -> Term:
        return self.binder.args[0]

    @property
    def weight(self) -> Term:
        limits = self.binder.args[2:]
        return number(1) if self.binder.op == "expect" else limits[1] - limits[0] + int(self.binder.op == "sum")

    def total(self, body: Term) -> Term:
        return rebuilt(self.binder, [self.variable, body, *self.binder.args[2:]])


State = tuple[Context, tuple[Level, ...], Arithmetic]


class Averaging:
    """The cheap try comes apart from the rest, so that other methods can go between them."""

    def __init__(self, context: Context, goal: Term, effort: int) -> None:
        self.context, self.goal, self.is_thorough = context, goal, effort == FULL
        self.opened: list[State] = []

    def first(self) -> Fact | None:
        if "termwise" in self.context.tried:
            return None  # the goal that this is one term of gets its own turn at averaging
        states = _openings(self.context, self.goal, (), self.opened, self.is_thorough)
        return next(filter(None, (_solve(self.context, state, LINEAR) for state in states)), None)

    def further(self) -> Iterator[Fact | None]:
        for level in (PAIRS, SQUARES, PRODUCTS):
            yield from (_solve(self.context, state, level) for state in self.opened)


def _openings(
    context: Context, goal: Term, levels: tuple[Level, ...], log: list[State], thorough: bool
) -> Iterator[State]:
    focus = [goal, *(body for level in levels for body in level.bodies)]
    for binder in _binders(context, focus, levels, thorough)[: 1 if levels else 2]:
        variable = context.session.fresh(binder.args[0].data, binder.args[0].sort)
        shape = rebuilt(binder, [variable, number(0), *binder.args[2:]])
        room = axioms.positivity(shape, True).statement.args[0]
        if room.op == "and" and not context.prove(room.args[-1], QUICK):
            continue
        inside = context.given(rules.assume(axioms.within(shape, variable)), derived=True)
        level = Level(shape, tuple(_bodies(inside, focus, shape)))
        deeper = (*levels, level)
        inside = inside.given(*_exchanges(inside, focus, level), derived=True)
        seen = [goal, *(body for other in deeper for body in other.bodies)]
        # The ends of a telescoping sum of function values are points to use what is known of the function.
        seen += [level.total(body) for body in level.bodies if _is_a_difference_of_values(body)]
        inside = definedness.settled(inside, level.bodies, QUICK)
        inside = definedness.settled(instances.saturated(inside, seen), level.bodies, QUICK)
        # The instances may have brought in further sums.
        later = (body for body in _bodies(inside, focus, shape) if variable in body.free)
        deeper = (*levels, Level(shape, tuple(dict.fromkeys([*level.bodies, *later]))))
        arithmetic = Arithmetic(
            inside,
            goal,
            inside.relations,
            [
                _average(deeper[k:], body)
                for k, level in enumerate(deeper)
                for body in (*level.bodies, number(0))
                if body.sort.is_scalar
            ],
        )
        if shape.op == "sum":
            arithmetic.mention(*(plain(substitute(body, {variable: shape.args[3]})) for body in level.bodies))
        _add_means(arithmetic, deeper)
        log.append((inside, deeper, arithmetic))
        yield log[-1]
        if len(deeper) < DEPTH_LIMIT:
            yield from _openings(inside, goal, deeper, log, False)


def _is_a_difference_of_values(body: Term) -> bool:
    return body.op == "add" and body.sort.is_scalar and body.args[0].op == "apply"


def _scalar_forms(context: Context, focus: list[Term]) -> list[Term]:
    relations = [fact.statement for fact in context.relations]
    return [term for term in [*focus, *relations] if term is not FALSE]


def _aggregate_atoms(algebra: Algebra, terms: list[Term]) -> list[Term]:
    polys = [
        algebra.scalar(t) if t.sort.is_scalar else algebra.gap(t)
        for t in terms
        if (t if t.sort.is_linear else t.args[0]).sort.is_scalar
    ]
    indices = dict.fromkeys(atom for p in polys for atom in atoms_of(p))
    indices.update(dict.fromkeys([a for atom in indices for a in atoms_of(algebra.squares.get(atom, ()))]))
    return [algebra.atoms[index] for index in indices if algebra.atoms[index].op in AGGREGATES]


def _binders(context: Context, focus: list[Term], levels: tuple[Level, ...], thorough: bool) -> list[Term]:
    """The sums, expectations and integrals worth opening next."""
    algebra, terms = context.algebra, _scalar_forms(context, focus)
    atoms = _aggregate_atoms(algebra, terms)
    if levels:
        opened = [tuple(map(algebra.normal, level.binder.args[2:])) for level in levels]
        atoms = [a for a in atoms if levels[-1].variable in a.free or (a.op != "sum" and a.args[2:] not in opened)]
    written = [node for term in terms for node in ground_subterms(term) if node.op == "sum"]
    if (
        not levels
        and any(atom.op == "expect" and atom.args[2].op == "iid" for atom in atoms)
        and not any(a.op == "sum" for a in atoms)
    ):
        size = next(atom.args[2].args[1] for atom in atoms if atom.args[2].op == "iid")
        atoms += [Sum(context.session.fresh("i", INTEGER), 1, size, 0)]
    chosen: dict[tuple[Term, ...], Term] = {}
    for atom in sorted(atoms, key=lambda atom: rank(atom)[0]):
        near = (
            (s for s in written if len(algebra.scalar(s.args[3] - s.args[2] - atom.args[3]).keys() - {0}) == 0)
            if atom.op == "sum"
            else ()
        )
        binder = next(iter(near), atom)
        chosen.setdefault(tuple(map(algebra.normal, binder.args[2:])), binder)
    return list(chosen.values()) or (_steps_of_an_algorithm(context, focus[0]) if thorough else [])


def _updates(context: Context) -> Iterator[tuple[Term, Fact]]:
    """Each sequence that a universal fact steps forward, with that fact."""
    for fact in context.universals:
        if fact.statement.op == "forall" and fact.statement.args[0].sort == INTEGER:
            index = fact.statement.args[0]
            for node in subterms(fact.statement):
                if (
                    node.op == "apply"
                    and node.args[0].op == "symbol"
                    and node.args[1].op == "add"
                    and node.args[1].free == (index,)
                ):
                    yield node.args[0], fact


def _steps_of_an_algorithm(context: Context, goal: Term) -> list[Term]:
    """A bound on the last iterate is a sum over the steps that lead to it."""
    sequences = {sequence for sequence, _ in _updates(context)}
    for node in ground_subterms(goal):
        if node.op in ("inf", "sup") and (ends := existence.limits(node.args[1])):
            return [Sum(context.session.fresh("t", INTEGER), ends[0], ends[1], 0)]
    indices = [node.args[1] for node in ground_subterms(goal) if node.op == "apply" and node.args[0] in sequences]
    first, last = [index for index in indices if index.op == "number"], [index for index in indices if index.free]
    return [Sum(context.session.fresh("t", INTEGER), first[0], last[0] - 1, 0)] if first and last else []


def _bodies(context: Context, focus: list[Term], shape: Term) -> Iterator[Term]:
    """Each monomial under a binder with these limits, at the generic index."""
    algebra, variable, terms = context.algebra, shape.args[0], _scalar_forms(context, focus)
    limits = list(map(algebra.normal, shape.args[2:]))
    written = [node for term in terms for node in ground_subterms(term) if node.op == shape.op]
    found: dict[Term, None] = {}
    for node in [*written, *_aggregate_atoms(algebra, terms)]:
        if node.op != shape.op or not node.sort.is_scalar:
            continue
        own = list(map(algebra.normal, node.args[2:]))
        if own == limits or (node.op == "sum" and algebra.decide(make("eq", own[1] - own[0], limits[1] - limits[0]))):
            at = variable if own == limits else variable + own[0] - limits[0]
            found.update(
                dict.fromkeys(
                    _moving_parts(
                        algebra, algebra.scalar(plain(substitute(node.args[1], {node.args[0]: at}))), variable
                    )
                )
            )
            found[plain(substitute(node.args[1], {node.args[0]: at}))] = None
    yield from found
    if shape.op == "sum" and not found:
        yield from (sequence(variable + 1) for sequence, _ in _updates(context))
    if shape.op == "sum":
        yield from _potentials(context, focus[0], variable)


def _moving_parts(algebra: Algebra, monomials: object, variable: Term) -> Iterator[Term]:
    for monomial in monomials:  # type: ignore[attr-defined]
        part = sum(power_of(*pair) for pair in powers(monomial) if variable in algebra.atoms[pair[0]].free)
        if part:
            yield algebra.written(single(part))


def _potentials(context: Context, goal: Term, index: Term) -> Iterator[Term]:
    """Differences that telescope: of what the goal says of some iterate, and of the iterate's distance to a point."""
    nodes = [n for s in [goal, *context.stated] for n in ground_subterms(s)]
    for sequence in dict.fromkeys(sequence for sequence, _ in _updates(context)):
        now, potentials = sequence(index), []
        if now.sort.kind == "vector":
            anchors = [
                zero_or
                for zero_or in dict.fromkeys(nodes)
                if zero_or.sort == now.sort and zero_or.op in ("symbol", "argmin")
            ]
            potentials += [norm(now) ** 2, *(norm(now - other) ** 2 for other in anchors[:3])]
            potentials += [
                f(now)
                for f in dict.fromkeys(
                    n.args[0] for n in nodes if n.op == "apply" and n.args[1].sort == now.sort and n.sort.is_scalar
                )
            ]
        elif now.sort.is_scalar:
            potentials += [now, now**2]
        has_sum = now.sort.kind == "vector" and any(node.op in ("sum", "inf") for node in subterms(goal))
        for potential in potentials + ([] if has_sum else [index * p for p in potentials]):
            yield plain(substitute(potential, {index: index + 1}) - potential)


def _exchanges(context: Context, focus: list[Term], level: Level) -> Iterator[Fact]:
    """A fresh test point may trade places with the training point at the generic index."""
    if level.binder.op != "sum":
        return
    algebra = context.algebra
    for atom in _aggregate_atoms(algebra, _scalar_forms(context, [*focus, *level.bodies])):
        if (
            atom.op == "expect"
            and atom.args[2].op == "iid"
            and atom.args[1].op == "expect"
            and atom.args[1].args[2] is atom.args[2].args[0]
        ):
            sample, draw = (
                context.session.fresh("S", atom.args[0].sort),
                context.session.fresh("z", atom.args[1].args[0].sort),
            )
            body = substitute(atom.args[1].args[1], {atom.args[0]: sample, atom.args[1].args[0]: draw})
            if level.variable not in atom.free:
                mean = Expect(sample, atom.args[2], Expect(draw, atom.args[1].args[2], body))
                yield from filter(None, [context.detach(axioms.exchangeability(mean, level.variable))])


def _average(levels: tuple[Level, ...], body: Term) -> Average:
    """The body less its mean over the first of the levels."""
    return levels[0].weight * body - levels[0].total(body), tuple(level.variable for level in levels)


def _add_means(arithmetic: Arithmetic, levels: tuple[Level, ...]) -> None:
    problem, algebra = arithmetic.problem, arithmetic.problem.algebra
    arithmetic.add_squares()
    known = set(problem.atoms())
    known.update([a for atom in known for a in atoms_of(algebra.squares.get(atom, ()))])
    monomials = dict.fromkeys(monomial for row in problem.rows for monomial in row.poly)
    for position, level in reversed(list(enumerate(levels))):
        averaged = tuple(other.variable for other in levels[position:])
        parts = dict.fromkeys(_moving_parts(algebra, monomials, level.variable))
        for part in [part for part in parts if not set(averaged[1:]) & set(part.free)][:MEAN_LIMIT]:
            mean = algebra.scalar(level.total(part))
            if known.issuperset(atoms_of(mean)) or (position and part.op == "sum"):
                arithmetic.add_average(*_average(levels[position:], part))
        if position:
            # An inner mean of a sum is a sum of inner means, whose terms the outer level must know.
            outer = levels[position - 1]
            sums = [algebra.atoms[a] for a in problem.atoms() if a not in known and algebra.atoms[a].op == "sum"]
            for body in (
                _bodies(arithmetic.context.bare(), sums, levels[0].binder) if outer is levels[0] and sums else ()
            ):
                arithmetic.add_average(*_average(levels, body))


def _solve(outer: Context, state: State, level: int) -> Fact | None:
    inside, levels, arithmetic = state
    solution = arithmetic.solve(level)
    return solution and _replay(outer, inside, levels, arithmetic, solution)  # type: ignore[return-value]


def _replay(
    outer: Context, inside: Context, levels: tuple[Level, ...], arithmetic: Arithmetic, solution: Solution
) -> Fact | None:
    problem = arithmetic.problem
    means = [
        problem.multiplier(c, -weight) * c.rows[0].average for c, weight in solution if c.rows[0].average is not None
    ]
    excess = plain(reduce(Term.__add__, means, number(0)))
    closing = Summand(Fraction(1), (rules.assume(excess <= 0),))
    fact = rules.by_contradiction(number(0) < excess, inside.calculator.refute([*problem.summands(solution), closing]))
    for position in reversed(range(len(levels))):
        level = levels[position]
        everywhere = rules.generalise(
            level.variable, rules.discharge(axioms.within(level.binder, level.variable), fact)
        )
        axiom = axioms.positivity(level.total(fact.statement.args[1]), True)
        around = outer.assuming(*(axioms.within(other.binder, other.variable) for other in levels[:position]))
        lifted = around.given(everywhere, dormant=True).detach(axiom)
        if lifted is None:
            return None
        fact = lifted
    return arithmetic.concluded(outer.calculator.refute([Summand(Fraction(1), (fact,))]))
