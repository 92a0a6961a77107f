"""A formula as the checks see it: its letters, its neighbours, and the way to report on it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from ..assertion import Finding
from ..formulas.slips import Rewrite
from ..formulas.syntax import Node, Unread
from ..formulas.tokens import Token, tokenize
from ..formulas.variants import edits_of, extent
from ..occurrences import Occurrence
from .trees import COMPARISONS, UNPARSED, Use, is_parsed, letters_in, uses_in

Answer = TypeVar("Answer")
_CODE = re.compile(r"`(r|\{[a-z]+\})\s|^r [a-zA-Z]{3}|\\Sexpr|\\py\{|<%")
MOST_NEIGHBOURS = 40
"""On either side. It bounds the work on a sentence or a display of any length."""


class Page:
    """All the formulas of a document, in order."""

    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        written = [occurrence for occurrence in occurrences if not occurrence.maths.is_supplied]
        self.sites = [Site(self, number, occurrence) for number, occurrence in enumerate(written)]

    @cached_property
    def _mentions(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for site in self.sites:
            for letter in site.letters:
                found[letter].append(site.number)
        return found

    def mentioning(self, letter: str, first: int = 0, end: int | None = None) -> list[Site]:
        numbers = self._mentions.get(letter, [])
        stop = None if end is None else bisect_left(numbers, end)
        return [self.sites[number] for number in numbers[bisect_left(numbers, first) : stop]]

    def count(self, letter: str) -> int:
        return len(self._mentions.get(letter, ()))


class Site:
    def __init__(self, page: Page, number: int, occurrence: Occurrence) -> None:
        self.page, self.number, self.occurrence = page, number, occurrence
        self._answers: dict[object, Any] = {}
        self._near: dict[int, list[Site]] = {}
        self.maths, self.section = occurrence.maths, occurrence.spoken.section
        self.sides, self.links = self.maths.formula.sides, self.maths.formula.links

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for side in self.sides for node in side.walk()]

    @cached_property
    def uses(self) -> list[Use]:
        return [use for number, side in enumerate(self.sides) for use in uses_in(side, number)]

    @cached_property
    def free(self) -> list[Use]:
        return [use for use in self.uses if not use.is_bound]

    @cached_property
    def letters(self) -> set[str]:
        """All that it may mention, bound or free."""
        found = {letter for side in self.sides for letter in letters_in(side)}
        unparsed = (node for node in self.nodes if node.kind in UNPARSED)
        return found | {token.text for node in unparsed for token in self.tokens(node) if token.kind == "letter"}

    @cached_property
    def is_parsed(self) -> bool:
        return all(map(is_parsed, self.sides))

    @property
    def has_code(self) -> bool:
        """Whether a program fills in part of it, as in R Markdown."""
        return bool(_CODE.search(self.maths.text.string))

    @cached_property
    def is_comparison(self) -> bool:
        """Whether it is a chain of equations and inequalities, all of it known."""
        return bool(self.links) and all(link.relation in COMPARISONS for link in self.links) and self.is_parsed

    @property
    def is_equation(self) -> bool:
        return self.is_comparison and self.links[0].relation in "=≔←"

    def memo(self, question: Callable[[Site], Answer]) -> Answer:
        """The answer to a question that each of its neighbours asks."""
        if question not in self._answers:
            self._answers[question] = question(self)
        return self._answers[question]

    def sees(self, other: Site) -> bool:
        """Whether what another formula says of its letters may hold here."""
        blocks, statement = other.occurrence.blocks, other.occurrence.spoken.statement
        is_around = self.occurrence.blocks[: len(blocks)] == blocks
        is_stated = statement is not None and statement == self.occurrence.spoken.statement
        return other.section == self.section and (is_around or is_stated)

    def mentions_freely(self, letter: str) -> bool:
        return letter in self.letters and not any(use.letter == letter and use.is_bound for use in self.uses)

    @cached_property
    def typed(self) -> str:
        """With its macros unexpanded."""
        return self.maths.text.written(self.maths.formula.start, self.maths.formula.end)

    def tokens(self, node: Node) -> list[Token]:
        """Those of a part, out of their braces. Their places count from its start."""
        with suppress(Unread):
            return list(_flat(tokenize(self.maths.text.string[node.start : node.end])))
        return []

    def before(self, count: int = MOST_NEIGHBOURS) -> list[Site]:
        """The formulas before it, nearest first."""
        return self.page.sites[max(self.number - count, 0) : self.number][::-1]

    def after(self, count: int = MOST_NEIGHBOURS) -> list[Site]:
        return self.page.sites[self.number + 1 : self.number + 1 + count]

    def near(self, count: int) -> list[Site]:
        """Itself and the formulas around it in its section, nearest first."""
        if count not in self._near:
            around = (self, *self.before(count), *self.after(count))
            by_distance = sorted(around, key=lambda site: abs(site.number - self.number))
            self._near[count] = [site for site in by_distance if site.section == self.section]
        return self._near[count]

    @cached_property
    def rows(self) -> list[Site]:
        """The formulas of its display, in order."""
        sides = [list(takewhile(lambda s: s.maths.run is self.maths.run, run)) for run in (self.before(), self.after())]
        return [*sides[0][::-1], self, *sides[1]]

    @cached_property
    def companions(self) -> list[Site]:
        """The other formulas of its display and of its sentence."""
        spoken = self.occurrence.spoken
        around = (*self.before(), *self.after())
        return [site for site in around if site.occurrence.spoken is spoken or site.maths.run is self.maths.run]

    def words(self, back: int = 0) -> str:
        """Its sentence, and those of some formulas before it, in lower case with `$` for each formula."""
        sites = [site for site in (*self.before(back)[::-1], self) if site.section == self.section]
        sentences = {id(site.occurrence.spoken): site.occurrence.spoken.sentence for site in sites}.values()
        return " . ".join(
            " ".join("$" if t.maths else t.written or t.text for t in s.tokens) for s in sentences
        ).lower()

    def written(self, node: Node) -> str:
        """As the author typed it, without the braces of a script."""
        start, end = extent(self.maths.text.string, node)
        typed = self.maths.text.written(start, end) if self.maths.text.is_replaceable(start, end) else None
        return " ".join((typed or self.maths.text.string[start:end]).split())

    def where(self, node: Node, seen_from: Site) -> str:
        span = self.maths.text.span(node.start, node.end)
        return f"line {span.line}" if span.file == seen_from.maths.span.file else f"{span.file}:{span.line}"

    def finding(self, rule: str, node: Node, message: str, meant: str | None = None) -> Finding:
        """`meant` is the TeX that certainly belongs in place of the node."""
        text = self.maths.text
        whole = next((link for link in self.links if node.start < link.end), self.maths.formula)
        edits = edits_of(text, Rewrite(0, "", ((node, (meant,)),))) if meant is not None else ()
        advice = f"write `{meant}` for `{self.written(node)}`" if edits else ""
        span = text.span(*extent(text.string, node))
        return Finding(rule, span, text.span(whole.start, whole.end), message, advice, edits)


def _flat(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from _flat(token.inside) if token.kind == "group" else [token] * (token.kind != "space")
