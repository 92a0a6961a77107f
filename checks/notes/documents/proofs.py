"""Telling which statement each proof is of."""

from __future__ import annotations

import re
from dataclasses import replace

from ...language.location import Span
from .kinds import block_named
from .model import Block, Paragraph, Reference, walk
from .statements import NUMBER, flattened

_Content = tuple[Block | Paragraph, ...]
_CITED = re.compile(rf"([A-Za-z]+)\.? ({NUMBER})")


def with_proofs_linked(content: _Content) -> _Content:
    return _Linker(content).link(content)


class _Linker:
    def __init__(self, content: _Content) -> None:
        blocks = [part for part in walk(content) if isinstance(part, Block) and part.kind in ("statement", "exercise")]
        self._labelled = {block.label: block.span for block in blocks if block.label}
        self._numbered = {(block.name, block.number): block.span for block in blocks if block.number}
        self._latest: dict[str, Span] = {}
        self._waiting: Span | None = None
        """The statement that an untitled proof would be of."""
        self._unproved: set[Span] = set()
        """In this section."""

    def link(self, content: _Content) -> _Content:
        return tuple(self._linked(part) if isinstance(part, Block) else part for part in content)

    def _linked(self, block: Block) -> Block:
        if block.kind == "proof":
            proves = self._target(block)
            block = replace(block, proves=proves, content=self.link(block.content))
            self._unproved -= {proves}
            # A further proof is of the same statement, unless another is still owed one.
            self._waiting = None if self._unproved else proves
            return block
        if block.kind == "heading":
            self._waiting = self._waiting if self._waiting in self._unproved else None
            self._unproved = {self._waiting} if self._waiting else set()
        elif block.kind in ("statement", "exercise", "example", "conjecture"):
            self._waiting = self._latest[block.name] = block.span
            self._unproved.add(block.span)
        return replace(block, content=self.link(block.content))

    def _target(self, proof: Block) -> Span | None:
        labels = [label for run in proof.title if isinstance(run, Reference) for label in run.labels]
        title = flattened(proof.title)
        names_target = re.match(r"(?i)(?:(?:proof|sketch|idea) )*(?:of|for)\b|\w+ ?\W?$|\w+ \d", title)
        if labels and (names_target or len(title) == 1):
            return self._labelled.get(labels[0])
        for word, number in _CITED.findall(title):
            if names_target and (named := block_named(word)) and named[0] != "proof":
                return self._numbered.get((named[1], number), None if self._numbered else self._waiting)
        for word in re.findall("[A-Za-z]+", title):
            if names_target and (named := block_named(word)) and named[1] in self._latest:
                return self._latest[named[1]]
        return self._waiting
