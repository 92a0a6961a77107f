"""A word as it is said of one thing, and the table of rules that turn words into statements."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ...language import build
from ...language.build import And
from ...language.sorts import REAL, Sort
from ...language.substitution import fresh, substitute
from ...language.terms import Term, number, subterms, symbol, zero
from ..formulas.syntax import Unread
from .clauses import Phrase, Trait
from .scope import Thing
from .subjects import Subjects

_SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "unit")


@dataclass
class Saying:
    """One trait as it is said of one thing, with what its complements mean."""

    subjects: Subjects
    trait: Trait
    phrase: Phrase
    things: list[Thing]
    position: int = 0
    assumed: bool = True
    used: set[str] = field(default_factory=set)

    @property
    def thing(self) -> Thing:
        return self.things[self.position]

    def slot(self, *names: str) -> Phrase | None:
        name = next((name for name in names if name in self.trait.slots), None)
        self.used.add(name or "")
        return self.trait.slots[name] if name else None

    def chosen(self, phrase: Phrase) -> Phrase:
        """With "respectively", each thing has a complement of its own."""
        if len(phrase.symbols) == len(self.things) > 1:
            return Phrase([phrase.symbols[self.position]])
        return phrase

    def value(self, *names: str, want: Sort | None = None) -> Term:
        phrase = self.slot(*names)
        if phrase is None:
            raise Unread(f'"{self.trait.token.word}" is left incomplete')
        numeral = (
            {"one": 1, "zero": 0, "origin": 0}.get(phrase.traits[0].token.word)
            if len(phrase.traits) == 1 and not phrase.symbols
            else None
        )
        if numeral is not None:
            return zero(want) if numeral == 0 and want else number(numeral)
        found = self.subjects.things(self.chosen(phrase), want=want)
        return found[self.position if len(found) == len(self.things) else 0].term

    def function(self, *names: str) -> Term:
        phrase = self.slot(*names)
        if phrase is None:
            phrase = Phrase(traits=[Trait("function", self.trait.token)])
        found = self.subjects.things(self.chosen(phrase), kind="function", variable=self.variable())
        f = found[self.position if len(found) == len(self.things) else 0].term
        if f.sort.kind != "function":
            raise Unread(f"{f} is not a function")
        return f

    def variable(self) -> str | None:
        """The letter in "over w ∈ C" or "with respect to w"."""
        for name in ("wrt", "in", "on"):
            for maths in (m for m in self.trait.slots.get(name, Phrase()).symbols if m.keys):
                known = self.subjects.table.get(maths.keys[0])
                is_set = maths.is_name and (
                    known.sort.kind == "set" if known is not None else name == "on" and not maths.letters[0].islower()
                )
                if (maths.is_name and not is_set) or maths.formula.kind == "membership" or maths.is_bound:
                    return maths.keys[0]
        return None

    def domain(self, f: Term) -> Term | None:
        phrase = self.slot("on", "in")
        for other in filter(None, (self.slot("wrt"), phrase if "in" in self.trait.slots else None)):
            for norm_name in (maths.source for maths in other.symbols if "_" in maths.source and not maths.is_listing):
                if re.search(r"ell|ℓ|[|‖]|Vert|^[lL]_", norm_name) and "2" not in norm_name:
                    raise Unread("only the Euclidean norm is read in a property")
        maths = phrase.symbols[0] if phrase and phrase.symbols else None
        if maths and maths.is_bound:
            local = Subjects(self.subjects.scope.copy())
            declaration = local.declare(maths, f.sort.parts[0])
            return build.SetOf(declaration.subjects[0], And(*declaration.facts))
        if phrase and maths and maths.is_name and self.variable() and (sign := phrase.trait(*_SIGNS)):
            x = point_of(f)
            return build.SetOf(x, RULES[sign.name](x, self))
        if phrase and maths and not (maths.is_name and self.variable()):
            return self.subjects.collection(phrase)
        if phrase and not maths and "on" in self.trait.slots:
            return self.subjects.collection(phrase)
        domains = self.subjects.table.domains
        found = [
            domains[s] for s in (f, *subterms(f)) if s in domains and domains[s].sort.parts[:1] == f.sort.parts[:1]
        ]
        return found[0] if found else None if self.assumed else self._range(f)

    def _range(self, f: Term) -> Term | None:
        """In "t ↦ … is convex for t > 0", what is assumed of the letter gives the domain."""
        written, scope = f.args[0] if f.op == "named" else f, self.subjects.scope
        if written.op != "lambda" or not written.args[0].sort.is_scalar or written.args[0] in f.free:
            return None
        x = written.args[0]
        limits = [fact.term for fact in scope.facts if x in fact.term.free and fact.block == scope.block]
        return build.SetOf(x, And(*limits)) if limits else None

    def constant(self, usual: str) -> Term:
        """The parameter of a property, which is positive unless the notes say otherwise."""
        if "parameter" in self.trait.slots:
            return self.value("parameter", want=REAL)
        if not self.assumed:
            raise Unread(f'"{self.trait.token.word}" has no constant here, so it says only that there is one')
        if usual in self.subjects.table:
            letters = [free.data for free in self.thing.term.free]
            self.subjects.scope.doubt(f'"{self.trait.token.word}" is said without its constant', letters)
        return symbol(f"{usual}₀")


Rule = Callable[[Term, Saying], Term]
RULES: dict[str, Rule] = {}


def rule_for(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def at(f: Term, x: Term) -> Term:
    """f(x), written out if f has no name."""
    return substitute(f.args[1], {f.args[0]: x}) if f.op == "lambda" else f(x)


def point_of(f: Term, name: str = "x") -> Term:
    if f.sort.kind != "function":
        raise Unread(f"{f} is not a function")
    return fresh(name, f.sort.parts[0], f)


def not_understood(said: Saying) -> Term:
    raise Unread(f'"{said.trait.token.word}" is not understood here')
