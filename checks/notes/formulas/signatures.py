"""f: A → B."""

from __future__ import annotations

from dataclasses import replace

from ...language.build import TRUE, ForAll, In, universe
from ...language.sorts import INTEGER, REAL, function, sequence, subset, widened
from ...language.substitution import fresh
from ...language.terms import Term
from . import hints
from .context import Context
from .sets import collection
from .subjects import Subject, about, introduce_subject, subjects
from .syntax import Node, Unread, is_letter, items
from .table import Declaration


def signature(context: Context, left: Node, source: Node, target: Node) -> Declaration:
    """`ℓ(·, z): ℝᵈ → ℝ` declares a function of two arguments, and speaks of ℓ(·, z)."""
    table = context.table
    fixed: list[Term] = []
    if left.kind == "call":
        left, (hole, *others) = left.parts[0], items(left.parts[1].parts[0])
        if hole.kind != "hole" and not is_letter(hole):
            raise Unread("this signature is not understood")
        fixed = [context.term(other, hints.example(table)) for other in others]
    found = subjects(context, left)
    domains = _domains(context, found[0].node, factors_of(source))
    values = argument_set(context, target.parts[0] if _adds_infinity(context, target) else target)
    sort = widened(values.sort.parts[0])
    for argument in [domain.sort.parts[0] for domain in domains] + [term.sort for term in fixed]:
        sort = function(argument, sort)
    for subject in found:
        introduce_subject(context, subject, sort, not fixed and table.is_certain(source.letters + target.letters))
    result = about(context, found, lambda subject: _maps(context, subject, domains, fixed, values), domains[0])
    if not fixed:
        return result
    result = replace(result, subjects=tuple(f(*fixed) for f in result.subjects))
    is_any = fixed[0].op == "symbol" and fixed[0].data not in table
    return replace(result, index=fixed[0], where=TRUE) if is_any else result


def _domains(context: Context, f: Node, factors: list[Node]) -> list[Term]:
    if context.table.hints.get(f.key) == "curve":
        return [collection(context, factor, REAL) for factor in factors]
    if hints.initial(f.text) == "l" and len(factors) > 1:
        hypotheses = collection(context, factors[0], hints.hypothesis(context.table))
        return [hypotheses, *(argument_set(context, factor) for factor in factors[1:])]
    return [argument_set(context, factor) for factor in factors]


def _maps(context: Context, subject: Subject, domains: list[Term], fixed: list[Term], values: Term) -> Term:
    """Note the function's domain, and say that its values lie where the signature puts them."""
    f = context.term(subject.node)
    for letter in f.free[:1]:
        context.table.domains.pop(letter, None)
        if domains[0].op != "universe" and domains[0].sort != subset(INTEGER):
            context.table.domains[letter] = domains[0]
    points: list[Term] = []
    for domain in domains:
        points.append(fresh("z" if points else "x", domain.sort.parts[0], f, values, *domains, *points, *fixed))
    inside = TRUE if values.sort == subset(INTEGER) else In(f(*points, *fixed), values)
    variables = [*points, *(term for term in fixed if term.op == "symbol")]
    return TRUE if inside is TRUE else ForAll(variables, inside, In(points[0], domains[0]))


def factors_of(node: Node) -> list[Node]:
    return [part for part in node.parts if part.kind != "times"] if node.kind == "product" else [node]


def argument_set(context: Context, node: Node) -> Term:
    if node.kind == "name" and node.text.endswith("*"):
        return universe(sequence(argument_set(context, replace(node, text=node.text[:-1])).sort.parts[0]))
    return collection(context, node, REAL if is_letter(node) and hints.initial(node.text) == "Y" else None)


def _adds_infinity(context: Context, target: Node) -> bool:
    found = target.kind == "binary" and any(part.kind == "infinity" for part in target.parts[1].walk())
    if found:
        context.doubts.append("the function is read as finite everywhere")
    return found
