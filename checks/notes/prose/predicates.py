"""The grammar of one clause: a subject, and all that is said of it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .clauses import Clause, Group, Phrase, Role, Sentence, Trait
from .lexicon import Part
from .phrases import END, RELATIONAL, TRANSITIVE, PhraseReader
from .tokens import Maths, Token

_NON_FINITE = re.compile(r"(being|having|attaining|given|defined)\b")
_PARTICIPLE = re.compile(r"(\w+(ing|ed)|values)\b")


@dataclass(frozen=True)
class Setting:
    role: Role
    opener: str
    group: Group | None = None

    @property
    def background(self) -> Setting:
        """The setting of what a clause takes for granted."""
        return Setting(Role.GIVEN, "the") if self.role in (Role.CLAIM, Role.REASON) else self


@dataclass
class Unit:
    subject: Phrase
    finite: bool = False
    """Whether it has a verb."""

    @property
    def formula(self) -> Maths | None:
        return self.subject.symbols[0] if self.subject.symbols else None


def _is_defined(phrase: Phrase) -> bool:
    return len(phrase.symbols) == 1 and phrase.symbols[0].is_equation


class UnitReader(PhraseReader):
    def __init__(self, tokens: list[Token], sentence: Sentence) -> None:
        super().__init__(tokens)
        self.sentence = sentence
        self.before = {token.maths: before for before, token in zip([END, *self.tokens], self.tokens, strict=False)}
        self.clauses = sentence.clauses
        self.setting = Setting(*sentence.mood)
        self.topic = Phrase(determiner="it")
        """The latest subject, which "it" and a verb with no subject refer to."""
        self.earlier_topic = self.topic
        self.joint = ""
        self.has_main = False

    def _emit(
        self, setting: Setting, subject: Phrase, maths: Maths | None = None, predicate: Phrase | None = None
    ) -> None:
        joint, self.joint = self.joint, ""
        after = self.before.get(maths, END)
        self.clauses.append(
            Clause(setting.role, setting.opener, subject, maths, predicate, setting.group, after, joint)
        )

    def _flush(self, setting: Setting) -> None:
        inner, self.inner = self.inner, []
        joint, self.joint = self.joint, ""
        for phrase in inner:
            if phrase.symbols and (phrase.traits or phrase.unknown or any(maths.relations for maths in phrase.symbols)):
                self._introduce(setting.background, phrase)
        self.joint = joint

    def _introduce(self, setting: Setting, phrase: Phrase) -> None:
        is_stated = any(maths.relations and not (maths.is_declaration or maths.is_equation) for maths in phrase.symbols)
        if is_stated and setting.role is Role.CLAIM and phrase.determiner == "the":
            phrase.unknown.clear()  # "The Armijo test" only names the formula.
        for maths in phrase.symbols:
            self._emit(setting, phrase, maths)
        if phrase.traits or phrase.unknown or phrase.references:
            self._emit(setting.background, phrase, predicate=phrase)

    def _unit(self, setting: Setting, nominal: bool = False) -> Unit:
        if self.skip("so is"):
            earlier = next((c.predicate for c in reversed(self.clauses) if c.predicate), None)
            subject = self.phrase()
            self._own(subject, self.topic if subject.determiner == "its" else None)
            self._flush(setting)
            self._introduce(setting.background, subject)
            self._emit(setting, subject, predicate=earlier or Phrase(unknown=[self.peek(-1)]))
            return Unit(subject, finite=True)
        if self.skip("it") or not self.starts_phrase():
            unit = Unit(self.topic)
            # In "the iterates x = …, started at x₀, satisfy", the verb comes long after its subject.
            for clause in self.clauses if self.peek().means("satisfy") else ():
                if clause.role is Role.CLAIM and clause.maths and clause.maths.is_equation:
                    clause.role, clause.opener = Role.GIVEN, "the"
        elif self.peek().part is Part.ADJECTIVE and self.peek(-1).means(",", "gloss") and self._only_adjectives():
            unit = Unit(self.topic, finite=True)
            self._say(self.topic, setting)
        else:
            unit = Unit(self.phrase())
            self._own(unit.subject, self.topic if unit.subject.determiner == "its" else None)
            self._flush(setting)
            start = len(self.clauses)
            self._introduce(setting, unit.subject)
            introduced = self.clauses[start:]
            is_aside = unit.formula is not None and unit.formula.is_bound and not unit.subject.traits
            stated = unit.formula if unit.formula and unit.formula.relations else None
            is_aside = is_aside or bool(
                stated
                and not (stated.is_declaration or stated.is_equation)
                and self.topic.symbols
                and self.setting.role is Role.GIVEN
            )
            is_obscure = bool(unit.subject.unknown) and self.peek().means("of")
            if (
                is_obscure
                or (unit.subject.symbols and not is_aside)
                or (unit.subject.traits and unit.subject.determiner != "its")
            ):
                self.topic, self.earlier_topic = unit.subject, self.topic
            self._predicates(unit, setting, nominal)
            if (unit.finite and not unit.subject.trait("formula")) or unit.subject.determiner == "every":
                for clause in introduced:
                    clause.role, clause.opener = setting.background.role, setting.background.opener
            if unit.finite and not unit.subject.symbols and unit.subject.determiner in ("the", "its"):
                self.clauses[start : start + len(introduced)] = []
            return unit
        self._predicates(unit, setting, nominal)
        return unit

    def _only_adjectives(self) -> bool:
        noun, end = self.head_ahead()
        return noun is END and not self.formula(end) and bool(self.topic.symbols)

    def _own(self, phrase: Phrase, owner: Phrase | None) -> None:
        noun = next((trait for trait in reversed(phrase.traits) if trait.name in RELATIONAL), None)
        if owner and noun:
            noun.slots.setdefault("of", owner)

    def _predicates(self, unit: Unit, setting: Setting, nominal: bool) -> None:
        subject, said = unit.subject, False
        while True:
            start = self.position
            comma, conjoined = self.skip(","), self.skip("and")
            relative = self.skip("which")
            token, problem = self.peek(), self.formula(1) or self.formula(self.head_ahead(1)[1])
            if token.means("solves") and setting.role is Role.CLAIM and problem and problem.relations:
                token = replace(token, part=Part.LINK, meaning="satisfy")
            verb = token.means("be", "have", "satisfy") or (
                token.part is Part.VERB and not _PARTICIPLE.match(token.word)
            )
            verb = verb and not _NON_FINITE.match(token.word)
            main = verb and not relative and not (nominal and token.means("be", "have"))
            if main and not (said or unit.finite) and conjoined and subject is not self.topic:
                subject = self.topic
            now = setting if main or (unit.finite and not relative) else setting.background
            if nominal and verb and not relative and token.part is Part.LINK:
                break
            if token.means("satisfy") and self.peek(1).means("strongly convex", "smooth", "lipschitz", "convex"):
                # To satisfy the β-smoothness condition is to be β-smooth.
                token = self.tokens[self.position] = replace(token, meaning="be")
                if self.peek(2).word in ("condition", "inequality", "property"):
                    del self.tokens[self.position + 2]
            if token.means("satisfy"):
                self.take()
                unit.finite = unit.finite or main
                if relative:
                    self._formulas(now)
                    continue
                if setting.role is Role.CLAIM and not setting.opener and setting is self.setting:
                    self.setting = replace(setting, opener="satisfy")
                self.has_main = False
                return
            if not self._predicate(subject, now, comma, conjoined, said):
                break
            unit.finite, said = unit.finite or main, True
        self.position = start

    def _predicate(self, subject: Phrase, setting: Setting, comma: bool, conjoined: bool, said: bool) -> bool:
        token = self.peek()
        names = bool(subject.symbols) and not subject.symbols[-1].relations
        if token.means("holds"):
            self.take()
            return self.formula() is None
        if token.means("be") or (token.means("for") and names and setting.opener == "define" and not said):
            self.take()
            self._say(subject, setting)
        elif token.part is Part.VERB:
            predicate = Phrase()
            self.add_trait(predicate)
            while self._complement(predicate, frozenset(), 0):
                pass
            self._flush(setting)
            self._emit(setting, subject, predicate=predicate)
        elif token.means("have", "with", "such", "whose") or (
            token.means("of") and self.head_ahead(1)[0].meaning in RELATIONAL
        ):
            return self._possession(subject, setting, conjoined)
        elif (subject.symbols or said) and self._apposition_follows(comma, conjoined, said):
            is_gloss = comma and token.means("a", "the") and not said
            self._say(subject, replace(setting, opener="the") if is_gloss and setting.role is Role.GIVEN else setting)
        else:
            return False
        return True

    def _apposition_follows(self, comma: bool, conjoined: bool, said: bool) -> bool:
        """Whether words with no verb go on describing the subject: "f convex", "s, a positive number"."""
        token = self.peek()
        _, end = self.head_ahead()
        if token.means("maybe") or (token.part is Part.ADJECTIVE and self.peek(end - 1).part is Part.ADJECTIVE):
            return not self.formula(end) or self.peek(end - 1).meaning in TRANSITIVE
        if token.part is Part.UNKNOWN:
            return said and conjoined and not self.formula(end) and self.peek(end).part is not Part.LINK
        if (
            token.part not in (Part.DETERMINER, Part.ADJECTIVE)
            or token.means("every")
            or (token.means("its") and (comma or conjoined or said))
            or self.formula(end)
        ):
            return False
        rest = self.tokens[self.position + end :]
        clause_end = next((word for word in rest if word.part in (Part.LINK, Part.MOOD, Part.JOINT, Part.VERB)), END)
        has_verb = clause_end.means("be", "have", "satisfy", "then") or clause_end.part is Part.VERB
        return not (has_verb and (comma or conjoined or said)) and (said or not conjoined)

    def _say(self, subject: Phrase, setting: Setting) -> None:
        """What follows "is"."""
        if self.peek().means("such", "with") or self.peek().part is Part.VERB:
            return
        if self.peek().means("in") or (self.peek().means("not") and self.peek(1).means("in")):
            predicate = Phrase()
            self.tokens[self.position + self.peek().means("not")] = Token(Part.VERB, "within", "in", self.peek().place)
            negated = self.skip("not")
            self.add_trait(predicate).negated = negated
        else:
            predicate = self.phrase("predicate")
            is_mean = predicate.trait("mean") and subject.symbols and subject.symbols[0].is_name
            if predicate.determiner == "its" or is_mean:
                self._own(predicate, self.earlier_topic if subject is self.topic else self.topic)
        self._flush(setting)
        stated = [maths for maths in predicate.symbols if maths.relations]
        if (
            len(stated) == 1
            and stated[0].formula.sides[0].kind == "name"
            and not subject.symbols
            and self._aspect(subject)
            and stated[0].is_equation
        ):
            # "The minimiser of F is w = ...": the formula names a value, of which the words are said.
            self._emit(replace(setting, role=Role.GIVEN, opener="define"), predicate, stated[0])
            self._emit(setting, predicate, predicate=subject)
        elif stated or (
            predicate.symbols and not subject.symbols and subject.determiner != "it" and not self._aspect(subject)
        ):
            # "The risk is L(w) = ...": the words before the verb describe what the formula introduces.
            predicate.traits += [] if subject.symbols else [t for t in subject.traits if t not in predicate.traits]
            naming = setting.role is Role.CLAIM and not all(maths.is_equation for maths in stated)
            self._introduce(
                setting.background
                if naming and predicate.symbols[0].is_declaration
                else replace(setting, opener=setting.opener or "be"),
                predicate,
            )
            self.topic = predicate
        elif predicate.symbols or predicate.traits or predicate.unknown or predicate.references:
            self._emit(setting, subject, predicate=predicate)

    def _aspect(self, phrase: Phrase) -> bool:
        return any(trait.name in RELATIONAL and "of" in trait.slots for trait in phrase.traits)

    def _possession(self, owner: Phrase, setting: Setting, conjoined: bool) -> bool:
        """What follows "has", "with", "whose" or "such that"."""
        if self.peek().word == "so that" and self.peek(-1).means(","):
            return False
        link = self.take()
        if owner.symbols and owner.symbols[0].is_bound and not owner.traits and self.topic.symbols:
            owner = self.topic
        if self.peek().part is Part.VERB:
            return True
        _, end = self.head_ahead()
        if self.peek(end + bool(self.formula(end))).means("replaced") or self.peek(end - 1).means("replaced"):
            self._replacement(owner, setting)
            return True
        if link.means("have") and self.formula():
            self._formulas(setting)
            return True
        if link.word == "at which" and self.peek(end + 1).part is Part.LINK and self.formula(end):
            count = len(self.clauses)
            self._unit(setting.background)
            for clause in self.clauses[count:]:
                for trait in clause.predicate.traits if clause.predicate else ():
                    if trait.name in ("minimum", "minimized"):
                        trait.slots.setdefault("at", owner)
            return True
        if self.formula() or link.means("such"):
            return not conjoined and self._formulas(setting.background)
        while self.starts_phrase():
            is_shared = self.peek().word.lower() in ("the same", "equal", "identical")
            is_shared = is_shared and self.peek(1).meaning in RELATIONAL and not self.formula(2)
            alike = [Trait("alike", self.take())] if is_shared else []
            thing = self.phrase("complement")
            thing.traits[:0] = alike
            if len(thing.traits) > 1 and thing.traits[-1].name == "diagonal" and not thing.symbols:
                thing.traits[-1].name = "diagonal entry"
            if len(thing.symbols) == 2 and owner is self.topic and all(map(_is_defined, (owner, self.earlier_topic))):
                # In "F = … and G = …, with minimisers u and v", each has its own.
                owner = Phrase(self.earlier_topic.symbols + owner.symbols)
            self._own(thing, owner)
            if thing.symbols and thing.unknown and not thing.traits and link.means("have"):
                self._emit(setting, owner, predicate=Phrase(unknown=thing.unknown))
            self._flush(setting)
            owned = self._aspect(thing)
            stated = [m for m in thing.symbols if m.relations and not m.keys]
            if stated and link.means("have") and setting.role is Role.CLAIM:
                # In "X has variance Var(X) = 2", the formula says all.
                self._emit(replace(setting, opener="then"), Phrase(stated), stated[0])
                return True
            if thing.trait("outcome") and thing.symbols and thing.symbols[0].is_name:
                thing.determiner = thing.determiner or "the"
            if thing.symbols:
                for maths in thing.symbols:
                    is_told = link.means("have") and setting.role is Role.CLAIM and maths.run.display
                    self._emit(replace(setting, opener="then") if is_told else setting.background, thing, maths)
            if link.means("whose"):
                self._predicates(Unit(thing), setting.background, nominal=False)
            else:
                self._emit(
                    setting.background if thing.symbols and not owned else setting,
                    thing if owned or thing.symbols else owner,
                    predicate=thing,
                )
                if thing.trait("row", "column") and self.peek().means("sums to"):
                    self._predicate(thing, setting, comma=False, conjoined=False, said=False)
            ahead = self.joint_length()
            noun, end = self.head_ahead(ahead)
            if (
                not ahead
                or noun.meaning not in RELATIONAL
                or self.peek(end + bool(self.formula(end))).means("be", "of")
            ):
                break
            self.position += ahead
        return True

    def _replacement(self, owner: Phrase, setting: Setting) -> None:
        """ "With zᵢ replaced by z′" completes the predicate before it, if there is one."""
        old = self.phrase("complement")
        earlier = self.clauses[-1].predicate if self.clauses else None
        self._flush(setting)
        replaced = old.trait("replaced")
        if replaced:
            replaced.slots.setdefault("object", Phrase(old.symbols))
        if earlier and earlier is not owner:
            earlier.traits += old.traits
        else:
            self._emit(setting, owner, predicate=Phrase(traits=old.traits))

    def _formulas(self, setting: Setting) -> bool:
        """Formulas joined by "and", as long as none is the subject of a clause of its own."""
        start, ahead = self.position, 0
        while (maths := self.formula(ahead)) and maths.relations:
            after = self.peek(ahead + 1)
            if (ahead and after.means("be", "have")) or (after.part is Part.VERB and ahead):
                break
            self.position += ahead + 1
            self._emit(
                replace(setting, opener="with") if setting.opener == "the" or setting.role is Role.RANGE else setting,
                Phrase([maths]),
                maths,
            )
            if self.peek().part is Part.ADJECTIVE and self._apposition_follows(False, False, False):
                self._say(self.clauses[-1].subject, setting)
            is_choice = self.peek().means("or") and setting.role is not Role.CLAIM and self.formula(1) is not None
            self.joint = "or" if is_choice else self.joint
            ahead = 1 if is_choice or self.peek().means("and") else 0
            if not ahead:
                break
        return self.position > start
