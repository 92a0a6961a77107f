"""The variables of sums, integrals, limits and extrema: each must be used, and stay inside."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ..assertion import Finding
from ..formulas.syntax import Node, is_letter, name, spelled
from .contexts import best, rivals
from .letters import is_new
from .patterns import series
from .sites import Site
from .trees import (
    INDICES,
    SERIES,
    VARIABLES,
    Use,
    body_of,
    factors,
    is_parsed,
    is_symbol,
    letters_in,
    marks,
    plain,
    terms,
    unwrapped,
    variables,
    weight,
)

MOST_SUMS = 20
_COUNTERS = (*INDICES, *"mnrℓ")
_NOUNS = {"∑": "sum", "∏": "product", "⋃": "union", "⋂": "intersection", "𝔼": "expectation", "lim": "limit"}


def noun(operator: Node) -> str:
    return _NOUNS.get(operator.text, operator.text) or operator.kind.removesuffix("_of")


def is_series(node: Node) -> bool:
    return node.kind == "big" and node.text in SERIES


def _is_index(use: Use) -> bool:
    """Whether it is a subscript, or a superscript in brackets."""
    return use.family is not None and is_letter(use.node) and is_symbol(use.letter)


def _idle(site: Site) -> list[tuple[Node, Node]]:
    """Each operator with one variable, which nothing from its body to the end of its side mentions."""
    found = []
    for number, side in enumerate(site.sides):
        operators = [node for node in side.walk() if node.kind in ("big", "integral", "limit", "expect", "set_of")]
        for node in operators if operators and is_parsed(side) else ():
            if variable := variable_of(node):
                body = body_of(node)
                later = [name(use.letter) for use in site.free if use.side == number and use.node.start >= body.end]
                if not any(variable.text in letters_in(part) for part in (body, *later)):
                    found.append((node, variable))
    return found


def variable_of(operator: Node) -> Node | None:
    """Its one variable, if that is plain to see. In Ax = y or x_i ∈ S it is not."""
    binder, bound = operator.parts[0], variables(operator)
    if len(bound) != 1 or not is_symbol(bound[0].text):
        return None
    sides = binder.parts[::2] if binder.kind in ("chain", "conditions") else (binder,)
    is_plain = binder.kind == "call" or bound[0] is sides[0] or (len(sides) == 3 and bound[0] is sides[1])
    return bound[0] if is_plain or (sides[0].kind == "norm" and sides[0].parts[0] is bound[0]) else None


def wrong_indices(site: Site) -> Iterator[Finding]:
    idle = _idle(site)
    for operator, variable in idle:
        body, opening = body_of(operator), f"the {noun(operator)} runs over {variable.text}"
        inside = [use for use in site.free if use.is_within(body) and is_symbol(use.letter)]
        # The same slip may be copied down a chain, so its other copies give a letter no value.
        valued = {use.letter for use in site.free if not any(use.is_within(body_of(other)) for other, _ in idle)}
        valued |= {key for other in site.companions if not other.maths.run.display for key in other.maths.declared}
        indices = {use.letter: use for use in inside if _is_index(use) and use.letter in _COUNTERS}
        loose = [use for letter, use in indices.items() if letter not in valued]
        is_counted = is_series(operator) or (operator.kind == "limit" and not any(map(is_series, body.walk())))
        if is_counted and len(loose) == 1:
            message = f"{opening}, but its terms are indexed by {loose[0].letter}"
            yield site.finding("wrong-index", variable, message, site.written(loose[0].node))
        elif is_series(operator) and len(indices) == 1 and _divides_its_term(site, operator):
            (use,) = indices.values()
            yield site.finding("wrong-index", use.node, f"{opening}, but its terms are indexed by {use.letter}")
        elif other := _stand_in(site, operator, variable, inside, valued):
            yield site.finding("unused-variable", variable, f"{opening}, but it has {other} and no {variable.text}")


def _divides_its_term(site: Site, series: Node) -> bool:
    """As in weights that are normalised."""
    fractions = (node.parts for node in site.nodes if node.kind in ("fraction", "slash"))
    return any(unwrapped(below) is series and unwrapped(above) == body_of(series) for above, below in fractions)


def _stand_in(site: Site, operator: Node, variable: Node, inside: list[Use], valued: set[str]) -> str | None:
    """An argument in the body that has taken the place of the variable: its twin, its range, or a loose letter."""
    passed = [use for use in inside if use.is_argument and is_letter(use.node)]
    ranges = operator.parts[0].parts[2:] if operator.parts[0].kind == "chain" else ()
    for use in passed if ranges else ():
        is_twin = plain(use.letter) == plain(variable.text) and marks(use.letter) and not marks(variable.text)
        if use.node in ranges or is_twin:
            return use.letter
    # A constraint beside a minimum may tie its variable to another.
    is_tied = any(variable.text in other.letters and other.links for other in site.rows if other is not site)
    if operator.kind == "expect" or (is_tied and not is_series(operator)):
        return None
    loose = {use.letter for use in inside if use.letter not in valued and not use.is_called and use.letter in VARIABLES}
    is_passed = len(loose) == 1 and loose <= {use.letter for use in passed} and variable.text in VARIABLES
    return loose.pop() if is_passed else _in_its_place(site, operator, variable, inside)


def _in_its_place(site: Site, operator: Node, variable: Node, inside: list[Use]) -> str | None:
    """A part of the body that a formula nearby writes with the variable."""
    # A sum that starts late may stand for terms that cancel.
    binder = operator.parts[0]
    starts_late = binder.kind == "chain" and binder.parts[1].text == "=" and binder.parts[2].letters
    is_worked_out = any(body_of(operator) in factors(side) for side in site.sides)
    if operator.kind != "big" or starts_late or is_worked_out:
        return None
    around = [use for other in site.near(6) for use in other.uses]
    indexed = {use.family.text for use in around if use.family and use.letter == variable.text}
    for use in (use for use in inside if is_letter(use.node) and not use.is_called):
        shared = best(rivals(site, use.node, variable.text, 6))
        if use.family:
            is_end = use.node == operator.parts[1] and _is_the_term(operator, use.family)
            if is_end or (is_series(operator) and use.family.text in indexed and shared >= 3):
                return spelled(use.family)
        elif (
            use.letter.isascii() == variable.text.isascii() and use.above[-1].kind in ("group", "list") and shared >= 4
        ):
            return use.letter
    return None


def _is_the_term(series: Node, family: Node) -> bool:
    """Whether the terms are a plain letter, at one index."""
    return not marks(family.text) and [
        node for node in body_of(series).walk() if node.kind == "name" and node.indices
    ] == [family]


def repeated_indices(site: Site) -> Iterator[Finding]:
    for node in filter(is_series, site.nodes):
        if not (variable := variable_of(node)):
            continue
        index, inner = variable.text, node.parts[2]
        if any(unwrapped(term) == variable for _, term in terms(node.parts[1])):
            yield site.finding("wrong-index", node.parts[1], f"the index {index} stands in its own upper limit")
        if is_series(inner) and variable_of(inner) == variable:
            yield site.finding("wrong-index", variables(inner)[0], f"two nested {noun(node)}s both run over {index}")


def escaped_indices(site: Site) -> Iterator[Finding]:
    if not site.is_comparison:
        return
    for use in (use for use in site.free if use.side and is_letter(use.node) and use.letter in _COUNTERS):
        previous = (node for node in site.sides[use.side - 1].walk() if is_series(node))
        series = next((node for node in previous if use.node in variables(node)), None)
        if series is None or use.letter not in letters_in(body_of(series)) or use.is_in_a_range:
            continue
        is_valued = any(other.letter == use.letter and other.side < use.side for other in site.free)
        if is_valued or any(use.letter in other.maths.declared for other in site.companions):
            continue
        # In n Var(X_i), one term stands for all.
        is_typical = any(
            other.family and any(map(_is_average, other.above)) for other in site.free if other.node == use.node
        )
        if any(node.kind == "big" and use.letter in letters_in(node.parts[0]) for node in use.above):
            continue
        if not is_typical and not (use.family and series.parts[1] in _multipliers(use)):
            message = f"{use.letter} is the index of the {noun(series)} before it, and has no value here"
            yield site.finding("escaped-index", use.node, message)


def _is_average(node: Node) -> bool:
    is_probability = node.kind == "call" and plain(node.parts[0].text) in ("P", "E", "V", "H", "Var")
    return is_probability or node.kind in ("expect", "plain_e") or node.text == "⟨⟩"


def _multipliers(use: Use) -> list[Node]:
    products = (node for node in use.above if node.kind == "product")
    return [part for node in products for factor in node.parts if not use.is_within(factor) for part in factor.walk()]


def _families(site: Site, operator: Node) -> set[str]:
    """The names that its index runs through."""
    index = variables(operator)[0]
    found = (use.family for use in site.uses if use.node == index and use.is_within(body_of(operator)))
    return {family.text for family in found if family and family.kind == "name"}


def mismatched_limits(site: Site) -> Iterator[Finding]:
    # A share of a total has a partial sum above.
    above = {id(unwrapped(node.parts[0])) for node in site.nodes if node.kind == "fraction"}
    sums = [node for node in site.nodes if is_series(node) and is_letter(node.parts[1]) and variable_of(node)]
    sums = [node for node in sums if id(node) not in above]
    for one, other in combinations(sums[:MOST_SUMS], 2):
        ends = {one.parts[1].text, other.parts[1].text}
        if (
            one.parts[0] != other.parts[0]
            or len(ends) == 1
            or not (shared := _families(site, one) & _families(site, other))
        ):
            continue
        # A partial sum: its end is bound, stands in another range, or is compared with the other end.
        is_partial = any(
            u.letter in ends and (u.is_bound or u.family or u.is_in_a_range) and not _is_end(u) for u in site.uses
        )
        is_related = any(ends <= near.letters and _relates_counts(near) for near in site.near(15))
        if not is_partial and not is_related:
            message = f"{min(shared)} runs up to {one.parts[1].text} here, but up to {other.parts[1].text} further on"
            yield site.finding("mismatched-limit", one.parts[1], message)


def _relates_counts(site: Site) -> bool:
    """As k ≤ m does, or a run of terms from k + 1 to m."""
    firsts = (leading[0] for node in site.nodes for leading, _ in series(node) if leading[0].kind == "name")
    return (bool(site.links) and sum(map(weight, site.sides)) < 8) or any(i.letters for f in firsts for i in f.indices)


def _is_end(use: Use) -> bool:
    return any(node.kind == "big" and node.parts[1] is use.node for node in use.above[-1:])


def _ends(site: Site) -> list[tuple[str, Node]]:
    """Each family that a sum, a range or some dots run through, with the letter at which they stop."""
    sums = [node for node in site.nodes if is_series(node) and len(variables(node)) == 1]
    found = [(family, node.parts[1]) for node in sums[:MOST_SUMS] for family in sorted(_families(site, node))]
    lasts = (last for node in site.nodes for _, last in series(node))
    found += [(last.text, last.indices[0]) for last in lasts if last.kind == "name" and len(last.indices) == 1]
    if site.maths.formula.kind == "range" and site.number and (ranged := site.before(1)[0]) in site.companions:
        families = {use.family.text for use in ranged.free if use.family and use.node == site.sides[0]}
        found += [(family, site.sides[1].parts[-1]) for family in sorted(families - {""})]
    return [(family, end) for family, end in found if is_letter(end) and is_symbol(end.text)]


def other_ends(site: Site) -> Iterator[Finding]:
    """A family runs up to a letter that no formula nearby has, and up to another one there."""
    for family, end in site.memo(_ends):
        around = site.page.mentioning(end.text, site.number - 12, site.number + 6)
        if around != [site] or sum(use.letter == end.text for use in site.uses) > 1:
            continue
        found = [(near, other) for near in site.near(12) for each, other in near.memo(_ends) if each == family]
        others = [other.text for _, other in found if other is not end]
        # One formula is enough if it came first and this letter is new.
        is_usual = others[1:] or (any(near.number < site.number for near, _ in found) and is_new(site, end.text))
        if is_usual and len(set(others)) == 1 and others[0] != end.text:
            yield site.finding(
                "mismatched-limit", end, f"{family} runs up to {end.text} here, but up to {others[0]} nearby"
            )
