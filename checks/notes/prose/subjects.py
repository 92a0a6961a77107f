"""What the symbols of a phrase refer to, and how the words around them give them a shape."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...language import sorts
from ...language.build import TRUE, In, SetOf, conjuncts, norm, universe
from ...language.sorts import INTEGER, REAL, ShapeError, Sort
from ...language.substitution import TooLarge
from ...language.terms import Eq, Term, number, symbol, zero
from .. import formulas
from ..formulas import hints
from ..formulas.chance import EVENT
from ..formulas.sets import simplex
from ..formulas.syntax import Malformed, Node, Unread, bound_names, head, is_letter, items, spelled
from ..formulas.table import Declaration, Reading, unstyled
from .clauses import Phrase
from .lexicon import Part
from .scope import Definition, Scope, Thing
from .tokens import Maths, Token

UNREADABLE = (Unread, Malformed, ShapeError, TooLarge, RecursionError)

_SORTS = {
    **dict.fromkeys(["number", "parameter", "scale", "real", "variable"], REAL),
    **dict.fromkeys(["integer", "count", "size"], INTEGER),
}
_KINDS = {
    **dict.fromkeys(["function", "loss", "smooth", "lipschitz", "strongly convex", "differentiable"], "function"),
    **dict.fromkeys(["vector", "probability vector", "eigenvector"], "vector"),
    **dict.fromkeys(["matrix", "projection matrix", "symmetric", "psd", "pd", "invertible"], "matrix"),
    **dict.fromkeys(["set", "subspace", "cone", "closed", "compact"], "set"),
    "space": "space",
    "distribution": "distribution",
}
_CONTAINERS = ("sequence", "thing", "sample", "set")
_USUAL_LETTERS = {"loss": ("ℓ", "l", "ℓ_"), "function": ("f", "F", "f_"), "algorithm": ("A", "𝒜"), "scale": ("η", "η_")}


class Subjects:
    """Reads formulas in a scope, and remembers what each declaration introduced."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.table = scope.table
        self.declared: dict[Maths, list[Thing]] = {}
        self.readings: list[Reading] = []
        """Those of the clause in hand."""
        self.accounted: set[Token] = set()
        """The words that have been read, or reported as unread."""
        self.extra: list[Term] = []
        """Hypotheses that the clause in hand brings with it by convention."""

    def _noted(self, reading: Reading) -> Term:
        self.readings.append(reading)
        return reading.term

    def value(self, maths: Maths, want: Sort | None = None) -> Term:
        if maths in self.declared:
            return self.declared[maths][0].term
        self.refresh(maths.letters)
        node = maths.formula.sides[0] if maths.is_equation or not maths.relations else None
        return self._noted(formulas.value(node or maths.formula, self.table, want=want))

    def function(self, maths: Maths, variable: str | None = None) -> Term:
        self.refresh(maths.letters)
        return self._noted(formulas.function(maths.formula.sides[0], self.table, variable=variable))

    def relation(self, maths: Maths) -> Term:
        self.refresh(maths.letters)
        return self._noted(formulas.relation(maths.formula, self.table))

    def declare(self, maths: Maths, sort: Sort | None = None, kind: str | None = None) -> Declaration:
        self.refresh(maths.letters)
        for key in maths.keys if maths.is_bound and self.scope.block == self.scope.statement else ():
            # A statement that brings in "y > 0" does not mean the vector y of an earlier passage.
            old = self.table.get(key)
            is_stale = key not in self.table.recent and key not in self.scope.lasting
            is_renewed = self.scope.introduced.get(key) == self.scope.block
            if is_stale and is_renewed and old is not None and old.op == "symbol" and old.sort.kind == "vector":
                self.table.forget(key)
        declaration = formulas.declare(maths.formula, self.table, sort=sort, kind="set" if kind == "space" else kind)
        is_abstract = kind == "set" and all(
            t.op == "symbol" and t.sort.kind == "set" and t.sort.parts[0].kind == "element"
            for t in declaration.subjects
        )
        if is_abstract or (kind == "space" and all(term.sort.kind == "set" for term in declaration.subjects)):
            # A set with no structure is a space of its own, not a part of another.
            spaces = [universe(term.sort.parts[0]) for term in declaration.subjects]
            for key, space in zip(maths.keys, spaces, strict=False):
                self.table.bind(key, space, certain=False)
            declaration = Declaration(tuple(spaces))
        return self.remember(maths, declaration)

    def define(self, maths: Maths, where: Maths | None = None) -> Declaration:
        key = maths.keys[0]
        self.recall([letter for letter in maths.letters if letter not in maths.formula.sides[0].letters])
        declaration = formulas.define(maths.formula, self.table, where=where.formula if where else None)
        term = self.table.get(key)
        if term is not None and term.op != "symbol" and not any(fact.data == "Minimizer" for fact in declaration.facts):
            self.scope.definitions[key] = Definition(maths, where, term, self._meanings(maths))
        return self.remember(maths, declaration)

    def remember(self, maths: Maths, declaration: Declaration) -> Declaration:
        keys = maths.keys
        where = TRUE if declaration.where is None else declaration.where
        self.declared[maths] = [
            Thing(
                term,
                declaration.index if declaration.index in term.free else None,
                where,
                keys[position] if len(keys) == len(declaration.subjects) else None,
            )
            for position, term in enumerate(declaration.subjects)
        ]
        self.readings.append(Reading(TRUE, undeclared=declaration.undeclared, doubts=declaration.doubts))
        for key in keys:
            self.scope.introduced.setdefault(key, self.scope.block)
            (self.scope.lasting.add if self.scope.standing or self.scope.in_definition else self.scope.lasting.discard)(
                key
            )
        return declaration

    def _meanings(self, maths: Maths) -> tuple[Term | None, ...]:
        own = maths.formula.sides[0].letters
        return tuple(self.table.get(letter) for letter in maths.letters if letter not in own)

    def recall(self, letters: tuple[str, ...] | list[str]) -> None:
        """Bring the definitions of these letters up to date, and those of earlier statements back."""
        for key in letters:
            if key not in self.table and key not in self.scope.introduced and key in self.scope.dormant:
                definition = self.scope.dormant.pop(key)
                with suppress(*UNREADABLE):
                    Subjects(self.scope).define(definition.maths, definition.where)
        self.refresh(letters)

    def refresh(self, letters: tuple[str, ...] | list[str], within: tuple[str, ...] = ()) -> None:
        """Read again the definitions among these letters whose own letters have changed their meaning."""
        for key in letters:
            definition = self.scope.definitions.get(key)
            if definition is None or key in within or len(within) > 8 or self.table.get(key) is not definition.term:
                continue
            self.refresh(definition.maths.letters, (*within, key))
            if (
                self.scope.definitions.get(key) is definition
                and self._meanings(definition.maths) != definition.meanings
            ):
                del self.scope.definitions[key]
                if not self._redefine(definition):
                    self.table.forget(key)
                    self.scope.doubt(
                        f"the definition {definition.maths.source} no longer fits its letters", [key], "gap"
                    )

    def _redefine(self, definition: Definition) -> bool:
        """Whether an old definition can be read without giving any of its letters another meaning."""
        before, maths = self.table.copy(), definition.maths
        own = maths.formula.sides[0].letters
        with suppress(*UNREADABLE):
            Subjects(self.scope).define(maths, definition.where)
            if all(self.table.get(key) is before.get(key) for key in maths.letters if key in before and key not in own):
                return True
        self.table.adopt(before)
        self.scope.definitions.pop(maths.keys[0], None)
        return False

    # Phrases

    def shape(self, phrases: list[Phrase]) -> tuple[Sort | None, str | None]:
        """The sort, or failing that the kind of sort, that words give to a symbol."""
        traits = [trait for phrase in phrases for trait in flattened(phrase).traits]
        names = [trait.name for trait in traits]
        is_listed = any(maths.is_listing for phrase in phrases for maths in phrase.symbols)
        for trait in traits:
            slot = {"within": "object", "point": "of", "set": "of", "function": "on", "distribution": "on"}.get(
                trait.name
            )
            slot = "on" if _KINDS.get(trait.name) == "function" or trait.name == "convex" else slot
            inner = trait.slots.get(slot or "")
            if "from" in trait.slots and "to" in trait.slots and trait.name in ("function", "map"):
                source, target = (self.collection(trait.slots[end]).sort.parts[0] for end in ("from", "to"))
                return sorts.function(source, target), None
            if trait.name == "sized":
                sizes = trait.slots["parameter"].symbols[0].formula.sides[0].parts
                if len(sizes) != 3:
                    raise Unread("the size of the matrix is not two letters or numbers")
                return sorts.matrix(*(_size(spelled(size)) for size in sizes[::2])), None
            if trait.name == "dimensional" and "parameter" in trait.slots and "vector" in names:
                return sorts.vector(_size(trait.slots["parameter"].symbols[0].source)), None
            if trait.name == "probability vector" and "on" in trait.slots and not is_listed:
                indices = conjuncts(In(symbol("i", INTEGER), self.collection(trait.slots["on"])))
                if len(indices) != 2 or indices[0].args[0] is not number(1):
                    raise Unread("a probability vector is read only on the integers from 1")
                return sorts.vector(_size(str(indices[1].args[1].data))), None
            if inner and inner.symbols and not {"integer", "count", "loss"} & {*names}:
                members = self.collection(inner).sort
                if members.kind == "set" and not (trait.name == "within" and "function" in names):
                    build = {"set": sorts.subset, "distribution": sorts.distribution}.get(trait.name)
                    build = sorts.subset if trait.name == "within" and "set" in names else build
                    build = build or (sorts.function if slot == "on" else None)
                    return build(members.parts[0]) if build else members.parts[0], None
        if "algorithm" in names and self.table.sizes:
            return sorts.function(sorts.sequence(hints.example(self.table)), hints.hypothesis(self.table)), None
        if (
            "loss" in names
            and not self.table.hints.keys().isdisjoint(("L_?", "S", "z_?"))
            and self.table.hints.get("ℓ") in (None, "loss")
        ):
            return sorts.function(hints.example(self.table), sorts.function(hints.hypothesis(self.table))), None
        if ("variable" in names and "symmetric" in names) or (
            is_listed and any(t.name == "probability vector" and not t.token.word.endswith("vectors") for t in traits)
        ):
            return REAL, None
        if "event" in names:
            return EVENT, None
        kind = next((_KINDS[name] for name in names if name in _KINDS), None)
        found = [_SORTS[name] for name in names if name in _SORTS]
        if kind or not found or {"loss", "map", "algorithm", "sample"} & {*names}:
            return None, kind
        return INTEGER if INTEGER in found else REAL, None

    def collection(self, phrase: Phrase) -> Term:
        """The set that a phrase such as "C", "ℝᵈ" or "w ∈ C" gives."""
        if phrase.trait("ball", "simplex") and not any(maths.is_equation for maths in phrase.symbols):
            return self._standard_set(phrase)
        if not phrase.symbols:
            return _as_set(self.things(phrase)[0].term)
        maths, usual = phrase.symbols[0], sorts.subset(sorts.vector(self.table.dimension))
        if maths.formula.kind == "membership":
            self.refresh(maths.letters)
            return _as_set(self._noted(formulas.value(maths.formula.sides[1], self.table, want=usual)))
        if maths.formula.kind == "subset" and maths not in self.declared:
            self.declare(maths)
        if self.is_new(maths) and unstyled(maths.letters[0])[0] not in "RN" and maths.letters[0][0] != "ℤ":
            self.declare(maths, kind="set")
        return _as_set(self.value(maths, want=usual))

    def _standard_set(self, phrase: Phrase) -> Term:
        """A ball about the origin, or the probability simplex."""
        x = symbol("x", sorts.vector(self.table.dimension))
        if phrase.trait("simplex"):
            return simplex(self.table.dimension)
        ball, centre = phrase.trait("ball"), phrase.trait("centered")
        radius = ball.slots.get("of") if ball and not phrase.trait("unit") else None
        about = centre.slots.get("at") if centre else None
        if phrase.unknown or (
            about and not about.trait("origin", "zero") and [m.source for m in about.symbols] != ["0"]
        ):
            raise Unread("only a Euclidean ball about the origin is read")
        if radius is None and not phrase.trait("unit"):
            raise Unread("the ball has no radius")
        length = self.things(radius, want=REAL)[0].term if radius else 1
        return SetOf(x, Eq(norm(x), length) if ball and "sphere" in ball.token.word else norm(x) <= length)

    def is_new(self, maths: Maths) -> bool:
        """Whether it is a name that has no meaning yet."""
        keys = maths.keys
        return (
            maths.is_name
            and maths not in self.declared
            and not maths.is_call
            and not any(k in self.table for k in keys)
        )

    def things(
        self, phrase: Phrase, want: Sort | None = None, kind: str | None = None, variable: str | None = None
    ) -> list[Thing]:
        """`want` and `kind` settle the shape of a name that has none yet."""
        if phrase.symbols:
            return [thing for maths in phrase.symbols for thing in self._things(maths, want, kind, variable)]
        nouns = ["it"] if phrase.determiner == "it" else [trait.name for trait in reversed(phrase.traits)]
        for noun in nouns:
            usual = [
                Thing(term)
                for key in _USUAL_LETTERS.get(noun, ())
                if key in self.table and (term := self.table.get(key)) is not None
            ]
            if found := self.scope.nouns.get(noun) or usual[:1]:
                return found
        if kind == "function" and "function" in nouns:
            return [self._the_function()]
        if pair := self._both(phrase):
            return pair
        raise Unread("its subject has no symbol")

    def _both(self, phrase: Phrase) -> list[Thing]:
        """What "both vectors" means in a statement that has introduced just two."""
        scope, words = self.scope, [token.word for token in phrase.words()]
        if words not in (["vectors"], ["matrices"]) or phrase.unknown or phrase.determiner not in (None, "the"):
            return []
        keys = [key for key, block in scope.introduced.items() if block == scope.block == scope.statement]
        things = [Thing(term, key=key) for key in keys if (term := self.table.get(key)) is not None]
        alike = [thing for thing in things if thing.term.sort.kind == phrase.traits[0].name]
        return alike if len(alike) == 2 else []

    def _the_function(self) -> Thing:
        """What "a minimiser" minimises where no words say: the one function in scope, or else the f of later lines."""
        terms = {key: entry.term for key, entry in self.table.entries.items() if key in self.table}
        keys = [key for key, term in terms.items() if term.sort.parts[1:] == (REAL,) and key[-1] not in "_^"]
        if len(keys) == 1:
            return Thing(terms[keys[0]], key=keys[0])
        if keys or "f" not in self.table.hints:
            raise Unread("we cannot tell which function is meant")
        return Thing(self.table.declare("f", hints.of_kind(self.table, "f", "function"), certain=False), key="f")

    def _is_misshapen(self, key: str, want: Sort) -> bool:
        """Whether an earlier passage put a point in one space, and a statement now needs it in another."""
        entry = self.table.entries.get(key)
        if entry is None or key in self.table.recent | self.scope.lasting or self.scope.block != self.scope.statement:
            return False
        return entry.term.op == "symbol" and entry.term.sort.kind == want.kind == "vector" and entry.term.sort != want

    def _as_defined(self, thing: Thing) -> Thing:
        """In "f: A → B given by f(x) = … is convex", the letter has got a value since it was declared."""
        now = self.table.get(thing.key) if thing.key and thing.term.op == "symbol" else None
        return replace(thing, term=now) if now is not None and now.op == "named" else thing

    def _things(self, maths: Maths, want: Sort | None, kind: str | None, variable: str | None) -> list[Thing]:
        side = maths.formula.sides[0]
        is_typed = maths.formula.kind == "membership" and maths.is_declaration
        if is_typed and maths not in self.declared and maths.keys[0] not in self.table:
            # In "X ∈ ℝⁿˣᵈ of rank d", the words about d are read before the formula that mentions d.
            self.declare(maths)
        if maths in self.declared:
            return [self._as_defined(thing) for thing in self.declared[maths]]
        if (
            is_letter(side)
            and side.key in self.table.entries
            and self.scope.introduced.get(side.key) != self.scope.block
        ):
            # The words give the letter a new use.
            term = self.table.entries[side.key].term
            if (
                kind in ("function", "distribution")
                and term.sort.is_linear
                and (term.op == "symbol" or self.scope.is_old(side.key) or kind == "distribution" or side.key in "fgh")
            ):
                self.scope.renew(side.key)
                self.table.forget(side.key)
        if want is not None and side.kind == "name" and self._is_misshapen(side.key, want):
            self.scope.renew(side.key)
            self.table.forget(side.key)
        is_twin = kind == "distribution" and is_letter(side) and self.table.twin(side.key) is not None
        if (
            self.is_new(maths)
            and (want or kind)
            and not is_twin
            and not (side.kind == "power" and kind == "function" and side.parts[0].text in tuple("xtsuz"))
            and not (head(side) and side.kind == "name" and side.indices and kind)
        ):
            self.declare(maths, want, kind)
            return self.declared[maths]
        if maths.is_listing:
            known = self.table.get(maths.keys[0]) if maths.keys else None
            self.declare(
                maths, known.sort.parts[1] if known is not None and known.sort.kind == "function" else want, kind
            )
            return self.declared[maths]
        self.refresh(maths.letters)
        found = []
        if side.kind == "entry" and side.parts[0].text in ("()", "{}") and _is_sequence(side):
            side = side.parts[0].parts[0]  # The sequence (f(x_k))_k is spoken of by its entry.
        for item in items(side):
            known = self.table.get(item.key) if item.kind == "name" else None
            if kind == "function" and (known is None or known.sort.kind != "set"):
                term = self._noted(formulas.function(item, self.table, variable=variable))
            else:
                term = self._noted(formulas.value(item, self.table, want=want))
                term = zero(want) if term is number(0) and want and want.is_linear else term
            found.append(Thing(term, key=item.key if item.kind == "name" else None))
        return found


def _as_set(term: Term) -> Term:
    if term.sort.kind != "set":
        raise Unread(f"{term} is not a set")
    return term


def _is_sequence(entry: Node) -> bool:
    whole, index = entry.parts
    return any(name.key in whole.letters for name in bound_names(index))


def _size(source: str) -> sorts.Dimension:
    size = source.strip(" {}")
    if not size.isalnum():
        raise Unread(f"the size {size} is not a letter or a number")
    return int(size) if size.isdecimal() else size


def flattened(phrase: Phrase) -> Phrase:
    """ "A sequence of positive numbers" says of its entries what "positive numbers" does."""
    traits, unknown = [], list(phrase.unknown)
    for trait in phrase.traits:
        inner = trait.slots.get("of")
        is_adjectival = (
            inner is not None and all(t.token.part is Part.ADJECTIVE for t in inner.traits) and inner.determiner != "it"
        )
        if (trait.name in _CONTAINERS or is_adjectival) and inner and not inner.symbols and not inner.trait("size"):
            traits += [type(trait)(trait.name, trait.token), *inner.traits]
            unknown += inner.unknown
        else:
            traits.append(trait)
    return Phrase(phrase.symbols, traits, phrase.determiner, unknown, phrase.references)
