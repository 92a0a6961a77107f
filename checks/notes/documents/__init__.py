"""From a path to a document: files, macros and blocks."""

from .loading import load, parse
from .model import Block, Directive, Document, Mark, Math, Paragraph, Prose, Reference, Run, walk
from .project import Found, find_notes, looks_like_root
from .spans import span_of
from .text import Text

__all__ = [
    "Block",
    "Directive",
    "Document",
    "Found",
    "Mark",
    "Math",
    "Paragraph",
    "Prose",
    "Reference",
    "Run",
    "Text",
    "find_notes",
    "load",
    "looks_like_root",
    "parse",
    "span_of",
    "walk",
]
