"""Overfitting is instability. This holds for any algorithm and any loss, by renaming i.i.d. examples."""
from lemmacheck import Eq, Function, Lambda, Real, Sum, Theorem, algebra, axioms, by, calc, have

from ..regularisation.notation import (
    E2, L_D, E, L, S, Si, fresh, gap, i, ℓ, m, on_average, one_index, replace_one, w, z,
)

A, ε = Function("A", of=S, to=w), Real("ε")               # any algorithm at all
g = Function("g", of=S)
h = Function("h", of=z, to=g)

replace_one_exchange = Theorem(
    given=[one_index],
    claim=Eq(E2(h(S, fresh)), E2(h(Si, S[i]))),
    proof=by(axioms.exchangeability(E2(h(S, fresh)), i)),
    intuition="""The fresh example and the i-th one are independent draws from one distribution. Nothing but their
        names tells them apart, so they can trade places inside an expectation.""",
)

replaced_sample_is_iid = Theorem(
    given=[one_index],
    claim=Eq(E2(g(Si)), E(g(S))),
    proof=by(replace_one_exchange, h=Lambda(z, g)),
    intuition="""One independent draw has been swapped for another. So the new sample is again i.i.d., and every
        statistic of it has the same mean as before.""",
)

empirical_risk_unbiased = Theorem(
    claim=Eq(E(L(S)(w)), L_D(w)),
    proof=calc(E(L(S)(w)),
        ("=", Sum(i, 1, m, E(ℓ(w, S[i])))/m,  algebra.saying("linearity")),
        ("=", L_D(w),                         algebra.saying("each example is drawn from D")),
    ),
    intuition="""A predictor that is fixed before the sample is drawn meets each example as a fresh one. So its
        training loss is right on average, whatever the sample size. This fails once w depends on S.""",
)

risk_is_loss_on_left_out_example = Theorem(
    given=[one_index],
    claim=Eq(E(L_D(A(S))), E2(ℓ(A(Si), S[i]))),
    proof=calc(E(L_D(A(S))),
        ("=", E2(ℓ(A(S), fresh)),  algebra.saying("the definition of the risk")),
        ("=", E2(ℓ(A(Si), S[i])),  by(replace_one_exchange, h=Lambda(z, Lambda(S, ℓ(A(S), z))))),
    ),
    intuition="""Once the i-th example has been replaced, the algorithm never sees it. It is then as good a test point
        as a fresh draw.""",
)

training_loss_is_loss_on_random_example = Theorem(
    claim=Eq(E(L(S)(A(S))), on_average(ℓ(A(S), S[i]))),
    proof=algebra.saying("linearity"),
    intuition="""The training loss is a plain mean over the sample. That is the expected loss on one training example
        picked uniformly at random.""",
)

left_out = have(Eq(E(L_D(A(S))), E2(ℓ(A(Si), S[i]))), by(risk_is_loss_on_left_out_example), where=one_index)

gap_equals_stability = Theorem(
    claim=Eq(gap(A), replace_one(A)),
    proof=[
        left_out,
        calc(gap(A),
            ("=", E(L_D(A(S))) - on_average(ℓ(A(S), S[i])),                by(training_loss_is_loss_on_random_example)),
            ("=", on_average(ℓ(A(Si), S[i])) - on_average(ℓ(A(S), S[i])),  by(left_out).saying("the mean over i")),
            ("=", replace_one(A),                                          algebra.saying("linearity")),
        ),
    ],
    intuition="""Test loss is the loss on an example that was left out, and training loss is the loss on one that was
        kept in. So overfitting is exactly how much one example sways the prediction on itself. The algorithm need
        not treat its examples alike.""",
)

stability_bounds_gap = Theorem(
    given=[replace_one(A) <= ε],
    claim=gap(A) <= ε,
    proof=calc(gap(A),
        ("=", replace_one(A),  by(gap_equals_stability)),
        ("≤", ε,               by(replace_one(A) <= ε).saying("stability")),
    ),
    tight_for="the least rate ε",
    intuition="""A stable algorithm cannot overfit on average. It may still fit badly: one that ignores its data is
        perfectly stable.""",
)

misplaced_stability_vanishes = Theorem(
    given=[one_index],
    claim=Eq(E2(ℓ(A(Si), fresh)), E(ℓ(A(S), S[i]))),
    proof=by(replaced_sample_is_iid, g=Lambda(S, ℓ(A(S), S[i]))),
    intuition="""The replacement is a training example of the new sample, just as the i-th example was of the old one.
        So a definition of stability that tests on the replacement compares two equal means, and every algorithm
        meets it with rate 0.""",
)
