"""Faults that show with no look at what the letters mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from ..assertion import Finding
from ..formulas import symbols
from ..formulas.syntax import NOTHING, Node, chain, is_iteration, is_letter, is_unbalanced, name
from .sites import Site
from .trees import (
    COMPARISONS,
    VARIABLES,
    arguments,
    factors,
    is_parsed,
    letters_in,
    marks,
    number,
    plain,
    terms,
    unfonted,
    unwrapped,
    variables,
    weight,
)

_OPEN_INTERVAL = r"[,:;][^\[\]]*\[\s*($|\\quad|[,.])"
_NEEDS_NO_PARTNER = {
    **dict.fromkeys("⦃⦄", r"\\begin|withdelims"),
    "[": _OPEN_INTERVAL,
    ")": _OPEN_INTERVAL + r"|\\text\{[^{}()]*\([^{}()]*\}",
    "⟩": r"\|[^|]*\\rangle",
}
"""A tall brace may gather rows, [a, b[ is an interval, words may open a bracket, and |x⟩ is a vector."""
_BAR = re.compile(r"(\\\||\\[lr]?Vert|‖)|\||\\[lr]?vert")
_DENIAL = r"contradict|absurd|impossible|nonsense|\b(not?|never|cannot)\b"


def unpaired_brackets(site: Site) -> Iterator[Finding]:
    for side in filter(is_unbalanced, site.sides):
        stray, text = side.parts[0], site.maths.text.string
        if _NEEDS_NO_PARTNER.get(stray.text) and re.search(_NEEDS_NO_PARTNER[stray.text], text):
            continue
        is_accented = text[stray.start : stray.end].rstrip("( ") in symbols.ACCENTS
        if (
            not is_accented
            and not _is_split(site, stray)
            and (site.maths.run.display or _is_unpaired_inline(site, stray))
        ):
            yield site.finding("unpaired-bracket", stray, side.text)


def spare_closers(site: Site) -> Iterator[Finding]:
    """A bracket that ends an inline formula is left to the prose, which must then have opened it."""
    text, end = site.maths.text, site.maths.formula.end
    if site.maths.run.display or not site.links or not (spare := re.match(r"\s*(\))[\s.,]*$", text.string[end:])):
        return
    start = end + spare.start(1)
    source, place, _, _ = text.origin(start, start + 1)
    depth = 0
    for bracket in re.findall(r"(?<!\\)[()]", source.content[max(place - 2000, 0) : place].rpartition("\n\n")[2]):
        depth = max(depth + (1 if bracket == "(" else -1), 0)
    if not depth and text.is_verbatim(start, start + 1):
        closer = Node("stray", ")", (), start, start + 1)
        yield site.finding("unpaired-bracket", closer, "the bracket ) is never opened")


def _is_split(site: Site, stray: Node) -> bool:
    """Whether a set goes on in another display."""
    surplus = [text.count("\\{") - text.count("\\}") for text in (o.maths.text.string for o in site.near(12))]
    return stray.text in "⦃⦄" and site.maths.run.display and min(surplus) < 0 < max(surplus)


def _is_unpaired_inline(site: Site, stray: Node) -> bool:
    """It may be closed in the prose or in the next formula, or may itself be the subject."""
    text = site.maths.text.string
    is_inside = (text[: stray.start].strip() and (text[stray.end :].strip() or site.links)) or stray.text == "]"
    is_long = bool(site.links) or len(site.tokens(site.sides[0])) > 8
    strays = [s for other in site.companions for s in other.sides if is_unbalanced(s) and s.parts[0].text != stray.text]
    prose = [token.text for token in site.occurrence.spoken.sentence.tokens]
    return bool(is_inside) and is_long and not strays and prose.count("(") == prose.count(")")


def unpaired_bars(site: Site) -> Iterator[Finding]:
    # One ‖ among conditions parts the arguments of a divergence, and one bar in a subscript restricts.
    conditions = {id(part) for node in site.nodes if node.kind in ("given", "name") for part in node.walk()}
    for node in site.nodes if site.links or site.maths.run.display else ():
        if node.kind == "malformed" and "bar" in node.text and id(node) not in conditions:
            bars = [token.text for token in site.tokens(node) if token.kind == "bar" or token.means("∣")]
            is_cut = any("bar" in part.text and part is not node for row in site.rows for part in row.nodes)
            if (
                not is_cut
                and _has_an_odd_bar(site)
                and not _is_a_separator(bars, site.maths.text.string[node.start : node.end])
            ):
                yield site.finding("unpaired-bar", node, node.text)


def _has_an_odd_bar(site: Site) -> bool:
    """In the whole display as typed, since a mark may cut a pair, and a macro may be misread."""
    is_double = [bool(bar) for bar in _BAR.findall(site.maths.text.written(0, len(site.maths.text.string)))]
    return bool(is_double.count(True) % 2 or is_double.count(False) % 2)


def _is_a_separator(bars: list[str], tex: str) -> bool:
    """Whether the odd bar may condition, restrict, join strings or part the arguments of a divergence."""
    if set(bars) == {"‖"}:
        return not re.search(r"\|\s*[_^]|(^|[-+=])\s*\\\|", tex)
    return bars.count("‖") == 1 or (len(bars) == 1 and bool(re.search(r"\|_|\s\|\s|:", tex)))


def misplaced_relations(site: Site) -> Iterator[Finding]:
    """The keys for =, + and - are neighbours, and a bracket is easily closed too late."""
    for node in site.nodes:
        match node:
            case Node("name", letter, (Node("chain", _, (index, Node(_, "="), Node("number"))) as script, _)):
                families = (use.family for use in site.uses if use.node == index)
                if any(family and family.text == letter for family in families):
                    yield site.finding("misplaced-relation", script, f"an index of {letter} is an equation")
            case Node(
                "big", _, (Node("add", _, (Node(_, "", (index,)), Node(_, sign, (first,)))) as binder, top, body)
            ):
                is_index = is_letter(index) and index.text in letters_in(body) and index.text not in letters_in(top)
                is_start = top != NOTHING and first.text in ("0", "1") and (sign == "-" or first.text == "0")
                if is_index and is_start:
                    meant = f"{site.written(index)}={first.text}"
                    yield site.finding("misplaced-relation", binder, f"the lower limit has {sign} for =", meant)
            case Node("call", _, (callee, Node("group", "()", (Node("chain", _, (inner, sign, _)) as chain,)))):
                is_function = callee.kind == "name" and plain(callee.text) in tuple("fghσφ")
                others = (other for other in site.nodes if other.kind == "call" and other.parts[0] == callee)
                if is_function and sign.text in "<>≤≥" and any(arguments(other) == (inner,) for other in others):
                    yield site.finding("misplaced-relation", chain, f"the argument of {callee.text} is a comparison")


def overlapping_cases(site: Site) -> Iterator[Finding]:
    for node in (node for node in site.nodes if node.kind == "cases"):
        cases = [(value, when) for value, when in zip(node.parts[::2], node.parts[1::2], strict=True)]
        for (value, when), (other, again) in combinations(cases[:20], 2):
            if value != other and (stated := _condition(site, when)) and stated == _condition(site, again):
                yield site.finding(
                    "overlapping-cases", again, "two cases with different values have the same condition"
                )


def _condition(site: Site, node: Node) -> str:
    """Its text, strict or not, if it holds a relation. Two values may well have the same probability."""
    text = site.maths.text.string[node.start : node.end]
    text = re.sub(r"\\([lg])eq?(slant)?(?![a-z])", lambda sign: "<" if sign[1] == "l" else ">", text)
    return re.sub(r"[\s.,;]", "", text) if re.search(r"[<>=]|\\(in|neq?)\b", text) and "prob" not in text else ""


def empty_ranges(site: Site) -> Iterator[Finding]:
    for node in (chain(site.maths.formula), *site.nodes):
        match node:
            case Node("chain", _, (first, sign, Node("name", letter), again, last)):
                signs, low, high = {sign.text, again.text}, number(first), number(last)
                if low is None or high is None:
                    continue
                if (signs <= set("<≤") and low > high) or (signs <= set(">≥") and low < high):
                    yield site.finding("empty-range", node, f"no {letter} lies in this range")
            case Node("integral", _, (_, _, lower, upper)) if lower == upper != NOTHING and site.is_comparison:
                if not any(number(side) == 0 for side in site.sides) and _are_same(site, lower, upper):
                    yield site.finding("empty-range", upper, "the integral ends where it starts")


def self_comparisons(site: Site) -> Iterator[Finding]:
    """A short side may come of putting in a value, so it counts only in a first link that is strict."""
    for link in site.links:
        is_strict = link is site.links[0] and site.rows[0] is site and link.relation in "<>"
        is_compared = is_strict or (link.relation in "≤≥" and weight(link.left) > 3)
        if is_compared and link.left.letters and _are_same(site, link.left, link.right) and not _is_denied(site):
            yield site.finding("same-operands", link.right, f"both sides of {link.relation} are the same")


def self_differences(site: Site) -> Iterator[Finding]:
    """Later links may put in a value or cancel, so only the first is looked at."""
    is_shown = site.is_comparison or (not site.links and (site.maths.run.display or site.sides[0].text == "[]"))
    if not is_shown or site.rows[0] is not site or any(number(side) in (0, 1) for side in site.sides):
        return
    given = arguments(site.sides[0]) if site.sides[0].kind == "call" else ()
    if len(set(given)) < len(given):
        return
    # A 1 may be written as a ratio on purpose.
    multiplied = {id(unwrapped(part)) for node in site.nodes if node.kind in ("product", "call") for part in node.parts}
    added = {id(term) for node in site.nodes if node.kind == "add" for _, term in terms(node)}
    for node in (node for side in site.sides[:2] for node in side.walk()):
        match node:
            case Node("norm", _, (Node("add", _, (Node(_, "", (one,)), Node(_, "-", (other,)))), _)):
                is_suspect = id(node) not in multiplied
            case Node("add", _, (Node(_, "", (Node("call") as one,)), Node(_, "-", (other,)))):
                is_suspect = True
            case Node(
                "power", _, (Node("group", "()", (Node("add", _, (Node(_, "", (one,)), Node(_, "-", (other,)))),)), _)
            ):
                is_suspect = True
            case Node("group", "[]", (Node("list", _, (Node("add") as one, other)),)):
                is_suspect = True
            case Node("fraction" | "slash", _, (one, other)):
                is_suspect = node.kind == "slash" or id(node) not in multiplied | added
            case _:
                continue
        if (
            is_suspect
            and one.letters
            and (node.kind == "norm" or weight(one) > 1)
            and _are_same(site, one, other)
            and not {"o", "O"} & set(one.letters)
        ):
            yield site.finding("same-operands", other, "this is the same as the term that it is set against")


def _is_denied(site: Site) -> bool:
    return any(re.search(_DENIAL, other.words()) for other in (site, *site.after(1)))


def _are_same(site: Site, one: Node, other: Node) -> bool:
    """Trees forget what is written under a brace, and some fonts."""
    written = {re.sub(r"[\s{}]", "", site.maths.text.written(node.start, node.end)) for node in (one, other)}
    return one == other and len(written) == 1 and is_parsed(one) and not any(n.kind == "dots" for n in one.walk())


def transposes_as_limits(site: Site) -> Iterator[Finding]:
    for node in site.nodes:
        top = node.parts[1] if node.kind == "big" else node.parts[3] if node.kind == "integral" else NOTHING
        if top.text == "⊤" and re.search(r"top|intercal|⊤", site.maths.text.string[top.start : top.end]):
            yield site.finding("misplaced-transpose", top, "the upper limit is a transpose sign")


def minimisers_as_values(site: Site) -> Iterator[Finding]:
    pairs = [(link.left, link.right) for link in site.links if link.relation in COMPARISONS]
    pairs += [(a, b) for node in site.nodes if node.kind == "add" for (_, a), (_, b) in pairwise(terms(node))]
    for one, other in (ordered for pair in pairs for ordered in (pair, pair[::-1])):
        one, extremum = unwrapped(one), unwrapped(other)
        if extremum.kind != "big" or len(bound := variables(extremum)) != 1:
            continue
        body, word = unwrapped(extremum.parts[2]), extremum.text
        # In a Bellman equation the function stands in one term of the body.
        added = (
            [factor for _, term in terms(body) for factor in _summed_factors(term)] if body.kind == "add" else [body]
        )
        is_value = one.kind == "call" and any(part.kind == "call" and part.parts[0] == one.parts[0] for part in added)
        if word.startswith("arg") and is_value:
            yield site.finding("argmin-for-min", extremum, f"{word} gives a point, but it stands for a value")
        is_marked = set(marks(one.text)) & set("*\u0302") or (
            one.kind == "name" and any(map(is_iteration, one.indices))
        )
        is_optimum = one.kind == "name" and is_marked and body.kind not in ("name", "set_of") and body != bound[0]
        if word in ("min", "max") and is_optimum and unfonted(one.text)[0] == unfonted(bound[0].text):
            yield site.finding("argmin-for-min", extremum, f"{word} gives a value, but {one.text} is a point")


def _summed_factors(term: Node) -> list[Node]:
    """With those inside a sum or an expectation."""
    parts = map(unwrapped, factors(term))
    return [
        f for p in parts for f in (_summed_factors(p.parts[-1]) if p.text in ("∑", "𝔼") and p.kind != "name" else [p])
    ]


def lone_differentials(site: Site) -> Iterator[Finding]:
    integrated = {node.parts[0] for node in site.nodes if node.kind == "integral"}
    # The first side of a later formula may be the rest of an integrand that a mark cut off.
    for side in site.sides[site.rows[0] is not site :]:
        if not is_parsed(side) or any(node.kind == "integral" for node in side.walk()):
            continue
        ends = [(term, integrated) for _, term in terms(side)]
        ends += [(node.parts[2], set(variables(node))) for node in side.walk() if node.text == "∑"]
        for term, bound in ends:
            *others, last = factors(term)
            is_upright = "rm" in site.maths.text.string[others[-1].start : last.start] if others else False
            if others[1:] and others[-1] == name("d") and last in bound and (bound is integrated or is_upright):
                yield site.finding("lone-differential", last, f"d{last.text} has no integral sign")


def missing_differentials(site: Site) -> Iterator[Finding]:
    """∫ f alone is a whole integral, but ∫ f(x) is not."""
    for node in (node for node in site.nodes if node.kind == "integral" and node.parts[0] == NOTHING):
        if not all(row.is_parsed and "d" not in map(plain, row.letters) for row in site.rows):
            continue
        passed = {u.letter for u in site.free if u.is_argument and u.is_within(node.parts[1]) and is_letter(u.node)}
        found = passed - {use.letter for use in site.free if not use.is_within(node)}
        # Notes that write differentials elsewhere mean to have one, unless the variable stands under the sign.
        others = (other for near in site.near(3) for other in near.nodes if other.kind == "integral")
        usual = {each.text for other in others for each in variables(other)} - letters_in(node.parts[2])
        found &= usual.union(VARIABLES if node.parts[3] != NOTHING else ())
        if len(found) == 1:
            yield site.finding("missing-differential", node, f"the integral has no d{found.pop()}")
