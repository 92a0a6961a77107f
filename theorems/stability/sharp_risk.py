"""The gap and the risk of regularised loss minimisation, at the sharp stability rate."""
from collections.abc import Iterator

from lemmacheck import In, Occurrence, Term, Theorem, by, calc, norm
from lemmacheck.language.sorts import function
from lemmacheck.language.terms import subterms

from ..regularisation.notation import A, C, E, L, L_D, S, closed_convex, convex, gap, lipschitz, m, replace_one, w, λ, ρ
from . import sharper_lipschitz_stability
from .generalisation import gap_equals_stability
from .oracle import expected_training_loss_bound


def learners(found: Occurrence) -> Iterator[dict[str, Term]]:
    """In a mean over a sample, the minimiser of an empirical risk plus a multiple of ‖w‖², however it is written."""
    mean = found.term
    if mean.op != "expect" or mean.args[2].op != "iid":
        return
    law, size = mean.args[2].args
    learner = next((node for node in subterms(mean) if node.op == "argmin" and node.sort.kind == "vector"), None)
    if learner is None:
        return
    losses = [free for free in learner.free if free.sort == function(law.sort.parts[0], function(learner.sort))]
    if len(losses) == 1:
        objective, domain = learner.args
        yield {"ℓ": losses[0], "D": law, "m": size, "C": domain, "λ": found.multiple_of_squared_norm(objective)}


def learners_and_competitors(found: Occurrence) -> Iterator[dict[str, Term]]:
    for values in learners(found):
        yield from ({**values, "w": point} for point in found.goal.free if point.sort == values["C"].sort.parts[0])


regularised_gap_bound = Theorem(
    given=[lipschitz, convex, *closed_convex],
    claim=gap(A) <= ρ**2/(λ*m),
    proof=calc(gap(A),
        ("=", replace_one(A),  by(gap_equals_stability, A=A)),
        ("≤", ρ**2/(λ*m),      by(sharper_lipschitz_stability)),
    ),
    instances=learners,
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
    instances=learners_and_competitors,
    intuition="""The risk is the training loss plus the gap. A larger λ raises the first and lowers the second.""",
)
