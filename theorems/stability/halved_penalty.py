"""Stability in the other convention, where the penalty is (λ/2)‖w‖². Here the usual constants are sharp pointwise."""
from lemmacheck import Lambda, StronglyConvex, Theorem, algebra, argmin, by, calc, have, named, norm

from ..convexity import quadratic_growth
from ..regularisation.notation import C, L, S, Si, convex, fresh, i, ℓ, lipschitz, m, one_index, replace_one, w, λ, ρ
from . import objective_strongly_convex, setting

F = named("F", Lambda(S, Lambda(w, L(S)(w) + λ/2*norm(w)**2)))
A = named("A", Lambda(S, argmin(F(S), C)))
u, v = named("u", A(S)), named("v", A(Si))

halved_objective_strongly_convex = Theorem(
    given=[convex],
    claim=StronglyConvex(F(S), λ, on=C),
    proof=by(objective_strongly_convex, λ=λ/2),
    tight_for="a linear loss",
    intuition="""Halving the penalty halves the curvature. The modulus is then λ itself, which is the reason for this
        convention.""",
)

both_lipschitz = by(lipschitz, S[i], v, u) + by(lipschitz, fresh, u, v)
grows_from_u = by(halved_objective_strongly_convex, S=S) + by(quadratic_growth, f=F(S), x=v)
grows_from_v = by(halved_objective_strongly_convex, S=Si) + by(quadratic_growth, f=F(Si), x=u)

halved_distance_bound = Theorem(
    given=[*setting, one_index],
    claim=norm(v - u) <= 2*ρ/(λ*m),
    proof=calc(λ*norm(v - u)**2,
        ("≤", F(S)(v) - F(S)(u) + λ/2*norm(v - u)**2,                       grows_from_u),
        ("≤", F(S)(v) - F(S)(u) + F(Si)(u) - F(Si)(v),                      grows_from_v),
        ("=", (ℓ(v, S[i]) - ℓ(u, S[i]))/m - (ℓ(v, fresh) - ℓ(u, fresh))/m,  algebra.saying("every other term cancels")),
        ("≤", 2*ρ/m * norm(v - u),                                          both_lipschitz),
    ),
    tight_for="ℓ(w, z) = zw with z = ±ρ",
    intuition="""Add the quadratic growth of both objectives, and all but two losses cancel. The bound looks like the
        one for λ‖w‖², but the penalty is half as strong, so here nothing is lost.""",
)

halved_pointwise_stability = Theorem(
    given=[*setting, one_index],
    claim=ℓ(v, S[i]) - ℓ(u, S[i]) <= 2*ρ**2/(λ*m),
    proof=calc(ℓ(v, S[i]) - ℓ(u, S[i]),
        ("≤", ρ*norm(v - u),  by(lipschitz, S[i], v, u)),
        ("≤", 2*ρ**2/(λ*m),   by(halved_distance_bound)),
    ),
    tight_for="ℓ(w, z) = zw with z = ±ρ",
    intuition="""The minimiser moves by at most 2ρ/(λm), and the loss changes by at most ρ for each unit of that. A
        linear loss makes both steps equalities.""",
)

pointwise = have(ℓ(v, S[i]) - ℓ(u, S[i]) <= 2*ρ**2/(λ*m), by(halved_pointwise_stability), where=one_index)

halved_lipschitz_stability = Theorem(
    given=setting,
    claim=replace_one(A) <= 2*ρ**2/(λ*m),
    proof=[pointwise, have(replace_one(A) <= 2*ρ**2/(λ*m), by(pointwise).saying("the mean of the line above"))],
    intuition="""What holds for every sample holds on average. Two sets of notes can both state the rate 2ρ²/(λm) and
        still differ by a factor 2, hidden in the penalty.""",
)
