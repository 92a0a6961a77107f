"""Settings, from `lemmacheck.toml` or the `[tool.lemmacheck]` table of `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

FORMATS = ("text", "concise", "json", "github")


class UserError(ValueError):
    """A bad setting, name or place. The message says what to give instead."""


def _whole_number(low: int, high: int) -> tuple[str, Callable[[Any], bool]]:
    return f"a whole number from {low} to {high}", lambda value: type(value) is int and low <= value <= high


_SWITCH = ("true or false", lambda value: type(value) is bool)
_ALLOWED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "seed": _whole_number(0, 2**32 - 1),
    "jobs": _whole_number(1, 256),
    "instances": _whole_number(1, 10**9),
    "timeout": (
        "a number of seconds, above 0 and at most a day",
        lambda value: type(value) in (int, float) and 0 < value <= 86400,
    ),
    "fail_under": ("a percentage from 0 to 100", lambda value: type(value) in (int, float) and 0 <= value <= 100),
    "cache": _SWITCH,
    "repair": _SWITCH,
    "format": ("one of " + ", ".join(FORMATS), lambda value: value in FORMATS),
    "exclude": ("a list of patterns", lambda value: type(value) is list and all(type(item) is str for item in value)),
}


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    jobs: int = min(os.cpu_count() or 1, 8)
    instances: int = 20_000
    timeout: float = 60
    fail_under: float = 0
    cache: bool = True
    repair: bool = True
    format: str = "text"
    exclude: list[str] = field(default_factory=list)
    root: Path = Path()
    """The folder that the `exclude` patterns start from."""

    @staticmethod
    def near(path: Path) -> Settings:
        """From the nearest settings file in or above a path."""
        start = Path(os.path.abspath(path))
        for folder in (start, *start.parents):
            for file in (folder / "lemmacheck.toml", folder / "pyproject.toml"):
                if os.path.isfile(file) and (table := _table(file)) is not None:
                    return Settings(root=folder).updated(table, where=f"{file}: ")
        return Settings()

    def updated(self, values: dict[str, Any], where: str = "") -> Settings:
        """With the given values, except those that are None."""
        given = {name: value for name, value in values.items() if value is not None}
        for name, value in given.items():
            if name not in _ALLOWED:
                nearest = get_close_matches(name, _ALLOWED, 1)
                advice = f"did you mean `{nearest[0]}`?" if nearest else f"the settings are {', '.join(_ALLOWED)}"
                raise UserError(f"{where}there is no setting `{name}`; {advice}")
            wanted, allowed = _ALLOWED[name]
            if not allowed(value):
                raise UserError(f"{where}`{name}` must be {wanted}, not {value!r}")
        return replace(self, **given)

    def excludes(self, path: Path) -> bool:
        relative = Path(os.path.relpath(path, self.root))
        names = [part.as_posix() for part in (relative, *relative.parents[:-1])] + list(relative.parts)
        return any(fnmatch(name, pattern.rstrip("/")) for pattern in self.exclude for name in names)


def _table(file: Path) -> dict[str, Any] | None:
    try:
        content = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"{file}: {error}") from error
    if file.name == "lemmacheck.toml":
        return content
    match content:
        case {"tool": {"lemmacheck": dict() as table}}:
            return table
    return None
