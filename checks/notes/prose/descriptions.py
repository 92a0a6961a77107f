"""A clause in words, as statements, with the words that were not understood."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...language import build, vocabulary
from ...language.build import Lambda, named
from ...language.sorts import INTEGER, REAL, sequence
from ...language.terms import Eq, Term
from ..formulas.syntax import Unread, is_letter, spelled
from ..formulas.table import unstyled
from . import chance
from .aspects import ASPECTS, CONSTANTS, MODIFIERS, replacement, some_minimiser
from .clauses import Clause, Phrase, Trait
from .lexicon import Part
from .properties import FUNCTION_WORDS, RULES, Saying, statement, total
from .scope import Thing
from .subjects import UNREADABLE, Subjects, flattened
from .tokens import Maths, Token

_IS = Token(Part.LINK, "be", "is")
_OPTIMA = ("minimizer", "maximizer", "optimal", "stationary point", "fixed point")
_SHAPE_WORDS = frozenset({"real", "square", "sized", "dimensional", "ordinal", "obtained"})
_IDLE_WITHOUT_OWNER = frozenset({"set", "point", "upper bound", "lower bound", "subgradient"})


@dataclass
class Description:
    statements: list[Term] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Why some of the words gave no statement."""
    undefined: bool = False
    """Whether those words were to say what the subject is."""


def describe(subjects: Subjects, clause: Clause, assumed: bool) -> Description:
    assert clause.predicate is not None
    subjects.accounted.update(clause.predicate.words(), clause.subject.words() if not clause.subject.symbols else ())
    reader = _Describer(subjects, clause.subject, flattened(clause.predicate), assumed)
    try:
        reader.read(own_words=clause.predicate is clause.subject)
    except UNREADABLE as error:
        reader.result.unread.append(str(error))
    return reader.result


class _Describer:
    def __init__(self, subjects: Subjects, subject: Phrase, predicate: Phrase, assumed: bool) -> None:
        self.subjects, self.subject, self.predicate, self.assumed = subjects, subject, predicate, assumed
        self.traits = list(predicate.traits)
        self.result = Description()

    def saying(self, trait: Trait, things: list[Thing], position: int = 0, phrase: Phrase | None = None) -> Saying:
        return Saying(self.subjects, trait, phrase or self.predicate, things, position, self.assumed)

    def read(self, own_words: bool) -> None:
        subject, predicate = self.subject, self.predicate
        defined = defined_by_formula(subject)
        if self.assumed and subject.symbols and all(map(_is_notation, subject.symbols)):
            return
        naming = self.assumed and (own_words or predicate.determiner == "the")
        if defined and (naming or (self.assumed and predicate.trait("formula", "thing", "outcome"))):
            # The formula says all: "the ridge estimator ŵ = …".
            self.traits = [t for t in self.traits if t.name in chance.CHANCE_WORDS | {"differ"}]
        elif not (own_words and subject.symbols and not any(maths.keys for maths in subject.symbols)):
            self._unknown(predicate)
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
        if self.assumed:
            self._chance()
        if not self._special():
            self._properties(own_words)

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

    def _unknown(self, phrase: Phrase) -> None:
        words = [token.word for token in phrase.unknown]
        words += ["a reference to another result"] * bool(phrase.references and self.assumed)
        if words:
            self.result.unread.append(f'"{" ".join(words)}" is not understood')

    def _drop(self, *names: str) -> None:
        self.traits = [trait for trait in self.traits if trait.name not in names]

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

    def _special(self) -> bool:
        """The words that bind a letter or speak of several things at once. True if nothing is left to say."""
        subjects, predicate = self.subjects, self.predicate
        if predicate.trait("replaced") and self.assumed:
            if len(self.subject.symbols) != 1:
                raise Unread("we cannot tell what is replaced by what")
            self.result.undefined = True
            replacement(self.saying(self.traits[0], []), self.subject)
            return True
        if solves := predicate.trait("solves") or (predicate.trait("outcome") if self.subject.symbols else None):
            self._solves(solves)
        if self.assumed and predicate.trait("minimizer") and self._minimiser_of_each():
            return True
        if (differ := predicate.trait("differ", "neighbouring")) and self.assumed:
            self._neighbours(differ)
            self._drop("differ", "neighbouring")
        if (qualifier := predicate.trait("qualifier")) and self._is_redundant(qualifier):
            return True
        if (constant := predicate.trait("identity", "ones", "euler")) and self.assumed:
            self._constant(constant)
            return True
        if stable := predicate.trait("stable", "uniformly stable"):
            algorithm = subjects.things(self.subject)[0]
            given = stable.slots["parameter"].symbols if "parameter" in stable.slots else []
            is_called = any(subjects.table.hints.get(key) for maths in given if maths.is_name for key in maths.keys)
            rate = self.saying(stable, [algorithm]).value("parameter", want=sequence() if is_called else REAL)
            self.result.statements.append(chance.stability(subjects, algorithm.term, rate, stable.name != "stable"))
            return True
        size = next((t for t in self.traits if t.name in ("size", "count") and "of" in t.slots), None)
        if size and self.subject.symbols and self.assumed:
            for owner in subjects.things(size.slots["of"]):
                if owner.term not in subjects.table.sizes:
                    return False
                subjects.table.sizes[owner.term] = subjects.things(self.subject, want=INTEGER)[0].term
                subjects.extra.append(subjects.table.sizes[owner.term] >= 1)
            return True
        return False

    def _is_redundant(self, qualifier: Trait) -> bool:
        """ "∇f(w) = 0 at a point w" and "f(x) = x² on ℝ" add nothing. On a smaller set, f gets that domain."""
        inner, table = qualifier.slots["object"], self.subjects.table
        is_count = bool(inner.symbols) and all(m.is_name and m.keys[0] in "ijknstKNT" for m in inner.symbols)
        if is_count and (inner.trait("integer") or qualifier.token.word.lower() == "after"):
            return True
        if (
            qualifier.token.means("on", "to")
            and inner.symbols
            and inner.trait("function", *FUNCTION_WORDS)
            and not inner.trait("set")
        ):
            return True
        if not inner.symbols or not qualifier.token.means("on", "in") or inner.unknown:
            return not inner.symbols and not inner.unknown and all(t.name in ("thing", "integer") for t in inner.traits)
        domain = self.subjects.collection(inner)
        f = table.get(self.subject.symbols[0].keys[0]) if defined_by_formula(self.subject) else None
        if (
            f is not None
            and f.sort.kind == "function"
            and domain.op != "universe"
            and domain.sort.parts[:1] == f.sort.parts[:1]
        ):
            table.domains[f] = domain
            return True
        return domain.op == "universe"

    def _solves(self, trait: Trait) -> None:
        """To solve an equation is to satisfy it, and to solve "min f" is to minimise f."""
        problem = trait.slots.get("object") or trait.slots.get("of")
        maths = problem.symbols[0] if problem and problem.symbols else None
        side = maths.formula.sides[0] if maths else None
        if not maths or not side or not self.assumed or not (maths.relations or side.text == "min"):
            return
        self._drop(trait.name)
        if not maths.relations:
            least = self.subjects.value(maths)
            if least.op != "inf":
                raise Unread("the problem is not read")
            f, domain = least.args
            for thing in self.subjects.things(self.subject, want=f.sort.parts[0]):
                self.subjects.table.dependent[thing.term] = build.argmin(f, domain)
                self.result.statements.append(vocabulary.Minimizer(thing.term, f, on=domain))

    def _minimiser_of_each(self) -> bool:
        """ "Let A(S) minimise L_S" and "let w_S minimise L_S" define a map on all samples."""
        side, table = (
            self.subject.symbols[0].formula.sides[0] if len(self.subject.symbols) == 1 else None,
            self.subjects.table,
        )
        if side is None or side.kind not in ("call", "name") or self.subject.symbols[0].relations:
            return False
        inside = side.parts[1].parts[:1] if side.kind == "call" else side.indices
        if len(inside) != 1 or not is_letter(inside[0]) or (side.kind == "name" and unstyled(inside[0].text) != "S"):
            return False
        said = self.saying(self.predicate.trait("minimizer") or self.traits[0], [])
        f, key = said.function("of", "object"), self.subject.symbols[0].keys[0]
        value, argument = build.argmin(f, said.domain(f)), table.get(inside[0].key)
        if argument is None or argument.op != "symbol" or argument not in value.free:
            return False
        if side.kind == "call":
            table.bind(key, named(key, Lambda(argument, value)))
        else:
            table.bind(key, value, parameters=(argument,))
        self.subjects.scope.introduced[key] = self.subjects.scope.block
        return True

    def _neighbours(self, differ: Trait) -> None:
        place = differ.slots.get("in") or differ.slots.get("at") or differ.slots.get("object")
        place = place.traits[0].slots.get("object", place) if place and place.traits else place
        words = (
            [place.determiner, *(t.token.word for t in place.traits), *(m.source for m in place.symbols)]
            if place
            else ["one"]
        )
        things = self.subjects.things(self.subject)
        if len(things) != 2 or things[1].key is None or not {"one", "1", "a", "the"} & {*words}:
            raise Unread("we cannot tell how the samples differ")
        value, inside = chance.neighbour(self.subjects, things[0].term, things[1].key)
        self.subjects.table.bind(things[1].key, value)
        self.result.statements.append(inside)

    def _constant(self, trait: Trait) -> None:
        for maths in self.subject.symbols:
            if all(unstyled(key).rstrip("_") in ("I", "Id", "1", "e") for key in maths.keys):
                for key in maths.keys:
                    self.subjects.table.forget(key)
                continue
            (thing,) = self.subjects.things(Phrase([maths]), kind="matrix" if trait.name == "identity" else "vector")
            size = thing.term.sort.parts[0]
            self._bind(thing.key, build.identity(size) if trait.name == "identity" else build.ones(size))

    def _bind(self, key: str | None, value: Term) -> None:
        if key is None:
            raise Unread("only a letter can be given a meaning")
        table, old = self.subjects.table, self.subjects.table.get(key)
        term = named(key, value)
        if old is not None and old.op == "symbol" and old.sort == term.sort:
            self.subjects.scope.specialise(old, term)
        table.bind(key, term)
        self.subjects.scope.introduced[key] = self.subjects.scope.block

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
        active = [trait for trait in self.traits if self._says_something(trait)]
        if aspect and (subject.symbols or active or aspect.name == "minimum"):
            self.result.undefined = bool(subject.symbols)
            said = self.saying(aspect, [], phrase=phrase)
            things = ASPECTS[aspect.name](said)
            self._unused(said)
            if subject.symbols:
                self._name(things)
        elif aspect or not (active or subject.symbols):
            self._leftovers(active)
            return None
        elif not subject.symbols and (optimum := subject.trait("minimizer")) and "of" in optimum.slots:
            things = [self._anonymous(optimum)]
            active = [optimum, *(trait for trait in active if trait is not optimum)]
        elif not subject.symbols and own_words and not any(trait.token.part is Part.ADJECTIVE for trait in active):
            return None
        else:
            things = self._things(active)
        if self.assumed and not aspect and not defined_by_formula(subject) and self._is_particular(active):
            self.result.undefined = True
            self.result.unread.append(f"we cannot tell what {subject.symbols[0].source} stands for")
        for trait in active:
            self._apply(trait, things)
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
            ends = [self.subjects.collection(trait.slots[end]) for end in ("from", "to") if end in trait.slots]
            return all(end.op == "universe" for end in ends)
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
        if names & {"minimized", *FUNCTION_WORDS} or any(
            t.name in ("function", "loss") for t in self.subject.traits + self.traits
        ):
            variable = next(filter(None, (self.saying(trait, []).variable() for trait in active)), None)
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
        """The subject's symbols stand for these things: a new letter is defined by that, and anything else equals it."""
        subjects = self.subjects
        symbols = self.subject.symbols
        for number, maths in enumerate(symbols):
            thing = things[number if len(things) == len(symbols) else 0]
            side = maths.formula.sides[0]
            key = maths.keys[0] if len(maths.keys) == 1 else None
            known = subjects.table.get(key) if key else None
            varies = thing.index is not None and thing.index in thing.term.free
            if varies and thing.term.op == "eigenvalue" and not maths.is_listing:
                if not (self.assumed and maths.is_name):
                    raise Unread("that some eigenvalue has a given value is not checked")
                self.result.statements.append(thing.where)
                varies = False
            if side.kind == "norm" or (key and thing.term.op == "lambda" and key.endswith("_")):
                continue
            if key and self.assumed and not varies and len(things) in (1, len(symbols)) and key[-1] not in "_^":
                if known is None or known.op == "symbol" or subjects.scope.introduced.get(key) != subjects.scope.block:
                    self._bind(key, _as_map(thing.term) if side.kind == "call" else thing.term)
                    continue
            if key and self.assumed and side.kind == "name" and key[-1] == "_" and not varies and known is None:
                self._bind(spelled(side), thing.term)
                continue
            if key and key[-1] in "_^" and side.kind == "list":
                raise Unread(f"we cannot tell which is which among {spelled(side)}")
            for one in things if len(symbols) == 1 else [thing]:
                if not (self.assumed and not maths.keys and one.term.op == "lambda"):
                    self._apply(Trait("equal", _IS, {"object": Phrase([maths])}), [one])
        self.result.undefined = False

    def _constant_of(self, aspect: Trait) -> None:
        bound = next((t.slots.get("object") for t in self.traits if t.name in ("at most", "bounded by", "equal")), None)
        phrase = self.subject if self.subject.symbols else bound
        if phrase is None:
            if self.traits:
                raise Unread(f'"{aspect.token.word}" is not given')
            return
        value = self.subjects.things(phrase, want=REAL)[0].term
        for owner in self.subjects.things(aspect.slots["of"]):
            self.result.statements.append(owner.each(CONSTANTS[aspect.name](owner.term, value)))

    def _positive_spectrum(self, aspect: Trait, phrase: Phrase) -> bool:
        if {trait.name for trait in self.traits} - {"real"} != {"positive"} or phrase.trait(*MODIFIERS):
            return False
        owners = self.subjects.things(aspect.slots["of"])
        self.result.statements += [vocabulary.PositiveSpectrum(owner.term) for owner in owners]
        return True


def defined_by_formula(phrase: Phrase) -> bool:
    return bool(phrase.symbols) and all(maths.is_equation for maths in phrase.symbols)


def _is_notation(maths: Maths) -> bool:
    """Whether it shows a piece of notation that formulas know already: ‖·‖, ⟨·, ·⟩, λ_min(·)."""
    nodes = list(maths.formula.sides[0].walk())
    is_loss = nodes[0].kind == "call" and nodes[0].parts[1].parts[0].kind == "list"
    is_spectral = maths.keys[:1] in (("λ_min",), ("λ_max",), ("σ_max",))
    return not maths.relations and (
        is_spectral
        or (nodes[0].kind != "call" and not is_loss and any(n.kind == "hole" for n in nodes) and not maths.letters)
    )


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
