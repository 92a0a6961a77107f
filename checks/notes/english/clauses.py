"""The grammar of sentences: which clauses there are, and which opener each stands under."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .descriptions import described, distributed, possessed, presupposed, unparsed
from .laws import with_laws
from .lexicon import Part
from .logic import LABEL, Joined, Logic, Phrase, Role, Said, Sentence, Stated, Unparsed, Word, atoms, conjunction
from .maths import Maths
from .phrases import Phrases
from .pieces import with_pieces
from .quantifiers import Group, Item, scoped
from .tokens import END, Token

_MOODS = {"let": Role.GIVEN, "draw": Role.GIVEN, "suppose": Role.GIVEN, "define": Role.GIVEN, "standing": Role.GIVEN}
_MOODS |= {"": Role.CLAIM, "then": Role.CLAIM, "call": Role.CLAIM, "goal": Role.GOAL}
_ADVERBIALS = {"all": Role.RANGE, "for": Role.RANGE, "some": Role.RANGE, "exists": Role.RANGE, "given": Role.GIVEN}
_ADVERBIALS |= {"if": Role.CONDITION, "unless": Role.CONDITION, "iff": Role.CONDITION}
_ADVERBIALS |= {"since": Role.REASON, "by": Role.REASON}
_ASSUMED = (Role.GIVEN, Role.RANGE, Role.CONDITION)
_LEADING_IN = ("rule", "formula", "descent", "projected descent", "setting", "thing", "algorithm", "sequence")
_ATTACHED = ("where", "with", "such")
_SKIPPED_TURNS = ("standing", "section", "local", "more")
_STAND_INS = {"function": "f", "loss": "f", "map": "F", "set": "C", "matrix": "A", "variable": "X"}


@dataclass(eq=False)
class _Mention:
    """A noun phrase, which may yet turn out to be the subject of a verb."""

    phrase: Phrase
    group: Group
    items: list[Item]
    joint: str
    has_verb: bool = False


def parse(tokens: Sequence[Token], mood: str = "", topic: Phrase | None = None) -> Sentence:
    """`mood` is the opener that a list or a block gives it, and `topic` is what "it" means."""
    main, asides = _without_brackets(with_pieces(with_laws([token for token in tokens if not _is_skipped(token)])))
    reader = _Reader(main, mood, topic)
    reader.read(asides)
    reader.mark_strays()
    last = main[-1] if main else END
    is_open = last.text == ":" or last.means(Part.OPENER) or last.means(Part.LINK, "satisfy", "be", "have")
    ending = reader.group.kind if last.means(Part.OPENER) or not reader.group.items else reader.main.kind
    return Sentence(tuple(tokens), scoped(reader.items, reader.groups), ending, is_open, reader.topic)


def _is_skipped(token: Token) -> bool:
    return token.means(Part.IDLE) or token.means(Part.TURN, *_SKIPPED_TURNS)


def _without_brackets(tokens: list[Token]) -> tuple[list[Token], list[tuple[int, list[Token]]]]:
    """A bracket that goes on the sentence is opened. Any other is set aside, with the place where it stood."""
    main: list[Token] = []
    asides: list[tuple[int, list[Token]]] = []
    inside: list[Token] | None = None
    depth = 0
    for token in [*tokens, END]:
        depth += (token.text == "(") - (token.text == ")")
        if inside is None:
            inside, depth = ([], 1) if token.text == "(" else (None, 0)
            main += [token] * (token.text not in ("(", ")", ""))
        elif depth > 0 and token is not END:
            inside += [token] * (token.text not in "()")
        else:
            first, before = (inside or [END])[0], (main or [END])[-1]
            is_range = bool(first.maths and before.maths and _ranges_over(first.maths, before.maths))
            if all(word.senses.keys() & {Part.ADJECTIVE, Part.NEGATION, Part.LABEL} for word in inside):
                main += inside
            elif is_range or first.means(Part.OPENER, "all", "for", "some", "if"):
                main += [Token(","), *inside, Token(",")]
            else:
                asides.append((len(main), inside))
            inside = None
    return main, asides


def _ranges_over(limit: Maths, formula: Maths) -> bool:
    """Whether a formula set beside another gives the range of its letters, with "for all" understood."""
    is_limit = bool(limit.relations) and limit.is_declaration and limit.formula.kind in ("range", "membership", "chain")
    is_said = bool(formula.relations) and not (formula.is_declaration and not formula.arguments)
    own = formula.keys if formula.is_equation or formula.is_declaration else ()
    return is_limit and is_said and any(key in formula.letters and key not in own for key in limit.declared)


class _Reader(Phrases):
    def __init__(self, tokens: list[Token], mood: str, topic: Phrase | None) -> None:
        super().__init__(tokens)
        self.items: list[Item] = []
        self.groups: list[Group] = []
        self.main = self.group = self._new_group(mood if mood in _MOODS else "")
        self.topic = topic
        self.earlier = [topic] if topic else []
        """The subjects of the verbs so far, which "its" and "their" may mean."""
        self.respectively = False
        self.place: Phrase | None = None
        """The x of "x is a point at which …"."""
        self.mentions: list[_Mention] = []
        self.subject: _Mention | None = None
        """That of the latest verb."""
        self.last: _Mention | None = None
        """The phrase just read, if nothing else has been since."""
        self.joint, self.link = "", ""
        self.is_opened = bool(mood)
        """Whether nothing has been read since an opener or a verb."""

    def read(self, asides: list[tuple[int, list[Token]]]) -> None:
        while self.peek() is not END or asides:
            if asides and asides[0][0] <= self.position:
                self._aside(asides.pop(0)[1])
                continue
            start = self.position
            if not (self._joint() or self._opener() or self._verb() or self._mention() or self._afterword()):
                self.position = start
                self._unread(self.take())

    def mark_strays(self) -> None:
        """A formula with no relation, of which nothing is said, has a part that we missed."""
        for mention in (m for m in self.mentions if not (m.has_verb or m.phrase.symbols) and m.group.role in _ASSUMED):
            if not any(word.name in _LEADING_IN or word.name == "reference" for word in mention.phrase.all_words()):
                mention.items[0].role, mention.items[0].logic = Role.UNREAD, unparsed(mention.phrase)
        for mention in (m for m in self.mentions if not (m.has_verb or m.phrase.words or m.phrase.possessions)):
            for item in mention.items:
                maths = item.logic.maths if isinstance(item.logic, Stated) else None
                if (
                    maths
                    and not maths.relations
                    and (item.role is Role.CLAIM or not maths.is_name)
                    and not maths.run.display
                ):
                    item.role, item.logic = Role.UNREAD, Unparsed((Token("$", maths=maths),))

    def _aside(self, tokens: list[Token]) -> None:
        """What stands in brackets describes the subject before it, or is a remark."""
        first = tokens[0]
        state = dict(vars(self))
        self.tokens, self.position, self.joint, self.last = tokens, 0, ",", None
        if first.maths and not self._is_mere_name(first):
            self.group = self._new_group("where" if first.maths.declared else "since", self.group)
            self.is_opened = True
        self.read([])
        vars(self).update(state)

    # Groups

    def _new_group(self, kind: str, parent: Group | None = None) -> Group:
        role = _MOODS.get(kind) or _ADVERBIALS.get(kind) or Role.GIVEN
        if parent and kind in ("with", "such") and parent.role in (Role.CONDITION, Role.GOAL, Role.REASON):
            role = parent.role
        group = Group(kind, role, parent, len(self.items))
        self.groups.append(group)
        return group

    def _joint(self) -> bool:
        token = self.peek()
        if token.text == "that is" and not self.joint and self.last:
            return False
        if token.means(Part.JOINT, "respectively"):
            pass
        elif token.text in ("⇒", "⇔") or token.means(Part.OPENER, "implies"):
            is_between = (
                bool(self.items)
                and self.items[-1].role is not Role.UNREAD
                and (not self.last or self.last.phrase.symbols)
            )
            arrow = ("⇔" if token.text == "⇔" else "⇒") if is_between else ""
            if self.main.role is Role.CLAIM and not (arrow and self.group.role is Role.CONDITION):
                self.main = self.group = self._new_group("then")
            self.joint, self.is_opened = arrow, True
        elif token.text in (",", ";", ":") or token.means(Part.JOINT):
            joint = token.senses.get(Part.JOINT, "," if token.text == ";" else token.text)
            self.joint = joint if joint != "," or not self.joint else self.joint
            self.joint = ", and" if joint == "and" and self.peek(-1).text in (",", ";") else self.joint
        elif not (token.text == "that" and not self.is_verb(1)) and token.text != "?":
            return False
        self.take()
        return True

    def _opener(self) -> bool:
        token = self.peek()
        kind = token.senses.get(Part.OPENER)
        is_noun = token.means(Part.NOUN) and token.written.endswith("s") and not self.last
        if kind is None or is_noun or (kind == "with" and self._possession_of_topic()):
            return kind == "with" and not is_noun
        self.take()
        if kind == "equality":
            return self._case_of_equality(token)
        if token.text in ("be such that", "is such that", "are such that") and self.last:
            self._make_subject(self.last)
            self.group, self.link = self.last.group, "such"
        elif token.text in ("st", "subject to") and self.mentions and _is_an_optimum(self.mentions[-1], self.items):
            self.main = self.group = self._new_group("goal")
            self._unread(token)
        elif (
            kind == "such" and token.text == "so that" and self.main.role is Role.CLAIM and self.group.kind != "exists"
        ):
            self.main = self.group = self._new_group("then")
        elif kind == "for" and self.main.kind == "define" and self.last and self._is_named_next():
            return self._predicate(self.last, "be")
        elif token.text == "by" and self.main.kind == "define" and self.last and not self.last.phrase.symbols:
            return self._predicate(self.last, "denoted")
        elif kind in _MOODS:
            if self.last and self.last.group is self.main and kind == "then" and not self.joint:
                self._make_subject(self.last)
            self.main = self.group = self._new_group(kind)
            return self._term() if kind == "call" else self._opened()
        elif kind in _ATTACHED:
            is_place = token.text in ("where", "at which") and self.peek(-2).means(Part.NOUN, "point")
            self.place = self.subject.phrase.bare if is_place and self.subject else None
            restricts = self.group.role is Role.RANGE and kind != "where" and not self.joint
            self.group, self.link = (self.group, kind) if restricts else (self._new_group(kind, self.group), "")
            self.group.is_waiting = True
        else:
            is_introduced = kind == "for" and self.peek().means(Part.DETERMINER, "a") and self.main.role is Role.GIVEN
            self.group = self._new_group("where" if is_introduced and self.main.items else kind, self.group)
            self.group.is_fronted = self.is_opened or self.joint in ("and", ", and", ":") or not self._has_content()
        return self._opened()

    def _opened(self) -> bool:
        self.is_opened, self.last = True, None
        return True

    def _has_content(self) -> bool:
        return any(
            item.role is not Role.UNREAD and any(item.logic.mentions()) for item in self.items[self.main.start :]
        )

    def _is_named_next(self) -> bool:
        """ "Write P for the projection" says what P is."""
        is_bare = self.last is not None and not any(maths.relations for maths in self.last.phrase.symbols)
        return is_bare and not self.peek().means(Part.DETERMINER, "every")

    def _settle(self, phrase: Phrase) -> None:
        """Leave each group that the phrase does not go on with."""
        while self.group.parent and not self.is_opened and not self._goes_on(self.group, phrase):
            self.group, self.link = self.group.parent, ""
        maths = phrase.symbols[0] if len(phrase.symbols) == 1 and not phrase.words else None
        before = self.last.phrase.symbols[-1] if self.last and self.last.phrase.symbols else None
        if maths and before and self.joint == "," and self.group.kind not in ("all", "for") and not self.is_verb():
            is_beside = maths.run is before.run or maths.formula.kind == "range" or self.group.role is Role.CLAIM
            if is_beside and _ranges_over(maths, before) and not self.group.is_fronted:
                self.group = self._new_group("for", self.group)
        is_imperative = self.group.kind in ("let", "define", "draw") and not self.is_opened
        if is_imperative and (self.joint == ":" or (self.items and self.items[-1].role is Role.UNREAD)):
            # In "substitute (3) and expand: …", the formula is what comes out.
            self.main = self.group = self._new_group("") if not (maths and maths.is_name) else self.group

    def _goes_on(self, group: Group, phrase: Phrase) -> bool:
        maths = phrase.symbols[0] if phrase.symbols else None
        is_joined, has_verb = self.joint in ("and", ", and", "or", "gloss"), self.is_verb()
        is_new = maths is not None and bool(maths.declared) and not set(maths.declared) <= set(group.keys)
        is_limit = maths is None or (bool(maths.declared) and (is_new or (is_joined and not maths.run.display)))
        is_early = group.is_fronted or (group.kind in _ATTACHED and not self._has_concluded(group))
        is_last = is_early and not self._more_follows()
        if group.is_waiting and group.kind in ("if", "iff", "such", "exists"):
            return True
        if self.joint in ("", ":"):
            return False
        if group.kind == "by":
            return is_joined and not has_verb
        if group.kind in ("if", "unless", "iff", "since"):
            is_closed = any(token.text == "then" for token in self.tokens[self.position :]) and group.kind != "since"
            goes_on = self.joint != ", and" or is_early or is_limit
            return (is_joined and goes_on) or is_closed or (is_limit and bool(maths) and not has_verb and not is_last)
        if group.kind in _ATTACHED:
            assert group.parent
            if group.parent.kind not in _MOODS and (phrase.determiner or not is_joined):
                return False
            if group.parent.role is Role.GIVEN:
                return self.peek().text != "be" and not phrase.determiner and self.joint != ", and"
            if is_early:
                return is_joined or (is_limit and bool(maths) and not has_verb and not is_last)
            return self.joint != ", and" or (is_limit and not has_verb) or (has_verb and group.kind == "where")
        if group.kind == "exists" and is_joined:
            return True
        is_formula = maths is not None and maths.is_equation and group.kind != "given" and not is_early
        return (is_limit or (is_joined and bool(self.link))) and not (has_verb or is_last or is_formula)

    def _has_concluded(self, group: Group) -> bool:
        earlier = self.items[self.main.start : group.start]
        return any(
            item.role is self.main.role and any(item.logic.mentions()) and not self._may_get_a_verb(item)
            for item in earlier
        )

    def _may_get_a_verb(self, item: Item) -> bool:
        return any(
            item in mention.items and _may_be_subject(mention) and mention.phrase.words for mention in self.mentions
        )

    def _more_follows(self) -> bool:
        rest = self.tokens[self.position :]
        return any(
            token.maths
            and token.maths.relations
            or token.means(Part.LINK)
            or token.means(Part.OPENER)
            and not token.means(Part.OPENER, *_ATTACHED, "all", "for")
            for token in rest
        )

    # Phrases and verbs

    def _add(self, logics: Iterable[Logic], role: Role, cue: str, joint: str = "") -> list[Item]:
        found = [Item(role, logic, cue, self.group, joint) for logic in logics]
        self.items += found
        self.group.items += found
        self.group.is_waiting = self.group.is_waiting and not found
        return found

    def _add_sides(self, logics: Iterable[Logic]) -> list[Item]:
        """What a phrase takes for granted goes with a hypothesis, and is itself one beside a claim."""
        is_assumed = self.group.role in _ASSUMED
        found = self._add(
            logics, self.group.role if is_assumed else Role.GIVEN, self.group.kind if is_assumed else "the"
        )
        for item in found:
            item.is_side = True
        return found

    def _mention(self) -> bool:
        is_whose = self.peek().means(Part.LINK, "whose") and self.topic is not None
        self.take(is_whose)
        start = self.position
        if self.subject and self.joint and self._starts_with_adjective():
            return False
        phrase = self.noun_phrase(guessing=self.is_opened and self._is_named_soon())
        if is_whose and not (phrase and phrase.head):
            self.position = start
            while self.peek().text not in (",", ""):
                self._unread(self.take())
            return True
        if phrase is None:
            return False
        if self._is_appositive(phrase, start):
            self.position = start
            return self._predicate(self.mentions[-1], "be")
        phrase = self._resolved(replace(phrase, determiner="its") if is_whose else phrase, self._owner(is_whose))
        phrase = self._with_stand_in(phrase)
        if is_whose:
            self.group, self.is_opened = self._new_group("with", self.group), True
        self._settle(phrase)
        if self.group.kind == "exists" and (phrase.determiner == "single" or phrase.word("unique")):
            self._add(
                [Unparsed((self.tokens[start],), (), "that exactly one thing exists is not checked")],
                Role.UNREAD,
                "exists",
            )
        items = self._add_sides(presupposed(phrase))
        cue = self.link or self.group.kind
        own = self._add((Stated(maths) for maths in phrase.symbols), self.group.role, cue, self.joint)
        if phrase.symbols:
            items += self._add_sides(described(phrase, phrase, assumed=True))
        else:
            own = self._add([Said(phrase.bare, Word("topic", self.peek(-1)))], Role.GIVEN, "the")
            items += self._add_sides(
                p for possession in phrase.possessions for p in possessed(phrase, possession, True)
            )
        self.last = _Mention(phrase, self.group, own + items, self.joint)
        self.mentions.append(self.last)
        if phrase.words and phrase.head and phrase.head.name != "formula" and self.group.role is Role.CLAIM:
            self._take_for_granted(self.last, only_declarations=True)
        if phrase.symbols and _is_about_one_thing(phrase):
            self.topic = Phrase(phrase.symbols)
            self.earlier += [self.topic] * (not self.subject and not self.is_verb())
        self.joint, self.is_opened = "", False
        return True

    def _starts_with_adjective(self) -> bool:
        """Whether more is said of the last subject, as in "is convex, with L > 0, and differentiable"."""
        start = self.position
        found = self.description(guessing=False) and not (self.peek().maths or self.peek().means(Part.NOUN))
        self.position = start
        return bool(found)

    def _is_named_soon(self) -> bool:
        """An unknown word after an opener is an adjective if a noun or a letter follows at once."""
        maths = self.peek(1).maths
        return self.group.kind != "then" and (self.peek(1).means(Part.NOUN) or bool(maths and maths.is_name))

    def _is_mere_name(self, token: Token) -> bool:
        return token.maths is not None and token.maths.is_name

    def _is_appositive(self, phrase: Phrase, start: int) -> bool:
        """ "Let x be …, and y a unit vector", or "s = e^t, a positive number"."""
        if phrase.symbols or not self.mentions or self.is_verb():
            return False
        before = self.mentions[-1]
        if phrase.determiner not in ("a", "the") and (
            self.joint or before.group.role is not Role.GIVEN or before.phrase.words
        ):
            return False
        is_next = self.last is before or (start == 0 and self.position == len(self.tokens))
        is_described = bool(before.phrase.symbols) and all(maths.declared for maths in before.phrase.symbols)
        return (
            is_next
            and is_described
            and self.joint in ("", ",")
            and before.group.role is not Role.REASON
            and (not self.joint or before.group.role is Role.GIVEN or phrase.determiner == "a")
            and not self.peek().means(Part.OPENER, "then")
            and not self.peek().is_unknown
        )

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

    def _owner(self, is_nearest: bool = False) -> Phrase | None:
        if is_nearest and self.last and self.last.phrase.symbols:
            return self.last.phrase
        return self.subject.phrase if self.subject and self.subject.phrase.symbols else self.topic

    def _resolved(self, phrase: Phrase, topic: Phrase | None) -> Phrase:
        """With what "it" and "its" stand for."""
        if phrase.determiner == "it" and topic:
            return topic.bare if topic.symbols else topic
        head = phrase.head
        words = [replace(w, slots={s: self._resolved(p, topic) for s, p in w.slots.items()}) for w in phrase.words]
        if phrase.determiner == "its" and topic and head and "argument" not in head.name:
            place = phrase.words.index(head)
            words[place] = words[place].filled("of", Phrase(topic.symbols))
        return replace(phrase, words=tuple(words))

    def _take_for_granted(self, mention: _Mention, only_declarations: bool = False) -> None:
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

    def _make_subject(self, mention: _Mention) -> None:
        mention.has_verb = True
        self._take_for_granted(mention)
        self.subject = mention

    def _verb(self) -> bool:
        is_relative = self.peek().means(Part.LINK, "which") or self.peek().text == "that is"
        self.take(self.peek().means(Part.LINK, "which"))
        token = self.peek()
        link = (
            "be" if token.text == "that is" else token.senses.get(Part.LINK, "verb" if token.means(Part.VERB) else "")
        )
        if link in ("holds", "exists") and self.mentions and not is_relative:
            self.take()
            self.group = self.mentions[-1].group if self.last else self.group
            return link == "holds" or self._exists(token)
        if link == "so is":
            return self._likewise()
        subject = self._find_subject(is_relative) if link not in ("", "which", "whose", "holds", "exists") else None
        if subject is None:
            return False
        self.take(link != "verb")
        is_participle = token.written.endswith("ing") or (link in ("given by", "denoted") and not _is_finite(token))
        if is_relative or is_participle:
            restricts = self.group.role is Role.RANGE and not self.joint
            self.group = self.group if restricts else self._new_group("such", self.group)
            return self._predicate(replace(subject, group=self.group, items=[]), link, is_main=False)
        return self._predicate(subject, link)

    def _exists(self, token: Token) -> bool:
        subject = self.last or self.mentions[-1]
        self._make_subject(subject)
        self._add([Said(subject.phrase.bare, Word("exists", token))], self.group.role, self.group.kind)
        return True

    def _find_subject(self, is_relative: bool) -> _Mention | None:
        if is_relative or (not _is_finite(self.peek()) and self.peek().text != "be" and self.peek().means(Part.LINK)):
            is_near = self.last is not None and _may_be_subject(replace(self.last, has_verb=False))
            return self.last if is_near else self.subject if self.subject and not self.last else None
        if self._is_adrift():
            return None
        if self.joint in ("and", ", and", "or") and self.subject:
            return self.subject
        waiting = [m for m in self.mentions if _may_be_subject(m) and m.group.kind not in ("all", "for", "by", "given")]
        if self.subject in self.mentions:
            waiting = [
                m
                for m in waiting
                if m.group is not self.subject.group or self.mentions.index(m) > self.mentions.index(self.subject)
            ]
        finite = self.peek().text != "be" and self.peek().means(Part.LINK)
        outer = [
            m
            for m in waiting
            if m.group.kind not in ("with", "such") and not (finite and m.group.kind in ("let", "define"))
        ]
        outer = [m for m in outer if m.phrase.words or not all(maths.is_bound for maths in m.phrase.symbols)]
        if self.last and not self.joint and _may_be_subject(self.last):
            outer = [] if self.last.joint in ("and", ", and") and self.peek().text == "is" else outer
            is_inner = (
                self.last.group.kind == "with"
                or (
                    self.last.group.kind in ("such", "all", "for", "given", "by")
                    and not (self.link and not self.last.phrase.keys)
                )
                and not (self.last.group.kind == "such" and not any(m.relations for m in self.last.phrase.symbols))
            )
            if not (is_inner and outer):
                return self.last
        return next((m for m in outer if m.group is outer[-1].group), None) if outer else self.subject

    def _is_adrift(self) -> bool:
        """Whether the words just before were not read, so that they may be the subject."""
        return bool(self.items) and self.items[-1].role is Role.UNREAD and not self.joint

    def _subjects(self, subject: _Mention, description: Phrase | None) -> Phrase:
        """In "let u ∈ A and v ∈ A be orthogonal", the verb is about both."""
        symbols = list(subject.phrase.symbols)
        is_plural = self.peek(-1).text != "is" and not (
            description and description.determiner in ("a", "the") and not any(w.is_plural for w in description.words)
        )
        place = self.mentions.index(subject) if subject in self.mentions else 0
        while is_plural and place and symbols and self.mentions[place].joint in ("and", ", and", ","):
            before = self.mentions[place - 1]
            if before.has_verb or before.group is not subject.group or before.phrase.words:
                break
            if not all(_are_alike(maths, symbols[0]) for maths in before.phrase.symbols):
                break
            self._take_for_granted(before)
            before.has_verb, place = True, place - 1
            symbols[:0] = before.phrase.symbols
        return Phrase(tuple(symbols)) if symbols else subject.phrase

    def _predicate(self, subject: _Mention, link: str, is_main: bool = True) -> bool:
        joint, self.group = self.joint if subject.has_verb else subject.joint, subject.group
        if is_main:
            self._make_subject(subject)
        self.joint, self.link, self.last, self.is_opened = "", "", None, True
        self.take(self.peek().text in (":", ",") and bool(self.peek(1).maths))
        maths = None if self.peek(1).is_hyphenated else self.peek().maths
        if link == "satisfy" and not self._is_a_condition_in_words() or (maths and maths.relations):
            self.link = "satisfy" if link in ("satisfy", "have") else "be"
            self._add_sides([Said(subject.phrase.bare, Word("names", self.peek(-1)))] if self.link == "be" else [])
            return True
        self._withdraw(subject.items[0]) if subject.items else None
        is_assumed = self.group.role is not Role.CLAIM
        is_paired = self.peek().means(Part.JOINT, "respectively")
        self.take(is_paired)
        description = self._said_after(link)
        if description is None:
            self.is_opened = False
            self._unread(self.peek(-1), subject.phrase.symbols)
            return True
        whole, after = self._subjects(subject, description), self.peek(self.peek().text == ",")
        self.respectively = is_paired or after.means(Part.JOINT, "respectively")
        owner = next((p for p in reversed(self.earlier) if p.keys != whole.keys), None)
        if link not in ("have", "attain"):
            description = self._resolved(description, owner)
        self.earlier += [whole] * bool(whole.symbols)
        self._add_sides(presupposed(description, is_owned=not is_assumed))
        is_name = bool(description.symbols) and not any(maths.relations for maths in description.symbols)
        if is_name and (link == "denoted" or (not whole.symbols and link in ("be", "given by"))):
            # "The gradient of f is g" says the same as "g is the gradient of f".
            self._add_sides(described(description, description, True))
            whole, description = Phrase(description.symbols), replace(subject.phrase, symbols=())
        logics = list(self._said(whole, description, link, is_assumed))
        cue = "called" if link == "called" and not description.symbols else self.group.kind or "be"
        said = self._add([conjunction(logics)] if logics else [], self.group.role, cue, joint)
        if subject.joint == "or" and not subject.phrase.words and joint == "or" and self.mentions[-1] is subject:
            self._spoil_choice_of_subjects(subject, said)
        self.topic, self.is_opened = Phrase(whole.symbols) if whole.symbols else self.topic, False
        return True

    def _withdraw(self, item: Item) -> None:
        if isinstance(item.logic, Said) and item.logic.word.name == "topic" and item in self.items:
            self.items.remove(item)
            item.group.items.remove(item)

    def _spoil_choice_of_subjects(self, subject: _Mention, said: list[Item]) -> None:
        """ "a or b is zero" is about one of the two."""
        before = self.mentions[-2] if len(self.mentions) > 1 else None
        for item in (
            said if before and not before.has_verb and not any(m.relations for m in before.phrase.symbols) else ()
        ):
            assert before
            item.logic, item.joint = (
                Unparsed(
                    (), (*before.phrase.symbols, *subject.phrase.symbols), "a choice between subjects is not read"
                ),
                "",
            )

    def _is_a_condition_in_words(self) -> bool:
        """ "f satisfies the L-smoothness condition" describes f, and "f satisfies the bound …" does not."""
        return (self.peek().maths is not None and self.peek(1).is_hyphenated) or (
            self.peek(1).maths is not None and self.peek(2).is_hyphenated
        )

    def _said_after(self, link: str) -> Phrase | None:
        if link == "verb":
            word = self.with_object(Word(self.peek().senses[Part.VERB], self.take()))
            return self._with_complements(Phrase(words=(word,)), False)
        start = self.position
        self.take(2 * (self.peek().text == "of" and self.peek(1).text == "class"))
        if link == "be" and self.peek().means(Part.PREPOSITION, "in"):
            return Phrase(words=(self.with_object(Word("within", self.take())),))
        self.take(self.peek().text == "of" and link == "be")
        link_is_of, middle = self.position == start + 1, self.position
        phrase, end = self.noun_phrase(guessing=True, joins=False), self.position
        self.position = middle
        adjectives = self.description(guessing=True)
        is_noun = phrase and (end > self.position or link != "be" or phrase.determiner)
        if phrase and is_noun and end >= self.position and (phrase.head or not adjectives):
            self.position = end
            return Phrase(possessions=(phrase,)) if link_is_of and phrase.head else phrase
        self.position = self.position if adjectives else start
        return adjectives

    def _said(self, subject: Phrase, description: Phrase, link: str, is_assumed: bool) -> Iterable[Logic]:
        if link in ("have", "attain"):
            others, description = description.possessions, replace(description, possessions=())
            if link == "attain" and description.head and description.head.name in ("minimum", "maximum"):
                head = description.head.filled("at", self.place) if self.place else description.head
                description = replace(
                    description, words=(*description.words[:-1], head, Word("attained", self.peek(-1)))
                )
            for possession in (description, *others, *self._further_possessions()):
                yield from possessed(subject, possession, is_assumed)
                self._add_sides(Stated(m) for m in possession.symbols if m.relations and is_assumed)
            return
        if any(maths.relations for maths in description.symbols):
            # In "let f be the map f(x) = …", the formula says all.
            yield from map(Stated, description.symbols)
            self._add_sides(described(description, replace(description, determiner="the"), True))
            return
        if description.symbols:
            replaced = self._replacement()
            is_plain = not replaced and not description.word("replacing", "putting", "obtained")
            self._add_sides(described(description, description, True) if is_plain else [])
            equal = Word("equal", self.peek(-1), slots={"object": Phrase(description.symbols)})
            original = Word("obtained", self.peek(-1), slots={"from": Phrase(description.symbols)})
            description = Phrase(words=(equal,) if is_plain else (original, *description.words, *replaced))
        elif description.word("obtained", "sample"):
            description = replace(description, words=(*description.words, *self._replacement()))
        pairs = distributed(subject, description, self.respectively)
        if pairs is None:
            yield unparsed(description, "we cannot tell which word is said of which")
        for one, words in pairs or ():
            yield from described(one, words, is_assumed)

    def _further_possessions(self) -> list[Phrase]:
        found = self._with_complements(Phrase(words=(Word(LABEL, END),), possessions=(Phrase(),)), False)
        return list(found.possessions[1:])

    def _replacement(self) -> tuple[Word, ...]:
        """ "… with zᵢ replaced by z′", as "replacing zᵢ by z′"."""
        start = self.position
        self.take(self.peek().text in ("with", "in which"))
        old = self.noun_phrase(postposed=False) if self.position > start else None
        self.take(self.peek().text == "is")
        if old and self.peek().means(Part.ADJECTIVE, "replaced", "removed"):
            name = "replacing" if self.peek().means(Part.ADJECTIVE, "replaced") else "removed"
            word = Word(name, self.take(), slots={"object": old})
            return self._with_complements(Phrase(words=(word,)), False).words
        self.position = start
        return ()

    def _likewise(self) -> bool:
        """ "So is g" says of g what was last said in words."""
        said = next((i for i in reversed(self.items) if not i.is_side and isinstance(i.logic, Said | Joined)), None)
        self.take()
        phrase = self.noun_phrase()
        parts = (said.logic.parts if isinstance(said.logic, Joined) else (said.logic,)) if said else ()
        if not (phrase and phrase.symbols and parts and all(isinstance(p, Said) and p.subject.symbols for p in parts)):
            return False
        if self.group.is_fronted and self.joint != "and":
            self.group = self.main
        self._add_sides([*map(Stated, phrase.symbols), *described(phrase, phrase, True)])
        again = (replace(part, subject=phrase.bare) for part in parts if isinstance(part, Said))
        self._add([conjunction(again)], self.group.role, self.group.kind or "then")
        self.joint, self.is_opened, self.last = "", False, None
        return True

    def _term(self) -> bool:
        """ "We call f tame", with no verb before the word."""
        start = self.position
        self.take(self.peek().text == "that")
        phrase = self.noun_phrase(postposed=False)
        phrase = phrase and self._with_stand_in(phrase)
        if phrase and not self.is_verb() and self.peek().text not in (",", ""):
            self._add_sides([*map(Stated, phrase.symbols), *described(phrase, phrase, True)] if phrase.symbols else [])
            return self._predicate(_Mention(phrase, self.group, [], ""), "called")
        self.position = start
        return self._opened()

    def _possession_of_topic(self) -> bool:
        """ "…, with minimiser x*" is about the subject, whatever stands between."""
        start, owner = self.position, self.subject.phrase if self.subject else self.topic
        found = self._possession(Phrase(words=(Word(LABEL, END),))) if owner else None
        if not (owner and found and found.possessions):
            self.position = start
            return False
        found = self._with_complements(found, False)
        self._add_sides(presupposed(found))
        self._add_sides(logic for thing in found.possessions for logic in possessed(owner, thing, True))
        self.joint, self.last, self.is_opened = "", None, False
        return True

    def _afterword(self) -> bool:
        """Adjectives with no verb, or a phrase such as "on C" that says where the last clause holds."""
        subject = self.subject if self.joint != "," or not self.last else self.last
        subject = (
            self.mentions[-1] if subject is None and self.mentions and self.mentions[-1].phrase.symbols else subject
        )
        start = self.position
        if (
            subject
            and _may_be_subject(replace(subject, has_verb=False))
            and not self._is_adrift()
            and self.description(guessing=False)
        ):
            self.position = start
            if not subject.has_verb and subject.group.role is not Role.GIVEN:
                self.group = self._new_group("with", subject.group)
                return self._predicate(replace(subject, group=self.group, items=[]), "be", is_main=False)
            return self._predicate(subject, "be")
        token, host = self.peek(), next((i for i in reversed(self.items) if not i.is_side), None)
        self.take()
        place = self.noun_phrase(joins=False) if token.means(Part.PREPOSITION, "on", "in", "at", "after") else None
        is_adjacent = host and not (
            host.role is Role.UNREAD or isinstance(host.logic, Said) and host.logic.word.name == "topic"
        )
        if not (place and len(place.symbols) == 1 and (is_adjacent or token.written.istitle())):
            return False
        where = Said(Phrase(place.symbols), Word("place", token), place.words)
        group = self._new_group("place", self.group)
        group.role, group.is_fronted, outer, self.group = Role.RANGE, not is_adjacent, self.group, group
        self._add([where], Role.RANGE, "place")
        self.group = outer
        self._add_sides(
            [
                *(Stated(m) for m in place.symbols if m.relations and m.formula.kind == "subset"),
                *described(place, place, True),
            ]
        )
        self.last = None
        return True

    def _case_of_equality(self, token: Token) -> bool:
        """ "A ≤ B, with equality if C" also says "A = B if C"."""
        claims = [i.logic.maths for i in self.items if i.role is Role.CLAIM and isinstance(i.logic, Stated)]
        is_conditioned = self.peek().means(Part.OPENER, "if", "iff", "for") or self.peek().text == "at"
        if not (claims and len(claims[-1].relations) == 1 and is_conditioned):
            self._unread(token)
            return True
        (link,) = claims[-1].formula.links
        equation = replace(claims[-1].formula, links=(replace(link, sign=replace(link.sign, text="=")),))
        self.main = self.group = self._new_group("then")
        self._add([Stated(replace(claims[-1], formula=equation))], Role.CLAIM, "then", "equality")
        self.joint, self.is_opened, self.last = "", False, None
        if self.peek().text == "at":
            self.take()
            self.group, self.is_opened = self._new_group("if", self.group), True
        return True

    def _unread(self, token: Token, about: tuple[Maths, ...] = ()) -> None:
        before = self.items[-1] if self.items else None
        about += (token.maths,) if token.maths else ()
        if before and before.role is Role.UNREAD and isinstance(before.logic, Unparsed) and not self.is_opened:
            before.logic = Unparsed((*before.logic.tokens, token), before.logic.about + about)
        else:
            if self.joint and self.group.kind in ("by", "since") and self.joint != "and":
                self.group = self.main
            is_near = self.last is not None and self.group.role is not Role.CLAIM and not self.joint
            about += self.last.phrase.symbols if self.last and is_near else ()
            self._add([Unparsed((token,), about)], Role.UNREAD, self.group.kind, self.joint)
        self.joint, self.link, self.last, self.is_opened = "", "", None, False


def _is_finite(token: Token) -> bool:
    first = token.text.split()[0] if token.text else ""
    return (
        not first.endswith("ing")
        and first not in ("given", "defined", "denoted", "of", "called", "which", "to")
        or token.text == "to be"
    )


def _may_be_subject(mention: _Mention) -> bool:
    symbols = mention.phrase.symbols
    return not mention.has_verb and all(not maths.relations or maths.declared for maths in symbols)


def _is_about_one_thing(phrase: Phrase) -> bool:
    return bool(phrase.words) or all(
        not maths.is_bound and (maths.declared or not maths.relations) for maths in phrase.symbols
    )


def _is_an_optimum(mention: _Mention, items: list[Item]) -> bool:
    """Whether a "subject to" after it gives constraints on a variable, which are not read."""
    is_worded = any(
        isinstance(atom, Said) and atom.word.name.endswith("imizer")
        for item in items[-3:]
        for atom in atoms(item.logic)
    )
    return is_worded or any(
        side.kind == "big" and side.text not in "∑∏" for m in mention.phrase.symbols for side in m.formula.sides
    )


def _are_alike(one: Maths, other: Maths) -> bool:
    """Whether two declarations give the same kind of thing."""
    shapes = [[node.kind for side in maths.formula.sides[1:] for node in side.walk()] for maths in (one, other)]
    is_signature = one.formula.kind == other.formula.kind == "signature"
    return one.is_name or (
        not one.is_bound and one.relations == other.relations and (is_signature or shapes[0] == shapes[1])
    )
