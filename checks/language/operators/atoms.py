"""Letters, constants and abbreviations."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from ..printer import Binding, Piece, Printer
from ..registry import Operator, Show, register
from ..sorts import INTEGER, TRUTH
from ..terms import Term

if TYPE_CHECKING:
    pass


_LONGEST_NUMBER = 1000  # in bits; Python refuses to write very long integers


def _name(out: Printer, term: Term) -> Piece:
    return Piece(out.form.name(term.data), wordy=bool(re.match("[A-Za-z]{2}", term.data)))


def _sign(*form: str) -> Show:
    return lambda out, term: Piece(out.form(form))


def _digits(whole: int) -> str:
    return str(whole) if whole.bit_length() <= _LONGEST_NUMBER else f"{Decimal(whole):.6e}"


def _number(out: Printer, value: Fraction) -> Piece:
    if value < 0:
        return Piece(out.form("minus") + _number(out, -value).written, Binding.SIGNED)
    top = Piece(_digits(value.numerator))
    return top if value.denominator == 1 else out.quotient(top, Piece(_digits(value.denominator)))


def _space(out: Printer, term: Term) -> Piece:
    member, reals = term.sort.parts[0], out.form(("ℝ", r"\mathbb{{R}}"))
    if member.kind in ("vector", "matrix"):
        return Piece(reals + out.form.script("^", "×".join(out.form.name(str(size)) for size in member.parts)))
    if member.is_scalar:
        return Piece(out.form(("ℤ", r"\mathbb{{Z}}")) if member == INTEGER else reals)
    return Piece(out.form.name(member.parts[0]) if member.kind == "element" else out.form.words("everything"))


register(
    Operator("symbol", None, _name, rewritable=True),
    Operator("dimension", None, _name),
    Operator("number", None, lambda out, term: _number(out, term.data)),
    Operator("pi", None, _sign("π", r"\pi ")),
    Operator("zero", None, _sign("0", "0")),
    Operator("ones", None, _sign("𝟏", r"\mathbf{{1}}")),
    Operator("identity", None, _sign("I", "I")),
    Operator("basis", None, lambda out, term: Piece("e" + out.form.script("_", out.at(term.args[0]))), triggers=True),
    Operator("universe", None, _space),
    Operator("named", lambda sorts: sorts[0] if len(sorts) == 1 else None, _name, definition=lambda value: value),
    # A letter that brings a hypothesis to every claim that uses it.
    Operator(
        "assuming",
        lambda sorts: sorts[0] if sorts[1:] == (TRUTH,) else None,
        lambda out, term: out.piece(term.args[0]),
        definition=lambda letter, hypothesis: letter,
    ),
)
