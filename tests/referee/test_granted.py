"""What a step may take for granted."""

import pytest

VERIFIED = ("proved", "follows")
NEEDS_A_SIGN = r" \[ \mass{u} + c \ge \mass{u}. \]"


@pytest.mark.parametrize(
    "notes",
    [
        r"Let $u$ be real. Hence \[ u > 0. \]",
        r"Let $u = p - q$. Hence $u < 1$ and $0 < u$.",
        r"Let $c = \Psi(u)$. We want to show that $c > 0$. Hence \[ c^3 > 0. \]",
        r"\begin{lemma}Let $c = \Psi(u)$. Then $c$ is positive.\end{lemma}\begin{proof}Hence \[ c > 0. \]\end{proof}",
        r"""\begin{lemma}Let $g(u) = \Psi(u)$. Then $g$ is convex.\end{lemma}
        \begin{proof}Hence \[ g(t u + (1 - t) v) \le t g(u) + (1 - t) g(v). \]\end{proof}""",
    ],
)
def test_a_step_does_not_follow_from_what_is_yet_to_be_shown(notes, results):
    assert results(notes)[-1].verdict not in VERIFIED


@pytest.mark.parametrize("step", [NEEDS_A_SIGN, NEEDS_A_SIGN.replace(r"\mass{u}", "u^2")])
@pytest.mark.parametrize(
    "words",
    [
        "It is not true that $c > 0$. Hence",
        r"We do not assume that $c \ge 0$. Hence",
        r"We never require $c \ge 0$. Hence",
        r"Even without $c \ge 0$, we have",
        r"The condition $c \ge 0$ is not needed. Hence",
        r"When $c \ge 0$ fails, we have",
        r"The probability that $c \ge 0$ is one half. Hence",
        r"Outside the region $c \ge 0$, we have",
        r"We cannot guarantee that $c \ge 0$. Hence",
        "Is $c > 0$? Hence",
        "Either $c > 0$ or $b > 0$. Hence",
        "Let $c > 0$ or $c < -1$. Hence",
        "If $c > 0$, all is well. In general,",
        "Suppose $c > 0$. Then $c^3 > 0$. Now let $c < 0$. Then",
        "If $c > 0$ then $c^3 > 0$, and otherwise",
        "If $c > 0$ then $c^3 > 0$, and if not then",
    ],
)
def test_a_step_does_not_follow_from_a_bound_that_is_not_in_force(words, step, results):
    assert results(words + step)[-1].verdict not in VERIFIED


@pytest.mark.parametrize(
    "words",
    [
        "Let $c > 0$. Hence",
        "If $c > 0$, then",
        "Without loss of generality assume $c > 0$. Hence",
        "We do not assume convexity, but let $c > 0$. Hence",
    ],
)
def test_a_step_follows_from_a_bound_that_is_in_force(words, results):
    assert results(words + NEEDS_A_SIGN)[-1].verdict == "follows"


@pytest.mark.parametrize(
    "notes",
    [
        r"Let $c_1 > 0$. Hence \[ \mass{u} + c_2 \ge \mass{u}. \]",
        r"Either $\Psi(u) \le \Psi(v)$ or $\Psi(u) \le 0$. Hence \[ 2 \Psi(u) \le 2 \Psi(v). \]",
        r"If $g$ is convex, we are done. Otherwise, \[ g(v) \ge g(u) + \nabla g(u)^\top (v - u). \]",
        r"Let $U, V$ be independent, and $W$ random. Hence \[ \mathbb{E}[U W] = \mathbb{E}[U] \mathbb{E}[W]. \]",
        r"""Let $U, V$ be independent. Let $Y, Z$ be independent.
        Hence \[ \mathbb{E}[U Y] = \mathbb{E}[U] \mathbb{E}[Y]. \]""",
    ],
)
def test_what_is_said_of_one_thing_or_case_does_not_spread(notes, results):
    assert results(notes)[-1].verdict not in VERIFIED


def test_means_add_up_whether_or_not_the_variables_are_independent(results):
    notes = r"Let $U, V$ be independent, and $W$ random. Hence \[ \mathbb{E}[U + W] = \mathbb{E}[U] + \mathbb{E}[W]. \]"
    assert results(notes)[-1].verdict in VERIFIED


def test_a_step_does_not_follow_from_the_conclusion_drawn_from_it(results):
    step = r"Let $U, V$ be random variables. Hence \[ \mathbb{E}[U V] = \mathbb{E}[U] \mathbb{E}[V], \] "
    assert results(step + "so $U$ and $V$ are independent.")[0].verdict not in VERIFIED
    assert results(step + "since $U$ and $V$ are independent.")[0].verdict in VERIFIED
