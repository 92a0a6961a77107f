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
    from .explaining import explain as explain
    from .explaining import needed_hypotheses as needed_hypotheses
    from .explaining import rests_on as rests_on
    from .explaining import sharp_constant as sharp_constant
    from .language.symbolic import to_sympy as to_sympy
    from .reporting import figure as figure
    from .reporting import sympy_steps as sympy_steps
    from .reporting import write_report as write_report
    from .result import Result as Result
    from .result import Run as Run

# These load more than stating a theorem needs, so they stay out of `api`.
_ELSEWHERE = {
    "check": ".checking",
    "check_library": ".checking",
    "explain": ".explaining",
    "needed_hypotheses": ".explaining",
    "rests_on": ".explaining",
    "sharp_constant": ".explaining",
    "figure": ".reporting",
    "sympy_steps": ".reporting",
    "write_report": ".reporting",
    "Result": ".result",
    "Run": ".result",
    "to_sympy": ".language.symbolic",
}


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module(_ELSEWHERE.get(name, ".api"), __name__), name)
