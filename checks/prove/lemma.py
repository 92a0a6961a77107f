"""What the prover needs to know of a library result."""

from __future__ import annotations

from typing import Protocol

from ..kernel.facts import Fact
from ..language.claim import Claim
from ..language.occurrence import Finder
from ..language.terms import Term


class Lemma(Protocol):
    name: str
    statement: Claim
    automatic: bool
    on_request: Term | tuple[Term, ...] | None
    instances: Finder | None

    def verified(self) -> Fact:
        """The statement with every symbol quantified, from the kernel and with no hypotheses."""
