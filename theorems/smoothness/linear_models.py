"""A loss of a linear predictor is a function of one number, and inherits what that function has."""
from lemmacheck import (
    Convex, Differentiable, Eq, ForAll, Function, Lambda, Lipschitz, Max, Min, Not, Real, Smooth, Theorem, Vector,
    algebra, between, by, calc, grad, have, inner, norm,
)

from ..inequalities.inner_products import cauchy_schwarz
from .curvature import convex_from_monotone_gradient

w, v, x = Vector("w"), Vector("v"), Vector("x")
b, s, t, α, ρ, β = Real("b"), Real("s"), Real("t"), Real("α"), Real("ρ"), Real("β")
φ = Function("φ", of=t)
at_w, at_v = inner(w, x) + b, inner(v, x) + b
loss = Lambda(w, φ(at_w))

bounded_slope = ForAll(t, abs(grad(φ, t)) <= ρ)
mean_value = by(bounded_slope).saying("the mean value theorem")
rise = have(φ(t) - φ(s) <= ρ*(t - s), mean_value, where=s <= t)
fall = have(φ(s) - φ(t) <= ρ*(t - s), mean_value, where=s <= t)
in_order = have(abs(φ(s) - φ(t)) <= ρ*abs(s - t), by(rise) + by(fall), where=s <= t)

bounded_derivative_is_lipschitz = Theorem(
    given=[Differentiable(φ), bounded_slope],
    claim=Lipschitz(φ, ρ),
    proof=[
        rise,
        fall,
        in_order,
        have(abs(φ(s) - φ(t)) <= ρ*abs(s - t), (by(in_order, s, t) + by(in_order, t, s)).saying("either order")),
    ],
    automatic=True,
    tight_for="φ(t) = ρt",
    intuition="""Every chord has the slope of some tangent between its ends. So a bound on the tangents is a bound on
        the chords.""",
)

ψ = Function("ψ", of=t)
is_slope, rising = ForAll(t, Eq(grad(φ, t), ψ(t))), ForAll(t, grad(ψ, t) >= 0)
grows = have(ψ(s) <= ψ(t), by(rising).saying("the mean value theorem"), where=s <= t)
monotone = have((ψ(t) - ψ(s))*(t - s) >= 0, by(grows, s=s, t=t) + by(grows, s=t, t=s), where=s <= t)
either = have((ψ(t) - ψ(s))*(t - s) >= 0, by(monotone, s=Min(s, t), t=Max(s, t)).saying("either order"))
slopes = have((grad(φ, t) - grad(φ, s))*(t - s) >= 0, by(either, s=s, t=t) + by(is_slope))

convex_from_second_derivative = Theorem(
    given=[Differentiable(φ), Differentiable(ψ), is_slope, rising],
    claim=Convex(φ),
    proof=[grows, monotone, either, slopes, have(Convex(φ), by(slopes) + by(convex_from_monotone_gradient, f=φ, μ=0))],
    intuition="""Where the second derivative is not negative, the slope never falls. A function whose slope never falls
        stays below its chords.""",
)

convex_of_linear = Theorem(
    given=[Convex(φ)],
    claim=Convex(loss),
    proof=calc(loss(α*w + (1 - α)*v),
        ("=", φ(α*at_w + (1 - α)*at_v),     algebra),
        ("≤", α*loss(w) + (1 - α)*loss(v),  by(Convex(φ), at_w, at_v, α)),
        where=between(0, α, 1),
    ),
    automatic=True,
    intuition="""Mixing two predictors mixes their predictions in the same proportion. So each chord of the loss is a
        chord of φ.""",
)

lipschitz_of_linear = Theorem(
    given=[Lipschitz(φ, ρ), ρ >= 0],
    claim=Lipschitz(loss, ρ*norm(x)),
    proof=calc(abs(loss(w) - loss(v)),
        ("≤", ρ*abs(inner(w - v, x)),  by(Lipschitz(φ, ρ), at_w, at_v)),
        ("≤", ρ*norm(x)*norm(w - v),   by(cauchy_schwarz, u=w - v, v=x)),
    ),
    automatic=True,
    tight_for="φ(t) = ρt, and a step along x",
    intuition="""A unit step in w changes the prediction by at most ‖x‖. Each unit of prediction changes the loss by at
        most ρ.""",
)

smooth_of_linear = Theorem(
    given=[Smooth(φ, β), β >= 0],
    claim=Smooth(loss, β*norm(x)**2),
    proof=calc(norm(grad(loss, w) - grad(loss, v)),
        ("=", abs(grad(φ, at_w) - grad(φ, at_v))*norm(x),  algebra.saying("the chain rule")),
        ("≤", β*abs(inner(w - v, x))*norm(x),              by(Smooth(φ, β), at_w, at_v)),
        ("≤", β*norm(x)**2*norm(w - v),                    by(cauchy_schwarz, u=w - v, v=x)),
    ),
    automatic=True,
    tight_for="φ(t) = (β/2)t², and a step along x",
    intuition="""The length of x enters twice. It scales the change in the prediction, and then the gradient, which
        always points along x.""",
)

steep, sharp = abs(φ(s) - φ(t)) > ρ*abs(s - t), abs(grad(φ, s) - grad(φ, t)) > β*abs(s - t)
high = φ((s + t)/2) > (φ(s) + φ(t))/2

steep_chord_not_lipschitz = Theorem(
    given=[steep],
    claim=Not(Lipschitz(φ, ρ)),
    proof=by(steep).saying("the definition fails at s and t"),
    intuition="""A Lipschitz bound speaks of every pair of points. One chord that is too steep refutes it.""",
)

sharp_bend_not_smooth = Theorem(
    given=[sharp],
    claim=Not(Smooth(φ, β)),
    proof=by(sharp).saying("the definition fails at s and t"),
    intuition="""Smoothness is a Lipschitz bound on the derivative. One pair of slopes that are too far apart refutes
        it.""",
)

high_midpoint_not_convex = Theorem(
    given=[high],
    claim=Not(Convex(φ)),
    proof=by(high).saying("the definition fails at s, t and α = 1/2"),
    intuition="""A convex function lies below every chord. One midpoint above its chord refutes that.""",
)
