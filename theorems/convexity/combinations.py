"""Convexity survives sums, scaling and means. The prover finds the modulus of an objective through these."""
from lemmacheck import (
    Convex, Distribution, Example, Expect, Finite, ForAll, Function, In, Integer, Lambda, Lipschitz, Loss, Max,
    Nonempty, Real, Sequence, Set, StronglyConvex, Sum, Sup, Theorem, Vector, between, by,
)

f, g, C, x = Function("f"), Function("g"), Set("C"), Vector("x")
a, λ, μ = Real("a"), Real("λ"), Real("μ")
i, first, last = Integer("i"), Integer("k"), Integer("n")

moduli_add = Theorem(
    given=[StronglyConvex(f, λ, on=C), StronglyConvex(g, μ, on=C)],
    claim=StronglyConvex(Lambda(x, f(x) + g(x)), λ + μ, on=C),
    proof=by(StronglyConvex(f, λ, on=C)) + by(StronglyConvex(g, μ, on=C)),
    automatic=True,
    tight_for="two multiples of ‖x‖²",
    intuition="""Each function sags below its chord, and the sags add up. With μ = 0, a convex loss plus a strongly
        convex penalty is as strongly convex as the penalty.""",
)

modulus_scales = Theorem(
    given=[StronglyConvex(f, μ, on=C), a >= 0],
    claim=StronglyConvex(Lambda(x, a*f(x)), a*μ, on=C),
    proof=by(StronglyConvex(f, μ, on=C)),
    automatic=True,
    intuition="""Stretching the graph upwards stretches its sag by the same factor. A negative factor would turn it
        over.""",
)

parts, moduli = Sequence("f", of=f), Sequence("μ")
each_part = ForAll(i, StronglyConvex(parts[i], moduli[i], on=C), where=between(first, i, last))

sum_strongly_convex = Theorem(
    given=[each_part, first <= last],
    claim=StronglyConvex(Lambda(x, Sum(i, first, last, parts[i](x))), Sum(i, first, last, moduli[i]), on=C),
    proof=by(each_part),
    automatic=True,
    intuition="""Write the chord inequality for each term at the same two points, and add. This is why an empirical
        risk inherits the convexity of the loss.""",
)

ℓ, z, D, modulus = Loss("ℓ"), Example("z"), Distribution("D"), Function("μ", of=Example("z"))
each_loss = ForAll(z, StronglyConvex(ℓ(z), modulus(z), on=C))

expectation_strongly_convex = Theorem(
    given=[each_loss],
    claim=StronglyConvex(Lambda(x, Expect(z, D, ℓ(x, z))), Expect(z, D, modulus(z)), on=C),
    proof=by(each_loss),
    automatic=True,
    intuition="""The chord inequality holds for every example, so it holds on average. This is why the true risk
        inherits the convexity of the loss.""",
)

maximum_convex = Theorem(
    given=[Convex(f, on=C), Convex(g, on=C)],
    claim=Convex(Lambda(x, Max(f(x), g(x))), on=C),
    proof=by(Convex(f, on=C)) + by(Convex(g, on=C)),
    automatic=True,
    intuition="""Whichever function is larger at the middle point lies under its own chord. That chord lies under the
        chord of the maximum.""",
)

members = Set("I", of=i)
top = Lambda(x, Sup(Lambda(i, parts[i](x)), members))
each_convex = ForAll(i, Convex(parts[i], on=C), where=In(i, members))

finite_maximum_convex = Theorem(
    given=[Finite(members), Nonempty(members), each_convex],
    claim=Convex(top, on=C),
    proof=by(each_convex),
    automatic=True,
    intuition="""Some member of the family attains the maximum at the middle point, and it lies under its own chord.
        The same holds for any finite number of functions as for two.""",
)

each_lipschitz = ForAll(i, Lipschitz(parts[i], moduli[i], on=C), where=between(first, i, last))

lipschitz_constants_add = Theorem(
    given=[Lipschitz(f, λ, on=C), Lipschitz(g, μ, on=C)],
    claim=Lipschitz(Lambda(x, f(x) + g(x)), λ + μ, on=C),
    proof=by(Lipschitz(f, λ, on=C)) + by(Lipschitz(g, μ, on=C)),
    automatic=True,
    intuition="""At worst both functions climb as fast as they can, in the same direction. Where they pull against
        each other, the sum is flatter.""",
)

sum_lipschitz = Theorem(
    given=[each_lipschitz, first <= last],
    claim=Lipschitz(Lambda(x, Sum(i, first, last, parts[i](x))), Sum(i, first, last, moduli[i]), on=C),
    proof=by(each_lipschitz),
    automatic=True,
    intuition="""Bound the change in each term, and add. This is why an empirical risk is as Lipschitz as its loss.""",
)

lipschitz_constant_scales = Theorem(
    given=[Lipschitz(f, μ, on=C)],
    claim=Lipschitz(Lambda(x, a*f(x)), abs(a)*μ, on=C),
    proof=by(Lipschitz(f, μ, on=C)),
    automatic=True,
    intuition="""Stretching the graph stretches every slope by the same factor. Turning it over changes nothing.""",
)
