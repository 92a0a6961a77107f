"""The words of a sentence that only announce its conclusion, as in "expanding, we see that the error splits as …"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

from ...language.location import Span
from ..english.lexicon import TELLING_VERBS, Part
from ..english.logic import LABEL, Clause, Role, Sentence, Unparsed, said_in
from ..english.tokens import END, Token

NAMING = frozenset(
    {"formula", "outcome", "rule", "thing", "point", "sequence", "algorithm", "reference", "result", "number", LABEL}
    | {"function", "loss", "vector", "matrix", "scale", "descent", "projected descent", "obtained", "gradient"}
    | {"hessian", "norm", "spectral norm", "frobenius norm", "sum", "product", "difference", "mean", "average"}
    | {"variance", "weight", "parameter", "rate", "integer", "count", "hypothesis", "global", "euclidean", "argument"}
)
"""Words that only name what a formula is about. In "the minimiser satisfies ∇f(x) = 0", the noun says what x is."""
_MODALS = ("can", "may", "must", "will", "do", "does", "never")
_PLACING = ("on", "in", "at", "inside", "within", "outside", "along", "under", "after", "over", "around", "off")
_RESTRICTING = ("if", "unless", "iff", "all", "for", "some", "exists", "let", "suppose", "such", "where")
_OPERATIONS = ("part", "product", "inner product", "bracket", "logarithm", "order")
_SCALING = ("rescales", "normalizes", "normalises")
"""These describe a formula, whereas "after rescaling" assumes something."""


def leads_in(clause: Clause, sentence: Sentence) -> bool:
    """Whether it only says in words what the sentence goes on to say, or how that was found."""
    return bool(_verdicts(clause, sentence))


def is_harmless(clause: Clause, sentence: Sentence) -> bool:
    """Whether it leads in, and in words that could not narrow the conclusion either."""
    verdicts = _verdicts(clause, sentence)
    return bool(verdicts) and all(verdicts)


def _verdicts(clause: Clause, sentence: Sentence) -> list[bool]:
    """For each of its words that leads in, whether it is harmless. Nothing, if its first word does not lead in."""
    found, spans = _lead_ins(sentence), [token.span for token in _own_words(clause)]
    is_supposed = clause.cue in ("let", "suppose", "if", "such")
    is_led = spans and spans[0] in found and not is_supposed
    return [found.get(span, False) for span in spans] if is_led else []


def _own_words(clause: Clause) -> Sequence[Token]:
    if isinstance(clause.logic, Unparsed):
        return clause.logic.tokens
    words = (word for said in said_in(clause.logic) for word in (said.word, *said.subject.words))
    return [word.token for word in words if word.name != "topic"]


@lru_cache(maxsize=4)
def _lead_ins(sentence: Sentence) -> dict[Span | None, bool]:
    """The place of each word that leads in, and whether it is harmless."""
    found: dict[Span | None, bool] = {}
    for words, rest in _stretches(sentence):
        is_between = any(_is_relation(a) and b is words[0] for a, b in pairwise(sentence.tokens))
        found |= {token.span: verdict for token, verdict in _of_stretch(words, rest, is_between)}
    return found


def _of_stretch(words: list[Token], rest: Sequence[Token], is_between: bool) -> Iterator[tuple[Token, bool]]:
    is_announced = any(map(_announces, takewhile(lambda token: not _is_relation(token), rest)))
    verb = next((place for place in range(len(words)) if _is_verb(words, place)), len(words))
    subject, predicate = words[:verb], words[verb:]
    if verb == 0 and is_between:
        return  # In "A precludes B", neither is concluded.
    is_joined = any(_joins_clauses(*pair) for pair in pairwise([*predicate, *rest[:3]]))
    if is_joined and not is_announced and predicate[:1] and predicate[0].means(Part.LINK, "be", "have"):
        return  # It is a conclusion of its own.
    is_ranged = words[0].means(Part.OPENER, "all", "for")
    is_denied = not is_announced and any(map(_denies, words))
    if is_denied or any(map(_is_loaded, words[is_ranged:])):
        return
    # Words after a letter may say which things are meant.
    letter = next((place for place, token in enumerate(subject) if token.maths), verb)
    name = [] if is_ranged else subject[: letter + 1]
    is_lone_letter = letter == 0 and verb == 1 and bool(predicate)
    told = name if is_lone_letter or _only_names(name, is_announced) else []
    told = subject if _tells_a_method(subject, rest[0]) else told
    yield from ((token, all(map(_is_plain, told))) for token in told)
    is_direct = is_announced or (rest[0].maths is not None and not is_joined)
    heads = [a for a, b in pairwise([*name, END]) if not (a.means(Part.NOUN) and b.means(Part.NOUN))]
    is_named = is_ranged or letter < verb or all(map(_is_plain, heads))
    yield from ((token, is_direct and is_named and _cannot_narrow(predicate)) for token in predicate)


def _stretches(sentence: Sentence) -> Iterator[tuple[list[Token], Sequence[Token]]]:
    """The runs of words between marks, openers and relations, each with what follows it up to the last conclusion."""
    tokens = [token for token in sentence.tokens if not token.means(Part.IDLE) or _announces(token)]
    tokens = tokens[: _last_conclusion(sentence, tokens) + 1]
    words: list[Token] = []
    for place, token in enumerate(tokens):
        is_opening = token.means(Part.OPENER, "then", "since", *_RESTRICTING) and not _goes_with_a_verb(words, token)
        if token.text in ",;()" or _announces(token) or is_opening or _is_relation(token) or token is tokens[-1]:
            yield from [(words, tokens[place:])] * bool(words)
            words = [token] if token.means(Part.OPENER, *_RESTRICTING) else []
        elif words and words[-1].maths and token.text in ("the", "we", "one"):
            words = [token]  # "For any x the error …"
        elif words or not token.means(Part.JOINT):
            words.append(token)


def _last_conclusion(sentence: Sentence, tokens: list[Token]) -> int:
    """Where the last concluded relation stands, or else the mark that announces a conclusion in words."""
    claims = [clause for clause in sentence.clauses if clause.role is Role.CLAIM and clause.cue != "passing"]
    concluded = {clause.maths for clause in claims if clause.maths and clause.maths.relations}
    places = [n for n, token in enumerate(tokens) if token.maths in concluded]
    last = {token.span for clause in claims[-1:] for token in _own_words(clause)}
    marks = [n for n, token in enumerate(tokens) if _announces(token) and any(t.span in last for t in tokens[n:])]
    return max(places + marks, default=-1)


def _announces(token: Token) -> bool:
    return token.text in (":", "as follow") or token.means(Part.JOINT, "gloss")


def _joins_clauses(token: Token, after: Token) -> bool:
    return token.text in ("and", "but", "or") and not after.means(Part.ADJECTIVE)


def _goes_with_a_verb(words: list[Token], token: Token) -> bool:
    """As the last words of "splits as" and "at least as good as" do."""
    return token.text == "as" and any(_is_verb(words, place) for place in range(len(words)))


def _is_relation(token: Token) -> bool:
    return token.maths is not None and bool(token.maths.relations) and not token.maths.is_declaration


def _is_verb(words: Sequence[Token], place: int) -> bool:
    token, before = words[place], words[place - 1] if place else END
    if (
        token.means(Part.LINK, "be", "have", "satisfy", "given by", "holds", "attain")
        or token.text.split()[0] in _MODALS
    ):
        return True
    if before.senses.keys() & {Part.DETERMINER, Part.PREPOSITION, Part.LABEL}:
        return False
    if token.means(Part.VERB) or token.text in TELLING_VERBS:
        return True
    if not token.is_unknown or token.text.endswith(("ed", "ing", "ly")):
        return False
    # An unknown verb agrees with its subject: "g widens", "the errors pile up".
    is_plural = before.means(Part.NOUN) and before.written.endswith("s")
    return bool(before.maths or before.means(Part.NOUN)) and token.written.endswith("s") != is_plural


def _denies(token: Token) -> bool:
    return token.text.startswith(("never", "does not")) and not token.means(Part.VERB)


def _is_loaded(token: Token) -> bool:
    if token.means(Part.NOUN) or token.written in _SCALING:
        return False
    is_turn = token.means(Part.TURN, "case", "absurd", "otherwise", "earlier")
    return is_turn or token.means(Part.HEDGE) or token.text == "not" or token.means(Part.OPENER, *_RESTRICTING)


def _is_plain(token: Token) -> bool:
    """Whether it is a familiar word or somebody's name, and neither a property nor a place."""
    if token.means(Part.NOUN) and not token.means(Part.NARRATION):
        return token.senses[Part.NOUN] in NAMING
    is_familiar = bool(token.senses or token.maths) or _is_telling(token) or token.written.endswith("'s")
    return is_familiar and not _is_a_property(token) and not _places(token)


def _is_telling(token: Token) -> bool:
    """Whether it is a form of an everyday verb."""
    root = re.sub("(ing|ed|en)$", "", token.text.partition(" ")[0])
    return not TELLING_VERBS.isdisjoint([token.text, root, root + "e", root[:-1], root[:-1] + "y"])


def _is_a_property(token: Token) -> bool:
    is_named = token.text.endswith(("ity", "ness", "ence", "try")) and not token.means(Part.NOUN)
    return is_named or (token.means(Part.ADJECTIVE) and token.text not in ("zero", "square"))


def _places(token: Token) -> bool:
    return token.text in _PLACING


def _tells_a_method(subject: list[Token], after: Token) -> bool:
    """As "completing the square" and "Young's inequality gives" do. "By convexity" may be all that states it."""
    if not subject or any(map(_is_a_property, takewhile(lambda token: not token.maths, reversed(subject)))):
        return False
    is_cited = subject[-1].means(Part.NOUN, "formula", "result") and after.means(Part.OPENER, "then")
    return is_cited or subject[0].text.endswith("ing") or subject[0].means(Part.OPENER, "by")


def _only_names(subject: list[Token], is_announced: bool) -> bool:
    if not subject or subject[0].means(Part.DETERMINER, "every"):
        return False
    if _places(subject[0]) and any(token.is_unknown for token in subject):
        return False
    if any(noun.text in _OPERATIONS and not word.means(Part.DETERMINER) for word, noun in pairwise(subject)):
        return False  # "The cross product" says what a sign in the formula means.
    is_known = (
        subject[0].means(Part.DETERMINER, "the", "its", "it")
        or subject[0].text in ("we", "one")
        or subject[0].written.endswith("'s")
    )
    return is_known or is_announced


def _cannot_narrow(predicate: list[Token]) -> bool:
    """What a subject does is no hypothesis, but where and in what manner it does it may be one."""
    if predicate[0].text == "may" or (predicate[0].text == "can" and not any(map(_is_telling, predicate))):
        return False  # "It can happen that …"
    if any(token.means(Part.LINK, "holds") for token in predicate):
        return all(token.senses and not _places(token) for token in predicate)
    return not any(_places(token) or (token.is_unknown and token.text.endswith("ly")) for token in predicate)
