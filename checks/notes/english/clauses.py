"""The grammar of sentences: openers, joints and noun phrases, read from left to right into clauses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from ..formulas.syntax import is_letter
from .descriptions import described, possessed, presupposed, unparsed
from .groups import ASSUMED, ATTACHED, MOODS, Mention, ranges_over
from .laws import with_laws
from .lexicon import Part
from .logic import Logic, Phrase, Role, Said, Sentence, Stated, Unparsed, Word, atoms
from .pieces import with_pieces
from .predicates import Predicates
from .quantifiers import Item, scoped
from .tokens import END, Token

_LEADING_IN = (
    "integer",
    "rule",
    "formula",
    "descent",
    "projected descent",
    "setting",
    "thing",
    "algorithm",
    "sequence",
    "point",
)
_SKIPPED_TURNS = ("standing", "section", "local", "more")
_BEFORE_A_CLAUSE = ("", ",", ";", ":", "and", "then", "so", "but", "must", "us", "s", "we")
_BEFORE_A_PURPOSE = ("order", "try", "trying", "like", "hope", "going", "is", "be", "how", "sufficient", "left", "want")


def parse(tokens: Sequence[Token], mood: str = "", topic: Phrase | None = None) -> Sentence:
    """`mood` is the opener that a list or a block gives it, and `topic` is what "it" means."""
    tokens = _without_averaging(tokens)
    # No word is idle after "not": "not both", "not always" and "not everywhere" deny less than "not" does.
    neighbours = zip([END, *tokens], tokens, [*tokens[1:], END], strict=False)
    words = [t for before, t, after in neighbours if (before.text == "not" and t.is_word) or not _is_skipped(t, after)]
    words = [t for before, t in pairwise([END, *words]) if not _only_holds(before, t)]
    words = _without_gloss(words) if mood in ("suppose", "standing") else words
    main, asides = _without_brackets(with_pieces(with_laws(words)))
    reader = _Reader(main, mood, topic)
    reader.read(asides)
    reader.mark_strays()
    last = main[-1] if main else END
    is_open = last.text == ":" or last.means(Part.OPENER) or last.means(Part.LINK, "satisfy", "be", "have")
    ending = reader.group.kind if last.means(Part.OPENER) or not reader.group.items else reader.main.kind
    return Sentence(tuple(tokens), scoped(reader.items, reader.groups), ending, is_open, reader.topic)


def _without_averaging(tokens: Sequence[Token]) -> Sequence[Token]:
    """ "On average" adds nothing before a formula that takes the mean itself."""
    nodes = [node for token in tokens if token.maths for node in token.maths.left.walk()]
    has_mean = any(node.kind == "expect" or (node.kind == "big" and node.text == "∑") for node in nodes)
    leading = [tokens[0], *(token for token, after in pairwise(tokens) if after.text in ":,")] if has_mean else []
    return [token for token in tokens if not (token.text in ("on average", "in expectation") and token in leading)]


def _without_gloss(tokens: list[Token]) -> list[Token]:
    """In the assumption "The data are bounded: ‖x‖ ≤ r", the formula says all that the words do."""
    colon = next((place for place, token in enumerate(tokens[:-1]) if token.text == ":"), 0)
    parts = {Part.OPENER, Part.NEGATION, Part.HEDGE, Part.TURN}
    is_plain = not any(token.maths or token.senses.keys() & parts for token in tokens[:colon])
    is_stated = any(token.maths and token.maths.relations for token in tokens[colon:])
    return tokens[colon + 1 :] if colon and is_plain and is_stated else tokens


def _is_skipped(token: Token, after: Token) -> bool:
    if token.written == "likewise" and after.maths and after.maths.is_name:
        return False
    if (
        token.text in ("all", "each")
        and after.means(Part.LINK, "have", "satisfy", "be")
        or token.text == "all"
        and after.means(Part.VERB)
    ):
        return True  # "They all have norm 1."
    is_comparison = token.means(Part.ADJECTIVE, "at most", "at least", "equal", "bounded by")
    if (
        is_comparison
        and after.maths
        and after.maths.relations
        and (after.maths.run.display or not after.maths.declared)
    ):
        return True  # "The error is at most" before a whole inequality.
    if token.text == "once" and not (after.maths or after.means(Part.DETERMINER) or after.text == "we"):
        return True
    return token.means(Part.IDLE) or token.means(Part.TURN, *_SKIPPED_TURNS)


def _only_holds(before: Token, token: Token) -> bool:
    """In "if we have A" and "suppose we know A", the verb concludes nothing."""
    is_having = token.text in ("we have", "we also have", "we know", "one has", "you have", "it hold")
    return is_having and before.means(Part.OPENER, "if", "suppose", "unless", "iff", "since")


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
            is_range = bool(first.maths and before.maths and ranges_over(first.maths, before.maths))
            if all(word.senses.keys() & {Part.ADJECTIVE, Part.NEGATION, Part.LABEL} for word in inside):
                main += inside
            elif is_range or first.means(Part.OPENER, "all", "for", "some", "if"):
                main += [Token(","), *inside, Token(",")]
            else:
                asides.append((len(main), inside))
            inside = None
    return main, asides


def _sense_after(before: Token, token: Token) -> str | None:
    """An aim opens a clause. Inside one, as in "it is easy to see that" or "all we need", the words set no goal."""
    kind = token.senses.get(Part.OPENER)
    if (kind != "goal" and token.text != "say") or before.text in _BEFORE_A_CLAUSE:
        return kind
    if token.text.startswith("to ") and before.text not in _BEFORE_A_PURPOSE:
        return "then" if token.text.endswith("that") else None
    is_noun = before.means(Part.NOUN) or (not before.senses and before.written.islower() and before.text[-2:] != "ly")
    is_relative = token.text in ("we need", "we want", "we wish") and (before.text in ("if", "as", "all") or is_noun)
    return None if token.text in ("find", "say") or is_relative else kind


class _Reader(Predicates):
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
        for mention in (m for m in self.mentions if not (m.has_verb or m.phrase.symbols) and m.group.role in ASSUMED):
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
            if self._ends_a_purpose():
                self.main = self.group = self._new_group("")
        elif not (token.text == "that" and not self.is_verb(1)) and token.text != "?":
            return False
        self.take()
        return True

    def _ends_a_purpose(self) -> bool:
        """In "to find the minimum, differentiate: …", the goal ends at the comma."""
        is_purpose = self.main.kind == "goal" and not self.group.is_fronted and self.tokens[0].text.startswith("to ")
        is_first = not any(token.means(Part.OPENER, "goal") for token in self.tokens[1 : self.position])
        is_over = self.peek(1).is_word or (self.peek().text == ":" and self.tokens[0].text == "to find")
        return is_purpose and is_first and self.peek().text in (",", ":") and is_over

    def _opener(self) -> bool:
        token = self.peek()
        kind = _sense_after(self.peek(-1), token) if self.main.kind != "goal" else token.senses.get(Part.OPENER)
        kind = "let" if token.written == "finds" else kind
        kind = None if kind == "exists" and token.text.endswith("find") and self.peek(1).text == "the" else kind
        kind = "define" if token.text in ("call", "name", "we call") and self.peek(1).text in ("its", "their") else kind
        limit = self.peek(1).maths
        kind = "all" if token.text == "on" and limit and limit.is_bound and not self.position else kind
        is_noun = token.means(Part.NOUN) and token.written.endswith("s") and not self.last
        if token.means(Part.LINK, "be") and self.last and self.last.phrase.symbols and not self.joint:
            return False  # "C denotes a set."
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
        elif kind == "for" and self._names_a_formula():
            assert self.last
            return self._predicate(self.last, "be")
        elif token.text in ("by", "as") and self.main.kind == "define" and self._is_relation_next():
            if self.last and not self.last.phrase.symbols:
                self._withdraw(self.last.items[0])  # It is only the name of what the formula defines.
            self.group, self.link = self.main, ""
            self.take(self.peek().text == ":")
        elif token.text == "by" and self.main.kind == "define" and self.last and not self.last.phrase.symbols:
            return self._predicate(self.last, "denoted")
        elif kind in MOODS:
            if self.last and self.last.group is self.main and kind == "then" and not self.joint:
                self._make_subject(self.last)
            self.main = self.group = self._new_group(kind)
            return self._term() if kind == "call" else self._opened()
        elif kind in ATTACHED:
            is_place = token.text in ("where", "at which") and self.peek(-2).means(Part.NOUN, "point")
            self.place = self.subject.phrase.bare if is_place and self.subject else None
            restricts = self.group.role is Role.RANGE and not self.joint and (kind != "where" or self._limits_next())
            self.group, self.link = (self.group, kind) if restricts else (self._new_group(kind, self.group), "")
            self.group.is_waiting = True
        else:
            if kind == "for" and self.peek().means(Part.DETERMINER, "a") and self.group.items:
                # In "if f is c-smooth for a given c", the letter is introduced, and does not range.
                kind = "with" if self.group.role is Role.CONDITION else kind
            is_introduced = self.peek().means(Part.DETERMINER, "a") and self.main.role is Role.GIVEN
            if kind == "for" and self._has_content() and self._is_constant_next():
                self.group = self._new_group("where", self.main)
                return self._opened()
            is_introduced &= kind == "for"
            self.group = self._new_group("where" if is_introduced and self.main.items else kind, self.group)
            self.group.is_fronted = self.is_opened or self.joint in ("and", ", and", ":") or not self._has_content()
        return self._opened()

    def _is_constant_next(self) -> bool:
        """In "f is c-smooth, for c > 0" and "…, for a rate r", the letter is a parameter, and does not range."""
        words = list(takewhile(lambda token: token.is_word, self.tokens[self.position :]))
        name = self.peek(len(words))
        is_called_one = bool(words) and words[-1].means(Part.NOUN, "parameter", "rate", "scale")
        constants = {t.maths.source for t, after in pairwise(self.tokens) if t.maths and after.is_hyphenated}
        is_one = is_called_one or bool(name.maths and constants.intersection(name.maths.declared))
        return is_one and not any(word.means(Part.DETERMINER, "every") for word in words)

    def _limits_next(self) -> bool:
        """As in "at every x where f(x) ≤ 1", and not in "for all x where c = …"."""
        maths, keys = self.peek().maths, set(self.group.keys)
        return maths is not None and keys.issuperset(maths.declared) and not keys.isdisjoint(maths.letters)

    def _is_relation_next(self) -> bool:
        maths = self.peek(self.peek().text == ":").maths
        return maths is not None and bool(maths.relations)

    def _is_named_next(self) -> bool:
        """ "Write P for the projection" says what P is."""
        is_bare = self.last is not None and not any(maths.relations for maths in self.last.phrase.symbols)
        return is_bare and not self.peek().means(Part.DETERMINER, "every")

    def _names_a_formula(self) -> bool:
        """ "Write h(s) = … for the hinge loss"."""
        is_defined = self.last is not None and any(maths.is_equation for maths in self.last.phrase.symbols)
        return is_defined and self.group.kind in ("define", "given") and self.peek().text in ("the", "its")

    def _is_the_conclusion(self, phrase: Phrase, start: int) -> bool:
        """In "the sum is controlled by A ≤ B", the formula is no reason, since no other is concluded."""
        maths = phrase.symbols[0] if len(phrase.symbols) == 1 else None
        if not (maths and maths.relations and self.main.role is Role.CLAIM) or maths.is_declaration:
            return False
        earlier = self.items[self.main.start : self.group.start]
        if not earlier or any(item.role is Role.CLAIM and _is_a_relation(item.logic) for item in earlier):
            return False
        for token in self.tokens[self.position :]:
            is_related = token.maths and token.maths.relations and not token.maths.declared
            if is_related or token.means(Part.OPENER, "then"):
                return False
            if token.means(Part.OPENER, *ATTACHED):
                break
        if self.group.kind == "with":
            return self.joint in (":", "gloss") and any(item.role is Role.UNREAD for item in earlier)
        is_cause = self.tokens[start - 1].text in ("since", "because", "using", "use", "we use", "we used")
        return self.group.role is Role.REASON and not (is_cause and maths.declared)

    def _mention(self) -> bool:
        is_whose = self.peek().means(Part.LINK, "whose") and self.topic is not None
        self.take(is_whose)
        start = self.position
        if self._is_empty_pronoun() or (self.subject and self.joint and self._starts_with_adjective()):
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
        is_pronoun = phrase.determiner == "it"
        phrase = self._resolved(replace(phrase, determiner="its") if is_whose else phrase, self._owner(is_whose))
        phrase = self._with_stand_in(phrase)
        if is_whose:
            self.group, self.is_opened = self._new_group("with", self.group), True
        if self._is_the_conclusion(phrase, start):
            # "Rewrite g as g(x) = …" gives g no new meaning.
            is_other_form = self.group.kind == "since" and phrase.symbols[0].defines_a_function
            self.group, self.link = self.main, "satisfy" if is_other_form else ""
        self._settle(phrase)
        is_partial = self.tokens[start].text == "some" or (start == 1 and self.tokens[0].text == "no")
        if is_partial and self.group.role is Role.CLAIM and phrase.symbols and self.is_verb():
            cause = "what is said of some things, or of none, is not checked"
            self._add([Unparsed((self.tokens[start],), (), cause)], Role.UNREAD, "exists")
        if self.group.kind == "exists" and (phrase.determiner == "single" or phrase.word("unique")):
            self._add(
                [Unparsed((self.tokens[start],), (), "that exactly one thing exists is not checked")],
                Role.UNREAD,
                "exists",
            )
        items = self._add_sides(presupposed(phrase))
        is_passing = self.group.role in (Role.CLAIM, Role.REASON) and self._is_in_passing(phrase, start)
        cue = "passing" if is_passing else self.link or self.group.kind
        own = self._add((Stated(maths) for maths in phrase.symbols if not is_pronoun), self.group.role, cue, self.joint)
        if phrase.symbols:
            items += self._add_sides(described(phrase, phrase, assumed=True))
        else:
            own = self._add([Said(phrase.bare, Word("topic", self.peek(-1)))], Role.GIVEN, "the")
            items += self._add_sides(
                p for possession in phrase.possessions for p in possessed(phrase, possession, True)
            )
        self.last = Mention(phrase, self.group, own + items, self.joint)
        self.mentions.append(self.last)
        if phrase.words and phrase.head and phrase.head.name != "formula" and self.group.role is Role.CLAIM:
            self._take_for_granted(self.last, only_declarations=True)
        if phrase.symbols and _is_about_one_thing(phrase) and not (self.subject and self.group.role is Role.RANGE):
            self.topic = Phrase(phrase.symbols)
            self.earlier += [self.topic] * (not self.subject and not self.is_verb())
        self.joint, self.is_opened = "", False
        return True

    def _is_empty_pronoun(self) -> bool:
        """In "it is rare that …", "it" stands for no letter."""
        is_said = self.peek().text == "it" and self.peek(1).means(Part.LINK, "be") and self.peek(2).is_unknown
        return is_said and any(self.peek(ahead).text in ("that", "to") for ahead in (3, 4))

    def _is_in_passing(self, phrase: Phrase, start: int) -> bool:
        """ "At γ = 1", "over all v ∈ Q", "the k = 2 case" and "as n → ∞" say where, and assert nothing."""
        maths, before = phrase.symbols[0] if phrase.symbols else None, self.tokens[start - 1] if start else END
        if maths is None or not maths.relations or (maths.run.display and before.text != "as"):
            return False
        is_value = is_letter(maths.left) and (maths.relations == ["→"] or maths.letters == maths.left.letters)
        is_governed = before.means(Part.PREPOSITION) and not before.means(Part.OPENER, "by")
        if is_value or maths.formula.kind == "membership":
            is_governed |= before.text in ("from", "use", "using") or (before.text == "as" and "→" in maths.relations)
        return (is_value or maths.is_declaration) and (is_governed or bool(phrase.determiner and not phrase.words))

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

    def _owner(self, is_nearest: bool = False) -> Phrase | None:
        if is_nearest and self.last and self.last.phrase.symbols:
            return self.last.phrase
        return self.subject.phrase if self.subject and self.subject.phrase.symbols else self.topic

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


def _is_a_relation(logic: Logic) -> bool:
    return isinstance(logic, Stated) and bool(logic.maths.relations)


def _is_about_one_thing(phrase: Phrase) -> bool:
    return bool(phrase.words) or all(
        not maths.is_bound and (maths.declared or not maths.relations) for maths in phrase.symbols
    )


def _is_an_optimum(mention: Mention, items: list[Item]) -> bool:
    """Whether a "subject to" after it gives constraints on a variable, which are not read."""
    is_worded = any(
        isinstance(atom, Said) and atom.word.name.endswith("imizer")
        for item in items[-3:]
        for atom in atoms(item.logic)
    )
    return is_worded or any(
        side.kind == "big" and side.text not in "∑∏" for m in mention.phrase.symbols for side in m.formula.sides
    )
