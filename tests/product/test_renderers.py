import io
import json
import subprocess
from dataclasses import replace

import pytest
from lemmacheck.language.evidence import Counterexample, Shown
from lemmacheck.language.location import Edit, Span
from lemmacheck.notes import Problem
from lemmacheck.report import github, json_output, patch, terminal, text
from lemmacheck.result import Reading, Repair, Result, Run


def shown(written):
    return Shown(written, "")


LINES = ("Für alle $a$ gilt", "\t$(a+1)^2 = a^2 + a + 1$.", "Done.")
SPAN = Span("n.tex", 2, 3, 2, 24)
READING = Reading(shown("(a + 1)² = a² + a + 1"), sides=(shown("(a + 1)²"), shown("a² + a + 1")))
FALSE = Result(
    SPAN,
    "step",
    "false-step",
    "this equality is false",
    reading=READING,
    counterexample=Counterexample((shown("a = −1"),), READING.goal, shown("0"), shown("1")),
    repair=Repair("double it", (Edit(Span("n.tex", 2, 19, 2, 20), "2a"),), "proved", READING),
)
PROVED = Result(Span("n.tex", 1, 1, 1, 4), "statement", "proved", reading=READING, instances=5)
UNREAD = Result(Span("n.tex", 3, 1, 3, 5), "step", "unread", "it says “roughly”", remedy="% lemmacheck: ignore")


def run_of(*results, **fields):
    return Run(results, sources={"n.tex": LINES}, **fields)


def test_a_finding_points_at_its_source_and_shows_both_sides_and_the_repair():
    assert terminal.as_text(text.render(run_of(PROVED, FALSE, UNREAD))).splitlines() == [
        "error[false-step]: this equality is false",
        "  --> n.tex:2:3",
        "   |",
        " 2 |  $(a+1)^2 = a^2 + a + 1$.",
        "   |   ^^^^^^^^^^^^^^^^^^^^^",
        "   |",
        "   = read as: (a + 1)² = a² + a + 1",
        "   = counterexample: a = −1",
        "       left   (a + 1)²    = 0",
        "       right  a² + a + 1  = 1",
        "help: double it; the line is then proved",
        "   |",
        " 2 -  $(a+1)^2 = a^2 + a + 1$.",
        " 2 +  $(a+1)^2 = a^2 + 2a + 1$.",
        "",
        "not checked: 1 claim",
        "  line 3: it says “roughly”",
        "    to settle it: % lemmacheck: ignore",
        "",
        "3 claims: 1 proved, 1 refuted, 1 unchecked; 33.3% verified",
    ]


def test_a_consequence_is_folded_in_text_and_kept_in_json():
    run = run_of(FALSE, replace(FALSE, span=UNREAD.span, caused_by=SPAN))
    for render in (text.render, text.concise, github.render):
        assert terminal.as_text(render(run)).count("this equality is false") == 1
    assert "line 3" in terminal.as_text(text.render(run))
    first, second = json.loads(json_output.render(run))["results"]
    assert (first["caused_by"], second["caused_by"]["line"]) == (None, 2)
    assert first["counterexample"]["setting"] == ["a = −1"]


@pytest.mark.parametrize(
    ("run", "status"),
    [
        (run_of(PROVED, UNREAD), 0),
        (run_of(replace(FALSE, rule="doubtful-reading")), 0),
        (run_of(), 0),
        (run_of(PROVED, FALSE), 1),
        (run_of(UNREAD), 0),
        (run_of(UNREAD, from_python=True), 1),
        (run_of(replace(PROVED, rule="internal-fault")), 2),
        (run_of(FALSE, problems=(Problem(SPAN, "gone", fatal=True),)), 2),
        (run_of(PROVED, replace(FALSE, kind="slip", rule="known-slip"), library=True), 0),
        (run_of(replace(PROVED, rule="tested"), library=True), 1),
        (run_of(replace(UNREAD, kind="slip"), PROVED, library=True), 1),
    ],
)
def test_exit_status(run, status):
    assert run.exit_status == status


@pytest.mark.parametrize("render", [text.render, text.concise, github.render])
@pytest.mark.parametrize("run", [run_of(), run_of(UNREAD)])
def test_a_run_that_checked_nothing_says_so(render, run):
    assert "nothing was checked" in terminal.as_text(render(run))


@pytest.mark.parametrize("render", [text.render, text.concise, github.render])
def test_control_characters_from_the_notes_stay_text(render):
    nasty = "\x1b[2J\u202e\n::error::forged"
    run = Run(
        (replace(FALSE, message=nasty, span=replace(SPAN, file=nasty), repair=None),), sources={nasty: (nasty,) * 2}
    )
    lines = terminal.as_text(render(run)).split("\n")
    assert all(line.isprintable() and not line.startswith("::error::") for line in lines)


def test_an_ascii_terminal_gets_the_mathematics_spelled_out():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    terminal.write([terminal.Row("‖∇f(ŵ)‖² ≤ 2β·A⁻¹ on ℝᵈ, für 中")], stream)
    assert stream.buffer.getvalue() == b"||grad f(w_hat)||^2 <= 2beta*A^-1 on R^d, fur \\u4e2d\n"


def test_a_github_annotation_has_columns_only_on_one_line():
    one, several, _ = map(str, github.render(run_of(FALSE, replace(FALSE, span=Span("a,b.tex", 2, 3, 3, 4)))))
    assert one.startswith("::error title=lemmacheck (false-step),file=n.tex,line=2,endLine=2,col=3,endColumn=24::")
    assert "file=a%2Cb.tex,line=2,endLine=3::" in several


def test_a_long_line_is_cut_around_the_finding():
    line = "word " * 500 + "$1 = 2$" + " more" * 500
    source, marks = list(map(str, text.excerpt(Span("n", 1, 2502, 1, 2507), [line], "  ", "red")))[1:3]
    assert len(source) < 200
    assert source[marks.index("^") : len(marks)] == "1 = 2"


@pytest.mark.parametrize(
    ("encoding", "ending", "last"), [("utf-8", "\n", "\n"), ("utf-8-sig", "\r\n", ""), ("cp1252", "\r\n", "\r\n")]
)
def test_the_patch_applies_whatever_the_encoding(course, encoding, ending, last):
    content = ending.join(LINES) + last
    (course / "n.tex").write_bytes(content.encode(encoding))
    diff, left_out = patch.render(run_of(FALSE, FALSE))
    subprocess.run(["git", "apply"], input=diff, check=True, capture_output=True)
    assert (course / "n.tex").read_bytes() == content.replace("+ a +", "+ 2a +").encode(encoding)
    assert not left_out


def test_no_patch_is_made_for_utf16_or_for_a_suspect_line(course):
    (course / "n.tex").write_text("\n".join(LINES), encoding="utf-16")
    content, [warning] = patch.render(run_of(FALSE))
    assert content == b"" and "no patch can carry the repairs to n.tex" in warning
    assert patch.render(run_of(replace(FALSE, rule="doubtful-reading"))) == (b"", [])
