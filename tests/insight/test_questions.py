from fractions import Fraction

import lemmacheck
import pytest
from click.testing import CliRunner
from lemmacheck import (
    Claim,
    Convex,
    Count,
    Eq,
    Example,
    ForAll,
    Function,
    Integer,
    Lambda,
    Lipschitz,
    Loss,
    Nonnegative,
    Positive,
    Real,
    Sample,
    Smooth,
    StronglyConvex,
    Sum,
    Theorem,
    Vector,
    algebra,
    argmin,
    between,
    calc,
    exp,
    grad,
    inner,
    log,
    named,
    norm,
    replaced,
    sqrt,
)
from lemmacheck.commands.cli import main
from lemmacheck.commands.explaining import insights
from lemmacheck.commands.settings import Settings, UserError
from lemmacheck.language.evidence import Derivation
from lemmacheck.language.location import Span
from lemmacheck.result import Result, Run

a, b, x, y, f = Real("a"), Real("b"), Vector("x"), Vector("y"), Function("f")
β, λ, ρ, m = Positive("β"), Positive("λ"), Positive("ρ"), Count("m")

NOTES = r"""\begin{lemma}
If $f$ is convex and $\beta$-smooth and $f(x) \ge 0$ for all $x$, then
$\|\nabla f(x)\|^2 \le 8\beta f(x)$.
\end{lemma}
"""


def pointwise_stability(weight):
    loss, S, i, j, z = Loss("ℓ"), Sample("S"), Integer("i"), Integer("j"), Example("z")
    A = named("A", Lambda(S, argmin(Lambda(x, Sum(j, 1, m, loss(x, S[j])) / m + weight * norm(x) ** 2))))
    given = [ForAll(z, Convex(loss(z))), ForAll(z, Lipschitz(loss(z), ρ)), between(1, i, m)]
    return Claim.of(given, loss(A(replaced(S, i, Example("z′"))), S[i]) - loss(A(S), S[i]) <= 2 * ρ**2 / (λ * m))


def needs(given, goal):
    return {need.hypothesis.text: need for need in lemmacheck.needed_hypotheses(Claim.of(given, goal))}


@pytest.mark.parametrize(("weight", "answer", "best"), [(λ, "loose", "1"), (λ / 2, "sharp", "2")])
def test_the_usual_stability_rate_is_tight_only_for_the_halved_penalty(weight, answer, best):
    found = lemmacheck.sharp_constant(pointwise_stability(weight))
    assert (found.answer, found.stated.text, found.best.text) == (answer, "2", best)
    assert found.proved.derivation.lines
    assert found.reached.instance.left == found.reached.instance.right
    assert ("twice" in found.message) == (answer == "loose")


@pytest.mark.parametrize(
    ("goal", "form", "answer", "best"),
    [
        (norm(x + y) ** 2 <= 3 * (norm(x) ** 2 + norm(y) ** 2), "‖x + y‖² ≤ c(‖x‖² + ‖y‖²)", "loose", "2"),
        (norm(x + y) ** 2 <= norm(x) ** 2 + norm(y) ** 2, "‖x + y‖² ≤ c(‖x‖² + ‖y‖²)", "false", "2"),
        (a**2 + b**2 >= (a + b) ** 2 / 5, "a² + b² ≥ c(a + b)²", "loose", "1/2"),
        (norm(x - y) ** 2 >= norm(x) ** 2 / 2 - 4 * norm(y) ** 2, "‖x − y‖² ≥ ‖x‖²/2 − c‖y‖²", "loose", "1"),
        (StronglyConvex(Lambda(x, λ * norm(x) ** 2), λ), "x ↦ λ‖x‖² is cλ-strongly convex", "loose", "2"),
        (a + b <= 2 * sqrt(a**2 + b**2), "a + b ≤ c√(a² + b²)", "loose", "√2"),
    ],
    ids=["upper", "false", "lower", "subtracted", "modulus", "irrational"],
)
def test_the_best_constant_is_found_wherever_the_constant_stands(goal, form, answer, best):
    found = lemmacheck.sharp_constant(Claim.of([], goal))
    assert (found.form.text, found.answer, found.best.text) == (form, answer, best)


def test_a_constant_that_is_only_approached_gets_a_range_and_no_best():
    found = lemmacheck.sharp_constant(Claim.of([a > 0], log(1 + a) <= a))
    assert (found.answer, found.best, found.proved.constant.text) == ("nearly sharp", None, "1")
    assert Fraction(99, 100) <= Fraction(found.reached.constant.text) < 1


@pytest.mark.parametrize("goal", [Eq(inner(x, y), inner(y, x)), norm(x) >= 0, Convex(Lambda(a, exp(a)))], ids=repr)
def test_a_claim_with_no_constant_has_no_sharpness(goal):
    assert lemmacheck.sharp_constant(Claim.of([], goal)) is None


def test_each_hypothesis_gets_a_counterexample_or_a_proof():
    found = needs([Smooth(f, β), Nonnegative(f), Convex(f)], norm(grad(f, x)) ** 2 <= 2 * β * f(x))
    idle, needed, smooth = found["f is convex"], found["f is non-negative"], found["f is β-smooth"]
    assert (idle.answer, idle.derivation.lemmas, idle.counterexample) == ("not needed", ("self_bounding",), None)
    assert needed.answer == "needed"
    assert Fraction(needed.counterexample.left.text) > Fraction(needed.counterexample.right.text.replace("−", "-"))
    assert (smooth.answer, smooth.instead.text) == ("needed", "f is differentiable")


def test_a_hypothesis_is_weakened_where_dropping_it_leaves_the_claim_undefined():
    assert needs([a > 0], log(a) <= a)["a > 0"].answer == "gives meaning"
    found = needs([a > 0], a + 1 / a >= 2)["a > 0"]
    assert (found.answer, found.instead.text) == ("needed", "a ≠ 0")
    found = needs([a > 0], a**2 + 1 / a**2 >= 2)["a > 0"]
    assert (found.answer, found.instead.text) == ("can be weakened", "a ≠ 0")


def test_a_proof_rests_on_the_lemmas_of_its_lemmas():
    found = lemmacheck.rests_on("self_bounding")
    direct = {lemma.name: lemma.direct for lemma in found.lemmas}
    assert (direct["descent_lemma"], direct["cauchy_schwarz"]) == (True, False)
    assert "mean value" in [axiom.name for axiom in found.axioms]
    assert all(support.says for support in (*found.lemmas, *found.axioms))
    assert lemmacheck.rests_on(Claim.of([], a <= b)) is None


def test_the_gap_is_shared_among_the_links_of_a_chain():
    chain = calc(a**2, ("≤", 2 * a**2, algebra), ("=", a**2 + a**2, algebra), ("≤", 5 * a**2, algebra))
    losses = lemmacheck.explain(Theorem(claim=a**2 <= 5 * a**2, proof=chain)).insight.losses
    assert [step.share for step in losses.steps] == pytest.approx([1 / 4, 3 / 4])


def test_the_gap_is_shared_among_the_parts_of_an_automatic_proof():
    claim = Claim.of([Smooth(f, β)], f(y) <= f(x) + inner(grad(f, x), y - x) + 5 * β * norm(y - x) ** 2)
    lemma, square = lemmacheck.explain(claim).insight.losses.steps
    assert (lemma.reason, lemma.share + square.share) == ("descent_lemma", pytest.approx(1))
    assert square.share >= 4.5 / 5.5  # the lemma can lose at most β‖y − x‖²


def test_the_command_answers_for_a_line_of_notes(tmp_path):
    (tmp_path / "notes.tex").write_text(NOTES)
    outcome = CliRunner().invoke(main, ["explain", f"{tmp_path / 'notes.tex'}:3"], catch_exceptions=False)
    assert outcome.exit_code == 0
    assert "f is convex: not needed" in outcome.stdout
    assert "proved: ‖∇f(x)‖² ≤ 2βf(x)" in outcome.stdout
    assert outcome.stdout.rstrip() == str(lemmacheck.explain(f"{tmp_path / 'notes.tex'}:3"))


@pytest.mark.parametrize(("subject", "advice"), [("notes.tex", "which line"), (3, "FILE:LINE"), (a <= b, "Claim")])
def test_a_subject_that_is_no_claim_is_refused_with_advice(subject, advice):
    with pytest.raises(UserError, match=advice):
        lemmacheck.explain(subject)


def test_a_proof_rests_on_the_earlier_lines_that_it_uses_and_on_theirs():
    def line(number, axiom, *uses):
        derivation = Derivation((), (), (axiom,))
        spans = tuple(Span("notes.tex", other, 1, other, 1) for other in (number, *uses))
        return Result(spans[0], "step", "proved", derivation=derivation, rests_on=spans[1:])

    run = Run((line(1, "limit"), line(2, "circle"), line(3, "induction", 1), line(4, "rounding", 3)))
    [insight] = insights(run, [run[3]], Settings(), questions=())
    found = insight.foundations
    assert [(line.name, line.direct) for line in found.lines] == [("notes.tex:1", False), ("notes.tex:3", True)]
    assert [axiom.name for axiom in found.axioms] == ["induction", "limit", "rounding"]


def test_the_best_rate_on_average_is_given_as_a_range_with_evidence_at_each_end():
    found = lemmacheck.sharp_constant("lipschitz_stability")
    assert (found.answer, found.best, found.proved.constant.text) == ("loose", None, "1")
    assert Fraction(1, 2) <= Fraction(found.reached.constant.text) <= 0.7072  # the supremum is √2/2
    assert found.proved.derivation and found.reached.instance
