"""From a path to a document: files, macros and blocks."""

from .model import Block, Directive, Document, Mark, Math, Paragraph, Prose, Reference, Run, walk
from .text import Text

__all__ = ["Block", "Directive", "Document", "Mark", "Math", "Paragraph", "Prose", "Reference", "Run", "Text", "walk"]
