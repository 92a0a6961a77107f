"""The hypotheses that notes leave unsaid, because every reader supplies them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...language import vocabulary
from ...language.build import ForAll
from ...language.sorts import INTEGER, REAL, function
from ...language.substitution import fresh
from ...language.terms import Eq, Term, number, subterms
from .scope import Scope

OF_ALL_FUNCTIONS: dict[str, Callable[[Term], Term]] = {
    "convex": vocabulary.Convex,
    "differentiable": vocabulary.Differentiable,
    "twice differentiable": vocabulary.TwiceDifferentiable,
    "continuous": vocabulary.Continuous,
    "nonnegative": vocabulary.Nonnegative,
}
"""What notes can assume of every function at once."""

_POSITIVE_LETTERS = "αβγδεϵηκλμρστBDGLMR"
_WITH_A_CONSTANT = ("Smooth", "Lipschitz", "StronglyConvex", "Diameter")


def conventions(scope: Scope, given: list[Term], goal: Term) -> list[Term]:
    nodes = list(subterms(*given, goal))
    free = {symbol: None for term in (*given, goal) for symbol in term.free}
    stated = {(node.data, _root(node.args[0])) for node in subterms(*given) if node.op == "is"}
    found = [*_signs(scope, nodes, free, given, goal), *_regularity(nodes, free, stated), *_sets(nodes, stated)]
    found += [fact for word in scope.usual for f in free for fact in _of_each(f, OF_ALL_FUNCTIONS[word])]
    found += _optima(scope, nodes, free, given)
    return [term for term in dict.fromkeys(found) if term not in given]


def _root(term: Term) -> Term:
    """The f of `f(t)`."""
    while term.op == "apply":
        term = term.args[0]
    return term


def _signs(scope: Scope, nodes: list[Term], free: dict[Term, None], given: list[Term], goal: Term) -> Iterator[Term]:
    bounded = {part.args[part.op in ("le", "lt")] for part in given if part.op in ("le", "lt", "ge", "gt")}
    constants = {node.args[1] for node in nodes if node.op == "is" and node.data in _WITH_A_CONSTANT}
    sizes = {node.args[-1] for node in nodes if node.op in ("sum", "product", "iid")}
    sizes |= {entry.last for entry in scope.table.entries.values() if entry.last is not None and entry.term in free}
    sizes |= {side for size in sizes if size.op == "add" for side in size.args}
    # Neither an eigenvalue nor a letter whose sign is the very claim is taken to be positive.
    bounded |= {fact.args[1].args[0] for fact in given if _is_eigenpair(fact)}
    if goal.op in ("le", "lt") and number(0) in goal.args and scope.block == scope.statement:
        bounded |= set(goal.args) - constants
    for symbol in free:
        if symbol in bounded:
            continue
        if symbol.sort == INTEGER and symbol in sizes:
            yield symbol >= 1
        elif symbol.sort == REAL and (
            symbol in constants or (symbol not in scope.typed and symbol.data in _POSITIVE_LETTERS)
        ):
            yield symbol > 0
    for node in nodes:
        is_numbered = node.op == "apply" and node.args[0] in free and free.keys() >= set(node.args[1].free)
        if is_numbered and node in constants and node.args[1].sort == INTEGER and node not in bounded:
            yield node > 0
        is_indexed = node.op == "apply" and node.args[0] in free and node.args[1].op == "symbol"
        is_each = is_indexed and node in constants and node.args[1].sort == INTEGER and node.args[1] not in free
        if is_each and not any(_bounds(part, node.args[0]) for part in given):
            yield ForAll(node.args[1], node > 0)
        if node.op == "apply" and node.args[0] in free and node.args[0].data in "ηγ" and node.sort == REAL:
            family = node.args[0]
            if family.sort.parts[0] == INTEGER and not any(
                family in part.free and _bounds(part, family) for part in given
            ):
                t = fresh("t", INTEGER, family)
                yield ForAll(t, family(t) > 0)


def _is_eigenpair(fact: Term) -> bool:
    match fact:
        case Term("eq", (Term("mul", (a, v)), Term("mul", (_, same)))):
            return a.sort.kind == "matrix" and v is same
    return False


def _bounds(statement: Term, family: Term) -> bool:
    relations = (node for node in subterms(statement) if node.op in ("le", "lt", "ge", "gt", "eq"))
    return any(_root(node.args[node.op in ("le", "lt")]) is family for node in relations)


def _regularity(nodes: list[Term], free: dict[Term, None], stated: set[tuple[str, Term]]) -> Iterator[Term]:
    """Writing ∇f says that f is differentiable."""
    for node in (node for node in nodes if node.op in ("grad", "hessian")):
        twice = node.op == "hessian" or (node.args[0].op == "lambda" and node.args[0].args[1].op == "grad")
        enough = ("TwiceDifferentiable",) if twice else ("TwiceDifferentiable", "Differentiable", "Smooth")
        for f in node.args[0].free:
            if f in free and not any((name, f) in stated for name in enough):
                yield from _of_each(f, vocabulary.TwiceDifferentiable if twice else vocabulary.Differentiable)


def _of_each(f: Term, holds: Callable[[Term], Term]) -> Iterator[Term]:
    """The property, if the symbol is a function to numbers or a family of them."""
    indices: list[Term] = []
    while f.sort.kind == "function" and f.sort.parts[1].kind == "function":
        indices.append(fresh("t" if f.sort.parts[0] == INTEGER else "z", f.sort.parts[0], f))
        f = f(indices[-1])
    if f.sort.kind == "function" and f.sort.parts[0].kind in ("real", "vector", "matrix") and f.sort.parts[1] == REAL:
        yield ForAll(indices, holds(f))


def _sets(nodes: list[Term], stated: set[tuple[str, Term]]) -> Iterator[Term]:
    for node in nodes:
        domain = node.args[0] if node.op == "project" else node.args[-1] if node.args else node
        if domain.op != "symbol" or domain.sort.kind != "set" or not domain.sort.parts[0].is_linear:
            continue
        if node.op in ("project", "argmin"):
            yield vocabulary.Closed(domain)
            yield vocabulary.Nonempty(domain)
        is_described = ("Closed", domain) in stated
        if (node.op in ("project", "argmin") and not is_described) or (
            node.op == "is" and node.data == "StronglyConvex"
        ):
            yield vocabulary.ConvexSet(domain)


def _optima(scope: Scope, nodes: list[Term], free: dict[Term, None], given: list[Term]) -> Iterator[Term]:
    """Where the notes do not introduce them, x* minimises the one function in sight, and f* is its value there."""
    domains = list(dict.fromkeys(node.args[0] for node in nodes if node.op == "project"))
    for f, point in (fact.args[1::-1] for fact in given if fact.data == "Minimizer"):
        least = [s for s in free if s.data == f"{f.data}*" and s.sort == REAL and s.data not in scope.introduced]
        yield from (Eq(value, f(point)) for value in least)
    for point in free:
        if point.data.endswith("*") and point.data not in scope.introduced and not any(point in g.free for g in given):
            functions = [f for f in free if f.sort == function(point.sort)]
            if len(functions) == 1 and point.sort.kind == "vector" and len(domains) < 2:
                yield vocabulary.Minimizer(point, functions[0], on=domains[0] if domains else None)
