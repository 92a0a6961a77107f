"""The library: one topic a module. A new module here is found by itself."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from lemmacheck.theorem import Slip, Theorem, collect


@cache
def library() -> dict[str, Theorem | Slip]:
    """Every result and slip by name, each module after those that it imports."""
    entries: dict[str, Theorem | Slip] = {}
    for module in iter_modules(__path__):
        entries.update(collect(vars(import_module(f"{__name__}.{module.name}"))))
    return entries


@cache
def lemmas() -> tuple[Theorem, ...]:
    """The results that the prover uses unasked."""
    return tuple(entry for entry in library().values() if isinstance(entry, Theorem) and entry.automatic)
