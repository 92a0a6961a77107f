import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck import (
    Claim,
    Convex,
    Count,
    Differentiable,
    Eq,
    ForAll,
    Function,
    Integer,
    Lambda,
    Max,
    Minimizer,
    Positive,
    Real,
    Sequence,
    StronglyConvex,
    Sum,
    Vector,
    argmin,
    exp,
    grad,
    inner,
    named,
    norm,
    sqrt,
)
from lemmacheck.kernel.algebra import Algebra
from lemmacheck.language.substitution import plain
from lemmacheck.language.terms import number
from lemmacheck.language.tidying import gap, tidied
from lemmacheck.prove import presentation, prove
from lemmacheck.theorems import lemmas, library

a, b, x, y, f = Real("a"), Real("b"), Vector("x"), Vector("y"), Function("f")
ε, μ, n, i = Positive("ε"), Positive("μ"), Count("n"), Integer("i")
points, errors = Sequence("v", of=x), Sequence("e")
mean = named("v̄", Sum(i, 1, n, points[i]) / n)
prox = named("prox", Lambda(y, argmin(Lambda(x, f(x) + norm(x - y) ** 2 / 2))))

YOUNG = Claim.of([], 2 * inner(x, y) <= ε * norm(x) ** 2 + norm(y) ** 2 / ε)
DOMINANCE = Claim.of(
    [StronglyConvex(f, μ), Differentiable(f), Minimizer(y, f)], f(x) - f(y) <= norm(grad(f, x)) ** 2 / (2 * μ)
)
METHODS = {
    "sum over i": Claim.of([Convex(f)], f(mean) <= Sum(i, 1, n, f(points[i])) / n),
    "every case": Claim.of([], Max(a, b) ** 2 <= a**2 + b**2 + (a - b) ** 2),
    "square both sides": Claim.of([a >= 0, b >= 0], sqrt(a) + sqrt(b) <= sqrt(2 * (a + b))),
    "induction": Claim.of([ForAll(i, errors[i + 1] <= errors[i] / 2, where=i >= 0)], errors[n] <= errors[0] / 2**n),
    "mean value theorem": Claim.of([a >= 0], exp(a) >= 1 + a + a**2 / 2),
    "prox": Claim.of([Convex(f)], norm(prox(x) - prox(y)) <= norm(x - y)),
}


def told(claim):
    return prove(claim, lemmas()).derivation()


def words(derivation):
    parts = [f"{p.weight.text} {p.statement.text} {p.reason}" for line in derivation.lines for p in line.parts]
    return "\n".join([*(f"{line.statement.text} {line.reason}" for line in derivation.lines), *parts])


@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_named_and_nothing_internal_shows(method):
    derivation = told(METHODS[method])
    assert method in words(derivation)
    assert not re.search(r"[#%?]|some \w+ with|argmin|\b1[a-z]|⁻¹", words(derivation))
    assert derivation.lines[-1].statement.text == repr(METHODS[method].goal)
    for position, line in enumerate(derivation.lines, 1):
        cited = re.findall(r"line (\d+)", " ".join([line.reason, *(part.reason for part in line.parts)]))
        assert all(int(earlier) < position for earlier in cited)


def test_a_point_that_exists_is_named_before_it_is_used():
    assert told(METHODS["sum over i"]).lines[0].statement.text == "g is a subgradient of f at v̄"


@pytest.mark.parametrize("claim", [YOUNG, DOMINANCE], ids=["young", "dominance"])
def test_the_parts_as_shown_add_up_to_the_gap(claim):
    [line] = presentation.told(prove(claim, lemmas()).proved)
    total = sum((part.weight * gap(part.statement) for part in line.parts), number(0))
    assert line.parts[-1].left_over
    assert Algebra(claim.plain().given).decide(plain(Eq(total, gap(claim.goal))))


def test_equality_holds_when_the_square_left_over_is_zero():
    assert [equation.text for equation in told(YOUNG).equality] in (["x = y/ε"], ["y/ε = x"], ["εx = y"], ["y = εx"])


def test_a_hypothesis_that_the_proof_passes_over_is_listed():
    assert told(Claim.of([Convex(f), f(x) >= 1], f(x) >= 0)).unused == (0,)


def test_a_written_proof_shows_the_lines_of_its_author():
    theorem = library()["self_bounding"]
    lines = theorem.derive().derivation().lines
    assert [line.statement.text for line in lines[:-1]] == [repr(step.claim.goal) for step in theorem.steps]


def test_a_fault_in_the_telling_does_not_cost_the_proof(monkeypatch):
    monkeypatch.setattr(presentation.Narration, "lines", lambda self: 1 / 0)
    assert [line.reason for line in told(YOUNG).lines] == [presentation.UNTOLD]


def combined(parts):
    two, divisors = st.tuples(parts, parts), st.sampled_from([ε, μ, 2 * ε, ε**-2, 1 / μ, (1 / ε) ** 2, number(-3)])
    options = [two.map(lambda p: p[0] + p[1]), two.map(lambda p: p[0] * p[1]), parts.map(lambda p: -p)]
    return st.one_of(*options, st.tuples(parts, divisors).map(lambda p: p[0] / p[1]))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.recursive(st.sampled_from([a, ε, ε**-1, f(x), *map(number, (0, 1, -2, "1/2"))]), combined, max_leaves=6))
def test_tidying_changes_no_value(term):
    assert Algebra([plain(ε > 0), plain(μ > 0)]).decide(plain(Eq(tidied(term), term)))
