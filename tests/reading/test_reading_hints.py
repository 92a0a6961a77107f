"""What notes suggest, report or reword, as against what they state of a letter."""

import pytest
from lemmacheck import check


@pytest.fixture
def verdicts(tmp_path):
    def of(notes):
        path = tmp_path / "notes.tex"
        path.write_text(notes)
        return [result.verdict for result in check(path, jobs=1)]

    return of


@pytest.mark.parametrize(
    "notes",
    [
        r"All our matrices are symmetric. \begin{lemma} Let $B \in \mathbb{R}^{m \times m}$. Then $B^\top B = B "
        r"B^\top$. \end{lemma}",
        r"We always work with unit vectors. \begin{lemma} Let $u, v \in \mathbb{R}^m$. Then $\langle u, v \rangle \le "
        r"1$. \end{lemma}",
        r"Our functions are centred. \begin{lemma} Let $g : \mathbb{R} \to \mathbb{R}$ be $1$-Lipschitz. Then $|g(u)| "
        r"\le |u|$ for all $u$. \end{lemma}",
        r"\section{Symmetric matrices} \begin{lemma} Let $B \in \mathbb{R}^{m \times m}$. Then $B^\top B = B B^\top$. "
        r"\end{lemma}",
        r"Let $u, v \in \mathbb{R}^m$. Both have been rescaled beforehand. \begin{lemma} We have $\langle u, v \rangle"
        r" \le 1$. \end{lemma}",
        r"\begin{lemma} Let $a$ and $b$ be weights. Then $a^2 + b^2 \le (a + b)^2$. \end{lemma}",
        r"\begin{lemma} Let $u \in \mathbb{R}^m$ be a direction and $v \in \mathbb{R}^m$. Then $\langle u, v \rangle "
        r"\le \|v\|$. \end{lemma}",
        r"\begin{lemma} Let $a \ge 0$. Then $a^2 \ge 0$. \end{lemma} \begin{proof} If $a \le 1$ there is nothing to "
        r"prove. We have \[ a^2 \ge a. \] \end{proof}",
        r"\begin{lemma} Let $s > 0$. Then $s^2 \le s$. We need $s \le 1$ here. \end{lemma}",
        r"\begin{lemma} Let $s > 0$. Then $s^2 \le s$. This requires $s \le 1$. \end{lemma}",
        r"\begin{lemma} Let $a, b, c > 0$ be the sides of a triangle. Then $a \le b + c$. \end{lemma}",
        r"Assume $b^2 > 9$. Assume $a + 1 > b^2$. \begin{lemma} We have $a > 8$. \end{lemma}",
        r"Suppose $u^3 > 0$. Suppose $u^3 < 1$. \begin{lemma} We have $u^2 < u$. \end{lemma}",
        r"Suppose $a + b = 2$. Suppose $a - b = 0$. \begin{lemma} We have $ab = 1$. \end{lemma}",
        r"\begin{lemma} $\nexists x \in \mathbb{R} : x^2 < 0$. \end{lemma}",
        r"\begin{lemma} $\exists! x \in \mathbb{R} : 2x = 1$. \end{lemma}",
        r"\begin{lemma} $\nosuch u \in \mathbb{R} : u^2 < 0$. \end{lemma}",
        r"\begin{lemma} Any solution of $u^2 = 1$ is such that $|u| = 1$. \end{lemma}",
        r"We measure information in bits. \begin{lemma} We have $\log 4 = 2$. \end{lemma}",
    ],
)
def test_a_suggested_hypothesis_keeps_a_true_claim_from_being_an_error(notes, verdicts):
    assert not {"refuted", "ill-formed"} & set(verdicts(notes))


@pytest.mark.parametrize(
    "notes",
    [
        r"\begin{lemma} $\nexists x \in \mathbb{R} : x^2 \ge 0$. \end{lemma}",
        r"\begin{lemma} $\exists! x \in \mathbb{R} : x^2 = 1$. \end{lemma}",
        r"\begin{lemma} $x^2 > 1 \iff x > 1$. \end{lemma}",
        r"\begin{lemma} Let $x \ge 0$ (resp. $x \le 0$). Then $|x| = x$ (resp. $|x| = 2x$). \end{lemma}",
        r"\begin{lemma} Whether or not $x \ge 0$, $|x| = x$. \end{lemma}",
        r"\begin{lemma} $x^2 > 1 \implies x > 1$. \end{lemma}",
        r"\begin{lemma} For both $x \ge 0$ and $x \le 0$ we have $|x| = x$. \end{lemma}",
        r"\begin{lemma} $x^2 \le x$ precisely for $0 \le x \le 1/2$. \end{lemma}",
        r"We never assume that $u > 0$. \begin{lemma} For real $u$, $|u| = u$. \end{lemma}",
        r"Some authors assume that $u > 0$. \begin{lemma} We have $|u| = u$. \end{lemma}",
        r"In the experiments we assume $u > 0$. \begin{lemma} We have $|u| = u$. \end{lemma}",
        r"Later we will assume $u > 0$. \begin{lemma} We have $|u| = u$. \end{lemma}",
        r"\begin{lemma} Let $U$ and $V$ be random variables independent of $W$. Then $\mathbb{E}[U V] = \mathbb{E}[U] "
        r"\mathbb{E}[V]$. \end{lemma}",
        r"\begin{lemma} Let $U$ and $V$ be random variables, independent given $W$. Then $\mathbb{E}[U V] = "
        r"\mathbb{E}[U] \mathbb{E}[V]$. \end{lemma}",
        r"\begin{lemma} Let $u$ be real. Then $|u| = u$, in particular when $u > 0$. \end{lemma}",
        r"\begin{lemma} Let $s \ge 1$. Then $s \le s^2$. For $s < 1$ the same bound holds. \end{lemma}",
    ],
)
def test_what_only_looks_like_a_hypothesis_proves_nothing(notes, verdicts):
    assert verdicts(notes)[-1] not in ("proved", "follows")


@pytest.mark.parametrize(
    "notes",
    [
        r"\begin{lemma} Let $s > 0$. Then $s^3$ is convex. \end{lemma}",
        r"\begin{lemma} Let $g : \mathbb{R}^m \to \mathbb{R}$ be convex and differentiable. Then every stationary "
        r"point of $g$ is a minimizer of $g$. \end{lemma}",
        r"\begin{lemma} Let $g : \mathbb{R}^m \to \mathbb{R}$ be convex, and suppose that every subgradient of $g$ has"
        r" norm at most $M$. Let $s \in \partial g(u)$. Then $\|s\| \le M$. \end{lemma}",
        r"\begin{lemma} Let $B \in \mathbb{R}^{m \times m}$ and $u \in \mathbb{R}^m$. Then $\|B u\| \le \|B\|_2 "
        r"\|u\|$, where $\|B\|_2$ is the spectral norm. \end{lemma}",
        r"\begin{lemma} Let $B \in \mathbb{R}^{m \times k}$ and $\rho > 0$. Then $(B^\top B + \rho I)^{-1}$ is "
        r"positive definite. \end{lemma}",
        r"\begin{lemma} Let $a \in \mathbb{R}^m$. Then $g(v) = \log(1 + e^{\langle v, a \rangle})$ is "
        r"$\|a\|$-Lipschitz. \end{lemma}",
        r"\begin{lemma} We have \[\exists u \in \mathbb{R}: u^2 < u. \]\end{lemma}",
        r"\begin{lemma} We have $\exists u > 0 . \; u^2 < u$. \end{lemma}",
        r"\begin{lemma} For real $x$, $x^3 > 1 \iff x > 1$. \end{lemma}",
        r"\begin{lemma} \[ x^3 \ge 0 \quad [x \ge 0] \] \end{lemma}",
        r"\begin{lemma} $x \ge 1 \vdash x^2 \ge x$. \end{lemma}",
        r"\begin{lemma} Any solution of $x^2 = 1$ satisfies $|x| = 1$. \end{lemma}",
        r"\begin{lemma} The function $g(u) = (u - 3)^2 + 1$ is smallest at $u = 3$. \end{lemma}",
        r"\begin{lemma} Let $u$ be real. The condition $u > 1$ forces $u^2 > u$. \end{lemma}",
    ],
)
def test_a_true_claim_in_everyday_words_is_proved(notes, verdicts):
    assert verdicts(notes)[-1] == "proved"
