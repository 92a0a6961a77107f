"""Cauchy–Schwarz in its other forms, and how the 1, 2 and ∞ norms compare."""
from lemmacheck import (
    And, Distribution, Eq, Example, Expect, ForAll, Function, Integer, Invertible, Lambda, Matrix, PositiveDefinite,
    PositiveSemidefinite, Real, Sequence, Sum, Term, Theorem, Vector, algebra, axioms, between, by, calc, dimension,
    have, inner, inverse, limit, norm, norm1, norm_inf,
)
from lemmacheck.authoring.proofs import Line, Reason

from ..inequalities.means import term_at_most_sum
from . import definite_invertible

a, b, c, t, α, u, v = *map(Real, "abctα"), Vector("u"), Vector("v")
small = And(α > 0, α < 1)
parabola = ForAll(t, a - 2*t*c + t**2*b >= 0)
vertex = have(c**2 <= a*b + α*a, by(parabola, c/(b + α)), where=small)

discriminant = Theorem(
    given=[parabola, b >= 0],
    claim=c**2 <= a*b,
    proof=[vertex, have(c**2 <= a*b, limit(vertex))],
    tight_for="a parabola that touches 0",
    intuition="""A parabola that never dips below 0 is non-negative at its vertex. Every form of Cauchy–Schwarz is this
        fact about ‖u − tv‖².""",
)


def from_parabola(a: Term, b: Term, c: Term, why: Reason) -> list[Line]:
    """The proof of c² ≤ ab, where a − 2tc + t²b is a square."""
    return [
        never_negative := have(a - 2*t*c + t**2*b >= 0, why),
        flat := have(b >= 0, why),
        have(c**2 <= a*b, by(never_negative) + by(flat) + by(discriminant, a=a, b=b, c=c)),
    ]


cauchy_schwarz_squared = Theorem(
    claim=inner(u, v)**2 <= norm(u)**2*norm(v)**2,
    proof=from_parabola(norm(u)**2, norm(v)**2, inner(u, v), algebra.saying("a square")),
    on_request=inner(u, v)**2,
    tight_for="parallel vectors",
    intuition="""The squared distance from u to the line through v cannot be negative. No square root is needed.""",
)

A = Matrix("A")

cauchy_schwarz_semidefinite = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=inner(u, A*v)**2 <= inner(u, A*u)*inner(v, A*v),
    proof=from_parabola(inner(u, A*u), inner(v, A*v), inner(u, A*v),
                        by(PositiveSemidefinite(A), u - t*v) + by(PositiveSemidefinite(A), v)),
    on_request=inner(u, A*v)**2,
    tight_for="parallel vectors",
    intuition="""A semidefinite matrix defines an inner product in which some vectors have length 0. The usual argument
        never needed them not to.""",
)

i, first, last, us, vs = Integer("i"), Integer("k"), Integer("n"), Sequence("u", of=u), Sequence("v", of=u)
sums = [Sum(i, first, last, inner(p[i], q[i])) for p, q in ((us, us), (vs, vs), (us, vs))]
each_index = have(Sum(i, first, last, norm(us[i] - t*vs[i])**2) >= 0)

cauchy_schwarz_for_sums = Theorem(
    claim=sums[2]**2 <= sums[0]*sums[1],
    proof=[each_index, *from_parabola(sums[0], sums[1], sums[2], by(each_index, t))],
    on_request=sums[2]**2,
    tight_for="proportional sequences",
    intuition="""Stack the terms into two long vectors. Their inner product is the sum of the short ones.""",
)

weights = Sequence("c")
mix, lengths = Sum(i, first, last, weights[i]*vs[i]), Sum(i, first, last, norm(vs[i])**2)
weight = Sum(i, first, last, weights[i]**2)
each_weight = have(Sum(i, first, last, norm(weights[i]*mix - t*vs[i])**2) >= 0)

cauchy_schwarz_for_combinations = Theorem(
    claim=norm(mix)**2 <= weight*lengths,
    proof=[each_weight, *from_parabola(weight*norm(mix)**2, lengths, norm(mix)**2, by(each_weight, t))],
    on_request=norm(mix)**2,
    tight_for="vectors that are the coefficients times one vector",
    intuition="""Measure each vector along the combination, and use Cauchy–Schwarz for sums of numbers. As matrices,
        this says that the Frobenius norm bounds the operator norm.""",
)

z, D = Example("z"), Distribution("D")
U, V = Function("u", of=z, to=u), Function("v", of=z, to=u)
means = [Expect(z, D, inner(p(z), q(z))) for p, q in ((U, U), (V, V), (U, V))]
each_outcome = have(Expect(z, D, norm(U(z) - t*V(z))**2) >= 0)

cauchy_schwarz_for_means = Theorem(
    claim=means[2]**2 <= means[0]*means[1],
    proof=[each_outcome, *from_parabola(means[0], means[1], means[2], by(each_outcome, t))],
    on_request=means[2]**2,
    tight_for="proportional random variables",
    intuition="""The mean of a product is an inner product between random variables. So a covariance is at most the
        product of the standard deviations.""",
)

total, count = Sum(i, first, last, us[i]), last - first + 1
spread = have(Sum(i, first, last, norm(count*us[i] - total)**2) >= 0)

squared_norm_of_many = Theorem(
    given=[first <= last],
    claim=norm(total)**2 <= count*Sum(i, first, last, norm(us[i])**2),
    proof=spread,
    on_request=norm(total)**2,
    tight_for="equal terms",
    intuition="""The difference between the two sides is the spread of the terms around their mean. A spread is a sum of
        squares.""",
)

j, d = Integer("j"), dimension("d")
sizes, products = Sum(j, 1, d, abs(u[j])), Sum(j, 1, d, u[j]*v[j])
each_coordinate = have(between(-abs(u[j])*norm_inf(v), u[j]*v[j], abs(u[j])*norm_inf(v)), where=between(1, j, d))

holder = Theorem(
    claim=between(-norm1(u)*norm_inf(v), inner(u, v), norm1(u)*norm_inf(v)),
    proof=[
        each_coordinate,
        have(between(-sizes*norm_inf(v), products, sizes*norm_inf(v)), by(each_coordinate)),
        have(And(Eq(norm1(u), sizes), Eq(inner(u, v), products)),
             by(axioms.other_norms(u)) + by(axioms.coordinates(u, v))),
    ],
    automatic=True,
    tight_for="v the signs of u",
    intuition="""No coordinate of v is larger than ‖v‖∞. So each product is at most that times the size of the
        coordinate of u.""",
)

one_of_many = have(u[j]**2 <= abs(u[j])*norm1(u), by(term_at_most_sum, a=Lambda(i, abs(u[i])), i=j, k=1, n=d),
                   where=between(1, j, d))

norm_at_most_norm1 = Theorem(
    claim=norm(u) <= norm1(u),
    proof=[one_of_many, have(norm(u)**2 <= norm1(u)**2, by(one_of_many) + by(axioms.coordinates(u, u)))],
    automatic=True,
    tight_for="a single non-zero coordinate",
    intuition="""Squaring the 1-norm gives the squares of the coordinates and also their cross terms. The 2-norm leaves
        the cross terms out.""",
)

norm1_at_most_root_d = Theorem(
    claim=norm1(u)**2 <= d*norm(u)**2,
    proof=calc(norm1(u)**2,
        ("=", sizes**2,                        by(axioms.other_norms(u))),
        ("≤", d*Sum(j, 1, d, u[j]**2),         by(squared_norm_of_many, u=Lambda(j, abs(u[j])), k=1, n=d)),
        ("=", d*norm(u)**2,                    by(axioms.coordinates(u, u))),
    ),
    automatic=True,
    tight_for="coordinates of equal size",
    intuition="""The 1-norm is an inner product with a vector of signs. That vector has length √d.""",
)

M = Matrix("M")

cauchy_schwarz_with_inverse = Theorem(
    given=[PositiveDefinite(M)],
    claim=inner(u, v)**2 <= inner(u, M*u)*inner(v, inverse(M)*v),
    proof=[
        have(Invertible(M), by(definite_invertible, A=M)),
        have(inner(u, v)**2 <= inner(u, M*u)*inner(v, inverse(M)*v),
             by(cauchy_schwarz_semidefinite, A=M, u=u, v=inverse(M)*v)),
    ],
    automatic=True,
    tight_for="v = Mu",
    intuition="""Write ⟨u, v⟩ as the M-inner product of u with M⁻¹v. So the norms that M and M⁻¹ define are dual to each
        other.""",
)
