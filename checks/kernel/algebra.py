"""Normal forms: two terms with the same one are equal wherever the known statements hold.

A number becomes a polynomial in atoms, and a vector or matrix a combination of words. Partial operations are made
total here (1/0 = 0, √negative = 0, the inverse of a singular matrix is 0), and nothing cancels unless it is known
not to be 0. `obligations.py` makes a finished proof show that its goal never leans on those values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from fractions import Fraction

from ..language.build import FALSE, TRUE, Lambda, Not
from ..language.calculus import NotDifferentiated, gradient
from ..language.registry import BINDERS, OPERATORS
from ..language.sorts import INTEGER, TRUTH, Sort, fits
from ..language.substitution import plain, rebuilt, replace, substitute
from ..language.terms import Term, make, number, subterms, symbol, zero
from . import aggregates, scalars, words
from .binders import canonical_variable
from .polynomial import (
    Monomial,
    Polynomial,
    accumulate,
    atoms_of,
    constant,
    plus,
    power_of,
    powers,
    product,
    scaled,
    single,
)
from .signs import NONNEGATIVE, POSITIVE, UNKNOWN, Signs
from .words import Combination

RESERVED = ("#", "%")
"""Names of bound variables: # for the canonical ones, % for those opened together with their range."""
_MANY_ATOMS = 2500
"""A monomial has room for every atom, so past this many, each normal form counts as more work."""


class Algebra:
    def __init__(self, known: Iterable[Term] = (), on_work: Callable[[int], None] = lambda work: None) -> None:
        self._on_work = on_work
        self.atoms: list[Term] = []
        self.signs = Signs()
        self.squares: dict[int, Polynomial] = {}
        """For roots, norms and indicators, what the atom's square is."""
        self.symmetric: set[Term] = set()
        self.cancelling: set[tuple[Term, ...]] = set()
        self._numbers: dict[Term, int] = {}
        self._values: dict[Term, Term] = {}
        self._expanding: set[Term] = set()
        self._truths: set[Term] = set()
        self._locals = 0
        self._forget()
        statements = sorted(known, key=lambda statement: (statement.op != "eq", statement.key))
        # Each statement can simplify the others, so they are read twice.
        for statement in statements * 2:
            self._learn(statement)
            self._forget()

    def extended(self, known: Iterable[Term]) -> Algebra:
        """A copy that knows more. A normal form stays true under more facts, so those they cannot improve are kept."""
        new = copy(self)
        for name, value in vars(self).items():
            setattr(new, name, value if callable(value) else copy(value))
        for statement in known:
            before = [new.signs.of_atom(atom) for atom in range(len(new.atoms))]
            new._learn(statement)
            signed = {
                s for atom, sign in enumerate(before) if sign != new.signs.of_atom(atom) for s in new.atoms[atom].free
            }
            about = set(statement.free)
            for memo in (new._scalars, new._combinations, new._normals):
                for term in list(memo):
                    is_hidden = new._values and term.op not in ("argmin", "lambda", "choice")
                    if is_hidden or about.issubset(term.free) or not signed.isdisjoint(term.free):
                        del memo[term]
            new.products = {}
        return new

    def _forget(self) -> None:
        self._scalars: dict[Term, Polynomial] = {}
        self._combinations: dict[Term, Combination] = {}
        self._normals: dict[Term, Term] = {}
        self.products: dict[tuple[object, ...], Combination] = {}

    def _learn(self, statement: Term) -> None:
        match statement:
            case Term("lt", (left, right)) if left.sort == right.sort == INTEGER:
                self.signs.learn(plus(self.gap(statement), constant(-1)), NONNEGATIVE)
            case Term("le" | "lt"):
                self.signs.learn(self.gap(statement), POSITIVE if statement.op == "lt" else NONNEGATIVE)
            case Term("not", (Term("eq", (left, _)) as equation,)) if left.sort.is_scalar:
                self.signs.learn_nonzero(self.gap(equation))
            case Term("eq", (Term("transpose", (left,)), right)) if left is right:
                self.symmetric.add(self.normal(left))
            case Term("eq", (Term("mul") as left, Term("identity"))):
                for pair in words.lone_pair(self.combination(left)):
                    self.cancelling.update([pair, words.flipped(self, pair)])
            case Term("eq", (left, right)) if OPERATORS[left.op].rewritable and fits(right.sort, left.sort):
                self._values.setdefault(self._with_normal_parts(left), right)
            case _:
                self._truths.add(self.normal(statement))

    # Atoms

    def atom(self, term: Term, sign: int = UNKNOWN, square: Polynomial | None = None) -> Polynomial:
        index = self._numbers.setdefault(term, len(self.atoms))
        if index == len(self.atoms):
            self.atoms.append(term)
        self.signs.mark(index, sign)
        if square is not None:
            self.squares[index] = square
        return single(power_of(index))

    def local(self, sort: Sort, low: Term | None = None, high: Term | None = None) -> Term:
        """A variable to stand for a bound one, known to lie between the limits."""
        self._locals += 1
        variable = symbol(f"%{self._locals}", sort)
        if low is not None and high is not None:
            [index] = atoms_of(self.atom(variable))
            self.signs.confine(index, [self.scalar(variable - low), self.scalar(high - variable)])
        return variable

    def resolve(self, term: Term) -> tuple[Term, bool]:
        """A term that has no rule of its own, as an atom (True) or as an equal term to expand (False)."""
        if term.op == "grad" and term.args[0].op == "lambda":
            slope = self._slope(*term.args)
            if slope is not None:
                return slope, False
        atom = self._with_normal_parts(term)
        if atom.op != term.op:
            return atom, False
        if atom in self._values and atom not in self._expanding:
            self._expanding.add(atom)
            try:
                value = self.normal(self._values[atom])
            finally:
                self._expanding.discard(atom)
            if atom not in subterms(value):  # two equations may define each other's atoms
                return value, False
        return atom, True

    def _slope(self, f: Term, point: Term) -> Term | None:
        variable, body = f.args
        try:
            slope, condition = gradient(body, variable)
        except NotDifferentiated:
            return None
        if self.decide(plain(Lambda(variable, condition)(point))):
            return plain(Lambda(variable, slope)(point))
        return None

    def _with_normal_parts(self, term: Term) -> Term:
        if term.op not in BINDERS:
            return plain(rebuilt(term, [self.normal(arg) for arg in term.args]))
        variable, body, *limits = term.args
        for _ in range(2):  # normalising may change the body's height, and with it the name
            renamed = canonical_variable(variable, body)
            variable, body = renamed, self.normal(substitute(body, {variable: renamed}))
        return plain(rebuilt(term, [variable, body, *map(self.normal, limits)]))

    # Normal forms. Callers must not change what these return.

    def scalar(self, term: Term) -> Polynomial:
        found = self._scalars.get(term)
        if found is None:
            self._on_work(1 + max(0, len(self.atoms) - _MANY_ATOMS) // 20)
            found = self._scalars[term] = self._expand_scalar(term)
        return found

    def _expand_scalar(self, term: Term) -> Polynomial:
        if term.op in words.AGGREGATES:
            return aggregates.expand(self, term).get((), {})
        if term.op in words.MEASURES:
            return words.measure(self, term)
        return words.either(self, *term.args).get((), {}) if term.op == "if" else scalars.expand(self, term)

    def combination(self, term: Term) -> Combination:
        """A vector or matrix. A number is a multiple of the empty word."""
        found = self._combinations.get(term)
        if found is None:
            is_aggregate = term.op in words.AGGREGATES and not term.sort.is_scalar
            found = self._combinations[term] = (aggregates if is_aggregate else words).expand(self, term)
        return found

    def gap(self, relation: Term) -> Polynomial:
        """Right side minus left."""
        return plus(self.scalar(relation.args[1]), self.scalar(relation.args[0]), -1)

    def normal(self, term: Term) -> Term:
        found = self._normals.get(term)
        if found is None:
            found = self._normals[term] = self._normal(term)
        return found

    def _normal(self, term: Term) -> Term:
        if term.sort.is_linear:
            written = words.written(self, self.combination(term), term.sort)
            return written if fits(written.sort, term.sort) else term
        if term.op == "if" and (simpler := self._branches(*term.args)) is not None:
            return self.normal(simpler)
        if term.op in ("le", "lt", "eq") and term.args[0].sort.is_linear:
            difference = term.args[1] - term.args[0]
            sides = [difference, -difference] if term.op == "eq" else [difference]
            return make(term.op, zero(difference.sort), min(map(self.normal, sides), key=lambda side: side.key))
        resolved, is_atom = self.resolve(term)
        return resolved if is_atom or term.sort == TRUTH else self.normal(resolved)

    def _branches(self, condition: Term, then: Term, otherwise: Term) -> Term | None:
        """A choice between things that cannot be added, with its condition used inside each branch."""
        if (holds := self.decide(condition)) is not None:
            return then if holds else otherwise
        test, first, second = map(self.normal, (condition, then, otherwise))
        known = replace(first, {test: TRUE}), replace(second, {test: FALSE})
        if known != (first, second):
            return make("if", test, *known)
        for index, value in [condition.args, condition.args[::-1]] if condition.op == "eq" else []:
            if (
                index.op == "symbol"
                and fits(value.sort, index.sort)
                and self.normal(plain(substitute(second, {index: value}))) is first
            ):
                return second
        return second if first is second else None

    def written(self, p: Polynomial) -> Term:
        parts = []
        for monomial in sorted(p):
            size = Fraction(int(p[monomial].numerator), int(p[monomial].denominator))
            factors = [] if size == 1 and monomial else [number(size)]
            for index, exponent in powers(monomial):
                atom = self.atoms[index]
                repeat = exponent == 1 or (atom.sort == INTEGER and 0 < exponent < 5)  # keeps an index an integer
                factors += [atom] * exponent if repeat else [make("pow", atom, number(exponent))]
            parts.append(words.chained(factors))
        return make("add", *parts) if len(parts) > 1 else parts[0] if parts else number(0)

    # Arithmetic on normal forms

    def times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        return self.reduced(product(p, q))

    def power(self, p: Polynomial, exponent: int) -> Polynomial:
        if exponent < 2:
            return p if exponent else constant(1)
        half = self.power(p, exponent // 2)
        return self.times(self.times(half, half), p if exponent % 2 else constant(1))

    def reduced(self, p: Polynomial) -> Polynomial:
        """Replace the squares of roots and norms."""
        total: Polynomial = {}
        for monomial, coefficient in p.items():
            accumulate(total, self._reduced_monomial(monomial), coefficient)
        return total

    def _reduced_monomial(self, monomial: Monomial) -> Polynomial:
        for atom, exponent in powers(monomial):
            square = self.squares.get(atom)
            if square is None:
                continue
            if exponent > 1:
                return self.reduced(scaled(square, 1, monomial - power_of(atom, 2)))
            if exponent < 0 and len(square) == 1 and self.atoms[atom].op == "sqrt":
                [(under, size)] = square.items()
                return self.reduced({monomial + power_of(atom, 2) - under: 1 / size})
        return single(monomial)

    def clear(self, p: Polynomial, atom: int, times: int | None = None) -> tuple[Polynomial, int]:
        """For an atom 1/q with q ≠ 0, the polynomial qᵏ·p written without it, and k."""
        denominator = self.scalar(self.atoms[atom].args[1])
        exponents = {monomial: dict(powers(monomial)).get(atom, 0) for monomial in p}
        top = max(0, *exponents.values(), times or 0)
        total: Polynomial = {}
        for monomial, exponent in exponents.items():
            accumulate(total, self.power(denominator, top - exponent), p[monomial], monomial - power_of(atom, exponent))
        return self.reduced(total), top

    def denominators(self, p: Polynomial) -> list[int]:
        """The atoms 1/q of p whose q is known not to be 0, outermost first."""
        found = [a for a in atoms_of(p) if self.atoms[a].op == "div" and self.is_nonzero(self.atoms[a].args[1])]
        return sorted(found, key=lambda atom: self.atoms[atom].key, reverse=True)

    def vanishes(self, p: Polynomial) -> bool:
        """Whether p is 0 once it is multiplied through by denominators that are not."""
        for _ in range(24):
            lowest = [pair for monomial in p for pair in powers(monomial) if pair[1] < 0 and pair[0] in self.squares]
            if denominators := self.denominators(p):
                p, _ = self.clear(p, denominators[0])
            elif lowest:
                p = self.reduced(scaled(p, 1, -power_of(*lowest[0])))
            else:
                break
        return not p

    # Statements

    def sign(self, term: Term) -> int:
        return self.signs.of(self.scalar(term))

    def is_nonzero(self, term: Term) -> bool:
        return self.signs.is_nonzero(self.scalar(term))

    def decide(self, statement: Term) -> bool | None:
        """Whether a statement holds, where normal forms and signs settle it."""
        match statement:
            case Term("ge" | "gt"):
                return self.decide(plain(statement))
            case Term("le", (left, right)) if left.sort == right.sort == INTEGER:
                gap = self.gap(statement)
                if self.signs.of(plus(gap, constant(1))) == POSITIVE:
                    return True
                return False if self.signs.of(scaled(gap, -1)) == POSITIVE else None
            case Term("le"):
                gap = self.gap(statement)
                if self.signs.of(gap) or self.vanishes(gap):
                    return True
                return False if self.signs.of(scaled(gap, -1)) == POSITIVE else None
            case Term("lt", (left, right)):
                return _opposite(self.decide(right <= left))
            case Term("eq", (left, right)) if left.sort.is_linear:
                if all(map(self.vanishes, self.combination(right - left).values())):
                    return True
                if left.sort.is_scalar:
                    return False if self.is_nonzero(right - left) else None
            case Term("eq", (left, right)) if self.normal(left) is self.normal(right):
                return True
            case Term("not", (inside,)):
                return _opposite(self.decide(inside))
            case Term("implies", (condition, conclusion)):
                if self.decide(conclusion) or self.decide(condition) is False:
                    return True
            case Term("and" | "or", parts):
                settling = statement.op == "or"
                verdicts = [self.decide(part) for part in parts]
                if settling in verdicts or None not in verdicts:
                    return settling if settling in verdicts else not settling
            case Term("forall", (variable, body)):
                if self.decide(substitute(body, {variable: self.local(variable.sort)})):
                    return True
        if not self._truths:
            return None
        normal = self.normal(statement)
        if normal is TRUE or normal in self._truths:
            return True
        return False if normal is FALSE or Not(normal) in self._truths else None


def _opposite(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict
