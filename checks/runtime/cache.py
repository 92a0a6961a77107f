"""Answers remembered by content, as plain data in the user's cache folder. Losing them costs only time."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import time
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..language.claim import Claim
from ..language.terms import Term

KEPT_FOR = 14 * 24 * 3600
"""Seconds after its last use at which another version's answers are deleted."""
LIBRARIES = ("clarabel", "gmpy2", "highspy", "hypothesis", "mpmath", "numpy", "scipy", "sympy")
"""Those that proofs and counterexamples rest on."""


def _hash(content: str) -> str:
    return hashlib.blake2b(content.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@lru_cache(maxsize=1 << 16)
def _term_digest(term: Term) -> str:
    return _hash(repr((term.op, term.data, term.sort, [_term_digest(arg) for arg in term.args])))


def digest(value: object) -> str:
    """Depends on what a claim says, and not on where it stands or which process built it."""
    match value:
        case Term():
            return _term_digest(value)
        case Claim(given, goal):
            return digest(("claim", given, goal))
        case tuple():
            return _hash(repr([digest(item) for item in value]))
    return repr(value)


def _release(library: str) -> list[object]:
    """What tells one installed version from another. Importing the library, or reading its metadata, is slower."""
    spec = find_spec(library)
    if spec is None or spec.origin is None:
        return []
    folder = Path(spec.origin).parent
    versions = sorted(record.name for record in folder.parent.glob(f"{library}-*-info"))
    # A copy that was built in place has no such record.
    return [*versions, *sorted((file.name, file.stat().st_size) for file in folder.glob("*.*") if file.is_file())]


@cache
def program_digest() -> str:
    """Changes with any edit to the program or its library, released or not, and with Python or any of `LIBRARIES`."""
    library = find_spec("..theorems", __package__)
    assert library and library.origin
    state = hashlib.blake2b(ascii([sys.version, *map(_release, LIBRARIES)]).encode(), digest_size=16)
    for path in sorted({*Path(__file__).parents[1].rglob("*.py"), *Path(library.origin).parent.rglob("*.py")}):
        state.update(path.read_bytes())
    return state.hexdigest()


def default_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LEMMACHECK_CACHE_DIR") or user_cache_path("lemmacheck"))


class Cache:
    """One file an answer. Each begins with a checksum, so a damaged or half-written file is merely a miss."""

    def __init__(self, root: Path) -> None:
        self.folder = root / f"answers-{program_digest()}"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            self.folder.touch()
            for other in root.glob("answers-" + "[0-9a-f]" * 32):
                if other.stat().st_mtime < time.time() - KEPT_FOR:
                    shutil.rmtree(other)

    def __getitem__(self, key: str) -> Any:
        with suppress(OSError, ValueError):
            checksum, content = (self.folder / key).read_text(encoding="ascii").split("\n", 1)
            if checksum == _hash(key + content):
                return json.loads(content)
        raise KeyError(key)

    def __setitem__(self, key: str, data: Any) -> None:
        content = json.dumps(data)
        with suppress(OSError):
            (self.folder / key).write_text(f"{_hash(key + content)}\n{content}", encoding="ascii")
