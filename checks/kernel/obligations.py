"""What a finished proof owes, and the last check that makes it a proof of its claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import InitVar, dataclass
from functools import lru_cache

from ..language import vocabulary
from ..language.build import TRUE, And, ForAll, Implies, In, Max, Min, between, inner
from ..language.claim import Claim
from ..language.registry import BINDERS, OPERATORS
from ..language.sorts import INTEGER, Sort
from ..language.substitution import fresh, plain, substitute
from ..language.terms import Term, subterms
from .algebra import Algebra
from .facts import Fact, negation, require
from .polynomial import powers

_SEAL = object()


def _gathered(term: Term, own: Callable[[Term], Term], granted: bool) -> Term:
    """The statement that `own` gives for each subterm, under the binders and conditions that lead to it.

    What is `granted` to a proof, not owed by it, leaves out the places where a guard could be missed.
    """

    def under(condition: Term, inside: Term) -> Term:
        return TRUE if inside is TRUE else Implies(condition, inside)

    def every(variable: Term, condition: Term, inside: Term) -> Term:
        return And(*(ForAll(variable, part, condition) if variable in part.free else part for part in _parts(inside)))

    def walk(node: Term, asserted: bool = False) -> Term:
        args = node.args
        if granted and (node.op == "or" or (node.op == "not" and args[0].op == "and")):
            return TRUE  # one alternative may be what gives the other its meaning
        if node.op == "if":
            parts = [walk(args[0]), under(args[0], walk(args[1])), under(negation(args[0]), walk(args[2]))]
        elif node.op == "implies":
            # An undefined condition only adds cases to an asserted implication, but it could help to deny one.
            parts = [TRUE if asserted or granted else walk(args[0]), under(args[0], walk(args[1], asserted))]
        elif node.op == "grad" and args[0].op == "lambda":
            parts = [walk(plain(args[0](args[1]))), walk(args[1])]
        elif node.op in BINDERS:
            variable = fresh(args[0].data, args[0].sort, node)
            inside = walk(substitute(args[1], {args[0]: variable}), asserted)
            if granted and node.op in ("exists", "set_of"):
                inside = And(*(part for part in _parts(inside) if variable not in part.free))
            parts = [*map(walk, args[2:]), every(variable, _range(node, variable), inside)]
        elif args and args[-1].sort.kind == "set":
            # A function that comes with a domain need only be defined there.
            x = fresh("x", args[-1].sort.parts[0], node)
            parts = [
                every(x, In(x, args[-1]), walk(plain(arg(x)))) if arg.op == "lambda" else walk(arg) for arg in args
            ]
        else:
            parts = [walk(arg, asserted and node.op in ("and", "or")) for arg in args]
        return And(*dict.fromkeys(part for whole in [*parts, own(node)] for part in _parts(whole)))

    return plain(walk(term, asserted=True))


def _range(binder: Term, variable: Term) -> Term:
    """Where the body is read. An integral may run backwards."""
    limits = binder.args[2:]
    if binder.op == "integral":
        return between(Min(*limits), variable, Max(*limits))
    return between(limits[0], variable, limits[1]) if len(limits) == 2 else TRUE


def _parts(statement: Term) -> tuple[Term, ...]:
    return statement.args if statement.op == "and" else (statement,)


def _side_condition(term: Term) -> Term:
    domain = OPERATORS[term.op].domain
    condition = domain(*term.args) if domain else None
    return TRUE if condition is None else condition


def side_conditions(term: Term) -> Term:
    """That every operator in the term is used within its domain."""
    return _gathered(term, _side_condition, granted=False)


def _attained(term: Term) -> Term:
    if term.op == "argmin" and _is_unspecified(*term.args) and not _subtracts_a_square(term.args[0]):
        return vocabulary.Minimizer(term, *term.args)
    return TRUE


@lru_cache(maxsize=256)
def _subtracts_a_square(objective: Term) -> bool:
    """A penalty with the wrong sign often leaves no minimiser, and to presuppose one would then prove anything."""
    point, algebra = fresh("x", objective.sort.parts[0], objective), Algebra()
    if not point.sort.is_linear:
        return False
    [square] = algebra.scalar(inner(point, point))
    value = algebra.scalar(plain(objective(point)))
    weights = [weight for monomial, weight in value.items() if powers(square)[0] in powers(monomial)]
    return bool(weights) and max(weights) < 0


def _is_unspecified(objective: Term, domain: Term) -> bool:
    """Whether an unspecified function takes part. On an explicit domain, one that the point never enters does not."""
    point = fresh("x", objective.sort.parts[0], objective)
    return any(
        (domain.op == "symbol" or point in node.args[1].free)
        and any(f.sort.kind == "function" and _takes(f.sort, point.sort) for f in node.args[0].free)
        for node in subterms(plain(objective(point)))
        if node.op in ("apply", "grad", "hessian")
    )


def _takes(function: Sort, point: Sort) -> bool:
    while function.parts[1].kind == "function":
        function = function.parts[1]
    return function.parts[0] == point != INTEGER


def presuppositions(claim: Claim) -> list[Term]:
    """Notes that write the argmin of an unspecified function are speaking of functions that have one."""
    if not any(node.op == "argmin" for node in subterms(*claim.given, claim.goal)):
        return []
    return [part for whole in (*claim.given, claim.goal) for part in _parts(_gathered(whole, _attained, granted=True))]


@dataclass(frozen=True, eq=False)
class Proved:
    """A claim, with the kernel's word for it."""

    claim: Claim
    fact: Fact
    defined: Fact
    seal: InitVar[object] = None

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel accepts proofs")


def as_statement(claim: Claim) -> Term:
    claim = claim.plain()
    return plain(ForAll(claim.symbols, claim.goal, where=And(*claim.given, *presuppositions(claim))))


def accept(claim: Claim, fact: Fact, defined: Fact, premises: Iterable[Claim] = ()) -> Proved:
    """Check that the facts prove the claim from its hypotheses, and from premises that were proved before."""
    stated = claim.plain()
    allowed = {*stated.given, *presuppositions(stated), *map(as_statement, premises)}
    require(type(fact) is Fact and type(defined) is Fact, "not facts")
    require(fact.statement is stated.goal, "the proof is of something else")
    require(defined.statement is side_conditions(stated.goal), "the goal has not been shown to be defined")
    require(fact.hypotheses | defined.hypotheses <= allowed, "the proof assumes more than the claim gives")
    return Proved(claim, fact, defined, _SEAL)
