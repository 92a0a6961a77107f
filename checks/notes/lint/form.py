"""Faults that show with no look at the letters."""

from __future__ import annotations

from collections.abc import Iterator

from ..assertion import Finding
from ..elaboration.claims import imbalance
from .sites import Site


def unpaired_brackets(site: Site) -> Iterator[Finding]:
    maths = site.occurrence.maths
    for link in maths.formula.links if maths.run.display else ():
        if fault := imbalance(maths, link):
            side = link.right if link.right.kind == "malformed" else link.left
            yield site.finding("unpaired-bracket", side.parts[0] if side.parts else side, fault)
