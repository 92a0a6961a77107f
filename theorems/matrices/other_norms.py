"""The 1-norm and the spectral norm obey the laws of a norm."""
from lemmacheck import (
    Convex, ForAll, Integer, Lambda, Matrix, Real, Sum, Theorem, Vector, axioms, between, by, calc, dimension, have,
    norm, norm1, spectral_norm,
)

from ..inequalities.inner_products import triangle_inequality

u, v, j, d, α = Vector("u"), Vector("v"), Integer("j"), dimension("d"), Real("α")
each_coordinate = have(abs(u[j] + v[j]) <= abs(u[j]) + abs(v[j]), where=between(1, j, d))

norm1_triangle_inequality = Theorem(
    claim=norm1(u + v) <= norm1(u) + norm1(v),
    proof=[
        each_coordinate,
        calc(norm1(u + v),
            ("=", Sum(j, 1, d, abs(u[j] + v[j])),        by(axioms.other_norms(u + v))),
            ("≤", Sum(j, 1, d, abs(u[j]) + abs(v[j])),   by(each_coordinate)),
            ("=", norm1(u) + norm1(v),                   by(axioms.other_norms(u)) + by(axioms.other_norms(v))),
        ),
    ],
    on_request=norm1(u + v),
    tight_for="u and v with the same signs",
    intuition="""Each coordinate obeys the triangle inequality for numbers, and the 1-norm adds them up. Only
        coordinates of opposite signs lose anything.""",
)

norm1_convex = Theorem(
    claim=Convex(Lambda(u, norm1(u))),
    proof=by(norm1_triangle_inequality),
    automatic=True,
    intuition="""Every norm is convex, by the triangle inequality and scaling. So the lasso's objective is convex,
        though it is not smooth.""",
)

X, Y, Z = Matrix("X", "n", "d"), Matrix("Y", "n", "d"), Matrix("Z", "d", "k")
w = Vector("w", "k")
stretches = by(axioms.operator_norm(X))
bounded = ForAll(u, norm(X*u) <= α*norm(u))

spectral_norm_at_most = Theorem(
    given=[bounded],
    claim=spectral_norm(X) <= α,
    proof=by(bounded) + stretches,
    tight_for="α = ‖X‖",
    intuition="""Some unit vector is stretched by exactly the norm. A bound for every vector holds for that one.""",
)

summed = calc(norm((X + Y)*u),
    ("≤", norm(X*u) + norm(Y*u),                           by(triangle_inequality, u=X*u, v=Y*u)),
    ("≤", (spectral_norm(X) + spectral_norm(Y))*norm(u),   stretches + by(axioms.operator_norm(Y))),
)

spectral_triangle_inequality = Theorem(
    claim=spectral_norm(X + Y) <= spectral_norm(X) + spectral_norm(Y),
    proof=[summed, have(spectral_norm(X + Y) <= spectral_norm(X) + spectral_norm(Y),
                        by(summed) + by(spectral_norm_at_most, X=X + Y, α=spectral_norm(X) + spectral_norm(Y)))],
    on_request=spectral_norm(X + Y),
    tight_for="Y a positive multiple of X",
    intuition="""Apply the sum to the unit vector that it stretches most. Neither matrix stretches that vector by more
        than its own norm.""",
)

composed = calc(norm(X*(Z*w)),
    ("≤", spectral_norm(X)*norm(Z*w),                  stretches),
    ("≤", spectral_norm(X)*spectral_norm(Z)*norm(w),   by(axioms.operator_norm(Z))),
)

spectral_norm_of_product = Theorem(
    claim=spectral_norm(X*Z) <= spectral_norm(X)*spectral_norm(Z),
    proof=[composed, have(spectral_norm(X*Z) <= spectral_norm(X)*spectral_norm(Z),
                          by(composed) + by(spectral_norm_at_most, X=X*Z, α=spectral_norm(X)*spectral_norm(Z)))],
    on_request=spectral_norm(X*Z),
    tight_for="X = I",
    intuition="""Z stretches a vector by at most its norm, and X then does the same. The factors multiply.""",
)
