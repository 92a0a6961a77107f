"""The library: a folder for each part of the course, and a module for each topic. A new module is found by itself."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from lemmacheck.authoring.theorem import Slip, Theorem, collect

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
    for module in walk_packages(__path__, f"{__name__}."):
        entries.update(collect(vars(import_module(module.name))))
    return dict(sorted(entries.items(), key=lambda pair: _place(pair[1])))


def module_of(entry: Theorem | Slip) -> str:
    """Where an entry is written, as in `stability.oracle`."""
    parts = Path(entry.span.file).relative_to(__path__[0]).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _place(entry: Theorem | Slip) -> tuple[bool, int, str, int]:
    topic = module_of(entry).rpartition(".")[2]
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
