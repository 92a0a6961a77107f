"""What might mend a line that fails: small edits, and hypotheses that the notes left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice

from ..language import vocabulary
from ..language.build import ForAll
from ..language.claim import Claim
from ..language.shapes import COMPARISONS
from ..language.sorts import INTEGER, REAL, function
from ..language.substitution import fresh
from ..language.terms import Term, number, subterms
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
_OF_NUMBERS: dict[str, Callable[[Term], Term]] = {
    "≥ 0": lambda x: x >= 0,
    "> 0": lambda x: x > 0,
    "≤ 1": lambda x: x <= 1,
    "≥ 1": lambda x: x >= 1,
}


def candidates(assertion: Assertion) -> Iterator[Variant]:
    """Likeliest first, each claim once. None has been checked yet."""
    edits = iter(()) if assertion.variants is None else assertion.variants()
    claim, seen = assertion.claim, {assertion.claim}
    ordered = chain(
        islice(edits, _LIKELIEST_EDITS),
        _with_property(claim) if claim else (),
        islice(edits, _LIKELY_EDITS),
        _with_sign(claim) if claim else (),
        edits,
    )
    for variant in ordered:
        if variant.claim not in seen and not _is_trivial(variant):
            seen.add(variant.claim)
            yield variant
            if len(seen) > CANDIDATE_LIMIT:
                return


def _is_trivial(variant: Variant) -> bool:
    """Whether the mended line says nothing: a term meets itself, or a square is compared with 0."""
    goal = variant.claim.goal
    if not variant.edits:
        return goal in variant.claim.given
    sums = (node.args for node in subterms(goal) if node.op == "add" and len(node.args) == 2)
    cancels = any(second.op == "neg" and second.args[0] is first for first, second in sums)
    if goal.op in COMPARISONS:
        small, large = goal.args if goal.op in ("le", "lt") else goal.args[::-1]
        if _is_nonnegative(large) and (small is number(0) or (small.op == "neg" and _is_nonnegative(small.args[0]))):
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


def _with_sign(claim: Claim) -> Iterator[Variant]:
    for bound, state in _OF_NUMBERS.items():
        for letter in claim.symbols:
            if letter.sort == REAL or (letter.sort == INTEGER and bound[0] == "≥"):
                yield _assuming(claim, state(letter), f"{letter.data} {bound}")
