"""Brackets, spacing and scripts: what the notations of all operators are made from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from .notation import LATEX, Form, Notation
from .registry import OPERATORS
from .sorts import INTEGER

if TYPE_CHECKING:
    from .terms import Term


class Binding(IntEnum):
    """How tightly a formula holds together, loosest first."""

    SENTENCE = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    MAP = auto()
    SUM = auto()
    SIGNED = auto()
    SERIES = auto()
    QUOTIENT = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Piece(NamedTuple):
    written: str
    binding: Binding = Binding.ATOM
    wordy: bool = False
    """Whether it holds a word, which needs space around it in a product."""


class Printer:
    def __init__(self, notation: Notation) -> None:
        self.form = notation
        self.done: dict[Term, Piece] = {}

    def at(self, term: Term, binding: Binding = Binding.SENTENCE) -> str:
        """The term, in brackets if it holds together less tightly than its place needs."""
        return self.held(self.piece(term), binding)

    def held(self, piece: Piece, binding: Binding) -> str:
        return piece.written if piece.binding >= binding else self.form("brackets", piece.written)

    def piece(self, term: Term) -> Piece:
        if term not in self.done:
            show = OPERATORS[term.op].show
            self.done[term] = show(self, term) if show else self.applied(term.op, term.args)
        return self.done[term]

    def applied(self, name: str, args: Sequence[Term]) -> Piece:
        return Piece(self.form("operator", name) + self.form("brackets", ", ".join(map(self.at, args))), wordy=True)

    def scripted(self, base: Piece, mark: str, script: str) -> str:
        written = self.held(base, Binding.ATOM)
        needs_group = self.form is LATEX and len(written) > 1
        return (f"{{{written}}}" if needs_group else written) + self.form.script(mark, script)

    def product(self, left: Piece, right: Piece) -> Piece:
        signed = left.binding == Binding.SIGNED and (self.form is LATEX or not re.search("[/Σ∏∫]", left.written))
        signed = signed and not re.search(r"\\(sum|prod|int)", left.written)
        first = left.written if signed else self.held(left, Binding.PRODUCT)
        series = right.binding == Binding.SERIES
        second = right.written if series else self.held(right, Binding.PRODUCT)
        if second[0].isdigit() or (second.startswith(r"\frac") and first[-1].isdigit()):
            between = self.form("times")
        elif left.wordy or right.wordy or re.search(r"([_^]\w+|√\w+|_∞)$", first):
            between = self.form("space")
        else:
            between = ""
        binding = Binding.SIGNED if signed else Binding.SERIES if series else Binding.PRODUCT
        return Piece(first + between + second, binding)

    def quotient(self, top: Piece, bottom: Piece) -> Piece:
        if self.form is LATEX:
            return Piece(rf"\frac{{{top.written}}}{{{bottom.written}}}", Binding.POWER)
        if top.binding == Binding.SIGNED and not re.search("[/Σ∏∫]", top.written):
            return Piece(f"{top.written}/{self.held(bottom, Binding.POWER)}", Binding.SIGNED)
        return Piece(f"{self.held(top, Binding.PRODUCT)}/{self.held(bottom, Binding.POWER)}", Binding.QUOTIENT)

    def indexed_call(self, form: Form, index: Term, argument: Term) -> Piece:
        return Piece(self.form("call", self.form(form) + self.form.script("_", self.at(index)), self.at(argument)))

    def call(self, function: Term, arguments: list[Term], before: str = "", after: str = "") -> Piece:
        """Arguments come in the order of application. Leading integers become subscripts."""
        while function.op == "apply":
            function, arguments = function.args[0], [function.args[1], *arguments]
        sort = function.sort
        indices: list[str] = []
        points: list[str] = []
        for argument in arguments:
            (indices if sort.parts[0] == INTEGER and not points else points).append(self.at(argument))
            sort = sort.parts[1]
        while points and sort.kind == "function" and sort.parts[0] != INTEGER:
            points.append(self.form("blank"))
            sort = sort.parts[1]
        head = self.piece(function)
        written = self.scripted(head, "_", ",".join(indices)) if indices else self.held(head, Binding.ATOM)
        written = before + written + after
        return Piece(self.form("call", written, ", ".join(reversed(points))) if points else written, wordy=head.wordy)

    def sentence(self, phrase: str, *parts: str) -> str:
        pieces = re.split(r"\{(\d)\}", phrase)
        return "".join(parts[int(piece)] if odd % 2 else self.form.words(piece) for odd, piece in enumerate(pieces))
