"""Passages that a careless reader gets wrong: it proves the false ones and refutes the true ones."""

import pytest
from lemmacheck import check

G = r"$g:\mathbb R\to\mathbb R$"


def lemma(statement):
    return rf"\begin{{lemma}}{statement}\end{{lemma}}"


def proof(body):
    return rf"\begin{{proof}}{body}\end{{proof}}"


FALSE = [
    lemma(r"Let $g:\R\to\R$ be positive. Then the infimum is attained: $\inf_s g(s)=\min_s g(s)$."),
    lemma(r"Let $c$ be an eigenvalue of $M\in\R^{k\times k}$. Then $c^2\ge0$."),
    lemma(r"Let $g:\R\to\R$ be differentiable on $(1,2)$. Then $\int_0^3g'(s)\,ds=g(3)-g(0)$."),
    lemma(r"Let $c_1,\dots,c_n\in\R$, with $c_k\le1$ in some round $k$. Then $\sum_{k=1}^nc_k\le n$."),
    r"Here ``positive'' means $\ge0$." + lemma(r"Let $c$ be positive. Then $2c>c$."),
    lemma(r"For $u\in\R^2$, $\|u\|^2\le u^\top u$, the norm being the $\ell_1$ norm."),
    proof(r"Suppose $c\ge0$; then $c^3\ge0$. For general $c$, \[c^5\ge0.\]"),
    lemma(r"Let $c_1,c_2$ be real with $c_j>1$ for some $j$. Then $c_1+c_2>0$."),
    lemma(rf"Let {G} be concave or convex. Then $2g(1)\le g(0)+g(2)$."),
    lemma(r"Let $p,q$ be real, and suppose $p$ or $q$ is zero. Then $q=0$."),
    lemma(r"Let $M\in\R^{k\times k}$ be symmetric and have a positive eigenvalue. Then $M\succ0$."),
    lemma(r"Let $\zeta\in\mathbb C$. Then $\zeta^2\ge0$."),
    lemma(r"Let $\eta$ be any real number. Then $\eta+2\ge2$."),
    lemma(r"Let $u,v$ be vectors and $c,d$ real numbers. Then $c^2\|u\|^2+d\|v\|^2\ge0$."),
    lemma(r"There is exactly one real $c$ with $c\ge0$."),
    rf"Let {G} be a score whose opposite is convex. Then $2g(1)\le g(0)+g(2)$.",
    rf"Let {G} be a score whose negative is convex. Then $2g(1)\le g(0)+g(2)$.",
    r"Let $s\in\R$. Many authors assume that $s\ge1$." + lemma(r"We have $s^2\ge s$."),
    r"Let $r>0$. What if the condition $r\le1$ is violated? Then $r^2\le r$.",
    r"We write $\|u\|$ for the largest entry of $u$ in size." + lemma(r"For $u\in\R^d$, $\|u\|^2=u^\top u$."),
    r"\section{A} In this section, $s\ge1$. \section{B} Let $s\in\R$." + lemma(r"We have $s^2\ge s$."),
    r"\begin{assumption}\label{a}$s\ge1$.\end{assumption}\begin{assumption}$s\ge3$.\end{assumption}"
    + lemma(r"Under Assumption \ref{a}, $s^2\ge9$."),
    proof(r"Consider the case $p\ge q$, where $\min(p,q)=q$. In either case, \[|p-q|=p-q.\]"),
    proof(r"Fix $r>0$. Now $r$ denotes the error. Then \[|r|=r.\]"),
    rf"Let {G}, and let $g'$ be the risk on another sample. Suppose $g$ is minimised at $s$. Then $g'(s)=0$.",
]
TRUE = [
    r"We start from a unit vector $q_0$ and rescale, so that $q_{k+1}=q_0/\|q_0\|$." + lemma(r"We have $\|q_2\|\le2$."),
    r"Consider $c_1,\dots,c_n$, all in $[0,1]$. \section{Next}" + lemma(r"We have $c_1\le2$."),
    r"Points $u_k\in\R^d$ arrive, each shorter in norm than one. \section{Next}" + lemma(r"We have $\|u_1\|\le2$."),
    r"Let $g:\R\to\R$ be convex. Call its minimiser $s$." + lemma(r"We have $g(s)\le g(0)$."),
    lemma(r"Let $p\in\R^k$ and $u=p/2$. Then $2u=p$.") + lemma(r"For $p\in\R^k$, $\|u\|\le3\|p\|+1$."),
    r"Let $p,q\in\R$ and $u=p-q$. \section{Next}" + lemma(r"We have $u+q=p$."),
    r"Let $g(s)=s^2$. \section{Next}" + lemma(r"We have $g(1)\le g(2)$."),
    r"Let $g_k(s)=(s-k)^2$. For $k=1,2,\dots$ let $c_k$ minimise $g_k$." + "\n\n" + lemma(r"We have $c_2=2$."),
    r"For $k=0,1,\dots$ the method finds a number $c_k\in[0,1]$." + lemma(r"For $k\ge0$, $c_k^3\le1$."),
    r"We need a weight $c_k\in[0,1]$." + lemma(r"For $k\ge0$, $c_k^3\le1$."),
    lemma(r"Let $c>0$ and $u\in\R^k$. Then $\sup_{\|v\|\le c}u^\top v=c\|u\|$."),
    lemma(r"Let $y_1=0$ and $y_{k+1}=y_k+u_k$ for $k\ge1$, where $u_k\in\R^d$. Then $y_3=u_1+u_2$."),
    lemma(r"Convexity of $g:\R\to\R$ implies that $2g(1)\le g(0)+g(2)$."),
    r"Mind the factor: $h$ is $c$-strongly convex iff $h(v)\ge h(u)+\nabla h(u)^\top(v-u)+c\|v-u\|^2$ for all $u,v$."
    + lemma(r"Let $g:\R^k\to\R$ be $1$-strongly convex. Then $g(u)\ge g(0)+\nabla g(0)^\top u+\|u\|^2$."),
    r"Logarithms are decimal." + lemma(r"We have $\log100=2$."),
    r"Step sizes stay below one." + lemma(r"Let $s$ be a step size. Then $s\le2$."),
    lemma(r"Let $s\in\R$. Then \[s^3+s\ge0 \tag{for $s\ge0$}\]"),
    lemma(r"Let $U$ be a random variable and $V$ an independent copy. Then $\mathbb E U=\mathbb E V$."),
    lemma(r"A random variable $U$ with values in $[0,1]$ and mean $m$ satisfies $\mathbb E[U^2]\le m$."),
    lemma(r"Let $c_{s,j}\in[0,1]$. Then $\sum_{j=1}^nc_{1,j}\le n$."),
    lemma(r"For every label $y$, $y^4=y^2$."),
    lemma(r"Define the probability vector $q\in\R^k$ by $q_j\propto1$. Then $q_1\le1/k$."),
    lemma(r"We have $s^2\ge s$ except for $s\in(0,1)$."),
    r"Let $p\le r$ and $r\le q$. A node is pruned once its relaxation looks worse than the incumbent. "
    r"Specifically, we have that \[p\ge q.\]",
    lemma(r"For $k\ge2\,000$, $k\ge1999$."),
    r"\begin{lemma}\label{l}Let $0<p\le q$. Then $p/q\le1$.\end{lemma}"
    + lemma(r"With the numbers of Lemma \ref{l}, $p^2\le q^2$."),
    r"Let $p,q\in\R$. It would be nice if \[(p+q)^2\le p^2+q^2,\] but no.",
    r"We assume the following. Norms are Euclidean. \begin{itemize}\item The step is short: $0\le s\le1$.\end{itemize}"
    + lemma(r"We have $s^2\le s$."),
    r"\section{Targets $y$ with $|y|\le1$}" + lemma(r"$y^4\le y^2$."),
    r"\begin{remark}We rescale every input to length one.\end{remark}"
    + lemma(r"For any input $u\in\R^d$, $\|u\|\le1$."),
    r"We use the inner product $\langle u,v\rangle=2u^\top v$."
    + lemma(r"For $u\in\R^d$, $\langle u,u\rangle=2u^\top u$."),
]


def last_verdict(notes, tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(notes)
    return next((result.verdict for result in reversed(check(path))), "no result")


@pytest.mark.parametrize("notes", FALSE)
def test_a_false_line_is_not_passed(notes, tmp_path):
    assert last_verdict(notes, tmp_path) not in ("proved", "follows")


def test_a_false_claim_that_a_greatest_number_exists_is_no_fault(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(lemma(r"There is a $p\in\R$ such that $p\ge q$ for every $q\in\R$."))
    [result] = check(path)
    assert result.verdict != "proved" and "failed" not in result.message


@pytest.mark.parametrize("notes", TRUE)
def test_a_correct_line_is_not_accused(notes, tmp_path):
    assert last_verdict(notes, tmp_path) not in ("refuted", "ill-formed", "suspect")


def test_a_rule_for_every_step_does_not_capture_the_horizon_in_the_step_size(tmp_path):
    rule = r"Let $c_{t+1}=c_t+\eta$ for all $t\ge0$." + "\n\n"
    notes = rule + lemma(r"Let $t\ge1$ be an integer and $\eta=1/t$. Then $c_2-c_1=c_1-c_0$.")
    assert last_verdict(notes, tmp_path) in ("proved", "tested")
