"""Mathematics that stands in prose without delimiters, as in "f is λ-strongly convex"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .commands import words
from .model import Math, Prose, Run

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
psi omega"""
_FUNCTIONS = "log ln exp max min sup inf argmin argmax sqrt tr det sin cos tanh Var Cov prox"
_SYMBOLS = frozenset(
    f"""{_GREEK} {_GREEK.title()} {_FUNCTIONS} varepsilon varphi vartheta ell nabla partial infty le leq ge geq ne neq
    leqslant geqslant in notin subset subseteq succeq preceq succ prec to mapsto sim approx cdot times top sum prod
    int frac langle rangle lVert rVert lvert rvert | forall exists mathbb mathcal mathbf boldsymbol hat bar tilde
    operatorname ast star pm cup cap rightarrow leftarrow Rightarrow Leftarrow Leftrightarrow implies iff uparrow
    downarrow""".split()
)
_LETTER = "\u0391-\u03c9ϵϕϑℓℝℕℤℂ∇∞\U0001d400-\U0001d7cb"
_PIECE = re.compile(
    rf"""(?P<word>(?:[A-Za-z]\.){{1,5}}[a-z]\b\.?|(?:[A-Z]\.){{2,5}}|w/o?(?=\s)|(?<![\w)|])\([a-z]\)|(?<=[a-z]{{2}})'[a-z]+
        |(?<=[\d)])'s\b|(?<=[A-Z]{{2}})'s\b|(?<=I)'[a-z]+|^'s\b|\b[123]D\b|\b\d+0s\b|N/A|(?<![\w)|])\([A-Z]\)
        |(?:Lemma|Theorem|Proposition|Corollary|Claim|Fact|Assumption|Appendix|Part|Case|Section)\ [A-Z](?:\.\d+)*\b
        |(?<=[a-z]{{2}})\(s\)|[A-Z]\d+\b)
    |(?P<script>[_^](?:[A-Za-z0-9]+|[*+]))
    |(?P<letter>\\[A-Za-z]+|[{_LETTER}]|(?:{"|".join(_FUNCTIONS.split())})(?=[(_\[])|[A-Za-zŵŷȳẑ](?![A-Za-zÀ-ɏ]))
    |(?P<name>[A-Za-zÀ-ɏ]+)
    |(?P<number>\d+(?:\.\d+)?)
    |(?P<relation>[=<>≤≥≠∈∉⊂⊆⪰⪯≻≺≈∼]|:=)
    |(?P<operator>[-+*/^_·×⋅∘→↦±∑∏∫√∂∀∃∪∩]|\.\.\.|…)
    |(?P<opening>[(\[{{⟨])|(?P<closing>[)\]}}⟩])
    |(?P<mark>\\\||[|‖∥'′²³¹⁰-₟ᵀ-ᵪᵈⱼ⊤\u0300-\u036f])
    |(?P<comma>[,:])|(?P<space>\ )|(?P<other>.)""",
    re.VERBOSE,
)
_SUSPECT = re.compile(r"[^ A-Za-z,.;:'\-]|(?<![A-Za-z'])[A-Zb-z](?![A-Za-z])")
_SHORT_WORDS = words(
    """am an as at be by do go he if in is it me no of on or so to up us we all and any are but can for get has
    its let not now one our out put say see set the two use via was why yet iff non sub"""
)
_AFTER_A_NAME = re.compile(r"$|[,.;:)]| (?:is|be|has|and|or|are|denotes?|satisfies|such|with|in|to|of)\b")
_Piece = tuple[str, int, int]


def is_symbol(command: str) -> bool:
    return command[1:] in _SYMBOLS


def with_bare_math(prose: Prose) -> list[Run]:
    string = prose.text.string
    if not _SUSPECT.search(string):
        return [prose]
    runs: list[Run] = []
    done = 0
    for stretch in _stretches(_pieces(string), string):
        pieces = _trimmed(stretch, string)
        if any(kind == "letter" for kind, _, _ in pieces):
            start, end = pieces[0][1], pieces[-1][2]
            runs += [prose.part(done, start)] if done < start else []
            runs.append(Math(prose.text[start:end], bare=True))
            done = end + bool(re.match(r" -[^\W\d]{2}", string[end : end + 4]))
    return [*runs, prose.part(done)] if done < len(string) else runs


def _pieces(string: str) -> list[_Piece]:
    pieces = [(match.lastgroup or "", *match.span()) for match in _PIECE.finditer(string)]
    solid = [index for index, piece in enumerate(pieces) if piece[0] != "space"]
    for at, index in enumerate(solid):
        kind, start, end = pieces[index]
        word = string[start:end]
        if kind != "name" and word not in ("a", "A", "I"):
            continue
        neighbours = [pieces[solid[near]] for near in (at - 1, at + 1) if 0 <= near < len(solid)]
        in_formula = any(_binds(near, string, touching=near[2] == start or near[1] == end) for near in neighbours)
        if kind == "name":
            is_product = len(word) <= 3 and word.lower() not in _SHORT_WORDS or word in _FUNCTIONS.split()
            pieces[index] = ("letter" if in_formula and is_product else "word", start, end)
        elif not in_formula and not _names_something(string, start, end):
            pieces[index] = ("word", start, end)
    return pieces


def _binds(piece: _Piece, string: str, touching: bool) -> bool:
    """Whether a short word next to this piece is a product of letters."""
    kind, start, end = piece
    text = string[start:end]
    if kind == "relation" or (kind == "operator" and text not in ("-", "/", "*", "...", "…", "→", "∀", "∃")):
        return True
    return touching and (kind in ("script", "mark") and text != "'" or kind == "letter" and not text.isascii())


def _names_something(string: str, start: int, end: int) -> bool:
    """Whether "a", "A" or "I" is a symbol and not an English word."""
    if string[start] == "A" and re.search(r"[a-z,] $", string[max(0, start - 2) : start]):
        return True
    if string.startswith("(", end):
        return True
    if end + 1 >= len(string) and string[end:] in ("", " "):
        return False
    return bool(_AFTER_A_NAME.match(string, end))


def _stretches(pieces: list[_Piece], string: str) -> Iterator[list[_Piece]]:
    """Cut at words, and at the punctuation after a finished relation."""
    stretch: list[_Piece] = []
    depth, related = 0, False
    for piece in pieces:
        kind = piece[0]
        if kind in ("word", "other") or (kind == "comma" and depth <= 0 and related):
            yield stretch
            stretch, depth, related = [], 0, False
        else:
            stretch.append(piece)
            depth += (kind == "opening") - (kind == "closing")
            related = related or kind == "relation" or string[piece[1] : piece[2]] in (r"\in", r"\le", r"\ge")
    yield stretch


def _trimmed(stretch: list[_Piece], string: str) -> list[_Piece]:
    """Without the brackets, hyphens and punctuation at its edges that belong to the sentence."""
    if not any(kind == "letter" for kind, _, _ in stretch):
        return []
    partner, unclosed = {}, []
    for index, (kind, _, _) in enumerate(stretch):
        if kind == "opening":
            unclosed.append(index)
        elif kind == "closing" and unclosed:
            partner[index] = unclosed.pop()
    paired = {*partner, *partner.values()}
    low, high = 0, len(stretch)
    while low < high:
        first, last = stretch[low], stretch[high - 1]
        opens_clause = next((index for index in unclosed[-1:] if low < index < high), None)
        if first[0] in ("space", "comma", "closing") or low in unclosed[:1] or string[first[1] : first[2] + 1] == "- ":
            low += 1
        elif (
            last[0] in ("space", "comma")
            or string[last[1] : last[2]] in ("-", "/")
            or last[0] == "closing"
            and high - 1 not in paired
        ):
            high -= 1
        elif opens_clause is not None:
            high = opens_clause
            unclosed.pop()
        else:
            break
    return stretch[low:high]
