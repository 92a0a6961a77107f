"""The statement that a word makes about a thing."""

from __future__ import annotations

from ...language import vocabulary
from ...language.build import TRUE, ForAll, In, Not
from ...language.substitution import fresh
from ...language.terms import Term
from ..formulas.syntax import Unread
from .function_words import FUNCTION_WORDS
from .phrases import PARAMETRIC
from .sayings import RULES, Saying, at
from .value_words import POINTWISE

__all__ = ["FUNCTION_WORDS", "RULES", "statement"]


def statement(said: Saying) -> Term:
    name, term = said.trait.name, said.thing.term
    if name not in RULES:
        raise Unread(f'"{said.trait.token.word}" is not understood')
    if "parameter" in said.trait.slots and name not in PARAMETRIC:
        raise Unread(f'"{said.trait.token.word}" is not known to take a parameter')
    result = _everywhere(term, said) if name in POINTWISE else RULES[name](term, said)
    return said.thing.each(Not(result) if said.trait.negated else result)


def _everywhere(term: Term, said: Saying) -> Term:
    if term.sort.kind != "function":
        return RULES[said.trait.name](term, said)
    if said.trait.name == "nonnegative" and term.sort.parts[1].is_scalar and term.sort.parts[0].is_linear:
        return vocabulary.Nonnegative(term, on=said.domain(term))
    x = fresh("x", term.sort.parts[0], term, *(entry.term for entry in said.subjects.table.entries.values()))
    domain = said.domain(term) if term.sort.parts[1].kind != "function" else None
    return ForAll(x, _everywhere(at(term, x), said), where=TRUE if domain is None else In(x, domain))
