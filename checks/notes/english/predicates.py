"""The grammar of verbs: which phrase is the subject, and what is said of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..formulas.syntax import is_letter
from .descriptions import described, distributed, possessed, presupposed, unparsed
from .groups import Groups, Mention, may_be_subject
from .lexicon import Part
from .logic import LABEL, Joined, Logic, Phrase, Role, Said, Stated, Unparsed, Word, conjunction
from .maths import Maths
from .quantifiers import Item
from .tokens import END, Token


class Predicates(Groups):
    def _verb(self) -> bool:
        is_relative = self.peek().means(Part.LINK, "which") or self.peek().text == "that is"
        self.take(self.peek().means(Part.LINK, "which"))
        token = self.peek()
        link = (
            "be" if token.text == "that is" else token.senses.get(Part.LINK, "verb" if token.means(Part.VERB) else "")
        )
        if token.means(Part.VERB, "equal") and (value := self.peek(1).maths) and value.relations:
            link = "be"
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
        is_said = any(maths.is_equation for maths in subject.phrase.symbols) and self.group.role is Role.CLAIM
        if is_relative and is_said and self.joint == "," and link == "be":
            # In "then x = b/a, which is positive", the last words are concluded too.
            return self._predicate(replace(subject, items=[]), link, is_main=False)
        if is_relative or is_participle:
            restricts = self.group.role is Role.RANGE and not self.joint
            self.group = self.group if restricts else self._new_group("such", self.group)
            self.antecedent = replace(subject, group=self.group, items=[])
            return self._predicate(self.antecedent, link, is_main=False)
        return self._predicate(subject, link)

    def _exists(self, token: Token) -> bool:
        subject = self.last or self.mentions[-1]
        self._make_subject(subject)
        self._add([Said(subject.phrase.bare, Word("exists", token))], self.group.role, self.group.kind)
        return True

    def _find_subject(self, is_relative: bool) -> Mention | None:
        if is_relative or (not _is_finite(self.peek()) and self.peek().text != "be" and self.peek().means(Part.LINK)):
            nearest = self.peek(-2).maths if self.peek(-3).means(Part.NOUN, "function", "set", "matrix") else None
            if is_relative and nearest and not (self.last and nearest in self.last.phrase.symbols):
                # In "the minimum of a function g that is convex", it is g that is convex.
                return Mention(Phrase((nearest,)), self.group, [], "")
            is_near = self.last is not None and may_be_subject(replace(self.last, has_verb=False))
            return self.last if is_near else self.subject if self.subject and not self.last else None
        if self._is_adrift():
            return None
        if self.joint == "and" and self.antecedent and self.antecedent.group is self.group and not self.subject:
            return self.antecedent
        if self.joint in ("and", ", and", "or") and self.subject:
            return self.subject
        waiting = [m for m in self.mentions if may_be_subject(m) and m.group.kind not in ("all", "for", "by", "given")]
        if self.subject in self.mentions:
            waiting = [
                m
                for m in waiting
                if m.group is not self.subject.group or self.mentions.index(m) > self.mentions.index(self.subject)
            ]
        verb = self.peek()
        finite = (verb.text != "be" and verb.means(Part.LINK)) or verb.written.split()[0].endswith("s")
        outer = [
            m
            for m in waiting
            if m.group.kind not in ("with", "such") and not (finite and m.group.kind in ("let", "define"))
        ]
        outer = [m for m in outer if m.phrase.words or not all(maths.is_bound for maths in m.phrase.symbols)]
        if self.joint == ",":  # In "g, where c ∈ ℝ, is convex", the comma closes the aside.
            outer = [m for m in outer if m.group.kind != "where"] or outer
        if self.last and not self.joint and may_be_subject(self.last):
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

    def _subjects(self, subject: Mention, description: Phrase | None) -> Phrase:
        """In "let u ∈ A and v ∈ A be orthogonal", the verb is about both."""
        symbols = list(subject.phrase.symbols)
        is_plural = self.peek(-1).text != "is" and not (
            description and description.determiner in ("a", "the") and not any(w.is_plural for w in description.words)
        )
        place = self.mentions.index(subject) if subject in self.mentions else 0
        while is_plural and place and symbols and self.mentions[place].joint in ("and", ", and", ","):
            before = self.mentions[place - 1]
            if before.has_verb or before.group is not subject.group:
                break
            is_verbless = subject.group.kind in ("if", "suppose") and before.phrase.head and before.phrase.symbols
            if before.phrase.words and not is_verbless:
                break
            if not all(_are_alike(maths, symbols[0]) for maths in before.phrase.symbols):
                break
            self._take_for_granted(before)
            before.has_verb, place = True, place - 1
            symbols[:0] = before.phrase.symbols
        return Phrase(tuple(symbols)) if symbols else subject.phrase

    def _predicate(self, subject: Mention, link: str, is_main: bool = True) -> bool:
        joint, self.group = self.joint if subject.has_verb else subject.joint, subject.group
        if is_main:
            self._make_subject(subject)
        self.joint, self.link, self.last, self.is_opened = "", "", None, True
        if self.peek().text in ("then", "thus", "therefore", "hence") and self.group.role is Role.CLAIM:
            self.main = self.group = self._new_group(self.take().senses[Part.OPENER])
        self.take(self.peek().text in (":", ",") and bool(self.peek(1).maths))
        maths = None if self.peek(1).is_hyphenated else self.peek().maths
        if link == "satisfy" and not self._is_a_condition_in_words() or (maths and maths.relations):
            self.link = "satisfy" if link in ("satisfy", "have") else "be"
            if maths and self.link == "be":
                self._name(subject, maths)
            return True
        if subject.items:
            self._withdraw(subject.items[0])
        is_assumed = self.group.role is not Role.CLAIM
        is_paired = self.peek().means(Part.JOINT, "respectively")
        self.take(is_paired)
        head = subject.phrase.head
        self.is_concluding = not is_assumed
        description = self._said_after(link, joins=bool(head and head.is_plural and not subject.phrase.symbols))
        self.is_concluding = False
        if description is None:
            self.is_opened = False
            self._unread(self.peek(-1), subject.phrase.symbols)
            return True
        if is_assumed and description.determiner == "the" and description.head:
            self._skip_rest_of_name(subject.phrase)
        whole, after = self._subjects(subject, description), self.peek(self.peek().text == ",")
        self.respectively = is_paired or after.means(Part.JOINT, "respectively")
        owners = [p for p in self.earlier if p.keys != whole.keys]
        if description.word("minimizer", "maximizer", "minimum", "gradient", "hessian"):
            owners = [p for p in owners if not any(m.is_equation and not m.is_call for m in p.symbols)] or owners
        owner = owners[-1] if owners else None
        if link not in ("have", "attain"):
            description = self._resolved(description, owner)
        self.earlier += [whole] * bool(whole.symbols)
        self._add_sides(presupposed(description, is_owned=not is_assumed))
        is_name = bool(description.symbols) and not any(maths.relations for maths in description.symbols)
        if is_name and (link == "denoted" or (not whole.symbols and link in ("be", "given by", "called"))):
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

    def _name(self, subject: Mention, maths: Maths) -> None:
        """In "the minimiser of f is x = …", x is that minimiser. Any other subject only names the formula."""
        optimum = subject.phrase.word("minimizer", "maximizer")
        if optimum and optimum.slots and not subject.phrase.symbols and maths.is_equation and is_letter(maths.left):
            point = Phrase((maths.only(maths.left),))
            self._withdraw(subject.items[0])
            self._add_sides([*map(Stated, point.symbols), *described(point, subject.phrase, True)])
        else:
            self._add_sides([Said(subject.phrase.bare, Word("names", self.peek(-1)))])

    def _skip_rest_of_name(self, subject: Phrase) -> None:
        """In "let x̄ = … be the average of the first T iterates", the formula says all."""
        if not (subject.symbols and all(maths.is_equation for maths in subject.symbols)):
            return
        while self.peek().is_unknown or self.peek().senses.keys() & {Part.NOUN, Part.PREPOSITION, Part.LABEL}:
            if self.peek(1).maths or self.peek().means(Part.OPENER, "if", "with", "such", "where"):
                return
            self.take()

    def _withdraw(self, item: Item) -> None:
        if isinstance(item.logic, Said) and item.logic.word.name == "topic" and item in self.items:
            self.items.remove(item)
            item.group.items.remove(item)

    def _spoil_choice_of_subjects(self, subject: Mention, said: list[Item]) -> None:
        """ "a or b is zero" is about one of the two."""
        before = self.mentions[-2] if len(self.mentions) > 1 else None
        if before and not before.has_verb and not any(m.relations for m in before.phrase.symbols):
            symbols = (*before.phrase.symbols, *subject.phrase.symbols)
            for item in said:
                item.logic, item.joint = Unparsed((), symbols, "a choice between subjects is not read"), ""

    def _is_a_condition_in_words(self) -> bool:
        """ "f satisfies the L-smoothness condition" describes f, and "f satisfies the bound …" does not."""
        return (self.peek().maths is not None and self.peek(1).is_hyphenated) or (
            self.peek(1).maths is not None and self.peek(2).is_hyphenated
        )

    def _said_after(self, link: str, joins: bool) -> Phrase | None:
        if link == "verb":
            word = self.with_object(Word(self.peek().senses[Part.VERB], self.take()))
            return self._with_complements(Phrase(words=(word,)), False)
        start = self.position
        self.take(2 * (self.peek().text == "of" and self.peek(1).text == "class"))
        if link == "be" and self.peek().means(Part.PREPOSITION, "in"):
            return Phrase(words=(self.with_object(Word("within", self.take())),))
        self.take(self.peek().text == "of" and link == "be")
        link_is_of, middle = self.position == start + 1, self.position
        phrase, end = self.noun_phrase(guessing=True, joins=joins), self.position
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
            return self._predicate(Mention(phrase, self.group, [], ""), "called")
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
        # In "let f be convex and g concave and increasing", the last word is about g.
        is_described = self.last and self.last.phrase.symbols and self.last.phrase.words and not self.last.phrase.head
        subject = self.last if self.last and (self.joint == "," or is_described) else self.subject
        subject = (
            self.mentions[-1] if subject is None and self.mentions and self.mentions[-1].phrase.symbols else subject
        )
        start = self.position
        if (
            subject
            and may_be_subject(replace(subject, has_verb=False))
            and not self._is_adrift()
            and not self.peek(-1).means(Part.VERB, "sums to")
            and self.description(guessing=False)
        ):
            is_gapped = self.joint in ("and", ", and") and self.peek().means(Part.OPENER, "if", "iff")
            self.position = start
            if is_gapped and self.group.role is not Role.CLAIM:
                # "f is smooth if A, and convex if B" goes back to the first subject.
                subject = next((m for m in self.mentions if m.has_verb and m.group is self.main), subject)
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
        is_counted = self.peek().means(Part.NOUN, "integer", "rule")
        if not (place and len(place.symbols) == 1 and (is_adjacent or is_counted or token.written.istitle())):
            return False
        if token.means(Part.PREPOSITION, "on") and place.symbols[0].source in tuple("fgh"):
            return False  # "A step on f" names no set.
        if token.text == "at" and place.word("point", "vector") and place.symbols[0].is_declaration:
            self._add_sides([*map(Stated, place.symbols), *described(place, place, True)])
            self.last = None
            return True
        unit = (Word("integer", self.take(), is_noun=True),) if is_counted else ()
        where = Said(Phrase(place.symbols), Word("place", token), place.words + unit)
        group = self._new_group("place", self.group)
        group.role, group.is_fronted, outer, self.group = Role.RANGE, not is_adjacent, self.group, group
        self._add([where], Role.RANGE, "place")
        self.group = outer
        self._add_sides(
            [
                *(
                    Stated(m)
                    for m in place.symbols
                    if m.formula.kind == "subset" or (m.is_bound and (unit or token.text == "after"))
                ),
                *described(place, place, True),
            ]
        )
        self.last = None
        return True


def _is_finite(token: Token) -> bool:
    first = token.text.split()[0] if token.text else ""
    return (
        not first.endswith("ing")
        and first not in ("given", "defined", "denoted", "of", "called", "which", "to")
        or token.text == "to be"
    )


def _are_alike(one: Maths, other: Maths) -> bool:
    """Whether two declarations give the same kind of thing."""
    shapes = [[node.kind for side in maths.formula.sides[1:] for node in side.walk()] for maths in (one, other)]
    is_signature = one.formula.kind == other.formula.kind == "signature"
    return one.is_name or (
        not one.is_bound and one.relations == other.relations and (is_signature or shapes[0] == shapes[1])
    )
