"""The state of a sentence being parsed: its clauses so far, and the opener that each stands under."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .lexicon import Part
from .logic import Logic, Phrase, Role, Stated, Unparsed
from .maths import Maths
from .phrases import Phrases
from .quantifiers import Group, Item
from .tokens import Token

MOODS = {"let": Role.GIVEN, "draw": Role.GIVEN, "suppose": Role.GIVEN, "define": Role.GIVEN, "standing": Role.GIVEN}
MOODS |= {"": Role.CLAIM, "then": Role.CLAIM, "call": Role.CLAIM, "goal": Role.GOAL}
_ADVERBIALS = {"all": Role.RANGE, "for": Role.RANGE, "some": Role.RANGE, "exists": Role.RANGE, "given": Role.GIVEN}
_ADVERBIALS |= {"if": Role.CONDITION, "unless": Role.CONDITION, "iff": Role.CONDITION}
_ADVERBIALS |= {"since": Role.REASON, "by": Role.REASON}
ASSUMED = (Role.GIVEN, Role.RANGE, Role.CONDITION)
ATTACHED = ("where", "with", "such")
_STAND_INS = {"function": "f", "loss": "f", "map": "F", "set": "C", "matrix": "A", "variable": "X"}


@dataclass(eq=False)
class Mention:
    """A noun phrase, which may yet turn out to be the subject of a verb."""

    phrase: Phrase
    group: Group
    items: list[Item]
    joint: str
    has_verb: bool = False


def ranges_over(limit: Maths, formula: Maths) -> bool:
    """Whether a formula set beside another gives the range of its letters, with "for all" understood."""
    is_limit = bool(limit.relations) and limit.is_declaration and limit.formula.kind in ("range", "membership", "chain")
    is_said = bool(formula.relations) and not (formula.is_declaration and not formula.arguments)
    own = formula.keys if formula.is_equation or formula.is_declaration else ()
    return is_limit and is_said and any(key in formula.letters and key not in own for key in limit.declared)


class Groups(Phrases):
    def __init__(self, tokens: list[Token], mood: str, topic: Phrase | None) -> None:
        super().__init__(tokens)
        self.items: list[Item] = []
        self.groups: list[Group] = []
        self.main = self.group = self._new_group(mood if mood in MOODS else "")
        self.topic = topic
        self.inherited = topic.symbols if topic else ()
        self.earlier = [topic] if topic else []
        """The subjects of the verbs so far, which "its" and "their" may mean."""
        self.respectively = False
        self.place: Phrase | None = None
        """The x of "x is a point at which …"."""
        self.mentions: list[Mention] = []
        self.subject: Mention | None = None
        """That of the latest verb."""
        self.antecedent: Mention | None = None
        """The subject of the latest relative clause."""
        self.last: Mention | None = None
        """The phrase just read, if nothing else has been since."""
        self.joint, self.link = "", ""
        self.is_opened = bool(mood)
        """Whether nothing has been read since an opener or a verb."""

    def _new_group(self, kind: str, parent: Group | None = None) -> Group:
        role = MOODS.get(kind) or _ADVERBIALS.get(kind) or Role.GIVEN
        if parent and kind in ("with", "such") and parent.role in (Role.CONDITION, Role.GOAL, Role.REASON):
            role = parent.role
        group = Group(kind, role, parent, len(self.items))
        self.groups.append(group)
        return group

    def _opened(self) -> bool:
        self.is_opened, self.last = True, None
        return True

    def _has_content(self) -> bool:
        return any(
            item.role is not Role.UNREAD and any(item.logic.mentions()) for item in self.items[self.main.start :]
        )

    def _settle(self, phrase: Phrase) -> None:
        """Leave each group that the phrase does not go on with."""
        while self.group.parent and not self.is_opened and not self._goes_on(self.group, phrase):
            self.group, self.link = self.group.parent, ""
        maths = phrase.symbols[0] if len(phrase.symbols) == 1 and not phrase.words else None
        before = self.last.phrase.symbols[-1] if self.last and self.last.phrase.symbols else None
        if maths and before and self.joint == "," and self.group.kind not in ("all", "for") and not self.is_verb():
            is_beside = maths.run is before.run or maths.formula.kind == "range" or self.group.role is Role.CLAIM
            if is_beside and ranges_over(maths, before) and not self.group.is_fronted:
                self.group = self._new_group("for", self.group)
        is_imperative = self.group.kind in ("let", "define", "draw") and not self.is_opened
        is_adrift = bool(self.items) and self.items[-1].role is Role.UNREAD and self.joint != "gloss"
        if is_imperative and (self.joint == ":" or is_adrift):
            # In "substitute (3) and expand: …", the formula is what comes out.
            self.main = self.group = self._new_group("") if not (maths and maths.is_name) else self.group

    def _goes_on(self, group: Group, phrase: Phrase) -> bool:
        maths = phrase.symbols[0] if phrase.symbols else None
        is_joined, has_verb = self.joint in ("and", ", and", "or", "gloss"), self.is_verb()
        is_new = maths is not None and bool(maths.declared) and not set(maths.declared) <= set(group.keys)
        is_limit = maths is None or (bool(maths.declared) and (is_new or (is_joined and not maths.run.display)))
        is_early = group.is_fronted or (group.kind in ATTACHED and not self._has_concluded(group))
        is_last = is_early and not self._more_follows()
        if group.is_waiting and group.kind in ("if", "iff", "such", "exists"):
            return True
        if self.joint in ("", ":"):
            return False
        is_parallel = (
            self.peek().means(Part.OPENER, "for", "if") and group.kind in ("for", "if") and not group.is_fronted
        )
        if is_parallel and is_joined and self.main.role is Role.CLAIM:
            return False  # "A for s > 1, and B for s < 1."
        if group.kind == "by":
            return is_joined and not has_verb
        if group.kind in ("if", "unless", "iff", "since"):
            is_closed = self._then_follows() and group.kind != "since"
            goes_on = self.joint != ", and" or is_early or is_limit
            return (is_joined and goes_on) or is_closed or (is_limit and bool(maths) and not has_verb and not is_last)
        if group.kind in ATTACHED:
            assert group.parent
            if group.parent.kind not in MOODS and (phrase.determiner or not is_joined):
                return False
            if group.parent.role is Role.GIVEN:
                return self.peek().text != "be" and not phrase.determiner and self.joint != ", and"
            if is_early:
                return is_joined or (is_limit and bool(maths) and not has_verb and not is_last)
            return self.joint != ", and" or (is_limit and not has_verb) or (has_verb and group.kind == "where")
        if group.kind in ("for", "all") and maths and maths.run.display and maths.defines_a_function:
            return False
        is_after_an_index = group.kind == "all" and not group.is_fronted and set(group.keys) <= {*"ijkt"}
        if is_after_an_index and self.joint == "," and maths and maths.is_bound and self.main.role is Role.GIVEN:
            return set(maths.declared) <= {*"ijkt"}  # In "aᵢ ≤ v for all i, v > 0", v does not range.
        if group.kind == "exists" and is_joined:
            return True
        is_formula = maths is not None and maths.is_equation and group.kind != "given" and not is_early
        return (is_limit or (is_joined and bool(self.link))) and not (has_verb or is_last or is_formula)

    def _then_follows(self) -> bool:
        return any(token.text == "then" for token in self.tokens[self.position :])

    def _has_concluded(self, group: Group) -> bool:
        earlier = self.items[self.main.start : group.start]
        return any(
            item.role is self.main.role and any(item.logic.mentions()) and not self._may_get_a_verb(item)
            for item in earlier
        )

    def _may_get_a_verb(self, item: Item) -> bool:
        return any(
            item in mention.items and may_be_subject(mention) and mention.phrase.words for mention in self.mentions
        )

    def _more_follows(self) -> bool:
        rest = self.tokens[self.position :]
        return any(
            token.maths
            and token.maths.relations
            or token.means(Part.LINK)
            or token.means(Part.OPENER)
            and not token.means(Part.OPENER, *ATTACHED, "all", "for")
            for token in rest
        )

    def _add(self, logics: Iterable[Logic], role: Role, cue: str, joint: str = "") -> list[Item]:
        found = [Item(role, logic, cue, self.group, joint) for logic in logics]
        self.items += found
        self.group.items += found
        self.group.is_waiting = self.group.is_waiting and not found
        return found

    def _add_sides(self, logics: Iterable[Logic]) -> list[Item]:
        """What a phrase takes for granted goes with a hypothesis, and is itself one beside a claim."""
        # A pronoun may bring back an equation, but does not state it again.
        old = [maths for maths in self.inherited if maths.is_equation]
        logics = [logic for logic in logics if not (isinstance(logic, Stated) and logic.maths in old)]
        is_assumed = self.group.role in ASSUMED
        found = self._add(
            logics, self.group.role if is_assumed else Role.GIVEN, self.group.kind if is_assumed else "the"
        )
        for item in found:
            item.is_side = True
        return found

    def _with_stand_in(self, phrase: Phrase) -> Phrase:
        """Give a letter to the subject of "a function is convex if it …"."""
        head = phrase.head
        is_subject = self.peek().means(Part.LINK, "be", "called", "have") or (
            self.main.kind == "call" and not self.main.items
        )
        is_generic = phrase.determiner in ("a", "every") or (not phrase.determiner and head and head.is_plural)
        if phrase.symbols or not (head and head.name in _STAND_INS and is_generic and is_subject):
            return phrase
        return replace(phrase, symbols=(Maths.supplied(_STAND_INS[head.name]),))

    def _resolved(self, phrase: Phrase, topic: Phrase | None) -> Phrase:
        """With what "it" and "its" stand for."""
        if phrase.determiner == "it" and topic:
            return (
                Phrase(tuple(m.only(m.subject) if m.formula.kind == "signature" else m for m in topic.symbols))
                if topic.symbols
                else topic
            )
        head = phrase.head
        words = [replace(w, slots={s: self._resolved(p, topic) for s, p in w.slots.items()}) for w in phrase.words]
        if phrase.determiner == "its" and topic and head and "argument" not in head.name:
            place = phrase.words.index(head)
            words[place] = words[place].filled("of", Phrase(topic.symbols))
        return replace(phrase, words=tuple(words))

    def _take_for_granted(self, mention: Mention, only_declarations: bool = False) -> None:
        """The subject of a claim is no claim. After "every" or "a", it is the claim's range."""
        is_generic = mention.phrase.determiner in ("every", "a") or (
            not mention.phrase.determiner and any(word.is_plural for word in mention.phrase.words)
        )
        for item in mention.items:
            maths = item.logic.maths if isinstance(item.logic, Stated) else None
            if only_declarations and not (maths and maths.declared):
                continue
            if item.role in (Role.CLAIM, Role.REASON, Role.GOAL) or item.cue == "the":
                item.role, item.cue = Role.GIVEN, "every" if is_generic else "the"
            item.is_side = True

    def _make_subject(self, mention: Mention) -> None:
        mention.has_verb = True
        self._take_for_granted(mention)
        self.subject = mention

    def _is_adrift(self) -> bool:
        """Whether the words just before were not read, so that they may be the subject."""
        return bool(self.items) and self.items[-1].role is Role.UNREAD and not self.joint

    def _unread(self, token: Token, about: tuple[Maths, ...] = ()) -> None:
        before = self.items[-1] if self.items else None
        about += (token.maths,) if token.maths else ()
        if before and before.role is Role.UNREAD and isinstance(before.logic, Unparsed) and not self.is_opened:
            before.logic = Unparsed((*before.logic.tokens, token), before.logic.about + about)
        else:
            if self.joint and self.group.kind in ("by", "since") and self.joint != "and":
                self.group = self.main
            if self.joint == "," and self.group.kind == "if" and self.group.is_fronted and not self._then_follows():
                self.group = self.main
            is_near = self.last is not None and self.group.role is not Role.CLAIM and not self.joint
            about += self.last.phrase.symbols if self.last and is_near else ()
            self._add([Unparsed((token,), about)], Role.UNREAD, self.group.kind, self.joint)
        self.joint, self.link, self.last, self.is_opened = "", "", None, False


def may_be_subject(mention: Mention) -> bool:
    symbols = mention.phrase.symbols
    return not mention.has_verb and all(not maths.relations or maths.declared for maths in symbols)
