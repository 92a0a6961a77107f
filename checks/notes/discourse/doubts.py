"""How much the words that were not read weigh against a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise

from ..assertion import Doubt, Weight
from ..documents import Block
from ..english.lexicon import Part
from ..english.logic import LABEL, UNKNOWN, Clause, Logic, Role, Said, Sentence, Unparsed, Word, atoms, core, said_in
from ..english.maths import Maths
from ..english.tokens import END, Token, tokens
from . import number_systems
from .disclaimers import is_disclaimed, is_in_the_other_case
from .lead_ins import NAMING, is_harmless, leads_in
from .nodes import Premise, Strength
from .roles import CUES, Place
from .scope import Scope

_HEDGES = {
    "probability": "it holds only with some probability or on average, which is not checked",
    "limit": "it holds only in the limit or for large or small values, which is not checked",
    "denial": "it may be denied, and not asserted",
    "wish": "it may be only wished for, and not asserted",
    "modular": "modular arithmetic is not checked",
}
_DISTANCING = ("aside", "denial", "wish", "vague")
_ASSUMING = ("suppose", "let", "standing", "if", "such", "with", "where")
_CONDITIONAL = (*_ASSUMING, "unless", "iff", "all", "for", "some", "exists", "given")
_RELATING = ("along", "between", "under", "with")
_ASSENTING = re.compile(
    "we|us|i|you|it|is|to|will|shall|can|may|must|then|therefore|thus|so|do|need|have|make|continue|safely|here|the"
    "|convenient|natural|standard|common|customary|harmless|enough|going|please|tacitly|implicitly|further"
)
"""The words before "assume" that leave the supposition the author's own."""
_ELSEWHERE = re.compile(
    r"(later|earlier|previously|originally|so far|thus far|until now|up to now|in practice|in (section|chapter|lecture)"
    r"|in (our|the) (experiment|simulation|figure|plot|picture|code|homework|appendix|next|previous|last lecture))"
)
_DIRECTIONS = ("below", "above", "not")


def quoted(words: Iterable[Token]) -> str:
    return '"' + " ".join(token.maths.source if token.maths else token.written for token in words).strip() + '"'


def not_read(logic: Unparsed | Said, weight: Weight) -> Doubt:
    if isinstance(logic, Said):
        words = [word.token for word in logic.subject.words] if logic.word.name == "topic" else [logic.word.token]
        return Doubt(weight, f"{quoted(words)} is not understood", logic.span)
    hedges = [_HEDGES[name] for token in logic.tokens if (name := token.senses.get(Part.HEDGE)) in _HEDGES]
    return Doubt(weight, logic.cause or next(iter(hedges), f"{quoted(logic.tokens[:8])} is not understood"), logic.span)


def _is_narration(token: Token) -> bool:
    """Whether it can only tell how a line was found. A name does no more."""
    harmless = {Part.NARRATION, Part.PREPOSITION, Part.DETERMINER, Part.LABEL, Part.LINK, Part.JOINT}
    return (
        not token.is_word
        or bool(token.senses.keys() & harmless)
        or token.means(Part.TURN, "otherwise", "instance", "earlier")
    )


def of_unread(clause: Clause, sentence: Sentence, place: Place, is_standing: bool) -> Doubt | None:
    logic = clause.logic
    assert isinstance(logic, Unparsed)
    is_plain = not any(token.means(Part.HEDGE) or token.means(Part.NEGATION) for token in logic.tokens)
    if clause.cue in _ASSUMING and logic.tokens and is_plain and is_spelled_out(logic.tokens[-1], sentence):
        return None
    if place is Place.STATEMENT:
        is_heading = len(sentence.tokens) == 2 and sentence.tokens[0].is_unknown and sentence.tokens[1].text == ":"
        is_slight = (is_heading and sentence.tokens[0].written.islower()) or leads_in(clause, sentence)
        weight = Weight.NARRATION if is_slight else Weight.MEANING
        return None if is_harmless(clause, sentence) else not_read(logic, weight)
    has_letters = any(token.maths for token in sentence.tokens)
    is_assumed = clause.cue in _ASSUMING and (
        place is Place.PROOF and clause.cue in ("suppose", "if") or bool(logic.about)
    )
    if is_assumed and not all(map(_is_narration, logic.tokens)) or (clause.cue == "suppose" and place is Place.PROOF):
        return not_read(logic, Weight.HYPOTHESIS)
    return (
        None
        if all(map(_is_narration, logic.tokens)) or is_standing and not has_letters
        else not_read(logic, Weight.NARRATION)
    )


def is_spelled_out(word: Token, sentence: Sentence) -> bool:
    """Whether a formula follows its phrase after "that is" or "in the sense that"."""

    def goes_on(token: Token) -> bool:
        is_break = token.means(Part.JOINT) or token.means(Part.OPENER, *_CONDITIONAL)
        return (token.is_word and not is_break) or bool(token.maths and not token.maths.run.display)

    rest = list(dropwhile(lambda token: token.span != word.span, sentence.tokens))[1:]
    rest = [token for token in dropwhile(goes_on, rest) if token.text != ","]
    mark, formula, *_ = *rest, END, END
    return (mark.means(Part.JOINT, "gloss") or mark.text == "say") and bool(formula.maths and formula.maths.relations)


def strange_words(sentence: Sentence) -> list[Token]:
    """Those that were not read, and that may do more than narrate."""
    unread = [clause.logic for clause in sentence.clauses if isinstance(clause.logic, Unparsed)]
    topics = [c.logic.subject for c in sentence.clauses if isinstance(c.logic, Said) and c.logic.word.name == "topic"]
    found = [token for logic in unread for token in logic.tokens]
    found += [word.token for phrase in topics for word in phrase.all_words() if word.name == UNKNOWN]
    return [
        token for token in found if not _is_narration(token) or token.means(Part.ADJECTIVE) or token.text in _DIRECTIONS
    ]


def lost_descriptions(sentence: Sentence) -> Iterator[tuple[Doubt, Logic, tuple[str, ...]]]:
    """Mathematical words that follow a new letter, and that no rule attached to it: "…, each of norm below one"."""
    keys: tuple[str, ...] = ()
    for clause in sentence.clauses:
        logic, maths = clause.logic, clause.maths
        is_topic = isinstance(logic, Said) and logic.word.name == "topic"
        if maths and maths.is_declaration and (maths.relations or clause.role is Role.GIVEN):
            keys = maths.declared
        elif (maths and maths.relations) or any(said.subject.word("algorithm") for said in said_in(logic)):
            keys = ()
        elif keys and (is_topic or isinstance(logic, Unparsed)):
            words = (
                logic.tokens
                if isinstance(logic, Unparsed)
                else [w.token for a in said_in(logic) for w in a.subject.all_words()]
            )
            if any(map(_is_quantitative, words)):
                yield not_read(Unparsed(tuple(words)), Weight.HYPOTHESIS), logic, keys


def _is_quantitative(token: Token) -> bool:
    is_value = token.maths is not None and not (
        token.maths.is_name or token.maths.run.display or token.maths.left.kind == "norm"
    )
    is_property = token.means(Part.ADJECTIVE) and not token.means(
        Part.ADJECTIVE, "euclidean", "obtained", "fixed", "real"
    )
    return (
        is_value
        or is_property
        or token.means(Part.NOUN, "norm", "sum", "mean", "variance", "diameter", "ball", "sphere")
    )


def is_reported(sentence: Sentence) -> bool:
    """Whether it tells what others do, or what is done at another time or place."""
    words = " ".join(token.written.lower() for token in sentence.tokens[:4])
    return bool(_ELSEWHERE.match(words)) or any(token.means(Part.HEDGE, "aside") for token in sentence.tokens)


def strength_beside(strange: list[Token], sentence: Sentence, premise: Premise) -> Strength:
    """How far a hypothesis can be trusted, given the words of its sentence that were not read."""
    if any(token.means(Part.HEDGE, *_DISTANCING) for token in sentence.tokens):
        return Strength.POSSIBLE
    if is_reported(sentence) or _is_altered(sentence, premise) or is_disclaimed(sentence, premise.logic):
        return Strength.POSSIBLE
    clauses = [c for c in sentence.clauses if not (isinstance(c.logic, Said) and c.logic.word.name == "topic")]
    own = [n for n, clause in enumerate(clauses) if set(premise.logic.mentions()) & set(clause.logic.mentions())]
    strength = Strength.FIRM
    for place, clause in enumerate(clauses) if own else ():
        words = (
            [token for token in clause.logic.tokens if token in strange] if isinstance(clause.logic, Unparsed) else []
        )
        is_before, is_after = place < own[0], own[0] < place <= own[-1] + 1 and bool(premise.words)
        if words and is_before and clause.cue == clauses[own[0]].cue and clause.cue in ("suppose", "if"):
            return Strength.POSSIBLE
        if place == own[0] - 1 and isinstance(clause.logic, Unparsed) and _runs_into_an_opener(clause.logic, sentence):
            # Someone else may assume it, or nobody: "we never assume", "it is rash to suppose".
            is_ours = all(_ASSENTING.fullmatch(token.text) or not token.is_word for token in clause.logic.tokens[-4:])
            strength = strength if is_ours else Strength.POSSIBLE
        if place == own[-1] + 1 and clause.joint == "or" and clause.role is Role.UNREAD:
            return Strength.POSSIBLE
        if is_after and any(token.means(Part.ADJECTIVE) or token.text in _DIRECTIONS for token in words):
            return Strength.POSSIBLE
        if (
            words
            and is_before
            and premise.kind == "assume"
            and clauses[own[0]].cue not in (*_ASSUMING, "define", "given", "all", "for")
        ):
            strength = Strength.LIKELY
    return strength


def _runs_into_an_opener(words: Unparsed, sentence: Sentence) -> bool:
    after = next((b for a, b in pairwise(sentence.tokens) if a in words.tokens[-1:]), END)
    return after.text in ("assume", "suppose", "assume that", "suppose that", "assuming", "assumption that")


def _is_altered(sentence: Sentence, premise: Premise) -> bool:
    """Whether unread words run on from it, or its subject from them: "the image of f is convex in places"."""
    tokens, said = [END, *sentence.tokens, END], core(premise.logic)
    if not isinstance(said, Said):
        place = next((n for n, token in enumerate(tokens) if token.maths and token.maths is premise.maths), 0)
        return "the set of" in " ".join(token.text for token in tokens[:place]) and bool(premise.maths)
    unread = {t.span for c in sentence.clauses if isinstance(c.logic, Unparsed) for t in c.logic.tokens}
    objects = {maths.span for phrase in said.word.slots.values() for maths in phrase.mentions()}
    last = max((n for n, t in enumerate(tokens) if t.span and t.span in {said.word.token.span, *objects}), default=0)
    after = tokens[last + 1]
    is_new_clause = after.means(Part.LINK) or after.means(Part.OPENER) or after.text in ("we", "of")
    is_bare_noun = said.word.is_noun and not objects
    if last and after.span in unread and not (is_new_clause or is_bare_noun or after.means(Part.TURN)):
        return True
    first = next((n for n, token in enumerate(tokens[:last]) if token.maths in said.subject.symbols), 0)
    is_inside = first and (tokens[first - 1].means(Part.PREPOSITION, "of") or tokens[first - 1].text in _RELATING)
    is_hedged = any(token.means(Part.HEDGE, "limit", "probability") for token in tokens[:first])
    return is_hedged or bool(is_inside and any(token.means(Part.LINK, "be") for token in tokens[first:last][:4]))


def _is_name(word: Word, scope: Scope) -> bool:
    """Whether an unknown word is a proper name, or one that the notes gave to a formula."""
    is_given = any(p.kind == "word" and not p.word_definition and word.token.text in p.words for p in scope)
    return word.name == UNKNOWN and (is_given or word.written[:1].isupper())


def of_topic(said: Said, scope: Scope, place: Place, is_lead_in: bool) -> Doubt | None:
    """A phrase with no symbol, as in "the regret satisfies …", is harmless if it only names what follows."""
    phrase = said.subject
    strange = [word for word in phrase.all_words() if word.name not in NAMING and not _is_name(word, scope)]
    strange = [word for word in strange if not (phrase.determiner == "the" and word.is_noun and scope.named(word))]
    if place is not Place.STATEMENT:
        is_told = all(word.name != UNKNOWN or _is_narration(word.token) for word in strange)
        return None if is_told else not_read(said, Weight.NARRATION)
    if phrase.determiner != "its" and any(maths.relations for maths in phrase.mentions()):
        return not_read(said, Weight.HYPOTHESIS)  # As in "a solution of u² = 1".
    if phrase.word("setting") or (phrase.labels and not phrase.word("setting")):
        return None
    if strange and is_lead_in:
        return not_read(said, Weight.NARRATION)
    is_unknown = any(word.name == UNKNOWN for word in strange)
    return not_read(said, Weight.MEANING if is_unknown else Weight.HYPOTHESIS) if strange else None


def of_words(said: Said, clause: Clause, place: Place) -> Doubt | None:
    """Of words that are assumed of nothing that has a symbol."""
    words = {word.name for word in (*said.subject.words, said.word)}
    if words <= {"norm", "euclidean", "vector", "column", "real", "number", LABEL, "finite", "exists"}:
        return None
    if said.word.name in ("function", "loss") and any(maths.left.kind == "mapsto" for maths in said.subject.symbols):
        return None
    if place is Place.STATEMENT:
        return Doubt(Weight.MEANING, f'we cannot tell what "{said.word.written}" is said of', said.span)
    is_mathematical = said.subject.head is not None and not said.word.is_noun
    is_assumed = clause.cue in ("suppose", "standing") and (is_mathematical or place is Place.PROOF)
    is_assumed |= clause.cue == "let" and is_mathematical
    return not_read(said, Weight.HYPOTHESIS if is_assumed else Weight.NARRATION)


def of_title(block: Block, scope: Scope) -> Doubt | None:
    """A title is only a name, unless it states a condition that the statement does not."""
    title = tokens(block.title)
    is_restrictive = any(t.means(Part.TURN, "case") or t.means(Part.OPENER, "if", "for", "given") for t in title)
    used = {word for premise in scope for word in premise.words}
    news = [t for t in title if t.means(Part.ADJECTIVE) and not any(t.senses[Part.ADJECTIVE] in word for word in used)]
    if (is_restrictive and news) or any(t.maths and t.maths.relations for t in title):
        return Doubt(Weight.HYPOTHESIS, "its title may state a hypothesis", Unparsed(tuple(title)).span)
    return None


def hedge(sentence: Sentence, clause: Clause, is_absurd: bool, is_stated: bool) -> Doubt | None:
    """Why a clause cannot be judged as it stands."""
    if is_absurd:
        return Doubt(Weight.MEANING, "it stands under a supposition for contradiction")
    if sentence.tokens[-1].text == "?":
        return Doubt(Weight.MEANING, "it is a question")
    if is_in_the_other_case(sentence, clause):
        return Doubt(Weight.MEANING, "it is said of the other case, which is not read", is_final=True)
    if number_systems.is_in_another(sentence):
        return Doubt(Weight.MEANING, number_systems.CAUSE)
    for other in (c.logic for c in sentence.clauses if c.role is Role.UNREAD and c.cue == "exists"):
        if isinstance(other, Unparsed) and other.cause:
            return not_read(other, Weight.MEANING)
    found = [token for token in _hedges(sentence, clause) if token.senses[Part.HEDGE] in _HEDGES]
    # What holds outright also holds in the limit, or where it is wished for, so such a step may still be proved.
    is_weaker = not is_stated and all(token.means(Part.HEDGE, "limit", "wish") for token in found)
    weight = Weight.HYPOTHESIS if is_weaker else Weight.MEANING
    return Doubt(weight, _HEDGES[found[0].senses[Part.HEDGE]], found[0].span) if found else None


def _hedges(sentence: Sentence, clause: Clause) -> list[Token]:
    """Those before a clause, and those after it up to the next ", and"."""
    own = set(clause.logic.mentions())
    words = sentence.tokens
    place = max((n for n, token in enumerate(words) if token.maths in own), default=len(words))
    ends = (
        n
        for n in range(place, len(words) - 1)
        if words[n].text in ",;" and words[n + 1].senses.keys() & {Part.JOINT, Part.LINK}
    )
    return [token for token in words[: next(ends, len(words))] if token.means(Part.HEDGE)]


def is_firm(clause: Clause, place: Place) -> bool:
    """Whether the words, or the look of a calculation, say that it is asserted."""
    maths = clause.maths
    if clause.role is Role.REASON:
        return False
    if maths is None:
        explicit = [m for atom in atoms(clause.logic) if isinstance(atom, Said) for m in atom.subject.symbols]
        return clause.cue == "then" or any(m.defines_a_function for m in explicit)
    if place is Place.PROOF:
        return maths.run.display or clause.cue in CUES
    ends = maths.left, maths.formula.sides[-1]
    is_calculation = maths.run.display and len(maths.relations) > 1 and all(end.letters for end in ends)
    return is_calculation or (clause.cue == "then" and (maths.run.display or _is_balanced(maths)))


def is_deduced(sentence: Sentence) -> bool:
    """Whether it draws a conclusion, gives a reason, keeps its distance, or is about some things only."""
    return sentence.tokens[0].means(Part.DETERMINER, "a") or any(
        token.means(Part.OPENER, "then", "since", "implies", "if") or token.means(Part.HEDGE, *_DISTANCING)
        for token in sentence.tokens
    )


def _is_balanced(maths: Maths) -> bool:
    """Whether its two ends have much the same letters, as those of an identity do and those of a condition seldom."""
    left, right = (set(side.letters) for side in (maths.left, maths.formula.sides[-1]))
    return bool(maths.relations) and 2 * len(left & right) >= max(len(left), len(right), 1)


def _unsaid_witness(clause: Clause, sentence: Sentence) -> str | None:
    """ "…, where C is a constant" and "… f′(ξ), where ξ ∈ [a, b]" may hold for some value only."""
    after = [other for other in sentence.clauses if other.cue in ("where", "with") and other.role is Role.GIVEN]
    said = [atom for other in after for atom in atoms(other.logic) if isinstance(atom, Said)]
    defined = {key for other in after if other.maths and other.maths.is_equation for key in other.maths.keys}
    letters = [
        key
        for atom in said
        if atom.word.token.text == "constant" and atom.determiner == "a"
        for key in atom.subject.keys
    ]
    if clause.maths and clause.maths.relations == ["="]:
        calls = [node.parts for node in clause.maths.formula.sides[1].walk() if node.kind == "call"]
        inside = {key for f, group in calls if f.kind == "nabla" or "′" in f.text for key in group.letters}
        ranged = [key for other in after if other.maths for key in other.maths.declared]
        letters += [key for key in ranged if key in inside and key not in clause.maths.left.letters]
    found = [key for key in letters if key in clause.logic.letters and key not in defined]
    return f"it may hold only for some {found[0]}" if found else None


def of_claim(
    clause: Clause, sentence: Sentence, place: Place, is_premise: bool, in_definition: bool
) -> tuple[Doubt, ...]:
    span, maths = clause.logic.span, clause.maths
    if cause := _unsaid_witness(clause, sentence):
        return (Doubt(Weight.HYPOTHESIS, cause, span),)
    if place is Place.STATEMENT and clause.role is Role.CLAIM and clause.cue != "passing":
        return ()
    if in_definition:
        return (Doubt(Weight.HYPOTHESIS, "it may be part of a definition", span),)
    if is_premise or not is_firm(clause, place):
        return (Doubt(Weight.HYPOTHESIS, "it may be a condition, and not an assertion", span),)
    if _hedges(sentence, clause) and not (place is Place.PROOF and maths and maths.run.display):
        return (Doubt(Weight.HYPOTHESIS, "it is not firmly asserted", span),)
    if place is Place.PROSE:
        is_chain = maths is not None and len(maths.relations) > 1
        cause = "outside a statement or proof, its hypotheses may be elsewhere"
        return (Doubt(Weight.NARRATION if is_chain else Weight.HYPOTHESIS, cause, span),)
    return ()


def withdrawn(sentence: Sentence, scope: Scope) -> list[Premise]:
    """What "we now drop the convexity assumption" gives up: what it names, or else any hypothesis in words."""
    stems = {token.text[:5] for token in sentence.tokens if token.is_word}
    worded = [p for p in scope if p.kind in ("assume", "usage") and p.words]
    named = [p for p in worded if any(part[:5] in stems for word in p.words for part in word.split())]
    letters = {letter for token in sentence.tokens if token.maths for letter in token.maths.letters}
    is_specific = any(
        token.means(Part.ADJECTIVE) or token.means(Part.NARRATION) and token.text.endswith(("ity", "ness"))
        for token in sentence.tokens
    )
    return named or ([] if is_specific else [p for p in worded if not letters or letters & set(p.keys)])
