"""The grammar of sentences: which clause is assumed, which is asserted, and what each says of its subject.

A sentence is a row of units, each a subject with its predicates. A mood word such as "let" or "then" sets the role
of the units after it. An adverbial such as "if" or "for all" takes some units for itself and hands the rest back.
"""

from __future__ import annotations

from dataclasses import replace

from .clauses import Group, Phrase, Role, Trait
from .lexicon import Part
from .phrases import END
from .predicates import Setting, Unit, UnitReader
from .tokens import Token

_MOODS = {"then": Role.CLAIM, "goal": Role.GOAL, "term": Role.TERM}
_ADVERBIALS = {
    "all": Role.RANGE,
    "for": Role.RANGE,
    "if": Role.CONDITION,
    "unless": Role.CONDITION,
    "given": Role.GIVEN,
    "where": Role.GIVEN,
    "with": Role.GIVEN,
    "since": Role.REASON,
    "some": Role.WITNESS,
    "exists": Role.WITNESS,
}


class SentenceReader(UnitReader):
    def read(self) -> None:
        while (token := self.peek()) is not END:
            if token.part is Part.MOOD:
                self._mood(self.take())
            elif token.means("iff", "or", "gloss", "⇒", "⇔", "⇐", "otherwise"):
                is_between_words = token.means("⇔") and any(c.predicate and c.role is Role.CLAIM for c in self.clauses)
                self.joint = "iff" if is_between_words else token.meaning
                self.take()
                self.has_main = self.has_main and not token.means("iff")
            elif token.part is Part.ADVERBIAL or (token.means("with") and not self.has_main):
                self._adverbial(self.setting, depth=0)
            elif token.word == "so that" and self.peek(-1).means(","):
                self.tokens[self.position] = replace(token, part=Part.ADVERBIAL, meaning="since")
            elif token.word == "that" and self.peek(-1).means("and") and self.starts_phrase(1):
                self.take()
            elif token.means("such"):
                self.take()
                self.setting, self.has_main = self.setting.background, False
            elif self.starts_phrase() or token.part in (Part.PRONOUN, Part.LINK, Part.VERB):
                start = self.position
                unit = self._unit(self.setting)
                self.has_main = self.has_main or unit.finite or unit.formula is not None
                self.position = max(self.position, start + 1)
            else:
                self._stray(self.setting)
        self.sentence.mood = (self.setting.role, self.setting.opener)

    def _mood(self, token: Token) -> None:
        role = _MOODS.get(token.meaning, Role.GIVEN)
        if role is Role.TERM:
            for clause in self.clauses:
                clause.role = Role.TERM
        # "We say that f is convex if ... we have" and "we must show that ... gives" stay what they began as.
        if self.setting.role is not Role.TERM and not (self.setting.role is Role.GOAL and role is Role.CLAIM):
            self.setting = Setting(role, token.meaning)
        if token.word in ("implies", "yields", "gives") and self.peek(-2).part is Part.FORMULA and self.formula():
            self.joint = "⇒"
        self.has_main = False
        self.skip("which")

    def _stray(self, setting: Setting) -> None:
        """A preposition that no phrase wanted, with its object, is a qualifier that was not understood."""
        token = self.take()
        if token.part is not Part.PREPOSITION or not self.starts_phrase():
            return
        maths, optimum = self.formula(), self.topic.trait("minimum", "maximum")
        if token.means("at") and " " in token.word and optimum and "of" in optimum.slots:
            self._attained(optimum, setting)
        elif token.means("at") and maths and maths.is_equation and maths.formula.sides[0].kind == "name":
            self._formulas(replace(setting.background, opener="where"))
        elif maths is None or not maths.relations or maths.is_declaration:
            inner = self.phrase("complement")
            self.inner.append(inner)
            previous = self.clauses[-1] if self.clauses else None
            seen = {letter for clause in self.clauses for letter in clause.letters}
            self._flush(setting)
            if (
                token.means("to", "at", "against")
                and inner.symbols
                and all(seen.issuperset(m.keys) for m in inner.symbols)
            ):
                return
            subject = previous.subject if previous else self.topic
            self._emit(
                setting.background, subject, predicate=Phrase(traits=[Trait("qualifier", token, {"object": inner})])
            )

    def _attained(self, optimum: Trait, setting: Setting) -> None:
        """ "The minimum of f is m, attained at x" says that f is minimised at x."""
        point = self.phrase("complement")
        self.inner.append(point)
        self._flush(setting)
        slots = {slot: phrase for slot, phrase in optimum.slots.items() if slot != "of"} | {"at": point}
        trait = Trait("minimized" if optimum.name == "minimum" else "maximized", optimum.token, slots)
        self._emit(setting, optimum.slots["of"], predicate=Phrase(traits=[trait]))

    # Subordinate clauses

    def _adverbial(self, host: Setting, depth: int) -> None:
        token = self.take()
        origin = self.formula(self.peek().part is Part.DETERMINER)
        if (
            token.word.lower() == "from"
            and origin
            and (origin.is_declaration or (origin.is_equation and host.opener == "let"))
        ):
            token = replace(token, meaning="given")
        role = _ADVERBIALS.get(token.meaning, Role.CONDITION)
        is_assumed_to_exist = role is Role.WITNESS and host.role in (Role.GIVEN, Role.CONDITION)
        if is_assumed_to_exist or (host.role in (Role.TERM, Role.GOAL) and role is not Role.RANGE):
            role = host.role
        opener = token.meaning if token.word.lower() in ("since", "because") or role is not Role.REASON else "using"
        group = Group(opener, not self.has_main or self.peek(-2).means("and", ";"), host.role, host.group)
        setting = Setting(role, opener, group)
        ranging = token.means("all", "for", "given", "some")
        self.skip("which")
        first, stated, outer_topic = True, False, self.topic
        while True:
            start, count, topic, joint = self.position, len(self.clauses), self.topic, self.joint
            comma, conjoined = self.skip(","), self.skip("and", "such")
            restricted = conjoined and self.peek(-1).means("such")
            if not first and role is not Role.RANGE and self.skip("or"):
                conjoined, self.joint = True, "or"
            if token.means("some") and conjoined and self.peek().means("every"):
                self.tokens[start : self.position + 1] = [Token(Part.ADVERBIAL, "all")]
                break
            if self.peek().means("all", "for", "some") and not ranging and depth < 2 and (conjoined or not comma):
                outer, self.has_main = self.has_main, stated and not conjoined
                self._adverbial(setting, depth + 1)
                first, self.has_main = not (stated and not conjoined), outer
                continue
            if not (first or comma or conjoined) or not (self.starts_phrase() or self.peek().part is Part.PRONOUN):
                break
            unit = self._unit(setting, ranging and first)
            if not (first or restricted or self._belongs(unit, group, ranging, conjoined)):
                break
            first, stated = self.peek(-1).means("satisfy"), True
        is_over = role is Role.REASON or (role is Role.RANGE and not group.fronted and bool(outer_topic.symbols))
        self.position, self.topic, self.joint = start, outer_topic if is_over else topic, joint
        del self.clauses[count:]

    def _belongs(self, unit: Unit, group: Group, ranging: bool, conjoined: bool) -> bool:
        """Whether a unit after a comma or "and" goes on with the subordinate clause, or starts the main one."""
        maths = unit.formula
        nominal = not unit.finite and (maths is None or maths.is_declaration or unit.subject.determiner is not None)
        if maths and maths.run.display and not conjoined and group.fronted:
            return nominal and self.formula(self.peek().means(",")) is not None
        if ranging and unit.finite:
            return False
        if not group.fronted:
            return nominal or not ranging or bool(maths and maths.measured and not conjoined)
        if conjoined:
            return True
        later = [token for token in self.tokens[self.position :] if token.part is Part.MOOD]
        if later and (not ranging or nominal or (maths is not None and maths.is_equation)) and group.opener != "using":
            return later[0].means("then") or nominal
        ahead = self.joint_length()
        return (nominal or (maths is not None and maths.is_equation and self.peek().means("and") and ranging)) and (
            self.starts_phrase(ahead)
        )
