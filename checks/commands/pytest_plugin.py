"""Claims as tests. Every pytest run loads this module, so it imports the rest only when there is a claim to check."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass, field
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..language.location import Span
    from ..notes import Notes
    from ..notes.documents import Found
    from ..result import Result, Run


@dataclass
class _Course:
    """The notes under the paths that pytest was given."""

    paths: list[Path]
    documents: dict[Path, Notes]
    found: Found
    collected: dict[Path, Run] = field(default_factory=dict)


_COURSE = pytest.StashKey[_Course]()
_RUN = pytest.StashKey["Run"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    purpose = "collect each claim in .tex, .md, .qmd, .txt and .ipynb notes as a test"
    parser.getgroup("lemmacheck").addoption("--lemmacheck-notes", action="store_true", help=purpose)
    parser.addini("lemmacheck_notes", purpose, type="bool", default=False)


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Item | None:
    theorem = sys.modules.get("lemmacheck.authoring.theorem")
    if theorem and isinstance(obj, theorem.Theorem | theorem.Slip) and Path(obj.span.file) == collector.path:
        return TheoremItem.from_parent(collector, name=name, entry=obj)
    return None


def _course(config: pytest.Config) -> _Course | None:
    if not (config.getoption("lemmacheck_notes") or config.getini("lemmacheck_notes")):
        return None
    if _COURSE not in config.stash:
        from ..notes.documents.files import NOTE_SUFFIXES
        from .checking import prover, read_notes, session
        from .settings import Settings

        # `testpaths` says where the Python tests are, and the notes are seldom among them.
        arguments = ["."] * (config.args_source is pytest.Config.ArgsSource.TESTPATHS) + config.args
        given = [Path(os.path.abspath(config.invocation_params.dir / each.split("::")[0])) for each in arguments]
        paths = [path for path in given if os.path.isdir(path) or path.suffix.lower() in NOTE_SUFFIXES]
        settings = Settings.near(given[0])
        with session(settings) as (runner, judge):
            config.stash[_COURSE] = _Course(paths, *read_notes(paths, settings, prover(runner, judge)))
    return config.stash[_COURSE]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    course = _course(parent.config)
    if course and (file_path in course.documents or file_path in course.paths):
        return NotesFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)  # before -k and -m choose among the items
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    course = _course(config)
    if course and config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        for path in course.documents:
            if path not in course.collected and not _is_ignored(path, config):
                items += session.genitems(NotesFile.from_parent(session, path=path))


def _is_ignored(path: Path, config: pytest.Config) -> bool:
    below_root = [each for each in (path, *path.parents) if config.rootpath in each.parents]
    return any(config.hook.pytest_ignore_collect(collection_path=each, config=config) for each in below_root)


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    if (course := _course(config)) is None:
        return []
    from ..judge.repeats import place_of
    from ..report.summary import counted
    from ..report.terminal import printable

    tops = [path for path in course.paths if set(path.parents).isdisjoint(course.paths)]
    within = ", ".join(map(relpath, tops)) or "the paths given"
    lines = [f"collected {counted(len(course.collected), 'document')} of notes in {within}"]
    if ignored := {place_of(span) for run in course.collected.values() for span in run.ignored}:
        lines.append(f"{counted(len(ignored), 'claim')} ignored by comments")
    problems = [*course.found.problems, *(problem for notes in course.documents.values() for problem in notes.problems)]
    lines += dict.fromkeys(f"{relpath(each.span.file)}:{each.span.line}: {each.message}" for each in problems)
    lines += [f"{relpath(path)}: skipped: the settings exclude it" for path in course.found.excluded]
    lines += [
        f"{relpath(path)}: skipped: pytest ignores it" for path in course.documents if path not in course.collected
    ]
    return [f"lemmacheck: {printable(line)}" for line in lines]


def _conclude(results: list[Result], run: Run, failing: tuple[str, ...]) -> None:
    from ..report.terminal import as_text
    from ..report.text import diagnostic

    if findings := [result for result in results if result.level in failing]:
        pytest.fail("\n\n".join(as_text(diagnostic(finding, run.sources)) for finding in findings), pytrace=False)
    for result in results:
        if result.level != "pass":
            pytest.skip(f"{result.verdict}: {result.message}")


class TheoremItem(pytest.Item):
    """A claim in Python is read exactly as written, so anything short of a pass is a failure."""

    def __init__(self, *, entry: Any, **node: Any) -> None:
        super().__init__(**node)
        self.entry = entry

    def runtest(self) -> None:
        from ..authoring.theorem import collect
        from .checking import check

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
        from ..judge.repeats import place_of
        from .checking import check

        course = self.config.stash[_COURSE]
        if (notes := course.documents.get(self.path)) is None:
            return []  # its lines are tests of the file that inputs it
        # Whether a relation is a step or a definition can turn on its verdict, so only a run knows the tests.
        run = course.collected[self.path] = check(self.path)
        if fatal := [problem for problem in notes.problems if problem.fatal]:
            raise self.CollectError(f"{self.path}: {fatal[0].message}")
        lines: dict[Span, list[Result]] = {}
        for result in run:
            lines.setdefault(place_of(result.span), []).append(result)
        return [LineItem.from_parent(self, name=_name(found[0]), results=found, run=run) for found in lines.values()]


def _name(result: Result) -> str:
    name = result.rule if result.kind == "formula" else result.label or result.kind
    return f"{name}:{result.span.line}:{result.span.column}"


class LineItem(pytest.Item):
    """An error fails. A line that is suspect or unchecked is skipped, with the reason."""

    def __init__(self, *, results: list[Result], run: Run, **node: Any) -> None:
        super().__init__(**node)
        self.results, self.run = results, run

    def runtest(self) -> None:
        _conclude(self.results, self.run, ("error",))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.results[0].span.line - 1, self.name
