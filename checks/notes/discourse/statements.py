"""The walk through a theorem or lemma: its parts, its conclusions, and the hypotheses that it takes over."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ..assertion import Doubt, Weight
from ..documents import Block, Directive
from ..english.lexicon import Part
from ..english.logic import Joined, Role, Sentence, Unparsed
from ..english.maths import Maths
from ..english.tokens import BREAK, Token, tokens
from . import doubts
from .nodes import Asserted, Reach, Strength
from .passage import Passage
from .roles import Place
from .walker import (
    TRANSPARENT,
    Content,
    Statement,
    Walker,
    announces_a_list,
    for_its_proof,
    formulas_of,
    list_mood,
    names_of,
    runs_of,
)

_THE_LATEST = re.compile(r"\b(same|previous|preceding|above|before|last)\b")
_AGAIN = re.compile(
    r"\b(hold|true|valid|extend|strict|tight|sharp|reversed|converse)\b"
    r"|can(not)? be (dropped|removed|omitted|weakened|relaxed|improved|replaced)"
)
_NEEDING = re.compile(r"(here |for this )?(this|that|we|it)( \w+)? (need|require)")


class StatementWalker(Walker):
    def _statement(self, block: Block, outer: Passage) -> None:
        # The prose after a statement may go on under its hypotheses, but the next statement does not.
        outer.scope = outer.scope.without(p for p in outer.scope if p.is_formal and p.strength is Strength.POSSIBLE)
        passage = self._within(
            outer, block, Place.STATEMENT, outer.scope.changed(lambda p: None if p.is_asserted else p)
        )
        passage.label, passage.statement, passage.units = block.label, next(self.numbers), (passage.unit,)
        passage.entitle(tokens(block.title))
        statement, start = Statement(passage, {}), len(self.nodes)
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
        self.statements.update(dict.fromkeys([block.span, "", *names_of(block)], statement))

    def _formal(self, content: Content, statement: Statement, mood: str, comments: list[Directive]) -> None:
        passage, pieces = (
            statement.passage,
            [p for p in self.pieces(content) if isinstance(p, Block) or p[0] is not BREAK],
        )
        passage.formulas += formulas_of(pieces)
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
            words = tokens(runs_of(note.content))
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
                lead = list_mood(part) if part.is_open or announces_a_list(part) else mood
            elif part.kind == "list" and any(self.numbering.get(item.span) in statement.parts for item in part.content):
                # The numbers start again, so this is the proof of each part.
                proof = replace(passage, place=Place.PROOF, label=None, unit=next(self.units))
                self.parts = {number: for_its_proof(scope) for number, scope in statement.parts.items()}
                self.prose(content[next(n for n, other in enumerate(content) if other.span == part.span) :], proof)
                self.parts = {}
                return
            elif part.kind == "item" and lead in ("", "then"):
                inner = Statement(replace(passage, case=[], own=[]), {})
                self._formal(part.content, inner, lead, comments)
                statement.parts[self.numbering.get(part.span) or str(len(statement.parts))] = inner.passage.scope
            elif part.kind in TRANSPARENT:
                self._formal(part.content, statement, lead, comments)
            else:
                self._block(part, replace(passage, place=Place.PROSE), "")

    def _sentence(self, sentence: Sentence, passage: Passage, concludes: bool) -> None:
        whole = Unparsed(sentence.tokens)
        if sentence.is_open and sentence.mood in ("if", "iff") and _concludes(sentence):
            passage.doubt(Doubt(Weight.MEANING, "its conditions are in a list, which is not read", whole.span), whole)
        if _points_back(sentence):
            self._doubt_conclusions(whole, passage)
        self._read(passage, sentence, concludes=concludes)
        if any(isinstance(c.logic, Joined) and c.logic.connective == "iff" for c in sentence.clauses):
            passage.doubt(
                Doubt(Weight.HYPOTHESIS, "each direction of an equivalence assumes one side", whole.span), whole
            )
        if _concludes(sentence) and passage.case:
            passage.scope = passage.scope.changed(
                lambda p: replace(p, reach=Reach.SECTION) if p.logic in [c.logic for c in passage.case] else p
            )

    def _doubt_conclusions(self, whole: Unparsed, passage: Passage) -> None:
        """Words about an earlier conclusion may narrow it, or be one more."""
        doubt = Doubt(Weight.HYPOTHESIS, "what is said of the conclusion afterwards is not read", whole.span)
        own = [(n, node) for n, node in enumerate(self.nodes) if isinstance(node, Asserted)]
        own = [(n, node) for n, node in own if node.statement == passage.statement]
        for place, node in own:
            self.nodes[place] = replace(node, doubts=(*node.doubts, doubt))
        if own:
            unread = replace(doubt, weight=Weight.MEANING)
            self.nodes.append(replace(passage.asserted(whole, "statement"), unread=unread))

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
        nouns = [t for t, after in pairwise([*sentence.tokens, BREAK]) if not (t.means(Part.OPENER) and after.maths)]
        pointers = [t for t in nouns if t.means(Part.NOUN, "setting") or t.means(Part.TURN, "earlier")]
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


def _points_back(sentence: Sentence) -> bool:
    """As "for s < 1 the same bound holds" does, which concludes something that it does not write."""
    words = " ".join("$" if token.maths else token.text for token in sentence.tokens)
    if _NEEDING.match(words):
        return True
    is_about_it = sentence.mood not in ("suppose", "let", "define") and bool(_AGAIN.search(words))
    return not _concludes(sentence) and not sentence.is_open and not announces_a_list(sentence) and is_about_it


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
