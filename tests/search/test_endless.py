"""A sequence refutes a claim only if it can be continued for ever."""

from fractions import Fraction

import pytest
from gmpy2 import mpq
from lemmacheck.language import build as b
from lemmacheck.language import sorts
from lemmacheck.language import vocabulary as say
from lemmacheck.language.claim import Claim
from lemmacheck.language.terms import Eq, symbol
from lemmacheck.refute import QUICK, search
from lemmacheck.witness import Instance, confirm
from lemmacheck.witness.cases import cases
from lemmacheck.witness.numbers import Undecided
from lemmacheck.witness.rules import rules_in
from lemmacheck.witness.values import Table

VECTOR = sorts.vector()
r, h, s = map(symbol, "rhs")
j, k = (symbol(name, sorts.INTEGER) for name in "jk")
p, q = (symbol(name, sorts.sequence()) for name in "pq")
x, g = (symbol(name, sorts.sequence(VECTOR)) for name in "xg")
w, f, K = symbol("w", VECTOR), symbol("f", sorts.function(VECTOR)), symbol("K", sorts.subset(VECTOR))
losses = symbol("ℓ", sorts.sequence(f.sort))
norm, grad, inner = b.norm, b.grad, b.inner


def always(*statements):
    return [b.ForAll(k, statement, where=k >= 1) for statement in statements]


def confirmed(rules, **values):
    """A witness against r ≤ 0, where each sequence starts at 1000."""
    claim = Claim.of(rules, r <= 0)
    [case] = cases(claim)
    chosen = {
        letter: Table({1: mpq(1000)}) if letter in (p, q) else mpq(values[letter.data]) for letter in case.symbols
    }
    followed = tuple(max(rules_in(hypothesis), key=lambda rule: rule.shift) for hypothesis in case.given)
    return confirm(claim, case, Instance({}, chosen, followed))


# Each runs for many steps, and then has no next entry.
BREAKING = {
    "a square": [Eq(p(k + 1) ** 2, p(k) ** 2 - r)],
    "a root": [Eq(p(k + 1), b.sqrt(p(k) ** 2 - r))],
    "a fractional power": [Eq(p(k + 1), (p(k) ** 3 - r) ** Fraction(1, 3))],
    "a logarithm": [Eq(p(k + 1), b.log(b.exp(p(k)) - r))],
    "a pole in the index": [Eq(p(k + 1), p(k) + r / (k - 500))],
    "a root of the index": [Eq(p(k), b.sqrt(500 - r * k))],
    "a pole in another sequence": [Eq(p(k + 1), p(k) - r), Eq(q(k), 1 / p(k))],
    "a late branch": [Eq(p(k + 1), b.If(k < 500, p(k), b.log(-r)))],
    "a late term of a sum": [Eq(p(k), b.Sum(j, 1, k, r / (j - 500)))],
    "a kink": [Eq(p(k + 1), p(k) - r * grad(b.Lambda(s, abs(s)), p(k)))],
    "a minimiser": [say.Minimizer(p(k), b.Lambda(s, (500 - r * k) * s**2))],
    "a subgradient": [say.Subgradient(p(k), b.Lambda(s, (500 - r * k) * s**2), 1)],
    "a projection": [Eq(p(k), b.project(b.SetOf(s, b.between(r * k, s, 500)), 0))],
    "a late circle": [Eq(p(k + 1), b.If(k < 500, 0, q(k + 1) + r)), Eq(q(k), p(k) + 0)],
    "a sum that overtakes its entry": [Eq(p(k), r + b.Sum(j, 1, b.Max(0, 2 * k - 500), abs(p(j))))],
}


@pytest.mark.parametrize("name", BREAKING)
def test_a_sequence_that_cannot_go_on_is_no_witness(name):
    with pytest.raises(Undecided):
        confirmed(always(*BREAKING[name]), r=1)


@pytest.mark.parametrize("name", BREAKING)
def test_the_same_rule_with_a_last_step_has_a_witness(name):
    assert confirmed([b.ForAll(k, rule, where=b.between(1, k, 9)) for rule in BREAKING[name]], r=1)


@pytest.mark.parametrize("start", [b.TRUE, k >= 0, k >= 1])
def test_squares_that_fall_for_ever_do_not_refute_that_they_cannot(start):
    falling = b.ForAll(k, Eq(p(k + 1) ** 2, p(k) ** 2 - r), where=start)
    assert search(Claim.of([falling], r <= 0)).witness is None
    assert search(Claim.of([falling], r >= 0)).witness is not None


closed_convex = [say.ConvexSet(K), say.Closed(K), say.Nonempty(K)]
smooth, moves = [say.Convex(f), say.Smooth(f, 1)], norm(x(3) - x(2)) <= norm(x(2) - x(1)) / 100
squares = b.Sum(j, 1, k, norm(g(j)) ** 2)
logistic = b.Lambda(w, b.log(1 + b.exp(inner(g(1), w))))
gram = h * b.identity() + b.Sum(j, 1, k, b.outer(g(j), g(j)))


def step(change):
    return always(Eq(x(k + 1), x(k) - change))


# Each has hypotheses that can always be continued, and a false conclusion.
HONEST = {
    "gradient descent": ([*smooth, *step(h * grad(f, x(k)))], moves),
    "a falling step size": ([*smooth, *step(h / b.sqrt(k) * grad(f, x(k)))], moves),
    "an explicit objective": (step(h * grad(logistic, x(k))), moves),
    "online descent": ([*always(say.Smooth(losses(k), 1)), *step(grad(losses(k), x(k)) / k)], moves),
    "projected descent": ([*closed_convex, *always(Eq(x(k + 1), b.project(K, x(k) - h * g(k))))], moves),
    "a nearest point": (
        [*closed_convex, *always(Eq(x(k + 1), b.argmin(b.Lambda(w, norm(x(k) - h * g(k) - w)), K)))],
        moves,
    ),
    "subgradients": ([say.Convex(f), *always(say.Subgradient(g(k), f, x(k))), *step(h * g(k))], moves),
    "momentum": (always(Eq(x(k + 2), x(k + 1) - g(k) + (k - 1) / (k + 2) * (x(k + 1) - x(k)))), moves),
    "adaptive steps": (step(g(k) / b.sqrt(squares)), moves),
    "a running scale": ([*always(Eq(p(k + 1), p(k) + norm(g(k)) ** 2)), *step(g(k) / b.sqrt(p(k)))], moves),
    "a corrected bias": (step(g(k) / (1 - (1 / (1 + h)) ** k)), moves),
    "clipping": (step(g(k) / b.Max(1, norm(g(k)))), moves),
    "a preconditioner": (step(b.inverse(gram) * g(k)), moves),
    "proximal steps": (
        [say.Convex(f), *always(Eq(x(k + 1), b.argmin(b.Lambda(w, f(w) + norm(w - x(k)) ** 2 / (2 * h)))))],
        moves,
    ),
    "a regularised leader": (
        always(say.Minimizer(x(k), b.Lambda(w, b.Sum(j, 1, k, inner(g(j), w)) + h * norm(w) ** 2))),
        moves,
    ),
    "Heron's method": (always(Eq(p(k + 1), (p(k) + 2 / p(k)) / 2)), p(3) <= 1),
    "nested roots": (always(Eq(p(k + 1), b.sqrt(2 + p(k)))), p(3) <= 1),
    "Nesterov's weights": (
        always(Eq(p(k + 1), (1 + b.sqrt(1 + 4 * p(k) ** 2)) / 2), Eq(q(k), 1 / p(k + 1))),
        q(2) >= 1,
    ),
    "a shrinking fraction": ([p(1) > 0, *always(Eq(p(k + 1), p(k) / (1 + p(k))))], p(3) <= p(1) / 100),
    "a guarded quotient": (always(Eq(p(k + 1), b.If(p(k) > 0, p(k) / 2, 1 - p(k)))), p(3) <= 1),
    "an inequality": (always(p(k + 1) <= (1 - 1 / k) * p(k) + h / k**2), p(3) <= 0),
}


@pytest.mark.parametrize("name", HONEST)
def test_a_false_claim_about_an_honest_recurrence_is_refuted(name):
    given, goal = HONEST[name]
    assert search(Claim.of([h > 0, *given], goal), instances=QUICK, shrink=False).witness is not None
