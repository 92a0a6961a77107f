"""What every part of a walk through a document shares: its records, and the reading of one sentence."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from ...language.location import Span
from ..assertion import Doubt, Weight
from ..documents import Block, Directive, Document, Math, Paragraph, Run, walk
from ..english.clauses import parse
from ..english.lexicon import Part
from ..english.logic import Clause, Role, Sentence, Unparsed
from ..english.maths import Maths
from ..english.tokens import Token, sentences, tokens
from ..formulas.relations import is_optimum
from ..formulas.table import unstyled
from .anaphora import with_ordinals
from .nodes import Asserted, Entered, Node, Premise, Reach, Spoken, Strength
from .passage import Passage
from .roles import Place
from .scope import Scope

Content = Sequence[Block | Paragraph]
Piece = Block | list[Token]
TRANSPARENT = ("list", "item", "frame", "figure", "algorithm")
_PASSING_LETTERS = tuple("fghlFGφψαβγδεηκλμνρστ")


@dataclass(frozen=True)
class Statement:
    passage: Passage
    parts: dict[str, Scope]
    """The scope of each item, by its number."""


def runs_of(paragraphs: Content) -> Iterator[Run | None]:
    for paragraph in paragraphs:
        yield from (*paragraph.runs, None) if isinstance(paragraph, Paragraph) else ()


def formulas_of(pieces: Sequence[Piece]) -> tuple[Maths, ...]:
    return tuple(token.maths for piece in pieces if isinstance(piece, list) for token in piece if token.maths)


def names_of(block: Block) -> list[str]:
    return [name for name in (block.label, block.number) if name]


class Walker(ABC):
    def __init__(self, document: Document) -> None:
        self.document = document
        self.nodes: list[Node] = []
        self.faults: list[Exception] = []
        self.units, self.numbers = count(1), count(1)
        self.comments = [directive for directive in reversed(document.directives) if directive.command == "assume"]
        self.statements: dict[Span | str, Statement] = {}
        self.assumptions: dict[str, list[Premise]] = {}
        self.parts: dict[str, Scope] = {}
        """Those of the statement being proved."""
        self.headings = 0
        self.rank = 0
        """That of the heading which "this section" would mean."""
        self.numbering = _numbering(document)
        runs = [run for part in walk(document.content) if isinstance(part, Paragraph) for run in part.runs]
        marked = [(run, (*run.labels, *run.tags)) for run in runs if isinstance(run, Math)]
        self.equations = {marks[0].name: run for run, marks in marked if len(marks) == 1}

    @abstractmethod
    def prose(self, content: Content, passage: Passage, mood: str = "") -> None: ...

    @abstractmethod
    def _block(self, block: Block, passage: Passage, lead: str) -> None: ...

    def pieces(self, content: Content) -> list[Piece]:
        """Blocks, and the sentences of the paragraphs between them."""
        found: list[Piece] = []
        content = _with_whole_items(content) if self.document.ocr else content
        for is_text, group in groupby(content, key=lambda part: isinstance(part, Paragraph)):
            parts = list(group)
            found += sentences(runs_of(parts)) if is_text else [part for part in parts if isinstance(part, Block)]
        return found

    def _parsed(self, words: list[Token], mood: str, passage: Passage) -> Sentence:
        try:
            return parse(with_ordinals(words, passage.pair), mood, passage.topic)
        except Exception as error:  # Whatever the fault, it must cost this sentence alone.
            self.faults.append(error)
            whole = Unparsed(tuple(words), formulas_of([words]), f"lemmacheck failed on this sentence with {error!r}")
            return Sentence(tuple(words), (Clause(Role.UNREAD, whole, "suppose"),), "", False, None)

    def _read(
        self, passage: Passage, words: list[Token] | Sentence, mood: str = "", concludes: bool = False
    ) -> Sentence | None:
        try:
            sentence = words if isinstance(words, Sentence) else self._parsed(words, mood, passage)
            self.nodes.append(Spoken(sentence, self.headings, passage.statement, passage.is_formal))
            passage.read(sentence, concludes)
        except Exception as error:  # Whatever the fault, it must cost this sentence alone.
            self.faults.append(error)
            whole = Unparsed(tuple(words.tokens if isinstance(words, Sentence) else words))
            doubt = Doubt(
                Weight.MEANING if passage.is_formal else Weight.HYPOTHESIS,
                f"lemmacheck failed on this sentence with {error!r}",
                whole.span,
            )
            passage.doubt(doubt, whole)
            self.nodes.append(Asserted(whole, whole.span or passage.span, "step", (), (), unread=doubt))
            return None
        return sentence

    def _comments(self, span: Span | None) -> list[Directive]:
        due = [d for d in reversed(self.comments) if span and d.span.file == span.file and d.span.line <= span.end_line]
        self.comments = [directive for directive in self.comments if directive not in due] if due else self.comments
        return due

    def _comment(self, directive: Directive, passage: Passage) -> None:
        """The author has answered our doubts about the letters that the comment names."""
        for words in sentences(directive.argument):
            letters = tuple(letter for token in words if token.maths for letter in token.maths.letters)
            place, passage.place = passage.place, Place.STATEMENT
            self._read(passage, words, "suppose")
            passage.place = place
            answer = Premise("unread", Unparsed(tuple(words)), letters, passage.unit, reach=passage.reach)
            passage.scope = passage.scope.added(answer)

    def _within(self, outer: Passage, block: Block, place: Place, scope: Scope | None = None) -> Passage:
        self.nodes.append(Entered(" ".join([block.name or block.kind, *names_of(block)[:1]]), block.span))
        return Passage(
            outer.scope if scope is None else scope,
            place,
            next(self.units),
            self.nodes,
            block.span,
            is_scanned=self.document.ocr,
        )

    def _keep_definitions(self, inner: Passage, outer: Passage, is_stated: bool) -> None:
        """A letter such as u or f serves one statement and its proof, but F_S, Φ or ŵ may be used again."""
        for premise, maths in _new_definitions(inner, outer):
            letter = unstyled(premise.keys[0])
            is_function = (maths.is_call and letter not in _PASSING_LETTERS) or bool(premise.keys[1:])
            is_tied = maths.is_update or maths.defined != premise.keys[0] or is_optimum(maths.formula.sides[1])
            if is_function or (is_stated and len(letter) > 1 and not is_tied):
                older = [p for p in outer.scope if p.is_dormant and p.maths and p.maths.defined == maths.defined]
                outer.scope = outer.scope.without(older).added(replace(premise, is_dormant=True))
            elif is_stated and _names_a_constant(premise, maths, outer.scope):
                outer.scope = outer.scope.without(p for p in outer.scope if p.is_dormant and p.keys == premise.keys)
                outer.scope = outer.scope.added(replace(premise, is_dormant=True, strength=Strength.LIKELY))
            else:
                outer.scope = outer.scope.lapsed(premise)

    def _lapse_definitions(self, inner: Passage, outer: Passage) -> None:
        """The function of a remark or an example may be the one that later lines mean."""
        for premise, maths in _new_definitions(inner, outer):
            outer.scope = outer.scope.lapsed(premise) if maths.is_call else outer.scope


def _new_definitions(inner: Passage, outer: Passage) -> list[tuple[Premise, Maths]]:
    own = [
        p
        for p in inner.scope
        if p.kind == "define"
        and p not in outer.scope.premises
        and not p.is_dormant
        and (p.unit == inner.unit or inner.place is Place.PROSE)
    ]
    return [(p, p.maths) for p in own if p.maths and not outer.scope.introduces(p.keys[0])]


def _names_a_constant(definition: Premise, maths: Maths, prose: Scope) -> bool:
    """As κ = L/μ does, if L and μ belong to the whole lecture. A step size is chosen anew for each result."""
    key, letters = definition.keys[0], maths.formula.sides[1].letters
    return key in "κρτσνζξω" and len(letters) > 1 and all(any(k in p.keys for p in prose) for k in letters)


def for_its_proof(scope: Scope) -> Scope:
    """Words that a statement leaves unread may be a hypothesis of its steps, but do not change what they say."""

    def change(premise: Premise) -> Premise:
        if premise.kind != "unread" or not premise.doubt or premise.doubt.weight is not Weight.MEANING:
            return (
                replace(premise, reach=Reach.BLOCK)
                if premise.is_formal and premise.reach is Reach.SECTION and premise.strength is Strength.FIRM
                else premise
            )
        return replace(premise, doubt=replace(premise.doubt, weight=Weight.HYPOTHESIS))

    return scope.changed(change)


def announces_a_list(sentence: Sentence) -> bool:
    """As "we assume the following." does, though it ends in a stop."""
    is_pointing = any(token.text.endswith(("following", "as follow")) for token in sentence.tokens)
    return is_pointing and not any(token.maths and token.maths.relations for token in sentence.tokens)


def list_mood(sentence: Sentence) -> str:
    """The mood of a list that follows."""
    if any(token.means(Part.TURN, "standing", "section") for token in sentence.tokens):
        return "standing"
    is_heading = len(sentence.tokens) < 6 and any(token.means(Part.NOUN, "setting") for token in sentence.tokens)
    is_supposed = sentence.mood in ("if", "where", "with", "such", "given", "exists") or (
        is_heading and not sentence.mood
    )
    if is_supposed:
        return "suppose"
    return sentence.mood if sentence.mood in ("let", "suppose", "define", "then", "goal") else ""


def _with_whole_items(content: Content) -> list[Block | Paragraph]:
    """Scanned text has no indentation, so an item that breaks off at a verb goes on in the paragraphs after it."""
    whole: list[Block | Paragraph] = []
    is_open = False
    for part in content:
        before = whole[-1] if whole else None
        item = before.content[-1] if isinstance(before, Block) and before.kind == "list" and before.content else None
        if isinstance(part, Paragraph) and isinstance(before, Block) and isinstance(item, Block):
            words = [token for token in tokens(runs_of(item.content[-1:])) if token.text not in "¶."]
            is_open = is_open or any(
                token.means(Part.LINK, "be", "satisfy", "have", "called") or token.text == "then"
                for token in words[-1:]
            )
            if is_open:
                whole[-1] = replace(
                    before, content=(*before.content[:-1], replace(item, content=(*item.content, part)))
                )
                continue
        is_open = False
        whole.append(part)
    return whole


def _numbering(document: Document) -> dict[Span, str]:
    """The number of each item of a numbered list, as typed or else by its position."""
    numbers = {}
    for block in walk(document.content):
        for position, item in (
            enumerate(block.content, 1) if isinstance(block, Block) and block.name == "enumerate" else ()
        ):
            typed = re.match(r"\W*(\d+)[.)]", document.written(replace(item.span, column=1))[:12])
            numbers[item.span] = typed.group(1) if typed else str(position)
    return numbers
