"""A name that lemmacheck makes up never stands for one of the author's."""

import pytest
from lemmacheck import (
    Count,
    Function,
    Integer,
    Positive,
    Real,
    Smooth,
    Theorem,
    Vector,
    check,
    dimension,
    grad,
    norm,
    norm1,
    sqrt,
)

u, v, k = Vector("u"), Vector("v"), Real("k")
SIGNED = r"Then $k^2\|u\|^2 + d\|v\|^2 \ge 0$."
SIZED = r"Then $\|v\|_1 \le \sqrt{d}\|v\|_2$."
EARLIER = r"**Lemma 1.** Let $z \in \mathbb{R}^d$. Then $\|z\| \ge 0$." + "\n\n"


def last(source):
    return check(source).results[-1]


def in_notes(course, text):
    (course / "n.md").write_text(text)
    return last("n.md")


@pytest.mark.parametrize("d", [Real("d"), Integer("d")])
def test_a_number_named_d_can_be_negative(d):
    assert last(Theorem(claim=k**2 * norm(u) ** 2 + d * norm(v) ** 2 >= 0)).verdict == "refuted"


def test_a_positive_d_can_be_small():
    assert last(Theorem(claim=Positive("d") * norm(v) >= norm(v))).verdict == "refuted"


def test_a_true_claim_about_a_real_d_is_proved():
    assert last(Theorem(claim=Real("d") ** 2 * norm(v) ** 2 >= 0)).verdict == "proved"


@pytest.mark.parametrize(("d", "size"), [(dimension("d"), "d"), (Count("d"), "d"), (Integer("n"), "n")])
def test_a_letter_can_still_be_the_size(d, size):
    z = Vector("z", size)
    assert last(Theorem(claim=norm1(z) <= sqrt(d) * norm(z))).verdict == "proved"


@pytest.mark.parametrize("name", ["x", "y", "x′", "α", "t", "h", "direction", "index"])
def test_the_letters_of_a_definition_are_not_the_authors(name):
    f, bound = Function("f"), Positive(name)
    change = norm(grad(f, u) - grad(f, v))
    assert last(Theorem(given=[Smooth(f, bound)], claim=change <= bound * norm(u - v))).verdict == "proved"
    assert last(Theorem(given=[Smooth(f, bound)], claim=change <= norm(u - v))).verdict == "refuted"


@pytest.mark.parametrize("before", ["", EARLIER])
@pytest.mark.parametrize(
    "opening",
    [
        r"Let $k, d \in \mathbb{R}$ and let $u, v$ be vectors.",
        r"Let $u, v$ be vectors and let $k, d$ be real numbers.",
        r"Let $k, d \in \mathbb{R}$.",
    ],
)
def test_a_real_d_in_notes_is_not_the_dimension(course, before, opening):
    assert in_notes(course, f"{before}**Lemma 2.** {opening} {SIGNED}").verdict == "refuted"


@pytest.mark.parametrize(
    "opening",
    [
        r"Let $v \in \mathbb{R}^d$.",
        r"Let $d > 0$ and $v \in \mathbb{R}^d$.",
        r"Let $d$ be an integer and $v \in \mathbb{R}^d$.",
        r"Let $d$ be an integer and let $v$ be a $d$-dimensional vector.",
        r"Let $d$ be the dimension and $v$ a vector.",
        r"Let $d \in \mathbb{N}$ and let $v$ be a vector.",
        r"Let $v$ be a vector.",
    ],
)
def test_a_d_that_notes_mean_as_the_dimension_is_that(course, opening):
    assert in_notes(course, f"**Lemma 2.** {opening} {SIZED}").verdict == "proved"


def test_a_counterexample_tells_the_size_from_the_number(course, lemmacheck):
    (course / "n.md").write_text(rf"**Lemma.** Let $k, d \in \mathbb{{R}}$ and let $u, v$ be vectors. {SIGNED}")
    assert "d′ = 1" in lemmacheck("check", "n.md").output
