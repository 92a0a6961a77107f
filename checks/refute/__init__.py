"""The untrusted search for counterexamples."""

from .hunt import DEFAULT, QUICK, Search, search
from .strategies import strategy
from .study import Profile, Tightest, measure, profile, tightest

__all__ = ["DEFAULT", "QUICK", "Profile", "Search", "Tightest", "measure", "profile", "search", "strategy", "tightest"]
