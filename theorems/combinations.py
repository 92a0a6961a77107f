"""Convexity survives sums, scaling and means. The prover finds the modulus of an objective through these."""
from lemmacheck import (
    Distribution, Example, Expect, ForAll, Function, Integer, Lambda, Loss, Real, Sequence, Set, StronglyConvex, Sum,
    Theorem, Vector, between, by,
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
