"""Notes often spell a property out as an inequality. These give it its name, so that the other lemmas apply."""
from lemmacheck import (
    Convex, Differentiable, ForAll, Function, Lambda, Lipschitz, Minimizer, Nonnegative, Real, Smooth, StronglyConvex,
    Theorem, Vector, by, grad, norm,
)

f, x, y, best, β, μ, ρ = Function("f"), Vector("x"), Vector("y"), Vector("x*"), Real("β"), Real("μ"), Real("ρ")
slow_gradient = ForAll([x, y], norm(grad(f, x) - grad(f, y)) <= β*norm(x - y))
slow_values = ForAll([x, y], abs(f(x) - f(y)) <= ρ*norm(x - y))
never_lower, never_negative = ForAll(x, f(best) <= f(x)), ForAll(x, f(x) >= 0)
convex_remainder = Convex(Lambda(x, f(x) - μ/2*norm(x)**2))

smooth_by_definition = Theorem(
    given=[slow_gradient, Differentiable(f)],
    claim=Smooth(f, β),
    proof=by(slow_gradient),
    automatic=True,
    intuition="""Smooth means that the gradient is Lipschitz. Convexity is not part of it.""",
)

lipschitz_by_definition = Theorem(
    given=[slow_values],
    claim=Lipschitz(f, ρ),
    proof=by(slow_values),
    automatic=True,
    intuition="""Lipschitz means that no chord is steeper than ρ. No derivative is needed.""",
)

minimiser_by_definition = Theorem(
    given=[never_lower],
    claim=Minimizer(best, f),
    proof=by(never_lower),
    automatic=True,
    intuition="""A minimiser is a point that no other point beats. There may be several.""",
)

nonnegative_by_definition = Theorem(
    given=[never_negative],
    claim=Nonnegative(f),
    proof=by(never_negative),
    automatic=True,
    intuition="""The bound must hold on the whole space. Self-bounding uses it far from the point in question.""",
)

strongly_convex_by_remainder = Theorem(
    given=[convex_remainder],
    claim=StronglyConvex(f, μ),
    proof=by(convex_remainder),
    automatic=True,
    intuition="""The parabola (μ/2)‖x‖² sags below its chords by exactly the amount that the modulus μ asks for. So f
        has that modulus when it stays convex without the parabola.""",
)
