"""The walk through a document's prose and proofs, and which scope each block is read in."""

from __future__ import annotations

from dataclasses import replace

from ...language.location import Span
from ..assertion import Doubt, Weight
from ..documents import Block, Document, Paragraph, walk
from ..english.lexicon import Part
from ..english.logic import Unparsed
from ..english.tokens import BREAK, Token, tokens
from .nodes import Entered, Node, Premise, Reach, Strength
from .passage import Passage
from .roles import Place
from .scope import Scope, weaker
from .statements import StatementWalker
from .walker import TRANSPARENT, Content, announces_a_list, for_its_proof, formulas_of, list_mood, names_of


def discourse(document: Document) -> tuple[list[Node], list[Exception]]:
    """What the document does, in order, and the faults of our own that cost a sentence each."""
    reader = _Walk(document)
    nowhere = Span(next(iter(document.sources), ""), 1, 1, 1, 1)
    reader.prose(document.content, Passage(Scope(), Place.PROSE, 0, reader.nodes, nowhere, is_scanned=document.ocr))
    return reader.nodes, reader.faults


class _Walk(StatementWalker):
    def prose(self, content: Content, passage: Passage, mood: str = "") -> None:
        pieces, lead, outer, circled = self.pieces(content), mood, passage.formulas, mood
        is_announced = False
        for position, piece in enumerate(pieces):
            if position == 0 or isinstance(pieces[position - 1], Block):
                end = next((n for n in range(position, len(pieces)) if isinstance(pieces[n], Block)), len(pieces))
                is_alone = passage.place is Place.PROSE and end > position
                passage.formulas = (() if is_alone else outer) + formulas_of(pieces[position:end])
            if isinstance(piece, Block):
                self._block(piece, passage, lead)
                lead, is_announced = mood, False
            elif piece[0] is BREAK:
                is_last = not any(isinstance(other, Block) for other in pieces[position + 1 : position + 2])
                if passage.place is Place.PROSE and is_last and not (passage.in_definition or passage.is_cued):
                    self._end_paragraph(passage)
                lead, is_announced = (mood, False) if is_last and is_announced else (lead, is_announced)
            else:
                for directive in self._comments(Unparsed(tuple(piece)).span):
                    self._comment(directive, passage)
                is_standing = passage.place is Place.PROSE and (
                    piece[0].means(Part.TURN, "standing") or piece[0].text.startswith(("throughout", "for the rest"))
                )
                is_case = piece[0].text == "case"
                if any(token.written == "①" for token in piece):
                    circled = "suppose" if piece[0].means(Part.OPENER, "suppose") else mood
                own = circled if "②" <= piece[0].written[:1] <= "⑳" else mood
                own = "standing" if is_standing else "suppose" if is_case and _is_a_condition(piece) else own
                reach = passage.reach
                if is_case and passage.place is Place.PROSE:
                    passage.reach, passage.earlier = Reach.PARAGRAPH, passage.scope.premises
                sentence = self._read(passage, _without_heading(piece) if is_case else piece, own)
                passage.reach = reach
                if sentence and (sentence.is_open or announces_a_list(sentence)):
                    lead, is_announced = list_mood(sentence), not sentence.is_open
                elif not is_announced:
                    lead = mood

    def _end_paragraph(self, passage: Passage) -> None:
        passage.scope, passage.unit = passage.scope.ended(Reach.PARAGRAPH), next(self.units)
        passage.pair = ()
        passage.is_absurd, passage.closed_case, passage.case = False, passage.case or passage.closed_case, []

    def _block(self, block: Block, passage: Passage, lead: str) -> None:
        if block.kind in TRANSPARENT:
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
                self._lapse_definitions(inner, passage)
        self.nodes.append(Entered(None, block.span))

    def _heading(self, block: Block, passage: Passage) -> None:
        title = tokens(block.title)
        self.headings += 1
        if passage.place is Place.PROSE:
            passage.scope = passage.scope.ended(Reach.SECTION)
            passage.earlier = passage.scope.premises
            stated = [premise for premise in passage.scope if premise.is_sectional]
            self.rank = self.rank if stated else block.level
            if block.level <= self.rank:
                passage.scope = passage.scope.weakened(stated, Strength.POSSIBLE).changed(
                    lambda p: replace(p, is_sectional=False) if p.is_sectional else p
                )
            passage.entitle(title)
            is_restrictive = any(token.means(Part.OPENER, "with", "for", "if", "given") for token in title)
            if any(is_restrictive or maths.relations for maths in formulas_of([title])):
                whole = Unparsed(tuple(title), formulas_of([title]))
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
        self.assumptions.update(
            dict.fromkeys([str(block.span), *names_of(block)] if block.kind == "assumption" else (), added)
        )
        if any(p.word_definition for p in added) and not any(p.kind == "define" for p in added):
            # Its letters were there only to explain the word.
            outer.scope = outer.scope.added(*(p for p in added if p.kind in ("word", "notation")))
        else:
            outer.scope = inner.scope.ended(Reach.PARAGRAPH)

    def _proof(self, block: Block, outer: Passage) -> None:
        proved = self.statements.get(block.proves) if block.proves else None
        inner = self._within(outer, block, Place.PROOF, for_its_proof(proved.passage.scope) if proved else None)
        words = [token for part in walk(block.content) if isinstance(part, Paragraph) for token in tokens(part.runs)]
        absurd = next((token for token in words if token.means(Part.TURN, "absurd")), None)
        if proved:
            inner.statement, inner.formulas = proved.passage.statement, proved.passage.formulas
            inner.units = (*proved.passage.units, inner.unit)
            own = [p for part in proved.parts.values() for p in part if p not in proved.passage.scope.premises]
            inner.scope = inner.scope.added(
                *filter(None, (weaker(p, Strength.POSSIBLE) for p in for_its_proof(Scope(tuple(own)))))
            )
        if absurd or not proved:
            cause = "the proof argues by contradiction" if absurd else "we cannot tell which statement this proves"
            inner.doubt(Doubt(Weight.HYPOTHESIS, cause, absurd.span if absurd else block.span), Unparsed(()))
        parts, self.parts = self.parts, {n: for_its_proof(s) for n, s in proved.parts.items()} if proved else {}
        self.prose(block.content, inner)
        self.parts = parts
        self._keep_definitions(inner, outer, self.document.ocr)
        if self.document.ocr:
            # The end of a scanned proof is only guessed, so what it assumes may be meant for what follows.
            kept = [p for p in inner.scope if p.unit == inner.unit and p.words and p.strength is Strength.FIRM]
            outer.scope = outer.scope.added(*(p for p in kept if p.kind == "assume" and p.reach is Reach.BLOCK))


def _is_a_condition(heading: list[Token]) -> bool:
    rest = _without_heading(heading)
    return bool(rest) and rest[0].maths is not None and not rest[0].maths.run.display


def _without_heading(words: list[Token]) -> list[Token]:
    """Without the "Case 1:" of "Case 1: x ≥ 0"."""
    start = next((n + 1 for n, token in enumerate(words[:5]) if token.text == ":"), 0)
    rest = words[start:] if words[0].text == "case" else words
    return rest if rest and rest[0].maths else words
