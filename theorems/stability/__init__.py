"""Regularised loss minimisation with a convex Lipschitz loss is stable. Here the penalty is λ‖w‖²."""
from lemmacheck import (
    Convex, Eq, Exists, ForAll, Lambda, Minimizer, StronglyConvex, Theorem, algebra, axioms, by, calc, have, norm,
)

from ..convexity import quadratic_growth, squared_norm_strongly_convex
from ..convexity.combinations import modulus_scales, sum_strongly_convex
from ..convexity.convex_functions import adding_convex_keeps_modulus
from ..regularisation.notation import (
    A, C, F, L, S, Si, closed_convex, convex, fresh, i, ℓ, lipschitz, m, one_index, replace_one, u, v, w, z, λ, ρ,
)

setting = [convex, lipschitz, *closed_convex]
swing = ℓ(v, S[i]) - ℓ(u, S[i]) + ℓ(u, fresh) - ℓ(v, fresh)          # how the two outputs differ on the two examples

empirical_risk_convex = Theorem(
    given=[convex],
    claim=Convex(L(S), on=C),
    proof=by(convex) + by(sum_strongly_convex) + by(modulus_scales),
    intuition="""The empirical risk is a mean of convex functions. Each lies below its chords, so their mean does
        too.""",
)

penalty = have(StronglyConvex(Lambda(w, λ*norm(w)**2), 2*λ), by(squared_norm_strongly_convex))

penalty_makes_strongly_convex = Theorem(
    given=[Convex(L(S), on=C)],
    claim=StronglyConvex(F(S), 2*λ, on=C),
    proof=[
        penalty,
        have(StronglyConvex(F(S), 2*λ, on=C),
             by(penalty) + by(adding_convex_keeps_modulus, f=Lambda(w, λ*norm(w)**2), g=L(S), λ=2*λ)),
    ],
    tight_for="a linear loss",
    intuition="""The empirical risk may be flat, as long as it never bends down. The penalty supplies all the
        curvature.""",
)

objective_strongly_convex = Theorem(
    given=[convex],
    claim=StronglyConvex(F(S), 2*λ, on=C),
    proof=by(empirical_risk_convex, S=S) + by(penalty_makes_strongly_convex, S=S),
    tight_for="a linear loss",
    intuition="""A convex loss gives a convex empirical risk on every sample. So the objective stays strongly convex
        when an example is replaced.""",
)

at_S, at_Si = by(objective_strongly_convex, S=S), by(objective_strongly_convex, S=Si)
convex_everywhere = ForAll(z, Convex(ℓ(z)))
curved = have(StronglyConvex(F(S), 2*λ), by(objective_strongly_convex))

regularised_minimiser_exists = Theorem(
    given=[convex_everywhere, *closed_convex],
    claim=Exists(w, Minimizer(w, F(S), on=C)),
    proof=[curved, have(Minimizer(u, F(S), on=C), by(curved) + by(axioms.existence_of_minimisers(F(S), 2*λ, C)))],
    intuition="""A strongly convex function grows without bound in every direction. So a closed set holds a point where
        it is least.""",
)

objectives_differ_in_one_term = Theorem(
    given=[one_index],
    claim=Eq(F(S)(w) - F(Si)(w), (ℓ(w, S[i]) - ℓ(w, fresh))/m),
    proof=algebra.saying("every other term cancels"),
    intuition="""The two samples share all their examples but one, and the penalty is the same. So the objectives
        differ by two losses, each of weight 1/m.""",
)

one_term = (by(objectives_differ_in_one_term, w=u) + by(objectives_differ_in_one_term, w=v)).saying("{}, twice")
both_lipschitz = by(lipschitz, S[i], v, u) + by(lipschitz, fresh, u, v)
grows_from_u = by(quadratic_growth, f=F(S), λ=2*λ, x=v)
grows_from_v = by(quadratic_growth, f=F(Si), λ=2*λ, x=u)

replace_one_lemma = Theorem(
    given=[Convex(L(S), on=C), *closed_convex, one_index],
    claim=λ*norm(v - u)**2 <= swing/m,
    proof=calc(λ*norm(v - u)**2,
        ("≤", F(S)(v) - F(S)(u),              by(penalty_makes_strongly_convex, S=S) + grows_from_u),
        ("=", F(Si)(v) - F(Si)(u) + swing/m,  one_term),
        ("≤", swing/m,                        by(Minimizer(v, F(Si), on=C), u)),
    ),
    intuition="""The old objective rises quadratically from its minimiser, yet the new objective prefers the new point.
        Only the two swapped losses can make up the difference. The new objective need not even be convex.""",
)

one_growth = by(empirical_risk_convex, S=S) + by(replace_one_lemma, S=S)
squeeze = calc(λ*norm(v - u)**2,
    ("≤", swing/m,              one_growth),
    ("≤", 2*ρ/m * norm(v - u),  both_lipschitz),
)

distance_bound = Theorem(
    given=[*setting, one_index],
    claim=norm(v - u) <= 2*ρ/(λ*m),
    proof=squeeze,
    intuition="""The price of moving the minimiser is quadratic in the distance, and a Lipschitz loss can pay only in
        proportion to it. So the move is short. Using the growth of just one objective loses a factor 2.""",
)

pointwise_stability = Theorem(
    given=[*setting, one_index],
    claim=ℓ(v, S[i]) - ℓ(u, S[i]) <= 2*ρ**2/(λ*m),
    proof=calc(ℓ(v, S[i]) - ℓ(u, S[i]),
        ("≤", ρ*norm(v - u),  by(lipschitz, S[i], v, u)),
        ("≤", 2*ρ**2/(λ*m),   by(distance_bound)),
    ),
    intuition="""A short move of the predictor is a small change in a Lipschitz loss. This holds for every sample and
        every replacement, with no randomness at all.""",
)

pointwise = have(ℓ(v, S[i]) - ℓ(u, S[i]) <= 2*ρ**2/(λ*m), by(pointwise_stability), where=one_index)

lipschitz_stability = Theorem(
    given=setting,
    claim=replace_one(A) <= 2*ρ**2/(λ*m),
    proof=[pointwise, have(replace_one(A) <= 2*ρ**2/(λ*m), by(pointwise).saying("the mean of the line above"))],
    headline=5,
    intuition="""The penalty makes the objective strongly convex, so one example can barely move the minimiser. The
        bound holds for every sample, and so on average. The usual constant 2 is at least twice what is needed.""",
)

sharp_replace_one_lemma = Theorem(
    given=[convex, *closed_convex, one_index],
    claim=2*λ*norm(v - u)**2 <= swing/m,
    proof=calc(2*λ*norm(v - u)**2,
        ("≤", F(S)(v) - F(S)(u) + λ*norm(v - u)**2,     at_S + grows_from_u),
        ("≤", F(S)(v) - F(S)(u) + F(Si)(u) - F(Si)(v),  at_Si + grows_from_v),
        ("=", swing/m,                                  one_term),
    ),
    tight_for="a linear loss",
    intuition="""With a convex loss both objectives grow quadratically, each from its own minimiser. Adding the two
        inequalities doubles the left side at no cost.""",
)

sharp_distance_bound = Theorem(
    given=[*setting, one_index],
    claim=norm(v - u) <= ρ/(λ*m),
    proof=calc(2*λ*norm(v - u)**2,
        ("≤", swing/m,              by(sharp_replace_one_lemma)),
        ("≤", 2*ρ/m * norm(v - u),  both_lipschitz),
    ),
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

sharply = have(ℓ(v, S[i]) - ℓ(u, S[i]) <= ρ**2/(λ*m), by(sharp_pointwise_stability), where=one_index)

sharper_lipschitz_stability = Theorem(
    given=setting,
    claim=replace_one(A) <= ρ**2/(λ*m),
    proof=[sharply, have(replace_one(A) <= ρ**2/(λ*m), by(sharply).saying("the mean of the line above"))],
    intuition="""Averaging the sharp pointwise bound halves the usual rate. Even this is not attained, since the
        replacement cannot be the worst one for every example at once.""",
)
