"""The one tree that holds every formula.

Terms are immutable and shared: equal trees are the same object, so `is` and `==` agree. Hashes follow addresses,
so never iterate over a set of terms; keep them in a dict or sort them by `key`.
"""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from .notation import LATEX, UNICODE
from .printer import Printer
from .registry import BINDERS, OPERATORS
from .sorts import INTEGER, REAL, ShapeError, Sort

Operand: TypeAlias = "Term | int | Fraction"

_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_recent: deque[Term] = deque(maxlen=1 << 15)
"""Keeps the newest terms alive, since readings and proofs build the same ones again and again."""


class Term:
    __slots__ = ("op", "args", "data", "sort", "free", "size", "key", "__weakref__")
    __match_args__ = ("op", "args")

    op: str
    args: tuple[Term, ...]
    data: Any
    """A symbol's name, a number's value, a property's name."""
    sort: Sort
    free: tuple[Term, ...]
    """The free symbols, in order of appearance."""
    size: int
    key: tuple[int, int]
    """An order on terms that is the same in every process."""

    def __add__(self, other: Operand) -> Term:
        return make("add", *_matched(self, other))

    def __radd__(self, other: Operand) -> Term:
        return make("add", *_matched(other, self))

    def __sub__(self, other: Operand) -> Term:
        left, right = _matched(self, other)
        return left + -right

    def __rsub__(self, other: Operand) -> Term:
        left, right = _matched(other, self)
        return left + -right

    def __neg__(self) -> Term:
        return make("neg", self)

    def __mul__(self, other: Operand) -> Term:
        other = as_term(other)
        scaled_from_the_right = other.sort.is_scalar and not self.sort.is_scalar
        return make("mul", other, self) if scaled_from_the_right else make("mul", self, other)

    __matmul__ = __mul__

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return make("div", self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        exponent = as_term(other)
        if self.sort.kind == "matrix" and exponent.op == "number" and exponent.data in range(-8, 9) and exponent.data:
            base = self if exponent.data > 0 else make("inverse", self)
            return base if abs(exponent.data) == 1 else base ** (abs(exponent.data) - 1) * base
        return make("pow", self, exponent)

    def __rpow__(self, other: Operand) -> Term:
        return as_term(other) ** self

    def __abs__(self) -> Term:
        return make("abs", self)

    def __le__(self, other: Operand) -> Term:
        return make("le", self, as_term(other))

    def __lt__(self, other: Operand) -> Term:
        return make("lt", self, as_term(other))

    def __ge__(self, other: Operand) -> Term:
        return make("ge", self, as_term(other))

    def __gt__(self, other: Operand) -> Term:
        return make("gt", self, as_term(other))

    def __call__(self, *arguments: Operand) -> Term:
        """Arguments apply from the right, so `ℓ(w, z)` is `ℓ(z)(w)`, and `ℓ(z)` is a function of w."""
        result = self
        for argument in reversed(arguments):
            result = make("apply", result, as_term(argument))
        return result

    def __getitem__(self, index: Operand) -> Term:
        """An entry of a sequence, or a coordinate of a vector, counted from 1."""
        if self.sort.kind == "vector":
            return make("inner", self, make("basis", as_term(index), sort=self.sort))
        return self(index)

    __iter__ = None

    @property
    def T(self) -> Term:
        return make("transpose", self)

    def __bool__(self) -> NoReturn:
        raise ShapeError("a formula has no truth value in Python: write a <= b <= c as two statements")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.data, self.sort)

    def __repr__(self) -> str:
        return Printer(UNICODE).at(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {Printer(LATEX).at(self)}$"


COMPARISONS = frozenset({"le", "lt", "ge", "gt"})


def make(op: str, *args: Term, data: Any = None, sort: Sort | None = None) -> Term:
    """Build one node, or raise ShapeError."""
    if op in BINDERS and args[0].op != "symbol":
        raise ShapeError(f"only a plain letter can be bound, not {args[0]}")
    if op == "basis" and args[0].sort != INTEGER:
        raise ShapeError(f"a coordinate is counted by an integer, not by {args[0].sort}")
    return _intern(op, args, data, sort)


_FILLERS = [vars(Term)[name].__set__ for name in Term.__slots__[:-1]]


def _result_sort(op: str, sorts: tuple[Sort, ...]) -> Sort:
    operator = OPERATORS[op]
    found = operator.shape(sorts) if operator.shape else None
    if found is None:
        verb = operator.verb or f"apply {op.replace('_', ' ')} to"
        raise ShapeError(f"cannot {verb} {' and '.join(map(str, sorts))}")
    return found


@lru_cache(maxsize=1 << 12)
def _signature(op: str, sorts: tuple[Sort, ...], data: Any, sort: Sort | None) -> tuple[Sort, int]:
    """A node's sort, and a number that stands for everything about it but its arguments."""
    return sort or _result_sort(op, sorts), zlib.crc32(f"{op} {data} {sort!r}".encode(errors="replace"))


def _intern(op: str, args: tuple[Term, ...], data: Any, sort: Sort | None) -> Term:
    identity = (op, args, data, None if OPERATORS[op].shape else sort)
    term = _shared.get(identity)
    if term is not None:
        return term
    sort, label = _signature(op, tuple([arg.sort for arg in args]), None if op == "number" else data, identity[3])
    term = object.__new__(Term)
    if op == "symbol":
        free: tuple[Term, ...] = (term,)
    elif op in BINDERS:
        inside = [symbol for symbol in args[1].free if symbol is not args[0]]
        free = tuple(dict.fromkeys([*inside, *(symbol for arg in args[2:] for symbol in arg.free)]))
    else:
        free = args[0].free if len(args) == 1 else tuple(dict.fromkeys([s for arg in args for s in arg.free]))
    size = 1 + sum([arg.size for arg in args])
    key = (size, hash((hash(data) if op == "number" else label, *[arg.key[1] for arg in args])))
    for fill, value in zip(_FILLERS, (op, args, data, sort, free, size, key), strict=True):
        fill(term, value)
    _shared[identity] = term
    _recent.append(term)
    return term


def symbol(name: str, sort: Sort = REAL) -> Term:
    return make("symbol", data=name, sort=sort)


@lru_cache(maxsize=1 << 10)
def number(value: int | Fraction | str) -> Term:
    exact = Fraction(value)
    return make("number", data=exact, sort=INTEGER if exact.denominator == 1 else REAL)


def as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise ShapeError("Python's == gives True or False, not a formula: write an equation as Eq(left, right)")
    if isinstance(value, int | Fraction):
        return number(value)
    if isinstance(value, float):
        near = Fraction(value).limit_denominator(1000) if abs(value) < 1e15 else Fraction(1, 2)
        raise ShapeError(
            f"the float {value!r} is not exact: write Fraction({near.numerator}, {near.denominator}), "
            "or divide a formula, as in x/2"
        )
    raise ShapeError(f"{value!r} is not a formula or an exact number")


def zero(sort: Sort) -> Term:
    if not sort.is_linear:
        raise ShapeError(f"{sort} cannot be 0")
    return number(0) if sort.is_scalar else make("zero", sort=sort)


def _matched(left: Operand, right: Operand) -> tuple[Term, Term]:
    """Let a bare 0 stand for the zero vector or matrix."""
    first, second, nought = as_term(left), as_term(right), number(0)
    if first is nought and second.sort.is_linear:
        return zero(second.sort), second
    return first, zero(first.sort) if second is nought and first.sort.is_linear else second


def Eq(left: Operand, right: Operand) -> Term:
    return make("eq", *_matched(left, right))


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, outermost first, those under binders included."""
    seen, stack = set(), list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.args))
