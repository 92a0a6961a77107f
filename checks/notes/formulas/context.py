"""One attempt at reading a formula."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from ...language.sorts import INTEGER, REAL, ShapeError, Sort, vector
from ...language.substitution import TooLarge, fresh, substitute
from ...language.terms import Term, subterms, symbol
from .syntax import Node, Unread, spelled
from .table import Entry, Table

WORK_LIMIT = 20_000
"""Nodes read for one formula, over all attempts."""

_REDUCING = ("inner", "norm", "trace", "det")

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """A transposed vector. The language has columns only, so a row must meet a vector or matrix to become a term."""

    column: Term


Value: TypeAlias = "Term | Row"
Rule: TypeAlias = "Callable[[Context, Node, Sort | None], Value | list[Value]]"
_RULES: dict[str, Rule] = {}


def rule(*kinds: str) -> Callable[[Rule], Rule]:
    """Register how a kind of node is read. A list is a product whose later factors take any exponent that follows."""

    def register(read: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, read))
        return read

    return register


class Misfit(Unread):
    """A letter is used as another kind of thing than the table says, as happens when notes reuse it."""


class NeedsPoint(Misfit):
    """A function stands where its value is wanted, as in f + g."""

    def __init__(self, sort: Sort) -> None:
        super().__init__("a function stands without its argument")
        self.sort = sort


class Context:
    def __init__(self, table: Table, picks: dict[Hashable, int], work: list[int]) -> None:
        self.table = table.copy()
        self.picks, self.work = picks, work
        self.choices: dict[Hashable, tuple[int, bool]] = {}
        """For each choice met, how many options it has and whether they are all fair."""
        self.doubts: list[str] = []
        self.conditions: list[Term] = []
        self.bound_conditions: list[Term] = []
        self.ranges: dict[Term, tuple[Term | None, Term | None]] = {}
        """The first and last value that the families of each index give it."""
        self.bound: list[Term] = []
        self.guesses: list[Term] = []
        self.point: Term | None = None
        """While an expression in functions is read, the argument that they all take."""
        self.culprit: Node | None = None
        self.unsure = False
        self.is_afresh = False

    def choose(self, label: Hashable, options: Sequence[T], fair: bool = False) -> T:
        """The first option that makes the shapes agree. Other fair ones give alternative readings."""
        if len(options) > 1:
            self.choices[label] = (len(options), fair)
        return options[min(self.picks.get(label, 0), len(options) - 1)]

    def factors(self, node: Node, want: Sort | None = None) -> list[Value]:
        self.work[0] += 1
        if self.work[0] > WORK_LIMIT:
            raise TooLarge(f"reading the formula is past the limit of {WORK_LIMIT} steps")
        if node.kind not in _RULES:
            raise Unread(f"{'a list' if node.kind == 'list' else 'this notation'} is not read here")
        try:
            found = _RULES[node.kind](self, node, want)
        except (ShapeError, Unread):
            self.culprit = self.culprit or node
            self.unsure |= self.point is not None
            raise
        return found if isinstance(found, list) else [found]

    def value(self, node: Node, want: Sort | None = None) -> Value:
        """`want` only steers the guess for undeclared letters."""
        return self.factors(Node("product", "", (node,)), want)[0]

    def term(self, node: Node, want: Sort | None = None) -> Term:
        value = self.value(node, want)
        if isinstance(value, Row):
            raise Unread("a row vector stands alone")
        return value

    def operand(self, node: Node, want: Sort | None = None) -> Term:
        return self.at_point(self.term(node, want))

    def refuse_guessed_number(self, value: Value) -> None:
        """What is transposed, or has a trace, is a number only if the notes say so or vectors multiply out to one."""
        if isinstance(value, Term) and value.sort.is_scalar:
            guessed = {free for entry in self.table.entries.values() if entry.guessed for free in entry.term.free}
            if not guessed.isdisjoint(value.free) and not any(part.op in _REDUCING for part in subterms(value)):
                raise Misfit("a letter that was taken for a number is used as a vector or a matrix")

    def at_point(self, term: Term) -> Term:
        if term.sort.kind != "function":
            return term
        if term.sort.parts[0] == INTEGER or term.sort.parts[1].kind == "function":
            raise Misfit("a family or a function of several arguments stands where a value is wanted")
        if self.point is None:
            raise NeedsPoint(term.sort.parts[0])
        return substitute(term.args[1], {term.args[0]: self.point}) if term.op == "lambda" else term(self.point)

    def scalar(self, node: Node) -> Term:
        term = self.operand(node, REAL)
        if not term.sort.is_scalar:
            raise Misfit(f"{term.sort} stands where we can read only a number")
        return term

    def integer(self, node: Node) -> Term:
        term = self.term(node, INTEGER)
        if term.sort != INTEGER:
            raise Misfit(f"{spelled(node)} counts something, but is not known to be an integer")
        return term

    def presuppose(self, condition: Term) -> None:
        if any(free in self.bound or free is self.point for free in condition.free):
            self.bound_conditions.append(condition)
        elif condition.free:
            self.conditions.append(condition)

    @contextmanager
    def binding(self, key: str, meaning: Term) -> Iterator[None]:
        """Let a letter mean a bound variable, or a term in one, for a while."""
        outer, depth = self.table.entries.pop(key, None), len(self.bound)
        self.table.entries[key] = Entry(meaning, certain=meaning.sort == INTEGER)
        self.bound += meaning.free[-1:]
        try:
            yield
        finally:
            del self.bound[depth:]
            del self.table.entries[key]
            if outer:
                self.table.entries[key] = outer

    @contextmanager
    def coordinates(self, letters: Sequence[Node]) -> Iterator[Term]:
        """Bind the letters of (x, y) as the coordinates of one point."""
        if any(letter.kind != "name" for letter in letters):
            raise Unread("only letters can stand for the coordinates of a point")
        point = fresh("v", vector(len(letters)), *(entry.term for entry in self.table.entries.values()))
        with ExitStack() as stack:
            for position, letter in enumerate(letters, 1):
                old = self.table.get(letter.key)
                if old is not None and old.sort.kind == "vector":
                    raise Unread("a tuple of vectors is not read")
                stack.enter_context(self.binding(spelled(letter), point[position]))
            yield point

    def variable(self, key: str, sort: Sort, body: Node) -> Term:
        """A symbol to bind. An index reaches into definitions, as i does into `u = A(S^i)`, and a point does not."""
        candidate = symbol(key, sort)
        entries = [self.table.entries.get(letter) for letter in body.letters if letter != key]
        inside = [free for entry in entries if entry for free in entry.term.free if free not in entry.parameters]
        while sort != INTEGER and sort.is_linear and candidate in inside:
            candidate = symbol(candidate.data + "′", sort)
        return candidate
