"""Relations, connectives, quantifiers, sets and statements of properties."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..notation import Form
from ..printer import Binding, Piece, Printer
from ..registry import PROPERTIES, Operator, Shape, Show, Sorts, register
from ..sorts import TRUTH, Sort, fits, subset
from ..terms import COMPARISONS, Term, number
from .common import common_sort, enclosed, of_numbers

if TYPE_CHECKING:
    pass


_RELATIONS = (*COMPARISONS, "eq", "member")


def _relation(sign: Form | str) -> Show:
    def show(out: Printer, term: Term) -> Piece:
        left, right = (out.at(side, Binding.MAP) for side in term.args)
        return Piece(f"{left} {out.form(sign)} {right}", Binding.RELATION)

    return show


def _membership_shape(sorts: Sorts) -> Sort | None:
    match sorts:
        case (point, Sort("set", (member,))) if fits(point, member):
            return TRUTH
    return None


_AT_MOST, _BELOW, _COMPARES = ("≤", r"\le"), ("<", "<"), of_numbers(2, TRUTH)

register(
    Operator("le", _COMPARES, _relation(_AT_MOST), verb="compare", sympy="Le"),
    Operator("lt", _COMPARES, _relation(_BELOW), verb="compare", sympy="Lt"),
    Operator("ge", _COMPARES, _relation(("≥", r"\ge")), verb="compare", definition=lambda a, b: b <= a, sympy="Ge"),
    Operator("gt", _COMPARES, _relation((">", ">")), verb="compare", definition=lambda a, b: b < a, sympy="Gt"),
    Operator(
        "eq",
        lambda sorts: TRUTH if len(sorts) == 2 and common_sort(sorts) and sorts[0] != TRUTH else None,
        _relation(("=", "=")),
        verb="equate",
        sympy="Eq",
    ),
    Operator("member", _membership_shape, _relation("member"), verb="test membership between"),
)


def _of_statements(count: int | None = None) -> Shape:
    return lambda sorts: TRUTH if count in (None, len(sorts)) and all(sort == TRUTH for sort in sorts) else None


def _show_denial(out: Printer, term: Term) -> Piece:
    (inside,) = term.args
    if inside.op in ("eq", "member"):
        return _relation(("≠", r"\ne") if inside.op == "eq" else ("∉", r"\notin"))(out, inside)
    return Piece(out.form.words("not ") + out.form("brackets", out.at(inside)), Binding.RELATION)


def _show_conjunction(out: Printer, term: Term) -> Piece:
    if not term.args:
        return Piece(out.form.words("true"))
    written: list[str] = []
    for before, part in zip((None, *term.args), term.args, strict=False):
        if before is not None and {before.op, part.op} <= {"le", "lt"} and before.args[1] is part.args[0]:
            written[-1] += f" {out.form(_AT_MOST if part.op == 'le' else _BELOW)} {out.at(part.args[1], Binding.MAP)}"
        else:
            written.append(out.at(part, Binding.RELATION))
    return Piece(out.form.words(" and ").join(written), Binding.AND if written[1:] else Binding.RELATION)


def _show_disjunction(out: Printer, term: Term) -> Piece:
    if not term.args:
        return Piece(out.form.words("false"))
    return Piece(out.form.words(" or ").join(out.at(part, Binding.RELATION) for part in term.args), Binding.OR)


def _show_implication(out: Printer, term: Term) -> Piece:
    return Piece(out.sentence("if {0} then {1}", *(out.at(side, Binding.OR) for side in term.args)), Binding.SENTENCE)


register(
    Operator("not", _of_statements(1), _show_denial, sympy="Not"),
    Operator("and", _of_statements(), _show_conjunction),
    Operator("or", _of_statements(), _show_disjunction),
    Operator("implies", _of_statements(2), _show_implication, sympy="Implies"),
)


def _quantifier_shape(sorts: Sorts) -> Sort | None:
    return TRUTH if sorts[1:] == (TRUTH,) else None


def _show_quantified(out: Printer, term: Term) -> Piece:
    return Piece(_quantified(out, term), Binding.SENTENCE)


def _quantified(out: Printer, term: Term) -> str:
    body, variables = term, []
    while body.op == term.op:
        variables.append(body.args[0])
        body = body.args[1]
    names = ", ".join(map(out.at, variables))
    if term.op == "exists":
        return out.sentence("{0} for some {1}", out.at(body, Binding.OR), names)
    if body.op != "implies":
        return out.sentence("{0} for all {1}", out.at(body, Binding.OR), names)
    condition, conclusion = body.args
    bounded = condition.args[-1] if condition.op == "and" and condition.args else condition
    names_itself = out.piece(condition).binding == Binding.RELATION and bounded.op in _RELATIONS
    short = names_itself and len(variables) == 1 and bounded.args[0] is variables[0]
    parts = out.at(conclusion, Binding.OR), names, out.at(condition, Binding.OR)
    joint = "such that" if condition.op in ("is", "described") else "with"
    return out.sentence("{0} for all {2}" if short else f"{{0}} for all {{1}} {joint} {{2}}", *parts)


def _show_choice(out: Printer, term: Term) -> Piece:
    if term.args[0].op != "set_of":
        return out.applied(term.op, term.args)
    return Piece(out.sentence("some {0} with {1}", *map(out.at, term.args[0].args)), Binding.SENTENCE)


register(
    Operator("forall", _quantifier_shape, _show_quantified, binds=True),
    Operator("exists", _quantifier_shape, _show_quantified, binds=True),
    Operator(
        "set_of",
        lambda sorts: subset(sorts[0]) if _quantifier_shape(sorts) else None,
        enclosed("{{{} : {}}}", r"\left\{{{} : {}\right\}}"),
        binds=True,
    ),
    Operator(
        "choice",
        lambda sorts: sorts[0].parts[0] if len(sorts) == 1 and sorts[0].kind == "set" else None,
        _show_choice,
        rewritable=True,
    ),
)


def _show_property(out: Printer, term: Term) -> Piece:
    record, args = PROPERTIES[term.data], term.args
    phrase = record.at_zero if record.at_zero and args[1] is number(0) else record.phrase
    last = f"{{{len(args) - 1}}}"
    if last not in phrase and args[-1].op != "universe":
        phrase += f" {record.preposition} {last}"
    return _phrased(out, phrase, args)


def _phrased(out: Printer, phrase: str, args: tuple[Term, ...]) -> Piece:
    parts = [out.at(arg, Binding.PRODUCT if f"{{{i}}}-" in phrase else Binding.MAP) for i, arg in enumerate(args)]
    return Piece(out.sentence(phrase, *parts), Binding.RELATION)


register(
    Operator("is", lambda sorts: TRUTH, _show_property),
    # A user's own property: (meaning, *arguments), with its phrase as data. It carries its meaning, so two that share a
    # name are never confused, in a proof or in the cache.
    Operator(
        "described",
        lambda sorts: TRUTH if sorts[:1] == (TRUTH,) else None,
        lambda out, term: _phrased(out, term.data, term.args[1:]),
        definition=lambda meaning, *arguments: meaning,
    ),
)
