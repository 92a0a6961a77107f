"""The labels and tags that each link of a chain cites."""

from __future__ import annotations

import re
from dataclasses import replace

from .syntax import Formula, Piece

_REFERENCE = re.compile(r"\\(?:eq|c|C|auto|v)?ref\*?\s*\{([^{}]+)\}")
_TAG = r"\(\s*(\d+(?:\.\d+)*[a-z]?|[a-z]|[ivx]+|[A-Z]\d*|\*+|\\(?:star|ast|dagger))\s*\)"
_OVER = re.compile(rf"{_REFERENCE.pattern}|{_TAG}")
_BESIDE = re.compile(rf"{_REFERENCE.pattern}|(?:\b(?:[Bb]y|[Ff]rom|[Uu]sing|[Ss]ee|and|[Ee]q\w*\.?)[\s~}}]*){_TAG}")


def with_citations(pieces: tuple[Piece, ...], text: str) -> tuple[Piece, ...]:
    if "ref" not in text and "(" not in text:
        return pieces
    signs = [link.sign.start for piece in pieces if isinstance(piece, Formula) for link in piece.links]
    ends = dict(zip(signs, [*signs[1:], len(text)], strict=False))
    return tuple(_cited(piece, text, ends) if isinstance(piece, Formula) else piece for piece in pieces)


def _cited(formula: Formula, text: str, ends: dict[int, int]) -> Formula:
    links = []
    for link in formula.links:
        end = ends[link.sign.start]
        row_end = text.find("\\\\", link.end, end)
        found = _OVER.findall(text, link.sign.start, link.sign.end)
        found += _BESIDE.findall(text, link.sign.end, end if row_end < 0 else row_end)
        cites = [each.strip() for label, tag in found for each in (label or tag).split(",")]
        links.append(replace(link, cites=tuple(dict.fromkeys(cites))))
    return replace(formula, links=tuple(links))
