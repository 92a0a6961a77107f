"""Finding where a formula ends, and taking out of it what is not mathematics."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import commands, limits
from .model import Mark, Math
from .text import Origin
from .tokens import LOST, Findings, Stream, Token, made, spelling, to_text, written_for

_DIMENSION = re.compile(r"-?[\d.]*\s*(?:pt|em|ex|mm|cm|in|\\[a-z]+)")
_CITATION = re.compile(r"ref\{|[a-z][ ~]*\(\d")
"""In a tag, which then stays in the text so that its row can be told."""
_NEVER_INSIDE = commands.HEADINGS.keys() | {r"\item", r"\["}


def take_formula(stream: Stream, opener: Token, closer: str, findings: Findings) -> list[Token]:
    """The tokens up to `closer`. If that never comes, the formula is lost, and ends with its paragraph."""
    tokens: list[Token] = []
    environments = 0
    groups: list[bool] = []
    """For each open brace, whether it is within text, where a dollar starts a formula of its own."""
    while stream:
        token = stream.pop()
        in_text = bool(groups) and groups[-1]
        if token.text == closer and not in_text and not environments and (closer != "$" or token.kind == "dollar"):
            if closer == r"\end":
                stream.argument()
            return tokens
        if token.kind == "dollar" and closer == "$$" and not in_text and stream and stream.stack[-1].kind == "dollar":
            stream.pop()
            return tokens
        if token.kind == "open":
            groups.append(in_text or (bool(tokens) and _holds_text(tokens)))
        elif token.kind == "close" and groups:
            groups.pop()
        environments += (token.text == r"\begin") - (token.text == r"\end")
        tokens.append(token)
        starts_display = token.text == r"\begin" and len(stream.stack) > 1 and _is_display(stream.stack[-2])
        ends_paragraph = token.kind == "par" and closer in ("$", "$$", r"\)")
        astray = not 0 <= environments <= limits.BLOCK_DEPTH or token.text in _NEVER_INSIDE
        # MathJax takes a display environment between any delimiters.
        is_wrapped = closer == "$$" or (closer != r"\end" and len(tokens) < 3 and tokens[0].kind != "text")
        if astray or ends_paragraph or (starts_display and not is_wrapped):
            stream.push([tokens.pop()])
            break
    end = next((index for index, token in enumerate(tokens) if token.kind == "par"), len(tokens))
    stream.push(tokens[end:])
    findings.report(opener.origin, "this formula is never closed, so the rest of its paragraph is not read")
    return [_lost(opener.origin), *tokens[:end]]


def _holds_text(before: Sequence[Token]) -> bool:
    command = before[-2] if len(before) > 1 and before[-1].text in (" ", "*") else before[-1]
    return command.text in commands.TEXT_IN_MATH or command.text in (r"\shortintertext", r"\footnote", r"\fbox")


def _is_display(name: Token) -> bool:
    return name.text.rstrip("*") in commands.DISPLAYS


def formulas(
    tokens: Sequence[Token], place: Origin, display: bool, environment: str | None
) -> Iterator[Math | list[Token]]:
    """The formula, or its parts and the tokens of the `\\intertext` between them."""
    stream = Stream(tokens)
    kept: list[Token] = []
    marks: list[tuple[str, str, int, Origin]] = []
    while stream:
        token = stream.pop()
        name = token.text
        if token.kind != "command":
            kept.append(token)
        elif name in (r"\label", r"\tag", r"\eqno"):
            stream.take("*")
            content = (stream.option("(", ")") if name == r"\eqno" else None) or stream.argument()
            marks.append((name, " ".join(spelling(content).split()), len(kept), stream.since(token)))
            if name == r"\tag" and _CITATION.search(spelling(content)):
                kept += written_for(rf"\tag{{{spelling(content)}}}", stream.since(token))
        elif name in (r"\intertext", r"\shortintertext"):
            yield from _finished(kept, marks, place, display, environment)
            yield stream.argument()
            kept, marks = [], []
        elif name in (r"\begin", r"\end") and len(stream.stack) > 1 and _is_display(stream.stack[-2]):
            inner = stream.word().rstrip("*")
            if name == r"\begin":
                environment = inner
                skip_arguments(stream, commands.ENVIRONMENT_ARGUMENTS.get(inner, 0))
        elif name in commands.STRUCK and (name != r"\st" or stream.sees("{")):
            skip_struck(stream, name)
            kept += written_for(name + "{}", stream.since(token))  # The parser stops here, and names the command.
        elif name in commands.DELETED:
            skip_struck(stream, name)
        elif name in commands.TEXT_IN_MATH and _holds_only_a_deletion(stream):
            stream.push(stream.argument())
        elif name in commands.REPLACEMENTS:
            stream.push([each for each in take_replacement(stream) if each.kind != "dollar"])
        elif name in commands.TAKING_TURNS:
            shown, lasts = take_turns(stream, name)
            stream.push([each for each in shown if each.kind != "dollar"] if lasts else [_lost(stream.since(token))])
        elif name in commands.TRANSPARENT:
            skip_overlay(stream)
            skip_arguments(stream, commands.SILENT.get(name, 0))
            if name.endswith("added"):
                stream.option()
            if stream.sees("{") and not (kept and kept[-1].text in ("^", "_")):
                stream.push([each for each in stream.argument() if each.kind != "dollar"])
        elif name in (r"\hspace", r"\footnote"):
            skip_arguments(stream, 1)
            kept += written_for(r"\quad " if name == r"\hspace" else " ", stream.since(token))
        elif name in commands.SILENT and name not in (r"\rm", r"\sf", r"\tt", r"\boldmath"):
            skip_arguments(stream, commands.SILENT[name])
        elif name != r"\qed":
            kept.append(token)
            if name == "\\\\" and (gap := stream.option()) is not None and not _DIMENSION.fullmatch(spelling(gap)):
                stream.push([*written_for("[", token.origin), *gap, *written_for("]", stream.since(token))])
    yield from _finished(kept, marks, place, display, environment)


def _finished(
    tokens: list[Token], marks: list[tuple[str, str, int, Origin]], place: Origin, display: bool, name: str | None
) -> Iterator[Math]:
    text = to_text(tokens, place)
    stripped = text.strip()
    if not stripped:
        return
    math = Math(stripped, display, name)
    offsets = [len(text.string.lstrip()) - len(text)] if marks else []
    for token in tokens if marks else ():
        start = offsets[-1] - offsets[0]
        offsets.append(offsets[0] + text.string.index(token.text, start) + len(token.text))
    found: dict[bool, list[Mark]] = {True: [], False: []}
    for command, content, index, origin in marks:
        offset = min(max(offsets[index], 0), len(stripped))
        found[command == r"\label"].append(Mark(content, offset, origin.source.span(origin.start, origin.end)))
    yield replace(math, labels=tuple(found[True]), tags=tuple(found[False]))


def _lost(origin: Origin) -> Token:
    return made("text", LOST, origin)


def _holds_only_a_deletion(stream: Stream) -> bool:
    """As `\\text{\\sout{3}}` does. Taken for words, it would cut its formula in two."""
    if [token.kind for token in stream.stack[:-3:-1]] != ["open", "command"]:
        return False
    return stream.stack[-2].text in commands.STRUCK | commands.REPLACEMENTS | commands.DELETED


def skip_struck(stream: Stream, name: str) -> None:
    skip_overlay(stream)
    skip_arguments(stream, 2 if name == r"\cancelto" else 1)


def take_replacement(stream: Stream) -> list[Token]:
    """The new text of a tracked change."""
    stream.option()
    new = stream.argument()
    stream.argument()
    return new


def take_turns(stream: Stream, name: str) -> tuple[list[Token], bool]:
    """What an overlay command shows, and whether that stays to the last slide with nothing else in its place."""
    slides = skip_overlay(stream)
    shown = [token for _ in range(commands.TAKING_TURNS[name]) for token in stream.argument()]
    return shown, name == r"\only" and slides.endswith("-")


def skip_overlay(stream: Stream) -> str:
    """Beamer's `<2->`."""
    return spelling(stream.option("<", ">") or []) if stream and stream.stack[-1].text == "<" else ""


def skip_arguments(stream: Stream, count: int) -> None:
    if count:
        stream.take("*")
    for _ in range(count):
        while stream.option() is not None:
            pass
        stream.argument()
