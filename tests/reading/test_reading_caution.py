"""Lines of real notes that were accused, or were lost, for want of what an earlier passage said."""

import pytest
from lemmacheck import check
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text


def last_result(notes, tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(notes)
    return check(path)[-1]


@pytest.mark.parametrize(
    "notes",
    [
        r"\begin{remark}Take $h(s)=s^4-s^2$.\end{remark}\begin{lemma}If $h''(s)\ge0$, then $s^2\ge1/6$.\end{lemma}",
        r"\begin{lemma}For $a,b\in\mathbb Z_q$, $|a+b|_q\le\max(|a|_q,|b|_q)$.\end{lemma}",
        r"\begin{lemma}Let $a\ge1$. Then $\log_b a\ge0$.\end{lemma}",
        r"\begin{lemma}If $h$ is $1$-smooth, then $h^*$ is $1$-strongly convex.\end{lemma}",
        r"Let $k\ge1$. If $G$ is cyclic then $a\cdot b=(ab)/k$ will do.",
    ],
)
def test_a_correct_line_gets_no_finding(notes, tmp_path):
    assert not last_result(notes, tmp_path).is_finding


@pytest.mark.parametrize(("factor", "verdict"), [("2", "follows"), ("4", "unchecked")])
def test_a_chain_that_is_resumed_after_words_is_a_guess(factor, verdict, tmp_path):
    chain = rf"Hence \[(s+1)^2=(s+1)(s+1)\] and so \[=s^2+{factor}s+1.\]"
    found = last_result(
        rf"\begin{{lemma}}Let $s>0$. Then $s^2>0$.\end{{lemma}}\begin{{proof}}{chain}\end{{proof}}", tmp_path
    )
    assert (found.verdict, found.repair) == (verdict, None)


def test_the_derivative_of_any_written_function_is_asserted():
    [found] = read_text(r"Let $c(s)=s^3$. We read off its slope: \[c'(s)=3s.\]").assertions
    assert text(found.claim.goal) == "c′(s) = 3s"


def test_a_parameter_keeps_its_range_beside_that_of_the_argument():
    notes = r"For $c>2$ the cost is \[g(s)=cs^2,\qquad s\in\R.\]\begin{lemma}We have $g(1)>2$.\end{lemma}"
    [found] = read_text(notes).assertions
    assert (list(map(text, found.claim.given)), found.firm) == (["c > 2"], None)


def test_a_word_that_is_defined_of_no_letter_is_no_fault_of_the_reader():
    definition = r"A form $\langle\cdot,\cdot\rangle$ is called tame if $\langle v,v\rangle\ge0$."
    assert read_text(definition + r"\begin{lemma}Let $B$ be tame. Then $B\ge0$.\end{lemma}").faults == ()


def test_a_rate_that_is_written_out_stays_with_its_word():
    setting = r"Let $\ell:\R^d\times Z\to\R$ be a loss, $S=(z_1,\dots,z_m)$ a sample and $A:Z^*\to\R^d$ an algorithm."
    stable = r"Then $A$ is uniformly stable with rate $r(m)=1/m$."
    [found] = read_text(rf"\begin{{lemma}}{setting} {stable}\end{{lemma}}").assertions
    assert "1/m" in text(found.claim)
