"""Convexity and smoothness from derivatives, and how smoothness combines."""
from lemmacheck import (
    And, Differentiable, ForAll, Function, In, Integer, Lambda, Real, Sequence, Set, Smooth, StronglyConvex, Sum,
    Theorem, TwiceDifferentiable, Vector, between, by, calc, grad, have, hessian, inner, norm,
)

from ..inequalities.inner_products import norm_of_sum, triangle_inequality

f, g, C = Function("f"), Function("g"), Set("C")
x, y, v, a, t, α, β, γ, μ = Vector("x"), Vector("y"), Vector("v"), *map(Real, "atαβγμ")
h, middle = y - x, α*x + (1 - α)*y

tangents_below = ForAll([x, y], f(y) >= f(x) + inner(grad(f, x), h) + μ/2*norm(h)**2)

convex_from_tangents = Theorem(
    given=[tangents_below],
    claim=StronglyConvex(f, μ),
    proof=have(f(middle) <= α*f(x) + (1 - α)*f(y) - μ/2*α*(1 - α)*norm(x - y)**2,
               by(tangents_below, middle, x) + by(tangents_below, middle, y), where=between(0, α, 1)),
    automatic=True,
    intuition="""Take the tangent at the middle point. Both ends of the chord lie above it, so the whole chord does.""",
)

monotone = ForAll([x, y], inner(grad(f, y) - grad(f, x), h) >= μ*norm(h)**2)
slope = have(inner(grad(f, x + t*h) - grad(f, x), h) >= μ*t*norm(h)**2, by(monotone, x, x + t*h), where=t > 0)
value = have(f(x + t*h) >= f(x) + t*inner(grad(f, x), h) + μ/2*t**2*norm(h)**2,
             by(slope).saying("the mean value theorem"), where=t >= 0)
tangent = have(f(y) >= f(x) + inner(grad(f, x), h) + μ/2*norm(h)**2, by(value, x=x, t=1, y=y))

convex_from_monotone_gradient = Theorem(
    given=[Differentiable(f), monotone],
    claim=StronglyConvex(f, μ),
    proof=[slope, value, tangent, have(StronglyConvex(f, μ), by(tangent) + by(convex_from_tangents))],
    automatic=True,
    intuition="""Along any line the slope only grows. So the function pulls away from each of its tangents.""",
)

curved = ForAll([x, v], inner(v, hessian(f, x)*v) >= μ*norm(v)**2)
bending = have(inner(h, hessian(f, x + t*h)*h) >= μ*norm(h)**2, by(curved, x + t*h, h))
rising = have(inner(grad(f, x + t*h) - grad(f, x), h) >= μ*t*norm(h)**2,
              by(bending).saying("the mean value theorem"), where=t >= 0)
at_y = have(inner(grad(f, y) - grad(f, x), h) >= μ*norm(h)**2, by(rising, x=x, t=1, y=y))

convex_from_hessian = Theorem(
    given=[TwiceDifferentiable(f), curved],
    claim=StronglyConvex(f, μ),
    proof=[bending, rising, at_y, have(StronglyConvex(f, μ), by(at_y) + by(convex_from_monotone_gradient))],
    automatic=True,
    intuition="""The Hessian is the rate at which the slope changes along a line. Where it is at least μ in every
        direction, the slope grows at least that fast.""",
)

changes = [grad(one, x) - grad(one, y) for one in (f, g)]

smoothness_constants_add = Theorem(
    given=[Smooth(f, β, on=C), Smooth(g, γ, on=C)],
    claim=Smooth(Lambda(x, f(x) + g(x)), β + γ, on=C),
    proof=calc(norm(changes[0] + changes[1]),
        ("≤", norm(changes[0]) + norm(changes[1]),  by(triangle_inequality, u=changes[0], v=changes[1])),
        ("≤", (β + γ)*norm(x - y),                  by(Smooth(f, β, on=C), x, y) + by(Smooth(g, γ, on=C), x, y)),
        where=And(In(x, C), In(y, C)),
    ),
    automatic=True,
    intuition="""The gradient of a sum is the sum of the gradients. At worst both turn as fast as they can, the same
        way.""",
)

smoothness_constant_scales = Theorem(
    given=[Smooth(f, β, on=C)],
    claim=Smooth(Lambda(x, a*f(x)), abs(a)*β, on=C),
    proof=by(Smooth(f, β, on=C)),
    automatic=True,
    intuition="""Stretching the graph stretches every gradient by the same factor. Turning it over changes
        nothing.""",
)

i, first, last, parts, bounds = Integer("i"), Integer("k"), Integer("n"), Sequence("f", of=f), Sequence("β")
each_smooth = ForAll(i, Smooth(parts[i], bounds[i], on=C), where=between(first, i, last))
change = grad(parts[i], x) - grad(parts[i], y)

sum_smooth = Theorem(
    given=[each_smooth, first <= last],
    claim=Smooth(Lambda(x, Sum(i, first, last, parts[i](x))), Sum(i, first, last, bounds[i]), on=C),
    proof=calc(norm(Sum(i, first, last, change)),
        ("≤", Sum(i, first, last, norm(change)),           by(norm_of_sum, u=Lambda(i, change))),
        ("≤", Sum(i, first, last, bounds[i])*norm(x - y),  by(each_smooth)),
        where=And(In(x, C), In(y, C)),
    ),
    automatic=True,
    intuition="""Bound the change in each term's gradient, and add. This is why an empirical risk is as smooth as its
        loss.""",
)
