"""The figure of any claim."""

from __future__ import annotations

from collections.abc import Callable
from operator import ge, gt, le, lt
from typing import TYPE_CHECKING

from ...language.claim import Claim
from ...language.evidence import Shown
from .chart import Curve, Figure, Slider, brief

if TYPE_CHECKING:
    from ...refute import Profile


def figure_of(claim: Claim, seed: int) -> Figure | None:
    """Its classic picture if it has one, or else both sides along one variable. None if it has no two sides."""
    from ... import refute
    from .classics import classic

    if picture := classic(claim):
        return picture
    return None
