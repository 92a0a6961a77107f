"""Random formulas, checked against NumPy: the referee never passes a false equation, and never accuses a true one."""

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lemmacheck.notes.formulas import split
from lemmacheck.referee.case import Case, Written
from lemmacheck.referee.ruling import rule

SAID = (("A", "matrix"), ("B", "matrix"), ("u", "column"), ("v", "column"), ("p", "number"), ("q", "number"))
SAID += (("p", "signed"), ("q", "signed"))
RANDOM = np.random.default_rng(0)
POINTS = [
    {key: RANDOM.normal(size={"matrix": (3, 3), "column": (3, 1)}.get(word, ())) for key, word in SAID[:6]}
    for _ in range(6)
]


def letters(keys):
    return st.sampled_from([(key, lambda point, key=key: point[key]) for key in keys])


def joined(tex, function, *parts):
    def build(*drawn):
        return tex.format(*(text for text, _ in drawn)), lambda point: function(*(value(point) for _, value in drawn))

    return st.builds(build, *parts)


def matrices(depth):
    if not depth:
        return letters("AB")
    inner = matrices(depth - 1)
    return st.one_of(
        inner,
        joined("({} + {})", np.add, inner, inner),
        joined("({} {})", np.matmul, inner, inner),
        joined(r"({})^\top", np.transpose, inner),
        joined("({})^{{-1}}", np.linalg.inv, inner),
    )


def vectors(depth):
    if not depth:
        return letters("uv")
    inner = vectors(depth - 1)
    return st.one_of(
        inner, joined("({} - {})", np.subtract, inner, inner), joined("({} {})", np.matmul, matrices(1), inner)
    )


def numbers(depth):
    if not depth:
        return letters("pq")
    inner = numbers(depth - 1)
    return st.one_of(
        inner,
        joined("({} - {})", np.subtract, inner, inner),
        joined(r"({} \cdot {})", np.multiply, inner, inner),
        joined("({})^2", np.square, inner),
        joined(r"\left|{}\right|", np.abs, inner),
        joined(r"\sqrt{{({})^2}}", np.abs, inner),
        joined(r"\exp({})", lambda x: np.exp(np.clip(x, -300, 300)), letters("pq")),
        joined(r"\left\|{}\right\|", np.linalg.norm, vectors(1)),
        joined(r"\langle {}, {} \rangle", lambda a, b: (a.T @ b).item(), vectors(1), vectors(1)),
        joined(r"\operatorname{{tr}}({})", np.trace, matrices(2)),
    )


def ruling_on(tex):
    (formula,) = split(tex)
    (link,) = formula.links
    goal = Written(link.left, link.relation, link.right)
    return rule(Case(goal, said=SAID, may_guess=False, source=tex, relation=link.sign))


@seed(1)
@settings(max_examples=250, deadline=None, database=None)
@given(numbers(2), numbers(2), st.sampled_from(["=", r"\le"]))
def test_a_relation_that_follows_holds_at_random_points(left, right, sign):
    if ruling_on(f"{left[0]} {sign} {right[0]}").follows:
        for point in POINTS:
            one, other = left[1](point), right[1](point)
            assert np.isclose(one, other, rtol=1e-6) or (sign != "=" and one < other)


@seed(2)
@settings(max_examples=100, deadline=None, database=None)
@given(vectors(2), vectors(2), matrices(0))
def test_an_expanded_square_follows(one, other, matrix):
    a, b, m = one[0], other[0], matrix[0]
    square = rf"\|{m} {a} - {b}\|^2 = {a}^\top {m}^\top {m} {a} - 2 \langle {a}, {m}^\top {b} \rangle + \|{b}\|^2"
    assert ruling_on(square).follows
