"""The grammar of noun phrases: "a nonempty closed convex subset C of ℝᵈ", "the minimiser ŵ of F over K"."""

from __future__ import annotations

from .clauses import Phrase, Trait
from .lexicon import Part
from .tokens import Maths, Token

END = Token(Part.JOINT, "end")
NESTING_LIMIT = 8

OF_FUNCTIONS = frozenset(
    {"convex", "concave", "strictly convex", "strongly convex", "strongly concave", "lipschitz", "smooth", "continuous"}
    | {"differentiable", "twice differentiable", "nonnegative", "positive", "increasing", "decreasing", "affine"}
    | {"nondecreasing", "nonincreasing", "strictly increasing", "strictly decreasing", "function", "loss", "map"}
    | {
        "at least",
        "at most",
        "bounded by",
        "bounded below",
        "nonexpansive",
        "linear",
        "jointly convex",
        "strictly concave",
    }
)
PARAMETRIC = frozenset(
    {"strongly convex", "strongly concave", "lipschitz", "smooth", "homogeneous", "contraction", "stable"}
    | {"uniformly stable", "strongly monotone", "cocoercive", "bernoulli", "eigenvector", "valued"}
)
RELATIONAL = frozenset(
    {"minimizer", "maximizer", "minimum", "infimum", "gradient", "hessian", "subgradient", "mean", "variance", "moment"}
    | {"deviation", "covariance", "diameter", "norm", "spectral norm", "frobenius norm", "eigenvalue", "eigenvector"}
    | {"entry", "column", "row", "trace", "size", "stationary point", "fixed point", "lipschitz constant", "sum"}
    | {
        "smoothness constant",
        "convexity constant",
        "upper bound",
        "lower bound",
        "product",
        "distribution",
        "projection",
        "maximum",
        "supremum",
        "rank",
        "inverse",
        "transpose",
        "diagonal entry",
        "determinant",
        "condition number",
    }
)
"""Nouns for something that belongs to another thing."""
TRANSITIVE = frozenset({"at most", "at least", "less", "greater", "equal", "between", "bounded by", "replaced"})
TRANSITIVE |= {"strictly between", "unequal"}
_OPTIMA = frozenset({"minimizer", "maximizer", "minimum", "infimum", "maximum", "supremum", "optimal"})
_OF_SEVERAL = {
    "sum",
    "mean",
    "product",
    "difference",
    "maximum",
    "minimum",
    "intersection",
    "union",
    "convex combination",
}
_DRAWS = frozenset({"drawn", "iid", "independent", "sample", "example", "uniform", "variable", "obtained"})
_COMPLEMENTS = {
    "on": {"minimized", "maximized", "one minimizer at most", "descent", "projected descent"}
    | OF_FUNCTIONS
    | _OPTIMA
    | {"distribution", "probability vector", "projection", "uniform", "subgradient", "upper bound", "lower bound"},
    "in": OF_FUNCTIONS | {"minimizer", "differ", "uniform"},
    "wrt": OF_FUNCTIONS | _OPTIMA | {"gradient"},
    "at": {"subgradient", "gradient", "hessian", "differentiable", "differ", "centered"}
    | {"minimum", "minimized", "maximum", "maximized", "vanishes"},
    "to": {"function", "map", "descent", "projected descent", "closest", "orthogonal"},
    "onto": {"projection"},
    "from": _DRAWS | {"function", "map"},
    "by": {"minimized", "maximized", "replaced", "obtained", "result"},
    "instead": {"replaced"},
    "with": {"replaced", "commute"},
    "of": {"iid", "independent", "homogeneous", "closest", "orthonormal"},
}


class PhraseReader:
    """A cursor over one sentence. Words that only pad it are passed over."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [token for token in tokens if token.part not in (Part.FILLER, Part.HEDGE)]
        self.tokens = [token for place, token in enumerate(self.tokens) if not self._floats(place)]
        self.position = 0
        self.respectively = any(token.meaning in ("respectively", "respective", "resp") for token in tokens)
        self.inner: list[Phrase] = []
        """The phrases read within others. What they say of their own symbols is taken for granted."""

    def _floats(self, place: int) -> bool:
        """Whether it is the "all" of "the points all have" or "are all positive"."""
        before, token, after = ([END, *self.tokens, END])[place : place + 3]
        if token.word.lower() not in ("all", "each") or token.part is not Part.DETERMINER:
            return False
        follows = before.part is Part.FORMULA or before.means(",")
        return before.means("be") or (
            follows
            and (
                after.part in (Part.LINK, Part.VERB)
                or after.means("of")
                or after.maths is not None
                and after.part is Part.ADJECTIVE
            )
        )

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if 0 <= position < len(self.tokens) else END

    def take(self) -> Token:
        self.position += 1
        return self.peek(-1)

    def skip(self, *meanings: str) -> bool:
        found = self.peek().means(*meanings)
        self.position += found
        return found

    def joint_length(self) -> int:
        """How many tokens the "," or "and" or ", and" at the cursor takes."""
        comma = int(self.peek().means(","))
        return comma + self.peek(comma).means("and")

    def formula(self, ahead: int = 0) -> Maths | None:
        token = self.peek(ahead)
        return token.maths if token.part is Part.FORMULA else None

    def starts_phrase(self, ahead: int = 0) -> bool:
        return self.peek(ahead).part in (
            *(Part.DETERMINER, Part.ADJECTIVE, Part.NOUN, Part.FORMULA, Part.UNKNOWN, Part.REFERENCE),
        )

    def head_ahead(self, ahead: int = 0) -> tuple[Token, int]:
        """The last noun of the phrase that starts there, and where its words end."""
        noun = END
        while self.peek(ahead).part in (Part.DETERMINER, Part.ADJECTIVE, Part.NOUN, Part.UNKNOWN):
            noun = self.peek(ahead) if self.peek(ahead).part is Part.NOUN else noun
            ahead += 1
        return noun, ahead

    def phrase(self, place: str = "subject", reserved: frozenset[str] = frozenset(), depth: int = 0) -> Phrase:
        """`place` is subject, predicate or complement. `reserved` are the prepositions that an outer phrase wants."""
        phrase = Phrase()
        while self._words(phrase, place, reserved, depth) or self._symbols(phrase, place):
            pass
        while depth < NESTING_LIMIT and self._complement(phrase, reserved, depth):
            while place == "predicate" and self._words(phrase, place, reserved, depth):
                pass
        return phrase

    def _words(self, phrase: Phrase, place: str, reserved: frozenset[str], depth: int) -> bool:
        token, previous = self.peek(), self.peek(-1)
        if phrase.symbols:
            return False
        if token.part is Part.DETERMINER and not phrase.traits and not phrase.unknown:
            phrase.determiner = phrase.determiner or token.meaning
        elif token.part is Part.UNKNOWN:
            phrase.unknown.append(token)
        elif token.part is Part.REFERENCE:
            phrase.references += [] if token.means("known") else [token]
        elif token.means("maybe") or (token.means("not") and self.peek(1).part in (Part.ADJECTIVE, Part.DETERMINER)):
            self.take()
            while self.peek().part is Part.DETERMINER:
                self.take()
            if self.peek().part is Part.ADJECTIVE and token.means("not"):
                self.add_trait(phrase, reserved, depth).negated = True
            elif self.peek().part in (Part.ADJECTIVE, Part.UNKNOWN):
                self.take()
            return True
        elif token.part in (Part.ADJECTIVE, Part.NOUN):
            self.add_trait(phrase, reserved, depth)
            return True
        elif not (token.means(",", "and") and phrase.traits and self._list_goes_on(previous, place)):
            return False
        self.take()
        return True

    def _list_goes_on(self, previous: Token, place: str) -> bool:
        ahead = 2 if self.peek(1).means("and") else 1
        if not (self.peek(ahead).part is Part.ADJECTIVE or self.peek(ahead).means("maybe")):
            return False
        noun, _ = self.head_ahead(ahead)
        return previous.part is not Part.NOUN and not (
            (place == "predicate" or previous.means("centered")) and place != "subject" and noun.meaning in RELATIONAL
        )

    def add_trait(self, phrase: Phrase, reserved: frozenset[str] = frozenset(), depth: int = 0) -> Trait:
        token = self.take()
        trait = Trait(token.meaning, token)
        phrase.traits.append(trait)
        if token.maths:
            trait.slots["parameter"] = Phrase([token.maths])
            self.inner.append(trait.slots["parameter"])
        if (token.part is Part.VERB or trait.name in TRANSITIVE) and self.starts_phrase() and depth < NESTING_LIMIT:
            self._fill([trait], "object", reserved, depth)
            if trait.name.endswith("between") and self.skip("and"):
                self._fill([trait], "to", reserved, depth)
            if self.peek().part in (Part.ADJECTIVE, Part.NOUN) and trait.name in TRANSITIVE:
                phrase.unknown.append(token)  # "at most k entries" counts them.
        return trait

    def _symbols(self, phrase: Phrase, place: str) -> bool:
        maths, previous = self.formula(), self.peek(-1)
        if maths is None or phrase.symbols:
            return False
        said = bool(phrase.traits or phrase.unknown)
        if said and maths.relations:
            if any(trait.slots.get("object") for trait in phrase.traits):
                return False
            is_value = previous.part is Part.NOUN and (maths.is_equation or maths.formula.sides[-1].kind == "number")
            is_value = is_value and not (maths.is_call and "′" in "".join(maths.keys))
            if place != "subject" and not maths.is_declaration and not is_value:
                return False
        if said and place == "predicate" and previous.part is not Part.NOUN:
            return False
        phrase.symbols.append(maths)
        self.take()
        while (ahead := self._coordinated(phrase, place)) and (other := self.formula(ahead)):
            phrase.symbols.append(other)
            self.position += ahead + 1
        return True

    def _coordinated(self, phrase: Phrase, place: str) -> int:
        """How far ahead the next formula of a list of subjects stands, or 0."""
        ahead = self.joint_length()
        last, other = phrase.symbols[-1], self.formula(ahead)
        if not ahead or other is None or other.run.display:
            return 0
        after = self.peek(ahead + 1)
        if place != "subject":
            plural = any(trait.token.word.endswith("s") for trait in phrase.traits if trait.token.part is Part.NOUN)
            alike = bool(last.relations) == bool(other.relations) and after.part not in (Part.LINK, Part.VERB)
            return ahead * (alike and (self.respectively or (plural and other.is_name)))
        if after.word.lower() in ("is", "has") or (after.means("be") and self.peek(ahead + 2).means("a")):
            return 0
        if not last.relations:
            nouns = [trait.token.word for trait in phrase.traits if trait.token.part is Part.NOUN]
            is_plural = not nouns or nouns[-1].endswith("s")
            is_listed = self.peek(ahead - 1).means("and") or after.means(",", "and") or after.word in ("be", "are")
            is_pair = (
                not phrase.traits
                and not other.relations
                and after.word in ("are", "commute")
                and self.peek().means("and")
            )
            return ahead * (
                (is_pair or (last.is_name and other.is_name))
                and is_plural
                and is_listed
                and after.part is not Part.DETERMINER
            )
        if last.is_equation and other.is_name and after.means("be") and self.head_ahead(ahead + 2)[0].means("sample"):
            return ahead
        alike = last.formula.kind == other.formula.kind and last.is_declaration and other.is_declaration
        return ahead * (alike and after.means("be", "have") and self.peek(ahead - 1).means("and"))

    def _complement(self, phrase: Phrase, reserved: frozenset[str], depth: int) -> bool:
        token = self.peek()
        word = token.word.lower() if token.word.lower() in ("from", "by") else token.meaning
        if (token.means("centered") and phrase.trait("ball")) or (
            token.means("closest", "obtained", "drawn", "replaced") and (phrase.traits or phrase.symbols) and not depth
        ):
            self.add_trait(phrase, reserved, depth + 1)
            return True
        if word == "by" and self.peek(1).means("replaced"):
            self.take()
            return True
        if token.means("with", "of") and self._parameter(phrase, reserved, depth):
            return True
        if token.part not in (Part.PREPOSITION, Part.ADVERBIAL, Part.LINK) or word in reserved:
            return False
        if (
            word == "of"
            and self.peek(1).meaning in RELATIONAL
            and not (self.peek(1).means("size") and phrase.trait("sample"))
        ):
            return False
        if token.means("for") and phrase.trait("minimizer", "subgradient"):
            word = "of" if not phrase.traits[-1].slots else word
        if not (self.starts_phrase(1) or self.peek(1).part is Part.PRONOUN):
            return False
        takers = [
            trait
            for trait in phrase.traits
            if word not in trait.slots
            and (trait.name in _COMPLEMENTS.get(word, ()) or (word == "of" and trait.token.part is Part.NOUN))
        ]
        if (
            word == "in"
            and (not takers or phrase.trait("set"))
            and (phrase.traits or phrase.symbols)
            and self.formula(1)
        ):
            takers = [Trait("within", token)]
            phrase.traits += takers
            word = "object"
        if not takers:
            return False
        self.take()
        shared = word in ("on", "in", "wrt") and takers[-1].name in OF_FUNCTIONS
        self._fill(takers if shared else takers[-1:], word, reserved, depth)
        return True

    def _parameter(self, phrase: Phrase, reserved: frozenset[str], depth: int) -> bool:
        """ "with parameter μ", said of the last property that takes one."""
        noun, end = self.head_ahead(1)
        takers = [trait for trait in phrase.traits if trait.name in PARAMETRIC and "parameter" not in trait.slots]
        wanted = {
            "lipschitz constant": "lipschitz",
            "smoothness constant": "smooth",
            "convexity constant": "strongly convex",
            "eigenvalue": "eigenvector",
        }
        takers = [trait for trait in takers if wanted.get(noun.meaning, trait.name) == trait.name]
        if not takers or not noun.means("parameter", "rate", *wanted) or not self.formula(end):
            return False
        self.position += end
        self.respectively |= noun.word.endswith(("ts", "rs", "moduli"))
        self._fill(takers[-1:], "parameter", reserved, depth)
        values = takers[-1].slots["parameter"].symbols
        if len(takers) == len(values) > 1:
            for taker, value in zip(takers, values, strict=True):
                taker.slots["parameter"] = Phrase([value])
        return True

    def _fill(self, traits: list[Trait], slot: str, reserved: frozenset[str], depth: int) -> None:
        wanted = {word for word, names in _COMPLEMENTS.items() if traits[-1].name in names and word != "in"}
        if self.peek().part is Part.PRONOUN:
            self.take()
            inner = Phrase(determiner="it")
        else:
            inner = self.phrase("complement", reserved | (wanted - {slot, *traits[-1].slots}), depth + 1)
            self.inner.append(inner)
            takes_several = traits[-1].name in _OF_SEVERAL or traits[-1].token.word.endswith(("izers", "isers"))
            if slot == "of" and takes_several and self._another_follows():
                self.take()
                self.inner.append(other := self.phrase("complement", reserved | wanted, depth + 1))
                inner = Phrase(inner.symbols + other.symbols)
        for trait in traits:
            trait.slots[slot] = inner

    def _another_follows(self) -> bool:
        _, end = self.head_ahead(1)
        maths = self.formula(end)
        return (
            self.peek().means("and")
            and maths is not None
            and (maths.formula.kind == "signature" or not maths.relations)
        )
