"""The gap and the risk of regularised loss minimisation, at the sharp stability rate."""
from lemmacheck import In, Theorem, by, calc, norm

from .generalisation import gap_equals_stability
from .notation import A, C, E, L, L_D, S, closed_convex, convex, gap, lipschitz, m, replace_one, w, λ, ρ
from .oracle import expected_training_loss_bound
from .stability import sharper_lipschitz_stability

regularised_gap_bound = Theorem(
    given=[lipschitz, convex, *closed_convex],
    claim=gap(A) <= ρ**2/(λ*m),
    proof=calc(gap(A),
        ("=", replace_one(A),  by(gap_equals_stability, A=A)),
        ("≤", ρ**2/(λ*m),      by(sharper_lipschitz_stability)),
    ),
    automatic=True,
    intuition="""The expected gap is exactly the replace-one stability. So the penalty limits overfitting, in any
        dimension.""",
)

regularised_risk_bound = Theorem(
    given=[lipschitz, convex, *closed_convex, In(w, C)],
    claim=E(L_D(A(S))) <= L_D(w) + λ*norm(w)**2 + ρ**2/(λ*m),
    proof=calc(E(L_D(A(S))),
        ("≤", E(L(S)(A(S))) + ρ**2/(λ*m),           by(regularised_gap_bound)),
        ("≤", L_D(w) + λ*norm(w)**2 + ρ**2/(λ*m),   by(expected_training_loss_bound)),
    ),
    automatic=True,
    intuition="""The risk is the training loss plus the gap. A larger λ raises the first and lowers the second.""",
)
