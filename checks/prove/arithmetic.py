"""From facts to rows, and from a solution back to the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product

from ..kernel import facts as rules
from ..kernel.certificate import Calculator, next_integer, square
from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of, powers
from ..kernel.words import AGGREGATES, chained, flipped
from ..language.build import FALSE, Expect, Max, between, inner, trace
from ..language.sorts import INTEGER, REAL, Sort
from ..language.substitution import plain
from ..language.terms import Term, make, number, symbol
from . import lemmas, tactics
from .call_sites import ground_subterms
from .context import Context
from .search.driver import LINEAR, Search
from .search.rows import Form, Problem, Solution

GENERATOR_LIMIT = 12

Average = tuple[Term, tuple[Term, ...]]
"""A term whose mean over the variables is 0."""


class Arithmetic:
    """One goal, with the rows that might prove it."""

    def __init__(self, context: Context, goal: Term, facts: Sequence[Fact], averages: Sequence[Average] = ()) -> None:
        self.context, self.goal = context, goal
        moving = tuple(dict.fromkeys(variable for _, variables in averages for variable in variables))
        self.problem = problem = Problem(context.calculator, moving=moving)
        if goal is not FALSE:
            denied = rules.assume(rules.negation(goal))
            is_whole = denied.statement.op == "lt" and all(side.sort == INTEGER for side in goal.args)
            denied = next_integer(denied) if is_whole else denied
            problem.rows.append(problem.row(problem.algebra.gap(denied.statement), denied.statement.op, lambda: denied))  # type: ignore[arg-type]
        for fact in facts:
            if fact.statement.args[0].sort.is_scalar:
                problem.add_fact(fact)
        for average in averages:
            self.add_average(*average)
        self._add_atom_bounds()
        self._add_equations([fact for fact in facts if fact.statement.args[0].sort.kind in ("vector", "matrix")])
        self._add_single_terms()
        self._statements = [goal, *(fact.statement for fact in facts)]
        self._search: Search | None = None

    @property
    def is_small(self) -> bool:
        return sum(not row.is_square for row in self.problem.rows) <= 14

    @property
    def holds_at_a_sample(self) -> bool:
        return self._search is not None and self._search.holds_at_a_sample

    def solve(self, level: int) -> Solution | None:
        if not self.problem.rows:
            return None
        if self._search is None:
            self.add_squares()
            self._search = Search(self.problem, self.context.session.spend)
        return self._search.run(level)

    def prove(self, level: int) -> Fact | None:
        solution = self.solve(level)
        if solution is None:
            return None
        return self.concluded(self.context.calculator.refute(self.problem.summands(solution)))

    def concluded(self, absurdity: Fact) -> Fact:
        return absurdity if self.goal is FALSE else rules.by_contradiction(self.goal, absurdity)

    def _atoms(self) -> list[Term]:
        """The atoms of the rows, those of the goal first, with the atoms under their roots."""
        algebra = self.problem.algebra
        found = dict.fromkeys(atom for row in self.problem.rows for atom in atoms_of(row.poly))
        found.update(dict.fromkeys([a for atom in found for a in atoms_of(algebra.squares.get(atom, ()))]))
        return [algebra.atoms[atom] for atom in found]

    def _add(self, statement: Term, fact: Callable[[], Fact]) -> None:
        self.problem.add(self.problem.algebra.gap(statement), statement.op, fact)  # type: ignore[arg-type]

    def mention(self, *terms: Term) -> None:
        """Let the squares written in these terms be tried too."""
        self._statements[1:1] = terms

    def add_average(self, term: Term, variables: tuple[Term, ...]) -> None:
        self.problem.add(self.problem.algebra.scalar(term), "eq", None, average=term, averaged=variables)

    def _add_atom_bounds(self) -> None:
        for atom in self._atoms():
            if atom.op in ("abs", "max"):
                for bound in _bounds(atom.op):
                    self.problem.add_fact(rules.instantiate(bound, *atom.args))
            elif atom.op in ("dimension", "if"):
                self.problem.add_fact(
                    self.context.calculator.evident(atom >= 1 if atom.op == "dimension" else atom <= 1)
                )

    def _add_single_terms(self) -> None:
        """A sum of non-negative terms is at least each term that the problem singles out."""
        algebra = self.problem.algebra
        sums = [
            algebra.atoms[a] for a in self.problem.atoms() if algebra.atoms[a].op == "sum" and algebra.signs.of_atom(a)
        ]
        nodes = (node for s in [self.goal, *self.context.landmarks] for node in ground_subterms(s)) if sums else ()
        indices = dict.fromkeys(
            node.args[-1] for node in nodes if node.op in ("apply", "basis") and node.args[-1].sort == INTEGER
        )
        for total, index in product(sums[:4], indices):
            low, high = total.args[2:]
            if index not in self.problem.moving and algebra.decide(plain(between(low, index, high))):
                for fact in lemmas.about(self.context, total, index):
                    self.problem.add_fact(fact)

    def vectors(self) -> dict[Sort, list[Term]]:
        """The vectors whose inner products appear, by sort."""
        algebra, found = self.problem.algebra, []
        for atom in self._atoms():
            if atom.op == "inner":
                for word in algebra.combination(atom.args[1]) or [(atom.args[1],)]:
                    back = (*flipped(algebra, word[:-1]), atom.args[0])
                    found += [chained(side[k:]) for side in (back, word) for k in reversed(range(len(side)))]
        if any(atom.op in AGGREGATES for atom in self._atoms()):
            nodes = (node for statement in [self.goal, *self.context.stated] for node in ground_subterms(statement))
            simple = (node for node in nodes if node.sort.kind == "vector" and node.op not in ("add", "neg", "div"))
            found += [chained(word) for mean in _mean_vectors(self.goal) for word in algebra.combination(mean)]
            found += [
                chained(word) for node in simple if len(words := algebra.combination(node)) == 1 for word in words
            ]
        by_sort: dict[Sort, list[Term]] = {}
        for vector in dict.fromkeys(found):
            by_sort.setdefault(vector.sort, []).append(vector)
        return {sort: vectors[:GENERATOR_LIMIT] for sort, vectors in by_sort.items()}

    def _add_equations(self, equations: list[Fact]) -> None:
        """Equations between vectors or matrices, as inner products with the vectors in play."""
        algebra = self.problem.algebra
        equations = [fact for fact in equations if not algebra.decide(fact.statement)]
        if not equations:
            return
        vectors, traces = self.vectors(), [atom for atom in self._atoms() if atom.op == "trace"]
        for node in ground_subterms(self.goal):
            if node.op == "inner" and any(node.args[1] in equation.statement.args for equation in equations):
                vectors.setdefault(node.args[0].sort, []).append(node.args[0])
        for equation in equations:
            for wrap in _readings(self.context, equation.statement.args[0], vectors, traces):
                self._add(
                    plain(make("eq", *map(wrap, equation.statement.args))),
                    partial(tactics.congruent, self.context, equation, wrap),
                )

    def add_squares(self) -> None:
        if self.problem.forms:
            return
        problem, vectors = self.problem, self.vectors()
        written = [node for statement in self._statements for node in ground_subterms(statement)]
        numbers = Form([number(1)], inner, square)
        squared = [problem.algebra.atoms[a] for row in problem.rows for m in row.poly for a, e in powers(m) if e == 2]
        unsigned = [a for a in dict.fromkeys(squared) if not problem.algebra.sign(a) or a.op in ("norm", "abs", "sqrt")]
        self._add_form(
            numbers, [node.args[0] for node in written if node.op == "pow" and node.args[1] is number(2)], unsigned[:5]
        )
        traced = [node.args[0] for node in written if node.op == "trace" and node.args[0].op == "mul"]
        matrices = [
            right for left, right in (node.args for node in traced) if left.op == "transpose" and left.args[0] is right
        ]
        for sort in dict.fromkeys(matrix.sort for matrix in matrices):
            own = [matrix for matrix in matrices if matrix.sort == sort]
            generators = list(
                dict.fromkeys(chained(word) for matrix in own for word in problem.algebra.combination(matrix) if word)
            )
            self._add_form(Form(generators, inner, square), own, generators[:4])
        lengths = [node.args[0] for node in written if node.op == "norm"]
        for sort, generators in vectors.items():
            own = [length for length in lengths if length.sort == sort]
            self._add_form(Form(generators, inner, square), own, generators[:7])
            for fact in self.context.universals:
                if (a := positive_form(fact.statement)) is not None and fact.statement.args[0].sort == sort:
                    form = Form(generators, partial(_through, a), partial(rules.instantiate, fact))
                    self._add_form(form, own, generators[:4])

    def _add_form(self, form: Form, written: list[Term], paired: list[Term]) -> None:
        problem = self.problem
        problem.forms.append(form)
        sums = [value for u, v in combinations(paired, 2) for value in (u - v, u + v)]
        for value in dict.fromkeys([*list(dict.fromkeys(written))[:24], *form.generators, *sums]):
            p = problem.algebra.scalar(form.pairing(value, value))
            if len(p) > 1 or (p and not problem.algebra.signs.of(p)) or not value.sort.is_scalar:
                problem.add(p, "le", partial(form.fact, value), is_square=True)


def _mean_vectors(goal: Term) -> Iterator[Term]:
    """The means of the random vectors whose second moments the goal takes."""
    for mean in (node for node in ground_subterms(goal) if node.op == "expect"):
        variable, body, law = mean.args
        for node in ground_subterms(body):
            if node.op in ("norm", "inner") and variable in node.free:
                yield from (Expect(variable, law, side) for side in node.args)


def _through(a: Term, u: Term, v: Term) -> Term:
    return inner(u, a * v) if u is v else (inner(u, a * v) + inner(v, a * u)) / 2


def positive_form(statement: Term) -> Term | None:
    """The matrix A, if the statement is that ⟨v, Av⟩ ≥ 0 for every v."""
    match statement:
        case Term("forall", (v, Term("le", (nought, Term("inner", (left, Term("mul", (a, right)))))))):
            return (
                a
                if nought is number(0) and left is right is v and v not in a.free and a.sort.kind == "matrix"
                else None
            )
    return None


def _readings(
    context: Context, side: Term, vectors: dict[Sort, list[Term]], traces: list[Term]
) -> Iterator[Callable[[Term], Term]]:
    """Ways to turn a vector or matrix into a number."""
    sort = side.sort
    sides = [vectors.get(Sort("vector", (size,)), []) for size in sort.parts]
    if sort.kind == "vector":
        yield from (partial(inner, u) for u in sides[0])
        return
    for position, factor in enumerate(side.args if side.op == "mul" else ()):
        if factor.op == "inverse":
            # M·M⁻¹ = I says something only of the vectors that M⁻¹ is applied to.
            words, applied = context.algebra.combination, factor if position else factor.T
            seen = {word for v in sides[position] for word in words(v)}
            sides[position] = [v for v in sides[position] if seen.issuperset(words(applied * v))]
    yield from (partial(lambda u, v, a: inner(u, a * v), u, v) for u in sides[0] for v in sides[1])
    rests: dict[Term, None] = {}
    for atom in traces:
        for word in context.algebra.combination(atom.args[0]):
            pieces = (
                (word + word)[start : start + length]
                for start in range(len(word))
                for length in range(1, len(word) + 1)
            )
            rests.update(dict.fromkeys(map(chained, pieces)))
    if traces and sort.parts[0] == sort.parts[1]:
        yield trace
    yield from (partial(lambda rest, a: trace(a * rest), rest) for rest in rests if rest.sort.parts == sort.parts[::-1])


@cache
def _bounds(op: str) -> list[Fact]:
    """That |a| is at least ±a, or that max(a, b) is at least a and b, for every a and b."""
    a, b = symbol("a", REAL), symbol("b", REAL)
    variables, test, top, parts = ([a], a <= 0, abs(a), [a, -a]) if op == "abs" else ([a, b], a <= b, Max(a, b), [a, b])
    either, found = rules.excluded_middle(test), []
    for part in parts:
        branches = [Calculator([rules.assume(case)]).evident(part <= top) for case in either.statement.args]
        fact = rules.cases(either, branches, part <= top)
        for variable in reversed(variables):
            fact = rules.generalise(variable, fact)
        found.append(fact)
    return found


def linear(context: Context, goal: Term, facts: Sequence[Fact], level: int = LINEAR) -> Fact | None:
    """The goal from these facts alone."""
    arithmetic = Arithmetic(context, goal, facts)
    return next(filter(None, map(arithmetic.prove, range(level + 1))), None)
