"""Tells when a proof, however true its lines, does not reach its statement."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..notes.formulas.syntax import Node, spelled
from ..referee.entries import Entry
from ..result import Result


def with_remarks(results: Sequence[Result], entries: Sequence[Entry]) -> list[Result]:
    """Only a statement that passes needs one. The remark goes on the proof's last line."""
    found = {result.span: result for result in results}
    proofs: dict[int | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        if not entry.occurrence.spoken.is_formal:
            proofs[entry.occurrence.spoken.statement].append(entry)
    remarks = {}
    for claim in (entry for entry in entries if entry.is_statement and len(entry.links) == 1):
        proof, verdict = proofs[claim.occurrence.spoken.statement], found.get(claim.spans[0])
        last = found.get(proof[-1].spans[-1]) if proof else None
        if verdict and last and verdict.level == last.level == "pass" and len(proof[-1].links) == 1:
            is_restated = proof[-1].written.sides == claim.written.sides
            earlier = proof[:-1] if is_restated else proof
            is_used = any(span in last.rests_on for entry in earlier for span in entry.spans)
            if earlier and not (is_restated and is_used) and not _are_joined(claim, earlier):
                fault = "does not come from those before it" if is_restated else "does not give it"
                remarks[last.span] = (
                    f"the proof does not reach its statement on line {verdict.span.line}: this line {fault}"
                )
    return [replace(result, remark=remarks[result.span]) if result.span in remarks else result for result in results]


def _quantities(sides: Iterable[Node]) -> set[str]:
    """Letters, a constant side other than 0, and gradients as things of their own."""
    found: set[str] = set()
    for side in sides:
        found |= {spelled(side)} - {"0"} if not side.letters else set()
        slopes = {id(node.parts[0]) for node in side.walk() if node.kind == "nabla"}
        found |= {"∇" * (id(node) in slopes) + node.text for node in side.walk() if node.kind == "name"}
    return found


def _are_joined(claim: Entry, lines: Sequence[Entry]) -> bool:
    """Whether the lines lead, by the quantities that they share, from one side of a claim to the other."""
    left, right = (_quantities([side]) for side in claim.written.sides)
    reached, waiting = left - right, [_quantities(line.written.sides) - (left & right) for line in lines]
    if not reached or not right - left:
        return True
    while joined := [line for line in waiting if line & reached]:
        reached = reached.union(*joined)
        waiting = [line for line in waiting if line not in joined]
    return bool(reached & right)
