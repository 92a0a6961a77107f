"""Formulas that are one edit from a standard one, and are no accepted form of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..assertion import Finding
from ..formulas import split
from ..formulas.syntax import Formula, chain, is_letter
from .letters import is_new
from .library import LIBRARY, Standard
from .outlines import ZERO, Outline, balanced, outline, relation
from .sites import Site
from .trees import marks, plain

CUE_REACH = 300
"""In characters of the file, before the formula."""
MOST_PARTS = 7
LEAST_SIZE, SIZE_LIMIT = 10, 600
_FLIPPED = {"≤": "≥", "≥": "≤", "=": "="}


class Edit(NamedTuple):
    what: str
    place: Outline
    letter: str = ""
    """That of the pattern, if something else stands in its place."""


class Match(NamedTuple):
    values: Mapping[str, Outline]
    edit: Edit | None = None
    may_edit: bool = False

    def edited(self, what: str, place: Outline, letter: str = "") -> Iterator[Match]:
        if self.may_edit:
            yield Match(self.values, Edit(what, place, letter))


@cache
def _pattern(tex: str) -> Outline:
    (formula,) = split(tex)
    assert isinstance(formula, Formula)
    return outline(chain(formula) if formula.links else formula.sides[0])


@cache
def _operations(standard: Standard) -> frozenset[str]:
    """The operations that all its forms have, and that no edit takes away."""
    kinds = [{part.kind for part in _pattern(form).walk()} for form in standard.forms]
    return frozenset(set.intersection(*kinds) - {"transpose", "group", "product", "number", "factorial"})


def misquotations(site: Site) -> Iterator[Finding]:
    if not LEAST_SIZE <= len(site.nodes) <= SIZE_LIMIT:
        return
    sides = [outline(side) for side in site.sides]
    wholes = [
        relation(a, link.relation, b, link.sign) for link, (a, b) in zip(site.links, pairwise(sides), strict=True)
    ]
    parts = [part for side in sides for part in side.walk()]
    kinds = {part.kind for part in (*parts, *wholes)}
    source, start, stop, _ = site.maths.text.origin(site.maths.formula.start, site.maths.formula.end)
    _, _, end, _ = site.maths.text.origin(site.sides[0].start, site.sides[0].end)
    text = source.content[max(start - CUE_REACH, 0) : end].lower()
    rest = source.content[stop : stop + 30].partition("\n")[0].lower()
    for standard in LIBRARY:
        if not _operations(standard) <= kinds or not re.search(standard.cue, text):
            continue
        if standard.unless and re.search(standard.unless, text + rest):
            continue
        is_relation = _pattern(standard.forms[0]).kind == "relation"
        # A formula that defines its left side must be the first link, and that side must not be negated.
        defined = [] if sides[0].is_negative else wholes[:1]
        for part in defined if standard.forms[0].startswith("z =") else wholes if is_relation else parts:
            if found := _near_miss(site, standard, part):
                form, edit = found
                if part is sides[0] and not site.links and _only_states_the_problem(form, edit):
                    continue
                node = edit.place.node if edit.place.node.end else part.node
                message = f"this differs in {edit.what} from {standard.name}, `{form.removeprefix('z = ')}`"
                yield site.finding("unusual-formula" if standard.cue else "misquoted-formula", node, message)


def _only_states_the_problem(form: str, edit: Edit) -> bool:
    """A minimum that is equated with nothing may stand for the problem that the argmin solves."""
    return edit.place.kind == "extremum" and _pattern(form).text == "arg" + edit.place.text


def _near_miss(site: Site, standard: Standard, part: Outline) -> tuple[str, Edit] | None:
    forms = [form for form in standard.forms if _pattern(form).kind == part.kind]
    # The formula may be negated or squared as a whole.
    is_raised = part.kind != "product" and all(_pattern(form).power == 1 for form in forms)
    part = part.base if is_raised else replace(part, is_negative=False)
    if not forms or any(any(_matches(form, part, Match({}))) for form in (*standard.forms, *standard.others)):
        return None
    for form in forms:
        for match in _matches(form, part, Match({}, may_edit=True)):
            if any(plain(match.values.get(letter, ZERO).node.text).isupper() for letter in standard.numbers):
                continue
            if match.edit and _is_a_slip(site, match.edit, match.values):
                return form, match.edit
    return None


def _matches(form: str, part: Outline, match: Match) -> Iterator[Match]:
    """The terms of an inequality may stand on either side, if none is a lone letter, which would match any."""
    pattern = _pattern(form)
    yield from _match(pattern, part, match)
    if pattern.kind == part.kind == "relation" and {pattern.text, part.text} <= set("≤≥"):
        moved = balanced(pattern).parts[0]
        if len(moved.parts) > 2 and all(term.kind != "letter" for term in moved.parts):
            yield from _match(moved, balanced(part).parts[0], match)


def _is_a_slip(site: Site, edit: Edit, values: Mapping[str, Outline]) -> bool:
    """A wrong letter is another of the formula's own, the right one with another index or a prime, or a new one."""
    if len(set(values.values())) < len(values.keys() - {"z", "u", "c"}):
        return False
    if any(value.kind == "dots" for value in values.values()):
        return False
    if edit.what == "a factor γ":
        return "γ" not in site.letters and sum("γ" in other.letters for other in site.near(12)) > 1
    if not edit.letter:
        return True
    meant, written = values.get(edit.letter), edit.place
    if meant is None or meant == written:
        return False
    is_sibling = meant.node.text == written.node.text and meant.text[-1:].isdigit() and written.text[-1:].isdigit()
    is_sibling |= (
        plain(meant.node.text) == plain(written.node.text)
        and meant.node.parts == written.node.parts
        and "′" in meant.text + written.text
    )
    is_stray = is_letter(written.node) and not marks(written.text) and is_new(site, written.text)
    is_own = any(written == value for letter, value in values.items() if letter not in "zuc")
    return is_own or (meant.kind == "letter" and (is_sibling or is_stray))


def _match(pattern: Outline, part: Outline, match: Match) -> Iterator[Match]:
    if pattern.kind == "letter" and pattern == pattern.base:
        yield from _letter(pattern.text, part, match)
        return
    is_sum = pattern.kind == part.kind == "sum" and pattern.power == part.power == 1
    if pattern.is_negative != part.is_negative and not is_sum:
        for edited in match.edited("a sign", part):
            yield from _unsigned(pattern, part, edited)
        # -a (x - y) is a (y - x).
        for n, factor in enumerate(part.parts if part.kind == "product" else ()):
            if factor.kind == "sum" and factor.power == 1:
                turned = (*part.parts[:n], factor.negated(), *part.parts[n + 1 :])
                yield from _unsigned(pattern, replace(part, parts=turned), match)
        return
    yield from _unsigned(pattern, part, match)


def _letter(letter: str, part: Outline, match: Match) -> Iterator[Match]:
    if part.is_negative and letter != "z":
        for edited in match.edited("a sign", part):
            yield from _letter(letter, part.negated(), edited)
    elif letter not in match.values:
        yield match._replace(values={**match.values, letter: part})
    elif match.values[letter] == part:
        yield match
    if part.kind == "letter" and part == part.base and letter != "z":
        yield from match.edited("a letter", part, letter)


def _unsigned(pattern: Outline, part: Outline, match: Match) -> Iterator[Match]:
    if pattern.kind == "product" and part.kind == "sum" and part.power == 1:
        return
    if pattern.kind == "product":
        yield from _in_any_order(pattern.parts, part.factors, match, part)
        if {factor.power for factor in pattern.parts} == {1, -1} and len(part.factors) == 2:
            for edited in match.edited("which way up a fraction is", part):
                turned = tuple(replace(factor, power=-factor.power) for factor in part.factors)
                yield from _in_any_order(pattern.parts, turned, edited, part)
    elif pattern.kind == "letter" and pattern.power == 1:
        yield from _letter(pattern.text, replace(part, is_negative=False), match)
    elif pattern.power == part.power:
        yield from _bases(pattern, part, match)
    elif pattern.kind == "letter" and pattern.power == -part.power and part.kind != "letter":
        yield from _letter(pattern.text, replace(part.base, power=Fraction(-1)), match)
    if (
        pattern.kind not in ("product", "number")
        and pattern.power != part.power
        and abs(pattern.power / part.power) in (1, 2, 0.5)
    ):
        for edited in match.edited("a power", part):
            yield from _bases(pattern, part, edited)


def _bases(pattern: Outline, part: Outline, match: Match) -> Iterator[Match]:
    """Without their signs and powers."""
    if pattern.kind == "letter":
        yield from _letter(pattern.text, part.base, match)
    elif pattern.kind == "transpose" and part.kind != "transpose":
        yield from _match(pattern.parts[0], part.base, match)
    elif pattern.kind in ("factorial", "log") and part.kind != pattern.kind:
        for edited in match.edited(f"a {pattern.kind}", part):
            yield from _match(pattern.parts[0], part.base, edited)
    elif pattern.kind != part.kind or len(pattern.parts) != len(part.parts):
        return
    elif pattern.kind == "relation":
        turned = replace(part, text=_FLIPPED.get(part.text, ""), parts=part.parts[::-1])
        for each in (part, turned):
            flips = match.edited("its direction", part) if _FLIPPED.get(each.text) == pattern.text != "=" else ()
            for start in (match,) if each.text == pattern.text else flips:
                yield from _in_order(pattern.parts, each.parts, start)
    elif pattern.kind == "sum":
        yield from _in_any_order(pattern.parts, part.parts, match, part)
        for start in (match,) if pattern.power == 2 else match.edited("a sign", part):
            yield from _in_any_order(pattern.parts, part.base.negated().parts, start, part)
    elif pattern.kind == "joint":
        yield from _in_any_order(pattern.parts, part.parts, match, part)
    elif pattern.kind == "extremum" and pattern.text != part.text:
        for edited in match.edited("the kind of extremum", part):
            yield from _in_order(pattern.parts, part.parts, edited)
    elif pattern.text == part.text:
        yield from _in_order(pattern.parts, part.parts, match)
        for edited in match.edited("the order of two parts", part) if pattern.kind in ("choose", "given") else ():
            yield from _in_order(pattern.parts, part.parts[::-1], edited)
        if pattern.kind == "norm":
            yield from _match(pattern.parts[0], part.parts[0].negated(), match)


def _in_order(patterns: tuple[Outline, ...], parts: tuple[Outline, ...], match: Match) -> Iterator[Match]:
    if not patterns:
        yield match
        return
    for first in _match(patterns[0], parts[0], match):
        yield from _in_order(patterns[1:], parts[1:], first)


def _in_any_order(
    patterns: tuple[Outline, ...], parts: tuple[Outline, ...], match: Match, whole: Outline
) -> Iterator[Match]:
    # Letters match anything, so they come last.
    patterns = tuple(sorted(patterns, key=lambda each: (each.kind == "letter", each.text == "c")))
    is_open = any(each.text == "c" for each in patterns[-1:])
    if len(parts) > MOST_PARTS or (len(parts) > len(patterns) and not is_open):
        return
    if not patterns or (is_open and len(patterns) == 1):
        yield match
        return
    for n, part in enumerate(parts):
        for first in _match(patterns[0], part, match):
            yield from _in_any_order(patterns[1:], parts[:n] + parts[n + 1 :], first, whole)
    if patterns[0].kind == "number" and (lost := patterns[0].text) in ("2", "γ") and whole.kind != "sum":
        for edited in match.edited(f"a factor {lost}", whole):
            yield from _in_any_order(patterns[1:], parts, edited, whole)
