"""The clauses of a sentence that are assumed, put into the scope in an order in which each can be read."""

from __future__ import annotations

from itertools import pairwise

from ...language.build import And, In, Or, conjuncts
from ...language.terms import Term
from .bindings import Description, defined_by_formula
from .clauses import ASSUMED, SUPPOSING, Clause, Phrase, Role
from .closure import closed, quantified
from .conventions import OF_ALL_FUNCTIONS
from .definitions import define, is_about_some_entries, is_definition
from .descriptions import describe
from .introductions import Introductions
from .lexicon import Part
from .properties import RULES
from .quantifiers import bound_by, variables
from .scope import Doubt, Level
from .subjects import UNREADABLE, Subjects

_DEEPEST_DEPENDENCY = 40


class Hypotheses:
    def __init__(self, subjects: Subjects, clauses: list[Clause], formal: bool, concluded: frozenset[str]) -> None:
        """`formal` is set within a statement. `concluded` are the letters that its conclusions use."""
        self.subjects, self.scope, self.table = subjects, subjects.scope, subjects.table
        self.sentence, self.formal = clauses, formal
        self.concluded = concluded.union(*(clause.letters for clause in clauses if clause.role is Role.CLAIM))
        self.groups = bound_by(clauses)
        self.reader = Introductions(subjects, clauses, formal)
        local = {group for groups in self.groups.values() for group in groups}
        self.clauses = [clause for clause in clauses if clause.role in ASSUMED and clause.group not in local]
        self.conditions: list[Term] = []
        """What the sentence's "if" assumes."""
        self.suppositions: list[Term] = []
        """What its "suppose" assumes."""
        self.passing_doubts: list[Doubt] = []
        """Those about its conditions and quantifiers."""

    def take(self) -> None:
        found: dict[Clause, list[Term]] = {}
        choices = {
            first: second
            for first, second in pairwise(self.clauses)
            if second.joint == "or"
            and second.mentions()
            and (second.predicate or (second.maths and second.maths.relations))
        }
        for clause in _in_order(self.clauses):
            doubts = list(self.scope.doubts)
            found[clause] = self._read(clause)
            if clause.role is not Role.GIVEN:
                self.passing_doubts += [doubt for doubt in self.scope.doubts if doubt not in doubts]
            if clause not in choices and clause not in choices.values():
                self._assume(clause, found[clause])
        for first, second in choices.items():
            if first.joint == "or" or second in choices or not (found[first] and found[second]):
                self.scope.doubt("a choice between hypotheses is not read", first.letters + second.letters)
            else:
                self._assume(second, [Or(And(*found[first]), And(*found[second]))])

    def _assume(self, clause: Clause, statements: list[Term]) -> None:
        is_guard = not self.formal and (clause.role in (Role.CONDITION, Role.RANGE) or clause.opener == "the")
        is_local = clause.role is Role.RANGE or (clause.opener in ("where", "with") and not self.formal)
        concludes = any(other.role is Role.CLAIM and other.maths for other in self.sentence)
        for statement in statements:
            self.scope.assume(statement, passing=is_guard or (is_local and concludes))
        self.suppositions += statements if clause.opener == "suppose" else []
        self.conditions += statements if clause.role is Role.CONDITION else []

    def _read(self, clause: Clause) -> list[Term]:
        subjects, reader, maths = self.subjects, self.reader, clause.maths
        subjects.readings, subjects.extra = [], []
        groups = self.groups.get(clause, [])
        letters = [key for group in groups for key in variables(group, self.sentence)]
        try:
            limits = [other for other in self.sentence if other.group in groups]
            if maths and is_definition(reader, clause, maths, letters) and not is_about_some_entries(maths, limits):
                ranges = [c.maths for c in limits if c.maths and c.maths.relations]
                statements = define(reader, clause, maths, ranges)
            else:
                with quantified(reader, groups) as bind:
                    said = reader.formula(clause, maths) if maths else self._description(clause)
                    statements = [bind(statement) for statement in said]
        except UNREADABLE as error:
            self._give_up(clause, str(error))
            return []
        for reading in subjects.readings:
            for doubt in reading.doubts:
                self.scope.doubt(doubt, _concerned(clause), "quibble" if reading.is_afresh else "liberty")
        graded = [(s.data, s.args[0]) for s in dict.fromkeys(statements) if s.data in ("Smooth", "Lipschitz")]
        if len(set(graded)) < len(graded):
            self.scope.doubt("we cannot tell which constant is whose", _concerned(clause), "ambiguity")
        statements = [closed(reader, clause, statement, self.concluded) for statement in statements]
        return [part for statement in (*statements, *subjects.extra) for part in conjuncts(statement)]

    def _give_up(self, clause: Clause, reason: str) -> None:
        maths, scope = clause.maths, self.scope
        is_expression = maths is not None and not maths.relations and not maths.is_name
        is_supposed = clause.opener in SUPPOSING
        if (is_expression and not is_supposed) or (
            self.reader.is_passing(clause) and not (maths and maths.is_equation)
        ):
            return
        if (
            maths
            and maths.keys
            and not is_supposed
            and (maths.is_equation or maths.formula.kind in ("signature", "draw"))
        ):
            term = self.table.get(maths.keys[0])
            is_described = any(term in fact.term.free for fact in scope.facts if fact.block >= scope.section)
            scope.doubt(
                f"the definition {maths.source} is not read: {reason}", maths.keys, "doubt" if is_described else "gap"
            )
        else:
            what = f"the hypothesis {maths.source}" if maths else "a hypothesis"
            level: Level = "gap" if maths and maths.relations else "doubt"
            scope.doubt(f"{what} is not read: {reason}", _concerned(clause), level)

    # Hypotheses in words

    def _description(self, clause: Clause) -> list[Term]:
        said = clause.predicate or clause.subject
        if said is clause.subject and not clause.mentions() and clause.opener not in SUPPOSING:
            is_restrictive = said.determiner in ("a", "every") or clause.opener not in ("the", "since")
            if not (self.formal and is_restrictive):
                return []
        if self.formal and (located := self._located(said)):
            self.subjects.accounted.update(said.words())
            return located
        if clause.opener == "the" and (not self.formal or defined_by_formula(clause.subject)):
            self.subjects.accounted.update(said.words())
            if not self._introduces(clause, said) and not (self.formal and said.trait("qualifier")):
                return []
        if (
            not self.formal
            and not clause.mentions()
            and clause.subject.determiner == "every"
            and clause.subject.trait("function", "loss")
        ):
            self.scope.usual += [
                trait.name for trait in said.traits if trait.name in OF_ALL_FUNCTIONS and not trait.negated
            ]
            if not said.unknown and all(
                trait.name in (*OF_ALL_FUNCTIONS, "function", "real", "finite") for trait in said.traits
            ):
                return []
        described = describe(self.subjects, clause, assumed=True)
        level: Level = "quibble" if said.trait("qualifier") else "doubt"
        for reason in described.unread if self._may_hide_a_hypothesis(clause, said, described) else ():
            self.scope.doubt(reason, _concerned(clause), "gap" if described.undefined and not self.formal else level)
        return described.statements

    def _located(self, said: Phrase) -> list[Term]:
        """A conclusion that holds "on [0, 1]" does so in its one letter that has no other meaning."""
        qualifier = said.trait("qualifier")
        free = [
            k
            for k in sorted(self.concluded)
            if k not in self.table and k not in self.scope.introduced and k not in "eπ"
        ]
        if qualifier is None or not qualifier.token.means("on") or len(free) != 1:
            return []
        place = qualifier.slots["object"]
        if len(place.symbols) != 1 or place.unknown or place.trait("function", "convex", "smooth"):
            return []
        domain = self.subjects.collection(place)
        return [In(self.table.declare(free[0], domain.sort.parts[0]), domain)] if domain.sort.kind == "set" else []

    def _introduces(self, clause: Clause, said: Phrase) -> bool:
        """Whether words said in passing are about something new, as in "we pick a subgradient g of f at x"."""
        symbols = clause.subject.symbols
        keys = [key for maths in symbols for key in maths.keys]
        is_new = bool(keys) and all(maths.is_declaration for maths in symbols) and self.reader.known.isdisjoint(keys)
        is_telling = any(trait.name != "qualifier" for trait in said.traits)
        return is_new and is_telling and (said.determiner is not None or said is not clause.subject)

    def _may_hide_a_hypothesis(self, clause: Clause, said: Phrase, described: Description) -> bool:
        """Unread words do not, where "that is" explains them, where they name what a formula defines, or in chatter."""
        following = self.sentence[self.sentence.index(clause) + 1 :][:1]
        keys = [key for maths in clause.subject.symbols for key in maths.keys]
        qualities = [trait for trait in said.traits if trait.token.part is not Part.NOUN]
        is_label = (
            clause.opener == "let" and bool(keys) and self.scope.definitions.keys() >= set(keys) and not qualities
        )
        if is_label or any(other.joint == "gloss" for other in following):
            return False
        if self.formal:
            # "The price of the penalty is small:" only announces the formula.
            is_topic = any(other.role is Role.CLAIM and other.subject is clause.subject for other in following)
            return not (is_topic and clause.opener == "the" and not clause.mentions())
        if said is clause.subject and not said.determiner and not said.traits:
            return False
        is_mathematical = bool(clause.subject.traits and clause.subject.determiner) and (
            bool(said.unknown) or any(t.name != "finite" for t in qualities)
        )
        is_chatter = clause.opener in ("define", "be", "the") and not any(trait.name in RULES for trait in qualities)
        return (described.undefined or not is_chatter) and (
            bool(clause.letters) or (clause.opener == "suppose" and is_mathematical)
        )


def _in_order(clauses: list[Clause]) -> list[Clause]:
    """Each clause after those that introduce its letters, and otherwise as written."""
    introducers: dict[str, Phrase] = {}
    about: dict[Phrase, list[Clause]] = {}
    for clause in clauses:
        about.setdefault(clause.subject, []).append(clause)
    for clause in sorted(clauses, key=_rank):
        for key in clause.maths.keys if clause.maths and _rank(clause) < 4 else ():
            introducers.setdefault(key, clause.subject)
    ordered: list[Clause] = []
    started: set[Clause] = set()

    def visit(clause: Clause, depth: int) -> None:
        if clause not in started:
            started.add(clause)
            needed = [introducers[key] for key in clause.letters if key in introducers and depth < _DEEPEST_DEPENDENCY]
            for earlier in (other for phrase in needed if phrase is not clause.subject for other in about[phrase]):
                visit(earlier, depth + 1)
            ordered.append(clause)

    for clause in clauses:
        visit(clause, 0)
    return ordered


def _rank(clause: Clause) -> int:
    """How surely a clause is the one that introduces its subjects."""
    maths = clause.maths
    if maths is None:
        return 4
    if maths.is_declaration and maths.formula.kind in ("signature", "subset", "draw", "membership"):
        return 0
    if maths.is_equation:
        return 3 if maths.formula.sides[1].kind == "number" else 1
    return 2 if maths.is_name else 3 if maths.is_declaration else 4


def _concerned(clause: Clause) -> list[str]:
    return [letter for maths in clause.subject.symbols for letter in maths.letters] or clause.letters
