"""Statements that lecture notes have made and that are false. The search finds a counterexample to each."""
from lemmacheck import (
    ConvexSet, Diagonal, Differentiable, Eq, Exists, ForAll, Function, Lambda, Lipschitz, Matrix, Minimizer, Ne,
    Nonempty, Nonnegative, Or, Orthogonal, PositiveDefinite, Real, Slip, Smooth, StronglyConvex, Sum, Vector, between,
    dimension, eigenvalue, eigenvector, grad, identity, indicator, inner, inverse, named, norm, sign,
)

from .convexity import first_order_optimality, squared_norm_strongly_convex
from .convexity.convex_functions import difference_quotient_bound
from .matrices.eigenbases import inverse_commutes_with_rotation
from .regularisation import ridge
from .regularisation.losses import zero_one_loss_marks_mistakes
from .regularisation.notation import (
    A, C, F, L, S, Si, closed_convex, fresh, gap, i, j, ℓ, m, on_average, one_index, replace_one, u, v, w, z, β, λ, ρ,
)
from .regularisation.ridge_spectrum import ridge_eigenvalue_shift
from .smoothness import gradient_change_squared, self_bounding
from .stability import halved_penalty
from .stability import (
    convex_everywhere, distance_bound, lipschitz_stability, pointwise_stability, regularised_minimiser_exists,
    replace_one_lemma, setting,
)
from .stability.generalisation import empirical_risk_unbiased, stability_bounds_gap

f, x, y, best, α = Function("f"), Vector("x"), Vector("y"), Vector("x*"), Real("α")

summed = named("f", Lambda(w, λ*norm(w)**2 + Sum(i, 1, m, (inner(w, ridge.x[i]) - ridge.y[i])**2)))

ridge_without_mean = Slip(
    claim=summed(ridge.solution) <= summed(w),
    garbles=ridge.ridge_closed_form,
    intuition="""The objective has lost the 1/m before its sum, so the penalty weighs m times less than the formula
        assumes. Nothing shows with a single example.""",
)

ridge_stationary_without_mean = Slip(
    claim=Eq(grad(summed, ridge.solution), 0),
    garbles=ridge.ridge_solution_stationary,
    intuition="""The same lost 1/m, one line later. At the ridge solution the data still pull m times harder than the
        penalty pulls back.""",
)

ridge_with_unscaled_shift = Slip(
    claim=ridge.F(inverse(λ*identity() + ridge.A)*ridge.b) <= ridge.F(w),
    garbles=ridge.ridge_closed_form,
    intuition="""The shift λI belongs to the summed squared error. With the mean squared error it must be λmI.""",
)

q, d = eigenvector(ridge.A, j), dimension("d")

shift_read_as_subscript = Slip(
    given=[between(1, j, d), m <= d],
    claim=Eq(ridge.M*q, (eigenvalue(ridge.A, j) + eigenvalue(ridge.A, m))*q),
    garbles=ridge_eigenvalue_shift,
    intuition="""The product of λ and m has turned into the m-th eigenvalue. That does not depend on the penalty at
        all, and may well be 0.""",
)

V, stretch = Matrix("V"), Matrix("D")

inverse_keeps_diagonal = Slip(
    given=[Orthogonal(V), Diagonal(stretch), PositiveDefinite(stretch)],
    claim=Eq(inverse(V.T*stretch*V), V.T*stretch*V),
    garbles=inverse_commutes_with_rotation,
    intuition="""The two rotations are inverted by transposing them, and so end up where they were. The diagonal factor
        between them really has to be inverted.""",
)

modulus_without_weight = Slip(
    claim=StronglyConvex(Lambda(x, norm(x)**2), 2*λ),
    garbles=squared_norm_strongly_convex,
    intuition="""The function has lost its factor λ, and the modulus has kept it. The bare squared norm has modulus 2,
        so this fails once λ > 1.""",
)

step_away_from_point = Slip(
    given=[StronglyConvex(f, λ), Minimizer(best, f), α > 0, α < 1],
    claim=(f(best - α*(x - best)) - f(best))/α <= f(x) - f(best) - λ/2*(1 - α)*norm(x - best)**2,
    garbles=difference_quotient_bound,
    intuition="""The step goes away from x, where the chord says nothing. A quadratic is symmetric about its minimiser
        and hides the wrong sign, so it takes a lopsided function to show it.""",
)

flat_at_constrained_minimiser = Slip(
    given=[StronglyConvex(f, λ), Differentiable(f), *closed_convex, Minimizer(best, f, on=C)],
    claim=Eq(grad(f, best), 0),
    garbles=first_order_optimality,
    intuition="""On the boundary of C the function may still slope, as long as downhill leads out of the set. So the
        proof of quadratic growth by the derivative does not carry over to a constrained problem.""",
)

minimiser_without_closed_set = Slip(
    given=[convex_everywhere, ConvexSet(C), Nonempty(C)],
    claim=Exists(w, Minimizer(w, F(S), on=C)),
    garbles=regularised_minimiser_exists,
    intuition="""The objective may keep falling towards an edge that the set leaves out. Then every point is beaten by
        one nearer the edge, and the argmin names nothing.""",
)

nonconvex = [ForAll(z, Lipschitz(ℓ(z), ρ)), *closed_convex]

squared_distance_without_convexity = Slip(
    given=[*nonconvex, one_index],
    claim=λ*norm(v - u)**2 <= 2*ρ/m * norm(v - u),
    garbles=replace_one_lemma,
    intuition="""The left side comes from quadratic growth, which needs a convex empirical risk. Concave losses can
        cancel the curvature that the penalty supplies.""",
)

distance_without_convexity = Slip(
    given=[*nonconvex, one_index],
    claim=norm(v - u) <= 2*ρ/(λ*m),
    garbles=distance_bound,
    intuition="""Without convexity the objective can have two valleys of almost the same depth. One example then
        decides between them, however far apart they are.""",
)

pointwise_stability_without_convexity = Slip(
    given=[*nonconvex, one_index],
    claim=ℓ(v, S[i]) - ℓ(u, S[i]) <= 2*ρ**2/(λ*m),
    garbles=pointwise_stability,
    intuition="""When the minimiser jumps to another valley, the loss on the replaced example jumps with it. The size
        of that jump does not shrink with m.""",
)

stability_without_convexity = Slip(
    given=nonconvex,
    claim=replace_one(A) <= 2*ρ**2/(λ*m),
    garbles=lipschitz_stability,
    intuition="""If the sample votes between two valleys, one example swings the vote with a chance of order 1/√m. That
        falls more slowly than 1/m, so the bound fails, but only for samples too large for a small test.""",
)

training_loss_falls_with_sample_size = Slip(
    claim=Sum(j, 1, m + 1, ℓ(w, S[j]))/(m + 1) <= L(S)(w),
    garbles=empirical_risk_unbiased,
    intuition="""One more example raises the mean loss whenever it is harder than the others. On average the mean does
        not move at all: what shrinks with m is the bound on overfitting.""",
)

self_bounding_without_constant = Slip(
    given=[Smooth(f, β), Nonnegative(f)],
    claim=norm(grad(f, x))**2 <= f(x),
    garbles=self_bounding,
    intuition="""The factor 2β is lost in the last line. Doubling f doubles the right side and quadruples the left, so
        no bound without β can hold.""",
)

smoothness_with_one_gradient = Slip(
    given=[Smooth(f, β), Nonnegative(f)],
    claim=norm(grad(f, x)) <= β*norm(x - y),
    garbles=gradient_change_squared,
    intuition="""Smoothness bounds the difference of two gradients. With the second one dropped, taking y = x would make
        every gradient 0.""",
)

label = Real("y")

zero_one_loss_compares_with_label = Slip(
    given=[Or(Eq(label, 1), Eq(label, -1))],
    claim=Eq(indicator(label <= inner(w, x)), indicator(Ne(sign(inner(w, x)), label))),
    garbles=zero_one_loss_marks_mistakes,
    intuition="""A mistake is a margin y⟨w, x⟩ of at most 0. Comparing the prediction with the label instead charges for
        a confident right answer on a positive example.""",
)

learner, rate = Function("A", of=S, to=w), Real("ε")

stability_tested_on_replacement = Slip(
    given=[on_average(ℓ(learner(Si), fresh) - ℓ(learner(S), S[i])) <= rate],
    claim=gap(learner) <= rate,
    garbles=stability_bounds_gap,
    intuition="""Both losses here are training losses, so their means agree for every algorithm. Even one that memorises
        its sample would count as stable. The first loss must be taken on the example that was removed.""",
)

hu, hv = halved_penalty.u, halved_penalty.v
old, new = (ℓ(hv, S[i]) - ℓ(hu, S[i]))/m, (ℓ(hv, fresh) - ℓ(hu, fresh))/m

lipschitz_bound_as_factor = Slip(
    given=[*setting, one_index],
    claim=old - new <= ρ*norm(hv - hu)*old - new,
    garbles=halved_penalty.halved_distance_bound,
    intuition="""The bound ρ‖v − u‖ should replace a difference of losses, and here it multiplies one. Whenever it is
        below 1, that shrinks the term it was meant to bound.""",
)
