"""Runs of prose and mathematics, as sentences of tokens."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ...language.location import Span
from .. import formulas
from ..documents import Math, Prose, Reference, Run, Text
from ..formulas.syntax import Formula, Words
from .lexicon import LEXICON, PREFIXES, Part, stems
from .loops import loop_range, starts_a_loop
from .maths import Maths
from .paraphrases import PARAPHRASES, kind_of
from .resumption import resumed

SENTENCE_LIMIT = 600
"""In tokens. Looking ahead within a sentence takes quadratic time, so a longer one is read in parts."""


@dataclass(frozen=True, eq=False)
class Token:
    """A mark, a formula, a reference, a phrase of the lexicon or an unknown word."""

    text: str
    """The mark, or the stems of the words."""
    written: str = ""
    place: Text | Span | None = None
    senses: Mapping[Part, str] = field(default_factory=dict)
    maths: Maths | None = None
    labels: tuple[str, ...] = ()
    is_hyphenated: bool = False
    """Whether a hyphen ties it to the token before."""

    @property
    def span(self) -> Span | None:
        if self.maths:
            return self.maths.span
        return self.place.span() if isinstance(self.place, Text) else self.place

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalpha()

    @property
    def is_unknown(self) -> bool:
        return self.is_word and not self.senses.keys() - {Part.NARRATION}

    def means(self, part: Part, *meanings: str) -> bool:
        return part in self.senses and (not meanings or self.senses[part] in meanings)


BREAK, END = Token("¶"), Token("")
_MARKS = {"gap": ",", "row": ",", "!": ".", "•": "¶", "⇐": "because", "&": "and", "∧": "and", "∨": "or"}
_MARKS |= {"∀": "for all", "∃": "there is", "∃!": "there is a unique", "∄": "there is no", "w/": "with"}
_ONLY_DOTS = re.compile(r"\s*(\\[clv]?dots|…|⋮)[^a-zA-Z=<>]*")
_REMARK_AT_THE_END = re.compile(r"\\(stackrel|overset)\{[^{}]*\}\{\\(approx|sim)\}\s*$")
_WORD = re.compile(
    r"(?P<item>(?<![\w)])\((?:i{1,3}|iv|v)\)(?=\s*$|\s+[a-z]))|(?P<loss>\b0(?:-+|–|/)1(?= loss))"
    r"|(?P<short>\b[a-zA-Z]+(?:n['’]t|['’](?:ll|re|ve))\b)"
    r"|(?P<word>\b(?:[a-zA-Z]\.){2,}|\b(?:i\.i\.d|w\.r\.t|s\.t|i\.e|e\.g)\b|\b(?:cf|resp|[eE]q|Thm|Fig|vs|etc)\."
    r"|(?!w/)[^\W\d_①-⑳]+(?:'s)?)|(?P<tag>\(\d+(?:\.\d+)*[a-z]?\))|(?P<number>\d+(?:\.\d+)?)"
    r"|(?P<mark>w/(?!o)|[-.,;:()?!&∀∃∄⇒⇔•①-⑳])"
)
_CONTRACTIONS = {"can't": "cannot", "won't": "will not", "n't": " not", "'ll": " will", "'re": " are", "'ve": " have"}
_INSERTED = ("alway", "also", "now", "still", "simply", "just", "indeed", "further", "easily", "immediately", "finally")
"""Stems of the adverbs that may stand inside a phrase, as in "it is always the case that"."""
_LOOP = re.compile(
    r"\b(?:(?:for|over|in|at|let) (?:\w+ ){0,3}?)??(?P<from>from )?(?P<start>S) (?:(?P<down>down ?)|up )?"
    r"(?:(?:to|through|until|till) (?P<end>[SEN])\b|(?:until|till|onward)\b)(?P<do> do\b)?"
)
"""Over words, in which S is a formula that can start a loop."""
_NUMBERED = ("result", "formula", "algorithm", "setting")


def sentences(runs: Iterable[Run | None]) -> Iterator[list[Token]]:
    """`None` stands for the break between two paragraphs. It is given back as a sentence of its own."""
    sentence: list[Token] = []
    stream, depth = tokens(runs), 0
    for token, following in zip(stream, [*stream[1:], END], strict=False):
        last = sentence[-1] if sentence else END
        depth = 0 if token is BREAK else max(0, depth + (token.text == "(") - (token.text == ")"))
        is_displayed = last.maths is not None and last.maths.run.display
        if token.text == "." and (depth or last.text == "then" or any(t.written == "∀" for t in sentence[-2:-1])):
            sentence.append(replace(token, text=","))
        elif token is BREAK and sentence and not _starts_afresh(last, following):
            continue
        elif token.text in (".", "?", "¶") or (token.text == ";" and not depth and _is_new_clause(following)):
            sentence += [token] * (token.text == "?")
            yield from filter(None, [sentence, [BREAK] * (token is BREAK and not _is_display(following))])
            sentence = []
        elif len(sentence) == SENTENCE_LIMIT or (
            token.written[:1].isupper() and (is_displayed or _ends_in_a_stop(last))
        ):
            yield sentence
            sentence = [token]
        else:
            sentence.append(token)
    if sentence:
        yield sentence


def _is_display(token: Token) -> bool:
    return token.maths is not None and token.maths.run.display


def _ends_in_a_stop(token: Token) -> bool:
    """The stop of "i.i.d." may end a sentence too."""
    return token.written.endswith("d.")


def _is_new_clause(token: Token) -> bool:
    return token.is_word and not token.means(Part.OPENER, "where", "with") and not token.means(Part.JOINT)


def _starts_afresh(last: Token, following: Token) -> bool:
    """A paragraph break does not end a sentence that a display, or a scanner's line break, only interrupts."""
    if "②" <= following.written[:1] <= "⑳":
        return True
    is_waiting = last.means(Part.OPENER) or last.means(Part.LINK) or last.text in ("and", ",", ":")
    if following.maths:
        return not following.maths.run.display and not is_waiting
    moves_on = last.maths is not None and (following.is_unknown or following.means(Part.NOUN))
    return moves_on or following.written[:1].isupper() or following.text in ("⇒", "")


def tokens(runs: Iterable[Run | None]) -> list[Token]:
    raw: list[Token] = []
    for run in _joined(runs):
        if run is None:
            raw.append(BREAK)
        elif isinstance(run, Prose):
            raw += _words(run.text)
        elif isinstance(run, Reference):
            raw.append(Token("#", place=run.span, labels=run.labels))
        else:
            raw += _mathematics(run)
    return _with_references(_looked_up(_paraphrased(_with_loops(_without_hyphens(raw)))))


def _joined(runs: Iterable[Run | None]) -> list[Run | None]:
    """Put a chain that is spread over several displays back together."""
    joined: list[Run | None] = []
    last = None
    for run in runs:
        before = joined[last] if last is not None else None
        if not isinstance(run, Math):
            is_blank = run is None or (isinstance(run, Prose) and not re.search(r"\w", run.text.string))
            last = last if is_blank else None
        elif run.display and _ONLY_DOTS.fullmatch(run.text.string):
            continue
        elif last is not None and isinstance(before, Math) and _goes_on(before.text.string, run.text.string):
            end = before.text.origin(len(before.text))
            text = Text.join([before.text, Text.of([(r" \\ ", end.through(end))]), run.text])
            joined[last:] = [replace(before, text=text, display=True)]
            continue
        else:
            last, run = len(joined), resumed(run, joined)
        joined.append(run)
    return joined


def _goes_on(before: str, after: str) -> bool:
    """A relation with a remark over it may end a display as a remark alone, if the next one is a whole equation."""
    is_remark = _REMARK_AT_THE_END.search(before) and "=" in after
    return formulas.continues(after) or (formulas.unfinished(before) and not is_remark)


def _mark(mark: str, place: Text) -> Iterator[Token]:
    if "①" <= mark <= "⑳":
        yield from (BREAK, Token(":", mark, place))
        return
    for position, text in enumerate(_MARKS.get(mark, mark).split()):
        yield BREAK if text == "¶" else Token(text, "" if position or mark in ("gap", "row") else mark, place)


def _words(text: Text) -> Iterator[Token]:
    for match in _WORD.finditer(text.string):
        word, place = match.group(), text[match.start() : match.end()]
        if match.lastgroup == "item":
            yield Token(",", "", place)
        elif match.lastgroup == "loss":
            yield from (Token("zero", word, place), Token("one", "", place))
        elif match.lastgroup == "mark":
            yield from _mark(word, place)
        elif match.lastgroup == "tag":
            yield Token("#", word, place, labels=(word[1:-1],))
        elif match.lastgroup == "number":
            yield from _mathematics(Math(place, bare=True))
        elif match.lastgroup == "short":
            yield from (Token(part, part, place) for part in _in_full(word).split())
        else:
            for position, stem in enumerate(stems(word)):
                yield Token(stem, "" if position else word, place, is_hyphenated=bool(position))


def _in_full(contraction: str) -> str:
    word = contraction.lower().replace("’", "'")
    return re.sub("|".join(_CONTRACTIONS), lambda short: _CONTRACTIONS[short[0]], word)


def _mathematics(run: Math) -> Iterator[Token]:
    text = run.text
    is_hyphenated = not run.display and text.string.rstrip().endswith("-")
    text = text[: text.string.rindex("-")] if is_hyphenated else text
    for piece in formulas.split(text.string, inline=not run.display):
        if isinstance(piece, Formula):
            yield Token("$", maths=Maths(piece, text, run))
        elif isinstance(piece, Words):
            yield from words_in(piece, text)
        else:
            yield from _mark(piece.text, text[piece.start : piece.end])
    if is_hyphenated:
        yield Token("-")


def words_in(words: Words, formula: Text) -> Iterator[Token]:
    """The tokens of a `\\text{...}`."""
    whole = formula[words.start : words.end]
    start, origin = whole.string.find(words.text), whole.origin()
    text = whole[start : start + len(words.text)] if start >= 0 else Text.of([(words.text, origin.through(origin))])
    for match in re.finditer(r"\$([^$]+)\$|\\[a-zA-Z]+|([^$\\]+)", text.string):
        if match.group(1):
            yield from _mathematics(Math(text[match.start(1) : match.end(1)]))
        elif match.group(2):
            yield from _words(text[match.start() : match.end()])


def _without_hyphens(raw: list[Token]) -> list[Token]:
    found: list[Token] = []
    hyphens = 0
    for token in raw:
        if token.text == "-" or (hyphens and token is BREAK):
            hyphens += token.text == "-"
        elif not (token.text == "," and found and found[-1].text in (",", "all", "⇒", "⇔")):
            is_ordinal = token.text == "th" and bool(found) and found[-1].maths is not None
            found.append(replace(token, is_hyphenated=True) if hyphens == 1 or is_ordinal else token)
            hyphens = 0
    return found


def _with_loops(raw: list[Token]) -> list[Token]:
    """Put one formula for the range in "for t = 1 to T"."""
    kinds = (("S" if starts_a_loop(t.maths) else kind_of(t.maths)) if t.maths else t.text for t in raw)
    for match in reversed(list(_LOOP.finditer(" ".join(kinds)))):
        whole, place = _covered(match, 0), _covered(match, "start").start
        start, end = raw[place].maths, raw[_covered(match, "end").start].maths if match["end"] else None
        opening = [token for token in raw[whole.start : place] if token.text != "from"]
        if start is None or place == whole.start or (end and end.relations and end.keys != start.keys):
            continue
        before = raw[max(whole.start - 6, 0) : whole.start]
        if any(token.text.startswith("appl") for token in before) and not match["from"]:
            continue  # "Apply the lemma for n = 2 to g."
        is_continuous = any(token.text.startswith("integra") for token in before)
        source = loop_range(start, end, bool(match["down"]), is_continuous)
        words = [*([] if opening else ["for"]), f"${source}$", *[","] * bool(match["do"])]
        rest = raw[whole.stop if end else place + 1 :]
        raw = [*raw[: whole.start], *opening, *_in_plain_words(words, [raw[whole]]), *rest]
    return raw


def _paraphrased(raw: list[Token]) -> list[Token]:
    spelling = ""
    for pattern, plain in PARAPHRASES:
        spelling = spelling or " ".join(kind_of(token.maths) if token.maths else token.text for token in raw)
        for match in reversed(list(pattern.finditer(spelling))):
            groups = [_covered(match, group) for group in range(pattern.groups + 1)]
            found = [raw[group] for group in groups]
            raw = [*raw[: groups[0].start], *_in_plain_words(plain, found), *raw[groups[0].stop :]]
            spelling = ""
    return raw


def _covered(match: re.Match[str], group: int | str) -> slice:
    """The tokens that a group matched."""
    text = match[group] or ""
    start = match.string.count(" ", 0, max(0, match.start(group))) + text.startswith(" ")
    return slice(start, start + len(text.split()))


def _in_plain_words(plain: list[str], groups: list[list[Token]]) -> Iterator[Token]:
    sources = [" ".join(token.maths.source for token in group if token.maths) for group in groups]
    place = next(token.place for token in groups[0] if isinstance(token.place, Text))
    for word in plain:
        if word.isdigit():
            yield from groups[int(word)]
        elif word.startswith("$"):
            source = re.sub(r"#(\d)", lambda number: sources[int(number[1])], word[1:-1])
            origin = place.origin()
            yield from _mathematics(Math(Text.of([(source, origin.through(origin))])))
        else:
            written = word.lstrip("-")
            yield Token(stems(written)[0], written, place, is_hyphenated=written != word)


def _looked_up(raw: list[Token]) -> list[Token]:
    """Replace words by the longest phrases of the lexicon."""
    found: list[Token] = []
    start = 0
    while start < len(raw):
        token, phrase, end = raw[start], "", start + 1
        for position in range(start, len(raw)):
            if raw[position] is BREAK or (raw[position].text == "," and phrase in ("independent", "subject")):
                if phrase:
                    continue
                break
            longer = f"{phrase} {raw[position].text}".lstrip()
            if phrase and raw[position].text in _INSERTED and longer not in LEXICON and longer not in PREFIXES:
                continue
            phrase = longer
            if phrase in LEXICON:
                written = " ".join(word.written for word in raw[start : position + 1] if word.written)
                token, end = replace(raw[start], text=phrase, written=written, senses=LEXICON[phrase]), position + 1
            if phrase not in PREFIXES:
                break
        if token.means(Part.HEDGE) and raw[end:] and raw[end].is_hyphenated:
            token = replace(token, senses={})  # "Near-optimal" qualifies no conclusion.
        found.append(token)
        start = end
    return found


def _with_references(found: list[Token]) -> list[Token]:
    """Join "Lemma 2" and "inequality (3)" into one token each."""
    joined: list[Token] = []
    for token in found:
        last = joined[-1] if joined else END
        is_numeral = token.maths is not None and token.maths.run.bare and token.maths.left.kind == "number"
        if last.means(Part.NOUN, *_NUMBERED) and (token.labels or (is_numeral and last.written[:1].isupper())):
            joined[-1] = Token(
                "#", last.written, last.place, labels=(token.maths.source,) if token.maths else token.labels
            )
        else:
            joined.append(token)
    return joined
