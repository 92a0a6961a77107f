"""What a statement assumes and concludes, in the many ways that English can put it."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text

F = r"$f:\mathbb R^d\to\mathbb R$"


def assertions(statement):
    return read_text(rf"\begin{{lemma}}\label{{it}}{statement}\end{{lemma}}").assertions


def reading(statement):
    """The hypotheses and conclusion of a statement that is read with no reservation."""
    (found,) = assertions(statement)
    assert (found.kind, found.label, found.unread) == ("statement", "it", None)
    assert (found.doubts, found.undeclared) == ((), ())
    return set(map(text, found.claim.given)), text(found.claim.goal)


@pytest.mark.parametrize(
    "hypotheses",
    [
        rf"Let {F} be convex and $M$-smooth, with $M>0$.",
        rf"Take a convex, $M$-smooth function {F} ($M>0$).",
        rf"Suppose that {F} is convex and has an $M$-Lipschitz gradient.",
        rf"Consider a convex {F} whose gradient is Lipschitz with constant $M$.",
        rf"Assume {F} is convex. Assume also that $\nabla f$ is $M$-Lipschitz.",
        rf"Fix $M>0$, and let {F} be a convex function that is smooth with parameter $M$.",
        rf"Assume: \begin{{itemize}}\item {F} is convex; \item it is $M$-smooth.\end{{itemize}}",
    ],
)
def test_one_set_of_hypotheses_in_many_wordings(hypotheses):
    given, _ = reading(hypotheses + r" Then $f(0)\le f(x)+M\|x\|^2$ for all $x\in\mathbb R^d$.")
    assert given == {"f is convex", "f is M-smooth", "M > 0"}


@pytest.mark.parametrize(
    "statement",
    [
        r"If $s\ge2$, then $s^2\ge s$.",
        r"If $s\ge2$, $s^2\ge s$.",
        r"We have $s^2\ge s$ whenever $s\ge2$.",
        r"For all real $s\ge2$, $s^2\ge s$.",
        r"The bound $s^2\ge s$ holds for every $s\ge2$.",
        r"Every $s\ge2$ satisfies $s^2\ge s$.",
        r"$s\ge2$ implies $s^2\ge s$.",
        r"\[ s^2\ge s, \qquad s\ge2. \]",
        r"\[ s^2\ge s \quad\text{provided that } s\ge2. \]",
        r"It holds that $s^2\ge s$. Here $s\ge2$.",
        r"Let $s$ be a number that is at least $2$. Then $s^2\ge s$.",
    ],
)
def test_a_condition_may_stand_before_or_after(statement):
    assert reading(statement) == ({"s ≥ 2"}, "s² ≥ s")


@pytest.mark.parametrize(
    ("words", "hypothesis"),
    [
        (r"Let $u\in\mathbb R^d$ have unit length.", "‖u‖ = 1"),
        (r"Let $u,v\in\mathbb R^d$ be perpendicular.", "⟨u, v⟩ = 0"),
        (r"Let $u\in\mathbb R^d$ have norm at most $B$.", "‖u‖ ≤ B"),
        (rf"Let {F} attain its minimum at $u$.", "u minimises f"),
        (rf"Let {F} be given, and let $u$ be a point at which $f$ attains its minimum.", "u minimises f"),
        (rf"Let {F}, $K\subseteq\mathbb R^d$, and let $u$ minimise $f$ over $K$.", "u minimises f over K"),
        (rf"Let {F} and let $u$ be a subgradient of $f$ at $v$.", "u is a subgradient of f at v"),
        (r"Let $K$ be a convex subset of $\mathbb R^d$ of diameter at most $D$, $u\in K$.", "K has diameter at most D"),
        (r"Let $c\in\mathbb R^d$ and let $u$ solve $\min_{w\in\mathbb R^d}\|w-c\|^2$.", "u minimises w ↦ ‖w − c‖²"),
        (r"Let $A$ be an $n\times n$ matrix and $u$ an eigenvector of $A$ with eigenvalue $c$.", "Au = cu"),
        (r"Let $u=Av$ with $A\in\mathbb R^{d\times d}$ invertible and $v\in\mathbb R^d$.", "A is invertible"),
        (r"Let $v\in\mathbb R^d$ and $u=2v\ne0$.", "2v ≠ 0"),
    ],
)
def test_words_give_their_hypothesis(words, hypothesis):
    given, _ = reading(words + r" Then $\|u\|\le1$.")
    assert hypothesis in given


@pytest.mark.parametrize(
    ("statement", "conclusion"),
    [
        (rf"Let {F} be convex. Then $g(x)=f(2x)$ is convex.", "g is convex"),
        (rf"If {F} is convex, so is $g(x)=2f(x)$.", "g is convex"),
        (r"Let $f(x)=\|x\|^2$ on $\mathbb R^d$. Then $f$ has a $2$-Lipschitz gradient.", "f is 2-smooth"),
        (r"Define $f(t)=1/t$ for $t>0$. Then $f$ is convex.", "f is convex on {t : t > 0}"),
        (r"For $c\in\mathbb R$, the function $f(t)=(t-c)^2$ is minimised at $c$.", "c minimises f"),
        (r"Let $A\in\mathbb R^{d\times d}$. Then $A^\top A$ is positive semidefinite.", "AᵀA is positive semidefinite"),
    ],
)
def test_conclusions_in_words(statement, conclusion):
    assert reading(statement)[1] == conclusion


def test_respectively_pairs_things_with_their_parameters():
    given, _ = reading(
        r"Let $f,g:\mathbb R^d\to\mathbb R$ be Lipschitz with constants $a$ and $b$ respectively. "
        r"Then $f+g$ is $(a+b)$-Lipschitz."
    )
    assert {"f is a-Lipschitz", "g is b-Lipschitz"} <= given


def test_a_quantifier_in_a_hypothesis_stays_in_it():
    given, _ = reading(rf"Let {F} satisfy $f(y)\ge1$ for all $y$. Then $f(y)^2\ge1$ for all $y\in\mathbb R^d$.")
    assert given == {"f(y) ≥ 1 for all y"}


def test_a_quantifier_over_a_conditional_stays_outside_it():
    assert reading(r"For all $a,b\in\mathbb R$, if $a+b\ge1$ then $a\ge b$.")[0] == {"a + b ≥ 1"}


def test_a_constant_named_after_a_quantifier_is_not_quantified():
    given, _ = reading(
        r"Let reals $a_0,a_1,\dots$ satisfy $a_{k+1}\le ca_k$ for all $k\ge0$, with $c>0$. Then $a_2\le c^2a_0$."
    )
    assert "c > 0" in given


def test_each_case_has_its_own_condition():
    first, second = assertions(r"We have $|s|\le s$ for $s\ge0$, and $|s|\le-s$ for $s\le0$.")
    assert [list(map(text, found.claim.given)) for found in (first, second)] == [["s ≥ 0"], ["s ≤ 0"]]


def test_only_connected_hypotheses_are_kept():
    given, _ = reading(r"Let $a>0$, $b\ge a$ and $c>1$. Then $b^2>0$.")
    assert given == {"a > 0", "b ≥ a"}


def test_a_stated_sign_overrides_the_convention():
    assert "μ > 0" in reading(rf"Let {F} be $\mu$-strongly convex. Then $f$ is convex.")[0]
    assert "μ > 0" not in reading(rf"Let $\mu\ge0$ and let {F} be $\mu$-strongly convex. Then $f$ is convex.")[0]


def test_a_named_algorithm_gets_its_update_rule():
    given, _ = reading(
        rf"Let {F} be $L$-smooth. The iterates of gradient descent with step size $\eta$ satisfy $f(x_1)\le f(x_0)$."
    )
    assert any(hypothesis.startswith("x_{t+1} = x_t − η∇f(x_t)") for hypothesis in given)


def test_ordered_eigenvalues_are_numbered_as_written():
    (found,) = assertions(
        r"Let $A\in\mathbb R^{n\times n}$ be symmetric with eigenvalues $c_1\ge\dots\ge c_n$. Then $c_1\le\|A\|_F$."
    )
    assert list(map(text, found.claim.given)) == ["A is symmetric"]
    largest = found.claim.plain().goal.args[0]
    assert (largest.op, text(largest.args[1])) == ("eigenvalue", "n + 1 − 1")


def outcomes(statement):
    (found,) = assertions(statement + r" Then $\mathbb E[UV]=0$.")
    return text(found.claim.goal).count("∼")


def test_independent_variables_have_outcomes_of_their_own():
    assert outcomes(r"Let $U$ and $V$ be random variables.") == 1
    assert outcomes(r"Let $U$ and $V$ be independent random variables.") == 2
    assert outcomes(r"Let $U,V$ be random variables. Suppose they are independent.") == 2


def test_a_variance_with_a_bound_is_still_a_variance():
    given, _ = reading(r"Let $U$ be a random variable with variance $s^2>0$. Then $\mathbb E[U^2]\ge s^2$.")
    assert any(hypothesis.endswith("= s²") for hypothesis in given)


def test_neighbouring_samples_differ_in_one_place():
    given, _ = reading(
        r"Let $\ell(\cdot,z)$ be convex on $\mathbb R^d$ for each $z$, and let $S$ and $S'$ be samples of size $n$ "
        r"that differ in one example. Then $L_S(w)\le L_{S'}(w)$."
    )
    assert {"1 ≤ i", "i ≤ n"} <= given


@pytest.mark.parametrize(
    "words",
    [
        rf"Let {F} be coercive.",
        rf"Let {F} be quasi-convex.",
        rf"Let {F} be $\rho$-weakly convex.",
        rf"Let {F} be convex with respect to the $\ell_1$ norm.",
        rf"Let {F} have a local minimizer $0$.",
        rf"Under the assumptions of Theorem 9, let {F}.",
        r"Let $f$ be as above.",
    ],
)
def test_words_that_are_not_understood_give_a_doubt_and_no_stronger_hypothesis(words):
    (found,) = assertions(words + r" Then $f(x)\ge f(0)$.")
    assert found.doubts
    assert found.claim.given == ()


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (r"With high probability, $s^2\le1$.", "probability"),
        (r"For $s$ large enough, $s\ge\log s+7$.", "large or small"),
        (r"There is exactly one $c>0$ such that $c^2=c$.", "exists"),
        (r"For real $s$, it is false that $s^2\ge s$.", "denied"),
        (r"Smaller steps win.", "no conclusion"),
    ],
)
def test_a_qualified_conclusion_is_one_unread_assertion(statement, reason):
    (found,) = assertions(statement)
    assert found.claim is None
    assert found.label == "it"
    assert reason in found.unread.cause


def test_an_undeclared_constant_is_reported_and_an_undeclared_point_is_not():
    (found,) = assertions(rf"Let {F} be convex. Then $f(x)\le C\|x\|$.")
    assert list(map(text, found.undeclared)) == ["C"]


def test_the_case_of_equality_is_a_claim_of_its_own():
    bound, equation = assertions(r"For real $s$, $s^2\ge0$, with equality if $s=0$.")
    assert (bound.claim.given, text(equation.claim.goal), list(map(text, equation.claim.given))) == (
        (),
        "s² = 0",
        ["s = 0"],
    )


def test_a_point_that_only_a_condition_mentions_is_every_point():
    given, _ = reading(rf"Let {F}. If $\nabla^2f(y)\succeq0$, then $f$ is convex.")
    assert "∇²f(y) is positive semidefinite for all y" in given


def test_a_point_that_a_definition_uses_stays_one_point():
    given, _ = reading(rf"Let {F}, $x\in\mathbb R^d$ and $y=2x$. If $f(x)\ge0$ then $f(y)\ge0$.")
    assert given == {"f(x) ≥ 0"}


def test_a_sample_with_a_point_replaced_is_not_equated_with_the_sample():
    given, _ = reading(
        r"Let $\ell(\cdot,z)$ be convex on $\mathbb R^d$ for each $z$ and let $S$ be a sample of size $n$. "
        r"Write $S^{(i)}$ for $S$ with its $i$-th point replaced by $z'$. Then $L_S(w)\le L_{S^{(i)}}(w)$."
    )
    assert not any(" = " in hypothesis for hypothesis in given)
