"""What formulas mean, and which ones are unread or ill-formed."""

import random
import re
from contextlib import suppress

import pytest
from lemmacheck.language import build as b
from lemmacheck.language import vocabulary as is_
from lemmacheck.language.sorts import INTEGER, distribution, element, function, matrix, sequence, subset, vector
from lemmacheck.language.substitution import plain
from lemmacheck.language.terms import Eq, number, symbol
from lemmacheck.notes import formulas
from lemmacheck.notes.formulas import Formula, Malformed, Table, Unread

SETTING = r"f: \mathbb R^d \to \mathbb R; x, y \in \mathbb R^d; A \in \mathbb R^{d \times d}; a, c > 0; n \ge 1"
LEARNING = r"\ell: \mathbb R^d \times Z \to \mathbb R; S = (z_1, \dots, z_m) \sim D^m; z' \sim D; w \in \mathbb R^d"

f, x, y, A = symbol("f", function(vector())), symbol("x", vector()), symbol("y", vector()), symbol("A", matrix())
a, c, t = map(symbol, "act")
i, j, k, m, n = (symbol(letter, INTEGER) for letter in "ijkmn")
d, one = b.dimension("d"), number(1)
xs = symbol("x", sequence(vector()))


def parsed(text):
    return [piece for piece in formulas.split(text) if isinstance(piece, Formula)]


def setting(text, goal=""):
    """The table and the hypotheses after some declarations."""
    table = Table()
    formulas.foresee(parsed(text) + parsed(goal), table)
    return table, [fact for formula in parsed(text) for fact in formulas.declare(formula, table).facts]


def read(text, given=SETTING):
    (formula,) = parsed(text)
    table, _ = setting(given, text)
    return (formulas.relation if formula.links else formulas.value)(formula, table)


def claim(given, goal):
    table, facts = setting(given, goal)
    reading = formulas.relation(parsed(goal)[0], table)
    return formulas.claim([*facts, *reading.conditions], reading.term).plain()


MEANINGS = [
    (b.norm(x) ** 2, r"\|x\|^2", "||x||_2^2", r"\lVert x \lVert^2_2", "‖x‖²", r"\Bigl\| \mathbf{x} \Bigr\|^{2}"),
    (
        b.inner(x, y),
        r"x^\top y",
        "x^T y",
        r"x \cdot y",
        "<x, y>",
        "x'y",
        r"\left< x, y \right>",
        r"x^{\mathsf T}y",
        "xᵀy",
    ),
    (b.inner(x, A * y), r"x^\intercal A y", "x'Ay", r"\langle x, Ay \rangle"),
    (b.inner(x, A * x), r"\|x\|_A^2"),
    (b.outer(x, x) + a * b.identity(), "xx^T + aI", r"x x' + a \mathbf{I}_d"),
    (b.inner(b.ones(), x), r"\mathbf 1^\top x"),
    (abs(abs(a) - abs(c)), "||a| - |c||", r"\bigl| |a| - |c| \bigr|"),
    (abs(a) * abs(c), "|a||c|"),
    (a * (a - 1), "a(a-1)"),
    (a * (c - 1) ** 2, "a(c-1)^2"),
    (f(x) ** 2, "f(x)^2", "f^2(x)"),
    ((1 - a) ** symbol("T", INTEGER), "(1-a)^T"),
    (b.inner(b.grad(f, x), y - x), r"\nabla f(x)^T (y-x)", r"\langle f'(x), y-x \rangle"),
    (b.grad(f, x)[i], r"\frac{\partial f(x)}{\partial x_i}", r"\partial_i f(x)", r"[\nabla f(x)]_i", r"\nabla_i f(x)"),
    (b.grad(b.Lambda(t, f(x + t * y)), t), r"\frac{d}{dt} f(x+ty)", r"\frac{\mathrm d}{\mathrm dt}[f(x+ty)]"),
    (b.grad(b.Lambda(x, b.inner(x, A * x)), x), r"\nabla_x x^T A x", r"\nabla (x^T A x)"),
    (b.Sum(i, 1, d, x[i] ** 2), r"\sum_i x_i^2", r"\sum_{i \in [d]} x(i)^2", r"x_1^2 + \cdots + x_d^2"),
    (b.Sum(i, 0, n, a**i), r"1 + a + \dots + a^n", r"\sum_{0 \le i \le n} a^i"),
    (b.Sum(i, 1, d, x[i] - y[i]) + a, r"\sum_{i=1}^d x_i - y_i + a"),
    (b.Sum(i, 1, d, b.Sum(j, i + 1, d, x[i] * x[j])), r"\sum_{i<j} x_i x_j", r"\sum_{1 \le i < j \le d} x_i x_j"),
    (b.Integral(t, 0, 1, a * t), r"\int_0^1 a t \, dt", r"\int\limits_{0}^{1} at \mathrm{d}t"),
    (b.Sup(b.Lambda(i, abs(x[i])), b.integers(1, d)), r"\max_i |x_i|", r"\max\{|x_1|, \dots, |x_d|\}"),
    (b.Inf(b.Lambda(x, f(x) + b.norm(x))) + a, r"\min_x f(x) + \|x\| + a"),
    (b.Max(1 - a, 0), "(1-a)_+", "[1-a]^+", r"\max\{1-a, 0\}", r"(1-a) \vee 0"),
    (b.log(1 / a), r"\log 1/a", r"\ln\frac1a"),
    (b.log(a) / b.log(2), r"\log_2 a"),
    (b.log(a) * b.log(c), r"\log a \log c"),
    (b.exp(-a), "e^{-a}", r"\exp\{-a\}", r"\mathrm{e}^{-a}"),
    (b.indicator(a <= c), r"\mathbb 1\{a \le c\}", r"\mathbf 1_{a \le c}", r"\mathbb I[a \le c]", r"[a \le c]"),
    (b.If(a <= 1, a, c), r"\begin{cases} a & \text{if } a \le 1, \\ c & \text{otherwise.} \end{cases}"),
    (number("1/10") + number(1000), "0.1 + 1{,}000"),
    (b.eigenvalue(A, 1), r"\lambda_{\min}(A)", r"\lambda_\text{min}(A)"),
    (b.trace(A * A), r"\operatorname{tr} A^2", r"\mathrm{Tr}[AA]"),
    (is_.Loewner(b.hessian(f, x), a * b.identity()), r"\nabla^2 f(x) \preceq aI", r"aI \succcurlyeq \nabla^2 f(x)"),
    (is_.Subgradient((x - y) / a, f, y), r"x - y \in a \partial f(y)", r"x \in y + a\,\partial f(y)"),
    (is_.Minimizer(y, f), r"y \in \arg\min f", r"y = \underset{x \in \mathbb R^d}{\operatorname{argmin}} f(x)"),
    (b.And(is_.StronglyConvex(f, a), is_.Smooth(f, c)), r"f \in \mathcal F_{a,c}", r"f \in \mathcal S^{1,1}_{a,c}"),
    (is_.TwiceDifferentiable(f), r"f \in C^2(\mathbb R^d)"),
    (b.Inf(f), r"\min f", r"\inf_{x \in \operatorname{dom} f} f", r"\min_{\mathbb R^d} f"),
    (Eq(b.grad(f, x), A * x), r"\nabla f = Ax", r"\frac{\partial f}{\partial x} = Ax"),
    (b.Sum(i, 1, d, b.If(x[i] > 0, x[i], 0)), r"\sum_{i : x_i > 0} x_i"),
    (b.Sum(i, 1, d, x[i]) + b.Sum(i, 1, d, y[i]), r"\sum_i x_i + \sum y_i", r"\Sigma_{i=1}^d x_i + \sum_1^d y_i"),
    (b.Product(i, 1, d, x[i]), r"x_1 x_2 \cdots x_d"),
    (b.Integral(t, 0, 1, t), r"\int_{t=0}^1 t \, dt"),
    (b.basis(1, 2) + a * b.basis(2, 2), r"(1, a)^\top", r"\begin{pmatrix} 1 \\ a \end{pmatrix}"),
    (b.det(A) * (1 + a), r"\det A \, (1 + a)"),
    (b.And(a + c <= 1, a - c <= 1), r"a \pm c \le 1"),
    (b.Sum(j, 1, d, abs(x[j])), r"\sum_{j=1}^d |x^{(j)}|"),
    (b.And(a > 0, a < 1), r"a \in (0, 1)", r"a \in ]0, 1["),
    (a >= 0, r"a \in [0, \infty)", r"a \in \mathbb R_+", r"a \in \mathbb R_{\ge 0}"),
]


@pytest.mark.parametrize(("term", "text"), [(term, text) for term, *texts in MEANINGS for text in texts])
def test_meaning(term, text):
    reading = read(text)
    assert plain(reading.term) is plain(term)
    assert not reading.doubts


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("1/2a", 1 / (2 * a), one / 2 * a),
        (r"a/2\|x\|", a / 2 * b.norm(x), a / (2 * b.norm(x))),
        (r"\|A\|", b.spectral_norm(A), b.norm(A)),
        (r"\sum_{k=1}^n f(x_k) - f(y)", b.Sum(k, 1, n, f(xs(k))) - f(y), b.Sum(k, 1, n, f(xs(k)) - f(y))),
    ],
)
def test_both_fair_readings_are_given(text, first, second):
    reading = read(text)
    assert (reading.term, reading.alternatives) == (first, (second,))


def test_a_term_of_another_form_is_never_drawn_into_a_sum():
    assert not read(r"\sum_{k=1}^n x_k x_k^T + aI").alternatives


def test_a_sum_may_stop_short_of_an_index_that_is_already_fixed():
    text = r"\sum_{i=1}^d x_i - y_i"
    assert read(text, SETTING + r"; i \in [d]").alternatives == (b.Sum(i, 1, d, x[i]) - y[i],)
    assert not read(text).alternatives


def test_a_macro_without_a_definition_is_a_name_once_it_is_introduced():
    assert read(r"\|\point\|", given=r"\point \in \mathbb R^d").term is b.norm(symbol("point", vector()))


def test_undeclared_letters_get_their_sorts_from_use():
    reading = read(r"g(v) \le g(u) + \nabla g(u)^T B (v - u) + \beta", given="")
    kinds = {letter.data: letter.sort.kind for letter in reading.undeclared}
    assert kinds == {"g": "function", "v": "vector", "u": "vector", "B": "matrix", "β": "real"}


def test_a_free_index_takes_the_range_of_its_family():
    assert read(r"\|x_j\| \le 1", given=r"x_1, \dots, x_n \in \mathbb R^d").indices == ((j, b.between(1, j, n)),)


def test_the_last_iterate_is_not_confined_by_the_range_of_the_rule():
    found = claim(r"g_0, \dots, g_{n-1} \in \mathbb R^d; x_{k+1} = x_k - g_k", r"\|x_n\| \le 1")
    assert (n <= n - 1) not in found.given


@pytest.mark.parametrize(
    ("given", "first"), [(r"x_0 \in \mathbb R^d; ", 0), (r"x_1 \in \mathbb R^d; ", 1), (r"x^{0} \in \mathbb R^d; ", 0)]
)
def test_an_update_rule_starts_where_its_sequence_does(given, first):
    rule = "x^{k+1} = 2x^k" if "^{0}" in given else "x_{k+1} = 2x_k"
    assert setting(given + rule)[1] == [b.ForAll(k, Eq(xs(k + 1), 2 * xs(k)), where=number(first) <= k)]


def test_a_letter_defined_after_its_use_is_that_value_everywhere():
    found = claim(r"a > 0; y = a x; a = 2c", r"\|y\| \le 1")
    assert (found.given, found.goal) == ((number(0) < 2 * c,), b.norm(2 * c * x) <= 1)


def test_a_mean_of_a_symbolic_number_of_points_has_at_least_one():
    given = r"x_0, x_1, \ldots \in \mathbb R^d; \bar x_n = \frac1n \sum_{k<n} x_k"
    assert (one <= m) in claim(given, r"\|\bar x_m\| \le 1").given


def test_a_partial_derivative_by_one_of_several_arguments():
    found = read(r"\frac{\partial g}{\partial c}(a, c)", SETTING + "; g(u_1, u_2) = u_1 / u_2")
    v = symbol("x")
    assert plain(found.term) is b.grad(b.Lambda(v, a / v), c)


def test_a_uniform_index_is_averaged_over():
    table, _ = setting(r"c_1, \dots, c_n \in \mathbb R; i \in [n]")
    table.outcomes.update({i: formulas.value(parsed("[n]")[0], table, subset(INTEGER)).term})
    expected = b.Sum(i, 1, n, symbol("c", sequence())(i)) / n
    assert formulas.value(parsed(r"\mathbb E[c_i]")[0], table).term is expected


def test_numbered_letters_are_separate_symbols():
    assert claim(r"c_1, c_2 > 0", "c_1 + c_2 > 0").symbols == (symbol("c_1"), symbol("c_2"))


def test_a_minimum_value_comes_with_a_minimiser():
    found = claim(SETTING + r"; f^* = \min_x f(x)", "f^* = 0")
    assert is_.Minimizer(found.goal.args[0].args[1], f) in found.given


def test_a_definition_follows_the_sample_in_its_subscript():
    given = LEARNING + r"; R_S(w) = \sum_{j=1}^m \ell(w, z_j); S^{(i)} = (z_1, \dots, z_{i-1}, z', z_{i+1}, \dots, z_m)"
    z = element("Z")
    loss, sample, w = symbol("ℓ", function(z, function(vector()))), symbol("S", sequence(z)), symbol("w", vector())
    changed = b.If(Eq(j, i), symbol("z′", z), sample(j))
    assert plain(read("R_{S^{(i)}}(w)", given).term) is b.Sum(j, 1, m, loss(w, changed))


def test_an_expectation_sees_that_a_minimiser_depends_on_the_sample():
    term = plain(read(r"\mathbb E \|\hat w\|", LEARNING + r"; \hat w = \arg\min_w L_S(w)").term)
    sample, body, law = term.args
    assert law is b.iid(symbol("D", distribution(element("Z"))), m)
    assert sample in body.free


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        (r"E(X-a)^2", True),
        (r"\mathbb E(\sum_{k=1}^n X)^2", True),
        (r"\mathbb E X^2", True),
        (r"\mathbb E[X]^2", False),
        ("E(X)^2", False),
    ],
)
def test_where_the_square_of_an_expectation_goes(text, inside):
    assert read(text).term.op == ("expect" if inside else "pow")


def test_a_function_from_an_expression():
    table, _ = setting(SETTING)
    expected = b.Lambda(x, f(x) - a * b.norm(x) ** 2)
    for text in (r"f - a\|\cdot\|^2", r"f(x) - a\|x\|^2", r"x \mapsto f(x) - a\|x\|^2"):
        assert formulas.function(parsed(text)[0], table).term is expected


def test_a_reused_letter_is_read_afresh_with_a_doubt_and_then_keeps_its_meaning():
    table, _ = setting(SETTING)
    reading = formulas.relation(parsed(r"\log x \le x")[0], table)
    assert reading.term is (b.log(symbol("x")) <= symbol("x"))
    assert reading.doubts and reading.is_afresh
    assert table.get("x") is x


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"f(x) + x \le 1", "cannot add a number and a vector"),
        (r"A + a = A", "cannot add a d×d matrix and a number"),
        (r"f(x, y) \le 1", "f takes 1 argument, not 2"),
        (r"(a + c)) \le 1", r"\) is never opened"),
        (r"f(x \le 1", r"\( is never closed"),
    ],
)
def test_ill_formed(text, reason):
    with pytest.raises(Malformed, match=reason):
        read(text)


def test_a_missing_transpose_is_ill_formed_only_between_stated_shapes():
    with pytest.raises(Malformed):
        read("Xv = v", given=r"X \in \mathbb R^{n \times d}; v \in \mathbb R^n")
    assert read("f(v) = 0", given=SETTING + r"; v \in \mathbb R^n").doubts


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a = O(c)", "orders of growth"),
        (r"a \approx c", "approximate"),
        (r"\lim_{t \to 0} t = 0", "limits"),
        (r"\|x\|_* \le 1", "dual"),
        (r"(I - A)^t x = x", "a power or a transpose"),
        (r"\operatorname{rank}(A) \le d", "rank is not defined"),
        (r"\mathbb E[a - " * 20 + "a" + "]^2" * 20, "limit of 2000"),
        (r"A \ge 0", "entries or quadratic forms"),
        (r"\mathbb E[a] = a", "what is random"),
        (r"\mathbb E[X \mid Y] = 0", "condition"),
        (r"\unheard a = 1", r"\\unheard"),
        (r"9^{9^{9^9}} > 1", "limit of 10000"),
        (r"((9^{99})^{99})^{99} > 1", "limit of 10000"),
        (r"\sum_{k=1}^{10^{12}} k > 1", "limit of 1000000"),
        ("{" * 5000 + "a" + "}" * 5000, "limit of 40"),
        ("(" * 2000 + "a" + ")" * 2000, "limit of 40"),
        (r"\sum_i x_i + y_i + " * 300 + "a", "limit of 40"),
        (r"\max(" + "a, " * 1000 + "a)", "limit of 60"),
        (r"\operatorname{Var}(" * 19 + "X" + ")" * 19, "limit of 200000"),
        (r"\sqrt" * 30 + r"\sum" * 3000 + " a", "understood|limit|breaks off"),
        ("a+" * 20_000 + "a", "limit of 20000"),
    ],
    ids=lambda value: value[:30],
)
def test_unread(text, reason):
    with pytest.raises(Unread, match=reason):
        read(text)


def test_a_bad_side_costs_only_its_own_links():
    (chain,) = parsed(r"a \le c \le \unheard")
    table, _ = setting(SETTING)
    assert formulas.relation(chain.links[0], table).term is (a <= c)


def test_mutated_formulas_fail_only_as_unread_or_ill_formed():
    generator = random.Random(0)
    texts = [text for _, *spellings in MEANINGS for text in spellings] + f"{SETTING};{LEARNING}".split(";")
    words = [re.findall(r"\\[a-zA-Z]+ ?|\\.|.", text) for text in texts]
    table, _ = setting(SETTING)
    understood = 0
    for _ in range(1500):
        mutant, other = list(generator.choice(words)), generator.choice(words)
        place, start = generator.randrange(len(mutant)), generator.randrange(len(other))
        mutant[place : place + generator.randrange(3)] = other[start : start + generator.randrange(4)]
        for formula in parsed("".join(mutant)):
            for reader in (formulas.relation, formulas.value, formulas.function, formulas.declare, formulas.define):
                with suppress(Unread, Malformed):
                    understood += bool(reader(formula, table.copy()))
    assert understood > 500
