"""Claims as tests. Every pytest run loads this module, so it imports the rest only when there is a claim to check."""

from __future__ import annotations

import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .result import Result, Run

_NOTES = pytest.StashKey[set[Path]]()
_RUN = pytest.StashKey["Run"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    purpose = "collect each claim in .tex, .md, .qmd, .txt and .ipynb notes as a test"
    parser.getgroup("lemmacheck").addoption("--lemmacheck-notes", action="store_true", help=purpose)
    parser.addini("lemmacheck_notes", purpose, type="bool", default=False)


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Item | None:
    theorem = sys.modules.get(f"{__package__}.theorem")
    if theorem and isinstance(obj, theorem.Theorem | theorem.Slip) and Path(obj.span.file) == collector.path:
        return TheoremItem.from_parent(collector, name=name, entry=obj)
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    if not (config.getoption("lemmacheck_notes") or config.getini("lemmacheck_notes")):
        return None
    if _NOTES not in config.stash:
        from .checking import notes_in
        from .settings import Settings

        given = [config.invocation_params.dir / argument.split("::")[0] for argument in config.args]
        config.stash[_NOTES] = {path.resolve() for path in notes_in(given, Settings.near(given[0]))}
    is_notes = file_path.suffix != ".py" and file_path.resolve() in config.stash[_NOTES]
    return NotesFile.from_parent(parent, path=file_path) if is_notes else None


def _conclude(results: list[Result], run: Run, failing: tuple[str, ...]) -> None:
    from .report.terminal import as_text
    from .report.text import diagnostic

    if findings := [result for result in results if result.level in failing]:
        pytest.fail("\n\n".join(as_text(diagnostic(finding, run.sources)) for finding in findings), pytrace=False)
    if results[0].level != "pass":
        pytest.skip(f"{results[0].verdict}: {results[0].message}")


class TheoremItem(pytest.Item):
    """A claim in Python is read exactly as written, so anything short of a pass is a failure."""

    def __init__(self, *, entry: Any, **node: Any) -> None:
        super().__init__(**node)
        self.entry = entry

    def runtest(self) -> None:
        from .checking import check
        from .theorem import collect

        assert self.parent is not None
        if _RUN not in self.parent.stash:  # one set of workers serves the whole module
            siblings = [i for i in self.session.items if isinstance(i, TheoremItem) and i.parent is self.parent]
            self.parent.stash[_RUN] = check(*collect({item.name: item.entry for item in siblings}).values())
        run = self.parent.stash[_RUN]
        _conclude([result for result in run if result.label == self.entry.name], run, ("error", "warning", "unchecked"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.entry.span.line - 1, self.name


class NotesFile(pytest.File):
    def collect(self) -> list[pytest.Item]:
        from .notes import read

        notes = read(self.path)
        if not notes.assertions and notes.problems and self.session.isinitpath(self.path):
            raise self.CollectError(f"{self.path}: {notes.problems[0].message}")
        return [
            LineItem.from_parent(
                self, name=f"{a.label or a.kind}:{a.span.line}:{a.span.column}", index=index, line=a.span.line
            )
            for index, a in enumerate(notes.assertions)
        ]

    @cached_property
    def run(self) -> Run:
        from .checking import check

        return check(self.path)


class LineItem(pytest.Item):
    """An error fails. A line that is suspect or unchecked is skipped, with the reason."""

    parent: NotesFile

    def __init__(self, *, index: int, line: int, **node: Any) -> None:
        super().__init__(**node)
        self.index, self.line = index, line

    def runtest(self) -> None:
        _conclude([self.parent.run[self.index]], self.parent.run, ("error",))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name
