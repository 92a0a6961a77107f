"""How the files of a course belong together: which are notes, and where a chapter's preamble is."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ...language.location import Span
from ..assertion import Problem
from .files import MACRO_FILE, NOTE_SUFFIXES, OUTSIDE, TEX_SUFFIXES, Tree, Unreadable, read_source
from .text import Source

_INPUT = re.compile(
    r"\\(?:input|include|subfile)\b\s*(?:\{([^{}\n]+)|(\"[^\"\n]+\"|[^{}\s]+))|\\(?:sub)?import\{([^{}]*)\}\{([^{}]*)\}"
)
"""Good enough to guess a chapter's root. Only reading a file tells which inputs it really takes."""
_NAMED_ROOT = re.compile(r"%\s*!\s*TEX\s+root\s*=\s*([^\n]+)|\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.IGNORECASE)
_ROOT_SIGN = re.compile(r"\\begin\s*\{document\}|\{include\}|\{\{< *include")
_SKIPPED_FOLDERS = frozenset(["node_modules", "site-packages", "__pycache__", "_build", "_site", "_book"])
_NEIGHBOURS = 200


@dataclass
class Found:
    """What some paths hold."""

    files: list[Path] = field(default_factory=list)
    """Each once, however many names it has."""
    problems: list[Problem] = field(default_factory=list)
    """What was skipped, and why."""
    excluded: list[Path] = field(default_factory=list)
    """The notes and folders that a walk was told to pass over."""

    def skip(self, path: Path, reason: str, fatal: bool = False) -> None:
        self.problems.append(Problem(Span(str(path), 1, 1, 1, 1), f"skipped: {reason}", fatal))


def find_notes(paths: Iterable[str | Path], excludes: Callable[[Path], bool] = lambda path: False) -> Found:
    """The files that are named, and the notes in the folders that are named unless they are excluded."""
    found = Found()
    walked: set[str] = set()
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _walk(path, excludes, walked, found) if os.path.isdir(path) else [path]:
            files.setdefault(os.path.realpath(file), file)
    found.files = list(files.values())
    return found


def _walk(top: Path, excludes: Callable[[Path], bool], walked: set[str], found: Found) -> Iterator[Path]:
    """Links come last, so that a file goes by its own name where it can."""
    tree = Tree(top)
    pending: list[Path] = [top]
    links: list[Path] = []
    while pending or links:
        path = pending.pop() if pending else links.pop(0)
        if not tree.holds(path):
            found.skip(path, f"this is a link to a place that is not read: {OUTSIDE}")
        elif not os.path.isdir(path):
            yield path
        elif (real := os.path.realpath(path)) not in walked:
            walked.add(real)
            try:
                entries = _entries(path)
            except OSError as error:
                found.skip(path, f"the folder cannot be opened: {error.strerror}", fatal=path == top)
                continue
            plain: list[Path] = []
            for entry in entries:
                (found.excluded if excludes(entry) else links if os.path.islink(entry) else plain).append(entry)
            pending += reversed(plain)


def _entries(folder: Path) -> list[Path]:
    """The notes in a folder, and then its folders."""
    notes, folders = [], []
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name in _SKIPPED_FOLDERS:
            continue
        entry.lstat()  # raises in a folder that can be listed but not entered
        if os.path.isdir(entry):
            folders.append(entry)
        elif entry.suffix.lower() in NOTE_SUFFIXES:
            notes.append(entry)
    return sorted(notes) + sorted(folders)


def looks_like_root(file: Path) -> bool:
    """A guess, which only saves reading a chapter by itself before the file that inputs it."""
    with suppress(Unreadable):
        return bool(_ROOT_SIGN.search(read_source(file).content))
    return False


def _uncommented(source: Source) -> str:
    return re.sub(r"(?<!\\)%[^\n]*|\\iffalse\b(?s:.*?)(?:\\fi\b|\Z)", "", source.content)


def _inputs(source: Source) -> Iterator[str]:
    for parts in _INPUT.findall(_uncommented(source).replace("\0", "")):
        path = Path(source.name).parent.joinpath(*(part.strip().replace('"', "") for part in parts))
        yield from (os.path.realpath(f"{path}{suffix}") for suffix in (".tex", ""))


def input_offset(root: Source, chapter: Source) -> int:
    """Where the root inputs the chapter, or its end if it does not."""
    stem = re.escape(Path(chapter.name).stem)
    found = re.search(rf"\\(?:input|include|subfile)\s*\{{(?:[^{{}}]*[/\"])?{stem}(?:\"|\.tex)*\}}", root.content)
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
        for source in sources_in(folder, "*.tex", tree):
            if r"\begin{document}" in source.content and r"\begin{document}" in _uncommented(source):
                if real in _inputs(source):
                    return [source]
                roots.append(source)
    # A root that inputs other chapters from the same folder has most likely only not reached this one yet.
    for root in roots:
        body = Source(root.name, root.content.partition(r"\begin{document}")[2])
        if any(os.path.dirname(each) == os.path.dirname(real) for each in _inputs(body)):
            return [root]
    beside = (source for pattern in ("*.sty", "*.tex") for source in sources_in(tree.folders[0], pattern, tree))
    return [each for each in beside if MACRO_FILE.search(Path(each.name).stem) and each.name != chapter.name]


def sources_in(folder: Path, pattern: str, tree: Tree, suffixes: tuple[str, ...] = TEX_SUFFIXES) -> Iterator[Source]:
    for name in islice(sorted(glob.glob(pattern, root_dir=folder)), _NEIGHBOURS):
        with suppress(Unreadable):
            if path := tree.find(os.path.abspath(folder / name), folder, suffixes):
                yield replace(read_source(path), name=str(folder / name))
