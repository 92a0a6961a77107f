"""Running a written proof: each line is proved from what it cites, and the lines must then give the claim."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeGuard

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.certificate import Summand
from ..kernel.facts import Fact
from ..kernel.obligations import presuppositions
from ..language.build import And, Implies, conjuncts
from ..language.claim import Claim
from ..language.sorts import widened
from ..language.substitution import plain, substitute
from ..language.terms import Eq, Term, number
from ..prove import Proof, lemmas
from ..prove.context import FULL, LOOKUP, NORMAL, Context
from ..prove.lemma import Lemma
from ..prove.proof import BUDGET, FAILURES, closing, opening, prove
from .proofs import Citable, Limit, Line, Reason, Refused, words

if TYPE_CHECKING:
    from .theorem import Theorem


def derive(theorem: Theorem, library: tuple[Lemma, ...]) -> Proof:
    if not theorem.lines:
        if proof := prove(theorem.statement, library):
            return proof
        raise Refused("no proof was found")
    return _Script(theorem).run()


def closed(proof: Proof) -> Fact:
    """A proved claim as one statement about every value of its symbols."""
    claim, fact = proof.proved.claim.plain(), proof.proved.fact
    conditions = plain(And(*claim.given, *presuppositions(claim)))
    for part in rules.split(rules.assume(conditions)):
        if part.statement in fact.hypotheses:
            fact = rules.modus_ponens(rules.discharge(part.statement, fact), part)
    fact = rules.discharge(conditions, fact)
    for variable in reversed(claim.symbols):
        fact = rules.generalise(variable, fact)
    return fact


class _Script:
    def __init__(self, theorem: Theorem) -> None:
        self.theorem, self.claim = theorem, theorem.statement
        self.context = opening(self.claim, (), dormant=True)
        self.context.session.names.update(s.data for step in theorem.steps for s in step.claim.symbols)
        self.shown: dict[Line, Fact] = {}
        self.written: list[tuple[Term, str]] = []

    def _stated(self, term: Term) -> Term:
        """A line in the claim's own symbols, where a letter may name a size."""
        return Claim.of(self.claim.given, term).plain().goal

    def run(self) -> Proof:
        for line in self.theorem.lines:
            self.shown[line] = self._line(line)
        goal = self.claim.plain().goal
        try:
            self.context.session.budget = BUDGET
            final = self.context.given(*self.shown.values())
            last = self.context.given(self.shown[self.theorem.lines[-1]])
            fact = final.prove(goal, LOOKUP) or last.prove(goal, NORMAL) or final.prove(goal, NORMAL)
            awake = opening(self.claim, ()).facts.values()
            proof = closing(final.given(*awake), self.claim, fact) if fact else None
        except FAILURES:
            fact = proof = None
        if proof is None:
            raise Refused(
                "the claim has not been shown to be defined"
                if fact
                else "every line holds, but they do not give the claim"
            )
        return Proof(proof.proved, tuple(self.written))

    def _line(self, line: Line) -> Fact:
        whole = Claim.of([*self.claim.given, line.where], line.statement).plain()
        where = plain(And(*(part for part in whole.given if part not in self.claim.plain().given)))
        properties = [fact for fact in self.shown.values() if fact.statement.op == "is"]
        inside = self.context.given(*properties, dormant=True).given(rules.assume(where))
        links = [self._link(inside, link) for link in line.links or (line,)]
        fact = (
            links[0]
            if len(links) == 1
            else _joined(inside, links, whole.goal, rising=line.statement.op in ("le", "lt"))
        )
        fact = rules.discharge(where, fact)
        for variable in reversed([s for s in fact.statement.free if s not in self.claim.plain().symbols]):
            fact = rules.generalise(variable, fact)
        return fact

    def _link(self, context: Context, link: Line) -> Fact:
        goal, step = self._stated(link.statement), len(self.written)
        session = context.session
        session.budget = BUDGET
        session.lemmas = tuple(
            source for source, _, symbols in link.reason.cited if _is_theorem(source) and not symbols
        )
        try:
            cited = list(self._cited(context, link.reason, goal, step))
            fact = context.given(*cited).prove(goal, FULL)
        except FAILURES as failure:
            raise Refused(f"this line does not follow from {words(link.reason)}", step) from failure
        finally:
            session.lemmas = ()
        if fact is None:
            raise Refused(f"this line does not follow from {words(link.reason)}", step)
        self.written.append((Implies(link.where, link.statement), words(link.reason)))
        return fact

    def _cited(self, context: Context, reason: Reason, goal: Term, step: int) -> Iterator[Fact]:
        for source, values, symbols in reason.cited:
            values = tuple(plain(self._stated_value(value)) for value in values)
            if _is_theorem(source):
                fact = self._theorem(context, source, symbols, goal, step)
            elif isinstance(source, Limit):
                along = source.along and tuple(map(self._stated_value, source.along))
                fact = _limit(context, self._known(context, source.line, step), along)
            else:
                fact = self._known(context, source, step)
                fact = _at(context, fact, values) if values else fact
                if symbols:
                    fact = _at_names(
                        context, fact, {name: self._stated_value(value) for name, value in symbols.items()}
                    )
                elif isinstance(source, Line) and not values:
                    # The points that both lines speak of are most likely the same ones.
                    yield _at_names(context, fact, {_keyword(s): s for s in goal.free if not s.sort.is_scalar})
                if fact.statement.op == "implies" and (values or isinstance(source, Fact)):
                    fact = context.detach(fact, NORMAL) or fact
            if fact is not None:
                context = context.given(fact)
                yield fact

    def _stated_value(self, value: Term) -> Term:
        return self._stated(Eq(value, value)).args[0]

    def _known(self, context: Context, source: Any, step: int) -> Fact:
        if isinstance(source, Fact):
            return source
        fact = self.shown.get(source) if isinstance(source, Line) else context.prove(self._stated(source), NORMAL)
        if fact is None:
            raise Refused(
                f"{'that line' if isinstance(source, Line) else source} is not a hypothesis or an earlier line", step
            )
        return fact

    def _theorem(
        self, context: Context, theorem: Theorem, symbols: Mapping[str, Term], goal: Term, step: int
    ) -> Fact | None:
        """The theorem matched against the line, or else at the given values and the symbols that the two share."""
        claim, match = lemmas.statement_of(theorem), lemmas.blank(theorem)
        by_name = {_keyword(variable): variable for variable in claim.symbols}
        for name, value in symbols.items():
            if name not in by_name or (extended := match.extended(by_name[name], self._stated_value(value))) is None:
                raise Refused(f"{theorem.name} has no symbol {name} that {value} can stand for", step)
            match = extended
        match = match.extended(claim.goal, goal) or match
        for shared in match.open_variables(And(*claim.given, claim.goal)):
            if shared in goal.free or shared in self.claim.plain().symbols:
                match = match.extended(shared, shared) or match
        for complete, known in lemmas.completions(context, claim.given, match):
            if fact := lemmas.used(context, theorem, complete, NORMAL, known):
                return fact
        if symbols:
            raise Refused(f"the hypotheses of {theorem.name} have not been shown", step)
        return None


def _is_theorem(source: object) -> TypeGuard[Theorem]:
    return isinstance(source, Citable)


def _at(context: Context, fact: Fact, values: tuple[Term, ...]) -> Fact:
    """Give values to a statement's variables, through its definition and any family that it ranges over."""
    for value in values:
        fact = context.detach(fact, NORMAL) or fact
        while fact.statement.op in ("is", "and"):
            fact = axioms.unfold(fact) if fact.statement.op == "is" else rules.split(fact)[-1]
        fact = rules.instantiate(fact, value)
    return fact


def _keyword(variable: Term) -> str:
    """A symbol's name as Python spells it in a call."""
    return unicodedata.normalize("NFKC", variable.data).replace("′", "_")


def _at_names(context: Context, fact: Fact, values: dict[str, Term]) -> Fact:
    chosen, statement = [], fact.statement
    while statement.op == "forall":
        chosen.append(values.get(_keyword(statement.args[0])))
        statement = statement.args[1]
    return lemmas.specialised(context, fact, chosen, NORMAL) or fact


def _limit(context: Context, line: Fact, along: tuple[Term, ...] | None) -> Fact | None:
    α, body = line.statement.args
    inside, relation = context.assuming(α > 0), body.args[1]
    for side in (1, -1) if along else (0,):
        rest = relation.args[1] - relation.args[0]
        if along:
            f, x, h = along
            rest = inside.algebra.normal(plain(rest - side * (f(x + α * h) - f(x)) / α))
        value, at_one = (plain(substitute(rest, {α: number(k)})) for k in (0, 1))
        rate = at_one - value
        axiom = axioms.directional_derivative(α, f, x, h, value, rate, side) if along else axioms.limit(α, value, rate)
        wanted = conjuncts(axiom.statement.args[0])[-1]
        opened = context.assuming(wanted.args[1].args[0])
        known = opened.detach(rules.instantiate(line, α))
        if known and opened.calculator.same(known.statement, wanted.args[1].args[1]):
            quotients = rules.discharge(
                wanted.args[1].args[0], opened.calculator.convert(known, wanted.args[1].args[1])
            )
            return context.given(rules.generalise(α, quotients), dormant=True).detach(axiom)
    return None


def _joined(context: Context, links: list[Fact], statement: Term, rising: bool) -> Fact:
    """The ends of a chain, related through its links."""
    if statement.op == "eq":
        fact = links[0]
        for link in links[1:]:
            hole = context.session.fresh("h", widened(link.statement.args[0].sort))
            fact = rules.rewrite(link, hole, Eq(statement.args[0], hole), fact)
        return fact
    one, direction = Fraction(1), 1 if rising else -1
    summands = [Summand(one, (link,), number(direction) if link.statement.op == "eq" else None) for link in links]
    denied = Summand(one, (rules.assume(rules.negation(statement)),))
    return rules.by_contradiction(statement, context.calculator.refute([denied, *summands]))
