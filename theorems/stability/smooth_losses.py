"""A smooth non-negative loss need not be Lipschitz, but its slope is small wherever its value is. That is enough."""
from lemmacheck import Eq, ForAll, In, Theorem, algebra, by, calc, grad, have, inner, named, norm, zero

from ..inequalities.inner_products import young
from ..inequalities.norms import squared_norm_of_sum
from ..regularisation.notation import (
    E2, L_D, A, B, C, E, L, S, closed_convex, convex, fresh, gap, i, ℓ, m, nonnegative, on_average, one_index,
    replace_one, smooth, u, v, w, z, β, ε, λ,
)
from ..regularisation.regularisers import penalty_bounded
from ..smoothness import descent_lemma, self_bounding
from . import one_growth, swing
from .generalisation import gap_equals_stability, misplaced_stability_vanishes
from .oracle import expected_training_loss_bound

setting, strong_penalty = [convex, smooth, nonnegative, *closed_convex], λ >= 2*β/m
g, g2 = named("g", grad(ℓ(S[i]), u)), named("g′", grad(ℓ(fresh), v))   # each output's slope on its own i-th example
move, own_losses, training = v - u, ℓ(u, S[i]) + ℓ(v, fresh), E(L(S)(A(S)))

smooth_swing_bound = Theorem(
    given=[smooth],
    claim=swing <= inner(g - g2, move) + β*norm(move)**2,
    proof=calc(swing,
        ("≤", inner(g, move) + β/2*norm(move)**2 + ℓ(u, fresh) - ℓ(v, fresh),  by(descent_lemma, f=ℓ(S[i]), x=u, y=v)),
        ("≤", inner(g - g2, move) + β*norm(move)**2,                           by(descent_lemma, f=ℓ(fresh), x=v, y=u)),
    ),
    tight_for="ℓ(w, z) = (β/2)‖w − z‖²",
    intuition="""Each loss lies under the parabola that touches it at the output that was trained on it. The slopes
        there take over the part that the Lipschitz constant played.""",
)

self_bounded = by(self_bounding, f=ℓ(S[i]), x=u) + by(self_bounding, f=ℓ(fresh), x=v)

smooth_distance_bound = Theorem(
    given=[*setting, strong_penalty, one_index],
    claim=norm(move)**2 <= 16*β/(λ*m)**2 * own_losses,
    proof=calc(λ*m*norm(move)**2,
        ("≤", swing,                                                       one_growth),
        ("≤", inner(g - g2, move) + β*norm(move)**2,                       by(smooth_swing_bound)),
        ("≤", inner(g - g2, move) + λ*m/2*norm(move)**2,                   by(strong_penalty)),
        ("≤", norm(g - g2)**2/(λ*m) + 3*λ*m/4*norm(move)**2,               by(young, u=move, v=g - g2, t=λ*m/2)),
        ("≤", 2*(norm(g)**2 + norm(g2)**2)/(λ*m) + 3*λ*m/4*norm(move)**2,  by(squared_norm_of_sum, u=g, v=-g2)),
        ("≤", 4*β*own_losses/(λ*m) + 3*λ*m/4*norm(move)**2,                self_bounded),
    ),
    intuition="""An example pulls on the minimiser with the slope of its loss, and a well-fitted example has little
        slope. The penalty must be strong enough to outweigh the curvature of one loss.""",
)

smooth_pointwise_stability = Theorem(
    given=[*setting, strong_penalty, one_index],
    claim=ℓ(v, S[i]) - ℓ(u, S[i]) <= 12*β/(λ*m) * own_losses,
    proof=calc(ℓ(v, S[i]) - ℓ(u, S[i]),
        ("≤", inner(g, move) + β/2*norm(move)**2,           by(descent_lemma, f=ℓ(S[i]), x=u, y=v)),
        ("≤", inner(g, move) + λ*m/4*norm(move)**2,         by(strong_penalty)),
        ("≤", norm(g)**2/(λ*m) + λ*m/2*norm(move)**2,       by(young, u=move, v=g, t=λ*m/2)),
        ("≤", 2*β/(λ*m)*ℓ(u, S[i]) + λ*m/2*norm(move)**2,   by(self_bounding, f=ℓ(S[i]), x=u)),
        ("≤", 2*β/(λ*m)*ℓ(u, S[i]) + 8*β/(λ*m)*own_losses,  by(smooth_distance_bound)),
        ("≤", 12*β/(λ*m)*own_losses,                        by(nonnegative, S[i], u) + by(nonnegative, fresh, v)),
    ),
    intuition="""Both the slope and the move are bounded by square roots of training losses. So the change in loss is
        a small multiple of the training losses themselves.""",
)

pointwise = have(ℓ(v, S[i]) - ℓ(u, S[i]) <= 12*β/(λ*m) * own_losses, by(smooth_pointwise_stability), where=one_index)
alike = have(Eq(E2(ℓ(v, fresh)), E(ℓ(u, S[i]))), by(misplaced_stability_vanishes, A=A), where=one_index)

smooth_gap_bound = Theorem(
    given=[*setting, strong_penalty],
    claim=gap(A) <= 24*β/(λ*m) * training,
    proof=[
        pointwise,
        alike,
        calc(gap(A),
            ("=", replace_one(A),                       by(gap_equals_stability, A=A)),
            ("≤", 12*β/(λ*m) * on_average(own_losses),  by(pointwise).saying("the mean of the pointwise bound")),
            ("=", 24*β/(λ*m) * training,                by(alike).saying("both terms have the same mean")),
        ),
    ],
    intuition="""Each of the two losses in the pointwise bound is, on average, the training loss. So the better the
        algorithm fits, the less it overfits. The constant is half the usual 48, and learnability needs that.""",
)

smooth_stability = Theorem(
    given=[*setting, strong_penalty],
    claim=replace_one(A) <= 48*β/(λ*m) * training,
    proof=calc(replace_one(A),
        ("=", gap(A),                 by(gap_equals_stability, A=A)),
        ("≤", 24*β/(λ*m) * training,  by(smooth_gap_bound)),
        ("≤", 48*β/(λ*m) * training,  by(nonnegative)),
    ),
    intuition="""This is the rate as textbooks state it. It covers the squared loss on bounded inputs, which no
        Lipschitz bound does, but its constant is very loose.""",
)

smooth_oracle_inequality = Theorem(
    given=[*setting, strong_penalty, In(w, C)],
    claim=E(L_D(A(S))) <= (1 + 48*β/(λ*m)) * (L_D(w) + λ*norm(w)**2),
    proof=calc(E(L_D(A(S))),
        ("=", training + replace_one(A),                   by(gap_equals_stability, A=A)),
        ("≤", (1 + 48*β/(λ*m)) * training,                 by(smooth_stability)),
        ("≤", (1 + 48*β/(λ*m)) * (L_D(w) + λ*norm(w)**2),  by(expected_training_loss_bound)),
    ),
    intuition="""Overfitting now costs a factor, where a Lipschitz loss costs an added term. So when some short w has
        almost no risk, the algorithm has almost none either.""",
)

origin = zero(w.sort)
starts_low, tuned, enough = ForAll(z, ℓ(origin, z) <= 1), Eq(λ, ε/(3*B**2)), m >= 150*β*B**2/ε**2
ratio = have(β/(λ*m) <= ε/50, by(tuned) + by(enough))
strong = calc(2*β/m,
    ("≤", λ*ε/25,  by(ratio).saying("β/(λm) ≤ ε/50")),
    ("≤", λ,       by(ε < 1)),
)
fits = calc(training,
    ("≤", L_D(origin) + λ*norm(origin)**2,  by(expected_training_loss_bound, w=origin)),
    ("≤", 1,                                by(starts_low)),
)

smooth_learnability = Theorem(
    given=[*setting, In(origin, C), starts_low, In(w, C), norm(w) <= B, ε < 1, tuned, enough],
    claim=E(L_D(A(S))) <= L_D(w) + ε,
    proof=[
        ratio,
        strong,
        fits,
        calc(E(L_D(A(S))),
            ("≤", training + 24*β/(λ*m) * training,  by(strong) + by(smooth_gap_bound)),
            ("≤", training + 24*β/(λ*m),             by(fits).saying("the training loss is at most 1")),
            ("≤", training + 24*ε/50,                by(ratio).saying("β/(λm) ≤ ε/50")),
            ("≤", L_D(w) + λ*norm(w)**2 + 24*ε/50,   by(expected_training_loss_bound, w=w)),
            ("≤", L_D(w) + ε/3 + 24*ε/50,            by(penalty_bounded) + by(tuned)),
            ("≤", L_D(w) + ε,                        algebra),
        ),
    ],
    intuition="""The penalty spends a third of ε, and overfitting less than half. With the usual constant 48 the two
        would come to 97ε/75, so this sample size needs the 24.""",
)
