"""Which of the premises in force bear on a line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..assertion import Doubt, Weight
from ..discourse.nodes import Premise, Strength
from ..english.logic import Logic, syntax_nodes
from ..formulas.table import unstyled
from . import chance

_COUNTERS = frozenset("dnmpijktsNT")
IMPLIED = {"L": "lSzD", "s": "S", "S": "zlD", "z": "SD", "l": "SzHZ", "A": "Sl", "I": "S"}
"""The letters that notation such as L_S or S⁽ⁱ⁾ uses without writing them."""
_OF_AN_OBJECTIVE = {"minimizer", "optimal", "descent", "projected descent"}
_PROJECTIONS = ("Π", "proj", "Proj")


MOST_PREMISES = 60
"""Past this, only those that share a letter with the line itself are read. Each is read anew for every line."""


@lru_cache(maxsize=1 << 12)
def stem(key: str) -> str:
    """x, xₜ, x′ and 𝐱 may be about one thing."""
    return unstyled(key).rstrip("_^").replace("′", "")


def relevant(premises: Sequence[Premise], logic: Logic, units: tuple[int, ...]) -> tuple[Premise, ...]:
    """Those of the statement itself, and those that share a letter with the line, directly or through others."""
    live = {key for p in premises if p.kind in ("declare", "define") and not p.is_dormant for key in p.keys}
    waiting = [p for p in premises if not (p.is_dormant and live.intersection(p.keys))]
    wanted: set[str] = set()
    exact: set[str] = set()
    chosen: set[Premise] = set()

    def want(letters: Iterable[str]) -> None:
        for key in letters:
            is_notation = key[-1] == "_" or stem(key) in tuple("sSzlA")
            implied = IMPLIED.get(stem(key), "") if is_notation else ""
            wanted.update([stem(key), *implied])
            exact.update([key, unstyled(key), key.replace("′", ""), key.rstrip("_^"), key + "^"])
            exact.update(letter + end for letter in implied for end in ("", "_", "^"))

    def bears(p: Premise) -> bool:
        stems = {stem(key) for key in p.keys}
        if not stems or (p.is_formal and p.unit in units):
            return True
        if p.is_dormant or p.kind == "define":
            return any(key in exact or (unstyled(key) in exact and not p.is_dormant) for key in p.keys)
        stems |= {stem(key) for key in p.logic.letters if key not in p.indices} if p.kind == "assume" else set()
        if p.kind == "assume" and stems - _COUNTERS:
            stems -= _COUNTERS
        is_set = p.words & {"set", "closed"} or (p.maths is not None and p.maths.formula.kind == "subset")
        is_random = p.words & chance.CHANCE_WORDS or (p.maths is not None and "∼" in p.maths.relations)
        return bool(stems & wanted or (is_set and wanted.intersection(_PROJECTIONS)) or (is_random and has_means))

    has_means = any(node.kind in ("expect", "plain_e") for node in syntax_nodes(logic))
    want(letter for maths in logic.mentions() for letter in maths.letters)
    while more := [p for p in waiting if p not in chosen and bears(p)]:
        if chosen and len(chosen) + len(more) > MOST_PREMISES:
            doubt = Doubt(
                Weight.HYPOTHESIS, f"more than {MOST_PREMISES} premises bear on it, and the remote ones are left out"
            )
            lost = Premise("unread", more[-1].logic, (), more[-1].unit, doubt=doubt)
            # What says which kind of thing a letter is stays, or a matrix might pass for a number.
            chosen.update(p for p in more if p.kind == "declare" or not p.maths)
            return (*(p for p in premises if p in chosen or p.unit in units), lost)
        chosen.update(more)
        for premise in more:
            if premise.kind not in ("unread", "word", "notation") and premise.strength > Strength.POSSIBLE:
                want(key for key in premise.logic.letters if key not in premise.indices)
                if premise.words & _OF_AN_OBJECTIVE and len(premise.logic.letters) < 2:
                    want("fF")
    return tuple(p for p in premises if p in chosen)
