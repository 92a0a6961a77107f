"""Checks the mathematics in machine-learning-theory course notes.

Names load on first use, so that the command line and the pytest plugin start at once.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .authoring.api import *  # noqa: F403
    from .commands.checking import check as check
    from .commands.checking import check_library as check_library
    from .commands.explaining import explain as explain
    from .commands.explaining import needed_hypotheses as needed_hypotheses
    from .commands.explaining import rests_on as rests_on
    from .commands.explaining import sharp_constant as sharp_constant
    from .commands.reporting import figure as figure
    from .commands.reporting import sympy_steps as sympy_steps
    from .commands.reporting import write_report as write_report
    from .language.symbolic import to_sympy as to_sympy
    from .result import Result as Result
    from .result import Run as Run

# These load more than stating a theorem needs, so they stay out of `api`.
_ELSEWHERE = {
    "check": ".commands.checking",
    "check_library": ".commands.checking",
    "explain": ".commands.explaining",
    "needed_hypotheses": ".commands.explaining",
    "rests_on": ".commands.explaining",
    "sharp_constant": ".commands.explaining",
    "figure": ".commands.reporting",
    "sympy_steps": ".commands.reporting",
    "write_report": ".commands.reporting",
    "Result": ".result",
    "Run": ".result",
    "to_sympy": ".language.symbolic",
}


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module(_ELSEWHERE.get(name, ".authoring.api"), __name__), name)
