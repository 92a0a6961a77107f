"""Equations that give a letter its meaning, and what becomes of the meaning that it had."""

from __future__ import annotations

from dataclasses import replace

from ...language.build import And, SetOf
from ...language.sorts import REAL
from ...language.terms import Term
from .. import formulas
from ..formulas.relations import is_optimum
from ..formulas.syntax import Link, Node, Unread, bound_names, is_letter
from .clauses import SUPPOSING, Clause, Role
from .introductions import Introductions
from .scope import Scope
from .subjects import Subjects
from .tokens import Maths


def is_definition(reader: Introductions, clause: Clause, maths: Maths, quantified: list[str]) -> bool:
    """Whether an assumed equation defines its left side, rather than being a condition on it."""
    if not maths.is_equation or clause.opener == "unless":
        return maths.relations[:2] == ["=", "∼"] and bool(maths.keys)
    key, left, table = maths.keys[0], maths.formula.sides[0], reader.table
    is_recursive = key in maths.formula.sides[1].letters
    whole = table.get(key[:-1]) if left.kind == "name" and key not in table and key[-1] == "_" else None
    if reader.formal and whole is not None and _is_entry_of(left, whole):
        return False
    if reader.is_passing(clause) and key in reader.known:
        return is_recursive or maths.defines_a_function
    if maths.relations[0] == "≔" or key not in table:
        return all(relation in "=≔←∈" for relation in maths.relations) or clause.opener not in SUPPOSING
    if left.kind == "call":
        at_a_known_point = any(letter in table and letter not in quantified for letter in left.parts[1].letters)
        is_condition = clause.opener in SUPPOSING or (clause.opener == "with" and not maths.run.display)
        return maths.defines_a_function and not (at_a_known_point and is_condition)
    # A case may be given up again, so it does not take the letter's meaning away.
    is_case = clause.role is Role.CONDITION or (
        clause.opener == "suppose" and not reader.formal and not reader.scope.standing
    )
    if (is_recursive or is_case) and key[-1] not in "_^":
        return False
    return reader.scope.meaning(key).op == "symbol" or clause.opener not in SUPPOSING


def is_about_some_entries(maths: Maths, limits: list[Clause]) -> bool:
    """ "zᵢ′ = zᵢ for i ≠ j", or an equation "for even k", leaves the other entries open, so defines nothing."""
    is_entry = maths.is_equation and maths.keys[0][-1] in "_^" and not maths.defines_a_function
    return is_entry and any(
        "≠" in limit.maths.relations
        if limit.maths
        else any(token.word in ("even", "odd") for token in (limit.predicate or limit.subject).unknown)
        for limit in limits
    )


def _is_entry_of(name: Node, whole: Term) -> bool:
    is_array = whole.op == "symbol" and whole.sort.kind in ("vector", "matrix")
    return is_array and len(name.indices) == len(whole.sort.parts) and all(i.text in ("i", "j") for i in name.indices)


def define(reader: Introductions, clause: Clause, maths: Maths, ranges: list[Maths]) -> list[Term]:
    """Put the definition in the scope, and give the hypotheses that it brings. `ranges` are those of its index."""
    maths = maths.tail if maths.relations[:2] == ["←", "="] else maths
    if not maths.keys:
        raise Unread("its left side is not a name")
    scope, table, key = reader.scope, reader.table, maths.keys[0]
    left, right = maths.formula.sides[:2]
    bound = [name.key for name in bound_names(right.parts[0])] if right.kind == "big" else []
    if left.kind == "name" and key in bound and not reader.formal:
        return []  # "w = argmin_w …" poses a problem, and leaves the letter free.
    old = table.get(key)
    if clause.opener not in SUPPOSING and old is not None:
        _retire(scope, key, old, maths)
    is_update = key[-1] in "_^" and left.kind != "call"
    declaration = reader.subjects.define(maths, ranges[0] if ranges and is_update else None)
    scope.introduced[key] = scope.block
    scope.doubts = [d for d in scope.doubts if d.letters != (key,) or (d.level != "gap" and is_update)]
    facts = _carried_over(scope, old, table.get(key), declaration.facts)
    if link := names_the_objective(maths):
        formulas.define(replace(link, left=link.right, right=link.left.parts[-1]), table)
        return facts
    for link in maths.formula.links[1:] if reader.formal or clause.opener != "define" else ():
        if link.relation in "<≤>≥≠∈":
            facts.append(formulas.relation(link, table).term)
    if left.kind == "call":
        scope.nouns["it"] = scope.nouns["function"] = reader.subjects.declared[maths]
        _restrict(reader, key, left.parts[1].letters)
    return facts


def names_the_objective(maths: Maths) -> Link | None:
    """The last link of "ŵ = argmin_w E = F(w)", which can only mean that F(w) is E."""
    for link in maths.formula.links[1:2] if maths.is_equation else ():
        if link.relation == "=" and is_optimum(link.left) and link.right.kind == "call":
            bound = tuple(name.key for name in bound_names(link.left.parts[0]))
            if link.right.parts[1].letters == bound and link.right.letters[0] not in link.left.letters:
                return link
    return None


def _retire(scope: Scope, key: str, old: Term, maths: Maths) -> None:
    """A new update rule, minimiser or function of the same name replaces the one before."""
    left, tie = maths.formula.sides[0], scope.table.dependent.get(old)
    if tie is not None and key[-1] in "_^":
        if any(
            is_letter(node)
            for index in (left.indices[:1] if left.kind == "name" else left.parts)
            for node in index.walk()
        ):
            scope.facts = [fact for fact in scope.facts if fact.term is not tie]
        return
    is_standing = any(fact.standing for fact in scope.facts if old in fact.term.free)
    if tie is not None or (left.kind == "call" and scope.introduced.get(key) != scope.block and not is_standing):
        scope.renew(key)
        scope.table.forget(key)
        scope.table.domains.pop(old, None)


def _carried_over(scope: Scope, old: Term | None, new: Term | None, facts: tuple[Term, ...]) -> list[Term]:
    """What was assumed of the letter is now assumed of its value, in place of an equation between the two."""
    if old is None:
        return list(facts)
    if old.op == "named" and old.sort.is_scalar and new is not None and new.sort.is_scalar:
        scope.specialise(old, new)
    others = []
    for fact in facts:
        if old.op == "symbol" and fact.op == "eq" and fact.args[0] is old and old.sort in (fact.args[1].sort, REAL):
            scope.specialise(old, fact.args[1])
            if old in scope.table.domains:
                scope.table.domains[fact.args[1]] = scope.table.domains[old]
        else:
            others.append(fact)
    return others


def _restrict(reader: Introductions, key: str, arguments: tuple[str, ...]) -> None:
    """In "f(x) = −log x for x > 0", the range of the argument is the domain of f."""
    f = reader.table.get(key)
    if f is None or f.sort.kind != "function" or len(arguments) != 1:
        return
    for maths in (clause.maths for clause in reader.clauses if clause.role is Role.RANGE):
        if maths and maths.relations and maths.is_declaration and maths.keys == arguments:
            local = Subjects(reader.scope.copy())
            local.table.forget(arguments[0])
            declaration = local.declare(maths, f.sort.parts[0])
            if declaration.facts and declaration.subjects[0].sort == f.sort.parts[0]:
                reader.table.domains[f] = SetOf(declaration.subjects[0], And(*declaration.facts))
