"""A run of sentences in one scope: a statement, a proof, or a stretch of prose."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from ...language.build import And, Iff, Not, Or
from ...language.terms import Term
from ..assertion import Assertion
from ..formulas.syntax import Unread
from . import conclusions, glossary
from .algorithms import supply_descent
from .clauses import Clause, Role, Sentence
from .conclusions import Stance
from .descriptions import describe
from .hypotheses import Hypotheses
from .lexicon import Part
from .properties import RULES
from .roles import CUES, Place, settle
from .scope import Scope
from .subjects import UNREADABLE, Subjects
from .tokens import BREAK, Maths, Token

_FOR_EXAMPLE = ("for example", "for instance", "e.g.")
_HEDGES = {
    "probability": "statements that hold with some probability are not checked",
    "limit": "statements about limits and large or small enough values are not checked",
    "denial": "it may be denied rather than asserted",
    "contradiction": "it is part of an argument by contradiction",
    "conditional": "conditional statements about chance are not checked",
}


@dataclass
class Passage:
    scope: Scope
    place: Place
    base: Assertion
    """What all its assertions share."""
    chains: Iterator[int] = field(default_factory=count)
    concluded: frozenset[str] = frozenset()
    """The letters that the conclusions of a statement use."""
    parts: dict[str, Scope] = field(default_factory=dict)
    """The scopes of the numbered parts of the statement."""
    defined_a_word: bool = False
    explaining: bool = False
    """Whether the last sentence defined a word, which the next may put another way."""
    cued: bool = False
    """Whether the last sentence broke off after a word such as "then"."""
    supposed: int | None = None
    """The block of the first supposition of an argument in prose."""
    algorithm: Token | None = None
    absurd: bool = False
    """Whether something is being supposed for the sake of contradiction."""
    case: list[Term] = field(default_factory=list)
    """What the latest "if" assumed."""
    equation: Term | None = None
    """An equation that is being solved, which the equations after it follow from."""

    def read(self, sentence: Sentence, last: bool = False) -> list[Assertion]:
        is_example = any(token.word.lower() in _FOR_EXAMPLE for token in sentence.tokens) or any(
            clause.opener == "the"
            and clause.maths
            and clause.maths.defines_a_function
            and clause.maths.keys[0] in self.scope.table
            for clause in sentence.clauses
        )
        if self.place is Place.PROSE and is_example and not self.scope.standing:
            return replace(self, scope=self.scope.copy())._read(sentence, last)
        return self._read(sentence, last)

    def _read(self, sentence: Sentence, last: bool) -> list[Assertion]:
        scope = self.scope
        if self.place is not Place.PROOF:
            glossary.note_notation(sentence, scope)
        if self.place is Place.PROSE and glossary.defines_a_word(sentence, scope.in_definition):
            glossary.learn(sentence, scope)
            self.defined_a_word = self.explaining = True
            return []
        if sentence.tokens[-1].word == "?":
            return []
        for clause in sentence.clauses if self.cued else ():
            clause.opener = clause.opener or "then"
        self.cued = sentence.mood == (Role.CLAIM, "then") and sentence.is_open
        settle(sentence, scope, self.place, last)
        self._change_case(sentence)
        subjects = Subjects(scope)
        hypotheses = Hypotheses(subjects, sentence.clauses, self.place is Place.STATEMENT, self.concluded)
        if self.place is Place.STATEMENT and any(clause.joint == "iff" for clause in sentence.clauses):
            found = self._equivalence(sentence, subjects)
            scope.doubt("each direction of an equivalence assumes one side, and we cannot tell which", level="gap")
            return found
        if self.place is Place.STATEMENT and any(token.word.lower() == "equivalent" for token in sentence.tokens):
            self.base = replace(self.base, tentative="it is one of several equivalent conditions")
            scope.doubt("each direction of an equivalence assumes one side, and we cannot tell which", level="gap")
        if not (self.absurd and self.place is Place.PROSE):
            hypotheses.take()
        if self.place is Place.STATEMENT:
            self._account_for(sentence, subjects)
            self._follow_algorithm(sentence)
        if sentence.answered:
            scope.doubts = [
                doubt for doubt in scope.doubts if doubt.letters and sentence.answered.isdisjoint(doubt.letters)
            ]
        found = list(self._assertions(sentence, subjects))
        found += self._unbalanced(sentence, found)
        self.explaining = False
        if self.place is Place.PROSE:
            self._follow_argument(sentence, found)
            scope.doubts = [doubt for doubt in scope.doubts if doubt not in hypotheses.passing_doubts]
        if hypotheses.conditions:
            self.case = hypotheses.conditions
            if self.place is not Place.STATEMENT and not self.cued:
                kept = [replace(f, weak=True) if f.term in self.case and f.passing else f for f in scope.facts]
                scope.facts = [f for f in kept if found or f.term not in self.case or not f.passing]
        return found

    def _follow_algorithm(self, sentence: Sentence) -> None:
        self.algorithm = next(
            (token for token in sentence.tokens if token.means("descent", "projected descent")), self.algorithm
        )
        letters = [letter for clause in sentence.clauses if clause.role is Role.CLAIM for letter in clause.letters]
        if self.algorithm and letters:
            supply_descent(self.scope, dict.fromkeys(letters), self.algorithm.means("projected descent"))

    def _follow_argument(self, sentence: Sentence, found: list[Assertion]) -> None:
        """In "Suppose A. Then B.", the supposition need not outlast the argument."""
        openers = {clause.opener for clause in sentence.clauses}
        if "suppose" in openers or any(token.word.lower() == "consider" for token in sentence.tokens):
            self.supposed = self.scope.block if self.supposed is None else self.supposed
        elif not found and not openers & {"let", "define"}:
            self.supposed = None
        if self.supposed is not None and "then" in openers and not self.scope.in_definition:
            self.scope.make_passing(self.supposed)

    def _unbalanced(self, sentence: Sentence, found: list[Assertion]) -> Iterator[Assertion]:
        """Brackets must balance in a definition or a goal as much as in a claim."""
        base, spans = (
            replace(self.base, kind="step", label=None),
            [assertion.span for assertion in found if assertion.malformed],
        )
        for maths in (token.maths for token in sentence.tokens if token.maths and token.maths.run.display):
            for link in maths.formula.links:
                span = maths.text.span(link.start, link.end)
                if span not in spans and (fault := conclusions.imbalance(maths, link)):
                    yield replace(base, span=span, malformed=fault)

    def _change_case(self, sentence: Sentence) -> None:
        """ "Otherwise" denies the last condition, and a new case ends the one before."""
        scope, words = self.scope, [token.word.lower() for token in sentence.tokens]
        supposes = any(clause.opener in ("suppose", "if") for clause in sentence.clauses)
        adds = bool({"in addition", "moreover", "also", "further", "furthermore", "additionally"} & {*words})
        if (
            self.place is Place.STATEMENT
            and supposes
            and not adds
            and any(c.role is Role.CLAIM for c in sentence.clauses)
        ):
            scope.facts = [replace(fact, weak=True) if fact.term in self.case else fact for fact in scope.facts]
        letters = {letter for clause in sentence.clauses if clause.role is Role.CONDITION for letter in clause.letters}
        is_rival = bool(self.case) and all(symbol.data in letters for term in self.case for symbol in term.free)
        if (self.place is Place.PROOF or is_rival) and supposes and not adds:
            scope.facts = [fact for fact in scope.facts if not (fact.block == scope.block and fact.term in self.case)]
        if sentence.tokens[0].means("otherwise") and self.case:
            scope.facts = [fact for fact in scope.facts if fact.term not in self.case]
            scope.assume(Not(And(*self.case)))
            self.case = []
        hedges = {token.meaning for token in sentence.hedges}
        if "contradiction" in hedges and self.place is not Place.STATEMENT:
            self.absurd = supposes or "suppose not" in words or "by contradiction" in " ".join(words)
        if self.place is Place.PROOF and {"conversely", "converse", "induction", "inductive", "wlog", "generality"} & {
            *words
        }:
            if "induction" not in words or supposes or "hypothesis" in words:
                scope.doubt("the proof makes an assumption here that is not read", level="gap")

    def _account_for(self, sentence: Sentence, subjects: Subjects) -> None:
        """In a statement, every word that can make a hypothesis must have made one."""
        accounted = set(subjects.accounted)
        for clause in sentence.clauses:
            if clause.role in (Role.CLAIM, Role.REASON):
                accounted.update(clause.subject.words(), clause.predicate.words() if clause.predicate else ())
        for before, token in pairwise([BREAK, *sentence.tokens]):
            is_telling = (
                token.part in (Part.ADJECTIVE, Part.VERB) and token.meaning in RULES and not before.means("maybe")
            )
            if is_telling and token not in accounted and token not in sentence.asides and not sentence.is_part:
                self.scope.doubt(f'we cannot tell what "{token.word}" is said of')
        if any(clause.role in (Role.GOAL, Role.TERM) and clause.mentions() for clause in sentence.clauses):
            self.scope.doubt("a problem or a definition within the statement is not read")
        telling = [
            token
            for token in sentence.asides
            if token.part is Part.ADJECTIVE or (token.maths and token.maths.relations)
        ]
        if telling and not sentence.asides[0].means("gloss"):
            letters = [letter for token in sentence.asides if token.maths for letter in token.maths.letters]
            self.scope.doubt("a remark in brackets is not read", letters)
        openers = {clause.opener for clause in sentence.clauses}
        if (
            sentence.hedges
            and openers & {"let", "suppose", "define"}
            and not any(c.role is Role.CLAIM for c in sentence.clauses)
        ):
            word = sentence.hedges[0].word
            self.scope.doubt(f'"{word}" in a hypothesis is not understood', level="ambiguity")

    def _hedge(self, sentence: Sentence, clause: Clause) -> str | None:
        if self.absurd:
            return _HEDGES["contradiction"]
        for token in self._hedges_of(sentence, clause):
            is_final = token.meaning == "equality" and self._comes_after(sentence, token.word, clause)
            if not is_final and (token.meaning not in ("vague", "equality") or self.place is Place.STATEMENT):
                return _HEDGES.get(token.meaning, f'"{token.word}" qualifies it in a way that is not understood')
        if any(other.role is Role.WITNESS for other in sentence.clauses):
            return "statements that something exists are not checked"
        negated = {
            trait.token for c in sentence.clauses if c.predicate for trait in c.predicate.traits if trait.negated
        }
        if not negated and any(token.means("not") for token in sentence.tokens) and self.place is not Place.PROOF:
            return _HEDGES["denial"]
        claims = [
            c for c in sentence.clauses if c.role is Role.CLAIM and (c.predicate or (c.maths and c.maths.relations))
        ]
        if any(c.joint in ("or", "iff", "⇐") for c in claims) or any(c.joint == "iff" for c in sentence.clauses):
            return "it is one of several cases, or one side of an equivalence"
        return None

    def _hedges_of(self, sentence: Sentence, clause: Clause) -> Iterator[Token]:
        """A hedge reaches forward to the end of the sentence, but back only to the last word such as "let"."""
        mentions, passed = clause.mentions(), False
        for token in sentence.tokens:
            if passed and token.part is Part.MOOD and self.place is not Place.STATEMENT:
                return
            passed = passed or token.maths in mentions
            if token in sentence.hedges:
                yield token

    def _comes_after(self, sentence: Sentence, word: str, clause: Clause) -> bool:
        places = [
            n for n, token in enumerate(sentence.tokens) if token.maths in clause.mentions() or token.word == word
        ]
        return sentence.tokens[places[-1]].word == word

    def _assertions(self, sentence: Sentence, subjects: Subjects) -> Iterator[Assertion]:
        clauses = sentence.clauses
        self._reminders(sentence, subjects)
        previous: Clause | None = None
        for position, clause in enumerate(clauses):
            maths = clause.maths
            if (
                clause.role is Role.WITNESS
                and self.place is Place.STATEMENT
                and not any(c.role is Role.CLAIM for c in clauses)
            ):
                yield replace(self.base, span=clause.span or self.base.span, unread=self._hedge(sentence, clause))
                return
            is_definition = clause.role is Role.GIVEN and maths is not None and maths.is_equation
            if is_definition and maths and clause.opener == "define" and self.place is not Place.STATEMENT:
                stance = Stance(replace(self.base, chain=next(self.chains), tentative="it may be part of a definition"))
                yield from conclusions.links(subjects, stance, maths, start=1) if _goes_on(maths) else ()
            if clause.role not in (Role.CLAIM, Role.REASON):
                continue
            base = replace(self.base, kind="step", label=None) if clause.role is Role.REASON else self.base
            stance = Stance(base, hedge=self._hedge(sentence, clause))
            if maths and maths.relations:
                following = next((c for c in clauses[position + 1 :] if c.maths), None)
                yield from self._formula(sentence, subjects, stance, clause, previous, following)
                previous = clause
            elif maths and maths.run.display and any(node.kind == "unread" for node in maths.formula.sides[0].walk()):
                yield replace(
                    self.base, span=maths.span, unread=maths.formula.sides[0].text or "it could not be parsed"
                )
            elif clause.predicate and clause.role is Role.CLAIM:
                yield from self._words(sentence, subjects, stance, clause)

    def _reminders(self, sentence: Sentence, subjects: Subjects) -> None:
        """A bound or property that is cited in passing may be a hypothesis that we missed."""
        for clause in sentence.clauses if self.place is not Place.STATEMENT else ():
            maths = clause.maths
            if maths is None and clause.role is Role.REASON and clause.predicate:
                statements = describe(Subjects(self.scope.copy()), clause, assumed=False).statements
            elif maths and maths.relations and self._only_reminds(clause, maths):
                try:
                    statements = [subjects.relation(maths)]
                except UNREADABLE:
                    continue
            else:
                continue
            for statement in statements:
                if any(side.op == "symbol" for side in statement.args) or statement.op == "and":
                    self.scope.assume(statement, weak=True)

    def _only_reminds(self, clause: Clause, maths: Maths) -> bool:
        if clause.role not in (Role.CLAIM, Role.REASON, Role.GOAL) or self.place is Place.STATEMENT:
            return False
        is_cued = clause.role is Role.CLAIM and (clause.opener in CUES or maths.run.display)
        return not is_cued and (maths.is_declaration or (maths.is_equation and maths.formula.sides[0].kind == "name"))

    def _formula(
        self,
        sentence: Sentence,
        subjects: Subjects,
        stance: Stance,
        clause: Clause,
        previous: Clause | None,
        following: Clause | None,
    ) -> Iterator[Assertion]:
        maths = clause.maths
        assert maths is not None
        if self._only_reminds(clause, maths):
            return
        base = replace(stance.base, chain=next(self.chains))
        leads = following is not None and following.joint in ("⇒", "⇔")
        is_solving = self.equation is not None and maths.relations == ["="] and not self._is_new_topic(sentence)
        if is_solving:
            pass
        elif clause.joint in ("⇒", "⇔") and previous and previous.maths:
            if self.place is Place.STATEMENT or not self._is_firm(previous, previous.maths):
                try:
                    stance = replace(stance, premises=(subjects.relation(previous.maths),))
                except UNREADABLE:
                    stance = replace(stance, hedge=stance.hedge or "the formula that it follows from is not read")
        elif leads and (self.place is Place.STATEMENT or not self._is_firm(clause, maths)):
            return
        if self.place is Place.STATEMENT:
            words = " ".join(token.word for token in clause.subject.unknown)
            base = replace(base, doubts=(*base.doubts, f'"{words}" is not understood')) if words else base
        elif self._is_being_solved(clause, maths, subjects):
            return
        elif self.equation is not None and is_solving:
            stance = replace(stance, premises=(*stance.premises, self.equation))
        elif not stance.premises and not self._is_firm(clause, maths):
            if (
                self.place is Place.PROSE
                and not maths.run.display
                and clause.opener not in CUES
                and not self._is_main(sentence, clause)
            ):
                return
            if maths.run.display and not self.explaining and _is_balanced(maths):
                base = replace(base, doubts=(*base.doubts, "no words say that it is asserted"))
            else:
                base = replace(base, tentative=base.tentative or "it may be a condition, and not an assertion")
        if self.explaining:
            base = replace(base, tentative=base.tentative or "it may be part of a definition")
        if any(token.meaning == "vague" for token in sentence.hedges):
            base = replace(base, tentative=base.tentative or "it is not firmly asserted")
        yield from conclusions.links(subjects, replace(stance, base=base), maths)

    def _is_new_topic(self, sentence: Sentence) -> bool:
        if any(token.part not in (Part.FORMULA, Part.JOINT, Part.MOOD, Part.FILLER) for token in sentence.tokens[:1]):
            if not any(clause.opener == "satisfy" for clause in sentence.clauses):
                self.equation = None
        return self.equation is None

    def _is_being_solved(self, clause: Clause, maths: Maths, subjects: Subjects) -> bool:
        """ "The solution satisfies ∇f(w) = 0" says what w is, since it cannot hold of every w."""
        right = maths.formula.sides[-1]
        if maths.relations != ["="] or right.kind != "number" or right.text != "0":
            return False
        try:
            equation = subjects.relation(maths)
        except UNREADABLE:
            return False
        point = equation.args[0].args[1] if equation.op == "eq" and equation.args[0].op == "grad" else equation
        if point.op != "symbol" or any(point in fact.term.free for fact in self.scope.facts if not fact.weak):
            return False
        self.equation = equation
        return True

    def _is_firm(self, clause: Clause, maths: Maths) -> bool:
        if clause.role is Role.REASON:
            return False
        if self.place is Place.PROOF:
            return maths.run.display or clause.opener in CUES
        if not maths.run.display:
            return clause.opener == "then" and (_is_balanced(maths) or self.supposed is not None or bool(self.case))
        ends = maths.formula.sides[0], maths.formula.sides[-1]
        return clause.opener == "then" or (len(maths.relations) > 1 and all(end.letters for end in ends))

    def _is_main(self, sentence: Sentence, clause: Clause) -> bool:
        """Whether an inline formula is a clause of its own, and not the object of some other verb."""
        place = next(n for n, token in enumerate(sentence.tokens) if token.maths is clause.maths)
        return place == 0 or sentence.tokens[place - 1].means(",", ":", "and", ";")

    def _words(self, sentence: Sentence, subjects: Subjects, stance: Stance, clause: Clause) -> Iterator[Assertion]:
        span = clause.span
        if span is None or (self.place is not Place.STATEMENT and not clause.subject.symbols):
            return
        restated = any(c.maths and c.maths.relations and c.role is Role.CLAIM for c in sentence.clauses)
        is_argued = (
            self.place is Place.PROOF
            or self.supposed is not None
            or any(c.role is Role.CONDITION for c in sentence.clauses)
        )
        is_explicit = any(
            maths.is_equation or maths.keys[:1] == (key,)
            for key in self.scope.definitions
            for maths in clause.subject.symbols
        )
        if self.place is not Place.STATEMENT and not (clause.opener == "then" and (is_argued or is_explicit)):
            stance = replace(stance, base=replace(stance.base, tentative="it may be a condition, and not an assertion"))
        for found in conclusions.in_words(subjects, stance, clause, span):
            if found.claim or (self.place is Place.STATEMENT and not restated):
                yield found

    def _equivalence(self, sentence: Sentence, subjects: Subjects) -> list[Assertion]:
        """ "A if and only if B", where each side may have quantifiers of its own."""
        clauses = sentence.clauses
        turn = next(position for position, clause in enumerate(clauses) if clause.joint == "iff")
        first = next((n for n, clause in enumerate(clauses) if clause.role is Role.CLAIM), turn)
        spans = [span for clause in clauses[first:] if (span := clause.span)] or [self.base.span]
        span = replace(min(spans), end_line=max(spans).end_line, end_column=max(spans).end_column)
        Hypotheses(subjects, clauses[:first], True, self.concluded).take()
        try:
            if sentence.hedges or any(clause.role is Role.WITNESS for clause in clauses):
                raise Unread("an equivalence with a qualifier is not read")
            sides = [self._side(subjects, part) for part in (clauses[first:turn], clauses[turn:])]
            reading = conclusions.merged(Iff(*sides), subjects)
            return [conclusions.assertion(self.scope, Stance(self.base), span, reading, [])]
        except UNREADABLE as error:
            return [replace(self.base, span=span, unread=str(error))]

    def _side(self, subjects: Subjects, clauses: list[Clause]) -> Term:
        groups = list(dict.fromkeys(clause.group for clause in clauses if clause.group))
        if any(clause.role is not Role.RANGE for clause in clauses if clause.group):
            raise Unread("an equivalence with conditions is not read")
        parts: list[Term] = []
        with Hypotheses(subjects, clauses, True, self.concluded).quantified(groups) as bind:
            for clause in (clause for clause in clauses if not clause.group):
                if clause.maths is None:
                    described = describe(subjects, clause, assumed=False)
                    if described.unread:
                        raise Unread(described.unread[0])
                    said = described.statements
                else:
                    said = [subjects.relation(clause.maths)] if clause.maths.relations else []
                parts += [Or(parts.pop(), And(*said))] if clause.joint == "or" and parts else said
            if not parts:
                raise Unread("one side of the equivalence is not read")
            return bind(And(*parts))


def _is_balanced(maths: Maths) -> bool:
    """Whether its two ends speak of much the same letters, as those of an identity do and those of a condition seldom."""
    left, right = (set(side.letters) for side in (maths.formula.sides[0], maths.formula.sides[-1]))
    return maths.relations[0] in "=≤≥<>" and 2 * len(left & right) >= max(len(left), len(right), 1)


def _goes_on(maths: Maths) -> bool:
    """Whether a definition is followed by further relations, which are claims about it."""
    return len(maths.relations) > 1 and all(relation in "=≔≤<≥>" for relation in maths.relations)
