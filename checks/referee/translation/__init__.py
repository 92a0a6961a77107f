"""From syntax to forms. What has no law here becomes an unknown function of its parts."""

from .binders import Binders as Translator
from .operators import BASIS

__all__ = ["BASIS", "Translator"]
