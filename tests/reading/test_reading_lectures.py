"""Which lines of a lecture are assertions, and how far each hypothesis reaches."""

import cProfile
import random

import pytest
from lemmacheck.commands.checking import read_file
from lemmacheck.commands.settings import Settings
from lemmacheck.language.printing import text
from lemmacheck.notes import read, read_text
from lemmacheck.notes.assertion import Weight

F = r"$f:\mathbb R^d\to\mathbb R$"


def lemma(statement, proof=None):
    return rf"\begin{{lemma}}{statement}\end{{lemma}}" + (rf"\begin{{proof}}{proof}\end{{proof}}" if proof else "")


def found(*lines):
    return read_text("\n".join(lines)).assertions


def given(assertion):
    return set(map(text, assertion.claim.given))


def goals(assertions):
    return [text(assertion.claim.goal) for assertion in assertions if assertion.claim]


def test_a_proof_has_its_statements_hypotheses_and_one_step_for_each_link():
    statement, *steps = found(
        r"\begin{lemma}Let $a\ge1$. Then $a^3\ge a$.\end{lemma}\begin{proof}Put $b=a^2$. Then \begin{align*}",
        r"a^3 &= ab \\",
        r"&\ge a.",
        r"\end{align*}\end{proof}",
    )
    assert [(step.kind, step.span.line, given(step)) for step in steps] == [("step", n, {"a ≥ 1"}) for n in (2, 3)]
    assert {step.statement for step in steps} == {statement.statement}
    assert steps[0].chain == steps[1].chain != statement.chain
    assert text(steps[1].claim.plain().goal) == "a ≤ aa²"


def test_standing_assumptions_reach_every_statement_and_local_ones_do_not():
    first, second = found(
        rf"Throughout, {F} is convex.",
        lemma(r"Suppose $f$ is also $G$-Lipschitz. Then $f(x)\le f(0)+G\|x\|$."),
        r"\section{Next}",
        lemma(r"For all $x$, $f(x)+f(-x)\ge2f(0)$."),
    )
    assert {"f is convex", "f is G-Lipschitz"} <= given(first)
    assert given(second) == {"f is convex"}


def test_a_letter_that_is_declared_again_loses_its_hypotheses():
    (again,) = found(rf"Let {F} be convex.", lemma(rf"Let {F} be non-negative. Then $f(0)\ge0$."))
    assert given(again) == {"f is non-negative"}


def test_a_value_for_a_letter_reaches_what_was_assumed_of_it():
    (tuned,) = found(r"Throughout, $0<s\le c$.", lemma(r"With $s=1/2$, we have $c\ge s^2$."))
    assert "1/2 ≤ c" in {text(hypothesis) for hypothesis in tuned.claim.plain().given}


def test_a_definition_is_read_again_when_its_letters_change():
    (later,) = found(
        r"We write $q(x)=\|Ax\|^2$.",
        lemma(r"Let $A\in\mathbb R^{m\times n}$ be given. Then $q(x)\ge0$ for all $x\in\mathbb R^n$."),
    )
    assert {str(symbol.sort) for symbol in later.claim.symbols} == {"a m×n matrix", "a vector of length n"}


def test_an_update_rule_is_a_hypothesis_and_no_assertion():
    (descends,) = found(
        rf"Let {F} be $L$-smooth. From $x_0\in\mathbb R^d$, the method computes",
        r"\[ x_{k+1}=x_k-\tfrac1L\nabla f(x_k), \qquad k=0,1,\dots \]",
        lemma(r"For each $k\ge0$, $f(x_{k+1})\le f(x_k)$."),
    )
    assert any(hypothesis.startswith("x_{k+1} = x_k − (1/L)∇f(x_k)") for hypothesis in given(descends))


@pytest.mark.parametrize(
    "prose",
    [
        r"We want to show that \[ a^2\le a. \]",
        r"Suppose that \[ a^2\le a. \]",
        r"We call $a$ \emph{small} if \[ a^2\le a. \]",
        r"Is it the case that $a^2\le a$?",
        r"The penalty is \[ p(a)=a^2. \]",
    ],
)
def test_goals_suppositions_and_definitions_are_not_assertions(prose):
    assert found(r"Let $a\in\mathbb R$.", prose) == ()


def test_what_a_substitution_gives_is_asserted():
    assertions = found(lemma(r"For $a>0$, $a^2>0$.", r"Substitute into (1) and expand: \[ (a+1)^2\ge a^2+1. \]"))
    assert goals(assertions) == ["a² > 0", "(a + 1)² ≥ a² + 1"]


def test_a_letter_that_a_proof_mentions_keeps_its_definition():
    *_, step = found(lemma(r"For $a>0$, $a^2>0$.", r"Let $p=a^2$. The condition for $p$ reads \[ p\ge0. \]"))
    assert text(step.claim.plain().goal) == "0 ≤ a²"


def test_otherwise_denies_the_case_before():
    *_, step = found(
        lemma(r"For $a\in\mathbb R$, $a^2\ge0$.", r"If $a=0$ we are done. Otherwise \[ a^2>0. \]"),
    )
    assert given(step) == {"a ≠ 0"}


def test_each_part_of_a_proof_has_the_hypotheses_of_its_own_part():
    parts = r"\begin{enumerate}\item If $a>1$ then $a^2>a$.\item If $a<0$ then $a^3<0$.\end{enumerate}"
    proof = r"\begin{enumerate}\item Thus \[ a^2-a>0. \]\item Thus \[ -a^3>0. \]\end{enumerate}"
    assert [given(assertion) for assertion in found(lemma(parts, proof))] == [{"a > 1"}, {"a < 0"}] * 2


def test_equations_that_follow_from_one_being_solved_are_implications():
    (step,) = found(
        r"Let $c\in\mathbb R^d$ and $f(w)=\|w-c\|^2$. The solution satisfies \[ \nabla f(w)=0 \] \[ 2(w-c)=0 \]"
    )
    assert given(step) == {"∇f(w) = 0"}


def test_lines_under_a_supposition_for_contradiction_are_not_judged():
    _, step = found(lemma(r"For $a>0$, $a^2>0$.", r"Suppose for contradiction that $a^2\le0$. Then \[ a^2<a^2. \]"))
    assert "contradiction" in step.unread.cause


def test_equivalent_conditions_are_not_asserted_alone():
    conditions = r"\begin{enumerate}\item $a^2\le1$. \item $|a|\le1$.\end{enumerate}"
    assertions = found(lemma(r"For real $a$, the following are equivalent:" + conditions))
    assert len(assertions) == 2
    assert all(assertion.is_doubted(Weight.HYPOTHESIS) for assertion in assertions)


def test_an_example_function_does_not_become_the_function_of_a_later_theorem():
    *_, general = found(
        r"\section{Examples} Consider $f(x)=x^4$.",
        r"\section{Theory}",
        lemma(r"If $f$ is convex, then $f(0)\le\frac12f(x)+\frac12f(-x)$."),
    )
    assert "f" in map(text, general.claim.symbols)


def test_a_failure_says_nothing_where_a_function_has_no_hypotheses():
    (line,) = found(r"Therefore \[ h(x)\le h(y)+\|x-y\|. \]")
    assert any("of h" in doubt.cause for doubt in line.doubts)


def test_the_notes_definition_of_strong_convexity_wins(tmp_path):
    statement = lemma(rf"Let {F} be $c$-strongly convex. Then $f(x)\ge f(0)$.")
    path = tmp_path / "notes.tex"
    for share, hypothesis in (("c", "f is 2c-strongly convex"), (r"\frac c2", "f is c-strongly convex")):
        path.write_text(rf"We call $f$ $c$-strongly convex if $f-{share}\|\cdot\|^2$ is convex. {statement}")
        (assertion,) = read_file(path, Settings(cache=False, jobs=1)).assertions
        assert hypothesis in given(assertion)


def test_a_word_that_the_notes_define_is_understood():
    (assertion,) = found(
        r"\begin{definition}A function $g:\mathbb R^d\to\mathbb R$ is called $r$-tame if $g(y)\le r\|y\|$ for all",
        r"$y\in\mathbb R^d$.\end{definition}",
        lemma(rf"Let {F} be $2$-tame. Then $f(0)\le0$."),
    )
    assert (given(assertion), assertion.doubts) == ({"f is 2-tame"}, ())
    assert list(map(text, assertion.claim.plain().given)) == ["f(y) ≤ 2‖y‖ for all y"]


def test_another_norm_blocks_only_the_claims_that_have_a_norm():
    with_norm, without = found(
        r"Here $\|\cdot\|$ is an arbitrary norm.",
        lemma(r"For $x\in\mathbb R^d$, $\|x\|^2=x^\top x$."),
        lemma(r"For $x\in\mathbb R^d$, $x^\top x\ge0$."),
    )
    assert with_norm.is_doubted(Weight.MEANING)
    assert not without.is_doubted(Weight.MEANING)


def test_a_comment_adds_a_hypothesis_and_settles_the_doubt():
    (assertion,) = found(
        rf"\begin{{lemma}}Let {F} be well-behaved.",
        r"% lemmacheck: assume $f$ is non-negative",
        r"Then $f(0)\ge0$.\end{lemma}",
    )
    assert (given(assertion), assertion.doubts) == ({"f is non-negative"}, ())


def test_a_comment_silences_its_own_line_or_the_next():
    assertions = found(
        lemma(r"For real $a$, $a\ge1$.") + " % lemmacheck: ignore",
        "% lemmacheck: ignore",
        lemma(r"For real $a$, $a\ge2$."),
        lemma(r"For real $a$, $a\ge3$."),
    )
    assert goals(assertions) == ["a ≥ 3"]


def test_a_repair_keeps_the_hypotheses():
    (assertion,) = found(lemma(r"Let $a\ge1$. Then $a^2\ge2a$."))
    variant = next(assertion.variants())
    assert variant.claim.goal is not assertion.claim.goal
    assert "a ≥ 1" in map(text, variant.claim.given)


def test_a_missing_file_is_a_fatal_problem(tmp_path):
    notes = read(tmp_path / "absent.tex")
    assert notes.assertions == ()
    assert [problem.fatal for problem in notes.problems] == [True]


PIECES = [
    "let",
    "be",
    "if",
    "then",
    "for",
    "all",
    "where",
    "with",
    "such",
    "that",
    "is",
    "are",
    "and",
    "or",
    "of",
    "on",
    "in",
    ",",
    ".",
    ":",
    "(",
    ")",
    "the",
    "a",
    "its",
    "convex",
    "smooth",
    "set",
    "minimizer",
    "gradient",
    "random",
    "independent",
    "sample",
    "replaced",
    "by",
    "at",
    "most",
    "projection",
    "onto",
    "mean",
    "variance",
    "differ",
    "in",
    "one",
    "so",
    "is",
    "iff",
    "suppose",
    "there",
    "exists",
    "eigenvalues",
    "respectively",
    "$f$",
    "$x$",
    "$S$",
    "$z_i$",
    "$L$-",
    "$x\\in\\mathbb{R}^d$",
    "$f:\\mathbb{R}^d\\to\\mathbb{R}$",
    "$a>0$",
    "$x_1,\\dots,x_n$",
    "$y=2x$",
    "$f(x)\\le1$",
    "$f(x)=x^2$",
    "$A\\in\\mathbb{R}^{d\\times{}d}$",
    "$x_{t+1}=x_t$",
    "\\[x=y=0\\]",
    "$=$",
    "$C$",
]


def test_word_salad_never_breaks_the_reader():
    generator = random.Random(0)
    for _ in range(400):
        salad = " ".join(generator.choices(PIECES, k=generator.randint(1, 18)))
        for assertion in found(salad, lemma(salad, salad)):
            assert (assertion.claim is None) == bool(assertion.unread or assertion.malformed)
            assert "Error(" not in str((assertion.unread, assertion.doubts)), salad


def test_work_grows_in_proportion_to_length():
    def calls(copies):
        parts = [
            rf"Let $c>{n}$. " + lemma(rf"Let $a>{n}$. Then $a^2>{n}$.", r"Thus \[a^2\ge a\cdot a.\]")
            for n in range(copies)
        ]
        with cProfile.Profile() as profile:
            assert len(found(*parts)) == 2 * copies
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(160) < 8 * calls(40)


def test_a_statement_that_names_one_assumption_may_not_mean_another():
    (cited,) = found(
        r"\begin{assumption}\label{low}Let $a\ge1$.\end{assumption}",
        r"\begin{assumption}\label{high}$a\le2$.\end{assumption}",
        lemma(r"Under Assumption~\ref{low}, $a^2\le4$."),
    )
    assert (given(cited), cited.doubts) == ({"a ≥ 1"}, ())
    assert set(map(text, cited.fullest.given)) == {"a ≥ 1", "a ≤ 2"}


def test_a_reference_to_an_equation_stands_for_it():
    *_, later = found(
        lemma(r"For $a\ge1$, \begin{equation}\label{grows}a^2\ge a\end{equation}"),
        lemma(r"Let $a\in\mathbb R$, and suppose that \eqref{grows} holds. Then $a^4\ge a^2$."),
    )
    assert (given(later), later.doubts) == ({"a² ≥ a"}, ())


def test_a_statement_can_take_over_the_hypotheses_of_another():
    _, corollary = found(
        r"\begin{theorem}\label{main}Let $a\ge1$. Then $a^2\ge a$.\end{theorem}",
        lemma(r"Under the assumptions of Theorem~\ref{main}, $a^3\ge a$."),
    )
    assert (given(corollary), corollary.doubts) == ({"a ≥ 1"}, ())


def test_a_display_after_with_is_not_assumed():
    assertions = found(
        lemma(r"For $a>0$, $a^2>0$.", r"Cancelling leaves us with \[ a^2\le a+1. \] Thus \[ a^2\le9. \]")
    )
    assert [given(assertion) for assertion in assertions] == [{"a > 0"}] * 3


def test_what_is_assumed_of_all_functions_reaches_each():
    (both,) = found(
        "Throughout, all functions are convex.",
        lemma(r"Let $g,h:\mathbb R^d\to\mathbb R$. Then $g+h$ is convex."),
    )
    assert given(both) == {"g is convex", "h is convex"}


def test_chatter_about_the_reader_leaves_no_doubt():
    (plain,) = found("We assume that you have met norms before.", lemma(r"For $a>0$, $a^2>a$."))
    assert plain.doubts == ()
