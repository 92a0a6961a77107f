"""Theorems, proofs, results and counterexamples as HTML for a notebook's output."""

from __future__ import annotations

from typing import Any

from ...language.printing import shown
from ...result import Reading
from .markup import asset, templates


def fragment(value: Any) -> str:
    """The template has a branch for each class that is `Displayed`."""
    kind = type(value).__name__
    template = templates().get_template("notebook.html")
    return template.render(kind=kind, value=value, style=asset("results.css"), read=Reading.of, shown=shown)
