"""Letters that the notes never introduce, in places where the formulas around them call for another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..assertion import Finding
from ..formulas.syntax import Node, head, is_iteration, is_letter, items
from .contexts import best, rivals
from .sites import Site
from .trees import VARIABLES, Use, arguments, factors, is_symbol, letters_in, marks, plain, terms, unfonted, weight

_NEED_NO_INTRODUCTION = frozenset("eπdIOoΩΘPpEΓΔχ∇∅ℝℕℤℚℂ𝒩𝒪𝟏𝟎𝟙𝕀𝐈T𝐓")
BEHIND, AHEAD = 60, 12
"""How many formulas away a mention still counts as an introduction."""


def is_new(site: Site, letter: str) -> bool:
    """Whether no formula nearby mentions it, apart from the later rows of this display."""
    if not is_symbol(letter) or letter in _NEED_NO_INTRODUCTION:
        return False
    around = site.page.mentioning(letter, site.number - BEHIND, site.number + AHEAD)
    is_spoken = any(token.written == letter != "a" for token in site.occurrence.spoken.sentence.tokens)
    return not is_spoken and all(other in site.rows and other.number >= site.number for other in around)


def _subjects(site: Site) -> set[str]:
    """The letters that stand as whole sides of its display, or head one, and so may be defined there."""
    parts = [item for row in site.rows for side in row.sides for item in items(side)]
    heads = (head(part.parts[0] if part.kind in ("power", "transpose") else part) for part in parts)
    return {found.text for found in heads if found}


def _new_uses(site: Site) -> list[Use]:
    """Those of the letters that it neither binds nor defines."""
    new = {letter for letter in {use.letter for use in site.free} if is_new(site, letter)}
    new -= set(site.maths.arguments if site.maths.defines_a_function else ())
    new -= {use.letter for use in site.uses if use.is_bound} | (_subjects(site) if new else set())
    return [use for use in site.free if use.letter in new]


def strays(site: Site) -> Iterator[Finding]:
    uses = _new_uses(site) if site.is_comparison else []
    # A formula with several new letters brings its own setting.
    is_alone = len({(use.letter, use.side) for use in uses}) == 1 and not uses[0].is_called
    checks = (_marked_index, _for_the_argument, _on_one_side) if is_alone else (_marked_index,)
    for use in uses:
        for rule, meant, source, reason in (guess for check in checks for guess in check(site, use)):
            is_only_use = sum(other.letter == use.letter for other in uses) == 1
            is_certain = rule == "unknown-letter" and is_only_use and meant.parts == use.node.parts
            message = f"{use.letter} is never introduced, and {reason}"
            yield site.finding(rule, use.node, message, source.written(meant) if is_certain else None)


_Guess = Iterator[tuple[str, Node, Site, str]]
"""The rule, the letter that was meant, the formula that has it, and the reason to think so."""


def _marked_index(site: Site, use: Use) -> _Guess:
    """The t* of x_t - t*."""
    if marks(use.letter) and not use.family and use.above and use.above[-1].kind == "signed":
        beside = [u for u in site.uses if u.letter == plain(use.letter) and u.family and u.is_within(use.above[-2])]
        for index in beside[:1]:
            meant = index.family.text + use.letter[1:] if index.family else ""
            for other in site.near(10):
                for known in (each.node for each in other.uses if each.letter == meant):
                    yield "unknown-letter", known, other, f"{index.letter} only counts the steps that lead to {meant}"


def _for_the_argument(site: Site, use: Use) -> _Guess:
    """A function of u has a z that stands nowhere else."""
    if not site.maths.defines_a_function or use.side != 1 or use.letter not in VARIABLES or use.node.indices:
        return
    if use.is_in_a_range or use.family or site.page.count(use.letter) > 1:
        return
    used = letters_in(site.sides[1]).intersection(VARIABLES)
    for argument in (node for node in arguments(site.sides[0]) if node.text in used):
        found = [rival for rival in rivals(site, use.node, argument.text, 1) if rival.site is site]
        if best(found) > 1:
            yield (
                "unknown-letter",
                argument,
                site,
                f"the argument {argument.text} has its place elsewhere in the formula",
            )
        elif len(arguments(site.sides[0])) == 1 and (use.letter in "xyz" or argument.text not in "xyz"):
            yield "doubtful-letter", argument, site, f"the function's argument is {argument.text}"


def _on_one_side(site: Site, use: Use) -> _Guess:
    """Each side has one letter that the other lacks."""
    own, facing = use.side, use.side - 1 if use.side else 1
    values = [u for u in site.free if not u.is_called and not u.is_in_a_range]
    here, there = ({u.letter for u in values if u.side == side} for side in (own, facing))
    if here - there != {use.letter} or len(there - here) != 1 or site.links[min(own, facing)].relation != "=":
        return
    lost = next(u for u in values if u.side == facing and u.letter not in here)
    is_large = min(weight(site.sides[own]), weight(site.sides[facing])) > 3
    are_bare = all(is_letter(u.node) and unfonted(u.letter) == plain(u.letter) == u.letter for u in (use, lost))
    # Elsewhere it may be a constant or a label.
    are_passed = all(u.is_argument or u.above[-1].kind == "integral" for u in (use, lost) if u.above)
    if is_large and are_bare and are_passed:
        yield "doubtful-letter", lost.node, site, f"only the other side has {lost.letter}"


def other_cases(site: Site) -> Iterator[Finding]:
    """A letter that is rare in the notes, in a place where a formula nearby has it in the other case."""
    for use in {use.letter: use for use in reversed(site.uses)}.values():
        letter, twin = use.letter, use.letter.swapcase()
        if twin == letter or use.is_bound or not is_symbol(letter):
            continue
        if len(site.page.mentioning(letter, site.number - 2 * BEHIND, site.number + 2 * AHEAD)) > 1:
            continue
        is_usual = len(site.page.mentioning(twin, site.number - 20, site.number + 5)) > 2
        is_usual |= sum(other.letter == twin for other in site.uses) > 1
        found = rivals(site, use.node, twin, 20) if is_usual else []
        if best(found) >= _context_needed(site, use) and not _has_its_own_meaning(site, use):
            message = f"{found[0].site.where(found[0].node, site)} has {twin} in the place of this {letter}"
            yield site.finding("doubtful-letter", use.node, message)


def _has_its_own_meaning(site: Site, use: Use) -> bool:
    """Whether notes often use both cases of a letter in such a place."""
    if use.family:
        return use.letter in "ijklt"  # W_l runs up to W_L.
    if any(node.kind == "big" and use.letter.lower() in node.parts[0].letters for node in use.above[-1:]):
        return True  # m runs up to M.
    is_function = use.is_called or bool(use.node.indices)
    is_density_or_loss = is_function and plain(use.letter).lower() in "fplouωφ"
    is_value_or_constant = plain(use.letter) in "cCeT" or bool(marks(use.letter))
    is_introduced = use.letter in _subjects(site) or (use.side == 0 and site.is_equation and use.is_argument)
    sets = [
        node.parts[2]
        for node in use.above
        if node.kind == "integral" or (node.kind == "chain" and node.parts[1].text == "∈")
    ]
    # Pr(R = r) has a random variable and its value, and Pr(R) is its law.
    is_value_or_constant |= use.letter.isupper() and [node.text for node in use.above[-2:]] == ["Pr", "()"]
    events = (node.parts[::2] for node in use.above if node.kind == "chain")
    is_value_or_constant |= any(plain(side.text) == plain(use.letter).swapcase() for sides in events for side in sides)
    return is_density_or_loss or is_value_or_constant or is_introduced or use.node in sets


def _context_needed(site: Site, use: Use) -> int:
    """How many symbols the two places must share."""
    is_repeated = sum(other.letter == use.letter for other in site.uses) > 1
    is_beside = any(use.letter.swapcase() in other.letters for other in (site, *site.companions))
    # A random variable and its value often stand in like places.
    if plain(use.letter) in "wxyz":
        return 6
    if is_beside and not is_repeated:
        return 2 if use.family else 3
    return 4 if use.family and not is_repeated else 6


def renamed_sequences(site: Site) -> Iterator[Finding]:
    """An update whose left side is a sequence that nothing else speaks of, or the one that was just updated."""
    new = head(site.sides[0]) if site.is_equation and len(terms(site.sides[1])) > 1 else None
    old = new and head(first := factors(terms(site.sides[1])[0][1])[-1])
    if not (new and old and len(new.indices) == len(old.indices) == 1 and is_symbol(new.text)):
        return
    (later,), (earlier,) = new.indices, old.indices
    is_next = is_iteration(later) and later != earlier and later.letters == earlier.letters
    is_plain = site.sides[0].kind != "call" != first.kind
    uses = [use for other in (site, *site.before(3), *site.after(8)) for use in other.uses]
    mentions = sum(use.letter == new.text for use in uses)
    goes_on = any(use.node == replace(new, text=old.text) for use in uses if use.side == 0)
    is_increment = any(term.text == old.text for _, term in terms(site.sides[1])[1:])
    is_taken = any(other.is_equation and other.maths.is_update and other.sides[0] == new for other in site.before(1))
    is_taken &= sum(use.letter == new.text for use in site.uses) == 1
    if is_next and is_plain and not is_increment and (is_taken or (mentions == 1 and not goes_on)):
        yield site.finding("doubtful-letter", new, f"this updates {old.text}, but calls the result {new.text}")


def stray_glosses(site: Site) -> Iterator[Finding]:
    """The "where" after a display explains a letter that is not in it, and leaves one that is."""
    subject, words = head(site.sides[0]), [token.written.lower() for token in site.occurrence.before]
    if not subject or not is_symbol(subject.text) or site.sides[0].kind == "call" or site.maths.run.display:
        return
    shown = next((other for other in site.before(8) if other.maths.run.display), None)
    if not shown or words[-1:] not in (["where"], ["here"], ["and"]) or not all(row.is_parsed for row in shown.rows):
        return
    first = site.page.sites[shown.number + 1].occurrence
    if first.spoken is not site.occurrence.spoken or not {"where", "here"} & {
        t.written.lower() for t in first.before[-2:]
    }:
        return
    if any(subject.text in other.letters for other in (*site.before(12), *site.companions)):
        return
    if subject.indices and any(subject.text.upper() in map(plain, row.letters) for row in shown.rows):
        return  # It is an entry of that matrix.
    left = {use.letter for row in shown.rows for use in _new_uses(row)}
    if len(left) == 1 and not min(left).startswith(subject.text):
        message = f"the formula above has no {subject.text}, and its {left.pop()} is never introduced"
        yield site.finding("doubtful-letter", subject, message)
