"""A penalty ranks predictors from simple to complex, and keeps the minimiser among the simple ones."""
from lemmacheck import (
    Exists, Function, In, Integer, Lambda, Minimizer, SetOf, Theorem, algebra, by, calc, ceil, have, named, norm, zero,
)

from .notation import A, B, C, F, L, S, nonnegative, w, λ

R, n = Function("R"), Integer("n")
H = named("H", Lambda(n, SetOf(w, R(w) <= n)))

sublevel_sets_nested = Theorem(
    given=[In(w, H(n))],
    claim=In(w, H(n + 1)),
    proof=calc(R(w),
        ("≤", n,      by(In(w, H(n)))),
        ("≤", n + 1,  algebra),
    ),
    intuition="""A larger budget for the penalty admits every predictor that a smaller one did. So a regulariser
        arranges the predictors in a growing chain of classes, as structural risk minimisation does.""",
)

sublevel_sets_exhaust = Theorem(
    claim=Exists(n, In(w, H(n))),
    proof=have(In(w, H(ceil(R(w)))), algebra.saying("rounding up")),
    intuition="""Every predictor has a finite penalty, and some integer is larger. So the chain of classes leaves no
        predictor out.""",
)

penalty_bounded = Theorem(
    given=[norm(w) <= B],
    claim=λ*norm(w)**2 <= λ*B**2,
    proof=by(norm(w) <= B).saying("squaring ‖w‖ ≤ B"),
    tight_for="‖w‖ = B",
    intuition="""On a bounded set the penalty has one ceiling for all predictors. That turns a guarantee against each w
        into a uniform one.""",
)

optimal, origin = Minimizer(A(S), F(S), on=C), zero(w.sort)

training_loss_bound = Theorem(
    given=[In(w, C)],
    claim=L(S)(A(S)) <= L(S)(w) + λ*norm(w)**2,
    proof=calc(L(S)(A(S)),
        ("≤", L(S)(A(S)) + λ*norm(A(S))**2,  algebra.saying("the penalty is not negative")),
        ("≤", L(S)(w) + λ*norm(w)**2,        by(optimal, w)),
    ),
    tight_for="w = A(S) = 0",
    intuition="""The minimiser beats every rival on loss plus penalty. So it can trail a rival on loss alone by no more
        than the rival's penalty.""",
)

regularised_minimiser_bounded = Theorem(
    given=[nonnegative, In(origin, C)],
    claim=norm(A(S))**2 <= L(S)(origin)/λ,
    proof=calc(λ*norm(A(S))**2,
        ("≤", L(S)(A(S)) + λ*norm(A(S))**2,  by(nonnegative)),
        ("≤", L(S)(origin),                  by(optimal, origin)),
    ),
    intuition="""The predictor 0 pays no penalty, so its loss is all that any other can hope to save. The minimiser
        spends no more than that on its norm, and so lies in a ball even when C is the whole space.""",
)
