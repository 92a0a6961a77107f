"""Files of notes, read into claims."""

from .assertion import Assertion, Notes, Problem, Variant
from .reader import read, read_text

__all__ = ["Assertion", "Notes", "Problem", "Variant", "read", "read_text"]
