"""Untrusted search for derivations."""

from .proof import Proof, prove

__all__ = ["Proof", "prove"]
