"""TeX or Unicode mathematics as terms of the language. docs/formulas.md says what is understood."""

from .claims import claim
from .layout import continues, split, unfinished
from .reading import declare, define, foresee, function, relation, value
from .syntax import Formula, Link, Malformed, Mark, Node, Piece, Unread, Words
from .table import Declaration, Entry, Reading, Table
from .variants import variants

__all__ = [
    "Declaration",
    "Entry",
    "Formula",
    "Link",
    "Malformed",
    "Mark",
    "Node",
    "Piece",
    "Reading",
    "Table",
    "Unread",
    "Words",
    "claim",
    "continues",
    "declare",
    "define",
    "foresee",
    "function",
    "relation",
    "split",
    "unfinished",
    "value",
    "variants",
]
