"""A formula as the checks see it."""

from __future__ import annotations

from dataclasses import dataclass

from ..assertion import Finding
from ..formulas.syntax import Node
from ..occurrences import Occurrence


@dataclass(eq=False)
class Site:
    occurrence: Occurrence

    def finding(self, rule: str, node: Node, message: str) -> Finding:
        maths = self.occurrence.maths
        whole = next((link for link in maths.formula.links if node.start < link.end), maths.formula)
        return Finding(rule, maths.text.span(node.start, node.end), maths.text.span(whole.start, whole.end), message)
