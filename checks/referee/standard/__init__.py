"""The textbook results that a goal calls for, by the way that its parts are written."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...kernel.formal.forms import NoForm
from ...kernel.formal.relations import Relation
from ..translation import Translator
from . import chance, elementary, norms, sums
from .occasions import Occasions

_SOURCES = (*elementary.SOURCES, *norms.SOURCES, *sums.SOURCES, *chance.SOURCES)


def results(translator: Translator, goal: Relation) -> list[tuple[str, Relation]]:
    """Each with its name. An equation has no use for inequalities."""
    occasions, found = Occasions(translator, goal), {}
    for source in _SOURCES:
        with suppress(NoForm):
            for law in source(occasions) if source.is_exact or goal.sign != "=" else ():
                relation = Relation(law.form, "=" if source.is_exact else "≥", occasions.bound | law.variables)
                found[replace(relation, variables=relation.variables & law.form.atoms)] = law.name
    return [(name, relation) for relation, name in found.items() if relation.form]
