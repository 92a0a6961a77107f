"""Steps that are judged by the formulas around them."""

import pytest
from passages import CAUGHT, NOT_PASSED, version

VERIFIED = ("proved", "follows")


@pytest.mark.parametrize("name", [*CAUGHT, *NOT_PASSED])
def test_a_sound_step_is_verified_and_nothing_is_accused(name, results):
    found = results(version((CAUGHT | NOT_PASSED)[name], is_sound=True))
    assert found[-1].verdict in VERIFIED
    assert not any(result.is_finding for result in found)


@pytest.mark.parametrize("name", CAUGHT)
def test_a_slip_gets_a_finding(name, results):
    assert results(version(CAUGHT[name], is_sound=False))[-1].is_finding


@pytest.mark.parametrize("name", NOT_PASSED)
def test_a_false_step_is_not_verified(name, results):
    assert not any(result.verdict in VERIFIED for result in results(version(NOT_PASSED[name], is_sound=False))[-1:])


@pytest.mark.parametrize(
    "notes",
    [
        r"Then \[ \langle \Psi(u), v \rangle \le \|\Psi(u)\|_M \|v\|_M. \]",
        r"Let $X$ be a random variable. Then \[ \|X\|_2 \le \|X\|_1. \]",
    ],
)
def test_a_norm_with_a_subscript_is_not_taken_for_an_absolute_value(notes, results):
    assert results(notes)[-1].verdict not in VERIFIED


CHAIN = r"""\begin{align}
Q &= \Psi(u) + (\Phi(u) - \Psi(u))^2 \\
&= \Psi(u) + \Phi(u)^2 + 2 \Phi(u) \Psi(u) + \Psi(u)^2 \\
&= \Psi(u) (1 - 2 \Phi(u) + \Psi(u)) + \Phi(u)^2
\end{align}
"""


def test_the_first_wrong_step_is_blamed_and_the_next_is_folded_under_it(results):
    first, second = (result for result in results(CHAIN) if result.is_finding)
    assert (first.span.line, first.level, first.caused_by) == (3, "error", None)
    assert second.caused_by == first.span
    assert [edit.text for edit in first.repair.edits] == [r"- 2 \Phi(u) \Psi(u)"]


def test_a_step_names_the_lines_that_it_rests_on(results):
    notes = (
        "Put $A = \\Omega(u) + 1$.\n\nPut $B = \\Omega(u) - 1$.\n\nPut $C = 7$.\n\nThen \\[ A B = \\Omega(u)^2 - 1. \\]"
    )
    assert [span.line for span in results(notes)[-1].rests_on] == [1, 3]


def test_a_step_that_rests_on_a_finding_is_not_verified(results):
    notes = CHAIN.replace("\\\\\n&= \\Psi(u) (1 - 2 \\Phi(u) + \\Psi(u)) + \\Phi(u)^2", "")
    found = results(notes + r"Hence \[ Q - \Psi(u) = (\Phi(u) + \Psi(u))^2. \]")
    assert found[-1].verdict not in VERIFIED


@pytest.mark.parametrize(
    "notes",
    [
        # A fact of another case makes both sides vanish, so that any factor would do.
        r"Suppose that $B v = c$ has no solution. Then \[ \|c - B v\|^2 + R = \|U^\top (c - B v)\|^2 + R. \]",
        # The next example takes the same letter.
        r"Consider $h(u) = u^2$. Now consider \[ h(u) = 2 u^2. \] Then \[ h'(u) = 4 u. \]",
        # An equation to be solved is no identity.
        r"We look for the roots of \[ 2 u^2 + 3 u = u^2 + 3 u. \]",
        # A function may be symmetric.
        r"We know that $\rho(g, h) \le \epsilon$. So \[ c + \kappa \rho(h, g) \le c + \kappa \epsilon. \]",
        # One letter stands for another, by a definition that is given in words.
        r"Writing $\pi$ for the prior, \[ J = p(\nu, u) \mass{u} = p(u \mid \nu) \pi(\nu) \mass{u}. \]",
        r"For $u, v \in \mathbb{R}^3$, \[ u \times v = -v \times u. \]",
        r"\begin{align} df &= d \mathrm{tr} (B^{-1}) = \mathrm{tr}[-B^{-1} dB B^{-1}] \end{align}",
        r"Hence \[ \begin{aligned} c &\approx a \\ & \left. \begin{aligned} & + b \\ &+ e \end{aligned} \right\} "
        r"\text{more} \end{aligned} \]",
        r"Hence \[ \genfrac{\{}{\}}{0pt}{}{m}{k} = k \genfrac{\{}{\}}{0pt}{}{m-1}{k} + 1 \]",
        r"Let $h(u) = u^2$. \[ h'(u) = 2u \] Now take the exponential. Recall that \[ h'(\mu) = \frac{\partial "
        r"\exp(\mu)}{\partial \mu} = \exp(\mu) \]",
        r"\begin{lemma} We have $\forall v \exists u : u > v$. \end{lemma}",
        r"On the corners of the square, \[ z = \mass{u} = \frac{1}{2} (|u + v| - |u - v|) = u v. \]",
        r"The exponent is \[ e = 9 - 7 = 2. \]",
        r"Since $g$ is concave, Jensen's inequality gives \[ \mathbb{E}[g(\mass{U})] \le g(\mathbb{E}[\mass{U}]). \]",
        r"When $\delta < 0$, \[ \mass{u} + |\delta| = \mass{u} - \delta. \]",
        r"In bits, \[ I = -\mass{u} \log \frac{\mass{u}}{2} = -\mass{u} \log \mass{u} + \mass{u}. \]",
        r"So \[ \ell = -(u - m)^2 + \text{const} = -m^2 + 2 u m + \text{const}. \]",
        r"The layer has \[ (64 - 3 + 2)/2 + 1 = 32 \] outputs.",
        r"So \[ \mass{v} = \frac{\mass{u} c v^\top u}{\|c v\|} = \frac{\mass{u} v^\top u}{\|v\|}. \]",
        r"We use that $\pi(a \mid s) \le 1 \le K \pi$.",
        r"The weights are $v^{(1)}_{k0}, \ldots, v^{(1)}_{kD}$.",
        r"\begin{lemma}Let $u_1, \dots, u_m \in [0, 1]$ and define $s_m$ as their sum: $s_m = u_1 + \dots + u_m$."
        r" Then $s_m \le m$.\end{lemma}",
        # The entries of the factors are rounded.
        r"\[ \begin{bmatrix} 1 \\ 2 \end{bmatrix} = 2.2361 \begin{bmatrix} 0.44720 \\ 0.89450 \end{bmatrix} \]",
    ],
)
def test_a_line_that_may_be_right_is_not_accused(notes, results):
    assert not any(result.is_finding for result in results(notes))


@pytest.mark.parametrize(
    "notes",
    [
        # The term that the sides disagree on vanishes only in another case.
        r"Under the null, $m = 0$. In general, \[ \mass{v} (m + s)^2 = \mass{v} (m^2 - 2 m s + s^2). \]",
        r"Put $\mathrm{gap}(h) = R(h) - S(h)$. Then \[ \mathbb{E}[\mathrm{gap}(A)] = R(A(Z)) - S(A(Z)). \]",
        r"Put $u = u_k$. Then \[ \mass{u_{k+1}} + 1 = \mass{u_k} + 1. \]",
        r"Let $M = [m_1, \dots, m_n]^\top$. Then \[ \mass{u} M^\top M v = \mass{u} M M v. \]",
        r"Then \[ \Pr[\mass{U} - \mathbb{E}[\mass{U}] \ge u] \le e^{-n u^2}. \]",
        r"Then \[ \mathbb{E}[\mass{U}] + \Psi(u) \ge \Psi(u). \]",
        r"We have $\mass{u} \le \mass{v}$ and $\lambda < 0$. So \[ \lambda \mass{u} \le \lambda \mass{v}. \]",
        r"Then \[ \mass{u} \sum_u p(u, v) = \mass{u}. \]",
        r"We have $\mass{i, j} c_{ij} = 0$ for $i \neq j$. So \[ 1 + \mass{k, k} c_{kk} = 1. \]",
        r"So \[ \nabla_v \mathbb{E}_{u \sim p_v}[\mass{u, v}] = \mathbb{E}_{u \sim p_v}[\nabla_v \mass{u, v}]. \]",
        r"Then \[ \mass{u} + (-1)^n a^2 \ge \mass{u}. \]",
        r"Then \[ \mass{u} + \sum_{h=-\infty}^{\infty} c_h = \mass{u}. \]",
        r"Then \[ \mass{u} \mathbb{E}[X \mid X + Y] = \mass{u} X. \]",
        r"Hence \[ d(u v) = du \, v. \]",
        r"Then \[ P^{-1} A P = A. \]",
        r"Then \[ H_t^{-1} G_t H_t = G_t. \]",
        r"Then \[ (I - \gamma P)^{-1} Q r = Q (I - \gamma P)^{-1} r. \]",
        r"Let $\|\cdot\|$ be any norm. Then \[ \|u + v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2. \]",
        r"Let $z$ be a complex number. Then \[ |z|^2 = z^2. \]",
        r"For $z \in \mathbb{C}$, \[ |z|^2 = z^2. \]",
        r"For $u, v \in \mathbb{R}^3$, \[ u \times v = v \times u. \]",
        r"Let $T$ be the Bellman operator. Then \[ T (v + u) - T v = T u. \]",
        r"For sets $A$ and $B$, \[ (A - B) + B = A. \]",
        r"For elements $g, h$ of a group $G$, \[ (g h)^{-1} = g^{-1} h^{-1}. \]",
        r"Let $U, V$ be independent. Then \[ \mathbb{E}[U V | Z] = \mathbb{E}[U | Z] \mathbb{E}[V | Z]. \]",
        r"With matrices $P$ and $Q$, \[ \Psi(u) P Q = \Psi(u) Q P. \]",
    ],
)
def test_a_slip_that_a_fact_or_a_habit_would_hide_is_not_verified(notes, results):
    assert results(notes)[-1].verdict not in VERIFIED


BOUND = r"\begin{lemma}Let $p \in [0, 1]$ and $q \ge 1$. Then $p^2 \le q$.\end{lemma}"


@pytest.mark.parametrize(
    ("proof", "remark"),
    [
        (r"We have $p^2 \ge 0$ and $q \ge 0$. Hence \[ p^2 \le q. \]", "does not come from those before it"),
        (r"We have $p^2 \ge 0$. Also $q \ge 0$.", "does not give it"),
        (r"We have $p^2 \le 1$ and $1 \le q$. Hence \[ p^2 \le q. \]", None),
        (r"We have $p^2 \le p$ and $p \le q$.", None),
    ],
)
def test_a_proof_that_does_not_reach_its_statement_gets_a_remark_and_no_finding(proof, remark, results):
    found = results(f"{BOUND}\n\\begin{{proof}}{proof}\\end{{proof}}")
    assert not any(result.is_finding for result in found)
    assert [result.remark.rpartition("this line ")[2] for result in found if result.remark] == [remark] * bool(remark)


def test_a_definition_that_a_second_statement_repeats_is_no_claim(results):
    lemma = r"\begin{lemma}For real $u$, define $h(u) = u^2 + 3 u$. Then $h(u) \ge %s$.\end{lemma}"
    assert [result.kind for result in results(lemma % "-3" + "\n\n" + lemma % "-4")] == ["statement"] * 2
