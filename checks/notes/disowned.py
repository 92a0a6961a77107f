"""Claims that the notes show without standing behind them: known mistakes, quizzes, and suppositions to be refuted."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..language.location import Span
from .assertion import Assertion, Doubt, Weight
from .documents import Block, Document, Math, Paragraph, Prose, Run, span_of, walk
from .documents.commands import FAULTY

_MARKED = "the notes mark it as wrong, or ask whether it is"
_SUPPOSED = "it is part of an argument by contradiction"

_CLAIM = (
    r"(?:claim|proof|lemma|theorem|statement|argument|derivation|attempt|version|step|formula|identit(?:y|ie)"
    r"|(?:in)?equalit(?:y|ie)|equation|bound|calculation|computation|reasoning|solution|answer|conclusion|line)s?"
)
_ERROR = r"(?:error|mistake|flaw|bug|fallac(?:y|ie)|slip|pitfall|misconception|trap)s?"
_IS_WRONG = (
    rf"(?:(?:is|are|was|'s) (?:\w+ly |of course |in fact |in general |however |, however, |just |also )?"
    rf"(?:{FAULTY}|not (?:true|correct|right|valid)|an? {_ERROR})|(?:contains?|has|have) an? (?:\w+ )?{_ERROR}"
    r"|(?:isn't|aren't) (?:true|correct|right|valid)|(?:does|do) not hold|fails?)"
    r"(?= ?(?:$|[^\w\s-]|in general|because|since|as\b))"
)
_QUIZ = (
    rf"\btrue (?:or|/) ?false|\btrue/false|\bprove or (?:disprove|refute|give a counter)|\bright or wrong"
    rf"|\b(?:find|spot|locate|identify|correct|fix|where is|where's) (?:the|all|all the|any) {_ERROR}"
    r"(?= ?(?:$|[^\w\s-]|in (?:the|this|each)|below|above|here))"
    r"|\bwhat(?: is|'s| went| goes) wrong|\bwhich of (?:the following|these)"
    rf"|\b(?:is|are) (?:the following|this|these)(?: {_CLAIM})? (?:true|correct|valid|right)\b"
    rf"|\b(?:decide|determine) (?:whether|if) (?:the following|each)"
)
_NAMED_WRONG = (
    rf"\b(?:{FAULTY}) \W?{_CLAIM}\b|\b(?:common|classic|typical|frequent|popular) {_ERROR}\b(?! (?:bound|term|rate|m))"
)
_TAG = rf"[(\[] ?(?:{FAULTY}|not true)\W*[)\]]|(?:^|[.,:;$] ?)(?:{FAULTY})!"


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_TITLE = _pattern(
    _QUIZ, _NAMED_WRONG, rf"\b(?:{FAULTY}|not true)(?= ?(?:$|[^\w\s-]|in general|as stated))", r"\bfallac"
)
_ITSELF = _pattern(
    _TAG,
    r"\b(?:wrongly|mistakenly|incorrectly|erroneously|falsely) (?:write|claim|think|believe|conclude|assume|state)",
    r"\b(?:students?|beginners|people) (?:\w+ )?(?:write|claim|think|believe|conclude)",
    r"\btempt(?:ing|ed) to\b",
    r"(?:^|[,:] )(?:(?:so|but|and|then|now) )?(?:is|are|does|do|can|could|must|should|would|will)\b"
    r"(?!.*\b(?:why|how)\b).*\$.*\? ?$",
    r"\b(?:asks?|wonders?|question is) (?:whether|if)\b",
)
_AHEAD = _pattern(_QUIZ, _NAMED_WRONG, rf"\b(?:following|next|below)(?: \W?{_CLAIM}\W?)? {_IS_WRONG}")
_BEHIND = _pattern(
    rf"^(?:(?:but|however|of course|unfortunately|alas|no),? )?(?:this|that|it|these|both|the (?:above|last|previous))"
    rf"(?: {_CLAIM})? ?{_IS_WRONG}",
    rf"^\W*(?:{FAULTY}|not so|no)[.!]",
    rf"^(?:{_QUIZ})(?: (?:in|with) th(?:is|e)(?: above)? {_CLAIM})?(?: above| here)?\W*$",
)
_SUPPOSITION = _pattern(
    r"\b(?:suppose|assume)\b.{0,80}?\b(?:for|towards?|to|on|of|reach|get|derive) (?:a |the )?contra(?:diction|ry)\b",
    r"\b(?:for|towards?|by)(?: the sake of)?(?: a)? contradiction",
    r"\b(?:suppose|assume),? (?:not\W*$|not[,:]|otherwise)",
    rf"\b(?:suppose|assume) (?:that )?(?:this|it|the {_CLAIM}|the result) (?:fails|is false|is not true|does not hold)",
)
_REFUTED = _pattern(r"contradict|absurd|impossible")


@dataclass
class _Piece:
    """A sentence with `$` for each formula, or else a block."""

    block: Block | None = None
    words: str = ""
    spans: list[Span] = field(default_factory=list)
    opens_paragraph: bool = False


class Disowned:
    """The stretches of a document that it does not stand behind."""

    def __init__(self, document: Document) -> None:
        self._marked: dict[str, list[tuple[Span, str]]] = defaultdict(list)
        for piece, reason in _disowned(document.content):
            for span in piece.spans if piece.block is None else _spans_with_proof(piece.block, document):
                self._marked[span.file].append((span, reason))

    def _reason(self, place: Span) -> str | None:
        return next((reason for span, reason in self._marked[place.file] if span.overlaps(place)), None)

    def covers(self, place: Span) -> bool:
        return self._reason(place) is not None

    def is_marked(self, place: Span) -> bool:
        """Whether it is shown as wrong. An argument by contradiction must still be well formed."""
        return self._reason(place) == _MARKED

    def excused(self, assertion: Assertion) -> Assertion:
        """Such a claim may still be proved, but its failure is no finding, and it gets no repair."""
        reason = self._reason(assertion.span)
        if assertion.malformed and reason == _MARKED:
            return replace(assertion, malformed=None, unread=Doubt(Weight.MEANING, _MARKED))
        if not (reason and assertion.claim):
            return assertion
        return replace(assertion, doubts=(Doubt(Weight.HYPOTHESIS, reason), *assertion.doubts), variants=None)


def _spans_with_proof(block: Block, document: Document) -> Iterator[Span]:
    """A statement and its proof are disowned together."""
    blocks = [part for part in walk(document.content) if isinstance(part, Block)]
    related = [other for other in blocks if other.proves == block.span or other.span == block.proves]
    return (part.span for part in walk((block, *related)) if isinstance(part, Paragraph))


def _disowned(content: Sequence[Block | Paragraph]) -> Iterator[tuple[_Piece, str]]:
    pieces = _pieces(content)
    for index, piece in enumerate(pieces):
        found: list[_Piece] = []
        if block := piece.block:
            yield from _disowned(block.content)
            if _TITLE.search("".join(map(_words, block.title))):
                found = _section(block, pieces[index + 1 :]) if block.kind == "heading" else [piece]
        else:
            if _AHEAD.search(piece.words):
                found = [piece, *_announced(piece, pieces[index + 1 :])]
            elif _ITSELF.search(piece.words):
                found = [piece]
            if _BEHIND.search(piece.words):
                found += _referred_to(piece, pieces[:index])
            if supposed := _SUPPOSITION.search(piece.words):
                ends = _REFUTED.search(piece.words, supposed.end())
                yield from ((each, _SUPPOSED) for each in [piece, *([] if ends else _argument(pieces[index + 1 :]))])
        yield from ((each, _MARKED) for each in found)


def _section(heading: Block, later: list[_Piece]) -> list[_Piece]:
    ends = (n for n, p in enumerate(later) if p.block and p.block.kind == "heading" and p.block.level <= heading.level)
    return later[: next(ends, len(later))]


def _announced(announcement: _Piece, later: list[_Piece]) -> Iterator[_Piece]:
    """The rest of its paragraph, or if that shows no formula, the paragraph or block that comes next."""
    is_shown = "$" in announcement.words
    for piece in later:
        if (piece.block and piece.block.kind == "heading") or (is_shown and piece.opens_paragraph):
            return
        yield piece
        is_shown = is_shown or piece.block is not None or "$" in piece.words


def _referred_to(remark: _Piece, earlier: list[_Piece]) -> Iterator[_Piece]:
    """The sentence or block before it. A question may be about any of the paragraph before it."""
    is_question, is_shown = bool(re.search(_QUIZ, remark.words, re.IGNORECASE)), False
    if is_question and remark.opens_paragraph and not re.search(r"this|above|here|went", remark.words):
        return
    for piece in reversed(earlier):
        yield piece
        is_shown = is_shown or "$" in piece.words
        if piece.opens_paragraph or (is_shown and not is_question):
            return


def _argument(later: list[_Piece]) -> Iterator[_Piece]:
    """Up to the contradiction."""
    for piece in later:
        if piece.block and piece.block.kind != "list":
            return
        yield piece
        if _REFUTED.search(piece.words):
            return


def _words(run: Run) -> str:
    if not isinstance(run, Math):
        return run.text.string if isinstance(run, Prose) else "1"
    remarks = [*re.findall(r"\\text\w*\{([^{}]*)\}", run.text.string), *(f"({tag.name})" for tag in run.tags)]
    stop = run.text.string.rstrip()[-1:]
    return " ".join(["$", *remarks]) + f"{stop} " * (stop in (".", "?"))


def _pieces(content: Sequence[Block | Paragraph]) -> list[_Piece]:
    pieces: list[_Piece] = []
    is_open = False
    """Whether the last sentence goes on, as it may over a display that is a paragraph of its own."""
    for part in content:
        if isinstance(part, Block):
            pieces.append(_Piece(part, opens_paragraph=True))
            is_open = False
            continue
        is_first = True
        after_display = bool(pieces) and pieces[-1].words.endswith("$")
        if after_display and _words(part.runs[0])[:1].isupper():
            is_open = False
        for run in _cut_at_stops(part.runs):
            words = _words(run)
            if pieces and pieces[-1].words.endswith("$") and re.match(r" ?(?:This|That|But|However)\b", words):
                is_open = False
            if not is_open:
                pieces.append(_Piece(opens_paragraph=is_first and not (isinstance(run, Math) and run.display)))
            pieces[-1].words = (pieces[-1].words + " " * is_first + words).lstrip()
            pieces[-1].spans.append(span_of(run))
            is_open, is_first = not re.search(r"[.!?]\"? ?$", words), False
    return pieces


def _cut_at_stops(runs: Sequence[Run]) -> Iterator[Run]:
    for run in runs:
        if isinstance(run, Prose):
            stops = [found.end() for found in re.finditer(r"[.!?]\"? (?=[^a-z])", run.text.string)]
            yield from (run.part(*ends) for ends in zip([0, *stops], [*stops, len(run.text)], strict=True))
        else:
            yield run
