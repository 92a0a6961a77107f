"""Inequalities that hold in every inner product space."""
from lemmacheck import (
    And, Integer, Positive, Real, Sequence, Sum, Theorem, Vector, algebra, between, by, calc, have, inner, limit, norm,
)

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
    on_request=inner(u, v),
    tight_for="parallel vectors",
    intuition="""An inner product is the product of the lengths times the cosine of the angle. A cosine lies between
        −1 and 1, and reaches either end only for parallel vectors.""",
)

cauchy_schwarz_in_size = Theorem(
    claim=abs(inner(u, v)) <= norm(u)*norm(v),
    proof=by(cauchy_schwarz),
    on_request=abs(inner(u, v)),
    tight_for="parallel vectors",
    intuition="""The bound holds on both sides, so it holds for the size. This is the form that a Lipschitz loss of a
        linear prediction needs.""",
)

triangle_inequality = Theorem(
    claim=norm(u + v) <= norm(u) + norm(v),
    proof=calc(norm(u + v)**2,
        ("=", norm(u)**2 + 2*inner(u, v) + norm(v)**2,  algebra),
        ("≤", (norm(u) + norm(v))**2,                   by(cauchy_schwarz)),
    ),
    on_request=norm(u + v),
    tight_for="v a non-negative multiple of u",
    intuition="""A detour is never shorter than the straight path. After squaring, this is Cauchy–Schwarz for the cross
        term.""",
)

i, first, last, terms = Integer("i"), Integer("k"), Integer("n"), Sequence("u", of=u)
total = Sum(i, first, last, terms[i])
each_term = have(inner(total, terms[i]) <= norm(total)*norm(terms[i]), by(cauchy_schwarz, u=total, v=terms[i]))

norm_of_sum = Theorem(
    given=[first <= last],
    claim=norm(total) <= Sum(i, first, last, norm(terms[i])),
    proof=[each_term, have(norm(total)**2 <= norm(total)*Sum(i, first, last, norm(terms[i])), by(each_term))],
    on_request=norm(total),
    tight_for="terms that all point the same way",
    intuition="""Measure every term along the direction of the sum. None reaches further that way than its own
        length.""",
)
