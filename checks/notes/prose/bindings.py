"""Words that give a letter a meaning, or speak of several things at once: "S with zᵢ replaced by z′"."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...language import build, vocabulary
from ...language.build import Lambda, named
from ...language.sorts import INTEGER, REAL, sequence
from ...language.terms import Term, symbol
from ..formulas.syntax import Unread, is_letter
from ..formulas.table import unstyled
from . import chance
from .aspects import replacement
from .clauses import Phrase, Trait
from .properties import FUNCTION_WORDS
from .sayings import Saying
from .scope import Thing
from .subjects import Subjects
from .value_words import limits


@dataclass
class Description:
    statements: list[Term] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Why some of the words gave no statement."""
    undefined: bool = False
    """Whether those words were to say what the subject is."""


def defined_by_formula(phrase: Phrase) -> bool:
    return bool(phrase.symbols) and all(maths.is_equation for maths in phrase.symbols)


class Binder:
    """Works through the traits of one predicate, and drops each that it has read."""

    def __init__(self, subjects: Subjects, subject: Phrase, predicate: Phrase, assumed: bool) -> None:
        self.subjects, self.subject, self.predicate, self.assumed = subjects, subject, predicate, assumed
        self.traits = list(predicate.traits)
        self.result = Description()

    def saying(self, trait: Trait, things: list[Thing], position: int = 0, phrase: Phrase | None = None) -> Saying:
        return Saying(self.subjects, trait, phrase or self.predicate, things, position, self.assumed)

    def _drop(self, *names: str) -> None:
        self.traits = [trait for trait in self.traits if trait.name not in names]

    def _special(self) -> bool:
        """The words that bind a letter or speak of several things at once. True if nothing is left to say."""
        subjects, predicate = self.subjects, self.predicate
        if (replaced := predicate.trait("replaced")) and self.assumed:
            if len(self.subject.symbols) != 1:
                raise Unread("we cannot tell what is replaced by what")
            self.result.undefined = True
            replacement(self.saying(replaced, []), self.subject)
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
        if not maths or not side or not (self.assumed if maths.relations else side.text == "min"):
            return
        self._drop(trait.name)
        if not maths.relations:
            least = self.subjects.value(maths)
            if least.op != "inf":
                raise Unread("the problem is not read")
            f, domain = least.args
            for thing in self.subjects.things(self.subject, want=f.sort.parts[0]):
                if self.assumed:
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
        if things[0].term.sort.kind == "vector":
            x = things[0].term
            i, change = symbol("i°", INTEGER), symbol("t°", REAL)
            self._bind(things[1].key, x + change * build.basis(i, x.sort.parts[0]))
            self.result.statements.append(build.between(1, i, build.dimension(x.sort.parts[0])))
            return
        if things[0].index is not None and things[0].term.op == things[1].term.op == "apply":
            return self._with_one_entry_changed(things[0], things[1].key)
        value, inside = chance.neighbour(self.subjects, things[0].term, things[1].key)
        self.subjects.table.bind(things[1].key, value)
        self.result.statements.append(inside)

    def _with_one_entry_changed(self, original: Thing, key: str) -> None:
        table, (first, last) = self.subjects.table, limits(original)
        i = symbol("i°", INTEGER)
        changed = build.replaced(original.term.args[0], i, symbol("t°", original.term.sort))
        self._bind(key, changed)
        table.bind(key, table.entries[key].term, first=first, last=last)
        self.result.statements.append(build.between(first, i, last))

    def _constant(self, trait: Trait) -> None:
        for maths in self.subject.symbols:
            if all(unstyled(key).rstrip("_") in ("I", "Id", "1", "e") for key in maths.keys):
                for key in maths.keys:
                    self.subjects.table.forget(key)
                continue
            (thing,) = self.subjects.things(Phrase([maths]), kind="matrix" if trait.name == "identity" else "vector")
            if thing.term.sort.kind not in ("vector", "matrix"):
                raise Unread(f'{thing.term} cannot be "{trait.token.word}"')
            size = thing.term.sort.parts[0]
            self._bind(thing.key, build.identity(size) if trait.name == "identity" else build.ones(size))

    def _bind(self, key: str | None, value: Term) -> None:
        if key is None:
            raise Unread("only a letter can be given a meaning")
        table, old = self.subjects.table, self.subjects.table.get(key)
        term = named(key.rstrip("_"), value)
        if old is not None and old.op == "symbol" and old.sort == term.sort:
            self.subjects.scope.specialise(old, term)
        table.bind(key, term)
        self.subjects.scope.introduced[key] = self.subjects.scope.block
