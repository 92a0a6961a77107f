"""The `lemmacheck` command. Each command imports what it needs itself, so that --help is instant."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import __version__

if TYPE_CHECKING:
    from ..result import Run
    from .settings import Settings

FAILED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class Commands(click.Group):
    """Whatever goes wrong, the user gets a sentence and a status that cannot be taken for a verdict."""

    def invoke(self, ctx: click.Context) -> None:
        try:
            status = super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            status = INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
            status = PIPE_CLOSED
        except Exception as error:
            from ..runtime.runner import describe
            from .settings import UserError

            _complain("error", str(error) if isinstance(error, UserError | OSError) else describe(error))
            status = FAILED
        ctx.exit(status)


def _complain(level: str, message: str) -> None:
    from ..report.terminal import COLOURS, Row, write

    write([Row(level, f": {message}", COLOURS[level])], sys.stderr)


def running_options(command: Callable[..., int]) -> Callable[..., int]:
    options = [
        click.option("--seed", type=int, help="Seed of the search for counterexamples.  [default: 0]"),
        click.option("--jobs", type=int, help="Number of worker processes.  [default: the cores, at most 8]"),
        click.option("--instances", type=int, help="Instances to try on an unproved claim.  [default: 20000]"),
        click.option("--timeout", type=float, help="Seconds allowed for one proof or search.  [default: 60]"),
        click.option("--cache/--no-cache", default=None, help="Use and update the cache.  [default: cache]"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


format_option = click.option(
    "--format", type=click.Choice(["text", "concise", "json", "github"]), help="How to print.  [default: text]"
)
floor_option = click.option(
    "--fail-under", type=float, metavar="PERCENT", help="Exit 1 if a smaller share of the assertions is verified."
)


def _settings(near: Path, options: dict[str, Any]) -> Settings:
    from .settings import Settings

    return Settings.near(near).updated(options)


def _check(settings: Settings, paths: tuple[Path, ...], force_exclude: bool = False) -> Run:
    from ..report.terminal import ProgressBar
    from .checking import check_all

    with ProgressBar() as progress:
        return check_all(settings, paths, progress=progress, force_exclude=force_exclude)


def _library(settings: Settings, names: tuple[str, ...]) -> Run:
    from ..report.terminal import ProgressBar
    from .checking import run_library

    with ProgressBar() as progress:
        return run_library(settings, names, progress)


def _print(run: Run, format: str, verbose: bool = False) -> int:
    from ..report import github, json_output, summary, table, terminal, text

    if format == "json":
        print(json_output.render(run), flush=True)
        if run.falls_short:
            _complain("error", summary.verified(run))
    elif format == "text":
        terminal.write(table.render(run) if run.library else text.render(run, verbose))
    else:
        terminal.write(text.concise(run) if format == "concise" else github.render(run))
    return run.exit_status


def _print_patch(run: Run) -> int:
    from ..report import patch, terminal, text

    content, warnings = patch.render(run)
    if sys.stdout.isatty():
        terminal.write(terminal.Row(line) for line in content.decode(errors="replace").splitlines())
    else:
        sys.stdout.buffer.write(terminal.fenced(content))
        sys.stdout.flush()
    for warning in warnings:
        _complain("warning", warning)
    terminal.write(text.concise(run), sys.stderr)
    return run.exit_status


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="lemmacheck", message="%(prog)s %(version)s")
def main() -> None:
    """Check the mathematics in machine-learning-theory course notes.

    Exit status: 0 no error, 1 something is false or ill-formed, or too little is verified, 2 the run itself failed.
    """


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@format_option
@click.option("--diff", is_flag=True, help="Print the repairs as a patch, and the findings on standard error.")
@click.option("--repair/--no-repair", default=None, help="Look for a repair of each failure.  [default: repair]")
@click.option("-v", "--verbose", is_flag=True, help="Also list every claim, with its verdict and how it was read.")
@click.option("--force-exclude", is_flag=True, help="Skip what the settings exclude even when it is named, for hooks.")
@floor_option
@running_options
def check(paths: tuple[Path, ...], diff: bool, verbose: bool, force_exclude: bool, **options: Any) -> int:
    """Check notes, folders of notes, or the claims in a Python file.

    Notes are .tex, .md, .qmd, .txt or .ipynb files. A .py file is run, and only when it is named itself.
    FILE:FIRST-LAST or FILE:LINE judges only what touches those lines.
    """
    if diff and options["format"]:
        raise click.UsageError("--diff prints a patch, so it takes no --format")
    settings = _settings(paths[0], options | {"repair": True} if diff else options)
    run = _check(settings, paths, force_exclude)
    return _print_patch(run) if diff else _print(run, settings.format, verbose)


@main.command()
@click.argument("names", nargs=-1)
@format_option
@running_options
def library(names: tuple[str, ...], **options: Any) -> int:
    """Prove and test the built-in results, and refute the known slips."""
    settings = _settings(Path(), options)
    return _print(_library(settings, names), settings.format)


@main.command()
@click.argument("target", metavar="NAME | FILE:LINE")
@running_options
def explain(target: str, **options: Any) -> int:
    """Show one result in full: its proof or counterexample, which hypotheses it needs, and its best constant."""
    from ..report.terminal import ProgressBar, Row, write
    from .explaining import explanations

    with ProgressBar() as progress:
        found = explanations(target, options, progress=progress)
    for number, explanation in enumerate(found):
        write([Row()] * bool(number) + list(explanation.rows()))
    return 0


@main.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", required=True, metavar="FILE.html", help="The page to write.")
@click.option("--title", help="The heading of the page.  [default: the names of the files]")
@click.option("--explain", is_flag=True, help="Add which hypotheses are needed and how sharp each constant is (slow).")
@floor_option
@running_options
def report(paths: tuple[Path, ...], output: str, title: str | None, explain: bool, **options: Any) -> int:
    """Write one self-contained web page about the given notes, or with no path, about the library."""
    from ..report import terminal, text
    from .reporting import page_path, write_page

    page, settings = page_path(output), _settings(paths[0] if paths else Path(), options)
    run = _check(settings, paths) if paths else _library(settings, ())
    if not run.results and run.exit_status:
        return _print(run, "text")
    with terminal.ProgressBar() as progress:
        write_page(run, page, title, explain, settings, progress)
    for problem in run.problems:
        if problem.fatal:
            _complain("error", f"{problem.span.file}: {problem.message}")
    terminal.write([text.closing(run), terminal.Row(rest=f"wrote {page}")])
    return run.exit_status


@main.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="How to print.  [default: text]")
def read(file: Path, format: str) -> int:
    """Print how FILE is understood, and judge nothing.

    It lists each declaration, definition, hypothesis and assertion with its line and scope, and what was not read.
    """
    from ..report import terminal, understanding
    from .checking import read_file
    from .settings import UserError

    if os.path.isdir(file):
        raise UserError(f"{file} is a folder; name one file of notes in it")
    notes = read_file(file, _settings(file, {}))
    if format == "json":
        print(understanding.as_json(notes), flush=True)
    else:
        terminal.write(understanding.render(notes))
    return FAILED * any(problem.fatal for problem in notes.problems)


def program() -> None:
    """The command in a process of its own, which keeps nearly all that it makes and so has little garbage to find."""
    gc.set_threshold(100_000)
    try:
        main(prog_name="lemmacheck")
    finally:
        gc.freeze()  # or the interpreter walks it all once more on its way out
