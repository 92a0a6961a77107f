"""From stability to learning: the risk of the regularised minimiser against that of any fixed predictor."""
from lemmacheck import Eq, ForAll, In, Inf, Real, Theorem, algebra, by, calc, have, norm, sqrt

from ..regularisation.notation import L_D, A, B, C, E, L, S, gap, m, replace_one, w, ε, λ, ρ
from ..regularisation.regularisers import penalty_bounded, training_loss_bound
from . import lipschitz_stability, setting
from .generalisation import empirical_risk_unbiased, stability_bounds_gap

rate = Real("ε")
each_sample = have(L(S)(A(S)) <= L(S)(w) + λ*norm(w)**2, by(training_loss_bound))

expected_training_loss_bound = Theorem(
    given=[In(w, C)],
    claim=E(L(S)(A(S))) <= L_D(w) + λ*norm(w)**2,
    proof=[
        each_sample,
        calc(E(L(S)(A(S))),
            ("≤", E(L(S)(w)) + λ*norm(w)**2,  by(each_sample).saying("the mean of the line above")),
            ("=", L_D(w) + λ*norm(w)**2,      by(empirical_risk_unbiased)),
        ),
    ],
    intuition="""On each sample the minimiser fits almost as well as a fixed rival. The rival does not depend on the
        sample, so on average its training loss is its true risk.""",
)

oracle_inequality = Theorem(
    given=[replace_one(A) <= rate, In(w, C)],
    claim=E(L_D(A(S))) <= L_D(w) + λ*norm(w)**2 + rate,
    proof=calc(E(L_D(A(S))),
        ("=", E(L(S)(A(S))) + gap(A),        algebra),
        ("≤", E(L(S)(A(S))) + rate,          by(stability_bounds_gap, A=A, ε=rate)),
        ("≤", L_D(w) + λ*norm(w)**2 + rate,  by(expected_training_loss_bound)),
    ),
    intuition="""Risk is training loss plus overfitting. The penalty harms the first and stability limits the second,
        so λ trades one against the other. No convexity is needed here.""",
)

stable = have(replace_one(A) <= 2*ρ**2/(λ*m), by(lipschitz_stability))
bound = L_D(w) + λ*norm(w)**2 + 2*ρ**2/(λ*m)

lipschitz_oracle_inequality = Theorem(
    given=[*setting, In(w, C)],
    claim=E(L_D(A(S))) <= bound,
    proof=[stable, have(E(L_D(A(S))) <= bound, by(stable) + by(oracle_inequality, ε=2*ρ**2/(λ*m)))],
    intuition="""A larger λ buys stability and costs fit. The algorithm competes with every w at once, without knowing
        which is best or how long it is.""",
)

bounded, tuned = ForAll(w, norm(w) <= B, where=In(w, C)), Eq(λ, sqrt(2*ρ**2/(B**2*m)))
against_each = calc(E(L_D(A(S))),
    ("≤", bound,                           by(lipschitz_oracle_inequality, w=w)),
    ("≤", L_D(w) + λ*B**2 + 2*ρ**2/(λ*m),  by(bounded, w) + by(penalty_bounded, w=w)),
    ("=", L_D(w) + ρ*B*sqrt(8/m),          by(tuned)),
    where=In(w, C),
)

tuned_lipschitz_risk = Theorem(
    given=[*setting, bounded, tuned],
    claim=E(L_D(A(S))) <= Inf(L_D, C) + ρ*B*sqrt(8/m),
    proof=[
        against_each,
        have(E(L_D(A(S))) <= Inf(L_D, C) + ρ*B*sqrt(8/m), by(against_each).saying("the infimum over w")),
    ],
    intuition="""One term of the oracle inequality grows with λ and the other shrinks. Their sum is least where they are
        equal, and then it falls like 1/√m, whatever the dimension.""",
)

enough = m >= 8*ρ**2*B**2/ε**2

lipschitz_sample_complexity = Theorem(
    given=[*setting, bounded, tuned, enough],
    claim=E(L_D(A(S))) <= Inf(L_D, C) + ε,
    proof=calc(E(L_D(A(S))),
        ("≤", Inf(L_D, C) + ρ*B*sqrt(8/m),  by(tuned_lipschitz_risk)),
        ("≤", Inf(L_D, C) + ε,              by(enough)),
    ),
    intuition="""Solve the tuned bound for m. Every convex, Lipschitz and bounded problem is learnable, and halving the
        error takes four times the data.""",
)
