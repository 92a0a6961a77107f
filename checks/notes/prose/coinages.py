"""Properties that the notes define for themselves: "f is called r-tame if …"."""

from __future__ import annotations

from functools import partial

from ...language.build import ForAll
from ...language.terms import Term
from ..formulas.syntax import Unread
from .clauses import Sentence
from .equivalences import side
from .lexicon import Part
from .scope import Scope
from .sentences import parse
from .subjects import Subjects
from .tokens import Token


def learn(sentence: Sentence, scope: Scope) -> None:
    """Take note of a sentence that defines an unknown word by a condition on one letter."""
    tokens = sentence.tokens
    turn = next((place for place, token in enumerate(tokens) if token.means("if", "iff")), 0)
    word = next((token for token in reversed(tokens[:turn]) if token.part is not Part.FILLER), None)
    letters = [token.maths.keys for token in tokens[:turn] if token.part is Part.FORMULA and token.maths]
    if word is None or word.part is not Part.UNKNOWN or len(letters) != 1 or len(letters[0]) != 1:
        return
    parameter = word.maths.keys if word.maths else ()
    scope.coinages[word.meaning.lower()] = partial(_applied, (*letters[0], *parameter), tokens[turn + 1 :])


def _applied(keys: tuple[str, ...], condition: list[Token], scope: Scope, values: list[Term]) -> Term:
    """The defining condition, read with the letters of the definition standing for these values."""
    if len(keys) != len(values):
        raise Unread("a word is used with other parameters than in its definition")
    local = Subjects(Scope(glossary=scope.glossary))
    local.table.dimension = scope.table.dimension
    for key, value in zip(keys, values, strict=True):
        local.table.bind(key, value)
    sentence = parse(condition)
    if sentence.hedges:
        raise Unread("the definition of a word has a qualifier that is not understood")
    statement = side(local, sentence.clauses)
    given = {symbol for value in values for symbol in value.free}
    loose = [symbol for symbol in statement.free if symbol not in given]
    if any(symbol.sort.kind != "vector" for symbol in loose):
        raise Unread("the definition of a word has letters that it does not introduce")
    return ForAll(loose, statement)
