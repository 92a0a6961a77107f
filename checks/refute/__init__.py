"""The untrusted search for counterexamples."""

from .driver import DEFAULT, QUICK, Search, search
from .measurements import Tightest, measure, tightest
from .profiles import Profile, profile
from .strategies import strategy

__all__ = ["DEFAULT", "QUICK", "Profile", "Search", "Tightest", "measure", "profile", "search", "strategy", "tightest"]
