"""A function whose gradient is β-Lipschitz stays between two parabolas."""
from lemmacheck import (
    And, Convex, Function, Lambda, Nonnegative, Positive, Real, Smooth, StronglyConvex, Theorem, Vector, algebra, by,
    calc, grad, have, inner, limit, norm, ones,
)

from ..convexity import first_order_condition
from ..inequalities.inner_products import cauchy_schwarz

f, x, y = Function("f"), Vector("x"), Vector("y")
β, μ, t = Positive("β"), Real("μ"), Real("t")
smooth, g, h = Smooth(f, β), grad(f, x), y - x
drift = grad(f, x + t*h) - g                              # how far the gradient has moved, part of the way to y

gradient_change_squared = Theorem(
    given=[smooth],
    claim=norm(grad(f, y) - g)**2 <= β**2 * norm(h)**2,
    proof=by(smooth, y, x),
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""This is the definition of smoothness with both sides squared. In this form it adds to other
        inequalities between inner products.""",
)

slope_above = calc(inner(drift, h),
    ("≤", norm(drift) * norm(h),  by(cauchy_schwarz, u=drift, v=h)),
    ("≤", β*t * norm(h)**2,       by(smooth, x + t*h, x)),
    where=t >= 0,
)
value_above = have(f(x + t*h) <= f(x) + t*inner(g, h) + β/2 * t**2 * norm(h)**2,
                   by(slope_above).saying("the mean value theorem, as the left side grows no faster"), where=t >= 0)

descent_lemma = Theorem(
    given=[smooth],
    claim=f(y) <= f(x) + inner(g, h) + β/2 * norm(h)**2,
    proof=[
        slope_above,
        value_above,
        have(f(y) <= f(x) + inner(g, h) + β/2 * norm(h)**2, by(value_above, 1).saying("t = 1")),
    ],
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""On the way from x to y the slope can grow by at most β for each unit of distance. So f stays under
        the parabola that starts along its tangent. Convexity plays no part.""",
)

turned = Lambda(x, -f(x))

smooth_lower_bound = Theorem(
    given=[smooth],
    claim=f(y) >= f(x) + inner(g, h) - β/2 * norm(h)**2,
    proof=[
        have(Smooth(turned, β),                                  by(smooth)),
        have(-f(y) <= -f(x) - inner(g, h) + β/2 * norm(h)**2,    by(descent_lemma, f=turned)),
    ],
    automatic=True,
    tight_for="f(x) = −(β/2)‖x‖²",
    intuition="""Turning f upside down keeps it smooth. So it can fall away from its tangent no faster than it can
        rise.""",
)

step = x - g/β                                            # one gradient step

self_bounding = Theorem(
    given=[smooth, Nonnegative(f)],
    claim=norm(g)**2 <= 2*β*f(x),
    proof=calc(0,
        ("≤", f(step),                                                by(Nonnegative(f), step)),
        ("≤", f(x) + inner(g, step - x) + β/2 * norm(step - x)**2,    by(descent_lemma, y=step)),
        ("=", f(x) - norm(g)**2 / (2*β),                              algebra),
    ),
    automatic=True,
    tight_for="f(x) = (β/2)‖x − c‖²",
    headline=4,
    intuition="""One gradient step lowers a smooth function by at least ‖∇f‖²/(2β). A function that is never negative
        has only f(x) to lose, so it is nearly flat wherever it is small.""",
)

change = grad(f, y) - g
midway = y - change/β

smooth_convex_lower_bound = Theorem(
    given=[smooth, Convex(f)],
    claim=f(y) >= f(x) + inner(g, h) + norm(change)**2 / (2*β),
    proof=calc(f(x) + inner(g, midway - x),
        ("≤", f(midway),                                                by(first_order_condition, y=midway)),
        ("≤", f(y) - inner(grad(f, y), change)/β + norm(change)**2 / (2*β),   by(descent_lemma, x=y, y=midway)),
    ),
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""The parabola above f at y must clear the tangent plane at x. The more the two gradients differ, the
        higher the parabola has to start.""",
)

co_coercivity = Theorem(
    given=[Smooth(f, β), Convex(f)],
    claim=inner(change, y - x) >= norm(change)**2/β,
    proof=calc(inner(change, y - x),
        ("≥", f(y) - f(x) + norm(change)**2/(2*β) - inner(grad(f, x), y - x),  by(smooth_convex_lower_bound, x=y, y=x)),
        ("≥", norm(change)**2/β,                                               by(smooth_convex_lower_bound, x=x, y=y)),
    ),
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""The gradient of a smooth convex function cannot just turn: a change in it must point partly along the
        step that caused it. This is why gradient steps with η ≤ 2/β never pull two points apart.""",
)

excess, slack = change - μ*h, f(y) - f(x) - inner(g, h) - μ/2 * norm(h)**2
room, α = β - μ + Real("α"), Real("α")                    # α keeps the step finite when μ = β
meeting, small = y - excess/room, And(α > 0, α < 1)
squeezed = calc(f(x) + inner(g, meeting - x) + μ/2 * norm(meeting - x)**2,
    ("≤", f(meeting),                                                         by(first_order_condition, y=meeting)),
    ("≤", f(y) + inner(grad(f, y), meeting - y) + β/2 * norm(meeting - y)**2, by(descent_lemma, x=y, y=meeting)),
    where=small,
)
nearly = have(2*room*slack >= norm(excess)**2, by(squeezed, α), where=small)

smooth_strongly_convex_lower_bound = Theorem(
    given=[smooth, StronglyConvex(f, μ), μ > 0, μ <= β],
    claim=2*(β - μ)*slack >= norm(excess)**2,
    proof=[squeezed, nearly, have(2*(β - μ)*slack >= norm(excess)**2, limit(nearly))],
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""Take (μ/2)‖x‖² away from f, and what is left is convex and (β − μ)-smooth. This is the bound for
        smooth convex functions, applied to that remainder.""",
)

origin, away = 0*ones(), ones()
tangent = f(origin) + inner(grad(f, origin), away)

modulus_at_most_smoothness = Theorem(
    given=[smooth, StronglyConvex(f, μ), μ > 0],
    claim=μ <= β,
    proof=calc(tangent + μ/2*norm(away)**2,
        ("≤", f(away),                      by(first_order_condition, x=origin, y=away)),
        ("≤", tangent + β/2*norm(away)**2,  by(descent_lemma, x=origin, y=away)),
    ),
    automatic=True,
    tight_for="f(x) = (β/2)‖x‖²",
    intuition="""The function lies between two parabolas that share a tangent. The lower one cannot be the narrower.""",
)
