"""Ridge regression: least squares with the penalty λ‖w‖²."""
from lemmacheck import (
    And, Eq, ForAll, Implies, Invertible, Lambda, Minimizer, Sequence, Sum, Theorem, Vector, algebra, axioms, by, calc,
    grad, have, identity, inner, inverse, named, norm, outer, zero,
)

from ..convexity import gradient_vanishes_at_minimiser
from .notation import i, m, w, λ

v, x, y = Vector("v"), Sequence("x", of=w), Sequence("y")
A, b = named("A", Sum(i, 1, m, outer(x[i], x[i]))), named("b", Sum(i, 1, m, y[i]*x[i]))
M = λ*m*identity() + A
F = named("F", Lambda(w, λ*norm(w)**2 + Sum(i, 1, m, (inner(w, x[i]) - y[i])**2)/m))
solution = named("ŵ", inverse(M)*b)
slope = 2*λ*w + 2/m*Sum(i, 1, m, (inner(w, x[i]) - y[i])*x[i])

ridge_gradient = Theorem(
    claim=Eq(grad(F, w), slope),
    proof=algebra.saying("the chain rule, term by term"),
    intuition="""Each example pulls along its own input, in proportion to its residual. The penalty pulls straight back
        towards 0.""",
)

ridge_gradient_in_matrix_form = Theorem(
    claim=Eq(grad(F, w), 2/m*(M*w - b)),
    proof=calc(grad(F, w),
        ("=", slope,                  by(ridge_gradient)),
        ("=", 2/m*(λ*m*w + A*w - b),  algebra.saying("⟨w, xᵢ⟩xᵢ = xᵢxᵢᵀw")),
        ("=", 2/m*(M*w - b),          algebra),
    ),
    intuition="""The gradient is linear in w, so the data enter only through A and b. Clearing the 1/m of the mean is
        what turns λ into λm.""",
)

ridge_normal_equations = Theorem(
    given=[Minimizer(w, F)],
    claim=Eq(M*w, b),
    proof=calc(M*w,
        ("=", b + m/2*grad(F, w),  by(ridge_gradient_in_matrix_form)),
        ("=", b,                   by(gradient_vanishes_at_minimiser, f=F)),
    ),
    intuition="""The objective is differentiable and unconstrained, so its gradient vanishes at the minimiser. That is
        a system of d linear equations.""",
)

ridge_matrix_lower_bound = Theorem(
    claim=inner(v, M*v) >= λ*m*norm(v)**2,
    proof=calc(inner(v, M*v),
        ("=", λ*m*norm(v)**2 + Sum(i, 1, m, inner(v, x[i])**2),  algebra),
        ("≥", λ*m*norm(v)**2,                                    algebra),
    ),
    tight_for="v orthogonal to every xᵢ",
    intuition="""The data add a sum of squares to the quadratic form, and the penalty adds λm‖v‖². So even a direction
        that the data never explore is stretched by λm.""",
)

ridge_matrix_invertible = Theorem(
    claim=Invertible(M),
    proof=by(ridge_matrix_lower_bound).saying("only 0 is sent to 0"),
    intuition="""A matrix that stretches every direction sends nothing but 0 to 0. So ridge regression has a solution
        whatever the rank of the data.""",
)

invertible = have(Invertible(M), by(ridge_matrix_invertible))
normal_equations = have(Eq(M*solution, b), by(invertible))
error = w - solution
growth = calc(F(w) - F(solution),
    ("=", (2*inner(error, M*solution - b) + inner(error, M*error))/m,  algebra.saying("expanding around ŵ")),
    ("=", inner(error, M*error)/m,                                     by(normal_equations).saying("normal equations")),
    ("≥", λ*norm(error)**2,                                            by(ridge_matrix_lower_bound, v=error)),
)

no_better = calc(λ*norm(error)**2,
    ("≤", F(w) - F(solution),  by(growth, w).saying("the growth around ŵ")),
    ("≤", 0,                   by(Minimizer(w, F), solution)),
    where=Minimizer(w, F),
)

ridge_closed_form = Theorem(
    claim=And(Invertible(M), Minimizer(solution, F), ForAll(w, Implies(Minimizer(w, F), Eq(w, solution)))),
    proof=[
        invertible,
        normal_equations,
        growth,
        have(Minimizer(solution, F), by(growth).saying("no w is lower")),
        no_better,
        have(Eq(w, solution), (by(no_better, w) + by(axioms.definiteness(w, solution))).saying("their distance is 0"),
             where=Minimizer(w, F)),
    ],
    headline=1,
    intuition="""The objective is a parabola in every direction, so expanding it around any point leaves no remainder.
        At the solution of the normal equations the linear term drops out, and what is left is at least λ‖w − ŵ‖².""",
)

ridge_solution_stationary = Theorem(
    claim=Eq(grad(F, solution), 0),
    proof=calc(grad(F, solution),
        ("=", 2/m*(M*solution - b),  by(ridge_gradient_in_matrix_form, w=solution)),
        ("=", zero(w.sort),          by(ridge_matrix_invertible)),
    ),
    intuition="""The closed form solves the normal equations. So there the pulls of the examples and of the penalty
        cancel exactly.""",
)
