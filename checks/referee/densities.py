"""The view in which a mean is the sum or integral against a density that the step itself writes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..kernel.formal.forms import Form
from ..notes.formulas.ellipses import swapped
from ..notes.formulas.hints import initial
from ..notes.formulas.syntax import Node, bare, bound_names, is_letter, items, spelled
from .letters import Letters
from .translation import Translator


@dataclass(frozen=True)
class Model:
    """A sum or integral as it is written, and the density in it."""

    whole: Node
    variable: Node
    density: Node
    random: Node

    def mean(self, body: Node) -> Node:
        inside = Node("product", "", (Node("group", "()", (swapped(body, self.random, self.variable),)), self.density))
        place = 1 if self.whole.kind == "integral" else 2
        return replace(self.whole, parts=(*self.whole.parts[:place], inside, *self.whole.parts[place + 1 :]))


class ByDensity(Translator):
    def __init__(self, letters: Letters, model: Model) -> None:
        liberty = f"{spelled(model.density)} is the distribution of {model.random.text}, over the range shown"
        super().__init__(Letters(letters.case, letters.has_fonts, letters.is_local, liberty))
        self.model = model

    def _expect(self, node: Node) -> Form:
        body = _inside(node.parts[1])
        if node.text != "𝔼" or body.kind == "given" or self.model.random.key not in body.letters:
            return super()._expect(node)
        return self.form(self.model.mean(body))


def model(letters: Letters) -> Model | None:
    """None unless the goal has means under one law, and one density that can be its."""
    nodes = [node for side in letters.case.goal.sides for node in side.walk()]
    means = [n for n in nodes if (n.kind, n.text) == ("expect", "𝔼") or n.kind == "plain_e" or letters.is_mean(n)]
    laws = {mean.parts[0] if mean.kind == "expect" else mean.parts[0].parts[0] for mean in means}
    if len(laws) != 1:
        return None
    named = {node.text for node in laws.pop().walk()}
    averaged = {node for mean in means for node in mean.parts[1].walk()}
    found = {
        each.density: each
        for whole in reversed(nodes)
        if whole not in averaged
        for each in _models(whole, averaged)
        if each.density.parts[0] not in averaged or each.density.parts[0].text in named or each.density.kind == "expect"
    }
    chosen = [each for each in found.values() if each.density.parts[0].text in named] or [*found.values()]
    is_other_law = any(initial(text) in "pq" for text in named - {"", chosen[0].density.parts[0].text}) if chosen else 1
    return chosen[0] if len(chosen) == 1 and not is_other_law else None


def _inside(group: Node) -> Node:
    return group.parts[0] if group.kind == "group" and group.text in "()[]{}" else group


def _models(whole: Node, averaged: set[Node]) -> Iterator[Model]:
    is_sum = (whole.kind, whole.text) == ("big", "∑")
    variables = bound_names(whole.parts[0]) if is_sum else whole.parts[:1] if whole.kind == "integral" else ()
    if len(variables) != 1 or not is_letter(variable := variables[0]):
        return
    for node in whole.parts[2 if is_sum else 1].walk():
        is_call = node.kind == "call" and node.parts[0].kind == "name" and initial(node.parts[0].text) in "pPfqπ"
        if not (is_call or (node.kind, node.text) == ("expect", "Pr")):
            continue
        point, *others = items(bare(_inside(node.parts[1])))
        if point.kind == "chain" and point.parts[1:] == (Node("relation", "="), variable):
            names = [point.parts[0]]
        else:
            names = [replace(variable, text=variable.text.upper()), variable] * (point == variable)
        own = [name for name in names if name.kind == "name" and name in averaged]
        is_of_another = is_call and own and node.parts[0].parts[0].text.isupper() and node.parts[0].parts[0] != own[0]
        if own and not (others or is_of_another):
            yield Model(whole, variable, node, own[0])
