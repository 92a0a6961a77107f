"""Checking from Python. The command line and the pytest plugin are thin layers over this."""

from __future__ import annotations

import linecache
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..authoring import python_files
from ..judge import entries, exemptions, tasks
from ..judge.decision import Judge
from ..judge.documents import judge_documents
from ..judge.files import judge_files, with_remarks_on_proofs
from ..judge.repeats import place_of, without_repeats
from ..language.claim import Claim
from ..language.location import Span
from ..notes import Assertion, Notes, Problem, read
from ..notes.documents import Found, find_notes, looks_like_root
from ..notes.elaboration.setting import Prover
from ..result import Result, Run
from ..runtime.cache import Cache, default_folder
from ..runtime.runner import Inherited, Progress, Runner, describe
from .ranges import Selection
from .settings import Settings, UserError

if TYPE_CHECKING:
    from ..authoring.theorem import Slip, Theorem


def check(*subjects: str | os.PathLike[str] | Theorem | Slip | Claim, **settings: Any) -> Run:
    """Check files, folders, lines such as "notes.tex:40-60", theorems or claims.

    Keywords are settings, such as `seed=1` or `cache=False`.
    """
    paths = [Path(subject) for subject in subjects if isinstance(subject, str | os.PathLike)]
    written = [subject for subject in subjects if not isinstance(subject, str | os.PathLike)]
    return check_all(Settings.near(paths[0] if paths else Path()).updated(settings), paths, written)


def check_library(*names: str, **settings: Any) -> Run:
    """Derive and test the built-in results with these names, or all of them."""
    return run_library(Settings.near(Path()).updated(settings), names)


def _lemmas() -> tuple[Theorem, ...]:
    from ..theorems import lemmas

    return lemmas()


@contextmanager
def session(settings: Settings, progress: Progress | None = None) -> Iterator[tuple[Runner, Judge]]:
    lemmas: tasks.Lemmas = Inherited(_lemmas, identity="the library")
    store = Cache(default_folder()) if settings.cache else None
    with Runner(settings.jobs, settings.timeout, store, partial(tasks.load_engines, lemmas), progress) as runner:
        yield runner, Judge(lemmas, settings.seed, settings.instances, settings.repair)


def run_library(settings: Settings, names: Iterable[str] = (), progress: Progress | None = None) -> Run:
    from ..theorems import library

    known = library()
    for name in names:
        if name not in known:
            raise UserError(f"the library has no result named `{name}`; {_nearest(name, list(known))}")
    chosen = [known[name] for name in dict.fromkeys(names) or known]
    with session(settings, progress) as (runner, judge):
        results = runner.run(list(entries.plans(judge, chosen, library=True)), "checking")
    return Run(tuple(results), sources=_python_sources(results), library=True)


def _nearest(name: str, known: list[str]) -> str:
    name = name.lower().replace("-", "_")
    near = dict.fromkeys([*get_close_matches(name, known, 3, 0.7), *(other for other in known if name in other)])
    nearest = list(near)[:5] or get_close_matches(name, known, 3, 0.4)
    return f"did you mean {' or '.join(nearest)}?" if nearest else "`lemmacheck library` lists them all"


def check_all(
    settings: Settings,
    paths: Iterable[Path] = (),
    written: Iterable[Theorem | Slip | Claim] = (),
    progress: Progress | None = None,
    force_exclude: bool = False,
) -> Run:
    """With `force_exclude`, the settings exclude named files too, since a hook names every file that changed."""
    selection = Selection(paths)
    paths, written = selection.paths, list(written)
    skipped = [path for path in paths if force_exclude and not os.path.isdir(path) and settings.excludes(path)]
    paths = [path for path in paths if path not in skipped]
    scripts = {path: python_files.load(path) for path in paths if path.suffix == ".py" and not path.is_dir()}
    claims = [subject for subject in written if isinstance(subject, Claim)]
    bare = [[Assertion(Span("<claim>", n, 1, n, 1), "statement", claim=claim)] for n, claim in enumerate(claims, 1)]
    groups = [script.entries for script in scripts.values()] + [[w for w in written if not isinstance(w, Claim)]]
    with session(settings, progress) as (runner, judge):
        # Reading may already fork the workers, and they must inherit what these plans hold.
        plans = [list(entries.plans(judge, group)) if group else [] for group in groups]
        documents, found = read_notes([path for path in paths if path not in scripts], settings, prover(runner, judge))
        sources = {str(path): script.lines for path, script in scripts.items()}
        sources |= {file: lines for notes in documents.values() for file, lines in notes.sources.items()}
        selection.check_against(sources)
        asked = [(notes, partial(selection.includes, path)) for path, notes in documents.items()]
        judged = list(map(exemptions.sifted, documents.values(), judge_documents(runner, judge, asked)))
        from_notes = [kept for kept, _ in judged] + judge_files(runner, judge, bare)
        from_python = [with_remarks_on_proofs(runner.run(group, "checking")) for group in plans]
    for results, (path, script) in zip(from_python, scripts.items(), strict=False):
        chosen = (result for result in (*results, *script.broken) if selection.includes(path, result.span))
        results[:] = sorted(chosen, key=lambda result: result.span)
    for path in skipped:
        if not any(os.path.realpath(path) in notes.covers for notes in documents.values()):
            found.skip(path, "the settings exclude it")
    problems = found.problems + [problem for notes in documents.values() for problem in notes.problems]
    problems += [problem for script in scripts.values() for problem in script.problems]
    return Run(
        (*without_repeats(from_notes), *(result for group in from_python for result in group)),
        tuple({(place_of(problem.span), problem.message): problem for problem in problems}.values()),
        _python_sources(from_python[-1]) | sources,
        excluded=tuple(map(str, found.excluded)),
        ignored=_ignored(documents, selection.includes, [span for _, dropped in judged for span in dropped]),
        from_python=bool(claims or any(from_python)),
        fail_under=settings.fail_under,
    )


def _ignored(
    documents: Mapping[Path, Notes], is_asked: Callable[[Path, Span], bool], exempt: Iterable[Span]
) -> tuple[Span, ...]:
    """The assertions and faulty formulas that comments silence. One in a file that is input twice counts once."""
    spans = list(exempt)
    for path, notes in documents.items():
        asserted = [assertion.span for assertion in notes.ignored]
        faulty = [f.extent for f in notes.ignored_findings if not any(map(f.span.overlaps, asserted))]
        spans += [span for span in asserted + faulty if is_asked(path, span)]
    return tuple({place_of(span): span for span in spans}.values())


def results_at(run: Run, path: Path, line: int) -> list[Result]:
    """The results that cover a line. A step hides the theorem around it."""
    in_file = [result for result in run if Path(result.span.file).resolve() == path.resolve()]
    covering = [result for result in in_file if result.span.line <= line <= result.span.end_line]
    if covering:
        return [result for result in covering if result.kind in ("step", "formula")] or covering
    for problem in run.problems:
        if problem.fatal:
            raise UserError(f"{problem.span.file}: {problem.message}")
    if any(Path(span.file).resolve() == path.resolve() and span.line <= line <= span.end_line for span in run.ignored):
        raise UserError(f"an `ignore` comment silences line {line} of {path}")
    lines = sorted({result.span.line for result in in_file}, key=lambda other: (abs(other - line), other))[:3]
    nearest = f"; the nearest are at lines {', '.join(map(str, sorted(lines)))}" if lines else ""
    raise UserError(f"{path} asserts nothing at line {line}{nearest}")


def _python_sources(results: Iterable[Result]) -> dict[str, tuple[str, ...]]:
    files = dict.fromkeys(result.span.file for result in results)
    return {file: tuple(line.rstrip("\n") for line in linecache.getlines(file)) for file in files}


def read_notes(paths: list[Path], settings: Settings, proves: Prover) -> tuple[dict[Path, Notes], Found]:
    """The documents that between them hold the text of every file found. A file that one inputs is left to it."""
    found = find_notes(paths, settings.excludes)
    named = {os.path.realpath(path) for path in paths}

    @cache
    def notes_of(file: Path) -> Notes:
        """A file that is named must be readable. One that a folder merely holds gets a warning if it is not."""
        notes = _read(file, proves)
        if os.path.realpath(file) in named:
            return notes
        return replace(notes, problems=tuple(replace(problem, fatal=False) for problem in notes.problems))

    def uncovered(files: list[Path]) -> list[Path]:
        kept: list[Path] = []
        covered: set[str] = set()
        for file in files:
            if (real := os.path.realpath(file)) not in covered:
                kept.append(file)
                covered |= {real, *notes_of(file).covers}
        return kept

    # A file that is kept can be part of a later one only. So a second pass, backwards, leaves just the outermost.
    first = uncovered(sorted(found.files, key=lambda file: not looks_like_root(file)))
    outermost = set(uncovered([*reversed(first), *found.files]))
    documents = {file: notes_of(file) for file in found.files if file in outermost}
    covered = {real for notes in documents.values() for real in notes.covers} | named
    found.excluded = [path for path in found.excluded if os.path.realpath(path) not in covered]
    return documents, found


def prover(runner: Runner, judge: Judge) -> Prover:
    """It tells the reader whether a definition in the notes is the usual one."""
    return lambda claim: runner.run([judge.proves(claim)], "reading")[0]


def read_file(path: Path, settings: Settings) -> Notes:
    with session(settings) as (runner, judge):
        return _read(path, prover(runner, judge))


def _read(path: Path, proves: Prover) -> Notes:
    try:
        return exemptions.with_unknown_rules(read(path, proves))
    except Exception as error:  # the other files are still checked
        return Notes(problems=(Problem(Span(str(path), 1, 1, 1, 1), describe(error), fatal=True),))
