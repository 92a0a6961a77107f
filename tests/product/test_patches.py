"""A repair says what the author meant, and a patch harms nothing."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from lemmacheck import check

WRONG = "$(p+q)^2 = p^2 + pq + q^2$"
FALSE_CLAIM = f"For all real $p,q$, {WRONG}."


def lemma(text, title=""):
    return rf"\begin{{lemma}}{title}{text}\end{{lemma}}" + "\n"


def checked(text, name="notes.tex"):
    Path(name).write_text(text)
    return check(name, jobs=1, instances=2000, cache=False)


def patched(lemmacheck, *names):
    """Apply the patch for these files, and return it."""
    patch = lemmacheck("check", *names, "--diff", "--jobs", "1", "--instances", "2000").stdout
    subprocess.run(["git", "apply", "--allow-empty"], input=patch, text=True, check=True)
    return patch


@pytest.mark.parametrize(
    "text",
    [
        r"Let $0<r<1$ and let $u,v\in\mathbb R$. Then $u^2\le r v^2$.",
        r"Let $k(s)=\log(2+e^{s})$. Then $k(0)=1$.",
        r"Let $u,v>0$. Then $(u+v)^3 = u^3+v^3$.",
        r"Let $c>0$, let $z$ be a minimizer of $h$, and let $y\in\mathbb R^d$. Then $h(y)-h(z)\le c$.",
        r"Let $h$ be convex and differentiable, let $c>0$ and $y,z\in\mathbb R^d$. "
        r"Then $h(y)\ge h(z)+\langle\nabla h(z),y-z\rangle+c\|y-z\|^2$.",
    ],
)
def test_no_edit_saves_a_claim_by_emptying_it(text):
    [result] = checked(lemma(text))
    assert result.verdict == "refuted"
    assert result.repair is None or not result.repair.description.startswith(("change", "swap", "reverse", "write"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (r"For all real $s$, $e^s \le 1+s$.", "reverse the inequality"),
        (r"For all real $u,v$, $u^2 + v^2 - 2uv \le 0$.", "reverse the inequality"),
        (r"For all real $u,v$, $(u+v)^2 = 2u^2+2v^2 \le 3u^2+3v^2$.", "write ≤ for ="),
        (
            r"Let $D\subseteq\mathbb R^d$ be convex, let $h\colon\mathbb R^d\to\mathbb R$, let $z$ minimize $h$ over "
            r"$D$, and let $y\in\mathbb R^d$. Then $h(z)\le h(y)$.",
            "assume that y ∈ D",
        ),
        (
            r"Let $D$ be closed and convex, let $u_{t+1}=\Pi_D(u_t/2)$ for all $t\ge1$, and let $D$ have diameter at "
            r"most $R$. Then $\|u_2-u_1\|\le R$.",
            "assume that u_1 ∈ D",
        ),
    ],
)
def test_a_repair_that_says_something_is_offered(text, advice):
    assert checked(lemma(text))[0].repair.description.startswith(advice)


def test_a_wrong_value_in_a_chain_is_not_saved_by_a_bound():
    first, _ = checked(lemma(r"Let $k(s)=\log(2+e^{s})$. Then $k(0)=1\ge 0$."))
    assert (first.verdict, first.repair) == ("refuted", None)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_a_patched_file_compiles_and_checks(lemmacheck):
    slips = [
        r"For all real $s$, $s \cdot s^3 = s^2$.",
        r"Let $z^* \in \mathbb{R}$. Then $3z^* \cdot z^* = 3z^*$.",
        r"Let $\best \in \mathbb{R}$. Then $\best \cdot \best = \best$.",
        r"Let $y^{(k)}$ be real. Then $(3y^{(k)})^2 = 9y^{(k)}$.",
        r"For all real $s$, $4s^2 = \sq s$.",
        r"Let $M \in \mathbb{R}^{d\times d}$ be positive definite. Then $(M+I)^{-1}(M+I)^{-1} = (M+I)^{-1}$.",
    ]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\newtheorem{lemma}{Lemma}"
    preamble += r"\newcommand{\best}{z^*}\newcommand{\sq}[1]{\left(#1\right)^2}"
    Path("notes.tex").write_text(f"{preamble}\\begin{{document}}\n{''.join(map(lemma, slips))}\\end{{document}}\n")
    assert patched(lemmacheck, "notes.tex").count("\n+\\begin{lemma}") >= len(slips) - 1
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-no-shell-escape", "notes.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout
    assert not [result for result in check("notes.tex", jobs=1) if result.repair and result.repair.edits]


@pytest.mark.parametrize(
    "struck",
    [
        *(rf"\{name}{{{WRONG}}}" for name in ("sout", "st", "xout", "cancel", "DIFdel", "deleted", "phantom")),
        rf"\deleted[id=A]{{{WRONG}}}",
        rf"\replaced{{}}{{{WRONG}}}",
    ],
)
def test_struck_out_text_is_not_asserted(struck):
    assert [result.verdict for result in checked(lemma(rf"For all real $p,q$, {struck} $p^2+q^2\ge2pq$."))] == [
        "proved"
    ]


@pytest.mark.parametrize(
    "markup",
    [
        *("~~%s~~", "<del>%s</del>", "<s>%s</s>", "<strike>%s</strike>", "{--%s--}", "{~~%s~>~~}"),
        *('<del class="old">\n\n$%s$\n\n</del>', '<span style="text-decoration: line-through">%s</span>'),
    ],
)
def test_struck_out_markdown_is_not_asserted(markup):
    run = checked(rf"**Lemma.** For all real $p,q$, {markup % WRONG} $p^2+q^2~~\ge~~2pq$.", "notes.md")
    assert [result.verdict for result in run] == ["proved"]


@pytest.mark.parametrize(
    ("factor", "verdict"),
    [
        (r"\DIFdelbegin \DIFdel{5}\DIFdelend \DIFaddbegin \DIFadd{2}\DIFaddend ", "proved"),
        (r"\deleted{5}\added[id=A]{2}", "proved"),
        (r"\replaced{2}{5}", "proved"),
        (r"\text{\deleted{5}}2", "proved"),
        (r"\only<2->{2}", "proved"),
        (r"\invisible<1->{5}2", "proved"),
        *((rf"\{name}{{5}}2", "unchecked") for name in ("cancel", "xcancel", "bcancel", "sout", "st")),
        (r"\cancel52", "unchecked"),
        (r"\cancelto{2}{5}", "unchecked"),
        (r"\text{\sout{5}}2", "unchecked"),
        (r"\only<1>{5}\only<2->{2}", "unchecked"),
        (r"\alt<2>{2}{5}", "unchecked"),
    ],
)
def test_a_formula_is_not_read_with_its_struck_out_parts(factor, verdict):
    latexdiff = r"\providecommand{\DIFdel}[1]{{\color{red}\scriptsize #1}}\providecommand{\DIFadd}[1]{{\uwave{#1}}}"
    [result] = checked(latexdiff + lemma(f"For all real $p,q$, $(p+q)^2 = p^2 + q^2 + {factor}pq$."))
    assert result.verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        rf"For all real $p,q$, \only<1>{{{WRONG}}}\only<2>{{$(p+q)^2\ge0$}}.",
        r"Let $p$ be real, with \only<1>{$p>1$}\only<2>{$p>2$}. Then $p^2>p$.",
        r"Let $p$ be \alt<2>{positive}{non-negative}. Then $2p\ge p$.",
        r"Let $p$ be real. Suppose $p > \cancel{0} 1$. Then $p^2>p$.",
    ],
)
def test_text_that_changes_between_slides_draws_no_error(text):
    run = checked(lemma(text))
    assert run.results
    assert not [result for result in run if result.level == "error"]


def test_a_formula_that_changes_between_slides_says_so():
    [result] = checked(lemma(r"For all real $s$, $s + s = \only<1>{3}\only<2>{2}s$."))
    assert "changes between slides" in result.message


def test_a_repair_is_found_in_an_input_that_is_not_utf_8():
    Path("part.tex").write_bytes(("% Hölder\n" + lemma(FALSE_CLAIM)).encode("cp1252"))
    [result] = checked(r"\input{part}")
    assert result.repair.edits


def test_a_lemma_on_one_slide_is_checked():
    assert checked(rf"\only<2>{{{lemma(FALSE_CLAIM)}}}")[0].verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (lemma(FALSE_CLAIM, "[wrong!]"), "notes.tex"),
        (lemma(FALSE_CLAIM, "[True or false?]"), "notes.tex"),
        (lemma(FALSE_CLAIM, "[Flawed version]") + rf"\begin{{proof}}We have \[{WRONG[1:-1]}.\]\end{{proof}}", "n.tex"),
        (lemma(FALSE_CLAIM) + "This is false, as we shall see.", "notes.tex"),
        (lemma(FALSE_CLAIM) + r"\begin{proof}Expand.\end{proof} What went wrong?", "notes.tex"),
        ("Find the error in the following.\n" + lemma(FALSE_CLAIM), "notes.tex"),
        ("The following claim is wrong.\n\n" + lemma(FALSE_CLAIM), "notes.tex"),
        (rf"\newtheorem{{oops}}{{False Claim}}\begin{{oops}}{FALSE_CLAIM}\end{{oops}}", "notes.tex"),
        (lemma(rf"For all real $p,q$, \[{WRONG[1:-1]} \tag{{wrong}}\]"), "notes.tex"),
        (f"**Claim (incorrect).** {FALSE_CLAIM}", "notes.md"),
        (f"## Spot the mistake\n\n**Lemma.** {FALSE_CLAIM}", "notes.md"),
        (f"Let $p,q$ be real. Then\n\n${WRONG}$\n\nBut this is not true.", "notes.md"),
        (f"Let $p,q$ be real. Then, as beginners often write,\n\n${WRONG}$", "notes.md"),
        (f"True or false?\n\n1. If $p,q$ are real, then {WRONG}.", "notes.md"),
        (
            lemma(r"Let $s$ be real. Then $s^2+2>s$.")
            + r"\begin{proof}Suppose the claim is false. Then \[s^2+2\le s.\] That is absurd.\end{proof}",
            "notes.tex",
        ),
    ],
)
def test_a_claim_that_the_notes_disown_is_no_finding(text, name):
    run = checked(text, name)
    assert "unchecked" in [result.verdict for result in run]
    assert not [result for result in run if result.is_finding or result.repair]


@pytest.mark.parametrize(
    "text",
    [
        lemma(FALSE_CLAIM, "[Mistake bound]"),
        lemma(FALSE_CLAIM, "[False discovery rate]"),
        lemma(FALSE_CLAIM) + "The converse is false.",
        lemma(FALSE_CLAIM) + "This is a mistake bound.",
        "We now find the error of the estimator.\n" + lemma(FALSE_CLAIM),
        lemma("For all real $s$, $s=2s$.", "[wrong]") + lemma(FALSE_CLAIM),
        "Is it so that $1=2$? This is wrong.\n" + lemma(FALSE_CLAIM),
        "\\section{Common mistakes}Take care.\\section{Squares}\n" + lemma(FALSE_CLAIM),
    ],
)
def test_other_talk_of_mistakes_excuses_nothing(text):
    assert checked(text)[-1].verdict == "refuted"


def test_a_true_answer_to_a_quiz_is_still_proved():
    assert checked(lemma(r"For all real $s$, $s^2\ge0$.", "[True or false?]"))[0].verdict == "proved"


SHARED = r"Then $s^3 \le s$."
USES = [r"Let $0<s<1$. \input{part}", r"Let $s>2$. \input{part}"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": lemma(USES[0]) + lemma(USES[1])},
        {"a.tex": lemma(USES[0]), "b.tex": lemma(USES[1])},
        {"a.tex": r"\newcommand{\both}[1]{" + "".join(map(lemma, USES)).replace(r"\input{part}", "#1") + "}"},
    ],
)
def test_a_line_that_is_right_in_another_use_stays_right(lemmacheck, files):
    Path("part.tex").write_text(SHARED + "\n")
    for name, text in files.items():
        Path(name).write_text(text + rf"\both{{{SHARED}}}" * (r"\both" in text) + "\n")
    assert [result.verdict for result in check(*files, jobs=1)] == ["proved", "refuted"]
    patched(lemmacheck, *files)
    assert check(*files, jobs=1)[0].verdict == "proved"


def test_a_repair_that_would_break_the_next_link_is_only_advice():
    first, second = checked(lemma(r"For all real $s$, $(s+1)^2 = s^2 + 4s + 1 = (s+2)^2 - 3$."))
    assert (first.repair.description, first.repair.edits, second.verdict) == ("write 2 for 4", (), "proved")
    assert "left out of the patch" in first.notes[0]


def test_no_edit_turns_a_bound_into_an_identity():
    assert checked(lemma(r"Let $s>2$. Then $s^2\le s$."))[0].repair.description.startswith("reverse")


def test_a_notebook_is_patched_in_its_own_escapes(lemmacheck):
    source = [r"**Lemma.** Let $\mu^* \in \mathbb{R}$. Then $\mu^* \cdot \mu^* = \mu^*$."]
    Path("notes.ipynb").write_text(
        json.dumps({"cells": [{"cell_type": "markdown", "source": source}]}, indent=1) + "\n"
    )
    assert r"(\\mu^*)^2" in patched(lemmacheck, "notes.ipynb")
    assert check("notes.ipynb", jobs=1)[0].verdict == "proved"


@pytest.mark.parametrize(("link", "target", "named"), [("l.tex", "a/n.tex", "l.tex"), ("b", "a", "b/n.tex")])
def test_a_file_behind_a_symbolic_link_is_patched_where_it_lies(lemmacheck, link, target, named):
    Path("a").mkdir()
    Path("a/n.tex").write_text(lemma(FALSE_CLAIM))
    Path(link).symlink_to(target)
    assert "--- a/a/n.tex" in patched(lemmacheck, named)
    assert "2pq" in Path("a/n.tex").read_text()
    assert Path(link).is_symlink()


def test_a_patch_that_cannot_be_applied_from_here_says_so(lemmacheck):
    Path("../n.tex").write_text(lemma(FALSE_CLAIM))
    assert "../n.tex is outside the working folder" in lemmacheck("check", "../n.tex", "--diff").stderr
