"""What a clause is for, where its own words do not say: an equation may define, and a bound may only remind."""

from __future__ import annotations

from enum import Enum, auto
from itertools import pairwise

from ..formulas.relations import is_optimum
from ..formulas.syntax import is_letter, items
from .clauses import ASSUMED, Clause, Role, Sentence
from .lexicon import Part
from .quantifiers import is_argument
from .scope import Scope
from .tokens import Maths


class Place(Enum):
    STATEMENT = auto()
    PROOF = auto()
    PROSE = auto()


CUES = ("then", "satisfy")


def settle(sentence: Sentence, scope: Scope, place: Place, last: bool) -> None:
    """Turn into hypotheses the main clauses that introduce something. `last` marks a statement's final sentence."""
    clauses = sentence.clauses
    if place is Place.STATEMENT and last and not sentence.has(Role.CLAIM):
        _find_conclusion(sentence)
    introduced = {key for c in clauses if c.role in ASSUMED and c.maths for key in c.maths.keys}
    conditional = any(clause.role is Role.CONDITION for clause in clauses)
    known = set(scope.introduced)
    for before, clause in pairwise(clauses):
        if _limits_letters(clause, before, known):
            clause.role, clause.opener = Role.RANGE, "all"
        known.update(before.letters)
    for clause in clauses:
        is_result = (
            _is_outcome(clause, scope) or _is_left_over(clause, clauses) or differentiates(clause, clauses, scope)
        )
        if place is not Place.STATEMENT and is_result:
            clause.role, clause.opener, clause.group = Role.CLAIM, "then", None
        if place is Place.PROSE and clause.role is Role.GOAL and clause.maths and _is_update(clause.maths):
            clause.role, clause.opener = Role.GIVEN, "define"
        if clause.role not in (Role.CLAIM, Role.REASON) or differentiates(clause, clauses, scope):
            continue
        must_conclude = place is Place.STATEMENT and (clause.opener == "then" or last)
        if clause.maths and place is Place.STATEMENT and _is_aside(clause, clauses, scope, introduced):
            opener: str | None = "define" if clause.maths.is_equation else "where"
        elif clause.maths:
            opener = _opener(clause, clause.maths, scope, introduced, must_conclude or conditional, place)
        else:
            opener = "be" if _describes(clause, scope, must_conclude or conditional, place) else None
        if opener:
            clause.role, clause.opener = Role.GIVEN, opener
            for other in clauses:
                if other.subject is clause.subject and other.opener == "the" and other.maths:
                    other.opener = opener
            introduced.update(clause.maths.keys if clause.maths else ())


def _limits_letters(clause: Clause, before: Clause, known: set[str]) -> bool:
    """In "suppose aᵢ ⊥ aⱼ whenever i ≠ j", or "φ(z) ≥ 1 if z ≤ 0", the condition says where the hypothesis holds."""
    if clause.role is not Role.CONDITION or not clause.maths or not clause.group or clause.group.fronted:
        return False
    is_about_indices = bool(clause.letters) and all(key in "ijkl" and key in before.letters for key in clause.letters)
    if before.role is not Role.GIVEN or not (clause.maths.is_bound or clause.maths.measured):
        return False
    points = [key for key in clause.letters if key not in known and is_argument(before, [key])]
    is_a_property = before.maths is not None and bool(before.maths.relations) and not before.maths.is_equation
    return is_about_indices or (is_a_property and bool(points))


def _find_conclusion(sentence: Sentence) -> None:
    """In "writing A and assuming B, C", no word marks where the main clause starts."""
    has_participle = any(token.part is Part.MOOD and token.word.lower().endswith("ing") for token in sentence.tokens)
    stated = [c for c in sentence.clauses if c.role is Role.GIVEN and c.group is None and c.maths and c.maths.relations]
    if has_participle and stated and stated[-1].after.means(",", ":"):
        stated[-1].role, stated[-1].opener = Role.CLAIM, "then"


def _is_aside(clause: Clause, clauses: list[Clause], scope: Scope, introduced: set[str]) -> bool:
    """Whether a formula beside a conclusion introduces one of its letters: "A, y ∈ C" or "the step y = …, gives A"."""
    maths = clause.maths
    if not maths or not maths.relations or not (maths.is_declaration or maths.is_equation):
        return False
    is_first_rule = _is_update(maths) and clause.opener != "then" and not _has_a_rule(scope, maths.keys[0])
    if not is_first_rule and any(k in scope.table or k in scope.introduced or k in introduced for k in maths.keys):
        return False
    others = [other.maths for other in clauses if other.role is Role.CLAIM and other.maths and other is not clause]
    return any(
        other.relations and not other.is_declaration and set(maths.keys) & set(other.letters) for other in others
    )


def _is_update(maths: Maths) -> bool:
    """Whether it gives an entry of a sequence in terms of other entries."""
    left, right = maths.formula.sides[0], maths.formula.sides[-1]
    return maths.is_equation and left.kind != "call" and maths.keys[0][-1] in "_^" and maths.keys[0] in right.letters


def differentiates(clause: Clause, clauses: list[Clause], scope: Scope) -> bool:
    """Whether it is a display "g′(t) = …" for a g that is written out, which can only be a claim."""
    maths = clause.maths
    if (
        not maths
        or not maths.run.display
        or not maths.defines_a_function
        or clause.opener not in ("let", "define", "then")
    ):
        return False
    earlier = [c.maths.keys[0] for c in clauses[: clauses.index(clause)] if c.maths and c.maths.defines_a_function]
    primitive = maths.keys[0].rstrip("′")
    is_written = primitive in earlier or primitive in scope.definitions
    return primitive != maths.keys[0] and is_written and not clause.group and clause.after.part is not Part.MOOD


def _has_a_rule(scope: Scope, key: str) -> bool:
    term = scope.table.get(key)
    return term is not None and (term.op != "symbol" or term in scope.table.dependent)


def _is_left_over(clause: Clause, clauses: list[Clause]) -> bool:
    """In "this leaves us with …", the display is the sentence's only formula, and so no hypothesis of another."""
    maths = clause.maths
    if clause.opener != "with" or not maths or not maths.run.display or maths.is_declaration or not maths.relations:
        return False
    return (
        not maths.defines_a_function and not _is_update(maths) and sum(bool(other.mentions()) for other in clauses) == 1
    )


def _is_outcome(clause: Clause, scope: Scope) -> bool:
    """In "substitute (3) and expand: …", the formula is what comes out, and not what is put in."""
    maths = clause.maths
    if clause.role is not Role.GIVEN or clause.opener not in ("let", "define") or clause.group or not maths:
        return False
    if not maths.relations or maths.is_declaration or clause.after.means("such", "satisfy", "with", "be", "have"):
        return False
    is_direct = clause.after.part is Part.MOOD or clause.after.means("and")
    if not maths.is_equation:
        return (not is_direct and (maths.run.display or clause.after.means(":"))) or (
            clause.opener == "define" and maths.run.display and len(maths.relations) > 1
        )
    term = scope.table.get(maths.keys[0]) if maths.keys[0] in scope.table else None
    is_taken = term is not None and (term.op != "symbol" or maths.formula.sides[0].kind == "call")
    return (
        is_taken and maths.run.display and not is_direct and (len(maths.relations) > 1 or clause.after.means(":", "to"))
    )


def _opener(
    clause: Clause, maths: Maths, scope: Scope, introduced: set[str], concludes: bool, place: Place
) -> str | None:
    keys, table = maths.keys, scope.table
    is_new = bool(keys) and not any(key in table or key in introduced or key in scope.introduced for key in keys)
    if maths.formula.kind in ("signature", "draw", "range") or maths.relations[:1] in (["≔"], ["←"]):
        return "the" if maths.formula.kind == "signature" and not is_new else "define"
    is_bare = place is Place.PROSE and clause.role is Role.CLAIM and not clause.opener
    if is_bare and maths.relations == ["="] and _introduces_factors(maths, scope, introduced):
        return "factor"
    if maths.is_equation:
        if maths.formula.sides[1].kind == "number" and keys[0] in "ijkn" and not clause.opener:
            return None
        if concludes and place is Place.STATEMENT:
            return None
        return "define" if _defines(clause, maths, scope, is_new, place) and not (concludes and not is_new) else None
    if maths.is_declaration and maths.relations and is_new and not concludes and clause.opener != "then":
        return "be"
    return None


def _introduces_factors(maths: Maths, scope: Scope, introduced: set[str]) -> bool:
    """ "A = VᵀDV" of a known A says what V and D are, and so does a following "Vᵀ = V⁻¹"."""
    left, right = maths.formula.sides
    factors = [key for key in right.letters if key.isupper() and key != "T" and key != "I"]
    known = scope.table.get(left.key) if is_letter(left) and left.key in scope.table else None
    if known is not None and known.sort.kind == "matrix":
        return bool(factors) and not any(key in scope.table or key in introduced for key in factors)
    terms = [scope.table.get(key) for key in maths.letters if key not in ("T", "I")]
    used = {symbol for fact in scope.facts if fact.block == scope.block for symbol in fact.term.free}
    return len(terms) == 1 and not maths.is_equation and terms[0] in used


def _defines(clause: Clause, maths: Maths, scope: Scope, is_new: bool, place: Place) -> bool:
    left, right = maths.formula.sides[:2]
    key = maths.keys[0]
    arguments = items(left.parts[1].parts[0]) if left.kind == "call" else ()
    if not all(is_letter(argument) or argument.kind == "group" for argument in arguments):
        return False
    if left.kind == "call" and key not in scope.table.entries and key.rstrip("′") in scope.table:
        return False
    if is_new:
        return True
    if clause.role is Role.REASON:
        return False
    if right.kind == "call" and right.letters[0] not in scope.table and is_optimum(maths.formula.sides[-1]):
        return True
    if key not in scope.table or key not in scope.table.entries:
        return place is Place.PROSE or key not in scope.introduced
    term = scope.table.entries[key].term
    if _is_update(maths):
        return place is Place.PROSE and (clause.opener != "then" or term not in scope.table.dependent)
    if right.kind == "big" and right.text.startswith("arg"):
        return place is not Place.PROOF and clause.opener != "then"
    if term.op == "symbol" and term not in scope.table.dependent:
        is_constrained = any(
            term in fact.term.free and len(fact.term.free) > 1 for fact in scope.facts if not fact.weak
        )
        return clause.opener != "then" or not (is_constrained or arguments)
    return place is Place.PROSE and clause.opener not in CUES and bool(arguments)


def _describes(clause: Clause, scope: Scope, concludes: bool, place: Place) -> bool:
    """Whether "f is convex" tells us what f is, rather than claiming something of it."""
    if concludes or clause.opener == "then" or clause.role is Role.REASON or clause.predicate is clause.subject:
        return False
    if (
        place is not Place.STATEMENT
        and clause.predicate
        and not clause.predicate.traits
        and not clause.predicate.symbols
    ):
        return False
    symbols = clause.subject.symbols or (clause.predicate.symbols if clause.predicate else [])
    if not symbols or not all(maths.is_declaration for maths in symbols):
        return place is Place.STATEMENT and not any(maths.is_equation for maths in symbols)
    terms = [scope.table.get(key) if key in scope.table else None for maths in symbols for key in maths.keys]
    if place is Place.PROOF:
        return all(term is None for term in terms)
    return all(term is None or (term.op == "symbol" and term not in scope.table.dependent) for term in terms)
