"""Words that only announce a conclusion raise no doubt, and words that could narrow it do."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight

BOUND = r"$2pq\le p^2+q^2$"


def stated(sentence, setting=r"Let $p,q\in\R$."):
    notes = read_text(rf"\begin{{lemma}}{setting} {sentence}\end{{lemma}}")
    assert notes.faults == ()
    return notes.assertions


@pytest.mark.parametrize(
    "words",
    [
        "The product can be bounded by",
        "The product splits as",
        "Expanding the square, we find that",
        "Completing the square gives",
        "By Cauchy--Schwarz,",
        "Then $p$ competes with $q$, in that",
        "The product is small, since",
        "The product is controlled by the squares through",
        "Then $p$ can't be large:",
        "It is always the case that",
        "For any $p$ we can bound the product by",
        "Shifting does not change the bound:",
        "The product grows by at most",
        "The iterates converge linearly:",
        "The numbers enjoy the symmetry",
        "Then $p$ and $q$ must satisfy",
    ],
)
def test_the_formula_after_a_lead_in_is_the_one_conclusion(words):
    [found] = stated(f"{words} {BOUND}.")
    assert (found.kind, text(found.claim), found.doubts) == ("statement", "2pq ≤ p² + q²", ())


@pytest.mark.parametrize(
    ("words", "weight"),
    [
        ("The product is small on the boundary:", Weight.NARRATION),
        ("The product shrinks locally:", Weight.NARRATION),
        ("The bound holds offline:", Weight.NARRATION),
        ("It can happen that", Weight.NARRATION),
        ("The boundary is given shape by", Weight.NARRATION),
        ("The minimiser satisfies", Weight.NARRATION),
        ("The square never satisfies", Weight.MEANING),
        ("At the crossing,", Weight.MEANING),
        ("After normalising,", Weight.MEANING),
        ("Every tame pair obeys", Weight.MEANING),
        ("The numbers are aligned and", Weight.MEANING),
        ("It isn't true that", Weight.MEANING),
    ],
)
def test_words_that_could_narrow_the_conclusion_leave_a_doubt(words, weight):
    assert any(found.claim is None or found.is_doubted(weight) for found in stated(f"{words} {BOUND}."))


def test_a_relation_after_equals_is_what_is_claimed():
    [found] = stated(r"The gradient of $g$ equals $\nabla g(u)=3u$.", r"Let $g(u)=\|u\|^2$ for $u\in\R^d$.")
    assert text(found.claim.goal) == "∇g(u) = 3u"


def test_a_bound_on_a_sum_is_not_said_of_each_term():
    found = stated(r"The weights $1/k$ add up to at most $n$, i.e. $\sum_{k=1}^n1/k\le n$.", r"Let $n\ge1$.")
    assert [text(each.claim.goal) for each in found if each.claim] == ["Σ_{k=1}^n 1/k ≤ n"]


@pytest.mark.parametrize(
    ("setting", "hypothesis"),
    [
        (r"The function $g:\R\to\R$ will be convex.", "g is convex"),
        (r"Let $g:\R\to\R$ be a convex function vanishing at the origin.", "g(0) = 0"),
        (r"Assume that, besides being convex, $g:\R\to\R$ is also $1$-smooth.", "g is convex"),
        (r"Let $g:\R\to\R$, and let $s$ be the point where $g$ is smallest.", "s minimises g"),
        (r"Let $g:\R\to\R$, and let $s$ be a point where the gradient vanishes.", "g′(s) = 0"),
        (r"We're promised that $g(1)\ge2$.", "g(1) ≥ 2"),
        (r"The step $s=1-cg(1)$, $c>3$, is taken.", "c > 3"),
        (r"Suppose the numbers $s,t$ and the target $c$ all lie in $[0,1]$.", "s ≤ 1"),
        (
            r"Run gradient descent $s_{k+1}=s_k-g'(s_k)$ on a function $g:\R\to\R$ that has a minimiser $s$.",
            "minimises g",
        ),
    ],
)
def test_everyday_ways_to_state_a_hypothesis(setting, hypothesis):
    assert hypothesis in text(stated(r"Then $g(s)\le g(1)$.", setting)[-1].claim)


def test_a_subject_that_names_an_operation_keeps_the_formula_from_being_proved():
    [found] = stated(r"The fractional part satisfies $[p+q]=[p]+[q]$.")
    assert found.is_doubted(Weight.MEANING)


def test_a_function_that_is_rewritten_keeps_its_meaning():
    [found] = read_text(r"Let $g(s)=s^2+2s$. We rewrite $g$ as \[g(s)=(s+1)^2.\]").assertions
    assert text(found.claim) == "g(s) = (s + 1)², where g(s) = s² + 2s"


@pytest.mark.parametrize(
    "words",
    [
        "Young's inequality states that",
        "Then $p$ admits the quadratic bound",
        "Then the product is constant and equal to",
        "Then its size is bounded by",
        "Then the product at any $p$ is bounded in terms of the squares by",
    ],
)
def test_a_relation_is_never_the_object_of_a_verb(words):
    [found] = stated(f"{words} {BOUND}.")
    assert text(found.claim.goal) == "2pq ≤ p² + q²" and not found.is_doubted(Weight.READING)


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        (r"At every point $s$ where $g(s)\le1$, we have $s\le2$.", "s ≤ 2, given g(s) ≤ 1"),
        (r"The bound $g(s)\le2$ is valid for all $s$ in the interval $[0,1)$.", "g(s) ≤ 2, given 0 ≤ s; s < 1"),
        (r"The map $g$ is then convex.", "g is convex"),
        (r"Then $g(s)\le2$, which holds for all $s>0$.", "g(s) ≤ 2, given s > 0"),
    ],
)
def test_a_range_limits_the_conclusion_and_nothing_else(sentence, claim):
    [found] = stated(sentence, r"Let $g:\R\to\R$.")
    assert (text(found.claim), found.doubts) == (claim, ())


@pytest.mark.parametrize(
    ("statement", "claim"),
    [
        (
            r"Let $M$ be a symmetric matrix with least eigenvalue $\lambda_{\min}$. Then $\lambda_{\min}\le1$.",
            "λ_min = λ_1(M)",
        ),
        (r"Let $g(s)=(s-1)^2$. The minimiser of $g$ is $s^*=2$.", "s* = 2, given s* minimises g"),
        (r"Let $u$ be the unique solution of the problem $\min_s(s-1)^2$. Then $u=1$.", "given u minimises"),
        (r"Let $s$ be scaled so that $s^2\le1$. Then $s\le1$.", "given s² ≤ 1"),
        (r"The function $g(s)=1/s$ is convex on the positive reals.", "g is convex on"),
    ],
)
def test_words_that_say_what_a_letter_is(statement, claim):
    [found] = stated(statement, "")
    assert claim in text(found.claim) and not found.doubts
