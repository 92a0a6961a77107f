"""Checks the mathematics in machine-learning-theory course notes.

Names load on first use, so that the command line and the pytest plugin start at once.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .checking import check as check
    from .checking import check_library as check_library
    from .language.symbolic import to_sympy as to_sympy
    from .result import Result as Result
    from .result import Run as Run

# These load more than stating a theorem needs, so they stay out of `api`.
_ELSEWHERE = {
    "check": ".checking",
    "check_library": ".checking",
    "Result": ".result",
    "Run": ".result",
    "to_sympy": ".language.symbolic",
}


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module(_ELSEWHERE.get(name, ".api"), __name__), name)
