"""Which commas separate clauses, and which belong to a list within one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .tokens import Token

Stretch = tuple[list[Token], Token | None]
"""Some tokens and the separator that ends them."""


def cut(tokens: Sequence[Token], is_separator: Callable[[Token], bool]) -> list[Stretch]:
    stretches: list[Stretch] = []
    run: list[Token] = []
    for token in tokens:
        if is_separator(token) and not (run and run[-1].means("^", "_")):
            stretches.append((run, token))
            run = []
        else:
            run.append(token)
    return [*stretches, (run, None)]


def is_sign(token: Token) -> bool:
    return token.kind == "relation"


def separated(tokens: Sequence[Token]) -> list[Stretch]:
    """`x, y ∈ C, t = 0, 1, …, 0 ≤ r, s ≤ 1` is three clauses."""
    clauses: list[Stretch] = []
    segments = cut(tokens, _is_comma)
    for number, (segment, comma) in enumerate(segments):
        if clauses and _belongs(clauses[-1][0], [run for run, _ in segments[number : number + 3]]):
            previous, separator = clauses.pop()
            segment = [*previous, *filter(None, [separator]), *segment]
        clauses.append((segment, comma))
    return clauses


def _solid(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in ("space", "gap", "cell")]


def _belongs(clause: list[Token], ahead: list[list[Token]]) -> bool:
    """Whether the first segment ahead goes on with a clause."""
    segment = _solid(ahead[0])
    if not segment or not _solid(clause):
        return False
    sides = cut(_solid(clause), is_sign)
    signs = [sign.text for _, sign in sides if sign]
    following = [token.text for token in segment if is_sign(token)]
    after_gap = any(token.kind == "gap" for token in ahead[0][:2])
    if not signs:
        subject = cut(segment, is_sign)[0][0]
        if _dotted(_solid(clause)):
            return True
        return not after_gap and (
            not following or _is_plain(subject) or not _is_plain(cut(_solid(clause), _is_comma)[-1][0])
        )
    if following:
        shares_bounds = len(signs) == len(following) == 1 and {*signs, *following} <= {"≤", "<"} and not after_gap
        is_constant = all(token.kind != "letter" for token in sides[0][0])
        return shares_bounds and is_constant and _are_names(sides[1][0] + cut(segment, is_sign)[0][0])
    if segment[1:] and segment[1].means("_") and segment[0].text == _solid(clause)[0].text:
        return False  # In `a_0 = 0, a_1, …`, the dots go on with the entries.
    is_counting = any(token.means("…") for run in ahead for token in run) or segment[0].kind == "number"
    return signs == ["="] and (is_counting and not _closed(sides[1][0]) or sides[1][0][-1:] != [] and _dotted(clause))


def _are_names(tokens: list[Token]) -> bool:
    return bool(tokens) and all(token.kind == "letter" for token in tokens)


def _dotted(clause: list[Token]) -> bool:
    return clause[-1].means("…")


def _closed(listing: list[Token]) -> bool:
    """Whether the right side cannot take more entries: it is no start of a count, or its dots have an end."""
    entries = [run for run, _ in cut(listing, _is_comma)]
    has_ended = any(token.means("…") for run in entries[:-1] for token in run)
    return has_ended or len(entries[0]) > 3 or not entries[0] or (entries[0][0].kind == "group")


def _is_comma(token: Token) -> bool:
    return token.means(",")


def _is_plain(tokens: list[Token]) -> bool:
    """Whether this is one letter with its scripts, or dots."""
    loose = [token for before, token in zip(tokens, tokens[1:], strict=False) if not before.means("^", "_")]
    return (
        bool(tokens)
        and (tokens[0].kind == "letter" or tokens[0].means("…"))
        and all(t.means("^", "_", "′") for t in loose)
    )
