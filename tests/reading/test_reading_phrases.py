"""Lead-ins, legends and short descriptions that a statement's meaning turns on."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight


def last(statement, introduction=""):
    return read_text(rf"{introduction} \begin{{lemma}}{statement}\end{{lemma}}").assertions[-1]


def reading(statement, introduction=""):
    found = last(statement, introduction)
    assert (found.unread, found.doubts) == (None, ())
    return text(found.claim).replace("_{ω∼P}", "").replace("(ω)", "")


@pytest.mark.parametrize("p", [r"\mathsf{P}\!", r"P\,", r"\mathcal P\!", r"\mathbb{P}\mathrm{r}", r"\mathbf{Pr}\!"])
def test_spellings_of_a_probability(p):
    assert reading(rf"For a random variable $U$, ${p}\left(U>2\right)\le1$.") == "E[𝟙[U > 2]] ≤ 1"


def test_a_legend_of_operators_casts_no_doubt():
    legend = r"$\mathbb{E}$ and $\mathrm{Var}$ denote expectation and variance."
    assert reading(r"For a random variable $U$, $\mathbb E U\le1$.", legend) == "E[U] ≤ 1"


def test_the_norm_of_a_scalar_product_is_euclidean():
    statement = r"For $u\in\R^d$, $\|u\|^2=u^\top u$."
    assert not last(
        statement, r"We write $\langle\cdot,\cdot\rangle$ for the dot product and $\|\cdot\|$ for its norm."
    ).is_doubted(Weight.MEANING)
    assert last(statement, r"We write $\|\cdot\|$ for a norm.").is_doubted(Weight.MEANING)


@pytest.mark.parametrize(
    ("statement", "part"),
    [
        (r"Let $U_1,U_2$ be i.i.d. Then $\E U_1U_2\ge0$.", "E_{ω_U∼P²}[U(ω_U_1)U(ω_U_2)]"),
        (r"Suppose random variables $U,V$ satisfy $U\le V$. Then $\E U\le\E V$.", "given U ≤ V for all ω"),
        (r"Let $M\in\R^{k\times k}$ have rows summing to zero. Then $\det M=0$.", "(Mᵀe_j)[i] = 0"),
        (r"Let $M\in\R^{d\times d}$ be a matrix whose columns sum to one. Then $\det M\le1$.", "(Me_k)[i] = 1"),
        (r"Let $c_i>0$ for $i=1,2$. Then $c_3>0$.", "with i = 1 or i = 2"),
        (r"Let $c_i>0$ for $i\ge2$. Then $c_1>0$.", "for all i ≥ 2"),
    ],
)
def test_readings(statement, part):
    assert part in reading(statement)


@pytest.mark.parametrize("centre", ["about", "around", "centred at", "with centre at"])
def test_the_centre_of_a_ball(centre):
    statement = r"Let $u,v,c\in\R^d$. Suppose $u$ lies in the ball of radius $2$ {} {}. Then $\|u\|\le2$."
    assert reading(statement.format(centre, "the origin")) == "‖u‖ ≤ 2, given ‖u‖ ≤ 2"
    assert reading(statement.format(centre, "$c$")) == "‖u‖ ≤ 2, given ‖u − c‖ ≤ 2"


def test_both_vectors_are_the_two_of_the_statement():
    statement = r"Let ${}\in\R^d$. Suppose both vectors are nonzero. Then $\|u\|\|v\|>0$."
    assert reading(statement.format("u,v")).endswith("given u ≠ 0; v ≠ 0")
    assert last(statement.format("u,v,w")).doubts


def test_a_negative_lead_in_does_not_deny_the_formula():
    found = last(r"For $s\in\R$, halving never increases a square: $(s/2)^2\le s^2$.")
    assert found.claim and not found.doubts


@pytest.mark.parametrize(
    "statement",
    [
        r"For $s\in\R$, the following does not hold: $s^2\ge s$.",
        r"For $s\in\R$, we cannot conclude: $s^2\ge s$.",
        r"It is not the case that $s^2\ge s$ for any real $s$.",
        r"It is false that $s^2\ge s$ for all $s>0$.",
        r"There is no real $s$ with $s^2<0$.",
    ],
)
def test_what_may_be_denied_is_not_read(statement):
    assert last(statement).claim is None


@pytest.mark.parametrize("third", [r"$U_3$ be a random variable", "$U_3=U_1+U_2$"])
def test_a_further_variable_is_not_one_of_those_listed(third):
    assert last(rf"Let $U_1,U_2$ be i.i.d. and let {third}. Then $\E U_3=\E U_1$.").claim is None
