"""The clauses of a sentence that are assumed, put into the scope in an order in which each can be read."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...language.build import TRUE, And, ForAll, In, Not, Or, SetOf, conjuncts
from ...language.sorts import INTEGER, REAL
from ...language.terms import Term, subterms
from .. import formulas
from ..formulas import hints
from ..formulas.syntax import Unread, bound_names, is_letter, items
from . import chance
from .aspects import ASPECTS
from .clauses import Clause, Group, Phrase, Role
from .descriptions import defined_by_formula, describe
from .lexicon import Part
from .properties import RULES
from .quantifiers import bound_by, variables
from .scope import Doubt, Level
from .subjects import UNREADABLE, Subjects
from .tokens import Maths

ASSUMED = (Role.GIVEN, Role.CONDITION, Role.RANGE, Role.WITNESS)
_INTRODUCING = ("let", "define", "draw", "given", "be")
_SUPPOSING = ("suppose", "if", "factor")


class Hypotheses:
    def __init__(self, subjects: Subjects, clauses: list[Clause], formal: bool, concluded: frozenset[str]) -> None:
        """`formal` is set within a statement. `concluded` are the letters that its conclusions use."""
        self.subjects, self.scope, self.table = subjects, subjects.scope, subjects.table
        self.all_clauses, self.formal, self.concluded = clauses, formal, concluded
        self.groups = bound_by(clauses, self.table)
        local = {group for groups in self.groups.values() for group in groups}
        self.clauses = [clause for clause in clauses if clause.role in ASSUMED and clause.group not in local]
        self.known = {key for clause in clauses for key in clause.letters if key in self.table}
        self.conditions: list[Term] = []
        """What the sentence's "if" assumes."""
        self.passing_doubts: list[Doubt] = []
        """Those about its conditions and quantifiers."""

    def take(self) -> None:
        found: dict[Clause, list[Term]] = {}
        alternatives = {
            self.clauses[n - 1]: c for n, c in enumerate(self.clauses) if n and c.joint == "or" and c.mentions()
        }
        for clause in self._in_order():
            doubts = list(self.scope.doubts)
            found[clause] = self._read(clause)
            if clause.role is not Role.GIVEN:
                self.passing_doubts += [doubt for doubt in self.scope.doubts if doubt not in doubts]
            if clause not in alternatives and clause not in alternatives.values():
                self._assume(clause, found[clause])
        for first, second in alternatives.items():
            if first.joint == "or" or second in alternatives or not (found[first] and found[second]):
                self.scope.doubt("a choice between hypotheses is not read", first.letters + second.letters)
            else:
                self._assume(second, [Or(And(*found[first]), And(*found[second]))])

    def _assume(self, clause: Clause, statements: list[Term]) -> None:
        passing = not self.formal and (clause.role in (Role.CONDITION, Role.RANGE) or clause.opener == "the")
        is_local = clause.role is Role.RANGE or (clause.opener in ("where", "with") and not self.formal)
        passing = passing or (is_local and any(c.role is Role.CLAIM and c.maths for c in self.all_clauses))
        for statement in statements:
            self.scope.assume(statement, passing=passing)
        self.conditions += statements if clause.role is Role.CONDITION else []

    def _in_order(self) -> list[Clause]:
        """Each clause after those that introduce its letters, and otherwise as written."""
        introducers: dict[str, Phrase] = {}
        for clause in sorted(self.clauses, key=_rank):
            for key in clause.maths.keys if clause.maths and _rank(clause) < 4 else ():
                introducers.setdefault(key, clause.subject)
        about: dict[Phrase, list[Clause]] = {}
        for clause in self.clauses:
            about.setdefault(clause.subject, []).append(clause)
        ordered: dict[Clause, None] = {}
        started: set[Clause] = set()

        def visit(clause: Clause, depth: int) -> None:
            if clause not in started:
                started.add(clause)
                needed = [introducers[key] for key in clause.letters if key in introducers and depth < 40]
                for earlier in (c for phrase in needed if phrase is not clause.subject for c in about[phrase]):
                    visit(earlier, depth + 1)
                ordered[clause] = None

        for clause in self.clauses:
            visit(clause, 0)
        return list(ordered)

    def _read(self, clause: Clause) -> list[Term]:
        subjects = self.subjects
        subjects.readings, subjects.extra = [], []
        groups = self.groups.get(clause, [])
        try:
            if clause.maths and self._is_definition(clause, clause.maths):
                statements = self._define(clause, clause.maths, groups)
            else:
                with self.quantified(groups) as bind:
                    statements = self._formula(clause, clause.maths) if clause.maths else self._description(clause)
                    statements = [bind(statement) for statement in statements]
        except UNREADABLE as error:
            self._give_up(clause, str(error))
            return []
        for reading in subjects.readings:
            for doubt in reading.doubts:
                self.scope.doubt(doubt, _concerned(clause), "quibble")
        closed = [self._closed(clause, statement) for statement in statements]
        return [part for statement in (*closed, *subjects.extra) for part in conjuncts(statement)]

    def _give_up(self, clause: Clause, reason: str) -> None:
        maths = clause.maths
        if maths and not maths.relations and not maths.is_name and clause.opener not in _SUPPOSING:
            return
        if clause.opener == "the" and not self.formal and not (maths and maths.is_equation):
            return
        defines = (
            maths is not None
            and bool(maths.keys)
            and (maths.is_equation or maths.formula.kind in ("signature", "draw"))
        )
        if maths and defines and clause.opener not in _SUPPOSING:
            is_described = any(
                self.table.get(maths.keys[0]) in fact.term.free
                for fact in self.scope.facts
                if fact.block >= self.scope.section
            )
            self.scope.doubt(
                f"the definition {maths.source} is not read: {reason}", maths.keys, "doubt" if is_described else "gap"
            )
        else:
            what = f"the hypothesis {maths.source}" if maths else "a hypothesis"
            self.scope.doubt(f"{what} is not read: {reason}", _concerned(clause))

    # Quantifiers

    @contextmanager
    def quantified(self, groups: list[Group]) -> Iterator[Binder]:
        """Within it the letters of the quantifiers are declared. It gives what closes a statement over them."""
        clauses = [clause for clause in self.all_clauses if clause.group in groups]
        keys = [key for group in groups for key in variables(group, clauses)]
        saved = {key: self.table.entries.get(key) for key in keys}
        conditions: list[Term] = []
        try:
            for key, entry in saved.items():
                if entry is not None and (entry.term.op != "symbol" or entry.term.sort.is_scalar):
                    self.table.forget(key)
            for clause in clauses:
                if clause.maths is None:
                    described = describe(self.subjects, clause, assumed=True)
                    if described.unread:
                        raise Unread(described.unread[0])
                    conditions += described.statements
                elif clause.maths.is_name:
                    sort, kind = self.subjects.shape([clause.subject])
                    if (sort or kind) and sort != INTEGER:
                        self.subjects.declare(clause.maths, sort, kind)
                else:
                    conditions += self._relation(clause, clause.maths)
            yield Binder(self, keys, conditions)
        finally:
            for key, entry in saved.items():
                self.table.forget(key)
                if entry is not None:
                    self.table.entries[key] = entry

    def _closed(self, clause: Clause, statement: Term) -> Term:
        """A hypothesis holds for every value of an index, or of a letter that is only a function's argument."""
        readings = self.subjects.readings
        for index, where in dict.fromkeys(pair for reading in readings for pair in reading.indices):
            if index in statement.free:
                statement = ForAll(index, statement, where=where)
        guessed = [symbol for reading in readings for symbol in reading.undeclared]
        arguments = [node.args[1] for node in subterms(statement) if node.op in ("apply", "grad", "hessian")]
        for symbol in dict.fromkeys(s for s in arguments if s.op == "symbol" and s in statement.free):
            if (
                symbol.sort.kind == "element"
                and clause.predicate
                and statement.op == "is"
                and symbol is not statement.args[0]
            ):
                statement = ForAll(symbol, statement)
            elif symbol in guessed and len(symbol.data) == 1 and symbol.data not in self.scope.introduced:
                domain = self._qualifying_set(clause, symbol)
                whole = ForAll(symbol, statement, where=TRUE if domain is None else In(symbol, domain))
                if symbol.sort == INTEGER or statement.op == "eq":
                    continue
                if domain is not None or (symbol.data not in self.concluded and self.formal) or self.scope.standing:
                    statement = whole
                else:
                    self.scope.assume(whole, weak=True)
        if clause.role is Role.GIVEN and statement.op != "forall":
            # It may be meant for every index, though the letter was introduced.
            for index in dict.fromkeys(
                s for s in arguments if s in statement.free and s.sort == INTEGER and s.data in "ijkst"
            ):
                limits = [
                    f.term
                    for f in self.scope.facts
                    if index in f.term.free and all(s.sort == INTEGER for s in f.term.free)
                ]
                self.scope.assume(ForAll(index, statement, where=And(*limits)), weak=True)
        return chance.surely(self.subjects, statement)

    def _qualifying_set(self, clause: Clause, point: Term) -> Term | None:
        """The K of "‖∇f(x)‖ ≤ G on K"."""
        for other in self.clauses:
            trait = other.predicate.trait("qualifier") if other.predicate and other.subject is clause.subject else None
            if trait and trait.token.means("on") and trait.slots["object"].symbols:
                domain = self.subjects.collection(trait.slots["object"])
                if domain.sort.parts[:1] == (point.sort,):
                    trait.name, trait.slots = "real", {}
                    return domain
        return None

    # Formulas

    def _is_definition(self, clause: Clause, maths: Maths) -> bool:
        if clause.opener == "the" and self.known.intersection(maths.keys[:1]) and not self.formal:
            return maths.is_equation and (maths.keys[0] in maths.formula.sides[1].letters or maths.defines_a_function)
        if not maths.is_equation or clause.opener == "unless":
            return maths.relations[:2] == ["=", "∼"] and bool(maths.keys)
        key, left = maths.keys[0], maths.formula.sides[0]
        if maths.relations[0] == "≔" or key not in self.table:
            return all(relation in "=≔←∈" for relation in maths.relations) or clause.opener not in _SUPPOSING
        term = self.scope.meaning(key)
        if left.kind == "call":
            at_letters = maths.defines_a_function
            at_known_point = any(
                a.key in self.table and not self._is_ranged(a.key)
                for a in items(left.parts[1].parts[0])
                if is_letter(a)
            )
            return at_letters and not (
                at_known_point and clause.opener in (*_SUPPOSING, "with") and term.sort.kind == "function"
            )
        if key in maths.formula.sides[1].letters and key[-1] not in "_^":
            return False
        return term.op == "symbol" or clause.opener not in _SUPPOSING

    def _is_ranged(self, key: str) -> bool:
        return any(key in variables(group, self.all_clauses) for groups in self.groups.values() for group in groups)

    def _define(self, clause: Clause, maths: Maths, groups: list[Group]) -> list[Term]:
        if maths.relations[:2] == ["←", "="]:
            maths = maths.tail
        if not maths.keys:
            raise Unread("its left side is not a name")
        key, scope = maths.keys[0], self.scope
        old, left = self.table.get(key), maths.formula.sides[0]
        right = maths.formula.sides[1]
        if left.kind == "name" and right.kind == "big" and key in [name.key for name in bound_names(right.parts[0])]:
            if not self.formal:
                return []  # "w = argmin_w …" poses a problem, and leaves the letter free.
        ranges = [c.maths for c in self.all_clauses if c.group in groups and c.maths and c.maths.relations]
        is_function = left.kind == "call" and clause.opener not in _SUPPOSING
        is_elsewhere = scope.introduced.get(key) != scope.block
        if old is not None and old in self.table.dependent and clause.opener not in _SUPPOSING:
            self._retire(key, old, maths)
        elif is_function and is_elsewhere and not any(f.standing for f in scope.facts if old in f.term.free):
            scope.renew(key)
            self.table.forget(key)
            self.table.domains.pop(old, None) if old is not None else None
        is_update = key[-1] in "_^" and left.kind != "call"
        declaration = self.subjects.define(maths, ranges[0] if ranges and is_update else None)
        scope.introduced[key] = scope.block
        scope.doubts = [
            doubt for doubt in scope.doubts if doubt.letters != (key,) or (doubt.level != "gap" and is_update)
        ]
        if (
            old is not None
            and old.op == "named"
            and old.sort.is_scalar
            and (new := self.table.get(key)) is not None
            and new.sort.is_scalar
        ):
            scope.specialise(old, new)
        facts = []
        for fact in declaration.facts:
            symbol, value = fact.args if fact.op == "eq" else (fact, fact)
            if symbol is old and symbol.op == "symbol" and symbol.sort in (value.sort, REAL):
                scope.specialise(symbol, value)
                if symbol in self.table.domains:
                    self.table.domains[value] = self.table.domains[symbol]
            else:
                facts.append(fact)
        for link in maths.formula.links[1:] if self.formal or clause.opener != "define" else ():
            if link.relation in "<≤>≥≠∈":
                facts.append(formulas.relation(link, self.table).term)
        if left.kind == "call":
            scope.nouns["it"] = scope.nouns["function"] = self.subjects.declared[maths]
            self._restrict(key, left.letters)
        return facts

    def _retire(self, key: str, old: Term, maths: Maths) -> None:
        """A new update rule, or a new minimiser of the same name, replaces the one before."""
        tie = self.table.dependent[old]
        if key[-1] not in "_^":
            self.scope.renew(key)
            self.table.forget(key)
        elif any(map(is_letter, (node for index in maths.formula.sides[0].parts for node in index.walk()))):
            self.scope.facts = [fact for fact in self.scope.facts if fact.term is not tie]

    def _restrict(self, key: str, letters: tuple[str, ...]) -> None:
        """ "f(x) = −log x for x > 0" gives f a domain."""
        f = self.table.get(key)
        for clause in self.all_clauses:
            maths = clause.maths
            if (
                f is None
                or not maths
                or clause.role is not Role.RANGE
                or not maths.is_declaration
                or not maths.relations
            ):
                continue
            if len(letters) == 2 and maths.keys == letters[1:] and f.sort.kind == "function":
                local = Subjects(self.scope.copy())
                local.table.forget(letters[1])
                declaration = local.declare(maths, f.sort.parts[0])
                if declaration.facts and declaration.subjects[0].sort == f.sort.parts[0]:
                    self.table.domains[f] = SetOf(declaration.subjects[0], And(*declaration.facts))

    def _formula(self, clause: Clause, maths: Maths) -> list[Term]:
        if clause.opener == "unless" and maths.relations:
            return [Not(self.subjects.relation(maths))]
        if maths.is_name:
            self._name(clause, maths)
        left = maths.formula.sides[0]
        if (
            (left.parts[0] if left.kind == "power" else left).kind == "norm"
            and maths.relations[:1] in (["="], ["≔"])
            and clause.opener in ("where", "define")
        ):
            if not any(node.kind in ("big", "inner") for node in maths.formula.sides[1].walk()):
                return self._relation(clause, maths)
            return []
        if not maths.relations:
            if any(node.kind == "unread" for node in maths.formula.sides[0].walk()) and clause.opener in _SUPPOSING:
                raise Unread("it could not be parsed")
            if self.formal and not maths.keys and not clause.subject.traits and not self._is_spoken_of(maths):
                self.scope.doubt(f"we cannot tell what part {maths.source} plays", maths.letters)
            return []
        if (
            clause.opener == "the"
            and not self.formal
            and not (maths.is_declaration and self.known.isdisjoint(maths.keys))
        ):
            if maths.formula.kind != "signature":
                self.scope.assume(self.subjects.relation(maths), weak=True) if maths.is_declaration else None
                return []
        if clause.opener == "factor":
            for key in maths.formula.sides[1].letters:
                if key not in self.table and key not in ("T", "I"):
                    self.table.declare(key, hints.of_kind(self.table, key, "matrix"), certain=False)
                    self.scope.introduced[key] = self.scope.block
        if maths.is_declaration:
            for key in maths.keys:
                if key not in self.table:
                    self.scope.answer(key)
                elif self._renews(clause, maths, key):
                    self._renew(clause, key, wholly=not maths.is_bound or clause.role is Role.RANGE)
                self.scope.introduced.setdefault(key, self.scope.block)
        return self._relation(clause, maths)

    def _is_spoken_of(self, maths: Maths) -> bool:
        return any(maths in clause.mentions() for clause in self.all_clauses if clause.predicate)

    def _renews(self, clause: Clause, maths: Maths, key: str) -> bool:
        """Whether a declaration introduces its letter afresh, rather than adding to what is known of it."""
        term, side = self.scope.meaning(key), maths.formula.sides[0]
        if clause.opener == "the" and not self.formal and maths.formula.kind != "signature":
            return False
        if maths.is_bound:
            is_alone = len(maths.keys) == 1 or side.kind == "list"
            return is_alone and (clause.role is Role.RANGE or clause.opener == "let") and key[-1] not in "_^"
        if key[-1] in "_^" and not maths.is_listing:
            return False
        is_mention = clause.opener in (*_SUPPOSING, "the", "with", "where") and term.op != "symbol"
        return not is_mention and not (clause.opener in _SUPPOSING and maths.formula.kind == "membership")

    def _renew(self, clause: Clause, key: str, wholly: bool) -> None:
        if self.scope.introduced.get(key) == self.scope.block and clause.role is not Role.RANGE:
            return
        term = self.table.get(key)
        if term is not None and term.op != "symbol" and not self.formal and not wholly:
            return
        self.scope.renew(key, wholly)
        if term is not None and term.op != "symbol":
            self.table.forget(key)

    def _relation(self, clause: Clause, maths: Maths) -> list[Term]:
        keys = maths.keys
        is_about_values = any(
            key in self.table and self.scope.meaning(key).op != "symbol" and key[-1] not in "_^" for key in keys
        )
        is_call = any(item.kind == "call" for item in items(maths.formula.sides[0]))
        if (
            maths.formula.kind == "signature"
            and is_about_values
            or (
                maths.formula.kind == "signature"
                and maths.formula.sides[0].kind == "name"
                and self.table.entries.get(keys[0])
                and self.table.entries[keys[0]].parameters
            )
        ):
            return []
        if not maths.is_declaration or not keys or is_about_values or (is_call and maths.formula.kind != "signature"):
            self._mark_typed(maths)
            return [self.subjects.relation(maths)]
        sort, kind = self.subjects.shape(self._phrases(clause))
        if maths.formula.kind == "membership":
            sort, kind = sort if sort == INTEGER else None, None
        declaration = self.subjects.declare(maths, sort, kind if kind == "matrix" else None)
        if not maths.is_bound:
            self.scope.typed.update(dict.fromkeys(declaration.subjects))
        self._mark_typed(maths)
        return list(declaration.facts)

    def _mark_typed(self, maths: Maths) -> None:
        """A letter with a stated lower bound needs no convention about its sign."""
        for link in maths.formula.links:
            larger = link.right if link.relation in "<≤" else link.left if link.relation in ">≥" else None
            for item in items(larger) if larger else ():
                if is_letter(item) and (term := self.table.get(item.key)) is not None:
                    self.scope.typed[term] = None

    def _phrases(self, clause: Clause) -> list[Phrase]:
        said = [
            c.predicate for c in self.all_clauses if c.subject is clause.subject and c.predicate and c.role in ASSUMED
        ]
        return list(dict.fromkeys([clause.subject, *said]))

    def _name(self, clause: Clause, maths: Maths) -> None:
        """A bare letter is introduced by "let", "for all" or "a", and elsewhere only mentioned."""
        if any(item.kind == "call" for item in items(maths.formula.sides[0])):
            return
        phrases = self._phrases(clause)
        traits = {trait.name for phrase in phrases for trait in phrase.traits}
        introduces = (
            clause.role is Role.RANGE or clause.opener in _INTRODUCING or clause.subject.determiner in ("a", "every")
        )
        gets_meaning = bool(
            traits & {"minimizer", "maximizer", "subgradient", "replaced", "identity", "ones", "euler", *ASPECTS}
        )
        refers = any(p.determiner == "the" or (p.unknown and not p.traits) for p in phrases) and not gets_meaning
        if clause.opener == "for" and not traits and all(key in self.table for key in maths.keys):
            return
        is_entry = maths.formula.sides[0].kind == "name" and bool(maths.formula.sides[0].indices)
        for key in maths.keys:
            term = self.table.get(key)
            if self.formal and clause.opener in _SUPPOSING and traits and not is_entry and self.scope.is_old(key):
                # To suppose that f is convex is to speak of any f, and not of one that an earlier section wrote out.
                if term is not None and term.op == "named" and term.sort.kind == "function":
                    self._renew(clause, key, wholly=True)
            if introduces and not refers and not is_entry and (traits or clause.role is Role.RANGE):
                if term not in self.table.sizes or "sample" not in traits:
                    self._renew(clause, key, wholly=clause.role is Role.RANGE or gets_meaning)
                if (
                    clause.role is Role.RANGE
                    and self.formal
                    and not traits
                    and not any(term in f.term.free for f in self.scope.facts)
                ):
                    self.table.forget(key) if term not in self.table.outcomes and term not in self.table.sizes else None
            if introduces and not (refers and key in self.table):
                if key not in self.table:
                    self.scope.answer(key)
                self.scope.introduced[key] = self.scope.block
        if (
            gets_meaning
            or "sample" in traits
            or any(trait.slots.keys() & {"from", "to"} == {"from"} for phrase in phrases for trait in phrase.traits)
        ):
            return
        sort, kind = self.subjects.shape(phrases)
        known = [self.table.get(key) for key in maths.keys if key in self.table]
        if known and (not introduces or refers or is_entry or any(t is not None and t.op != "symbol" for t in known)):
            return
        if sort or kind or maths.is_listing:
            declaration = self.subjects.declare(maths, sort, kind)
            if traits & {"real", "number", "integer"} - {"parameter"}:
                self.scope.typed.update(dict.fromkeys(declaration.subjects))

    def _located(self, predicate: Phrase) -> list[Term]:
        """A conclusion that holds "on [0, 1]" does so in its one letter that has no other meaning."""
        qualifier = predicate.trait("qualifier")
        inner = qualifier.slots["object"] if qualifier and qualifier.token.means("on") else None
        free = [
            key
            for key in sorted(self.concluded)
            if key not in self.table and key not in self.scope.introduced and key not in "eπ"
        ]
        if (
            inner is None
            or len(free) != 1
            or len(inner.symbols) != 1
            or inner.unknown
            or inner.trait("function", "convex", "smooth")
        ):
            return []
        domain = self.subjects.collection(inner)
        return [In(self.table.declare(free[0], domain.sort.parts[0]), domain)] if domain.sort.kind == "set" else []

    def _introduces(self, clause: Clause) -> bool:
        """Whether words said in passing are about something new, as in "we pick a subgradient g of f at x"."""
        symbols = clause.subject.symbols
        keys = [key for maths in symbols for key in maths.keys]
        is_declared = bool(keys) and all(maths.is_declaration for maths in symbols) and self.known.isdisjoint(keys)
        said = clause.predicate or clause.subject
        is_telling = any(trait.name != "qualifier" for trait in said.traits)
        return is_declared and is_telling and (said.determiner is not None or said is not clause.subject)

    def _description(self, clause: Clause) -> list[Term]:
        assert clause.predicate is not None
        has_symbols = any(clause.subject.mentions()) or any(clause.predicate.mentions())
        if clause.predicate is clause.subject and not has_symbols and clause.opener not in _SUPPOSING:
            is_restrictive = clause.subject.determiner in ("a", "every") or clause.opener not in ("the", "since")
            if not (self.formal and is_restrictive):
                return []
        if self.formal and (located := self._located(clause.predicate)):
            self.subjects.accounted.update(clause.predicate.words())
            return located
        in_passing = clause.opener == "the" and (not self.formal or defined_by_formula(clause.subject))
        if in_passing and self.formal:
            self.subjects.accounted.update(clause.predicate.words())
        if in_passing and not self._introduces(clause) and not (self.formal and clause.predicate.trait("qualifier")):
            return []
        described = describe(self.subjects, clause, assumed=True)
        if (
            not self.formal
            and clause.predicate is clause.subject
            and not clause.subject.determiner
            and not clause.subject.traits
        ):
            return described.statements
        glossed = any(c.joint == "gloss" for c in self.all_clauses[self.all_clauses.index(clause) + 1 :][:1])
        keys = [key for maths in clause.subject.symbols for key in maths.keys]
        is_defined = clause.opener == "let" and all(key in self.scope.definitions for key in keys or [""])
        is_label = is_defined and not any(trait.token.part is not Part.NOUN for trait in clause.predicate.traits)
        is_chatter = not self.formal and clause.opener in ("define", "be", "the") and not described.undefined
        is_chatter = is_chatter and not any(
            trait.name in RULES for trait in clause.predicate.traits if trait.token.part is not Part.NOUN
        )
        for reason in [] if glossed or is_label or is_chatter else described.unread:
            letters = _concerned(clause)
            if letters or self.formal or clause.opener == "suppose":
                level: Level = "quibble" if clause.predicate.trait("qualifier") else "doubt"
                self.scope.doubt(reason, letters, "gap" if described.undefined and not self.formal else level)
        return described.statements


class Binder:
    """Closes statements over the letters of some quantifiers."""

    def __init__(self, hypotheses: Hypotheses, keys: list[str], conditions: list[Term]) -> None:
        self.subjects, self.keys, self.conditions = hypotheses.subjects, keys, conditions

    def __call__(self, statement: Term) -> Term:
        table = self.subjects.table
        symbols = [term for key in self.keys if (term := table.get(key)) is not None and term.op == "symbol"]
        symbols += [free for free in statement.free if free.data in self.keys and free.sort.kind != "function"]
        if not any(symbol in statement.free for symbol in symbols):
            return statement
        ranges = [where for r in self.subjects.readings for index, where in r.indices if index in symbols]
        where = And(*dict.fromkeys([*self.conditions, *ranges]))
        bound = [s for s in dict.fromkeys(symbols) if s in statement.free or s in where.free]
        return ForAll(bound, statement, where=And(*_lower_ends(bound, where), where))


def _lower_ends(bound: list[Term], where: Term) -> list[Term]:
    """ "For all k ≤ N" counts from 1."""
    below = [part.args[part.op in ("le", "lt")] for part in conjuncts(where) if part.op in ("le", "lt", "ge", "gt")]
    return [
        index >= 1 for index in bound if index.sort == INTEGER and index in where.free and index not in below and below
    ]


def _rank(clause: Clause) -> int:
    """How surely a clause is the one that introduces its subjects."""
    maths = clause.maths
    if maths is None:
        return 4
    if maths.formula.kind in ("signature", "subset", "draw") or (
        maths.formula.kind == "membership" and maths.is_declaration
    ):
        return 0
    if maths.is_equation and maths.formula.sides[1].kind == "number":
        return 3
    return 1 if maths.is_equation else 2 if maths.is_name else 3 if maths.is_declaration else 4


def _concerned(clause: Clause) -> list[str]:
    own = [letter for maths in clause.subject.symbols for letter in maths.letters]
    return own or clause.letters
