"""A run of sentences in one scope: a statement, a proof, or a stretch of prose."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...language.location import Span
from ..assertion import Doubt, Weight
from ..english.descriptions import NAME
from ..english.lexicon import Part
from ..english.logic import (
    LABEL,
    UNKNOWN,
    Clause,
    Joined,
    Logic,
    Phrase,
    Quantified,
    Role,
    Said,
    Sentence,
    Stated,
    Unparsed,
    Word,
    atoms,
    conjunction,
    conjuncts,
    core,
    points,
)
from ..english.maths import Maths
from ..formulas.relations import is_optimum
from ..formulas.table import unstyled
from . import doubts
from .anaphora import resolved
from .conventions import coinages, explains_coordinates, notations, redefined_operator, unread_coinages
from .nodes import Asserted, Kind, Mentioned, Node, Premise, Reach, Strength
from .roles import (
    CUES,
    SUPPOSING,
    Place,
    freed,
    is_definition,
    is_stationarity,
    names_the_objective,
    poses_a_problem,
    settled,
)
from .scope import Scope

_INTRODUCING = ("let", "define", "draw", "given", "be", "every", "all", "for", "exists", "standing")
_HOISTED = ("where", "with", "such", "the", "every", "define", "some")
_INDICES = tuple("ijklst")


@dataclass
class Passage:
    scope: Scope
    place: Place
    unit: int
    nodes: list[Node]
    span: Span
    units: tuple[int, ...] = ()
    label: str | None = None
    statement: int | None = None
    formulas: tuple[Maths, ...] = ()
    concluded: frozenset[str] = frozenset()
    """The letters that the conclusions of a statement use."""
    reach: Reach = Reach.BLOCK
    """That of what is assumed now."""
    in_definition: bool = False
    is_scanned: bool = False
    """Whether the end of a proof is only guessed."""
    topic: Phrase | None = None
    case: list[Premise] = field(default_factory=list)
    """What the latest "if" or "suppose" assumed."""
    equation: Premise | None = None
    """An equation that is being solved, which the equations after it follow from."""
    is_absurd: bool = False
    is_cued: bool = False
    """Whether the last sentence broke off after a word such as "then"."""
    own: list[Premise] = field(default_factory=list)
    """The premises of the sentence in hand."""

    @property
    def is_formal(self) -> bool:
        return self.place is Place.STATEMENT

    def read(self, sentence: Sentence, concludes: bool = False) -> None:
        """`concludes` marks a statement's last sentence that could be a conclusion."""
        self.own, outer, reach = [], self.scope, self.reach
        turns = {token.senses[Part.TURN] for token in sentence.tokens if token.means(Part.TURN)}
        clauses = list(sentence.clauses)
        if self.place is not Place.PROOF:
            self.add(*(replace(p, reach=Reach.FILE) for p in notations(sentence, self.unit)))
        if self.place is Place.PROSE:
            clauses = [] if explains_coordinates(sentence) else self._without_coinages(sentence)
            self.reach = Reach.FILE if turns & {"standing", "local", "section"} else self.reach
        clauses = [resolved(clause, self.scope) for clause in clauses]
        if self.is_cued or sentence.tokens[0].text == "⇒":
            clauses = [replace(c, cue=c.cue or "then") for c in clauses]
        self._turn(sentence, clauses, turns)
        claims = self._hypotheses(clauses, sentence, concludes)
        if not self.is_formal:
            self._discount(sentence)
        self._assert(claims, sentence)
        if "section" in turns and self.place is Place.PROSE:
            self.scope = self.scope.changed(
                lambda p: replace(p, is_sectional=True) if any(p.logic is q.logic for q in self.own) else p
            )
        if self.place is Place.PROSE and "instance" in turns and claims and self.reach is not Reach.FILE:
            self.scope = outer
        self._follow_argument(clauses, claims)
        self.case = (
            [p for p in self.own if p.kind in ("assume", "declare")] or self.case if "case" in turns else self.case
        )
        self.reach, self.topic, self.is_cued = reach, sentence.topic, sentence.mood == "then" and sentence.is_open
        self.scope = self.scope if self.is_cued else self.scope.ended(Reach.SENTENCE)

    def _discount(self, sentence: Sentence) -> None:
        """Words that were not read may alter what their sentence assumes, or say something of its letters."""
        strange = doubts.strange_words(sentence)
        for premise in (p for p in self.own if p.kind == "assume" or (p.maths and p.maths.is_bound)):
            if (strength := doubts.strength_beside(strange, sentence, premise)) < premise.strength:
                self.scope = self.scope.weakened([premise], strength)
        if not strange:
            return
        whole = Unparsed(tuple(strange))
        names = [
            token.maths for token in sentence.tokens if token.maths and token.maths.is_name and not token.maths.is_call
        ]
        for key in (
            key for maths in names for key in maths.keys if not self.scope.introduces(key) and self.place is Place.PROSE
        ):
            if key[-1] not in "_^":
                doubt = Doubt(Weight.HYPOTHESIS, f"what is said of {key} is not understood", whole.span)
                self.scope = self.scope.added(Premise("unread", whole, (key,), self.unit, doubt=doubt, is_dormant=True))
        for before, token in pairwise(sentence.tokens):
            if before.means(Part.DETERMINER, "every") and token.means(Part.NOUN, "thing", "example", "weight"):
                doubt = Doubt(Weight.HYPOTHESIS, f"what is said of every {token.written} is not understood", whole.span)
                self.add(
                    Premise("word", Said(Phrase(), Word(UNKNOWN, token)), (), self.unit, reach=Reach.FILE, doubt=doubt)
                )

    def add(self, *premises: Premise) -> None:
        self.scope = self.scope.added(*premises)
        self.own += premises
        self.nodes += premises

    def doubt(self, doubt: Doubt, logic: Logic, keys: Iterable[str] = (), reach: Reach | None = None) -> None:
        usual = self.reach if self.place is not Place.PROSE or keys or self.reach is Reach.FILE else Reach.PARAGRAPH
        self.add(
            Premise(
                "unread", logic, tuple(keys), self.unit, reach=reach or usual, doubt=doubt, is_formal=self.is_formal
            )
        )

    def _without_coinages(self, sentence: Sentence) -> list[Clause]:
        found, clauses = coinages(sentence, self.scope, self.in_definition)
        found = found or unread_coinages(sentence)
        for coinage in found:
            logic = Said(Phrase((coinage.subject,)), coinage.word)
            self.add(Premise("word", logic, (), self.unit, reach=Reach.FILE, coinage=coinage))
        if found:
            doubt = Doubt(Weight.HYPOTHESIS, "it may be part of a definition", found[0].word.token.span)
            self.scope = self.scope.added(
                Premise("unread", Unparsed(()), (), self.unit, reach=Reach.PARAGRAPH, doubt=doubt)
            )
        return clauses

    # Changes of case

    def _turn(self, sentence: Sentence, clauses: list[Clause], turns: set[str]) -> None:
        whole = Unparsed(sentence.tokens)
        supposed = [c for clause in clauses for c in (clause, *clause.guards) if c.cue in ("suppose", "if")]
        # "Assume f convex. Assume f smooth." piles up, but "Suppose x > 0. … Suppose x < 0." does not.
        is_rival = "case" in turns or any(c.cue == "if" or c.maths and c.maths.relations for c in supposed)
        is_rival = is_rival or any(
            isinstance(a, Said)
            and a.word.name.endswith(("concave", "negative"))
            or isinstance(a, Said)
            and a.word.negated
            for c in supposed
            for a in atoms(c.logic)
        )
        if supposed and is_rival and "more" not in turns and self.case:
            letters = {letter for clause in supposed for letter in clause.logic.letters}
            is_same = all(letters.issuperset(p.logic.letters) for p in self.case)
            self._end_case(None if is_same else Strength.POSSIBLE if self.place is not Place.PROSE else Strength.FIRM)
        if sentence.tokens[0].means(Part.TURN, "otherwise") and self.case:
            denial = Joined("not", (conjunction(p.logic for p in self.case),))
            self._end_case(None)
            self.add(Premise("assume", denial, denial.letters, self.unit))
        elif "otherwise" in turns and self.place is Place.PROOF:
            turns = turns | {"case"}
        if self.is_formal:
            return
        for key in freed(sentence):
            self.scope = self.scope.renewed(key, lambda premise: premise.is_formal, wholly=True, is_range=False)
        if "absurd" in turns:
            self.is_absurd = bool(supposed) or any(t.text.startswith(("by", "supp", "assum")) for t in sentence.tokens)
        if "case" in turns and not (supposed and sentence.tokens[0].text.startswith("case")):
            self._end_case(Strength.POSSIBLE)
            self.doubt(Doubt(Weight.HYPOTHESIS, "the argument takes a case here that is not read", whole.span), whole)
        if "withdrawn" in turns and any("assum" in token.text or "requir" in token.text for token in sentence.tokens):
            self.scope = self.scope.weakened(doubts.withdrawn(sentence, self.scope), Strength.POSSIBLE)

    def _end_case(self, strength: Strength | None) -> None:
        logics = [premise.logic for premise in self.case]
        ended = [p for p in self.scope if p.logic in logics and p.reach is not Reach.FILE]
        self.scope = self.scope.without(ended) if strength is None else self.scope.weakened(ended, strength)
        self.case = []

    def _follow_argument(self, clauses: list[Clause], claims: list[Clause]) -> None:
        """In "Suppose A. Then B.", the supposition need not outlast the paragraph."""
        supposed = [
            p
            for p in self.own
            if p.kind in ("assume", "declare")
            and any(
                p.logic in conjuncts(c.logic) or core(p.logic) in conjuncts(c.logic)
                for clause in clauses
                for c in (clause, *clause.guards)
                if c.cue in ("suppose", "if") and c.logic not in [x.logic for x in claims]
            )
            and not (p.maths and not p.maths.relations)
        ]
        supposed += [
            p for p in self.own if supposed and p.kind == "assume" and p not in supposed and self.place is Place.PROOF
        ]
        self.case = (supposed if not (self.is_formal and not claims) else []) or self.case
        if self.place is Place.PROSE and not self.in_definition and any(claim.cue == "then" for claim in claims):
            logics = [p.logic for p in self.case]
            self.scope = self.scope.changed(
                lambda p: replace(p, reach=Reach.PARAGRAPH) if p.logic in logics and p.reach is Reach.BLOCK else p
            )

    # Hypotheses

    def _hypotheses(self, clauses: list[Clause], sentence: Sentence, concludes: bool) -> list[Clause]:
        """Assume what the sentence assumes, and give what is left to assert."""
        claims: list[Clause] = []
        worded = [c for c in clauses if c.role is Role.CLAIM and not c.maths]
        told = [
            c
            for c in worded
            if settled(
                c, [], self.scope, Place.PROSE if self.is_scanned and not self.is_formal else self.place, concludes
            ).role
            is Role.GIVEN
        ]
        subjects = {maths for clause in told for maths in clause.logic.mentions()}
        # What a description takes for granted is assumed with it.
        clauses = [
            replace(c, role=Role.GIVEN, cue="be")
            if c in told or (c.cue == "the" and subjects & set(c.logic.mentions()))
            else c
            for c in clauses
        ]
        first = sorted(
            clauses,
            key=lambda c: (
                c.role in (Role.CLAIM, Role.REASON) or (c.cue not in _HOISTED and self._follows_a_claim(c, clauses))
            ),
        )
        for clause in first:
            clause = settled(clause, [c for c in clauses if c is not clause], self.scope, self.place, concludes)
            if clause.role is Role.UNREAD and not (claims and clause.cue not in _HOISTED):
                self._unread(clause, sentence)
            elif clause.role is Role.GOAL:
                self._mention(clause, "goal")
            elif clause.role in (Role.CLAIM, Role.REASON) or claims and clause.cue not in (*_HOISTED, "be"):
                claims.append(clause)
            else:
                self.assume(self._with_guards(clause), sentence)
        return claims

    def _follows_a_claim(self, clause: Clause, clauses: list[Clause]) -> bool:
        before = clauses[: clauses.index(clause)]
        is_new = clause.role is Role.GIVEN or (clause.role is Role.UNREAD and clause.cue in ("let", "suppose"))
        return (
            not self.is_formal
            and is_new
            and any(c.role is Role.CLAIM and c.maths and c.maths.relations and not c.maths.declared for c in before)
        )

    def _with_guards(self, clause: Clause) -> Clause:
        """A clause that turned out to be a hypothesis takes its ranges and conditions inside."""
        ranges = [guard for guard in clause.guards if guard.role is Role.RANGE]
        conditions = [guard.logic for guard in clause.guards if guard not in ranges]
        logic = Joined("implies", (conjunction(conditions), clause.logic)) if conditions else clause.logic
        keys = tuple(
            key for guard in ranges if guard.maths and not guard.maths.is_equation for key in guard.maths.declared
        )
        maths = clause.maths
        if maths and maths.is_equation and clause.cue == "define":
            logic = clause.logic
            for guard in clause.guards if not set(keys) & set(maths.arguments) else ():
                self.assume(replace(guard, role=Role.GIVEN), None)
        return replace(
            clause, logic=Quantified("all", keys, tuple(g.logic for g in ranges), logic) if ranges else logic
        )

    def _mention(self, clause: Clause, kind: str) -> None:
        if any(maths.relations for maths in clause.logic.mentions()):
            self.nodes.append(Mentioned("goal" if kind == "goal" else "mention", clause.logic))

    def _unread(self, clause: Clause, sentence: Sentence) -> None:
        assert isinstance(clause.logic, Unparsed)
        if found := doubts.of_unread(clause, sentence, self.place, self.reach is Reach.FILE):
            is_own = self.is_formal and not any(c.role is Role.GIVEN and c.cue != "the" for c in sentence.clauses)
            is_passing = (is_own and any(c.role is Role.CLAIM for c in sentence.clauses)) or (
                not self.is_formal
                and found.weight is Weight.HYPOTHESIS
                and clause.cue not in ("suppose", "standing", "let")
            )
            keys = () if self.is_formal or found.weight is Weight.NARRATION else clause.logic.letters
            self.doubt(found, clause.logic, keys, self._reach_of(found, clause))
            if is_passing and not sentence.is_open:
                self.scope = self.scope.changed(lambda p: replace(p, reach=Reach.SENTENCE) if p is self.own[-1] else p)

    def _reach_of(self, doubt: Doubt, clause: Clause) -> Reach | None:
        """In prose, narration bears on its own paragraph, and a supposition on its section."""
        if self.place is not Place.PROSE:
            return None
        is_supposed = clause.cue == "suppose" and self.reach is not Reach.FILE and not clause.logic.letters
        return Reach.PARAGRAPH if doubt.weight is Weight.NARRATION else Reach.SECTION if is_supposed else None

    def assume(self, clause: Clause, sentence: Sentence | None) -> None:
        is_passing = clause.role in (Role.CONDITION, Role.RANGE) or clause.cue == "every"
        reach = self.reach
        if is_passing and not self.is_formal and not (sentence and sentence.is_open and self.place is Place.PROOF):
            reach = Reach.SENTENCE if clause.role is Role.CONDITION else Reach.PARAGRAPH
            reach = Reach.BLOCK if self.place is Place.PROOF and clause.role is not Role.CONDITION else reach
        for logic in _parts(clause.logic):
            part, inside = replace(clause, logic=logic), core(logic)
            if isinstance(inside, Stated):
                self._formula(part, inside.maths, reach, sentence)
            elif isinstance(inside, Said):
                self._words(part, inside, reach)
            else:
                self._premise("assume", part, logic.letters, reach)

    def _premise(
        self, kind: Kind, clause: Clause, keys: tuple[str, ...], reach: Reach, strength: Strength = Strength.FIRM
    ) -> None:
        logic, scope = clause.logic, self.scope
        subscripts = {key for maths in logic.mentions() for key in _subscripts(maths)} & set(logic.letters)
        fixed = {
            key
            for p in scope
            if p.kind in ("declare", "define") and (p.unit in self.units or p.unit == self.unit)
            for key in p.keys
        }
        indices = tuple(key for key in logic.letters if key in subscripts and key not in fixed)
        premise = Premise(
            kind,
            logic,
            tuple(k for k in keys if k not in indices),
            self.unit,
            strength,
            reach,
            indices,
            is_formal=self.is_formal,
        )
        loose = tuple(
            key for key in points(logic) if key in logic.letters and not scope.introduces(key) and key not in indices
        )
        if kind == "assume" and loose and not (premise.maths and premise.maths.relations == ["="]):
            # Nothing else speaks of the point, so the hypothesis would be idle if it were about that point alone.
            everywhere = replace(
                premise,
                logic=Quantified("loose", loose, (), logic),
                keys=tuple(k for k in premise.keys if k not in loose),
            )
            is_meant = self.reach is Reach.FILE or (self.is_formal and self.concluded.isdisjoint(loose))
            self.add(everywhere if is_meant else replace(everywhere, strength=Strength.POSSIBLE))
            if is_meant:
                return
        self.add(premise)

    def _renew(self, clause: Clause, key: str, wholly: bool) -> None:
        is_range = clause.role is Role.RANGE or clause.cue == "every"

        def is_own(premise: Premise) -> bool:
            is_near = premise.unit == self.unit and self.place is not Place.PROSE and not is_range
            return (
                is_near
                or any(premise.logic is other.logic for other in self.own)
                or (premise.unit in self.units and not is_range and not wholly)
            )

        twins = {k for p in self.scope for k in p.keys if k != key and unstyled(k) == unstyled(key) and key.isupper()}
        for letter in (key, *(twins if wholly and not key.isascii() and self.is_scanned else ())):
            self.scope = self.scope.renewed(letter, is_own, wholly, is_range and key not in _INDICES)

    def _formula(self, clause: Clause, maths: Maths, reach: Reach, sentence: Sentence | None) -> None:
        scope, is_aside = self.scope, clause.cue == "the" and not self.is_formal
        if sentence and redefined_operator(maths, sentence) or _spells_out_a_norm(clause, maths):
            return
        if is_definition(clause, maths, scope, self.place):
            return self._define(clause, maths, reach, is_aside)
        if not maths.relations:
            is_named = clause.cue in _INTRODUCING or not all(map(scope.introduces, maths.keys))
            if maths.is_declaration and is_named and not (is_aside or maths.is_supplied and self.place is Place.PROSE):
                self._name(clause, maths, reach, sentence)
            elif maths.left.kind in ("unread", "malformed") and clause.cue in SUPPOSING:
                self._premise("assume", clause, (), reach)
            return
        is_known = any(map(scope.introduces, maths.declared))
        if is_aside and (is_known or not maths.is_declaration) and maths.formula.kind != "signature":
            return self._premise("assume", clause, maths.letters, Reach.PARAGRAPH, Strength.POSSIBLE)
        is_entry = any(key[-1] in "_^" for key in maths.keys) and not maths.is_listing
        is_defined = any(map(scope.definition, maths.keys))
        is_new_use = clause.cue in _INTRODUCING or (
            self.is_formal
            and maths.formula.kind in ("signature", "subset", "membership")
            and (not is_defined or maths.formula.kind == "signature")
        )
        if (
            maths.is_declaration
            and is_new_use
            and not is_entry
            and not (is_defined and maths.formula.kind == "draw")
            and (len(maths.declared) == 1 or not maths.is_bound or maths.left.kind == "list")
        ):
            for key in maths.declared:
                self._renew(clause, key, wholly=not maths.is_bound or clause.role is Role.RANGE and key in "xyuvwtsk")
        if maths.is_declaration and (
            maths.formula.kind in ("signature", "draw")
            or is_entry
            or not any(map(self.scope.definition, maths.declared))
        ):
            return self._premise("declare", clause, maths.keys, reach)
        is_guess = (
            self.place is not Place.STATEMENT
            and clause.cue in ("where", "with")
            and not maths.declared
            and self.reach is not Reach.FILE
            and any(c.role is Role.CLAIM for c in (sentence.clauses if sentence else ()))
        )
        self._premise("assume", clause, clause.logic.letters, reach, Strength.LIKELY if is_guess else Strength.FIRM)

    def _name(self, clause: Clause, maths: Maths, reach: Reach, sentence: Sentence | None) -> None:
        """A bare name starts a new use of its letter only if known words describe it, or "let" does."""
        clauses = [part for whole in (sentence.clauses if sentence else ()) for part in (whole, *whole.guards)]
        said = [a for part in clauses for a in atoms(part.logic) if isinstance(a, Said) and maths in a.subject.symbols]
        is_defined = any(map(self.scope.definition, maths.keys))
        if not self.is_formal and clause.cue == "every" and said and all(a.word.name == UNKNOWN for a in said):
            return  # "This calls for a small λ."
        is_let = clause.cue == "let" and self.place is Place.PROSE and not is_defined
        words = [a.word for a in said if is_let or a.determiner != "the"]
        words = [word for word in words if not (word.name == UNKNOWN and word.written.isupper())]
        is_range = clause.cue in ("all", "every")
        is_whole = (maths.is_listing or not maths.arguments) and not (maths.left.kind == "name" and maths.left.indices)
        for key in maths.keys if clause.cue in _INTRODUCING and (words or is_range) and is_whole else ():
            self._renew(
                clause, key, wholly=is_range or any(w.is_noun for w in words) or (self.is_formal and is_defined)
            )
        self._premise("declare", clause, maths.keys, reach)
        is_derivative = any(a.word.name in ("gradient", "hessian") for a in said)
        for key in maths.keys if said and not is_derivative and any(a.word.is_noun for a in said) else ():
            if key[0] in "fghF" and key[1:] == "′":
                self.doubt(Doubt(Weight.MEANING, f"{key} may be no derivative", maths.span), clause.logic, [key])

    def _define(self, clause: Clause, maths: Maths, reach: Reach, is_aside: bool) -> None:
        key, earlier = maths.keys[0], self.scope.definition(maths.keys[0])
        if poses_a_problem(maths) and not self.is_formal:
            return self._mention(clause, "mention")
        if is_aside and earlier and not (maths.is_update or maths.defines_a_function):
            return self._premise("assume", clause, maths.letters, Reach.PARAGRAPH, Strength.POSSIBLE)
        if maths.is_call and clause.cue not in SUPPOSING and self.place is Place.PROSE:
            self._renew(clause, key, wholly=True)

        def is_replaced(p: Premise) -> bool:
            is_same = p.kind == "define" and key in p.keys and (p.maths is None or p.maths.defined == maths.defined)
            is_exception = p.maths is not None and key[-1] in "_^" and p in self.own
            return (is_same and not is_exception) or (p.kind == "unread" and p.keys == (key,))

        self.scope = self.scope.without(filter(is_replaced, self.scope))
        reach = (
            Reach.FILE
            if self.in_definition and key not in tuple("fgh")
            else max(reach, Reach.BLOCK)
            if clause.role is not Role.CONDITION
            else reach
        )
        sides = maths.formula.sides
        # "ŵ = A(S) = argmin …" defines A too, and "A(S) = ŵ" names what A returns.
        is_named = sides[1].kind == "name" and maths.arguments == ("S",) and not self.scope.introduces(sides[1].key)
        others = sides[1].letters[:1] if is_named or (sides[1].kind == "call" and is_optimum(sides[-1])) else ()
        self.scope = self.scope.without(p for p in self.scope if p.kind == "define" and set(others) & set(p.keys))
        self._premise("define", clause, (key, *others), reach)
        if link := names_the_objective(maths):
            fault = "a minimiser is equated with the objective, whose variable is bound by the argmin"
            self.nodes.append(
                replace(
                    self._asserted(clause.logic, "step"), span=maths.text.span(link.start, link.end), malformed=fault
                )
            )
            named = replace(link, left=link.right, right=link.left.parts[-1])
            objective = replace(maths, formula=replace(maths.formula, sides=(named.left, named.right), links=(named,)))
            self._premise("define", replace(clause, logic=Stated(objective)), objective.keys, reach)
        elif len(maths.relations) > 1 and not others and all(sign in "=≔≤<≥>≠∈" for sign in maths.relations[1:]):
            if self.is_formal or clause.cue in ("let", *SUPPOSING):
                limits = [n for n, sign in enumerate(maths.relations) if n and sign not in "=≔"]
                for place in limits:
                    self._premise(
                        "assume", replace(clause, logic=Stated(maths.part(place, place + 1))), maths.keys[:1], reach
                    )
            else:
                doubt = Doubt(Weight.HYPOTHESIS, "it may be part of a definition", maths.span)
                self.nodes.append(replace(self._asserted(Stated(maths), "step"), first_link=1, doubts=(doubt,)))

    def _words(self, clause: Clause, said: Said, reach: Reach) -> None:
        name, keys = said.word.name, said.subject.keys
        if name == "topic":
            if found := doubts.of_topic(said, self.scope, self.place):
                self.doubt(
                    found,
                    said,
                    reach=Reach.SENTENCE
                    if self.is_formal and found.weight is Weight.HYPOTHESIS
                    else self._reach_of(found, clause),
                )
            if self.is_formal and any(
                w.name.endswith(("descent", "l norm", "s norm")) for w in said.subject.all_words()
            ):
                self._premise("usage", clause, (), reach)
            return
        if self.is_formal and any(w.name.endswith("descent") for w in Phrase(words=(said.word,)).all_words()):
            self._premise("usage", replace(clause, logic=Said(Phrase(), said.word)), (), reach)
        is_named = name == UNKNOWN and not self.is_formal and any(maths.is_equation for maths in said.subject.symbols)
        if name in (NAME, "names", LABEL) or is_named:
            words = [said.word] if name != "names" else said.subject.words
            self.scope = self.scope.added(
                *(
                    Premise("word", Said(Phrase(), word), (), self.unit, reach=Reach.FILE)
                    for word in words
                    if word.token.is_unknown
                )
            )
            return
        if any(maths.is_supplied for maths in said.subject.symbols) and self.place is Place.PROSE:
            is_meant = clause.cue in ("suppose", "standing") or self.reach is Reach.FILE
            if clause.cue != "every" and not said.word.is_noun:
                self._premise(
                    "usage",
                    clause,
                    (),
                    max(reach, Reach.BLOCK) if is_meant else Reach.SECTION,
                    Strength.FIRM if is_meant else Strength.POSSIBLE,
                )
            return
        for told in [p.doubt for p in self.scope if p.kind == "word" and p.doubt and said.word.token.text in p.words]:
            self.doubt(told, said, keys)
        is_aside = clause.cue == "the" and not self.is_formal
        is_new = any(p.kind == "declare" and set(keys) & set(p.keys) for p in self.own)
        if not clause.logic.letters or (is_aside and not is_new and (name == UNKNOWN or said.word.is_noun)):
            if found := doubts.of_words(said, clause, self.place):
                self.doubt(found, said, reach=self._reach_of(found, clause))
            return
        if clause.cue == "if" or (self.is_formal and clause.cue in SUPPOSING):
            # To suppose that f is convex is to speak of any f, and not of one that the prose gave as an example.
            examples = [
                p for key in keys if (p := self.scope.definition(key)) and key in "fgh" and p.reach is not Reach.FILE
            ]
            self.scope = self.scope.without(
                p
                for p in examples
                if (self.place is Place.PROSE or p.unit not in (self.unit, *self.units)) and p not in self.own
            )
        is_remark = not self.is_formal and said.determiner == "a" and any(m.is_equation for m in said.subject.symbols)
        strength = (
            Strength.POSSIBLE
            if (is_aside and not is_new) or (is_remark and not said.word.is_noun and name not in ("iid", "random"))
            else Strength.FIRM
        )
        about = keys if keys and all(m.is_declaration or m.keys for m in said.subject.symbols) else clause.logic.letters
        owners = [
            key
            for key in clause.logic.letters
            if key not in about
            and said.word.is_noun
            and said.word.name
            in (
                "mean",
                "variance",
                "deviation",
                "covariance",
                "diameter",
                "size",
                "norm",
                "eigenvalue",
                "rank",
                "second moment",
                "sum",
                "minimizer",
                "minimum",
            )
        ]
        self._premise(
            "assume", clause, (*about, *owners), Reach.PARAGRAPH if strength is Strength.POSSIBLE else reach, strength
        )

    # Assertions

    def _asserted(self, logic: Logic, kind: str) -> Asserted:
        is_stated = kind == "statement"
        return Asserted(
            logic,
            logic.span or self.span,
            "statement" if is_stated else "step",
            self.scope.premises,
            self.formulas,
            self.units,
            self.label if is_stated else None,
            self.statement,
        )

    def _assert(self, claims: list[Clause], sentence: Sentence) -> None:
        if (
            sentence.tokens[0].is_word
            and not sentence.tokens[0].means(Part.OPENER, "then")
            and not any(c.cue == "satisfy" for c in claims)
        ):
            self.equation = None
        shared = [
            g
            for g in (claims[0].guards if claims else ())
            if all(any(g.logic is h.logic for h in c.guards) for c in claims if c.role is Role.CLAIM)
        ]
        for guard in shared:
            self.assume(guard, sentence)
        claims = (
            _with_equivalences(claims)
            if self.is_formal
            else [replace(c, joint="⇒") if c.joint == "⇔" else c for c in claims]
        )
        for before, clause, after in zip([None, *claims], claims, [*claims[1:], None], strict=False):
            if clause.role not in (Role.CLAIM, Role.REASON):
                (self._unread if clause.role is Role.UNREAD else self.assume)(clause, sentence)
                continue
            outer, known = self.scope, [guard.logic for guard in shared]
            for guard in (guard for guard in clause.guards if guard.logic not in known):
                self.assume(guard, sentence)
            if clause.joint == "⇒" and before and before.role is Role.CLAIM and self._is_premise(before):
                self.assume(replace(before, role=Role.CONDITION, cue="if"), sentence)
            is_premise = after is not None and after.joint == "⇒" and self._is_premise(clause)
            if not (is_premise and (self.is_formal or clause.cue not in CUES)):
                self._claim(clause, sentence, is_premise)
            if len(shared) < len(clause.guards) or clause.joint == "⇒":
                local = [p for p in self.scope if p not in outer.premises and p in self.own]
                self.scope = outer.added(*(replace(p, strength=Strength.POSSIBLE) for p in local if p.kind != "define"))
        if self.is_formal and claims:
            self.case = [
                p
                for p in self.own
                if any(
                    p.logic in _parts(g.logic) or core(p.logic) in _parts(g.logic)
                    for g in shared
                    if g.role is Role.CONDITION
                )
            ]

    def _is_premise(self, clause: Clause) -> bool:
        """Whether a formula before an arrow may be just the condition of the next. A line of a calculation is not."""
        maths = clause.maths
        is_calculation = maths is not None and (len(maths.relations) > 1 or self.place is Place.PROOF)
        return self.is_formal or not (is_calculation and doubts.is_firm(clause, self.place))

    def _claim(self, clause: Clause, sentence: Sentence, is_premise: bool) -> None:
        maths, logic = clause.maths, clause.logic
        if clause.cue == "called" or (maths and not maths.relations and maths.left.kind not in ("unread", "malformed")):
            return self._mention(clause, "mention")
        if sentence.tokens[-1].text == "?" and not self.is_formal:
            return self._mention(clause, "goal")
        is_arithmetic = maths is not None and (maths.run.display or clause.cue == "then") and not maths.run.bare
        if not (self.is_formal or (logic.letters or is_arithmetic) and _is_about_formulas(logic)):
            return
        if maths and not self.is_formal and is_stationarity(maths, self.scope):
            self._premise("assume", clause, maths.letters, Reach.SENTENCE)
            self.equation = self.own[-1]
            return
        kind = "statement" if self.is_formal and clause.role is Role.CLAIM else "step"
        found = doubts.of_claim(clause, sentence, self.place, is_premise, self.in_definition)
        unread = doubts.hedge(sentence, clause, self.is_absurd)
        node = replace(
            self._asserted(logic, kind),
            doubts=found,
            unread=unread,
            ranges=tuple(guard.logic for guard in clause.guards),
        )
        if self.equation and maths and maths.relations == ["="]:
            others = tuple(
                p
                for p in node.premises
                if p.logic is not self.equation.logic and not (p.maths and is_stationarity(p.maths, Scope()))
            )
            node = replace(node, premises=(*others, self.equation), doubts=())
            self.equation = replace(self.equation, logic=logic, keys=logic.letters)
        self.nodes.append(node)
        if (
            any(doubt.weight is Weight.HYPOTHESIS for doubt in node.doubts)
            and not unread
            and not (maths and len(maths.relations) > 2)
        ):
            # What may be a condition may also hold for the lines after it.
            count = len(self.nodes)
            self._premise(
                "assume", self._with_guards(replace(clause, cue="be")), logic.letters, Reach.BLOCK, Strength.POSSIBLE
            )
            is_told = doubts.is_firm(clause, self.place) or any(m.is_supplied for m in logic.mentions())
            echoes = self.nodes[count:] if is_told else []
            self.scope = self.scope.changed(lambda p: replace(p, is_asserted=True) if p in echoes else p)
            del self.nodes[count:]


def _parts(logic: Logic) -> list[Logic]:
    """The conjuncts, each under the quantifiers of the whole."""
    if isinstance(logic, Quantified) and logic.quantifier == "all":
        return [replace(logic, body=part) if part is not logic.body else logic for part in _parts(logic.body)]
    return conjuncts(logic)


def _with_equivalences(claims: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    for clause in claims:
        if clause.joint == "⇔" and joined:
            clause = replace(joined[-1], logic=Joined("iff", (joined.pop().logic, clause.logic)), guards=clause.guards)
        joined.append(clause)
    return joined


def _is_about_formulas(logic: Logic) -> bool:
    """Outside a statement, words assert something only if they are all known and their subject has a symbol."""
    said = [atom for atom in atoms(logic) if isinstance(atom, Said)]
    is_known = all(
        atom.word.name != UNKNOWN and any(m.letters and not m.is_supplied for m in atom.subject.mentions())
        for atom in said
    )
    return is_known and not (
        said and all(atom.word.is_noun and not atom.word.slots or atom.word.name == LABEL for atom in said)
    )


def _subscripts(maths: Maths) -> set[str]:
    nodes = [node for side in maths.formula.sides for node in side.walk()]
    indices = [index for node in nodes if node.kind == "name" for index in node.indices]
    indices += [node.parts[1] for node in nodes if node.kind == "power" and node.parts[0].kind == "name"]
    return {key for index in indices for key in index.letters if key in _INDICES}


def _spells_out_a_norm(clause: Clause, maths: Maths) -> bool:
    """Whether it is like "where ‖w‖₂² = Σ wᵢ²", which only recalls the notation."""
    if clause.cue not in ("where", "define", "be") or maths.relations[:1] not in (["="], ["≔"]):
        return False
    left, right = maths.formula.sides[:2]
    allowed = {*left.letters, *(f"{key}_" for key in left.letters), *"Tdn"}
    return (
        (left.parts[0] if left.kind == "power" else left).kind == "norm"
        and bool(right.letters)
        and set(right.letters) <= allowed
    )
