"""What the spectral theorem says about quadratic forms and traces."""
from lemmacheck import (
    And, Eq, Integer, Invertible, Matrix, PositiveDefinite, PositiveSemidefinite, PositiveSpectrum, Sum,
    Symmetric, Theorem, Vector, algebra, axioms, between, by, calc, det, dimension, eigenvalue, eigenvector, have,
    identity, inner, inverse, norm, outer, spectral_norm, trace,
)

from ..inequalities.inner_products import cauchy_schwarz

A, B, x, y, j, d = Matrix("A"), Matrix("B"), Vector("x"), Vector("y"), Integer("j"), dimension("d")
q, λ, an_index = eigenvector(A, j), eigenvalue(A, j), between(1, j, d)
least, greatest = eigenvalue(A, 1), eigenvalue(A, d)
spectrum = by(axioms.spectral_theorem(A))

parseval = Theorem(
    given=[Symmetric(A)],
    claim=Eq(inner(x, y), Sum(j, 1, d, inner(q, x)*inner(q, y))),
    proof=spectrum,
    intuition="""The eigenvectors of a symmetric matrix form an orthonormal basis. Inner products can be computed in
        its coordinates as well as in the usual ones.""",
)

quadratic_form_in_eigenbasis = Theorem(
    given=[Symmetric(A)],
    claim=Eq(inner(x, A*y), Sum(j, 1, d, λ*inner(q, x)*inner(q, y))),
    proof=calc(inner(x, A*y),
        ("=", Sum(j, 1, d, inner(q, x)*inner(A*q, y)),   by(parseval, y=A*y)),
        ("=", Sum(j, 1, d, λ*inner(q, x)*inner(q, y)),   spectrum),
    ),
    intuition="""In its own eigenbasis a symmetric matrix only stretches each coordinate. So its quadratic form is a
        weighted sum of squares.""",
)

eigenvalues_in_order = Theorem(
    given=[Symmetric(A), an_index],
    claim=between(least, λ, greatest),
    proof=spectrum,
    automatic=True,
    intuition="""The eigenvalues of a symmetric matrix are real, so they can be sorted. The first is the least.""",
)

in_order = by(eigenvalues_in_order)
in_eigenbasis = by(quadratic_form_in_eigenbasis, y=x) + by(parseval, y=x)

rayleigh_bounds = Theorem(
    given=[Symmetric(A)],
    claim=between(least*norm(x)**2, inner(x, A*x), greatest*norm(x)**2),
    proof=[
        have(least*norm(x)**2 <= inner(x, A*x),      in_eigenbasis + in_order),
        have(inner(x, A*x) <= greatest*norm(x)**2,   in_eigenbasis + in_order),
    ],
    automatic=True,
    tight_for="the first and last eigenvectors",
    intuition="""The quadratic form is a mean of the eigenvalues, weighted by the squared coordinates of x. A mean lies
        between the least and the greatest.""",
)

semidefinite_eigenvalues = Theorem(
    given=[PositiveSemidefinite(A), an_index],
    claim=λ >= 0,
    proof=calc(λ,
        ("=", inner(q, A*q),  spectrum),
        ("≥", 0,              by(PositiveSemidefinite(A), q)),
    ),
    automatic=True,
    intuition="""An eigenvalue is the value of the quadratic form at its unit eigenvector. So it cannot be negative.""",
)

stretch_at_most_greatest_eigenvalue = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=norm(A*x)**2 <= greatest*inner(x, A*x),
    proof=calc(norm(A*x)**2,
        ("=", Sum(j, 1, d, inner(A*q, x)**2),               by(parseval, x=A*x, y=A*x)),
        ("=", Sum(j, 1, d, λ**2*inner(q, x)**2),            spectrum),
        ("≤", greatest*Sum(j, 1, d, λ*inner(q, x)**2),      in_order + by(semidefinite_eigenvalues)),
        ("=", greatest*inner(x, A*x),                       by(quadratic_form_in_eigenbasis, y=x)),
    ),
    automatic=True,
    tight_for="the last eigenvector",
    intuition="""Applying A twice squares each eigenvalue. One of the two factors is at most the greatest.""",
)

positive_least = have(least > 0, by(axioms.positive_spectrum(A), eigenvector(A, 1), least) + spectrum)

positive_spectrum_definite = Theorem(
    given=[PositiveSpectrum(A), Symmetric(A)],
    claim=PositiveDefinite(A),
    proof=[positive_least, have(PositiveDefinite(A), by(positive_least) + by(rayleigh_bounds))],
    automatic=True,
    intuition="""The quadratic form is at least the least eigenvalue times ‖x‖². Without symmetry there is no
        orthonormal eigenbasis, and the claim fails.""",
)

trace_in_eigenbasis = Theorem(
    given=[Symmetric(A)],
    claim=Eq(trace(A*B), Sum(j, 1, d, λ*inner(q, B*q))),
    proof=calc(trace(A*B),
        ("=", trace(Sum(j, 1, d, outer(q, q))*(A*B)),   spectrum),
        ("=", Sum(j, 1, d, λ*inner(q, B*q)),            spectrum),
    ),
    intuition="""A trace can be summed in any orthonormal basis. In the eigenbasis of A, each term picks up an
        eigenvalue.""",
)

trace_of_semidefinite_product = Theorem(
    given=[PositiveSemidefinite(A), PositiveSemidefinite(B)],
    claim=trace(A*B) >= 0,
    proof=calc(trace(A*B),
        ("=", Sum(j, 1, d, λ*inner(q, B*q)),  by(trace_in_eigenbasis)),
        ("≥", 0,                              by(semidefinite_eigenvalues) + by(PositiveSemidefinite(B))),
    ),
    automatic=True,
    tight_for="AB = 0",
    intuition="""The product of two semidefinite matrices need not be semidefinite, or even symmetric. Its trace is
        still a sum of non-negative eigenvalues times non-negative quadratic forms.""",
)

trace_is_sum_of_eigenvalues = Theorem(
    given=[Symmetric(A)],
    claim=Eq(trace(A), Sum(j, 1, d, λ)),
    proof=by(trace_in_eigenbasis, B=identity()) + spectrum,
    automatic=True,
    intuition="""In its eigenbasis the matrix is diagonal. The trace does not depend on the basis.""",
)

quadratic_form_at_most_norm = Theorem(
    claim=between(-spectral_norm(A)*norm(x)**2, inner(x, A*x), spectral_norm(A)*norm(x)**2),
    proof=[
        stretched := have(norm(A*x) <= spectral_norm(A)*norm(x),          by(axioms.operator_norm(A))),
        have(norm(x)*norm(A*x) <= spectral_norm(A)*norm(x)**2,            by(stretched)),
        have(between(-norm(x)*norm(A*x), inner(x, A*x), norm(x)*norm(A*x)), by(cauchy_schwarz, u=x, v=A*x)),
    ],
    automatic=True,
    tight_for="A = ±I",
    intuition="""A stretches no vector by more than its norm. Cauchy–Schwarz does the rest.""",
)

definite_invertible = Theorem(
    given=[PositiveDefinite(A)],
    claim=Invertible(A),
    proof=by(PositiveDefinite(A)).saying("only 0 is sent to 0"),
    automatic=True,
    on_request=Invertible(A),
    intuition="""If Ax = 0 then the quadratic form vanishes at x. A definite form vanishes only at 0.""",
)

z = inverse(A)*x

matrix_determinant_lemma = Theorem(
    given=[Invertible(A)],
    claim=Eq(det(A + outer(x, y)), det(A)*(1 + inner(y, z))),
    proof=by(axioms.determinant(A, identity() + outer(z, y), z, y)),
    automatic=True,
    intuition="""Factor out A, and what is left is the identity plus a matrix of rank one. That stretches a single
        direction, by 1 + yᵀA⁻¹x.""",
)

X = Matrix("X", "n", "d")
gram, complement = X.T*X, norm(x)**2*identity() - outer(x, x)

frobenius_bound = Theorem(
    claim=norm(X*x)**2 <= trace(gram)*norm(x)**2,
    proof=[
        semidefinite := have(PositiveSemidefinite(complement), by(cauchy_schwarz)),
        have(trace(gram*complement) >= 0, by(semidefinite) + by(trace_of_semidefinite_product, A=gram, B=complement)),
    ],
    automatic=True,
    tight_for="X of rank one, with its rows along x",
    intuition="""Each entry of Xx is a row of X against x, so Cauchy–Schwarz bounds it. The squared lengths of the rows
        add up to tr(XᵀX).""",
)

linear_system_solved = Theorem(
    given=[Invertible(A), Eq(A*x, y)],
    claim=Eq(x, inverse(A)*y),
    proof=by(Invertible(A)),
    on_request=Eq(x, inverse(A)*y),
    intuition="""Apply the inverse to both sides. An invertible system has just this one solution.""",
)

product_associates = Theorem(
    claim=Eq((B*A)*Matrix("C"), B*(A*Matrix("C"))),
    proof=algebra,
    intuition="""A product of matrices is one map after another. It does not matter which two are combined first.""",
)

inverse_is_unique = Theorem(
    given=[Eq(B*A, identity())],
    claim=And(Invertible(A), Eq(inverse(A), B)),
    proof=[
        undone := have(inner(B.T*x, A*x) <= 0,            algebra, where=Eq(A*x, 0)),
        injective := have(Eq(x, 0),                       by(undone, x), where=Eq(A*x, 0)),
        invertible := have(Invertible(A),                 by(injective) + by(axioms.invertibility(A))),
        have(Eq(inverse(A), B),                           by(invertible) + by(product_associates, C=inverse(A))),
    ],
    on_request=Eq(inverse(A), B),
    intuition="""If B undoes A, then A sends only 0 to 0, and a square matrix like that has an inverse. To find an
        inverse it is enough to guess it and multiply.""",
)

each_weight = have(λ*inner(q, B*q) <= greatest*inner(q, B*q), in_order + by(PositiveSemidefinite(B), q), where=an_index)
weighted = calc(trace(A*B),
    ("=", Sum(j, 1, d, λ*inner(q, B*q)),          by(trace_in_eigenbasis)),
    ("≤", greatest*Sum(j, 1, d, inner(q, B*q)),   by(each_weight)),
    ("=", greatest*trace(Sum(j, 1, d, outer(q, q))*B), algebra),
    ("=", greatest*trace(B),                      spectrum),
)

trace_at_most_greatest_eigenvalue = Theorem(
    given=[Symmetric(A), PositiveSemidefinite(B)],
    claim=trace(A*B) <= greatest*trace(B),
    proof=[each_weight, weighted],
    automatic=True,
    tight_for="B of rank one, along the last eigenvector",
    intuition="""In the eigenbasis of A, the trace is a sum of eigenvalues weighted by the diagonal of B. Those weights
        are non-negative and add up to tr B.""",
)
