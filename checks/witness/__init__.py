"""The only code that can say "refuted": exact evaluation of a claim at one instance."""

from .check import Witness, confirm
from .evaluate import Instance

__all__ = ["Instance", "Witness", "confirm"]
