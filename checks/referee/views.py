"""The fair ways to read the formulas of a case, most literal first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ..kernel.formal.binders import delta
from ..kernel.formal.entries import Entries, Places
from ..kernel.formal.forms import Atom, Form, NoForm, Traits, symbol
from ..kernel.formal.relations import Relation
from ..notes.formulas.hints import initial, is_bold
from ..notes.formulas.syntax import Node
from ..notes.formulas.table import unstyled
from . import densities
from .case import Case, Written, stem
from .letters import Letters
from .notation import tidied, with_arguments
from .shapes import callee_of
from .translation import BASIS, Translator

NEAREST = 5
"""Only so many facts can call for another view."""


def of(written: Case) -> Iterator[Translator]:
    case = tidied(written)
    letters = Letters(case)
    literal = Translator(letters)
    if not _makes_sense(literal):
        # A stray \bf, or a word about another use of a letter, makes a number look like a vector.
        is_meant = any(letters.is_transpose(node) for side in case.goal.sides for node in side.walk())
        choices = [(True, True)] if is_meant else [(False, False), (True, True), (False, True)]
        loose = (Letters(case, has_fonts, is_local) for has_fonts, is_local in choices)
        literal = next((found for found in map(Translator, loose) if _makes_sense(found)), literal)
        letters = literal.letters
    yield literal
    if any(letters.is_ambiguous(node) for side in case.goal.sides for node in side.walk()):
        yield Translator(letters, reading=1)
    if any(
        node.kind == "given" for each in (case.goal, *case.facts[:1]) for side in each.sides for node in side.walk()
    ):
        yield Translator(letters, uses_bayes=True)
    if model := densities.model(letters):
        yield densities.ByDensity(letters, model)
    if (fuller := with_arguments(case, letters, NEAREST)) != case:
        yield Translator(Letters(fuller, letters.has_fonts, letters.is_local, "arguments may be left out"))
    if letters.has_fonts and _mixes_fonts(case):
        yield Translator(Letters(case, False, letters.is_local, "a letter means the same in any font"))
    if _mixes_entries(case, letters):
        yield ByEntries(letters)
        if any(
            letters.traits(key).shape == "column" and key[-1] in "_^" and initial(key) != "x" for key in letters.keys
        ):
            yield ByEntries(letters, has_columns=True)


def _makes_sense(translator: Translator) -> bool:
    try:
        sides = translator.sides(translator.letters.case.goal)
        return len({term.shape for side in sides for term in side.summands()}) < 2
    except (NoForm, RecursionError):
        return False


def _mixes_fonts(case: Case) -> bool:
    keys = {key for relation in (case.goal, *case.facts[:NEAREST]) for key in relation.letters}
    return any(is_bold(key) and unstyled(key) in keys and {key, unstyled(key)} & {*case.goal.letters} for key in keys)


def _mixes_entries(case: Case, letters: Letters) -> bool:
    """Whether a letter stands for an array in one place, and for its entries or rows in another."""
    uses: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for relation in (case.goal, *case.facts[:NEAREST]):
        for node in (node for side in relation.sides for node in side.walk()):
            is_entry = node.kind == "entry" and letters.shape(node.parts[0]) != "number"
            is_listed = node.kind == "array" and any(part.kind == "dots" for part in node.walk())
            if relation is case.goal and (is_entry or is_listed):
                return True
            if node.kind == "name" and callee_of(node).key not in letters.functions:
                uses[_family(node.text)].add((len(node.indices), letters.shape(node)))
    own = {_family(stem(key)) for key in case.goal.letters}
    return any(
        shape != "number" and any(more > count and other != shape for more, other in uses[key])
        for key in own
        for count, shape in uses[key]
    )


def _family(text: str) -> str:
    return unstyled(text).lower()


class ByEntries(Translator):
    """x_i is an entry of x, and both x_ij and the entry j of x_i are entries of X."""

    def __init__(self, letters: Letters, has_columns: bool = False) -> None:
        super().__init__(letters)
        self.has_columns = has_columns
        """Whether u_j is a column of U. Data points are rows either way."""

    def _sides(self, written: Written) -> tuple[Form, Form]:
        left, right = super()._sides(written)
        if left and right and left.shape != right.shape:
            raise NoForm
        places = Entries.free(left or right)
        return self._entries_of.spelled_out(left, places), self._entries_of.spelled_out(right, places)

    def term(self, node: Node) -> Form:
        found = self.form(node)
        return self._entries_of.spelled_out(found, Entries.free(found))

    def relation(self, written: Written) -> Relation:
        found = super().relation(written)
        if written.sign != "=" and self.form(written.left).shape != "number":
            raise NoForm  # Matrices are not ordered entry by entry.
        places = {part for part in found.form.atoms if part.op is symbol and part.args[0] in ("§i", "§j")}
        if any(part.shape != "number" for part in found.variables):
            # A formula for any vector is used as it stands, and its value written out later.
            found = replace(found, variables=frozenset(part for part in found.variables if part.shape == "number"))
        return replace(found, variables=found.variables | places) if written is not self.letters.case.goal else found

    @cached_property
    def _entries_of(self) -> Entries:
        written: list[Form] = []
        for relation in self.letters.relations[: NEAREST + 1]:
            try:
                written += Translator._sides(self, relation)
            except NoForm:
                continue
        return Entries(self._named, written)

    def _named(self, part: Atom, places: Places) -> Form | None:
        text: str = part.args[0]
        own = text.rstrip("_^(")
        if text.startswith("entry(") and part.forms[0].shape != "number":
            return self._entries_of.of(part.forms[0], (*part.forms[1:], *places))
        if text == BASIS:
            return delta(places[0] - part.forms[0])
        lower, upper = text[len(own) :].count("_"), text[len(own) :].count("^")
        indices = (*part.forms[lower : lower + upper], *part.forms[:lower], *places)
        if self.has_columns and len(places) == 1 and initial(own) != "x":
            indices = indices[::-1]
        if not indices or "│" in text or not initial(own).isalpha():
            return None
        family = _family(own) if len(indices) > 1 else unstyled(own)
        is_random = any(_family(stem(key)) == _family(own) for key in self.letters.random)
        arguments = part.forms[lower + upper :]
        marks = "_" * len(indices) + "(" * len(arguments)
        return symbol(family + marks, Traits(is_random=is_random), *indices, *arguments)
