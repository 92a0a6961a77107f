"""Slips of the keyboard, which show in the TeX itself: a sign typed twice, or a character left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from os.path import commonprefix

from ..assertion import Finding
from ..formulas import symbols
from ..formulas.syntax import Node, chain
from .sites import Site
from .trees import is_symbol

_UPRIGHT = re.compile(
    r"\\(?:text[a-z]*|math(?:rm|sf|tt|it)|operatorname\*?|[mh]box|begin|end|[a-z]*ref|rm)\s*\{[^{}]*\}?"
)
_RELATION = r"(=|\\([lg]eq?(slant)?|in|approx|sim)(?![a-zA-Z]))"
_DOUBLED = re.compile(
    rf"(?!==)(?<![=!<>:]){_RELATION}\s*{_RELATION}|(?<![_^+])\+\s+(\+|\\pm\b|\\times\b)(?!\s*(\\infty|[+}}]))"
)
_INF = re.compile(r"(?:[_^,+-]\{?|\\to|\\rightarrow)\s*(\\inf)\s*(?:[)\]}]|\\right|$)")
_WORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}")
_SPACED_WORD = re.compile(r"(\\[ ,;]|~)\s*[a-z]{2}")
_NEVER_WORDS = (
    "cdot cdots ldots frac dfrac mathbf mathbb mathcal mathrm boldsymbol infty leq geq neq langle rangle nabla"
)
_UNSCRIPTED = re.compile(r"(?<![\\a-zA-Z_^{])(?<!frac )([a-zA-Z]|\\[a-z]+)([+-]?\{[^{}]+\}|\d(?![\d.^}]))")
_UNRAISED = re.compile(
    r"\\(?:sum|prod)(?:\\limits)?(?:_\{([a-z])\s*=\s*[01]\}(\{(?!\1)[nmdkNMTK]\})(?![_^(])|(\{[a-z]\s*=\s*[01]\})\^)"
)
_UNBRACED = re.compile(r"(\\?[a-zA-Z]+\}?|\b10|\))([_^])(-\d+|\d\d+|[a-z][a-z]|[a-z][+-]1)(?![a-zA-Z\d_^])")
_COMMAND = re.compile(r"\\([a-zA-Z]{5,})")
_KNOWN = sorted(
    command
    for table in (symbols.LETTERS, symbols.OPERATORS, symbols.RELATIONS, symbols.FONTS, symbols.ACCENTS)
    for command in table
    if _COMMAND.fullmatch(command)
)
_PARTIAL = re.compile(r"\\partial(?![a-z])\s*(?:\^\s*\{?(\w))?")


def _characters(start: int, end: int) -> Node:
    return Node("character", "", (), start, end)


def _without_words(site: Site) -> str:
    """The TeX up to its end, with any braces that close there."""
    text, end = site.maths.text.string, site.maths.formula.end
    return _UPRIGHT.sub(lambda found: "#" * len(found[0]), text[: len(text) - len(text[end:].lstrip("}"))])


def _typed(site: Site, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Its matches in what the author typed, outside macros, words and references."""
    found = pattern.finditer(site.memo(_without_words), site.maths.formula.start)
    return (match for match in found if site.maths.text.is_verbatim(*match.span()))


def _is_typed_nearby(site: Site, tex: str, reach: int = 4) -> bool:
    pattern = re.compile(re.escape(tex) + "(?![a-zA-Z])" * tex.isascii() * tex[1:].isalpha())
    return any(pattern.search(other.typed) for other in site.near(reach))


def doubled_signs(site: Site) -> Iterator[Finding]:
    # ≥ ≤ together stand for either.
    for found in (found for found in _typed(site, _DOUBLED) if not ("\\le" in found[0] and "\\ge" in found[0])):
        yield site.finding("doubled-sign", _characters(*found.span()), "nothing stands between these two signs")


def dangling_operators(site: Site) -> Iterator[Finding]:
    for link in site.links:
        for node in (node for node in link.left.walk() if node.kind == "malformed" and "operator" in node.text):
            between = site.maths.text.string[node.end : link.sign.start]
            # `+=` assigns.
            if re.fullmatch(r"(\s|&|\\\\|\\no(number|tag))*", between) and (link.relation != "=" or "\\\\" in between):
                yield site.finding("dangling-operator", node, node.text)


def lost_memberships(site: Site) -> Iterator[Finding]:
    for node in site.nodes:
        match node:
            case Node("product", _, (Node("name", letter), Node("power", _, (Node("name", "ℝ"), _)) as space)):
                if is_symbol(letter) and letter != "ℝ":
                    yield site.finding("missing-symbol", space, f"no ∈ stands between {letter} and this space")


def infima_for_infinity(site: Site) -> Iterator[Finding]:
    for found in _typed(site, _INF):
        if not found[0].startswith("_"):
            yield site.finding("missing-symbol", _characters(*found.span(1)), "`\\inf` stands for ∞", "\\infty")


def lost_scripts(site: Site) -> Iterator[Finding]:
    """Braces or a digit straight after a letter, which has them as a script nearby. L1 and L2 are names."""
    for found in _typed(site, _UNSCRIPTED):
        letter, script = found[1], found[2].lstrip("+-")
        if letter in ("L", "l", "\\ell") or (letter[1:] and letter not in symbols.LETTERS):
            continue
        places = "^" if found[0].startswith("e{-") else [p for p in "_^" if _is_typed_nearby(site, letter + p + script)]
        for place in places[:1]:
            meant = letter + place + script
            yield site.finding("missing-symbol", _characters(*found.span()), f"`{meant}` has lost its {place}", meant)


def lost_limits(site: Site) -> Iterator[Finding]:
    for found in _typed(site, _UNRAISED):
        group, place = (2, "^") if found[2] else (3, "_")
        limit = _characters(*found.span(group))
        yield site.finding("missing-symbol", limit, f"this limit has lost its {place}", place + found[group])


def misspelled_commands(site: Site) -> Iterator[Finding]:
    """An unknown command that stands once. A letter added at either end is how authors name their own."""
    for node in site.nodes:
        found = _COMMAND.match(node.text) if node.kind == "name" else None
        if not found or found[0] in _KNOWN or site.page.count(node.text) > 1:
            continue
        for known in _KNOWN:
            if _is_mistyped(found[1], known[1:]):
                yield site.finding(
                    "misspelled-command", node, f"`{found[0]}` is not defined, and is close to `{known}`"
                )


def _is_mistyped(word: str, meant: str) -> bool:
    """Whether an inner letter is added, dropped or changed, or two letters are exchanged."""
    start = len(commonprefix([word, meant]))
    typed, right = word[start:], meant[start:]
    is_swapped = typed[:2] == right[1::-1] and typed[2:] == right[2:]
    is_inner = start > 0 and min(len(typed), len(right)) > 1 and not meant.startswith("math")
    return is_swapped or (is_inner and (typed[1:] in (right, right[1:]) or typed == right[1:]))


def lost_backslashes(site: Site) -> Iterator[Finding]:
    for found in _typed(site, _WORD):
        word = found[0]
        if word in symbols.WORDS or not (word in _NEVER_WORDS.split() or _is_typed_nearby(site, "\\" + word)):
            continue
        # Words in a text that holds formulas of its own are no letters.
        tokens = site.tokens(chain(site.maths.formula))
        is_maths = any(t.start == found.start() - site.maths.formula.start and t.kind != "text" for t in tokens)
        if is_maths and not _is_meant(found):
            yield site.finding(
                "lost-backslash", _characters(*found.span()), f"`{word}` has lost its backslash", "\\" + word
            )


def _is_meant(word: re.Match[str]) -> bool:
    """As a name before a colon or of a law, in a label, in prose, as a differential or in a script."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    is_doubtful = len(word[0]) == 2 or not ("\\" + word[0] in symbols.LETTERS or word[0] in _NEVER_WORDS.split())
    is_in_a_script = is_doubtful and re.search(r"\^\{[^{}]*$|_\{$|\\frac\{$", before[-30:])
    is_prose = re.match(r"\s*:|\\\]|\\text|( [a-z]+){2} [a-z]{3}", after) or before.endswith(":")
    is_spaced = is_doubtful and (_SPACED_WORD.match(after) or re.search(r"[a-z]{3}(\\[ ,;]|~)\s*$", before))
    is_law = re.search(r"\\sim\s*$", before) and re.match(r"\s*(\\left)?\(", after)
    is_product = len(word[0]) == 2 and after[:1] in ("_", "^") and "\\" + word[0] not in symbols.LETTERS
    is_differential = word[0] in ("dx", "dy", "dz", "dt", "du", "ds", "xi")
    return bool(is_in_a_script or is_prose or is_spaced or is_law or is_product or is_differential)


def unbraced_scripts(site: Site) -> Iterator[Finding]:
    """TeX raises or lowers one character only. Letters may be meant to stand beside it, unless braced nearby."""
    for found in _typed(site, _UNBRACED):
        base, place, script = found.groups()
        is_sure = place == "^" and (script[0] == "-" or (base == "10" and script.isdigit()))
        braced = f"{base}{place}{{{script}}}"
        # In x_{n+1} = x_n+1 both are meant.
        if is_sure or (_is_typed_nearby(site, braced, 10) and not (script[-1] == "1" and braced in site.typed)):
            message = f"only the first character of `{script}` is {'raised' if place == '^' else 'lowered'}"
            yield site.finding("unbraced-script", _characters(*found.span(3)), message, f"{{{script}}}")


def uneven_derivatives(site: Site) -> Iterator[Finding]:
    for node in site.nodes:
        match node:
            case Node("fraction", _, (Node("partial", _, (_, Node("nothing"), _)), Node("name") as variable)):
                yield site.finding("uneven-derivative", variable, "the variable below has no ∂")
            case Node("derivative") if (orders := _orders(site, node)) and orders[0] != orders[1]:
                yield site.finding("uneven-derivative", node, "the order is {} above, and {} below".format(*orders))


def _orders(site: Site, derivative: Node) -> tuple[int, int] | None:
    """As written above and below. σ² is a variable of its own, and ∂²x for ∂x² is common, so those have none."""
    variables = derivative.parts[1:]
    signs = _PARTIAL.findall(site.maths.text.string, derivative.start, variables[-1].end)
    if len(signs) != 1 + len(variables) or any(signs[1:]):
        return None
    if any(v.kind == "product" or any(letter[0] in "στs" for letter in v.letters) for v in variables):
        return None
    orders = [signs[0] or "1", *(v.parts[1].text if v.kind == "power" else "1" for v in variables)]
    return (int(orders[0]), sum(map(int, orders[1:]))) if all(map(str.isdecimal, orders)) else None
