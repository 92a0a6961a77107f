"""Nothing that notes or their names hold is a command to a terminal or to a GitHub log."""

import io
import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from lemmacheck.language.location import Span
from lemmacheck.notes import Problem
from lemmacheck.report import github, terminal
from lemmacheck.result import Result, Run

NAME = "::warning::##[group].tex"
NOTES = (
    "\\begin{lemma}\\label{##[debug]\x1b[1m}\n"
    "For all real $p, q$, % \x07\u202e\n"
    "$(p-q)^2 = p^2 - pq + q^2$. % ##[warning]planted\n"
    "\\end{lemma}\n"
    "::notice::planted\n"
    "\\input{##[endgroup]}\n"
)


def obeyed(log):
    """The lines that GitHub's runner would take for commands."""
    found, awaited = [], None
    for line in re.split("[\r\n]", log):
        if awaited:
            awaited = None if line == awaited else awaited
        elif line.startswith("::stop-commands::"):
            awaited = f"::{line.split('::')[2]}::"
        elif line.lstrip().startswith("::") or "##[" in line:
            found.append(line)
    assert awaited is None
    return found


@pytest.fixture(autouse=True)
def notes(course):
    (course / NAME).write_text(NOTES)


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", NAME),
        ("check", NAME, "--verbose"),
        ("check", NAME, "--format=concise"),
        ("check", NAME, "--format=json"),
        ("check", f"{NAME}.missing.tex"),
        ("explain", f"{NAME}:3"),
        ("report", NAME, "-o", "##[group].html"),
    ],
)
def test_no_output_holds_a_command(lemmacheck, arguments):
    log = lemmacheck(*arguments).output
    assert "group]" in log
    assert obeyed(log) == []
    assert log.replace("\n", "").isprintable()


def test_json_still_gives_the_text_as_it_is(lemmacheck):
    assert json.loads(lemmacheck("check", NAME, "--format=json").stdout)["results"][0]["file"] == NAME


def test_annotations_are_the_only_commands(lemmacheck):
    log = lemmacheck("check", NAME, "--format=github").output
    assert [line.split(" title=lemmacheck")[0] for line in obeyed(log)] == ["::error", "::warning", "::notice"]
    assert "##[" not in log


@pytest.mark.skipif(not shutil.which("git"), reason="applies the patch with git")
def test_a_patch_is_no_command_and_still_applies(lemmacheck, course):
    done = lemmacheck("check", NAME, "--diff")
    assert obeyed(done.stdout) == obeyed(done.stderr) == []
    subprocess.run(["git", "apply"], input=done.stdout_bytes, check=True)
    assert lemmacheck("check", NAME).exit_code == 0
    assert "##[warning]planted" in (course / NAME).read_text()


@pytest.mark.parametrize("encoding", ["ascii", "utf-8"])
@pytest.mark.parametrize(
    "parts", [("#", "#[a]"), ("＃＃［a］", ""), ("#\u034f#[a]", ""), ("\t:", ":a::"), ("：：a::", "")]
)
def test_no_command_forms_while_a_line_is_put_together(parts, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    terminal.write([terminal.Row(*parts)], stream)
    assert obeyed(stream.buffer.getvalue().decode().replace("\u034f", "")) == []


def test_findings_are_among_the_ten_annotations_that_github_shows():
    span = Span("a.tex", 1, 1, 1, 2)
    false = Result(span, "step", "false-step", "a finding")
    problems = tuple(Problem(span, "a missing file", fatal) for fatal in (False, True) * 10)
    lines = list(map(str, github.render(Run((false, replace(false, rule="doubtful-reading")), problems=problems))))
    for level in ("::error", "::warning"):
        assert "a finding" in next(line for line in lines if line.startswith(level))
