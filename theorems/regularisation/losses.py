"""The usual losses of a linear predictor w on an example (x, y): which are convex, Lipschitz or smooth."""
from lemmacheck import (
    Convex, Eq, Fraction, Lambda, Lipschitz, Max, Ne, Not, Or, Positive, Real, Smooth, Term, Theorem, Vector, algebra,
    between, by, calc, exp, grad, have, indicator, inner, log, named, norm, sign,
)

from ..inequalities.exponentials import exp_above_one_plus, exp_above_tangent
from ..smoothness.linear_models import (
    bounded_derivative_is_lipschitz, convex_from_second_derivative, convex_of_linear, high_midpoint_not_convex,
    lipschitz_of_linear, sharp_bend_not_smooth, smooth_of_linear, steep_chord_not_lipschitz,
)

w, x, y = Vector("w"), Vector("x"), Real("y")
s, t, α, ρ, β = Real("s"), Real("t"), Real("α"), Positive("ρ"), Positive("β")
margin, mixed = y*inner(w, x), α*s + (1 - α)*t

hinge = named("hinge", Lambda(t, Max(0, 1 - t)))
logistic = named("logistic", Lambda(t, log(1 + exp(-t))))
exponential = named("exponential", Lambda(t, exp(-t)))
squared = Lambda(w, (inner(w, x) - y)**2)


def at_margin(φ: Term) -> Term:
    """The loss of w, where φ is the price of a margin."""
    return Lambda(w, φ(margin))


chord = calc(hinge(mixed),
    ("=", Max(0, α*(1 - s) + (1 - α)*(1 - t)),  algebra),
    ("≤", α*hinge(s) + (1 - α)*hinge(t),        algebra.saying("a maximum is at least both its arguments")),
    where=between(0, α, 1),
)

hinge_loss_convex = Theorem(
    claim=Convex(at_margin(hinge)),
    proof=[chord, have(Convex(at_margin(hinge)), by(chord) + by(convex_of_linear, φ=hinge, x=y*x, b=0))],
    intuition="""The hinge is the larger of two linear functions. Each lies below the hinge's chord, so the larger does
        too.""",
)

gentle = have(Lipschitz(hinge, 1), algebra.saying("its two pieces have slopes −1 and 0"))

hinge_loss_lipschitz = Theorem(
    claim=Lipschitz(at_margin(hinge), abs(y)*norm(x)),
    proof=[
        gentle,
        have(Lipschitz(at_margin(hinge), abs(y)*norm(x)),
             by(gentle) + by(lipschitz_of_linear, φ=hinge, ρ=1, x=y*x, b=0)),
    ],
    tight_for="a step along x, between two margins below 1",
    intuition="""The hinge changes no faster than the margin. With labels ±1, a bound on the length of the inputs is
        therefore the ρ of the stability theorem.""",
)

derivative = Lambda(t, grad(logistic, t))
bending = calc(grad(derivative, t),
    ("=", exp(t)/(1 + exp(t))**2,  algebra.saying("differentiating twice")),
    ("≥", 0,                       algebra),
)
bent = have(Convex(logistic), by(bending) + by(convex_from_second_derivative, φ=logistic, ψ=derivative))

logistic_loss_convex = Theorem(
    claim=Convex(at_margin(logistic)),
    proof=[bending, bent, have(Convex(at_margin(logistic)), by(bent) + by(convex_of_linear, φ=logistic, x=y*x, b=0))],
    intuition="""The logistic loss is a hinge with its corner rounded off. Its slope rises steadily from −1 to 0, so it
        lies above every tangent.""",
)

slope = calc(abs(grad(logistic, t)),
    ("=", 1/(1 + exp(t)),  algebra.saying("differentiating")),
    ("≤", 1,               algebra),
)
slow = have(Lipschitz(logistic, 1), by(slope) + by(bounded_derivative_is_lipschitz, φ=logistic, ρ=1))

logistic_loss_lipschitz = Theorem(
    claim=Lipschitz(at_margin(logistic), abs(y)*norm(x)),
    proof=[
        slope,
        slow,
        have(Lipschitz(at_margin(logistic), abs(y)*norm(x)),
             by(slow) + by(lipschitz_of_linear, φ=logistic, ρ=1, x=y*x, b=0)),
    ],
    intuition="""The size of the slope is the probability that the model gives to the wrong label. That is below 1, and
        comes near it only for a badly misclassified example.""",
)

quarter = Fraction(1, 4)
curvature = calc(abs(grad(derivative, t)),
    ("=", exp(t)/(1 + exp(t))**2,                      algebra.saying("differentiating twice")),
    ("=", quarter - ((1 - exp(t))/(1 + exp(t)))**2/4,  algebra),
    ("≤", quarter,                                     algebra),
)
steady = have(Lipschitz(derivative, quarter),
              by(curvature) + by(bounded_derivative_is_lipschitz, φ=derivative, ρ=quarter))
rounded = have(Smooth(logistic, quarter), by(steady))

logistic_loss_smooth = Theorem(
    claim=Smooth(at_margin(logistic), y**2*norm(x)**2/4),
    proof=[
        curvature,
        steady,
        rounded,
        have(Smooth(at_margin(logistic), y**2*norm(x)**2/4),
             by(rounded) + by(smooth_of_linear, φ=logistic, β=quarter, x=y*x, b=0)),
    ],
    intuition="""The curvature is p(1 − p), where p is the predicted probability. It is greatest on the decision
        boundary, where it is 1/4.""",
)

curved = have(Convex(exponential), by(convex_from_second_derivative, φ=exponential, ψ=Lambda(t, -exp(-t))))

exponential_loss_convex = Theorem(
    claim=Convex(at_margin(exponential)),
    proof=[curved, have(Convex(at_margin(exponential)), by(curved) + by(convex_of_linear, φ=exponential, x=y*x, b=0))],
    intuition="""The second derivative is the loss itself, which is positive. It is convex like the other surrogate
        losses, but has none of their limits on the slope.""",
)

steep = calc(ρ,
    ("<", exp(ρ),                                 by(exp_above_one_plus, x=ρ)),
    ("≤", exponential(-ρ - 1) - exponential(-ρ),  by(exp_above_tangent, x=ρ, y=ρ + 1)),
)

exponential_loss_not_lipschitz = Theorem(
    claim=Not(Lipschitz(exponential, ρ)),
    proof=[
        steep,
        have(Not(Lipschitz(exponential, ρ)), by(steep) + by(steep_chord_not_lipschitz, φ=exponential, s=-ρ - 1, t=-ρ)),
    ],
    intuition="""The slope is as large as the loss itself, so it passes every bound on a badly misclassified example.
        The Lipschitz stability theorem does not cover this loss.""",
)

bend = calc(β,
    ("<", exp(β),                                             by(exp_above_one_plus, x=β)),
    ("≤", grad(exponential, -β) - grad(exponential, -β - 1),  by(exp_above_tangent, x=β, y=β + 1)),
)

exponential_loss_not_smooth = Theorem(
    claim=Not(Smooth(exponential, β)),
    proof=[
        bend,
        have(Not(Smooth(exponential, β)), by(bend) + by(sharp_bend_not_smooth, φ=exponential, s=-β, t=-β - 1)),
    ],
    intuition="""The curvature is as large as the loss too. So the theorem for smooth losses does not cover it
        either.""",
)

square = Lambda(t, t**2)
parabola = have(Convex(square), algebra.saying("it sags below each chord by α(1 − α)(s − t)²"))

squared_loss_convex = Theorem(
    claim=Convex(squared),
    proof=[parabola, have(Convex(squared), by(parabola) + by(convex_of_linear, φ=square, b=-y))],
    intuition="""The squared loss is a parabola along x, and flat in every direction across it. So it is convex, but
        with d > 1 never strongly convex.""",
)

even = have(Smooth(square, 2), algebra.saying("its derivative is 2t"))

squared_loss_smooth = Theorem(
    claim=Smooth(squared, 2*norm(x)**2),
    proof=[even, have(Smooth(squared, 2*norm(x)**2), by(even) + by(smooth_of_linear, φ=square, β=2, b=-y))],
    tight_for="a step along x",
    intuition="""The curvature is the same everywhere, and does not depend on the label. So ridge regression on bounded
        inputs falls under the theorem for smooth losses.""",
)

miss = Lambda(t, (t - y)**2)

squared_loss_not_lipschitz = Theorem(
    claim=Not(Lipschitz(miss, ρ)),
    proof=by(steep_chord_not_lipschitz, φ=miss, s=y + 2*ρ, t=y).saying("the chord from y to y + 2ρ has slope 2ρ"),
    intuition="""The slope grows with the error, without limit. So the Lipschitz stability theorem says nothing about
        ridge regression on the whole space.""",
)

zero_one = named("mistake", Lambda(t, indicator(t <= 0)))

zero_one_loss_marks_mistakes = Theorem(
    given=[Or(Eq(y, 1), Eq(y, -1))],
    claim=Eq(zero_one(y*t), indicator(Ne(sign(t), y))),
    proof=algebra.saying("cases on the label and on the sign of the prediction"),
    intuition="""The margin is positive exactly when the prediction has the sign of the label. So one function of the
        margin serves for both labels.""",
)

zero_one_loss_not_convex = Theorem(
    claim=Not(Convex(zero_one)),
    proof=by(high_midpoint_not_convex, φ=zero_one, s=-1, t=1).saying("at 0 it is 1, and the chord from −1 to 1 is 1/2"),
    intuition="""The chord from a wrong margin to a right one cuts through the step. This is why learning minimises a
        convex surrogate in its place.""",
)

window = Lambda(t, indicator(between(-1, t, 0)))

interval_indicator_not_convex = Theorem(
    claim=Not(Convex(window)),
    proof=by(high_midpoint_not_convex, φ=window, s=-2, t=2).saying("it is 1 at 0, and 0 at −2 and 2"),
    intuition="""A bump rises above the chord that joins its two sides. So a loss that charges only for predictions in
        a window is no more convex than the 0-1 loss.""",
)
