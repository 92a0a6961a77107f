"""An asserted formula or conclusion, as claims with the hypotheses that bear on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count, filterfalse

from ...language.build import TRUE, ForAll, conjuncts
from ...language.claim import Claim
from ...language.sorts import ShapeError
from ...language.terms import Term
from .. import formulas
from ..assertion import Assertion, Doubt, Variant, Weight
from ..discourse.blankets import KINDS
from ..discourse.nodes import Asserted, Premise, Strength
from ..english.logic import Quantified, Said, Stated, atoms, said_in
from ..english.maths import Maths
from ..formulas.names import argument_sorts
from ..formulas.obstacles import has_differentials
from ..formulas.sets import is_infinite
from ..formulas.syntax import Link, Malformed, Unread, is_letter, is_unbalanced, items
from ..formulas.table import Reading, Table
from . import chance, unstated, weighing
from .facts import connected, is_a_bound, pruned
from .premises import setting_of
from .relevance import relevant
from .setting import UNREADABLE, Fact, Prover, Setting, Thing
from .statements import located, statement
from .words import applied

_NUMBERED = re.compile(r"(^|\\\\|\\q?quad)[\s&]*(\d{1,2}|[a-e]|[ivx]{1,4})\)")
"""A row of a display that opens with a label such as 2)."""

_BROKEN_OFF = re.compile(r"(\\\{|[(\[])\s*$|^\s*(\\\}|[)\]])")
"""A bracket at the edge of an inline formula, whose contents are typed as text."""


class Elaborator:
    """Lines that share their premises share the work of reading them."""

    def __init__(self, proves: Prover) -> None:
        self.proves, self.chains = proves, count(1)
        self._blank = Table()
        self._table = lru_cache(maxsize=8)(self._new_table)
        self._setting = lru_cache(maxsize=32)(self._new_setting)

    def _new_table(self, passage: tuple[Maths, ...]) -> Table:
        table = self._blank.copy()
        formulas.foresee([maths.formula for maths in passage], table)
        return table

    def _new_setting(self, premises: tuple[Premise, ...], passage: tuple[Maths, ...]) -> Setting:
        return setting_of(premises, self._table(passage), self.proves)

    def assertions(self, node: Asserted) -> list[Assertion]:
        """One for each relation of a chain, or one for a conclusion in words."""
        base = Assertion(node.span, node.kind, node.label, statement=node.statement, doubts=node.doubts)
        maths = node.logic.maths if isinstance(node.logic, Stated) and node.logic.maths.relations else None
        links = maths.formula.links[node.first_link :] if maths and not node.malformed else ()
        chain = next(self.chains) if links else None
        bases = [replace(base, span=maths.text.span(link.start, link.end), chain=chain) for link in links if maths]
        if node.malformed or (node.unread and (node.unread.weight is Weight.MEANING or not maths)):
            return [replace(each, unread=node.unread, malformed=node.malformed) for each in bases or [base]]
        if maths and has_differentials(maths.formula.sides):
            doubt = Doubt(Weight.MEANING, "differentials such as dx are not read", is_final=True)
            return [replace(each, unread=doubt) for each in bases]
        premises = relevant(node.premises, node.logic, node.units)
        line = _Line(node, premises, self._setting(premises, node.passage).copy())
        if not maths:
            found = line.in_words(base)
            is_chatter = (
                node.is_gloss or node.kind == "step" and all(isinstance(atom, Said) for atom in atoms(node.logic))
            )
            return [] if is_chatter and not found.claim else [found]
        each_link = [line.link(each, maths, link) for each, link in zip(bases, links, strict=True)]
        if node.unread:
            each_link = [_excused(each, node.unread) for each in each_link]
        elif links and maths.is_resumed(links[0]):
            guess = Doubt(Weight.HYPOTHESIS, "it is taken to go on from the display before")
            each_link[0] = _excused(replace(each_link[0], guesses=(*each_link[0].guesses, guess)), guess)
        elif links and node.may_redefine and not each_link[0].malformed:
            each_link[0] = _excused(each_link[0], Doubt(Weight.HYPOTHESIS, "it may give its left side a new meaning"))
        # "Starting from x ∈ ℝᵈ" only recalls a shape.
        return [one for one in each_link if not (one.kind == "step" and one.claim and one.claim.goal is TRUE)]


class _Line:
    def __init__(self, node: Asserted, premises: tuple[Premise, ...], setting: Setting) -> None:
        self.node, self.premises, self.setting = node, premises, setting

    def link(self, base: Assertion, maths: Maths, link: Link) -> Assertion:
        try:
            if (is_infinite(link.left) or is_infinite(link.right)) and "inf" not in (link.left.text, link.right.text):
                raise Unread("that something is finite is not checked")
            found = self._assertion(base, formulas.relation(link, self.setting.table), link.letters)
            found = replace(found, doubts=(*found.doubts, *weighing.of_link(maths, link, base.span)))
        except Malformed as error:
            found = self._malformed(base, maths, link, error)
        except UNREADABLE as error:
            fault = self._missing_argument(link)
            return replace(base, malformed=fault) if fault else _unread(base, error)
        return replace(found, variants=partial(self._variants, self.setting.table.copy(), maths, link, found))

    def in_words(self, base: Assertion) -> Assertion:
        setting, logic = self.setting, self.node.logic
        ranges = [
            f
            for f in setting.facts
            if f.premise and f.premise.kind == "declare" and f.premise.logic in self.node.ranges
        ]
        setting.limits = [
            (s, f.term) for f in ranges for s in f.term.free[:2] if f.premise and s.data in f.premise.keys
        ]
        count_before = len(setting.facts)
        try:
            goal = statement(setting, logic, False)
            if goal is TRUE:
                raise Unread("it says nothing that we can check")
            readings = setting.readings
            merged = Reading(
                goal,
                undeclared=tuple(symbol for reading in readings for symbol in reading.undeclared),
                indices=tuple(pair for reading in readings for pair in reading.indices if pair[0] in goal.free),
                conditions=(
                    *(c for reading in readings for c in reading.conditions),
                    *(f.term for f in setting.facts[count_before:]),
                ),
                doubts=tuple(cause for reading in readings for cause in reading.doubts),
                is_afresh=any(reading.is_afresh for reading in readings),
            )
            if any(reading.alternatives for reading in readings):
                raise Unread("it can be read in more than one way")
            if (
                isinstance(logic, Quantified)
                and logic.quantifier == "some"
                and any(s in goal.free for s in merged.undeclared)
            ):
                raise Unread("its quantifiers could be read in either order")
            return self._assertion(base, merged, logic.letters)
        except UNREADABLE as error:
            return _unread(base, error)

    def _hypotheses(self, reading: Reading, strength: Strength) -> list[Fact]:
        """The facts of at least this strength that are connected to a reading, with what is meant but unsaid."""
        setting = self.setting
        own = [
            c
            for c in (*reading.conditions, *(where for _, where in reading.indices))
            if not weighing.overrides(setting, c)
        ]
        for place in (
            p.logic
            for p in setting.places
            if isinstance(p.logic, Said) and (p.logic in self.node.ranges or p.is_formal and p.unit in self.node.units)
        ):
            try:
                own += located(setting, place, [s for s in reading.undeclared if s in reading.term.free])
            except UNREADABLE as error:
                setting.doubts.append((Doubt(Weight.MEANING, str(error), place.span), ()))
        places = {premise: place for place, premise in enumerate(self.premises)}
        facts = connected(setting, [reading.term, *own], strength)
        # As written, but bounds on numbers first, since the prover needs their signs for all the rest.
        facts.sort(key=lambda f: (not is_a_bound(f.term), places[f.premise] if f.premise in places else len(places)))
        facts += [Fact(part, None) for whole in own for part in conjuncts(whole)]
        facts += self._usages([reading.term, *(fact.term for fact in facts)], strength)
        facts = [replace(fact, term=chance.surely(setting, fact.term)) for fact in facts]
        facts += [Fact(term, None) for term in unstated.meant(setting, [fact.term for fact in facts], reading.term)]
        if strength < Strength.FIRM:
            facts += [
                Fact(t, None, Strength.LIKELY)
                for t in unstated.guessed(setting, self.premises, [f.term for f in facts], reading.term)
            ]
        return facts

    def _usages(self, terms: list[Term], strength: Strength) -> Iterator[Fact]:
        """What "all functions are convex" says of each."""
        worded = (said for p in self.premises if p.kind == "assume" for said in said_in(p.logic))
        described = {key.rstrip("_") for said in worded if not said.word.is_noun for key in said.subject.keys}
        for premise in (p for p in self.premises if p.kind == "usage" and p.strength >= strength):
            said = next((atom for atom in said_in(premise.logic) if atom.subject.symbols), None)
            kind = KINDS.get(said.subject.keys[0], "function") if said else None
            for letter in dict.fromkeys(s for term in terms for s in term.free):
                indices, member = unstated.members(letter, is_entrywise=kind != "function")
                if premise.is_dormant and letter.data in described:
                    continue
                if (
                    said
                    and member.sort.kind == kind
                    and (kind != "function" or member.sort.parts[0].kind in ("real", "vector"))
                ):
                    try:
                        stated = applied(self.setting.copy(), said, [Thing(member)], True)
                    except ShapeError:
                        continue
                    except UNREADABLE:
                        cause = f'"{said.word.written}" is said of every {kind}, and is not understood'
                        self.setting.doubts.append((Doubt(Weight.HYPOTHESIS, cause, said.span), ()))
                    else:
                        yield Fact(ForAll(indices, stated), premise, premise.strength)

    def _claim_from(self, facts: list[Fact], goal: Term) -> Claim:
        return formulas.claim(pruned([fact.term for fact in facts]), goal, self.setting.table.own_letters())

    def _claim(self, reading: Reading, strength: Strength = Strength.LIKELY) -> Claim:
        return self._claim_from(self._hypotheses(reading, strength), reading.term)

    def _assertion(self, base: Assertion, reading: Reading, letters: tuple[str, ...]) -> Assertion:
        setting, facts = self.setting, self._hypotheses(reading, Strength.LIKELY)
        claim = self._claim_from(facts, reading.term)
        is_guessed = any(fact.strength < Strength.FIRM for fact in facts)
        has_more = any(fact.strength is Strength.POSSIBLE for fact in setting.facts) or any(
            p.kind == "usage" for p in self.premises
        )
        others = [self._claim(replace(reading, term=goal)) for goal in reading.alternatives]
        every = self._hypotheses(reading, Strength.POSSIBLE) if has_more else facts
        fullest = self._claim_from(every, reading.term) if has_more else claim
        weighed = weighing.Weighing(self.node, self.premises, setting, reading, facts, letters)
        if doubt := weighed.unread():
            return replace(base, unread=doubt, doubts=(*base.doubts, doubt))
        return replace(
            base,
            claim=claim,
            firm=self._claim(reading, Strength.FIRM) if is_guessed else None,
            fullest=fullest if fullest != claim else None,
            possible=weighing.possible(
                [f for f in every if f.strength is Strength.POSSIBLE and f.term not in claim.given]
            ),
            alternatives=tuple(other for other in dict.fromkeys(others) if other != claim),
            guesses=weighed.guesses(),
            doubts=tuple(dict.fromkeys([*base.doubts, *weighed.doubts()])),
            undeclared=tuple(weighed.undeclared),
            places=tuple((fact.term, span) for fact in facts if fact.premise and (span := fact.premise.logic.span)),
        )

    def _variants(self, table: Table, maths: Maths, link: Link, found: Assertion) -> Iterator[Variant]:
        variants = formulas.variants(maths.text, link, table, self._claim)
        return filterfalse(partial(_may_be_assumed, found), variants)

    def _malformed(self, base: Assertion, maths: Maths, link: Link, error: Malformed) -> Assertion:
        """A shape that was declared far away may be stale, and a formula that was cut is not the author's."""
        if fault := self._missing_argument(link):
            return replace(base, malformed=fault)
        if not error.letters:
            return replace(base, malformed=str(error)) if imbalance(maths, link) else _unread(base, error)
        is_sure = all(weighing.is_sure(key, self.node, self.premises) for key in error.letters)
        doubts = [
            *base.doubts,
            *(p.doubt for p in self.premises if p.doubt),
            *(doubt for doubt, _ in self.setting.doubts),
        ]
        is_doubted = any(doubt.weight > Weight.READING for doubt in doubts)
        return (
            replace(base, malformed=str(error))
            if is_sure and not (is_doubted or maths.run.bare)
            else _unread(base, error)
        )

    def _missing_argument(self, link: Link) -> str | None:
        """The fault of a line of a proof that calls a declared function both with all its arguments and with fewer."""
        table = self.setting.table
        calls = [node.parts for side in (link.left, link.right) for node in side.walk() if node.kind == "call"]
        counts = {(called.key, len(items(group.parts[0]))) for called, group in calls if is_letter(called)}
        for written, given in sorted(counts) if self.node.statement and not self.node.doubts else ():
            key = written if written in table else table.twin(written) or written
            f = table.get(key) if key in table else None
            wanted = len(argument_sorts(f)) if f is not None and f.op == "symbol" else 0
            if given < wanted and (written, wanted) in counts:
                return f"{written} takes {wanted} arguments, not {given}"
        return None


def _may_be_assumed(line: Assertion, variant: Variant) -> bool:
    """A hypothesis that we missed may make a whole term vanish, tie two letters, or make a letter no number."""
    words = variant.description.partition(" (")[0].split()
    is_dropped = words == ["drop", "this", "term"]
    if not line.is_doubted(Weight.HYPOTHESIS):
        return is_dropped and line.statement is None and line.possible is not None
    is_swap = words[0] == "write" and all(word[0].isalpha() and not {*"+-"} & {*word} for word in words[1::2])
    is_obscure = any(words[-1] in doubt.letters and words[-1].isupper() for doubt in line.doubts)
    matrices = {s.data for s in (line.claim.goal.free if line.claim else ()) if s.sort.kind == "matrix"}
    edited = matrices.intersection("".join(re.findall("`(.*?)`", variant.description)))
    is_special = any(edited.intersection(doubt.letters) for doubt in line.doubts)
    return is_swap or is_obscure or is_special or is_dropped


def _excused(link: Assertion, doubt: Doubt) -> Assertion:
    """It may still be proved, but it is neither accused nor repaired."""
    if link.claim is None:
        return replace(link, malformed=None, unread=link.unread or doubt, variants=None)
    return replace(link, doubts=(doubt, *link.doubts), variants=None)


def _unread(base: Assertion, error: Exception) -> Assertion:
    return replace(base, unread=Doubt(Weight.MEANING, str(error) or "it is nested too deeply"))


def imbalance(maths: Maths, link: Link) -> str | None:
    """The fault of a link whose brackets do not balance. A side that two links share counts for the first."""
    sides = (link.left, link.right) if link is maths.formula.links[0] else (link.right,)
    faults = [side.text for side in sides if is_unbalanced(side)]
    return faults[0] if faults and is_whole(maths) else None


def is_whole(maths: Maths) -> bool:
    """Whether we have all of the formula, and no bracket in it numbers an item."""
    if not maths.run.display and _BROKEN_OFF.search(maths.text.string):
        return False
    return "\ufffd" not in maths.text.string and not maths.run.bare and not _NUMBERED.search(maths.text.string)
