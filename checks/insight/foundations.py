"""What a proof rests on: earlier lines of the notes, lemmas and axioms, and all that those rest on in turn."""

from __future__ import annotations

from ..kernel.axioms import AXIOMS
from ..language.claim import Claim
from ..language.printing import text
from ..result import VERIFIED, Result, Run
from .answers import Foundations, Support
from .inquiry import Library


def foundations(result: Result, run: Run, library: Library) -> Foundations | None:
    if result.verdict not in VERIFIED or (own := result.derivation) is None:
        return None
    lines = earlier_lines(result, run)
    proofs = [own, *(line.derivation for line in lines if line.derivation)]
    lemmas = dict.fromkeys(name for proof in proofs for name in (*proof.lemmas, *proof.deeper_lemmas))
    stated = {name: theorem.value.statement for name, theorem in library.items()}
    return Foundations(
        tuple(Support(f"{r.span.file}:{r.span.line}", _line_says(r), r.span in result.rests_on) for r in lines),
        tuple(Support(name, _says(stated.get(name)), name in own.lemmas) for name in lemmas),
        tuple(Support(name, AXIOMS[name]) for name in sorted({name for proof in proofs for name in proof.axioms})),
    )


def _says(claim: Claim | None) -> str:
    return text(claim.goal) if claim else ""


def _line_says(line: Result) -> str:
    return _says(line.claim) + f"  ({line.verdict})" * (line.verdict != "proved")


def earlier_lines(result: Result, run: Run) -> list[Result]:
    """The lines behind a result's proof, and those behind theirs, in the order of the text."""
    places, waiting = set(), list(result.rests_on)
    while waiting:
        if (place := waiting.pop()) not in places:
            places.add(place)
            waiting += [span for other in run if other.span == place for span in other.rests_on]
    return [other for other in run if other.span in places and other.level == "pass" and other is not result]
