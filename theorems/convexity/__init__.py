"""What convexity says about tangents and minimisers. A μ-strongly convex function with μ = 0 is just convex."""
from lemmacheck import (
    And, ConvexSet, Differentiable, Eq, Function, In, Lambda, Lipschitz, Minimizer, Real, Set, StronglyConvex,
    Subgradient, Theorem, Vector, by, calc, grad, have, inner, limit, norm,
)

f, C = Function("f"), Set("C")
x, y, g, best = Vector("x"), Vector("y"), Vector("g"), Vector("x*")
λ, μ, ρ, α = Real("λ"), Real("μ"), Real("ρ"), Real("α")
small = And(α > 0, α < 1)

squared_norm_strongly_convex = Theorem(
    claim=StronglyConvex(Lambda(x, λ*norm(x)**2), 2*λ),
    proof=have(Eq(λ*norm(α*x + (1 - α)*y)**2, α*λ*norm(x)**2 + (1 - α)*λ*norm(y)**2 - λ*α*(1 - α)*norm(x - y)**2)),
    tight_for="every x, y and α",
    headline=2,
    intuition="""Along any line the squared norm is a parabola. A parabola sags below its chord by exactly the amount
        that strong convexity asks for, so the modulus 2λ cannot be raised.""",
)

strongly, optimal, towards_x = StronglyConvex(f, λ, on=C), Minimizer(best, f, on=C), α*x + (1 - α)*best
chord = calc(f(best),
    ("≤", f(towards_x),                                                   by(optimal, towards_x)),
    ("≤", α*f(x) + (1 - α)*f(best) - λ/2*α*(1 - α)*norm(x - best)**2,     by(strongly, x, best, α)),
    where=small,
)
divided = have(f(x) - f(best) >= λ/2*(1 - α)*norm(x - best)**2, by(chord, α).saying("dividing by α"), where=small)

quadratic_growth = Theorem(
    given=[optimal, strongly, ConvexSet(C), In(x, C)],
    claim=f(x) - f(best) >= λ/2*norm(x - best)**2,
    proof=[chord, divided, have(f(x) - f(best) >= λ/2*norm(x - best)**2, limit(divided))],
    automatic=True,
    tight_for="f(x) = (λ/2)‖x − x*‖²",
    headline=3,
    intuition="""A short step from the minimiser towards x cannot go down, yet strong convexity keeps it well below
        the chord. So the chord must rise steeply, and f lies above a parabola. No derivative is needed.""",
)

curved = StronglyConvex(f, μ, on=C)
quotient = have((f(x + α*(y - x)) - f(x))/α <= f(y) - f(x) - μ/2*(1 - α)*norm(y - x)**2,
                by(curved, y, x, α), where=small)

first_order_condition = Theorem(
    given=[curved, Differentiable(f), In(x, C), In(y, C)],
    claim=f(y) >= f(x) + inner(grad(f, x), y - x) + μ/2*norm(y - x)**2,
    proof=[
        quotient,
        have(inner(grad(f, x), y - x) <= f(y) - f(x) - μ/2*norm(y - x)**2, limit(quotient, along=(f, x, y - x))),
    ],
    automatic=True,
    tight_for="f(x) = (μ/2)‖x‖²",
    intuition="""As a chord from x gets shorter its slope can only fall, and in the limit it is the tangent. So the
        graph lies above every tangent, and strong convexity lifts it by a parabola more.""",
)

supporting, towards_y = Subgradient(g, f, x, on=C), α*y + (1 - α)*x
squeezed = calc(f(x) + α*inner(g, y - x),
    ("≤", f(towards_y),                                                   by(supporting, towards_y)),
    ("≤", α*f(y) + (1 - α)*f(x) - μ/2*α*(1 - α)*norm(y - x)**2,           by(curved, y, x, α)),
    where=small,
)
lifted = have(f(y) >= f(x) + inner(g, y - x) + μ/2*(1 - α)*norm(y - x)**2,
              by(squeezed, α).saying("dividing by α"), where=small)

strong_subgradient_inequality = Theorem(
    given=[supporting, curved, μ > 0, ConvexSet(C), In(x, C), In(y, C)],
    claim=f(y) >= f(x) + inner(g, y - x) + μ/2*norm(y - x)**2,
    proof=[squeezed, lifted, have(f(y) >= f(x) + inner(g, y - x) + μ/2*norm(y - x)**2, limit(lifted))],
    automatic=True,
    tight_for="f(x) = (μ/2)‖x‖²",
    intuition="""Subtract the supporting plane from f, and x becomes a minimiser. This is quadratic growth for the
        tilted function.""",
)

rising = have((f(best + α*(x - best)) - f(best))/α >= 0, by(optimal, towards_x), where=small)

first_order_optimality = Theorem(
    given=[optimal, Differentiable(f), ConvexSet(C), In(x, C)],
    claim=inner(grad(f, best), x - best) >= 0,
    proof=[rising, have(inner(grad(f, best), x - best) >= 0, limit(rising, along=(f, best, x - best)))],
    automatic=True,
    tight_for="a minimiser inside C",
    intuition="""No direction that stays in C may lead downhill. On the boundary the gradient need not vanish: it may
        point into the set.""",
)

gradient_vanishes_at_minimiser = Theorem(
    given=[Minimizer(best, f), Differentiable(f)],
    claim=Eq(grad(f, best), 0),
    proof=by(first_order_optimality, x=best - grad(f, best)),
    automatic=True,
    intuition="""With no constraint, the direction against the gradient is allowed too. It leads downhill unless the
        gradient is 0.""",
)

lipschitz = Lipschitz(f, ρ)
one_step = calc(norm(g)**2,
    ("≤", f(x + g) - f(x),  by(Subgradient(g, f, x), x + g)),
    ("≤", ρ*norm(g),        by(lipschitz, x + g, x)),
)

subgradient_bounded = Theorem(
    given=[Subgradient(g, f, x), lipschitz, ρ >= 0],
    claim=norm(g) <= ρ,
    proof=one_step,
    automatic=True,
    tight_for="a linear f",
    intuition="""Walking along g, the function climbs at least as fast as its supporting plane. A Lipschitz function
        cannot climb faster than ρ.""",
)

slope = grad(f, x)
steepest = have((f(x + α*slope) - f(x))/α <= ρ*norm(slope), by(lipschitz, x + α*slope, x), where=small)

gradient_bounded = Theorem(
    given=[lipschitz, Differentiable(f), ρ >= 0],
    claim=norm(slope) <= ρ,
    proof=[steepest, have(norm(slope)**2 <= ρ*norm(slope), limit(steepest, along=(f, x, slope)))],
    automatic=True,
    tight_for="a linear f",
    intuition="""The length of the gradient is the steepest slope at a point. A Lipschitz bound limits the slope of
        every chord, and so of their limit.""",
)
