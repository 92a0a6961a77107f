"""Terms and claims as they would stand on a blackboard, in Unicode or in LaTeX."""

from __future__ import annotations

import re
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

from .claim import Claim
from .evidence import Shown
from .notation import LATEX, UNICODE, Notation
from .sorts import INTEGER, Sort
from .terms import Term, number, subterms
from .vocabulary import PROPERTIES


def text(value: Term | Claim) -> str:
    return _Printer(UNICODE).whole(value)


def latex(value: Term | Claim) -> str:
    return _Printer(LATEX).whole(value)


def shown(value: Term | Claim) -> Shown:
    return Shown(text(value), latex(value))


def definitions(*terms: Term) -> tuple[Shown, ...]:
    """What each abbreviation in the terms stands for."""
    pairs = zip(_Printer(UNICODE).definitions(*terms), _Printer(LATEX).definitions(*terms), strict=True)
    return tuple(dict.fromkeys(Shown(*pair) for pair in pairs))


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


class _Piece(NamedTuple):
    written: str
    binding: Binding = Binding.ATOM
    wordy: bool = False
    """Whether it holds a word, which needs space around it in a product."""


_ENCLOSING = frozenset({"abs", "norm", "norm1", "norm_inf", "spectral_norm", "floor", "ceil", "inner"})
_RELATIONS = frozenset({"le", "lt", "ge", "gt", "eq", "member"})
_WORDS = {"trace": "tr"}
_LONGEST_NUMBER = 1000  # in bits; Python refuses to write very long integers


def _digits(whole: int) -> str:
    return str(whole) if whole.bit_length() <= _LONGEST_NUMBER else f"{Decimal(whole):.6e}"


class _Printer:
    def __init__(self, notation: Notation) -> None:
        self.form = notation
        self.done: dict[Term, _Piece] = {}

    def whole(self, value: Term | Claim) -> str:
        if isinstance(value, Term):
            return self.at(value)
        written, between = self.at(value.goal), ";" + self.form("space")
        if value.given:
            written += self.form.words(", given ") + between.join(map(self.at, value.given))
        if meanings := list(dict.fromkeys(self.definitions(value.goal, *value.given))):
            written += self.form.words(", where ") + between.join(meanings)
        return written

    def definitions(self, *terms: Term) -> list[str]:
        found = []
        for term in subterms(*terms):
            if term.op == "named":
                value, parameters = term.args[0], []
                while value.op == "lambda":
                    parameters.append(value.args[0])
                    value = value.args[1]
                found.append(f"{self.call(term, parameters).written} = {self.at(value, Binding.MAP)}")
        return found

    def at(self, term: Term, binding: Binding = Binding.SENTENCE) -> str:
        """The term, in brackets if it holds together less tightly than its place needs."""
        return self.held(self.piece(term), binding)

    def held(self, piece: _Piece, binding: Binding) -> str:
        return piece.written if piece.binding >= binding else self.form("brackets", piece.written)

    def piece(self, term: Term) -> _Piece:
        if term not in self.done:
            self.done[term] = (
                self.leaf(term)
                or self.arithmetic(term)
                or self.linear_algebra(term)
                or self.analysis(term)
                or self.logic(term)
                or self.operator(term)
            )
        return self.done[term]

    def scripted(self, base: _Piece, mark: str, script: str) -> str:
        written = self.held(base, Binding.ATOM)
        needs_group = self.form is LATEX and len(written) > 1
        return (f"{{{written}}}" if needs_group else written) + self.form.script(mark, script)

    def leaf(self, term: Term) -> _Piece | None:
        match term.op:
            case "symbol" | "named" | "dimension":
                return _Piece(self.form.name(term.data), wordy=bool(re.match("[A-Za-z]{2}", term.data)))
            case "number":
                return self.number(term.data)
            case "pi" | "zero" | "ones" | "identity":
                return _Piece(self.form(term.op))
            case "universe":
                return self.space(term.sort.parts[0])
            case "assuming":
                return self.piece(term.args[0])
        return None

    def number(self, value: Fraction) -> _Piece:
        if value < 0:
            return _Piece(self.form("minus") + self.number(-value).written, Binding.SIGNED)
        top = _Piece(_digits(value.numerator))
        return top if value.denominator == 1 else self.quotient(top, _Piece(_digits(value.denominator)))

    def space(self, member: Sort) -> _Piece:
        if member.kind in ("vector", "matrix"):
            sizes = "×".join(self.form.name(str(size)) for size in member.parts)
            return _Piece(self.form("reals") + self.form.script("^", sizes))
        if member.is_scalar:
            return _Piece(self.form("integers" if member == INTEGER else "reals"))
        return _Piece(self.form.name(member.parts[0]) if member.kind == "element" else self.form.words("everything"))

    def arithmetic(self, term: Term) -> _Piece | None:
        minus = self.form("minus")
        match term:
            case Term("add", (first, *rest)):
                written = self.at(first, Binding.SUM)
                for part in rest:
                    summand = self.at(part, Binding.SIGNED)
                    written += f" {minus} {summand[1:]}" if summand.startswith(minus) else f" + {summand}"
                return _Piece(written, Binding.SUM)
            case Term("neg", (inside,)):
                return _Piece(minus + self.at(inside, Binding.SERIES), Binding.SIGNED)
            case Term("mul", (left, right)):
                return self.product(self.piece(left), self.piece(right))
            case Term("div", (Term("sum") as series, bottom)):
                return self.product(self.quotient(_Piece("1"), self.piece(bottom)), self.piece(series))
            case Term("div", (top, bottom)):
                return self.quotient(self.piece(top), self.piece(bottom))
            case Term("pow", (base, exponent)):
                return _Piece(self.scripted(self.piece(base), "^", self.at(exponent)), Binding.POWER)
            case Term("sqrt", (Term("trace", (Term("mul", (Term("transpose", (a,)), b)),)),)) if a is b:
                return _Piece(self.form("frobenius", self.at(a)))
            case Term("sqrt", (inside,)) if self.form is LATEX:
                return _Piece(rf"\sqrt{{{self.at(inside)}}}", Binding.POWER)
            case Term("sqrt", (inside,)):
                return _Piece("√" + self.at(inside, Binding.ATOM), Binding.POWER)
            case Term("if", (condition, then, otherwise)) if then is number(1) and otherwise is number(0):
                return _Piece(self.form("indicator", self.at(condition)))
            case Term("if"):
                return self.cases(term)
        return None

    def cases(self, term: Term) -> _Piece:
        rows = []
        while term.op == "if":
            condition, then, term = term.args
            rows.append((self.at(then, Binding.MAP), self.form.words("if ") + self.at(condition, Binding.OR)))
        rows.append((self.at(term, Binding.MAP), self.form.words("otherwise")))
        written = self.form("next case").join(self.form("case", *row) for row in rows)
        return _Piece(self.form("cases", written), Binding.SERIES if self.form is LATEX else Binding.ATOM)

    def product(self, left: _Piece, right: _Piece) -> _Piece:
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
        return _Piece(first + between + second, binding)

    def quotient(self, top: _Piece, bottom: _Piece) -> _Piece:
        if self.form is LATEX:
            return _Piece(rf"\frac{{{top.written}}}{{{bottom.written}}}", Binding.POWER)
        if top.binding == Binding.SIGNED and not re.search("[/Σ∏∫]", top.written):
            return _Piece(f"{top.written}/{self.held(bottom, Binding.POWER)}", Binding.SIGNED)
        return _Piece(f"{self.held(top, Binding.PRODUCT)}/{self.held(bottom, Binding.POWER)}", Binding.QUOTIENT)

    def linear_algebra(self, term: Term) -> _Piece | None:
        match term:
            case Term("inner", (Term("basis", (row,)), Term("mul", (a, Term("basis", (column,)))))) if (
                a.sort.kind == "matrix"
            ):
                return self.entry(a, f"{self.at(row)}, {self.at(column)}")
            case Term("inner", (vector, Term("basis", (index,)))):
                return self.entry(vector, self.at(index))
            case Term(op, args) if op in _ENCLOSING:
                return _Piece(self.form(op, *map(self.at, args)))
            case Term("basis", (index,)):
                return _Piece("e" + self.form.script("_", self.at(index)))
            case Term("transpose", (a,)):
                return self.transposed(a)
            case Term("outer", (left, right)):
                return self.product(self.piece(left), self.transposed(right))
            case Term("inverse", (a,)):
                return _Piece(self.scripted(self.piece(a), "^", self.form("minus") + "1"), Binding.POWER)
            case Term("eigenvalue" | "eigenvector", (matrix, index)):
                return self.indexed_call(term.op, index, matrix)
            case Term("project", (onto, point)):
                return self.indexed_call(term.op, onto, point)
        return None

    def indexed_call(self, form: str, index: Term, argument: Term) -> _Piece:
        return _Piece(self.form("call", self.form(form) + self.form.script("_", self.at(index)), self.at(argument)))

    def transposed(self, term: Term) -> _Piece:
        return _Piece(self.at(term, Binding.ATOM) + self.form("transposed"), Binding.POWER)

    def entry(self, whole: Term, index: str) -> _Piece:
        """Square brackets, since a subscript already picks a member of a sequence."""
        return _Piece(self.form("entry", self.at(whole, Binding.ATOM), index))

    def call(self, function: Term, arguments: list[Term], before: str = "", after: str = "") -> _Piece:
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
        return _Piece(self.form("call", written, ", ".join(reversed(points))) if points else written, wordy=head.wordy)

    def analysis(self, term: Term) -> _Piece | None:
        form, nabla = self.form, self.form("nabla")
        match term:
            case Term("apply", (function, argument)):
                return self.call(function, [argument])
            case Term("lambda", (j, Term("if", (Term("eq", (k, index)), entry, Term("apply", (sample, last)))))) if (
                j is k is last and j not in (*index.free, *entry.free, *sample.free)
            ):
                return _Piece(form("replaced", self.at(sample, Binding.ATOM), self.at(index), self.at(entry)))
            case Term("lambda", (x, Term("apply", (Term("apply") as f, last)))) if x is last and x not in f.free:
                return self.piece(f)
            case Term("lambda", (variable, body)):
                return _Piece(form("lambda", self.at(variable), self.at(body, Binding.MAP)), Binding.MAP)
            case Term("grad", (Term("lambda", (t, Term("grad", (f, s)))), x)) if s is t and t not in f.free:
                return self.call(f, [x], after="″")
            case Term("grad", (Term("lambda", (variable, body)), point)) if variable is point:
                by = nabla.strip() + form.script("_", self.at(variable))
                return _Piece(by + form("brackets", self.at(body)), Binding.POWER)
            case Term("grad", (f, x)):
                return self.call(f, [x], after="′") if x.sort.is_scalar else self.call(f, [x], before=nabla)
            case Term("hessian", (f, x)):
                return self.call(f, [x], before=nabla.strip() + form.script("^", "2"))
            case Term("sum" | "product", (index, body, low, high)):
                return self.series(term.op, f"{self.at(index)}={self.at(low)}", high, body)
            case Term("integral", (variable, body, low, high)):
                series = self.series(term.op, self.at(low), high, body)
                return _Piece(f"{series.written}{form('space')}d{self.at(variable)}", Binding.SERIES)
            case Term("expect", (variable, body, law)):
                drawn = form("E") + form.script("_", form("draw", self.at(variable), self.at(law)))
                return _Piece(form("expect", drawn, self.at(body)), wordy=True)
            case Term("iid", (law, size)):
                return _Piece(self.scripted(self.piece(law), "^", self.at(size)), Binding.POWER)
            case Term("inf" | "sup" | "argmin", (f, domain)):
                where = [] if domain.op == "universe" else [self.at(domain)]
                if f.op == "lambda":
                    where, f = [self.at(f.args[0]), *where], f.args[1]
                under = form.script("_", f" {form('member')} ".join(where)) if where else ""
                return _Piece(f"{form('operator', term.op)}{under} {self.at(f, Binding.SERIES)}", Binding.SERIES, True)
            case Term("choice", (Term("set_of", (variable, condition)),)):
                return _Piece(
                    self.sentence("some {0} with {1}", self.at(variable), self.at(condition)), Binding.SENTENCE
                )
            case Term("set_of", (variable, condition)):
                return _Piece(form("set_of", self.at(variable), self.at(condition)))
        return None

    def series(self, op: str, low: str, high: Term, body: Term) -> _Piece:
        limits = self.form.script("_", low) + "^" + self.form.script("_", self.at(high))[1:]  # never raised: Σ_{i=1}^m
        return _Piece(f"{self.form(op)}{limits} {self.at(body, Binding.SERIES)}", Binding.SERIES)

    def operator(self, term: Term) -> _Piece:
        args = list(term.args)
        while term.op in ("max", "min") and args[0].op == term.op:
            args[:1] = args[0].args
        name = self.form("operator", _WORDS.get(term.op, term.op))
        return _Piece(name + self.form("brackets", ", ".join(map(self.at, args))), wordy=True)

    def sentence(self, phrase: str, *parts: str) -> str:
        pieces = re.split(r"\{(\d)\}", phrase)
        return "".join(parts[int(piece)] if odd % 2 else self.form.words(piece) for odd, piece in enumerate(pieces))

    def relation(self, form: str, left: Term, right: Term) -> _Piece:
        return _Piece(f"{self.at(left, Binding.MAP)} {self.form(form)} {self.at(right, Binding.MAP)}", Binding.RELATION)

    def logic(self, term: Term) -> _Piece | None:
        match term:
            case Term(op, (left, right)) if op in _RELATIONS:
                return self.relation(op, left, right)
            case Term("not", (Term("eq" | "member" as op, (left, right)),)):
                return self.relation(f"not {op}", left, right)
            case Term("not", (inside,)):
                return _Piece(self.form.words("not ") + self.form("brackets", self.at(inside)), Binding.RELATION)
            case Term("and" | "or", ()):
                return _Piece(self.form.words("true" if term.op == "and" else "false"))
            case Term("and", parts):
                return self.conjunction(parts)
            case Term("or", parts):
                return _Piece(self.form.words(" or ").join(self.at(p, Binding.RELATION) for p in parts), Binding.OR)
            case Term("implies", (condition, conclusion)):
                sides = self.at(condition, Binding.OR), self.at(conclusion, Binding.OR)
                return _Piece(self.sentence("if {0} then {1}", *sides), Binding.SENTENCE)
            case Term("forall" | "exists"):
                return _Piece(self.quantified(term), Binding.SENTENCE)
            case Term("is"):
                return _Piece(self.property(term), Binding.RELATION)
        return None

    def conjunction(self, parts: tuple[Term, ...]) -> _Piece:
        written: list[str] = []
        for before, part in zip((None, *parts), parts, strict=False):
            if before is not None and {before.op, part.op} <= {"le", "lt"} and before.args[1] is part.args[0]:
                written[-1] += f" {self.form(part.op)} {self.at(part.args[1], Binding.MAP)}"
            else:
                written.append(self.at(part, Binding.RELATION))
        return _Piece(self.form.words(" and ").join(written), Binding.AND if written[1:] else Binding.RELATION)

    def quantified(self, term: Term) -> str:
        body, variables = term, []
        while body.op == term.op:
            variables.append(body.args[0])
            body = body.args[1]
        names = ", ".join(map(self.at, variables))
        if term.op == "exists":
            return self.sentence("{0} for some {1}", self.at(body, Binding.OR), names)
        if body.op != "implies":
            return self.sentence("{0} for all {1}", self.at(body, Binding.OR), names)
        condition, conclusion = body.args
        bounded = condition.args[-1] if condition.op == "and" and condition.args else condition
        names_itself = self.piece(condition).binding == Binding.RELATION and bounded.op in _RELATIONS
        short = names_itself and len(variables) == 1 and bounded.args[0] is variables[0]
        parts = self.at(conclusion, Binding.OR), names, self.at(condition, Binding.OR)
        joint = "such that" if condition.op == "is" else "with"
        return self.sentence("{0} for all {2}" if short else f"{{0}} for all {{1}} {joint} {{2}}", *parts)

    def property(self, term: Term) -> str:
        phrase, args = PROPERTIES[term.data].phrase, term.args
        last = f"{{{len(args) - 1}}}"
        if last not in phrase and args[-1].op != "universe":
            phrase += f" over {last}" if term.data == "Minimizer" else f" on {last}"
        if term.data == "StronglyConvex" and args[1] is number(0):
            phrase = phrase.replace("{1}-strongly ", "")
        parts = [self.at(arg, Binding.PRODUCT if f"{{{i}}}-" in phrase else Binding.MAP) for i, arg in enumerate(args)]
        return self.sentence(phrase, *parts)
