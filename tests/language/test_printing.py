from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert
from lemmacheck.language import build as b
from lemmacheck.language import sorts
from lemmacheck.language.claim import Claim
from lemmacheck.language.printing import latex, text
from lemmacheck.language.symbolic import to_sympy
from lemmacheck.language.terms import Eq, number, symbol
from lemmacheck.language.vocabulary import Convex, Loewner, Minimizer, Smooth
from sympy.parsing import sympy_parser

V = sorts.vector()
x, w = symbol("x", V), symbol("w", V)
p, q, β = symbol("p"), symbol("q"), symbol("β")
t, m = symbol("t", sorts.INTEGER), symbol("m", sorts.INTEGER)
f, g = symbol("f", sorts.function(V)), symbol("g", sorts.function(sorts.REAL))
xs = symbol("x", sorts.sequence(V))
z, D = symbol("z", sorts.element()), symbol("D", sorts.distribution(sorts.element()))
ℓ = symbol("ℓ", sorts.function(sorts.element(), sorts.function(V)))
C, A = symbol("C", sorts.subset(V)), symbol("A", sorts.matrix())

BLACKBOARD = {
    "‖∇f(x)‖² ≤ 2βf(x)": b.norm(b.grad(f, x)) ** 2 <= 2 * β * f(x),
    "x_{t+1} = x_t − β∇f(x_t) for all t ≥ 0": b.ForAll(t, Eq(xs(t + 1), xs(t) - β * b.grad(f, xs(t))), where=t >= 0),
    "E_{z∼D}[ℓ(w, z)]": b.Expect(z, D, ℓ(w, z)),
    "ℓ(·, z) is convex on C": Convex(ℓ(z), on=C),
    "f is (β/2)-smooth": Smooth(f, β / 2),
    "x minimises w ↦ β‖w‖² over C": Minimizer(x, b.Lambda(w, β * b.norm(w) ** 2), on=C),
    "(1/m)Σ_{t=1}^m f(x_t)": 1 / m * b.Sum(t, 1, m, f(xs(t))),
    "(Σ_{t=1}^m f(x_t))p": b.Sum(t, 1, m, f(xs(t))) * p,
    "(AᵀA + βI)⁻¹x": b.inverse(A.T * A + β * b.identity()) * x,
    "A ⪯ βI": Loewner(A, β * b.identity()),
    "g″(p)": b.hessian(g, p),
    "p − (q − 1)": p - (q - 1),
    "p/(2β)": p / (2 * β),
    "(−p)²": (-p) ** 2,
    "p·2": p * 2,
    "0 ≤ p ≤ 1": b.between(0, p, 1),
    "{0 if p ≤ 0; p if p ≤ 1; 1 otherwise}": b.If(p <= 0, 0, b.If(p <= 1, p, 1)),
    "x[t ← w]": b.replaced(xs, t, w),
    "(1/m)Σ_{t=0}^m t": b.Sum(t, 0, m, t) / m,
    "‖A‖_F": b.norm(A),
}


@pytest.mark.parametrize("expected", BLACKBOARD)
def test_terms_print_as_on_a_blackboard_and_their_latex_converts(expected):
    assert text(BLACKBOARD[expected]) == expected
    assert "\\" not in "".join(ElementTree.fromstring(convert(latex(BLACKBOARD[expected]))).itertext())
    assert isinstance(to_sympy(BLACKBOARD[expected]), sympy.Basic)


def test_a_claim_shows_its_hypotheses_and_definitions():
    y = b.named("y", x - b.grad(f, x) / β)
    assert text(Claim.of([β > 0], f(y) <= f(x))) == "f(y) ≤ f(x), given β > 0, where y = x − ∇f(x)/β"


def test_scripts_in_a_name_are_typeset_whole():
    assert latex(symbol("F_{S^(i)}")) == "{{F}_{{{S}^{(i)}}}}"


def test_a_number_too_long_for_python_still_prints():
    assert text(number(10**5000)) == "1.000000e+5000"


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("<>&\\{}_^*$%#~\"' abscript/\u0302\x1b"), min_size=1, max_size=12))
def test_any_name_stays_text_in_mathml(name):
    tree = ElementTree.fromstring(convert(latex(symbol(name) ** 2 + p)))
    assert all(node.tag.split("}")[1].startswith("m") for node in tree.iter())
    assert "".join(tree.itertext()).endswith("2+p")


def _compound(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda pair: pair[0] + pair[1]),
        pairs.map(lambda pair: pair[0] - pair[1]),
        pairs.map(lambda pair: pair[0] * pair[1]),
        pairs.map(lambda pair: pair[0] / pair[1]),
        parts.map(lambda part: -part),
        parts.map(lambda part: part**2),
    )


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.recursive(st.sampled_from([p, q, number(3), number(-2), number(Fraction(-5, 7))]), _compound, max_leaves=7))
def test_the_brackets_that_are_left_out_change_no_value(term):
    spelled = (
        text(term).replace("−", "-").replace("·", "*").replace("²", "**2 ").replace("p", "(11)").replace("q", "(13)")
    )
    rules = (*sympy_parser.standard_transformations, sympy_parser.implicit_multiplication)
    values = {to_sympy(p): sympy.Integer(11), to_sympy(q): sympy.Integer(13)}
    assert sympy_parser.parse_expr(spelled, transformations=rules) == to_sympy(term).xreplace(values).doit()


def test_sympy_gets_the_formula_as_written():
    assert to_sympy(p / p) != 1
    assert isinstance(to_sympy(p**2 >= 0), sympy.GreaterThan)
    assert sympy.expand(to_sympy((p + q) ** 2 - p**2 - q**2).doit()) == 2 * to_sympy(p) * to_sympy(q)
    assert to_sympy(A * A.T).doit() != to_sympy(A.T * A).doit()


def test_sympy_never_runs_a_name(capsys):
    name = "print('ran')"
    assert to_sympy(symbol(name, sorts.function(sorts.REAL))(symbol(name))).args[0].name == name
    assert capsys.readouterr().out == ""
