"""What a user is told of how the notes were read: `lemmacheck read`, guesses, doubts and ignored lines."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from lemmacheck import check, explain, rests_on

LECTURE = r"""Throughout, $u, v \in \mathbb{R}^d$.
Let $c > 3$.
\begin{lemma}\label{lem:bound}
Let $\beta > 0$.
Let $f : \mathbb{R}^d \to \mathbb{R}$ be $\beta$-smooth and non-negative.
Define $w = u + v$.
Then $\|\nabla f(w)\|^2 \le \beta f(w)$.
\end{lemma}
\begin{proof}
Hence $\wibble u \le v$.
Hence $\|u\| \le 0$. % lemmacheck: ignore
\end{proof}
"""
GUESSED_STEP = r"""\begin{lemma}
Let $u \in \mathbb{R}^d$. Then $\|u\|^2 \ge 0$.
\end{lemma}
\begin{proof}
Hence $\eta \|u\|^2 \ge 0$.
\end{proof}
"""
GUESSED_STATEMENT = r"""\begin{lemma}
Let $g : \mathbb{R}^d \to \mathbb{R}$ be convex, and let $u \in \mathbb{R}^d$.
Then $g(x^*) \le g(u)$.
\end{lemma}
"""
UNKNOWN_WORD = r"""\begin{lemma}
Let $a \in \mathbb{R}$.
Suppose that $a$ is frobnicated.
Then $a^3 + 9a \ge 10$.
Moreover $a^3 \ge 5a + 70$.
\end{lemma}
"""
PERHAPS_IN_FORCE = r"""\section{One}
Assume that $r \ge 1$.
\section{Two}
\begin{lemma}
Let $r \in \mathbb{R}$.
Then $r^3 + 9r \ge 10$.
\end{lemma}
"""
QUICK = ("--jobs", "1", "--instances", "500")


def written(notes, name="notes.tex"):
    Path(name).write_text(notes, encoding="utf-8")
    return name


def checked(notes, name="notes.tex"):
    return check(written(notes, name), jobs=1, instances=500, repair=False)


def pasted(notes, comment, before):
    lines = notes.splitlines()
    lines.insert(before - 1, comment)
    return "\n".join(lines)


def test_read_lists_what_each_line_does(lemmacheck):
    outcome = lemmacheck("read", written(LECTURE))
    rows = [" ".join(row.split()) for row in outcome.output.splitlines()]
    assert outcome.exit_code == 0  # though the lemma is false
    for row in (
        r"1 declare $u, v \in \mathbb{R}^d$ (in the file)",
        "3 lemma lem:bound",
        r"4 declare $\beta > 0$",
        "6 define $w = u + v$",
        "10 assert not read",
        r"\wibble is not understood",
        "11 ignored ‖u‖ ≤ 0",
    ):
        assert row in rows
    assert any(row.startswith("5 assume") and "smooth" in row for row in rows)
    assert any(row.startswith("7 assert") and "f is β-smooth [line 5]" in row for row in rows)


def test_read_as_json_gives_each_node_its_place_and_scope(lemmacheck):
    data = json.loads(lemmacheck("read", written(LECTURE), "--format", "json").output)
    nodes = {(node["line"], node["kind"]): node for node in data["nodes"]}
    assert (data["version"], data["problems"]) == (1, [])
    assert (nodes[1, "declare"]["scope"], nodes[1, "declare"]["reach"]) == ([], "the file")
    for key in ((4, "declare"), (5, "assume"), (6, "define")):
        assert (nodes[key]["scope"], nodes[key]["reach"]) == (["lemma lem:bound"], "the lemma")
    stated, unread = nodes[7, "assert"], nodes[10, "assert"]
    quoted = LECTURE.splitlines()[6][stated["column"] - 1 : stated["end_column"] - 1]
    assert (stated["file"], quoted) == ("notes.tex", r"\|\nabla f(w)\|^2 \le \beta f(w)")
    assert (unread["scope"], unread["text"], unread["remarks"]) == (
        ["proof"],
        "not read",
        [r"\wibble is not understood"],
    )


def test_read_shows_every_assertion_that_check_counts(lemmacheck):
    run = checked(LECTURE + UNKNOWN_WORD)
    nodes = json.loads(lemmacheck("read", "notes.tex", "--format", "json").output)["nodes"]
    assert [node["line"] for node in nodes if node["kind"] == "assert"] == [result.span.line for result in run]


@pytest.mark.parametrize(
    ("name", "complaint"), [("lost.tex", "no such file"), (".", "is a folder"), ("claims.py", "ends in one of")]
)
def test_read_fails_in_a_sentence_on_what_is_no_file_of_notes(lemmacheck, name, complaint):
    written("raise SystemExit(7)", "claims.py")
    outcome = lemmacheck("read", name)
    assert (outcome.exit_code, len(outcome.output.splitlines())) == (2, 1)
    assert complaint in outcome.output


def test_read_as_json_reports_a_missing_file_as_json(lemmacheck):
    outcome = lemmacheck("read", "lost.tex", "--format", "json")
    [problem] = json.loads(outcome.output)["problems"]
    assert (outcome.exit_code, problem["level"]) == (2, "error")


@pytest.mark.parametrize("format", ["text", "json"])
def test_read_passes_no_command_to_a_terminal_or_a_log(lemmacheck, format):
    notes = "\\begin{lemma}\\label{\x1b[2J\u202e##[error]}\nLet $a > \x07 0$. Then $a \\ge \x1b 0$.\n\\end{lemma}"
    output = lemmacheck("read", written(notes), "--format", format).output
    assert "[2J" in output and "##[" not in output
    assert all(row.isprintable() for row in output.split("\n"))


def test_a_step_that_needs_a_guess_follows_and_passes():
    run = checked(GUESSED_STEP)
    step = run[1]
    assert (step.verdict, step.level, bool(step.derivation)) == ("follows", "pass", True)
    assert [guess.text for guess in step.reading.guesses] == ["η > 0"]
    assert (run.counts["follows"], run.verified_percent, run.exit_status) == (1, 100, 0)


def test_a_statement_that_needs_a_guess_is_only_tested():
    [result] = run = checked(GUESSED_STATEMENT)
    assert (result.verdict, result.derivation, run.verified_percent) == ("tested", None, 0)
    assert "guessing x* minimises g" in str(result.reading)


@pytest.mark.parametrize("notes", [GUESSED_STEP, GUESSED_STATEMENT], ids=["step", "statement"])
def test_the_comment_offered_for_a_guess_gets_the_line_proved(notes):
    result = checked(notes)[-1]
    assert checked(pasted(notes, result.remedy, result.span.line))[-1].verdict == "proved"


def test_every_format_knows_that_a_step_follows(lemmacheck):
    def shown(*options):
        outcome = lemmacheck("check", written(GUESSED_STEP), *QUICK, "--fail-under", "100", *options)
        assert outcome.exit_code == 0
        return outcome.output

    for format in ("text", "concise", "github"):
        [row] = filter(None, shown("--format", format).splitlines())
        assert row.endswith("2 claims: 1 proved, 1 follows; 100% verified")
    assert "→ follows    notes.tex:5: η‖u‖² ≥ 0, guessing η > 0" in shown("--verbose")
    data = json.loads(shown("--format", "json"))
    assert (data["counts"]["follows"], data["results"][1]["verdict"]) == (1, "follows")
    assert [(each["text"], each["guess"]) for each in data["results"][1]["hypotheses"]] == [("η > 0", True)]


def test_a_guess_is_never_shown_as_given(lemmacheck):
    run = checked(GUESSED_STEP)
    assert lemmacheck("report", "notes.tex", "-o", "notes.html", *QUICK).exit_code == 0
    for html in (Path("notes.html").read_text("utf-8"), run._repr_html_(), run[1]._repr_html_()):
        assert 'class="badge follows"' in html and ">Guessing<" in html and ">Given<" not in html
    explained = repr(explain("notes.tex:5", jobs=1, instances=500))
    assert explained.startswith("→ ") and "Guessing\n  η > 0" in explained and "Given" not in explained
    assert rests_on("notes.tex:5", jobs=1, instances=500) is not None


def test_under_pytest_a_step_that_follows_passes_and_ignored_lines_are_counted():
    written(GUESSED_STEP + "Hence $$a^2 < 0.$$ % lemmacheck: ignore")
    done = subprocess.run([sys.executable, "-m", "pytest", "--lemmacheck-notes"], capture_output=True, text=True)
    assert "= 2 passed in" in done.stdout
    assert "lemmacheck: 1 claim ignored by comments" in done.stdout


def test_a_hypothesis_that_may_be_in_force_voids_a_counterexample():
    [result] = run = checked(PERHAPS_IN_FORCE)
    assert (result.verdict, result.counterexample, run.exit_status) == ("unchecked", None, 0)
    assert (result.message, result.origin.line) == ("it may rest on r ≥ 1 (line 2)", 2)
    assert checked(pasted(PERHAPS_IN_FORCE, result.remedy, result.span.line))[0].verdict == "proved"


@pytest.mark.parametrize("change", [(r"Assume that $r \ge 1$.", ""), (r"\ge 10", r"\le -10")], ids=["gone", "met"])
def test_a_counterexample_stands_if_no_such_hypothesis_rules_it_out(change):
    assert checked(PERHAPS_IN_FORCE.replace(*change))[0].rule == "false-statement"


def test_a_finding_lists_only_the_hypotheses_that_matter_with_their_lines(lemmacheck):
    def shown(format):
        return lemmacheck("check", written(LECTURE), *QUICK, "--no-repair", "--format", format).output

    for format in ("text", "github"):
        assert "given β > 0 [line 4]; f is β-smooth [line 5]; f is non-negative [line 5]" in shown(format)
        assert "c > 3" not in shown(format)
    listed = [(each["text"], each["place"]["line"]) for each in json.loads(shown("json"))["results"][0]["hypotheses"]]
    assert listed == [("β > 0", 4), ("f is β-smooth", 5), ("f is non-negative", 5)]
    assert "[line 4]" in checked(LECTURE)[0]._repr_html_()


def test_a_hypothesis_from_another_file_is_placed_there(lemmacheck):
    Path("parts").mkdir()
    written("Throughout, $a > 1$.", "parts/setup.tex")
    [result] = checked("\\input{parts/setup}\n\\begin{lemma}\nWe have $a^2 < a$.\n\\end{lemma}")
    assert "a > 1 [parts/setup.tex:1]" in lemmacheck("check", "notes.tex", *QUICK, "--no-repair").output
    assert "[setup.tex, line 1]" in result._repr_html_()


@pytest.mark.parametrize("before", [4, 6])
def test_lines_with_one_cause_are_grouped_and_one_comment_settles_them(lemmacheck, before):
    notes = pasted(PERHAPS_IN_FORCE, r"Moreover $r^3 + 20r \ge 21$.", 7)
    rows = lemmacheck("check", written(notes), *QUICK).output.splitlines()
    assert rows[:2] == ["not checked: 2 claims", "  lines 6, 7: it may rest on r ≥ 1 (line 2)"]
    offer, comment = rows[2].split(": ", 1)
    assert offer == "    to settle 2 lines"
    assert [result.verdict for result in checked(pasted(notes, comment, before))] == ["proved"] * 2


def test_a_comment_that_explains_an_unknown_word_settles_every_conclusion(lemmacheck):
    rows = lemmacheck("check", written(UNKNOWN_WORD), *QUICK).output.splitlines()
    assert rows[:2] == ["not checked: 2 claims", '  lines 4, 5: "frobnicated" is not understood (line 3)']
    run = checked(pasted(UNKNOWN_WORD, r"% lemmacheck: assume $a \ge 1$", 4))
    assert [result.verdict for result in run] == ["proved", "refuted"]


def test_the_comment_offered_in_markdown_is_a_markdown_comment():
    notes = "# One\nAssume that $r \\ge 1$.\n\n# Two\n**Lemma 1.** Let $r \\in \\mathbb{R}$.\nThen $r^3 + 9r \\ge 10$."
    [result] = checked(notes, "notes.md")
    assert result.remedy == r"<!-- lemmacheck: assume $r \ge 1$ -->"
    assert checked(pasted(notes, result.remedy, result.span.line), "notes.md")[0].verdict == "proved"


@pytest.mark.parametrize("hypothesis", ["$a$ is frobnicated", r"$\oint a \le 1$", "the usual conditions hold"])
def test_ignore_is_never_advised_for_a_hypothesis(hypothesis):
    run = checked(UNKNOWN_WORD.replace("$a$ is frobnicated", hypothesis))
    assert [(result.span.line, result.verdict) for result in run] == [(4, "unchecked"), (5, "unchecked")]
    for remedy in filter(None, (result.remedy for result in run)):
        assert not any(unfit in remedy for unfit in ("ignore", "…", r"\oint"))


def test_ignore_is_offered_for_each_unread_step_and_not_once_for_all(lemmacheck):
    notes = GUESSED_STEP.replace(r"Hence $\eta \|u\|^2 \ge 0$.", "Hence $\\oint u = 0$.\nHence $\\oint u = 1$.")
    assert "to settle each: % lemmacheck: ignore" in lemmacheck("check", written(notes), *QUICK).output


def test_a_relation_between_numbers_gets_its_result():
    run = checked(GUESSED_STEP.replace(r"$\eta \|u\|^2 \ge 0$.", "$$2^3 = 6.$$"))
    assert [result.verdict for result in run] == ["proved", "refuted"]


def test_ignored_lines_are_counted(lemmacheck):
    assert [span.line for span in checked(LECTURE).ignored] == [11]
    for format in ("text", "concise", "github"):
        assert lemmacheck("check", "notes.tex", *QUICK, "--no-repair", "--format", format).output.endswith(
            "; 1 ignored; 0% verified\n"
        )
    data = json.loads(lemmacheck("check", "notes.tex", *QUICK, "--no-repair", "--format", "json").output)
    assert [span["line"] for span in data["ignored"]] == [11]
    assert "an `ignore` comment silences line 11" in lemmacheck("explain", "notes.tex:11", *QUICK).output


def test_an_ignored_line_counts_once_however_often_it_is_input(lemmacheck):
    written("Hence $$a^2 < 0.$$ % lemmacheck: ignore\n", "part.tex")
    names = [written(r"\input{part}", name) for name in ("one.tex", "two.tex")]
    assert lemmacheck("check", *names, *QUICK).output == "nothing was checked; 1 ignored\n"


def test_a_finding_leaves_out_the_hypotheses_that_its_repair_does_without(lemmacheck):
    notes = written(
        r"Let $g : \mathbb{R} \to \mathbb{R}$ be convex. \begin{lemma}$(g(0)+1)^2 = g(0)^2 + g(0) + 1$.\end{lemma}"
    )
    [line] = [row for row in lemmacheck("check", notes, *QUICK).output.splitlines() if "read as" in row]
    assert "convex" not in line
    [result] = json.loads(lemmacheck("check", notes, *QUICK, "--format", "json").output)["results"]
    assert [each["text"] for each in result["hypotheses"]] == ["g is convex"]
