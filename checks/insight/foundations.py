"""What a proof rests on: earlier lines of the notes, lemmas and axioms, and all that those rest on in turn."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.axioms import AXIOMS
from ..kernel.obligations import as_statement
from ..language.claim import Claim
from ..language.evidence import Derivation
from ..language.printing import shown, text
from ..result import Result, Run
from .answers import Foundations, Support


def foundations(derivation: Derivation, run: Run, library: Mapping[str, Claim]) -> Foundations:
    """`library` holds the statements of the lemmas by name."""
    lines = _earlier_lines(derivation, run)
    proofs = [derivation, *(line.derivation for line in lines if line.derivation)]
    lemmas = dict.fromkeys(name for proof in proofs for name in (*proof.lemmas, *proof.deeper_lemmas))
    return Foundations(
        tuple(
            Support(f"{line.span.file}:{line.span.line}", _says(line.claim), direct) for line, direct in lines.items()
        ),
        tuple(Support(name, _says(library.get(name)), name in derivation.lemmas) for name in lemmas),
        tuple(Support(name, AXIOMS[name]) for name in sorted({name for proof in proofs for name in proof.axioms})),
    )


def _says(claim: Claim | None) -> str:
    return text(claim.goal) if claim else ""


def _earlier_lines(derivation: Derivation, run: Run) -> dict[Result, bool]:
    """Each line behind a proof, and whether the proof uses it itself."""
    if not derivation.premises:
        return {}
    proved = {shown(as_statement(r.claim)): r for r in reversed(run.results) if r.claim and r.verdict == "proved"}
    found: dict[Result, bool] = {}
    waiting = list(derivation.premises)
    for premise in waiting:
        if (line := proved.get(premise)) and line not in found:
            found[line] = premise in derivation.premises
            waiting += line.derivation.premises if line.derivation else ()
    return dict(sorted(found.items(), key=lambda item: item[0].span))
