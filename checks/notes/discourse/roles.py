"""What a clause is for, where its own words do not say: an equation may define, and a bound may only remind."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum
from itertools import pairwise

from ..english.lexicon import Part
from ..english.logic import Clause, Logic, Role, Said, Sentence, Stated, conjuncts, core
from ..english.maths import Maths
from ..formulas.relations import has_both_signs, is_optimum
from ..formulas.syntax import Link, bound_names, is_letter, items
from .nodes import Strength
from .scope import Scope

CUES = ("then", "satisfy")
SUPPOSING = ("suppose", "if", "unless", "such", "satisfy", "standing")


class Place(Enum):
    STATEMENT = "statement"
    PROOF = "proof"
    PROSE = "prose"


def settled(clause: Clause, others: list[Clause], scope: Scope, place: Place, concludes: bool) -> Clause:
    """A main clause that introduces something is a hypothesis. `concludes` marks a statement's last conclusion."""
    maths = clause.maths
    if clause.role is Role.GOAL and maths and maths.is_update and place is Place.PROSE:
        return replace(clause, role=Role.GIVEN, cue="define")
    if (
        clause.role is Role.GIVEN
        and maths
        and place is not Place.STATEMENT
        and _is_result(clause, maths, others, scope)
    ):
        return replace(clause, role=Role.CLAIM, cue="then")
    if clause.role is Role.CONDITION and clause.cue == "be" and maths and maths.run.display and maths.relations[1:]:
        # A sentence of conditions alone ends in its conclusion.
        is_open = any(other.role in (Role.CLAIM, Role.GOAL) for other in others) or place is Place.STATEMENT
        clause = clause if is_open else replace(clause, role=Role.CLAIM)
    if clause.role not in (Role.CLAIM, Role.REASON):
        return clause
    is_a_side = clause.joint in ("⇒", "⇔") or any(other.joint == "⇔" for other in others)
    if is_a_side and place is Place.STATEMENT:
        return clause
    is_conditional = any(guard.role is Role.CONDITION for guard in clause.guards)
    must_conclude = place is Place.STATEMENT and (concludes or is_conditional or clause.cue == "then")
    if maths and isinstance(clause.logic, Stated):
        cue = _introduces(clause, maths, others, scope, place, must_conclude)
    else:
        cue = "be" if not (must_conclude or is_conditional) and describes(clause, scope, place) else None
    return replace(clause, role=Role.GIVEN, cue=cue) if cue else clause


def _is_result(clause: Clause, maths: Maths, others: list[Clause], scope: Scope) -> bool:
    """After "let" or "with", a display can still only be what comes out, if it could introduce nothing."""
    if not maths.run.display or not maths.relations or not isinstance(clause.logic, Stated):
        return False
    primitive = maths.keys[0].rstrip("′") if maths.defines_a_function else None
    is_written = scope.definition(primitive or "") or any(c.maths and c.maths.keys[:1] == (primitive,) for c in others)
    if primitive and primitive != maths.keys[0] and is_written:
        return True
    is_alone = not any(other.role is Role.CLAIM or other.cue == "let" for other in others)
    is_calculation = len(maths.relations) > 1 and not (maths.declared and not _is_known(maths.declared[0], scope))
    if is_calculation and not clause.joint and any(c.cue == clause.cue == "such" and c.maths for c in others):
        return True  # The sentence before it lacks its stop.
    earlier = scope.definition(maths.keys[0]) if maths.is_equation and clause.cue in ("the", "every") else None
    if earlier and earlier.maths and is_optimum(earlier.maths.formula.sides[-1]):
        # "The problem has the solution ŵ = …" works out what was only posed.
        return not any(map(is_optimum, maths.formula.sides))
    if _is_a_value(maths, scope) and clause.cue == "where":
        return True
    if maths.declared or maths.relations[0] in "≔←∼:" or any(other.cue in ("suppose", "standing") for other in others):
        return False
    is_told = clause.cue == "where" and any(other.role is Role.REASON or other.cue == "by" for other in others)
    is_apart = is_calculation and clause.joint == "," and not maths.is_bound
    if clause.cue in ("the", "every", "be") or is_told or is_apart:
        return True
    is_named = maths.relations[0] == "=" and (maths.is_call or maths.formula.sides[1].kind == "set_of")
    return clause.cue in ("with", "define", "given") and is_alone and not is_named


def _introduces(
    clause: Clause, maths: Maths, others: list[Clause], scope: Scope, place: Place, must_conclude: bool
) -> str | None:
    if not maths.relations:
        return "the" if maths.is_name or not maths.run.display else None
    is_new = bool(maths.declared) and not any(_is_known(key, scope) for key in maths.declared)
    if maths.formula.kind == "draw" and not maths.is_declaration:
        return None if clause.cue == "then" or not others else "define"
    if maths.formula.kind in ("signature", "draw", "range") or maths.relations[0] in "≔←":
        return "the" if maths.formula.kind == "signature" and not is_new else "define"
    announced = (other.maths.keys for other in others if other.cue == "define" and other.maths and other.maths.is_name)
    if maths.is_equation and clause.cue != "then" and maths.keys[:1] in announced:
        return "define"
    if must_conclude:
        claims = [other for other in others if other.role is Role.CLAIM and other is not clause]
        is_used = any(key in other.logic.letters for other in claims for key in maths.declared)
        is_first_rule = maths.is_update and clause.cue != "then" and not scope.definition(maths.keys[0])
        return "where" if is_used and (is_new or is_first_rule) and not all(map(_may_introduce, claims)) else None
    earlier = [other for other in others if other.role is Role.CLAIM and other.maths and other.maths.span < maths.span]
    if (
        clause.cue == "then"
        and not (maths.is_equation and maths.arguments)
        and any(key in other.logic.letters for other in earlier for key in maths.declared)
    ):
        return None
    if place is Place.PROSE and not clause.cue and _introduces_factors(maths, scope):
        return "factor"
    if maths.is_equation:
        return "define" if _defines(clause, maths, scope, place, is_new) else None
    cap = maths.formula.sides[-1]
    if place is Place.PROSE and maths.relations == ["≤"] and maths.left.kind == "norm" and is_letter(cap):
        # A bound by a new constant says what the constant is.
        return (
            None
            if _is_known(cap.key, scope) and not any(c.maths and cap.key in c.maths.declared for c in others)
            else "be"
        )
    is_free = not any(map(scope.definition, maths.declared))
    is_plain = place is Place.STATEMENT and is_free and maths.is_declaration
    return (
        "be"
        if (is_plain or (is_new and maths.is_declaration and clause.cue != "since")) and clause.cue != "then"
        else None
    )


def _is_a_value(maths: Maths, scope: Scope) -> bool:
    """Whether it starts with a function that was defined, at a point that is no mere variable."""
    written = scope.definition(maths.keys[0]) if maths.is_equation and maths.left.kind == "call" else None
    is_function = bool(written and written.maths and written.maths.defines_a_function)
    return is_function and (not maths.defines_a_function or any(map(scope.definition, maths.arguments)))


def _may_introduce(clause: Clause) -> bool:
    return clause.maths is not None and clause.maths.is_declaration


def _is_known(key: str, scope: Scope) -> bool:
    stem = key.rstrip("_^").replace("′", "")
    written = scope.definition(stem)
    is_function = stem in "fghφψσℓ" or bool(written and written.maths and written.maths.defines_a_function)
    is_derivative = "′" in key and is_function and scope.introduces(stem)
    is_used = any(key in p.keys and p.kind == "assume" and p.strength is Strength.FIRM for p in scope)
    return scope.introduces(key) or is_derivative or is_used


def _introduces_factors(maths: Maths, scope: Scope) -> bool:
    """ "A = VᵀDV" of a known A says what V and D are, and so does a following "Vᵀ = V⁻¹"."""
    left, right = maths.formula.sides[0], maths.formula.sides[-1]
    factors = [key for key in right.letters if key.isupper() and key not in ("T", "I")]
    if maths.relations != ["="] or not factors:
        return False
    if is_letter(left) and scope.introduces(left.key):
        return right.kind == "product" and len(right.parts) > 1 and not any(_is_known(key, scope) for key in factors)
    return set(maths.letters) <= {*factors, "T", "I"} and len(factors) == 1 and not maths.is_equation


def _defines(clause: Clause, maths: Maths, scope: Scope, place: Place, is_new: bool) -> bool:
    left, right, key = maths.left, maths.formula.sides[1], maths.keys[0]
    if left.kind == "call" and (not maths.defines_a_function or _is_a_value(maths, scope)):
        return False
    if right.kind == "number" and key in tuple("ijkn") and not clause.cue:
        return False
    is_next_entry = any(index.kind == "add" for index in left.indices) if left.kind == "name" else False
    if (
        place is Place.PROSE
        and is_next_entry
        and not any(p.kind == "define" and p.maths and p.maths.arguments and key in p.keys for p in scope)
    ):
        return True
    if is_letter(left) and key in right.letters:
        return False
    if is_new:
        is_entry = key[-1] == "_" and scope.introduces(key[:-1]) and not maths.is_update and not maths.is_call
        return (
            not is_entry
            or clause.cue not in CUES
            and place is Place.PROSE
            and left.text.islower()
            and "t" in maths.arguments
        )
    earlier = scope.definition(key)
    if (clause.role is Role.REASON and not (maths.is_update and clause.cue == "by" and not earlier)) or (
        key not in (k for p in scope for k in p.keys)
    ):
        return False
    if maths.is_update:
        has_rule = any(p.kind == "define" and p.maths and p.maths.is_update and key in p.keys for p in scope)
        return place is not Place.PROOF and (clause.cue != "then" or not (has_rule or maths.relations[1:]))
    if any(map(is_optimum, maths.formula.sides)):
        return clause.cue != "then" and (place is not Place.PROOF or len(maths.relations) > 1)
    if key in right.letters:
        return False
    if earlier is None:
        is_bound = any(key in p.keys and p.kind == "assume" and len(p.logic.letters) > 1 for p in scope)
        return clause.cue == "be" or (place is Place.PROSE and clause.cue not in CUES and not is_bound)
    return place is Place.PROSE and clause.cue not in CUES and maths.defines_a_function and len(maths.relations) == 1


def freed(sentence: Sentence) -> list[str]:
    """The letters that "t is arbitrary", "for general t" or "ε now denotes …" takes the old meaning from."""
    words = [token for token in sentence.tokens if not token.means(Part.IDLE)]
    is_changed = any(token.text == "now" for token in sentence.tokens)
    plain = [token for token in words if not token.means(Part.NOUN)]
    general = [b.maths for a, b in pairwise(plain) if a.text == "general"]
    general += [b.maths for a, b in pairwise(words) if a.text == "new" and b.maths and b.maths.is_name]
    return [key for maths in general if maths and maths.is_declaration for key in maths.declared] + [
        key
        for letter, verb, after in zip(words, words[1:], words[2:], strict=False)
        if letter.maths and (verb.means(Part.LINK, "be") or verb.text == "by")
        if after.text.endswith(("arbitrary", "any")) or (is_changed and verb.text in ("denote", "stand for"))
        for key in letter.maths.declared
    ]


def describes(clause: Clause, scope: Scope, place: Place) -> bool:
    """Whether "f is convex" tells us what f is, rather than claiming something of it."""
    said = [part for part in conjuncts(core(clause.logic)) if isinstance(part, Said)]
    if not said or clause.cue == "then" or clause.role is Role.REASON:
        return False
    symbols = said[0].subject.symbols
    if not symbols and place is Place.PROSE and said[0].subject.word("gradient", "hessian", "minimum"):
        symbols = tuple(said[0].subject.mentions())  # "Its gradient is Lipschitz" describes the function.
    if not symbols or not all(maths.is_declaration or maths.is_name for maths in symbols):
        return place is Place.STATEMENT and not any(maths.is_equation for maths in symbols)
    keys = [key for maths in symbols for key in maths.keys]
    if place is Place.PROOF:
        return not any(map(scope.introduces, keys))
    return not any(map(scope.definition, keys))


def is_definition(clause: Clause, maths: Maths, scope: Scope, place: Place) -> bool:
    """Whether an assumed equation defines its left side, rather than being a condition on it."""
    if not maths.is_equation or clause.cue == "factor" or _is_about_some_entries(clause.logic, maths):
        return False
    key, right = maths.keys[0], maths.formula.sides[1]
    if has_both_signs(right):
        return False
    is_supposed = clause.cue in SUPPOSING or clause.role is Role.CONDITION
    is_known = scope.introduces(key)
    if (
        key[-1] == "_"
        and not is_known
        and scope.introduces(key[:-1])
        and place is Place.STATEMENT
        and not maths.is_call
    ):
        return (
            not all(index.text in ("i", "j") for index in maths.left.indices) or scope.definition(key[:-1]) is not None
        )
    if maths.left.kind == "call":
        at_a_known_point = any(map(scope.introduces, set(maths.arguments) & set(clause.logic.letters)))
        is_condition = is_supposed or (clause.cue == "with" and not maths.run.display)
        return maths.defines_a_function and not (
            is_known
            and is_condition
            and (at_a_known_point or key not in right.letters and not set(maths.arguments) & set(right.letters))
        )
    if key in right.letters and key[-1] not in "_^":
        return False
    if maths.relations[0] == "≔" or not is_known:
        return all(relation in "=≔←∈∼" for relation in maths.relations) or not is_supposed
    if key[-1] in "_^":
        return True
    # A case may be given up again, so it does not take the letter's meaning away.
    is_case = clause.role is Role.CONDITION or (clause.cue == "suppose" and place is not Place.STATEMENT)
    return not is_case and not (is_supposed and scope.definition(key))


def _is_about_some_entries(logic: Logic, maths: Maths) -> bool:
    """ "zᵢ′ = zᵢ for i ≠ j", or an equation "for even k", leaves the other entries open, so defines nothing."""
    limits = [part for part in getattr(logic, "where", ())]
    is_partial = any(
        _picks_entries(part.maths, maths)
        if isinstance(part, Stated)
        else isinstance(part, Said) and part.word.name == "?"
        for part in limits
    )
    return is_partial and not maths.defines_a_function


def _picks_entries(limit: Maths, equation: Maths) -> bool:
    """A range from 0 or 1 only says how long the family is, but nobody names a family that is 0 throughout."""
    if {"≠", "∉"} & {*limit.relations}:
        return True
    if not limit.relations or equation.is_update or not {*limit.letters} & {*equation.arguments}:
        return False
    value = equation.formula.sides[1]
    is_tested = any(node.kind == "name" and node.indices for node in limit.left.walk())
    is_late = limit.relations in ([">"], ["≥"]) and limit.formula.sides[1].text not in ("0", "1")
    is_subset = limit.relations == ["∈"] and limit.formula.sides[1].text not in ("ℕ", "ℤ", "[]", "{}")
    is_constant = not {*value.letters} & {*equation.arguments}
    return is_tested or (is_constant and (is_late or is_subset)) or value.text == "0"


def poses_a_problem(maths: Maths) -> bool:
    """ "w = argmin_w …" leaves the letter free."""
    right = maths.formula.sides[1]
    return right.kind == "big" and is_letter(maths.left) and maths.left in bound_names(right.parts[0])


def names_the_objective(maths: Maths) -> Link | None:
    """The last link of "ŵ = argmin_w E = F(w)", which can only mean that F(w) is E."""
    for link in maths.formula.links[1:2] if maths.is_equation else ():
        if link.relation == "=" and is_optimum(link.left) and link.right.kind == "call":
            bound = tuple(name.key for name in bound_names(link.left.parts[0]))
            if link.right.parts[1].letters == bound and link.right.letters[0] not in link.left.letters:
                return link
    return None


def is_stationarity(maths: Maths, scope: Scope) -> bool:
    """ "The solution satisfies ∇f(w) = 0" says what w is, since it cannot hold of every w."""
    left = maths.left
    if maths.relations != ["="] or maths.formula.sides[1].text not in ("0", "𝟎") or left.kind != "call":
        return False
    points = items(left.parts[1].parts[0])
    is_free = is_letter(points[0]) and not any(
        points[0].key in p.keys and p.kind != "declare" and p.strength is Strength.FIRM for p in scope
    )
    return left.parts[0].kind == "nabla" and is_free
