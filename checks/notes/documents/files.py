"""Opening the files of the notes, and no others."""

from __future__ import annotations

import codecs
import os
import re
import tempfile
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from . import limits
from .text import Source

TEX_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".def")
NOTE_SUFFIXES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WIDE_LETTERS = re.compile(rb"(?:[ -~]\0{1,3}){8}")
_FOLDERS_UP = 2
OUTSIDE = "it lies outside the notes' repository or folder tree"
MACRO_FILE = re.compile(r"macro|preamble|def(?:s|initions)|header|notation|commands|shortcuts", re.IGNORECASE)
_PASS_THE_SOURCE = "pass the .tex or Markdown source, or text from an OCR tool that writes formulas between $ signs"


class Unreadable(Exception):
    """Why a file cannot be read, in words for the user."""


class Empty(Unreadable):
    """The file is sound, but holds no notes."""


@dataclass(frozen=True, eq=False)
class Recoded(Source):
    """A file that is not valid UTF-8."""

    offset: int
    """Of the first character that was read in another way."""
    warning: str


def _not_utf_8(error: UnicodeError) -> tuple[str, int]:
    """One character for each stray byte, so that the rest of the file keeps its meaning and a patch its columns."""
    assert isinstance(error, UnicodeDecodeError)
    if error.start == 0 and error.object.startswith(_UTF_16_MARKS):
        return error.object.decode("utf-16", "replace"), len(error.object)
    return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error("lemmacheck.not_utf_8", _not_utf_8)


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
    content = data.decode("utf-8-sig", "lemmacheck.not_utf_8")
    source = source_of(str(path), content)
    saved, clean = data.removeprefix(codecs.BOM_UTF8), content.encode()
    if "\0" in content:
        if _WIDE_LETTERS.search(data, 0, 400):
            raise Unreadable("this text is in an encoding that cannot be read; save it as UTF-8")
        if saved == clean:
            line = source.content.partition("\0")[0].count("\n") + 1
            raise Unreadable(f"line {line} holds a NUL byte, as a binary file does; if this is text, remove that byte")
        raise Unreadable(f"this is a binary file, not text; {_PASS_THE_SOURCE}")
    return source if saved == clean else _recoded(source, saved, clean)


def _recoded(source: Source, saved: bytes, clean: bytes) -> Recoded:
    if saved.startswith(_UTF_16_MARKS):
        return Recoded(source.name, source.content, 0, "the file was read as UTF-16; save it as UTF-8")
    before = saved[: len(os.path.commonprefix([saved, clean]))].decode(errors="ignore")
    warning = "bytes that are not UTF-8, the first of them here, were read as Windows-1252; save the file as UTF-8"
    return Recoded(source.name, source.content, len(before) - before.count("\r\n"), warning)


def source_of(name: str, content: str) -> Source:
    return Source(name, re.sub("\r\n?", "\n", content))


class Tree:
    """The folders that a file of notes may read from.

    That is its repository. Outside one it is the file's own folder, or the working folder if the file lies within
    that. Courses share their macros, so there the two folders above also count, for definitions alone.
    """

    def __init__(self, path: Path) -> None:
        """`path` is a file of notes, or a folder of them."""
        real, is_folder = Path(os.path.realpath(path)), os.path.isdir(path)
        upwards = [real] * is_folder + list(real.parents)
        shared = {Path.home(), *Path.home().parents, Path(tempfile.gettempdir())}
        own = [upwards[0], *takewhile(lambda folder: folder not in shared, upwards[1:])]
        repository = next((folder for folder in own if os.path.exists(folder / ".git")), None)
        self._top = repository or (Path.cwd() if Path.cwd() in own else own[0])
        self._macro_top = repository or max(self._top, own[: _FOLDERS_UP + 1][-1], key=own.index)
        above = own[1 : own.index(self._macro_top) + 1]
        spelt = (each if path.is_absolute() else Path(os.path.relpath(each)) for each in above)
        self.folders = [path if is_folder else path.parent, *spelt]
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
