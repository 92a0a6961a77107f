"""The walk through a document's blocks, and which scope each block is read in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from ...language.location import Span
from ...language.terms import Term, subterms
from .. import formulas
from ..assertion import Assertion
from ..documents import Block, Directive, Document, Paragraph, Prose, Run, walk
from ..formulas import hints
from ..formulas.table import unstyled
from .asserting import Thread
from .clauses import Role, Sentence
from .comments import Assumptions, with_remedy, without_ignored
from .passage import Passage
from .references import References, Statement, names
from .roles import Place
from .scope import Scope
from .sentences import cases, parse, sentences
from .subjects import UNREADABLE
from .tokens import BREAK, Token, tokens
from .trust import with_habits

Content = Sequence[Block | Paragraph]
Mood = tuple[Role, str]
_PLAIN: Mood = (Role.CLAIM, "")
_SUPPOSED: Mood = (Role.GIVEN, "suppose")
_UNIT = r"(this|these|the) (whole |entire )?(lecture|section|chapter|note|handout|unit|part|course)s?"
_FROM_HERE_ON = re.compile(
    rf"throughout( {_UNIT})?|from (now|here) on|henceforth|hereafter|in the sequel|everywhere below"
    rf"|(in|for) (what|all that|everything that) follows|(in|for) the (rest|remainder)( of {_UNIT})?"
)
_IN_THIS_UNIT = re.compile(rf"(in|for) {_UNIT}")
_ANY_FUNCTION = "fghlFGφψ" + hints.PARAMETERS
_TRANSPARENT = ("list", "item", "frame", "figure", "algorithm")


def assertions(document: Document) -> tuple[list[Assertion], list[Exception]]:
    """What the document asserts, and the faults of our own that cost a sentence each."""
    reader = _Walk(document)
    nowhere = Span(next(iter(document.sources), ""), 1, 1, 1, 1)
    reader.prose(document.content, Passage(Scope(), Place.PROSE, Assertion(nowhere, "step"), reader.chains))
    found = without_ignored(with_habits(reader.found), document.directives)
    return [with_remedy(assertion) for assertion in found], reader.faults


def _runs(paragraphs: Content) -> Iterator[Run | None]:
    for paragraph in paragraphs:
        if isinstance(paragraph, Paragraph):
            yield from paragraph.runs
            yield None


def _parts(content: Content) -> Iterator[Block | list[Token]]:
    """Blocks, and the sentences of the paragraphs between them."""
    for is_text, group in groupby(content, key=lambda part: isinstance(part, Paragraph)):
        parts = list(group)
        if is_text:
            yield from sentences(tokens(_runs(parts)))
        else:
            yield from (part for part in parts if isinstance(part, Block))


def _with_whole_items(content: Content) -> list[Block | Paragraph]:
    """Scanned text has no indentation, so an item that breaks off at a verb goes on in the paragraphs after it."""
    whole: list[Block | Paragraph] = []
    is_open = False
    for part in content:
        before = whole[-1] if whole else None
        item = before.content[-1] if isinstance(before, Block) and before.kind == "list" and before.content else None
        if isinstance(part, Paragraph) and isinstance(before, Block) and isinstance(item, Block):
            words = [token for token in tokens(_runs(item.content[-1:])) if token is not BREAK]
            is_open = is_open or any(token.means("be", "satisfy", "have") for token in words[-1:])
            if is_open:
                longer = replace(item, content=(*item.content, part))
                whole[-1] = replace(before, content=(*before.content[:-1], longer))
                continue
        is_open = False
        whole.append(part)
    return whole


def _parsed(part: list[Token], mood: Mood) -> tuple[Sentence, bool]:
    """A sentence of prose, and whether it opens with words such as "throughout" that make its hypotheses last."""
    openings = [" ".join(token.word.lower() for token in part[:length]) for length in range(min(len(part), 9))]
    for length, opening in reversed(list(enumerate(openings))):
        if _FROM_HERE_ON.fullmatch(opening):
            return parse(part[length:], (Role.GIVEN, "be")), True
    start = " ".join(token.word.lower() for token in part[:4])
    return parse(part, mood), bool(_FROM_HERE_ON.search(start) or _IN_THIS_UNIT.search(start))


def _inherited(sentence: Sentence) -> Mood:
    words = [token.word.lower() for token in sentence.tokens]
    if any(word.startswith("assum") or word in ("setting", "setup", "notation") for word in words) and len(words) < 6:
        return _SUPPOSED if sentence.mood == _PLAIN else sentence.mood
    return sentence.mood


class _Walk:
    def __init__(self, document: Document) -> None:
        self.found: list[Assertion] = []
        self.faults: list[Exception] = []
        self.chains = count(1)
        self.blocks = count(1)
        self.numbers = count(1)
        self.comments = Assumptions(document.directives)
        self.statements: dict[Span, Statement] = {}
        self.numbering = _numbering(document)
        self.guessed_blocks = document.ocr
        self.borrowed: list[Term] = []
        self.references = References.of(document)

    def _within(self, scope: Scope) -> Scope:
        inner = scope.copy()
        inner.block, inner.standing = next(self.blocks), False
        inner.forget_guesses()
        return inner

    def _foresee(self, content: Content, scope: Scope) -> list[Block | list[Token]]:
        parts = list(_parts(content))
        found = [t.maths.formula for part in parts if isinstance(part, list) for t in part if t.maths]
        formulas.foresee(found, scope.table)
        return parts

    def _comment(self, directive: Directive, scope: Scope) -> None:
        """The author has answered our doubts about the letters that the comment names."""
        for words in sentences(tokens(directive.argument)):
            sentence = parse(words, _SUPPOSED)
            letters = {letter for clause in sentence.clauses for letter in clause.letters}
            scope.doubts = [
                d for d in scope.doubts if letters.isdisjoint(d.letters) and (d.letters or d.block != scope.block)
            ]
            Passage(scope, Place.STATEMENT, Assertion(directive.span, "step")).read(sentence)

    def _read(self, passage: Passage, sentence: Sentence, last: bool = False) -> None:
        try:
            for case in cases(sentence):
                self.found += passage.read(case, last)
        except Exception as error:  # Whatever the fault, it must cost this sentence alone.
            reason = f"the sentence is not read: {error}"
            if not isinstance(error, UNREADABLE):
                self.faults.append(error)
                reason = f"lemmacheck failed on this sentence with {error!r}"
            passage.scope.doubt(reason, (letter for clause in sentence.clauses for letter in clause.letters), "gap")
            spans = [c.maths.span for c in sentence.clauses if c.role is Role.CLAIM and c.maths and c.maths.relations]
            self.found += [replace(passage.base, span=span, unread=reason) for span in spans]

    # Prose and proofs

    def prose(self, content: Content, passage: Passage, mood: Mood = _PLAIN) -> None:
        lead = mood
        sections: list[list[Block | Paragraph]] = [[]]
        for piece in _with_whole_items(content) if self.guessed_blocks else content:
            sections[-1].append(piece)
            if isinstance(piece, Block) and piece.kind not in _TRANSPARENT:
                sections.append([])
        for section in sections:
            for part in self._foresee(section, passage.scope):
                if isinstance(part, Block):
                    self._block(part, passage, lead)
                    lead = mood
                    continue
                mood = _PLAIN if passage.defined_a_word and passage.scope.in_definition else mood
                sentence, standing = _parsed(part, mood) if passage.place is Place.PROSE else (parse(part, mood), False)
                for directive in self.comments.up_to(
                    next((s for t in reversed(part) if (s := t.span)), passage.base.span)
                ):
                    self._comment(directive, passage.scope)
                outer, passage.scope.standing = passage.scope.standing, passage.scope.standing or standing
                self._read(passage, sentence)
                passage.scope.standing = outer
                lead = _inherited(sentence) if sentence.is_open else mood
                if passage.place is Place.PROSE and any(t.means("let", "suppose", "define") for t in part):
                    passage.scope.block = next(self.blocks)

    def _block(self, block: Block, passage: Passage, lead: Mood) -> None:
        scope = passage.scope
        if block.kind == "item" and self.numbering.get(block.span, "") in passage.parts:
            passage.scope = self._within(passage.parts[self.numbering.get(block.span, "")])
        if block.kind in _TRANSPARENT:
            count, since = len(self.found), next(self.blocks)
            is_example = block.kind == "item" and passage.place is Place.PROSE and lead == _PLAIN
            scope.block = since if is_example else scope.block
            self.prose(block.content, passage, (Role.GIVEN, "define") if block.kind == "algorithm" else lead)
            if is_example and any(found.claim for found in self.found[count:]):
                scope.make_passing(since)
            return
        passage.thread = passage.thread if passage.place is Place.PROOF else Thread()
        if passage.place is Place.PROSE:
            scope.end_paragraph()
            scope.forget_guesses()
        if block.kind == "statement":
            self._statement(block, scope)
        elif block.kind == "proof":
            proved = self.statements.get(block.proves) if block.proves else None
            base = Assertion(block.span, "step", statement=proved.number if proved else None)
            inner = self._within(proved.scope if proved else scope)
            if proved is None:
                inner.doubt("we cannot tell which statement this proves", level="gap")
            proof = Passage(inner, Place.PROOF, base, self.chains, parts=proved.parts if proved else {})
            for part in proof.parts.values():
                for fact in part.facts:
                    inner.assume(fact.term, weak=True)
            self.prose(block.content, proof)
            _keep_definitions(proof.scope, scope, stated=self.guessed_blocks)
            if self.guessed_blocks:
                _keep_assumptions(proof.scope, scope, since=inner.block)
        elif block.kind in ("definition", "assumption"):
            scope.block, scope.standing = next(self.blocks), block.kind == "assumption"
            before, scope.in_definition = scope.copy(), block.kind == "definition"
            inside = replace(passage, place=Place.PROSE, defined_a_word=False)
            self.prose(block.content, inside, _SUPPOSED if block.kind == "assumption" else (Role.GIVEN, "define"))
            if block.kind == "assumption":
                added = [fact.term for fact in scope.facts if not before.holds(fact.term)]
                self.references.assumptions.update(dict.fromkeys(names(block), added))
            if inside.defined_a_word and scope.definitions.keys() == before.definitions.keys():
                # Its letters were there only to explain the word.
                before.glossary, before.coinages = scope.glossary, scope.coinages
                before.table.matrix_norm = scope.table.matrix_norm
                before.doubts += [doubt for doubt in scope.doubts if doubt.operation and doubt not in before.doubts]
                vars(scope).update(vars(before))
            scope.block, scope.standing, scope.in_definition = next(self.blocks), False, False
        elif block.kind == "heading":
            scope.begin_section(next(self.blocks))
        else:
            inner = self._within(scope)
            tentative = (
                None
                if block.kind in ("remark", "example")
                else f"it stands in {'an exercise' if block.kind == 'exercise' else 'a conjecture'}"
            )
            base = Assertion(block.span, "step", tentative=tentative)
            self.prose(block.content, Passage(inner, Place.PROSE, base, self.chains))

    # Statements

    def _statement(self, block: Block, outer: Scope) -> None:
        number, start = next(self.numbers), len(self.found)
        # The prose after a statement may go on under its hypotheses, but the next statement does not.
        outer.facts = [fact for fact in outer.facts if not (fact.weak and fact.term in self.borrowed)]
        scope = self._within(outer)
        scope.statement = scope.block
        base = Assertion(block.span, "statement", block.label, statement=number)
        runs = [run for part in walk(block.content) if isinstance(part, Paragraph) for run in part.runs]
        has_words = any(isinstance(run, Prose) and re.search(r"\w", run.text.string) for run in runs)
        if not has_words and not any(f.standing for f in scope.facts) and any(f.weak for f in scope.facts):
            base = replace(base, doubts=("it is a bare formula, whose hypotheses may be in the text before it",))
        passage = Passage(scope, Place.STATEMENT, base, self.chains)
        comments = self.comments.up_to(block.span)
        self._formal(block.content, passage, _PLAIN, comments)
        if len(self.found) == start:
            first = replace(block.span, end_line=block.span.line, end_column=block.span.column + 1)
            self.found.append(replace(base, span=first, unread="no conclusion was recognised in it"))
        _keep_definitions(passage.scope, outer, stated=True)
        # The prose that goes on to prove it counts the iterates from the same start.
        starts = {key: hint for key, hint in passage.scope.table.hints.items() if key.endswith("=")}
        outer.table.hints = starts | outer.table.hints
        self.borrowed = [fact.term for fact in passage.scope.facts if not fact.weak and not outer.holds(fact.term)]
        for term in self.borrowed:
            outer.assume(term, weak=True)
        self.statements[block.span] = self.references.latest = Statement(number, passage.scope, passage.parts)
        self.references.statements.update(dict.fromkeys(names(block), self.statements[block.span]))

    def _formal(self, content: Content, passage: Passage, mood: Mood, comments: list[Directive]) -> None:
        parts = [
            part if isinstance(part, Block) else parse(self.references.resolved(part), mood)
            for part in self._foresee(content, passage.scope)
        ]
        parts = _with_afterthoughts(parts)
        claims = [c for p in parts if isinstance(p, Sentence) for c in p.clauses if c.role is Role.CLAIM]
        passage.concluded |= {letter for clause in claims for letter in clause.letters}
        lead = mood
        for position, part in enumerate(parts):
            if isinstance(part, Sentence):
                self._inherit(part, passage)
                if comments and any(clause.role is Role.CLAIM for clause in part.clauses):
                    self._add_comments(part, comments)
                if part.is_open and any(token.means("if", "iff") for token in part.tokens[-2:]):
                    passage.base = replace(passage.base, tentative="its conditions are in a list that is not read")
                self._read(passage, part, last=position == len(parts) - 1)
                if any(clause.role is Role.WITNESS for clause in part.clauses):
                    passage.base = replace(
                        passage.base, tentative="it may be about something that is only said to exist"
                    )
                lead = _inherited(part) if part.is_open else mood
            elif part.kind == "list" and any(
                isinstance(i, Block) and self.numbering.get(i.span, "") in passage.parts for i in part.content
            ):
                # The numbers start again, so this is the proof of each part.
                base = replace(passage.base, kind="step", label=None)
                proof = Passage(self._within(passage.scope), Place.PROOF, base, self.chains, parts=passage.parts)
                start = next(n for n, other in enumerate(content) if other is part)
                self.prose(content[start:], proof)
                return
            elif part.kind == "list":
                self._formal(part.content, passage, lead, comments)
            elif part.kind == "item" and lead[0] is Role.CLAIM:
                inner = replace(passage, scope=self._within(passage.scope), thread=Thread(), parts={})
                self._formal(part.content, inner, lead, comments)
                passage.parts[self.numbering.get(part.span, "") or str(len(passage.parts))] = inner.scope
            elif part.kind in _TRANSPARENT:
                self._formal(part.content, passage, lead, comments)
            else:
                self._block(part, replace(passage, place=Place.PROSE), _PLAIN)

    def _add_comments(self, sentence: Sentence, comments: list[Directive]) -> None:
        for directive in comments:
            for words in sentences(tokens(directive.argument)):
                added = parse(words, _SUPPOSED).clauses
                for clause in added:
                    clause.joint = "gloss" if clause is added[0] else clause.joint
                sentence.clauses += added
                sentence.answered.update(letter for clause in added for letter in clause.letters)

    def _inherit(self, sentence: Sentence, passage: Passage) -> None:
        if source := self.references.source(sentence, passage.scope):
            foreseen = passage.scope.table.hints
            passage.scope = self._within(source.scope)
            passage.scope.table.hints |= foreseen
            sentence.clauses = [c for c in sentence.clauses if c.mentions() or c.role is Role.CLAIM]


def _numbering(document: Document) -> dict[Span, str]:
    """The number of each item of a numbered list, as typed or else by its position."""
    numbers = {}
    for block in walk(document.content):
        if isinstance(block, Block) and block.name == "enumerate":
            for position, item in enumerate(block.content, 1):
                line = document.sources[item.span.file].excerpt(replace(item.span, column=1))[:12]
                typed = re.match(r"\W*(\d+)[.)]", line)
                numbers[item.span] = typed.group(1) if typed else str(position)
    return numbers


def _keep_assumptions(inner: Scope, outer: Scope, since: int) -> None:
    """Where the end of a proof is only guessed, the properties that it assumes may be meant for what follows."""
    for fact in inner.facts:
        if fact.block >= since and not (fact.weak or fact.passing) and any(n.op == "is" for n in subterms(fact.term)):
            outer.assume(fact.term)
            for key, entry in inner.table.entries.items():
                if entry.term in fact.term.free and key not in outer.table:
                    outer.table.entries[key] = entry


def _keep_definitions(inner: Scope, outer: Scope, stated: bool) -> None:
    """A letter such as u or f serves one statement and its proof, but F_S, Φ or a statement's ŵ may be used again."""
    for key, definition in inner.definitions.items():
        letter = unstyled(key)
        is_function = definition.term.sort.kind == "function" and letter not in tuple(_ANY_FUNCTION)
        if key not in outer.table and (is_function or (stated and len(letter) > 1)):
            outer.dormant[key] = definition


def _with_afterthoughts(parts: list[Block | Sentence]) -> list[Block | Sentence]:
    """A sentence such as "Here η > 0" that follows the conclusion belongs to it."""
    claims = [n for n, part in enumerate(parts) if isinstance(part, Sentence) and part.has(Role.CLAIM)]
    joined: list[Block | Sentence] = []
    for position, part in enumerate(parts):
        before = joined[-1] if joined else None
        if not (isinstance(before, Sentence) and isinstance(part, Sentence) and before.has(Role.CLAIM)):
            joined.append(part)
        elif isinstance(parts[-1], Sentence) and (part.tokens[0].means("where") or position > claims[-1]):
            before.clauses += part.clauses
        else:
            joined.append(part)
    return joined
