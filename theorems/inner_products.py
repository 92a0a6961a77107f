"""Inequalities that hold in every inner product space."""
from lemmacheck import And, Positive, Real, Theorem, Vector, algebra, between, by, calc, have, inner, limit, norm

u, v, t, α = Vector("u"), Vector("v"), Positive("t"), Real("α")

young = Theorem(
    claim=2*inner(u, v) <= t*norm(u)**2 + norm(v)**2/t,
    proof=calc(2*inner(u, v),
        ("=", t*norm(u)**2 + norm(v)**2/t - norm(t*u - v)**2/t,  algebra),
        ("≤", t*norm(u)**2 + norm(v)**2/t,                       algebra),
    ),
    tight_for="v = tu",
    intuition="""A product can be traded for two squares, and t sets the rate of exchange. What is given up is the
        square ‖tu − v‖²/t, so the best t makes the two vectors equally long.""",
)

ratio = (norm(v) + α) / (norm(u) + α)                    # the best t, kept away from 0/0
nearly = calc(2*inner(u, v),
    ("≤", ratio*norm(u)**2 + norm(v)**2/ratio,           by(young, u=u, v=v, t=ratio)),
    ("≤", 2*norm(u)*norm(v) + α*(norm(u) + norm(v)),     algebra),
    where=And(α > 0, α < 1),
)

inner_product_at_most_norms = Theorem(
    claim=inner(u, v) <= norm(u)*norm(v),
    proof=[nearly, have(2*inner(u, v) <= 2*norm(u)*norm(v), limit(nearly))],
    tight_for="v a non-negative multiple of u",
    intuition="""Young's inequality holds for every t, so take the best one, ‖v‖/‖u‖. Adding α to both lengths avoids
        a separate case for the zero vector.""",
)

cauchy_schwarz = Theorem(
    claim=between(-norm(u)*norm(v), inner(u, v), norm(u)*norm(v)),
    proof=by(inner_product_at_most_norms, u=u, v=v) + by(inner_product_at_most_norms, u=-u, v=v),
    automatic=True,
    tight_for="parallel vectors",
    intuition="""An inner product is the product of the lengths times the cosine of the angle. A cosine lies between
        −1 and 1, and reaches either end only for parallel vectors.""",
)
