"""A clause in words, as statements, with the words that were not understood."""

from __future__ import annotations

from dataclasses import replace

from ...language import build, vocabulary
from ...language.build import Lambda
from ...language.sorts import INTEGER, REAL
from ...language.substitution import substitute
from ...language.terms import Eq, Term
from ..formulas.syntax import Unread, spelled
from ..formulas.table import unstyled
from . import chance
from .aspects import ASPECTS, CONSTANTS, MODIFIERS, some_minimiser
from .bindings import Binder, Description, defined_by_formula
from .clauses import Clause, Phrase, Trait
from .lexicon import Part
from .properties import FUNCTION_WORDS, RULES, statement
from .sayings import Saying
from .scope import Thing
from .subjects import UNREADABLE, Subjects, flattened
from .tokens import Maths, Token
from .value_words import limits, total

_IS = Token(Part.LINK, "be", "is")
_OPTIMA = ("minimizer", "maximizer", "optimal", "stationary point", "fixed point")
_COMPARISONS = frozenset({"at most", "at least", "less", "greater", "between", "upper bound", "lower bound"})
_SHAPE_WORDS = frozenset({"real", "square", "sized", "dimensional", "ordinal", "obtained"})
_OPERATORS = frozenset({"mean", "variance", "covariance", "probability value", "map"})
_IDLE_WITHOUT_OWNER = frozenset({"set", "point", "upper bound", "lower bound", "subgradient"})


def describe(subjects: Subjects, clause: Clause, assumed: bool) -> Description:
    assert clause.predicate is not None
    subjects.accounted.update(clause.predicate.words(), clause.subject.words() if not clause.subject.symbols else ())
    reader = _Describer(subjects, clause.subject, flattened(clause.predicate), assumed)
    try:
        reader.read(own_words=clause.predicate is clause.subject)
    except UNREADABLE as error:
        reader.result.unread.append(str(error))
    return reader.result


class _Describer(Binder):
    def read(self, own_words: bool) -> None:
        subject, predicate = self.subject, self.predicate
        defined = defined_by_formula(subject)
        if self.assumed and subject.symbols and all(map(_is_notation, subject.symbols)):
            return
        if self.assumed and (self._recalls_a_convention() or _names_operators(subject, predicate)):
            return
        naming = self.assumed and (own_words or predicate.determiner == "the")
        if defined and (naming or (self.assumed and predicate.trait("formula", "thing", "outcome"))):
            # The formula says all: "the ridge estimator ŵ = …".
            self.traits = [t for t in self.traits if t.name in chance.CHANCE_WORDS | {"differ"}]
        elif not (
            own_words
            and subject.determiner == "the"
            and subject.symbols
            and not any(maths.keys for maths in subject.symbols)
        ):
            self._unknown(predicate)
        if any(token.part is Part.ADJECTIVE for token in predicate.unknown):
            return  # In "at most k non-zero entries", the other words are not said of every entry.
        if not own_words and predicate.symbols and not predicate.trait("replaced"):
            if not subject.symbols and _owned(subject):
                self.subject, self.predicate = Phrase(predicate.symbols), Phrase(traits=subject.traits)
                self.traits = list(subject.traits)
            else:
                self.traits = [
                    Trait(
                        "equal",
                        predicate.traits[0].token if predicate.traits else _IS,
                        {"object": Phrase(predicate.symbols)},
                    )
                ]
        self._optimum_without_owner()
        self._place_of_optimum()
        if self.assumed:
            self._chance()
        if not self._special():
            self._properties(own_words)

    def _recalls_a_convention(self) -> bool:
        """Prose that says "xᵢ is the i-th coordinate of x" or "f* is the minimum value" leaves the letter free."""
        scope, keys = self.subjects.scope, [key for maths in self.subject.symbols for key in maths.keys]
        if len(keys) != 1 or scope.block >= scope.statement or not self.subject.symbols[0].is_name:
            return False
        (key,), owners = keys, [key for maths in self.predicate.mentions() for key in maths.keys]
        is_coordinate = self.predicate.trait("entry", "integer") and key[-1] == "_" and key[:-1] in owners
        is_least = self.predicate.trait("minimum") and key[1:] == "*" and key[0] in "fF" and set(owners) <= {key}
        if is_coordinate or is_least:
            scope.table.forget(key)
            scope.introduced.pop(key, None)
        return bool(is_coordinate or is_least)

    def _optimum_without_owner(self) -> None:
        """ "The minimum x*" is a point, and "the optimal point" says nothing new of a letter that has a meaning."""
        keys = [key for maths in self.subject.symbols for key in maths.keys]
        terms = [self.subjects.table.get(key) for key in keys]
        if keys and all(unstyled(key)[0] in "xwθuvz" for key in keys):
            self.traits = [replace(t, name="minimizer") if t.name == "minimum" else t for t in self.traits]
        if (
            self.assumed
            and terms
            and all(t is not None and (t.op != "symbol" or t in self.subjects.table.dependent) for t in terms)
        ):
            self.traits = [trait for trait in self.traits if trait.name not in _OPTIMA or trait.slots]

    def _place_of_optimum(self) -> None:
        """To conclude that f "attains its maximum at p" is to conclude that it is maximised there."""
        optimum = self.predicate.trait("minimum", "maximum")
        if optimum and optimum.slots.keys() >= {"of", "at"} and not self.predicate.symbols:
            if self.assumed and optimum.name == "minimum":
                return
            slots = {slot: phrase for slot, phrase in optimum.slots.items() if slot != "of"}
            place = Trait("minimized" if optimum.name == "minimum" else "maximized", optimum.token, slots)
            self.subject = optimum.slots["of"]
            self.traits = [place if trait is optimum else trait for trait in self.traits]

    def _is_coined(self, word: Token) -> bool:
        """Whether the notes define the word, in which case it is said of the subject."""
        subjects, meaning = self.subjects, self.subjects.scope.coinages.get(word.meaning.lower())
        if meaning is None:
            return False
        parameter = [subjects.value(word.maths, want=REAL)] if word.maths else []
        for thing in subjects.things(self.subject):
            self.result.statements.append(thing.each(meaning(subjects.scope, [thing.term, *parameter])))
        return True

    def _unknown(self, phrase: Phrase) -> None:
        words = [token.word for token in phrase.unknown if not (phrase is self.predicate and self._is_coined(token))]
        words += ["a reference to another result"] * bool(phrase.references and self.assumed)
        if words:
            self.result.unread.append(f'"{" ".join(words)}" is not understood')

    def _chance(self) -> None:
        estimates = {"outcome", "formula"} if self.predicate.trait("unbiased") else set()
        words = [trait for trait in self.traits if trait.name in chance.CHANCE_WORDS | {"example"} | estimates]
        if any(trait.negated for trait in words):
            raise Unread("dependence is not read")
        if any(trait.name != "example" or "from" in trait.slots for trait in words) and not self.predicate.trait(
            "replaced"
        ):
            if not self.subject.symbols and self.subject.determiner != "it":
                raise Unread("we cannot tell what is random")
            self.result.statements += chance.randomise(self.subjects, self.subject, words)
            self._drop(*chance.CHANCE_WORDS, *estimates)

    def _properties(self, own_words: bool) -> None:
        subject, subjects = self.subject, self.subjects
        phrase = self.predicate if subject.symbols else subject
        aspect = next((t for t in reversed(self.traits if subject.symbols else subject.traits) if _is_aspect(t)), None)
        self.traits = [t for t in self.traits if t is not aspect and not (aspect and t.name in MODIFIERS | {"unique"})]
        if aspect and aspect.name in CONSTANTS:
            return self._constant_of(aspect)
        if aspect and aspect.name in ("closest", "ball", "simplex"):
            self._drop("point", "within", "unit", "centered")
        if aspect and aspect.name == "eigenvalue" and not subject.symbols and self._positive_spectrum(aspect, phrase):
            return None
        if aspect and not subject.symbols and self.assumed:
            self._drop("finite")
        for mapping in (
            t for t in list(self.traits) if t.name in ("function", "map") and "to" in t.slots and self.assumed
        ):
            self.traits.append(Trait("within", mapping.token, {"object": mapping.slots["to"]}))
        active = [trait for trait in self.traits if self._says_something(trait)]
        if aspect and (subject.symbols or active or aspect.name == "minimum"):
            self.result.undefined = bool(subject.symbols)
            said = self.saying(aspect, [], phrase=phrase)
            things = ASPECTS[aspect.name](said)
            self._unused(said)
            if subject.symbols:
                self._name(things)
            for key in (key for maths in subject.symbols for key in maths.keys if aspect.name == "mean"):
                # A mean may have either sign, whatever its letter.
                subjects.scope.typed.update(dict.fromkeys(t for t in [subjects.table.get(key)] if t is not None))
        elif aspect or not (active or subject.symbols):
            self._leftovers(active)
            return None
        elif not subject.symbols and (optimum := subject.trait("minimizer")) and "of" in optimum.slots:
            things = [self._anonymous(optimum)]
            active = [optimum, *(trait for trait in active if trait is not optimum)]
        elif not subject.symbols and own_words and not any(_is_quality(trait) for trait in active):
            return None
        else:
            things = self._things(active)
        if self.assumed and not aspect and not defined_by_formula(subject) and self._is_particular(active):
            self.result.undefined = True
            self.result.unread.append(f"we cannot tell what {subject.symbols[0].source} stands for")
        for trait in active:
            self._apply(trait, things)
        if not self.assumed and not subject.symbols and not aspect and subject.trait("minimizer") in active[:1]:
            self._bind_minimiser(things[0].term)
        self._leftovers(active)
        if self.assumed and not aspect and things:
            nouns = [trait.name for trait in self.predicate.traits if trait.token.part is Part.NOUN]
            subjects.scope.nouns.update(dict.fromkeys([*nouns, "it"], things))
        return None

    def _leftovers(self, active: list[Trait]) -> None:
        for trait in self.traits:
            if trait not in active and not self._is_idle(trait):
                self.result.unread.append(f'"{trait.token.word}" is not understood here')

    def _is_particular(self, active: list[Trait]) -> bool:
        """Whether "x is the …" picks out one thing by words that gave it no meaning."""
        nouns = [trait for trait in self.traits if trait.token.part is Part.NOUN]
        if not self.subject.symbols or not nouns or self.predicate.determiner not in ("the", "its"):
            return False
        terms = [self.subjects.table.get(key) for maths in self.subject.symbols for key in maths.keys]
        is_free = all(
            term is None or (term.op == "symbol" and term not in self.subjects.table.dependent) for term in terms
        )
        is_derived = nouns[-1].name == "outcome" or (nouns[-1].name in ASPECTS and nouns[-1].name != "norm")
        return bool(terms) and is_free and is_derived and not any(trait.name in _OPTIMA for trait in active)

    def _says_something(self, trait: Trait) -> bool:
        if trait.name in _IDLE_WITHOUT_OWNER:
            return bool(trait.slots) and (trait.name != "set" or bool(trait.slots.get("of", Phrase()).symbols))
        return trait.name in RULES or trait.name == "centered"

    def _is_idle(self, trait: Trait) -> bool:
        """Whether a word that gave no statement only names or shapes its subject."""
        if trait.name in _SHAPE_WORDS or trait.name in _IDLE_WITHOUT_OWNER:
            return self.assumed or not trait.slots
        if trait.token.part is not Part.NOUN or trait.name in ("eigenvalue", "eigenvector", "prox", "result"):
            return False
        owner = trait.slots.get("of")
        if trait.name in ("descent", "projected descent"):
            return True
        if "to" in trait.slots and trait.name in ("function", "map"):
            return "from" in trait.slots and self.subjects.collection(trait.slots["from"]).op == "universe"
        is_telling = owner is not None and (
            any(owner.mentions()) or owner.unknown or any(t.name in RULES for t in owner.traits)
        )
        is_plain = not is_telling or trait.name in ("parameter", "scale", "rate")
        return is_plain and (
            self.assumed or trait.name in ("function", "map", "matrix", "vector", "number", "sequence")
        )

    def _things(self, active: list[Trait]) -> list[Thing]:
        subjects, names = self.subjects, {trait.name for trait in active}
        said = next((self.saying(t, []) for t in active if t.name in (*_OPTIMA, "subgradient")), None)
        if said:
            self.result.undefined = False
            first = next((said.trait.slots[slot] for slot in ("of", "object") if slot in said.trait.slots), None)
            said.things = [Thing(build.TRUE)] * len(first.symbols if first else [])
            return subjects.things(self.subject, want=said.function("of", "object").sort.parts[0])
        if names & {"minimized", "maximized", "firmly nonexpansive", *FUNCTION_WORDS} or any(
            t.name in ("function", "loss") for t in self.subject.traits + self.traits
        ):
            variable = next(filter(None, (self.saying(trait, []).variable() for trait in active)), None)
            points = [maths for trait in active if "at" in trait.slots for maths in trait.slots["at"].symbols]
            variable = variable or next((maths.keys[0] for maths in points if maths.is_equation), None)
            is_formula = all(not m.keys and m.formula.sides[0].kind != "mapsto" for m in self.subject.symbols)
            if self.subject.symbols and is_formula and names and names <= _COMPARISONS:
                return subjects.things(self.subject)
            if self.subject.trait("set") or any(
                m.formula.sides[0].kind in ("set_of", "sets") for m in self.subject.symbols
            ):
                return subjects.things(self.subject, kind="set")
            is_set = "convex" in names and all(m.is_name and m.letters[0] in "CK𝒞𝒦𝒳Ω𝒲" for m in self.subject.symbols)
            if active or not any(map(subjects.is_new, self.subject.symbols)):
                return subjects.things(
                    self.subject, kind="set" if is_set and self.subject.symbols else "function", variable=variable
                )
        if not active:
            return [thing for maths in self.subject.symbols for thing in subjects.declared.get(maths, [])]
        numeric = names & {"positive", "negative", "nonnegative", "nonpositive", "at most", "at least", "sums to"}
        return subjects.things(
            self.subject, want=REAL if numeric else None, kind="vector" if names & {"unit", "orthogonal"} else None
        )

    def _anonymous(self, optimum: Trait) -> Thing:
        f = self.saying(optimum, []).function("of")
        return Thing(some_minimiser(f))

    def _bind_minimiser(self, point: Term) -> None:
        """ "f has a minimiser" says that there is one, and "the minimiser of f is …" speaks of any."""
        if not self.result.statements or point.op != "symbol":
            return
        least, *others = self.result.statements
        if self.subject.determiner == "a" and self.predicate.trait("minimizer"):
            self.result.statements = [build.Exists(point, build.And(least, *others))]
        else:
            self.result.statements = [build.ForAll(point, build.And(*others), where=least)] if others else []

    def _apply(self, trait: Trait, things: list[Thing]) -> None:
        loosely = len(self.subject.symbols) > 1 and bool(self.subject.symbols[0].relations)
        for position, thing in enumerate(things):
            said = self.saying(trait, things, position)
            try:
                term = self._centred(thing) if trait.name == "centered" else statement(said)
            except UNREADABLE as error:
                # In "let x ∈ ℝᵈ and A ∈ ℝᵈˣᵈ be symmetric", the word is meant for the last subject alone.
                if not (loosely and thing.term.sort != things[-1].term.sort):
                    self.result.unread.append(str(error))
                continue
            self.result.statements.append(term)
            self._unused(said)

    def _centred(self, thing: Thing) -> Term:
        if chance.is_random(self.subjects, thing.term):
            return thing.each(Eq(chance.mean(self.subjects, thing.term), 0))
        return Eq(total(thing), 0)

    def _unused(self, said: Saying) -> None:
        for slot, inner in said.trait.slots.items():
            if slot not in said.used and slot != "parameter" and any(inner.mentions()):
                self.result.unread.append(f'what follows "{said.trait.token.word}" is not understood')
            elif not inner.symbols and slot not in ("in", "wrt"):
                self._unknown(inner)

    def _name(self, things: list[Thing]) -> None:
        """The subject's symbols stand for these things: a new letter is defined by that, and all else equals it."""
        symbols = self.subject.symbols
        for number, maths in enumerate(symbols):
            meant = things if len(symbols) == 1 else [things[number if len(things) == len(symbols) else 0]]
            side = maths.formula.sides[0]
            is_known_notation = side.kind == "norm" or (
                meant[0].term.op == "lambda" and "".join(maths.keys).endswith("_")
            )
            if is_known_notation or (self.assumed and len(meant) == 1 and self._defines(maths, meant[0])):
                continue
            if meant[0].term.op == "eigenvalue" and meant[0].index is not None:
                raise Unread("that some eigenvalue has a given value is not checked")
            for thing in meant:
                if not (self.assumed and not maths.keys and thing.term.op == "lambda"):
                    self._apply(Trait("equal", _IS, {"object": Phrase([maths])}), [thing])
        self.result.undefined = False

    def _defines(self, maths: Maths, thing: Thing) -> bool:
        side, scope = maths.formula.sides[0], self.subjects.scope
        key, known = maths.keys[0] if len(maths.keys) == 1 else "", scope.table.get("".join(maths.keys))
        if thing.index is not None and thing.index in thing.term.free:
            if maths.is_listing or "dots" in maths.source:
                self._list(maths, thing, thing.index)
                return True
            if thing.term.op != "eigenvalue" or not maths.is_name:
                return False
            self.result.statements.append(thing.where)
        if not key or (known is not None and known.op != "symbol" and scope.introduced.get(key) == scope.block):
            return False
        if key[-1] not in "_^":
            self._bind(key, _as_map(thing.term) if side.kind == "call" else thing.term)
        elif side.kind == "name" and known is None:
            self._bind(spelled(side), thing.term)
        return key[-1] not in "_^" or (side.kind == "name" and known is None)

    def _list(self, maths: Maths, thing: Thing, index: Term) -> None:
        """ "With rows x₁, …, xₙ" or "with eigenvalues λ₁ ≥ … ≥ λₙ" numbers the parts of a matrix."""
        key, (first, last) = maths.letters[0], limits(thing)
        order = set(maths.relations)
        if key[-1] != "_" or (thing.term.op == "eigenvalue") != bool(order) or not (order <= {"≤"} or order <= {"≥"}):
            raise Unread(f"we cannot tell which is which among {maths.source}")
        entry = substitute(thing.term, {index: last + 1 - index}) if order == {"≥"} else thing.term
        old, family = self.subjects.table.get(key), Lambda(index, entry)
        if old is not None and old.op == "symbol" and old.sort == family.sort:
            ordering = [
                f.term for f in self.subjects.scope.facts if order and f.term.op == "forall" and old in f.term.free
            ]
            self.subjects.scope.withdraw(ordering)
            self.subjects.scope.specialise(old, family)
        self.subjects.table.bind(key, family, first=first, last=last)

    def _constant_of(self, aspect: Trait) -> None:
        if aspect.name == "rank" and not self.subject.symbols and not self.predicate.trait("equal"):
            raise Unread("a rank is read only if it is the number of rows or of columns")
        bound = next((t.slots.get("object") for t in self.traits if t.name in ("at most", "bounded by", "equal")), None)
        phrase = self.subject if self.subject.symbols else bound
        if phrase is None:
            if self.traits:
                raise Unread(f'"{aspect.token.word}" is not given')
            return
        value = self.subjects.things(phrase, want=INTEGER if aspect.name == "rank" else REAL)[0].term
        for owner in self.subjects.things(aspect.slots["of"]):
            self.result.statements.append(owner.each(CONSTANTS[aspect.name](owner.term, value)))

    def _positive_spectrum(self, aspect: Trait, phrase: Phrase) -> bool:
        if {trait.name for trait in self.traits} - {"real"} != {"positive"} or phrase.trait(*MODIFIERS):
            return False
        owners = self.subjects.things(aspect.slots["of"])
        self.result.statements += [vocabulary.PositiveSpectrum(owner.term) for owner in owners]
        return True


def _is_notation(maths: Maths) -> bool:
    """Whether it shows a piece of notation that formulas know already: ‖·‖, ⟨·, ·⟩, λ_min(·)."""
    nodes = list(maths.formula.sides[0].walk())
    is_loss = nodes[0].kind == "call" and nodes[0].parts[1].parts[0].kind == "list"
    is_spectral = maths.keys[:1] in (("λ_min",), ("λ_max",), ("σ_max",))
    return not maths.relations and (
        is_spectral
        or (nodes[0].kind != "call" and not is_loss and any(n.kind == "hole" for n in nodes) and not maths.letters)
    )


def _names_operators(subject: Phrase, predicate: Phrase) -> bool:
    """ "𝔼 and Var denote expectation and variance" is about notation, and not about any one variable."""
    names = [unstyled(spelled(maths.formula.sides[0])) for maths in subject.symbols if len(maths.source) > 1]
    is_operator = bool(names) and len(names) == len(subject.symbols) and {*names} <= {"E", "P", "Pr", "Var", "Cov"}
    is_general = predicate.determiner != "its" and not any(maths.relations for maths in subject.symbols)
    is_owned = any(maths not in subject.symbols for maths in predicate.mentions())
    words = {trait.name for trait in predicate.traits}
    return is_operator and is_general and not is_owned and words <= _OPERATORS and not predicate.unknown


def _is_quality(trait: Trait) -> bool:
    return trait.token.part is Part.ADJECTIVE or trait.name == "alike"


def _as_map(term: Term) -> Term:
    """ "P(x) is the projection of x" defines P."""
    return Lambda(term.args[1], term) if term.op == "project" and term.args[1].op == "symbol" else term


def _is_aspect(trait: Trait) -> bool:
    has_owner = bool(trait.slots.keys() & {"of", "onto", "on"}) or trait.name in (
        "closest",
        "sigmoid",
        "ball",
        "simplex",
    )
    return has_owner and (trait.name in ASPECTS or (trait.name in CONSTANTS and "of" in trait.slots))


def _owned(phrase: Phrase) -> bool:
    return any("of" in trait.slots or "onto" in trait.slots for trait in phrase.traits)
