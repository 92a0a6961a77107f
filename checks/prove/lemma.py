"""What the prover needs to know of a library result."""

from __future__ import annotations

from typing import Protocol

from ..kernel.facts import Fact
from ..language.claim import Claim


class Lemma(Protocol):
    name: str
    statement: Claim

    def verified(self) -> Fact:
        """The statement with every symbol quantified, from the kernel and with no hypotheses."""
