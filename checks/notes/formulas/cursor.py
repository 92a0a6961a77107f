"""A place among tokens, and what can be told by looking ahead from it."""

from __future__ import annotations

from collections.abc import Sequence

from . import symbols
from .brackets import with_bars_paired
from .syntax import Lost, Node, Unread
from .tokens import NESTING_LIMIT, TOO_DEEP, Token


class Cursor:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        paired = with_bars_paired(tokens)
        self.spaced = {after.start for before, after in zip(paired, paired[1:], strict=False) if before.kind == "space"}
        self.rest = [token for token in reversed(paired) if token.kind != "space"]
        self.all = tuple(self.rest)
        self.depth = depth
        self.end = 0
        self._deeper(0)

    def _deeper(self, levels: int = 1) -> None:
        self.depth += levels
        if self.depth > 2 * NESTING_LIMIT:
            raise Lost(TOO_DEEP)

    def _peek(self, ahead: int = 0) -> Token:
        return self.rest[-1 - ahead] if ahead < len(self.rest) else Token("end", "", self.end, self.end)

    def _take(self) -> Token:
        if not self.rest:
            raise Unread("the formula breaks off")
        self.end = self.rest[-1].end
        return self.rest.pop()

    def _node(self, kind: str, text: str, start: int, *parts: Node) -> Node:
        return Node(kind, text, parts, start, self.end)

    def _argument(self) -> Token:
        """What TeX takes as one argument: `\\frac12` and `x^2y` take one character each time."""
        token = self._take()
        if token.kind == "number" and len(token.text) > 1 and "." not in token.text:
            rest = token._replace(text=token.text[1:], start=token.start + 1)
            self.rest.append(rest)
            self.end = rest.start
            return token._replace(text=token.text[0], end=rest.start)
        if token.means("-") and self._peek().kind == "number" and self._peek().start == token.end:
            raise Unread("a negative exponent has no braces")
        if token.means("⁄", "√"):
            self._deeper()
            inside = (token, *(self._argument() for _ in range(1 + token.means("⁄"))))
            return Token("group", "", token.start, self.end, inside)
        return token

    def _tokens(self, argument: Token) -> list[Token]:
        inside = argument.inside if argument[:2] == ("group", "") else (argument,)
        return [token for token in inside if token.kind != "space"]

    def _starts_factor(self) -> bool:
        token = self._peek()
        is_prefix = token.means(*symbols.BIG, *symbols.INTEGRALS, *"√⁄∇∂∞…", "choose")
        return is_prefix or token.kind in ("number", "letter", "word", "group", "unknown")

    def _names_gradient(self) -> bool:
        """Whether ∇_t is a name, with nothing after it to differentiate."""
        after = self._peek(2)
        is_turned = (
            after.means("^")
            and self._tokens(self._peek(3))[:1] != []
            and self._tokens(self._peek(3))[0].text in ("⊤", "T")
        )
        return self._peek().means("_") and (is_turned or after.kind == "end" or after.means("+", "-", "·", "/"))

    def _expects(self) -> bool:
        """Whether a plain E is followed as only an expectation is."""
        has_law = self._peek().means("_") and any(token.means("∼") for token in self._peek(1).inside)
        is_moment = has_sum(self._peek()) and (self._peek(1).means("^") or self._peek(1).text == "()")
        return has_law or is_moment or self._peek(2 * self._peek().means("_")).text in ("[]", "‖", "|")

    def _may_expect(self) -> bool:
        """Whether a plain E has an operand with no brackets, and so is an expectation or else a factor."""
        skipped = 2 * self._peek().means("_")
        following = self._peek(skipped)
        is_operand = following.kind in ("letter", "word") or following.text == "⟨⟩" or following.means(*"∑∏√⁄∇")
        return is_operand or (bool(skipped) and following.text == "{}")


def has_sum(group: Token) -> bool:
    return any(token.means("+", "-", "∑") for token in group.inside)
