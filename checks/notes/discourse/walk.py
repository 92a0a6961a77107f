"""The walk through a document's blocks, and which scope each block is read in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from ...language.location import Span
from ..assertion import Doubt, Weight
from ..documents import Block, Directive, Document, Math, Paragraph, Run, walk
from ..english.clauses import parse
from ..english.lexicon import Part
from ..english.logic import Clause, Joined, Role, Sentence, Unparsed
from ..english.maths import Maths
from ..english.tokens import BREAK, Token, sentences, tokens
from ..formulas.relations import is_optimum
from ..formulas.table import unstyled
from . import doubts
from .nodes import Asserted, Entered, Node, Premise, Reach, Strength
from .passage import Passage
from .roles import Place
from .scope import Scope, weaker

Content = Sequence[Block | Paragraph]
Piece = Block | list[Token]
_TRANSPARENT = ("list", "item", "frame", "figure", "algorithm")
_PASSING_LETTERS = tuple("fghlFGφψαβγδεηκλμνρστ")
_THE_LATEST = re.compile(r"\b(same|previous|preceding|above|before|last)\b")


@dataclass(frozen=True)
class _Statement:
    passage: Passage
    parts: dict[str, Scope]
    """The scope of each item, by its number."""


def discourse(document: Document) -> tuple[list[Node], list[Exception]]:
    """What the document does, in order, and the faults of our own that cost a sentence each."""
    reader = _Walk(document)
    nowhere = Span(next(iter(document.sources), ""), 1, 1, 1, 1)
    reader.prose(document.content, Passage(Scope(), Place.PROSE, 0, reader.nodes, nowhere, is_scanned=document.ocr))
    return reader.nodes, reader.faults


def _runs(paragraphs: Content) -> Iterator[Run | None]:
    for paragraph in paragraphs:
        yield from (*paragraph.runs, None) if isinstance(paragraph, Paragraph) else ()


def _formulas(pieces: Sequence[Piece]) -> tuple[Maths, ...]:
    return tuple(token.maths for piece in pieces if isinstance(piece, list) for token in piece if token.maths)


def _names(block: Block) -> list[str]:
    return [name for name in (block.label, block.number) if name]


class _Walk:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.nodes: list[Node] = []
        self.faults: list[Exception] = []
        self.units, self.numbers = count(1), count(1)
        self.comments = [directive for directive in reversed(document.directives) if directive.command == "assume"]
        self.statements: dict[Span | str, _Statement] = {}
        self.assumptions: dict[str, list[Premise]] = {}
        self.parts: dict[str, Scope] = {}
        """Those of the statement being proved."""
        self.rank = 0
        """That of the heading which "this section" would mean."""
        self.numbering = _numbering(document)
        runs = [run for part in walk(document.content) if isinstance(part, Paragraph) for run in part.runs]
        marked = [(run, (*run.labels, *run.tags)) for run in runs if isinstance(run, Math)]
        self.equations = {marks[0].name: run for run, marks in marked if len(marks) == 1}

    def pieces(self, content: Content) -> list[Piece]:
        """Blocks, and the sentences of the paragraphs between them."""
        found: list[Piece] = []
        content = _with_whole_items(content) if self.document.ocr else content
        for is_text, group in groupby(content, key=lambda part: isinstance(part, Paragraph)):
            parts = list(group)
            found += sentences(_runs(parts)) if is_text else [part for part in parts if isinstance(part, Block)]
        return found

    def _parsed(self, words: list[Token], mood: str, passage: Passage) -> Sentence:
        try:
            return parse(words, mood, passage.topic)
        except Exception as error:  # Whatever the fault, it must cost this sentence alone.
            self.faults.append(error)
            whole = Unparsed(tuple(words), _formulas([words]), f"lemmacheck failed on this sentence with {error!r}")
            return Sentence(tuple(words), (Clause(Role.UNREAD, whole, "suppose"),), "", False, None)

    def _read(
        self, passage: Passage, words: list[Token] | Sentence, mood: str = "", concludes: bool = False
    ) -> Sentence | None:
        try:
            sentence = words if isinstance(words, Sentence) else self._parsed(words, mood, passage)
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

    # Prose and proofs

    def prose(self, content: Content, passage: Passage, mood: str = "") -> None:
        pieces, lead, outer, circled = self.pieces(content), mood, passage.formulas, mood
        for position, piece in enumerate(pieces):
            if position == 0 or isinstance(pieces[position - 1], Block):
                end = next((n for n in range(position, len(pieces)) if isinstance(pieces[n], Block)), len(pieces))
                is_alone = passage.place is Place.PROSE and end > position
                passage.formulas = (() if is_alone else outer) + _formulas(pieces[position:end])
            if isinstance(piece, Block):
                self._block(piece, passage, lead)
                lead = mood
            elif piece[0] is BREAK:
                is_last = not any(isinstance(other, Block) for other in pieces[position + 1 : position + 2])
                if passage.place is Place.PROSE and is_last and not (passage.in_definition or passage.is_cued):
                    self._end_paragraph(passage)
            else:
                for directive in self._comments(Unparsed(tuple(piece)).span):
                    self._comment(directive, passage)
                is_standing = passage.place is Place.PROSE and (
                    piece[0].means(Part.TURN, "standing") or piece[0].text.startswith(("throughout", "for the rest"))
                )
                is_case = passage.place is Place.PROOF and piece[0].text == "case"
                if any(token.written == "①" for token in piece):
                    circled = "suppose" if piece[0].means(Part.OPENER, "suppose") else mood
                own = circled if "②" <= piece[0].written[:1] <= "⑳" else mood
                own = "standing" if is_standing else "suppose" if is_case and _is_a_condition(piece) else own
                sentence = self._read(passage, _without_heading(piece) if is_case else piece, own)
                lead = _inherited(sentence) if sentence and sentence.is_open else mood

    def _end_paragraph(self, passage: Passage) -> None:
        passage.scope, passage.unit = passage.scope.ended(Reach.PARAGRAPH), next(self.units)
        passage.is_absurd, passage.case = False, []

    def _within(self, outer: Passage, block: Block, place: Place, scope: Scope | None = None) -> Passage:
        self.nodes.append(Entered(" ".join([block.name or block.kind, *_names(block)[:1]]), block.span))
        return Passage(
            outer.scope if scope is None else scope,
            place,
            next(self.units),
            self.nodes,
            block.span,
            is_scanned=self.document.ocr,
        )

    def _block(self, block: Block, passage: Passage, lead: str) -> None:
        if block.kind in _TRANSPARENT:
            if block.kind == "item" and self.numbering.get(block.span) in self.parts and passage.place is Place.PROOF:
                passage.scope = self.parts[self.numbering[block.span]]
            reach, passage.reach = passage.reach, Reach.FILE if lead == "standing" else passage.reach
            self.prose(block.content, passage, "define" if block.kind == "algorithm" else lead)
            passage.reach = reach
            if block.kind == "item" and passage.place is Place.PROSE and not lead and not self.document.ocr:
                self._end_paragraph(passage)
            return
        if passage.place is Place.PROSE:
            self._end_paragraph(passage)
        if block.kind == "heading":
            return self._heading(block, passage)
        if block.kind == "statement":
            self._statement(block, passage)
        elif block.kind == "proof":
            self._proof(block, passage)
        elif block.kind in ("definition", "assumption"):
            self._standing(block, passage)
        else:
            inner = self._within(passage, block, Place.PROSE)
            if block.kind in ("exercise", "conjecture"):
                cause = f"it stands in {'an exercise' if block.kind == 'exercise' else 'a conjecture'}"
                inner.doubt(Doubt(Weight.HYPOTHESIS, cause), Unparsed(()), reach=Reach.BLOCK)
            known = {premise.logic for premise in passage.scope}
            self.prose(block.content, inner)
            if block.kind not in ("exercise", "conjecture"):
                # A remark may still set a convention.
                lasting = [p for p in inner.scope if p.reach is Reach.FILE and p.logic not in known]
                passage.scope = passage.scope.added(*lasting)
        self.nodes.append(Entered(None, block.span))

    def _heading(self, block: Block, passage: Passage) -> None:
        title = tokens(block.title)
        if passage.place is Place.PROSE:
            passage.scope = passage.scope.ended(Reach.SECTION)
            stated = [premise for premise in passage.scope if premise.is_sectional]
            self.rank = self.rank if stated else block.level
            if block.level <= self.rank:
                passage.scope = passage.scope.weakened(stated, Strength.POSSIBLE).changed(
                    lambda p: replace(p, is_sectional=False) if p.is_sectional else p
                )
            if any(token.means(Part.OPENER, "with", "for", "if", "given") for token in title) and _formulas([title]):
                whole = Unparsed(tuple(title), _formulas([title]))
                doubt = Doubt(Weight.HYPOTHESIS, "a heading may state a hypothesis", whole.span)
                passage.add(Premise("unread", whole, whole.letters, passage.unit, doubt=doubt, is_dormant=True))
        elif title and (title[0].text == "case" or _is_a_condition(title)):
            self._read(
                passage,
                _without_heading([t for t in title if t.text != "."]),
                "suppose" if _is_a_condition(title) else "",
            )

    def _standing(self, block: Block, outer: Passage) -> None:
        inner = self._within(outer, block, Place.PROSE)
        unit = inner.unit
        inner.in_definition = block.kind == "definition"
        inner.reach = Reach.BLOCK if inner.in_definition else Reach.FILE
        self.prose(block.content, inner, "" if inner.in_definition else "suppose")
        added = [premise for premise in inner.scope if premise.unit >= unit]
        self.assumptions.update(dict.fromkeys(_names(block) if block.kind == "assumption" else (), added))
        if any(p.coinage for p in added) and not any(p.kind == "define" for p in added):
            # Its letters were there only to explain the word.
            outer.scope = outer.scope.added(*(p for p in added if p.kind in ("word", "notation")))
        else:
            outer.scope = inner.scope.ended(Reach.PARAGRAPH)

    def _proof(self, block: Block, outer: Passage) -> None:
        proved = self.statements.get(block.proves) if block.proves else None
        inner = self._within(outer, block, Place.PROOF, _for_its_proof(proved.passage.scope) if proved else None)
        words = [token for part in walk(block.content) if isinstance(part, Paragraph) for token in tokens(part.runs)]
        absurd = next((token for token in words if token.means(Part.TURN, "absurd")), None)
        if proved:
            inner.statement, inner.formulas = proved.passage.statement, proved.passage.formulas
            inner.units = (*proved.passage.units, inner.unit)
            own = [p for part in proved.parts.values() for p in part if p not in proved.passage.scope.premises]
            inner.scope = inner.scope.added(
                *filter(None, (weaker(p, Strength.POSSIBLE) for p in _for_its_proof(Scope(tuple(own)))))
            )
        if absurd or not proved:
            cause = "the proof argues by contradiction" if absurd else "we cannot tell which statement this proves"
            inner.doubt(Doubt(Weight.HYPOTHESIS, cause, absurd.span if absurd else block.span), Unparsed(()))
        parts, self.parts = self.parts, {n: _for_its_proof(s) for n, s in proved.parts.items()} if proved else {}
        self.prose(block.content, inner)
        self.parts = parts
        self._keep_definitions(inner, outer, self.document.ocr)
        if self.document.ocr:
            # The end of a scanned proof is only guessed, so what it assumes may be meant for what follows.
            kept = [p for p in inner.scope if p.unit == inner.unit and p.words and p.strength is Strength.FIRM]
            outer.scope = outer.scope.added(*(p for p in kept if p.kind == "assume" and p.reach is Reach.BLOCK))

    def _keep_definitions(self, inner: Passage, outer: Passage, is_stated: bool) -> None:
        """A letter such as u or f serves one statement and its proof, but F_S, Φ or ŵ may be used again."""
        for premise in inner.scope:
            if premise.kind == "define" and premise.maths and premise.unit == inner.unit:
                letter = unstyled(premise.keys[0])
                is_function = (premise.maths.is_call and letter not in _PASSING_LETTERS) or bool(premise.keys[1:])
                is_tied = (
                    premise.maths.is_update
                    or premise.maths.defined != premise.keys[0]
                    or is_optimum(premise.maths.formula.sides[1])
                )
                if (is_function or (is_stated and len(letter) > 1 and not is_tied)) and not outer.scope.introduces(
                    premise.keys[0]
                ):
                    older = [
                        p for p in outer.scope if p.is_dormant and p.maths and p.maths.defined == premise.maths.defined
                    ]
                    outer.scope = outer.scope.without(older).added(replace(premise, is_dormant=True))

    # Statements

    def _statement(self, block: Block, outer: Passage) -> None:
        # The prose after a statement may go on under its hypotheses, but the next statement does not.
        outer.scope = outer.scope.without(p for p in outer.scope if p.is_formal and p.strength is Strength.POSSIBLE)
        passage = self._within(
            outer, block, Place.STATEMENT, outer.scope.changed(lambda p: None if p.is_asserted else p)
        )
        passage.label, passage.statement, passage.units = block.label, next(self.numbers), (passage.unit,)
        statement, start = _Statement(passage, {}), len(self.nodes)
        self._formal(block.content, statement, "", self._comments(block.span))
        stated = [n for n in range(start, len(self.nodes)) if isinstance(self.nodes[n], Asserted)]
        if not stated:
            first = replace(block.span, end_line=block.span.line, end_column=block.span.column + 1)
            causes = [p.doubt for p in passage.scope if p.unit == passage.unit and p.doubt]
            unread = Doubt(Weight.MEANING, "no conclusion was recognised in it", causes[0].span if causes else None)
            self.nodes.append(
                Asserted(Unparsed(()), first, "statement", (), (), (), block.label, passage.statement, unread=unread)
            )
        if doubt := doubts.of_title(block, passage.scope):
            passage.doubt(doubt, Unparsed(tuple(tokens(block.title))))
            for place in stated:
                node = self.nodes[place]
                self.nodes[place] = replace(node, doubts=(*node.doubts, doubt)) if isinstance(node, Asserted) else node
        self._keep_definitions(passage, outer, True)
        own = [p for p in passage.scope if p.unit == passage.unit and p.kind in ("declare", "assume")]
        outer.scope = outer.scope.added(*(replace(p, strength=Strength.POSSIBLE, reach=Reach.SECTION) for p in own))
        self.statements.update(dict.fromkeys([block.span, "", *_names(block)], statement))

    def _formal(self, content: Content, statement: _Statement, mood: str, comments: list[Directive]) -> None:
        passage, pieces = (
            statement.passage,
            [p for p in self.pieces(content) if isinstance(p, Block) or p[0] is not BREAK],
        )
        passage.formulas += _formulas(pieces)
        parts: list[Block | Sentence] = []
        for piece in pieces:
            parts.append(
                piece if isinstance(piece, Block) else self._parsed(self._with_equations(piece), mood, passage)
            )
            passage.topic = parts[-1].topic if isinstance(parts[-1], Sentence) else passage.topic
        concluding = [n for n, part in enumerate(parts) if isinstance(part, Sentence) and _concludes(part)]
        claims = [c for part in parts if isinstance(part, Sentence) for c in part.clauses if c.role is Role.CLAIM]
        passage.concluded |= {letter for clause in claims for letter in clause.logic.letters}
        has_list = any(isinstance(part, Block) for part in parts[concluding[-1] if concluding else 0 :])
        lead = mood
        for note in (part for part in parts if isinstance(part, Block) and part.name == "footnote"):
            words = tokens(_runs(note.content))
            if any(token.means(Part.ADJECTIVE) or (token.maths and token.maths.relations) for token in words):
                passage.doubt(
                    Doubt(Weight.HYPOTHESIS, "its footnote may state a hypothesis", note.span), Unparsed(tuple(words))
                )
        for position in _reading_order(parts, concluding):
            part = parts[position]
            if isinstance(part, Sentence):
                self._inherit(part, passage)
                end = (Unparsed(part.tokens).span or passage.span).end_line
                is_last = position in concluding[-1:] or part.is_open
                while comments and (is_last or (position in concluding and comments[0].span.line <= end)):
                    self._comment(comments.pop(0), passage)
                self._sentence(part, passage, concludes=position in concluding[-1:] and not (has_list and part.is_open))
                lead = _inherited(part) if part.is_open else mood
            elif part.kind == "list" and any(self.numbering.get(item.span) in statement.parts for item in part.content):
                # The numbers start again, so this is the proof of each part.
                proof = replace(passage, place=Place.PROOF, label=None, unit=next(self.units))
                self.parts = {number: _for_its_proof(scope) for number, scope in statement.parts.items()}
                self.prose(content[next(n for n, other in enumerate(content) if other.span == part.span) :], proof)
                self.parts = {}
                return
            elif part.kind == "item" and lead in ("", "then"):
                inner = _Statement(replace(passage, case=[], own=[]), {})
                self._formal(part.content, inner, lead, comments)
                statement.parts[self.numbering.get(part.span) or str(len(statement.parts))] = inner.passage.scope
            elif part.kind in _TRANSPARENT:
                self._formal(part.content, statement, lead, comments)
            else:
                self._block(part, replace(passage, place=Place.PROSE), "")

    def _sentence(self, sentence: Sentence, passage: Passage, concludes: bool) -> None:
        whole = Unparsed(sentence.tokens)
        if sentence.is_open and sentence.mood in ("if", "iff") and _concludes(sentence):
            passage.doubt(Doubt(Weight.MEANING, "its conditions are in a list, which is not read", whole.span), whole)
        self._read(passage, sentence, concludes=concludes)
        if any(isinstance(c.logic, Joined) and c.logic.connective == "iff" for c in sentence.clauses):
            passage.doubt(
                Doubt(Weight.HYPOTHESIS, "each direction of an equivalence assumes one side", whole.span), whole
            )
        if _concludes(sentence) and passage.case:
            passage.scope = passage.scope.changed(
                lambda p: replace(p, reach=Reach.SECTION) if p.logic in [c.logic for c in passage.case] else p
            )

    def _with_equations(self, sentence: list[Token]) -> list[Token]:
        """With the formula in place of the number in "suppose (3) holds"."""
        found: list[Token] = []
        for before, token, after in zip([BREAK, *sentence], sentence, [*sentence[1:], BREAK], strict=False):
            equation = next((self.equations[label] for label in token.labels if label in self.equations), None)
            is_assumed = (
                after.means(Part.LINK, "holds")
                or before.means(Part.LINK, "satisfy")
                or before.means(Part.OPENER, "such", "suppose")
            )
            is_meant = equation and is_assumed and not token.written.istitle()
            found += [word for word in tokens([equation]) if word.text != "."] if is_meant else [token]
        return found

    def _inherit(self, sentence: Sentence, passage: Passage) -> None:
        """Take over the hypotheses meant by "under the assumptions of Theorem 2" or "in the same setting"."""
        words = " ".join(token.written.lower() for token in sentence.tokens)
        cited = [token for token in sentence.tokens if token.labels]
        assumptions = [
            label for t in cited if not t.written.startswith(("Lem", "Th", "Prop", "Cor")) for label in t.labels
        ]
        if not self.assumptions.keys().isdisjoint(assumptions):
            # A statement that names its assumptions may not mean the others.
            meant = [p.logic for label in assumptions for p in self.assumptions.get(label, [])]
            others = [
                p.logic
                for found in self.assumptions.values()
                for p in found
                if p.logic not in meant and p.kind != "define"
            ]
            passage.scope = passage.scope.weakened([p for p in passage.scope if p.logic in others], Strength.POSSIBLE)
        pointers = [t for t in sentence.tokens if t.means(Part.NOUN, "setting") or t.means(Part.TURN, "earlier")]
        labels = [label for t in cited if not t.written.startswith(("Assum", "Alg", "Def")) for label in t.labels]
        if not pointers and not labels:
            return
        source = next((self.statements[label] for label in labels if label in self.statements), None)
        source = source or (self.statements.get("") if not cited and _THE_LATEST.search(words) else None)
        if source and pointers:
            own = [p for p in passage.scope if p.unit == passage.unit]
            passage.scope, passage.units = source.passage.scope.added(*own), (*source.passage.units, passage.unit)
        elif source:
            # "With the constants of Lemma 2" may take over its hypotheses.
            theirs = [
                p for p in source.passage.scope if p.unit == source.passage.unit and p.kind in ("declare", "assume")
            ]
            passage.scope = passage.scope.added(*(replace(p, strength=Strength.POSSIBLE) for p in theirs))
        elif pointers and "standing" not in words or not self.equations.keys() >= set(labels) and not source:
            whole = Unparsed(tuple(pointers or cited))
            passage.doubt(
                Doubt(Weight.HYPOTHESIS, "it takes hypotheses from a place that we cannot find", whole.span), whole
            )


def _concludes(sentence: Sentence) -> bool:
    return any(clause.role is Role.CLAIM and not _is_bare(clause.maths) for clause in sentence.clauses)


def _is_bare(maths: Maths | None) -> bool:
    return maths is not None and not maths.relations and not maths.run.display


def _reading_order(parts: list[Block | Sentence], concluding: list[int]) -> list[int]:
    """A sentence such as "Here η > 0" that follows a conclusion is read before it."""
    order: list[int] = []
    for position, part in enumerate(parts):
        is_after = isinstance(part, Sentence) and position not in concluding and bool(order) and order[-1] in concluding
        is_meant = (
            is_after
            and isinstance(part, Sentence)
            and not part.is_open
            and (
                part.tokens[0].means(Part.OPENER, "where")
                or (position > concluding[-1] and any(c.role is Role.GIVEN and c.cue != "the" for c in part.clauses))
            )
        )
        order.insert(len(order) - is_meant, position)
    return order


def _for_its_proof(scope: Scope) -> Scope:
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


def _inherited(sentence: Sentence) -> str:
    """The mood of a list that follows."""
    if any(token.means(Part.TURN, "standing", "section") for token in sentence.tokens):
        return "standing"
    is_heading = len(sentence.tokens) < 6 and any(token.means(Part.NOUN, "setting") for token in sentence.tokens)
    is_supposed = sentence.mood in ("if", "where", "with", "such", "given", "exists") or (
        is_heading and not sentence.mood
    )
    return (
        "suppose"
        if is_supposed
        else sentence.mood
        if sentence.mood in ("let", "suppose", "define", "then", "goal")
        else ""
    )


def _is_a_condition(heading: list[Token]) -> bool:
    rest = _without_heading(heading)
    return bool(rest) and rest[0].maths is not None and not rest[0].maths.run.display


def _without_heading(words: list[Token]) -> list[Token]:
    """Without the "Case 1:" of "Case 1: x ≥ 0"."""
    start = next((n + 1 for n, token in enumerate(words[:5]) if token.text == ":"), 0)
    rest = words[start:] if words[0].text == "case" else words
    return rest if rest and rest[0].maths else words


def _with_whole_items(content: Content) -> list[Block | Paragraph]:
    """Scanned text has no indentation, so an item that breaks off at a verb goes on in the paragraphs after it."""
    whole: list[Block | Paragraph] = []
    is_open = False
    for part in content:
        before = whole[-1] if whole else None
        item = before.content[-1] if isinstance(before, Block) and before.kind == "list" and before.content else None
        if isinstance(part, Paragraph) and isinstance(before, Block) and isinstance(item, Block):
            words = [token for token in tokens(_runs(item.content[-1:])) if token.text not in "¶."]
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
