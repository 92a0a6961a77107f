"""An assumed clause, as the premises that declare, define or constrain its letters."""

from __future__ import annotations

from dataclasses import replace

from ..assertion import Doubt, Weight
from ..english.descriptions import NAME
from ..english.lexicon import Part
from ..english.logic import (
    LABEL,
    UNKNOWN,
    WAIVED,
    Clause,
    Logic,
    Phrase,
    Quantified,
    Role,
    Said,
    Sentence,
    Stated,
    conjuncts,
    core,
    points,
    said_in,
    syntax_nodes,
)
from ..english.maths import Maths
from ..formulas.relations import is_optimum
from ..formulas.table import unstyled
from . import doubts
from .blankets import connotation
from .conventions import redefined_operator
from .lead_ins import is_harmless, leads_in
from .nodes import Asserted, Kind, Premise, Reach, Strength
from .roles import SUPPOSING, Place, is_definition, names_the_objective, poses_a_problem
from .state import PassageState

_INTRODUCING = ("let", "define", "draw", "given", "be", "every", "all", "for", "exists", "standing")
_INDICES = tuple("ijklst")
_OWNED = {"mean", "variance", "deviation", "covariance", "second moment", "diameter", "size", "norm", "eigenvalue"}
_OWNED |= {"rank", "sum", "minimizer", "minimum"}


def assume(passage: PassageState, clause: Clause, sentence: Sentence | None) -> None:
    claims = [c for c in (sentence.clauses if sentence else ()) if c.role is Role.CLAIM]
    is_generic = clause.cue == "every" and not (sentence and all(c.maths and c.maths.declared for c in claims))
    is_passing = clause.role in (Role.CONDITION, Role.RANGE) or is_generic or _is_a_region(passage, clause, claims)
    reach = passage.reach
    if is_passing and not passage.is_formal and not (sentence and sentence.is_open and passage.place is Place.PROOF):
        reach = Reach.SENTENCE if clause.role is Role.CONDITION else Reach.PARAGRAPH
        reach = Reach.BLOCK if passage.place is Place.PROOF and clause.role is not Role.CONDITION else reach
    for logic in quantified_parts(clause.logic):
        part, inside = replace(clause, logic=logic), core(logic)
        if isinstance(inside, Stated):
            _formula(passage, part, inside.maths, reach, sentence)
        elif isinstance(inside, Said):
            _words(passage, part, inside, reach, sentence)
        else:
            add_premise(passage, "assume", part, logic.letters, reach)


def _is_a_region(passage: PassageState, clause: Clause, claims: list[Clause]) -> bool:
    """ "Where z ≤ 0, ℓ(z) ≥ 1" limits the argument of a function for that claim, and not for the rest of the notes."""
    maths = clause.maths
    if not (clause.cue in ("where", "with") and maths and maths.is_bound and passage.place is Place.PROSE):
        return False
    return any(key in points(claim.logic) for claim in claims for key in maths.declared)


def add_premise(
    passage: PassageState,
    kind: Kind,
    clause: Clause,
    keys: tuple[str, ...],
    reach: Reach,
    strength: Strength = Strength.FIRM,
) -> None:
    logic, scope = clause.logic, passage.scope
    subscripts = _subscripts(logic) & set(logic.letters)
    fixed = {
        key
        for p in scope
        if p.kind in ("declare", "define") and (p.unit in passage.units or p.unit == passage.unit)
        if passage.place is not Place.PROSE or (p.maths and p.maths.relations and p.reach >= reach)
        for key in p.keys
    }
    picked = {
        key
        for p in scope
        for said in (said_in(p.logic) if p.unit == passage.unit and kind != "define" else ())
        for key in said.subject.keys
        if said.determiner == "a" and said.word.name == "integer"
    }
    names = [p for p in passage.own if p.kind == "declare" and p.reach is Reach.BLOCK and p.maths and p.maths.is_name]
    picked |= {key for p in names for key in p.keys if kind != "define"}
    if indices := tuple(picked & subscripts - fixed):  # What is said of "an index i" need not hold of all.
        others = tuple(key for key in keys if key not in indices)
        passage.add(Premise("assume", logic, others, passage.unit, Strength.POSSIBLE, reach, indices))
        kind, fixed = "assume", fixed | picked
    is_supposed = kind != "define" and clause.cue in ("suppose", "if") and not isinstance(logic, Quantified)
    if passage.is_inductive and is_supposed and subscripts:
        kind, fixed = "assume", fixed | (subscripts & {*"kt"} or subscripts)
    indices = tuple(key for key in logic.letters if key in subscripts and key not in fixed)
    premise = Premise(
        kind,
        logic,
        tuple(k for k in keys if k not in indices),
        passage.unit,
        strength,
        reach,
        indices,
        is_formal=passage.is_formal,
    )
    passage.scope = scope.without(p for p in scope if p not in passage.own and _is_other_case(p, premise))
    loose = tuple(
        key for key in points(logic) if key in logic.letters and not scope.introduces(key) and key not in indices
    )
    if kind == "assume" and loose and not (premise.maths and premise.maths.relations == ["="]):
        # Nothing else speaks of the point, so the hypothesis would be idle if it were about that point alone.
        everywhere = replace(
            premise, logic=Quantified("loose", loose, (), logic), keys=tuple(k for k in premise.keys if k not in loose)
        )
        is_meant = passage.reach is Reach.FILE or (passage.is_formal and passage.concluded.isdisjoint(loose))
        passage.add(everywhere if is_meant else replace(everywhere, strength=Strength.POSSIBLE))
        if is_meant:
            return
    passage.add(premise)


def _is_other_case(old: Premise, new: Premise) -> bool:
    """After "a ≥ b", to assume "a ≤ b" is to turn to the other case, and not to say that they are equal."""
    if old.is_formal or not (old.strength and new.strength) or "define" in (old.kind, new.kind):
        return False
    order = _order(new.logic)
    return bool(order) and _order(old.logic) == order[::-1]


def _order(logic: Logic) -> tuple[str, ...]:
    """The smaller and the larger side of an inequality."""
    if not isinstance(logic, Stated) or logic.maths.relations not in (["<"], ["≤"], [">"], ["≥"]):
        return ()
    sides = tuple("".join(logic.maths.only(side).source.split()) for side in logic.maths.formula.sides)
    return sides if logic.maths.relations[0] in "<≤" else sides[::-1]


def _renew(passage: PassageState, clause: Clause, key: str, wholly: bool) -> None:
    is_range = clause.role is Role.RANGE or clause.cue == "every"

    def is_own(premise: Premise) -> bool:
        is_near = premise.unit == passage.unit and passage.place is not Place.PROSE and not is_range
        return (
            is_near
            or any(premise.logic is other.logic for other in passage.own)
            or (premise.unit in passage.units and not is_range and not wholly)
        )

    twins = {k for p in passage.scope for k in p.keys if k != key and unstyled(k) == unstyled(key) and key.isupper()}
    for letter in (key, *(twins if wholly and not key.isascii() and passage.is_scanned else ())):
        passage.scope = passage.scope.renewed(letter, is_own, wholly, is_range and key not in _INDICES)


def _formula(passage: PassageState, clause: Clause, maths: Maths, reach: Reach, sentence: Sentence | None) -> None:
    scope, is_aside = passage.scope, clause.cue == "the" and not passage.is_formal
    if any(
        p.maths is maths and p.kind == "declare" and p.strength is Strength.FIRM and p.reach >= reach for p in scope
    ):
        return  # A pronoun has brought an earlier declaration back.
    if sentence and redefined_operator(maths, sentence) or _spells_out_a_norm(clause, maths):
        return
    if is_definition(clause, maths, scope, passage.place):
        if sentence and _is_a_special_value(passage, maths, sentence):
            return add_premise(passage, "define", clause, maths.keys[:1], Reach.SENTENCE)
        return _define(passage, clause, maths, reach, is_aside)
    if not maths.relations:
        is_named = clause.cue in _INTRODUCING or not all(map(scope.introduces, maths.keys))
        is_aside &= not (sentence and _is_brought_in(maths, sentence, passage))
        if maths.is_declaration and is_named and not (is_aside or maths.is_supplied and passage.place is Place.PROSE):
            _name(passage, clause, maths, reach, sentence)
        elif maths.is_obscure and clause.cue in SUPPOSING:
            add_premise(passage, "assume", clause, (), reach)
        return
    is_known = any(map(scope.introduces, maths.declared))
    if is_aside and (is_known or not maths.is_declaration) and maths.formula.kind != "signature":
        return add_premise(passage, "assume", clause, maths.letters, Reach.PARAGRAPH, Strength.POSSIBLE)
    is_entry = any(key[-1] in "_^" for key in maths.keys) and not maths.is_listing
    is_defined = any(map(scope.definition, maths.keys))
    is_new_use = clause.cue in _INTRODUCING or (
        passage.is_formal
        and maths.formula.kind in ("signature", "subset", "membership")
        and (not is_defined or maths.formula.kind == "signature")
    )
    if (
        maths.is_declaration
        and is_new_use
        and not is_entry
        and not any(p.reach is Reach.FILE and p.maths and p.maths.source == maths.source for p in scope)
        and not (is_defined and maths.formula.kind == "draw")
        and (len(maths.declared) == 1 or not maths.is_bound or maths.left.kind == "list")
    ):
        for key in maths.declared:
            _renew(passage, clause, key, wholly=not maths.is_bound or clause.role is Role.RANGE and key in "xyuvwtsk")
    if maths.is_declaration and (
        maths.formula.kind in ("signature", "draw")
        or is_entry
        or not any(map(passage.scope.definition, maths.declared))
    ):
        return add_premise(passage, "declare", clause, maths.keys, reach)
    is_guess = (
        passage.place is not Place.STATEMENT
        and clause.cue in ("where", "with")
        and not maths.declared
        and passage.reach is not Reach.FILE
        and any(c.role is Role.CLAIM for c in (sentence.clauses if sentence else ()))
    )
    add_premise(passage, "assume", clause, clause.logic.letters, reach, Strength.LIKELY if is_guess else Strength.FIRM)


def _is_a_special_value(passage: PassageState, maths: Maths, sentence: Sentence) -> bool:
    """ "Taking y = x gives …" and "this corresponds to c = 0" leave a letter of the argument as free as it was."""
    is_free = all(map(passage.scope.introduces, maths.letters)) and not passage.scope.definition(maths.keys[0])
    is_set = any(token.means(Part.OPENER, "let", "suppose", "define", "if") for token in sentence.tokens)
    is_aside = bool(doubts.strange_words(sentence)) or any(c.role is Role.CLAIM and c.cue for c in sentence.clauses)
    is_lasting = is_set or passage.is_formal or passage.reach is Reach.FILE
    return maths.has_a_bare_value and is_free and is_aside and not is_lasting


def _is_brought_in(maths: Maths, sentence: Sentence, passage: PassageState) -> bool:
    """As q₀ is by "it starts from a unit vector q₀"."""
    said = [a for clause in sentence.clauses for a in said_in(clause.logic) if maths in a.subject.symbols]
    is_new = not maths.is_supplied and not any(map(passage.scope.introduces, maths.keys))
    return is_new and any(a.determiner == "a" and a.word.name in ("vector", "point", "matrix", "number") for a in said)


def _name(passage: PassageState, clause: Clause, maths: Maths, reach: Reach, sentence: Sentence | None) -> None:
    """A bare name starts a new use of its letter only if known words describe it, or "let" does."""
    clauses = [part for whole in (sentence.clauses if sentence else ()) for part in (whole, *whole.guards)]
    said = [a for part in clauses for a in said_in(part.logic) if maths in a.subject.symbols]
    is_defined = any(map(passage.scope.definition, maths.keys))
    if not passage.is_formal and clause.cue == "every" and said and all(a.word.name == UNKNOWN for a in said):
        return  # "This calls for a small λ."
    is_let = clause.cue == "let" and passage.place is Place.PROSE and not is_defined
    words = [a.word for a in said if is_let or a.determiner != "the"]
    words = [word for word in words if not (word.name == UNKNOWN and word.written.isupper())]
    is_range = clause.cue in ("all", "every")
    is_range |= clause.cue == "let" and passage.place is Place.PROSE and is_defined and not said
    is_whole = (maths.is_listing or not maths.arguments) and not (maths.left.kind == "name" and maths.left.indices)
    is_near = any(p.kind == "declare" and p.unit == passage.unit and {*maths.keys} <= {*p.keys} for p in passage.scope)
    if clause.cue == "be" and is_near and not any(word.is_noun for word in words):
        return  # "g is convex" only says more of the g of this paragraph.
    for key in maths.keys if clause.cue in _INTRODUCING and (words or is_range) and is_whole else ():
        _renew(
            passage, clause, key, wholly=is_range or any(w.is_noun for w in words) or (passage.is_formal and is_defined)
        )
    add_premise(passage, "declare", clause, maths.keys, reach)
    is_derivative = any(a.word.name in ("gradient", "hessian") for a in said)
    for key in maths.keys if said and not is_derivative and any(a.word.is_noun for a in said) else ():
        if key[0] in "fghF" and key[1:] == "′":
            passage.doubt(Doubt(Weight.MEANING, f"{key} may be no derivative", maths.span), clause.logic, [key])


def _define(passage: PassageState, clause: Clause, maths: Maths, reach: Reach, is_aside: bool) -> None:
    key, earlier = maths.keys[0], passage.scope.definition(maths.keys[0])
    if poses_a_problem(maths) and not passage.is_formal:
        return passage.mention(clause, "mention")
    if is_aside and earlier and not (maths.is_update or maths.defines_a_function):
        return add_premise(passage, "assume", clause, maths.letters, Reach.PARAGRAPH, Strength.POSSIBLE)
    if maths.is_call and clause.cue not in SUPPOSING and passage.place is Place.PROSE:
        _renew(passage, clause, key, wholly=True)

    def is_replaced(p: Premise) -> bool:
        is_same = p.kind == "define" and key in p.keys and (p.maths is None or p.maths.defined == maths.defined)
        is_exception = p.maths is not None and key[-1] in "_^" and p in passage.own
        return (is_same and not is_exception) or (p.kind == "unread" and p.keys == (key,))

    passage.scope = passage.scope.without(filter(is_replaced, passage.scope))
    if passage.in_definition and key not in tuple("fgh"):
        reach = Reach.FILE
    elif clause.role is not Role.CONDITION:
        reach = max(reach, Reach.BLOCK)
    sides = maths.formula.sides
    # "ŵ = A(S) = argmin …" defines A too, and "A(S) = ŵ" names what A returns.
    is_named = sides[1].kind == "name" and maths.arguments == ("S",) and not passage.scope.introduces(sides[1].key)
    others = sides[1].letters[:1] if is_named or (sides[1].kind == "call" and is_optimum(sides[-1])) else ()
    passage.scope = passage.scope.without(p for p in passage.scope if p.kind == "define" and set(others) & set(p.keys))
    add_premise(passage, "define", clause, (key, *others), reach)
    if link := names_the_objective(maths):
        fault = "a minimiser is equated with the objective, whose variable is bound by the argmin"
        passage.nodes.append(
            replace(passage.asserted(clause.logic, "step"), span=maths.text.span(link.start, link.end), malformed=fault)
        )
        named = replace(link, left=link.right, right=link.left.parts[-1])
        objective = replace(maths, formula=replace(maths.formula, sides=(named.left, named.right), links=(named,)))
        add_premise(passage, "define", replace(clause, logic=Stated(objective)), objective.keys, reach)
    elif len(maths.relations) > 1 and not others and all(sign in "=≔≤<≥>≠∈≈≅≍∝≲≳≪≫⪯⪰" for sign in maths.relations[1:]):
        is_worked_out = maths.run.display and sides[1].kind not in ("name", "call") and "∈" not in maths.relations
        if passage.is_formal or (clause.cue in ("let", *SUPPOSING) and not is_worked_out):
            limits = [n for n, sign in enumerate(maths.relations) if n and sign not in "=≔"]
            for place in limits:
                add_premise(
                    passage,
                    "assume",
                    replace(clause, logic=Stated(maths.part(place, place + 1))),
                    maths.keys[:1],
                    reach,
                )
        elif not any(isinstance(node, Asserted) and node.logic is clause.logic for node in passage.nodes[-2:]):
            doubt = Doubt(Weight.HYPOTHESIS, "it may be part of a definition", maths.span)
            passage.nodes.append(replace(passage.asserted(Stated(maths), "step"), first_link=1, doubts=(doubt,)))


def _words(passage: PassageState, clause: Clause, said: Said, reach: Reach, sentence: Sentence | None) -> None:
    name, keys = said.word.name, said.subject.keys
    if sentence and passage.is_formal and not keys and clause.cue == "the" and _only_announces(clause, sentence, said):
        return
    if name == "topic":
        is_lead_in = sentence is not None and leads_in(clause, sentence)
        if sentence and clause.cue == "the" and doubts.is_spelled_out(said.word.token, sentence) and not is_lead_in:
            return
        if sentence and said.subject.determiner == "the" and _names_a_definition(sentence, said):
            return
        if found := doubts.of_topic(said, passage.scope, passage.place, is_lead_in):
            passage.doubt(found, said, reach=passage.reach_of(found, clause))
        if passage.is_formal and any(
            w.name.endswith(("descent", "l norm", "s norm")) for w in said.subject.all_words()
        ):
            add_premise(passage, "usage", clause, (), reach)
        return
    if passage.is_formal and any(w.name.endswith("descent") for w in Phrase(words=(said.word,)).all_words()):
        add_premise(passage, "usage", replace(clause, logic=Said(Phrase(), said.word)), (), reach)
    if suggested := connotation(said):
        add_premise(passage, "assume", replace(clause, logic=suggested), keys, reach, Strength.POSSIBLE)
    if sentence and name in (UNKNOWN, "at least", "at most") and doubts.is_spelled_out(said.word.token, sentence):
        return
    is_named = name == UNKNOWN and not passage.is_formal and any(maths.is_equation for maths in said.subject.symbols)
    is_telling = name == LABEL and bool(keys) and said.word.token.means(Part.LABEL, "telling")
    if (name in (NAME, "names", LABEL) and not is_telling) or is_named:
        words = [said.word] if name != "names" else said.subject.words
        passage.scope = passage.scope.added(
            *(
                Premise("word", Said(Phrase(), word), (), passage.unit, reach=Reach.FILE)
                for word in words
                if word.token.is_unknown
            )
        )
        return
    if any(maths.is_supplied for maths in said.subject.symbols) and passage.place is Place.PROSE:
        is_meant = clause.cue in ("suppose", "standing") or passage.reach is Reach.FILE
        is_restricted = sentence is not None and any(
            c.role is Role.UNREAD or (c.cue == "every" and any(not a.word.is_noun for a in said_in(c.logic)))
            for c in sentence.clauses
        )
        if (
            clause.cue != "every"
            and not said.word.is_noun
            and name not in ("real", "square", WAIVED)
            and (is_meant or not is_restricted)
        ):
            add_premise(
                passage,
                "usage",
                clause,
                (),
                max(reach, Reach.BLOCK) if is_meant else Reach.SECTION,
                Strength.FIRM if is_meant else Strength.POSSIBLE,
            )
        return
    for told in [p.doubt for p in passage.scope if p.kind == "word" and p.doubt and said.word.token.text in p.words]:
        passage.doubt(told, said, keys)
    is_aside = clause.cue == "the" and not passage.is_formal
    is_new = any(p.kind == "declare" and set(keys) & set(p.keys) for p in passage.own)
    if not (clause.logic.letters or name == "place") or (
        is_aside and not is_new and (name == UNKNOWN or said.word.is_noun)
    ):
        found = doubts.of_words(said, clause, passage.place)
        if found and not (sentence and leads_in(clause, sentence)):
            passage.doubt(found, said, reach=passage.reach_of(found, clause))
        return
    if clause.cue == "if" or (passage.is_formal and clause.cue in SUPPOSING):
        # To suppose that f is convex is to speak of any f, and not of one that the prose gave as an example.
        examples = [
            p for key in keys if (p := passage.scope.definition(key)) and key in "fgh" and p.reach is not Reach.FILE
        ]
        passage.scope = passage.scope.without(
            p
            for p in examples
            if (passage.place is Place.PROSE or p.unit not in (passage.unit, *passage.units)) and p not in passage.own
        )
    is_remark = not passage.is_formal and said.determiner == "a" and any(m.is_equation for m in said.subject.symbols)
    strength = (
        Strength.POSSIBLE
        if (is_aside and not is_new) or (is_remark and not said.word.is_noun and name not in ("iid", "random"))
        else Strength.FIRM
    )
    about = keys if keys and all(m.is_declaration or m.keys for m in said.subject.symbols) else clause.logic.letters
    is_owned = said.word.is_noun and name in _OWNED
    owners = [key for key in clause.logic.letters if is_owned and key not in about]
    add_premise(
        passage,
        "assume",
        clause,
        (*about, *owners),
        Reach.PARAGRAPH if strength is Strength.POSSIBLE else reach,
        strength,
    )


def _only_announces(clause: Clause, sentence: Sentence, said: Said) -> bool:
    """The name of a method or of a norm says what the formula is about, and so does more."""
    names = [word.name for word in said.subject.all_words()]
    return is_harmless(clause, sentence) and not any(name.endswith(("descent", " norm")) for name in names)


def _names_a_definition(sentence: Sentence, said: Said) -> bool:
    """As "the hinge loss" does in "write h(s) = … for the hinge loss" and "define the hinge loss by h(s) = …"."""
    is_defining = sentence.tokens[0].means(Part.OPENER, "define") or sentence.tokens[0].text == "writing"
    has_formula = any(c.role is Role.GIVEN and c.maths and c.maths.is_equation for c in sentence.clauses)
    return (
        is_defining and has_formula and not any(said.subject.mentions()) and not sentence.tokens[1].means(Part.OPENER)
    )


def quantified_parts(logic: Logic) -> list[Logic]:
    """The conjuncts, each under the quantifiers of the whole."""
    if isinstance(logic, Quantified) and logic.quantifier == "all":
        return [replace(logic, body=part) if part is not logic.body else logic for part in quantified_parts(logic.body)]
    return conjuncts(logic)


def _subscripts(logic: Logic) -> set[str]:
    nodes = list(syntax_nodes(logic))
    indices = [index for node in nodes if node.kind == "name" for index in node.indices]
    indices += [node.parts[1] for node in nodes if node.kind == "power" and node.parts[0].kind == "name"]
    return {key for index in indices for key in index.letters if key in _INDICES}


def _spells_out_a_norm(clause: Clause, maths: Maths) -> bool:
    """Whether it is like "where ‖w‖₂² = Σ wᵢ²", which only recalls the notation."""
    if clause.cue not in ("where", "define", "be") or maths.relations[:1] not in (["="], ["≔"]):
        return False
    left, right = maths.formula.sides[:2]
    allowed = {*left.letters, *(f"{key}_" for key in left.letters), *"Tdn"}
    return (
        (left.parts[0] if left.kind == "power" else left).kind == "norm"
        and bool(right.letters)
        and set(right.letters) <= allowed
    )
