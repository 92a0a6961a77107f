"""`check FILE:FIRST-LAST` judges a part of the notes as a whole run would."""

import json
from pathlib import Path

import pytest
from lemmacheck import check
from lemmacheck.commands.checking import check_all
from lemmacheck.commands.settings import Settings

LECTURE = Path(__file__).parents[2] / "benchmarks" / "speed_inputs" / "lecture.tex"
NOTES = r"""Let $a, b \in \mathbb{R}$.
\begin{lemma} $2ab \le a^2 + b^2$. \end{lemma}
\begin{lemma} $3ab \le a^2 + b^2$. \end{lemma}
\begin{lemma} $a^2 + 1 \ge
  2a$. \end{lemma}
\begin{lemma} $b^2 < 0$. \end{lemma} % lemmacheck: ignore
"""


def verdicts(done):
    return [(result["line"], result["verdict"]) for result in json.loads(done.stdout)["results"]]


@pytest.fixture
def run(course, lemmacheck):
    (course / "n.tex").write_text(NOTES)
    return lambda *arguments: lemmacheck("check", "--format", "json", "--jobs", "1", *arguments)


@pytest.mark.parametrize(
    ("arguments", "expected", "status"),
    [
        (["n.tex:2"], [(2, "proved")], 0),
        (["n.tex:2-3"], [(2, "proved"), (3, "refuted")], 1),
        (["n.tex:5-900"], [(4, "proved")], 0),
        (["n.tex:3:15:"], [(3, "refuted")], 1),
        (["n.tex:4", "./n.tex:2"], [(2, "proved"), (4, "proved")], 0),
        (["n.tex:2", "."], [(2, "proved"), (3, "refuted"), (4, "proved")], 1),
        (["n.tex:1"], [], 0),
    ],
)
def test_only_what_touches_the_lines_is_reported(run, arguments, expected, status):
    done = run(*arguments)
    assert (verdicts(done), done.exit_code) == (expected, status)


def test_ignored_lines_are_counted_only_in_the_range(run):
    assert [len(json.loads(run(f"n.tex:{line}").stdout)["ignored"]) for line in (2, 6)] == [0, 1]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("n.tex:0-3", "counted from 1"),
        ("n.tex:4-2", "did you mean n.tex:2-4?"),
        ("n.tex:7-9", "ends at line 6"),
        ("n.tex:3-", "is no range of lines"),
        ("n.tex:" + "9" * 5000, "is no range of lines"),
        (".:3", "is a folder"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_range_fails_the_run(run, argument, message):
    done = run(argument)
    assert done.exit_code == 2 and message in " ".join(done.stderr.split())


def test_a_missing_file_is_named_without_its_range(run):
    done = run("gone.tex:3")
    assert (done.exit_code, json.loads(done.stdout)["problems"][0]["file"]) == (2, "gone.tex")


def test_a_name_may_hold_a_colon(run, course):
    (course / "week:2").mkdir()
    (course / "week:2" / "part:1.tex").write_text(NOTES)
    assert verdicts(run("week:2/part:1.tex:3")) == [(3, "refuted")]
    assert len(verdicts(run("week:2"))) == len(verdicts(run("week:2/part:1.tex"))) == 3


def test_a_range_is_of_the_named_file_and_not_of_what_it_inputs(run, course):
    (course / "main.tex").write_text("\\input{n}\n\\begin{lemma} $a^2 \\ge -1$. \\end{lemma}\n")
    assert [Path(result.span.file).name for result in check("main.tex:1-3", jobs=1)] == ["main.tex"]
    assert len(check("main.tex:2", "n.tex:3", jobs=1)) == 2


def test_a_finding_gets_the_evidence_of_a_whole_run():
    def evidence(results):
        return [(r.span, r.rule, r.message, r.rests_on, r.repair, r.counterexample) for r in results]

    whole = check(LECTURE, jobs=1)
    assert any(result.repair for result in whole)
    for line in {result.span.line for result in whole if result.verdict != "proved"}:
        touching = [result for result in whole if result.span.line <= line <= result.span.end_line]
        assert evidence(check(f"{LECTURE}:{line}", jobs=1)) == evidence(touching)


def test_lines_that_nothing_rests_on_are_not_tried(course):
    (course / "n.tex").write_text(NOTES)
    totals = []
    check_all(Settings(jobs=1), [Path("n.tex:4")], progress=lambda label, done, total: totals.append(total))
    assert max(totals) == 1
