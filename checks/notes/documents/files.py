"""Opening the files of the notes, and no others."""

from __future__ import annotations

import glob
import os
import re
import tempfile
from itertools import chain, islice
from pathlib import Path

from charset_normalizer import from_bytes

from . import limits
from .text import Source

TEX_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".def")
NOTE_SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FOLDERS_UP = 2
_NAMES_LISTED = 2_000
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

    That is its repository. Outside one it is the working folder if the file lies within that, and otherwise the
    file's own folder, widened to each folder above it that holds TeX sources, directly or one level down.
    """

    def __init__(self, path: Path) -> None:
        folder = Path(os.path.realpath(path)).parent
        upwards = [folder, *folder.parents]
        self.top = next((above for above in upwards if os.path.exists(above / ".git")), None) or _course(upwards)
        self.folders = [path.parent]
        """From the file's folder up to the top, spelt as the user would."""
        for above in upwards[1 : upwards.index(self.top) + 1]:
            self.folders.append(above if path.is_absolute() else Path(os.path.relpath(above)))

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.top)

    def find(self, name: str, beside: Path, suffixes: tuple[str, ...] = TEX_SUFFIXES) -> Path | None:
        """The file that `name` means, from the file `beside` or from any folder that TeX might be run in."""
        refused = False
        for folder in (self.folders[0], beside.parent, *self.folders[1:]):
            path = Path(os.path.normpath(folder / name))
            if not self.holds(path):
                refused = refused or folder == self.folders[0]
            elif os.path.isfile(path):
                if Path(os.path.realpath(path)).suffix.lower() not in suffixes:
                    raise Unreadable(f"only {', '.join(suffixes)} files are read")
                return path
        if refused:
            raise Unreadable("it lies outside the notes' repository or folder tree")
        return None


def _course(upwards: list[Path]) -> Path:
    shared = {Path.home(), *Path.home().parents, Path(tempfile.gettempdir())}
    own = [folder for folder in upwards[1:] if folder not in shared and folder.parent != folder]
    widest = [folder for folder in own[:_FOLDERS_UP] if _holds_tex(folder, upwards)]
    return max([upwards[0], *widest, *(folder for folder in own if folder == Path.cwd())], key=upwards.index)


def _holds_tex(folder: Path, upwards: list[Path]) -> bool:
    found = chain(glob.iglob("*", root_dir=folder), glob.iglob("*/*", root_dir=folder))
    return any(
        name.endswith(TEX_SUFFIXES) and (folder / name).parent != upwards[upwards.index(folder) - 1]
        for name in islice(found, _NAMES_LISTED)
    )
