"""What can be said against the reading of one line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...language.location import Span
from ...language.printing import text
from ...language.sorts import INTEGER, REAL, element
from ...language.terms import Term, subterms
from .. import formulas
from ..assertion import Doubt, Weight, arbitrary
from ..discourse.nodes import Asserted, Premise, Reach, Strength
from ..english.lexicon import Part
from ..english.logic import Stated, said_in, syntax_nodes
from ..english.maths import Maths
from ..english.tokens import words_in
from ..formulas import hints
from ..formulas.syntax import Link, Words
from ..formulas.table import Reading, unstyled
from .capitals import commuted, multiplied
from .chance import taken_as_independent
from .facts import is_a_bound
from .setting import UNREADABLE, Fact, Setting

_REGULARITY = ("Differentiable", "TwiceDifferentiable", "Continuous", "Nonempty")
_ORDERED = ("abs", "norm", "inner", "transpose", "sqrt", "log", "le", "lt", "ge", "gt")
"""What holds of these for real numbers may fail for complex ones."""
_IMPLYING = {
    "convex": ("ConvexSet", "StronglyConvex"),
    "symmetric": ("PositiveDefinite", "PositiveSemidefinite", "Loewner"),
    **dict.fromkeys(("differentiable", "smooth"), ("Differentiable", "TwiceDifferentiable")),
    "closed": ("Closed",),
}
"""The properties that a reading may supply though the notes have waived the word."""


def overrides(setting: Setting, condition: Term) -> bool:
    """Whether notation presupposes m ≥ 1 of a letter that the notes allow to be smaller."""
    if condition.op != "ge" or condition.args[0].op != "symbol" or condition.args[1].op != "number":
        return False
    stated = (
        fact.term for fact in setting.facts if fact.premise and fact.premise.maths and fact.premise.maths.is_bound
    )
    floors = (
        term.args[term.op == "ge"]
        for term in stated
        if term.op in ("le", "ge") and term.args[term.op == "le"] is condition.args[0]
    )
    return any(floor.op == "number" and floor.data < condition.args[1].data for floor in floors)


def _is_no_number(premise: Premise) -> bool:
    """As a set is not, nor an element of a group."""
    owners = (said.word.slots["of"] for said in said_in(premise.logic) if "of" in said.word.slots)
    nouns = {word.token.text for owner in owners for word in owner.words}
    return "set" in premise.words or not nouns.isdisjoint(("group", "ring", "monoid", "algebra"))


def is_sure(key: str, node: Asserted, premises: tuple[Premise, ...]) -> bool:
    """Whether a letter was introduced for this very line, or for the whole file."""
    own = [p for p in premises if key in p.keys and p.kind in ("declare", "define", "assume")]
    return any(p.unit in node.units or p.reach is Reach.FILE for p in own if p.strength is Strength.FIRM)


def possible(facts: list[Fact]) -> Doubt | None:
    """About the latest of the hypotheses that may be in force."""
    if not facts:
        return None
    premise = facts[-1].premise
    stated = str(premise.logic) if premise and isinstance(premise.logic, Stated) and not premise.is_asserted else ""
    return Doubt(
        Weight.HYPOTHESIS,
        f"it may rest on {text(facts[-1].term)}",
        premise.logic.span if premise else None,
        comment=stated,
    )


def of_link(maths: Maths, link: Link, span: Span) -> Iterator[Doubt]:
    """What a formula's own look says against taking it at face value."""
    numerals = [node.text for side in (link.left, link.right) for node in side.walk() if node.kind == "number"]
    if link.relation == "=" and any(re.fullmatch(r"\d*\.\d+", numeral) for numeral in numerals):
        yield Doubt(Weight.HYPOTHESIS, "a decimal in it may be rounded", span)
    if any(re.search(r"\b(for|if|when)\b|\\[gl]eq?\b|[<>≤≥]", tag.name) for tag in maths.run.tags):
        yield Doubt(Weight.HYPOTHESIS, "its tag may be a condition", span)
    extrema = {node.text for side in (link.left, link.right) for node in side.walk() if node.kind == "big"}
    if link.relation == "=" and ({"inf", "min"} <= extrema or {"sup", "max"} <= extrema):
        yield Doubt(Weight.MEANING, "that an extremum is attained is not checked", span)
    remarks = [token for piece in link.remarks if isinstance(piece, Words) for token in words_in(piece, maths.text)]
    if any(
        token.means(Part.OPENER, "if", "for", "all", "some", "where") or token.means(Part.HEDGE) for token in remarks
    ):
        yield Doubt(Weight.HYPOTHESIS, "the remark beside it may be a condition", span)


@dataclass
class Weighing:
    node: Asserted
    premises: tuple[Premise, ...]
    setting: Setting
    reading: Reading
    facts: list[Fact]
    letters: tuple[str, ...]

    @cached_property
    def given(self) -> list[Term]:
        """Without what the notes leave unsaid."""
        return [fact.term for fact in self.facts if fact.premise]

    @cached_property
    def nodes(self) -> set[Term]:
        return set(subterms(self.reading.term, *self.given))

    @property
    def is_step(self) -> bool:
        return self.node.kind == "step"

    def concerns(self, keys: tuple[str, ...]) -> bool:
        names = {node.data for node in self.nodes if node.op == "named"}
        names |= {symbol.data for term in (self.reading.term, *self.given) for symbol in term.free}
        terms = [self.setting.table.get(key) for key in keys]
        return not keys or any(
            key in self.letters or term in self.nodes or (term is None and key.rstrip("_^") in names)
            for key, term in zip(keys, terms, strict=True)
        )

    @cached_property
    def conventions(self) -> list[Doubt]:
        """Those of the notes that bear on the line, and that we do not follow."""
        operators = {None, *(node.op for node in self.nodes)}
        stated = [p for p in self.premises if p.kind == "notation" and p.operator in operators]
        return [p.doubt for p in stated if p.doubt and not self._is_usual(p)]

    @cached_property
    def capitals(self) -> list[Term]:
        """Those that are taken for numbers only because nothing says what they are."""
        entries = self.setting.table.entries.values()
        guessed = {*self.reading.undeclared, *(entry.term for entry in entries if entry.guessed)}
        guessed -= {s for fact in self.given if is_a_bound(fact) for s in fact.free}
        return [s for s in self.reading.term.free if s in guessed and s.sort == REAL and s.data[0].isupper()]

    @cached_property
    def unplaced(self) -> list[Term]:
        """A class H is read as all that its sort holds. These letters have that sort, but may lie outside H."""
        sort = element("H")
        if not any(node.op == "universe" and node.sort.parts[0] == sort for node in self.nodes):
            return []
        letters = [s for s in self.reading.term.free if s.sort == sort and s not in self.setting.table.dependent]
        return [s for s in letters if not self._is_in_the_class(s.data)]

    def _is_in_the_class(self, key: str) -> bool:
        stated = [m for p in self.premises for m in p.logic.mentions() if key in m.declared and m.relations]
        if signs := [m for m in stated if m.relations[0] in "∈∉"]:
            return all(m.relations[0] == "∈" and hints.initial(m.formula.sides[1].text or " ") == "H" for m in signs)
        words = self.setting.words.get(key, [])
        is_called_one = any(word.token.text.startswith("hypothes") for word in words)
        return is_called_one or (hints.initial(key) == "h" and all(word.is_noun for word in words))

    def unread(self) -> Doubt | None:
        """Nothing overrides what the notes say."""
        supplied = [node for fact in self.facts for node in subterms(fact.term) if node.op == "is"]
        for term, word in self.setting.waived:
            implying = _IMPLYING.get(word.token.senses.get(Part.ADJECTIVE, ""), ())
            if any(node.data in implying and node.args[0] is term for node in supplied):
                cause = f"it is read only if {term} is {word.written}, which the notes do not assume"
                return Doubt(Weight.MEANING, cause, word.token.span)
        if doubt := self._no_real_number():
            return doubt
        if pair := taken_as_independent(self.setting, self.reading.term):
            return Doubt(Weight.MEANING, "{} and {} are not said to be independent".format(*pair), is_final=True)
        usual = [s for s in self.capitals if hints.initial(s.data) not in "LNT"]
        if self.node.speaks_of_matrices and (pairs := multiplied(self.reading.term, usual)):
            return Doubt(Weight.MEANING, f"{min(a.data for a, _ in pairs)} may be a matrix, but is not declared as one")
        if outsiders := [s.data for s in self.unplaced if s not in self.reading.undeclared]:
            return Doubt(Weight.MEANING, f"{outsiders[0]} is not said to lie in the class of hypotheses")
        return next((doubt for doubt in self.conventions if doubt.weight is Weight.MEANING), None)

    def _no_real_number(self) -> Doubt | None:
        """Of a letter that is read as a real number or vector, against what the notes say of it."""
        own = {s.data: s for s in self.reading.term.free}
        needs_order = any(node.op in _ORDERED for node in subterms(self.reading.term))
        for premise in (p for p in self.premises if p.strength > Strength.POSSIBLE and not p.is_dormant):
            words = {said.word.token.text for said in said_in(premise.logic) if not said.word.negated}
            is_complex = "complex" in words or (premise.kind == "declare" and "ℂ" in premise.logic.letters)
            for key in (key.rstrip("_^") for key in premise.keys if key.rstrip("_^") in own):
                if is_complex and needs_order:
                    return Doubt(Weight.MEANING, f"{key} may be complex", premise.logic.span, is_final=True)
                is_near = premise.reach < Reach.SECTION or premise.unit in self.node.units
                if is_near and own[key].sort.is_scalar and _is_no_number(premise):
                    return Doubt(Weight.MEANING, f"{key} is said to be no number", premise.logic.span, is_final=True)
                if "map" in premise.words and own[key].sort.is_scalar:
                    return Doubt(Weight.MEANING, f"{key} is an operator, and is not read as one", premise.logic.span)
        return None

    def guesses(self) -> tuple[Doubt, ...]:
        found = [doubt for doubt, keys in self.setting.guesses if self.concerns(keys)]
        factors = [arg for node in self.nodes if node.op == "mul" for arg in node.args]
        letters = [
            s.data for s in self.reading.undeclared if s.sort == REAL and s in factors and s.data in hints.MATRICES
        ]
        letters = [s.data for s in commuted(self.reading.term, self.capitals)] or letters
        if len(letters) > 1:
            found.append(Doubt(Weight.READING, f"{' and '.join(letters)} are taken to be numbers"))
        found += [Doubt(Weight.READING, f"{s.data} is taken to lie in the class of hypotheses") for s in self.unplaced]
        return tuple(found)

    def doubts(self) -> Iterator[Doubt]:
        span, goal = self.node.span, self.reading.term
        strangers = {symbol.data for symbol in self.reading.undeclared}
        strangers |= {
            key for key, entry in self.setting.table.entries.items() if entry.guessed and entry.term in self.nodes
        }
        own = [p for p in self.premises if p.is_formal and p.unit in self.node.units]
        # A condition on g(x) may be about the g of an earlier passage.
        strangers -= {key for p in own for key in p.keys if p.kind != "assume" or not _is_called(key, p)}
        stated = [
            (p.doubt, p.keys)
            for p in self.premises
            if p.doubt and p.kind == "unread" and (not p.is_dormant or strangers & {*p.keys})
        ] + self.setting.doubts
        for doubt, keys in stated:
            if self.concerns(keys) and not self._is_answered(doubt, keys):
                is_lighter = self.is_step and doubt.weight is Weight.MEANING and not keys
                yield replace(
                    doubt, weight=Weight.HYPOTHESIS if is_lighter else doubt.weight, letters=doubt.letters or keys
                )
        for kept in (p for p in self.premises if p.is_dormant and p.is_formal and p.strength is Strength.LIKELY):
            yield Doubt(Weight.HYPOTHESIS, f"{kept.keys[0]} may have lost its earlier meaning", kept.logic.span)
        yield from self.conventions
        weight = Weight.HYPOTHESIS if self.reading.is_afresh else Weight.READING
        spoken = tuple(f"{key} is not defined" for premise in self.premises for key in premise.keys)
        yield from (
            Doubt(Weight.MEANING if cause.startswith(spoken) else weight, cause, span) for cause in self.reading.doubts
        )
        if unknown := self._unknown():
            yield Doubt(
                Weight.HYPOTHESIS,
                f"the notes say nothing here of {', '.join(unknown)}",
                span,
                tuple(unknown),
                arbitrary(unknown),
            )
        indices = [node.args[-1] for node in self.nodes if node.op == "apply"] + [
            pair[0] for pair in self.reading.indices
        ]
        if any(s.data == "i" and not any(s in index.free for index in indices) for s in self.reading.undeclared):
            yield Doubt(Weight.MEANING, "i may be the imaginary unit", span)
        is_chain = isinstance(self.node.logic, Stated) and len(self.node.logic.maths.relations) > 1
        is_naming = any(side in self.undeclared for side in goal.args)
        if self._sets_a_letter() and (is_naming or not (is_chain and self.node.statement)):
            yield Doubt(Weight.HYPOTHESIS, "it may give a letter its value, and not assert anything", span)
        if self.is_step and goal.op in ("lt", "gt") and not any(fact.op == "not" for fact in self.given):
            yield Doubt(Weight.READING, "a proof may leave out the case of equality without saying so", span)
        if self.is_step and goal.op != "is" and (idle := self._one_sided()):
            yield Doubt(Weight.NARRATION, f"no hypothesis bears on {idle}, so it may rest on one that we missed", span)
        if self.is_step and (goal.op == "not" or goal.op == "member"):
            yield Doubt(Weight.HYPOTHESIS, "it may be a condition, and not an assertion", span)

    def _is_answered(self, doubt: Doubt, keys: tuple[str, ...]) -> bool:
        """An `assume` comment settles the doubts before it about its letters, and those of its own statement."""
        about, place = set(keys or doubt.letters), doubt.span
        for answer in (p for p in self.premises if p.kind == "unread" and p.doubt is None):
            span = answer.logic.span
            if (
                span is None
                or place is None
                or (span.line <= place.line <= span.end_line and span.column <= place.column)
            ):
                continue
            if about & set(answer.keys) or (not about and (answer.unit in self.node.units or place < span)):
                return True
        return False

    def _is_usual(self, premise: Premise) -> bool:
        """Whether the notes' own formula for an inner product or a norm is the usual one."""
        if not isinstance(premise.logic, Stated):
            return False
        local = Setting(replace(self.setting.table.copy(), entries={}), self.setting.proves)
        try:
            return local.proves(formulas.claim([], local.relation(premise.logic.maths.part(0, 1))))
        except UNREADABLE:
            return False

    @cached_property
    def undeclared(self) -> list[Term]:
        """The letters that nothing introduces or describes, and that may stand for something particular."""
        goal, given, table = self.reading.term, self.given, self.setting.table
        guessed = {entry.term for entry in table.entries.values() if entry.guessed} | set(self.reading.undeclared)
        named = {
            key.rstrip("_^")
            for p in self.premises
            if p.kind == "declare" and p.strength > Strength.POSSIBLE
            for key in (p.logic.letters if p.is_formal and p.maths and p.maths.formula.kind == "signature" else p.keys)
        }
        described = {s for fact in given for s in fact.free if s.sort.is_linear}
        described |= {
            s
            for fact in given
            for s in (fact.args[0] if fact.data == "Minimizer" else fact).free
            if not _is_named_set(s)
        }
        described |= {fact.args[0] for fact in given if fact.op == "is"}
        own = {
            key for p in self.premises if p.kind == "define" and p.unit in self.node.units for key in p.logic.letters
        }
        described |= {s for s in goal.free if s.sort.is_scalar and s.data in own}
        if goal.op == "eq" and not self.is_step:
            # An identity holds whatever the numbers that stand on both of its sides.
            described |= {s for s in goal.args[0].free if s in goal.args[1].free and s.sort.is_scalar}
        used = [*goal.free, *(s for fact in given for s in fact.free if fact.data == "Minimizer" or _is_named_set(s))]
        return [
            s
            for s in dict.fromkeys(used)
            if s in guessed and s not in described and s.data not in named and self._may_be_particular(s)
        ]

    def _may_be_particular(self, symbol: Term) -> bool:
        """A plain point, example or count is understood as arbitrary. A constant or a marked point is not."""
        sort, letter = symbol.sort, symbol.data.rstrip("′")
        entry = sort.parts[1] if sort.parts[:1] == (INTEGER,) else sort
        if sort == INTEGER or entry.kind in ("element", "distribution") or symbol in self.setting.table.sizes:
            return False
        is_plain = len(unicodedata.normalize("NFD", letter)) == 1
        return not (is_plain and (sort.kind == "vector" or letter in "xy"))

    def _unknown(self) -> list[str]:
        """Little is true of every function, set or sequence, so where nothing is assumed of one we missed something.

        A statement that introduces a plain letter for it is taken at its word.
        """
        goal, table = self.reading.term, self.setting.table
        described = {s for fact in self.given if _is_telling(fact) for s in fact.free}
        ruled = (
            {s for fact in self.given if fact in table.dependent.values() for s in fact.free}
            if goal.op == "eq"
            else set()
        )
        is_identity = goal.op == "eq" and set(goal.args[0].free) == set(goal.args[1].free)
        unknown = [
            s
            for s in self.undeclared
            if not s.sort.is_linear and (self.is_step or len(s.data) > 1 or _is_trajectory(s))
        ]
        unknown += [s for s in goal.free if s not in described and s.sort.kind == "function" and "*" in s.data]
        for symbol in (s for s in goal.free if s not in described | ruled):
            key = next((key for key, entry in table.entries.items() if entry.term is symbol), symbol.data)
            is_own = is_sure(key, self.node, self.premises) and len(key.rstrip("′̂_")) == 1
            sort = (
                symbol.sort.parts[1]
                if symbol.sort.parts[:1] == (INTEGER,) and self.is_step and goal.op != "eq"
                else symbol.sort
            )
            is_rich = sort.kind == "set" or (
                sort.kind == "function" and sort.parts[0].kind not in ("element", "integer")
            )
            is_free = self.is_step and _is_trajectory(symbol) and symbol not in table.dependent and not is_own
            if (is_rich and (not is_own or (self.is_step and goal.op != "eq"))) or (is_free and not is_identity):
                unknown.append(symbol)
        return [symbol.data for symbol in dict.fromkeys(unknown)]

    def _one_sided(self) -> str | None:
        """A letter that stands on one side only, and could be anything."""
        sides = [set(side.free) for side in self.reading.term.args]
        letters = [s for s in self.reading.term.free if s.sort != INTEGER and not all(s in side for side in sides)]
        return next((s.data for s in letters if not any(s in fact.free for fact in self.given)), None)

    def _sets_a_letter(self) -> bool:
        """Whether one side of an equation is a letter, entry or f(x) that the other does not have, and no rule ties."""
        goal = self.reading.term
        for side, other in (goal.args, goal.args[::-1]) if goal.op == "eq" else ():
            is_entry = side.op == "apply" and side.args[1].sort == INTEGER
            is_call = side is goal.args[0] and side.op == "apply" and side.args[1] in other.free and not is_entry
            letter = side.args[0] if is_entry or is_call else side
            is_free = letter.op == "symbol" and letter not in self.setting.table.dependent
            if is_free and ((is_call and letter not in other.free) or self.is_step or letter in self.undeclared):
                return True
        return False


def _is_called(key: str, premise: Premise) -> bool:
    calls = (node for node in syntax_nodes(premise.logic) if node.kind == "call")
    return premise.maths is not None and any(key in node.parts[0].letters for node in calls)


def _is_named_set(symbol: Term) -> bool:
    """Whether it is a set of numbers or vectors, or a family of them, which a letter such as Δ may pick out."""
    sort = symbol.sort.parts[1] if symbol.sort.kind == "function" else symbol.sort
    return sort.kind == "set" and sort.parts[0].is_linear and unstyled(symbol.data) not in tuple("HWCKΩ")


def _is_trajectory(symbol: Term) -> bool:
    return symbol.sort.kind == "function" and symbol.sort.parts[0] == INTEGER and symbol.sort.parts[1].kind == "vector"


def _is_telling(fact: Term) -> bool:
    """Whether a hypothesis says more than where a function takes its values, or that it has derivatives."""
    while fact.op in ("forall", "implies"):
        fact = fact.args[1]
    is_update = fact.op == "eq" and fact.args[0].op == "apply" and fact.args[0].args[1].sort == INTEGER
    return fact.op != "member" and fact.data not in _REGULARITY and not is_update
