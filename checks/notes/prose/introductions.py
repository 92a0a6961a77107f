"""Formulas that are assumed: which introduce a letter afresh, and which add to what is known of it."""

from __future__ import annotations

from ...language.build import Not
from ...language.sorts import INTEGER, subset
from ...language.terms import Term
from .. import formulas
from ..formulas import hints
from ..formulas.syntax import Unread, is_letter, items
from ..formulas.table import unstyled
from .aspects import ASPECTS
from .clauses import ASSUMED, SUPPOSING, Clause, Phrase, Role
from .subjects import UNREADABLE, Subjects
from .tokens import Maths

_INTRODUCING = ("let", "define", "draw", "given", "be")
_GIVES_A_MEANING = frozenset(
    {"minimizer", "maximizer", "subgradient", "replaced", "identity", "ones", "euler", *ASPECTS}
)


class Introductions:
    def __init__(self, subjects: Subjects, clauses: list[Clause], formal: bool) -> None:
        """`formal` is set within a statement."""
        self.subjects, self.scope, self.table = subjects, subjects.scope, subjects.table
        self.clauses, self.formal = clauses, formal
        self.known = {key for clause in clauses for key in clause.letters if key in self.table}
        """The letters that had a meaning before the sentence."""

    def is_passing(self, clause: Clause) -> bool:
        """Whether it only takes something for granted, outside a statement."""
        return clause.opener == "the" and not self.formal

    def formula(self, clause: Clause, maths: Maths) -> list[Term]:
        if not maths.relations:
            self._bare(clause, maths)
            return []
        if clause.opener == "unless":
            return [Not(self.subjects.relation(maths))]
        if clause.opener in ("where", "define", "be") and _spells_out_a_norm(maths):
            return []
        is_new = maths.is_declaration and self.known.isdisjoint(maths.keys)
        if self.is_passing(clause) and not is_new and maths.formula.kind != "signature":
            if maths.is_declaration:
                self.scope.assume(self.subjects.relation(maths), weak=True)
            return []
        for key in maths.formula.sides[1].letters if clause.opener == "factor" else ():
            if key not in self.table and key not in ("T", "I"):
                self.table.declare(key, hints.of_kind(self.table, key, "matrix"), certain=False)
                self.scope.introduced[key] = self.scope.block
        for key in maths.keys if maths.is_declaration else ():
            if key not in self.table:
                self.scope.answer(key)
            elif self._renews(clause, maths, key):
                self._renew(clause, key, wholly=not maths.is_bound or clause.role is Role.RANGE)
            self.scope.introduced.setdefault(key, self.scope.block)
        return self.relation(clause, maths)

    def relation(self, clause: Clause, maths: Maths) -> list[Term]:
        keys, kind = maths.keys, maths.formula.kind
        is_defined = any(k in self.table and self.scope.meaning(k).op != "symbol" and k[-1] not in "_^" for k in keys)
        if kind == "signature" and (is_defined or self._is_known_function(maths)):
            return []
        if not maths.is_declaration or not keys or is_defined or (maths.is_call and kind != "signature"):
            self._mark_typed(maths)
            return [self.subjects.relation(maths)]
        sort, shape = self.subjects.shape(self._phrases(clause))
        if kind == "membership":
            sort, shape = sort if sort == INTEGER else None, None
        declaration = self.subjects.declare(maths, sort, shape if shape == "matrix" else None)
        if not maths.is_bound:
            self.scope.typed.update(dict.fromkeys(declaration.subjects))
        self._mark_typed(maths)
        return list(declaration.facts)

    def _is_known_function(self, maths: Maths) -> bool:
        """A signature for L_S or Π_C only recalls what the function takes, and so gives no more than its domain."""
        side, source = maths.formula.sides[:2]
        if side.kind != "name" or not side.indices:
            return False
        try:
            known = formulas.function(side, self.table.copy())
            domain = formulas.value(source, self.table.copy(), want=subset(known.term.sort.parts[0])).term
        except UNREADABLE:
            return False
        if known.undeclared or known.term.op not in ("named", "lambda"):
            return False
        self.table.domains.update({known.term: domain} if domain.op != "universe" else {})
        return True

    def _mark_typed(self, maths: Maths) -> None:
        """A letter with a stated lower bound needs no convention about its sign."""
        for link in maths.formula.links:
            larger = link.right if link.relation in "<≤" else link.left if link.relation in ">≥" else None
            for item in items(larger) if larger else ():
                if is_letter(item) and (term := self.table.get(item.key)) is not None:
                    self.scope.typed[term] = None

    def _phrases(self, clause: Clause) -> list[Phrase]:
        """All that the sentence assumes of the clause's subject."""
        said = [c.predicate for c in self.clauses if c.subject is clause.subject and c.role in ASSUMED]
        return list(dict.fromkeys(filter(None, [clause.subject, *said])))

    def _renews(self, clause: Clause, maths: Maths, key: str) -> bool:
        if key[-1] in "_^" and (maths.is_bound or not maths.is_listing):
            return False
        if maths.is_bound:
            is_alone = len(maths.keys) == 1 or maths.formula.sides[0].kind == "list"
            return is_alone and (clause.role is Role.RANGE or clause.opener == "let")
        is_mention = clause.opener in (*SUPPOSING, "the", "with", "where") and self.scope.meaning(key).op != "symbol"
        return not is_mention and not (clause.opener in SUPPOSING and maths.formula.kind == "membership")

    def _renew(self, clause: Clause, key: str, wholly: bool) -> None:
        term = self.table.get(key)
        is_defined = term is not None and term.op != "symbol"
        is_own = self.scope.introduced.get(key) == self.scope.block and clause.role is not Role.RANGE
        if not is_own and (self.formal or wholly or not is_defined):
            self.scope.renew(key, wholly)
            if is_defined:
                self.table.forget(key)

    # Formulas with no relation

    def _bare(self, clause: Clause, maths: Maths) -> None:
        if clause.opener in SUPPOSING and any(node.kind == "unread" for node in maths.formula.sides[0].walk()):
            raise Unread("it could not be parsed")
        if maths.is_name and not maths.is_call:
            self._name(clause, maths)
        is_spoken_of = any(maths in other.mentions() for other in self.clauses if other.predicate)
        if self.formal and not (maths.keys or clause.subject.traits or is_spoken_of):
            self.scope.doubt(f"we cannot tell what part {maths.source} plays", maths.letters)

    def _name(self, clause: Clause, maths: Maths) -> None:
        """A bare letter is introduced by "let", "for all" or "a", and elsewhere only mentioned."""
        phrases, side = self._phrases(clause), maths.formula.sides[0]
        traits = [trait for phrase in phrases for trait in phrase.traits]
        words = {trait.name for trait in traits}
        if clause.opener == "for" and not words and all(key in self.table for key in maths.keys):
            return
        is_indefinite = clause.subject.determiner in ("a", "every")
        introduces = clause.role is Role.RANGE or clause.opener in _INTRODUCING or is_indefinite
        gets_meaning = not words.isdisjoint(_GIVES_A_MEANING)
        refers = not gets_meaning and any(p.determiner == "the" or (p.unknown and not p.traits) for p in phrases)
        is_entry = side.kind == "name" and bool(side.indices)
        for key in maths.keys:
            if not is_entry and (words or clause.role is Role.RANGE):
                self._take_up(clause, key, words, introduces and not refers)
            if introduces and not (refers and key in self.table):
                self.scope.answer(key)
                self.scope.introduced[key] = self.scope.block
        is_drawn = "sample" in words or any(trait.slots.keys() & {"from", "to"} == {"from"} for trait in traits)
        known = [self.scope.meaning(key) for key in maths.keys if key in self.table]
        is_kept = bool(known) and (not introduces or refers or is_entry or any(term.op != "symbol" for term in known))
        if gets_meaning or is_drawn or is_kept:
            return
        sort, kind = self.subjects.shape(phrases)
        if sort or kind or maths.is_listing:
            declaration = self.subjects.declare(maths, sort, kind)
            if words & {"real", "number", "integer"}:
                self.scope.typed.update(dict.fromkeys(declaration.subjects))

    def _take_up(self, clause: Clause, key: str, words: set[str], afresh: bool) -> None:
        """End as much of a letter's earlier meaning as its new use calls for."""
        term, table = self.table.get(key), self.table
        is_written = term is not None and term.op == "named" and term.sort.kind == "function"
        is_example = is_written and (self.scope.is_old(key) or (not self.formal and key in "fgh"))
        if is_example and (clause.opener == "if" or (self.formal and clause.opener in SUPPOSING)):
            # To suppose that f is convex is to speak of any f, and not of one that an earlier section wrote out.
            self._renew(clause, key, wholly=True)
        if not afresh:
            return
        if term not in table.sizes or "sample" not in words:
            self._renew(clause, key, wholly=clause.role is Role.RANGE or not words.isdisjoint(_GIVES_A_MEANING))
        is_used = term in table.outcomes or term in table.sizes or any(term in f.term.free for f in self.scope.facts)
        if self.formal and not words and not is_used:
            table.forget(key)


def _spells_out_a_norm(maths: Maths) -> bool:
    """Whether it is like "where ‖w‖² = Σ wᵢ²", which only recalls the notation."""
    left, right = maths.formula.sides[:2]
    is_norm = (left.parts[0] if left.kind == "power" else left).kind == "norm" and bool(right.letters)
    return (
        is_norm
        and maths.relations[0] in "=≔"
        and set(right.letters) <= {*left.letters, *(f"{unstyled(key)}_" for key in left.letters), *"Tdn"}
    )
