"""A function of Ax + b inherits convexity and smoothness."""
from lemmacheck import (
    Convex, ForAll, Function, Lambda, Matrix, Positive, Real, Smooth, Theorem, Vector, axioms, between, by, calc, grad,
    have, norm, spectral_norm,
)

A, b, x, y, α, β = Matrix("A", "n", "d"), Vector("b", "n"), Vector("x"), Vector("y"), Real("α"), Positive("β")
f, size = Function("f", of=b), spectral_norm(A)
composed, at_x, at_y = Lambda(x, f(A*x + b)), A*x + b, A*y + b
change, stretch = grad(f, at_x) - grad(f, at_y), axioms.operator_norm(A)

convex_of_affine = Theorem(
    given=[Convex(f)],
    claim=Convex(composed),
    proof=have(composed(α*x + (1 - α)*y) <= α*composed(x) + (1 - α)*composed(y), by(Convex(f), at_x, at_y, α),
               where=between(0, α, 1)),
    automatic=True,
    intuition="""An affine map sends segments to segments. So a chord of the composition is a chord of f.""",
)

shrunk = have(norm(A*x - A*y) <= size*norm(x - y), by(ForAll(x, norm(A*x) <= size*norm(x)), x - y))

smooth_of_affine = Theorem(
    given=[Smooth(f, β)],
    claim=Smooth(composed, β*size**2),
    proof=[
        shrunk,
        calc(norm(A.T*change),
            ("≤", size*norm(change),        by(axioms.operator_norm(A.T)) + by(stretch)),
            ("≤", size*β*norm(A*x - A*y),   by(Smooth(f, β), at_x, at_y)),
            ("≤", β*size**2*norm(x - y),    by(shrunk)),
        ),
    ],
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""The matrix stretches the step on the way in, and its transpose stretches the gradient on the way out.
        Each costs a factor ‖A‖.""",
)
