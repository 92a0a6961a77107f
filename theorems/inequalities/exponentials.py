"""The exponential lies above its tangents, and the logarithm below its own."""
from lemmacheck import Real, Theorem, algebra, by, calc, exp, have, log, sqrt

x, y = Real("x"), Real("y")

exp_above_one_plus = Theorem(
    claim=1 + x <= exp(x),
    proof=algebra.saying("the gap falls until x = 0 and then rises"),
    automatic=True,
    on_request=exp(x),
    tight_for="x = 0",
    intuition="""The line 1 + x touches the exponential at 0. The exponential bends upwards, so it never returns to
        the line.""",
)

exp_above_tangent = Theorem(
    claim=exp(x)*(1 + y - x) <= exp(y),
    proof=calc(exp(x)*(1 + y - x),
        ("≤", exp(x)*exp(y - x),  by(exp_above_one_plus, x=y - x)),
        ("=", exp(y),             algebra),
    ),
    automatic=True,
    tight_for="x = y",
    intuition="""Moving along the exponential only rescales it. So the tangent at 0 gives the tangent at every other
        point, and with them convexity and monotonicity.""",
)

log_below_minus_one = Theorem(
    given=[x > 0],
    claim=log(x) <= x - 1,
    proof=by(exp_above_one_plus, x=log(x)),
    automatic=True,
    on_request=log(x),
    tight_for="x = 1",
    intuition="""This is 1 + t ≤ eᵗ seen in the mirror, with t = log x. The line x − 1 is the tangent at 1.""",
)

log_above_one_minus_reciprocal = Theorem(
    given=[x > 0],
    claim=1 - 1/x <= log(x),
    proof=by(log_below_minus_one, x=1/x),
    automatic=True,
    tight_for="x = 1",
    intuition="""The logarithm of 1/x is −log x. So the upper bound at 1/x is a lower bound at x.""",
)

log_below_tangent = Theorem(
    given=[x > 0, y > 0],
    claim=log(y) <= log(x) + (y - x)/x,
    proof=have(log(y) - log(x) <= y/x - 1, by(log_below_minus_one, x=y/x)),
    automatic=True,
    tight_for="x = y",
    intuition="""A difference of logarithms is the logarithm of a ratio. So the tangent at 1 gives every other tangent,
        which is to say that the logarithm is concave.""",
)

exp_below_reciprocal = Theorem(
    claim=exp(x)*(1 - x) <= 1,
    proof=by(exp_above_one_plus, x=-x),
    automatic=True,
    tight_for="x = 0",
    intuition="""The lower bound at −x is an upper bound at x. For x < 1 it reads eˣ ≤ 1/(1 − x).""",
)

exp_increasing = Theorem(
    given=[x <= y],
    claim=exp(x) <= exp(y),
    proof=by(exp_above_tangent),
    on_request=exp(x) <= exp(y),
    tight_for="x = y",
    intuition="""The exponential lies above its tangent at x. That tangent rises.""",
)

log_increasing = Theorem(
    given=[x > 0, x <= y],
    claim=log(x) <= log(y),
    proof=by(log_below_tangent, x=y, y=x),
    on_request=log(x) <= log(y),
    tight_for="x = y",
    intuition="""The logarithm lies below its tangent at y. To the left of y, that tangent is lower still.""",
)

root_increasing = Theorem(
    given=[x >= 0, x <= y],
    claim=sqrt(x) <= sqrt(y),
    proof=algebra.saying("squaring"),
    on_request=sqrt(x) <= sqrt(y),
    tight_for="x = y",
    intuition="""Squaring keeps the order of non-negative numbers. So does undoing it.""",
)
