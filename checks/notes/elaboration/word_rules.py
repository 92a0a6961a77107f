"""A word as it is said of one thing, and the tables of rules that give words their meaning."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...language.build import And, SetOf
from ...language.sorts import REAL, Sort
from ...language.substitution import fresh
from ...language.terms import Term, subterms, symbol
from ..assertion import Doubt, Weight
from ..english.descriptions import PICKING, is_altering
from ..english.logic import Phrase, Word
from ..formulas import hints
from ..formulas.syntax import Unread
from . import referents
from .setting import Setting, Thing

_SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "unit")


@dataclass
class WordUse:
    setting: Setting
    word: Word
    beside: tuple[Word, ...] = ()
    things: list[Thing] = field(default_factory=list)
    position: int = 0
    assumed: bool = True
    used: set[str] = field(default_factory=set)

    @property
    def thing(self) -> Thing:
        return self.things[self.position]

    def has(self, *names: str) -> Word | None:
        return next((word for word in self.beside if word.name in names), None)

    def slot(self, *names: str) -> Phrase | None:
        name = next((name for name in names if name in self.word.slots), None)
        self.used.add(name or "")
        return self.word.slots[name] if name else None

    def check_slots(self) -> None:
        """A complement that no rule asked for would be lost."""
        if self.word.slots.keys() - self.used:
            raise Unread(f'what goes with "{self.word.written}" is not understood')

    def own(self, phrase: Phrase, want: Sort | None = None, kind: str | None = None) -> Term:
        """With "respectively", each thing has a complement of its own."""
        is_paired = len(phrase.symbols) == len(self.things) > 1
        phrase = Phrase((phrase.symbols[self.position],)) if is_paired else phrase
        found = referred(self.setting, phrase, self.assumed, want, kind, self.variable() or self._unknown_in(phrase))
        if len(found) not in (1, len(self.things)):
            raise Unread(f'we cannot tell which of "{phrase}" is meant')
        return found[self.position if len(found) > 1 else 0].term

    def _unknown_in(self, objective: Phrase) -> str | None:
        """What is minimised is a function of the one vector in it that has no meaning yet."""
        table = self.setting.table
        letters = [key for maths in objective.symbols for key in maths.letters if key not in table]
        vectors = [key for key in letters if table.hints.get(key) == "vector"]
        return vectors[0] if len(vectors) == 1 and self.word.name.startswith(("minim", "maxim")) else None

    def value(self, *names: str, want: Sort | None = None) -> Term:
        phrase = self.slot(*names)
        if phrase is None:
            raise Unread(f'"{self.word.written}" is left incomplete')
        return self.own(phrase, want)

    def function(self, *names: str) -> Term:
        phrase = self.slot(*names)
        f = self.own(phrase, kind="function") if phrase else self.only_function()
        if f.sort.kind != "function":
            raise Unread(f"{f} is not a function")
        return f

    def only_function(self) -> Term:
        """What "a minimiser" minimises where no words say."""
        table = self.setting.table
        terms = [entry.term for key, entry in table.entries.items() if key in table and key[-1] not in "_^"]
        functions = [term for term in terms if term.sort.parts[1:] == (REAL,) and term.sort.kind == "function"]
        if len(functions) == len(self.things) > 1:
            return functions[self.position]  # "… f and g, with minimisers u and v."
        if len(functions) > 1 or not (functions or "f" in table.hints):
            raise Unread("we cannot tell which function is meant")
        return functions[0] if functions else table.declare("f", hints.of_kind(table, "f", "function"), certain=False)

    def variable(self) -> str | None:
        return referents.variable(self.setting, self.word)

    def domain(self, f: Term) -> Term | None:
        if f.sort.kind != "function":
            raise Unread(f"{f} is not a function")
        for other in filter(None, (self.word.slots.get("wrt"), self.word.slots.get("in"))):
            names = [maths.source for maths in other.symbols if not maths.is_listing]
            is_norm = other.word("norm") or any(re.search(r"ell_|ℓ_|[|‖]|Vert|^[lL]_", name) for name in names)
            if is_norm and not (names and all("2" in name for name in names)):
                raise Unread("only the Euclidean norm is read in a property")
            if not (is_norm or self.variable() or other.word("argument", "second argument")):
                break
            self.used.update({"wrt", "in"} if not any(m.relations for m in other.symbols) else {"wrt"})
        phrase = self.slot("on") if "in" in self.used else self.slot("on", "in")
        phrase = phrase or self._range_of_variable(f)
        maths = phrase.symbols[0] if phrase and phrase.symbols else None
        if maths and maths.is_bound:
            local = self.setting.copy()
            local.table.forget(maths.declared[0])
            declaration = referents.declare(local, maths, f.sort.parts[0])
            return SetOf(local.declared[maths.subject][0].term, And(*declaration.facts))
        if phrase and maths and maths.is_name and self.variable():
            sign, x = phrase.word(*_SIGNS), point_of(f)
            if sign:
                return SetOf(x, RULES[sign.name](x, self))
        elif phrase and not (phrase.word("space") and not maths):
            return referents.collection(self.setting, phrase)
        return self._stated_domain(f)

    def _range_of_variable(self, f: Term) -> Phrase | None:
        """After "let s > 0", s³ is convex among those s. A g(s) = s³ with a name may be meant everywhere."""
        written = f.args[0] if f.op == "named" else f
        if self.assumed or written.op != "lambda" or self._stated_domain(f) is not None:
            return None
        stated = (fact.premise.maths for fact in self.setting.facts if fact.premise and fact.strength)
        ranges = (m for m in stated if m and (m.is_bound or m.formula.kind == "membership"))
        found = next((maths for maths in ranges if maths.declared == (written.args[0].data,)), None)
        if found and f.op == "named":
            cause = f'"{self.word.written}" may be meant only for {found.source}'
            self.setting.doubts.append((Doubt(Weight.HYPOTHESIS, cause, found.span), ()))
        return Phrase((found,)) if found and f.op != "named" else None

    def _stated_domain(self, f: Term) -> Term | None:
        """That of its declaration, or the range in "f is increasing for x > 0"."""
        argument = f.sort.parts[0]
        limits = [(x, condition) for x, condition in self.setting.limits if x.sort == argument and x not in f.free]
        written = f.args[0] if f.op == "named" else f
        limits = [pair for pair in limits if written.op == "lambda" and pair[0] is written.args[0]] or [
            pair
            for pair in limits
            if pair[0].data in "xtsuzwy" and not any(pair[0] in r.term.free for r in self.setting.readings)
        ]
        if limits:
            return SetOf(limits[0][0], And(*(condition for x, condition in limits if x is limits[0][0])))
        domains = self.setting.table.domains
        return next(
            (domains[s] for s in (f, *subterms(f)) if s in domains and domains[s].sort.parts[0] == argument), None
        )

    def constant(self, usual: str) -> Term:
        """The parameter of a property."""
        if "parameter" in self.word.slots:
            return self.value("parameter", want=REAL)
        if not self.assumed:
            raise Unread(f'"{self.word.written}" has no constant here, so it says only that there is one')
        if usual in self.setting.table.entries or usual in self.setting.words:
            self.setting.doubt(Weight.HYPOTHESIS, f'"{self.word.written}" is said without its constant')
        return fresh(f"{usual}₀", REAL, *(fact.term for fact in self.setting.facts))


Rule = Callable[[Term, WordUse], Term]
RULES: dict[str, Rule] = {}
"""What an adjective, or a noun such as "minimiser", says of its subject."""
ATTRIBUTES: dict[str, Callable[[WordUse], list[Thing]]] = {}
"""What a noun such as "gradient" gives of its owner."""


def rule_for(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def attribute(setting: Setting, word: Word, beside: tuple[Word, ...], assumed: bool) -> list[Thing]:
    said = WordUse(setting, word, beside, assumed=assumed)
    found = ATTRIBUTES[word.name](said)
    said.check_slots()
    for label in (other for other in beside if is_altering(other)):
        if label.token.text != "squared" or not all(thing.term.sort.is_scalar for thing in found):
            raise Unread(f'"{label.written} {word.written}" is not understood')
        found = [replace(thing, term=thing.term**2) for thing in found]
    return found


def referred(
    setting: Setting,
    phrase: Phrase,
    assumed: bool,
    want: Sort | None = None,
    kind: str | None = None,
    variable: str | None = None,
) -> list[Thing]:
    """What a phrase refers to, with symbols or as an attribute of something that has them."""
    head = phrase.word("closest") or phrase.head
    if phrase.symbols or head is None or head.name not in ATTRIBUTES:
        return referents.things(setting, phrase, want, kind, variable)
    is_extreme = phrase.word("smallest", "largest") and head.name not in ("eigenvalue", "entry")
    if is_extreme or any(
        w is not head and not w.is_noun and w.name not in PICKING | {"attained", "unit"} for w in phrase.words
    ):
        raise Unread(f'"{phrase}" is not understood')
    if head.name in ("stationary point", "subgradient") and not (phrase.determiner == "every" or head.is_plural):
        raise Unread(f"we cannot tell which {head.written} is meant")
    found = attribute(setting, head, phrase.words, assumed)
    if phrase.determiner == "a" and any(thing.index is not None and thing.term.op == "eigenvalue" for thing in found):
        raise Unread(f"what is said of some one {head.written} is not read")
    return found


def point_of(f: Term, name: str = "x") -> Term:
    if f.sort.kind != "function":
        raise Unread(f"{f} is not a function")
    return fresh(name, f.sort.parts[0], f)


def not_understood(said: WordUse) -> Term:
    raise Unread(f'"{said.word.written}" is not understood here')


def some_minimiser(f: Term) -> Term:
    return symbol("x°" if f.data in ("f", "F") else f"x°_{f.data or 0}", f.sort.parts[0])
