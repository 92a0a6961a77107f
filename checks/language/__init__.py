"""Terms, and one record for each operator and each property."""

from . import operators, vocabulary

# Importing them fills the registry, without which no term can be built or printed.
__all__ = ["operators", "vocabulary"]
