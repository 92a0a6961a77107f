"""What the notes would assert after an edit. Only the passages that it can reach are read again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

from ..language.location import Edit, Span
from .assertion import Assertion
from .discourse.nodes import Asserted, Node
from .discourse.walk import discourse
from .documents import Block, Document, Paragraph
from .elaboration.relevance import relevant

Loader = Callable[[Sequence[Edit]], Document]
Place = tuple[str, int]
"""A file and a line."""

_ACTS_FURTHER_ON = re.compile(
    r"\\(?:[gex]?def|let|(?:re)?new|provide|Declare|input|include|sub(?:file|import)|import|if|else|fi\b|usepackage)"
    r"|lemmacheck"
)
_NESTING = re.compile(r"\\(?:begin|end)\b|\\.|%.*|[{}]")


class Reviser:
    def __init__(
        self,
        load: Loader,
        document: Document,
        nodes: Sequence[Node],
        found: Sequence[Assertion],
        elaborate: Callable[[list[Asserted]], list[Assertion]],
    ) -> None:
        """`found` is what `elaborate` made of all the nodes of the document."""
        self._load, self._document, self._elaborate = load, document, elaborate
        self._nodes, self._found = [node for node in nodes if isinstance(node, Asserted)], found
        self._cuts: dict[frozenset[Place], list[Edit]] = {}

    def changes(self, edits: Sequence[Edit]) -> list[tuple[Assertion, Assertion | None]]:
        """Each assertion that the edits change, and what is left of it."""
        reached = (node for edit in edits for place in _places(edit.span) for node in self._readers.get(place, ()))
        places = frozenset(place for node in reached for place in _places(node.span))
        nodes = [node for node in self._nodes if _touches(node.span, places)]
        own = {place for node in nodes for place in _places(node.span)}
        before = [each for each in self._found if _touches(each.span, own)]
        if places not in self._cuts:
            cuts = self._blanks({place for node in nodes for place in self._needs[node]})
            # The excerpt stands in for the whole only if it is read alike.
            self._cuts[places] = cuts if cuts and _said(self._read(cuts, own)) == _said(before) else []
        after = self._read([*edits, *self._cuts[places]], {_moved(place, edits) for place in own})
        return _differences(before, after)

    def _read(self, edits: list[Edit], places: set[Place]) -> list[Assertion]:
        nodes, _ = discourse(self._load(edits))
        found = self._elaborate([node for node in nodes if isinstance(node, Asserted) and _touches(node.span, places)])
        return [each for each in found if _touches(each.span, places)]

    @cached_property
    def _needs(self) -> dict[Asserted, set[Place]]:
        """Where each assertion, its premises and the formulas that settle its shapes stand."""
        return {
            node: {*self._sources[node], *(place for maths in node.passage for place in _places(maths.span))}
            for node in self._nodes
        }

    @cached_property
    def _sources(self) -> dict[Asserted, set[Place]]:
        def spans(node: Asserted) -> Iterator[Span]:
            yield node.span
            for logic in (node.logic, *(p.logic for p in relevant(node.premises, node.logic, node.units))):
                yield from filter(None, [logic.span, *(maths.span for maths in logic.mentions())])

        return {node: {place for span in spans(node) for place in _places(span)} for node in self._nodes}

    @cached_property
    def _readers(self) -> dict[Place, list[Asserted]]:
        readers = defaultdict(list)
        for node, places in self._sources.items():
            for place in places:
                readers[place].append(node)
        return readers

    @cached_property
    def _removable(self) -> list[tuple[Span, Edit]]:
        """The outermost blocks and paragraphs that the rest can do without, each with an edit that keeps its lines."""
        found = []
        for part in self._document.content:
            span, source = part.span, self._document.sources.get(part.span.file)
            if source and not source.is_json and _is_self_contained(part, source.excerpt(span)):
                found.append((span, Edit(span, "\n" * (span.end_line - span.line) + " " * (span.end_column - 1))))
        return found

    def _blanks(self, needed: set[Place]) -> list[Edit]:
        kept = (part for part in self._document.content if isinstance(part, Block) and _touches(part.span, needed))
        proved = {part.proves for part in kept}
        # A file that is input twice has its parts twice.
        return list({edit: None for span, edit in self._removable if span not in proved and not _touches(span, needed)})


def _is_self_contained(part: Block | Paragraph, written: str) -> bool:
    if (isinstance(part, Block) and part.kind == "heading") or _ACTS_FURTHER_ON.search(written):
        return False
    depth = 0
    for mark in _NESTING.findall(written):
        depth += (mark in ("{", r"\begin")) - (mark in ("}", r"\end"))
        if depth < 0:
            return False
    return depth == 0


def _places(span: Span) -> Iterator[Place]:
    return ((span.file, line) for line in range(span.line, span.end_line + 1))


def _touches(span: Span, places: set[Place] | frozenset[Place]) -> bool:
    return not places.isdisjoint(_places(span))


def _moved(place: Place, edits: Iterable[Edit]) -> Place:
    """Where a line stands after edits that may add or remove line endings."""
    file, line = place
    earlier = ((edit.span, edit.text) for edit in edits if edit.span.file == file and edit.span.line < line)
    return file, line + sum(text.count("\n") - (min(span.end_line, line) - span.line) for span, text in earlier)


def _said(assertions: Iterable[Assertion]) -> list[tuple[object, ...]]:
    return [(each.claim, each.malformed) for each in assertions]


def _differences(before: list[Assertion], after: list[Assertion]) -> list[tuple[Assertion, Assertion | None]]:
    said, says = _said(before), _said(after)
    if len(before) == len(after):
        return [(old, new) for old, new, was, now in zip(before, after, said, says, strict=True) if was != now]
    # Mending a bracket can split one assertion or join two.
    return [
        pair
        for change, start, end, new_start, new_end in SequenceMatcher(None, said, says, autojunk=False).get_opcodes()
        if change != "equal"
        for pair in zip_longest(before[start:end], after[new_start:new_end][: end - start])
    ]
