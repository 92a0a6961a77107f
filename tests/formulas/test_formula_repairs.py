"""The edits that are offered for a line, as they would be made in the author's file."""

import shutil
import subprocess
from itertools import islice

import pytest
from lemmacheck.judge.repair_candidates import CANDIDATE_LIMIT, candidates
from lemmacheck.notes import documents, formulas
from lemmacheck.notes.assertion import Assertion

MACROS = r"\newcommand{\len}[1]{\left\| #1 \right\|}\newcommand{\best}{u^\star}\newcommand{\half}{\frac12}"
MACROS += r"\newcommand{\sq}[1]{#1^2}\newcommand{\rate}{\hat\eta^*}"
SETTING = (
    r"g: \mathbb R^d \to \mathbb R; u, v, u^* \in \mathbb R^d; B, C \in \mathbb R^{d \times d}; "
    r"\beta, \eta, \eta^*, \eta', \hat\eta^* > 0; "
    r"n \ge 1; a_1, \dots, a_n \in \mathbb R"
)


def parsed(text):
    return [piece for piece in formulas.split(text) if isinstance(piece, formulas.Formula)]


def assertion(line, elsewhere=""):
    """The last link of a line, which stands on line 2 of a file."""
    document = documents.parse(f"{MACROS}\n${line}$", ".tex")
    (text,) = [run.text for part in document.content for run in part.runs if isinstance(run, documents.Math)]
    link, table = parsed(text.string)[0].links[-1], formulas.Table()
    formulas.foresee(parsed(SETTING) + parsed(elsewhere), table)
    given = [fact for formula in parsed(SETTING) for fact in formulas.declare(formula, table).facts]

    def to_claim(reading):
        return formulas.claim(given, reading.term)

    try:
        claim = to_claim(formulas.relation(link, table))
    except formulas.Malformed:
        claim = None
    return Assertion(text.span(), "step", claim=claim, variants=lambda: formulas.variants(text, link, table, to_claim))


def edited(line, variant):
    for edit in reversed(variant.edits):
        line = line[: edit.span.column - 2] + edit.text + line[edit.span.end_column - 2 :]
    return line


def offered(line, elsewhere=""):
    return [edited(line, variant).replace(" ", "") for variant in candidates(assertion(line, elsewhere))]


SLIPS = [
    (r"g(u) \le \frac{1}{\beta} \len{v}^2", r"g(u) \le \frac{1}{2\beta} \len{v}^2"),
    (r"g(u) \le \frac1\beta", r"g(u) \le \frac1{2\beta}"),
    (r"\len{v}^2 \le g(u)", r"\len{v}^2 \le 2\beta g(u)"),
    (r"g(u) = \eta + \beta", r"g(u) = \eta - \beta"),
    (r"g(u) \le \eta", r"g(u) \ge \eta"),
    (r"g(u) < \eta", r"g(u) \le \eta"),
    (r"g(u) \le \half \len{u - \best}", r"g(u) \le \half \len{u - \best}^2"),
    (r"g(u) \le \frac{\eta}{n}", r"g(u) \le \frac{\eta}{\sqrt{n}}"),
    (r"g(\best) \le g(v)", r"g(\best) \le g(u)"),
    (r"\len{Bu}^2 = u^\top B B^\top u", r"\len{Bu}^2 = u^\top B^\top B u"),
    (r"g(u) = v^\top B v", r"g(u) = v^\top B^{-1} v"),
    (r"g(u) = a_1 - a_n", r"g(u) = a_1 - a_{n+1}"),
    (r"g(u) \le \eta \log 2", r"g(u) \le \frac{\eta}{\log 2}"),
    (r"g(u) \le \eta g(u) + v", r"g(u) \le \eta g(u) + g(v)"),
    (r"g(u) \le (\eta + \beta))", r"g(u) \le (\eta + \beta)"),
    (r"g(u) \le g(Bu + v", r"g(u) \le g(Bu + v)"),
    (r"g(u) \le \eta^*", r"g(u) \le (\eta^*)^2"),
    (r"g(u) \le \rate", r"g(u) \le (\rate)^2"),
    (r"g(u) \le \eta'", r"g(u) \le \eta'^2"),
    (r"g(u) \le \eta^2", r"g(u) \le \eta^4"),
    (r"g(u) = v^\top (B + C)^{-1} v", r"g(u) = v^\top (B + C)^{-2} v"),
    (r"g(u) \le \sq\eta", r"g(u) \le \sq{\sqrt{\eta}}"),
    (r"g(u) \overset{(a)}{\le} \eta", r"g(u) \overset{(a)}{\ge} \eta"),
    (r"g(v) \le g(u) = \eta", r"g(v) \le g(u) \le \eta"),
]


@pytest.mark.parametrize(("line", "mended"), SLIPS)
def test_the_right_edit_is_offered(line, mended):
    assert mended.replace(" ", "") in offered(line)


@pytest.mark.parametrize("line", [line for line, _ in SLIPS])
def test_each_edit_gives_the_claim_that_comes_with_it(line):
    for variant in islice((variant for variant in candidates(assertion(line)) if variant.edits), 0, 60, 3):
        assert assertion(edited(line, variant)).claim == variant.claim, edited(line, variant)


def test_an_edit_that_agrees_with_another_line_comes_first():
    assert offered(r"g(u) \le \frac{\eta}{n}", r"g(v) \le \frac{\eta}{\sqrt{n}}")[0] == r"g(u)\le\frac{\eta}{\sqrt{n}}"


def test_a_link_against_the_direction_of_its_chain_is_reversed_first():
    assert offered(r"g(u) \le g(v) \le \beta \ge \eta")[0] == r"g(u)\leg(v)\le\beta\le\eta"


def test_no_edit_makes_the_line_say_nothing():
    assert not {r"g(u)\leg(u)", r"g(v)\leg(v)"} & set(offered(r"g(u) \le g(v)"))
    assert r"(\eta-\beta)^2\ge0" not in offered(r"(\eta - \beta) \ge 0")
    assert r"\eta\le\len{u-u}" not in offered(r"\eta \le \len{u - v}")


def test_missing_hypotheses_are_offered_within_the_limit():
    found = list(candidates(assertion(r"g(u) + \eta \len{Cu}^2 \le \frac{\beta}{n} u^\top B v + \frac12 \len{v}^2")))
    assert {"assume that g is convex", "assume that B is symmetric"} <= {variant.description for variant in found}
    assert len(found) == len({variant.claim for variant in found}) <= CANDIDATE_LIMIT


def test_no_edit_leaves_a_space_inside_the_dollars_where_markdown_refuses_it():
    line = r"2 g(u) \le \eta \beta"
    mended = [edited(line, variant) for variant in candidates(assertion(line))]
    assert {r"g(u) \le \eta \beta", r"2 g(u) \le \eta"} <= set(mended)
    assert mended == [each.strip() for each in mended]


def test_a_lone_equality_is_never_weakened():
    assert not [line for line in offered(r"g(u) = \eta") if "=" not in line]


@pytest.mark.parametrize(
    ("line", "markup"),
    [
        (r"g(u) \le \eta + \phantom{3}2\beta\phantom{3} n", r"\phantom"),
        (r"g(u) \le \eta \DIFdel{- 3}\DIFadd{+ 2} \beta", r"\DIF"),
        (r"g(u) \le \len{u \phantom{v} - v} + \eta", r"\phantom"),
        (r"g(u) \le \eta \label{here} + \textcolor{red}{\beta} n", r"\label"),
    ],
)
def test_no_edit_spans_markup_that_was_not_read(line, markup):
    found = [variant for variant in candidates(assertion(line)) if variant.edits]
    replaced = [line[edit.span.column - 2 : edit.span.end_column - 2] for variant in found for edit in variant.edits]
    assert found
    assert not [old for old in replaced if markup in old]


def test_no_edit_takes_away_an_annotation():
    lines = offered(r"g(u) \le \eta + \underbrace{2\beta}_{\text{noise}} + \boxed{n}")
    assert lines
    assert all(r"\underbrace" in line and r"\boxed" in line for line in lines)


AWKWARD = [
    r"g(u) \le \sq{\eta} + \sq\beta \len u \half",
    r"g(u) \le \eta^*\beta^2 + \eta'^2 + \rate a_n^2 + {a_1}^2",
    r"g(\best) = u^\top (B + \eta C)^{-1} B^\top \best + \left(\eta - \frac1n\right)^2",
    r"g(u) \le \sum_{i=1}^n a_i^2 + \sqrt2 e^\eta + \tfrac\eta\beta + \max_i a_i",
    r"g(u) \le \|\mathbf{u} - v\|_2^2 + \bigl(\eta + \beta\bigr)^n",
    r"\begin{aligned} g(u) &\le \eta \left( \beta - n \right) \\ &\quad - 2\beta \\ &\quad \cdot n \end{aligned}",
    r"g(u) \le \left( \eta + (\beta - n \right)",
    r"g(u) \le \left( \eta + \beta) - n \right)",
]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_tex_takes_every_edit(tmp_path):
    lines = [*AWKWARD, *(line for line, _ in SLIPS)]
    mended = [[edited(line, variant) for variant in candidates(assertion(line)) if variant.edits] for line in lines]
    assert all(mended[: len(AWKWARD) - 2])
    body = "\n".join(f"${line}$\\par" for group in mended for line in group)
    preamble = rf"\documentclass{{article}}\usepackage{{amsmath}}{MACROS}"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-3000:]
