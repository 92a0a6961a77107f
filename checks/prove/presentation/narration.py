"""Which facts of a proof deserve a line, and the reason that each line gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ...kernel.algebra import Algebra
from ...kernel.facts import Fact, negation
from ...kernel.obligations import Proved
from ...kernel.signs import POSITIVE
from ...language.build import FALSE, And, conjuncts
from ...language.printing import text
from ...language.terms import COMPARISONS, Term, number, subterms
from ...language.tidying import is_parameter
from .sums import Part, WeightedSum, denies
from .wording import Wording

ALGEBRA = "algebra"
_SAME_REASON = ("instantiate", "split", "convert", "choose", "next integer", "generalise", "disjoin", "resort")
_METHODS = {
    "definiteness": "their distance is 0, by {}",
    "extensionality": "both sides act alike on every vector, by {}",
    "invertibility": "it sends only 0 to 0, by {}",
    "positivity": "term by term, from {}",
    "limit": "in the limit, from {}",
}
_MEANS = {"sum": "sum over {}", "expect": "take the expectation over {}", "integral": "integrate over {}"}


@dataclass(frozen=True)
class Line:
    statement: Term
    reason: str
    parts: tuple[Part, ...] = ()
    depth: int = 0
    decisive: tuple[Part, ...] = ()
    """If the line is one weighted sum, or its square is: the parts that must all be tight for equality."""


class Narration:
    def __init__(self, proved: Proved, lemmas: dict[Term, str]) -> None:
        self._proved, self._lemmas, self._given = proved, lemmas, proved.claim.plain().given
        self._wording, self._algebra = Wording(proved.claim), Algebra()
        self._lines: list[Line] = []
        self._reasons: dict[Fact, str] = {}
        self._supposed: dict[Term, str] = {}
        self._algebras: dict[Fact, Algebra] = {}
        self._depth = 0

    def lines(self) -> list[Line]:
        goal = self._proved.claim.goal
        reason = self._reason(self._proved.fact)
        if reason == ALGEBRA and goal.op in COMPARISONS:
            reason += ", and the signs of its parts"
        if reason != f"line {len(self._lines)}":
            self._lines.append(Line(goal, reason))
        elif self._lines[-1].depth or self._lines[-1].statement is not self._spoken(self._proved.fact.statement):
            self._lines.append(Line(goal, f"from {reason}"))
        return [*self._lines[:-1], replace(self._lines[-1], statement=goal)]

    # Saying things

    def _spoken(self, term: Term) -> Term:
        spoken = self._wording(term, self._algebra)
        self._lines += [Line(meaning, why, depth=self._depth) for meaning, why in self._wording.introductions]
        self._wording.introductions.clear()
        return spoken

    def _say(self, statement: Term, reason: str, parts: Iterable[Part] = (), decisive: Iterable[Part] = ()) -> str:
        spoken = self._spoken(statement)
        self._lines.append(Line(spoken, reason, tuple(parts), self._depth, tuple(decisive)))
        return f"line {len(self._lines)}"

    def _supposing(self, condition: Term, words: str, fact: Fact) -> str:
        """The reason for a fact, with its lines set under the condition. With no lines, the condition goes unsaid."""
        outside = self._supposed
        header = self._say(condition, words)
        opened = len(self._lines)
        self._supposed = {**outside, **dict.fromkeys([condition, *conjuncts(condition)], header)}
        self._depth += 1
        reason = self._reason(fact)
        self._depth -= 1
        self._supposed = outside
        self._reasons = {other: why for other, why in self._reasons.items() if why != header}
        if len(self._lines) > opened:
            return reason
        self._lines.pop()
        return reason.replace(header, "what is supposed")

    def _reason(self, fact: Fact) -> str:
        """Words to cite a fact by. Whatever lines it needs are said first."""
        if fact not in self._reasons:
            tellers: dict[str, Callable[[Fact], str]] = {
                "assume": self._assumption,
                "modus ponens": self._consequence,
                "by contradiction": self._by_contradiction,
                "certificate": lambda absurdity: self._weighted_sum(FALSE, absurdity),
                "cases": self._cases,
                "antisymmetry": self._equation,
            }
            self._reasons[fact] = tellers.get(fact.rule, self._plain_reason)(fact)
        return self._reasons[fact]

    def _reasons_for(self, facts: Iterable[Fact]) -> str:
        reasons = list(dict.fromkeys(map(self._reason, facts)))
        reasons = [reason for reason in reasons if reason != ALGEBRA] or [ALGEBRA]
        if len(reasons) > 1 and all(reason.startswith("line ") and reason[5:].isdigit() for reason in reasons):
            reasons = [reasons[0].replace("line", "lines"), *(reason[5:] for reason in reasons[1:])]
        return _listed(reasons)

    # Facts that need no line

    def _plain_reason(self, fact: Fact) -> str:
        match fact.rule:
            case rule if rule in _SAME_REASON:
                return self._reason(fact.premises[0])
            case "discharge" if _root(fact.premises[0]).statement in self._lemmas:
                return self._reason(fact.premises[0])
            case "discharge":
                return self._supposing(fact.detail, "suppose this", fact.premises[0])
            case "rewrite" | "conjoin" | "contradiction":
                return self._reasons_for(fact.premises)
            case "exhibit":
                return f"take {text(self._spoken(fact.detail))}, by {self._reason(fact.premises[0])}"
            case "unfold":
                return text(self._spoken(fact.premises[0].statement))
            case "axiom":
                return f"axiom: {fact.detail}"
            case "square":
                return "a square"
        return ALGEBRA

    def _assumption(self, fact: Fact) -> str:
        statement = fact.statement
        if statement in self._given or statement in self._supposed:
            return self._supposed.get(statement, "a hypothesis")
        if statement.op == "is":
            return text(self._spoken(statement))
        return self._lemmas.get(statement, "supposed here" if statement.free else "an earlier result")

    # Facts that get one

    def _consequence(self, fact: Fact) -> str:
        implication, condition = fact.premises
        if condition.rule == "cite":
            return self._reason(implication.premises[0])
        if implication.rule == "fold":
            return self._say(fact.statement, f"its definition, by {self._reason(condition)}")
        conditions = _conjoined(condition)
        if implication.rule == "axiom" and implication.detail == "induction":
            start, step = self._reasons_for(conditions[:-1]), self._reason(conditions[-1])
            return self._say(fact.statement, f"induction: the start is by {start}, and each step by {step}")
        if implication.rule == "axiom" and implication.detail in _METHODS:
            reason = self._reason(max(conditions, key=lambda condition: condition.statement.size))
            return self._say(fact.statement, _METHODS[implication.detail].format(reason))
        if implication.detail == "infimum" and conditions[-1].rule == "generalise":
            return f"the infimum is the greatest lower bound, and one is given by {self._reason(conditions[-1])}"
        source = self._reason(implication)
        grounds = [self._property(part) for part in conditions if _is_derived_property(part)]
        return f"{source}, with {_listed(grounds)}" if grounds else source

    def _property(self, fact: Fact) -> str:
        """A property that had to be worked out gets one line, however often it is used."""
        spoken = self._spoken(fact.statement)
        said = next((k for k, line in enumerate(self._lines, 1) if line.statement is spoken and not line.depth), None)
        if said is not None:
            return f"line {said}"
        cited = [self._lemmas[f.statement] for f in _behind(fact) if f.rule == "assume" and f.statement in self._lemmas]
        reason = _listed(cited) if cited and fact.statement.op == "is" else self._reason(fact)
        return reason if self._lines and self._lines[-1].statement is spoken else self._say(fact.statement, reason)

    def _equation(self, fact: Fact) -> str:
        below = fact.premises[0]
        if below.rule == "by contradiction" and below.premises[0].rule == "certificate":
            certificate, _ = _under_means(below.premises[0])
            inequalities = [f for s in certificate.detail if s.multiplier is None for f in s.factors]
            if all(
                f.rule == "algebra" or (f.rule == "assume" and f.statement not in self._given) for f in inequalities
            ):
                return self._weighted_sum(below.statement, below.premises[0], as_stated=fact.statement)
        return self._say(fact.statement, f"each side is at most the other, by {self._reasons_for(fact.premises)}")

    def _cases(self, fact: Fact) -> str:
        leaves = list(_leaves(fact, ()))
        if len(leaves) <= 1:
            return self._reason(leaves[0][1] if leaves else fact.premises[0])
        larger = fact.statement.args[-1].op if fact.statement.args else None
        if all(leaf.rule == "algebra" for _, leaf in leaves):
            return {"abs": "the definition of |·|", "max": "the definition of max"}.get(larger or "", "cases")
        worked, evident = [], []
        for conditions, leaf in leaves:
            before = len(self._lines)
            reason = self._supposing(And(*conditions), "a case", leaf)
            if len(self._lines) > before:
                worked.append(leaf)
            else:
                evident.append(f"where {text(self._spoken(And(*conditions)))}, by {reason}")
        cited = [f"by {self._reasons_for(worked)}"] * bool(worked)
        return self._say(fact.statement, "it holds in every case: " + "; ".join(cited + evident))

    def _by_contradiction(self, fact: Fact) -> str:
        absurdity = fact.premises[0]
        if absurdity.rule == "certificate":
            return self._weighted_sum(fact.statement, absurdity)
        reason = self._supposing(negation(fact.statement), "suppose the opposite", absurdity)
        return self._say(fact.statement, f"the opposite is impossible, by {reason}")

    def _weighted_sum(self, goal: Term, certificate: Fact, as_stated: Term | None = None) -> str:
        denied, summands = negation(goal), certificate.detail
        if (squared := _squared(goal, certificate)) is not None:
            reason = self._reason(squared)
            decisive = self._lines[-1].decisive if reason == f"line {len(self._lines)}" else ()
            return self._say(goal, f"square both sides, and then by {reason}", decisive=decisive)
        if any(_axiom_behind(factor) == "mean value" for summand in summands for factor in summand.factors):
            return self._mean_value(goal, certificate)
        certificate, means = _under_means(certificate)
        outside, self._algebra = self._algebra, self._algebra_of(certificate)
        closing = certificate.detail[-1].factors[0].statement if means else None
        weighted = WeightedSum.of(certificate, self._algebra, denied, closing)
        parts, used = self._parts(weighted, denied, means)
        used += self._substitutions(certificate, [goal, *(fact.statement for fact in weighted.weights)], bool(means))
        if [fact.statement for fact in weighted.weights] == [goal] and len(parts) == 1:
            reason = parts[0].reason
        else:
            words = self._how_to_add(weighted, parts, means, used)
            is_decisive = weighted.is_direct and goal.op == "le" and as_stated is None and not means
            reason = self._say(goal if as_stated is None else as_stated, words, parts, parts * is_decisive)
        self._algebra = outside
        return reason

    def _how_to_add(self, weighted: WeightedSum, parts: list[Part], means: list[Term], used: list[str]) -> str:
        left_over = [part for part in parts if part.left_over]
        added = len(parts) - len(left_over)
        steps = [f"use {_listed(used)}"] * bool(used)
        steps += ["add these with their weights" if added > 1 else "rearrange this"] * bool(added)
        steps += [_MEANS[mean.op].format(text(self._spoken(mean.args[0]))) for mean in reversed(means)]
        words = ", then ".join(steps or ["bring all to one side"])
        if left_over:
            squares = "a square" if len(left_over) == 1 else "a sum of squares"
            words += f"; what is left is {squares if weighted.rest is number(0) else 'not negative'}"
        if weighted.scale is None:
            return f"{words}; the total is 0 < 0"
        if weighted.scale is number(1):
            return words
        if weighted.algebra.sign(weighted.scale) == POSITIVE:
            return f"{words}; then divide by {text(self._spoken(weighted.scale))}"
        return f"{words}; then divide by {text(self._spoken(weighted.scale))}, which is positive unless the line holds"

    def _parts(self, weighted: WeightedSum, denied: Term, means: list[Term]) -> tuple[list[Part], list[str]]:
        """The weighted facts, and the equations between vectors or matrices that are merely substituted."""
        parts, used = [], []
        for fact, weight in weighted.weights.items():
            if fact.rule == "rewrite" and fact.premises[1].rule == "algebra":
                used.append(self._substituted(fact.premises[0]))
                continue
            for mean in means:
                if mean.op != "expect" and mean.args[0] in fact.statement.free + weight.free:
                    weight = weighted.simplified(weight / (mean.args[3] - mean.args[2] + int(mean.op == "sum")))
            reason = "supposing that the line fails" if denies(fact, denied) else self._reason(fact)
            parts.append(Part(self._spoken(weight), self._spoken(fact.statement), reason, fact.rule == "square"))
        if weighted.rest is not number(0):
            parts.append(Part(number(1), self._spoken(number(0) <= weighted.rest), "by its form", left_over=True))
        return sorted(parts, key=lambda part: part.left_over), used

    def _substitutions(self, certificate: Fact, statements: list[Term], is_summed: bool) -> list[str]:
        """The equations that normal forms applied in silence. In a sum, an update rule is what makes it telescope."""
        nodes = set(subterms(*statements))

        def is_applied(left: Term) -> bool:
            is_entry = left.op == "apply" and left.args[0] in nodes
            return left.op != "transpose" and (left in nodes or (is_summed and is_entry))

        equations = (fact for fact in _known(certificate) if fact.statement.op == "eq")
        return [self._substituted(fact) for fact in equations if is_applied(fact.statement.args[0])]

    def _substituted(self, equation: Fact) -> str:
        source = equation
        while source.rule in _SAME_REASON or source.rule == "modus ponens":
            source = source.premises[0]
        is_definition = source.rule == "unfold" or source.statement in self._given
        return text(self._spoken(equation.statement)) if is_definition else self._property(equation)

    def _mean_value(self, goal: Term, certificate: Fact) -> str:
        _, at_anchor, (slope, _), _ = (summand.factors for summand in certificate.detail)
        start = self._property(at_anchor[0])
        growth = self._reason(slope)
        if not growth.startswith("line "):
            growth = self._say(_root(slope).statement, growth)
        words = f"it holds at one point by {start}, and from there the gap cannot shrink, as {growth} bounds its slope"
        return self._say(goal, f"the mean value theorem: {words}")

    def _algebra_of(self, certificate: Fact) -> Algebra:
        basis = certificate.premises[-1]
        if basis not in self._algebras:
            self._algebras[basis] = Algebra(fact.statement for fact in _known(certificate))
        return self._algebras[basis]


def _listed(words: list[str]) -> str:
    words = list(dict.fromkeys(words))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _known(certificate: Fact) -> tuple[Fact, ...]:
    return certificate.premises[-1].premises[0].premises


def _conjoined(fact: Fact) -> list[Fact]:
    return [part for premise in fact.premises for part in _conjoined(premise)] if fact.rule == "conjoin" else [fact]


def _root(fact: Fact) -> Fact:
    """The general statement that a fact is an instance of."""
    while fact.rule in ("instantiate", "split", "choose", "modus ponens"):
        fact = fact.premises[0]
    return fact


def _behind(fact: Fact) -> Iterator[Fact]:
    yield fact
    if fact.rule in (*_SAME_REASON, "modus ponens", "conjoin", "discharge", "unfold"):
        for premise in fact.premises:
            yield from _behind(premise)


def _axiom_behind(fact: Fact) -> str | None:
    return _root(fact).detail if _root(fact).rule == "axiom" else None


def _is_derived_property(fact: Fact) -> bool:
    """Signs, memberships and hypotheses are side conditions that a person would pass over."""
    statement = fact.statement
    is_graded = statement.op == "is" and len(statement.args) == 3 and is_parameter(statement.args[1])
    return is_graded and statement.args[0].op == "lambda" and fact.rule != "assume"


def _leaves(fact: Fact, conditions: tuple[Term, ...]) -> Iterator[tuple[tuple[Term, ...], Fact]]:
    """The cases that can occur, those within cases spelt out, each with its conditions."""
    if fact.rule != "cases" or not fact.premises[1:]:
        yield conditions, fact
        return
    options = zip(fact.premises[0].statement.args, fact.premises[1:], strict=True)
    possible = [(case, branch) for case, branch in options if branch.rule != "cases" or branch.premises[1:]]
    for case, branch in possible:
        yield from _leaves(branch, (*conditions, case) if len(possible) > 1 else conditions)


def _squared(goal: Term, certificate: Fact) -> Fact | None:
    """The goal with both sides squared, if the certificate only takes its square root."""
    factors = certificate.detail[-1].factors
    is_squared = goal.args and len(factors) == 1 and factors[0].statement.args == tuple(side**2 for side in goal.args)
    return factors[0] if is_squared and len(certificate.detail) == 3 else None


def _under_means(certificate: Fact) -> tuple[Fact, list[Term]]:
    """The certificate at a generic index, with the sums and expectations around it, outermost first."""
    factors = [factor for summand in certificate.detail for factor in summand.factors]
    fact, means = factors[0], []
    while len(factors) == 1 and fact.rule == "modus ponens" and fact.premises[0].detail == "positivity":
        means.append(fact.statement.args[1])
        fact = _conjoined(fact.premises[1])[0]
        while fact.rule in ("generalise", "discharge"):
            fact = fact.premises[0]
    is_averaged = means and fact.rule == "by contradiction" and fact.premises[0].rule == "certificate"
    return (fact.premises[0], means) if is_averaged else (certificate, [])
