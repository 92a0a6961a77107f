"""Statements and proofs that no environment marks: "**Lemma 2.** ...", "Proof: ...", a heading "Theorem"."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import accumulate

from .kinds import NAMES
from .model import Block, Kind, Math, Paragraph, Prose, Run
from .spans import covering, span_of


class Boundary(Enum):
    END_OF_PROOF = auto()
    RULE = auto()


Part = Block | Paragraph | Boundary
_Content = tuple[Block | Paragraph, ...]
HOLE = "\ufffc"
"""Stands for a formula or reference when runs are matched as one string."""

_WORD = "|".join(sorted(NAMES.keys() - {"ass", "eg", "corr", "prob", "recall", "sketch"}, key=lambda w: (-len(w), w)))
NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|[A-Z]\b"
_OPENER = re.compile(
    rf"""(?P<prefix>(?:[A-Z][\w'-]*\ (?:[\w'-]+\ ){{0,2}}?)??)(?P<word>(?i:{_WORD}))\b
    (?:\.?\ ?(?P<number>{NUMBER}))?
    (?:\ (?P<of>(?:of|by|[Ss]ketch|[Ii]dea)\b(?:[^.:()]|\.(?=\d)){{0,80}}))?
    (?:[.:]?\ ?[(\[](?P<title>(?:[^()\[\]]|\([^()]{{0,40}}\)){{3,120}})[)\]])?
    (?P<stop>\ ?[.:—]|\ -\ |$)?\ ?""",
    re.VERBOSE,
)
_SENTENCE_START = re.compile(rf"(?:^|(?<=[.!?{HOLE}] ))(?=\w)")
_GOES_ON = re.compile(
    r"[a-z(,]|(?:Then|Moreover|Furthermore|Further|In particular|In addition|Equivalently|Consequently|Here|Also)\b"
)
_CONCLUDES = re.compile(r"(?:(?:completes|concludes|finishes|ends) the proof|(?i:q\.e\.d))\.?$")
_HAS_VERB = re.compile(r"\b(?:is|are|be|has|have|gives?|gets?|that)\b")
_AFTER_A_SUBJECT = re.compile(r",|(?:[a-z]+(?:s|ed|ly)|can|may|will|and|or|with|above|below|also|then|now|in|from)\b")
_SETS_UP = re.compile(r"(?:Let|Suppose|Assume|Consider|Fix|Given|Define)\b(?!.*\b[Tt]hen\b)")
_STARTS_SENTENCE = re.compile(
    r"""(?:Then|So|Thus|Hence|Therefore|We|Let|Suppose|Assume|If|For|By|Since|Now|And|But|This|It|Where|Take|Use|Note
    |Recall|Because|Similarly|Also|Finally|Substitute|Consider|Define|There|Here|Combine|Apply|Add|Sum|Divide|Multiply
    |Expand|Rearrange|Plug|Set|Put|Observe)\b""",
    re.VERBOSE,
)


def flattened(runs: Sequence[Run]) -> str:
    return "".join(run.text.string if isinstance(run, Prose) else HOLE for run in runs)


def regrouped(parts: Sequence[Part], ocr: bool, boxed: bool, within: Kind | None = None) -> _Content:
    """Gather what follows each opening word into a block. In a box, that is all the rest of the box."""
    marked = within in (None, "frame", "item", "remark", "figure", "exercise", "example", "statement")
    pieces = [piece for part in parts for piece in _split(part, marked)]
    gatherer = _Gatherer(ocr, boxed)
    for index, (part, opens) in enumerate(pieces):
        if isinstance(part, Boundary):
            gatherer.close()
        elif isinstance(part, Block) and opens:
            gatherer.open(part)
        elif ocr and not within and isinstance(part, Paragraph) and _is_heading(part, pieces[index + 1 : index + 2]):
            gatherer.add(Block("heading", part.span, title=part.runs, level=1))
        else:
            gatherer.add(part)
    gatherer.close()
    return _with_items_completed(gatherer.result)


class _Gatherer:
    def __init__(self, ocr: bool, boxed: bool) -> None:
        self.result: list[Block | Paragraph] = []
        self._ocr, self._boxed = ocr, boxed
        self._head: Block | None = None
        self._body: list[Block | Paragraph] = []
        self._aside: Block | None = None
        """A note that takes one paragraph, after which the block around it goes on."""

    def open(self, head: Block) -> None:
        interrupts = self._head and self._head.kind in (("proof", "statement") if self._ocr else ("proof",))
        if interrupts and head.name == "note":
            self._aside = head
        else:
            self.close()
            self._head = head

    def add(self, part: Block | Paragraph) -> None:
        if self._aside and isinstance(part, Paragraph):
            self._body.append(_holding(self._aside, [part]))
        elif self._head and self._belongs(self._head, part):
            self._body.append(part)
            if isinstance(part, Paragraph) and _CONCLUDES.search(flattened(part.runs)[-60:]):
                self.close()
        else:
            self.close()
            self.result.append(part)
        self._aside = None

    def close(self) -> None:
        if self._head:
            self.result.append(_holding(self._head, _with_items_completed(self._body)))
        self._head, self._aside, self._body = None, None, []

    def _belongs(self, head: Block, part: Block | Paragraph) -> bool:
        if isinstance(part, Block) and part.kind not in ("list", "item") and part.name != "footnote":
            return head.kind == "proof" and part.kind in ("figure", "algorithm")
        bounded = self._boxed or head.level > 0 or (self._ocr and head.kind == "statement")
        if bounded or head.kind == "proof" or not self._body:
            return True
        last = self._body[-1]
        if isinstance(part, Block):
            return part.name == "footnote" or (part.kind == "list" and (_is_unfinished(last) or _sets_up(last)))
        if self._ocr and head.kind == "remark":
            return False
        return _goes_on(part) or _is_unfinished(last) or (head.kind in ("statement", "definition") and _sets_up(last))


def _holding(block: Block, more: Sequence[Block | Paragraph]) -> Block:
    span = covering([block.span, *(part.span for part in more)])
    return replace(block, span=span, content=(*block.content, *more))


def _with_items_completed(parts: Sequence[Block | Paragraph]) -> _Content:
    """Markdown ends a list at a display that is not indented, though the item's sentence runs on into it."""
    result: list[Block | Paragraph] = []
    index = 0
    while index < len(parts):
        part, index = parts[index], index + 1
        if isinstance(part, Block) and part.kind == "list" and part.content:
            *items, item = part.content
            if isinstance(item, Block) and item.content and _is_unfinished(item.content[-1]):
                start = index
                while index < len(parts) and isinstance(later := parts[index], Paragraph) and _goes_on(later):
                    index += 1
                part = _holding(replace(part, content=()), [*items, _holding(item, parts[start:index])])
        result.append(part)
    return tuple(result)


def _goes_on(paragraph: Paragraph) -> bool:
    first = paragraph.runs[0]
    if isinstance(first, Math):
        return first.display or not re.search("[A-Za-z]", flattened(paragraph.runs))
    return bool(_GOES_ON.match(flattened([first])))


def leading_title(content: _Content) -> tuple[tuple[Run, ...], _Content]:
    """Split off a name that is typed into the body of a statement, as in "(Jensen) Let ..."."""
    if content and isinstance(first := content[0], Paragraph):
        text = flattened(first.runs)
        if match := re.match(rf"[(\[]([A-Z][^()\[\]{HOLE}]{{3,80}})[)\]][.:]? ?", text):
            cutter = _Cutter(first.runs)
            rest = _paragraph(cutter, text, match.end(), len(text))
            return cutter.cut(*match.span(1)), (*rest, *content[1:])
    return (), content


def _is_unfinished(part: Block | Paragraph) -> bool:
    if isinstance(part, Block):
        return False
    last = part.runs[-1]
    if isinstance(last, Math):
        return last.text.string.endswith(",") or not (last.display or last.text.string.endswith("."))
    return isinstance(last, Prose) and not last.text.string.endswith((".", "!", "?", ".)"))


def _sets_up(part: Block | Paragraph) -> bool:
    """Whether the last sentence only states hypotheses, so that a conclusion must follow."""
    return isinstance(part, Paragraph) and bool(_SETS_UP.match(re.split(r"\. (?=[A-Z])", flattened(part.runs))[-1]))


def _is_heading(paragraph: Paragraph, following: Sequence[tuple[Part, bool]]) -> bool:
    """In plain text, a heading is a short line that is no part of a sentence."""
    text = flattened(paragraph.runs)
    if not re.fullmatch(r"[A-Z][\w-]+(?: [\w-]+){0,5}", text) or _STARTS_SENTENCE.match(text):
        return False
    if _HAS_VERB.search(text):
        return False
    return not any(isinstance(part, Paragraph) and not isinstance(part.runs[0], Prose) for part, _ in following)


def _split(part: Part, marked: bool) -> Iterator[tuple[Part, bool]]:
    """The part, cut before each opening word. That comes as an empty block, flagged as such."""
    if isinstance(part, Block) and part.kind == "heading" and (opened := _heading_opener(part)):
        yield opened, True
    elif isinstance(part, Paragraph) and marked:
        text, done = flattened(part.runs), 0
        cutter = _Cutter(part.runs)
        for start in _SENTENCE_START.finditer(text):
            match = _OPENER.match(text, start.start()) if start.start() >= done else None
            if match and (end := _opener_end(match, cutter)):
                yield from ((each, False) for each in _paragraph(cutter, text, done, match.start()))
                block, done = _with_bold_title(_opened(match, cutter, end), match, cutter, end)
                yield block, True
        yield from ((each, False) for each in (_paragraph(cutter, text, done, len(text)) if done else [part]))
    else:
        yield part, False


def _paragraph(cutter: _Cutter, text: str, start: int, end: int) -> list[Paragraph]:
    stretch = text[start:end]
    runs = cutter.cut(end - len(stretch.lstrip()), start + len(stretch.rstrip()))
    return [Paragraph(runs, covering([span_of(run) for run in runs]))] if runs else []


def _opener_end(match: re.Match[str], cutter: _Cutter) -> int | None:
    """Where the opening words end, unless they only begin a sentence, as in "Lemma 2 shows"."""
    first = cutter.cut(match.start(), match.end("word"))[0]
    emphasised = isinstance(first, Prose) and first.emphasised[:1] == ((0, len(first.text)),)
    kind, name = NAMES[match["word"].lower()]
    stop = (match["stop"] or "").strip()
    capital = match[0][0].isupper()
    if match["prefix"]:
        return match.end() if emphasised and match["stop"] is not None and name in ("lemma", "theorem") else None
    if match["of"] and kind != "proof":
        return None
    if match["of"] and emphasised and (length := _emphasised_length(match, cutter)) < match.start("of"):
        return length + 1
    if not emphasised and name in ("result", "condition", "setting", "property", "answer", "question", "problem"):
        return None
    if match.start() > 0:
        opens = stop == ":" or (stop == "." and (emphasised or name == "proof") and match.end() < len(match.string))
        return match.end() if opens and capital and (emphasised or kind in ("proof", "statement")) else None
    if match["stop"] is not None:
        abbreviated = stop == "." and not match["number"] and match.string.startswith(HOLE, match.end())
        return match.end() if (capital or stop == ":") and not (abbreviated and match["word"].lower() != name) else None
    following = match.string[match.end() : match.end() + 20]
    is_subject = kind != "proof" and _AFTER_A_SUBJECT.match(following) if emphasised else following[:1].islower()
    return match.end() if capital and not is_subject and (emphasised or match["title"]) else None


def _emphasised_length(match: re.Match[str], cutter: _Cutter) -> int:
    """Where the emphasis ends, which tells "**Proof** by (3), ..." from "**Proof by induction**"."""
    first = cutter.cut(*match.span())[0]
    return match.start() + (first.emphasised[0][1] if isinstance(first, Prose) else 0)


def _opened(match: re.Match[str], cutter: _Cutter, end: int) -> Block:
    kind, name = NAMES[match["word"].lower()]
    group = next((group for group in ("of", "title") if match[group] and match.end(group) <= end), None)
    title = cutter.cut(*match.span(group)) if group else ()
    if match["prefix"]:
        title = cutter.cut(match.start(), match.end("word"))
    span = covering([span_of(run) for run in cutter.cut(match.start(), end)])
    return Block(kind, span, name=name, title=title, number=match["number"])


def _with_bold_title(block: Block, match: re.Match[str], cutter: _Cutter, end: int) -> tuple[Block, int]:
    """As in "**Lemma 3: the gap.** Let ...", where the emphasis of the opening words runs on over a name."""
    first = cutter.cut(match.start(), min(end + 80, len(match.string)))[0]
    if block.title or not isinstance(first, Prose) or not first.emphasised or first.emphasised[0][0] > 0:
        return block, end
    stop = match.start() + first.emphasised[0][1]
    name = match.string[end:stop].rstrip(".:")
    if not name or len(name.split()) > 5 or not re.match(r"[.:]? [A-Z]|[.:]?$", match.string[stop : stop + 3]):
        return block, end
    if _STARTS_SENTENCE.match(name) or _HAS_VERB.search(name):
        return block, end
    return replace(block, title=cutter.cut(end, end + len(name))), stop + match.string.startswith((".", ":"), stop)


def _heading_opener(heading: Block) -> Block | None:
    text = flattened(heading.title)
    match = _OPENER.match(text)
    if not match or match["prefix"] or (match["stop"] is None and not match["number"]):
        return None
    kind, name = NAMES[match["word"].lower()]
    if kind not in ("statement", "proof", "definition", "exercise", "example") or (match["of"] and kind != "proof"):
        return None
    if name in ("result", "property", "notation", "problem", "derivation", "solution") and not match["number"]:
        return None
    cutter = _Cutter(heading.title)
    block = _opened(match, cutter, len(text))
    title = block.title or cutter.cut(match.end(), len(text))
    return replace(block, title=title, label=heading.label, level=max(heading.level, 1))


class _Cutter:
    """Slices runs by offsets into their flattened text."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._starts = [0, *accumulate(len(run.text) if isinstance(run, Prose) else 1 for run in runs)]

    def cut(self, start: int, end: int) -> tuple[Run, ...]:
        if start >= end:
            return ()
        indices = range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end))
        return tuple(self._part(index, start, end) for index in indices)

    def _part(self, index: int, start: int, end: int) -> Run:
        run, offset = self._runs[index], self._starts[index]
        return run.part(max(0, start - offset), min(len(run.text), end - offset)) if isinstance(run, Prose) else run
