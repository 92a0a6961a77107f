"""Equations that define their left side: they must use its arguments, and must not need its value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..assertion import Finding
from ..formulas.syntax import Node, head, is_iteration, is_letter
from .sites import Site
from .trees import (
    VARIABLES,
    Use,
    arguments,
    factors,
    is_symbol,
    letters_in,
    marks,
    plain,
    terms,
    unfonted,
    unwrapped,
    variables,
    weight,
)

_FIXED_POINT = re.compile(
    r"fixed|stationar|eigen|invarian|steady|equilibri|converge|solution|satisf|such that|distribut|\bif\b"
)


def _step(node: Node) -> tuple[str, Node] | None:
    """The family and the index of x_t, x^{(t+1)} or x^k."""
    entry = head(node) if node.kind != "call" else None
    steps = [index for index in entry.indices if is_iteration(index)] if entry else []
    return (entry.text, steps[-1]) if entry and steps else None


def _steps(site: Site, family: str, index: Node) -> set[Node]:
    """The indices, in the same letter, at which a formula takes a family."""
    found = filter(None, map(_step, site.nodes))
    return {other for letter, other in found if letter == family and other.letters == index.letters}


def circles(site: Site) -> Iterator[Finding]:
    if not site.is_equation or not (subject := head(left := site.sides[0])):
        return
    right = unwrapped(site.sides[1])
    # Under an expectation, a projection or a label it is something else, so only a plain operand counts.
    operands = [factor for _, term in terms(right) for factor in factors(term)]
    operands += [argument for node in operands if node.kind == "call" and node != left for argument in arguments(node)]
    again = next((node for node in operands if node == left and node is not right), None)
    if again is None or _FIXED_POINT.search(site.words()):
        return
    message = f"`{site.written(left)}` is defined in terms of itself"
    if step := _step(left):
        # With no other step on the right it is not implicit, and with other steps nearby it is no assignment.
        is_stepped = any(_steps(other, *step) - {step[1]} for other in site.near(15))
        if _steps(site, *step) == {step[1]} and is_stepped and site.links[0].relation == "=" and len(site.links) == 1:
            yield site.finding("circular-definition", again, message)
        return
    is_operand = again is factors(right)[-1] or (right.kind == "call" and arguments(right) == (again,))
    twins = {t for other in site.near(4) for t in other.letters if _differ_in_marks(t, subject.text)}
    if is_operand and len(factors(right)) <= 2 and twins and "*" not in subject.text + "".join(twins):
        yield site.finding("doubtful-circle", again, f"{message}, and {min(twins)} stands nearby")


def _differ_in_marks(one: str, other: str) -> bool:
    return is_symbol(one) and plain(one) == plain(other) and marks(one) != marks(other)


def circles_of_rows(site: Site) -> Iterator[Finding]:
    """An update that needs what a later row works out from it."""
    if not site.is_equation or not _step(left := site.sides[0]) or site.rows[-1] is site:
        return
    is_solved = sum(row.sides[0] == left for row in site.rows) > 1
    if is_solved or re.search("implicit|backward|system|simultaneous|proximal", site.words(3)):
        return
    for later in site.rows[site.rows.index(site) + 1 :]:
        step = _step(later.sides[0]) if later.is_equation else None
        if not step or len(_steps(later, *step)) < 2 or left not in later.sides[1].walk():
            continue
        for node in (node for node in site.sides[1].walk() if node == later.sides[0]):
            message = f"`{site.written(left)}` needs `{site.written(node)}`, which a later row defines from it"
            yield site.finding("circular-definition", node, message)


def unused_arguments(site: Site) -> Iterator[Finding]:
    idle = _idle_arguments(site)
    if len(idle) != 1 or not (use := _stand_in(site, idle[0])):
        return
    pair = {use.letter, idle[0].text}
    # Formulas that only share two common variables do not tie them.
    around = site.companions if pair <= set(VARIABLES) else site.near(10)[1:]
    is_tied = any(pair <= other.letters for other in around)
    is_fixed = any(use.letter in other.maths.declared for other in site.before(10) if other.links)
    if not is_tied and not is_fixed:
        message = f"the right side does not use {idle[0].text}, and has {use.letter}, which the left side lacks"
        yield site.finding("unused-argument", idle[0], message)


def _idle_arguments(site: Site) -> list[Node]:
    left = site.sides[0]
    if not site.is_equation or left.kind != "call" or left.parts[0].kind != "name" or weight(site.sides[1]) < 4:
        return []
    function = left.parts[0]
    # A subscript counts if it is a function, as in the divergence of a potential.
    called = {use.node for other in site.near(10) for use in other.uses if use.is_called} if function.indices else ()
    own = [
        *arguments(left),
        *(index for index in function.indices if index in called and (index.text in "fgh" or not index.text.isascii())),
    ]
    is_evaluated = any(use.node == function for use in site.uses if use.side == 1) or site.sides[1].kind == "array"
    if is_evaluated or not all(map(is_letter, own)) or plain(function.text) in "PE" or not is_symbol(function.text):
        return []
    bound = {each.text for node in site.sides[1].walk() if node.kind == "big" for each in variables(node)}
    bound -= {use.letter for use in site.free if use.side}
    used = {unfonted(letter) for side in site.sides[1:] for letter in letters_in(side)} - bound
    return [node for node in own if unfonted(node.text) not in used and is_symbol(node.text)]


def _stand_in(site: Site, idle: Node) -> Use | None:
    """The one letter of the right side that the left lacks, if it could play the argument's part."""
    is_function = idle not in arguments(site.sides[0])
    known = letters_in(site.sides[0]) | set("eπ")
    right = (use for use in site.free if use.side == 1 and is_symbol(use.letter) and use.is_called == is_function)
    loose = {use.letter: use for use in right if use.letter not in known}
    if idle.text in VARIABLES:
        loose = {letter: use for letter, use in loose.items() if letter in VARIABLES} or loose
    if len(loose) != 1:
        return None
    (use,) = loose.values()
    is_plain = is_letter(use.node) and not marks(use.letter) and not use.family and (idle.text + use.letter).islower()
    is_alike = use.letter in VARIABLES or idle.text not in VARIABLES or not use.is_argument
    return use if is_function or (is_plain and is_alike) else None
