"""The untrusted search for counterexamples."""

from .hunt import DEFAULT, QUICK, Search, search

__all__ = ["DEFAULT", "QUICK", "Search", "search"]
