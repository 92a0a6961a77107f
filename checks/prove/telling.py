"""A kernel proof, told as a person would tell it: add these inequalities, and what is left is this square."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ..kernel.algebra import Algebra
from ..kernel.certificate import Summand
from ..kernel.facts import Fact, negation
from ..kernel.obligations import Proved
from ..language.build import FALSE
from ..language.evidence import Contribution, Derivation, ProofLine
from ..language.printing import shown, text
from ..language.substitution import plain, replace
from ..language.terms import Term, number, subterms

_PASSING = ("instantiate", "split", "convert", "choose", "unfold", "next integer", "rewrite", "generalise", "discharge")


def ancestry(*facts: Fact, into_lemmas: bool) -> Iterator[Fact]:
    """Every fact behind these, each after its premises."""
    seen: set[Fact] = set()
    stack = [(fact, False) for fact in reversed(facts)]
    while stack:
        fact, is_ready = stack.pop()
        if is_ready:
            yield fact
        elif fact not in seen:
            seen.add(fact)
            stack.append((fact, True))
            if fact.rule != "known" if not into_lemmas else True:
                stack += [(premise, False) for premise in reversed(fact.premises) if into_lemmas or fact.rule != "cite"]


def tell(proved: Proved, written: tuple[tuple[Fact, str], ...] = ()) -> Derivation:
    """`written` holds the author's own lines, with the reasons given for them."""
    everything = list(ancestry(proved.fact, proved.defined, into_lemmas=False))
    teller = _Teller(proved, everything, dict(written))
    axioms = (fact.detail for fact in ancestry(proved.fact, proved.defined, into_lemmas=True) if fact.rule == "axiom")
    return Derivation(tuple(teller.lines()), tuple(dict.fromkeys(teller.cited.values())), tuple(dict.fromkeys(axioms)))


class _Teller:
    def __init__(self, proved: Proved, everything: list[Fact], written: dict[Fact, str]) -> None:
        self.proved, self.written = proved, written
        self.cited = {fact.statement: fact.detail for fact in everything if fact.rule == "cite"}
        self.given = set(proved.claim.plain().given)
        nodes = subterms(*proved.claim.given, proved.claim.goal)
        self.names = {plain(node): node for node in nodes if node.op == "named" and plain(node).size > 2}
        self.numbers: dict[Fact, int] = {}

    def _named(self, term: Term) -> Term:
        return replace(term, self.names) if self.names else term

    def lines(self) -> Iterator[ProofLine]:
        for fact in ancestry(self.proved.fact, into_lemmas=False):
            reason = self.written.get(fact) or (None if self.written else self._reason(fact))
            if reason is not None:
                self.numbers[fact] = len(self.numbers) + 1
                yield ProofLine(shown(self._named(fact.statement)), reason, tuple(self._parts(fact)))
        goal = self.proved.claim.plain().goal
        if not any(fact.statement is goal for fact in self.numbers):
            last = next(fact for fact in ancestry(self.proved.fact, into_lemmas=False) if fact.statement is goal)
            reason = "from the lines above" if self.numbers else self._origin(last)
            yield ProofLine(shown(self.proved.claim.goal), reason, tuple(self._parts(last)))

    def _reason(self, fact: Fact) -> str | None:
        if fact.rule == "by contradiction" and fact.premises[0].rule == "certificate":
            if len(fact.premises[0].detail) == 1 and fact.premises[0].detail[0].factors[0].rule == "modus ponens":
                return "or else the line above would have a positive mean, and its mean is 0"
            return "add these, with their weights"
        if fact.rule == "cases" and len(fact.premises) > 2 and fact.statement is not FALSE:
            return "by cases: " + ", or ".join(text(self._named(case)) for case in fact.premises[0].statement.args)
        if fact.rule == "modus ponens" and fact.premises[0].rule == "axiom" and fact.premises[0].detail == "induction":
            return "by induction"
        return None

    def _parts(self, fact: Fact) -> Iterator[Contribution]:
        if fact.rule != "by contradiction" or fact.premises[0].rule != "certificate":
            return
        summands: tuple[Summand, ...] = fact.premises[0].detail
        denied = negation(fact.statement)
        own = [s for s in summands if s.factors and self._source(s.factors[-1]).statement is denied]
        is_direct = len(own) == 1 and sum(f.rule != "algebra" for f in own[0].factors) == 1
        scale = self._weight(own[0]) if is_direct else number(1)
        algebra = Algebra(known.statement for known in _known(fact.premises[0]))
        for summand in summands:
            main = next((f for f in summand.factors if f.rule != "algebra"), None)
            if is_direct and summand is own[0]:
                continue
            weight = shown(self._named(algebra.normal(plain(self._weight(summand) / scale))))
            if main is None:
                yield Contribution(weight, shown(number(0) <= number(1)), "left over, and not negative")
            else:
                reason = "the opposite of the goal" if main.statement is denied else self._origin(main)
                yield Contribution(weight, shown(self._named(main.statement)), reason)

    @staticmethod
    def _source(fact: Fact) -> Fact:
        return fact.premises[0] if fact.rule == "next integer" else fact

    @staticmethod
    def _weight(summand: Summand) -> Term:
        """Everything that multiplies the summand's first real fact."""
        if summand.multiplier is not None:
            return summand.multiplier
        main = next((f for f in summand.factors if f.rule != "algebra"), None)
        others = list(summand.factors)
        others.remove(main) if main else None
        return reduce(lambda weight, f: weight * (f.statement.args[1] - f.statement.args[0]), others, number(summand.weight))

    def _origin(self, fact: Fact) -> str:
        while fact not in self.numbers and (fact.rule in _PASSING or fact.rule == "modus ponens"):
            if fact.rule == "unfold":
                return text(self._named(fact.premises[0].statement))
            fact = fact.premises[0]
        if fact in self.numbers:
            return f"line {self.numbers[fact]}"
        if fact.rule == "assume":
            if fact.statement in self.cited:
                return self.cited[fact.statement]
            return "a hypothesis" if fact.statement in self.given else "an earlier line" if not fact.statement.free else "assumed here"
        if fact.rule == "axiom":
            return f"the axiom of {fact.detail}"
        return {"square": "a square", "fold": "the definition"}.get(fact.rule, "algebra")


def _known(certificate: Fact) -> tuple[Fact, ...]:
    return certificate.premises[-1].premises[0].premises
