"""What convexity and smoothness say of the Hessian."""
from lemmacheck import (
    And, Differentiable, ForAll, Function, Lambda, Lipschitz, Real, Smooth, StronglyConvex, Theorem,
    TwiceDifferentiable, Vector, between, by, grad, have, hessian, inner, limit, norm,
)

from ..convexity.convex_functions import gradient_monotone
from ..inequalities.inner_products import cauchy_schwarz
from .linear_models import bounded_derivative_is_lipschitz

f, x, y, v, α, β, μ = Function("f"), Vector("x"), Vector("y"), Vector("v"), *map(Real, "αβμ")
small, curvature = And(α > 0, α < 1), inner(v, hessian(f, x)*v)
slope = Lambda(y, inner(grad(f, y), v))
quotient = (slope(x + α*v) - slope(x))/α

rising = have(quotient >= μ*norm(v)**2, by(gradient_monotone, x=x, y=x + α*v), where=small)

hessian_at_least_modulus = Theorem(
    given=[TwiceDifferentiable(f), StronglyConvex(f, μ)],
    claim=curvature >= μ*norm(v)**2,
    proof=[rising, have(curvature >= μ*norm(v)**2, limit(rising, along=(slope, x, v)))],
    automatic=True,
    tight_for="f(x) = (μ/2)‖x‖²",
    intuition="""The slope along v grows at least at the rate μ over every short stretch. The Hessian is the limit of
        that rate. With μ = 0, a convex function has a positive semidefinite Hessian.""",
)

turning = by(Smooth(f, β), x + α*v, x) + by(cauchy_schwarz, u=grad(f, x + α*v) - grad(f, x), v=v)
upwards = have(quotient <= β*norm(v)**2, turning, where=small)
downwards = have(quotient >= -β*norm(v)**2, turning, where=small)

hessian_within_smoothness = Theorem(
    given=[TwiceDifferentiable(f), Smooth(f, β)],
    claim=between(-β*norm(v)**2, curvature, β*norm(v)**2),
    proof=[
        upwards,
        downwards,
        below := have(curvature <= β*norm(v)**2,   limit(upwards, along=(slope, x, v))),
        above := have(curvature >= -β*norm(v)**2,  limit(downwards, along=(slope, x, v))),
        have(between(-β*norm(v)**2, curvature, β*norm(v)**2), by(below) + by(above)),
    ],
    automatic=True,
    tight_for="f(x) = ±(β/2)‖x‖²",
    intuition="""Over a short stretch the gradient turns by at most β times its length. The Hessian is the limit of
        that rate, so its eigenvalues lie between −β and β.""",
)

φ, t = Function("φ", of=α), Real("t")
derivative = Lambda(t, grad(φ, t))
bends_little = ForAll(t, abs(grad(derivative, t)) <= β)
every_chord = by(bounded_derivative_is_lipschitz, φ=derivative, ρ=β)

smooth_from_second_derivative = Theorem(
    given=[Differentiable(φ), Differentiable(derivative), bends_little],
    claim=Smooth(φ, β),
    proof=[
        steady := have(Lipschitz(derivative, β),  by(bends_little) + every_chord),
        have(Smooth(φ, β),                        by(steady)),
    ],
    automatic=True,
    tight_for="φ(t) = (β/2)t²",
    intuition="""Smoothness says that the derivative is Lipschitz. A bound on its own derivative gives that.""",
)
