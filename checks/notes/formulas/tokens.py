"""TeX or Unicode mathematics as a tree of tokens, with fonts and accents folded into letters and annotations gone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from . import symbols
from .syntax import Lost

LENGTH_LIMIT = 20_000
TOKEN_LIMIT = 5000
NESTING_LIMIT = 40
TOO_DEEP = f"the formula is nested past the limit of {NESTING_LIMIT} levels"


class Token(NamedTuple):
    kind: str
    """number, letter, word, operator, relation, mark, open, close, bar, text, group, space, gap, row, cell, begin,
    end, stray or unknown."""
    text: str
    start: int
    end: int
    inside: tuple[Token, ...] = ()
    """The content of a group, what is written over a relation, or the parts of words that hold mathematics."""
    side: str = ""
    """For a bar, `l` or `r` if the author says which it is. For a letter, `upright` if it is set so."""

    def means(self, *texts: str) -> bool:
        return self.text in texts and self.kind in ("operator", "relation", "mark", "word")


_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵀᵏᵗᵈᵐ", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜₛₚ"
_RAW = re.compile(
    rf"""\\(?:begin|end)\s*\{{[a-zA-Z*]+\}} | \\\\\*?(?:\[-?[\d.]+\s*[a-z]{{2}}\])? | \\(?:operatorname|tag|hspace)\*
    | \\m?(?:kern|skip)\s*-?[\d.]+\s*[a-z]{{2}} | \|\s*\\!\s*\| | I\s*\\!\s*[ENPR]\b | \\[a-zA-Z]+ | \\. | \.(?:\s?\.)+
    | [0-9]+(?:\{{,\}}[0-9]+)+ | [0-9]{{1,3}}(?:\\[,;\ ][0-9]{{3}})+(?![0-9])
    | (?:1|[0-9]\.[0-9]+)[eE][-+]?[0-9]{{1,2}}(?![0-9])
    | [0-9]*\.[0-9]+ | [0-9]+ | [a-zA-Z]+[\u0300-\u036f]*
    | [{_SUPERSCRIPTS}]+ | [{_SUBSCRIPTS}]+ | &[lg]t; | <=> | := | =: | <= | >= | => | == | -> | \S[\u0300-\u036f]*""",
    re.VERBOSE | re.DOTALL,
)
_IN_A_FONT = re.compile(
    r"""\s*(?:\\(?:bf|rm|sf|it|cal|tiny|scriptsize|textbf|mathbb|mathbf)\b\s*
    \{?(?:[a-zA-Z]|[Vv]ar|[Cc]ov|[Pp]rob|Pr|[Tt]r|diag|dom)\}?
    | \$\s*(?:\\[a-z]+style\s*)?\\(?:top|intercal)\s*\$ | \\boldmath\s*\$\s*\\?[a-zA-Z]+\s*\$ )\s*""",
    re.VERBOSE,
)
"""Text that only sets one name in a font, as `\\mbox{\\bf R}` does."""
_DIAGRAM = re.compile(r"\\(?:xymatrix|Qcircuit|begin\{(?:tikzcd|tikzpicture|CD)\})")
_DIGITS = re.compile(r"-?[0-9]*\.?[0-9]+")
_DIFFERENTIAL = re.compile(r"\s*d[r-z]\s*")
_ONE = re.compile(r"[a-zA-Z1]")
_IN_PIECES = {(":", "="): ("relation", "≔"), ("𝕍", "ar"): ("word", "Var"), ("𝕍", "a", "r"): ("word", "Var")}
_IN_PIECES |= {("∃", "!"): ("mark", "∃!")}
_IN_PIECES |= {("ℂ", "ov"): ("word", "Cov"), ("ℂ", "o", "v"): ("word", "Cov"), ("Pr", "r"): ("word", "Pr")}
_IN_PIECES |= {("⊥", "⊥"): ("relation", "⊥")}
_NAME_LIKE = re.compile(r"[A-Z]?[a-z]*[aeiou][a-z]*")
_SHORT_NAMES = frozenset({"LHS", "RHS", "MSE", "RSS", "OPT", "ERM", "Reg", "err", "dom", "ReLU", "KL", "opt", "rank"})
_BEFORE_AN_ITEM = ("mark", "row", "gap", "begin")
_PLACEMENTS = [["[", letter, "]"] for letter in "tbclr"]
_CLASSES = (
    ("relation", symbols.RELATIONS),
    ("mark", symbols.MARKS),
    ("operator", symbols.OPERATORS),
    ("open", symbols.OPENING),
    ("close", symbols.CLOSING),
    ("letter", symbols.LETTERS),
)
_SIMPLE = {spelling: (kind, symbol) for kind, table in _CLASSES for spelling, symbol in table.items()}


def tokenize(text: str) -> list[Token]:
    """Braces become groups. Other brackets are still single tokens."""
    if len(text) > LENGTH_LIMIT:
        raise Lost(f"the formula is past the limit of {LENGTH_LIMIT} characters")
    if _DIAGRAM.search(text):
        raise Lost("diagrams are not read")
    stack: list[list[Token]] = [[]]
    for count, match in enumerate(_RAW.finditer(text)):
        if count == TOKEN_LIMIT:
            raise Lost(f"the formula is past the limit of {TOKEN_LIMIT} symbols")
        token = Token("raw", match[0], *match.span())
        if token.text == "{":
            stack.append([token])
            if len(stack) > NESTING_LIMIT:
                raise Lost(TOO_DEEP)
        elif token.text == "}" and len(stack) > 1:
            opening, *inside = stack.pop()
            stack[-1].append(Token("group", "", opening.start, token.end, tuple(inside)))
        else:
            stack[-1].append(token)
    return _Lexer(text, [token for level in stack for token in level], "", 0).run()


def spelling(tokens: Sequence[Token]) -> str:
    """The same text for the same symbols, however they are spaced, sized or spelled."""
    return " ".join(filter(None, map(_spelling, tokens)))


def _spelling(token: Token) -> str:
    if token.kind != "group":
        return "" if token.kind in ("space", "gap") else " ".join(token.text.split())
    inside = spelling(token.inside)
    if token.text.isalpha():
        return f"{token.text}({inside})"
    return f"{token.text[0]}{inside}{token.text[-1]}" if token.text else f"{{{inside}}}" if " " in inside else inside


def _letters(token: Token) -> str:
    return "".join(part.text for part in token.inside if part.text not in symbols.SPACES) or token.text


class _Lexer:
    def __init__(self, text: str, raw: list[Token], font: str, depth: int, is_in_own_font: bool = False) -> None:
        if depth > NESTING_LIMIT:
            raise Lost(TOO_DEEP)
        self.text, self.font, self.depth = text, font, depth
        self.is_in_own_font = is_in_own_font
        """Whether the font was chosen for these very tokens, so that a bold 1 among them may be a vector."""
        self.pending = raw[::-1]
        self.done: list[Token] = []

    def run(self) -> list[Token]:
        while self.pending:
            self.done += self._step(self.pending.pop())
            self._join()
        return self.done

    def _join(self) -> None:
        """Make one token of a `:=` or a `Var` that is set in pieces."""
        last = [token for token in self.done[-4:] if token.kind != "space"]
        for pieces, (kind, whole) in _IN_PIECES.items():
            parts = last[-len(pieces) :]
            if tuple(token.text for token in parts) == pieces:
                while self.done.pop() is not parts[0]:
                    pass
                self.done.append(Token(kind, whole, parts[0].start, parts[-1].end))
                return

    def _within(self, raw: list[Token] | tuple[Token, ...], font: str = "") -> list[Token]:
        is_wrapped = self.is_in_own_font and not self.done and not self.pending
        return _Lexer(self.text, list(raw), font or self.font, self.depth + 1, bool(font) or is_wrapped).run()

    def _next(self) -> str:
        return self.pending[-1].text if self.pending else ""

    def _argument(self, command: Token) -> list[Token]:
        """The raw tokens of a command's argument: a group, one character, or a command with its own argument."""
        taken = [command]
        while self.pending and len(taken) < NESTING_LIMIT:
            token = self.pending.pop()
            if token.kind == "raw" and token.text.isalnum() and len(token.text) > 1:
                self.pending.append(token._replace(text=token.text[1:], start=token.start + 1))
                token = token._replace(text=token.text[0], end=token.start + 1)
            taken.append(token)
            if not any(token.text in table for table in (symbols.FONTS, symbols.ACCENTS, symbols.UPRIGHT)):
                break
        return taken[1:] or [Token("group", "", command.end, command.end)]

    def _unwrapped(self, command: Token, font: str = "") -> list[Token]:
        """A command's argument without its braces, stretched over the command."""
        raw = self._argument(command)
        tokens = self._within(raw[0].inside if raw[0].kind == "group" else raw, font)
        if tokens:
            tokens[0] = tokens[0]._replace(start=command.start)
            tokens[-1] = tokens[-1]._replace(end=raw[-1].end)
        return tokens

    def _step(self, token: Token) -> list[Token]:
        text = token.text
        if token.kind == "group":
            return self._braces(token)
        if text in _SIMPLE:
            kind, symbol = _SIMPLE[text]
            if self._is_within_a_term(token):
                kind = "operator"
            elif text in ("\\equiv", "≡") and "mod" in self.text:
                symbol = "≡"
            return [self._letter(token, symbol) if kind == "letter" else Token(kind, symbol, token.start, token.end)]
        if text in symbols.BARS:
            side = text[1] if text[1:] in ("lvert", "rvert", "lVert", "rVert") else ""
            return [token._replace(kind="bar", text=symbols.BARS[text], side=side)]
        if text == "\\bullet" and (self.depth or self.done and self.done[-1].kind not in _BEFORE_AN_ITEM):
            return [token._replace(kind="operator", text="·")]
        if (
            text in ("\\square", "\\Box")
            and self.done
            and any(t.text[:1].isalpha() or t.text == "\\|" for t in self.pending)
        ):
            return [token._replace(kind="unknown")]  # an operation, and not the end of a proof
        if text in ("\\rm", "\\sf") and self._next().isalpha() and self._next() not in symbols.CONNECTIVES:
            word = self.pending.pop()
            return [self._word(word, word.text)._replace(side="upright")]
        if text in symbols.DROPPED or text == "\\!":
            return []
        if text in symbols.SPACES or text == "\\":
            return [token._replace(kind="space")]
        if text in ("&", "\\cr", "\\newline") or text.startswith("\\\\"):
            return [token._replace(kind="cell" if text == "&" else "row")]
        if text.startswith(("\\mkern", "\\kern", "\\mskip")):
            return []
        if text[0] == "\\":
            return self._command(token)
        if "\\!" in text and text[0] == "|":
            return [token._replace(kind="bar", text="‖")]
        if "\\!" in text:
            return [self._word(token, symbols.styled(text[-1], "DOUBLE-STRUCK"))]
        if text[-1] in "0123456789.":
            return [self._numeral(token)]
        if text[0] in _SUPERSCRIPTS + _SUBSCRIPTS:
            return self._raised(token)
        if unicodedata.name(text[0], "").startswith("VULGAR FRACTION"):
            top, _, bottom = unicodedata.normalize("NFKD", text).partition("⁄")
            parts = (("operator", "⁄"), ("number", top), ("number", bottom))
            return [token._replace(kind=kind, text=part) for kind, part in parts]
        if text[0].isalpha() or text in "𝟎𝟏𝟙":
            return self._run_of_letters(token)
        return [token._replace(kind="unknown")]

    def _is_within_a_term(self, token: Token) -> bool:
        """Whether a mark parts nothing, as in `V^\\vee`, `0.\\overline{3}` and `1.b_1b_2`."""
        if not self.done or token.text not in symbols.MARKS:
            return False
        is_point = token.text == "." and self.done[-1].kind == "number" and self.done[-1].end == token.start
        is_digit = self._next() in ("\\overline", "\\bar", "\\dot", "\\underbrace") or self._next().isalpha()
        return self.done[-1].means("^", "_") or (is_point and is_digit and self.pending[-1].start == token.end)

    def _is_in_script(self) -> bool:
        return bool(self.done) and self.done[-1].means("^", "_")

    def _awaits_argument(self) -> bool:
        last = self.done[:-6:-1]
        has_degree = any(token.means("√") for token in last) and last[0].text == "]"
        is_second = any(token.means("⁄", "choose") for token in last[1:2])
        return has_degree or is_second or any(token.means("^", "_", "⁄", "√", "choose") for token in last[:1])

    def _only_shows(self, inside: list[Token]) -> bool:
        """Whether unseen braces hold no whole operand, as in `a {- b + c}` and `{\\color{red} = b}`."""
        if not inside or self._awaits_argument():
            return False
        solid = [token for token in inside if token.kind != "space"]
        if len(solid) in (3, 5) and solid[0].means(*symbols.BIG, "argmin", "argmax", "min", "max", "sup", "inf", "lim"):
            return all(token.means("_", "^") for token in solid[1::2])
        nesting = list(accumulate((token.kind == "open") - (token.kind == "close") for token in inside))
        has_relation = any(token.kind == "relation" and not level for token, level in zip(inside, nesting, strict=True))
        before = next((token for token in self.done[:-3:-1] if token.kind != "space"), None)
        follows_operand = before is not None and before.kind in ("number", "letter", "close", "group")
        is_joined = follows_operand and inside[0].means("+", "-", "·", "×") and self._next() not in ("^", "_")
        return nesting[-1] != 0 or is_joined or (has_relation and not (before and before.kind == "word"))

    def _braces(self, token: Token) -> list[Token]:
        is_script = self._is_in_script()
        inside = (
            _Lexer(self.text, list(token.inside), "", self.depth + 1).run() if is_script else self._within(token.inside)
        )
        if self._awaits_argument() and not is_script and any(each.kind in ("text", "mark") for each in inside):
            return [token._replace(inside=tuple(inside))]
        if len(inside) > 1 and self._only_shows(inside):
            return inside
        if len(inside) == 1 and inside[0].kind != "number" and not is_script:
            return [inside[0]._replace(start=token.start, end=token.end)]
        return [token._replace(inside=tuple(inside))] if inside or is_script else []

    def _numeral(self, token: Token) -> Token:
        if token.text[-1] == ".":
            return token._replace(kind="operator", text="…")
        if "e" in token.text.lower():
            return token._replace(kind="number", text=f"{Decimal(token.text):f}")
        is_alone = not self.done and self._next() in ("", "_", "^") and self.is_in_own_font
        if self.font and token.text in ("0", "1") and is_alone:
            return token._replace(kind="letter", text="𝟎" if token.text == "0" else "𝟏")
        token = token._replace(text=re.sub(r"\\[,; ]", "", token.text))
        is_grouped = re.fullmatch(r"[1-9][0-9]{0,2}(\{,\}[0-9]{3})+", token.text)
        return token._replace(
            kind="number",
            text=token.text.replace("{,}", "" if is_grouped else ".", -1 if is_grouped else 1).replace("{,}", ""),
        )

    def _raised(self, token: Token) -> list[Token]:
        plain = unicodedata.normalize("NFKC", token.text)
        raw = [Token("raw", m[0], token.start + m.start(), token.start + m.end()) for m in _RAW.finditer(plain)]
        sign = Token("operator", "^" if token.text[0] in _SUPERSCRIPTS else "_", token.start, token.start)
        return [sign, token._replace(kind="group", text="", inside=tuple(self._within(raw)))]

    def _letter(self, token: Token, letter: str) -> Token:
        # The i of \mathbf{x_i} is the i of the sum around it.
        is_styled = self.font and not (self._is_in_script() and token.start == self.done[-1].end)
        letter = symbols.styled(letter[0], self.font) + letter[1:] if is_styled else letter
        return self._word(token, letter)

    def _word(self, token: Token, word: str) -> Token:
        """An operator such as `log`, or else a name."""
        if word in ("min", "max"):
            solid = len(self.done) - 1 - (bool(self.done) and self.done[-1].kind == "space")
            if solid >= 0 and self.done[solid].means("arg"):
                start = self.done[solid].start
                del self.done[solid:]
                return Token("word", "arg" + word, start, token.end)
        if word == "mod":
            return Token("operator", word, token.start, token.end)
        if word == "grad" and (self.pending or not self.depth or self.is_in_own_font or token.end - token.start > 4):
            return Token("operator", "∇", token.start, token.end)
        if word in symbols.WORDS:
            return Token("word", symbols.WORDS[word], token.start, token.end)
        return Token("letter", word, token.start, token.end)

    def _run_of_letters(self, token: Token) -> list[Token]:
        text = token.text
        is_script = self._is_in_script()
        is_long = len(text) > 3 and _NAME_LIKE.fullmatch(text) and not text.startswith("abc")
        if not is_script and (text in symbols.WORDS or text in _SHORT_NAMES or is_long):
            return [self._word(token, text)]
        if text in symbols.CONNECTIVES and len(text) > 2:
            return [token._replace(kind="text")]
        return [
            self._letter(
                Token("raw", "", token.start + found.start(), token.start + found.end()),
                unicodedata.normalize("NFC", symbols.LETTERS.get(found[0][0], found[0][0]) + found[0][1:]),
            )
            for found in re.finditer(r".[\u0300-\u036f]*", text)
        ]

    def _command(self, token: Token) -> list[Token]:
        text = token.text.removesuffix("*")
        if text.endswith("}") and len(text) > 2:
            name = text[text.index("{") + 1 : -1].removesuffix("*")
            if text.startswith("\\begin") and [t.text for t in self.pending[:-4:-1]] in _PLACEMENTS:
                del self.pending[-3:]
            if text.startswith("\\begin") and name in ("array", "alignat", "alignedat", "subarray", "IEEEeqnarray"):
                self._argument(token)
            return [token._replace(kind="begin" if text.startswith("\\begin") else "end", text=name)]
        if text in symbols.SIZES:
            return self._delimiter(token)
        if text == "\\genfrac":
            end = [self._argument(token) for _ in range(4)][-1][-1].end  # Its brackets, its rule and its size.
            return [token._replace(kind="unknown", end=end)]
        # Whoever writes \bf{A} means it for A alone.
        if text in symbols.SWITCHES and not (self.pending and self.pending[-1].kind == "group"):
            self.font, self.is_in_own_font = symbols.FONTS[text], True
            return []
        if text in symbols.FONTS:
            return self._unwrapped(token, symbols.FONTS[text])
        if text in symbols.ACCENTS:
            return self._accented(token)
        if text in symbols.UPRIGHT or text in symbols.TEXT:
            return self._written(token, text in symbols.TEXT)
        if text[:2] == "\\x" and text.endswith("arrow"):
            return self._long_arrow(token)
        if text in ("\\pmatrix", "\\matrix", "\\bordermatrix", "\\cases", "\\eqalign"):
            begin = token._replace(kind="begin", text=text[1:])
            inside = self._unwrapped(token)
            return [begin, *inside, begin._replace(kind="end", end=inside[-1].end if inside else token.end)]
        if text in symbols.UNBRACKETED:
            return [token._replace(kind="word", text=text[1:])]
        if text in ("\\stackrel", "\\overset", "\\underset"):
            return self._stacked(token)
        if text in symbols.TRANSPARENT:
            return self._transparent(token)
        if text in symbols.DROPPED_WITH_ARGUMENT or text == "\\hspace":
            self._argument(token)
        if text in symbols.GAPS or text in symbols.DROPPED_WITH_ARGUMENT:
            return [token._replace(kind="gap")] if text in symbols.GAPS else []
        if text == "\\not" and self._next() in symbols.RELATIONS:
            negated = self.pending.pop()
            sign = {"=": "≠", "∈": "∉"}.get(symbols.RELATIONS[negated.text], "≰")
            return [Token("relation", sign, token.start, negated.end)]
        if text in ("\\over", "\\choose"):
            return [token._replace(kind="operator", text="over" if text == "\\over" else "atop")]
        if text[1:] in symbols.WORDS:
            return [self._word(token, text[1:])]
        # A macro whose definition is missing can still be a name, if the notes go on to introduce it.
        arguments = []
        while text[1:].isalpha() and self.pending and self.pending[-1].kind == "group":
            group = self.pending.pop()
            arguments.append(group._replace(inside=tuple(self._within(group.inside))))
        return [token._replace(kind="letter" if text[1:].isalpha() and not arguments else "unknown"), *arguments]

    def _long_arrow(self, command: Token) -> list[Token]:
        if self._next() == "[":
            while self.pending and self.pending.pop().text != "]":
                pass
        end = self._argument(command)[-1].end
        kind, sign = _SIMPLE.get("\\" + command.text[2:], ("relation", "→"))
        return [Token(kind, sign, command.start, end)]

    def _delimiter(self, size: Token) -> list[Token]:
        side = "l" if size.text == "\\left" or size.text[-1] == "l" else "r" if size.text[-1] in "rt" else ""
        if not self.pending or (self._next() == "." and self.pending.pop()):
            return []
        raw = self.pending.pop()
        if raw.text in ("<", ">"):
            raw = raw._replace(text="⟨" if raw.text == "<" else "⟩")
        if raw.text in symbols.SIZES:
            self.pending.append(raw)
            return []
        return [token._replace(start=size.start, side=side or token.side) for token in self._within([raw])]

    def _accented(self, command: Token) -> list[Token]:
        if self._next() in symbols.OPENING:
            return [command._replace(kind="unknown", text=symbols.ACCENTS[command.text])]
        tokens = [token for token in self._unwrapped(command) if token.kind != "space"]
        if len(tokens) == 1 and tokens[0].kind == "relation":
            return [tokens[0]._replace(text="∼" if tokens[0].text == "∼" else "≈")]
        if len(tokens) == 1 and tokens[0].kind == "text" and tokens[0].text.isalpha():
            tokens[0] = tokens[0]._replace(kind="word")
        if (
            not tokens
            or tokens[0].kind not in ("letter", "word")
            or (tokens[1:] and not tokens[1].means("_", "^", "′"))
        ):
            if sum((token.kind == "open") - (token.kind == "close") for token in tokens):
                return [command._replace(kind="unknown"), *tokens]  # A bracket may close just past the accent.
            end = tokens[-1].end if tokens else command.end
            return [command._replace(kind="unknown"), Token("group", "", command.end, end, tuple(tokens))]
        letter = unicodedata.normalize("NFC", tokens[0].text + symbols.ACCENTS[command.text])
        return [tokens[0]._replace(kind="letter", text=letter), *tokens[1:]]

    def _written(self, command: Token, is_text: bool) -> list[Token]:
        """Upright letters are a name, an operator, or words of the sentence."""
        if not self.pending or self.pending[-1].kind != "group":
            return self._unwrapped(command)
        group = self.pending[-1]
        content = self.text[group.start + 1 : group.end - 1]
        if is_text and _DIGITS.fullmatch(content) and (command.text, content) != ("\\textbf", "1"):
            return self._unwrapped(command)
        if is_text and (_IN_A_FONT.fullmatch(content) or (command.text == "\\textbf" and _ONE.fullmatch(content))):
            inside = [token for token in self.pending.pop().inside if token.text != "$"]
            tokens = self._within(inside, "BOLD" if command.text == "\\textbf" else "")
            return [token._replace(start=command.start, end=group.end) for token in tokens]
        word = _letters(group)
        if _DIFFERENTIAL.fullmatch(content) and "int" in self.text:
            return self._unwrapped(command)
        whole = Token("raw", "", command.start, group.end)
        following = self.pending[-2].text if len(self.pending) > 1 else ""
        is_whole = len(group.inside) == 1 or word in symbols.WORDS or command.text.startswith("\\operatorname")
        one_word = word.isascii() and word.isalpha() and is_whole
        is_name = word not in symbols.CONNECTIVES and (
            not is_text
            or word in symbols.WORDS
            or (content == word and (len(word) == 1 or self._is_operand(following)))
        )
        if one_word and is_name:
            self.pending.pop()
            if word in ("E", "P") and following in ("[", "_", "\\left", "\\|") or word == "E" and not self.font:
                word = "𝔼" if word == "E" else word
            side = "" if command.text in ("\\mathit", "\\textit", "\\mathnormal") else "upright"
            return [self._letter(whole, word)._replace(side=side) if len(word) == 1 else self._word(whole, word)]
        if is_text or re.fullmatch(r"[a-zA-Z.~\\ ,-]*", content) and re.search(r"(?<![\\a-zA-Z])[a-z][a-z.]", content):
            self.pending.pop()
            if content.strip() in symbols.MARKS:
                return [whole._replace(kind="mark", text=symbols.MARKS[content.strip()])]
            return [
                whole._replace(kind="text" if content.strip() else "space", text=content, inside=self._mixed(group))
            ]
        return self._unwrapped(command)

    def _mixed(self, text: Token) -> tuple[Token, ...]:
        """The words and the mathematics of `\\text{if $x > 0$}`."""
        dollars = [position for position, token in enumerate(text.inside) if token.text == "$"]
        if not dollars or len(dollars) % 2:
            return ()
        found: list[Token] = []
        for number, (before, after) in enumerate(pairwise([-1, *dollars, len(text.inside)])):
            raw = text.inside[before + 1 : after]
            if number % 2:
                found += self._within(raw)
            elif raw:
                found.append(Token("text", self.text[raw[0].start : raw[-1].end], raw[0].start, raw[-1].end))
        return tuple(token for token in found if token.kind != "text" or token.text.strip(".,;"))

    def _is_operand(self, following: str) -> bool:
        """Whether a word in `\\text` stands where only a name can."""
        before = self.done[-1] if self.done else None
        if before is not None and before.kind in ("operator", "relation", "number", "open"):
            return not before.means("_", "^", "…", "∞", "′", "*")
        return following in ("(", "[", "_", "^", "\\left", "+", "-", ":", "\\colon") or following in symbols.RELATIONS

    def _transparent(self, command: Token) -> list[Token]:
        if command.text == "\\mathrel" and self.pending and "\\perp" in self.text[slice(*self.pending[-1][2:4])]:
            return [Token("relation", "⊥", command.start, self.pending.pop().end)]
        tokens = self._unwrapped(command)
        if "brac" in command.text and self._next() in ("_", "^"):
            label = self._argument(self.pending.pop())
            if self._only_shows(tokens):
                return tokens
            return [Token("group", "", command.start, label[-1].end, tuple(tokens))]
        return [token._replace(kind="mark", text=",") if token.kind == "row" else token for token in tokens]

    def _stacked(self, command: Token) -> list[Token]:
        raw = self._argument(command)
        note = re.sub(r"\\(text|math)[a-z]*|[\W_]", "", self.text[raw[0].start : raw[-1].end]).lower()
        over = tuple(self._within(raw[0].inside or raw))
        base = self._unwrapped(command)
        if len(base) == 1 and base[0].kind == "relation":
            if base[0].text == "=" and note in ("def", "df", "defn", "delta", "triangle", "scriptsizedef"):
                return [base[0]._replace(text="≔")]
            is_other = note in ("d", "law", "as", "p") and "(" not in _letters(raw[0]) or _letters(raw[0]) in "?!"
            return [
                base[0]._replace(text="≈") if is_other and base[0].text not in "∼→" else base[0]._replace(inside=over)
            ]
        if len(base) == 1 and base[0].text.strip() in symbols.GOALS and command.text == "\\underset":
            base = [base[0]._replace(kind="word", text=base[0].text.strip()[:3])]
        if command.text == "\\underset" and base and base[-1].kind in ("word", "operator"):
            if len(base) == 1 and base[0].means("min", "max"):
                base = [self._word(base[0], base[0].text)]
            end = base[-1].end
            return [*base, Token("operator", "_", end, end), Token("group", "", raw[0].start, end, over)]
        return base
