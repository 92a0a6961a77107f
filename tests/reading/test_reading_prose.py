"""What running prose assumes, and when it stops assuming it."""

import pytest
from lemmacheck import check
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight

LINE = r" Then \[s+t\le g(s)+h(t).\]"


def last(notes):
    return read_text(notes.replace("¶", "\n\n")).assertions[-1]


def verdict(notes, tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(notes)
    return check(path)[-1].verdict


@pytest.mark.parametrize(
    ("setup", "hypothesis"),
    [
        (r"Let $g:\R\to\R$. It is $c$-smooth, for a positive constant $c$.", "g is c-smooth"),
        (r"We have $g(s)\le rs+c$ for all $s$, where $g:\R\to\R$. Let $h(t)\le c$, for a rate $c>0$.", "c > 0"),
        (r"We want to minimize $g(s)=s^2+1$.", "g(s) = s² + 1"),
        (r"Let $t\in\R$, and let $s$ stand for $t^2+1$.", "s = t² + 1"),
        (r"Let $g,h:\R\to\R$. The former is convex and the latter is $1$-smooth.", "h is 1-smooth"),
        (r"Let $g(t)=t^2+t^4$. We call its minimizer $s$.", "s minimises g"),
        (r"Let $s>0$ and $t>0$. The step $s$ is small enough that $st\le2$.", "st ≤ 2"),
        (r"Let $t\in\R$ and $s\in\R$. It is strictly between zero and one.", "s < 1"),
        (r"Let $t>0$. The number $s=1/t$ is called the gain; here $t\le1$.", "s = 1/t"),
        (r"Let $g:\R\to\R$. First, it is convex. Second, it is $1$-smooth.", "g is 1-smooth"),
        (r"Let $t>0$, and abbreviate $1-t$ by $s$.", "s = 1 − t"),
        (r"Let $t=2s$, where we insist on $0<s\le1$.", "s ≤ 1"),
        (r"Consider a convex $g:\R\to\R$ whose minimizer we denote $s$.", "s minimises g"),
        (r"Let $s$ be at least four.", "s ≥ 4"),
        (r"Let $s,t\in\R$. Both are positive.", "t > 0"),
    ],
)
def test_prose_gives_a_hypothesis(setup, hypothesis):
    claim = text(last(setup + LINE).claim)
    assert hypothesis in claim and "for all c" not in claim


@pytest.mark.parametrize(
    ("setup", "hypothesis"),
    [
        (r"Let $g,h:\R\to\R$ be convex. The first is also $1$-smooth.", "h is 1-smooth"),
        (r"Let $g:\R\to\R$ be almost convex.", "g is convex"),
        (r"Let $g:\R\to\R$ be convex near the origin.", "g is convex"),
        (r"Let $s\ge0$ first.¶Now take $s\le0$.", "s ≥ 0"),
        (r"Suppose first that $s>t$.¶Suppose instead that $|s|\le t$.", "s > t"),
        (r"Let $s,t\in\R$. Taking $t=s$ gives $st=s^2$.", "t = s"),
        (r"Let $s\ge0$. Least squares corresponds to $s=0$.", "s = 0"),
        (r"As an example, let $g(s)=s^2$.¶Back to the general theory.", "g(s) = s²"),
        (r"Let $s=1/t$.¶We double it, and go on with the new $s$.", "s = 1/t"),
        (r"Let $g:\R\to\R$ be convex outside an interval.", "g is convex"),
        (r"Let $s,t\in\R$. The larger of $s$ and $t$ is positive.", "s > 0"),
        (r"Let $t>0$, and let $s$ be at most $t$ squared.", "s ≤ t"),
        (r"Let $s>0$ and $t>0$. Some books put $s=1/t$.", "s = 1/t"),
        (r"Let $g:\R\to\R$ be convex.¶Now $g$ is merely continuous.", "g is convex"),
        (r"Let $g:\R\to\R$. If $g$ is convex, all is well. Without convexity, it is not.", "g is convex"),
        (r"Let $s\le1$, up to an error.", "s ≤ 1"),
    ],
)
def test_prose_withholds_a_hypothesis(setup, hypothesis):
    assert hypothesis not in text(last(setup + LINE).claim)


@pytest.mark.parametrize(
    "setup", [r"Pick an index $i$ with $c_i\le0$.", r"Fix $i$ with $c_i\le0$.", r"Most of the $c_i$ are negative."]
)
def test_what_holds_of_some_entries_is_not_assumed_of_all(setup):
    found = last(rf"Let $c_1,\dots,c_k\in\R$. {setup} Then \[\sum_{{j=1}}^kc_j\le0.\]")
    assert "for all" not in text(found.claim)


@pytest.mark.parametrize(
    "notes",
    [
        r"\begin{lemma}Let $v\in\R^k$ be a binary vector. Then $\|v\|_2^2=\|v\|_1$.\end{lemma}",
        r"\begin{lemma}Let $g:\R^k\to\R$ be a norm. Then $g(u+v)\le g(u)+g(v)$.\end{lemma}",
        r"\begin{lemma}Let $r$ be a discount factor. Then $r^2\le r$.\end{lemma}",
        r"\begin{lemma}On well separated points the loss is small, i.e. $e^{-ys}\le1$.\end{lemma}",
        r"Let $g:\R\to\R$ be convex. We take the optimal value to be zero. Then \[0\le g(s)\le g(s)+1.\]",
    ],
)
def test_words_that_may_restrict_are_doubted(notes):
    assert last(notes).is_doubted(Weight.HYPOTHESIS)


@pytest.mark.parametrize(("bound", "expected"), [("2", "proved"), ("1", "unchecked")])
def test_a_wished_step_may_be_proved_but_not_accused(bound, expected, tmp_path):
    assert verdict(rf"Let $s,t\in\R$. All we could say is \[(s+t)^2\le{bound}(s^2+t^2).\]", tmp_path) == expected


def test_a_value_of_a_function_does_not_define_it_again():
    found = last(r"Let $q(s)=s^2$ and $c=2$. The two agree at $c$, where \[q(c)=2\cdot2=5.\]")
    assert found.claim is not None and found.claim.given == ()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            r"Let $M\in\R^{k\times p}$ and $y\in\R^k$. The minimizer of $\|y-M\beta\|^2+\|\beta\|^2$ is "
            r"$\hat\beta=(M^\top M+I)^{-1}M^\top y$.",
            "proved",
        ),
        (r"Let $g,h:\R\to\R$ be $1$-strongly convex with $c>0$ and minimizers $s$ and $t$. Then $s=t$.", "refuted"),
        (r"For bounded $g,h:\mathcal X\to\R$, $\sup_xg(x)-\sup_xh(x)\ge\sup_x(g(x)-h(x))$.", "refuted"),
        (r"Let $q(s)=cs^2$, with curvature $c>0$. Then $q(1)>0$.", "proved"),
        (r"In dimension $k\ge2$, $\|v\|_1\le\|v\|_2$ for $v\in\R^k$.", "refuted"),
        (r"Let $g:\R\to\R$ be $c$-Lipschitz for all $c>1$. Then $g(1)-g(0)\le1/2$.", "refuted"),
        (
            r"Let $0<r<1$, $c\ge0$ and $e_{t+1}\le(1-r)e_t+c$ for all $t\ge0$. "
            r"Then $e_t\le(1-r)^te_0+c/r$ for all $t\ge0$.",
            "proved",
        ),
    ],
)
def test_a_statement_is_decided(statement, expected, tmp_path):
    assert verdict(rf"\begin{{lemma}}{statement}\end{{lemma}}", tmp_path) == expected
