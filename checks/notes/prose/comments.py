"""`lemmacheck:` comments, which add a hypothesis or silence a line."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from ...language.location import Span
from ..assertion import Assertion
from ..documents import Directive


class Assumptions:
    """The `assume` comments that have not yet been taken up, in the order of each file."""

    def __init__(self, directives: tuple[Directive, ...]) -> None:
        self.waiting: dict[str, list[Directive]] = {}
        for directive in reversed(directives):
            if directive.command == "assume":
                self.waiting.setdefault(directive.span.file, []).append(directive)

    def up_to(self, span: Span) -> list[Directive]:
        waiting, found = self.waiting.get(span.file, []), []
        while waiting and waiting[-1].span.line <= span.end_line:
            found.append(waiting.pop())
        return found


def without_ignored(assertions: list[Assertion], directives: tuple[Directive, ...]) -> list[Assertion]:
    """A comment at the end of a line silences that line, and one on its own line the next line that asserts."""
    starts = sorted({(assertion.span.file, assertion.span.line) for assertion in assertions})
    silent = set()
    for directive in directives:
        place = (directive.span.file, directive.span.line)
        if directive.command == "ignore":
            following = bisect_left(starts, place)
            silent.update(
                [place] if directive.trailing else [s for s in starts[following : following + 1] if s[0] == place[0]]
            )
    return [
        assertion
        for assertion in assertions
        if not any(
            (assertion.span.file, line) in silent for line in range(assertion.span.line, assertion.span.end_line + 1)
        )
    ]


def with_remedy(assertion: Assertion) -> Assertion:
    """Show the comment that would settle a doubtful line, or silence one that is not read."""
    if assertion.doubts or assertion.undeclared:
        letter = assertion.undeclared[0].data if assertion.undeclared else None
        command = f"assume ${letter} = …$" if letter else "assume $…$"
    elif assertion.unread or assertion.tentative or assertion.ambiguities:
        command = "ignore"
    else:
        return assertion
    is_tex = assertion.span.file.lower().endswith((".tex", ".ltx", ".sty", ".txt"))
    return replace(assertion, remedy=f"% lemmacheck: {command}" if is_tex else f"<!-- lemmacheck: {command} -->")
