"""Ridge regression: least squares with the penalty λ‖w‖²."""
from lemmacheck import (
    And, Count, Eq, ForAll, Implies, Integer, Invertible, Lambda, Minimizer, Positive, Sequence, Sum, Theorem, Vector,
    algebra, by, calc, have, identity, inner, inverse, named, norm, outer,
)

λ, m, i, w, v = Positive("λ"), Count("m"), Integer("i"), Vector("w"), Vector("v")
x, y = Sequence("x", of=w), Sequence("y")
A, b = named("A", Sum(i, 1, m, outer(x[i], x[i]))), named("b", Sum(i, 1, m, y[i]*x[i]))
M = λ*m*identity() + A
F = named("F", Lambda(w, λ*norm(w)**2 + Sum(i, 1, m, (inner(w, x[i]) - y[i])**2)/m))
solution = named("ŵ", inverse(M)*b)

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
growth = calc(F(w) - F(solution),
    ("=", (2*inner(w - solution, M*solution - b) + inner(w - solution, M*(w - solution)))/m,  algebra),
    ("=", inner(w - solution, M*(w - solution))/m,                                            by(normal_equations)),
    ("≥", λ*norm(w - solution)**2,                                by(ridge_matrix_lower_bound, v=w - solution)),
)

no_better = calc(λ*norm(w - solution)**2,
    ("≤", F(w) - F(solution),  by(growth, w)),
    ("≤", 0,                   by(Minimizer(w, F), solution)),
    where=Minimizer(w, F),
)

ridge_closed_form = Theorem(
    claim=And(Invertible(M), Minimizer(solution, F), ForAll(w, Implies(Minimizer(w, F), Eq(w, solution)))),
    proof=[
        invertible,
        normal_equations,
        growth,
        have(Minimizer(solution, F),                          by(growth)),
        no_better,
        have(Implies(Minimizer(w, F), Eq(w, solution)),       by(no_better, w)),
    ],
    intuition="""The objective is a parabola in every direction, so expanding it around any point leaves no remainder.
        At the solution of the normal equations the linear term drops out, and what is left is at least λ‖w − ŵ‖².""",
)
