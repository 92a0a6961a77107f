"""How the files of a course belong together: which are notes, and where a chapter's preamble is."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .files import MACRO_FILE, NOTE_SUFFIXES, Tree, Unreadable, read_source
from .text import Source

_INPUT = re.compile(
    r"\\(?:input|include|subfile)\b\s*\{?([^{}\s]+)|\\(?:sub)?import\{([^{}]*)\}\{([^{}]*)\}|\{\{< *include +([^\s>]+)"
)
_NAMED_ROOT = re.compile(r"%\s*!\s*TEX\s+root\s*=\s*([^\n]+)|\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.IGNORECASE)
_SKIPPED_FOLDERS = frozenset(["node_modules", "site-packages", "__pycache__", "_build", "_site", "_book"])
_NEIGHBOURS = 200


def find_notes(paths: Iterable[str | Path]) -> list[Path]:
    """The paths, with each folder replaced by the notes in it. A file that another of them inputs is left to that."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _walk(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    inputs = {real: _inputs_among(file, found) for real, file in found.items()} if len(found) > 1 else {}
    covered: set[str] = set()
    tops = set()
    included = {each for files in inputs.values() for each in files}
    # Files that input each other in a cycle have no top, so the first of them stands for the rest.
    for real in sorted(found, key=lambda real: real in included):
        if real not in covered:
            tops.add(real)
            pending = [real]
            while pending:
                covered.add(current := pending.pop())
                pending += [each for each in inputs.get(current, ()) if each not in covered]
    return [file for real, file in found.items() if real in tops]


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS)
        for name in sorted(names):
            path = Path(folder, name)
            is_notes = not name.startswith(".") and path.suffix.lower() in NOTE_SUFFIXES
            if is_notes and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(top)):
                yield path


def _inputs_among(file: Path, found: dict[str, Path]) -> list[str]:
    if file.suffix.lower() in (".tex", ".qmd"):
        tree = Tree(file)
        with suppress(Unreadable):
            return [real for real in _inputs(read_source(file)) if real in found and tree.holds(real)]
    return []


def _uncommented(source: Source) -> str:
    return re.sub(r"(?<!\\)%[^\n]*|\\iffalse\b(?s:.*?)(?:\\fi\b|\Z)", "", source.content)


def _inputs(source: Source) -> Iterator[str]:
    for parts in _INPUT.findall(_uncommented(source).replace("\0", "")):
        path = Path(source.name).parent.joinpath(*parts)
        yield from (os.path.realpath(f"{path}{suffix}") for suffix in (".tex", ""))


def input_offset(root: Source, chapter: Source) -> int:
    """Where the root inputs the chapter, or its end if it does not."""
    stem = re.escape(Path(chapter.name).stem)
    found = re.search(rf"\\(?:input|include|subfile)\s*\{{(?:[^{{}}]*/)?{stem}(?:\.tex)?\}}", root.content)
    return found.start() if found else len(root.content)


def preambles(chapter: Source, tree: Tree) -> list[Source]:
    """The root file that a chapter belongs to, or failing that, the files of macros beside it."""
    named = _NAMED_ROOT.search(chapter.content, 0, 2000)
    if not (named and named[2]) and r"\documentclass" in _uncommented(chapter):
        return []
    with suppress(Unreadable):
        if named and (
            path := tree.find((named[1] or named[2]).strip().removesuffix(".tex") + ".tex", Path(chapter.name))
        ):
            return [read_source(path)]
    if r"\begin{document}" in _uncommented(chapter):
        return []
    real, roots = os.path.realpath(chapter.name), []
    for folder in tree.folders[:4]:
        for source in _sources(folder, "*.tex", tree):
            if r"\begin{document}" in source.content and r"\begin{document}" in _uncommented(source):
                if real in _inputs(source):
                    return [source]
                roots.append(source)
    # A root that inputs other chapters from the same folder has most likely only not reached this one yet.
    for root in roots:
        body = Source(root.name, root.content.partition(r"\begin{document}")[2])
        if any(os.path.dirname(each) == os.path.dirname(real) for each in _inputs(body)):
            return [root]
    beside = (source for pattern in ("*.sty", "*.tex") for source in _sources(tree.folders[0], pattern, tree))
    return [each for each in beside if MACRO_FILE.search(Path(each.name).stem) and each.name != chapter.name]


def _sources(folder: Path, pattern: str, tree: Tree) -> Iterator[Source]:
    for name in islice(sorted(glob.glob(pattern, root_dir=folder)), _NEIGHBOURS):
        with suppress(Unreadable):
            if path := tree.find(os.path.abspath(folder / name), folder):
                yield replace(read_source(path), name=str(folder / name))
