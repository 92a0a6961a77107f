"""The letters of the chapter: a loss, a sample, the two risks, and regularised loss minimisation."""
from lemmacheck import (
    Closed, Convex, ConvexSet, Count, Distribution, Example, Expect, ForAll, Integer, Lambda, Lipschitz, Loss, Nonempty,
    Nonnegative, Positive, Sample, Set, Smooth, Sum, Term, Vector, argmin, between, iid, named, norm, replaced,
)

λ, ρ, β, B, ε = Positive("λ"), Positive("ρ"), Positive("β"), Positive("B"), Positive("ε")
m, i, j = Count("m"), Integer("i"), Integer("j")
ℓ, S, D, C, w, z, fresh = Loss("ℓ"), Sample("S"), Distribution("D"), Set("C"), Vector("w"), Example("z"), Example("z′")

convex, lipschitz = ForAll(z, Convex(ℓ(z), on=C)), ForAll(z, Lipschitz(ℓ(z), ρ, on=C))
smooth, nonnegative = ForAll(z, Smooth(ℓ(z), β)), ForAll(z, Nonnegative(ℓ(z)))
closed_convex = [ConvexSet(C), Closed(C), Nonempty(C)]

L = named("L", Lambda(S, Lambda(w, Sum(j, 1, m, ℓ(w, S[j]))/m)))      # the empirical risk
L_D = named("L_D", Lambda(w, Expect(z, D, ℓ(w, z))))                  # the true risk
F = named("F", Lambda(S, Lambda(w, L(S)(w) + λ*norm(w)**2)))
A = named("A", Lambda(S, argmin(F(S), C)))

Si, one_index = replaced(S, i, fresh), between(1, i, m)
u, v = named("u", A(S)), named("v", A(Si))


def E(value: Term) -> Term:
    """The mean over the sample."""
    return Expect(S, iid(D, m), value)


def E2(value: Term) -> Term:
    """The mean over the sample and a fresh example."""
    return E(Expect(fresh, D, value))


def on_average(value: Term) -> Term:
    """The mean over the sample, a fresh example, and the place i that it takes."""
    return Sum(i, 1, m, E2(value))/m


def gap(algorithm: Term) -> Term:
    """By how much an algorithm overfits, in expectation."""
    return E(L_D(algorithm(S)) - L(S)(algorithm(S)))


def replace_one(algorithm: Term) -> Term:
    """By how much the loss on an example rises, on average, once the algorithm no longer trains on it."""
    return on_average(ℓ(algorithm(Si), S[i]) - ℓ(algorithm(S), S[i]))
