"""Opening the files of the notes, and no others."""

from __future__ import annotations

import os
import re
import tempfile
from itertools import takewhile
from pathlib import Path

from charset_normalizer import from_bytes

from . import limits
from .text import Source

TEX_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".def")
NOTE_SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FOLDERS_UP = 2
OUTSIDE = "it lies outside the notes' repository or folder tree"
MACRO_FILE = re.compile(r"macro|preamble|def(?:s|initions)|header|notation|commands|shortcuts", re.IGNORECASE)
_PASS_THE_SOURCE = "pass the .tex or Markdown source, or text from an OCR tool that writes formulas between $ signs"


class Unreadable(Exception):
    """Why a file cannot be read, in words for the user."""


def read_source(path: Path) -> Source:
    limit = limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("this is not a regular file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise Unreadable("there is no such file") from None
    except OSError as error:
        raise Unreadable(f"the file cannot be opened: {error.strerror}") from None
    if data.startswith(b"%PDF-"):
        raise Unreadable(f"a PDF cannot be checked; {_PASS_THE_SOURCE}")
    if len(data) > limit:
        raise Unreadable(f"the file is over the size limit of {limit // 1_000_000} MB")
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    # Not `best()`: it ranks by how the words look, and can take valid UTF-8 with a single dash for Windows-1252.
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or "\0" in str(decoded):
        raise Unreadable(f"this is a binary file, not text; {_PASS_THE_SOURCE}")
    return source_of(str(path), str(decoded))


def source_of(name: str, content: str) -> Source:
    return Source(name, re.sub("\r\n?", "\n", content))


class Tree:
    """The folders that a file of notes may read from.

    That is its repository. Outside one it is the file's own folder, or the working folder if the file lies within
    that. Courses share their macros, so there the two folders above also count, for definitions alone.
    """

    def __init__(self, path: Path) -> None:
        upwards = list(Path(os.path.realpath(path)).parents)
        shared = {Path.home(), *Path.home().parents, Path(tempfile.gettempdir())}
        own = [upwards[0], *takewhile(lambda folder: folder not in shared, upwards[1:])]
        repository = next((folder for folder in own if os.path.exists(folder / ".git")), None)
        self._top = repository or (Path.cwd() if Path.cwd() in own else own[0])
        self._macro_top = repository or max(self._top, own[: _FOLDERS_UP + 1][-1], key=own.index)
        above = own[1 : own.index(self._macro_top) + 1]
        self.folders = [path.parent, *(each if path.is_absolute() else Path(os.path.relpath(each)) for each in above)]
        """From the file's folder upwards, spelt as the user would."""

    def holds(self, path: str | Path) -> bool:
        """Whether the text of this file may be read, and not only its definitions."""
        return Path(os.path.realpath(path)).is_relative_to(self._top)

    def find(self, name: str, beside: Path, suffixes: tuple[str, ...] = TEX_SUFFIXES) -> Path | None:
        """The file that `name` means, from the file `beside` or from any folder that TeX might be run in."""
        folders = (self.folders[0], beside.parent, *self.folders[1:])
        places = [Path(os.path.normpath(folder / name)) for folder in folders]
        allowed = [path for path in places if Path(os.path.realpath(path)).is_relative_to(self._macro_top)]
        if not allowed:
            raise Unreadable(OUTSIDE)
        path = next(filter(os.path.isfile, allowed), None)
        if path and Path(os.path.realpath(path)).suffix.lower() not in suffixes:
            raise Unreadable(f"only {', '.join(suffixes)} files are read")
        return path
