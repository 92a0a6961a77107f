"""Regularised loss minimisation with a convex Lipschitz loss is stable."""
from lemmacheck import (
    Closed, Convex, ConvexSet, Count, Distribution, Example, Expect, ForAll, Integer, Lambda, Lipschitz, Loss, Minimizer,
    Nonempty, Positive, Sample, Set, StronglyConvex, Sum, Theorem, Vector, algebra, argmin, between, by, calc, have, iid,
    named, norm, replaced,
)

from .combinations import moduli_add, modulus_scales, sum_strongly_convex
from .convexity import quadratic_growth

λ, ρ, m, i, j = Positive("λ"), Positive("ρ"), Count("m"), Integer("i"), Integer("j")
ℓ, S, D, C, w, z, fresh = Loss("ℓ"), Sample("S"), Distribution("D"), Set("C"), Vector("w"), Example("z"), Example("z′")
convex, lipschitz = ForAll(z, Convex(ℓ(z))), ForAll(z, Lipschitz(ℓ(z), ρ))
setting = [convex, lipschitz, ConvexSet(C), Closed(C), Nonempty(C)]

L = named("L", Lambda(S, Lambda(w, Sum(j, 1, m, ℓ(w, S[j]))/m)))
F = named("F", Lambda(S, Lambda(w, L(S)(w) + λ*norm(w)**2)))
A = named("A", Lambda(S, argmin(F(S), C)))
Si = replaced(S, i, fresh)
u, v, one_index = A(S), A(Si), between(1, i, m)

objective_strongly_convex = Theorem(
    given=[convex],
    claim=StronglyConvex(F(S), 2*λ),
    proof=by(convex) + by(moduli_add) + by(modulus_scales) + by(sum_strongly_convex),
    intuition="""The empirical risk is a mean of convex functions, so it is convex. The penalty supplies all the
        curvature.""",
)

at_S, at_Si = by(objective_strongly_convex, S=S), by(objective_strongly_convex, S=Si)

regularised_minimiser_exists = Theorem(
    given=[convex, ConvexSet(C), Closed(C), Nonempty(C)],
    claim=Minimizer(u, F(S), on=C),
    proof=at_S,
    intuition="""A strongly convex function grows without bound in every direction. So a closed set holds a point where
        it is least.""",
)

squeeze = calc(2*λ*norm(v - u)**2,
    ("≤", F(S)(v) - F(S)(u) + F(Si)(u) - F(Si)(v),                   at_S + at_Si + by(quadratic_growth)),
    ("=", (ℓ(v, S[i]) - ℓ(u, S[i]) + ℓ(u, fresh) - ℓ(v, fresh))/m,   algebra),
    ("≤", 2*ρ/m * norm(v - u),                                       by(lipschitz)),
)

sharp_distance_bound = Theorem(
    given=[*setting, one_index],
    claim=norm(v - u) <= ρ/(λ*m),
    proof=squeeze,
    tight_for="ℓ(w, z) = zw with z = ±ρ",
    intuition="""Each objective grows quadratically away from its own minimiser. The two objectives differ in one term
        of weight 1/m, whose slope is at most ρ, and that can pay for only a short move.""",
)

sharp_pointwise_stability = Theorem(
    given=[*setting, one_index],
    claim=ℓ(v, S[i]) - ℓ(u, S[i]) <= ρ**2/(λ*m),
    proof=calc(ℓ(v, S[i]) - ℓ(u, S[i]),
        ("≤", ρ*norm(v - u),  by(lipschitz, S[i], v, u)),
        ("≤", ρ**2/(λ*m),     by(sharp_distance_bound)),
    ),
    tight_for="ℓ(w, z) = zw with z = ±ρ",
    intuition="""Replacing one example moves the minimiser by at most ρ/(λm). A ρ-Lipschitz loss turns that distance
        into at most ρ times as much loss.""",
)

pointwise = have(ℓ(v, S[i]) - ℓ(u, S[i]) <= ρ**2/(λ*m), by(sharp_pointwise_stability), where=one_index)
replace_one = Sum(i, 1, m, Expect(S, iid(D, m), Expect(fresh, D, ℓ(v, S[i]) - ℓ(u, S[i]))))/m

lipschitz_stability = Theorem(
    given=setting,
    claim=replace_one <= 2*ρ**2/(λ*m),
    proof=[
        pointwise,
        calc(replace_one,
            ("≤", ρ**2/(λ*m),    by(pointwise).saying("the mean of the line above")),
            ("≤", 2*ρ**2/(λ*m),  algebra),
        ),
    ],
    intuition="""The penalty makes the objective strongly convex, so one example can barely move the minimiser. The
        bound holds for every sample, and so on average. The usual constant 2 is twice what is needed.""",
)
