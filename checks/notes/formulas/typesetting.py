"""What TeX refuses in a formula, though a reader would understand it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import symbols

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S", re.DOTALL)
_OPENERS = {"}": "{", r"\right": r"\left", r"\end": r"\begin"}
_TAKES_ARGUMENT = {*symbols.FONTS, *symbols.UPRIGHT, *symbols.TEXT}


@dataclass
class _Group:
    opener: str
    scripts: set[str] = field(default_factory=set)
    """Those that the latest symbol has."""
    awaits_script: bool = False
    is_script: bool = False
    is_accented: bool = False
    """TeX takes away the braces around an accented symbol, so its scripts meet those outside."""


def faults(tex: str) -> int:
    """How many scripts are doubled or empty, groups unpaired, and rows or cells broken inside a group."""
    groups, count, previous = [_Group(r"\begin")], 0, ""
    for written in _TOKEN.findall(tex):
        token = re.sub(r"(?<=\w)\s*\{.*", "", written)
        group = groups[-1]
        if token in ("^", "_", "'"):
            script = "_" if token == "_" else "^"
            # Primes and a superscript right after them make one superscript.
            count += (script in group.scripts and previous != "'") or (group.awaits_script and token != "'")
            group.scripts.add(script)
            group.awaits_script = token != "'"
        elif token in _OPENERS:
            is_paired = len(groups) > 1 and group.opener == _OPENERS[token]
            count += not is_paired or group.awaits_script
            if is_paired:
                groups.pop()
                groups[-1].scripts |= group.scripts if group.is_accented else set()
        elif token not in (r"\limits", r"\nolimits") and not (group.awaits_script and token in _TAKES_ARGUMENT):
            count += token in ("&", "\\\\") and group.opener != r"\begin"
            count += token == r"\middle" and group.opener != r"\left"
            count += group.awaits_script and token == r"\left"
            group.is_accented |= previous == "{" and token in symbols.ACCENTS and not group.is_script
            if not group.awaits_script:
                group.scripts.clear()
            if token in _OPENERS.values():
                groups.append(_Group(token, is_script=group.awaits_script))
            group.awaits_script = False
        previous = token
    return count + len(groups) - 1 + groups[-1].awaits_script
