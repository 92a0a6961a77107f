"""Which inner products and lengths to ask the library about: those near the norms that a problem leaves unsquared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from ..kernel.facts import Fact
from ..kernel.polynomial import atoms_of
from ..language.build import inner, norm
from ..language.terms import Term
from . import lemmas
from .call_sites import ground_subterms
from .context import Context

PAIR_LIMIT = 10


def facts(context: Context, focus: Sequence[Term]) -> Iterator[Fact]:
    algebra = context.algebra
    statements = [*focus, *(fact.statement for fact in context.relations)]
    polys = [algebra.gap(s) for s in statements if s.op in ("le", "lt", "eq") and s.args[0].sort.is_scalar]
    polys += [algebra.scalar(term) for term in focus if term.sort.is_scalar]
    present = dict.fromkeys(atom for p in polys for atom in atoms_of(p))
    bare = [algebra.atoms[atom].args[0] for atom in present if algebra.atoms[atom].op == "norm"][:7]
    own = [
        algebra.gap(s) if s.op in ("le", "lt") else algebra.scalar(s)
        for s in focus
        if s.op in ("le", "lt") or s.sort.is_scalar
    ]
    if bare and context.is_narrow and not any(algebra.atoms[atom].op == "norm" for p in own for atom in atoms_of(p)):
        context.held_back = True
    if not bare or (context.is_narrow and context.held_back):
        return
    present.update(dict.fromkeys([a for atom in present for a in atoms_of(algebra.squares.get(atom, ()))]))
    nodes = [node for statement in [*focus, *context.stated, *context.landmarks] for node in ground_subterms(statement)]
    yield from islice(_triangles(context, nodes, set(present)), PAIR_LIMIT)
    yield from islice(_angles(context, nodes, bare, set(present)), PAIR_LIMIT)


def _is_new(context: Context, name: str, *vectors: Term) -> bool:
    squares = [frozenset(context.algebra.scalar(inner(v, v)).items()) for v in vectors]
    key = (name, frozenset(squares))
    is_new = key not in context.tried and all(squares) and len(set(squares)) == len(vectors)
    context.tried.add(key)
    return is_new


def _angles(context: Context, nodes: list[Term], bare: list[Term], present: set[int]) -> Iterator[Fact]:
    algebra = context.algebra
    pairs = [node.args for node in nodes if node.op == "inner"] + list(combinations(bare, 2))
    pairs += [(u, node.args[0]) for node in nodes if node.op == "norm" for u in bare[:3]]
    pairs += [(u, node) for node in nodes if node.op in ("grad", "choice", "symbol") for u in bare[:2]]
    for u, v in pairs:
        if (
            u.sort == v.sort
            and present.issuperset(atoms_of(algebra.scalar(inner(u, v))))
            and _is_new(context, "angle", u, v)
        ):
            yield from lemmas.about(context, inner(u, v))
            if present.issuperset(atoms_of(algebra.scalar(abs(inner(u, v))))):
                yield from lemmas.about(context, abs(inner(u, v)))


def _triangles(context: Context, nodes: list[Term], present: set[int]) -> Iterator[Fact]:
    algebra = context.algebra

    def is_bare(v: Term) -> bool:
        atoms = atoms_of(algebra.scalar(norm(v)))
        return present.issuperset(atoms) and any(algebra.atoms[atom].op == "norm" for atom in atoms)

    sides = [v for v in dict.fromkeys(node.args[0] for node in nodes if node.op == "norm") if is_bare(v)][:6]
    for u, v in combinations(sides, 2):
        for other in (v, -v) if u.sort == v.sort else ():
            if is_bare(u + other) and _is_new(context, "triangle", u, other, u + other):
                for first, second in ((u, other), (u + other, -other), (u + other, -u)):
                    yield from lemmas.about(context, norm(first + second))
    for whole in sides:
        if (
            whole.op == "add"
            and len(whole.args) == 2
            and any(map(is_bare, whole.args))
            and _is_new(context, "triangle", *whole.args, whole)
        ):
            yield from lemmas.about(context, norm(whole))
    for node in nodes:
        if node.op == "sum" and node.sort.kind == "vector" and is_bare(node) and _is_new(context, "sum", node):
            yield from lemmas.about(context, norm(node))
