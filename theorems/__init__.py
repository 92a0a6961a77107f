"""The library: one topic a module. A new module here is found by itself."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from lemmacheck.theorem import Slip, Theorem, collect

CHAPTER = (
    "regularisers",
    "ridge",
    "ridge_spectrum",
    "losses",
    "generalisation",
    "stability",
    "halved_penalty",
    "oracle",
    "smooth_losses",
    "smooth_losses_sharp",
    "tightness",
)
"""These topics come first, in the order of a course. The standard lemmas follow by name."""


@cache
def library() -> dict[str, Theorem | Slip]:
    """Every result and slip by name, in the order of a course."""
    entries: dict[str, Theorem | Slip] = {}
    for module in iter_modules(__path__):
        entries.update(collect(vars(import_module(f"{__name__}.{module.name}"))))
    return dict(sorted(entries.items(), key=lambda pair: _place(pair[1])))


def _place(entry: Theorem | Slip) -> tuple[bool, int, str, int]:
    topic = Path(entry.span.file).stem
    return isinstance(entry, Slip), CHAPTER.index(topic) if topic in CHAPTER else len(CHAPTER), topic, entry.span.line


@cache
def lemmas() -> tuple[Theorem, ...]:
    """The results that the prover uses unasked."""
    results = (entry for entry in library().values() if isinstance(entry, Theorem))
    return tuple(one for one in results if one.automatic or one.on_request is not None or one.instances)


def headlines() -> list[str]:
    """The names of the main results, in their order."""
    ranks = {name: entry.headline for name, entry in library().items() if isinstance(entry, Theorem) and entry.headline}
    return sorted(ranks, key=ranks.__getitem__)
