"""A range, a class or a property that limits what is said must not be lost on the way to a verdict."""

import pytest
from lemmacheck import check
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text


@pytest.fixture
def results(tmp_path):
    def checked(notes):
        path = tmp_path / "notes.tex"
        path.write_text(notes)
        return list(check(path))

    return checked


@pytest.mark.parametrize(
    ("loop", "given"),
    [
        ("For rounds $k=1$ to $N$,", {"1 ≤ k", "k ≤ N"}),
        ("From $k=1$ up to $k=N$,", {"1 ≤ k", "k ≤ N"}),
        ("For $k=2$ through $N$ do", {"2 ≤ k", "k ≤ N"}),
        (r"For $k\gets1\text{ to }N$,", {"1 ≤ k", "k ≤ N"}),
        ("For $k=N$ down to $1$,", {"1 ≤ k", "k ≤ N"}),
        ("For $k=0$ until it settles,", {"0 ≤ k"}),
    ],
)
def test_a_loop_is_a_range(loop, given):
    found = read_text(rf"{loop} set $u_{{k+1}}=u_k/3$. Hence \[k^3=k.\]").assertions[-1]
    assert set(map(text, found.claim.given)) == given


def test_a_value_before_the_word_to_is_still_a_value(results):
    assert results(r"Take $k=1$ to get \[k^3=k.\]")[-1].verdict == "proved"


@pytest.mark.parametrize(
    "hypothesis", [r"Suppose $c_k\le2/k$ for all integers up to $k$.", r"By induction, assume that $c_k\le2/k$."]
)
def test_an_induction_does_not_suppose_its_next_step(hypothesis, results):
    proof = rf"\begin{{proof}}{hypothesis} Then \[c_{{k+1}}\le2/(k+1).\]\end{{proof}}"
    assert results(r"\begin{lemma}Let $N\ge1$. Then $c_N\le2/N$.\end{lemma}" + proof)[-1].verdict != "proved"


@pytest.mark.parametrize("sign", ["=", r"\ge "])
@pytest.mark.parametrize(
    "limit", [r"for all $j\notin J$", r"for $j\in J$", "for every $j$ outside $J$", "whenever $r_j>2$", "for $j>4$"]
)
def test_what_holds_of_some_entries_is_not_assumed_of_all(sign, limit, results):
    notes = rf"Suppose $c_j{sign}0$ {limit}. Hence \[q+\sum_{{j=1}}^m c_j{sign}q.\]"
    assert results(notes)[-1].verdict != "proved"


@pytest.mark.parametrize(
    ("rival", "is_proved"),
    [(r"Let $p\in H$.", True), (r"Let $p\notin H$.", False), (r"Let $p\in P$.", False), ("", False)],
)
def test_a_minimiser_beats_only_the_members_of_its_class(rival, is_proved, results):
    found = results(rf"Let $\hat h=\arg\min_{{h\in H}}R(h)$. {rival} Then \[R(\hat h)\le R(p).\]")[-1]
    assert (found.verdict == "proved") == is_proved


@pytest.mark.parametrize(
    ("opening", "is_proved"), [("For two matrices,", False), ("We expand:", False), (r"Let $U,V\in\R$. Then", True)]
)
def test_capitals_commute_only_if_they_are_declared_as_numbers(opening, is_proved, results):
    assert (results(rf"{opening} \[(U-V)(U+V)=U^2-V^2.\]")[-1].verdict == "proved") == is_proved


@pytest.mark.parametrize(
    "opening",
    [
        "Because $Q$ is a projection matrix,",
        "Let $Q$ be a projection matrix. Then",
        r"Let $Q\in\R^{m\times m}$. Since $Q$ is idempotent,",
        "Since $Q$ is a hat matrix,",
    ],
)
def test_a_line_that_rests_on_a_kind_of_matrix_is_not_accused(opening, results):
    found = results(rf"{opening} \[(I+Q)^2=I+2Q+Q^2=I+3Q.\]")
    assert found
    assert not any(each.is_finding for each in found)


@pytest.mark.parametrize(
    ("frame", "is_accused"),
    [
        (r"Is it so that \[{}?\]", False),
        ("Does ${}$ hold?", False),
        ("We ask whether ${}$.", False),
        ("So ${}$.", True),
    ],
)
def test_a_formula_that_is_only_asked_about_is_no_misquotation(frame, is_accused, results):
    found = results(frame.format(r"\|u+v\|^2=\|u\|^2-2u^\top v+\|v\|^2"))
    assert any(each.is_finding for each in found) == is_accused


def test_remote_premises_are_left_out_with_a_doubt():
    bounds = " ".join(f"Assume also that $b^2 > {n}$." for n in range(70))
    (*_, last) = read_text(
        rf"{bounds} Assume also that $a + 1 > b^2$. \begin{{lemma}} We have $a > 68$. \end{{lemma}}"
    ).assertions
    assert len(last.claim.given) < 70
    assert any("remote ones are left out" in doubt.cause for doubt in last.doubts)
