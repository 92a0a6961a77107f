"""Two stages. With numbers for the parameters, find which rows matter. Then find their multipliers exactly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any

from ...kernel.polynomial import Monomial, Polynomial, constant, powers, product, scaled
from ...language.terms import Term, subterms
from . import completion, elimination, linear, semidefinite
from .blocks import blocks
from .linear import Candidate
from .rows import Column, Problem, Row, Solution, products
from .sampling import Parameters

Columns = dict[Column, Polynomial]

FEW_ROWS = 12
COLUMN_LIMIT = 1500
MULTIPLE_LIMIT = 800
FREE_PAIRS = 200_000
"""Comparing monomials is cheap beside the linear program that follows, up to so many pairs. The rest count as work."""
SEARCH_LIMIT = 10_000
LINEAR_SEARCH_LIMIT = 3_500
STAGES = ((0, 3), (1, 2), (2, 2), (1, 3), (3, 2))
"""How many bounds between parameters a multiplier may hold, and how many rounds of shared monomials reach it."""
LINEAR, PAIRS, SQUARES, PRODUCTS, HIGHER_PRODUCTS = range(5)
"""How far a search goes: known squares; products of two facts; any squares; both; products of higher degree."""


class _GivenUp(Exception):
    """One search has had its share, and other methods must get their turn."""


class Search:
    def __init__(self, problem: Problem, spend: Callable[[int], None]) -> None:
        problem.close()
        self.problem, self._report, self._spent = problem, spend, 0
        self.parameters = Parameters(problem)
        self.bounds = [row for row in problem.rows if self.parameters.spans(row)]
        self.others = [row for row in problem.rows if not self.parameters.spans(row)]
        self.samples = self.parameters.samples(self.bounds, 4)
        self.one = Row(constant(1), "lt")
        self.holds_at_a_sample = False
        """Whether the rows contradicted each other for some values of the parameters."""
        self._used: Counter[Row] = Counter()
        """How often each row was in a solution that led nowhere. It then costs more, so that others get a turn."""
        self._degrees: dict[Monomial, int] = {}

    def run(self, level: int) -> Solution | None:
        self._spent = 0 if level >= SQUARES else SEARCH_LIMIT - LINEAR_SEARCH_LIMIT
        try:
            return self._run(level)
        except _GivenUp:
            return None

    def spend(self, work: int) -> None:
        self._report(work)
        self._spent += work
        if self._spent > SEARCH_LIMIT:
            raise _GivenUp

    def _run(self, level: int) -> Solution | None:
        goal = self.problem.rows[0]
        if level == PAIRS and (self.others or not self.samples) and (found := elimination.by_factoring(self.problem)):
            return found
        if not self.samples:
            # The bounds alone may be contradictory, or just hard to meet.
            if level == PAIRS:
                return None
            stages = STAGES if level else STAGES[:2]
            found = (
                (self._products_of_bounds(3 if level else 2) or self._symbolic([], level, stages))
                if level <= SQUARES
                else None
            )
            if found or not self.others:
                return found
            return self._with_every_row(level, stages[:2]) if level <= SQUARES else None
        if not self.others:
            return None
        support: dict[Column, None] = {}
        first: list[Column] = []
        for tried, sample in enumerate(self.samples if self.parameters.atoms else self.samples[:1]):
            needed = self._numeric(sample, level, goal)
            if needed is None:
                return None
            support.update(dict.fromkeys(needed))
            found = None if tried else self._symbolic(needed, LINEAR, [(0, 2)])
            self.spend(100)
            found = found or elimination.solve(self.problem, self.parameters, needed, sample)
            if found := found or (None if tried else self._by_completion(needed, sample)):
                return found
            # With room to spare at this sample, the cheapest rows need not be the ones that always work.
            if not tried and level == LINEAR and len(self.others) <= FEW_ROWS and (found := self._with_every_row()):
                return found
            first = needed if not tried else first
            self._used.update(row for column in needed for row in column.rows)
        self.holds_at_a_sample = True
        found = self._symbolic(first, min(level, SQUARES), [(1, 2)])
        return found or (self._symbolic(list(support), level) if level >= SQUARES else None)

    def _with_every_row(self, level: int = LINEAR, stages: Sequence[tuple[int, int]] = ((0, 2),)) -> Solution | None:
        return self._symbolic([Column((row,)) for row in self.others], level, stages)

    def _by_completion(self, needed: list[Column], sample: dict[int, float]) -> Solution | None:
        facts = [c for c in needed if not all(row.is_square or row is self.one for row in c.rows)]
        squares = completion.squares(self.problem, elimination.System(self.parameters.part, facts)) if facts else []
        support = [*facts, *(Column((row,)) for row in squares)]
        return elimination.solve(self.problem, self.parameters, support, sample) if squares else None

    def _candidates(self, columns: Columns) -> list[Candidate]:
        def cost(column: Column) -> float:
            return sum(
                (0.1 if row.is_square or not row.fact else 1 + len(row.poly) / 20) * (1 + self._used[row])
                for row in column.rows
            ) + 0.01 * bool(column.shift)

        return [Candidate(p, c.is_equation, self.problem.is_strict(c), cost(c)) for c, p in columns.items()]

    # With numbers for the parameters

    def _degree(self, monomial: Monomial) -> int:
        if monomial not in self._degrees:
            atoms = self.problem.algebra.atoms
            self._degrees[monomial] = sum(e * self._atom_degree(atoms[atom]) for atom, e in powers(monomial))
        return self._degrees[monomial]

    def _atom_degree(self, atom: Term) -> int:
        if atom.op in ("sum", "expect", "integral"):
            return max(1, *map(self._degree, self.problem.algebra.scalar(atom.args[1])), 0)
        return 2 if atom.op == "inner" and not any(node.op == "basis" for node in subterms(atom)) else 1

    def _numeric(self, sample: dict[int, float], level: int, goal: Row) -> list[Column] | None:
        def view(p: Polynomial) -> Polynomial:
            return self.parameters.specialised(p, sample)

        polys = {row: p for row in [*self.others, self.one] if (p := view(row.poly))}
        degrees = {row: max(map(self._degree, p)) for row, p in polys.items()}
        columns: Columns = {Column((row,)): p for row, p in polys.items()}
        top = max(degrees.values())
        seeds = dict(polys.get(goal, {}))
        has_products = level not in (LINEAR, SQUARES)
        if has_products:
            top = max(top, 2) if level < HIGHER_PRODUCTS else max(top + 1, min(2 * degrees.get(goal, 1), 4), 3)
            if goal in polys and 2 * degrees[goal] <= top:
                seeds.update(columns.setdefault(Column((goal, goal)), product(polys[goal], polys[goal])))
        pending = list(dict.fromkeys([*seeds, *(m for row, p in polys.items() if not row.is_square for m in p)]))
        reached = dict.fromkeys(pending)
        # Equations come first, so that the limit on columns cannot cut them off.
        polys = dict(sorted(polys.items(), key=lambda pair: pair[0].kind != "eq"))
        low = {row: p for row, p in polys.items() if degrees[row] < top or len(p) <= 3}
        if level == LINEAR and len(columns) > 30 and (plain_rows := self._linear(columns)) is not None:
            return plain_rows
        for _ in range(3):
            fresh = self._multiples(low, pending, columns, lambda p: max(map(self._degree, p)) <= top)
            pending = [m for m in dict.fromkeys(m for p in fresh for m in p) if m not in reached]
            reached.update(dict.fromkeys(pending))
        if has_products:
            factors = [row for row in polys if row.kind != "eq" and any(polys[row]) and degrees[row] < top][:40]
            for one, other in combinations_with_replacement(factors, 2):
                if degrees[one] + degrees[other] <= top and not (one.is_square and other.is_square):
                    p = product(polys[one], polys[other])
                    if 2 * sum(m in reached for m in p) >= len(p) or one is goal:
                        columns[Column((one, other))] = p
            pending = [m for m in dict.fromkeys(m for p in columns.values() for m in p) if m not in reached]
            equations = {row: p for row, p in low.items() if row.kind == "eq"}
            self._multiples(equations, pending, columns, lambda p: max(map(self._degree, p)) <= top)
        needed = self._linear(columns) if level not in (SQUARES, PRODUCTS) else None
        if needed is not None or level < SQUARES:
            return needed
        keys = list(columns)
        keys = [
            column for column in keys if not (len(column.rows) == 1 and column.rows[0].is_square and not column.shift)
        ]
        candidates = self._candidates({column: columns[column] for column in keys})
        found = blocks(self.problem, (m for candidate in candidates for m in candidate.poly), [()])
        tables = [block.table(self.problem, view) for block in found]
        keys, candidates = _cancellable(keys, candidates, tables)
        if (
            not any(
                candidate.strict and column.rows != (self.one,)
                for column, candidate in zip(keys, candidates, strict=True)
            )
            and goal in polys
        ):
            return None
        self.spend(200 + 2 * len(candidates) + sum(len(table) ** 3 for table in tables) // 4)
        # An equation enters once with each sign, so that using it has a cost too.
        signed = [k for k, candidate in enumerate(candidates) if candidate.signed]
        keys += [keys[k] for k in signed]
        candidates += [replace(candidates[k], poly=scaled(candidates[k].poly, -1)) for k in signed]
        candidates = [replace(candidate, signed=False) for candidate in candidates]
        solution = semidefinite.solve(candidates, tables, sparse=True)
        if solution is None:
            return None
        sizes = [
            abs(w) * max(map(abs, c.poly.values()), default=1)
            for w, c in zip(solution.weights, candidates, strict=True)
        ]
        return list(dict.fromkeys(column for column, size in zip(keys, sizes, strict=True) if size > 1e-4 * max(sizes)))

    def _linear(self, columns: Columns) -> list[Column] | None:
        self.spend(len(columns))
        keys, weights = list(columns), linear.propose(self._candidates(columns))
        return None if weights is None else [keys[k] for k in weights]

    def _multiples(
        self,
        polys: dict[Row, Polynomial],
        targets: list[Monomial],
        columns: Columns,
        fits: Callable[[Polynomial], bool],
    ) -> list[Polynomial]:
        """Add each multiple of a row that shares a monomial with the targets."""
        fresh, problem = [], self.problem
        self.spend(max(0, len(targets) * sum(map(len, polys.values())) - FREE_PAIRS) // 20)
        wanted = [(target, self._degree(target), ~problem.support(target)) for target in targets]
        for row, p in polys.items():
            own = [(monomial, self._degree(monomial), problem.support(monomial)) for monomial in p]
            shifts = (
                t - m for m, degree, atoms in own for t, room, absent in wanted if degree <= room and not atoms & absent
            )
            for shift in dict.fromkeys(shifts) if len(columns) < MULTIPLE_LIMIT else ():
                column = Column((row,), shift)
                if (
                    column not in columns
                    and problem.may_multiply((row,), shift)
                    and fits(shifted := scaled(p, 1, shift))
                ):
                    columns[column] = shifted
                    fresh += [] if row.is_square else [shifted]
        return fresh

    # With the parameters as symbols

    def _multipliers(self, count: int) -> list[tuple[Row, ...]]:
        """Products of up to `count` bounds between parameters."""
        bounds = [row for row in self.bounds if row.kind != "eq" and len(row.poly) > 1 and not row.is_square][:7]
        return [rows for k in range(count + 1) for rows in combinations_with_replacement(bounds[: 9 - 2 * k], k)]

    def _products_of_bounds(self, count: int) -> Solution | None:
        """On a polytope, every positive polynomial is a sum of products of the bounds."""
        attempts = (self._exact({c: c.poly() for c in products(self.bounds, size)}) for size in range(1, count + 1))
        return next(filter(None, attempts), None)

    def _exact(self, columns: Columns) -> Solution | None:
        self.spend(len(columns))
        keys, weights = list(columns), linear.exact(self._candidates(columns))
        return None if weights is None else [(keys[k], weight) for k, weight in weights.items()]

    def _symbolic(
        self, support: list[Column], level: int, stages: Sequence[tuple[int, int]] = STAGES
    ) -> Solution | None:
        facts = [column for column in support if not all(row.is_square or row is self.one for row in column.rows)]
        slack = [c for c in support if c not in facts] + [
            Column((r,)) for r in [*self.problem.rows, self.one] if r.is_square or r is self.one
        ]
        tried: set[int] = set()
        for count, rounds in stages:
            multipliers = self._multipliers(count)
            columns = self._closure(facts, multipliers, rounds)
            if len(columns) in tried:
                continue
            tried.add(len(columns))
            present = dict.fromkeys(m for p in columns.values() for m in p)
            self._fill(columns, present, slack, self._multipliers(min(count + 1, 3)))
            if solved := self._exact(columns):
                return solved
            if level >= SQUARES and count < 3 and (found := self._with_squares(columns, present, max(count, 1))):
                return found
        return None

    def _closure(self, facts: list[Column], multipliers: list[tuple[Row, ...]], rounds: int) -> Columns:
        """Multiples of the facts by parameters, reached from the goal through shared monomials."""
        part, goal = self.parameters.part, self.problem.rows[0]
        bases = [
            Column((*fact.rows, *rows), fact.shift)
            for rows in multipliers
            for fact in [*facts, *([Column(())] if rows else [])]
            if not (rows and fact.is_equation)
        ]
        polys = {base: base.poly() for base in bases}
        equations = [row for row in self.bounds if row.kind == "eq"]
        starts = [base for base in facts if goal in base.rows] or facts[:1] or [Column((goal,))]
        if goal in self.bounds:
            starts += [Column((goal,))] + [Column((goal, goal))] * (len(multipliers) > 1)
        columns: Columns = {start: start.poly() for start in starts}
        reached: dict[Monomial, None] = {}
        fresh = list(columns.values())
        for done in range(rounds + len(facts)):
            pending: dict[Monomial, list[Monomial]] = {}
            # Past the stated rounds, go on only to reach facts that share no monomial with the goal.
            known = {m - part(m) for m in reached} if done >= rounds else set()
            for monomial in (m for p in fresh for m in p if m not in reached):
                reached[monomial] = None
                if monomial - part(monomial) not in known:
                    pending.setdefault(monomial - part(monomial), []).append(monomial)
            pairs: list[tuple[Column, Polynomial, Iterable[Monomial]]] = [
                (base, p, [target - m for m in p for target in pending.get(m - part(m), ())])
                for base, p in polys.items()
            ]
            targets = [target for group in pending.values() for target in group]
            pairs += [(Column((row,)), row.poly, [t - m for m in row.poly for t in targets]) for row in equations]
            fresh = []
            for base, p, shifts in pairs:
                for shift in dict.fromkeys(shifts) if len(columns) < COLUMN_LIMIT else ():
                    column = Column(base.rows, base.shift + shift)
                    if column not in columns and self.problem.may_multiply(base.rows, column.shift):
                        columns[column] = scaled(p, 1, shift)
                        fresh.append(columns[column])
        return columns

    def _fill(
        self, columns: Columns, present: dict[Monomial, None], slack: list[Column], multipliers: list[tuple[Row, ...]]
    ) -> None:
        """Add the multiples of squares and of 1 that bring in no new monomial."""
        part = self.parameters.part
        groups: dict[Monomial, list[Monomial]] = {}
        for monomial in present:
            groups.setdefault(monomial - part(monomial), []).append(monomial)
        for base in dict.fromkeys(slack):
            own = base.poly()
            if any(m - part(m) not in groups for m in own) and base.rows != (self.one,):
                continue
            for rows in multipliers if len(columns) < 2 * COLUMN_LIMIT else ():
                p = product(own, Column(rows).poly()) if rows else own
                if (first := next(iter(p), None)) is None:
                    continue
                for target in present if base.rows == (self.one,) else groups[first - part(first)]:
                    shift = target - first
                    if all(m + shift in present for m in p) and self.problem.may_multiply((), base.shift + shift):
                        columns.setdefault(Column((*base.rows, *rows), base.shift + shift), scaled(p, 1, shift))

    def _with_squares(self, columns: Columns, present: dict[Monomial, None], count: int) -> Solution | None:
        self.spend(len(present) * len(self._multipliers(count)) // 8)
        found = [block for block in blocks(self.problem, present, self._multipliers(count)) if len(block.basis) > 1]
        tables = [block.table(self.problem, lambda p: p) for block in found]
        keys, candidates = _cancellable(list(columns), self._candidates(columns), tables)
        if not found or not any(candidate.strict for candidate in candidates):
            return None
        self.spend(200 + 2 * len(candidates) + sum(len(table) ** 3 for table in tables) // 4)
        solution = semidefinite.solve(candidates, tables, sparse=False)
        if solution is None:
            return None
        columns = {key: columns[key] for key in keys}
        for proposed in _proposals(solution):
            for block, vectors in zip(found, proposed, strict=True):
                columns.update(filter(None, (block.column(self.problem, vector) for vector in vectors)))
            if solved := self._exact(columns):
                return solved
        return None


def _proposals(solution: semidefinite.Solution) -> Iterator[list[list[Any]]]:
    """Ever finer roundings of the Gram matrices, each giving only the squares not yet proposed."""
    scale = max(float(gram.diagonal().max()) for gram in solution.grams)
    seen: list[set[Any]] = [set() for _ in solution.grams]
    for floor, tolerance in ((1e-4, 1e-2), (1e-2, 3e-2), (1e-6, 5e-4)):
        batch = []
        for gram, known in zip(solution.grams, seen, strict=True):
            batch.append(
                [v for v in dict.fromkeys(semidefinite.squares(gram, floor * scale, tolerance)) if v not in known]
            )
            known.update(batch[-1])
        if any(batch):
            yield batch


def _cancellable(
    keys: list[Column], candidates: list[Candidate], tables: list[semidefinite.Table]
) -> tuple[list[Column], list[Candidate]]:
    entries = [
        Candidate({monomial: size}, i != j, False)
        for table in tables
        for j, row in enumerate(table)
        for i, poly in enumerate(row)
        for monomial, size in poly.items()
    ]
    alive = [k for k in linear.useful([*candidates, *entries]) if k < len(candidates)]
    return [keys[k] for k in alive], [candidates[k] for k in alive]
