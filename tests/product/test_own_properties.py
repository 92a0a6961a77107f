"""A user defines a class of functions in their own file, and gets proofs and counterexamples for it."""

import json
from pathlib import Path

import pytest
from lemmacheck import ForAll, Function, Lambda, Point, Real, ShapeError, Theorem, Vector, check, define

CLASSES = """\
from lemmacheck import And, Differentiable, ForAll, Inf, Point, define, grad, norm

@define("{0} is {1}-PL")
def PL(f, μ):
    x = Point("x", of=f)
    return And(Differentiable(f), ForAll(x, norm(grad(f, x))**2 >= 2*μ*(f(x) - Inf(f))))
"""
LETTERS = """\
from lemmacheck import *

f, x, t, μ, β = Function("f"), Vector("x"), Real("t"), Positive("μ"), Positive("β")
gap, next_gap = f(x) - Inf(f), f(x - grad(f, x)/β) - Inf(f)
"""
CLAIMS = """\
from my_classes import PL

rate = Theorem(given=[PL(f, μ), Smooth(f, β)], claim=next_gap <= (1 - μ/β)*gap)
too_fast = Theorem(given=[PL(f, μ), Smooth(f, β)], claim=next_gap <= (1 - 2*μ/β)*gap)
from_strong_convexity = Theorem(given=[StronglyConvex(f, μ), Differentiable(f)], claim=PL(f, μ))
doubled = Theorem(given=[StronglyConvex(f, μ), Differentiable(f)], claim=PL(f, 2*μ))
convex = Theorem(given=[PL(f, μ)], claim=Convex(f))
written = Theorem(given=[PL(f, μ)], claim=gap <= norm(grad(f, x))**2/(2*μ), proof=by(PL(f, μ), x))
"""


def verdicts(lemmacheck, file):
    results = json.loads(lemmacheck("check", file, "--format", "json").stdout)["results"]
    return {result["label"]: result["verdict"] for result in results if result["kind"] == "statement"}


def test_claims_about_an_imported_class_are_proved_and_refuted(lemmacheck):
    Path("my_classes.py").write_text(CLASSES, encoding="utf-8")
    Path("claims.py").write_text(LETTERS + CLAIMS, encoding="utf-8")
    assert verdicts(lemmacheck, "claims.py") == {
        "rate": "proved",
        "too_fast": "refuted",
        "from_strong_convexity": "proved",
        "doubled": "refuted",
        "convex": "refuted",
        "written": "proved",
    }
    report = lemmacheck("check", "claims.py").stdout
    assert "f is 2μ-PL" in report and "f(x) = x²/2" in report


def test_an_edited_definition_is_not_answered_from_the_cache(lemmacheck):
    for factor, verdict in (("2*μ", "proved"), ("3*μ", "refuted")):
        source = CLASSES.replace("2*μ", factor) + LETTERS + "square = Theorem(claim=PL(Lambda(t, t**2), 2))\n"
        Path("claims.py").write_text(source, encoding="utf-8")
        assert verdicts(lemmacheck, "claims.py") == {"square": verdict}


@define("{0} is at most {1}")
def AtMost(f, bound=1):
    x = Point("x", of=f)
    return ForAll(x, f(x) <= bound)


def test_a_bound_letter_does_not_capture_one_of_the_arguments():
    x, t = Real("x"), Real("t")
    [result] = check(Theorem(claim=AtMost(Lambda(t, t), bound=x))).results
    assert result.verdict == "refuted"


def test_a_default_argument_is_part_of_the_statement():
    assert repr(AtMost(Function("f"))) == "f is at most 1"


@pytest.mark.parametrize(
    ("phrase", "definition", "message"),
    [
        ("{0} is small", lambda f: f(Vector("x")) <= 1, "x is neither an argument nor bound"),
        ("{0} is small", lambda f: f, "not a statement"),
        ("{0} is {1}-small", lambda f: AtMost(f), "a place for each argument"),
        ("{0} is {1}-small", lambda f, bound: AtMost(f, bound), "missing a required argument: 'bound'"),
        (r"{0} is $\mu$-small", lambda f: AtMost(f), r"\$ is neither"),
        (AtMost, AtMost, "say how the property reads"),
    ],
)
def test_a_faulty_definition_is_refused_with_its_reason(phrase, definition, message):
    with pytest.raises(ShapeError, match=message):
        define(phrase)(definition)(Function("f"))
