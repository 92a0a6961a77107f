"""Loosely written and scanned notes: correct lines must not become errors, and slips must stay errors."""

import pytest
from lemmacheck.language.printing import text
from lemmacheck.notes import read_text
from lemmacheck.notes.assertion import Weight

F = r"$f:\mathbb R^d\to\mathbb R$"
LEARNING = r"""
- Let $D$ be a distribution over $Z$, and let $S=(z_1,\dots,z_m)$ be an i.i.d. sample from $D$.
- Let $\ell:\mathbb R^d\times Z\to\mathbb R$ be a loss function.
- Let $A:Z^*\to\mathbb R^d$ be a learning algorithm.

"""


def found(notes, suffix=".tex"):
    read = read_text(notes, suffix)
    assert read.faults == ()
    return read.assertions


def lemma(statement, proof=None):
    return rf"\begin{{lemma}}{statement}\end{{lemma}}" + (rf"\begin{{proof}}{proof}\end{{proof}}" if proof else "")


def given(assertion):
    return set(map(text, assertion.claim.given))


def is_trusted(assertion):
    return assertion.claim and not (assertion.is_doubted(Weight.READING) or assertion.undeclared)


def in_a_proof(proof):
    return found(lemma(r"Let $u,v\in\mathbb R^d$ and $a,b\in\mathbb R$. Then $\|u\|\ge0$.", proof))[1:]


@pytest.mark.parametrize(
    "opening", ["In all that follows", "Henceforth,", "For the rest of this chapter,", "Throughout these notes"]
)
def test_standing_assumptions_in_other_words(opening):
    (claim,) = found(rf"{opening} {F} is convex. \section{{Next}}" + lemma(r"For all $x$, $f(x)+f(-x)\ge2f(0)$."))
    assert given(claim) == {"f is convex"}


def test_a_statements_function_ends_with_it_but_a_marked_name_lasts():
    *_, plain, marked = found(
        lemma(r"Let $f(t)=t^4$ and $\Phi(t)=t^2$. Then $f(1)=\Phi(1)$.")
        + lemma(r"We have $f(0)\le f(1)$.")
        + lemma(r"We have $\Phi(3)=9$.")
    )
    assert [symbol.data for symbol in plain.claim.goal.free] == ["f"] and plain.is_doubted(Weight.HYPOTHESIS)
    assert not marked.claim.goal.free


def test_a_minimiser_is_that_of_the_one_function_in_scope():
    (claim,) = found(lemma(r"Let $J:\mathbb R^d\to\mathbb R$ be convex. Let $u$ be a minimizer. Then $J(u)\le J(0)$."))
    assert "u minimises J" in given(claim)


def test_a_condition_on_indices_belongs_to_its_hypothesis():
    (claim,) = found(
        lemma(
            r"Let $v_1,\dots,v_n\in\mathbb R^d$ with $\langle v_i,v_j\rangle=0$ whenever $i\ne j$. "
            r"Then $\|\sum_{i=1}^n v_i\|^2=\sum_{i=1}^n\|v_i\|^2$."
        )
    )
    assert "i ≠ j" not in given(claim) and any("if i ≠ j then" in hypothesis for hypothesis in given(claim))


def test_an_update_rule_before_the_conclusion_is_assumed():
    (claim,) = found(
        lemma(
            r"Let $c>0$. A method with $y_0=1$ and a rule of the form $y_{k+1}=cy_k$ satisfies $\sum_{k=0}^2y_k\ge1$."
        )
    )
    assert any(hypothesis.startswith("y_{k+1} = cy_k") for hypothesis in given(claim))


@pytest.mark.parametrize(
    "proof",
    [
        r"Hence \[a\ne0.\]",
        r"Thus \[\langle u,v\rangle\le0.\]",
        r"So \[a^2=1-b.\]",
        r"Hence \[a\le(1+b)^2.\]",
        r"Then \[\|u\|^2=\langle u,v\rangle.\]",
        r"Let $g(t)=e^t$. Then \[g(1)=g(0)+g'(\xi),\] where $\xi\in[0,1]$.",
        r"Suppose $\operatorname{rank}(u)\ge a$. Then \[\|u\|^2\ge a\|u\|.\]",
    ],
)
def test_a_step_that_may_only_lack_a_hypothesis_is_in_doubt(proof):
    assert in_a_proof(proof)[-1].doubts


@pytest.mark.parametrize(
    "proof",
    [
        r"Then \[\|u+v\|^2=\|u\|^2+\|v\|^2.\]",
        r"Then \[(a+b)^2\le a^2+b^2.\]",
        r"Then \[\|au\|^2=\|u\|^2.\]",
        r"Then \[\|u\|^2-2\langle u,v\rangle\ge0.\]",
    ],
)
def test_a_slip_in_a_step_stays_an_error(proof):
    assert is_trusted(in_a_proof(proof)[-1])


def test_a_strict_step_is_at_most_suspect():
    (step,) = in_a_proof(r"Then \[\|u\|^2+a>a.\]")
    assert step.doubts and not step.is_doubted(Weight.HYPOTHESIS)


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $c\in\mathbb R$. Exactly one of the following holds.\begin{enumerate}\item $c^2\le c$.\item $c^2>c$."
        r"\end{enumerate}",
        rf"Let {F}. Then $f$ is convex if\begin{{itemize}}\item $f(x)^2\le f(x)$ for all $x$.\end{{itemize}}",
        r"Let $K\subseteq\mathbb R^d$ be convex. The set of all asymptotes is a cone.",
    ],
)
def test_a_conclusion_that_is_not_what_the_statement_asserts_is_not_trusted(statement):
    assert not any(map(is_trusted, found(lemma(statement))))


@pytest.mark.parametrize("display", [r"2)\; a+b=b+a", r"a\in(0;1]"])
def test_a_label_or_an_interval_is_no_unbalanced_bracket(display):
    assert not any(assertion.malformed for assertion in found(rf"Then \[{display}\]"))


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $c>0$. Then $c$ is a cone.",
        r"Let $u\in\mathbb R^d$. Then $u$ is a subspace.",
        r"Let $u\in\mathbb R^d$. Suppose $u$ contains $0$. Then $u=u$.",
        r"Let $c>0$. Suppose $c$ is the identity. Then $c\ge0$.",
    ],
)
def test_a_word_said_of_the_wrong_kind_of_thing_is_no_fault(sentence):
    assert not any(map(is_trusted, found(lemma(sentence))))


def test_a_sample_that_is_no_sequence_is_no_fault():
    assert found(r"$\ell$$\rho$$0$The$z_1,\dots,z_m$drawn$S=(z_1,\dots,z_m)$from$S$ putting z$") == ()


def test_a_square_is_the_end_of_a_proof_only_at_the_end():
    (operation,) = found(lemma(r"Let $f,g:\mathbb R^d\to\mathbb R$ be convex. Then $f\,\square\,g$ is convex."))
    (ended,) = in_a_proof(r"Then \[a+b=b+a\quad\square\]")
    assert operation.unread and is_trusted(ended)


def test_a_scanned_s_and_a_scanned_primed_example_are_the_samples():
    (claim,) = found(LEARNING + r"Lemma: Then $$\ell(A(s_i),z'_i)\le\ell(A(s),z'_i)$$", ".txt")
    assert text(claim.claim.plain().goal) == "ℓ(A(S[i ← z′]), z′) ≤ ℓ(A(S), z′)"


def test_a_scanned_item_goes_on_after_its_verb():
    notes = "Lemma: $1<2$\n\nProof:\n\n1) $f(x)=\\|x\\|^2$ satisfies\n\n$3$-strong convexity condition\n\n2) Trivial."
    step = found(notes, ".txt")[-1]
    assert text(step.claim.goal) == "f is 3-strongly convex" and is_trusted(step)


def test_the_notes_own_definition_of_stability_wins():
    (claim,) = found(
        LEARNING + "Definition: $A$ is called on-average stable with rate $r$ if\n\n"
        r"$$\mathbb E_{S\sim D^m}[\ell(A(S),z_1)^2]\le r$$"
        "\n\nTheorem: If $A$ is on-average stable with rate $r$ then $$r^3\\ge0$$",
        ".txt",
    )
    assert any("²" in text(hypothesis) for hypothesis in claim.claim.plain().given)


def test_a_loss_with_and_without_its_example_is_ill_formed():
    notes = LEARNING + "Lemma: $1<2$\n\nProof: Then $$\\ell(A(S))\\le\\ell(A(S),z_1)$$"
    assert found(notes, ".txt")[-1].malformed == "ℓ takes 2 arguments, not 1"


def test_a_minimiser_equated_with_its_objective_is_ill_formed_and_still_names_it():
    slip, step = found(r"Let $c\in\mathbb R^d$. \[u=\arg\min_w(\|w-c\|^2)=J(w)\] Hence \[J(u)\le J(0).\]")
    assert "minimiser is equated" in slip.malformed
    assert text(step.claim.plain().goal).startswith("‖u − c‖²")


def test_an_arrow_in_the_prose_is_an_implication():
    premise, conclusion = found(r"Let $a,b\in\mathbb R$. Then \[a\le b\implies a^3\le b^3.\]")
    assert premise.is_doubted(Weight.HYPOTHESIS) and given(conclusion) == {"a ≤ b"}


def test_a_constraint_is_not_asserted():
    assert found(r"Let $c\in\mathbb R^d$. So we get \[\min_x\|x\|^2\quad\text{s.t.}\quad\|x-c\|\le\|c\|.\]") == ()


def test_the_derivative_of_a_function_just_defined_is_a_claim():
    (step,) = found(r"Define \[g(t)=t^3,\] \[g'(t)=2t^2.\]")
    assert text(step.claim.goal) == "g′(t) = 2t²"


def test_an_old_definition_does_not_take_a_letters_new_meaning_away():
    (claim,) = found(
        r"Let $y\in\mathbb R^d$ and $f:\mathbb R^d\to\mathbb R$. Put $c=f(y)$."
        + lemma(r"Let $f:\mathbb R^n\to\mathbb R$ be convex. Then $f(x)+f(-x)+c\ge2f(0)+c$ for all $x$.")
    )
    assert "f is convex" in given(claim)


def test_a_set_whose_condition_has_another_letter_is_not_read():
    (claim,) = found(lemma(r"Let $K=\{u\in\mathbb R^d:\|w\|\le1\}$. Then $0\in K$."))
    assert not is_trusted(claim)


def test_prose_after_a_statement_counts_its_iterates_from_the_same_start():
    *_, step = found(
        lemma(r"Let $y_0>0$. Then $y_0^2>0$.") + r"\section{Proof}Define $y_{k+1}=y_k/2$. Then \[y_{k+2}=y_k/4.\]"
    )
    assert any(hypothesis.endswith("0 ≤ k") for hypothesis in given(step))
