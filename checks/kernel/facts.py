"""Facts, and the rules of logic that alone can make them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import InitVar, dataclass
from typing import Any, NoReturn

from ..language.build import FALSE, Implies, Not, dimension, inner, norm
from ..language.sorts import REAL, TRUTH, Dimension, Sort
from ..language.substitution import plain, substitute
from ..language.terms import Eq, Term, make, number, subterms
from .algebra import RESERVED

_SEAL = object()


class Rejected(Exception):
    """A rule was applied where it does not hold."""


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """The statement holds for all values of the free symbols that meet the hypotheses."""

    hypotheses: frozenset[Term]
    statement: Term
    rule: str
    premises: tuple[Fact, ...]
    detail: Any
    seal: InitVar[object] = None

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Rejected("only the kernel's rules make facts")

    def __reduce__(self) -> NoReturn:
        raise Rejected("a fact cannot be stored or copied, only derived")


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def _derive(
    statement: Term,
    rule: str,
    premises: Iterable[Fact] = (),
    detail: Any = None,
    hypotheses: Iterable[Term] | None = None,
) -> Fact:
    """The one constructor of facts, for the kernel's own modules."""
    premises = tuple(premises)
    require(all(type(premise) is Fact for premise in premises), "a premise is not a fact")
    require(statement.sort == TRUTH, "only a statement can be a fact")
    require(not any(free.data.startswith(RESERVED) for free in statement.free), "a reserved name is free")
    if hypotheses is None:
        hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
    return Fact(frozenset(hypotheses), plain(statement), rule, premises, detail, _SEAL)


def negation(statement: Term) -> Term:
    """The exact opposite: ≤ becomes >, and < becomes ≥."""
    if statement.op in ("le", "lt"):
        return make("lt" if statement.op == "le" else "le", *reversed(statement.args))
    return statement.args[0] if statement.op == "not" else Not(statement)


def assume(statement: Term) -> Fact:
    return _derive(statement, "assume", hypotheses=[plain(statement)])


def cite(fact: Fact, name: str) -> Fact:
    """The same fact under a name, so that a proof can say what it rests on."""
    return _derive(fact.statement, "cite", [fact], name)


def discharge(condition: Term, fact: Fact) -> Fact:
    condition = plain(condition)
    return _derive(Implies(condition, fact.statement), "discharge", [fact], condition, fact.hypotheses - {condition})


def modus_ponens(implication: Fact, condition: Fact) -> Fact:
    require(implication.statement.op == "implies", "not an implication")
    wanted, conclusion = implication.statement.args
    require(wanted is condition.statement, "the condition is not the one that the implication needs")
    return _derive(conclusion, "modus ponens", [implication, condition])


def conjoin(*facts: Fact) -> Fact:
    return _derive(make("and", *(fact.statement for fact in facts)), "conjoin", facts)


def split(fact: Fact) -> list[Fact]:
    """The parts of a conjunction, or the fact itself."""
    if fact.statement.op != "and":
        return [fact]
    return [_derive(part, "split", [fact]) for part in fact.statement.args]


def disjoin(fact: Fact, disjunction: Term) -> Fact:
    require(disjunction.op == "or" and fact.statement in disjunction.args, "not one of the alternatives")
    return _derive(disjunction, "disjoin", [fact])


def cases(disjunction: Fact, branches: list[Fact], goal: Term) -> Fact:
    """Each branch may assume its own alternative. With no alternative at all, anything follows."""
    alternatives = disjunction.statement.args
    require(disjunction.statement.op == "or" and len(alternatives) == len(branches), "one branch for each case")
    require(all(branch.statement is goal for branch in branches), "a branch proves something else")
    left_open = (branch.hypotheses - {case} for branch, case in zip(branches, alternatives, strict=True))
    return _derive(goal, "cases", [disjunction, *branches], hypotheses=disjunction.hypotheses.union(*left_open))


def excluded_middle(statement: Term) -> Fact:
    return _derive(make("or", statement, negation(plain(statement))), "excluded middle")


def contradiction(fact: Fact, opposite: Fact) -> Fact:
    require(negation(opposite.statement) is fact.statement, "the two do not contradict each other")
    return _derive(FALSE, "contradiction", [fact, opposite])


def by_contradiction(goal: Term, absurdity: Fact) -> Fact:
    require(absurdity.statement is FALSE, "no contradiction was reached")
    return _derive(goal, "by contradiction", [absurdity], hypotheses=absurdity.hypotheses - {negation(plain(goal))})


def antisymmetry(below: Fact, above: Fact) -> Fact:
    require(below.statement.op == above.statement.op == "le", "both must be ≤")
    require(below.statement.args == above.statement.args[::-1], "the sides differ")
    return _derive(Eq(*below.statement.args), "antisymmetry", [below, above])


def generalise(variable: Term, fact: Fact, as_stated: Term | None = None) -> Fact:
    """What holds of a variable that nothing limits holds of every value. `as_stated` may bind another name."""
    require(variable.op == "symbol", "only a plain letter stands for every value")
    require(not any(variable in hypothesis.free for hypothesis in fact.hypotheses), "a hypothesis limits the variable")
    statement = make("forall", variable, fact.statement) if as_stated is None else as_stated
    require(statement.op == "forall" and variable not in statement.free, "not a statement about every value")
    bound, body = statement.args
    require(
        bound.sort == variable.sort and plain(substitute(body, {bound: variable})) is fact.statement, "another body"
    )
    return _derive(statement, "generalise", [fact])


def instantiate(fact: Fact, *values: Term) -> Fact:
    """Give values to the outermost quantified variables."""
    statement, chosen = fact.statement, {}
    for value in values:
        require(statement.op == "forall", "not a statement about every value")
        variable, statement = statement.args
        chosen[variable] = value
    return _derive(substitute(statement, chosen), "instantiate", [fact], values)


def exhibit(existence: Term, example: Term, fact: Fact) -> Fact:
    require(existence.op == "exists", "not a statement that something exists")
    variable, body = existence.args
    require(plain(substitute(body, {variable: example})) is fact.statement, "the example does not fit")
    return _derive(existence, "exhibit", [fact], example)


def choose(existence: Fact) -> Fact:
    """Name a thing that exists."""
    require(existence.statement.op == "exists", "not a statement that something exists")
    variable, body = existence.statement.args
    return _derive(substitute(body, {variable: make("choice", make("set_of", variable, body))}), "choose", [existence])


def rewrite(equation: Fact, hole: Term, template: Term, fact: Fact) -> Fact:
    """What holds of one side of an equation holds of the other."""
    require(equation.statement.op == "eq", "not an equation")
    before, after = (plain(substitute(template, {hole: side})) for side in equation.statement.args)
    require(before is fact.statement, "the fact is not about the left side")
    return _derive(after, "rewrite", [equation, fact])


def resorted(term: Term, sorts: Mapping[Sort, Sort], sizes: Mapping[str, Dimension | None]) -> Term:
    """The term with other sorts for its unstructured sets, and other sizes. A size of None makes vectors numbers."""

    def new_sort(sort: Sort) -> Sort:
        if sort.kind == "element":
            return sorts.get(sort, sort)
        if sort.kind not in ("vector", "matrix"):
            return Sort(sort.kind, tuple(map(new_sort, sort.parts)))
        new = tuple(sizes.get(size, size) for size in sort.parts)
        require(sort.kind == "vector" or None not in new, "a matrix cannot act on numbers")
        return REAL if None in new else Sort(sort.kind, new)

    done: dict[Term, Term] = {}

    def walk(node: Term) -> Term:
        if node not in done:
            args, sort = [walk(arg) for arg in node.args], new_sort(node.sort)
            flattened = node.sort.kind == "vector" and sort == REAL
            require(not (flattened and node.op in ("ones", "basis")), "a number has no coordinates")
            if node.op == "dimension":
                done[node] = dimension(sizes.get(node.data, node.data) or 1)
            elif node.op in ("inner", "norm"):
                done[node] = inner(*args) if node.op == "inner" else norm(*args)
            else:
                done[node] = (
                    number(0) if flattened and node.op == "zero" else make(node.op, *args, data=node.data, sort=sort)
                )
        return done[node]

    result = walk(term)
    symbols = [node for node in subterms(term) if node.op == "symbol"]
    require(len({done[symbol] for symbol in symbols}) == len(symbols), "two symbols would become one")
    return result


def resort(fact: Fact, sorts: Mapping[Sort, Sort], sizes: Mapping[str, Dimension | None]) -> Fact:
    """A fact with no hypotheses holds in every dimension and for every set of examples."""
    require(not fact.hypotheses, "a hypothesis may limit the sizes")
    require(all(isinstance(name, str) for name in sizes), "a fixed size cannot change")
    require(all(size is None or isinstance(size, str) or size > 0 for size in sizes.values()), "a size is at least 1")
    return _derive(resorted(fact.statement, sorts, sizes), "resort", [fact])
