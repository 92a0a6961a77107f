"""Where a sequence starts and ends, and which entries a formula gives."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text


@pytest.mark.parametrize(
    ("hypotheses", "start", "first"),
    [
        (r"$c_1=1$ and $c_k=1/k^2$ for $k\ge2$", "c_1 = 1", 2),
        (r"$c_k=1/k^2$ for $k\ge1$ and $c_0=0$", "c_0 = 0", 1),
        (r"$c_k=1/k^2$ with $c_0=1$", "c_0 = 1", 1),
        (r"$c_1=1$, $c_2=5$ and $c_k=1/k^2$ for $k\ge3$", "c_2 = 5", 3),
    ],
)
def test_a_first_entry_keeps_the_formula_for_the_others(hypotheses, start, first):
    notes = read_text(rf"\begin{{lemma}}Let {hypotheses}. Then $\sum_{{k=1}}^n c_k\le7$.\end{{lemma}}", ".tex")
    (assertion,) = notes.assertions
    assert {start, f"c_k = 1/k² for all k with {first} ≤ k"} <= set(map(text, assertion.claim.given))


@pytest.mark.parametrize("indices", [r"j=1,\dots,n", r"1\le j\le n", r"j\in[n]"])
def test_a_new_family_ends_where_its_range_does(indices):
    notes = read_text(rf"\begin{{lemma}}Let $c_j\ge0$ for ${indices}$. Then $c_{{n+1}}\ge0$.\end{{lemma}}", ".tex")
    (assertion,) = notes.assertions
    assert set(map(text, assertion.claim.given)) == {"c_j ≥ 0 for all 1 ≤ j ≤ n", "n ≥ 1"}
