"""Turns of phrase and notation whose misreading would prove a false claim or refute a true one."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight


def assertions(statement):
    return read_text(rf"\begin{{lemma}}{statement}\end{{lemma}}").assertions


def reading(statement):
    """The last claim of a statement that is read with no doubt, with outcomes and laws left out."""
    found = assertions(statement)[-1]
    assert (found.unread, found.doubts) == (None, ())
    return text(found.claim).replace("_{ω∼P}", "").replace("(ω)", "")


@pytest.mark.parametrize(
    "reals", [r"{\mbox{\bf R}}", r"\text{\textbf{R}}", r"\textbf{R}", r"{\rm I\!R}", r"\Re", r"\hbox{\rm R}"]
)
def test_spellings_of_the_reals(reals):
    assert reading(rf"Let $g:{reals}^k\to{reals}$ be concave. Then $-g$ is convex.").endswith("given g is concave")


@pytest.mark.parametrize("e", [r"\mathbf{E}", r"\mathsf E", r"{\rm E}", r"\mathop{\bf E}", r"\mbox{\bf E}", "E"])
def test_an_expectation_needs_no_brackets(e):
    statement = rf"Let $U,V$ be random variables. Then ${e}\,UV\le {e}\,U\,{e}\,V+1/{e}\,V^2$."
    assert reading(statement) == "E[UV] ≤ E[U] E[V] + 1/E[V²]"


def test_a_declared_e_stays_a_matrix_beside_a_random_vector():
    statement = (
        r"Let $E\in\R^{d\times d}$ and let $v$ be a random vector in $\R^d$. Then $\mathbb E[Ev]=E\mathbb E[v]$."
    )
    assert reading(statement).replace(" ", "") == "E[Ev]=EE[v]"


@pytest.mark.parametrize(
    ("statement", "part"),
    [
        (r"For events $G$ and $H$, $\Pr(G\cap H)\le\Pr(G)$.", "E[𝟙[ω ∈ G and ω ∈ H]] ≤ E[𝟙[ω ∈ G]]"),
        (r"Let $B\sim\mathrm{Ber}(q)$. Then $\E B^2=q$.", "B = 1 or B = 0 for all ω; E[B] = q"),
        (r"Let $U$ be $3$ with probability $q$ and $1$ otherwise. Then $\E U\ge1$.", "E[U] = q·3 + (1 − q)·1"),
        (r"Let $s=\pm2$ with equal probability. Then $\E s=0$.", "s = 2 or s = −2 for all ω"),
        (
            r"Let $q_1,\dots,q_m>0$ and let $K$ be a random index with $\Pr(K=i)=q_i$. Then $\E[1/q_K]=m$.",
            "Σ_{K=1}^m q_K (1/q_K) = m",
        ),
        (r"Let $U,V$ be random variables with the same variance. Then $\Var U\le\Var V$.", "= E[(V − E[V])²]"),
        (r"Let $a,b\in\R^d$ have equal norms. Then $\|a\|\le\|b\|$.", "given ‖a‖ = ‖b‖"),
        (r"Let $M\in\R^{m\times k}$ have rank $m$. Then $MM^\top\succ0$.", "given MMᵀ is invertible"),
        (r"Let $M\in\R^{m\times k}$ with $\mathrm{rank}(M)=k$. Then $M^\top M\succ0$.", "given MᵀM is invertible"),
        (r"Let $q\in\Delta_m$. Then $\|q\|_1=1$.", "Σ_{i=1}^m q[i] = 1"),
        (r"Let $c$ be a convex combination of $a,b\in\R$. Then $c\le\max(a,b)$.", "c = θ°a + (1 − θ°)b"),
        (r"Let $g,h:\R\to\R$ share a minimiser $s$. Then $h(s)\le h(0)$.", "s minimises g; s minimises h"),
        (r"Let $r(t)=0$ if $t<0$ and $r(t)=t^2$ otherwise. Then $r(-1)=0$.", "r(t) = {0 if t < 0; t² otherwise}"),
        (r"Let $a_0=1,a_1,\dots$ satisfy $a_{k+1}\ge a_k$. Then $a_k\ge1$, $k\ge2$.", "a_0 = 1"),
        (r"Let $b\in\R^d$ and $r(u)=\|u-b\|$. For $u\ne b$, $\|\nabla r(u)\|=1$.", "r(u) = ‖u − b‖"),
        (r"Let $g,h:\R\to\R$ be smooth with constants $A$ and $B$. Then $g+h$ is $A$-smooth.", "h is B-smooth"),
        (r"Let $g,h:\R\to\R$ be $A$- and $B$-Lipschitz. Then $g+h$ is $A$-Lipschitz.", "h is B-Lipschitz"),
        (r"Suppose $g:\R\to\R$ is convex and that its gradient is $1$-Lipschitz. Then $g\ge0$.", "g is 1-smooth"),
        (r"Let $g:\R\to\R$ be convex, and denote its minimiser by $s$. Then $g(s)\le g(0)$.", "s minimises g"),
        (r"Let $s$ be a point where $g:\R\to\R$ attains its minimum. Then $g(s)\le g(0)$.", "s minimises g"),
        (r"Let $g:\R\to\R$ and let $s$ minimise $g(t)$ over all $t\in[0,1]$. Then $g(s)\le g(0)$.", "g over {"),
        (r"Let $a,b$ be reals, not both zero. Then $a^2>0$.", "given a ≠ 0 or b ≠ 0"),
        (r"Let $M\in\R^{d\times d}$ have zero diagonal. Then $\det M=0$.", "given M[i, i] = 0 for all 1 ≤ i ≤ d"),
        (r"Let $a,b\in\R^d$ differ in one coordinate. Then $\|a-b\|_1=\|a-b\|$.", "b = a + t°e_{i°}"),
        (r"Let $a\in\R^d$ lie on the unit sphere. Then $\|a\|\ge1$.", "given ‖a‖ = 1"),
        (r"Let $g:\R\to\R$ be a $G$-Lipschitz differentiable function. Then $g'\le G$.", "g is G-Lipschitz"),
        (r"Let $g:\R\to\R$ be of class $C^2$. Then $g''\ge0$.", "given g is twice continuously differentiable"),
        (r"Let $g:\R\to\R$ satisfy $g(s)\ge s$ for all $s$, and be convex. Then $g(1)\ge0$.", "g is convex"),
        (r"For real $s$ with $s\ge2$ or $s\le-2$, $s^2\ge4$.", "given s ≥ 2 or s ≤ −2"),
        (r"Let $a,b\in\R^n$, $k\in[n]$ and $a_i=b_i$ for all $i\ne k$. Then $a=b$.", "a[i] = b[i] for all i with"),
        (r"Let $M$ be $m$-by-$k$. Then $\operatorname{tr}(M^\top M)\le k$.", "tr(MᵀM) ≤ k"),
        (r"For $a,b\in\R^d$, $\langle a,b\rangle_2\le\|a\|_{\R^d}$.", "⟨a, b⟩ ≤ ‖a‖"),
        (r"Let $q$ be a distribution on $[m]$. Then $\sum_{i=1}^mq_i^2\le1$.", "Σ_{i=1}^m q[i] = 1"),
        (r"Let $(q_1,\dots,q_m)$ be a probability distribution. Then $q_1\le1$.", "Σ_{i=1}^m q_i = 1"),
        (r"Let $K$ denote a convex subset of $\R^d$. Then $0\in K$.", "given K is convex"),
        (r"Let $\ell$ be the loss $\ell(s)=s^2$. Then $\ell$ is $1$-smooth.", "where ℓ(s) = s²"),
        (r"Let $a,b\in\R$. Suppose $a$ is positive, and likewise $b$. Then $ab>0$.", "a > 0; b > 0"),
        (r"On the interval $1\le s\le2$ one has $s^2\le4$.", "given 1 ≤ s; s ≤ 2"),
        (r"Let $U$ be random with mean zero and variance at most $c$. Then $\E U^2\le c$.", "E[(U − E[U])²] ≤ c"),
        (r"Run gradient descent $u_{k+1}=u_k-\nabla g(u_k)$ on a convex $g$. Then $g(u_1)\le g(u_0)$.", "g is convex"),
        (r"Let $c>0$. Setting $s=2c$, we get $s>c$.", "where s = 2c"),
        (r"Let $M\in\R^{2\times2}$. Then $\det M=M_{11}M_{22}$.", "M[1, 1]"),
        (r"Let $g:\R\to\R$ be odd, that is, $g(-s)=-g(s)$ for all $s$. Then $g(0)=0$.", "given g(−s) = −g(s)"),
        (r"Let $\theta^0\in\R^k$. Then $\|\theta^0\|\ge0$.", "‖θ_0‖ ≥ 0"),
        (r"Two vectors $a,b\in\R^k$ of unit length satisfy $a^\top b\le1$.", "‖a‖ = 1; ‖b‖ = 1"),
        (r"Take a $g:\R\to\R$ that is convex and has a $1$-Lipschitz gradient. Then $g\ge0$.", "g is 1-smooth"),
        (r"Let $s$ be strictly between $1$ and $2$. Then $s^2>s$.", "given 1 < s; s < 2"),
        (r"Let $b_1,\dots,b_k$ be an orthonormal basis of $\R^k$. Then $\|b_1\|=1$.", "⟨b_i, b_j⟩ = 0"),
        (r"For logits $s\in\R^m$ and $c\in[m]$, $s_c\le\|s\|$.", "s[c] ≤ ‖s‖"),
        (r"For real $s$, $e^{-s}$ is at least the 0--1 loss $\mathbf 1[s\le0]$.", "exp(−s) ≥ 𝟙[s ≤ 0]"),
        (r"Let $g:\R\to\R$ be $K_0$-smooth. Then $g'(1)-g'(0)\le K_0$.", "K_0 > 0"),
        (
            r"Let $u_{0,j}=1$ and $u_{t+1,j}=u_{t,j}/j$. Then $u_{2,1}=1$.",
            "(u_{t+1,j} = u_{t,j}/j for all t with 0 ≤ t) for all j with 1 ≤ j",
        ),
    ],
)
def test_hypotheses_that_must_not_be_lost(statement, part):
    assert part in reading(statement)


@pytest.mark.parametrize(
    ("statement", "start"),
    [
        (r"The function $g(s,t)=st$ is convex.", "v ↦ g(v[1], v[2]) is convex"),
        (r"$(s,t)\mapsto s/t$ is convex on $\{(s,t):t>0\}$.", "v ↦ v[1]/v[2] is convex on {v : v[2] > 0}"),
        (r"The map $s\mapsto s^5$ is convex for $s\ge0$.", "s ↦ s⁵ is convex on {s : s ≥ 0}"),
        (r"The function $g(s)=s^4$, $s\in\R$, is convex.", "g is convex"),
        (r"The function $g:\R\to\R$ given by $g(s)=s^4$ is convex.", "g is convex, where g(s) = s⁴"),
        (r"Both $s^3$ and $s^2$ are convex.", "s ↦ s³ is convex and s ↦ s² is convex"),
        (r"The union of two convex sets $A,B\subseteq\R^d$ is convex.", "{x : x ∈ A or x ∈ B} is convex"),
        (r"The minimum of two convex functions $g,h:\R\to\R$ is convex.", "x ↦ min(g(x), h(x)) is convex"),
        (r"The function $g(s)=s^3$ has derivative $g'(s)=s^2$.", "g′(s) = s²"),
        (r"A Rademacher variable $U$ has variance $\Var(U)=3$.", "Var(U) = 3"),
        (r"The map $s\mapsto s-s^2$ attains its maximum at $s=1$.", "s minimises x ↦ −(x − x²), where s = 1"),
        (r"For $s\in\R$, $s^2+1\ge2s$, with equality at $s=1$.", "s² + 1 = 2s, given s = 1"),
        (r"For real $s$, $\sinh'(s)\ge1$.", "(t ↦ sinh(t))′(s) ≥ 1"),
        (r"For integers $m\ge2$, $\binom m2\le m!$.", "∏_{j=1}^2 (m − j + 1)/j ≤ ∏_{j=1}^m j"),
        (r"Let $g(s,t)=st^3$. Then $g$ is convex in its second argument.", "t ↦ g(s, t) is convex for all s"),
        (r"Let $g(s,t)=st$. Then $g$ is $|t|$-Lipschitz in $s$.", "g(·, t) is |t|-Lipschitz for all t"),
        (r"For real $s$, $\sin s$ lies between $-1$ and $s^2$.", "−1 ≤ sin(s) ≤ s²"),
        (r"For integers $n\ge1$, $x^n$ is convex in $x$.", "x ↦ xⁿ is convex"),
        (r"For real $t$, $e^t$ exceeds $t$.", "exp(t) > t"),
        (r"For real $s$, either $s<1$ or $s^3\ge s$.", "s < 1 or s³ ≥ s"),
        (r"There is a $K>0$ such that $s\le Ke^s$ for all real $s$.", "K > 0 and (s ≤ K exp(s) for all s) for some K"),
        (r"For each real $s$ there is a $K>0$ such that $s\le K$.", "K > 0 and s ≤ K for some K"),
    ],
)
def test_conclusions(statement, start):
    assert reading(statement).startswith(start)


def test_to_have_a_minimiser_is_not_to_be_minimised_everywhere():
    assert "for some x°" in reading(r"Let $g:\R\to\R$ be $1$-strongly convex. Then $g$ has a unique minimiser.")


def test_an_eigenvalue_is_not_taken_to_be_positive():
    assert "λ > 0" not in reading(r"Let $M\in\R^{d\times d}$ and $v\in\R^d$ with $Mv=\lambda v$. Then $v^\top Mv\ge0$.")


def test_a_counterexample_to_a_claim_about_a_normal_law_is_in_doubt():
    (found,) = assertions(r"Let $U\sim\mathcal N(1,4)$. Then $\E U^2=5$.")
    assert "E[(U − 1)²] = 4" in text(found.claim).replace("_{ω∼P}", "").replace("(ω)", "") and found.doubts


@pytest.mark.parametrize(
    "introduction",
    [
        r"When $g$ has a minimiser $u^*$, we put $g^*=g(u^*)$.",
        r"Here $u_i$ is the $i$-th coordinate of $u$.",
        r"The response is $c\in\R^m$.",
    ],
)
def test_the_letters_of_an_introduction_do_not_shape_a_later_statement(introduction):
    statement = r"Let $c>0$, let $g:\R^k\to\R$ have minimiser $u^*$, and let $u_{t+1}=u_t/c$. Then $g(u_0)\ge g(u^*)$."
    found = read_text(rf"{introduction} \begin{{lemma}}{statement}\end{{lemma}}").assertions[-1]
    assert (found.claim, found.doubts) == (assertions(statement)[0].claim, ())


def test_a_trailing_range_is_no_second_claim():
    (found,) = assertions(r"Let $a_k=1/k$. Then $a_k\le1/2$, $k\ge2$.")
    assert "k ≥ 2" in map(text, found.claim.given)


@pytest.mark.parametrize(
    "statement",
    [
        r"The infimal convolution of two convex functions $g,h:\R\to\R$ is convex.",
        r"For $u,v\in\R^d$, the function $g(u,v)=\langle u,v\rangle$ is convex.",
        r"Let $U\ge0$ be a random variable. The probability that $U\ge2$ is at most $\E U$.",
        r"There is a unique real $s$ with $s^2=4$.",
        r"We have $s\le K$ for all real $s$, for some $K>0$.",
        r"There is a $K>0$ such that $s\le K$.",
        r"Let $g(s)=s^2$ and $h(s)=(s-1)^2$, with minimisers $a$ and $b$. Then $a\le b$.",
        r"The minimum of $s^2-2s$ over $s\in\R$ is $-1$, attained at $s=1$.",
        r"The quadratic $s^2+bs$ is smallest when $s=-b$.",
    ],
)
def test_what_could_mean_something_else_can_be_neither_proved_nor_refuted(statement):
    (found,) = assertions(statement)
    assert found.claim is None or found.is_doubted(Weight.MEANING)
