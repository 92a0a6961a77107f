"""The instances that attain the sharp bounds, so that no constant in them can be lowered."""
from lemmacheck import (
    And, Convex, Distribution, Eq, Expect, Lambda, Lipschitz, Minimizer, Nonnegative, Sequence, Smooth, Sum, Term,
    Theorem, Vector, algebra, argmin, by, calc, have, inner, named, norm, replaced,
)

from ..convexity import gradient_vanishes_at_minimiser
from ..inequalities.inner_products import cauchy_schwarz
from ..regularisation.notation import i, j, m, one_index, w, β, λ, ρ

z, y, S = Vector("z"), Vector("y"), Sequence("S", of=w)
bowl = Lambda(w, inner(z, w) + λ*norm(w)**2)
bottom = argmin(bowl)

tilted_bowl_minimiser = Theorem(
    claim=Eq(bottom, -z/(2*λ)),
    proof=calc(λ*norm(bottom + z/(2*λ))**2,
        ("=", bowl(bottom) - bowl(-z/(2*λ)),  algebra.saying("completing the square")),
        ("≤", 0,                              by(Minimizer(bottom, bowl), -z/(2*λ))),
    ),
    intuition="""Tilting a round bowl only moves it. Its lowest point slides against the tilt, and the further the
        flatter the bowl is.""",
)

linear = named("ℓ", Lambda(z, Lambda(w, inner(z, w))))

linear_loss_convex_lipschitz = Theorem(
    given=[norm(z) <= ρ],
    claim=And(Convex(linear(z)), Lipschitz(linear(z), ρ)),
    proof=[
        have(Convex(linear(z)), algebra.saying("it equals its chords")),
        calc(abs(linear(w, z) - linear(y, z)),
            ("≤", norm(z)*norm(w - y),  by(cauchy_schwarz, u=z, v=w - y)),
            ("≤", ρ*norm(w - y),        by(norm(z) <= ρ)),
        ),
    ],
    tight_for="‖z‖ = ρ",
    intuition="""A linear loss is only just convex, and has its greatest slope everywhere. That makes it the worst case
        for stability.""",
)


def minimiser(weight: Term) -> Term:
    return named("A", Lambda(S, argmin(Lambda(w, Sum(j, 1, m, linear(w, S[j]))/m + weight*norm(w)**2))))


A, flipped = minimiser(λ), replaced(S, i, -S[i])
u, v = named("u", A(S)), named("v", A(flipped))
old_mean, new_mean = Sum(j, 1, m, S[j])/m, Sum(j, 1, m, flipped[j])/m

linear_loss_move = Theorem(
    given=[one_index],
    claim=Eq(v - u, S[i]/(λ*m)),
    proof=calc(v - u,
        ("=", -new_mean/(2*λ) - u,          by(tilted_bowl_minimiser, z=new_mean)),
        ("=", (old_mean - new_mean)/(2*λ),  by(tilted_bowl_minimiser, z=old_mean)),
        ("=", S[i]/(λ*m),                   algebra.saying("every other term cancels")),
    ),
    intuition="""With a linear loss the output is the sample mean, scaled by −1/(2λ). Turning one example around
        changes that mean by twice the example over m.""",
)

longest = Eq(norm(S[i]), ρ)

sharp_distance_attained = Theorem(
    given=[one_index, longest],
    claim=Eq(norm(v - u), ρ/(λ*m)),
    proof=calc(norm(v - u),
        ("=", norm(S[i])/(λ*m),  by(linear_loss_move)),
        ("=", ρ/(λ*m),           by(longest)),
    ),
    intuition="""Take a linear loss, and replace an example of length ρ by its opposite. The output moves by exactly
        ρ/(λm), for every d and m.""",
)

sharp_stability_attained = Theorem(
    given=[one_index, longest],
    claim=Eq(linear(v, S[i]) - linear(u, S[i]), ρ**2/(λ*m)),
    proof=calc(linear(v, S[i]) - linear(u, S[i]),
        ("=", norm(S[i])**2/(λ*m),  by(linear_loss_move)),
        ("=", ρ**2/(λ*m),           by(longest)),
    ),
    intuition="""That move goes straight up the slope of the old example. So its loss rises by the whole of ρ²/(λm).""",
)

halved = minimiser(λ/2)

halved_distance_attained = Theorem(
    given=[one_index, longest],
    claim=Eq(norm(halved(flipped) - halved(S)), 2*ρ/(λ*m)),
    proof=by(sharp_distance_attained, λ=λ/2),
    intuition="""Half the penalty lets the same instance move twice as far. So with (λ/2)‖w‖², the constant 2 in the
        distance bound cannot be lowered.""",
)

halved_stability_attained = Theorem(
    given=[one_index, longest],
    claim=Eq(linear(halved(flipped), S[i]) - linear(halved(S), S[i]), 2*ρ**2/(λ*m)),
    proof=by(sharp_stability_attained, λ=λ/2),
    intuition="""Twice the move is twice the rise in loss. So with (λ/2)‖w‖², the usual 2ρ²/(λm) is the pointwise worst
        case.""",
)

quadratic = named("ℓ", Lambda(z, Lambda(w, β/2*norm(w - z)**2)))

quadratic_loss_convex_smooth = Theorem(
    claim=And(Convex(quadratic(z)), Smooth(quadratic(z), β), Nonnegative(quadratic(z))),
    proof=[
        have(Convex(quadratic(z)),       algebra.saying("it sags below each chord by a square")),
        have(Smooth(quadratic(z), β),    algebra.saying("its gradient is β(w − z)")),
        have(Nonnegative(quadratic(z)),  algebra),
    ],
    intuition="""This loss bends as much as β allows, and touches 0. So the descent lemma and self-bounding both hold
        for it with equality.""",
)

fit = named("A", Lambda(z, argmin(Lambda(w, quadratic(w, z) + λ*norm(w)**2))))
shrunk, objective = β/(β + 2*λ), Lambda(w, quadratic(w, z) + λ*norm(w)**2)

stationary = have(Eq(β*(fit(z) - z) + 2*λ*fit(z), 0),
                  by(Minimizer(fit(z), objective)) + by(gradient_vanishes_at_minimiser, f=objective))

quadratic_loss_minimiser = Theorem(
    claim=Eq(fit(z), shrunk*z),
    proof=[stationary, have(Eq(fit(z), shrunk*z), by(stationary).saying("solving for the output"))],
    intuition="""The loss pulls towards the example and the penalty towards 0. The output settles between them, nearer
        to the stronger pull.""",
)

D, x = Distribution("D", of=z), β/λ
centred, spread = Eq(Expect(z, D, z), 0), Expect(z, D, norm(z)**2)
training = Expect(z, D, quadratic(fit(z), z))
risk = Expect(z, D, Expect(y, D, quadratic(fit(z), y)))
solved = have(Eq(fit(z), shrunk*z), by(quadratic_loss_minimiser))
trained = have(Eq(training, β/2*(1 - shrunk)**2*spread), by(solved))
tested = calc(risk,
    ("=", Expect(z, D, Expect(y, D, quadratic(shrunk*z, y))),  by(solved)),
    ("=", β/2*(1 + shrunk**2)*spread,                          by(centred).saying("the cross term has mean 0")),
)

sharp_smooth_gap_attained = Theorem(
    given=[centred],
    claim=Eq(risk - training, (x + x**2/2)*training),
    proof=[
        solved,
        trained,
        tested,
        calc(risk - training,
            ("=", β*shrunk*spread,        by(tested) + by(trained)),
            ("=", (x + x**2/2)*training,  by(trained)),
        ),
    ],
    intuition="""Train on one example from a distribution with mean 0, such as z = ±1. The output leans towards that
        example, which lowers the training loss and raises the risk. With x = β/λ, the gap is exactly x + x²/2 times
        the training loss.""",
)
