"""What a proof rests on: earlier lines of the notes, lemmas and axioms, and all that those rest on in turn."""

from __future__ import annotations

from ..kernel.axioms import AXIOMS
from ..language.claim import Claim
from ..language.location import Span
from ..language.printing import text
from ..result import VERIFIED, Result, Run
from .answers import Foundations, Support
from .inquiry import Library


def foundations(result: Result, run: Run, library: Library) -> Foundations | None:
    if result.verdict not in VERIFIED:
        return None
    lines = {line.span: line for line in earlier_lines(result, run)}
    proofs = [line.derivation for line in (result, *lines.values()) if line.derivation]
    direct = result.derivation.lemmas if result.derivation else ()
    lemmas = dict.fromkeys(name for proof in proofs for name in (*proof.lemmas, *proof.deeper_lemmas))
    stated = {name: theorem.value.statement for name, theorem in library.items()}
    return Foundations(
        tuple(
            Support(f"{span.file}:{span.line}", _line_says(span, lines.get(span), run), span in result.rests_on)
            for span in sorted(_places_behind(result, run))
        ),
        tuple(Support(name, _says(stated.get(name)), name in direct) for name in lemmas),
        tuple(Support(name, AXIOMS[name]) for name in sorted({name for proof in proofs for name in proof.axioms})),
    )


def _says(claim: Claim | None) -> str:
    return text(claim.goal) if claim else ""


def _line_says(span: Span, line: Result | None, run: Run) -> str:
    """A definition, a hypothesis or an unchecked line has no verdict to lend."""
    if line is None:
        return f"{span.quoted(run.sources)}  (taken on trust)"
    return (_says(line.claim) or span.quoted(run.sources)) + f"  ({line.verdict})" * (line.verdict != "proved")


def earlier_lines(result: Result, run: Run) -> list[Result]:
    """The lines behind a result's proof, and those behind theirs, in the order of the text."""
    places = _places_behind(result, run)
    return [other for other in run if other.span in places and other.level == "pass"]


def _places_behind(result: Result, run: Run) -> set[Span]:
    places, waiting = set(), list(result.rests_on)
    while waiting:
        if (place := waiting.pop()) not in places:
            places.add(place)
            waiting += [span for other in run if other.span == place for span in other.rests_on]
    return places - {result.span}
