"""The other files that a document asks for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...language.location import Edit
from ..assertion import Problem
from . import limits, usual
from .files import MACRO_FILE, NOTE_SUFFIXES, OUTSIDE, TEX_SUFFIXES, Recoded, Tree, Unreadable, read_source
from .notebook import markdown_cells
from .text import Origin, Source, Text
from .tokens import Findings, Token, lex, written_for

_SECTION = re.compile(r"^ *\\(?:chapter|section)\*?[{\[]", re.MULTILINE)
_FORMULA = re.compile(r"^(?!.*\\(?:def|\w*command|\w*environment)\b)[^%\n]*?(?:\$|\\\[|\\begin\{(?:eq|align))", re.M)


class Inputs:
    def __init__(self, tree: Tree | None, findings: Findings, edits: Sequence[Edit] = ()) -> None:
        """Without a tree, as for notes given as a string, no file is read."""
        self.tree, self.findings, self._edits = tree, findings, edits
        self.sources: dict[str, Source] = {}
        """The files whose text may be shown."""
        self.outside: dict[str, Origin] = {}
        """The other files, each with the place in the notes that led to it."""
        self.muted: set[Source] = set()
        """The files that count for their definitions alone."""
        self._chains: dict[Source, tuple[str, ...]] = {}
        """The files that were open when each was read, itself the last."""
        self._packages: set[str] = set()
        self._characters = self._requests = 0
        self.macros_only = False
        """Set while passing through a root file, whose other chapters are of no use."""

    def add(self, source: Source, asker: Origin | None = None, nested: bool = True) -> Text:
        """A root file is read for the sake of `asker`, but is not nested in it."""
        if asker is None or (self.tree and self.tree.holds(source.name)):
            self.sources[source.name] = source
        else:
            self.outside.setdefault(source.name, self.outside.get(asker.source.name, asker))
            self.muted.add(source)
        parents = self._chains.get(asker.source, ()) if asker and nested else ()
        self._chains[source] = (*parents, os.path.realpath(source.name))
        self._characters += len(source.content)
        if isinstance(source, Recoded):
            self.findings.report(Origin(source, source.offset, source.offset, False), source.warning)
        return Text.whole(source)

    def problems(self) -> tuple[Problem, ...]:
        """A message may quote its file, so a fault outside the tree is only mentioned."""

        def shown(problem: Problem) -> Problem:
            if asker := self.outside.get(problem.span.file):
                message = f"a file of macros has a fault that is not shown: {OUTSIDE}; check it by itself to see it"
                return Problem(asker.source.span(asker.start, asker.end), message)
            return problem

        return tuple(dict.fromkeys(map(shown, self.findings.problems)))

    def leading_to(self, sources: Iterable[Source]) -> frozenset[str]:
        """The real paths of these files, and of those in the tree that input them."""
        chains = {path for source in sources for path in self._chains.get(source, ())}
        return frozenset(path for path in chains if self.tree and self.tree.holds(path))

    def tex(self, name: str, asker: Origin) -> list[Token]:
        names = [name + ".tex", name]
        # Files of macros are often moved beside the notes without the path being mended.
        moved = [os.path.basename(each) for each in names if MACRO_FILE.search(os.path.basename(name))]
        text = self.definitions(names + moved, asker, TEX_SUFFIXES, missed=None if self.macros_only else name)
        if text is None or (self.macros_only and _SECTION.search(text.string)):
            return []
        # Each chapter may ask for the same preamble, and a second `\let\old\lim` would make `\lim` call itself.
        if moved and self._is_repeated(os.path.realpath(text.origins[0].source.name)):
            return []
        if text.origins[0].source.name in self.outside and _FORMULA.search(text.string):
            self.findings.report(asker, f"only the macros of {name} are read: {OUTSIDE}")
        return lex(text, self.findings)

    def package(self, name: str, suffix: str, asker: Origin) -> list[Token]:
        """A package that is not among the notes' files belongs to the TeX installation, and is not missed."""
        if self._is_repeated(name):
            return []
        text = self.definitions([name + suffix], asker, TEX_SUFFIXES)
        if text is None:
            return written_for(usual.PACKAGES.get(name, ""), asker)
        self.muted.add(text.origins[0].source)
        return lex(text, self.findings)

    def notes(self, name: str, asker: Origin) -> Text | None:
        """What a Markdown file includes."""
        try:
            source = self._open([name], asker, NOTE_SUFFIXES)
            if not (self.tree and self.tree.holds(source.name)):
                raise Unreadable(OUTSIDE)
            text = self.add(source, asker)
            return markdown_cells(source) if source.is_json else text
        except Unreadable as reason:
            self.findings.report(asker, f"{name[:200]} is not read: {reason}")
            return None

    def definitions(
        self, names: list[str], asker: Origin, suffixes: tuple[str, ...], missed: str | None = None
    ) -> Text | None:
        """The first of `names` that exists. If none can be read, that is reported under the name `missed`."""
        try:
            return self.add(self._open(names, asker, suffixes), asker)
        except Unreadable as reason:
            if missed is not None:
                self.findings.report(asker, f"{missed[:200]} is not read: {reason}")
            return None

    def _is_repeated(self, package: str) -> bool:
        repeated = package in self._packages
        self._packages.add(package)
        return repeated

    def _open(self, names: list[str], asker: Origin, suffixes: tuple[str, ...]) -> Source:
        self._requests += 1
        if self._requests > limits.INPUT_FILES:
            raise Unreadable(f"the document is over the limit of {limits.INPUT_FILES:,} inputs")
        if self._characters > limits.INPUT_CHARACTERS:
            raise Unreadable(f"the inputs are over the limit of {limits.INPUT_CHARACTERS:,} characters")
        for name in names:
            if self.tree and (path := self.tree.find(name[:500], Path(asker.source.name), suffixes)):
                if os.path.realpath(path) in self._chains.get(asker.source, ()):
                    raise Unreadable("it is already being read, so the inputs form a cycle")
                if len(self._chains.get(asker.source, ())) > limits.INPUT_DEPTH:
                    raise Unreadable(f"inputs nest deeper than the limit of {limits.INPUT_DEPTH}")
                return read_source(path).edited(self._edits)
        raise Unreadable("there is no such file")
