"""The untrusted search for counterexamples."""

from .hunt import DEFAULT, QUICK, Search, search
from .profiles import Profile, profile
from .strategies import strategy
from .study import Tightest, measure, tightest

__all__ = ["DEFAULT", "QUICK", "Profile", "Search", "Tightest", "measure", "profile", "search", "strategy", "tightest"]
