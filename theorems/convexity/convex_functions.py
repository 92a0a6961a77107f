"""The working rules of convex functions: both conventions for the penalty, gradients, and Jensen's inequality."""
from lemmacheck import (
    And, Convex, ConvexSet, Count, Differentiable, Distribution, Eq, Example, Expect, ForAll, Function, Iff, In,
    Integer, Lambda, Minimizer, Positive, Real, Sequence, Set, StronglyConvex, Subgradient, Sum, Theorem,
    Vector, algebra, axioms, between, by, calc, grad, have, inner, limit, norm,
)

from . import (
    first_order_condition, gradient_vanishes_at_minimiser, quadratic_growth, squared_norm_strongly_convex,
)
from .combinations import moduli_add

f, g, C = Function("f"), Function("g"), Set("C")
x, y, best = Vector("x"), Vector("y"), Vector("x*")
λ, μ, α, β = Real("λ"), Real("μ"), Real("α"), Positive("β")
mixed, small = α*x + (1 - α)*y, And(α > 0, α < 1)

below_chords = ForAll([x, y, α], f(mixed) <= α*f(x) + (1 - α)*f(y), where=And(In(x, C), In(y, C), between(0, α, 1)))

convex_iff_zero_strongly_convex = Theorem(
    claim=Iff(below_chords, StronglyConvex(f, 0, on=C)),
    proof=algebra.saying("the definition, with modulus 0"),
    intuition="""Strong convexity asks the graph to sag below each chord by a stated amount. With modulus 0 that amount
        is nothing, which leaves plain convexity.""",
)

squared_norm_along_chord = Theorem(
    claim=Eq(λ*norm(mixed)**2, α*λ*norm(x)**2 + (1 - α)*λ*norm(y)**2 - λ*α*(1 - α)*norm(x - y)**2),
    proof=algebra.saying("expanding both sides into inner products"),
    intuition="""Think of a point that is x with probability α and y otherwise. Its mean square is the square of its
        mean plus its variance, and the variance is α(1 − α)‖x − y‖².""",
)

half_squared_norm_strongly_convex = Theorem(
    claim=StronglyConvex(Lambda(x, λ/2*norm(x)**2), λ),
    proof=by(squared_norm_strongly_convex, λ=λ/2),
    tight_for="every x, y and α",
    intuition="""With the half in front, the penalty's weight is its modulus. Notes that use λ‖x‖² instead have 2λ
        wherever these have λ, so check the convention before comparing constants.""",
)

adding_convex_keeps_modulus = Theorem(
    given=[StronglyConvex(f, λ, on=C), Convex(g, on=C)],
    claim=StronglyConvex(Lambda(x, f(x) + g(x)), λ, on=C),
    proof=by(moduli_add, f=f, g=g, λ=λ, μ=0),
    tight_for="a linear g",
    intuition="""A convex function never bulges above its chord, so it cannot undo the sag of f. This is how a penalty
        lends its curvature to a whole objective.""",
)

strongly = StronglyConvex(f, λ, on=C)

difference_quotient_bound = Theorem(
    given=[strongly, In(x, C), In(y, C), α > 0, α <= 1],
    claim=(f(y + α*(x - y)) - f(y))/α <= f(x) - f(y) - λ/2*(1 - α)*norm(x - y)**2,
    proof=calc((f(y + α*(x - y)) - f(y))/α,
        ("≤", (α*f(x) + (1 - α)*f(y) - λ/2*α*(1 - α)*norm(x - y)**2 - f(y))/α,  by(strongly, x, y, α)),
        ("=", f(x) - f(y) - λ/2*(1 - α)*norm(x - y)**2,                         algebra),
    ),
    tight_for="f(x) = (λ/2)‖x‖²",
    intuition="""This is the definition of strong convexity, rearranged as a slope. A short chord from y towards x is
        less steep than the whole one, and both proofs of quadratic growth start here.""",
)

derivative_along_line = Theorem(
    given=[Differentiable(f)],
    claim=Eq(grad(Lambda(α, f(y + α*(x - y))), α), inner(grad(f, y + α*(x - y)), x - y)),
    proof=algebra.saying("the chain rule"),
    intuition="""Seen along a line, f is a function of one number. Its slope is the part of the gradient that points
        along the line.""",
)

quotient = have((f(best + α*(x - best)) - f(best))/α <= f(x) - f(best) - λ/2*(1 - α)*norm(x - best)**2,
                by(difference_quotient_bound, x=x, y=best, α=α), where=small)

quadratic_growth_by_derivative = Theorem(
    given=[Minimizer(best, f), StronglyConvex(f, λ), Differentiable(f)],
    claim=f(x) - f(best) >= λ/2*norm(x - best)**2,
    proof=[
        quotient,
        calc(f(x) - f(best) - λ/2*norm(x - best)**2,
            ("≥", inner(grad(f, best), x - best),  limit(quotient, along=(f, best, x - best))),
            ("=", 0,                               by(gradient_vanishes_at_minimiser)),
        ),
    ],
    tight_for="f(x) = (λ/2)‖x − x*‖²",
    intuition="""Shrink the chord until it is the tangent, which is flat at a minimiser. This proof is quick, but it
        needs a derivative and no constraint. So it covers neither the hinge loss nor a bounded set.""",
)

minimiser_unique = Theorem(
    given=[strongly, λ > 0, ConvexSet(C), Minimizer(x, f, on=C), Minimizer(y, f, on=C)],
    claim=Eq(x, y),
    proof=calc(λ/2*norm(x - y)**2,
        ("≤", f(x) - f(y),  by(quadratic_growth, x=x)),
        ("≤", 0,            by(Minimizer(x, f, on=C), y)),
    ),
    intuition="""Away from one minimiser the function is strictly higher. So there is no second one, and the argmin of
        a regularised objective names a single point.""",
)

change = grad(f, y) - grad(f, x)

gradient_monotone = Theorem(
    given=[StronglyConvex(f, μ), Differentiable(f)],
    claim=inner(change, y - x) >= μ*norm(y - x)**2,
    proof=calc(inner(change, y - x),
        ("≥", f(y) - f(x) + μ/2*norm(y - x)**2 - inner(grad(f, x), y - x),  by(first_order_condition, x=y, y=x)),
        ("≥", μ*norm(y - x)**2,                                             by(first_order_condition, x=x, y=y)),
    ),
    tight_for="f(x) = (μ/2)‖x‖²",
    intuition="""Each point lies above the tangent at the other. Adding the two statements cancels the values, and says
        that the slope rises along every line, at rate μ or more.""",
)

ω, P, slope = Example("ω"), Distribution("P"), Vector("g")
X = Function("X", of=ω, to=x)
mean = Expect(ω, P, X(ω))
above_plane = calc(f(mean),
    ("=", Expect(ω, P, f(mean) + inner(slope, X(ω) - mean)),  algebra.saying("X − EX has mean 0")),
    ("≤", Expect(ω, P, f(X(ω))),                              by(Subgradient(slope, f, mean))),
    where=Subgradient(slope, f, mean),
)

jensen = Theorem(
    given=[Convex(f)],
    claim=f(mean) <= Expect(ω, P, f(X(ω))),
    proof=[
        above_plane,
        have(f(mean) <= Expect(ω, P, f(X(ω))), by(above_plane) + by(axioms.supporting_hyperplane(f, mean))),
    ],
    tight_for="a linear f, or a constant X",
    intuition="""Lay a supporting plane under the graph at the mean. Spread around the mean does not change the average
        of a plane, and the function lies above it.""",
)

n, i, points = Count("n"), Integer("i"), Sequence("x", of=x)
centre, values = Sum(i, 1, n, points[i])/n, Sum(i, 1, n, f(points[i]))/n
above_at_centre = calc(f(centre),
    ("=", Sum(i, 1, n, f(centre) + inner(slope, points[i] - centre))/n,  algebra.saying("the offsets add up to 0")),
    ("≤", values,                                                        by(Subgradient(slope, f, centre))),
    where=Subgradient(slope, f, centre),
)

jensen_for_means = Theorem(
    given=[Convex(f)],
    claim=f(centre) <= values,
    proof=[
        above_at_centre,
        have(f(centre) <= values, by(above_at_centre) + by(axioms.supporting_hyperplane(f, centre))),
    ],
    tight_for="a linear f, or equal points",
    intuition="""The mean of several predictors is at least as good as they are on average. This is why methods for
        convex problems may return their mean iterate.""",
)
