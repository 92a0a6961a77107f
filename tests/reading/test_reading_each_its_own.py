"""What is said of one thing, or of some entries, must not be assumed of the others."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight


def statement(words):
    notes = read_text(rf"\begin{{lemma}}{words}\end{{lemma}}", ".tex")
    assert notes.faults == ()
    return notes.assertions[0]


@pytest.mark.parametrize(
    "hypothesis",
    [
        r"Let $f$ and $g$ be $a$-smooth and $b$-smooth respectively.",
        r"Let $f,g:\mathbb R^d\to\mathbb R$ be $a$-smooth and $b$-smooth, respectively.",
        r"Suppose $f$ and $g$ are respectively $a$-smooth and $b$-smooth.",
        r"Let $f$, $g$ and $h$ be $a$-smooth, $b$-smooth and $c$-smooth respectively.",
    ],
)
def test_respectively_gives_each_its_own_property(hypothesis):
    given = map(text, statement(hypothesis + " Then $f+g$ is $2a$-smooth.").claim.given)
    assert {line for line in given if "smooth" in line} == {"f is a-smooth", "g is b-smooth"}


@pytest.mark.parametrize(
    "words",
    [
        r"Let $f$, $g$ and $h$ be $a$-smooth and $b$-smooth respectively. Then $f+g$ is $2a$-smooth.",
        r"Let $c_1,\dots,c_n$ be reals with $c_i\ge1$ for all but one $i\in[n]$. Then $\sum_{i=1}^n c_i\ge n$.",
        r"Let $f$ be locally $a$-Lipschitz. Then $|f(u)-f(v)|\le a\|u-v\|$.",
    ],
)
def test_a_hypothesis_that_may_be_read_too_strongly_is_ambiguous(words):
    assert statement(words).is_doubted(Weight.MEANING)


def test_entries_that_agree_but_for_one_do_not_define_a_copy():
    found = statement(r"Let $u_i'=u_i$ for $i\ne j$, with $u_i,u_i'\in[0,1]$. Then $|u_j-u_j'|\le1/2$.")
    given = list(map(text, found.claim.given))
    assert any("u′_i = u_i" in line and "i ≠ j" in line for line in given)
    assert any(line.startswith("0 ≤ u′_i ≤ 1") for line in given)


def test_a_rule_for_even_steps_is_not_taken_for_every_step():
    found = statement(r"Let $c_{k+1}=c_k/2$ for even $k$. Then $c_2=c_0/4$.")
    assert found.claim.given == ()
    assert found.doubts


def test_independence_of_a_quantity_without_a_meaning_is_no_fault():
    assert read_text("$L_S$and$Y$ independent", ".md").faults == ()


@pytest.mark.parametrize(
    ("hypothesis", "reading"),
    [
        (r"$h(z)\ge1$ whenever $z\le0$", "h(z) ≥ 1 for all z ≤ 0"),
        (r"$h(s)\le h(t)$ if $s\le t$", "h(s) ≤ h(t) for all s, t with s ≤ t"),
        (r"$h(z)\ge1$ for all $|z|\le2$", "h(z) ≥ 1 for all z with |z| ≤ 2"),
    ],
)
def test_a_condition_after_a_hypothesis_says_where_it_holds(hypothesis, reading):
    found = statement(rf"Suppose {hypothesis}. Then $h(-1)\le h(0)$.")
    assert list(map(text, found.claim.given)) == [reading]


def test_a_second_range_is_no_claim():
    found = statement(r"We have $\langle u,v\rangle\le1$ for all $\|u\|\le1$, $\|v\|\le1$.")
    assert set(map(text, found.claim.given)) == {"‖u‖ ≤ 1", "‖v‖ ≤ 1"}
