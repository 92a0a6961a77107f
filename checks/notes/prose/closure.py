"""A hypothesis as a closed statement, over the quantifiers that are written and those that are understood."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...language.build import TRUE, And, ForAll, In, conjuncts
from ...language.sorts import INTEGER, REAL
from ...language.terms import Term, number, subterms
from ..formulas.names import is_later, range_of
from ..formulas.subjects import limits_of
from ..formulas.syntax import Unread
from . import chance
from .clauses import Clause, Group, Role
from .descriptions import describe
from .introductions import Introductions
from .quantifiers import variables
from .scope import Scope
from .subjects import Subjects


@contextmanager
def quantified(reader: Introductions, groups: list[Group]) -> Iterator[Callable[[Term], Term]]:
    """Within it the letters of the quantifiers are declared. It gives what closes a statement over them."""
    table, clauses = reader.table, [clause for clause in reader.clauses if clause.group in groups]
    saved = {key: table.entries.get(key) for group in groups for key in variables(group, clauses)}
    new = {key for clause in clauses for key in clause.letters if key not in reader.scope.introduced}
    try:
        for key, entry in saved.items():
            if entry is not None and (entry.term.op != "symbol" or entry.term.sort.is_scalar):
                table.forget(key)
        conditions = [condition for clause in clauses for condition in _range(reader, clause)]
        yield lambda said: _bound(reader.subjects, [*saved, *_partners(said, list(saved), new)], conditions, said)
    finally:
        for key, entry in saved.items():
            table.forget(key)
            if entry is not None:
                table.entries[key] = entry


def _partners(statement: Term, keys: list[str], new: set[str]) -> list[str]:
    """In "f(s) ≤ f(t) for s ≤ t", a t that is new and stands where s does is as free as s."""
    calls = [node.args for node in subterms(statement) if node.op == "apply" and node.args[1].op == "symbol"]
    functions = {f for f, point in calls if point.data in keys}
    return [point.data for f, point in calls if f in functions and point.sort == REAL and point.data in new]


def _range(reader: Introductions, clause: Clause) -> list[Term]:
    if clause.maths is None:
        described = describe(reader.subjects, clause, assumed=True)
        if described.unread:
            raise Unread(described.unread[0])
        return described.statements
    if not clause.maths.is_name:
        return reader.relation(clause, clause.maths)
    sort, kind = reader.subjects.shape([clause.subject])
    # An index is left undeclared, so that it takes the range of its family.
    if (sort or kind) and sort != INTEGER:
        reader.subjects.declare(clause.maths, sort, kind)
    return []


def _bound(subjects: Subjects, keys: list[str], conditions: list[Term], statement: Term) -> Term:
    symbols = [term for key in keys if (term := subjects.table.get(key)) is not None and term.op == "symbol"]
    if apart := [c for c in conditions if c.op == "forall" and not any(s in c.free for s in symbols)]:
        # In "… for i ≠ j, with each zᵢ ≥ 0", the last part is a hypothesis of its own.
        return And(*apart, _bound(subjects, keys, [c for c in conditions if c not in apart], statement))
    index = statement.args[0] if statement.op == "forall" and statement.args[0] in symbols else None
    if index is not None and (narrowed := _narrowed(statement, conditions)) is not None:
        # "aⱼ > 0 for j = 1, 2" says nothing of a₃, though a later line may leave j without its range.
        subjects.scope.assume(statement, weak=True)
        _end_families(subjects, narrowed)
        return narrowed
    symbols += [free for free in statement.free if free.data in keys and free.sort.kind != "function"]
    if not any(symbol in statement.free for symbol in symbols):
        return statement
    ranges = [where for reading in subjects.readings for index, where in reading.indices if index in symbols]
    where = And(*dict.fromkeys([*conditions, *ranges]))
    # In "xᵢ = yᵢ for all i ≠ k", the k is one given index.
    excepted = [c.args[0].args[1] for c in conjuncts(where) if c.op == "not" and c.args[0].op == "eq"]
    bound = [s for s in dict.fromkeys(symbols) if s in statement.free or (s in where.free and s not in excepted)]
    # "For all k ≤ N" counts from 1.
    larger = [part.args[part.op in ("le", "lt")] for part in conjuncts(where) if part.op in ("le", "lt", "ge", "gt")]
    starts = [k >= 1 for k in bound if k.sort == INTEGER and k in where.free and larger and k not in larger]
    return ForAll(bound, statement, where=And(*starts, where))


def _narrowed(statement: Term, conditions: list[Term]) -> Term | None:
    """A statement about every entry, kept to the stated indices if those are fewer."""
    index, body = statement.args
    usual, body = body.args if body.op == "implies" else (TRUE, body)
    stated = [part for condition in conditions for part in conjuncts(condition) if index in part.free]
    if listed := [part for part in stated if part.op == "or" and part.free == (index,)]:
        return ForAll(index, body, where=And(*listed))
    (first, last), (usual_first, usual_last) = limits_of(stated, index), limits_of(conjuncts(usual), index)
    is_late = first is not None and is_later(first, number(1) if usual_first is None else usual_first)
    if not is_late and (last is None or usual_last is not None):
        return None
    return ForAll(index, body, where=range_of(index, *limits_of([*stated, *conjuncts(usual)], index)))


def _end_families(subjects: Subjects, statement: Term) -> None:
    """Later lines about an entry of these families keep to the range that was stated."""
    (index, body), entries = statement.args, subjects.table.entries
    last = limits_of(conjuncts(body.args[0]), index)[1]
    families = {node.args[0] for node in subterms(body) if node.op == "apply" and node.args[1] is index}
    for key in [key for key, entry in entries.items() if entry.term in families and entry.last is None]:
        entries[key] = replace(entries[key], last=last)


def closed(reader: Introductions, clause: Clause, statement: Term, concluded: frozenset[str]) -> Term:
    """A hypothesis holds for every value of an index, or of a letter that is only a function's argument."""
    scope, readings = reader.scope, reader.subjects.readings
    for index, where in dict.fromkeys(pair for reading in readings for pair in reading.indices):
        statement = ForAll(index, statement, where=where) if index in statement.free else statement
    is_condition = clause.role is Role.CONDITION
    guessed = [symbol for reading in readings for symbol in reading.undeclared]
    arguments = [node.args[1] for node in subterms(statement) if node.op in ("apply", "grad", "hessian")]
    for point in dict.fromkeys(s for s in arguments if s in statement.free):
        is_loose = point in guessed and len(point.data) == 1 and point.data not in scope.introduced
        if point.sort.kind == "element" and statement.op == "is" and point is not statement.args[0]:
            statement = ForAll(point, statement)
        elif point.sort == INTEGER:
            if clause.role is Role.GIVEN and statement.op != "forall" and point.data in "ijkst":
                # It may be meant for every index, though the letter was introduced.
                limits = [f.term for f in scope.facts if point in f.term.free and _is_about_integers(f.term)]
                scope.assume(ForAll(point, statement, where=And(*limits)), weak=True)
        elif statement.op == "eq" or point in scope.table.dependent:
            continue
        elif point.data in concluded or _is_spoken_of(scope, point) or statement.data == "Subgradient":
            statement = _everywhere(reader, clause, statement, point, scope.standing) if is_loose else statement
        elif is_loose or (is_condition and point.sort.is_linear):
            # Nothing else speaks of the point, so the hypothesis would be idle if it were about that point alone.
            is_own = scope.introduced.get(point.data, 0) >= min(scope.block, scope.statement)
            is_meant = (reader.formal or scope.standing or is_condition) and not is_own
            statement = _everywhere(reader, clause, statement, point, is_meant)
    return chance.surely(reader.subjects, statement)


def _everywhere(reader: Introductions, clause: Clause, statement: Term, point: Term, surely: bool) -> Term:
    """The statement at every point if that is surely meant, and else as it was, with that reading as a weak fact."""
    domain = _qualifying_set(reader, clause, point)
    everywhere = ForAll(point, statement, where=TRUE if domain is None else In(point, domain))
    if surely or domain is not None:
        return everywhere
    reader.scope.assume(everywhere, weak=True)
    return statement


def _is_spoken_of(scope: Scope, point: Term) -> bool:
    terms = [*(fact.term for fact in scope.facts if not fact.weak), *(d.term for d in scope.definitions.values())]
    return any(point in term.free for term in terms)


def _is_about_integers(statement: Term) -> bool:
    return all(symbol.sort == INTEGER for symbol in statement.free)


def _qualifying_set(reader: Introductions, clause: Clause, point: Term) -> Term | None:
    """The K of "‖∇f(x)‖ ≤ G on K". The words are then used up."""
    for said in (other.predicate for other in reader.clauses if other.subject is clause.subject):
        trait = said.trait("qualifier") if said else None
        if said and trait and trait.token.means("on") and trait.slots["object"].symbols:
            domain = reader.subjects.collection(trait.slots["object"])
            if domain.sort.parts[:1] == (point.sort,):
                said.traits.remove(trait)
                return domain
    return None
