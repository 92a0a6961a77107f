"""What might mend a line that fails: small edits, and hypotheses that the notes left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, islice

from ..language import vocabulary
from ..language.build import ForAll, In
from ..language.claim import Claim
from ..language.printing import text
from ..language.sorts import INTEGER, REAL, function
from ..language.substitution import fresh
from ..language.terms import COMPARISONS, Eq, Term, make, number, subterms
from ..notes.assertion import Assertion, Variant

CANDIDATE_LIMIT = 150
_LIKELIEST_EDITS, _LIKELY_EDITS = 20, 40

_OF_FUNCTIONS: dict[str, Callable[[Term], Term]] = {"convex": vocabulary.Convex, "non-negative": vocabulary.Nonnegative}
_OF_MATRICES: dict[str, Callable[[Term], Term]] = {
    "symmetric": vocabulary.Symmetric,
    "positive semidefinite": vocabulary.PositiveSemidefinite,
    "invertible": vocabulary.Invertible,
    "positive definite": vocabulary.PositiveDefinite,
}
_SIGNS: dict[str, Callable[[Term], Term]] = {"≥ 0": lambda x: x >= 0, "> 0": lambda x: x > 0}
_SIZES: dict[str, Callable[[Term], Term]] = {"≤ 1": lambda x: x <= 1, "≥ 1": lambda x: x >= 1}
_STRICT = {"le": "lt", "ge": "gt"}
_DEFINED_ON_POSITIVES = ("log", "sqrt")


def candidates(assertion: Assertion) -> Iterator[Variant]:
    """Likeliest first, each claim once. None has been checked yet."""
    edits = iter(()) if assertion.variants is None else assertion.variants()
    claim, seen = assertion.claim, {assertion.claim}
    ordered = chain(
        _with_range(claim, assertion.undeclared) if claim else (),
        islice(edits, _LIKELIEST_EDITS),
        _with_property(claim) if claim else (),
        islice(edits, _LIKELY_EDITS),
        _with_sign(claim, claim.symbols, _SIGNS | _SIZES) if claim else (),
        edits,
    )
    for variant in ordered:
        if variant.claim not in seen and not _is_trivial(variant):
            seen.add(variant.claim)
            yield variant
            if len(seen) > CANDIDATE_LIMIT:
                return


def signs_of_emptiness(broken: Claim | None, mended: Claim, is_link: bool) -> Iterator[tuple[Claim, ...]]:
    """Groups of claims. If all in any group hold, the mended claim is true for a reason that no author meant.

    A claim is empty if it falls into two that hold by themselves, since it then stays true whatever the size of
    either part. The parts tried are a side, and the terms that the repair changed.
    """
    goal = mended.goal
    if broken and goal is broken.goal:
        # A bound that meets a stated one, as x ≤ 1 meets x ≥ 1, leaves a single value.
        bounds = [added for added in mended.given if added not in broken.given and added.op in _STRICT]
        yield from ((Claim(mended.given, Eq(*bound.args)),) for bound in bounds)
        return
    left, right = _signed_terms(goal)
    if broken and broken.goal.op == "eq" and goal.op in _STRICT:
        # An equality that is never reached was a wrong value, and no bound.
        yield (Claim(mended.given, make(_STRICT[goal.op], *goal.args)),)
    if left and right and goal.op in _STRICT and not is_link:
        # Only within a chain does anybody write ≤ between sides that are always equal.
        yield (Claim(mended.given, Eq(*goal.args)),)
    terms = left + right
    old = [term for side in _signed_terms(broken.goal) for term in side] if broken else terms
    splits = [(left, right), ([t for t in terms if t not in old], [t for t in terms if t in old])]
    for split in filter(all, splits):
        totals = (reduce(Term.__add__, part) for part in split)
        yield tuple(Claim(mended.given, Eq(total, 0) if goal.op == "eq" else total >= 0) for total in totals)


def _signed_terms(goal: Term) -> tuple[list[Term], list[Term]]:
    """The terms of each side of a relation between numbers, signed so that it compares their sum with 0."""

    def terms(term: Term, negated: bool) -> list[Term]:
        if term.op in ("add", "neg"):
            return [each for part in term.args for each in terms(part, negated != (term.op == "neg"))]
        return [] if term is number(0) else [-term if negated else term]

    if goal.op not in (*COMPARISONS, "eq") or not goal.args[0].sort.is_scalar:
        return [], []
    rises = goal.op in ("le", "lt")
    return terms(goal.args[0], rises), terms(goal.args[1], not rises)


def _is_trivial(variant: Variant) -> bool:
    """Whether its form alone shows that it says nothing: a term meets itself, or a square is compared with 0."""
    goal = variant.claim.goal
    if not variant.edits:
        return goal in variant.claim.given
    sums = (node.args for node in subterms(goal) if node.op == "add" and len(node.args) == 2)
    cancels = any(second.op == "neg" and second.args[0] is first for first, second in sums)
    if goal.op in COMPARISONS:
        small, large = goal.args if goal.op in ("le", "lt") else goal.args[::-1]
        if small is number(0) and _is_nonnegative(large):
            return True
        if large is number(0) and small.op == "neg" and _is_nonnegative(small.args[0]):
            return True
    return cancels or (len(goal.args) == 2 and goal.args[0] is goal.args[1])


def _is_nonnegative(term: Term) -> bool:
    """By its form alone, taking the letters in a product to be positive, as constants in a bound are."""
    if term.op in ("mul", "div"):
        others = [factor for factor in term.args if factor.op != "symbol"]
        return bool(others) and all(map(_is_nonnegative, others))
    is_square = term.op == "pow" and term.args[1] is number(2)
    return is_square or term.op in ("abs", "norm", "sqrt", "exp") or (term.op == "number" and term.data >= 0)


def _assuming(claim: Claim, hypothesis: Term, words: str) -> Variant:
    given = tuple(dict.fromkeys((*claim.given, hypothesis)))
    return Variant(f"assume that {words}", (), Claim(given, claim.goal))


def _with_property(claim: Claim) -> Iterator[Variant]:
    for letter in claim.symbols:
        sort = letter.sort
        if sort.kind == "matrix" and sort.parts[0] == sort.parts[1]:
            for word, state in _OF_MATRICES.items():
                yield _assuming(claim, state(letter), f"{letter.data} is {word}")
        if sort.kind != "function":
            continue
        # A loss ℓ(w, z) or a family f_t is a function for each z or t.
        index = fresh("z", sort.parts[0], letter) if sort.parts[1].kind == "function" else None
        f = letter if index is None else letter(index)
        if f.sort == function(f.sort.parts[0]) and f.sort.parts[0].is_linear and f.sort.parts[0] != INTEGER:
            for word, state in _OF_FUNCTIONS.items():
                yield _assuming(
                    claim, state(f) if index is None else ForAll(index, state(f)), f"{letter.data} is {word}"
                )


def _with_range(claim: Claim, undeclared: Sequence[Term]) -> Iterator[Variant]:
    """Ranges that the notes use but never state. A counterexample outside one is no reason to edit the line."""
    nodes = list(subterms(claim.goal, *claim.given))
    placed = {node.args[0] for node in nodes if node.op == "member"}
    sets = [node for node in nodes if node.sort.kind == "set" and (node in claim.symbols or node.op == "named")]
    for domain in sets:
        for letter in claim.goal.free:
            is_sequence = letter.sort == function(INTEGER, domain.sort.parts[0])
            for point in (letter(1), letter(0)) if is_sequence else (letter,):
                if point.sort == domain.sort.parts[0] and point not in placed:
                    yield _assuming(claim, In(point, domain), text(In(point, domain)))
    arguments = {node.args[0] for node in nodes if node.op in _DEFINED_ON_POSITIVES}
    bounded = {letter for hypothesis in claim.given for letter in hypothesis.free}
    free = [letter for letter in claim.symbols if letter not in bounded]
    yield from _with_sign(claim, [letter for letter in free if letter in arguments or letter in undeclared], _SIGNS)


def _with_sign(
    claim: Claim, letters: Sequence[Term], bounds: Mapping[str, Callable[[Term], Term]]
) -> Iterator[Variant]:
    for bound, state in bounds.items():
        for letter in letters:
            if letter.sort == REAL or (letter.sort == INTEGER and bound[0] == "≥"):
                yield _assuming(claim, state(letter), f"{letter.data} {bound}")
