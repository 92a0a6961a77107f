"""What must not change a reading, and what must."""

import random

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight

STATEMENTS = [
    r"Let $g:\R^k\to\R$ be convex and $B$-smooth. Then $g(u)\le g(v)+B\|u-v\|$ for all $u,v\in\R^k$.",
    r"Suppose that $M\in\R^{k\times k}$ is a symmetric matrix and $u\in\R^k$. Then $u^\top Mu\ge0$.",
    r"Let $p$ and $q$ be positive numbers with $p\le q$. Then $p^2\le q^2$.",
    r"If $U$ is a random variable with mean $q$, then $\E U^2\ge q^2$.",
    r"Let $K\subseteq\R^k$ be a closed convex set. For every $u\in K$, $\Pi_K(u)=u$.",
]


def last(statement, before=""):
    notes = read_text(rf"{before} \begin{{lemma}}{statement}\end{{lemma}}")
    assert notes.faults == ()
    return notes.assertions[-1]


def meaning(assertion):
    return set(map(text, assertion.claim.given)), text(assertion.claim.goal), [d.cause for d in assertion.doubts]


@pytest.mark.parametrize("statement", STATEMENTS)
@pytest.mark.parametrize(
    "before",
    [
        "Boosting was invented long ago. It combines weak rules.",
        r"Let $\tau>7$ be the temperature.",
        r"\begin{lemma}Let $p<0$ and let $g:\R\to\R$ be concave. Then $p^3<0$.\end{lemma}",
        r"\section{More}",
        r"Here $u_i$ is the $i$th entry of $u$.",
    ],
)
def test_an_unrelated_passage_changes_nothing(statement, before):
    assert meaning(last(statement, before)) == meaning(last(statement))


@pytest.mark.parametrize("statement", STATEMENTS)
def test_spacing_and_filler_change_nothing(statement):
    padded = statement.replace(" ", "\n  ").replace("Then", "Then, clearly,").replace("Let", "Now let")
    assert meaning(last(padded)) == meaning(last(statement))


def test_other_letters_give_the_same_claim_in_those_letters():
    renamed = last(STATEMENTS[2].replace("$p", "$r").replace("q", "s"))
    assert meaning(renamed) == ({"r > 0", "s > 0", "r ≤ s"}, "r² ≤ s²", [])


@pytest.mark.parametrize("statement", STATEMENTS)
def test_an_invented_word_anywhere_keeps_a_statement_from_a_firm_verdict(statement):
    words, generator = statement.split(" "), random.Random(0)
    for place in (n for n in range(1, len(words)) if " ".join(words[:n]).count("$") % 2 == 0):
        invented = generator.choice(["blorply", "snargish", "quuxed"])
        found = last(" ".join([*words[:place], invented, *words[place:]]))
        assert found.claim is None or found.is_doubted(Weight.MEANING), (place, invented)


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $p,q>0$. The product is small in the corner: \[pq\le p^2+q^2.\]",
        r"The gap widens along the ray: for $p,q>0$, $pq\le p^2+q^2$.",
    ],
)
def test_a_lead_in_that_only_words_the_formula_is_mere_narration(statement):
    found = last(statement)
    assert found.doubts and not found.is_doubted(Weight.READING)


@pytest.mark.parametrize(
    "definition",
    [
        r"We call $h$ $c$-strongly convex if $h(s)-\frac c2\|s\|^2$ is a convex function of $s$.",
        r"A function is $c$-smooth if its gradient is $c$-Lipschitz, and $c$-strongly convex if it is still convex "
        r"once $\frac c2\|\cdot\|^2$ is subtracted.",
    ],
)
def test_a_definition_in_free_wording_is_read(definition):
    found = last(r"Let $g:\R^k\to\R$ be $3$-strongly convex. Then $g(u)\ge g(0)$ for $u\in\R^k$.", definition)
    [hypothesis] = found.claim.given
    assert "(3/2)" in text(hypothesis) and text(hypothesis).endswith("is convex") and not found.guesses


@pytest.mark.parametrize("line", [r"Hence \[2^3=6.\]", r"Hence \[s=s+1.\]", r"Hence $2s-2c=0$, so $s=c$."])
def test_the_last_relation_of_a_proof_gets_a_result(line):
    relation = line.replace("$", "").replace(r"\]", "").rstrip(".").split()[-1].removeprefix(r"\[")
    notes = read_text(rf"\begin{{proof}}{line}\end{{proof}}")
    assert text(notes.assertions[-1].claim.goal).replace(" ", "").replace("³", "^3") == relation
