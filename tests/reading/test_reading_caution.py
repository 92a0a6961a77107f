"""Lines of real notes that were accused, or were lost, for want of what an earlier passage said."""

import pytest
from lemmacheck import check
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight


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
        r"Let $v\in\R^d$ with $\|v\|=1$. \begin{lemma}All local minima of $h$ are global minima.\end{lemma}"
        r"\begin{proof}Let $u\in\R^d$. By the last lemma we have $\|u\|^2=1$.\end{proof}",
        r"\begin{lemma}Let $s>0$. Then $s^2>0$.\end{lemma}\begin{proof}Put $k=s+s$. Hence \[k=2s=\nu.\]\end{proof}",
        r"Let $\psi$ be a homomorphism. We get \[\psi(a^2)=\psi(ba).\]",
        r"Let $c(s)=(s-1)^2$. \section{Absolute error} We can write this cost as \[c(s_0)=|s_0-1|.\]",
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


@pytest.mark.parametrize(
    "notes",
    [
        r"The problem becomes \[\min_u\|u\|^2\quad\text{subject}\quad\text{to}\quad M^\top u=0.\]",
        r"We get the direction by solving \[Mu+u=-v.\]",
        r"We focus on the case: \[Mu=v+w.\]",
        r"Let $u$ and $v$ be unisolvent, meaning \[u^\top Mv=0.\]",
    ],
)
def test_a_constraint_or_a_case_is_not_asserted(notes):
    assert [each.use for each in read_text(notes).occurrences if each.maths.relations][-1] != "asserted"


@pytest.mark.parametrize(
    ("statement", "hypothesis"),
    [
        (r"Let $s$ minimise the convex function $g:\R\to\R$ over $[0,1]$. Then $g'(s)=0$.", "s minimises g over"),
        (r"Let $g:\R\to\R$ be convex and $h:\R\to\R$ concave and increasing. Then $h(1)\ge g(0)$.", "h(x) ≤ h(y)"),
        (r"Let $s>0$. Then $s^2$ is at most $s$ provided $s\le1$: $s^2\le s$.", "s ≤ 1"),
        (r"If $g:\R\to\R$ is $c$-smooth for a given $c>0$, then $g(1)\le c$.", "g is c-smooth"),
        (r"Let $s\in\R$. Then $s^2\ge s$ if $s\ge1$ and $s^2\le s$ if $0\le s\le1$.", "s² ≤ s, given 0 ≤ s; s ≤ 1"),
        (r"Let $g:\R\to\R$ be convex, with a minimiser at $s$. Then $g(s)\le g(0)$.", "s minimises g"),
        (r"Let $g$ be convex on a convex set $K\subseteq\R^k$, with minimiser $u$. Then $u\in K$.", "u minimises g"),
        (r"Let $u\in\R^k$ and $c=\sum_{l=1}^ku_l$. Then $c\ge0$.", "u[l]"),
    ],
)
def test_a_hypothesis_goes_with_the_right_thing(statement, hypothesis):
    claim = text(read_text(rf"\begin{{lemma}}{statement}\end{{lemma}}").assertions[-1].claim)
    assert hypothesis in claim and "for all c" not in claim


def test_the_place_of_an_optimum_is_not_firmly_asserted():
    notes = r"\begin{lemma}Let $s\in\R$. Then $s-s^2\le1/4$, and this value is attained at $s=1/2$.\end{lemma}"
    assert read_text(notes).assertions[-1].is_doubted(Weight.HYPOTHESIS)


def test_a_box_of_code_is_no_mathematics():
    assert read_text(r"\begin{verbbox} if (r$value < g(s)) { s = r$par } \end{verbbox}").assertions == ()


def test_a_letter_whose_definition_is_not_read_is_not_repaired_as_a_number():
    [found] = read_text(r"Let $K=\ker\psi$. We multiply cosets by the rule \[(aK)(bK)=abK.\]").assertions
    repairs = [variant.description for variant in found.variants()]
    assert any(each.startswith("square a") for each in repairs)
    assert not any(each.startswith("square K") for each in repairs)


def test_a_numbered_case_of_the_prose_ends_at_the_next():
    cases = r"\item Case 1: $s_1>0$. \item Case 2: $s_1<0$. Then \[|s_1|=-s_1.\]"
    [found] = read_text(rf"\begin{{itemize}}{cases}\end{{itemize}}").assertions
    assert list(map(text, found.claim.given)) == ["s_1 < 0"]


def test_a_letter_may_get_another_value_in_the_next_case():
    cases = r"\item Case 1: $s>0$. Put $r=s-c$. \item Case 2: $s<0$. Then \[r=s+c.\]"
    [found] = read_text(rf"\begin{{itemize}}{cases}\end{{itemize}}").assertions
    assert found.variants is None and found.is_doubted(Weight.HYPOTHESIS)
