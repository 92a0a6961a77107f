"""The grammar of noun phrases and of the words that describe them."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

from ..formulas.syntax import spelled
from .lexicon import Part
from .logic import LABEL, UNKNOWN, WAIVED, Phrase, Word
from .maths import Maths
from .tokens import END, Token

DEPTH_LIMIT = 12
OF_FUNCTIONS = frozenset(
    {"convex", "concave", "strictly convex", "strictly concave", "strongly convex", "strongly concave", "lipschitz"}
    | {"smooth", "differentiable", "continuously differentiable", "twice differentiable", "continuous", "affine"}
    | {"linear", "nonexpansive", "jointly convex", "increasing", "decreasing", "nondecreasing", "nonincreasing"}
    | {"strictly increasing", "strictly decreasing", "bounded below", "homogeneous", "contraction"}
)
PARAMETRIC = frozenset(
    {"strongly convex", "strongly concave", "lipschitz", "smooth", "homogeneous", "contraction", "strongly monotone"}
    | {"cocoercive", "stable", "uniformly stable", "bernoulli", "sized", "dimensional", "valued", "ordinal", UNKNOWN}
    | {"eigenvector"}
)
CONTESTED = ("strongly convex", "smooth", "stable", "uniformly stable", "positive", "negative")
"""The words that authors define in different ways."""
POSSESSED = frozenset(
    {"minimizer", "maximizer", "minimum", "maximum", "infimum", "supremum", "gradient", "hessian", "subgradient"}
    | {"mean", "average", "variance", "deviation", "covariance", "first moment", "second moment", "fourth moment"}
    | {"diameter", "norm", "spectral norm", "frobenius norm", "eigenvalue", "eigenvector", "row", "column", "entry"}
    | {"projection", "diagonal entry", "size", "rank", "trace", "determinant", "sum", "condition number", "inverse"}
    | {"lipschitz constant", "smoothness constant", "convexity constant", "stationary point", "fixed point"}
)
_COMPARISONS = ("at most", "at least", "less", "greater", "equal", "unequal", "bounded by", "between")
_WITH_AN_OBJECT = frozenset(
    {*_COMPARISONS, "strictly between", "within", "contains", "sums to", "solves", "minimizer", "maximizer"}
    | {"replacing", "putting"}
)
_COMPLEMENTS = {
    **dict.fromkeys([*OF_FUNCTIONS, "positive", "nonnegative", "negative", "bounded", "bounded by"], "on in wrt"),
    **dict.fromkeys(["minimizer", "maximizer", "optimal", "stationary point", "fixed point"], "of on in wrt"),
    **dict.fromkeys(["minimum", "maximum", "infimum", "supremum"], "of on at"),
    **dict.fromkeys(["minimized", "maximized"], "at by on"),
    **dict.fromkeys(["subgradient", "gradient", "hessian"], "of at wrt"),
    **dict.fromkeys(["function", "map", "loss", "algorithm"], "on from to of"),
    **dict.fromkeys(["vector", "point", "number", "integer", "matrix", "variable", "weight"], "in of"),
    **dict.fromkeys(["set", "subspace", "cone", "sequence", "scale", "parameter", "hypothesis"], "in of"),
    **dict.fromkeys(["sample", "example", "iid", "drawn", "independent", "uniform", "random"], "from of on in"),
    **dict.fromkeys(["distribution", "probability vector", "upper bound", "lower bound"], "on of"),
    **dict.fromkeys(["orthogonal", "closest", "commute"], "to"),
    **dict.fromkeys(["ball", "sphere", "simplex"], "of at in"),
    **dict.fromkeys(["descent", "projected descent", "obtained"], "on from by"),
    **dict.fromkeys(["replaced", "replacing", "putting"], "by instead"),
    **{"projection": "of onto on", "orthonormal": "of", "vanishes": "at", "differ": "in at", "unbiased": "of"},
    **{"outcome": "of against after from to", "setting": "of", "rule": "of"},
}
_OPTIMA = ("minimizer", "maximizer", "minimum", "maximum", "infimum", "supremum")
_OF_SEVERAL = ("sum", "product", "difference", "union", "intersection", "maximum", "minimum", "convex combination")
_CLASSES = {
    f"{letter}^{order}": word
    for letter in "C𝒞"
    for order, word in ((1, "continuously differentiable"), (2, "twice differentiable"))
}
_COUNTING = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMERALS = {word: str(n) for n, word in enumerate(_COUNTING)} | {"origin": "0"}
_ADVERBS = ("ly", "wise", "almost", "somewhat", "quasi", "pseudo", "semi", "log", "star")
"""The endings of words that alter the adjective after them."""


class Phrases:
    """Each method reads the longest thing of its kind at `position`, or reads nothing and gives None."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.position, self.depth = tokens, 0, 0
        self.is_optimised = False
        """Whether the phrase being read is what something minimises or maximises."""
        self.is_concluding = False
        """Whether a claim's predicate is being read. A relation there is no object, but a claim of its own."""

    def peek(self, ahead: int = 0) -> Token:
        place = self.position + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else END

    def take(self, count: int = 1) -> Token:
        self.position += count
        return self.peek(-1)

    def is_verb(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        is_finite = token.means(Part.LINK, "be", "have", "attain", "satisfy", "called", "given by")
        return is_finite or token.means(Part.VERB)

    def joints(self) -> int:
        """How many tokens spell ",", "and" or ", and" here."""
        comma = self.peek().text == ","
        return comma + (self.peek(comma).text == "and")

    # Single words

    def adjective(self, guessing: bool) -> Word | None:
        """With `guessing`, an unknown word counts as one."""
        start, token = self.position, self.peek()
        if token.means(Part.NEGATION):
            self.take()
            if word := self.adjective(guessing):
                is_waived = token.text == "non" or token.means(Part.NEGATION, "waived")
                return Word(WAIVED, word.token) if is_waived and word.name != UNKNOWN else replace(word, negated=True)
        elif word := self._written_adjective():
            return word
        else:
            parameter = self._parameter()
            if word := self._word(guessing or parameter is not None):
                return word.filled("parameter", parameter) if parameter else word
        self.position = start
        return None

    def _written_adjective(self) -> Word | None:
        """A formula that describes a thing: "a d × d matrix", "an m-by-n matrix", "f is C²"."""
        token, before = self.peek(), self.peek(-1)
        if not token.maths or token.maths.relations or self.peek(1).is_hyphenated and self.peek(1).text != "by":
            return None
        side, other = token.maths.left, self.peek(2).maths
        if self.peek(1).text == "by" and self.peek(1).is_hyphenated and other:
            self.take(3)
            return Word("sized", token, slots={"parameter": Phrase((token.maths, other))})
        is_described = (
            before.means(Part.LINK, "be")
            or before.text == "class"
            or self.peek(1).means(Part.NOUN)
            or self.peek(1).means(Part.ADJECTIVE)
        )
        if [part.text for part in side.parts[1:-1]] == ["×"] and side.parts[0].text[:1] >= "0" and is_described:
            sizes = [replace(token.maths.formula, sides=(part,)) for part in side.parts[::2]]
            if not any(size.sides[0].text[:1].isupper() and size.sides[0].text not in "NTKM" for size in sizes):
                symbols = tuple(replace(token.maths, formula=size) for size in sizes)
                return Word("sized", self.take(), slots={"parameter": Phrase(symbols)})
        return Word(_CLASSES[spelled(side)], self.take()) if spelled(side) in _CLASSES and is_described else None

    def _parameter(self) -> Phrase | None:
        """The β of "β-smooth", or the two of "L- and M-smooth"."""
        first, after, second = self.peek().maths, self.peek(1), self.peek(2).maths
        if not first or (first.relations and not first.is_equation):
            return None
        if after.text == "and" and after.is_hyphenated and second and self.peek(3).is_hyphenated:
            self.take(3)
            return Phrase((first, second))
        is_spaced = after.means(Part.ADJECTIVE, "smooth", "lipschitz", "strongly convex") and (
            self.peek(-1).means(Part.LINK, "be") or self.peek(-1).means(Part.DETERMINER, "a") or first.run.bare
        )
        if (after.is_hyphenated and after.is_word) or is_spaced:
            self.take()
            return Phrase((first,))
        return None

    def _word(self, guessing: bool) -> Word | None:
        """An unknown word swallows what it alters, as in "quasi-convex" and "locally Lipschitz"."""
        token, count = self.peek(), 1
        while self.peek(count).is_word and self.peek(count).is_hyphenated:
            count += 1
        if count == 1 and token.means(Part.ADJECTIVE):
            return Word(token.senses[Part.ADJECTIVE], self.take())
        if count == 1 and token.text in ("th", "st") and token.is_hyphenated:
            return Word("ordinal", self.take())
        is_known = [self.peek(n).senses.keys() & {Part.ADJECTIVE, Part.LABEL, Part.NOUN} for n in range(count)]
        if all(is_known) and (token.means(Part.LABEL) or token.means(Part.ADJECTIVE)):
            is_label = not token.means(Part.ADJECTIVE)
            return Word(LABEL if is_label else token.senses[Part.ADJECTIVE], self.take())
        if not (guessing and (_is_strange(token) or (count > 1 and not all(is_known)))):
            return None
        while _is_strange(self.peek(count)) or (
            self.peek(count - 1).text.endswith(_ADVERBS) and self.peek(count).means(Part.ADJECTIVE)
        ):
            count += 1
        parts = [self.take() for _ in range(count)]
        text, written = (
            " ".join(filter(None, names)) for names in zip(*((t.text, t.written) for t in parts), strict=True)
        )
        return Word(UNKNOWN, replace(token, text=text, written=written, senses={}))

    # Phrases

    def noun_phrase(self, guessing: bool = False, joins: bool = True, postposed: bool = True) -> Phrase | None:
        """`joins` lets several formulas be its symbols, and `postposed` lets words after them describe them."""
        start, first = self.position, self.peek()
        if first.labels:
            return Phrase(labels=self.take().labels, words=(Word("reference", first, is_noun=True),))
        if self.depth > DEPTH_LIMIT:
            return None
        is_determined = first.means(Part.DETERMINER) and (
            not first.means(Part.ADJECTIVE) or self.peek(1).means(Part.NOUN)
        )
        determiner = self.take().senses[Part.DETERMINER] if is_determined else ""
        if determiner == "it":
            return Phrase(determiner="it")
        self.depth += 1
        count = self._count()
        words = self._leading_words(guessing or bool(determiner), bool(determiner))
        is_plural = any(word.is_plural for word in words)
        phrase = Phrase(self._symbols(joins, is_plural), tuple(words), determiner, possessions=count)
        if phrase.symbols or phrase.head or (words and determiner):
            phrase = self._with_complements(phrase, postposed)
        self.depth -= 1
        if phrase.symbols or phrase.head or (words and determiner):
            return phrase
        self.position = start
        return None

    def _count(self) -> tuple[Phrase, ...]:
        """The m of "m i.i.d. examples"."""
        maths, after = self.peek().maths, self.peek(1)
        is_counted = after.means(Part.ADJECTIVE, "iid", "independent") or after.means(Part.NOUN, "example")
        if not (maths and maths.is_name and maths.source in tuple("nmNTb") and is_counted):
            return ()
        return (Phrase((maths,), (Word("size", self.take(), is_noun=True),)),)

    def _leading_words(self, guessing: bool, is_determined: bool) -> list[Word]:
        words: list[Word] = []
        while True:
            token, has_noun, start = self.peek(), any(word.is_noun for word in words), self.position
            if words and not has_noun and (joints := self.joints()) and not self.peek(joints).means(Part.DETERMINER):
                self.take(joints)
                token = self.peek()
            may_open = token.means(Part.OPENER) and ((has_noun and token.text != "set") or not (words or is_determined))
            is_noun = token.means(Part.NOUN) and not self.peek(1).is_hyphenated and self.position == start
            if is_noun and token.senses.keys() & {Part.ADJECTIVE, Part.LABEL}:
                is_noun = not self.peek(1).senses.keys() & {Part.NOUN, Part.ADJECTIVE} or self._has_object(1)
            is_postposed = token.means(Part.ADJECTIVE) and token.text.startswith(("each ", "of ", "with "))
            if (
                is_postposed
                or (may_open and not token.written.endswith("s"))
                or (may_open and has_noun)
                or self._has_object()
            ):
                word = None
            elif is_noun:
                word = Word(token.senses[Part.NOUN], self.take(), is_noun=True)
            elif has_noun and (token.maths or not self._noun_follows()):
                word = None
            else:
                word = self.adjective(guessing)
            if word is None:
                self.position = start
                return _with_last_noun_as_head(words)
            words.append(word)

    def _has_object(self, ahead: int = 0) -> bool:
        return self.peek(ahead).means(Part.ADJECTIVE, *_WITH_AN_OBJECT)

    def _noun_follows(self) -> bool:
        after = self.peek(1)
        return after.means(Part.NOUN) and not after.means(Part.OPENER) and not self.peek().is_unknown

    def _symbols(self, joins: bool, is_plural: bool) -> tuple[Maths, ...]:
        first = self.peek().maths
        if not first or (self.peek(1).is_hyphenated and self.peek(1).is_word):
            return ()
        is_parameter = self.peek(-1).means(Part.NOUN, "parameter", "rate")
        is_claim = bool(first.relations) and (not first.declared or (first.is_call and not is_parameter))
        if self.is_concluding and is_claim and not self._is_a_problem():
            return ()
        self.take()
        found = [first]
        while (joins or is_plural) and (joints := self.joints()) and (other := self.peek(joints).maths):
            after = self.peek(joints + 1)
            are_alike = not (found[-1].relations or other.relations) or (
                is_plural and other.is_declaration and found[-1].relations in ([], other.relations)
            )
            are_alike |= len(found) == 1 and self.peek(-2).text.endswith("between")
            goes_on = after.is_hyphenated or after.means(Part.DETERMINER) or after.text == "is"
            if not are_alike or goes_on and not (joins and self.depth > 1) or other.run.display != first.run.display:
                break
            is_next_subject = self.is_verb(joints + 1) and (after.written.endswith("s") or not (joins or is_plural))
            if (is_next_subject and not (joins and self.depth > 1) and after.text != "are") or (
                self.depth == 1 and first.is_name and not other.keys
            ):
                break
            self.take(joints + 1)
            found.append(other)
        return tuple(found)

    def _is_a_problem(self) -> bool:
        """Whether the relation at hand is one that something solves."""
        return any(token.text.startswith("sol") for token in self.tokens[: self.position])

    def description(self, guessing: bool) -> Phrase | None:
        """Adjectives and their complements: "convex and L-smooth on C"."""
        phrase = Phrase()
        while True:
            start = self.position
            self.take(self.joints() if phrase.words else 0)
            is_first = not phrase.words
            word = self.adjective(guessing and (is_first or self.position > start))
            if word is None or (not is_first and self.position > start + 1 and self._starts_a_subject(word, start)):
                self.position = start
                return phrase if phrase.words else None
            phrase = self._with_complements(replace(phrase, words=(*phrase.words, self.with_object(word))), False)

    def _starts_a_subject(self, word: Word, start: int) -> bool:
        is_joined = self.tokens[start].text in (",", "and")
        has_condition = any(token.means(Part.OPENER, "if", "iff") for token in self.tokens[1:start])
        if is_joined and has_condition and self.peek().means(Part.OPENER, "if", "iff") and word.name in OF_FUNCTIONS:
            return True  # "… smooth if A, and convex if B."
        maths = None if self.peek(1).is_hyphenated or word.name in _WITH_AN_OBJECT else self.peek().maths
        return is_joined and (self.peek().means(Part.NOUN) or (maths is not None and not maths.run.display))

    def with_object(self, word: Word) -> Word:
        if word.name not in _WITH_AN_OBJECT or word.is_noun:
            return word
        found = self._complement(word)
        if found and self.peek().text in ("squared", "time", "divided", "plus", "minus"):
            return Word(UNKNOWN, self.take(), slots={"object": found})  # "At most c" is not all of "at most c squared".
        return word.filled("object", found) if found else word

    def _complement(self, word: Word) -> Phrase | None:
        start = self.position
        self.take(self.peek().text == "the" and self.peek(1).text == "origin")
        is_counting = self.peek(1).senses.keys() & {Part.NOUN, Part.ADJECTIVE} or (
            self.peek(1).is_unknown and self.peek(-1).text == "of"
        )
        if self.peek().text in _NUMERALS and not (is_counting or (self.peek(1).maths and self.peek(2).is_hyphenated)):
            return Phrase((Maths.supplied(_NUMERALS[self.take().text]),))
        self.position = start
        joins = word.name in (*_OF_SEVERAL, "between", "strictly between", "average", "mean") or word.is_plural
        joins = joins or any(token.text == "respectively" for token in self.tokens[start : start + 6])
        outer, self.is_optimised = self.is_optimised, word.name in _OPTIMA and "on" not in word.slots
        found = self.noun_phrase(joins=joins, postposed=word.name not in ("replacing", "putting") and self._may_go_on())
        self.is_optimised = outer
        return found

    def _may_go_on(self) -> bool:
        """A bare symbol in a complement takes no words of its own: in "of K closest to x", they describe the head."""
        return self.peek().maths is None

    def _with_complements(self, phrase: Phrase, postposed: bool) -> Phrase:
        while True:
            start = self.position
            longer = self._possession(phrase) or self._preposition(phrase) or (postposed and self._postposed(phrase))
            if not longer:
                self.position = start
                return phrase
            phrase = longer

    def _postposed(self, phrase: Phrase) -> Phrase | None:
        token = self.peek()
        if (
            phrase.head
            and phrase.head.name in POSSESSED
            and not phrase.symbols
            and token.text in _NUMERALS
            and not self.peek(1).means(Part.NOUN)
        ):
            return replace(phrase, symbols=(Maths.supplied(_NUMERALS[self.take().text]),))
        is_formula = any(maths.relations and not maths.declared for maths in phrase.symbols)
        if is_formula or token.means(Part.OPENER) or token.means(Part.LABEL) or token.means(Part.VERB):
            return None
        word = self.adjective(guessing=False)
        if word is None or (self.peek().means(Part.NOUN) and word.name not in _WITH_AN_OBJECT):
            return None
        return replace(phrase, words=(*phrase.words, self.with_object(word)))

    def _preposition(self, phrase: Phrase) -> Phrase | None:
        start, slot = self.position, self.peek().senses.get(Part.PREPOSITION)
        if self.peek().text == "with" and phrase.words and phrase.words[-1].name in ("replacing", "commute"):
            slot = "by" if phrase.words[-1].name == "replacing" else "to"
        takers = [
            word
            for word in phrase.words
            if slot and slot not in word.slots and slot in _COMPLEMENTS.get(word.name, "of" * word.is_noun).split()
        ]
        if not (slot and takers) or (slot == "on" and self._is_within_an_optimum(phrase)):
            return None
        self.take()
        taker = takers[-1]
        if not (found := self._complement(taker)):
            self.position = start
            return None
        if slot == "of" and taker.name in ("sequence", "sample", "thing") and not found.determiner and found.head:
            merged = (*(word for word in phrase.words if word.name != "thing"), *found.words)
            merged = tuple(word for word in merged if word.name != "outcome" or word.slots or taker.name != "sequence")
            possessions = phrase.possessions + found.possessions
            return replace(phrase, symbols=phrase.symbols or found.symbols, words=merged, possessions=possessions)
        if (
            slot == "of"
            and taker.name == "function"
            and len(found.keys) == 1
            and found.keys[0].islower()
            and not found.words
        ):
            slot = "wrt"  # "A convex function of x."
            takers = [word for word in phrase.words if word.name in OF_FUNCTIONS and slot not in word.slots]
            if takers:
                return replace(phrase, words=tuple(w.filled(slot, found) if w in takers else w for w in phrase.words))
            slot = "of"
        is_shared = slot in ("on", "in", "wrt") and taker.name in (*OF_FUNCTIONS, "function", "loss", "nonnegative")
        filled = [word for word in takers if is_shared and word.name in (*OF_FUNCTIONS, "nonnegative")] + [taker]
        return replace(
            phrase, words=tuple(word.filled(slot, found) if word in filled else word for word in phrase.words)
        )

    def _is_within_an_optimum(self, phrase: Phrase) -> bool:
        """In "x minimises the convex function f over K", the set goes with "minimises"."""
        return self.is_optimised and not phrase.word(*_OPTIMA) and bool(phrase.symbols)

    def _possession(self, phrase: Phrase) -> Phrase | None:
        """ "With mean 0 and variance 1", "of diameter at most D", or "with parameter μ", which an adjective takes."""
        start, comma = self.position, self.peek().text == ","
        is_led = self.peek(comma).text == "with" or (
            self.peek().text == "of" and not self.peek(1).means(Part.DETERMINER)
        )
        has_some = phrase.possessions or any(word.token.text.startswith("with ") for word in phrase.words[-1:])
        count = comma + 1 if is_led else self.joints() if has_some else 0
        is_limit = any(maths.is_bound or (maths.relations and not maths.declared) for maths in phrase.symbols)
        if not count or (is_limit and not phrase.words) or (comma and is_led and self.depth > 1):
            return None
        is_complement = self.depth > 1 or self.peek(-2).means(Part.PREPOSITION, "on", "in")
        if not phrase.words and (is_complement or (comma and is_led)):
            return None
        is_of = self.take(count).text == "of"
        found = None if self.peek().maths and not self.peek(1).is_hyphenated else self.noun_phrase(joins=False)
        head = found.head if found else None
        takers = [word for word in phrase.words if word.name in PARAMETRIC and "parameter" not in word.slots]
        if found and head and head.name in ("parameter", "rate") and takers and found.symbols and len(found.words) == 1:
            filled = takers[-1].filled("parameter", Phrase(found.symbols))
            return replace(phrase, words=tuple(filled if word is takers[-1] else word for word in phrase.words))
        names: Set[str] = POSSESSED | {"scale"} if phrase.word("descent", "projected descent") else POSSESSED
        names = {"diameter", "size"} if comma and phrase.word("set") else names  # The others are of the subject.
        is_possessed = found and head and head.name in names and "of" not in head.slots
        if found and head and head.name == "eigenvalue" and phrase.head and phrase.head.name == "eigenvector":
            filled = phrase.head.filled("parameter", Phrase(found.symbols))
            return replace(phrase, words=tuple(filled if word is phrase.head else word for word in phrase.words))
        if (
            found
            and is_possessed
            and (is_led or not (found.determiner and self.is_verb()))
            and not (is_of and head and head.is_plural)
        ):
            return replace(phrase, possessions=(*phrase.possessions, found))
        self.position = start
        return None


def _is_strange(token: Token) -> bool:
    """Whether a word can have no part in the grammar but that of an unknown adjective."""
    is_pronoun = token.text in ("we", "us", "can", "will", "may", "do", "does", "was", "were", "been")
    return token.is_word and not token.senses.keys() - {Part.NARRATION, Part.TURN} and not is_pronoun


def _with_last_noun_as_head(words: list[Word]) -> list[Word]:
    """In "the gradient step" and "the data matrix", the first noun only says which one."""
    nouns = [word for word in words if word.is_noun]
    is_loaded = nouns and nouns[-1].name not in ("rule", "formula", "outcome", "thing", "parameter", "algorithm")

    def demoted(word: Word) -> Word:
        is_meant = is_loaded and word.name in POSSESSED | {"probability value", "distribution"}
        return replace(word, name=UNKNOWN if is_meant else LABEL, is_noun=False)

    return [demoted(word) if word in nouns[:-1] and "descent" not in word.name else word for word in words]
