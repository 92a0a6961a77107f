"""Smoothness survives sums and scaling. The prover finds the constant of an empirical risk through these."""
from lemmacheck import (
    Differentiable, ForAll, Function, Integer, Lambda, Real, Sequence, Smooth, Sum, Theorem, Vector, between, by, calc,
    grad, have, norm,
)

from ..inequalities.inner_products import norm_of_sum, triangle_inequality

f, g, x, y, a, β, γ = Function("f"), Function("g"), Vector("x"), Vector("y"), Real("a"), Real("β"), Real("γ")
i, first, last = Integer("i"), Integer("k"), Integer("n")


def change(h):
    return grad(h, x) - grad(h, y)


smoothness_constants_add = Theorem(
    given=[Smooth(f, β), Smooth(g, γ)],
    claim=Smooth(Lambda(x, f(x) + g(x)), β + γ),
    proof=calc(norm(change(f) + change(g)),
        ("≤", norm(change(f)) + norm(change(g)),  by(triangle_inequality, u=change(f), v=change(g))),
        ("≤", (β + γ)*norm(x - y),                by(Smooth(f, β), x, y) + by(Smooth(g, γ), x, y)),
    ),
    automatic=True,
    tight_for="two positive multiples of ‖x‖²",
    intuition="""The gradient of a sum is the sum of the gradients. At worst both change as fast as they can, in the
        same direction.""",
)

smoothness_constant_scales = Theorem(
    given=[Smooth(f, β)],
    claim=Smooth(Lambda(x, a*f(x)), abs(a)*β),
    proof=have(abs(a)*norm(change(f)) <= abs(a)*β*norm(x - y), by(Smooth(f, β), x, y)),
    automatic=True,
    intuition="""Stretching the graph stretches every gradient by the same factor. Turning it over changes nothing.""",
)

parts, constants = Sequence("f", of=f), Sequence("β")
each_smooth = ForAll(i, Smooth(parts[i], constants[i]), where=between(first, i, last))
each_change = have(norm(change(parts[i])) <= constants[i]*norm(x - y), by(each_smooth), where=between(first, i, last))

sum_smooth = Theorem(
    given=[each_smooth, first <= last],
    claim=Smooth(Lambda(x, Sum(i, first, last, parts[i](x))), Sum(i, first, last, constants[i])),
    proof=[
        have(ForAll(i, Differentiable(parts[i]), where=between(first, i, last)), by(each_smooth)),
        each_change,
        calc(norm(Sum(i, first, last, change(parts[i]))),
            ("≤", Sum(i, first, last, norm(change(parts[i]))),    by(norm_of_sum, u=Lambda(i, change(parts[i])))),
            ("≤", Sum(i, first, last, constants[i])*norm(x - y),  by(each_change)),
        ),
    ],
    automatic=True,
    tight_for="positive multiples of ‖x‖²",
    intuition="""Bound the change in each gradient, and add. This is why an empirical risk is as smooth as its loss.""",
)
