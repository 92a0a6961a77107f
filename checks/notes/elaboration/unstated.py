"""The hypotheses that notes leave unsaid. Some are what words and notation mean, and the others are guesses."""

from __future__ import annotations

from collections.abc import Iterator

from ...language import vocabulary
from ...language.build import ForAll
from ...language.sorts import INTEGER, REAL, function
from ...language.substitution import fresh
from ...language.terms import Eq, Term, number, subterms
from ..discourse.nodes import Premise
from ..english.logic import UNKNOWN, said_in
from .setting import Setting

_POSITIVE_LETTERS = tuple("αβγδεηκλμρστBDGLMR")
_WITH_A_CONSTANT = ("Smooth", "Lipschitz", "StronglyConvex", "Diameter")


def meant(setting: Setting, given: list[Term], goal: Term) -> list[Term]:
    """β > 0 in "β-smooth", n ≥ 1 in a sum up to n, and that a gradient or a projection which is written exists."""
    nodes, free = list(subterms(*given, goal)), _free(given, goal)
    stated = {(node.data, _root(node.args[0])) for node in subterms(*given) if node.op == "is"}
    found = [*_constants(setting, nodes, free, given), *_regularity(nodes, free, stated)]
    for node, domain in _domains(nodes):
        found += [vocabulary.Closed(domain), vocabulary.Nonempty(domain)] * (node.op in ("project", "argmin"))
        found += [vocabulary.ConvexSet(domain)] * (node.data == "StronglyConvex")
    return [term for term in dict.fromkeys(found) if term not in given]


def guessed(setting: Setting, premises: tuple[Premise, ...], given: list[Term], goal: Term) -> list[Term]:
    """A Greek letter is positive, a set under a projection is convex, and x* is a minimiser.

    No guess is made about a letter of which the notes say something that was not read.
    """
    spoken = {key for premise in premises if not premise.maths for key in premise.keys}
    obscure = {key for premise in premises if premise.kind == "unread" and premise.doubt for key in premise.keys}
    obscure |= {
        key for p in premises for said in said_in(p.logic) if said.word.name == UNKNOWN for key in said.subject.keys
    }
    nodes, free = list(subterms(*given, goal)), _free(given, goal)
    bounded = _bounded(given) | {fact.args[1].args[0] for fact in given if _is_eigenpair(fact)}
    bounded |= set(goal.args) if goal.op in ("le", "lt", "ge", "gt") and number(0) in goal.args else set()
    bounded |= {s for s in free if s.data in obscure}
    found = [
        s > 0
        for s in free
        if s.sort == REAL and s.data in _POSITIVE_LETTERS and s not in bounded and s.data not in setting.typed
    ]
    for family in (s for s in free if s.data in ("η", "γ") and s.sort == function(INTEGER)):
        t = fresh("t", INTEGER, family)
        found += [ForAll(t, family(t) > 0)] * (not any(_bounds(part, family) for part in given))
    found += [vocabulary.ConvexSet(domain) for node, domain in _domains(nodes) if node.op in ("project", "argmin")]
    return [
        term for term in dict.fromkeys([*found, *_optima(setting, spoken, nodes, free, given)]) if term not in given
    ]


def _free(given: list[Term], goal: Term) -> dict[Term, None]:
    return {symbol: None for term in (*given, goal) for symbol in term.free}


def _root(term: Term) -> Term:
    """The f of `f(t)`."""
    while term.op == "apply":
        term = term.args[0]
    return term


def _bounded(given: list[Term]) -> set[Term]:
    return {part.args[part.op in ("le", "lt")] for part in given if part.op in ("le", "lt", "ge", "gt")}


def _bounds(statement: Term, family: Term) -> bool:
    relations = (node for node in subterms(statement) if node.op in ("le", "lt", "ge", "gt", "eq"))
    return any(_root(node.args[node.op in ("le", "lt")]) is family for node in relations)


def _is_eigenpair(fact: Term) -> bool:
    match fact:
        case Term("eq", (Term("mul", (a, v)), Term("mul", (_, same)))):
            return a.sort.kind == "matrix" and v is same
    return False


def _constants(setting: Setting, nodes: list[Term], free: dict[Term, None], given: list[Term]) -> Iterator[Term]:
    bounded = _bounded(given)
    constants = {node.args[1] for node in nodes if node.op == "is" and node.data in _WITH_A_CONSTANT}
    sizes = {node.args[-1] for node in nodes if node.op in ("sum", "product", "iid")}
    sizes |= {entry.last for entry in setting.table.entries.values() if entry.last is not None and entry.term in free}
    sizes |= {side for size in sizes if size.op == "add" for side in size.args}
    yield from (s >= 1 for s in free if s.sort == INTEGER and s in sizes and s not in bounded)
    for constant in (node for node in nodes if node in constants and node not in bounded and _root(node) in free):
        if constant.op == "symbol" or all(s in free for s in constant.free):
            yield from [constant > 0] * (constant.op == "symbol" or constant.args[1].sort == INTEGER)
        elif constant.args[1].op == "symbol" and not any(_bounds(part, constant.args[0]) for part in given):
            yield ForAll(constant.args[1], constant > 0)


def _regularity(nodes: list[Term], free: dict[Term, None], stated: set[tuple[str, Term]]) -> Iterator[Term]:
    for node in (node for node in nodes if node.op in ("grad", "hessian")):
        twice = node.op == "hessian" or (node.args[0].op == "lambda" and node.args[0].args[1].op == "grad")
        enough = ("TwiceDifferentiable",) if twice else ("TwiceDifferentiable", "Differentiable", "Smooth")
        for f in (f for f in node.args[0].free if f in free and not any((name, f) in stated for name in enough)):
            indices, member = members(f)
            if (
                member.sort.kind == "function"
                and member.sort.parts[0].is_linear
                and member.sort.parts[0] != INTEGER
                and member.sort.parts[1] == REAL
            ):
                yield ForAll(indices, (vocabulary.TwiceDifferentiable if twice else vocabulary.Differentiable)(member))


def members(f: Term, is_entrywise: bool = False) -> tuple[list[Term], Term]:
    """Any one function of a family, or any one entry of a sequence, with its indices."""
    indices: list[Term] = []
    while f.sort.kind == "function" and (
        f.sort.parts[0] == INTEGER if is_entrywise else f.sort.parts[1].kind == "function"
    ):
        indices.append(fresh("t" if f.sort.parts[0] == INTEGER else "z", f.sort.parts[0], f))
        f = f(indices[-1])
    return indices, f


def _domains(nodes: list[Term]) -> Iterator[tuple[Term, Term]]:
    for node in (node for node in nodes if node.args):
        domain = node.args[0] if node.op == "project" else node.args[-1]
        if domain.op == "symbol" and domain.sort.kind == "set" and domain.sort.parts[0].is_linear:
            yield node, domain


def _optima(
    setting: Setting, spoken: set[str], nodes: list[Term], free: dict[Term, None], given: list[Term]
) -> Iterator[Term]:
    """Where the notes do not introduce them, x* minimises the one function in sight, and f* is its least value."""
    starred = [s for s in free if s.data.endswith("*") and s.data not in setting.table and s.data not in spoken]
    domains = list(dict.fromkeys(node.args[0] for node in nodes if node.op == "project"))
    minimisers = {fact.args[1]: fact.args[0] for fact in given if fact.data == "Minimizer"}
    for point in (s for s in starred if s.sort.kind == "vector" and not any(s in fact.free for fact in given)):
        functions = [f for f in free if f.sort == function(point.sort)]
        if len(functions) == 1 and len(domains) < 2:
            minimisers.setdefault(functions[0], point)
            yield vocabulary.Minimizer(point, functions[0], on=domains[0] if domains else None)
    yield from (
        Eq(s, f(point)) for f, point in minimisers.items() for s in starred if s.data == f"{f.data}*" and s.sort == REAL
    )
