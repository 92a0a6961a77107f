"""Equations that define their left side: they must use its arguments, and must not need its value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..assertion import Finding
from ..formulas.syntax import Node, head, is_iteration, is_letter
from .sites import Site
from .trees import arguments, factors, is_symbol, letters_in, marks, plain, unfonted, unwrapped, variables, weight

_FIXED_POINT = re.compile(r"fixed|stationar|eigen|invarian|steady|equilibri|converge|solution|satisf|such that|\bif\b")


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
    again = next((node for node in right.walk() if node == left and node is not right), None)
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
    if not site.is_equation or not _step(left := site.sides[0]):
        return
    for later in site.rows[site.rows.index(site) + 1 :]:
        step = _step(later.sides[0]) if later.is_equation else None
        if not step or later.sides[0] == left or len(_steps(later, *step)) < 2 or left not in later.sides[1].walk():
            continue
        for node in (node for node in site.sides[1].walk() if node == later.sides[0]):
            if not re.search("implicit|backward|system|simultaneous|proximal", site.words(3)):
                message = f"`{site.written(left)}` needs `{site.written(node)}`, which a later row defines from it"
                yield site.finding("circular-definition", node, message)


def unused_arguments(site: Site) -> Iterator[Finding]:
    left = site.sides[0]
    if not site.is_equation or left.kind != "call" or left.parts[0].kind != "name" or weight(site.sides[1]) < 4:
        return
    function = left.parts[0]
    # A subscript counts if it is a function, as in the divergence of a potential.
    called = {use.node for other in site.near(10) for use in other.uses if use.is_called} if function.indices else ()
    own = [*arguments(left), *(index for index in function.indices if index in called and index.text not in "ASX")]
    if not all(map(is_letter, own)) or plain(function.text) in tuple("pPEq") or not is_symbol(function.text):
        return
    used = {unfonted(letter) for side in site.sides[1:] for letter in letters_in(side)}
    used -= {bound.text for node in site.sides[1].walk() if node.kind == "big" for bound in variables(node)} - {
        use.letter for use in site.free if use.side
    }
    idle = [node for node in own if unfonted(node.text) not in used and is_symbol(node.text)]
    if len(idle) != 1:
        return
    is_index = idle[0] in function.indices
    right = [use for use in site.free if use.side == 1 and is_symbol(use.letter) and use.letter not in tuple("eπ")]
    loose = {use.letter: use for use in right if use.letter not in letters_in(left) and use.is_called == is_index}
    if len(loose) != 1:
        return
    ((letter, use),) = loose.items()
    is_linked = any({letter, idle[0].text} <= other.letters for other in site.near(10)[1:])
    is_fixed = any(letter in other.maths.declared for other in site.before(10) if other.links)
    could_be = is_index or (
        idle[0].text.islower() and letter.islower() and is_letter(use.node) and not (marks(letter) or use.family)
    )
    if could_be and not is_linked and not is_fixed:
        message = f"the right side does not use {idle[0].text}, and has {letter}, which the left side lacks"
        yield site.finding("unused-argument", idle[0], message)
