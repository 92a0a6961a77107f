"""What is known at one point of a proof, and the work left to spend on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.algebra import Algebra
from ..kernel.certificate import Calculator, next_integer
from ..kernel.facts import Fact
from ..language import vocabulary
from ..language.build import FALSE, Or, inner
from ..language.registry import OPERATORS
from ..language.sorts import INTEGER, REAL, Sort, fits
from ..language.substitution import fresh, plain, substitute
from ..language.terms import Eq, Term, subterms, symbol
from .lemma import Lemma

LOOKUP, QUICK, NORMAL, FULL = range(4)
"""Efforts: what is known; linear arithmetic; instances, cases and averages; induction and calculus."""

_FOR_CALCULUS = ("Differentiable", "TwiceDifferentiable")


class Exhausted(Exception):
    """The budget of work is spent."""


@dataclass
class Session:
    lemmas: tuple[Lemma, ...]
    budget: int
    prove: Callable[[Context, Term, int], Fact | None]
    grades: Callable[[Context, str, Term, Term | None], Iterator[Fact]]
    """The search is recursive. These two lead back to its top, so that no method imports its own caller."""
    names: set[str] = field(default_factory=set)
    answers: dict[Any, Fact | None] = field(default_factory=dict)
    borrowed: dict[Term, tuple[Lemma, Any, Any]] = field(default_factory=dict)
    """Lemmas that are assumed for now. Those that a finished proof still assumes are then verified."""

    def spend(self, work: int = 1) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted

    def within(self, share: float, attempt: Callable[[], Fact | None]) -> Fact | None:
        """Give an attempt a share of the work that is left, so that the next one still gets its turn."""
        kept = int(self.budget * (1 - share))
        self.budget -= kept
        try:
            return attempt()
        except Exhausted:
            return None
        finally:
            self.budget += kept

    def fresh(self, name: str, sort: Sort) -> Term:
        name = name.strip("#%′0123456789") or {"integer": "i", "function": "S", "element": "z", "real": "s"}.get(
            sort.kind, "v"
        )
        unused = next(new for k in range(len(self.names) + 1) if (new := _numbered(name, k)) not in self.names)
        self.names.add(unused)
        return symbol(unused, sort)


def _numbered(name: str, count: int) -> str:
    return name + "′" * count if count < 3 else f"{name}{count}"


class Context:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.calculator = Calculator((), session.spend)
        self.facts: dict[Term, Fact] = {}
        self.relations: list[Fact] = []
        """Inequalities and equations, with no quantifier."""
        self.universals: list[Fact] = []
        """Statements about every value, and implications."""
        self.properties: list[Fact] = []
        self.alternatives: list[Fact] = []
        self.stated: list[Term] = []
        """The hypotheses, as opposed to what was derived from them."""
        self.tried: set[Any] = set()
        self.landmarks: list[Term] = []
        """Derived statements that name new points, such as a minimiser or the next iterate."""
        self.newest: tuple[Term, ...] = ()
        self.splits = 0
        self.is_narrow = False
        """Whether to hold back the instances that bring in new unsquared norms, which most goals do not need."""
        self.held_back = False
        self.inferred: dict[Any, Fact | None] = {}

    @property
    def algebra(self) -> Algebra:
        return self.calculator.algebra

    def given(self, *facts: Fact, derived: bool = False, dormant: bool = False, sign: bool = False) -> Context:
        """The context with more facts.

        `dormant` facts can meet a lemma's conditions but are never instantiated. With `sign`, inequalities of any
        size are handed to the normal forms.
        """
        new = copy(self)
        for name in (
            "facts",
            "relations",
            "universals",
            "properties",
            "alternatives",
            "stated",
            "landmarks",
            "tried",
            "inferred",
        ):
            setattr(new, name, copy(getattr(self, name)))
        new.inferred = {key: fact for key, fact in self.inferred.items() if fact}
        useful: list[Fact] = []
        for whole in facts:
            new.stated += [] if derived or dormant else [whole.statement]
            for fact in _parts(whole):
                is_new = fact.statement not in new.facts
                new.facts.setdefault(fact.statement, fact)
                new._file(fact, is_new, dormant)
                if is_new or sign:
                    useful += filter(None, [self._for_algebra(fact, sign, derived)])
        if any(fact.statement.op == "eq" or sign or not self.calculator.known for fact in useful):
            new.calculator = Calculator([*self.calculator.known, *useful], self.session.spend)
        elif useful:
            new.calculator = self.calculator.extended(useful)
        return new

    def bare(self) -> Context:
        """Only the signs, equations and matrix facts, for a side question that the rest would just slow down."""
        new = Context(self.session)
        new.calculator = self.calculator
        about_matrices = [
            f
            for f in self.facts.values()
            if f.statement.free and all(s.sort.kind == "matrix" for s in f.statement.free)
        ]
        about_numbers = [
            f
            for f in self.relations
            if f.rule not in ("modus ponens", "instantiate") and all(s.sort.is_scalar for s in f.statement.free)
        ]
        for fact in dict.fromkeys([*self.calculator.known, *about_numbers, *about_matrices]):
            new.facts[fact.statement] = fact
            new._file(fact, True, False)
        return new

    def prove(self, goal: Term, effort: int) -> Fact | None:
        """A fact whose statement is exactly the goal, in plain form."""
        return self.session.prove(self, goal, effort)

    def detach(self, implication: Fact, effort: int = QUICK) -> Fact | None:
        """The conclusion of an implication, if its condition can be shown."""
        if implication.statement.op != "implies":
            return implication
        condition = self.prove(implication.statement.args[0], effort)
        return condition and rules.modus_ponens(implication, condition)

    def assuming(self, *statements: Term, sign: bool = False) -> Context:
        return self.given(*map(rules.assume, statements), sign=sign)

    def _file(self, fact: Fact, is_new: bool, dormant: bool) -> None:
        op = fact.statement.op
        if op in ("forall", "implies", "is"):
            shelf = self.properties if op == "is" else self.universals
            if (op == "is" or not dormant) and all(other.statement is not fact.statement for other in shelf):
                shelf.append(fact)
        elif is_new and op in ("le", "lt", "eq"):
            self.relations.append(fact)
        elif is_new and op == "or":
            self.alternatives.append(fact)

    def _for_algebra(self, fact: Fact, sign: bool, derived: bool) -> Fact | None:
        """The fact, turned if need be, where normal forms can use it."""
        statement = fact.statement
        match statement:
            case Term("lt", (Term("number"), Term("inner", (u, v)))) if u is v:
                return fact
            case Term("le", (left, right)) if left.sort == right.sort == INTEGER:
                return None if self.algebra.decide(statement) else fact
            case Term("le" | "lt"):
                is_small = statement.size < 30 and (not derived or len(self.algebra.gap(statement)) <= 2)
                is_plain = is_small and all(_is_parameter(node) for node in subterms(*statement.args))
                wanted = sign or is_plain or (is_small and not derived and len(self.algebra.gap(statement)) <= 2)
                return fact if wanted and not self.algebra.decide(statement) else None
            case Term("not", (Term("eq", (left, _)),)):
                return fact if left.sort.is_scalar else None
            case Term("eq", (Term("transpose", (a,)), b)) if a is b:
                return fact
            case Term("eq", (Term("mul"), Term("identity"))):
                return fact
            case Term("eq"):
                return self._as_definition(fact)
            case Term("is") if statement.data in _FOR_CALCULUS:
                return fact
        return fact if sign else None

    def _as_definition(self, fact: Fact) -> Fact | None:
        """An equation with one atom alone on its left."""
        left, right = fact.statement.args
        options = [(left, right), (right, left)]
        if left.sort.is_linear and fact.statement.size < 40:
            options += [
                (s, s + side)
                for s in fact.statement.free
                if s.sort == left.sort
                for side in (left - right, right - left)
            ]
        for atom, value in options:
            if (
                not OPERATORS[atom.op].rewritable
                or not fits(value.sort, atom.sort)
                or (atom.op == "grad" and atom.args[0].op == "lambda")
            ):
                continue
            if self.algebra.normal(left) is self.algebra.normal(right):
                return None
            if atom is left and atom not in set(subterms(value)):
                return fact
            if atom.sort.is_linear and self.algebra.normal(atom) not in set(subterms(self.algebra.normal(value))):
                return self.calculator.convert(fact, Eq(atom, value if atom is right else self.algebra.normal(value)))
        return None

    def is_said_to_be_differentiable(self, f: Term) -> bool:
        about_f = (
            node
            for statement in self.facts
            if f in statement.free and statement.op != "le"
            for node in subterms(statement)
        )
        return any(node.op == "is" and node.data in (*_FOR_CALCULUS, "Smooth") for node in about_f)

    def lookup(self, statement: Term) -> Fact | None:
        """The statement, if it is known or evident."""
        if statement in self.facts:
            return self.facts[statement]
        if self.algebra.decide(statement):
            return self.calculator.evident(statement)
        if statement.op in ("le", "lt", "eq", "and"):
            return None
        for known, fact in self.facts.items():
            if (known.op, known.data) != (statement.op, statement.data) or not _could_match(known, statement):
                continue
            if self.algebra.normal(known) is self.algebra.normal(statement):
                return self.calculator.convert(fact, statement)
        return None


def _could_match(known: Term, statement: Term) -> bool:
    """A cheap test that spares normalising large statements."""
    if known.op in ("forall", "implies", "exists"):
        is_about_an_argmin = known.args[-1].data == statement.args[-1].data == "Minimizer"
        return (is_about_an_argmin or known.size == statement.size) and set(known.free) == set(statement.free)
    return all((a.op == "lambda") == (b.op == "lambda") for a, b in zip(known.args, statement.args, strict=False))


def _is_parameter(node: Term) -> bool:
    if node.op == "apply":
        return node.args[1].sort == INTEGER
    return node.op not in ("inner", "norm", "grad", "sum", "expect", "abs", "max", "log", "exp")


def _parts(fact: Fact) -> Iterator[Fact]:
    """A fact taken apart: conjunctions split, properties unfolded, existence named, negations moved inward."""
    statement = fact.statement
    further: Iterable[Fact] = ()
    match statement:
        case Term("and"):
            further = rules.split(fact)
        case Term("or", (Term("eq", (x, a)), Term("eq", (other, b)))) if x is other and x.sort.is_scalar:
            further = [_two_valued(fact, x, a, b)]
        case Term("exists"):
            further = [rules.choose(fact)]
        case Term("is") if vocabulary.definition(statement) is not None:
            further = [axioms.unfold(fact)]
        case Term("lt", (left, right)) if left.sort == right.sort == INTEGER:
            further = [next_integer(fact)]
        case Term("not", (Term("le" | "lt" | "not") as inside,)):
            further = [_denied(fact, inside, rules.assume(inside))]
        case Term("not", (Term("or", options) as inside,)):
            further = [_denied(fact, option, rules.disjoin(rules.assume(option), inside)) for option in options]
        case Term("not", (Term("and", parts),)) if parts:
            further = [_de_morgan(fact, parts)]
        case Term("not", (Term("eq", (left, right)),)) if left.sort.kind == "vector":
            close = rules.assume(inner(left - right, left - right) <= 0)
            further = [_denied(fact, close.statement, rules.modus_ponens(axioms.definiteness(left, right), close))]
        case Term("is") if statement.data == "TwiceDifferentiable":
            f = statement.args[0]
            further = rules.split(
                rules.modus_ponens(axioms.twice_differentiable(f, symbol("x", f.sort.parts[0])), fact)
            )[:1]
    if statement.op != "and":
        yield fact
    for part in further:
        yield from _parts(part)


def _denied(denial: Fact, statement: Term, consequence: Fact) -> Fact:
    """The opposite of a statement whose consequence is denied."""
    opposite = rules.negation(statement)
    absurd = rules.contradiction(consequence, denial)
    branches = [rules.cases(absurd, [], opposite), rules.assume(opposite)]
    return rules.cases(rules.excluded_middle(statement), branches, opposite)


def _two_valued(either: Fact, x: Term, a: Term, b: Term) -> Fact:
    """x = a or x = b, as one equation that can be summed over an index."""
    hole = fresh("h", REAL, x, a, b)
    product, branches = Eq((hole - a) * (hole - b), 0), []
    for case, value in zip(either.statement.args, (a, b), strict=True):
        plainly = Calculator()
        turned = plainly.convert(rules.assume(case), Eq(value, x))
        branches.append(rules.rewrite(turned, hole, product, plainly.evident(substitute(product, {hole: value}))))
    return rules.cases(either, branches, branches[0].statement)


def _de_morgan(denial: Fact, parts: tuple[Term, ...]) -> Fact:
    either = plain(Or(*map(rules.negation, parts)))
    result = rules.cases(rules.contradiction(rules.conjoin(*map(rules.assume, parts)), denial), [], either)
    for part in parts:
        fails = rules.disjoin(rules.assume(rules.negation(part)), either)
        result = rules.cases(rules.excluded_middle(part), [result, fails], either)
    return result


def from_absurdity(context: Context, goal: Term) -> Fact | None:
    return rules.cases(context.facts[FALSE], [], goal) if FALSE in context.facts else None
