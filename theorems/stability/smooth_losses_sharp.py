"""The best rate for a smooth non-negative loss. Unlike the usual one, it holds for every λ > 0."""
from lemmacheck import (
    And, ConvexSet, Differentiable, Eq, Expect, Function, If, In, Lambda, Minimizer, Real, StronglyConvex, Sum, Theorem,
    Vector, algebra, axioms, between, by, calc, grad, have, inner, limit, named, norm, replaced,
)

from ..inequalities.inner_products import young
from ..regularisation.notation import (
    E2, L_D, A, C, D, E, F, S, Si, closed_convex, convex, fresh, gap, i, j, ℓ, m, one_index, smooth, u, v, w, z, β, λ,
)
from ..smoothness import self_bounding
from . import swing
from .generalisation import misplaced_stability_vanishes, replaced_sample_is_iid, risk_is_loss_on_left_out_example
from .smooth_losses import g, g2, move, setting, smooth_swing_bound, training

R, p, x, y, μ, α = Function("R"), Function("p"), Vector("x"), Vector("y"), Real("μ"), Real("α")
optimal, curved, mixed = Minimizer(x, Lambda(w, R(w) + p(w)), on=C), StronglyConvex(R, μ, on=C), α*y + (1 - α)*x
quotient = calc((p(x + α*(y - x)) - p(x))/α,
    ("≥", (R(x) - R(mixed))/α,                       by(optimal, mixed)),
    ("≥", R(x) - R(y) + μ/2*(1 - α)*norm(y - x)**2,  by(curved, y, x, α)),
    where=And(α > 0, α < 1),
)
balanced = inner(grad(p, x), y - x) >= R(x) - R(y) + μ/2*norm(y - x)**2

composite_optimality = Theorem(
    given=[optimal, curved, Differentiable(p), ConvexSet(C), In(y, C)],
    claim=balanced,
    proof=[quotient, have(balanced, limit(quotient, along=(p, x, y - x)))],
    tight_for="R(x) = (μ/2)‖x‖², with no constraint",
    intuition="""At a minimiser of R + p, the slope of p balances that of R. So −∇p supports R there, even where R has
        no gradient.""",
)

rest = named("R", Lambda(w, F(S)(w) - ℓ(w, S[i])/m))                 # the objective without its i-th loss
sag = If(Eq(j, i), 0, α*ℓ(y, S[j]) + (1 - α)*ℓ(x, S[j]) - ℓ(mixed, S[j]))
on_chord = And(In(x, C), In(y, C), between(0, α, 1))
each_sags = have(sag >= 0, by(convex, S[j], y, x, α), where=on_chord)

leave_one_out_strongly_convex = Theorem(
    given=[convex, one_index],
    claim=StronglyConvex(rest, 2*λ, on=C),
    proof=[
        each_sags,
        calc(α*rest(y) + (1 - α)*rest(x) - rest(mixed),
            ("=", λ*α*(1 - α)*norm(y - x)**2 + Sum(j, 1, m, sag)/m,  algebra),
            ("≥", λ*α*(1 - α)*norm(y - x)**2,                        by(each_sags).saying("each term is non-negative")),
            where=on_chord,
        ),
    ],
    tight_for="a linear loss",
    intuition="""Leaving one loss out still leaves a sum of convex losses and the whole penalty. This is the part of
        the objective that the two samples share.""",
)

pull, shared = g - g2, by(leave_one_out_strongly_convex, S=S)
at_u = by(composite_optimality, R=rest, p=Lambda(w, ℓ(w, S[i])/m), x=u, y=v, μ=2*λ)
at_v = by(composite_optimality, R=rest, p=Lambda(w, ℓ(w, fresh)/m), x=v, y=u, μ=2*λ)

gradient_replace_one_lemma = Theorem(
    given=[convex, smooth, *closed_convex, one_index],
    claim=2*λ*norm(move)**2 <= inner(pull, move)/m,
    proof=calc(2*λ*norm(move)**2,
        ("≤", inner(g, move)/m + rest(v) - rest(u) + λ*norm(move)**2,  shared + at_u),
        ("≤", inner(pull, move)/m,                                     shared + at_v),
    ),
    tight_for="a linear loss, or m = 1",
    intuition="""Both outputs are the minimiser of one shared objective, tilted by one example's gradient. The shared
        part is a spring of stiffness 2λ, so the outputs differ by no more than the tilts allow.""",
)

G = Function("G", of=S, to=w)
H = named("H", Lambda(S, Expect(z, D, G(replaced(S, i, z)))))        # the mean of G over the i-th example alone
agree = calc(E2(inner(G(S), G(Si))),
    ("=", E(inner(G(S), H(S))),     algebra.saying("the mean over z′")),
    ("=", E2(inner(G(Si), H(Si))),  by(replaced_sample_is_iid, g=Lambda(S, inner(G(S), H(S))))),
    ("=", E2(inner(G(Si), H(S))),   algebra.saying("H ignores the i-th example")),
    ("=", E(norm(H(S))**2),         algebra.saying("the mean over z′")),
    ("≥", 0,                        by(axioms.positivity(E(norm(H(S))**2), False)).saying("the mean of a square")),
)

resampling_bound = Theorem(
    given=[one_index],
    claim=E2(norm(G(S) - G(Si))**2) <= 2*E(norm(G(S))**2),
    proof=[
        agree,
        calc(E2(norm(G(S) - G(Si))**2),
            ("≤", E(norm(G(S))**2) + E2(norm(G(Si))**2),  by(agree).saying("the cross term is not negative")),
            ("=", 2*E(norm(G(S))**2),                     by(replaced_sample_is_iid, g=Lambda(S, norm(G(S))**2))),
        ),
    ],
    tight_for="a G that has mean 0 over the i-th example",
    intuition="""Once the other examples are fixed, the two values are independent copies of one vector. Their mean
        squared distance is twice its variance. That saves a factor 2 on the bound for arbitrary vectors.""",
)

κ, ratio = named("κ", 2*λ*m), β/(λ*m)
stiff = by(gradient_replace_one_lemma)
work = calc(2*inner(pull, move),
    ("≤", norm(pull)**2/κ + κ*norm(move)**2,    by(young, u=move, v=pull, t=κ)),
    ("≤", norm(pull)**2/κ + inner(pull, move),  stiff),
)

sharp_smooth_swing_bound = Theorem(
    given=[convex, smooth, *closed_convex, one_index],
    claim=swing <= (1 + β/κ)/κ * norm(pull)**2,
    proof=[
        work,
        calc(swing,
            ("≤", inner(pull, move) + β*norm(move)**2,  by(smooth_swing_bound)),
            ("≤", (1 + β/κ) * inner(pull, move),        stiff),
            ("≤", (1 + β/κ)/κ * norm(pull)**2,          by(work)),
        ),
    ],
    tight_for="m = 1 and ℓ(w, z) = (β/2)‖w − z‖²",
    intuition="""The move is at most the difference of the two gradients over 2λm. Putting that into the descent lemma
        leaves only gradients, and asks nothing of λ.""",
)

self_bounded = have(norm(g)**2 <= 2*β*ℓ(u, S[i]), by(self_bounding, f=ℓ(S[i]), x=u))
pointwise = have(swing <= (1 + β/κ)/κ * norm(pull)**2, by(sharp_smooth_swing_bound), where=one_index)
left_out = by(risk_is_loss_on_left_out_example, A=A) + by(misplaced_stability_vanishes, A=A)
each_index = calc(2*E(L_D(u) - ℓ(u, S[i])),
    ("=", E2(swing),                        left_out.saying("renaming examples, in two of the terms")),
    ("≤", (1 + β/κ)/κ * E2(norm(pull)**2),  by(pointwise).saying("the mean of the bound above")),
    ("≤", (1 + β/κ)/κ * 2*E(norm(g)**2),    by(resampling_bound, G=Lambda(S, g))),
    ("≤", (1 + β/κ)/κ * 4*β*E(ℓ(u, S[i])),  by(self_bounded).saying("the mean of the self-bounding property")),
    where=one_index,
)

sharp_smooth_gap_bound = Theorem(
    given=setting,
    claim=gap(A) <= (ratio + ratio**2/2) * training,
    proof=[
        self_bounded,
        pointwise,
        each_index,
        have(gap(A) <= (ratio + ratio**2/2) * training, by(each_index).saying("the mean over i")),
    ],
    tight_for="m = 1 and ℓ(w, z) = (β/2)(w − z)², with z = ±1",
    intuition="""By symmetry the gap is half the swing of two losses, which the difference of two gradients bounds.
        Those gradients are independent copies given the other examples, and self-bounding turns their size into the
        training loss. With x = β/(λm), the rate is x + x²/2.""",
)
