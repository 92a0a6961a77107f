"""A turn of phrase must give the same claim as the plain words for it."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.language.substitution import plain
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight

F = r"$h:\mathbb R^n\to\mathbb R$"
PAIR = r"Let $p,q\in\mathbb R^n$."


def found(notes):
    read = read_text(notes, ".tex")
    assert read.faults == ()
    return read.assertions


def stated(statement):
    *_, last = found(rf"\begin{{lemma}}{statement}\end{{lemma}}")
    assert last.claim and not last.is_doubted(Weight.READING), (last.unread, last.doubts)
    return last.claim.goal, {text(hypothesis) for hypothesis in last.claim.given}


@pytest.mark.parametrize(
    "frame, turn, usual",
    [
        (r"Suppose $M$ %s. Then $M^\top M\succeq0$.", "has $k$ rows and $r$ columns", r"is a $k\times r$ matrix"),
        (
            r"Let $M$ be a matrix %s. Then $M^\top M\succeq0$.",
            "with $k$ rows and $r$ columns",
            r"in $\mathbb R^{k\times r}$",
        ),
        (r"Let $s$ %s. Then $s^2=1$.", "be either $1$ or $-1$", r"belong to $\{1,-1\}$"),
        (r"Suppose %s. Then $s^2=1$.", r"$s=\pm1$", r"$s\in\{\pm1\}$"),
        (rf"Let {F} be Lipschitz with constant %s. Then $h(x)\le h(0)+\|x\|$.", "one", "$1$"),
        (rf"Let {F}, and suppose $h$ %s. Then $h(x)\ge0$.", "takes only non-negative values", "is non-negative"),
        (rf"Let {F}, and suppose %s vanishes at $p$. Then $h(p)\le h(x)$.", "the gradient", "the gradient of $h$"),
        (rf"Let {F}, and let $p$ %s. Then $h(p)\le h(0)$.", "make $h$ as small as possible", "minimise $h$"),
        (rf"Let {F}, and let %s. Then $h(p)\le h(0)$.", "its minimum be attained at $p$", "$p$ minimise $h$"),
        (
            r"Let $h$ be convex on $\mathbb R^n$%s. Then $h(p)\le h(0)$.",
            " with minimiser $p$",
            ", and let $p$ minimise $h$",
        ),
        (PAIR + r" Then %s is at most $\|p\|$.", "the distance from $p$ to $q$", r"$\|p-q\|$"),
        (PAIR + r" Then %s is at most $\|q\|$.", "the squared norm of $p$", r"$\|p\|^2$"),
        (r"Let $s>0$ be %s $3s^2\le1$. Then $s\le1$.", "small enough that", "such that"),
        (r"Let $s$ be real, and %s $r(s)=s^2$. Then $r(s)\ge0$.", "define its Nemo index as", "put"),
        (r"Let $s$ be real and suppose %s $s^2\le1$. Then $s\le1$.", "$s$ behaves itself, that is,", ""),
    ],
)
def test_a_turn_of_phrase(frame, turn, usual):
    assert stated(frame % turn) == stated(frame % usual)


@pytest.mark.parametrize("word", ["expected", "total", "second"])
def test_a_word_that_alters_a_quantity_is_not_skipped(word):
    (claim,) = found(rf"\begin{{lemma}}{PAIR} Then the {word} norm of $p$ is at most $\|q\|$.\end{{lemma}}")
    assert claim.claim is None


def test_only_the_named_point_lies_in_the_set():
    _, given = stated(r"Let $K\subseteq\mathbb R^n$ and $x\in\mathbb R^n$. Every $z$ in $K$ obeys $\|z\|\le\|x\|$.")
    assert given == {"z ∈ K"}


@pytest.mark.parametrize(
    "lead_in, is_judged",
    [("The gap cannot grow", True), ("Each step helps", True), ("The following cannot hold", False)],
)
def test_a_lead_in_that_denies_nothing(lead_in, is_judged):
    *_, last = found(rf"\begin{{lemma}}Let $s$ be real. {lead_in}: $s-s^2\le1$.\end{{lemma}}")
    assert bool(last.claim and not last.is_doubted(Weight.READING)) == is_judged


def test_a_pronoun_does_not_make_a_restated_function_its_definition():
    *_, last = found(r"Let $h(s)=(s+1)^2$. Hence \[h(s)=s^2+1.\] Its derivative is therefore \[h'(s)=2s+2.\]")
    assert "(s + 1)²" in text(plain(last.claim.goal))


def test_a_region_does_not_limit_later_paragraphs():
    *_, last = found("Let $h(s)=s^3$. Where $s\\le0$, we get $h(s)\\le0$.\n\nThen $h(s)\\le h(s)+1$.")
    assert not last.claim.given


def test_a_set_whose_members_are_typed_as_text_is_not_ill_formed():
    assert not any(each.malformed for each in found(r"Let $k$ be an integer. Then $k\in\{$1, 2, 3$\}$."))


def test_greek_members_of_an_unknown_set_are_numbers():
    (claim,) = found(r"For all $\lambda,\mu\in F$ and $\mathbf v\in V$, $(\lambda\mu)\mathbf v=\lambda(\mu\mathbf v)$.")
    assert "⟨" not in text(claim.claim.goal)


def test_partial_sums_are_not_the_whole_sum():
    _, given = stated(r"Let $c_1,\dots,c_n>0$ be reals, with partial sums $C_k=\sum_{j=1}^kc_j$. Then $C_1=C_n$.")
    assert not any("Σ" in hypothesis for hypothesis in given)


def test_a_distance_that_the_prose_assumes_reaches_a_statement():
    *_, last = found(
        r"Let $c\in\mathbb R^n$ and $r>0$. Fix a point $p$ within distance $r$ of $c$."
        r"\begin{lemma}We have $\|p\|\le\|c\|+r$.\end{lemma}"
    )
    assert "‖p − c‖ ≤ r" in map(text, last.claim.given)


def test_names_are_given_to_each_of_several_minimisers():
    _, given = stated(r"Let $g,h:\mathbb R^n\to\mathbb R$. Their minimisers are called $p$ and $q$. Then $g(p)=h(q)$.")
    assert given == {"p minimises g", "q minimises h"}


def test_what_a_relative_clause_adds_to_a_result_is_not_assumed():
    first, *_ = found(r"Let $h(s)=s-2$. Hence $h(1)=-1$, which is positive.")
    assert not first.claim.given


@pytest.mark.parametrize("words, is_trusted", [("the errors pile", True), ("the errors locally pile", False)])
def test_words_after_then_that_can_add_no_hypothesis(words, is_trusted):
    *_, last = found(rf"\begin{{lemma}}Let $s$ be real. Then {words}: $s\le s^2$.\end{{lemma}}")
    assert (not last.doubts) == is_trusted
