import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "lemmacheck"]
HEAVY = {"numpy", "sympy", "scipy", "hypothesis", "highspy"}

NOTES = r"""\newcommand{\sq}[1]{\|#1\|^2}
\begin{lemma}\label{parallelogram}
Let $u, v \in \mathbb{R}^d$. Then $\sq{u+v} \le 2\sq{u} + 2\sq{v}$.
\end{lemma}
\begin{proof}
We have
\[ \sq{u+v} + \sq{u-v} = 2\sq{u} + \sq{v}. \]
\end{proof}
"""

MINE = """from lemmacheck import Theorem, Vector, inner, norm
print("loading")
u, v = Vector("u"), Vector("v")
young = Theorem(claim=2 * inner(u, v) <= norm(u)**2 + norm(v)**2)
"""


@pytest.fixture
def notes(course):
    (course / "notes.tex").write_text(NOTES)
    return course / "notes.tex"


def results(outcome):
    return json.loads(outcome.stdout)["results"]


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_a_slip_is_found_and_its_patch_mends_it(lemmacheck, notes, course):
    outcome = lemmacheck("check", "notes.tex", "--format", "json")
    found = [(r["line"], r["kind"], r["verdict"]) for r in results(outcome)]
    assert (outcome.exit_code, found) == (1, [(3, "statement", "proved"), (7, "step", "refuted")])
    subprocess.run(["git", "apply"], input=lemmacheck("check", "notes.tex", "--diff").stdout_bytes, check=True)
    assert r"2\sq{u} + 2\sq{v}. \]" in notes.read_text()
    assert lemmacheck("check", "notes.tex").exit_code == 0
    assert [path.name for path in course.iterdir()] == ["notes.tex"]


def test_repairs_can_be_turned_off(lemmacheck, notes):
    step = results(lemmacheck("check", "notes.tex", "--format=json", "--no-repair"))[1]
    assert (step["verdict"], step["repair"]) == ("refuted", None)


def test_output_is_the_same_for_any_jobs_with_or_without_the_cache(lemmacheck, notes):
    options = [["--no-cache", "--jobs=1"], ["--jobs=3"], []]
    assert len({lemmacheck("check", "notes.tex", "--format=json", *each).stdout for each in options}) == 1


def test_moved_lines_hit_the_cache_and_nothing_heavy_is_imported(lemmacheck, notes):
    lemmacheck("check", "notes.tex")
    notes.write_text("\n\n" + NOTES)
    modules = imported_by("-m", "lemmacheck", "check", "notes.tex")
    assert "lemmacheck.commands.checking" in modules
    assert not HEAVY & modules
    assert results(lemmacheck("check", "notes.tex", "--format=json"))[1]["repair_edits"][0]["line"] == 9


def test_an_edited_macro_gets_no_stale_verdict(lemmacheck, notes):
    lemmacheck("check", "notes.tex")
    notes.write_text(NOTES.replace(r"\|#1\|^2", r"\|#1\|^4"))
    assert results(lemmacheck("check", "notes.tex", "--format=json"))[0]["verdict"] == "refuted"


def test_help_imports_none_of_the_checker():
    ours = {name for name in imported_by("-m", "lemmacheck", "--help") if name.startswith("lemmacheck")}
    assert ours == {"lemmacheck", "lemmacheck.commands", "lemmacheck.commands.cli"}


def test_a_missing_file_fails_the_run_and_the_rest_is_checked(lemmacheck, notes):
    outcome = lemmacheck("check", "gone.tex", "notes.tex", "--format=json")
    assert (outcome.exit_code, len(results(outcome))) == (2, 2)
    assert json.loads(outcome.stdout)["problems"][0]["file"] == "gone.tex"


def test_a_folder_walk_runs_no_python_and_obeys_exclusions(lemmacheck, notes, course):
    (course / "mine.py").write_text("open('ran', 'w')")
    (course / "empty.md").touch()
    (course / "lemmacheck.toml").write_text("exclude = ['notes.tex']\nformat = 'concise'\n")
    outcome = lemmacheck("check", ".")
    assert (outcome.exit_code, (course / "ran").exists()) == (0, False)
    assert "empty.md:1:1: warning" in outcome.stdout
    assert "nothing was checked" in outcome.stdout


def test_the_reading_of_every_line_is_shown_on_request(lemmacheck, notes):
    assert "notes.tex:3: ‖u + v‖² ≤ 2‖u‖² + 2‖v‖²" in lemmacheck("check", "notes.tex", "--verbose").stdout


def test_explain_shows_a_line_or_names_the_nearest(lemmacheck, notes):
    assert "Derivation" in lemmacheck("explain", "notes.tex:3").stdout
    assert "counterexample" in lemmacheck("explain", "notes.tex:7:4").stdout
    missed = lemmacheck("explain", "notes.tex:5")
    assert (missed.exit_code, "lines 3, 7" in missed.stderr) == (2, True)


def test_the_library_proves_and_tests_a_named_lemma(lemmacheck):
    outcome = lemmacheck("library", "self_bounding", "--format=json")
    statement, *steps = results(outcome)
    assert (outcome.exit_code, statement["verdict"], statement["instances"] >= 100_000) == (0, "proved", True)
    assert steps and all(step["verdict"] == "proved" and step["instances"] for step in steps)
    assert "‖∇f(x)‖² ≤ 2βf(x)" in lemmacheck("library", "self_bounding").stdout
    assert "descent_lemma" in lemmacheck("explain", "self_bounding").stdout


def test_a_misspelt_name_gets_the_nearest(lemmacheck):
    outcome = lemmacheck("explain", "self-boundng")
    assert (outcome.exit_code, "did you mean self_bounding" in outcome.stderr) == (2, True)


def test_a_python_file_is_checked_and_leaves_nothing_behind(lemmacheck, course):
    (course / "mine.py").write_text(MINE + "from shared import theirs\n")
    (course / "shared.py").write_text(MINE.replace("young", "theirs"))
    outcome = lemmacheck("check", "mine.py", "--format=json")
    assert [(r["label"], r["line"], r["verdict"]) for r in results(outcome)] == [("young", 4, "proved")]
    assert {path.name for path in course.iterdir()} == {"mine.py", "shared.py"}


def test_no_claim_in_a_python_file_is_passed_over(lemmacheck, course):
    more = "Theorem(claim=norm(u) <= 1)\nmany = [Theorem(claim=norm(u) >= k) for k in (0, 1)]\n"
    more += "young = Claim.of([], norm(v) < 0)"
    (course / "mine.py").write_text(MINE.replace("import", "import Claim,") + more)
    found = [(r["label"], r["line"]) for r in results(lemmacheck("check", "mine.py", "--format=json"))]
    assert found == [("young", 4), ("line_5", 5), ("many[0]", 6), ("many[1]", 6), ("young", 7)]


def test_a_mistake_in_a_python_file_costs_one_claim(lemmacheck, course):
    mistakes = "β = 0.5 * norm(u)\nhalf = Theorem(claim=β >= 0)\nshape = Theorem(claim=norm(u) <= u)\n"
    (course / "mine.py").write_text(MINE + mistakes, encoding="utf-8")
    outcome = lemmacheck("check", "mine.py", "--format=json")
    _, inexact, dependent, shape = results(outcome)
    assert [r["verdict"] for r in results(outcome)] == ["proved", "ill-formed", "unchecked", "ill-formed"]
    assert (inexact["line"], inexact["column"], "Fraction(1, 2)" in inexact["message"]) == (5, 5, True)
    assert "line 5" in dependent["message"]
    assert (shape["label"], "a vector" in shape["message"], outcome.exit_code) == ("shape", True, 1)


@pytest.mark.parametrize("source", ["\nx = (", "\nimport no_such_module", "\nraise SystemExit(0)"])
def test_a_python_file_that_cannot_run_gets_its_line_and_no_traceback(lemmacheck, course, source):
    (course / "mine.py").write_text(source)
    outcome = lemmacheck("check", "mine.py")
    assert (outcome.exit_code, "mine.py:2" in outcome.stdout, "Traceback" in outcome.output) == (2, True, False)


def test_a_written_proof_fails_at_its_wrong_step(lemmacheck, course):
    proof = """from lemmacheck import algebra, calc
positive = Theorem(claim=norm(u + v)**2 >= 2 * inner(u, v), proof=calc(norm(u + v)**2,
    ("=", norm(u)**2 + 2 * inner(u, v), algebra),
    ("≥", 2 * inner(u, v), algebra),
))
"""
    (course / "mine.py").write_text(MINE + proof, encoding="utf-8")
    _, *found = results(lemmacheck("check", "mine.py", "--format=json"))
    assert [(r["line"], r["verdict"]) for r in found] == [(6, "proved"), (7, "refuted"), (8, "proved")]


def test_a_closed_pipe_ends_the_run_quietly(course):
    (course / "prose.md").write_text("Nothing is asserted here.\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check", "prose.md"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_process():
    screen, terminal = pty.openpty()
    arguments = ["library", "--jobs=2", "--instances=1000000000"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=terminal,
        start_new_session=True,
        # A shell starts a background job with Ctrl-C ignored, and the command would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while len(children.read_text().split()) < 2 and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        try:
            assert process.wait(10) == 130
        finally:
            process.kill()
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    assert b"checking  [" in shown
    assert b"Traceback" not in shown


def run_pytest(*arguments):
    plugin = ["-p", "lemmacheck.commands.pytest_plugin", "-p", "no:cacheprovider"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", *plugin, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def test_pytest_collects_each_claim_and_shows_the_diagnostic(notes, course):
    (course / "test_mine.py").write_text(MINE + "wrong = Theorem(claim=inner(u, v) <= norm(u))\n")
    output = run_pytest("--lemmacheck-notes")
    for expected in (
        "::young PASSED",
        "::wrong FAILED",
        "::parallelogram:3",
        "error[false-step]",
        "2 failed, 2 passed",
    ):
        assert expected in output


@pytest.fixture
def testpaths(notes, course):
    (course / "pytest.ini").write_text("[pytest]\ntestpaths = unit\nlemmacheck_notes = true\n")
    (course / "unit").mkdir()
    (course / "unit" / "test_other.py").write_text("def test(): assert True")
    (course / "unit" / "inner.md").write_text("**Lemma.** For all real $t$, $t^2 \\ge 0$.")


@pytest.mark.parametrize(
    ("arguments", "outcome", "said"),
    [
        ([], "= 1 failed, 3 passed in", "collected 2 documents of notes in .\n"),
        (["-k", "parallelogram and not 7"], "= 1 passed, 3 deselected in", "notes.tex::parallelogram:3"),
        (["unit"], "= 2 passed in", "collected 1 document of notes in unit\n"),
        (["--ignore=notes.tex"], "= 2 passed in", "notes.tex: skipped: pytest ignores it"),
    ],
)
def test_pytest_checks_notes_outside_testpaths_or_says_what_it_took(testpaths, arguments, outcome, said):
    output = run_pytest(*arguments)
    assert outcome in output and said in output


def test_pytest_takes_a_line_once_and_names_what_it_cannot_read(notes, course):
    (course / "book.tex").write_text(r"\begin{document}\input{notes}\input{notes}\end{document}")
    (course / "blank.md").touch()
    (course / "scan.md").write_bytes(b"%PDF-1.7")
    output = run_pytest("--lemmacheck-notes", ".", "blank.md", "notes.tex")
    assert "= 1 failed, 1 passed in" in output and "scan.md:1: a PDF cannot be checked" in output


def test_the_plugin_leaves_unrelated_runs_alone(notes, course):
    loaded = "sorted(name for name in sys.modules if 'lemmacheck.' in name)"
    plugin = ["lemmacheck.commands", "lemmacheck.commands.pytest_plugin"]
    (course / "test_other.py").write_text(f"import sys\ndef test(): assert {loaded} == {plugin}")
    assert "= 1 passed" in run_pytest()
