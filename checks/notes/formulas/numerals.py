"""Numbers that are written in several tokens."""

from __future__ import annotations

from collections.abc import Sequence

from .tokens import Token


def with_thousands_joined(tokens: Sequence[Token], may_list: bool = False) -> list[Token]:
    """`12,500` is one number, except where a list may stand. `1,000` is one anywhere."""
    may_list = may_list or any(token.means("…") for token in tokens)
    result: list[Token] = []
    for token in tokens:
        if token.kind == "group":
            is_script = bool(result) and result[-1].means("_", "^")
            is_sum = token.text == "()" and any(each.means("·", "×", "/", "+") for each in token.inside)
            inside = with_thousands_joined(token.inside, is_script or (bool(token.text) and not is_sum))
            token = token._replace(inside=tuple(inside))
        elif token.kind == "number" and len(result) > 1 and _goes_on(result[-2], result[-1], token, may_list):
            first, _ = result[-2:]
            del result[-2:]
            token = first._replace(text=first.text + token.text, end=token.end)
        result.append(token)
    return result


def _goes_on(first: Token, comma: Token, digits: Token, may_list: bool) -> bool:
    if first.kind != "number" or not comma.means(",") or not first.end == comma.start == digits.start - 1:
        return False
    is_joined = first.end - first.start > len(first.text)
    leads = first.text.isdigit() and first.text[0] != "0" and (len(first.text) <= 3 or is_joined)
    return leads and len(digits.text.partition(".")[0]) == 3 and (digits.text[0] == "0" or not may_list)
