"""Runs of prose and mathematics, as sentences of tokens."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...language.location import Span
from .. import formulas
from ..documents import Math, Prose, Reference, Run, Text
from ..formulas.syntax import NOTHING, Formula, Node, Words, bare, head, is_letter, items, spelled
from .lexicon import AFTER_A_DETERMINER, LEXICON, LONGEST_PHRASE, Entry, Part, normal


@dataclass(frozen=True, eq=False)
class Maths:
    """One formula in its place."""

    formula: Formula
    text: Text
    run: Math

    @cached_property
    def letters(self) -> tuple[str, ...]:
        return self.formula.letters

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The letters that it could introduce."""
        if self.is_listing:
            return tuple(
                letter
                for letter in self.formula.sides[0].letters
                if letter[-1] in "_^" or letter in self.formula.subjects
            )
        return self.formula.subjects

    @cached_property
    def is_listing(self) -> bool:
        """Whether it starts with a whole family: `a_1, …, a_n`, `(a_k)_{k ≥ 0}`, `{a_k}`."""
        side = self.formula.sides[0]
        if side.kind == "list":
            return any(item.kind == "dots" for item in side.parts)
        side = side.parts[0] if side.kind == "power" and side.parts[0].kind == "entry" else side
        side = side.parts[0] if side.kind == "entry" else side
        inside = side.parts[0] if side.kind == "group" and side.text in ("()", "{}") else None
        is_entries = inside is not None and all(
            node.kind == "dots" or (node.kind == "name" and node.indices) for node in items(bare(inside))
        )
        has_dots = inside is not None and any(node.kind == "dots" for node in items(inside))
        return is_entries and self.relations in (([],) if has_dots else ([], ["⊆"], ["∈"]))

    @property
    def tail(self) -> Maths:
        """The chain without its first side."""
        sides, links = self.formula.sides[1:], self.formula.links[1:]
        return replace(self, formula=Formula(sides, links, sides[0].start, self.formula.end))

    @property
    def source(self) -> str:
        return " ".join(self.text.string[self.formula.start : self.formula.end].split())

    @property
    def span(self) -> Span:
        return self.text.span(self.formula.start, self.formula.end)

    @property
    def relations(self) -> list[str]:
        return [link.relation for link in self.formula.links]

    @property
    def is_name(self) -> bool:
        """Whether it only names things: `x`, `a_1, …, a_n`."""
        return not self.formula.links and bool(self.keys)

    @property
    def is_call(self) -> bool:
        return any(item.kind == "call" for item in items(self.formula.sides[0]))

    @property
    def is_equation(self) -> bool:
        """Whether it starts with a name or a call and an equals sign, and so could be a definition."""
        sides = self.formula.sides
        return self.formula.kind == "chain" and self.relations[0] in "=≔←" and head(sides[0]) is not None

    @property
    def defines_a_function(self) -> bool:
        """Whether it starts like `f(x, y) =`, with plain letters as arguments."""
        left = self.formula.sides[0]
        arguments = items(left.parts[1].parts[0]) if self.is_equation and left.kind == "call" else ()
        return bool(arguments) and all(is_letter(node) or node.kind in ("hole", "group") for node in arguments)

    @property
    def is_bound(self) -> bool:
        """Whether it bounds plain letters: `0 < η ≤ 1/L`."""
        if not self.relations or not all(relation in "<≤>≥≠" for relation in self.relations):
            return False
        sides = self.formula.sides
        short = sides if len(sides) > 2 or sides[0].kind == "number" else sides[:1]
        return any(all(item.kind in ("name", "dots") for item in items(side)) for side in short)

    @property
    def measured(self) -> str | None:
        """The letter whose size it bounds, as in `‖x‖ ≤ 1`."""
        side = self.formula.sides[0]
        is_capped = self.relations in (["≤"], ["<"]) and side.kind == "norm" and is_letter(side.parts[0])
        return side.parts[0].key if is_capped and side.parts[0].key not in self.formula.sides[1].letters else None

    @property
    def is_declaration(self) -> bool:
        """Whether it can introduce its letters: `x ∈ C`, `f: A → B`, `η > 0`, `t = 1, …, T`."""
        if self.formula.kind in ("membership", "subset", "signature", "draw", "range"):
            return bool(self.keys) or self.formula.kind != "membership"
        return self.is_name or self.is_bound


@dataclass(frozen=True, eq=False)
class Token:
    part: Part
    meaning: str
    word: str = ""
    """As written."""
    place: Text | Span | None = None
    maths: Maths | None = None
    """A formula itself, or the parameter of a word, as β in "β-smooth"."""
    labels: tuple[str, ...] = ()

    @property
    def span(self) -> Span | None:
        if self.maths:
            return self.maths.span
        return self.place.span() if isinstance(self.place, Text) else self.place

    def means(self, *meanings: str) -> bool:
        return self.meaning in meanings and self.part not in (Part.UNKNOWN, Part.FILLER)


BREAK = Token(Part.JOINT, "¶")
COMMA = Token(Part.JOINT, ",")
_MARKS = {
    "∀": Entry(Part.ADVERBIAL, "all"),
    "∃": Entry(Part.ADVERBIAL, "exists"),
    "∧": Entry(Part.JOINT, "and"),
    "∨": Entry(Part.JOINT, "or"),
    "gap": Entry(Part.JOINT, ","),
    "row": Entry(Part.JOINT, ","),
    "?": Entry(Part.HEDGE, "vague"),
}
_AFTER_A_SUBJECT: dict[str, dict[str, Any]] = {
    "denote": {"part": Part.LINK, "meaning": "be"},
    "solve": {"part": Part.VERB, "meaning": "solves"},
    "solving": {"part": Part.VERB, "meaning": "solves"},
}
_CLASSES = {f"{c}^{order}": word for c in "C𝒞" for order, word in ((1, "differentiable"), (2, "twice differentiable"))}
_BEFORE_A_CLASS = ("be", "is", "are", "a", "class")
_COMPARING_VERB = re.compile(r"(equals|exceeds?|coincides with|dominates|lies? (strictly )?between)$")
_ONLY_DOTS = re.compile(r"\s*(\\[clv]?dots|…|⋮)[^a-zA-Z=<>]*")
_REMARK_AT_THE_END = re.compile(r"\\(stackrel|overset)\{[^{}]*\}\{\\(approx|sim)\}\s*$")
_WORD = re.compile(
    r"(?P<short>\b(?:[a-zA-Z]\.){2,}|\b(?:i\.i\.d|w\.r\.t|s\.t|i\.e|e\.g)\b|\b(?:cf|resp|eq|Eq|Thm|Fig|vs|etc)\.)"
    r"|(?P<slash>\bw/o?)|(?P<tag>\(\d+(?:\.\d+)*[a-z]?\))|(?P<word>[^\W\d_]+(?:'s)?)|(?P<number>\d+(?:\.\d+)?)|(?P<mark>[-.,;:()?!&∀∃⇒⇔•])"
)


def tokens(runs: Iterable[Run | None]) -> list[Token]:
    """`None` stands for the break between two paragraphs."""
    raw: list[Token] = []
    for run in _joined(runs):
        if run is None:
            raw.append(BREAK)
        elif isinstance(run, Prose):
            raw += _words(run.text)
        elif isinstance(run, Reference):
            raw.append(Token(Part.REFERENCE, "reference", place=run.span, labels=run.labels))
        else:
            raw += _mathematics(run)
    return _with_parameters(_with_adjectives(_with_shared_word(list(_looked_up(raw)))))


def _with_adjectives(found: list[Token]) -> list[Token]:
    """Formulas that describe a thing, as in "f is C²", "A is d × d" or "an m-by-n matrix"."""
    result: list[Token] = []
    for token, after in zip(found, [*found[1:], BREAK], strict=False):
        maths, before = token.maths, result[-1] if result else BREAK
        side = maths.formula.sides[0] if maths and not maths.relations else NOTHING
        is_by = [word.word for word in result[-3:]] == ["-", "by", "-"] and len(result) > 3
        if maths and is_by and (rows := result[-4].maths):
            sides = (Node("product", "", (rows.formula.sides[0], Node("times", "×"), side)),)
            del result[-4:]
            token = Token(Part.ADJECTIVE, "sized", maths=replace(maths, formula=replace(maths.formula, sides=sides)))
        elif before.means("be") and [part.text for part in side.parts[1:-1]] == ["×"] and after.part is Part.JOINT:
            token = Token(Part.ADJECTIVE, "sized", maths=maths) if side.parts[0].text[:1].islower() else token
        elif maths and spelled(side) in _CLASSES and before.word in _BEFORE_A_CLASS and not after.means("-"):
            del result[len(result) - 2 * ([word.word for word in result[-2:]] == ["of", "class"]) :]
            token = Token(Part.ADJECTIVE, _CLASSES[spelled(side)], maths.source, maths.span)
        elif token.means("loss") and (start := _zero_one(result)):
            del result[-start:]
        elif token.means("differentiable") and before.means("lipschitz") and _is_about_gradients(result[-3:][0]):
            token = replace(result.pop(), meaning="smooth")
        result.append(token)
    return result


def _zero_one(before: list[Token]) -> int:
    """How many of the last tokens spell the "0-1" of a loss's name."""
    written = [token.maths.source if token.maths else token.word for token in before[-4:]]
    return next((n for n in (4, 3, 2, 1) if re.fullmatch(r"0[-/]*1", "".join(written[-n:]))), 0)


def _is_about_gradients(constant: Token) -> bool:
    """ "L-Lipschitz differentiable" is an old way to say L-smooth, but a G or a ρ bounds the function itself."""
    return constant.maths is not None and constant.maths.letters in (("L",), ("β",))


def _with_shared_word(found: list[Token]) -> list[Token]:
    """ "L- and M-smooth" is "smooth with constants L and M"."""
    for place in range(len(found) - 5):
        first, hyphen, joint, second, other, word = found[place : place + 6]
        if hyphen.means("-") and joint.means("and") and other.means("-") and first.maths and second.maths:
            constants = [Token(Part.LINK, "with", "with"), Token(Part.NOUN, "parameter", "constants")]
            found[place : place + 6] = [word, *constants, first, joint, second]
    return found


def _joined(runs: Iterable[Run | None]) -> list[Run | None]:
    """Put a chain that is spread over several displays back together."""
    joined: list[Run | None] = []
    last = None
    for run in runs:
        before = joined[last] if last is not None else None
        if not isinstance(run, Math):
            blank = run is None or (isinstance(run, Prose) and not re.search(r"\w", run.text.string))
            last = last if blank else None
        elif run.display and _ONLY_DOTS.fullmatch(run.text.string):
            continue
        elif last is not None and isinstance(before, Math) and _goes_on(before.text.string, run.text.string):
            seam = Text.of(
                [(r" \\ ", before.text.origin(len(before.text)).through(before.text.origin(len(before.text))))]
            )
            joined[last:] = [replace(before, text=Text.join([before.text, seam, run.text]), display=True)]
            continue
        else:
            last = len(joined)
        joined.append(run)
    return joined


def _goes_on(before: str, after: str) -> bool:
    """A relation with a remark over it may end a display as a remark alone, if the next one is a whole equation."""
    is_remark = _REMARK_AT_THE_END.search(before) and "=" in after
    return formulas.continues(after) or (formulas.unfinished(before) and not is_remark)


def _mark(text: str, place: Text) -> Token:
    return Token(*_MARKS.get(text, Entry(Part.JOINT, text)), text, place)


def _words(text: Text) -> Iterator[Token]:
    for match in _WORD.finditer(text.string):
        word, place = match.group(), text[match.start() : match.end()]
        if match.lastgroup == "mark":
            yield BREAK if word == "•" else _mark("." if word == "!" else word, place)
        elif word in ("s.t.", "s.t"):
            yield Token(Part.LINK, "such", word, place)
        elif match.lastgroup == "slash":
            yield Token(Part.UNKNOWN, "with" if word == "w/" else "without", word, place)
        elif match.lastgroup == "tag":
            yield Token(Part.REFERENCE, "reference", word, place, labels=(word[1:-1],))
        elif match.lastgroup == "number":
            for token in _mathematics(Math(place, bare=True)):
                yield replace(token, meaning="numeral")
        else:
            yield Token(Part.UNKNOWN, word.replace(".", "").removesuffix("'s"), word, place)


def _mathematics(run: Math) -> Iterator[Token]:
    text = run.text
    hyphenated = not run.display and text.string.rstrip().endswith("-")
    if hyphenated:
        text = text[: text.string.rindex("-")]
    main: Maths | None = None
    previous = BREAK
    for piece in formulas.split(text.string, inline=not run.display):
        if isinstance(piece, Formula):
            maths = Maths(piece, text, run)
            if main and previous.means(",", "(") and ranges_over(maths, main):
                yield Token(Part.ADVERBIAL, "for")
            elif not maths.is_declaration:
                main = maths
            found = [Token(Part.FORMULA, "formula", maths=maths)]
            if maths.relations == ["→"]:
                found = [Token(Part.HEDGE, "limit", maths.source)]
        elif isinstance(piece, Words):
            found = list(_text_in_mathematics(text[piece.start : piece.end], piece.text))
        else:
            found = [_mark(piece.text, text[piece.start : piece.end])]
        for token in found:
            if not (token.means(",") and previous.means(",", "¶", "all", "⇒", "⇔")):
                yield token
                previous = token
    if hyphenated:
        yield Token(Part.JOINT, "-")


def ranges_over(maths: Maths, main: Maths) -> bool:
    """Whether a formula set beside another gives the range of its letters, with "for all" understood."""
    if not maths.is_declaration or maths.formula.kind not in ("range", "membership", "chain"):
        return False
    plain = any(all(map(is_letter, items(side))) for side in maths.formula.sides)
    return plain and bool(main.relations) and any(letter in main.letters for letter in maths.keys)


def _text_in_mathematics(whole: Text, content: str) -> Iterator[Token]:
    start = whole.string.find(content)
    text = (
        whole[start : start + len(content)]
        if start >= 0
        else Text.of([(content, whole.origin().through(whole.origin()))])
    )
    for match in re.finditer(r"\$([^$]+)\$|\\[a-zA-Z]+|([^$\\]+)", text.string):
        if match.group(1):
            yield from _mathematics(Math(text[match.start(1) : match.end(1)]))
        elif match.group(2):
            yield from _words(text[match.start() : match.end()])


def _looked_up(raw: list[Token]) -> Iterator[Token]:
    """Replace words by the longest phrases of the lexicon."""
    position, previous = 0, BREAK
    while position < len(raw):
        token, position = raw[position], position + 1
        if token.part is Part.UNKNOWN:
            token, position = _phrase_at(raw, position - 1, previous)
        if token.word == "where" and previous.word == "point":
            token = replace(token, part=Part.LINK, meaning="such", word="at which")
        if token.word == "Say":
            token = replace(token, part=Part.MOOD, meaning="suppose")
        if token.word == "that is" and previous.part is not Part.JOINT:
            yield Token(Part.LINK, "which", "that")
            token = Token(Part.LINK, "be", "is")
        if previous.part is Part.FORMULA and token.part is Part.MOOD:
            token = replace(token, **_AFTER_A_SUBJECT.get(normal(token.word)[0], {}))
        if token.part is Part.ADJECTIVE and _COMPARING_VERB.search(token.word):
            yield Token(Part.LINK, "be", "is")
        if token.part is not Part.FILLER:
            previous = token
        yield token


def _phrase_at(raw: list[Token], start: int, previous: Token) -> tuple[Token, int]:
    first = raw[start]
    best, end = first, start + 1
    stems: tuple[str, ...] = ()
    for position in range(start, min(start + 3 * LONGEST_PHRASE, len(raw))):
        token = raw[position]
        if token.means("-", "¶") or (token.means(",") and stems == ("independent",)):
            continue
        if token.part is not Part.UNKNOWN:
            break
        stems += normal(token.meaning)
        entry = LEXICON.get(stems)
        inside = previous.part in (Part.DETERMINER, Part.ADJECTIVE) or previous.means("all")
        inside = inside or (stems == ("set",) and previous.part in (Part.UNKNOWN, Part.NOUN))
        if stems in AFTER_A_DETERMINER and (inside or first.word.endswith("s")):
            entry = AFTER_A_DETERMINER[stems] if inside or stems != ("guarantee",) else entry
        if entry:
            written = " ".join(word.word for word in raw[start : position + 1] if word.part is Part.UNKNOWN)
            best, end = Token(*entry, written, first.place), position + 1
    return best, end


def _with_parameters(found: list[Token]) -> list[Token]:
    """Join "β-smooth" and "d × d matrix" into single tokens, and drop the other hyphens."""
    joined: list[Token] = []
    for token in found:
        hyphen = bool(joined) and joined[-1].means("-") and joined.pop()
        while hyphen and joined and joined[-1] is BREAK:
            joined.pop()
        last = joined[-1] if joined else BREAK
        before = joined[-2] if len(joined) > 1 else BREAK
        if last.part is Part.FORMULA and last.maths and not last.maths.relations and not token.maths:
            spaced = token.means("smooth", "lipschitz", "strongly convex") and (
                before.means("be") or before.part is Part.DETERMINER or last.meaning == "numeral"
            )
            sized = token.part in (Part.ADJECTIVE, Part.NOUN) and re.search(r"\\times|×", last.maths.source)
            if sized and before.part in (Part.DETERMINER, Part.ADJECTIVE, Part.LINK, Part.ADVERBIAL):
                joined[-1] = Token(Part.ADJECTIVE, "sized", maths=last.maths)
            elif spaced or (hyphen and token.part in (Part.ADJECTIVE, Part.NOUN, Part.UNKNOWN)):
                joined[-1] = replace(token, maths=last.maths)
                continue
        is_count = last.part is Part.FORMULA and last.maths and last.maths.is_name and before.means("be", "of", "draw")
        if is_count and token.means("iid", "independent", "example") and not token.word.startswith("independently"):
            joined[-1] = Token(Part.NOUN, "sample", "sample", maths=last.maths)
        if _is_altered(last, token, bool(hyphen)):
            joined[-1] = Token(
                Part.UNKNOWN, f"{last.meaning} {token.meaning}", f"{last.word} {token.word}", last.place, last.maths
            )
        elif (
            token.meaning == "numeral"
            and last.part is Part.NOUN
            and (last.means("result") or last.word in ("Fact", "Algorithm"))
        ):
            joined[-1] = Token(
                Part.REFERENCE, "reference", last.word, last.place, labels=(token.maths.source,) if token.maths else ()
            )
        elif token.part is Part.REFERENCE and last.means("result", "formula", "algorithm"):
            joined[-1] = replace(token, word=last.word)
        elif token.part is Part.FORMULA and token.maths and token.maths.is_name and (start := _naming_words(joined)):
            joined[start:] = [token]
        else:
            joined.append(token)
    return [token for token in joined if not token.means("-")]


def _naming_words(before: list[Token]) -> int:
    """Where the words start that only give a noun its letter, as in "a minimiser, which we call x*", or 0."""
    if len(before) < 2 or before[-1].word not in ("we call", "called", "denoted", "denoted by", "we denote by", "say"):
        return 0
    start = len(before) - 1
    while start > 1 and before[start - 1].means(",", "which"):
        start -= 1
    return start if before[start - 1].part is Part.NOUN else 0


def _is_altered(before: Token, token: Token, hyphen: bool) -> bool:
    """Whether an unknown word makes a known one mean something else: "quasi-convex", "local minimiser"."""
    if before.part is not Part.UNKNOWN:
        return False
    if token.part is Part.ADJECTIVE:
        return (
            hyphen or before.word.endswith("ly") or before.maths is not None or before.word in ("quasi", "log", "exp")
        )
    return token.means("minimizer", "subgradient") and before.word.lower() in (
        "local",
        "approximate",
        "stochastic",
        "noisy",
    )
