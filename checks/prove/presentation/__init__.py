"""A kernel proof, told as a person would tell it: add these inequalities, and what is left is this square.

Nothing here is trusted. The proof was accepted before it is told, and no verdict depends on the telling.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.facts import Fact
from ...kernel.obligations import Proved
from ...language.build import conjuncts
from ...language.evidence import Contribution, Derivation, ProofLine, Shown
from ...language.notation import LATEX, UNICODE
from ...language.printing import shown
from ...language.substitution import plain
from ...language.terms import Term
from .narration import Line, Narration
from .sums import tight

UNTOLD = "the kernel accepted a proof, which is too intricate to be retold"

Written = Sequence[tuple[Term, str]]
"""An author's own lines, with the reasons given for them."""


def told(proved: Proved, written: Written = ()) -> list[Line]:
    """The lines of the proof. The last one is the goal."""
    goal = proved.claim.goal
    if written:
        lines = [Line(statement, reason) for statement, reason in written]
        return lines + [Line(goal, "from the lines above")] * (plain(lines[-1].statement) is not plain(goal))
    try:
        return Narration(proved, _citations(proved, into_lemmas=False)).lines()
    except Exception:  # a fault in the wording must not cost the verdict
        return [Line(goal, UNTOLD)]


def tell(proved: Proved, written: Written = ()) -> Derivation:
    lines, claim = told(proved, written), proved.claim
    direct, every = (dict.fromkeys(_citations(proved, into_lemmas).values()) for into_lemmas in (False, True))
    assumed, given = proved.fact.hypotheses | proved.defined.hypotheses, claim.plain().given
    earlier = sorted((s for s in assumed if s not in given and not s.free), key=lambda statement: statement.key)
    return Derivation(
        lines=tuple(ProofLine(shown(l.statement), l.reason, _contributions(l), l.depth) for l in lines),
        lemmas=tuple(direct),
        axioms=tuple(dict.fromkeys(fact.detail for fact in _ancestry(proved, True) if fact.rule == "axiom")),
        deeper_lemmas=tuple(name for name in every if name not in direct),
        premises=tuple(map(shown, earlier)),
        unused=tuple(k for k, stated in enumerate(claim.given) if assumed.isdisjoint(conjuncts(plain(stated)))),
        equality=tuple(dict.fromkeys(shown(equation) for part in lines[-1].decisive for equation in tight(part))),
    )


def _contributions(line: Line) -> tuple[Contribution, ...]:
    return tuple(Contribution(_as_factor(p.weight), shown(p.statement), p.reason, p.left_over) for p in line.parts)


def _as_factor(weight: Term) -> Shown:
    written = shown(weight)
    if weight.op != "add":
        return written
    return Shown(UNICODE("brackets", written.text), LATEX("brackets", written.latex))


def _citations(proved: Proved, into_lemmas: bool) -> dict[Term, str]:
    return {fact.statement: fact.detail for fact in _ancestry(proved, into_lemmas) if fact.rule == "cite"}


def _ancestry(proved: Proved, into_lemmas: bool) -> Iterator[Fact]:
    seen: set[Fact] = set()
    stack = [proved.defined, proved.fact]
    while stack:
        fact = stack.pop()
        if fact not in seen:
            seen.add(fact)
            yield fact
            if into_lemmas or fact.rule != "cite":
                stack += reversed(fact.premises)
