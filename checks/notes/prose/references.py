"""What a statement takes over by pointing elsewhere: at an equation, an assumption, or another statement."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...language.terms import Term
from ..documents import Block, Document, Math, Paragraph, walk
from .clauses import Role, Sentence
from .scope import Scope
from .tokens import BREAK, Token, tokens

_SETTINGS = ("assumption", "condition", "hypothes", "setting", "setup", "notation")
_AS_BEFORE = ("as above", "as before")
_THE_LATEST = ("same", "previous", "preceding", "above", "before", "last")


@dataclass(frozen=True)
class Statement:
    number: int
    scope: Scope
    parts: dict[str, Scope]
    """The scope of each item, by its number."""


@dataclass
class References:
    equations: dict[str, Math] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    statements: dict[str, Statement] = field(default_factory=dict)
    assumptions: dict[str, list[Term]] = field(default_factory=dict)
    latest: Statement | None = None

    @staticmethod
    def of(document: Document) -> References:
        references = References()
        for part in walk(document.content):
            if isinstance(part, Block):
                references.labels.update(names(part))
            for run in part.runs if isinstance(part, Paragraph) else ():
                marks = (*run.labels, *run.tags) if isinstance(run, Math) else ()
                references.labels.update(mark.name for mark in marks)
                if isinstance(run, Math) and len(marks) == 1:
                    references.equations[marks[0].name] = run
        return references

    def resolved(self, sentence: list[Token]) -> list[Token]:
        """With the formula in place of the number in "suppose (3) holds", and without what needs no reading."""
        result: list[Token] = []
        for before, token, after in zip([BREAK, *sentence], sentence, [*sentence[1:], BREAK], strict=False):
            equation = next((self.equations[label] for label in token.labels if label in self.equations), None)
            is_assumed = after.means("holds") or before.means("satisfy", "such", "suppose")
            if equation and is_assumed and not token.word.istitle():
                result += [word for word in tokens([equation]) if not word.means(".")]
            elif token.labels and (
                self.labels.issuperset(token.labels) or token.word.startswith(("Assum", "Alg", "Def"))
            ):
                result.append(Token(token.part, "known", token.word, token.place, labels=token.labels))
            else:
                result.append(token)
        return result

    def source(self, sentence: Sentence, scope: Scope) -> Statement | None:
        """The statement meant by "under the assumptions of Theorem 2" or "in the same setting"."""
        words = " ".join(token.word.lower() for token in sentence.tokens)
        cited = [token for token in sentence.tokens if token.labels]
        assumptions = [
            label
            for token in cited
            for label in token.labels
            if not token.word.startswith(("Lem", "Th", "Prop", "Cor"))
        ]
        if not self.assumptions.keys().isdisjoint(assumptions) and "ssum" in words:
            # A statement that names its assumptions may not mean the others.
            meant = [term for label in assumptions for term in self.assumptions.get(label, [])]
            scope.weaken(
                [term for terms in self.assumptions.values() for term in terms if term not in meant], standing=True
            )
        letters = [letter for clause in sentence.clauses if clause.role is Role.GIVEN for letter in clause.letters]
        as_before = any(phrase in words for phrase in _AS_BEFORE) and not (letters and letters[0] in scope.table)
        if not (as_before or "as in " in words or any(word in words for word in _SETTINGS)):
            return None
        labels = [
            label for token in cited for label in token.labels if not token.word.startswith(("Assum", "Alg", "Def"))
        ]
        found = next((self.statements[label] for label in labels if label in self.statements), None)
        if found is None and not cited and any(word in words for word in _THE_LATEST):
            found = self.latest
        if found is None and as_before:
            scope.doubt("it takes hypotheses from a place that we cannot find")
        return found


def names(block: Block) -> list[str]:
    return [name for name in (block.label, block.number) if name]
