"""The other files that a document asks for."""

from __future__ import annotations

import os
from pathlib import Path

from . import limits
from .files import TEX_SUFFIXES, Tree, Unreadable, read_source
from .text import Origin, Source, Text
from .tokens import Findings, Token, lex


class Inputs:
    def __init__(self, tree: Tree | None, findings: Findings) -> None:
        """Without a tree, as for notes given as a string, no file is read."""
        self.tree, self.findings = tree, findings
        self.sources: dict[str, Source] = {}
        self._chains: dict[Source, tuple[str, ...]] = {}
        """The files that were open when each was read, itself the last."""
        self._packages: set[str] = set()
        self._characters = 0

    def add(self, source: Source, parent: Source | None = None) -> Text:
        self.sources[source.name] = source
        self._chains[source] = (*(self._chains.get(parent, ()) if parent else ()), os.path.realpath(source.name))
        self._characters += len(source.content)
        return Text.whole(source)

    def tex(self, name: str, suffix: str, asker: Origin) -> list[Token]:
        text = self.text([name + suffix, name], asker, TEX_SUFFIXES)
        return lex(text, self.findings) if text else []

    def package(self, name: str, suffix: str, asker: Origin) -> list[Token]:
        """A package that is not among the notes' files belongs to the TeX installation, and is not missed."""
        if name in self._packages:
            return []
        self._packages.add(name)
        text = self.text([name + suffix], asker, TEX_SUFFIXES, required=False)
        return lex(text, self.findings) if text else []

    def text(self, names: list[str], asker: Origin, suffixes: tuple[str, ...], required: bool = True) -> Text | None:
        """The first of `names` that exists."""
        try:
            source = self._open(names, asker, suffixes)
            if source is None and required:
                raise Unreadable("there is no such file")
        except Unreadable as reason:
            self.findings.report(asker, f"{names[-1][:200]} is not read: {reason}")
            return None
        return self.add(source, asker.source) if source else None

    def _open(self, names: list[str], asker: Origin, suffixes: tuple[str, ...]) -> Source | None:
        if len(self._chains) > limits.INPUT_FILES:
            raise Unreadable(f"the document is over the limit of {limits.INPUT_FILES:,} inputs")
        if self._characters > limits.INPUT_CHARACTERS:
            raise Unreadable(f"the inputs are over the limit of {limits.INPUT_CHARACTERS:,} characters")
        for name in names:
            if self.tree and (path := self.tree.find(name, Path(asker.source.name), suffixes)):
                if os.path.realpath(path) in self._chains.get(asker.source, ()):
                    raise Unreadable("it is already being read, so the inputs form a cycle")
                return read_source(path)
        return None
